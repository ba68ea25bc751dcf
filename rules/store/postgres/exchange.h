// One round trip to the server. It carries all that the process has waiting, and brings back the *news*: the addresses
// that others have written since the round trip before.
#pragma once
#include "rules/store/postgres/tables.h"

enum {
    CENSUS_PAGE = 16384,  // addresses
    MOST_CHANGES = 65536, // with so many, the news is cut off
};

typedef struct {
    // What is sent. The server does it in this order.
    GPtrArray *rows, *used; // as for `tables_send_rows`
    int64_t writer;
    GArray *unlocks, *locks; // of int64_t
    const char *snapshot;    // from the last exchange, or NULL
    bool wants_census;
    uint64_t census_from;
    GArray *wanted; // the addresses to fetch
    int64_t window; // how many rows that were written after them come too

    // What comes back.
    GError *refusal;    // why nothing was written, or NULL
    GPtrArray *granted; // a result with a boolean for each lock; NULL if the server would not try
    GPtrArray *read;    // results: the news, then any page of the census, then any rows
} Exchange;

// The columns of the news, which is one row: the next `snapshot`, how often the store has been pruned, and the
// addresses.
enum { NEWS_SNAPSHOT, NEWS_PRUNINGS, NEWS_CHANGES };

// Rows come as ROW_COLUMNS and then their address, by which they are sorted.
enum { FETCHED_ID = 0, FETCHED_ADDRESS = 11 };

Exchange exchange_new(void); // with empty arrays
void exchange_clear(Exchange *exchange);

// Fails if the link is lost or the store cannot be read. It may then be made again, on another link.
bool exchange_make(Exchange *exchange, Link *link, GError **error);
