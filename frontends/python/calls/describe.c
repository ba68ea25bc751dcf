// A call's arguments and outcome as JSON, taken before the program can change them.
#include "frontends/python/calls/private.h"
#include "frontends/python/module.h"

// Steals `text`. A value that cannot be described is null in the trace.
static void keep_json(char **json, PyObject *text)
{
    g_free(*json);
    const char *bytes = text ? PyUnicode_AsUTF8(text) : NULL;
    exception_discard();
    *json = g_strdup(bytes ? bytes : "null");
    Py_XDECREF(text);
}

void describe_arguments(PythonCall *call, PyObject *arguments, PyObject *keywords)
{
    keep_json(&call->extras->arguments_json, package_insist("atonce._tracing", "arguments_json", "(OOO)",
                                                            call->function, arguments, or_none(keywords)));
}

void describe_outcome(PythonCall *call, PyObject *result, PyObject *exception)
{
    if (exception)
        keep_json(&call->extras->error_json, package_insist("atonce._tracing", "error_json", "(O)", exception));
    else
        keep_json(&call->extras->result_json, package_insist("atonce._tracing", "result_json", "(O)", result));
}

void describe_call(Call *base, TraceRecord *record)
{
    PythonCall *call = (PythonCall *)base;
    CallExtras *extras = call->extras;
    if (call->outcome && call_is_over(base)) {
        PyObject *earlier = exception_take();
        describe_outcome(call, call->outcome, extras->raised ? call->outcome : NULL);
        exception_restore(earlier);
    }
    record->arguments = g_steal_pointer(&extras->arguments_json);
    record->result = g_steal_pointer(&extras->result_json);
    record->error = g_steal_pointer(&extras->error_json);
}
