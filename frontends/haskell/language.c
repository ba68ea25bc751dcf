// Haskell, as a Language. A file is read with types. If that fails, but the file keeps to the smaller language that can
// run without them, it runs untyped and the module's note says why. An expression in a typed program is treated
// likewise.
#include <string.h>

#include "externals/web.h"
#include "frontends/haskell/haskell.h"
#include "frontends/haskell/reading.h"
#include "frontends/haskell/runtime/runtime.h"

typedef struct {
    Module module;
    const Source *source;
    bool for_deriving;
    GPtrArray *externals; // of Function
    HsReading *reading;
    HsReading *untyped; // a typed program's second reading, made when an expression first needs it
    HsRuntime runtime;
} HaskellModule;

static Symbol *find_constructor(void *translator, const char *name)
{
    return hs_translator_symbol(translator, name);
}

// Tells the runtime the constructors of the reading whose code is to run next.
static void bind_runtime(HaskellModule *haskell, HsReading *reading)
{
    hs_runtime_bind(&haskell->runtime, find_constructor, reading->translator);
    if (!reading->checker)
        hs_translator_symbol(reading->translator, "Down")->reversed = true;
    else if (!haskell->for_deriving)
        hs_runtime_name_actions(&haskell->runtime);
}

static HsReading *new_reading(HaskellModule *haskell, bool is_typed)
{
    HsReading *reading = hs_reading_new(haskell->module.program, is_typed, haskell->for_deriving);
    hs_translator_find_hosts(reading->translator, hs_primitive, &haskell->runtime);
    for (guint i = 0; i < haskell->externals->len; i++)
        hs_reading_add_external(reading, haskell->externals->pdata[i]);
    return reading;
}

static void free_module(Module *module)
{
    HaskellModule *haskell = (HaskellModule *)module;
    g_clear_pointer(&haskell->reading, hs_reading_free);
    g_clear_pointer(&haskell->untyped, hs_reading_free);
    hs_runtime_clear(&haskell->runtime);
    g_ptr_array_unref(haskell->externals);
    broker_free(module->broker);
    program_free(module->program);
    g_free(module->note);
    g_free(module);
}

// A service may take the name of something that only the typed library has, and then hides it.
static bool add_services(HaskellModule *haskell, const HaskellSettings *settings, GError **error)
{
    Broker *broker = haskell->module.broker;
    g_ptr_array_add(haskell->externals, broker_add(broker, &http_get_service));
    g_ptr_array_add(haskell->externals, broker_add(broker, &llm_service));
    g_autoptr(HsReading) untyped = settings->service_count > 0 ? new_reading(haskell, false) : NULL;
    for (size_t i = 0; i < settings->service_count; i++) {
        const Service *service = settings->services[i];
        if (hs_base_value(untyped->world, service->name)) {
            g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "'%s' is already a built-in name", service->name);
            return false;
        }
        g_ptr_array_add(haskell->externals, broker_add(broker, service));
    }
    return true;
}

static void note_untyped(Module *module, const char *what, const GError *cause)
{
    g_free(module->note);
    module->note = g_strdup_printf("%s runs without types, because of %.*s", what, (int)strcspn(cause->message, "\n"),
                                   cause->message);
}

static bool read_file(HaskellModule *haskell, const HaskellSettings *settings, GError **error)
{
    g_autoptr(GError) failure = NULL;
    haskell->reading = new_reading(haskell, !settings->is_untyped);
    if (!hs_reading_check(haskell->reading, haskell->source, &failure) && !settings->is_untyped &&
        !settings->needs_types) {
        hs_reading_free(haskell->reading);
        haskell->reading = new_reading(haskell, false);
        if (hs_reading_check(haskell->reading, haskell->source, NULL)) {
            note_untyped(&haskell->module, "the program", failure);
            g_clear_error(&failure);
        }
    }
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    bind_runtime(haskell, haskell->reading);
    return hs_reading_translate(haskell->reading, error);
}

Module *haskell_load_with(Source *source, const HaskellSettings *settings, GError **error)
{
    Program *program = program_new();
    program->tells_reals_apart = settings->for_laws;
    HaskellModule *haskell = g_new(HaskellModule, 1);
    *haskell = (HaskellModule){
        .module = {&haskell_language, program, broker_new(program, &web_secrets, hs_list_output, &haskell->runtime),
                   NULL},
        .source = program_adopt_source(program, source),
        .for_deriving = settings->for_deriving,
        .externals = g_ptr_array_new(),
    };
    haskell->runtime = (HsRuntime){.program = program, .broker = haskell->module.broker};
    if (add_services(haskell, settings, error) && read_file(haskell, settings, error))
        return &haskell->module;
    free_module(&haskell->module);
    return NULL;
}

static Module *load(Source *source, GError **error)
{
    return haskell_load_with(source, &(HaskellSettings){0}, error);
}

HsReading *haskell_reading(const Module *module)
{
    return ((const HaskellModule *)module)->reading;
}

bool haskell_is_typed(const Module *module)
{
    return ((const HaskellModule *)module)->reading->checker;
}

// Checks an expression in a second, untyped reading of the file, or returns NULL. That reading is made only once an
// expression needs it, and never for a program that is being rewritten, which cannot have two sets of functions.
static HsEntity *check_untyped(HaskellModule *haskell, const Source *source, HsWanted wanted)
{
    if (!haskell_is_typed(&haskell->module) || haskell->for_deriving)
        return NULL;
    if (haskell->untyped)
        return hs_reading_check_expression(haskell->untyped, source, wanted, NULL);
    g_autoptr(HsReading) untyped = new_reading(haskell, false);
    if (!hs_reading_check(untyped, haskell->source, NULL))
        return NULL;
    HsEntity *expression = hs_reading_check_expression(untyped, source, wanted, NULL);
    if (!expression || !hs_reading_translate(untyped, NULL))
        return NULL;
    haskell->untyped = g_steal_pointer(&untyped);
    return expression;
}

static Function *translate(HaskellModule *haskell, Source *text, HsWanted wanted, GError **error)
{
    const Source *source = program_adopt_source(haskell->module.program, text);
    g_autoptr(GError) failure = NULL;
    HsReading *reading = haskell->reading;
    HsEntity *expression = hs_reading_check_expression(reading, source, wanted, &failure);
    if (!expression) {
        expression = check_untyped(haskell, source, wanted);
        if (!expression) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
        note_untyped(&haskell->module, "the expression", failure);
        reading = haskell->untyped;
    }
    bind_runtime(haskell, reading);
    return hs_reading_translate_expression(reading, expression, wanted, error);
}

static Function *entry(Module *module, Source *source, GError **error)
{
    HaskellModule *haskell = (HaskellModule *)module;
    if (source)
        return translate(haskell, source, HS_ACTION, error);
    bind_runtime(haskell, haskell->reading);
    return hs_reading_main(haskell->reading, haskell->source, error);
}

static bool run(Module *module, Machine *machine, Function *start, const Console *console, GError **error)
{
    return hs_perform(&((HaskellModule *)module)->runtime, machine, start, console, error);
}

static Function *expression(Module *module, Source *source, bool open, GError **error)
{
    return translate((HaskellModule *)module, source, open ? HS_OPEN_VALUE : HS_VALUE, error);
}

char *haskell_type_of(Module *module, Source *source, GError **error)
{
    return hs_reading_type_of(((HaskellModule *)module)->reading, program_adopt_source(module->program, source), error);
}

static GPtrArray *names(const Module *module)
{
    return hs_world_names(((const HaskellModule *)module)->reading->world);
}

const Language haskell_language = {".hs", load, free_module, entry, run, expression, names};
