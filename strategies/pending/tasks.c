#include "strategies/pending/tasks.h"

// A pending node's fields: its maker, and a queue.
enum { MAKER, FIRST_PARKED, LAST_PARKED, PENDING_FIELDS };

static Tasks parked_on(const Node *pending)
{
    return (Tasks){value_record(pending->fields[FIRST_PARKED]), value_record(pending->fields[LAST_PARKED])};
}

static void set_parked(Node *pending, Tasks parked)
{
    pending->fields[FIRST_PARKED] = value_of_record(parked.first);
    pending->fields[LAST_PARKED] = value_of_record(parked.last);
}

static void append(Tasks *tasks, Tasks more)
{
    if (!more.first)
        return;
    if (tasks->last)
        tasks->last->next = more.first;
    else
        tasks->first = more.first;
    tasks->last = more.last;
}

Value pending_new(Value maker)
{
    Node *pending = node_new(NODE_PENDING, 0, PENDING_FIELDS);
    pending->fields[MAKER] = maker;
    return value_of_node(pending);
}

void tasks_resolve(Tasks *tasks, Value pending, Value result)
{
    Node *node = value_node(pending);
    append(tasks, parked_on(node));
    set_parked(node, (Tasks){0});
    node_redirect(node, result);
}

void tasks_add(Tasks *tasks, Task *task)
{
    append(tasks, (Tasks){task, task});
}

Task *tasks_next(Tasks *tasks)
{
    Task *task = tasks->first;
    if (!task)
        return NULL;
    tasks->first = g_steal_pointer(&task->next);
    if (!tasks->first)
        tasks->last = NULL;
    return task;
}

void task_park(Task *task, Value pending)
{
    Tasks parked = parked_on(value_node(pending));
    tasks_add(&parked, task);
    set_parked(value_node(pending), parked);
}

Reduction task_reduce(Task *task, Machine *machine, GError **error)
{
    Value result = NO_VALUE;
    Reduction reduction = machine_reduce(machine, task->value, &result, error);
    if (reduction == REDUCTION_DONE)
        task->value = result;
    else if (reduction == REDUCTION_STUCK)
        task_park(task, result);
    return reduction;
}
