// Moves a binding down to where it is used, so that a branch that does not need it does not allocate it.
#include "rules/passes/passes.h"

enum {
    LARGEST_COPIED = 24,
    DEEPEST_SINKING = 32, // each level counts the uses again
};

static Expr *sink(Program *program, Variable *variable, Expr *value, Expr *body, uint32_t depth);

bool is_plain_let(const Expr *expr)
{
    return expr->kind == EXPR_LET && expr->count == 1 &&
           expr_uses(expr->let.bindings->value, expr->let.bindings->variable) == 0;
}

// Gives each branch of a CASE its own copy of the binding. Only one branch runs, so no work is repeated.
static Expr *sink_into_branches(Program *program, Variable *variable, Expr *value, Expr *select, uint32_t depth)
{
    for (uint32_t i = 1; i < expr_child_count(select); i++) {
        if (expr_uses(expr_child(select, i), variable) == 0)
            continue;
        g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
        Variable *copy = variable_new(program, variable->name);
        Expr *branch = expr_substitute(program, expr_child(select, i), variable, expr_variable(program, copy));
        branch = sink(program, copy, expr_refresh(program, value, renaming), branch, depth + 1);
        select = expr_with_child(program, select, i, branch);
    }
    return select;
}

static Expr *sink(Program *program, Variable *variable, Expr *value, Expr *body, uint32_t depth)
{
    uint32_t uses = expr_uses(body, variable);
    if (uses <= 1 || expr_is_atom(value))
        return expr_substitute(program, body, variable, value);

    if (depth == DEEPEST_SINKING)
        return expr_let(program, 1, &(Binding){variable, value}, body);

    uint32_t first = 0;
    uint32_t first_uses;
    while ((first_uses = expr_uses(expr_child(body, first), variable)) == 0)
        first++;
    // An argument or a field stays a plain call or constructor, which is cheaper to delay than a LET.
    if (first_uses == uses && body->kind != EXPR_APPLY && body->kind != EXPR_CONSTRUCT)
        return expr_with_child(program, body, first,
                               sink(program, variable, value, expr_child(body, first), depth + 1));
    if (!program->calls_out && body->kind == EXPR_CASE && first > 0 && body->count <= 4 &&
        expr_size(value, LARGEST_COPIED) <= LARGEST_COPIED)
        return sink_into_branches(program, variable, value, body, depth);
    return expr_let(program, 1, &(Binding){variable, value}, body);
}

Expr *sink_binding(Program *program, Variable *variable, Expr *value, Expr *body)
{
    return sink(program, variable, value, body, 0);
}
