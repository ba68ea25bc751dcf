// Parses Haskell by recursive descent. The trees go into `arena`, and mean nothing if the context has an error.
#pragma once
#include "frontends/haskell/syntax/tree.h"

#define HS_EXTENSIONS(X)                                          \
    X(BANG_PATTERNS, "BangPatterns")                              \
    X(TUPLE_SECTIONS, "TupleSections")                            \
    X(LAMBDA_CASE, "LambdaCase")                                  \
    X(MULTI_WAY_IF, "MultiWayIf")                                 \
    X(SCOPED_TYPE_VARIABLES, "ScopedTypeVariables")               \
    X(INSTANCE_SIGS, "InstanceSigs")                              \
    X(FLEXIBLE_CONTEXTS, "FlexibleContexts")                      \
    X(FLEXIBLE_INSTANCES, "FlexibleInstances")                    \
    X(DERIVE_FUNCTOR, "DeriveFunctor")                            \
    X(DERIVE_FOLDABLE, "DeriveFoldable")                          \
    X(DERIVE_TRAVERSABLE, "DeriveTraversable")                    \
    X(GENERALIZED_NEWTYPE_DERIVING, "GeneralizedNewtypeDeriving") \
    X(CPP, "CPP")

typedef enum {
#define X(name, text) HS_##name,
    HS_EXTENSIONS(X)
#undef X
        HS_EXTENSION_COUNT,
} HsExtension;

// Whether `extension` is among the bits of `extensions`. If not, fails and says which pragma `constructs` need.
bool hs_need_extension(HsContext *context, uint32_t extensions, HsExtension extension, Span at, const char *constructs);

// Which language a text is read as.
typedef enum {
    HS_TYPED,   // Haskell 2010, with the extensions that its pragmas name
    HS_LIBRARY, // the same with every extension but CPP, and with `deriving instance`
    HS_UNTYPED, // no classes, records, fractions or extensions. The type of a signature or a field is a WILDCARD
} HsDialect;

typedef struct {
    HsName *module, *alias; // the alias is the module's own name if there is no `as`
    Span span;
    bool is_qualified, is_hiding;
    HsTree *names; // a NAME_LIST, or NULL
} HsImport;

typedef struct {
    HsName *name; // NULL if there is no header
    Span span;
    HsTree *exports; // a NAME_LIST, or NULL
    HsImport *imports;
    uint32_t import_count;
    HsTree *declarations;
    uint32_t extensions; // a bit for each HsExtension
} HsFile;

// A source whose name ends in ".lhs" is literate. Places are those of the source as it is written.
HsFile *hs_parse_file(HsContext *context, Arena *arena, const Source *source, HsDialect dialect);

HsTree *hs_parse_lone_expression(HsContext *context, Arena *arena, const Source *source, HsDialect dialect);
