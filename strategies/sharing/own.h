// A program whose functions change its graph, as those of a logic program bind variables, cannot have their calls
// shared by the strategies here. Its front end shares them itself, and the functions of this folder hand over to that.
#pragma once
#include "rules/store/store.h"
#include "strategies/sharing/report.h"

typedef struct OwnSharing OwnSharing;

struct OwnSharing {
    // These stand in for `sharing_attach`, `sharing_saved` and `sharing_report`.
    bool (*attach)(OwnSharing *own, Machine *machine, const Strategy *strategy, GError **error);
    double (*saved)(const OwnSharing *own);
    char *(*report)(OwnSharing *own, const ReportOptions *options);

    // After a run: whether a function was shared, and if not why. It may set `*advice`. The caller frees both.
    char *(*verdict)(OwnSharing *own, const Function *function, char **advice);

    // These stand in for `sharing_load` and `sharing_save`.
    bool (*load)(OwnSharing *own, Store *store, GError **error);
    bool (*save)(OwnSharing *own, Store *store, GError **error);
};

// NULL for most programs.
static inline OwnSharing *own_sharing(const Machine *machine)
{
    return machine_program(machine)->own_sharing;
}
