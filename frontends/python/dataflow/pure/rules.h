// A pure function, and all that it calls, as ordinary rules: λO without its sequence variable. The globals, cells and
// defaults that they read are constants in the rules, which hold for as long as those stay as they are.
// Use it inside the gate.
#pragma once
#include "frontends/python/dataflow/callee.h"
#include "frontends/python/dataflow/pure/values.h"

typedef struct {
    PyFunctionObject *function;
    const Unit *unit;
    Function **rules; // by lambda
    bool is_written;
} PureFunction;

typedef struct {
    Program *program;
    Table *table;
    GPtrArray *functions; // of PureFunction
    GArray *guards;
    bool is_impure, may_recurse;
} PureRules;

// Whether the function's own statements could be pure, whatever they call.
bool unit_may_be_pure(const Unit *unit);

PureRules *pure_rules_new(void);
void pure_rules_free(PureRules *rules);

// Adds a compiled function, unless it is there, and returns its entry. May set `is_impure`.
Function *pure_rules_add(PureRules *rules, const Callee *callee);

// Makes a value of an object from outside, and adds the functions in it. Returns NO_VALUE if that cannot be done.
Value pure_rules_import(PureRules *rules, PyObject *object);

// Whether all that the rules took for constant is unchanged.
bool pure_rules_hold(const PureRules *rules);
