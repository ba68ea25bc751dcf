// Finds what a name means at a place. A local value hides every other. An external call hides the library's names, so
// that an embedding program's own calls keep their meaning as the library grows.
#include "frontends/haskell/names/resolver.h"

// What an expression at the prompt can name without an import.
static const char *const prompt_modules[] = {"Data.List", "Data.Char", "Data.Maybe", "Data.Ord", "Data.Array"};

HsResolver hs_resolver_new(HsWorld *world, HsUnit *unit)
{
    return (HsResolver){.world = world, .context = world->context, .unit = unit, .locals = g_ptr_array_new()};
}

void hs_resolver_clear(HsResolver *resolver)
{
    g_ptr_array_unref(resolver->locals);
}

HsGroup hs_open_scope(const HsResolver *resolver)
{
    return (HsGroup){.first = resolver->locals->len};
}

void hs_close_scope(HsResolver *resolver, HsGroup group)
{
    while (resolver->locals->len > group.first) {
        HsEntity *entity = g_ptr_array_steal_index(resolver->locals, resolver->locals->len - 1);
        entity->name->local = entity->hidden;
    }
}

// A module may be loaded in the middle of an expression, whose local names it must not see.
static HsEntity *find_local(const HsResolver *resolver, const HsName *name)
{
    HsEntity *local = name->local;
    const GPtrArray *locals = resolver->locals;
    return local && local->position < locals->len && locals->pdata[local->position] == local ? local : NULL;
}

HsEntity *hs_declared_in(const HsResolver *resolver, HsGroup group, const HsName *name)
{
    if (group.is_top)
        return hs_table_find(&resolver->unit->namespace->own, HS_VALUES, name);
    HsEntity *local = find_local(resolver, name);
    return local && local->position >= group.first ? local : NULL;
}

HsEntity *hs_declare_value(HsResolver *resolver, HsGroup group, HsTree *binder)
{
    HsContext *context = resolver->context;
    HsName *name = binder->name;
    HsEntity *entity = hs_entity_new(context, ENTITY_VALUE, group.is_top ? resolver->unit : NULL, name, binder->span);
    binder->entity = entity;
    if (group.is_top) {
        hs_unit_declare(context, entity);
        return entity;
    }
    hs_check_new_name(context, entity, hs_declared_in(resolver, group, name));
    entity->position = resolver->locals->len;
    entity->hidden = name->local;
    name->local = entity;
    g_ptr_array_add(resolver->locals, entity);
    return entity;
}

static HsEntity *find_unimported(HsWorld *world, HsSort sort, const HsName *name)
{
    if (name->qualifier) {
        const HsUnit *unit = hs_library_unit(world, name->qualifier->text);
        return unit ? hs_table_find(&unit->namespace->exports, sort, name->unqualified) : NULL;
    }
    HsEntity *entity = NULL;
    for (size_t i = 0; !entity && i < G_N_ELEMENTS(prompt_modules); i++) {
        const HsUnit *unit = hs_library_unit(world, prompt_modules[i]);
        entity = unit ? hs_table_find(&unit->namespace->exports, sort, name) : NULL;
    }
    return entity;
}

static HsFound find(HsResolver *resolver, HsSort sort, HsName *name)
{
    HsEntity *near = sort == HS_VALUES ? find_local(resolver, name) : NULL;
    if (!near && sort == HS_VALUES && resolver->favoured)
        near = g_hash_table_lookup(resolver->favoured, name);
    if (near)
        return (HsFound){near, NULL};

    HsWorld *world = resolver->world;
    const HsUnit *unit = resolver->unit;
    HsFound found = hs_unit_find(unit, sort, name, unit->is_library || resolver->is_at_prompt || !world->is_typed);
    if (found.entity && (unit->is_library || !found.entity->unit->is_library))
        return found;
    HsEntity *built_in = hs_find_built_in(world, sort, name);
    if (built_in)
        return (HsFound){built_in, NULL};
    if (!found.entity && resolver->is_at_prompt && world->is_typed)
        found.entity = find_unimported(world, sort, name);
    return found;
}

HsEntity *hs_find(HsResolver *resolver, HsSort sort, HsName *name)
{
    return find(resolver, sort, name).entity;
}

static HsEntity *parameter_for(HsResolver *resolver, const HsTree *use)
{
    for (guint i = 0; i < resolver->parameters->len; i++) {
        const HsTree *parameter = resolver->parameters->pdata[i];
        if (parameter->name == use->name)
            return parameter->entity;
    }
    HsEntity *entity = hs_entity_new(resolver->context, ENTITY_VALUE, NULL, use->name, use->span);
    hs_check_width(resolver->context, use->span, resolver->parameters->len, "free variables");
    g_ptr_array_add(resolver->parameters, hs_use_of(resolver->context, entity, use->span));
    return entity;
}

// The name by which the module's text can tell `entity` from another of the same name.
static const char *module_for(const HsUnit *unit, const HsEntity *entity)
{
    const GArray *views = unit->namespace->views;
    for (guint i = 0; i < views->len; i++) {
        const HsView *view = &g_array_index(views, HsView, i);
        if (hs_table_find(&view->unit->namespace->exports, hs_sort_of(entity), entity->name) == entity)
            return view->alias->text;
    }
    return unit->name->text;
}

HsEntity *hs_resolve_name(HsResolver *resolver, HsTree *use)
{
    if (use->entity || resolver->context->error)
        return use->entity;
    HsSort sort = use->kind == TREE_TYPE_NAME ? HS_TYPES : HS_VALUES;
    HsName *name = use->name;
    HsFound found = find(resolver, sort, name);
    if (found.rival) {
        const char *plain = found.entity->name->text;
        hs_fail(resolver->context, use->span,
                "'%s' is ambiguous: it could be %s.%s or %s.%s; write one of those, or hide one in its import",
                name->text, module_for(resolver->unit, found.entity), plain, module_for(resolver->unit, found.rival),
                plain);
    } else if (found.entity) {
        use->entity = found.entity;
    } else if (resolver->parameters && use->kind == TREE_VARIABLE && name->kind == HS_VARIABLE && !name->qualifier) {
        use->entity = parameter_for(resolver, use);
    } else {
        hs_fail_unknown(resolver, sort, use);
    }
    return use->entity;
}

HsTree *hs_use_of(HsContext *context, HsEntity *entity, Span span)
{
    HsTreeKind kind = entity->kind == ENTITY_CONSTRUCTOR ? TREE_CONSTRUCTOR
                      : hs_sort_of(entity) == HS_TYPES   ? TREE_TYPE_NAME
                                                         : TREE_VARIABLE;
    HsTree *use = hs_tree_new(context->arena, kind, span, 0, NULL);
    use->name = entity->name;
    use->entity = entity;
    return use;
}
