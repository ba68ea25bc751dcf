// Arithmetic and comparisons whose operands are constants.
#include "rules/optimize/optimize.h"

enum { LARGEST_FOLDED = 1 << 30 }; // so that a product is a small integer too

static bool is_modest(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && value_is_small(expr->constant) && value_small(expr->constant) >= 0 &&
           value_small(expr->constant) <= LARGEST_FOLDED;
}

// Returns the primitive's result, or NO_VALUE if it would fail or is not a primitive that is folded.
static Value outcome(Primitive primitive, intptr_t left, intptr_t right)
{
    switch (primitive) {
    case PRIMITIVE_ADD:
        return value_of_small(left + right);
    case PRIMITIVE_SUBTRACT:
        return value_of_small(left - right);
    case PRIMITIVE_MULTIPLY:
        return value_of_small(left * right);
    case PRIMITIVE_QUOT:
    case PRIMITIVE_DIV:
        return right ? value_of_small(left / right) : NO_VALUE;
    case PRIMITIVE_REM:
    case PRIMITIVE_MOD:
        return right ? value_of_small(left % right) : NO_VALUE;
    case PRIMITIVE_EQUAL:
        return value_of_bool(left == right);
    case PRIMITIVE_NOT_EQUAL:
        return value_of_bool(left != right);
    case PRIMITIVE_LESS:
        return value_of_bool(left < right);
    case PRIMITIVE_LESS_EQUAL:
        return value_of_bool(left <= right);
    case PRIMITIVE_GREATER:
        return value_of_bool(left > right);
    case PRIMITIVE_GREATER_EQUAL:
        return value_of_bool(left >= right);
    default:
        return NO_VALUE;
    }
}

Expr *folded(Program *program, Expr *call)
{
    Primitive primitive = expr_primitive(call);
    if (!primitive || !is_modest(call->apply.arguments[0]) || !is_modest(call->apply.arguments[1]))
        return NULL;
    Value value = outcome(primitive, value_small(call->apply.arguments[0]->constant),
                          value_small(call->apply.arguments[1]->constant));
    return value ? expr_constant(program, value) : NULL;
}
