// Watches a machine's strategy at work, for showing an evaluation step by step. It changes nothing that the strategy
// does, and works with any strategy, also one that derives no rules.
#pragma once
#include "rules/derived.h"
#include "strategies/machine/machine.h"

typedef struct Onlooker Onlooker;

// Told before `call` is answered by a rule that an earlier call has derived. `rule` is NULL for a row of a table.
typedef void ReuseListener(void *data, Value call, const Rule *rule, uint32_t level);

// Make it before the machine evaluates anything, and free it before the machine.
Onlooker *onlooker_new(Machine *machine, ReuseListener *listener, void *data);
void onlooker_free(Onlooker *onlooker);

// As `machine_snapshot`. The pairs are followed by each variable of a derivation and the argument that it stands for.
void onlooker_snapshot(Onlooker *onlooker, Value running, Values *pairs);
