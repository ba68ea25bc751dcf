// Implements atonce.h on the engine's languages, strategies and external calls.
#include "frontends/c_api/atonce.h"

#include <string.h>

#include "frontends/c_api/blocking.h"
#include "frontends/haskell/haskell.h"
#include "frontends/options.h"

enum { MOST_ARGUMENTS = 64 };

// A loaded program, with all that is needed to start it afresh after a failure.
typedef struct {
    const Language *language;
    Source *source;
    Options *options;
    GPtrArray *externals; // borrowed

    Module *module;   // NULL while it is stopped
    Machine *machine; // NULL while it is stopped
    Counters earlier; // what earlier machines of this program have counted
} Loaded;

struct Atonce {
    Options *options;
    GPtrArray *externals; // of Blocking
    Loaded *loaded;
    GError *error;
    GString *output;
    const char *input; // what the current run has not read yet
};

const char *atonce_version(void)
{
    return ATONCE_VERSION;
}

Atonce *atonce_new(void)
{
    Atonce *engine = g_new0(Atonce, 1);
    engine->options = options_new();
    engine->externals = g_ptr_array_new_with_free_func((GDestroyNotify)blocking_free);
    engine->output = g_string_new(NULL);
    return engine;
}

static void stop(Loaded *loaded)
{
    if (loaded->module)
        broker_stop(loaded->module->broker, false, NULL);
    if (loaded->machine)
        counters_add(&loaded->earlier, machine_counters(loaded->machine));
    g_clear_pointer(&loaded->machine, machine_free);
    g_clear_pointer(&loaded->module, module_free);
}

static void loaded_free(Loaded *loaded)
{
    heap_enter();
    stop(loaded);
    heap_leave();
    source_free(loaded->source);
    options_free(loaded->options);
    g_ptr_array_unref(loaded->externals);
    g_free(loaded);
}

void atonce_free(Atonce *engine)
{
    if (!engine)
        return;
    g_clear_pointer(&engine->loaded, loaded_free);
    g_ptr_array_unref(engine->externals);
    options_free(engine->options);
    g_clear_error(&engine->error);
    g_string_free(engine->output, TRUE);
    g_free(engine);
}

const char *atonce_message(const Atonce *engine)
{
    return engine->error ? engine->error->message : "";
}

// Takes ownership of `error`, which may be NULL.
static AtonceStatus finish(Atonce *engine, GError *error)
{
    g_clear_error(&engine->error);
    engine->error = error;
    if (!error)
        return ATONCE_DONE;
    if (error->domain == EXIT_ERROR)
        return ATONCE_FAILED;
    if (error->code == ERROR_SOURCE || error->code == ERROR_USAGE)
        return ATONCE_INVALID;
    return error->code == ERROR_LIMIT ? ATONCE_LIMIT : ATONCE_FAILED;
}

G_GNUC_PRINTF(2, 3) static AtonceStatus refuse(Atonce *engine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GError *error = g_error_new_valist(ATONCE_ERROR, ERROR_USAGE, format, arguments);
    va_end(arguments);
    return finish(engine, error);
}

AtonceStatus atonce_set(Atonce *engine, const char *option, const char *value)
{
    const Option *found = option_find(option);
    if (!found || !(found->group & (OPTIONS_STRATEGY | OPTIONS_LIMITS) || strcmp(option, "untyped") == 0))
        return refuse(engine, "'%s' is not an option of the strategy or a limit", option);
    GError *error = NULL;
    if (value)
        options_set(engine->options, option, value, &error);
    else
        options_reset(engine->options, option);
    return finish(engine, error);
}

static bool is_defined(const Atonce *engine, const char *name)
{
    for (unsigned i = 0; i < engine->externals->len; i++) {
        if (strcmp(((const Blocking *)engine->externals->pdata[i])->service.name, name) == 0)
            return true;
    }
    return false;
}

AtonceStatus atonce_define(Atonce *engine, const char *name, unsigned arity, AtonceAnnotation annotation,
                           unsigned limit, AtonceExternal *external, void *data)
{
    static const Annotation annotations[] = {
        [ATONCE_UNORDERED] = ANNOTATION_UNORDERED,
        [ATONCE_PURE] = ANNOTATION_PURE,
    };
    if (!g_utf8_validate(name, -1, NULL) || !g_regex_match_simple("^[\\p{Ll}\\p{Lo}][\\w']*\\z", name, 0, 0))
        return refuse(engine, "an external's name is one word that starts in lower case, not '%s'", name);
    if (is_defined(engine, name))
        return refuse(engine, "'%s' is defined already", name);
    if (arity < 1 || arity > MOST_ARGUMENTS || (unsigned)annotation >= G_N_ELEMENTS(annotations) || !external)
        return refuse(engine, "'%s' needs an annotation, a function and 1 to %d arguments", name, MOST_ARGUMENTS);

    Service service = {name, arity, annotations[annotation], .limit = limit ? limit : DEFAULT_CALLS_IN_FLIGHT};
    g_ptr_array_add(engine->externals, blocking_new(service, external, data));
    return finish(engine, NULL);
}

static Module *load_haskell(Source *source, const Loaded *loaded, GError **error)
{
    const GPtrArray *externals = loaded->externals;
    g_autofree const Service **services = g_new(const Service *, externals->len);
    for (unsigned i = 0; i < externals->len; i++)
        services[i] = &((const Blocking *)externals->pdata[i])->service;
    const HaskellSettings settings = {loaded->options->untyped, .services = services, .service_count = externals->len};
    return haskell_load_with(source, &settings, error);
}

static bool start(Loaded *loaded, GError **error)
{
    Source *source = source_new(loaded->source->name, loaded->source->text, loaded->source->length, error);
    loaded->module = loaded->language == &haskell_language ? load_haskell(source, loaded, error)
                                                           : loaded->language->load(source, error);
    if (!loaded->module)
        return false;
    const Options *options = loaded->options;
    loaded->machine = strategy_machine(&options->strategy, loaded->module->program, &options->limits, error);
    if (loaded->machine && broker_start(loaded->module->broker, loaded->machine, &(BrokerOptions){0}, error))
        return true;
    stop(loaded);
    return false;
}

AtonceStatus atonce_load(Atonce *engine, const char *name, const char *text)
{
    const Language *language = language_of_path(name);
    if (!language)
        return refuse(engine, "cannot tell the language of %s: name it .hs, .rec or .pl", name);
    GError *error = NULL;
    Source *source = text ? source_new(name, text, strlen(text), &error) : source_read(name, &error);
    if (!source)
        return finish(engine, error);

    Loaded *loaded = g_new(Loaded, 1);
    *loaded = (Loaded){language, source, options_copy(engine->options), .externals = g_ptr_array_new()};
    g_ptr_array_extend(loaded->externals, engine->externals, NULL, NULL);
    heap_enter();
    bool started = start(loaded, &error);
    heap_leave();
    if (started) {
        g_clear_pointer(&engine->loaded, loaded_free);
        engine->loaded = loaded;
    } else {
        loaded_free(loaded);
    }
    return finish(engine, error);
}

static bool write_output(void *data, const char *bytes, size_t length, GError **error)
{
    Atonce *engine = data;
    if (engine->output->len + length > engine->loaded->options->limits.memory / 2) {
        g_set_error(error, ATONCE_ERROR, ERROR_LIMIT, "out of memory: the output has passed half of max-memory");
        return false;
    }
    g_string_append_len(engine->output, bytes, (gssize)length);
    return true;
}

static bool read_input(void *data, char *bytes, size_t capacity, size_t *length, GError **error G_GNUC_UNUSED)
{
    Atonce *engine = data;
    *length = strnlen(engine->input, capacity);
    memcpy(bytes, engine->input, *length);
    engine->input += *length;
    return true;
}

static bool has_input(void *data G_GNUC_UNUSED)
{
    return true;
}

static void run(Atonce *engine, const char *expression, GError **error)
{
    Loaded *loaded = engine->loaded;
    Function *entry = loaded->module || start(loaded, error) ? module_entry(loaded->module, expression, error) : NULL;
    if (!entry)
        return;
    const Console console = {.write = write_output,
                             .read = read_input,
                             .data = engine,
                             .has_input = has_input,
                             .files = FILES_REAL,
                             .name = loaded->source->name};
    limits_allow_steps(machine_limits(loaded->machine), machine_counters(loaded->machine)->steps,
                       loaded->options->limits.steps);
    bool done = loaded->language->run(loaded->module, loaded->machine, entry, &console, error);
    // Stopping the program drops the external calls that it had queued, which would otherwise still be made.
    if (!done && loaded->module->program->calls_out)
        stop(loaded);
}

AtonceStatus atonce_run(Atonce *engine, const char *expression, const char *input)
{
    if (!engine->loaded)
        return refuse(engine, "no program is loaded");
    // The expression and the input are copied, since either may point into the previous run's output.
    g_autofree char *kept_expression = g_strdup(expression);
    g_autofree char *kept_input = g_strdup(input ? input : "");
    g_string_truncate(engine->output, 0);
    engine->input = kept_input;
    GError *error = NULL;
    heap_enter();
    run(engine, kept_expression, &error);
    heap_leave();
    return finish(engine, error);
}

const char *atonce_output(const Atonce *engine)
{
    return engine->output->str;
}

uint64_t atonce_counter(const Atonce *engine, const char *name)
{
    if (!engine->loaded)
        return 0;
    Counters total = engine->loaded->earlier;
    if (engine->loaded->machine)
        counters_add(&total, machine_counters(engine->loaded->machine));
#define X(counter)                   \
    if (strcmp(name, #counter) == 0) \
        return total.counter;
    COUNTERS(X)
#undef X
    return 0;
}
