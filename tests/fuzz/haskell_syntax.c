// Parses without loading the library, and so tries far more inputs than haskell.c does.
#include "frontends/haskell/syntax/parse.h"
#include "frontends/haskell/target/outline.h"
#include "tests/fuzz/fuzz.h"

static void check_whole(const HsTree *tree)
{
    for (uint32_t i = 0; i < tree->count; i++)
        check_whole(tree->items[i]);
}

static void parse(const Source *source, HsDialect dialect)
{
    g_autoptr(Program) program = program_new();
    HsContext *context = hs_context_new(program);
    const HsFile *file = hs_parse_file(context, context->arena, source, dialect);
    if (context->error)
        g_assert_error(context->error, ATONCE_ERROR, ERROR_SOURCE);
    else
        check_whole(file->declarations);
    g_clear_error(&context->error);
    hs_parse_lone_expression(context, context->arena, source, dialect);
    g_assert_cmpuint(context->nesting, ==, 0);
    hs_context_free(context);
}

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(Source) source = source_new(length % 4 == 0 ? "input.lhs" : "input.hs", bytes, length, NULL);
    if (!source)
        return;
    parse(source, HS_TYPED);
    parse(source, HS_UNTYPED);
    hs_outline_free(hs_outline_new(source, NULL));
}
