#include "rules/transform/target.h"

Target *target_new(void)
{
    Target *target = g_new(Target, 1);
    *target = (Target){g_array_new(false, false, sizeof(Definition)), g_ptr_array_new_with_free_func(g_free)};
    return target;
}

void target_free(Target *target)
{
    if (!target)
        return;
    g_array_unref(target->definitions);
    g_ptr_array_unref(target->notes);
    g_free(target);
}

void target_define(Target *target, Function *function, Expr *body, Expr *meaning)
{
    Definition definition = {function, body, meaning};
    g_array_append_val(target->definitions, definition);
}

void target_note(Target *target, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(target->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
