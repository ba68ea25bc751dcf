// The guard watches the real code that the scout (ahead/overlay/scout.h) calls, and aborts it before it does something
// that the program could notice: entering the user's code, giving a warning, or computing for long. It aborts by
// raising an exception in that code, which is called a *refusal*. It also gives that code a copy of the `decimal`
// context, whose flags any arithmetic may set.
//
// A guard belongs to one scan and its thread. It leaves alone the program's signal handlers and finalizers, which may
// run in the middle of a scan.
#pragma once
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Guard Guard;

typedef enum { REFUSED_NOTHING, REFUSED_CODE, REFUSED_WARNING, REFUSED_EFFORT } Refusal;

// What one operation may do.
typedef struct {
    uint64_t effort; // functions entered and turns of loops, in Python code
    int ticks;       // of the alarm in alarm.h, for C code; 0 if that is known to be quick
    bool is_trusted; // the user has said that it only computes, so it may be their own code
} Allowance;

// A new guard is disarmed. If it cannot do its job, `*obstacle` is set to why, and nothing may be scouted.
Guard *guard_open(const char **obstacle);
void guard_close(Guard *guard);

// Only an armed guard refuses. Returns whether it was armed before.
bool guard_arm(Guard *guard, bool armed);

// Begins an operation. Returns the effort that was spent on the one before.
uint64_t guard_allow(Guard *guard, Allowance allowance);

// A library may catch the exception, so a refusal is remembered until it is taken.
bool guard_has_refused(const Guard *guard);

// Clears the refusal and its exception. For REFUSED_CODE, `*function` is a new reference to the function, plain or
// annotated, that was not entered.
Refusal guard_take_refusal(Guard *guard, PyObject **function);
