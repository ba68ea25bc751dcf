// A routine's bytecode as a list of instructions, with the slots that each needs. Here a *slot* is a register of the
// bytecode, which is a word of the frame, and a *register* is the processor's. Every jump goes forwards.
#pragma once
#include "strategies/machine/state.h"

enum { MOST_SLOTS = 256 };

typedef struct {
    uint64_t bits[MOST_SLOTS / 64];
} Slots;

static inline bool slots_have(const Slots *slots, size_t slot)
{
    return slots->bits[slot / 64] >> slot % 64 & 1;
}

typedef struct {
    Opcode opcode;
    const Word *pc; // in the machine's copy of the code
    uint32_t length;

    // The slots that hold something still needed: by later instructions, or by the thunk that a stopped frame becomes.
    Slots before, after;
} Instruction;

typedef struct {
    const Word *start;
    uint32_t slots, count;
    Instruction *instructions;
    uint32_t *index; // for each word of the code, the index of the instruction that starts there
} RoutineFlow;

// NULL if the routine has more than MOST_SLOTS.
RoutineFlow *flow_new(Program *program, const Routine *routine);
void flow_free(RoutineFlow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoutineFlow, flow_free)

static inline Instruction *flow_at(const RoutineFlow *flow, const Word *pc)
{
    return &flow->instructions[flow->index[pc - flow->start]];
}

static inline bool opcode_within(Opcode opcode, Opcode first, Opcode last)
{
    return opcode >= first && opcode <= last;
}

// How many fields an OPEN takes out.
static inline uint32_t opened_count(const Instruction *open)
{
    return open->opcode == OP_OPEN ? (uint32_t)open->pc[6].number : open->opcode - OP_OPEN1 + 1;
}

// The slot of argument `i` of a call or a tail call.
uint32_t argument_slot(const Instruction *call, uint32_t i);
