// A Prolog program as its clauses and directives, from which another is to be derived.
#pragma once
#include "frontends/prolog/syntax/reader.h"
#include "frontends/prolog/transform/plain.h"

// Its terms are plain, and its body is in normal form unless its predicate is sealed.
typedef struct {
    PlTerm *head, *body;
    uint32_t variable_count;
} ClClause;

typedef struct {
    const char *name;
    uint32_t arity;
    unsigned number;    // its place in the program's `predicates`
    GArray *clauses;    // of ClClause
    const char *sealed; // why it must not be unfolded or changed, such as "is tabled"; or NULL
    bool is_pure;       // it does nothing but unify, choose, and call predicates that are pure
    bool is_library;    // the source does not define it, but its clauses are known
    bool is_declared;   // a directive names it
} ClPredicate;

typedef struct {
    PlSentence sentence;
    ClPredicate *predicate; // NULL for a directive
} ClItem;

typedef struct {
    Arena *arena;
    const Source *source;
    PlOperators *operators; // as they are at the end of the source, and so is `quotes`
    PlQuotes quotes;
    GArray *items;         // of ClItem, in the order of the source
    GPtrArray *predicates; // of ClPredicate
    GHashTable *by_name;   // from a name to a GSList of the predicates that have it
    GHashTable *names;     // of all the source's atoms and functors
} ClProgram;

// `source` must outlive the program.
ClProgram *cl_program_read(const Source *source, GError **error);
void cl_program_free(ClProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClProgram, cl_program_free)

// The predicate that a goal calls, or NULL if the program does not have it.
ClPredicate *cl_callee(const ClProgram *program, const PlTerm *goal);

ClPredicate *cl_add_predicate(ClProgram *program, const char *name, uint32_t arity);
bool cl_is_pure(const ClProgram *program, const PlTerm *body);

// Adds the atoms and functors of `term` to the names that are in use.
void cl_note_names(ClProgram *program, const PlTerm *term);

// Reads a goal or a clause that the user gives with the program.
bool cl_read_term(ClProgram *program, const Source *source, PlSentence *sentence, GError **error);

// Fails, with a suggestion, if a goal of a body in normal form seems to be a misspelt call of the program's.
bool cl_check_calls(const ClProgram *program, const PlTerm *body, GError **error);

// Does the directive's calls of op/3, if it has any.
bool cl_declare_operators(PlOperators *operators, const PlTerm *directive, GError **error);
