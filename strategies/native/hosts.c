// Machine code in place of calls of the simplest host functions, for the arguments that they mostly get.
#include "strategies/native/compiler.h"

static Mnemonic bitwise(HostMeaning meaning)
{
    if (meaning == MEANS_AND)
        return X86_AND;
    return meaning == MEANS_OR ? X86_OR : X86_XOR;
}

// Computes the host function's result into RAX, or into XMM0 if it is a real. Returns what is known of the result.
static unsigned put_meaning(Compiler *compiler, HostMeaning meaning, const Word *arguments)
{
    Assembler *code = compiler->code;
    intptr_t first = arguments[0].number;
    if (meaning == MEANS_SQUARE_ROOT) {
        x86(code, X86_XORPS, XMM0, direct(XMM0));
        x86(code, X86_SQRTSD, XMM0, real_operand(compiler, first));
        return IS_DOUBLE;
    }
    x86_move(code, RAX, use(compiler, first));
    switch (meaning) {
    case MEANS_TO_DOUBLE:
        x86_shift(code, X86_SAR, RAX, 1);
        x86(code, X86_XORPS, XMM0, direct(XMM0));
        x86(code, X86_CVTSI2SD, XMM0, direct(RAX));
        return IS_DOUBLE;
    case MEANS_ORD:
        x86_immediate(code, X86_SUB, direct(RAX), TAG_CHARACTER);
        x86_test_byte(code, direct(RAX), TAG_MASK);
        x86_jump(code, IF_NOT_EQUAL, exit_here(compiler));
        x86_shift(code, X86_SHR, RAX, TAG_BITS - 1);
        break;
    case MEANS_CHR:
        x86_immediate(code, X86_CMP, direct(RAX), (int32_t)value_of_small(LAST_CHARACTER));
        x86_jump(code, IF_ABOVE, exit_here(compiler));
        x86_shift(code, X86_SHL, RAX, TAG_BITS - 1); // which turns an integer's tag into a character's
        return IS_NO_NODE;
    case MEANS_AND:
    case MEANS_OR:
    case MEANS_XOR:
        x86(code, bitwise(meaning), RAX, direct(use(compiler, arguments[1].number)));
        break;
    default:
        return IS_SMALL;
    }
    x86_immediate(code, X86_OR, direct(RAX), TAG_INTEGER);
    return IS_SMALL;
}

// A host function is not called once the steps of a slice are spent.
static void put_fuel_test(Compiler *compiler)
{
    x86_immediate(compiler->code, X86_CMP, direct(FUEL), compiler->layout->spent);
    x86_jump(compiler->code, IF_NOT_GREATER, exit_here(compiler));
}

// Bitwise operations leave a wide integer unboxed. Returns false for any other call.
static bool compile_wide_bits(Compiler *compiler, HostMeaning meaning, const Word *arguments)
{
    if (meaning != MEANS_AND && meaning != MEANS_OR && meaning != MEANS_XOR)
        return false;
    const NativePlace *left = place_of(compiler, arguments[0].number);
    const NativePlace *right = place_of(compiler, arguments[1].number);
    if (!(is_wide(left) || is_wide(right)) || !place_is(left, IS_EVALUATED) || !place_is(right, IS_EVALUATED))
        return false;
    make_room_for_real(compiler);
    prepare_wide_operand(compiler, arguments[0].number);
    prepare_wide_operand(compiler, arguments[1].number);
    put_fuel_test(compiler);
    put_wide_operand(compiler, RAX, arguments[0].number, exit_here(compiler), true);
    put_wide_operand(compiler, RCX, arguments[1].number, exit_here(compiler), true);
    x86(compiler->code, bitwise(meaning), RAX, direct(RCX));
    define_wide(compiler, compiler->instruction->pc[compiler->instruction->length - 1].number);
    compiler->layout->spent++;
    return true;
}

// An argument that may be a thunk is left to the call, which has its own frame to wait in.
bool compile_known_host(Compiler *compiler)
{
    const Instruction *call = compiler->instruction;
    const Routine *callee = call->pc[1].routine;
    HostMeaning meaning = callee->function->host && !callee->claim ? callee->function->host_meaning : MEANS_OTHER;
    const Word *arguments = call->pc + 2;
    unsigned wanted = meaning == MEANS_SQUARE_ROOT ? IS_DOUBLE : meaning == MEANS_ORD ? IS_NO_NODE : IS_SMALL;
    if (meaning == MEANS_OTHER)
        return false;
    if (compile_wide_bits(compiler, meaning, arguments))
        return true;
    for (uint32_t i = 0; i < callee->arity; i++) {
        const NativePlace *place = place_of(compiler, arguments[i].number);
        if (is_wide(place))
            return false;
        if (!place_is(place, wanted) && (!place_is(place, IS_EVALUATED) || place_is(place, IS_NODE)))
            return false;
    }
    for (uint32_t i = 0; i < callee->arity; i++)
        expect(compiler, arguments[i].number, wanted);
    make_room_for_real(compiler);
    put_fuel_test(compiler);
    unsigned facts = put_meaning(compiler, meaning, arguments);
    define_from(compiler, call->pc[call->length - 1].number, facts, facts == IS_DOUBLE ? XMM0 : RAX);
    compiler->layout->spent++;
    return true;
}
