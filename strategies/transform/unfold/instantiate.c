// Instantiation. A rule is split one test at a time, and only on what its right side evaluates first: matching the new
// patterns then evaluates nothing that the old rule would not, and in the same order.
#include "rules/variables.h"
#include "strategies/transform/unfold/state.h"

enum { MOST_RULES = 2000, MOST_TESTS = 200 };

// The work on one rule, which grows a tree of its own until all of it has succeeded.
typedef struct {
    Unfolding *derivation;
    GArray *equations;
    GError **error;
} Splitter;

// What a row of the patterns has still to match, from left to right.
typedef struct Wanted {
    Variable *variable;
    const Pattern *pattern;
    const struct Wanted *next;
} Wanted;

static const Wanted *want(Program *program, Variable *variable, const Pattern *pattern, const Wanted *next)
{
    if (pattern->kind != PATTERN_ANY)
        return arena_copy(program->arena, &(Wanted){variable, pattern, next}, sizeof(Wanted));
    if (!variable->name && pattern->variable)
        variable->name = pattern->variable->name;
    return next;
}

static bool check_needed(Splitter *splitter, const Equation *equation, Variable *variable)
{
    Unfolding *derivation = splitter->derivation;
    unsigned tests = 0;
    for (const Test *test = equation->tests; test; test = test->next)
        tests++;
    if (splitter->equations->len > MOST_RULES || tests > MOST_TESTS)
        return refuse_step(splitter->error, "this makes more than %d rules, or a pattern of more than %d parts",
                           MOST_RULES, MOST_TESTS);
    if (equation_test(equation, variable, false))
        return true;
    Expr *other = NULL; // a component that needs something else
    for (uint32_t i = 0; !other && i < derivation->current->components; i++) {
        Expr *component = component_of(derivation, *equation->body, i);
        other = needs_first(derivation, component, variable, derivation->current->commutes) ? NULL : component;
    }
    if (!other)
        return true;
    const Variable *needed = first_needed(derivation, other);
    const char *rule = show_equation(derivation, equation, *equation->body);
    if (derivation->current->components > 1)
        return refuse_step(splitter->error, "not every component of '%s' begins by evaluating what these patterns test",
                           rule);
    if (needed && needed->name)
        return refuse_step(
            splitter->error, "the rule '%s' evaluates '%s' first, so instantiate that first%s", rule, needed->name,
            needs_first(derivation, other, variable, true) ? ", or end this step with 'using commutativity'" : "");
    return refuse_step(
        splitter->error,
        "the rule '%s' does not begin by evaluating what these patterns test, so they could make it fail or "
        "loop where it does not",
        rule);
}

// The right side of a rule for one alternative.
static Expr *instance_of(Unfolding *derivation, const Equation *equation, Expr *body, const Variable *variable)
{
    Program *program = derivation->program;
    const Alternative *taken = equation->tests->taken;
    body = expr_refresh(program, body, NULL);
    if (taken) {
        Expr *value = taken->symbol ? expr_construct(program, taken->symbol,
                                                     expr_variables(program, taken->symbol->arity, taken->fields))
                                    : expr_constant(program, taken->constant);
        body = expr_substitute(program, body, variable, value);
    }
    Knowledge knowledge;
    knowledge_start(&knowledge, derivation, equation);
    return rewrite_simplify(&knowledge.rewriter, body);
}

// A CASE of `variable` with an alternative for each head that a row wants of it.
static Expr *test_for(Program *program, Variable *variable, const GPtrArray *rows, Expr *otherwise)
{
    g_autoptr(GArray) alternatives = g_array_new(false, false, sizeof(Alternative));
    g_autoptr(GHashTable) heads = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const Wanted *row = rows->pdata[i];
        if (!row || row->variable != variable || !g_hash_table_add(heads, GSIZE_TO_POINTER(pattern_head(row->pattern))))
            continue;
        const Symbol *symbol = row->pattern->symbol;
        Alternative alternative = {symbol, row->pattern->constant,
                                   ARENA_NEW(program->arena, Variable *, symbol ? symbol->arity : 0), otherwise};
        for (uint32_t j = 0; symbol && j < symbol->arity; j++)
            alternative.fields[j] = variable_new(program, NULL);
        g_array_append_val(alternatives, alternative);
    }
    return expr_case(program, expr_variable(program, variable), alternatives->len, (Alternative *)alternatives->data,
                     otherwise);
}

// The rows that may still match in one branch of a test, with what they want then.
static GPtrArray *rows_within(Program *program, const GPtrArray *rows, const Variable *variable,
                              const Alternative *taken)
{
    GPtrArray *within = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const Wanted *row = rows->pdata[i];
        if (!row || row->variable != variable) {
            g_ptr_array_add(within, (gpointer)row);
        } else if (taken && pattern_head(row->pattern) == alternative_head(taken)) {
            const Wanted *rest = row->next;
            for (uint32_t j = taken->symbol ? taken->symbol->arity : 0; j-- > 0;)
                rest = want(program, taken->fields[j], row->pattern->fields[j], rest);
            g_ptr_array_add(within, (gpointer)rest);
        }
    }
    return within;
}

// Adds the rules for `rows`, testing next what the first row that is not yet matched wants.
static bool split(Splitter *splitter, Equation equation, const GPtrArray *rows)
{
    Program *program = splitter->derivation->program;
    const Wanted *first = NULL;
    for (guint i = 0; i < rows->len && (!first || equation_test(&equation, first->variable, true)); i++)
        first = rows->pdata[i];
    if (!first || equation_test(&equation, first->variable, true)) {
        g_array_append_val(splitter->equations, equation);
        return true;
    }
    if (!check_needed(splitter, &equation, first->variable))
        return false;
    Expr *body = *equation.body;
    Expr *select = *equation.body = test_for(program, first->variable, rows, expr_fail(program, WRONG_TYPE));
    for (uint32_t i = 0; i < select->count + !expr_is_exhaustive(select); i++) {
        Alternative *taken = i < select->count ? &select->select.alternatives[i] : NULL;
        Equation branch = {taken ? &taken->body : &select->select.otherwise,
                           arena_copy(program->arena, &(Test){select, taken, equation.tests}, sizeof(Test)),
                           equation.progress, equation.unfolded};
        g_autoptr(GPtrArray) within = rows_within(program, rows, first->variable, taken);
        *branch.body = instance_of(splitter->derivation, &branch, body, first->variable);
        if (!split(splitter, branch, within))
            return false;
    }
    return true;
}

// A script finds a variable by its name, so each has one of its own.
static void name_variables(Program *program, const Subject *subject, const Equation *equation)
{
    g_autoptr(GPtrArray) variables = left_variables(subject, equation);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned nameless = 0; nameless < 2; nameless++) {
        for (guint i = 0; i < variables->len; i++) {
            Variable *variable = variables->pdata[i];
            if ((variable->name == NULL) != nameless)
                continue;
            const char *stem = nameless ? "y" : variable->name;
            const char *name = stem;
            for (unsigned number = 1; !g_hash_table_add(taken, (gpointer)name); number++)
                name = arena_printf(program->arena, "%s%u", stem, number);
            variable->name = name;
        }
    }
}

static Variable *variable_named(const Subject *subject, const Equation *equation, const char *name)
{
    g_autoptr(GPtrArray) variables = left_variables(subject, equation);
    for (guint i = 0; i < variables->len; i++) {
        if (g_strcmp0(((Variable *)variables->pdata[i])->name, name) == 0)
            return variables->pdata[i];
    }
    return NULL;
}

// What to put back if a later rule cannot be split.
typedef struct {
    Expr **place, *body;
} Undo;

bool derivation_instantiate(Unfolding *derivation, const char *variable, const GPtrArray *patterns, uint64_t rule,
                            GError **error)
{
    if (!check_rule_number(derivation, rule, error))
        return false;
    Subject *subject = derivation->current;
    g_autoptr(GArray) equations = g_array_new(false, false, sizeof(Equation));
    g_autoptr(GArray) undos = g_array_new(false, false, sizeof(Undo));
    bool done = true;
    for (guint i = 0; done && i < subject->equations->len; i++) {
        Equation equation = g_array_index(subject->equations, Equation, i);
        Variable *found = rule == EVERY_RULE || rule == i + 1 ? variable_named(subject, &equation, variable) : NULL;
        g_autoptr(GPtrArray) rows = g_ptr_array_new();
        for (guint j = 0; found && j < patterns->len; j++)
            g_ptr_array_add(rows, (gpointer)want(derivation->program, found, patterns->pdata[j], NULL));
        if (found)
            g_array_append_vals(undos, &(Undo){equation.body, *equation.body}, 1);
        done = split(&(Splitter){derivation, equations, error}, equation, rows);
    }
    if (undos->len == 0)
        return refuse_step(error, "there is no variable '%s' on the left of %s", variable,
                           rule ? "that rule" : "any rule");
    for (guint i = 0; !done && i < undos->len; i++)
        *g_array_index(undos, Undo, i).place = g_array_index(undos, Undo, i).body;
    if (!done)
        return false;
    for (guint i = 0; i < equations->len; i++)
        name_variables(derivation->program, subject, &g_array_index(equations, Equation, i));
    g_array_unref(subject->equations);
    subject->equations = g_steal_pointer(&equations);
    subject->changed = true;
    return true;
}
