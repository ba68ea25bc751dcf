#include "frontends/python/dataflow/gate.h"

#include <Python.h>
#include <pthread.h>

#include "core/heap.h"
#include "frontends/python/module.h"

static _Thread_local bool is_inside;
static unsigned users; // inside or waiting; the interpreter lock guards it

static void enter(void)
{
    PyThreadState *thread = users++ > 0 ? PyEval_SaveThread() : NULL;
    heap_enter();
    if (thread)
        PyEval_RestoreThread(thread);
}

bool gate_set(bool inside)
{
    bool was_inside = is_inside;
    is_inside = inside;
    if (inside && !was_inside) {
        enter();
    } else if (was_inside && !inside) {
        heap_leave();
        users--;
    }
    return was_inside;
}

// The interpreter does both whenever a Python function starts.
bool gate_breathe(void)
{
    bool was_inside = gate_set(false);
    PyObject *none = package_call("atonce._dataflow", "breathe", "()");
    gate_set(was_inside);
    Py_XDECREF(none);
    return none;
}

static void forget_other_threads(void)
{
    users = is_inside;
}

bool gate_init(void)
{
    return pthread_atfork(NULL, NULL, forget_other_threads) == 0;
}
