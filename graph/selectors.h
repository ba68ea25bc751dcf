// Selectors: thunks that only take a field of their argument, such as `back` in `let (front, back) = span p xs`.
//
// While it waits, a selector holds its whole argument, and so all of `front` as that is consumed. So selectors are
// listed as they are made, and from time to time each whose argument has been evaluated becomes an indirection to its
// field. The idea is Wadler's, who has the collector do it; here no node changes while C code may be looking at it.
#pragma once
#include "graph/node.h"

// Call it for each new node that may be a selector. Its field may be set later.
static inline void selectors_note(const Symbols *symbols, Node *node)
{
    if (node_kind(node) == NODE_THUNK && symbols_get(symbols, node_number(node))->selects)
        g_ptr_array_add(symbols->selectors, node);
}

// Replaces the selectors that can be replaced without evaluating. Returns how many still wait.
size_t selectors_settle(const Symbols *symbols);
