// Generators and coroutines. A generator runs its consumer at each `yield`; if that leaves, the generator rests there,
// and the next run finds its way back to the place.
#include "frontends/python/ahead/evaluate/evaluate.h"

PyObject *generator_new(Scout *scout, Activation *activation)
{
    Generator *generator = token_new(scout, &generator_type);
    generator->activation = activation;
    return &generator->ob_base;
}

bool is_suspended(const Activation *activation)
{
    return activation->place.value && activation->place.value != Py_True;
}

static PyObject *run_once(Scout *scout, Activation *activation, Sink *sink)
{
    Landing moved = {0};
    Sink *outer_sink = activation->sink;
    const Landing *outer_moved = activation->moved;
    PyObject *place = activation->place.value;
    activation->resume = place == Py_False ? NULL : PyLong_AsVoidPtr(place);
    activation->sink = sink;
    activation->moved = &moved;
    activation->runs++;
    cell_set(scout, &activation->place, Py_True);

    PyObject *result = activation_run(scout, activation);
    if (result || activation->place.value == Py_True)
        cell_set(scout, &activation->place, Py_None);
    activation->sink = outer_sink;
    activation->moved = outer_moved;
    return paths_land(scout, &moved, result);
}

PyObject *generator_run(Scout *scout, Generator *generator, Sink *sink)
{
    Activation *activation = generator->activation;
    PyObject *result = Py_None;
    while (result && activation->place.value != Py_None) {
        PyObject *place = activation->place.value;
        if (place == Py_True)
            return scout_stop(scout, "a generator that is running");
        if (scout->descending && !activation->is_library && !activation->real)
            return scout_stop(scout, "a call from C");
        if (is_unknown(place))
            return sink && !for_unknown_items(scout, cause_of(place), NULL, sink) ? NULL : place;
        if (place == Py_False && activation->thrown) {
            cell_set(scout, &activation->place, Py_None);
            return scout_raise(scout, g_steal_pointer(&activation->thrown));
        }
        result = run_once(scout, activation, sink);
    }
    return result;
}

typedef struct {
    Sink sink;
    Activation *activation;
    const BezoarInstruction *instruction;
} Yielding;

static PyObject *give_item(Scout *scout, Sink *sink, PyObject *item)
{
    Activation *activation = ((Yielding *)sink)->activation;
    PyObject *place = scout_need(scout, PyLong_FromVoidPtr((void *)((Yielding *)sink)->instruction));
    if (!place || !activation->sink)
        return scout_stop(scout, "yield");
    unsigned runs = activation->runs;
    cell_set(scout, &activation->place, place);
    if (!activation->sink->take(scout, activation->sink, item))
        return NULL;
    if (activation->runs != runs)
        return scout_jump(scout, activation->moved, Py_None);
    cell_set(scout, &activation->place, Py_True);
    return Py_None;
}

PyObject *run_yield(Scout *scout, const BezoarInstruction *instruction, bool resumed)
{
    Activation *activation = scout->activation;
    Yielding yielding = {{give_item}, activation, instruction};
    PyObject *sent = g_steal_pointer(&activation->sent), *thrown = g_steal_pointer(&activation->thrown);
    activation->real = NULL;
    if (instruction->opcode == BEZOAR_YIELD) {
        if (!resumed)
            return give_item(scout, &yielding.sink, read_operand(scout, instruction, 0));
        return thrown ? scout_raise(scout, thrown) : sent ? sent : Py_None;
    }

    // The result's register holds the inner iterator meanwhile.
    PyObject *inner = resumed ? read_register(scout, instruction->result)
                              : iterate(scout, read_operand(scout, instruction, 0), false);
    PyObject *twin = inner ? twin_of(scout, inner) : NULL;
    if (!twin)
        return NULL;
    write_register(scout, instruction->result, inner);
    if (Py_IS_TYPE(twin, &generator_type)) {
        ((Generator *)twin)->activation->sent = sent;
        ((Generator *)twin)->activation->thrown = thrown;
    } else if (thrown) {
        return scout_raise(scout, thrown);
    }
    return for_each(scout, inner, &yielding.sink);
}

PyObject *run_await(Scout *scout, PyObject *awaitable)
{
    if (Py_IS_TYPE(awaitable, &deferred_type))
        return invoke_external(scout, ((UnawaitedCall *)awaitable)->function, &((UnawaitedCall *)awaitable)->arguments,
                               true);
    if (Py_IS_TYPE(awaitable, &generator_type))
        return generator_run(scout, (Generator *)awaitable, NULL);
    // Other tasks run meanwhile.
    PyObject *result = run_unknown_code(scout, "await", ARGUMENTS(awaitable));
    return result && is_unknown(awaitable) ? unknown_new(scout, cause_of(awaitable), ARGUMENTS(awaitable)) : result;
}
