// Tells where a function comes from: which of the library's it is, or which function it was lifted out of.
#pragma once
#include "rules/program.h"

// The library's `error`, with the place of its call for a first argument. It is written as `error`.
#define PLACED_ERROR "_errorAt"

// Whether `function`, which may be NULL, is what the library calls `name`.
static inline bool function_is_library(const Function *function, const char *name)
{
    return function && function->origin == ORIGIN_LIBRARY && !function->parent && g_str_equal(function->name, name);
}

// The top-level function that `function` is, or was lifted out of.
static inline const Function *function_outermost(const Function *function)
{
    while (function->parent)
        function = function->parent;
    return function;
}
