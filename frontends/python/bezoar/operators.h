// Python's operators. One table gives their names, the `ast` classes that stand for them and what they compute.
#pragma once
#include <Python.h>
#include <stdbool.h>

// The name, its spelling in the `operator` module, the `ast` class, and the function of the C API.
#define UNARY_OPERATORS(X)                         \
    X(NEGATE, "neg", "USub", PyNumber_Negative)    \
    X(PLUS, "pos", "UAdd", PyNumber_Positive)      \
    X(INVERT, "invert", "Invert", PyNumber_Invert) \
    X(NOT, "not", "Not", logical_not)

// Each also has a form in place, OPERATOR_ADD_IN_PLACE and so on, whose function comes last.
#define ARITHMETIC_OPERATORS(X)                                                                      \
    X(ADD, "add", "Add", PyNumber_Add, PyNumber_InPlaceAdd)                                          \
    X(SUBTRACT, "sub", "Sub", PyNumber_Subtract, PyNumber_InPlaceSubtract)                           \
    X(MULTIPLY, "mul", "Mult", PyNumber_Multiply, PyNumber_InPlaceMultiply)                          \
    X(MATRIX_MULTIPLY, "matmul", "MatMult", PyNumber_MatrixMultiply, PyNumber_InPlaceMatrixMultiply) \
    X(DIVIDE, "truediv", "Div", PyNumber_TrueDivide, PyNumber_InPlaceTrueDivide)                     \
    X(FLOOR_DIVIDE, "floordiv", "FloorDiv", PyNumber_FloorDivide, PyNumber_InPlaceFloorDivide)       \
    X(MODULO, "mod", "Mod", PyNumber_Remainder, PyNumber_InPlaceRemainder)                           \
    X(POWER, "pow", "Pow", power, power_in_place)                                                    \
    X(SHIFT_LEFT, "lshift", "LShift", PyNumber_Lshift, PyNumber_InPlaceLshift)                       \
    X(SHIFT_RIGHT, "rshift", "RShift", PyNumber_Rshift, PyNumber_InPlaceRshift)                      \
    X(OR, "or", "BitOr", PyNumber_Or, PyNumber_InPlaceOr)                                            \
    X(XOR, "xor", "BitXor", PyNumber_Xor, PyNumber_InPlaceXor)                                       \
    X(AND, "and", "BitAnd", PyNumber_And, PyNumber_InPlaceAnd)

// The last column is the code for PyObject_RichCompare.
#define ORDER_OPERATORS(X)             \
    X(LESS, "lt", "Lt", Py_LT)         \
    X(LESS_EQUAL, "le", "LtE", Py_LE)  \
    X(EQUAL, "eq", "Eq", Py_EQ)        \
    X(NOT_EQUAL, "ne", "NotEq", Py_NE) \
    X(GREATER, "gt", "Gt", Py_GT)      \
    X(GREATER_EQUAL, "ge", "GtE", Py_GE)

// Operands are in the order of the source: `a in b`.
#define RELATION_OPERATORS(X)            \
    X(IS, "is", "Is", is)                \
    X(IS_NOT, "is_not", "IsNot", is_not) \
    X(IN, "in", "In", is_in)             \
    X(NOT_IN, "not_in", "NotIn", is_not_in)

// clang-format off
typedef enum {
#define X(name, ...) OPERATOR_##name,
    UNARY_OPERATORS(X) ORDER_OPERATORS(X) RELATION_OPERATORS(X) ARITHMETIC_OPERATORS(X)
#undef X
#define X(name, ...) OPERATOR_##name##_IN_PLACE,
    ARITHMETIC_OPERATORS(X)
#undef X
    OPERATOR_COUNT,
} Operator;
// clang-format on

static inline bool operator_is_in_place(Operator operation)
{
    return operation >= OPERATOR_ADD_IN_PLACE;
}

// `+=` for `+`, and the reverse.
static inline Operator operator_in_place(Operator arithmetic)
{
    return arithmetic + (OPERATOR_ADD_IN_PLACE - OPERATOR_ADD);
}

static inline Operator operator_plain(Operator operation)
{
    return operator_is_in_place(operation) ? operation - (OPERATOR_ADD_IN_PLACE - OPERATOR_ADD) : operation;
}

const char *operator_name(Operator operation);

// The operator that the `ast` class of this name stands for, or OPERATOR_COUNT.
Operator operator_of_syntax(const char *class_name);

// `bool(operand)` as a new reference, or NULL with a Python exception.
PyObject *operator_truth(PyObject *operand);

// Returns a new reference, or NULL with a Python exception. `right` is ignored by a unary operator.
PyObject *operator_apply(Operator operation, PyObject *left, PyObject *right);
