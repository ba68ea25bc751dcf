// A claim tells the threads and processes that share a store that one of them is making a pure call, so that the
// others wait for its answer. It is a lock on a range far beyond the end of the store's file, so it ends with its
// process, however that dies, and leaves nothing behind. On a server it is an advisory lock, which ends with its
// connection.
//
// Waiting only saves a call, so a waiter goes ahead without the claim where it might wait for ever: if the holder is
// stopped, if it runs on an event loop that the waiter may be blocking, and after two minutes.
#pragma once
#include "rules/store/store.h"

enum { CLAIM_PAUSE_MILLISECONDS = 10 }; // between a waiter's tries, at most

typedef struct Claim Claim;

// `loop` is the event loop that the call runs on, to be compared only; or NULL. The claim may outlive the store.
Claim *claim_new(const Store *store, Digest call, const void *loop);

// Never blocks. Returns true if the call is to go ahead; look into the store once more before making it.
bool claim_try(Claim *claim);

// Blocks until another try is due, which is sooner if a server has granted some claim.
void claim_pause(void);

// Store the answer first. A forked child's copy of a claim holds nothing. Takes NULL too.
void claim_free(Claim *claim);
