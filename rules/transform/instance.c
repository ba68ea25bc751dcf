#include "rules/transform/instance.h"

#include "graph/integer.h"
#include "rules/transform/rewrite.h"
#include "rules/transform/target.h"
#include "rules/variables.h"

enum { LARGEST_COMPARED = 2000 }; // constants that differ in address are opened up to this many times

typedef struct {
    Program *program;
    Function *function;
    Expr *body;
    Expr **arguments;     // found so far
    GHashTable *partners; // a variable that the left side binds to the right side's
    GHashTable *inner;    // those of the right side
    uint32_t opened;
} Matcher;

static bool matches(Matcher *matcher, Expr *left, Expr *right, bool with_parameters);

static void pair(Matcher *matcher, const Variable *left, const Variable *right)
{
    g_hash_table_insert(matcher->partners, (gpointer)left, (gpointer)right);
    g_hash_table_add(matcher->inner, (gpointer)right);
}

// Whether two expressions of one kind and count are the same but for their subexpressions. Pairs what they bind.
static bool same_node(Matcher *matcher, const Expr *left, const Expr *right)
{
    switch (left->kind) {
    case EXPR_VARIABLE:
    case EXPR_NEXT: {
        const Variable *partner = g_hash_table_lookup(matcher->partners, left->variable);
        return (partner ? partner : left->variable) == right->variable;
    }
    case EXPR_CONSTANT:
        return value_is_integer(left->constant) && value_is_integer(right->constant) &&
               integer_compare(left->constant, right->constant) == 0;
    case EXPR_FUNCTION:
        return left->function == right->function;
    case EXPR_CONSTRUCT:
        return left->construct.symbol == right->construct.symbol;
    case EXPR_FAIL:
        return g_str_equal(left->message, right->message);
    case EXPR_STRICT:
        pair(matcher, left->strict.variable, right->strict.variable);
        return true;
    case EXPR_TRY:
        pair(matcher, left->attempt.label, right->attempt.label);
        return true;
    default:
        break;
    }
    for (uint32_t i = 0; left->kind == EXPR_LET && i < left->count; i++)
        pair(matcher, left->let.bindings[i].variable, right->let.bindings[i].variable);
    for (uint32_t i = 0; left->kind == EXPR_CASE && i < left->count; i++) {
        const Alternative *ours = &left->select.alternatives[i];
        const Alternative *theirs = &right->select.alternatives[i];
        if (alternative_head(ours) != alternative_head(theirs))
            return false;
        for (uint32_t j = 0; ours->symbol && j < ours->symbol->arity; j++)
            pair(matcher, ours->fields[j], theirs->fields[j]);
    }
    return true;
}

// An argument stands outside the instance, so it uses nothing that is bound within, and jumps nowhere.
static bool take_argument(Matcher *matcher, uint32_t position, Expr *expr)
{
    g_autoptr(VariableSet) used = variable_set_new();
    g_autoptr(VariableSet) labels = variable_set_new();
    expr_add_free(expr, used, labels);
    for (guint i = 0; i < used->order->len; i++) {
        if (g_hash_table_contains(matcher->inner, used->order->pdata[i]))
            return false;
    }
    if (matcher->arguments[position])
        return matches(matcher, matcher->arguments[position], expr, false);
    matcher->arguments[position] = expr;
    return labels->order->len == 0;
}

static bool matches(Matcher *matcher, Expr *left, Expr *right, bool with_parameters)
{
    for (uint32_t i = 0; with_parameters && left->kind == EXPR_VARIABLE && i < matcher->function->arity; i++) {
        if (matcher->function->parameters[i] == left->variable)
            return take_argument(matcher, i, right);
    }
    if (left->kind == EXPR_CONSTANT && right->kind == EXPR_CONSTANT && left->constant == right->constant)
        return true;
    if (left->kind == EXPR_CONSTANT && matcher->opened++ > LARGEST_COMPARED)
        return false;
    left = rewrite_opened(matcher->program, left);
    right = left->kind == EXPR_CONSTRUCT ? rewrite_opened(matcher->program, right) : right;
    if (left->kind != right->kind || left->count != right->count || !same_node(matcher, left, right))
        return false;
    for (uint32_t i = 0; i < expr_child_count(left); i++) {
        if (!matches(matcher, expr_child(left, i), expr_child(right, i), with_parameters))
            return false;
    }
    return true;
}

static Expr *fold(void *context, Expr *expr)
{
    Matcher *matcher = context;
    Function *function = matcher->function;
    g_autofree Expr **arguments = matcher->arguments = g_new0(Expr *, function->arity);
    g_hash_table_remove_all(matcher->partners);
    g_hash_table_remove_all(matcher->inner);
    matcher->opened = 0;
    if (!matches(matcher, matcher->body, expr, true))
        return expr_map(matcher->program, expr, fold, context);
    for (uint32_t i = 0; i < function->arity; i++)
        arguments[i] = arguments[i] ? fold(context, arguments[i]) : expr_constant(matcher->program, VALUE_UNIT);
    return expr_call(matcher->program, function, arguments);
}

Expr *fold_instances(Program *program, Expr *expr, Function *function, Expr *body)
{
    if (expr_is_atom(body))
        return expr; // everything would be an instance, and so would its argument
    g_autoptr(GHashTable) partners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
    return fold(&(Matcher){program, function, body, NULL, partners, inner, 0}, expr);
}
