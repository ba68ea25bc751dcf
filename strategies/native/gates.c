// The ways into a routine. A *door* takes a call, and leads to the routine's code, to the strategy or to the
// interpreter. A *gate* takes a thunk or a closure, moves its fields to where arguments go, and goes on to the door.
#include <assert.h>

#include "strategies/machine/inline.h"
#include "strategies/native/state.h"

enum { MISSES_BEFORE_GATE = 16 };

static_assert(sizeof(void *) != 8 || sizeof(Gate) == 2 << KIND_BITS, "put_gate_jump counts on it");

void door_update(const Native *native, Routine *routine)
{
    if (routine->entry == routine->intercept)
        routine->door = native->stubs.intercept;
    else
        routine->door = routine->own_door ? routine->own_door : native->stubs.interpret;
}

void put_door_jump(const Native *native, Assembler *code, Routine *routine)
{
    if (routine->own_door && !routine->claim) {
        jump_to(code, ALWAYS, routine->own_door);
        return;
    }
    door_update(native, routine);
    x86_set(code, RAX, (uintptr_t)routine);
    x86_jump_through(code, at(RAX, offsetof(Routine, door)));
}

Mark put_entry(const Native *native, Assembler *code, Routine *routine)
{
    Mark tick = x86_mark(code);
    x86_export(code, x86_here(code), &routine->own_door);
    x86_immediate(code, X86_SUB, direct(FUEL), (int32_t)routine->cost);
    x86_jump(code, IF_NEGATIVE, tick);
    Mark body = x86_here(code);

    code->section = SECTION_COLD;
    x86_bind(code, tick);
    x86_immediate(code, X86_ADD, direct(FUEL), (int32_t)routine->cost);
    x86_set(code, RAX, (uintptr_t)routine);
    jump_to(code, ALWAYS, native->stubs.interpret);
    x86_export(code, x86_here(code), &routine->native[NATIVE_CODE].label);
    put_argument_moves(code, X86_LOAD, routine->arity);
    x86_jump(code, ALWAYS, body);
    code->section = SECTION_HOT;
    return body;
}

// Makes sure that an argument of a host function is evaluated. If it was a thunk, the call starts again afterwards, as
// it does in the interpreter.
static void put_host_argument(const Native *native, Assembler *code, const Routine *routine, uint32_t slot)
{
    Mark ready = x86_mark(code);
    Mark other = x86_mark(code);
    Mark thunk = x86_mark(code);
    x86(code, X86_LOAD, RAX, slot_at(slot));
    Mark again = x86_here(code);
    x86_test_byte(code, direct(RAX), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, ready);
    put_kind_test(code, RAX);
    x86_jump(code, IF_NOT_BELOW, other);
    x86_bind(code, ready);

    code->section = SECTION_COLD;
    x86_bind(code, other);
    x86_immediate(code, X86_CMP32, direct(RCX), NODE_INDIRECTION);
    x86_jump(code, IF_NOT_EQUAL, thunk);
    x86_call(code, x86_mark_of(code, native->stubs.resolve));
    x86(code, X86_STORE, RAX, slot_at(slot));
    x86_jump(code, ALWAYS, again);
    x86_bind(code, thunk);
    x86_store_number(code, slot_at(routine->arity), (uintptr_t)routine->code, RCX);
    x86(code, X86_LEA, FRAME, slot_at(routine->arity + UPDATE_FRAME));
    put_gate_jump(code, offsetof(Gate, force), x86_mark_of(code, native->stubs.force_slowly));
    code->section = SECTION_HOT;
}

bool compile_host(Native *native, Routine *routine)
{
    const Function *function = routine->function;
    if (function->needs_closed)
        return false;
    g_autoptr(Assembler) code = x86_new();
    Mark interpret = x86_mark(code);
    put_entry(native, code, routine);
    put_argument_moves(code, X86_STORE, routine->arity);
    for (uint32_t i = 0; i < function->host_strict; i++)
        put_host_argument(native, code, routine, i);
    if (!function->harmless && native->machine->extension) {
        x86_set(code, RAX, (uintptr_t)&native->machine->extension->ahead);
        x86_immediate(code, X86_CMP32, at(RAX, 0), 0);
        x86_jump(code, IF_NOT_EQUAL, interpret);
    }
    x86(code, X86_TEST, FUEL, direct(FUEL));
    x86_jump(code, IF_NOT_GREATER, interpret);
    x86_immediate(code, X86_SUB, direct(FUEL), 1);
    x86_set(code, RAX, (uintptr_t)function);
    x86(code, X86_LOAD, RSI, at(RAX, offsetof(Function, host_data)));
    x86_move(code, RDX, FRAME);
    put_c_call(code, (uintptr_t)function->host, function->arity);
    x86(code, X86_LEA, RCX, IN_MACHINE(failed));
    x86(code, X86_TEST, RAX, direct(RAX));
    jump_to(code, IF_EQUAL, native->stubs.leave);
    x86_test_byte(code, direct(RAX), TAG_MASK);
    jump_to(code, IF_EQUAL, native->stubs.finish);
    put_resume(code, -1, x86_mark_of(code, native->stubs.return_slowly));

    x86_bind(code, interpret);
    x86_set(code, RCX, (uintptr_t)routine->code);
    jump_to(code, ALWAYS, native->stubs.leave);
    return pages_add(&native->pages, code, function->name);
}

static Gate *gate_of(Native *native, uint32_t symbol)
{
    if (symbol >= native->gate_count) {
        size_t count = 2 * (size_t)symbol + 1;
        native->gates = g_renew(Gate, native->gates, count);
        while (native->gate_count < count)
            native->gates[native->gate_count++] =
                (Gate){.force = native->stubs.force_slowly, .pass = native->stubs.pass_slowly};
    }
    return &native->gates[symbol];
}

// Makes a field of the node in RAX the argument in the same position.
static void put_field_as_argument(Assembler *code, uint32_t i)
{
    x86(code, X86_LOAD, i < PASSED_IN_REGISTERS ? value_registers[i] : RCX, field_at(RAX, i));
    if (i >= PASSED_IN_REGISTERS)
        x86(code, X86_STORE, RCX, slot_at(i));
}

static void put_emptying(Assembler *code, const Routine *routine, const void *without_room)
{
    x86(code, X86_CMP, FRAME, IN_MACHINE(stack_limit));
    jump_to(code, IF_ABOVE, without_room);
    for (uint32_t i = 0; i < routine->arity; i++) {
        put_field_as_argument(code, i);
        x86_store_number(code, field_at(RAX, i), NO_VALUE, NO_REGISTER);
    }
}

void gate_note_thunk(Native *native, Value thunk)
{
    uint32_t symbol = value_is(thunk, NODE_THUNK) ? node_number(value_node(thunk)) : SYMBOL_UNIT;
    Routine *routine = routine_at(native->machine, symbol);
    if (!routine || native->pages.is_full)
        return;
    Gate *gate = gate_of(native, symbol);
    if (gate->force != native->stubs.force_slowly ||
        (!routine->own_door && gate->misses++ < routine->hot_at + MISSES_BEFORE_GATE))
        return;
    gate->misses = 0;

    g_autoptr(Assembler) code = x86_new();
    x86_export(code, x86_here(code), &gate->force);
    put_emptying(code, routine, native->stubs.force_slowly);
    x86_store32(code, at(RAX, 0), NODE_HEAD(NODE_BLACKHOLE, symbol));
    x86(code, X86_STORE, RAX, slot_at(-2));
    x86(code, X86_LEA, RCX, routine->arity > NARROW_FIELDS ? IN_MACHINE(update[1]) : IN_MACHINE(update[0]));
    x86(code, X86_STORE, RCX, slot_at(-1));
    put_door_jump(native, code, routine);

    x86_export(code, x86_here(code), &gate->pass);
    put_emptying(code, routine, native->stubs.pass_slowly);
    x86_store32(code, at(RAX, 0), NODE_HEAD(NODE_INDIRECTION, 0));
    x86(code, X86_LOAD, RCX, slot_at(-2));
    x86(code, X86_STORE, RCX, field_at(RAX, 0));
    put_door_jump(native, code, routine);
    g_autofree char *name = g_strconcat(routine->function->name, " (thunk)", NULL);
    pages_add(&native->pages, code, name);
}

void gate_note_closure(Native *native, Value closure)
{
    const Symbol *symbol = value_symbol(native->machine->program->symbols, closure);
    Routine *routine = symbol && symbol->role == ROLE_PARTIAL ? routine_at(native->machine, symbol->id) : NULL;
    if (!routine || native->pages.is_full)
        return;
    Gate *gate = gate_of(native, symbol->id);
    uint32_t held = symbol->arity;
    uint32_t missing = routine->arity - held;
    if (gate->missing || missing > PASSED_IN_REGISTERS ||
        (!routine->own_door && gate->misses++ < routine->hot_at + MISSES_BEFORE_GATE))
        return;
    gate->misses = 0;

    g_autoptr(Assembler) code = x86_new();
    x86_export(code, x86_here(code), &gate->apply);
    for (uint32_t i = missing; i-- > 0;) {
        if (held + i < PASSED_IN_REGISTERS)
            x86_move(code, value_registers[held + i], value_registers[i]);
        else
            x86(code, X86_STORE, value_registers[i], slot_at(held + i));
    }
    for (uint32_t i = 0; i < held; i++)
        put_field_as_argument(code, i);
    put_door_jump(native, code, routine);
    g_autofree char *name = g_strconcat(routine->function->name, " (closure)", NULL);
    if (pages_add(&native->pages, code, name))
        gate->missing = missing;
}
