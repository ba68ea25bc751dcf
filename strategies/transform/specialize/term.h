// A *term* is what the specializer knows of a value: all of it, its constructor, or only what it is not. A *closed*
// term is known in full. Closed terms are hash-consed, so equal ones are one object, and last as long as their table.
// No term changes.
#pragma once
#include "strategies/transform/specialize/specialize.h"

// A *call term* has a function's own symbol. It stands for a call that repeats no work when it is copied: a value that
// is defined by itself (knots.c), or a result that comes packed (packing.c).

// A variable of the residual program.
typedef struct {
    Variable *variable;
    uint64_t serial;
    struct Suspension *suspension;  // how it is computed, while a test of it could still do that in place
    struct PendingBinding *pending; // its binding, if that is driven only once something uses it
} Unknown;

typedef struct Term {
    Value value;          // NO_VALUE unless it is closed
    const Symbol *symbol; // of a constructor, a partial application or a call term
    uint32_t count;       // of fields, or of an array's elements
    struct Term **fields;

    Unknown *unknown;
    struct Term *call;       // a call term that computes the unknown, if a consumer may take that over (fusion.c)
    bool forced;             // `seq` has evaluated it
    uint32_t excluded_count; // how many heads tests have ruled out; `excluded` is in ascending order
    const Value *excluded;

    uint32_t size, depth; // as a tree
    double weight;        // its size and the magnitudes of its numbers
    guint hash;           // does not tell one unknown from another
    guint shape;          // a hash that does not tell one number from another either
    bool has_number, has_function, has_array, has_thunk;
    bool has_overlap;           // a thunk in it is a list whose elements overlap, as tails do
    bool has_map, has_nameless; // see `opens_library`
    bool is_private;            // holds something that a residual program cannot name
} Term;

typedef struct {
    Program *program;
    const Specialization *how;
    Arena *lasting;
    Arena *passing; // holds open terms; its owner may exchange it
    GHashTable *closed, *by_value;
    uint64_t unknowns;
    bool opens_library; // the library's search trees and its functions without a name do not count as private
    bool met_hidden;    // a term has held one of those
} Terms;

void terms_start(Terms *terms, Program *program, const Specialization *how);
void terms_clear(Terms *terms);

Term *term_unknown(Terms *terms, const char *name);
Term *term_delayed(Terms *terms, const Term *unknown, Term *call);
Term *term_build(Terms *terms, const Symbol *symbol, Term *const *fields);

// Of an integer, a character, an atom, or an array with these elements.
Term *term_leaf(Terms *terms, Value value, uint32_t count, Term *const *elements);

// The term whose `value` this is, or NULL.
Term *term_find(const Terms *terms, Value value);
void term_remember(Terms *terms, Value value, Term *term); // for a value that the program keeps alive

Term *term_forced(Terms *terms, const Term *unknown);
Term *term_excluding(Terms *terms, const Term *unknown, uint32_t count, const Value *heads);
bool term_excludes(const Term *unknown, Value head);

static inline bool term_is_call(const Term *term)
{
    return term->symbol && term->symbol->role == ROLE_FUNCTION;
}

static inline bool term_is_cell(const Term *term)
{
    return term->symbol && term->symbol->id == SYMBOL_CONS;
}

// Whether a symbol is a constructor of the library's search trees, which no program can name.
bool is_map_constructor(const Terms *terms, const Symbol *symbol);

// What a test sees: a constant, or a constructor's atom.
static inline Value term_head(const Term *term)
{
    return term->symbol ? VALUE_ATOM(term->symbol->id) : term->value;
}

// For people: the term as an expression over the variables of its unknowns.
Expr *term_quote(Program *program, const Term *term);
