#include "rules/store/postgres/exchange.h"

enum { WINDOW_BYTES = 4 << 20, MOST_DEADLOCKS = 3 };

// A row is news if its transaction was not over at the earlier snapshot, whichever of the two began first.
static const char news[] =
    "SELECT txid_current_snapshot()::text, prunings, (SELECT string_agg(address, '') FROM (SELECT address"
    " FROM atonce_rows WHERE writer <> $2 AND (written = ANY (ARRAY(SELECT txid_snapshot_xip($1::txid_snapshot)))"
    " OR written >= txid_snapshot_xmax($1::txid_snapshot) AND written < txid_snapshot_xmax(txid_current_snapshot()))"
    " ORDER BY written + 0 LIMIT $3) AS changed) FROM atonce_format WHERE version = " G_STRINGIFY(STORE_VERSION);

static const char census[] =
    "SELECT string_agg(substring(address FOR 8), '' ORDER BY address) FROM"
    " (SELECT DISTINCT address FROM atonce_rows WHERE address >= $1 ORDER BY 1 LIMIT $2) AS page";

// A program asks for its answers in about the order in which they were written, so those around the wanted ones come
// too, the nearest first. Adding 0 keeps the planner from searching the whole index of ids.
static const char fetch[] =
    "WITH wanted AS (SELECT substring($1 FROM i FOR 32) AS address FROM generate_series(1, length($1), 32) AS i),"
    " anchor AS (SELECT min(id + 0) AS id FROM atonce_rows WHERE address = ANY (ARRAY(TABLE wanted))),"
    " near AS (SELECT address, min(abs(id - (TABLE anchor))) AS distance FROM ("
    "  (SELECT address, id FROM atonce_rows WHERE id >= (TABLE anchor) ORDER BY id LIMIT $2) UNION ALL"
    "  (SELECT address, id FROM atonce_rows WHERE id < (TABLE anchor) ORDER BY id DESC LIMIT $2 / 4)) AS around"
    "  GROUP BY 1),"
    " sized AS (SELECT address, sum((SELECT sum(octet_length(value) + 200) FROM atonce_rows"
    "  WHERE address = near.address)) OVER (ORDER BY distance) AS total FROM near)"
    " SELECT " ROW_COLUMNS ", address FROM atonce_rows"
    " WHERE address = ANY (ARRAY(TABLE wanted UNION SELECT address FROM sized WHERE total < $3))"
    " ORDER BY address, occurrence, item";

Exchange exchange_new(void)
{
    return (Exchange){
        .rows = rows_new(),
        .used = rows_new(),
        .unlocks = g_array_new(false, false, sizeof(int64_t)),
        .locks = g_array_new(false, false, sizeof(int64_t)),
        .wanted = g_array_new(false, false, sizeof(Digest)),
    };
}

static void clear_answers(Exchange *exchange)
{
    g_clear_error(&exchange->refusal);
    g_clear_pointer(&exchange->granted, g_ptr_array_unref);
    g_clear_pointer(&exchange->read, g_ptr_array_unref);
}

void exchange_clear(Exchange *exchange)
{
    clear_answers(exchange);
    g_ptr_array_unref(exchange->rows);
    g_ptr_array_unref(exchange->used);
    g_array_unref(exchange->unlocks);
    g_array_unref(exchange->locks);
    g_array_unref(exchange->wanted);
}

static void send_each(Link *link, const char *sql, const GArray *slots)
{
    for (guint i = 0; i < slots->len; i++) {
        link_integer(link, g_array_index(slots, int64_t, i));
        link_send(link, sql);
    }
}

static void send_reads(const Exchange *exchange, Link *link)
{
    link_text(link, exchange->snapshot);
    link_integer(link, exchange->writer);
    link_integer(link, MOST_CHANGES);
    link_send(link, news);
    if (exchange->wants_census) {
        link_bytes(link, &exchange->census_from, sizeof exchange->census_from);
        link_integer(link, CENSUS_PAGE);
        link_send(link, census);
    }
    if (exchange->wanted->len > 0) {
        link_bytes(link, exchange->wanted->data, exchange->wanted->len * sizeof(Digest));
        link_integer(link, exchange->window);
        link_integer(link, WINDOW_BYTES);
        link_send(link, fetch);
    }
    link_commit(link);
}

// Only `prune` can deadlock with a run, since it locks rows in no order. The rows are then sent again by themselves.
static bool write_again(Exchange *exchange, Link *link)
{
    g_clear_error(&exchange->refusal);
    tables_send_rows(link, exchange->rows, exchange->used, exchange->writer);
    g_autoptr(GPtrArray) written = link_receive(link, &exchange->refusal);
    return !written && link_state(link) == LINK_DEADLOCK;
}

// The locks are given up after the writes have been committed, and the news is read after the locks have been taken.
bool exchange_make(Exchange *exchange, Link *link, GError **error)
{
    clear_answers(exchange);
    bool writes = exchange->rows->len + exchange->used->len > 0;
    bool locks = exchange->unlocks->len + exchange->locks->len > 0;
    if (writes)
        tables_send_rows(link, exchange->rows, exchange->used, exchange->writer);
    send_each(link, "SELECT pg_advisory_unlock($1)", exchange->unlocks);
    send_each(link, "SELECT pg_try_advisory_lock($1)", exchange->locks);
    if (locks)
        link_commit(link);
    send_reads(exchange, link);

    g_autoptr(GPtrArray) written = writes ? link_receive(link, &exchange->refusal) : NULL;
    bool is_deadlocked = writes && !written && link_state(link) == LINK_DEADLOCK;
    exchange->granted = locks ? link_receive(link, NULL) : NULL;
    if (exchange->granted && exchange->unlocks->len > 0)
        g_ptr_array_remove_range(exchange->granted, 0, exchange->unlocks->len);
    exchange->read = link_receive(link, error);
    if (!exchange->read)
        return false;
    if (libpq.ntuples(exchange->read->pdata[0]) == 0) {
        g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "its format has changed");
        return false;
    }
    for (int i = 0; is_deadlocked && i < MOST_DEADLOCKS; i++)
        is_deadlocked = write_again(exchange, link);
    return true;
}
