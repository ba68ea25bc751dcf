// Types, and the operations on them that need no declarations. Kinds are types too, made of `*` and `->`.
// Types live in the context's arena.
//
// A *level* counts the bindings and signatures around a place. An unknown may only become a type whose variables are at
// its own level or an outer one, and a binding is generalized over the unknowns that are still deeper than itself.
//
// Every walk over a type spends *fuel*, of which each piece of source gives a little. So a type that grows out of all
// proportion to its source is refused, and no walk goes deep enough to overflow the stack.
#pragma once
#include "frontends/haskell/names/entity.h"

typedef enum {
    TYPE_UNKNOWN,  // unification may set its `link`
    TYPE_VARIABLE, // of a scheme; inside the scheme's own binding it equals only itself
    TYPE_NAME,     // a data type's `entity`
    TYPE_APPLY,    // `left` applied to `right`
    TYPE_SYNONYM,  // is its `meaning`, and is shown as `written`, which has the same variables
} HsTypeTag;

typedef struct HsType HsType;

struct HsType {
    HsTypeTag tag : 8;
    bool is_closed; // it is sure to have no unknown and no variable
    uint8_t rank;   // of an unknown: no chain of links that ends here is longer
    uint32_t level;
    union {
        struct {
            HsType *link;         // a variable has one only while it is being replaced or matched
            const HsName *name;   // or NULL
            HsType *kind;         // or NULL
            const HsTree *origin; // of a variable: where it was written, or the use of `runST` that made it; or NULL
        };
        HsEntity *entity;
        struct {
            HsType *left, *right;
        };
        struct {
            HsType *written, *meaning;
        };
    };
};

typedef struct {
    HsEntity *class;
    HsType *type;
} HsPredicate;

// "For all `variables`, if the `predicates` hold, then `type`."
typedef struct {
    HsType *type;
    HsType **variables;
    HsPredicate *predicates;
    uint32_t variable_count, predicate_count;
} HsScheme;

typedef struct {
    HsContext *context;
    HsType *arrow;
    Span at; // the piece of source that last gave fuel
    size_t fuel;
    GPtrArray *found, *trail;
    HsType *clash[2]; // the parts at which unification last failed
} HsTypes;

void hs_types_init(HsTypes *types, HsContext *context, HsEntity *arrow);
void hs_types_clear(HsTypes *types);

void hs_refuel(HsTypes *types, Span at);

// Pays for one step of a walk that is `depth` deep. Returns false if it cannot, or after any error.
bool hs_spend(HsTypes *types, unsigned depth);

HsType *hs_type_unknown(HsTypes *types, uint32_t level);
HsType *hs_type_variable(HsTypes *types, const HsName *name, const HsTree *origin);
HsType *hs_type_name(HsTypes *types, HsEntity *entity);
HsType *hs_type_apply(HsTypes *types, HsType *left, HsType *right);
HsType *hs_type_function(HsTypes *types, HsType *argument, HsType *result);
HsType *hs_type_synonym(HsTypes *types, HsType *written, HsType *meaning);

// Follows the links of unknowns.
static inline HsType *hs_type_resolve(HsType *type)
{
    while (type->tag == TYPE_UNKNOWN && type->link)
        type = type->link;
    return type;
}

// The same, and looks through synonyms.
static inline HsType *hs_type_expand(HsType *type)
{
    while ((type = hs_type_resolve(type))->tag == TYPE_SYNONYM)
        type = type->meaning;
    return type;
}

// The head of a type application, with synonyms expanded: `Either` for `Either a b`.
HsType *hs_type_head(HsType *type);

// The entity of that head, or NULL if the head is a variable or an unknown.
HsEntity *hs_type_entity(HsType *type);

// Sets `argument` and `result` only if it returns true.
bool hs_type_is_function(const HsTypes *types, HsType *type, HsType **argument, HsType **result);

// How many arrows a type has, not counting those in its arguments.
uint32_t hs_type_arity(const HsTypes *types, HsType *type);

// Each occurrence of a variable or an unknown, from the left. The array is borrowed until the next call or unification.
GPtrArray *hs_type_leaves(HsTypes *types, HsType *type);

// `type` with each of the scheme's variables replaced by the argument at its position.
HsType *hs_substitute(HsTypes *types, const HsScheme *scheme, HsType *const *arguments, HsType *type);

// A new unknown for each of the scheme's variables.
HsType **hs_fresh_arguments(HsTypes *types, const HsScheme *scheme, uint32_t level);
