#include "frontends/python/bezoar/syntax.h"

const char *syntax_kind(PyObject *node)
{
    const char *name = Py_TYPE(node)->tp_name;
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

bool syntax_is(PyObject *node, const char *kind)
{
    return strcmp(syntax_kind(node), kind) == 0;
}

// Fields are named by string literals, so their addresses find the interned names.
static PyObject *field_name(const char *field)
{
    static GHashTable *names;
    if (!names)
        names = g_hash_table_new(NULL, NULL);
    PyObject *name = g_hash_table_lookup(names, field);
    if (!name) {
        name = PyUnicode_InternFromString(field);
        g_hash_table_insert(names, (void *)field, name);
    }
    return name;
}

PyObject *syntax_field(PyObject *node, const char *field)
{
    PyObject *fields = PyObject_GenericGetDict(node, NULL);
    PyObject *value = PyDict_GetItem(fields, field_name(field));
    Py_DECREF(fields);
    return value == Py_None ? NULL : value;
}

uint32_t syntax_count(PyObject *node, const char *field)
{
    PyObject *list = syntax_field(node, field);
    return list ? PyList_GET_SIZE(list) : 0;
}

PyObject *syntax_item(PyObject *node, const char *field, uint32_t index)
{
    PyObject *item = PyList_GET_ITEM(syntax_field(node, field), index);
    return item == Py_None ? NULL : item;
}

int32_t syntax_number(PyObject *node, const char *field)
{
    PyObject *number = syntax_field(node, field);
    return number ? (int32_t)PyLong_AsLong(number) : 0;
}

BezoarRange syntax_range(PyObject *node)
{
    return (BezoarRange){syntax_number(node, "lineno"), syntax_number(node, "end_lineno"),
                         syntax_number(node, "col_offset"), syntax_number(node, "end_col_offset")};
}
