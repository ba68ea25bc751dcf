// `atonce explain` says where a program's steps go, and why its external calls waited.
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "frontends/cli/command.h"
#include "frontends/cli/explain/calls.h"
#include "frontends/cli/explain/steps.h"
#include "frontends/cli/input.h"
#include "frontends/cli/interrupt.h"
#include "frontends/cli/python.h"
#include "frontends/cli/terminal.h"
#include "frontends/cli/traces/scratch.h"
#include "frontends/cli/traces/wording.h"

static bool asks_for_sharing(const Options *options)
{
    return options_given(options, "strategy") || options_given(options, "share");
}

// Runs the program on the terminal, with its output on standard error. Ctrl-C ends the program, and its trace is still
// explained.
static bool run_program(Options *options, int *status, GError **error)
{
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) {
        g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot start a process: %s", g_strerror(errno));
        return false;
    }
    if (child == 0) {
        g_autofree char *report = asks_for_sharing(options) ? g_strdup_printf("%d", dup(STDOUT_FILENO)) : NULL;
        dup2(STDERR_FILENO, STDOUT_FILENO);
        GError *failure = NULL;
        bool done =
            python_exec(report ? "explain" : "run", options,
                        (const char *[]){"watch-waits", "1", report ? "report-to" : NULL, report, NULL}, &failure);
        terminal_exit(done, failure);
    }
    interrupt_catch();
    while (waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return true;
}

// Explains what the program's external calls waited for. After a report on sharing, it says nothing if there were no
// calls.
static bool explain_python_calls(const Options *options, GError **error)
{
    if (asks_for_sharing(options)) {
        g_autoptr(Trace) trace = trace_load(options->trace, NULL);
        if (!trace || trace->count == 0)
            return true;
        putchar('\n');
    }
    return explain_calls(options->trace, error);
}

static bool fail_like(int status, GError **error)
{
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_FAILED;
    g_set_error_literal(error, ATONCE_ERROR,
                        code == STATUS_USAGE   ? ERROR_USAGE
                        : code == STATUS_LIMIT ? ERROR_LIMIT
                                               : ERROR_PROGRAM,
                        "the program did not run to its end");
    return false;
}

static bool run(Options *options, GError **error)
{
    if (!options->language && !options->is_module && options->operands[0] && input_names_trace(options->operands[0])) {
        if (options->given != 0 || options->arguments[0])
            return command_refuse("explain takes no option with a trace: nothing is run", error);
        return explain_calls(options->operands[0], error);
    }
    if (!input_identify(options, error))
        return false;
    g_auto(Scratch) scratch = {0};
    if (!options->trace && !(scratch_open(&scratch, error) && scratch_use_for(&scratch, options, "trace", error)))
        return false;
    if (!input_is_python(options))
        return explain_steps(options, error);
    int status = 0;
    if (!run_program(options, &status, error))
        return false;
    if (status == 0)
        return explain_python_calls(options, error);
    // After a usage error the program never began, and the trace may be an old one.
    if (!WIFEXITED(status) || WEXITSTATUS(status) != STATUS_USAGE)
        explain_python_calls(options, NULL);
    return interrupt_check(error) && fail_like(status, error);
}

const Command explain_command = {
    .name = "explain",
    .operands = "FILE [-- ARGS]",
    .summary = "Say what is not shared or which calls waited, why, and what to do",
    .details = "Runs a program once, with its calls and effects; its output goes to standard\n"
               "error. For .hs, .rec, .pl, and .py with -s, it says which functions take the\n"
               "time and whether they are shared, and stops a long run after a few seconds. For\n"
               "external calls it says what they waited for. FILE may be a trace, named .jsonl;\n"
               "then nothing is run.",
    .examples = "atonce explain knapsack.hs\n"
                "atonce explain puzzle.py -s auto\n"
                "atonce explain summarize.py -- report.txt\n"
                "atonce explain run.jsonl",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_ALL,
    .run = run,
};
