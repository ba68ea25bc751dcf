// A store's tables on a server. Entries and notes are rows of one table. Those that one look-up may ask for have the
// same *address*: the entries of equal calls, or the notes of a topic.
#pragma once
#include "rules/store/backend.h"
#include "rules/store/postgres/link.h"

enum { LARGEST_VALUE = 1000 << 20 }; // PostgreSQL takes no message of 1 GiB

Digest address_of_entries(const EntryKey *key);
Digest address_of_notes(Digest topic);
Digest address_of_row(const Row *row);

// The topic of a note which shows that the key's function has entries of its kind that are not found by digest.
Digest topic_of_named(const EntryKey *key);

// Connects, and if `creates` makes the tables of a new store. Fails as `link_open` does, and also with ERROR_USAGE if
// the tables are missing, cannot be read or are of a later format. Unless `idle_seconds` is 0, the server drops the
// link, and with it its locks, when it has heard nothing for so long.
Link *tables_connect(const char *url, bool creates, int idle_seconds, GError **error);

// Sends, as one transaction, statements that write or remove `rows` and that note a use of the entries in `used`, which
// may be NULL. `writer` tells the process that writes from all others.
void tables_send_rows(Link *link, const GPtrArray *rows, const GPtrArray *used, int64_t writer);

// What a query selects for `tables_read_row`. The first is the row's place in the order of writing.
#define ROW_COLUMNS "id, kind, function, code, digest, occurrence, by_digest::int::bigint, used, item, checksum, value"
Row *tables_read_row(const PGresult *result, int index);
