// Making and running a machine, and its limits.
#include <inttypes.h>
#include <string.h>

#include "graph/selectors.h"
#include "strategies/machine/state.h"

enum { SLICE_STEPS = 2048, FIRST_STACK_WORDS = 4096, STEPS_PER_WAITING_SELECTOR = 32, IDLE_COPIES_PER_STEP = 4 };

// An error as a node, so that a thunk that has failed can fail again.
typedef struct {
    Record record;
    ErrorCode code;
    const char *message;
    Fault fault;
} Failure;

static Value rethrow(Machine *machine, void *data G_GNUC_UNUSED, const Value *arguments)
{
    const Failure *failure = value_record(arguments[0]);
    machine_fail(machine, failure->code, "%s", failure->message);
    *machine->fault = failure->fault;
    return NO_VALUE;
}

Value machine_failure(Machine *machine)
{
    size_t size = strlen(machine->error->message) + 1;
    Failure *failure = record_new(sizeof *failure);
    failure->code = (ErrorCode)machine->error->code;
    failure->fault = *machine->fault;
    failure->message = memcpy(heap_allocate_data(size), machine->error->message, size);
    Value argument = value_of_record(failure);
    return value_build(machine->rethrow->symbol, &argument);
}

Machine *machine_new(Program *program, const Limits *limits)
{
    Machine *machine = g_new0(Machine, 1);
    machine->program = program;
    machine->limits = *limits;
    machine->arena = arena_new();
    machine->kept = heap_allocate_root(sizeof(Values));
    machine->fault = heap_allocate_root(sizeof(Fault));
    machine->stack = g_new(Value, FIRST_STACK_WORDS);
    machine->stack_size = FIRST_STACK_WORDS;
    machine->rethrow = program_add_host(program, "error", 1, 0, rethrow, NULL);
    machine->scanner.scan = machine_scan_stack;
    heap_add_scanner(&machine->scanner);
    program_add_comparisons(program);
    machine_prepare_stubs(machine);
    return machine;
}

void machine_free(Machine *machine)
{
    if (!machine)
        return;
    if (machine->extension)
        machine->extension->free(machine->extension);
    if (machine->back_end)
        machine->back_end->free(machine->back_end);
    heap_remove_scanner(&machine->scanner);
    heap_free_root(machine->kept);
    heap_free_root(machine->fault);
    arena_free(machine->arena);
    g_free(machine->routines);
    g_free(machine->stack);
    g_free(machine);
}

Program *machine_program(const Machine *machine)
{
    return machine->program;
}

uint64_t machine_steps(const Machine *machine)
{
    return machine->counters.steps + (uint64_t)(machine->slice - machine->fuel);
}

void machine_spend(Machine *machine, uint32_t steps)
{
    machine->fuel -= steps;
}

Counters *machine_counters(Machine *machine)
{
    machine->counters.steps = machine_steps(machine);
    machine->slice = machine->fuel;
    return &machine->counters;
}

Limits *machine_limits(Machine *machine)
{
    return &machine->limits;
}

void machine_set_waiter(Machine *machine, MachineWaiter *waiter, void *data)
{
    machine->waiter = waiter;
    machine->waiter_data = data;
}

void machine_set_ticker(Machine *machine, MachineTicker *ticker, void *data)
{
    machine->ticker = ticker;
    machine->ticker_data = data;
}

void machine_extend(Machine *machine, Extension *extension)
{
    machine->extension = extension;
}

Extension *machine_extension(const Machine *machine)
{
    return machine->extension;
}

Value machine_fail(Machine *machine, ErrorCode code, const char *format, ...)
{
    g_clear_error(&machine->error);
    va_list arguments;
    va_start(arguments, format);
    machine->error = g_error_new_valist(ATONCE_ERROR, (gint)code, format, arguments);
    va_end(arguments);
    *machine->fault = (Fault){0};
    return NO_VALUE;
}

Value machine_raise(Machine *machine, Fault fault, const char *message)
{
    machine_fail(machine, ERROR_PROGRAM, "%s", message);
    *machine->fault = fault;
    return NO_VALUE;
}

GError *machine_take_error(Machine *machine)
{
    return g_steal_pointer(&machine->error);
}

Fault machine_take_fault(Machine *machine)
{
    Fault fault = *machine->fault;
    *machine->fault = (Fault){0};
    return fault;
}

size_t machine_memory(const Machine *machine)
{
    return heap_size() + (machine->frame ? (size_t)(machine->top - machine->stack) * sizeof(Value) : 0);
}

bool machine_has_room(Machine *machine, size_t bytes)
{
    uint64_t limit = machine->limits.memory;
    if (heap_exhausted()) {
        machine_fail(machine, ERROR_LIMIT, "out of memory: the system has no more to give");
        return false;
    }
    if (bytes <= limit && machine_memory(machine) > limit - bytes)
        heap_collect();
    if (bytes <= limit && machine_memory(machine) <= limit - bytes)
        return true;
    g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    machine_fail(machine, ERROR_LIMIT, "out of memory: the run needs more than %s; --max-memory sets the limit", size);
    return false;
}

void machine_charge(Machine *machine, Account *account, int64_t fuel)
{
    int64_t now = (int64_t)machine->counters.steps + machine->slice - fuel;
    if (machine->account)
        machine->account->steps += now - machine->opened;
    machine->account = account;
    machine->opened = now;
}

static void start_slice(Machine *machine, int64_t most)
{
    uint64_t steps = machine_counters(machine)->steps;
    uint64_t left = machine->limits.steps - MIN(steps, machine->limits.steps);
    machine->fuel = machine->slice = (int64_t)MIN(left, (uint64_t)most);
}

// Selectors that keep waiting are looked at again and again, so the more there are, the less often that is done.
static void settle_selectors(Machine *machine)
{
    uint64_t steps = machine->counters.steps;
    if (steps >= machine->next_settle)
        machine->next_settle = steps + STEPS_PER_WAITING_SELECTOR * selectors_settle(machine->program->symbols);
}

void machine_note_copy(Machine *machine)
{
    uint64_t steps = machine_steps(machine);
    machine->idle_copies = steps == machine->idle_since ? machine->idle_copies + 1 : 1;
    machine->idle_since = steps;
    if (machine->idle_copies % SLICE_STEPS == 0) {
        machine_counters(machine);
        machine->fuel = machine->slice = -1; // so that even a call which costs nothing has a tick
    }
}

// Whether a run that takes no steps has gone on for longer than the limit on steps is meant to allow.
static bool is_idle_too_long(const Machine *machine)
{
    return machine->idle_copies >= SLICE_STEPS && machine->idle_since == machine->counters.steps &&
           machine->idle_copies / IDLE_COPIES_PER_STEP > machine->limits.steps;
}

bool machine_tick(Machine *machine, uint32_t cost, Stop *stop)
{
    start_slice(machine, SLICE_STEPS);
    *stop = STOP_PAUSE;
    if (machine->fuel < cost || is_idle_too_long(machine)) {
        machine_fail(machine, ERROR_LIMIT, "stopped at the limit of %" PRIu64 " steps; --max-steps sets it",
                     machine->limits.steps);
        return false;
    }
    if (machine->ticker && !machine->ticker(machine->ticker_data, &machine->counters, &machine->error))
        return false;
    settle_selectors(machine);
    *stop = STOP_RECALL;
    if (machine->extension && machine->extension->tick(machine->extension))
        return false;
    *stop = STOP_FAILURE;
    return machine_has_room(machine, 0);
}

G_GNUC_NO_INLINE static Reduction run_below_callers(Machine *machine, Value *result)
{
    machine->callers = __builtin_frame_address(0);
    machine->next = machine->halt;
    Reduction reduction = machine_run(machine, result);
    // The interpreter has returned while machine code runs, so nothing stale in its C frame keeps a node alive.
    while (machine->next) {
        machine->next = machine->back_end->run(machine->back_end, machine->next);
        reduction = machine_run(machine, result);
    }
    machine->callers = NULL;
    return reduction;
}

Reduction machine_reduce(Machine *machine, Value value, Value *result, GError **error)
{
    __builtin_unwind_init(); // puts the callers' registers into this frame, where the collector looks
    g_assert(!machine->frame);
    heap_aim_below(machine->limits.memory);
    start_slice(machine, MAX(machine->fuel, 0));
    machine->stack[0] = value;
    machine->frame = machine->stack;
    machine->top = machine->frame + 1;
    Reduction reduction = run_below_callers(machine, result);
    machine->frame = machine->top = NULL;
    machine_charge(machine, machine->account, machine->fuel);
    if (reduction == REDUCTION_FAILED)
        g_propagate_error(error, g_steal_pointer(&machine->error));
    return reduction;
}

Value machine_evaluate(Machine *machine, Value value, GError **error)
{
    for (;;) {
        Value result = NO_VALUE;
        Reduction reduction = machine_reduce(machine, value, &result, error);
        if (reduction != REDUCTION_STUCK)
            return reduction == REDUCTION_DONE ? result : NO_VALUE;
        if (!machine->waiter || !value_is(result, NODE_PENDING)) {
            g_set_error(error, ATONCE_ERROR, ERROR_PROGRAM, "the result depends on a value that is not known");
            return NO_VALUE;
        }
        if (!machine->waiter(machine->waiter_data, value, result, error))
            return NO_VALUE;
    }
}
