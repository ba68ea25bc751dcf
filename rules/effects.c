#include "rules/effects.h"

#include "rules/passes/passes.h"

typedef struct {
    Program *program;
    bool higher_order; // whether applying an unknown function counts
    GPtrArray *reached;
    GHashTable *seen;
    GHashTable *locals; // the variable of a local function to its number of parameters
} EffectSearch;

static void reach(EffectSearch *search, Function *function)
{
    if (!lowered_of(search->program, function)->effect_free[search->higher_order] &&
        g_hash_table_add(search->seen, function))
        g_ptr_array_add(search->reached, function);
}

// A local function is known: its body is followed where it is bound.
static bool applies_unknown(const EffectSearch *search, const Expr *expr)
{
    if (expr->kind != EXPR_APPLY)
        return false;
    const Expr *head = expr->apply.head;
    if (head->kind == EXPR_VARIABLE)
        return expr->count > GPOINTER_TO_UINT(g_hash_table_lookup(search->locals, head->variable));
    return head->kind != EXPR_FUNCTION || expr->count > head->function->arity;
}

static bool follow(EffectSearch *search, const Expr *expr)
{
    if (expr->kind == EXPR_FUNCTION)
        reach(search, expr->function);
    for (uint32_t i = 0; expr->kind == EXPR_LET && i < expr->count; i++) {
        const Binding *binding = &expr->let.bindings[i];
        if (binding->value->kind == EXPR_LAMBDA)
            g_hash_table_insert(search->locals, binding->variable, GUINT_TO_POINTER(binding->value->count));
    }
    if (search->higher_order && applies_unknown(search, expr))
        return true;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (follow(search, expr_child(expr, i)))
            return true;
    }
    return false;
}

static bool reaches_effect(Program *program, Function *start, bool higher_order)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    EffectSearch search = {program, higher_order, reached, seen, locals};
    reach(&search, start);
    for (guint i = 0; i < reached->len; i++) {
        const Function *function = reached->pdata[i];
        if (function->effectful || (function->body && follow(&search, function->body)))
            return true;
    }
    for (guint i = 0; i < reached->len; i++)
        ((Function *)reached->pdata[i])->lowered->effect_free[higher_order] = true;
    return false;
}

// Looks at the functions that were added since it last did.
static bool names_effect(Program *program)
{
    const GPtrArray *functions = program->functions;
    for (; !program->effects.declared && program->effects.searched < functions->len; program->effects.searched++)
        program->effects.declared = ((Function *)functions->pdata[program->effects.searched])->effectful;

    while (program->effects.declared && !program->effects.named && program->effects.followed < functions->len) {
        Function *function = functions->pdata[program->effects.followed++];
        if (function->origin != ORIGIN_LIBRARY && !function->parent)
            program->effects.named = reaches_effect(program, function, false);
    }
    return program->effects.named;
}

bool effects_possible(Program *program, Function *function)
{
    return names_effect(program) && reaches_effect(program, function, true);
}

bool effects_named(Program *program, Function *function)
{
    return reaches_effect(program, function, false);
}
