// CPython compiles a set display of constants to a frozenset, whose layout decides the order of the items. The layout
// depends on the version, on equal sets elsewhere in the file, and on whether the code was read from a .pyc file. So
// the display takes the very frozenset that the running code holds.
#include "frontends/python/bezoar/translate.h"

static bool is_display_at(const BezoarInstruction *instruction, const BezoarRange *range)
{
    bool is_set = instruction->opcode == BEZOAR_SET ||
                  (instruction->opcode == BEZOAR_CONSTANT && PyFrozenSet_CheckExact(instruction->constant));
    return is_set && memcmp(&instruction->range, range, sizeof(BezoarRange)) == 0;
}

// Looks into the comprehensions that CPython inlines, too.
static BezoarInstruction *display_at(const BezoarScope *scope, BezoarRange range)
{
    // Backwards, because the constant that a display is filled from has the same range.
    for (guint i = scope->definitions->len; i-- > 0;)
        if (is_display_at(bezoar_definition(scope, (BezoarRegister)i), &range))
            return g_ptr_array_index(scope->definitions, i);
    BezoarInstruction *found = NULL;
    for (guint i = 0; !found && i < scope->children->len; i++) {
        const BezoarScope *child = g_ptr_array_index(scope->children, i);
        found = child->code ? NULL : display_at(child, range);
    }
    return found;
}

static void become_constant(BezoarInstruction *instruction, PyObject *constant)
{
    instruction->opcode = BEZOAR_CONSTANT;
    instruction->operand_count = 0;
    if (instruction->constant != constant)
        instruction->constant = Py_NewRef(constant);
}

void adopt_set(const BezoarScope *scope, BezoarRange range, PyObject *items, bool is_copied)
{
    BezoarInstruction *display = display_at(scope, range);
    if (display && !is_copied) {
        become_constant(display, items);
    } else if (display && display->opcode == BEZOAR_SET && display->operand_count > 0) {
        BezoarInstruction *first = (BezoarInstruction *)bezoar_operand_definition(display, 0);
        if (!bezoar_is_operation(first->opcode))
            return;
        become_constant(first, items);
        display->operands[0].passing = BEZOAR_STAR;
        display->operand_count = 1;
    }
}
