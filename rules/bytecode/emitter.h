// The state of compiling one function, and the writing of words, jumps and sites.
#pragma once
#include "rules/bytecode/instructions.h"

// The jumps to a place that is not yet known: each holds the position of the one before, and the first holds 0.
typedef struct {
    intptr_t last;
} Label;

// What is in scope. A branch takes a copy.
typedef struct {
    const Slot *slots;
    const Context *context;
    uint32_t top; // the first free register

    // Where the value goes: it is returned if `join` is NULL, and otherwise put in `destination` before a jump there.
    Label *join;
    uint32_t destination;
} EmitScope;

typedef struct {
    Program *program;
    Function *function;
    GArray *words;
    GHashTable *registers; // of variables, counted from 1
    GHashTable *labels;    // of each TRY that is open
    uint32_t frame;
} Emitter;

void emit_word(Emitter *emitter, Word word);
void emit_number(Emitter *emitter, intptr_t number);
void emit_jump(Emitter *emitter, Label *label);
void place_label(Emitter *emitter, Label label);

// Writes a site and the first free register. `expr` is what the instruction belongs to, or NULL after a call.
void emit_site(Emitter *emitter, const EmitScope *scope, Expr *expr, uint32_t named);

uint32_t take_register(Emitter *emitter, EmitScope *scope);
void name_register(Emitter *emitter, EmitScope *scope, const Variable *variable, uint32_t index);
bool has_register(const Emitter *emitter, const Variable *variable);

// The register that holds an atom; a constant is loaded into a fresh one.
uint32_t atom_register(Emitter *emitter, EmitScope *scope, const Expr *atom);

// `scope` within the first subexpression of `outer`.
EmitScope scope_within(Emitter *emitter, EmitScope scope, Expr *outer);

// From emit.c and branch.c, which call each other.
void emit_body(Emitter *emitter, EmitScope scope, Expr *expr);
void emit_case(Emitter *emitter, EmitScope scope, Expr *select);
void emit_try(Emitter *emitter, EmitScope scope, Expr *attempt);

// Writes an instruction of arithmetic or a test, up to its second operand. `whole` is NULL if it is delayed.
void emit_primitive(Emitter *emitter, EmitScope *scope, const Expr *call, Expr *whole);
