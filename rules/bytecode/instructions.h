// The machine's instructions. One table gives the opcodes, the dispatch labels and the layout of each instruction.
//
// A frame is a row of registers that starts with the arguments. Registers are handed out upwards and never reused on
// one path, so an instruction's `k`, the first free register, is also where its result goes, where a callee's frame
// starts, and how much of the frame the collector must see.
//
// Operands: `r` a register, `k` the first free register, `v` a value, `h` a node's head, `f` a function, `g` a
// constant function's value, `j` a jump, `s` a site, `n` a number, `m` a message, `a` an account, `p` a primitive;
// `o` what a machine has observed there; `*` a count and as many registers, `#` a count and as many jumps, `%` the same
// followed by as many values in rising order.
//
// An instruction that starts with "sk" evaluates its operands itself: it enters a thunk, and runs again when that is
// updated. One that ends with "sk" is a call, whose return address is the next instruction.
#pragma once
#include "rules/bytecode/site.h"

enum { WIDEST_NEW = 4, WIDEST_RETURN_NEW = 3, WIDEST_OPEN = 6, WIDEST_CALL = 6 };

// The bits of an `o` operand: what the instruction has met besides small integers and other values that are no nodes.
enum { SAW_DOUBLES = 1, SAW_FLOATS = 2, SAW_DELAY = 4, SAW_STRUCTURES = 8, SAW_WIDE = 16 };

// k = r op r, or r op v, where p is the primitive's function, which may be one that wraps. With no site it is delayed:
// unless both are small integers or reals already, k is a thunk.
#define ARITHMETIC_INSTRUCTIONS(X, name) X(name, "skrrop") X(name##_CONSTANT, "skrvop")

// Jump unless r op r, or r op v. On small integers it skips the DECIDE that follows; on others it calls a comparison.
#define TEST_INSTRUCTIONS(X, name) X(IF_##name, "skrrojsk") X(IF_##name##_CONSTANT, "skrvojsk")

// clang-format off
#define INSTRUCTIONS(X)                                                                                          \
    X(CONSTANT,    "rv")                                                                                         \
    X(GLOBAL,      "rg")                                                                                         \
    X(MOVE,        "rr")                                                                                         \
    X(CLONE,       "kr")       /* k = r, or a copy if r is a thunk: call by name                              */ \
    X(NEW1,        "khr")      /* k = a constructor or a thunk of the registers                               */ \
    X(NEW2,        "khrr")                                                                                       \
    X(NEW3,        "khrrr")                                                                                      \
    X(NEW4,        "khrrrr")                                                                                     \
    X(NEW,         "kh*")                                                                                        \
    X(PATCH,       "rnr")      /* set a field of a new node, to close a cycle                                 */ \
    X(SELECTOR,    "r")        /* list the new thunk r as a selector; see graph/selectors.h                   */ \
    X(CHARGE,      "an")       /* count the last n steps, and those from here on, to an account               */ \
    X(FORCE,       "skr")      /* evaluate r                                                                  */ \
    X(TEST,        "skrvj")    /* evaluate r; jump unless it is v                                             */ \
    X(OPEN1,       "skrhj")    /* evaluate r; jump unless it has the head h; put its fields at k and on       */ \
    X(OPEN2,       "skrhj")                                                                                      \
    X(OPEN3,       "skrhj")                                                                                      \
    X(OPEN4,       "skrhj")                                                                                      \
    X(OPEN5,       "skrhj")                                                                                      \
    X(OPEN6,       "skrhj")                                                                                      \
    X(OPEN,        "skrhjn")                                                                                     \
    X(SWITCH,      "skrvnj#")  /* evaluate r; jump by (r - v) >> n, a constructor counting as its atom        */ \
    X(SEARCH,      "skrj%")    /* evaluate r; jump by a binary search for it, counted likewise                */ \
    X(JUMP,        "j")                                                                                          \
    X(ELEMENT,     "krrrrj")   /* jump with k = the element, if a call that `host_indexes` can be spared      */ \
    X(FIELD,       "krhnj")    /* jump with k = field n of r, if r or its indirection's target has the head h */ \
    X(CALL1,       "frsk")     /* k = f of the registers, evaluated                                           */ \
    X(CALL2,       "frrsk")                                                                                      \
    X(CALL3,       "frrrsk")                                                                                     \
    X(CALL4,       "frrrrsk")                                                                                    \
    X(CALL5,       "frrrrrsk")                                                                                   \
    X(CALL6,       "frrrrrrsk")                                                                                  \
    X(CALL,        "f*sk")                                                                                       \
    X(TAIL1,       "fr")       /* replace this frame by a call of f; any further arguments are in place       */ \
    X(TAIL2,       "frr")                                                                                        \
    X(TAIL3,       "frrr")                                                                                       \
    X(TAIL4,       "frrrr")                                                                                      \
    X(TAIL5,       "frrrrr")                                                                                     \
    X(TAIL6,       "frrrrrr")                                                                                    \
    X(APPLY,       "skr*")     /* evaluate r; replace this frame by its application to the registers          */ \
    X(RETURN,      "r")        /* return r, evaluated                                                         */ \
    X(RETURN_CONSTANT, "v")                                                                                      \
    X(RETURN_NEW1, "khr")      /* return a constructor, built in the thunk that waits for it if it fits       */ \
    X(RETURN_NEW2, "khrr")                                                                                       \
    X(RETURN_NEW3, "khrrr")                                                                                      \
    ARITHMETIC_INSTRUCTIONS(X, ADD)                                                                              \
    ARITHMETIC_INSTRUCTIONS(X, SUBTRACT)                                                                         \
    ARITHMETIC_INSTRUCTIONS(X, MULTIPLY)                                                                         \
    ARITHMETIC_INSTRUCTIONS(X, DIVIDE)                                                                           \
    ARITHMETIC_INSTRUCTIONS(X, QUOT)                                                                             \
    ARITHMETIC_INSTRUCTIONS(X, REM)                                                                              \
    ARITHMETIC_INSTRUCTIONS(X, DIV)                                                                              \
    ARITHMETIC_INSTRUCTIONS(X, MOD)                                                                              \
    TEST_INSTRUCTIONS(X, EQUAL)                                                                                  \
    TEST_INSTRUCTIONS(X, NOT_EQUAL)                                                                              \
    TEST_INSTRUCTIONS(X, LESS)                                                                                   \
    TEST_INSTRUCTIONS(X, LESS_EQUAL)                                                                             \
    TEST_INSTRUCTIONS(X, GREATER)                                                                                \
    TEST_INSTRUCTIONS(X, GREATER_EQUAL)                                                                          \
    X(DECIDE,      "")         /* take the jump of the test before it, unless the comparison returned True    */ \
    X(FAIL,        "m")                                                                                          \
    /* The rest are never emitted: they are the machine's own stubs. */                                          \
    X(LOAD,        "f")        /* compile f, at its first call                                                */ \
    X(ENTER,       "f")        /* start a call of f, whose arguments are in place                             */ \
    X(WARM,        "f")        /* count a call of f, and have it compiled once it is hot                      */ \
    X(NATIVE,      "fc")       /* run f's machine code, which starts at c                                     */ \
    X(RESUME,      "skrcnj")   /* evaluate r; go on at c with the frame n higher, or failing that at j        */ \
    X(FAILED,      "")         /* fail with the error that is set                                             */ \
    X(HOST,        "skf")      /* evaluate f's strict arguments and call it                                   */ \
    X(INTERCEPT,   "f")        /* hand a call of f to the strategy                                            */ \
    X(HOOK,        "sk")       /* evaluate a value for the strategy, and hand it over                         */ \
    X(PASS,        "sk")       /* evaluate register 0 and return it                                           */ \
    X(UPDATE,      "")         /* overwrite a thunk with its value, and retry the instruction that needed it  */ \
    X(HALT,        "sk")       /* evaluate register 0 and leave the machine                                   */
// clang-format on

typedef enum {
#define X(name, operands) OP_##name,
    INSTRUCTIONS(X)
#undef X
        OP_COUNT,
} Opcode;

// The letters of an instruction's operands.
const char *opcode_operands(Opcode opcode);

// An opcode or an operand. A machine loads a copy of the code in which opcodes are labels, jumps are addresses,
// functions are its routines and constant functions are their nodes.
typedef union Word {
    intptr_t number;
    Value value;
    Function *function;
    Site *site;
    Account *account;
    const char *message;
    const void *label;
    const union Word *target;
    struct Routine *routine;
} Word;

typedef struct Code {
    const Word *words;
    uint32_t length;
    uint32_t frame; // the most registers that it uses, those of outgoing arguments included
} Code;

// Lowers and compiles a function that has a body, once. The code belongs to the program.
const Code *code_of(Program *program, Function *function);
