// What the writers of the derivable classes share. A method is written as Haskell, one equation to a line.
// The fields of a constructor are called a1, a2 and so on, or b1, b2 in a second value.
// The type's own constructors hide the library's, so the library's are written as `Base.True`.
#pragma once
#include "frontends/haskell/names/world.h"

typedef struct {
    HsWorld *world;
    const HsEntity *type;
    const char *method;
    GString *text; // stays empty if the method's default applies
} HsWriter;

void hs_write(HsWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool hs_is_writing(const HsWriter *writer, const char *method);

static inline uint32_t hs_field_count(const HsEntity *constructor)
{
    return constructor->declaration->count;
}

// Whether a name is made of symbols, as `:+` is.
bool hs_is_symbols(const HsName *name);

// Whether the type has constructors, and none of them has a field.
bool hs_is_enumeration(const HsEntity *type);

// Writes the name as a function: `Just`, `(:+)` or `(,)`.
void hs_write_name(HsWriter *writer, const HsName *name);

// Writes `(C a1 a2)` if the letter is 'a'.
void hs_write_applied(HsWriter *writer, const HsEntity *constructor, char letter);

void hs_write_closers(HsWriter *writer, uint32_t count);

// order.c
void hs_write_eq(HsWriter *writer);
void hs_write_ord(HsWriter *writer);

// ranges.c
void hs_write_enum(HsWriter *writer);
void hs_write_bounded(HsWriter *writer);
void hs_write_ix(HsWriter *writer);

// text.c
void hs_write_show(HsWriter *writer);
void hs_write_read(HsWriter *writer);

// containers.c. It writes Functor, Foldable and Traversable, and returns why it cannot, or NULL.
char *hs_write_container(HsWriter *writer);
