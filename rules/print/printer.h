// The printer's insides, shared by the files of this folder.
#pragma once
#include "rules/print.h"
#include "rules/print/layout.h"
#include "rules/variables.h"

// How tightly the place of an expression binds. Operators have 0 to 9.
enum { LOOSEST = -1, APPLICATION = 10, ARGUMENT = 11 };

// In a string, LETTERS_PER_PART letters count as one part of a constant. Outside a definition, a handle's text is cut
// after HANDLE_LETTERS letters.
enum { LETTERS_PER_PART = 3, HANDLE_LETTERS = 40 };

enum { TREE_SIZE, TREE_KEY, TREE_VALUE, TREE_LEFT, TREE_RIGHT }; // the fields of a GUISE_TREE

// What the list of a tree's entries holds: pairs for a map, keys for a set, and values for a sequence.
typedef enum { ENTRIES_PAIRS = 1, ENTRIES_KEYS = 2, ENTRIES_VALUES = 4 } Entries;

typedef struct Abbreviations Abbreviations;

struct RulePrinter {
    Program *program;
    PrintStyle style;
    Arena *arena;
    GHashTable *function_names; // by function
    GHashTable *owners;         // a name to the function that has it; the library's are not in it
    GHashTable *library_names;
    guint functions_seen;
    HandleText *handle_text;
    void *handle_data;
    PrintScope file;              // all NULL unless it has been set
    Abbreviations *abbreviations; // or NULL
    unsigned entries_seen;        // the kinds of Entries so far

    // These last for one call.
    Layout *layout;
    // True while a term or a rule of an evaluation is written. Only there is a section written as one.
    bool is_term;
    const Expr *marked;
    const Function *function;   // whose equations are being written, or NULL
    GHashTable *variable_names; // by variable
    GHashTable *taken;          // names of the functions that are mentioned, and of the variables in scope
    GHashTable *suffixes;       // a stem to the last number tried after it
    GPtrArray *scope;           // of names, the innermost last
};

static inline bool writes_rec(const RulePrinter *printer)
{
    return printer->program->syntax == SYNTAX_REC;
}

static inline bool writes_for_people(const RulePrinter *printer)
{
    return printer->style.brief > 0;
}

static inline Guise value_guise(const RulePrinter *printer, Value value)
{
    const Symbol *symbol = value_symbol(printer->program->symbols, value);
    return symbol ? symbol->guise : GUISE_PLAIN;
}

// names.c
typedef struct {
    int level, left, right; // how tightly the operator binds, and how tightly each operand must
} Fixity;

void printer_begin(RulePrinter *printer, const Function *function);
char *printer_end(RulePrinter *printer);
void reserve_names(RulePrinter *printer, const Expr *expr); // keeps variables from hiding what `expr` mentions
const char *library_name(RulePrinter *printer, const char *name);
const char *symbol_name(RulePrinter *printer, const Symbol *symbol);
const char *variable_name(RulePrinter *printer, const Variable *variable); // brings it into scope if it is not
void bind_variable(RulePrinter *printer, const Variable *variable);
void bind_label(RulePrinter *printer, const Variable *label);
// Names the variables that `expr` uses and does not bind. Call it before writing, so that no other takes their names.
void name_free_variables(RulePrinter *printer, const Expr *expr);
void leave_scope(RulePrinter *printer, guint length);
bool is_operator(const char *name);
bool symbol_fixity(const RulePrinter *printer, const Symbol *symbol, Fixity *fixity); // false if written in front

// constant.c
void write_constant(RulePrinter *printer, Value value, int context);
void write_string(RulePrinter *printer, const char *text);
void append_definition(RulePrinter *printer, GString *text, Value value,
                       uint32_t parts); // on as many lines as it needs

// abbreviations.c
void abbreviations_free(Abbreviations *all);
void abbreviations_note(RulePrinter *printer, Value value);           // counts a use during a survey
const char *abbreviation_of(const RulePrinter *printer, Value value); // or NULL
void abbreviations_reserve(RulePrinter *printer);                     // keeps variables from having those names

// library.c. The two `write_` functions write only abbreviated text, and return whether they did.
// Maps, sets and sequences are the same trees, with () for a set's values and for a sequence's keys. This says what has
// been seen among a tree's keys, or among its values: nothing, only (), or something else.
typedef enum { SIGHTED_NOTHING, SIGHTED_UNIT, SIGHTED_OTHER } TreeContents;
Entries entries_of(RulePrinter *printer, TreeContents keys, TreeContents values);
bool write_inlined_indexing(RulePrinter *printer, Expr *expr, int context);
// If it does not write the application, it takes any dictionaries off the arguments.
bool write_as_in_source(RulePrinter *printer, const Symbol *head, uint32_t *count, Expr *const **arguments,
                        int context);

// rows.c: bodies as the equations of a function or the alternatives of a `case`.
typedef struct {
    Pattern **patterns;
    Expr *body;
    const Variable *fall; // a NEXT with this label goes on to the following row
} Row;

static inline bool jumps_to(const Expr *expr, const Variable *label)
{
    return expr->kind == EXPR_NEXT && expr->label == label;
}

static inline bool may_fall(const Expr *expr, const Variable *label)
{
    return label && expr_uses(expr, label) > 0;
}

// The rows of `body`, which may test the variables `subjects`. A row's patterns name only what its body uses, and
// `subjects` not at all unless `binds`.
GArray *rows_of(RulePrinter *printer, uint32_t width, Variable *const *subjects, bool binds, Expr *body);

// Whether `expr` is the failure that the source would give by itself if nothing matched here.
bool is_mismatch(const RulePrinter *printer, const Expr *expr);

// Whether `expr` chooses by True and False, and if so between what.
bool as_conditional(const Expr *expr, Expr **then, Expr **otherwise);

// A TRY with its second part put in place of the jumps, if that repeats nothing much; otherwise as it is.
Expr *without_try(Program *program, Expr *attempt);

// expression.c
void write_expr(RulePrinter *printer, Expr *expr, int context);
void write_pattern(RulePrinter *printer, const Pattern *pattern, int context);
void write_application(RulePrinter *printer, const Symbol *head, uint32_t count, Expr *const *arguments, int context);
Expr *pattern_as_expr(RulePrinter *printer, const Pattern *pattern); // binds its variables

// term.c. These return false, having written nothing, if the expression is not of their kind.
bool write_comprehension(RulePrinter *printer, const Expr *call);
bool write_section(RulePrinter *printer, const Expr *expr);

// equations.c
// Whether `expr` can be written with ordinary guards, and so needs no `[result] <- ...` (see `general_guard`).
bool reads_as_guards(RulePrinter *printer, Expr *expr, const Variable *fall);
void write_case(RulePrinter *printer, Expr *expr);
void write_bindings(RulePrinter *printer, const GArray *bindings, bool ends_with_in);

// bindings.c. Binds the variables of the LETs that `expr` starts with, adds them to `bindings`, and returns the rest.
Expr *take_bindings(RulePrinter *printer, Expr *expr, GArray *bindings);
