// The predicates of a residual program. Each is a *version*: it stands for one conjunction of calls, up to the names of
// the variables, and its arguments are those variables of the conjunction that the callers can see.
#pragma once
#include "frontends/prolog/transform/bindings.h"
#include "frontends/prolog/transform/program.h"

typedef struct ClVersion {
    ClClause meaning;               // its head, and the conjunction that it stands for
    const struct ClVersion *parent; // the version whose clauses first called it
    GArray *clauses;                // of ClClause
} ClVersion;

typedef struct {
    const ClProgram *program;
    ClBindings *bindings;
    GPtrArray *all; // of ClVersion, in the order in which they were first called
    GHashTable *by_meaning;
    GHashTable *counts; // from a predicate's name to how many versions are named after it
    uint64_t most;      // the most versions for one name; one more sets the bindings' `exhausted`
} ClVersions;

ClVersions cl_versions(const ClProgram *program, ClBindings *bindings, uint64_t most);
void cl_versions_clear(ClVersions *versions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClVersions, cl_versions_clear)

// Returns a call of the version for the plain conjunction `calls`, which is made if it is new. `visible` has the
// variables that occur outside the conjunction. If `is_wary` and the conjunction has grown from that of `parent` or of
// one of its ancestors, the version stands for what the two have in common. The first version is named `residual`.
PlTerm *cl_call_version(ClVersions *versions, const ClVersion *parent, PlTerm *calls, const GPtrArray *visible,
                        bool is_wary);

// Says whether the plain call or conjunction `later` may be `earlier` again with more in its arguments. In every
// endless sequence of calls, that is so for some pair.
bool cl_has_grown(ClBindings *bindings, const PlTerm *earlier, const PlTerm *later);
