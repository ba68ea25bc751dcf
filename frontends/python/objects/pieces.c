#include "frontends/python/objects/pieces.h"

Pieces *pieces_new(void)
{
    Pieces *pieces = g_new(Pieces, 1);
    *pieces = (Pieces){PyList_New(0), g_hash_table_new(NULL, NULL), g_ptr_array_new(), PyList_New(0)};
    if (!pieces->list || !pieces->held)
        g_clear_pointer(&pieces, pieces_free);
    return pieces;
}

void pieces_free(Pieces *pieces)
{
    if (!pieces)
        return;
    g_hash_table_unref(pieces->numbers);
    g_ptr_array_unref(pieces->bulks);
    Py_XDECREF(pieces->list);
    Py_XDECREF(pieces->held);
    g_free(pieces);
}

void bulk_free(Bulk *bulk)
{
    if (!bulk)
        return;
    pieces_free(bulk->pieces);
    Py_XDECREF(bulk->hash);
    Py_XDECREF(bulk->identified);
    Py_XDECREF(bulk->copy);
    g_free(bulk);
}

static uint32_t number_in(const Pieces *pieces, PyObject *object)
{
    return pieces ? GPOINTER_TO_UINT(g_hash_table_lookup(pieces->numbers, object)) : 0;
}

PiecePlace pieces_find(const Pieces *pieces, PyObject *object)
{
    for (guint i = 0; pieces && i < pieces->bulks->len; i++) {
        const Bulk *bulk = pieces->bulks->pdata[i];
        uint32_t number = number_in(bulk->pieces, object);
        if (number || bulk->value == object)
            return (PiecePlace)(i + 1) << 32 | number;
    }
    return number_in(pieces, object);
}

PyObject *pieces_at(const Pieces *pieces, PiecePlace place)
{
    uint32_t which = place >> 32, number = (uint32_t)place;
    if (!pieces || which > pieces->bulks->len)
        return NULL;
    const Bulk *bulk = which ? pieces->bulks->pdata[which - 1] : NULL;
    if (bulk && number == 0)
        return bulk->value;
    pieces = bulk ? bulk->pieces : pieces;
    return pieces && number && number <= PyList_GET_SIZE(pieces->list) ? PyList_GET_ITEM(pieces->list, number - 1)
                                                                       : NULL;
}

static Py_ssize_t piece_count(const Bulk *bulk)
{
    return bulk->pieces ? PyList_GET_SIZE(bulk->pieces->list) : 0;
}

static bool overlap(const Bulk *smaller, const Bulk *larger)
{
    bool found = number_in(larger->pieces, smaller->value) || number_in(smaller->pieces, larger->value);
    for (Py_ssize_t i = 0; !found && i < piece_count(smaller); i++)
        found = number_in(larger->pieces, PyList_GET_ITEM(smaller->pieces->list, i));
    return found;
}

bool bulks_overlap(const Pieces *pieces)
{
    for (guint i = 0; pieces && i < pieces->bulks->len; i++) {
        for (guint j = 0; j < i; j++) {
            const Bulk *one = pieces->bulks->pdata[i], *other = pieces->bulks->pdata[j];
            if (piece_count(one) < piece_count(other) ? overlap(one, other) : overlap(other, one))
                return true;
        }
    }
    return false;
}
