#include "rules/store/postgres/tables.h"

#include <string.h>

#define NOTE_KIND "note"

enum { ID, KIND, FUNCTION, CODE, DIGEST, OCCURRENCE, BY_DIGEST, USED, ITEM, CHECKSUM, VALUE }; // as in ROW_COLUMNS

// The join leaves out any setting that this version of the server does not have.
static const char settings[] =
    "SELECT set_config(name, wanted, false) FROM pg_settings JOIN (VALUES ('idle_session_timeout', $1 || 's'),"
    " ('default_transaction_isolation', 'read committed'), ('jit', 'off')) AS ours (name, wanted) USING (name)";

static const char *const creation[] = {
    "CREATE TABLE atonce_format (version bigint NOT NULL, prunings bigint NOT NULL)",
    "INSERT INTO atonce_format VALUES (" G_STRINGIFY(STORE_VERSION) ", 0)",
    "CREATE TABLE atonce_rows (address bytea NOT NULL, occurrence bigint NOT NULL, item bytea NOT NULL,"
    " kind text NOT NULL, function text NOT NULL, code bytea NOT NULL, digest bytea NOT NULL,"
    " by_digest boolean NOT NULL, used bigint NOT NULL, checksum bytea NOT NULL, value bytea NOT NULL,"
    " id bigint NOT NULL, writer bigint NOT NULL, written bigint NOT NULL, PRIMARY KEY (address, occurrence, item))",
    "CREATE INDEX ON atonce_rows (id)",
    "CREATE INDEX ON atonce_rows (written)",
};

static Digest digest_with(const char *purpose, const EntryKey *named, const Digest *first, const Digest *second)
{
    g_autoptr(GString) text = g_string_new(purpose);
    if (named)
        g_string_append_printf(text, " %s %s", entry_kind_name(named->kind), named->function);
    if (first)
        g_string_append_len(text, (const char *)first, sizeof *first);
    if (second)
        g_string_append_len(text, (const char *)second, sizeof *second);
    return digest_of(text->str, text->len);
}

Digest address_of_entries(const EntryKey *key)
{
    return key->by_digest ? digest_with("digested", NULL, &key->arguments, NULL)
                          : digest_with("named", key, &key->code, &key->arguments);
}

Digest address_of_notes(Digest topic)
{
    return digest_with("topic", NULL, &topic, NULL);
}

Digest address_of_row(const Row *row)
{
    return row->item ? address_of_notes(row->key.arguments) : address_of_entries(&row->key);
}

Digest topic_of_named(const EntryKey *key)
{
    return digest_with("has named", key, NULL, NULL);
}

static void ask_version(Link *link)
{
    link_send(link, "SELECT max(version)::bigint, (SELECT 1 FROM atonce_rows LIMIT 0) FROM atonce_format");
    link_commit(link);
}

static bool check_version(Link *link, GError **error)
{
    g_autoptr(GPtrArray) results = link_receive(link, error);
    int64_t version = results ? result_integer(results->pdata[0], 0, 0) : 0;
    if (results && version != STORE_VERSION)
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "it has format version %" G_GINT64_FORMAT ", and this atonce reads up to %d; upgrade atonce",
                    version, STORE_VERSION);
    return version == STORE_VERSION;
}

// If another client creates them at the same time, this transaction waits for that one and then fails.
static bool create_tables(Link *link, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(creation); i++)
        link_send(link, creation[i]);
    link_commit(link);
    ask_version(link);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) created = link_receive(link, &failure);
    if (check_version(link, error))
        return true;
    if (!created && link_state(link) == LINK_NO_TABLE) {
        g_clear_error(error);
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "its tables cannot be created: %s", failure->message);
    }
    return false;
}

Link *tables_connect(const char *url, bool creates, int idle_seconds, GError **error)
{
    g_autoptr(Link) link = link_open(url, error);
    if (!link)
        return NULL;
    link_integer(link, idle_seconds);
    link_send(link, settings);
    link_commit(link);
    ask_version(link);
    G_GNUC_UNUSED g_autoptr(GPtrArray) set = link_receive(link, NULL); // the store works without them
    GError *failure = NULL;
    if (!check_version(link, &failure) && link_state(link) == LINK_NO_TABLE) {
        g_clear_error(&failure);
        if (creates)
            create_tables(link, &failure);
        else
            g_set_error(&failure, ATONCE_ERROR, ERROR_USAGE, "no run has made a store in that database");
    }
    if (!failure)
        return g_steal_pointer(&link);
    failure->code = link_state(link) == LINK_BROKEN || link_state(link) == LINK_SILENT ? ERROR_SYSTEM : ERROR_USAGE;
    g_propagate_error(error, failure);
    return NULL;
}

typedef struct {
    Digest address;
    const Row *row;
    guint position; // in the order of writing
    bool is_use;
} Write;

static int compare_writes(const void *left, const void *right)
{
    const Write *a = left, *b = right;
    int order = memcmp(&a->address, &b->address, sizeof a->address);
    if (order != 0)
        return order;
    if (a->row->item && b->row->item)
        return g_bytes_compare(a->row->item, b->row->item);
    return (a->row->key.occurrence > b->row->key.occurrence) - (a->row->key.occurrence < b->row->key.occurrence);
}

static void send_write(Link *link, const Write *write, int64_t writer)
{
    const Row *row = write->row;
    size_t length = 0;
    const void *bytes = row->item ? g_bytes_get_data(row->item, &length) : NULL;
    link_bytes(link, &write->address, sizeof write->address);
    link_integer(link, row->key.occurrence);
    link_bytes(link, bytes, length);
    if (write->is_use) {
        link_integer(link, seconds_now());
        link_send(link, "UPDATE atonce_rows SET used = $4 WHERE (address, occurrence, item) = ($1, $2, $3)");
        return;
    }
    if (!row->value) {
        link_send(link, "DELETE FROM atonce_rows WHERE (address, occurrence, item) = ($1, $2, $3)");
        return;
    }
    bytes = g_bytes_get_data(row->value, &length);
    Digest checksum = digest_of(bytes, length);
    link_text(link, row->item ? NOTE_KIND : entry_kind_name(row->key.kind));
    link_text(link, row->key.function);
    link_bytes(link, &row->key.code, sizeof(Digest));
    link_bytes(link, &row->key.arguments, sizeof(Digest));
    link_integer(link, row->key.by_digest);
    link_integer(link, row->used);
    link_bytes(link, &checksum, CHECKSUM_BYTES);
    link_bytes(link, bytes, length);
    link_integer(link, write->position);
    link_integer(link, writer);

    // An id is the transaction's start in microseconds, plus the row's position. Writing a row takes longer than a
    // microsecond, so the ids of this client's next transaction are higher.
    link_send(link, "INSERT INTO atonce_rows VALUES ($1, $2, $3, $4, $5, $6, $7, $8 <> 0, $9, $10, $11,"
                    " (extract(epoch FROM now()) * 1000000)::bigint + $12, $13, txid_current())"
                    " ON CONFLICT (address, occurrence, item) DO UPDATE SET kind = $4, function = $5, code = $6,"
                    " used = $9, checksum = $10, value = excluded.value, id = excluded.id, writer = $13,"
                    " written = excluded.written");
}

// All clients lock rows in the order of their keys, so no two wait for each other. The sort is stable.
void tables_send_rows(Link *link, const GPtrArray *rows, const GPtrArray *used, int64_t writer)
{
    g_autoptr(GArray) writes = g_array_new(false, false, sizeof(Write));
    for (guint i = 0; i < rows->len + (used ? used->len : 0); i++) {
        const Row *row = i < rows->len ? rows->pdata[i] : used->pdata[i - rows->len];
        Write write = {address_of_row(row), row, i, i >= rows->len};
        g_array_append_val(writes, write);
    }
    g_array_sort(writes, compare_writes);
    for (guint i = 0; i < writes->len; i++)
        send_write(link, &g_array_index(writes, Write, i), writer);
    link_commit(link);
}

static bool read_digest(const PGresult *result, int index, int column, Digest *digest)
{
    bool fits = libpq.getlength(result, index, column) == sizeof *digest;
    if (fits)
        memcpy(digest, libpq.getvalue(result, index, column), sizeof *digest);
    return fits;
}

Row *tables_read_row(const PGresult *result, int index)
{
    const char *kind = libpq.getvalue(result, index, KIND);
    g_autoptr(GBytes) item = g_str_equal(kind, NOTE_KIND) ? result_bytes(result, index, ITEM) : NULL;
    g_autoptr(GBytes) value = result_bytes(result, index, VALUE);
    EntryKey key = {
        .function = libpq.getvalue(result, index, FUNCTION),
        .occurrence = result_integer(result, index, OCCURRENCE),
        .by_digest = result_integer(result, index, BY_DIGEST),
    };
    bool has_kind = item || entry_kind_parse(kind, &key.kind);
    key.kind = has_kind ? key.kind : ENTRY_PURE;
    bool is_whole = has_kind && read_digest(result, index, CODE, &key.code) &&
                    read_digest(result, index, DIGEST, &key.arguments) &&
                    checksum_agrees(libpq.getvalue(result, index, CHECKSUM), libpq.getlength(result, index, CHECKSUM),
                                    g_bytes_get_data(value, NULL), g_bytes_get_size(value));
    return row_new((Row){key, item, is_whole ? value : NULL, !is_whole, result_integer(result, index, USED)});
}
