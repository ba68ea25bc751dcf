// The state of the machine; private to this folder and to the native back end. The machine owns its stack, its
// routines, its extension and its back end.
//
// The stack is a row of frames. Below each frame's first register lies its return address, and from the instruction
// there one finds the size of the frame beneath. A thunk under evaluation has an update frame:
//
//     | frame that needs it | its instruction | thunk | UPDATE | frame of the thunk's function |
//
// No frame holds an address on the stack, so the stack may move when it grows.
#pragma once
#include "rules/bytecode/instructions.h"
#include "strategies/machine/extension.h"

enum {
    UPDATE_FRAME = 3,  // words between the frame that needs a thunk and the thunk's own
    NARROW_FIELDS = 1, // a thunk has room for this many fields, and one with more has room for WIDE_FIELDS
    WIDE_FIELDS = 3,
};

// The registers of a HOOK frame.
enum { HOOK_VALUE, HOOK_STATE, HOOK_POINTER, HOOK_REGISTERS };

// A function as one machine runs it.
typedef struct Routine {
    const Word *entry; // where a call goes
    uint32_t cost;     // steps on entry: 0 unless the function is a rule
    uint32_t arity;
    Function *function;
    const Word *own; // its code, or a stub that loads it
    Value constant;  // for a function without parameters, its one node, made when code first names it
    void *claim;     // what the extension's `claim` returned for the function, or NULL
    Word stub[4], intercept[2], enter[2];

    // With a back end, `own` is `native`, which counts calls until they pass `hot_at`, and then runs machine code.
    const Word *code; // what the interpreter runs
    uint64_t calls, hot_at;
    Word native[3];
    // Where calls from machine code go now, and where they go when the routine is not intercepted.
    const void *door, *own_door;
} Routine;

// What turns hot routines into machine code, and runs that. It keeps frames as the interpreter does, so either can go
// on where the other has stopped.
typedef struct BackEnd {
    // Does `instruction`, a WARM, NATIVE or RESUME, and as much after it as it can. Returns the interpreter's next.
    const Word *(*run)(struct BackEnd *back_end, const Word *instruction);
    // How many calls of a routine whose code has `length` words are interpreted.
    uint64_t (*patience)(const struct BackEnd *back_end, uint32_t length);
    void (*reroute)(struct BackEnd *back_end, Routine *routine); // called when the routine's `entry` has changed
    void (*free)(struct BackEnd *back_end);
} BackEnd;

struct Machine {
    HeapScanner scanner; // first, so that a pointer to it is a pointer to the machine
    Program *program;
    Counters counters;
    Limits limits;

    // Saved by the interpreter before it calls out. The running frame is `frame` up to `top`; NULL when idle.
    Value *frame, *top;
    // The machine checks its limits between *slices* of steps. `fuel` is what is left of this slice's length.
    int64_t fuel, slice;

    // Where the C stack above the interpreter starts. The collector need not scan the interpreter's own C frame, since
    // no node is held there alone.
    void *callers;
    uint64_t next_settle; // the step from which selectors are settled again

    // Call by name may copy thunks for ever without a step. These count the copies since the step `idle_since`.
    uint64_t idle_copies, idle_since;

    Value *stack, *stack_limit; // a frame that starts at or below the limit has room
    size_t stack_size, slack;   // in words

    Routine **routines; // indexed by symbol; a partial application has the routine of its function
    size_t routine_count;
    Arena *arena;
    Values *kept;

    // The machine's own instructions, which serve as return addresses. There is an UPDATE for a narrow thunk and one
    // for a wide one.
    Word update[2], pass[3], hook[3], halt[3], failed[1];

    BackEnd *back_end; // NULL if it only interprets
    const Word *next;  // the instruction at which the interpreter and the back end take over from each other

    // In a profiled program, the account to which steps are being charged, and the step at which it was opened.
    Account *account;
    int64_t opened;

    Routine *comparisons[PRIMITIVE_COUNT];
    Function *rethrow; // raises the error in its argument again
    GError *error;
    Fault *fault; // describes the last failure, and is a root of the heap
    Extension *extension;
    MachineWaiter *waiter;
    void *waiter_data;
    MachineTicker *ticker;
    void *ticker_data;
};

static inline bool is_update(const Machine *machine, Value return_address)
{
    return return_address - (Value)machine->update < sizeof machine->update;
}

// interpret.c. Runs from `next` until the evaluation ends, or until it has set `next` for the back end. The labels are
// in the order of opcodes.
Reduction machine_run(Machine *machine, Value *result);
const void *const *machine_labels(void);

// load.c
void machine_prepare_stubs(Machine *machine);
Routine *machine_find_routine(Machine *machine, uint32_t symbol); // NULL for a constructor's symbol
void machine_load(Machine *machine, Routine *routine);
// Gives the machine a back end to own. Call it before the machine evaluates anything.
void machine_set_back_end(Machine *machine, BackEnd *back_end);
void routine_set_own(Routine *routine, const Word *own);

// stack.c
void machine_scan_stack(HeapScanner *scanner);
// Grows the stack until the running frame has room, which may move it.
bool machine_grow_stack(Machine *machine);

// Empties the stack into the graph, from the running frame down. That frame stands at the instruction `retry`; or if
// that is NULL, it is already the graph `value`. After a failure, every thunk under evaluation becomes `value`.
// Returns NULL; or if a hook carries on, the instruction for the frame that is running then.
const Word *machine_unwind(Machine *machine, const Word *retry, Value value, Stop stop, Value blocker);

// These set the running frame up for the extension's next step, and return its instruction. They are not inlined, or
// the last step would stay in the interpreter's C frame and keep its graph alive.
const Word *machine_call_extension(Machine *machine, const Routine *routine);
const Word *machine_resume_hook(Machine *machine);

// A thunk that fails with the machine's error.
Value machine_failure(Machine *machine);

// machine.c. Starts a new slice before a call that costs `cost`. Returns false if the evaluation must pause or fail.
bool machine_tick(Machine *machine, uint32_t cost, Stop *stop);

// Counts a thunk that call by name has copied, and makes a tick due after many that took no step. Changes the fuel.
void machine_note_copy(Machine *machine);

// Closes the open account as of when `fuel` was left, and opens another.
void machine_charge(Machine *machine, Account *account, int64_t fuel);

// operations.c: the uncommon cases of instructions. Those that return a Value may fail.
Value operation_arithmetic(Machine *machine, const Site *site, const Function *operation, Value left, Value right);
Value operation_wide(const Function *operation, Value left, Value right); // only if `is_wide_operation`
Value operation_apply(Machine *machine, Value head, uint32_t count, const Value *arguments);
Value operation_clone(Machine *machine, Value value);
void operation_report_loop(Machine *machine, const Node *blackhole);

// compare.c
void program_add_comparisons(Program *program);
