// Prolog terms as they stand in a source, with their places.
// Terms live in an arena and are not changed once they are read, so they may share parts. A list is a chain of
// PL_CONS terms that ends in the atom PL_NIL. A term is nested at most PL_MAX_NESTING deep if last arguments are not
// counted, so a walk may recurse on the other arguments but must loop on the last.
#pragma once
#include <stdbool.h>

#include "core/arena.h"
#include "core/source.h"

#define PL_MAX_NESTING 2000
#define PL_NIL "[]"
#define PL_CONS "[|]"

typedef enum { PL_VARIABLE, PL_ATOM, PL_INTEGER, PL_FLOAT, PL_STRING, PL_COMPOUND } PlKind;

typedef struct PlTerm PlTerm;
struct PlTerm {
    PlKind kind;
    uint32_t arity;  // 0 unless the term is a compound
    uint32_t number; // of a variable, counted from 0 within its clause
    // The name of an atom, functor or variable, an integer in decimal with an optional '-', a float as it was written,
    // or the text of a string. It comes from `pl_intern`, so equal names are the same pointer.
    const char *name;
    Span at; // where the term starts
    PlTerm *arguments[];
};

// A clause, a directive or a goal, as it was read.
typedef struct {
    PlTerm *term;
    uint32_t variable_count;
    const char **variable_names; // by number; each "_" is a variable of its own
    const char *start, *end;     // its text in the source, with the full stop
} PlSentence;

// Returns the one copy of `name`, which lasts as long as the process.
const char *pl_intern(const char *name);

// Returns a term whose arguments, if it has any, the caller fills in.
PlTerm *pl_term_new(Arena *arena, PlKind kind, const char *name, uint32_t arity, Span at);
PlTerm *pl_variable(Arena *arena, const char *name, uint32_t number, Span at);

// Returns a compound of the `arity` terms that follow, or an atom if there are none.
PlTerm *pl_make(Arena *arena, Span at, const char *name, uint32_t arity, ...);

// Says whether `term` is the atom or the compound `name`/`arity`.
bool pl_is(const PlTerm *term, const char *name, uint32_t arity);

static inline bool pl_is_callable(const PlTerm *term)
{
    return term->kind == PL_ATOM || term->kind == PL_COMPOUND;
}
