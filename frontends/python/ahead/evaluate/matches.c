// The three steps of a `match` statement that take a subject apart. They are written as stand-ins.
#include "frontends/python/ahead/evaluate/evaluate.h"

PyObject *run_match(Scout *scout, const BezoarInstruction *instruction)
{
    PyObject *subject = read_operand(scout, instruction, 0);
    if (is_unknown(subject))
        return unknown_result(scout, subject, ARGUMENTS(subject));
    PyObject *number = scout_need(scout, PyLong_FromLong(instruction->number));
    PyObject *star = scout_need(scout, PyLong_FromLong(instruction->star));
    if (!number || !star)
        return NULL;
    if (instruction->opcode == BEZOAR_MATCH_SEQUENCE)
        return invoke(scout, library_function(scout, "match_sequence"), ARGUMENTS(subject, number, star));
    if (instruction->opcode == BEZOAR_MATCH_CLASS)
        return invoke(scout, library_function(scout, "match_class"),
                      ARGUMENTS(subject, read_operand(scout, instruction, 1), number, instruction->constant));

    Arguments arguments = {.items = ARENA_NEW(scout->arena, PyObject *, instruction->operand_count + 1), .count = 1};
    arguments.items[0] = number;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        arguments.items[arguments.count++] = read_operand(scout, instruction, i);
    return invoke(scout, library_function(scout, "match_mapping"), &arguments);
}
