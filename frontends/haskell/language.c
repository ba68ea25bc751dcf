// Haskell 98 without type classes, as a Language.
#include "frontends/haskell/haskell.h"

#include "externals/web.h"
#include "frontends/haskell/prelude/prelude.h"
#include "frontends/haskell/runtime/runtime.h"
#include "frontends/haskell/translate/translator.h"

typedef struct {
    Module module;
    const Source *source;
    HsScope *translator;
    HsRuntime runtime;
} HaskellModule;

static const HsHost *const host_tables[] = {hs_value_hosts, hs_text_hosts, hs_array_hosts, hs_action_hosts};

static void add_library(HaskellModule *haskell)
{
    static const char *const known_names[] = {
#define X(name, text) text,
        HS_KNOWN_CONSTRUCTORS(X)
#undef X
    };
    HsScope *translator = haskell->translator;
    HsRuntime *runtime = &haskell->runtime;
    for (size_t i = 0; i < G_N_ELEMENTS(host_tables); i++) {
        for (const HsHost *host = host_tables[i]; host->name; host++) {
            Program *program = haskell->module.program;
            Function *added = program_add_host(program, host->name, host->arity, host->strict, host->function, runtime);
            added->harmless = host->harmless;
            added->host_indexes = hs_host_indexes(host);
            hs_translator_add_built_in(translator, added);
        }
    }
    for (const HsPreludeFunction *function = hs_prelude_functions; function->name; function++)
        hs_translator_add_library_function(translator, function->name, &function->equations);
    hs_translator_add_library_declarations(translator, &hs_prelude_declarations);
    for (size_t i = 0; i < HS_KNOWN_COUNT; i++)
        runtime->known[i] = hs_translator_library_meaning(translator, known_names[i])->constructor;
    runtime->read_input = hs_translator_library_meaning(translator, "_input")->function;
    hs_translator_library_meaning(translator, "_digits")->function->host_prepends = true;
    runtime->broker = haskell->module.broker;
    haskell_add_service(&haskell->module, &http_get_service, NULL);
    haskell_add_service(&haskell->module, &llm_service, NULL);
    const Symbol *down = hs_translator_library_meaning(translator, "Down")->constructor;
    symbols_get(haskell->module.program->symbols, down->id)->reversed = true;
}

static void free_module(Module *module)
{
    if (!module)
        return;
    hs_translator_free(((HaskellModule *)module)->translator);
    broker_free(module->broker);
    program_free(module->program);
    g_free(module);
}

bool haskell_add_service(Module *module, const Service *service, GError **error)
{
    HsScope *translator = ((HaskellModule *)module)->translator;
    if (hs_translator_library_meaning(translator, service->name)) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "'%s' is already a built-in name", service->name);
        return false;
    }
    hs_translator_add_on_strings(translator, broker_add(module->broker, service));
    return true;
}

Module *haskell_load_with(Source *source, HaskellExtension *extension, void *data, GError **error)
{
    Program *program = program_new();
    HaskellModule *haskell = g_new0(HaskellModule, 1);
    haskell->module =
        (Module){&haskell_language, program, broker_new(program, &web_secrets, hs_list_output, &haskell->runtime)};
    haskell->source = program_adopt_source(program, source);
    haskell->translator = hs_translator_new(program);
    add_library(haskell);
    if ((!extension || extension(&haskell->module, data, error)) &&
        hs_translate_module(haskell->translator, source, error))
        return &haskell->module;
    free_module(&haskell->module);
    return NULL;
}

static bool set_for_deriving(Module *module, void *data G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    ((HaskellModule *)module)->translator->for_deriving = true;
    return true;
}

Module *haskell_load_for_deriving(Source *source, GError **error)
{
    return haskell_load_with(source, set_for_deriving, NULL, error);
}

static Module *load(Source *source, GError **error)
{
    return haskell_load_with(source, NULL, NULL, error);
}

static Function *entry(Module *module, Source *source, GError **error)
{
    const HaskellModule *haskell = (HaskellModule *)module;
    if (!source)
        return hs_translator_main(haskell->translator, haskell->source, error);
    return hs_translate_expression(haskell->translator, program_adopt_source(module->program, source), false,
                                   "_display", error);
}

static bool run(Module *module, Machine *machine, Function *start, const Console *console, GError **error)
{
    return hs_perform(&((HaskellModule *)module)->runtime, machine, start, console, error);
}

static Function *expression(Module *module, Source *source, bool open, GError **error)
{
    const HaskellModule *haskell = (HaskellModule *)module;
    return hs_translate_expression(haskell->translator, program_adopt_source(module->program, source), open, NULL,
                                   error);
}

static GPtrArray *names(const Module *module)
{
    return hs_translator_names(((const HaskellModule *)module)->translator);
}

const Language haskell_language = {".hs", load, free_module, entry, run, expression, names};
