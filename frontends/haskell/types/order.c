// Tarjan's algorithm, with a stack of its own because a chain of declarations may be of any length.
#include "frontends/haskell/types/order.h"

typedef struct {
    guint position; // its entity's position among the open ones
    guint lowest;   // the lowest position that it reaches
    guint edges;    // where its edges start
    bool is_cyclic;
} EntityVisit;

void hs_settle_in_order(HsChecker *checker, HsEntity *root, const HsOrder *order)
{
    if (!order->is_pending(root))
        return;
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(EntityVisit));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(edges, root);
    do {
        EntityVisit *top = path->len > 0 ? &g_array_index(path, EntityVisit, path->len - 1) : NULL;
        if (top && edges->len == top->edges) {
            EntityVisit done = *top;
            g_array_set_size(path, path->len - 1);
            if (done.lowest < done.position) {
                top[-1].lowest = MIN(top[-1].lowest, done.lowest);
                top[-1].is_cyclic = true;
                continue;
            }
            order->settle(checker, (HsEntity **)open->pdata + done.position, open->len - done.position, done.is_cyclic);
            g_ptr_array_set_size(open, (gint)done.position);
            continue;
        }
        HsEntity *next = g_ptr_array_steal_index(edges, edges->len - 1);
        gpointer position = NULL;
        if (!order->is_pending(next))
            continue;
        if (top && g_hash_table_lookup_extended(positions, next, NULL, &position)) {
            top->lowest = MIN(top->lowest, GPOINTER_TO_UINT(position));
            top->is_cyclic = true;
            continue;
        }
        EntityVisit visit = {.position = open->len, .lowest = open->len, .edges = edges->len};
        g_array_append_val(path, visit);
        g_hash_table_insert(positions, next, GUINT_TO_POINTER(open->len));
        g_ptr_array_add(open, next);
        order->mentions(next, edges);
    } while (path->len > 0 && !hs_failed(checker));
}

void hs_mentioned_types(const HsTree *tree, GPtrArray *entities)
{
    if (tree->kind == TREE_TYPE_NAME)
        g_ptr_array_add(entities, tree->entity);
    for (uint32_t i = 0; i < tree->count; i++)
        hs_mentioned_types(tree->items[i], entities);
}
