#include "strategies/explain/fingerprint.h"

#include "graph/real.h"

// A node whose fields are being read.
typedef struct {
    Node *node;
    uint32_t next, size;
    guint place; // in `prints`
    Fingerprint so_far;
} FingerprintVisit;

struct Fingerprinter {
    const Symbols *symbols;
    LazyFieldSeen *seen;
    void *data;
    size_t fields_left;
    GHashTable *places; // a node to its place in `prints`, from 1
    GArray *prints, *path;
};

Fingerprinter *fingerprinter_new(const Symbols *symbols, LazyFieldSeen *seen, void *data)
{
    Fingerprinter *printer = g_new(Fingerprinter, 1);
    *printer = (Fingerprinter){.symbols = symbols,
                               .seen = seen,
                               .data = data,
                               .places = g_hash_table_new(NULL, NULL),
                               .prints = g_array_new(FALSE, FALSE, sizeof(Fingerprint)),
                               .path = g_array_new(FALSE, FALSE, sizeof(FingerprintVisit))};
    return printer;
}

void fingerprinter_free(Fingerprinter *printer)
{
    g_hash_table_unref(printer->places);
    g_array_unref(printer->prints);
    g_array_unref(printer->path);
    g_free(printer);
}

void fingerprinter_restart(Fingerprinter *printer, size_t fields)
{
    printer->fields_left = fields;
    g_hash_table_remove_all(printer->places);
    g_array_set_size(printer->prints, 0);
}

static Fingerprint of_word(uint64_t word)
{
    return (Fingerprint){word, word};
}

static Fingerprint of_bignum(Value value)
{
    IntegerView view;
    mpz_srcptr number = integer_view(&view, value);
    uint64_t hash = (uint64_t)mpz_sgn(number);
    for (size_t i = 0; i < mpz_size(number); i++)
        hash = fingerprint_mix(hash, mpz_getlimbn(number, (mp_size_t)i));
    return of_word(hash);
}

// Sets `print` and returns true, or starts a visit. A node that is met again during its own visit equals only itself.
static bool look_up(Fingerprinter *printer, Value value, Fingerprint *print)
{
    *print = of_word(value);
    if (!value_is_node(value))
        return true;
    Node *node = value_node(value);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(printer->places, node));
    if (place) {
        *print = g_array_index(printer->prints, Fingerprint, place - 1);
        return true;
    }
    if (node_kind(node) == NODE_BIGNUM)
        *print = of_bignum(value);
    if (node_kind(node) == NODE_REAL)
        *print = of_word(fingerprint_mix(node->head, real_bits(value)));
    uint32_t size = node_size(printer->symbols, node);
    if (size == 0 || size > printer->fields_left)
        return true;
    printer->fields_left -= size;
    g_array_append_val(printer->path, ((FingerprintVisit){node, 0, size, printer->prints->len, of_word(node->head)}));
    g_array_append_val(printer->prints, *print);
    g_hash_table_insert(printer->places, node, GUINT_TO_POINTER(printer->prints->len));
    return false;
}

static Value take_field(const Fingerprinter *printer, FingerprintVisit *visit)
{
    Value field = value_resolve(visit->node->fields[visit->next]);
    if (printer->seen && node_kind(visit->node) == NODE_CONSTRUCTOR && !value_is_evaluated(field))
        printer->seen(printer->data, symbols_get(printer->symbols, node_number(visit->node)), visit->next);
    visit->next++;
    return field;
}

Fingerprint fingerprint_of(Fingerprinter *printer, Value value)
{
    Fingerprint print;
    bool known = look_up(printer, value_resolve(value), &print);
    while (printer->path->len > 0) {
        FingerprintVisit *visit = &g_array_index(printer->path, FingerprintVisit, printer->path->len - 1);
        if (known) {
            visit->so_far.content = fingerprint_mix(visit->so_far.content, print.content);
            visit->so_far.with_array_identity =
                fingerprint_mix(visit->so_far.with_array_identity, print.with_array_identity);
        }
        if (visit->next < visit->size) {
            known = look_up(printer, take_field(printer, visit), &print);
            continue;
        }
        print = visit->so_far;
        if (node_kind(visit->node) == NODE_ARRAY)
            print.with_array_identity = value_of_node(visit->node);
        g_array_index(printer->prints, Fingerprint, visit->place) = print;
        g_array_set_size(printer->path, printer->path->len - 1);
        known = true;
    }
    return print;
}
