#include "frontends/haskell/syntax/context.h"

#include <string.h>

HsContext *hs_context_new(Program *program)
{
    HsContext *context = g_new(HsContext, 1);
    *context = (HsContext){
        .program = program,
        .arena = arena_new(),
        .names = g_hash_table_new(g_str_hash, g_str_equal),
        .key = g_string_new(NULL),
    };
#define X(token, text) hs_name(context, text)->kind = HS_##token;
    HS_RESERVED(X)
#undef X
    return context;
}

void hs_context_free(HsContext *context)
{
    g_clear_error(&context->error);
    g_string_free(context->key, true);
    g_hash_table_unref(context->names);
    arena_free(context->arena);
    g_free(context);
}

HsName *hs_name(HsContext *context, const char *text)
{
    HsName *name = g_hash_table_lookup(context->names, text);
    if (!name) {
        name = ARENA_NEW(context->arena, HsName, 1);
        name->text = arena_string(context->arena, text);
        g_hash_table_insert(context->names, (gpointer)name->text, name);
    }
    return name;
}

HsName *hs_intern(HsContext *context, const char *text, size_t length)
{
    HsName **known = length == 1 && (guchar)*text < 0x80 ? &context->short_names[(guchar)*text] : NULL;
    if (known && *known)
        return *known;
    memcpy(g_string_set_size(context->key, length)->str, text, length);
    HsName *name = hs_name(context, context->key->str);
    if (known)
        *known = name;
    return name;
}

void hs_fail(HsContext *context, Span at, const char *format, ...)
{
    if (context->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    span_error(&context->error, ERROR_SOURCE, at, "%s", message);
}

bool hs_descend(HsContext *context, Span at, unsigned levels)
{
    if (context->nesting + levels > HS_MAX_NESTING)
        hs_fail(context, at, "this is nested more than %d deep; give some of its parts names of their own",
                HS_MAX_NESTING);
    if (context->error)
        return false;
    context->nesting += levels;
    return true;
}

void hs_ascend(HsContext *context, unsigned levels)
{
    context->nesting -= levels;
}

bool hs_check_width(HsContext *context, Span at, size_t count, const char *what)
{
    if (count > HS_MAX_WIDTH)
        hs_fail(context, at, "there are %zu %s here, and the limit is %d; use a list", count, what, HS_MAX_WIDTH);
    return count <= HS_MAX_WIDTH;
}
