// The snapshots of the large values that were asked about last. Checking one is many times cheaper than taking it, and
// it keeps its digest.
#include "frontends/python/objects/holders.h"

enum { MOST_RECENT = 80, FEWEST_PARTS = 2000, SHORTEST_TEXT = 1 << 15 };

static GQueue recent = G_QUEUE_INIT; // references to states, the latest first

static PyObject *value_in(const State *state)
{
    return state->parts.items[0];
}

static bool is_large(const State *state)
{
    if (state->parts.count >= FEWEST_PARTS)
        return true;
    for (size_t i = 0; i < state->parts.count; i++) {
        PyObject *part = state->parts.items[i];
        if (part && (PyUnicode_CheckExact(part) || PyBytes_CheckExact(part)) && PyObject_Length(part) >= SHORTEST_TEXT)
            return true;
    }
    return false;
}

// Takes the snapshot of `value` out of the queue, and drops those of values that nothing else refers to.
static State *take(PyObject *value)
{
    State *found = NULL;
    GSList *dead = NULL;
    for (GList *each = recent.head, *next; each; each = next) {
        State *state = each->data;
        next = each->next;
        if (value_in(state) == value && !found)
            found = state;
        else if (Py_REFCNT(value_in(state)) == 1)
            dead = g_slist_prepend(dead, state);
        else
            continue;
        g_queue_delete_link(&recent, each);
    }
    g_slist_free_full(dead, (GDestroyNotify)Py_DecRef); // this may run any code, so it comes last
    return found;
}

State *state_of(PyObject *value)
{
    State *state = take(value);
    if (state) // another thread may want it while it is being checked
        g_queue_push_head(&recent, Py_NewRef(state));
    if (state && state_is_current(state))
        return state;
    if (state && g_queue_remove(&recent, state))
        Py_DECREF(state);
    Py_XDECREF(state);

    state = state_new(value, STATE_UNBOUNDED);
    if (state && is_large(state))
        g_queue_push_head(&recent, Py_NewRef(state));
    if (recent.length > MOST_RECENT)
        Py_DecRef(g_queue_pop_tail(&recent));
    return state;
}

void states_forget(void)
{
    while (recent.length > 0)
        Py_DecRef(g_queue_pop_tail(&recent));
}
