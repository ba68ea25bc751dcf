#include "frontends/haskell/derive/derive.h"
#include "frontends/haskell/types/classes.h"
#include "frontends/haskell/types/infer.h"
#include "frontends/haskell/types/instances.h"
#include "frontends/haskell/types/kinds.h"
#include "frontends/haskell/types/print.h"
#include "frontends/haskell/types/solver.h"
#include "frontends/haskell/types/written.h"

enum { LONGEST_TYPE_TEXT = 100000 };

HsChecker *hs_checker_new(HsWorld *world)
{
    HsChecker *checker = g_new(HsChecker, 1);
    hs_state_init(checker, world);
    checker->arguments = hs_argument_stack_new();
    checker->instances = hs_instance_index_new();
    return checker;
}

void hs_checker_free(HsChecker *checker)
{
    if (!checker)
        return;
    g_hash_table_unref(checker->instances);
    g_array_unref(checker->arguments);
    hs_state_clear(checker);
    g_free(checker);
}

// Starts at the top of a module. Returns false after an error.
static bool begin(HsChecker *checker, HsUnit *unit)
{
    const GPtrArray *units = checker->world->units;
    while (checker->indexed_units < units->len && !hs_failed(checker)) {
        const HsUnit *loaded = units->pdata[checker->indexed_units++];
        if (loaded->is_library)
            hs_index_instances(checker, loaded);
    }
    checker->unit = unit;
    g_array_set_size(checker->wanteds, 0);
    return !hs_failed(checker);
}

static void read_declaration(HsChecker *checker, const HsTree *declaration)
{
    if (declaration->kind == TREE_DATA || declaration->kind == TREE_NEWTYPE || declaration->kind == TREE_SYNONYM ||
        declaration->kind == TREE_CLASS) {
        HsEntity *entity = declaration->entity;
        hs_scheme_of(checker, entity);
        for (uint32_t i = 0; i < entity->count; i++)
            hs_scheme_of(checker, entity->children[i]);
    }
}

// Reads the signatures in a declaration. Nothing else would check that of a primitive.
static void read_signatures(HsChecker *checker, const HsTree *declaration)
{
    for (uint32_t i = 0; declaration->kind == TREE_SIGNATURE && i + 1 < declaration->count; i++)
        if (declaration->items[i]->entity)
            hs_scheme_of(checker, declaration->items[i]->entity);
}

static void check_defaults(HsChecker *checker, const HsTree *defaults)
{
    for (uint32_t i = 0; defaults && i < defaults->count; i++) {
        hs_check_kind(checker, defaults->items[i], checker->known.star);
        hs_want(checker, (HsPredicate){checker->known.num->entity, hs_read_type(checker, defaults->items[i])},
                defaults);
    }
    hs_settle(checker, 0, SETTLE_MODULE);
}

static HsEntity *check_method(HsChecker *checker, HsInstance *instance, HsEntity *method)
{
    hs_check_instance_head(checker, instance);
    if (hs_failed(checker) || instance->representation)
        return NULL;
    HsEntity *definition = instance->methods[method->index];
    if (!definition && instance->derived)
        definition = hs_derive_method(checker->world, instance, method);
    // A derived method is the library's text, which a program's extensions and defaults do not touch.
    HsDetour detour = hs_begin_detour(checker, instance->derived ? checker->world->base : instance->unit);
    if (definition && !hs_failed(checker))
        hs_check_definition(checker, definition);
    hs_end_detour(checker, detour);
    return hs_failed(checker) ? NULL : definition;
}

static void check_methods(HsChecker *checker, const HsUnit *unit)
{
    for (uint32_t i = 0; i < unit->declarations->count; i++) {
        const HsTree *declaration = unit->declarations->items[i];
        for (uint32_t j = 0; declaration->kind == TREE_CLASS && j < declaration->entity->count; j++)
            if (declaration->entity->children[j]->fallback)
                hs_check_definition(checker, declaration->entity->children[j]->fallback);
    }
    // A program's derived methods follow from the instance's context, so they wait until they are used.
    for (guint i = 0; i < unit->instances->len; i++) {
        HsInstance *instance = unit->instances->pdata[i];
        for (uint32_t j = 0; (unit->is_library || !instance->derived) && j < instance->class->count; j++)
            check_method(checker, instance, instance->class->children[j]);
    }
}

void hs_check_unit(HsChecker *checker, HsUnit *unit)
{
    checker->doubts_library |= unit->is_library;
    if (!begin(checker, unit))
        return;
    const HsTree *declarations = unit->declarations;
    for (uint32_t i = 0; i < declarations->count; i++)
        read_declaration(checker, declarations->items[i]);
    for (uint32_t i = 0; i < declarations->count; i++)
        read_signatures(checker, declarations->items[i]);

    if (!unit->is_library)
        hs_index_instances(checker, unit);
    for (guint i = 0; i < unit->instances->len; i++) {
        const HsInstanceTyping *typing = hs_read_instance(checker, unit->instances->pdata[i]);
        if (typing)
            hs_check_not_duplicate(checker, typing);
    }
    check_defaults(checker, unit->defaults);
    for (guint i = 0; i < unit->instances->len; i++)
        hs_check_instance_head(checker, unit->instances->pdata[i]);
    if (hs_failed(checker))
        return;

    hs_check_bindings(checker, declarations);
    check_methods(checker, unit);
    hs_settle(checker, 0, SETTLE_MODULE);
}

void hs_check_value(HsChecker *checker, HsEntity *value)
{
    if (value->kind != ENTITY_VALUE || hs_typing(checker, value)->is_checked || !begin(checker, value->unit))
        return;
    if (value->parent && value->parent->kind == ENTITY_METHOD) {
        hs_check_definition(checker, value);
        return;
    }
    hs_check_function(checker, value, hs_scheme_of(checker, value), value->signature);
    hs_settle(checker, 0, SETTLE_MODULE);
    value->typing->is_checked = !hs_failed(checker);
}

void hs_check_instance(HsChecker *checker, HsInstance *instance)
{
    if (begin(checker, instance->unit))
        hs_check_instance_head(checker, instance);
}

HsEntity *hs_check_method(HsChecker *checker, HsInstance *instance, HsEntity *method)
{
    return begin(checker, instance->unit) ? check_method(checker, instance, method) : NULL;
}

// Whether the type is an action's. One that is still open, such as that of `return 1`, becomes one if it can.
static bool becomes_action(HsChecker *checker, HsType *type, HsType *action)
{
    HsType *head = hs_type_head(type);
    HsType *meant = head == hs_type_expand(type) ? action : checker->known.io;
    for (guint i = 0; head->tag == TYPE_UNKNOWN && i < checker->wanteds->len; i++) {
        HsPredicate predicate = g_array_index(checker->wanteds, HsConstraint, i).predicate;
        if (hs_type_expand(predicate.type) == head && !hs_may_hold(checker, (HsPredicate){predicate.class, meant}))
            return false;
    }
    return hs_unify(&checker->types, type, action) == HS_UNIFIED;
}

static bool is_worth_showing(HsChecker *checker, HsType *result)
{
    result = hs_type_expand(result);
    if (result->tag != TYPE_UNKNOWN)
        return hs_type_entity(result) != checker->known.unit->entity &&
               hs_may_hold(checker, (HsPredicate){checker->known.show->entity, result});
    for (guint i = 0; i < checker->wanteds->len; i++)
        if (hs_type_expand(g_array_index(checker->wanteds, HsConstraint, i).predicate.type) == result)
            return true;
    return false;
}

// A use of a value of the library's base, at a type that it is known to have.
static HsTree *use_at(HsChecker *checker, const char *name, Span at, HsType *type)
{
    HsTree *use = hs_tree_new(checker->context->arena, TREE_VARIABLE, at, 0, NULL);
    use->entity = hs_base_value(checker->world, name);
    use->name = use->entity->name;
    hs_check_tree(checker, use, (HsExpected){.type = type});
    return use;
}

// Makes the body of an equation, whose type is `type`, into the action that displays it. Returns the action's type.
static HsType *make_display(HsChecker *checker, HsTree *equation, HsType *type)
{
    HsTypes *types = &checker->types;
    HsTree *body = hs_tree_last(equation);
    HsType *result = hs_fresh(checker);
    hs_simplify(checker, 0);
    bool is_action = becomes_action(checker, type, hs_type_apply(types, checker->known.io, result));
    hs_simplify(checker, 0);
    if (is_action && !is_worth_showing(checker, result))
        return type;

    HsType *done = hs_type_apply(types, checker->known.io, checker->known.unit);
    HsType *printing = hs_type_function(types, is_action ? result : type, done);
    HsTree *items[] = {use_at(checker, "print", body->span, printing), body, NULL};
    if (is_action) {
        items[2] = items[0];
        items[0] =
            use_at(checker, ">>=", body->span, hs_type_function(types, type, hs_type_function(types, printing, done)));
    }
    equation->items[equation->count - 1] =
        hs_tree_new(checker->context->arena, TREE_APPLY, body->span, 2 + is_action, items);
    return done;
}

void hs_check_expression(HsChecker *checker, HsEntity *value, bool display)
{
    if (!begin(checker, value->unit))
        return;
    HsTree *function = value->declaration;
    checker->level++;
    HsType *type = hs_fresh(checker);
    hs_check_equations(checker, function, (HsExpected){.type = type});
    if (display && !hs_failed(checker)) {
        HsType *result = type;
        HsType *parameter = NULL;
        for (uint32_t i = 0; i < hs_tree_arity(function); i++)
            hs_type_is_function(&checker->types, result, &parameter, &result);
        result = make_display(checker, function->items[0], result);
        type = hs_tree_arity(function) == 0 ? result : type;
    }
    checker->level--;
    hs_settle(checker, 0, SETTLE_PROMPT);
    *hs_typing(checker, value) = (HsTyping){.scheme.type = type, .is_checked = true};
}

char *hs_infer_type_text(HsChecker *checker, HsEntity *value)
{
    if (!begin(checker, value->unit))
        return NULL;
    hs_infer_function(checker, value);
    hs_settle(checker, 0, SETTLE_PROMPT);
    return hs_failed(checker) ? NULL : hs_type_text(checker, value);
}

char *hs_type_text(HsChecker *checker, HsEntity *value)
{
    g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, LONGEST_TYPE_TEXT);
    return g_strdup(hs_print_scheme(printer, hs_scheme_of(checker, value)));
}
