// Bezoar: Python with its sugar removed, its scopes explicit and every intermediate value named.
//
// A scope's body is a tree of blocks of instructions, which run in order. A register belongs to one scope, is set by
// one instruction, and is seen by the later instructions of that block and of the blocks inside them. Variables are
// Python's own, and are reached only by LOAD, STORE and DELETE. No source is repeated: a `finally` or the test of a
// `while` stands once. Scopes never change and live as long as the process. Everything here needs the GIL.
#pragma once
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"
#include "frontends/python/bezoar/operators.h"

// In the comments r is the result, a, b and c are the operands, and `constant`, `number`, `variable` and `scope` are
// the instruction's fields. A `test` is exactly True or False.

// These only compute on their operands; `bezoar_perform` does that to real objects.
#define BEZOAR_OPERATIONS(X)                                                                                           \
    X(CONSTANT, "constant")         /* r = constant                                                                 */ \
    X(OPERATOR, "operator")         /* r = the Operator `number` of a, or of a and b                                */ \
    X(TRUTH, "truth")               /* r = bool(a)                                                                  */ \
    X(GET_ATTRIBUTE, "getattr")     /* r = a.constant; private names are already mangled                            */ \
    X(SET_ATTRIBUTE, "setattr")     /* a.constant = b                                                               */ \
    X(DELETE_ATTRIBUTE, "delattr")  /* del a.constant                                                               */ \
    X(GET_ITEM, "getitem")          /* r = a[b]                                                                     */ \
    X(SET_ITEM, "setitem")          /* a[b] = c                                                                     */ \
    X(DELETE_ITEM, "delitem")       /* del a[b]                                                                     */ \
    X(SLICE, "slice")               /* r = slice(a, b, c)                                                           */ \
    X(CALL, "call")                 /* r = a(the other operands, each as its `passing` says)                        */ \
    X(TUPLE, "tuple")               /* r = (the operands, plain or starred)                                         */ \
    X(LIST, "list")                 /* r = [the same]                                                               */ \
    X(SET, "set")                   /* r = {the same}                                                               */ \
    X(DICT, "dict")                 /* r = {a plain key and then its value, or one double-starred operand, ...}     */ \
    X(SPREAD, "spread")             /* r = (*a,), for a starred operand that is read before later ones are computed */ \
    X(SPREAD_MAPPING, "spread_map") /* r = {**a}, likewise                                                          */ \
    X(COLLECT, "collect")           /* a comprehension's step: adds b to the list or set a, or b: c to the dict a   */ \
    X(UNPACK, "unpack")             /* r = a tuple of a's `number` items; the one at `star`, unless -1, is a list   */ \
    X(ELEMENT, "element")           /* r = item `number` of a, the tuple from an UNPACK or a MATCH_                 */ \
    X(FORMAT, "format")             /* r = f"{a!number:{b}}"; `number` is 0 or a letter, and b may be absent        */ \
    X(JOIN, "join")                 /* r = the operands, which are strings, end to end                              */ \
    X(ITERATE, "iter")              /* r = iter(a), or aiter(a) if `is_async`                                       */

// These need a frame, or steer control.
#define BEZOAR_STATEMENTS(X)                                                                                           \
    X(LOAD, "load")                     /* r = variable                                                             */ \
    X(STORE, "store")                   /* variable = a                                                             */ \
    X(DELETE, "delete")                 /* del variable                                                             */ \
    X(IF, "if")                         /* runs THEN or ELSE by the test a; r, if any, is that block's result       */ \
    X(FOR, "for")                       /* for r in the iterator a: BODY; then ELSE unless it broke. `is_async`     */ \
    X(WHILE, "while")                   /* while the result of TEST, a test: BODY; then ELSE unless it broke        */ \
    X(BREAK, "break")                   /* of the nearest loop whose BODY it is in                                  */ \
    X(CONTINUE, "continue")             /* likewise                                                                 */ \
    X(RETURN, "return")                 /* returns a. Every scope's body ends with one                              */ \
    X(FUNCTION, "function")             /* r = a closure of `scope`; operands: defaults, by keyword, annotations    */ \
    X(RUN, "run")                       /* r = `scope` called with the operands, as is done with a comprehension    */ \
    X(CLASS, "class")                   /* r = a class with the body `scope`; operands: bases and keywords          */ \
    X(WITH, "with")                     /* with a as r: BODY. One for each item. `is_async`                         */ \
    X(TRY, "try")                       /* BODY, then ELSE or on failure HANDLERS, then FINALLY; any may be empty   */ \
    X(EXCEPT, "except")                 /* all that HANDLERS holds: catches TEST's result, or without one all, as r */ \
    X(EXCEPT_GROUP, "except*")          /* the same for `except*`. Both run BODY, which stores r and later unbinds  */ \
    X(UNBIND, "unbind")                 /* del variable, if it is bound                                             */ \
    X(RAISE, "raise")                   /* raise a from b; b, or both, may be absent                                */ \
    X(YIELD, "yield")                   /* r = yield a                                                              */ \
    X(YIELD_FROM, "yield_from")         /* r = yield from a                                                         */ \
    X(AWAIT, "await")                   /* r = await a                                                              */ \
    X(IMPORT, "import")                 /* r = __import__(constant, fromlist=a, level=number)                       */ \
    X(IMPORT_FROM, "import_from")       /* r = the name `constant` of the module a                                  */ \
    X(IMPORT_ALL, "import_all")         /* from a import *                                                          */ \
    X(ANNOTATE, "annotate")             /* __annotations__[constant] = a, in a class or a module                    */ \
    X(MATCH_SEQUENCE, "match_sequence") /* r = as UNPACK if a is a sequence that fits, else None                    */ \
    X(MATCH_MAPPING, "match_mapping")   /* r = a's values at the other operands, then if `number` the rest; or None */ \
    X(MATCH_CLASS, "match_class")       /* r = a's `number` positional attributes as a b, then those in `constant`  */ \
    X(INTERPOLATION, "interpolation")   /* r = a t-string's field: as FORMAT, with its text in `constant`           */ \
    X(TEMPLATE, "template")             /* r = a t-string of the operands, strings and interpolations               */ \
    X(TYPE_PARAMETER, "type_parameter") /* r = a type variable named `constant`; operands: functions, by keyword    */ \
    X(TYPE_ALIAS, "type_alias")         /* r = an alias named `constant` of what the function a returns             */

typedef enum {
#define X(name, text) BEZOAR_##name,
    BEZOAR_OPERATIONS(X) BEZOAR_STATEMENTS(X)
#undef X
} BezoarOpcode;

// Indices into an instruction's `blocks`.
typedef enum {
    BEZOAR_BODY,
    BEZOAR_THEN = BEZOAR_BODY,
    BEZOAR_ELSE,
    BEZOAR_TEST,
    BEZOAR_HANDLERS = BEZOAR_TEST,
    BEZOAR_FINALLY,
    BEZOAR_BLOCK_COUNT,
} BezoarPart;

typedef struct BezoarScope BezoarScope;
typedef struct BezoarBlock BezoarBlock;

typedef int32_t BezoarRegister; // from 0
enum { BEZOAR_NO_REGISTER = -1 };

// The range of a syntax node, as `ast` and `co_positions` give it: lines from 1, columns in UTF-8 bytes from 0.
// CPython moves the start of a method call that spans lines to the method's name; the end is always the same.
typedef struct {
    int32_t line, end_line, column, end_column;
} BezoarRange;

typedef enum {
    BEZOAR_LOCAL,     // of a function or a comprehension, or a class's `__class__`; inner scopes may share it
    BEZOAR_GLOBAL,    // in the module's dict, or else a built-in. Module-level names are these too
    BEZOAR_NAMESPACE, // in the body of a class, or else global
} BezoarStorage;

// One for each name and owner, so they compare by address.
typedef struct {
    PyObject *name; // interned and mangled. One that starts with '.' is in no frame, but for a comprehension's ".0"
    BezoarStorage storage;
    const BezoarScope *owner; // the module for a global
    uint32_t index;           // in the owner's `variables`
    bool captured;            // used by a scope other than its owner
} BezoarVariable;

typedef enum {
    BEZOAR_PLAIN,
    BEZOAR_STAR,
    BEZOAR_KEYWORD,
    BEZOAR_DOUBLE_STAR,
    BEZOAR_ANNOTATION, // of a FUNCTION's parameter `keyword`; with no keyword, 3.14's `__annotate__` function
} BezoarPassing;

typedef struct {
    BezoarRegister source;
    BezoarPassing passing;
    PyObject *keyword;
} BezoarOperand;

typedef struct {
    BezoarOpcode opcode;
    BezoarRegister result;
    BezoarRange range;
    const BezoarRange *statement; // the innermost one that it is part of, to be compared by address; or NULL
    const BezoarBlock *block;     // that holds it,
    uint32_t index;               // and where
    uint32_t operand_count;
    BezoarOperand *operands;
    PyObject *constant;
    int32_t number, star;
    bool is_async;
    const BezoarVariable *variable;
    const BezoarScope *scope;
    const BezoarBlock *blocks[BEZOAR_BLOCK_COUNT]; // those that its opcode names are never NULL
} BezoarInstruction;

struct BezoarBlock {
    const BezoarScope *scope;
    const BezoarInstruction *parent; // NULL for a scope's body
    BezoarPart part;                 // which of the parent's it is
    uint32_t count;
    BezoarInstruction **instructions;
    BezoarRegister result; // of a TEST, or of an arm of an IF that has a result
};

typedef enum {
    BEZOAR_SCOPE_MODULE,
    BEZOAR_SCOPE_FUNCTION, // also a lambda, and the lazy value of a type alias or a bound
    BEZOAR_SCOPE_CLASS,
    // Takes its first iterator as ".0". Makes a LIST, SET or DICT, COLLECTs into it and returns it; a generator
    // expression YIELDs instead. Where CPython inlines it, it has no `code`, and its variables are in the outer frame.
    BEZOAR_SCOPE_COMPREHENSION,
    BEZOAR_SCOPE_GENERIC, // holds the type parameters of a definition, and returns what is defined
} BezoarScopeKind;

struct BezoarScope {
    BezoarScopeKind kind;
    PyObject *name; // as `co_name`
    PyObject *code; // equal to the code that CPython runs; NULL if that is inlined or unreachable
    BezoarRange range;
    const BezoarScope *parent;
    const BezoarInstruction *site; // the FUNCTION, RUN or CLASS in the parent
    const BezoarBlock *body;
    bool is_generator, is_async;

    // The first `variables` are the parameters, in CPython's order: positional, keyword-only, *rest, **rest.
    uint32_t positional_count, positional_only_count, keyword_only_count;
    bool has_star, has_double_star;

    GPtrArray *variables;   // of BezoarVariable: those that it owns
    GPtrArray *free;        // of BezoarVariable: the locals of outer scopes that it or an inner scope uses
    GPtrArray *children;    // of BezoarScope, in the order of their sites
    GPtrArray *definitions; // of BezoarInstruction: the one that sets each register
};

static inline uint32_t bezoar_parameter_count(const BezoarScope *scope)
{
    return scope->positional_count + scope->keyword_only_count + scope->has_star + scope->has_double_star;
}

static inline const BezoarInstruction *bezoar_definition(const BezoarScope *scope, BezoarRegister source)
{
    return g_ptr_array_index(scope->definitions, source);
}

static inline const BezoarInstruction *bezoar_operand_definition(const BezoarInstruction *instruction, uint32_t index)
{
    return bezoar_definition(instruction->block->scope, instruction->operands[index].source);
}

// The next instruction of the same block, or NULL.
static inline const BezoarInstruction *bezoar_following(const BezoarInstruction *instruction)
{
    const BezoarBlock *block = instruction->block;
    return instruction->index + 1 < block->count ? block->instructions[instruction->index + 1] : NULL;
}

static inline bool bezoar_is_starred(const BezoarOperand *operand)
{
    return operand->passing == BEZOAR_STAR || operand->passing == BEZOAR_DOUBLE_STAR;
}

// The scope of a code object, of any kind. Its source is read through `linecache`, for which `globals` may be NULL,
// and must compile to equal code. Otherwise returns NULL with an ERROR_SOURCE that says why. Both outcomes are cached
// on the code object. Runs Python code the first time; leaves no Python exception set.
const BezoarScope *bezoar_of_code(PyObject *code, PyObject *globals, GError **error);

// Calls `visit` on each instruction of `block` and of the blocks inside it, in source order, but not on those of inner
// scopes. Stops at the first for which it returns true, and returns that one.
typedef bool BezoarVisitor(const BezoarInstruction *instruction, void *data);
const BezoarInstruction *bezoar_search(const BezoarBlock *block, BezoarVisitor *visit, void *data);

// Whether the opcode is one of BEZOAR_OPERATIONS.
static inline bool bezoar_is_operation(BezoarOpcode opcode)
{
    return opcode < BEZOAR_LOAD;
}

// Does an operation as CPython would, to one object for each operand. Returns a new reference, to None if the
// operation has no result, or NULL with a Python exception.
PyObject *bezoar_perform(const BezoarInstruction *instruction, PyObject *const *operands);

// Does a COLLECT to `count` objects. False with a Python exception.
bool bezoar_collect(uint32_t count, PyObject *const *operands);

// A new list of the first `most` items, or of all if they are fewer. NULL with a Python exception.
PyObject *bezoar_take(PyObject *iterable, Py_ssize_t most);

// Whether no operand is starred or has a keyword.
bool bezoar_is_plain(const BezoarInstruction *instruction);

// The index of a CALL's operand with this keyword, or 0.
uint32_t bezoar_keyword_operand(const BezoarInstruction *call, const char *keyword);

// Gathers a CALL's arguments as a new tuple and a new dict, which is NULL if there are no keywords. Fails with a
// Python exception.
bool bezoar_arguments(const BezoarInstruction *call, PyObject *const *operands, PyObject **positional,
                      PyObject **keywords);

const char *bezoar_opcode_name(BezoarOpcode opcode);

// Appends a listing of `scope` and the scopes inside it.
void bezoar_print(GString *text, const BezoarScope *scope);

// Pieces of that listing: a `repr`, what an instruction does, and the star or keyword before an operand.
void bezoar_print_constant(GString *text, PyObject *constant);
void bezoar_print_operation(GString *text, const BezoarInstruction *instruction);
void bezoar_print_passing(GString *text, const BezoarOperand *operand);
