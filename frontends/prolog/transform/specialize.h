// Specializes a Prolog program to a goal, by conjunctive partial deduction.
// The residual program gives the goal's answers, output and errors in the same order, and ends whenever the source
// does.
#pragma once
#include "core/source.h"

typedef struct {
    const Source *goal;
    const Source *main; // a goal for the new program to run when it is loaded, or NULL
    uint64_t versions;  // the most for one predicate
    uint64_t work;      // the most for one attempt
} ClSpecialization;

// Returns the text of the residual program, and adds lines for the user to `notes`. The caller frees them all.
char *cl_specialize(const Source *source, const ClSpecialization *how, GPtrArray *notes, GError **error);
