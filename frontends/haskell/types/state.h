// What the parts of the checker share: where it is in the program, and what it knows of each entity.
// What an entity's declaration says is read when it is first needed. Nothing that is read after an error is kept.
#pragma once
#include "frontends/haskell/types/checker.h"
#include "frontends/haskell/types/type.h"

// | entity | its scheme |
// |---|---|
// | a value or a constructor | its type. A method's starts with the class's variable, and the class as a predicate |
// | a data type | its parameters, and the type applied to them |
// | a synonym | its parameters, and what it stands for |
// | a class | its variable, which is also the type, and its superclasses |
typedef struct HsTyping {
    HsScheme scheme;              // has no type until it is known
    HsType *kind;                 // of a type, or of a class's variable
    struct HsBindingGroup *group; // of a value, while its binding group is being inferred
    HsType *inferred;             // its type during that time
    bool is_checked;
} HsTyping;

// The predicates that hold at a place, innermost first. One with no class is a stand-in for those of a binding that is
// still being inferred.
typedef struct HsGiven {
    HsPredicate predicate;
    HsEvidence *evidence;
    const struct HsGiven *next;
} HsGiven;

// A predicate that a piece of source needs. Solving it fills in the evidence, which the tree holds already.
typedef struct {
    HsPredicate predicate;
    HsEvidence *evidence;
    const HsGiven *givens;
    const HsTree *origin;
    unsigned depth; // how many instances lead from what the origin needs to this
} HsConstraint;

// The types and classes that the language itself uses.
#define HS_KNOWN(X)             \
    X(list, "[]")               \
    X(unit, "()")               \
    X(boolean, "Bool")          \
    X(character, "Char")        \
    X(integer, "Integer")       \
    X(real, "Double")           \
    X(io, "IO")                 \
    X(eq, "Eq")                 \
    X(show, "Show")             \
    X(num, "Num")               \
    X(fractional, "Fractional") \
    X(monad, "Monad")           \
    X(monad_fail, "MonadFail")

struct HsChecker {
    HsWorld *world;
    HsContext *context;
    HsTypes types;
    struct {
#define X(field, name) HsType *field;
        HS_KNOWN(X)
#undef X
        HsType *string, *star;
    } known;

    HsUnit *unit; // whose source is being read
    // This is set once a module of the library is checked whole, as the build does.
    bool doubts_library;
    uint32_t level; // 0 at the top of a module
    const HsGiven *givens;
    GArray *wanteds;   // of HsConstraint, in the order of the source
    bool has_improved; // solving has told more about an unknown
    GArray *arguments; // of the applications that are being checked

    // The type variables in scope. Those below `floor` are hidden, because the checker has left their place on a
    // detour.
    GArray *scope;
    GHashTable *latest; // maps a name to its last position in `scope`, plus 1
    guint floor;

    GHashTable *instances; // see instances.c
    guint indexed_units;
};

static inline bool hs_failed(const HsChecker *checker)
{
    return checker->context->error != NULL;
}

static inline HsType *hs_fresh(HsChecker *checker)
{
    return hs_type_unknown(&checker->types, checker->level);
}

// The build has checked the library, so a run only reads it.
static inline bool hs_is_trusted(const HsChecker *checker)
{
    return checker->unit->is_library && !checker->doubts_library;
}

HsTyping *hs_typing(HsChecker *checker, HsEntity *entity);

// Whether the entity is the library's, and has one of the names, which end with NULL.
bool hs_is_library_name(const HsEntity *entity, const char *const *names);
#define HS_IS_ONE_OF(entity, ...) hs_is_library_name(entity, (const char *const[]){__VA_ARGS__, NULL})

// The items of such a list are NULL. Returns NULL if it would be empty.
HsEvidences *hs_evidences_new(HsChecker *checker, uint32_t count);

void hs_state_init(HsChecker *checker, HsWorld *world);
void hs_state_clear(HsChecker *checker);

// The type that a type variable's name stands for at present, or NULL.
HsType *hs_scope_find(const HsChecker *checker, const HsName *name);
void hs_scope_add(HsChecker *checker, const HsName *name, HsType *type);
void hs_scope_add_all(HsChecker *checker, const HsScheme *scheme);

// Adds the variables of a signature's scheme if they scope over its definition, as those after `forall` may.
void hs_scope_add_forall(HsChecker *checker, const HsTree *signature, const HsScheme *scheme);

// Forgets what was added since `checker->scope->len` was `mark`.
void hs_scope_restore(HsChecker *checker, guint mark);

// Between `hs_begin_detour` and `hs_end_detour`, the checker is at the top of a module, with no type variable in scope.
typedef struct {
    HsUnit *unit;
    guint floor;
    Span at;
} HsDetour;

HsDetour hs_begin_detour(HsChecker *checker, HsUnit *unit);
void hs_end_detour(HsChecker *checker, HsDetour detour);
