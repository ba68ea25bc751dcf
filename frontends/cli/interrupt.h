// Turns Ctrl-C into a request to stop, which long loops poll, so that a run can end in good order.
#pragma once
#include <stdbool.h>

#include "core/error.h"

// From here on the first Ctrl-C is a request, which also makes a blocked system call return; a second ends the
// process.
void interrupt_catch(void);

// Forgets the request, once the caller has acted on it.
void interrupt_forget(void);

// Fails with ERROR_INTERRUPTED once there is a request.
bool interrupt_check(GError **error);

// Waits until standard input can be read, or fails in the same way. A plain read would miss a request just before it.
bool interrupt_wait_for_input(GError **error);
