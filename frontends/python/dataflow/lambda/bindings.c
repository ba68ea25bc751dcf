#include "frontends/python/dataflow/lambda/bindings.h"

typedef enum {
    ASSIGNED = 1,
    ASSIGNED_AGAIN = 2,
    ASSIGNED_ELSEWHERE = 4,
    DELETED = 8,
    FILE_READ = 16,
    FILE_REFLECTS = 32,
    NAME_FROM_AFAR = 64,
    NAME_OF_INSTANCE = 128,
} Fact;

static GHashTable *facts; // about variables, module scopes and names

static unsigned facts_of(const void *subject)
{
    return facts ? GPOINTER_TO_UINT(g_hash_table_lookup(facts, subject)) : 0;
}

static void note(const void *subject, unsigned more)
{
    if (!facts)
        facts = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(facts, (void *)subject, GUINT_TO_POINTER(facts_of(subject) | more));
}

static bool is_in_loop(const BezoarInstruction *instruction)
{
    for (const BezoarBlock *block = instruction->block; block->parent; block = block->parent->block)
        if (block->parent->opcode == BEZOAR_FOR || block->parent->opcode == BEZOAR_WHILE)
            return true;
    return false;
}

static bool is_parameter(const BezoarVariable *variable)
{
    return variable->index < bezoar_parameter_count(variable->owner);
}

static void note_assignment(const BezoarInstruction *instruction)
{
    const BezoarVariable *variable = instruction->variable;
    const BezoarScope *scope = instruction->block->scope;
    while (scope != variable->owner && scope->kind == BEZOAR_SCOPE_COMPREHENSION && !scope->is_generator)
        scope = scope->parent;
    bool deletes = instruction->opcode != BEZOAR_STORE;
    bool elsewhere = scope != variable->owner;
    bool again = deletes || elsewhere || is_parameter(variable) || facts_of(variable) || is_in_loop(instruction);
    note(variable,
         ASSIGNED | (again ? ASSIGNED_AGAIN : 0) | (elsewhere ? ASSIGNED_ELSEWHERE : 0) | (deletes ? DELETED : 0));
    if (elsewhere && variable->storage == BEZOAR_GLOBAL)
        note(variable->name, NAME_FROM_AFAR);
}

static void note_attribute(const BezoarInstruction *instruction)
{
    const BezoarInstruction *owner = bezoar_operand_definition(instruction, 0);
    bool is_self = owner->opcode == BEZOAR_LOAD && is_parameter(owner->variable) && owner->variable->index == 0 &&
                   owner->variable->owner->parent->kind == BEZOAR_SCOPE_CLASS;
    note(instruction->constant, is_self ? NAME_OF_INSTANCE : NAME_FROM_AFAR);
}

static bool reflects(const BezoarVariable *variable)
{
    static const char *const NAMES[] = {"globals", "locals", "vars", "exec", "eval", "setattr", "delattr", NULL};
    return variable->storage != BEZOAR_LOCAL && g_strv_contains(NAMES, PyUnicode_AsUTF8(variable->name));
}

static bool read_instruction(const BezoarInstruction *instruction, void *module)
{
    if (instruction->opcode == BEZOAR_IMPORT_ALL ||
        (instruction->opcode == BEZOAR_LOAD && reflects(instruction->variable)))
        note(module, FILE_REFLECTS);
    else if (instruction->variable && instruction->opcode != BEZOAR_LOAD)
        note_assignment(instruction);
    else if (instruction->opcode == BEZOAR_SET_ATTRIBUTE || instruction->opcode == BEZOAR_DELETE_ATTRIBUTE)
        note_attribute(instruction);
    else if (instruction->scope)
        bezoar_search(instruction->scope->body, read_instruction, module);
    return false;
}

static unsigned facts_of_variable(const BezoarVariable *variable)
{
    const BezoarScope *module = variable->owner;
    while (module->parent)
        module = module->parent;
    if (!facts_of(module)) {
        note(module, FILE_READ);
        bezoar_search(module->body, read_instruction, (void *)module);
    }
    return facts_of(variable) | facts_of(module) | (is_parameter(variable) ? ASSIGNED : 0);
}

bool is_assigned_once(const BezoarVariable *variable)
{
    return (facts_of_variable(variable) & (ASSIGNED | ASSIGNED_AGAIN)) == ASSIGNED;
}

bool is_never_assigned(const BezoarVariable *variable)
{
    return !(facts_of_variable(variable) & ASSIGNED);
}

bool is_ever_deleted(const BezoarVariable *variable)
{
    return facts_of_variable(variable) & DELETED;
}

bool is_assigned_locally(const BezoarVariable *variable)
{
    return !(facts_of_variable(variable) & ASSIGNED_ELSEWHERE);
}

bool may_be_assigned_unseen(const BezoarVariable *variable)
{
    return facts_of_variable(variable) & FILE_REFLECTS;
}

bool is_assigned_from_afar(PyObject *name, bool of_instances)
{
    return facts_of(name) & (NAME_FROM_AFAR | (of_instances ? NAME_OF_INSTANCE : 0));
}
