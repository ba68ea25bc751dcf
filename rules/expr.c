#include "rules/expr.h"

#include "rules/program.h"

#define COPY(program, array, count) arena_copy((program)->arena, array, (count) * sizeof *(array))

static Expr *expr_new(Program *program, Expr model)
{
    return COPY(program, &model, 1);
}

Variable *variable_new(Program *program, const char *name)
{
    Variable variable = {.name = name ? arena_string(program->arena, name) : NULL};
    return COPY(program, &variable, 1);
}

Pattern *pattern_any(Program *program, Variable *variable)
{
    Pattern pattern = {.kind = PATTERN_ANY, .variable = variable};
    return COPY(program, &pattern, 1);
}

Pattern *pattern_constant(Program *program, Value constant)
{
    Pattern pattern = {.kind = PATTERN_CONSTANT, .constant = program_keep(program, constant)};
    return COPY(program, &pattern, 1);
}

Pattern *pattern_constructor(Program *program, const Symbol *symbol, Pattern *const *fields)
{
    Pattern pattern = {.kind = PATTERN_CONSTRUCTOR, .symbol = symbol, .fields = COPY(program, fields, symbol->arity)};
    return COPY(program, &pattern, 1);
}

Expr *expr_variable(Program *program, Variable *variable)
{
    return expr_new(program, (Expr){.kind = EXPR_VARIABLE, .variable = variable});
}

Expr **expr_variables(Program *program, uint32_t count, Variable *const *variables)
{
    Expr **exprs = ARENA_NEW(program->arena, Expr *, count);
    for (uint32_t i = 0; i < count; i++)
        exprs[i] = expr_variable(program, variables[i]);
    return exprs;
}

Expr *expr_constant(Program *program, Value constant)
{
    if (value_is_node(constant))
        value_node(constant)->closed = true;
    return expr_new(program, (Expr){.kind = EXPR_CONSTANT, .constant = program_keep(program, constant)});
}

Expr *expr_function(Program *program, Function *function)
{
    return expr_new(program, (Expr){.kind = EXPR_FUNCTION, .function = function});
}

Expr *expr_apply(Program *program, Expr *head, uint32_t count, Expr *const *arguments)
{
    if (count == 0)
        return head;
    // `(f a) b` is built as `f a b`, so that every pass sees how many arguments a function is given.
    uint32_t earlier = head->kind == EXPR_APPLY ? head->count : 0;
    Expr **all = ARENA_NEW(program->arena, Expr *, earlier + count);
    for (uint32_t i = 0; i < earlier + count; i++)
        all[i] = i < earlier ? head->apply.arguments[i] : arguments[i - earlier];
    return expr_new(program, (Expr){EXPR_APPLY, earlier + count, .apply = {earlier ? head->apply.head : head, all}});
}

Expr *expr_call(Program *program, Function *function, Expr *const *arguments)
{
    return expr_apply(program, expr_function(program, function), function->arity, arguments);
}

Expr *expr_construct(Program *program, const Symbol *symbol, Expr *const *fields)
{
    for (uint32_t i = 0; i < symbol->arity; i++) {
        if (fields[i]->kind != EXPR_CONSTANT) {
            Expr **copy = COPY(program, fields, symbol->arity);
            return expr_new(program, (Expr){EXPR_CONSTRUCT, symbol->arity, .construct = {symbol, copy}});
        }
    }
    g_autofree Value *values = g_new(Value, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++)
        values[i] = fields[i]->constant;
    return expr_constant(program, value_build(symbol, values));
}

Expr *expr_lambda(Program *program, uint32_t count, Variable *const *parameters, Expr *body)
{
    if (count == 0)
        return body;
    return expr_new(
        program, (Expr){EXPR_LAMBDA, count, .lambda = {.parameters = COPY(program, parameters, count), .body = body}});
}

Expr *expr_placed(Expr *lambda, Form form, Span span)
{
    lambda->lambda.form = form;
    lambda->lambda.span = span;
    return lambda;
}

Expr *expr_let(Program *program, uint32_t count, const Binding *bindings, Expr *body)
{
    if (count == 0)
        return body;
    return expr_new(program, (Expr){EXPR_LET, count, .let = {COPY(program, bindings, count), body}});
}

Expr *expr_strict(Program *program, Variable *variable, Expr *value, Expr *body)
{
    return expr_new(program, (Expr){.kind = EXPR_STRICT, .strict = {variable, value, body}});
}

Expr *expr_match(Program *program, uint32_t width, Expr *const *subjects, uint32_t count, const Clause *clauses,
                 Variable *label, Expr *otherwise)
{
    Expr **own_subjects = COPY(program, subjects, width);
    Clause *own_clauses = COPY(program, clauses, count);
    return expr_new(program, (Expr){EXPR_MATCH, count, .match = {width, own_subjects, own_clauses, label, otherwise}});
}

Expr *expr_case(Program *program, Expr *subject, uint32_t count, const Alternative *alternatives, Expr *otherwise)
{
    if (count == 0)
        return expr_strict(program, variable_new(program, NULL), subject, otherwise);
    Alternative *copy = COPY(program, alternatives, count);
    return expr_new(program, (Expr){EXPR_CASE, count, .select = {subject, copy, otherwise}});
}

Expr *expr_if(Program *program, Expr *condition, Expr *then, Expr *otherwise)
{
    const Alternative alternatives[] = {
        {.symbol = symbols_get(program->symbols, SYMBOL_TRUE), .body = then},
        {.symbol = symbols_get(program->symbols, SYMBOL_FALSE), .body = otherwise},
    };
    Expr *failure = expr_new(program, (Expr){.kind = EXPR_FAIL, .message = "a condition is neither True nor False"});
    return expr_case(program, condition, 2, alternatives, failure);
}

Expr *expr_try(Program *program, Variable *label, Expr *first, Expr *second)
{
    return expr_new(program, (Expr){.kind = EXPR_TRY, .attempt = {label, first, second}});
}

Expr *expr_next(Program *program, Variable *label)
{
    return expr_new(program, (Expr){.kind = EXPR_NEXT, .label = label});
}

Expr *expr_fail(Program *program, const char *message)
{
    return expr_new(program, (Expr){.kind = EXPR_FAIL, .message = arena_string(program->arena, message)});
}

Expr *expr_copy(Program *program, const Expr *expr)
{
    Expr *copy = expr_new(program, *expr);
    if (expr->kind == EXPR_APPLY) {
        copy->apply.arguments = COPY(program, expr->apply.arguments, expr->count);
    } else if (expr->kind == EXPR_CONSTRUCT) {
        copy->construct.fields = COPY(program, expr->construct.fields, expr->count);
    } else if (expr->kind == EXPR_LET) {
        copy->let.bindings = COPY(program, expr->let.bindings, expr->count);
    } else if (expr->kind == EXPR_MATCH) {
        copy->match.subjects = COPY(program, expr->match.subjects, expr->match.width);
        copy->match.clauses = COPY(program, expr->match.clauses, expr->count);
    } else if (expr->kind == EXPR_CASE) {
        copy->select.alternatives = COPY(program, expr->select.alternatives, expr->count);
    }
    return copy;
}

Expr *expr_with_child(Program *program, const Expr *expr, uint32_t index, Expr *child)
{
    if (expr->kind == EXPR_APPLY && index == 0)
        return expr_apply(program, child, expr->count, expr->apply.arguments);
    Expr *copy = expr_copy(program, expr);
    *expr_child_slot(copy, index) = child;
    return copy;
}

Expr *expr_map(Program *program, Expr *expr, ExprRewrite *rewrite, void *context)
{
    Expr *result = expr;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        Expr *child = expr_child(expr, i);
        Expr *rewritten = rewrite(context, child);
        if (rewritten == child)
            continue;
        if (result == expr)
            result = expr_copy(program, expr);
        *expr_child_slot(result, i) = rewritten;
    }
    if (result->kind == EXPR_APPLY && result->apply.head->kind == EXPR_APPLY)
        return expr_apply(program, result->apply.head, result->count, result->apply.arguments);
    if (result != expr && result->kind == EXPR_CONSTRUCT)
        return expr_construct(program, result->construct.symbol, result->construct.fields);
    return result;
}

uint32_t pattern_tests(uint32_t count, Pattern *const *patterns)
{
    uint32_t tests = 0;
    for (uint32_t i = 0; i < count; i++) {
        tests += patterns[i]->kind != PATTERN_ANY;
        if (patterns[i]->kind == PATTERN_CONSTRUCTOR)
            tests += pattern_tests(patterns[i]->symbol->arity, patterns[i]->fields);
    }
    return tests;
}

Function *expr_callee(const Expr *expr)
{
    if (expr->kind != EXPR_APPLY || expr->apply.head->kind != EXPR_FUNCTION)
        return NULL;
    Function *function = expr->apply.head->function;
    return function->arity == expr->count ? function : NULL;
}

bool expr_is_exhaustive(const Expr *select)
{
    const Alternative *alternatives = select->select.alternatives;
    for (uint32_t i = 0; i < select->count; i++) {
        const Symbol *symbol = alternatives[i].symbol;
        if (!symbol || symbol->siblings != select->count ||
            symbol->id - symbol->rank != alternatives->symbol->id - alternatives->symbol->rank)
            return false;
    }
    return select->count > 0;
}
