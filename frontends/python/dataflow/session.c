#include "frontends/python/dataflow/session.h"

#include "frontends/python/dataflow/gate.h"
#include "frontends/python/dataflow/obstacles.h"
#include "frontends/python/module.h"
#include "strategies/sharing/sharing.h"

enum { TICKS_IN_A_BREATH = 4 };

static bool fall_back(DataflowSession *session, PyObject *code, int line, PyObject *name, const char *reason)
{
    ledger_add_counters(session->scope->run->ledger, &(Counters){.fallbacks = 1});
    PyObject *none = package_call("atonce._dataflow", "warn", "(OiOs)", code, line, name, reason);
    Py_XDECREF(none);
    return none;
}

bool session_fall_back_on(DataflowSession *session, const Callee *callee)
{
    obstacle_meet(session, callee->function, (Obstacle){.text = callee->refusal, .line = callee->line});
    if (PyErr_Occurred())
        return false;
    return !g_hash_table_add(session->fallbacks, (void *)callee->refusal) ||
           fall_back(session, callee->function->func_code, callee->line, callee->function->func_qualname,
                     callee->refusal);
}

bool session_fall_back_at(DataflowSession *session, PyObject *code, const Operation *statement)
{
    if (!statement->construct || !g_hash_table_add(session->fallbacks, (void *)statement))
        return true;
    g_autofree char *reason = g_strconcat("it uses ", statement->construct, NULL);
    return fall_back(session, code, statement->instruction->statement->line, Py_None, reason);
}

void session_limit(const DataflowSession *session, Machine *machine)
{
    const Run *run = session->scope->run;
    Limits *limits = machine_limits(machine);
    *limits = run->limits;
    if (limits->steps != UNLIMITED)
        limits_allow_steps(limits, machine_counters(machine)->steps,
                           limits->steps - MIN(limits->steps, ledger_counters(run->ledger).steps));
}

void session_count(const DataflowSession *session, Machine *machine, const Counters *before)
{
    machine_counters(machine)->saved = sharing_saved(machine);
    Counters done = counters_since(*machine_counters(machine), before);
    ledger_add_counters(session->scope->run->ledger, &done);
}

bool session_tick(DataflowSession *session, GError **error)
{
    if (++session->ticks % TICKS_IN_A_BREATH != 0 || gate_breathe())
        return true;
    g_set_error_literal(error, ATONCE_ERROR, ERROR_INTERRUPTED, "interrupted");
    return false;
}

void session_raise(const DataflowSession *session, GError *error)
{
    const Run *run = session->scope->run;
    // The machine's own message would give what was left of the limit.
    if (!PyErr_Occurred() && error->code == ERROR_LIMIT && ledger_counters(run->ledger).steps >= run->limits.steps)
        PyErr_Format(run->limit_error, "stopped at the limit of %llu steps; --max-steps sets it",
                     (unsigned long long)run->limits.steps);
    if (PyErr_Occurred())
        g_error_free(error);
    else
        raise_error(error);
}
