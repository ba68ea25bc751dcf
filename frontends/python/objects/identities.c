// Numbers the objects in a snapshot that have an identity, so that a stored result can name one in another process.
#include "frontends/python/objects/holders.h"

static bool has_identity(PyObject *object)
{
    return object && !is_atom(object) && !is_bare_container(object) && object_kind(object) != OBJECT_VALUE;
}

// The items of a set come in another order in each process, so they are left out, with all that only they lead to.
static void number_identities(State *state)
{
    GPtrArray *identities = g_ptr_array_new();
    GHashTable *numbers = g_hash_table_new(NULL, NULL);
    g_autofree bool *is_met = g_new0(bool, state->holders->len);
    g_autoptr(GArray) queue = g_array_new(false, true, sizeof(uint32_t));
    g_array_set_size(queue, 1);
    for (guint next = 0; next < queue->len; next++) {
        const Holder *holder = holder_at(state, g_array_index(queue, uint32_t, next));
        for (uint32_t i = 0; i < (holder->items == ITEMS_SET ? holder->header : holder->count); i++) {
            PyObject *part = parts_of(state, holder)[i];
            uint32_t link = link_at(state, holder, i);
            if (link && !is_met[link])
                g_array_append_val(queue, link);
            is_met[link] = true;
            if (has_identity(part) && !g_hash_table_contains(numbers, part)) {
                g_ptr_array_add(identities, part);
                g_hash_table_insert(numbers, part, GUINT_TO_POINTER(identities->len));
            }
        }
    }
    g_clear_pointer(&state->identities, g_ptr_array_unref); // another thread may have been quicker
    g_clear_pointer(&state->identity_numbers, g_hash_table_unref);
    state->identities = identities;
    state->identity_numbers = numbers;
}

size_t state_number_of(State *state, PyObject *object)
{
    if (!state->identities)
        number_identities(state);
    return GPOINTER_TO_SIZE(g_hash_table_lookup(state->identity_numbers, object));
}

PyObject *state_object_at(State *state, size_t number)
{
    if (!state->identities)
        number_identities(state);
    return number > 0 && number <= state->identities->len ? state->identities->pdata[number - 1] : NULL;
}
