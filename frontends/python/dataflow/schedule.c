#include "frontends/python/dataflow/schedule.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/flow/flow.h"
#include "frontends/python/dataflow/gate.h"
#include "frontends/python/dataflow/obstacles.h"
#include "frontends/python/dataflow/pure/link.h"
#include "frontends/python/dataflow/pure/listing.h"
#include "frontends/python/module.h"
#include "frontends/python/sharing/sharing.h"

static DataflowSession *session_of(Scope *scope)
{
    if (!scope->state) {
        DataflowSession session = {scope, g_hash_table_new(NULL, NULL), scope->run->has_strategy ? links_new() : NULL,
                                   0};
        scope->state = g_memdup2(&session, sizeof session);
    }
    return scope->state;
}

static void close_session(Scope *scope)
{
    DataflowSession *session = scope->state;
    if (session->links) {
        bool was_inside = gate_set(true);
        g_hash_table_unref(session->links);
        gate_set(was_inside);
    }
    g_hash_table_unref(session->fallbacks);
    g_free(session);
}

// Returns NULL with no exception if CPython is to make the call.
static PyObject *call_compiled(Scope *scope, const Callee *callee, PyObject *const *arguments, size_t count,
                               PyObject *names)
{
    if (callee->refusal)
        session_fall_back_on(session_of(scope), callee);
    return callee->unit && !sharing_has_moved_stack() ? flow_call(session_of(scope), callee, arguments, count, names)
                                                      : NULL;
}

static PyObject *call(Scope *scope, PyObject *function, PyObject *const *arguments, size_t count, PyObject *names)
{
    Callee callee = callee_of_entry(function);
    PyObject *result = call_compiled(scope, &callee, arguments, count, names);
    return result || PyErr_Occurred() ? result : PyObject_Vectorcall(function, arguments, count, names);
}

static PyObject *run_script(Scope *scope, PyObject *code, PyObject *globals)
{
    PyObject *function = package_call("atonce._dataflow", "script_function", "(OO)", code, globals);
    if (!function)
        return NULL;
    Callee callee = callee_of_entry(function);
    PyObject *result = call_compiled(scope, &callee, NULL, 0, NULL);
    Py_DECREF(function);
    return result || PyErr_Occurred() ? result : PyEval_EvalCode(code, globals, globals);
}

const Schedule dataflow_schedule = {.name = "dataflow", .call = call, .run_script = run_script, .close = close_session};

bool dataflow_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"show", dataflow_show, METH_VARARGS, NULL},
                                      {"list_rules", listing_begin, METH_VARARGS, NULL},
                                      {"graph_obstacles", obstacles_list, METH_NOARGS, NULL},
                                      {0}};
    return lambda_init() && builtins_init() && gate_init() && PyModule_AddFunctions(module, functions) == 0;
}
