// Routines, and the copying of a function's code into the form that the interpreter threads through.
#include <string.h>

#include "graph/template.h"
#include "strategies/machine/state.h"

static Routine *machine_routine(Machine *machine, Function *function);

static Word label_of(Opcode opcode)
{
    return (Word){.label = machine_labels()[opcode]};
}

void machine_prepare_stubs(Machine *machine)
{
    machine->update[0] = machine->update[1] = label_of(OP_UPDATE);
    machine->pass[0] = label_of(OP_PASS);
    machine->hook[0] = label_of(OP_HOOK);
    machine->halt[0] = label_of(OP_HALT);
    machine->failed[0] = label_of(OP_FAILED);
    machine->pass[2].number = machine->halt[2].number = 1;
    machine->hook[2].number = HOOK_REGISTERS;
    for (Primitive primitive = PRIMITIVE_EQUAL; primitive <= PRIMITIVE_COMPARE; primitive++)
        machine->comparisons[primitive] = machine_routine(machine, machine->program->comparisons[primitive]);
}

// Keeps room above the stack's limit for a frame of `registers`, for moving as many arguments past it, and for a
// rule's tail call. The stack itself grows when the interpreter next checks the limit, which it does before it uses a
// new routine's frame.
static void reserve_slack(Machine *machine, size_t registers)
{
    size_t slack = 2 * (registers + UPDATE_FRAME + HOOK_REGISTERS) + TEMPLATE_MOST_ARGUMENTS;
    if (slack > machine->slack) {
        machine->slack = slack;
        machine->stack_limit = NULL;
    }
}

static void set_routine(Machine *machine, uint32_t symbol, Routine *routine)
{
    if (symbol >= machine->routine_count) {
        size_t count = 2 * (size_t)machine->program->symbols->all->len;
        machine->routines = g_renew(Routine *, machine->routines, count);
        memset(machine->routines + machine->routine_count, 0, (count - machine->routine_count) * sizeof(Routine *));
        machine->routine_count = count;
    }
    machine->routines[symbol] = routine;
}

void routine_set_own(Routine *routine, const Word *own)
{
    if (routine->entry == routine->own)
        routine->entry = own;
    routine->own = own;
}

static void set_code(const Machine *machine, Routine *routine, const Word *code, uint32_t length)
{
    routine->code = code;
    routine->native[0] = label_of(OP_WARM);
    routine->native[1].routine = routine;
    routine->hot_at = machine->back_end ? machine->back_end->patience(machine->back_end, length) : 0;
    routine_set_own(routine, machine->back_end ? routine->native : code);
}

void machine_set_back_end(Machine *machine, BackEnd *back_end)
{
    machine->back_end = back_end;
    for (size_t i = 0; i < machine->routine_count; i++) {
        Routine *routine = machine->routines[i];
        if (routine && routine->code)
            set_code(machine, routine, routine->code, 0);
    }
}

static Routine *machine_routine(Machine *machine, Function *function)
{
    uint32_t symbol = function->symbol->id;
    if (symbol < machine->routine_count && machine->routines[symbol])
        return machine->routines[symbol];

    Routine *routine = ARENA_NEW(machine->arena, Routine, 1);
    set_routine(machine, symbol, routine);
    reserve_slack(machine, function->arity);
    routine->function = function;
    routine->arity = function->arity;
    routine->cost = function->origin != ORIGIN_INTERNAL && !function->primitive && !function->host;
    routine->entry = routine->own = routine->stub;
    if (function->host) {
        routine->stub[0] = label_of(OP_HOST);
        routine->stub[2].number = function->arity;
        routine->stub[3].routine = routine;
        set_code(machine, routine, routine->stub, 0);
    } else {
        routine->stub[0] = label_of(OP_LOAD);
        routine->stub[1].routine = routine;
    }
    routine->intercept[0] = label_of(OP_INTERCEPT);
    routine->enter[0] = label_of(OP_ENTER);
    routine->intercept[1].routine = routine->enter[1].routine = routine;
    routine->claim = machine->extension ? machine->extension->claim(machine->extension, function) : NULL;
    if (routine->claim)
        routine->entry = routine->intercept;
    return routine;
}

Routine *machine_find_routine(Machine *machine, uint32_t symbol)
{
    Function *function = symbols_get(machine->program->symbols, symbol)->function;
    if (!function)
        return NULL;
    Routine *routine = machine_routine(machine, function);
    set_routine(machine, symbol, routine);
    return routine;
}

void machine_intercept(Machine *machine, Function *function, bool intercepted)
{
    Routine *routine = machine_routine(machine, function);
    routine->entry = intercepted ? routine->intercept : routine->own;
    if (machine->back_end)
        machine->back_end->reroute(machine->back_end, routine);
}

const Hook *machine_hook_beneath(const Machine *machine)
{
    const Value *frame = machine->frame;
    if (!is_update(machine, frame[-1]) || frame[-UPDATE_FRAME] != (Value)machine->hook)
        return NULL;
    return (const Hook *)(frame - UPDATE_FRAME - HOOK_REGISTERS)[HOOK_POINTER];
}

// The one node of a function without parameters, which then holds its value for the rest of the run.
static Value constant_of(Machine *machine, Function *function)
{
    Routine *routine = machine_routine(machine, function);
    if (!routine->constant) {
        routine->constant = value_build(function->symbol, NULL);
        value_node(routine->constant)->closed = true;
        values_push(machine->kept, routine->constant);
    }
    return routine->constant;
}

// Rewrites one operand in place, and returns the next.
static Word *load_operand(Machine *machine, const Word *start, Word *word, char kind)
{
    switch (kind) {
    case 'f':
        word->routine = machine_routine(machine, word->function);
        break;
    case 'g':
        word->value = constant_of(machine, word->function);
        break;
    case 'j':
        word->target = start + word->number;
        break;
    case '#':
    case '%':
        for (intptr_t i = 1; i <= word->number; i++)
            word[i].target = start + word[i].number;
        return word + (kind == '%' ? 2 : 1) * word->number + 1;
    case '*':
        return word + word->number + 1;
    default:
        break;
    }
    return word + 1;
}

void machine_load(Machine *machine, Routine *routine)
{
    const Code *code = code_of(machine->program, routine->function);
    Word *start = arena_copy(machine->arena, code->words, code->length * sizeof(Word));
    for (Word *word = start; word < start + code->length;) {
        Opcode opcode = (Opcode)word->number;
        *word++ = label_of(opcode);
        for (const char *kind = opcode_operands(opcode); *kind; kind++)
            word = load_operand(machine, start, word, *kind);
    }
    reserve_slack(machine, code->frame);
    set_code(machine, routine, start, code->length);
}
