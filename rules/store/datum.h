// Stored values: a tree of plain data, written in prefix order. Each item is a tag byte and, as its tag says, nothing,
// a length and that many bytes, or a count and that many items. Lengths and counts are unsigned LEB128.
// The reader checks all of it, so its caller can trust any item that it returns.
#pragma once
#include <stdbool.h>

#include "core/error.h"

enum { DATUM_MAX_DEPTH = 200 };

#define DATUM_TAGS(X)                                                                     \
    X(NONE, 'N', BARE)                                                                    \
    X(FALSE, 'F', BARE)                                                                   \
    X(TRUE, 'T', BARE)                                                                    \
    X(INTEGER, 'i', BYTES) /* hexadecimal digits in lower case, perhaps after a '-'    */ \
    X(FLOAT, 'f', BYTES)   /* the 8 bytes of an IEEE 754 double, lowest first          */ \
    X(TEXT, 's', BYTES)    /* UTF-8, in which surrogates are allowed                   */ \
    X(BYTES, 'b', BYTES)                                                                  \
    X(LIST, 'l', ITEMS)                                                                   \
    X(TUPLE, 't', ITEMS)                                                                  \
    X(SET, 'e', ITEMS) /* in the order of their bytes                              */     \
    X(FROZEN_SET, 'z', ITEMS)                                                             \
    X(DICT, 'd', ITEMS)   /* keys and values by turns                                 */  \
    X(RECORD, 'r', ITEMS) /* two items: the name of a type, and its contents          */

typedef enum {
#define X(name, letter, form) DATUM_##name = letter,
    DATUM_TAGS(X)
#undef X
} DatumTag;

typedef struct {
    DatumTag tag;
    size_t size;       // how many bytes, or how many items follow
    const char *bytes; // within what the reader reads
} Datum;

// Writes an item; one that has items is followed by `size` more calls.
void datum_write(GString *out, Datum datum);

typedef struct {
    const char *at, *end;
} DatumReader;

// Fails with an ERROR_SOURCE unless the bytes are exactly one tree, of at most DATUM_MAX_DEPTH levels.
bool datum_reader_start(DatumReader *reader, const char *bytes, size_t length, GError **error);

// Returns the next item in prefix order. There must be one.
Datum datum_read(DatumReader *reader);
