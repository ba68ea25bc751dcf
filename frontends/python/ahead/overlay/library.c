#include "frontends/python/ahead/overlay/library.h"

#include "frontends/python/ahead/overlay/values.h"
#include "frontends/python/module.h"

static PyObject *unless_none(PyObject *object)
{
    return object == Py_None ? NULL : object;
}

const Treatment *treatment_of_type(Scout *scout, PyTypeObject *type)
{
    Treatment *kind = g_hash_table_lookup(scout->treatments, type);
    if (kind)
        return kind;
    kind = ARENA_NEW(scout->arena, Treatment, 1);
    *kind = (Treatment){.is_active = true};
    g_hash_table_insert(scout->treatments, scout_hold(scout, (PyObject *)type), kind);

    PyObject *answer = scout_ask(scout, "kind_of", (PyObject *)type);
    int shape, depth, is_active, is_users, is_stand_in, has_slots, is_transparent;
    PyObject *twin;
    if (answer && PyArg_ParseTuple(answer, "iipppppO", &shape, &depth, &is_active, &is_users, &is_stand_in, &has_slots,
                                   &is_transparent, &twin))
        *kind =
            (Treatment){shape, depth, is_active, is_users, is_stand_in, has_slots, is_transparent, unless_none(twin)};
    else if (answer)
        scout_need(scout, NULL);
    return kind;
}

const Treatment *treatment_of(Scout *scout, PyObject *object)
{
    static const Treatment SCALAR = {.shape = SHAPE_VALUE, .depth = DEPTH_READS},
                           LIST = {.shape = SHAPE_LIST, .depth = DEPTH_READS},
                           DICT = {.shape = SHAPE_DICT, .depth = DEPTH_READS},
                           TUPLE = {.shape = SHAPE_TUPLE, .depth = DEPTH_READS};
    return is_scalar(object)            ? &SCALAR
           : PyList_CheckExact(object)  ? &LIST
           : PyDict_CheckExact(object)  ? &DICT
           : PyTuple_CheckExact(object) ? &TUPLE
                                        : treatment_of_type(scout, Py_TYPE(object));
}

const Description *description_of(Scout *scout, PyObject *callable)
{
    Description *description = g_hash_table_lookup(scout->descriptions, callable);
    if (description)
        return description;
    description = ARENA_NEW(scout->arena, Description, 1);
    description->name = Py_TYPE(callable)->tp_name;
    g_hash_table_insert(scout->descriptions, scout_hold(scout, callable), description);

    PyObject *answer = scout_ask(scout, "description_of", callable);
    int behaviour, depth, traits;
    PyObject *native, *stand_in, *twin, *package;
    const char *name;
    if (answer &&
        PyArg_ParseTuple(answer, "iiiOOOOs", &behaviour, &depth, &traits, &native, &stand_in, &twin, &package, &name))
        *description = (Description){behaviour,
                                     depth,
                                     traits,
                                     native == Py_None ? callable : native,
                                     unless_none(stand_in),
                                     unless_none(twin),
                                     unless_none(package),
                                     name};
    else if (answer)
        scout_need(scout, NULL);
    return description;
}

PyObject *library_function(Scout *scout, const char *name)
{
    return scout_ask(scout, "function_named", name_of(name));
}

const char *stand_in_name(Scout *scout)
{
    const Activation *activation = scout->activation;
    while (activation->caller && activation->caller->is_library)
        activation = activation->caller;
    if (activation->replaces)
        return description_of(scout, activation->replaces)->name;
    const PyCodeObject *code = (PyCodeObject *)activation->scope->code;
    return name_text(code ? code->co_qualname : activation->scope->name);
}

MethodUse method_use(Scout *scout, PyObject *name)
{
    static PyObject *uses;
    if (!uses && !(uses = package_attribute(LIBRARY_MODULE, "METHOD_USES"))) {
        scout_need(scout, NULL);
        return METHOD_UNKNOWN;
    }
    PyObject *use = PyDict_GetItem(uses, name);
    return use ? (MethodUse)PyLong_AsLong(use) : METHOD_UNKNOWN;
}
