// Random programs agree with their residual and transformed programs, on values and on errors, and those evaluate no
// marked expression more often. To try more: derived_programs_test FIRST_SEED COUNT
// With a folder as a third argument, each program that is derived is saved there, for a compiler to check.
#include <stdlib.h>
#include <string.h>

#include "frontends/haskell/target/script.h"
#include "frontends/haskell/target/vocabulary.h"
#include "frontends/haskell/target/write.h"
#include "strategies/transform/specialize/specialize.h"
#include "tests/engine/generator.h"
#include "tests/engine/running.h"
#include "tests/support/unit.h"

enum { SOURCE_STEPS = 50000, STEPS_FACTOR = 3, ARGUMENTS = 4, INPUTS = 4, SCRIPT_TRIES = 24 };

static guint32 first_seed = 1;
static guint32 programs = 30;
static const char *folder;

static const char *const names[ARGUMENTS] = {"n", "x", "xs", "g"};
static const char *const *const values[ARGUMENTS] = {
    (const char *const[]){"0", "1", "2", "3", "4", NULL},
    (const char *const[]){"0", "1", "3", "(-2)", "(error \"x\")", NULL},
    (const char *const[]){"[]", "[0]", "[2, 0, 1]", "[1 ..]", "(3 : error \"xs\")", "[error \"e\", 2]", NULL},
    (const char *const[]){"(+ 1)", "(const 0)", "(`div` 2)", "(\\y -> mark 1 + y * y)", NULL},
};

static const char *pick(GRand *random, const char *const *choices)
{
    return choices[g_rand_int_range(random, 0, (gint32)g_strv_length((char **)choices))];
}

// Of the two functions whose type is known.
static const char *observer(int function)
{
    return function == 0 ? "id" : "take 5";
}

// An error says where it was raised, which is another place in another program.
static char *without_places(char *outcome)
{
    g_autoptr(GRegex) places = g_regex_new("\\S+:\\d+:\\d+: |, in '.*'$", 0, 0, NULL);
    char *plain = outcome ? g_regex_replace_literal(places, outcome, -1, 0, "", 0, NULL) : NULL;
    g_free(outcome);
    return plain;
}

typedef struct {
    unsigned values, errors;
} Tally;

static bool agrees(const char *source, const char *call, const char *derived, const char *derived_call, Tally *tally)
{
    g_autoptr(Run) before = run_new(source, call, strategy_default(STRATEGY_LAZY));
    g_autoptr(Run) after = run_new(derived, derived_call, strategy_default(STRATEGY_LAZY));
    g_autofree char *expected = without_places(run_outcome(before, SOURCE_STEPS, UNLIMITED));
    if (!expected)
        return true;
    g_autofree char *outcome = without_places(run_outcome(after, (uint64_t)STEPS_FACTOR * SOURCE_STEPS, UNLIMITED));
    ++*(strstr(expected, "error") ? &tally->errors : &tally->values);
    bool same = g_strcmp0(outcome, expected) == 0;
    for (unsigned i = 0; i < MARKS; i++)
        same &= after->marks[i] <= before->marks[i];
    if (!same)
        fprintf(stderr, "\n%s\n%s gave %s\n\n%s\n%s gave %s\n", source, call, expected, derived, derived_call, outcome);
    return same;
}

static void save(const char *kind, guint32 seed, const char *text)
{
    g_autofree char *path = folder ? g_strdup_printf("%s/%s%u.hs", folder, kind, seed) : NULL;
    CU_ASSERT_TRUE(!path || g_file_set_contents(path, text, -1, NULL));
}

static HsOutline *outline_of(const char *program)
{
    g_autoptr(Source) source = source_new("test.hs", program, strlen(program), NULL);
    return hs_outline_new(source, NULL);
}

// Takes `program`. Marks are counted only without types, and with them `mark` becomes an ordinary function.
static char *in_dialect(char *program, bool is_typed)
{
    GString *text = g_string_new(program);
    g_free(program);
    if (is_typed) {
        g_string_replace(text, "mark", "zero", 0);
        g_string_append(text, "\nzero :: Integer -> Integer\nzero _ = 0\n");
    } else {
        g_string_prepend(text, "{-# LANGUAGE ExtendedDefaultRules #-}\n");
    }
    return g_string_free(text, false);
}

// A mark that has an effect is left to run time, and so counts there; one that has none lets the machine do more.
static char *residual_of(const char *program, const char *expression, bool marks_stay, uint64_t versions)
{
    g_autoptr(Run) run = run_new(program, "0", strategy_default(STRATEGY_LAZY));
    Program *rules = run->module->program;
    for (guint i = 0; i < rules->functions->len; i++) {
        Function *function = rules->functions->pdata[i];
        function->effectful |= marks_stay && strcmp(function->name, "mark") == 0;
    }
    rules->effects.searched = 0;
    g_autoptr(HsOutline) outline = outline_of(program);
    HsQuestion question;
    CU_ASSERT_FATAL(hs_ask(run->module, expression, &question, NULL));
    g_autoptr(HsVocabulary) vocabulary = hs_vocabulary_new(run->module, outline);
    Specialization how = {.versions = versions, .limits = limits_default(), .naming = hs_vocabulary_naming(vocabulary)};
    how.limits.steps = SOURCE_STEPS;
    g_autoptr(Target) target = specialize(rules, question.entry, &how, NULL);
    return hs_write_residual(run->module, outline, target, &question, "return ()", &(guint){0}, NULL);
}

static void residual_programs_agree_with_their_sources(void)
{
    Tally tally = {0};
    for (guint32 seed = first_seed; seed < first_seed + programs; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        bool is_typed = seed % 4 == 0;
        g_autofree char *program = in_dialect(generate_program(random), is_typed);
        int function = g_rand_int_range(random, 0, 2);
        const char *known[ARGUMENTS];
        g_autoptr(GString) expression = g_string_new(function == 0 ? "f0" : "f1");
        for (unsigned i = 0; i < ARGUMENTS; i++) {
            known[i] = g_rand_boolean(random) ? pick(random, values[i]) : NULL;
            g_string_append_printf(expression, " %s", known[i] ? known[i] : names[i]);
        }
        if (is_typed)
            g_string_replace(expression, "mark", "zero", 0);
        g_autofree char *residual = residual_of(program, expression->str, seed % 2, seed % 3 ? 20 : 2);
        CU_ASSERT_PTR_NOT_NULL_FATAL(residual);
        save("Residual", seed, residual);
        for (unsigned input = 0; input < INPUTS; input++) {
            g_autoptr(GString) call = g_string_new(NULL);
            g_autoptr(GString) derived = g_string_new(NULL);
            g_string_printf(call, "%s $ f%d", observer(function), function);
            g_string_printf(derived, "%s $ residual", observer(function));
            for (unsigned i = 0; i < ARGUMENTS; i++) {
                const char *value = known[i] ? known[i] : pick(random, values[i]);
                g_string_append_printf(call, " %s", value);
                g_string_append_printf(derived, " %s", known[i] ? "" : value);
            }
            if (!agrees(program, call->str, residual, derived->str, &tally)) {
                fprintf(stderr, "seed %u\n", seed);
                CU_FAIL_FATAL("a residual program disagrees with its source");
            }
        }
    }
    CU_ASSERT(tally.values > programs && tally.errors > programs / 4);
}

// The target program, or NULL if a step is refused.
static char *transformed(const char *program, const char *steps)
{
    g_autoptr(Source) script = source_new("steps", steps, strlen(steps), NULL);
    g_autoptr(Run) run = run_new(program, "0", strategy_default(STRATEGY_LAZY));
    g_autoptr(HsOutline) outline = outline_of(program);
    g_autoptr(Target) target = hs_run_script(run->module, outline, script, NULL, NULL);
    return target ? hs_write_revised(run->module, outline, target, NULL) : NULL;
}

static const char helpers[] = "add [] = 0\nadd (y : ys) = y + add ys\n"
                              "again ys = again ys\n"
                              "keep y _ = y\n"
                              "evens (y : ys) | even y = y : evens ys\nevens (_ : ys) = evens ys\nevens [] = []\n";

// Draws `tries` steps, and keeps in `script` those that are not refused. Returns the target program.
static char *extend_script(GRand *random, const char *program, GString *script, const char *const *steps,
                           unsigned tries, unsigned *folds)
{
    char *target = transformed(program, script->str);
    CU_ASSERT_PTR_NOT_NULL_FATAL(target);
    while (tries-- > 0) {
        const char *step = pick(random, steps);
        g_autofree char *longer = g_strconcat(script->str, step, "\n", NULL);
        char *next = transformed(program, longer);
        if (next) {
            g_string_assign(script, longer);
            g_free(target);
            target = next;
            *folds += g_str_has_prefix(step, "fold");
        }
    }
    return target;
}

static void transformed_programs_agree_with_their_sources(void)
{
    static const char *const bodies[] = {"f0 n x xs g",
                                         "add (take 4 (f1 n x xs g))",
                                         "add (map g (evens xs))",
                                         "keep (f0 n x xs g) (again xs)",
                                         "foldr (-) x (map g (take n xs))",
                                         "keep x (again xs)",
                                         "add (zipWith (+) (take 3 xs) (f1 n x xs g))",
                                         NULL};
    static const char *const steps[] = {"instantiate n = 0 | 1",
                                        "instantiate xs = [] | y : xs",
                                        "instantiate xs = 0 : _",
                                        "instantiate x = 0",
                                        "instantiate y = 0 | 2",
                                        "unfold f0",
                                        "unfold f1",
                                        "unfold f2",
                                        "unfold f3",
                                        "unfold f0 at 2",
                                        "unfold add",
                                        "unfold map",
                                        "unfold evens",
                                        "unfold again",
                                        "unfold keep in 1",
                                        "unfold take",
                                        "unfold foldr",
                                        "unfold zipWith",
                                        "unfold new",
                                        "fold new",
                                        "fold new",
                                        "fold new in 2",
                                        NULL};
    Tally tally = {0};
    unsigned folds = 0;
    for (guint32 seed = first_seed; seed < first_seed + programs; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *generated = generate_program(random);
        const char *body = pick(random, bodies);
        g_autofree char *program =
            in_dialect(g_strdup_printf("%s%sold n x xs g = %s\n", generated, helpers, body), false);
        g_autoptr(GString) script = g_string_new(NULL);
        g_string_printf(script, "define new n x xs g = %s\nselect old\nfold new\nselect %s\n", body,
                        seed % 5 ? "new" : "f0");
        g_autofree char *target = extend_script(random, program, script, steps, SCRIPT_TRIES, &folds);
        save("Target", seed, target);
        for (unsigned input = 0; input < INPUTS; input++) {
            g_autoptr(GString) call = g_string_new("old");
            for (unsigned i = 0; i < ARGUMENTS; i++)
                g_string_append_printf(call, " %s", pick(random, values[i]));
            if (!agrees(program, call->str, target, call->str, &tally)) {
                fprintf(stderr, "seed %u:\n%s", seed, script->str);
                CU_FAIL_FATAL("a transformed program disagrees with its source");
            }
        }
    }
    CU_ASSERT(tally.values > programs && tally.errors > programs / 4 && folds > 0);
}

// Each component is asked for alone, since the other may fail or loop.
static void tupled_programs_agree_with_their_sources(void)
{
    static const char *const components[] = {
        "add xs", "add (evens xs)", "size xs", "size (evens xs)", "again xs", "keep 1 (again xs)", "size (0 : xs)",
        "zig xs", "zag xs",         NULL};
    static const char *const steps[] = {"instantiate xs = [] | y : xs",
                                        "instantiate xs = [] | y : xs",
                                        "unfold add",
                                        "unfold size",
                                        "unfold evens",
                                        "unfold again",
                                        "unfold keep",
                                        "unfold zig",
                                        "unfold zag",
                                        "unfold new",
                                        "fold new",
                                        "fold new",
                                        "fold new in 2",
                                        NULL};
    Tally tally = {0};
    unsigned folds = 0;
    for (guint32 seed = first_seed; seed < first_seed + programs / 2; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const char *first = pick(random, components);
        const char *second = first;
        while (second == first)
            second = pick(random, components);
        g_autofree char *program = in_dialect(
            g_strdup_printf("%ssize [] = 0\nsize (_ : ys) = 1 + size ys\n"
                            "zig [] = 0\nzig (y : ys) = zag ys - y * zig ys\nzag ys = zig ys + 1\nold xs = (%s, %s)\n",
                            helpers, first, second),
            seed % 8 == 0);
        g_autoptr(GString) script = g_string_new(NULL);
        g_string_printf(script, "define new xs = (%s, %s)\nselect old\nfold new\nselect new\n", first, second);
        g_autofree char *target = extend_script(random, program, script, steps, SCRIPT_TRIES, &folds);
        for (unsigned input = 0; input < INPUTS; input++) {
            g_autofree char *call = g_strdup_printf("%s (old %s)", input % 2 ? "snd" : "fst", pick(random, values[2]));
            if (!agrees(program, call, target, call, &tally)) {
                fprintf(stderr, "seed %u:\n%s", seed, script->str);
                CU_FAIL_FATAL("a tupled program disagrees with its source");
            }
        }
    }
    CU_ASSERT(tally.values > programs / 2 && tally.errors > 0 && folds > 0);
}

int main(int count, char **arguments)
{
    if (count >= 3) {
        first_seed = (guint32)strtoul(arguments[1], NULL, 10);
        programs = (guint32)strtoul(arguments[2], NULL, 10);
        folder = arguments[3];
    }
    heap_enter();
    CU_TestInfo tests[] = {UNIT_TEST(residual_programs_agree_with_their_sources),
                           UNIT_TEST(transformed_programs_agree_with_their_sources),
                           UNIT_TEST(tupled_programs_agree_with_their_sources), CU_TEST_INFO_NULL};
    return unit_run("derived programs", tests);
}
