// The derived rules of a matcher, read as an automaton. A function is a matcher if its rules have one of three forms,
// with the arguments in any order:
//
//     step fixed state letter = state'                             a step, as for a fold or a scan
//     loop fixed state (letter : rest) = loop fixed state' rest    a loop over a list
//     loop fixed state letter = ... loop fixed state' next         a loop that fetches the next letter itself
//
// A loop's state may be several arguments, and also which of some functions of equal arity is called. Each value of the
// fixed arguments, such as a pattern to search for, has an automaton of its own.
#pragma once
#include "rules/derived.h"
#include "rules/print.h"

enum { AUTOMATON_MOST_RULES = 2000 }; // of one matcher; finding the states takes quadratic time

#define NO_STATE G_MAXUINT

typedef struct {
    guint from, to;
    char *letter;
    char *result; // the result, if `to` is NO_STATE
} Transition;

typedef struct {
    char *call;          // such as `step "abab" state letter`
    GPtrArray *states;   // the text of each
    GArray *transitions; // of Transition, in order of their sources
    guint left_out;      // rules whose next state is not known
    bool reads_characters;
} Automaton;

// `rules` are in the order of `rules_listed`. Sets `too_many` if a function was passed over because it has too many
// rules. Many functions have one of the forms by chance, and `only_likely` leaves most of those out. The array owns the
// automata.
GPtrArray *automata_find(RulePrinter *printer, Program *program, const GPtrArray *rules, bool only_likely,
                         bool *too_many);

// A line for each state.
void automaton_append_text(GString *text, const Automaton *automaton);

// One picture of them all, in Graphviz's DOT language, with `legend` below it. The caller frees it.
char *automata_to_dot(const GPtrArray *automata, const char *legend);
