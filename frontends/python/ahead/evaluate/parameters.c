// From a call's operands to its arguments, and from those to a function's parameters.
#include "frontends/python/ahead/evaluate/evaluate.h"

static void add_uncounted(Scout *scout, Arguments *gathered, PyObject *blocker, PyObject *source)
{
    gathered->more =
        unknown_result(scout, gathered->more ? gathered->more : blocker, ARGUMENTS(gathered->more, source));
}

static PyObject *add_starred(Scout *scout, Arguments *gathered, GPtrArray *items, PyObject *iterable)
{
    // A call that is under way has used up an iterator.
    if (scout->descending && !PyTuple_CheckExact(iterable) && !PyList_CheckExact(iterable))
        iterable = is_unknown(iterable) ? iterable : unknown_because(scout, "*", NULL);
    PyObject *list = is_unknown(iterable) ? iterable : list_of(scout, iterable);
    PyObject *contents = list ? overlay_contents(scout, list) : NULL;
    if (!contents)
        return NULL;
    if (is_unknown(contents) || gathered->more)
        add_uncounted(scout, gathered, contents, list);
    for (Py_ssize_t i = 0; !gathered->more && i < PyList_GET_SIZE(contents); i++)
        g_ptr_array_add(items, overlay_identity(scout, PyList_GET_ITEM(contents, i)));
    return Py_None;
}

static PyObject *add_keyword(Scout *scout, Arguments *gathered, PyObject *name, PyObject *value)
{
    if (!gathered->keywords && !(gathered->keywords = overlay_own(scout, PyDict_New())))
        return NULL;
    if (!PyUnicode_CheckExact(name) || PyDict_GetItem(gathered->keywords, name))
        return scout_raise(scout, PyExc_TypeError);
    return PyDict_SetItem(gathered->keywords, name, overlay_identity(scout, value)) == 0 ? Py_None
                                                                                         : scout_need(scout, NULL);
}

static PyObject *add_mapping(Scout *scout, Arguments *gathered, PyObject *mapping)
{
    if (!is_unknown(mapping) && !PyDict_CheckExact(mapping) &&
        !(mapping = invoke(scout, (PyObject *)&PyDict_Type, ARGUMENTS(mapping))))
        return NULL;
    PyObject *contents = overlay_contents(scout, mapping), *name, *value;
    if (is_unknown(contents))
        add_uncounted(scout, gathered, contents, mapping);
    for (Py_ssize_t at = 0; !is_unknown(contents) && PyDict_Next(contents, &at, &name, &value);)
        if (!add_keyword(scout, gathered, name, value))
            return NULL;
    return Py_None;
}

PyObject *gather_arguments(Scout *scout, const BezoarInstruction *call, PyObject *const *operands, Arguments *gathered)
{
    *gathered = (Arguments){.items = (PyObject **)operands + 1, .count = call->operand_count - 1};
    if (bezoar_is_plain(call))
        return Py_None;
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    PyObject *outcome = Py_None;
    for (uint32_t i = 1; outcome && i < call->operand_count; i++) {
        const BezoarOperand *operand = &call->operands[i];
        if (operand->passing == BEZOAR_STAR)
            outcome = add_starred(scout, gathered, items, operands[i]);
        else if (operand->passing == BEZOAR_DOUBLE_STAR)
            outcome = add_mapping(scout, gathered, operands[i]);
        else if (operand->keyword)
            outcome = add_keyword(scout, gathered, operand->keyword, operands[i]);
        else if (gathered->more)
            add_uncounted(scout, gathered, NULL, operands[i]);
        else
            g_ptr_array_add(items, operands[i]);
    }
    gathered->items = (PyObject **)items->pdata;
    gathered->count = items->len;
    *gathered = arguments_with(scout, NULL, gathered);
    return outcome;
}

static Cell *parameter(Scout *scout, Activation *activation, uint32_t index)
{
    return variable_cell(scout, activation, g_ptr_array_index(activation->scope->variables, index));
}

static PyObject *name_at(const BezoarScope *scope, uint32_t index)
{
    return ((BezoarVariable *)g_ptr_array_index(scope->variables, index))->name;
}

static PyObject *bind_keywords(Scout *scout, Activation *activation, PyObject *keywords, PyObject *rest)
{
    const BezoarScope *scope = activation->scope;
    uint32_t named = scope->positional_count + scope->keyword_only_count;
    PyObject *name, *value;
    for (Py_ssize_t at = 0; keywords && PyDict_Next(keywords, &at, &name, &value);) {
        uint32_t index = scope->positional_only_count;
        while (index < named && PyUnicode_Compare(name_at(scope, index), name) != 0)
            index++;
        if (index < named ? parameter(scout, activation, index)->value != NULL : !rest)
            return scout_raise(scout, PyExc_TypeError);
        if (index < named)
            parameter(scout, activation, index)->value = value;
        else if (PyDict_SetItem(rest, name, value) < 0)
            return scout_need(scout, NULL);
    }
    return Py_None;
}

static PyObject *default_of(const BezoarScope *scope, uint32_t index, PyObject *defaults, PyObject *keyword_defaults)
{
    if (index >= scope->positional_count)
        return keyword_defaults ? PyDict_GetItem(keyword_defaults, name_at(scope, index)) : NULL;
    Py_ssize_t from_end = scope->positional_count - index;
    return defaults && from_end <= PyTuple_GET_SIZE(defaults)
               ? PyTuple_GET_ITEM(defaults, PyTuple_GET_SIZE(defaults) - from_end)
               : NULL;
}

PyObject *bind_parameters(Scout *scout, Activation *activation, const Arguments *arguments, PyObject *defaults,
                          PyObject *keyword_defaults)
{
    const BezoarScope *scope = activation->scope;
    uint32_t named = scope->positional_count + scope->keyword_only_count;
    size_t taken = MIN(arguments->count, scope->positional_count);
    if (taken < arguments->count && !scope->has_star)
        return scout_raise(scout, PyExc_TypeError);
    for (uint32_t i = 0; i < taken; i++)
        parameter(scout, activation, i)->value = arguments->items[i];

    PyObject *more = arguments->more ? unknown_new(scout, cause_of(arguments->more), arguments) : NULL;
    PyObject *rest = scope->has_double_star ? overlay_own(scout, PyDict_New()) : NULL;
    if (scope->has_star)
        parameter(scout, activation, named)->value =
            more ? more
                 : arguments_tuple(scout,
                                   &(Arguments){.items = arguments->items + taken, .count = arguments->count - taken});
    if (rest)
        parameter(scout, activation, named + scope->has_star)->value = more ? more : rest;
    if (scout_has_stopped(scout) || !bind_keywords(scout, activation, arguments->keywords, rest))
        return NULL;

    for (uint32_t i = taken; i < named; i++) {
        Cell *cell = parameter(scout, activation, i);
        if (!cell->value)
            cell->value = more ? more : scout_hold(scout, default_of(scope, i, defaults, keyword_defaults));
        if (!cell->value)
            return scout_raise(scout, PyExc_TypeError);
    }
    return Py_None;
}
