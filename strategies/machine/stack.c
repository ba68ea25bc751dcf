// Walking the stack: for the collector, and to turn its frames back into nodes. Also the frames of hooks.
#include "graph/selectors.h"
#include "strategies/machine/inline.h"
#include "strategies/machine/snapshot.h"
#include "strategies/machine/state.h"

// The frame beneath another, and what it waits for.
typedef struct {
    Value *frame;
    size_t size;
    Site *site;        // NULL in one of the machine's stubs
    const Word *retry; // the instruction that needs `thunk`
    Node *thunk;       // NULL if it waits for a call
} WaitingFrame;

static WaitingFrame beneath(const Machine *machine, Value *frame)
{
    if (is_update(machine, frame[-1])) {
        const Word *retry = (const Word *)frame[-UPDATE_FRAME];
        return (WaitingFrame){frame - UPDATE_FRAME - retry[2].number, retry[2].number, retry[1].site, retry,
                              value_node(frame[-2])};
    }
    const Word *next = (const Word *)frame[-1];
    return (WaitingFrame){.frame = frame - 1 - next[-1].number, .size = next[-1].number, .site = next[-2].site};
}

// A register that is dead but still set could hold the start of a list that is being consumed, and so all of it.
void machine_scan_stack(HeapScanner *scanner)
{
    Machine *machine = (Machine *)scanner;
    if (!machine->frame)
        return;
    for (Value *frame = machine->frame; frame > machine->stack;) {
        WaitingFrame waiting = beneath(machine, frame);
        frame = waiting.frame;
        if (!waiting.site)
            continue;
        const Liveness *liveness = site_liveness(machine->program, waiting.site);
        for (uint32_t i = 0; i < liveness->dead_count; i++)
            frame[liveness->dead[i]] = NO_VALUE;
    }
    heap_mark_range(machine->stack, machine->top);
}

bool machine_grow_stack(Machine *machine)
{
    size_t used = machine->frame - machine->stack;
    size_t registers = machine->top - machine->frame;
    if (used + machine->slack > machine->stack_size) {
        size_t size = used + used / 2 + 2 * machine->slack;
        if (!machine_has_room(machine, 0))
            return false;
        Value *stack = g_try_renew(Value, machine->stack, size);
        if (!stack) {
            machine_fail(machine, ERROR_LIMIT, "out of memory: the system refused a stack of %zu MB",
                         size * sizeof(Value) >> 20);
            return false;
        }
        heap_prefer_huge_pages(stack, size * sizeof(Value));
        machine->stack = stack;
        machine->stack_size = size;
        machine->frame = stack + used;
        machine->top = machine->frame + registers;
    }
    machine->stack_limit = machine->stack + machine->stack_size - machine->slack;
    return true;
}

// Whether all that the frame still needs is its function's first argument.
static bool waits_for_parameter(const Machine *machine, WaitingFrame waiting)
{
    const Liveness *liveness = site_liveness(machine->program, waiting.site);
    return waiting.retry && liveness->live_count == 1 && liveness->live[0] == 0 &&
           liveness->variables[0] == waiting.site->function->parameters[0];
}

// The graph for what is left of the running frame. `awaited` is the call that it waits for, if not for a thunk.
static Value suspend_frame(Machine *machine, WaitingFrame waiting, Value awaited, Stop stop)
{
    if (waiting.retry == machine->pass || waiting.retry == machine->halt)
        return waiting.frame[0];
    if (!waiting.site) // a host function, which starts again
        return value_build(waiting.retry[3].routine->function->symbol, waiting.frame);

    // A sum that waits for an operand has done nothing yet. As a plain thunk, it is one that a rule can do at once.
    // Looking ahead for external calls needs the continuation, or it would go down a deep sum again for each answer.
    const Function *function = waiting.site->function;
    bool is_sum = function->primitive == PRIMITIVE_ADD || function->primitive == PRIMITIVE_SUBTRACT;
    if (is_sum && !machine->program->by_name && !machine->program->calls_out)
        return value_build(function->symbol, waiting.frame);

    // A selector that waits for its argument stays a selector, or it would hold the other fields when that has its
    // value.
    if (stop == STOP_RECALL && function->symbol->selects && function->origin != ORIGIN_PROGRAM &&
        waits_for_parameter(machine, waiting)) {
        Value selector = value_build(function->symbol, waiting.frame);
        selectors_note(machine->program->symbols, value_node(selector));
        return selector;
    }

    const Function *continuation = site_continuation(machine->program, waiting.site);
    const Liveness *liveness = waiting.site->liveness;
    Node *thunk = node_new(NODE_THUNK, continuation->symbol->id, continuation->arity);
    for (uint32_t i = 0; i < liveness->live_count; i++)
        thunk->fields[i] = waiting.frame[liveness->live[i]];
    if (!waiting.retry)
        thunk->fields[liveness->live_count] = awaited;
    return value_of_node(thunk);
}

// Marks a step whose arguments are in the frame already. Its state is the instruction to go on with.
static const Hook in_place;

Value *machine_tail_arguments(const Machine *machine)
{
    return machine->frame;
}

G_GNUC_NO_INLINE static Value delay_tail_call(Machine *machine, uint32_t id)
{
    const Symbol *symbol = symbols_get(machine->program->symbols, id);
    machine->top = machine->frame + symbol->arity;
    return value_build(symbol, machine->frame);
}

Step machine_tail_call(Machine *machine, uint32_t symbol, uint32_t spent)
{
    const Routine *routine = routine_at(machine, symbol);
    machine->fuel -= spent;
    if (G_UNLIKELY(!routine || machine->frame > machine->stack_limit || machine->fuel < routine->cost))
        return (Step){.value = delay_tail_call(machine, symbol)};
    machine->fuel -= routine->cost;
    return (Step){VALUE_UNIT, &in_place, (Value)routine->entry};
}

static const Word *take_step(Machine *machine, Step step)
{
    if (step.hook == &in_place)
        return (const Word *)step.state;
    machine->frame[HOOK_VALUE] = step.value;
    if (!step.hook)
        return machine->pass;
    machine->frame[HOOK_STATE] = step.state;
    machine->frame[HOOK_POINTER] = (Value)step.hook;
    return machine->hook;
}

const Word *machine_call_extension(Machine *machine, const Routine *routine)
{
    Step step = machine->extension->call(machine->extension, routine->claim, machine->frame);
    return step.value ? take_step(machine, step) : routine->own;
}

const Word *machine_resume_hook(Machine *machine)
{
    const Value *frame = machine->frame;
    const Hook *hook = (const Hook *)frame[HOOK_POINTER];
    return take_step(machine, hook->resume(machine->extension, frame[HOOK_STATE], frame[HOOK_VALUE]));
}

const Word *machine_unwind(Machine *machine, const Word *retry, Value value, Stop stop, Value blocker)
{
    WaitingFrame waiting = {.frame = machine->frame, .site = retry ? retry[1].site : NULL, .retry = retry};
    for (bool running = retry;; running = true) {
        Value *frame = waiting.frame;
        if (waiting.retry == machine->hook) {
            const Hook *hook = (const Hook *)frame[HOOK_POINTER];
            Step next;
            if (hook->stopped(machine->extension, frame[HOOK_STATE], frame[HOOK_VALUE], stop, blocker, &next))
                return take_step(machine, next);
            value = stop == STOP_FAILURE ? value : next.value;
        } else if (running && stop != STOP_FAILURE) {
            value = suspend_frame(machine, waiting, value, stop);
        }
        if (frame == machine->stack)
            return NULL;

        waiting = beneath(machine, frame);
        if (waiting.thunk)
            node_redirect(waiting.thunk, value);
        machine->frame = waiting.frame;
        machine->top = waiting.frame + waiting.size;
    }
}

size_t machine_depth(const Machine *machine)
{
    return machine->frame - machine->stack;
}

Value machine_demanded(const Machine *machine)
{
    return machine->stack[0];
}

void machine_snapshot(Machine *machine, Value running, HookReader *read, void *data, Values *pairs)
{
    for (Value *frame = machine->frame; frame > machine->stack;) {
        WaitingFrame waiting = beneath(machine, frame);
        frame = waiting.frame;
        if (waiting.thunk) {
            values_push(pairs, value_of_node(waiting.thunk));
            values_push(pairs, running);
        }
        if (waiting.retry == machine->hook)
            running = read(data, (Step){frame[HOOK_VALUE], (const Hook *)frame[HOOK_POINTER], frame[HOOK_STATE]},
                           frame - machine->stack);
        else
            running = suspend_frame(machine, waiting, running, STOP_PAUSE);
    }
}

void machine_refund(Machine *machine)
{
    machine->fuel++;
}

Value machine_copy(Machine *machine, Value value)
{
    return operation_clone(machine, value);
}
