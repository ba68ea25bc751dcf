// Writes rules in source syntax: Haskell or REC, as `program->syntax` says.
//
// Haskell that is not abbreviated means what the rules mean, to this engine and to GHC. REC has no notation for LET,
// CASE or LAMBDA, so where one of those cannot be a rule's pattern or condition it is written as in Haskell.
//
// Text is *abbreviated* if the style's `brief` is not 0. It is then meant for people: arrays, maps and records are
// written as the source makes them, and dictionaries are left out.
//
// A printer gives each function one name, and no two the same. Variables are named afresh in each call, by their own
// names where those do not clash. Results have no final newline, and the caller frees them.
#pragma once
#include "rules/origin.h"

enum { PRINT_WIDTH = 100, PRINT_BRIEF = 12 };

// A library function of this name is written as a list comprehension. Its argument is the first qualifier, and each has
// the next for its only branch: a CASE on a cell whose `otherwise` is [] is a generator, any other CASE on a variable a
// part of a generator's pattern, and a conditional or a LET what it is. The last is a list of the one element.
#define PRINT_COMPREHENSION "[|]"

// The name of a variable that stands for something left out.
#define PRINT_ELISION "..."
// The name of a variable that stands for a pattern which names nothing.
#define PRINT_WILDCARD "_"

typedef struct {
    uint32_t width; // lines are broken to fit this where they can be; with 0, an equation is one line
    uint32_t brief; // a constant shows about this many of its parts; with 0, all, and then it must not be cyclic
} PrintStyle;

#define PRINT_AS_SOURCE ((PrintStyle){.width = PRINT_WIDTH})
#define PRINT_AS_LISTING ((PrintStyle){.brief = PRINT_BRIEF})

typedef struct RulePrinter RulePrinter;

RulePrinter *rule_printer_new(Program *program, PrintStyle style);
void rule_printer_free(RulePrinter *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RulePrinter, rule_printer_free)

// Says how to write handles, which are otherwise written as `#1`. The printer frees the text.
typedef char *HandleText(void *data, size_t handle);
void rule_printer_set_handles(RulePrinter *printer, HandleText *text, void *data);

// What the names mean in the file that the text is written for.
typedef struct {
    const char *(*spell)(void *data, const Symbol *symbol);          // its name there; NULL leaves that to the printer
    const char *(*annotation)(void *data, const Function *function); // the type to write with each use, or NULL
    bool (*is_taken)(void *data, const char *name);                  // whether a new function cannot have this name
    void *data;
} PrintScope;
void rule_printer_set_scope(RulePrinter *printer, PrintScope scope);

// These give names to the large constants that recur. Call `rule_printer_survey`, and print everything once so that the
// printer sees its constants. After `rule_printer_name_constants` they are written by name, and `print_named_constants`
// gives a definition for each, as whole lines.
void rule_printer_survey(RulePrinter *printer);
void rule_printer_name_constants(RulePrinter *printer, unsigned least_uses); // at least 1
char *print_named_constants(RulePrinter *printer);

// The name under which a function is written, which the printer owns. A function that was lifted out of `f` may be
// called `f_go` or `f_lambda`.
const char *print_name(RulePrinter *printer, const Function *function);

const char *failure_reason(const Expr *failure); // its message without the place

char *print_expr(RulePrinter *printer, Expr *expr);

// The text of a marked expression lies between these two.
#define PRINT_MARK_START "\001"
#define PRINT_MARK_END "\002"

// Writes `body`, followed by `where` and the Bindings in `shared`. `marked` is a part of these, or NULL.
char *print_term(RulePrinter *printer, Expr *body, const GArray *shared, const Expr *marked);

char *print_rule(RulePrinter *printer, Expr *left, Expr *right);

// Writes about `parts` parts of a value on one line, whatever the style. What is not evaluated is written as `_`.
char *print_value(RulePrinter *printer, Value value, uint32_t parts);

// `f patterns = body`, with a pattern for each parameter; only `f patterns` if `body` is NULL.
// A PATTERN_CONSTANT may hold any value here. Parts of it that are not evaluated are written as `_`.
char *print_equation(RulePrinter *printer, const Function *function, Pattern *const *patterns, Expr *body);

// A function as equations, one after another. `body` is over the function's parameters: its own, or a stage of it from
// rules/lower.h. Tests of the parameters become patterns and guards where that evaluates in the same order.
char *print_function(RulePrinter *printer, const Function *function, Expr *body);
