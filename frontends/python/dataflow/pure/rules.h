// A pure function, and all that it calls, as ordinary rules: λO without its sequence variable. The globals, cells and
// defaults that they read are constants in the rules, which hold for as long as those stay as they are.
// Use it inside the gate.
#pragma once
#include "frontends/python/dataflow/callee.h"
#include "frontends/python/dataflow/obstacles.h"
#include "frontends/python/dataflow/pure/values.h"

typedef struct {
    PyFunctionObject *function; // of an inner function, a stand-in that has its defaults
    PyFunctionObject *root;     // whose globals and cells it reads: itself, or the function around it
    const Unit *unit;           // a pure one
    const Symbol *closure;      // of an inner function: the constructor of its values
    Function **rules;           // by lambda
    bool is_written;
} PureFunction;

typedef struct {
    Program *program;
    ValueTable *table;
    GPtrArray *functions; // of PureFunction
    GArray *guards;
    Callee wanted; // a function that evaluation has come to and that is not here, such as a method. The table has it
    bool is_impure, may_recurse;
    Obstacle obstacle; // the first that made them impure, if it is known
} PureRules;

// What keeps the statements of a unit's function from being pure, whatever they call. It has no text if nothing does.
Obstacle unit_obstacle(const Unit *unit);

PureRules *pure_rules_new(void);
void pure_rules_free(PureRules *rules);

// Adds a compiled function, unless it is there, and returns its entry. Or sets `is_impure`, and may return NULL.
Function *pure_rules_add(PureRules *rules, const Callee *callee);

PureFunction *pure_rules_find(const PureRules *rules, const PyFunctionObject *function); // or NULL

// Makes a value of an object from outside, and adds the functions in it. Returns NO_VALUE if that cannot be done.
Value pure_rules_import(PureRules *rules, PyObject *object);

// Whether all that the rules took for constant is unchanged.
bool pure_rules_hold(const PureRules *rules);
