#include "frontends/cli/session.h"

#include <errno.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "frontends/cli/figures.h"
#include "frontends/cli/interrupt.h"
#include "frontends/cli/progress.h"
#include "frontends/cli/terminal.h"
#include "strategies/sharing/saved.h"
#include "strategies/sharing/selection.h"
#include "strategies/sharing/sharing.h"

enum { TICK_MICROSECONDS = 100000, QUIET_MICROSECONDS = 1000000 };

static double seconds_running(const Session *session)
{
    return (double)(g_get_monotonic_time() - session->started) / G_USEC_PER_SEC;
}

Counters session_cost(const Session *session)
{
    return counters_since(*machine_counters(session->machine), &session->before);
}

static void show_progress(const Session *session, const Counters *counters)
{
    Counters so_far = counters_since(*counters, &session->before);
    so_far.seconds = seconds_running(session);
    g_autofree char *figures = figure_counters(&so_far);
    g_autofree char *memory = figure_bytes(heap_size());
    g_autofree char *line = g_strdup_printf("%s, %s; Ctrl-C stops", figures, memory);
    progress_show(line);
}

// Also flushes the output, so that a reader sees a slow program's lines as they come.
static bool tick(void *data, const Counters *counters, GError **error)
{
    Session *session = data;
    gint64 now = g_get_monotonic_time();
    if (now >= session->next_tick) {
        session->next_tick = now + TICK_MICROSECONDS;
        fflush(stdout);
        bool would_overwrite = session->mid_line && isatty(STDOUT_FILENO);
        if (now - session->started > QUIET_MICROSECONDS && !would_overwrite)
            show_progress(session, counters);
        session->cut_short = session->most_seconds > 0 && (double)clock() / CLOCKS_PER_SEC > session->most_seconds;
    }
    if (session->cut_short) {
        g_set_error(error, ATONCE_ERROR, ERROR_LIMIT, "stopped after %g seconds", session->most_seconds);
        return false;
    }
    return interrupt_check(error) && terminal_check_output(error);
}

static bool write_output(void *data, const char *bytes, size_t length, GError **error)
{
    Session *session = data;
    if (length == 0)
        return true;
    progress_clear();
    fwrite(bytes, 1, length, stdout);
    session->mid_line = bytes[length - 1] != '\n';
    return interrupt_check(error) && terminal_check_output(error);
}

static bool flush_output(void *data G_GNUC_UNUSED, GError **error)
{
    fflush(stdout);
    return terminal_check_output(error);
}

static void write_aside(void *data G_GNUC_UNUSED, const char *bytes, size_t length)
{
    progress_clear();
    fflush(stdout);
    fwrite(bytes, 1, length, stderr);
}

static bool read_input(void *data, char *bytes, size_t capacity, size_t *length, GError **error)
{
    const Session *session = data;
    progress_clear();
    fflush(stdout);
    while (interrupt_wait_for_input(error)) {
        ssize_t count = read(STDIN_FILENO, bytes, capacity);
        *length = MAX(count, 0);
        if (session->overhear)
            session->overhear(bytes, *length);
        if (count >= 0)
            return true;
        if (errno != EINTR) {
            g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot read the input: %s", g_strerror(errno));
            break;
        }
    }
    return false;
}

static bool has_input(void *data G_GNUC_UNUSED)
{
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

static void warn(void *data G_GNUC_UNUSED, const char *message)
{
    progress_clear();
    fflush(stdout);
    fprintf(stderr, MESSAGE_PREFIX " %s\n", message);
}

// Starts the broker of external calls. Only a real run does so, since a picture of the steps would repeat the calls.
static bool start_broker(Session *session, GError **error)
{
    const Options *options = session->options;
    BrokerOptions settings = {
        .program_name = options->operands[0] ? options->operands[0] : "-",
        .store = options->store,
        .trace = options->trace,
        .resume = options->resume,
        .pure = (const char *const *)options->pure,
        .ticker = tick,
        .warn = warn,
        .data = session,
    };
    session->has_run = broker_start(session->module->broker, session->machine, &settings, error);
    return session->has_run;
}

// Loads or saves the stored rules. A failure does not end the run, since it costs steps and never changes the result.
static void move_rules(Session *session, bool (*move)(Machine *, Store *, GError **))
{
    g_autoptr(GError) error = NULL;
    if (!session->store)
        return;
    if (!move(session->machine, session->store, &error))
        warn(session, error->message);
    store_wait(session->store, STORE_EVERYTHING);
    g_autofree char *notice = store_take_notice(session->store);
    if (notice)
        warn(session, notice);
}

// Shows and frees a message, which may be NULL. With `--stats -` a script reads standard error as JSON, so nothing is
// added there.
static void remark(Session *session, char *message)
{
    if (message && g_strcmp0(session->options->stats, "-") != 0)
        warn(session, message);
    g_free(message);
}

Session *session_open(const Options *options, GError **error)
{
    heap_enter();
    g_autoptr(Session) session = g_new0(Session, 1);
    session->options = options;
    session->module = input_load(options, error);
    if (!session->module)
        return NULL;
    remark(session, g_steal_pointer(&session->module->note));

    session->machine = strategy_machine(&options->strategy, session->module->program, &options->limits, error);
    if (!session->machine || (options->store && !(session->store = store_open(options->store, STORE_CREATE, error))))
        return NULL;
    move_rules(session, sharing_load);
    machine_set_ticker(session->machine, tick, session);
    return g_steal_pointer(&session);
}

void session_free(Session *session)
{
    if (session->module)
        broker_stop(session->module->broker, false, NULL);
    store_close(session->store);
    g_clear_pointer(&session->machine, machine_free);
    g_clear_pointer(&session->module, module_free);
    g_free(session);
    heap_leave();
}

static void add_counters_to_message(GError *error, Counters counters)
{
    g_autofree char *figures = figure_counters(&counters);
    g_autofree char *message = error->message;
    error->message = g_strdup_printf("%s (%s)", message, figures);
}

void session_begin(Session *session)
{
    interrupt_catch();
    session->before = *machine_counters(session->machine);
    session->mid_line = false;
    session->started = g_get_monotonic_time();
    session->next_tick = session->started + TICK_MICROSECONDS;
}

void session_end(Session *session, GError **error)
{
    machine_counters(session->machine)->seconds += seconds_running(session);
    machine_counters(session->machine)->saved = sharing_saved(session->machine);
    progress_clear();
    if (*error && session->mid_line && isatty(STDOUT_FILENO))
        write_output(session, "\n", 1, NULL);
    if (g_error_matches(*error, ATONCE_ERROR, ERROR_INTERRUPTED))
        add_counters_to_message(*error, session_cost(session));
}

bool session_run(Session *session, const char *expression, GError **error)
{
    const Language *language = session->module->language;
    Function *entry = module_entry(session->module, expression, error);
    remark(session, g_steal_pointer(&session->module->note));
    if (!entry || (!session->has_run && !start_broker(session, error)))
        return false;
    if (session->optimizes)
        strategy_optimize(&session->options->strategy, session->module->program);

    const Console console = {
        .write = write_output,
        .read = read_input,
        .data = session,
        .has_input = has_input,
        .flush = flush_output,
        .write_aside = write_aside,
        .files = session->spares_files || session->options->is_trial ? FILES_SPARED : FILES_REAL,
        .name = session->options->operands[0],
        .arguments = (const char *const *)session->options->arguments,
    };
    session_begin(session);
    bool done = language->run(session->module, session->machine, entry, &console, error);
    session_end(session, error);
    move_rules(session, sharing_save);
    return done;
}

void session_print_rules(const Session *session, const ReportOptions *options)
{
    g_autoptr(RulePrinter) printer = rule_printer_new(session->module->program, PRINT_AS_LISTING);
    g_autofree char *text = sharing_report(session->machine, printer, options);
    fputs(text, stdout);
}

static bool write_stats(const Session *session, GError **error)
{
    if (!session->options->stats)
        return true;
    g_autofree char *json = counters_to_json(machine_counters(session->machine));
    g_autofree char *line = g_strconcat(json, "\n", NULL);
    return terminal_write_file(session->options->stats, stderr, line, error);
}

bool session_run_program(Session *session, GError **error)
{
    const Strategy *strategy = &session->options->strategy;
    Program *program = session->module->program;
    for (size_t i = 0; strategy->share && strategy->share[i]; i++)
        remark(session, selection_objection(program, strategy, strategy->share[i]));
    bool done = session_run(session, session->options->expression, error);
    for (size_t i = 0; done && strategy->share && strategy->share[i]; i++)
        remark(session, sharing_idle_share(session->machine, strategy, strategy->share[i]));
    bool patient = !g_error_matches(*error, ATONCE_ERROR, ERROR_INTERRUPTED);
    done = broker_stop(session->module->broker, patient, done ? error : NULL) && done;
    progress_clear();
    return write_stats(session, done ? error : NULL) && done;
}

bool session_run_aside(Session *session, GError **error)
{
    fflush(stdout);
    int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool done = session_run_program(session, error);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    return done;
}
