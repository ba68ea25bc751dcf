// A law is an equation between expressions that does not follow from unfolding alone, such as the associativity of
// `++`. The built-in ones hold for all values, also for infinite and partly undefined ones. The user's own are only
// tested. A law and all its parts live in the program's arena.
#pragma once
#include "rules/print.h"
#include "strategies/machine/machine.h"
#include "strategies/transform/laws/samples.h"

// The side that a use of a law replaces.
typedef enum { FORWARDS, BACKWARDS } Direction;

// Rules have no types, and an overloaded name is another function at each type. So a law has a case for each type.
typedef struct LawCase {
    uint32_t count;
    Variable **variables;
    Expr *sides[2];   // lifted
    const char *text; // the equation, for people
    const char *type; // the type that it is for; NULL if the law has no choice of types
    Shape **shapes;   // of the variables; NULL if the law is built in
    Shape *result;    // of the sides
    // True if the case is never used to rewrite. Where it matches along with another case, it must pass its tests too.
    bool only_checks;
    bool is_used;

    // What its tests have found.
    uint32_t passed;           // how many tests it has passed; 0 until it is tested
    const char *objections[2]; // for each direction: values on which it loses a result, or NULL

    struct LawCase *next;
} LawCase;

typedef struct {
    const char *name;
    uint32_t line;     // the script's line that states it; 0 if it is built in
    bool is_for_total; // it is claimed only for finite values that have no undefined part
    bool improves;     // a use forwards never adds a step of evaluation
    bool reorders;     // it changes the order in which operands are evaluated
    bool simplifies;   // a use forwards replaces every instance
    LawCase *cases;
} Law;

typedef enum { LAW_ASSOCIATIVITY, LAW_COMMUTATIVITY, LAW_UNIT, LAW_DISTRIBUTION, LAW_KINDS } LawKind;

extern const char *const law_names[LAW_KINDS + 1]; // ends with NULL

// The law for `operation`, which is "++", "+" or "*"; NULL if there is none. `append` is the library's `++`. The laws
// of arithmetic are for Int and Integer, so the program must tell reals apart.
Law *law_built_in(Program *program, Function *append, LawKind kind, const char *operation);

// The unit of `function`, if that is `append`, or the sum or the product of integers; otherwise NO_VALUE.
Value law_unit_of(const Function *append, const Function *function);

// Tests a case of the user's law, unless that has been done. Fails with an ERROR_SOURCE that gives a counterexample, or
// that says why too few tests came to an end. The values are the same in every run.
bool law_test(Machine *machine, RulePrinter *printer, const Law *law, LawCase *tested, GError **error);

// Adds the functions that `expr` uses, and those that they use in turn. `body_of` may return NULL.
typedef Expr *BodyOf(void *data, Function *function);
void add_reached(const Expr *expr, BodyOf *body_of, void *data, GHashTable *reached);
