// A store on a server is named by a URL, which may hold a password. Nothing but libpq is given the URL itself.
#pragma once
#include <stdbool.h>

#include "core/error.h"

// True also for a text that only resembles such a URL, so that a mistyped password never becomes a file's name.
bool address_is_for_server(const char *place);

// Returns the URL without its passwords, which the caller frees. Fails, without quoting the URL, unless it is for
// PostgreSQL and it is beyond doubt where its passwords are.
char *address_name(const char *url, GError **error);

// Sets `error` to say that a URL is malformed. `why` quotes nothing of it. Returns NULL.
void *address_refuse(const char *why, GError **error);

// If a word of the command line is such a URL, or gives one to an option, takes the passwords out of any copy of it in
// `message`.
void address_conceal(GString *message, const char *word);
