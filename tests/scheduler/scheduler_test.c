// The scheduler, with calls that end only when the test says so.
#include <stdatomic.h>

#include "strategies/scheduler/backoff.h"
#include "strategies/scheduler/strand.h"
#include "tests/support/unit.h"

#define PATIENCE G_TIME_SPAN_MINUTE

enum { WINDOW = 100 * G_TIME_SPAN_MILLISECOND, MOST_CALLS = 64 };

typedef struct {
    Call base;
    _Atomic int64_t begun_at;
    atomic_bool aborted;
    WaitCause cause; // as traced
} TestCall;

static External external;
static Ledger *ledger;
static Strand *strand;
static GPtrArray *calls;
static atomic_int live_calls;

static void begin(Call *call, G_GNUC_UNUSED uint32_t attempt)
{
    ((TestCall *)call)->begun_at = g_get_monotonic_time();
}

static void abort_attempt(Call *call)
{
    ((TestCall *)call)->aborted = true;
}

static void clear(G_GNUC_UNUSED Call *call)
{
    live_calls--;
}

#define AWAIT(condition)                                                                                     \
    for (int64_t until = g_get_monotonic_time() + PATIENCE; !(condition) && g_get_monotonic_time() < until;) \
    g_usleep(G_TIME_SPAN_MILLISECOND)

static void describe(Call *call, TraceRecord *record)
{
    ((TestCall *)call)->cause = record->wait.cause;
    record->arguments = g_strdup("{}");
}

static void open_run_with(Annotation annotation, ThrottleBounds bounds, const LedgerOptions *options)
{
    static const CallMethods methods = {.begin = begin, .abort = abort_attempt, .clear = clear, .describe = describe};
    external = (External){.methods = &methods, .name = "f", .annotation = annotation, .throttle = throttle_new(bounds)};
    ledger = ledger_new(options);
    strand = strand_new(ledger, NULL);
    calls = g_ptr_array_new_with_free_func((GDestroyNotify)call_unref);
}

static void open_run(Annotation annotation, ThrottleBounds bounds, uint64_t max_calls)
{
    open_run_with(annotation, bounds, &(LedgerOptions){.max_calls = max_calls});
}

static void end(Call *call, CallOutcome outcome)
{
    if (call_end_attempt(call, call_attempt(call)))
        call_finish(call, outcome);
}

// Every test ends by checking that no call is left behind.
static Counters close_run(void)
{
    ledger_close(ledger, NULL);
    for (guint i = 0; i < calls->len; i++)
        end(calls->pdata[i], OUTCOME_RESULT);
    Counters counters = ledger_counters(ledger);
    g_ptr_array_unref(calls);
    strand_free(strand);
    ledger_unref(ledger);
    throttle_unref(external.throttle);
    AWAIT(live_calls == 0);
    CU_ASSERT_EQUAL(live_calls, 0);
    return counters;
}

static Call *offer_on(const char *arguments, bool on_credit)
{
    Call *call = call_new(&external, sizeof(TestCall));
    call->on_credit = on_credit;
    live_calls++;
    call->key = g_bytes_new(arguments, strlen(arguments));
    call->merge_key = external.annotation == ANNOTATION_PURE ? g_bytes_ref(call->key) : NULL;
    g_ptr_array_add(calls, call);
    strand_offer(strand, call);
    return call;
}

static Call *offer(const char *arguments)
{
    return offer_on(arguments, false);
}

static bool runs(const Call *call)
{
    return call_state(call) == CALL_RUNNING;
}

static void calls_wait_their_turn_unless_the_program_waits_for_them(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(1), UNLIMITED);
    Call *a = offer("a"), *b = offer("b"), *c = offer("c"), *d = offer("d");
    CU_ASSERT(runs(a) && !runs(b));
    call_hurry(d);
    end(a, OUTCOME_RESULT);
    CU_ASSERT(runs(d) && !runs(b));
    end(d, OUTCOME_RESULT);
    CU_ASSERT(runs(b) && !runs(c));
    strand_commit(strand, a);
    Counters counters = close_run();
    CU_ASSERT(counters.calls == 3 && counters.calls_wasted == 2);
}

static void equal_pure_calls_are_made_once_but_a_failure_is_not_shared(void)
{
    open_run(ANNOTATION_PURE, throttle_bounds(8), UNLIMITED);
    Call *first = offer("a"), *second = offer("a"), *third = offer("a");
    CU_ASSERT(runs(first) && !runs(second));
    end(first, OUTCOME_FAILURE);
    CU_ASSERT(runs(second) && !runs(third));
    end(second, OUTCOME_RESULT);
    CU_ASSERT(third->leader == second && call_state(third) == CALL_DONE);
    CU_ASSERT(offer("a")->leader == second);
    CU_ASSERT_EQUAL(close_run().calls, 2);
}

static void a_call_on_credit_is_held_by_the_rates_and_the_cap_only_when_it_pays(void)
{
    ThrottleBounds bounds = throttle_bounds(8);
    bounds.calls = 1;
    bounds.window = PATIENCE;
    open_run(ANNOTATION_UNORDERED, bounds, UNLIMITED);
    Call *paid = offer("a"), *held = offer("b"), *answered = offer_on("c", true), *owing = offer_on("d", true);
    CU_ASSERT(runs(paid) && !runs(held) && runs(answered) && runs(owing));
    CU_ASSERT(call_pay(paid) == 0 && call_pay(owing) > 0);
    call_note_answered(answered);
    end(answered, OUTCOME_RESULT);
    strand_commit(strand, answered);
    end(owing, OUTCOME_RESULT);
    Counters counters = close_run();
    CU_ASSERT(counters.calls == 2 && counters.calls_shared == 1);

    open_run(ANNOTATION_UNORDERED, throttle_bounds(8), 1);
    Call *first = offer_on("a", true), *second = offer_on("b", true);
    CU_ASSERT(call_pay(first) == 0 && call_pay(second) == CALL_OVER_CAP);
    end(second, OUTCOME_RESULT);
    CU_ASSERT_EQUAL(call_state(second), CALL_REFUSED);
    CU_ASSERT_EQUAL(close_run().calls, 1);
}

static void the_equals_of_a_call_whose_replies_are_kept_are_made_on_credit(void)
{
    open_run(ANNOTATION_PURE, throttle_bounds(8), 1);
    Call *first = offer("a"), *second = offer("a"), *third = offer("a");
    end(first, OUTCOME_KEPT_REPLIES);
    Call *later = offer("a");
    CU_ASSERT(runs(second) && runs(third) && runs(later) && !later->leader && later->on_credit);
    close_run();
}

static void equal_calls_are_claimed_in_order(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(8), UNLIMITED);
    Call *first = offer("a"), *other = offer("b"), *second = offer("a");
    CU_ASSERT_PTR_EQUAL(strand_claim(strand, &external, first->key), first);
    CU_ASSERT_PTR_EQUAL(strand_claim(strand, &external, first->key), second);
    CU_ASSERT_PTR_NULL(strand_claim(strand, &external, first->key));
    CU_ASSERT_PTR_EQUAL(strand_claim(strand, &external, other->key), other);
    close_run();
}

static void a_write_drops_only_the_reads_of_its_resource(void)
{
    open_run(ANNOTATION_READONLY, throttle_bounds(8), UNLIMITED);
    external.resource = "disk";
    offer("a");
    CU_ASSERT_EQUAL(strand_drop_reads(strand, "mail"), 0);
    CU_ASSERT_EQUAL(strand_drop_reads(strand, "disk"), 1);
    offer("a");
    CU_ASSERT_EQUAL(strand_drop_reads(strand, NULL), 1);
    CU_ASSERT_EQUAL(close_run().calls_wasted, 2);
}

static void the_cap_refuses_and_a_held_strand_starts_nothing(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(1), 2);
    Call *a = offer("a"), *b = offer("b"), *c = offer("c");
    strand_hold(strand, true);
    end(a, OUTCOME_FAILURE);
    CU_ASSERT(!runs(b));
    strand_hold(strand, false);
    end(b, OUTCOME_RESULT);
    CU_ASSERT_EQUAL(call_state(c), CALL_REFUSED);
    CU_ASSERT_EQUAL(close_run().calls, 2);
}

static void the_queue_waits_until_the_program_has_seen_a_failure(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(1), UNLIMITED);
    Call *a = offer("a"), *b = offer("b");
    call_hurry(a);
    end(a, OUTCOME_FAILURE);
    CU_ASSERT(!runs(b));
    strand_commit(strand, a);
    CU_ASSERT(runs(b));
    close_run();
}

static void a_timeout_gives_up_the_attempt_and_its_late_answer(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(1), UNLIMITED);
    external.timeout = G_TIME_SPAN_MILLISECOND;
    Call *call = offer("a");
    CU_ASSERT(strand_wait_for(strand, call, PATIENCE));
    AWAIT(((TestCall *)call)->aborted);
    CU_ASSERT(call_state(call) == CALL_TIMED_OUT && ((TestCall *)call)->aborted && !call_end_attempt(call, 1));
    close_run();
}

static void a_pause_that_the_server_asks_for_holds_every_call(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(8), UNLIMITED);
    external.retries = 1;
    Call *call = offer("a");
    int64_t failed_at = g_get_monotonic_time();
    CU_ASSERT(call_end_attempt(call, 1) && call_retry(call, (double)WINDOW / G_USEC_PER_SEC));
    TestCall *other = (TestCall *)offer("b");
    AWAIT(other->begun_at && runs(call));
    CU_ASSERT(other->begun_at >= failed_at + WINDOW);
    CU_ASSERT(call_end_attempt(call, 2) && !call_retry(call, 0));
    call_finish(call, OUTCOME_FAILURE);
    CU_ASSERT_EQUAL(close_run().calls, 2);
}

static void calls_and_tokens_are_bounded_in_any_window(void)
{
    const ThrottleBounds bounds[] = {{8, 2, UNLIMITED, WINDOW}, {8, UNLIMITED, 25, WINDOW}};
    for (size_t kind = 0; kind < G_N_ELEMENTS(bounds); kind++) {
        open_run(ANNOTATION_UNORDERED, bounds[kind], UNLIMITED);
        int64_t opened = g_get_monotonic_time();
        for (int i = 0; i < 5; i++) {
            TestCall *call = (TestCall *)offer("a");
            AWAIT(call->begun_at);
            CU_ASSERT(call->begun_at >= opened + i / 2 * (int64_t)WINDOW);
            call_count_tokens(&call->base, 10);
            end(&call->base, OUTCOME_RESULT);
        }
        close_run();
    }
}

static WaitCause traced_cause(Call *call)
{
    end(call, OUTCOME_RESULT);
    strand_commit(strand, call);
    return ((TestCall *)call)->cause;
}

static void the_trace_names_a_limit_only_for_the_calls_that_it_held_back(void)
{
    TraceWriter *trace = trace_writer_open("/dev/null", "test", "ahead", NULL);
    open_run_with(ANNOTATION_UNORDERED, throttle_bounds(2), &(LedgerOptions){.max_calls = UNLIMITED, .trace = trace});
    trace_writer_unref(trace);
    Call *a = offer("a"), *b = offer("b"), *c = offer("c"), *d = offer("d");
    call_hurry(d);
    CU_ASSERT(traced_cause(a) == WAIT_NONE && traced_cause(b) == WAIT_NONE);
    CU_ASSERT(traced_cause(c) == WAIT_LIMIT && traced_cause(d) == WAIT_LIMIT);

    strand_hold(strand, true);
    Call *parked = offer("e");
    strand_hold(strand, false);
    CU_ASSERT(traced_cause(parked) == WAIT_NONE && traced_cause(offer("f")) == WAIT_NONE);
    close_run();
}

static void a_shuffled_run_reverses_a_pair_of_calls_whatever_its_seed(void)
{
    for (uint32_t seed = 1; seed <= 4; seed++) {
        open_run_with(ANNOTATION_UNORDERED, throttle_bounds(8),
                      &(LedgerOptions){.max_calls = UNLIMITED, .shuffle = seed});
        Call *earlier = offer("a"), *later = offer("b");
        strand_wait_for(strand, earlier, 1);
        AWAIT(runs(later));
        CU_ASSERT(runs(later) && !runs(earlier));
        end(later, OUTCOME_FAILURE);
        AWAIT(runs(earlier));
        CU_ASSERT(runs(earlier));
        offer("left behind");
        close_run();
    }
}

static void pauses_grow_and_are_jittered(void)
{
    for (unsigned attempt = 1; attempt < 6; attempt++) {
        double pause = backoff_seconds(attempt, 0), longest = 0.25 * (1 << attempt);
        CU_ASSERT(pause >= longest / 2 && pause <= longest && pause != backoff_seconds(attempt, 0));
    }
    CU_ASSERT(backoff_seconds(UINT32_MAX, 0) <= 30 && backoff_seconds(1, 45) >= 45);
}

static void act_at_random(GRand *dice, Call *call)
{
    switch (g_rand_int_range(dice, 0, 5)) {
    case 0:
        strand_drop(strand, call);
        break;
    case 1:
        call_hurry(call);
        break;
    case 2:
        strand_hold(strand, g_rand_boolean(dice));
        break;
    default:
        end(call, g_rand_int_range(dice, OUTCOME_FAILURE, OUTCOME_PRIVATE_RESULT + 1));
    }
}

static void whatever_happens_the_limit_holds_and_every_call_ends(void)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(7);
    for (int round = 0; round < 300; round++) {
        uint64_t limit = g_rand_int_range(dice, 1, 5);
        open_run(round % 2 ? ANNOTATION_PURE : ANNOTATION_UNORDERED, throttle_bounds(limit), UNLIMITED);
        while (calls->len < MOST_CALLS) {
            offer((char[]){(char)g_rand_int_range(dice, 'a', 'm'), 0});
            act_at_random(dice, calls->pdata[g_rand_int_range(dice, 0, (int)calls->len)]);
            CU_ASSERT(ledger_tally(ledger).in_flight <= limit);
        }
        strand_hold(strand, false);
        for (guint i = 0; i < calls->len; i++)
            if (call_is_over(calls->pdata[i]))
                strand_commit(strand, calls->pdata[i]);
        while (ledger_tally(ledger).in_flight > 0)
            for (guint i = 0; i < calls->len; i++)
                end(calls->pdata[i], OUTCOME_RESULT);
        CU_ASSERT_EQUAL(ledger_tally(ledger).waiting, 0);
        close_run();
    }
}

static bool refuse(Call *call)
{
    call_end_attempt(call, call_attempt(call));
    bool spared = call_spare(call, OVERLOAD_BUSY, 0);
    if (!spared)
        call_finish(call, OUTCOME_FAILURE);
    return spared;
}

static void a_refusal_narrows_the_limit_and_successes_widen_it(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(8), UNLIMITED);
    for (int i = 0; i < MOST_CALLS; i++)
        offer("a");
    for (guint i = 2; i < 8; i++)
        CU_ASSERT(refuse(calls->pdata[i]));
    CU_ASSERT_EQUAL(ledger_tally(ledger).in_flight, 2);
    end(calls->pdata[0], OUTCOME_RESULT);
    CU_ASSERT(runs(calls->pdata[2]) && ledger_tally(ledger).in_flight == 2);
    for (guint i = 1; i < 20; i++)
        end(calls->pdata[i], OUTCOME_RESULT);
    CU_ASSERT_EQUAL(ledger_tally(ledger).in_flight, 8);
    CU_ASSERT_EQUAL(close_run().calls, 28); // a call counts once, however often it is refused
}

static void a_refusal_stands_only_if_the_call_was_awaited_and_alone(void)
{
    open_run(ANNOTATION_UNORDERED, throttle_bounds(4), UNLIMITED);
    Call *first = offer("a"), *second = offer("b"), *third = offer("c");
    call_hurry(first);
    CU_ASSERT(refuse(first) && !runs(first));
    end(second, OUTCOME_RESULT);
    CU_ASSERT(runs(first) && refuse(first));
    Call *fourth = offer("d");
    CU_ASSERT(!runs(first) && !runs(fourth));
    end(third, OUTCOME_RESULT);
    CU_ASSERT(runs(first) && !runs(fourth));
    CU_ASSERT_FALSE(refuse(first));
    strand_commit(strand, first);
    CU_ASSERT(runs(fourth));
    close_run();
}

// The server takes `capacity` calls at once, and never takes the call `rejected`.
static void whatever_is_refused_only_the_calls_that_fail_in_order_fail(void)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        open_run(ANNOTATION_UNORDERED, throttle_bounds(g_rand_int_range(random, 1, 20)), UNLIMITED);
        uint64_t capacity = g_rand_int_range(random, 1, 6);
        for (int i = 0; i < MOST_CALLS; i++)
            offer("a");
        const Call *rejected = calls->pdata[g_rand_int_range(random, 0, MOST_CALLS)];
        for (guint next = 0; next < calls->len; next++) {
            Call *awaited = calls->pdata[next];
            call_hurry(awaited);
            while (!call_is_over(awaited)) {
                CU_ASSERT_FATAL(ledger_tally(ledger).in_flight > 0);
                Call *call = calls->pdata[g_rand_int_range(random, (gint32)next, MOST_CALLS)];
                if (runs(call) && (call == rejected || ledger_tally(ledger).in_flight > capacity))
                    refuse(call);
                else if (runs(call))
                    end(call, OUTCOME_RESULT);
            }
            CU_ASSERT_EQUAL(call_state(awaited), awaited == rejected ? CALL_FAILED : CALL_DONE);
            strand_commit(strand, awaited);
        }
        close_run();
    }
}

int main(void)
{
    CU_TestInfo tests[] = {
        UNIT_TEST(calls_wait_their_turn_unless_the_program_waits_for_them),
        UNIT_TEST(equal_pure_calls_are_made_once_but_a_failure_is_not_shared),
        UNIT_TEST(a_call_on_credit_is_held_by_the_rates_and_the_cap_only_when_it_pays),
        UNIT_TEST(the_equals_of_a_call_whose_replies_are_kept_are_made_on_credit),
        UNIT_TEST(equal_calls_are_claimed_in_order),
        UNIT_TEST(a_write_drops_only_the_reads_of_its_resource),
        UNIT_TEST(the_cap_refuses_and_a_held_strand_starts_nothing),
        UNIT_TEST(the_queue_waits_until_the_program_has_seen_a_failure),
        UNIT_TEST(a_timeout_gives_up_the_attempt_and_its_late_answer),
        UNIT_TEST(a_pause_that_the_server_asks_for_holds_every_call),
        UNIT_TEST(calls_and_tokens_are_bounded_in_any_window),
        UNIT_TEST(the_trace_names_a_limit_only_for_the_calls_that_it_held_back),
        UNIT_TEST(a_shuffled_run_reverses_a_pair_of_calls_whatever_its_seed),
        UNIT_TEST(pauses_grow_and_are_jittered),
        UNIT_TEST(whatever_happens_the_limit_holds_and_every_call_ends),
        UNIT_TEST(a_refusal_narrows_the_limit_and_successes_widen_it),
        UNIT_TEST(a_refusal_stands_only_if_the_call_was_awaited_and_alone),
        UNIT_TEST(whatever_is_refused_only_the_calls_that_fail_in_order_fail),
        CU_TEST_INFO_NULL,
    };
    return unit_run("scheduler", tests);
}
