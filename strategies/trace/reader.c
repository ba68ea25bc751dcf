#include "strategies/trace/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/arena.h"
#include "core/limits.h"
#include "strategies/trace/scanner.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define LONGEST_SECONDS 1e9 // about thirty years
#define LARGEST_AMOUNT 1e18

enum { MOST_FINDINGS = 10000 };
enum { RECORD_OVERHEAD = 64 }; // bytes for each record in the tables that are made from a trace

typedef struct {
    Trace trace;
    Arena *arena;
    GStringChunk *names;
    GPtrArray *records;
} OwnedTrace;

// What a line of any kind may say.
typedef struct {
    TraceRecord call;
    uint32_t version, place;
    const char *program, *schedule;
    bool ends;
    int64_t seconds;
    ModelTokens tokens; // the row that is being read
    TraceSite site;
    uint32_t given; // a bit for each row of `fields`
} TraceLine;

typedef struct {
    OwnedTrace *owned;
    TraceLimits limits;
    uint64_t memory, line_number, findings;
    GString *text, *name, *value;
    GHashTable *models; // from a name to 1 + its index among the trace's tokens
    TraceLine line;
    bool ended;
} TraceReader;

typedef enum {
    NAME,
    VALUE,
    COUNT,
    AMOUNT,
    TIME,
    TRUTH,
    ANNOTATION,
    CAUSE,
    WAIT,
    TOKENS,
    SLOW,
    HANDLERS,
    REMARKS
} FieldKind;

typedef struct {
    const char *name;
    FieldKind kind;
    size_t offset;
    bool required; // of a call
} Field;

static const Field fields[] = {
    {"place", COUNT, offsetof(TraceLine, place), false},
    {"function", NAME, offsetof(TraceLine, call.function), true},
    {"annotation", ANNOTATION, offsetof(TraceLine, call.annotation), true},
    {"resource", NAME, offsetof(TraceLine, call.resource), false},
    {"thread", NAME, offsetof(TraceLine, call.thread), false},
    {"arguments", VALUE, offsetof(TraceLine, call.arguments), true},
    {"result", VALUE, offsetof(TraceLine, call.result), false},
    {"error", VALUE, offsetof(TraceLine, call.error), false},
    {"file", NAME, offsetof(TraceLine, call.at.file), false},
    {"line", COUNT, offsetof(TraceLine, call.at.line), false},
    {"queued", TIME, offsetof(TraceLine, call.queued), true},
    {"started", TIME, offsetof(TraceLine, call.started), true},
    {"resolved", TIME, offsetof(TraceLine, call.resolved), true},
    {"attempts", COUNT, offsetof(TraceLine, call.attempts), false},
    {"shared", TRUTH, offsetof(TraceLine, call.shared), false},
    {"replayed", TRUTH, offsetof(TraceLine, call.replayed), false},
    {"wasted", TRUTH, offsetof(TraceLine, call.wasted), false},
    {"wait", WAIT, 0, false},
    {"atonce_trace", COUNT, offsetof(TraceLine, version), false},
    {"program", NAME, offsetof(TraceLine, program), false},
    {"schedule", NAME, offsetof(TraceLine, schedule), false},
    {"end", TRUTH, offsetof(TraceLine, ends), false},
    {"seconds", TIME, offsetof(TraceLine, seconds), false},
    {"tokens", TOKENS, 0, false},
    {"slow", SLOW, 0, false},
    {"handlers", HANDLERS, 0, false},
    {"remarks", REMARKS, 0, false},
    {0},
};

static const Field wait_fields[] = {
    {"cause", CAUSE, offsetof(TraceLine, call.wait.cause), false},
    {"file", NAME, offsetof(TraceLine, call.wait.at.file), false},
    {"line", COUNT, offsetof(TraceLine, call.wait.at.line), false},
    {"detail", NAME, offsetof(TraceLine, call.wait.detail), false},
    {0},
};

#define AMOUNTS(X) \
    X(requests) X(input) X(output) X(saved) X(wasted) X(unreported) X(dollars) X(dollars_saved) X(dollars_wasted)

static const Field token_fields[] = {
    {"model", NAME, offsetof(TraceLine, tokens.model), false},
#define X(name) {#name, AMOUNT, offsetof(TraceLine, tokens.name), false},
    AMOUNTS(X)
#undef X
        {0},
};

static const Field site_fields[] = {
    {"function", NAME, offsetof(TraceLine, site.name), false},
    {"file", NAME, offsetof(TraceLine, site.at.file), false},
    {"line", COUNT, offsetof(TraceLine, site.at.line), false},
    {"last", COUNT, offsetof(TraceLine, site.last), false},
    {"seconds", TIME, offsetof(TraceLine, site.seconds), false},
    {0},
};

TraceLimits trace_limits(void)
{
    return (TraceLimits){.records = 10000000, .line_bytes = 64 << 20, .memory = limits_default().memory / 2};
}

static bool read_bounded(JsonScanner *scanner, double most, bool whole, double *number)
{
    JsonScanner before = *scanner;
    if (scanner_number(scanner, number) && *number >= 0 && *number <= most && (!whole || *number == floor(*number)))
        return true;
    *scanner = before;
    return scanner_fail(scanner, whole                     ? "expected a whole number from 0"
                                 : most == LONGEST_SECONDS ? "expected a number of seconds from 0"
                                                           : "expected a number from 0");
}

static bool read_wait_member(JsonScanner *scanner, const char *name, void *reader);
static bool read_findings(TraceReader *reader, JsonScanner *scanner, FieldKind kind);

static bool read_value(TraceReader *reader, JsonScanner *scanner, const Field *field)
{
    void *place = (char *)&reader->line + field->offset;
    GString *value = g_string_truncate(reader->value, 0);
    double number = 0;
    bool read = true;
    switch (field->kind) {
    case NAME:
        read = scanner_text(scanner, value);
        *(const char **)place = g_string_chunk_insert_const(reader->owned->names, value->str);
        break;
    case VALUE:
        read = scanner_copy(scanner, value);
        *(const char **)place = arena_string(reader->owned->arena, value->str);
        reader->memory += value->len;
        break;
    case COUNT:
        if ((read = read_bounded(scanner, UINT32_MAX, true, &number)))
            *(uint32_t *)place = (uint32_t)number;
        break;
    case AMOUNT:
        return read_bounded(scanner, LARGEST_AMOUNT, false, place);
    case TIME:
        if ((read = read_bounded(scanner, LONGEST_SECONDS, false, &number)))
            *(int64_t *)place = llround(number * G_USEC_PER_SEC);
        break;
    case TRUTH:
        *(bool *)place = scanner_accept(scanner, "true");
        return *(bool *)place || scanner_accept(scanner, "false") || scanner_fail(scanner, "expected true or false");
    case ANNOTATION:
        return scanner_text(scanner, value) &&
               (annotation_parse(value->str, place) ||
                scanner_fail(scanner, "the annotation is not sequential, readonly, unordered or pure"));
    case CAUSE:
        read = scanner_text(scanner, value);
        if (!wait_cause_parse(value->str, place))
            *(WaitCause *)place = WAIT_NONE; // a later release may know more causes
        break;
    case WAIT:
        return scanner_object(scanner, reader->name, read_wait_member, reader);
    default:
        return read_findings(reader, scanner, field->kind);
    }
    return read;
}

// A member that is unknown is passed over, and one that is null counts as absent unless it is a value.
static bool read_member_of(const Field *table, TraceReader *reader, JsonScanner *scanner, const char *name)
{
    const Field *field = table;
    while (field->name && (field->name[0] != name[0] || strcmp(field->name, name) != 0))
        field++;
    if (!field->name)
        return scanner_copy(scanner, g_string_truncate(reader->value, 0));
    if (field->kind != VALUE && scanner_accept(scanner, "null"))
        return true;
    if (table == fields)
        reader->line.given |= 1U << (field - fields);
    return read_value(reader, scanner, field);
}

static bool read_wait_member(JsonScanner *scanner, const char *name, void *reader)
{
    return read_member_of(wait_fields, reader, scanner, name);
}

static bool read_token_member(JsonScanner *scanner, const char *name, void *data)
{
    TraceReader *reader = data;
    reader->line.tokens.is_priced |= g_str_equal(name, "dollars");
    return read_member_of(token_fields, reader, scanner, name);
}

static bool read_site_member(JsonScanner *scanner, const char *name, void *reader)
{
    return read_member_of(site_fields, reader, scanner, name);
}

// The runs of one trace are added up.
static bool read_tokens(TraceReader *reader, JsonScanner *scanner)
{
    ModelTokens *row = &reader->line.tokens;
    *row = (ModelTokens){.model = "unknown"};
    if (!scanner_object(scanner, reader->name, read_token_member, reader))
        return false;
    GArray *rows = reader->owned->trace.tokens;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(reader->models, row->model));
    if (number == 0) {
        g_hash_table_insert(reader->models, (void *)row->model,
                            GUINT_TO_POINTER(g_array_append_vals(rows, row, 1)->len));
        return true;
    }
    ModelTokens *total = &g_array_index(rows, ModelTokens, number - 1);
    total->is_priced |= row->is_priced;
#define X(name) total->name += row->name;
    AMOUNTS(X)
#undef X
    return true;
}

static bool read_finding(TraceReader *reader, JsonScanner *scanner, FieldKind kind)
{
    Trace *trace = &reader->owned->trace;
    if (kind != TOKENS && ++reader->findings > MOST_FINDINGS)
        return scanner_copy(scanner, g_string_truncate(reader->value, 0));
    if (kind == TOKENS)
        return trace->tokens->len < MOST_FINDINGS ? read_tokens(reader, scanner)
                                                  : scanner_fail(scanner, "there are too many models");
    if (kind == REMARKS) {
        bool read = scanner_text(scanner, reader->value);
        g_ptr_array_add(trace->remarks, g_string_chunk_insert_const(reader->owned->names, reader->value->str));
        return read;
    }
    reader->line.site = (TraceSite){0};
    bool read = scanner_object(scanner, reader->name, read_site_member, reader);
    g_array_append_val(kind == SLOW ? trace->slow : trace->handlers, reader->line.site);
    return read;
}

// Reads one of the lists on the line that ends a run.
static bool read_findings(TraceReader *reader, JsonScanner *scanner, FieldKind kind)
{
    if (!scanner_accept(scanner, "["))
        return scanner_copy(scanner, g_string_truncate(reader->value, 0));
    if (scanner_accept(scanner, "]"))
        return true;
    do {
        if (!read_finding(reader, scanner, kind))
            return false;
    } while (scanner_accept(scanner, ","));
    return scanner_accept(scanner, "]") || scanner_fail(scanner, "expected ',' or ']'");
}

static bool read_member(JsonScanner *scanner, const char *name, void *reader)
{
    return read_member_of(fields, reader, scanner, name);
}

// `at` points into the line's text.
G_GNUC_PRINTF(5, 6)
static bool fail(const TraceReader *reader, const char *at, ErrorCode code, GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    long column = at ? g_utf8_strlen(reader->text->str, at - reader->text->str) + 1 : 1;
    g_set_error(error, ATONCE_ERROR, code, "%s:%" PRIu64 ":%ld: %s", reader->owned->trace.name,
                MAX(reader->line_number, 1), column, message);
    return false;
}

static bool take_header(TraceReader *reader, GError **error)
{
    const TraceLine *line = &reader->line;
    if (line->version > TRACE_VERSION)
        return fail(reader, NULL, ERROR_SOURCE, error,
                    "this trace has version %" PRIu32 ", from a newer atonce; this one reads up to version %d",
                    line->version, TRACE_VERSION);
    if (line->version == 0)
        return fail(reader, NULL, ERROR_SOURCE, error, "this is not an atonce trace; write one with --trace FILE");
    reader->owned->trace.program = line->program ? line->program : "";
    reader->owned->trace.schedule = line->schedule ? line->schedule : "";
    return true;
}

static bool take_call(TraceReader *reader, GError **error)
{
    OwnedTrace *owned = reader->owned;
    TraceRecord *call = &reader->line.call;
    for (const Field *field = fields; field->name; field++)
        if (field->required && !(reader->line.given & 1U << (field - fields)))
            return fail(reader, NULL, ERROR_SOURCE, error, "this call has no \"%s\"", field->name);
    if (call->started < call->queued || call->resolved < call->started)
        return fail(reader, NULL, ERROR_SOURCE, error, "the times are not in the order queued, started, resolved");
    if (owned->records->len == reader->limits.records)
        return fail(reader, NULL, ERROR_LIMIT, error, "a trace may hold at most %" PRIu64 " calls",
                    reader->limits.records);
    reader->memory += sizeof *call + RECORD_OVERHEAD;
    if (reader->memory > reader->limits.memory)
        return fail(reader, NULL, ERROR_LIMIT, error, "there is not enough memory for a trace of this size");

    call->place = reader->line.place;
    owned->trace.duration = MAX(owned->trace.duration, call->resolved);
    g_ptr_array_add(owned->records, arena_copy(owned->arena, call, sizeof *call));
    return true;
}

static bool take_line(TraceReader *reader, bool is_whole, GError **error)
{
    Trace *trace = &reader->owned->trace;
    JsonScanner scanner = {.at = reader->text->str};
    bool is_text = g_utf8_validate_len(scanner.at, reader->text->len, &scanner.end);
    if (reader->line_number == 1)
        scanner_accept(&scanner, BYTE_ORDER_MARK);
    if (is_text && scanner_at_end(&scanner))
        return true;

    reader->line = (TraceLine){0};
    bool read = is_text && scanner_object(&scanner, reader->name, read_member, reader) &&
                (scanner_at_end(&scanner) || scanner_fail(&scanner, "expected the end of the line"));
    const char *at = is_text ? scanner.at : scanner.end;
    if (!trace->program && (read || reader->line.version != TRACE_VERSION))
        return take_header(reader, error);
    if (!read && !is_whole)
        return fail(reader, at, ERROR_SOURCE, error, "the trace is cut off in the middle of this line");
    if (!read)
        return fail(reader, at, ERROR_SOURCE, error, "%s", is_text ? scanner.problem : "this is not UTF-8 text");
    if (reader->line.version != 0)
        return fail(reader, NULL, ERROR_SOURCE, error, "a second trace begins here; keep each in a file of its own");

    reader->ended = reader->line.ends;
    trace->runs += reader->ended;
    trace->duration = MAX(trace->duration, reader->line.seconds);
    return reader->ended || take_call(reader, error);
}

// Returns what ended the line: a line feed, EOF, or any other byte if it is too long.
static int fetch_line(TraceReader *reader, FILE *file)
{
    GString *text = g_string_truncate(reader->text, 0);
    int byte;
    while ((byte = getc_unlocked(file)) != EOF && byte != '\n' && text->len < reader->limits.line_bytes)
        g_string_append_c(text, (char)byte);
    reader->line_number += byte != EOF || text->len > 0;
    return byte;
}

static bool fail_to_read(const char *name, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "cannot read %s: %s", name, g_strerror(errno));
    return false;
}

static bool take_lines(TraceReader *reader, FILE *file, GError **error)
{
    for (int end = '\n'; end != EOF;) {
        end = fetch_line(reader, file);
        if (ferror(file))
            return fail_to_read(reader->owned->trace.name, error);
        if (end != EOF && end != '\n' && reader->owned->trace.program)
            return fail(reader, NULL, ERROR_LIMIT, error, "a line of a trace may hold at most %zu bytes",
                        reader->limits.line_bytes);
        if (!take_line(reader, end == '\n', error))
            return false;
    }
    if (!reader->owned->trace.program)
        return fail(reader, NULL, ERROR_SOURCE, error, "the file is empty; write a trace with --trace FILE");
    return reader->ended ||
           fail(reader, NULL, ERROR_SOURCE, error, "the trace is cut off after this line: its run did not end");
}

Trace *trace_read(FILE *file, const char *name, TraceLimits limits, GError **error)
{
    OwnedTrace *owned = g_new(OwnedTrace, 1);
    *owned = (OwnedTrace){.arena = arena_new(), .names = g_string_chunk_new(1024), .records = g_ptr_array_new()};
    g_autoptr(Trace) trace = &owned->trace;
    trace->name = arena_string(owned->arena, name);
    trace->tokens = g_array_new(FALSE, FALSE, sizeof(ModelTokens));
    trace->slow = g_array_new(FALSE, FALSE, sizeof(TraceSite));
    trace->handlers = g_array_new(FALSE, FALSE, sizeof(TraceSite));
    trace->remarks = g_ptr_array_new();
    g_autoptr(GHashTable) models = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) member = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    TraceReader reader = {
        .owned = owned, .limits = limits, .text = text, .name = member, .value = value, .models = models};
    if (!take_lines(&reader, file, error))
        return NULL;
    trace->records = (TraceRecord **)owned->records->pdata;
    trace->count = owned->records->len;
    return g_steal_pointer(&trace);
}

Trace *trace_load(const char *path, GError **error)
{
    if (strcmp(path, "-") == 0)
        return trace_read(stdin, "<stdin>", trace_limits(), error);
    FILE *file = fopen(path, "re");
    if (!file) {
        fail_to_read(path, error);
        return NULL;
    }
    Trace *trace = trace_read(file, path, trace_limits(), error);
    fclose(file);
    return trace;
}

void trace_free(Trace *trace)
{
    OwnedTrace *owned = (OwnedTrace *)trace;
    g_array_unref(trace->tokens);
    g_array_unref(trace->slow);
    g_array_unref(trace->handlers);
    g_ptr_array_unref(trace->remarks);
    arena_free(owned->arena);
    g_string_chunk_free(owned->names);
    g_ptr_array_unref(owned->records);
    g_free(owned);
}
