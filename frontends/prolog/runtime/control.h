// Choices, cuts and exceptions. A function here that returns a Value gives what a host function must return to continue
// in that way.
#pragma once
#include "frontends/prolog/runtime/terms.h"

// The number in the head of the record in which findall/3 collects its answers.
enum { RECORD_BAG = 1 };

// The ball that ends a run which needs what atonce lacks.
typedef struct {
    Record record;
    const char *what;
} PlRefusal;

// A *barrier* is the height that a cut cuts back to. It is tagged as a character, which no term is.
static inline Value barrier_of(size_t height)
{
    return (Value)height << TAG_BITS | TAG_CHARACTER;
}

void choices_push(Logic *logic, Value thunk);
void choices_cut(Logic *logic, size_t height);

// Takes the newest choice. If there is none, the whole goal's value is False.
Value control_fail(Logic *logic);
Value control_proceed(const Logic *logic, Value continuation);

// Takes the ball to the nearest catch/3. If there is none, the whole goal's value is VALUE_THROWN.
Value control_raise(Logic *logic, uint32_t site);

// A thunk that runs `function` on the arguments of the followed term `goal`, and a continuation.
Value control_enter(const Function *function, Value goal, Value continuation);
