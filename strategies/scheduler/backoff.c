#include "strategies/scheduler/backoff.h"

#include <glib.h>

#define FIRST_PAUSE 0.5
#define LONGEST_PAUSE 30.0
#define LONGEST_REQUEST 86400.0

double backoff_seconds(unsigned attempt, double retry_after)
{
    if (retry_after > 0)
        return MIN(retry_after, LONGEST_REQUEST) + g_random_double_range(0, MIN(retry_after, 1.0) / 4);

    double pause = FIRST_PAUSE;
    for (unsigned i = 1; i < attempt && pause < LONGEST_PAUSE; i++)
        pause *= 2;
    return MIN(pause, LONGEST_PAUSE) * g_random_double_range(0.5, 1);
}
