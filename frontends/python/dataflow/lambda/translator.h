// What the files of the translation from Bezoar to λO share.
#pragma once
#include "core/arena.h"
#include "frontends/python/dataflow/lambda/lambda.h"

// A Bezoar register.
typedef struct {
    const BezoarInstruction *definition;
    uint32_t uses;
    uint32_t position, last_position;     // of its definition and its last use, in the order of the source
    const void *last_user;                // an instruction, or the block whose result it is
    const BezoarInstruction *last_reader; // the same, but NULL for a block
    int32_t slot;
    Atom atom;
    bool is_lent; // in a pure unit, its value is right only if its user does not keep it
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

    // In a pure unit: whether something that is assigned to it may be a new container, and plainly is one; and whether
    // it is changed too.
    bool is_made, is_container, may_own;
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

bool scope_encloses(const BezoarScope *outer, const BezoarScope *inner); // or is it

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

// The one instruction that uses a result, if it is in the same block; or NULL.
const BezoarInstruction *sole_user(const Translator *translator, const BezoarInstruction *definition);

// changes.c, for pure units
void survey_changes(Translator *translator);
Local *changed_local(const Translator *translator, const BezoarInstruction *instruction); // or NULL

// Whether a call names a built-in that keeps neither its only positional argument nor its `key=`.
bool calls_by_reader_name(const BezoarInstruction *call);

// Whether the call's first argument is a generator expression that assigns or changes the variable.
bool is_disturbed_by_generator(const BezoarInstruction *call, const BezoarVariable *variable);

// What follows the load and the store of a local that may own its value.
void translate_loan(Translator *translator, const Local *local, const BezoarInstruction *load);
void translate_owning(Translator *translator, const Local *local, const BezoarInstruction *store);

// The local's value, for a use that may keep it.
Atom translate_settled(Translator *translator, const Local *local, const BezoarInstruction *instruction);

// False if the instruction is no change to such a local.
bool translate_change(Translator *translator, const BezoarInstruction *change);

// closures.c, for pure units
GPtrArray *closure_captures(const BezoarScope *scope, const BezoarScope *root); // a new array of BezoarVariable

// The FUNCTION of which the instruction makes a closure, or NULL.
const BezoarInstruction *closure_made_at(const Translator *translator, const BezoarInstruction *instruction);
void translate_pure_closure(Translator *translator, const BezoarInstruction *instruction);

// control.c
void translate_body(Translator *translator, const BezoarBlock *block);
