// A *reading* is a program's file taken in one way, with types or without. It owns the file's context, names, checker
// and translator, and borrows the Program to which it adds functions.
#pragma once
#include "frontends/haskell/translate/translator.h"

typedef struct {
    HsContext *context;
    HsWorld *world;
    HsChecker *checker; // NULL without types
    HsTranslator *translator;
} HsReading;

HsReading *hs_reading_new(Program *program, bool is_typed, bool for_deriving);
void hs_reading_free(HsReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HsReading, hs_reading_free)

// Puts the host function of an external call in scope.
void hs_reading_add_external(HsReading *reading, Function *host);

// Resolves and checks the program's file, which the program must own. It adds nothing to the program.
bool hs_reading_check(HsReading *reading, const Source *source, GError **error);

// Adds the functions of a checked file to the program.
bool hs_reading_translate(HsReading *reading, GError **error);

// The `main` of the file, which was read from `source`.
Function *hs_reading_main(HsReading *reading, const Source *source, GError **error);

// What is wanted of an expression.
typedef enum {
    HS_ACTION, // an action that prints its value, or itself if it is one
    HS_VALUE,
    HS_OPEN_VALUE, // its value, as a function of the variables that nothing defines
} HsWanted;

// Resolves and checks an expression, and then translates it. The program must own `source`.
HsEntity *hs_reading_check_expression(HsReading *reading, const Source *source, HsWanted wanted, GError **error);
Function *hs_reading_translate_expression(HsReading *reading, HsEntity *expression, HsWanted wanted, GError **error);

// The most general type of an expression, which the caller frees.
char *hs_reading_type_of(HsReading *reading, const Source *source, GError **error);
