// Library functions, by what the table says that they do. One that only computes is called, on settled arguments.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/ahead/evaluate/frames.h"
#include "frontends/python/module.h"

enum { LARGEST_COUNT = 100 * 1000, MOST_ITEMS = 1000 * 1000 };

typedef struct {
    Settling settling;
    const Description *description;
    PyObject *blocker;
} Preparing;

static bool is_iterator(Scout *scout, PyObject *value)
{
    if (!PyIter_Check(value) || is_token(value) || PyGen_Check(value))
        return PyIter_Check(value);
    const Treatment *kind = treatment_of(scout, value);
    return kind->twin || kind->shape == SHAPE_STATE || followed_method(scout, value, "__next__");
}

// Whether the function is a built-in method of the receiver's own type. Such a method, as `getvalue` of a buffer, does
// not iterate over its receiver.
static bool is_own_method(const Description *description, PyObject *receiver)
{
    PyObject *method = description->native;
    return Py_IS_TYPE(method, &PyMethodDescr_Type) && Py_IS_TYPE(receiver, PyDescr_TYPE(method));
}

// Whether library code may really call this argument, as `sorted` calls its `key`.
static bool only_computes(Scout *scout, PyObject *callable)
{
    if (is_token(callable) || PyMethod_Check(callable) || treatment_of(scout, callable)->is_users)
        return false;
    const Description *description = description_of(scout, callable);
    return description->behaviour == DOES_COMPUTE && description->native == callable &&
           !(description->traits & TRAIT_GROWS);
}

static bool is_large(PyObject *value)
{
    if (!PyLong_Check(value))
        return false;
    int overflow;
    long number = PyLong_AsLongAndOverflow(value, &overflow);
    return overflow || labs(number) > LARGEST_COUNT;
}

static PyObject *refuse(Preparing *preparing, const char *detail)
{
    Scout *scout = preparing->settling.scout;
    preparing->settling.met_code = true;
    return unknown_new(scout, scout_cause(scout, WAIT_UNKNOWN_CODE, detail), NULL);
}

static PyObject *prepare(Preparing *preparing, PyObject *value, bool is_first)
{
    Scout *scout = preparing->settling.scout;
    const Description *description = preparing->description;
    if (description->depth == DEPTH_HOLDS || is_unknown(value))
        return value;
    if ((description->traits & TRAIT_GROWS) && is_large(value))
        return refuse(preparing, "a very large value");
    if (is_scalar(value))
        return value;
    if (PyCallable_Check(value) && !PyUnicode_Check(value)) {
        bool is_receiver = is_first && (PyType_Check(value) || !treatment_of(scout, value)->is_active);
        return is_receiver || only_computes(scout, value) ? value : refuse(preparing, description->name);
    }
    if (treatment_of(scout, value)->is_active && !(is_first && is_own_method(description, value)))
        return refuse(preparing, Py_TYPE(value)->tp_name);
    return settle(&preparing->settling, value);
}

// Keeps what `prepare` gave, or notes why the function cannot be called. False if the scan has stopped.
static bool accept(Preparing *preparing, PyObject *prepared)
{
    if (is_unknown(prepared) && preparing->description->depth != DEPTH_HOLDS)
        preparing->blocker = prepared;
    return prepared != NULL;
}

// Replaces each argument from `first` on by what the function is to be given, unless there is a blocker.
static bool prepare_all(Preparing *preparing, Arguments *arguments, size_t first)
{
    Scout *scout = preparing->settling.scout;
    preparing->blocker = arguments->more;
    PyObject *keywords = arguments->keywords, *name, *value;
    if (keywords && !(arguments->keywords = scout_need(scout, PyDict_New())))
        return false;
    for (Py_ssize_t at = 0; keywords && !preparing->blocker && PyDict_Next(keywords, &at, &name, &value);) {
        if (!accept(preparing, value = prepare(preparing, value, false)))
            return false;
        if (PyCallable_Check(value) && preparing->settling.depth != DEPTH_HOLDS)
            preparing->settling.depth = DEPTH_READS; // it will be given the parts of the others
        if (PyDict_SetItem(arguments->keywords, name, value) < 0)
            return scout_need(scout, NULL);
    }
    for (size_t i = arguments->count; !preparing->blocker && i-- > first;)
        if (!accept(preparing, arguments->items[i] = prepare(preparing, arguments->items[i], i == 0)))
            return false;
    return true;
}

PyObject *library_result(Scout *scout, PyObject *result, const Arguments *sources)
{
    if (!guard_has_refused(scout->guard))
        return overlay_own_parts(scout, result);
    PyObject *function;
    const Cause *cause = scout_refusal(scout, &function);
    Py_XDECREF(result);
    scout_assume(scout, cause);
    if (function)
        scout_pass_effect(scout, cause, false);
    if (function && scout->activation && !scout->descending && !may_call(scout, cause, function, sources))
        return NULL;
    return unknown_new(scout, cause, sources);
}

// A call that the program may never make is allowed less, and less again once a scan has spent much on such calls.
static Allowance allowance_for(Scout *scout, const Description *description)
{
    enum { TICKS = 20, DOUBTFUL_TICKS = 3, DOUBTFUL_EFFORT = 100 * 1000, LEAST_EFFORT = 2000 };
    Allowance allowance = USUAL_ALLOWANCE;
    bool is_doubtful = paths_cause(scout) && description->behaviour != DOES_INSPECT;
    if (is_doubtful)
        allowance.effort = scout->doubtful_effort < allowance.effort / 4 ? DOUBTFUL_EFFORT : LEAST_EFFORT;
    bool is_quick = Py_IS_TYPE(description->native, &PyMethodDescr_Type) && !(description->traits & TRAIT_GROWS);
    if (description->behaviour != DOES_INSPECT && !is_quick)
        allowance.ticks = is_doubtful ? DOUBTFUL_TICKS : TICKS;
    allowance.is_trusted = description->traits & TRAIT_TRUSTED;
    return allowance;
}

// Reads up to MOST_ITEMS from an iterator that library code has returned, since the scout keeps no real iterator.
static PyObject *first_items(PyObject *iterator)
{
    PyObject *list = PyList_New(0), *item;
    while (list && PyList_GET_SIZE(list) < MOST_ITEMS && (item = PyIter_Next(iterator))) {
        PyList_Append(list, item);
        Py_DECREF(item);
    }
    if (PyErr_Occurred())
        Py_CLEAR(list);
    return list;
}

// Really calls a library function. If the guard aborts it, `*is_complete` is false and the result is an unknown, but
// the function may have done part of its work.
static PyObject *call_natively(Scout *scout, const Description *description, const Arguments *arguments,
                               bool *is_complete)
{
    *is_complete = false;
    if (scout->activation && g_hash_table_contains(scout->slow, scout->activation->at))
        return unknown_because(scout, "a long computation", arguments);
    guard_allow(scout->guard, allowance_for(scout, description));
    PyObject *result =
        PyObject_VectorcallDict(description->native, arguments->items, arguments->count, arguments->keywords);
    bool is_lazy = result && PyIter_Check(result) && description->behaviour == DOES_COMPUTE &&
                   description->depth != DEPTH_HOLDS && !is_token(result) && Py_REFCNT(result) == 1 &&
                   !guard_has_refused(scout->guard) && treatment_of(scout, result)->shape == SHAPE_OPAQUE;
    if (is_lazy)
        Py_SETREF(result, first_items(result));

    // A call that was aborted is not made again in this scan, so it is no reason to end the scan.
    uint64_t effort = guard_allow(scout->guard, USUAL_ALLOWANCE);
    scout->steps += effort;
    *is_complete = !guard_has_refused(scout->guard);
    scout->steps_at_call += *is_complete ? 0 : effort;
    scout->doubtful_effort += paths_cause(scout) ? effort : 0;
    if (is_unavailable(result = library_result(scout, result, arguments)) || !is_lazy)
        return result ? overlay_identity(scout, result) : NULL;
    scout->steps += PyList_GET_SIZE(result);
    if (PyList_GET_SIZE(result) == MOST_ITEMS)
        overlay_grow(scout, result, scout_cause(scout, WAIT_UNKNOWN_CODE, "a very long iteration"), NULL);
    return cursor_new(scout, result, NULL);
}

// Whether the call ends with `**`, as `template.format(**values)` does, which may not need the values that are unknown.
static bool has_double_star(const Scout *scout)
{
    const BezoarInstruction *call = scout->activation ? scout->activation->at : NULL;
    return call && call->opcode == BEZOAR_CALL && call->operands[call->operand_count - 1].passing == BEZOAR_DOUBLE_STAR;
}

static bool is_standing_in(const Scout *scout, const PyObject *callee)
{
    return scout->activation && scout->activation->replaces == callee;
}

// Gives an unknown in place of a call that cannot be made, and notes the effects that the call may have had.
static PyObject *pass_over(Scout *scout, const Preparing *preparing, const Arguments *arguments)
{
    const Description *description = preparing->description;
    const Cause *cause = cause_of(preparing->blocker);
    bool is_fresh = description->depth == DEPTH_READS && !(description->traits & TRAIT_SHARES);
    if (description->behaviour == DOES_CHANGE) {
        overlay_lose(scout, arguments->items[0], cause, is_fresh ? NULL : arguments);
        return unknown_result(scout, preparing->blocker, is_fresh ? NULL : arguments);
    }
    if (!preparing->settling.met_code)
        return unknown_pure(scout, preparing->blocker, is_fresh ? NULL : arguments);
    scout_pass_effect(scout, cause, false);
    for (size_t i = 0; i < arguments->count; i++)
        if (PyCallable_Check(arguments->items[i]) && !PyType_Check(arguments->items[i]) &&
            !may_call(scout, cause, arguments->items[i], arguments))
            return NULL;
    return unknown_result(scout, preparing->blocker, arguments);
}

// Notes that the unknown result of filling in a template begins with what stands before the template's first field.
static PyObject *note_template(Scout *scout, PyObject *text, const Arguments *arguments)
{
    PyObject *template = arguments->count > 0 ? arguments->items[0] : Py_None;
    Py_ssize_t end = PyUnicode_CheckExact(template) ? PyUnicode_FindChar(template, '{', 0, PY_SSIZE_T_MAX, 1) : 0;
    bool is_literal = end > 0 && PyUnicode_FindChar(template, '}', 0, end, 1) < 0;
    PyObject *start = is_literal ? scout_need(scout, PyUnicode_Substring(template, 0, end)) : NULL;
    return note_prefix(scout, text, &start, start != NULL);
}

// Whether the call takes the first item of a queue whose front is known, though its end is not.
static bool takes_from_front(Scout *scout, const Description *description, const Arguments *arguments)
{
    PyObject *tail, *known = overlay_known_part(scout, arguments->items[0], &tail);
    if (!tail || is_unknown(known) || !(description->traits & TRAIT_FRONT) || PyObject_Length(known) == 0)
        return false;
    return arguments->count == 1 ? !PyList_Check(known)
                                 : PyLong_CheckExact(arguments->items[1]) && PyObject_Not(arguments->items[1]);
}

static PyObject *changed_contents(Scout *scout, Preparing *preparing, const Arguments *arguments)
{
    PyObject *receiver = arguments->items[0];
    if (takes_from_front(scout, preparing->description, arguments))
        return overlay_writable(scout, receiver);
    PyObject *contents = overlay_contents(scout, receiver);
    if (!is_unknown(contents) && preparing->settling.depth >= DEPTH_COMPARES) {
        PyObject *settled = settle(&preparing->settling, receiver);
        // The method would compare the parts as the program has them, not as the overlay does.
        contents = !settled || settled == contents || is_unknown(settled)
                       ? settled
                       : refuse(preparing, preparing->description->name);
    }
    return is_unavailable(contents) ? contents : overlay_writable(scout, receiver);
}

// Puts lists in the place of the iterators that the function reads to their end. Gives whether any other is left.
static PyObject *drain_iterators(Scout *scout, const Description *description, Arguments *arguments)
{
    PyObject *is_left = Py_False, *value;
    if (description->depth == DEPTH_HOLDS)
        return is_left;
    for (size_t i = description->behaviour == DOES_CHANGE; i < arguments->count; i++) {
        if (!is_iterator(scout, arguments->items[i]) || (i == 0 && is_own_method(description, arguments->items[i])))
            continue;
        if (!(description->traits & TRAIT_DRAINS))
            is_left = Py_True;
        else if (!(arguments->items[i] = list_of(scout, arguments->items[i])))
            return NULL;
    }
    for (Py_ssize_t at = 0; arguments->keywords && PyDict_Next(arguments->keywords, &at, NULL, &value);)
        is_left = is_iterator(scout, value) ? Py_True : is_left;
    return is_left;
}

// Whether one of numpy's functions is given an array to write to.
static bool has_output(Scout *scout, PyObject *callee, const Description *description, const Arguments *arguments)
{
    PyObject *tuple = description->traits & TRAIT_OUTPUTS ? arguments_tuple(scout, arguments) : NULL;
    PyObject *keywords = arguments->keywords ? arguments->keywords : Py_None;
    return tuple && scout_need(scout, package_call("atonce.library._arrays", "has_output", "(OOO)", callee, tuple,
                                                   keywords)) != Py_False;
}

static PyObject *compute(Scout *scout, PyObject *callee, const Description *description, const Arguments *given)
{
    bool changes = description->behaviour == DOES_CHANGE;
    if (changes && given->count == 0)
        return scout_stop(scout, description->name);
    Arguments arguments = arguments_with(scout, NULL, given);
    PyObject *has_iterator = drain_iterators(scout, description, &arguments);
    if (!has_iterator)
        return NULL;
    if (scout->descending && !scout->activation->is_library)
        return frames_finish(scout, NULL);
    bool can_stand_in = description->stand_in && !is_standing_in(scout, callee);
    if (has_iterator == Py_True && can_stand_in)
        return invoke_stand_in(scout, description->stand_in, callee, &arguments);
    if (has_iterator == Py_True || has_output(scout, callee, description, &arguments))
        return run_unknown_code(scout, description->name, &arguments);

    Preparing preparing = {.settling = settling_begin(scout, description->depth), .description = description};
    preparing.settling.only_passes = description->traits & TRAIT_SHARES;
    Arguments prepared = arguments_with(scout, NULL, &arguments);
    if ((description->traits & TRAIT_GROWS) && paths_cause(scout)) // the program may never come here
        preparing.blocker = unknown_new(scout, paths_cause(scout), NULL);
    else if (!prepare_all(&preparing, &prepared, changes))
        return NULL;
    if (changes && !preparing.blocker) {
        if (!(prepared.items[0] = changed_contents(scout, &preparing, &arguments)))
            return NULL;
        preparing.blocker = is_unknown(prepared.items[0]) ? prepared.items[0] : NULL;
    }
    if (!preparing.blocker) {
        bool is_complete;
        PyObject *result = call_natively(scout, description, &prepared, &is_complete);
        if (changes && result && !is_complete)
            overlay_lose(scout, arguments.items[0], cause_of(result), &arguments);
        if (result != Py_NotImplemented)
            return result;
        preparing.blocker = refuse(&preparing, description->name);
    }
    if ((preparing.settling.met_code || has_double_star(scout)) && can_stand_in)
        return invoke_stand_in(scout, description->stand_in, callee, &arguments);
    PyObject *result = pass_over(scout, &preparing, &arguments);
    return description->traits & TRAIT_FILLS ? note_template(scout, result, &arguments) : result;
}

// Calls a function that looks only at what the scout never changes, so its arguments need no settling.
static PyObject *inspect(Scout *scout, const Description *description, const Arguments *arguments)
{
    for (size_t i = 0; i < arguments->count; i++)
        if (is_unknown(arguments->items[i]))
            return unknown_result(scout, arguments->items[i], arguments);
    if (arguments->more)
        return unknown_result(scout, arguments->more, arguments);
    PyObject *result = call_natively(scout, description, arguments, &(bool){0});
    return result == Py_NotImplemented ? unknown_because(scout, description->name, arguments) : result;
}

bool is_for_effect(const Scout *scout)
{
    const BezoarInstruction *call = scout->activation ? scout->activation->at : NULL;
    if (!call)
        return true;
    if (call->opcode != BEZOAR_CALL)
        return call->opcode != BEZOAR_GET_ATTRIBUTE && call->opcode != BEZOAR_GET_ITEM &&
               call->opcode != BEZOAR_ITERATE && call->opcode != BEZOAR_TRUTH;
    const BezoarBlock *block = call->block;
    for (uint32_t i = call->index + 1; i < block->count; i++)
        for (uint32_t j = 0; j < block->instructions[i]->operand_count; j++)
            if (block->instructions[i]->operands[j].source == call->result)
                return block->instructions[i]->opcode == BEZOAR_WITH;
    return block->result != call->result;
}

static PyObject *pass_unknown_code(Scout *scout, PyObject *callee, const Description *description,
                                   const Arguments *arguments)
{
    if (description->traits & TRAIT_ASKS)
        return unknown_because(scout, description->name, arguments);
    // A call such as `library.configure(...)` changes what the library does for later calls.
    if (description->package && (is_for_effect(scout) || (description->traits & TRAIT_SETS)))
        overlay_note_write(scout, description->package, NULL, scout_cause(scout, WAIT_UNKNOWN_CODE, description->name));
    if (PyFunction_Check(callee) || PyType_Check(callee))
        return run_unknown_code(scout, description->name, arguments);
    Arguments all = arguments_with(scout, callee, arguments);
    return run_unknown_code(scout, description->name, &all);
}

PyObject *invoke_library(Scout *scout, PyObject *callee, const Description *description, const Arguments *arguments)
{
    Behaviour behaviour = description->behaviour;
    if (behaviour == DOES_PRIMITIVE)
        return invoke_primitive(scout, description, arguments);
    bool is_under_way = scout->descending && !scout->activation->is_library;
    bool resumes = is_under_way && (description->traits & TRAIT_RESUMES);
    if (resumes || (behaviour == DOES_STAND_IN && !is_under_way))
        return invoke_stand_in(scout, description->stand_in, callee, arguments);
    if (behaviour == DOES_COMPUTE || (behaviour == DOES_CHANGE && !is_under_way))
        return compute(scout, callee, description, arguments);
    if (behaviour == DOES_INSPECT)
        return inspect(scout, description, arguments);
    if (behaviour == DOES_ANYTHING) {
        PyObject *result = try_to_follow(scout, callee, description, arguments);
        if (result != Py_NotImplemented || scout->trial)
            return result;
    }
    if (scout->descending) {
        PyObject *result = frames_finish(scout, NULL);
        if (!result || behaviour == DOES_OUTPUT || (description->traits & TRAIT_PASSES_ON))
            return result;
    }
    switch (behaviour) {
    case DOES_OUTPUT: {
        PyObject *output = library_function(scout, "output");
        return output ? invoke_stand_in(scout, output, callee, arguments) : NULL;
    }
    case DOES_EFFECT:
        scout_pass_effect(scout, scout_cause(scout, WAIT_EFFECT, description->name), false);
        return unknown_because(scout, description->name, NULL);
    case DOES_VARY:
        return unknown_new(scout, scout_cause(scout, WAIT_UNKNOWN_CODE, description->name), NULL);
    case DOES_STOP:
        return stop_or_give_up(scout, description->name);
    default:
        return pass_unknown_code(scout, callee, description, arguments);
    }
}
