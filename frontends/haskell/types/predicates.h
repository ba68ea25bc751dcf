// A few classes of the library have several parameters, as in `MonadState s m` and `MArray a e m`. The type of such a
// predicate is the class's own name applied to all of its arguments, so it is compared and substituted like any other.
//
// The *subject* is the argument by which an instance is found. In the classes of monads it is the last, and it
// *determines* the first: one monad has one type of state. In the others it is the first.
#pragma once
#include "frontends/haskell/types/kinds.h"

enum { HS_MAX_CLASS_PARAMETERS = 3 };

typedef struct {
    HsType *items[HS_MAX_CLASS_PARAMETERS];
    uint32_t count;
} HsClassArguments;

static inline bool hs_has_several_parameters(const HsEntity *class)
{
    return class->kind == ENTITY_CLASS && hs_parameter_count(class) > 1;
}

bool hs_subject_determines(const HsEntity *class);
uint32_t hs_subject_position(const HsEntity *class);

HsClassArguments hs_class_arguments(HsPredicate predicate);
HsType *hs_subject(HsPredicate predicate);

// There is an argument for each parameter of the class.
HsPredicate hs_predicate_new(HsTypes *types, HsEntity *class, HsType *const *arguments);

HsPredicate hs_with_subject(HsTypes *types, HsPredicate predicate, HsType *subject);
