// Instances of the classes that the scout follows.
#include "frontends/python/ahead/evaluate/evaluate.h"

#include "frontends/python/ahead/evaluate/frames.h"

PyObject *allocate_instance(Scout *scout, PyTypeObject *class, const Arguments *arguments)
{
    const Treatment *kind = treatment_of_type(scout, class);
    const PyTypeObject *base = class;
    while ((base->tp_flags & Py_TPFLAGS_HEAPTYPE) && !(base->tp_flags & Py_TPFLAGS_IMMUTABLETYPE) && base->tp_base)
        base = base->tp_base;
    bool is_exception = kind->shape == SHAPE_EXCEPTION;
    bool is_container = is_changeable(kind->shape) && (base == &PyList_Type || base == &PyDict_Type);
    if (class->tp_finalize || (base != &PyBaseObject_Type && !is_exception && !is_container)) // a `__del__` would run
        return run_unknown_code(scout, class->tp_name, arguments);

    PyObject *given = arguments_tuple(scout, is_exception ? arguments : &(Arguments){0});
    newfunc allocate = is_exception ? ((PyTypeObject *)PyExc_BaseException)->tp_new : base->tp_new;
    PyObject *instance = given ? overlay_own_parts(scout, allocate(class, given, NULL)) : NULL;
    PyObject *dict = instance ? attribute_dict(scout, instance) : NULL;
    if (dict)
        overlay_own(scout, Py_NewRef(dict));
    return instance;
}

PyObject *construct(Scout *scout, PyTypeObject *class, const Arguments *arguments)
{
    if (scout->descending && !treatment_of_type(scout, class)->is_stand_in)
        return frames_finish_construction(scout, class);
    PyObject *self = (PyObject *)class;
    PyObject *meta_call = class_attribute(scout, Py_TYPE(class), name_of("__call__"));
    if (!meta_call || !Py_IS_TYPE(meta_call, &PyWrapperDescr_Type))
        return invoke_special(scout, self, "__call__", arguments);

    PyObject *allocate = class_attribute(scout, class, name_of("__new__"));
    Arguments with_class = arguments_with(scout, self, arguments);
    PyObject *instance = !allocate || PyCFunction_Check(allocate)
                             ? allocate_instance(scout, class, arguments)
                             : invoke(scout, bind_attribute(scout, allocate, NULL, class), &with_class);
    if (!instance || !PyObject_TypeCheck(instance, class))
        return instance;
    return invoke_special(scout, instance, "__init__", arguments) ? instance : NULL;
}
