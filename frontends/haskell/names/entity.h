// Entities are what names mean: one for each place that declares a value, a constructor, a type or a class.
// They live in their context's arena. The passes that follow hang their own data on them.
//
// Records leave no trace but the names in their forms: a field's selector is an ordinary value with a made signature
// and equations, and the other uses of braces become applications and `case`.
//
// A *form* is the tree that declares one constructor. Words in capitals, such as FUNCTION, are the kinds of tree in
// syntax/tree.h.
#pragma once
#include "frontends/haskell/syntax/parse.h"

typedef struct HsEntity HsEntity;
typedef struct HsInstance HsInstance;

// A module: one file, or for the library's base several that share one scope.
typedef struct HsUnit {
    HsName *name;
    bool is_library;
    uint32_t extensions;  // a bit for each HsExtension
    HsTree *declarations; // resolved, with the equations of field selectors added
    HsTree *defaults;     // its DEFAULT declaration, or NULL
    GPtrArray *instances; // of HsInstance, the derived ones too
    struct HsNamespace *namespace;
} HsUnit;

typedef enum {
    // Declared by a FUNCTION or by a variable of a BINDING. A variable of any other pattern is one too, and has no
    // declaration.
    ENTITY_VALUE,
    ENTITY_PRIMITIVE,   // a value of the library that has only a signature, because it is written in C
    ENTITY_METHOD,      // declared by a signature in a class
    ENTITY_CONSTRUCTOR, // declared by a form
    // Declared by a DATA or a NEWTYPE. For "->", lists and tuples, built_in.c makes the declaration.
    ENTITY_DATA,
    ENTITY_SYNONYM,
    ENTITY_CLASS,
} HsEntityKind;

struct HsEntity {
    HsEntityKind kind;
    HsName *name;
    Span span;
    HsUnit *unit; // NULL if it is local
    HsFixity fixity;
    HsTree *declaration;
    HsTree *signature; // a type, or NULL. Every top-level value of the typed library has one

    // A constructor's or a field selector's parent is its type, and a method's is its class. The parent of a method's
    // default, or of its definition in an instance, is the method; those two are values that no name leads to.
    HsEntity *parent;
    uint32_t index;      // among its parent's children
    uint32_t count;      // of children
    HsEntity **children; // a type's constructors, or a class's methods
    HsEntity *fallback;  // a method's default, or NULL
    // For a method's definition, this is its instance. For a class, it is the first of its instances.
    HsInstance *instance;

    const struct HsEvidences *parameters; // see types/evidence.h
    struct HsTyping *typing;              // the checker's own
    struct HsMeaning *meaning;            // the translator's own

    // Only the resolver uses these.
    HsEntity *hidden;  // the local value that this one hides
    uint32_t position; // among the local values in scope
};

struct HsInstance {
    HsEntity *class;
    HsUnit *unit;
    Span span;
    HsTree *head;       // NULL if a `deriving` clause made it, and then its context must be inferred
    HsEntity *derived;  // the type that it is derived for, or NULL
    HsTree *clause;     // in a `deriving` clause, the class: its name, perhaps applied to all but its last argument
    HsEntity **methods; // by the methods' indices; NULL where it has no definition, or none has been derived yet
    HsInstance *next;   // of the same class

    // See types/evidence.h.
    const struct HsEvidences *parameters, *supers, *fields;
    struct HsEvidence *representation;
    struct HsInstanceTyping *typing; // the checker's own
};

static inline bool hs_unit_has(const HsUnit *unit, HsExtension extension)
{
    return unit->extensions >> extension & 1;
}
