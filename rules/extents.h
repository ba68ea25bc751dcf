// How much of each argument a call is sure to evaluate, given how much of its result is; unless it fails or never
// ends. This is rules/needs.h carried into lists and through functions that are known. Too small an answer is safe.
#pragma once
#include "rules/program.h"

// Each extent includes those below it.
typedef uint8_t Extent;
enum {
    EXTENT_NONE,
    EXTENT_HEAD, // weak head normal form
    EXTENT_LIST, // EXTENT_LIST + e: that, and if it is a list, all its cells and each element to the extent e
    EXTENT_DEEPEST_LIST = 3 * EXTENT_LIST + EXTENT_HEAD,
    EXTENT_WHOLE, // every field of every constructor, but for those that are `unsure`
};

// How much of a field is needed, if its constructor is to `extent`.
Extent extent_of_field(Extent extent, const Symbol *constructor, uint32_t index);

// What has been worked out for one program, which must outlive it.
typedef struct Extents Extents;

Extents *extents_new(Program *program);
void extents_free(Extents *extents);

// An extent for each argument of a thunk, borrowed. Those of a thunk that is sure to fail or loop are all EXTENT_NONE.
const Extent *extents_of_thunk(Extents *extents, const Node *thunk, Extent result);
