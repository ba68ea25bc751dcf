// The back end's insides, and the conventions of its code.
//
// Machine code uses the interpreter's stack and frames, and no C stack of its own. A return address that it pushes is a
// RESUME instruction, which the collector and `machine_unwind` read like any other, and which holds the address of the
// code that goes on. A call passes its first arguments in registers, and a result comes back in RAX with FRAME still at
// the callee's frame. No other register lasts over a call. RAX, RCX, RDX, XMM0 and XMM1 never hold a slot.
#pragma once
#include <stddef.h>

#include "strategies/machine/state.h"
#include "strategies/native/pages.h"

#define FRAME RBX
#define MACHINE RBP
#define FREE_LISTS R14
#define FUEL R15

enum { PASSED_IN_REGISTERS = 6, VALUE_REGISTERS = 8 };
static const Register value_registers[VALUE_REGISTERS] = {RSI, RDI, R8, R9, R10, R11, R12, R13};

// The operands of RESUME after "sk", and of NATIVE after "f".
enum { RESUME_SLOT = 3, RESUME_CODE, RESUME_RISE, RESUME_BYTECODE, RESUME_LENGTH, NATIVE_CODE = 2 };

// How machine code starts a thunk or a closure with a given symbol. The node or the atom is in RAX.
typedef struct {
    const void *force; // a thunk, in a new frame below which only the instruction that needs it is set
    const void *pass;  // a thunk whose value is that of the thunk beneath
    const void *apply; // a closure, on the `missing` arguments in registers
    uint32_t missing;  // 0 until `apply` is made
    uint32_t misses;   // how often the interpreter has done it instead
} Gate;

// Code that all routines share. Each says what it takes.
typedef struct {
    const void *start;         // called from C: see `Start`
    const void *leave;         // RCX is the interpreter's next instruction
    const void *exit;          // RAX is an Exit
    const void *exit_unboxed;  // the same, with reals in registers
    const void *refill;        // a subroutine: RAX is an Exit, and RDX the granules of an empty free list
    const void *resolve;       // a subroutine: RAX is an indirection, and becomes its end
    const void *interpret;     // a door: RAX is a routine, whose arguments are passed as in any call
    const void *intercept;     // a door
    const void *force_slowly;  // a gate
    const void *pass_slowly;   // a gate
    const void *finish;        // RAX is the frame's result, which may be a thunk
    const void *return_slowly; // RAX is the result, and the return address is no RESUME
    const void *retry_slowly;  // RAX is the value of the thunk beneath, and RCX the instruction that needs it
} Stubs;

typedef struct {
    BackEnd back_end; // first, so that it leads back here
    Machine *machine;
    Pages pages;
    Stubs stubs;
    Gate *gates; // by symbol
    size_t gate_count;
    uint64_t patience;
    bool is_patience_fixed;
    size_t compilations;
    uint64_t saved[REGISTER_COUNT]; // at an Exit
} Native;

// What is known of a value.
enum {
    IS_EVALUATED = 1,
    IS_NO_NODE = 2 | IS_EVALUATED,
    IS_SMALL = 4 | IS_NO_NODE,
    IS_NODE = 8,
    IS_DOUBLE = 16 | IS_NODE | IS_EVALUATED,
    IS_FLOAT = 32 | IS_NODE | IS_EVALUATED,
    IS_WIDE = 64 | IS_EVALUATED, // an integer of 64 bits, for as long as it is unboxed; see wide.c
};

// Where a slot's value is: in any of the frame, a register and the code itself; or nowhere, if it is not needed.
// A number in an XMM register is *unboxed*: it has no node yet, and is nowhere else.
typedef struct {
    Value constant; // or NO_VALUE
    uint32_t head;  // of its node if that is known, or 0
    int16_t name;   // a Register
    bool in_frame;
    uint8_t facts;
} Place;

// A point at which the code gives up, and has the interpreter do an instruction and the rest of the call.
typedef struct {
    const Word *pc;
    Opcode opcode;
    Routine *routine;
    const void *door;  // of the compilation that it is part of
    intptr_t observed; // the instruction's `o` operand at that time
    uint32_t surprises;
    int32_t spent; // steps that are not yet taken from FUEL
    uint32_t count;
    Place places[];
} Exit;

// Why machine code has returned to C. Unless there is an Exit, the machine's `next` is set.
typedef struct {
    Exit *exit;
    Value thunk; // that has no gate, or NO_VALUE
} Departure;

typedef Departure Start(Machine *machine, Value *frame, const void *code, Value value);

// What `start` keeps on the C stack.
enum { GATES_AT = 0, GATE_LIMIT_AT = 8 };

#define IN_MACHINE(member) at(MACHINE, offsetof(Machine, member))

static inline Operand slot_at(intptr_t slot)
{
    return at(FRAME, slot * (intptr_t)sizeof(Value));
}

static inline Operand field_at(Register node, intptr_t field)
{
    return at(node, (intptr_t)sizeof(Node) + field * (intptr_t)sizeof(Value));
}

static inline void jump_to(Assembler *code, Condition condition, const void *address)
{
    x86_jump(code, condition, x86_mark_of(code, address));
}

// stubs.c: the shared code, and pieces that routines have too.
bool stubs_make(Native *native);
void put_opcode_test(Assembler *code, Register instruction, Opcode opcode);   // sets the zero flag if it is one
void put_kind_test(Assembler *code, Register node);                           // "below" if evaluated; uses RCX
void put_update_test(Assembler *code, bool needs_wide, Mark otherwise);       // of this frame; uses RCX and RDX
void put_resume(Assembler *code, intptr_t slot, Mark otherwise);              // by the instruction in `slot`
void put_update(Assembler *code, Mark retry_slowly);                          // of the thunk beneath, with RAX
void put_unless_indirection(Assembler *code, Mark otherwise);                 // in RAX
void put_gate_jump(Assembler *code, size_t member, Mark otherwise);           // for the unevaluated node in RAX
void put_c_call(Assembler *code, uintptr_t function, uint32_t slots);         // with the machine as first argument
void put_argument_moves(Assembler *code, Mnemonic direction, uint32_t count); // X86_LOAD or X86_STORE

// gates.c: the ways into a routine.
void door_update(const Native *native, Routine *routine);
void put_door_jump(const Native *native, Assembler *code, Routine *routine);
Mark put_entry(const Native *native, Assembler *code, Routine *routine); // returns where its body starts
void gate_note_thunk(Native *native, Value thunk);
void gate_note_closure(Native *native, Value closure);
bool compile_host(Native *native, Routine *routine);

// native.c. The registers are in `saved`; nodes never move, so the code goes on with them afterwards.
void refill_free_list(Machine *machine, const Exit *exit, size_t granules);

// function.c
bool compile_function(Native *native, Routine *routine);
