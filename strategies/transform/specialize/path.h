// The state of driving (see state.h), shared by the files that do it. A *block* is a piece of residual code that runs
// as a whole or not at all, and a *path* is one way through its tests. A *slot* is the place in the residual code where
// a path writes next.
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
typedef struct PathFact {
    const Unknown *unknown;
    Term *term;
    const struct PathFact *next;
} PathFact;

typedef enum {
    FRAME_SELECT, // `expr` is a CASE of the value
    FRAME_FORCE,  // `expr` is a STRICT
    FRAME_UPDATE, // the value is that of `unknown`
    FRAME_RETRY,  // a call waits for it
} PathFrameKind;

// What waits for the value, innermost first.
typedef struct PathFrame {
    PathFrameKind kind;
    Expr *expr;
    const Environment *scope;
    const Unknown *unknown;
    Function *function;
    Term **arguments;
    const struct PathFrame *next;
} PathFrame;

// A result that is written down once all those of its block are known.
typedef struct Leaf {
    Expr **slot;
    Term *term; // NULL if it is `code`, which gives a pack
    Expr *code;
    Packing *packing;
    struct Leaf *next;
} Leaf;

// Code that runs as a whole or not at all: a version's body, or the value of a lazy binding.
typedef struct Block {
    Version *version;
    struct Block *merged;  // the block that its bindings were moved to
    uint64_t first_serial; // unknowns from here on are its own
    uint32_t resumed;      // how many suspensions that branch it has resumed
    CodeSummary summary;
    Leaf *leaves;
    bool produces;           // a result is a list that is worth fusing with its consumer
    bool waits_for_ever;     // it needs the result of a call that is taken never to return
    bool overlaps;           // the elements of such a list overlap, as tails do
    bool has_unknown_result; // some result is code of which nothing is known
    Term *result;            // its latest result that is a term
    Expr **result_slot;      // the slot for that result, if no test came before it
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
    const PathFact *facts;
    const PathFrame *frame;
    uint32_t tests;
    bool fuses; // list cells are built with their fields pending, and producers are unfolded for their consumers
} Path;

#define PASSING(path, Type, ...) \
    ((Type *)arena_copy((path)->specializer->terms.passing, &(Type){__VA_ARGS__}, sizeof(Type)))

static inline Terms *terms_of(const Path *path)
{
    return &path->specializer->terms;
}

static inline void push_frame(Path *path, PathFrame frame)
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
// The position of the parameter that a STRICT evaluates, or the version's arity if it evaluates something else.
uint32_t forced_parameter(const Version *version, const Expr *strict);
Expr **emit_binding(Path *path, const Term *unknown, Expr *code); // returns where the code is held
// What a slot holds until it is filled. After an overflow it is never filled.
Expr *placeholder(void);

// Drives `path.expr` as a block of its own. Its code is `*code`, whose results `write_results` has still to fill in.
Block *drive_block(Path path, Version *version, Expr **code);
Term *closure_term(Path *path, Function *closure); // its call term, for the variables that it has from the path

// deliver.c. Each of these gives the path its value, and sets what it does next.
void deliver_term(Path *path, Term *term);
void deliver_code(Path *path, Expr *code, CodeSummary summary);
void deliver_failure(Path *path, Expr *failure);

void deliver_pack(Path *path, Expr *code, Packing *packing, CodeSummary summary);

void learn(Path *path, const Unknown *unknown, Term *term);
void force_term(Path *path, Term *term);
Term *with_facts(const Path *path, Term *term); // applies the path's facts to all parts of the term
bool can_resume(const Path *path, const Unknown *unknown);
bool is_worth_resuming(const CodeSummary *summary);

// knots.c
void drive_recursive_let(Path *path, const Expr *let);
bool deliver_cyclic_constant(Path *path, Function *constant); // returns false if it has to stay a call
void untie(Path *path, const Term *knot);

// packing.c
Packing *packing_for(Specializer *specializer, const Block *block);    // NULL if its results have too little in common
Packing *settle_packing(Specializer *specializer, const Block *block); // the same for a version's whole body
void write_results(Specializer *specializer, const Block *block, const Packing *packing);
Term *unpacked(Specializer *specializer, Term *term); // the result, if `term` unpacks a pack that is known
void unpack(Path *path, const Packing *packing, Term *pack);

// fusion.c
// Returns `unknown` as a thunk (fusion.c) that `expr` computes, or as it is if `expr` cannot be one.
Term *with_producer(Path *path, Term *unknown, Expr *expr);
void note_production(Path *path, Function *function, Term *const *arguments); // of a call that is the block's result
bool can_fuse(const Path *path, Function *consumer, Term *const *arguments);
Term *delay_field(Path *path, Expr *expr);
void bind_pending(Path *path, const Term *thunk);
bool is_steady_producer(Specializer *specializer, Function *function);
void claim(Path *path, const Term *thunk);

// calls.c
void drive_application(Path *path, Expr *expr);
void drive_call(Path *path, Function *function, Term **arguments);
