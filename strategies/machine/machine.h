// The graph machine: reduces a program's graphs to weak head normal form, on a stack of its own.
//
// However an evaluation ends, the stack is empty afterwards and all that it had done is in the graph: evaluating the
// same value again carries on from there. Use a machine inside the heap's gate, and from one thread at a time.
#pragma once
#include "core/counters.h"
#include "core/limits.h"
#include "rules/program.h"

// A machine that evaluates lazily; strategies/strategy.h makes the others. `program` must outlive it.
Machine *machine_new(Program *program, const Limits *limits);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

Program *machine_program(const Machine *machine);

// The counts since the machine was made. Others may add to them, but for `steps`; `seconds` is left to the caller.
Counters *machine_counters(Machine *machine);

// The machine reads these between slices of steps, so they may be changed between evaluations.
Limits *machine_limits(Machine *machine);

typedef enum {
    REDUCTION_DONE,   // `result` is the weak head normal form
    REDUCTION_STUCK,  // `result` is the variable or the pending node that evaluation needs
    REDUCTION_FAILED, // the error is set
} Reduction;

// Evaluates `value` as far as it goes. Make a call to evaluate with `value_build(function->symbol, arguments)`.
// Whoever holds `value` holds all that is computed from it: a long list is consumed by evaluating each tail in turn.
Reduction machine_reduce(Machine *machine, Value value, Value *result, GError **error);

// Like `machine_reduce`, but has the waiter wait for pending nodes. Returns NO_VALUE on failure.
Value machine_evaluate(Machine *machine, Value value, GError **error);

// Called when `value` is stuck on `pending`. It may reduce other values. It returns when there is reason to try
// again, or false with an error.
typedef bool MachineWaiter(void *data, Value value, Value pending, GError **error);
void machine_set_waiter(Machine *machine, MachineWaiter *waiter, void *data);

// Called every few thousand steps, for progress and interruption. It ends the evaluation by returning false with an
// error. It does not evaluate.
typedef bool MachineTicker(void *data, const Counters *counters, GError **error);
void machine_set_ticker(Machine *machine, MachineTicker *ticker, void *data);

// For host functions: makes the evaluation fail, and returns NO_VALUE.
Value machine_fail(Machine *machine, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

// What kind of ERROR_PROGRAM a failure is, for a program that catches it.
typedef enum {
    FAULT_OTHER,
    FAULT_DIVIDE_BY_ZERO,
    FAULT_OVERFLOW,
    FAULT_ZERO_DENOMINATOR,
    FAULT_NO_MATCH, // an EXPR_FAIL
    FAULT_LOOP,
    FAULT_ERROR,  // a call of `error`
    FAULT_SYSTEM, // an operation on a file
    FAULT_THROWN, // only the value says what has happened, and the message does not
} FaultKind;

typedef struct {
    FaultKind kind;
    Value value; // a closed graph that the front end has raised, or NO_VALUE
} Fault;

// Like `machine_fail` with ERROR_PROGRAM.
Value machine_raise(Machine *machine, Fault fault, const char *message);

// The fault of the evaluation that has just failed with ERROR_PROGRAM, which the machine then forgets.
Fault machine_take_fault(Machine *machine);

// For code that calls what is written for host functions between evaluations: the error that this has set.
GError *machine_take_error(Machine *machine);

// For host functions and extensions that do the work of many steps at once: counts those.
void machine_spend(Machine *machine, uint32_t steps);

// For host functions that are about to allocate much. If `bytes` more would pass the limit, fails and returns false.
bool machine_has_room(Machine *machine, size_t bytes);
