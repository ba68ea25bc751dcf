#include "frontends/python/sharing/world.h"

#include "frontends/python/exceptions.h"
#include "frontends/python/objects/kinds.h"
#include "frontends/python/objects/state.h"
#include "frontends/python/sharing/frames.h"
#include "frontends/python/sharing/writes.h"

// A guard notices a change to one name in a dict, one field of a function or a cell, or one class. It costs less than a
// snapshot.
typedef struct {
    PyObject *holder; // a dict, a class, or the object that `field` lies in
    PyObject *name;   // in the dict
    PyObject **field;
    PyObject *value;  // or NULL
    unsigned version; // of the class
} WorldGuard;

// As `Verdict` in atonce/_sharing/library.py.
enum { VERDICT_FINE = 1, VERDICT_INERT, VERDICT_CHANGES, VERDICT_PRINTS };

static uint64_t latest_serial;

static void guard_clear(void *data)
{
    WorldGuard *guard = data;
    Py_DECREF(guard->holder);
    Py_XDECREF(guard->name);
    Py_XDECREF(guard->value);
}

static void furnish(World *world)
{
    *world = (World){.owner = world->owner, .next = world->next, .link = world->link, .serial = ++latest_serial};
    world->guards = g_array_new(false, false, sizeof(WorldGuard));
    g_array_set_clear_func(world->guards, guard_clear);
    world->states = g_ptr_array_new_with_free_func((GDestroyNotify)Py_DecRef);
    world->known = g_hash_table_new(NULL, NULL);
    world->held = g_ptr_array_new_with_free_func((GDestroyNotify)Py_DecRef);
    world->types = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, (GDestroyNotify)Py_DecRef);
    world->members = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)member_free);
}

// This may run finalizers, and free the world that `former` is a copy of.
static void dismantle(World *former)
{
    g_hash_table_unref(former->members);
    words_clear(&former->words);
    g_hash_table_unref(former->types);
    g_hash_table_unref(former->known);
    g_ptr_array_unref(former->states);
    g_array_unref(former->guards);
    g_ptr_array_unref(former->held);
    PyObject *references[] = {former->watch, former->doubt, former->own_change, former->mentioned, former->forbidden};
    for (size_t i = 0; i < G_N_ELEMENTS(references); i++)
        Py_XDECREF(references[i]);
}

World *world_for(CodeAccount *account, PyFunctionObject *function)
{
    World *idle = NULL;
    for (World *world = account->worlds; world; world = world->next)
        if (!world->is_in_use && (!idle || world->function == function))
            idle = world;
    if (idle)
        return idle;
    World *world = g_new0(World, 1);
    *world = (World){.owner = account, .next = account->worlds, .link.data = world};
    furnish(world);
    g_queue_push_tail_link(&sharing.worlds, &world->link);
    return account->worlds = world;
}

void worlds_free(World *first)
{
    for (World *world; (world = first);) {
        first = world->next;
        g_queue_unlink(&sharing.worlds, &world->link);
        dismantle(world);
        g_free(world);
    }
}

void world_empty(World *world)
{
    World former = *world;
    furnish(world);
    dismantle(&former);
}

void world_condemn(World *world)
{
    if (world->is_in_use)
        world->is_condemned = true;
    else if (world->held->len > 0)
        world_empty(world);
}

static bool guard_holds(const WorldGuard *guard)
{
    if (!guard->name && !guard->field)
        return guard->version && ((PyTypeObject *)guard->holder)->tp_version_tag == guard->version;
    PyObject *now = guard->field ? *guard->field : PyDict_GetItemWithError(guard->holder, guard->name);
    if (now == guard->value)
        return true;
    return now && guard->value && !is_nan(now) && atoms_equal(now, guard->value);
}

bool world_guards_hold(const World *world)
{
    for (unsigned i = 0; i < world->guards->len; i++)
        if (!guard_holds(&g_array_index(world->guards, WorldGuard, i)))
            return false;
    return true;
}

bool world_is_current(World *world)
{
    if (!world_guards_hold(world))
        return false;
    if (world->states->len == 0)
        return true;
    bool is_current = true;
    aside_begin();
    for (unsigned i = 0; is_current && i < world->states->len; i++)
        is_current = state_is_current(world->states->pdata[i]);
    aside_end();
    return is_current;
}

// Returns a borrowed verdict: one of the VERDICT numbers, or a text that says why the instances may not enter.
static PyObject *verdict_on_type(World *world, PyTypeObject *type)
{
    PyObject *verdict = g_hash_table_lookup(world->types, type);
    if (verdict)
        return verdict;
    verdict = ask("verdict_on_instances", "(OO)", type, layout_aside(type)->is_hidden ? Py_True : Py_False);
    verdict = verdict ? verdict : Py_NewRef(Py_None);
    g_hash_table_insert(world->types, Py_NewRef(type), verdict);
    if (PyLong_Check(verdict))
        writes_watch(type);
    return verdict;
}

static long number_of(PyObject *verdict)
{
    return verdict && PyLong_Check(verdict) ? PyLong_AsLong(verdict) : 0;
}

bool world_accepts_type(World *world, PyTypeObject *type)
{
    return number_of(verdict_on_type(world, type)) == VERDICT_FINE;
}

static WorldGrowth growth_from_here(World *world)
{
    return (WorldGrowth){world, world->guards->len, world->states->len, world->held->len, world->places, NULL};
}

WorldGrowth growth_begin(World *world)
{
    aside_begin();
    return growth_from_here(world);
}

static void undo(const WorldGrowth *growth)
{
    World *world = growth->world;
    for (unsigned i = growth->held; i < world->held->len; i++)
        g_hash_table_remove(world->known, world->held->pdata[i]);
    g_ptr_array_set_size(world->held, (gint)growth->held);
    g_ptr_array_set_size(world->states, (gint)growth->states);
    g_array_set_size(world->guards, growth->guards);
    world->places = growth->places;
}

void growth_end(WorldGrowth *growth, bool keeps)
{
    World *world = growth->world;
    world->owner->balance -= COST_OF_REVIEW + (double)(world->places - growth->places) * COST_OF_FRAME;
    if (!keeps)
        undo(growth);
    Py_CLEAR(growth->objection);
    aside_end();
}

static void learn(World *world, PyObject *object)
{
    if (g_hash_table_add(world->known, object))
        g_ptr_array_add(world->held, Py_NewRef(object));
}

static void add_guard(World *world, WorldGuard guard)
{
    Py_INCREF(guard.holder);
    Py_XINCREF(guard.name);
    Py_XINCREF(guard.value);
    g_array_append_val(world->guards, guard);
    world->places += guard.name ? 32 : 4;
}

void growth_guard_name(WorldGrowth *growth, PyObject *dict, PyObject *name)
{
    const GArray *guards = growth->world->guards;
    for (unsigned i = 0; i < guards->len; i++)
        if (g_array_index(guards, WorldGuard, i).holder == dict && g_array_index(guards, WorldGuard, i).name == name)
            return;
    add_guard(growth->world, (WorldGuard){.holder = dict, .name = name, .value = PyDict_GetItem(dict, name)});
}

bool growth_guard_field(WorldGrowth *growth, PyObject *holder, PyObject **field)
{
    add_guard(growth->world, (WorldGuard){.holder = holder, .field = field, .value = *field});
    return !*field || PyCode_Check(*field) || growth_add(growth, *field);
}

static bool is_flat(PyObject *object)
{
    if (!PyTuple_CheckExact(object))
        return false;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(object); i++)
        if (!is_constant_atom(PyTuple_GET_ITEM(object, i)))
            return false;
    return true;
}

// These are judged one by one, and all other objects by their classes.
static bool is_code(PyObject *object)
{
    return PyFunction_Check(object) || PyType_Check(object) || PyModule_Check(object) || PyCFunction_Check(object) ||
           Py_IS_TYPE(object, &PyMethodDescr_Type) || Py_IS_TYPE(object, &PyWrapperDescr_Type);
}

static bool is_data(World *world, PyObject *object)
{
    return is_bare_container(object) || (!is_code(object) && world_accepts_type(world, Py_TYPE(object)));
}

static bool enters(PyObject *object, void *data)
{
    World *world = data;
    if ((!world->minds_identity && is_flat(object)) || world_knows(world, object) || !is_data(world, object))
        return false;
    learn(world, object);
    PyTypeObject *type = Py_TYPE(object);
    if (!is_bare_container(object) && PyType_SUPPORTS_WEAKREFS(type) && *PyObject_GET_WEAKREFS_LISTPTR(object))
        world->is_perishable = true;
    return true;
}

static bool add_part(PyObject *part, PyObject *name, bool is_class, void *data);

static bool add_class(WorldGrowth *growth, PyTypeObject *type)
{
    World *world = growth->world;
    PyObject *answer = ask("members_of_class", "(O)", type), *members, *others;
    int has_operators;
    bool is_added =
        answer && PyArg_ParseTuple(answer, "O!O!p", &PyDict_Type, &members, &PyTuple_Type, &others, &has_operators);
    exception_discard();
    if (is_added) {
        learn(world, (PyObject *)type);
        world->has_operators |= has_operators;
        hook_expose(type);
        add_guard(world, (WorldGuard){.holder = (PyObject *)type, .version = type->tp_version_tag});
    }
    PyObject *name, *member;
    for (Py_ssize_t at = 0; is_added && PyDict_Next(members, &at, &name, &member);) {
        WorldGrowth inner = growth_from_here(world);
        if (!growth_add(&inner, member)) {
            undo(&inner);
            is_added = PyDict_SetItem(world->forbidden, name, inner.objection ? inner.objection : Py_None) == 0;
        }
        Py_XDECREF(inner.objection);
    }
    for (Py_ssize_t i = 0; is_added && i < PyTuple_GET_SIZE(others); i++)
        is_added = add_part(PyTuple_GET_ITEM(others, i), NULL, true, growth);
    Py_XDECREF(answer);
    return is_added;
}

// Adds a function, a class or another object that snapshots do not cover. If it may not enter, sets the objection and
// returns false.
static bool add_code(WorldGrowth *growth, PyObject *part)
{
    World *world = growth->world;
    PyObject *verdict =
        is_code(part) ? ask("verdict_on", "(O)", part) : Py_NewRef(verdict_on_type(world, Py_TYPE(part)));
    long number = number_of(verdict);
    if (!number) {
        Py_XSETREF(growth->objection, verdict);
        return false;
    }
    Py_DECREF(verdict);
    if (number == VERDICT_FINE && PyType_Check(part))
        return add_class(growth, (PyTypeObject *)part);
    learn(world, part);
    world->is_careful |= number == VERDICT_CHANGES;
    if (number == VERDICT_PRINTS)
        writes_watch_print(part);
    if (PyCFunction_Check(part) && PyCFunction_GET_SELF(part) && !PyModule_Check(PyCFunction_GET_SELF(part)))
        return add_part(PyCFunction_GET_SELF(part), NULL, true, growth) &&
               (PyType_Check(PyCFunction_GET_SELF(part)) || growth_add(growth, PyCFunction_GET_SELF(part)));
    // The rest of one of the user's functions matters only if it runs.
    return number != VERDICT_FINE || !PyFunction_Check(part) ||
           growth_guard_field(growth, part, &((PyFunctionObject *)part)->func_dict);
}

// Vets one part of a snapshot. A part that may not enter is tolerated as the value of an attribute, for as long as no
// code in the world uses that attribute's name.
static bool add_part(PyObject *part, PyObject *name, bool is_class, void *data)
{
    WorldGrowth *growth = data;
    World *world = growth->world;
    if (is_nan(part))
        learn(world, part);
    if (is_atom(part) || is_bare_container(part) || world_knows(world, part))
        return true;
    if (is_class && (!PyType_Check(part) || !is_guarded_class((PyTypeObject *)part, layout_of((PyTypeObject *)part))))
        return true;
    WorldGrowth inner = growth_from_here(world);
    if (add_code(&inner, part))
        return true;
    undo(&inner);
    PyObject *objection = inner.objection ? inner.objection : Py_NewRef(Py_None);
    Py_XSETREF(growth->objection, objection);
    world->is_perishable |= name && (Py_TYPE(part)->tp_finalize || Py_TYPE(part)->tp_del);
    return name && PyDict_SetItem(world->forbidden, name, objection) == 0;
}

bool growth_add(WorldGrowth *growth, PyObject *value)
{
    World *world = growth->world;
    if (!world->forbidden && !(world->forbidden = PyDict_New()))
        return false;
    if (is_atom(value) && world->minds_identity)
        learn(world, value);
    if (is_atom(value) || world_knows(world, value) || !is_data(world, value))
        return add_part(value, NULL, false, growth);
    State *state = state_new_within(value, enters, world);
    if (!state) {
        exception_discard();
        return false;
    }
    g_ptr_array_add(world->states, state);
    world->places += state_size(state);
    return state_visit_parts(state, add_part, growth);
}
