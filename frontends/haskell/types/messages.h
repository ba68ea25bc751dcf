// Puts type errors into words.
#pragma once
#include "frontends/haskell/types/state.h"
#include "frontends/haskell/types/unify.h"

// Why a place must have a certain type.
typedef enum {
    ROLE_NONE,
    ROLE_ARGUMENT,   // at `position`, from 1, of the function or constructor `owner`
    ROLE_RESULT,     // of the FUNCTION `owner`
    ROLE_DEFINITION, // of the FUNCTION `owner`, as a whole
    ROLE_CONDITION,
    ROLE_ELEMENT,
    ROLE_STATEMENT,
    ROLE_GENERATOR,
    ROLE_ANNOTATED,
    ROLE_PATTERN,
    ROLE_BOUND,
    ROLE_MAIN,
} HsRole;

typedef struct {
    HsType *type;
    HsRole role;
    uint32_t position;
    const HsTree *owner;
} HsExpected;

// Unifies, and on failure says that `tree` was found with the wrong type.
void hs_expect_type(HsChecker *checker, const HsTree *tree, HsExpected expected, HsType *found);

// `function`, whose type is `type`, is applied to `given` arguments, which are too many.
void hs_fail_arguments(HsChecker *checker, const HsTree *function, HsType *type, uint32_t given);

// The FUNCTION or LAMBDA has more patterns than the expected type has arguments.
void hs_fail_patterns(HsChecker *checker, const HsTree *function, HsExpected expected);

// Nothing can solve `wanteds[0]`. The others are unsolved too.
void hs_fail_wanted(HsChecker *checker, const HsConstraint *wanteds, guint count);
