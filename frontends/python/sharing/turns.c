#include "frontends/python/sharing/turns.h"

#include "frontends/python/sharing/accounts.h"

// Where the latest line of the user's began. A line that begins no further on in the same frame is a turn of a loop.
static const PyFrameObject *latest_frame;
static int latest_offset;

PyObject *turns_raise_limit(void)
{
    return PyErr_Format(sharing.limit_error, "stopped at the limit of %llu steps; --max-steps sets it",
                        (unsigned long long)sharing.max_steps);
}

static int count_turn(G_GNUC_UNUSED PyObject *data, PyFrameObject *frame, int event, G_GNUC_UNUSED PyObject *argument)
{
    PyCodeObject *code = PyFrame_GetCode(frame);
    const CodeAccount *account = sharing.runs > 0 ? account_of(code) : NULL;
    Py_DECREF(code);
    if (!account || !account->is_users)
        return 0;
    int offset = PyFrame_GetLasti(frame);
    bool is_turn = event == PyTrace_LINE && frame == latest_frame && offset <= latest_offset;
    if (event == PyTrace_LINE) {
        latest_frame = frame;
        latest_offset = offset;
    } else if (event == PyTrace_RETURN && account->is_plain) {
        latest_frame = NULL; // the next call's frame may lie at the same address
    }
    if (is_turn && sharing.steps >= sharing.max_steps) {
        turns_raise_limit();
        return -1;
    }
    sharing.steps += is_turn;
    return 0;
}

void turns_begin(void)
{
    latest_frame = NULL;
    if (!PyThreadState_Get()->c_tracefunc)
        PyEval_SetTrace(count_turn, NULL);
}

void turns_end(void)
{
    if (PyThreadState_Get()->c_tracefunc == count_turn)
        PyEval_SetTrace(NULL, NULL);
}

bool turns_has_rival(const PyThreadState *state)
{
    return state->c_tracefunc && state->c_tracefunc != count_turn;
}
