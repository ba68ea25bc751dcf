// One path through a block of residual code, as it is driven. Shared by the files that drive it.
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
    uint32_t resumed;      // suspensions that branch
    Summary summary;
    Leaf *leaves;
    bool produces;           // a result is a list that is worth fusing with its consumer
    bool waits_for_ever;     // it needs the result of a call that is taken never to return
    bool overlaps;           // and its elements overlap
    bool has_unknown_result; // besides those
    Term *result;            // its latest result that is a term
    Expr **result_slot;      // where that goes, until a test shows that it has to be written down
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
    bool fuses; // list cells are built with their fields pending, and producers are unfolded for their consumers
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
Expr **emit_binding(Path *path, const Term *unknown, Expr *code);      // returns where the code is held
Expr *stand_in(void); // what a slot holds until it is filled, which after an overflow is for ever

// Drives `path.expr` as a block of its own. Its code is `*code`, whose results `write_results` has still to fill in.
Block *drive_block(Path path, Version *version, Expr **code);
Term *closure_term(Path *path, Function *closure); // its call term, for the variables that it has from the path

// deliver.c. Each of these gives the path its value, and sets what it does next.
void deliver_term(Path *path, Term *term);
void deliver_code(Path *path, Expr *code, Summary summary);
void deliver_failure(Path *path, Expr *failure);

void deliver_pack(Path *path, Expr *code, Packing *packing, Summary summary);

void learn(Path *path, const Unknown *unknown, Term *term);
void force_term(Path *path, Term *term);
Term *with_facts(const Path *path, Term *term); // all through it
bool can_resume(const Path *path, const Unknown *unknown);
bool is_worth_resuming(const Summary *summary);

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
Term *with_producer(Path *path, Term *unknown, Expr *expr);                   // as a thunk, if `expr` may be one
void note_production(Path *path, Function *function, Term *const *arguments); // of a call that is the block's result
bool can_fuse(const Path *path, Function *consumer, Term *const *arguments);
Term *delay_field(Path *path, Expr *expr);
void bind_pending(Path *path, const Term *thunk);
bool is_steady_producer(Specializer *specializer, Function *function);
void claim(Path *path, const Term *thunk);

// calls.c
void drive_application(Path *path, Expr *expr);
void drive_call(Path *path, Function *function, Term **arguments);
