// The walk counts the references that the result has to each of its parts, as Python's collector does. A part with more
// references than those is *exposed*, and so is all that it leads to.
#include "frontends/python/objects/ownership.h"

#include "frontends/python/exceptions.h"
#include "frontends/python/objects/kinds.h"
#include "frontends/python/objects/state.h"

typedef struct {
    PyObject *object;  // a reference
    Py_ssize_t inside; // how many references to it the result accounts for
    bool is_kept, is_exposed;
} Part;

typedef struct {
    ResultOrigin origin;
    GArray *parts;
    GHashTable *numbers; // from an object to its number among the parts, from 1
    PyObject *read;      // a list of the snapshots of what the call read, or NULL
    GArray *exposed;     // the numbers of exposed parts whose own parts are yet to be marked
} Survey;

static Part *part_at(const Survey *survey, guint index)
{
    return &g_array_index(survey->parts, Part, index);
}

static int count_reference(PyObject *object, void *data)
{
    Survey *survey = data;
    if (is_atom(object) || PyType_Check(object) || PyModule_Check(object))
        return 0;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(survey->numbers, object));
    if (!number) {
        g_array_append_val(survey->parts, ((Part){.object = Py_NewRef(object), .inside = 1}));
        g_hash_table_insert(survey->numbers, object, GUINT_TO_POINTER(number = survey->parts->len));
    }
    part_at(survey, number - 1)->inside++;
    return 0;
}

static int expose(PyObject *object, void *data)
{
    Survey *survey = data;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(survey->numbers, object));
    if (number && !part_at(survey, number - 1)->is_exposed) {
        part_at(survey, number - 1)->is_exposed = true;
        g_array_append_val(survey->exposed, number);
    }
    return 0;
}

static void visit_parts(Survey *survey, Part part, visitproc visit)
{
    PyObject *object = part.object;
    if (!part.is_kept && !PyFunction_Check(object) && object_kind(object) != OBJECT_TOOL && PyObject_IS_GC(object))
        Py_TYPE(object)->tp_traverse(object, visit, survey);
}

static bool is_kept(const Survey *survey, PyObject *object)
{
    if (pieces_find(survey->origin.pieces, object) ||
        (!is_bare_container(object) && object_kind(object) == OBJECT_VALUE))
        return true;
    for (Py_ssize_t i = 0; survey->read && i < PyList_GET_SIZE(survey->read); i++) {
        State *state = (State *)PyList_GET_ITEM(survey->read, i);
        if (state_contains(state, object) || (!is_bare_container(object) && state_number_of(state, object)))
            return true;
    }
    return false;
}

static int stop_at_state(PyObject *part, G_GNUC_UNUSED void *unused)
{
    return !PyType_Check(part) && !(PyDict_CheckExact(part) && PyDict_GET_SIZE(part) == 0);
}

// Whether the object is a *marker*: one with no state, such as a bare `object()`.
static bool is_marker(PyObject *object)
{
    const ClassLayout *layout = layout_of(Py_TYPE(object));
    return !layout->is_hidden && !layout->reader &&
           !(PyObject_IS_GC(object) && Py_TYPE(object)->tp_traverse(object, stop_at_state, NULL));
}

// Decides whether a copy of the result keeps a part that is not known to be older than the call, and sets `is_kept`.
// Returns false if that cannot be told.
static bool judge(const Survey *survey, Part *part)
{
    PyObject *object = part->object;
    const ClassLayout *layout = layout_of(Py_TYPE(object));
    if (!part->is_exposed) // a function cannot be copied, and callers must not share the variables of a new one
        return !PyFunction_Check(object) || !PyFunction_GET_CLOSURE(object);
    if (layout->kind == OBJECT_CONTAINER || layout->kind == OBJECT_ARRAY)
        return true;
    if (layout->kind == OBJECT_RECORD)
        return survey->read || !layout->is_users;
    part->is_kept = layout->kind == OBJECT_TOOL || layout->kind == OBJECT_CODE || is_marker(object);
    return part->is_kept;
}

static void mark_exposed(Survey *survey)
{
    for (guint i = survey->origin.is_sole ? 0 : 1; i < survey->parts->len; i++)
        if (Py_REFCNT(part_at(survey, i)->object) > part_at(survey, i)->inside)
            expose(part_at(survey, i)->object, survey);
    for (guint i = 0; i < survey->exposed->len; i++)
        visit_parts(survey, *part_at(survey, g_array_index(survey->exposed, guint, i) - 1), expose);
}

static void part_clear(void *part)
{
    Py_DECREF(((Part *)part)->object);
}

static void take_survey(Survey *survey, PyObject *result)
{
    g_array_set_size(survey->parts, 0);
    g_array_set_size(survey->exposed, 0);
    g_hash_table_remove_all(survey->numbers);
    count_reference(result, survey);
    for (guint i = 0; i < survey->parts->len; i++) {
        part_at(survey, i)->is_kept = is_kept(survey, part_at(survey, i)->object);
        visit_parts(survey, *part_at(survey, i), count_reference);
    }
    mark_exposed(survey);
}

// Whether some part may be older than the call without being known to be.
static bool is_in_doubt(const Survey *survey)
{
    for (guint i = 0; i < survey->parts->len; i++)
        if (!part_at(survey, i)->is_kept && (part_at(survey, i)->is_exposed || (i == 0 && !survey->origin.is_sole)))
            return true;
    return false;
}

static PyObject *snapshots_of(PyObject *reading)
{
    PyObject *values = PyObject_GetAttrString(reading, "existing");
    PyObject *read = values ? PySequence_List(values) : NULL;
    Py_XDECREF(values);
    for (Py_ssize_t i = 0; read && i < PyList_GET_SIZE(read); i++) {
        PyObject *state = (PyObject *)state_of(PyList_GET_ITEM(read, i));
        if (!state || PyList_SetItem(read, i, state) < 0)
            Py_CLEAR(read);
    }
    exception_discard();
    return read;
}

PyObject *kept_objects(PyObject *result, ResultOrigin origin)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    g_autoptr(GArray) exposed = g_array_new(false, false, sizeof(guint));
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_array_set_clear_func(parts, part_clear);
    Survey survey = {.origin = origin, .parts = parts, .numbers = numbers, .exposed = exposed};
    take_survey(&survey, result);
    if (origin.reading && is_in_doubt(&survey) && (survey.read = snapshots_of(origin.reading)))
        take_survey(&survey, result);

    PyObject *kept = PyList_New(0);
    for (guint i = 0; kept && i < parts->len; i++) {
        Part *part = part_at(&survey, i);
        if ((!part->is_kept && !judge(&survey, part)) || (part->is_kept && PyList_Append(kept, part->object) < 0))
            Py_CLEAR(kept);
    }
    exception_discard();
    Py_XDECREF(survey.read);
    return kept;
}
