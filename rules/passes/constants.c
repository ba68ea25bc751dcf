// The machine keeps a constant's value for the whole run, which would hold every cell of `main`'s output or of
// `numbers = [1 .. 10^9]`. A constant that is named once, in a place that is evaluated once, need not be kept: it
// becomes a call of a function with a dummy parameter.
#include "rules/passes/passes.h"

static bool is_constant(const Expr *expr)
{
    return expr->kind == EXPR_FUNCTION && expr->function->arity == 0 && expr->function->origin == ORIGIN_PROGRAM;
}

static void count_uses(GHashTable *uses, const Expr *expr)
{
    if (is_constant(expr)) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, expr->function));
        g_hash_table_insert(uses, expr->function, GUINT_TO_POINTER(count + 1));
    }
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        count_uses(uses, expr_child(expr, i));
}

// Whether the program names `constant` just once. Uses are counted only once, and the answer is yes only once, so a
// constant that a function added later names too is then kept as usual.
static bool take_only_use(Program *program, Function *constant)
{
    if (!program->constant_uses) {
        program->constant_uses = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < program->functions->len; i++) {
            const Function *function = g_ptr_array_index(program->functions, i);
            if (function->body && !function->parent)
                count_uses(program->constant_uses, function->body);
        }
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(program->constant_uses, constant)) == 1 &&
           g_hash_table_remove(program->constant_uses, constant);
}

static Expr *release(void *context, Expr *expr)
{
    Program *program = context;
    if (expr->kind == EXPR_LAMBDA)
        return expr;
    if (!is_constant(expr) || !take_only_use(program, expr->function))
        return expr_map(program, expr, release, program);

    Function *constant = expr->function;
    Variable *dummy = variable_new(program, NULL);
    Function *once = program_add_part(program, constant, constant->name, ORIGIN_INTERNAL, 1, &dummy);
    once->body = constant->body;
    lowered_of(program, once)->runs_once = true;
    Expr *unit = expr_constant(program, VALUE_UNIT);
    return expr_call(program, once, &unit);
}

Expr *pass_constants(Program *program, Expr *body)
{
    return program->by_name ? body : release(program, body);
}
