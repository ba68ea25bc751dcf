// An annotated call with immutable arguments starts before the writes that precede it, though its function may read
// what they change. So it waits for a write that is known to change that, and its result is held back while one may.
#include "frontends/python/bezoar/operators.h"
#include "frontends/python/dataflow/flow/actions.h"
#include "frontends/python/dataflow/flow/flow.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/changes.h"
#include "frontends/python/objects/reads/watch.h"

// What an operation may do to the things that a function reads. As `Threat` in atonce/_objects/reads/outlook.py.
typedef enum { THREAT_NONE, THREAT_POSSIBLE, THREAT_CERTAIN } Threat;

static Threat answer_of(PyObject *answer)
{
    Threat threat = answer ? (Threat)PyLong_AsLong(answer) : THREAT_POSSIBLE;
    Py_XDECREF(answer);
    exception_discard();
    return threat;
}

// Borrowed, or NULL.
static PyObject *outlook_of(Flow *flow, Annotated *function)
{
    PyObject *outlook = g_hash_table_lookup(flow->outlooks, function);
    if (!outlook && (outlook = package_call(READS_PACKAGE, "Outlook", "(O)", function->function)))
        g_hash_table_insert(flow->outlooks, Py_NewRef(function), outlook);
    exception_discard();
    return outlook;
}

static const BezoarInstruction *source_of(const BezoarInstruction *instruction)
{
    return bezoar_definition(instruction->block->scope, instruction->operands[0].source);
}

// What an instruction would give now, if it only reads a global. Otherwise NULL.
static PyObject *global_behind(const Controller *controller, const BezoarInstruction *instruction)
{
    bool is_global = instruction->opcode == BEZOAR_LOAD && instruction->variable->storage != BEZOAR_LOCAL;
    return is_global ? action_find_global(controller->frame, instruction->variable->name) : NULL;
}

static PyObject *known_operand(const Controller *controller, uint32_t index)
{
    Value operand = future_settle(controller->operands[index]);
    return value_is_node(operand) ? NULL : value_object(operand);
}

// `object` is NULL if it is not known, and `key` if all of the object may change.
static Threat of_write(PyObject *outlook, PyObject *object, PyObject *key)
{
    return answer_of(PyObject_CallMethod(outlook, "threat_of_write", object ? "OO" : "O", key ? key : Py_None, object));
}

static Threat of_call(PyObject *outlook, const Controller *controller, bool reads_outside)
{
    const BezoarInstruction *source = source_of(controller->operation->instruction);
    PyObject *callee = known_operand(controller, 0);
    if (!callee && source->opcode == BEZOAR_GET_ATTRIBUTE) {
        if (method_changes(NULL, PyUnicode_AsUTF8(source->constant)))
            return of_write(outlook, global_behind(controller, source_of(source)), NULL);
        bool only_reads =
            _PyType_Lookup(&PyUnicode_Type, source->constant) || _PyType_Lookup(&PyDict_Type, source->constant);
        return only_reads ? THREAT_NONE : THREAT_POSSIBLE;
    }
    if (!callee && !(callee = global_behind(controller, source)))
        return THREAT_POSSIBLE;
    Threat threat =
        answer_of(PyObject_CallMethod(outlook, "threat_of_call", "ON", callee, PyBool_FromLong(reads_outside)));
    for (uint32_t i = 1; threat == THREAT_NONE && !PyCFunction_Check(callee) && i < controller->operation->count; i++)
        if (known_operand(controller, i) && of_write(outlook, known_operand(controller, i), NULL) != THREAT_NONE)
            threat = THREAT_POSSIBLE;
    return threat;
}

static Threat of_operation(PyObject *outlook, const Controller *controller)
{
    const BezoarInstruction *instruction = controller->operation->instruction;
    BezoarOpcode opcode = instruction->opcode;
    bool is_attribute = opcode == BEZOAR_SET_ATTRIBUTE || opcode == BEZOAR_DELETE_ATTRIBUTE;
    bool is_in_place = opcode == BEZOAR_OPERATOR && operator_is_in_place(instruction->number);
    if (!is_attribute && !is_in_place && opcode != BEZOAR_SET_ITEM && opcode != BEZOAR_DELETE_ITEM)
        return THREAT_NONE;
    PyObject *object = known_operand(controller, 0);
    object = object ? object : global_behind(controller, source_of(instruction));
    return object || !is_in_place ? of_write(outlook, object, is_attribute ? instruction->constant : NULL)
                                  : THREAT_NONE;
}

static Threat threat_of(PyObject *outlook, const Controller *controller, bool reads_outside)
{
    if (controller->state == CONTROLLER_HOLE)
        return THREAT_POSSIBLE;
    if (controller->state != CONTROLLER_WAITING || !controller->may_write)
        return THREAT_NONE;
    const Operation *operation = controller->operation;
    switch (outlook ? operation->action : ACTION_STATEMENT) {
    case ACTION_STORE_GLOBAL:
        return of_write(outlook, controller->frame->function->func_globals, operation->variable->name);
    case ACTION_STORE_CELL:
        return of_write(outlook, known_operand(controller, 0), NULL);
    case ACTION_CALL:
        return of_call(outlook, controller, reads_outside);
    case ACTION_PERFORM:
        return of_operation(outlook, controller);
    case ACTION_STATEMENT:
        return THREAT_POSSIBLE;
    default:
        return THREAT_NONE;
    }
}

// An earlier call of the same function has been through the operations before it already, so the search ends there.
bool settings_are_to_change(Flow *flow, Controller *controller, Annotated *function)
{
    PyObject *outlook = outlook_of(flow, function);
    controller->external = function;
    for (const Controller *each = controller->previous; each; each = each->previous) {
        if (each->external == function)
            return each->state == CONTROLLER_WAITING;
        if (threat_of(outlook, each, false) == THREAT_CERTAIN)
            return true;
    }
    return false;
}

static Controller *find_threat(Flow *flow, const Controller *controller)
{
    PyObject *outlook = outlook_of(flow, controller->external);
    bool reads_outside = python_call_reads_outside(controller->call);
    for (Controller *each = controller->previous; each; each = each->previous) {
        if (each->external == controller->external && each->state == CONTROLLER_FINISHED && !reads_outside)
            return NULL;
        if (each->external == controller->external && each->held_by)
            return each->held_by;
        if (threat_of(outlook, each, reads_outside) != THREAT_NONE)
            return each;
    }
    return NULL;
}

bool settings_hold_back(Flow *flow, Controller *controller)
{
    Controller *threat = controller->held_by = find_threat(flow, controller);
    if (threat) {
        controller->next_held = threat->held;
        threat->held = controller;
    }
    return threat != NULL;
}

void settings_release(Flow *flow, Controller *threat)
{
    for (Controller *held; (held = threat->held);) {
        threat->held = g_steal_pointer(&held->next_held);
        held->held_by = NULL;
        tasks_add(&flow->tasks, &held->task);
    }
}
