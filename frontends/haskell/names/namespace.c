#include "frontends/haskell/names/namespace.h"

HsTable hs_table_new(void)
{
    return (HsTable){{g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)}};
}

void hs_table_clear(HsTable *table)
{
    for (HsSort sort = 0; sort < HS_SORT_COUNT; sort++)
        g_clear_pointer(&table->of[sort], g_hash_table_unref);
}

HsUnit *hs_unit_new(HsContext *context, HsName *name, bool is_library)
{
    HsNamespace *namespace = ARENA_NEW(context->arena, HsNamespace, 1);
    *namespace = (HsNamespace){hs_table_new(), hs_table_new(), g_array_new(false, false, sizeof(HsView))};
    HsUnit *unit = ARENA_NEW(context->arena, HsUnit, 1);
    *unit = (HsUnit){
        .name = name,
        .is_library = is_library,
        .declarations = hs_tree_new(context->arena, TREE_DECLARATIONS, (Span){0}, 0, NULL),
        .instances = g_ptr_array_new(),
        .namespace = namespace,
    };
    return unit;
}

void hs_unit_free(HsUnit *unit)
{
    HsNamespace *namespace = unit->namespace;
    for (guint i = 0; i < namespace->views->len; i++)
        hs_table_clear(&g_array_index(namespace->views, HsView, i).listed);
    g_array_unref(namespace->views);
    hs_table_clear(&namespace->own);
    hs_table_clear(&namespace->exports);
    g_ptr_array_unref(unit->instances);
}

HsEntity *hs_entity_new(HsContext *context, HsEntityKind kind, HsUnit *unit, HsName *name, Span span)
{
    HsEntity *entity = ARENA_NEW(context->arena, HsEntity, 1);
    *entity = (HsEntity){.kind = kind, .name = name, .span = span, .unit = unit, .fixity = HS_DEFAULT_FIXITY};
    return entity;
}

void hs_check_new_name(HsContext *context, const HsEntity *entity, const HsEntity *earlier)
{
    const char *text = entity->name->text;
    if (earlier && earlier->span.line == entity->span.line)
        hs_fail(context, entity->span, "'%s' is bound twice here; give each its own name", text);
    else if (earlier)
        hs_fail(context, entity->span, "'%s' is already defined on line %u; %s", text, earlier->span.line,
                earlier->kind == ENTITY_VALUE && !earlier->parent && !entity->parent
                    ? "a function's equations must stand together"
                    : "give each its own name");
    else if (entity->name->qualifier)
        hs_fail(context, entity->span, "'%s' cannot be defined with the name of a module", text);
}

void hs_unit_declare(HsContext *context, HsEntity *entity)
{
    GHashTable *table = entity->unit->namespace->own.of[hs_sort_of(entity)];
    hs_check_new_name(context, entity, g_hash_table_lookup(table, entity->name));
    g_hash_table_insert(table, entity->name, entity);
}

static HsEntity *view_find(const HsView *view, HsSort sort, const HsName *name)
{
    if (!view->is_hiding)
        return hs_table_find(&view->listed, sort, name);
    if (view->listed.of[sort] && hs_table_find(&view->listed, sort, name))
        return NULL;
    return hs_table_find(&view->unit->namespace->exports, sort, name);
}

static bool view_answers_to(const HsView *view, const HsName *alias)
{
    return alias ? view->alias == alias : !view->is_qualified;
}

HsFound hs_unit_find(const HsUnit *unit, HsSort sort, const HsName *name, bool own_first)
{
    const HsName *alias = name->qualifier;
    const HsName *plain = hs_unqualified(name);
    HsFound found = {0};
    if (!alias || alias == unit->name)
        found.entity = hs_table_find(&unit->namespace->own, sort, plain);
    if (found.entity && own_first)
        return found;
    const GArray *views = unit->namespace->views;
    for (guint i = 0; i < views->len; i++) {
        const HsView *view = &g_array_index(views, HsView, i);
        HsEntity *entity = view_answers_to(view, alias) ? view_find(view, sort, plain) : NULL;
        if (entity && entity != found.entity)
            *(found.entity ? &found.rival : &found.entity) = entity;
    }
    return found;
}

bool hs_unit_knows_module(const HsUnit *unit, const HsName *alias)
{
    const GArray *views = unit->namespace->views;
    for (guint i = 0; i < views->len; i++) {
        if (g_array_index(views, HsView, i).alias == alias)
            return true;
    }
    return alias == unit->name;
}

// Visits the entities of `table` that `view`, if it is not NULL, lets through.
static void visit_table(GHashTable *table, const HsView *view, HsVisit *visit, void *data)
{
    GHashTableIter iterator;
    gpointer value;
    g_hash_table_iter_init(&iterator, table);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        HsEntity *entity = value;
        if (!view || view_find(view, hs_sort_of(entity), entity->name))
            visit(entity, data);
    }
}

void hs_unit_visit(const HsUnit *unit, HsSort sort, const HsName *alias, HsVisit *visit, void *data)
{
    if (!alias || alias == unit->name)
        visit_table(unit->namespace->own.of[sort], NULL, visit, data);
    const GArray *views = unit->namespace->views;
    for (guint i = 0; i < views->len; i++) {
        const HsView *view = &g_array_index(views, HsView, i);
        if (view_answers_to(view, alias))
            visit_table(view->unit->namespace->exports.of[sort], view, visit, data);
    }
}

bool hs_is_public(const HsEntity *entity)
{
    const char *text = entity->name->text;
    if (!entity->unit || !entity->unit->is_library)
        return true;
    return text[0] != '_' && text[0] != '(' && text[0] != '[' &&
           !(g_ascii_isupper(text[0]) && g_str_has_suffix(text, "'"));
}
