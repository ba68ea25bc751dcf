// The uncommon cases of instructions: large numbers, partial and excess application, and their errors.
#include "graph/real.h"
#include "strategies/machine/state.h"

// GMP's work space for a product or a quotient, as a multiple of its operands.
enum { WORKING_FACTOR = 4, SMALL_PRODUCT_BYTES = 1 << 16 };

static void (*const big_operations[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
    [PRIMITIVE_ADD] = mpz_add,     [PRIMITIVE_SUBTRACT] = mpz_sub, [PRIMITIVE_MULTIPLY] = mpz_mul,
    [PRIMITIVE_QUOT] = mpz_tdiv_q, [PRIMITIVE_REM] = mpz_tdiv_r,   [PRIMITIVE_DIV] = mpz_fdiv_q,
    [PRIMITIVE_MOD] = mpz_fdiv_r,
};

// Fails with the place and the name of the top-level function that `function` is part of, if that has a place.
static Value fail_in(Machine *machine, const Function *function, FaultKind kind, const char *message)
{
    while (function->parent)
        function = function->parent;
    Span at = function->span;
    g_autofree char *placed = at.source ? g_strdup_printf("%s:%u:%u: %s, in '%s'", at.source->name, at.line, at.column,
                                                          message, function->name)
                                        : NULL;
    return machine_raise(machine, (Fault){kind, NO_VALUE}, placed ? placed : message);
}

static char *describe(const Machine *machine, Value value)
{
    if (value_is_small(value))
        return g_strdup_printf("the number %ld", (long)value_small(value));
    if (value_is_number(value))
        return g_strdup("a number");
    if (value_is_character(value))
        return g_strdup("a character");
    const Symbol *symbol = value_symbol(machine->program->symbols, value);
    if (!symbol)
        return g_strdup(value_is(value, NODE_ARRAY) ? "an array" : "an outside value");
    if (symbol->id == SYMBOL_CONS || symbol->id == SYMBOL_NIL)
        return g_strdup("a list");
    return g_strdup_printf(symbol->role == ROLE_PARTIAL ? "the function '%s'" : "the constructor '%s'", symbol->name);
}

Value operation_wide(const Function *operation, Value left, Value right)
{
    Primitive primitive = operation->primitive;
    uint64_t first = integer_low_bits(left);
    uint64_t second = integer_low_bits(right);
    if (!primitive_is_division(primitive)) {
        uint64_t sum = primitive == PRIMITIVE_ADD ? first + second : first - second;
        return integer_of_int64((int64_t)(primitive == PRIMITIVE_MULTIPLY ? first * second : sum));
    }
    int64_t quotient = (int64_t)first / (int64_t)second;
    int64_t rest = (int64_t)first % (int64_t)second;
    if ((primitive == PRIMITIVE_DIV || primitive == PRIMITIVE_MOD) && rest != 0 && (int64_t)(first ^ second) < 0) {
        quotient--;
        rest += (int64_t)second;
    }
    return integer_of_int64(primitive == PRIMITIVE_QUOT || primitive == PRIMITIVE_DIV ? quotient : rest);
}

Value operation_arithmetic(Machine *machine, const Site *site, const Function *operation, Value left, Value right)
{
    Primitive primitive = operation->primitive;
    if (!value_is_integer(left) || !value_is_integer(right) || primitive == PRIMITIVE_DIVIDE) {
        g_autofree char *operand = describe(machine, value_is_integer(left) ? right : left);
        g_autofree char *message = g_strdup_printf("'%s' takes numbers, but was given %s", operation->name, operand);
        return fail_in(machine, site->function, FAULT_OTHER, message);
    }
    if (primitive_is_division(primitive) && right == value_of_small(0))
        return fail_in(machine, site->function, FAULT_DIVIDE_BY_ZERO, "divide by zero");
    if (operation->wraps && right == value_of_small(-1) && (int64_t)integer_low_bits(left) == INT64_MIN)
        return fail_in(machine, site->function, FAULT_OVERFLOW, "arithmetic overflow");

    size_t bytes = integer_bytes(left) + integer_bytes(right);
    if (bytes > SMALL_PRODUCT_BYTES) {
        machine_counters(machine);
        machine->fuel = machine->slice = 0; // one such step may be long, so the ticker is due
        if (!machine_has_room(machine, WORKING_FACTOR * bytes))
            return NO_VALUE;
    }
    return integer_compute(big_operations[primitive], left, right);
}

// `symbol` of the fields of `head`, which may have none, and then of `arguments`.
static Value extended(const Symbol *symbol, Value head, uint32_t held, const Value *arguments)
{
    Node *node = node_new(symbol->role == ROLE_FUNCTION ? NODE_THUNK : NODE_CONSTRUCTOR, symbol->id, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++)
        node->fields[i] = i < held ? value_node(head)->fields[i] : arguments[i - held];
    return value_of_node(node);
}

Value operation_apply(Machine *machine, Value head, uint32_t count, const Value *arguments)
{
    Program *program = machine->program;
    const Symbol *partial = value_symbol(program->symbols, head);
    if (!partial || partial->role != ROLE_PARTIAL) {
        g_autofree char *what = describe(machine, head);
        return machine_fail(machine, ERROR_PROGRAM, "%s is applied to an argument, but it is not a function", what);
    }
    Function *function = partial->function;
    uint32_t missing = function->arity - partial->arity;
    if (count < missing)
        return extended(program_partial(program, function, partial->arity + count), head, partial->arity, arguments);
    Value call = extended(function->symbol, head, partial->arity, arguments);
    if (count == missing)
        return call;

    const Symbol *applier = program_applier(program, count - missing)->symbol;
    Value rest = value_build(applier, arguments + missing - 1);
    value_node(rest)->fields[0] = call;
    return rest;
}

// A host function may read the outside, so its thunk is never repeated.
Value operation_clone(Machine *machine, Value value)
{
    value = value_resolve(value);
    if (!value_is(value, NODE_THUNK))
        return value;
    const Symbol *symbol = value_symbol(machine->program->symbols, value);
    machine_note_copy(machine);
    return symbol->function->host ? value : value_build(symbol, value_node(value)->fields);
}

void operation_report_loop(Machine *machine, const Node *blackhole)
{
    fail_in(machine, value_symbol(machine->program->symbols, value_of_node(blackhole))->function, FAULT_LOOP,
            "a value depends on itself, so evaluating it would loop");
}
