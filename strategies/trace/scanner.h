// Reads one line of JSON from left to right, building no tree.
//
// Traces are compared by their text, so a value is copied in one canonical spelling with every digit kept. JSON-GLib
// would round large integers and long fractions, and so call different values equal.
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SCANNER_MAX_DEPTH 200

// Each function skips white space first. After a failure `problem` says what is wrong at `at`.
typedef struct {
    const char *at, *end; // valid UTF-8
    const char *problem;
} JsonScanner;

bool scanner_fail(JsonScanner *scanner, const char *problem);
bool scanner_at_end(JsonScanner *scanner);

// Takes `token` if that comes next. Its absence is not a failure.
bool scanner_accept(JsonScanner *scanner, const char *token);

// Replaces `text` with a string's characters. What is not printable stays escaped, so the text is safe to show.
bool scanner_text(JsonScanner *scanner, GString *text);

bool scanner_number(JsonScanner *scanner, double *number);

// Appends any value to `json` in the canonical spelling.
bool scanner_copy(JsonScanner *scanner, GString *json);

// Reads an object. `member` reads each value; `name` is overwritten meanwhile.
typedef bool MemberReader(JsonScanner *scanner, const char *name, void *data);
bool scanner_object(JsonScanner *scanner, GString *name, MemberReader *member, void *data);
