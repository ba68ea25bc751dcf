#include "frontends/python/sharing/accounts.h"

#include "frontends/python/exceptions.h"
#include "frontends/python/sharing/frames.h"
#include "frontends/python/sharing/world.h"

#if PY_VERSION_HEX < 0x030C0000
#define PyUnstable_Eval_RequestCodeExtraIndex _PyEval_RequestCodeExtraIndex
#define PyUnstable_Code_GetExtra _PyCode_GetExtra
#define PyUnstable_Code_SetExtra _PyCode_SetExtra
#endif

// Each suspension doubles the evidence that is needed, and the credit that is given.
#define FIRST_EVIDENCE 1e5
#define FIRST_CREDIT 3e7

enum {
    CHEAPEST_LEAF = 1000, // a quicker call that makes no other is no evidence: looking it up would take about as long
    QUICKEST_STEP = 100,
    FIRST_SUSPENSION = 256, // in calls
    MOST_DOUBLINGS = 20,
};

Sharing sharing;

static Py_ssize_t extra_index = -1;
static PyObject *files; // from the name of a source file to whether it is the user's

static void account_free(void *data)
{
    CodeAccount *account = data;
    if (!account)
        return;
    g_queue_unlink(&sharing.accounts, &account->link);
    worlds_free(account->worlds);
    Py_XDECREF(account->cause);
    g_free(account);
}

bool accounts_init(void)
{
    if (!files && (files = PyDict_New()))
        extra_index = PyUnstable_Eval_RequestCodeExtraIndex(account_free);
    return extra_index >= 0;
}

static bool is_in_users_file(const PyCodeObject *code)
{
    PyObject *pending = exception_take();
    PyObject *answer = Py_XNewRef(PyDict_GetItem(files, code->co_filename));
    if (!answer && (answer = ask("is_users_file", "(O)", code->co_filename)) &&
        PyDict_SetItem(files, code->co_filename, answer) < 0)
        exception_discard();
    exception_restore(pending);
    Py_XDECREF(answer);
    return answer == Py_True;
}

// The compiler gives a comprehension its iterator as an argument with this name.
static bool is_comprehension(const PyCodeObject *code)
{
    return code->co_argcount == 1 &&
           PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(code->co_localsplusnames, 0), ".0") == 0;
}

static AccountStage first_stage(const CodeAccount *account)
{
    if (!account->is_users || !account->is_plain || account->width > MOST_MASKED)
        return STAGE_PASSED;
    return sharing.shares_all ? STAGE_DUE : STAGE_PROBED;
}

G_GNUC_NO_INLINE static CodeAccount *open_account(PyCodeObject *code)
{
    bool is_users = is_in_users_file(code);
    void *opened = NULL; // by another thread, while this one asked
    if (PyUnstable_Code_GetExtra((PyObject *)code, extra_index, &opened) == 0 && opened)
        return opened;
    CodeAccount *account = g_new0(CodeAccount, 1);
    int flags = code->co_flags;
    account->code = code;
    account->width = code->co_argcount + code->co_kwonlyargcount + !!(flags & CO_VARARGS) + !!(flags & CO_VARKEYWORDS);
    account->is_users = is_users;
    account->is_named = !is_comprehension(code);
    account->is_plain = (flags & (CO_OPTIMIZED | CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR)) == CO_OPTIMIZED &&
                        account->is_named;
    account->stage = first_stage(account);
    account->step_time = QUICKEST_STEP;
    account->link.data = account;
    if (PyUnstable_Code_SetExtra((PyObject *)code, extra_index, account) < 0) {
        g_free(account);
        return NULL;
    }
    g_queue_push_tail_link(&sharing.accounts, &account->link);
    return account;
}

CodeAccount *account_of(PyCodeObject *code)
{
    void *account = NULL;
    PyUnstable_Code_GetExtra((PyObject *)code, extra_index, &account);
    return G_LIKELY(account) ? account : open_account(code);
}

void accounts_restart(bool keeps_stages)
{
    for (GList *link = sharing.accounts.head; link; link = link->next) {
        CodeAccount *account = link->data;
        if (!keeps_stages) {
            account->stage = first_stage(account);
            account->is_unchosen = account->is_due = false;
            account->suspensions = 0;
            account->evidence = 0;
            Py_CLEAR(account->cause);
        }
        account->resumes_at -= MIN(account->resumes_at, account->calls);
        account->calls = account->repeats = account->hits = account->rules = 0;
        account->saved = account->seconds = 0;
    }
}

static double doubled(const CodeAccount *account, double amount)
{
    return amount * (double)(1U << MIN(account->suspensions, MOST_DOUBLINGS));
}

void account_note_repeat(CodeAccount *account, double time, double steps)
{
    account->repeats++;
    if (account->stage != STAGE_PROBED || (steps < 2 && time < CHEAPEST_LEAF))
        return;
    // One slow call may have been held up by something else, so a step's time follows the quicker ones.
    double step_time = MAX(time / steps, QUICKEST_STEP);
    account->step_time = account->evidence > 0 ? MIN(step_time, 1.5 * account->step_time) : step_time;
    account->evidence += steps * account->step_time;
    if (account->evidence > doubled(account, FIRST_EVIDENCE))
        account->stage = STAGE_DUE;
}

void account_advance(CodeAccount *account, PyFunctionObject *function)
{
    if (account->stage == STAGE_SUSPENDED)
        account->stage = first_stage(account);
    if (account->stage != STAGE_DUE)
        return;
    PyObject *is_chosen = ask("is_chosen", "(OO)", function, sharing.names);
    Py_XDECREF(is_chosen);
    account->is_unchosen = is_chosen != Py_True;
    account->is_due = true;
    account->stage = account->is_unchosen ? STAGE_PASSED : STAGE_SHARED;
    account->balance = doubled(account, FIRST_CREDIT);
    account->evidence = 0;
    if (!account->is_unchosen)
        sharing.worth = MAX(sharing.worth, 0) + FIRST_CREDIT / 16;
}

void account_suspend(CodeAccount *account)
{
    account->stage = STAGE_SUSPENDED;
    account->suspensions++;
    account->resumes_at = account->calls + (uint64_t)doubled(account, doubled(account, FIRST_SUSPENSION));
    for (World *world = account->worlds; world; world = world->next)
        world_condemn(world);
}

void account_blame(CodeAccount *account, PyObject *cause)
{
    bool is_news = cause && !account->cause;
    if (cause)
        Py_XSETREF(account->cause, Py_NewRef(cause));
    if (is_news && sharing.names && PyTuple_GET_SIZE(sharing.names) > 0)
        Py_XDECREF(ask("tell_refusal", "(O)", account->code));
}
