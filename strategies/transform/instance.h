// Folding: finds the instances of a function's body in an expression, and puts calls of the function in their place.
#pragma once
#include "rules/program.h"

// `body` is lifted, and over the parameters of `function`; one that it does not use gets `unused` for its argument.
// Returns `expr` itself if there is no instance.
Expr *fold_instances(Program *program, Expr *expr, Function *function, Expr *body, Value unused);

// Whether `expr` is `general` with `values` for the variables. The value of one that is not used is NULL.
bool match_instance(Program *program, uint32_t count, Variable **variables, Expr *general, Expr *expr, Expr **values);

enum { WIDEST_TUPLE = 16 };

// Where a fold has put a selection for an instance of a component.
typedef struct {
    const Variable *field;
    uint32_t component;
} ComponentSelection;

// For a body that is a tuple. Where `expr` has instances of all the components for the same arguments, binds one call
// lazily and selects from it. Adds each ComponentSelection to `selections`. Returns `expr` itself if there is no such
// place.
Expr *fold_components(Program *program, Expr *expr, Function *function, Expr *tuple, GArray *selections);
