// The effects on handles. A handle is the number of a stream; each host function takes one first and () last.
#include <stdio.h>

#include "frontends/haskell/runtime/run.h"
#include "graph/integer.h"
#include "strategies/pending/lookahead.h"

enum { CELL_BYTES = 32, CHARACTERS_AT_A_TIME = 4096 };

Value hs_end_run(HsRun *run, GError *cause)
{
    g_clear_error(&run->cause);
    run->cause = cause;
    return machine_fail(run->machine, ERROR_SYSTEM, "%s", cause->message);
}

Value hs_fail_on_stream(HsRun *run, const char *location, const char *name, GError *error)
{
    static const char *const kinds[] = {
#define X(name, text) text,
        HS_STREAM_ERRORS(X)
#undef X
    };
    if (error->domain != HS_STREAM_ERROR)
        return hs_end_run(run, error);
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", 2);
    const char *description = lines[0] ? lines[0] : "";
    Value parts[] = {value_of_small(error->code), hs_string_of_bytes(location), hs_string_of_bytes(description),
                     value_cons(hs_string_of_bytes(name), VALUE_NIL)};
    g_autofree char *message = lines[0] && lines[1] ? g_strdup_printf("%s (%s)", lines[1], name)
                                                    : g_strdup_printf(*description ? "%s: %s: %s (%s)" : "%s: %s: %s%s",
                                                                      name, location, kinds[error->code], description);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_error_free(error);
    return machine_raise(run->machine, (Fault){FAULT_SYSTEM, hs_tuple(run->machine, G_N_ELEMENTS(parts), parts)},
                         valid);
}

// A list that is built from its first cell on.
typedef struct {
    Value first;
    Node *last;
} Text;

static void text_end_with(Text *text, Value rest)
{
    *(text->last ? &text->last->fields[1] : &text->first) = rest;
}

static void text_append(Text *text, int32_t letter)
{
    Value cell = value_cons(value_of_character((gunichar)letter), VALUE_NIL);
    text_end_with(text, cell);
    text->last = value_node(cell);
}

// Lazy input

// A place in a stream. It keeps the text from there on, so that evaluating by name reads nothing twice.
typedef struct {
    Record record;
    Value text;
    size_t stream;
    uint32_t run;
} Unread;

static Value unread_input(HsRuntime *runtime, const HsStream *stream)
{
    Unread *place = hs_record_new(HS_RECORD_UNREAD, sizeof *place);
    place->stream = stream->number;
    place->run = runtime->runs;
    return value_build(hs_primitive(runtime, "_input")->symbol, (Value[]){value_of_record(place)});
}

Value hs_lazy_contents(HsRun *run, HsStream *stream)
{
    hs_stream_semi_close(stream);
    return unread_input(run->runtime, stream);
}

// The characters that one read completes, followed by the unread input.
static Value read_more(HsRun *run, HsStream *stream, GError **error)
{
    if (stream->state == HS_CLOSED) {
        g_set_error_literal(error, HS_STREAM_ERROR, HS_STREAM_ILLEGAL, "delayed read on closed handle");
        return NO_VALUE;
    }
    int32_t letter = hs_stream_read(stream, true, error);
    if (letter == HS_NO_CHARACTER)
        return !*error && hs_stream_close(stream, error) ? VALUE_NIL : NO_VALUE;
    Text text = {0};
    text_append(&text, letter);
    for (unsigned count = 1; count < CHARACTERS_AT_A_TIME; count++) {
        if ((letter = hs_stream_take_buffered(stream)) == HS_NO_CHARACTER)
            break;
        text_append(&text, letter);
    }
    text_end_with(&text, unread_input(run->runtime, stream));
    return text.first;
}

static Value read_lazily(Machine *machine, void *data, const Value *arguments)
{
    HsRuntime *runtime = data;
    Unread *place = hs_record_of(arguments[0], HS_RECORD_UNREAD);
    if (!place || !runtime->run || place->run != runtime->runs)
        return machine_fail(machine, ERROR_PROGRAM, "the input of an earlier run cannot be read");
    HsStream *stream = hs_streams_get(runtime->run->streams, place->stream);
    if (!place->text && broker_is_looking_ahead(runtime->broker) && !hs_stream_is_ready(stream))
        return lookahead_postpone(hs_primitive(runtime, "_input"), arguments);
    GError *error = NULL;
    if (!place->text)
        place->text = read_more(runtime->run, stream, &error);
    return error ? hs_fail_on_stream(runtime->run, "hGetContents", stream->name, error) : value_resolve(place->text);
}

// Operations. Each returns the result of its action, or NO_VALUE with `*error` set or the machine failed.

typedef Value HandleOperation(HsRun *run, HsStream *stream, const Value *arguments, GError **error);

static Value fail_at_end(GError **error)
{
    if (!*error)
        g_set_error_literal(error, HS_STREAM_ERROR, HS_STREAM_END, "");
    return NO_VALUE;
}

static Value character(HsStream *stream, bool takes, GError **error)
{
    int32_t letter = hs_stream_read(stream, takes, error);
    return letter == HS_NO_CHARACTER ? fail_at_end(error) : value_of_character((gunichar)letter);
}

// The parameters of a HandleOperation, of which most use only some.
#define OPERANDS \
    G_GNUC_UNUSED HsRun *run, HsStream *stream, G_GNUC_UNUSED const Value *arguments, G_GNUC_UNUSED GError **error

static Value get_character(OPERANDS)
{
    return character(stream, true, error);
}

static Value look_ahead(OPERANDS)
{
    return character(stream, false, error);
}

static Value get_line(OPERANDS)
{
    Text text = {VALUE_NIL, NULL};
    int32_t letter;
    for (size_t count = 1; (letter = hs_stream_read(stream, true, error)) != '\n' && letter != HS_NO_CHARACTER;
         count++) {
        text_append(&text, letter);
        if (count % CHARACTERS_AT_A_TIME == 0 &&
            !machine_has_room(run->machine, (size_t)CHARACTERS_AT_A_TIME * CELL_BYTES))
            return NO_VALUE;
    }
    return letter == '\n' || (text.last && !*error) ? text.first : fail_at_end(error);
}

static Value get_contents(OPERANDS)
{
    return hs_lazy_contents(run, stream);
}

static Value is_at_end(OPERANDS)
{
    return value_of_bool(hs_stream_is_at_end(stream, error));
}

static Value is_ready(OPERANDS)
{
    if (!hs_stream_is_ready(stream))
        return VALUE_FALSE;
    return hs_stream_is_at_end(stream, error) ? fail_at_end(error) : VALUE_TRUE;
}

static Value flush(OPERANDS)
{
    hs_stream_flush(stream, error);
    return VALUE_UNIT;
}

static Value set_buffering(OPERANDS)
{
    stream->buffering = (HsBuffering)CLAMP(value_small(arguments[1]), HS_BUFFER_NONE, HS_BUFFER_BLOCK);
    return flush(run, stream, arguments, error);
}

static Value set_binary(OPERANDS)
{
    stream->is_binary = arguments[1] == VALUE_TRUE;
    return VALUE_UNIT;
}

static Value seek(OPERANDS)
{
    static const int whences[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    if ((uintptr_t)value_small(arguments[1]) >= G_N_ELEMENTS(whences) || !value_is_integer(arguments[2]))
        return hs_fail_on_type(run->machine);
    int64_t offset = (int64_t)integer_low_bits(arguments[2]);
    return integer_of_int64(hs_stream_seek(stream, offset, whences[value_small(arguments[1])], error));
}

static Value size(OPERANDS)
{
    return integer_of_int64(hs_stream_size(stream, error));
}

static Value close_stream(OPERANDS)
{
    hs_stream_close(stream, error);
    return VALUE_UNIT;
}

static Value describe(OPERANDS)
{
    Value parts[] = {value_of_small(stream->state), value_of_small(stream->mode), value_of_small(stream->buffering),
                     value_of_bool(stream->lock)};
    return hs_tuple(run->machine, G_N_ELEMENTS(parts), parts);
}

// An operation's `use` is the HsMode that `hs_stream_prepare` checks for, or ANY_STATE if nothing is checked.
enum { ANY_STATE = -1 };

static Value operate(Machine *machine, void *data, const Value *arguments, const char *location, int use,
                     HandleOperation *operation)
{
    HsRun *run = hs_run_of(machine, data);
    if (!run)
        return NO_VALUE;
    HsStream *stream = hs_streams_get(run->streams, (size_t)value_small(arguments[0]));
    if (!stream)
        return hs_fail_on_type(machine);
    GError *error = NULL;
    bool is_allowed = use == ANY_STATE || hs_stream_prepare(stream, (HsMode)use, &error);
    Value result = is_allowed ? operation(run, stream, arguments, &error) : NO_VALUE;
    return error ? hs_fail_on_stream(run, location, stream->name, error) : hs_return(machine, data, result);
}

// Each row gives the name in System.IO, how many arguments come before (), the `use`, and the C function.
#define OPERATIONS(X)                              \
    X(hGetChar, 1, HS_MODE_READ, get_character)    \
    X(hLookAhead, 1, HS_MODE_READ, look_ahead)     \
    X(hGetLine, 1, HS_MODE_READ, get_line)         \
    X(hGetContents, 1, HS_MODE_READ, get_contents) \
    X(hIsEOF, 1, HS_MODE_READ, is_at_end)          \
    X(hReady, 1, HS_MODE_READ, is_ready)           \
    X(hFlush, 1, HS_MODE_WRITE, flush)             \
    X(hSetBuffering, 2, ANY_STATE, set_buffering)  \
    X(hSetBinaryMode, 2, ANY_STATE, set_binary)    \
    X(hSeek, 3, HS_MODE_BOTH, seek)                \
    X(hFileSize, 1, HS_MODE_BOTH, size)            \
    X(hClose, 1, ANY_STATE, close_stream)          \
    X(hShow, 1, ANY_STATE, describe)

#define X(name, count, use, operation)                                                  \
    static Value host_##operation(Machine *machine, void *data, const Value *arguments) \
    {                                                                                   \
        return operate(machine, data, arguments, #name, use, operation);                \
    }
OPERATIONS(X)
#undef X

// Takes a path and a mode.
static Value open_file(Machine *machine, void *data, const Value *arguments)
{
    HsRun *run = hs_run_of(machine, data);
    if (!run)
        return NO_VALUE;
    g_autofree char *path = hs_bytes_of_string(arguments[0]);
    GError *error = NULL;
    const HsStream *stream = NULL;
    if (path)
        stream = hs_streams_open(run->streams, path, (HsMode)CLAMP(value_small(arguments[1]), 0, HS_MODE_BOTH), &error);
    else
        error = g_error_new_literal(HS_STREAM_ERROR, HS_STREAM_INVALID, "a path cannot hold a NUL");
    if (!stream)
        return hs_fail_on_stream(run, "openFile", path ? path : "?", error);
    return hs_return(machine, data, value_of_small((intptr_t)stream->number));
}

// clang-format off
const HsHost hs_handle_hosts[] = {
#define X(name, count, use, operation) {"_" #name, (count) + 1, count, host_##operation, .harmless = false},
    OPERATIONS(X)
#undef X
    {"_openFile", 3, 2, open_file, .harmless = false},
    {"_input", 1, 1, read_lazily, .harmless = false},
    {0},
};
// clang-format on
