// The arithmetic of is/2, on unbounded integers. Compiled clauses leave the commonest cases to the machine.
#include "frontends/prolog/runtime/terms.h"
#include "graph/integer.h"

// clang-format off
#define OPERATIONS(X)                                                                                              \
    X(ADD, "+", 2) X(SUBTRACT, "-", 2) X(MULTIPLY, "*", 2) X(DIVIDE, "/", 2) X(QUOT, "//", 2) X(REM, "rem", 2)     \
    X(DIV, "div", 2) X(MOD, "mod", 2) X(MIN, "min", 2) X(MAX, "max", 2) X(GCD, "gcd", 2) X(LCM, "lcm", 2)          \
    X(POWER, "^", 2) X(STARS, "**", 2) X(LEFT, "<<", 2) X(RIGHT, ">>", 2) X(AND, "/\\", 2) X(OR, "\\/", 2)         \
    X(XOR, "xor", 2) X(NEGATE, "-", 1) X(PLUS, "+", 1) X(ABS, "abs", 1) X(SIGN, "sign", 1) X(NOT, "\\", 1)         \
     X(MSB, "msb", 1) X(POPCOUNT, "popcount", 1) X(TRUNCATE, "truncate", 1)                      \
    X(INTEGER, "integer", 1) X(FLOOR, "floor", 1) X(CEILING, "ceiling", 1) X(ROUND, "round", 1)                    \
    X(MOST, "max_integer", 0) X(LEAST, "min_integer", 0)
// clang-format on

typedef enum {
    OPERATION_NONE,
#define X(name, text, arity) OPERATION_##name,
    OPERATIONS(X)
#undef X
        OPERATION_REAL, // its result would be a float
    OPERATION_CHANCE,
} ArithmeticOperation;

// GMP's work space, as a multiple of the result.
enum { WORKING_FACTOR = 4, SMALL_RESULT_BYTES = 1 << 16 };
#define MOST_BITS ((double)(UINT64_C(1) << 35))

static int sign_of(Value number)
{
    return integer_compare(number, value_of_small(0));
}

static Value evaluation_error(Logic *logic, const char *kind)
{
    return logic_error(logic, logic_make(logic, "evaluation_error", 1, logic_atom(logic, kind)));
}

static bool has_room(const Logic *logic, double bits)
{
    if (bits > MOST_BITS) {
        machine_fail(logic->machine, ERROR_LIMIT, "out of memory: an integer would have %.3g bits", bits);
        return false;
    }
    size_t bytes = (size_t)(bits / CHAR_BIT);
    if (bytes < SMALL_RESULT_BYTES)
        return true;
    // A step on large numbers may be slow, so it is charged enough to make the machine check its limits and Ctrl-C
    // soon.
    machine_spend(logic->machine, SMALL_RESULT_BYTES / CHAR_BIT);
    return machine_has_room(logic->machine, WORKING_FACTOR * bytes);
}

static Value scaled(void (*operation)(mpz_ptr, mpz_srcptr, unsigned long), mpz_srcptr number, unsigned long amount)
{
    mpz_t result;
    mpz_init(result);
    operation(result, number, amount);
    Value value = integer_of_mpz(result);
    mpz_clear(result);
    return value;
}

static Value power(Logic *logic, Value left, Value right)
{
    IntegerView views[2];
    mpz_srcptr base = integer_view(&views[0], left);
    mpz_srcptr exponent = integer_view(&views[1], right);
    if (mpz_cmpabs_ui(base, 1) == 0 || mpz_sgn(exponent) == 0)
        return mpz_odd_p(exponent) ? left : value_of_small(1);
    if (mpz_sgn(base) == 0)
        return mpz_sgn(exponent) > 0 ? left : evaluation_error(logic, "zero_divisor");
    if (mpz_sgn(exponent) < 0)
        return logic_refuse(logic, "floats, which a negative power gives");
    double times = value_is_small(right) ? (double)value_small(right) : (double)SMALL_MAX;
    if (!has_room(logic, times * (double)mpz_sizeinbase(base, 2)))
        return NO_VALUE;
    return scaled(mpz_pow_ui, base, mpz_get_ui(exponent));
}

static Value shift(const Logic *logic, bool is_left, Value left, Value right)
{
    IntegerView view;
    mpz_srcptr number = integer_view(&view, left);
    unsigned long amount = value_is_small(right) ? (unsigned long)ABS(value_small(right)) : SMALL_MAX;
    if (is_left == (sign_of(right) < 0) || mpz_sgn(number) == 0)
        return scaled(mpz_fdiv_q_2exp, number, amount);
    return has_room(logic, (double)amount + (double)mpz_sizeinbase(number, 2)) ? scaled(mpz_mul_2exp, number, amount)
                                                                               : NO_VALUE;
}

// Computes the quick cases on small integers, and returns NO_VALUE for any other.
static inline Value compute_small(ArithmeticOperation operation, intptr_t left, intptr_t right)
{
    switch (operation) {
    case OPERATION_ADD:
        return integer_of_int64(left + right);
    case OPERATION_SUBTRACT:
        return integer_of_int64(left - right);
    case OPERATION_MIN:
        return value_of_small(MIN(left, right));
    case OPERATION_MAX:
        return value_of_small(MAX(left, right));
    case OPERATION_AND:
        return value_of_small(left & right);
    case OPERATION_OR:
        return value_of_small(left | right);
    case OPERATION_XOR:
        return value_of_small(left ^ right);
    case OPERATION_RIGHT:
        return right >= 0 ? value_of_small(left >> MIN(right, 63)) : NO_VALUE;
    case OPERATION_LEFT:
        return right >= 0 && right < 31 && left >= 0 && left <= INT32_MAX ? value_of_small(left << right) : NO_VALUE;
    case OPERATION_NEGATE:
        return integer_of_int64(-left);
    case OPERATION_ABS:
        return integer_of_int64(ABS(left));
    default:
        return NO_VALUE;
    }
}

// Gives an integer, VALUE_THROWN, or NO_VALUE if the machine has failed. An operand that is not used is 0.
static Value compute(Logic *logic, ArithmeticOperation operation, Value left, Value right)
{
    static void (*const by_gmp[OPERATION_REAL])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [OPERATION_ADD] = mpz_add,       [OPERATION_SUBTRACT] = mpz_sub, [OPERATION_MULTIPLY] = mpz_mul,
        [OPERATION_DIVIDE] = mpz_tdiv_q, [OPERATION_QUOT] = mpz_tdiv_q,  [OPERATION_REM] = mpz_tdiv_r,
        [OPERATION_DIV] = mpz_fdiv_q,    [OPERATION_MOD] = mpz_fdiv_r,   [OPERATION_GCD] = mpz_gcd,
        [OPERATION_LCM] = mpz_lcm,       [OPERATION_AND] = mpz_and,      [OPERATION_OR] = mpz_ior,
        [OPERATION_XOR] = mpz_xor,
    };
    bool are_small = value_is_small(left) && value_is_small(right);
    Value quick = are_small ? compute_small(operation, value_small(left), value_small(right)) : NO_VALUE;
    if (quick)
        return quick;
    if (operation >= OPERATION_DIVIDE && operation <= OPERATION_MOD && right == value_of_small(0))
        return evaluation_error(logic, "zero_divisor");
    IntegerView view;
    switch (operation) {
    case OPERATION_MIN:
    case OPERATION_MAX:
        return (integer_compare(left, right) < 0) == (operation == OPERATION_MIN) ? left : right;
    case OPERATION_POWER:
    case OPERATION_STARS:
        return power(logic, left, right);
    case OPERATION_LEFT:
    case OPERATION_RIGHT:
        return shift(logic, operation == OPERATION_LEFT, left, right);
    case OPERATION_NEGATE:
    case OPERATION_ABS:
        return operation == OPERATION_ABS && sign_of(left) > 0 ? left : integer_compute(mpz_sub, right, left);
    case OPERATION_SIGN:
        return value_of_small((sign_of(left) > 0) - (sign_of(left) < 0));
    case OPERATION_NOT:
        return integer_compute(mpz_sub, value_of_small(-1), left);

    case OPERATION_MSB:
        return sign_of(left) > 0 ? value_of_small((intptr_t)mpz_sizeinbase(integer_view(&view, left), 2) - 1)
                                 : logic_type_error(logic, "not_less_than_one", left);
    case OPERATION_POPCOUNT:
        return sign_of(left) >= 0 ? value_of_small((intptr_t)mpz_popcount(integer_view(&view, left)))
                                  : logic_type_error(logic, "not_less_than_zero", left);
    case OPERATION_MOST:
    case OPERATION_LEAST:
        return integer_of_int64(operation == OPERATION_MOST ? INT64_MAX : INT64_MIN);
    case OPERATION_REAL:
        return logic_refuse(logic, "floats");
    case OPERATION_CHANCE:
        return logic_refuse(logic, "random numbers or clocks");
    default:
        if (!by_gmp[operation])
            return left;
        if (!has_room(logic, (double)(integer_bytes(left) + integer_bytes(right)) * CHAR_BIT))
            return NO_VALUE;
        if (operation == OPERATION_DIVIDE && integer_compute(mpz_tdiv_r, left, right) != value_of_small(0))
            return logic_refuse(logic, "floats, which '/' gives when there is a remainder (use '//')");
        return integer_compute(by_gmp[operation], left, right);
    }
}

// Visits one term of an expression. A compound is visited before its operands, and again after them. Returns an
// integer for `operands`, True if there is none yet, or a failure as `compute` does.
static Value visit(Logic *logic, Values *work, Values *operands)
{
    Value term = term_follow(logic, values_pop(work));
    bool is_ready = term == VALUE_TRUE;
    term = is_ready ? values_pop(work) : term;
    if (value_is_integer(term))
        return term;
    const Functor *functor = term_functor(logic, term);
    if (!functor)
        return logic_unbound_error(logic);
    uint32_t arity = functor->symbol->arity;
    if (value_is_cons(term) && term_argument(logic, term, 1) == VALUE_NIL &&
        value_is_integer(term_argument(logic, term, 0)))
        return term_argument(logic, term, 0);
    if (!functor->operation)
        return logic_type_error(logic, "evaluable", term == VALUE_NIL ? term : logic_indicator(functor, logic));
    if (is_ready || arity == 0) {
        Value right = arity > 1 ? values_pop(operands) : value_of_small(0);
        return compute(logic, functor->operation, arity > 0 ? values_pop(operands) : right, right);
    }
    if (work->count % SMALL_RESULT_BYTES < 4 && work->count > 4 && !machine_has_room(logic->machine, 0))
        return NO_VALUE; // a cyclic expression ends here, at a limit of the machine
    values_push(work, term);
    values_push(work, VALUE_TRUE);
    while (arity-- > 0)
        values_push(work, value_node(term)->fields[arity]);
    return VALUE_TRUE;
}

G_GNUC_NO_INLINE static Value evaluate_expression(Logic *logic, Value term)
{
    Values work = {0};
    Values operands = {0};
    values_push(&work, term);
    while (work.count > 0) {
        Value result = visit(logic, &work, &operands);
        if (!result || result == VALUE_THROWN)
            return result;
        if (result != VALUE_TRUE)
            values_push(&operands, result);
    }
    return values_pop(&operands);
}

LOGIC_HOST(evaluate)
{
    Value term = term_follow(data, a[0]);
    return value_is_integer(term) ? term : evaluate_expression(data, term);
}

// Takes an operation's number and two integers.
LOGIC_HOST(compute_host)
{
    return compute(data, (ArithmeticOperation)value_small(a[0]), a[1], a[2]);
}

static void name_all(Logic *logic, const char *names, uint32_t arity, ArithmeticOperation operation)
{
    g_auto(GStrv) each = g_strsplit(names, " ", 0);
    for (char **name = each; *name; name++)
        logic_functor(logic, *name, arity)->operation = operation;
}

void arithmetic_install(Logic *logic)
{
#define X(name, text, arity) logic_functor(logic, text, arity)->operation = OPERATION_##name;
    OPERATIONS(X)
#undef X
    name_all(logic, "pi e inf nan epsilon", 0, OPERATION_REAL);
    name_all(logic, "sqrt sin cos tan asin acos atan exp log log2 float float_integer_part", 1, OPERATION_REAL);
    name_all(logic, "atan atan2 log copysign", 2, OPERATION_REAL);
    name_all(logic, "random_float cputime realtime", 0, OPERATION_CHANCE);
    name_all(logic, "random", 1, OPERATION_CHANCE);
    logic->hosts.evaluate = logic_add_host(logic, "evaluate", 1, evaluate);
    logic->hosts.compute = logic_add_host(logic, "compute", 3, compute_host);
}
