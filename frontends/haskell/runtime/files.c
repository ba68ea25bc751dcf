#include "frontends/haskell/runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_FILE_PERMISSIONS = 0666, COPIED_AT_A_TIME = 1 << 30 };

struct HsLock {
    char *file;     // its device and inode
    size_t readers; // 0 if it has a writer
};

struct HsFiles {
    FileAccess access;
    GHashTable *locks;
    GHashTable *copies; // under FILES_SPARED, a full path to the nameless temporary FILE that is written in its place
};

GQuark hs_stream_error_quark(void)
{
    return g_quark_from_static_string("atonce-haskell-stream");
}

static HsStreamError kind_of(int cause)
{
    switch (cause) {
    case EEXIST:
        return HS_STREAM_EXISTS;
    case ENOENT:
    case ENXIO:
        return HS_STREAM_MISSING;
    case EBUSY:
    case ETXTBSY:
        return HS_STREAM_BUSY;
    case ENOSPC:
    case EMFILE:
    case ENFILE:
    case ENOMEM:
        return HS_STREAM_EXHAUSTED;
    case EACCES:
    case EPERM:
    case EROFS:
    case EDQUOT:
    case EFBIG:
        return HS_STREAM_DENIED;
    case EINVAL:
    case ELOOP:
    case ENAMETOOLONG:
        return HS_STREAM_INVALID;
    case EISDIR:
    case ENOTDIR:
        return HS_STREAM_INAPPROPRIATE;
    case EPIPE:
        return HS_STREAM_VANISHED;
    default:
        return HS_STREAM_OTHER;
    }
}

bool hs_fail_with_errno(GError **error)
{
    int cause = errno;
    g_set_error_literal(error, HS_STREAM_ERROR, (gint)kind_of(cause), g_strerror(cause));
    return false;
}

static void free_lock(void *lock)
{
    g_free(((HsLock *)lock)->file);
    g_free(lock);
}

static void close_copy(void *copy)
{
    fclose(copy);
}

HsFiles *hs_files_new(FileAccess access)
{
    HsFiles *files = g_new(HsFiles, 1);
    *files = (HsFiles){access, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_lock),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_copy)};
    return files;
}

void hs_files_free(HsFiles *files)
{
    g_hash_table_unref(files->locks);
    g_hash_table_unref(files->copies);
    g_free(files);
}

// Fails as opening the file for writing would.
static bool could_write(const char *path)
{
    struct stat status;
    g_autofree char *folder = g_path_get_dirname(path);
    if (stat(path, &status) != 0)
        return errno == ENOENT && access(folder, W_OK) == 0;
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && access(path, W_OK) == 0;
}

// Returns a temporary copy of the file, or NULL with `errno` set.
static FILE *make_copy(const char *path, HsMode mode)
{
    FILE *copy = could_write(path) ? tmpfile() : NULL;
    bool has_contents = copy && mode != HS_MODE_WRITE && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    int original = has_contents ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (original >= 0) {
        while (sendfile(fileno(copy), original, NULL, COPIED_AT_A_TIME) > 0)
            continue;
        close(original);
    }
    return copy;
}

// The path to open for `path`, which the caller frees; or NULL with `errno` set.
static char *path_to_open(HsFiles *files, const char *path, HsMode mode)
{
    if (files->access != FILES_SPARED) {
        errno = EACCES;
        return files->access == FILES_REAL ? g_strdup(path) : NULL;
    }
    g_autofree char *full = g_canonicalize_filename(path, NULL);
    FILE *copy = g_hash_table_lookup(files->copies, full);
    if (!copy && mode == HS_MODE_READ)
        return g_strdup(path);
    if (!copy && (copy = make_copy(path, mode)))
        g_hash_table_insert(files->copies, g_steal_pointer(&full), copy);
    return copy ? g_strdup_printf("/proc/self/fd/%d", fileno(copy)) : NULL;
}

static HsLock *take_lock(HsFiles *files, const struct stat *status, bool reads_only, GError **error)
{
    g_autofree char *file = g_strdup_printf("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    HsLock *lock = g_hash_table_lookup(files->locks, file);
    if (lock && (!reads_only || lock->readers == 0)) {
        g_set_error_literal(error, HS_STREAM_ERROR, HS_STREAM_BUSY, "file is locked");
        return NULL;
    }
    if (!lock) {
        lock = g_new0(HsLock, 1);
        lock->file = g_steal_pointer(&file);
        g_hash_table_insert(files->locks, lock->file, lock);
    }
    lock->readers += reads_only;
    return lock;
}

void hs_files_release(HsFiles *files, HsLock *lock)
{
    if (lock && (lock->readers == 0 || --lock->readers == 0))
        g_hash_table_remove(files->locks, lock->file);
}

// A file is emptied only once it is locked, so that one that is still being read is not lost.
static bool take_over(HsFiles *files, int descriptor, HsMode mode, HsLock **lock, GError **error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return hs_fail_with_errno(error);
    if (S_ISDIR(status.st_mode)) {
        g_set_error_literal(error, HS_STREAM_ERROR, HS_STREAM_INAPPROPRIATE, "is a directory");
        return false;
    }
    if (!S_ISREG(status.st_mode))
        return true;
    *lock = take_lock(files, &status, mode == HS_MODE_READ, error);
    return *lock && (mode != HS_MODE_WRITE || ftruncate(descriptor, 0) == 0 || hs_fail_with_errno(error));
}

int hs_files_open(HsFiles *files, const char *path, HsMode mode, HsLock **lock, GError **error)
{
    static const int flags[] = {[HS_MODE_READ] = O_RDONLY,
                                [HS_MODE_WRITE] = O_WRONLY | O_CREAT,
                                [HS_MODE_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
                                [HS_MODE_BOTH] = O_RDWR | O_CREAT};
    *lock = NULL;
    g_autofree char *actual = path_to_open(files, path, mode);
    int descriptor = actual ? open(actual, flags[mode] | O_CLOEXEC | O_NOCTTY, NEW_FILE_PERMISSIONS) : -1;
    if (descriptor < 0) {
        hs_fail_with_errno(error);
        return -1;
    }
    if (take_over(files, descriptor, mode, lock, error))
        return descriptor;
    hs_files_release(files, g_steal_pointer(lock));
    close(descriptor);
    return -1;
}
