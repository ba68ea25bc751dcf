// A limit on calls, which several externals, runs and threads may share. Calls wait for it in the order they came.
#pragma once
#include <stdint.h>

#include "core/limits.h"

#define DEFAULT_CALLS_IN_FLIGHT 64

typedef struct {
    uint64_t in_flight;
    uint64_t calls;  // attempts begun in any one window, or UNLIMITED
    uint64_t tokens; // tokens counted in any one window, or UNLIMITED; calls in flight are taken to cost the mean
    int64_t window;  // microseconds
} ThrottleBounds;

typedef struct Throttle Throttle;

// `in_flight` calls at once, at any rate, with a window of a minute.
ThrottleBounds throttle_bounds(uint64_t in_flight);

Throttle *throttle_new(ThrottleBounds bounds);
Throttle *throttle_ref(Throttle *throttle);
void throttle_unref(Throttle *throttle);
