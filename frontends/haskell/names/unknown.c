// Writes the error for a name that is not in scope, with a hint at a spelling or an import.
#include <string.h>

#include "core/spelling.h"
#include "frontends/haskell/names/resolver.h"

// The modules that are offered as the cure, the likelier ones first.
static const char *const everyday_modules[] = {
    "Prelude",
    "Data.List",
    "Data.Char",
    "Data.Maybe",
    "Data.Ord",
    "Data.Array",
    "Control.Monad",
    "Data.Either",
    "Data.Tuple",
    "Data.Function",
    "Data.Bits",
    "Data.Ratio",
    "Data.Word",
    "Data.Int",
    "Data.IORef",
    "Control.Applicative",
    "System.IO",
    "System.Exit",
    "Text.Printf",
    "Text.Read",
    "Numeric",
    "Control.Exception",
    "System.Environment",
    "Data.Foldable",
    "Data.Monoid",
    "Data.STRef",
    "Data.Map",
    "Control.Monad.ST",
    "Data.Array.ST",
    "Data.Set",
    "Control.Monad.State",
};

static const char *module_that_exports(HsWorld *world, HsSort sort, const HsName *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(everyday_modules); i++) {
        const HsUnit *unit = hs_library_unit(world, everyday_modules[i]);
        if (unit && hs_table_find(&unit->namespace->exports, sort, name))
            return everyday_modules[i];
    }
    return NULL;
}

// Whether the typed Prelude has a name that an untyped program could not find.
static bool needs_types(HsContext *context, const HsName *name)
{
    HsWorld *typed = hs_world_new(context, true);
    const HsUnit *prelude = hs_library_unit(typed, "Prelude");
    bool is_there = prelude && hs_table_find(&prelude->namespace->exports, HS_VALUES, name);
    hs_world_free(typed);
    return is_there;
}

static void offer(HsEntity *entity, void *spelling)
{
    if (hs_is_public(entity) && strcmp(entity->name->text, ((Spelling *)spelling)->wanted) != 0)
        spelling_offer(spelling, entity->name->text);
}

char *hs_spelling_hint(const HsResolver *resolver, HsSort sort, const HsName *name)
{
    Spelling spelling = {.wanted = hs_unqualified(name)->text};
    for (guint i = resolver->locals->len; sort == HS_VALUES && !name->qualifier && i-- > 0;)
        offer(resolver->locals->pdata[i], &spelling);
    hs_unit_visit(resolver->unit, sort, name->qualifier, offer, &spelling);
    hs_unit_visit(resolver->world->built_in, sort, name->qualifier, offer, &spelling);
    return spelling_hint(&spelling);
}

void hs_fail_unknown(HsResolver *resolver, HsSort sort, const HsTree *use)
{
    HsContext *context = resolver->context;
    HsWorld *world = resolver->world;
    const HsName *name = use->name;
    if (name->qualifier && !hs_unit_knows_module(resolver->unit, name->qualifier)) {
        hs_fail(context, use->span,
                "'%s' needs a module called %s, and none is imported; to compose, put blanks around '.'", name->text,
                name->qualifier->text);
        return;
    }
    bool may_search = !resolver->unit->is_library;
    if (may_search && !world->is_typed && needs_types(context, hs_unqualified(name))) {
        hs_fail(context, use->span, "'%s' is not supported in a program that runs without types", name->text);
        return;
    }
    const char *module =
        may_search && world->is_typed && !name->qualifier ? module_that_exports(world, sort, name) : NULL;
    g_autofree char *hint =
        module ? g_strdup_printf("; import it from %s", module) : hs_spelling_hint(resolver, sort, name);
    const char *what = use->kind == TREE_CONSTRUCTOR     ? "the constructor "
                       : use->kind == TREE_FIELD_BINDING ? "the field "
                       : sort == HS_TYPES                ? "the type or class "
                                                         : "";
    hs_fail(context, use->span, "%s'%s' is not defined%s", what, name->text, hint);
}
