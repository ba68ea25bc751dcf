// From a graph to an expression. Only the nodes nearest the root are read, which also bounds the recursion.
#include "rules/readback.h"

#include "rules/print.h"

enum { LARGE_DATA = 48 }; // nodes

typedef struct {
    Value node;    // what is read in its place
    uint32_t uses; // edges that lead to it
    bool is_constant, reading;
    Variable *variable;
    Expr *atom; // the expression that stands for it once it is read, or NULL
} Seen;

typedef struct {
    Program *program;
    const Readback *how;
    Values kept;      // each node that is met, and then what is read in its place
    GHashTable *seen; // by node
    GArray *bindings;
} Reader;

// Whether a closed value is to be one constant, because it holds an array or its first LARGE_DATA nodes are evaluated.
static bool is_large_data(const Symbols *symbols, Value value)
{
    Value queue[LARGE_DATA] = {value};
    size_t count = 1;
    for (size_t next = 0; value_node(value)->closed && next < count; next++) {
        const Node *node = value_node(queue[next]);
        if (!value_is_evaluated(queue[next]))
            return false;
        if (value_is(queue[next], NODE_CONSTRUCTOR) && symbols_get(symbols, node_number(node))->guise == GUISE_ARRAY)
            return true; // whatever is not evaluated in it is the library's own
        for (uint32_t i = 0; i < node_size(symbols, node); i++) {
            Value field = value_resolve(node->fields[i]);
            size_t place = 0;
            while (place < count && queue[place] != field)
                place++;
            if (place == LARGE_DATA)
                return true;
            if (place == count && value_is_node(field))
                queue[count++] = field;
        }
    }
    return false;
}

static bool has_edges(const Seen *seen)
{
    return !seen->is_constant && (value_is(seen->node, NODE_CONSTRUCTOR) || value_is(seen->node, NODE_THUNK));
}

static void meet(Reader *reader, Value value, bool has_room)
{
    value = value_resolve(value);
    Seen *seen = g_hash_table_lookup(reader->seen, GSIZE_TO_POINTER(value));
    if (!seen && value_is_node(value) && (has_room || value_is(value, NODE_VARIABLE))) {
        const Readback *how = reader->how;
        seen = g_new0(Seen, 1);
        seen->node = value_resolve(how->see ? how->see(how->data, value) : value);
        seen->is_constant = !value_is_node(seen->node) || is_large_data(reader->program->symbols, seen->node);
        values_push(&reader->kept, value);
        values_push(&reader->kept, seen->node);
        g_hash_table_insert(reader->seen, GSIZE_TO_POINTER(value), seen);
    }
    if (seen)
        seen->uses++;
}

static void survey(Reader *reader, Value root)
{
    uint32_t most = reader->how->most_nodes ? MIN(reader->how->most_nodes, READBACK_MOST_NODES) : READBACK_MOST_NODES;
    meet(reader, root, true);
    for (size_t next = 0; next < reader->kept.count; next += 2) {
        const Seen *seen = g_hash_table_lookup(reader->seen, GSIZE_TO_POINTER(reader->kept.items[next]));
        const Node *node = value_node(seen->node);
        for (uint32_t i = 0; has_edges(seen) && i < node_size(reader->program->symbols, node); i++)
            meet(reader, node->fields[i], reader->kept.count / 2 < most);
    }
}

Expr *readback_constant(Program *program, Value value)
{
    Expr *expr = expr_constant(program, VALUE_UNIT);
    expr->constant = program_keep(program, value);
    return expr;
}

static Expr *leaf_of(const Reader *reader, Value node)
{
    Program *program = reader->program;
    if (!value_is(node, NODE_VARIABLE))
        return readback_constant(program, node);
    uint32_t number = node_number(value_node(node));
    Variable *given = number < reader->how->variable_count ? reader->how->variables[number] : NULL;
    return expr_variable(program, given ? given : variable_new(program, NULL));
}

static Expr *read_value(Reader *reader, Value value);

static Expr *read_node(Reader *reader, Value node)
{
    Program *program = reader->program;
    const Symbol *symbol = value_symbol(program->symbols, node);
    g_autofree Expr **fields = g_new(Expr *, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = read_value(reader, value_node(node)->fields[i]);
    return symbol->function ? expr_apply(program, expr_function(program, symbol->function), symbol->arity, fields)
                            : expr_construct(program, symbol, fields);
}

static Expr *read_value(Reader *reader, Value value)
{
    Program *program = reader->program;
    value = value_resolve(value);
    if (!value_is_node(value))
        return expr_constant(program, value);
    Seen *seen = g_hash_table_lookup(reader->seen, GSIZE_TO_POINTER(value));
    if (!seen)
        return expr_variable(program, variable_new(program, PRINT_ELISION));
    if (!seen->atom && !has_edges(seen))
        seen->atom = leaf_of(reader, seen->node);
    if (seen->atom)
        return seen->atom;
    if (seen->reading)
        return expr_variable(program, seen->variable ? seen->variable : (seen->variable = variable_new(program, NULL)));

    seen->reading = true;
    Expr *expr = read_node(reader, seen->node);
    if (seen->uses == 1 || (expr_is_atom(expr) && !seen->variable))
        return seen->atom = expr;
    Binding binding = {seen->variable ? seen->variable : variable_new(program, NULL), expr};
    g_array_append_val(reader->bindings, binding);
    return seen->atom = expr_variable(program, binding.variable);
}

Expr *readback(Program *program, Value value, const Readback *how)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
    Reader reader = {.program = program, .how = how, .seen = seen, .bindings = bindings};
    survey(&reader, value);
    Expr *body = read_value(&reader, value);
    body = expr_let(program, bindings->len, (Binding *)bindings->data, body);
    values_truncate(&reader.kept, 0);
    return readback_tidy(program, body);
}
