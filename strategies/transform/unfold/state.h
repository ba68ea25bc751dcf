// A derivation's insides, shared by the files of this folder.
#pragma once
#include "rules/print.h"
#include "strategies/machine/machine.h"
#include "strategies/transform/rewrite.h"
#include "strategies/transform/unfold/derivation.h"

// A test on the way to a rule, the latest first.
typedef struct Test {
    const Expr *select;       // a CASE of a variable of the left side
    const Alternative *taken; // NULL for its last branch
    const struct Test *next;
} Test;

// An unfolding that has made progress, in the sense of derivation.h.
typedef struct Unfolded {
    const Function *function;
    uint32_t components; // a bit for each
    const struct Unfolded *next;
} Unfolded;

// A use of a law that may have undone progress.
typedef struct Applied {
    const LawCase *law;
    const struct Applied *next;
} Applied;

typedef struct {
    Expr **body; // a place in its function's tree
    const Test *tests;
    // A bit for each component that has made progress. A right side that is not a tuple counts as one component.
    uint32_t progress;
    const Unfolded *unfolded;
} Equation;

// A function whose rules are being derived. The Function keeps its first definition, which is what a call means.
typedef struct {
    Function *function;
    Expr *definition; // lifted; NULL for a function of the source
    Expr *tree;       // its tests, with the rules' right sides at the leaves; its own copy, which the steps change
    GArray *equations;
    bool changed;
    uint32_t components; // 1 unless it is tupled
    const Applied *applied;
    bool commutes; // see `derivation_commute`
} Subject;

struct Unfolding {
    Program *program;
    Naming naming;
    Machine *machine;
    RulePrinter *printer;
    GPtrArray *subjects; // in order of definition
    Subject *current;
    ListLibrary library;
    GHashTable *textbook; // the answers of `equations_for`
    GPtrArray *laws;      // in order of first mention
    bool reorders;        // whether some operands are now evaluated in another order
};

// derivation.c
bool refuse_step(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool check_rule_number(const Unfolding *derivation, uint64_t rule, GError **error);
Subject *subject_of(const Unfolding *derivation, const Function *function);
const Test *equation_test(const Equation *equation, const Variable *variable, bool taken);
GPtrArray *left_variables(const Subject *subject, const Equation *equation); // those that no pattern has replaced
const char *show_equation(Unfolding *derivation, const Equation *equation, Expr *body); // in the program's arena
const char *show_expr(Unfolding *derivation, Expr *expr);

// steps.c
bool check_rule_size(const Expr *body, guint rule, GError **error);
void commit_rules(Subject *subject, Expr *const *bodies); // sets the right sides, but for those that are NULL

// library.c: a function with the equations by which this one is unfolded, which is mostly itself.
Function *equations_for(Unfolding *derivation, Function *function);

// use.c
void record_use(Unfolding *derivation, const Law *law, LawCase *used, Direction direction);
void note_laws(Unfolding *derivation, Target *target);

// tuples.c
uint32_t count_components(const Expr *definition);
Expr *component_of(const Unfolding *derivation, Expr *body, uint32_t index); // of a current rule, with its bindings
bool check_calls_no_tuple(const Unfolding *derivation, const Expr *expr, GError **error);

// probe.c: what the machine says of an expression over unknowns.
typedef struct {
    Rewriter rewriter;
    Unfolding *derivation;
    const Equation *equation;
} Knowledge;

void knowledge_start(Knowledge *knowledge, Unfolding *derivation, const Equation *equation);
Variable *first_needed(Unfolding *derivation, Expr *expr); // NULL if it needs none soon

// Whether `expr` needs `variable` first. If `commutes`, sums and products may take their operands in either order.
bool needs_first(Unfolding *derivation, Expr *expr, const Variable *variable, bool commutes);
