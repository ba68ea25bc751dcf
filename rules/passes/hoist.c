// Full laziness. Each parameter opens a level; an expression's level is the highest among its free variables, and one
// below the current level is bound just outside the lambda that opens the next. Level 0 is a constant of the program.
//
// A function of several parameters is curried too, so that `f x` does once what needs x alone. Its arity is fixed, so
// the curried form is a second function, its stage, and every use of the first is turned to it.
#include "rules/passes/passes.h"

typedef struct {
    Program *program;
    Function *function;
    GHashTable *levels; // of variables and labels
    GPtrArray *hoisted; // for each level but the current one, the bindings that go just outside the next
    uint32_t lowest;    // the level of a closed expression
} Hoister;

static Expr *hoist(void *context, Expr *expr);

static uint32_t level_of(const Hoister *hoister, const Expr *expr)
{
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(expr, used, used);
    uint32_t level = hoister->lowest;
    for (guint i = 0; i < used->order->len; i++)
        level = MAX(level, GPOINTER_TO_UINT(g_hash_table_lookup(hoister->levels, used->order->pdata[i])));
    return level;
}

static void set_level(Hoister *hoister, Variable *variable)
{
    g_hash_table_insert(hoister->levels, variable, GUINT_TO_POINTER(hoister->hoisted->len));
}

static void set_levels_of(Hoister *hoister, const Expr *expr)
{
    g_autoptr(GHashTable) bound = g_hash_table_new(NULL, NULL);
    expr_add_bound(expr, bound);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, bound);
    for (gpointer variable; g_hash_table_iter_next(&iterator, &variable, NULL);)
        set_level(hoister, variable);
}

static Function *stage_of(Program *program, Function *function)
{
    if (function->origin != ORIGIN_PROGRAM || function->arity < 2 || function->parent || !function->body)
        return function;
    Lowered *lowered = lowered_of(program, function);
    if (!lowered->staged) {
        lowered->staged = program_add_part(program, function, function->name, ORIGIN_PROGRAM, 1, function->parameters);
        lowered->staged->body = expr_lambda(program, function->arity - 1, function->parameters + 1, function->body);
    }
    return lowered->staged;
}

// Whether evaluating `expr` does more than allocate.
static bool does_work(Program *program, const Expr *expr)
{
    if (expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION &&
        expr->count < stage_of(program, expr->apply.head->function)->arity)
        return false;
    return !expr_is_atom(expr) && expr->kind != EXPR_LAMBDA && expr->kind != EXPR_FAIL && expr->kind != EXPR_NEXT;
}

// Binds `expr`, whose level is below the current one, outside; returns what stands for it.
static Expr *move_out(Hoister *hoister, Expr *expr, uint32_t level)
{
    Program *program = hoister->program;
    if (level == 0) {
        Function *constant =
            program_add_part(program, hoister->function, hoister->function->name, ORIGIN_INTERNAL, 0, NULL);
        constant->body = expr;
        return expr_function(program, constant);
    }
    g_autoptr(GPtrArray) outer = g_ptr_array_new();
    for (uint32_t i = 0; i < level; i++)
        g_ptr_array_add(outer, hoister->hoisted->pdata[i]);
    Hoister there = {program, hoister->function, hoister->levels, outer, hoister->lowest};
    Binding binding = {variable_new(program, NULL), hoist(&there, expr)};
    set_level(&there, binding.variable);
    g_array_append_val(hoister->hoisted->pdata[level], binding);
    return expr_variable(program, binding.variable);
}

// Hoists within `\parameters -> body`, where each of the `count` parameters opens a level.
static Expr *hoist_lambda(Hoister *hoister, uint32_t count, Variable **parameters, Expr *body)
{
    for (uint32_t i = 0; i < count; i++) {
        g_ptr_array_add(hoister->hoisted, g_array_new(FALSE, FALSE, sizeof(Binding)));
        set_level(hoister, parameters[i]);
    }
    body = hoist(hoister, body);
    for (uint32_t first = count, end = count; first-- > 0;) {
        g_autoptr(GArray) bindings = g_ptr_array_steal_index(hoister->hoisted, hoister->hoisted->len - 1);
        if (bindings->len > 0 || first == 0) {
            body = expr_lambda(hoister->program, end - first, parameters + first, body);
            body = expr_let(hoister->program, bindings->len, (Binding *)bindings->data, body);
            end = first;
        }
    }
    return body;
}

// The function and its first arguments may be a free expression, though the whole call is not.
static Expr *hoist_apply(Hoister *hoister, Expr *expr)
{
    Program *program = hoister->program;
    for (uint32_t count = expr->count - 1; count > 0; count--) {
        Expr *start = expr_apply(program, expr->apply.head, count, expr->apply.arguments);
        uint32_t level = level_of(hoister, start);
        if (level < hoister->hoisted->len && does_work(program, start)) {
            expr = expr_apply(program, move_out(hoister, start, level), expr->count - count,
                              expr->apply.arguments + count);
            break;
        }
    }
    return expr_map(program, expr, hoist, hoister);
}

static Expr *hoist(void *context, Expr *expr)
{
    Hoister *hoister = context;
    Program *program = hoister->program;
    if (expr->kind == EXPR_FUNCTION)
        return expr_function(program, stage_of(program, expr->function));
    if (does_work(program, expr)) {
        uint32_t level = level_of(hoister, expr);
        if (level < hoister->hoisted->len)
            return move_out(hoister, expr, level);
    }
    if (expr->kind == EXPR_LAMBDA)
        return hoist_lambda(hoister, expr->count, expr->lambda.parameters, expr->lambda.body);
    if (expr->kind == EXPR_APPLY)
        return hoist_apply(hoister, expr);
    set_levels_of(hoister, expr);
    return expr_map(program, expr, hoist, hoister);
}

Expr *pass_hoist(Program *program, Function *function, Expr *body)
{
    if (function->origin == ORIGIN_LIBRARY || expr_size(body, LARGEST_OPTIMISED) > LARGEST_OPTIMISED)
        return body;
    g_autoptr(GHashTable) levels = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) hoisted = g_ptr_array_new();
    Hoister hoister = {program, function, levels, hoisted, 0};

    // A body that is evaluated once is at level 1 with nothing below it; any other shares level 0 between its calls.
    g_ptr_array_add(hoisted, NULL);
    hoister.lowest = function->arity == 0 || lowered_of(program, function)->runs_once;
    for (uint32_t i = 0; i < function->arity; i++)
        set_level(&hoister, function->parameters[i]);
    return hoist(&hoister, body);
}
