// `atonce run` runs a program, or evaluates an expression in it.
#include "frontends/cli/command.h"
#include "frontends/cli/python.h"
#include "frontends/cli/session.h"

static bool run(Options *options, GError **error)
{
    if (!input_identify(options, error))
        return false;
    if (input_is_python(options))
        return python_exec("run", options, NULL, error);
    g_autoptr(Session) session = session_open(options, error);
    if (session)
        session->optimizes = !options->no_optimize && !session->store;
    return session && session_run_program(session, error);
}

const Command run_command = {
    .name = "run",
    .operands = "FILE [-- ARGS]",
    .summary = "Run a .hs, .rec, .pl or .py program",
    .details = "Standard output is the program's own and nothing else. FILE may be - for standard\n"
               "input, and may be left out with -e. With -m it is the name of a Python module.\n"
               "ARGS go to a Haskell or Python program.",
    .examples = "atonce run fib.hs -s memo -e 'fib 200' --stats -\n"
                "atonce run summarize.py --unordered __main__.llm -- report.txt",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_ALL,
    .run = run,
};
