#include "frontends/python/bezoar/operators.h"

// From the C API's 1, 0 or -1.
static PyObject *boolean(int truth, bool negated)
{
    return truth < 0 ? NULL : PyBool_FromLong(truth != negated);
}

PyObject *operator_truth(PyObject *operand)
{
    return boolean(PyObject_IsTrue(operand), false);
}

static PyObject *logical_not(PyObject *operand)
{
    return boolean(PyObject_IsTrue(operand), true);
}

static PyObject *power(PyObject *left, PyObject *right)
{
    return PyNumber_Power(left, right, Py_None);
}

static PyObject *power_in_place(PyObject *left, PyObject *right)
{
    return PyNumber_InPlacePower(left, right, Py_None);
}

static PyObject *is(PyObject *left, PyObject *right)
{
    return PyBool_FromLong(left == right);
}

static PyObject *is_not(PyObject *left, PyObject *right)
{
    return PyBool_FromLong(left != right);
}

static PyObject *is_in(PyObject *item, PyObject *container)
{
    return boolean(PySequence_Contains(container, item), false);
}

static PyObject *is_not_in(PyObject *item, PyObject *container)
{
    return boolean(PySequence_Contains(container, item), true);
}

static const struct {
    const char *name, *syntax;
    unaryfunc unary;
    binaryfunc binary;
    int comparison;
} OPERATORS[OPERATOR_COUNT] = {
// clang-format off
#define X(id, name, syntax, function) [OPERATOR_##id] = {name, syntax, .unary = function},
    UNARY_OPERATORS(X)
#undef X
#define X(id, name, syntax, code) [OPERATOR_##id] = {name, syntax, .comparison = code},
    ORDER_OPERATORS(X)
#undef X
#define X(id, name, syntax, function) [OPERATOR_##id] = {name, syntax, .binary = function},
    RELATION_OPERATORS(X)
#undef X
#define X(id, name, syntax, function, in_place)           \
    [OPERATOR_##id] = {name, syntax, .binary = function}, \
    [OPERATOR_##id##_IN_PLACE] = {"i" name, "", .binary = in_place},
    ARITHMETIC_OPERATORS(X)
#undef X
    // clang-format on
};

const char *operator_name(Operator operation)
{
    return OPERATORS[operation].name;
}

Operator operator_of_syntax(const char *class_name)
{
    Operator operation = 0;
    while (operation < OPERATOR_COUNT && strcmp(OPERATORS[operation].syntax, class_name) != 0)
        operation++;
    return operation;
}

PyObject *operator_apply(Operator operation, PyObject *left, PyObject *right)
{
    if (OPERATORS[operation].unary)
        return OPERATORS[operation].unary(left);
    if (OPERATORS[operation].binary)
        return OPERATORS[operation].binary(left, right);
    return PyObject_RichCompare(left, right, OPERATORS[operation].comparison);
}
