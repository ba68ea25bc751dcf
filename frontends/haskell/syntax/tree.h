// Syntax trees. Patterns are parsed as expressions, and chains of operators stay flat until fixities are known.
// Types are checked for form and dropped. A tree lives in the arena that it was parsed into.
#pragma once
#include "frontends/haskell/syntax/context.h"

// Beside each kind stand its name or value, and its items.
typedef enum {
    TREE_VARIABLE,      // name
    TREE_CONSTRUCTOR,   // name; those of tuples are "()", "(,)" and so on
    TREE_LITERAL,       // value
    TREE_WILDCARD,      //
    TREE_AS,            // name: pattern
    TREE_LAZY,          // pattern
    TREE_APPLY,         // function, argument...
    TREE_CHAIN,         // operand, {operator, operand}; a NEGATE without an item may stand before an operand
    TREE_NEGATE,        // operand
    TREE_SECTION,       // a chain that starts or ends with a HOLE
    TREE_HOLE,          //
    TREE_LAMBDA,        // equation
    TREE_LET,           // declarations, body; also for `where`
    TREE_IF,            // condition, then, else
    TREE_CASE,          // subject, equation...
    TREE_DO,            // statement...
    TREE_LIST,          // element...
    TREE_RANGE,         // name of the library's function: argument...
    TREE_COMPREHENSION, // statement..., element
    TREE_GENERATOR,     // pattern, expression. A statement is this, DECLARATIONS or an expression

    TREE_DECLARATIONS, // declaration...
    TREE_FUNCTION,     // name: equation...
    TREE_EQUATION,     // pattern..., body. A body is an expression or GUARDS, perhaps inside a LET
    TREE_GUARDS,       // guarded...
    TREE_GUARDED,      // statement..., expression
    TREE_BINDING,      // pattern, body
    TREE_SIGNATURE,    // variable...
    TREE_FIXITY,       // fixity: operator...
    TREE_DATA,         // form...
    TREE_NEWTYPE,      // form
    TREE_PREFIX_FORM,  // name: field...
    TREE_INFIX_FORM,   // name: field, field
    TREE_FIELD,        //
    TREE_STRICT_FIELD, //
} HsTreeKind;

typedef enum { HS_LEFT, HS_RIGHT, HS_NEITHER } HsAssociativity;

typedef struct {
    HsAssociativity associativity;
    uint32_t precedence;
} HsFixity;

#define HS_DEFAULT_FIXITY ((HsFixity){HS_LEFT, 9})

typedef struct HsTree {
    HsTreeKind kind;
    uint32_t count;
    Span span;
    union {
        HsName *name;
        Value value;
        HsFixity fixity;
    };
    struct HsTree *items[];
} HsTree;

HsTree *hs_tree_new(Arena *arena, HsTreeKind kind, Span span, uint32_t count, HsTree *const *items);

static inline HsTree *hs_tree_last(const HsTree *tree)
{
    return tree->items[tree->count - 1];
}

// Of a FUNCTION or a LAMBDA.
static inline uint32_t hs_tree_arity(const HsTree *function)
{
    return function->items[0]->count - 1;
}
