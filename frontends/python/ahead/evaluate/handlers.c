// `try`, `with` and `raise`. The scout follows an exception that it knows of, and assumes that there is no other.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/module.h"

// Whether this activation has raised. While a generator rests, an exception that passes through it is its consumer's.
static bool has_raised(const Scout *scout, const PyObject *outcome)
{
    return !outcome && scout->flow == FLOW_RAISE && !is_suspended(scout->activation);
}

static PyObject *run_handler(Scout *scout, const BezoarInstruction *handler, PyObject *exception)
{
    Activation *activation = scout->activation;
    PyObject *outer = activation->handling;
    if (exception) {
        activation->handling = exception;
        write_register(scout, handler->result, exception);
    }
    PyObject *outcome = run_block(scout, handler->blocks[BEZOAR_BODY]);
    activation->handling = outer;
    return outcome;
}

static PyObject *handle(Scout *scout, const BezoarBlock *handlers, PyObject *exception)
{
    for (uint32_t i = 0; i < handlers->count; i++) {
        const BezoarInstruction *handler = handlers->instructions[i];
        if (!exception && resumes_in(scout, handler, BEZOAR_BODY))
            return run_handler(scout, handler, NULL);
        if (!exception)
            continue;
        PyObject *classes = run_block(scout, handler->blocks[BEZOAR_TEST]);
        if (!classes)
            return NULL;
        if (is_unknown(classes) || handler->opcode == BEZOAR_EXCEPT_GROUP)
            return scout_stop(scout, "except");
        if (classes == Py_None || PyErr_GivenExceptionMatches(exception, classes))
            return run_handler(scout, handler, exception);
    }
    return exception ? scout_raise(scout, exception) : scout_stop(scout, "except");
}

static PyObject *run_attempt(Scout *scout, const BezoarInstruction *instruction)
{
    const BezoarBlock *handlers = instruction->blocks[BEZOAR_HANDLERS];
    if (resumes_in(scout, instruction, BEZOAR_HANDLERS))
        return handle(scout, handlers, NULL);
    if (!resumes_in(scout, instruction, BEZOAR_ELSE)) {
        unsigned catches = handlers->count > 0;
        scout->guards += catches;
        PyObject *outcome = run_block(scout, instruction->blocks[BEZOAR_BODY]);
        scout->guards -= catches;
        if (!outcome)
            return has_raised(scout, outcome) ? handle(scout, handlers, scout->carried) : NULL;
    }
    return run_block(scout, instruction->blocks[BEZOAR_ELSE]);
}

static PyObject *run_finally(Scout *scout, void *block)
{
    return is_suspended(scout->activation) ? Py_None : run_block(scout, block);
}

PyObject *run_try(Scout *scout, const BezoarInstruction *instruction)
{
    const BezoarBlock *finally = instruction->blocks[BEZOAR_FINALLY];
    if (resumes_in(scout, instruction, BEZOAR_FINALLY)) // how the program came here is not known
        return run_block(scout, finally) ? scout_stop(scout, "finally") : NULL;
    if (finally->count == 0)
        return run_attempt(scout, instruction);
    uint32_t era = scout->era;
    unsigned goes_on = finally->instructions[0]->opcode != BEZOAR_UNBIND;
    scout->guards += goes_on;
    PyObject *outcome = run_attempt(scout, instruction);
    scout->guards -= goes_on;
    return paths_finalize(scout, era, outcome, run_finally, (void *)finally);
}

static PyObject *call_manager(Scout *scout, const BezoarInstruction *with, bool entering, const Arguments *arguments)
{
    static const char *const NAMES[2][2] = {{"__exit__", "__enter__"}, {"__aexit__", "__aenter__"}};
    scout->activation->at = with;
    PyObject *result = invoke_special(scout, read_operand(scout, with, 0), NAMES[with->is_async][entering], arguments);
    return result && with->is_async ? run_await(scout, result) : result;
}

static PyObject *leave_quietly(Scout *scout, void *with)
{
    return is_suspended(scout->activation) ? Py_None
                                           : call_manager(scout, with, false, ARGUMENTS(Py_None, Py_None, Py_None));
}

static PyObject *leave_raising(Scout *scout, const BezoarInstruction *with, PyObject *exception)
{
    PyObject *answer = call_manager(scout, with, false, ARGUMENTS((PyObject *)Py_TYPE(exception), exception, Py_None));
    PyObject *swallows = answer ? truth_of(scout, answer) : NULL;
    if (!swallows)
        return NULL;
    return swallows == Py_True ? Py_None : scout_raise(scout, exception);
}

static bool is_run(Scout *scout, PyObject *manager)
{
    return manager && g_str_equal(Py_TYPE(manager)->tp_name, "Run") &&
           (PyObject *)Py_TYPE(manager) == scout_keep(scout, package_attribute("atonce._runs", "Run"));
}

PyObject *run_with(Scout *scout, const BezoarInstruction *instruction)
{
    if (!scout->activation->resume) {
        PyObject *entered = call_manager(scout, instruction, true, &(Arguments){0});
        if (!entered)
            return NULL;
        write_register(scout, instruction->result, entered);
    }
    unsigned may_catch = !treatment_of(scout, read_operand(scout, instruction, 0))->is_transparent;
    // An exception that leaves the current run drops its calls, whatever catches it then.
    bool is_current_run = scout->activation->resume && is_run(scout, read_operand(scout, instruction, 0));
    unsigned guards = scout->guards;
    uint32_t era = scout->era;
    scout->guards = is_current_run ? 0 : guards + may_catch;
    PyObject *outcome = run_block(scout, instruction->blocks[BEZOAR_BODY]);
    scout->guards = guards;
    if (has_raised(scout, outcome))
        return leave_raising(scout, instruction, scout->carried);
    return paths_finalize(scout, era, outcome, leave_quietly, (void *)instruction);
}

PyObject *run_raise(Scout *scout, const BezoarInstruction *instruction)
{
    PyObject *exception = read_operand(scout, instruction, 0);
    for (const Activation *each = scout->activation; !exception && each; each = each->caller)
        exception = each->handling;
    if (!exception)
        exception = scout_hold(scout, scout->handled);
    if (exception && PyExceptionClass_Check(exception) && !(exception = invoke(scout, exception, &(Arguments){0})))
        return NULL;
    if (exception && PyExceptionInstance_Check(exception))
        return scout_raise(scout, exception);
    // On one arm of a branch it does not matter what is raised; otherwise the handler cannot be told.
    return paths_cause(scout) ? scout_raise(scout, PyExc_BaseException) : scout_stop(scout, "raise");
}
