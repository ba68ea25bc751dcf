#include "graph/real.h"
#include "rules/effects.h"
#include "rules/store/identity.h"
#include "rules/store/packed.h"

enum { MOST_RULES = 100000, MOST_NODES = 1000000 };

#define UNPACKED UINT32_MAX

typedef struct {
    Program *program;
    GHashTable *indices; // of symbols, nodes and rules, from 1
    GVariantBuilder symbols, numbers, nodes, rules;
    uint32_t symbol_count, number_count, rule_count;
    Values queue; // the nodes that have an index, of which `written` are written
    size_t written;
} Packer;

static uint64_t reference(PackedKind kind, uint64_t payload)
{
    return payload << PACKED_KIND_BITS | kind;
}

static bool find_index(const Packer *packer, const void *thing, uint32_t *index)
{
    gsize found = GPOINTER_TO_SIZE(g_hash_table_lookup(packer->indices, thing));
    *index = (uint32_t)(found - 1);
    return found;
}

static uint32_t set_index(Packer *packer, const void *thing, uint32_t index)
{
    g_hash_table_insert(packer->indices, (gpointer)thing, GSIZE_TO_POINTER((gsize)index + 1));
    return index;
}

static uint32_t pack_symbol(Packer *packer, const Symbol *symbol)
{
    uint32_t index;
    if (find_index(packer, symbol, &index))
        return index;
    Function *function = symbol->function;
    if (function && (function->origin == ORIGIN_INTERNAL || effects_possible(packer->program, function)))
        return set_index(packer, symbol, UNPACKED);
    Digest identity = symbol_identity(packer->program, symbol);
    g_variant_builder_add(&packer->symbols, "(s@ay)", symbol->name,
                          g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, identity.bytes, sizeof identity.bytes, 1));
    return set_index(packer, symbol, packer->symbol_count++);
}

static uint64_t pack_number(Packer *packer, Value value)
{
    if (value_is_small(value) && (uint64_t)value_small(value) <= UINT64_MAX >> PACKED_KIND_BITS)
        return reference(PACKED_NATURAL, value_small(value));
    g_autoptr(GString) digits = g_string_new(NULL);
    if (value_is_real(value))
        g_string_printf(digits, "%c%" G_GINT64_MODIFIER "x",
                        real_kind(value) == REAL_FLOAT ? PACKED_FLOAT : PACKED_DOUBLE, real_bits(value));
    else
        integer_append(digits, value);
    g_variant_builder_add(&packer->numbers, "s", digits->str);
    return reference(PACKED_NUMBER, packer->number_count++);
}

static uint64_t pack_value(Packer *packer, Value value)
{
    value = value_resolve(value);
    if (value_is_number(value))
        return pack_number(packer, value);
    if (value_is_character(value))
        return reference(PACKED_CHARACTER, value_character(value));
    if (value_is(value, NODE_VARIABLE))
        return reference(PACKED_VARIABLE, node_number(value_node(value)));

    const Symbol *symbol = value_is(value, NODE_BLACKHOLE) ? NULL : value_symbol(packer->program->symbols, value);
    uint32_t index = symbol ? pack_symbol(packer, symbol) : UNPACKED;
    if (index == UNPACKED)
        return PACKED_HOLE;
    if (value_is_atom(value))
        return reference(PACKED_ATOM, index);
    if (!find_index(packer, value_node(value), &index)) {
        if (packer->queue.count == MOST_NODES)
            return PACKED_HOLE;
        index = set_index(packer, value_node(value), (uint32_t)packer->queue.count);
        values_push(&packer->queue, value);
    }
    return reference(PACKED_NODE, index);
}

static void write_nodes(Packer *packer)
{
    while (packer->written < packer->queue.count) {
        Value node = packer->queue.items[packer->written++];
        const Symbol *symbol = value_symbol(packer->program->symbols, node);
        g_autofree uint64_t *fields = g_new(uint64_t, symbol->arity);
        for (uint32_t i = 0; i < symbol->arity; i++)
            fields[i] = pack_value(packer, value_node(node)->fields[i]);
        g_variant_builder_add(&packer->nodes, "(u@at)", pack_symbol(packer, symbol),
                              g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, fields, symbol->arity, sizeof *fields));
    }
}

static uint64_t pack_body(Packer *packer, const Rule *rule)
{
    if (rule->state != RULE_READY)
        return PACKED_HOLE;
    return pack_value(packer, rule_open_body(packer->program->symbols, rule));
}

// Packs a rule whose parent has the index `parent`, and returns its own.
static uint32_t pack_rule(Packer *packer, const Rule *rule, uint32_t parent)
{
    uint64_t tested = rule->parent && parent != UNPACKED ? pack_value(packer, rule->tested) : PACKED_HOLE;
    if (rule->parent && tested == PACKED_HOLE)
        return set_index(packer, rule, UNPACKED);
    guchar flags = rule->opens * PACKED_OPENS | rule->forwards * PACKED_FORWARDS | rule->pins * PACKED_PINS;
    g_variant_builder_add(&packer->rules, PACKED_RULE, parent, rule->edge, rule->variable, tested, rule->waits, flags,
                          rule->level, rule->cost, pack_body(packer, rule));
    write_nodes(packer);
    return set_index(packer, rule, packer->rule_count++);
}

static void pack_with_ancestors(Packer *packer, const Rule *rule)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    uint32_t index = 0;
    for (; rule && !find_index(packer, rule, &index); rule = rule->parent)
        g_ptr_array_add(path, (gpointer)rule);
    for (guint i = path->len; i-- > 0;)
        index = pack_rule(packer, path->pdata[i], index);
}

static gint by_falling_cost(gconstpointer first, gconstpointer second)
{
    const Rule *left = *(Rule *const *)first;
    const Rule *right = *(Rule *const *)second;
    return (left->cost < right->cost) - (left->cost > right->cost);
}

GBytes *rules_pack(Program *program, GPtrArray *rules)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    Packer packer = {.program = program, .indices = indices};
    GVariantBuilder *arrays[] = {&packer.symbols, &packer.numbers, &packer.nodes, &packer.rules};
    const GVariantType *type = g_variant_type_first(G_VARIANT_TYPE(PACKED_TYPE));
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++, type = g_variant_type_next(type))
        g_variant_builder_init(arrays[i], type);

    g_ptr_array_sort(rules, by_falling_cost);
    for (guint i = 0; i < rules->len && packer.rule_count < MOST_RULES; i++)
        pack_with_ancestors(&packer, rules->pdata[i]);

    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new(PACKED_TYPE, arrays[0], arrays[1], arrays[2], arrays[3]));
    g_autoptr(GVariant) ordered = G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref(packed) : g_variant_byteswap(packed);
    return g_variant_get_data_as_bytes(ordered);
}
