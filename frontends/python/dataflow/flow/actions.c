#include "frontends/python/dataflow/flow/actions.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/plain.h"

static PyObject *raise_name_error(PyObject *type, const char *format, PyObject *name)
{
    PyErr_Format(type, format, name);
    PyObject *exception = exception_take();
    if (type == PyExc_NameError)
        PyObject_SetAttrString(exception, "name", name);
    exception_restore(exception);
    return NULL;
}

static PyObject *raise_unbound(const Operation *operation)
{
    const BezoarVariable *variable = operation->variable;
    const BezoarScope *user = operation->instruction->block->scope;
    while (!user->code && user != variable->owner)
        user = user->parent;
    if (variable->storage == BEZOAR_GLOBAL)
        return raise_name_error(PyExc_NameError, "name '%U' is not defined", variable->name);
    if (user == variable->owner)
        return raise_name_error(PyExc_UnboundLocalError,
                                "cannot access local variable '%U' where it is not associated with a value",
                                variable->name);
    return raise_name_error(
        PyExc_NameError, "cannot access free variable '%U' where it is not associated with a value in enclosing scope",
        variable->name);
}

static PyObject *bound(const Operation *operation, PyObject *value)
{
    return value && value != lambda_unbound ? Py_NewRef(value) : raise_unbound(operation);
}

PyObject *action_find_global(const Frame *frame, PyObject *name)
{
    PyObject *value = PyDict_GetItem(frame->function->func_globals, name);
    return value ? value : PyDict_GetItem(frame->function->func_builtins, name);
}

static PyObject *load_global(const Operation *operation, const Frame *frame)
{
    PyObject *name = operation->variable->name, *globals = frame->function->func_globals;
    PyObject *value = action_find_global(frame, name);
    return is_lazy_import(value) ? PyRun_String(PyUnicode_AsUTF8(name), Py_eval_input, globals, globals)
                                 : bound(operation, value);
}

static PyObject *store_global(const Operation *operation, PyObject *globals, PyObject *value)
{
    PyObject *name = operation->variable->name;
    if (value)
        return PyDict_SetItem(globals, name, value) == 0 ? Py_NewRef(value) : NULL;
    if (!PyDict_GetItem(globals, name))
        return raise_unbound(operation);
    return PyDict_DelItem(globals, name) == 0 ? Py_NewRef(Py_None) : NULL;
}

static PyObject *store_cell(const Operation *operation, PyObject *cell, PyObject *value)
{
    if (!value && !PyCell_GET(cell))
        return raise_unbound(operation);
    return PyCell_Set(cell, value) == 0 ? Py_NewRef(value ? value : Py_None) : NULL;
}

static PyObject *next_item(PyObject *iterator)
{
    PyObject *item = PyIter_Next(iterator);
    return item || PyErr_Occurred() ? item : Py_NewRef(lambda_done);
}

static PyObject *new_closure(const Operation *operation, const Frame *frame, PyObject *const *operands)
{
    uint32_t first = operation->instruction->operand_count;
    PyObject *function = PyFunction_New(operation->instruction->scope->code, frame->function->func_globals);
    if (!function || first == operation->count)
        return function;
    PyObject *cells = PyTuple_New(operation->count - first);
    for (uint32_t i = first; cells && i < operation->count; i++)
        PyTuple_SET_ITEM(cells, i - first, Py_NewRef(operands[i]));
    if (!cells || PyFunction_SetClosure(function, cells) < 0)
        Py_CLEAR(function);
    Py_XDECREF(cells);
    return function;
}

// Adds an entry to the dict in one of a new function's fields.
static bool add_entry(PyObject **field, PyObject *key, PyObject *value)
{
    return (*field || (*field = PyDict_New())) && PyDict_SetItem(*field, key, value) == 0;
}

static PyObject *define(const Operation *operation, const Frame *frame, PyObject *const *operands)
{
    const BezoarInstruction *instruction = operation->instruction;
    PyObject *function = new_closure(operation, frame, operands);
    PyFunctionObject *fields = (PyFunctionObject *)function;
    uint32_t defaults = 0;
    while (defaults < instruction->operand_count && instruction->operands[defaults].passing == BEZOAR_PLAIN)
        defaults++;
    bool ok = function && (defaults == 0 || (fields->func_defaults = PyTuple_New(defaults)));
    for (uint32_t i = 0; ok && i < instruction->operand_count; i++) {
        const BezoarOperand *operand = &instruction->operands[i];
        if (i < defaults)
            PyTuple_SET_ITEM(fields->func_defaults, i, Py_NewRef(operands[i]));
        else if (operand->keyword)
            ok = add_entry(operand->passing == BEZOAR_KEYWORD ? &fields->func_kwdefaults : &fields->func_annotations,
                           operand->keyword, operands[i]);
        else
            ok = PyObject_SetAttrString(function, "__annotate__", operands[i]) == 0;
    }
    if (!ok)
        Py_CLEAR(function);
    return function;
}

static PyObject *generate(const Operation *operation, const Frame *frame, PyObject *const *operands)
{
    PyObject *function = new_closure(operation, frame, operands);
    PyObject *generator = function ? PyObject_CallOneArg(function, operands[0]) : NULL;
    Py_XDECREF(function);
    return generator;
}

static PyObject *exception_of(PyObject *value, const char *complaint)
{
    PyObject *exception = PyExceptionClass_Check(value) ? PyObject_CallNoArgs(value) : Py_NewRef(value);
    if (!exception || PyExceptionInstance_Check(exception))
        return exception;
    Py_DECREF(exception);
    return PyErr_Format(PyExc_TypeError, "%s must derive from BaseException", complaint);
}

static PyObject *raise_exception(PyObject *value, PyObject *cause)
{
    if (!value) {
        PyObject *handled = PyErr_GetHandledException();
        exception_restore(handled);
        return handled ? NULL : PyErr_Format(PyExc_RuntimeError, "No active exception to reraise");
    }
    PyObject *exception = exception_of(value, "exceptions");
    PyObject *reason = exception && cause && cause != Py_None ? exception_of(cause, "exception causes") : NULL;
    if (exception && !PyErr_Occurred()) {
        if (cause)
            PyException_SetCause(exception, reason);
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    }
    Py_XDECREF(exception);
    return NULL;
}

static PyObject *run_statement(const Operation *operation, const Frame *frame)
{
    const BezoarRange *at = operation->instruction->statement;
    PyObject *code =
        package_call("atonce._dataflow", "statement", "(Oii)", frame->function->func_code, at->line, at->column);
    PyObject *globals = frame->function->func_globals;
    PyObject *result = code ? PyEval_EvalCode(code, globals, globals) : NULL;
    Py_XDECREF(code);
    return result;
}

PyObject *action_perform(const Operation *operation, const Frame *frame, PyObject *const *operands)
{
    const BezoarInstruction *instruction = operation->instruction;
    PyObject *a = operation->count > 0 ? operands[0] : NULL;
    PyObject *b = operation->count > 1 ? operands[1] : NULL;
    switch (operation->action) {
    case ACTION_PERFORM:
    case ACTION_CALL:
        return bezoar_perform(instruction, operands);
    case ACTION_BEGIN:
        return PyObject_CallNoArgs((PyObject *)fragment_collection(instruction->scope));
    case ACTION_COLLECT:
        return bezoar_collect(operation->count, operands) ? Py_NewRef(a) : NULL;
    case ACTION_TEST:
        return operator_truth(a);
    case ACTION_DRAINS:
        return PyBool_FromLong(builtin_drains(a, instruction));
    case ACTION_NEXT:
        return next_item(a);
    case ACTION_TURN:
        return PyBool_FromLong(a != (instruction->opcode == BEZOAR_FOR ? lambda_done : Py_False));
    case ACTION_CHECK:
        return bound(operation, a);
    case ACTION_LOAD_GLOBAL:
        return load_global(operation, frame);
    case ACTION_STORE_GLOBAL:
        return store_global(operation, frame->function->func_globals, a);
    case ACTION_NEW_CELL:
        return PyCell_New(NULL);
    case ACTION_LOAD_CELL:
        return bound(operation, PyCell_GET(operands[0]));
    case ACTION_STORE_CELL:
        return store_cell(operation, operands[0], b);
    case ACTION_FUNCTION:
        return define(operation, frame, operands);
    case ACTION_GENERATOR:
        return generate(operation, frame, operands);
    case ACTION_ANNOTATE:
        return package_call("atonce._dataflow", "annotate", "(OOO)", frame->function->func_globals,
                            instruction->constant, a);
    case ACTION_RAISE:
        return raise_exception(a, b);
    case ACTION_STATEMENT:
        return run_statement(operation, frame);
    default: // these only pass their operand on
        return Py_NewRef(a ? a : Py_None);
    }
}
