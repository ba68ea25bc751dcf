#include "strategies/transform/instance.h"

#include <string.h>

#include "graph/real.h"
#include "rules/lower.h"
#include "rules/print.h"
#include "rules/variables.h"
#include "strategies/transform/rewrite.h"
#include "strategies/transform/target.h"

enum {
    LARGEST_COMPARED = 2000, // constants that differ in address are opened up to this many times
    MOST_TUPLES = 100,       // folded in one expression, where a selection may itself be an instance
};

typedef struct {
    Program *program;
    Function *function;
    Expr *body;
    Value unused;         // the argument for a parameter that the body does not use
    Expr **arguments;     // found so far
    GHashTable *partners; // a variable that the left side binds to the right side's
    GHashTable *inner;    // those of the right side
    GHashTable *alike;    // a lifted function of the left side to the right side's
    uint32_t opened;
} InstanceMatcher;

static InstanceMatcher matcher_new(Program *program, Function *function, Expr *body)
{
    return (InstanceMatcher){.program = program,
                             .function = function,
                             .body = body,
                             .partners = g_hash_table_new(NULL, NULL),
                             .inner = g_hash_table_new(NULL, NULL),
                             .alike = g_hash_table_new(NULL, NULL)};
}

static void matcher_clear(InstanceMatcher *matcher)
{
    g_hash_table_unref(matcher->partners);
    g_hash_table_unref(matcher->inner);
    g_hash_table_unref(matcher->alike);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InstanceMatcher, matcher_clear)

static bool matches(InstanceMatcher *matcher, Expr *left, Expr *right, bool with_parameters);

static void pair(InstanceMatcher *matcher, const Variable *left, const Variable *right)
{
    g_hash_table_insert(matcher->partners, (gpointer)left, (gpointer)right);
    g_hash_table_add(matcher->inner, (gpointer)right);
}

// A lambda, a section or a local function that is written twice is lifted into two functions, with the same rules.
static bool same_function(InstanceMatcher *matcher, Function *left, Function *right)
{
    if (left == right || g_hash_table_lookup(matcher->alike, left) == right)
        return true;
    if (!left->parent || !right->parent || left->arity != right->arity || g_hash_table_contains(matcher->alike, left))
        return false;
    g_hash_table_insert(matcher->alike, left, right);

    // The functions may name their parameters by variables of the expressions around them.
    g_autoptr(GHashTable) partners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
    InstanceMatcher within = {
        .program = matcher->program, .partners = partners, .inner = inner, .alike = matcher->alike};
    for (uint32_t i = 0; i < left->arity; i++)
        pair(&within, left->parameters[i], right->parameters[i]);
    return matches(&within, lower_lifted(within.program, left), lower_lifted(within.program, right), false);
}

static bool same_symbol(InstanceMatcher *matcher, const Symbol *left, const Symbol *right)
{
    return left->function && right->function ? same_function(matcher, left->function, right->function) : left == right;
}

// Whether two expressions of one kind and count are the same but for their subexpressions. Pairs what they bind.
static bool same_node(InstanceMatcher *matcher, const Expr *left, const Expr *right)
{
    switch (left->kind) {
    case EXPR_VARIABLE:
    case EXPR_NEXT: {
        const Variable *partner = g_hash_table_lookup(matcher->partners, left->variable);
        return (partner ? partner : left->variable) == right->variable;
    }
    case EXPR_CONSTANT:
        return numbers_are_same(left->constant, right->constant);
    case EXPR_FUNCTION:
        return same_function(matcher, left->function, right->function);
    case EXPR_CONSTRUCT:
        return same_symbol(matcher, left->construct.symbol, right->construct.symbol);
    case EXPR_FAIL:
        return g_str_equal(failure_reason(left), failure_reason(right));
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

static bool is_modest_number(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && value_is_small(expr->constant) &&
           ABS(value_small(expr->constant)) < G_MAXINT32;
}

// What is left of `expr` without the numbers that it adds, which are added to `offset`; NULL if nothing is.
static Expr *without_offset(Expr *expr, int64_t *offset)
{
    for (Primitive sign; (sign = expr_primitive(expr)) == PRIMITIVE_ADD || sign == PRIMITIVE_SUBTRACT;
         expr = expr->apply.arguments[0]) {
        const Expr *number = expr->apply.arguments[1];
        if (!is_modest_number(number))
            return expr;
        *offset += sign == PRIMITIVE_ADD ? value_small(number->constant) : -value_small(number->constant);
    }
    if (!is_modest_number(expr))
        return expr;
    *offset += value_small(expr->constant);
    return NULL;
}

// Whether `expr` is `argument` plus `offset`, as `n - 2` is `n - 1` less one.
static bool is_offset_from(InstanceMatcher *matcher, Expr *expr, Expr *argument, int64_t offset)
{
    int64_t own = 0;
    Expr *left = without_offset(argument, &offset);
    Expr *right = without_offset(expr, &own);
    return own == offset && (left && right ? matches(matcher, left, right, false) : left == right);
}

// An argument stands outside the instance, so it uses nothing that is bound within, and jumps nowhere.
static bool take_argument(InstanceMatcher *matcher, uint32_t position, int64_t offset, Expr *expr)
{
    g_autoptr(VariableSet) used = variable_set_new();
    g_autoptr(VariableSet) labels = variable_set_new();
    expr_add_free(expr, used, labels);
    for (guint i = 0; i < used->order->len; i++) {
        if (g_hash_table_contains(matcher->inner, used->order->pdata[i]))
            return false;
    }
    if (matcher->arguments[position])
        return is_offset_from(matcher, expr, matcher->arguments[position], offset);
    matcher->arguments[position] = expr;
    return labels->order->len == 0;
}

static bool matches(InstanceMatcher *matcher, Expr *left, Expr *right, bool with_parameters)
{
    int64_t offset = 0;
    const Expr *base = with_parameters ? without_offset(left, &offset) : NULL;
    for (uint32_t i = 0; base && base->kind == EXPR_VARIABLE && i < matcher->function->arity; i++) {
        if (matcher->function->parameters[i] == base->variable && (base == left || matcher->arguments[i]))
            return take_argument(matcher, i, offset, right);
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

// Whether `expr` is an instance of `general` that agrees with the arguments found so far. It fills in the others.
static bool is_instance(InstanceMatcher *matcher, Expr *general, Expr *expr)
{
    g_hash_table_remove_all(matcher->partners);
    g_hash_table_remove_all(matcher->inner);
    g_hash_table_remove_all(matcher->alike);
    matcher->opened = 0;
    return matches(matcher, general, expr, true);
}

static Expr *fold(void *context, Expr *expr)
{
    InstanceMatcher *matcher = context;
    Function *function = matcher->function;
    g_autofree Expr **arguments = matcher->arguments = g_new0(Expr *, function->arity);
    if (!is_instance(matcher, matcher->body, expr))
        return expr_map(matcher->program, expr, fold, context);
    for (uint32_t i = 0; i < function->arity; i++)
        arguments[i] = arguments[i] ? fold(context, arguments[i]) : expr_constant(matcher->program, matcher->unused);
    return expr_call(matcher->program, function, arguments);
}

Expr *fold_instances(Program *program, Expr *expr, Function *function, Expr *body, Value unused)
{
    if (expr_is_atom(body))
        return expr; // everything would be an instance, and so would its argument
    g_auto(InstanceMatcher) matcher = matcher_new(program, function, body);
    matcher.unused = unused;
    return fold(&matcher, expr);
}

bool match_instance(Program *program, uint32_t count, Variable **variables, Expr *general, Expr *expr, Expr **values)
{
    Function function = {.arity = count, .parameters = variables};
    g_auto(InstanceMatcher) matcher = matcher_new(program, &function, general);
    matcher.arguments = memset(values, 0, count * sizeof(Expr *));
    return is_instance(&matcher, general, expr);
}

typedef struct {
    InstanceMatcher *matcher;
    GArray *selections;
    unsigned folded;
    Variable *result; // of the call that is being tried
    uint32_t found;   // a bit for each of its components that has an instance
} Tupler;

static Expr *selection_of(Tupler *tupler, uint32_t component)
{
    Program *program = tupler->matcher->program;
    const Symbol *symbol = tupler->matcher->body->construct.symbol;
    Alternative only = {.symbol = symbol, .fields = ARENA_NEW(program->arena, Variable *, symbol->arity)};
    for (uint32_t i = 0; i < symbol->arity; i++)
        only.fields[i] = variable_new(program, NULL);
    only.body = expr_variable(program, only.fields[component]);
    g_array_append_vals(tupler->selections, &(ComponentSelection){only.fields[component], component}, 1);
    tupler->found |= 1U << component;
    return expr_case(program, expr_variable(program, tupler->result), 1, &only, expr_fail(program, WRONG_TYPE));
}

static Expr *with_selections(void *context, Expr *expr)
{
    Tupler *tupler = context;
    const Expr *tuple = tupler->matcher->body;
    for (uint32_t i = 0; i < tuple->count; i++) {
        if (is_instance(tupler->matcher, tuple->construct.fields[i], expr))
            return selection_of(tupler, i);
    }
    return expr_map(tupler->matcher->program, expr, with_selections, context);
}

// `scope` under a call with the matcher's arguments; or NULL if one is missing, or a component has no instance.
static Expr *under_call(Tupler *tupler, Expr *scope)
{
    const InstanceMatcher *matcher = tupler->matcher;
    for (uint32_t i = 0; i < matcher->function->arity; i++) {
        if (!matcher->arguments[i] || !uses_only_variables_of(matcher->arguments[i], scope))
            return NULL;
    }
    tupler->result = variable_new(matcher->program, NULL);
    tupler->found = 0;
    Expr *body = with_selections(tupler, scope);
    if (tupler->found != (1U << matcher->body->count) - 1)
        return NULL;
    Binding call = {tupler->result, expr_call(matcher->program, matcher->function, matcher->arguments)};
    return expr_let(matcher->program, 1, &call, body);
}

// Folds `scope` for the first arguments that an instance of some component within `part` suggests; or returns NULL.
static Expr *fold_once(Tupler *tupler, Expr *scope, Expr *part)
{
    InstanceMatcher *matcher = tupler->matcher;
    Expr *folded = NULL;
    for (uint32_t i = 0; !folded && i < matcher->body->count; i++) {
        memset(matcher->arguments, 0, matcher->function->arity * sizeof(Expr *));
        folded = is_instance(matcher, matcher->body->construct.fields[i], part) ? under_call(tupler, scope) : NULL;
    }
    for (uint32_t i = 0; !folded && i < expr_child_count(part); i++)
        folded = fold_once(tupler, scope, expr_child(part, i));
    return folded;
}

static Expr *fold_scope(void *context, Expr *scope);

// Arguments that use a variable which is bound within need a call there.
static Expr *fold_inner_scopes(void *context, Expr *expr)
{
    bool binds = expr->kind == EXPR_CASE || expr->kind == EXPR_LET || expr->kind == EXPR_STRICT;
    return expr_map(((Tupler *)context)->matcher->program, expr, binds ? fold_scope : fold_inner_scopes, context);
}

static Expr *fold_scope(void *context, Expr *scope)
{
    Tupler *tupler = context;
    for (Expr *folded; tupler->folded < MOST_TUPLES && (folded = fold_once(tupler, scope, scope)); tupler->folded++)
        scope = folded;
    return fold_inner_scopes(context, scope);
}

Expr *fold_components(Program *program, Expr *expr, Function *function, Expr *tuple, GArray *selections)
{
    g_auto(InstanceMatcher) matcher = matcher_new(program, function, tuple);
    g_autofree Expr **arguments = g_new(Expr *, function->arity + 1); // never NULL, since it is given to memset
    matcher.arguments = arguments;
    return fold_scope(&(Tupler){.matcher = &matcher, .selections = selections}, expr);
}
