// Writes types as Haskell does. Among the types of one printer, a variable keeps its name and no two share one.
#pragma once
#include "frontends/haskell/types/type.h"

typedef struct HsPrinter HsPrinter;

// The printer cuts a type after about `limit` characters, and shows the rest as "...".
HsPrinter *hs_printer_new(const HsTypes *types, size_t limit);
void hs_printer_free(HsPrinter *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HsPrinter, hs_printer_free)

enum { HS_BRIEF = 240 }; // the limit for a type in a message

// Lets the variables that the source names in `type` keep those names, whatever is printed first.
void hs_printer_reserve(HsPrinter *printer, HsType *type);

// The printer owns these texts.
const char *hs_print_type(HsPrinter *printer, HsType *type);
const char *hs_print_predicate(HsPrinter *printer, HsPredicate predicate);
const char *hs_print_scheme(HsPrinter *printer, const HsScheme *scheme);
