// Finds, parses and resolves modules.
#include <string.h>

#include "core/spelling.h"
#include "frontends/haskell/names/library.h"
#include "frontends/haskell/names/resolver.h"

typedef struct {
    HsWorld world;
    GHashTable *library, *own; // names to units; one that is still being loaded is not yet in `world.units`
    GPtrArray *all;            // every unit, to free it
    char *root;                // the folder of the program's own modules
} Loader;

static void load_file(Loader *loader, HsUnit *unit, const HsFile *file);

static HsUnit *add_unit(Loader *loader, HsName *name, bool is_library)
{
    HsUnit *unit = hs_unit_new(loader->world.context, name, is_library);
    g_ptr_array_add(loader->all, unit);
    g_hash_table_insert(is_library ? loader->library : loader->own, name, unit);
    return unit;
}

static HsFile *parse(const HsWorld *world, const Source *source, bool is_library)
{
    HsDialect dialect = !world->is_typed ? HS_UNTYPED : is_library ? HS_LIBRARY : HS_TYPED;
    return hs_parse_file(world->context, world->context->arena, source, dialect);
}

static const HsLibraryFile *library_files(const HsWorld *world)
{
    return world->is_typed ? hs_typed_library : hs_untyped_library;
}

static void load_base(Loader *loader)
{
    HsWorld *world = &loader->world;
    HsContext *context = world->context;
    world->base = add_unit(loader, hs_name(context, "Base"), true);
    HsFile whole = {0};
    g_autoptr(GPtrArray) declarations = g_ptr_array_new();
    for (const HsLibraryFile *part = library_files(world); part->module; part++) {
        if (strcmp(part->module, "Base") != 0)
            continue;
        whole = *parse(world, &part->source, true);
        for (uint32_t i = 0; i < whole.declarations->count; i++)
            g_ptr_array_add(declarations, whole.declarations->items[i]);
    }
    whole.declarations =
        hs_tree_new(context->arena, TREE_DECLARATIONS, (Span){0}, declarations->len, (HsTree **)declarations->pdata);
    load_file(loader, world->base, &whole);
}

HsWorld *hs_world_new(HsContext *context, bool is_typed)
{
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){
        .world = {.context = context, .is_typed = is_typed, .units = g_ptr_array_new()},
        .library = g_hash_table_new(NULL, NULL),
        .own = g_hash_table_new(NULL, NULL),
        .all = g_ptr_array_new_with_free_func((GDestroyNotify)hs_unit_free),
    };
    unsigned nesting = context->nesting;
    context->nesting = 0;
    loader->world.built_in = add_unit(loader, hs_name(context, "the language"), true);
    hs_declare_built_in(&loader->world);
    load_base(loader);
    context->nesting = nesting;
    return &loader->world;
}

void hs_world_free(HsWorld *world)
{
    Loader *loader = (Loader *)world;
    g_ptr_array_unref(world->units);
    g_hash_table_unref(loader->library);
    g_hash_table_unref(loader->own);
    g_ptr_array_unref(loader->all);
    g_free(loader->root);
    g_free(loader);
}

// A library module may be loaded from deep inside a source, so its own nesting is counted from zero.
HsUnit *hs_library_unit(HsWorld *world, const char *name)
{
    Loader *loader = (Loader *)world;
    HsContext *context = world->context;
    HsUnit *unit = g_hash_table_lookup(loader->library, hs_name(context, name));
    for (const HsLibraryFile *file = library_files(world); !unit && !context->error && file->module; file++) {
        if (strcmp(file->module, name) == 0) {
            unsigned nesting = context->nesting;
            context->nesting = 0;
            unit = add_unit(loader, hs_name(context, name), true);
            load_file(loader, unit, parse(world, &file->source, true));
            context->nesting = nesting;
        }
    }
    return unit;
}

static bool is_internal(const char *module)
{
    return strcmp(module, "Base") == 0 || strstr(module, "Internal");
}

// Returns the folder of the program's modules. That is the folder of its file, except that for a file A/B/C.hs which
// holds the module B.C, it is A.
static char *root_of(const Source *source, const HsName *module)
{
    g_autofree char *folder = g_path_get_dirname(source->name);
    g_autofree char *root = g_canonicalize_filename(folder, NULL);
    g_auto(GStrv) parts = g_strsplit(module->text, ".", -1);
    guint count = g_strv_length(parts);
    for (guint i = count - 1; i-- > 0;) {
        char *last = strrchr(root, G_DIR_SEPARATOR);
        if (!last || last == root || strcmp(last + 1, parts[i]) != 0)
            return g_steal_pointer(&folder);
        *last = '\0';
    }
    return count > 1 ? g_steal_pointer(&root) : g_steal_pointer(&folder);
}

// Where the module would lie, without an extension.
static char *path_beside(const Loader *loader, const HsName *module)
{
    const char *folder = loader->root;
    g_autofree char *relative = g_strdelimit(g_strdup(module->text), ".", G_DIR_SEPARATOR);
    return strcmp(folder, ".") == 0 ? g_steal_pointer(&relative) : g_build_filename(folder, relative, NULL);
}

static HsUnit *load_own(Loader *loader, const HsImport *import, const char *path)
{
    HsContext *context = loader->world.context;
    g_autoptr(GError) error = NULL;
    Source *source = source_read(path, &error);
    if (!source) {
        hs_fail(context, import->span, "%s", error->message);
        return NULL;
    }
    const HsFile *file = parse(&loader->world, program_adopt_source(context->program, source), false);
    if (file->name != import->module)
        hs_fail(context, import->span, "%s must start with 'module %s where'", path, import->module->text);
    if (!hs_descend(context, import->span, 1))
        return NULL;
    HsUnit *unit = add_unit(loader, import->module, false);
    load_file(loader, unit, file);
    hs_ascend(context, 1);
    return unit;
}

// Loads one of the program's own modules. Returns NULL if there is no file for it.
static HsUnit *find_own(Loader *loader, const HsImport *import)
{
    HsUnit *unit = g_hash_table_lookup(loader->own, import->module);
    if (unit && !g_ptr_array_find(loader->world.units, unit, NULL))
        hs_fail(loader->world.context, import->span,
                "the module %s imports this one, directly or through others; modules cannot import each other",
                import->module->text);
    static const char *const extensions[] = {".hs", ".lhs"};
    g_autofree char *stem = path_beside(loader, import->module);
    for (size_t i = 0; !unit && !loader->world.context->error && i < G_N_ELEMENTS(extensions); i++) {
        g_autofree char *path = g_strconcat(stem, extensions[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            unit = load_own(loader, import, path);
    }
    return unit;
}

static void fail_without_module(const Loader *loader, const HsImport *import)
{
    const char *wanted = import->module->text;
    g_autofree char *ending = g_strconcat(".", wanted, NULL);
    Spelling spelling = {.wanted = wanted};
    // a module whose name ends with the missing one, as Data.List does with Haskell 98's List
    const char *longer = NULL;
    for (const HsLibraryFile *file = hs_typed_library; file->module; file++) {
        if (is_internal(file->module))
            continue;
        spelling_offer(&spelling, file->module);
        if (g_str_has_suffix(file->module, ending) && (!longer || strlen(file->module) < strlen(longer)))
            longer = file->module;
    }
    spelling.best = longer ? longer : spelling.best;
    g_autofree char *hint = spelling_hint(&spelling);
    g_autofree char *stem = path_beside(loader, import->module);
    hs_fail(loader->world.context, import->span,
            "the module %s is not available: it is not in the library, and there is no file %s.hs%s", wanted, stem,
            hint);
}

// Without types, every import is of the whole library.
static void add_import(Loader *loader, HsUnit *unit, HsImport import)
{
    HsWorld *world = &loader->world;
    const char *name = import.module->text;
    const HsUnit *imported = world->base;
    if (world->is_typed) {
        imported = unit->is_library || strcmp(name, "Prelude") == 0 ? NULL : find_own(loader, &import);
        if (!imported && (unit->is_library || !is_internal(name)))
            imported = hs_library_unit(world, name);
    } else {
        import = (HsImport){.module = import.module, .alias = import.alias};
    }
    if (!imported && !world->context->error)
        fail_without_module(loader, &import);
    if (!world->context->error)
        hs_unit_import(world->context, unit, &import, imported);
}

static void add_imports(Loader *loader, HsUnit *unit, const HsFile *file)
{
    HsWorld *world = &loader->world;
    HsName *prelude = hs_name(world->context, "Prelude");
    bool needs_prelude = unit != world->base && !(unit->is_library && unit->name == prelude);
    for (uint32_t i = 0; i < file->import_count && !world->context->error; i++) {
        const HsImport *import = &file->imports[i];
        needs_prelude &= import->module != prelude || !world->is_typed;
        add_import(loader, unit, *import);
        if (!world->is_typed && import->alias != import->module)
            add_import(loader, unit, (HsImport){.module = import->module, .alias = import->module});
    }
    if (needs_prelude)
        add_import(loader, unit, (HsImport){.module = prelude, .alias = prelude, .span = file->span});
}

static void load_file(Loader *loader, HsUnit *unit, const HsFile *file)
{
    HsWorld *world = &loader->world;
    if (world->context->error)
        return;
    unit->extensions = file->extensions;
    unit->declarations = file->declarations;
    add_imports(loader, unit, file);
    if (!world->context->error)
        hs_resolve_unit(world, unit);
    if (!world->context->error)
        hs_unit_export(world->context, unit, world->is_typed ? file->exports : NULL);
    g_ptr_array_add(world->units, unit);
}

// Without types, `Main.f` names the file's own `f` whatever the header calls the module.
static void answer_to_main(HsContext *context, HsUnit *unit)
{
    HsName *main = hs_name(context, "Main");
    hs_unit_export(context, unit, NULL);
    hs_unit_import(context, unit, &(HsImport){.module = main, .alias = main, .is_qualified = true}, unit);
}

void hs_world_load(HsWorld *world, const Source *source)
{
    Loader *loader = (Loader *)world;
    const HsFile *file = parse(world, source, false);
    world->main = add_unit(loader, file->name ? file->name : hs_name(world->context, "Main"), false);
    loader->root = root_of(source, world->main->name);
    if (!world->is_typed)
        answer_to_main(world->context, world->main);
    load_file(loader, world->main, file);
}
