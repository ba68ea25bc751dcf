// A function's diagnosis in words: its cause, the line, and the cure. The caller frees each text.
#pragma once
#include "strategies/explain/diagnosis.h"

char *advice_place(Span at); // "a.hs:12"

// A few words for a table: "yes, ..." or "no, ...".
char *advice_summary(const ProfileRow *row, Diagnosis diagnosis);

// Whether a change to the program or its flags would share the function.
bool advice_has_cure(Cause cause);

// Prints a paragraph, or nothing for a function that is shared and has nothing else to mend.
void advice_print(const ProfileRow *row, const CallCount *count, Diagnosis diagnosis);
