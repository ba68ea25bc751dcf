// The machine code that all routines share: the way in from C and out again, and the machine's own instructions.
#include "strategies/native/state.h"

static const Register kept_for_c[] = {RBX, RBP, R12, R13, R14, R15};

enum { C_FRAME_BYTES = 24 }; // keeps the C stack aligned

// Sets the zero flag if `instruction` has this opcode. An instruction starts with its label in the interpreter. All
// labels lie in one function, so comparing their low 32 bits is enough.
static void put_opcode_test(Assembler *code, Register instruction, Opcode opcode)
{
    x86_immediate(code, X86_CMP32, at(instruction, 0), (int32_t)(uintptr_t)machine_labels()[opcode]);
}

void put_kind_test(Assembler *code, Register node)
{
    x86(code, X86_LOAD32, RCX, at(node, 0));
    x86_immediate(code, X86_AND32, direct(RCX), KIND_MASK);
    x86_immediate(code, X86_CMP32, direct(RCX), NODE_THUNK);
}

void put_update_test(Assembler *code, bool needs_wide, Mark otherwise)
{
    if (needs_wide) {
        x86(code, X86_LEA, RDX, IN_MACHINE(update[1]));
        x86(code, X86_CMP, RDX, slot_at(-1));
    } else {
        x86(code, X86_LOAD, RCX, slot_at(-1));
        put_opcode_test(code, RCX, OP_UPDATE);
    }
    x86_jump(code, IF_NOT_EQUAL, otherwise);
}

void put_resume(Assembler *code, intptr_t slot, Mark otherwise)
{
    x86(code, X86_LOAD, RCX, slot_at(slot));
    put_opcode_test(code, RCX, OP_RESUME);
    x86_jump(code, IF_NOT_EQUAL, otherwise);
    x86_jump_through(code, at(RCX, RESUME_CODE * sizeof(Word)));
}

void put_update(Assembler *code, Mark retry_slowly)
{
    x86(code, X86_LOAD, RCX, slot_at(-2));
    x86_store32(code, at(RCX, 0), NODE_HEAD(NODE_INDIRECTION, 0));
    x86(code, X86_STORE, RAX, field_at(RCX, 0));
    put_resume(code, -UPDATE_FRAME, retry_slowly);
}

// A Gate has such a size that a node's head, less its kind, is half the offset of its symbol's gate.
void put_gate_jump(Assembler *code, size_t member, Mark otherwise)
{
    x86(code, X86_LOAD32, RCX, at(RAX, 0));
    x86_immediate(code, X86_SUB32, direct(RCX), NODE_THUNK);
    x86_test_byte(code, direct(RCX), KIND_MASK);
    x86_jump(code, IF_NOT_EQUAL, otherwise);
    x86(code, X86_CMP, RCX, at(RSP, GATE_LIMIT_AT));
    x86_jump(code, IF_NOT_BELOW, otherwise);
    x86(code, X86_LOAD, RDX, at(RSP, GATES_AT));
    x86_jump_through(code, indexed(RDX, RCX, 1, (intptr_t)member));
}

// R12 and R13 are cleared, since the function would save them where the collector looks.
void put_c_call(Assembler *code, uintptr_t function, uint32_t slots)
{
    x86(code, X86_STORE, FRAME, IN_MACHINE(frame));
    x86(code, X86_STORE, FUEL, IN_MACHINE(fuel));
    x86(code, X86_LEA, RAX, slot_at(slots));
    x86(code, X86_STORE, RAX, IN_MACHINE(top));
    x86(code, X86_XOR32, R12, direct(R12));
    x86(code, X86_XOR32, R13, direct(R13));
    x86_move(code, RDI, MACHINE);
    x86_set(code, RAX, function);
    x86_call_through(code, direct(RAX));
    x86(code, X86_LOAD, FRAME, IN_MACHINE(frame));
    x86(code, X86_LOAD, FUEL, IN_MACHINE(fuel));
}

void put_argument_moves(Assembler *code, Mnemonic direction, uint32_t count)
{
    for (uint32_t i = 0; i < MIN(count, PASSED_IN_REGISTERS); i++)
        x86(code, direction, value_registers[i], slot_at(i));
}

// The stubs while they are written, and the places that only they jump to.
typedef struct {
    Native *native;
    Assembler *code;
    Mark depart, leave, resolve, force_slowly, pass_slowly, finish, give, return_slowly, retry_slowly, step, hook;
} StubWriter;

static void begin(const StubWriter *writer, Mark mark, const void **stub)
{
    mark = mark ? mark : x86_mark(writer->code);
    x86_bind(writer->code, mark);
    x86_export(writer->code, mark, stub);
}

static void put_start(const StubWriter *writer)
{
    Assembler *code = writer->code;
    begin(writer, 0, &writer->native->stubs.start);
    for (size_t i = 0; i < G_N_ELEMENTS(kept_for_c); i++)
        x86_push(code, kept_for_c[i]);
    x86_immediate(code, X86_SUB, direct(RSP), C_FRAME_BYTES);
    x86_move(code, MACHINE, RDI);
    x86_move(code, FRAME, RSI);
    x86_move(code, RAX, RCX);
    x86(code, X86_LOAD, FUEL, IN_MACHINE(fuel));
    x86_set(code, FREE_LISTS, (uintptr_t)heap_free_lists);
    x86(code, X86_LOAD, RSI, IN_MACHINE(back_end));
    x86(code, X86_LOAD, RCX, at(RSI, offsetof(Native, gates)));
    x86(code, X86_STORE, RCX, at(RSP, GATES_AT));
    x86(code, X86_LOAD, RCX, at(RSI, offsetof(Native, gate_count)));
    x86_shift(code, X86_SHL, RCX, KIND_BITS);
    x86(code, X86_STORE, RCX, at(RSP, GATE_LIMIT_AT));
    x86_jump_through(code, direct(RDX));
}

// Moves the XMM registers, or those that hold values, to or from `saved`.
static void put_saving(const StubWriter *writer, Mnemonic move)
{
    bool is_real = move == X86_STORESD || move == X86_LOADSD;
    x86_set(writer->code, RCX, (uintptr_t)writer->native->saved);
    for (int i = 0; i < (is_real ? REGISTER_COUNT - XMM0 : VALUE_REGISTERS); i++) {
        Register name = is_real ? XMM0 + i : value_registers[i];
        x86(writer->code, move, name, at(RCX, name * (intptr_t)sizeof(uint64_t)));
    }
}

static void put_refill(const StubWriter *writer)
{
    Assembler *code = writer->code;
    begin(writer, 0, &writer->native->stubs.refill);
    put_saving(writer, X86_STORESD);
    put_saving(writer, X86_STORE);
    x86_move(code, RSI, RAX);
    x86_push(code, RSI); // aligns the C stack
    put_c_call(code, (uintptr_t)refill_free_list, 0);
    x86_pop(code, RSI);
    put_saving(writer, X86_LOADSD);
    put_saving(writer, X86_LOAD);
    x86_return(code);
}

// Moves FRAME down from a thunk's frame to the frame that needs the thunk, whose instruction is in RCX.
static void put_descent(Assembler *code)
{
    x86(code, X86_LOAD, RDX, at(RCX, 2 * sizeof(Word)));
    x86_shift(code, X86_SHL, RDX, 3);
    x86(code, X86_SUB, FRAME, direct(RDX));
    x86(code, X86_LEA, FRAME, slot_at(-UPDATE_FRAME));
}

// Writes the stubs that return to C. At `depart`, RAX and RDX hold the NativeDeparture.
static void put_ways_out(const StubWriter *writer)
{
    Assembler *code = writer->code;
    Stubs *stubs = &writer->native->stubs;
    begin(writer, 0, &stubs->exit_unboxed);
    put_saving(writer, X86_STORESD);
    begin(writer, 0, &stubs->exit);
    put_saving(writer, X86_STORE);
    x86_set(code, RDX, 0);
    x86_jump(code, ALWAYS, writer->depart);

    begin(writer, writer->leave, &stubs->leave);
    x86_set(code, RAX, 0);
    Mark with_thunk = x86_here(code);
    x86(code, X86_STORE, RCX, IN_MACHINE(next));
    x86_move(code, RDX, RAX);
    x86_set(code, RAX, 0);
    x86_bind(code, writer->depart);
    x86(code, X86_STORE, FRAME, IN_MACHINE(frame));
    x86(code, X86_STORE, FUEL, IN_MACHINE(fuel));
    x86_immediate(code, X86_ADD, direct(RSP), C_FRAME_BYTES);
    for (size_t i = G_N_ELEMENTS(kept_for_c); i-- > 0;)
        x86_pop(code, kept_for_c[i]);
    x86_return(code);

    begin(writer, writer->pass_slowly, &stubs->pass_slowly);
    x86(code, X86_STORE, RAX, slot_at(0));
    x86(code, X86_LEA, RCX, IN_MACHINE(pass));
    x86_jump(code, ALWAYS, with_thunk);

    begin(writer, writer->force_slowly, &stubs->force_slowly);
    x86(code, X86_LOAD, RCX, slot_at(-UPDATE_FRAME));
    put_descent(code);
    x86_jump(code, ALWAYS, with_thunk);
}

void put_unless_indirection(Assembler *code, Mark otherwise)
{
    x86_test_byte(code, direct(RAX), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, otherwise);
    x86_immediate(code, X86_CMP32, at(RAX, 0), NODE_HEAD(NODE_INDIRECTION, 0));
    x86_jump(code, IF_NOT_EQUAL, otherwise);
}

// Writes the stub that follows indirections. Like `value_resolve`, it points the whole chain at its end.
static void put_resolve(const StubWriter *writer)
{
    Assembler *code = writer->code;
    Mark done = x86_mark(code);
    Mark shorten = x86_mark(code);
    begin(writer, writer->resolve, &writer->native->stubs.resolve);
    x86_move(code, RCX, RAX);
    x86(code, X86_LOAD, RAX, field_at(RAX, 0));
    put_unless_indirection(code, done);
    Mark follow = x86_here(code);
    x86(code, X86_LOAD, RAX, field_at(RAX, 0));
    put_unless_indirection(code, shorten);
    x86_jump(code, ALWAYS, follow);
    x86_bind(code, shorten);
    x86(code, X86_LOAD, RDX, field_at(RCX, 0));
    x86(code, X86_STORE, RAX, field_at(RCX, 0));
    x86_move(code, RCX, RDX);
    x86(code, X86_CMP, RCX, direct(RAX));
    x86_jump(code, IF_NOT_EQUAL, shorten);
    x86_bind(code, done);
    x86_return(code);
}

// Resolves RAX, and jumps if it is then a value.
static void put_if_evaluated(const StubWriter *writer, Mark evaluated)
{
    Assembler *code = writer->code;
    Mark resolved = x86_mark(code);
    put_unless_indirection(code, resolved);
    x86_call(code, writer->resolve);
    x86_bind(code, resolved);
    x86_test_byte(code, direct(RAX), TAG_MASK);
    x86_jump(code, IF_NOT_EQUAL, evaluated);
    put_kind_test(code, RAX);
    x86_jump(code, IF_BELOW, evaluated);
}

// Evaluates RAX on behalf of PASS or HOOK. That `instruction` has a frame of `slots` words, with the value in the
// first.
static void put_force_for(const StubWriter *writer, Operand instruction, intptr_t slots)
{
    Assembler *code = writer->code;
    x86(code, X86_STORE, RAX, slot_at(0));
    x86(code, X86_LEA, FRAME, slot_at(slots + UPDATE_FRAME));
    x86(code, X86_LEA, RCX, instruction);
    x86(code, X86_STORE, RCX, slot_at(-UPDATE_FRAME));
    put_gate_jump(code, offsetof(Gate, force), writer->force_slowly);
}

static void put_unless_at(Assembler *code, Operand instruction, Mark otherwise)
{
    x86(code, X86_LEA, RDX, instruction);
    x86(code, X86_CMP, RCX, direct(RDX));
    x86_jump(code, IF_NOT_EQUAL, otherwise);
}

// Writes the stubs that finish a call, which do the work of the instructions PASS and UPDATE.
static void put_returns(const StubWriter *writer)
{
    Assembler *code = writer->code;
    Stubs *stubs = &writer->native->stubs;
    Mark for_call = x86_mark(code);
    begin(writer, writer->finish, &stubs->finish);
    put_if_evaluated(writer, writer->give);
    put_update_test(code, false, for_call);
    put_gate_jump(code, offsetof(Gate, pass), writer->pass_slowly);
    x86_bind(code, for_call);
    put_force_for(writer, IN_MACHINE(pass), 1);

    x86_bind(code, writer->give);
    put_resume(code, -1, writer->return_slowly);
    begin(writer, writer->return_slowly, &stubs->return_slowly);
    put_update_test(code, false, writer->pass_slowly);
    put_update(code, writer->retry_slowly);

    Mark not_pass = x86_mark(code);
    begin(writer, writer->retry_slowly, &stubs->retry_slowly);
    put_unless_at(code, IN_MACHINE(pass), not_pass);
    x86(code, X86_LEA, FRAME, slot_at(-1 - UPDATE_FRAME));
    x86_jump(code, ALWAYS, writer->give);
    x86_bind(code, not_pass);
    Mark not_hook = x86_mark(code);
    put_unless_at(code, IN_MACHINE(hook), not_hook);
    x86(code, X86_LEA, FRAME, slot_at(-HOOK_REGISTERS - UPDATE_FRAME));
    x86_jump(code, ALWAYS, writer->hook);

    x86_bind(code, not_hook);
    put_opcode_test(code, RCX, OP_HOST);
    x86_jump(code, IF_NOT_EQUAL, writer->force_slowly);
    x86(code, X86_LOAD, RSI, at(RCX, 3 * sizeof(Word)));
    x86(code, X86_LOAD, RSI, at(RSI, offsetof(Routine, native[NATIVE_CODE])));
    x86(code, X86_TEST, RSI, direct(RSI));
    x86_jump(code, IF_EQUAL, writer->force_slowly);
    put_descent(code);
    x86_jump_through(code, direct(RSI));
}

static const Word *call_extension(Machine *machine, const Routine *routine)
{
    machine->top = machine->frame + routine->arity;
    return machine_call_extension(machine, routine);
}

// Writes the shared doors, which also do the work of the instructions INTERCEPT and HOOK. At `step`, RAX is the
// instruction that the strategy's step has led to.
static void put_doors(const StubWriter *writer)
{
    Assembler *code = writer->code;
    Stubs *stubs = &writer->native->stubs;
    Mark interpret = x86_mark(code);
    begin(writer, interpret, &stubs->interpret);
    put_argument_moves(code, X86_STORE, PASSED_IN_REGISTERS);
    x86(code, X86_LEA, RCX, at(RAX, offsetof(Routine, enter)));
    x86_jump(code, ALWAYS, writer->leave);

    begin(writer, 0, &stubs->intercept);
    x86(code, X86_LOAD32, RCX, at(RAX, offsetof(Routine, cost)));
    x86(code, X86_CMP, FUEL, direct(RCX));
    x86_jump(code, IF_LESS, interpret);
    x86(code, X86_SUB, FUEL, direct(RCX));
    put_argument_moves(code, X86_STORE, PASSED_IN_REGISTERS);
    x86_move(code, RSI, RAX);
    Mark intercept = x86_here(code);
    put_c_call(code, (uintptr_t)call_extension, 0);

    Mark others[] = {x86_mark(code), x86_mark(code), x86_mark(code)};
    x86_bind(code, writer->step);
    x86_move(code, RCX, RAX);
    put_opcode_test(code, RCX, OP_INTERCEPT);
    x86_jump(code, IF_NOT_EQUAL, others[0]);
    x86(code, X86_LOAD, RSI, at(RCX, sizeof(Word)));
    x86_jump(code, ALWAYS, intercept);
    x86_bind(code, others[0]);
    put_opcode_test(code, RCX, OP_NATIVE);
    x86_jump(code, IF_NOT_EQUAL, others[1]);
    x86_jump_through(code, at(RCX, NATIVE_CODE * sizeof(Word)));
    x86_bind(code, others[1]);
    x86(code, X86_LOAD, RAX, slot_at(HOOK_VALUE));
    put_unless_at(code, IN_MACHINE(pass), others[2]);
    x86_jump(code, ALWAYS, writer->finish);
    x86_bind(code, others[2]);
    put_unless_at(code, IN_MACHINE(hook), writer->leave);
    put_if_evaluated(writer, writer->hook);
    put_force_for(writer, IN_MACHINE(hook), HOOK_REGISTERS);

    x86_bind(code, writer->hook);
    x86(code, X86_STORE, RAX, slot_at(HOOK_VALUE));
    put_c_call(code, (uintptr_t)machine_resume_hook, HOOK_REGISTERS);
    x86_jump(code, ALWAYS, writer->step);
}

bool stubs_make(Native *native)
{
    g_autoptr(Assembler) code = x86_new();
    StubWriter writer = {.native = native, .code = code};
    Mark *marks[] = {&writer.depart,       &writer.leave,  &writer.resolve, &writer.force_slowly,
                     &writer.pass_slowly,  &writer.finish, &writer.give,    &writer.return_slowly,
                     &writer.retry_slowly, &writer.step,   &writer.hook};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        *marks[i] = x86_mark(code);
    put_ways_out(&writer);
    put_start(&writer);
    put_refill(&writer);
    put_resolve(&writer);
    put_returns(&writer);
    put_doors(&writer);
    return pages_add(&native->pages, code, "the machine's stubs");
}
