#include "rules/store/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "rules/store/backend.h"
#include "rules/store/postgres/postgres.h"

// Each call has a slot, chosen by its digest. The length of the locked range is the holder's process id, which this
// kind of lock does not report. Two calls that meet in a slot merely take turns.
enum { SLOT_BITS = 23, SLOT_NUMBER_BITS = 39 };
#define FIRST_SLOT ((off_t)1 << (SLOT_BITS + SLOT_NUMBER_BITS))
#define PATIENCE (2 * G_TIME_SPAN_MINUTE)

// A store's file as this process claims in it. Locks through one descriptor do not exclude each other, so the table
// does that for threads. A server has the table too, and no descriptor.
typedef struct {
    int descriptor;   // or -1
    GHashTable *held; // from a slot to its Claim
    char *location;
} ClaimFile;

struct Claim {
    ClaimFile *file;
    Server *server; // which has the lock in the file's place; or NULL
    int64_t slot;
    const void *loop;
    int64_t deadline;
};

static GMutex lock;
static GSList *files;

static void before_fork(void)
{
    g_mutex_lock(&lock);
}

static void after_fork(void)
{
    g_mutex_unlock(&lock);
}

static void let_go(ClaimFile *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
    g_hash_table_remove_all(file->held);
}

// A child that kept the descriptor would keep its parent's claims alive.
static void after_fork_in_child(void)
{
    for (GSList *link = files; link; link = link->next)
        let_go(link->data);
    g_mutex_unlock(&lock);
}

static void guard_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static void clear_file(void *data)
{
    ClaimFile *file = data;
    files = g_slist_remove(files, file);
    let_go(file);
    g_hash_table_unref(file->held);
    g_free(file->location);
}

static ClaimFile *acquire_file(const char *location)
{
    for (GSList *link = files; link; link = link->next) {
        if (strcmp(((ClaimFile *)link->data)->location, location) == 0)
            return g_rc_box_acquire(link->data);
    }
    ClaimFile *file = g_rc_box_new(ClaimFile);
    *file = (ClaimFile){-1, g_hash_table_new(g_int64_hash, g_int64_equal), g_strdup(location)};
    files = g_slist_prepend(files, file);
    return file;
}

Claim *claim_new(const Store *store, Digest call, const void *loop)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    uint64_t number;
    memcpy(&number, call.bytes, sizeof number);
    number %= (uint64_t)1 << SLOT_NUMBER_BITS;

    Server *server = postgres_server_of(&store);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    Claim *claim = g_new(Claim, 1);
    *claim = (Claim){acquire_file(store->location), server, FIRST_SLOT + (off_t)(number << SLOT_BITS), loop,
                     g_get_monotonic_time() + PATIENCE};
    return claim;
}

static struct flock range_of(const Claim *claim, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = claim->slot, .l_len = getpid()};
}

// By Ctrl-Z or a debugger. The state follows the program's name, which is in parentheses.
static bool is_stopped(off_t process)
{
    g_autofree char *path = g_strdup_printf("/proc/%jd/stat", (intmax_t)process);
    g_autofree char *status = NULL;
    const char *name_end = g_file_get_contents(path, &status, NULL, NULL) ? strrchr(status, ')') : NULL;
    return name_end && g_ascii_strncasecmp(name_end, ") T", 3) == 0;
}

static bool is_worth_waiting_for(const Claim *claim)
{
    struct flock range = range_of(claim, F_WRLCK);
    return fcntl(claim->file->descriptor, F_OFD_GETLK, &range) == 0 &&
           (range.l_type == F_UNLCK || (range.l_start == claim->slot && !is_stopped(range.l_len)));
}

typedef enum { WAIT, GO_AHEAD, ASK_SERVER } Verdict;

// The server is asked outside the lock, so that the handlers of a fork may take their locks in any order.
static Verdict try_here(Claim *claim)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    ClaimFile *file = claim->file;
    const Claim *holder = g_hash_table_lookup(file->held, &claim->slot);
    if (g_get_monotonic_time() > claim->deadline)
        return GO_AHEAD;
    if (holder && holder != claim)
        return holder->loop && holder->loop != claim->loop ? GO_AHEAD : WAIT;
    if (claim->server) {
        g_hash_table_insert(file->held, &claim->slot, claim);
        return ASK_SERVER;
    }
    if (holder)
        return GO_AHEAD;

    if (file->descriptor < 0)
        file->descriptor = open(file->location, O_RDWR | O_CLOEXEC);
    struct flock range = range_of(claim, F_WRLCK);
    if (fcntl(file->descriptor, F_OFD_SETLK, &range) != 0)
        return errno == EAGAIN && is_worth_waiting_for(claim) ? WAIT : GO_AHEAD;
    g_hash_table_insert(file->held, &claim->slot, claim);
    return GO_AHEAD;
}

bool claim_try(Claim *claim)
{
    Verdict verdict = try_here(claim);
    return verdict == ASK_SERVER ? server_try_lock(claim->server, claim->slot) : verdict == GO_AHEAD;
}

void claim_pause(void)
{
    server_pause(CLAIM_PAUSE_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
}

static bool is_holder(const Claim *claim)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_hash_table_lookup(claim->file->held, &claim->slot) == claim;
}

void claim_free(Claim *claim)
{
    if (!claim)
        return;
    bool holds = is_holder(claim);
    if (holds && claim->server)
        server_unlock(claim->server, claim->slot);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (holds) {
        struct flock range = range_of(claim, F_UNLCK);
        if (!claim->server)
            fcntl(claim->file->descriptor, F_OFD_SETLK, &range);
        g_hash_table_remove(claim->file->held, &claim->slot);
    }
    g_rc_box_release_full(claim->file, clear_file);
    g_free(claim);
}
