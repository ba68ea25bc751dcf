// Resolves the declarations that may stand at any level: functions, pattern bindings, signatures and fixities.
#include "frontends/haskell/names/resolver.h"

void hs_resolve_type(HsResolver *resolver, HsTree *type)
{
    if (!resolver->world->is_typed || !hs_descend(resolver->context, type->span, 1))
        return;
    if (type->kind == TREE_TYPE_NAME)
        hs_resolve_name(resolver, type);
    for (uint32_t i = 0; i < type->count; i++)
        hs_resolve_type(resolver, type->items[i]);
    hs_ascend(resolver->context, 1);
}

void hs_declare_values(HsResolver *resolver, HsGroup group, HsTree *declarations)
{
    for (uint32_t i = 0; i < declarations->count; i++) {
        HsTree *declaration = declarations->items[i];
        if (declaration->kind == TREE_FUNCTION)
            hs_declare_value(resolver, group, declaration)->declaration = declaration;
        else if (declaration->kind == TREE_BINDING)
            hs_declare_binding(resolver, group, declaration->items[0], declaration);
    }
}

static HsEntity *described(HsResolver *resolver, HsGroup group, HsTree *name, const char *description)
{
    name->entity = hs_declared_in(resolver, group, name->name);
    if (!name->entity && !resolver->context->error) {
        g_autofree char *hint = hs_spelling_hint(resolver, HS_VALUES, name->name);
        hs_fail(resolver->context, name->span, "'%s' has a %s, but no definition beside it%s", name->name->text,
                description, hint);
    }
    return name->entity;
}

static void apply_signature(HsResolver *resolver, HsGroup group, HsTree *signature)
{
    HsTree *type = hs_tree_last(signature);
    hs_resolve_type(resolver, type);
    for (uint32_t i = 0; i + 1 < signature->count; i++) {
        HsTree *name = signature->items[i];
        if (group.is_top && resolver->unit->is_library && !hs_declared_in(resolver, group, name->name))
            hs_declare_value(resolver, group, name)->kind = ENTITY_PRIMITIVE;
        HsEntity *entity = described(resolver, group, name, "signature");
        if (!entity || !resolver->world->is_typed)
            continue;
        if (entity->signature)
            hs_fail(resolver->context, name->span, "'%s' already has a signature, on line %u", name->name->text,
                    entity->signature->span.line);
        entity->signature = type;
    }
}

static void apply_fixity(HsResolver *resolver, HsGroup group, HsTree *fixity)
{
    for (uint32_t i = 0; i < fixity->count; i++) {
        HsEntity *entity = described(resolver, group, fixity->items[i], "fixity");
        if (entity)
            entity->fixity = fixity->fixity;
    }
}

// Signatures come first, since in the library they may declare a primitive.
void hs_describe_values(HsResolver *resolver, HsGroup group, HsTree *declarations)
{
    for (uint32_t i = 0; i < declarations->count; i++) {
        if (declarations->items[i]->kind == TREE_SIGNATURE)
            apply_signature(resolver, group, declarations->items[i]);
    }
    for (uint32_t i = 0; i < declarations->count; i++) {
        HsTree *declaration = declarations->items[i];
        if (declaration->kind == TREE_FIXITY)
            apply_fixity(resolver, group, declaration);
        const HsTree *inner = declaration->kind == TREE_CLASS ? declaration->items[1] : NULL;
        for (uint32_t j = 0; inner && j < inner->count; j++) {
            if (inner->items[j]->kind == TREE_FIXITY)
                apply_fixity(resolver, group, inner->items[j]);
        }
    }
}

void hs_resolve_values(HsResolver *resolver, HsGroup group, HsTree *declarations)
{
    for (uint32_t i = 0; i < declarations->count && !resolver->context->error; i++) {
        HsTree *declaration = declarations->items[i];
        if (declaration->kind == TREE_FUNCTION) {
            hs_resolve_equations(resolver, declaration);
        } else if (declaration->kind == TREE_BINDING) {
            declaration->items[0] = hs_resolve_pattern(resolver, group, declaration->items[0]);
            declaration->items[1] = hs_resolve_expression(resolver, declaration->items[1]);
        }
    }
}

void hs_resolve_local_declarations(HsResolver *resolver, HsTree *declarations)
{
    HsGroup group = hs_open_scope(resolver);
    hs_declare_values(resolver, group, declarations);
    hs_describe_values(resolver, group, declarations);
    hs_resolve_values(resolver, group, declarations);
}
