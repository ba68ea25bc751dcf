// The state of the native back end and the conventions of its code; private to this folder. The machine owns the back
// end. Whatever machine code points to, such as an Exit, lives in the machine's arena. flow.h defines *slots*, and
// gates.c *doors* and *gates*.
//
// Machine code uses the interpreter's stack and frames, and no C stack of its own. A return address that it pushes is a
// RESUME instruction, which the collector and `machine_unwind` read like any other, and which holds the address of the
// code that goes on. A call passes its first arguments in registers, and a result comes back in RAX with FRAME still at
// the callee's frame. No other register lasts over a call. RAX, RCX, RDX, XMM0 and XMM1 never hold a slot.
#pragma once
#include <stddef.h>

#include "strategies/machine/state.h"
#include "strategies/native/pages.h"

// The registers with a fixed job. FUEL is the number of steps that are left before the machine next checks its limits.
#define FRAME RBX
#define MACHINE RBP
#define FREE_LISTS R14
#define FUEL R15

enum { PASSED_IN_REGISTERS = 6, VALUE_REGISTERS = 8 };
static const Register value_registers[VALUE_REGISTERS] = {RSI, RDI, R8, R9, R10, R11, R12, R13};

// The positions of operands in the RESUME and NATIVE instructions. RESUME_SLOT is the slot that holds the awaited
// value, RESUME_CODE the machine code that goes on, and RESUME_BYTECODE the same place for the interpreter. RESUME_RISE
// is the number of words from the waiting frame up to its callee's.
enum { RESUME_SLOT = 3, RESUME_CODE, RESUME_RISE, RESUME_BYTECODE, RESUME_LENGTH, NATIVE_CODE = 2 };

// How machine code starts a thunk or a closure with a given symbol. The node or the atom is in RAX.
typedef struct {
    const void *force; // evaluates a thunk in a new frame, below which only the waiting instruction is set
    const void *pass;  // evaluates a thunk whose value will also be that of the thunk beneath
    const void *apply; // applies a closure to the `missing` arguments, which are in registers
    uint32_t missing;  // 0 until `apply` is made
    uint32_t misses;   // how often the interpreter had to start one, because the gate had no code yet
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
    BackEnd back_end; // first, so that a pointer to it is a pointer to the Native
    Machine *machine;
    Pages pages;
    Stubs stubs;
    Gate *gates; // by symbol
    size_t gate_count;
    // How many calls of a function are interpreted before it is compiled. A long one gets more, unless this is fixed.
    uint64_t patience;
    bool is_patience_fixed;
    size_t compilations;
    uint64_t saved[REGISTER_COUNT]; // the registers as they were at the latest Exit
} Native;

// The *facts* that the compiler may know of a value. Each includes the bits of those that it implies.
enum {
    IS_EVALUATED = 1,
    IS_NO_NODE = 2 | IS_EVALUATED,
    IS_SMALL = 4 | IS_NO_NODE,
    IS_NODE = 8,
    IS_DOUBLE = 16 | IS_NODE | IS_EVALUATED,
    IS_FLOAT = 32 | IS_NODE | IS_EVALUATED,
    IS_WIDE = 64 | IS_EVALUATED, // an integer of 64 bits, for as long as it is unboxed; see wide.c
};

// Where a slot's value is. It may be in the frame, in a register and a known constant all at once, or nowhere if it is
// not needed. A number in an XMM register is *unboxed*: it has no node yet, and is nowhere else.
typedef struct {
    Value constant; // or NO_VALUE
    uint32_t head;  // the head of its node if that is known, or 0
    int16_t name;   // the Register that holds it, or NO_REGISTER
    bool in_frame;
    uint8_t facts;
} NativePlace;

// A point at which the code gives up, and has the interpreter do an instruction and the rest of the call.
typedef struct {
    const Word *pc;
    Opcode opcode;
    Routine *routine;
    const void *door;  // identifies the compilation that made this Exit
    intptr_t observed; // the kinds of operand that the interpreter had seen here by then
    // How often it was taken for a kind of operand that the code was not made for; see native.c.
    uint32_t surprises;
    int32_t spent; // steps that are not yet taken from FUEL
    uint32_t count;
    NativePlace places[];
} Exit;

// Why machine code has returned to C. Unless there is an Exit, the machine's `next` is set.
typedef struct {
    Exit *exit;
    Value thunk; // a thunk that had no gate, or NO_VALUE
} NativeDeparture;

typedef NativeDeparture Start(Machine *machine, Value *frame, const void *code, Value value);

// The offsets at which `start` keeps the table of gates, and its limit, on the C stack.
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

// stubs.c: the shared code, and pieces of code that compiled routines contain too.
bool stubs_make(Native *native);
// Loads the node's kind into RCX, and sets the flags to "below" if the node is evaluated.
void put_kind_test(Assembler *code, Register node);
// Jumps to `otherwise` unless the running frame is that of a thunk. With `needs_wide`, the thunk must also have room
// for WIDE_FIELDS. Uses RCX and RDX.
void put_update_test(Assembler *code, bool needs_wide, Mark otherwise);
// Goes on at the return address in `slot` if that is a RESUME, and otherwise jumps with that address in RCX.
void put_resume(Assembler *code, intptr_t slot, Mark otherwise);
// Overwrites the running frame's thunk with its value, which is in RAX, and goes back to the frame that needed it.
void put_update(Assembler *code, Mark retry_slowly);
// Jumps to `otherwise` unless RAX holds an indirection.
void put_unless_indirection(Assembler *code, Mark otherwise);
// Jumps through the gate of the thunk in RAX. `member` is the offset of `force` or `pass` in a Gate.
void put_gate_jump(Assembler *code, size_t member, Mark otherwise);
// Calls a C function with the machine as its first argument. The collector sees the first `slots` of the frame.
void put_c_call(Assembler *code, uintptr_t function, uint32_t slots);
// Moves arguments between their registers and the frame. `direction` is X86_LOAD or X86_STORE.
void put_argument_moves(Assembler *code, Mnemonic direction, uint32_t count);

// gates.c: the ways into a routine.
void door_update(const Native *native, Routine *routine);
void put_door_jump(const Native *native, Assembler *code, Routine *routine);
Mark put_entry(const Native *native, Assembler *code, Routine *routine); // returns where its body starts
void gate_note_thunk(Native *native, Value thunk);
void gate_note_closure(Native *native, Value closure);
bool compile_host(Native *native, Routine *routine);

// native.c. Machine code calls this when a free list is empty, after it has put its registers in `saved`. Nodes never
// move, so the code can go on with the same registers afterwards.
void refill_free_list(Machine *machine, const Exit *exit, size_t granules);

// function.c
bool compile_function(Native *native, Routine *routine);
