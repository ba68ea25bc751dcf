// Bezoar's operations on the scout's values.
#include "frontends/python/ahead/evaluate/evaluate.h"

enum { LONGEST_WIDTH = 5 }; // digits in a format

static PyObject *as_scalar(PyObject *value)
{
    if (is_unknown(value))
        ((Unknown *)value)->is_scalar = true;
    return value;
}

// Asks a built-in object a question that looks at nothing inside it.
static PyObject *ask_natively(Scout *scout, PyObject *value, bool for_truth)
{
    const Treatment *kind = treatment_of(scout, value);
    if (kind->is_active && !is_unknown(value))
        return unknown_because(scout, Py_TYPE(value)->tp_name, NULL);
    PyObject *contents = contents_of(scout, value);
    if (is_unavailable(contents))
        return contents ? as_scalar(unknown_pure(scout, contents, NULL)) : NULL;
    Py_ssize_t answer = for_truth ? PyObject_IsTrue(contents) : PyObject_Length(contents);
    PyObject *result = answer < 0 ? NULL : for_truth ? PyBool_FromLong(answer) : PyLong_FromSsize_t(answer);
    return library_result(scout, result, ARGUMENTS(value));
}

PyObject *length_of(Scout *scout, PyObject *value)
{
    if (PyType_Check(value) || treatment_of(scout, value)->twin || followed_method(scout, value, "__len__"))
        return invoke_special(scout, value, "__len__", &(Arguments){0});
    return ask_natively(scout, value, false);
}

PyObject *truth_of(Scout *scout, PyObject *value)
{
    if (PyBool_Check(value))
        return value;
    if (is_scalar(value) || is_unknown(value))
        return ask_natively(scout, value, true);
    static const char *const HOOKS[] = {"__bool__", "__len__"};
    for (size_t i = 0; i < G_N_ELEMENTS(HOOKS); i++) {
        if (followed_method(scout, value, HOOKS[i])) {
            PyObject *answer = invoke_special(scout, value, HOOKS[i], &(Arguments){0});
            if (answer && !is_scalar(answer) && !is_unknown(answer)) // it may be the object itself, without end
                return unknown_because(scout, HOOKS[i], NULL);
            PyObject *truth = answer ? truth_of(scout, answer) : NULL;
            scout->strict = NULL;
            return truth;
        }
        if (!class_attribute(scout, Py_TYPE(value), name_of(HOOKS[i])))
            continue;
        PyObject *tail, *known = overlay_known_part(scout, value, &tail);
        bool has_items = tail && PyList_CheckExact(known) && PyList_GET_SIZE(known) > 0;
        return has_items || PyType_Check(value) ? Py_True : ask_natively(scout, value, true);
    }
    return Py_True;
}

static PyObject *new_tuple(Scout *scout, PyObject *list)
{
    PyObject *contents = list ? overlay_contents(scout, list) : NULL;
    if (is_unavailable(contents))
        return contents ? unknown_result(scout, contents, ARGUMENTS(list)) : NULL;
    return scout_need(scout, PyList_AsTuple(contents));
}

static PyObject *build_list(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands)
{
    if (bezoar_is_plain(instruction))
        return overlay_own(scout, bezoar_perform(instruction, operands));
    PyObject *list = new_list(scout);
    for (uint32_t i = 0; list && i < instruction->operand_count; i++)
        if (instruction->operands[i].passing == BEZOAR_STAR ? !extend_list(scout, list, operands[i])
                                                            : !overlay_append(scout, list, operands[i]))
            return NULL;
    return list;
}

static PyObject *build_table(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands)
{
    bool is_set = instruction->opcode == BEZOAR_SET;
    PyObject *table = overlay_own(scout, is_set ? PySet_New(NULL) : PyDict_New());
    for (uint32_t i = 0; table && i < instruction->operand_count; i++) {
        PyObject *operand = operands[i];
        bool is_plain =
            instruction->operands[i].passing == BEZOAR_PLAIN && instruction->opcode != BEZOAR_SPREAD_MAPPING;
        if (!(!is_plain ? invoke_special(scout, table, "update", ARGUMENTS(operand))
              : is_set  ? set_member(scout, table, operand, true)
                        : set_item(scout, table, operand, operands[++i])))
            return NULL;
    }
    return table;
}

static PyObject *collect(Scout *scout, PyObject *const *operands, uint32_t count)
{
    if (count == 3)
        return set_item(scout, operands[0], operands[1], operands[2]);
    if (PyList_CheckExact(operands[0]))
        return overlay_append(scout, operands[0], operands[1]) ? Py_None : NULL;
    return PySet_CheckExact(operands[0]) ? set_member(scout, operands[0], operands[1], true)
                                         : scout_stop(scout, "a comprehension");
}

static PyObject *unpack(Scout *scout, const BezoarInstruction *instruction, PyObject *source)
{
    PyObject *list = PyTuple_CheckExact(source) ? source : list_of(scout, source);
    PyObject *items = list ? overlay_contents(scout, list) : NULL;
    if (is_unavailable(items))
        return items ? unknown_pure(scout, items, ARGUMENTS(list)) : NULL;
    return overlay_own_parts(scout, bezoar_perform(instruction, &items));
}

static bool is_wide(PyObject *specification)
{
    int digits = 0;
    for (const char *at = PyUnicode_Check(specification) ? name_text(specification) : "";
         *at && digits <= LONGEST_WIDTH; at++)
        digits = g_ascii_isdigit(*at) ? digits + 1 : 0;
    return digits > LONGEST_WIDTH;
}

// An operation that only reads its operands.
static PyObject *compute(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands, bool *met_code)
{
    PyObject **settled = ARENA_NEW(scout->arena, PyObject *, instruction->operand_count + 1);
    Settling settling = settling_begin(scout, DEPTH_READS);
    for (uint32_t i = instruction->operand_count; i-- > 0;) {
        settled[i] = settle(&settling, operands[i]);
        if (met_code)
            *met_code = settling.met_code;
        if (!settled[i] || is_unknown(settled[i]))
            return settled[i] ? unknown_pure(scout, settled[i], NULL) : NULL;
    }
    Arguments sources = {.items = settled, .count = instruction->operand_count};
    return library_result(scout, bezoar_perform(instruction, settled), &sources);
}

static PyObject *format(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands)
{
    PyObject *parts[] = {operands[0], instruction->operand_count > 1 ? operands[1] : name_of("")};
    if (is_wide(parts[1]))
        return unknown_because(scout, "a very long text", NULL);
    bool met_code = false;
    PyObject *text = compute(scout, instruction, parts, &met_code);
    bool is_verbatim = !instruction->number && instruction->operand_count == 1;
    if (!met_code)
        return note_prefix(scout, as_scalar(text), parts, is_verbatim);
    const char *conversion = instruction->number == 's' ? "s" : instruction->number ? "r" : "";
    return invoke(scout, library_function(scout, "formatted"), ARGUMENTS(parts[0], name_of(conversion), parts[1]));
}

static PyObject *join(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands)
{
    uint32_t count = instruction->operand_count;
    PyObject *known = scout->launcher->join(scout, operands, count);
    return known ? known : note_prefix(scout, as_scalar(compute(scout, instruction, operands, NULL)), operands, count);
}

static PyObject *call(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands)
{
    Arguments arguments;
    return gather_arguments(scout, instruction, operands, &arguments) ? invoke(scout, operands[0], &arguments) : NULL;
}

static PyObject *operate(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands)
{
    PyObject *a = instruction->operand_count > 0 ? operands[0] : NULL;
    PyObject *b = instruction->operand_count > 1 ? operands[1] : NULL;
    switch (instruction->opcode) {
    case BEZOAR_OPERATOR:
        return apply_operator(scout, instruction->number, a, b);
    case BEZOAR_TRUTH:
        return truth_of(scout, a);
    case BEZOAR_GET_ATTRIBUTE:
        return get_attribute(scout, a, instruction->constant);
    case BEZOAR_SET_ATTRIBUTE:
    case BEZOAR_DELETE_ATTRIBUTE:
        return set_attribute(scout, a, instruction->constant, b);
    case BEZOAR_GET_ITEM:
        return get_item(scout, a, b);
    case BEZOAR_SET_ITEM:
    case BEZOAR_DELETE_ITEM:
        return set_item(scout, a, b, instruction->opcode == BEZOAR_SET_ITEM ? operands[2] : NULL);
    case BEZOAR_SLICE:
        return compute(scout, instruction, operands, NULL);
    case BEZOAR_CALL:
        return call(scout, instruction, operands);
    case BEZOAR_TUPLE:
        return bezoar_is_plain(instruction) ? scout_need(scout, bezoar_perform(instruction, operands))
                                            : new_tuple(scout, build_list(scout, instruction, operands));
    case BEZOAR_LIST:
        return build_list(scout, instruction, operands);
    case BEZOAR_SET:
    case BEZOAR_DICT:
    case BEZOAR_SPREAD_MAPPING:
        return build_table(scout, instruction, operands);
    case BEZOAR_SPREAD:
        return list_of(scout, a);
    case BEZOAR_COLLECT:
        return collect(scout, operands, instruction->operand_count);
    case BEZOAR_UNPACK:
        return unpack(scout, instruction, a);
    case BEZOAR_ELEMENT:
        return is_unknown(a) ? unknown_pure(scout, a, ARGUMENTS(a))
                             : scout_need(scout, bezoar_perform(instruction, operands));
    case BEZOAR_FORMAT:
        return format(scout, instruction, operands);
    case BEZOAR_JOIN:
        return join(scout, instruction, operands);
    case BEZOAR_ITERATE:
        return iterate(scout, a, instruction->is_async);
    default:
        return scout_stop(scout, bezoar_opcode_name(instruction->opcode));
    }
}

PyObject *perform(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands)
{
    bool was_armed = guard_arm(scout->guard, true);
    guard_allow(scout->guard, USUAL_ALLOWANCE);
    PyObject *result = operate(scout, instruction, operands);
    guard_arm(scout->guard, was_armed);
    return result;
}
