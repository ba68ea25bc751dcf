#include "strategies/native/x86.h"

#include <string.h>

enum { ALIGNMENT = 32 };

typedef struct {
    Section section;
    size_t offset;
    const uint8_t *address; // if it lies in other code
} MarkPosition;

// Four bytes that will hold the distance from their end to a mark.
typedef struct {
    MarkPosition position;
    Mark mark;
} Use;

typedef struct {
    Mark mark;
    const void **address;
} MarkExport;

Assembler *x86_new(void)
{
    Assembler *code = g_new0(Assembler, 1);
    for (Section section = 0; section < SECTION_COUNT; section++)
        code->bytes[section] = g_string_sized_new(1024);
    code->marks = g_array_new(FALSE, FALSE, sizeof(MarkPosition));
    code->uses = g_array_new(FALSE, FALSE, sizeof(Use));
    code->exports = g_array_new(FALSE, FALSE, sizeof(MarkExport));
    x86_mark(code);
    return code;
}

void x86_free(Assembler *code)
{
    for (Section section = 0; section < SECTION_COUNT; section++)
        g_string_free(code->bytes[section], TRUE);
    g_array_unref(code->marks);
    g_array_unref(code->uses);
    g_array_unref(code->exports);
    g_free(code);
}

static void put(Assembler *code, uint64_t number, unsigned bytes)
{
    for (unsigned i = 0; i < bytes; i++)
        g_string_append_c(code->bytes[code->section], (char)(number >> 8 * i));
}

static MarkPosition position(const Assembler *code)
{
    return (MarkPosition){code->section, code->bytes[code->section]->len, NULL};
}

Mark x86_mark_of(Assembler *code, const void *address)
{
    g_array_append_vals(code->marks, &(MarkPosition){SECTION_COUNT, 0, address}, 1);
    return code->marks->len - 1;
}

Mark x86_mark(Assembler *code)
{
    return x86_mark_of(code, NULL);
}

void x86_bind(Assembler *code, Mark mark)
{
    g_array_index(code->marks, MarkPosition, mark) = position(code);
}

Mark x86_here(Assembler *code)
{
    Mark mark = x86_mark(code);
    x86_bind(code, mark);
    return mark;
}

void x86_export(Assembler *code, Mark mark, const void **address)
{
    g_array_append_vals(code->exports, &(MarkExport){mark, address}, 1);
}

void x86_align(Assembler *code)
{
    while (position(code).offset % ALIGNMENT != 0)
        put(code, 0x90, 1);
}

static void put_distance(Assembler *code, Mark mark)
{
    g_array_append_vals(code->uses, &(Use){position(code), mark}, 1);
    put(code, 0, 4);
}

static size_t offset_of(const Assembler *code, MarkPosition place)
{
    for (Section section = 0; section < place.section; section++)
        place.offset += code->bytes[section]->len;
    return place.offset;
}

size_t x86_size(const Assembler *code)
{
    return offset_of(code, (MarkPosition){.section = SECTION_COUNT});
}

static const uint8_t *address_of(const Assembler *code, const uint8_t *start, Mark mark)
{
    MarkPosition place = g_array_index(code->marks, MarkPosition, mark);
    g_assert(place.address || place.section != SECTION_COUNT);
    return place.address ? place.address : start + offset_of(code, place);
}

void x86_link(const Assembler *code, uint8_t *start)
{
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const GString *bytes = code->bytes[section];
        memcpy(start + offset_of(code, (MarkPosition){.section = section}), bytes->str, bytes->len);
    }
    for (guint i = 0; i < code->uses->len; i++) {
        const Use *use = &g_array_index(code->uses, Use, i);
        uint8_t *field = start + offset_of(code, use->position);
        int32_t distance = (int32_t)(address_of(code, start, use->mark) - (field + sizeof distance));
        memcpy(field, &distance, sizeof distance);
    }
    for (guint i = 0; i < code->exports->len; i++) {
        const MarkExport *export = &g_array_index(code->exports, MarkExport, i);
        *export->address = address_of(code, start, export->mark);
    }
}

// The ModRM byte and what follows it. RSP and R12 as a base need an SIB byte, and RBP and R13 an offset.
static void put_operand(Assembler *code, unsigned field, Operand operand)
{
    unsigned base = operand.base & 7;
    if (!operand.is_memory) {
        put(code, 0xC0 | field << 3 | base, 1);
        return;
    }
    unsigned mode = operand.offset == 0 && base != RBP ? 0 : operand.offset == (int8_t)operand.offset ? 1 : 2;
    bool has_index = operand.index != NO_REGISTER;
    put(code, mode << 6 | field << 3 | (has_index ? RSP : base), 1);
    if (has_index || base == RSP)
        put(code, operand.scale << 6 | (has_index ? operand.index & 7 : RSP) << 3 | base, 1);
    put(code, (uint32_t)operand.offset, mode == 2 ? 4 : mode);
}

// `field` is a register, or the part of the opcode that stands in its place.
static void encode(Assembler *code, unsigned opcode, unsigned field, Operand operand, bool needs_rex)
{
    unsigned rex = (opcode & X86_WIDE ? 8 : 0) | (field & 8) >> 1 | (operand.base & 8) >> 3 |
                   (operand.index == NO_REGISTER ? 0 : (operand.index & 8) >> 2);
    if (opcode >> 16 & 0xFF)
        put(code, opcode >> 16, 1);
    if (rex || needs_rex)
        put(code, 0x40 | rex, 1);
    if (opcode >> 8 & 0xFF)
        put(code, opcode >> 8, 1);
    put(code, opcode, 1);
    put_operand(code, field & 7, operand);
}

void x86(Assembler *code, Mnemonic mnemonic, Register name, Operand operand)
{
    encode(code, mnemonic, name, operand, false);
}

void x86_immediate(Assembler *code, Mnemonic mnemonic, Operand operand, int32_t number)
{
    bool is_short = number == (int8_t)number;
    encode(code, (mnemonic & X86_WIDE) | (is_short ? 0x83 : 0x81), (mnemonic & 0xFF) >> 3, operand, false);
    put(code, (uint32_t)number, is_short ? 1 : 4);
}

void x86_shift(Assembler *code, Shift shift, Register name, unsigned count)
{
    encode(code, X86_WIDE | 0xC1, shift, direct(name), false);
    put(code, count, 1);
}

void x86_test_byte(Assembler *code, Operand operand, uint8_t bits)
{
    encode(code, 0xF6, 0, operand, !operand.is_memory && operand.base >= RSP);
    put(code, bits, 1);
}

void x86_multiply_wide(Assembler *code, Register factor)
{
    encode(code, X86_WIDE | 0xF7, 4, direct(factor), false);
}

void x86_divide(Assembler *code, Register divisor)
{
    put(code, 0x9948, 2); // cqo
    encode(code, X86_WIDE | 0xF7, 7, direct(divisor), false);
}

void x86_move(Assembler *code, Register to, Register from)
{
    if (to != from)
        x86(code, to >= XMM0 ? X86_MOVAPS : X86_LOAD, to, direct(from));
}

void x86_set(Assembler *code, Register name, uintptr_t number)
{
    bool is_wide = number != (uint32_t)number;
    if (is_wide || name >= R8)
        put(code, 0x40 | is_wide << 3 | name >> 3, 1);
    put(code, 0xB8 | (name & 7), 1);
    put(code, number, is_wide ? 8 : 4);
}

void x86_store_number(Assembler *code, Operand operand, uintptr_t number, Register spare)
{
    if (fits_32_bits((intptr_t)number)) {
        encode(code, X86_WIDE | 0xC7, 0, operand, false);
        put(code, number, 4);
    } else {
        x86_set(code, spare, number);
        x86(code, X86_STORE, spare, operand);
    }
}

void x86_store32(Assembler *code, Operand operand, uint32_t number)
{
    encode(code, 0xC7, 0, operand, false);
    put(code, number, 4);
}

void x86_jump(Assembler *code, Condition condition, Mark mark)
{
    if (condition == ALWAYS)
        put(code, 0xE9, 1);
    else
        put(code, 0x800F | condition << 8, 2);
    put_distance(code, mark);
}

void x86_jump_through(Assembler *code, Operand operand)
{
    encode(code, 0xFF, 4, operand, false);
}

void x86_call(Assembler *code, Mark mark)
{
    put(code, 0xE8, 1);
    put_distance(code, mark);
}

void x86_call_through(Assembler *code, Operand operand)
{
    encode(code, 0xFF, 2, operand, false);
}

void x86_return(Assembler *code)
{
    put(code, 0xC3, 1);
}

static void put_with_register(Assembler *code, unsigned opcode, Register name)
{
    if (name >= R8)
        put(code, 0x41, 1);
    put(code, opcode | (name & 7), 1);
}

void x86_push(Assembler *code, Register name)
{
    put_with_register(code, 0x50, name);
}

void x86_pop(Assembler *code, Register name)
{
    put_with_register(code, 0x58, name);
}

void x86_switch(Assembler *code, const Mark *targets, size_t count)
{
    Mark table = x86_mark(code);
    put(code, 0x0D8D48, 3); // lea rcx, [rip + table]
    put_distance(code, table);
    x86(code, X86_LEA, RCX, indexed(RCX, RAX, 2, 4));
    x86(code, X86_MOVSXD, RAX, at(RCX, -4));
    x86(code, X86_ADD, RAX, direct(RCX));
    x86_jump_through(code, direct(RAX));

    Section section = code->section;
    code->section = SECTION_EXITS;
    x86_bind(code, table);
    for (size_t i = 0; i < count; i++)
        put_distance(code, targets[i]);
    code->section = section;
}
