// The `ahead` schedule: CPython runs the program, and while it waits for a call, a scout starts the later ones.
#pragma once
#include "frontends/python/calls/scope.h"

extern const Schedule ahead_schedule;
