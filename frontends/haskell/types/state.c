#include "frontends/haskell/types/state.h"

typedef struct {
    const HsName *name;
    HsType *type;
    guint hidden; // what `latest` held for the name before
} Scoped;

void hs_state_init(HsChecker *checker, HsWorld *world)
{
    *checker = (HsChecker){
        .world = world,
        .context = world->context,
        .unit = world->base,
        .wanteds = g_array_new(false, false, sizeof(HsConstraint)),
        .scope = g_array_new(false, false, sizeof(Scoped)),
        .latest = g_hash_table_new(NULL, NULL),
    };
    HsTypes *types = &checker->types;
    hs_types_init(types, world->context, hs_base_type(world, "->"));
#define X(field, name) checker->known.field = hs_type_name(types, hs_base_type(world, name));
    HS_KNOWN(X)
#undef X
    HsType *text = hs_type_apply(types, checker->known.list, checker->known.character);
    checker->known.string = hs_type_synonym(types, hs_type_name(types, hs_base_type(world, "String")), text);

    HsEntity *star = ARENA_NEW(checker->context->arena, HsEntity, 1);
    *star = (HsEntity){.kind = ENTITY_DATA, .name = hs_name(checker->context, "*")};
    checker->known.star = hs_type_name(types, star);
}

void hs_state_clear(HsChecker *checker)
{
    hs_types_clear(&checker->types);
    g_array_unref(checker->wanteds);
    g_array_unref(checker->scope);
    g_hash_table_unref(checker->latest);
}

HsTyping *hs_typing(HsChecker *checker, HsEntity *entity)
{
    if (!entity->typing)
        entity->typing = ARENA_NEW(checker->context->arena, HsTyping, 1);
    return entity->typing;
}

bool hs_is_library_name(const HsEntity *entity, const char *const *names)
{
    return entity && entity->unit && entity->unit->is_library && g_strv_contains(names, entity->name->text);
}

HsEvidences *hs_evidences_new(HsChecker *checker, uint32_t count)
{
    if (count == 0)
        return NULL;
    HsEvidences *list = arena_allocate(checker->context->arena, sizeof(HsEvidences) + count * sizeof(HsEvidence *));
    list->count = count;
    return list;
}

HsType *hs_scope_find(const HsChecker *checker, const HsName *name)
{
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(checker->latest, name));
    return position > checker->floor ? g_array_index(checker->scope, Scoped, position - 1).type : NULL;
}

void hs_scope_add(HsChecker *checker, const HsName *name, HsType *type)
{
    Scoped scoped = {name, type, GPOINTER_TO_UINT(g_hash_table_lookup(checker->latest, name))};
    g_array_append_val(checker->scope, scoped);
    g_hash_table_insert(checker->latest, (gpointer)name, GUINT_TO_POINTER(checker->scope->len));
}

void hs_scope_add_all(HsChecker *checker, const HsScheme *scheme)
{
    for (uint32_t i = 0; i < scheme->variable_count; i++)
        hs_scope_add(checker, scheme->variables[i]->name, scheme->variables[i]);
}

void hs_scope_add_forall(HsChecker *checker, const HsTree *signature, const HsScheme *scheme)
{
    if (signature->kind == TREE_FORALL && hs_unit_has(checker->unit, HS_SCOPED_TYPE_VARIABLES))
        hs_scope_add_all(checker, scheme);
}

void hs_scope_restore(HsChecker *checker, guint mark)
{
    while (checker->scope->len > mark) {
        const Scoped *last = &g_array_index(checker->scope, Scoped, checker->scope->len - 1);
        g_hash_table_insert(checker->latest, (gpointer)last->name, GUINT_TO_POINTER(last->hidden));
        g_array_set_size(checker->scope, checker->scope->len - 1);
    }
}

HsDetour hs_begin_detour(HsChecker *checker, HsUnit *unit)
{
    HsDetour detour = {checker->unit, checker->floor, checker->types.at};
    checker->unit = unit;
    checker->floor = checker->scope->len;
    return detour;
}

void hs_end_detour(HsChecker *checker, HsDetour detour)
{
    hs_scope_restore(checker, checker->floor);
    checker->unit = detour.unit;
    checker->floor = detour.floor;
    checker->types.at = detour.at;
}
