// Reads a graph back as an expression, for people.
//
// A node that is shared or on a cycle becomes a LET. A thunk of an internal function, such as a delayed expression or
// the rest of a stuck evaluation, becomes what that function does. Nothing is evaluated. Expressions are made in the
// program's arena, and the constants in them stay alive with the program.
#pragma once
#include "rules/program.h"

enum { READBACK_MOST_NODES = 1000 };

typedef struct {
    // By the number of a NODE_VARIABLE. One that is missing or NULL gets a nameless variable.
    Variable *const *variables;
    uint32_t variable_count;

    // Nodes beyond this many, those nearest the root first, become PRINT_ELISION. With 0, READBACK_MOST_NODES.
    // Large data that is known to be closed is one constant, and counts as one node.
    uint32_t most_nodes;

    // If not NULL, asked once about each node. It returns the node, or a graph to be read in its place.
    Value (*see)(void *data, Value node);
    void *data;
} Readback;

Expr *readback(Program *program, Value value, const Readback *how);

// A constant that is only there to be printed. Unlike `expr_constant`, this does not mark the value as closed.
Expr *readback_constant(Program *program, Value value);

// Undoes A-normal form: inlines internal functions, and puts what is used once where it is used. The result evaluates
// the same things, as often and in the same order.
Expr *readback_tidy(Program *program, Expr *expr);
