#define Py_BUILD_CORE_MODULE
#include "frontends/python/sharing/frames.h"

#include "frontends/python/module.h"
#include "frontends/python/objects/layout.h"

enum { ROOM_ASIDE = 200 };

#if PY_VERSION_HEX >= 0x030C0000
#define CALLS_LEFT py_recursion_remaining
#else
#define CALLS_LEFT recursion_remaining
#endif

void aside_begin(void)
{
    PyThreadState *state = PyThreadState_Get();
    PyThreadState_EnterTracing(state);
    state->CALLS_LEFT += ROOM_ASIDE;
}

void aside_end(void)
{
    PyThreadState *state = PyThreadState_Get();
    state->CALLS_LEFT -= ROOM_ASIDE;
    PyThreadState_LeaveTracing(state);
}

const ClassLayout *layout_aside(PyTypeObject *type)
{
    aside_begin();
    const ClassLayout *layout = layout_of(type);
    aside_end();
    return layout;
}

PyObject *ask(const char *function, const char *format, ...)
{
    aside_begin();
    PyObject *pending = exception_take();
    va_list values;
    va_start(values, format);
    PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *answer = arguments ? package_insist("atonce._sharing", "answer", "(sN)", function, arguments) : NULL;
    exception_discard();
    exception_restore(pending);
    aside_end();
    return answer;
}

#if PY_VERSION_HEX >> 16 == 0x030D

static PyObject *allocate_instance(PyTypeObject *type, Py_ssize_t items)
{
    return PyType_GenericAlloc(type, items);
}

// This version runs `__init__` past a hook, unless the class has an allocator of its own. A change to a class takes the
// tags of those derived from it, so its bases come first.
static void expose_constructor(const PyTypeObject *type)
{
    for (Py_ssize_t i = PyTuple_GET_SIZE(type->tp_mro); i-- > 0;) {
        PyTypeObject *base = (PyTypeObject *)PyTuple_GET_ITEM(type->tp_mro, i);
        if ((base->tp_flags & Py_TPFLAGS_INLINE_VALUES) && base->tp_alloc == PyType_GenericAlloc) {
            base->tp_alloc = allocate_instance;
            PyType_Modified(base);
        }
    }
}

#else
#define expose_constructor(type)
#endif

// CPython 3.11 runs `__getitem__` past a hook, unless the function's version is too high for an instruction's cache.
void hook_expose(PyTypeObject *type)
{
    static PyObject *name;
    expose_constructor(type);
    name = name ? name : PyUnicode_InternFromString("__getitem__");
    G_GNUC_UNUSED PyObject *method = name ? _PyType_Lookup(type, name) : NULL; // this gives the tag
#if PY_VERSION_HEX < 0x030C0000
    static uint32_t version = UINT32_MAX;
    if (method && PyFunction_Check(method) && ((PyFunctionObject *)method)->func_version <= UINT16_MAX)
        ((PyFunctionObject *)method)->func_version = version--;
#endif
}

#if PY_VERSION_HEX < 0x03100000 && !defined(Py_GIL_DISABLED) && !defined(Py_STACKREF_DEBUG)

#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <internal/pycore_frame.h>

#if PY_VERSION_HEX >= 0x030E0000
#include <internal/pycore_interpframe.h>
#define object_of(reference) PyStackRef_AsPyObjectBorrow(reference)
#else
#define object_of(reference) ((PyObject *)(reference))
#endif

bool hook_install(FrameHook *hook)
{
    PyInterpreterState *interpreter = PyInterpreterState_Get();
    if (layout_is_known() && _PyInterpreterState_GetEvalFrameFunc(interpreter) == _PyEval_EvalFrameDefault)
        _PyInterpreterState_SetEvalFrameFunc(interpreter, hook);
    return _PyInterpreterState_GetEvalFrameFunc(interpreter) == hook;
}

void hook_remove(FrameHook *hook)
{
    PyInterpreterState *interpreter = PyInterpreterState_Get();
    if (_PyInterpreterState_GetEvalFrameFunc(interpreter) == hook)
        _PyInterpreterState_SetEvalFrameFunc(interpreter, _PyEval_EvalFrameDefault);
}

bool frame_resumes(const RawFrame *frame)
{
    return frame->owner == FRAME_OWNED_BY_GENERATOR;
}

PyCodeObject *frame_code(RawFrame *frame)
{
#if PY_VERSION_HEX >= 0x030D0000
    return (PyCodeObject *)object_of(frame->f_executable);
#else
    return frame->f_code;
#endif
}

PyFunctionObject *frame_function(RawFrame *frame)
{
#if PY_VERSION_HEX >= 0x030C0000
    return (PyFunctionObject *)object_of(frame->f_funcobj);
#else
    return frame->f_func;
#endif
}

void frame_arguments(RawFrame *frame, PyObject **arguments, int count)
{
    for (int i = 0; i < count; i++)
        arguments[i] = object_of(frame->localsplus[i]);
}

#if PY_VERSION_HEX >= 0x030C0000 && PY_VERSION_HEX < 0x030E0000

// These versions count each entry into the interpreter against a small limit of their own, which calls between Python
// functions do not meet without a hook. What the entry takes is given back; stack.c provides the room.
PyObject *frame_evaluate(PyThreadState *state, RawFrame *frame, int throws)
{
    enum { COST_OF_ENTRY = 3 };
    static int most_left;
    most_left = Py_MAX(most_left, state->c_recursion_remaining);
    int given = Py_MIN(COST_OF_ENTRY, most_left - state->c_recursion_remaining);
    state->c_recursion_remaining += given;
    PyObject *result = _PyEval_EvalFrameDefault(state, frame, throws);
    state->c_recursion_remaining -= given;
    return result;
}

#else

PyObject *frame_evaluate(PyThreadState *state, RawFrame *frame, int throws)
{
    return _PyEval_EvalFrameDefault(state, frame, throws);
}

#endif

#if PY_VERSION_HEX >= 0x030D0000

PyAPI_FUNC(void) _PyEval_FrameClearAndPop(PyThreadState *state, RawFrame *frame);

void frame_skip(PyThreadState *state, RawFrame *frame)
{
    _PyEval_FrameClearAndPop(state, frame);
}

#elif PY_VERSION_HEX >= 0x030C0000

// This version leaves the frame to the hook, but exports nothing that frees one.
void frame_skip(PyThreadState *state, RawFrame *frame)
{
    for (int i = 0; i < frame->stacktop; i++)
        Py_XDECREF(frame->localsplus[i]);
    Py_XDECREF(frame->f_locals);
    Py_DECREF(frame->f_funcobj);
    Py_DECREF(frame->f_code);

    _PyStackChunk *chunk = state->datastack_chunk;
    if ((PyObject **)frame != chunk->data) {
        state->datastack_top = (PyObject **)frame;
        return;
    }
    _PyStackChunk *previous = state->datastack_chunk = chunk->previous;
    state->datastack_top = previous->data + previous->top;
    state->datastack_limit = (PyObject **)((char *)previous + previous->size);
    PyObjectArenaAllocator allocator;
    PyObject_GetArenaAllocator(&allocator);
    allocator.free(allocator.ctx, chunk, chunk->size);
}

#else

// The hook's caller frees the frame.
void frame_skip(PyThreadState *state, RawFrame *frame)
{
}

#endif
#else

#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
bool hook_install(FrameHook *hook) { return false; }
void hook_remove(FrameHook *hook) {}
bool frame_resumes(const RawFrame *frame) { Py_UNREACHABLE(); }
PyCodeObject *frame_code(RawFrame *frame) { Py_UNREACHABLE(); }
PyFunctionObject *frame_function(RawFrame *frame) { Py_UNREACHABLE(); }
void frame_arguments(RawFrame *frame, PyObject **arguments, int count) { Py_UNREACHABLE(); }
PyObject *frame_evaluate(PyThreadState *state, RawFrame *frame, int throws) { Py_UNREACHABLE(); }
void frame_skip(PyThreadState *state, RawFrame *frame) { Py_UNREACHABLE(); }
// clang-format on

#endif
