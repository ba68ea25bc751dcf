// Keys and templates.
#include "graph/integer.h"
#include "graph/keys.h"
#include "graph/template.h"
#include "tests/support/unit.h"

enum { LONG = 1000000 };

static Symbols *symbols;
static const Symbol *delayed; // heads a thunk of one argument
static uint32_t issued;
static uint64_t work;
static Keys *keys;

static Value variable(uint32_t number)
{
    return value_of_node(node_new(NODE_VARIABLE, number, 0));
}

static Value thunk(Value argument)
{
    return value_build(delayed, &argument);
}

static Value field(Value node, uint32_t index)
{
    return value_node(node)->fields[index];
}

static Value count_down(intptr_t length, Value tail)
{
    for (intptr_t i = 0; i < length; i++)
        tail = value_cons(value_of_small(i), tail);
    return tail;
}

static void equal_data_has_one_key(void)
{
    CU_ASSERT_EQUAL(keys_of(keys, count_down(LONG, VALUE_NIL)), keys_of(keys, count_down(LONG, VALUE_NIL)));
    CU_ASSERT_NOT_EQUAL(keys_of(keys, count_down(3, VALUE_NIL)), keys_of(keys, count_down(3, VALUE_UNIT)));
    const char *large = "-123456789012345678901234567890";
    CU_ASSERT_EQUAL(keys_of(keys, integer_parse(large, 10)), keys_of(keys, integer_parse(large, 10)));
    CU_ASSERT_NOT_EQUAL(keys_of(keys, integer_parse(large, 10)), keys_of(keys, integer_parse(large + 1, 10)));
}

static void a_thunk_is_equal_to_itself_alone(void)
{
    Value one = thunk(VALUE_UNIT);
    CU_ASSERT_EQUAL(keys_of(keys, count_down(2, one)), keys_of(keys, count_down(2, one)));
    CU_ASSERT_NOT_EQUAL(keys_of(keys, one), keys_of(keys, thunk(VALUE_UNIT)));
    CU_ASSERT_TRUE(value_is(one, NODE_THUNK));
}

static void a_key_is_worked_out_once(void)
{
    Value list = count_down(100, VALUE_NIL);
    keys_of(keys, list);
    uint64_t before = work;
    keys_of(keys, value_cons(VALUE_TRUE, list));
    CU_ASSERT_EQUAL(work - before, 1);
}

static void a_key_keeps_to_its_reach(void)
{
    Value list = count_down(100, VALUE_NIL);
    uint64_t before = work;
    keys_set_reach(keys, 10);
    CU_ASSERT_NOT_EQUAL(keys_of(keys, list), keys_of(keys, count_down(100, VALUE_UNIT)));
    CU_ASSERT_EQUAL(work - before, 22);
    keys_set_reach(keys, UINT64_MAX);
}

static void cycles_have_keys(void)
{
    Value rings[2];
    for (intptr_t i = 0; i < 2; i++) {
        Value last = value_cons(value_of_small(i), VALUE_NIL);
        rings[i] = value_node(last)->fields[1] = count_down(3, last);
    }
    CU_ASSERT_NOT_EQUAL(keys_of(keys, rings[0]), NO_KEY);
    CU_ASSERT_NOT_EQUAL(keys_of(keys, rings[0]), keys_of(keys, rings[1]));
}

static void no_key_is_given_twice(void)
{
    uint32_t nearly_all = (1U << KEY_BITS) - 4;
    Keys *last = keys_new(symbols, &nearly_all, &work);
    CU_ASSERT_EQUAL(keys_of(last, count_down(10, VALUE_NIL)), NO_KEY);
    CU_ASSERT_EQUAL(keys_of(last, thunk(VALUE_UNIT)), NO_KEY);
    keys_free(last);
}

static void instances_share_closed_nodes_and_copy_open_ones(void)
{
    Scanner scanner = {.symbols = symbols, .work = &work};
    Value closed = thunk(VALUE_UNIT);
    Value open = thunk(variable(1));
    Template template;
    CU_ASSERT_TRUE_FATAL(template_make(&scanner, value_cons(closed, value_cons(open, open)), 3, 10, &template));
    CU_ASSERT_TRUE(template_uses(template, 1) && !template_uses(template, 0));
    CU_ASSERT_EQUAL(template_variables(template), 2);

    Value instance = template_fill(&scanner, template, (Value[]){NO_VALUE, VALUE_TRUE});
    Value rest = field(instance, 1);
    CU_ASSERT_EQUAL(field(instance, 0), closed);
    CU_ASSERT_EQUAL(field(rest, 0), field(rest, 1));
    CU_ASSERT_NOT_EQUAL(field(rest, 0), open);
    CU_ASSERT_EQUAL(field(field(rest, 0), 0), VALUE_TRUE);
    scanner_clear(&scanner);
}

// The first field of the ring looks closed until the scan has come round to the variable.
static void all_of_an_open_cycle_is_copied(void)
{
    Scanner scanner = {.symbols = symbols, .work = &work};
    Value ring = value_cons(VALUE_NIL, variable(0));
    value_node(ring)->fields[0] = thunk(ring);
    Template template;
    CU_ASSERT_TRUE_FATAL(template_make(&scanner, ring, 10, 10, &template));
    Value instance = template_fill(&scanner, template, (Value[]){VALUE_TRUE});
    CU_ASSERT_EQUAL(field(field(instance, 0), 0), instance);
    CU_ASSERT_EQUAL(field(instance, 1), VALUE_TRUE);
    CU_ASSERT_FALSE(graph_is_closed(&scanner, field(ring, 0), 10));
    scanner_clear(&scanner);
}

static void scans_keep_to_their_bounds(void)
{
    Scanner scanner = {.symbols = symbols, .work = &work};
    Template template;
    uint64_t before = work;
    CU_ASSERT_FALSE(template_make(&scanner, count_down(LONG, variable(0)), 10, 100, &template));
    CU_ASSERT_EQUAL(work - before, 100);
    CU_ASSERT_FALSE(template_make(&scanner, count_down(11, variable(0)), 10, 100, &template));

    Value closed = count_down(LONG, VALUE_NIL);
    CU_ASSERT_FALSE(graph_is_closed(&scanner, closed, 100));
    CU_ASSERT_TRUE(graph_is_closed(&scanner, closed, LONG));
    CU_ASSERT_TRUE(graph_is_closed(&scanner, field(closed, 1), 0));
    scanner_clear(&scanner);
}

int main(void)
{
    heap_enter();
    symbols = symbols_new();
    delayed = symbols_add(symbols, ROLE_FUNCTION, "f", 1);
    keys = keys_new(symbols, &issued, &work);
    CU_TestInfo tests[] = {
        UNIT_TEST(equal_data_has_one_key),
        UNIT_TEST(a_thunk_is_equal_to_itself_alone),
        UNIT_TEST(a_key_is_worked_out_once),
        UNIT_TEST(a_key_keeps_to_its_reach),
        UNIT_TEST(cycles_have_keys),
        UNIT_TEST(no_key_is_given_twice),
        UNIT_TEST(instances_share_closed_nodes_and_copy_open_ones),
        UNIT_TEST(all_of_an_open_cycle_is_copied),
        UNIT_TEST(scans_keep_to_their_bounds),
        CU_TEST_INFO_NULL,
    };
    return unit_run("graph", tests);
}
