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
