#include "frontends/haskell/types/written.h"

#include "frontends/haskell/types/kinds.h"
#include "frontends/haskell/types/order.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/print.h"

static bool has_no_scheme(const HsEntity *entity)
{
    return !entity->typing || !entity->typing->scheme.type;
}

static void keep(HsChecker *checker, HsEntity *entity, HsScheme scheme)
{
    if (!hs_failed(checker))
        hs_typing(checker, entity)->scheme = scheme;
}

static HsType *apply_all(HsChecker *checker, HsType *type, HsType *const *arguments, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        type = hs_type_apply(&checker->types, type, arguments[i]);
    return type;
}

static bool uses_all_variables(HsChecker *checker, const HsScheme *scheme)
{
    GPtrArray *leaves = hs_type_leaves(&checker->types, scheme->type);
    for (uint32_t i = 0; i < scheme->variable_count; i++)
        if (!g_ptr_array_find(leaves, scheme->variables[i], NULL))
            return false;
    return true;
}

static HsType *apply_synonym(HsChecker *checker, const HsTree *name, HsType **arguments, uint32_t count)
{
    HsTypes *types = &checker->types;
    const HsScheme *scheme = hs_scheme_of(checker, name->entity);
    uint32_t needed = scheme->variable_count;
    if (count < needed) {
        hs_fail(
            checker->context, name->span,
            "the synonym '%s' needs %u argument%s, but is given %u; only a data type or a newtype can be given fewer",
            name->name->text, needed, needed == 1 ? "" : "s", count);
        return hs_fresh(checker);
    }
    HsType *type = hs_substitute(types, scheme, arguments, scheme->type);
    if (uses_all_variables(checker, scheme))
        type = hs_type_synonym(types, apply_all(checker, hs_type_name(types, name->entity), arguments, needed), type);
    return count > needed ? apply_all(checker, type, arguments + needed, count - needed) : type;
}

HsType *hs_read_type(HsChecker *checker, const HsTree *tree)
{
    if (hs_failed(checker))
        return hs_fresh(checker);
    hs_refuel(&checker->types, tree->span);
    const HsTree *head = tree->kind == TREE_TYPE_APPLY ? tree->items[0] : tree;
    uint32_t count = head == tree ? 0 : tree->count - 1;
    g_autofree HsType **arguments = g_new(HsType *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = hs_read_type(checker, tree->items[i + 1]);

    if (head->kind == TREE_TYPE_VARIABLE)
        return apply_all(checker, hs_scope_find(checker, head->name), arguments, count);
    if (head->entity->kind == ENTITY_SYNONYM)
        return apply_synonym(checker, head, arguments, count);
    return apply_all(checker, hs_type_name(&checker->types, head->entity), arguments, count);
}

HsPredicate hs_read_assertion(HsChecker *checker, const HsTree *assertion)
{
    HsEntity *class = assertion->items[0]->entity;
    return (HsPredicate){class, hs_read_type(checker, assertion->count > 2 ? assertion : assertion->items[1])};
}

void hs_read_context(HsChecker *checker, const HsTree *tree, HsScheme *scheme)
{
    HsSignature signature = hs_split_signature(tree);
    uint32_t count = signature.assertion_count;
    if (count == 0 || !hs_check_width(checker->context, tree->span, count, "constraints"))
        return;
    scheme->predicates = ARENA_NEW(checker->context->arena, HsPredicate, count);
    scheme->predicate_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const HsTree *assertion = signature.context[i];
        scheme->predicates[i] = hs_read_assertion(checker, assertion);
        HsClassArguments arguments = hs_class_arguments(scheme->predicates[i]);
        for (uint32_t j = 0; j < arguments.count; j++)
            if (hs_type_entity(arguments.items[j]))
                hs_need_extension(checker->context, checker->unit->extensions, HS_FLEXIBLE_CONTEXTS, assertion->span,
                                  "constraints on types that are not variables");
    }
}

// Takes out the variables that a predicate determines from those that are not absent. Returns whether there were any.
static bool remove_determined(HsChecker *checker, HsPredicate predicate, GHashTable *absent)
{
    if (!hs_subject_determines(predicate.class))
        return false;
    const GPtrArray *leaves = hs_type_leaves(&checker->types, hs_subject(predicate));
    for (guint i = 0; i < leaves->len; i++)
        if (g_hash_table_contains(absent, leaves->pdata[i]))
            return false;
    bool any = false;
    leaves = hs_type_leaves(&checker->types, predicate.type);
    for (guint i = 0; i < leaves->len; i++)
        any |= g_hash_table_remove(absent, leaves->pdata[i]);
    return any;
}

void hs_check_unambiguous(HsChecker *checker, const HsScheme *scheme, Span at)
{
    if (scheme->predicate_count == 0 || hs_is_trusted(checker))
        return;
    g_autoptr(GHashTable) absent = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < scheme->variable_count; i++)
        g_hash_table_add(absent, scheme->variables[i]);
    const GPtrArray *leaves = hs_type_leaves(&checker->types, scheme->type);
    for (guint i = 0; i < leaves->len; i++)
        g_hash_table_remove(absent, leaves->pdata[i]);
    for (uint32_t i = 0; i < scheme->predicate_count;)
        i = remove_determined(checker, scheme->predicates[i], absent) ? 0 : i + 1;
    for (uint32_t i = 0; i < scheme->predicate_count; i++) {
        leaves = hs_type_leaves(&checker->types, scheme->predicates[i].type);
        for (guint j = 0; j < leaves->len; j++) {
            const HsType *leaf = leaves->pdata[j];
            if (!g_hash_table_contains(absent, leaf))
                continue;
            g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, HS_BRIEF);
            hs_fail(checker->context, at,
                    "this type is ambiguous: it does not mention '%s', so no use could choose an instance for %s",
                    leaf->name->text, hs_print_predicate(printer, scheme->predicates[i]));
            return;
        }
    }
}

HsScheme hs_read_signature(HsChecker *checker, const HsTree *signature)
{
    guint mark = checker->scope->len;

    HsScheme scheme = hs_declare_variables(checker, signature);
    if (!hs_is_trusted(checker))
        hs_check_signature_kinds(checker, signature);
    hs_read_context(checker, signature, &scheme);
    scheme.type = hs_read_type(checker, hs_split_signature(signature).type);
    hs_check_unambiguous(checker, &scheme, signature->span);
    hs_scope_restore(checker, mark);
    return hs_failed(checker) ? (HsScheme){.type = hs_fresh(checker)} : scheme;
}

HsType *hs_read_pattern_signature(HsChecker *checker, const HsTree *signature)
{

    HsScheme scheme = hs_declare_variables(checker, signature);
    for (uint32_t i = 0; i < scheme.variable_count; i++) {
        scheme.variables[i]->tag = TYPE_UNKNOWN;
        scheme.variables[i]->level = checker->level;
    }
    hs_check_kind(checker, signature, checker->known.star);
    return hs_read_type(checker, signature);
}

// A synonym is read after the synonyms that it mentions, and a class after its superclasses.
static void mentions(const HsEntity *entity, GPtrArray *entities)
{
    const HsTree *head = entity->declaration->items[0];
    if (entity->kind == ENTITY_SYNONYM)
        hs_mentioned_types(entity->declaration->items[1], entities);
    for (uint32_t i = 0; entity->kind == ENTITY_CLASS && i + 1 < head->count; i++)
        g_ptr_array_add(entities, head->items[i]->items[0]->entity);
}

static bool is_unread(const HsEntity *entity)
{
    return entity->kind != ENTITY_DATA && has_no_scheme(entity);
}

static void read_declaration(HsChecker *checker, HsEntity *entity)
{
    HsDetour detour = hs_begin_detour(checker, entity->unit);
    HsType *kind = hs_is_trusted(checker) ? NULL : hs_kind_of(checker, entity);
    HsScheme scheme = hs_declare_parameters(checker, entity);
    if (entity->kind == ENTITY_DATA) {
        scheme.type =
            apply_all(checker, hs_type_name(&checker->types, entity), scheme.variables, scheme.variable_count);
    } else if (entity->kind == ENTITY_SYNONYM) {
        scheme.type = hs_read_type(checker, entity->declaration->items[1]);
    } else if (!hs_failed(checker)) {
        scheme.type = hs_predicate_new(&checker->types, entity, scheme.variables).type;
        for (uint32_t i = 0; kind && i < scheme.variable_count; i++)
            scheme.variables[i]->kind = hs_parameter_kind(checker, entity, i);
        hs_read_context(checker, entity->declaration->items[0], &scheme);
    }
    keep(checker, entity, scheme);
    hs_end_detour(checker, detour);
}

static void read_unless_cyclic(HsChecker *checker, HsEntity **members, G_GNUC_UNUSED guint count, bool is_cyclic)
{
    HsEntity *first = members[0];
    if (!is_cyclic)
        read_declaration(checker, first);
    else if (first->kind == ENTITY_CLASS)
        hs_fail(checker->context, first->span, "the class '%s' is its own superclass", first->name->text);
    else
        hs_fail(checker->context, first->span,
                "the synonym '%s' is defined in terms of itself; a recursive type needs 'data' or 'newtype'",
                first->name->text);
}

static HsScheme read_constructor(HsChecker *checker, const HsEntity *constructor)
{
    HsScheme scheme = *hs_scheme_of(checker, constructor->parent);
    hs_scope_add_all(checker, &scheme);
    const HsTree *form = constructor->declaration;
    for (uint32_t i = form->count; i-- > 0;)
        scheme.type = hs_type_function(&checker->types, hs_read_type(checker, form->items[i]->items[0]), scheme.type);
    return scheme;
}

static HsScheme read_method(HsChecker *checker, const HsEntity *method)
{
    const HsScheme *class = hs_scheme_of(checker, method->parent);
    hs_scope_add_all(checker, class);
    HsScheme own = hs_read_signature(checker, method->signature);
    HsScheme scheme = {
        .type = own.type,
        .variables = ARENA_NEW(checker->context->arena, HsType *, own.variable_count + class->variable_count),
        .predicates = ARENA_NEW(checker->context->arena, HsPredicate, own.predicate_count + 1),
        .variable_count = own.variable_count + class->variable_count,
        .predicate_count = own.predicate_count + 1,
    };
    for (uint32_t i = 0; i < class->variable_count; i++)
        scheme.variables[i] = class->variables[i];
    scheme.predicates[0] = (HsPredicate){method->parent, class->type};
    for (uint32_t i = 0; i < own.variable_count; i++)
        scheme.variables[class->variable_count + i] = own.variables[i];
    for (uint32_t i = 0; i < own.predicate_count; i++)
        scheme.predicates[i + 1] = own.predicates[i];
    if (!hs_failed(checker))
        hs_check_unambiguous(checker, &scheme, method->signature->span);
    return scheme;
}

static void read_entity(HsChecker *checker, HsEntity *entity)
{
    static const HsOrder order = {mentions, is_unread, read_unless_cyclic};
    if (entity->kind == ENTITY_SYNONYM || entity->kind == ENTITY_CLASS) {
        hs_settle_in_order(checker, entity, &order);
    } else if (entity->kind == ENTITY_DATA) {
        read_declaration(checker, entity);
    } else {
        HsDetour detour = hs_begin_detour(checker, entity->unit);
        if (entity->kind == ENTITY_CONSTRUCTOR)
            keep(checker, entity, read_constructor(checker, entity));
        else if (entity->kind == ENTITY_METHOD)
            keep(checker, entity, read_method(checker, entity));
        else if (entity->signature)
            keep(checker, entity, hs_read_signature(checker, entity->signature));
        else
            hs_fail(checker->context, entity->span, "'%s' needs a signature", entity->name->text);
        hs_end_detour(checker, detour);
    }
}

const HsScheme *hs_scheme_of(HsChecker *checker, HsEntity *entity)
{
    if (has_no_scheme(entity) && !hs_failed(checker))
        read_entity(checker, entity);
    if (!has_no_scheme(entity))
        return &entity->typing->scheme;
    HsScheme *stand_in = ARENA_NEW(checker->context->arena, HsScheme, 1);
    stand_in->type = hs_fresh(checker);
    return stand_in;
}
