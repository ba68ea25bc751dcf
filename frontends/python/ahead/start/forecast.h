// A *forecast* is what a scope keeps between scans: the calls that were started early, the plans for calls whose
// arguments are on their way, and what should bring on the next scan. Each Plan and Pending lasts until that scan.
#pragma once
#include "frontends/python/ahead/overlay/values.h"

typedef struct Plan Plan;

// A result that has yet to arrive.
struct Pending {
    bool wants_scan;
    struct Dependent {
        Plan *plan;
        struct Dependent *next;
    } * dependents;
    PyObject *value; // once it has arrived, if a plan needs it
};

// A call that has yet to be made, because it needs results.
struct Plan {
    Annotated *function;
    const Recipe *arguments, *keywords;
    unsigned missing;
    Pending result;
    StartFlags flags;
    SourceLine at;
    Wait wait;
    unsigned rank;
};

// A call that the program has not gone past. It is the call's `tag`.
typedef struct {
    PythonCall *call;
    unsigned scan; // the latest to have come upon it; the next two belong to that scan
    Pending *pending;
    unsigned rank;
    bool is_reached;
    GList link;
} Early;

struct Forecast {
    Scope *scope;
    bool explains, has_adopted;
    GQueue calls; // of Early

    unsigned scans;
    Arena *arena;
    GPtrArray *kept;       // the objects in recipes
    PyObject *joins;       // see joins.h
    GHashTable *unstarted; // for each function, a queue of the plans of its calls that could not start, in order
    bool has_plans;        // false once the program has taken another way than they were made for

    bool is_due, is_busy, is_closed;
    bool has_strayed;             // the program did something that the latest scan did not expect
    bool trusts_results;          // a readonly call was started on the assumption that results are plain data
    bool has_object_results;      // that assumption has turned out wrong
    unsigned reached, scan_after; // annotated calls, from the one that the latest scan began at
    uint64_t upsets;
    int64_t scan_ended, scan_cost;
    unsigned fruitless;
    unsigned waiting_pause; // before the next scan if the program waits, in multiples of the last one's cost

    // A program may keep changing a setting where the scout cannot see it, and each change wastes all the calls that
    // were started early. From the second change on, calls are started in batches as long as the last that held.
    struct {
        unsigned changes;
        unsigned size, used; // of the batch; the size is 0 for no bound
        unsigned left;       // batches until the size is doubled
    } batches;

    GHashTable *waits, *earlier_waits; // why calls could not start, by function and line
    Wait last_stop;
    GHashTable *fallbacks;
};

// The record of a call, which is made if there is none.
Early *forecast_track(Forecast *forecast, PythonCall *call);

// Notes a call that the scan has passed without starting it. `plan` lasts as long as the forecast's arena.
void forecast_note_unstarted(Forecast *forecast, Plan *plan);

// Starts the call of a plan early. NULL if that cannot be done.
Early *forecast_start(Scout *scout, const Plan *plan, PyObject *arguments, PyObject *keywords);

// How many annotated calls a scan may cover, counting the one that the program is at.
unsigned forecast_reach(const Forecast *forecast);

void forecast_note_wait(Forecast *forecast, const Annotated *function, SourceLine at, Wait wait);
Wait forecast_earlier_wait(const Forecast *forecast, const Annotated *function, SourceLine at);
