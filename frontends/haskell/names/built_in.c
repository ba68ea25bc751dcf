// Declares the types that have syntax of their own, with trees such as the parser would make, and declares external
// calls.
#include <string.h>

#include "frontends/haskell/names/resolver.h"

static HsTree *named(HsWorld *world, HsTreeKind kind, const char *name, uint32_t count, HsTree *const *items)
{
    HsTree *tree = hs_tree_new(world->context->arena, kind, (Span){0}, count, items);
    tree->name = name ? hs_name(world->context, name) : NULL;
    return tree;
}

static HsTree *field_of(HsWorld *world, HsTree *type)
{
    return named(world, TREE_FIELD, NULL, 1, &type);
}

// A type's name applied to `count` variables.
static HsTree *applied_to_variables(HsWorld *world, const char *name, uint32_t count)
{
    g_autofree HsTree **items = g_new(HsTree *, count + 1);
    items[0] = named(world, TREE_TYPE_NAME, name, 0, NULL);
    for (uint32_t i = 0; i < count; i++) {
        char text[16];
        g_snprintf(text, sizeof text, i < 26 ? "%c" : "%c%u", (char)('a' + i % 26), i / 26);
        items[i + 1] = named(world, TREE_TYPE_VARIABLE, text, 0, NULL);
    }
    return named(world, TREE_TYPE_APPLY, NULL, count + 1, items);
}

// Declares a type with up to two constructors.
static HsEntity *declare(HsWorld *world, HsTree *type, HsTree *first, HsTree *second)
{
    HsTree *items[] = {named(world, TREE_QUALIFIED, NULL, 1, &type), named(world, TREE_DERIVING, NULL, 0, NULL), first,
                       second};
    uint32_t count = HS_FIRST_FORM + (first != NULL) + (second != NULL);
    g_auto(HsResolver) resolver = hs_resolver_new(world, world->built_in);
    return hs_declare_data(&resolver, named(world, TREE_DATA, type->items[0]->name->text, count, items));
}

void hs_declare_built_in(HsWorld *world)
{
    declare(world, applied_to_variables(world, "->", 2), NULL, NULL);
    HsTree *list = applied_to_variables(world, "[]", 1);
    HsTree *fields[] = {field_of(world, list->items[1]), field_of(world, list)};
    const HsEntity *type = declare(world, list, named(world, TREE_PREFIX_FORM, "[]", 0, NULL),
                                   named(world, TREE_INFIX_FORM, ":", 2, fields));
    type->children[1]->fixity = (HsFixity){HS_RIGHT, 5};
}

static void declare_tuple(HsWorld *world, const char *name)
{
    uint32_t commas = (uint32_t)(strlen(name) - strlen("()"));
    uint32_t count = commas ? commas + 1 : 0;
    HsTree *type = applied_to_variables(world, name, count);
    g_autofree HsTree **fields = g_new(HsTree *, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = field_of(world, type->items[i + 1]);
    declare(world, type, named(world, TREE_PREFIX_FORM, name, count, fields), NULL);
}

HsEntity *hs_find_built_in(HsWorld *world, HsSort sort, HsName *name)
{
    const HsTable *table = &world->built_in->namespace->own;
    if (name->text[0] == '(' && !hs_table_find(table, HS_VALUES, name))
        declare_tuple(world, name->text);
    return hs_table_find(table, sort, name);
}

static HsEntity *find_in_base(HsWorld *world, HsSort sort, const char *text)
{
    HsName *name = hs_name(world->context, text);
    HsEntity *entity = hs_table_find(&world->base->namespace->own, sort, name);
    return entity ? entity : hs_find_built_in(world, sort, name);
}

HsEntity *hs_base_value(HsWorld *world, const char *name)
{
    return find_in_base(world, HS_VALUES, name);
}

HsEntity *hs_base_type(HsWorld *world, const char *name)
{
    return find_in_base(world, HS_TYPES, name);
}

static HsTree *type_named(HsWorld *world, const char *name)
{
    return hs_use_of(world->context, hs_base_type(world, name), (Span){0});
}

HsEntity *hs_world_add_external(HsWorld *world, const char *name, uint32_t arity)
{
    HsContext *context = world->context;
    HsEntity *external = hs_entity_new(context, ENTITY_PRIMITIVE, world->built_in, hs_name(context, name), (Span){0});
    g_hash_table_insert(world->built_in->namespace->own.of[HS_VALUES], external->name, external);
    if (!world->is_typed)
        return external;
    external->signature = type_named(world, "String");
    for (uint32_t i = 0; i < arity; i++) {
        HsTree *items[] = {type_named(world, "->"), type_named(world, "String"), external->signature};
        external->signature = named(world, TREE_TYPE_APPLY, NULL, 3, items);
    }
    return external;
}
