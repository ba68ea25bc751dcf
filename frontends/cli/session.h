// A session is a loaded program on its machine, connected to the user: standard input and output, the progress line,
// Ctrl-C and --stats. It holds the heap's gate from when it is opened until it is freed. It owns its module, machine
// and store, and borrows its options.
#pragma once
#include "frontends/cli/input.h"
#include "strategies/sharing/report.h"

typedef struct {
    const Options *options;
    Module *module;
    Machine *machine;
    Store *store; // of derived rules, or NULL
    bool has_run;
    gint64 started, next_tick; // of the current run, in microseconds
    Counters before;           // when it started
    bool mid_line;             // the output so far does not end with a newline

    // A command may set these. A run that uses more than `most_seconds` of processor time fails with an ERROR_LIMIT,
    // and sets `cut_short`.
    void (*overhear)(const char *bytes, size_t length); // is given what the program reads
    bool spares_files;                                  // see FILES_SPARED
    bool optimizes;                                     // see strategy_optimize
    double most_seconds;
    bool cut_short;
} Session;

// Loads a program that is not in Python. Call it after `input_identify`.
Session *session_open(const Options *options, GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

// Call these two before and after a use of the machine. The second adds the time to the counters, and after Ctrl-C adds
// the counters to the error.
void session_begin(Session *session);
void session_end(Session *session, GError **error);

// Prints the value of `expression`, or if that is NULL does what the file says.
bool session_run(Session *session, const char *expression, GError **error);

// What the latest run cost; `levels` is the highest so far.
Counters session_cost(const Session *session);

void session_print_rules(const Session *session, const ReportOptions *options);

// Runs what the options say, and writes --stats however that ends.
bool session_run_program(Session *session, GError **error);

// Does the same with the program's output on standard error, so that standard output holds only the command's own.
bool session_run_aside(Session *session, GError **error);
