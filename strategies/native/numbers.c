// Machine code for arithmetic and comparisons. Each is compiled for the operands that the interpreter has seen there,
// and exits on any others.
#include "strategies/native/compiler.h"

// The operands of an arithmetic instruction or a comparison, and what is expected of them.
typedef struct {
    Primitive primitive;
    intptr_t left, right; // slots; `right` is negative if the instruction holds the constant
    Value constant;       // the second operand, if it is known and no node
    unsigned reals;       // IS_DOUBLE or IS_FLOAT if the operands are expected to be those; otherwise 0
    bool is_wide;         // the operands or the result may be wide integers
} NumberOperation;

static NumberOperation operation_of(const Compiler *compiler)
{
    const Word *pc = compiler->instruction->pc;
    unsigned number = compiler->instruction->opcode - OP_ADD;
    NumberOperation operation = {(Primitive)(PRIMITIVE_ADD + number / 2), pc[3].number, -1, pc[4].value, 0, false};
    if (primitive_is_arithmetic(operation.primitive)) {
        bool has_wide = is_wide(place_of(compiler, operation.left)) ||
                        (number % 2 == 0 && is_wide(place_of(compiler, pc[4].number)));
        operation.is_wide = pc[5].number & SAW_WIDE ||
                            (has_wide && (pc[6].function->wraps || primitive_is_division(operation.primitive)));
    }
    if (number % 2)
        return operation;

    operation.right = pc[4].number;
    const NativePlace *left = place_of(compiler, operation.left);
    const NativePlace *right = place_of(compiler, operation.right);
    operation.constant = place_is(right, IS_SMALL) ? right->constant : NO_VALUE;
    if (operation.is_wide || primitive_is_division(operation.primitive) || place_is(left, IS_NO_NODE) ||
        place_is(right, IS_NO_NODE))
        return operation;
    if (place_is(left, IS_DOUBLE) || place_is(right, IS_DOUBLE) || pc[5].number & SAW_DOUBLES)
        operation.reals = IS_DOUBLE;
    else if (place_is(left, IS_FLOAT) || place_is(right, IS_FLOAT) || pc[5].number & SAW_FLOATS)
        operation.reals = IS_FLOAT;
    return operation;
}

static void expect_both(Compiler *compiler, const NumberOperation *operation, unsigned facts)
{
    expect(compiler, operation->left, facts);
    if (operation->right >= 0)
        expect(compiler, operation->right, facts);
}

// Returns the register of the second operand. A constant in the instruction is loaded into RCX.
static Register second_operand(Compiler *compiler, const NumberOperation *operation)
{
    if (operation->right >= 0)
        return use(compiler, operation->right);
    x86_set(compiler->code, RCX, operation->constant);
    return RCX;
}

Operand real_operand(Compiler *compiler, intptr_t slot)
{
    const NativePlace *place = place_of(compiler, slot);
    return is_unboxed(place) ? direct(place->name) : field_at(use(compiler, slot), 0);
}

static void load_real(Compiler *compiler, intptr_t slot)
{
    Operand operand = real_operand(compiler, slot);
    x86(compiler->code, operand.is_memory ? X86_LOADSD : X86_MOVAPS, XMM0, operand);
}

// Leaves the result in XMM0.
static void put_real_arithmetic(Compiler *compiler, const NumberOperation *operation)
{
    static const Mnemonic mnemonics[] = {X86_ADDSD, X86_SUBSD, X86_MULSD, X86_DIVSD};
    load_real(compiler, operation->left);
    x86(compiler->code, mnemonics[operation->primitive - PRIMITIVE_ADD], XMM0,
        real_operand(compiler, operation->right));
    if (operation->reals == IS_FLOAT) {
        x86(compiler->code, X86_CVTSD2SS, XMM0, direct(XMM0));
        x86(compiler->code, X86_CVTSS2SD, XMM0, direct(XMM0));
    }
}

static bool wants_remainder(Primitive primitive)
{
    return primitive == PRIMITIVE_REM || primitive == PRIMITIVE_MOD;
}

// Divides RAX by RCX, both without tags, and leaves the result in RAX.
static void put_any_division(Assembler *code, Primitive primitive)
{
    x86_divide(code, RCX);
    if (primitive == PRIMITIVE_DIV || primitive == PRIMITIVE_MOD) {
        // The quotient has been rounded up if there is a remainder, and its sign is not the divisor's.
        Mark done = x86_mark(code);
        x86(code, X86_TEST, RDX, direct(RDX));
        x86_jump(code, IF_EQUAL, done);
        x86(code, X86_XOR, RCX, direct(RDX));
        x86_jump(code, IF_NOT_NEGATIVE, done);
        x86(code, X86_XOR, RCX, direct(RDX));
        x86(code, X86_ADD, RDX, direct(RCX));
        x86_immediate(code, X86_SUB, direct(RAX), 1);
        x86_bind(code, done);
    }
    if (wants_remainder(primitive))
        x86_move(code, RAX, RDX);
}

// The next integer above 2 ^ power / divisor, by long division.
static uint64_t reciprocal(uint64_t divisor, unsigned power)
{
    uint64_t quotient = 0;
    uint64_t rest = 1;
    for (unsigned i = 0; i < power; i++) {
        rest *= 2;
        quotient = 2 * quotient + (rest >= divisor);
        rest -= rest >= divisor ? divisor : 0;
    }
    return quotient + 1;
}

// Divides RAX by a constant of 2 or more. A dividend that is not negative is shifted, or multiplied by the reciprocal.
static void put_division_by(Assembler *code, Primitive primitive, intptr_t divisor)
{
    Mark negative = x86_mark(code);
    unsigned bits = g_bit_storage(divisor - 1);
    x86(code, X86_TEST, RAX, direct(RAX));
    x86_jump(code, IF_NEGATIVE, negative);
    if ((divisor & (divisor - 1)) == 0 && wants_remainder(primitive)) {
        x86_set(code, RCX, divisor - 1);
        x86(code, X86_AND, RAX, direct(RCX));
    } else if ((divisor & (divisor - 1)) == 0) {
        x86_shift(code, X86_SHR, RAX, bits);
    } else {
        x86_move(code, RCX, RAX);
        x86_set(code, RAX, reciprocal(divisor, 63 + bits));
        x86_multiply_wide(code, RCX);
        x86_shift(code, X86_SHR, RDX, bits - 1);
        if (wants_remainder(primitive)) {
            x86_set(code, RAX, -divisor);
            x86(code, X86_IMUL, RDX, direct(RAX));
            x86(code, X86_ADD, RDX, direct(RCX));
        }
        x86_move(code, RAX, RDX);
    }
    Mark done = x86_here(code);

    code->section = SECTION_COLD;
    x86_bind(code, negative);
    x86_set(code, RCX, divisor);
    put_any_division(code, primitive);
    x86_jump(code, ALWAYS, done);
    code->section = SECTION_HOT;
}

// Leaves the result in RAX, without a tag. The dividend is a small integer in a register, or with `otherwise` any
// prepared operand.
static void put_division(Compiler *compiler, const NumberOperation *operation, Mark otherwise)
{
    Assembler *code = compiler->code;
    bool is_known = operation->constant && value_small(operation->constant) >= 2;
    if (!is_known) { // 0 and -1 are for the interpreter
        x86_move(code, RCX, second_operand(compiler, operation));
        x86_shift(code, X86_SAR, RCX, 1);
        x86(code, X86_LEA, RAX, at(RCX, 1));
        x86_immediate(code, X86_CMP, direct(RAX), 1);
        x86_jump(code, IF_NOT_ABOVE, exit_here(compiler));
    }
    if (otherwise) {
        put_wide_operand(compiler, RAX, operation->left, otherwise, true);
    } else {
        load_slot(compiler, RAX, operation->left);
        x86_shift(code, X86_SAR, RAX, 1);
    }
    if (is_known)
        put_division_by(code, operation->primitive, value_small(operation->constant));
    else
        put_any_division(code, operation->primitive);
}

// Computes what `operation_wide` does into RAX, without a tag. The operands are prepared, and a divisor is small.
static void put_wide_arithmetic(Compiler *compiler, const NumberOperation *operation, Mark otherwise)
{
    static const Mnemonic mnemonics[] = {X86_ADD, X86_SUB, X86_IMUL};
    if (primitive_is_division(operation->primitive)) {
        put_division(compiler, operation, otherwise);
        return;
    }
    put_wide_operand(compiler, RAX, operation->left, otherwise, false);
    if (operation->constant)
        x86_set(compiler->code, RCX, value_small(operation->constant));
    else
        put_wide_operand(compiler, RCX, operation->right, otherwise, false);
    x86(compiler->code, mnemonics[operation->primitive - PRIMITIVE_ADD], RAX, direct(RCX));
}

// Leaves the result in RAX.
static void put_small_arithmetic(Compiler *compiler, const NumberOperation *operation)
{
    Assembler *code = compiler->code;
    Primitive primitive = operation->primitive;
    Register left = use(compiler, operation->left);
    if (primitive == PRIMITIVE_DIVIDE) {
        x86_jump(code, ALWAYS, exit_here(compiler));
        return;
    }
    if (primitive_is_division(primitive)) {
        put_division(compiler, operation, 0);
        x86(code, X86_LEA, RAX, indexed(RAX, RAX, 0, TAG_INTEGER));
        return;
    }
    Mnemonic sum = primitive == PRIMITIVE_ADD ? X86_ADD : X86_SUB;
    if (primitive == PRIMITIVE_MULTIPLY) {
        if (operation->constant) {
            x86_set(code, RCX, value_small(operation->constant));
        } else {
            x86_move(code, RCX, second_operand(compiler, operation));
            x86_shift(code, X86_SAR, RCX, 1);
        }
        x86(code, X86_LEA, RAX, at(left, -TAG_INTEGER));
        x86(code, X86_IMUL, RAX, direct(RCX));
    } else if (operation->constant && fits_32_bits((intptr_t)operation->constant)) {
        x86_move(code, RAX, left);
        x86_immediate(code, sum, direct(RAX), (int32_t)(operation->constant - TAG_INTEGER));
    } else {
        x86(code, X86_LEA, RCX, at(second_operand(compiler, operation), -TAG_INTEGER));
        x86_move(code, RAX, left);
        x86(code, sum, RAX, direct(RCX));
    }
    x86_jump(code, IF_OVERFLOW, exit_here(compiler));
    if (primitive == PRIMITIVE_MULTIPLY)
        x86_immediate(code, X86_OR, direct(RAX), TAG_INTEGER);
}

// Jumps unless the slot, which is in a register, is a small integer, or a real of the kind in `facts`.
static void put_unless(const Compiler *compiler, intptr_t slot, unsigned facts, Mark otherwise)
{
    Assembler *code = compiler->code;
    if (slot < 0 || place_is(place_of(compiler, slot), facts))
        return;
    Register name = place_of(compiler, slot)->name;
    x86_test_byte(code, direct(name), facts == IS_SMALL ? TAG_INTEGER : TAG_MASK);
    x86_jump(code, facts == IS_SMALL ? IF_EQUAL : IF_NOT_EQUAL, otherwise);
    if (facts != IS_SMALL) {
        x86_immediate(code, X86_CMP32, at(name, 0), (int32_t)real_header(facts));
        x86_jump(code, IF_NOT_EQUAL, otherwise);
    }
}

// Cold code for operands that are not what was expected. They are tried again if one is an indirection, and the
// interpreter has them if both are evaluated. Otherwise RAX becomes a thunk.
static void put_delaying(Compiler *compiler, const NumberOperation *operation, Mark again)
{
    Assembler *code = compiler->code;
    const intptr_t slots[] = {operation->left, operation->right};
    Mark delay = x86_mark(code);
    for (unsigned round = 0; round < 2; round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
            if (slots[i] < 0 || place_is(place_of(compiler, slots[i]), IS_EVALUATED))
                continue;
            Register name = place_of(compiler, slots[i])->name;
            Mark next = x86_mark(code);
            x86_test_byte(code, direct(name), TAG_MASK);
            x86_jump(code, IF_NOT_EQUAL, next);
            if (round == 0) {
                x86_immediate(code, X86_CMP32, at(name, 0), NODE_HEAD(NODE_INDIRECTION, 0));
                x86_jump(code, IF_NOT_EQUAL, next);
                put_resolving(compiler, slots[i]);
                x86_jump(code, ALWAYS, again);
            } else {
                put_kind_test(code, name);
                x86_jump(code, IF_NOT_BELOW, delay);
            }
            x86_bind(code, next);
        }
    }
    x86_jump(code, ALWAYS, exit_here(compiler));
    x86_bind(code, delay);
    put_allocation(compiler, 2, NODE_HEAD(NODE_THUNK, compiler->instruction->pc[6].function->symbol->id));
    store_slot(compiler, field_at(RAX, 0), operation->left);
    if (operation->right >= 0)
        store_slot(compiler, field_at(RAX, 1), operation->right);
    else
        x86_store_number(code, field_at(RAX, 1), operation->constant, RDX);
}

static void use_for_resolving(Compiler *compiler, intptr_t slot)
{
    use(compiler, slot);
    NativePlace *place = place_of(compiler, slot);
    if (!place_is(place, IS_EVALUATED))
        *place = (NativePlace){.name = place->name, .in_frame = place->in_frame};
}

// Compiles arithmetic that the interpreter has seen to make a thunk. Nothing is known of its result.
static void compile_delayed(Compiler *compiler, const NumberOperation *operation, unsigned facts)
{
    Assembler *code = compiler->code;
    use_for_resolving(compiler, operation->left);
    if (operation->right >= 0)
        use_for_resolving(compiler, operation->right);
    Mark other = x86_mark(code);
    Mark again = x86_here(code);
    if (!operation->is_wide)
        put_unless(compiler, operation->left, facts, other);
    if (!operation->is_wide || primitive_is_division(operation->primitive))
        put_unless(compiler, operation->right, facts, other);
    if (operation->is_wide) {
        put_wide_arithmetic(compiler, operation, other);
        x86(code, X86_MOVQ_TO, XMM0, direct(RAX));
        put_wide_boxing(compiler, XMM0);
    } else if (operation->reals) {
        put_real_arithmetic(compiler, operation);
        put_allocation(compiler, 1, real_header(facts));
        x86(code, X86_STORESD, XMM0, field_at(RAX, 0));
    } else {
        put_small_arithmetic(compiler, operation);
    }
    x86_immediate(code, X86_SUB, direct(FUEL), 1);
    Mark done = x86_here(code);

    code->section = SECTION_COLD;
    x86_bind(code, other);
    put_delaying(compiler, operation, again);
    x86_jump(code, ALWAYS, done);
    code->section = SECTION_HOT;
    define_from(compiler, compiler->instruction->pc[2].number, 0, RAX);
}

// A remainder is small, since its divisor is. Any other result stays unboxed.
static void compile_wide(Compiler *compiler, const NumberOperation *operation)
{
    intptr_t result = compiler->instruction->pc[2].number;
    evaluate(compiler, operation->left);
    if (operation->right >= 0 && primitive_is_division(operation->primitive))
        expect(compiler, operation->right, IS_SMALL);
    else if (operation->right >= 0)
        evaluate(compiler, operation->right);
    make_room_for_real(compiler);
    prepare_wide_operand(compiler, operation->left);
    if (operation->right >= 0)
        prepare_wide_operand(compiler, operation->right);
    put_wide_arithmetic(compiler, operation, exit_here(compiler));
    if (wants_remainder(operation->primitive)) {
        x86(compiler->code, X86_LEA, RAX, indexed(RAX, RAX, 0, TAG_INTEGER));
        define_from(compiler, result, IS_SMALL, RAX);
    } else {
        define_wide(compiler, result);
    }
    compiler->layout->spent++;
}

void compile_arithmetic(Compiler *compiler)
{
    const Word *pc = compiler->instruction->pc;
    NumberOperation operation = operation_of(compiler);
    unsigned facts = operation.reals ? operation.reals : IS_SMALL;
    unsigned enough = operation.is_wide ? IS_EVALUATED : facts;
    bool is_known = place_is(place_of(compiler, operation.left), enough) &&
                    (operation.right < 0 || place_is(place_of(compiler, operation.right), enough));
    if (pc[5].number & SAW_DELAY && !is_known) {
        compile_delayed(compiler, &operation, facts);
        return;
    }
    if (operation.is_wide) {
        compile_wide(compiler, &operation);
        return;
    }
    expect_both(compiler, &operation, facts);
    if (operation.reals) {
        make_room_for_real(compiler);
        put_real_arithmetic(compiler, &operation);
    } else {
        put_small_arithmetic(compiler, &operation);
    }
    define_from(compiler, pc[2].number, facts, operation.reals ? XMM0 : RAX);
    compiler->layout->spent++;
}

// Every comparison with a NaN is false, but for `/=`.
static void compile_real_comparison(Compiler *compiler, const NumberOperation *operation)
{
    Assembler *code = compiler->code;
    Primitive primitive = operation->primitive;
    bool is_swapped = primitive == PRIMITIVE_LESS || primitive == PRIMITIVE_LESS_EQUAL;
    expect_both(compiler, operation, operation->reals);
    load_real(compiler, is_swapped ? operation->right : operation->left);
    x86(code, X86_UCOMISD, XMM0, real_operand(compiler, is_swapped ? operation->left : operation->right));
    compiler->layout->spent++;
    Mark otherwise = edge_to(compiler, compiler->instruction->pc[6].target);
    Mark then = x86_mark(code);
    if (primitive == PRIMITIVE_EQUAL || primitive == PRIMITIVE_NOT_EQUAL) {
        x86_jump(code, IF_UNORDERED, primitive == PRIMITIVE_EQUAL ? otherwise : then);
        x86_jump(code, primitive == PRIMITIVE_EQUAL ? IF_NOT_EQUAL : IF_EQUAL, otherwise);
    } else {
        bool is_strict = primitive == PRIMITIVE_LESS || primitive == PRIMITIVE_GREATER;
        x86_jump(code, is_strict ? IF_NOT_ABOVE : IF_BELOW, otherwise);
    }
    x86_bind(code, then);
}

// Returns the mark of the instruction's jump.
static Mark put_word_comparison(Compiler *compiler, const NumberOperation *operation)
{
    static const Condition failures[] = {IF_NOT_EQUAL, IF_EQUAL, IF_NOT_LESS, IF_GREATER, IF_NOT_GREATER, IF_LESS};
    Register left = use(compiler, operation->left);
    if (operation->constant)
        put_comparison(compiler, left, operation->constant);
    else
        x86(compiler->code, X86_CMP, left, direct(use(compiler, operation->right)));
    compiler->layout->spent++;
    Mark otherwise = edge_to(compiler, compiler->instruction->pc[6].target);
    x86_jump(compiler->code, failures[operation->primitive - PRIMITIVE_EQUAL], otherwise);
    return otherwise;
}

// Nodes are compared by a call. A constant second operand takes the first free slot for that.
static void compile_any_comparison(Compiler *compiler, const NumberOperation *operation)
{
    Assembler *code = compiler->code;
    const Instruction *instruction = compiler->instruction;
    const intptr_t slots[] = {operation->left, operation->right >= 0 ? operation->right : operation->left};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        evaluate(compiler, slots[i]);
        use(compiler, slots[i]);
    }
    Mark nodes = x86_mark(code);
    for (size_t i = 0; i <= (operation->right >= 0); i++) {
        x86_test_byte(code, direct(place_of(compiler, slots[i])->name), TAG_MASK);
        x86_jump(code, IF_EQUAL, nodes);
    }
    SlotLayout *before = layout_copy(compiler, compiler->layout);
    Mark otherwise = put_word_comparison(compiler, operation);
    Mark then = x86_here(code);
    SlotLayout *after = compiler->layout;

    code->section = SECTION_COLD;
    compiler->layout = before;
    Mark call = x86_mark(code);
    x86_bind(code, nodes);
    x86_test_byte(code, direct(place_of(compiler, slots[0])->name), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, call);
    put_kind_test(code, place_of(compiler, slots[0])->name);
    x86_immediate(code, X86_CMP32, direct(RCX), NODE_REAL);
    x86_jump(code, IF_EQUAL, exit_here(compiler));
    x86_bind(code, call);
    spill_all(compiler, &instruction->before);
    uint32_t arguments[] = {(uint32_t)slots[0],
                            (uint32_t)(operation->right >= 0 ? slots[1] : instruction->pc[2].number)};
    if (operation->right < 0)
        *place_of(compiler, arguments[1]) = place_of_constant(operation->constant);
    put_call(compiler, compiler->native->machine->comparisons[operation->primitive], arguments, &instruction->before);
    settle_fuel(compiler, after->spent);
    compiler->layout = after;
    reload(compiler, -1);
    put_comparison(compiler, RAX, VALUE_TRUE);
    x86_jump(code, IF_NOT_EQUAL, otherwise);
    x86_jump(code, ALWAYS, then);
    code->section = SECTION_HOT;
}

void compile_comparison(Compiler *compiler)
{
    NumberOperation operation = operation_of(compiler);
    if (compiler->instruction->pc[5].number & SAW_STRUCTURES) {
        compile_any_comparison(compiler, &operation);
    } else if (operation.reals) {
        compile_real_comparison(compiler, &operation);
    } else {
        bool is_small = place_is(place_of(compiler, operation.left), IS_SMALL) || value_is_small(operation.constant) ||
                        (operation.right >= 0 && place_is(place_of(compiler, operation.right), IS_SMALL));
        expect_both(compiler, &operation, is_small ? IS_SMALL : IS_NO_NODE);
        put_word_comparison(compiler, &operation);
    }
}
