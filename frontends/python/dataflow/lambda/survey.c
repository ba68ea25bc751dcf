// Finds the registers and locals of a scope, and where each is assigned and used, before any of it is translated.
#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/translator.h"

Register *survey_register(const Translator *translator, const BezoarScope *scope, BezoarRegister source)
{
    return g_hash_table_lookup(translator->registers, bezoar_definition(scope, source));
}

Local *survey_local(const Translator *translator, const void *key)
{
    return g_hash_table_lookup(translator->locals, key);
}

bool survey_is_foreign(const Translator *translator, const BezoarInstruction *instruction)
{
    return translator->foreign && g_hash_table_contains(translator->foreign, instruction->statement);
}

static Local *add_local(Translator *translator, const void *key)
{
    Local *local = ARENA_NEW(translator->arena, Local, 1);
    *local = (Local){.index = g_hash_table_size(translator->locals),
                     .slot = NO_SLOT,
                     .is_promoted = true,
                     .cell_slot = NO_SLOT,
                     .assignments = g_array_new(false, false, sizeof(uint32_t))};
    g_hash_table_insert(translator->locals, (void *)key, local);
    return local;
}

static void add_variables(Translator *translator, const GPtrArray *variables, bool are_free)
{
    for (guint i = 0; i < variables->len; i++) {
        const BezoarVariable *variable = g_ptr_array_index(variables, i);
        Local *local = add_local(translator, variable);
        local->variable = variable;
        local->is_promoted = translator->unit->root || (!are_free && is_assigned_locally(variable));
        local->has_cell = are_free && !translator->unit->root;
        if (variable->storage == BEZOAR_GLOBAL)
            local->is_promoted &= !is_never_assigned(variable) && !may_be_assigned_unseen(variable) &&
                                  !is_assigned_from_afar(variable->name, false);
    }
}

static void use(Translator *translator, const BezoarScope *scope, BezoarRegister source, const void *user,
                const BezoarInstruction *reader)
{
    Register *used = survey_register(translator, scope, source);
    used->uses++;
    used->last_user = user;
    used->last_reader = reader;
    used->last_position = translator->position;
}

static bool demote(const BezoarInstruction *instruction, void *translator)
{
    Local *local = instruction->opcode != BEZOAR_LOAD ? survey_local(translator, instruction->variable) : NULL;
    if (local)
        local->is_promoted = false;
    return false;
}

static void survey_foreign(Translator *translator, const BezoarInstruction *instruction)
{
    demote(instruction, translator);
    for (size_t part = 0; part < BEZOAR_BLOCK_COUNT; part++)
        fragment_search(instruction->blocks[part], demote, translator);
    if (fragment_is_inlined(instruction))
        fragment_search(instruction->scope->body, demote, translator);
}

static void survey_block(Translator *translator, const BezoarBlock *block);

static void survey_inner_scope(Translator *translator, const BezoarInstruction *instruction)
{
    const BezoarScope *inner = instruction->scope;
    bool is_closure = !translator->unit->root && (instruction->opcode == BEZOAR_FUNCTION || inner->is_generator);
    for (guint i = 0; is_closure && i < inner->free->len; i++)
        survey_local(translator, g_ptr_array_index(inner->free, i))->has_cell = true;
    if (fragment_is_inlined(instruction)) {
        add_local(translator, instruction);
        add_variables(translator, inner->variables, false);
        survey_block(translator, inner->body);
    }
}

static void survey_instruction(Translator *translator, const BezoarInstruction *instruction)
{
    uint32_t position = ++translator->position;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        use(translator, instruction->block->scope, instruction->operands[i].source, instruction, instruction);
    if (instruction->result != BEZOAR_NO_REGISTER) {
        Register defined = {.definition = instruction, .position = position, .slot = NO_SLOT};
        g_hash_table_insert(translator->registers, (void *)instruction,
                            arena_copy(translator->arena, &defined, sizeof defined));
    }
    Local *assigned = instruction->opcode != BEZOAR_LOAD ? survey_local(translator, instruction->variable) : NULL;
    if (assigned)
        g_array_append_val(assigned->assignments, position);
    if (instruction->scope)
        survey_inner_scope(translator, instruction);
    survey_block(translator, instruction->blocks[BEZOAR_TEST]);
    survey_block(translator, instruction->blocks[BEZOAR_BODY]);
    survey_block(translator, instruction->blocks[BEZOAR_ELSE]);
}

static void survey_block(Translator *translator, const BezoarBlock *block)
{
    for (uint32_t i = 0; block && i < block->count; i++) {
        if (survey_is_foreign(translator, block->instructions[i]))
            survey_foreign(translator, block->instructions[i]);
        else
            survey_instruction(translator, block->instructions[i]);
    }
    translator->position++;
    if (block && block->result != BEZOAR_NO_REGISTER)
        use(translator, block->scope, block->result, block, NULL);
}

void survey_scope(Translator *translator)
{
    const BezoarScope *scope = translator->unit->scope;
    const BezoarScope *root = translator->unit->root;
    g_autoptr(GPtrArray) captures = root ? closure_captures(scope, root) : g_ptr_array_ref(scope->free);
    add_variables(translator, scope->variables, false);
    add_variables(translator, captures, true);
    survey_block(translator, scope->body);
    if (root)
        survey_changes(translator);
}

typedef struct {
    const Translator *translator;
    const BezoarScope *scope;
    GPtrArray *locals;
    GHashTable *seen;
} Assigned;

bool scope_encloses(const BezoarScope *outer, const BezoarScope *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner;
}

static void add_once(Assigned *assigned, Local *local, const BezoarScope *owner)
{
    if (local && local->is_promoted && scope_encloses(owner, assigned->scope) &&
        g_hash_table_add(assigned->seen, local))
        g_ptr_array_add(assigned->locals, local);
}

static void add_if_owner(void *variable, void *data)
{
    Assigned *assigned = data;
    Local *local = survey_local(assigned->translator, variable);
    if (local && local->may_own)
        add_once(assigned, local, local->variable->owner);
}

// Any use of a variable that may own its value can change or settle that.
static void add_owners(Assigned *assigned, const BezoarInstruction *instruction)
{
    const BezoarInstruction *function = closure_made_at(assigned->translator, instruction);
    add_if_owner((void *)instruction->variable, assigned);
    if (function) {
        g_autoptr(GPtrArray) captures = closure_captures(function->scope, assigned->translator->unit->root);
        g_ptr_array_foreach(captures, add_if_owner, assigned);
    }
}

static bool add_assigned(const BezoarInstruction *instruction, void *data)
{
    Assigned *assigned = data;
    const BezoarScope *owner = instruction->block->scope;
    const void *key = NULL;
    if (instruction->opcode == BEZOAR_COLLECT || instruction->opcode == BEZOAR_YIELD) {
        key = owner->site;
    } else if (instruction->variable && instruction->opcode != BEZOAR_LOAD) {
        key = instruction->variable;
        owner = instruction->variable->owner;
    }
    add_once(assigned, survey_local(assigned->translator, key), owner);
    if (assigned->translator->unit->root)
        add_owners(assigned, instruction);
    return false;
}

GPtrArray *survey_assigned(const Translator *translator, const BezoarInstruction *instruction)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Assigned assigned = {translator, instruction->block->scope, g_ptr_array_new(), seen};
    for (size_t part = 0; part < BEZOAR_BLOCK_COUNT; part++)
        fragment_search(instruction->blocks[part], add_assigned, &assigned);
    if (instruction->scope)
        fragment_search(instruction->scope->body, add_assigned, &assigned);
    return assigned.locals;
}

bool survey_is_steady(const Local *local, const Register *loaded)
{
    for (guint i = 0; i < local->assignments->len; i++) {
        uint32_t position = g_array_index(local->assignments, uint32_t, i);
        if (position > loaded->position)
            return position >= loaded->last_position;
    }
    return true;
}

bool survey_is_last_use(const Register *used, const void *user, const BezoarBlock *block)
{
    for (; block != used->definition->block && block->parent != used->definition; block = block->parent->block)
        if (block->parent->opcode != BEZOAR_IF)
            return false;
    return used->last_user == user;
}
