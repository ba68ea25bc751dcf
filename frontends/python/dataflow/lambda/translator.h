// What the files of the translation from Bezoar to λO share.
#pragma once
#include "core/arena.h"
#include "frontends/python/dataflow/lambda/lambda.h"

// A Bezoar register.
typedef struct {
    const BezoarInstruction *definition;
    uint32_t uses;
    uint32_t position, last_position; // of its definition and its last use, in the order of the source
    const void *last_user;            // an instruction, or the block whose result it is
    int32_t slot;
    Atom atom;
} Register;

// A Python variable, or the collection of a comprehension.
typedef struct {
    const BezoarVariable *variable;
    uint32_t index; // in an environment
    int32_t slot;
    bool is_promoted; // its loads are variables of the calculus; a global's are checked against the real one
    bool has_cell;    // that inner functions share
    Atom cell;
    int32_t cell_slot;
    GArray *assignments; // of uint32_t positions
} Local;

typedef struct {
    Atom atom;
    bool may_be_unbound;
} Meaning;

// Where control goes on: to a function, or with none back to the caller of the current one.
typedef struct {
    const Lambda *lambda;
    GPtrArray *locals; // whose values are passed
    bool *may_be_unbound;
    bool is_reached;
} Target;

typedef struct {
    Target *after, *next;
    Atom cursor; // for the next turn; `lambda_unbound` if none is passed
} Loop;

typedef struct {
    Local *collection;
    Target *end; // of one that may stop early, at this truth:
    bool stops_at;
} Comprehension;

typedef struct {
    Unit *unit;
    Arena *arena;
    GHashTable *registers; // by definition
    GHashTable *locals;    // by variable, or by the RUN of a comprehension
    GHashTable *foreign;   // see `fragment_foreign_statements`
    uint32_t position;

    GPtrArray *term; // being written; NULL where control does not reach
    Meaning *environment;
    Outputs outputs;
    Loop *loop;
    Comprehension *comprehension;
} Translator;

// survey.c: finds the registers and locals, before anything is written.
void survey_scope(Translator *translator);
Register *survey_register(const Translator *translator, const BezoarScope *scope, BezoarRegister source);
Local *survey_local(const Translator *translator, const void *key);
bool survey_is_foreign(const Translator *translator, const BezoarInstruction *instruction);

// A new array of the promoted locals that the blocks of an instruction may assign.
GPtrArray *survey_assigned(const Translator *translator, const BezoarInstruction *instruction);

// Whether the variable that a register was loaded from keeps its value for as long as the register is in use.
bool survey_is_steady(const Local *local, const Register *loaded);

// Whether `user` is the last to need a register, and is not repeated by a loop.
bool survey_is_last_use(const Register *used, const void *user, const BezoarBlock *block);

// terms.c: writing.
static inline Atom atom_constant(PyObject *constant)
{
    return (Atom){.constant = constant};
}

uint32_t term_variable(Translator *translator, const BezoarVariable *named);
int32_t term_slot(Translator *translator, int32_t *slot);                      // gives it a number if it has none
Lambda *term_lambda(Translator *translator, LambdaKind kind, Outputs outputs); // without parameters as yet
Statement *term_add(Translator *translator, StatementKind kind, const Lambda *lambda, uint32_t count,
                    const Atom *arguments);
Statement *term_operate(Translator *translator, Action action, const BezoarInstruction *instruction, uint32_t count,
                        const Atom *arguments);
void term_release(Operation *operation, int32_t slot);

static inline Atom term_result(const Statement *statement)
{
    return (Atom){.variable = statement->result};
}

// variables.c
void translate_entry(Translator *translator, const BezoarScope *scope, const Atom *arguments);
void translate_load(Translator *translator, const BezoarInstruction *load);
void translate_store(Translator *translator, const BezoarInstruction *store);
void translate_closure(Translator *translator, const BezoarInstruction *instruction);

// Writes an operation on the instruction's operands, and then `more`.
Statement *translate_operation(Translator *translator, Action action, const BezoarInstruction *instruction,
                               uint32_t more_count, const Atom *more);

// Makes the statement's result that of `instruction`. `following` is what runs next, or NULL.
void translate_result(Translator *translator, Statement *statement, const BezoarInstruction *instruction,
                      const BezoarInstruction *following);

Register *operand_register(const Translator *translator, const BezoarInstruction *instruction, uint32_t index);
Register *result_register(const Translator *translator, const BezoarInstruction *instruction);

// control.c
void translate_body(Translator *translator, const BezoarBlock *block);
