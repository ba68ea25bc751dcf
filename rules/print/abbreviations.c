// Names for the large constants that a listing would otherwise repeat.
//
// Constants are told apart by a digest of their first nodes, and of the keys or addresses of what lies beyond. So equal
// constants may get two names, which does no harm.
#include <string.h>

#include "graph/keys.h"
#include "rules/print/printer.h"

enum { DIGESTED_NODES = 64, SURVEYED_DEPTH = 2, MOST_NAMES = 20, DEFINITION_PARTS = 600 };

typedef struct Abbreviation {
    uint64_t digest;
    Value value;
    bool is_whole; // it is not a value that was rebuilt from its key, with parts missing
    unsigned uses;
    const struct Abbreviation *parent; // the one large constant that it has been met in, if it was met nowhere else
    const char *name;
} Abbreviation;

struct Abbreviations {
    bool is_surveying;
    GHashTable *by_digest;
    GPtrArray *met, *named; // in the order they were first met
};

typedef struct {
    uint64_t digest;
    unsigned nodes;
    int letters; // measures its text: 1 for a letter of a string, and LETTERS_PER_PART for any other part
    bool is_whole;
} Summary;

static void summarize(const RulePrinter *printer, Value value, Summary *summary)
{
    value = value_resolve(value);
    Guise guise = value_guise(printer, value);
    if (value_is_cons(value) && value_is_character(value_resolve(value_node(value)->fields[0])))
        summary->letters -= LETTERS_PER_PART - 1;
    else if (value_is(value, NODE_ARRAY))
        summary->letters += LETTERS_PER_PART * (int)MIN(node_number(value_node(value)), PRINT_BRIEF + 1);
    else if (!value_is_cons(value) && value != VALUE_UNIT && guise != GUISE_TREE && guise != GUISE_EMPTY_TREE)
        summary->letters += LETTERS_PER_PART;
    summary->is_whole &= !value_is(value, NODE_RECORD);
    if (!value_is(value, NODE_CONSTRUCTOR) || summary->nodes++ >= DIGESTED_NODES) {
        summary->digest =
            keys_mix(keys_mix(summary->digest, !keys_known(value)), keys_known(value) ? keys_known(value) : value);
        return;
    }
    const Node *node = value_node(value);
    uint32_t size = node_size(printer->program->symbols, node);
    summary->digest = keys_mix(summary->digest, node->head);
    for (uint32_t i = guise == GUISE_ARRAY ? size - 3 : guise == GUISE_TREE; i < size; i++)
        summarize(printer, node->fields[i], summary);
}

static Summary summary_of(const RulePrinter *printer, Value value)
{
    Summary summary = {.is_whole = true};
    summarize(printer, value, &summary);
    return summary;
}

static bool is_large(const RulePrinter *printer, Value value, Summary summary)
{
    if (!value_is_handle(value))
        return !summary.is_whole || summary.letters > PRINT_BRIEF * LETTERS_PER_PART;
    g_autofree char *text =
        printer->handle_text ? printer->handle_text(printer->handle_data, value_handle(value)) : NULL;
    return text && g_utf8_strlen(text, -1) > HANDLE_LETTERS;
}

static bool may_be_named(Value value)
{
    return value_is(value, NODE_CONSTRUCTOR) || value_is(value, NODE_ARRAY) || value_is_handle(value);
}

static void count_use(RulePrinter *printer, Value value, const Abbreviation *parent, unsigned depth)
{
    Abbreviations *all = printer->abbreviations;
    if (!may_be_named(value))
        return;
    Summary summary = summary_of(printer, value);
    Abbreviation *met = g_hash_table_lookup(all->by_digest, &summary.digest);
    if (!met && !is_large(printer, value, summary))
        return;
    if (!met) {
        met = ARENA_NEW(printer->arena, Abbreviation, 1);
        *met = (Abbreviation){.digest = summary.digest, .parent = parent};
        g_hash_table_add(all->by_digest, met);
        g_ptr_array_add(all->met, met);
    }
    if (!met->is_whole && summary.is_whole) {
        met->value = program_keep(printer->program, value);
        met->is_whole = true;
    }
    met->uses++;
    met->parent = met->parent == parent ? parent : NULL;
    bool has_parts = value_is(value, NODE_CONSTRUCTOR) && value_guise(printer, value) == GUISE_PLAIN;
    uint32_t size = !has_parts ? 0 : value_is_cons(value) ? 1 : node_size(printer->program->symbols, value_node(value));
    for (uint32_t i = 0; depth < SURVEYED_DEPTH && i < size; i++)
        count_use(printer, value_resolve(value_node(value)->fields[i]), met, depth + 1);
}

void rule_printer_survey(RulePrinter *printer)
{
    abbreviations_free(printer->abbreviations);
    printer->abbreviations = g_new(Abbreviations, 1);
    *printer->abbreviations =
        (Abbreviations){true, g_hash_table_new(g_int64_hash, g_int64_equal), g_ptr_array_new(), g_ptr_array_new()};
}

void abbreviations_free(Abbreviations *all)
{
    if (!all)
        return;
    g_hash_table_unref(all->by_digest);
    g_ptr_array_unref(all->met);
    g_ptr_array_unref(all->named);
    g_free(all);
}

void abbreviations_note(RulePrinter *printer, Value value)
{
    if (printer->abbreviations && printer->abbreviations->is_surveying)
        count_use(printer, value_resolve(value), NULL, 0);
}

const char *abbreviation_of(const RulePrinter *printer, Value value)
{
    const Abbreviations *all = printer->abbreviations;
    if (!all || all->named->len == 0 || !may_be_named(value))
        return NULL;
    const Abbreviation *met = g_hash_table_lookup(all->by_digest, &(uint64_t){summary_of(printer, value).digest});
    return met ? met->name : NULL;
}

void abbreviations_reserve(RulePrinter *printer)
{
    for (guint i = 0; printer->abbreviations && i < printer->abbreviations->named->len; i++)
        g_hash_table_add(printer->taken, (gpointer)((Abbreviation *)printer->abbreviations->named->pdata[i])->name);
}

static const char *stem_for(RulePrinter *printer, Value value)
{
    if (value_is_cons(value))
        return value_is_character(value_resolve(value_node(value)->fields[0])) ? "text" : "list";
    if (value_is(value, NODE_ARRAY) || value_guise(printer, value) != GUISE_PLAIN)
        return value_guise(printer, value) == GUISE_TREE ? "table" : "array";
    const Symbol *symbol = value_symbol(printer->program->symbols, value);
    if (!symbol || symbol->function || !g_ascii_isalpha(*symbol->name))
        return "value";
    return arena_printf(printer->arena, "%c%s", g_ascii_tolower(*symbol->name), symbol->name + 1);
}

static bool deserves_name(const Abbreviation *met, unsigned least_uses)
{
    return met->is_whole && !met->parent && met->uses >= least_uses;
}

static guint count_deserving(const Abbreviations *all, unsigned least_uses)
{
    guint count = 0;
    for (guint i = 0; i < all->met->len; i++)
        count += deserves_name(all->met->pdata[i], least_uses);
    return count;
}

void rule_printer_name_constants(RulePrinter *printer, unsigned least_uses)
{
    Abbreviations *all = printer->abbreviations;
    all->is_surveying = false;

    // The many tails of one list are each met a few times, and naming some of them would help nobody.
    while (count_deserving(all, least_uses) > MOST_NAMES)
        least_uses *= 2;
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->met->len; i++) {
        Abbreviation *met = all->met->pdata[i];
        if (!deserves_name(met, least_uses))
            continue;
        unsigned number = 0;
        do
            met->name = arena_printf(printer->arena, "%s%u", stem_for(printer, met->value), ++number);
        while (g_hash_table_contains(printer->owners, met->name) || !g_hash_table_add(given, (gpointer)met->name));
        g_ptr_array_add(all->named, met);
    }
}

char *print_named_constants(RulePrinter *printer)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; printer->abbreviations && i < printer->abbreviations->named->len; i++) {
        const Abbreviation *named = printer->abbreviations->named->pdata[i];
        g_string_append_printf(text, "%s = ", named->name);
        append_definition(printer, text, named->value, DEFINITION_PARTS);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
