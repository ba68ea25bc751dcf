// Random expressions that are built to have a type do have it, and have the type that is inferred for them too. With
// one leaf of the wrong type they are refused. To try more: random_types_test FIRST_SEED COUNT
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/unit.h"
#include "tests/types/checking.h"

static guint32 first_seed = 1;
static guint32 expressions = 1000;

// A type is written in prefix form, with a letter for each of Int, Bool, Char, list, Maybe, pair and function.
static const char *after_type(const char *type)
{
    return strchr("ibc", *type) ? type + 1 : after_type(strchr("lm", *type) ? type + 1 : after_type(type + 1));
}

typedef struct {
    GRand *random;
    GString *text;
    GStringChunk *types;
    GPtrArray *scope; // the types of v0, v1 and so on
    int conditions;   // how many have been written
    int wrong;        // the one that is to be a character, or -1
} Generator;

static int below(Generator *generator, int count)
{
    return g_rand_int_range(generator->random, 0, count);
}

static const char *random_type(Generator *generator)
{
    char type[32] = "";
    for (int length = 0, open = 1; open > 0; length++) {
        type[length] = "ibclmpf"[below(generator, length < 4 ? 7 : 3)];
        open += strchr("ibc", type[length]) ? -1 : strchr("pf", type[length]) != NULL;
    }
    return g_string_chunk_insert(generator->types, type);
}

static void write_type(GString *text, const char *type)
{
    static const char *const shapes[] = {"iInt", "bBool", "cChar", "l[1]", "m(Maybe 1)", "p(1, 2)", "f(1 -> 2)"};
    const char *const *shape = shapes;
    while (**shape != *type)
        shape++;
    for (const char *at = *shape + 1; *at; at++) {
        if (*at == '1' || *at == '2')
            write_type(text, *at == '1' ? type + 1 : after_type(type + 1));
        else
            g_string_append_c(text, *at);
    }
}

// A form starts with the letter of its type, or '*' for any. In it, T is an expression of that type, 1 and 2 are of its
// parts, X is of a random type, C is a condition, and S is the type itself. V declares a variable of the random type,
// and W one of the first part, for the rest of the form. Those that end the expression come first.
static const char *const forms[] = {
    "i7",
    "bTrue",
    "c'c'",
    "l[]",
    "mNothing",
    "p(1, 2)",
    "f(\\W -> 2)",
    "i(T + T)",
    "i(length [X])",
    "i(fromEnum (C && C))",
    "b(not T)",
    "b(null [X, X])",
    "c(succ T)",
    "c(max T T)",
    "l[1, 1]",
    "l(1 : T)",
    "l(T ++ T)",
    "l[let y = X in 1 | C]",
    "l(flip map [X] (\\V -> 1))",
    "m(Just 1)",
    "m(do { _ <- Just X; return 1 })",
    "m(fmap id T)",
    "f(id . T)",
    "f(const 2)",
    "*(if C then T else T)",
    "*(case X of V -> T)",
    "*(T :: S)",
    "*(fst (T, X))",
    "*(head [T, T])",
    "*(id $ T)",
    "*(let same y = y in same (const T (same X)))",
    "*(let go n | C = T | otherwise = go n in go X)",
    "*(let { first :: a -> b -> a; first y _ = y } in first T X)",
    "*(let (y, _) = (T, X) in y)",
    "*(let pick n y = if n > 0 then y else pick (n - n) y in pick 3 (pick 0.5 T))",
};

enum { ENDING_FORMS = 7 };

static void write_expression(Generator *generator, const char *type, int depth)
{
    GString *text = generator->text;
    GPtrArray *scope = generator->scope;
    guint outer = scope->len;
    guint variable = (guint)below(generator, (int)outer + 1);
    if (variable < outer && strncmp(scope->pdata[variable], type, after_type(type) - type) == 0) {
        g_string_append_printf(text, "v%u", variable);
        return;
    }
    const char *form = "";
    while (*form != *type && *form != '*')
        form = forms[below(generator, depth > 0 ? G_N_ELEMENTS(forms) : ENDING_FORMS)];
    const char *other = random_type(generator);
    for (const char *at = form + 1; *at; at++) {
        bool is_word = g_ascii_isalpha(at[1]);
        if (is_word || !strchr("T12XCSVW", *at)) {
            g_string_append_c(text, *at);
        } else if (*at == 'S') {
            write_type(text, type);
        } else if (*at == 'V' || *at == 'W') {
            g_string_append_printf(text, "v%u", scope->len);
            g_ptr_array_add(scope, (char *)(*at == 'V' ? other : type + 1));
        } else if (*at == 'C') {
            bool is_wrong = generator->conditions++ == generator->wrong;
            write_expression(generator, "b", is_wrong ? 0 : depth - 1);
            g_string_append(text, is_wrong ? " && 'x'" : "");
        } else {
            const char *part = *at == 'T' ? type : *at == 'X' ? other : *at == '1' ? type + 1 : after_type(type + 1);
            write_expression(generator, part, depth - 1);
        }
    }
    g_ptr_array_set_size(scope, (gint)outer);
}

// Appends the expression of a seed to `text`, and its type to `type`. Returns how many conditions it has.
static int generate(guint32 seed, int wrong, GString *text, GString *type)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GStringChunk) types = g_string_chunk_new(256);
    g_autoptr(GPtrArray) scope = g_ptr_array_new();
    Generator generator = {random, text, types, scope, 0, wrong};
    const char *wanted = random_type(&generator);
    write_type(type, wanted);
    write_expression(&generator, wanted, 4);
    return generator.conditions;
}

static bool holds(guint32 seed, const char *expression, const char *found, bool is_right)
{
    if (!is_right)
        fprintf(stderr, "seed %u: %s\n%s\n", seed, expression, found);
    return is_right;
}

static bool has_type(Checking *checking, guint32 seed, const char *expression, const char *type)
{
    g_autofree char *annotated = g_strdup_printf("%s :: %s", expression, type);
    g_autofree char *found = checking_type_of(checking, annotated);
    return holds(seed, annotated, found, !g_ascii_isdigit(*found));
}

static void expressions_have_their_types_and_the_inferred_ones(void)
{
    g_auto(Checking) checking = checking_begin("");
    for (guint32 seed = first_seed; seed < first_seed + expressions; seed++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) type = g_string_new(NULL);
        generate(seed, -1, text, type);
        g_autofree char *inferred = checking_type_of(&checking, text->str);
        CU_ASSERT_FATAL(has_type(&checking, seed, text->str, type->str));
        CU_ASSERT_FATAL(has_type(&checking, seed, text->str, inferred));

        // The inferred type is the more general one.
        g_autofree char *any = g_strdup_printf("(undefined :: %s)", inferred);
        CU_ASSERT_FATAL(has_type(&checking, seed, any, type->str));
    }
}

static void a_wrong_leaf_is_the_place_of_the_error(void)
{
    g_auto(Checking) checking = checking_begin("");
    guint32 tried = 0;
    for (guint32 seed = first_seed; seed < first_seed + expressions; seed++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) type = g_string_new(NULL);
        if (generate(seed, 0, text, type) == 0)
            continue;
        g_autofree char *error = checking_type_of(&checking, text->str);
        g_autofree char *start = g_strdup_printf("1:%td: expected Bool", strstr(text->str, "'x'") - text->str + 1);
        CU_ASSERT_FATAL(holds(seed, text->str, error, g_str_has_prefix(error, start)));
        tried++;
    }
    CU_ASSERT(tried > expressions / 4);
}

int main(int count, char **arguments)
{
    if (count >= 3) {
        first_seed = (guint32)strtoul(arguments[1], NULL, 10);
        expressions = (guint32)strtoul(arguments[2], NULL, 10);
    }
    heap_enter();
    CU_TestInfo tests[] = {UNIT_TEST(expressions_have_their_types_and_the_inferred_ones),
                           UNIT_TEST(a_wrong_leaf_is_the_place_of_the_error), CU_TEST_INFO_NULL};
    return unit_run("random types", tests);
}
