#include "graph/selectors.h"

// The symbol of a selector that has not been started, or NULL.
static const Symbol *selector_symbol(const Symbols *symbols, Value value)
{
    const Symbol *symbol = value_is(value, NODE_THUNK) ? symbols_get(symbols, node_number(value_node(value))) : NULL;
    return symbol && symbol->selects ? symbol : NULL;
}

// A selector that would stand for itself, or whose argument does not match, is left to fail when it is evaluated.
static void select_field(const Symbols *symbols, Node *node)
{
    const Symbol *symbol = selector_symbol(symbols, value_of_node(node));
    if (!symbol)
        return;
    Value whole = value_resolve(node->fields[0]);
    if (!value_is_node(whole) || value_node(whole)->head != NODE_HEAD(NODE_CONSTRUCTOR, symbol->selects->id))
        return;
    Value field = value_resolve(value_node(whole)->fields[symbol->selected]);
    if (field != value_of_node(node))
        node_redirect(node, field);
}

size_t selectors_settle(const Symbols *symbols)
{
    GPtrArray *listed = symbols->selectors;
    for (guint i = 0; i < listed->len; i++)
        select_field(symbols, listed->pdata[i]);

    // A field is often the next selector, so that indirections form a chain as long as the list that was consumed.
    // Resolving shortens it. Only the chain's first node stays listed, to be shortened again: it alone is likely to
    // be held, and the mark on the chain's end tells the later ones that they are not the first.
    guint kept = 0;
    for (guint i = 0; i < listed->len; i++) {
        Node *node = listed->pdata[i];
        Value end = value_resolve(value_of_node(node));
        if (selector_symbol(symbols, end) && (end == value_of_node(node) || !value_node(end)->visited)) {
            value_node(end)->visited |= end != value_of_node(node);
            listed->pdata[kept++] = node;
        }
    }
    g_ptr_array_set_size(listed, (gint)kept);
    for (guint i = 0; i < kept; i++)
        value_node(value_resolve(value_of_node(listed->pdata[i])))->visited = false;
    return kept;
}
