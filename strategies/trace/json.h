// JSON text for traces.
#pragma once
#include <glib.h>
#include <stdint.h>

// Appends `text` as a JSON string, or null if it is NULL. Bytes that are not UTF-8 become U+FFFD. Control characters
// are escaped, so the result is safe to show on a terminal.
void json_append_string(GString *json, const char *text);

// Appends one character of such a string.
void json_append_character(GString *json, gunichar character);

// Appends microseconds as seconds, in any locale.
void json_append_seconds(GString *json, int64_t microseconds);
