// Turns records into plain constructors, as the Haskell report defines them.
#include "frontends/haskell/names/resolver.h"

#define NO_FIELD UINT32_MAX

static HsTree *make(HsResolver *resolver, HsTreeKind kind, Span span, uint32_t count, HsTree *const *items)
{
    return hs_tree_new(resolver->context->arena, kind, span, count, items);
}

static HsEntity *new_variable(HsResolver *resolver, HsName *name, Span span)
{
    return hs_entity_new(resolver->context, ENTITY_VALUE, NULL, name, span);
}

// A constructor applied to `fields`, which has room for the constructor in front of them.
static HsTree *applied(HsResolver *resolver, HsEntity *constructor, Span span, HsTree **fields)
{
    uint32_t count = constructor->declaration->count;
    fields[0] = hs_use_of(resolver->context, constructor, span);
    return count == 0 ? fields[0] : make(resolver, TREE_APPLY, span, count + 1, fields);
}

static uint32_t position_of(const HsEntity *constructor, const HsEntity *selector)
{
    const HsTree *form = constructor->declaration;
    for (uint32_t i = 0; i < form->count; i++) {
        if (form->items[i]->entity == selector)
            return i;
    }
    return NO_FIELD;
}

// Returns the equation `selector (C _ x _) = x`.
static HsTree *selecting_equation(HsResolver *resolver, HsEntity *constructor, uint32_t position)
{
    const HsTree *form = constructor->declaration;
    Span span = form->items[position]->span;
    HsEntity *variable = new_variable(resolver, hs_name(resolver->context, "x"), span);
    HsTree *wildcard = make(resolver, TREE_WILDCARD, span, 0, NULL);
    g_autofree HsTree **fields = g_new(HsTree *, form->count + 1);
    for (uint32_t i = 0; i < form->count; i++)
        fields[i + 1] = i == position ? hs_use_of(resolver->context, variable, span) : wildcard;
    HsTree *items[] = {applied(resolver, constructor, span, fields), hs_use_of(resolver->context, variable, span)};
    return make(resolver, TREE_EQUATION, span, 2, items);
}

static void define_selector(HsResolver *resolver, HsEntity *selector, const HsTree *field)
{
    const HsEntity *type = selector->parent;
    g_autoptr(GPtrArray) equations = g_ptr_array_new();
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t position = position_of(type->children[i], selector);
        if (position != NO_FIELD)
            g_ptr_array_add(equations, selecting_equation(resolver, type->children[i], position));
    }
    selector->declaration = make(resolver, TREE_FUNCTION, field->span, equations->len, (HsTree **)equations->pdata);
    selector->declaration->name = selector->name;
    selector->declaration->entity = selector;

    HsTree *record = hs_tree_last(type->declaration->items[0]);
    HsTree *arrow = hs_use_of(resolver->context, hs_base_type(resolver->world, "->"), field->span);
    HsTree *items[] = {arrow, record->count == 1 ? record->items[0] : record, field->items[0]};
    selector->signature = make(resolver, TREE_TYPE_APPLY, field->span, 3, items);
}

void hs_declare_fields(HsResolver *resolver, HsEntity *type, GPtrArray *functions)
{
    g_autoptr(GPtrArray) first_fields = g_ptr_array_new();
    for (uint32_t i = 0; i < type->count; i++) {
        const HsTree *form = type->children[i]->declaration;
        for (uint32_t j = 0; form->kind == TREE_RECORD_FORM && j < form->count; j++) {
            HsTree *field = form->items[j];
            HsEntity *selector = hs_table_find(&type->unit->namespace->own, HS_VALUES, field->name);
            if (!selector || selector->parent != type || position_of(type->children[i], selector) != NO_FIELD) {
                selector = hs_entity_new(resolver->context, ENTITY_VALUE, type->unit, field->name, field->span);
                selector->parent = type;
                hs_unit_declare(resolver->context, selector);
                g_ptr_array_add(first_fields, field);
            }
            field->entity = selector;
        }
    }
    for (guint i = 0; i < first_fields->len; i++) {
        const HsTree *field = first_fields->pdata[i];
        define_selector(resolver, field->entity, field);
        g_ptr_array_add(functions, field->entity->declaration);
    }
}

// Sets the entity of each field binding to its selector. A local variable of the same name does not hide a field.
static bool resolve_labels(HsResolver *resolver, HsTree *record)
{
    HsContext *context = resolver->context;
    g_auto(HsResolver) top = hs_resolver_new(resolver->world, resolver->unit);
    top.is_at_prompt = resolver->is_at_prompt;
    hs_check_width(context, record->span, record->count - 1, "fields");
    for (uint32_t i = 1; i < record->count && hs_resolve_name(&top, record->items[i]); i++) {
        const HsTree *label = record->items[i];
        if (label->entity->kind != ENTITY_VALUE || !label->entity->parent)
            hs_fail(context, label->span, "'%s' is not a field of any record", label->name->text);
        for (uint32_t earlier = 1; earlier < i; earlier++) {
            if (record->items[earlier]->entity == label->entity)
                hs_fail(context, label->span, "the field '%s' is given twice", label->name->text);
        }
    }
    return !context->error;
}

// The constructor of `record` applied to what its fields are given, and to a tree of kind `absent` for the others.
static HsTree *in_order(HsResolver *resolver, HsTree *record, HsTreeKind absent)
{
    HsEntity *constructor = record->items[0]->entity;
    const HsTree *form = constructor->declaration;
    g_autofree HsTree **fields = g_new0(HsTree *, form->count + 1);
    for (uint32_t i = 1; i < record->count; i++) {
        const HsTree *label = record->items[i];
        uint32_t position = position_of(constructor, label->entity);
        if (position == NO_FIELD)
            hs_fail(resolver->context, label->span, "the constructor '%s' has no field '%s'", constructor->name->text,
                    label->name->text);
        else
            fields[position + 1] = label->items[0];
    }
    for (uint32_t i = 0; i < form->count; i++) {
        if (fields[i + 1])
            continue;
        fields[i + 1] = make(resolver, absent, record->span, 0, NULL);
        fields[i + 1]->name = form->kind == TREE_RECORD_FORM ? form->items[i]->name : constructor->name;
        if (absent == TREE_MISSING && form->items[i]->kind == TREE_STRICT_FIELD)
            hs_fail(resolver->context, record->span, "the strict field '%s' must be given", fields[i + 1]->name->text);
    }
    return applied(resolver, constructor, record->span, fields);
}

HsTree *hs_expand_record_pattern(HsResolver *resolver, HsTree *record)
{
    if (record->items[0]->kind != TREE_CONSTRUCTOR)
        hs_fail(resolver->context, record->span, "in a pattern, a constructor must stand before the braces");
    else if (hs_resolve_name(resolver, record->items[0]) && resolve_labels(resolver, record))
        return in_order(resolver, record, TREE_WILDCARD);
    return record;
}

static bool has_all_fields(const HsEntity *constructor, const HsTree *record)
{
    for (uint32_t i = 1; i < record->count; i++) {
        if (position_of(constructor, record->items[i]->entity) == NO_FIELD)
            return false;
    }
    return true;
}

// Returns the alternative `C a _ c -> C a new c`, where `values` holds what each field binding gives.
static HsTree *updating_equation(HsResolver *resolver, HsEntity *constructor, const HsTree *record, HsTree **values)
{
    const HsTree *form = constructor->declaration;
    Span span = record->span;
    g_autofree HsTree **before = g_new(HsTree *, form->count + 1);
    g_autofree HsTree **after = g_new0(HsTree *, form->count + 1);
    for (uint32_t i = 1; i < record->count; i++)
        after[position_of(constructor, record->items[i]->entity) + 1] = values[i];
    for (uint32_t i = 1; i <= form->count; i++) {
        HsEntity *kept = after[i] ? NULL : new_variable(resolver, form->items[i - 1]->name, span);
        before[i] = kept ? hs_use_of(resolver->context, kept, span) : make(resolver, TREE_WILDCARD, span, 0, NULL);
        after[i] = kept ? hs_use_of(resolver->context, kept, span) : after[i];
    }
    HsTree *items[] = {applied(resolver, constructor, span, before), applied(resolver, constructor, span, after)};
    return make(resolver, TREE_EQUATION, span, 2, items);
}

// With several constructors each new value is used in several places, so it is first named by a `case` of its own.
static HsTree *update(HsResolver *resolver, HsTree *record)
{
    const HsEntity *type = record->items[1]->entity->parent;
    g_autoptr(GPtrArray) constructors = g_ptr_array_new();
    for (uint32_t i = 0; i < type->count; i++) {
        if (has_all_fields(type->children[i], record))
            g_ptr_array_add(constructors, type->children[i]);
    }
    if (constructors->len == 0) {
        hs_fail(resolver->context, record->span, "no constructor has all the fields that this updates");
        return record;
    }

    g_autofree HsEntity **names = g_new0(HsEntity *, record->count);
    g_autofree HsTree **values = g_new(HsTree *, record->count);
    g_autofree HsTree **items = g_new(HsTree *, constructors->len + 1);
    for (uint32_t i = 1; constructors->len > 1 && i < record->count; i++)
        names[i] = new_variable(resolver, record->items[i]->entity->name, record->items[i]->span);
    items[0] = record->items[0];
    for (guint k = 0; k < constructors->len; k++) {
        for (uint32_t i = 1; i < record->count; i++)
            values[i] = names[i] ? hs_use_of(resolver->context, names[i], names[i]->span) : record->items[i]->items[0];
        items[k + 1] = updating_equation(resolver, constructors->pdata[k], record, values);
    }
    HsTree *result = make(resolver, TREE_CASE, record->span, constructors->len + 1, items);
    for (uint32_t i = record->count - 1; i > 0 && names[i]; i--) {
        Span span = names[i]->span;
        HsTree *name = hs_use_of(resolver->context, names[i], span);
        HsTree *naming = make(resolver, TREE_EQUATION, span, 2, (HsTree *[]){name, result});
        result = make(resolver, TREE_CASE, span, 2, (HsTree *[]){record->items[i]->items[0], naming});
    }
    return result;
}

HsTree *hs_resolve_record(HsResolver *resolver, HsTree *record)
{
    bool is_update = record->items[0]->kind != TREE_CONSTRUCTOR;
    unsigned levels = is_update ? record->count : 0; // what `update` may add
    if (is_update && record->count == 1)
        hs_fail(resolver->context, record->span, "an update must give at least one field");
    if (!resolve_labels(resolver, record) || !hs_descend(resolver->context, record->span, levels))
        return record;
    record->items[0] = hs_resolve_expression(resolver, record->items[0]);
    for (uint32_t i = 1; i < record->count; i++)
        record->items[i]->items[0] = hs_resolve_expression(resolver, record->items[i]->items[0]);
    hs_ascend(resolver->context, levels);
    if (resolver->context->error)
        return record;
    return is_update ? update(resolver, record) : in_order(resolver, record, TREE_MISSING);
}
