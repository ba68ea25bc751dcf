#include "frontends/cli/show/recording.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "frontends/cli/interrupt.h"
#include "frontends/cli/show/evaluation.h"
#include "frontends/haskell/haskell.h"
#include "frontends/prolog/steps.h"
#include "strategies/steps/narrate.h"

// The most bytes of output. A cyclic text is written without any step, so the limit on steps would not stop it.
enum { MOST_OUTPUT = 1 << 16 };

typedef struct {
    StepLog *log;
    Narrator *narrator; // NULL for a logic program
    GString *input;
    size_t read, written;
} Recording;

static bool write_output(void *data, const char *bytes, size_t length, GError **error)
{
    Recording *recording = data;
    if (recording->narrator)
        narrator_conclude(recording->narrator);
    if (!recording->log->is_cut)
        step_log_output(recording->log, bytes, length);
    recording->written += step_log_is_open(recording->log) ? length : 1;
    if (recording->written > MOST_OUTPUT)
        recording->log->is_cut = recording->log->is_stalled = true;
    if (recording->log->is_cut)
        g_set_error_literal(error, ATONCE_ERROR, ERROR_LIMIT, "stopped after the steps that were to be shown");
    return !recording->log->is_cut;
}

static void write_aside(void *data, const char *bytes, size_t length)
{
    step_log_output(((Recording *)data)->log, bytes, length);
}

static bool read_input(void *data, char *bytes, size_t capacity, size_t *length, GError **error)
{
    Recording *recording = data;
    GString *input = recording->input;
    if (input && recording->read == input->len) {
        if (!interrupt_wait_for_input(error))
            return false;
        ssize_t count = read(STDIN_FILENO, bytes, capacity);
        if (count < 0) {
            g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot read the input: %s", g_strerror(errno));
            return false;
        }
        g_string_append_len(input, bytes, count);
    }
    *length = input ? MIN(capacity, input->len - recording->read) : 0;
    if (*length > 0)
        memcpy(bytes, input->str + recording->read, *length);
    recording->read += *length;
    return true;
}

// Whether what is to be shown is performed, as `main` is, rather than evaluated.
static bool is_action(const Session *session)
{
    const char *expression = session->options->expression;
    if (session->module->language != &haskell_language || !expression)
        return session->module->language != &rec_language;
    Source *source = haskell_is_typed(session->module) ? expression_source(expression, NULL) : NULL;
    g_autofree char *type = source ? haskell_type_of(session->module, source, NULL) : NULL;
    return type && g_str_has_prefix(type, "IO ") && !strstr(type, "->");
}

// `perform` and `evaluate` return false only if the evaluation cannot start. How it ends goes to the log.
static bool perform(Session *session, Recording *recording, GError **error)
{
    Function *entry = module_entry(session->module, session->options->expression, error);
    const Console console = {
        .write = write_output,
        .read = read_input,
        .data = recording,
        .write_aside = write_aside,
        .files = FILES_SPARED,
        .name = session->options->operands[0],
        .arguments = (const char *const *)session->options->arguments,
    };
    if (entry)
        session->module->language->run(session->module, session->machine, entry, &console, &recording->log->failure);
    return entry;
}

static bool evaluate(Session *session, Recording *recording, GError **error)
{
    g_auto(Evaluation) evaluation = {0};
    if (!evaluation_start(&evaluation, session, error))
        return false;
    narrator_set_root(recording->narrator, evaluation.root);
    evaluation_finish(&evaluation, &recording->log->failure);
    return true;
}

StepLog *steps_record(const Options *options, LogSettings settings, GString *input, GError **error)
{
    g_autoptr(Options) own = options_copy(options);
    own->limits.no_native = true;
    own->limits.steps = UNLIMITED;
    g_autoptr(Session) session = session_open(own, error);
    if (!session)
        return NULL;
    g_autoptr(StepLog) log = step_log_new(settings);
    bool is_logic = session->module->language == &prolog_language;
    g_autoptr(PlNarrator) logic_narrator = is_logic ? pl_narrator_new(prolog_compiler(session->module), log) : NULL;
    g_autoptr(Narrator) narrator = is_logic ? NULL : narrator_new(session->machine, log);
    Recording recording = {log, narrator, .input = input};

    session_begin(session);
    bool started = (is_action(session) ? perform : evaluate)(session, &recording, error);
    session_end(session, &log->failure);
    if (!started)
        return NULL;
    if (g_error_matches(log->failure, ATONCE_ERROR, ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&log->failure));
        return NULL;
    }
    if (log->is_cut)
        g_clear_error(&log->failure);
    else if (narrator && !log->failure)
        narrator_conclude(narrator);
    if (logic_narrator)
        pl_narrator_conclude(logic_narrator);
    return g_steal_pointer(&log);
}
