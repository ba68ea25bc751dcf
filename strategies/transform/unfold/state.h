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

typedef struct {
    Expr **body; // a place in its function's tree
    const Test *tests;
    uint32_t progress; // a bit for each component that has made some; a right side that is no tuple is one
} Equation;

// A function whose rules are being derived. The Function keeps its first definition, which is what a call means.
typedef struct {
    Function *function;
    Expr *definition; // lifted; NULL for a function of the source
    Expr *tree;       // its tests, with the rules' right sides at the leaves; its own copy, which the steps change
    GArray *equations;
    bool changed;
    uint32_t components; // 1 unless it is tupled
} Subject;

struct Unfolding {
    Program *program;
    Naming naming;
    Machine *machine;
    RulePrinter *printer;
    GPtrArray *subjects; // in order of definition
    Subject *current;
};

// derivation.c
bool refuse_step(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool check_rule_number(const Unfolding *derivation, uint64_t rule, GError **error);
Subject *subject_of(const Unfolding *derivation, const Function *function);
const Test *equation_test(const Equation *equation, const Variable *variable, bool taken);
GPtrArray *left_variables(const Subject *subject, const Equation *equation); // those that no pattern has replaced
const char *show_equation(Unfolding *derivation, const Equation *equation, Expr *body); // in the program's arena
const char *show_expr(Unfolding *derivation, Expr *expr);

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
