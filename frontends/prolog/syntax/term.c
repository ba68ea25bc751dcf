#include "frontends/prolog/syntax/term.h"

#include <string.h>

// GLib's own interning abandons its old table whenever that grows, which a leak checker reports.
const char *pl_intern(const char *name)
{
    static GMutex lock;
    static GStringChunk *names;
    g_mutex_lock(&lock);
    if (!names)
        names = g_string_chunk_new(4096);
    const char *copy = g_string_chunk_insert_const(names, name);
    g_mutex_unlock(&lock);
    return copy;
}

PlTerm *pl_term_new(Arena *arena, PlKind kind, const char *name, uint32_t arity, Span at)
{
    PlTerm *term = arena_allocate(arena, sizeof(PlTerm) + arity * sizeof(PlTerm *));
    term->kind = kind;
    term->arity = arity;
    term->name = pl_intern(name);
    term->at = at;
    return term;
}

PlTerm *pl_variable(Arena *arena, const char *name, uint32_t number, Span at)
{
    PlTerm *term = pl_term_new(arena, PL_VARIABLE, name, 0, at);
    term->number = number;
    return term;
}

PlTerm *pl_make(Arena *arena, Span at, const char *name, uint32_t arity, ...)
{
    PlTerm *term = pl_term_new(arena, arity ? PL_COMPOUND : PL_ATOM, name, arity, at);
    va_list arguments;
    va_start(arguments, arity);
    for (uint32_t i = 0; i < arity; i++)
        term->arguments[i] = va_arg(arguments, PlTerm *);
    va_end(arguments);
    return term;
}

bool pl_is(const PlTerm *term, const char *name, uint32_t arity)
{
    return pl_is_callable(term) && term->arity == arity && strcmp(term->name, name) == 0;
}
