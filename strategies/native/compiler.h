// The state of compiling one function; private to this folder. A function named `put_...` appends machine code, and one
// named `compile_...` appends the code of a whole instruction.
//
// One pass goes through the instructions, and keeps a *layout*: where each slot's value is, and what is known of it. A
// slot is written to the frame only when a call or a lack of registers needs that. Uncommon cases go to the cold
// section, and come back with the same layout; or they take an Exit.
#pragma once
#include "strategies/native/flow.h"
#include "strategies/native/state.h"

typedef struct {
    int32_t spent; // steps that are not yet taken from FUEL
    NativePlace places[];
} SlotLayout;

#define NOWHERE ((NativePlace){.name = NO_REGISTER})

// A jump to an instruction that is still to come.
typedef struct ForwardEdge {
    Mark mark;
    SlotLayout *layout;
    struct ForwardEdge *next;
} ForwardEdge;

// A *version* is a copy of the function's code for tail calls of itself that know something of their arguments. With
// versions, a loop tests the tag of a number once, and keeps a real unboxed.
typedef struct {
    Mark mark;
    SlotLayout *layout;
} CodeVersion;

enum { MOST_VERSIONS = 4 };

typedef struct {
    Native *native;
    Routine *routine;
    Assembler *code;
    Arena *arena; // freed when the compilation ends
    RoutineFlow *flow;
    ForwardEdge **edges; // for each instruction, the jumps that lead to it
    Mark door;
    CodeVersion versions[MOST_VERSIONS];
    uint32_t version_count;

    const Instruction *instruction;
    SlotLayout *layout; // the layout at this point of the code, or NULL if no path leads here
    uint32_t pinned;    // a bit for each register that the instruction is using
    Exit *last_exit;
    Mark last_exit_mark;
} Compiler;

static inline NativePlace *place_of(const Compiler *compiler, intptr_t slot)
{
    return &compiler->layout->places[slot];
}

static inline bool place_is(const NativePlace *place, unsigned facts)
{
    return (place->facts & facts) == facts;
}

static inline bool is_unboxed(const NativePlace *place)
{
    return place->name >= XMM0;
}

static inline bool is_wide(const NativePlace *place)
{
    return place_is(place, IS_WIDE);
}

static inline bool is_somewhere(const NativePlace *place)
{
    return place->in_frame || place->name != NO_REGISTER || place->constant;
}

// places.c: keeping values in registers.
SlotLayout *layout_blank(const Compiler *compiler);
SlotLayout *layout_copy(const Compiler *compiler, const SlotLayout *layout);
void keep_only(const Compiler *compiler, SlotLayout *layout, const Slots *slots);
NativePlace place_of_constant(Value value);

// Returns an exit that makes the interpreter go on at `pc`, with the layout as it is now.
Mark exit_to(Compiler *compiler, const Word *pc, Opcode opcode);
// Returns an exit that makes the interpreter do the current instruction, which must not have changed anything yet.
Mark exit_here(Compiler *compiler);
// Adjusts FUEL so that exactly `spent` steps are not yet taken from it. Leaves the flags alone.
void settle_fuel(Compiler *compiler, int32_t spent);

// Takes a node from its free list into RAX, and uses RCX and RDX.
void put_allocation(Compiler *compiler, uint32_t fields, uint64_t header);
uint64_t closed_header(uint32_t head);
uint64_t real_header(unsigned facts);

// `box` gives an unboxed number its node. `use` keeps a slot in a register until the instruction ends, and `spill`
// writes it to the frame. All of them may overwrite RAX, RCX and RDX.
void box(Compiler *compiler, intptr_t slot);
Register use(Compiler *compiler, intptr_t slot);
void spill(Compiler *compiler, intptr_t slot);
void spill_all(Compiler *compiler, const Slots *slots);

// These two copy a slot's value, which must not be unboxed.
void load_slot(const Compiler *compiler, Register to, intptr_t slot);
void store_slot(const Compiler *compiler, Operand to, intptr_t slot);

// Loads every register of the layout from the frame again, except that of the slot `except`.
void reload(const Compiler *compiler, intptr_t except);
void forget_registers(const Compiler *compiler);

// Frees an XMM register. Call it before computing a real, since it may have to box another number.
void make_room_for_real(Compiler *compiler);

// `release_operands` forgets the slots that are not needed after the instruction. Then `define` chooses a register for
// a result. `define_from` does both, and moves the result there.
void release_operands(Compiler *compiler);
Register define(Compiler *compiler, intptr_t slot, unsigned facts, bool unboxed);
void define_from(Compiler *compiler, intptr_t slot, unsigned facts, Register from);

// Loads registers from slots as if all at once; it uses RDX and XMM0. A real is unboxed in both or in neither.
typedef struct {
    Register to;
    uint32_t slot;
} Move;

void put_moves(const Compiler *compiler, Move *moves, size_t count);

// function.c. Returns where to jump for an instruction, with the layout as it is now.
Mark edge_to(Compiler *compiler, const Word *target);

// match.c: evaluating and taking apart.
void evaluate(Compiler *compiler, intptr_t slot);
// Makes the code exit unless the slot has these facts. If the instruction has a site, the slot is evaluated first.
void expect(Compiler *compiler, intptr_t slot, unsigned facts);
// Replaces the indirection in the slot's register by the value that it leads to.
void put_resolving(Compiler *compiler, intptr_t slot);
// Compares a register with a constant. May use RDX.
void put_comparison(const Compiler *compiler, Register name, Value value);
void compile_test(Compiler *compiler);
void compile_open(Compiler *compiler);
void compile_switch(Compiler *compiler);
void compile_element(Compiler *compiler);
void compile_field(Compiler *compiler);

// hosts.c. Writes the work of a simple host function in place of its call. Returns false if the call has to be made.
bool compile_known_host(Compiler *compiler);

// wide.c. An operand is prepared, and then loaded into RAX or RCX, which uses RDX. The code goes to `otherwise` if it
// is no integer, or if `exactly` and it does not fit 64 bits.
void prepare_wide_operand(Compiler *compiler, intptr_t slot);
void put_wide_operand(const Compiler *compiler, Register to, intptr_t slot, Mark otherwise, bool exactly);
// Makes the integer in RAX the slot's value, unboxed. Call `make_room_for_real` before computing it.
void define_wide(Compiler *compiler, intptr_t slot);
// Makes a value in RAX from the unboxed integer in `from`. Uses RCX and RDX.
void put_wide_boxing(Compiler *compiler, Register from);
// Unboxes the integer in RCX into the XMM register `to`. Uses RDX.
void put_wide_unboxing(Assembler *code, Register to);

// numbers.c
Operand real_operand(Compiler *compiler, intptr_t slot); // the slot must be known to hold a real
void compile_arithmetic(Compiler *compiler);
void compile_comparison(Compiler *compiler);

// calls.c. `resumption` makes the instruction with which a frame waits at a site; `put_resumption` goes on from it.
Word *resumption(const Compiler *compiler, const Word *site, intptr_t slot, intptr_t rise, const Word *bytecode);
void put_resumption(const Compiler *compiler, Word *resume);
// Calls `callee`, with the slots in `kept` saved in the frame, and leaves the result in RAX. The current instruction
// must end with the call's site.
void put_call(Compiler *compiler, Routine *callee, const uint32_t *arguments, const Slots *kept);
void compile_call(Compiler *compiler);
void compile_tail_call(Compiler *compiler);
void compile_apply(Compiler *compiler);
void compile_return(Compiler *compiler);
void compile_new(Compiler *compiler);
void compile_return_new(Compiler *compiler);
