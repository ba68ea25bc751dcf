// Activations, and the instructions of their blocks.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/ahead/evaluate/frames.h"

enum { FEW_OPERANDS = 8 };

Activation *activation_new(Scout *scout, const BezoarScope *scope, PyObject *globals)
{
    Activation *activation = ARENA_NEW(scout->arena, Activation, 1);
    *activation = (Activation){
        .scope = scope,
        .globals = globals,
        .variables = ARENA_NEW(scout->arena, Cell *, scope->variables->len + 1),
        .registers = ARENA_NEW(scout->arena, Cell, scope->definitions->len + 1),
        .born = scout->era,
        .trial = scout->trial,
        .is_undecided = paths_cause(scout) != NULL,
        .place = cell_new(scout, scope->is_generator || scope->is_async ? Py_False : NULL),
    };
    scout->bytes += sizeof *activation + (scope->variables->len + scope->definitions->len) * sizeof(Cell);
    return activation;
}

PyObject *activation_run(Scout *scout, Activation *activation)
{
    if (scout->depth >= DEEPEST_CALLS)
        return scout_stop(scout, "deep recursion");
    Activation before = *activation; // a generator may be run again while its consumer runs
    Activation *caller = scout->activation;
    Landing returning = {activation};
    activation->caller = before.returning ? before.caller : caller;
    activation->returning = &returning;
    scout->activation = activation;
    scout->depth++;
    bool was_armed = guard_arm(scout->guard, true);
    PyObject *result = paths_land(scout, &returning, run_block(scout, activation->scope->body));
    guard_arm(scout->guard, was_armed);
    scout->depth--;
    scout->activation = caller;
    activation->returning = before.returning;
    activation->breaking = before.breaking;
    activation->continuing = before.continuing;
    return result;
}

PyObject *read_register(Scout *scout, BezoarRegister source)
{
    PyObject *value = scout->activation->registers[source].value;
    return value ? value
                 : unknown_new(scout, scout_cause(scout, WAIT_UNKNOWN_CODE, "a value that CPython hides"), NULL);
}

// Only a generator's registers outlive the paths that fork after they are set, so only those go on the trail.
void write_register(Scout *scout, BezoarRegister target, PyObject *value)
{
    Activation *activation = scout->activation;
    Cell *cell = &activation->registers[target];
    cell->born = activation->born;
    if (activation->scope->is_generator)
        cell_set(scout, cell, overlay_identity(scout, value));
    else
        cell->value = overlay_identity(scout, value);
}

// The instruction of `block` that is, or holds, `inner`; or NULL.
static const BezoarInstruction *ancestor_in(const BezoarBlock *block, const BezoarInstruction *inner)
{
    while (inner && inner->block != block)
        inner = inner->block->parent;
    return inner;
}

bool resumes_in(const Scout *scout, const BezoarInstruction *instruction, BezoarPart part)
{
    return instruction->blocks[part] && ancestor_in(instruction->blocks[part], scout->activation->resume);
}

const Cause *branch_cause(Scout *scout, PyObject *test)
{
    const Cause *cause = cause_of(test);
    if (!scout_explains(scout) || cause->wait.cause == WAIT_UNKNOWN_CODE || cause->wait.cause == WAIT_EFFECT)
        return cause;
    Cause *branch = arena_copy(scout->arena, cause, sizeof *cause);
    branch->wait = (Wait){WAIT_BRANCH, scout_line(scout), cause->wait.detail};
    return branch;
}

static PyObject *run_arm(Scout *scout, void *block)
{
    return run_block(scout, block);
}

static PyObject *run_if(Scout *scout, const BezoarInstruction *instruction)
{
    const BezoarBlock *then = instruction->blocks[BEZOAR_THEN], *otherwise = instruction->blocks[BEZOAR_ELSE];
    if (scout->activation->resume)
        return run_block(scout, resumes_in(scout, instruction, BEZOAR_THEN) ? then : otherwise);
    PyObject *test = read_operand(scout, instruction, 0);
    if (is_unknown(test))
        return paths_fork(scout, branch_cause(scout, test), run_arm, (void *)then, run_arm, (void *)otherwise);
    return run_block(scout, test == Py_True ? then : otherwise);
}

static PyObject *run_operation(Scout *scout, const BezoarInstruction *instruction)
{
    PyObject *few[FEW_OPERANDS];
    uint32_t count = instruction->operand_count;
    PyObject **operands = count <= FEW_OPERANDS ? few : ARENA_NEW(scout->arena, PyObject *, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = read_operand(scout, instruction, i);
    scout->strict = NULL;
    PyObject *result = perform(scout, instruction, operands);
    if (result && result == scout->strict && !scout->activation->real)
        scout->launcher->attach_recipe(scout, (Unknown *)result, instruction, operands);
    scout->strict = NULL;
    return result;
}

// Evaluates `await`. An asynchronous comprehension that was under way has given its value already, and is not awaited.
static PyObject *await_operand(Scout *scout, const BezoarInstruction *instruction)
{
    PyObject *value = read_operand(scout, instruction, 0);
    bool is_comprehension =
        bezoar_definition(instruction->block->scope, instruction->operands[0].source)->opcode == BEZOAR_RUN;
    return is_comprehension && !Py_IS_TYPE(value, &generator_type) ? value : run_await(scout, value);
}

static PyObject *run_statement(Scout *scout, const BezoarInstruction *instruction)
{
    const Activation *activation = scout->activation;
    switch (instruction->opcode) {
    case BEZOAR_CONSTANT:
        return instruction->constant;
    case BEZOAR_LOAD:
        return load_variable(scout, instruction->variable);
    case BEZOAR_STORE:
    case BEZOAR_DELETE:
    case BEZOAR_UNBIND:
        return store_variable(scout, instruction->variable, read_operand(scout, instruction, 0));
    case BEZOAR_IF:
        return run_if(scout, instruction);
    case BEZOAR_FOR:
        return run_for(scout, instruction);
    case BEZOAR_WHILE:
        return run_while(scout, instruction);
    case BEZOAR_BREAK:
        return scout_jump(scout, activation->breaking, Py_None);
    case BEZOAR_CONTINUE:
        return scout_jump(scout, activation->continuing, Py_None);
    case BEZOAR_RETURN:
        return scout_jump(scout, activation->returning, read_operand(scout, instruction, 0));
    case BEZOAR_FUNCTION:
        return closure_new(scout, instruction);
    case BEZOAR_RUN:
        return run_comprehension(scout, instruction);
    case BEZOAR_WITH:
        return run_with(scout, instruction);
    case BEZOAR_TRY:
        return run_try(scout, instruction);
    case BEZOAR_RAISE:
        return run_raise(scout, instruction);
    case BEZOAR_YIELD:
    case BEZOAR_YIELD_FROM:
        return run_yield(scout, instruction, false);
    case BEZOAR_AWAIT:
        return await_operand(scout, instruction);
    case BEZOAR_IMPORT:
    case BEZOAR_IMPORT_FROM:
        return run_import(scout, instruction);
    case BEZOAR_MATCH_SEQUENCE:
    case BEZOAR_MATCH_MAPPING:
    case BEZOAR_MATCH_CLASS:
        return run_match(scout, instruction);
    case BEZOAR_ANNOTATE:
        return Py_None;
    case BEZOAR_IMPORT_ALL:
        return scout_stop(scout, "import *");
    case BEZOAR_CLASS:
        return unknown_because(scout, "a class that is yet to be defined", NULL);
    default:
        if (bezoar_is_operation(instruction->opcode))
            return run_operation(scout, instruction);
        return unknown_because(scout, bezoar_opcode_name(instruction->opcode), NULL);
    }
}

// Goes on with the instruction that the program's frame, or a generator, was in the middle of.
static PyObject *resume_instruction(Scout *scout, const BezoarInstruction *instruction)
{
    scout->activation->resume = NULL;
    if (instruction->opcode == BEZOAR_YIELD || instruction->opcode == BEZOAR_YIELD_FROM)
        return run_yield(scout, instruction, true);
    if (instruction->opcode == BEZOAR_FOR)
        return run_for(scout, instruction);
    PyObject *drained = frames_drain(scout);
    if (!drained)
        return NULL;
    bool again = drained == Py_True || frames_can_repeat(scout, instruction);
    PyObject *result = again ? run_operation(scout, instruction) : frames_finish(scout, scout->activation->real);
    scout->activation->real = NULL;
    return result && scout->descending ? scout_stop(scout, "a call from C") : result;
}

PyObject *run_block(Scout *scout, const BezoarBlock *block)
{
    Activation *activation = scout->activation;
    for (uint32_t i = activation->resume ? ancestor_in(block, activation->resume)->index : 0; i < block->count; i++) {
        const BezoarInstruction *instruction = activation->at = block->instructions[i];
        if (!scout_spend(scout, 1))
            return scout_stop(scout, NULL);
        if (scout->trial && trial_is_over(scout))
            return trial_give_up(scout);
        PyObject *value = instruction == activation->resume ? resume_instruction(scout, instruction)
                                                            : run_statement(scout, instruction);
        if (!value || scout_has_stopped(scout))
            return scout_has_stopped(scout) ? scout_stop(scout, NULL) : NULL;
        bool keeps_own = instruction->opcode == BEZOAR_FOR || instruction->opcode == BEZOAR_WITH;
        if (instruction->result != BEZOAR_NO_REGISTER && !keeps_own)
            write_register(scout, instruction->result, value);
    }
    return block->result == BEZOAR_NO_REGISTER ? Py_None : read_register(scout, block->result);
}
