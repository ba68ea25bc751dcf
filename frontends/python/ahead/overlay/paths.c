#include "frontends/python/ahead/overlay/paths.h"

#include "frontends/python/ahead/overlay/overlay.h"
#include "frontends/python/ahead/overlay/values.h"

enum { MOST_PASSES = 5 };

typedef struct {
    Cell *cell;
    PyObject *old;
} CellChange;

// A path that has been put aside. Its state is that of the trail up to `mark`, except for the cells in `differences`.
typedef struct {
    const Landing *target;
    PyObject *value;
    const Cause *cause;
    uint32_t era;
    guint mark;
    GHashTable *differences;
} AsidePath;

static void path_free(void *data)
{
    AsidePath *path = data;
    g_hash_table_unref(path->differences);
    g_free(path);
}

void paths_open(Scout *scout)
{
    scout->paths = g_ptr_array_new_with_free_func(path_free);
    scout->trail = g_array_new(false, false, sizeof(CellChange));
    scout->era = 1;
}

void paths_close(Scout *scout)
{
    g_ptr_array_unref(scout->paths);
    g_array_unref(scout->trail);
}

static AsidePath *path_at(const Scout *scout, guint index)
{
    return g_ptr_array_index(scout->paths, index);
}

static AsidePath *newest(const Scout *scout)
{
    return scout->paths->len > 0 ? path_at(scout, scout->paths->len - 1) : NULL;
}

PyObject *paths_before_all(Scout *scout, ScoutStep *step, void *data)
{
    Scout outer = *scout;
    paths_open(scout);
    PyObject *outcome = step(scout, data);
    paths_close(scout);
    scout->paths = outer.paths;
    scout->trail = outer.trail;
    scout->era = MAX(scout->era, outer.era);
    return outcome;
}

const Cause *paths_cause(const Scout *scout)
{
    return paths_left_since(scout, 0);
}

const Cause *paths_left_since(const Scout *scout, uint32_t era)
{
    const AsidePath *path = newest(scout);
    return path && path->era >= era ? path->cause : NULL;
}

bool paths_share(const Scout *scout, uint32_t born)
{
    return paths_left_since(scout, born) != NULL;
}

Cell cell_new(const Scout *scout, PyObject *value)
{
    return (Cell){.value = value, .born = scout->era};
}

static void put(Scout *scout, Cell *cell, PyObject *value)
{
    cell->value = value;
    if (cell->is_entry)
        overlay_write_through(scout, cell);
}

void cell_set(Scout *scout, Cell *cell, PyObject *value)
{
    if (paths_share(scout, cell->born))
        g_array_append_val(scout->trail, ((CellChange){cell, cell->value}));
    put(scout, cell, value);
}

static AsidePath *put_aside(Scout *scout, const Cause *cause, const Landing *target, PyObject *value)
{
    AsidePath *path = g_new(AsidePath, 1);
    *path = (AsidePath){target, value, cause, scout->era++, scout->trail->len, g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(scout->paths, path);
    return path;
}

static void note_difference(AsidePath *path, Cell *cell, PyObject *value)
{
    if (cell->born <= path->era && !g_hash_table_contains(path->differences, cell))
        g_hash_table_insert(path->differences, cell, value);
}

static void undo_last_change(Scout *scout)
{
    guint last = scout->trail->len - 1;
    CellChange change = g_array_index(scout->trail, CellChange, last);
    for (guint i = 0; i < scout->paths->len; i++) {
        AsidePath *path = path_at(scout, i);
        if (path->mark > last) {
            note_difference(path, change.cell, change.cell->value);
            path->mark = last;
        }
    }
    put(scout, change.cell, change.old);
    g_array_set_size(scout->trail, last);
}

// Takes a path from those put aside, and returns its differences.
static GHashTable *remove_path(Scout *scout, AsidePath *path)
{
    GHashTable *differences = g_hash_table_ref(path->differences);
    g_ptr_array_remove(scout->paths, path);
    if (scout->paths->len == 0)
        g_array_set_size(scout->trail, 0);
    return differences;
}

// Gives up the current state for that of `path`, and returns the path's value.
static PyObject *switch_to(Scout *scout, AsidePath *path)
{
    PyObject *carried = path->value;
    while (scout->trail->len > path->mark)
        undo_last_change(scout);

    g_autoptr(GHashTable) differences = remove_path(scout, path);
    GHashTableIter each;
    void *cell, *value;
    for (g_hash_table_iter_init(&each, differences); g_hash_table_iter_next(&each, &cell, &value);)
        cell_set(scout, cell, value);
    return carried;
}

// A variable that is unbound on one path has the other's value: reading it there would raise.
static PyObject *join_values(Scout *scout, const Cause *cause, PyObject *one, PyObject *other)
{
    if (!one || !other)
        return one ? one : other;
    return are_equal(one, other) ? one : unknown_new(scout, cause, ARGUMENTS(one, other));
}

static void join_cell(Scout *scout, const Cause *cause, Cell *cell, PyObject *other)
{
    PyObject *joined = cell->is_entry && overlay_presence_differs(cell, other)
                           ? overlay_doubt_entry(scout, cause, cell, other)
                           : join_values(scout, cause, cell->value, other);
    scout->losses += is_unknown(joined) && !is_unknown(other);
    if (joined != cell->value)
        cell_set(scout, cell, joined);
}

static PyObject *join(Scout *scout, AsidePath *path, PyObject *outcome)
{
    scout->steps += scout->trail->len - path->mark;
    for (guint i = path->mark; i < scout->trail->len; i++) {
        const CellChange *change = &g_array_index(scout->trail, CellChange, i);
        note_difference(path, change->cell, change->old);
    }
    const Cause *cause = path->cause;
    outcome = join_values(scout, cause, outcome, path->value);

    g_autoptr(GHashTable) differences = remove_path(scout, path);
    GHashTableIter each;
    void *cell, *value;
    for (g_hash_table_iter_init(&each, differences); g_hash_table_iter_next(&each, &cell, &value);)
        if (((Cell *)cell)->value != value)
            join_cell(scout, cause, cell, value);
    return outcome;
}

bool ends_iteration(PyObject *exception)
{
    return PyErr_GivenExceptionMatches(exception, PyExc_StopIteration) ||
           PyErr_GivenExceptionMatches(exception, PyExc_StopAsyncIteration);
}

static bool is_normal_exit(PyObject *exception)
{
    if (!PyObject_TypeCheck(exception, (PyTypeObject *)PyExc_SystemExit))
        return false;
    PyObject *code = ((PySystemExitObject *)exception)->code;
    return !code || code == Py_None || (PyLong_CheckExact(code) && PyObject_Not(code));
}

// Leaves the current path, which has jumped or raised, for another. False if the scan ends instead.
static bool leave(Scout *scout, const Cause *cause)
{
    if (scout_has_stopped(scout))
        return false;
    if (scout->flow == FLOW_JUMP) {
        put_aside(scout, cause, scout->target, scout->carried);
        return true;
    }
    if (scout->stepping > 0 && ends_iteration(scout->carried)) {
        scout_await(scout, cause);
        return scout_stop(scout, "an iterator that ends by a result");
    }
    static const Landing EXIT;
    if (is_normal_exit(scout->carried))
        put_aside(scout, cause, &EXIT, Py_None);
    scout_assume(scout, cause);
    return true;
}

static AsidePath *find_path(const Scout *scout, const Landing *landing)
{
    for (guint i = scout->paths->len; i-- > 0;)
        if (path_at(scout, i)->target == landing)
            return path_at(scout, i);
    return NULL;
}

PyObject *paths_land(Scout *scout, const Landing *landing, PyObject *outcome)
{
    if (scout_has_stopped(scout))
        return NULL;
    if (!outcome && scout->flow == FLOW_JUMP && scout->target == landing)
        outcome = scout->carried;
    for (AsidePath *path; (path = find_path(scout, landing));) {
        if (outcome)
            outcome = join(scout, path, outcome);
        else if (leave(scout, path->cause))
            outcome = switch_to(scout, path);
        else
            return NULL;
    }
    return outcome;
}

PyObject *paths_fork(Scout *scout, const Cause *cause, ScoutStep *first, void *first_data, ScoutStep *second,
                     void *second_data)
{
    Landing end = {0};
    AsidePath *other = put_aside(scout, cause, NULL, NULL);
    PyObject *outcome = first(scout, first_data);
    if (outcome)
        scout_jump(scout, &end, outcome);
    if (!leave(scout, cause))
        return NULL;
    switch_to(scout, other);
    return paths_land(scout, &end, second(scout, second_data));
}

PyObject *paths_maybe(Scout *scout, const Cause *cause, ScoutStep *step, void *data)
{
    Landing end = {0};
    put_aside(scout, cause, &end, Py_None);
    return paths_land(scout, &end, step(scout, data));
}

PyObject *paths_repeat(Scout *scout, const Cause *cause, ScoutStep *step, void *data)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        Landing end = {0};
        put_aside(scout, cause, &end, Py_None);
        PyObject *outcome = step(scout, data);
        unsigned losses = scout->losses;
        if (!paths_land(scout, &end, outcome))
            return NULL;
        if (scout->losses == losses)
            return Py_None;
    }
    return scout_stop(scout, "a loop of unknown length");
}

// Runs `step` on a path that is on its way out, which then goes on as it was unless `step` says otherwise.
static PyObject *run_in_passing(Scout *scout, ScoutStep *step, void *data)
{
    Departure flow = scout->flow;
    const Landing *target = scout->target;
    PyObject *carried = scout->carried;
    if (!step(scout, data))
        return NULL;
    return flow == FLOW_JUMP ? scout_jump(scout, target, carried) : scout_raise(scout, carried);
}

static bool leaves_here(const Scout *scout, const Landing *target)
{
    return target && target->owner == scout->activation;
}

static AsidePath *find_leaving(const Scout *scout, uint32_t from_era, uint32_t to_era)
{
    for (guint i = scout->paths->len; i-- > 0 && path_at(scout, i)->era >= from_era;)
        if (path_at(scout, i)->era < to_era && leaves_here(scout, path_at(scout, i)->target))
            return path_at(scout, i);
    return NULL;
}

PyObject *paths_finalize(Scout *scout, uint32_t era, PyObject *outcome, ScoutStep *step, void *data)
{
    uint32_t now = scout->era;
    if (outcome)
        outcome = step(scout, data) ? outcome : NULL;
    else if (scout->flow == FLOW_RAISE || (scout->flow == FLOW_JUMP && leaves_here(scout, scout->target)))
        run_in_passing(scout, step, data);

    Landing end = {0};
    for (AsidePath *path; !scout_has_stopped(scout) && (path = find_leaving(scout, era, now)); outcome = NULL) {
        if (outcome)
            scout_jump(scout, &end, outcome);
        if (!leave(scout, path->cause))
            return NULL;
        const Landing *target = path->target;
        scout_jump(scout, target, switch_to(scout, path));
        run_in_passing(scout, step, data);
    }
    return paths_land(scout, &end, outcome);
}
