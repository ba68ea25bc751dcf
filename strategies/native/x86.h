// An assembler for the few x86-64 instructions that the back end uses.
//
// Code goes into one of three sections, which are laid end to end, so that uncommon paths stay out of the way.
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// clang-format off
typedef enum {
    NO_REGISTER = -1,
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1, XMM2, REGISTER_COUNT = XMM0 + 16,
} Register;

typedef enum {
    IF_OVERFLOW, IF_NO_OVERFLOW, IF_BELOW, IF_NOT_BELOW, IF_EQUAL, IF_NOT_EQUAL, IF_NOT_ABOVE, IF_ABOVE,
    IF_NEGATIVE, IF_NOT_NEGATIVE, IF_UNORDERED, IF_LESS = 12, IF_NOT_LESS, IF_NOT_GREATER, IF_GREATER,
    ALWAYS,
} Condition;

// The opcode is in the low two bytes, and a prefix in the third. A name that ends in 32 is of that many bits.
typedef enum {
    X86_WIDE = 1 << 24,
    X86_AND32 = 0x23, X86_SUB32 = 0x2B, X86_XOR32 = 0x33, X86_CMP32 = 0x3B, X86_LOAD32 = 0x8B,
    X86_ADD = X86_WIDE | 0x03, X86_OR = X86_WIDE | 0x0B, X86_AND = X86_WIDE | 0x23, X86_SUB = X86_WIDE | 0x2B,
    X86_XOR = X86_WIDE | 0x33, X86_CMP = X86_WIDE | 0x3B, X86_TEST = X86_WIDE | 0x85, X86_STORE = X86_WIDE | 0x89,
    X86_LOAD = X86_WIDE | 0x8B, X86_LEA = X86_WIDE | 0x8D, X86_MOVSXD = X86_WIDE | 0x63, X86_IMUL = X86_WIDE | 0x0FAF,
    X86_MOVAPS = 0x0F28, X86_LOADSD = 0xF20F10, X86_STORESD = 0xF20F11, X86_UCOMISD = 0x660F2E,
    X86_ADDSD = 0xF20F58, X86_MULSD = 0xF20F59, X86_SUBSD = 0xF20F5C, X86_DIVSD = 0xF20F5E,
    X86_CVTSD2SS = 0xF20F5A, X86_CVTSS2SD = 0xF30F5A, X86_CVTSI2SD = X86_WIDE | 0xF20F2A,
    X86_SQRTSD = 0xF20F51, X86_XORPS = 0x0F57,
    X86_MOVQ_TO = X86_WIDE | 0x660F6E, X86_MOVQ_FROM = X86_WIDE | 0x660F7E, // to and from an XMM register
} Mnemonic;

typedef enum { X86_ROR = 1, X86_SHL = 4, X86_SHR = 5, X86_SAR = 7 } Shift;
// clang-format on

// A register, or memory at `base + (index << scale) + offset`.
typedef struct {
    bool is_memory;
    Register base, index;
    unsigned scale;
    int32_t offset;
} Operand;

static inline Operand direct(Register name)
{
    return (Operand){false, name, NO_REGISTER, 0, 0};
}

static inline Operand at(Register base, intptr_t offset)
{
    return (Operand){true, base, NO_REGISTER, 0, (int32_t)offset};
}

static inline Operand indexed(Register base, Register index, unsigned scale, intptr_t offset)
{
    return (Operand){true, base, index, scale, (int32_t)offset};
}

static inline bool fits_32_bits(intptr_t number)
{
    return number == (int32_t)number;
}

typedef enum { SECTION_HOT, SECTION_COLD, SECTION_EXITS, SECTION_COUNT } Section;
typedef uint32_t Mark; // a place in the code that can be named before it is known; never 0

typedef struct {
    Section section; // where instructions go
    GString *bytes[SECTION_COUNT];
    GArray *marks, *uses, *exports;
} Assembler;

Assembler *x86_new(void);
void x86_free(Assembler *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembler, x86_free)

Mark x86_mark(Assembler *code);
// Returns a mark for existing code, which must lie within 2 GB of where this code will.
Mark x86_mark_of(Assembler *code, const void *address);
void x86_bind(Assembler *code, Mark mark);
Mark x86_here(Assembler *code);
// Makes `x86_link` store the mark's final address in `*address`.
void x86_export(Assembler *code, Mark mark, const void **address);
void x86_align(Assembler *code); // in the hot section

size_t x86_size(const Assembler *code);
void x86_link(const Assembler *code, uint8_t *start); // writes the code where it is to run

void x86(Assembler *code, Mnemonic mnemonic, Register name, Operand operand);
// Takes a mnemonic from ADD to CMP, with a constant as its source.
void x86_immediate(Assembler *code, Mnemonic mnemonic, Operand operand, int32_t number);
void x86_shift(Assembler *code, Shift shift, Register name, unsigned count);
void x86_test_byte(Assembler *code, Operand operand, uint8_t bits);
void x86_multiply_wide(Assembler *code, Register factor); // RDX:RAX = RAX * factor, unsigned
void x86_divide(Assembler *code, Register divisor);       // RAX, RDX = RAX / divisor, RAX % divisor, signed

// These leave the flags alone.
void x86_move(Assembler *code, Register to, Register from); // both general registers, or both XMM
void x86_set(Assembler *code, Register name, uintptr_t number);
void x86_store_number(Assembler *code, Operand operand, uintptr_t number, Register spare);
void x86_store32(Assembler *code, Operand operand, uint32_t number);

void x86_jump(Assembler *code, Condition condition, Mark mark);
void x86_jump_through(Assembler *code, Operand operand);
void x86_call(Assembler *code, Mark mark);
void x86_call_through(Assembler *code, Operand operand);
void x86_return(Assembler *code);
void x86_push(Assembler *code, Register name);
void x86_pop(Assembler *code, Register name);

// Jumps to `targets[RAX]`, and uses RCX.
void x86_switch(Assembler *code, const Mark *targets, size_t count);
