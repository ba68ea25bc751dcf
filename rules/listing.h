// Derived rules as equations, for people.
#pragma once
#include "rules/derived.h"
#include "rules/print.h"

// The ready rules of a store, by function and then by level and arguments. Unless `all`, it leaves out those that only
// lead on to others: they have children, and have never answered a call. See `rule_store_list` for how long it lasts.
GPtrArray *rules_listed(const RuleStore *store, bool all);

// A ready rule as `f patterns = body`. The caller frees it.
char *rule_text(RulePrinter *printer, Program *program, const Rule *rule);
