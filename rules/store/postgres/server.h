// A process's dealings with one store on a server; private to this folder. All the runs of a process share them.
//
// A thread of its own, the *courier*, has the connection. Others leave it their writes, and what they wait for, and it
// takes all that has gathered in one round trip. Once the server has gone, a local file stands in for it.
#pragma once
#include "rules/store/postgres/cache.h"
#include "rules/store/postgres/postgres.h"

// Waits for the first connection. Fails if the server refuses it, but not if the server is away.
Server *server_acquire(const char *url, const char *name, GError **error);
void server_release(Server *server); // waits for the writes so far

char *server_take_notice(Server *server);
uint64_t server_mark(Server *server);
bool server_is_safe(Server *server, uint64_t mark);
void server_wait(Server *server, uint64_t mark);

// Locks all servers until the result is freed. The functions below need that, and may let others in while they wait.
GMutexLocker *server_lock(void);

// Returns the file that stands in for a server which has gone, or NULL. It stays open, and needs no lock.
Store *server_stand_in(const Server *server);

// Returns the rows of an address, which are good until the next wait; or NULL if there is a stand-in by then.
Group *server_read(Server *server, Digest address);

// Waits until not too much is on its way. Returns false if there is a stand-in by then.
bool server_make_room(Server *server);

// These never wait. There must be no stand-in.
void server_write(Server *server, Row fields);
void server_set_mark(Server *server); // to the latest write
void server_note_use(Server *server, Cached *cached);
