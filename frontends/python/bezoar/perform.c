// Bezoar's operations on real objects, with CPython's errors.
#include "frontends/python/bezoar/bezoar.h"

#include "frontends/python/module.h"

static PyObject *none_unless_failed(int status)
{
    return status < 0 ? NULL : Py_NewRef(Py_None);
}

static bool is_iterable(PyObject *object)
{
    return Py_TYPE(object)->tp_iter || PySequence_Check(object);
}

static PyObject *spread(PyObject *iterable)
{
    if (is_iterable(iterable))
        return PySequence_Tuple(iterable);
    return PyErr_Format(PyExc_TypeError, "Value after * must be an iterable, not %.200s", Py_TYPE(iterable)->tp_name);
}

static bool is_mapping(PyObject *object)
{
    return PyDict_Check(object) || PyObject_HasAttrString(object, "keys");
}

static int merge(PyObject *dict, PyObject *mapping)
{
    if (is_mapping(mapping))
        return PyDict_Update(dict, mapping);
    PyErr_Format(PyExc_TypeError, "'%.200s' object is not a mapping", Py_TYPE(mapping)->tp_name);
    return -1;
}

static PyObject *spread_mapping(PyObject *mapping)
{
    PyObject *dict = PyDict_New();
    if (dict && merge(dict, mapping) < 0)
        Py_CLEAR(dict);
    return dict;
}

static int extend(PyObject *list, PyObject *iterable)
{
    PyObject *items = spread(iterable);
    int status = items ? PyList_SetSlice(list, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, items) : -1;
    Py_XDECREF(items);
    return status;
}

// The plain and starred operands from `first` on.
static PyObject *build_list(const BezoarInstruction *instruction, PyObject *const *operands, uint32_t first)
{
    PyObject *list = PyList_New(0);
    for (uint32_t i = first; list && i < instruction->operand_count; i++) {
        BezoarPassing passing = instruction->operands[i].passing;
        if ((passing == BEZOAR_PLAIN && PyList_Append(list, operands[i]) < 0) ||
            (passing == BEZOAR_STAR && extend(list, operands[i]) < 0))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *build_tuple(const BezoarInstruction *instruction, PyObject *const *operands, uint32_t first)
{
    PyObject *list = build_list(instruction, operands, first);
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

static int update_set(PyObject *set, PyObject *iterable)
{
    PyObject *none = PyObject_CallMethod(set, "update", "(O)", iterable);
    Py_XDECREF(none);
    return none ? 0 : -1;
}

static PyObject *build_set(const BezoarInstruction *instruction, PyObject *const *operands)
{
    PyObject *set = PySet_New(NULL);
    for (uint32_t i = 0; set && i < instruction->operand_count; i++) {
        bool plain = instruction->operands[i].passing == BEZOAR_PLAIN;
        if ((plain ? PySet_Add(set, operands[i]) : update_set(set, operands[i])) < 0)
            Py_CLEAR(set);
    }
    return set;
}

static PyObject *build_dict(const BezoarInstruction *instruction, PyObject *const *operands)
{
    PyObject *dict = PyDict_New();
    for (uint32_t i = 0; dict && i < instruction->operand_count;) {
        bool plain = instruction->operands[i].passing == BEZOAR_PLAIN;
        if ((plain ? PyDict_SetItem(dict, operands[i], operands[i + 1]) : merge(dict, operands[i])) < 0)
            Py_CLEAR(dict);
        i += plain ? 2 : 1;
    }
    return dict;
}

// Has CPython raise its own error for `call`, in which the argument `x` is such that `f` is never reached: the wording
// differs between versions. Returns false.
static bool refuse_call(const char *call, PyObject *f, PyObject *x)
{
    PyObject *names = Py_BuildValue("{sOsO}", "f", f, "x", x);
    if (names)
        Py_XDECREF(PyRun_String(call, Py_eval_input, names, names));
    Py_XDECREF(names);
    PyObject *exception = exception_take();
    if (!exception)
        return PyErr_BadArgument();
    PyException_SetTraceback(exception, Py_None);
    exception_restore(exception);
    return false;
}

static bool add_keyword(PyObject *callee, PyObject *keywords, PyObject *name, PyObject *value)
{
    int present = PyDict_Contains(keywords, name);
    if (present > 0)
        return refuse_call("f(**{x: 1}, **{x: 2})", callee, name);
    return present == 0 && PyDict_SetItem(keywords, name, value) == 0;
}

static bool add_keywords(PyObject *callee, PyObject *keywords, PyObject *mapping)
{
    if (!is_mapping(mapping))
        return refuse_call("f(**x)", callee, mapping);
    PyObject *dict = spread_mapping(mapping);
    PyObject *name, *value;
    bool ok = dict;
    for (Py_ssize_t at = 0; ok && PyDict_Next(dict, &at, &name, &value);)
        ok = add_keyword(callee, keywords, name, value);
    Py_XDECREF(dict);
    return ok;
}

// Whether all of a call's positional arguments are one `*x`.
static bool has_lone_star(const BezoarInstruction *call)
{
    uint32_t count = 0;
    for (uint32_t i = 1; i < call->operand_count; i++)
        count += call->operands[i].passing == BEZOAR_PLAIN || call->operands[i].passing == BEZOAR_STAR;
    return count == 1 && call->operands[1].passing == BEZOAR_STAR;
}

bool bezoar_arguments(const BezoarInstruction *call, PyObject *const *operands, PyObject **positional,
                      PyObject **keywords)
{
    *keywords = NULL;
    *positional = NULL;
    if (has_lone_star(call) && !is_iterable(operands[1]))
        return refuse_call("f(*x)", operands[0], operands[1]);
    *positional = build_tuple(call, operands, 1);
    bool ok = *positional;
    for (uint32_t i = 1; ok && i < call->operand_count; i++) {
        const BezoarOperand *operand = &call->operands[i];
        if (operand->passing != BEZOAR_KEYWORD && operand->passing != BEZOAR_DOUBLE_STAR)
            continue;
        if (!*keywords)
            *keywords = PyDict_New();
        ok = *keywords && (operand->keyword ? add_keyword(operands[0], *keywords, operand->keyword, operands[i])
                                            : add_keywords(operands[0], *keywords, operands[i]));
    }
    if (!ok) {
        Py_CLEAR(*positional);
        Py_CLEAR(*keywords);
    }
    return ok;
}

bool bezoar_is_plain(const BezoarInstruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].passing != BEZOAR_PLAIN)
            return false;
    return true;
}

uint32_t bezoar_keyword_operand(const BezoarInstruction *call, const char *keyword)
{
    for (uint32_t i = 1; i < call->operand_count; i++)
        if (call->operands[i].keyword && PyUnicode_CompareWithASCIIString(call->operands[i].keyword, keyword) == 0)
            return i;
    return 0;
}

static PyObject *call(const BezoarInstruction *instruction, PyObject *const *operands)
{
    if (bezoar_is_plain(instruction))
        return PyObject_Vectorcall(operands[0], operands + 1, instruction->operand_count - 1, NULL);
    PyObject *positional, *keywords;
    if (!bezoar_arguments(instruction, operands, &positional, &keywords))
        return NULL;
    PyObject *result = PyObject_Call(operands[0], positional, keywords);
    Py_DECREF(positional);
    Py_XDECREF(keywords);
    return result;
}

bool bezoar_collect(uint32_t count, PyObject *const *operands)
{
    if (count == 3)
        return PyDict_SetItem(operands[0], operands[1], operands[2]) == 0;
    return (PyList_Check(operands[0]) ? PyList_Append : PySet_Add)(operands[0], operands[1]) == 0;
}

PyObject *bezoar_take(PyObject *iterable, Py_ssize_t most)
{
    if (!is_iterable(iterable))
        return PyErr_Format(PyExc_TypeError, "cannot unpack non-iterable %.200s object", Py_TYPE(iterable)->tp_name);
    PyObject *iterator = PyObject_GetIter(iterable);
    PyObject *items = iterator ? PyList_New(0) : NULL;
    PyObject *item;
    while (items && PyList_GET_SIZE(items) < most && (item = PyIter_Next(iterator))) {
        if (PyList_Append(items, item) < 0)
            Py_CLEAR(items);
        Py_DECREF(item);
    }
    Py_XDECREF(iterator);
    if (PyErr_Occurred())
        Py_CLEAR(items);
    return items;
}

// Replaces the items that a starred target takes by one list of them.
static int gather(PyObject *items, Py_ssize_t from, Py_ssize_t to)
{
    PyObject *middle = Py_BuildValue("[N]", PyList_GetSlice(items, from, to));
    int status = middle ? PyList_SetSlice(items, from, to, middle) : -1;
    Py_XDECREF(middle);
    return status;
}

static void report_too_many(PyObject *source, int count)
{
    bool is_sized = PyList_CheckExact(source) || PyTuple_CheckExact(source) || PyDict_CheckExact(source);
    if (PY_VERSION_HEX >= 0x030E0000 && is_sized)
        PyErr_Format(PyExc_ValueError, "too many values to unpack (expected %d, got %zd)", count,
                     PyObject_Size(source));
    else
        PyErr_Format(PyExc_ValueError, "too many values to unpack (expected %d)", count);
}

static PyObject *unpack(PyObject *source, int count, int star)
{
    bool starred = star >= 0;
    if (!starred && PyTuple_CheckExact(source) && PyTuple_GET_SIZE(source) == count)
        return Py_NewRef(source);
    PyObject *items = bezoar_take(source, starred ? PY_SSIZE_T_MAX : count + 1);
    if (!items)
        return NULL;
    Py_ssize_t size = PyList_GET_SIZE(items);
    PyObject *result = NULL;
    if (size < count - starred)
        PyErr_Format(PyExc_ValueError, "not enough values to unpack (expected %s%d, got %zd)",
                     starred ? "at least " : "", count - starred, size);
    else if (!starred && size > count)
        report_too_many(source, count);
    else if (!starred || gather(items, star, size - (count - star - 1)) == 0)
        result = PyList_AsTuple(items);
    Py_DECREF(items);
    return result;
}

static PyObject *format(PyObject *value, int conversion, PyObject *specification)
{
    PyObject *converted = conversion == 's'   ? PyObject_Str(value)
                          : conversion == 'r' ? PyObject_Repr(value)
                          : conversion == 'a' ? PyObject_ASCII(value)
                                              : Py_NewRef(value);
    PyObject *text = converted ? PyObject_Format(converted, specification) : NULL;
    Py_XDECREF(converted);
    return text;
}

static PyObject *join(const BezoarInstruction *instruction, PyObject *const *operands)
{
    PyObject *nothing = PyUnicode_New(0, 0);
    PyObject *parts = nothing ? build_list(instruction, operands, 0) : NULL;
    PyObject *text = parts ? PyUnicode_Join(nothing, parts) : NULL;
    Py_XDECREF(parts);
    Py_XDECREF(nothing);
    return text;
}

PyObject *bezoar_perform(const BezoarInstruction *instruction, PyObject *const *operands)
{
    PyObject *a = instruction->operand_count > 0 ? operands[0] : NULL;
    PyObject *b = instruction->operand_count > 1 ? operands[1] : NULL;
    switch (instruction->opcode) {
    case BEZOAR_CONSTANT:
        return Py_NewRef(instruction->constant);
    case BEZOAR_OPERATOR:
        return operator_apply(instruction->number, a, b);
    case BEZOAR_TRUTH:
        return operator_truth(a);
    case BEZOAR_GET_ATTRIBUTE:
        return PyObject_GetAttr(a, instruction->constant);
    case BEZOAR_SET_ATTRIBUTE:
    case BEZOAR_DELETE_ATTRIBUTE:
        return none_unless_failed(PyObject_SetAttr(a, instruction->constant, b));
    case BEZOAR_GET_ITEM:
        return PyObject_GetItem(a, b);
    case BEZOAR_SET_ITEM:
        return none_unless_failed(PyObject_SetItem(a, b, operands[2]));
    case BEZOAR_DELETE_ITEM:
        return none_unless_failed(PyObject_DelItem(a, b));
    case BEZOAR_SLICE:
        return PySlice_New(a, b, operands[2]);
    case BEZOAR_CALL:
        return call(instruction, operands);
    case BEZOAR_TUPLE:
        return build_tuple(instruction, operands, 0);
    case BEZOAR_LIST:
        return build_list(instruction, operands, 0);
    case BEZOAR_SET:
        return build_set(instruction, operands);
    case BEZOAR_DICT:
        return build_dict(instruction, operands);
    case BEZOAR_SPREAD:
        return spread(a);
    case BEZOAR_SPREAD_MAPPING:
        return spread_mapping(a);
    case BEZOAR_COLLECT:
        return bezoar_collect(instruction->operand_count, operands) ? Py_NewRef(Py_None) : NULL;
    case BEZOAR_UNPACK:
        return unpack(a, instruction->number, instruction->star);
    case BEZOAR_ELEMENT:
        return Py_XNewRef(PyTuple_GetItem(a, instruction->number));
    case BEZOAR_FORMAT:
        return format(a, instruction->number, b);
    case BEZOAR_JOIN:
        return join(instruction, operands);
    case BEZOAR_ITERATE:
        return instruction->is_async ? PyObject_GetAIter(a) : PyObject_GetIter(a);
    default:
        return PyErr_Format(PyExc_SystemError, "'%s' needs a frame", bezoar_opcode_name(instruction->opcode));
    }
}
