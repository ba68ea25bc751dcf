// Unfolding and folding the right sides of the current rules.
#include <inttypes.h>

#include "rules/variables.h"
#include "strategies/transform/instance.h"
#include "strategies/transform/unfold/state.h"

enum { LARGEST_RULE = 1000 }; // subexpressions

typedef struct {
    Knowledge knowledge;
    Function *function;
    uint64_t wanted, seen; // calls, by number
    Equation made;         // the rule, with the progress of this step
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

// The library has a function of the same name for each type.
static bool is_version(const Function *function, const Function *wanted)
{
    return function == wanted || (function_is_library(wanted, function->name) &&
                                  function_is_library(function, wanted->name) && function->body && function->arity > 0);
}

// The call to unfold, outermost and leftmost first, and what it unfolds to.
static const Expr *find_call(Unfolder *unfolder, const Expr *expr, Expr **unfolded)
{
    Unfolding *derivation = unfolder->knowledge.derivation;
    Function *function =
        expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION ? expr->apply.head->function : NULL;
    if (function && is_version(function, unfolder->function) && expr->count >= function->arity &&
        (++unfolder->seen == unfolder->wanted || unfolder->wanted == 0)) {
        Expr *head = expr_function(derivation->program, equations_for(derivation, function));
        *unfolded = rewrite_unfold(&unfolder->knowledge.rewriter, expr_with_child(derivation->program, expr, 0, head));
        const Symbol *private = *unfolded ? find_private(&derivation->naming, *unfolded) : NULL;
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
        return expr_substitute(program, expr_refresh(program, context, NULL), hole, value);
    for (uint32_t i = value->kind == EXPR_CASE ? 1 : value->count; i < expr_child_count(value); i++)
        value = expr_with_child(program, value, i, fill_needed(program, context, hole, expr_child(value, i)));
    return value;
}

// Unfolds one call, or one in each branch. `component` is the bit of the component that `expr` is the whole of, or 0.
static Expr *unfold_in(Unfolder *unfolder, Expr *expr, uint32_t component)
{
    Unfolding *derivation = unfolder->knowledge.derivation;
    Program *program = derivation->program;
    Expr *unfolded = NULL;
    bool by_branch = expr->kind == EXPR_CASE && unfolder->wanted == 0;
    const Expr *call = find_call(unfolder, by_branch ? expr->select.subject : expr, &unfolded);
    for (uint32_t i = 1; !call && by_branch && i < expr_child_count(expr); i++) {
        Expr *branch = unfold_in(unfolder, expr_child(expr, i), 0);
        expr = branch == expr_child(expr, i) ? expr : expr_with_child(program, expr, i, branch);
    }
    if (!call)
        return expr;

    Variable *hole = variable_new(program, NULL);
    Expr *context = rewrite_replace(program, expr, call, expr_variable(program, hole));
    bool needed = needs_first(derivation, context, hole, derivation->current->commutes);
    const Subject *subject = subject_of(derivation, unfolder->function);
    if (needed && !(subject && subject->definition)) {
        Unfolded witness = {call->apply.head->function, component, unfolder->made.unfolded};
        unfolder->made.unfolded = arena_copy(program->arena, &witness, sizeof witness);
        unfolder->made.progress |= component;
    }
    if (needed && uses_only_variables_of(call, expr))
        return fill_needed(program, context, hole, unfolded);
    return expr_substitute(program, context, hole, unfolded);
}

// Unfolds in each component of a tupled rule, and in each of its bindings.
static Expr *unfold_in_tuple(Unfolder *unfolder, Expr *expr)
{
    if (expr->kind != EXPR_LET && expr->kind != EXPR_CONSTRUCT)
        return unfold_in(unfolder, expr, 0);
    for (uint32_t i = 0; i < expr_child_count(expr); i++) {
        Expr *before = expr_child(expr, i);
        Expr *after = i == expr->count ? unfold_in_tuple(unfolder, before)
                                       : unfold_in(unfolder, before, expr->kind == EXPR_CONSTRUCT ? 1U << i : 0);
        expr = after == before ? expr : expr_with_child(unfolder->knowledge.derivation->program, expr, i, after);
    }
    return expr;
}

bool check_rule_size(const Expr *body, guint rule, GError **error)
{
    return expr_size(body, LARGEST_RULE) <= LARGEST_RULE ||
           refuse_step(error, "rule %u would have more than %d parts", rule, LARGEST_RULE);
}

void commit_rules(Subject *subject, Expr *const *bodies)
{
    for (guint i = 0; i < subject->equations->len; i++) {
        Equation *equation = &g_array_index(subject->equations, Equation, i);
        *equation->body = bodies[i] ? bodies[i] : *equation->body;
    }
    subject->changed = true;
}

static bool refuse_unfolding(Unfolding *derivation, const Unfolder *unfolder, GError **error)
{
    const char *name = print_name(derivation->printer, unfolder->function);
    if (unfolder->private && (g_str_equal(name, "sum") || g_str_equal(name, "product")))
        return refuse_step(error,
                           "'%s' can be unfolded only on a list of Int or Integer, where the order of the operations "
                           "does not matter; write it with 'foldl'",
                           name);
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

bool derivation_unfold(Unfolding *derivation, Function *function, uint64_t call, uint64_t rule, GError **error)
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
    g_autoptr(GArray) made = g_array_copy(subject->equations);
    Unfolder unfolder = {.function = function, .wanted = call};
    bool applied = false;
    for (guint i = 0; i < subject->equations->len; i++) {
        const Equation *equation = &g_array_index(subject->equations, Equation, i);
        if (rule != EVERY_RULE && rule != i + 1)
            continue;
        knowledge_start(&unfolder.knowledge, derivation, equation);
        unfolder.seen = 0;
        unfolder.made = *equation;
        Expr *before = expr_refresh(derivation->program, *equation->body, NULL); // a call is told by its address
        Expr *after = subject->components > 1 ? unfold_in_tuple(&unfolder, before) : unfold_in(&unfolder, before, 1);
        if (after == before)
            continue;
        if (!check_rule_size(after, i + 1, error))
            return false;
        bodies[i] = rewrite_simplify(&unfolder.knowledge.rewriter, after);
        g_array_index(made, Equation, i) = unfolder.made;
        applied = true;
    }
    if (!applied)
        return refuse_unfolding(derivation, &unfolder, error);
    g_array_unref(subject->equations);
    subject->equations = g_steal_pointer(&made);
    commit_rules(subject, bodies);
    return true;
}

static bool is_defined_before(const Unfolding *derivation, const Subject *first, const Subject *second)
{
    guint places[2];
    g_ptr_array_find(derivation->subjects, first, &places[0]);
    g_ptr_array_find(derivation->subjects, second, &places[1]);
    return places[0] < places[1];
}

// Whether each component of a rule that has made no progress calls, after a fold, only what was defined before it.
static bool is_safe_fold(const Unfolding *derivation, const Subject *folded, const Equation *equation, Expr *body,
                         const GArray *selections)
{
    const Subject *subject = derivation->current;
    for (uint32_t i = 0; i < subject->components && !is_defined_before(derivation, folded, subject); i++) {
        if (equation->progress >> i & 1)
            continue;
        if (folded != subject || subject->components == 1)
            return false;
        const Expr *component = component_of(derivation, body, i);
        for (guint j = 0; j < selections->len; j++) {
            const ComponentSelection *selection = &g_array_index(selections, ComponentSelection, j);
            if (selection->component >= i && expr_uses(component, selection->field) > 0)
                return false;
        }
    }
    return true;
}

static bool mentions(const Expr *expr, const Function *function, bool by_name)
{
    bool found = expr->kind == EXPR_FUNCTION &&
                 (by_name ? g_str_equal(expr->function->name, function->name) : expr->function == function);
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = mentions(expr_child(expr, i), function, by_name);
    return found;
}

// A function of the definition that the rules have only at another type, or NULL.
static const Function *find_other_type(const Expr *definition, const Expr *rules)
{
    const Function *found = definition->kind == EXPR_FUNCTION ? definition->function : NULL;
    if (found)
        return !found->parent && mentions(rules, found, true) && !mentions(rules, found, false) ? found : NULL;
    for (uint32_t i = 0; !found && i < expr_child_count(definition); i++)
        found = find_other_type(expr_child(definition, i), rules);
    return found;
}

static bool refuse_fold(Unfolding *derivation, const Subject *folded, Expr *sought, GError **error)
{
    const Function *other = find_other_type(sought, derivation->current->tree);
    g_autofree char *hint =
        other ? g_strdup_printf(
                    "; it uses '%s' at another type than these rules do, so give the definition a type with '::'",
                    print_name(derivation->printer, other))
              : g_strdup("");
    return refuse_step(error, "there is no instance of %s'%s' to fold%s",
                       folded->components > 1 ? "all the components of " : "", show_expr(derivation, sought), hint);
}

// For a definition such as `f x ++ y`, gives `f x` and the case of the unit law by which that is an instance; or NULL.
static Expr *beside_accumulator(Unfolding *derivation, const Expr *definition, Law **law, LawCase **used)
{
    const Function *operation = expr_callee(definition);
    if (!operation || !law_unit_of(derivation->library.append, operation) ||
        (operation->primitive && !derivation->library.has_types))
        return NULL;
    *law = derivation_built_in(derivation, LAW_UNIT, operation->name);
    for (LawCase *each = (*law)->cases; each; each = each->next) {
        bool unit_is_last = each->sides[FORWARDS]->apply.arguments[1]->kind == EXPR_CONSTANT;
        const Expr *accumulator = definition->apply.arguments[unit_is_last];
        Expr *rest = definition->apply.arguments[!unit_is_last];
        if (expr_callee(each->sides[FORWARDS]) == operation && accumulator->kind == EXPR_VARIABLE &&
            expr_uses(rest, accumulator->variable) == 0) {
            *used = each;
            return rest;
        }
    }
    return NULL;
}

bool derivation_fold(Unfolding *derivation, Function *function, uint64_t rule, bool adds_unit, GError **error)
{
    if (!check_rule_number(derivation, rule, error))
        return false;
    const Subject *folded = subject_of(derivation, function);
    if (!folded || !folded->definition)
        return refuse_step(error,
                           "only what the script defines can be folded; folding '%s' would undo a step of evaluation",
                           function->name);
    Law *unit = NULL;
    LawCase *used = NULL;
    Expr *bare = adds_unit ? beside_accumulator(derivation, folded->definition, &unit, &used) : NULL;
    if (adds_unit && !bare)
        return refuse_step(error, "'using unit' needs a definition such as 'f x ++ y', where 'y' is used once and the "
                                  "operation is '++', or '+' or '*' on Int or Integer");

    Subject *subject = derivation->current;
    g_autofree Expr **bodies = g_new0(Expr *, subject->equations->len);
    bool applied = false;
    for (guint i = 0; i < subject->equations->len; i++) {
        const Equation *equation = &g_array_index(subject->equations, Equation, i);
        if (rule != EVERY_RULE && rule != i + 1)
            continue;
        g_autoptr(GArray) selections = g_array_new(false, false, sizeof(ComponentSelection));
        bodies[i] =
            folded->components > 1
                ? fold_components(derivation->program, *equation->body, function, folded->definition, selections)
                : fold_instances(derivation->program, *equation->body, function, folded->definition, VALUE_UNIT);
        if (bare)
            bodies[i] = fold_instances(derivation->program, bodies[i], function, bare,
                                       law_unit_of(derivation->library.append, expr_callee(folded->definition)));
        applied |= bodies[i] != *equation->body;
        if (bodies[i] != *equation->body && !is_safe_fold(derivation, folded, equation, bodies[i], selections))
            return refuse_step(
                error,
                "this fold makes no progress: it gives '%s', which may loop where the source ends. First "
                "unfold the call that rule %u evaluates first%s",
                show_equation(derivation, equation, bodies[i]), i + 1,
                subject->components > 1 ? " in each component, unless that only selects from those to its left" : "");
    }
    if (!applied)
        return refuse_fold(derivation, folded, bare ? bare : folded->definition, error);
    if (bare)
        record_use(derivation, unit, used, BACKWARDS);
    commit_rules(subject, bodies);
    return true;
}
