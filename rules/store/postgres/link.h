// A connection to a server, on which many statements travel in one round trip. One thread at a time uses it.
// An error from here is only the reason, for the caller to put into a sentence. None holds a password.
#pragma once
#include "rules/store/postgres/libpq.h"

typedef struct Link Link;

// Loads libpq, and returns `address_name` of a URL that libpq accepts.
char *link_check_url(const char *url, GError **error);

// Fails with ERROR_SYSTEM if the server is away, and with ERROR_USAGE if it refuses the user or the database.
Link *link_open(const char *url, GError **error);
void link_close(Link *link); // takes NULL too
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_close)

int link_socket(const Link *link);

// Lets the server be silent for so long, in place of the URL's `connect_timeout`.
void link_set_patience(Link *link, int seconds);

// Each of these three gives the next statement one more parameter. Bytes and texts must last until it is sent.
void link_integer(Link *link, int64_t number);
void link_bytes(Link *link, const void *bytes, size_t length);
void link_text(Link *link, const char *text); // takes NULL too

// These two never wait, and leave any failure to `link_receive`. `sql` is a constant.
void link_send(Link *link, const char *sql);
void link_commit(Link *link); // the statements since the last commit are one transaction

// Waits for the oldest transaction that has been sent. Returns a PGresult for each of its statements that gives rows.
GPtrArray *link_receive(Link *link, GError **error);

typedef enum {
    LINK_FINE,
    LINK_FAILED,   // a statement failed, and the link is still good
    LINK_NO_TABLE, // the same, because a table does not exist
    LINK_DEADLOCK, // the same, and it may succeed if it is sent again
    LINK_BROKEN,   // the connection was closed or reset
    LINK_SILENT,   // the server has not answered in time
} LinkState;

LinkState link_state(const Link *link); // after the latest `link_receive`

// Results are binary. A NULL reads as 0, or as no bytes.
int64_t result_integer(const PGresult *result, int row, int column);
GBytes *result_bytes(const PGresult *result, int row, int column);
