#include "rules/bytecode/site.h"

#include "rules/passes/passes.h"

// A continuation has sites of its own, which are its function's over again; they share one continuation each, or a
// run could make one for every path through the function.
typedef struct Continuation {
    const Expr *expr;
    const void *context;
    Function *function;
    struct Continuation *next;
} Continuation;

// What is left to do at a site: its own expression, or after a call `hole`, inside all that wait for it.
static Expr *rest_of_function(Program *program, const Site *site, Expr *hole)
{
    Expr *rest = site->expr ? site->expr : hole;
    for (const Context *context = site->context; context; context = context->next)
        rest = expr_with_child(program, context->expr, 0, rest);
    return rest;
}

const Liveness *site_liveness(Program *program, Site *site)
{
    if (site->liveness)
        return site->liveness;

    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(rest_of_function(program, site, expr_constant(program, VALUE_UNIT)), used, NULL);
    g_autoptr(GHashTable) registers = g_hash_table_new(NULL, NULL);
    g_autofree bool *needed = g_new0(bool, site->named + 1);
    for (const Slot *slot = site->slots; slot; slot = slot->next) {
        if (variable_set_has(used, slot->variable)) {
            g_hash_table_insert(registers, (gpointer)slot->variable, GUINT_TO_POINTER(slot->index));
            needed[slot->index] = true;
        }
    }

    Liveness *liveness = site->liveness = ARENA_NEW(program->arena, Liveness, 1);
    liveness->variables = ARENA_NEW(program->arena, Variable *, used->order->len + 1);
    liveness->live = ARENA_NEW(program->arena, uint32_t, used->order->len);
    liveness->dead = ARENA_NEW(program->arena, uint32_t, site->named);
    for (guint i = 0; i < used->order->len; i++) {
        liveness->variables[i] = used->order->pdata[i];
        liveness->live[liveness->live_count++] =
            GPOINTER_TO_UINT(g_hash_table_lookup(registers, used->order->pdata[i]));
    }
    for (uint32_t i = 0; i < site->named; i++) {
        if (!needed[i])
            liveness->dead[liveness->dead_count++] = i;
    }
    return liveness;
}

// What a context is known by in a function and in its continuations, which have copies of the enclosing expressions.
static const void *context_identity(const Context *context)
{
    if (!context)
        return NULL;
    if (context->expr->kind == EXPR_CASE)
        return context->expr;
    return context->expr->kind == EXPR_STRICT ? context->expr->strict.variable : context->expr->attempt.label;
}

static Function *find_or_add(Program *program, const Site *site)
{
    Function *owner = site->function->lowered->continued ? site->function->lowered->continued : site->function;
    const void *context = context_identity(site->context);
    for (const Continuation *known = owner->lowered->continuations; known; known = known->next) {
        if (known->expr == site->expr && known->context == context)
            return known->function;
    }

    const Liveness *liveness = site->liveness;
    Variable *hole = liveness->variables[liveness->live_count] = variable_new(program, NULL);
    Function *function = lower_add_normal(program, owner, liveness->live_count + !site->expr, liveness->variables,
                                          rest_of_function(program, site, expr_variable(program, hole)));
    function->lowered->continued = owner;
    Continuation continuation = {site->expr, context, function, owner->lowered->continuations};
    owner->lowered->continuations = arena_copy(program->arena, &continuation, sizeof continuation);
    return function;
}

Function *site_continuation(Program *program, Site *site)
{
    if (!site_liveness(program, site)->continuation)
        site->liveness->continuation = find_or_add(program, site);
    return site->liveness->continuation;
}
