// libatonce: runs .hs, .rec and .pl programs inside a C or C++ program, which may add external calls of its own.
//
// Make an engine, set options and define externals, load a program, then evaluate any number of times: derived rules
// last from one evaluation to the next. All text is UTF-8. Use an engine from one thread at a time; engines on
// different threads take turns. The library neither prints nor exits, unless the system refuses it all memory.
#ifndef ATONCE_H
#define ATONCE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct Atonce Atonce;

// These match the exit statuses of the command. After any but ATONCE_DONE, `atonce_message` says why, and the engine is
// still usable.
typedef enum {
    ATONCE_DONE,
    ATONCE_FAILED,  // the program or one of its calls failed
    ATONCE_INVALID, // wrong usage, or an error in the source
    ATONCE_LIMIT,   // a limit was reached
} AtonceStatus;

const char *atonce_version(void);

Atonce *atonce_new(void);

// Waits for the externals that are still running, and frees the engine. `engine` may be NULL.
void atonce_free(Atonce *engine);

// Why the engine's latest call failed, or "". It lasts until the next call that returns a status.
const char *atonce_message(const Atonce *engine);

// Sets an option of the command for the next load: "strategy", "share", "depth", "max-level", "max-rules",
// "max-steps" (for each run), "max-memory", "max-calls" or "untyped" (any value). A NULL value restores the default.
AtonceStatus atonce_set(Atonce *engine, const char *option, const char *value);

// What the author of an external promises. Either kind is safe on any thread, and may be started early.
typedef enum {
    ATONCE_UNORDERED, // when it runs does not matter; equal calls are all made
    ATONCE_PURE,      // also, equal arguments give equal results, so equal calls are made once
} AtonceAnnotation;

// Runs on a worker thread and may block; it must not use its engine. Sets `*result` to text from malloc, which the
// engine frees. Returns 0; or anything else to fail the evaluation, with `*result`, if set, as the reason.
typedef int AtonceExternal(void *data, const char *const *arguments, char **result);

// Makes `name` a function from `arity` strings to a string in the .hs programs loaded from here on. Its independent
// calls run at once, at most `limit` of them; 0 means 64.
AtonceStatus atonce_define(Atonce *engine, const char *name, unsigned arity, AtonceAnnotation annotation,
                           unsigned limit, AtonceExternal *external, void *data);

// Loads `text`, or if that is NULL the file `name`. The extension of `name` tells the language. A program that loads
// replaces the one before, with its rules and counters.
AtonceStatus atonce_load(Atonce *engine, const char *name, const char *text);

// Evaluates `expression`, or if that is NULL runs the program, with `input` (or none) as its standard input.
// The program has no arguments, and what it writes to standard error is dropped. Exiting with a status other than 0
// is ATONCE_FAILED.
// If it fails in a program that has external calls, those not yet begun are dropped, and so are the derived rules.
AtonceStatus atonce_run(Atonce *engine, const char *expression, const char *input);

// Returns what the latest run printed, even if that run failed. The text lasts until the next run.
const char *atonce_output(const Atonce *engine);

// A counter of --stats since the load, such as "steps" or "calls"; 0 for any other name.
uint64_t atonce_counter(const Atonce *engine, const char *name);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
