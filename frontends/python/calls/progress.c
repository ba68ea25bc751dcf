// Tells atonce/_progress.py when the program waits, if there is a terminal to show it on.
#include <unistd.h>

#include "frontends/python/calls/private.h"
#include "frontends/python/module.h"

static bool has_terminal(void)
{
    static int answer = -1;
    if (answer < 0)
        answer = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
                 g_strcmp0(g_getenv("ATONCE_PROGRESS"), "0") != 0;
    return answer;
}

// A failure to show the progress line is ignored, except that a Ctrl-C must not be lost in it.
static bool succeeded(PyObject *result)
{
    exception_discard();
    Py_XDECREF(result);
    return result != NULL;
}

bool progress_begin(Scope *scope)
{
    return has_terminal() && !scope->outer && succeeded(package_call("atonce._progress", "begin", "(O)", scope->run));
}

void progress_end(bool begun)
{
    if (!begun)
        return;
    PyObject *earlier = exception_take();
    succeeded(package_call("atonce._progress", "end", "()"));
    exception_restore(earlier);
}
