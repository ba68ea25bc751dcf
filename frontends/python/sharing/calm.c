#include "frontends/python/sharing/calm.h"
#include "frontends/python/sharing/turns.h"

#include "frontends/python/exceptions.h"
#include "frontends/python/objects/layout.h"

// The fields of `Calm` in calm.py.
enum { TERM_CODE, TERM_SITES, TERM_SLOT, TERM_ITERATOR, TERM_GENERATOR, TERM_TARGETS, TERM_REBOUND };

enum { MOST_FRAMES = 6, CHEAP_CHECK = 500, LEAST_PATIENCE = 100000, FIRST_PATIENCE = 2000000 };

Calm calm = {.patience = FIRST_PATIENCE};

static PyObject *term(int field)
{
    return PyTuple_GET_ITEM(calm.terms, field);
}

void calm_end(void)
{
    calm.number = 0;
    Py_CLEAR(calm.terms);
}

// No other frame of the anchor's code has started, so one at the anchor's address is the anchor.
static bool anchor_holds(void)
{
    PyFrameObject *frame = PyEval_GetFrame();
    for (int i = 0; frame && frame != calm.frame && i < MOST_FRAMES; i++) {
        frame = PyFrame_GetBack(frame);
        Py_XDECREF(frame); // it is running
    }
    if (!frame || frame != calm.frame || (PyObject *)code_of(frame) != term(TERM_CODE) ||
        !PyBytes_AS_STRING(term(TERM_SITES))[PyFrame_GetLasti(frame)])
        return false;
    return term(TERM_ITERATOR) == Py_None ||
           layout_stack_slot(frame, (int)PyLong_AsLong(term(TERM_SLOT))) == term(TERM_ITERATOR);
}

// Whether code may run that the hook does not judge: that of another thread, a tracer or a profiler.
static bool has_company(void)
{
    const PyThreadState *state = PyThreadState_Get();
    return has_other_threads(state) || turns_has_rival(state) || state->c_profilefunc;
}

bool calm_covers(const World *world)
{
    if (calm.number && (has_company() || !anchor_holds()))
        calm_end();
    bool covers = calm.number && world->calm == calm.number && world->held_in_calm == world->held->len;
    calm.spared += covers ? (double)world->places / 4 : 0;
    return covers;
}

// Whether none of the objects that the anchor may change is in the world.
static bool is_spared(const World *world, PyObject *terms)
{
    PyObject *targets = PyTuple_GET_ITEM(terms, TERM_TARGETS);
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(targets); i++)
        if (world_knows(world, PyList_GET_ITEM(targets, i)))
            return false;
    return true;
}

static void begin(const World *world)
{
    static uint64_t latest;
    PyObject *found = PyEval_GetFrame() ? ask("calms_around", "(Oi)", PyEval_GetFrame(), MOST_FRAMES) : NULL;
    aside_begin();
    for (PyObject *pair; found && !calm.number && (pair = PyIter_Next(found)); Py_DECREF(pair)) {
        if (!is_spared(world, PyTuple_GET_ITEM(pair, 1)))
            continue;
        calm.number = ++latest;
        calm.frame = (PyFrameObject *)PyTuple_GET_ITEM(pair, 0);
        calm.terms = Py_NewRef(PyTuple_GET_ITEM(pair, 1));
    }
    exception_discard();
    Py_XDECREF(found);
    aside_end();
    // A calm that ends at once is no gain either, so only one that is used makes the next search come sooner.
    calm.patience *= 2;
    calm.wasted = 0;
}

void calm_seek(World *world, double cost)
{
    if (cost < CHEAP_CHECK || world->is_careful || has_company())
        return;
    if (calm.spared > 10 * LEAST_PATIENCE)
        calm.patience = LEAST_PATIENCE;
    calm.spared = 0;
    if (!calm.number && (calm.wasted += cost) > calm.patience)
        begin(world);
    if (calm.number && is_spared(world, calm.terms)) {
        world->calm = calm.number;
        world->held_in_calm = world->held->len;
    }
}

void calm_see_frame(CodeAccount *account, RawFrame *frame)
{
    PyObject *code = (PyObject *)account->code;
    if (code == term(TERM_CODE) || (code == term(TERM_GENERATOR) && !frame_resumes(frame))) {
        calm_end();
    } else if (account->calm != calm.number) {
        uint64_t number = calm.number;
        PyObject *is_quiet = ask("is_quiet", "(OO)", frame_function(frame), term(TERM_REBOUND));
        Py_XDECREF(is_quiet);
        if (is_quiet == Py_True)
            account->calm = number;
        else
            calm_end();
    }
}

void calm_see_write(PyObject *container)
{
    for (GList *link = sharing.worlds.head; link; link = link->next) {
        World *world = link->data;
        if (world->calm && world_knows(world, container))
            world->calm = 0;
    }
}

PyObject *calm_peek(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    PyFrameObject *frame;
    PyObject *place, *absent, *value;
    if (!PyArg_ParseTuple(arguments, "O!OO", &PyFrame_Type, &frame, &place, &absent))
        return NULL;
    if (PyLong_Check(place)) {
        value = layout_stack_slot(frame, (int)PyLong_AsLong(place));
    } else {
        PyObject *cell = layout_free_variable(layout_function(frame), place);
        value = cell ? PyCell_GET(cell) : layout_value(frame, place);
    }
    return Py_NewRef(value ? value : absent);
}
