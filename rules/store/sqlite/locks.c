#include "rules/store/sqlite/locks.h"

#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

// SQLite's connections in one process share their locks on a file, and one may release what another took. So all of
// them use one holder, even the program's own connections to the store.
typedef struct {
    dev_t device;
    ino_t inode;
    int holder;          // the descriptor that holds the locks
    GSList *descriptors; // SQLite's; the holder is closed with the last
} CoveredFile;

static GMutex lock;
static GSList *files;
static _Thread_local bool covers_new_files;

static int (*next_open)(const char *path, int flags, int mode);
static int (*next_close)(int descriptor);
static int (*next_fcntl)(int descriptor, int command, ...);

static CoveredFile *find(const struct stat *status)
{
    for (GSList *link = files; link; link = link->next) {
        CoveredFile *file = link->data;
        if (file->device == status->st_dev && file->inode == status->st_ino)
            return file;
    }
    return NULL;
}

static void file_free(void *data)
{
    CoveredFile *file = data;
    close(file->holder);
    g_slist_free(file->descriptors);
    g_free(file);
}

static int open_file(const char *path, int flags, int mode)
{
    int descriptor = next_open(path, flags, mode);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return descriptor;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    CoveredFile *file = find(&status);
    int holder = !file && covers_new_files ? open(path, (flags & O_ACCMODE) | O_CLOEXEC) : -1;
    if (holder >= 0) {
        file = g_new(CoveredFile, 1);
        *file = (CoveredFile){status.st_dev, status.st_ino, holder, NULL};
        files = g_slist_prepend(files, file);
    }
    if (file)
        file->descriptors = g_slist_prepend(file->descriptors, GINT_TO_POINTER(descriptor));
    return descriptor;
}

static void forget(int descriptor)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (GSList *link = files; link; link = link->next) {
        CoveredFile *file = link->data;
        file->descriptors = g_slist_remove(file->descriptors, GINT_TO_POINTER(descriptor));
        if (!file->descriptors) {
            files = g_slist_delete_link(files, link);
            file_free(file);
            return;
        }
    }
}

static int close_file(int descriptor)
{
    forget(descriptor);
    return next_close(descriptor);
}

static int holder_for(int descriptor)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    struct stat status;
    const CoveredFile *file = files && fstat(descriptor, &status) == 0 ? find(&status) : NULL;
    return file ? file->holder : -1;
}

static int control_file(int descriptor, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *); // as the C library takes it, whatever the command
    va_end(rest);
    int holder = command == F_GETLK || command == F_SETLK || command == F_SETLKW ? holder_for(descriptor) : -1;
    if (holder < 0)
        return next_fcntl(descriptor, command, argument);

    struct flock *range = argument;
    if (range->l_type == F_UNLCK) // the program's own connection may have locked it before the store was opened
        next_fcntl(descriptor, command, range);
    range->l_pid = 0;
    return fcntl(holder, command == F_GETLK ? F_OFD_GETLK : command == F_SETLK ? F_OFD_SETLK : F_OFD_SETLKW, range);
}

static void before_fork(void)
{
    g_mutex_lock(&lock);
}

static void after_fork(void)
{
    g_mutex_unlock(&lock);
}

// A child has none of its parent's locks, as with POSIX's. Closing its copy of a holder leaves them to the parent.
static void after_fork_in_child(void)
{
    g_slist_free_full(g_steal_pointer(&files), file_free);
    g_mutex_unlock(&lock);
}

void locks_install(void)
{
    sqlite3_vfs *system = sqlite3_vfs_find("unix");
    next_open = (int (*)(const char *, int, int))system->xGetSystemCall(system, "open");
    next_close = (int (*)(int))system->xGetSystemCall(system, "close");
    next_fcntl = (int (*)(int, int, ...))system->xGetSystemCall(system, "fcntl");
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    system->xSetSystemCall(system, "close", (sqlite3_syscall_ptr)close_file);
    system->xSetSystemCall(system, "fcntl", (sqlite3_syscall_ptr)control_file);
    system->xSetSystemCall(system, "open", (sqlite3_syscall_ptr)open_file);
}

// A program may unload this library and go on using SQLite.
__attribute__((destructor)) static void uninstall(void)
{
    sqlite3_vfs *system = next_open && !files ? sqlite3_vfs_find("unix") : NULL;
    if (system && system->xGetSystemCall(system, "open") == (sqlite3_syscall_ptr)open_file) {
        system->xSetSystemCall(system, "open", (sqlite3_syscall_ptr)next_open);
        system->xSetSystemCall(system, "fcntl", (sqlite3_syscall_ptr)next_fcntl);
        system->xSetSystemCall(system, "close", (sqlite3_syscall_ptr)next_close);
    }
}

void locks_cover_new_files(bool on)
{
    covers_new_files = on;
}
