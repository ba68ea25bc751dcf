// One path through a block of residual code, as it is driven. Shared by drive.c, deliver.c and calls.c.
#pragma once
#include "strategies/transform/specialize/state.h"

// What the source's variables and labels stand for, innermost first. It ends with an entry for neither.
typedef struct Environment {
    const Variable *variable;
    Term *term;
    Expr *second; // of a label's TRY
    Function *owner;
    const struct Environment *next;
} Environment;

// What the tests on this path have shown, the latest first.
typedef struct Fact {
    const Unknown *unknown;
    Term *term;
    const struct Fact *next;
} Fact;

typedef enum {
    FRAME_SELECT, // `expr` is a CASE of the value
    FRAME_FORCE,  // `expr` is a STRICT
    FRAME_UPDATE, // the value is that of `unknown`
    FRAME_RETRY,  // a call waits for it
} FrameKind;

// What waits for the value, innermost first.
typedef struct Frame {
    FrameKind kind;
    Expr *expr;
    const Environment *scope;
    const Unknown *unknown;
    Function *function;
    Term **arguments;
    const struct Frame *next;
} Frame;

// Code that runs as a whole or not at all: a version's body, or the value of a lazy binding.
typedef struct Block {
    Version *version;
    struct Block *merged;  // the block that its bindings were moved to
    uint64_t first_serial; // unknowns from here on are its own
    uint32_t resumed;      // suspensions that branch
    Summary summary;
    Term *result;       // its latest result that is a term
    Expr **result_slot; // where that goes, until a test shows that it has to be written down
} Block;

typedef struct Suspension {
    Expr *expr;
    const Environment *scope;
    Block *block;
    bool branches;
} Suspension;

typedef struct {
    Specializer *specializer;
    Block *block;
    Expr **slot; // where its code goes
    Expr *expr;  // to be driven next; NULL at its end
    const Environment *scope;
    const Fact *facts;
    const Frame *frame;
    uint32_t tests;
} Path;

#define PASSING(path, Type, ...) \
    ((Type *)arena_copy((path)->specializer->terms.passing, &(Type){__VA_ARGS__}, sizeof(Type)))

static inline Terms *terms_of(const Path *path)
{
    return &path->specializer->terms;
}

static inline void push_frame(Path *path, Frame frame)
{
    frame.next = path->frame;
    path->frame = arena_copy(terms_of(path)->passing, &frame, sizeof frame);
}

static inline void bind_term(Path *path, const Variable *variable, Term *term)
{
    if (term->unknown && !term->unknown->variable->name)
        term->unknown->variable->name = variable->name;
    path->scope = PASSING(path, Environment, variable, term, NULL, path->scope->owner, path->scope);
}

// drive.c
void drive_path(Path path);
Term *delay_expr(Path *path, Expr *expr); // a term for `expr`, which is not evaluated at run time until it is needed
Term *variable_term(const Path *path, const Variable *variable);
void enter_rules(Path *path, Function *function, Term *const *arguments);
uint32_t forced_parameter(const Version *version, const Expr *strict); // its arity if that is not one
void emit_binding(Path *path, const Term *unknown, Expr *code);

// deliver.c. Each of these gives the path its value, and sets what it does next.
void deliver_term(Path *path, Term *term);
void deliver_code(Path *path, Expr *code, Summary summary);
void deliver_failure(Path *path, Expr *failure);

void force_term(Path *path, Term *term);
Term *with_facts(const Path *path, Term *term); // all through it
bool can_resume(const Path *path, const Unknown *unknown);
bool is_worth_resuming(const Summary *summary);

// calls.c
void drive_application(Path *path, Expr *expr);
void drive_call(Path *path, Function *function, Term **arguments);
