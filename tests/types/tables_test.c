// Checks the programs in the tables of the folder that is its argument, and the prompt's expressions.
#include <stdio.h>

#include "tests/support/unit.h"
#include "tests/types/checking.h"

static const char *folder;

// The error in a program, or else the type of its `it`, or else "". The caller frees it.
static char *verdict(const char *program)
{
    g_auto(Checking) checking = checking_begin(program);
    if (checking.context->error)
        return checking_error(&checking);
    HsEntity *it = hs_world_value(checking.world, "it");
    return it ? hs_type_text(checking.checker, it) : g_strdup("");
}

static void expect(const char *given, char *found, const char *expected)
{
    if (strcmp(found, expected) != 0)
        fprintf(stderr, "\n%.2000s  ==>  %s\n", given, found);
    CU_ASSERT_STRING_EQUAL(found, expected);
    g_free(found);
}

static void check_table(const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    CU_ASSERT_FATAL(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!**line || g_str_has_prefix(*line, "--"))
            continue;
        g_auto(GStrv) cells = g_strsplit(*line, "  ==>  ", 2);
        g_autoptr(GString) program = g_string_new(cells[0]);
        g_string_replace(program, "↵", "\n", 0);
        expect(cells[0], verdict(program->str), cells[1] ? cells[1] : "");
    }
}

static void programs_with_types_are_accepted(void)
{
    check_table("accepted.txt");
}

static void an_error_says_where_and_why(void)
{
    check_table("refused.txt");
}

// The type at which the prompt would run an expression, or the error in it.
static char *shown_type(Checking *checking, const char *expression, bool display)
{
    HsEntity *value = hs_world_expression(checking->world, checking_source(checking, "it", expression), false);
    hs_check_expression(checking->checker, value, display);
    return checking->context->error ? checking_error(checking) : hs_type_text(checking->checker, value);
}

static void the_prompt_generalizes_and_defaults_as_ghcs(void)
{
    static const char *const general[][2] = {
        {"1 + 2", "Num a => a"}, {"map", "(a -> b) -> [a] -> [b]"}, {"words", "String -> [String]"},
        {"show 1", "String"},    {"length mempty", "Int"},          {"(,) 'a'", "b -> (Char, b)"},
        {"limit", "Integer"},
    };
    static const char *const values[][2] = {
        {"1 + 2", "Integer"},
        {"1 / 2", "Double"},
        {"(show [], read \"\" == mempty)", "(String, Bool)"},
        {"sum (pure 1)", "Integer"},
    };
    static const char *const actions[][2] = {
        {"1", "IO ()"},
        {"[]", "IO ()"},
        {"return 1", "IO ()"},
        {"getLine", "IO ()"},
        {"return not", "IO (Bool -> Bool)"},
        {"printf \"%d\" 1", "IO ()"},
    };
    g_auto(Checking) checking = checking_begin("import Text.Printf\nlimit = 10");
    for (size_t i = 0; i < G_N_ELEMENTS(general); i++)
        expect(general[i][0], checking_type_of(&checking, general[i][0]), general[i][1]);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        expect(values[i][0], shown_type(&checking, values[i][0], false), values[i][1]);
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        expect(actions[i][0], shown_type(&checking, actions[i][0], true), actions[i][1]);
}

static void an_error_in_an_expression_leaves_no_trace(void)
{
    static const char *const wrong[] = {"let f x = x x in f", "(\\x -> x) :: a -> b", "(not 'a', Just 1 < Nothing)",
                                        "[Left 1, Right not] == []", "(1 :: Maybe)"};
    g_auto(Checking) checking = checking_begin("");
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autofree char *error = shown_type(&checking, wrong[i], true);
        CU_ASSERT(g_str_has_prefix(error, "1:"));
        expect(wrong[i], checking_type_of(&checking, "\\x -> [Left x, Right (Just x)] < []"), "Ord a => a -> Bool");
    }
}

// `first`, then `pattern` for each number below `count`, with it for '@' and the next one for '#', then `last`.
static char *repeated(const char *first, const char *pattern, unsigned count, const char *last)
{
    GString *text = g_string_new(first);
    for (unsigned i = 0; i < count; i++) {
        for (const char *at = pattern; *at; at++) {
            if (*at == '@' || *at == '#')
                g_string_append_printf(text, "%u", i + (*at == '#'));
            else
                g_string_append_c(text, *at);
        }
    }
    return g_string_free(g_string_append(text, last), false);
}

static void a_type_out_of_proportion_is_refused(void)
{
    static const char *const shapes[][3] = {
        {"f0 x = (x, x)\n", "f# = f@ . f@\n", ""},
        {"x0 = id\n", "x# = (x@, x@)\n", ""},

        {"f x0 = let { ", "x# = (x@, x@); ", "} in ()"},
        {"type T0 a = (a, a)\n", "type T# a = T@ (T@ a)\n", ""},
        {"type T0 = Int\n", "type T# = (T@, T@)\n", "f :: T60 -> String\nf = show"},
        {"type T0 = Int\n", "type T# = (T@, T@)\n", "data D = D T60 deriving Eq"},
        {"data T0 = T0\n", "data T# f g = T# (f T@) (g T@)\n", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *program = repeated(shapes[i][0], shapes[i][1], 60, shapes[i][2]);
        g_autofree char *error = verdict(program);
        expect(shapes[i][1], g_strdup(strstr(error, "too large") ? "too large" : error), "too large");
    }
}

static void long_programs_need_no_deep_stack(void)
{
    static const char *const shapes[][4] = {
        {"it = f0 'a'\n", "f@ x = f# x\n", "f20000 x = x", "Char"},
        {"it :: T0\nit = 'a'\n", "type T@ = T#\n", "type T20000 = Char", "T0"},
        {"it = \\x -> x == T0 undefined\n", "data T@ = T@ T# deriving Eq\n", "type T20000 = Int", "T0 -> Bool"},
        {"it = do\n  x0 <- getLine\n", "  x# <- return x@\n", "  return x20000", "IO String"},
        {"it = [", "@, ", "0.5]", "[Double]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *program = repeated(shapes[i][0], shapes[i][1], 20000, shapes[i][2]);
        expect(shapes[i][1], verdict(program), shapes[i][3]);
    }
}

int main(int count, char **arguments)
{
    g_assert(count == 2);
    folder = arguments[1];
    heap_enter();
    CU_TestInfo tests[] = {UNIT_TEST(programs_with_types_are_accepted),
                           UNIT_TEST(an_error_says_where_and_why),
                           UNIT_TEST(the_prompt_generalizes_and_defaults_as_ghcs),
                           UNIT_TEST(an_error_in_an_expression_leaves_no_trace),
                           UNIT_TEST(a_type_out_of_proportion_is_refused),
                           UNIT_TEST(long_programs_need_no_deep_stack),
                           CU_TEST_INFO_NULL};
    return unit_run("types", tests);
}
