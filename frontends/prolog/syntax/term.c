#include "frontends/prolog/syntax/term.h"

#include <string.h>

PlTerm *pl_term_new(Arena *arena, PlKind kind, const char *name, uint32_t arity, Span at)
{
    PlTerm *term = arena_allocate(arena, sizeof(PlTerm) + arity * sizeof(PlTerm *));
    term->kind = kind;
    term->arity = arity;
    term->name = g_intern_string(name);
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
