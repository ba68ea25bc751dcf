// Source texts, places in them, and errors that point at a place.
// A source's text is always valid UTF-8 with '\n' line ends, no byte-order mark and no NUL, whatever the file held.
#pragma once
#include <stdint.h>

#include "core/error.h"

#define SOURCE_MAX_BYTES (64U << 20)

typedef struct {
    char *name; // as the user gave it
    char *text; // NUL-terminated
    size_t length;
} Source;

// A place in a source, which must outlive it. Lines and columns count characters from 1; a zeroed span is nowhere.
typedef struct {
    const Source *source;
    uint32_t line, column;
} Span;

// Copies `length` bytes. Fails if they are not UTF-8 text or are too many.
Source *source_new(const char *name, const char *bytes, size_t length, GError **error);

// Reads a file, or standard input if `path` is "-".
Source *source_read(const char *path, GError **error);

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

// Sets `error` to "file:line:column: message", followed by the source line and a caret under the place.
void span_error(GError **error, ErrorCode code, Span at, const char *format, ...) G_GNUC_PRINTF(4, 5);
