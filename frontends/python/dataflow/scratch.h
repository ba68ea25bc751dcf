// Declares room for `count` things, until the end of the block: on the stack if they are few.
#pragma once
#include <glib.h>

enum { SCRATCH_FEW = 12 };

#define SCRATCH(Type, name, count)                                                    \
    Type name##_few[SCRATCH_FEW];                                                     \
    g_autofree Type *name##_many = (count) > SCRATCH_FEW ? g_new(Type, count) : NULL; \
    Type *name = name##_many ? name##_many : name##_few
