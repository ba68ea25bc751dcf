// The one error domain of the engine. Library code returns a GError; a front end picks the exit status by its code.
#pragma once
#include <glib.h>

#define ATONCE_ERROR (atonce_error_quark())

typedef enum {
    ERROR_PROGRAM,     // the user's program failed while it ran
    ERROR_SOURCE,      // a source file or other input is malformed
    ERROR_USAGE,       // an option or argument is wrong
    ERROR_LIMIT,       // a limit on steps, memory, calls or time was reached
    ERROR_INTERRUPTED, // the user stopped the run
    ERROR_SYSTEM,      // a file, a store or the network failed
} ErrorCode;

GQuark atonce_error_quark(void);
