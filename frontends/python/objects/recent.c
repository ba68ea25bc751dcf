// Keeps the snapshots of the large values that were asked about most recently. Checking a snapshot is many times
// cheaper than taking one, and it keeps its digest.
#include "frontends/python/objects/holders.h"

enum { MOST_RECENT = 80, FEWEST_PARTS = 2000, SHORTEST_TEXT = 1 << 15, MOST_NOTED = 64 };

static GQueue recent = G_QUEUE_INIT; // references to states, the latest first

// The addresses of the arguments that `states_begin_wait` was given last, and of the objects near the top of those.
// They are only compared, so they need no references.
static const PyObject *noted[MOST_NOTED];
static size_t noted_count;
static uint64_t waits = 1;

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

static State *find_or_take(PyObject *value, bool is_guess)
{
    State *state = take(value);
    if (state) // another thread may want it while it is being checked
        g_queue_push_head(&recent, Py_NewRef(state));
    if (state && ((is_guess && state->is_trusted && state->checked_in == waits) || state_is_current(state)))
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

static State *checked(State *state)
{
    for (size_t i = 0; state && i < noted_count; i++)
        state->is_trusted |= noted[i] == value_in(state);
    if (state)
        state->checked_in = waits;
    return state;
}

State *state_of(PyObject *value)
{
    return checked(find_or_take(value, false));
}

State *state_foreseen(PyObject *value)
{
    return checked(find_or_take(value, true));
}

void state_trust(State *state)
{
    state->is_trusted = true;
}

static int note(PyObject *value, G_GNUC_UNUSED void *unused)
{
    if (noted_count < MOST_NOTED && !is_atom(value))
        noted[noted_count++] = value;
    return noted_count == MOST_NOTED;
}

void states_begin_wait(PyObject *arguments, PyObject *keywords)
{
    waits++;
    noted_count = 0;
    note(arguments, NULL);
    if (keywords)
        note(keywords, NULL);
    for (size_t i = 0; i < noted_count; i++) {
        PyObject *value = (PyObject *)noted[i];
        if (is_bare_container(value) && PyObject_Length(value) < MOST_NOTED)
            Py_TYPE(value)->tp_traverse(value, note, NULL);
    }
}

void states_forget(void)
{
    while (recent.length > 0)
        Py_DecRef(g_queue_pop_tail(&recent));
}
