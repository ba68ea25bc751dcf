// One run's use of a store for the results of its external calls: which stored result, if any, answers a call, and
// where a new one goes. Any thread may use it.
//
// A pure call is answered whenever it can be. Equal unordered calls are numbered as they come, and each is answered
// by the result with its number only when the run resumes.
#pragma once
#include "rules/store/numbering.h"

typedef struct Results Results;

// Takes ownership of `store`. If `continuing`, the numbers go on from those of this process's other continuing runs
// on the same store: one program may be many short runs.
Results *results_new(Store *store, bool resume, bool continuing);
Results *results_ref(Results *results);
void results_unref(Results *results); // takes NULL too

// Sets the key's occurrence, and returns the result to use in place of the call; otherwise as `store_get`.
GBytes *results_find(Results *results, EntryKey *key, GError **error);

Store *results_store(Results *results);
Numbering *results_numbering(Results *results); // for a front end that numbers its calls itself
