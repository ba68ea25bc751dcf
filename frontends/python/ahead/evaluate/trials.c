// In a *trial*, the scout follows the source of an installed package's function for as long as that is plain Python. If
// it comes to unknown code, to the user's code or to the end of its budget, it gives up, and the function counts as
// unknown code after all. What it has pretended to do by then stays, since the program will do that too.
#include "frontends/python/ahead/evaluate/evaluate.h"

enum { TRIAL_STEPS = 20 * 1000, TRIAL_DEPTH = 100 };

struct Trial {
    Landing end;
    uint64_t last_step;
    unsigned last_depth;
    uint32_t era;
    bool is_for_effect, is_given_up;
    bool is_hopeless; // it was given up on a path that no unknown had led to
};

PyObject *trial_give_up(Scout *scout)
{
    Trial *trial = scout->trial;
    const Cause *cause = paths_left_since(scout, trial->era);
    trial->is_hopeless |= !trial->is_given_up && !cause;
    trial->is_given_up = true;
    if (cause && cause->awaited)
        scout_await(scout, cause);
    return scout_jump(scout, &trial->end, Py_None);
}

bool trial_is_over(const Scout *scout)
{
    const Trial *trial = scout->trial;
    return trial && (trial->is_given_up || scout->steps > trial->last_step || scout->depth > trial->last_depth);
}

PyObject *stop_or_give_up(Scout *scout, const char *detail)
{
    // A function that is called for its result is taken to put back whatever setting it changes on the way.
    return scout->trial && !scout->trial->is_for_effect ? trial_give_up(scout) : scout_stop(scout, detail);
}

static bool can_begin(Scout *scout, PyObject *callee, const Description *description, const Arguments *arguments)
{
    if (!(description->traits & TRAIT_TRIED) || scout->descending || !scout->activation || arguments->more ||
        scout->depth + TRIAL_DEPTH >= DEEPEST_CALLS || g_hash_table_contains(scout->slow, callee))
        return false;
    const Shadow *shadow = arguments->count > 0 ? shadow_find(scout, arguments->items[0]) : NULL;
    return !shadow || !shadow->lost.value;
}

// Whether the object is the receiver's attributes, or the value of one.
static bool is_part_of(Scout *scout, PyObject *receiver, const PyObject *object)
{
    PyObject *attributes = PyType_Check(receiver) ? NULL : attribute_dict(scout, receiver), *value;
    for (Py_ssize_t at = 0; attributes && PyDict_Next(attributes, &at, NULL, &value);)
        if (value == object)
            return true;
    return object == attributes || object == receiver;
}

// What a library keeps for itself may be a setting, which its later calls read where no footprint shows it.
static bool has_changed_library(Scout *scout, guint first_write, const Arguments *arguments)
{
    PyObject *receiver = arguments->count > 0 && !is_token(arguments->items[0]) ? arguments->items[0] : Py_None;
    if (first_write == scout->writes->len)
        return false;
    if (!is_scalar(receiver))
        shadow_of(scout, receiver)->is_entered = true;
    for (guint i = first_write; i < scout->writes->len; i++)
        if (!is_part_of(scout, receiver, g_array_index(scout->writes, Write, i).object))
            return true;
    return scout_ask(scout, "is_held_by_library", receiver) != Py_False;
}

// The scout raises these itself where one of its stand-ins lacks something, and the program may then raise nothing.
static bool is_doubtful_failure(const Scout *scout, const Description *description)
{
    if (scout->flow != FLOW_RAISE)
        return false;
    if (PyErr_GivenExceptionMatches(scout->carried, PyExc_AttributeError))
        return !(description->traits & TRAIT_ASKS);
    return PyErr_GivenExceptionMatches(scout->carried, PyExc_TypeError) ||
           PyErr_GivenExceptionMatches(scout->carried, PyExc_NameError);
}

static PyObject *follow_source(Scout *scout, PyObject *callee, const Arguments *arguments)
{
    return PyType_Check(callee) ? construct(scout, (PyTypeObject *)callee, arguments)
                                : follow_function(scout, callee, NULL, arguments);
}

PyObject *try_to_follow(Scout *scout, PyObject *callee, const Description *description, const Arguments *arguments)
{
    if (scout->trial)
        return description->traits & TRAIT_READABLE ? follow_source(scout, callee, arguments) : trial_give_up(scout);
    if (!can_begin(scout, callee, description, arguments))
        return Py_NotImplemented;

    Trial *trial = scout->trial = ARENA_NEW(scout->arena, Trial, 1);
    *trial = (Trial){
        .last_step = scout->steps + TRIAL_STEPS,
        .last_depth = scout->depth + TRIAL_DEPTH,
        .era = scout->era,
        .is_for_effect = is_for_effect(scout),
    };
    guint first_write = scout->writes->len;
    PyObject *result = paths_land(scout, &trial->end, follow_source(scout, callee, arguments));
    scout->trial = NULL;
    scout->strict = NULL;
    if (scout_has_stopped(scout))
        return NULL;
    trial->is_given_up |= !result && is_doubtful_failure(scout, description);
    if (trial->is_hopeless)
        g_hash_table_add(scout->slow, callee);
    if (has_changed_library(scout, first_write, arguments) && trial->is_for_effect && description->package)
        overlay_note_write(scout, description->package, NULL, scout_cause(scout, WAIT_UNKNOWN_CODE, description->name));
    return trial->is_given_up ? Py_NotImplemented : result;
}
