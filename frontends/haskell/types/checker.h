// Infers and checks kinds and types, and leaves evidence in the trees. Errors are kept in the world's context.
// A program's own modules are checked whole. The library is checked whole by the build, and a run checks again only
// what it uses, to have the evidence. After an error in an expression the checker is as it was before.
#pragma once
#include "frontends/haskell/names/world.h"
#include "frontends/haskell/types/evidence.h"

typedef struct HsChecker HsChecker;

HsChecker *hs_checker_new(HsWorld *world);
void hs_checker_free(HsChecker *checker);

// Checks all of a module, after the program's modules that it imports. In the program's file, `main` must be an action.
void hs_check_unit(HsChecker *checker, HsUnit *unit);

// These check a part of the library, and do nothing if it has been checked.
void hs_check_value(HsChecker *checker, HsEntity *value);
void hs_check_instance(HsChecker *checker, HsInstance *instance); // all but its methods

// The checked value that an instance defines or derives for a method. NULL means that the default applies, if any.
HsEntity *hs_check_method(HsChecker *checker, HsInstance *instance, HsEntity *method);

// Checks a value from `hs_world_expression` with no generalization, and with the wider defaulting of GHC's prompt; so
// it gets no parameters. If `display`, it is made an action: itself if it is one, showing a result other than (), and
// otherwise `print` of it.
void hs_check_expression(HsChecker *checker, HsEntity *value, bool display);

// The most general type of such a value, as GHC's prompt would print it; NULL after an error. The caller frees it.
char *hs_infer_type_text(HsChecker *checker, HsEntity *value);

// The type of a checked top-level value or expression. The caller frees it.
char *hs_type_text(HsChecker *checker, HsEntity *value);
