// Keeps a call's result so that each later caller gets what a call of its own would have made.
//
// A call that had no effect can only return objects of the world, parts of its arguments, and objects that it made and
// that nothing else refers to. The first are returned as they are, and the last are copied, unless they are constant.
// A result with a piece of the arguments in it is not kept.
#pragma once
#include "frontends/python/sharing/keys.h"

// A reference to the rule's own copy of a result. Its low bits say how to give the result out: as it is, as a shallow
// copy, or as a deep copy. It is always odd, so a rule table never mistakes it for a pointer to a node.
typedef uintptr_t Answer;

enum { ANSWER_CONSTANT = 1, ANSWER_FLAT = 3, ANSWER_NESTED = 5, ANSWER_FORMS = 7 };

static inline PyObject *answer_object(Answer answer)
{
    return (PyObject *)(answer & ~(Answer)ANSWER_FORMS);
}

// Makes the answer that a rule keeps, or returns 0 if the result cannot be kept. `keying` is that of the call, and this
// function and the next add their work to its `places`. Neither sets an exception.
Answer answer_of(Keying *keying, PyObject *result);

// Returns the result for one more caller as a new reference, or NULL if there is no memory or stack left.
PyObject *answer_instance(Keying *keying, Answer answer);
