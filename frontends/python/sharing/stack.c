#include "frontends/python/sharing/stack.h"

#include <glib.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

// The margin at the end of a segment is for C code that recurses, such as `repr`. It is as large as a main thread's
// stack.
enum { SEGMENT_BYTES = 32 << 20, MARGIN_BYTES = 8 << 20, GUARD_BYTES = 64 << 10, SHARE_OF_OWN = 4 };

typedef struct {
    FrameHook *hook;
    RawFrame *frame;
    int throws;
    PyObject *result;
} SegmentCall;

// The interpreter lock guards both.
static SegmentCall *starting;
static void *spare; // so that calls across the end of a stack need not map a segment each

static void measure(ThreadStack *stack)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    stack->low = low ? (uintptr_t)low : here;
    stack->size = size;
    stack->floor = stack->low + size - MIN(size, MARGIN_BYTES) / SHARE_OF_OWN;
}

static void *take_segment(void)
{
    if (spare)
        return g_steal_pointer(&spare);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void *segment = mmap(NULL, SEGMENT_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (segment == MAP_FAILED)
        return NULL;
    mprotect(segment, GUARD_BYTES, PROT_NONE);
    return segment;
}

// From 3.14 on, CPython stops a recursion by the stack's address. Its first release cannot be told of another stack.
static bool announce(G_GNUC_UNUSED const ThreadStack *stack)
{
#if PY_VERSION_HEX >= 0x030E01F0
    if (stack->is_segment)
        return PyUnstable_ThreadState_SetStackProtection(PyThreadState_Get(), (void *)stack->low, stack->size) == 0;
    PyUnstable_ThreadState_ResetStackProtection(PyThreadState_Get());
    return true;
#else
    return PY_VERSION_HEX < 0x030E0000;
#endif
}

static void run_call(void)
{
    SegmentCall *call = starting;
    call->result = call->hook(PyThreadState_Get(), call->frame, call->throws);
}

static void run_on(const ThreadStack *stack, SegmentCall *call)
{
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = (void *)stack->low, .ss_size = stack->size};
    there.uc_link = &here;
    makecontext(&there, run_call, 0);
    starting = call;
    swapcontext(&here, &there);
    starting = NULL;
}

bool stack_extend(ThreadStack *stack, FrameHook *hook, RawFrame *frame, int throws, PyObject **result)
{
    if (!stack->floor)
        measure(stack);
    if (stack_is_ample(stack)) {
        *result = hook(PyThreadState_Get(), frame, throws);
        return true;
    }
    // A greenlet is saved as one stretch of its thread's own stack.
    void *segment = PyDict_GetItemString(PyImport_GetModuleDict(), "greenlet") ? NULL : take_segment();
    if (!segment)
        return false;
    ThreadStack former = *stack;
    uintptr_t low = (uintptr_t)segment + GUARD_BYTES;
    *stack = (ThreadStack){low, SEGMENT_BYTES - GUARD_BYTES, low + MARGIN_BYTES, true};
    SegmentCall call = {hook, frame, throws, NULL};
    bool is_usable = announce(stack);
    if (is_usable)
        run_on(stack, &call);
    *stack = former;
    announce(stack);
    if (spare)
        munmap(spare, SEGMENT_BYTES);
    spare = segment;
    *result = call.result;
    return is_usable;
}
