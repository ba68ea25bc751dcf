#include "strategies/scheduler/ledger.h"

#include "strategies/scheduler/private.h"

Ledger *ledger_new(const LedgerOptions *options)
{
    Ledger *ledger = g_atomic_rc_box_new0(Ledger);
    ledger->options = *options;
    if (options->parent) {
        const LedgerOptions *inherited = &ledger_ref(options->parent)->options;
        ledger->options.shuffle = options->shuffle != 0 ? options->shuffle : inherited->shuffle;
        ledger->options.no_merge |= inherited->no_merge;
    }
    if (options->trace)
        trace_writer_ref(options->trace);
    if (ledger->options.shuffle != 0)
        ledger->shuffle = g_rand_new_with_seed(ledger->options.shuffle);
    ledger->pure_calls = g_hash_table_new(call_key_hash, call_key_equal);
    ledger->opened = g_get_monotonic_time();
    return ledger;
}

Ledger *ledger_ref(Ledger *ledger)
{
    return g_atomic_rc_box_acquire(ledger);
}

static void clear_ledger(void *data)
{
    Ledger *ledger = data;
    g_clear_pointer(&ledger->options.parent, ledger_unref);
    g_clear_pointer(&ledger->options.trace, trace_writer_unref);
    g_clear_pointer(&ledger->shuffle, g_rand_free);
    g_free(ledger->findings);
    g_clear_pointer(&ledger->pure_calls, g_hash_table_unref);
}

void ledger_unref(Ledger *ledger)
{
    g_atomic_rc_box_release_full(ledger, clear_ledger);
}

// Returns a reference, or NULL.
static Strand *first_open_strand(Ledger *ledger)
{
    monitor_enter();
    Strand *strand = g_queue_peek_head(&ledger->strands);
    if (strand)
        strand_ref(strand);
    monitor_leave();
    return strand;
}

static void forget_pure_call(G_GNUC_UNUSED void *key, void *call, G_GNUC_UNUSED void *unused)
{
    call_unref_later(call);
}

bool ledger_close(Ledger *ledger, GError **error)
{
    monitor_enter();
    bool was_open = ledger->closed == 0;
    if (was_open) {
        ledger->closed = g_get_monotonic_time();
        g_hash_table_foreach(ledger->pure_calls, forget_pure_call, NULL);
        g_clear_pointer(&ledger->pure_calls, g_hash_table_unref);
    }
    monitor_leave();

    for (Strand *strand; (strand = first_open_strand(ledger));)
        strand_free(strand);
    return !was_open || !ledger->options.trace || trace_writer_end(ledger->options.trace, ledger->findings, error);
}

void ledger_set_findings(Ledger *ledger, const char *members)
{
    g_free(ledger->findings);
    ledger->findings = g_strdup(members);
}

bool ledger_is_traced(const Ledger *ledger)
{
    for (; ledger; ledger = ledger->options.parent)
        if (ledger->options.trace)
            return true;
    return false;
}

void ledger_trace(Ledger *ledger, const TraceRecord *record)
{
    for (; ledger; ledger = ledger->options.parent)
        if (ledger->options.trace)
            trace_writer_add(ledger->options.trace, record);
}

Counters ledger_counters(const Ledger *ledger)
{
    monitor_enter();
    Counters counters = ledger->counters;
    int64_t end = ledger->closed != 0 ? ledger->closed : g_get_monotonic_time();
    monitor_leave();
    counters.seconds = (double)(end - ledger->opened) / G_USEC_PER_SEC;
    return counters;
}

void ledger_add_counters(Ledger *ledger, const Counters *counters)
{
    monitor_enter();
    for (; ledger; ledger = ledger->options.parent)
        counters_add(&ledger->counters, counters);
    monitor_leave();
}

Tally ledger_tally(const Ledger *ledger)
{
    monitor_enter();
    Tally tally = ledger->tally;
    monitor_leave();
    return tally;
}

void ledger_count_call(Ledger *ledger, int change)
{
    for (; ledger; ledger = ledger->options.parent)
        ledger->counters.calls += change;
}

Call *ledger_leader(Ledger *ledger, const Call *call)
{
    monitor_enter();
    CallKey key = {call->external, call->merge_key};
    Call *leader = call->merge_key && ledger->pure_calls ? g_hash_table_lookup(ledger->pure_calls, &key) : NULL;
    if (leader)
        call_ref(leader);
    monitor_leave();
    return leader;
}

bool ledger_merges(const Ledger *ledger)
{
    return !ledger->options.no_merge;
}

bool ledger_spend_call(Ledger *ledger)
{
    for (const Ledger *run = ledger; run; run = run->options.parent)
        if (run->counters.calls >= run->options.max_calls)
            return false;
    ledger_count_call(ledger, 1);
    return true;
}

static bool is_answered_free(const Call *call)
{
    return call->leader || call->replayed;
}

void ledger_count_change(Ledger *ledger, const Call *call, CallState from, CallState to)
{
    for (; ledger; ledger = ledger->options.parent) {
        Tally *tally = &ledger->tally;
        tally->waiting += (to == CALL_WAITING) - (from == CALL_WAITING);
        tally->in_flight += (to == CALL_RUNNING) - (from == CALL_RUNNING);
        tally->done += to == CALL_DONE && !is_answered_free(call);
        tally->shared += to == CALL_DONE && is_answered_free(call);
        tally->failed += to == CALL_FAILED || to == CALL_TIMED_OUT;
        tally->overlapped += to == CALL_RUNNING && tally->in_flight > 1;
        if (to == CALL_DONE && !is_answered_free(call) && call->external->annotation != ANNOTATION_SEQUENTIAL) {
            tally->free++;
            tally->busy += call->progress->resolved - call->progress->started;
        }
    }
}

void ledger_count_use(Ledger *ledger, const Call *call, bool wasted)
{
    for (; ledger; ledger = ledger->options.parent) {
        ledger->counters.calls_wasted += wasted && call->progress->made;
        ledger->counters.calls_shared += !wasted && is_answered_free(call);
        ledger->tally.refused += !wasted && call_state(call) == CALL_REFUSED;
    }
}
