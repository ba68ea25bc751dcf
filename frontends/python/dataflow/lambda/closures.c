// In a pure unit there are no cells: an inner function is its scope and the values of the variables that it uses.
//
// One that a variable is given once, as by `def`, is made anew wherever that variable is loaded. So it need not hold
// itself in order to recurse, and it has the values of that moment.
#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/lambda/translator.h"

// The FUNCTION that is a variable's only value, or NULL.
static const BezoarInstruction *definition_of(const BezoarVariable *variable)
{
    const GPtrArray *children = variable->owner->children;
    for (guint i = 0; i < children->len; i++) {
        const BezoarInstruction *site = ((const BezoarScope *)children->pdata[i])->site;
        const BezoarInstruction *store = site && site->opcode == BEZOAR_FUNCTION ? bezoar_following(site) : NULL;
        if (store && store->opcode == BEZOAR_STORE && store->variable == variable &&
            store->operands[0].source == site->result)
            return is_assigned_once(variable) ? site : NULL;
    }
    return NULL;
}

static void add_captures(GPtrArray *captures, const BezoarScope *scope, const BezoarScope *root)
{
    for (guint i = 0; i < scope->free->len; i++) {
        BezoarVariable *variable = g_ptr_array_index(scope->free, i);
        if (!scope_encloses(root, variable->owner) || g_ptr_array_find(captures, variable, NULL))
            continue;
        g_ptr_array_add(captures, variable);
        const BezoarInstruction *definition = definition_of(variable);
        if (definition)
            add_captures(captures, definition->scope, root);
    }
}

GPtrArray *closure_captures(const BezoarScope *scope, const BezoarScope *root)
{
    GPtrArray *captures = g_ptr_array_new();
    add_captures(captures, scope, root);
    return captures;
}

const BezoarInstruction *closure_made_at(const Translator *translator, const BezoarInstruction *instruction)
{
    if (instruction->opcode == BEZOAR_LOAD)
        return survey_local(translator, instruction->variable) ? definition_of(instruction->variable) : NULL;
    if (instruction->opcode != BEZOAR_FUNCTION)
        return NULL;
    const BezoarInstruction *user = sole_user(translator, instruction);
    bool is_annotator = user && user->opcode == BEZOAR_FUNCTION;
    bool is_named = user && user->opcode == BEZOAR_STORE && definition_of(user->variable) == instruction;
    return is_annotator || is_named ? NULL : instruction;
}

// Whether a function is called, or is the `key=` of a built-in, and then forgotten.
static bool is_used_on_the_spot(const Translator *translator, const BezoarInstruction *instruction)
{
    const BezoarInstruction *call = sole_user(translator, instruction);
    if (!call || call->opcode != BEZOAR_CALL)
        return false;
    uint32_t key = bezoar_keyword_operand(call, "key");
    return call->operands[0].source == instruction->result ||
           (call->operands[key].source == instruction->result &&
            (calls_by_reader_name(call) || changed_local(translator, call)));
}

// Whether a variable stays as it is for as long as the closure that the instruction makes can be called.
static bool keeps_value(const Translator *translator, const BezoarInstruction *instruction, const Local *local)
{
    const BezoarInstruction *user = sole_user(translator, instruction);
    // Here a generator is run before the `key=` is made, but in `max` they take turns.
    if (user && user->opcode == BEZOAR_CALL && is_disturbed_by_generator(user, local->variable))
        return false;
    return is_assigned_once(local->variable) || (is_used_on_the_spot(translator, instruction) &&
                                                 survey_is_steady(local, result_register(translator, instruction)));
}

static bool has_constant_defaults(const BezoarInstruction *function)
{
    for (uint32_t i = 0; i < function->operand_count; i++)
        if (function->operands[i].passing != BEZOAR_ANNOTATION &&
            bezoar_operand_definition(function, i)->opcode != BEZOAR_CONSTANT)
            return false;
    return true;
}

void translate_pure_closure(Translator *translator, const BezoarInstruction *instruction)
{
    Register *result = result_register(translator, instruction);
    const BezoarInstruction *function = closure_made_at(translator, instruction);
    if (!function) {
        result->atom = atom_constant(Py_None);
        return;
    }
    if (!has_constant_defaults(function))
        translator->unit->construct = "a default that is computed";
    g_autoptr(GPtrArray) captures = closure_captures(function->scope, translator->unit->root);
    Atom *values = ARENA_NEW(translator->arena, Atom, captures->len + 1);
    for (guint i = 0; i < captures->len; i++) {
        const Local *local = survey_local(translator, captures->pdata[i]);
        values[i] = translate_settled(translator, local, instruction);
        result->is_lent |= !is_assigned_once(local->variable);
        if (!keeps_value(translator, instruction, local))
            translator->unit->construct = "a function that outlasts the value of one of its variables";
    }
    result->atom = term_result(term_operate(translator, ACTION_FUNCTION, function, captures->len, values));
}
