// Control flow as functions.
//
// A statement that control always leaves by its end becomes a call, which returns the variables that it assigns: what
// follows need not wait for its test. One that may jump elsewhere is given what follows as a function to go on with.
#include <string.h>

#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/translator.h"

enum { LONGEST_TERM = 200 }; // the passes over rules recurse along a term

typedef enum { JUMP_RETURN = 1, JUMP_BREAK = 2, JUMP_CONTINUE = 4 } Jump;

// A statement with blocks, while it is being written.
typedef struct {
    Target end;
    GPtrArray *term; // to go on with, if it is a call
    Statement *call;
    Outputs outer_outputs;
    Meaning *environment; // at its start
    bool jumps, has_value;
} Region;

static unsigned jumps_in(const Translator *translator, const BezoarBlock *block);

static unsigned jumps_of(const Translator *translator, const BezoarInstruction *instruction)
{
    switch (instruction->opcode) {
    case BEZOAR_RETURN:
        return JUMP_RETURN;
    case BEZOAR_YIELD:
        return translator->comprehension->end ? JUMP_RETURN : 0;
    case BEZOAR_BREAK:
        return JUMP_BREAK;
    case BEZOAR_CONTINUE:
        return JUMP_CONTINUE;
    default: {
        unsigned leaving = instruction->opcode == BEZOAR_IF ? ~0U : JUMP_RETURN;
        return (jumps_in(translator, instruction->blocks[BEZOAR_BODY]) & leaving) |
               jumps_in(translator, instruction->blocks[BEZOAR_ELSE]);
    }
    }
}

static unsigned jumps_in(const Translator *translator, const BezoarBlock *block)
{
    unsigned jumps = 0;
    for (uint32_t i = 0; block && i < block->count; i++)
        if (!survey_is_foreign(translator, block->instructions[i]))
            jumps |= jumps_of(translator, block->instructions[i]);
    return jumps;
}

static size_t environment_size(const Translator *translator)
{
    return (g_hash_table_size(translator->locals) + 1) * sizeof(Meaning);
}

static Meaning *save_environment(const Translator *translator)
{
    return g_memdup2(translator->environment, environment_size(translator));
}

static void resume_at(Translator *translator, GPtrArray *term, const Meaning *environment)
{
    translator->term = term;
    memcpy(translator->environment, environment, environment_size(translator));
}

static Target target_of(Translator *translator, GPtrArray *locals)
{
    return (Target){.locals = locals, .may_be_unbound = ARENA_NEW(translator->arena, bool, locals->len + 1)};
}

// New variables for the target's locals and, if `has_extra`, one more. Returns the first.
static uint32_t target_variables(Translator *translator, const Target *target, bool has_extra)
{
    uint32_t first = translator->unit->names->len;
    for (guint i = 0; i < target->locals->len + has_extra; i++)
        term_variable(translator, i < target->locals->len ? ((Local *)target->locals->pdata[i])->variable : NULL);
    return first;
}

static Lambda *target_lambda(Translator *translator, Target *target, LambdaKind kind, bool has_extra)
{
    Lambda *lambda = term_lambda(translator, kind, translator->outputs);
    target_variables(translator, target, has_extra);
    lambda->parameter_count = target->locals->len + has_extra;
    target->lambda = lambda;
    return lambda;
}

// Makes the variables from `first` on stand for the target's locals. Returns the one after them.
static Atom arrive(Translator *translator, const Target *target, uint32_t first)
{
    for (guint i = 0; i < target->locals->len; i++)
        translator->environment[((Local *)target->locals->pdata[i])->index] =
            (Meaning){{.variable = first + i}, target->may_be_unbound[i]};
    return (Atom){.variable = first + target->locals->len};
}

static Atom *departure(Translator *translator, Target *target, const Atom *extra)
{
    Atom *arguments = ARENA_NEW(translator->arena, Atom, target->locals->len + 1);
    for (guint i = 0; i < target->locals->len; i++) {
        Meaning meaning = translator->environment[((Local *)target->locals->pdata[i])->index];
        arguments[i] = meaning.atom;
        target->may_be_unbound[i] |= meaning.may_be_unbound;
    }
    if (extra)
        arguments[target->locals->len] = *extra;
    target->is_reached = true;
    return arguments;
}

// Ends the term, unless control does not reach here.
static void go(Translator *translator, Target *target, const Atom *extra)
{
    if (translator->term)
        term_add(translator, target->lambda ? STATEMENT_JUMP : STATEMENT_RETURN, target->lambda,
                 target->locals->len + (extra != NULL), departure(translator, target, extra));
}

static Region open_region(Translator *translator, const BezoarInstruction *instruction, bool jumps, bool has_value)
{
    Region region = {.end = target_of(translator, survey_assigned(translator, instruction)),
                     .outer_outputs = translator->outputs,
                     .environment = save_environment(translator),
                     .jumps = jumps,
                     .has_value = has_value};
    uint32_t count = region.end.locals->len;
    if (jumps)
        target_lambda(translator, &region.end, LAMBDA_REST, has_value);
    else
        translator->outputs = (Outputs){count + has_value, count > 0 || !has_value};
    return region;
}

static void enter_region(Translator *translator, Region *region, const Lambda *lambda, const Atom *arguments)
{
    region->term = translator->term;
    region->call = term_add(translator, region->jumps ? STATEMENT_JUMP : STATEMENT_APPLY, lambda,
                            lambda->parameter_count, arguments);
    translator->term = lambda->terms[0];
}

// Goes on after the region, and returns its value.
static Atom close_region(Translator *translator, Region *region)
{
    const Lambda *rest = region->end.lambda;
    translator->outputs = region->outer_outputs;
    resume_at(translator, !rest ? region->term : region->end.is_reached ? rest->terms[0] : NULL, region->environment);
    if (!rest)
        region->call->result = target_variables(translator, &region->end, region->has_value);
    Atom value = arrive(translator, &region->end, rest ? rest->parameter : region->call->result);
    g_ptr_array_unref(region->end.locals);
    g_free(region->environment);
    return value;
}

static const Lambda *new_choice(Translator *translator)
{
    Lambda *choice = term_lambda(translator, LAMBDA_CHOICE, translator->outputs);
    term_variable(translator, NULL);
    choice->parameter_count = 1;
    return choice;
}

// Ends the term with a choice, and goes on in its body for True.
static const Lambda *choose(Translator *translator, Atom test)
{
    const Lambda *choice = new_choice(translator);
    term_add(translator, STATEMENT_JUMP, choice, 1, &test);
    translator->term = choice->terms[0];
    return choice;
}

static void translate_arm(Translator *translator, const BezoarBlock *arm, Region *region)
{
    translate_body(translator, arm);
    if (!region->has_value) {
        go(translator, &region->end, NULL);
        return;
    }
    const Register *value = survey_register(translator, arm->scope, arm->result);
    Statement *hold = term_operate(translator, ACTION_HOLD, arm->parent, 1, &value->atom);
    hold->operation->slot = term_slot(translator, &result_register(translator, arm->parent)->slot);
    if (survey_is_last_use(value, arm, arm))
        term_release(hold->operation, value->slot);
    go(translator, &region->end, (Atom[]){term_result(hold)});
}

static void translate_choice(Translator *translator, const BezoarInstruction *instruction)
{
    bool has_value = instruction->result != BEZOAR_NO_REGISTER;
    Region region = open_region(translator, instruction, jumps_of(translator, instruction), has_value);
    const Lambda *choice = new_choice(translator);
    enter_region(translator, &region, choice, &operand_register(translator, instruction, 0)->atom);
    translate_arm(translator, instruction->blocks[BEZOAR_THEN], &region);
    resume_at(translator, choice->terms[1], region.environment);
    translate_arm(translator, instruction->blocks[BEZOAR_ELSE], &region);
    Atom value = close_region(translator, &region);
    if (has_value)
        result_register(translator, instruction)->atom = value;
}

static void go_round(Translator *translator, const Loop *loop)
{
    go(translator, loop->next, loop->cursor.constant == lambda_unbound ? NULL : &loop->cursor);
}

// A body whose only jump is `continue` is a call, so that the next turn need not wait for its tests.
static void translate_turn(Translator *translator, const BezoarInstruction *instruction, Loop *loop)
{
    const BezoarBlock *body = instruction->blocks[BEZOAR_BODY];
    Loop *outer = translator->loop;
    if (jumps_in(translator, body) == JUMP_CONTINUE) {
        Region region = open_region(translator, instruction, false, false);
        enter_region(translator, &region, term_lambda(translator, LAMBDA_BODY, translator->outputs), NULL);
        translator->loop = &(Loop){.next = &region.end, .cursor = atom_constant(lambda_unbound)};
        translate_body(translator, body);
        go(translator, &region.end, NULL);
        close_region(translator, &region);
    } else {
        translator->loop = loop;
        translate_body(translator, body);
    }
    go_round(translator, loop);
    translator->loop = outer;
}

// Writes what decides whether a loop takes another turn.
static Atom translate_test_of_loop(Translator *translator, const BezoarInstruction *instruction, Atom cursor)
{
    const BezoarBlock *test = instruction->blocks[BEZOAR_TEST];
    Atom subject;
    if (test) {
        translate_body(translator, test);
        subject = survey_register(translator, test->scope, test->result)->atom;
    } else {
        Statement *next = term_operate(translator, ACTION_NEXT, instruction, 1, &cursor);
        translate_result(translator, next, instruction, instruction->blocks[BEZOAR_BODY]->instructions[0]);
        subject = term_result(next);
    }
    return term_result(term_operate(translator, ACTION_TURN, instruction, 1, &subject));
}

// A loop is a function of the variables that it assigns, and of its cursor. It chooses between a turn, which ends by
// calling it again, and the `else` block.
static void translate_loop(Translator *translator, const BezoarInstruction *instruction)
{
    const Register *iterator = instruction->opcode == BEZOAR_FOR ? operand_register(translator, instruction, 0) : NULL;
    Region region = open_region(translator, instruction, jumps_of(translator, instruction), false);
    Target head = target_of(translator, region.end.locals);
    const Lambda *lambda = target_lambda(translator, &head, iterator ? LAMBDA_FOLD : LAMBDA_WHILE, iterator);
    enter_region(translator, &region, lambda, departure(translator, &head, iterator ? &iterator->atom : NULL));
    for (guint i = 0; i < head.locals->len; i++) {
        const BezoarVariable *variable = ((Local *)head.locals->pdata[i])->variable;
        head.may_be_unbound[i] |= variable && is_ever_deleted(variable);
    }
    Atom cursor = arrive(translator, &head, lambda->parameter);

    const Lambda *choice = choose(translator, translate_test_of_loop(translator, instruction, cursor));
    g_autofree Meaning *environment = save_environment(translator);
    Loop loop = {&region.end, &head, atom_constant(lambda_unbound)};
    if (iterator)
        loop.cursor = term_result(term_operate(translator, ACTION_ADVANCE, instruction, 1, &cursor));
    translate_turn(translator, instruction, &loop);
    resume_at(translator, choice->terms[1], environment);
    translate_arm(translator, instruction->blocks[BEZOAR_ELSE], &region);
    close_region(translator, &region);
    if (translator->term && iterator && iterator->slot != NO_SLOT)
        term_release(term_operate(translator, ACTION_KEEP, instruction, 0, NULL)->operation, iterator->slot);
}

// Adds an item to the comprehension's collection. For `any` and `all` that is its truth, which may end the loops.
static void translate_element(Translator *translator, const BezoarInstruction *instruction)
{
    const Comprehension *comprehension = translator->comprehension;
    Meaning *collection = &translator->environment[comprehension->collection->index];
    uint32_t first = instruction->opcode == BEZOAR_COLLECT;
    Atom arguments[3] = {collection->atom};
    uint32_t count = 1;
    for (uint32_t i = first; i < instruction->operand_count; i++)
        arguments[count++] = operand_register(translator, instruction, i)->atom;
    if (comprehension->end)
        arguments[1] = term_result(term_operate(translator, ACTION_TEST, instruction, 1, &arguments[1]));

    Statement *collect = term_operate(translator, ACTION_COLLECT, instruction, count, arguments);
    for (uint32_t i = first; i < instruction->operand_count; i++)
        term_release(collect->operation, operand_register(translator, instruction, i)->slot);
    if (count == 2 && !comprehension->end && operand_register(translator, instruction, first)->uses == 1 &&
        collect->operation->releases)
        collect->operation->temporaries = 1 << 1; // the item
    collection->atom = term_result(collect);
    if (!comprehension->end)
        return;
    const Lambda *choice = choose(translator, arguments[1]);
    translator->term = choice->terms[!comprehension->stops_at];
    go(translator, comprehension->end, NULL);
    translator->term = choice->terms[comprehension->stops_at];
}

static void release_scope(Translator *translator, const BezoarInstruction *run)
{
    Operation *operation = term_operate(translator, ACTION_KEEP, run, 0, NULL)->operation;
    term_release(operation, operand_register(translator, run, 0)->slot);
    for (guint i = 0; i < run->scope->variables->len; i++) {
        const Local *local = survey_local(translator, g_ptr_array_index(run->scope->variables, i));
        term_release(operation, local->slot);
        term_release(operation, local->cell_slot);
    }
}

// Writes a comprehension as loops that fill a collection, and returns that.
static Atom translate_loops(Translator *translator, const BezoarInstruction *run)
{
    const BezoarBlock *body = run->scope->body;
    Comprehension comprehension = {.collection = survey_local(translator, run)};
    Comprehension *outer = translator->comprehension;
    translator->comprehension = &comprehension;
    translate_entry(translator, run->scope, &operand_register(translator, run, 0)->atom);
    Statement *begin = term_operate(translator, ACTION_BEGIN, run, 0, NULL);
    begin->operation->slot = term_slot(translator, &result_register(translator, run)->slot);
    Meaning *collection = &translator->environment[comprehension.collection->index];
    *collection = (Meaning){term_result(begin), false};

    // The body makes its collection unless it is a generator's, loads its iterator, and loops.
    const BezoarInstruction *loop = body->instructions[run->scope->is_generator ? 1 : 2];
    translate_load(translator, body->instructions[loop->index - 1]);
    if (run->scope->is_generator && fragment_stops_early(fragment_drain(run), &comprehension.stops_at)) {
        Region region = open_region(translator, loop, false, false);
        enter_region(translator, &region, term_lambda(translator, LAMBDA_BODY, translator->outputs), NULL);
        comprehension.end = &region.end;
        translate_loop(translator, loop);
        go(translator, &region.end, NULL);
        close_region(translator, &region);
    } else {
        translate_loop(translator, loop);
    }
    translator->comprehension = outer;
    release_scope(translator, run);
    return term_result(term_operate(translator, ACTION_GATHER, run, 1, &collection->atom));
}

// Only the callee can tell whether a generator expression may be run at once, so it is written both ways.
static void translate_drained(Translator *translator, const BezoarInstruction *run)
{
    const BezoarInstruction *drain = fragment_drain(run);
    Statement *drains =
        term_operate(translator, ACTION_DRAINS, drain, 1, &operand_register(translator, drain, 0)->atom);
    if (translator->unit->root) { // whose rules fail unless the callee does
        result_register(translator, run)->atom = translate_loops(translator, run);
        return;
    }
    Region region = open_region(translator, run, false, true);
    const Lambda *choice = new_choice(translator);
    enter_region(translator, &region, choice, (Atom[]){term_result(drains)});
    go(translator, &region.end, (Atom[]){translate_loops(translator, run)});
    resume_at(translator, choice->terms[1], region.environment);
    translate_closure(translator, run);
    Register *result = result_register(translator, run);
    go(translator, &region.end, &result->atom);
    result->atom = close_region(translator, &region);
}

static void translate_run(Translator *translator, const BezoarInstruction *run)
{
    if (!run->scope->is_generator)
        result_register(translator, run)->atom = translate_loops(translator, run);
    else if (fragment_drain(run) && (translator->unit->root || !fragment_interleaves(fragment_drain(run))))
        translate_drained(translator, run);
    else
        translate_closure(translator, run);
}

// What a pure unit lends to a call is for the built-in of that name, and no other function.
static void check_borrower(Translator *translator, const BezoarInstruction *call)
{
    bool borrows = false;
    for (uint32_t i = 1; i < call->operand_count; i++)
        borrows |= operand_register(translator, call, i)->is_lent;
    if (borrows && calls_by_reader_name(call))
        term_operate(translator, ACTION_DRAINS, call, 1, &operand_register(translator, call, 0)->atom);
}

static void translate_plain(Translator *translator, Action action, const BezoarInstruction *instruction)
{
    if (translator->unit->root && translate_change(translator, instruction))
        return;
    Statement *statement = translate_operation(translator, action, instruction, 0, NULL);
    translate_result(translator, statement, instruction, bezoar_following(instruction));
}

static void translate_instruction(Translator *translator, const BezoarInstruction *instruction)
{
    switch (instruction->opcode) {
    case BEZOAR_CONSTANT:
        result_register(translator, instruction)->atom = atom_constant(instruction->constant);
        break;
    case BEZOAR_LOAD:
        translate_load(translator, instruction);
        break;
    case BEZOAR_STORE:
    case BEZOAR_DELETE:
        translate_store(translator, instruction);
        break;
    case BEZOAR_IF:
        translate_choice(translator, instruction);
        break;
    case BEZOAR_FOR:
    case BEZOAR_WHILE:
        translate_loop(translator, instruction);
        break;
    case BEZOAR_BREAK:
        go(translator, translator->loop->after, NULL);
        break;
    case BEZOAR_CONTINUE:
        go_round(translator, translator->loop);
        break;
    case BEZOAR_RETURN: {
        Atom value = term_result(translate_operation(translator, ACTION_LEAVE, instruction, 0, NULL));
        term_add(translator, STATEMENT_RETURN, NULL, 1, &value);
        break;
    }
    case BEZOAR_FUNCTION:
        translate_closure(translator, instruction);
        break;
    case BEZOAR_RUN:
        translate_run(translator, instruction);
        break;
    case BEZOAR_COLLECT:
    case BEZOAR_YIELD:
        translate_element(translator, instruction);
        break;
    case BEZOAR_CALL:
        check_borrower(translator, instruction);
        translate_plain(translator, ACTION_CALL, instruction);
        break;
    case BEZOAR_RAISE:
        translate_plain(translator, ACTION_RAISE, instruction);
        break;
    case BEZOAR_ANNOTATE:
        translate_plain(translator, ACTION_ANNOTATE, instruction);
        break;
    default:
        translate_plain(translator, ACTION_PERFORM, instruction);
    }
}

void translate_body(Translator *translator, const BezoarBlock *block)
{
    for (uint32_t i = 0; translator->term && i < block->count; i++) {
        const BezoarInstruction *instruction = block->instructions[i];
        if (translator->term->len >= LONGEST_TERM) {
            const Lambda *rest = term_lambda(translator, LAMBDA_REST, translator->outputs);
            term_add(translator, STATEMENT_JUMP, rest, 0, NULL);
            translator->term = rest->terms[0];
        }
        if (!survey_is_foreign(translator, instruction))
            translate_instruction(translator, instruction);
        else if (i == 0 || block->instructions[i - 1]->statement != instruction->statement)
            term_operate(translator, ACTION_STATEMENT, instruction, 0, NULL)->operation->construct =
                g_hash_table_lookup(translator->foreign, instruction->statement);
    }
}
