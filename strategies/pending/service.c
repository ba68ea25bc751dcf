#include "strategies/pending/service.h"

#include <string.h>

#include "core/error.h"
#include "rules/store/datum.h"
#include "strategies/trace/json.h"

static void write_text(GString *out, const char *text)
{
    datum_write(out, (Datum){DATUM_TEXT, strlen(text), text});
}

// Unlike `g_utf8_make_valid`, this keeps U+0000.
static GString *valid_text(const char *bytes, size_t length)
{
    GString *text = g_string_sized_new(length);
    for (size_t at = 0; at < length; at++) {
        size_t run = strnlen(bytes + at, length - at);
        g_autofree char *valid = g_utf8_make_valid(bytes + at, (gssize)run);
        g_string_append(text, valid);
        at += run;
        if (at < length)
            g_string_append_c(text, '\0');
    }
    return text;
}

static bool is_stored(const ServiceCall *call)
{
    return call->use->results && call->use->external.annotation >= ANNOTATION_UNORDERED;
}

static void note_trouble(ServiceCall *call, const GError *error, const char *consequence)
{
    g_free(call->trouble);
    call->trouble = g_strdup_printf("%s; %s", error->message, consequence);
}

static void keep_answer(ServiceCall *call)
{
    g_autoptr(GError) error = NULL;
    GString *text = g_string_new("");
    datum_write(text, (Datum){DATUM_TEXT, call->answer->len, call->answer->str});
    g_autoptr(GBytes) value = g_string_free_to_bytes(text);
    const Secrets *secrets = call->use->secrets;
    if (secrets->key() && memmem(call->answer->str, call->answer->len, secrets->key(), strlen(secrets->key())))
        g_set_error(&error, ATONCE_ERROR, ERROR_USAGE, "a result of %s holds the value of %s", call->key.function,
                    secrets->key_name);
    if (error || !store_put(results_store(call->use->results), &call->key, value, &error))
        note_trouble(call, error, "the run goes on, but its results may not be kept");
    call->mark = store_mark(results_store(call->use->results));
}

void service_answer(ServiceCall *call, const char *text, size_t length)
{
    call_end_attempt(&call->base, call_attempt(&call->base));
    call->answer = valid_text(text, length);
    if (is_stored(call))
        keep_answer(call);
    g_clear_pointer(&call->claim, claim_free);
    call_finish(&call->base, OUTCOME_RESULT);
    call_unref(&call->base);
}

void service_warn(ServiceCall *call, const char *warning)
{
    call->warning = warning;
}

void service_fail(ServiceCall *call, const char *message, bool retryable, double retry_after)
{
    call_end_attempt(&call->base, call_attempt(&call->base));
    g_clear_pointer(&call->claim, claim_free);
    if (!retryable || !call_retry(&call->base, retry_after)) {
        call->failure = g_utf8_make_valid(message, -1);
        call_finish(&call->base, OUTCOME_FAILURE);
    }
    call_unref(&call->base);
}

static GString *read_text(GBytes *value, GError **error)
{
    DatumReader reader;
    if (!datum_reader_start(&reader, g_bytes_get_data(value, NULL), g_bytes_get_size(value), error))
        return NULL;
    Datum datum = datum_read(&reader);
    if (datum.tag == DATUM_TEXT)
        return valid_text(datum.bytes, datum.size);
    g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "a stored result is not a string");
    return NULL;
}

static bool find_answer(ServiceCall *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) value = results_find(call->use->results, &call->key, &error);
    call->answer = value ? read_text(value, &error) : NULL;
    if (error)
        note_trouble(call, error, "calls are made again");
    return call->answer != NULL;
}

// Another process may have stored a pure call's answer since the call was submitted.
static void go_ahead(ServiceCall *call)
{
    const Service *service = &call->use->service;
    if (!call->claim || !find_answer(call)) {
        service->begin(call, (const char *const *)call->arguments, service->data);
        return;
    }
    g_clear_pointer(&call->claim, claim_free);
    call_end_attempt(&call->base, call_attempt(&call->base));
    call_note_answered(&call->base);
    call_finish(&call->base, OUTCOME_RESULT);
    call_unref(&call->base);
}

static void *wait_for_turn(void *data)
{
    ServiceCall *call = data;
    Store *store = results_store(call->use->results);
    store_wait(store, store_mark(store));
    for (; call_is_needed(&call->base, call_attempt(&call->base)); claim_pause()) {
        if (!call->claim || claim_try(call->claim)) {
            go_ahead(call);
            return NULL;
        }
    }
    service_fail(call, "it was given up", false, 0);
    return NULL;
}

// An attempt waits for the earlier answers to reach a server. Otherwise a kill could lose more of them than the limit
// lets be in flight.
static void begin(Call *base, uint32_t attempt G_GNUC_UNUSED)
{
    ServiceCall *call = (ServiceCall *)call_ref(base);
    Store *store = is_stored(call) ? results_store(call->use->results) : NULL;
    if (store && call->key.kind == ENTRY_PURE)
        call->claim = claim_new(store, call->key.arguments, NULL);
    bool waits = (call->claim && !claim_try(call->claim)) || (store && !store_is_safe(store, store_mark(store)));
    GThread *waiter = waits ? g_thread_try_new("atonce-waiter", wait_for_turn, call, NULL) : NULL;
    if (waiter)
        g_thread_unref(waiter);
    else
        go_ahead(call);
}

static void append_without_secrets(GString *json, const Secrets *secrets, const char *text)
{
    g_autoptr(GRegex) in_url = strstr(text, "://") ? g_regex_new(secrets->in_url, 0, 0, NULL) : NULL;
    g_autofree char *cleared =
        in_url ? g_regex_replace(in_url, text, -1, 0, "\\1\\2[hidden]", 0, NULL) : g_strdup(text);
    g_autoptr(GString) shown = g_string_new(cleared);
    if (secrets->key())
        g_string_replace(shown, secrets->key(), "[hidden]", 0);
    json_append_string(json, shown->str);
}

static char *json_of(const Secrets *secrets, const char *before, const char *const *texts, const char *after)
{
    GString *json = g_string_new(before);
    for (const char *const *text = texts; *text; text++) {
        g_string_append(json, text == texts ? "" : ", ");
        append_without_secrets(json, secrets, *text);
    }
    return g_string_free(g_string_append(json, after), false);
}

static char *json_of_answer(const Secrets *secrets, const GString *answer)
{
    GString *json = g_string_new("\"");
    for (const char *run = answer->str; run <= answer->str + answer->len; run += strlen(run) + 1) {
        g_autoptr(GString) quoted = g_string_new("");
        append_without_secrets(quoted, secrets, run);
        g_string_append(json, run == answer->str ? "" : "\\u0000");
        g_string_append_len(json, quoted->str + 1, (gssize)quoted->len - 2);
    }
    return g_string_free(g_string_append_c(json, '"'), false);
}

static void describe(Call *base, TraceRecord *record)
{
    const ServiceCall *call = (ServiceCall *)base;
    const ServiceCall *made = base->leader ? (ServiceCall *)base->leader : call;
    const Secrets *secrets = call->use->secrets;
    record->arguments = json_of(secrets, "{\"args\": [", (const char *const *)call->arguments, "], \"kwargs\": {}}");
    if (call_state(base) == CALL_DONE)
        record->result = json_of_answer(secrets, made->answer);
    else if (call_state(base) == CALL_FAILED)
        record->error =
            json_of(secrets, "{\"type\": \"Error\", \"message\": ", (const char *[]){call->failure, NULL}, "}");
}

static void clear(Call *base)
{
    ServiceCall *call = (ServiceCall *)base;
    g_strfreev(call->arguments);
    if (call->answer)
        g_string_free(call->answer, true);
    g_free(call->failure);
    g_free(call->trouble);
    service_use_release(call->use);
}

ServiceUse *service_use_new(const Service *service, const Secrets *secrets)
{
    static const CallMethods methods = {.begin = begin, .clear = clear, .describe = describe};
    ServiceUse *use = g_atomic_rc_box_new0(ServiceUse);
    use->service = *service;
    use->secrets = secrets;
    use->service.name = g_intern_string(service->name);
    use->external = (External){
        .methods = &methods,
        .name = use->service.name,
        .annotation = service->annotation,
        .throttle = throttle_new(throttle_bounds(service->limit)),
        .retries = service->retries,
    };
    return use;
}

static void clear_use(void *data)
{
    ServiceUse *use = data;
    throttle_unref(use->external.throttle);
    results_unref(use->results);
}

void service_use_release(ServiceUse *use)
{
    g_atomic_rc_box_release_full(use, clear_use);
}

static void consult_store(ServiceCall *call, const GString *arguments)
{
    const Service *service = &call->use->service;
    g_autofree char *version = service->version ? service->version(service->data) : g_strdup("");
    g_autoptr(GString) request = g_string_new_len(arguments->str, (gssize)arguments->len);
    write_text(request, version);
    call->key = (EntryKey){
        .kind = call->use->external.annotation == ANNOTATION_PURE ? ENTRY_PURE : ENTRY_UNORDERED,
        .function = service->name,
        .arguments = digest_of(request->str, request->len),
    };
    call->base.replayed = find_answer(call);
}

ServiceCall *service_call_new(ServiceUse *use, char **arguments)
{
    ServiceCall *call = (ServiceCall *)call_new(&use->external, sizeof(ServiceCall));
    call->use = g_atomic_rc_box_acquire(use);
    call->arguments = arguments;
    g_autoptr(GString) encoded = g_string_new("");
    for (char **argument = arguments; *argument; argument++)
        write_text(encoded, *argument);
    if (use->external.annotation == ANNOTATION_PURE)
        call->base.merge_key = g_bytes_new(encoded->str, encoded->len);
    if (is_stored(call))
        consult_store(call, encoded);
    return call;
}
