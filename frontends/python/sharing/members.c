// Admits functions to a world, according to their reviews by atonce/_sharing/review.py.
#include "frontends/python/exceptions.h"
#include "frontends/python/sharing/frames.h"
#include "frontends/python/sharing/results.h"
#include "frontends/python/sharing/world.h"

// The fields of `Review` in review.py.
enum {
    REVIEW_CAUSE,
    REVIEW_IS_LIBRARY,
    REVIEW_NAMES,
    REVIEW_VALUES,
    REVIEW_MENTIONED,
    REVIEW_DOUBT,
    REVIEW_OWN_CHANGE
};

void member_free(Member *member)
{
    RuleTable *table = &member->table;
    sharing.kept_rules -= table->settled;
    for (uint32_t number = 0; number < table->count; number++)
        if (row_at(table, number)->state == ROW_READY)
            Py_DECREF(answer_object(row_at(table, number)->body));
    rule_table_clear(table);
    Py_XDECREF(member->function);
    Py_DECREF(member->code);
    Py_DECREF(member->globals);
    Py_XDECREF(member->cause);
    g_free(member);
}

void member_thin(Member *member)
{
    RuleTable *table = &member->table;
    uint32_t count = table->count;
    g_autofree Value *bodies = g_new(Value, count);
    for (uint32_t number = 0; number < count; number++)
        bodies[number] = row_at(table, number)->state == ROW_READY ? row_at(table, number)->body : 0;
    sharing.kept_rules -= table->settled;
    rule_table_drop(table, false);
    sharing.kept_rules += table->settled;
    for (uint32_t number = 0; number < count; number++)
        if (bodies[number] && row_at(table, number)->state != ROW_READY)
            Py_DECREF(answer_object(bodies[number]));
}

// Steals `cause`. None stands for a cause that could not be worked out, since NULL would mean that there is none.
static PyObject *cause_or_none(PyObject *cause)
{
    return cause ? cause : Py_NewRef(Py_None);
}

// Says why something could not enter. `way` is the name through which the code reaches it, or None for a default value.
static PyObject *cause_of_objection(const WorldGrowth *growth, PyCodeObject *code, PyObject *way)
{
    return cause_or_none(
        ask("cause_of_objection", "(OOO)", code, way, growth->objection ? growth->objection : Py_None));
}

// Returns a cause if any code in the world names an attribute whose value could not enter, and otherwise NULL.
static PyObject *cause_of_mention(const World *world)
{
    if (!world->mentioned || !world->forbidden || PyDict_GET_SIZE(world->forbidden) == 0)
        return NULL;
    PyObject *cause = cause_or_none(ask("cause_of_mention", "(OO)", world->mentioned, world->forbidden));
    if (cause == Py_False)
        Py_CLEAR(cause);
    return cause;
}

static PyObject *add_reads(WorldGrowth *growth, PyCodeObject *code, PyObject *review)
{
    PyObject *names = PyTuple_GET_ITEM(review, REVIEW_NAMES), *values = PyTuple_GET_ITEM(review, REVIEW_VALUES);
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(names); i++) {
        PyObject *pair = PyList_GET_ITEM(names, i);
        growth_guard_name(growth, PyTuple_GET_ITEM(pair, 0), PyTuple_GET_ITEM(pair, 1));
    }
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(values); i++) {
        PyObject *pair = PyList_GET_ITEM(values, i);
        if (!growth_add(growth, PyTuple_GET_ITEM(pair, 1)))
            return cause_of_objection(growth, code, PyTuple_GET_ITEM(pair, 0));
    }
    return NULL;
}

static PyObject *add_function(WorldGrowth *growth, PyFunctionObject *function)
{
    PyObject *holder = (PyObject *)function, *closure = function->func_closure;
    PyCodeObject *code = (PyCodeObject *)function->func_code;
    if (!growth_guard_field(growth, holder, &function->func_code) ||
        !growth_guard_field(growth, holder, &function->func_defaults) ||
        !growth_guard_field(growth, holder, &function->func_kwdefaults))
        return cause_of_objection(growth, code, Py_None);
    for (Py_ssize_t i = 0; closure && i < PyTuple_GET_SIZE(closure); i++) {
        PyObject *cell = PyTuple_GET_ITEM(closure, i);
        PyObject *name = PyTuple_GET_ITEM(code->co_localsplusnames, code->co_nlocalsplus - code->co_nfreevars + i);
        if (!growth_guard_field(growth, cell, &((PyCellObject *)cell)->ob_ref))
            return cause_of_objection(growth, code, name);
    }
    return NULL;
}

static void keep_first(PyObject **cause, PyObject *found)
{
    if (!*cause && found != Py_None)
        *cause = Py_NewRef(found);
}

static void note_changes(World *world, PyObject *doubt, PyObject *own_change)
{
    keep_first(&world->doubt, doubt);
    keep_first(&world->own_change, own_change);
    if (world->has_operators && world->own_change)
        keep_first(&world->doubt, world->own_change);
    world->is_careful |= world->doubt != NULL;
}

static PyObject *apply_review(World *world, Member *member, PyObject *review)
{
    if (PyTuple_GET_ITEM(review, REVIEW_CAUSE) != Py_None)
        return Py_NewRef(PyTuple_GET_ITEM(review, REVIEW_CAUSE));
    member->is_library = PyTuple_GET_ITEM(review, REVIEW_IS_LIBRARY) == Py_True;
    WorldGrowth growth = growth_begin(world);
    PyObject *mentioned = world->mentioned, *forbidden = world->forbidden;
    world->mentioned = mentioned ? PyNumber_Or(PyTuple_GET_ITEM(review, REVIEW_MENTIONED), mentioned)
                                 : Py_NewRef(PyTuple_GET_ITEM(review, REVIEW_MENTIONED));
    world->forbidden = forbidden ? PyDict_Copy(forbidden) : PyDict_New();
    PyObject *cause =
        world->mentioned && world->forbidden ? add_reads(&growth, member->code, review) : Py_NewRef(Py_None);
    if (!cause && member->function && !member->is_library)
        cause = add_function(&growth, member->function);
    cause = cause ? cause : cause_of_mention(world);
    exception_discard();
    Py_XDECREF(cause ? world->mentioned : mentioned);
    Py_XDECREF(cause ? world->forbidden : forbidden);
    if (cause) {
        world->mentioned = mentioned;
        world->forbidden = forbidden;
    } else {
        note_changes(world, PyTuple_GET_ITEM(review, REVIEW_DOUBT), PyTuple_GET_ITEM(review, REVIEW_OWN_CHANGE));
    }
    growth_end(&growth, !cause);
    return cause;
}

static Member *add_member(World *world, const CodeAccount *account, PyFunctionObject *function, void *key)
{
    Member *member = g_new0(Member, 1);
    member->function = key == function ? (PyFunctionObject *)Py_NewRef(function) : NULL;
    member->code = (PyCodeObject *)Py_NewRef(account->code);
    member->globals = Py_NewRef(function->func_globals);
    rule_table_init(&member->table, (Mask)((1ULL << MIN(account->width, MOST_MASKED)) - 1));
    g_hash_table_insert(world->members, key, member);

    PyObject *pending = exception_take(); // a generator may be starting with one
    PyObject *review = function->func_code == (PyObject *)account->code ? ask("review", "(O)", function) : NULL;
    member->cause = review ? apply_review(world, member, review) : Py_NewRef(Py_None);
    Py_XDECREF(review);
    exception_restore(pending);
    return member;
}

Member *world_admit(World *world, CodeAccount *account, PyFunctionObject *function)
{
    static Member stranger = {.cause = Py_None};
    void *key = world_knows(world, (PyObject *)function) ? (void *)function : account->code;
    Member *member = g_hash_table_lookup(world->members, key);
    member = member ? member : add_member(world, account, function, key);
    if (member->code != account->code || member->globals != function->func_globals)
        return &stranger;
    account->member = member;
    account->serial = world->serial;
    return member;
}

PyObject *world_adopt(World *world, PyObject *value, PyCodeObject *code, int position)
{
    WorldGrowth growth = growth_begin(world);
    PyObject *way = position < 0 ? code->co_name : PyTuple_GET_ITEM(code->co_localsplusnames, position);
    PyObject *cause = growth_add(&growth, value) ? cause_of_mention(world) : cause_of_objection(&growth, code, way);
    world->is_condemned |= cause && world->forbidden && PyDict_GET_SIZE(world->forbidden) > 0;
    note_changes(world, Py_None, Py_None);
    growth_end(&growth, !cause);
    return cause;
}
