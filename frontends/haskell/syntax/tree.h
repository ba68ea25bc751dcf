// Syntax trees. Patterns are parsed as expressions, and chains of operators stay flat until fixities are known.
// A tree lives in the arena that it was parsed into.
//
// Later passes work on the tree in place. Resolving (names/world.h) sets `entity` and replaces the kinds that are
// marked "parsed only". Checking (types/checker.h) sets `evidence`.
#pragma once
#include "frontends/haskell/syntax/context.h"

// The comment beside each kind lists the tree's items. "name:" in front of them means that the tree also has a name.
typedef enum {
    TREE_VARIABLE,      // name
    TREE_CONSTRUCTOR,   // name; those of tuples are "()", "(,)" and so on
    TREE_LITERAL,       // value: an integer, a character or a string
    TREE_FRACTION,      // two integer literals, m and e, for m * 10^e
    TREE_WILDCARD,      // no items
    TREE_AS,            // name: pattern
    TREE_LAZY,          // pattern
    TREE_BANG,          // pattern
    TREE_TYPED,         // expression or pattern, type
    TREE_APPLY,         // function, argument...
    TREE_CHAIN,         // operand, {operator, operand}; a NEGATE without an item may precede an operand. Parsed only
    TREE_NEGATE,        // operand; in a pattern that is a LITERAL or a FRACTION
    TREE_SECTION,       // as parsed, a chain that starts or ends with a HOLE; resolved: operator, its right operand
    TREE_HOLE,          // Parsed only
    TREE_LAMBDA,        // equation...; `\case` may have several
    TREE_LET,           // declarations, body; also for `where`
    TREE_IF,            // condition, then, else
    TREE_CASE,          // subject, equation...
    TREE_DO,            // statement...
    TREE_LIST,          // element...
    TREE_RANGE,         // name of the library's function: argument... Parsed only
    TREE_COMPREHENSION, // statement..., element
    TREE_GENERATOR,     // pattern, expression. A statement is this, DECLARATIONS or an expression
    TREE_RECORD,        // constructor or record, field binding... Parsed only
    TREE_FIELD_BINDING, // name: expression or pattern. Parsed only
    TREE_MISSING,       // name of a field that a record's construction leaves out; it has any type. Resolved only

    TREE_TYPE_NAME,     // name of a type or a class; the built-in ones are "->", "[]", "()", "(,)" and so on
    TREE_TYPE_VARIABLE, // name
    TREE_TYPE_APPLY,    // type, argument...; so `a -> b` is "->" applied to two
    TREE_QUALIFIED,     // assertion..., type. An assertion is the TYPE_APPLY of a class to its types
    TREE_FORALL,        // type variable..., type

    TREE_DECLARATIONS, // declaration...
    TREE_FUNCTION,     // name: equation...; `x = 1` is one too
    TREE_EQUATION,     // pattern..., body. A body is an expression or GUARDS, perhaps inside a LET
    TREE_GUARDS,       // guarded...
    TREE_GUARDED,      // statement..., expression
    TREE_BINDING,      // pattern, body
    TREE_SIGNATURE,    // variable..., type
    TREE_FIXITY,       // fixity: operator...

    // A head is a QUALIFIED, perhaps with no assertion, whose type is a TYPE_APPLY, perhaps with no argument.
    TREE_DATA,         // name: head, deriving, form...
    TREE_NEWTYPE,      // name: head, deriving, form
    TREE_DERIVING,     // class...: each a type name, or the TYPE_APPLY of one
    TREE_PREFIX_FORM,  // name: field...
    TREE_INFIX_FORM,   // name: field, field
    TREE_RECORD_FORM,  // name: field...
    TREE_FIELD,        // name, in a record: type
    TREE_STRICT_FIELD, // the same
    TREE_SYNONYM,      // name: head, type
    TREE_CLASS,        // name: head, declarations
    TREE_INSTANCE,     // head, declarations
    TREE_DERIVED,      // head, of the library's `deriving instance`
    TREE_DEFAULT,      // type...

    // Import and export lists are parsed only. An item is a VARIABLE, a LISTED_TYPE or a LISTED_MODULE.
    TREE_NAME_LIST,     // item...
    TREE_LISTED_TYPE,   // name: the variables and constructors in its brackets, or a WILDCARD for `(..)`
    TREE_LISTED_MODULE, // name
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
    struct HsEntity *entity;            // what the name means; type variables have none
    const struct HsEvidences *evidence; // see types/evidence.h
    struct HsTree *items[];
} HsTree;

enum { HS_FIRST_FORM = 2 }; // among the items of a DATA or a NEWTYPE

HsTree *hs_tree_new(Arena *arena, HsTreeKind kind, Span span, uint32_t count, HsTree *const *items);

static inline HsTree *hs_tree_last(const HsTree *tree)
{
    return tree->items[tree->count - 1];
}

// Whether the tree is a FRACTION or an integer LITERAL.
bool hs_is_number(const HsTree *tree);

// Returns how many of a pattern's leading items may themselves be patterns.
uint32_t hs_subpattern_count(const HsTree *pattern);

// Returns how many parameters a FUNCTION or a LAMBDA has.
static inline uint32_t hs_tree_arity(const HsTree *function)
{
    return function->items[0]->count - 1;
}
