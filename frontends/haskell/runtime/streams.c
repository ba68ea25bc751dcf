#include "frontends/haskell/runtime/streams.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frontends/haskell/runtime/files.h"

enum { UTF8_MAX_BYTES = 4 };

struct HsStreams {
    const Console *console;
    HsFiles *files; // NULL until one is opened
    GPtrArray *streams;
};

static bool refuse(HsStreamError kind, const char *description, GError **error)
{
    g_set_error_literal(error, HS_STREAM_ERROR, (gint)kind, description);
    return false;
}

static HsStream *add_stream(HsStreams *streams, const char *name, HsMode mode, HsBuffering buffering)
{
    HsStream *stream = g_new(HsStream, 1);
    *stream = (HsStream){streams, streams->streams->len, g_strdup(name), mode, HS_OPEN, buffering, .descriptor = -1};
    g_ptr_array_add(streams->streams, stream);
    return stream;
}

HsStreams *hs_streams_new(const Console *console)
{
    HsStreams *streams = g_new(HsStreams, 1);
    *streams = (HsStreams){console, NULL, g_ptr_array_new()};
    add_stream(streams, "<stdin>", HS_MODE_READ, HS_BUFFER_BLOCK);
    add_stream(streams, "<stdout>", HS_MODE_WRITE, HS_BUFFER_BLOCK);
    add_stream(streams, "<stderr>", HS_MODE_WRITE, HS_BUFFER_NONE);
    return streams;
}

HsStream *hs_streams_get(const HsStreams *streams, size_t number)
{
    return number < streams->streams->len ? streams->streams->pdata[number] : NULL;
}

// Output

// Empties the buffer. The console has a buffer of its own behind it.
static bool hand_over(HsStream *stream, GError **error)
{
    const Console *console = stream->all->console;
    size_t length = stream->used;
    stream->used = stream->unfinished = 0;
    if (length > 0 && stream->number == HS_STDOUT)
        return console->write(console->data, stream->output, length, error);
    if (length > 0 && stream->number == HS_STDERR && console->write_aside)
        console->write_aside(console->data, stream->output, length);
    for (size_t done = 0; stream->number >= HS_FIRST_FILE && done < length;) {
        ssize_t count = write(stream->descriptor, stream->output + done, length - done);
        if (count < 0)
            return hs_fail_with_errno(error);
        done += (size_t)count;
    }
    return true;
}

bool hs_stream_flush(HsStream *stream, GError **error)
{
    const Console *console = stream->all->console;
    return hand_over(stream, error) &&
           (stream->number != HS_STDOUT || !console->flush || console->flush(console->data, error));
}

bool hs_stream_write(HsStream *stream, gunichar letter, GError **error)
{
    size_t length = 1;
    if (G_LIKELY(letter < 0x80 || stream->is_binary))
        stream->output[stream->used] = (char)letter;
    else if (g_unichar_validate(letter))
        length = (size_t)g_unichar_to_utf8(letter, stream->output + stream->used);
    else
        return refuse(HS_STREAM_INVALID, "invalid character\na surrogate character cannot be written as UTF-8", error);
    stream->used += length;
    stream->unfinished += length;
    if (letter == '\n' && stream->buffering != HS_BUFFER_BLOCK)
        return hs_stream_flush(stream, error);
    bool ends_line = letter == '\n' && stream->number == HS_STDOUT;
    return (!ends_line && stream->used < HS_STREAM_BYTES) || hand_over(stream, error);
}

bool hs_stream_end_write(HsStream *stream, GError **error)
{
    stream->unfinished = 0;
    return stream->buffering != HS_BUFFER_NONE || stream->used == 0 || hs_stream_flush(stream, error);
}

void hs_stream_abandon_write(HsStream *stream)
{
    stream->used -= stream->buffering == HS_BUFFER_NONE ? 0 : stream->unfinished;
    stream->unfinished = 0;
}

// Input

// Reads once more, behind what is unread. Returns false at the end, or with an error.
static bool refill(HsStream *stream, GError **error)
{
    if (!stream->input)
        stream->input = g_malloc(HS_STREAM_BYTES);
    stream->end -= stream->next;
    memmove(stream->input, stream->input + stream->next, stream->end);
    stream->next = 0;

    const Console *console = stream->all->console;
    char *space = stream->input + stream->end;
    size_t length = 0;
    if (stream->number == HS_STDIN) {
        if (!hand_over(hs_streams_get(stream->all, HS_STDOUT), error) ||
            !console->read(console->data, space, HS_STREAM_BYTES - stream->end, &length, error))
            return false;
    } else if (stream->descriptor >= 0) {
        ssize_t count = read(stream->descriptor, space, HS_STREAM_BYTES - stream->end);
        if (count < 0)
            return hs_fail_with_errno(error);
        length = (size_t)count;
    }
    stream->end += length;
    return length > 0;
}

bool hs_stream_is_at_end(HsStream *stream, GError **error)
{
    return stream->next == stream->end && !refill(stream, error);
}

// The length of the character that is next, if all of it is in the buffer; otherwise 0. Sets `*letter`.
static inline size_t decode(const HsStream *stream, gunichar *letter)
{
    const char *bytes = stream->input + stream->next;
    *letter = (unsigned char)*bytes;
    if (*letter < 0x80 || stream->is_binary)
        return 1;
    size_t length = (size_t)(g_utf8_next_char(bytes) - bytes);
    if (length <= UTF8_MAX_BYTES && length > stream->end - stream->next)
        return 0;
    *letter = g_utf8_get_char_validated(bytes, (gssize)MIN(length, stream->end - stream->next));
    return length;
}

int32_t hs_stream_read(HsStream *stream, bool takes, GError **error)
{
    if (hs_stream_is_at_end(stream, error))
        return HS_NO_CHARACTER;
    g_autoptr(GError) failure = NULL;
    gunichar letter;
    size_t length;
    while ((length = decode(stream, &letter)) == 0 && refill(stream, &failure))
        continue;
    if (length > 0 && letter <= LAST_CHARACTER) {
        stream->next += takes ? length : 0;
        return (int32_t)letter;
    }
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else
        g_set_error(error, HS_STREAM_ERROR, HS_STREAM_INVALID,
                    "invalid byte sequence\nthe input is not UTF-8 text: it holds the byte 0x%02x",
                    (unsigned char)stream->input[stream->next]);
    return HS_NO_CHARACTER;
}

int32_t hs_stream_take_buffered(HsStream *stream)
{
    gunichar letter = 0;
    size_t length = stream->next < stream->end ? decode(stream, &letter) : 0;
    if (length == 0 || letter > LAST_CHARACTER)
        return HS_NO_CHARACTER;
    stream->next += length;
    return (int32_t)letter;
}

bool hs_stream_is_ready(const HsStream *stream)
{
    const Console *console = stream->all->console;
    if (stream->next < stream->end || stream->lock)
        return true;
    if (stream->number == HS_STDIN)
        return console->has_input && console->has_input(console->data);
    return poll(&(struct pollfd){.fd = stream->descriptor, .events = POLLIN}, 1, 0) > 0;
}

// Moves a file's position back over what is unread in the buffer, and drops that.
static void unread(HsStream *stream)
{
    if (stream->next < stream->end && lseek(stream->descriptor, -(off_t)(stream->end - stream->next), SEEK_CUR) >= 0)
        stream->next = stream->end = 0;
}

bool hs_stream_prepare(HsStream *stream, HsMode use, GError **error)
{
    if (stream->state != HS_OPEN)
        return refuse(HS_STREAM_ILLEGAL, stream->state == HS_CLOSED ? "handle is closed" : "handle is semi-closed",
                      error);
    if (use == HS_MODE_READ && stream->mode != HS_MODE_READ && stream->mode != HS_MODE_BOTH)
        return refuse(HS_STREAM_ILLEGAL, "handle is not open for reading", error);
    if (use != HS_MODE_WRITE)
        return use != HS_MODE_READ || hand_over(stream, error);
    if (stream->mode == HS_MODE_READ)
        return refuse(HS_STREAM_ILLEGAL, "handle is not open for writing", error);
    if (!stream->output)
        stream->output = g_malloc(HS_STREAM_BYTES + UTF8_MAX_BYTES);
    unread(stream);
    return true;
}

// Nothing closes the file of a string that the program drops half read. So a short one is read and closed at once.
void hs_stream_semi_close(HsStream *stream)
{
    stream->state = HS_SEMI_CLOSED;
    g_autoptr(GError) failure = NULL;
    while (stream->lock && stream->end - stream->next < HS_STREAM_BYTES && refill(stream, &failure))
        continue;
    if (stream->lock && !failure && stream->end - stream->next < HS_STREAM_BYTES) {
        close(stream->descriptor);
        stream->descriptor = -1;
    }
}

// Files

HsStream *hs_streams_open(HsStreams *streams, const char *path, HsMode mode, GError **error)
{
    if (!streams->files)
        streams->files = hs_files_new(streams->console->files);
    HsLock *lock;
    int descriptor = hs_files_open(streams->files, path, mode, &lock, error);
    if (descriptor < 0)
        return NULL;
    HsStream *stream = add_stream(streams, path, mode, HS_BUFFER_BLOCK);
    stream->descriptor = descriptor;
    stream->lock = lock;
    return stream;
}

bool hs_stream_close(HsStream *stream, GError **error)
{
    bool is_written = hand_over(stream, error);
    if (stream->descriptor >= 0 && close(stream->descriptor) != 0 && is_written)
        is_written = hs_fail_with_errno(error);
    hs_files_release(stream->all->files, g_steal_pointer(&stream->lock));
    g_clear_pointer(&stream->input, g_free);
    g_clear_pointer(&stream->output, g_free);
    stream->next = stream->end = 0;
    stream->descriptor = -1;
    stream->state = HS_CLOSED;
    return is_written;
}

bool hs_streams_free(HsStreams *streams, GError **error)
{
    bool are_written = true;
    for (guint i = 0; i < streams->streams->len; i++) {
        HsStream *stream = streams->streams->pdata[i];
        g_autoptr(GError) failure = NULL;
        if (!hs_stream_close(stream, &failure) && are_written) {
            if (failure->domain == HS_STREAM_ERROR)
                g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot write %s: %s", stream->name, failure->message);
            else
                g_propagate_error(error, g_steal_pointer(&failure));
            are_written = false;
        }
        g_free(stream->name);
        g_free(stream);
    }
    g_ptr_array_unref(streams->streams);
    g_clear_pointer(&streams->files, hs_files_free);
    g_free(streams);
    return are_written;
}

int64_t hs_stream_seek(HsStream *stream, int64_t offset, int whence, GError **error)
{
    if (!(stream->lock ? hand_over(stream, error) : refuse(HS_STREAM_ILLEGAL, "handle is not seekable", error)))
        return -1;
    unread(stream);
    off_t position = lseek(stream->descriptor, offset, whence);
    if (position < 0)
        hs_fail_with_errno(error);
    return position;
}

int64_t hs_stream_size(HsStream *stream, GError **error)
{
    struct stat status;
    bool is_known =
        stream->lock ? hand_over(stream, error) : refuse(HS_STREAM_INAPPROPRIATE, "not a regular file", error);
    return is_known && (fstat(stream->descriptor, &status) == 0 || hs_fail_with_errno(error)) ? status.st_size : -1;
}
