// The text of write/1 and its relatives, as SWI-Prolog's. Terms are seen through a view, so the same code writes source
// terms and those of a running program. Nothing here recurses over a term or allocates in the collected heap.
#pragma once
#include "frontends/prolog/syntax/operators.h"

// A term, in whatever form the view gives it. Whatever is reachable from the term that is being written must stay alive
// and in place.
typedef uintptr_t PlHandle;

typedef struct {
    PlKind kind;
    uint32_t arity;
    // As in PlTerm, but not interned; a variable's is such as "_123". The name of an atom or a functor must last for
    // the whole write, and any other only until the next call of `inspect`.
    const char *name;
} PlShape;

typedef struct {
    // Follows the bindings of `term`, describes what it finds, and returns that.
    PlHandle (*inspect)(void *context, PlHandle term, PlShape *shape);
    // Returns an argument, counted from 0, of a compound that `inspect` returned.
    PlHandle (*argument)(void *context, PlHandle compound, uint32_t index);
    void *context;
} PlView;

// The view in which a handle is a `const PlTerm *`.
extern const PlView pl_source_view;

typedef enum {
    PL_QUOTED = 1,
    PL_IGNORE_OPS = 2,
    PL_NUMBER_VARS = 4,     // writes '$VAR'(1) as B
    PL_SPACED = 8,          // puts a space after the comma between arguments
    PL_NAME_VARIABLES = 16, // writes variables as A, B and so on, and as _ if they occur once
    PL_U_ESCAPES = 32,      // writes an unprintable character as \u001B rather than \x1B\ in quotes
    PL_WRITE = PL_NUMBER_VARS,
    PL_WRITEQ = PL_QUOTED | PL_NUMBER_VARS,
    PL_PRINT = PL_WRITEQ | PL_U_ESCAPES,
    PL_WRITE_CANONICAL = PL_QUOTED | PL_IGNORE_OPS | PL_NAME_VARIABLES,
} PlStyle;

#define PL_MAX_TEXT (1U << 30)

// Appends `term`, in brackets if its priority is above `priority`, which is 1200 for write/1 and 999 for an argument.
// Fails if the term is cyclic or `text` grows beyond PL_MAX_TEXT bytes.
bool pl_write(GString *text, const PlView *view, const PlOperators *operators, PlHandle term, PlStyle style,
              int priority);

// Appends an atom, in quotes if it needs them.
void pl_write_atom(GString *text, const char *name);
