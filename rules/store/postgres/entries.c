// A store on a server as a run uses it. Each method works on the rows of one address in the cache, or hands over to
// the file that stands in for a server which has gone.
#include <string.h>

#include "rules/store/postgres/server.h"
#include "rules/store/postgres/tables.h"

typedef struct {
    Store base;
    Server *server;
} Client;

static Server *server_of(const Store *store)
{
    return ((const Client *)store)->server;
}

// Returns the file that stands in for the server, and lets go of the lock, which a file does not need.
static Store *stand_in(const Store *store, GMutexLocker **locker)
{
    Store *file = server_stand_in(server_of(store));
    g_clear_pointer(locker, g_mutex_locker_free);
    return file;
}

// Returns a reference to the entry if it is there and whole, or NULL.
static Row *entry_in(const Group *group, uint32_t occurrence)
{
    const Cached *cached = group_find(group, occurrence, NULL);
    return cached && cached->row->value ? row_ref(cached->row) : NULL;
}

static GBytes *get(Store *store, const EntryKey *key, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_entries(key));
    if (!group)
        return store_get(stand_in(store, &locker), key, error);
    Cached *cached = group_find(group, key->occurrence, NULL);
    if (cached && cached->row->is_damaged)
        store_report_damage(store, key, error);
    if (!cached || !cached->row->value)
        return NULL;
    GBytes *value = g_bytes_ref(cached->row->value);
    server_note_use(server_of(store), cached);
    return value;
}

// The caller may only have lent the bytes.
static GBytes *copy_of(GBytes *bytes)
{
    return g_bytes_new(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static bool put(Store *store, const EntryKey *key, GBytes *value, GError **error)
{
    if (g_bytes_get_size(value) > LARGEST_VALUE) {
        g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot write to the store %s: an entry for %s is too large",
                    store->name, key->function);
        return false;
    }
    g_autoptr(GBytes) copy = copy_of(value);
    g_autoptr(GMutexLocker) locker = server_lock();
    if (!server_make_room(server_of(store)))
        return store_put(stand_in(store, &locker), key, value, error);
    server_write(server_of(store), (Row){.key = *key, .value = copy, .used = seconds_now()});
    server_set_mark(server_of(store));
    return true;
}

static bool next(Store *store, const EntryKey *key, int64_t *found, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_entries(key));
    if (!group)
        return store_next(stand_in(store, &locker), key, found, error);
    *found = -1;
    for (guint i = group_search(group, key->occurrence, NULL); *found < 0 && i < group->rows->len; i++) {
        const Row *row = g_array_index(group->rows, Cached, i).row;
        if (row->value || row->is_damaged)
            *found = row->key.occurrence;
    }
    return true;
}

static bool has_named(Store *store, const EntryKey *key, bool *found, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_notes(topic_of_named(key)));
    if (!group)
        return store_has_named(stand_in(store, &locker), key, found, error);
    *found = group->rows->len > 0;
    return true;
}

// Makes `row` the entry with this occurrence among the key's, or removes that entry if `row` is NULL.
static void place(Store *store, const EntryKey *key, uint32_t occurrence, const Row *row)
{
    Row fields = row ? *row : (Row){.key = *key};
    fields.key.occurrence = occurrence;
    server_write(server_of(store), fields);
}

// It waits for the server, since the caller goes on to give one of the numbers to another call, perhaps in a fork.
static bool swap(Store *store, const EntryKey *key, uint32_t other, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_entries(key));
    g_autoptr(Row) first = group ? entry_in(group, key->occurrence) : NULL;
    g_autoptr(Row) second = group ? entry_in(group, other) : NULL;
    if (!server_make_room(server_of(store)))
        return store_swap(stand_in(store, &locker), key, other, error);
    if (!first && !second)
        return true;
    place(store, key, other, first);
    place(store, key, key->occurrence, second);
    g_clear_pointer(&locker, g_mutex_locker_free);
    server_wait(server_of(store), STORE_EVERYTHING);
    return true;
}

static bool read_label(Store *store, EntryKey *key, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_entries(key));
    if (!group)
        return store_read_label(stand_in(store, &locker), key, error);
    g_autoptr(Row) row = entry_in(group, key->occurrence);
    key->code = row ? row->key.code : key->code;
    return true;
}

static bool relabel(Store *store, const EntryKey *key, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_entries(key));
    g_autoptr(Row) row = group ? entry_in(group, key->occurrence) : NULL;
    if (group && (!row || (strcmp(row->key.function, key->function) == 0 &&
                           memcmp(&row->key.code, &key->code, sizeof key->code) == 0)))
        return true;
    if (!row || !server_make_room(server_of(store)))
        return store_relabel(stand_in(store, &locker), key, error);
    server_write(server_of(store), (Row){.key = *key, .value = row->value, .used = seconds_now()});
    return true;
}

static bool move(Store *store, const EntryKey *old, const EntryKey *key, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_entries(old));
    g_autoptr(Row) row = group ? entry_in(group, old->occurrence) : NULL;
    if (!server_make_room(server_of(store)))
        return store_move(stand_in(store, &locker), old, key, error);
    if (row) {
        server_write(server_of(store), (Row){.key = *key, .value = row->value, .used = seconds_now()});
        server_write(server_of(store), (Row){.key = *old});
    }
    return true;
}

static bool get_notes(Store *store, Digest topic, GBytes *item, GArray *found, GError **error)
{
    g_autoptr(GMutexLocker) locker = server_lock();
    Group *group = server_read(server_of(store), address_of_notes(topic));
    if (!group) {
        Store *file = stand_in(store, &locker);
        return file->methods->get_notes(file, topic, item, found, error);
    }
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(Cached));
    const Cached *one = item ? group_find(group, 0, item) : NULL;
    g_array_append_vals(notes, item ? (const void *)one : group->rows->data, item ? one != NULL : group->rows->len);
    cached_sort_by_order(notes);
    for (guint i = 0; i < notes->len; i++) {
        const Row *row = g_array_index(notes, Cached, i).row;
        if (row->item && row->value)
            g_array_append_vals(found, &(Note){g_bytes_ref(row->item), g_bytes_ref(row->value)}, 1);
    }
    return true;
}

static bool put_note(Store *store, const EntryKey *owner, Digest topic, Note note, GError **error)
{
    g_autoptr(GBytes) item = copy_of(note.item);
    g_autoptr(GBytes) value = copy_of(note.value);
    g_autoptr(GMutexLocker) locker = server_lock();
    if (!server_make_room(server_of(store)))
        return notes_put(stand_in(store, &locker), owner, topic, note, error);
    EntryKey key = {.function = owner->function, .code = owner->code, .arguments = topic};
    server_write(server_of(store), (Row){.key = key, .item = item, .value = value});
    return true;
}

static void release(Store *store)
{
    server_release(server_of(store));
}

static char *take_notice(Store *store)
{
    return server_take_notice(server_of(store));
}

static uint64_t get_mark(Store *store)
{
    return server_mark(server_of(store));
}

static bool is_safe(Store *store, uint64_t mark)
{
    return server_is_safe(server_of(store), mark);
}

static void wait_for(Store *store, uint64_t mark)
{
    server_wait(server_of(store), mark);
}

static const StoreMethods methods = {
    .close = release,
    .take_notice = take_notice,
    .mark = get_mark,
    .is_safe = is_safe,
    .wait = wait_for,
    .get = get,
    .put = put,
    .next = next,
    .has_named = has_named,
    .swap = swap,
    .read_label = read_label,
    .relabel = relabel,
    .move = move,
    .get_notes = get_notes,
    .put_note = put_note,
};

Store *postgres_open(const char *url, GError **error)
{
    g_autofree char *name = link_check_url(url, error);
    Server *server = name ? server_acquire(url, name, error) : NULL;
    if (!server)
        return NULL;
    Client *client = g_new(Client, 1);
    *client = (Client){{&methods, g_strdup(name), g_strdup(name)}, server};
    return &client->base;
}

Server *postgres_server_of(const Store **store)
{
    if ((*store)->methods != &methods)
        return NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    Server *server = server_of(*store);
    if (!server_stand_in(server))
        return server;
    *store = server_stand_in(server);
    return NULL;
}
