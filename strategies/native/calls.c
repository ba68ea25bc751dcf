// Machine code for calls, loops, allocation and returns.
#include <string.h>

#include "strategies/native/compiler.h"

// A function with more instructions than this gets only one version.
enum { LONGEST_COPIED = 120 };

// The stack's walkers find the site and the frame's size before a return address, but after an instruction that
// evaluates. A RESUME may be read as either, so it has them in both places.
Word *resumption(const Compiler *compiler, const Word *site, intptr_t slot, intptr_t rise, const Word *bytecode)
{
    Word *resume = ARENA_NEW(compiler->native->machine->arena, Word, 2 + RESUME_LENGTH) + 2;
    resume[0].label = machine_labels()[OP_RESUME];
    resume[-2] = resume[1] = site[0];
    resume[-1] = resume[2] = site[1];
    resume[RESUME_SLOT].number = slot;
    resume[RESUME_RISE].number = rise;
    resume[RESUME_BYTECODE].target = bytecode;
    return resume;
}

void put_resumption(const Compiler *compiler, Word *resume)
{
    x86_export(compiler->code, x86_here(compiler->code), &resume[RESUME_CODE].label);
    x86(compiler->code, X86_LEA, FRAME, slot_at(-resume[RESUME_RISE].number));
}

static void put_arguments(const Compiler *compiler, const uint32_t *arguments, uint32_t count)
{
    Move moves[PASSED_IN_REGISTERS];
    count = MIN(count, PASSED_IN_REGISTERS);
    for (uint32_t i = 0; i < count; i++)
        moves[i] = (Move){value_registers[i], arguments[i]};
    put_moves(compiler, moves, count);
}

static void put_jump_to_routine(const Compiler *compiler, Routine *callee)
{
    if (callee == compiler->routine && !callee->claim)
        x86_jump(compiler->code, ALWAYS, compiler->door);
    else
        put_door_jump(compiler->native, compiler->code, callee);
}

void put_call(Compiler *compiler, Routine *callee, const uint32_t *arguments, const Slots *kept)
{
    Assembler *code = compiler->code;
    const Word *next = compiler->instruction->pc + compiler->instruction->length;
    intptr_t free = next[-1].number;
    for (uint32_t i = 0; i < callee->arity; i++)
        box(compiler, arguments[i]);
    spill_all(compiler, kept);
    for (uint32_t i = PASSED_IN_REGISTERS; i < callee->arity; i++)
        store_slot(compiler, slot_at(free + 1 + i), arguments[i]);
    put_arguments(compiler, arguments, callee->arity);
    settle_fuel(compiler, 0);

    Word *resume = resumption(compiler, next - 2, free, free + 1, next);
    Mark grow = x86_mark(code);
    x86_store_number(code, slot_at(free), (uintptr_t)resume, RAX);
    x86(code, X86_LEA, FRAME, slot_at(free + 1));
    x86(code, X86_CMP, FRAME, IN_MACHINE(stack_limit));
    x86_jump(code, IF_ABOVE, grow);
    put_jump_to_routine(compiler, callee);

    Section section = code->section;
    code->section = SECTION_EXITS;
    x86_bind(code, grow);
    x86_set(code, RAX, (uintptr_t)callee);
    jump_to(code, ALWAYS, compiler->native->stubs.interpret);
    code->section = section;
    put_resumption(compiler, resume);
    forget_registers(compiler);
}

static Routine *read_call(const Instruction *call, uint32_t *arguments)
{
    Routine *callee = call->pc[1].routine;
    for (uint32_t i = 0; i < callee->arity; i++)
        arguments[i] = argument_slot(call, i);
    return callee;
}

void compile_call(Compiler *compiler)
{
    const Instruction *instruction = compiler->instruction;
    if (compile_known_host(compiler))
        return;
    uint32_t arguments[MOST_SLOTS] = {0};
    Routine *callee = read_call(instruction, arguments);
    put_call(compiler, callee, arguments, &instruction->after);
    define_from(compiler, instruction->pc[instruction->length - 1].number, IS_EVALUATED, RAX);
}

// Arguments past those in registers are in their own slots already.
static void put_tail_call(Compiler *compiler, Routine *callee, const uint32_t *arguments)
{
    for (uint32_t i = 0; i < callee->arity; i++)
        (i < PASSED_IN_REGISTERS ? box : spill)(compiler, arguments[i]);
    put_arguments(compiler, arguments, callee->arity);
    settle_fuel(compiler, 0);
    put_jump_to_routine(compiler, callee);
}

// The layout at the start of a version that knows all that is known of these arguments.
static SlotLayout *layout_for(const Compiler *compiler, const uint32_t *arguments)
{
    SlotLayout *layout = layout_copy(compiler, compiler->versions[0].layout);
    for (uint32_t i = 0; i < compiler->routine->arity; i++) {
        const NativePlace *argument = place_of(compiler, arguments[i]);
        NativePlace *parameter = &layout->places[i];
        if (place_is(argument, IS_DOUBLE) || place_is(argument, IS_FLOAT))
            parameter->facts = argument->facts;
        else
            parameter->facts = argument->facts & IS_SMALL;
        if (is_unboxed(argument) && XMM2 + i < REGISTER_COUNT)
            *parameter = (NativePlace){.name = (int16_t)(XMM2 + i), .facts = argument->facts};
    }
    return layout;
}

// Counts how much of `wanted` a version takes advantage of. It is negative if the version assumes anything more.
static int fitness(const Compiler *compiler, const SlotLayout *version, const SlotLayout *wanted)
{
    int score = 0;
    for (uint32_t i = 0; i < compiler->routine->arity; i++) {
        const NativePlace *assumed = &version->places[i];
        if (!place_is(&wanted->places[i], assumed->facts) || (is_unboxed(assumed) && !is_unboxed(&wanted->places[i])))
            return -1;
        score += __builtin_popcount(assumed->facts) + is_unboxed(assumed);
    }
    return score;
}

static const CodeVersion *version_for(Compiler *compiler, const uint32_t *arguments)
{
    SlotLayout *wanted = layout_for(compiler, arguments);
    const CodeVersion *best = compiler->versions;
    for (const CodeVersion *version = best; version < compiler->versions + compiler->version_count; version++) {
        if (fitness(compiler, version->layout, wanted) > fitness(compiler, best->layout, wanted))
            best = version;
    }
    if (fitness(compiler, best->layout, wanted) == fitness(compiler, wanted, wanted) ||
        compiler->version_count == MOST_VERSIONS || compiler->flow->count > LONGEST_COPIED)
        return best;
    compiler->versions[compiler->version_count] = (CodeVersion){x86_mark(compiler->code), wanted};
    return &compiler->versions[compiler->version_count++];
}

// A strategy may take the function over while it loops, so each round checks for that.
static void put_interception_test(Compiler *compiler, const uint32_t *arguments)
{
    Assembler *code = compiler->code;
    Mark intercepted = x86_mark(code);
    x86_set(code, RAX, (uintptr_t)compiler->routine->intercept);
    x86(code, X86_CMP, RAX, at(RAX, (intptr_t)offsetof(Routine, entry) - (intptr_t)offsetof(Routine, intercept)));
    x86_jump(code, IF_EQUAL, intercepted);

    SlotLayout *layout = compiler->layout;
    compiler->layout = layout_copy(compiler, layout);
    code->section = SECTION_COLD;
    x86_bind(code, intercepted);
    put_tail_call(compiler, compiler->routine, arguments);
    code->section = SECTION_HOT;
    compiler->layout = layout;
}

static void put_loop(Compiler *compiler, const uint32_t *arguments)
{
    Routine *routine = compiler->routine;
    if (routine->claim)
        put_interception_test(compiler, arguments);
    const CodeVersion *version = version_for(compiler, arguments);
    for (uint32_t i = 0; i < routine->arity; i++) {
        if (!is_unboxed(&version->layout->places[i]) && is_unboxed(place_of(compiler, arguments[i]))) {
            box(compiler, arguments[i]);
            version = version_for(compiler, arguments); // another parameter may have the same argument
            i = UINT32_MAX;
        }
    }
    Move moves[REGISTER_COUNT];
    size_t count = 0;
    for (uint32_t i = 0; i < routine->arity; i++) {
        const NativePlace *parameter = &version->layout->places[i];
        if (parameter->in_frame)
            spill(compiler, arguments[i]);
        else
            moves[count++] = (Move){parameter->name, arguments[i]};
    }
    put_moves(compiler, moves, count);
    x86_immediate(compiler->code, X86_SUB, direct(FUEL), compiler->layout->spent + (int32_t)routine->cost);
    x86_jump(compiler->code, IF_NOT_NEGATIVE, version->mark);
    compiler->layout = layout_copy(compiler, version->layout);
    compiler->layout->spent = -(int32_t)routine->cost;
    x86_jump(compiler->code, ALWAYS, exit_to(compiler, routine->enter, OP_ENTER));
}

void compile_tail_call(Compiler *compiler)
{
    uint32_t arguments[MOST_SLOTS] = {0};
    Routine *callee = read_call(compiler->instruction, arguments);
    if (callee == compiler->routine)
        put_loop(compiler, arguments);
    else
        put_tail_call(compiler, callee, arguments);
    compiler->layout = NULL;
}

// The closure in RAX is given too few arguments or too many, which makes a closure or a thunk.
static void put_uneven_application(const Compiler *compiler, const uint32_t *arguments, uint32_t count)
{
    Assembler *code = compiler->code;
    put_arguments(compiler, arguments, count);
    put_argument_moves(code, X86_STORE, count);
    x86(code, X86_STORE, RAX, slot_at(count));
    x86_move(code, RSI, RAX);
    x86_set(code, RDX, count);
    x86_move(code, RCX, FRAME);
    x86(code, X86_LEA, FUEL, at(FUEL, -compiler->layout->spent));
    put_c_call(code, (uintptr_t)operation_apply, count + 1);
    jump_to(code, ALWAYS, compiler->native->stubs.finish);
}

// A closure that has no gate yet makes the code exit, and the interpreter applies it.
void compile_apply(Compiler *compiler)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    uint32_t count = (uint32_t)pc[4].number;
    uint32_t arguments[PASSED_IN_REGISTERS];
    evaluate(compiler, pc[3].number);
    for (uint32_t i = 0; i < MIN(count, PASSED_IN_REGISTERS); i++) {
        arguments[i] = (uint32_t)pc[5 + i].number;
        box(compiler, arguments[i]);
    }
    box(compiler, pc[3].number);
    load_slot(compiler, RAX, pc[3].number);
    Mark exit = exit_here(compiler);
    Mark atom = x86_mark(code);
    x86_test_byte(code, direct(RAX), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, atom);
    x86(code, X86_LOAD32, RCX, at(RAX, 0));
    x86_immediate(code, X86_SUB32, direct(RCX), NODE_CONSTRUCTOR);
    Mark found = x86_here(code);
    x86_test_byte(code, direct(RCX), KIND_MASK);
    x86_jump(code, IF_NOT_EQUAL, exit);
    x86(code, X86_CMP, RCX, at(RSP, GATE_LIMIT_AT));
    x86_jump(code, IF_NOT_BELOW, exit);
    x86(code, X86_CMP, FRAME, IN_MACHINE(stack_limit));
    x86_jump(code, IF_ABOVE, exit);
    x86(code, X86_ADD, RCX, direct(RCX));
    x86(code, X86_ADD, RCX, at(RSP, GATES_AT));
    x86_immediate(code, X86_CMP32, at(RCX, offsetof(Gate, missing)), (int32_t)count);
    Mark uneven = x86_mark(code);
    x86_jump(code, IF_NOT_EQUAL, count <= PASSED_IN_REGISTERS ? uneven : exit);

    code->section = SECTION_COLD;
    x86_bind(code, uneven);
    x86_immediate(code, X86_CMP32, at(RCX, offsetof(Gate, missing)), 0);
    x86_jump(code, IF_EQUAL, exit);
    put_uneven_application(compiler, arguments, MIN(count, PASSED_IN_REGISTERS));
    code->section = SECTION_HOT;
    put_arguments(compiler, arguments, count);
    settle_fuel(compiler, 0);
    x86_jump_through(code, at(RCX, offsetof(Gate, apply)));

    x86_bind(code, atom);
    x86(code, X86_LEA, RCX, indexed(RAX, RAX, 0, -2 * (intptr_t)TAG_ATOM));
    x86_jump(code, ALWAYS, found);
    compiler->layout = NULL;
}

static void put_return(Compiler *compiler)
{
    put_resume(compiler->code, -1, x86_mark_of(compiler->code, compiler->native->stubs.return_slowly));
    compiler->layout = NULL;
}

void compile_return(Compiler *compiler)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    bool is_constant = compiler->instruction->opcode == OP_RETURN_CONSTANT;
    if (is_constant) {
        x86_set(code, RAX, pc[1].value);
    } else {
        box(compiler, pc[1].number);
        load_slot(compiler, RAX, pc[1].number);
    }
    settle_fuel(compiler, 0);
    if (!is_constant && !place_is(place_of(compiler, pc[1].number), IS_EVALUATED)) {
        Mark ready = x86_mark(code);
        x86_test_byte(code, direct(RAX), TAG_MASK);
        x86_jump(code, IF_NOT_EQUAL, ready);
        put_kind_test(code, RAX);
        jump_to(code, IF_NOT_BELOW, compiler->native->stubs.finish);
        x86_bind(code, ready);
    }
    if (compiler->routine->function->origin == ORIGIN_INTERNAL) { // mostly the code of a thunk
        Mark called = x86_mark(code);
        put_update_test(code, false, called);
        put_update(code, x86_mark_of(code, compiler->native->stubs.retry_slowly));
        x86_bind(code, called);
    }
    put_return(compiler);
}

// Boxes the fields of a new node, and returns the operands that name them.
static const Word *boxed_fields(Compiler *compiler, uint32_t *count)
{
    const Instruction *instruction = compiler->instruction;
    uint32_t first = instruction->opcode == OP_NEW ? 4 : 3;
    *count = instruction->length - first;
    for (uint32_t i = 0; i < *count; i++)
        box(compiler, instruction->pc[first + i].number);
    return instruction->pc + first;
}

static void put_fields(const Compiler *compiler, const Word *fields, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        store_slot(compiler, field_at(RAX, i), fields[i].number);
}

void compile_new(Compiler *compiler)
{
    const Word *pc = compiler->instruction->pc;
    uint32_t head = (uint32_t)pc[2].number;
    uint32_t count;
    const Word *fields = boxed_fields(compiler, &count);
    put_allocation(compiler, count, head);
    put_fields(compiler, fields, count);
    bool is_value = (head & KIND_MASK) == NODE_CONSTRUCTOR;
    define_from(compiler, pc[1].number, is_value ? IS_NODE | IS_EVALUATED : IS_NODE, RAX);
    place_of(compiler, pc[1].number)->head = is_value ? head : 0;
}

// The bit of a node's second half that says it is closed.
static int32_t closed_bit(void)
{
    int32_t halves[2];
    memcpy(halves, &(Node){.closed = true}, sizeof halves);
    return halves[1];
}

void compile_return_new(Compiler *compiler)
{
    Assembler *code = compiler->code;
    uint32_t head = (uint32_t)compiler->instruction->pc[2].number;
    uint32_t count;
    const Word *fields = boxed_fields(compiler, &count);
    settle_fuel(compiler, 0);
    Mark fresh = x86_mark(code);
    put_update_test(code, count > NARROW_FIELDS, fresh);
    x86(code, X86_LOAD, RAX, slot_at(-2));
    x86_store32(code, at(RAX, 0), head);
    x86_immediate(code, X86_AND32, at(RAX, sizeof(uint32_t)), closed_bit());
    put_fields(compiler, fields, count);
    put_resume(code, -UPDATE_FRAME, x86_mark_of(code, compiler->native->stubs.retry_slowly));

    x86_bind(code, fresh);
    put_allocation(compiler, count, head);
    put_fields(compiler, fields, count);
    put_return(compiler);
}
