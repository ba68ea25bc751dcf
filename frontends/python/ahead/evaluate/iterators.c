// Iteration. Sequences get cursors, and the program's own iterators get twins, so no real iterator is ever advanced.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/ahead/evaluate/frames.h"
#include "frontends/python/module.h"

enum { UNDECIDED_ITEMS = 8 }; // after that many, the rest of a sequence is taken in one piece

PyObject *new_list(Scout *scout)
{
    return overlay_own(scout, PyList_New(0));
}

PyObject *cursor_new(Scout *scout, PyObject *sequence, PyObject *index)
{
    index = index ? index : scout_need(scout, PyLong_FromLong(0));
    if (!sequence || !index)
        return NULL;
    Cursor *cursor = token_new(scout, &cursor_type);
    cursor->sequence = sequence;
    cursor->index = ARENA_NEW(scout->arena, Cell, 1);
    *cursor->index = cell_new(scout, index);
    return &cursor->ob_base;
}

static PyObject *make_twin(Scout *scout, void *object)
{
    if (PyGen_Check((PyObject *)object) || PyAsyncGen_CheckExact((PyObject *)object))
        return frames_generator(scout, object);
    PyObject *twin = invoke_aside(scout, treatment_of(scout, object)->twin, ARGUMENTS(object));
    return twin || scout_has_stopped(scout) ? twin : unknown_because(scout, Py_TYPE((PyObject *)object)->tp_name, NULL);
}

PyObject *twin_of(Scout *scout, PyObject *object)
{
    if (!treatment_of(scout, object)->twin && !PyGen_Check(object) && !PyAsyncGen_CheckExact(object))
        return object;
    Shadow *shadow = shadow_of(scout, object);
    if (shadow->lost.value)
        return shadow->lost.value;
    if (!shadow->twin) { // it outlasts any trial
        Trial *trial = g_steal_pointer(&scout->trial);
        shadow->twin = paths_before_all(scout, make_twin, object);
        scout->trial = trial;
    }
    return shadow->twin;
}

static bool is_indexed(PyObject *object, Shape shape)
{
    return shape == SHAPE_LIST || shape == SHAPE_TUPLE || PyUnicode_CheckExact(object) || PyRange_Check(object) ||
           PyBytes_CheckExact(object);
}

PyObject *iterate(Scout *scout, PyObject *iterable, bool is_async)
{
    if (is_unknown(iterable))
        return unknown_result(scout, iterable, ARGUMENTS(iterable));
    if (is_token(iterable) || PyGen_Check(iterable) || PyAsyncGen_CheckExact(iterable))
        return iterable;
    const Treatment *kind = treatment_of(scout, iterable);
    if (is_indexed(iterable, kind->shape) && !kind->is_active)
        return cursor_new(scout, iterable, NULL);
    if (kind->shape == SHAPE_DICT || kind->shape == SHAPE_SET || kind->shape == SHAPE_VIEW ||
        kind->shape == SHAPE_ARRAY) {
        PyObject *contents = contents_of(scout, iterable);
        if (is_unavailable(contents))
            return contents ? unknown_result(scout, contents, ARGUMENTS(iterable)) : NULL;
        return cursor_new(scout, overlay_own_parts(scout, PySequence_List(contents)), NULL);
    }
    if (kind->twin && PyIter_Check(iterable))
        return iterable;
    const char *name = is_async ? "__aiter__" : "__iter__";
    if (kind->twin || class_attribute(scout, Py_TYPE(iterable), name_of(name)))
        return invoke_special(scout, iterable, name, &(Arguments){0});
    if (kind->is_users && followed_method(scout, iterable, "__getitem__"))
        return invoke(scout, library_function(scout, "by_index"), ARGUMENTS(iterable));
    return unknown_because(scout, Py_TYPE(iterable)->tp_name, ARGUMENTS(iterable));
}

typedef struct {
    const Cause *cause;
    PyObject *source;
    Sink *sink;
} RestOfItems;

static PyObject *give_unknown_item(Scout *scout, void *data)
{
    const RestOfItems *rest = data;
    return rest->sink->take(scout, rest->sink, unknown_new(scout, rest->cause, ARGUMENTS(rest->source)));
}

PyObject *for_unknown_items(Scout *scout, const Cause *cause, PyObject *source, Sink *sink)
{
    return paths_repeat(scout, cause, give_unknown_item, &(RestOfItems){cause, source, sink});
}

static PyObject *lose_position(Scout *scout, Cursor *cursor, const Cause *cause, Sink *sink)
{
    cell_set(scout, cursor->index, unknown_new(scout, cause, NULL));
    return for_unknown_items(scout, cause, cursor->sequence, sink);
}

static PyObject *run_cursor(Scout *scout, Cursor *cursor, Sink *sink)
{
    uint32_t era = scout->era;
    for (int undecided = 0; scout_spend(scout, 1);) {
        PyObject *index = cursor->index->value, *tail;
        PyObject *known = overlay_known_part(scout, cursor->sequence, &tail);
        if (is_unknown(index) || is_unknown(known))
            return lose_position(scout, cursor, cause_of(is_unknown(index) ? index : known), sink);
        Py_ssize_t at = PyLong_AsSsize_t(index), length = PyObject_Length(known);
        if (length < 0) { // a range of more items than can be counted
            exception_discard();
            length = PY_SSIZE_T_MAX;
        }
        if (at >= length)
            return tail ? lose_position(scout, cursor, cause_of(tail), sink) : Py_None;
        const Cause *cause = paths_left_since(scout, era);
        if (cause && ++undecided > UNDECIDED_ITEMS)
            return lose_position(scout, cursor, cause, sink);

        PyObject *item = scout_need(scout, PySequence_GetItem(known, at));
        PyObject *next = item ? scout_need(scout, PyLong_FromSsize_t(at + 1)) : NULL;
        if (!next)
            return NULL;
        cell_set(scout, cursor->index, next);
        if (!sink->take(scout, sink, item))
            return NULL;
    }
    return scout_stop(scout, NULL);
}

// An iterator that is written as a class.
static PyObject *run_steps(Scout *scout, PyObject *iterator, bool is_async, Sink *sink)
{
    for (uint32_t era = scout->era; !paths_left_since(scout, era);) {
        scout->stepping++;
        PyObject *item = invoke_special(scout, iterator, is_async ? "__anext__" : "__next__", &(Arguments){0});
        item = item && is_async ? run_await(scout, item) : item;
        scout->stepping--;
        if (!item)
            return scout->flow == FLOW_RAISE && ends_iteration(scout->carried) ? Py_None : NULL;
        if (!sink->take(scout, sink, item))
            return NULL;
    }
    const Cause *cause = paths_cause(scout);
    overlay_lose(scout, iterator, cause, NULL);
    return for_unknown_items(scout, cause, iterator, sink);
}

PyObject *for_each(Scout *scout, PyObject *iterator, Sink *sink)
{
    PyObject *twin = twin_of(scout, iterator);
    if (!twin)
        return NULL;
    if (Py_IS_TYPE(twin, &generator_type) && scout->trial && ((Generator *)twin)->activation->trial != scout->trial)
        return trial_give_up(scout); // the trial could not be left from inside it
    if (Py_IS_TYPE(twin, &generator_type))
        return generator_run(scout, (Generator *)twin, sink);
    if (twin != iterator && scout->descending && Py_IS_TYPE(twin, &cursor_type)) // it cannot be what is running
        return scout_stop(scout, "a call from C");
    if (twin != iterator && !is_unknown(twin))
        return (twin = iterate(scout, twin, false)) ? for_each(scout, twin, sink) : NULL;
    if (treatment_of(scout, twin)->shape == SHAPE_STATE)
        return (twin = iterate(scout, twin, false)) && twin != iterator ? for_each(scout, twin, sink)
                                                                        : scout_stop(scout, "iter");
    if (Py_IS_TYPE(twin, &cursor_type))
        return run_cursor(scout, (Cursor *)twin, sink);
    bool is_async = followed_method(scout, twin, "__anext__");
    if (is_async || followed_method(scout, twin, "__next__"))
        return run_steps(scout, twin, is_async, sink);

    if (scout->descending && !frames_finish(scout, NULL))
        return NULL;
    PyObject *items = is_unknown(twin) ? twin : run_unknown_code(scout, Py_TYPE(twin)->tp_name, ARGUMENTS(twin));
    if (!items || !for_unknown_items(scout, branch_cause(scout, items), items, sink))
        return NULL;
    return unknown_new(scout, cause_of(items), NULL);
}

typedef struct {
    Sink sink;
    Landing found;
} FirstItem;

static PyObject *take_first(Scout *scout, Sink *sink, PyObject *item)
{
    return scout_jump(scout, &((FirstItem *)sink)->found, item);
}

PyObject *take_next(Scout *scout, PyObject *iterator, PyObject *otherwise)
{
    FirstItem first = {.sink = {take_first}};
    PyObject *returned = for_each(scout, iterator, &first.sink);
    if (returned && !otherwise) {
        PyObject *stop = scout_need(scout, PyObject_CallOneArg(PyExc_StopIteration, returned));
        return paths_land(scout, &first.found, stop ? scout_raise(scout, stop) : NULL);
    }
    return paths_land(scout, &first.found, returned ? otherwise : NULL);
}

typedef struct {
    Sink sink;
    PyObject *list;
} Appender;

static PyObject *append_item(Scout *scout, Sink *sink, PyObject *item)
{
    return overlay_append(scout, ((Appender *)sink)->list, item) ? Py_None : NULL;
}

PyObject *extend_list(Scout *scout, PyObject *list, PyObject *iterable)
{
    if (iterable == list && !(iterable = list_of(scout, list)))
        return NULL;
    PyObject *iterator = iterate(scout, iterable, false);
    return iterator && for_each(scout, iterator, &(Appender){{append_item}, list}.sink) ? Py_None : NULL;
}

PyObject *list_of(Scout *scout, PyObject *iterable)
{
    if (is_unknown(iterable) && !scout->descending)
        return unknown_pure(scout, iterable, ARGUMENTS(iterable));
    PyObject *contents = PyList_CheckExact(iterable) ? overlay_contents(scout, iterable) : iterable;
    if (PyList_CheckExact(contents) || PyTuple_CheckExact(contents))
        return overlay_own(scout, PySequence_List(contents));

    bool under_way = scout->descending;
    PyObject *list = new_list(scout);
    if (!list || !extend_list(scout, list, iterable))
        return NULL;
    // The items that CPython has taken so far lie on the C stack.
    return under_way ? unknown_because(scout, "a collection that CPython is filling", ARGUMENTS(list)) : list;
}
