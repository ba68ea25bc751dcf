// Walking and listing Bezoar.
#include "frontends/python/bezoar/bezoar.h"

#include "frontends/python/module.h"

static const BezoarPart USUAL_ORDER[] = {BEZOAR_TEST, BEZOAR_BODY, BEZOAR_ELSE, BEZOAR_FINALLY};
static const BezoarPart TRY_ORDER[] = {BEZOAR_BODY, BEZOAR_HANDLERS, BEZOAR_ELSE, BEZOAR_FINALLY};

// The instruction's blocks in the order of the source; NULL for one that it lacks.
static const BezoarBlock *nth_block(const BezoarInstruction *instruction, size_t index)
{
    return instruction->blocks[(instruction->opcode == BEZOAR_TRY ? TRY_ORDER : USUAL_ORDER)[index]];
}

const BezoarInstruction *bezoar_search(const BezoarBlock *block, BezoarVisitor *visit, void *data)
{
    for (uint32_t i = 0; block && i < block->count; i++) {
        const BezoarInstruction *instruction = block->instructions[i];
        if (visit(instruction, data))
            return instruction;
        for (size_t part = 0; part < BEZOAR_BLOCK_COUNT; part++) {
            const BezoarInstruction *found = bezoar_search(nth_block(instruction, part), visit, data);
            if (found)
                return found;
        }
    }
    return NULL;
}

const char *bezoar_opcode_name(BezoarOpcode opcode)
{
    static const char *const NAMES[] = {
#define X(name, text) text,
        BEZOAR_OPERATIONS(X) BEZOAR_STATEMENTS(X)
#undef X
    };
    return NAMES[opcode];
}

void bezoar_print_constant(GString *text, PyObject *constant)
{
    PyObject *shown = PyObject_Repr(constant);
    const char *bytes = shown ? PyUnicode_AsUTF8(shown) : NULL;
    g_string_append(text, bytes ? bytes : "...");
    Py_XDECREF(shown);
    exception_discard();
}

static void print_variable(GString *text, const BezoarScope *user, const BezoarVariable *variable)
{
    if (variable->storage == BEZOAR_GLOBAL)
        g_string_append(text, "global ");
    else if (variable->owner != user)
        g_string_append(text, "outer ");
    g_string_append(text, PyUnicode_AsUTF8(variable->name));
}

void bezoar_print_passing(GString *text, const BezoarOperand *operand)
{
    if (operand->keyword)
        g_string_append_printf(text,
                               operand->passing == BEZOAR_KEYWORD ? "%s=" : "%s:", PyUnicode_AsUTF8(operand->keyword));
    else if (bezoar_is_starred(operand))
        g_string_append(text, operand->passing == BEZOAR_STAR ? "*" : "**");
}

void bezoar_print_operation(GString *text, const BezoarInstruction *instruction)
{
    if (instruction->opcode == BEZOAR_OPERATOR) {
        g_string_append(text, operator_name(instruction->number));
        return;
    }
    g_string_append_printf(text, "%s%s", instruction->is_async ? "async " : "",
                           bezoar_opcode_name(instruction->opcode));
    if (instruction->constant) {
        g_string_append_c(text, ' ');
        bezoar_print_constant(text, instruction->constant);
    }
    if (instruction->opcode == BEZOAR_FORMAT && instruction->number)
        g_string_append_printf(text, " !%c", instruction->number);
    else if (instruction->number || instruction->opcode == BEZOAR_ELEMENT)
        g_string_append_printf(text, " %d", instruction->number);
    if (instruction->star >= 0)
        g_string_append_printf(text, " *%d", instruction->star);
}

static void print_block(GString *text, const BezoarBlock *block, int indent);

static void print_scope(GString *text, const BezoarScope *scope, int indent)
{
    g_string_append_printf(text, "%s(", PyUnicode_AsUTF8(scope->name));
    uint32_t count = bezoar_parameter_count(scope);
    for (uint32_t i = 0; i < count; i++) {
        g_string_append(text, i ? ", " : "");
        if (i >= scope->positional_count + scope->keyword_only_count)
            g_string_append(text, scope->has_double_star && i + 1 == count ? "**" : "*");
        print_variable(text, scope, g_ptr_array_index(scope->variables, i));
    }
    g_string_append(text, "):\n");
    const char *separator = NULL;
    for (guint i = count; scope->kind != BEZOAR_SCOPE_MODULE && i < scope->variables->len; i++) {
        if (!separator)
            g_string_append_printf(text, "%*sdeclare", indent + 4, "");
        g_string_append(text, separator ? separator : " ");
        print_variable(text, scope, g_ptr_array_index(scope->variables, i));
        separator = ", ";
    }
    g_string_append(text, separator ? "\n" : "");
    print_block(text, scope->body, indent + 4);
}

static const char *block_label(const BezoarBlock *block)
{
    static const char *const LABELS[] = {"do", "else", "test", "finally"};
    bool handlers = block->parent->opcode == BEZOAR_TRY && block->part == BEZOAR_HANDLERS;
    return handlers ? "handlers" : LABELS[block->part];
}

static void print_blocks(GString *text, const BezoarInstruction *instruction, int indent)
{
    bool is_first = true;
    for (size_t part = 0; part < BEZOAR_BLOCK_COUNT; part++) {
        const BezoarBlock *block = nth_block(instruction, part);
        if (!block || (block->part != BEZOAR_BODY && block->count == 0 && block->result == BEZOAR_NO_REGISTER))
            continue;
        if (!is_first)
            g_string_append_printf(text, "%*s%s", indent, "", block_label(block));
        g_string_append(text, ":\n");
        print_block(text, block, indent + 4);
        is_first = false;
    }
    g_string_append(text, is_first ? "\n" : "");
}

static void print_instruction(GString *text, const BezoarInstruction *instruction, int indent)
{
    g_string_append_printf(text, "%*s", indent, "");
    if (instruction->result != BEZOAR_NO_REGISTER)
        g_string_append_printf(text, "r%d := ", instruction->result);
    if (instruction->opcode == BEZOAR_CONSTANT)
        bezoar_print_constant(text, instruction->constant);
    else
        bezoar_print_operation(text, instruction);
    if (instruction->variable) {
        g_string_append_c(text, ' ');
        print_variable(text, instruction->block->scope, instruction->variable);
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        g_string_append_c(text, ' ');
        bezoar_print_passing(text, &instruction->operands[i]);
        g_string_append_printf(text, "r%d", instruction->operands[i].source);
    }
    if (instruction->scope) {
        g_string_append_c(text, ' ');
        print_scope(text, instruction->scope, indent);
    } else {
        print_blocks(text, instruction, indent);
    }
}

static void print_block(GString *text, const BezoarBlock *block, int indent)
{
    for (uint32_t i = 0; i < block->count; i++)
        print_instruction(text, block->instructions[i], indent);
    if (block->result != BEZOAR_NO_REGISTER)
        g_string_append_printf(text, "%*sr%d\n", indent, "", block->result);
    else if (block->count == 0)
        g_string_append_printf(text, "%*spass\n", indent, "");
}

void bezoar_print(GString *text, const BezoarScope *scope)
{
    print_scope(text, scope, 0);
}
