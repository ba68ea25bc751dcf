// A program: its *level-0 rules*, grouped by function, and its symbols. Those are the rules as the source has them, as
// opposed to the ones that a strategy derives (rules/derived.h).
// It owns its functions, expressions and sources. Functions may be added at any time, also while a machine runs it.
// Make, use and free it inside the heap's gate.
#pragma once
#include "core/source.h"
#include "rules/expr.h"

// Operations of the machine itself, with the names that Haskell gives them. All take two arguments. Arithmetic is on
// unbounded integers or on reals; comparisons are structural and lazy, as derived instances are.
#define PRIMITIVES(X)      \
    X(ADD, "+")            \
    X(SUBTRACT, "-")       \
    X(MULTIPLY, "*")       \
    X(DIVIDE, "/")         \
    X(QUOT, "quot")        \
    X(REM, "rem")          \
    X(DIV, "div")          \
    X(MOD, "mod")          \
    X(EQUAL, "==")         \
    X(NOT_EQUAL, "/=")     \
    X(LESS, "<")           \
    X(LESS_EQUAL, "<=")    \
    X(GREATER, ">")        \
    X(GREATER_EQUAL, ">=") \
    X(COMPARE, "compare")  \
    X(SEQ, "seq")

typedef enum {
    PRIMITIVE_NONE,
#define X(name, text) PRIMITIVE_##name,
    PRIMITIVES(X)
#undef X
        PRIMITIVE_COUNT,
} Primitive;

static inline bool primitive_is_arithmetic(Primitive primitive)
{
    return primitive >= PRIMITIVE_ADD && primitive <= PRIMITIVE_MOD;
}

// Whether it divides integers, and so fails on 0.
static inline bool primitive_is_division(Primitive primitive)
{
    return primitive >= PRIMITIVE_QUOT && primitive <= PRIMITIVE_MOD;
}

// Whether it is a comparison that gives True or False.
static inline bool primitive_is_test(Primitive primitive)
{
    return primitive >= PRIMITIVE_EQUAL && primitive <= PRIMITIVE_GREATER_EQUAL;
}

typedef enum {
    ORIGIN_PROGRAM,  // the user's own, or a lambda lifted out of one: what the strategies share
    ORIGIN_LIBRARY,  // a prelude's. Lowered only when it is needed, and inlined if small
    ORIGIN_INTERNAL, // an entry point, a delayed expression, the rest of a stuck evaluation
} Origin;

typedef struct Machine Machine;

// A *host function* is one that is written in C. It returns a value, or a thunk that is then evaluated in its place as
// a tail call, or `machine_fail`'s NO_VALUE. It never evaluates on the machine that called it. `arguments` lasts until
// it returns.
typedef Value HostFunction(Machine *machine, void *data, const Value *arguments);

// What a harmless host function does with small integers, a character or a Double, so that machine code need not call
// it.
typedef enum {
    MEANS_OTHER,
    MEANS_TO_INT, // a small integer stays as it is
    MEANS_TO_DOUBLE,
    MEANS_SQUARE_ROOT,
    MEANS_ORD,
    MEANS_CHR,
    MEANS_AND,
    MEANS_OR,
    MEANS_XOR,
} HostMeaning;

struct Function {
    const char *name;
    uint32_t arity;
    Origin origin;
    Span span;
    Symbol *symbol; // heads its thunks

    // Its definition: parameters and a body, which a front end sets, or a host function.
    Variable **parameters;
    Expr *body;
    HostFunction *host;
    void *host_data;
    uint32_t host_strict; // how many of its first arguments are evaluated, in order, before the call
    bool host_prepends;   // its result is a list that goes on with its last argument
    Primitive primitive;
    bool wraps;    // it is that primitive on integers of 64 bits
    bool on_reals; // it is that primitive, where the source uses it on Double or Float; see `tells_reals_apart`

    // Set on a harmless host function whose first arguments are an array, its two bounds and an index, and that gives
    // the element when those three are small integers in order. The machine then mostly does without the call.
    bool host_indexes;
    HostMeaning host_meaning;

    // Set on a host function whose equal calls must all be made. No function that may call it is shared.
    bool effectful;
    // Set on a host function that is quick and touches nothing outside the graph, so it may be called ahead of need.
    bool harmless;
    // Set on a host function that hides its first argument, or parts of it, where no template sees them. It is called
    // only once that argument holds no variable of a derivation.
    bool needs_closed;
    // Set on a host function that never returns a value.
    bool raises;

    // Set on a library function that joins the user's functions into one, as `>>=` of a state monad does. The lambdas
    // that stand directly in it count as the user's own, since their calls are the ones that repeat.
    bool joins_functions;

    // Set on the library function that performs the action that it is given. The optimizer fuses it with any function
    // that makes an action, also one of the user's.
    bool performs;

    // Set by lowering.
    Function *parent;  // the function that it was lifted out of
    Function *within;  // the same, or the local function of that in which it stands
    Form form;         // unless it is FORM_NAMED, the source does not have the function's name
    uint32_t captured; // how many of its first parameters are variables of that function
    Symbol *partial;   // with no argument; the symbols for more arguments follow it
    struct Lowered *lowered;
};

// Where a profiled program's steps are counted. Those of the library go to the user's function that ran last.
typedef struct {
    Function *function; // whose code it is, or which makes the call
    Function *callee;   // the library function that is called, or NULL
    int64_t steps;
} Account;

// Writing expressions out, for `atonce rules` and `atonce show`.
typedef enum { SYNTAX_HASKELL, SYNTAX_REC } Syntax;

struct Program {
    Arena *arena;
    Symbols *symbols;
    GPtrArray *functions; // in the order they were added
    Syntax syntax;

    // A front end's promise that every term has a value, so that nothing can tell in which order they are evaluated.
    bool total;
    // Whether equal calls in one function's rules are one shared node, as in term graph rewriting.
    bool shares_subterms;
    // Whether it names an external call. Operands are then thunks, which can be evaluated while another one waits.
    bool calls_out;
    // Whether it names a function that shows in which order things are evaluated, as `trace` does.
    bool shows_order;
    // Whether its operations on reals are functions of their own, so that a law of the integers does not match them.
    bool tells_reals_apart;

    // How it is lowered; a strategy sets these before anything is. One program serves one strategy.
    bool by_name;         // a thunk is copied before it is evaluated
    bool fully_lazy;      // what a lambda's parameters do not affect is computed outside it
    bool in_source_order; // no argument is evaluated before its call, and each nested call is a node of its own
    bool optimizes;       // only results count, and calls of the user's functions; see rules/optimize/optimize.h

    // If set, it may give an A-normal body that is compiled in place of a function's own; see strategies/steps/.
    Expr *(*stand_in)(void *data, Function *function);
    void *stand_in_data;

    struct OwnSharing *own_sharing; // NULL, or see strategies/sharing/own.h

    GPtrArray *accounts; // NULL unless it is profiled, which is also decided before anything is compiled

    Function *primitives[PRIMITIVE_COUNT];
    Function *wrapping[PRIMITIVE_COUNT];    // those of `program_wrapping` so far
    Function *on_reals[PRIMITIVE_COUNT];    // those of `program_on_reals` so far
    Function *comparisons[PRIMITIVE_COUNT]; // of anything but small integers; a machine supplies them
    GHashTable *constant_uses;              // see rules/passes/constants.c
    struct {
        guint searched, followed;
        bool declared, named;
    } effects;            // see rules/effects.c
    uint32_t keys_issued; // see graph/keys.h
    GPtrArray *appliers;
    GPtrArray *sources;
    Values *constants;
};

Program *program_new(void);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// Adds a function with fresh, nameless parameters. The caller sets its body, and may replace the parameters.
Function *program_add_function(Program *program, const char *name, uint32_t arity, Origin origin, Span span);

// Adds a library function written in C.
Function *program_add_host(Program *program, const char *name, uint32_t arity, uint32_t strict, HostFunction *host,
                           void *data);

// An arithmetic primitive on integers of 64 bits. A sum or a product wraps around, and a quotient that would fails.
Function *program_wrapping(Program *program, Primitive primitive);

// A function that does what the primitive does, and is marked `on_reals`.
Function *program_on_reals(Program *program, Primitive primitive);

// The function that applies its first argument to `count` more.
Function *program_applier(Program *program, uint32_t count);

// An APPLY as a call of an applier, with the head for its first argument.
Expr *expr_through_applier(Program *program, const Expr *call);

// The symbol of `function` applied to `count` arguments, fewer than it takes.
const Symbol *program_partial(Program *program, Function *function, uint32_t count);

// Adds a function that is part of `parent`, with the same place and the given parameters, which it copies.
Function *program_add_part(Program *program, Function *parent, const char *name, Origin origin, uint32_t arity,
                           Variable *const *parameters);

// The primitive that `expr` applies to both its arguments, or PRIMITIVE_NONE.
Primitive expr_primitive(const Expr *expr);
bool expr_may_divide_by_zero(const Expr *expr); // or overflow in dividing

// Whether `expr` is sure to fail: a FAIL, or a call of a library function such as `error`.
bool expr_fails(const Expr *expr);

// Whether the function, or one that it was lifted out of, has this name.
bool function_belongs_to(const Function *function, const char *name);

// The function of the user's that this one is, or is a delayed part of; or NULL. It may be an entry point.
Function *function_in_source(Function *function);

// In words that lead to it in the source: "'go'", or "the lambda at a.hs:3". The caller frees it.
char *function_describe(const Function *function);

// Keeps `value` alive for as long as the program, and returns it.
Value program_keep(Program *program, Value value);

// Takes ownership of a source that spans point into, and returns it.
const Source *program_adopt_source(Program *program, Source *source);
