// From A-normal form back to nested expressions.
#include <string.h>

#include "rules/passes/strictness.h"
#include "rules/readback.h"

typedef struct {
    Program *program;
    GHashTable *evaluated; // variables that hold a value here
    unsigned depth;        // of inlined functions
} Tidier;

enum { DEEPEST_INLINED = 100 };

typedef enum { FIRST_NOTHING, FIRST_IT, FIRST_OTHER } First;

// What `expr` evaluates first: `variable`, something else, or nothing since it is a value.
static First evaluated_first(const Tidier *tidier, const Expr *expr, const Variable *variable)
{
    if (expr->kind == EXPR_VARIABLE && expr->variable == variable)
        return FIRST_IT;
    if (expr->kind == EXPR_CONSTANT || expr->kind == EXPR_CONSTRUCT ||
        (expr->kind == EXPR_VARIABLE && g_hash_table_contains(tidier->evaluated, expr->variable)))
        return FIRST_NOTHING;
    First first = FIRST_OTHER;
    if (expr->kind == EXPR_LET) {
        first = evaluated_first(tidier, expr->let.body, variable);
    } else if (expr_primitive(expr) || expr->kind == EXPR_STRICT) {
        uint32_t left = expr->kind == EXPR_APPLY;
        first = evaluated_first(tidier, expr_child(expr, left), variable);
        if (first == FIRST_NOTHING)
            first = evaluated_first(tidier, expr_child(expr, left + 1), variable);
    } else if (expr_callee(expr)) {
        const Demand *demand = demand_of(tidier->program, expr_callee(expr));
        first = FIRST_NOTHING;
        for (uint32_t i = 0; i < demand->count && first == FIRST_NOTHING; i++)
            first = evaluated_first(tidier, expr->apply.arguments[demand->arguments[i]], variable);
    } else if (expr->kind == EXPR_CASE || expr->kind == EXPR_TRY || expr->kind == EXPR_APPLY) {
        first = evaluated_first(tidier, expr_child(expr, 0), variable);
    }
    return first == FIRST_IT ? FIRST_IT : FIRST_OTHER;
}

static bool is_under_lambda(const Expr *expr, const Variable *variable)
{
    if (expr->kind == EXPR_LAMBDA)
        return expr_uses(expr, variable) > 0;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (is_under_lambda(expr_child(expr, i), variable))
            return true;
    }
    return false;
}

static Expr *bind(Program *program, Variable *variable, Expr *value, Expr *body)
{
    uint32_t uses = expr_uses(body, variable);
    if (uses == 0 || expr_is_atom(value) || (uses == 1 && !is_under_lambda(body, variable)))
        return expr_substitute(program, body, variable, value);
    return expr_let(program, 1, &(Binding){variable, value}, body);
}

static Expr *tidy(void *context, Expr *expr);

static Expr *tidy_strict(Tidier *tidier, Expr *strict)
{
    Program *program = tidier->program;
    Variable *variable = strict->strict.variable;
    Expr *value = tidy(tidier, strict->strict.value);
    Expr *body = strict->strict.body;
    if (evaluated_first(tidier, value, NULL) == FIRST_NOTHING)
        return bind(program, variable, value, tidy(tidier, body));

    Variable *holder = value->kind == EXPR_VARIABLE ? value->variable : variable;
    if (holder != variable)
        body = expr_substitute(program, body, variable, value);
    g_hash_table_add(tidier->evaluated, holder);
    body = tidy(tidier, body);
    g_hash_table_remove(tidier->evaluated, holder);
    if (evaluated_first(tidier, body, holder) == FIRST_IT)
        return bind(program, variable, value, body);
    return expr_strict(program, variable, value, body);
}

// Turns a call of one of the machine's own comparisons back into the primitive that it is named after. One that is
// under way also takes a list of further pairs to compare, and is turned back only if that list is empty.
static Expr *as_comparison(Program *program, Expr *call)
{
    const Function *callee = expr_callee(call);
    const Expr *last = call->apply.arguments[call->count - 1];
    if (!callee->host || call->count < 2 ||
        (call->count > 2 && (last->kind != EXPR_CONSTANT || last->constant != VALUE_NIL)))
        return call;
    size_t length = strcspn(callee->name, ",");
    for (Primitive primitive = PRIMITIVE_EQUAL; primitive <= PRIMITIVE_COMPARE; primitive++) {
        Function *function = program->primitives[primitive];
        if (strlen(function->name) == length && strncmp(function->name, callee->name, length) == 0)
            return expr_call(program, function, call->apply.arguments);
    }
    return call;
}

static Expr *tidy_call(Tidier *tidier, Expr *call)
{
    Program *program = tidier->program;
    Function *callee = expr_callee(call);
    const Lowered *lowered = callee->lowered;
    if (lowered && lowered->original)
        return expr_call(program, lowered->original, call->apply.arguments);
    if (lowered && lowered->runs_once)
        return expr_function(program, callee->parent);
    if (callee->origin != ORIGIN_INTERNAL || !callee->body || tidier->depth == DEEPEST_INLINED)
        return as_comparison(program, call);

    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    g_autofree Variable **parameters = g_new(Variable *, callee->arity);
    for (uint32_t i = 0; i < callee->arity; i++) {
        parameters[i] = variable_new(program, callee->parameters[i]->name);
        g_hash_table_insert(renaming, callee->parameters[i], parameters[i]);
    }
    tidier->depth++;
    Expr *body = tidy(tidier, expr_refresh(program, callee->body, renaming));
    tidier->depth--;
    for (uint32_t i = callee->arity; i-- > 0;)
        body = bind(program, parameters[i], call->apply.arguments[i], body);
    return body;
}

// `if a < b then True else False` is how A-normal form says `a < b`.
static bool only_repeats_truth(const Expr *select)
{
    for (uint32_t i = 0; i < select->count; i++) {
        const Alternative *alternative = &select->select.alternatives[i];
        if (!alternative->symbol || alternative->symbol->id > SYMBOL_TRUE || alternative->body->kind != EXPR_CONSTANT ||
            alternative->body->constant != VALUE_ATOM(alternative->symbol->id))
            return false;
    }
    return select->count == 2;
}

static Expr *tidy(void *context, Expr *expr)
{
    Tidier *tidier = context;
    Program *program = tidier->program;
    if (expr->kind == EXPR_STRICT)
        return tidy_strict(tidier, expr);
    if (expr->kind == EXPR_LET && expr->count > 1) {
        Expr *split = pass_groups(program, expr);
        if (split->kind != EXPR_LET || split->count < expr->count)
            return tidy(tidier, split);
    }
    expr = expr_map(program, expr, tidy, tidier);
    if (is_plain_let(expr))
        return bind(program, expr->let.bindings->variable, expr->let.bindings->value, expr->let.body);
    if (expr->kind == EXPR_CASE && only_repeats_truth(expr))
        return expr->select.subject;
    return expr_callee(expr) ? tidy_call(tidier, expr) : expr;
}

Expr *readback_tidy(Program *program, Expr *expr)
{
    g_autoptr(GHashTable) evaluated = g_hash_table_new(NULL, NULL);
    return tidy(&(Tidier){program, evaluated, 0}, expr);
}
