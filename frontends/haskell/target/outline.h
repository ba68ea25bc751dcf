// A Haskell source cut into its top-level declarations, so that a derived program can reuse them as they were written.
#pragma once
#include "core/source.h"
#include "core/symbols.h"

// A class, an instance and a `default` declaration count as types.
typedef enum { PART_IMPORT, PART_TYPE, PART_FIXITY, PART_SIGNATURE, PART_FUNCTION, PART_PATTERN } HsPartKind;

typedef struct {
    HsPartKind kind;
    const char *text;     // moved to the left margin, with any comment that ends its last line
    const char *comments; // the comments and blank lines between it and the part before
    // The names that it defines or describes. For a pattern binding, these are all the names that it might define.
    GPtrArray *subjects;
    GHashTable *mentions;
} HsPart;

typedef struct {
    Arena *arena;
    GArray *parts;        // of HsPart; the module header is not a part
    GHashTable *mentions; // all the names that are written without a qualifier
    const char *opening;  // comments and pragmas before the first part, or before the header
    const char *closing;  // comments after the last part
} HsOutline;

// Call these inside the heap's gate. Fails as loading the source would, but only for errors of syntax.
HsOutline *hs_outline_new(const Source *source, GError **error);
void hs_outline_free(HsOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HsOutline, hs_outline_free)

// The part of this kind that has `name` among its subjects, or NULL.
const HsPart *hs_outline_find(const HsOutline *outline, HsPartKind kind, const char *name);

// Whether an untyped program with these declarations can use a function or a constructor: it is not the library's own
// helper.
bool hs_outline_can_name(const void *outline, const Symbol *symbol);

// Adds the names in a piece of source to a set of strings, which `arena` holds. A qualified name is added whole.
void hs_add_mentions(Arena *arena, const char *text, GHashTable *mentions);
