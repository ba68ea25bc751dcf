// Checks that laws have not made a loop of rules that ended.
//
// A law may undo an unfolding: `f (x : xs) = x : f xs` is true, and used backwards it brings back the call that was
// unfolded. But it can bring back only calls of the functions that it uses, directly or not, which are called tainted
// here. So functions that call each other still end if each of their rules has made its progress by unfolding one that
// is not tainted. Otherwise a function may only call itself, on a part of one argument, and then its rules have just
// one solution.
#include "rules/lower.h"
#include "strategies/transform/unfold/state.h"

static Expr *source_body(void *data, Function *function)
{
    Unfolding *derivation = data;
    if (!function->body)
        return NULL;
    Program *program = derivation->program;
    Expr *both[] = {lower_lifted(program, function), lower_lifted(program, equations_for(derivation, function))};
    return both[0] == both[1] ? both[0] : expr_construct(program, symbols_tuple(program->symbols, 2), both);
}

static Expr *target_body(void *data, Function *function)
{
    Unfolding *derivation = data;
    const Subject *subject = subject_of(derivation, function);
    return subject ? subject->tree : function->body ? lower_lifted(derivation->program, function) : NULL;
}

static bool mentions_any(const Expr *expr, GHashTable *functions)
{
    bool found = expr->kind == EXPR_FUNCTION && g_hash_table_contains(functions, expr->function);
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = mentions_any(expr_child(expr, i), functions);
    return found;
}

// The functions of the target that the subject calls, and that call it in turn.
static GHashTable *circle_of(Unfolding *derivation, const Subject *subject)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    add_reached(subject->tree, target_body, derivation, reached);
    GHashTable *circle = g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(reached, subject->function))
        g_hash_table_add(circle, subject->function);
    for (guint known = 0; known < g_hash_table_size(circle);) {
        known = g_hash_table_size(circle);
        GHashTableIter each;
        g_hash_table_iter_init(&each, reached);
        for (gpointer function; g_hash_table_iter_next(&each, &function, NULL);) {
            const Expr *body = target_body(derivation, function);
            if (body && mentions_any(body, circle))
                g_hash_table_add(circle, function);
        }
    }
    return circle;
}

// Whether `expr` is what the rule's pattern for `variable` matches, or if not `whole` a part of that.
static bool is_part(const Equation *equation, const Expr *expr, const Variable *variable, bool whole)
{
    if (whole && expr->kind == EXPR_VARIABLE && expr->variable == variable)
        return true;
    const Test *test = equation_test(equation, variable, true);
    const Symbol *symbol = test ? test->taken->symbol : NULL;
    bool is_rebuilt = whole && expr->kind == EXPR_CONSTRUCT && expr->construct.symbol == symbol;
    for (uint32_t i = 0; symbol && i < symbol->arity; i++) {
        Variable *field = test->taken->fields[i];
        if (!whole && (is_part(equation, expr, field, true) || is_part(equation, expr, field, false)))
            return true;
        is_rebuilt = is_rebuilt && is_part(equation, expr->construct.fields[i], field, true);
    }
    return is_rebuilt;
}

static bool descends(const Function *function, uint32_t position, const Equation *equation, const Expr *expr)
{
    if (expr->kind == EXPR_FUNCTION)
        return expr->function != function;
    bool recurs = expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION &&
                  expr->apply.head->function == function && expr->count > position;
    if (recurs && !is_part(equation, expr->apply.arguments[position], function->parameters[position], false))
        return false;
    for (uint32_t i = recurs; i < expr_child_count(expr); i++) {
        if (!descends(function, position, equation, expr_child(expr, i)))
            return false;
    }
    return true;
}

static bool is_structural(const Subject *subject)
{
    const Equation *equations = (Equation *)subject->equations->data;
    for (uint32_t position = 0; position < subject->function->arity; position++) {
        guint i = 0;
        while (i < subject->equations->len && descends(subject->function, position, &equations[i], *equations[i].body))
            i++;
        if (i == subject->equations->len)
            return true;
    }
    return false;
}

// A tainted function that the circle's progress rests on, or NULL. A rule of the source is its own function's progress.
static const Function *lost_progress(const Unfolding *derivation, Function *function, GHashTable *circle,
                                     GHashTable *tainted)
{
    const Subject *subject = subject_of(derivation, function);
    if (!subject || !subject->definition)
        return g_hash_table_contains(tainted, function) ? function : NULL;
    for (guint i = 0; i < subject->equations->len; i++) {
        const Equation *equation = &g_array_index(subject->equations, Equation, i);
        const Function *lost = NULL;
        uint32_t kept = 0;
        for (const Unfolded *unfolded = equation->unfolded; unfolded; unfolded = unfolded->next) {
            if (g_hash_table_contains(tainted, unfolded->function))
                lost = unfolded->function;
            else
                kept |= unfolded->components;
        }
        if (kept != equation->progress && mentions_any(*equation->body, circle))
            return lost;
    }
    return NULL;
}

static void add_tainted(Unfolding *derivation, const Subject *subject, GHashTable *tainted)
{
    for (const Applied *applied = subject->applied; applied; applied = applied->next) {
        add_reached(applied->law->sides[FORWARDS], source_body, derivation, tainted);
        add_reached(applied->law->sides[BACKWARDS], source_body, derivation, tainted);
    }
}

static bool check_circle(Unfolding *derivation, const Subject *subject, GError **error)
{
    g_autoptr(GHashTable) circle = circle_of(derivation, subject);
    if (g_hash_table_size(circle) == 0 || (g_hash_table_size(circle) == 1 && is_structural(subject)))
        return true;
    g_autoptr(GHashTable) tainted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < derivation->subjects->len; i++) {
        const Subject *other = derivation->subjects->pdata[i];
        if (g_hash_table_contains(circle, other->function))
            add_tainted(derivation, other, tainted);
    }
    const GPtrArray *functions = derivation->program->functions;
    for (guint i = 0; i < functions->len; i++) {
        const Function *lost = g_hash_table_contains(circle, functions->pdata[i])
                                   ? lost_progress(derivation, functions->pdata[i], circle, tainted)
                                   : NULL;
        if (lost)
            return refuse_step(
                error,
                "after this step '%s' may loop where the source ends: a law in its rules uses '%s', and "
                "may have undone a step of that. It may then call only itself, on a part of one argument",
                subject->function->name, lost->name);
    }
    return true;
}

bool derivation_check_ending(Unfolding *derivation, GError **error)
{
    for (guint i = 0; i < derivation->subjects->len; i++) {
        const Subject *subject = derivation->subjects->pdata[i];
        if (subject->applied && !check_circle(derivation, subject, error))
            return false;
    }
    return true;
}
