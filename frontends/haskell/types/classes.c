#include "frontends/haskell/types/classes.h"

#include "frontends/haskell/types/deriving.h"
#include "frontends/haskell/types/infer.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/solver.h"
#include "frontends/haskell/types/written.h"

static void want_derived_needs(HsChecker *checker, HsInstance *instance, const HsTree *origin)
{
    g_autoptr(GArray) needs = g_array_new(false, false, sizeof(HsPredicate));
    hs_derived_needs(checker, instance->typing, needs);
    HsEvidences *evidence = hs_evidences_new(checker, needs->len);
    for (guint i = 0; i < needs->len; i++)
        evidence->items[i] = hs_want(checker, g_array_index(needs, HsPredicate, i), origin);
    if (instance->typing->representation && evidence)
        instance->representation = evidence->items[0];
    else if (HS_IS_ONE_OF(instance->class, "Eq", "Ord"))
        instance->fields = evidence;
}

void hs_check_instance_head(HsChecker *checker, HsInstance *instance)
{
    HsInstanceTyping *typing = hs_read_instance(checker, instance);
    if (!typing || typing->is_checked)
        return;
    hs_infer_context(checker, typing);
    guint from = checker->wanteds->len;
    HsTreeKind kind = instance->derived ? TREE_DERIVED : TREE_INSTANCE;
    const HsTree *origin = hs_tree_new(checker->context->arena, kind, instance->span, 0, NULL);
    hs_refuel(&checker->types, instance->span);
    instance->parameters = hs_new_parameters(checker, &typing->scheme);
    HsAssumption assumption = hs_assume(checker, &typing->scheme, instance->parameters);
    HsClassArguments arguments = hs_class_arguments((HsPredicate){instance->class, typing->scheme.type});
    hs_instantiate(checker, hs_scheme_of(checker, instance->class), arguments.items, origin, &instance->supers);
    if (instance->derived)
        want_derived_needs(checker, instance, origin);
    hs_discharge(checker, assumption);
    hs_settle(checker, from, SETTLE_BINDING);
    typing->is_checked = !hs_failed(checker);
}

// The method's scheme with the instance's variables and context in place of the class's.
static HsScheme scheme_in_instance(HsChecker *checker, const HsScheme *method, const HsScheme *instance)
{
    HsTypes *types = &checker->types;
    Arena *arena = checker->context->arena;
    HsScheme scheme = {
        .variables = ARENA_NEW(arena, HsType *, instance->variable_count + method->variable_count),
        .predicates = ARENA_NEW(arena, HsPredicate, instance->predicate_count + method->predicate_count),
    };
    for (uint32_t i = 0; i < instance->variable_count; i++)
        scheme.variables[scheme.variable_count++] = instance->variables[i];
    for (uint32_t i = 0; i < instance->predicate_count; i++)
        scheme.predicates[scheme.predicate_count++] = instance->predicates[i];

    g_autofree HsType **arguments = g_new(HsType *, method->variable_count);
    HsClassArguments given = hs_class_arguments((HsPredicate){method->predicates[0].class, instance->type});
    for (uint32_t i = 0; i < given.count; i++)
        arguments[i] = given.items[i];
    for (uint32_t i = given.count; i < method->variable_count; i++)
        scheme.variables[scheme.variable_count++] = arguments[i] =
            hs_type_variable(types, method->variables[i]->name, NULL);
    for (uint32_t i = 1; i < method->predicate_count; i++)
        scheme.predicates[scheme.predicate_count++] = (HsPredicate){
            method->predicates[i].class, hs_substitute(types, method, arguments, method->predicates[i].type)};
    scheme.type = hs_substitute(types, method, arguments, method->type);
    return scheme;
}

// The variables of an instance's head are in scope in its methods' signatures even without ScopedTypeVariables.
static void check_with_signature(HsChecker *checker, HsEntity *definition, const HsScheme *scheme)
{
    const HsTree *signature = definition->signature;

    guint mark = checker->scope->len;
    hs_scope_add_all(checker, &definition->instance->typing->scheme);
    HsScheme declared = hs_read_signature(checker, signature);
    hs_scope_restore(checker, mark);

    definition->parameters = hs_new_parameters(checker, scheme);
    HsAssumption assumption = hs_assume(checker, scheme, definition->parameters);
    HsExpected expected = {.type = scheme->type, .role = ROLE_DEFINITION, .owner = definition->declaration};
    hs_check_annotated(checker, definition->declaration, signature, &declared, expected);
    hs_discharge(checker, assumption);
}

void hs_check_definition(HsChecker *checker, HsEntity *definition)
{
    HsTyping *typing = hs_typing(checker, definition);
    if (typing->is_checked)
        return;
    HsInstance *instance = definition->instance;
    if (instance)
        hs_check_instance_head(checker, instance);
    const HsScheme *owner = instance ? &instance->typing->scheme : hs_scheme_of(checker, definition->parent->parent);
    const HsScheme *method = hs_scheme_of(checker, definition->parent);
    if (hs_failed(checker))
        return;

    guint from = checker->wanteds->len;
    guint mark = checker->scope->len;
    hs_refuel(&checker->types, definition->span);
    typing->scheme = instance ? scheme_in_instance(checker, method, owner) : *method;
    if (hs_unit_has(checker->unit, HS_SCOPED_TYPE_VARIABLES))
        hs_scope_add_all(checker, owner);
    if (instance && definition->signature)
        check_with_signature(checker, definition, &typing->scheme);
    else
        hs_check_function(checker, definition, &typing->scheme, NULL);
    hs_scope_restore(checker, mark);
    hs_settle(checker, from, SETTLE_BINDING);
    typing->is_checked = !hs_failed(checker);
}
