#include "graph/integer.h"

#include <string.h>

// A bignum's fields[0] is GMP's signed count of limbs, and the limbs follow.
G_STATIC_ASSERT(sizeof(mp_limb_t) == sizeof(Value) && sizeof(long) == sizeof(Value));

Value integer_of_mpz(const mpz_t number)
{
    if (mpz_fits_slong_p(number) && mpz_get_si(number) >= SMALL_MIN && mpz_get_si(number) <= SMALL_MAX)
        return value_of_small(mpz_get_si(number));

    size_t limbs = mpz_size(number);
    Node *node = heap_allocate_data(sizeof(Node) + (limbs + 1) * sizeof(Value));
    *node = (Node){.head = NODE_HEAD(NODE_BIGNUM, 0), .closed = true};
    node->fields[0] = mpz_sgn(number) < 0 ? -limbs : limbs;
    memcpy(&node->fields[1], mpz_limbs_read(number), limbs * sizeof(Value));
    return value_of_node(node);
}

static Value of_one_limb(bool is_negative, uint64_t limb)
{
    Node *node = node_new(NODE_BIGNUM, 0, 2);
    node->closed = true;
    node->fields[0] = (Value)(is_negative ? -1 : 1);
    node->fields[1] = limb;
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
    if (!value_is_small(value))
        return mpz_roinit_n(view->number, &value_node(value)->fields[1], (mp_size_t)value_node(value)->fields[0]);
    intptr_t number = value_small(value);
    view->limb = (mp_limb_t)ABS(number);
    return mpz_roinit_n(view->number, &view->limb, number < 0 ? -1 : 1);
}

Value integer_compute(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Value left, Value right)
{
    IntegerView left_view;
    IntegerView right_view;
    mpz_t result;
    mpz_init(result);
    operation(result, integer_view(&left_view, left), integer_view(&right_view, right));
    Value value = integer_of_mpz(result);
    mpz_clear(result);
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
