#include "frontends/haskell/types/type.h"

enum {
    FULL_TANK = 1000000,
    FUEL_PER_PIECE = 1000,
    MAX_DEPTH = 3 * HS_MAX_NESTING, // a level of source, such as a pair, may be several levels of a type
};

void hs_types_init(HsTypes *types, HsContext *context, HsEntity *arrow)
{
    *types = (HsTypes){.context = context, .fuel = FULL_TANK, .found = g_ptr_array_new(), .trail = g_ptr_array_new()};
    types->arrow = hs_type_name(types, arrow);
}

void hs_types_clear(HsTypes *types)
{
    g_ptr_array_unref(types->found);
    g_ptr_array_unref(types->trail);
}

void hs_refuel(HsTypes *types, Span at)
{
    types->at = at;
    types->fuel = MIN(types->fuel + FUEL_PER_PIECE, FULL_TANK);
}

bool hs_spend(HsTypes *types, unsigned depth)
{
    if (types->context->error)
        return false;
    if (types->fuel > 0 && depth <= MAX_DEPTH) {
        types->fuel--;
        return true;
    }
    hs_fail(types->context, types->at, "the type here is too large to check; declare a data type for a part of it");
    types->fuel = FULL_TANK;
    return false;
}

static HsType *new_type(HsTypes *types, HsType contents)
{
    HsType *type = ARENA_NEW(types->context->arena, HsType, 1);
    *type = contents;
    return type;
}

HsType *hs_type_unknown(HsTypes *types, uint32_t level)
{
    return new_type(types, (HsType){.tag = TYPE_UNKNOWN, .level = level});
}

HsType *hs_type_variable(HsTypes *types, const HsName *name, const HsTree *origin)
{
    return new_type(types, (HsType){.tag = TYPE_VARIABLE, .name = name, .origin = origin});
}

HsType *hs_type_name(HsTypes *types, HsEntity *entity)
{
    return new_type(types, (HsType){.tag = TYPE_NAME, .is_closed = true, .entity = entity});
}

HsType *hs_type_apply(HsTypes *types, HsType *left, HsType *right)
{
    bool is_closed = left->is_closed && right->is_closed;
    return new_type(types, (HsType){.tag = TYPE_APPLY, .is_closed = is_closed, .left = left, .right = right});
}

HsType *hs_type_function(HsTypes *types, HsType *argument, HsType *result)
{
    return hs_type_apply(types, hs_type_apply(types, types->arrow, argument), result);
}

HsType *hs_type_synonym(HsTypes *types, HsType *written, HsType *meaning)
{
    HsType synonym = {.tag = TYPE_SYNONYM, .written = written, .meaning = hs_type_expand(meaning)};
    synonym.is_closed = written->is_closed;
    return new_type(types, synonym);
}

HsType *hs_type_head(HsType *type)
{
    while ((type = hs_type_expand(type))->tag == TYPE_APPLY)
        type = type->left;
    return type;
}

HsEntity *hs_type_entity(HsType *type)
{
    HsType *head = hs_type_head(type);
    return head->tag == TYPE_NAME ? head->entity : NULL;
}

bool hs_type_is_function(const HsTypes *types, HsType *type, HsType **argument, HsType **result)
{
    type = hs_type_expand(type);
    HsType *left = type->tag == TYPE_APPLY ? hs_type_expand(type->left) : NULL;
    HsType *head = left && left->tag == TYPE_APPLY ? hs_type_expand(left->left) : NULL;
    if (!head || head->tag != TYPE_NAME || head->entity != types->arrow->entity)
        return false;
    *argument = left->right;
    *result = type->right;
    return true;
}

uint32_t hs_type_arity(const HsTypes *types, HsType *type)
{
    uint32_t arity = 0;
    for (HsType *argument; hs_type_is_function(types, type, &argument, &type);)
        arity++;
    return arity;
}

static void find_leaves(HsTypes *types, HsType *type, unsigned depth)
{
    type = hs_type_resolve(type);
    if (type->is_closed || !hs_spend(types, depth))
        return;
    if (type->tag == TYPE_APPLY) {
        find_leaves(types, type->left, depth + 1);
        find_leaves(types, type->right, depth + 1);
    } else if (type->tag == TYPE_SYNONYM) {
        find_leaves(types, type->meaning, depth + 1);
    } else {
        g_ptr_array_add(types->found, type);
    }
}

GPtrArray *hs_type_leaves(HsTypes *types, HsType *type)
{
    g_ptr_array_set_size(types->found, 0);
    find_leaves(types, type, 0);
    return types->found;
}

// Shares the parts in which nothing is replaced.
static HsType *replace(HsTypes *types, HsType *type, unsigned depth)
{
    type = hs_type_resolve(type);
    if (type->is_closed || !hs_spend(types, depth))
        return type;
    if (type->tag == TYPE_APPLY) {
        HsType *left = replace(types, type->left, depth + 1);
        HsType *right = replace(types, type->right, depth + 1);
        return left == type->left && right == type->right ? type : hs_type_apply(types, left, right);
    }
    if (type->tag == TYPE_SYNONYM) {
        HsType *meaning = replace(types, type->meaning, depth + 1);
        // Only the outermost synonyms keep their names, or nested ones would be copied twice at each level.
        if (meaning == type->meaning || depth > 8)
            return meaning == type->meaning ? type : meaning;
        return hs_type_synonym(types, replace(types, type->written, depth + 1), meaning);
    }
    return type->link ? type->link : type;
}

HsType *hs_substitute(HsTypes *types, const HsScheme *scheme, HsType *const *arguments, HsType *type)
{
    if (scheme->variable_count == 0)
        return type;
    for (uint32_t i = 0; i < scheme->variable_count; i++)
        scheme->variables[i]->link = arguments[i];
    HsType *result = replace(types, type, 0);
    for (uint32_t i = 0; i < scheme->variable_count; i++)
        scheme->variables[i]->link = NULL;
    return result;
}

HsType **hs_fresh_arguments(HsTypes *types, const HsScheme *scheme, uint32_t level)
{
    if (scheme->variable_count == 0)
        return NULL;
    HsType **arguments = ARENA_NEW(types->context->arena, HsType *, scheme->variable_count);
    for (uint32_t i = 0; i < scheme->variable_count; i++) {
        arguments[i] = hs_type_unknown(types, level);
        arguments[i]->name = scheme->variables[i]->name;
    }
    return arguments;
}
