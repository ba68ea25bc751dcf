// Machine code for *wide* integers: those of 64 bits, such as hashes, which are as often too large to be small as not.
// One is kept unboxed in an XMM register, like a real, and is computed with in RAX and RCX.
#include "graph/integer.h"
#include "strategies/native/compiler.h"

enum { SIGN_SHIFT = 63 };

// Replaces the integer in `name` by its low 64 bits, without a tag. It jumps to `otherwise` if the value is no integer,
// or if `exactly` is set and the integer needs more bits. `otherwise` may be 0 if neither can happen. Uses RDX.
static void put_untagging(Assembler *code, Register name, Mark otherwise, bool exactly)
{
    Mark node = x86_mark(code);
    Mark done = x86_mark(code);
    x86_test_byte(code, direct(name), TAG_INTEGER);
    x86_jump(code, IF_EQUAL, node);
    x86_shift(code, X86_SAR, name, 1);
    x86_jump(code, ALWAYS, done);

    x86_bind(code, node);
    if (otherwise) {
        x86_test_byte(code, direct(name), TAG_MASK);
        x86_jump(code, IF_NOT_EQUAL, otherwise);
        x86_immediate(code, X86_CMP32, at(name, 0), NODE_HEAD(NODE_BIGNUM, 0));
        x86_jump(code, IF_NOT_EQUAL, otherwise);
    }
    x86(code, X86_LOAD, RDX, field_at(name, BIGNUM_SIZE));
    if (exactly) { // the size must be 1 or -1
        x86(code, X86_IMUL, RDX, direct(RDX));
        x86_immediate(code, X86_CMP, direct(RDX), 1);
        x86_jump(code, IF_NOT_EQUAL, otherwise);
        x86(code, X86_LOAD, RDX, field_at(name, BIGNUM_SIZE));
    }
    x86(code, X86_LOAD, name, field_at(name, BIGNUM_LIMBS));
    x86_shift(code, X86_SAR, RDX, SIGN_SHIFT);
    x86(code, X86_XOR, name, direct(RDX));
    x86(code, X86_SUB, name, direct(RDX));
    if (exactly) { // and the bits must have its sign
        x86(code, X86_XOR, RDX, direct(name));
        x86_jump(code, IF_NEGATIVE, otherwise);
    }
    x86_bind(code, done);
}

void put_wide_operand(const Compiler *compiler, Register to, intptr_t slot, Mark otherwise, bool exactly)
{
    const NativePlace *place = place_of(compiler, slot);
    if (is_wide(place)) {
        x86(compiler->code, X86_MOVQ_FROM, place->name, direct(to));
        return;
    }
    load_slot(compiler, to, slot);
    if (place_is(place, IS_SMALL))
        x86_shift(compiler->code, X86_SAR, to, 1);
    else
        put_untagging(compiler->code, to, otherwise, exactly);
}

void put_wide_unboxing(Assembler *code, Register to)
{
    put_untagging(code, RCX, 0, false);
    x86(code, X86_MOVQ_TO, to, direct(RCX));
}

void put_wide_boxing(Compiler *compiler, Register from)
{
    Assembler *code = compiler->code;
    Mark done = x86_mark(code);
    x86(code, X86_MOVQ_FROM, from, direct(RAX));
    x86(code, X86_ADD, RAX, direct(RAX));
    x86(code, X86_LEA, RAX, at(RAX, TAG_INTEGER));
    x86_jump(code, IF_NO_OVERFLOW, done);

    put_allocation(compiler, BIGNUM_LIMBS + 1, closed_header(NODE_HEAD(NODE_BIGNUM, 0)));
    x86(code, X86_MOVQ_FROM, from, direct(RDX));
    x86_move(code, RCX, RDX);
    x86_shift(code, X86_SAR, RCX, SIGN_SHIFT);
    x86(code, X86_XOR, RDX, direct(RCX));
    x86(code, X86_SUB, RDX, direct(RCX));
    x86_immediate(code, X86_OR, direct(RCX), 1);
    x86(code, X86_STORE, RCX, field_at(RAX, BIGNUM_SIZE));
    x86(code, X86_STORE, RDX, field_at(RAX, BIGNUM_LIMBS));
    x86_bind(code, done);
}

void prepare_wide_operand(Compiler *compiler, intptr_t slot)
{
    if (!is_wide(place_of(compiler, slot)))
        use(compiler, slot);
}

void define_wide(Compiler *compiler, intptr_t slot)
{
    x86(compiler->code, X86_MOVQ_TO, XMM0, direct(RAX));
    define_from(compiler, slot, IS_WIDE, XMM0);
}
