// Machine code that evaluates a slot, and that branches on its value.
#include "graph/real.h"
#include "strategies/native/compiler.h"

// Like `use`, but forgets what is known of an unevaluated slot, since evaluating it puts another word there.
static Register use_for_evaluating(Compiler *compiler, intptr_t slot)
{
    Register name = use(compiler, slot);
    NativePlace *place = place_of(compiler, slot);
    if (!place_is(place, IS_EVALUATED)) {
        place->constant = NO_VALUE;
        place->facts = 0;
    }
    return name;
}

static void replace_by_result(const Compiler *compiler, intptr_t slot)
{
    const NativePlace *place = place_of(compiler, slot);
    x86_move(compiler->code, place->name, RAX);
    if (place->in_frame)
        x86(compiler->code, X86_STORE, RAX, slot_at(slot));
}

void put_resolving(Compiler *compiler, intptr_t slot)
{
    Assembler *code = compiler->code;
    Mark resolved = x86_mark(code);
    x86(code, X86_LOAD, RAX, field_at(place_of(compiler, slot)->name, 0));
    put_unless_indirection(code, resolved);
    load_slot(compiler, RAX, slot);
    x86_call(code, x86_mark_of(code, compiler->native->stubs.resolve));
    x86_bind(code, resolved);
    replace_by_result(compiler, slot);
}

// Follows the indirection or evaluates the thunk in the slot's register, and then jumps to `again`. RCX holds the
// node's kind.
static void put_forcing(Compiler *compiler, intptr_t slot, Mark again)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    Mark thunk = pc[1].site ? x86_mark(code) : exit_here(compiler);
    x86_immediate(code, X86_CMP32, direct(RCX), NODE_INDIRECTION);
    x86_jump(code, IF_NOT_EQUAL, thunk);
    put_resolving(compiler, slot);
    x86_jump(code, ALWAYS, again);
    if (!pc[1].site)
        return;

    x86_bind(code, thunk);
    SlotLayout *layout = compiler->layout;
    compiler->layout = layout_copy(compiler, layout);
    spill_all(compiler, &compiler->instruction->before);
    settle_fuel(compiler, 0);
    load_slot(compiler, RAX, slot);
    Word *resume = resumption(compiler, pc + 1, slot, pc[2].number + UPDATE_FRAME, pc);
    x86_store_number(code, slot_at(pc[2].number), (uintptr_t)resume, RCX);
    x86(code, X86_LEA, FRAME, slot_at(resume[RESUME_RISE].number));
    put_gate_jump(code, offsetof(Gate, force), x86_mark_of(code, compiler->native->stubs.force_slowly));

    put_resumption(compiler, resume);
    settle_fuel(compiler, layout->spent);
    compiler->layout = layout;
    replace_by_result(compiler, slot);
    reload(compiler, slot);
    x86_jump(code, ALWAYS, again);
}

// Writes cold code at `cold` for a slot that holds a node. It jumps to `value` if the node is evaluated, and otherwise
// forces it and jumps to `again`.
static void put_cold_forcing(Compiler *compiler, intptr_t slot, Mark cold, Mark value, Mark again)
{
    Assembler *code = compiler->code;
    code->section = SECTION_COLD;
    x86_bind(code, cold);
    put_kind_test(code, place_of(compiler, slot)->name);
    x86_jump(code, IF_BELOW, value);
    put_forcing(compiler, slot, again);
    code->section = SECTION_HOT;
}

void evaluate(Compiler *compiler, intptr_t slot)
{
    if (place_is(place_of(compiler, slot), IS_EVALUATED))
        return;
    Assembler *code = compiler->code;
    Register name = use_for_evaluating(compiler, slot);
    Mark ready = x86_mark(code);
    Mark cold = x86_mark(code);
    Mark again = x86_here(code);
    x86_test_byte(code, direct(name), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, ready);
    put_kind_test(code, name);
    x86_jump(code, IF_NOT_BELOW, cold);
    x86_bind(code, ready);

    code->section = SECTION_COLD;
    x86_bind(code, cold);
    put_forcing(compiler, slot, again);
    code->section = SECTION_HOT;
    place_of(compiler, slot)->facts = IS_EVALUATED;
}

void expect(Compiler *compiler, intptr_t slot, unsigned facts)
{
    if (place_is(place_of(compiler, slot), facts))
        return;
    Assembler *code = compiler->code;
    Register name = use_for_evaluating(compiler, slot);
    NativePlace *place = place_of(compiler, slot);
    Mark exit = exit_here(compiler);
    Mark other = place_is(place, IS_EVALUATED) ? exit : x86_mark(code);
    Mark again = x86_here(code);
    x86_test_byte(code, direct(name), facts == IS_SMALL ? TAG_INTEGER : TAG_MASK);
    if (facts & IS_NODE) {
        x86_jump(code, IF_NOT_EQUAL, exit);
        x86_immediate(code, X86_CMP32, at(name, 0), (int32_t)real_header(facts));
    }
    x86_jump(code, facts & IS_NODE ? IF_NOT_EQUAL : IF_EQUAL, other);

    if (other != exit) {
        code->section = SECTION_COLD;
        x86_bind(code, other);
        x86_test_byte(code, direct(name), TAG_MASK);
        x86_jump(code, IF_NOT_EQUAL, exit);
        put_cold_forcing(compiler, slot, x86_mark(code), exit, again);
    }
    *place = (NativePlace){.name = place->name, .in_frame = place->in_frame, .facts = (uint8_t)facts};
}

void put_comparison(const Compiler *compiler, Register name, Value value)
{
    if (fits_32_bits((intptr_t)value)) {
        x86_immediate(compiler->code, X86_CMP, direct(name), (int32_t)value);
    } else {
        x86_set(compiler->code, RDX, value);
        x86(compiler->code, X86_CMP, name, direct(RDX));
    }
}

// An edge on which the slot is known to be evaluated, though the layout does not say so yet.
static Mark edge_with_value(Compiler *compiler, intptr_t slot, const Word *target)
{
    NativePlace *place = place_of(compiler, slot);
    uint8_t facts = place->facts;
    place->facts |= IS_EVALUATED;
    Mark edge = edge_to(compiler, target);
    place->facts = facts;
    return edge;
}

void compile_test(Compiler *compiler)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    intptr_t slot = pc[3].number;
    Register name = use_for_evaluating(compiler, slot);
    Mark otherwise = edge_with_value(compiler, slot, pc[5].target);
    if (!place_is(place_of(compiler, slot), IS_EVALUATED)) {
        Mark cold = x86_mark(code);
        Mark again = x86_here(code);
        x86_test_byte(code, direct(name), TAG_MASK);
        x86_jump(code, IF_EQUAL, cold);
        put_cold_forcing(compiler, slot, cold, x86_here(code), again);
    }
    put_comparison(compiler, name, pc[4].value);
    x86_jump(code, IF_NOT_EQUAL, otherwise);
    place_of(compiler, slot)->facts = place_of_constant(pc[4].value).facts;
}

static void put_head_test(Compiler *compiler, intptr_t slot, uint32_t head, const Word *target)
{
    Assembler *code = compiler->code;
    Register name = use_for_evaluating(compiler, slot);
    NativePlace *place = place_of(compiler, slot);
    Mark otherwise = edge_with_value(compiler, slot, target);
    Mark other = place_is(place, IS_EVALUATED) ? otherwise : x86_mark(code);
    Mark again = x86_here(code);
    if (!place_is(place, IS_NODE)) {
        x86_test_byte(code, direct(name), TAG_MASK);
        x86_jump(code, IF_NOT_EQUAL, otherwise);
    }
    x86_immediate(code, X86_CMP32, at(name, 0), (int32_t)head);
    x86_jump(code, IF_NOT_EQUAL, other);
    if (other != otherwise)
        put_cold_forcing(compiler, slot, other, otherwise, again);
    place->facts = IS_NODE | IS_EVALUATED;
    place->head = head;
}

void compile_open(Compiler *compiler)
{
    const Instruction *instruction = compiler->instruction;
    const Word *pc = instruction->pc;
    intptr_t slot = pc[3].number;
    if (place_of(compiler, slot)->head != (uint32_t)pc[4].number)
        put_head_test(compiler, slot, (uint32_t)pc[4].number, pc[5].target);

    // A field may be given the node's own register. If more fields are still to be read, the node moves to RAX first.
    uint32_t left = 0;
    for (uint32_t i = 0; i < opened_count(instruction); i++)
        left += slots_have(&instruction->after, pc[2].number + i);
    if (left == 0)
        return;
    Register node = use(compiler, slot);
    release_operands(compiler);
    for (uint32_t i = 0; i < opened_count(instruction); i++) {
        if (!slots_have(&instruction->after, pc[2].number + i))
            continue;
        Register field = define(compiler, pc[2].number + i, 0, false);
        if (--left > 0 && field == node) {
            x86_move(compiler->code, RAX, node);
            node = RAX;
        }
        x86(compiler->code, X86_LOAD, field, field_at(node, i));
    }
}

// If the target is an OPEN of the same CASE, the switch has tested the constructor, so the OPEN need not test it again.
static Mark edge_to_case(Compiler *compiler, intptr_t slot, const Word *target)
{
    NativePlace *place = place_of(compiler, slot);
    NativePlace known = *place;
    if (opcode_within(flow_at(compiler->flow, target)->opcode, OP_OPEN1, OP_OPEN) && target[3].number == slot &&
        target[1].site->expr == compiler->instruction->pc[1].site->expr) {
        place->head = (uint32_t)target[4].number;
        place->facts = IS_NODE | IS_EVALUATED;
    }
    Mark edge = edge_to(compiler, target);
    *place = known;
    return edge;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of `count`
static void put_search(const Compiler *compiler, const Word *values, const Mark *targets, size_t count, Mark otherwise)
{
    Assembler *code = compiler->code;
    if (count == 0) {
        x86_jump(code, ALWAYS, otherwise);
        return;
    }
    size_t middle = count / 2;
    Mark above = x86_mark(code);
    put_comparison(compiler, RAX, values[middle].value);
    x86_jump(code, IF_EQUAL, targets[middle]);
    x86_jump(code, IF_ABOVE, above);
    put_search(compiler, values, targets, middle, otherwise);
    x86_bind(code, above);
    put_search(compiler, values + middle + 1, targets + middle + 1, count - middle - 1, otherwise);
}

void compile_switch(Compiler *compiler)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    bool is_search = compiler->instruction->opcode == OP_SEARCH;
    intptr_t slot = pc[3].number;
    evaluate(compiler, slot);
    Register name = use(compiler, slot);

    const Word *table = pc + (is_search ? 5 : 7);
    Mark otherwise = edge_to(compiler, table[-1].target);
    g_autofree Mark *targets = g_new(Mark, table->number);
    for (intptr_t i = 0; i < table->number; i++) {
        const Word *target = table[1 + i].target;
        targets[i] = target == table[-1].target ? otherwise : edge_to_case(compiler, slot, target);
    }

    // The table has atoms, so a constructor's node is replaced by its symbol's atom. Any other node matches no entry.
    Mark chosen = x86_mark(code);
    x86_move(code, RAX, name);
    x86_test_byte(code, direct(RAX), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, chosen);
    x86(code, X86_LOAD32, RCX, at(RAX, 0));
    x86_immediate(code, X86_SUB32, direct(RCX), NODE_CONSTRUCTOR);
    x86_test_byte(code, direct(RCX), KIND_MASK);
    x86_jump(code, IF_NOT_EQUAL, chosen);
    x86_shift(code, X86_SHR, RCX, KIND_BITS - TAG_BITS);
    x86(code, X86_LEA, RAX, at(RCX, TAG_ATOM));
    x86_bind(code, chosen);

    if (is_search) {
        put_search(compiler, table + 1 + table->number, targets, table->number, otherwise);
    } else {
        x86_set(code, RDX, pc[4].value);
        x86(code, X86_SUB, RAX, direct(RDX));
        x86_shift(code, X86_ROR, RAX, (unsigned)pc[5].number);
        put_comparison(compiler, RAX, table->value);
        x86_jump(code, IF_NOT_BELOW, otherwise);
        x86_switch(code, targets, table->number);
    }
    compiler->layout = NULL;
}

// Reads an array's element as `element_at_once` does. If any check fails, the call that follows does the work.
void compile_element(Compiler *compiler)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    Register operands[4];
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++)
        operands[i] = use(compiler, pc[2 + i].number);
    Register array = operands[0];
    Register index = operands[3];
    Mark call = edge_to(compiler, pc + compiler->instruction->length);
    for (size_t i = 1; i < G_N_ELEMENTS(operands); i++) {
        if (!place_is(place_of(compiler, pc[2 + i].number), IS_SMALL)) {
            x86_test_byte(code, direct(operands[i]), TAG_INTEGER);
            x86_jump(code, IF_EQUAL, call);
        }
    }
    x86(code, X86_CMP, index, direct(operands[2]));
    x86_jump(code, IF_GREATER, call);
    x86_move(code, RAX, index);
    x86(code, X86_SUB, RAX, direct(operands[1]));
    x86_jump(code, IF_LESS, call);
    x86_shift(code, X86_SHR, RAX, 1);
    x86_test_byte(code, direct(array), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, call);
    x86(code, X86_LOAD32, RCX, at(array, 0));
    x86_immediate(code, X86_SUB32, direct(RCX), NODE_ARRAY);
    x86_test_byte(code, direct(RCX), KIND_MASK);
    x86_jump(code, IF_NOT_EQUAL, call);
    x86_shift(code, X86_SHR, RCX, KIND_BITS);
    x86(code, X86_CMP, RAX, direct(RCX));
    x86_jump(code, IF_NOT_BELOW, call);
    x86(code, X86_LOAD, RAX, indexed(array, RAX, 3, sizeof(Node)));

    Mark found = x86_mark(code);
    for (unsigned round = 0; round < 2; round++) {
        x86_test_byte(code, direct(RAX), TAG_MASK);
        x86_jump(code, IF_NOT_EQUAL, found);
        put_kind_test(code, RAX);
        if (round > 0)
            break;
        x86_jump(code, IF_BELOW, found);
        x86_immediate(code, X86_CMP32, direct(RCX), NODE_INDIRECTION);
        x86_jump(code, IF_NOT_EQUAL, call);
        x86(code, X86_LOAD, RAX, field_at(RAX, 0));
    }
    x86_jump(code, IF_NOT_BELOW, call);
    x86_bind(code, found);
    keep_only(compiler, compiler->layout, &flow_at(compiler->flow, pc[6].target)->before);
    compiler->pinned = 0;
    x86_move(code, define(compiler, pc[1].number, IS_EVALUATED, false), RAX);
    compiler->layout->spent++;
    x86_jump(code, ALWAYS, edge_to(compiler, pc[6].target));
    compiler->layout = NULL;
}

// Where the field is not there yet, the instructions that follow make a thunk.
void compile_field(Compiler *compiler)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    x86_move(code, RAX, use(compiler, pc[2].number));
    Mark direct_node = x86_mark(code);
    put_unless_indirection(code, direct_node);
    x86(code, X86_LOAD, RAX, field_at(RAX, 0));
    x86_bind(code, direct_node);
    Mark otherwise = x86_mark(code);
    x86_test_byte(code, direct(RAX), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, otherwise);
    x86_immediate(code, X86_CMP32, at(RAX, 0), (int32_t)pc[3].number);
    x86_jump(code, IF_NOT_EQUAL, otherwise);
    x86(code, X86_LOAD, RAX, field_at(RAX, pc[4].number));

    SlotLayout *layout = compiler->layout;
    compiler->layout = layout_copy(compiler, layout);
    keep_only(compiler, compiler->layout, &flow_at(compiler->flow, pc[5].target)->before);
    compiler->pinned = 0;
    x86_move(code, define(compiler, pc[1].number, 0, false), RAX);
    x86_jump(code, ALWAYS, edge_to(compiler, pc[5].target));
    compiler->layout = layout;
    x86_bind(code, otherwise);
}
