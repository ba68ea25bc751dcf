#include "core/symbols.h"

#include "core/heap.h"

static const Symbol built_in[] = {
    [SYMBOL_FALSE] = {.name = "False", .rank = 0, .siblings = 2},
    [SYMBOL_TRUE] = {.name = "True", .rank = 1, .siblings = 2},
    [SYMBOL_NIL] = {.name = "[]", .rank = 0, .siblings = 2},
    [SYMBOL_CONS] = {.name = ":", .rank = 1, .siblings = 2, .arity = 2, .notation = NOTATION_INFIX, .precedence = 5},
    [SYMBOL_UNIT] = {.name = "()", .rank = 0, .siblings = 1, .notation = NOTATION_TUPLE},
    [SYMBOL_LT] = {.name = "LT", .rank = 0, .siblings = 3},
    [SYMBOL_EQ] = {.name = "EQ", .rank = 1, .siblings = 3},
    [SYMBOL_GT] = {.name = "GT", .rank = 2, .siblings = 3},
};

static Symbol *add_copy(Symbols *symbols, const Symbol *model)
{
    Symbol *symbol = arena_copy(symbols->arena, model, sizeof *model);
    symbol->id = symbols->all->len;
    g_ptr_array_add(symbols->all, symbol);
    return symbol;
}

static guint hash_look(gconstpointer symbol)
{
    return g_str_hash(((const Symbol *)symbol)->name);
}

static gboolean look_alike(gconstpointer first, gconstpointer second)
{
    const Symbol *left = first;
    const Symbol *right = second;
    return g_str_equal(left->name, right->name) && left->arity == right->arity && left->rank == right->rank &&
           left->siblings == right->siblings;
}

void symbols_tell_apart(Symbols *symbols, Symbol *constructor)
{
    const Symbol *latest = g_hash_table_lookup(symbols->looks, constructor);
    constructor->lookalikes = latest ? latest->lookalikes + 1 : 0;
    g_hash_table_add(symbols->looks, constructor);
}

Symbols *symbols_new(void)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){.arena = arena_new(),
                         .all = g_ptr_array_new(),
                         .tuples = g_hash_table_new(NULL, NULL),
                         .looks = g_hash_table_new(hash_look, look_alike),
                         .selectors = heap_weak_array_new()};
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        symbols_tell_apart(symbols, add_copy(symbols, &built_in[i]));
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    g_hash_table_unref(symbols->tuples);
    g_hash_table_unref(symbols->looks);
    heap_weak_array_free(symbols->selectors);
    g_ptr_array_unref(symbols->all);
    arena_free(symbols->arena);
    g_free(symbols);
}

Symbol *symbols_add(Symbols *symbols, SymbolRole role, const char *name, uint32_t arity)
{
    return add_copy(symbols, &(Symbol){.name = arena_string(symbols->arena, name), .role = role, .arity = arity});
}

Symbol *symbols_tuple(Symbols *symbols, uint32_t size)
{
    if (size == 0)
        return symbols_get(symbols, SYMBOL_UNIT);
    Symbol *tuple = g_hash_table_lookup(symbols->tuples, GUINT_TO_POINTER(size));
    if (tuple)
        return tuple;

    g_autofree char *commas = g_strnfill(size - 1, ',');
    const char *name = arena_printf(symbols->arena, "(%s)", commas);
    tuple = add_copy(symbols, &(Symbol){.name = name, .arity = size, .notation = NOTATION_TUPLE, .siblings = 1});
    g_hash_table_insert(symbols->tuples, GUINT_TO_POINTER(size), tuple);
    return tuple;
}
