// The set of *canonical* terms. A canonical term has no logic variable: handles stand for its variables, numbered in
// the order of their first use. Equal canonical terms are the same word, so two calls are variants of each other just
// if their canonical terms are equal. A canonical node is marked closed if it is ground.
//
// A ground node of the running program remembers its canonical term, which makes finding that amortised O(1). It may
// be ground only through bindings that backtracking will undo. Bindings are undone in reverse order, so the memory
// holds for as long as the latest of them, its *witness*, does. That is what graph/keys.h cannot know.
#pragma once
#include "frontends/prolog/runtime/logic.h"

// It lives in the collected heap.
typedef struct Variants Variants;

Variants *variants_new(void);

// Empties the set. A term that is made canonical afterwards is not the same word as an equal one from before.
void variants_forget(Variants *variants);

// The canonical term with the head of `node` and these canonical fields, or that of a large integer.
// Returns NO_VALUE if the set is full.
Value variants_intern(Variants *variants, Node *node, uint32_t arity, const Value *fields);

// Has a ground node remember its canonical term. `witness` is a bound variable, or NO_VALUE.
void variants_note(Variants *variants, Node *node, Value canonical, Value witness);

// What the node remembers, if that still holds; otherwise NO_VALUE.
Value variants_recall(const Variants *variants, const Node *node, Value *witness);
