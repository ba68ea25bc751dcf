// Evaluates the checker's evidence to dictionaries.
#include "frontends/haskell/translate/overloading.h"

enum { LONGEST_NEWTYPE_CHAIN = 10000 }; // a newtype may hold itself

static guint hash_key(gconstpointer data)
{
    const HsKey *key = data;
    guint hash = g_direct_hash(key->head);
    for (uint32_t i = 0; i < key->arguments.count; i++)
        hash = hash * 31 + g_direct_hash(key->arguments.items[i]);
    return hash;
}

static gboolean keys_are_equal(gconstpointer first, gconstpointer second)
{
    const HsKey *left = first;
    const HsKey *right = second;
    bool same = left->head == right->head && left->arguments.count == right->arguments.count;
    for (uint32_t i = 0; same && i < left->arguments.count; i++)
        same = left->arguments.items[i] == right->arguments.items[i];
    return same;
}

GHashTable *hs_key_set_new(void)
{
    return g_hash_table_new(hash_key, keys_are_equal);
}

HsDictionaries hs_dictionaries_new(HsTranslator *translator, uint32_t count)
{
    return (HsDictionaries){count, count ? ARENA_NEW(translator->scratch, HsDictionary *, count) : NULL};
}

bool hs_has_abstract(HsDictionaries dictionaries)
{
    for (uint32_t i = 0; i < dictionaries.count; i++) {
        if (dictionaries.items[i]->kind == DICTIONARY_ABSTRACT)
            return true;
    }
    return false;
}

HsEntity *hs_instance_type(const HsInstance *instance)
{
    if (instance->derived)
        return instance->derived;
    const HsTree *type = hs_tree_last(hs_tree_last(instance->head));
    while (type->kind == TREE_TYPE_APPLY)
        type = type->items[0];
    return type->entity;
}

static void require_instance(HsTranslator *translator, HsInstance *instance)
{
    if (!instance->unit->is_library || translator->context->error)
        return;
    unsigned nesting = translator->context->nesting;
    translator->context->nesting = 0;
    hs_check_instance(translator->checker, instance);
    translator->context->nesting = nesting;
}

static const HsEvidence *resolved(const HsEvidence *evidence)
{
    while (evidence->kind == EVIDENCE_SAME)
        evidence = evidence->other;
    return evidence;
}

// Whether the machine compares the type's values as the instance does. Data that holds a NaN is ordered in ways that
// depend on the comparison, so the order of reals is left to their instances.
static bool is_machine_instance(const HsTranslator *translator, const HsInstance *instance)
{
    const HsEntity *type = hs_instance_type(instance);
    if (hs_is_base(translator, type, "Double") || hs_is_base(translator, type, "Float"))
        return hs_is_base(translator, instance->class, "Eq");
    return hs_is_base(translator, type, "Int") || hs_is_base(translator, type, "Integer") ||
           hs_is_base(translator, type, "Char");
}

// The instances that one relies on, in order of discovery.
typedef struct {
    GPtrArray *order;
    GHashTable *seen;
} Reached;

// Adds the instances that `evidence` names. Returns false if it takes a superclass, whose instance could be any.
static bool reach_instances(Reached *reached, const HsEvidence *evidence)
{
    evidence = resolved(evidence);
    if (evidence->kind != EVIDENCE_INSTANCE)
        return evidence->kind == EVIDENCE_PARAMETER;
    if (g_hash_table_add(reached->seen, evidence->instance))
        g_ptr_array_add(reached->order, evidence->instance);
    for (uint32_t i = 0; i < hs_evidence_count(evidence->arguments); i++) {
        if (!reach_instances(reached, evidence->arguments->items[i]))
            return false;
    }
    return true;
}

static bool may_be_structural(HsTranslator *translator, Reached *reached, HsInstance *instance)
{
    gpointer known;
    if (g_hash_table_lookup_extended(translator->structural, instance, NULL, &known))
        return known != NULL;
    if (!hs_is_base(translator, instance->class, "Eq") && !hs_is_base(translator, instance->class, "Ord"))
        return false;
    if (!instance->derived)
        return is_machine_instance(translator, instance);
    require_instance(translator, instance);
    if (instance->representation)
        return reach_instances(reached, instance->representation);
    for (uint32_t i = 0; i < hs_evidence_count(instance->fields); i++) {
        if (!reach_instances(reached, instance->fields->items[i]))
            return false;
    }
    return true;
}

// Whether an instance is structural whenever its arguments are: all that it relies on are derived, or the machine's.
static bool is_structural(HsTranslator *translator, HsInstance *instance)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Reached reached = {order, seen};
    g_ptr_array_add(order, instance);
    for (guint i = 0; i < order->len; i++) {
        if (!may_be_structural(translator, &reached, order->pdata[i])) {
            g_hash_table_insert(translator->structural, instance, NULL);
            return false;
        }
    }
    for (guint i = 0; i < order->len; i++)
        g_hash_table_insert(translator->structural, order->pdata[i], order->pdata[i]);
    return true;
}

HsDictionary *hs_instance_dictionary(HsTranslator *translator, HsInstance *instance, HsDictionaries arguments)
{
    if (hs_has_abstract(arguments))
        return &translator->abstract;
    HsDictionary model = {.key = {instance, arguments}, .class = instance->class, .depth = 1, .is_structural = true};
    HsDictionary *known = g_hash_table_lookup(translator->dictionaries, &model.key);
    if (known)
        return known;

    require_instance(translator, instance);
    for (uint32_t i = 0; i < arguments.count; i++) {
        model.kind = arguments.items[i]->kind == DICTIONARY_STATIC ? model.kind : DICTIONARY_MIXED;
        model.depth = MAX(model.depth, arguments.items[i]->depth + 1);
        model.is_structural &= arguments.items[i]->is_structural;
    }
    if (model.kind == DICTIONARY_MIXED)
        return arena_copy(translator->scratch, &model, sizeof model);

    Arena *arena = translator->context->arena;
    model.is_structural = model.is_structural && is_structural(translator, instance);
    if (arguments.count > 0)
        model.key.arguments.items = arena_copy(arena, arguments.items, arguments.count * sizeof(HsDictionary *));
    HsDictionary *dictionary = arena_copy(arena, &model, sizeof model);
    g_hash_table_add(translator->dictionaries, dictionary);
    return dictionary;
}

HsDictionary *hs_run_time_dictionary(HsTranslator *translator, HsEntity *class, Expr *value)
{
    HsDictionary model = {.kind = DICTIONARY_RUN_TIME, .class = class, .value = value};
    return arena_copy(translator->scratch, &model, sizeof model);
}

HsDictionaries hs_rebind(HsTranslator *translator, const HsEvidences *parameters, HsDictionaries dictionaries)
{
    HsDictionaries before = hs_dictionaries_new(translator, MIN(hs_evidence_count(parameters), dictionaries.count));
    for (uint32_t i = 0; i < before.count; i++) {
        before.items[i] = parameters->items[i]->bound;
        parameters->items[i]->bound = dictionaries.items[i];
    }
    return before;
}

static HsDictionary *evaluate(HsTranslator *translator, const HsEvidence *evidence)
{
    evidence = resolved(evidence);
    if (evidence->kind == EVIDENCE_INSTANCE)
        return hs_instance_dictionary(translator, evidence->instance,
                                      hs_dictionaries_of(translator, evidence->arguments));
    if (evidence->kind == EVIDENCE_SUPER)
        return hs_super_dictionary(translator, evaluate(translator, evidence->other), evidence->index, evidence->class);
    return evidence->bound ? evidence->bound : &translator->abstract;
}

// Evaluates evidence that is in terms of the parameters of the dictionary's instance.
static HsDictionary *evaluate_within(HsTranslator *translator, const HsDictionary *dictionary,
                                     const HsEvidence *evidence)
{
    const HsEvidences *parameters = hs_instance_of(dictionary)->parameters;
    HsDictionaries before = hs_rebind(translator, parameters, dictionary->key.arguments);
    HsDictionary *result = evaluate(translator, evidence);
    hs_rebind(translator, parameters, before);
    return result;
}

HsDictionary *hs_super_dictionary(HsTranslator *translator, HsDictionary *dictionary, uint32_t index, HsEntity *class)
{
    if (dictionary->kind == DICTIONARY_ABSTRACT || translator->context->error)
        return &translator->abstract;
    if (dictionary->kind == DICTIONARY_RUN_TIME)
        return hs_run_time_dictionary(translator, class, hs_dispatch_super(translator, dictionary, index, class));
    return evaluate_within(translator, dictionary, hs_instance_of(dictionary)->supers->items[index]);
}

HsDictionaries hs_dictionaries_of(HsTranslator *translator, const HsEvidences *evidence)
{
    HsDictionaries dictionaries = hs_dictionaries_new(translator, hs_evidence_count(evidence));
    for (uint32_t i = 0; i < dictionaries.count; i++)
        dictionaries.items[i] = evaluate(translator, evidence->items[i]);
    return dictionaries;
}

HsDictionary *hs_underlying(HsTranslator *translator, HsDictionary *dictionary)
{
    for (unsigned i = 0; i < LONGEST_NEWTYPE_CHAIN; i++) {
        const HsInstance *instance = hs_instance_of(dictionary);
        if (!instance || !instance->representation)
            break;
        dictionary = evaluate_within(translator, dictionary, instance->representation);
    }
    return dictionary;
}
