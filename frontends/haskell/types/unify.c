#include "frontends/haskell/types/unify.h"

static HsUnification refuse(HsTypes *types, HsUnification why, HsType *left, HsType *right)
{
    types->clash[0] = left;
    types->clash[1] = right;
    return why;
}

static HsUnification link_to(HsTypes *types, HsType *unknown, HsType *type)
{
    unknown->link = type;
    g_ptr_array_add(types->trail, unknown);
    return HS_UNIFIED;
}

// Linking by rank keeps chains short, so that following one need not change it.
static HsUnification merge(HsTypes *types, HsType *left, HsType *right)
{
    HsType *kept = left->rank >= right->rank ? left : right;
    HsType *lost = kept == left ? right : left;
    kept->rank += kept->rank == lost->rank;
    kept->level = MIN(left->level, right->level);
    kept->name = left->name ? left->name : right->name;
    return link_to(types, lost, kept);
}

static HsUnification bind(HsTypes *types, HsType *unknown, HsType *type)
{
    const GPtrArray *leaves = hs_type_leaves(types, type);
    for (guint i = 0; i < leaves->len; i++) {
        HsType *leaf = leaves->pdata[i];
        if (leaf == unknown)
            return refuse(types, HS_INFINITE, unknown, type);
        if (leaf->tag == TYPE_VARIABLE && leaf->level > unknown->level)
            return refuse(types, HS_ESCAPE, unknown, leaf);
        leaf->level = MIN(leaf->level, unknown->level);
    }
    // A walk that was cut short may have missed the unknown, and no type may ever contain itself.
    return types->context->error ? HS_UNIFIED : link_to(types, unknown, type);
}

static HsUnification unify(HsTypes *types, HsType *left, HsType *right, unsigned depth)
{
    HsType *a = hs_type_expand(left);
    HsType *b = hs_type_expand(right);
    if (a == b || !hs_spend(types, depth))
        return HS_UNIFIED;
    if (a->tag == TYPE_UNKNOWN)
        return b->tag == TYPE_UNKNOWN ? merge(types, a, b) : bind(types, a, hs_type_resolve(right));
    if (b->tag == TYPE_UNKNOWN)
        return bind(types, b, hs_type_resolve(left));
    if (a->tag == TYPE_APPLY && b->tag == TYPE_APPLY) {
        HsUnification outcome = unify(types, a->left, b->left, depth + 1);
        if (outcome == HS_CLASH && hs_type_entity(a) != hs_type_entity(b))
            return refuse(types, HS_CLASH, left, right);
        return outcome == HS_UNIFIED ? unify(types, a->right, b->right, depth + 1) : outcome;
    }
    if (a->tag == TYPE_NAME && b->tag == TYPE_NAME && a->entity == b->entity)
        return HS_UNIFIED;
    return refuse(types, HS_CLASH, left, right);
}

HsUnification hs_unify(HsTypes *types, HsType *left, HsType *right)
{
    g_ptr_array_set_size(types->trail, 0);
    HsUnification outcome = unify(types, left, right, 0);
    for (guint i = 0; outcome != HS_UNIFIED && i < types->trail->len; i++)
        ((HsType *)types->trail->pdata[i])->link = NULL;
    return outcome;
}

// If `is_pattern`, a variable of `left` takes the first type that it meets as its link.
static HsLikeness compare(HsTypes *types, HsType *left, HsType *right, bool is_pattern, unsigned depth)
{
    HsType *a = hs_type_expand(left);
    HsType *b = hs_type_expand(right);
    if (!hs_spend(types, depth))
        return HS_APART;
    if (is_pattern && a->tag == TYPE_VARIABLE) {
        if (a->link)
            return compare(types, a->link, b, false, depth + 1);
        a->link = right;
        return HS_SAME;
    }
    if (a == b && (!is_pattern || a->is_closed))
        return HS_SAME;
    if (a->tag == TYPE_UNKNOWN || b->tag == TYPE_UNKNOWN)
        return HS_UNSURE;
    if (a->tag == TYPE_VARIABLE || b->tag == TYPE_VARIABLE)
        return HS_DISTINCT;
    if (a->tag != b->tag)
        return HS_APART;
    if (a->tag == TYPE_NAME)
        return a->entity == b->entity ? HS_SAME : HS_APART;
    HsLikeness first = compare(types, a->left, b->left, is_pattern, depth + 1);
    HsLikeness second = first == HS_APART ? first : compare(types, a->right, b->right, is_pattern, depth + 1);
    return MAX(first, second);
}

HsLikeness hs_compare(HsTypes *types, HsType *left, HsType *right)
{
    return compare(types, left, right, false, 0);
}

HsLikeness hs_match(HsTypes *types, const HsScheme *scheme, HsType *target, HsType **arguments)
{
    HsLikeness likeness = compare(types, scheme->type, target, true, 0);
    for (uint32_t i = 0; i < scheme->variable_count; i++) {
        HsType *variable = scheme->variables[i];
        if (arguments)
            arguments[i] = variable->link;
        variable->link = NULL;
    }
    return likeness;
}
