// The top-level names that a module declares, imports and exports. Imported names are not copied: a look-up asks each
// import in turn, so loading a module costs nothing for the names that it does not use.
#pragma once
#include "frontends/haskell/names/world.h"

// Values and types have separate names. Constructors count as values, and classes as types.
typedef enum { HS_VALUES, HS_TYPES, HS_SORT_COUNT } HsSort;

// Unqualified names to entities.
typedef struct {
    GHashTable *of[HS_SORT_COUNT];
} HsTable;

// One import declaration, with its module found.
typedef struct {
    const HsUnit *unit;
    const HsName *alias;
    bool is_qualified;
    bool is_hiding; // whether it gives all but the listed names, rather than only those
    HsTable listed;
} HsView;

typedef struct HsNamespace {
    HsTable own, exports;
    GArray *views; // of HsView
} HsNamespace;

// The result of looking up a name. If `rival` is set, the name is ambiguous.
typedef struct {
    HsEntity *entity, *rival;
} HsFound;

HsUnit *hs_unit_new(HsContext *context, HsName *name, bool is_library);
void hs_unit_free(HsUnit *unit);

static inline HsEntity *hs_table_find(const HsTable *table, HsSort sort, const HsName *name)
{
    return g_hash_table_lookup(table->of[sort], name);
}

HsEntity *hs_entity_new(HsContext *context, HsEntityKind kind, HsUnit *unit, HsName *name, Span span);

// Puts a top-level entity among its module's own names. Fails if the name is taken.
void hs_unit_declare(HsContext *context, HsEntity *entity);

// Fails because `entity` cannot be declared: it has a qualified name, or that of `earlier`, which may be NULL.
void hs_check_new_name(HsContext *context, const HsEntity *entity, const HsEntity *earlier);

// `name` may be qualified. If `own_first`, the module's own names hide imported ones.
HsFound hs_unit_find(const HsUnit *unit, HsSort sort, const HsName *name, bool own_first);

// Whether the module is, or imports, one that goes by this name.
bool hs_unit_knows_module(const HsUnit *unit, const HsName *alias);

// Calls `visit` for each entity that can be named with `alias` in front, or if that is NULL with nothing in front.
typedef void HsVisit(HsEntity *entity, void *data);
void hs_unit_visit(const HsUnit *unit, HsSort sort, const HsName *alias, HsVisit *visit, void *data);

// Whether an entity may be suggested to the user. The library's private helpers may not; see library.h.
bool hs_is_public(const HsEntity *entity);

static inline HsName *hs_unqualified(const HsName *name)
{
    return name->qualifier ? name->unqualified : (HsName *)name;
}

static inline HsSort hs_sort_of(const HsEntity *entity)
{
    return entity->kind >= ENTITY_DATA ? HS_TYPES : HS_VALUES;
}

// interface.c. These fail on a listed name that is not there.
void hs_unit_import(HsContext *context, HsUnit *unit, const HsImport *import, const HsUnit *imported);
void hs_unit_export(HsContext *context, HsUnit *unit, const HsTree *list); // NULL exports the module's own names

HsTable hs_table_new(void);
void hs_table_clear(HsTable *table);
