// The table of operators, which starts as SWI-Prolog's and is changed by op/3.
#pragma once
#include "frontends/prolog/syntax/term.h"

typedef struct PlOperators PlOperators;
typedef enum { PL_PREFIX, PL_INFIX, PL_POSTFIX } PlFixity;

// An operator's priority, which is 0 if there is no such operator, and the highest that its operands may have.
typedef struct {
    int priority, left, right;
} PlOperator;

PlOperators *pl_operators_new(void);
void pl_operators_free(PlOperators *operators);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlOperators, pl_operators_free)

PlOperator pl_operator(const PlOperators *operators, const char *name, PlFixity fixity);
bool pl_is_operator(const PlOperators *operators, const char *name);

typedef enum { PL_OP_DONE, PL_OP_BAD_PRIORITY, PL_OP_BAD_TYPE, PL_OP_RESERVED } PlOpResult;

// Does op(priority, type, name), where `type` is such as "xfy". Priority 0 removes the operator.
PlOpResult pl_operators_define(PlOperators *operators, int64_t priority, const char *type, const char *name);

// Does the source term op(Priority, Type, NameOrList), or fails with its place.
bool pl_operators_declare(PlOperators *operators, const PlTerm *op, GError **error);

// Calls `visit` for each operator, as current_op/3 needs.
void pl_operators_each(const PlOperators *operators,
                       void (*visit)(void *context, int priority, const char *type, const char *name), void *context);
