// The list of schedules, and the choice of one by name. Where atonce is disabled, or does not support this interpreter,
// every name gives the sequential schedule.
#include "frontends/python/ahead/schedule.h"
#include "frontends/python/calls/private.h"
#include "frontends/python/dataflow/schedule.h"
#include "frontends/python/objects/layout.h"

const Schedule sequential_schedule = {.name = "sequential"};

// The first is the default.
static const Schedule *const schedules[] = {
    &ahead_schedule,
    &dataflow_schedule,
    &sequential_schedule,
};

static bool is_disabled(void)
{
    const char *value = g_getenv("ATONCE_DISABLE");
    return value && *value && !g_str_equal(value, "0");
}

// False with an exception if warnings are errors.
static bool warn_once(void)
{
    static bool has_warned;
    if (has_warned)
        return true;
    has_warned = true;
    return PyErr_WarnEx(PyExc_RuntimeWarning,
                        "atonce supports CPython 3.11 to 3.15 with the GIL; in this interpreter it makes calls in "
                        "order and shares no computation",
                        1) == 0;
}

static const Schedule *as_far_as_supported(const Schedule *schedule)
{
    if (is_disabled())
        return &sequential_schedule;
    if (layout_is_known())
        return schedule;
    return warn_once() ? &sequential_schedule : NULL;
}

const Schedule *schedule_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(schedules); i++)
        if (!name || g_str_equal(name, schedules[i]->name))
            return as_far_as_supported(schedules[i]);
    PyErr_Format(PyExc_ValueError, "there is no schedule '%s'; use 'ahead', 'dataflow' or 'sequential'", name);
    return NULL;
}
