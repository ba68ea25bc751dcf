// The names that head nodes. A node holds a symbol's number; the table gives its name and its number of fields.
// A table owns its symbols, never moves them and only grows. Make and free it inside the heap's gate.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "core/arena.h"
#include "core/source.h"

typedef enum {
    ROLE_CONSTRUCTOR,
    ROLE_FUNCTION, // heads a thunk: the function with all its arguments
    ROLE_PARTIAL,  // heads a value: the function with its first `arity` arguments
} SymbolRole;

typedef enum {
    NOTATION_PREFIX, // an operator's name is written in parentheses
    NOTATION_INFIX,  // declared between its two fields; a name of letters is written in backquotes
    NOTATION_TUPLE,
} Notation;

// Marks the library's hidden constructors, so that a printer can show what they stand for and not how they are built.
typedef enum {
    GUISE_PLAIN,
    GUISE_ARRAY,      // its last three fields are the bounds and a NODE_ARRAY
    GUISE_TREE,       // a node of a map, a set or a sequence: its size, key, value, and left and right subtrees
    GUISE_EMPTY_TREE, // a leaf of such a tree
    GUISE_DICTIONARY, // says which instance of a class is meant
} Guise;

typedef struct Symbol {
    const char *name;
    uint32_t id;
    uint32_t arity;
    SymbolRole role;
    Notation notation;
    uint32_t precedence;     // of an infix constructor
    uint32_t rank, siblings; // a constructor's place among those of its type, and how many those are; 0 if unknown
    // Counts the earlier constructors with the same name, arity and place in their type; see `symbols_tell_apart`.
    uint32_t lookalikes;
    bool reversed;             // a constructor whose fields compare the other way round
    uint8_t unsure;            // a bit for each field of an action that performing it may not evaluate in full
    struct Function *function; // of ROLE_FUNCTION and ROLE_PARTIAL
    Span span;                 // of a constructor that the user declared, and whose fields the user can make strict

    // If the function only takes one field of its argument, these give the constructor and the field's index. See
    // graph/selectors.h.
    const struct Symbol *selects;
    uint32_t selected;

    Guise guise;
    const char *const *labels; // the names of a record's fields, or NULL
} Symbol;

// Every table starts with these. The constructors of a type have consecutive numbers, in order of rank.
enum {
    SYMBOL_FALSE,
    SYMBOL_TRUE,
    SYMBOL_NIL,
    SYMBOL_CONS,
    SYMBOL_UNIT,
    SYMBOL_LT,
    SYMBOL_EQ,
    SYMBOL_GT,
};

typedef struct {
    Arena *arena;
    GPtrArray *all;
    GHashTable *tuples;
    GHashTable *looks;    // the latest constructor of each name, arity and place
    GPtrArray *selectors; // thunks of these symbols, held weakly; see graph/selectors.h
} Symbols;

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);

// Adds a symbol with the next number, and copies `name`. The caller fills in the rest.
Symbol *symbols_add(Symbols *symbols, SymbolRole role, const char *name, uint32_t arity);

// Sets `lookalikes` of a constructor that has been filled in. A store knows a constructor by what it looks like, so
// this is needed wherever two may look the same, as those of two modules may.
void symbols_tell_apart(Symbols *symbols, Symbol *constructor);

// The constructor of tuples of `size`; unit for 0.
Symbol *symbols_tuple(Symbols *symbols, uint32_t size);

static inline Symbol *symbols_get(const Symbols *symbols, uint32_t id)
{
    return g_ptr_array_index(symbols->all, id);
}
