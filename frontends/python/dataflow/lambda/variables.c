// Registers and variables: promotion, cells, globals, and which slot owns what.
#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/translator.h"

enum { TEMPORARY_BITS = 64 }; // in an operation's `temporaries`

Register *operand_register(const Translator *translator, const BezoarInstruction *instruction, uint32_t index)
{
    return survey_register(translator, instruction->block->scope, instruction->operands[index].source);
}

Register *result_register(const Translator *translator, const BezoarInstruction *instruction)
{
    return survey_register(translator, instruction->block->scope, instruction->result);
}

const BezoarInstruction *sole_user(const Translator *translator, const BezoarInstruction *definition)
{
    const Register *result = result_register(translator, definition);
    const BezoarInstruction *user = result->uses == 1 ? result->last_reader : NULL;
    return user && user->block == definition->block ? user : NULL;
}

static void release_if_last(Operation *operation, const Register *used)
{
    if (survey_is_last_use(used, operation->instruction, operation->instruction->block))
        term_release(operation, used->slot);
}

Statement *translate_operation(Translator *translator, Action action, const BezoarInstruction *instruction,
                               uint32_t more_count, const Atom *more)
{
    uint32_t count = instruction->operand_count;
    Atom *arguments = ARENA_NEW(translator->arena, Atom, count + more_count + 1);
    for (uint32_t i = 0; i < count + more_count; i++)
        arguments[i] = i < count ? operand_register(translator, instruction, i)->atom : more[i - count];
    Statement *statement = term_operate(translator, action, instruction, count + more_count, arguments);
    for (uint32_t i = 0; i < count; i++) {
        const Register *used = operand_register(translator, instruction, i);
        release_if_last(statement->operation, used);
        if (i < TEMPORARY_BITS && used->uses == 1 && used->slot != NO_SLOT)
            statement->operation->temporaries |= (uint64_t)1 << i;
    }
    return statement;
}

static bool lives_in_slot_alone(const Local *local)
{
    return local && local->is_promoted && !local->has_cell && local->variable->storage == BEZOAR_LOCAL;
}

void translate_result(Translator *translator, Statement *statement, const BezoarInstruction *instruction,
                      const BezoarInstruction *following)
{
    if (instruction->result == BEZOAR_NO_REGISTER)
        return;
    Register *result = result_register(translator, instruction);
    result->atom = term_result(statement);
    if (result->uses == 0 || instruction->opcode == BEZOAR_TRUTH)
        return;

    // A result that is only stored goes straight to its variable's slot.
    bool is_stored = following && following->opcode == BEZOAR_STORE && result->last_user == following;
    Local *local = is_stored && result->uses == 1 ? survey_local(translator, following->variable) : NULL;
    if (lives_in_slot_alone(local)) {
        translator->unit->names->pdata[statement->result] = local->variable->name;
        statement->operation->slot = term_slot(translator, &local->slot);
        result->last_user = NULL;
    } else {
        statement->operation->slot = term_slot(translator, &result->slot);
    }
}

void translate_entry(Translator *translator, const BezoarScope *scope, const Atom *arguments)
{
    const BezoarInstruction *first = scope->body->instructions[0];
    for (guint i = 0; i < scope->variables->len; i++) {
        Local *local = survey_local(translator, g_ptr_array_index(scope->variables, i));
        bool is_parameter = i < bezoar_parameter_count(scope);
        Atom value = is_parameter ? arguments[i] : atom_constant(lambda_unbound);
        translator->environment[local->index] = (Meaning){value, !is_parameter};
        if (!local->has_cell)
            continue;
        Statement *cell = term_operate(translator, ACTION_NEW_CELL, first, 0, NULL);
        cell->operation->variable = local->variable;
        cell->operation->slot = term_slot(translator, &local->cell_slot);
        local->cell = term_result(cell);
        if (is_parameter)
            term_operate(translator, ACTION_STORE_CELL, first, 2, (Atom[]){local->cell, value})->operation->variable =
                local->variable;
    }
}

// The value of a promoted variable, which is checked first if it may have none.
static Atom bound_value(Translator *translator, const Local *local, const BezoarInstruction *instruction)
{
    Meaning *meaning = &translator->environment[local->index];
    if (meaning->may_be_unbound)
        term_operate(translator, ACTION_CHECK, instruction, 1, &meaning->atom);
    meaning->may_be_unbound = false;
    return meaning->atom;
}

void translate_load(Translator *translator, const BezoarInstruction *load)
{
    const Local *local = survey_local(translator, load->variable);
    Statement *statement;
    if (load->variable->storage == BEZOAR_GLOBAL) {
        const Atom *stored = local && local->is_promoted ? &translator->environment[local->index].atom : NULL;
        statement = term_operate(translator, ACTION_LOAD_GLOBAL, load, stored != NULL, stored);
    } else if (!local) { // of a function around a pure unit's root
        statement = term_operate(translator, ACTION_LOAD_CELL, load, 0, NULL);
    } else if (!local->is_promoted) {
        statement = term_operate(translator, ACTION_LOAD_CELL, load, 1, &local->cell);
    } else {
        Register *result = result_register(translator, load);
        result->atom = bound_value(translator, local, load);
        if (local->may_own)
            translate_loan(translator, local, load);
        else if (translator->unit->root && closure_made_at(translator, load))
            translate_pure_closure(translator, load);
        if (translator->unit->root || survey_is_steady(local, result))
            return;
        statement = term_operate(translator, ACTION_HOLD, load, 1, &result->atom);
    }
    translate_result(translator, statement, load, bezoar_following(load));
}

static Operation *write_store(Translator *translator, const BezoarInstruction *store, const Local *local,
                              const Register *source)
{
    if (store->variable->storage == BEZOAR_GLOBAL)
        return translate_operation(translator, ACTION_STORE_GLOBAL, store, 0, NULL)->operation;
    if (!source && local->is_promoted)
        bound_value(translator, local, store);
    if (!local->has_cell)
        return translate_operation(translator, ACTION_KEEP, store, 0, NULL)->operation;
    Atom arguments[] = {local->cell, source ? source->atom : local->cell};
    Operation *operation = term_operate(translator, ACTION_STORE_CELL, store, source ? 2 : 1, arguments)->operation;
    if (source)
        release_if_last(operation, source);
    return operation;
}

void translate_store(Translator *translator, const BezoarInstruction *store)
{
    Local *local = survey_local(translator, store->variable);
    const Register *source = store->operand_count ? operand_register(translator, store, 0) : NULL;
    bool is_in_place = source && !source->last_user;
    Operation *operation = is_in_place ? NULL : write_store(translator, store, local, source);
    if (!local || !local->is_promoted)
        return;
    translator->environment[local->index] = (Meaning){source ? source->atom : atom_constant(lambda_unbound), !source};
    if (operation && source)
        operation->slot = term_slot(translator, &local->slot);
    else if (operation)
        term_release(operation, term_slot(translator, &local->slot));
    if (source && local->may_own)
        translate_owning(translator, local, store);
}

void translate_closure(Translator *translator, const BezoarInstruction *instruction)
{
    if (translator->unit->root) {
        translate_pure_closure(translator, instruction);
        return;
    }
    int count = ((PyCodeObject *)instruction->scope->code)->co_nfreevars;
    Atom *cells = ARENA_NEW(translator->arena, Atom, count + 1);
    for (int i = 0; i < count; i++)
        cells[i] = survey_local(translator, fragment_cell(instruction->scope, i))->cell;
    Action action = instruction->opcode == BEZOAR_FUNCTION ? ACTION_FUNCTION : ACTION_GENERATOR;
    translate_result(translator, translate_operation(translator, action, instruction, count, cells), instruction,
                     fragment_is_inlined(instruction) ? NULL : bezoar_following(instruction));
}
