#include "strategies/scheduler/monitor.h"

#include <pthread.h>

#include "strategies/scheduler/private.h"

typedef struct {
    Deferred *work;
    void *data;
    uint32_t number;
} Chore;

static GMutex lock;
static GArray *chores;

static GSequence *timers;
static GCond timers_changed;
static bool has_timer_thread;

static void before_fork(void)
{
    g_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    g_mutex_unlock(&lock);
}

// The child of a fork has no other thread. The deferred callbacks could wait for one, so they are not run, and what
// they would have freed is left alone.
static void after_fork_in_child(void)
{
    has_timer_thread = false;
    g_cond_init(&timers_changed);
    calls_abandon_all();
    while (!g_sequence_is_empty(timers))
        timer_clear(g_sequence_get(g_sequence_get_begin_iter(timers)));
    g_clear_pointer(&chores, g_array_unref);
    g_mutex_unlock(&lock);
}

void monitor_enter(void)
{
    g_mutex_lock(&lock);
    if (!timers) {
        timers = g_sequence_new(NULL);
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    }
}

void monitor_leave(void)
{
    g_autoptr(GArray) mine = g_steal_pointer(&chores);
    g_mutex_unlock(&lock);
    for (guint i = 0; mine && i < mine->len; i++) {
        const Chore *chore = &g_array_index(mine, Chore, i);
        chore->work(chore->data, chore->number);
    }
}

void monitor_defer(Deferred *work, void *data, uint32_t number)
{
    if (!chores)
        chores = g_array_sized_new(FALSE, FALSE, sizeof(Chore), 4);
    Chore chore = {work, data, number};
    g_array_append_val(chores, chore);
}

bool monitor_sleep(GCond *condition, int64_t until)
{
    return g_cond_wait_until(condition, &lock, until);
}

static void *run_timers(G_GNUC_UNUSED void *unused)
{
    for (;;) {
        monitor_enter();
        Timer *first = g_sequence_is_empty(timers) ? NULL : g_sequence_get(g_sequence_get_begin_iter(timers));
        if (!first) {
            g_cond_wait(&timers_changed, &lock);
        } else if (first->due > g_get_monotonic_time()) {
            monitor_sleep(&timers_changed, first->due);
        } else {
            timer_clear(first);
            first->fire(first->data);
        }
        monitor_leave();
    }
    return NULL;
}

static int compare_timers(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    int64_t a = ((const Timer *)left)->due;
    int64_t b = ((const Timer *)right)->due;
    return (a > b) - (a < b);
}

void timer_set(Timer *timer, int64_t due, void (*fire)(void *data), void *data)
{
    timer_clear(timer);
    *timer = (Timer){.fire = fire, .data = data, .due = due};
    timer->entry = g_sequence_insert_sorted(timers, timer, compare_timers, NULL);
    if (!has_timer_thread) {
        g_thread_unref(g_thread_new("atonce-timers", run_timers, NULL));
        has_timer_thread = true;
    }
    if (g_sequence_iter_is_begin(timer->entry))
        g_cond_signal(&timers_changed);
}

void timer_clear(Timer *timer)
{
    g_clear_pointer(&timer->entry, g_sequence_remove);
}
