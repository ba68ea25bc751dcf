// What the translator knows while it works.
//
// A dictionary says which instance meets a class constraint. Nearly all are known while translating, and leave no trace
// in the rules: an overloaded value has a version for each tuple of dictionaries that it is used with, which has the
// source's name and parameters. Only where that would not end, or would make too many versions, does a version take
// dictionaries as arguments, in front of its own.
#pragma once
#include "frontends/haskell/translate/translator.h"

typedef struct HsDictionary HsDictionary;

typedef struct {
    uint32_t count;
    HsDictionary **items;
} HsDictionaries;

#define HS_NO_DICTIONARIES ((HsDictionaries){0})

// Something applied to dictionaries. Equal keys have the same addresses in them.
typedef struct {
    void *head;
    HsDictionaries arguments;
} HsKey;

typedef enum {
    DICTIONARY_STATIC,   // an instance with static arguments. Equal ones are one object
    DICTIONARY_MIXED,    // an instance with some argument that is not
    DICTIONARY_RUN_TIME, // the value of an expression
    DICTIONARY_ABSTRACT, // any at all, in a function that nothing uses and that is translated only to be read
} HsDictionaryKind;

struct HsDictionary {
    HsKey key; // the HsInstance, and the dictionaries for its parameters
    HsDictionaryKind kind;
    HsEntity *class;
    uint32_t depth;     // how deeply its instances nest
    bool is_structural; // an Eq or an Ord that the machine's comparisons can stand for

    // For a run-time dictionary, this is its expression, which binds no variable. For a static one, it is the constant
    // that is passed in its place.
    Expr *value;
    guint round; // the round in which that constant was made
};

typedef struct HsVersion {
    HsKey key; // the value's HsMeaning, and its dictionaries, with NULL for each that is passed at run time
    HsEntity *value;
    Function *function;           // of a top-level value
    Variable *variable;           // of a local one
    const struct HsVersion *user; // the version that first used it, or NULL
    struct HsVersion *next;       // in a list of those that are still to be translated
} HsVersion;

// A stretch of source with local names, which ends as one LET of the bindings made in it.
typedef struct {
    guint first;       // among the translator's bindings
    HsVersion *wanted; // of the overloaded values that it declares
} HsBlock;

// A local value gets a new meaning each time that its declaration is translated.
typedef struct HsMeaning {
    Variable *variable; // of a local value that is not overloaded
    HsBlock *block;     // of one that is
    guint slot;         // the position among the bindings that is kept for its first version

    // The function of a constructor, or of a top-level value that is not overloaded. An overloaded value of the
    // program's own also has one from the start, which stays abstract unless a version claims it.
    Function *function;
    bool is_claimed;
    uint32_t version_count;

    Symbol *symbol; // of a constructor
    bool is_erased; // of a newtype of the program's own
} HsMeaning;

struct HsTranslator {
    HsWorld *world;
    HsContext *context;
    HsChecker *checker;
    Program *program;
    bool for_deriving;

    GHashTable *externals; // names to host functions
    HsFindHost *find_host;
    void *find_data;

    HsDictionary abstract;
    GHashTable *dictionaries; // the static ones
    GHashTable *versions;     // of top-level values, with static dictionaries alone
    GHashTable *structural;   // an instance to what is known of it; see dictionaries.c
    GHashTable *tags;         // an instance to the constructor of its run-time dictionaries
    GHashTable *stubs;        // see references.c

    // A *round* is one call of the translator from outside, with all that it leads to. The fields below last for one
    // round.
    guint round;
    guint first_function; // the index of the first function that this round added to the program
    Arena *scratch;
    GHashTable *round_versions; // the local ones, and those that take dictionaries
    HsVersion *wanted;          // of top-level values
    GPtrArray *dispatchers;     // see dispatch.c
    GPtrArray *passed;          // the instances whose dictionaries exist at run time

    const HsEntity *defining; // the top-level value that is being translated, or NULL
    const HsVersion *version; // the innermost version that is being translated, or NULL
    uint32_t local_copies;    // how many versions past the first its local values have
    uint32_t aliases;         // how many names that only stand for another are being followed
    GArray *bindings;         // of Binding, for the open blocks; see declarations.c
};

HsMeaning *hs_meaning(HsTranslator *translator, HsEntity *entity);

// Whether `entity`, which may be NULL, is the one of that name in the library's base.
bool hs_is_base(const HsTranslator *translator, const HsEntity *entity, const char *name);

// Whether a top-level value is written by the library or by `deriving`, and not by the user.
static inline bool hs_is_library_code(const HsEntity *value)
{
    return value->unit->is_library || (value->instance && value->instance->derived);
}

static inline bool hs_is_selector(const HsEntity *value)
{
    return value->parent && value->parent->kind == ENTITY_DATA;
}

static inline bool hs_in_library(const HsTranslator *translator)
{
    return translator->defining && hs_is_library_code(translator->defining);
}
