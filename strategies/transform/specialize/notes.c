// Tells the user which known data is still there at run time, and why.
#include <inttypes.h>
#include <string.h>

#include "rules/origin.h"
#include "strategies/transform/specialize/state.h"

static void note_closed_calls(Specializer *specializer, GHashTable *used)
{
    const GPtrArray *functions = specializer->program->functions;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (g_hash_table_contains(specializer->slow, function))
            target_note(specializer->target,
                        "generalised a call of '%s', whose arguments are known but which did not end within the limits "
                        "(%" PRIu64 " steps)",
                        function->name, specializer->how->limits.steps);
        else if (function->origin == ORIGIN_PROGRAM && g_hash_table_contains(specializer->large, function) &&
                 g_hash_table_contains(used, function))
            target_note(specializer->target,
                        "left '%s' to run time, since its value is endless or too large to write down", function->name);
    }
}

static bool is_known_structure(const Expr *expr)
{
    const Version *table = version_of(expr);
    return (table && !table->source) || (expr->kind == EXPR_CONSTANT && value_is(expr->constant, NODE_CONSTRUCTOR));
}

// Whether a function of the library looks into an argument, and does not only hand it on or print it.
static bool examines(Specializer *specializer, Function *function)
{
    static const char *const passing[] = {"++", "<>", PLACED_ERROR, "error", "putStr", "putStrLn", "trace", NULL};
    return function->origin == ORIGIN_LIBRARY && function->body && !function->primitive &&
           !g_strv_contains(passing, function->name) && can_name(specializer, function);
}

static void note_library_calls(Specializer *specializer, const Expr *expr, GHashTable *noted)
{
    Function *function =
        expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION ? expr->apply.head->function : NULL;
    for (uint32_t i = 0; function && i < expr->count; i++) {
        if (is_known_structure(expr->apply.arguments[i]) && examines(specializer, function) && !expr_fails(expr) &&
            g_hash_table_add(noted, (gpointer)function->name))
            target_note(specializer->target, "left a call of the library's '%s' with a known argument, since %s",
                        function->name,
                        expr->count < function->arity ? "it is passed on as a function"
                                                      : "its course depends on an unknown");
    }
    for (uint32_t i = 0; i < expr_child_count(expr); i++)
        note_library_calls(specializer, expr_child(expr, i), noted);
}

// An argument that was known data in a function's first call, as an interpreter's program is, and is unknown here.
static void note_lost_argument(Specializer *specializer, const Version *version, GHashTable *noted)
{
    const Function *function = version->source;
    const FunctionProfile *profile = profile_of(specializer, version->source);
    for (uint32_t i = function->captured; function->origin == ORIGIN_PROGRAM && i < function->arity; i++) {
        const Term *first = profile->first->arguments[i];
        if (first->value && first->count > 0 && version->arguments[i]->unknown && profile->forgetting[i] == KEEP_ALL &&
            g_hash_table_add(noted, (gpointer)function->name))
            target_note(specializer->target,
                        "kept a copy of '%s' for any argument %u, since in one call that depends on an unknown",
                        function->name, i - function->captured + 1);
    }
}

static void note_shared_lists(Specializer *specializer, GHashTable *noted)
{
    const GPtrArray *functions = specializer->program->functions;
    for (guint i = 0; i < functions->len; i++) {
        const Function *thunk = functions->pdata[i];
        const FunctionProfile *profile = g_hash_table_lookup(specializer->profiles, thunk);
        if (!profile || !profile->stays_apart || thunk->origin != ORIGIN_INTERNAL)
            continue;
        const Function *producer = expr_callee(thunk->body) ? expr_callee(thunk->body) : thunk;
        if (g_hash_table_add(noted, (gpointer)producer->name))
            target_note(specializer->target,
                        "did not fuse '%s' with what uses its value, since that is used more than once",
                        producer->name);
    }
}

void note_leftovers(Specializer *specializer, const GPtrArray *versions)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) noted = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < versions->len; i++) {
        const Version *version = versions->pdata[i];
        g_hash_table_add(used, version->source);
        note_library_calls(specializer, version->stub.body, noted);
        if (version->keeps_tags && !version->packing && g_hash_table_add(noted, (gpointer)version->source->name))
            target_note(specializer->target,
                        "kept the constructors of the results of '%s', since an unknown decides between them",
                        version->source->name);
        if (version->source)
            note_lost_argument(specializer, version, noted);
    }
    note_shared_lists(specializer, noted);
    GHashTableIter packings;
    g_hash_table_iter_init(&packings, specializer->packings);
    bool has_boxes = false;
    for (gpointer packing; g_hash_table_iter_next(&packings, NULL, &packing);)
        has_boxes |= ((Packing *)packing)->is_boxed;
    if (has_boxes)
        target_note(specializer->target,
                    "kept some results in a box, as (x, ()), since evaluating them early could fail or loop");
    note_closed_calls(specializer, used);
}
