// Opening the files that a program names, as far as its console allows. A file has one writer or any readers.
#pragma once
#include "frontends/haskell/runtime/streams.h"

typedef struct HsFiles HsFiles;
typedef struct HsLock HsLock;

HsFiles *hs_files_new(FileAccess access);
void hs_files_free(HsFiles *files); // once every lock is released

// Returns a descriptor, or -1 with an error. Sets `*lock`, to NULL unless the file is a regular one.
int hs_files_open(HsFiles *files, const char *path, HsMode mode, HsLock **lock, GError **error);
void hs_files_release(HsFiles *files, HsLock *lock);

// Sets an HS_STREAM_ERROR from `errno`, and returns false.
bool hs_fail_with_errno(GError **error);
