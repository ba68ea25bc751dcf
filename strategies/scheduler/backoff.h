// How long to pause before trying a failed call again, and what the user is told of it.
#pragma once
#include <stdbool.h>

// The pause after `attempt` (from 1) has failed. It doubles with each attempt and is jittered, so that calls which
// failed together do not return together. It is never shorter than `retry_after`, the pause that the server asked for.
double backoff_seconds(unsigned attempt, double retry_after);

// Whether to wait for the `seconds` that a server asks for; if that is too long, the call fails instead. Either way it
// leaves a notice, unless the pause is under a second or has been announced already. The scheduler's lock is held.
bool backoff_accepts(double seconds);

// Returns the latest notice that nobody has taken, or NULL. The front end shows it and frees it.
char *backoff_take_notice(void);
