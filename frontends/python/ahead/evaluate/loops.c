// `for` and `while`.
#include "frontends/python/ahead/evaluate/evaluate.h"

enum {
    UNDECIDED_ROUNDS = 4, // after that many, the rest of a loop is taken in one piece
    // How far the scout goes round a `while True` that makes calls. Such a loop may be meant to run until it is
    // interrupted, and should not spend much more than it has used by then.
    ENDLESS_ROUNDS = 128,
};

typedef struct {
    Sink sink;
    const BezoarInstruction *instruction;
    Activation *activation;
    Landing breaking, ending;
} ScoutLoop;

static PyObject *run_body(Scout *scout, ScoutLoop *loop)
{
    Activation *activation = loop->activation;
    const Landing *outer_breaking = activation->breaking, *outer_continuing = activation->continuing;
    Landing continuing = {activation};
    activation->breaking = &loop->breaking;
    activation->continuing = &continuing;
    PyObject *outcome = paths_land(scout, &continuing, run_block(scout, loop->instruction->blocks[BEZOAR_BODY]));
    activation->breaking = outer_breaking;
    activation->continuing = outer_continuing;
    return outcome;
}

static PyObject *take_item(Scout *scout, Sink *sink, PyObject *item)
{
    ScoutLoop *loop = (ScoutLoop *)sink;
    Activation *producer = scout->activation;
    scout->activation = loop->activation;
    write_register(scout, loop->instruction->result, item);
    PyObject *outcome = run_body(scout, loop);
    loop->activation->at = loop->instruction;
    scout->activation = producer;
    return outcome;
}

static PyObject *end_loop(Scout *scout, ScoutLoop *loop, PyObject *outcome)
{
    if (outcome)
        outcome = run_block(scout, loop->instruction->blocks[BEZOAR_ELSE]);
    return paths_land(scout, &loop->breaking, outcome);
}

PyObject *run_for(Scout *scout, const BezoarInstruction *instruction)
{
    if (resumes_in(scout, instruction, BEZOAR_ELSE))
        return run_block(scout, instruction->blocks[BEZOAR_ELSE]);
    ScoutLoop loop = {.sink = {take_item},
                      .instruction = instruction,
                      .activation = scout->activation,
                      .breaking = {scout->activation}};
    PyObject *outcome = scout->activation->resume ? run_body(scout, &loop) : Py_None;
    scout->activation->at = instruction;
    scout->activation->real = NULL;
    if (outcome)
        outcome = for_each(scout, read_operand(scout, instruction, 0), &loop.sink);
    return end_loop(scout, &loop, outcome);
}

static PyObject *leave_loop(Scout *scout, void *loop)
{
    return scout_jump(scout, &((ScoutLoop *)loop)->ending, Py_None);
}

static PyObject *run_round(Scout *scout, void *data)
{
    ScoutLoop *loop = data;
    if (resumes_in(scout, loop->instruction, BEZOAR_BODY))
        return run_body(scout, loop);
    PyObject *test = run_block(scout, loop->instruction->blocks[BEZOAR_TEST]);
    if (!test || test == Py_False)
        return test ? leave_loop(scout, loop) : NULL;
    loop->activation->at = loop->instruction;
    if (is_unknown(test) && !paths_maybe(scout, branch_cause(scout, test), leave_loop, loop))
        return NULL;
    return run_body(scout, loop);
}

static PyObject *count_endless_round(Scout *scout, const BezoarInstruction *loop)
{
    const BezoarBlock *test = loop->blocks[BEZOAR_TEST];
    if (bezoar_definition(test->scope, test->result)->opcode != BEZOAR_CONSTANT)
        return Py_None;
    guint rounds = GPOINTER_TO_UINT(g_hash_table_lookup(scout->rounds, loop)) + 1;
    g_hash_table_insert(scout->rounds, (void *)loop, GUINT_TO_POINTER(rounds));
    return rounds < ENDLESS_ROUNDS ? Py_None : scout_stop_at_window(scout, "a loop with no end in sight");
}

PyObject *run_while(Scout *scout, const BezoarInstruction *instruction)
{
    if (resumes_in(scout, instruction, BEZOAR_ELSE))
        return run_block(scout, instruction->blocks[BEZOAR_ELSE]);
    ScoutLoop loop = {.instruction = instruction, .activation = scout->activation, .breaking = {scout->activation}};
    uint32_t era = scout->era;
    PyObject *outcome = Py_None;
    for (int undecided = 0; outcome;) {
        const Cause *cause = paths_left_since(scout, era);
        unsigned calls = scout->calls;
        if (cause && ++undecided > UNDECIDED_ROUNDS)
            outcome = paths_repeat(scout, cause, run_round, &loop) ? leave_loop(scout, &loop) : NULL;
        else if ((outcome = run_round(scout, &loop)) && scout->calls > calls)
            outcome = count_endless_round(scout, instruction);
    }
    return end_loop(scout, &loop, paths_land(scout, &loop.ending, NULL));
}
