// Calls of compiled functions, which go on in the graph, and of annotated ones, which go to the scheduler.
#include "frontends/python/dataflow/flow/flow.h"
#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/pure/link.h"
#include "frontends/python/module.h"

static int python_depth(void)
{
    const PyThreadState *thread = PyThreadState_Get();
#if PY_VERSION_HEX >= 0x030C0000
    return thread->py_recursion_limit - thread->py_recursion_remaining;
#else
    return thread->recursion_limit - thread->recursion_remaining;
#endif
}

Frame *frame_new(Flow *flow, const Callee *callee, Frame *caller, const Operation *site)
{
    Frame *frame = g_malloc0(sizeof(Frame) + callee->unit->slot_count * sizeof(PyObject *));
    *frame = (Frame){.flow = flow,
                     .caller = caller,
                     .site = site,
                     .function = (PyFunctionObject *)Py_NewRef(callee->function),
                     .unit = callee->unit,
                     .depth = (caller ? caller->depth : python_depth()) + 1,
                     .link.data = frame};
    g_queue_push_tail_link(&flow->frames, &frame->link);
    return frame;
}

void frame_free(Frame *frame)
{
    g_queue_unlink(&frame->flow->frames, &frame->link);
    for (uint32_t i = 0; i < frame->unit->slot_count; i++)
        Py_XDECREF(frame->slots[i]);
    Py_DECREF(frame->function);
    g_free(frame);
}

// Fills the slots of *rest and **rest, from arguments that are all known.
static bool bind_extras(Frame *frame, uint32_t count, const Value *arguments, PyObject *const *keywords,
                        const int32_t *places)
{
    const BezoarScope *scope = frame->unit->scope;
    PyObject *positional = PyList_New(0);
    PyObject *named = positional ? PyDict_New() : NULL;
    bool ok = named;
    for (uint32_t i = 0; ok && i < count; i++)
        if (places[i] == EXTRA_ARGUMENT)
            ok = (keywords[i] ? PyDict_SetItem(named, keywords[i], value_object(arguments[i]))
                              : PyList_Append(positional, value_object(arguments[i]))) == 0;
    PyObject **slot = frame->slots + named_parameter_count(scope);
    if (ok && scope->has_star)
        ok = (*slot++ = PyList_AsTuple(positional));
    if (ok && scope->has_double_star)
        *slot = Py_NewRef(named);
    Py_XDECREF(positional);
    Py_XDECREF(named);
    exception_discard();
    return ok;
}

bool frame_bind(Frame *frame, const Callee *callee, uint32_t count, const Value *arguments, PyObject *const *keywords,
                Value *parameters)
{
    const BezoarScope *scope = callee->unit->scope;
    uint32_t named = named_parameter_count(scope);
    SCRATCH(int32_t, places, count);
    SCRATCH(PyObject *, defaults, named);
    if (!callee_match(callee, count, keywords, places, defaults) ||
        (bezoar_parameter_count(scope) > named && !bind_extras(frame, count, arguments, keywords, places)))
        return false;
    for (uint32_t i = 0; i < named; i++)
        frame->slots[i] = Py_XNewRef(defaults[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (places[i] == EXTRA_ARGUMENT)
            continue;
        Value argument = parameters[places[i]] = future_settle(arguments[i]);
        if (!value_is_node(argument))
            frame->slots[places[i]] = Py_NewRef(value_object(argument));
    }
    for (uint32_t i = 0; i < bezoar_parameter_count(scope); i++)
        if (frame->slots[i])
            parameters[i] = value_of_object(frame->slots[i]);
    return true;
}

Value frame_thunk(Frame *frame, const Value *parameters)
{
    const Function *entry = rules_of(frame->unit)[0];
    uint32_t count = bezoar_parameter_count(frame->unit->scope);
    Node *thunk = node_new(NODE_THUNK, entry->symbol->id, entry->arity);
    thunk->fields[0] = value_of_frame(frame);
    for (uint32_t i = 0; i + 1 < entry->arity; i++)
        thunk->fields[i + 1] =
            i < count ? parameters[i] : value_of_object(PyTuple_GET_ITEM(frame->function->func_closure, i - count));
    return value_of_node(thunk);
}

static bool is_starred(const BezoarInstruction *call)
{
    for (uint32_t i = 1; i < call->operand_count; i++)
        if (bezoar_is_starred(&call->operands[i]))
            return true;
    return false;
}

static void objects_of(const Controller *controller, PyObject **objects)
{
    for (uint32_t i = 0; i < controller->operation->count; i++)
        objects[i] = value_object(controller->operands[i]);
}

// The arguments of a call whose operands are known, with `self` in front.
static bool gather(const Controller *controller, PyObject *self, PyObject **positional, PyObject **keywords)
{
    SCRATCH(PyObject *, operands, controller->operation->count);
    objects_of(controller, operands);
    if (!bezoar_arguments(controller->operation->instruction, operands, positional, keywords))
        return false;
    PyObject *first = self ? PyTuple_Pack(1, self) : NULL;
    if (self)
        Py_SETREF(*positional, first ? PySequence_Concat(first, *positional) : NULL);
    Py_XDECREF(first);
    if (!*positional)
        Py_CLEAR(*keywords);
    return *positional;
}

static bool bind_starred(Frame *frame, const Callee *callee, const Controller *controller)
{
    PyObject *positional, *named;
    if (!gather(controller, callee->self, &positional, &named)) {
        exception_discard();
        return false;
    }
    uint32_t count = (uint32_t)(PyTuple_GET_SIZE(positional) + (named ? PyDict_GET_SIZE(named) : 0));
    SCRATCH(Value, arguments, count);
    SCRATCH(PyObject *, keywords, count);
    Py_ssize_t at = 0;
    for (uint32_t i = 0; i < count; i++) {
        PyObject *value = i < PyTuple_GET_SIZE(positional) ? PyTuple_GET_ITEM(positional, i) : NULL;
        keywords[i] = NULL;
        if (!value)
            PyDict_Next(named, &at, &keywords[i], &value);
        arguments[i] = value_of_object(value);
    }
    bool fits = frame_bind(frame, callee, count, arguments, keywords, controller->arguments);
    Py_DECREF(positional);
    Py_XDECREF(named);
    return fits;
}

static bool bind_plain(Frame *frame, const Callee *callee, const Controller *controller)
{
    uint32_t count = controller->operation->count;
    SCRATCH(Value, arguments, count);
    SCRATCH(PyObject *, keywords, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = i == 0 && callee->self ? value_of_object(callee->self) : controller->operands[i];
        keywords[i] = controller->operation->instruction->operands[i].keyword;
    }
    uint32_t skipped = !callee->self;
    return frame_bind(frame, callee, count - skipped, arguments + skipped, keywords + skipped, controller->arguments);
}

// Of reading the starred arguments without using them up.
static Access spreading(const Controller *controller, Access permitted)
{
    const Operation *call = controller->operation;
    SCRATCH(PyObject *, operands, call->count);
    objects_of(controller, operands);
    for (uint32_t i = 1; i < call->count; i++) {
        if (bezoar_is_starred(&call->instruction->operands[i]) && PyIter_Check(operands[i]))
            return ACCESS_WRITE;
    }
    return access_of_spreading(&(Inspection){.permitted = permitted, .spent = controller->frame->flow->spent}, call,
                               operands);
}

// Whether some file gives a function other defaults or other code.
static bool may_be_redefined(void)
{
    static PyObject *names[3];
    static const char *const TEXTS[] = {"__code__", "__defaults__", "__kwdefaults__"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        names[i] = names[i] ? names[i] : PyUnicode_InternFromString(TEXTS[i]);
        if (is_assigned_from_afar(names[i], false))
            return true;
    }
    return false;
}

static bool is_unbound(const Controller *controller)
{
    for (uint32_t i = 1; i < controller->operation->count; i++)
        if (future_settle(controller->operands[i]) == value_of_object(lambda_unbound))
            return true;
    return false;
}

// Calls a compiled function: by its pure rules if they answer, and otherwise by setting `thunk`.
// Returns false if CPython is to make the call, which may be only to raise its own error.
static bool enter(Flow *flow, Controller *controller, const Callee *callee, Access permitted, Value *thunk)
{
    const BezoarScope *scope = callee->unit->scope;
    bool starred = is_starred(controller->operation->instruction);
    if ((starred || scope->has_star || scope->has_double_star) &&
        !queue_has_operands(controller, controller->operation->count))
        return true;
    Access access = starred ? spreading(controller, permitted) : ACCESS_FREE;
    if (access == ACCESS_WRITE || (permitted != ACCESS_WRITE && is_unbound(controller)))
        return false;
    if (permitted == ACCESS_FREE && may_be_redefined())
        access = ACCESS_READ;
    bool is_too_deep = controller->frame->depth >= Py_GetRecursionLimit();
    if (!queue_permits(controller, permitted, is_too_deep ? ACCESS_WRITE : access))
        return true;

    Frame *frame = frame_new(flow, callee, controller->frame, controller->operation);
    controller->arguments = heap_allocate_small((bezoar_parameter_count(scope) + 1) * sizeof(Value));
    bool fits = (starred ? bind_starred : bind_plain)(frame, callee, controller);
    PyObject *shared = fits && permitted == ACCESS_WRITE ? link_call(flow->session, callee, frame->slots) : NULL;
    if (fits && !shared && is_too_deep && !PyErr_Occurred())
        PyErr_SetString(PyExc_RecursionError, "maximum recursion depth exceeded");
    if (shared || PyErr_Occurred())
        queue_finish(flow, controller, shared);
    if (!fits || controller->state != CONTROLLER_WAITING) {
        frame_free(frame);
        return fits;
    }
    controller->state = CONTROLLER_FINISHED;
    controller->callee = frame;
    *thunk = frame_thunk(frame, controller->arguments);
    return true;
}

static SourceLine line_of(const Controller *controller)
{
    return source_line_of((PyCodeObject *)controller->frame->function->func_code,
                          controller->operation->instruction->range.line);
}

static bool is_returned(const BezoarInstruction *call)
{
    const BezoarInstruction *next = bezoar_following(call);
    return next && next->opcode == BEZOAR_RETURN && next->operands[0].source == call->result;
}

// Whether the result goes to one of asyncio's functions, which want a coroutine: `asyncio.run(ask(x))`.
static bool is_awaited(const Frame *frame, const Operation *call)
{
    static GHashTable *answers; // by call
    for (; frame->caller && is_returned(call->instruction); frame = frame->caller)
        call = frame->site;
    if (!answers)
        answers = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(answers, call)) {
        BezoarRange range = call->instruction->range;
        PyObject *answer = package_call("atonce._dataflow", "is_awaited", "(Oii)", frame->function->func_code,
                                        range.end_line, range.end_column);
        exception_discard();
        g_hash_table_insert(answers, (void *)call, answer);
    }
    return g_hash_table_lookup(answers, call) == Py_True;
}

typedef struct {
    Scope *scope;
    const Controller *controller;
    const Callee *callee;
    StartFlags flags;
    PythonCall *call;
} Launch;

// Makes a sequential call, and starts any other.
static PyObject *launch(void *data)
{
    Launch *launch = data;
    Annotated *external = launch->callee->external;
    PyObject *positional, *keywords, *result = NULL;
    if (!gather(launch->controller, launch->callee->self, &positional, &keywords))
        return NULL;
    SourceLine at = line_of(launch->controller);
    if (external->is_async && is_awaited(launch->controller->frame, launch->controller->operation))
        result = package_call("atonce._loop", "awaited", "(OOO(zI))", external, positional,
                              keywords ? keywords : Py_None, at.file, at.line);
    else if (external->external.annotation == ANNOTATION_SEQUENTIAL)
        result = python_call_now(launch->scope, external, positional, keywords, at);
    else
        launch->call = python_call_start(launch->scope, external, positional, keywords, launch->flags, at);
    Py_DECREF(positional);
    Py_XDECREF(keywords);
    return result;
}

static Access access_of_external(const Controller *controller, const Callee *callee, Access permitted)
{
    Annotation annotation = callee->external->external.annotation;
    if (annotation == ANNOTATION_SEQUENTIAL || spreading(controller, permitted) == ACCESS_WRITE)
        return ACCESS_WRITE;
    // A call takes the context variables along as they are when it starts.
    if (annotation == ANNOTATION_READONLY || controller->frame->flow->context_writes > 0)
        return ACCESS_READ;
    SCRATCH(PyObject *, operands, controller->operation->count);
    objects_of(controller, operands);
    return access_of_arguments(&(Inspection){.permitted = permitted, .spent = controller->frame->flow->spent},
                               controller->operation, callee->self, operands);
}

static void call_external(Flow *flow, Controller *controller, const Callee *callee, Access permitted)
{
    Access access = access_of_external(controller, callee, permitted);
    bool overtakes = access == ACCESS_FREE && permitted == ACCESS_FREE;
    if (overtakes && settings_are_to_change(flow, controller, callee->external))
        access = ACCESS_READ;
    // A sequential call holds this thread up, so whatever else can start does so first.
    if (!queue_permits(controller, permitted, access) || (access == ACCESS_WRITE && flow->hole))
        return;
    Launch work = {flow->session->scope, controller, callee, overtakes ? START_CHECKED : 0, NULL};
    controller->external = overtakes ? callee->external : NULL;
    PyObject *result =
        access == ACCESS_WRITE ? frames_run(controller->frame, controller->operation, launch, &work) : launch(&work);
    if (!work.call) {
        queue_finish(flow, controller, result);
        return;
    }
    controller->state = CONTROLLER_RUNNING;
    controller->call = work.call;
    work.call->base.tag = controller;
    work.call->base.wait = (Wait){.cause = controller->cause};
    flow->running++;
    strand_watch(work.scope->strand, &work.call->base);
}

void call_collect(Flow *flow, Controller *controller)
{
    if (controller->external && settings_hold_back(flow, controller))
        return;
    flow->running--;
    if (!controller->external || python_call_holds(controller->call)) {
        queue_finish(flow, controller, python_call_take(flow->session->scope, controller->call));
        return;
    }
    // The call is made afresh: at once the first time, and then in its turn.
    controller->call->base.tag = NULL;
    strand_drop(flow->session->scope->strand, &g_steal_pointer(&controller->call)->base);
    controller->state = CONTROLLER_WAITING;
    controller->may_write = false;
    controller->needs_head = controller->was_redone;
    controller->was_redone = true;
    tasks_add(&flow->tasks, &controller->task);
}

static bool sets_context(PyObject *callable)
{
    PyObject *self = PyCFunction_Check(callable) ? PyCFunction_GET_SELF(callable) : NULL;
    return self && PyContextVar_CheckExact(self) && !g_str_equal(((PyCFunctionObject *)callable)->m_ml->ml_name, "get");
}

bool call_attempt_known(Flow *flow, Controller *controller, Access permitted, Value *thunk)
{
    PyObject *callable = value_object(controller->operands[0]);
    if (!controller->sets_context && sets_context(callable)) {
        controller->sets_context = true;
        flow->context_writes++;
    }
    Callee callee = callee_of(callable, flow->function);
    if (callee.unit)
        return enter(flow, controller, &callee, permitted, thunk);
    if (callee.refusal && permitted == ACCESS_WRITE && !session_fall_back_on(flow->session, &callee)) {
        queue_finish(flow, controller, NULL);
        return true;
    }
    if (!callee.external || flow->session->scope->closed)
        return false;
    if (queue_has_operands(controller, controller->operation->count))
        call_external(flow, controller, &callee, permitted);
    return true;
}
