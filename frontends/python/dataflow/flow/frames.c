#include "frontends/python/dataflow/flow/frames.h"

#include "frontends/python/dataflow/gate.h"
#include "frontends/python/module.h"

enum { VISIBLE_FRAMES = 3 };

// A stand-in is a function that calls its argument, `proceed`, which carries on with this thread's descent.
typedef struct {
    const Frame *frames[VISIBLE_FRAMES];
    const Operation *operations[VISIBLE_FRAMES];
    int left;
    FrameWork *work;
    void *data;
    PyObject *result, *exception;
} Descent;

static _Thread_local Descent *descent;

// CPython places a method call that spans lines at the method's name.
static BezoarRange range_of(const Operation *operation)
{
    const BezoarInstruction *instruction = operation->instruction;
    BezoarRange range = instruction->range;
    if (instruction->opcode == BEZOAR_CALL)
        instruction = bezoar_operand_definition(instruction, 0);
    if (instruction->opcode == BEZOAR_GET_ATTRIBUTE && instruction->range.end_line != range.line) {
        range.line = instruction->range.end_line;
        range.column = MAX(instruction->range.end_column - (int32_t)PyUnicode_GET_LENGTH(instruction->constant), 0);
    }
    return range;
}

// The scope whose code CPython would be running.
static const BezoarScope *running_scope(const BezoarScope *scope)
{
    while (!scope->code)
        scope = scope->parent;
    return scope;
}

static PyObject *stand_in_code(const BezoarScope *scope, BezoarRange range)
{
    return package_call("atonce._dataflow", "stand_in", "(Oiiii)", running_scope(scope)->code, range.line,
                        range.end_line, range.column, range.end_column);
}

static PyObject *call_stand_in(PyObject *code, const Frame *frame, PyMethodDef *callee, PyObject *self)
{
    PyObject *function = code ? PyFunction_New(code, frame->function->func_globals) : NULL;
    PyObject *argument = function ? PyCFunction_New(callee, self) : NULL;
    PyObject *result = argument ? PyObject_CallOneArg(function, argument) : NULL;
    Py_XDECREF(argument);
    Py_XDECREF(function);
    return result;
}

static PyObject *stand_in_of(const Operation *operation)
{
    if (!operation->stand_in) {
        PyObject *code = stand_in_code(operation->instruction->block->scope, range_of(operation));
        if (operation->stand_in) // another thread was quicker
            Py_XDECREF(code);
        else
            ((Operation *)operation)->stand_in = code;
    }
    return operation->stand_in;
}

static PyObject *proceed(G_GNUC_UNUSED PyObject *self, G_GNUC_UNUSED PyObject *unused)
{
    static PyMethodDef method = {"proceed", proceed, METH_NOARGS, NULL};
    Descent *own = descent;
    if (own->left > 0) {
        own->left--;
        return call_stand_in(stand_in_of(own->operations[own->left]), own->frames[own->left], &method, NULL);
    }
    own->result = own->work(own->data);
    own->exception = exception_take();
    Py_RETURN_NONE;
}

PyObject *frames_run(const Frame *frame, const Operation *operation, FrameWork *work, void *data)
{
    Descent own = {.work = work, .data = data};
    for (; frame && own.left < VISIBLE_FRAMES; operation = frame->site, frame = frame->caller) {
        own.frames[own.left] = frame;
        own.operations[own.left++] = operation;
    }
    bool was_inside = gate_set(false);
    Descent *outer = descent;
    descent = &own;
    PyObject *none = proceed(NULL, NULL);
    descent = outer;
    if (none) {
        exception_restore(own.exception);
    } else {
        Py_CLEAR(own.result);
        Py_XDECREF(own.exception);
    }
    Py_XDECREF(none);
    gate_set(was_inside);
    return own.result;
}

static PyObject *raise_again(PyObject *exception, G_GNUC_UNUSED PyObject *unused)
{
    exception_restore(Py_NewRef(exception));
    return NULL;
}

// Raising through a stand-in adds its entry to the traceback. If that cannot be done, the entry is left out.
static void pass_through(PyObject *code, const Frame *frame, PyObject *exception)
{
    static PyMethodDef method = {"raise_again", raise_again, METH_NOARGS, NULL};
    Py_XDECREF(call_stand_in(code, frame, &method, exception));
    PyObject *raised = exception_take();
    if (raised == exception)
        Py_DECREF(raised);
    else
        exception_restore(raised);
    exception_discard();
}

// What a generator raises when `exception` leaves it. Steals that.
static PyObject *leave_generator(PyObject *exception)
{
    if (!PyErr_GivenExceptionMatches(exception, PyExc_StopIteration))
        return exception;
    PyErr_SetString(PyExc_RuntimeError, "generator raised StopIteration");
    PyObject *error = exception_take();
    PyException_SetContext(error, Py_NewRef(exception));
    PyException_SetCause(error, exception);
    return error;
}

void frames_raise(const Frame *frame, const Operation *operation, PyObject *exception)
{
    for (; frame; operation = frame->site, frame = frame->caller) {
        if (!operation || operation->action == ACTION_STATEMENT) // which has a frame of its own
            continue;
        pass_through(stand_in_of(operation), frame, exception);
        const BezoarScope *scope = running_scope(operation->instruction->block->scope);
        // Inlined comprehensions may be functions to CPython.
        for (; scope != frame->unit->scope; scope = running_scope(scope->parent)) {
            if (scope->is_generator)
                exception = leave_generator(exception);
            PyObject *code = stand_in_code(scope->parent, scope->range);
            pass_through(code, frame, exception);
            Py_XDECREF(code);
        }
    }
    exception_restore(exception);
}
