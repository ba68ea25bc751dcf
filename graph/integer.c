#include "graph/integer.h"

#include <string.h>

enum {
    FEW_LIMBS = 6,          // a number this small comes from a free list, though the collector then scans it
    MOST_KEPT_LIMBS = 1024, // of the room for results
};

G_STATIC_ASSERT(sizeof(mp_limb_t) == sizeof(Value) && sizeof(long) == sizeof(Value));

Value integer_of_mpz(const mpz_t number)
{
    if (mpz_fits_slong_p(number) && mpz_get_si(number) >= SMALL_MIN && mpz_get_si(number) <= SMALL_MAX)
        return value_of_small(mpz_get_si(number));

    size_t limbs = mpz_size(number);
    size_t bytes = sizeof(Node) + (limbs + 1) * sizeof(Value);
    Node *node = limbs <= FEW_LIMBS ? heap_allocate_small(bytes) : heap_allocate_data(bytes);
    *node = (Node){.head = NODE_HEAD(NODE_BIGNUM, 0), .closed = true};
    node->fields[BIGNUM_SIZE] = mpz_sgn(number) < 0 ? -limbs : limbs;
    memcpy(&node->fields[BIGNUM_LIMBS], mpz_limbs_read(number), limbs * sizeof(Value));
    return value_of_node(node);
}

static Value of_one_limb(bool is_negative, uint64_t limb)
{
    Node *node = node_new(NODE_BIGNUM, 0, 2);
    node->closed = true;
    node->fields[BIGNUM_SIZE] = (Value)(is_negative ? -1 : 1);
    node->fields[BIGNUM_LIMBS] = limb;
    return value_of_node(node);
}

Value integer_of_int64(int64_t number)
{
    if (number >= SMALL_MIN && number <= SMALL_MAX)
        return value_of_small(number);
    return of_one_limb(number < 0, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

Value integer_of_uint64(uint64_t number)
{
    return number <= SMALL_MAX ? value_of_small((intptr_t)number) : of_one_limb(false, number);
}

Value integer_parse(const char *digits, int base)
{
    mpz_t number;
    Value value = mpz_init_set_str(number, digits, base) == 0 ? integer_of_mpz(number) : NO_VALUE;
    mpz_clear(number);
    return value;
}

mpz_srcptr integer_view(IntegerView *view, Value value)
{
    intptr_t size;
    if (value_is_small(value)) {
        intptr_t number = value_small(value);
        view->limb = (mp_limb_t)ABS(number);
        size = (number > 0) - (number < 0);
    } else {
        size = (intptr_t)value_node(value)->fields[BIGNUM_SIZE];
    }
    mpz_t number =
        MPZ_ROINIT_N(value_is_small(value) ? &view->limb : &value_node(value)->fields[BIGNUM_LIMBS], (int)size);
    *view->number = *number;
    return view->number;
}

// Only the thread that is inside the heap computes, so one static GMP number can receive every result.
Value integer_compute(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Value left, Value right)
{
    IntegerView left_view;
    IntegerView right_view;
    static mpz_t result;
    static bool is_initialized;
    if (!is_initialized)
        mpz_init(result);
    is_initialized = true;
    operation(result, integer_view(&left_view, left), integer_view(&right_view, right));
    Value value = integer_of_mpz(result);
    if (integer_bytes(left) + integer_bytes(right) > MOST_KEPT_LIMBS * sizeof(mp_limb_t)) {
        mpz_clear(result);
        is_initialized = false;
    }
    return value;
}

int integer_compare(Value left, Value right)
{
    IntegerView left_view;
    IntegerView right_view;
    return mpz_cmp(integer_view(&left_view, left), integer_view(&right_view, right));
}

size_t integer_bytes(Value value)
{
    IntegerView view;
    return mpz_size(integer_view(&view, value)) * sizeof(mp_limb_t);
}

void integer_append(GString *text, Value value)
{
    IntegerView view;
    mpz_srcptr number = integer_view(&view, value);
    size_t start = text->len;
    g_string_set_size(text, start + mpz_sizeinbase(number, 10) + 1);
    mpz_get_str(text->str + start, 10, number);
    g_string_truncate(text, start + strlen(text->str + start));
}
