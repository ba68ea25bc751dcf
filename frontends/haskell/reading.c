#include "frontends/haskell/reading.h"

#include "core/spelling.h"

HsReading *hs_reading_new(Program *program, bool is_typed, bool for_deriving)
{
    HsReading *reading = g_new(HsReading, 1);
    reading->context = hs_context_new(program);
    reading->world = hs_world_new(reading->context, is_typed);
    g_assert_no_error(reading->context->error); // the build has checked the library
    reading->checker = is_typed ? hs_checker_new(reading->world) : NULL;
    reading->translator = hs_translator_new(reading->world, reading->checker, for_deriving);
    return reading;
}

void hs_reading_free(HsReading *reading)
{
    hs_translator_free(reading->translator);
    g_clear_pointer(&reading->checker, hs_checker_free);
    hs_world_free(reading->world);
    hs_context_free(reading->context);
    g_free(reading);
}

void hs_reading_add_external(HsReading *reading, Function *host)
{
    hs_world_add_external(reading->world, host->name, host->arity);
    hs_translator_add_external(reading->translator, host);
}

// Hands over the error that the passes have kept, if there is one.
static bool succeeded(const HsReading *reading, GError **error)
{
    GError *failure = g_steal_pointer(&reading->context->error);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool hs_reading_check(HsReading *reading, const Source *source, GError **error)
{
    hs_world_load(reading->world, source);
    const GPtrArray *units = reading->world->units;
    for (guint i = 0; reading->checker && i < units->len && !reading->context->error; i++) {
        if (!((HsUnit *)units->pdata[i])->is_library)
            hs_check_unit(reading->checker, units->pdata[i]);
    }
    return succeeded(reading, error);
}

bool hs_reading_translate(HsReading *reading, GError **error)
{
    const GPtrArray *units = reading->world->units;
    for (guint i = 0; i < units->len && !reading->context->error; i++) {
        if (!((HsUnit *)units->pdata[i])->is_library)
            hs_translate_unit(reading->translator, units->pdata[i]);
    }
    return succeeded(reading, error);
}

static void fail_without_main(const HsReading *reading, const Source *source, GError **error)
{
    Spelling spelling = {.wanted = "main"};
    Span at = {source, 1, 1};
    const HsTree *declarations = reading->world->main->declarations;
    for (uint32_t i = 0; i < declarations->count; i++) {
        const HsTree *declaration = declarations->items[i];
        if (declaration->kind != TREE_FUNCTION)
            continue;
        spelling_offer(&spelling, declaration->name->text);
        if (spelling.best == declaration->name->text)
            at = declaration->span;
    }
    span_error(error, ERROR_SOURCE, at,
               "there is no 'main'; %sdefine one such as 'main = print 1', or give an expression with -e",
               spelling.best ? "if this is not it misspelt, " : "");
}

Function *hs_reading_main(HsReading *reading, const Source *source, GError **error)
{
    HsEntity *main = hs_world_value(reading->world, "main");
    if (!main) {
        fail_without_main(reading, source, error);
        return NULL;
    }
    // As an expression, `main` is given the type of an action wherever it is defined, and however general it is.
    bool is_checked = !reading->checker || g_str_equal(main->unit->name->text, "Main");
    bool is_plain = is_checked && main->unit == reading->world->main && hs_evidence_count(main->parameters) == 0;
    if (!is_plain) {
        const Source *name = program_adopt_source(reading->context->program, source_new("main", "main", 4, NULL));
        HsEntity *expression = hs_reading_check_expression(reading, name, HS_ACTION, error);
        return expression ? hs_reading_translate_expression(reading, expression, HS_ACTION, error) : NULL;
    }
    Function *function = hs_translate_value(reading->translator, main);
    if (function && function->arity > 0)
        hs_fail(reading->context, main->span, "'main' is an action, and takes no arguments");
    return succeeded(reading, error) ? function : NULL;
}

HsEntity *hs_reading_check_expression(HsReading *reading, const Source *source, HsWanted wanted, GError **error)
{
    HsEntity *expression = hs_world_expression(reading->world, source, wanted == HS_OPEN_VALUE);
    if (reading->checker && !reading->context->error)
        hs_check_expression(reading->checker, expression, wanted == HS_ACTION);
    return succeeded(reading, error) ? expression : NULL;
}

Function *hs_reading_translate_expression(HsReading *reading, HsEntity *expression, HsWanted wanted, GError **error)
{
    const char *wrapper = wanted == HS_ACTION && !reading->checker ? "_display" : NULL;
    Function *function = hs_translate_expression(reading->translator, expression, wrapper);
    return succeeded(reading, error) ? function : NULL;
}

char *hs_reading_type_of(HsReading *reading, const Source *source, GError **error)
{
    if (!reading->checker) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "this program runs without types");
        return NULL;
    }
    HsEntity *expression = hs_world_expression(reading->world, source, false);
    g_autofree char *text = reading->context->error ? NULL : hs_infer_type_text(reading->checker, expression);
    return succeeded(reading, error) ? g_steal_pointer(&text) : NULL;
}
