#include "frontends/python/dataflow/lambda/fragment.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/lambda/bindings.h"

static const char IMPORT[] = "'import'", CLASS[] = "'class'";

static bool loads_global(const BezoarInstruction *instruction, const char *name)
{
    return instruction->opcode == BEZOAR_LOAD && instruction->variable->storage == BEZOAR_GLOBAL &&
           PyUnicode_CompareWithASCIIString(instruction->variable->name, name) == 0;
}

const BezoarInstruction *fragment_drain(const BezoarInstruction *run)
{
    const BezoarBlock *block = run->block;
    uint32_t at = run->index + 1;
    // Later arguments such as `key=len` or `default=0` do nothing that the generator could see.
    for (; at < block->count; at++) {
        BezoarOpcode opcode = block->instructions[at]->opcode;
        const BezoarVariable *loaded = opcode == BEZOAR_LOAD ? block->instructions[at]->variable : NULL;
        bool is_steady = loaded && (loaded->storage == BEZOAR_GLOBAL || is_assigned_once(loaded));
        if (opcode != BEZOAR_CONSTANT && opcode != BEZOAR_FUNCTION && !is_steady)
            break;
    }
    const BezoarInstruction *call = at < block->count ? block->instructions[at] : NULL;
    if (!call || call->opcode != BEZOAR_CALL || call->operand_count < 2 || run->scope->is_async ||
        call->operands[1].source != run->result || call->operands[1].passing != BEZOAR_PLAIN)
        return NULL;

    const BezoarInstruction *callee = bezoar_operand_definition(call, 0);
    if (callee->opcode == BEZOAR_GET_ATTRIBUTE)
        return PyUnicode_CompareWithASCIIString(callee->constant, "join") == 0 ? call : NULL;
    static const char *const DRAINS[] = {"tuple", "list", "sorted", "set", "frozenset", "dict",
                                         "sum",   "min",  "max",    "any", "all"};
    for (size_t i = 0; i < G_N_ELEMENTS(DRAINS); i++)
        if (loads_global(callee, DRAINS[i]))
            return call;
    return NULL;
}

// Whether an instruction of a key could have an effect, or see one, other than through a hook of the item.
static bool looks_outside(const BezoarInstruction *instruction, G_GNUC_UNUSED void *data)
{
    const BezoarVariable *variable = instruction->variable;
    if (instruction->opcode == BEZOAR_CALL)
        return bezoar_operand_definition(instruction, 0)->opcode != BEZOAR_LOAD ||
               bezoar_operand_definition(instruction, 0)->variable->storage != BEZOAR_GLOBAL;
    if (variable && variable->storage == BEZOAR_GLOBAL)
        return !is_never_assigned(variable) || !builtin_named(PyUnicode_AsUTF8(variable->name));
    return instruction->scope || (variable && variable->owner != instruction->block->scope);
}

bool fragment_interleaves(const BezoarInstruction *drain)
{
    const BezoarInstruction *callee = bezoar_operand_definition(drain, 0);
    uint32_t index = bezoar_keyword_operand(drain, "key");
    if (index == 0 || !(loads_global(callee, "min") || loads_global(callee, "max")))
        return false;
    const BezoarInstruction *key = bezoar_operand_definition(drain, index);
    if (key->opcode == BEZOAR_FUNCTION)
        return key->operand_count > 0 || bezoar_search(key->scope->body, looks_outside, NULL);
    return key->variable && (key->variable->storage != BEZOAR_GLOBAL || looks_outside(key, NULL));
}

bool fragment_stops_early(const BezoarInstruction *drain, bool *at)
{
    const BezoarInstruction *callee = bezoar_operand_definition(drain, 0);
    *at = loads_global(callee, "any");
    return *at || loads_global(callee, "all");
}

bool fragment_is_inlined(const BezoarInstruction *instruction)
{
    return instruction->opcode == BEZOAR_RUN && instruction->scope->kind == BEZOAR_SCOPE_COMPREHENSION &&
           (!instruction->scope->is_generator || fragment_drain(instruction));
}

PyTypeObject *fragment_collection(const BezoarScope *comprehension)
{
    BezoarOpcode first = comprehension->body->instructions[0]->opcode;
    return first == BEZOAR_SET ? &PySet_Type : first == BEZOAR_DICT ? &PyDict_Type : &PyList_Type;
}

typedef struct {
    BezoarVisitor *visit;
    void *data;
    const BezoarInstruction *found;
} Search;

static bool visit_inlined(const BezoarInstruction *instruction, void *data)
{
    Search *search = data;
    if (search->visit(instruction, search->data))
        search->found = instruction;
    else if (fragment_is_inlined(instruction))
        bezoar_search(instruction->scope->body, visit_inlined, search);
    return search->found;
}

const BezoarInstruction *fragment_search(const BezoarBlock *block, BezoarVisitor *visit, void *data)
{
    Search search = {visit, data, NULL};
    bezoar_search(block, visit_inlined, &search);
    return search.found;
}

const BezoarVariable *fragment_cell(const BezoarScope *scope, int index)
{
    PyObject *names = PyCode_GetFreevars((PyCodeObject *)scope->code);
    const BezoarVariable *found = NULL;
    for (guint i = 0; names && !found && i < scope->free->len; i++) {
        const BezoarVariable *variable = g_ptr_array_index(scope->free, i);
        if (PyUnicode_Compare(variable->name, PyTuple_GET_ITEM(names, index)) == 0)
            found = variable;
    }
    Py_XDECREF(names);
    return found;
}

static bool has_known_closure(const BezoarScope *scope)
{
    for (int i = 0; scope->code && i < ((PyCodeObject *)scope->code)->co_nfreevars; i++)
        if (!fragment_cell(scope, i))
            return false;
    return scope->code;
}

// These read the frame of their caller.
static const char *reflection_of(const BezoarInstruction *call)
{
    static const struct {
        const char *name, *construct;
        uint32_t most_operands;
    } CALLS[] = {{"locals", "locals()", 1},        {"vars", "vars()", 1},          {"dir", "dir()", 1},
                 {"super", "super()", 1},          {"eval", "eval()", UINT32_MAX}, {"exec", "exec()", UINT32_MAX},
                 {"breakpoint", "breakpoint()", 1}};
    const BezoarInstruction *callee = bezoar_operand_definition(call, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++)
        if (call->operand_count <= CALLS[i].most_operands && loads_global(callee, CALLS[i].name))
            return CALLS[i].construct;
    const char *method = callee->opcode == BEZOAR_GET_ATTRIBUTE ? PyUnicode_AsUTF8(callee->constant) : "";
    return g_str_equal(method, "_getframe") || g_str_equal(method, "currentframe") ? "a look at its frame" : NULL;
}

static const char *construct_of(const BezoarInstruction *instruction)
{
    switch (instruction->opcode) {
    case BEZOAR_CALL:
        return reflection_of(instruction);
    case BEZOAR_RUN:
        if (instruction->scope->kind == BEZOAR_SCOPE_GENERIC)
            return "a type parameter";
        if (!instruction->scope->is_generator)
            return NULL;
        return has_known_closure(instruction->scope) ? NULL : "an unreachable generator expression";
    case BEZOAR_FUNCTION:
        return has_known_closure(instruction->scope) ? NULL : "an unreachable definition";
    case BEZOAR_GET_ATTRIBUTE: {
        const BezoarScope *scope = instruction->block->scope;
        bool is_of_collection = scope->kind == BEZOAR_SCOPE_COMPREHENSION && !scope->is_generator &&
                                bezoar_operand_definition(instruction, 0) == scope->body->instructions[0];
        return is_of_collection ? "a star in a set comprehension" : NULL;
    }
    case BEZOAR_CLASS:
        return CLASS;
    case BEZOAR_WITH:
        return "'with'";
    case BEZOAR_TRY:
        return "'try'";
    case BEZOAR_YIELD:
    case BEZOAR_YIELD_FROM:
        return instruction->block->scope->kind == BEZOAR_SCOPE_COMPREHENSION ? NULL : "'yield'";
    case BEZOAR_AWAIT:
        return "'await'";
    case BEZOAR_IMPORT:
        return IMPORT;
    case BEZOAR_MATCH_SEQUENCE:
    case BEZOAR_MATCH_MAPPING:
    case BEZOAR_MATCH_CLASS:
        return "a structural pattern";
    case BEZOAR_TEMPLATE:
        return "a t-string";
    case BEZOAR_TYPE_ALIAS:
        return "a type alias";
    default:
        return NULL;
    }
}

static bool is_outside(const BezoarInstruction *instruction, G_GNUC_UNUSED void *data)
{
    return construct_of(instruction);
}

const char *fragment_refusal(const BezoarScope *scope, int *line)
{
    const BezoarInstruction *outside = fragment_search(scope->body, is_outside, NULL);
    *line = outside ? outside->range.line : scope->range.line;
    if (outside)
        return construct_of(outside);
    if (scope->is_async || scope->is_generator)
        return scope->is_async ? "'async def'" : "'yield'";
    return has_known_closure(scope) ? NULL : "a closure that cannot be read";
}

static bool is_own_variable(const BezoarVariable *variable, const BezoarScope *scope)
{
    return variable->storage == BEZOAR_LOCAL && !g_ptr_array_find(scope->free, variable, NULL);
}

static bool is_effect(const BezoarInstruction *instruction, void *scope)
{
    switch (instruction->opcode) {
    case BEZOAR_STORE:
    case BEZOAR_DELETE:
        return !is_own_variable(instruction->variable, scope);
    case BEZOAR_RUN:
        return !fragment_is_inlined(instruction);
    case BEZOAR_SET_ITEM:
    case BEZOAR_DELETE_ITEM: {
        const BezoarInstruction *container = bezoar_operand_definition(instruction, 0);
        return container->opcode != BEZOAR_LOAD || !is_own_variable(container->variable, scope);
    }
    default:
        return instruction->opcode == BEZOAR_SET_ATTRIBUTE || instruction->opcode == BEZOAR_DELETE_ATTRIBUTE;
    }
}

const char *fragment_impurity(const BezoarScope *scope, int *line)
{
    const BezoarInstruction *effect = scope->parent ? fragment_search(scope->body, is_effect, (void *)scope) : NULL;
    *line = effect ? effect->range.line : scope->range.line;
    if (!effect)
        return !scope->parent                              ? "a script's variables"
               : scope->has_star || scope->has_double_star ? "a starred parameter"
                                                           : NULL;
    if (effect->opcode == BEZOAR_RUN)
        return "a generator expression that is not compiled";
    return effect->variable ? "an assignment to a variable from outside" : "an assignment to a part of an object";
}

static bool add_foreign(const BezoarInstruction *instruction, void *foreign)
{
    const char *construct = construct_of(instruction);
    bool is_usual = construct == IMPORT || construct == CLASS ||
                    (instruction->scope && instruction->scope->kind == BEZOAR_SCOPE_GENERIC);
    if (construct && !g_hash_table_contains(foreign, instruction->statement))
        g_hash_table_insert(foreign, (void *)instruction->statement, is_usual ? NULL : (void *)construct);
    return false;
}

// A jump out of a statement that CPython runs makes it run the whole loop.
static bool add_foreign_loop(const BezoarInstruction *jump, void *foreign)
{
    if (jump->opcode != BEZOAR_BREAK && jump->opcode != BEZOAR_CONTINUE)
        return false;
    void *construct = NULL;
    const BezoarBlock *block = jump->block;
    for (;; block = block->parent->block) {
        BezoarOpcode opcode = block->parent->opcode;
        if ((opcode == BEZOAR_FOR || opcode == BEZOAR_WHILE) && block->part == BEZOAR_BODY)
            break;
        construct = construct ? construct : g_hash_table_lookup(foreign, block->parent->statement);
    }
    return construct && g_hash_table_insert(foreign, (void *)block->parent->statement, construct);
}

GHashTable *fragment_foreign_statements(const BezoarScope *module)
{
    GHashTable *foreign = g_hash_table_new(NULL, NULL);
    fragment_search(module->body, add_foreign, foreign);
    while (bezoar_search(module->body, add_foreign_loop, foreign)) {
    }
    return foreign;
}
