// Resolves what is no part of a file: an expression from the command line, and the methods of a derived instance.
#include <string.h>

#include "frontends/haskell/names/resolver.h"

HsEntity *hs_world_expression(HsWorld *world, const Source *source, bool open)
{
    HsContext *context = world->context;
    g_auto(HsResolver) resolver = hs_resolver_new(world, world->main);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    resolver.parameters = open ? items : NULL;
    resolver.is_at_prompt = true;
    HsTree *parsed = hs_parse_lone_expression(context, context->arena, source, world->is_typed ? HS_TYPED : HS_UNTYPED);
    Span span = parsed->span;
    HsTree *body = hs_resolve_expression(&resolver, parsed);
    g_ptr_array_add(items, body);

    HsTree *equation = hs_tree_new(context->arena, TREE_EQUATION, span, items->len, (HsTree **)items->pdata);
    HsEntity *value = hs_entity_new(context, ENTITY_VALUE, world->main, hs_name(context, "expression"), span);
    value->declaration = hs_tree_new(context->arena, TREE_FUNCTION, span, 1, &equation);
    value->declaration->name = value->name;
    value->declaration->entity = value;
    return value;
}

HsEntity *hs_world_add_method(HsWorld *world, HsInstance *instance, HsEntity *method, const char *text)
{
    HsContext *context = world->context;
    const Source *source = program_adopt_source(context->program, source_new("<derived>", text, strlen(text), NULL));
    g_autoptr(GHashTable) constructors = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < instance->derived->count; i++)
        g_hash_table_insert(constructors, instance->derived->children[i]->name, instance->derived->children[i]);
    g_auto(HsResolver) resolver = hs_resolver_new(world, world->base);
    resolver.favoured = constructors;

    unsigned nesting = context->nesting;
    context->nesting = 0;
    const HsTree *declarations = hs_parse_file(context, context->arena, source, HS_LIBRARY)->declarations;
    HsEntity *value = context->error ? NULL : hs_define_method(&resolver, method, instance, declarations->items[0]);
    context->nesting = nesting;
    return context->error ? NULL : value;
}

static void add_name(HsEntity *entity, void *names)
{
    if (hs_is_public(entity))
        g_hash_table_add(names, (gpointer)entity->name->text);
}

GPtrArray *hs_world_names(const HsWorld *world)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
    hs_unit_visit(world->main, HS_VALUES, NULL, add_name, distinct);
    hs_unit_visit(world->built_in, HS_VALUES, NULL, add_name, distinct);
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer text;
    g_hash_table_iter_init(&iterator, distinct);
    while (g_hash_table_iter_next(&iterator, &text, NULL))
        g_ptr_array_add(names, text);
    return names;
}

HsEntity *hs_world_value(const HsWorld *world, const char *name)
{
    return hs_unit_find(world->main, HS_VALUES, hs_name(world->context, name), true).entity;
}
