#include "strategies/native/flow.h"

static void add(Slots *slots, intptr_t slot)
{
    slots->bits[slot / 64] |= (uint64_t)1 << slot % 64;
}

static void drop(Slots *slots, intptr_t slot)
{
    slots->bits[slot / 64] &= ~((uint64_t)1 << slot % 64);
}

static void add_all(Slots *slots, const Slots *more)
{
    for (size_t i = 0; i < G_N_ELEMENTS(slots->bits); i++)
        slots->bits[i] |= more->bits[i];
}

static size_t operand_length(char kind, const Word *word)
{
    return 1 + (kind == '*' || kind == '#' ? word->number : kind == '%' ? 2 * word->number : 0);
}

uint32_t argument_slot(const Instruction *call, uint32_t i)
{
    if (call->opcode >= OP_TAIL1 && i > call->opcode - OP_TAIL1)
        return i;
    return (uint32_t)call->pc[2 + (call->opcode == OP_CALL) + i].number;
}

static bool goes_on(Opcode opcode)
{
    return !opcode_within(opcode, OP_SWITCH, OP_JUMP) && !opcode_within(opcode, OP_TAIL1, OP_RETURN_NEW3) &&
           opcode != OP_FAIL;
}

// Removes from `slots` those that the instruction sets before it falls through to the next one.
static void drop_results(const Instruction *instruction, Slots *slots)
{
    Opcode opcode = instruction->opcode;
    const Word *pc = instruction->pc;
    if (opcode <= OP_NEW)
        drop(slots, pc[1].number);
    else if (opcode_within(opcode, OP_CALL1, OP_CALL))
        drop(slots, pc[instruction->length - 1].number);
    else if (opcode_within(opcode, OP_ADD, OP_MOD_CONSTANT))
        drop(slots, pc[2].number);
    for (uint32_t i = 0; opcode_within(opcode, OP_OPEN1, OP_OPEN) && i < opened_count(instruction); i++)
        drop(slots, pc[2].number + i);
}

static void add_operand(Program *program, const RoutineFlow *flow, Instruction *instruction, char kind,
                        const Word *word)
{
    Slots *slots = &instruction->before;
    if (kind == 'r' && (instruction->opcode > OP_MOVE || word > instruction->pc + 1)) {
        add(slots, word->number);
    } else if (kind == 'j') {
        Slots there = flow_at(flow, word->target)->before;
        if (instruction->opcode == OP_ELEMENT || instruction->opcode == OP_FIELD)
            drop(&there, instruction->pc[1].number);
        add_all(slots, &there);
    } else if (kind == 's' && word->site) {
        const Liveness *liveness = site_liveness(program, word->site);
        for (uint32_t i = 0; i < liveness->live_count; i++) {
            add(slots, liveness->live[i]);
            if (opcode_within(instruction->opcode, OP_CALL1, OP_CALL))
                add(&instruction->after, liveness->live[i]);
        }
    }
    for (intptr_t i = 1; kind == '*' && i <= word->number; i++)
        add(slots, word[i].number);
    for (intptr_t i = 1; (kind == '#' || kind == '%') && i <= word->number; i++)
        add_all(slots, &flow_at(flow, word[i].target)->before);
}

static void find_needs(Program *program, const RoutineFlow *flow, Instruction *instruction)
{
    if (goes_on(instruction->opcode))
        instruction->before = instruction->after = instruction[1].before;
    drop_results(instruction, &instruction->before);
    const Word *word = instruction->pc + 1;
    for (const char *kind = opcode_operands(instruction->opcode); *kind; word += operand_length(*kind++, word))
        add_operand(program, flow, instruction, *kind, word);
    if (opcode_within(instruction->opcode, OP_TAIL1, OP_TAIL6)) {
        for (uint32_t i = 0; i < instruction->pc[1].routine->arity; i++)
            add(&instruction->before, argument_slot(instruction, i));
    }
}

RoutineFlow *flow_new(Program *program, const Routine *routine)
{
    const Code *code = code_of(program, routine->function);
    if (code->frame >= MOST_SLOTS)
        return NULL;
    RoutineFlow *flow = g_new0(RoutineFlow, 1);
    flow->start = routine->code;
    flow->slots = code->frame + 1;
    flow->index = g_new(uint32_t, code->length);
    GArray *list = g_array_new(TRUE, FALSE, sizeof(Instruction));
    for (uint32_t offset = 0; offset < code->length;) {
        Instruction instruction = {.opcode = (Opcode)code->words[offset].number, .pc = flow->start + offset};
        instruction.length = 1;
        for (const char *kind = opcode_operands(instruction.opcode); *kind; kind++)
            instruction.length += operand_length(*kind, instruction.pc + instruction.length);
        flow->index[offset] = flow->count++;
        g_array_append_val(list, instruction);
        offset += instruction.length;
    }
    flow->instructions = (Instruction *)g_array_free(list, FALSE);
    for (uint32_t i = flow->count; i-- > 0;)
        find_needs(program, flow, &flow->instructions[i]);
    return flow;
}

void flow_free(RoutineFlow *flow)
{
    g_free(flow->instructions);
    g_free(flow->index);
    g_free(flow);
}
