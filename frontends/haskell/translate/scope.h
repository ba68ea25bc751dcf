// What names mean. A local meaning hides one of the file's, which hides the library's; the library sees only its own.
// Every name of the library is in scope, whatever the file imports.
#pragma once
#include "frontends/haskell/syntax/tree.h"

typedef enum { HS_LOCAL, HS_GLOBAL, HS_LIBRARY } HsLevel;

typedef struct HsMeaning {
    HsName *name;
    Span span;
    HsLevel level;
    HsFixity fixity;

    Variable *variable; // of a local name
    Function *function; // of any other; for a constructor or a library function, made at its first use
    const Source *text; // of a library function
    Function *external; // the host function of an external call

    const Symbol *constructor;
    const bool *strict_fields; // NULL if it has none
    bool is_newtype;

    guint position; // among the locals
    struct HsMeaning *hidden;
} HsMeaning;

typedef struct {
    HsContext *context;
    Program *program;
    Arena *scratch;           // for what is needed only while one source is translated
    const HsName *in_library; // the function of the library that is being translated, if any
    GPtrArray *locals;        // of HsMeaning, the innermost last
    GArray *bindings;         // of Binding, for the open blocks
    GPtrArray *wanted;        // the FUNCTION trees of the library that are used and not yet translated
    GPtrArray *parameters;    // of HsMeaning. If not NULL, a name without a meaning becomes one of them
    bool for_deriving;        // see `haskell_load_for_deriving`
} HsScope;

// A stretch of source with local names, which ends as one LET of the bindings made in it.
typedef struct {
    guint locals, bindings;
} HsBlock;

// Where names are being declared; no two there may be equal.
typedef struct {
    HsLevel level;
    guint first; // position of the first local
} HsGroup;

HsBlock hs_block_open(const HsScope *scope);
Expr *hs_block_close(HsScope *scope, HsBlock block, Expr *body);

HsGroup hs_local_group(const HsScope *scope);

// Gives a name a meaning, with a variable if it is local.
HsMeaning *hs_declare(HsScope *scope, HsGroup group, HsName *name, Span span);

// NULL unless `group` has declared the name.
HsMeaning *hs_declared_in(HsGroup group, const HsName *name);

// Gives a declared name its value.
void hs_bind(HsScope *scope, const HsMeaning *meaning, Expr *value);

// An atom that stands for `value`, evaluated at most once. `span` is the place of a value that is not local.
Expr *hs_share(HsScope *scope, HsLevel level, Span span, Expr *value);

HsMeaning *hs_find(HsScope *scope, HsName *name); // NULL if it has none

// The meaning of a VARIABLE or a CONSTRUCTOR. Fails with NULL if it has none.
HsMeaning *hs_resolve(HsScope *scope, const HsTree *use);

// Whether `tree` is a name that means the library's `text`.
bool hs_is_library_name(HsScope *scope, const HsTree *tree, const char *text);

// Whether to offer a name to the user: the library's helpers start with '_', or are constructors that end with '\''.
bool hs_is_public(const HsName *name);
