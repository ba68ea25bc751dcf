// A matcher's rules as rows of values, and what each column of those is for. A part that a rule does not know is a
// variable or a thunk. All the values are kept alive by the program.
#pragma once
#include "rules/derived.h"

// Column 0 holds the function, and the others its arguments.
typedef struct {
    Value *from;
    Value *to;    // the call with which it goes on, or NULL
    Expr *body;   // its right side
    Value result; // the same as a value
    bool forks;   // it goes on with one of several calls
} MatcherMove;

typedef enum { COLUMN_OTHER, COLUMN_FIXED, COLUMN_STATE, COLUMN_LETTER, COLUMN_LIST } ColumnRole;

enum { WHOLE_RESULT = -1 };

typedef struct {
    Program *program;
    Arena *arena;
    GPtrArray *functions;
    uint32_t width;
    GArray *moves;
    ColumnRole *columns;
    uint32_t input; // the column of the letter or the list
    bool is_step;
    int part; // the field of a step's result that is the next state, or WHOLE_RESULT
} Matcher;

static inline MatcherMove *move_at(const Matcher *matcher, guint index)
{
    return &g_array_index(matcher->moves, MatcherMove, index);
}

// moves.c
void matcher_add_move(Matcher *matcher, const Rule *rule);

// The function that a rule's right side is a call of, or NULL.
Function *rule_callee(const Program *program, const Rule *rule);

static inline bool value_is_known(Value value)
{
    return value_is_evaluated(value_resolve(value));
}

// Whether they are equal wherever both are known.
bool values_agree(const Symbols *symbols, Value left, Value right);

// How many of its first parts are unknown.
unsigned value_count_unknowns(const Symbols *symbols, Value value);

// How many known cells a list starts with, and what follows them.
size_t list_known_length(Value list, Value *rest);

// columns.c. Sets what the columns are for, and a step's `to`. Returns false if the rules are not a matcher's.
bool matcher_classify(Matcher *matcher);
