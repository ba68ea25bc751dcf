#include "frontends/haskell/syntax/extensions.h"

#include <string.h>

#define BIT(name) (1U << HS_##name)

static const char *const names[HS_EXTENSION_COUNT] = {
#define X(name, text) text,
    HS_EXTENSIONS(X)
#undef X
};

static const uint32_t implied[HS_EXTENSION_COUNT] = {
    [HS_SCOPED_TYPE_VARIABLES] = BIT(EXPLICIT_FORALL),
    [HS_DERIVE_TRAVERSABLE] = BIT(DERIVE_FUNCTOR) | BIT(DERIVE_FOLDABLE),
};

// GHC's names for another spelling or a part of a supported extension, and for parts of the language itself.
static const struct {
    const char *name;
    uint32_t extensions;
} other_names[] = {
    {"GeneralisedNewtypeDeriving", BIT(GENERALIZED_NEWTYPE_DERIVING)},
    {"TypeSynonymInstances", BIT(FLEXIBLE_INSTANCES)},
    {"ExplicitForAll", BIT(EXPLICIT_FORALL)},
    {"Haskell98", 0},
    {"Haskell2010", 0},
    {"DatatypeContexts", 0},
    {"DoAndIfThenElse", 0},
    {"EmptyDataDecls", 0},
    {"ImplicitPrelude", 0},
    {"MonomorphismRestriction", 0},
    {"NondecreasingIndentation", 0},
    {"PatternGuards", 0},
};

// The extensions that mean nothing where there are no types, or that are in force anyway.
static const char *const harmless_without_types[] = {
    "ExtendedDefaultRules",
    "Haskell98",
    "Haskell2010",
    "EmptyDataDecls",
    "ExplicitForAll",
    "FlexibleContexts",
    "NoMonomorphismRestriction",
    "PatternGuards",
    "RankNTypes",
    "ScopedTypeVariables",
    NULL,
};

bool hs_need_extension(HsContext *context, uint32_t extensions, HsExtension extension, Span at, const char *constructs)
{
    if (extensions >> extension & 1)
        return true;
    hs_fail(context, at, "%s need an extension; put {-# LANGUAGE %s #-} at the top of the file", constructs,
            names[extension]);
    return false;
}

static bool switch_known(uint32_t *extensions, const char *name)
{
    bool is_off = g_str_has_prefix(name, "No");
    for (unsigned i = 0; i < HS_EXTENSION_COUNT; i++) {
        if (strcmp(name + (is_off ? strlen("No") : 0), names[i]) == 0) {
            *extensions = is_off ? *extensions & ~(1U << i) : *extensions | 1U << i | implied[i];
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(other_names); i++) {
        if (strcmp(name, other_names[i].name) == 0) {
            *extensions |= other_names[i].extensions;
            return true;
        }
    }
    return false;
}

void hs_switch_extension(HsLexer *lexer, const char *name)
{
    if (lexer->dialect == HS_UNTYPED) {
        if (!g_strv_contains(harmless_without_types, name))
            hs_fail(lexer->context, lexer->at, "the extension %s is not supported without types", name);
    } else if (!switch_known(&lexer->extensions, name)) {
        g_autoptr(GString) known = g_string_new(NULL);
        for (unsigned i = 0; i < HS_EXTENSION_COUNT; i++)
            g_string_append_printf(known, "%s%s", i > 0 ? ", " : "", names[i]);
        hs_fail(lexer->context, lexer->at, "the extension %s is not supported; there are %s", name, known->str);
    }
}
