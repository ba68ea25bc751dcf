// Drives a flow: runs the tasks that can go on, then the operations whose turn it is, and otherwise waits for a call.
#include "frontends/python/dataflow/flow/flow.h"

#include "frontends/python/dataflow/gate.h"
#include "frontends/python/dataflow/pure/link.h"
#include "frontends/python/module.h"

// A flow inside another, or on another thread, needs a machine of its own. Idle ones are kept with their code.
static GQueue idle_machines;

// Ends the flow with the exception that is set, as if the head had raised it.
static void interrupt(Flow *flow)
{
    Py_XSETREF(flow->outcome, exception_take());
    flow->has_failed = true;
}

static void finish_hole(Flow *flow, Controller *hole)
{
    Value result = hole->task.value;
    for (uint32_t i = 0; i < hole->outputs.count; i++)
        tasks_resolve(&flow->tasks, future_pending(hole->operands[i]),
                      hole->outputs.boxed ? value_resolve(value_node(result)->fields[i]) : result);
    hole->state = CONTROLLER_FINISHED;
    settings_release(flow, hole);
}

// Pure calls and inner flows take their steps on other machines, out of the same limit. So settle up as it goes.
static bool tick(void *data, const Counters *counters, GError **error)
{
    Flow *flow = data;
    session_count(flow->session, flow->machine, &flow->counted);
    flow->counted = *counters;
    session_limit(flow->session, flow->machine);
    return session_tick(flow->session, error);
}

static void fill_hole(Flow *flow, Controller *hole)
{
    g_autoptr(GError) error = NULL;
    flow->counted = *machine_counters(flow->machine);
    session_limit(flow->session, flow->machine);
    flow->hole = hole;
    Reduction reduction = task_reduce(&hole->task, flow->machine, &error);
    flow->hole = NULL;
    session_count(flow->session, flow->machine, &flow->counted);
    if (reduction == REDUCTION_DONE) {
        finish_hole(flow, hole);
    } else if (reduction == REDUCTION_FAILED && hole->state == CONTROLLER_HOLE) {
        session_raise(flow->session, g_steal_pointer(&error));
        interrupt(flow);
    }
}

// A compiled function that is entered late runs in a hole after its call.
static void attempt(Flow *flow, Controller *controller)
{
    Value thunk = queue_attempt(flow, controller);
    settings_release(flow, controller);
    if (!thunk)
        return;
    Controller *hole = queue_hole(flow, controller->callee, controller->next, ONE_OUTPUT, thunk);
    hole->operands[0] = controller->future;
    hole->cause = controller->cause;
}

static void resume(Flow *flow, Controller *controller)
{
    controller->is_parked = false;
    if (controller->state == CONTROLLER_HOLE)
        fill_hole(flow, controller);
    else if (controller->state == CONTROLLER_RUNNING && call_is_over(&controller->call->base))
        call_collect(flow, controller);
    else if (controller->state == CONTROLLER_WAITING)
        attempt(flow, controller);
}

// A call that is over may be an outer flow's, which sees to it when it goes on.
static bool take_arrivals(Flow *flow)
{
    for (Call *call; flow->running > 0 && (call = strand_next_arrival(flow->session->scope->strand));) {
        Controller *controller = call->tag;
        if (controller)
            tasks_add(&controller->frame->flow->tasks, &controller->task);
    }
    return flow->tasks.first;
}

static void wait_for_head(Flow *flow)
{
    Controller *head = flow->head;
    if (call_is_over(&head->call->base)) {
        call_collect(flow, head);
        return;
    }
    gate_set(false);
    bool waited = python_call_wait(flow->session->scope, head->call);
    gate_set(true);
    if (!waited)
        interrupt(flow);
}

// Does one thing. Whatever may start more calls comes before the head's own turn, which may block.
static void take_turn(Flow *flow)
{
    Controller *head = flow->head, *reader = flow->reader;
    if (head->state == CONTROLLER_FAILED) {
        flow->outcome = g_steal_pointer(&head->outcome);
        flow->has_failed = true;
    } else if (flow->tasks.first || take_arrivals(flow)) {
        resume(flow, (Controller *)tasks_next(&flow->tasks));
    } else if (reader && reader != head && reader->state == CONTROLLER_WAITING && !reader->needs_head &&
               !reader->was_reader) {
        reader->was_reader = true;
        attempt(flow, reader);
    } else if (head->state == CONTROLLER_WAITING) {
        attempt(flow, head);
    } else {
        g_assert(head->state == CONTROLLER_RUNNING); // all that a hole at the head waits for is known
        wait_for_head(flow);
    }
}

static void raise_outcome(Flow *flow)
{
    Controller *head = flow->head;
    const Operation *operation = head->operation;
    // A hole's frame may have been left already, by an operation that filled it.
    const Frame *frame = operation ? head->frame : g_queue_peek_head(&flow->frames);
    if (head->state == CONTROLLER_FAILED && head->call)
        python_call_commit(flow->session->scope, g_steal_pointer(&head->call));
    queue_cancel(flow, head);
    frames_raise(frame, operation, g_steal_pointer(&flow->outcome));
}

static void run(Flow *flow, Frame *frame, const Value *parameters)
{
    flow->machine = g_queue_pop_head(&idle_machines);
    if (!flow->machine)
        flow->machine = machine_new(rules_program(), &flow->session->scope->run->limits);
    machine_set_ticker(flow->machine, tick, flow);
    flow->spent = g_hash_table_new(NULL, NULL);
    flow->promises = g_hash_table_new(NULL, NULL);
    flow->outlooks = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, (GDestroyNotify)Py_DecRef);

    queue_hole(flow, frame, NULL, (Outputs){0}, frame_thunk(frame, parameters));
    while (flow->head && !flow->has_failed) {
        take_turn(flow);
        if (!flow->has_failed)
            queue_advance(flow);
    }
    if (flow->has_failed)
        raise_outcome(flow);

    g_hash_table_unref(flow->spent);
    g_hash_table_unref(flow->promises);
    g_hash_table_unref(flow->outlooks);
    g_queue_push_head(&idle_machines, flow->machine);
}

static bool bind(Frame *frame, const Callee *callee, PyObject *const *objects, size_t count, PyObject *names,
                 Value *parameters)
{
    size_t first = callee->self != NULL;
    size_t total = first + count + (names ? PyTuple_GET_SIZE(names) : 0);
    SCRATCH(Value, arguments, total);
    SCRATCH(PyObject *, keywords, total);
    for (size_t i = 0; i < total; i++) {
        arguments[i] = value_of_object(i < first ? callee->self : objects[i - first]);
        keywords[i] = i < first + count ? NULL : PyTuple_GET_ITEM(names, i - first - count);
    }
    return frame_bind(frame, callee, (uint32_t)total, arguments, keywords, parameters);
}

PyObject *flow_call(DataflowSession *session, const Callee *callee, PyObject *const *arguments, size_t count,
                    PyObject *names)
{
    bool was_inside = gate_set(true);
    Flow *flow = heap_allocate_root(sizeof(Flow));
    flow->session = session;
    flow->function = (PyObject *)callee->function;
    Frame *frame = frame_new(flow, callee, NULL, NULL);
    SCRATCH(Value, parameters, bezoar_parameter_count(callee->unit->scope));
    if (bind(frame, callee, arguments, count, names, parameters)) {
        flow->outcome = link_call(session, callee, frame->slots);
        if (!flow->outcome && !PyErr_Occurred())
            run(flow, frame, parameters);
    }

    PyObject *result = flow->outcome;
    PyObject *exception = exception_take();
    while ((frame = g_queue_peek_tail(&flow->frames)))
        frame_free(frame);
    heap_free_root(flow);
    gate_set(was_inside);
    exception_restore(exception);
    return result;
}
