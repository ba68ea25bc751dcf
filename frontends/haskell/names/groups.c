// Finds the groups of declarations that depend on each other, by Tarjan's algorithm with a stack of its own.
#include "frontends/haskell/names/world.h"

typedef struct BindingVertex {
    HsTree *declaration;
    guint next_edge, end_edge; // the edges that are still to be followed
    guint number, lowest;      // the order of discovery from 1, and the least such number that it reaches
    bool is_grouped;
} BindingVertex;

typedef struct {
    Arena *arena;
    GHashTable *vertices; // by declaration
    GPtrArray *edges;     // of BindingVertex; those that leave one vertex are adjacent
    GPtrArray *path;      // of BindingVertex: the search's stack
    GPtrArray *open;      // of declarations that are discovered, and in no group yet
    GPtrArray *groups;
    guint discovered;
} Graph;

static void add_edges(Graph *graph, const HsTree *tree)
{
    if (tree->kind == TREE_VARIABLE && !tree->entity->signature) {
        BindingVertex *used = g_hash_table_lookup(graph->vertices, tree->entity->declaration);
        if (used)
            g_ptr_array_add(graph->edges, used);
    }
    for (uint32_t i = 0; i < tree->count; i++)
        add_edges(graph, tree->items[i]);
}

static void discover(Graph *graph, BindingVertex *vertex)
{
    vertex->number = vertex->lowest = ++graph->discovered;
    vertex->next_edge = graph->edges->len;
    add_edges(graph, vertex->declaration);
    vertex->end_edge = graph->edges->len;
    g_ptr_array_add(graph->path, vertex);
    g_ptr_array_add(graph->open, vertex->declaration);
}

static void close_group(Graph *graph, const BindingVertex *root)
{
    HsTree **open = (HsTree **)graph->open->pdata;
    guint start = graph->open->len;
    do
        ((BindingVertex *)g_hash_table_lookup(graph->vertices, open[--start]))->is_grouped = true;
    while (open[start] != root->declaration);
    g_ptr_array_add(graph->groups, hs_tree_new(graph->arena, TREE_DECLARATIONS, root->declaration->span,
                                               graph->open->len - start, &open[start]));
    g_ptr_array_set_size(graph->open, (gint)start);
}

static void search(Graph *graph, BindingVertex *start)
{
    discover(graph, start);
    while (graph->path->len > 0) {
        BindingVertex *vertex = graph->path->pdata[graph->path->len - 1];
        if (vertex->next_edge == vertex->end_edge) {
            g_ptr_array_set_size(graph->path, (gint)graph->path->len - 1);
            if (vertex->lowest == vertex->number)
                close_group(graph, vertex);
            continue;
        }
        BindingVertex *used = graph->edges->pdata[vertex->next_edge];
        if (used->number == 0) {
            discover(graph, used); // the edge is looked at again when that search is over
            continue;
        }
        if (!used->is_grouped)
            vertex->lowest = MIN(vertex->lowest, used->lowest);
        vertex->next_edge++;
    }
}

HsTree *hs_binding_groups(Arena *arena, const HsTree *declarations)
{
    g_autofree BindingVertex *vertices = g_new(BindingVertex, declarations->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < declarations->count; i++) {
        HsTree *declaration = declarations->items[i];
        if (declaration->kind == TREE_FUNCTION || declaration->kind == TREE_BINDING)
            vertices[count++] = (BindingVertex){.declaration = declaration};
    }
    if (count == 1) {
        HsTree *group = hs_tree_new(arena, TREE_DECLARATIONS, declarations->span, 1, &vertices[0].declaration);
        return hs_tree_new(arena, TREE_DECLARATIONS, declarations->span, 1, &group);
    }

    g_autoptr(GHashTable) by_declaration = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    Graph graph = {arena, by_declaration, edges, path, open, groups, 0};
    for (uint32_t i = 0; i < count; i++)
        g_hash_table_insert(by_declaration, vertices[i].declaration, &vertices[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (vertices[i].number == 0)
            search(&graph, &vertices[i]);
    }
    return hs_tree_new(arena, TREE_DECLARATIONS, declarations->span, groups->len, (HsTree **)groups->pdata);
}
