// Results that come from outside, and evaluations that wait for them.
//
// A pending node stands in the graph for a result that has not arrived. A task is a value to be evaluated: when it
// gets stuck on a pending node it is parked there, and when the node is resolved it is queued to carry on. So many
// evaluations take turns on one machine. Everything here lives in the collected heap, and is used inside its gate.
#pragma once
#include "strategies/machine/machine.h"

// May be the start of a larger struct, from `record_new`. It is in one queue at a time.
typedef struct Task {
    Record record;
    Value value;
    struct Task *next;
} Task;

// The tasks that can go on, oldest first. It starts zeroed, and must lie where the collector looks.
typedef struct {
    Task *first, *last;
} Tasks;

// Whoever will resolve the node must keep it alive, and thereby the tasks that are parked on it. `maker` is for them.
Value pending_new(Value maker);

// Makes `pending` stand for `result`, which may be a thunk, and queues the tasks that were parked on it.
void tasks_resolve(Tasks *tasks, Value pending, Value result);

void tasks_add(Tasks *tasks, Task *task);

// Takes the oldest task off the queue, or returns NULL.
Task *tasks_next(Tasks *tasks);

// Leaves a task with a pending node until that is resolved.
void task_park(Task *task, Value pending);

// Evaluates a task as far as it goes. When it is done, its value is the result; when it is stuck, it is parked.
Reduction task_reduce(Task *task, Machine *machine, GError **error);
