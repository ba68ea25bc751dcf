// Variables and imports.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/layout.h"
#include "frontends/python/objects/plain.h"

Cell *variable_cell(Scout *scout, Activation *activation, const BezoarVariable *variable)
{
    while (activation->scope != variable->owner && activation->outer)
        activation = activation->outer;
    if (activation->scope != variable->owner) {
        PyObject *cell = activation->function ? layout_free_variable(activation->function, variable->name) : NULL;
        return cell ? overlay_cell(scout, cell) : NULL;
    }
    Cell **cell = &activation->variables[variable->index];
    if (!*cell) {
        *cell = ARENA_NEW(scout->arena, Cell, 1);
        (*cell)->born = activation->born;
    }
    return *cell;
}

PyObject *load_variable(Scout *scout, const BezoarVariable *variable)
{
    PyObject *value;
    if (variable->storage == BEZOAR_LOCAL) {
        const Cell *cell = variable_cell(scout, scout->activation, variable);
        value = cell ? cell->value : scout_stop(scout, name_text(variable->name));
    } else {
        value = overlay_get(scout, scout->activation->globals, variable->name);
        if (!value)
            value = scout_hold(scout, PyDict_GetItem(PyEval_GetBuiltins(), variable->name));
        if (is_lazy_import(value))
            return run_unknown_code(scout, "a lazy import", &(Arguments){0});
    }
    return value ? value
                 : scout_raise(scout, variable->storage == BEZOAR_LOCAL ? PyExc_UnboundLocalError : PyExc_NameError);
}

void release_value(Scout *scout, PyObject *value)
{
    // A file is flushed then, and a `__del__` may do anything.
    if (value && !scout->read_barrier && Py_TYPE(value)->tp_finalize)
        scout_pass_effect(scout, scout_cause(scout, WAIT_EFFECT, Py_TYPE(value)->tp_name), false);
}

PyObject *store_variable(Scout *scout, const BezoarVariable *variable, PyObject *value)
{
    Activation *activation = scout->activation;
    if (variable->storage != BEZOAR_LOCAL) {
        release_value(scout, overlay_get(scout, activation->globals, variable->name));
        return overlay_set(scout, activation->globals, variable->name, value) ? Py_None : NULL;
    }
    Cell *cell = variable_cell(scout, activation, variable);
    if (!cell)
        return scout_stop(scout, name_text(variable->name));
    release_value(scout, cell->value);
    if (cell->is_real && cell->value != value) {
        const Shadow *shadow = (Shadow *)((char *)cell - offsetof(Shadow, held));
        overlay_note_write(scout, shadow->object, variable->name, NULL);
    }
    cell_set(scout, cell, value);
    return Py_None;
}

// Only a module that is loaded already is known: loading one runs its code.
PyObject *run_import(Scout *scout, const BezoarInstruction *instruction)
{
    PyObject *operand = read_operand(scout, instruction, 0);
    if (instruction->opcode == BEZOAR_IMPORT_FROM)
        return get_attribute(scout, operand, instruction->constant);
    PyObject *module = scout_need(scout, package_call(LIBRARY_MODULE, "loaded_module", "(OOiO)", instruction->constant,
                                                      scout->activation->globals, instruction->number, operand));
    if (module != Py_None)
        return module;
    g_autofree char *name = g_strconcat("import ", name_text(instruction->constant), NULL);
    return run_unknown_code(scout, name, &(Arguments){0});
}
