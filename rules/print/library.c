// Writes maps, sets, sequences, arrays and records in abbreviated text as the source would write them, and not as the
// library represents them. This file does that for expressions and patterns, and constant.c for values.
#include <string.h>

#include "rules/print/printer.h"

// JOINED is the precedence of `<>`.
enum { MOST_ENTRIES = 64, JOINED = 6 };

static Expr *field_of(RulePrinter *printer, const Expr *expr, uint32_t index)
{
    if (expr->kind == EXPR_CONSTRUCT)
        return expr->construct.fields[index];
    Expr field = {.kind = EXPR_CONSTANT, .constant = value_resolve(value_node(expr->constant)->fields[index])};
    return arena_copy(printer->arena, &field, sizeof field);
}

static Guise guise_of(const RulePrinter *printer, const Expr *expr)
{
    if (expr->kind == EXPR_CONSTANT)
        return value_guise(printer, expr->constant);
    return expr->kind == EXPR_CONSTRUCT ? expr->construct.symbol->guise : GUISE_PLAIN;
}

static bool is_wildcard(RulePrinter *printer, const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE && g_str_equal(variable_name(printer, expr->variable), "_");
}

static void write_bracket(RulePrinter *printer, bool needed, const char *bracket)
{
    layout_text(printer->layout, needed ? bracket : "");
}

// Trees

// Adds a tree's nodes to `parts` in order. A subtree that is unknown, or lies beyond MOST_ENTRIES nodes, is one part.
static void flatten(RulePrinter *printer, Expr *tree, GPtrArray *parts, GHashTable *nodes)
{
    Guise guise = guise_of(printer, tree);
    if (guise == GUISE_TREE && g_hash_table_size(nodes) < MOST_ENTRIES) {
        g_hash_table_add(nodes, tree);
        flatten(printer, field_of(printer, tree, TREE_LEFT), parts, nodes);
        g_ptr_array_add(parts, tree);
        flatten(printer, field_of(printer, tree, TREE_RIGHT), parts, nodes);
    } else if (guise != GUISE_EMPTY_TREE) {
        g_ptr_array_add(parts, tree);
    }
}

Entries entries_of(RulePrinter *printer, TreeContents keys, TreeContents values)
{
    Entries entries = ENTRIES_PAIRS;
    if (keys == SIGHTED_UNIT)
        entries = ENTRIES_VALUES;
    else if (values == SIGHTED_UNIT)
        entries = ENTRIES_KEYS;
    else if (values == SIGHTED_NOTHING) // a pattern that does not look at the values is like the trees written so far
        return printer->entries_seen == ENTRIES_KEYS || printer->entries_seen == ENTRIES_VALUES ? printer->entries_seen
                                                                                                : ENTRIES_PAIRS;
    printer->entries_seen |= entries;
    return entries;
}

static TreeContents sighting_of(RulePrinter *printer, const GPtrArray *parts, GHashTable *nodes, uint32_t index)
{
    TreeContents sighting = SIGHTED_NOTHING;
    for (guint i = 0; i < parts->len; i++) {
        const Expr *field =
            g_hash_table_contains(nodes, parts->pdata[i]) ? field_of(printer, parts->pdata[i], index) : NULL;
        if (field && field->kind == EXPR_CONSTANT)
            sighting = MAX(sighting, field->constant == VALUE_UNIT ? SIGHTED_UNIT : SIGHTED_OTHER);
        else if (field && !is_wildcard(printer, field))
            sighting = SIGHTED_OTHER;
    }
    return sighting;
}

static Expr *entry_of(RulePrinter *printer, const Expr *node, Entries entries)
{
    Expr *pair[] = {field_of(printer, node, TREE_KEY), field_of(printer, node, TREE_VALUE)};
    if (entries != ENTRIES_PAIRS)
        return pair[entries == ENTRIES_VALUES];
    return expr_construct(printer->program, symbols_tuple(printer->program->symbols, 2), pair);
}

// `fromList [...]`, joined by `<>` to the subtrees that are unknown.
static void write_tree(RulePrinter *printer, Expr *tree, int context)
{
    Program *program = printer->program;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    flatten(printer, tree, parts, nodes);
    Entries entries = entries_of(printer, sighting_of(printer, parts, nodes, TREE_KEY),
                                 sighting_of(printer, parts, nodes, TREE_VALUE));
    bool brackets = context > (parts->len == g_hash_table_size(nodes) ? APPLICATION : JOINED);
    write_bracket(printer, brackets, "(");
    for (guint first = 0, end = 0; first < parts->len; first = end) {
        layout_text(printer->layout, first > 0 ? " <> " : "");
        while (end < parts->len && g_hash_table_contains(nodes, parts->pdata[end]))
            end++;
        if (end == first) {
            write_expr(printer, parts->pdata[end++], JOINED + 1);
            continue;
        }
        Expr *list = expr_constant(program, VALUE_NIL);
        for (guint i = end; i-- > first;)
            list = expr_construct(program, symbols_get(program->symbols, SYMBOL_CONS),
                                  (Expr *[]){entry_of(printer, parts->pdata[i], entries), list});
        layout_text(printer->layout, "fromList ");
        write_expr(printer, list, ARGUMENT);
    }
    write_bracket(printer, brackets, ")");
}

// Arrays and records

static void write_array(RulePrinter *printer, Expr *const *bounds, Expr *store, int context)
{
    write_bracket(printer, context > APPLICATION, "(");
    layout_text(printer->layout, "listArray ");
    write_application(printer, symbols_tuple(printer->program->symbols, 2), 2, bounds, ARGUMENT);
    layout_text(printer->layout, " ");
    write_expr(printer, store, ARGUMENT);
    write_bracket(printer, context > APPLICATION, ")");
}

static void write_record(RulePrinter *printer, const Symbol *symbol, Expr *const *fields, int context)
{
    write_bracket(printer, context > APPLICATION, "(");
    layout_text(printer->layout, symbol_name(printer, symbol));
    layout_text(printer->layout, " {");
    for (uint32_t i = 0, written = 0; i < symbol->arity; i++) {
        if (is_wildcard(printer, fields[i]))
            continue;
        layout_text(printer->layout, arena_printf(printer->arena, "%s%s = ", written++ ? ", " : "", symbol->labels[i]));
        write_expr(printer, fields[i], LOOSEST);
    }
    layout_text(printer->layout, "}");
    write_bracket(printer, context > APPLICATION, ")");
}

// The arguments of the call that `!` becomes when it is inlined.
enum { INDEXING_STORE, INDEXING_LOW, INDEXING_HIGH, INDEXING_INDEX, INDEXING_LEVEL = 9 };

// With no `array`, it is made of the call's own store and bounds.
static void write_indexing(RulePrinter *printer, Expr *array, Expr *const *arguments, int context)
{
    write_bracket(printer, context > INDEXING_LEVEL, "(");
    if (array)
        write_expr(printer, array, INDEXING_LEVEL);
    else
        write_array(printer, arguments + INDEXING_LOW, arguments[INDEXING_STORE], INDEXING_LEVEL);
    layout_text(printer->layout, " ! ");
    write_expr(printer, arguments[INDEXING_INDEX], APPLICATION);
    write_bracket(printer, context > INDEXING_LEVEL, ")");
}

bool write_inlined_indexing(RulePrinter *printer, Expr *expr, int context)
{
    if (!writes_for_people(printer) || expr->kind != EXPR_CASE || expr->count != 1)
        return false;
    const Alternative *only = expr->select.alternatives;
    const Function *callee = expr_callee(only->body);
    if (!only->symbol || only->symbol->guise != GUISE_ARRAY || !callee || !callee->host_indexes)
        return false;
    Expr *const *arguments = only->body->apply.arguments;
    uint32_t last = only->symbol->arity - 1;
    bool is_plain = expr_uses(arguments[INDEXING_STORE], only->fields[last]) > 0;
    for (uint32_t i = 0; i <= last; i++)
        is_plain &= expr_uses(arguments[INDEXING_INDEX], only->fields[i]) == 0;
    if (is_plain)
        write_indexing(printer, expr->select.subject, arguments, context);
    return is_plain;
}

static bool write_construction(RulePrinter *printer, const Symbol *symbol, Expr *const *fields, int context)
{
    if (symbol->guise == GUISE_ARRAY) {
        write_array(printer, fields + symbol->arity - 3, fields[symbol->arity - 1], context);
    } else if (symbol->labels) {
        write_record(printer, symbol, fields, context);
    } else if (symbol->guise == GUISE_TREE &&
               (fields[TREE_SIZE]->kind != EXPR_VARIABLE || is_wildcard(printer, fields[TREE_SIZE]))) {
        Expr tree = {EXPR_CONSTRUCT, symbol->arity, .construct = {symbol, (Expr **)fields}};
        write_tree(printer, &tree, context);
    } else {
        return false;
    }
    return true;
}

bool write_as_in_source(RulePrinter *printer, const Symbol *head, uint32_t *count, Expr *const **arguments, int context)
{
    const Function *function = head->function;
    if (!writes_for_people(printer))
        return false;
    if (!function)
        return *count == head->arity && write_construction(printer, head, *arguments, context);
    if (function->host_indexes && *count == function->arity) {
        write_indexing(printer, NULL, *arguments, context);
        return true;
    }
    // Dictionaries are the first arguments. A top-level function counts those that it takes as `captured`.
    for (uint32_t i = 0; *count > 0; i++, --*count, ++*arguments) {
        if ((function->parent || i >= function->captured) && guise_of(printer, **arguments) != GUISE_DICTIONARY)
            break;
    }
    return false;
}
