// Resolves the declarations that stand only at the top of a module: types, classes and instances.
#include "frontends/haskell/names/resolver.h"

static const HsGroup top = {.is_top = true};

// The name in a head is the declared one, even if an imported type has it too.
static HsEntity *declare_type(HsResolver *resolver, HsEntityKind kind, HsTree *declaration)
{
    HsEntity *type = hs_entity_new(resolver->context, kind, resolver->unit, declaration->name, declaration->span);
    type->declaration = declaration;
    declaration->entity = type;
    if (resolver->world->is_typed) {
        hs_tree_last(declaration->items[0])->items[0]->entity = type;
        hs_unit_declare(resolver->context, type);
    }
    return type;
}

static HsEntity *declare_child(HsResolver *resolver, HsEntityKind kind, HsEntity *parent, HsTree *name)
{
    HsEntity *child = hs_entity_new(resolver->context, kind, resolver->unit, name->name, name->span);
    child->parent = parent;
    child->index = parent->count;
    parent->children[parent->count++] = child;
    name->entity = child;
    hs_unit_declare(resolver->context, child);
    return child;
}

HsEntity *hs_declare_data(HsResolver *resolver, HsTree *declaration)
{
    HsEntity *type = declare_type(resolver, ENTITY_DATA, declaration);
    type->children = ARENA_NEW(resolver->context->arena, HsEntity *, declaration->count - HS_FIRST_FORM);
    for (uint32_t i = HS_FIRST_FORM; i < declaration->count; i++)
        declare_child(resolver, ENTITY_CONSTRUCTOR, type, declaration->items[i])->declaration = declaration->items[i];
    return type;
}

static void declare_class(HsResolver *resolver, HsTree *declaration)
{
    HsEntity *class = declare_type(resolver, ENTITY_CLASS, declaration);
    const HsTree *members = declaration->items[1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < members->count; i++)
        count += members->items[i]->kind == TREE_SIGNATURE ? members->items[i]->count - 1 : 0;
    class->children = ARENA_NEW(resolver->context->arena, HsEntity *, count);
    for (uint32_t i = 0; i < members->count; i++) {
        HsTree *signature = members->items[i];
        for (uint32_t j = 0; signature->kind == TREE_SIGNATURE && j + 1 < signature->count; j++) {
            HsEntity *method = declare_child(resolver, ENTITY_METHOD, class, signature->items[j]);
            method->declaration = signature;
            method->signature = hs_tree_last(signature);
        }
    }
}

static void declare_types(HsResolver *resolver, GPtrArray *selectors)
{
    const HsTree *declarations = resolver->unit->declarations;
    for (uint32_t i = 0; i < declarations->count; i++) {
        HsTree *declaration = declarations->items[i];
        if (declaration->kind == TREE_DATA || declaration->kind == TREE_NEWTYPE)
            hs_declare_fields(resolver, hs_declare_data(resolver, declaration), selectors);
        else if (declaration->kind == TREE_SYNONYM)
            declare_type(resolver, ENTITY_SYNONYM, declaration);
        else if (declaration->kind == TREE_CLASS)
            declare_class(resolver, declaration);
    }
}

HsEntity *hs_define_method(HsResolver *resolver, HsEntity *method, HsInstance *instance, HsTree *function)
{
    HsUnit *unit = instance ? instance->unit : method->unit;
    HsEntity *value = hs_entity_new(resolver->context, ENTITY_VALUE, unit, method->name, function->span);
    value->parent = method;
    value->index = method->index;
    value->instance = instance;
    value->declaration = function;
    function->entity = value;
    HsEntity **place = instance ? &instance->methods[method->index] : &method->fallback;
    hs_check_new_name(resolver->context, value, *place);
    *place = value;
    hs_resolve_equations(resolver, function);
    return value;
}

static HsEntity *method_named(HsResolver *resolver, const HsEntity *class, const HsTree *name)
{
    HsEntity *method = hs_table_find(&class->unit->namespace->own, HS_VALUES, name->name);
    if (method && method->parent == class)
        return method;
    hs_fail(resolver->context, name->span, "'%s' is not a method of the class %s", name->name->text, class->name->text);
    return NULL;
}

// Resolves the method definitions of `instance`, or if that is NULL the defaults of the class.
static void define_methods(HsResolver *resolver, HsEntity *class, HsInstance *instance, const HsTree *members)
{
    for (uint32_t i = 0; i < members->count; i++) {
        HsTree *member = members->items[i];
        HsEntity *method = member->kind == TREE_FUNCTION ? method_named(resolver, class, member) : NULL;
        if (method)
            hs_define_method(resolver, method, instance, member);
        else if (member->kind == TREE_FIXITY && instance)
            hs_fail(resolver->context, member->span, "a fixity belongs with the class, not in an instance");
        else if (member->kind == TREE_SIGNATURE)
            hs_resolve_type(resolver, hs_tree_last(member));
    }
}

static void apply_method_signature(HsResolver *resolver, const HsInstance *instance, HsTree *signature)
{
    for (uint32_t i = 0; i + 1 < signature->count; i++) {
        HsTree *name = signature->items[i];
        const HsEntity *method = method_named(resolver, instance->class, name);
        name->entity = method ? instance->methods[method->index] : NULL;
        if (name->entity)
            name->entity->signature = hs_tree_last(signature);
        else
            hs_fail(resolver->context, name->span, "'%s' has a signature, but no definition beside it",
                    name->name->text);
    }
}

// Adds an instance of the class `name`. Fails and returns NULL if that names a type.
static HsInstance *add_instance(HsResolver *resolver, HsTree *name, Span span)
{
    HsEntity *class = name->kind == TREE_TYPE_NAME ? hs_resolve_name(resolver, name) : NULL;
    if (!class || class->kind != ENTITY_CLASS) {
        hs_fail(resolver->context, name->span, "the name of a class must stand here");
        return NULL;
    }
    HsInstance *instance = ARENA_NEW(resolver->context->arena, HsInstance, 1);
    *instance = (HsInstance){.class = class, .unit = resolver->unit, .span = span, .next = class->instance};
    instance->methods = ARENA_NEW(resolver->context->arena, HsEntity *, class->count);
    class->instance = instance;
    g_ptr_array_add(resolver->unit->instances, instance);
    return instance;
}

static void resolve_instance(HsResolver *resolver, HsTree *declaration)
{
    HsTree *head = declaration->items[0];
    const HsTree *assertion = hs_tree_last(head);
    hs_resolve_type(resolver, head);
    HsInstance *instance =
        resolver->context->error ? NULL : add_instance(resolver, assertion->items[0], declaration->span);
    if (!instance)
        return;
    instance->head = head;
    if (declaration->kind == TREE_DERIVED) {
        const HsTree *type = assertion->items[1];
        instance->derived = (type->kind == TREE_TYPE_APPLY ? type->items[0] : type)->entity;
        return;
    }
    const HsTree *members = declaration->items[1];
    define_methods(resolver, instance->class, instance, members);
    for (uint32_t i = 0; i < members->count; i++) {
        if (members->items[i]->kind == TREE_SIGNATURE)
            apply_method_signature(resolver, instance, members->items[i]);
    }
}

static void resolve_data(HsResolver *resolver, HsTree *declaration)
{
    hs_resolve_type(resolver, declaration);
    const HsTree *classes = declaration->items[1];
    for (uint32_t i = 0; i < classes->count; i++) {
        HsTree *clause = classes->items[i];
        HsInstance *instance = add_instance(resolver, clause->count > 0 ? clause->items[0] : clause, clause->span);
        if (instance) {
            instance->derived = declaration->entity;
            instance->clause = clause;
        }
    }
}

static void resolve_typed(HsResolver *resolver, HsTree *declaration)
{
    switch (declaration->kind) {
    case TREE_DATA:
    case TREE_NEWTYPE:
        resolve_data(resolver, declaration);
        break;
    case TREE_SYNONYM:
        hs_resolve_type(resolver, declaration);
        break;
    case TREE_CLASS:
        hs_resolve_type(resolver, declaration->items[0]);
        define_methods(resolver, declaration->entity, NULL, declaration->items[1]);
        break;
    case TREE_INSTANCE:
    case TREE_DERIVED:
        resolve_instance(resolver, declaration);
        break;
    case TREE_DEFAULT:
        if (resolver->unit->defaults)
            hs_fail(resolver->context, declaration->span, "a module has at most one 'default' declaration");
        hs_resolve_type(resolver, declaration);
        resolver->unit->defaults = declaration;
        break;
    default:
        break;
    }
}

void hs_resolve_unit(HsWorld *world, HsUnit *unit)
{
    g_auto(HsResolver) resolver = hs_resolver_new(world, unit);
    HsTree *declarations = unit->declarations;
    g_autoptr(GPtrArray) all = g_ptr_array_sized_new(declarations->count);
    for (uint32_t i = 0; i < declarations->count; i++)
        g_ptr_array_add(all, declarations->items[i]);

    declare_types(&resolver, all);
    hs_declare_values(&resolver, top, declarations);
    hs_describe_values(&resolver, top, declarations);
    for (uint32_t i = 0; world->is_typed && i < declarations->count && !world->context->error; i++)
        resolve_typed(&resolver, declarations->items[i]);
    hs_resolve_values(&resolver, top, declarations);
    unit->declarations =
        hs_tree_new(world->context->arena, TREE_DECLARATIONS, declarations->span, all->len, (HsTree **)all->pdata);
}
