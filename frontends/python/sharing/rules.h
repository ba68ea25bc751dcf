// Finds the rule for a call in a session, and makes one of a call that has ended.
#pragma once
#include "frontends/python/sharing/session.h"

// Returns the result if a rule has it. Otherwise sets `*number` to the call's row, or to NO_ROW if it has no key, and
// leaves its pieces on the stack.
PyObject *rules_look_up(Thread *thread, RawFrame *frame, CodeAccount *account, Member *member, bool is_outer,
                        uint32_t *number);

// Ends the derivation of row `number`, for a call that has ended in the session in which it began. The row becomes a
// rule if the result can be kept. `result` is NULL if the call raised, and `held` is how many objects the world had
// when it began.
void rules_settle(Thread *thread, Member *member, uint32_t number, PyObject *result, unsigned held);
