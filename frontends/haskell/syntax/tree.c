#include "frontends/haskell/syntax/tree.h"

HsTree *hs_tree_new(Arena *arena, HsTreeKind kind, Span span, uint32_t count, HsTree *const *items)
{
    HsTree *tree = arena_allocate(arena, sizeof(HsTree) + count * sizeof(HsTree *));
    tree->kind = kind;
    tree->count = count;
    tree->span = span;
    for (uint32_t i = 0; i < count; i++)
        tree->items[i] = items[i];
    return tree;
}
