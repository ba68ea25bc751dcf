#include "frontends/python/sharing/rest.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>

#include "frontends/python/module.h"

typedef struct {
    FrameHook *hook;
    gint64 deadline;
    GThread *thread;
    GMutex mutex;
    GCond woken;
    bool is_cut_short;
} Rest;

static Rest *latest; // its thread may have ended; the interpreter lock guards it

static void *sleep_through(void *data)
{
    Rest *rest = data;
    g_mutex_lock(&rest->mutex);
    while (!rest->is_cut_short && g_cond_wait_until(&rest->woken, &rest->mutex, rest->deadline))
        continue;
    bool is_due = !rest->is_cut_short;
    g_mutex_unlock(&rest->mutex);
    if (is_due && Py_IsInitialized()) {
        PyGILState_STATE lock = PyGILState_Ensure();
        if (latest == rest)
            hook_install(rest->hook);
        PyGILState_Release(lock);
    }
    return NULL;
}

// Returns the hook of the rest that it has ended, or NULL.
static FrameHook *join(void)
{
    Rest *rest = g_steal_pointer(&latest);
    if (!rest)
        return NULL;
    g_mutex_lock(&rest->mutex);
    rest->is_cut_short = true;
    g_cond_signal(&rest->woken);
    g_mutex_unlock(&rest->mutex);
    PyThreadState *state = PyEval_SaveThread();
    g_thread_join(rest->thread);
    PyEval_RestoreThread(state);

    FrameHook *hook = rest->hook;
    g_cond_clear(&rest->woken);
    g_mutex_clear(&rest->mutex);
    g_free(rest);
    return hook;
}

void rest_end(void)
{
    for (FrameHook *hook; (hook = join());) // another thread may begin a rest while this one waits
        hook_install(hook);
}

void rest_begin(FrameHook *hook, double seconds)
{
    while (join())
        continue;
    Rest *rest = g_new0(Rest, 1);
    rest->hook = hook;
    rest->deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    g_mutex_init(&rest->mutex);
    g_cond_init(&rest->woken);

    sigset_t all, former; // the program's signals are not for this thread
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    rest->thread = g_thread_try_new("atonce-rest", sleep_through, rest, NULL);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (!rest->thread) {
        g_free(rest);
        return;
    }
    latest = rest;
    hook_remove(hook);
}

static PyObject *before_fork(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    rest_end();
    Py_RETURN_NONE;
}

static void forget_thread(void)
{
    latest = NULL;
}

bool rest_mind_forks(void)
{
    static PyMethodDef definition = {"before_fork", before_fork, METH_NOARGS, NULL};
    static bool minds;
    if (minds)
        return true;
    PyObject *none = package_call("atonce._sharing", "call_before_fork", "(N)", PyCFunction_New(&definition, NULL));
    Py_XDECREF(none);
    minds = none && pthread_atfork(NULL, NULL, forget_thread) == 0;
    return none != NULL;
}
