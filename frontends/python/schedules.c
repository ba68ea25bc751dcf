#include "frontends/python/ahead/schedule.h"
#include "frontends/python/calls/private.h"
#include "frontends/python/dataflow/schedule.h"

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

const Schedule *schedule_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(schedules); i++)
        if (!name || g_str_equal(name, schedules[i]->name))
            return is_disabled() ? &sequential_schedule : schedules[i];
    PyErr_Format(PyExc_ValueError, "there is no schedule '%s'; use 'ahead', 'dataflow' or 'sequential'", name);
    return NULL;
}
