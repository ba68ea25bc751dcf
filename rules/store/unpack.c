#include <math.h>
#include <string.h>

#include "graph/real.h"
#include "rules/effects.h"
#include "rules/store/identity.h"
#include "rules/store/packed.h"

// A node that reaches a hole or a variable is marked so, and the marks spread to the nodes that point to it.
enum { REACHES_HOLE = 1, REACHES_VARIABLE = 2 };

typedef struct {
    const Unpacking *how;
    GPtrArray *symbols; // NULL for one that this program lacks
    Values numbers, nodes, rules;
    guint8 *marks;
    GSList **users; // for each node, the indices of those that point to it
} Unpacker;

GHashTable *rules_symbols_by_name(Program *program)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < program->symbols->all->len; i++) {
        Symbol *symbol = symbols_get(program->symbols, i);
        if (symbol->role == ROLE_PARTIAL || (symbol->function && symbol->function->origin == ORIGIN_INTERNAL))
            continue;
        if (!g_hash_table_contains(table, symbol->name))
            g_hash_table_insert(table, (gpointer)symbol->name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(table, symbol->name), symbol);
    }
    return table;
}

static bool has_identity(const Program *program, const Symbol *symbol, GVariant *digest)
{
    Digest identity = symbol_identity(program, symbol);
    return g_variant_get_size(digest) == sizeof identity &&
           memcmp(g_variant_get_data(digest), &identity, sizeof identity) == 0;
}

// A file from elsewhere must not make external calls, nor hand its own data to a host function that takes a record.
static bool may_be_named(Program *program, Function *function)
{
    return !function || !((function->host && function->host_strict == 0) || function->effectful ||
                          effects_possible(program, function));
}

static const Symbol *find_symbol(const Unpacking *how, const char *name, GVariant *digest)
{
    const GPtrArray *namesakes = g_hash_table_lookup(how->symbols, name);
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const Symbol *symbol = namesakes->pdata[i];
        if (!may_be_named(how->program, symbol->function))
            continue;
        if (has_identity(how->program, symbol, digest))
            return symbol;
        for (uint32_t held = 0; symbol->function && held < symbol->arity; held++) {
            if (has_identity(how->program, program_partial(how->program, symbol->function, held), digest))
                return program_partial(how->program, symbol->function, held);
        }
    }
    return NULL;
}

static const Symbol *symbol_at(const Unpacker *unpacker, uint64_t index)
{
    return index < unpacker->symbols->len ? unpacker->symbols->pdata[index] : NULL;
}

// NO_VALUE if it is malformed.
static Value read_number(const char *text)
{
    if (*text != PACKED_DOUBLE && *text != PACKED_FLOAT)
        return integer_parse(text, 10);
    guint64 bits;
    if (!g_ascii_string_to_unsigned(text + 1, 16, 0, G_MAXUINT64, &bits, NULL))
        return NO_VALUE;
    return real_of_bits(*text == PACKED_FLOAT ? REAL_FLOAT : REAL_DOUBLE, bits);
}

static PackedKind kind_of(uint64_t reference)
{
    return (PackedKind)(reference & ((1 << PACKED_KIND_BITS) - 1));
}

// NO_VALUE for a hole.
static Value value_at(const Unpacker *unpacker, uint64_t reference)
{
    uint64_t payload = reference >> PACKED_KIND_BITS;
    const Symbol *symbol = symbol_at(unpacker, payload);
    switch (kind_of(reference)) {
    case PACKED_NATURAL:
        return payload <= SMALL_MAX ? value_of_small((intptr_t)payload) : NO_VALUE;
    case PACKED_NUMBER:
        return payload < unpacker->numbers.count ? unpacker->numbers.items[payload] : NO_VALUE;
    case PACKED_CHARACTER:
        return payload <= LAST_CHARACTER ? value_of_character((gunichar)payload) : NO_VALUE;
    case PACKED_ATOM:
        return symbol && symbol->role != ROLE_FUNCTION && symbol->arity == 0 ? VALUE_ATOM(symbol->id) : NO_VALUE;
    case PACKED_NODE:
        return payload < unpacker->nodes.count ? unpacker->nodes.items[payload] : NO_VALUE;
    case PACKED_VARIABLE:
        return payload < NO_VARIABLE ? value_of_node(node_new(NODE_VARIABLE, (uint32_t)payload, 0)) : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

static unsigned marks_at(const Unpacker *unpacker, uint64_t reference)
{
    if (!value_at(unpacker, reference))
        return REACHES_HOLE;
    if (kind_of(reference) == PACKED_NODE)
        return unpacker->marks[reference >> PACKED_KIND_BITS];
    return kind_of(reference) == PACKED_VARIABLE ? REACHES_VARIABLE : 0;
}

static void spread_marks(Unpacker *unpacker)
{
    GQueue changed = G_QUEUE_INIT;
    for (gsize i = 0; i < unpacker->nodes.count; i++) {
        if (unpacker->marks[i])
            g_queue_push_tail(&changed, GSIZE_TO_POINTER(i));
    }
    while (changed.length > 0) {
        gsize index = GPOINTER_TO_SIZE(g_queue_pop_head(&changed));
        for (const GSList *user = unpacker->users[index]; user; user = user->next) {
            guint8 *marks = &unpacker->marks[GPOINTER_TO_SIZE(user->data)];
            if (unpacker->marks[index] & ~*marks)
                g_queue_push_tail(&changed, user->data);
            *marks |= unpacker->marks[index];
        }
    }
}

static void read_fields(Unpacker *unpacker, gsize index, GVariant *references)
{
    gsize count;
    const uint64_t *fields = g_variant_get_fixed_array(references, &count, sizeof *fields);
    for (gsize i = 0; i < count; i++) {
        Value field = value_node(unpacker->nodes.items[index])->fields[i] = value_at(unpacker, fields[i]);
        unpacker->marks[index] |= marks_at(unpacker, fields[i]);
        if (field && kind_of(fields[i]) == PACKED_NODE) {
            GSList **users = &unpacker->users[fields[i] >> PACKED_KIND_BITS];
            *users = g_slist_prepend(*users, GSIZE_TO_POINTER(index));
        }
    }
}

static void read_nodes(Unpacker *unpacker, GVariantIter *nodes)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
    uint32_t index;
    for (GVariant *references; g_variant_iter_next(nodes, "(u@at)", &index, &references);) {
        const Symbol *symbol = symbol_at(unpacker, index);
        bool valid = symbol && symbol->arity == g_variant_n_children(references) &&
                     (symbol->arity || symbol->role == ROLE_FUNCTION);
        NodeKind kind = valid && symbol->role == ROLE_FUNCTION ? NODE_THUNK : NODE_CONSTRUCTOR;
        values_push(&unpacker->nodes, valid ? value_of_node(node_new(kind, symbol->id, symbol->arity)) : NO_VALUE);
        g_ptr_array_add(fields, references);
    }
    unpacker->marks = g_new0(guint8, fields->len);
    unpacker->users = g_new0(GSList *, fields->len);
    for (guint i = 0; i < fields->len; i++) {
        if (unpacker->nodes.items[i])
            read_fields(unpacker, i, fields->pdata[i]);
    }
    spread_marks(unpacker);
    for (guint i = 0; i < fields->len; i++) {
        g_slist_free(unpacker->users[i]);
        if (unpacker->nodes.items[i])
            value_node(unpacker->nodes.items[i])->closed = !unpacker->marks[i];
    }
    g_clear_pointer(&unpacker->users, g_free);
}

typedef struct {
    uint32_t parent, level;
    guchar edge, flags;
    guint16 variable, waits;
    uint64_t tested, body;
    double cost;
} PackedRule;

static Rule *add_child(const Unpacker *unpacker, const PackedRule *packed)
{
    Rule *parent = packed->parent < unpacker->rules.count ? value_record(unpacker->rules.items[packed->parent]) : NULL;
    if (!parent || packed->variable >= parent->size || packed->edge == EDGE_ROOT || packed->edge > EDGE_PIN)
        return NULL;
    Edge edge = {packed->edge, packed->variable, NO_KEY, NO_VALUE};
    uint32_t size = parent->size;
    if (edge.kind == EDGE_OPEN) {
        const Symbol *symbol = symbol_at(unpacker, packed->tested >> PACKED_KIND_BITS);
        edge.key = edge.value = symbol ? VALUE_ATOM(symbol->id) : NO_VALUE;
        size += symbol ? symbol->arity : 0;
    } else if (!marks_at(unpacker, packed->tested)) {
        edge.value = value_at(unpacker, packed->tested);
        edge.key = keys_of(unpacker->how->keys, edge.value);
    }
    if (!edge.key || size >= NO_VARIABLE)
        return NULL;
    Rule *known = rule_store_find(unpacker->how->store, parent, edge);
    return known ? known : rule_store_add(unpacker->how->store, parent, edge, size);
}

// Returns whether it made the rule ready.
static bool fill_in(const Unpacker *unpacker, Rule *rule, const PackedRule *packed)
{
    if (rule->state != RULE_FORK || rule->waits != NO_VARIABLE ||
        (packed->waits >= rule->size && packed->waits != NO_VARIABLE))
        return false;
    rule->waits = packed->waits;
    rule->opens = packed->flags & PACKED_OPENS;
    rule->pins = packed->flags & PACKED_PINS;
    if (marks_at(unpacker, packed->body) & REACHES_HOLE || packed->level > unpacker->how->max_level ||
        !isfinite(packed->cost))
        return false;

    Template body;
    if (!template_make(unpacker->how->scanner, value_at(unpacker, packed->body), UINT32_MAX, UINT32_MAX, &body) ||
        template_variables(body) > rule->size || !rule_store_settle(unpacker->how->store, rule, RULE_READY))
        return false;
    rule->body = body;
    rule->forwards = packed->flags & PACKED_FORWARDS;
    rule->level = packed->level;
    rule->cost = MAX(packed->cost, 1);
    rule->applied = true;
    return true;
}

static double read_rules(Unpacker *unpacker, Function *function, GVariantIter *rules)
{
    double cost = 0;
    PackedRule packed;
    while (g_variant_iter_next(rules, PACKED_RULE, &packed.parent, &packed.edge, &packed.variable, &packed.tested,
                               &packed.waits, &packed.flags, &packed.level, &packed.cost, &packed.body)) {
        Rule *rule = unpacker->rules.count
                         ? add_child(unpacker, &packed)
                         : rule_store_add(unpacker->how->store, NULL, edge_to_root(function), function->arity);
        values_push(&unpacker->rules, value_of_record(rule));
        if (rule && fill_in(unpacker, rule, &packed))
            cost += rule->cost;
    }
    return cost;
}

double rules_unpack(const Unpacking *unpacking, Function *function, GBytes *bytes)
{
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), bytes, FALSE));
    if (!g_variant_is_normal_form(stored))
        return 0;
    g_autoptr(GVariant) packed = G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref(stored) : g_variant_byteswap(stored);
    g_autoptr(GVariantIter) symbols = NULL;
    g_autoptr(GVariantIter) numbers = NULL;
    g_autoptr(GVariantIter) nodes = NULL;
    g_autoptr(GVariantIter) rules = NULL;
    g_variant_get(packed, PACKED_TYPE, &symbols, &numbers, &nodes, &rules);

    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Unpacker unpacker = {.how = unpacking, .symbols = found};
    const char *text;
    for (GVariant *digest; g_variant_iter_loop(symbols, "(&s@ay)", &text, &digest);)
        g_ptr_array_add(found, (gpointer)find_symbol(unpacking, text, digest));
    while (g_variant_iter_loop(numbers, "&s", &text))
        values_push(&unpacker.numbers, read_number(text));
    read_nodes(&unpacker, nodes);
    double cost = read_rules(&unpacker, function, rules);
    g_free(unpacker.marks);
    return cost;
}
