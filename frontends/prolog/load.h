// Reads a source's clauses into predicates, and carries out its declarations.
#pragma once
#include "frontends/prolog/compile/compiler.h"
#include "frontends/prolog/syntax/reader.h"

// The text of library.pl, which the build embeds.
extern const char pl_library_text[];

// It owns its arrays, and borrows the rest.
typedef struct {
    PlCompiler *compiler;
    PlQuotes quotes;
    GPtrArray *predicates; // the library's, and then the user's
    GPtrArray *directives; // a clause for each goal that is run as the file is loaded
    GPtrArray *initial;    // a clause for each `initialization` goal, which runs after those
} PlLoader;

// Loads the library.
void loader_start(PlLoader *loader, PlCompiler *compiler);
void loader_clear(PlLoader *loader);

// Loads and compiles the user's file, which must outlive the program.
bool loader_load(PlLoader *loader, const Source *source, GError **error);

// Compiles a clause that belongs to no predicate. The function takes the head's arguments and a continuation.
Function *loader_compile_goal(const PlLoader *loader, PlClause *clause, GError **error);
