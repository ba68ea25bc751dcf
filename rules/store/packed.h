// One function's derived rules as bytes: a little-endian GVariant of PACKED_TYPE, which holds four arrays.
//
//     symbols  a name, and the digest of identity.h
//     numbers  integers too large for a reference, in decimal; and reals, as a letter and their bits in hexadecimal
//     nodes    a symbol's index, and a reference for each field
//     rules    each after its parent: the parent's index (ignored for the first, the root), the edge's kind, variable
//              and reference, the awaited variable, flags, the level, the cost, and the body's reference
//
// What has no meaning in another run, such as an array or the rest of a stuck evaluation, is a hole. A rule with a hole
// in its left-hand side is passed over; one with a hole in its body is kept as a fork.
#pragma once
#include "rules/derived.h"

#define PACKED_RULE "(uyqtqyudt)"
#define PACKED_TYPE "(a(say)asa(uat)a" PACKED_RULE ")"

// The low bits of a reference, below its index or value.
typedef enum {
    PACKED_HOLE,
    PACKED_NATURAL,
    PACKED_NUMBER,
    PACKED_CHARACTER,
    PACKED_ATOM,
    PACKED_NODE,
    PACKED_VARIABLE,
} PackedKind;

enum { PACKED_KIND_BITS = 3 };
enum { PACKED_DOUBLE = 'D', PACKED_FLOAT = 'F' };
enum { PACKED_OPENS = 1, PACKED_FORWARDS = 2, PACKED_PINS = 4 };

// Packs ready rules of one function, those that stand for the most steps first, up to a bound on the size.
GBytes *rules_pack(Program *program, GPtrArray *rules);

typedef struct {
    Program *program;
    RuleStore *store;
    Keys *keys;
    Scanner *scanner;
    GHashTable *symbols; // a name to a GPtrArray of the symbols that have it
    uint64_t max_level;
} Unpacking;

// The table that an Unpacking needs, of the program's symbols as they are now.
GHashTable *rules_symbols_by_name(Program *program);

// Adds the rules to a store that has none of `function`. Passes over whatever is malformed. Returns their total cost.
double rules_unpack(const Unpacking *unpacking, Function *function, GBytes *bytes);
