// Pictures of graphs, in Graphviz's DOT language. What has several edges to it is drawn once, and coloured.
//
// A drawing looks at values only when it is written, breadth first and only as far as the picture goes, so a graph may
// be cyclic or huge. It evaluates nothing. It owns its vertices, but the caller keeps the values alive.
#pragma once
#include "graph/node.h"

typedef enum {
    VERTEX_LEAF,    // has no identity: drawn again for each edge to it
    VERTEX_VALUE,   // an ellipse
    VERTEX_CALL,    // a box
    VERTEX_CHOICE,  // a hexagon
    VERTEX_UNKNOWN, // a variable, or a result that is still to come
} VertexKind;

typedef struct Drawing Drawing;
typedef struct Vertex Vertex;

// Returns what to draw in the place of a call, or NULL for the call itself.
typedef Vertex *Unfolder(Drawing *drawing, void *data, const Symbol *symbol, Vertex *const *arguments);

Drawing *drawing_new(const Symbols *symbols, Unfolder *unfolder, void *data);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

Vertex *drawing_add(Drawing *drawing, VertexKind kind, const char *label);
Vertex *drawing_add_value(Drawing *drawing, Value value);

// A constructor, a partial application or a call, with as many arguments as `symbol` takes.
Vertex *drawing_add_symbol(Drawing *drawing, const Symbol *symbol, Vertex *const *arguments);

// Adds an edge after those that `from` has. One with a label is a branch that may not be taken, and is dashed.
void drawing_link(Drawing *drawing, Vertex *from, Vertex *to, const char *label);

// Draws `target` wherever `vertex` would be, which is how a cycle is closed.
void vertex_redirect(Vertex *vertex, Vertex *target);

// Only what a root leads to is drawn. `name` may be NULL.
void drawing_add_root(Drawing *drawing, const char *name, Vertex *root);

// Writes the drawing, once. Whatever lies beyond `most` vertices is an ellipsis. The caller frees the text.
char *drawing_to_dot(Drawing *drawing, const char *title, size_t most);

// Appends an integer or a character, as a label shows it.
void dot_append_constant(GString *text, Value value);
