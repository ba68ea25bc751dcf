// The store on a PostgreSQL server.
#pragma once
#include "rules/store/store.h"

Store *postgres_open(const char *url, GError **error); // for a run
Store *postgres_open_for_upkeep(const char *url, StoreOpening opening, GError **error);

// The rest is for rules/store/claim.c.

typedef struct Server Server; // it lives as long as the process

// Returns NULL for a file, and for a server that has gone; `*store` then becomes the file that stands in for it.
Server *postgres_server_of(const Store **store);

// Never blocks. Returns true once this process has the lock, or the server cannot give it. Look-ups then see all that
// its last holder wrote.
bool server_try_lock(Server *server, int64_t slot);
void server_unlock(Server *server, int64_t slot); // once the writes so far have arrived; or stops trying

// Returns after so many microseconds, or sooner if a lock has been granted.
void server_pause(int64_t microseconds);
