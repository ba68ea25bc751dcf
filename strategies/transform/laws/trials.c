// Tests a law: both sides are run on the same generated values, and the results are compared part by part.
//
// A law is false if its sides differ on finite values that have no undefined part. Where they differ only in that one
// side has no result, because it needs an undefined part or runs too long, the law may replace that side alone.
#include "graph/real.h"
#include "rules/effects.h"
#include "rules/lower.h"
#include "rules/variables.h"
#include "strategies/transform/laws/law.h"
#include "strategies/transform/rewrite.h"

enum {
    SEED = 1993,
    FEWEST_PASSED = 20,
    TRIAL_STEPS = 100 * 1000, // for one side
    TRIAL_BYTES = 16 << 20,
    MOST_OBSERVED = 400, // parts of a result
    MOST_NUMBERS = 200,  // taken from the tested functions
    MOST_APPLIED = 8,    // arguments that sides which are functions are given
    LONGEST_SHOWN = 200, // characters of a value
};

// Sizes grow within a round, so the first counterexample is a small one. A round ends early once `patience` of its
// trials have run too long.
static const struct {
    uint32_t trials, largest, patience;
    bool is_extreme, is_partial;
} rounds[] = {{400, 16, 80, false, false}, {60, 3, 4, true, false}, {200, 5, 20, false, true}};

// What a trial has found.
enum {
    FOUND_CLASH = 1,
    FOUND_FAILURE = 2,                  // only the left side fails; the next bit is for the right side
    FOUND_RUNAWAY = FOUND_FAILURE << 2, // only the left side runs too long; the next bit is for the right side
    FOUND_OPAQUE = FOUND_RUNAWAY << 2,
    FOUND_UNDECIDED = FOUND_OPAQUE << 1,
};

typedef struct {
    Machine *machine;
    Program *program;
    RulePrinter *printer;
    const Law *law;
    LawCase *tested;

    // In a result, these stand for a part that fails, that runs too long, that is a function or an array, and that was
    // not looked at.
    Variable *undefined, *runaway, *opaque, *unseen;
    uint32_t observed;
    bool ran_away;

    GPtrArray *values; // of the variables, and then the arguments of sides that are functions
    Expr *results[2];
} LawTrial;

static Expr *observe(LawTrial *trial, Value value)
{
    Program *program = trial->program;
    if (trial->ran_away || ++trial->observed > MOST_OBSERVED)
        return expr_variable(program, trial->unseen);
    g_autoptr(GError) error = NULL;
    Reduction reduction = machine_reduce(trial->machine, value, &value, &error);
    if (reduction != REDUCTION_DONE) {
        trial->ran_away = reduction == REDUCTION_STUCK || error->code != ERROR_PROGRAM;
        return expr_variable(program, trial->ran_away ? trial->runaway : trial->undefined);
    }
    if (value_is_number(value) || value_is_character(value))
        return expr_constant(program, value);
    const Symbol *symbol = value_symbol(program->symbols, value);
    if (!symbol || symbol->role != ROLE_CONSTRUCTOR)
        return expr_variable(program, trial->opaque);
    g_autofree Expr **fields = g_new(Expr *, symbol->arity + 1);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = observe(trial, value_node(value)->fields[i]);
    return expr_construct(program, symbol, fields);
}

static Expr *run_side(LawTrial *trial, Direction side)
{
    Program *program = trial->program;
    const LawCase *tested = trial->tested;
    Expr **values = (Expr **)trial->values->pdata;
    g_autofree Binding *bindings = g_new(Binding, tested->count + 1);
    for (uint32_t i = 0; i < tested->count; i++)
        bindings[i] = (Binding){tested->variables[i], values[i]};
    bindings[tested->count] = (Binding){trial->undefined, expr_fail(program, "undefined")};
    Expr *body = expr_apply(program, tested->sides[side], trial->values->len - tested->count, values + tested->count);
    Function *function = program_add_function(program, "trial", 1, ORIGIN_INTERNAL, (Span){0});
    function->body = expr_refresh(program, expr_let(program, tested->count + 1, bindings, body), NULL);

    Limits *limits = machine_limits(trial->machine);
    limits_allow_steps(limits, machine_counters(trial->machine)->steps, TRIAL_STEPS);
    limits->memory = heap_size() + TRIAL_BYTES;
    trial->observed = 0;
    trial->ran_away = false;
    return observe(trial, value_build(function->symbol, (Value[]){VALUE_UNIT}));
}

static unsigned compare(const LawTrial *trial, Expr *left, Expr *right)
{
    const Variable *marks[] = {left->kind == EXPR_VARIABLE ? left->variable : NULL,
                               right->kind == EXPR_VARIABLE ? right->variable : NULL};
    if (marks[0] == trial->unseen || marks[1] == trial->unseen)
        return 0;
    if (marks[0] == trial->opaque || marks[1] == trial->opaque)
        return FOUND_OPAQUE;
    if (marks[0] && marks[1])
        return marks[0] == trial->runaway || marks[1] == trial->runaway ? FOUND_UNDECIDED : 0;
    for (unsigned side = 0; side < G_N_ELEMENTS(marks); side++) {
        if (marks[side])
            return marks[side] == trial->runaway ? FOUND_RUNAWAY << side | FOUND_UNDECIDED : FOUND_FAILURE << side;
    }
    left = rewrite_opened(trial->program, left);
    right = rewrite_opened(trial->program, right);
    if (left->kind == EXPR_CONSTANT && right->kind == EXPR_CONSTANT) {
        Value ours = left->constant;
        Value theirs = right->constant;
        bool neither_is_a_number = value_is_real(ours) && value_is_real(theirs) && real_of(ours) != real_of(ours) &&
                                   real_of(theirs) != real_of(theirs);
        return ours == theirs || neither_is_a_number || numbers_are_same(ours, theirs) ? 0 : FOUND_CLASH;
    }
    if (left->kind != right->kind || left->construct.symbol != right->construct.symbol)
        return FOUND_CLASH;
    unsigned found = 0;
    for (uint32_t i = 0; i < left->count; i++)
        found |= compare(trial, left->construct.fields[i], right->construct.fields[i]);
    return found;
}

static void append_value(const LawTrial *trial, GString *text, const char *before, Expr *value)
{
    // A variable would be renamed, so as not to hide the library's `undefined`.
    Function *undefined = program_add_function(trial->program, "undefined", 0, ORIGIN_LIBRARY, (Span){0});
    undefined->body = expr_fail(trial->program, "undefined");
    value = expr_substitute(trial->program, value, trial->undefined, expr_function(trial->program, undefined));
    g_autofree char *whole = print_expr(trial->printer, value);
    g_autofree char *start = g_utf8_substring(whole, 0, MIN(LONGEST_SHOWN, g_utf8_strlen(whole, -1)));
    g_string_append_printf(text, "%s%s%s", before, start, g_str_equal(start, whole) ? "" : PRINT_ELISION);
}

static const char *describe(const LawTrial *trial)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < trial->values->len; i++) {
        bool is_variable = i < trial->tested->count;
        g_string_append_printf(text, "%s%s", i == 0 ? "with " : ", ",
                               is_variable ? trial->tested->variables[i]->name : "the argument");
        append_value(trial, text, is_variable ? " = " : " ", trial->values->pdata[i]);
    }
    for (unsigned side = 0; side < G_N_ELEMENTS(trial->results); side++) {
        Expr *result = trial->results[side];
        g_string_append(text, side > 0 ? " and the right side" : text->len > 0 ? ", the left side" : "the left side");
        if (result->kind == EXPR_VARIABLE && result->variable == trial->runaway)
            g_string_append_printf(text, " has no result within %d steps", TRIAL_STEPS);
        else if (result->kind == EXPR_VARIABLE && result->variable == trial->undefined)
            g_string_append(text, " fails");
        else
            append_value(trial, text, " is ", result);
    }
    return arena_string(trial->program->arena, text->str);
}

// Returns whether no part of the values is undefined.
static bool choose_values(LawTrial *trial, const Sampler *sampler, uint32_t size)
{
    const LawCase *tested = trial->tested;
    g_ptr_array_set_size(trial->values, 0);
    for (uint32_t i = 0; i < tested->count; i++)
        g_ptr_array_add(trial->values, sample(sampler, tested->shapes[i], size));
    const Shape *shape = tested->result;
    for (uint32_t i = 0; shape && shape->kind == SHAPE_FUNCTION && i < MOST_APPLIED; i++, shape = shape->result)
        g_ptr_array_add(trial->values, sample(sampler, shape->argument, size));
    for (guint i = 0; i < trial->values->len; i++) {
        if (expr_uses(trial->values->pdata[i], trial->undefined) > 0)
            return false;
    }
    return true;
}

static bool refuse(const LawTrial *trial, const char *verdict, const char *cause, GError **error)
{
    const char *type = trial->tested->type;
    g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "the law '%s' of line %u %s%s%s: %s", trial->law->name,
                trial->law->line, verdict, type ? " at " : "", type ? type : "", cause);
    return false;
}

static bool judge(LawTrial *trial, unsigned found, bool is_total, GError **error)
{
    if (found & FOUND_CLASH || (is_total && found & (FOUND_FAILURE | FOUND_FAILURE << 1)))
        return refuse(trial, "is false", describe(trial), error);
    if (found & FOUND_OPAQUE)
        return refuse(trial, "cannot be tested",
                      "its sides hold functions, arrays or actions, which cannot be compared", error);
    for (unsigned side = 0; side < G_N_ELEMENTS(trial->results); side++) {
        unsigned loss = FOUND_RUNAWAY | (trial->law->is_for_total ? 0 : FOUND_FAILURE);
        const char **objection = &trial->tested->objections[!side];
        if (found & loss << side && !*objection && (is_total || !trial->law->is_for_total))
            *objection = describe(trial);
    }
    return true;
}

static Expr *own_body(void *program, Function *function)
{
    return function->body && function->origin != ORIGIN_LIBRARY ? lower_lifted(program, function) : NULL;
}

static void add_number(Value value, GArray *numbers)
{
    if (value_is_small(value) && ABS(value_small(value)) > 2 && numbers->len < MOST_NUMBERS)
        g_array_append_vals(numbers, &(int64_t){value_small(value)}, 1);
}

static void add_numbers(const Expr *expr, GArray *numbers)
{
    if (expr->kind == EXPR_CONSTANT)
        add_number(expr->constant, numbers);
    for (uint32_t i = 0; expr->kind == EXPR_CASE && i < expr->count; i++)
        add_number(alternative_head(&expr->select.alternatives[i]), numbers);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        add_numbers(expr_child(expr, i), numbers);
}

// Collects the numbers that the tested functions are written with, since their behaviour tends to change at those.
static GArray *numbers_in(Program *program, const LawCase *tested)
{
    GArray *numbers = g_array_new(false, false, sizeof(int64_t));
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tested->sides); i++) {
        add_numbers(tested->sides[i], numbers);
        add_reached(tested->sides[i], own_body, program, reached);
    }
    for (guint i = 0; i < program->functions->len; i++) {
        Function *function = program->functions->pdata[i];
        if (g_hash_table_contains(reached, function) && own_body(program, function))
            add_numbers(own_body(program, function), numbers);
    }
    return numbers;
}

static bool has_effects(Program *program, const Expr *expr)
{
    bool found = expr->kind == EXPR_FUNCTION && effects_named(program, expr->function);
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = has_effects(program, expr_child(expr, i));
    return found;
}

static bool run_round(LawTrial *trial, size_t round, Sampler *sampler, uint32_t *passed, GError **error)
{
    sampler->is_extreme = rounds[round].is_extreme;
    sampler->is_partial = rounds[round].is_partial;
    uint32_t trials = trial->tested->count > 0 || trial->tested->result ? rounds[round].trials : round == 0;
    for (uint32_t i = 0, undecided = 0; i < trials && undecided < rounds[round].patience; i++) {
        bool is_total = choose_values(trial, sampler, i * (rounds[round].largest + 1) / trials);
        trial->results[FORWARDS] = run_side(trial, FORWARDS);
        trial->results[BACKWARDS] = run_side(trial, BACKWARDS);
        unsigned found = compare(trial, trial->results[FORWARDS], trial->results[BACKWARDS]);
        if (!judge(trial, found, is_total, error))
            return false;
        undecided += (found & FOUND_UNDECIDED) != 0;
        *passed += found == 0 && trial->results[FORWARDS]->kind != EXPR_VARIABLE;
    }
    return true;
}

bool law_test(Machine *machine, RulePrinter *printer, const Law *law, LawCase *tested, GError **error)
{
    if (law->line == 0 || tested->passed > 0)
        return true;
    Program *program = machine_program(machine);
    g_autoptr(GPtrArray) values = g_ptr_array_sized_new(tested->count + MOST_APPLIED);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GArray) numbers = numbers_in(program, tested);
    LawTrial trial = {machine,
                      program,
                      printer,
                      law,
                      tested,
                      .undefined = variable_new(program, "undefined"),
                      .runaway = variable_new(program, "endless"),
                      .opaque = variable_new(program, NULL),
                      .unseen = variable_new(program, PRINT_ELISION),
                      .values = values};
    if (has_effects(program, tested->sides[FORWARDS]) || has_effects(program, tested->sides[BACKWARDS]))
        return refuse(&trial, "cannot be tested", "it makes an external call, or has another effect", error);
    Sampler sampler = {program, random, trial.undefined, .numbers = numbers};
    uint32_t passed = 0;
    for (size_t round = 0; round < G_N_ELEMENTS(rounds); round++) {
        if (!run_round(&trial, round, &sampler, &passed, error))
            return false;
    }
    if (passed < (values->len > 0 ? FEWEST_PASSED : 1))
        return refuse(&trial, "cannot be tested",
                      arena_printf(program->arena, "only %u tests gave a result on both sides within %d steps", passed,
                                   TRIAL_STEPS),
                      error);
    tested->passed = passed;
    return true;
}
