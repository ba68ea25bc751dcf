// Takes the declarations of types and classes in the order in which they depend on each other.
#pragma once
#include "frontends/haskell/types/state.h"

typedef struct {
    // Appends the entities that this one depends on, perhaps with others.
    void (*mentions)(const HsEntity *entity, GPtrArray *entities);

    // Whether an entity takes part, and has not been settled.
    bool (*is_pending)(const HsEntity *entity);

    // After this, the members are no longer pending, or there is an error.
    void (*settle)(HsChecker *checker, HsEntity **members, guint count, bool is_cyclic);
} HsOrder;

// Settles `root` and all that it depends on, in the smallest groups that depend on each other.
void hs_settle_in_order(HsChecker *checker, HsEntity *root, const HsOrder *order);

// Appends the types and classes that are named in a tree.
void hs_mentioned_types(const HsTree *tree, GPtrArray *entities);
