#include "frontends/python/sharing/session.h"

#include "frontends/python/objects/reads/watch.h"
#include "frontends/python/sharing/calm.h"
#include "frontends/python/sharing/writes.h"

_Thread_local Thread this_thread;

void close_session(Thread *thread)
{
    World *world = g_steal_pointer(&thread->world);
    thread->session++;
    thread->is_in_library = false;
    world->is_in_use = false;
    if (world->is_condemned || world->is_perishable)
        world_empty(world);
}

void end_session(Thread *thread)
{
    close_session(thread);
    calm_end();
}

void fail_session(Thread *thread, PyObject *cause, double cost)
{
    CodeAccount *owner = thread->world->owner, *inner = thread->deriving ? thread->deriving : owner;
    end_session(thread);
    account_blame(owner, cause);
    account_blame(inner, cause);
    account_charge(owner, cost);
}

bool check_world(Thread *thread)
{
    World *world = thread->world;
    world->owner->balance -= COST_OF_CHECK + (double)world->places / 4;
    if (world_is_current(world))
        return true;
    PyObject *cause = ask("cause_of_change", "(OO)", world->owner->code, world->doubt ? world->doubt : Py_None);
    world->is_condemned = true;
    fail_session(thread, cause, COST_OF_CHANGE);
    Py_XDECREF(cause);
    return false;
}

static void see_write(PyObject *container)
{
    Thread *thread = &this_thread;
    World *world = thread->world;
    if (calm.number && container)
        calm_see_write(container);
    if (!world || PyThreadState_Get()->tracing)
        return;
    if (!container || world_knows(world, container)) {
        PyObject *cause = ask("cause_of_write", "(OO)", container ? container : Py_None, PyEval_GetFrame());
        world->is_condemned |= container != NULL;
        fail_session(thread, cause, container ? 0 : COST_OF_REVIEW);
        Py_XDECREF(cause);
    } else if (pieces_have(&thread->pieces, 0, container)) {
        world->is_careful = true;
    }
}

// Whether the world's rules hold for this outer call. They must have been derived under the same watch
// (objects/reads/watch.h): an annotated call's result is stored with the code that it was seen to run, and a rule from
// elsewhere would hide some of that.
static bool world_suits(World *world, PyFunctionObject *function, PyObject *watch)
{
    if (world->function != function || world->watch != watch)
        return false;
    if (calm_covers(world))
        return world_guards_hold(world);
    double cost = COST_OF_CHECK + (double)world->places / 4;
    world->owner->balance -= cost;
    world->checking += cost;
    // The arguments of earlier calls may be of no use any more, and have cost more to check than all rules would.
    if (world->adoptions > (unsigned)world->owner->width && world->checking > world->saving + 10 * COST_OF_REVIEW)
        return false;
    if (!world_is_current(world))
        return false;
    calm_seek(world, cost);
    return true;
}

Member *begin_session(Thread *thread, CodeAccount *account, PyFunctionObject *function)
{
    World *world = world_for(account, function);
    PyObject *watch = watches_running() ? watch_current() : NULL;
    world->is_in_use = true;
    bool suits = world_suits(world, function, watch);
    if (!suits && world->held->len > 0) {
        world->is_in_use = false;
        world_empty(world);
        return begin_session(thread, account, function); // finalizers have run, and may have used it
    }
    thread->world = world;
    thread->epoch = sharing.epoch;
    thread->session++;
    PyObject *cause = NULL;
    if (!suits) {
        writes_begin(see_write);
        PyObject *minds = ask("minds_identity", "(O)", function);
        Py_XDECREF(minds);
        world->minds_identity = minds != Py_False;
        Py_XSETREF(world->watch, Py_XNewRef(watch));
        cause = world_adopt(world, (PyObject *)function, account->code, -1);
        world->function = cause ? NULL : function;
    }
    bool is_known = account->serial == world->serial && account->member->function == function;
    Member *member = cause ? NULL : is_known ? account->member : world_admit(world, account, function);
    if (member && !member->cause)
        return member;
    cause = cause ? cause : Py_NewRef(member->cause);
    world->is_condemned = true;
    CodeAccount *deriving = g_steal_pointer(&thread->deriving);
    fail_session(thread, cause, INFINITY);
    thread->deriving = deriving;
    Py_DECREF(cause);
    return NULL;
}
