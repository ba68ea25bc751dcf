// The controllers: when each operation is done, and what committing it does.
#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/flow/actions.h"
#include "frontends/python/dataflow/flow/flow.h"
#include "frontends/python/dataflow/gate.h"
#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/lambda/lift.h"
#include "frontends/python/module.h"

// How many operations one hole may be ahead by. Then its loops and calls wait: they may be without end.
enum { WINDOW = 100000 };

typedef struct {
    const Operation *operation;
    const Frame *frame;
    PyObject *const *operands;
} Work;

static PyObject *do_work(void *data)
{
    const Work *work = data;
    return action_perform(work->operation, work->frame, work->operands);
}

static PyObject *run_statement(const Operation *operation, const Frame *frame)
{
    bool was_inside = gate_set(false);
    bool may_run = session_fall_back_at(frame->flow->session, frame->function->func_code, operation);
    PyObject *result = may_run ? action_perform(operation, frame, NULL) : NULL;
    gate_set(was_inside);
    return result;
}

// Does an operation whose turn it is.
static PyObject *perform(const Operation *operation, const Frame *frame, PyObject *const *operands)
{
    if (operation->action == ACTION_STATEMENT)
        return run_statement(operation, frame);
    if (access_is_foreign(operation, operands))
        return frames_run(frame, operation, do_work, &(Work){operation, frame, operands});
    return action_perform(operation, frame, operands);
}

static void empty_slots(Frame *frame, const GArray *slots)
{
    for (guint i = 0; slots && i < slots->len; i++)
        Py_CLEAR(frame->slots[g_array_index(slots, int32_t, i)]);
}

static void fill_slot(Frame *frame, int32_t slot, PyObject *result)
{
    if (slot == NO_SLOT || result == lambda_done)
        Py_XDECREF(result);
    else
        Py_XSETREF(frame->slots[slot], result);
}

// Gives an operation's result, which it steals, to its slot.
static void commit_result(const Operation *operation, Frame *frame, PyObject *result)
{
    if (operation->action != ACTION_LEAVE) {
        fill_slot(frame, operation->slot, result);
        empty_slots(frame, operation->releases);
        return;
    }
    Frame *caller = frame->caller;
    const Operation *site = frame->site;
    Flow *flow = frame->flow;
    frame_free(frame);
    if (caller)
        fill_slot(caller, site->slot, result);
    else
        flow->outcome = result;
}

static Controller *insert(Flow *flow, Frame *frame, Controller *next, uint32_t count)
{
    Controller *controller = record_new(sizeof(Controller) + count * sizeof(Value));
    controller->frame = frame;
    controller->next = next;
    if (next) {
        controller->previous = next->previous;
        next->previous = controller;
    }
    if (controller->previous)
        controller->previous->next = controller;
    if (flow->head == next)
        flow->head = controller;
    if (flow->reader == next)
        flow->reader = controller;
    return controller;
}

Controller *queue_hole(Flow *flow, Frame *frame, Controller *next, Outputs outputs, Value thunk)
{
    Controller *hole = insert(flow, frame, next, outputs.count);
    hole->state = CONTROLLER_HOLE;
    hole->outputs = outputs;
    hole->task.value = thunk;
    tasks_add(&flow->tasks, &hole->task);
    return hole;
}

// Keeps `flow->spent` for the temporaries that an early operation has used, and that its frame still holds.
static void count_spent(Flow *flow, const Controller *controller, int change)
{
    for (uint32_t i = 0; i < controller->operation->count; i++) {
        PyObject *object = value_object(controller->operands[i]);
        if (!operand_is_temporary(controller->operation, i) || plain_kind(object) == PLAIN_NOT ||
            plain_kind(object) == PLAIN_SCALAR)
            continue;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(flow->spent, object)) + change;
        if (count > 0)
            g_hash_table_insert(flow->spent, object, GINT_TO_POINTER(count));
        else
            g_hash_table_remove(flow->spent, object);
    }
}

static void forget(Flow *flow, Controller *controller)
{
    flow->context_writes -= controller->sets_context;
    if (controller->has_spent)
        count_spent(flow, controller, -1);
    if (controller->operation && controller->operation->action == ACTION_STORE_CELL)
        g_hash_table_remove(flow->promises, (void *)controller->operands[0]);
    controller->state = CONTROLLER_GONE;
}

void queue_cancel(Flow *flow, Controller *first)
{
    Controller *end = first;
    for (; end && end->state != CONTROLLER_GONE; end = end->next) {
        flow->running -= end->state == CONTROLLER_RUNNING;
        forget(flow, end);
        if (end->call)
            strand_drop(flow->session->scope->strand, &end->call->base);
    }
    // Only now, as one's result may be the next one's operand.
    for (Controller *controller = first; controller != end; controller = controller->next)
        Py_CLEAR(controller->outcome);
}

void queue_finish(Flow *flow, Controller *controller, PyObject *result)
{
    controller->state = result ? CONTROLLER_FINISHED : CONTROLLER_FAILED;
    controller->outcome = result ? result : exception_take();
    if (!result) {
        queue_cancel(flow, controller->next);
        return;
    }
    if (controller->future)
        tasks_resolve(&flow->tasks, future_pending(controller->future), value_of_object(result));
    if (controller->operation->action == ACTION_COLLECT) // the collection has an owner already
        Py_CLEAR(controller->outcome);
    controller->operands[controller->operation->count] = value_of_object(result);
}

static bool is_same_binding(PyObject *early, PyObject *late)
{
    bool are_methods = Py_TYPE(early) == Py_TYPE(late) && (PyMethod_Check(late) || PyCFunction_Check(late));
    return early == late || (are_methods && PyObject_RichCompareBool(early, late, Py_EQ) > 0);
}

// Reads again, in its turn, what was read early. Fails the controller if that has changed.
static void check_guess(Flow *flow, Controller *controller)
{
    const Operation *operation = controller->operation;
    PyObject *operand = operation->count ? value_object(controller->operands[0]) : NULL;
    PyObject *late = action_perform(operation, controller->frame, &operand);
    if (late && !is_same_binding(controller->outcome, late))
        PyErr_Format(PyExc_RuntimeError,
                     "'%U' was read early and then rebound, by code that the dataflow schedule cannot see; "
                     "the 'ahead' schedule allows that",
                     operation->variable ? operation->variable->name : operation->instruction->constant);
    Py_XDECREF(late);
    if (PyErr_Occurred()) {
        PyObject *early = controller->outcome;
        queue_finish(flow, controller, NULL);
        Py_DECREF(early);
    }
}

// Takes the finished head off the queue, and moves its objects between slots.
static void commit(Flow *flow, Controller *controller)
{
    forget(flow, controller);
    settings_release(flow, controller);
    flow->head = g_steal_pointer(&controller->next);
    if (flow->head)
        flow->head->previous = NULL;
    if (flow->reader == controller)
        flow->reader = flow->head;
    if (controller->call)
        python_call_commit(flow->session->scope, controller->call);
    Frame *callee = controller->callee;
    for (uint32_t i = 0; callee && i < bezoar_parameter_count(callee->unit->scope); i++)
        if (!callee->slots[i])
            callee->slots[i] = Py_NewRef(value_object(future_settle(controller->arguments[i])));
    if (callee)
        empty_slots(controller->frame, controller->operation->releases);
    else if (controller->operation)
        commit_result(controller->operation, controller->frame, g_steal_pointer(&controller->outcome));
}

static bool blocks_reads(const Controller *controller)
{
    if (controller->state == CONTROLLER_WAITING)
        return controller->may_write;
    return controller->state != CONTROLLER_RUNNING && controller->state != CONTROLLER_FINISHED;
}

void queue_advance(Flow *flow)
{
    while (flow->head && flow->head->state == CONTROLLER_FINISHED) {
        if (flow->head->is_guess)
            check_guess(flow, flow->head);
        if (flow->head->state == CONTROLLER_FINISHED)
            commit(flow, flow->head);
    }
    while (flow->reader && !blocks_reads(flow->reader))
        flow->reader = flow->reader->next;
}

static void park(Controller *controller, Value future)
{
    controller->cause = WAIT_DEPENDENCY;
    if (!controller->is_parked)
        task_park(&controller->task, future_pending(future));
    controller->is_parked = true;
}

bool queue_has_operands(Controller *controller, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Value operand = controller->operands[i] = future_settle(controller->operands[i]);
        if (value_is_node(operand)) {
            park(controller, operand);
            return false;
        }
        // An earlier check is going to raise.
        if (operand == value_of_object(lambda_unbound) && controller->operation->action != ACTION_CHECK &&
            controller->operation->action != ACTION_LOAD_GLOBAL) {
            controller->needs_head = true;
            return false;
        }
    }
    return true;
}

bool queue_permits(Controller *controller, Access permitted, Access needed)
{
    if (needed <= permitted)
        return true;
    controller->cause = WAIT_EFFECT;
    controller->needs_head = permitted == ACCESS_READ;
    return false;
}

// A cell that is assigned once need only be waited for until then.
static void await_promise(Flow *flow, Controller *load)
{
    const Controller *store = g_hash_table_lookup(flow->promises, (void *)load->operands[0]);
    if (store && store->state == CONTROLLER_WAITING)
        park(load, store->future);
}

static void attempt_early(Flow *flow, Controller *controller, Access permitted, PyObject *const *operands)
{
    const Operation *operation = controller->operation;
    Inspection inspection = {.permitted = permitted, .spent = flow->spent};
    if (!queue_permits(controller, permitted, access_of(&inspection, operation, controller->frame, operands))) {
        if (operation->action == ACTION_LOAD_CELL)
            await_promise(flow, controller);
        return;
    }
    PyObject *result =
        inspection.guess ? Py_NewRef(inspection.guess) : action_perform(operation, controller->frame, operands);
    controller->is_guess = inspection.is_guess;
    controller->has_spent = operation->temporaries;
    if (controller->has_spent)
        count_spent(flow, controller, 1);
    queue_finish(flow, controller, result);
}

Value queue_attempt(Flow *flow, Controller *controller)
{
    const Operation *operation = controller->operation;
    Access permitted = controller == flow->head ? ACCESS_WRITE : controller == flow->reader ? ACCESS_READ : ACCESS_FREE;
    Value thunk = NO_VALUE;
    if (controller->needs_head && permitted != ACCESS_WRITE)
        return thunk;
    if (operation->action == ACTION_CALL &&
        (!queue_has_operands(controller, 1) || call_attempt_known(flow, controller, permitted, &thunk)))
        return thunk;
    if (!queue_has_operands(controller, operation->count))
        return thunk;

    SCRATCH(PyObject *, operands, operation->count);
    for (uint32_t i = 0; i < operation->count; i++)
        operands[i] = value_object(controller->operands[i]);
    if (permitted == ACCESS_WRITE)
        queue_finish(flow, controller, perform(operation, controller->frame, operands));
    else
        attempt_early(flow, controller, permitted, operands);
    return thunk;
}

// The failure is in the queue, and nothing after it matters.
static Value stop(Machine *machine)
{
    return machine_fail(machine, ERROR_PROGRAM, "an operation has raised");
}

// Its last operand is room for its result.
static Controller *enqueue(Flow *flow, const Operation *operation, Frame *frame, const Value *operands)
{
    Controller *hole = flow->hole;
    hole->inserted = hole == flow->head ? 0 : hole->inserted + 1;
    Controller *controller = insert(flow, frame, hole, operation->count + 1);
    controller->operation = operation;
    controller->cause = hole->cause;
    memcpy(controller->operands, operands, operation->count * sizeof(Value));
    controller->may_write = !access_is_always_free(operation);
    controller->needs_head =
        operation->action == ACTION_KEEP || operation->action == ACTION_CHECK ||
        (hole->inserted > WINDOW && (operation->action == ACTION_TURN || operation->action == ACTION_CALL));
    return controller;
}

static Value queue_for_later(Flow *flow, const Operation *operation, Frame *frame, const Value *operands)
{
    Controller *controller = enqueue(flow, operation, frame, operands);
    Value thunk = queue_attempt(flow, controller);
    if (!thunk && controller->state == CONTROLLER_FINISHED)
        thunk = controller->operands[operation->count];
    else if (!thunk)
        thunk = controller->future = future_new();
    if (operation->action == ACTION_STORE_CELL && controller->state == CONTROLLER_WAITING &&
        is_assigned_once(operation->variable))
        g_hash_table_insert(flow->promises, (void *)future_settle(operands[0]), controller);
    queue_advance(flow);
    return flow->hole->state == CONTROLLER_HOLE ? thunk : stop(flow->machine);
}

// Tests that touch no slot and cannot fail need neither their turn nor a controller. NO_VALUE for anything else.
static Value decide_at_once(Flow *flow, const Operation *operation, Value operand)
{
    if (operation->action == ACTION_PERFORM)
        return value_is_atom(operand) && operation->instruction->opcode == BEZOAR_TRUTH ? operand : NO_VALUE;
    if (value_is_node(operand))
        return NO_VALUE;
    if (operation->action == ACTION_CHECK)
        return operand == value_of_object(lambda_unbound) ? NO_VALUE : operand;
    if (operation->action != ACTION_TURN || (flow->hole != flow->head && ++flow->hole->inserted > WINDOW))
        return NO_VALUE;
    return operation->instruction->opcode == BEZOAR_FOR ? value_of_bool(operand != value_of_object(lambda_done))
                                                        : operand;
}

// Such a callee is neither compiled nor annotated.
static bool is_call_of_builtin(Value callee)
{
    return value_is_handle(callee) &&
           (PyCFunction_CheckExact(value_object(callee)) || PyType_Check(value_object(callee)));
}

Value queue_operation(Machine *machine, void *data, const Value *arguments)
{
    const Operation *operation = data;
    Frame *frame = value_frame(arguments[0]);
    Flow *flow = frame->flow;
    Value decided = operation->count == 1 ? decide_at_once(flow, operation, arguments[1]) : NO_VALUE;
    if (decided)
        return decided;
    if (flow->hole != flow->head || (operation->action == ACTION_CALL && !is_call_of_builtin(arguments[1])))
        return queue_for_later(flow, operation, frame, arguments + 1);

    // Nothing is outstanding, so the operation needs no controller unless it fails.
    SCRATCH(PyObject *, operands, operation->count);
    for (uint32_t i = 0; i < operation->count; i++)
        operands[i] =
            value_object(value_is_node(arguments[i + 1]) ? future_settle(arguments[i + 1]) : arguments[i + 1]);
    PyObject *result = perform(operation, frame, operands);
    if (!result) {
        queue_finish(flow, enqueue(flow, operation, frame, arguments + 1), NULL);
        return stop(machine);
    }
    commit_result(operation, frame, result);
    return value_of_object(result);
}

Value queue_choice(Machine *machine, void *choice, const Value *arguments)
{
    if (!value_is_node(future_settle(value_resolve(arguments[1]))))
        return arguments[2];
    Frame *frame = value_frame(arguments[0]);
    Outputs outputs = ((const Lambda *)choice)->outputs;
    Controller *hole = queue_hole(frame->flow, frame, frame->flow->hole, outputs, arguments[2]);
    hole->cause = WAIT_BRANCH;
    for (uint32_t i = 0; i < outputs.count; i++)
        hole->operands[i] = future_new();
    return outputs.boxed ? value_build(lift_box(machine_program(machine), outputs.count), hole->operands)
                         : hole->operands[0];
}
