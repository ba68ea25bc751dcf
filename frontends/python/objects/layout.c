#define Py_BUILD_CORE_MODULE
#include "frontends/python/objects/layout.h"

#if PY_VERSION_HEX < 0x03100000 && !defined(Py_GIL_DISABLED) && !defined(Py_STACKREF_DEBUG)

#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <internal/pycore_code.h>
#include <internal/pycore_frame.h>
#include <internal/pycore_interp.h>

#if PY_VERSION_HEX >= 0x030E0000
#include <internal/pycore_interpframe.h>
#define OWNED_BY_C FRAME_OWNED_BY_INTERPRETER
static PyObject *object_of(_PyStackRef reference)
{
    bool is_object = !PyStackRef_IsNull(reference) && !PyStackRef_IsTaggedInt(reference);
    return is_object ? PyStackRef_AsPyObjectBorrow(reference) : NULL;
}
#else
#define OWNED_BY_C FRAME_OWNED_BY_CSTACK
#define object_of(reference) ((PyObject *)(reference))
#endif

bool layout_is_known(void)
{
    return Py_Version >> 16 == PY_VERSION_HEX >> 16;
}

FrameEntry layout_entry(PyFrameObject *frame, PyFrameObject *caller)
{
    const _PyInterpreterFrame *previous = frame->f_frame->previous;
#if PY_VERSION_HEX >= 0x030C0000
    if (previous == caller->f_frame)
        return ENTERED_DIRECTLY;
    bool from_c = previous->owner == OWNED_BY_C && previous->previous == caller->f_frame;
    return from_c ? ENTERED_FROM_C : ENTERED_OTHERWISE;
#else
    if (previous != caller->f_frame)
        return ENTERED_OTHERWISE;
    return frame->f_frame->is_entry ? ENTERED_FROM_C : ENTERED_DIRECTLY;
#endif
}

PyObject *layout_function(PyFrameObject *frame)
{
#if PY_VERSION_HEX >= 0x030C0000
    return object_of(frame->f_frame->f_funcobj);
#else
    return object_of(frame->f_frame->f_func);
#endif
}

bool layout_has_plain_names(PyFrameObject *frame)
{
    return (code_of(frame)->co_flags & CO_OPTIMIZED) || frame->f_frame->f_locals == frame->f_frame->f_globals;
}

static int find_name(const PyCodeObject *code, PyObject *name, int from, int to)
{
    for (int i = from; i < to; i++)
        if (PyUnicode_Compare(PyTuple_GET_ITEM(code->co_localsplusnames, i), name) == 0)
            return i;
    return -1;
}

PyObject *layout_variable(PyFrameObject *frame, PyObject *name, bool *is_cell)
{
    const PyCodeObject *code = code_of(frame);
    int index = find_name(code, name, 0, code->co_nlocalsplus - code->co_nfreevars);
    PyObject *value = index < 0 ? NULL : object_of(frame->f_frame->localsplus[index]);
    *is_cell = value && PyCell_Check(value) && (_PyLocals_GetKind(code->co_localspluskinds, index) & CO_FAST_CELL);
    return value;
}

PyObject *layout_free_variable(PyObject *function, PyObject *name)
{
    const PyCodeObject *code = (PyCodeObject *)PyFunction_GET_CODE(function);
    int first = code->co_nlocalsplus - code->co_nfreevars;
    int index = find_name(code, name, first, code->co_nlocalsplus);
    return index < 0 ? NULL : PyTuple_GET_ITEM(PyFunction_GET_CLOSURE(function), index - first);
}

PyObject *layout_stack_slot(PyFrameObject *frame, int slot)
{
    return object_of(frame->f_frame->localsplus[code_of(frame)->co_nlocalsplus + slot]);
}

PyObject *layout_iterator(PyFrameObject *frame, int slot)
{
    PyObject *source = layout_stack_slot(frame, slot);
#if PY_VERSION_HEX >= 0x030F0000
    _PyStackRef index = frame->f_frame->localsplus[code_of(frame)->co_nlocalsplus + slot + 1];
    if (source && Py_TYPE(source)->_tp_iteritem && PyStackRef_IsTaggedInt(index)) {
        Py_ssize_t position = PyStackRef_UntagInt(index);
        PyObject *iterator = PyObject_GetIter(source);
        PyObject *none = iterator ? PyObject_CallMethod(iterator, "__setstate__", "n", position) : NULL;
        if (!none)
            Py_CLEAR(iterator);
        Py_XDECREF(none);
        return iterator;
    }
#endif
    return Py_XNewRef(source);
}

PyObject *layout_manager(PyFrameObject *frame, int slot)
{
    PyObject *leave = layout_stack_slot(frame, slot);
    if (PY_VERSION_HEX >= 0x030E0000 && layout_stack_slot(frame, slot + 1))
        return layout_stack_slot(frame, slot + 1);
    if (leave && PyMethod_Check(leave))
        return PyMethod_GET_SELF(leave);
    return leave && PyCFunction_Check(leave) ? PyCFunction_GET_SELF(leave) : NULL;
}

PyObject *layout_audit_hooks(void)
{
    return Py_Version == PY_VERSION_HEX ? PyInterpreterState_Get()->audit_hooks : NULL;
}

// No header declares the structs below. Each letter is a field of one word: 'O' an object, 'n' a size, 'i' an int,
// '-' one to pass over, and 'I' an array of indices, as many as the tuple 'R' has items.
static const struct {
    const char *type, *fields;
} hidden_structs[] = {
    {"itertools.batched", "On"},         {"itertools.chain", "OO"},
    {"itertools.combinations", "OIRni"}, {"itertools.combinations_with_replacement", "OIRni"},
    {"itertools.count", "nOO"},          {"itertools.cycle", "OOn"},
    {"itertools.groupby", "OOOOO"},      {"itertools.islice", "Onnnn"},
    {"itertools.pairwise", "OO"},        {"itertools.permutations", "OI-Rni"},
    {"itertools.product", "OIRi"},       {"itertools.repeat", "On"},
    {"itertools.zip_longest", "--O-O"},  {"_io.TextIOWrapper", "-------------On"},
};

typedef union {
    PyObject *object;
    Py_ssize_t size;
    int flag;
    const Py_ssize_t *indices;
} Word;

static PyObject *read_indices(const Py_ssize_t *indices, PyObject *result)
{
    if (!result)
        Py_RETURN_NONE;
    PyObject *tuple = PyTuple_New(PyTuple_GET_SIZE(result));
    for (Py_ssize_t i = 0; tuple && i < PyTuple_GET_SIZE(result); i++)
        PyTuple_SET_ITEM(tuple, i, PyLong_FromSsize_t(indices[i]));
    return tuple;
}

static int is_same(PyObject *object, void *wanted)
{
    return object == wanted;
}

// A word is taken for an object only if the owner tells the collector that it holds that object.
static bool holds_its_objects(PyObject *owner, const Word *words, const char *fields)
{
    for (size_t i = 0; fields[i]; i++)
        if (strchr("OR", fields[i]) && words[i].object && !Py_TYPE(owner)->tp_traverse(owner, is_same, words[i].object))
            return false;
    return true;
}

static PyObject *read_field(const Word *words, const char *fields, size_t index)
{
    switch (fields[index]) {
    case 'O':
        return Py_NewRef(words[index].object ? words[index].object : Py_None);
    case 'n':
        return PyLong_FromSsize_t(words[index].size);
    case 'i':
        return PyBool_FromLong(words[index].flag);
    default:
        return read_indices(words[index].indices, words[strchr(fields, 'R') - fields].object);
    }
}

static PyObject *read_fields(PyObject *object, const char *fields)
{
    const Word *words = (const Word *)(object + 1);
    bool fits = (size_t)Py_TYPE(object)->tp_basicsize >= sizeof(PyObject) + strlen(fields) * sizeof(Word);
    if (!fits || !holds_its_objects(object, words, fields))
        Py_RETURN_NONE;

    PyObject *values = PyList_New(0);
    for (size_t i = 0; values && fields[i]; i++) {
        if (strchr("-R", fields[i]))
            continue;
        PyObject *value = read_field(words, fields, i);
        if (!value || PyList_Append(values, value) < 0)
            Py_CLEAR(values);
        Py_XDECREF(value);
    }
    PyObject *tuple = values ? PyList_AsTuple(values) : NULL;
    Py_XDECREF(values);
    return tuple;
}

// The scanner behind `finditer`: its pattern, its text, and the part of that which it has yet to search.
static PyObject *read_scanner(PyObject *object)
{
    const struct {
        PyObject ob_base;
        PyObject *pattern;
        const char *at, *beginning, *start, *end;
        PyObject *text;
    } *scanner = (const void *)object;
    if (!Py_TYPE(object)->tp_traverse(object, is_same, scanner->pattern) || !scanner->start ||
        !PyUnicode_CheckExact(scanner->text) || PyUnicode_DATA(scanner->text) != scanner->beginning)
        Py_RETURN_NONE;
    Py_ssize_t width = PyUnicode_KIND(scanner->text);
    return Py_BuildValue("(OOnn)", scanner->pattern, scanner->text, (scanner->start - scanner->beginning) / width,
                         (scanner->end - scanner->beginning) / width);
}

PyObject *layout_fields(PyObject *object)
{
    const PyTypeObject *type = Py_TYPE(object);
    if ((type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE) && strcmp(type->tp_name, "_sre.SRE_Scanner") == 0)
        return read_scanner(object);
    for (size_t i = 0; i < Py_ARRAY_LENGTH(hidden_structs); i++)
        if ((type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE) && strcmp(type->tp_name, hidden_structs[i].type) == 0)
            return read_fields(object, hidden_structs[i].fields);
    Py_RETURN_NONE;
}

#else

#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
bool layout_is_known(void) { return false; }
FrameEntry layout_entry(PyFrameObject *frame, PyFrameObject *caller) { Py_UNREACHABLE(); }
PyObject *layout_function(PyFrameObject *frame) { Py_UNREACHABLE(); }
bool layout_has_plain_names(PyFrameObject *frame) { Py_UNREACHABLE(); }
PyObject *layout_variable(PyFrameObject *frame, PyObject *name, bool *is_cell) { Py_UNREACHABLE(); }
PyObject *layout_free_variable(PyObject *function, PyObject *name) { Py_UNREACHABLE(); }
PyObject *layout_stack_slot(PyFrameObject *frame, int slot) { Py_UNREACHABLE(); }
PyObject *layout_iterator(PyFrameObject *frame, int slot) { Py_UNREACHABLE(); }
PyObject *layout_manager(PyFrameObject *frame, int slot) { Py_UNREACHABLE(); }
PyObject *layout_audit_hooks(void) { Py_UNREACHABLE(); }
PyObject *layout_fields(PyObject *object) { Py_RETURN_NONE; }
// clang-format on

#endif
