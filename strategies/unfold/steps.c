// Unfolding and folding the right sides of the current rules.
#include <inttypes.h>

#include "rules/transform/instance.h"
#include "rules/variables.h"
#include "strategies/unfold/state.h"

enum { LARGEST_RULE = 1000 }; // subexpressions

typedef struct {
    Knowledge knowledge;
    Function *function;
    uint64_t wanted, seen; // calls, by number
    bool progress;
    const Expr *undecided; // the first call that could not be unfolded
    const Symbol *private; // of the library, that an unfolding would have brought in
} Unfolder;

static const Symbol *find_private(const Naming *naming, const Expr *expr)
{
    const Symbol *symbol = expr->kind == EXPR_FUNCTION    ? expr->function->symbol
                           : expr->kind == EXPR_CONSTRUCT ? expr->construct.symbol
                                                          : NULL;
    symbol = symbol && !naming_allows(naming, symbol) ? symbol : NULL;
    for (uint32_t i = 0; !symbol && expr->kind == EXPR_CASE && i < expr->count; i++) {
        const Symbol *tested = expr->select.alternatives[i].symbol;
        symbol = tested && !naming_allows(naming, tested) ? tested : NULL;
    }
    for (uint32_t i = 0; !symbol && i < expr_child_count(expr); i++)
        symbol = find_private(naming, expr_child(expr, i));
    return symbol;
}

// The call to unfold, outermost and leftmost first, and what it unfolds to.
static const Expr *find_call(Unfolder *unfolder, const Expr *expr, Expr **unfolded)
{
    const Function *function = unfolder->function;
    if (expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION && expr->apply.head->function == function &&
        expr->count >= function->arity && (++unfolder->seen == unfolder->wanted || unfolder->wanted == 0)) {
        *unfolded = rewrite_unfold(&unfolder->knowledge.rewriter, expr);
        const Symbol *private = *unfolded ? find_private(&unfolder->knowledge.derivation->naming, *unfolded) : NULL;
        if (*unfolded && !private)
            return expr;
        unfolder->private = unfolder->private ? unfolder->private : private;
        unfolder->undecided = unfolder->undecided ? unfolder->undecided : expr;
    }
    const Expr *call = NULL;
    for (uint32_t i = 0; !call && i < expr_child_count(expr); i++)
        call = find_call(unfolder, expr_child(expr, i), unfolded);
    return call;
}

// `context` with `value` for its hole, which it evaluates first. So the tests in `value` may come before all of it:
// `f (if c then a else b)` becomes `if c then f a else f b`, where there may be more to unfold.
static Expr *fill_needed(Program *program, Expr *context, const Variable *hole, Expr *value)
{
    if (value->kind == EXPR_FAIL)
        return value;
    if (value->kind != EXPR_CASE && value->kind != EXPR_LET)
        return expr_substitute(program, rewrite_copy(program, context), hole, value);
    for (uint32_t i = value->kind == EXPR_CASE ? 1 : value->count; i < expr_child_count(value); i++)
        value = expr_with_child(program, value, i, fill_needed(program, context, hole, expr_child(value, i)));
    return value;
}

static bool uses_only_variables_of(const Expr *part, const Expr *whole)
{
    g_autoptr(VariableSet) outer = variable_set_new();
    expr_add_free(whole, outer, NULL);
    guint count = outer->order->len;
    expr_add_free(part, outer, NULL);
    return outer->order->len == count;
}

static Expr *unfold_in(Unfolder *unfolder, Expr *expr, bool is_whole)
{
    Derivation *derivation = unfolder->knowledge.derivation;
    Program *program = derivation->program;
    Expr *unfolded = NULL;
    bool by_branch = expr->kind == EXPR_CASE && unfolder->wanted == 0;
    const Expr *call = find_call(unfolder, by_branch ? expr->select.subject : expr, &unfolded);
    for (uint32_t i = 1; !call && by_branch && i < expr_child_count(expr); i++) {
        Expr *branch = unfold_in(unfolder, expr_child(expr, i), false);
        expr = branch == expr_child(expr, i) ? expr : expr_with_child(program, expr, i, branch);
    }
    if (!call)
        return expr;

    Variable *hole = variable_new(program, NULL);
    Expr *context = rewrite_replace(program, expr, call, expr_variable(program, hole));
    bool needed = first_needed(derivation, context) == hole;
    const Subject *subject = subject_of(derivation, unfolder->function);
    unfolder->progress |= needed && is_whole && !(subject && subject->definition);
    if (needed && uses_only_variables_of(call, expr))
        return fill_needed(program, context, hole, unfolded);
    return expr_substitute(program, context, hole, unfolded);
}

// Sets the right sides to `bodies`, where those are not NULL.
static void commit(Subject *subject, Expr *const *bodies, const bool *progress)
{
    for (guint i = 0; i < subject->equations->len; i++) {
        Equation *equation = &g_array_index(subject->equations, Equation, i);
        *equation->body = bodies[i] ? bodies[i] : *equation->body;
        equation->has_progress |= progress && progress[i];
    }
    subject->changed = true;
}

static bool refuse_unfolding(Derivation *derivation, const Unfolder *unfolder, GError **error)
{
    const char *name = unfolder->function->name;
    if (unfolder->private)
        return refuse_step(error,
                           "'%s' cannot be unfolded: the library defines it with a helper, '%s'; define your own", name,
                           unfolder->private->name);
    if (unfolder->undecided)
        return refuse_step(error,
                           "the arguments in '%s' do not say which equation applies; instantiate or unfold them first",
                           show_expr(derivation, (Expr *)unfolder->undecided));
    if (unfolder->wanted > 0)
        return refuse_step(error, "there is no call %" PRIu64 " of '%s' to unfold", unfolder->wanted, name);
    return refuse_step(error, "there is no call of '%s' to unfold", name);
}

bool derivation_unfold(Derivation *derivation, Function *function, uint64_t call, uint64_t rule, GError **error)
{
    if (!check_rule_number(derivation, rule, error))
        return false;
    if (!function->body || function->primitive || function_is_library(function, PLACED_ERROR))
        return refuse_step(error, "'%s' is built in, and has no equations to unfold", function->name);
    if (function->arity == 0)
        return refuse_step(error, "'%s' is a constant, and unfolding it would compute it again at each use",
                           function->name);

    Subject *subject = derivation->current;
    g_autofree Expr **bodies = g_new0(Expr *, subject->equations->len);
    g_autofree bool *progress = g_new0(bool, subject->equations->len);
    Unfolder unfolder = {.function = function, .wanted = call};
    bool applied = false;
    for (guint i = 0; i < subject->equations->len; i++) {
        const Equation *equation = &g_array_index(subject->equations, Equation, i);
        if (rule != EVERY_RULE && rule != i + 1)
            continue;
        knowledge_start(&unfolder.knowledge, derivation, equation);
        unfolder.seen = 0;
        unfolder.progress = false;
        Expr *before = rewrite_copy(derivation->program, *equation->body); // a call is told by its address
        Expr *after = unfold_in(&unfolder, before, true);
        if (after == before)
            continue;
        if (expr_size(after, LARGEST_RULE) > LARGEST_RULE)
            return refuse_step(error, "rule %u would have more than %d parts", i + 1, LARGEST_RULE);
        bodies[i] = rewrite_simplify(&unfolder.knowledge.rewriter, after);
        progress[i] = unfolder.progress;
        applied = true;
    }
    if (applied)
        commit(subject, bodies, progress);
    return applied || refuse_unfolding(derivation, &unfolder, error);
}

static bool is_defined_before(const Derivation *derivation, const Subject *first, const Subject *second)
{
    guint places[2];
    g_ptr_array_find(derivation->subjects, first, &places[0]);
    g_ptr_array_find(derivation->subjects, second, &places[1]);
    return places[0] < places[1];
}

bool derivation_fold(Derivation *derivation, Function *function, uint64_t rule, GError **error)
{
    if (!check_rule_number(derivation, rule, error))
        return false;
    const Subject *folded = subject_of(derivation, function);
    if (!folded || !folded->definition)
        return refuse_step(error,
                           "only what the script defines can be folded; folding '%s' would undo a step of evaluation",
                           function->name);

    Subject *subject = derivation->current;
    g_autofree Expr **bodies = g_new0(Expr *, subject->equations->len);
    bool applied = false;
    for (guint i = 0; i < subject->equations->len; i++) {
        const Equation *equation = &g_array_index(subject->equations, Equation, i);
        if (rule != EVERY_RULE && rule != i + 1)
            continue;
        bodies[i] = fold_instances(derivation->program, *equation->body, function, folded->definition);
        applied |= bodies[i] != *equation->body;
        if (bodies[i] != *equation->body && !equation->has_progress && !is_defined_before(derivation, folded, subject))
            return refuse_step(
                error,
                "this fold makes no progress: it gives '%s', which may loop where the source ends. First "
                "unfold the call that rule %u evaluates first",
                show_equation(derivation, equation, bodies[i]), i + 1);
    }
    if (!applied)
        return refuse_step(error, "there is no instance of '%s' to fold", show_expr(derivation, folded->definition));
    commit(subject, bodies, NULL);
    return true;
}
