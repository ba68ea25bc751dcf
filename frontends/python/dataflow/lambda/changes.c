// In a pure unit, a change to a list, a dict or a set gives a new value to the variable that holds it.
//
// That is Python's meaning only while nothing else can see the container. So the variable *owns* one that has just been
// made, *lends* it to operations that only read it on the spot, and *settles* it for any other use. Only what is still
// owned can be changed, which is checked as the rules run.
#include "frontends/python/objects/changes.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/translator.h"

// What these return does not lead back to the container, as a view or an iterator would.
static const char *const READING_METHODS[] = {"copy", "count", "get", "index", NULL};
static const char *const READERS[] = {"all", "any", "dict",   "frozenset", "len", "list",  "max",
                                      "min", "set", "sorted", "str",       "sum", "tuple", NULL};

static bool is_attribute_among(const BezoarInstruction *instruction, const char *const *names)
{
    return instruction->opcode == BEZOAR_GET_ATTRIBUTE &&
           g_strv_contains(names, PyUnicode_AsUTF8(instruction->constant));
}

static bool gets_changing_method(const BezoarInstruction *instruction)
{
    const char *name = instruction->opcode == BEZOAR_GET_ATTRIBUTE ? PyUnicode_AsUTF8(instruction->constant) : "_";
    return name[0] != '_' && (method_changes(&PyList_Type, name) || method_changes(&PyDict_Type, name) ||
                              method_changes(&PySet_Type, name));
}

bool calls_by_reader_name(const BezoarInstruction *call)
{
    const BezoarInstruction *callee = bezoar_operand_definition(call, 0);
    return callee->opcode == BEZOAR_LOAD && callee->variable->storage == BEZOAR_GLOBAL &&
           g_strv_contains(READERS, PyUnicode_AsUTF8(callee->variable->name));
}

// The load of the variable whose value the instruction may change, or NULL.
static const BezoarInstruction *changed_load(const BezoarInstruction *instruction)
{
    BezoarOpcode opcode = instruction->opcode;
    if (opcode == BEZOAR_CALL && gets_changing_method(bezoar_operand_definition(instruction, 0)))
        instruction = bezoar_operand_definition(instruction, 0);
    else if (opcode == BEZOAR_OPERATOR ? !operator_is_in_place(instruction->number)
                                       : opcode != BEZOAR_SET_ITEM && opcode != BEZOAR_DELETE_ITEM)
        return NULL;
    const BezoarInstruction *subject = bezoar_operand_definition(instruction, 0);
    return subject->opcode == BEZOAR_LOAD ? subject : NULL;
}

Local *changed_local(const Translator *translator, const BezoarInstruction *instruction)
{
    const BezoarInstruction *load = changed_load(instruction);
    Local *local = load ? survey_local(translator, load->variable) : NULL;
    return local && local->may_own ? local : NULL;
}

static bool is_display(const BezoarInstruction *instruction)
{
    BezoarOpcode opcode = instruction->opcode;
    return opcode == BEZOAR_LIST || opcode == BEZOAR_SET || opcode == BEZOAR_DICT || opcode == BEZOAR_RUN;
}

// Whether a container that the instruction gives is a new one. Of a call, that is found out when it is made.
static bool may_make(const BezoarInstruction *instruction)
{
    if (instruction->opcode == BEZOAR_OPERATOR)
        return !operator_is_in_place(instruction->number);
    if (instruction->opcode == BEZOAR_GET_ITEM)
        return bezoar_operand_definition(instruction, 1)->opcode == BEZOAR_SLICE;
    return is_display(instruction) || (instruction->opcode == BEZOAR_CALL && !changed_load(instruction));
}

static bool names_container(const BezoarInstruction *instruction)
{
    static const char *const TYPES[] = {"dict", "list", "set", "sorted", NULL};
    if (instruction->opcode != BEZOAR_CALL || !calls_by_reader_name(instruction))
        return is_display(instruction);
    return g_strv_contains(TYPES, PyUnicode_AsUTF8(bezoar_operand_definition(instruction, 0)->variable->name));
}

static bool note_store(const BezoarInstruction *store, void *translator)
{
    Local *local = store->opcode == BEZOAR_STORE ? survey_local(translator, store->variable) : NULL;
    if (local) {
        local->is_made |= may_make(bezoar_operand_definition(store, 0));
        local->is_container |= names_container(bezoar_operand_definition(store, 0));
    }
    return false;
}

// Most of what `+=` is applied to is numbers, which are not to pay for any of this.
static bool note_change(const BezoarInstruction *change, void *translator)
{
    const BezoarInstruction *load = changed_load(change);
    Local *local = load ? survey_local(translator, load->variable) : NULL;
    if (local && local->is_made)
        local->may_own |= change->opcode != BEZOAR_OPERATOR || local->is_container ||
                          names_container(bezoar_operand_definition(change, 1));
    return false;
}

void survey_changes(Translator *translator)
{
    fragment_search(translator->unit->scope->body, note_store, translator);
    fragment_search(translator->unit->scope->body, note_change, translator);
}

// Whether the instruction assigns or changes the variable.
static bool disturbs(const BezoarInstruction *instruction, void *variable)
{
    const BezoarInstruction *load = changed_load(instruction);
    return load ? load->variable == variable : instruction->variable == variable && instruction->opcode != BEZOAR_LOAD;
}

bool is_disturbed_by_generator(const BezoarInstruction *call, const BezoarVariable *variable)
{
    const BezoarInstruction *first = call->operand_count > 1 ? bezoar_operand_definition(call, 1) : NULL;
    return first && first->opcode == BEZOAR_RUN && first->scope->is_generator &&
           fragment_search(first->scope->body, disturbs, (void *)variable);
}

// Whether it is disturbed by the instructions of a block from `first` to `last`, and those inside them. `last` itself
// does not count.
static bool is_disturbed(const BezoarInstruction *first, const BezoarInstruction *last, const BezoarVariable *variable)
{
    for (uint32_t i = first->index; i <= last->index; i++) {
        const BezoarInstruction *instruction = first->block->instructions[i];
        if (instruction != last && disturbs(instruction, (void *)variable))
            return true;
        for (size_t part = 0; part < BEZOAR_BLOCK_COUNT; part++)
            if (fragment_search(instruction->blocks[part], disturbs, (void *)variable))
                return true;
        if (fragment_is_inlined(instruction) && fragment_search(instruction->scope->body, disturbs, (void *)variable))
            return true;
    }
    return false;
}

static bool has_one_positional(const BezoarInstruction *call)
{
    return call->operands[1].passing == BEZOAR_PLAIN &&
           (call->operand_count == 2 || call->operands[2].passing == BEZOAR_KEYWORD);
}

// As `row[j] += 1` does, which uses `row` twice.
static bool updates_item(const BezoarInstruction *store)
{
    const BezoarInstruction *item = store->opcode == BEZOAR_SET_ITEM ? bezoar_operand_definition(store, 2) : NULL;
    return item && item->opcode == BEZOAR_OPERATOR && operator_is_in_place(item->number);
}

// The instruction after which nothing holds what was loaded, or NULL.
static const BezoarInstruction *end_of_loan(const Translator *translator, const BezoarInstruction *load)
{
    const Register *loaded = result_register(translator, load);
    const BezoarInstruction *user = loaded->last_reader;
    if (!user || user->block != load->block)
        return NULL;
    bool is_first = user->operands[0].source == load->result;
    if (loaded->uses > 1)
        return loaded->uses == 2 && is_first && updates_item(user) ? user : NULL;
    switch (user->opcode) {
    case BEZOAR_OPERATOR:
        return is_first || !operator_is_in_place(user->number) ? user : NULL;
    case BEZOAR_TRUTH:
    case BEZOAR_GET_ITEM:
    case BEZOAR_SET_ITEM:
    case BEZOAR_DELETE_ITEM:
        return is_first ? user : NULL;
    case BEZOAR_ITERATE:
        return sole_user(translator, user);
    case BEZOAR_GET_ATTRIBUTE: {
        const BezoarInstruction *call = sole_user(translator, user);
        bool is_known = is_attribute_among(user, READING_METHODS) || gets_changing_method(user);
        return is_known && call && call->opcode == BEZOAR_CALL && call->operands[0].source == user->result ? call
                                                                                                           : NULL;
    }
    case BEZOAR_CALL:
        return calls_by_reader_name(user) && user->operands[1].source == load->result && has_one_positional(user)
                   ? user
                   : NULL;
    default:
        return NULL;
    }
}

Atom translate_settled(Translator *translator, const Local *local, const BezoarInstruction *instruction)
{
    Atom *atom = &translator->environment[local->index].atom;
    if (local->may_own)
        *atom = term_result(term_operate(translator, ACTION_SETTLE, instruction, 1, atom));
    return *atom;
}

void translate_loan(Translator *translator, const Local *local, const BezoarInstruction *load)
{
    Register *result = result_register(translator, load);
    const BezoarInstruction *end = end_of_loan(translator, load);
    result->is_lent = end && !is_disturbed(load, end, load->variable);
    if (!result->is_lent)
        result->atom = translate_settled(translator, local, load);
}

void translate_owning(Translator *translator, const Local *local, const BezoarInstruction *store)
{
    const BezoarInstruction *maker = bezoar_operand_definition(store, 0);
    if (!may_make(maker) || sole_user(translator, maker) != store)
        return;
    Atom *atom = &translator->environment[local->index].atom;
    uint32_t count = maker->opcode == BEZOAR_CALL ? maker->operand_count : 0;
    Atom *arguments = ARENA_NEW(translator->arena, Atom, count + 1);
    arguments[0] = *atom;
    for (uint32_t i = 0; i < count; i++)
        arguments[i + 1] = operand_register(translator, maker, i)->atom;
    *atom = term_result(term_operate(translator, ACTION_OWN, maker, count + 1, arguments));
}

bool translate_change(Translator *translator, const BezoarInstruction *change)
{
    const Local *local = changed_local(translator, change);
    if (!local || !result_register(translator, changed_load(change))->is_lent)
        return false;
    Atom *atom = &translator->environment[local->index].atom;
    Statement *statement = translate_operation(translator, ACTION_CHANGE, change, 0, NULL);
    statement->arguments[0] = *atom; // it may have been settled since it was loaded
    *atom = term_result(statement);
    if (change->result == BEZOAR_NO_REGISTER)
        return true;
    Register *result = result_register(translator, change);
    bool has_outcome = change->opcode == BEZOAR_CALL && result->uses > 0;
    result->atom = has_outcome ? term_result(term_operate(translator, ACTION_OUTCOME, change, 1, atom)) : *atom;
    return true;
}
