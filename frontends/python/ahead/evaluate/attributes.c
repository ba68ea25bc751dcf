// Attributes, by Python's own rules, with the dicts of instances, classes and modules read through the overlay.
#include "frontends/python/ahead/evaluate/evaluate.h"

#include "frontends/python/calls/opportunistic.h"
#include "frontends/python/objects/plain.h"

static bool is_named(PyObject *name, const char *text)
{
    return PyUnicode_CompareWithASCIIString(name, text) == 0;
}

// Looks along the method resolution order of `type`, from the class after `after` if there is one.
static PyObject *find_in_classes(Scout *scout, PyTypeObject *type, const PyObject *after, PyObject *name)
{
    PyObject *order = scout_hold(scout, type->tp_mro);
    for (Py_ssize_t i = 0; order && i < PyTuple_GET_SIZE(order); i++) {
        PyTypeObject *class = (PyTypeObject *)PyTuple_GET_ITEM(order, i);
        if (after) {
            after = (PyObject *)class == after ? NULL : after;
            continue;
        }
#if PY_VERSION_HEX >= 0x030C0000
        PyObject *dict = scout_need(scout, PyType_GetDict(class));
#else
        PyObject *dict = class->tp_dict;
#endif
        PyObject *found = dict ? overlay_get(scout, dict, name) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

PyObject *class_attribute(Scout *scout, PyTypeObject *type, PyObject *name)
{
    if (scout->classes_written && (type->tp_flags & Py_TPFLAGS_HEAPTYPE))
        return find_in_classes(scout, type, NULL, name);
    return scout_hold(scout, _PyType_Lookup(type, name));
}

static bool is_unusual_method(PyObject *method)
{
    return (PyCallable_Check(method) || Py_TYPE(method)->tp_descr_get) && !Py_IS_TYPE(method, &PyWrapperDescr_Type) &&
           !Py_IS_TYPE(method, &PyMethodDescr_Type);
}

PyObject *followed_method(Scout *scout, PyObject *object, const char *name)
{
    PyTypeObject *type = Py_TYPE(object);
    PyObject *method = type->tp_flags & Py_TPFLAGS_HEAPTYPE ? class_attribute(scout, type, name_of(name)) : NULL;
    if (!method || annotated_from(method) || opportunistic_from(method) || is_token(method))
        return method;
    if (!PyFunction_Check(method)) // such as a `staticmethod`, a `singledispatchmethod` or an object that is callable
        return is_unusual_method(method) && treatment_of(scout, object)->is_users ? method : NULL;
    const Description *description = description_of(scout, method);
    bool is_tried = (description->traits & TRAIT_ASKS) && treatment_of(scout, object)->shape != SHAPE_VALUE;
    return description->behaviour == DOES_FOLLOW || description->behaviour == DOES_STAND_IN || is_tried ? method : NULL;
}

static PyObject *bind_natively(Scout *scout, PyObject *descriptor, PyObject *instance, PyTypeObject *owner)
{
    return overlay_own_parts(scout, Py_TYPE(descriptor)->tp_descr_get(descriptor, instance, (PyObject *)owner));
}

static PyObject *field_of(Scout *scout, PyObject *object, const char *name)
{
    return scout_need(scout, PyObject_GetAttr(object, name_of(name)));
}

// A field or a getter that is written in C.
static PyObject *read_field(Scout *scout, PyObject *descriptor, PyObject *instance, PyTypeObject *owner)
{
    PyObject *name = ((PyDescrObject *)descriptor)->d_name;
    const Treatment *kind = treatment_of(scout, instance);
    if (is_named(name, "__class__"))
        return (PyObject *)Py_TYPE(instance);
    if (is_named(name, "__dict__") && !PyType_Check(instance))
        return attribute_dict(scout, instance);
    bool is_member = Py_IS_TYPE(descriptor, &PyMemberDescr_Type);
    PyObject *slots = is_member ? slot_dict(scout, instance) : NULL;
    if (slots && (PyDescr_TYPE(descriptor)->tp_flags & Py_TPFLAGS_IMMUTABLETYPE) == 0) {
        PyObject *value = overlay_get(scout, slots, name);
        return value ? value : scout_raise(scout, PyExc_AttributeError);
    }
    if (!is_member && kind->shape == SHAPE_OPAQUE)
        return unknown_because(scout, name_text(name), ARGUMENTS(instance));
    PyObject *contents = overlay_contents(scout, instance);
    return is_unknown(contents) ? unknown_result(scout, contents, ARGUMENTS(instance))
                                : bind_natively(scout, descriptor, contents, owner);
}

PyObject *bind_attribute(Scout *scout, PyObject *attribute, PyObject *instance, PyTypeObject *owner)
{
    PyTypeObject *type = Py_TYPE(attribute);
    if (type == &PyFunction_Type || type == &closure_type || type == &PyMethodDescr_Type ||
        type == &PyWrapperDescr_Type)
        return instance ? scout_need(scout, PyMethod_New(attribute, instance)) : attribute;
    if (!type->tp_descr_get)
        return attribute;
    if (type == &PyStaticMethod_Type)
        return field_of(scout, attribute, "__func__");
    if (type == &PyClassMethod_Type) {
        PyObject *function = field_of(scout, attribute, "__func__");
        return function ? scout_need(scout, PyMethod_New(function, (PyObject *)owner)) : NULL;
    }
    if (type == &PyClassMethodDescr_Type || type == &annotated_type || type == &opportunistic_type)
        return scout_need(scout, type->tp_descr_get(attribute, instance, (PyObject *)owner));
    if (type == &PyMemberDescr_Type || type == &PyGetSetDescr_Type)
        return instance ? read_field(scout, attribute, instance, owner) : attribute;
    if (type == &PyProperty_Type)
        return instance ? invoke(scout, field_of(scout, attribute, "fget"), ARGUMENTS(instance)) : attribute;
    PyObject *getter = class_attribute(scout, type, name_of("__get__"));
    return invoke(scout, getter, ARGUMENTS(attribute, instance ? instance : Py_None, (PyObject *)owner));
}

static PyObject *missing(Scout *scout, PyObject *object)
{
    if (treatment_of(scout, object)->is_stand_in && !followed_method(scout, object, "__getattr__"))
        return unknown_because(scout, Py_TYPE(object)->tp_name, NULL);
    return scout_raise(scout, PyExc_AttributeError);
}

PyObject *get_plain_attribute(Scout *scout, PyObject *object, PyObject *name)
{
    PyTypeObject *type = Py_TYPE(object);
    PyObject *shared = class_attribute(scout, type, name);
    const Shadow *shadow = is_scalar(object) ? NULL : shadow_find(scout, object);
    bool is_code = shared && Py_TYPE(shared)->tp_descr_get && !Py_IS_TYPE(shared, &PyMemberDescr_Type);
    if (shadow && shadow->lost.value && !is_code)
        return get_attribute(scout, unknown_new(scout, cause_of(shadow->lost.value), ARGUMENTS(object)), name);

    PyObject *dict = shared && Py_TYPE(shared)->tp_descr_set ? NULL : attribute_dict(scout, object);
    PyObject *own = dict ? overlay_get(scout, dict, name) : NULL;
    if (own && shadow && is_named(name, "id") && has_wrong_id(scout, object))
        return unknown_because(scout, "the random id of a message", NULL);
    if (own && !(may_be_absent(own) && is_code))
        return own;
    return shared ? bind_attribute(scout, shared, object, type) : missing(scout, object);
}

static PyObject *get_class_attribute(Scout *scout, PyTypeObject *class, PyObject *name)
{
    PyObject *meta = class_attribute(scout, Py_TYPE(class), name);
    PyObject *own = meta && Py_TYPE(meta)->tp_descr_set ? NULL : class_attribute(scout, class, name);
    if (own)
        return bind_attribute(scout, own, NULL, class);
    return meta ? bind_attribute(scout, meta, (PyObject *)class, Py_TYPE(class)) : missing(scout, (PyObject *)class);
}

static PyObject *get_inherited(Scout *scout, PyObject *proxy, PyObject *name)
{
    PyObject *after = field_of(scout, proxy, "__thisclass__"), *self = field_of(scout, proxy, "__self__");
    PyTypeObject *start = (PyTypeObject *)field_of(scout, proxy, "__self_class__");
    if (!after || !self || !start || !PyType_Check(start))
        return scout_stop(scout, "super");
    PyObject *found = find_in_classes(scout, start, after, name);
    return found ? bind_attribute(scout, found, self == (PyObject *)start ? NULL : self, start)
                 : scout_raise(scout, PyExc_AttributeError);
}

static PyObject *get_token_attribute(Scout *scout, PyObject *token, PyObject *name)
{
    if (is_unknown(token)) {
        Unknown *attribute = (Unknown *)unknown_pure(scout, token, ARGUMENTS(token));
        attribute->attribute = name;
        return &attribute->ob_base;
    }
    if (Py_IS_TYPE(token, &closure_type) && is_named(name, "__name__"))
        return ((Closure *)token)->scope->name;
    static const char *const METHODS[] = {"send", "throw", "close", "__next__"};
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++)
        if (PyIter_Check(token) && is_named(name, METHODS[i])) {
            PyObject *method = library_function(scout, METHODS[i]);
            return method ? scout_need(scout, PyMethod_New(method, token)) : NULL;
        }
    return unknown_because(scout, name_text(name), NULL);
}

static bool is_wrapper_of(const PyObject *descriptor, void *function)
{
    return descriptor && descriptor->ob_type == &PyWrapperDescr_Type &&
           ((PyWrapperDescrObject *)descriptor)->d_wrapped == function;
}

static PyObject *get_without_fallback(Scout *scout, PyObject *object, PyObject *name)
{
    PyTypeObject *type = Py_TYPE(object);
    if (type->tp_getattro == PyObject_GenericGetAttr)
        return get_plain_attribute(scout, object, name);
    PyObject *getter = class_attribute(scout, type, name_of("__getattribute__"));
    if (is_wrapper_of(getter, (void *)PyObject_GenericGetAttr))
        return get_plain_attribute(scout, object, name);
    if (is_wrapper_of(getter, (void *)PyType_Type.tp_getattro))
        return get_class_attribute(scout, (PyTypeObject *)object, name);
    if (followed_method(scout, object, "__getattribute__"))
        return invoke(scout, getter, ARGUMENTS(object, name));
    const Treatment *kind = treatment_of(scout, object);
    if (kind->shape == SHAPE_VALUE && !kind->is_users)
        return library_result(scout, PyObject_GetAttr(object, name), ARGUMENTS(object));
    return unknown_because(scout, type->tp_name, ARGUMENTS(object));
}

PyObject *get_attribute(Scout *scout, PyObject *object, PyObject *name)
{
    if (!is_scalar(object) && !(object = twin_of(scout, object)))
        return NULL;
    if (is_token(object))
        return get_token_attribute(scout, object, name);
    if (Py_IS_TYPE(object, &PySuper_Type))
        return get_inherited(scout, object, name);
    if (PyModule_Check(object)) { // a name that is missing may be made on demand
        PyObject *value = overlay_get(scout, PyModule_GetDict(object), name);
        if (is_lazy_import(value))
            return run_unknown_code(scout, "a lazy import", &(Arguments){0});
        return value                        ? value
               : is_named(name, "__dict__") ? PyModule_GetDict(object)
                                            : unknown_because(scout, name_text(name), NULL);
    }
    PyObject *value = get_without_fallback(scout, object, name);
    if (value || scout->flow != FLOW_RAISE || !PyErr_GivenExceptionMatches(scout->carried, PyExc_AttributeError))
        return value;
    PyObject *fallback = class_attribute(scout, Py_TYPE(object), name_of("__getattr__"));
    bool is_borrowed = fallback && Py_IS_TYPE(fallback, &PyMethodDescr_Type); // as in `__getattr__ = dict.get`
    if (is_borrowed || followed_method(scout, object, "__getattr__"))
        return invoke_special(scout, object, "__getattr__", ARGUMENTS(name));
    return fallback ? unknown_because(scout, name_text(name), ARGUMENTS(object)) : NULL;
}

static PyObject *set_through(Scout *scout, PyObject *descriptor, PyObject *object, PyObject *name, PyObject *value)
{
    PyObject *slots = Py_IS_TYPE(descriptor, &PyMemberDescr_Type) ? slot_dict(scout, object) : NULL;
    if (slots) {
        overlay_note_write(scout, object, name, NULL);
        return overlay_set(scout, slots, name, value) ? Py_None : NULL;
    }
    const Arguments *arguments = value ? ARGUMENTS(object, value) : ARGUMENTS(object);
    if (Py_IS_TYPE(descriptor, &PyProperty_Type))
        return invoke(scout, field_of(scout, descriptor, value ? "fset" : "fdel"), arguments);
    if (PyFunction_Check(object)) // its code or its defaults
        return stop_or_give_up(scout, name_text(name));
    if (PyExceptionInstance_Check(object))
        return Py_None;
    return invoke_special(scout, descriptor, value ? "__set__" : "__delete__", arguments);
}

PyObject *set_plain_attribute(Scout *scout, PyObject *object, PyObject *name, PyObject *value)
{
    PyObject *shared = class_attribute(scout, Py_TYPE(object), name);
    if (shared && Py_TYPE(shared)->tp_descr_set)
        return set_through(scout, shared, object, name, value);
    PyObject *dict = attribute_dict(scout, object);
    if (!dict)
        return scout_raise(scout, PyExc_AttributeError);
    scout->classes_written |= PyType_Check(object);
    release_value(scout, overlay_get(scout, dict, name));
    return overlay_set(scout, dict, name, value) ? Py_None : NULL;
}

PyObject *set_attribute(Scout *scout, PyObject *object, PyObject *name, PyObject *value)
{
    if (!(object = twin_of(scout, object)))
        return NULL;
    if (is_token(object))
        return is_unknown(object) ? set_attribute_of_unknown(scout, object, name, value) : Py_None;
    // Any call might depend on a library's settings, but a program may well set one again before each call.
    if ((PyModule_Check(object) || PyType_Check(object)) && scout_ask(scout, "is_users", object) != Py_True) {
        PyObject *former = PyModule_Check(object) ? overlay_get(scout, PyModule_GetDict(object), name) : NULL;
        return former && value && are_equal(former, value) ? Py_None : stop_or_give_up(scout, name_text(name));
    }
    const char *hook = value ? "__setattr__" : "__delattr__";
    PyObject *setter = class_attribute(scout, Py_TYPE(object), name_of(hook));
    if (is_wrapper_of(setter, (void *)PyObject_GenericSetAttr) ||
        is_wrapper_of(setter, (void *)PyType_Type.tp_setattro))
        return set_plain_attribute(scout, object, name, value);
    return invoke_special(scout, object, hook, value ? ARGUMENTS(name, value) : ARGUMENTS(name));
}
