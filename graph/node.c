#include "graph/node.h"

#include <string.h>

Value node_shorten(Node *indirection)
{
    Value end = indirection->fields[0];
    while (value_is(end, NODE_INDIRECTION))
        end = value_node(end)->fields[0];
    for (Value link = value_of_node(indirection), next; link != end; link = next) {
        next = value_node(link)->fields[0];
        value_node(link)->fields[0] = end;
    }
    return end;
}

const Symbol *value_symbol(const Symbols *symbols, Value value)
{
    if (value_is_atom(value))
        return symbols_get(symbols, (uint32_t)(value >> TAG_BITS));
    if (value_is(value, NODE_CONSTRUCTOR) || value_is(value, NODE_THUNK) || value_is(value, NODE_BLACKHOLE))
        return symbols_get(symbols, node_number(value_node(value)));
    return NULL;
}

Value value_build(const Symbol *symbol, const Value *fields)
{
    if (symbol->role != ROLE_FUNCTION && symbol->arity == 0)
        return VALUE_ATOM(symbol->id);
    Node *node = node_new(symbol->role == ROLE_FUNCTION ? NODE_THUNK : NODE_CONSTRUCTOR, symbol->id, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++)
        node->fields[i] = fields[i];
    return value_of_node(node);
}

Value value_cons(Value head, Value tail)
{
    Node *cell = node_new(NODE_CONSTRUCTOR, SYMBOL_CONS, 2);
    cell->fields[0] = head;
    cell->fields[1] = tail;
    return value_of_node(cell);
}

Value value_of_text(const char *text, size_t length, Value tail)
{
    for (const char *at = text + length; at > text;) {
        bool is_ascii = (unsigned char)at[-1] < 0x80;
        at = is_ascii ? at - 1 : g_utf8_prev_char(at);
        tail = value_cons(value_of_character(is_ascii ? (gunichar)*at : g_utf8_get_char(at)), tail);
    }
    return tail;
}

bool value_append_text(GString *text, Value list)
{
    for (list = value_resolve(list); list != VALUE_NIL; list = value_resolve(value_node(list)->fields[1])) {
        if (!value_is_cons(list))
            return false;
        Value letter = value_resolve(value_node(list)->fields[0]);
        if (!value_is_character(letter))
            return false;
        g_string_append_unichar(text, value_character(letter));
    }
    return true;
}

void values_grow(Values *values)
{
    values->capacity = MAX(2 * values->capacity, 16);
    Value *items = heap_allocate(values->capacity * sizeof(Value));
    if (values->count > 0) {
        memcpy(items, values->items, values->count * sizeof(Value));
        memset(values->items, 0, values->count * sizeof(Value)); // a stale pointer to the old block must hold nothing
    }
    values->items = items;
}

void values_truncate(Values *values, size_t count)
{
    while (values->count > count)
        values->items[--values->count] = NO_VALUE;
}

uint32_t value_count_thunks(const Symbols *symbols, Value value)
{
    uint32_t count = 0;
    for (uint32_t i = value_is(value, NODE_CONSTRUCTOR) ? node_size(symbols, value_node(value)) : 0; i-- > 0;)
        count += !value_is_evaluated(value_resolve(value_node(value)->fields[i]));
    return count;
}
