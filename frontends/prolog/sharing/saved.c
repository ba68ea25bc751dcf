// A logic program's derived rules in a store. They are kept for the program's whole text, since call/1 lets any
// predicate reach any other. Tables are not kept: evaluating one may print.
//
// A predicate's entry is a GVariant of its terms and its rules. A term is a kind, a name or a number as text, and the
// places of its arguments, which come earlier. A rule is the place of its call, those of its answers, their costs,
// whether they are complete, and its level.
#include <string.h>

#include "frontends/prolog/runtime/copy.h"
#include "frontends/prolog/sharing/memo.h"
#include "graph/integer.h"

#define ENTRY_TYPE "(a(ysau)a(uauatbu))"

enum { KIND_VARIABLE, KIND_INTEGER, KIND_FUNCTOR, MOST_VARIABLES = 1 << 24 };

static EntryKey key_for(const SharedPredicate *sharer)
{
    const Source *source = sharer->predicate->at.source;
    g_autofree char *family = g_strdup_printf("answers 1 /%u", sharer->predicate->functor->symbol->arity);
    return (EntryKey){ENTRY_RULES, sharer->predicate->functor->name, digest_of(source->text, source->length),
                      digest_of(family, strlen(family)), .occurrence = 0};
}

typedef struct {
    Logic *logic;
    GVariantBuilder terms;
    GHashTable *places; // maps a term to its place, plus 1
} TermPacker;

static guint32 place_of(const TermPacker *packer, Value term)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(packer->places, (gpointer)term)) - 1;
}

static void pack_node(TermPacker *packer, Value term)
{
    const Functor *functor = term_functor(packer->logic, term);
    g_autoptr(GString) text = g_string_new(functor ? functor->name : NULL);
    if (!functor)
        integer_append(text, value_is_handle(term) ? value_of_small((intptr_t)value_handle(term)) : term);
    GVariantBuilder arguments;
    g_variant_builder_init(&arguments, G_VARIANT_TYPE("au"));
    for (uint32_t i = 0; functor && i < functor->symbol->arity; i++)
        g_variant_builder_add(&arguments, "u", place_of(packer, value_node(term)->fields[i]));
    g_variant_builder_add(&packer->terms, "(ysau)",
                          functor                 ? KIND_FUNCTOR
                          : value_is_handle(term) ? KIND_VARIABLE
                                                  : KIND_INTEGER,
                          text->str, &arguments);
    g_hash_table_insert(packer->places, (gpointer)term, GUINT_TO_POINTER(g_hash_table_size(packer->places) + 1));
}

static guint32 pack_term(TermPacker *packer, Value term)
{
    Values work = {0};
    for (values_push(&work, term); work.count > 0;) {
        size_t count = work.count;
        Value top = work.items[count - 1];
        bool is_new = !g_hash_table_contains(packer->places, (gpointer)top);
        for (uint32_t i = 0; is_new && term_is_compound(packer->logic, top) && i < term_arity(packer->logic, top);
             i++) {
            if (!g_hash_table_contains(packer->places, (gpointer)value_node(top)->fields[i]))
                values_push(&work, value_node(top)->fields[i]);
        }
        if (work.count == count && values_pop(&work) && is_new)
            pack_node(packer, top);
    }
    return place_of(packer, term);
}

static GBytes *pack_rules(Logic *logic, const GPtrArray *rules, const Function *function)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    TermPacker packer = {logic, G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ysau)")), places};
    GVariantBuilder packed = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uauatbu)"));
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        const Answers *answers = answers_of(rule);
        if (rule_function(rule) != function || answers->costs.count == 0)
            continue;
        GVariantBuilder terms = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("au"));
        GVariantBuilder costs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("at"));
        for (size_t k = 0; k < answers->terms.count; k++)
            g_variant_builder_add(&terms, "u", pack_term(&packer, answers->terms.items[k]));
        for (size_t k = 0; k < answers->costs.count; k++)
            g_variant_builder_add(&costs, "t", (guint64)value_small(answers->costs.items[k]));
        g_variant_builder_add(&packed, "(uauatbu)", pack_term(&packer, rule->tested), &terms, &costs,
                              answers->is_complete, rule->level);
    }
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new(ENTRY_TYPE, &packer.terms, &packed));
    return g_variant_get_data_as_bytes(entry);
}

bool memo_save(OwnSharing *own, Store *store, GError **error)
{
    const Memo *memo = (Memo *)own;
    g_autoptr(GPtrArray) rules = memo->store ? rule_store_list(memo->store) : NULL;
    GHashTableIter iterator;
    SharedPredicate *sharer;
    for (g_hash_table_iter_init(&iterator, memo->sharers); g_hash_table_iter_next(&iterator, NULL, (void **)&sharer);) {
        if (sharer->rules == 0)
            continue;
        EntryKey key = key_for(sharer);
        g_autoptr(GBytes) bytes = pack_rules(memo->logic, rules, sharer->predicate->function);
        if (!store_put(store, &key, bytes, error))
            return false;
    }
    return true;
}

// A term with a logic variable for each number, which `variables` holds. Returns NO_VALUE if it is malformed.
static Value unpack_term(Logic *logic, GVariant *packed, const Values *terms, Values *variables)
{
    guint8 kind;
    const char *text;
    g_autoptr(GVariant) arguments = NULL;
    gsize arity;
    g_variant_get(packed, "(y&s@au)", &kind, &text, &arguments);
    const guint32 *places = g_variant_get_fixed_array(arguments, &arity, sizeof(guint32));
    if (kind != KIND_FUNCTOR) {
        Value number = integer_parse(text, 10);
        if (kind == KIND_INTEGER)
            return number;
        if (!value_is_small(number) || value_small(number) < 0 || value_small(number) > MOST_VARIABLES)
            return NO_VALUE;
        while (variables->count <= (size_t)value_small(number))
            values_push(variables, term_fresh(logic));
        return variables->items[value_small(number)];
    }
    Values fields = {0};
    for (gsize i = 0; i < arity && places[i] < terms->count; i++)
        values_push(&fields, terms->items[places[i]]);
    return fields.count == arity ? value_build(logic_functor(logic, text, arity)->symbol, fields.items) : NO_VALUE;
}

static Value canonical_at(Logic *logic, const Values *terms, guint32 place)
{
    size_t budget = SIZE_MAX;
    return place < terms->count ? term_variant(logic, terms->items[place], &budget) : NO_VALUE;
}

// A rule that is malformed is left out.
static void unpack_rule(Memo *memo, SharedPredicate *sharer, GVariant *packed, const Values *terms)
{
    guint32 place;
    guint32 level;
    gboolean is_complete;
    g_autoptr(GVariant) packed_answers = NULL;
    g_autoptr(GVariant) packed_costs = NULL;
    gsize count;
    gsize cost_count;
    g_variant_get(packed, "(u@au@atbu)", &place, &packed_answers, &packed_costs, &is_complete, &level);
    const guint32 *places = g_variant_get_fixed_array(packed_answers, &count, sizeof(guint32));
    const guint64 *costs = g_variant_get_fixed_array(packed_costs, &cost_count, sizeof(guint64));
    Values found = {0};
    for (gsize i = 0; i < count && places[i] < terms->count; i++)
        values_push(&found, canonical_at(memo->logic, terms, places[i]));
    Value call = canonical_at(memo->logic, terms, place);
    if (!call || term_functor(memo->logic, call) != sharer->predicate->functor || found.count < count ||
        cost_count != count + (is_complete != 0) || level > memo->strategy.max_level ||
        answers_find(memo->store, sharer->predicate, call))
        return;
    Answers *answers = answers_add(memo->store, sharer->predicate, call, sizeof *answers);
    if (!answers)
        return;
    answers->terms = found;
    answers->is_complete = is_complete;
    answers->rule->level = level;
    for (gsize i = 0; i < cost_count; i++) {
        values_push(&answers->costs, value_of_small((intptr_t)MIN(costs[i], MOST_COST)));
        answers->rule->cost += (double)MIN(costs[i], MOST_COST);
    }
}

static void unpack_rules(Memo *memo, SharedPredicate *sharer, GBytes *bytes)
{
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), bytes, FALSE));
    g_autoptr(GVariant) packed_terms = g_variant_get_child_value(entry, 0);
    g_autoptr(GVariant) packed_rules = g_variant_get_child_value(entry, 1);
    Values terms = {0};
    Values variables = {0};
    for (gsize i = 0; i < g_variant_n_children(packed_terms); i++) {
        g_autoptr(GVariant) packed = g_variant_get_child_value(packed_terms, i);
        values_push(&terms, unpack_term(memo->logic, packed, &terms, &variables));
        if (!terms.items[i])
            return;
    }
    for (gsize i = 0; i < g_variant_n_children(packed_rules); i++) {
        g_autoptr(GVariant) packed = g_variant_get_child_value(packed_rules, i);
        unpack_rule(memo, sharer, packed, &terms);
    }
}

bool memo_load(OwnSharing *own, Store *store, GError **error)
{
    Memo *memo = (Memo *)own;
    GHashTableIter iterator;
    SharedPredicate *sharer;
    for (g_hash_table_iter_init(&iterator, memo->sharers); g_hash_table_iter_next(&iterator, NULL, (void **)&sharer);) {
        EntryKey key = key_for(sharer);
        GError *failure = NULL;
        g_autoptr(GBytes) bytes = store_get(store, &key, &failure);
        if (failure) {
            g_propagate_error(error, failure);
            return false;
        }
        if (bytes)
            unpack_rules(memo, sharer, bytes);
    }
    return true;
}
