// Common subterms. In term graph rewriting, equal calls in a rule are one node; here that extends to the conditions and
// right-hand sides of all the rules that match the same arguments.
#include "rules/passes/passes.h"

enum { MOST_WORK = 50 * 1000 * 1000 }; // the size of an expression times the subterms shared in it

// The calls met so far. Each has a variable, so their arguments are variables, constants or constructors of those.
typedef struct {
    Program *program;
    GHashTable *buckets; // the hash of a call to a list of places in `bindings`
    GArray *bindings;    // each after those that it uses
    bool repeats;        // whether any was met twice
} SubtermSharer;

static bool is_term(const Expr *expr)
{
    if (expr->kind != EXPR_APPLY && expr->kind != EXPR_CONSTRUCT)
        return expr_is_atom(expr);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (!is_term(expr_child(expr, i)))
            return false;
    }
    return true;
}

static guint hash_term(gconstpointer term)
{
    const Expr *expr = term;
    if (expr->kind == EXPR_CONSTANT)
        return value_is_node(expr->constant) ? value_node(expr->constant)->head : (guint)expr->constant;
    if (expr_is_atom(expr))
        return g_direct_hash(expr->variable);
    guint hash = expr->kind == EXPR_CONSTRUCT ? expr->construct.symbol->id : 0;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        hash = hash * 31 + hash_term(expr_child(expr, i));
    return hash;
}

// Recurses on all fields but the last, along which numerals and lists are deep; gives up below `depth`.
static bool equal_constants(const Symbols *symbols, Value left, Value right, uint32_t depth)
{
    while (left != right) {
        if (depth == 0 || !value_is(left, NODE_CONSTRUCTOR) || !value_is(right, NODE_CONSTRUCTOR) ||
            value_node(left)->head != value_node(right)->head)
            return false;
        uint32_t last = node_size(symbols, value_node(left)) - 1;
        for (uint32_t i = 0; i < last; i++) {
            if (!equal_constants(symbols, value_node(left)->fields[i], value_node(right)->fields[i], depth - 1))
                return false;
        }
        left = value_node(left)->fields[last];
        right = value_node(right)->fields[last];
    }
    return true;
}

static bool equal_terms(const Symbols *symbols, const Expr *left, const Expr *right)
{
    if (left->kind != right->kind || left->count != right->count)
        return false;
    if (left->kind == EXPR_CONSTANT)
        return equal_constants(symbols, left->constant, right->constant, EXPR_MAX_DEPTH);
    if (expr_is_atom(left))
        return left->variable == right->variable;
    if (left->kind == EXPR_CONSTRUCT && left->construct.symbol != right->construct.symbol)
        return false;
    for (uint32_t i = 0, count = expr_child_count(left); i < count; i++) {
        if (!equal_terms(symbols, expr_child(left, i), expr_child(right, i)))
            return false;
    }
    return true;
}

// Replaces every call by a variable, innermost first, so that the terms compared stay small.
static Expr *name_calls(void *context, Expr *expr)
{
    SubtermSharer *sharer = context;
    expr = expr_map(sharer->program, expr, name_calls, sharer);
    if (expr->kind != EXPR_APPLY || !is_term(expr))
        return expr;

    gpointer hash = GUINT_TO_POINTER(hash_term(expr));
    GSList *bucket = g_hash_table_lookup(sharer->buckets, hash);
    for (const GSList *entry = bucket; entry; entry = entry->next) {
        const Binding *binding = &g_array_index(sharer->bindings, Binding, GPOINTER_TO_UINT(entry->data));
        if (equal_terms(sharer->program->symbols, binding->value, expr)) {
            sharer->repeats = true;
            return expr_variable(sharer->program, binding->variable);
        }
    }
    g_hash_table_steal(sharer->buckets, hash);
    g_hash_table_insert(sharer->buckets, hash, g_slist_prepend(bucket, GUINT_TO_POINTER(sharer->bindings->len)));
    Binding binding = {variable_new(sharer->program, NULL), expr};
    g_array_append_val(sharer->bindings, binding);
    return expr_variable(sharer->program, binding.variable);
}

static Expr *share(void *program, Expr *expr)
{
    // The branches of a CASE of a variable, and a function's failure, have nothing to share with each other.
    if ((expr->kind == EXPR_CASE && expr->select.subject->kind == EXPR_VARIABLE) ||
        (expr->kind == EXPR_TRY && expr->attempt.second->kind == EXPR_FAIL))
        return expr_map(program, expr, share, program);

    g_autoptr(GHashTable) buckets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    g_autoptr(GArray) bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
    SubtermSharer sharer = {program, buckets, bindings, false};
    Expr *shared = name_calls(&sharer, expr);
    if (!sharer.repeats)
        return expr;
    if (expr_size(expr, MOST_WORK / bindings->len) > MOST_WORK / bindings->len)
        return expr_map(program, expr, share, program);
    for (guint i = bindings->len; i-- > 0;) {
        const Binding *binding = &g_array_index(bindings, Binding, i);
        shared = sink_binding(program, binding->variable, binding->value, shared);
    }
    return shared;
}

Expr *pass_subterms(Program *program, Expr *body)
{
    return share(program, body);
}
