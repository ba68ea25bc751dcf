// Lifts λO to level-0 rules: one function of the program for each of the unit's, which takes its own parameters and
// then those that it captures. Statements are evaluated strictly, in order; what an operation means is the caller's.
// Use it inside the heap's gate.
#pragma once
#include "frontends/python/dataflow/lambda/lambda.h"
#include "rules/program.h"

typedef struct Lifter Lifter;

typedef struct {
    Value (*constant)(Lifter *lifter, PyObject *constant);
    void (*operation)(Lifter *lifter, const Statement *statement); // gives its result a meaning

    // Adds to a choice what it does with a test that is neither True nor False; or NULL. If it is given, each function
    // takes the Python call's frame first.
    Expr *(*undecided)(Lifter *lifter, const Lambda *choice, Expr *decided);
} LiftMethods;

// A variable of the rule being written, or else a constant.
typedef struct {
    Variable *variable;
    Value constant;
} Lifted;

struct Lifter {
    const LiftMethods *methods;
    void *data;
    Program *program;
    const Unit *unit;
    Function **functions; // by the index of their lambdas

    Lifted *variables;
    Variable *frame;
    GArray *steps; // what the term being written evaluates before its end
};

// Adds the unit's functions to the program, without bodies, and returns them. Its entry takes `entry_arity` arguments.
Function **lift_declare(Program *program, const Unit *unit, uint32_t entry_arity, bool with_frame);

// Writes their bodies. Set the lifter's first five fields.
void lift_define(Lifter *lifter);

Expr *lift_atom(Lifter *lifter, Atom atom);

// `function` applied to the frame, if there is one, and to a statement's arguments.
Expr *lift_call(Lifter *lifter, Function *function, const Statement *statement);

// A call of a choice with another test.
Expr *lift_choice(Lifter *lifter, const Lambda *choice, Expr *test);

// Evaluates `value` next, and gives the variables from `first` on their meanings from it.
void lift_bind(Lifter *lifter, Expr *value, uint32_t first, Outputs outputs);

void lift_alias(Lifter *lifter, uint32_t variable, Atom atom);

// A host function for an operation, named after it.
Function *lift_host(Lifter *lifter, const Operation *operation, uint32_t arity, uint32_t strict, HostFunction *host,
                    void *data);

// The constructor of a function's outputs, when they are boxed.
const Symbol *lift_box(Program *program, uint32_t count);
