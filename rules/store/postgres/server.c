#include "rules/store/postgres/server.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rules/store/postgres/exchange.h"
#include "rules/store/postgres/refuge.h"

#define FRESHNESS G_TIME_SPAN_SECOND              // a look-up sees what others wrote this long ago
#define HEARTBEAT (2 * G_TIME_SPAN_SECOND)        // an idle courier makes a round trip this often
#define LOCK_PAUSE (25 * G_TIME_SPAN_MILLISECOND) // between tries for a lock that another process has
#define ABSENCE G_TIME_SPAN_MINUTE                // after this, a new run tries a server that had gone

enum {
    IDLE_SECONDS = 10, // the server drops a client that misses its heartbeats for so long
    MOST_UNSENT_BYTES = 64 << 20,
};

// The *window* is how many neighbouring rows a fetch brings along with the wanted ones.
enum { LEAST_WINDOW = 64, FIRST_WINDOW = 1024, MOST_WINDOW = 8192 };

typedef struct {
    int64_t slot;
    bool is_held;
} Lock;

struct Server {
    char *url, *name;
    unsigned users; // open stores
    Cache *cache;
    char *notice;

    Exchange next;            // what has gathered for the next round trip
    size_t unsent_bytes;      // of its rows
    uint64_t queued;          // the serial number of the latest write
    uint64_t arrived;         // that of the latest write that is safe
    uint64_t mark;            // that of the latest entry that was put
    GHashTable *locks;        // by their slots; those that are held or wanted
    int64_t locks_due;        // when the wanted ones are next tried, or G_MAXINT64
    int64_t wants_news_of;    // somebody waits for a round trip that begins at this time or later
    int64_t news_of;          // when the latest round trip began
    int64_t trusts_from;      // when the latest run began; older news will not do
    unsigned prefetches_used; // how many addresses that came unasked have been used since the last fetch

    bool has_courier;
    bool is_busy; // the courier is in a round trip
    int socket;   // the link's, or -1

    // Only the courier changes the rest.
    Link *link;
    int64_t writer, window;
    int64_t prunings;  // how often the store had been pruned at the latest round trip
    char *snapshot;    // NULL until the first round trip
    GError *rejection; // why the first connection was refused
    Store *local;      // has the writes that the server does not
    bool has_diverted; // the user has been told of `local`, or that there can be none
    int64_t gone_at;   // when the server was given up, or 0
};

static GMutex lock;
static GCond work;      // wakes the couriers
static GCond progress;  // wakes those that wait for a round trip
static GCond grants;    // wakes those that wait for a lock on a server
static GSList *servers; // newest first; none is ever freed
static unsigned pauses; // above 0 while a fork or the exit holds up all round trips

GMutexLocker *server_lock(void)
{
    return g_mutex_locker_new(&lock);
}

// Writes the whole cache to the local file, and not only the unsent rows. What was fetched then still answers, and the
// file has the notes that later entries are found by.
static void divert(Server *server, const char *trouble)
{
    g_autoptr(GPtrArray) rows = cache_rows(server->cache);
    g_autofree char *notice = NULL;
    if (server->local)
        server->local->methods->write_rows(server->local, rows, NULL);
    else
        server->local = refuge_open(server->name, rows, trouble, &notice);
    if (!server->has_diverted)
        server->notice = g_steal_pointer(&notice);
    server->has_diverted = true;
}

static void give_up(Server *server, const char *reason)
{
    g_autofree char *trouble = g_strdup_printf("cannot reach the store %s: %s", server->name, reason);
    divert(server, trouble);
    server->gone_at = g_get_monotonic_time();
    server->arrived = server->queued;
    exchange_clear(&server->next);
    server->next = exchange_new();
    server->unsent_bytes = 0;
    if (server->local)
        cache_forget(server->cache, server->arrived);
    g_cond_broadcast(&grants);
}

// A run that only reads writes notes and times of use. Losing those is not worth a message.
static void keep_refused(Server *server, const Exchange *exchange)
{
    bool has_entry = false;
    for (guint i = 0; i < exchange->rows->len; i++)
        has_entry |= !((Row *)exchange->rows->pdata[i])->item;
    if (server->local) {
        server->local->methods->write_rows(server->local, exchange->rows, NULL);
    } else if (has_entry && !server->has_diverted) {
        g_autofree char *trouble =
            g_strdup_printf("cannot write to the store %s: %s", server->name, exchange->refusal->message);
        divert(server, trouble);
    }
}

static void take_news(Server *server, const PGresult *news)
{
    g_free(server->snapshot);
    server->snapshot = g_strdup(libpq.getvalue(news, 0, NEWS_SNAPSHOT));
    size_t changes = libpq.getlength(news, 0, NEWS_CHANGES) / sizeof(Digest);
    int64_t prunings = result_integer(news, 0, NEWS_PRUNINGS);
    if (changes >= MOST_CHANGES || prunings != server->prunings || cache_is_full(server->cache))
        cache_forget(server->cache, server->arrived);
    server->prunings = prunings;
    const Digest *addresses = (const Digest *)libpq.getvalue(news, 0, NEWS_CHANGES);
    for (size_t i = 0; i < changes; i++)
        cache_group(server->cache, addresses[i])->is_whole = false;
}

static void take_rows(Server *server, const Exchange *exchange, const PGresult *rows)
{
    for (guint i = 0; i < exchange->wanted->len; i++) {
        Group *group = cache_group(server->cache, g_array_index(exchange->wanted, Digest, i));
        cache_begin_fill(server->cache, group, server->arrived);
    }
    Group *group = NULL;
    for (int i = 0; i < libpq.ntuples(rows); i++) {
        const Digest *address = (const Digest *)libpq.getvalue(rows, i, FETCHED_ADDRESS);
        if (libpq.getlength(rows, i, FETCHED_ADDRESS) != sizeof *address)
            continue;
        if (!group || memcmp(address, &group->address, sizeof *address) != 0) {
            group = cache_group(server->cache, *address);
            group->is_prefetched = !group->is_whole;
            cache_begin_fill(server->cache, group, server->arrived);
        }
        g_autoptr(Row) row = tables_read_row(rows, i);
        cache_put(server->cache, group, row, result_integer(rows, i, FETCHED_ID));
    }
}

static void take_locks(Server *server, const Exchange *exchange)
{
    for (guint i = 0; i < exchange->locks->len; i++) {
        int64_t slot = g_array_index(exchange->locks, int64_t, i);
        Lock *wanted = g_hash_table_lookup(server->locks, &slot);
        bool is_granted = !exchange->granted || *libpq.getvalue(exchange->granted->pdata[i], 0, 0);
        if (wanted && is_granted) {
            wanted->is_held = true;
            g_cond_broadcast(&grants);
        } else if (wanted) {
            server->locks_due = MIN(server->locks_due, g_get_monotonic_time() + LOCK_PAUSE);
        } else if (is_granted) {
            g_array_append_val(server->next.unlocks, slot);
        }
    }
}

static void take_answers(Server *server, const Exchange *exchange)
{
    PGresult **result = (PGresult **)exchange->read->pdata;
    take_news(server, *result++);
    if (exchange->wants_census) {
        g_autoptr(GBytes) page = result_bytes(*result++, 0, 0);
        cache_census_add(server->cache, exchange->census_from, page,
                         g_bytes_get_size(page) < CENSUS_PAGE * sizeof(uint64_t));
    }
    if (exchange->wanted->len > 0)
        take_rows(server, exchange, *result);
    take_locks(server, exchange);
}

// The window grows while the rows that it brings are used, and shrinks while they are not.
static Exchange gather(Server *server)
{
    Exchange exchange = server->next;
    server->next = exchange_new();
    server->unsent_bytes = 0;
    exchange.writer = server->writer;
    exchange.snapshot = server->snapshot;
    exchange.wants_census =
        (exchange.wanted->len > 0 || !server->snapshot) && cache_census_wants(server->cache, &exchange.census_from);
    if (exchange.wanted->len > 0) {
        int64_t window = server->prefetches_used * 16 >= server->window ? server->window * 2 : server->window * 3 / 4;
        exchange.window = server->window = CLAMP(window, LEAST_WINDOW, MOST_WINDOW);
        server->prefetches_used = 0;
    }
    GHashTableIter locks;
    Lock *each;
    for (g_hash_table_iter_init(&locks, server->locks); g_hash_table_iter_next(&locks, NULL, (void **)&each);) {
        if (!each->is_held)
            g_array_append_val(exchange.locks, each->slot);
    }
    server->locks_due = G_MAXINT64;
    return exchange;
}

static void drop_link(Server *server)
{
    server->socket = -1;
    g_clear_pointer(&server->link, link_close);
}

// A link that has broken since its last use gets a second chance: the server may have restarted, or dropped it.
static bool travel(Server *server, Exchange *exchange, GError **error)
{
    if (server->link) {
        if (exchange_make(exchange, server->link, error))
            return true;
        bool is_broken = link_state(server->link) == LINK_BROKEN;
        drop_link(server);
        if (!is_broken)
            return false;
        g_clear_error(error);
    }
    server->link = tables_connect(server->url, !server->snapshot, IDLE_SECONDS, error);
    server->socket = server->link ? link_socket(server->link) : -1;
    return server->link && exchange_make(exchange, server->link, error);
}

// Called with the lock, which it lets go of on the way. If a heartbeat fails and nobody waits for its answer, only the
// link is given up, and the next round trip connects again.
static void make_round_trip(Server *server, bool is_heartbeat)
{
    int64_t began = g_get_monotonic_time();
    uint64_t queued = server->queued;
    Exchange exchange = gather(server);
    bool is_needed = !is_heartbeat || exchange.locks->len > 0;
    g_autoptr(GError) error = NULL;
    server->is_busy = true;
    g_mutex_unlock(&lock);
    bool done = is_needed ? travel(server, &exchange, &error) : exchange_make(&exchange, server->link, NULL);
    g_mutex_lock(&lock);
    if (done) {
        if (exchange.refusal)
            keep_refused(server, &exchange);
        server->arrived = queued;
        server->news_of = began;
        take_answers(server, &exchange);
    } else {
        drop_link(server);
        if (error && error->code == ERROR_USAGE && !server->snapshot && server->queued == 0)
            server->rejection = g_steal_pointer(&error);
        else if (error)
            give_up(server, error->message);
    }
    exchange_clear(&exchange);
    server->is_busy = false;
    g_cond_broadcast(&progress);
}

static bool has_work(const Server *server, int64_t now)
{
    const Exchange *next = &server->next;
    return next->rows->len + next->used->len + next->wanted->len > 0 || (next->unlocks->len > 0 && server->link) ||
           server->locks_due <= now || server->wants_news_of > server->news_of;
}

// The courier ends when the server has gone, or soon after the last run has ended.
static void *run_courier(void *data)
{
    Server *server = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    while (!server->gone_at && !server->rejection) {
        int64_t now = g_get_monotonic_time(), beat = MIN(server->news_of + HEARTBEAT, server->locks_due);
        if (pauses > 0)
            g_cond_wait(&work, &lock);
        else if (has_work(server, now))
            make_round_trip(server, false);
        else if (now < beat)
            g_cond_wait_until(&work, &lock, beat);
        else if (g_hash_table_size(server->locks) == 0 && (server->users == 0 || !server->link))
            break;
        else if (server->link)
            make_round_trip(server, true);
        else
            g_cond_wait_until(&work, &lock, MIN(now + HEARTBEAT, server->locks_due));
    }
    drop_link(server);
    server->has_courier = false;
    return NULL;
}

// The courier takes no signals, which are for the program's threads.
static void wake_courier(Server *server)
{
    g_cond_broadcast(&work);
    if (server->has_courier || server->gone_at)
        return;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    g_autoptr(GError) error = NULL;
    g_autoptr(GThread) courier = g_thread_try_new("atonce-store", run_courier, server, &error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    server->has_courier = courier != NULL;
    if (!courier)
        give_up(server, error->message);
}

static void wait_for_writes(Server *server, uint64_t mark)
{
    for (mark = MIN(mark, server->queued); server->arrived < mark;)
        g_cond_wait(&progress, &lock);
}

// Returns with the lock, when the writes so far are safe and no courier is inside libpq.
static void pause_couriers(void)
{
    g_mutex_lock(&lock);
    for (GSList *link = servers; link; link = link->next)
        wait_for_writes(link->data, STORE_EVERYTHING);
    pauses++;
    for (GSList *link = servers; link; link = link->next) {
        while (((Server *)link->data)->is_busy)
            g_cond_wait(&progress, &lock);
    }
}

static void resume_couriers(void)
{
    pauses--;
    g_cond_broadcast(&work);
    g_mutex_unlock(&lock);
}

static int64_t new_writer(void)
{
    g_autoptr(GRand) chance = g_rand_new(); // the shared generator would give a child its parent's numbers
    return (int64_t)((uint64_t)g_rand_int(chance) << 31 ^ g_rand_int(chance)) + 1;
}

// A child closes its copy of the socket, which would keep its parent's claims alive. It must not say goodbye on it, so
// the link is never freed. What had gathered is the parent's to send.
static void after_fork_in_child(void)
{
    static GSList *parents_links;
    for (GSList *link = servers; link; link = link->next) {
        Server *server = link->data;
        if (server->socket >= 0)
            close(server->socket);
        server->socket = -1;
        parents_links = g_slist_prepend(parents_links, g_steal_pointer(&server->link));
        exchange_clear(&server->next);
        server->next = exchange_new();
        server->unsent_bytes = 0;
        server->arrived = server->queued;
        server->writer = new_writer();
        server->has_courier = false;
        server->locks_due = G_MAXINT64;
        server->wants_news_of = 0;
        g_hash_table_remove_all(server->locks);
        g_clear_pointer(&server->notice, g_free);
    }
    pauses = 0;
    g_mutex_unlock(&lock);
}

// The couriers stay paused, and the lock held, while the libraries under libpq are taken down.
static void at_exit(void)
{
    pause_couriers();
    for (GSList *link = servers; link; link = link->next)
        drop_link(link->data);
}

static pthread_once_t forks_once = PTHREAD_ONCE_INIT, exit_once = PTHREAD_ONCE_INIT;

static void guard_forks(void)
{
    pthread_atfork(pause_couriers, resume_couriers, after_fork_in_child);
}

// Exit handlers run in the reverse of their order, and OpenSSL adds its own at the first connection.
static void guard_exit(void)
{
    atexit(at_exit);
}

static Server *server_for(const char *url, const char *name)
{
    for (GSList *link = servers; link; link = link->next) {
        Server *server = link->data;
        bool is_over = server->rejection || (server->gone_at && g_get_monotonic_time() > server->gone_at + ABSENCE);
        if (!is_over && strcmp(server->url, url) == 0)
            return server;
    }
    Server *server = g_new(Server, 1);
    *server = (Server){
        .url = g_strdup(url),
        .name = g_strdup(name),
        .cache = cache_new(),
        .next = exchange_new(),
        .locks = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
        .locks_due = G_MAXINT64,
        .socket = -1,
        .writer = new_writer(),
        .window = FIRST_WINDOW,
    };
    servers = g_slist_prepend(servers, server);
    return server;
}

static void wait_for_news(Server *server, int64_t since)
{
    while (server->news_of < since && !server->gone_at && !server->rejection) {
        server->wants_news_of = MAX(server->wants_news_of, since);
        wake_courier(server);
        if (!server->gone_at)
            g_cond_wait(&progress, &lock);
    }
}

Server *server_acquire(const char *url, const char *name, GError **error)
{
    pthread_once(&forks_once, guard_forks);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    Server *server = server_for(url, name);
    server->trusts_from = g_get_monotonic_time();
    if (!server->snapshot)
        wait_for_news(server, server->trusts_from);
    if (server->rejection) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "cannot open the store %s: %s", name, server->rejection->message);
        return NULL;
    }
    pthread_once(&exit_once, guard_exit);
    server->users++;
    return server;
}

void server_release(Server *server)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    wait_for_writes(server, STORE_EVERYTHING);
    server->users--;
}

char *server_take_notice(Server *server)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    return server->notice || !server->local ? g_steal_pointer(&server->notice) : store_take_notice(server->local);
}

uint64_t server_mark(Server *server)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    return server->mark;
}

bool server_is_safe(Server *server, uint64_t mark)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    return server->arrived >= MIN(mark, server->queued);
}

void server_wait(Server *server, uint64_t mark)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    wait_for_writes(server, mark);
}

Store *server_stand_in(const Server *server)
{
    return server->gone_at ? server->local : NULL;
}

// With neither a server nor a file, the cache is all that there is.
Group *server_read(Server *server, Digest address)
{
    if (!server_stand_in(server) && cache_group(server->cache, address)->is_whole)
        wait_for_news(server, MAX(server->trusts_from, g_get_monotonic_time() - FRESHNESS));
    if (server_stand_in(server))
        return NULL;
    Group *group = cache_group(server->cache, address);
    server->prefetches_used += group->is_prefetched;
    if (!group->is_whole && !server->gone_at) {
        unsigned fills = group->fills;
        group->waiters++;
        g_array_append_val(server->next.wanted, address);
        for (wake_courier(server); group->fills == fills && !server->gone_at;)
            g_cond_wait(&progress, &lock);
        group->waiters--;
    }
    group->is_prefetched = false;
    return server_stand_in(server) ? NULL : group;
}

bool server_make_room(Server *server)
{
    while (server->unsent_bytes > MOST_UNSENT_BYTES)
        g_cond_wait(&progress, &lock);
    wake_courier(server); // since failing to start it is one way to lose the server
    return !server_stand_in(server);
}

void server_write(Server *server, Row fields)
{
    g_autoptr(Row) row = row_new(fields);
    cache_put(server->cache, cache_group(server->cache, address_of_row(row)), row,
              LOCAL_ORDER + (int64_t)++server->queued);
    if (server->gone_at) {
        server->arrived = server->queued;
        return;
    }
    server->unsent_bytes += row_size(row);
    g_ptr_array_add(server->next.rows, g_steal_pointer(&row));
    wake_courier(server);
}

void server_set_mark(Server *server)
{
    server->mark = server->queued;
}

void server_note_use(Server *server, Cached *cached)
{
    if (server->gone_at || cached->used >= seconds_now() - USE_RESOLUTION)
        return;
    cached->used = seconds_now();
    server->queued++;
    g_ptr_array_add(server->next.used, row_ref(cached->row));
    wake_courier(server);
}

bool server_try_lock(Server *server, int64_t slot)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    Lock *wanted = g_hash_table_lookup(server->locks, &slot);
    if (!wanted) {
        wanted = g_new(Lock, 1);
        *wanted = (Lock){slot, false};
        g_hash_table_insert(server->locks, &wanted->slot, wanted);
        server->locks_due = 0;
        wake_courier(server);
    }
    return wanted->is_held || server->gone_at;
}

void server_unlock(Server *server, int64_t slot)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    const Lock *held = g_hash_table_lookup(server->locks, &slot);
    if (held && held->is_held && !server->gone_at) {
        g_array_append_val(server->next.unlocks, slot);
        g_cond_broadcast(&work);
    }
    g_hash_table_remove(server->locks, &slot);
}

void server_pause(int64_t microseconds)
{
    pthread_once(&forks_once, guard_forks);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = server_lock();
    g_cond_wait_until(&grants, &lock, g_get_monotonic_time() + microseconds);
}
