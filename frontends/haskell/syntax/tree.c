#include "frontends/haskell/syntax/tree.h"

#include "graph/integer.h"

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

uint32_t hs_subpattern_count(const HsTree *pattern)
{
    switch (pattern->kind) {
    case TREE_TYPED:
        return 1;
    case TREE_AS:
    case TREE_LAZY:
    case TREE_BANG:
    case TREE_APPLY:
    case TREE_CHAIN:
    case TREE_LIST:
    case TREE_RECORD:
    case TREE_FIELD_BINDING:
        return pattern->count;
    default:
        return 0;
    }
}

bool hs_is_number(const HsTree *tree)
{
    return tree->kind == TREE_FRACTION || (tree->kind == TREE_LITERAL && value_is_integer(tree->value));
}
