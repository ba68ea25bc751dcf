// A *session* is an outer call (world.h) for as long as all that has run in it is pure. A call inside a session is
// answered by a rule of its world, or derives one. When something impure runs the session is over: the calls that are
// under way leave no rules, and the next shared call is an outer one again.
#pragma once
#include "frontends/python/sharing/world.h"

// This is charged to a function that changes its world. It is high, so that a few such calls suspend the function.
enum { COST_OF_CHANGE = 8000000 };

typedef struct {
    ThreadStack stack;
    World *world;     // the world of the open session, or NULL
    uint64_t session; // grows whenever a session begins or ends
    uint64_t epoch;   // the value of `sharing.epoch` when the session began
    bool is_in_library;

    // These describe the innermost call that is being derived or timed.
    CodeAccount *deriving;
    double steps;   // the steps that it has taken so far, with those that rules have saved it
    uint32_t level; // the highest level among the rules that it has used
    uint32_t first_piece;

    PieceStack pieces;
    CodeAccount *timed;
    double timed_since;
} Thread;

extern _Thread_local Thread this_thread;

// Ends the session because its outer call has ended, and nothing has changed.
void close_session(Thread *thread);

// Ends the session, and any calm (calm.h), because code has run or will run that may change anything.
void end_session(Thread *thread);

// Ends the session, and gives the cause and the cost to the account that owns its world. `cause` may be NULL.
void fail_session(Thread *thread, PyObject *cause, double cost);

// Returns whether the session's world is unchanged. If it has changed, the session fails.
bool check_world(Thread *thread);

// Begins a session for an outer call. Returns the function's member, or NULL if no session could begin.
Member *begin_session(Thread *thread, CodeAccount *account, PyFunctionObject *function);

// The world of the session, if there is still one.
static inline World *current_world(Thread *thread)
{
    if (G_UNLIKELY(thread->world && (thread->epoch != sharing.epoch || thread->world->is_condemned)))
        end_session(thread);
    return thread->world;
}
