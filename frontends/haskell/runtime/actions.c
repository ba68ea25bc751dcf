// The driver that performs actions. An action is data, so a strategy may share it like any other value and it is still
// performed as often as the program says. library/Base/IO.hs says what each constructor means.
//
// The collector is conservative, so what is still to be done is held by the run alone, and each turn is a call of its
// own that leaves no register or frame pointing at what it has passed. An endless output then takes constant space.
#include <string.h>

#include "frontends/haskell/runtime/run.h"

enum { MOST_IDLE_TURNS = 1 << 16, STEPS_FOR_IDLING = 4096, TURNS_PER_WIPE = 1024, WIPED_BYTES = 1024 };

typedef enum {
    FRAME_ACTION,   // an action to perform next
    FRAME_LIST,     // a list of actions to perform next
    FRAME_FUNCTION, // a function from the result to the next action
    FRAME_HANDLER,  // a handler for a failure in the frames above it
} FrameKind;

static void push_frame(HsRun *run, FrameKind kind, Value value)
{
    values_push(&run->frames, value);
    values_push(&run->frames, value_of_small(kind));
}

static Value applied(const HsRun *run, uint32_t count, const Value *function_and_arguments)
{
    return value_build(program_applier(run->runtime->program, count)->symbol, function_and_arguments);
}

static Value evaluate(HsRun *run, Value value)
{
    value = value_resolve(value);
    if (value_is_evaluated(value))
        return value;
    run->idle = 0;
    value = machine_evaluate(run->machine, value, &run->error);
    if (!value)
        run->fault = machine_take_fault(run->machine);
    return value;
}

static void fail(HsRun *run, const char *message)
{
    g_set_error_literal(&run->error, ATONCE_ERROR, ERROR_PROGRAM, message);
    run->fault = (Fault){0};
}

// Moves a failure from the machine to the run. The driver calls helpers of host functions, which report to the machine.
static void adopt_failure(HsRun *run)
{
    run->fault = machine_take_fault(run->machine);
    run->error = machine_take_error(run->machine);
}

static void fail_on_stream(HsRun *run, const char *location, const HsStream *stream, GError *error)
{
    hs_fail_on_stream(run, location, stream->name, error);
    adopt_failure(run);
}

static void start_writing(HsRun *run, size_t number, Value text, bool is_line)
{
    GError *error = NULL;
    run->target = hs_streams_get(run->streams, number);
    run->is_line = is_line;
    if (!run->target)
        fail(run, "there is no such handle");
    else if (hs_stream_prepare(run->target, HS_MODE_WRITE, &error))
        run->text = text;
    else
        fail_on_stream(run, "hPutStr", run->target, error);
}

static G_GNUC_NO_INLINE void write_character(HsRun *run)
{
    static const char not_text[] = "only a string can be written; use 'print' or 'show' for any other value";
    GError *error = NULL;
    Value cell = evaluate(run, run->text);
    run->text = cell && value_is_cons(cell) ? value_node(cell)->fields[1] : NO_VALUE;
    Value letter = run->text ? evaluate(run, value_node(cell)->fields[0]) : NO_VALUE;
    if (value_is_character(letter))
        hs_stream_write(run->target, value_character(letter), &error);
    else if (cell == VALUE_NIL && (!run->is_line || hs_stream_write(run->target, '\n', &error)))
        hs_stream_end_write(run->target, &error);
    else if (!run->error && !error)
        fail(run, not_text);
    if (error)
        fail_on_stream(run, "commitBuffer", run->target, error);
}

static void interact(HsRun *run, Value function)
{
    HsStream *input = hs_streams_get(run->streams, HS_STDIN);
    if (input->state == HS_OPEN)
        start_writing(run, HS_STDOUT, applied(run, 1, (Value[]){function, hs_lazy_contents(run, input)}), false);
    else
        fail(run, "'interact' can be used once only: it takes all of the input");
}

static void use_cell(HsRun *run, Value action, bool sets)
{
    Value *cell = hs_cell(run->machine, hs_field(action, 0), hs_field(action, 1));
    if (!cell)
        adopt_failure(run);
    else if (sets)
        *cell = hs_field(action, 2);
    else
        run->result = *cell;
}

// Returns which constructor of actions the value has, or HS_KNOWN_COUNT if it is no action.
static HsKnown kind_of(const HsRun *run, Value action)
{
    for (HsKnown kind = 0; value_is(action, NODE_CONSTRUCTOR) && kind <= HS_KNOWN_LAST_ACTION; kind++) {
        const Symbol *symbol = run->runtime->known[kind];
        if (symbol && symbol->id == node_number(value_node(action)))
            return kind;
    }
    return HS_KNOWN_COUNT;
}

static G_GNUC_NO_INLINE void start_action(HsRun *run)
{
    Value action = evaluate(run, run->action);
    run->action = NO_VALUE;
    run->result = VALUE_UNIT;
    if (!action)
        return;
    HsKnown kind = kind_of(run, action);
    switch (kind) {
    case HS_KNOWN_PUT:
    case HS_KNOWN_LINE:
        start_writing(run, HS_STDOUT, hs_field(action, 0), kind == HS_KNOWN_LINE);
        break;
    case HS_KNOWN_WRITE:
        start_writing(run, (size_t)value_small(hs_field(action, 0)), hs_field(action, 1), false);
        break;
    case HS_KNOWN_ALL:
        push_frame(run, FRAME_LIST, hs_field(action, 0));
        break;
    case HS_KNOWN_INTERACT:
        interact(run, hs_field(action, 0));
        break;
    case HS_KNOWN_RETURN:
        run->result = hs_field(action, 0);
        break;
    case HS_KNOWN_THEN:
    case HS_KNOWN_BIND:
    case HS_KNOWN_CATCH:
        push_frame(run,
                   kind == HS_KNOWN_THEN   ? FRAME_ACTION
                   : kind == HS_KNOWN_BIND ? FRAME_FUNCTION
                                           : FRAME_HANDLER,
                   hs_field(action, 1));
        run->action = hs_field(action, 0);
        break;
    case HS_KNOWN_EFFECT:
        run->action = applied(run, 1, (Value[]){hs_field(action, 0), VALUE_UNIT});
        break;
    case HS_KNOWN_GET:
    case HS_KNOWN_SET:
        use_cell(run, action, kind == HS_KNOWN_SET);
        break;
    default:
        fail(run, "'main' or a statement of a 'do' block is not an action; use 'print' to write a value");
    }
}

// Takes the next action from a list. The last one replaces the list's frame, so a loop of actions needs no stack.
static void take_action(HsRun *run, Value list)
{
    Value cell = evaluate(run, list);
    if (!cell || cell == VALUE_NIL)
        return;
    if (!value_is_cons(cell)) {
        fail(run, "'sequence_' is given something that is not a list");
        return;
    }
    run->action = hs_field(cell, 0);
    if (hs_field(cell, 1) != VALUE_NIL)
        push_frame(run, FRAME_LIST, hs_field(cell, 1));
}

static G_GNUC_NO_INLINE void resume_frame(HsRun *run)
{
    FrameKind kind = (FrameKind)value_small(values_pop(&run->frames));
    Value value = values_pop(&run->frames);
    if (kind == FRAME_HANDLER)
        return;
    if (kind == FRAME_FUNCTION)
        value = applied(run, 1, (Value[]){value, run->result});
    run->result = VALUE_UNIT;
    if (kind == FRAME_LIST)
        take_action(run, value);
    else
        run->action = value;
}

// The innermost handler gets the failure's kind, message and value. Without one, an exception that the program has
// thrown carries the action that reports it. Leaves the error if the run is to end.
static G_GNUC_NO_INLINE void catch_failure(HsRun *run)
{
    if (!g_error_matches(run->error, ATONCE_ERROR, ERROR_PROGRAM))
        return;
    Value handler = NO_VALUE;
    while (!handler && run->frames.count > 0) {
        bool is_handler = values_pop(&run->frames) == value_of_small(FRAME_HANDLER);
        Value value = values_pop(&run->frames);
        handler = is_handler ? value : NO_VALUE;
    }
    Value thrown = run->fault.value ? run->fault.value : VALUE_UNIT;
    if (handler) {
        Value message = hs_string_of_bytes(run->error->message);
        run->action = applied(run, 3, (Value[]){handler, value_of_small(run->fault.kind), message, thrown});
    } else if (run->fault.kind == FAULT_THROWN && value_is(thrown, NODE_CONSTRUCTOR)) {
        run->action = hs_field(thrown, 0);
    } else {
        return;
    }
    if (run->target)
        hs_stream_abandon_write(run->target);
    run->text = run->fault.value = NO_VALUE;
    g_clear_error(&run->error);
}

// An action or a text that is cyclic needs no evaluation, so nothing else would check the limits or notice Ctrl-C.
static G_GNUC_NO_INLINE void let_machine_tick(HsRun *run)
{
    machine_spend(run->machine, STEPS_FOR_IDLING);
    evaluate(run, value_build(hs_primitive(run->runtime, "_rank")->symbol, (Value[]){VALUE_UNIT}));
}

// Clears the unused C stack. A gap in one turn's frame may still hold a pointer that another kind of turn left there,
// and that would keep all later actions alive.
static G_GNUC_NO_INLINE void wipe_stack(void)
{
    char unused[WIPED_BYTES];
    explicit_bzero(unused, sizeof unused);
}

// Starts from a fresh thunk of the entry. The function's shared result would keep alive all that the program has
// written.
static G_GNUC_NO_INLINE void start(HsRun *run, const Function *entry)
{
    run->action = value_build(entry->symbol, NULL);
}

void hs_list_output(void *runtime, Values *needs)
{
    const HsRun *run = ((HsRuntime *)runtime)->run;
    if (run && run->text != NO_VALUE)
        values_push(needs, run->text);
    for (size_t i = run ? run->frames.count : 0; i > 0; i -= 2) {
        if (value_small(run->frames.items[i - 1]) <= FRAME_LIST)
            values_push(needs, run->frames.items[i - 2]);
    }
}

static bool finish(HsRun *run, GError **error)
{
    if (run->cause && run->error) {
        g_error_free(run->error);
        run->error = g_steal_pointer(&run->cause);
    }
    g_clear_error(&run->cause);
    if (g_error_matches(run->error, EXIT_ERROR, 0))
        g_clear_error(&run->error);
    bool is_written = hs_streams_free(run->streams, run->error ? NULL : error);
    if (run->error)
        g_propagate_error(error, run->error);
    return is_written && !run->error;
}

bool hs_perform(HsRuntime *runtime, Machine *machine, const Function *entry, const Console *console, GError **error)
{
    HsRun run = {runtime, machine, console, hs_streams_new(console), .result = VALUE_UNIT};
    runtime->run = &run;
    runtime->runs++;
    heap_disarm_stack();
    start(&run, entry);
    for (size_t turn = 1; !run.error && (run.text || run.action || run.frames.count > 0); turn++) {
        if (turn % TURNS_PER_WIPE == 0)
            wipe_stack();
        if (G_UNLIKELY(++run.idle > MOST_IDLE_TURNS))
            let_machine_tick(&run);
        else if (run.text)
            write_character(&run);
        else if (run.action)
            start_action(&run);
        else
            resume_frame(&run);
        if (G_UNLIKELY(run.error))
            catch_failure(&run);
    }
    runtime->run = NULL;
    return finish(&run, error);
}
