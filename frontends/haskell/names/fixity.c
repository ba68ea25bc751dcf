// Groups the operators of a chain by their fixities.
#include "frontends/haskell/names/resolver.h"

static const HsFixity negation = {HS_LEFT, 6};

// An operator whose right operand is not yet complete. Negation has no left one.
typedef struct {
    HsTree *left, *operation;
    HsFixity fixity;
} OpenOperator;

static const char *text_of(const OpenOperator *pending)
{
    return pending->left ? pending->operation->name->text : "-";
}

static void fail_to_mix(HsResolver *resolver, const OpenOperator *first, const OpenOperator *second)
{
    static const char *const keywords[] = {[HS_LEFT] = "infixl", [HS_RIGHT] = "infixr", [HS_NEITHER] = "infix"};
    hs_fail(resolver->context, second->operation->span, "%s'%s' (%s %u) cannot follow '%s' (%s %u) without brackets",
            second->left ? "" : "the sign ", text_of(second), keywords[second->fixity.associativity],
            second->fixity.precedence, text_of(first), keywords[first->fixity.associativity], first->fixity.precedence);
}

// Whether `first` takes the operand between it and `second`.
static bool binds_tighter(HsResolver *resolver, const OpenOperator *first, const OpenOperator *second)
{
    HsFixity left = first->fixity;
    HsFixity right = second->fixity;
    if (left.precedence != right.precedence)
        return left.precedence > right.precedence;
    if (left.associativity != right.associativity || left.associativity == HS_NEITHER)
        fail_to_mix(resolver, first, second);
    return left.associativity == HS_LEFT;
}

static HsTree *complete(HsResolver *resolver, const OpenOperator *pending, HsTree *right)
{
    Span span = pending->operation->span;
    if (!pending->left)
        return hs_tree_new(resolver->context->arena, TREE_NEGATE, span, 1, &right);
    return hs_tree_new(resolver->context->arena, TREE_APPLY, span, 3,
                       (HsTree *[]){pending->operation, pending->left, right});
}

HsTree *hs_group_operators(HsResolver *resolver, HsTree *tree)
{
    if (tree->kind != TREE_CHAIN)
        return tree;
    g_autofree OpenOperator *stack = g_new(OpenOperator, tree->count);
    uint32_t height = 0;
    HsTree *operand = NULL;
    for (uint32_t i = 0; i < tree->count; i++) {
        HsTree *item = tree->items[i];
        if (item->kind == TREE_NEGATE) {
            stack[height] = (OpenOperator){NULL, item, negation};
            if (height > 0 && stack[height - 1].fixity.precedence >= negation.precedence)
                fail_to_mix(resolver, &stack[height - 1], &stack[height]);
            height++;
        } else if (!operand) {
            operand = item;
        } else {
            const HsEntity *entity = hs_resolve_name(resolver, item);
            OpenOperator next = {operand, item, entity ? entity->fixity : HS_DEFAULT_FIXITY};
            while (height > 0 && binds_tighter(resolver, &stack[height - 1], &next))
                next.left = complete(resolver, &stack[--height], next.left);
            stack[height++] = next;
            operand = NULL;
        }
    }
    while (height > 0)
        operand = complete(resolver, &stack[--height], operand);
    return operand;
}
