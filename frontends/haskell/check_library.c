// The build runs this program to check the typed and the untyped library whole, so that a run of a program need check
// only what it uses.
#include <stdio.h>

#include "frontends/haskell/names/library.h"
#include "frontends/haskell/types/checker.h"

// Prints the context's error, if it has one, and forgets it.
static bool report(HsContext *context)
{
    g_autoptr(GError) error = g_steal_pointer(&context->error);
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return !error;
}

static void require_signatures(HsContext *context, const HsUnit *unit)
{
    for (uint32_t i = 0; i < unit->declarations->count; i++) {
        const HsTree *declaration = unit->declarations->items[i];
        if (declaration->kind == TREE_BINDING ||
            (declaration->kind == TREE_FUNCTION && !declaration->entity->signature))
            hs_fail(context, declaration->span, "every top-level value of the library needs a signature");
    }
}

static bool check_typed(HsContext *context)
{
    HsWorld *world = hs_world_new(context, true);
    for (const HsLibraryFile *file = hs_typed_library; file->module; file++)
        hs_library_unit(world, file->module);
    bool is_sound = report(context);
    HsChecker *checker = is_sound ? hs_checker_new(world) : NULL;
    for (guint i = 0; checker && i < world->units->len; i++) {
        require_signatures(context, world->units->pdata[i]);
        if (!context->error)
            hs_check_unit(checker, world->units->pdata[i]);
        is_sound &= report(context);
    }
    g_clear_pointer(&checker, hs_checker_free);
    hs_world_free(world);
    return is_sound;
}

int main(void)
{
    heap_enter();
    Program *program = program_new();
    HsContext *context = hs_context_new(program);
    hs_world_free(hs_world_new(context, false));
    bool is_sound = report(context) && check_typed(context);
    hs_context_free(context);
    program_free(program);
    heap_leave();
    return !is_sound;
}
