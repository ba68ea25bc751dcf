#include "strategies/scheduler/width.h"

#include <glib.h>

enum {
    MOST_ROUNDS = 32,
    PAUSES_BETWEEN_TRIALS = 10, // so that trying a greater width costs at most a tenth of the time
    LONGEST_STEP = 1 << 16,
};

Width width_new(uint64_t most)
{
    return (Width){.now = most, .most = most, .rounds = 1};
}

void width_narrow(Width *width, uint64_t others, int64_t pause)
{
    if (width->step > 0 && width->now < width->most)
        width->rounds = MIN(2 * width->rounds, MOST_ROUNDS);
    width->now = CLAMP(others, 1, width->now);
    width->step = width->successes = 0;
    width->not_before = g_get_monotonic_time() + MIN(PAUSES_BETWEEN_TRIALS * pause, G_TIME_SPAN_MINUTE);
}

void width_note_success(Width *width)
{
    uint64_t needed = width->now * (width->step > 0 ? 1 : width->rounds);
    if (width->now == width->most || ++width->successes < needed || g_get_monotonic_time() < width->not_before)
        return;
    if (width->step > 1)
        width->rounds = 1;
    width->step = CLAMP(2 * width->step, 1, LONGEST_STEP);
    width->now += MIN(width->step, width->most - width->now);
    width->successes = 0;
}
