#include "frontends/python/dataflow/obstacles.h"

#include "frontends/python/module.h"

static PyObject *records;
static bool counts_all;

Obstacle obstacle_at(const BezoarInstruction *instruction, const char *before, PyObject *name, const char *after)
{
    g_autofree char *text = g_strconcat(before, name ? PyUnicode_AsUTF8(name) : "", after, NULL);
    return (Obstacle){g_intern_string(text), instruction->block->scope, instruction->range.line};
}

static PyObject *file_of(const BezoarScope *scope, PyFunctionObject *function)
{
    while (scope && !scope->code)
        scope = scope->parent;
    return ((PyCodeObject *)(scope ? scope->code : function->func_code))->co_filename;
}

static bool is_requested(const DataflowSession *session, const PyFunctionObject *function)
{
    const char *name = PyUnicode_AsUTF8(((PyCodeObject *)function->func_code)->co_name);
    for (const char *const *item = session->scope->run->strategy.share; item && *item; item++) {
        g_autofree char *path = g_strndup(*item, strcspn(*item, ":"));
        const char *last = strrchr(path, '.');
        if (g_str_equal(last ? last + 1 : path, name))
            return true;
    }
    return false;
}

void obstacle_meet(const DataflowSession *session, PyFunctionObject *function, Obstacle obstacle)
{
    if (!obstacle.text || !(counts_all || session->scope->run->strategy.share) || PyErr_Occurred() ||
        !(records || (records = PyDict_New())))
        return;
    PyObject *record = PyDict_GetItem(records, function->func_code);
    if (record) {
        PyObject *calls = counts_all ? PyLong_FromSsize_t(PyLong_AsSsize_t(PyList_GET_ITEM(record, 0)) + 1) : NULL;
        if (calls)
            PyList_SetItem(record, 0, calls);
        return;
    }
    PyObject *file = file_of(obstacle.scope, function);
    record = Py_BuildValue("[isOi]", 1, obstacle.text, file, obstacle.line);
    if (record && PyDict_SetItem(records, function->func_code, record) == 0 && is_requested(session, function))
        Py_XDECREF(package_call("atonce._share", "warn_of_refusal", "(OsOi)", function->func_code, obstacle.text, file,
                                obstacle.line));
    Py_XDECREF(record);
}

PyObject *obstacles_list(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    counts_all = true;
    return records ? PyDict_Copy(records) : PyDict_New();
}
