// The insides of stepping, shared by the files of this folder.
//
// Compiled code keeps half of a term in registers, and makes several reductions at once. So the *stepper* stands in for
// each function's code with a host function that does plain graph rewriting: it finds the equation that matches, tells
// its listener, and returns the whole right-hand side as a graph. The machine, its stack and its strategy are the usual
// ones. A test inside a right-hand side becomes a thunk of a *part*, an internal function of the test's subject and its
// free variables.
//
// Most of the library is not written to be read. A call of such a function is *sealed*: the term goes on showing the
// call while the thunks that it makes are evaluated *quietly*, and it is one step when it has its value.
//
// A *view* reads the graph and the machine's stack back as an expression, which rules/print.h then writes.
#pragma once
#include "rules/lower.h"
#include "rules/passes/passes.h"
#include "rules/print.h"
#include "strategies/machine/machine.h"
#include "strategies/steps/log.h"

// A variable and its value, in a list that starts with the latest. It lives in the collected heap.
typedef struct Bound {
    const Variable *variable;
    Value value;
    const struct Bound *next;
    const struct Bound *whole;      // the constructor that it is a field of, or NULL for an argument
    uint32_t position;              // among the fields or the arguments
    const Alternative *alternative; // set if the entry only notes what the variable has matched
} Bound;

typedef enum {
    REDEX_SHOWN,
    REDEX_QUIET,   // it is made without being shown as a step
    REDEX_SEALED,  // a sealed call gives way to its value
    REDEX_VERDICT, // the conditions of a REC rule have held
    REDEX_BEGUN,   // a sealed call gives way to a text of which only the start is known
} RedexKind;

// A reduction that is about to be made.
typedef struct {
    RedexKind kind;
    Function *function;
    const Value *arguments;
    Expr *result;       // the right-hand side; NULL for a primitive or a host function
    const Bound *scope; // what matching has found
    Value seal;         // of a quiet thunk; otherwise NO_VALUE
} Redex;

// Marks the thunks that one sealed call has made, so that they are evaluated quietly. The seal is *broken* when the
// call has its value, and a thunk that is left inside that value is an ordinary one from then on.
typedef struct Seal {
    Record record;
    struct Seal *outer; // the latest that was unbroken when this one was made
    Value call;
    bool is_broken;
    // True if the seal is never broken. The call then makes a text, in which every letter would otherwise be a step.
    bool lasts;
} Seal;

enum { SEALED_GRAPH, SEALED_CALL, SEALED_SEAL, SEALED_FIELDS };

// Returns false to stop the evaluation.
typedef bool StepListener(void *data, const Redex *redex);

// A stepper is a root of the collected heap.
typedef struct {
    Machine *machine;
    Program *program;
    StepListener *listener;
    void *data;
    Function *await;       // evaluates its first argument, and is then its second
    Function *sealed;      // evaluates its graph, and is then that; it is read as its call
    Value seal;            // of the right-hand side that is being built, or NO_VALUE
    Seal *latest;          // the innermost seal whose call is being evaluated, or NULL
    GHashTable *proxies;   // from a function to its Proxy
    GHashTable *meanings;  // from a function of the stepper's to the one whose call its thunks mean
    GHashTable *parts;     // from a test to its function
    GHashTable *is_part;   // the set of those functions
    GHashTable *fallbacks; // from a label to the expression that it leads to
    GHashTable *constants; // from a function without parameters to its node
    Values kept;
    Values hints; // pairs of a node and the name of a variable that has stood for it, the latest last
} Stepper;

// stepper.c
Stepper *stepper_new(Machine *machine, StepListener *listener, void *data);
void stepper_free(Stepper *stepper);
void stepper_watch_host(Stepper *stepper, Function *function); // makes a host function's calls steps too
Expr *stepper_body(Stepper *stepper, Function *function);

// Returns a thunk that calls `function`. While `stepper->seal` is set, the thunk of a library function, a part or a
// primitive is a quiet one.
Value stepper_call(Stepper *stepper, Function *function, const Value *arguments);
Value stepper_graph_of(Stepper *stepper, const Redex *redex);
const Seal *stepper_seal_of(const Stepper *stepper, Value node); // NULL unless it is a quiet thunk

// The stepper adds functions that only stand for a call of another. Returns that other function, whose arguments are
// the first fields of the thunk. For any other function it returns the function itself, or the original of a twin (see
// `lower_plain_twin`).
Function *stepper_meaning(const Stepper *stepper, Function *function);

// instance.c
const Bound *scope_with(const Bound *scope, Bound entry);
const Bound *scope_find(const Bound *scope, const Variable *variable); // or NULL
Value instantiate(Stepper *stepper, Expr *expr, const Bound *scope);

// library.c: how much of the library the reader sees.
typedef enum { MANNER_SHOWN, MANNER_SEALED, MANNER_SEALED_TEXT, MANNER_SILENT } Manner;
Manner manner_of(const Stepper *stepper, const Redex *redex);
bool is_private(const Function *function);         // whether the library keeps it to itself
const char *public_name(const Function *function); // for a private function, the name that users know
bool is_literal(Value list); // whether it is evaluated, and so are its elements, which are numbers, letters or truths
bool is_action(const Symbol *constructor);

// conditions.c. `with_verdicts` returns any body but that of a REC function with conditions as it is.
Expr *with_verdicts(Program *program, Expr *body);
// The right-hand side that was chosen. The verdict's first field holds its instance.
Expr *verdict_rule(Value verdict);
// The right-hand side that a part of such a body chooses, or NULL if that part is still a test.
Expr *verdict_result(Expr *verdict);

// comprehension.c. `function` is one that translation has made of a list comprehension. Returns that comprehension
// drawing from `source`, as a call of `marker` in the form that PRINT_COMPREHENSION describes, and sets `*tail` to the
// list that follows its elements. Returns NULL if the body no longer has the shape of a comprehension.
Expr *comprehension_of(Program *program, Function *marker, const Function *function, Expr *source, Expr **tail);

// present.c. Undoes what translation and lifting have done to an expression.
typedef struct Presenter {
    Stepper *stepper;
    GHashTable *stand_ins; // from what is written under another name to the expression for that name
    GHashTable *templates; // from an internal function to what its calls mean

    // Gives the expression for a variable's value.
    Expr *(*read)(void *data, Value value);
    void *data;
} Presenter;

Expr *present(Presenter *presenter, Expr *expr, const Bound *scope);
Expr *present_node(Presenter *presenter, Value node); // a constructor or a thunk
Expr *present_elision(Presenter *presenter);

// view.c
typedef struct {
    Expr *body;
    GArray *bindings; // of the shared nodes
    Expr *redex;      // or NULL
} TermView;

typedef struct {
    Presenter *presenter;
    uint32_t most_nodes;
    Values names; // pairs of a node and its name in the last view
} TermViewer;

// `stand_ins` holds pairs of a black hole or a variable and the graph to read in its place. The caller frees the array.
TermView view_of(TermViewer *viewer, Value root, Value redex, const Values *stand_ins);

// outline.c. Adds a view's graph to a moment.
void outline_view(Moment *moment, RulePrinter *printer, const TermView *view);
