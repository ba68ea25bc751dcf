// Resolves patterns, which were parsed as expressions.
#include "frontends/haskell/names/resolver.h"

static bool is_binder(const HsTree *pattern)
{
    return pattern->kind == TREE_VARIABLE || pattern->kind == TREE_AS;
}

void hs_pattern_variables(const HsTree *pattern, GPtrArray *entities)
{
    if (is_binder(pattern))
        g_ptr_array_add(entities, pattern->entity);
    for (uint32_t i = 0, count = hs_subpattern_count(pattern); i < count; i++)
        hs_pattern_variables(pattern->items[i], entities);
}

void hs_declare_binding(HsResolver *resolver, HsGroup group, HsTree *pattern, HsTree *binding)
{
    if (!hs_descend(resolver->context, pattern->span, 1))
        return;
    if (is_binder(pattern))
        hs_declare_value(resolver, group, pattern)->declaration = binding;
    for (uint32_t i = 0, count = hs_subpattern_count(pattern); i < count; i++)
        hs_declare_binding(resolver, group, pattern->items[i], binding);
    hs_ascend(resolver->context, 1);
}

static HsTree *refuse(HsResolver *resolver, HsTree *tree, const char *reason)
{
    hs_fail(resolver->context, tree->span, "%s", reason);
    return tree;
}

static void check_constructor(HsResolver *resolver, HsTree *name, uint32_t count)
{
    if (name->kind == TREE_VARIABLE && g_str_equal(name->name->text, "+"))
        refuse(resolver, name, "n+k patterns are not supported; use a guard");
    else if (name->kind != TREE_CONSTRUCTOR)
        refuse(resolver, name, "only a constructor can be applied in a pattern");
    else if (hs_resolve_name(resolver, name) && name->entity->declaration->count != count)
        hs_fail_fields(resolver, name, count);
}

static HsTree *resolve_from(HsResolver *resolver, HsGroup group, HsTree *tree, uint32_t first)
{
    for (uint32_t i = first, count = hs_subpattern_count(tree); i < count; i++)
        tree->items[i] = hs_resolve_pattern(resolver, group, tree->items[i]);
    return tree;
}

static bool is_bang_section(const HsTree *tree)
{
    const HsTree *between = tree->kind == TREE_SECTION ? tree->items[0]->items[1] : NULL;
    return between && between->kind == TREE_VARIABLE && g_str_equal(between->name->text, "!");
}

static HsTree *pattern(HsResolver *resolver, HsGroup group, HsTree *tree)
{
    if (is_binder(tree) && !tree->entity)
        hs_declare_value(resolver, group, tree);
    switch (tree->kind) {
    case TREE_VARIABLE:
    case TREE_WILDCARD:
    case TREE_LITERAL:
    case TREE_FRACTION:
        return tree;
    case TREE_NEGATE:
        return hs_is_number(tree->items[0]) ? tree
                                            : refuse(resolver, tree, "only a number can be negated in a pattern");
    case TREE_AS:
    case TREE_LAZY:
    case TREE_BANG:
    case TREE_LIST:
        return resolve_from(resolver, group, tree, 0);
    case TREE_TYPED:
        hs_resolve_type(resolver, tree->items[1]);
        return resolve_from(resolver, group, tree, 0);
    case TREE_CONSTRUCTOR:
        check_constructor(resolver, tree, 0);
        return tree;
    case TREE_APPLY:
        check_constructor(resolver, tree->items[0], tree->count - 1);
        return resolve_from(resolver, group, tree, 1);
    case TREE_RECORD:
        tree = hs_expand_record_pattern(resolver, tree);
        return resolver->context->error ? tree : resolve_from(resolver, group, tree, 1);
    default:
        if (is_bang_section(tree))
            return refuse(resolver, tree,
                          resolver->world->is_typed
                              ? "a bang pattern needs {-# LANGUAGE BangPatterns #-} at the top of the file"
                              : "bang patterns are not supported in a program that runs without types; use 'seq'");
        return refuse(resolver, tree, "this is an expression, and a pattern must stand here");
    }
}

HsTree *hs_resolve_pattern(HsResolver *resolver, HsGroup group, HsTree *tree)
{
    if (!hs_descend(resolver->context, tree->span, 1))
        return tree;
    HsTree *resolved = pattern(resolver, group, hs_group_operators(resolver, tree));
    hs_ascend(resolver->context, 1);
    return resolved;
}
