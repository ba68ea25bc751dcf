// Properties of trace equivalence, against its definition: what swaps of neighbours that do not conflict can reach.
#include "strategies/trace/equivalence.h"

#include "tests/support/unit.h"

enum { ROUNDS = 3000, MOST_CALLS = 40, MOST_SEARCHED = 6 };

// A call is one character, which encodes its annotation, its resource and its arguments. A run is a string of them.
enum { RESOURCES = 3, VARIANTS = 2, KINDS = ANNOTATION_COUNT * RESOURCES * VARIANTS };

static GRand *dice;

static int roll(size_t sides)
{
    return g_rand_int_range(dice, 0, (int)sides);
}

static TraceRecord record_of(char call)
{
    static const char *const resources[RESOURCES] = {NULL, "disk", "mail"};
    int kind = call - 'A';
    return (TraceRecord){
        .function = "f",
        .annotation = kind % ANNOTATION_COUNT,
        .resource = resources[kind / ANNOTATION_COUNT % RESOURCES],
        .arguments = kind < KINDS / 2 ? "[1]" : "[1.0]",
        .result = "null",
    };
}

static bool conflict(char first, char second)
{
    TraceRecord a = record_of(first), b = record_of(second);
    bool ordered = MAX(a.annotation, b.annotation) <= ANNOTATION_READONLY;
    bool writes = MIN(a.annotation, b.annotation) == ANNOTATION_SEQUENTIAL;
    return ordered && writes && (!a.resource || !b.resource || a.resource == b.resource);
}

static GString *random_run(int length)
{
    GString *run = g_string_new(NULL);
    while (length-- > 0)
        g_string_append_c(run, (char)('A' + roll(KINDS)));
    return run;
}

static void swap(char *run, size_t i, size_t j)
{
    char call = run[i];
    run[i] = run[j];
    run[j] = call;
}

typedef struct {
    TraceRecord calls[MOST_CALLS + 2], *records[MOST_CALLS + 2];
    Trace trace;
} Made;

static const Trace *make(Made *made, const char *run)
{
    made->trace = (Trace){.records = made->records, .count = strlen(run)};
    for (int i = 0; run[i]; i++) {
        made->calls[i] = record_of(run[i]);
        made->calls[i].started = 10 * i;
        made->calls[i].resolved = 10 * i + 5;
        made->records[i] = &made->calls[i];
    }
    return &made->trace;
}

static DifferenceKind compare(const char *first, const char *second)
{
    Made a, b;
    Difference difference = trace_difference(make(&a, first), make(&b, second));
    CU_ASSERT_EQUAL(difference.kind == DIFFERENCE_NONE, trace_difference(&b.trace, &a.trace).kind == DIFFERENCE_NONE);
    if (difference.kind == DIFFERENCE_ORDER) {
        long left[] = {difference.calls[0][0] - a.calls, difference.calls[0][1] - a.calls};
        long right[] = {difference.calls[1][0] - b.calls, difference.calls[1][1] - b.calls};
        CU_ASSERT(left[0] < left[1] && right[0] < right[1] && conflict(first[left[0]], first[left[1]]));
        CU_ASSERT(first[left[0]] == second[right[1]] && first[left[1]] == second[right[0]]);
    }
    return difference.kind;
}

static GString *reordered(const GString *run)
{
    GString *other = g_string_new(run->str);
    for (size_t swaps = 0; other->len > 1 && swaps < 10 * other->len; swaps++) {
        int at = roll(other->len - 1);
        if (!conflict(other->str[at], other->str[at + 1]))
            swap(other->str, at, at + 1);
    }
    return other;
}

static void allowed_reorderings_are_accepted(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) run = random_run(roll(MOST_CALLS));
        g_autoptr(GString) other = reordered(run);
        CU_ASSERT_EQUAL(compare(run->str, other->str), DIFFERENCE_NONE);
    }
}

static void reach(GHashTable *reached, char *run)
{
    if (!g_hash_table_add(reached, g_strdup(run)))
        return;
    for (size_t at = 0; run[at + 1]; at++) {
        if (conflict(run[at], run[at + 1]))
            continue;
        swap(run, at, at + 1);
        reach(reached, run);
        swap(run, at, at + 1);
    }
}

// Returns how many permutations of `other` from `from` on are rejected.
static int judge_permutations(GHashTable *reached, const char *run, char *other, size_t from)
{
    if (!other[from]) {
        bool allowed = g_hash_table_contains(reached, other);
        CU_ASSERT_EQUAL(compare(run, other), allowed ? DIFFERENCE_NONE : DIFFERENCE_ORDER);
        return !allowed;
    }
    int rejected = 0;
    for (size_t at = from; other[at]; at++) {
        swap(other, from, at);
        rejected += judge_permutations(reached, run, other, from + 1);
        swap(other, from, at);
    }
    return rejected;
}

static void every_other_reordering_is_rejected(void)
{
    int rejected = 0;
    for (int round = 0; round < ROUNDS / 15; round++) {
        g_autoptr(GString) run = random_run(2 + roll(MOST_SEARCHED - 1));
        g_autofree char *other = g_strdup(run->str);
        g_autoptr(GHashTable) reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        reach(reached, other);
        rejected += judge_permutations(reached, run->str, other, 0);
    }
    CU_ASSERT(rejected > ROUNDS);
}

static void a_dropped_or_added_call_is_rejected_unless_pure_calls_merge(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) run = random_run(1 + roll(MOST_CALLS));
        g_autoptr(GString) other = reordered(run);
        int at = roll(other->len);
        char dropped = other->str[at];
        g_string_erase(other, at, 1);
        bool merged = record_of(dropped).annotation == ANNOTATION_PURE && strchr(other->str, dropped);
        CU_ASSERT_EQUAL(compare(run->str, other->str), merged ? DIFFERENCE_NONE : DIFFERENCE_EXTRA);
    }
}

static void an_altered_call_is_rejected(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) run = random_run(1 + roll(MOST_CALLS));
        g_autoptr(GString) other = reordered(run);
        Made a, b;
        make(&a, run->str);
        make(&b, other->str);
        TraceRecord *call = &b.calls[roll(other->len)];
        const char **parts[] = {&call->function, &call->resource, &call->arguments, &call->result, &call->error};
        *parts[roll(G_N_ELEMENTS(parts))] = "altered";
        Difference difference = trace_difference(&a.trace, &b.trace);
        CU_ASSERT(difference.kind != DIFFERENCE_NONE && difference.calls[1][0] == call);
    }
}

static void a_wasted_call_does_not_count(void)
{
    Made a, b;
    make(&a, "AB");
    make(&b, "ABB");
    b.calls[1].wasted = true;
    CU_ASSERT_EQUAL(trace_difference(&a.trace, &b.trace).kind, DIFFERENCE_NONE);
    b.calls[2].wasted = true;
    CU_ASSERT_EQUAL(trace_difference(&a.trace, &b.trace).kind, DIFFERENCE_EXTRA);
}

static void only_calls_that_do_not_conflict_may_overlap(void)
{
    for (int kinds = 0; kinds < KINDS * KINDS; kinds++) {
        const char run[] = {(char)('A' + kinds / KINDS), (char)('A' + kinds % KINDS), 0};
        Made a, b;
        make(&a, run);
        make(&b, run);
        b.calls[1].started = 0;
        DifferenceKind expected = conflict(run[0], run[1]) ? DIFFERENCE_OVERLAP : DIFFERENCE_NONE;
        CU_ASSERT_EQUAL(trace_difference(&a.trace, &b.trace).kind, expected);
    }
}

static void order_is_kept_within_a_thread_and_not_between_threads(void)
{
    Made a, b;
    make(&a, "AB");
    make(&b, "BA");
    a.calls[0].thread = b.calls[1].thread = "worker";
    CU_ASSERT_EQUAL(trace_difference(&a.trace, &b.trace).kind, DIFFERENCE_NONE);
    a.calls[1].thread = b.calls[0].thread = a.calls[0].thread;
    CU_ASSERT_EQUAL(trace_difference(&a.trace, &b.trace).kind, DIFFERENCE_ORDER);
    b.calls[0].thread = "another worker";
    CU_ASSERT_EQUAL(trace_difference(&a.trace, &b.trace).kind, DIFFERENCE_NONE);
}

int main(void)
{
    dice = g_rand_new_with_seed(43);
    CU_TestInfo tests[] = {
        UNIT_TEST(allowed_reorderings_are_accepted),
        UNIT_TEST(every_other_reordering_is_rejected),
        UNIT_TEST(a_dropped_or_added_call_is_rejected_unless_pure_calls_merge),
        UNIT_TEST(an_altered_call_is_rejected),
        UNIT_TEST(a_wasted_call_does_not_count),
        UNIT_TEST(only_calls_that_do_not_conflict_may_overlap),
        UNIT_TEST(order_is_kept_within_a_thread_and_not_between_threads),
        CU_TEST_INFO_NULL,
    };
    return unit_run("equivalence", tests);
}
