// A clause's body as a graph of goals, in which control constructs have become branches and cuts.
//
// A *slot* is one of the clause's variables, or a barrier that a cut needs. The graph lies in an arena, and is made
// once for a clause, however many chains of alternatives the clause is in.
//
// A *barrier* is the height of the stack of choices to which a cut goes back.
#pragma once
#include "frontends/prolog/runtime/logic.h"

enum { MOST_SLOTS = 2048, SLOT_WORD_BITS = 64, MOST_ARGUMENTS = 1024 };

typedef struct {
    uint64_t words[MOST_SLOTS / SLOT_WORD_BITS];
} SlotSet;

static inline bool slot_set_has(const SlotSet *set, uint32_t slot)
{
    return set->words[slot / SLOT_WORD_BITS] >> slot % SLOT_WORD_BITS & 1;
}

static inline void slot_set_add(SlotSet *set, uint32_t slot)
{
    set->words[slot / SLOT_WORD_BITS] |= UINT64_C(1) << slot % SLOT_WORD_BITS;
}

// Adds the variables of a term.
void slot_set_add_term(SlotSet *set, const PlTerm *term);

typedef enum {
    GOAL_PROCEED, // the clause has succeeded
    GOAL_FAIL,
    GOAL_CALL,    // of the predicate `functor`, which may be built in or unknown
    GOAL_IS,      // is/2
    GOAL_COMPARE, // two expressions, by `test`
    GOAL_MARK,    // `slot` becomes the barrier of the present choices
    GOAL_BRANCH,  // sets `slot` as a MARK does; then `next` runs, and on backtracking `other`
    GOAL_CUT,     // back to `slot`
    GOAL_JOIN,    // where branches meet
} GoalKind;

typedef struct Goal {
    GoalKind kind;
    const PlTerm *term; // of a JOIN, the construct that it ends
    Functor *functor;
    Primitive test;
    uint32_t slot;
    struct Goal *next, *other;
    SlotSet live; // what this goal and all after it use

    // If a function starts here: it takes the slots in `parameters`, the continuation, and perhaps a dummy argument.
    Function *function;
    uint32_t *parameters, parameter_count;
} Goal;

typedef struct {
    const PlTerm *head, *body; // a fact has no body
    uint32_t variable_count;
    bool is_library;

    // Set by `clause_prepare`. The slot after the variables is the barrier of the clause's own cuts.
    Goal *goals;
    uint32_t slot_count;
    bool calls_others; // it calls a predicate that is not built in
} PlClause;

// Makes the goals. Fails with an ERROR_SOURCE on what is no goal, on what atonce lacks, and on too large a clause.
bool clause_prepare(Logic *logic, Arena *arena, PlClause *clause, GError **error);

// The predicate that a clause means by a functor, or NULL if that is built in or unknown.
Predicate *predicate_meant(const Functor *functor, bool in_library);

// Whether goals of this functor are compiled in place, and so need no predicate.
bool goal_is_in_place(const Functor *functor);
