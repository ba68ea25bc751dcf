// Finds the rule for a call in a session, and makes one of a call that has ended.
#pragma once
#include "frontends/python/sharing/session.h"

// Returns the result if a rule has it. Otherwise sets `*number` to the call's row, or to NO_ROW if it has no key, and
// leaves its pieces on the stack.
PyObject *rules_look_up(Thread *thread, RawFrame *frame, CodeAccount *account, Member *member, bool is_outer,
                        uint32_t *number);

// Makes a rule of a call that has returned, or has raised, in the session in which it began. The world had
// `held` objects then.
void rules_settle(Thread *thread, Member *member, uint32_t number, PyObject *result, unsigned held);
