// Reads the heads of instances, and finds the instance for a predicate.
#pragma once
#include "frontends/haskell/types/state.h"
#include "frontends/haskell/types/unify.h"

typedef struct HsInstanceTyping {
    HsScheme scheme; // its variables, its context and its type; has no type until it is read
    HsInstance *instance;
    HsEntity *class, *head;        // the type's outermost name, or NULL for a variable
    struct HsInstanceTyping *next; // with the same class and head
    HsType *representation;        // the type whose instance a newtype takes over, or NULL
    bool has_context;              // false until a context that the source does not give has been inferred
    bool is_checked;
} HsInstanceTyping;

GHashTable *hs_instance_index_new(void);

// From now on, the unit's instances are found.
void hs_index_instances(HsChecker *checker, const HsUnit *unit);

// Reads and checks the head, if that has not been done. Returns NULL after an error.
HsInstanceTyping *hs_read_instance(HsChecker *checker, HsInstance *instance);

// Fails if an instance that was indexed earlier has the same head.
void hs_check_not_duplicate(HsChecker *checker, const HsInstanceTyping *typing);

// Whether the class is one of those that are derived over a type's last parameter.
bool hs_is_functor_like(const HsEntity *class);

typedef struct {
    HsLikeness likeness;      // of the closest instance; HS_UNSURE also if another one might apply as well
    HsInstanceTyping *chosen; // one that does apply, or NULL
    HsInstanceTyping *rival;  // another that applies or might, or NULL
    HsType **arguments;       // for the variables of the chosen one
} HsLookup;

HsLookup hs_find_instance(HsChecker *checker, HsPredicate predicate);

// What an instance for the predicate's subject says that its first argument is, or NULL. See predicates.h.
HsType *hs_determined_by_instance(HsChecker *checker, HsPredicate predicate);
