// The graph. A Value is one word: a small integer, a character, a constructor without fields, a handle, or a node.
//
// Nodes live in the collected heap. A node that is a value never changes, but for its key and marks. A thunk becomes
// a black hole while it is evaluated, and then its value or an indirection to it; so read a field through
// `value_resolve`. Graphs may be cyclic and millions deep: nothing recurses over them in C.
#pragma once
#include "core/heap.h"
#include "core/symbols.h"

typedef uintptr_t Value;

#define NO_VALUE ((Value)0)

enum {
    TAG_BITS = 3,
    TAG_MASK = 7,
    TAG_NODE = 0,
    TAG_INTEGER = 1, // the low bit alone
    TAG_ATOM = 2,    // a symbol without fields: a constructor, or a function with no argument yet
    TAG_CHARACTER = 4,
    TAG_HANDLE = 6, // a number that stands for something of a front end's; equal numbers mean the same thing
};

// No kind is 0, so that a head never looks like the address of a block.
typedef enum {
    NODE_CONSTRUCTOR = 1, // a constructor or a partial application, by its symbol
    NODE_BIGNUM,          // an integer past the small ones; see graph/integer.h
    NODE_ARRAY,           // the number is the count of fields
    NODE_RECORD,          // the start of some module's own struct: no fields, and closed
    NODE_REAL,            // a floating-point number; see graph/real.h
    NODE_THUNK,           // a function's symbol and all its arguments. Kinds from here on are not yet values
    NODE_INDIRECTION,     // stands for fields[0]
    NODE_BLACKHOLE,       // a thunk under evaluation, emptied
    NODE_VARIABLE,        // an unknown, with a number; evaluation that needs it is stuck
    NODE_PENDING,         // a result that comes from outside, and stuck until then; fields[0] is its maker's
} NodeKind;

enum { KIND_BITS = 4, KIND_MASK = 15, KEY_BITS = 30 };

#define NODE_HEAD(kind, number) ((uint32_t)(kind) | (uint32_t)(number) << KIND_BITS)
#define NODE_NUMBER_MAX ((1U << (32 - KIND_BITS)) - 1)

typedef struct {
    uint32_t head;           // the kind, and a number: mostly a symbol's
    uint32_t key : KEY_BITS; // 0 until graph/keys.h gives one
    uint32_t closed : 1;     // known to reach no variable
    uint32_t visited : 1;    // set only during one scan
    Value fields[];          // room for one at the least
} Node;

#define LAST_CHARACTER 0x10FFFF
#define SMALL_MAX (INTPTR_MAX >> 1)
#define SMALL_MIN (INTPTR_MIN >> 1)
#define VALUE_ATOM(symbol_id) ((Value)(symbol_id) << TAG_BITS | TAG_ATOM)
#define VALUE_FALSE VALUE_ATOM(SYMBOL_FALSE)
#define VALUE_TRUE VALUE_ATOM(SYMBOL_TRUE)
#define VALUE_NIL VALUE_ATOM(SYMBOL_NIL)
#define VALUE_UNIT VALUE_ATOM(SYMBOL_UNIT)

// clang-format off
static inline bool value_is_node(Value value)        { return (value & TAG_MASK) == TAG_NODE; }
static inline bool value_is_small(Value value)       { return value & TAG_INTEGER; }
static inline bool value_is_atom(Value value)        { return (value & TAG_MASK) == TAG_ATOM; }
static inline bool value_is_character(Value value)   { return (value & TAG_MASK) == TAG_CHARACTER; }
static inline bool value_is_handle(Value value)      { return (value & TAG_MASK) == TAG_HANDLE; }

static inline Value value_of_node(const Node *node)  { return (Value)node; }
static inline Value value_of_small(intptr_t number)  { return (Value)number << 1 | TAG_INTEGER; }
static inline Value value_of_character(gunichar c)   { return (Value)c << TAG_BITS | TAG_CHARACTER; }
static inline Value value_of_handle(size_t number)   { return (Value)number << TAG_BITS | TAG_HANDLE; }
static inline Value value_of_bool(bool truth)        { return truth ? VALUE_TRUE : VALUE_FALSE; }

static inline Node *value_node(Value value)          { return (Node *)value; }
static inline intptr_t value_small(Value value)      { return (intptr_t)value >> 1; }
static inline gunichar value_character(Value value)  { return (gunichar)(value >> TAG_BITS); }
static inline size_t value_handle(Value value)       { return value >> TAG_BITS; }

static inline NodeKind node_kind(const Node *node)   { return (NodeKind)(node->head & KIND_MASK); }
static inline uint32_t node_number(const Node *node) { return node->head >> KIND_BITS; }
// clang-format on

static inline bool value_is(Value value, NodeKind kind)
{
    return value_is_node(value) && node_kind(value_node(value)) == kind;
}

static inline bool value_is_cons(Value value)
{
    return value_is_node(value) && value_node(value)->head == NODE_HEAD(NODE_CONSTRUCTOR, SYMBOL_CONS);
}

// In weak head normal form, without following an indirection.
static inline bool value_is_evaluated(Value value)
{
    return !value_is_node(value) || node_kind(value_node(value)) < NODE_THUNK;
}

// Points a whole chain of indirections at its end, and returns that.
Value node_shorten(Node *indirection);

static inline Value value_resolve(Value value)
{
    if (!value_is(value, NODE_INDIRECTION))
        return value;
    Value target = value_node(value)->fields[0];
    return G_UNLIKELY(value_is(target, NODE_INDIRECTION)) ? node_shorten(value_node(value)) : target;
}

// The caller sets the fields, which start as NO_VALUE.
static inline Node *node_new(NodeKind kind, uint32_t number, size_t fields)
{
    Node *node = heap_allocate_small(sizeof(Node) + sizeof(Value) * MAX(fields, 1));
    node->head = NODE_HEAD(kind, number);
    return node;
}

// A module's own struct that starts with a Record can stand in a field. Everything else takes it for a closed value.
typedef struct {
    uint64_t header;
} Record;

static inline void *record_new(size_t bytes)
{
    Node *node = heap_allocate_small(bytes);
    *node = (Node){.head = NODE_HEAD(NODE_RECORD, 0), .closed = true};
    return node;
}

// clang-format off
static inline Value value_of_record(const void *record) { return (Value)record; }
static inline void *value_record(Value value)           { return (void *)value; }
// clang-format on

// Makes a black hole, a variable or a pending node stand for `value`.
static inline void node_redirect(Node *node, Value value)
{
    node->head = NODE_HEAD(NODE_INDIRECTION, 0);
    node->fields[0] = value;
}

// How many of a node's fields are edges of the graph.
static inline uint32_t node_size(const Symbols *symbols, const Node *node)
{
    switch (node_kind(node)) {
    case NODE_CONSTRUCTOR:
    case NODE_THUNK:
        return symbols_get(symbols, node_number(node))->arity;
    case NODE_ARRAY:
        return node_number(node);
    case NODE_INDIRECTION:
        return 1;
    default:
        return 0;
    }
}

// The symbol of an atom, a constructor, a thunk or a black hole; otherwise NULL.
const Symbol *value_symbol(const Symbols *symbols, Value value);

// How many fields of a constructor are not yet evaluated; 0 for any other value.
uint32_t value_count_thunks(const Symbols *symbols, Value value);

// Applies `symbol` to as many `fields` as it takes: a value, or for a function's symbol a thunk.
Value value_build(const Symbol *symbol, const Value *fields);

Value value_cons(Value head, Value tail);

// The characters of `length` bytes of valid UTF-8, in front of the list `tail`.
Value value_of_text(const char *text, size_t length, Value tail);

// Appends an evaluated list of characters as UTF-8. Returns false, having appended a part, if it is anything else.
bool value_append_text(GString *text, Value list);

// A growable array that keeps its values alive. It starts zeroed, and must itself lie where the collector looks: on
// the C stack or in a scanned block.
typedef struct {
    Value *items;
    size_t count, capacity;
} Values;

void values_grow(Values *values);

static inline void values_push(Values *values, Value value)
{
    if (values->count == values->capacity)
        values_grow(values);
    values->items[values->count++] = value;
}

static inline Value values_pop(Values *values)
{
    Value value = values->items[--values->count];
    values->items[values->count] = NO_VALUE;
    return value;
}

// Drops all but the first `count`.
void values_truncate(Values *values, size_t count);
