#include "rules/store/identity.h"

#include <string.h>

#include "graph/real.h"

// Variables, functions and the nodes of constants are written as their numbers in order of first mention.
typedef struct {
    const Symbols *symbols;
    GChecksum *sum;
    GHashTable *numbers;
    GPtrArray *functions, *nodes; // those numbered, to be written in turn
} Writer;

static void write_number(Writer *writer, uint64_t number)
{
    number = GUINT64_TO_LE(number);
    g_checksum_update(writer->sum, (const guchar *)&number, sizeof number);
}

static void write_text(Writer *writer, const char *text)
{
    g_checksum_update(writer->sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void write_mention(Writer *writer, const void *thing, GPtrArray *queue)
{
    if (thing && !g_hash_table_contains(writer->numbers, thing)) {
        g_hash_table_insert(writer->numbers, (gpointer)thing, GUINT_TO_POINTER(g_hash_table_size(writer->numbers) + 1));
        if (queue)
            g_ptr_array_add(queue, (gpointer)thing);
    }
    write_number(writer, GPOINTER_TO_UINT(g_hash_table_lookup(writer->numbers, thing)));
}

static void write_variables(Writer *writer, uint32_t count, Variable *const *variables)
{
    for (uint32_t i = 0; i < count; i++)
        write_mention(writer, variables[i], NULL);
}

static void write_symbol(Writer *writer, const Symbol *symbol)
{
    write_text(writer, symbol->name);
    const uint32_t facts[] = {symbol->arity, symbol->role,     symbol->notation, symbol->precedence,
                              symbol->rank,  symbol->siblings, symbol->reversed};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        write_number(writer, facts[i]);
    if (symbol->lookalikes > 0)
        write_number(writer, (uint64_t)symbol->lookalikes << 32); // above any number that could stand here otherwise
    write_mention(writer, symbol->function, writer->functions);
}

static void write_value(Writer *writer, Value value)
{
    value = value_resolve(value);
    write_number(writer, value_is_node(value) || value_is_atom(value) ? value & TAG_MASK : value);
    if (value_is_atom(value))
        write_symbol(writer, value_symbol(writer->symbols, value));
    else if (value_is_node(value))
        write_mention(writer, value_node(value), writer->nodes);
}

static void write_node(Writer *writer, const Node *node)
{
    const Symbol *symbol = value_symbol(writer->symbols, value_of_node(node));
    write_number(writer, symbol ? node_kind(node) : node->head);
    if (symbol)
        write_symbol(writer, symbol);
    if (node_kind(node) == NODE_BIGNUM) {
        g_autoptr(GString) digits = g_string_new(NULL);
        integer_append(digits, value_of_node(node));
        write_text(writer, digits->str);
    }
    if (node_kind(node) == NODE_REAL)
        write_number(writer, real_bits(value_of_node(node)));
    for (uint32_t i = 0, size = node_size(writer->symbols, node); i < size; i++)
        write_value(writer, node->fields[i]);
}

static void write_pattern(Writer *writer, const Pattern *pattern)
{
    write_number(writer, pattern->kind);
    write_mention(writer, pattern->variable, NULL);
    if (pattern->kind == PATTERN_CONSTANT)
        write_value(writer, pattern->constant);
    if (pattern->kind != PATTERN_CONSTRUCTOR)
        return;
    write_symbol(writer, pattern->symbol);
    for (uint32_t i = 0; i < pattern->symbol->arity; i++)
        write_pattern(writer, pattern->fields[i]);
}

static void write_tests(Writer *writer, const Expr *expr)
{
    for (uint32_t i = 0; i < expr->count; i++) {
        const Alternative *alternative = expr->kind == EXPR_CASE ? &expr->select.alternatives[i] : NULL;
        for (uint32_t j = 0; !alternative && j < expr->match.width; j++)
            write_pattern(writer, expr->match.clauses[i].patterns[j]);
        if (alternative)
            write_value(writer, alternative_head(alternative));
        if (alternative && alternative->symbol)
            write_variables(writer, alternative->symbol->arity, alternative->fields);
    }
}

static void write_expr(Writer *writer, const Expr *expr)
{
    write_number(writer, expr->kind);
    write_number(writer, expr->count);
    write_number(writer, expr_child_count(expr));
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_NEXT:
        write_mention(writer, expr->variable, NULL);
        break;
    case EXPR_CONSTANT:
        write_value(writer, expr->constant);
        break;
    case EXPR_FUNCTION:
        write_mention(writer, expr->function, writer->functions);
        break;
    case EXPR_CONSTRUCT:
        write_symbol(writer, expr->construct.symbol);
        break;
    case EXPR_LAMBDA:
        write_variables(writer, expr->count, expr->lambda.parameters);
        break;
    case EXPR_LET:
        for (uint32_t i = 0; i < expr->count; i++)
            write_mention(writer, expr->let.bindings[i].variable, NULL);
        break;
    case EXPR_STRICT:
    case EXPR_TRY:
        write_mention(writer, expr->kind == EXPR_TRY ? expr->attempt.label : expr->strict.variable, NULL);
        break;
    case EXPR_MATCH:
        write_mention(writer, expr->match.label, NULL);
        write_tests(writer, expr);
        break;
    case EXPR_CASE:
        write_tests(writer, expr);
        break;
    default: // a failure's message holds its place, and is in no derived rule
        break;
    }
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        write_expr(writer, expr_child(expr, i));
}

Digest symbol_identity(const Program *program, const Symbol *symbol)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    Writer writer = {program->symbols, sum, numbers, functions, nodes};
    write_symbol(&writer, symbol);
    for (guint next_function = 0, next_node = 0; next_function < functions->len; next_function++) {
        const Function *function = functions->pdata[next_function];
        write_symbol(&writer, function->symbol);
        write_number(&writer, (function->body != NULL) + 2 * function->wraps);
        write_variables(&writer, function->arity, function->parameters);
        if (function->body)
            write_expr(&writer, function->body);
        while (next_node < nodes->len)
            write_node(&writer, nodes->pdata[next_node++]);
    }
    Digest digest;
    gsize size = sizeof digest.bytes;
    g_checksum_get_digest(sum, digest.bytes, &size);
    return digest;
}
