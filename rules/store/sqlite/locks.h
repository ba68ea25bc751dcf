// Keeps SQLite's locks on a store's files from being dropped by the program; private to this folder.
//
// SQLite uses POSIX locks, which a process loses when it closes any descriptor of the file: reading every file of a
// folder is enough. Another process would then take itself for the last user, and delete the log that this one still
// writes. So for a store's files the locks are moved to a descriptor of our own, as open-file-description locks, which
// last until that descriptor is closed. Both kinds exclude each other, so other programs need not know.
//
// SQLite's system calls can be replaced only for the whole process. Those on any other file are passed on unchanged.
#pragma once
#include <stdbool.h>

void locks_install(void); // once

// While this is on, the files that SQLite opens on this thread are a store's.
void locks_cover_new_files(bool on);
