#include "frontends/python/sharing/sharing.h"

#include "frontends/python/module.h"
#include "frontends/python/sharing/calls.h"
#include "frontends/python/sharing/calm.h"
#include "frontends/python/sharing/rest.h"
#include "frontends/python/sharing/results.h"
#include "frontends/python/sharing/session.h"
#include "frontends/python/sharing/turns.h"
#include "strategies/sharing/report.h"

static uint64_t steps_taken; // the steps that `sharing_take_counters` has reported already
static PyObject *listed;     // the list that gets the rules which are left when a run ends, or NULL

static PyObject *tuple_of_names(const char *const *names)
{
    PyObject *tuple = PyTuple_New(names ? g_strv_length((char **)names) : 0);
    for (Py_ssize_t i = 0; tuple && i < PyTuple_GET_SIZE(tuple); i++) {
        PyTuple_SET_ITEM(tuple, i, PyUnicode_FromString(names[i]));
        if (!PyTuple_GET_ITEM(tuple, i))
            Py_CLEAR(tuple);
    }
    return tuple;
}

bool sharing_begin(const Strategy *strategy, const Limits *limits, PyObject *limit_error)
{
    PyObject *names = rest_mind_forks() ? tuple_of_names(strategy->share) : NULL;
    if (!names)
        return false;
    if (sharing.runs++ > 0) {
        Py_DECREF(names);
        return true;
    }
    bool shares_all = strategy->kind == STRATEGY_MEMO || PyTuple_GET_SIZE(names) > 0;
    bool keeps_stages = !shares_all && !sharing.shares_all;
    Py_XSETREF(sharing.names, names);
    Py_XSETREF(sharing.limit_error, Py_NewRef(limit_error));
    sharing.shares_all = shares_all;
    sharing.may_rest = !shares_all && !sharing.times_calls && limits->steps == UNLIMITED;
    sharing.max_rules = strategy->max_rules;
    sharing.max_level = strategy->max_level;
    sharing.max_bytes = limits->memory / 2;
    sharing.max_steps = limits->steps;
    sharing.steps = steps_taken = 0;
    sharing.counted = (Counters){0};
    accounts_restart(keeps_stages);
    if (accounts_init())
        calls_begin();
    if (limits->steps != UNLIMITED)
        turns_begin();
    return true;
}

static bool list_rule(const World *world, const Member *member, uint32_t number)
{
    const RuleTable *table = &member->table;
    const RuleRow *row = row_at(table, number);
    PyObject *arguments = PyList_New(0);
    for (uint32_t i = 0; arguments && i < table->width; i++) {
        PyObject *argument = keys_read(&world->words, row_key(table, row, i));
        if (!argument || PyList_Append(arguments, argument) < 0)
            Py_CLEAR(arguments);
        Py_XDECREF(argument);
    }
    unsigned long long uses = row_uses(table, number);
    PyObject *rule = arguments ? Py_BuildValue("(ONOIKd)", member->code, arguments, answer_object(row->body),
                                               row->level, uses, (double)uses * MAX(row->cost - 1, 0))
                               : NULL;
    bool is_listed = rule && PyList_Append(listed, rule) == 0;
    Py_XDECREF(rule);
    return is_listed;
}

static void list_rules(const World *world)
{
    GHashTableIter each;
    void *data;
    for (g_hash_table_iter_init(&each, world->members); listed && g_hash_table_iter_next(&each, NULL, &data);) {
        const Member *member = data;
        for (uint32_t number = 0; number < member->table.count; number++)
            if (row_at(&member->table, number)->state == ROW_READY && !list_rule(world, member, number))
                exception_report(listed);
    }
}

// Emptying one world may free a code object, and the worlds of that with it.
static void empty_worlds(void)
{
    g_autoptr(GPtrArray) codes = g_ptr_array_new_with_free_func((GDestroyNotify)Py_DecRef);
    for (GList *link = sharing.worlds.head; link; link = link->next)
        g_ptr_array_add(codes, Py_NewRef(((World *)link->data)->owner->code));
    for (GList *link = sharing.worlds.head; link && codes->len > 0; link = link->next) {
        list_rules(link->data);
        world_condemn(link->data);
    }
}

void sharing_end(void)
{
    if (--sharing.runs > 0)
        return;
    PyObject *pending = exception_take();
    turns_end();
    calls_end();
    empty_worlds();
    exception_restore(pending);
}

Counters sharing_take_counters(void)
{
    Counters counted = sharing.counted;
    counted.steps = sharing.steps - steps_taken;
    steps_taken = sharing.steps;
    sharing.counted = (Counters){0};
    return counted;
}

bool sharing_has_moved_stack(void)
{
    return this_thread.stack.is_segment;
}

static const char *verdict_on(const CodeAccount *account)
{
    if (account->is_unchosen)
        return "unselected";
    if (account->stage == STAGE_SHARED && (account->hits > 0 || !account->cause))
        return "shared";
    return account->cause ? "impure" : account->is_due ? "unprofitable" : "unrepeated";
}

static PyObject *list_accounts(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    int collects = PyGC_Disable(); // a collection may free a code object, and its account
    PyObject *list = PyList_New(0);
    for (GList *link = sharing.accounts.head; list && link; link = link->next) {
        const CodeAccount *account = link->data;
        if (!account->is_users || !account->is_plain || account->calls == 0)
            continue;
        PyObject *item =
            Py_BuildValue("(OKKKKddsO)", account->code, (unsigned long long)account->calls,
                          (unsigned long long)account->repeats + account->hits, (unsigned long long)account->hits,
                          (unsigned long long)account->rules, account->saved, account->seconds, verdict_on(account),
                          account->cause ? account->cause : Py_None);
        if (!item || PyList_Append(list, item) < 0)
            Py_CLEAR(list);
        Py_XDECREF(item);
    }
    if (collects)
        PyGC_Enable();
    return list;
}

static PyObject *time_calls(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    sharing.times_calls = true;
    Py_RETURN_NONE;
}

static PyObject *keep_rules(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    Py_XSETREF(listed, PyList_New(0));
    return Py_XNewRef(listed);
}

static PyObject *objection_to(G_GNUC_UNUSED PyObject *module, PyObject *function)
{
    if (!PyFunction_Check(function))
        return PyErr_Format(PyExc_TypeError, "objection takes a function, not %R", function);
    CodeAccount *account = accounts_init() ? account_of((PyCodeObject *)PyFunction_GET_CODE(function)) : NULL;
    if (!account)
        return PyErr_NoMemory();
    CodeAccount trial = *account;
    trial.worlds = NULL;
    World *world = world_for(&trial, NULL);
    world->is_in_use = true;
    PyObject *cause = world_adopt(world, function, trial.code, -1);
    cause = cause ? cause : Py_XNewRef(world_admit(world, &trial, (PyFunctionObject *)function)->cause);
    worlds_free(world);
    return cause ? cause : Py_NewRef(Py_False);
}

static PyObject *savings_text(G_GNUC_UNUSED PyObject *module, PyObject *steps)
{
    double number = PyFloat_AsDouble(steps);
    g_autofree char *text = PyErr_Occurred() ? NULL : sharing_savings_text(number);
    return text ? PyUnicode_FromString(text) : NULL;
}

static PyMethodDef functions[] = {
    {"sharing_accounts", list_accounts, METH_NOARGS, NULL},
    {"sharing_time_calls", time_calls, METH_NOARGS, NULL},
    {"sharing_keep_rules", keep_rules, METH_NOARGS, NULL},
    {"sharing_objection", objection_to, METH_O, NULL},
    {"sharing_peek", calm_peek, METH_VARARGS, NULL},
    {"savings_text", savings_text, METH_O, NULL},
    {0},
};

bool sharing_init(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0;
}
