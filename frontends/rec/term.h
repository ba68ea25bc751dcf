// Reads one term, checks its sorts and builds its pattern or expression. Nothing here recurses: a term without
// variables may be of any depth.
#pragma once
#include "frontends/rec/spec.h"

enum { REC_MAX_DEPTH = 1000 }; // of a left-hand side, and of any term above a variable

typedef enum {
    REC_TERM_LEFT,   // a left-hand side, which binds variables
    REC_TERM_CLOSED, // may use the variables that are bound
    REC_TERM_OPEN,   // binds each name that is no operation
} RecTermRole;

// The variables of one rule or term.
typedef struct {
    const RecSpec *spec;
    GHashTable *declared; // the file's own variables, borrowed; NULL for a term outside any file
    GHashTable *bound;    // name to Variable
    GPtrArray *in_order;  // the same variables, by first use
} RecScope;

RecScope rec_scope_new(const RecSpec *spec, GHashTable *declared);
void rec_scope_clear(RecScope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecScope, rec_scope_clear)

typedef struct {
    RecToken head;
    const char *sort; // NULL for an undeclared variable of an open term
    const RecOperation *operation;
    Pattern *pattern; // on a left-hand side; the whole side has only `fields`, its arguments
    Expr *expr;       // elsewhere
    uint32_t depth;
    bool has_variables;
} RecTerm;

bool rec_term_read(RecLexer *lexer, RecScope *scope, RecTermRole role, RecTerm *term, GError **error);

// Fails unless `term` has `sort`. `place` says what wants it: "the left-hand side has".
bool rec_term_check_sort(const RecTerm *term, const char *sort, const char *place, GError **error);
