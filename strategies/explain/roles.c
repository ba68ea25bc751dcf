#include "strategies/explain/roles.h"

#include "rules/lower.h"
#include "rules/print.h"

enum { DEEPEST_CALL = 4 };

typedef struct {
    Program *program;
    Function *function;
    uint32_t position;
    GHashTable *derived; // the variables whose values are made from the parameter
    uint32_t depth;      // of calls that have been followed
    Role role;
} Tracing;

static bool trace(Tracing *tracing, const Expr *expr);

// A recursive call's result does not count as made from the parameter: comparing two of those tests no argument.
static bool trace_call(Tracing *tracing, const Expr *call)
{
    const Function *head = expr_callee(call);
    if (function_is_library(head, "$!") || function_is_library(head, "$")) {
        Expr *const *operands = call->apply.arguments;
        return trace_call(tracing, expr_apply(tracing->program, operands[0], 1, &operands[1]));
    }
    Function *callee = call->apply.head->kind == EXPR_FUNCTION ? call->apply.head->function : NULL;
    bool is_own = callee && callee->origin == ORIGIN_PROGRAM && callee->body;
    bool derived = trace(tracing, call->apply.head);
    bool news = false;
    for (uint32_t i = 0; i < call->count; i++) {
        const Expr *argument = call->apply.arguments[i];
        if (!trace(tracing, argument))
            continue;
        derived = true;
        if (callee == tracing->function && i == tracing->position)
            tracing->role.grows |= argument->kind != EXPR_VARIABLE || argument->variable != callee->parameters[i];
        else if (is_own && i < callee->arity)
            news |= g_hash_table_add(tracing->derived, callee->parameters[i]);
    }
    if (callee == tracing->function) {
        tracing->role.branches |= tracing->depth > 0;
        return false;
    }
    if (news && tracing->depth < DEEPEST_CALL && g_hash_table_add(tracing->derived, callee)) {
        tracing->depth++;
        trace(tracing, lower_lifted(tracing->program, callee));
        tracing->depth--;
    }
    return derived;
}

static void note_test(Tracing *tracing, const Expr *select)
{
    tracing->role.decides = true;
    for (uint32_t i = 0; i < select->count; i++) {
        const Alternative *alternative = &select->select.alternatives[i];
        for (uint32_t j = 0; alternative->symbol && j < alternative->symbol->arity; j++)
            g_hash_table_add(tracing->derived, alternative->fields[j]);
    }
}

// Returns whether the value of `expr` is made from the parameter.
static bool trace(Tracing *tracing, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return g_hash_table_contains(tracing->derived, expr->variable);
    if (expr->kind == EXPR_APPLY)
        return trace_call(tracing, expr);
    bool derived = false;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (!trace(tracing, expr_child(expr, i)))
            continue;
        if (expr->kind == EXPR_LET && i < expr->count)
            g_hash_table_add(tracing->derived, expr->let.bindings[i].variable);
        else if (expr->kind == EXPR_STRICT && i == 0)
            g_hash_table_add(tracing->derived, expr->strict.variable);
        else if (expr->kind == EXPR_CASE && i == 0)
            note_test(tracing, expr);
        else
            derived = true;
    }
    return derived;
}

// The most times that one way through `expr` names the function.
static uint32_t recursions(const Expr *expr, const Function *function)
{
    uint32_t always = expr->kind == EXPR_FUNCTION && expr->function == function;
    uint32_t in_a_branch = 0;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        uint32_t times = recursions(expr_child(expr, i), function);
        if (expr->kind == EXPR_TRY || (expr->kind == EXPR_CASE && i > 0))
            in_a_branch = MAX(in_a_branch, times);
        else
            always += times;
    }
    return always + in_a_branch;
}

Role role_of(Program *program, Function *function, uint32_t position)
{
    g_autoptr(GHashTable) derived = g_hash_table_new(NULL, NULL);
    g_hash_table_add(derived, function->parameters[position]);
    Tracing tracing = {program, function, position, derived, .depth = 0};
    trace(&tracing, lower_lifted(program, function));
    tracing.role.branches |= recursions(lower_lifted(program, function), function) > 1;
    return tracing.role;
}
