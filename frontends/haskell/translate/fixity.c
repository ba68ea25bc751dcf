#include "frontends/haskell/translate/fixity.h"

static const HsFixity negation = {HS_LEFT, 6};

// An operator whose right operand is not yet complete. Negation has no left one.
typedef struct {
    HsTree *left, *operation;
    HsFixity fixity;
} Pending;

static const char *text_of(const Pending *pending)
{
    return pending->left ? pending->operation->name->text : "-";
}

static void fail_to_mix(HsScope *scope, const Pending *first, const Pending *second)
{
    static const char *const keywords[] = {[HS_LEFT] = "infixl", [HS_RIGHT] = "infixr", [HS_NEITHER] = "infix"};
    hs_fail(scope->context, second->operation->span, "%s'%s' (%s %u) cannot follow '%s' (%s %u) without brackets",
            second->left ? "" : "the sign ", text_of(second), keywords[second->fixity.associativity],
            second->fixity.precedence, text_of(first), keywords[first->fixity.associativity], first->fixity.precedence);
}

// Whether `first` takes the operand between it and `second`.
static bool binds_tighter(HsScope *scope, const Pending *first, const Pending *second)
{
    HsFixity left = first->fixity;
    HsFixity right = second->fixity;
    if (left.precedence != right.precedence)
        return left.precedence > right.precedence;
    if (left.associativity != right.associativity || left.associativity == HS_NEITHER)
        fail_to_mix(scope, first, second);
    return left.associativity == HS_LEFT;
}

static HsTree *complete(HsScope *scope, const Pending *pending, HsTree *right)
{
    Span span = pending->operation->span;
    if (!pending->left)
        return hs_tree_new(scope->scratch, TREE_NEGATE, span, 1, &right);
    return hs_tree_new(scope->scratch, TREE_APPLY, span, 3, (HsTree *[]){pending->operation, pending->left, right});
}

const HsTree *hs_group_operators(HsScope *scope, const HsTree *tree)
{
    if (tree->kind != TREE_CHAIN)
        return tree;
    g_autofree Pending *stack = g_new(Pending, tree->count);
    uint32_t height = 0;
    HsTree *operand = NULL;
    for (uint32_t i = 0; i < tree->count; i++) {
        HsTree *item = tree->items[i];
        if (item->kind == TREE_NEGATE) {
            stack[height] = (Pending){NULL, item, negation};
            if (height > 0 && stack[height - 1].fixity.precedence >= negation.precedence)
                fail_to_mix(scope, &stack[height - 1], &stack[height]);
            height++;
        } else if (!operand) {
            operand = item;
        } else {
            const HsMeaning *meaning = hs_resolve(scope, item);
            Pending next = {operand, item, meaning ? meaning->fixity : HS_DEFAULT_FIXITY};
            while (height > 0 && binds_tighter(scope, &stack[height - 1], &next))
                next.left = complete(scope, &stack[--height], next.left);
            stack[height++] = next;
            operand = NULL;
        }
    }
    while (height > 0)
        operand = complete(scope, &stack[--height], operand);
    return operand;
}
