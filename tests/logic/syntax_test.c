// Reading and writing Prolog text. The expected texts are what SWI-Prolog 9 prints.
#include <string.h>

#include "frontends/prolog/syntax/format.h"
#include "frontends/prolog/syntax/grammar.h"
#include "frontends/prolog/syntax/reader.h"
#include "tests/support/unit.h"

// Names a variable by its number, since those that a grammar rule gets all have one name.
static PlHandle inspect(void *context, PlHandle handle, PlShape *shape)
{
    pl_source_view.inspect(NULL, handle, shape);
    if (shape->kind == PL_VARIABLE)
        shape->name = arena_printf(context, "_%u", ((const PlTerm *)handle)->number);
    return handle;
}

// Returns the first sentence as it is written in `style`, or what it prints if it is format/2, or else its error.
static char *rewritten(const char *input, PlStyle style)
{
    g_autoptr(Source) source = source_new("a.pl", input, strlen(input), NULL);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(PlOperators) operators = pl_operators_new();
    g_autoptr(PlReader) reader = pl_reader_new(source, operators, arena);
    g_autoptr(GError) error = NULL;
    pl_operators_define(operators, 200, "yf", "done");
    PlSentence sentence;
    if (!pl_read(reader, &sentence, &error) || !pl_translate_grammar(arena, &sentence, &error))
        return g_strdup(error->message);
    GString *text = g_string_new(NULL);
    const PlTerm *term = sentence.term;
    const char *message = NULL;
    if (!pl_is(term, "format", 2))
        pl_write(text, &(PlView){inspect, pl_source_view.argument, arena}, operators, (PlHandle)term, style, 1200);
    else if (pl_format(text, 0, &pl_source_view, operators, term->arguments[0]->name, (PlHandle)term->arguments[1],
                       &message) != PL_FORMAT_DONE)
        g_string_append_printf(text, "<%s>", message);
    return g_string_free(text, false);
}

static void check(const char *input, PlStyle style, const char *expected, bool is_whole)
{
    g_autofree char *text = rewritten(input, style);
    bool right = is_whole ? strcmp(text, expected) == 0 : strstr(text, expected) != NULL;
    if (!right)
        g_printerr("%.200s gives %.300s\n", input, text);
    CU_ASSERT(right);
}

static void terms_are_written_with_the_spaces_and_brackets_that_they_need(void)
{
    static const char *const cases[][2] = {
        {"[-(1), -1, -(-(1)), 1 - -2, - a, -(-), -(a+b), +1].", "[- 1,-1,- - 1,1- -2,-a,- (-),- (a+b),+1]"},
        {"[-(2)^2, -2^2, 1-(2-3), (1-2)-3, a=(\\+b), * = *].", "[(- 2)^2,-2^2,1-(2-3),1-2-3,a=(\\+b),(*)=(*)]"},
        {"[a mod (b+c), (a+b) mod c, f(x) is [a], 1 done+2].", "[a mod (b+c),(a+b)mod c,f(x)is[a],1 done+2]"},
        {"f(a:-b, (a,b), :-, ;, ',', '|', {x,y}, [a|b]).", "f((a:-b),(a,b),:-,;,',','|',{x,y},[a|b])"},
        {"['it''s', '', '.', '/*', 'a\\n\\e', é, 'É', \"s\"].", "['it\\'s','','.','/*','a\\n\\x1B\\',é,'É',\"s\"]"},
        {"[0'a, 0''', 0'\\n, 0x1F, 2'101, 1_000, `ab`, '$VAR'(27)].", "[97,39,10,31,5,1000,[97,98],B1]"},
        {"#!/bin/swipl\r\n/* a */ :- dynamic a/1. % b", ":-dynamic a/1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(cases[i][0], PL_WRITEQ, cases[i][1], true);
    check("f(X, Y, X, - 1, {a}).", PL_WRITE_CANONICAL, "f(A,_,A,-(1),{}(a))", true);
}

static void format_has_numbers_and_columns(void)
{
    static const char *const cases[][2] = {
        {"format('~2d ~D ~16R ~1f', [-5, 1234567, 255, 3]).", "-0.05 1,234,567 FF 3.0"},
        {"format('~ta~t~6|b~t~tc~t~9+d~+e', []).", "  a   b     c  d       e"},
        {"format('~`-t~5|~N~N~a~s~*c~i~~', [a, `bc`, 2, 0'd, x]).", "-----\nabcdd~"},
        {"format('a~wb~w', 1).", "a1b<not enough arguments>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(cases[i][0], PL_WRITE, cases[i][1], true);
}

static void a_grammar_rule_becomes_a_clause(void)
{
    check("s, [p] --> [a], !, {g}, (t ; \\+ u).", PL_WRITE_CANONICAL,
          ":-(s(A,B),','(','(=(A,[a|C]),','(','(!,=(D,C)),','(','(g,=(E,D)),;(t(E,F),','(\\+(u(E,_)),=(F,E)))))),"
          "=(B,[p|F])))",
          true);
}

static void an_error_has_its_place_and_a_cure(void)
{
    static const char *const cases[][2] = {
        {"a(1)\nb(2).", "a.pl:1:5: syntax error: expected a comma or a full stop"},
        {"a :- X <= 1.", "1:8: syntax error: expected an operator, but found '<='; write =<"},
        {"a :- b (1).", "delete the space"},
        {"a :- b(1,\n  2.", "2:4: syntax error: expected ')' here, to close the bracket at line 1, column 7"},
        {"a :- b,\nc :- d.", "is a full stop missing?"},
        {"a :- b, .", "1:9: syntax error: expected a term"},
        {"a('b).\n", "1:3: syntax error: this quote is not closed"},
        {"a(‘b’).", "typographic quote"},
        {"/* a.", "never closed"},
        {"Parent(a).", "'Parent' is a variable"},
        {"a(1)", "add a full stop"},
        {"s --> 1.", "1:7: a grammar rule needs a name"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(cases[i][0], PL_WRITE, cases[i][1], false);
}

static char *nested(const char *opening, const char *closing, unsigned count)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < 2 * count + 1; i++)
        g_string_append(text, i < count ? opening : i == count ? "z" : closing);
    return g_string_free(g_string_append(text, "."), false);
}

static void nesting_is_limited_but_length_is_not(void)
{
    g_autofree char *deepest = nested("s(", ")", PL_MAX_NESTING);
    g_autofree char *deeper = nested("[", "]", PL_MAX_NESTING + 1);
    g_autofree char *sum = nested("1+", "", PL_MAX_NESTING + 1);
    g_autofree char *goals = nested("a,", "", 100000);
    check(deepest, PL_WRITE, "s(s(z))", false);
    check(deeper, PL_WRITE, "nested more than 2000 deep", false);
    check(sum, PL_WRITE, "nested more than 2000 deep", false);
    check(goals, PL_WRITE, "a,a,z", false);
}

static void a_cyclic_term_is_not_written(void)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(PlOperators) operators = pl_operators_new();
    g_autoptr(GString) text = g_string_new(NULL);
    PlTerm *inner = pl_term_new(arena, PL_COMPOUND, "f", 1, (Span){0});
    inner->arguments[0] = pl_make(arena, (Span){0}, "g", 1, pl_make(arena, (Span){0}, "h", 1, inner));
    CU_ASSERT_FALSE(pl_write(text, &pl_source_view, operators, (PlHandle)inner, PL_WRITE, 1200));
    CU_ASSERT(text->len < 100);
}

int main(void)
{
    CU_TestInfo tests[] = {
        UNIT_TEST(terms_are_written_with_the_spaces_and_brackets_that_they_need),
        UNIT_TEST(format_has_numbers_and_columns),
        UNIT_TEST(a_grammar_rule_becomes_a_clause),
        UNIT_TEST(an_error_has_its_place_and_a_cure),
        UNIT_TEST(nesting_is_limited_but_length_is_not),
        UNIT_TEST(a_cyclic_term_is_not_written),
        CU_TEST_INFO_NULL,
    };
    return unit_run("prolog syntax", tests);
}
