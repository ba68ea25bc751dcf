#include "strategies/transform/target.h"

#include "rules/lower.h"
#include "rules/readback.h"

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

static void define_lifted(Target *target, Program *program, const Expr *expr, GHashTable *defined)
{
    Function *function = expr->kind == EXPR_FUNCTION ? expr->function : NULL;
    if (function && (function->parent || function->origin == ORIGIN_INTERNAL) && g_hash_table_add(defined, function))
        target_define(target, function, readback_tidy(program, lower_lifted(program, function)), NULL);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        define_lifted(target, program, expr_child(expr, i), defined);
}

void target_complete(Target *target, Program *program)
{
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < target->definitions->len; i++)
        g_hash_table_add(defined, g_array_index(target->definitions, Definition, i).function);
    for (guint i = 0; i < target->definitions->len; i++)
        define_lifted(target, program, g_array_index(target->definitions, Definition, i).body, defined);
}
