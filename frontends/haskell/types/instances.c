// The index holds a chain of instances for each class and outermost type name, the latest first.
#include "frontends/haskell/types/instances.h"

#include "frontends/haskell/types/kinds.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/print.h"
#include "frontends/haskell/types/written.h"

static guint hash_key(gconstpointer key)
{
    const HsInstanceTyping *typing = key;
    return g_direct_hash(typing->class) * 31 + g_direct_hash(typing->head);
}

static gboolean equal_keys(gconstpointer left, gconstpointer right)
{
    const HsInstanceTyping *a = left;
    const HsInstanceTyping *b = right;
    return a->class == b->class && a->head == b->head;
}

GHashTable *hs_instance_index_new(void)
{
    return g_hash_table_new(hash_key, equal_keys);
}

static HsInstanceTyping *chain_of(const HsChecker *checker, HsEntity *class, HsEntity *head)
{
    return g_hash_table_lookup(checker->instances, &(HsInstanceTyping){.class = class, .head = head});
}

static HsEntity *outermost_name(HsChecker *checker, HsInstance *instance)
{
    if (instance->derived)
        return instance->derived;
    if (!hs_check_class_arity(checker, instance->class, hs_tree_last(instance->head)->count - 1, instance->span))
        return NULL;
    const HsTree *type = hs_split_signature(instance->head).type->items[1 + hs_subject_position(instance->class)];
    if (type->kind == TREE_TYPE_APPLY)
        type = type->items[0];
    if (type->kind == TREE_TYPE_NAME && type->entity->kind == ENTITY_DATA)
        return type->entity;
    const HsInstanceTyping *typing = hs_read_instance(checker, instance);
    return typing ? hs_type_entity(hs_subject((HsPredicate){typing->class, typing->scheme.type})) : NULL;
}

void hs_index_instances(HsChecker *checker, const HsUnit *unit)
{
    for (guint i = 0; unit->instances && i < unit->instances->len; i++) {
        HsInstance *instance = unit->instances->pdata[i];
        HsInstanceTyping *typing = instance->typing = ARENA_NEW(checker->context->arena, HsInstanceTyping, 1);
        typing->instance = instance;
        typing->class = instance->class;
        typing->head = outermost_name(checker, instance);
        typing->next = g_hash_table_lookup(checker->instances, typing);
        g_hash_table_add(checker->instances, typing);
    }
}

// Whether the type is a name applied to distinct variables, with no synonym, as Haskell 2010 has it.
static bool is_simple(const HsScheme *scheme)
{
    uint32_t count = 0;
    const HsType *type = scheme->type;
    for (; type->tag == TYPE_APPLY && type->right->tag == TYPE_VARIABLE; type = type->left)
        count++;
    return type->tag == TYPE_NAME && count == scheme->variable_count;
}

static size_t size_of(HsTypes *types, HsType *type, unsigned depth)
{
    type = hs_type_expand(type);
    if (type->tag != TYPE_APPLY || !hs_spend(types, depth))
        return 1;
    return size_of(types, type->left, depth + 1) + size_of(types, type->right, depth + 1);
}

static void check_head(HsChecker *checker, const HsScheme *scheme, Span at)
{
    HsTypes *types = &checker->types;
    hs_check_unambiguous(checker, scheme, at);
    if (!is_simple(scheme))
        hs_need_extension(checker->context, checker->unit->extensions, HS_FLEXIBLE_INSTANCES, at,
                          "instances for anything but a data type applied to distinct variables");
    size_t size = size_of(types, scheme->type, 0);
    for (uint32_t i = 0; i < scheme->predicate_count; i++) {
        if (size_of(types, scheme->predicates[i].type, 0) < size)
            continue;
        g_autoptr(HsPrinter) printer = hs_printer_new(types, HS_BRIEF);
        hs_fail(checker->context, at,
                "the constraint %s is no smaller than the instance's type; UndecidableInstances is not supported",
                hs_print_predicate(printer, scheme->predicates[i]));
    }
}

static HsScheme read_head(HsChecker *checker, const HsTree *head)
{
    HsSignature signature = hs_split_signature(head);
    HsScheme scheme = hs_declare_variables(checker, head);
    if (!hs_is_trusted(checker)) {
        hs_check_assertion(checker, signature.type);
        for (uint32_t i = 0; i < signature.assertion_count; i++)
            hs_check_assertion(checker, signature.context[i]);
    }
    hs_read_context(checker, head, &scheme);
    scheme.type = hs_read_assertion(checker, signature.type).type;
    if (!checker->unit->is_library && !hs_failed(checker))
        check_head(checker, &scheme, hs_tree_last(signature.type)->span);
    return scheme;
}

bool hs_is_functor_like(const HsEntity *class)
{
    return HS_IS_ONE_OF(class, "Functor", "Foldable", "Traversable");
}

// How many of a type's last parameters an instance of the class leaves out.
static uint32_t left_out(HsChecker *checker, const HsInstance *instance)
{
    HsTypes *types = &checker->types;
    HsEntity *class = instance->class;
    if (hs_is_functor_like(class) && hs_is_trusted(checker))
        return 1;
    if (HS_IS_ONE_OF(class, "Eq", "Ord", "Show", "Read", "Enum", "Bounded", "Ix"))
        return 0;
    HsType *expected = hs_parameter_kind(checker, class, hs_parameter_count(class) - 1);
    HsType *whole = hs_kind_of(checker, instance->derived);
    HsType *rest = whole;
    uint32_t count = hs_type_arity(types, expected);
    for (HsType *parameter; hs_type_arity(types, rest) > count;)
        hs_type_is_function(types, rest, &parameter, &rest);
    if (hs_compare(types, expected, rest) != HS_SAME) {
        g_autoptr(HsPrinter) printer = hs_printer_new(types, HS_BRIEF);
        hs_fail(checker->context, instance->span,
                "%s cannot be derived for %s: it needs a type of kind %s, and found %s", class->name->text,
                instance->derived->name->text, hs_print_type(printer, expected), hs_print_type(printer, whole));
    }
    return count;
}

static HsScheme derived_head(HsChecker *checker, const HsInstance *instance)
{
    HsScheme scheme = *hs_scheme_of(checker, instance->derived);
    const HsTree *clause = instance->clause;
    uint32_t given = clause ? MAX(clause->count, 1) : 1;
    if (given > 1 && !hs_has_several_parameters(instance->class))
        hs_fail(checker->context, clause->items[1]->span, "%s takes no type here; put a comma between two classes",
                instance->class->name->text);
    if (!hs_check_class_arity(checker, instance->class, given, instance->span))
        return scheme;
    if (given > 1 && !hs_subject_determines(instance->class))
        hs_fail(checker->context, instance->span, "%s cannot be derived", instance->class->name->text);
    for (uint32_t count = left_out(checker, instance); count > 0 && !hs_failed(checker); count--) {
        scheme.type = scheme.type->left;
        scheme.variable_count--;
    }
    if (given > 1 && !hs_failed(checker)) {
        hs_scope_add_all(checker, &scheme);
        hs_check_kind(checker, clause->items[1], hs_parameter_kind(checker, instance->class, 0));
        HsType *arguments[] = {hs_read_type(checker, clause->items[1]), scheme.type};
        scheme.type = hs_predicate_new(&checker->types, instance->class, arguments).type;
    }
    return scheme;
}

HsInstanceTyping *hs_read_instance(HsChecker *checker, HsInstance *instance)
{
    HsInstanceTyping *typing = instance->typing;
    if (!hs_failed(checker) && !typing->scheme.type) {
        HsDetour detour = hs_begin_detour(checker, instance->unit);
        HsScheme scheme = instance->head ? read_head(checker, instance->head) : derived_head(checker, instance);
        hs_end_detour(checker, detour);
        if (!hs_failed(checker))
            typing->scheme = scheme;
        typing->has_context = instance->head != NULL;
    }
    return hs_failed(checker) ? NULL : typing;
}

// An instance that does not apply costs no fuel (see type.h), so a program with many instances is not refused for that.
static HsLikeness match(HsChecker *checker, const HsInstanceTyping *typing, HsType *type, HsType **arguments)
{
    if (!hs_read_instance(checker, typing->instance))
        return HS_APART;
    size_t fuel = checker->types.fuel;
    HsLikeness likeness = hs_match(&checker->types, &typing->scheme, type, arguments);
    if (likeness != HS_SAME && !hs_failed(checker))
        checker->types.fuel = fuel;
    return likeness;
}

void hs_check_not_duplicate(HsChecker *checker, const HsInstanceTyping *typing)
{
    for (const HsInstanceTyping *other = typing->next; other; other = other->next) {
        if (match(checker, other, typing->scheme.type, NULL) != HS_SAME ||
            match(checker, typing, other->scheme.type, NULL) != HS_SAME)
            continue;
        g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, HS_BRIEF);
        const HsInstance *first = other->instance;
        const char *text = hs_print_predicate(printer, (HsPredicate){typing->class, typing->scheme.type});
        if (first->unit->is_library)
            hs_fail(checker->context, typing->instance->span, "the library has an instance %s already", text);
        else
            hs_fail(checker->context, typing->instance->span, "there is an instance %s already, at %s:%u", text,
                    first->span.source->name, first->span.line);
    }
}

static void search_chain(HsChecker *checker, HsInstanceTyping *typing, HsType *type, HsLookup *lookup)
{
    for (; typing; typing = typing->next) {
        HsLikeness likeness = match(checker, typing, type, NULL);
        lookup->likeness = MIN(lookup->likeness, likeness);
        if (likeness == HS_SAME && !lookup->chosen)
            lookup->chosen = typing;
        else if (likeness != HS_APART)
            lookup->rival = typing;
    }
}

HsType *hs_determined_by_instance(HsChecker *checker, HsPredicate predicate)
{
    HsTypes *types = &checker->types;
    HsType *subject = hs_subject(predicate);
    HsInstanceTyping *typing = chain_of(checker, predicate.class, hs_type_entity(subject));
    for (; typing && hs_read_instance(checker, typing->instance); typing = typing->next) {
        HsPredicate head = {typing->class, typing->scheme.type};
        HsScheme pattern = typing->scheme;
        pattern.type = hs_subject(head);
        g_autofree HsType **arguments = g_new(HsType *, pattern.variable_count);
        if (hs_match(types, &pattern, subject, arguments) != HS_SAME)
            continue;
        // A variable that the subject lacks is determined by the instance's context.
        for (uint32_t i = 0; i < pattern.variable_count; i++)
            if (!arguments[i])
                return NULL;
        return hs_substitute(types, &pattern, arguments, hs_class_arguments(head).items[0]);
    }
    return NULL;
}

HsLookup hs_find_instance(HsChecker *checker, HsPredicate predicate)
{
    HsType *head = hs_type_head(hs_subject(predicate));
    HsLookup lookup = {.likeness = head->tag == TYPE_NAME      ? HS_APART
                                   : head->tag == TYPE_UNKNOWN ? HS_UNSURE
                                                               : HS_DISTINCT};
    if (head->tag == TYPE_NAME)
        search_chain(checker, chain_of(checker, predicate.class, head->entity), predicate.type, &lookup);
    search_chain(checker, chain_of(checker, predicate.class, NULL), predicate.type, &lookup);
    if (!lookup.chosen)
        return lookup;

    for (HsInstance *other = predicate.class->instance; head->tag != TYPE_NAME && other; other = other->next)
        if (other->typing && other->typing->head && match(checker, other->typing, predicate.type, NULL) != HS_APART)
            lookup.rival = other->typing;
    lookup.arguments = ARENA_NEW(checker->context->arena, HsType *, lookup.chosen->scheme.variable_count);
    match(checker, lookup.chosen, predicate.type, lookup.arguments);
    if (lookup.rival || hs_failed(checker))
        lookup.likeness = HS_UNSURE;
    return lookup;
}
