// From its first fork on, a numbering writes each change to a log in a shared file, and reads those of the other
// processes before it makes one.
#include "rules/store/numbering.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

struct Numbering {
    GHashTable *series; // by their digests
    bool is_shared;
    int log;    // its descriptor, or -1 if it could not be made
    off_t seen; // how much of it has been applied
};

// The numbers given to equal calls.
typedef struct {
    uint32_t next;
    GQueue released;   // free, below `next`; lowest first
    GHashTable *ahead; // taken, from `next` on; or NULL
} Series;

typedef enum { TAKE_LOWEST, TAKE_LOWER, TAKE, GIVE_BACK } Action;

typedef struct {
    Digest series;
    Action action;
    uint32_t number;
} Change;

static GMutex lock;
static GList *numberings;

static void before_fork(void)
{
    g_mutex_lock(&lock);
    for (GList *link = numberings; link; link = link->next) {
        Numbering *numbering = link->data;
        if (!numbering->is_shared)
            numbering->log = memfd_create("atonce-numbering", MFD_CLOEXEC);
        numbering->is_shared = true;
    }
}

static void after_fork(void)
{
    g_mutex_unlock(&lock);
}

static void guard_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork);
}

static void series_free(void *data)
{
    Series *series = data;
    g_queue_clear(&series->released);
    g_clear_pointer(&series->ahead, g_hash_table_unref);
    g_free(series);
}

static GMutexLocker *lock_all(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    return g_mutex_locker_new(&lock);
}

static Numbering *add_numbering(void)
{
    Numbering *numbering = g_rc_box_new0(Numbering);
    numbering->series = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, series_free);
    numbering->log = -1;
    numberings = g_list_prepend(numberings, numbering);
    return numbering;
}

Numbering *numbering_new(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_all();
    return add_numbering();
}

Numbering *numbering_named(const char *name)
{
    static GData *named;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_all();
    if (!g_datalist_get_data(&named, name))
        g_datalist_set_data(&named, name, add_numbering());
    return g_rc_box_acquire(g_datalist_get_data(&named, name));
}

static void clear_numbering(void *data)
{
    Numbering *numbering = data;
    numberings = g_list_remove(numberings, numbering);
    g_hash_table_unref(numbering->series);
    if (numbering->log >= 0)
        close(numbering->log);
}

void numbering_unref(Numbering *numbering)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_all();
    g_rc_box_release_full(numbering, clear_numbering);
}

static int compare_numbers(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    return (GPOINTER_TO_UINT(left) > GPOINTER_TO_UINT(right)) - (GPOINTER_TO_UINT(left) < GPOINTER_TO_UINT(right));
}

static uint32_t take_lowest(Series *series)
{
    if (series->released.head)
        return GPOINTER_TO_UINT(g_queue_pop_head(&series->released));
    while (series->ahead && g_hash_table_remove(series->ahead, GUINT_TO_POINTER(series->next)))
        series->next++;
    return series->next++;
}

static bool take(Series *series, uint32_t number)
{
    if (number < series->next)
        return g_queue_remove(&series->released, GUINT_TO_POINTER(number));
    if (!series->ahead)
        series->ahead = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(series->ahead, GUINT_TO_POINTER(number));
}

static void give_back(Series *series, uint32_t number)
{
    if (number < series->next)
        g_queue_insert_sorted(&series->released, GUINT_TO_POINTER(number), compare_numbers, NULL);
    else if (series->ahead)
        g_hash_table_remove(series->ahead, GUINT_TO_POINTER(number));
}

// Returns the number that is taken, or NO_NUMBER.
static int64_t apply(Numbering *numbering, const Change *change)
{
    g_autoptr(GBytes) name = g_bytes_new(&change->series, sizeof change->series);
    Series *series = g_hash_table_lookup(numbering->series, name);
    if (!series) {
        series = g_new0(Series, 1);
        g_hash_table_insert(numbering->series, g_bytes_ref(name), series);
    }
    if (change->action == TAKE_LOWEST)
        return take_lowest(series);
    if (change->action == TAKE_LOWER) {
        uint32_t lowest = take_lowest(series);
        if (lowest < change->number)
            return lowest;
        give_back(series, lowest);
        return NO_NUMBER;
    }
    if (change->action == TAKE)
        return take(series, change->number) ? (int64_t)change->number : NO_NUMBER;
    give_back(series, change->number);
    return NO_NUMBER;
}

// The file's offset is never moved, so lockf covers all of it. A process that dies loses its lock.
static bool announce(Numbering *numbering, const Change *change)
{
    if (TEMP_FAILURE_RETRY(lockf(numbering->log, F_LOCK, 0)) != 0)
        return false;
    for (Change other; pread(numbering->log, &other, sizeof other, numbering->seen) == sizeof other;) {
        apply(numbering, &other);
        numbering->seen += sizeof other;
    }
    bool written = pwrite(numbering->log, change, sizeof *change, numbering->seen) == sizeof *change;
    numbering->seen += written ? sizeof *change : 0;
    return lockf(numbering->log, F_ULOCK, 0) == 0 && written;
}

static int64_t make(Numbering *numbering, const Change *change, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock_all();
    if (!numbering->is_shared || announce(numbering, change))
        return apply(numbering, change);
    g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot number calls together with a forked process: %s",
                g_strerror(errno));
    return NO_NUMBER;
}

int64_t numbering_take(Numbering *numbering, Digest series, int64_t wanted, GError **error)
{
    return make(numbering, &(Change){series, wanted == NO_NUMBER ? TAKE_LOWEST : TAKE, (uint32_t)wanted}, error);
}

int64_t numbering_take_lower(Numbering *numbering, Digest series, uint32_t bound, GError **error)
{
    return make(numbering, &(Change){series, TAKE_LOWER, bound}, error);
}

void numbering_give_back(Numbering *numbering, Digest series, uint32_t number)
{
    make(numbering, &(Change){series, GIVE_BACK, number}, NULL);
}
