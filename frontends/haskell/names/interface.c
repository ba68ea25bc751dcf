// Import and export lists.
#include "core/spelling.h"
#include "frontends/haskell/names/namespace.h"

static void add(HsTable *table, HsEntity *entity)
{
    g_hash_table_insert(table->of[hs_sort_of(entity)], entity->name, entity);
}

// The constructors and field selectors of a type, or the methods of a class.
static GPtrArray *parts_of(const HsEntity *type)
{
    GPtrArray *parts = g_ptr_array_new();
    for (uint32_t i = 0; i < type->count; i++) {
        g_ptr_array_add(parts, type->children[i]);
        const HsTree *form = type->children[i]->declaration;
        for (uint32_t field = 0; form && form->kind == TREE_RECORD_FORM && field < form->count; field++)
            g_ptr_array_add(parts, form->items[field]->entity);
    }
    return parts;
}

static bool lists_all_parts(const HsTree *item)
{
    return item->count == 1 && item->items[0]->kind == TREE_WILDCARD;
}

static HsEntity *part_named(const GPtrArray *parts, const HsName *name)
{
    for (guint i = 0; i < parts->len; i++) {
        HsEntity *part = parts->pdata[i];
        if (part->name == name)
            return part;
    }
    return NULL;
}

static void fail_not_exported(HsContext *context, const HsUnit *imported, HsSort sort, const HsTree *item)
{
    Spelling spelling = {.wanted = item->name->text};
    GHashTableIter iterator;
    gpointer name;
    g_hash_table_iter_init(&iterator, imported->namespace->exports.of[sort]);
    while (g_hash_table_iter_next(&iterator, &name, NULL))
        spelling_offer(&spelling, ((const HsName *)name)->text);
    const HsEntity *value = hs_table_find(&imported->namespace->exports, HS_VALUES, item->name);
    g_autofree char *hint = value && value->parent ? g_strdup_printf("; import it with its type, as %s (%s)",
                                                                     value->parent->name->text, item->name->text)
                                                   : spelling_hint(&spelling);
    hs_fail(context, item->span, "the module %s does not export '%s'%s", imported->name->text, item->name->text, hint);
}

static void import_parts(HsContext *context, HsView *view, const HsEntity *type, const HsTree *item)
{
    const HsTable *exports = &view->unit->namespace->exports;
    g_autoptr(GPtrArray) parts = parts_of(type);
    if (lists_all_parts(item)) {
        for (guint i = 0; i < parts->len; i++) {
            HsEntity *part = parts->pdata[i];
            if (hs_table_find(exports, HS_VALUES, part->name) == part)
                add(&view->listed, part);
        }
        return;
    }
    for (uint32_t i = 0; i < item->count; i++) {
        HsEntity *part = hs_table_find(exports, HS_VALUES, item->items[i]->name);
        if (part)
            add(&view->listed, part);
        else if (!view->is_hiding)
            fail_not_exported(context, view->unit, HS_VALUES, item->items[i]);
    }
}

// Hiding a name that is not there is harmless, and a capitalized name hides a constructor as well as a type.
static void import_item(HsContext *context, HsView *view, const HsTree *item)
{
    const HsTable *exports = &view->unit->namespace->exports;
    HsSort sort = item->kind == TREE_LISTED_TYPE ? HS_TYPES : HS_VALUES;
    HsEntity *entity = hs_table_find(exports, sort, item->name);
    HsEntity *value = view->is_hiding ? hs_table_find(exports, HS_VALUES, item->name) : NULL;
    if (value)
        add(&view->listed, value);
    if (entity) {
        add(&view->listed, entity);
        if (sort == HS_TYPES)
            import_parts(context, view, entity, item);
    } else if (!view->is_hiding) {
        fail_not_exported(context, view->unit, sort, item);
    }
}

void hs_unit_import(HsContext *context, HsUnit *unit, const HsImport *import, const HsUnit *imported)
{
    HsView view = {imported, import->alias, import->is_qualified, .is_hiding = import->is_hiding || !import->names};
    if (import->names)
        view.listed = hs_table_new();
    for (uint32_t i = 0; import->names && i < import->names->count; i++)
        import_item(context, &view, import->names->items[i]);
    g_array_append_val(unit->namespace->views, view);
}

typedef struct {
    HsContext *context;
    HsUnit *unit;
    const HsTree *item;
} Exporter;

static void export(const Exporter *exporter, HsEntity *entity)
{
    HsTable *exports = &exporter->unit->namespace->exports;
    const HsEntity *earlier = hs_table_find(exports, hs_sort_of(entity), entity->name);
    if (earlier && earlier != entity)
        hs_fail(exporter->context, exporter->item->span, "this exports %s's '%s', and %s's is exported already",
                entity->unit->name->text, entity->name->text, earlier->unit->name->text);
    add(exports, entity);
}

// `module M` exports what can be named both with and without the `M.`.
static void export_if_unqualified(HsEntity *entity, void *data)
{
    const Exporter *exporter = data;
    HsFound found = hs_unit_find(exporter->unit, hs_sort_of(entity), entity->name, exporter->unit->is_library);
    if (found.entity == entity || found.rival == entity)
        export(exporter, entity);
}

static bool is_in_scope(const HsUnit *unit, const HsEntity *part)
{
    const GArray *views = unit->namespace->views;
    for (guint i = 0; i < views->len; i++) {
        const HsView *view = &g_array_index(views, HsView, i);
        const HsTable *table = view->is_hiding ? &view->unit->namespace->exports : &view->listed;
        if (hs_table_find(table, HS_VALUES, part->name) == part)
            return true;
    }
    return part->unit == unit;
}

static void export_parts(const Exporter *exporter, const HsEntity *type)
{
    const HsTree *item = exporter->item;
    g_autoptr(GPtrArray) parts = parts_of(type);
    for (guint i = 0; lists_all_parts(item) && i < parts->len; i++) {
        if (is_in_scope(exporter->unit, parts->pdata[i]))
            export(exporter, parts->pdata[i]);
    }
    for (uint32_t i = 0; !lists_all_parts(item) && i < item->count; i++) {
        const HsTree *name = item->items[i];
        HsEntity *part = part_named(parts, hs_unqualified(name->name));
        if (part)
            export(exporter, part);
        else
            hs_fail(exporter->context, name->span, "'%s' is not a part of '%s'", name->name->text, type->name->text);
    }
}

static void export_item(Exporter *exporter)
{
    const HsTree *item = exporter->item;
    if (item->kind == TREE_LISTED_MODULE) {
        if (!hs_unit_knows_module(exporter->unit, item->name))
            hs_fail(exporter->context, item->span, "the module %s is exported, but not imported", item->name->text);
        for (HsSort sort = 0; sort < HS_SORT_COUNT; sort++)
            hs_unit_visit(exporter->unit, sort, item->name, export_if_unqualified, exporter);
        return;
    }
    HsSort sort = item->kind == TREE_LISTED_TYPE ? HS_TYPES : HS_VALUES;
    HsFound found = hs_unit_find(exporter->unit, sort, item->name, exporter->unit->is_library);
    if (!found.entity || found.rival) {
        hs_fail(exporter->context, item->span, "'%s' is exported, but %s", item->name->text,
                found.rival ? "it could mean two things; put its module's name in front" : "it is not defined");
        return;
    }
    export(exporter, found.entity);
    if (sort == HS_TYPES)
        export_parts(exporter, found.entity);
}

void hs_unit_export(HsContext *context, HsUnit *unit, const HsTree *list)
{
    HsNamespace *namespace = unit->namespace;
    if (!list) {
        hs_table_clear(&namespace->exports);
        for (HsSort sort = 0; sort < HS_SORT_COUNT; sort++)
        namespace->exports.of[sort] = g_hash_table_ref(namespace->own.of[sort]);
    }
    for (uint32_t i = 0; list && i < list->count && !context->error; i++)
        export_item(&(Exporter){context, unit, list->items[i]});
}
