// Decides which functions have their calls shared. Each code object that the hook has seen has an *account*, with its
// counts and its *balance*: the time that sharing it has saved, less the time that sharing it has cost. Times are
// estimates, in nanoseconds.
//
// A function is first *probed*: the hook only notices when a call repeats (probe.h). Once the repeats have taken enough
// time, its calls are shared. If its balance then falls below zero it is *suspended*, and starts again later. world.h
// defines worlds, members and outer calls.
#pragma once
#include <Python.h>
#include <glib.h>
#include <stdbool.h>

#include "core/counters.h"

typedef enum {
    STAGE_PASSED,    // never shared: library code, a generator, a comprehension, or not named by `--share`
    STAGE_PROBED,    // its calls are watched for repeats
    STAGE_DUE,       // shared from its next call on, unless `is_chosen` in atonce._sharing says no
    STAGE_SHARED,    // its calls are looked up
    STAGE_SUSPENDED, // sharing failed or did not pay, and will be tried again
} AccountStage;

typedef struct {
    PyCodeObject *code; // borrowed: the account is freed with it
    AccountStage stage;
    int width; // how many arguments a call has
    // `is_users` says that the code is in one of the user's files. `is_plain` says that it is the body of an ordinary
    // function, and not of a module, a class, a generator, a coroutine or a comprehension.
    bool is_users, is_plain;
    bool is_named; // false only for a comprehension
    // `is_unchosen` says that `is_chosen` refused the function, and `is_due` that it has been past STAGE_DUE.
    bool is_unchosen, is_due;
    unsigned running; // how many of its frames the hook is running now, in all threads

    // The member for the function that ran this code last, valid while `serial` is that of the current world.
    struct Member *member;
    uint64_t serial;
    struct World *worlds; // the worlds of its outer calls; there are several if threads make such calls at once
    uint64_t calm;        // the number of the calm in which its code was found to change nothing (calm.h)

    uint64_t calls, repeats, hits, rules;
    double saved, seconds; // the steps that rules have saved, and the time measured if `times_calls` is set
    double evidence;       // the time that repeated calls have taken while it was probed
    double step_time;      // the time of one step, as measured in those calls
    double balance;        // matters only while it is shared
    unsigned suspensions;  // how often it has been suspended
    uint64_t resumes_at;   // the value of `calls` at which a suspension ends
    PyObject *cause;       // the latest reason why a call was not shared, as an atonce._sharing.Cause; or NULL
    GList link;
} CodeAccount;

typedef struct {
    unsigned runs;   // how many calls of `sharing_begin` have not yet been ended
    bool shares_all; // set by `memo` and `--share`: functions are not probed, and keeping a rule is not charged
    bool may_rest, times_calls; // whether the hook may be taken away (rest.h), and whether it times each call
    PyObject *names;            // a tuple of what `--share` names
    uint64_t max_rules, max_level, max_bytes, max_steps;
    PyObject *limit_error;

    Counters counted;
    uint64_t steps, kept_rules;
    double worth;   // what the hook has gained since its last rest, less what it has cost
    uint64_t epoch; // grows when the hook is taken away, and so may miss what runs
    GQueue accounts, worlds;
} Sharing;

extern Sharing sharing;

enum {
    COST_OF_FRAME = 40,     // to pass one frame through the hook
    COST_OF_RULE = 120,     // to derive and keep one rule
    COST_OF_CHECK = 100,    // to check a world; every four places in it add a nanosecond
    COST_OF_PLACE = 4,      // to key or copy one *place*, which is one reference in the data
    COST_OF_REVIEW = 100000 // to review a function; each place that this adds to a world adds `COST_OF_FRAME`
};

bool accounts_init(void);

// Returns the code's account, which is made when it is first asked for, or NULL if that fails. Sets no exception.
CodeAccount *account_of(PyCodeObject *code);

// Clears the counts for a new run. If `keeps_stages`, what was shared in the last run is shared from the start.
void accounts_restart(bool keeps_stages);

// Notes that a call of a probed function looked like an earlier one, and took this much time and this many steps.
void account_note_repeat(CodeAccount *account, double time, double steps);

// Takes an account that is due, or whose suspension is over, to its next stage.
void account_advance(CodeAccount *account, PyFunctionObject *function);

// Stops sharing its calls for a while. Its worlds are emptied once they are not in use.
void account_suspend(CodeAccount *account);

// Records why a call could not be shared, and warns the first time if `--share` was given. `cause` may be NULL.
void account_blame(CodeAccount *account, PyObject *cause);

// Takes a cost from the balance, and suspends a shared function that cannot pay it.
static inline void account_charge(CodeAccount *account, double cost)
{
    if (G_UNLIKELY((account->balance -= cost) < 0) && account->stage == STAGE_SHARED)
        account_suspend(account);
}

// Adds to the balance the time that a rule has saved by standing for this many steps.
static inline void account_earn(CodeAccount *account, double steps)
{
    const double highest_balance = 2e9;
    double gain = steps * account->step_time - COST_OF_FRAME;
    account->balance = MIN(account->balance + gain, highest_balance);
    sharing.worth += gain;
}
