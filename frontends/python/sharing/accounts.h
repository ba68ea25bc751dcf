// What is known of each code object that the hook has seen, and the policy that decides whose calls are shared.
// Gains and costs are estimates, in nanoseconds.
#pragma once
#include <Python.h>
#include <glib.h>
#include <stdbool.h>

#include "core/counters.h"

typedef enum {
    STAGE_PASSED,    // never shared: a library's, a generator, a comprehension, or not named by `--share`
    STAGE_PROBED,    // its calls are watched for repeats
    STAGE_DUE,       // to be shared from its next call on, if it is chosen
    STAGE_SHARED,    // its calls are looked up
    STAGE_SUSPENDED, // sharing failed or did not pay, and will be tried again
} Stage;

typedef struct {
    PyCodeObject *code; // borrowed: the account is freed with it
    Stage stage;
    int width;                // how many arguments a call has
    bool is_users, is_plain;  // it is in one of the user's files; it is a function's, and no generator's
    bool is_named;            // it is no comprehension's
    bool is_unchosen, is_due; // it was found not to be the user's or not named; it has been due in this run
    unsigned running;         // its frames that the hook has started, in all threads

    // The member for the function that ran this code last, valid while `serial` is that of the current world.
    struct Member *member;
    uint64_t serial;
    struct World *worlds; // those of its outer calls: one, or more if threads make such calls at once
    uint64_t calm;        // the number of the calm in which its code was found to change nothing (calm.h)

    uint64_t calls, repeats, hits, rules;
    double saved, seconds;
    double evidence;      // the time that the repeats took which were seen while it was probed
    double step_time;     // of one step in those
    double balance;       // while it is shared
    unsigned suspensions; // so far
    uint64_t resumes_at;  // the number of calls
    PyObject *cause;      // why a call could not be shared last, as an atonce._sharing.Cause; or NULL
    GList link;
} CodeAccount;

typedef struct {
    unsigned runs;   // that are open
    bool shares_all; // it does not wait for repeats, and rules that are not used cost nothing
    bool may_rest, times_calls;
    PyObject *names; // a tuple of what `--share` names
    uint64_t max_rules, max_level, max_bytes, max_steps;
    PyObject *limit_error;

    Counters counted;
    uint64_t steps, kept_rules;
    double worth;   // what the hook has gained of late, less what it has cost
    uint64_t epoch; // grows when the hook is taken away, and so may miss what runs
    GQueue accounts, worlds;
} Sharing;

extern Sharing sharing;

enum {
    COST_OF_FRAME = 40,     // that goes through the hook
    COST_OF_RULE = 120,     // to derive and keep
    COST_OF_CHECK = 100,    // of a world, beside one for each four places in it
    COST_OF_PLACE = 4,      // in a key or in a copy of a result
    COST_OF_REVIEW = 100000 // of a function, beside `COST_OF_FRAME` for each place that it adds to a world
};

bool accounts_init(void);

// The account is made when it is first asked for. NULL if that fails. Sets no exception.
CodeAccount *account_of(PyCodeObject *code);

// Clears the counts for a new run. If `keeps_stages`, what was shared in the last run is shared from the start.
void accounts_restart(bool keeps_stages);

// A call of a probed function was equal to an earlier one, and took this long.
void account_note_repeat(CodeAccount *account, double time, double steps);

// Moves an account on that is due, or whose suspension is over.
void account_advance(CodeAccount *account, PyFunctionObject *function);

// Stops sharing its calls for a while. Its worlds are emptied once they are not in use.
void account_suspend(CodeAccount *account);

void account_blame(CodeAccount *account, PyObject *cause);

static inline void account_charge(CodeAccount *account, double cost)
{
    if (G_UNLIKELY((account->balance -= cost) < 0) && account->stage == STAGE_SHARED)
        account_suspend(account);
}

static inline void account_earn(CodeAccount *account, double steps)
{
    const double highest_balance = 2e9;
    double gain = steps * account->step_time - COST_OF_FRAME;
    account->balance = MIN(account->balance + gain, highest_balance);
    sharing.worth += gain;
}
