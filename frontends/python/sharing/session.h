// A *session* is an outer call (world.h) for as long as all that has run in it is pure. A call inside a session is
// answered by a rule of its world, or derives one. When something impure runs the session is over: the calls that are
// under way leave no rules, and the next shared call is an outer one again.
#pragma once
#include "frontends/python/sharing/world.h"

enum { COST_OF_CHANGE = 8000000 }; // to a function that changes its world, so that few such calls suspend it

typedef struct {
    Stack stack;
    World *world;     // of the session, or NULL
    uint64_t session; // grows when one begins or ends
    uint64_t epoch;   // in which it began
    bool is_in_library;

    // Of the innermost call that is being derived or timed.
    CodeAccount *deriving;
    double steps;   // that it stands for so far
    uint32_t level; // the highest of the rules that it has used
    uint32_t first_piece;

    PieceStack pieces;
    CodeAccount *timed;
    double timed_since;
} Thread;

extern _Thread_local Thread this_thread;

// Ends it with its outer call.
void close_session(Thread *thread);

// Ends it before its outer call has ended. What runs from here on may change anything.
void end_session(Thread *thread);

// Ends it, and lets the owner of its world bear the blame and the cost. `cause` may be NULL.
void fail_session(Thread *thread, PyObject *cause, double cost);

// Ends the session if its world has changed.
bool check_world(Thread *thread);

// Returns the function's member, or NULL if no session could begin.
Member *begin_session(Thread *thread, CodeAccount *account, PyFunctionObject *function);

// The world of the session, if there is still one.
static inline World *current_world(Thread *thread)
{
    if (G_UNLIKELY(thread->world && (thread->epoch != sharing.epoch || thread->world->is_condemned)))
        end_session(thread);
    return thread->world;
}
