// λO, the calculus of opportunistic evaluation (Mell et al., PopPy, sections 5.2 and 7): variables that never change,
// functions, and calls. A conditional is a function with two bodies, and a loop is a function that calls itself.
//
// Each operation takes the sequence variable from the one before it, so a term's order stands for that variable. A
// Python variable that only its own function assigns is promoted to variables of the calculus; the others are loaded
// and stored by operations. Units live as long as the process. Everything here needs the interpreter lock.
//
// The calculus does not own the objects that it names. A call of a function has a row of slots that do, and each
// operation says which of them it fills and empties, so that objects die when CPython would drop them.
#pragma once
#include "frontends/python/bezoar/bezoar.h"

// In the comments r is the result, and a, b and c are the operands. The last four are only in pure units. There,
// LOAD_CELL has no operand, and a FUNCTION's are the values that it captures.
#define ACTIONS(X)                                                                                                  \
    X(PERFORM, "perform")      /* r = the instruction's own operation, which is no call                          */ \
    X(CALL, "call")            /* r = a(...)                                                                     */ \
    X(BEGIN, "begin")          /* r = a comprehension's empty collection                                         */ \
    X(COLLECT, "collect")      /* r = the collection a with b added, or with b: c                                */ \
    X(TEST, "truth")           /* r = bool(a), for an item that may end `any` or `all`                           */ \
    X(GATHER, "gather")        /* r = the finished collection a                                                  */ \
    X(DRAINS, "drains")        /* r = whether the function a reads its generator at once                         */ \
    X(NEXT, "next")            /* r = the item at the cursor a, or `lambda_done`                                 */ \
    X(ADVANCE, "advance")      /* r = the cursor after a                                                         */ \
    X(TURN, "more")            /* r = whether a loop goes on, from its item or its test a                        */ \
    X(CHECK, "bound")          /* raises if a is `lambda_unbound`                                                */ \
    X(HOLD, "hold")            /* r = a, owned anew                                                              */ \
    X(KEEP, "keep")            /* only fills its slot with a, if any, and empties others                         */ \
    X(LOAD_GLOBAL, "load")     /* r = the variable; a, if any, is what the script last stored there              */ \
    X(STORE_GLOBAL, "store")   /* the variable = a; without a, deletes it                                        */ \
    X(NEW_CELL, "cell")        /* r = an empty cell                                                              */ \
    X(LOAD_CELL, "load")       /* r = the contents of the cell a                                                 */ \
    X(STORE_CELL, "store")     /* the contents of the cell a = b; without b, empties it                          */ \
    X(FUNCTION, "function")    /* r = a function of the instruction's operands, and then the cells that it uses  */ \
    X(GENERATOR, "generator")  /* r = a generator expression over a, likewise                                    */ \
    X(ANNOTATE, "annotate")    /* records a as the annotation of a global                                        */ \
    X(RAISE, "raise")          /* raise a from b                                                                 */ \
    X(STATEMENT, "in_cpython") /* runs the script's statement in CPython                                         */ \
    X(LEAVE, "leave")          /* r = a, and the function's slots are emptied                                    */ \
    X(OWN, "own")              /* r = a, to be changed if it is new; b... are the call that gave it, if any  */     \
    X(CHANGE, "change")        /* r = the container a after the instruction has changed it                       */ \
    X(OUTCOME, "outcome")      /* r = what the change that gave a returned                                       */ \
    X(SETTLE, "settle")        /* r = a, which may no longer be changed                                          */

typedef enum {
#define X(name, text) ACTION_##name,
    ACTIONS(X)
#undef X
} Action;

enum { NO_SLOT = -1 };

typedef struct {
    Action action;
    const BezoarInstruction *instruction;
    const BezoarVariable *variable;
    uint32_t count; // of operands

    int32_t slot;         // that takes the result, or the value stored
    GArray *releases;     // of int32_t: the slots to empty afterwards; or NULL
    uint64_t temporaries; // a bit for each of the first operands that nothing else will use

    const char *construct; // what keeps a STATEMENT out of the fragment; NULL for an import or a class
    PyObject *stand_in;    // see flow/frames.h
} Operation;

static inline bool operand_is_temporary(const Operation *operation, uint32_t index)
{
    return index < sizeof operation->temporaries * CHAR_BIT && operation->temporaries >> index & 1;
}

// A variable by its number, or a constant.
typedef struct {
    uint32_t variable;
    PyObject *constant;
} Atom;

typedef struct Lambda Lambda;

typedef enum {
    STATEMENT_OPERATE, // result := operation(arguments)
    STATEMENT_DEFINE,  // says where `lambda` stands
    STATEMENT_APPLY,   // results := lambda(arguments)
    STATEMENT_JUMP,    // return lambda(arguments). A term ends with this or the next
    STATEMENT_RETURN,  // return arguments
} StatementKind;

typedef struct {
    StatementKind kind;
    Operation *operation;
    const Lambda *lambda;
    uint32_t count;
    Atom *arguments;
    uint32_t result; // the first; the others have the following numbers
} Statement;

// What a function returns: one value, or if `boxed` a tuple of any size.
typedef struct {
    uint32_t count;
    bool boxed;
} Outputs;

#define ONE_OUTPUT ((Outputs){1, false})

typedef enum {
    LAMBDA_ENTRY,  // takes the Python function's parameters, then the cells of its closure
    LAMBDA_CHOICE, // takes a test
    LAMBDA_FOLD,   // a `for` loop. Its last parameter is the cursor
    LAMBDA_WHILE,
    LAMBDA_BODY, // of a loop or a comprehension, which a jump may leave early
    LAMBDA_REST, // what follows a statement that may jump
} LambdaKind;

struct Lambda {
    LambdaKind kind;
    uint32_t index;
    uint32_t parameter, parameter_count; // variables with consecutive numbers
    Outputs outputs;
    GPtrArray *terms[2]; // of Statement: the body; for a choice, the bodies for True and for False
    GArray *captured;    // of uint32_t: the variables of other functions that it needs
};

// One function or script.
typedef struct {
    const BezoarScope *scope;
    const BezoarScope *root; // of a pure unit: the function, this or one around it, that is a Python object
    GPtrArray *lambdas;      // the entry first; each after those whose variables it uses
    GPtrArray *names;        // for each variable, Python's name for it or NULL
    uint32_t slot_count;     // the parameters' come first

    // Instead of all that, if the function is outside the fragment: what keeps it out, and on which line.
    const char *construct;
    int line;
} Unit;

// Objects that no program can name.
extern PyObject *lambda_done, *lambda_unbound;
bool lambda_init(void);

const Unit *unit_of_scope(const BezoarScope *scope);

// The function as one that has no effects, cells or changing objects; see changes.c and closures.c. Its entry takes the
// parameters, then the variables that it captures from inside `root`. Has a `construct` if it cannot be pure.
const Unit *pure_unit_of_scope(const BezoarScope *scope, const BezoarScope *root);

static inline const Lambda *unit_lambda(const Unit *unit, uint32_t index)
{
    return g_ptr_array_index(unit->lambdas, index);
}

uint32_t statement_result_count(const Statement *statement);

// Sets each function's `captured`.
void unit_find_captures(Unit *unit);

void unit_print(GString *text, const Unit *unit);
void operation_print(GString *text, const Operation *operation);
void lambda_print_name(GString *text, const Lambda *lambda);
void unit_print_variable(GString *text, const Unit *unit, uint32_t variable);
