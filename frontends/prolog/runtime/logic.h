// The state of a running logic program: its names, its choices and its trail.
//
// A term is a Value: an integer, an atom, or a constructor. A logic variable is a node that is overwritten when it is
// bound. Bound to another variable it is a `$ref`, and otherwise an indirection, which the machine follows by itself.
// So indirections form no chains, which the machine would shorten beyond the reach of backtracking.
//
// A *continuation* is a function that waits for a dummy argument, and does all that follows a goal's success. A
// *choice* is a thunk that does the next alternative. Both are in the heap, so the machine's stack stays flat.
//
// A Logic is a root of the heap, and belongs to its module.
//
// The *trail* lists the bindings that backtracking must undo. A *ball* is the term that throw/1 throws.
#pragma once
#include "frontends/language.h"
#include "frontends/prolog/syntax/operators.h"

// What a built-in predicate gives besides True and False: it has left a ball in `Logic.ball`. No term is this value.
#define VALUE_THROWN VALUE_ATOM(SYMBOL_LT)

typedef struct Logic Logic;
typedef struct Predicate Predicate;

typedef enum {
    BUILTIN_TEST,    // binds nothing, and gives True, False or VALUE_THROWN
    BUILTIN_ACTION,  // the same, but may bind variables or change the choices
    BUILTIN_CONTROL, // takes a site and a continuation after its arguments, and gives a thunk for all that follows
} BuiltinKind;

// A predicate that is written in C. Its function's data is the Logic. One without arguments is given a dummy.
typedef struct {
    const char *name;
    uint32_t arity;
    BuiltinKind kind;
    HostFunction *host;
} PlBuiltin;

// A name with an arity.
typedef struct Functor {
    const char *name;
    Symbol *symbol;
    // `atom` is the functor of this name that has no arguments. From it, `next` links all functors of the name.
    struct Functor *atom, *next;
    Predicate *user, *library; // the user's hides the library's, but not from the library
    const PlBuiltin *builtin;
    Function *host;     // of the builtin
    Function *callable; // what call/1 runs, once it has been asked for
    uint32_t operation; // its number as an arithmetic function, or 0
} Functor;

// Which of a table's answers is kept, of those that differ only in one argument.
typedef enum { KEEP_ALL, KEEP_LEAST, KEEP_GREATEST, KEEP_FIRST, KEEP_LAST } Keeping;

struct Predicate {
    Functor *functor;
    GPtrArray *clauses;
    Span at;
    bool is_library, is_tabled;
    Keeping keeping;
    uint32_t kept_argument; // the one that `keeping` is about
    bool calls_others;      // it calls a predicate that is not built in
    Function *function;     // takes the arguments and a continuation
    Function *worker;       // the same, but for a tabled predicate it runs the clauses and does not look in the table
};

typedef struct {
    Value resume; // a thunk
    // For the choice of a catch/3, this is a variable that is bound once the goal has been left.
    Value guard;
    size_t trail;  // how long the trail was
    intptr_t time; // variables born before then must be trailed
} Choice;

// The fields of a logic variable. The last two are small integers from `Logic.clock`.
enum {
    VARIABLE_TARGET,
    VARIABLE_BORN,
    VARIABLE_BOUND, // when it was bound, if backtracking may undo that; otherwise NO_VALUE
    VARIABLE_FIELDS,
};

struct Logic {
    Program *program;
    Machine *machine;
    const Console *console;
    PlOperators *operators;
    GHashTable *atoms;   // from names to functors
    GPtrArray *functors; // by symbol, with gaps
    GArray *sites;       // of Span. A *site* is the number of a goal's place in this; 0 is nowhere
    const Symbol *unbound, *reference, *string;
    uint32_t unbound_head, reference_head;

    Choice *choices;
    size_t height, choice_capacity;
    Values trail;
    size_t tidy_at; // the length at which the trail is next cleared of what no choice needs
    intptr_t clock, newest_choice;

    Value ball; // on its way to a catch/3, or NO_VALUE
    uint32_t ball_site;
    uint32_t library_site; // the site of the last call of the library, whose own goals have no places

    // Counts what a derived rule could not repeat: output, the use of a table, the order of two variables.
    uint64_t effects;

    Values work, results; // stacks for the walks over terms, which are empty between those
    Values seen;          // the variables of the term that was last copied, in order
    struct Variants *variants;
    struct Tables *tables;

    size_t atom_bytes;         // roughly the bytes, outside the heap, of the atoms that the run has made
    GString *text;             // work space
    size_t column;             // of the output
    uint32_t named;            // how many variables have been written, and so numbered
    const struct PlTerm *goal; // has the named variables of the goal that is running, or is NULL
    const Value *goal_variables;
    bool has_halted;
    int halt_status;

    // The function that call/1 runs for a functor, compiled if need be; NULL if there is none.
    Function *(*find)(Logic *logic, Functor *functor);
    void *owner;

    // Gives up the tables under evaluation whose choices lie at `height` or above.
    void (*abandon)(Logic *logic, size_t height);

    // The host functions that compiled clauses call.
    struct {
        Function *fresh, *unify, *push, *height, *cut, *fail, *raise, *evaluate, *compute, *unknown, *tabled, *stop;
        Function *dereference, *proceed, *note_site;
    } hosts;
};

// Defines a host function whose `data` is the Logic and whose arguments are `a`.
#define LOGIC_HOST(name) static Value name(Machine *machine G_GNUC_UNUSED, void *data, const Value *a G_GNUC_UNUSED)

Logic *logic_new(Program *program);
void logic_free(Logic *logic);

// Forgets the choices, the trail and the ball of an earlier goal.
void logic_reset(Logic *logic);

Functor *logic_functor(Logic *logic, const char *name, uint32_t arity);
Functor *logic_sibling(Logic *logic, Functor *functor, uint32_t arity); // with the same name
Value logic_atom(Logic *logic, const char *name);
Value logic_make(Logic *logic, const char *name, uint32_t arity, ...); // of the Values that follow
Value logic_indicator(const Functor *functor, Logic *logic);           // Name/Arity

uint32_t logic_site(Logic *logic, Span at);
Function *logic_add_host(Logic *logic, const char *name, uint32_t arity, HostFunction *host);
void logic_add_builtins(Logic *logic, const PlBuiltin *builtins, size_t count);

// Each of these leaves a copy of its ball, or of error(Formal, _), and returns VALUE_THROWN.
Value logic_throw(Logic *logic, Value ball);
Value logic_error(Logic *logic, Value formal);
Value logic_unbound_error(Logic *logic);
Value logic_domain_error(Logic *logic, const char *domain, Value culprit);
Value logic_type_error(Logic *logic, const char *type, Value culprit); // or an instantiation error, for a variable

// Ends the run, because it needs `what`, which atonce lacks. No catch/3 sees that. Returns VALUE_THROWN.
Value logic_refuse(Logic *logic, const char *what);

// What a predicate that SWI-Prolog has and atonce refuses would need, such as "strings"; otherwise NULL.
const char *logic_lacks(const char *name, uint32_t arity);

// These add the built-in predicates of control.c, arithmetic.c, inspection.c and text.c.
void control_install(Logic *logic);
void arithmetic_install(Logic *logic);
void inspection_install(Logic *logic);
void text_install(Logic *logic);
