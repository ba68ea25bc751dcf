// Splits a LET into its strongly connected components, by Tarjan's algorithm from the variables that the body uses.
#include "rules/passes/passes.h"

// Each group is a level of nesting. To keep expressions shallow, a LET stays whole if it is large, or if those around
// it have added many levels already.
enum { LARGEST_SPLIT = 200, MOST_ADDED_LEVELS = 2000 };

typedef struct {
    const Expr *let;
    uint32_t number[LARGEST_SPLIT]; // in order of discovery, from 1; UINT32_MAX once placed in a group
    uint32_t stack[LARGEST_SPLIT];
    uint32_t discovered, depth;
    GPtrArray *groups; // arrays of bindings; each uses only itself and those before it
} GroupSplitter;

static uint32_t visit_binding(GroupSplitter *splitter, uint32_t index);

// Visits the bindings that `expr` uses, and returns the lowest number among those that they reach.
static uint32_t visit_uses(GroupSplitter *splitter, const Expr *expr)
{
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(expr, used, NULL);
    uint32_t lowest = UINT32_MAX;
    for (uint32_t i = 0; i < splitter->let->count; i++) {
        if (variable_set_has(used, splitter->let->let.bindings[i].variable)) {
            uint32_t reached = splitter->number[i] ? splitter->number[i] : visit_binding(splitter, i);
            lowest = MIN(lowest, reached);
        }
    }
    return lowest;
}

static uint32_t visit_binding(GroupSplitter *splitter, uint32_t index)
{
    const Binding *bindings = splitter->let->let.bindings;
    uint32_t base = splitter->depth;
    splitter->number[index] = ++splitter->discovered;
    splitter->stack[splitter->depth++] = index;
    uint32_t lowest = visit_uses(splitter, bindings[index].value);
    if (lowest < splitter->number[index])
        return lowest;

    GArray *group = g_array_new(FALSE, FALSE, sizeof(Binding));
    for (uint32_t i = base; i < splitter->depth; i++) {
        g_array_append_val(group, bindings[splitter->stack[i]]);
        splitter->number[splitter->stack[i]] = UINT32_MAX;
    }
    splitter->depth = base;
    g_ptr_array_add(splitter->groups, group);
    return UINT32_MAX;
}

static Expr *split_let(Program *program, const Expr *let)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree GroupSplitter *splitter = g_new0(GroupSplitter, 1);
    splitter->let = let;
    splitter->groups = groups;
    visit_uses(splitter, let->let.body);

    Expr *body = let->let.body;
    for (guint i = groups->len; i-- > 0;) {
        const GArray *group = g_ptr_array_index(groups, i);
        body = expr_let(program, group->len, (Binding *)group->data, body);
    }
    return body;
}

typedef struct {
    Program *program;
    uint32_t levels_left;
} Nesting;

static Expr *split(void *context, Expr *expr)
{
    Nesting within = *(Nesting *)context;
    uint32_t added = expr->kind == EXPR_LET && expr->count <= LARGEST_SPLIT ? expr->count - 1 : 0;
    bool splits = added > 0 && added <= within.levels_left;
    within.levels_left -= splits ? added : 0;
    expr = expr_map(within.program, expr, split, &within);
    return splits ? split_let(within.program, expr) : expr;
}

Expr *pass_groups(Program *program, Expr *body)
{
    return split(&(Nesting){program, MOST_ADDED_LEVELS}, body);
}
