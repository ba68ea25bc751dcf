// A store on a server as `atonce store` uses it: directly, one round trip at a time, and with no file to fall back on.
#include "rules/store/postgres/postgres.h"
#include "rules/store/postgres/tables.h"

enum { PATIENCE_SECONDS = 600 }; // these statements may go through the whole table

// Defines `marked`, which has every entry and says whether it is stale. rules/store/sqlite/upkeep.c explains the rule.
#define MARKED_ENTRIES                                                                                              \
    "WITH parts AS (SELECT function, code, item, value,"                                                            \
    " first_value(value) OVER (PARTITION BY function, item ORDER BY id DESC) AS latest"                             \
    " FROM atonce_rows WHERE kind = 'note' AND digest = code),"                                                     \
    " codes AS (SELECT function, code, bool_or(value <> latest AND item <> '') AS stale FROM parts GROUP BY 1, 2)," \
    " former AS (SELECT DISTINCT function, latest FROM parts WHERE item = ''),"                                     \
    " marked AS (SELECT address, occurrence, kind, function, used, octet_length(value) AS bytes,"                   \
    " coalesce(codes.stale, code <> former.latest, code <> first_value(code) OVER"                                  \
    " (PARTITION BY kind, function, codes.stale IS NULL ORDER BY used DESC, id DESC)) AS stale"                     \
    " FROM atonce_rows LEFT JOIN codes USING (function, code) LEFT JOIN former USING (function)"                    \
    " WHERE kind <> 'note') "

#define SELECTED \
    " FROM marked WHERE function ~ $1 AND ($2 IS NULL OR kind = $2) AND ($3 = 0 OR used < $3) AND (stale OR $4 = 0)"

typedef struct {
    Store base;
    Link *link;
} Upkeep;

static Link *link_of(Store *store)
{
    return ((Upkeep *)store)->link;
}

static GPtrArray *receive(Store *store, const char *doing, GError **error)
{
    GPtrArray *results = link_receive(link_of(store), error);
    if (!results)
        g_prefix_error(error, "cannot %s the store %s: ", doing, store->name);
    return results;
}

static GPtrArray *run(Store *store, const char *sql, const char *doing, GError **error)
{
    link_send(link_of(store), sql);
    link_commit(link_of(store));
    return receive(store, doing, error);
}

static bool read_groups(Store *store, GArray *groups, GError **error)
{
    const char *sql = MARKED_ENTRIES "SELECT function, kind, count(*), sum(stale::int), sum(bytes), max(used)"
                                     " FROM marked GROUP BY 1, 2 ORDER BY function COLLATE \"C\", 2";
    g_autoptr(GPtrArray) results = run(store, sql, "read", error);
    for (int i = 0; results && i < libpq.ntuples(results->pdata[0]); i++) {
        const PGresult *found = results->pdata[0];
        StoreGroup group = {
            .function = g_strdup(libpq.getvalue(found, i, 0)),
            .kind = g_strdup(libpq.getvalue(found, i, 1)),
            .entries = result_integer(found, i, 2),
            .stale = result_integer(found, i, 3),
            .bytes = result_integer(found, i, 4),
            .used = result_integer(found, i, 5),
        };
        g_array_append_val(groups, group);
    }
    return results != NULL;
}

// The regular expression for the names that a pattern with * and ? matches, with or without their module.
static char *expression_for(const char *pattern)
{
    GString *expression = g_string_new("(^|\\.)");
    for (const char *at = pattern; *at; at++) {
        if (*at == '*' || *at == '?')
            g_string_append(expression, *at == '*' ? ".*" : ".");
        else
            g_string_append_printf(expression, g_ascii_ispunct(*at) ? "\\%c" : "%c", *at);
    }
    return g_string_free(g_string_append_c(expression, '$'), false);
}

static bool prune(Store *store, const StoreSelection *selection, bool only_count, uint64_t *count, GError **error)
{
    Link *link = link_of(store);
    g_autofree char *names = expression_for(selection->function ? selection->function : "*");
    link_text(link, names);
    link_text(link, selection->kind);
    link_integer(link, selection->used_before);
    link_integer(link, selection->stale);
    if (only_count) {
        link_send(link, MARKED_ENTRIES "SELECT count(*)" SELECTED);
    } else {
        link_send(link, MARKED_ENTRIES ", removed AS (DELETE FROM atonce_rows WHERE (address, occurrence) IN"
                                       " (SELECT address, occurrence" SELECTED ") RETURNING 1)"
                                       " SELECT count(*) FROM removed");
        link_send(link, "DELETE FROM atonce_rows AS note WHERE kind = 'note' AND NOT EXISTS (SELECT FROM atonce_rows"
                        " WHERE kind <> 'note' AND function = note.function AND code = note.code)");
        link_send(link, "UPDATE atonce_format SET prunings = prunings + 1");
    }
    link_commit(link);
    g_autoptr(GPtrArray) results = receive(store, only_count ? "read" : "prune", error);
    *count = results ? result_integer(results->pdata[0], 0, 0) : 0;
    g_autoptr(GPtrArray) shrunk = results && !only_count ? run(store, "VACUUM atonce_rows", "shrink", error) : NULL;
    return results && (only_count || shrunk);
}

// The first page fixes the last id to read. Otherwise copying a store to itself, under another name, would never end.
static bool read_rows(Store *store, RowCursor *cursor, GPtrArray *rows, GError **error)
{
    if (cursor->last == 0) {
        g_autoptr(GPtrArray) newest = run(store, "SELECT max(id) FROM atonce_rows", "read", error);
        if (!newest)
            return false;
        cursor->last = result_integer(newest->pdata[0], 0, 0);
    }
    link_integer(link_of(store), cursor->after);
    link_integer(link_of(store), cursor->last);
    link_integer(link_of(store), PAGE_ROWS);
    link_integer(link_of(store), PAGE_BYTES);
    const char *sql =
        "WITH page AS (SELECT id, octet_length(value) AS bytes FROM atonce_rows WHERE id > $1 AND id <= $2"
        " ORDER BY id LIMIT $3),"
        " sized AS (SELECT id, sum(bytes) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) - bytes AS before FROM page)"
        " SELECT " ROW_COLUMNS " FROM atonce_rows WHERE id > $1 AND id <= (SELECT max(id) FROM sized WHERE before < $4)"
        " ORDER BY id";
    g_autoptr(GPtrArray) results = run(store, sql, "read", error);
    for (int i = 0; results && i < libpq.ntuples(results->pdata[0]); i++) {
        g_ptr_array_add(rows, tables_read_row(results->pdata[0], i));
        cursor->after = result_integer(results->pdata[0], i, 0);
    }
    return results != NULL;
}

// Only a copy brings Python's entries of format 1 to a server, so only a copy writes the notes that show them.
static bool write_rows(Store *store, const GPtrArray *rows, GError **error)
{
    g_autoptr(GPtrArray) all = rows_new();
    g_autoptr(GHashTable) noted =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        g_ptr_array_add(all, row_ref(row));
        if (row->item || row->key.by_digest || row->key.kind == ENTRY_RULES)
            continue;
        EntryKey key = {.function = row->key.function, .code = row->key.code, .arguments = topic_of_named(&row->key)};
        GBytes *item = g_bytes_new((Digest[]){key.arguments, key.code}, 2 * sizeof(Digest));
        if (g_hash_table_add(noted, item))
            g_ptr_array_add(all, row_new((Row){.key = key, .item = item, .value = item}));
    }
    tables_send_rows(link_of(store), all, NULL, 0);
    g_autoptr(GPtrArray) results = receive(store, "write to", error);
    return results != NULL;
}

static void close_link(Store *store)
{
    link_close(link_of(store));
}

Store *postgres_open_for_upkeep(const char *url, StoreOpening opening, GError **error)
{
    static const StoreMethods methods = {
        .close = close_link,
        .groups = read_groups,
        .prune = prune,
        .read_rows = read_rows,
        .write_rows = write_rows,
    };
    g_autofree char *name = link_check_url(url, error);
    Link *link = name ? tables_connect(url, opening == STORE_DESTINATION, 0, error) : NULL;
    if (name && !link)
        g_prefix_error(error, "cannot open the store %s: ", name);
    if (!link)
        return NULL;
    link_set_patience(link, PATIENCE_SECONDS);
    Upkeep *upkeep = g_new(Upkeep, 1);
    *upkeep = (Upkeep){{&methods, g_strdup(name), g_strdup(name)}, link};
    return &upkeep->base;
}
