// Code that the scout cannot see, and changes made through a value that it does not know. Either may touch whatever is
// reachable from what it is given, and is taken to touch nothing else.
#include "frontends/python/ahead/evaluate/evaluate.h"

enum { MOST_CALLBACKS = 16, DEEPEST_CALLBACK = 3 };

typedef struct {
    Scout *scout;
    GHashTable *seen;
    GPtrArray *found; // mutable objects and callables, in the order of the search
    GPtrArray *to_do;
} ReachSearch;

static int meet(PyObject *value, void *data)
{
    ReachSearch *search = data;
    if (value && !is_scalar(value) && g_hash_table_add(search->seen, value = overlay_identity(search->scout, value)))
        g_ptr_array_add(search->to_do, scout_hold(search->scout, value));
    return 0;
}

static void meet_contents(ReachSearch *search, PyObject *container)
{
    const Shadow *shadow = container ? shadow_find(search->scout, container) : NULL;
    PyObject *contents = shadow && shadow->copy ? shadow->copy : container;
    if (contents && PyObject_IS_GC(contents))
        Py_TYPE(contents)->tp_traverse(contents, meet, search);
    if (shadow) {
        meet(shadow->lost.value, search);
        meet(shadow->tail.value, search);
    }
}

static void explore(ReachSearch *search, PyObject *value)
{
    Scout *scout = search->scout;
    if (is_unknown(value)) {
        for (size_t i = 0; i < ((Unknown *)value)->source_count; i++)
            meet(((Unknown *)value)->sources[i], search);
        return;
    }
    const Treatment *kind = treatment_of(scout, value);
    if (PyType_Check(value) || PyModule_Check(value))
        return;
    if (PyCallable_Check(value) ||
        (kind->shape != SHAPE_VALUE && kind->shape != SHAPE_TUPLE && kind->shape != SHAPE_VIEW))
        g_ptr_array_add(search->found, value);
    if (Py_IS_TYPE(value, &cursor_type))
        meet(((Cursor *)value)->sequence, search);
    const Shadow *shadow = shadow_find(scout, value);
    if (kind->is_users || kind->shape == SHAPE_RECORD || (shadow && (shadow->born || shadow->is_entered))) {
        meet_contents(search, attribute_dict(scout, value));
        meet_contents(search, slot_dict(scout, value));
    }
    if (PyList_Check(value) || PyDict_Check(value) || PyTuple_Check(value) || is_changeable(kind->shape) ||
        kind->shape == SHAPE_VIEW)
        meet_contents(search, value);
}

static GPtrArray *reachable(Scout *scout, const Arguments *roots)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) to_do = g_ptr_array_new();
    ReachSearch search = {scout, seen, g_ptr_array_new(), to_do};
    for (size_t i = 0; i < roots->count; i++)
        meet(roots->items[i], &search);
    meet_contents(&search, roots->keywords);
    meet(roots->more, &search);
    for (guint i = 0; i < to_do->len && scout_spend(scout, 1); i++)
        explore(&search, g_ptr_array_index(to_do, i));
    return search.found;
}

typedef struct {
    PyObject *target;
    const Arguments *arguments;
    PyObject *key, *value;
    Operator operation;
} BlindOperation;

static PyObject *discard(G_GNUC_UNUSED Scout *scout, G_GNUC_UNUSED Sink *sink, G_GNUC_UNUSED PyObject *item)
{
    return Py_None;
}

static PyObject *attempt_call(Scout *scout, void *data)
{
    const BlindOperation *attempt = data;
    PyObject *callee = attempt->key ? get_attribute(scout, attempt->target, attempt->key) : attempt->target;
    return invoke(scout, callee, attempt->arguments);
}

static PyObject *attempt_to_finish(Scout *scout, void *data)
{
    PyObject *value = data;
    bool is_awaitable = Py_IS_TYPE(value, &deferred_type) ||
                        (Py_IS_TYPE(value, &generator_type) && !((Generator *)value)->activation->scope->is_generator);
    return is_awaitable ? run_await(scout, value) : for_each(scout, value, &(Sink){discard});
}

static PyObject *attempt_callback(Scout *scout, void *data)
{
    PyObject *result = attempt_call(scout, data);
    return result && (Py_IS_TYPE(result, &generator_type) || Py_IS_TYPE(result, &deferred_type))
               ? attempt_to_finish(scout, result)
               : result;
}

PyObject *may_call(Scout *scout, const Cause *cause, PyObject *callee, const Arguments *sources)
{
    PyObject *function = PyMethod_Check(callee) ? PyMethod_GET_FUNCTION(callee) : callee;
    bool is_library = !is_token(function) && !annotated_from(function) && !treatment_of(scout, function)->is_users &&
                      description_of(scout, function)->behaviour == DOES_ANYTHING;
    if (is_library || is_unknown(callee) || scout->callbacks >= DEEPEST_CALLBACK)
        return Py_None;
    Arguments arguments = unknown_arguments(scout, cause, sources);
    scout->callbacks++;
    PyObject *outcome =
        paths_repeat(scout, cause, attempt_callback, &(BlindOperation){.target = callee, .arguments = &arguments});
    scout->callbacks--;
    return outcome;
}

static PyObject *lose_arguments(Scout *scout, const char *name, const Arguments *arguments)
{
    const Cause *cause = scout_cause(scout, WAIT_UNKNOWN_CODE, name);
    scout_pass_effect(scout, cause, true);
    g_autoptr(GPtrArray) found = reachable(scout, arguments);
    scout->mutations++;
    unsigned callbacks = 0;
    for (guint i = 0; i < found->len; i++) {
        PyObject *value = g_ptr_array_index(found, i), *outcome = Py_None;
        if (Py_IS_TYPE(value, &cursor_type))
            cell_set(scout, ((Cursor *)value)->index, unknown_new(scout, cause, NULL));
        else if (Py_IS_TYPE(value, &generator_type) || Py_IS_TYPE(value, &deferred_type))
            outcome = paths_maybe(scout, cause, attempt_to_finish, value);
        else if (PyCallable_Check(value) && callbacks++ < MOST_CALLBACKS)
            outcome = may_call(scout, cause, value, arguments);
        if (!outcome)
            return NULL;
        if (!is_token(value) && treatment_of(scout, value)->shape != SHAPE_VALUE)
            overlay_lose(scout, value, cause, NULL);
    }
    scout_assume(scout, cause);
    return unknown_new(scout, cause, arguments);
}

PyObject *run_unknown_code(Scout *scout, const char *name, const Arguments *arguments)
{
    return scout->trial ? trial_give_up(scout) : lose_arguments(scout, name, arguments);
}

static bool has_attribute(Scout *scout, PyObject *object, PyObject *name)
{
    if (is_token(object) || treatment_of(scout, object)->shape == SHAPE_VALUE)
        return false;
    PyObject *dict = attribute_dict(scout, object);
    return class_attribute(scout, Py_TYPE(object), name) || (dict && overlay_get(scout, dict, name));
}

// Tries `step` on each object that `unknown` may be and that `fits`. Returns how many, or -1 if control leaves.
static int attempt_on_each(Scout *scout, PyObject *unknown, bool (*fits)(Scout *, const BlindOperation *),
                           ScoutStep *step, BlindOperation *attempt)
{
    if (((Unknown *)unknown)->source_count == 0 || scout->callbacks >= DEEPEST_CALLBACK)
        return 0;
    g_autoptr(GPtrArray) found = reachable(scout, ARGUMENTS(unknown));
    int count = 0;
    for (guint i = 0; i < found->len; i++) {
        attempt->target = g_ptr_array_index(found, i);
        if (!fits(scout, attempt))
            continue;
        count++;
        scout->callbacks++;
        PyObject *outcome = paths_maybe(scout, cause_of(unknown), step, attempt);
        scout->callbacks--;
        if (!outcome)
            return -1;
    }
    return scout_has_stopped(scout) ? -1 : count;
}

static bool can_be_called(Scout *scout, const BlindOperation *attempt)
{
    return attempt->key ? has_attribute(scout, attempt->target, attempt->key) : PyCallable_Check(attempt->target);
}

PyObject *invoke_unknown(Scout *scout, PyObject *callee, const Arguments *arguments)
{
    PyObject *name = ((Unknown *)callee)->attribute;
    const Cause *cause = cause_of(callee);
    if (scout->trial && cause->wait.cause != WAIT_DEPENDENCY)
        return trial_give_up(scout);
    MethodUse use = name ? method_use(scout, name) : METHOD_UNKNOWN;
    Arguments all = arguments_with(scout, callee, arguments);
    scout->trusted = scout->trusted ? scout->trusted : cause;
    for (size_t i = 0; i < arguments->count; i++)
        if (PyIter_Check(arguments->items[i]) && use != METHOD_UNKNOWN &&
            !(scout_ask(scout, "drains", name) == Py_True
                  ? list_of(scout, arguments->items[i])
                  : run_unknown_code(scout, name_text(name), ARGUMENTS(arguments->items[i]))))
            return NULL;
    if (use == METHOD_OF_TEXT || use == METHOD_READS)
        return unknown_pure(scout, callee, use == METHOD_READS ? &all : NULL);

    scout->mutations++;
    int count = attempt_on_each(scout, callee, can_be_called, attempt_call,
                                &(BlindOperation){.target = NULL, .arguments = arguments, .key = name});
    if (count < 0 || (count == 0 && use == METHOD_UNKNOWN &&
                      !lose_arguments(scout, name ? name_text(name) : "a function that is not known yet", arguments)))
        return NULL;
    if (use == METHOD_UNKNOWN) // what it does is known once the callee is
        scout_await(scout, cause);
    return unknown_result(scout, callee, &all);
}

static bool takes_item(Scout *scout, const BlindOperation *attempt)
{
    Shape shape = treatment_of(scout, attempt->target)->shape;
    bool is_buffer = shape == SHAPE_ARRAY || PyByteArray_Check(attempt->target);
    return shape == SHAPE_DICT || ((shape == SHAPE_LIST || is_buffer) && !PyUnicode_Check(attempt->key));
}

static PyObject *attempt_item(Scout *scout, void *data)
{
    const BlindOperation *attempt = data;
    return set_item(scout, attempt->target, attempt->key, attempt->value);
}

PyObject *set_item_of_unknown(Scout *scout, PyObject *unknown, PyObject *key, PyObject *value)
{
    scout->mutations++;
    scout_assume(scout, cause_of(unknown));
    return attempt_on_each(scout, unknown, takes_item, attempt_item, &(BlindOperation){.key = key, .value = value}) < 0
               ? NULL
               : Py_None;
}

static bool takes_attribute(Scout *scout, const BlindOperation *attempt)
{
    const Treatment *kind = treatment_of(scout, attempt->target);
    return kind->is_users || kind->shape == SHAPE_RECORD;
}

static PyObject *attempt_attribute(Scout *scout, void *data)
{
    const BlindOperation *attempt = data;
    return set_attribute(scout, attempt->target, attempt->key, attempt->value);
}

PyObject *set_attribute_of_unknown(Scout *scout, PyObject *unknown, PyObject *name, PyObject *value)
{
    scout->mutations++;
    BlindOperation attempt = {.key = name, .value = value};
    return attempt_on_each(scout, unknown, takes_attribute, attempt_attribute, &attempt) < 0 ? NULL : Py_None;
}

static bool takes_operator(Scout *scout, const BlindOperation *attempt)
{
    return class_attribute(scout, Py_TYPE(attempt->target), name_of(operator_method("", attempt->operation)));
}

static PyObject *attempt_operator(Scout *scout, void *data)
{
    const BlindOperation *attempt = data;
    return apply_operator(scout, attempt->operation, attempt->target, attempt->value);
}

PyObject *change_unknown(Scout *scout, PyObject *unknown, Operator operation, PyObject *operand)
{
    scout->mutations++;
    BlindOperation attempt = {.value = operand, .operation = operation};
    return attempt_on_each(scout, unknown, takes_operator, attempt_operator, &attempt) < 0 ? NULL : Py_None;
}
