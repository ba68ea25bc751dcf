// Python's operators on the scout's values.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/module.h"

#include <math.h>

enum { MOST_BITS = 1 << 18, MOST_ITEMS = 1 << 24 };

const char *operator_method(const char *prefix, Operator operation)
{
    g_autofree char *name = g_strconcat("__", prefix, operator_name(operation), "__", NULL);
    return g_intern_string(name);
}

static bool is_comparison(Operator operation)
{
    return operation >= OPERATOR_LESS && operation <= OPERATOR_GREATER_EQUAL;
}

static PyObject *negated(Scout *scout, PyObject *value)
{
    PyObject *truth = value ? truth_of(scout, value) : NULL;
    return is_unavailable(truth) ? truth : truth == Py_True ? Py_False : Py_True;
}

static double magnitude(PyObject *integer)
{
    double value = PyLong_AsDouble(integer);
    if (!PyErr_Occurred())
        return fabs(value);
    exception_discard();
    return HUGE_VAL;
}

static double size_of(PyObject *value)
{
    if (PyLong_Check(value))
        return (double)_PyLong_NumBits(value);
    Py_ssize_t length = PySequence_Check(value) ? PyObject_Length(value) : 0;
    exception_discard();
    return (double)length;
}

// Whether the result would take long to compute, or fill the memory.
static bool is_huge(Operator operation, PyObject *left, PyObject *right)
{
    if (operation == OPERATOR_MULTIPLY && PyLong_Check(left) && PyLong_Check(right))
        return size_of(left) + size_of(right) > MOST_BITS;
    if (operation == OPERATOR_MULTIPLY && (PyLong_Check(left) || PyLong_Check(right)))
        return PyLong_Check(left) ? magnitude(left) * size_of(right) > MOST_ITEMS
                                  : magnitude(right) * size_of(left) > MOST_ITEMS;
    if (operation == OPERATOR_POWER && PyLong_Check(right) && !PyFloat_Check(left))
        return MAX(size_of(left), 1) * magnitude(right) > MOST_BITS;
    return operation == OPERATOR_SHIFT_LEFT && PyLong_Check(right) && magnitude(right) > MOST_BITS;
}

static Depth depth_needed(Scout *scout, Operator operation, PyObject *left)
{
    Shape shape = treatment_of(scout, left)->shape;
    if (is_comparison(operation))
        return DEPTH_COMPARES;
    if (shape == SHAPE_LIST || shape == SHAPE_TUPLE || PyDict_CheckExact(left) || operation == OPERATOR_MULTIPLY)
        return DEPTH_ARRANGES;
    return shape == SHAPE_SET || shape == SHAPE_VIEW ? DEPTH_COMPARES : DEPTH_READS;
}

static bool is_text_or_number(PyObject *value)
{
    return is_scalar(value) || (is_unknown(value) && ((Unknown *)value)->is_scalar);
}

static PyObject *blocked(Scout *scout, PyObject *blocker, Operator operation, PyObject *left, PyObject *right)
{
    bool is_scalar = is_comparison(operation) || (operation != OPERATOR_MULTIPLY && is_text_or_number(left)) ||
                     (operation == OPERATOR_ADD && is_text_or_number(right));
    Unknown *result = (Unknown *)unknown_pure(scout, blocker, is_scalar ? NULL : ARGUMENTS(left, right));
    result->is_scalar = is_scalar;
    return note_prefix(scout, &result->ob_base, (PyObject *[]){left, right}, operation == OPERATOR_ADD ? 2 : 0);
}

static PyObject *compute(Scout *scout, Operator operation, PyObject *left, PyObject *right)
{
    Settling settling = settling_begin(scout, depth_needed(scout, operation, left));
    PyObject *operands[] = {right, left};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        PyObject *operand = operands[i];
        if (operand && !is_unknown(operand) && !is_comparison(operation) && treatment_of(scout, operand)->is_active)
            return unknown_because(scout, Py_TYPE(operand)->tp_name, ARGUMENTS(left, right));
        if (operand && !(operands[i] = settle(&settling, operand)))
            return NULL;
        if (is_unknown(operands[i]))
            return blocked(scout, operands[i], operation, left, right ? right : left);
    }
    // A power of decimals takes as long as their precision says, and the program may never come here.
    bool is_risky = operation == OPERATOR_POWER && paths_cause(scout) && !(is_scalar(left) && is_scalar(right));
    if (is_risky)
        return unknown_new(scout, paths_cause(scout), NULL);
    if (right && is_huge(operation, operands[1], operands[0]))
        return unknown_because(scout, "a very large value", NULL);
    PyObject *text = operation == OPERATOR_ADD ? scout->launcher->join(scout, (PyObject *[]){left, right}, 2) : NULL;
    if (text)
        return text;
    if (treatment_of(scout, left)->shape == SHAPE_ARRAY ||
        (right && treatment_of(scout, right)->shape == SHAPE_ARRAY)) // may warn
        return invoke(scout, library_function(scout, "operate"),
                      ARGUMENTS(name_of(operator_name(operation)), left, right ? right : Py_None));
    return library_result(scout, operator_apply(operation, operands[1], operands[0]), ARGUMENTS(left, right));
}

// Calls the special method if the scout follows it; otherwise gives NotImplemented.
static PyObject *try_method(Scout *scout, const char *prefix, Operator operation, PyObject *self, PyObject *other)
{
    if (!treatment_of(scout, self)->is_users)
        return Py_NotImplemented;
    const char *name = operator_method(prefix, operation);
    if (!followed_method(scout, self, name))
        return Py_NotImplemented;
    return invoke_special(scout, self, name, other ? ARGUMENTS(other) : &(Arguments){0});
}

static PyObject *try_methods(Scout *scout, Operator operation, PyObject *left, PyObject *right)
{
    static const Operator MIRRORED[] = {OPERATOR_GREATER,   OPERATOR_GREATER_EQUAL, OPERATOR_EQUAL,
                                        OPERATOR_NOT_EQUAL, OPERATOR_LESS,          OPERATOR_LESS_EQUAL};
    PyObject *result = try_method(scout, "", operation, left, right);
    if (result == Py_NotImplemented && right)
        result = is_comparison(operation) ? try_method(scout, "", MIRRORED[operation - OPERATOR_LESS], right, left)
                                          : try_method(scout, "r", operation, right, left);
    if (result != Py_NotImplemented || operation != OPERATOR_NOT_EQUAL)
        return result;
    result = try_methods(scout, OPERATOR_EQUAL, left, right);
    return result == Py_NotImplemented ? result : negated(scout, result);
}

static PyObject *apply_in_place(Scout *scout, Operator operation, PyObject *left, PyObject *right)
{
    Operator plain = operator_plain(operation);
    if (is_unknown(left)) {
        bool is_harmless = is_text_or_number(left) || (plain != OPERATOR_MULTIPLY && is_text_or_number(right));
        if (!is_harmless && !change_unknown(scout, left, operation, right))
            return NULL;
        return blocked(scout, is_unknown(right) ? right : left, plain, left, right);
    }
    const char *name = is_scalar(left) ? NULL : operator_method("", operation);
    if (!name || !class_attribute(scout, Py_TYPE(left), name_of(name)))
        return apply_operator(scout, plain, left, right);
    PyObject *result = invoke_special(scout, left, name, ARGUMENTS(right));
    if (result == Py_NotImplemented)
        return apply_operator(scout, plain, left, right);
    // A container was changed in the overlay. An array cannot be, so its stand-in gives a new one.
    const Treatment *kind = treatment_of(scout, left);
    return result && !kind->is_users && kind->shape != SHAPE_ARRAY ? left : result;
}

PyObject *apply_operator(Scout *scout, Operator operation, PyObject *left, PyObject *right)
{
    switch (operation) {
    case OPERATOR_NOT:
        return negated(scout, left);
    case OPERATOR_IS:
    case OPERATOR_IS_NOT:
        if (is_unknown(left) || is_unknown(right))
            return blocked(scout, is_unknown(left) ? left : right, OPERATOR_EQUAL, left, right);
        return (left == right) == (operation == OPERATOR_IS) ? Py_True : Py_False;
    case OPERATOR_IN:
        return contains(scout, right, left);
    case OPERATOR_NOT_IN:
        return negated(scout, contains(scout, right, left));
    default:
        break;
    }
    if (operator_is_in_place(operation))
        return apply_in_place(scout, operation, left, right);
    PyObject *result = try_methods(scout, operation, left, right);
    return result == Py_NotImplemented ? compute(scout, operation, left, right) : result;
}
