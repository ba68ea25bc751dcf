// When to compile, and the way between the interpreter and machine code.
#include "strategies/native/native.h"

#include "graph/real.h"
#include "strategies/native/flow.h"
#include "strategies/native/state.h"

#if defined(__x86_64__) && defined(__LP64__) && !defined(_WIN32)
enum { IS_SUPPORTED = true };
#else
enum { IS_SUPPORTED = false };
#endif

enum {
    // A function is compiled when interpreting it has cost about as much as compiling it will. The wait grows with the
    // square of its length, as does the time to find the slots that each of its sites needs.
    LEAST_PATIENCE = 1000,
    SQUARED_WORDS_PER_CALL = 100,
    // Compiling a function again takes only this fraction of the wait, counted in surprises at one Exit.
    PATIENCE_PER_SURPRISE = 4,
};

static uint64_t patience(const BackEnd *back_end, uint32_t length)
{
    const Native *native = (const Native *)back_end;
    return native->patience + (native->is_patience_fixed ? 0 : (uint64_t)length * length / SQUARED_WORDS_PER_CALL);
}

static void reroute(BackEnd *back_end, Routine *routine)
{
    door_update((Native *)back_end, routine);
}

static bool compile(Native *native, Routine *routine)
{
    if (native->pages.is_refused || native->pages.is_full || (!native->stubs.start && !stubs_make(native)))
        return false;
    if (!(routine->function->host ? compile_host : compile_function)(native, routine))
        return false;
    native->compilations++;
    routine->native[0].label = machine_labels()[OP_NATIVE];
    door_update(native, routine);
    return true;
}

// A *surprise* is an exit for a kind of operand that the interpreter had not seen when the code was made. After many of
// those the function is compiled again. Frames and direct calls may still lead to the old code, so that is made to
// start with a jump to the new.
static void note_surprise(Native *native, Exit *exit)
{
    Routine *routine = exit->routine;
    if (exit->pc[5].number == exit->observed || exit->door != routine->own_door ||
        exit->surprises++ != routine->hot_at / PATIENCE_PER_SURPRISE || !compile(native, routine))
        return;
    g_autoptr(Assembler) code = x86_new();
    jump_to(code, ALWAYS, routine->own_door);
    pages_patch(&native->pages, code, exit->door);
}

// Writes all that the frame needs into it, where the collector sees it. Slots that are not needed are cleared, since
// machine code may never have written them. So are the slots of unboxed numbers, and it returns whether there are any.
static bool fill_frame(const Native *native, const Exit *exit)
{
    Machine *machine = native->machine;
    Value *frame = machine->frame;
    bool has_unboxed = false;
    for (uint32_t i = 0; i < exit->count; i++) {
        const NativePlace *place = &exit->places[i];
        has_unboxed |= place->name >= XMM0;
        if (!place->in_frame)
            frame[i] = place->name != NO_REGISTER && place->name < XMM0 ? native->saved[place->name] : place->constant;
    }
    machine->top = frame + exit->count;
    return has_unboxed;
}

void refill_free_list(Machine *machine, const Exit *exit, size_t granules)
{
    fill_frame((const Native *)machine->back_end, exit);
    void *list = heap_refill_above(granules, machine->callers);
    heap_free_lists[granules] = list;
}

static void restore_frame(const Native *native, const Exit *exit)
{
    Value *frame = native->machine->frame;
    bool has_unboxed = fill_frame(native, exit);
    native->machine->fuel -= exit->spent;
    for (uint32_t i = 0; has_unboxed && i < exit->count; i++) {
        const NativePlace *place = &exit->places[i];
        if (place->facts == IS_WIDE)
            frame[i] = integer_of_int64((int64_t)native->saved[place->name]);
        else if (place->name >= XMM0)
            frame[i] = real_of_bits(place->facts == IS_FLOAT ? REAL_FLOAT : REAL_DOUBLE, native->saved[place->name]);
    }
}

static const Word *take_exit(Native *native, Exit *exit)
{
    restore_frame(native, exit);
    if (exit->opcode == OP_APPLY)
        gate_note_closure(native, native->machine->frame[exit->pc[3].number]);
    else if (opcode_within(exit->opcode, OP_ADD, OP_IF_GREATER_EQUAL_CONSTANT))
        note_surprise(native, exit);
    return exit->pc;
}

static const Word *run_code(Native *native, const void *code, intptr_t rise, Value value)
{
    Machine *machine = native->machine;
    NativeDeparture departure = ((Start *)native->stubs.start)(machine, machine->frame + rise, code, value);
    if (departure.exit)
        return take_exit(native, departure.exit);
    if (departure.thunk)
        gate_note_thunk(native, departure.thunk);
    return machine->next;
}

static const Word *run(BackEnd *back_end, const Word *instruction)
{
    Native *native = (Native *)back_end;
    if (instruction->label == machine_labels()[OP_RESUME]) {
        if (native->pages.is_refused)
            return instruction[RESUME_BYTECODE].target;
        return run_code(native, instruction[RESUME_CODE].label, instruction[RESUME_RISE].number,
                        native->machine->frame[instruction[RESUME_SLOT].number]);
    }
    Routine *routine = instruction[1].routine;
    if (native->pages.is_refused || (!routine->own_door && !compile(native, routine))) {
        routine_set_own(routine, routine->code);
        return routine->code;
    }
    return run_code(native, routine->native[NATIVE_CODE].label, 0, NO_VALUE);
}

static void free_native(BackEnd *back_end)
{
    Native *native = (Native *)back_end;
    pages_clear(&native->pages);
    g_free(native->gates);
    g_free(native);
}

void native_attach(Machine *machine)
{
    if (!IS_SUPPORTED)
        return;
    Native *native = g_new0(Native, 1);
    native->back_end = (BackEnd){run, patience, reroute, free_native};
    native->machine = machine;
    native->patience = LEAST_PATIENCE;
    machine_set_back_end(machine, &native->back_end);
}

void native_set_patience(Machine *machine, uint64_t calls)
{
    Native *native = (Native *)machine->back_end;
    if (!native)
        return;
    native->patience = calls;
    native->is_patience_fixed = true;
    machine_set_back_end(machine, &native->back_end);
}

uint64_t native_patience(const Machine *machine)
{
    return machine->back_end ? ((const Native *)machine->back_end)->patience : UNLIMITED;
}

size_t native_compilations(const Machine *machine)
{
    return machine->back_end ? ((const Native *)machine->back_end)->compilations : 0;
}
