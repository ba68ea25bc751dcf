#include "strategies/scheduler/backoff.h"

#include <glib.h>
#include <stdatomic.h>

#define FIRST_PAUSE 0.5
#define LONGEST_PAUSE 30.0
#define LONGEST_REQUEST 300.0

static _Atomic(char *) notice;
static gint64 announced_until;
static bool has_declined; // the latest notice was of a pause that is too long

double backoff_seconds(unsigned attempt, double retry_after)
{
    if (retry_after > 0)
        return MIN(retry_after, LONGEST_REQUEST) + g_random_double_range(0, MIN(retry_after, 1.0) / 4);

    double pause = FIRST_PAUSE;
    for (unsigned i = 1; i < attempt && pause < LONGEST_PAUSE; i++)
        pause *= 2;
    return MIN(pause, LONGEST_PAUSE) * g_random_double_range(0.5, 1);
}

bool backoff_accepts(double seconds)
{
    if (seconds > LONGEST_REQUEST) {
        if (!has_declined)
            g_free(atomic_exchange(&notice, g_strdup_printf("a server asks for a pause of %.0f s; the most that a call "
                                                            "waits is %.0f s, so it fails instead",
                                                            seconds, LONGEST_REQUEST)));
        has_declined = true;
        return false;
    }
    // Calls that are refused together are asked for much the same pause, which is announced once.
    gint64 now = g_get_monotonic_time();
    gint64 length = (gint64)(MAX(seconds, 0) * G_USEC_PER_SEC);
    if (seconds >= 1 && now + length / 2 > announced_until) {
        g_free(atomic_exchange(&notice,
                               g_strdup_printf("waiting %.0f s, as a server asks, before trying again", seconds)));
        announced_until = now + length;
        has_declined = false;
    }
    return true;
}

char *backoff_take_notice(void)
{
    return atomic_exchange(&notice, NULL);
}
