#include "frontends/python/ahead/guard/alarm.h"

#include <glib.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "frontends/python/exceptions.h"

enum { TICK_NANOSECONDS = 25 * 1000 * 1000 };

static PyObject *signals; // the module _signal
static timer_t timer;
static volatile sig_atomic_t ticks_left;

// Python hears of the last tick alone, so the descriptor of `signal.set_wakeup_fd` gets no byte for the others.
static void tick(int number)
{
    if (ticks_left > 0 && --ticks_left == 0)
        PyErr_SetInterruptEx(number);
}

// Python first runs the handlers that are due, and one of those may raise.
static bool set_python_handler(PyObject *handler)
{
    PyObject *former = handler ? PyObject_CallMethod(signals, "signal", "iO", SIGURG, handler) : NULL;
    Py_XDECREF(former);
    Py_XDECREF(handler);
    return former != NULL;
}

static void give_signal_back(void)
{
    PyObject *interruption = NULL;
    for (int tries = 0; tries < NSIG && !set_python_handler(PyObject_GetAttrString(signals, "SIG_DFL")); tries++)
        Py_XSETREF(interruption, exception_take());
    interruption_postpone(interruption);
}

bool alarm_start(PyMethodDef *handler)
{
    pid_t thread = gettid();
    struct sigaction former;
    if (thread != getpid() || sigaction(SIGURG, NULL, &former) < 0 || former.sa_handler != SIG_DFL)
        return false;
    if (!signals)
        signals = PyImport_ImportModuleLevel("_signal", NULL, NULL, NULL, 0);
    if (!signals || !set_python_handler(PyCFunction_New(handler, NULL))) {
        exception_discard();
        return false;
    }
    ticks_left = 0;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGURG};
    event._sigev_un._tid = thread;
    if (sigaction(SIGURG, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL) < 0 ||
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) < 0) {
        give_signal_back();
        return false;
    }
    struct timespec period = {.tv_nsec = TICK_NANOSECONDS};
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    return true;
}

void alarm_stop(void)
{
    ticks_left = 0;
    timer_delete(timer);
    give_signal_back();
}

void alarm_wind(int ticks)
{
    ticks_left = ticks;
}
