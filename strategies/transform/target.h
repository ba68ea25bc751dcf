// A target program: the level-1 rules that a bottom-up method has derived, as new definitions of functions.
// Whatever it uses and does not define is the source program's.
#pragma once
#include "rules/program.h"

typedef struct {
    Function *function; // a new one, or one of the source whose rules are replaced
    Expr *body;         // over its parameters
    Expr *meaning;      // what a new function stands for, over the same parameters; or NULL
} Definition;

typedef struct {
    GArray *definitions; // of Definition, in reading order
    GPtrArray *notes;    // sentences for the user
} Target;

Target *target_new(void);
void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

void target_define(Target *target, Function *function, Expr *body, Expr *meaning);
void target_note(Target *target, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Whether a target may use a constructor or a function of the library, which also has helpers of its own.
typedef struct {
    bool (*allows)(const void *data, const Symbol *symbol);
    // Whether a function of the source cannot be given new rules under its name, as a method cannot. It may be NULL.
    bool (*must_stay)(const void *data, const Function *function);
    const void *data;
} Naming;

static inline bool naming_allows(const Naming *naming, const Symbol *symbol)
{
    return naming->allows(naming->data, symbol);
}

// Defines the lifted functions that the definitions use, since the source has no name for them.
void target_complete(Target *target, Program *program);

// The message in the last branch of a test that has an alternative for each constructor.
#define WRONG_TYPE "a value is of the wrong type"

static inline Value pattern_head(const Pattern *pattern)
{
    return pattern->symbol ? VALUE_ATOM(pattern->symbol->id) : pattern->constant;
}
