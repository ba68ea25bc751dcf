// The declarations of a REC specification and of the files that it imports.
// A name may be used before it is declared, so rules and terms are only located here, and read afterwards.
// Every name is interned, and tables are keyed by its address. The program owns the sources and the operations.
#pragma once
#include "frontends/rec/lexer.h"
#include "rules/program.h"

// A constructor, or a function that rules define.
typedef struct {
    RecToken name, sort;
    uint32_t arity;
    RecToken *argument_sorts;
    Function *function;   // NULL for a constructor
    const Symbol *symbol; // of a constructor
} RecOperation;

// A passage is the lines of one RULES or EVAL section.
typedef struct {
    RecLexer start;
    bool holds_rules;
    GHashTable *variables; // of its own file, borrowed: name to the RecToken of its sort
} RecPassage;

typedef struct {
    Program *program; // borrowed
    GStringChunk *names;
    GHashTable *sorts;
    GHashTable *operations; // name to RecOperation
    GHashTable *variables;  // of all files; the last declaration counts
    GPtrArray *file_variables;
    GArray *passages;
} RecSpec;

// Takes ownership of `source`. Adds a symbol for each constructor and a function without a body for each operation.
RecSpec *rec_spec_read(Program *program, Source *source, GError **error);
void rec_spec_free(RecSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecSpec, rec_spec_free)

// Returns "; did you mean 'x'?" for the closest key of `tables`, which end with NULL. The caller frees it.
char *rec_spelling_hint(const char *name, GHashTable *const *tables);
