// Whatever the reader takes must be written in a form that it reads back as the same term.
#include <string.h>

#include "frontends/prolog/syntax/format.h"
#include "frontends/prolog/syntax/grammar.h"
#include "frontends/prolog/syntax/reader.h"
#include "tests/fuzz/fuzz.h"

static char *text_of(const PlOperators *operators, const PlTerm *term, PlStyle style)
{
    GString *text = g_string_new(" ");
    g_assert_true(pl_write(text, &pl_source_view, operators, (PlHandle)term, style, 1200));
    return g_string_free(text, false);
}

static void check_round_trip(const PlOperators *operators, const PlTerm *term)
{
    g_autofree char *canonical = text_of(operators, term, PL_QUOTED | PL_IGNORE_OPS);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Source) source = source_new("written.pl", canonical, strlen(canonical), NULL);
    g_autoptr(PlReader) reader = pl_reader_new(source, operators, arena);
    g_autoptr(GError) error = NULL;
    PlSentence again;
    if (!pl_read_goal(reader, &again, &error)) {
        g_assert_nonnull(strstr(error->message, "nested more than")); // operators have become brackets
        return;
    }
    g_autofree char *second = text_of(operators, again.term, PL_QUOTED | PL_IGNORE_OPS);
    g_assert_cmpstr(canonical, ==, second);
    g_free(text_of(operators, term, PL_WRITEQ));
    g_free(text_of(operators, term, PL_WRITE_CANONICAL));
}

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(Source) source = source_new("input.pl", bytes, length, NULL);
    if (!source)
        return;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(PlOperators) operators = pl_operators_new();
    g_autoptr(PlReader) reader = pl_reader_new(source, operators, arena);
    g_autoptr(GError) error = NULL;
    for (PlSentence sentence; pl_read(reader, &sentence, &error) && sentence.term;) {
        const PlTerm *term = sentence.term;
        check_round_trip(operators, term);
        if (pl_is(term, "op", 3))
            pl_operators_declare(operators, term, NULL);
        if (pl_is(term, "format", 2)) {
            g_autoptr(GString) text = g_string_new(NULL);
            const char *message = NULL;
            pl_format(text, 0, &pl_source_view, operators, term->arguments[0]->name, (PlHandle)term->arguments[1],
                      &message);
        }
        pl_translate_grammar(arena, &sentence, NULL);
    }
}
