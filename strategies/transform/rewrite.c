#include "strategies/transform/rewrite.h"

#include "rules/lower.h"
#include "rules/passes/passes.h"
#include "rules/readback.h"
#include "rules/variables.h"
#include "strategies/transform/target.h"

Expr *rewrite_opened(Program *program, Expr *expr)
{
    if (expr->kind != EXPR_CONSTANT || !value_is(expr->constant, NODE_CONSTRUCTOR))
        return expr;
    const Symbol *symbol = value_symbol(program->symbols, expr->constant);
    Expr opened = {EXPR_CONSTRUCT, symbol->arity,
                   .construct = {symbol, ARENA_NEW(program->arena, Expr *, symbol->arity)}};
    for (uint32_t i = 0; i < symbol->arity; i++)
        opened.construct.fields[i] = expr_constant(program, value_resolve(value_node(expr->constant)->fields[i]));
    return arena_copy(program->arena, &opened, sizeof opened);
}

bool uses_only_variables_of(const Expr *part, const Expr *whole)
{
    g_autoptr(VariableSet) outer = variable_set_new();
    expr_add_free(whole, outer, NULL);
    guint count = outer->order->len;
    expr_add_free(part, outer, NULL);
    return outer->order->len == count;
}

typedef struct {
    Program *program;
    const Expr *place;
    Expr *replacement;
} Replacement;

static Expr *replace(void *context, Expr *expr)
{
    const Replacement *replacement = context;
    return expr == replacement->place ? replacement->replacement
                                      : expr_map(replacement->program, expr, replace, context);
}

Expr *rewrite_replace(Program *program, Expr *expr, const Expr *place, Expr *replacement)
{
    return replace(&(Replacement){program, place, replacement}, expr);
}

static bool is_built(const Expr *expr)
{
    return expr->kind == EXPR_CONSTRUCT || (expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION &&
                                            expr->count < expr->apply.head->function->arity);
}

// `expr` with each part that takes work named in `bindings`, so that it may be copied.
static Expr *copyable(Program *program, Expr *expr, const char *name, GArray *bindings)
{
    for (; expr->kind == EXPR_LET; expr = expr->let.body)
        g_array_append_vals(bindings, expr->let.bindings, expr->count);
    if (expr_is_atom(expr))
        return expr;
    if (!is_built(expr)) {
        Binding binding = {variable_new(program, name), expr};
        g_array_append_val(bindings, binding);
        return expr_variable(program, binding.variable);
    }
    for (uint32_t i = 0; i < expr_child_count(expr); i++)
        expr = expr_with_child(program, expr, i, copyable(program, expr_child(expr, i), NULL, bindings));
    return expr;
}

// The bindings that this needs are added to `bindings`.
static Expr *bind_all(Program *program, uint32_t count, Variable *const *variables, Expr *const *values, Expr *body,
                      GArray *bindings)
{
    for (uint32_t i = 0; i < count; i++)
        body = expr_substitute(program, body, variables[i], copyable(program, values[i], variables[i]->name, bindings));
    return body;
}

static Expr *under(Program *program, const GArray *bindings, Expr *body)
{
    return expr_let(program, bindings->len, (Binding *)bindings->data, body);
}

static Expr *simplify(void *context, Expr *expr);

static Expr *simplify_case(const Rewriter *rewriter, Expr *select)
{
    Program *program = rewriter->program;
    Expr *subject = rewrite_opened(program, simplify((void *)rewriter, select->select.subject));
    if (subject->kind == EXPR_LET) {
        Expr *inner = expr_with_child(program, select, 0, subject->let.body);
        return expr_with_child(program, subject, subject->count, simplify_case(rewriter, inner));
    }
    bool known = subject->kind == EXPR_CONSTRUCT || subject->kind == EXPR_CONSTANT;
    Value head = subject->kind == EXPR_CONSTRUCT ? VALUE_ATOM(subject->construct.symbol->id) : subject->constant;
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Alternative));
    for (uint32_t i = 0; i < select->count; i++) {
        Alternative alternative = select->select.alternatives[i];
        if (known && head == alternative_head(&alternative)) {
            g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
            Expr *body = bind_all(program, subject->count, alternative.fields, subject->construct.fields,
                                  alternative.body, bindings);
            return under(program, bindings, simplify((void *)rewriter, body));
        }
        if (known || (subject->kind == EXPR_VARIABLE &&
                      rewriter->excludes(rewriter->data, subject->variable, alternative_head(&alternative))))
            continue;
        alternative.body = simplify((void *)rewriter, alternative.body);
        g_array_append_val(open, alternative);
    }
    Expr *otherwise = simplify((void *)rewriter, select->select.otherwise);
    return open->len == 0 ? otherwise : expr_case(program, subject, open->len, (Alternative *)open->data, otherwise);
}

static Expr *simplify(void *context, Expr *expr)
{
    const Rewriter *rewriter = context;
    Program *program = rewriter->program;
    if (expr->kind == EXPR_CASE)
        return simplify_case(rewriter, expr);
    if (is_plain_let(expr)) {
        g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
        Expr *value = simplify(context, expr->let.bindings->value);
        Expr *body = bind_all(program, 1, &expr->let.bindings->variable, &value, expr->let.body, bindings);
        return under(program, bindings, simplify(context, body));
    }
    expr = expr_map(program, expr, simplify, context);
    if (expr->kind == EXPR_TRY &&
        (expr_uses(expr->attempt.first, expr->attempt.label) <= 1 || expr_child_count(expr->attempt.second) == 0))
        return expr_substitute(program, expr->attempt.first, expr->attempt.label, expr->attempt.second);
    Primitive primitive = expr_primitive(expr);
    if (!primitive || (expr->apply.arguments[0]->kind != EXPR_CONSTANT && !is_built(expr->apply.arguments[0])))
        return expr;
    if (primitive == PRIMITIVE_SEQ)
        return expr->apply.arguments[1];
    bool constant = expr->apply.arguments[0]->kind == EXPR_CONSTANT && expr->apply.arguments[1]->kind == EXPR_CONSTANT;
    Value value = constant ? rewriter->compute(rewriter->data, expr) : NO_VALUE;
    return value ? expr_constant(program, value) : expr;
}

Expr *rewrite_simplify(const Rewriter *rewriter, Expr *expr)
{
    return readback_tidy(rewriter->program, simplify((void *)rewriter, expr));
}

// Patterns are tests of variables, and guards of anything else.
static bool starts_with_pattern(const Expr *expr)
{
    while (expr->kind == EXPR_LET || expr->kind == EXPR_TRY)
        expr = expr->kind == EXPR_LET ? expr->let.body : expr->attempt.first;
    return expr->kind == EXPR_CASE && expr->select.subject->kind == EXPR_VARIABLE;
}

Expr *rewrite_unfold(const Rewriter *rewriter, const Expr *call)
{
    Program *program = rewriter->program;
    Function *function = call->apply.head->function;
    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    g_autofree Variable **parameters = g_new(Variable *, function->arity);
    Expr *body = lower_lifted(program, function);
    for (uint32_t i = 0; i < function->arity; i++) {
        parameters[i] = variable_new(program, function->parameters[i]->name);
        g_hash_table_insert(renaming, function->parameters[i], parameters[i]);
    }
    body = expr_refresh(program, body, renaming);

    // A `case` of something else is no part of choosing the equation, though match compilation has named its subject.
    g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
    body =
        bind_all(program, function->arity, parameters, call->apply.arguments, readback_tidy(program, body), bindings);
    body = simplify((void *)rewriter, body);
    if (starts_with_pattern(body))
        return NULL;
    return expr_apply(program, readback_tidy(program, under(program, bindings, body)), call->count - function->arity,
                      call->apply.arguments + function->arity);
}
