#include "graph/dot.h"

#include "graph/real.h"

enum {
    LABEL_LETTERS = 40,
    STRING_LETTERS = 200, // a longer string is drawn as the list that it is
    INTEGER_BYTES = 1 << 10,
    ARRAY_FIELDS = 32,
    REDIRECTIONS = 1 << 16, // in a row; more are taken for a value that is defined as itself
};

#define ELLIPSIS "…"

typedef struct VertexEdge {
    Vertex *to;
    const char *label;
    struct VertexEdge *next;
} VertexEdge;

struct Vertex {
    VertexKind kind;
    const char *label;
    VertexEdge *edges, *last_edge;

    // What is left to do before it can be drawn: at most one of these is set.
    Value value;
    const Symbol *symbol; // with `arguments`
    Vertex *target;
    Vertex *const *arguments;

    size_t number, uses; // from 1, once it is in the picture
};

struct Drawing {
    const Symbols *symbols;
    Unfolder *unfolder;
    void *data;
    Arena *arena;
    GHashTable *nodes; // the vertex of each
    Vertex roots;
};

Drawing *drawing_new(const Symbols *symbols, Unfolder *unfolder, void *data)
{
    Drawing *drawing = g_new(Drawing, 1);
    *drawing = (Drawing){symbols, unfolder, data, arena_new(), .nodes = g_hash_table_new(NULL, NULL)};
    return drawing;
}

void drawing_free(Drawing *drawing)
{
    g_hash_table_unref(drawing->nodes);
    arena_free(drawing->arena);
    g_free(drawing);
}

Vertex *drawing_add(Drawing *drawing, VertexKind kind, const char *label)
{
    Vertex *vertex = ARENA_NEW(drawing->arena, Vertex, 1);
    vertex->kind = kind;
    vertex->label = arena_string(drawing->arena, label);
    return vertex;
}

Vertex *drawing_add_value(Drawing *drawing, Value value)
{
    value = value_resolve(value);
    Vertex *vertex = g_hash_table_lookup(drawing->nodes, (void *)value);
    if (!vertex) {
        vertex = drawing_add(drawing, VERTEX_LEAF, "");
        vertex->value = value;
        g_hash_table_insert(drawing->nodes, (void *)value, vertex);
    }
    return vertex;
}

Vertex *drawing_add_symbol(Drawing *drawing, const Symbol *symbol, Vertex *const *arguments)
{
    VertexKind kind = symbol->role == ROLE_FUNCTION ? VERTEX_CALL : symbol->arity > 0 ? VERTEX_VALUE : VERTEX_LEAF;
    Vertex *vertex = drawing_add(drawing, kind, symbol->name);
    vertex->symbol = symbol;
    vertex->arguments = arena_copy(drawing->arena, arguments, symbol->arity * sizeof *arguments);
    return vertex;
}

void drawing_link(Drawing *drawing, Vertex *from, Vertex *to, const char *label)
{
    VertexEdge *edge = ARENA_NEW(drawing->arena, VertexEdge, 1);
    *edge = (VertexEdge){.to = to, .label = label ? arena_string(drawing->arena, label) : NULL};
    *(from->edges ? &from->last_edge->next : &from->edges) = edge;
    from->last_edge = edge;
}

void vertex_redirect(Vertex *vertex, Vertex *target)
{
    vertex->target = target;
}

void drawing_add_root(Drawing *drawing, const char *name, Vertex *root)
{
    drawing_link(drawing, &drawing->roots, root, name);
}

static void append_letter(GString *text, gunichar letter)
{
    if (letter == '\n')
        g_string_append(text, "\\n");
    else if (letter == '"' || letter == '\\')
        g_string_append_printf(text, "\\%c", letter);
    else if (g_unichar_isprint(letter))
        g_string_append_unichar(text, letter);
    else
        g_string_append_printf(text, "\\%u", letter);
}

void dot_append_constant(GString *text, Value value)
{
    if (value_is_character(value)) {
        g_string_append_c(text, '\'');
        append_letter(text, value_character(value));
        g_string_append_c(text, '\'');
    } else if (value_is_real(value)) {
        real_append(text, value);
    } else if (integer_bytes(value) <= INTEGER_BYTES) {
        integer_append(text, value);
    } else {
        g_string_append_printf(text, "an integer of %zu bytes", integer_bytes(value));
    }
}

static bool append_string(GString *text, Value list)
{
    g_string_append_c(text, '"');
    for (int count = 0; count < STRING_LETTERS && value_is_cons(list); count++) {
        const Node *cell = value_node(list);
        if (!value_is_character(value_resolve(cell->fields[0])))
            return false;
        append_letter(text, value_character(value_resolve(cell->fields[0])));
        list = value_resolve(cell->fields[1]);
    }
    g_string_append_c(text, '"');
    return list == VALUE_NIL;
}

static Vertex *draw_array(Drawing *drawing, const Node *array)
{
    Vertex *vertex = drawing_add(drawing, VERTEX_VALUE, "array");
    for (uint32_t i = 0; i < MIN(node_number(array), ARRAY_FIELDS); i++)
        drawing_link(drawing, vertex, drawing_add_value(drawing, array->fields[i]), NULL);
    if (node_number(array) > ARRAY_FIELDS)
        drawing_link(drawing, vertex, drawing_add(drawing, VERTEX_LEAF, ELLIPSIS), NULL);
    return vertex;
}

static Vertex *draw_application(Drawing *drawing, Value value)
{
    const Symbol *symbol = value_symbol(drawing->symbols, value);
    g_autofree Vertex **fields = g_new(Vertex *, symbol->arity + 1);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = drawing_add_value(drawing, value_node(value)->fields[i]);
    return drawing_add_symbol(drawing, symbol, fields);
}

static Vertex *draw_value(Drawing *drawing, Value value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (value_is_cons(value) && append_string(text, value))
        return drawing_add(drawing, VERTEX_VALUE, text->str);
    if (value_is_atom(value) || value_is(value, NODE_CONSTRUCTOR) || value_is(value, NODE_THUNK))
        return draw_application(drawing, value);
    if (value_is(value, NODE_ARRAY))
        return draw_array(drawing, value_node(value));

    if (value_is_number(value) || value_is_character(value))
        dot_append_constant(text, value);
    else if (value_is_handle(value))
        g_string_printf(text, "#%zu", value_handle(value));
    else if (value_is(value, NODE_VARIABLE))
        g_string_printf(text, "x%u", node_number(value_node(value)));
    else
        g_string_append(text, value_is(value, NODE_RECORD) ? "•" : "pending");
    return drawing_add(drawing, value_is_evaluated(value) ? VERTEX_LEAF : VERTEX_UNKNOWN, text->str);
}

static void draw_symbol(Drawing *drawing, Vertex *vertex)
{
    const Symbol *symbol = g_steal_pointer(&vertex->symbol);
    if (symbol->role == ROLE_FUNCTION)
        vertex->target = drawing->unfolder(drawing, drawing->data, symbol, vertex->arguments);
    for (uint32_t i = 0; !vertex->target && i < symbol->arity; i++)
        drawing_link(drawing, vertex, vertex->arguments[i], NULL);
}

// The vertex that is drawn for `vertex`, with its label and edges.
static Vertex *settle(Drawing *drawing, Vertex *vertex)
{
    for (int count = 0; count < REDIRECTIONS; count++, vertex = vertex->target) {
        if (vertex->value && !vertex->target)
            vertex->target = draw_value(drawing, vertex->value);
        else if (vertex->symbol)
            draw_symbol(drawing, vertex);
        if (!vertex->target)
            return vertex;
    }
    return drawing_add(drawing, VERTEX_LEAF, "⊥");
}

static void write_label(GString *dot, const char *label)
{
    g_autofree char *valid = g_utf8_make_valid(label, -1);
    const char *at = valid;
    g_string_append(dot, "label=\"");
    for (int count = 0; *at && count < LABEL_LETTERS; count++, at = g_utf8_next_char(at)) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(dot, '\\');
        if (*at == '&')
            g_string_append(dot, "&amp;");
        else
            g_string_append_unichar(dot, g_utf8_get_char(at));
    }
    g_string_append(dot, *at ? ELLIPSIS "\"" : "\"");
}

static void write_vertex(GString *dot, const Vertex *vertex)
{
    static const char *const looks[] = {
        [VERTEX_LEAF] = "shape=plaintext",
        [VERTEX_VALUE] = "shape=ellipse",
        [VERTEX_CALL] = "shape=box",
        [VERTEX_CHOICE] = "shape=hexagon",
        [VERTEX_UNKNOWN] = "shape=ellipse, color=gray60, fontname=\"Helvetica-Oblique\"",
    };
    g_string_append_printf(dot, "  n%zu [", vertex->number);
    write_label(dot, vertex->label);
    g_string_append_printf(dot, ", %s%s];\n", looks[vertex->kind],
                           vertex->uses > 1 ? ", style=filled, fillcolor=gold" : "");
}

static void write_edge(GString *dot, const Vertex *from, const Vertex *to, const char *label)
{
    g_string_append_printf(dot, "  n%zu -> n%zu", from->number, to->number);
    if (label) {
        g_string_append(dot, " [style=dashed, ");
        write_label(dot, label);
        g_string_append_c(dot, ']');
    }
    g_string_append(dot, ";\n");
}

// Gives `vertex` its place in the picture, unless it has one, and returns what stands there.
static Vertex *place(Drawing *drawing, GPtrArray *placed, size_t most, Vertex *vertex)
{
    vertex = settle(drawing, vertex);
    if (vertex->kind == VERTEX_LEAF)
        vertex = drawing_add(drawing, VERTEX_LEAF, vertex->label);
    else if (!vertex->number && placed->len >= most)
        vertex = drawing_add(drawing, VERTEX_LEAF, ELLIPSIS);
    if (vertex->uses++ == 0) {
        g_ptr_array_add(placed, vertex);
        vertex->number = placed->len;
    }
    return vertex;
}

char *drawing_to_dot(Drawing *drawing, const char *title, size_t most)
{
    GString *dot = g_string_new("digraph {\n  graph [");
    write_label(dot, title);
    g_string_append(dot, ", labelloc=t, fontname=Helvetica, ordering=out, ranksep=0.35];\n"
                         "  node [fontname=Helvetica, width=0.35, height=0.35];\n"
                         "  edge [fontname=Helvetica, fontsize=11, arrowsize=0.7];\n");
    g_autoptr(GPtrArray) placed = g_ptr_array_new();
    g_autoptr(GString) edges = g_string_new(NULL);
    size_t roots = 0;
    for (const VertexEdge *root = drawing->roots.edges; root; root = root->next) {
        const Vertex *top = place(drawing, placed, most, root->to);
        if (!root->label)
            continue;
        g_string_append_printf(dot, "  r%zu [", ++roots);
        write_label(dot, root->label);
        g_string_append(dot, ", shape=plaintext, fontname=\"Helvetica-Bold\"];\n");
        g_string_append_printf(edges, "  r%zu -> n%zu [penwidth=2];\n", roots, top->number);
    }
    for (unsigned i = 0; i < placed->len; i++) {
        const Vertex *from = placed->pdata[i];
        for (const VertexEdge *edge = from->edges; edge; edge = edge->next)
            write_edge(edges, from, place(drawing, placed, most, edge->to), edge->label);
    }
    for (unsigned i = 0; i < placed->len; i++)
        write_vertex(dot, placed->pdata[i]);
    return g_string_free(g_string_append(g_string_append(dot, edges->str), "}\n"), FALSE);
}
