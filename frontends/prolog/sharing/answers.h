// The answers to a call, which are the body of a derived rule.
//
// In a rule store, a predicate's root has a child for each call, keyed by its canonical term (runtime/variants.h). An
// answer is the canonical term of the call's variables, joined as `term_of_seen` joins them.
#pragma once
#include "frontends/prolog/runtime/control.h"
#include "rules/derived.h"

typedef struct {
    Record record;
    Rule *rule;
    uint64_t number; // rules that were made later have higher ones
    Values terms;
    Values costs;     // under sharing: the steps to each answer from the one before, and then to the final failure
    bool is_complete; // otherwise these are only the first answers
} Answers;

static inline Answers *answers_of(const Rule *rule)
{
    return value_record(rule->body.root);
}

// NULL if the store has no rule for the call.
Answers *answers_find(const RuleStore *store, const Predicate *predicate, Value call);

// Adds a rule without answers, in a zeroed record of `bytes` that starts with an Answers. NULL if the store is full.
void *answers_add(RuleStore *store, const Predicate *predicate, Value call, size_t bytes);

// Binds a call's variables as an answer says.
void answers_apply(Logic *logic, const Answers *answers, size_t index, Value variables);

// Appends a rule as the facts that it stands for, or the first few.
void answers_describe(GString *text, Logic *logic, const Answers *answers);
