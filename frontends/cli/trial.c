#include "frontends/cli/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <json-glib/json-glib.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "frontends/cli/command.h"
#include "frontends/cli/interrupt.h"
#include "frontends/cli/terminal.h"
#include "frontends/language.h"

enum {
    KEPT_BYTES = 4096, // of each output, unless more is asked for
    BLOCK_BYTES = 1 << 16,
    POLL_MILLISECONDS = 20,
    GRACE_SECONDS = 2, // for a run that was asked to stop to write its counters
};

enum { INPUT, OUTPUT, ERRORS, STREAM_COUNT };

typedef struct {
    pid_t process;
    int pipes[STREAM_COUNT]; // our ends; -1 once closed
    size_t fed;              // bytes of `input` written to it
    GString *output, *errors;
    GChecksum *digest;
    bool late; // its time ran out
    int status;
    struct rusage usage;
} Child;

// Standard input, read only as far as some trial has wanted it: it may never end.
static struct {
    GByteArray *bytes;
    bool ended;
} input;

static size_t kept_output = KEPT_BYTES;

const char *outcome_name(TrialOutcome outcome)
{
#define X(name, text) text,
    static const char *const names[] = {OUTCOMES(X)};
#undef X
    return names[outcome];
}

static bool fail(const char *action, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot %s: %s", action, g_strerror(errno));
    return false;
}

static bool reads_program_from_input(const Options *options)
{
    return g_strcmp0(options->operands[0], "-") == 0;
}

// Runs the trial in the child process. The child leads a process group, so that whatever it starts can be stopped with
// it.
G_NORETURN static void become_child(Options options, int pipes[STREAM_COUNT][2], const char *stats)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    if (reads_program_from_input(&options))
        lseek(STDIN_FILENO, 0, SEEK_SET);
    else
        dup2(pipes[INPUT][0], STDIN_FILENO);
    dup2(pipes[OUTPUT][1], STDOUT_FILENO);
    dup2(pipes[ERRORS][1], STDERR_FILENO);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        close(pipes[stream][0]);
        close(pipes[stream][1]);
    }
    GError *error = NULL;
    options.is_trial = true;
    bool done = options_set(&options, "stats", stats, &error) && run_command.run(&options, &error);
    // The program's own exit status must not be mistaken for one of the command's.
    if (error && error->domain == EXIT_ERROR)
        *error = (GError){ATONCE_ERROR, ERROR_PROGRAM, error->message};
    terminal_exit(done, error);
}

static bool start(Child *child, const Options *options, const char *stats, GError **error)
{
    int pipes[STREAM_COUNT][2];
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (pipe(pipes[stream]) != 0)
            return fail("make a pipe", error);
    }
    fflush(NULL);
    child->process = fork();
    if (child->process < 0)
        return fail("start a process", error);
    if (child->process == 0)
        become_child(*options, pipes, stats);

    setpgid(child->process, 0);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        int ours = stream == INPUT ? 1 : 0;
        child->pipes[stream] = pipes[stream][ours];
        fcntl(child->pipes[stream], F_SETFL, O_NONBLOCK);
        close(pipes[stream][1 - ours]);
    }
    return true;
}

static void close_pipe(Child *child, int stream)
{
    if (child->pipes[stream] >= 0)
        close(child->pipes[stream]);
    child->pipes[stream] = -1;
}

static void read_input(void)
{
    guint8 block[BLOCK_BYTES];
    ssize_t count = read(STDIN_FILENO, block, sizeof block);
    if (count > 0)
        g_byte_array_append(input.bytes, block, count);
    else
        input.ended = count == 0 || errno != EINTR;
}

static void feed(Child *child)
{
    ssize_t count = write(child->pipes[INPUT], input.bytes->data + child->fed, input.bytes->len - child->fed);
    if (count >= 0)
        child->fed += count;
    else if (errno == EPIPE)
        close_pipe(child, INPUT);
}

// Returns whether there was anything to read.
static bool collect(Child *child, int stream)
{
    char block[BLOCK_BYTES];
    ssize_t count = child->pipes[stream] < 0 ? 0 : read(child->pipes[stream], block, sizeof block);
    if (count == 0)
        close_pipe(child, stream);
    if (count <= 0)
        return false;
    if (stream == OUTPUT) {
        g_checksum_update(child->digest, (const guchar *)block, count);
        g_string_append_len(child->output, block, (gssize)MIN((size_t)count, kept_output - child->output->len));
    } else {
        g_string_append_len(child->errors, block, count);
        g_string_erase(child->errors, 0, MAX((gssize)child->errors->len - KEPT_BYTES, 0));
    }
    return true;
}

static void exchange(Child *child)
{
    bool hungry = child->fed == input.bytes->len;
    if (hungry && input.ended)
        close_pipe(child, INPUT);
    struct pollfd waits[STREAM_COUNT] = {
        [INPUT] = {child->pipes[INPUT], POLLOUT, 0},
        [OUTPUT] = {child->pipes[OUTPUT], POLLIN, 0},
        [ERRORS] = {child->pipes[ERRORS], POLLIN, 0},
    };
    if (hungry && child->pipes[INPUT] >= 0)
        waits[INPUT] = (struct pollfd){STDIN_FILENO, POLLIN, 0};
    bool leaving = child->pipes[OUTPUT] < 0 && child->pipes[ERRORS] < 0;
    poll(waits, STREAM_COUNT, leaving ? 1 : POLL_MILLISECONDS);

    if (waits[INPUT].revents && hungry)
        read_input();
    else if (waits[INPUT].revents)
        feed(child);
    collect(child, OUTPUT);
    collect(child, ERRORS);
}

static double seconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

// Returns when the child is gone.
static void supervise(Child *child, double seconds)
{
    gint64 started = g_get_monotonic_time();
    gint64 asked_to_stop = 0;
    while (wait4(child->process, &child->status, WNOHANG, &child->usage) == 0) {
        if (!asked_to_stop && (seconds_since(started) > seconds || !interrupt_check(NULL))) {
            child->late = true;
            asked_to_stop = g_get_monotonic_time();
            kill(-child->process, SIGINT);
        } else if (asked_to_stop && seconds_since(asked_to_stop) > GRACE_SECONDS) {
            kill(-child->process, SIGKILL);
        }
        exchange(child);
    }
    for (int stream = OUTPUT; stream < STREAM_COUNT; stream++) {
        collect(child, stream); // one read takes as much as a pipe holds
        close_pipe(child, stream);
    }
    close_pipe(child, INPUT);
}

static bool read_counters(const char *path, Counters *counters)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    JsonNode *root = json_parser_load_from_file(parser, path, NULL) ? json_parser_get_root(parser) : NULL;
    if (!root || !JSON_NODE_HOLDS_OBJECT(root))
        return false;
    JsonObject *object = json_node_get_object(root);
#define X(name) counters->name = json_object_get_int_member_with_default(object, #name, 0);
    COUNTERS(X)
#undef X
    counters->saved = json_object_get_double_member_with_default(object, "saved", 0);
    counters->seconds = json_object_get_double_member_with_default(object, "seconds", 0);
    return true;
}

static int exit_status(const Child *child)
{
    return WIFEXITED(child->status) ? WEXITSTATUS(child->status) : STATUS_FAILED;
}

static TrialOutcome outcome_of(const Child *child)
{
    int status = exit_status(child);
    if (status == STATUS_DONE)
        return TRIAL_DONE;
    return child->late ? TRIAL_TIMEOUT : status == STATUS_LIMIT ? TRIAL_LIMIT : TRIAL_FAILED;
}

static char *message_of(const Child *child)
{
    if (WIFSIGNALED(child->status) && !child->late)
        return g_strdup(g_strsignal(WTERMSIG(child->status)));
    g_autofree char *text = g_strstrip(g_utf8_make_valid(child->errors->str, (gssize)child->errors->len));
    return g_strdup(g_str_has_prefix(text, MESSAGE_PREFIX " ") ? text + sizeof MESSAGE_PREFIX : text);
}

static bool measure(const Options *options, double seconds, const char *stats, Trial *trial, GError **error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GString) errors = g_string_new(NULL);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    Child child = {.output = output, .errors = errors, .digest = digest};
    gint64 started = g_get_monotonic_time();
    if (!start(&child, options, stats, error))
        return false;
    supervise(&child, seconds);
    if (!interrupt_check(error))
        return false;

    g_autofree char *message = message_of(&child);
    if (exit_status(&child) == STATUS_USAGE) {
        g_set_error_literal(error, ATONCE_ERROR, ERROR_USAGE, *message ? message : "the program exited with status 2");
        return false;
    }
    *trial = (Trial){
        .outcome = outcome_of(&child),
        .status = exit_status(&child),
        .memory = (uint64_t)child.usage.ru_maxrss << 10,
        .output = g_utf8_make_valid(output->str, (gssize)output->len),
        .digest = g_strdup(g_checksum_get_string(digest)),
        .message = g_steal_pointer(&message),
    };
    if (!read_counters(stats, &trial->counters))
        trial->counters.seconds = seconds_since(started);
    return true;
}

bool trial_run(const Options *options, double seconds, Trial *trial, GError **error)
{
    *trial = (Trial){.outcome = TRIAL_SKIPPED};
    if (!input.bytes)
        input.bytes = g_byte_array_new();
    input.ended |= isatty(STDIN_FILENO) || reads_program_from_input(options);
    if (!interrupt_check(error))
        return false;
    interrupt_catch();
    g_autofree char *stats = NULL;
    int descriptor = g_file_open_tmp("atonce-XXXXXX.json", &stats, error);
    if (descriptor < 0)
        return false;
    close(descriptor);
    bool measured = measure(options, seconds, stats, trial, error);
    unlink(stats);
    return measured;
}

double trial_gain(const Trial *trial)
{
    return 1 + trial->counters.saved / (double)MAX(trial->counters.steps, 1);
}

void trial_keep_output(size_t bytes)
{
    kept_output = bytes;
}

void trial_withhold_input(void)
{
    input.ended = true;
}

void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->output, g_free);
    g_clear_pointer(&trial->digest, g_free);
    g_clear_pointer(&trial->message, g_free);
}
