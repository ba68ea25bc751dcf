// The scheduler's one lock, the work that waits for it to be released, and its timers. Private to this folder.
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

void monitor_enter(void);

// Releases the lock, then does the work that was deferred.
void monitor_leave(void);

// The rest is for use inside the monitor.

// Front ends take locks of their own in callbacks, so these are never called inside.
typedef void Deferred(void *data, uint32_t number);
void monitor_defer(Deferred *work, void *data, uint32_t number);

// Sleeps until `condition` is signalled. Returns false once the monotonic time is `until`.
bool monitor_sleep(GCond *condition, int64_t until);

// A zeroed timer is not set. `fire` is called inside the monitor, on the timer thread.
typedef struct {
    void (*fire)(void *data);
    void *data;
    int64_t due;
    GSequenceIter *entry;
} Timer;

void timer_set(Timer *timer, int64_t due, void (*fire)(void *data), void *data);
void timer_clear(Timer *timer);
