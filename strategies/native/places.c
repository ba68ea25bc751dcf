// Keeping the values of slots in registers, and putting them back.
#include <string.h>

#include "graph/real.h"
#include "strategies/native/compiler.h"

// How many instructions ahead `wanted_register` looks for a call.
enum { HINT_REACH = 12 };

static size_t layout_size(const Compiler *compiler)
{
    return sizeof(SlotLayout) + compiler->flow->slots * sizeof(NativePlace);
}

SlotLayout *layout_blank(const Compiler *compiler)
{
    SlotLayout *layout = (SlotLayout *)ARENA_NEW(compiler->arena, char, layout_size(compiler));
    keep_only(compiler, layout, &(Slots){{0}});
    return layout;
}

SlotLayout *layout_copy(const Compiler *compiler, const SlotLayout *layout)
{
    return arena_copy(compiler->arena, layout, layout_size(compiler));
}

void keep_only(const Compiler *compiler, SlotLayout *layout, const Slots *slots)
{
    for (uint32_t i = 0; i < compiler->flow->slots; i++) {
        if (!slots_have(slots, i))
            layout->places[i] = NOWHERE;
    }
}

NativePlace place_of_constant(Value value)
{
    NativePlace place = {.constant = value, .name = NO_REGISTER, .facts = IS_NODE};
    if (!value_is_node(value))
        place.facts = value_is_small(value) ? IS_SMALL : IS_NO_NODE;
    else if (value_is_real(value))
        place.facts = real_kind(value) == REAL_FLOAT ? IS_FLOAT : IS_DOUBLE;
    else if (value_is_evaluated(value))
        place.facts |= IS_EVALUATED;
    return place;
}

static bool is_same_exit(const Exit *exit, const Word *pc, const SlotLayout *layout)
{
    bool is_same = exit && exit->pc == pc && exit->spent == layout->spent;
    for (uint32_t i = 0; is_same && i < exit->count; i++) {
        const NativePlace *old = &exit->places[i];
        const NativePlace *now = &layout->places[i];
        is_same = old->name == now->name && old->in_frame == now->in_frame && old->constant == now->constant &&
                  (!is_unboxed(now) || old->facts == now->facts);
    }
    return is_same;
}

static Exit *exit_new(const Compiler *compiler, const Word *pc, Opcode opcode)
{
    const SlotLayout *layout = compiler->layout;
    uint32_t count = compiler->flow->slots;
    Exit *exit = (Exit *)ARENA_NEW(compiler->native->machine->arena, char, sizeof(Exit) + count * sizeof(NativePlace));
    *exit = (Exit){.pc = pc, .opcode = opcode, .routine = compiler->routine, .spent = layout->spent, .count = count};
    exit->observed = opcode_within(opcode, OP_ADD, OP_IF_GREATER_EQUAL_CONSTANT) ? pc[5].number : 0;
    memcpy(exit->places, layout->places, count * sizeof(NativePlace));
    return exit;
}

Mark exit_to(Compiler *compiler, const Word *pc, Opcode opcode)
{
    if (is_same_exit(compiler->last_exit, pc, compiler->layout))
        return compiler->last_exit_mark;
    Exit *exit = exit_new(compiler, pc, opcode);
    bool has_unboxed = false;
    for (uint32_t i = 0; i < exit->count; i++)
        has_unboxed |= is_unboxed(&exit->places[i]);

    Assembler *code = compiler->code;
    const Stubs *stubs = &compiler->native->stubs;
    Section section = code->section;
    code->section = SECTION_EXITS;
    x86_export(code, compiler->door, &exit->door);
    compiler->last_exit = exit;
    compiler->last_exit_mark = x86_here(code);
    x86_set(code, RAX, (uintptr_t)exit);
    jump_to(code, ALWAYS, has_unboxed ? stubs->exit_unboxed : stubs->exit);
    code->section = section;
    return compiler->last_exit_mark;
}

Mark exit_here(Compiler *compiler)
{
    return exit_to(compiler, compiler->instruction->pc, compiler->instruction->opcode);
}

void settle_fuel(Compiler *compiler, int32_t spent)
{
    if (compiler->layout->spent != spent)
        x86(compiler->code, X86_LEA, FUEL, at(FUEL, spent - compiler->layout->spent));
    compiler->layout->spent = spent;
}

// The interpreter allocates what is too large for a free list.
void put_allocation(Compiler *compiler, uint32_t fields, uint64_t header)
{
    Assembler *code = compiler->code;
    uint32_t granules = fields / 2 + 1;
    if (granules >= HEAP_SIZE_CLASSES) {
        x86_jump(code, ALWAYS, exit_here(compiler));
        return;
    }
    Operand list = at(FREE_LISTS, granules * (intptr_t)sizeof(void *));
    Mark empty = x86_mark(code);
    Mark again = x86_here(code);
    x86(code, X86_LOAD, RAX, list);
    x86(code, X86_TEST, RAX, direct(RAX));
    x86_jump(code, IF_EQUAL, empty);
    x86(code, X86_LOAD, RCX, at(RAX, 0));
    x86(code, X86_STORE, RCX, list);
    x86_store_number(code, at(RAX, 0), header, RCX);

    Section section = code->section;
    code->section = SECTION_EXITS;
    x86_bind(code, empty);
    x86_set(code, RAX, (uintptr_t)exit_new(compiler, compiler->instruction->pc, compiler->instruction->opcode));
    x86_set(code, RDX, granules);
    x86_call(code, x86_mark_of(code, compiler->native->stubs.refill));
    x86_jump(code, ALWAYS, again);
    code->section = section;
}

uint64_t closed_header(uint32_t head)
{
    uint64_t header;
    memcpy(&header, &(Node){.head = head, .closed = true}, sizeof header);
    return header;
}

uint64_t real_header(unsigned facts)
{
    return closed_header(NODE_HEAD(NODE_REAL, facts == IS_FLOAT ? REAL_FLOAT : REAL_DOUBLE));
}

void box(Compiler *compiler, intptr_t slot)
{
    NativePlace *place = place_of(compiler, slot);
    if (!is_unboxed(place))
        return;
    if (is_wide(place)) {
        put_wide_boxing(compiler, place->name);
        place->facts = IS_EVALUATED;
    } else {
        put_allocation(compiler, 1, real_header(place->facts));
        x86(compiler->code, X86_STORESD, place->name, field_at(RAX, 0));
    }
    x86(compiler->code, X86_STORE, RAX, slot_at(slot));
    place->name = NO_REGISTER;
    place->in_frame = true;
}

void load_slot(const Compiler *compiler, Register to, intptr_t slot)
{
    const NativePlace *place = place_of(compiler, slot);
    g_assert(is_somewhere(place));
    if (place->name != NO_REGISTER)
        x86_move(compiler->code, to, place->name);
    else if (place->constant)
        x86_set(compiler->code, to, place->constant);
    else
        x86(compiler->code, X86_LOAD, to, slot_at(slot));
}

void store_slot(const Compiler *compiler, Operand to, intptr_t slot)
{
    const NativePlace *place = place_of(compiler, slot);
    if (place->name != NO_REGISTER) {
        x86(compiler->code, X86_STORE, place->name, to);
    } else if (place->constant) {
        x86_store_number(compiler->code, to, place->constant, RDX);
    } else {
        load_slot(compiler, RDX, slot);
        x86(compiler->code, X86_STORE, RDX, to);
    }
}

void spill(Compiler *compiler, intptr_t slot)
{
    box(compiler, slot);
    NativePlace *place = place_of(compiler, slot);
    if (!place->in_frame)
        store_slot(compiler, slot_at(slot), slot);
    place->in_frame = true;
}

void spill_all(Compiler *compiler, const Slots *slots)
{
    for (uint32_t i = 0; i < compiler->flow->slots; i++) {
        if (slots_have(slots, i) && is_somewhere(place_of(compiler, i)))
            spill(compiler, i);
    }
}

void reload(const Compiler *compiler, intptr_t except)
{
    for (uint32_t i = 0; i < compiler->flow->slots; i++) {
        const NativePlace *place = place_of(compiler, i);
        if (place->name == NO_REGISTER || i == except)
            continue;
        x86(compiler->code, X86_LOAD, is_unboxed(place) ? RCX : place->name, slot_at(i));
        if (is_wide(place))
            put_wide_unboxing(compiler->code, place->name);
        else if (is_unboxed(place))
            x86(compiler->code, X86_LOADSD, place->name, field_at(RCX, 0));
    }
}

void forget_registers(const Compiler *compiler)
{
    for (uint32_t i = 0; i < compiler->flow->slots; i++)
        place_of(compiler, i)->name = NO_REGISTER;
}

static uint32_t taken_registers(const Compiler *compiler)
{
    uint32_t taken = compiler->pinned;
    for (uint32_t i = 0; i < compiler->flow->slots; i++)
        taken |= place_of(compiler, i)->name == NO_REGISTER ? 0 : 1U << place_of(compiler, i)->name;
    return taken;
}

// The register in which the next call will want the slot, if there is one.
static Register wanted_register(const Compiler *compiler, intptr_t slot)
{
    const Instruction *end = compiler->flow->instructions + compiler->flow->count;
    for (const Instruction *next = compiler->instruction + 1; next < end && next - compiler->instruction < HINT_REACH;
         next++) {
        if (!opcode_within(next->opcode, OP_CALL1, OP_TAIL6))
            continue;
        for (uint32_t i = 0; i < MIN(next->pc[1].routine->arity, PASSED_IN_REGISTERS); i++) {
            if (argument_slot(next, i) == slot)
                return value_registers[i];
        }
        break;
    }
    return NO_REGISTER;
}

// Chooses a register for a slot. If none is free, it takes the register of the oldest slot that needs no store, or
// failing that, of the oldest slot.
static Register take_register(Compiler *compiler, intptr_t slot)
{
    uint32_t taken = taken_registers(compiler);
    Register wanted = wanted_register(compiler, slot);
    if (wanted != NO_REGISTER && !(taken >> wanted & 1))
        return wanted;
    for (size_t i = VALUE_REGISTERS; i-- > 0;) {
        if (!(taken >> value_registers[i] & 1))
            return value_registers[i];
    }
    for (bool may_store = false;; may_store = true) {
        for (uint32_t i = 0; i < compiler->flow->slots; i++) {
            NativePlace *place = place_of(compiler, i);
            Register name = place->name;
            bool is_clean = place->in_frame || place->constant;
            if (name == NO_REGISTER || is_unboxed(place) || compiler->pinned >> name & 1 || !(is_clean || may_store))
                continue;
            if (!is_clean)
                spill(compiler, i);
            place->name = NO_REGISTER;
            return name;
        }
    }
}

Register use(Compiler *compiler, intptr_t slot)
{
    box(compiler, slot);
    NativePlace *place = place_of(compiler, slot);
    if (place->name == NO_REGISTER) {
        Register name = take_register(compiler, slot);
        load_slot(compiler, name, slot);
        place->name = (int16_t)name;
    }
    compiler->pinned |= 1U << place->name;
    return place->name;
}

static Register free_real_register(const Compiler *compiler)
{
    uint32_t free = ~taken_registers(compiler) >> XMM2;
    return free ? (Register)(XMM2 + __builtin_ctz(free)) : NO_REGISTER;
}

void make_room_for_real(Compiler *compiler)
{
    for (uint32_t i = 0; free_real_register(compiler) == NO_REGISTER; i++)
        box(compiler, i);
}

void release_operands(Compiler *compiler)
{
    keep_only(compiler, compiler->layout, &compiler->instruction->after);
    compiler->pinned = 0;
}

Register define(Compiler *compiler, intptr_t slot, unsigned facts, bool unboxed)
{
    *place_of(compiler, slot) = NOWHERE;
    Register name = unboxed ? free_real_register(compiler) : take_register(compiler, slot);
    *place_of(compiler, slot) = (NativePlace){.name = (int16_t)name, .facts = (uint8_t)facts};
    return name;
}

void define_from(Compiler *compiler, intptr_t slot, unsigned facts, Register from)
{
    release_operands(compiler);
    x86_move(compiler->code, define(compiler, slot, facts, from >= XMM0), from);
}

static bool is_read(const Register *sources, size_t count, Register name)
{
    for (size_t i = 0; i < count; i++) {
        if (sources[i] == name)
            return true;
    }
    return false;
}

// A register is overwritten once no move still reads it. If every move is held up, they form cycles, and one register
// is set aside.
void put_moves(const Compiler *compiler, Move *moves, size_t count)
{
    Register sources[REGISTER_COUNT];
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        Register from = place_of(compiler, moves[i].slot)->name;
        sources[i] = from == moves[i].to ? NO_REGISTER : from;
        left += sources[i] != NO_REGISTER;
    }
    while (left > 0) {
        size_t before = left;
        Register blocked = NO_REGISTER;
        for (size_t i = 0; i < count; i++) {
            if (sources[i] != NO_REGISTER && is_read(sources, count, moves[i].to)) {
                blocked = moves[i].to;
            } else if (sources[i] != NO_REGISTER) {
                x86_move(compiler->code, moves[i].to, sources[i]);
                sources[i] = NO_REGISTER;
                left--;
            }
        }
        if (left < before)
            continue;
        Register aside = blocked >= XMM0 ? XMM0 : RDX;
        x86_move(compiler->code, aside, blocked);
        for (size_t i = 0; i < count; i++)
            sources[i] = sources[i] == blocked ? aside : sources[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (place_of(compiler, moves[i].slot)->name == NO_REGISTER)
            load_slot(compiler, moves[i].to, moves[i].slot);
    }
}
