// How long to pause before trying a failed call again.
#pragma once

// The pause after `attempt` (from 1) has failed. It doubles with each attempt and is jittered, so that calls which
// failed together do not return together. It is never shorter than `retry_after`, the pause that the server asked for.
double backoff_seconds(unsigned attempt, double retry_after);
