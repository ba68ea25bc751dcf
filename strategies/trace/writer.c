#include "strategies/trace/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "strategies/trace/json.h"

struct TraceWriter {
    char *path;
    int file;
    pid_t process;
    int64_t began;

    GMutex lock;
    uint64_t places;
    int failure; // the errno of the first write that failed
};

static void write_line(TraceWriter *writer, GString *line)
{
    g_string_append_c(line, '\n');
    for (size_t written = 0; written < line->len && writer->failure == 0;) {
        ssize_t count = write(writer->file, line->str + written, line->len - written);
        if (count >= 0)
            written += (size_t)count;
        else if (errno != EINTR)
            writer->failure = errno;
    }
}

static bool fail(const char *path, int number, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot write the trace %s: %s", path, g_strerror(number));
    return false;
}

static void append_text(GString *line, const char *name, const char *text)
{
    g_string_append_printf(line, ", \"%s\": ", name);
    json_append_string(line, text);
}

TraceWriter *trace_writer_open(const char *path, const char *program, const char *schedule, GError **error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        fail(path, errno, error);
        return NULL;
    }
    TraceWriter *writer = g_atomic_rc_box_new0(TraceWriter);
    *writer = (TraceWriter){.path = g_strdup(path), .file = file, .process = getpid(), .began = g_get_monotonic_time()};
    g_mutex_init(&writer->lock);

    g_autoptr(GString) line = g_string_new("{\"atonce_trace\": " G_STRINGIFY(TRACE_VERSION));
    append_text(line, "program", program);
    append_text(line, "schedule", schedule);
    write_line(writer, g_string_append_c(line, '}'));
    return writer;
}

TraceWriter *trace_writer_ref(TraceWriter *writer)
{
    return g_atomic_rc_box_acquire(writer);
}

static void clear_writer(void *data)
{
    TraceWriter *writer = data;
    close(writer->file);
    g_free(writer->path);
}

void trace_writer_unref(TraceWriter *writer)
{
    g_atomic_rc_box_release_full(writer, clear_writer);
}

static void append_source_line(GString *line, SourceLine at)
{
    append_text(line, "file", at.file);
    g_string_append_printf(line, ", \"line\": %" PRIu32, at.line);
}

static void append_time(GString *line, const char *name, int64_t microseconds)
{
    g_string_append_printf(line, ", \"%s\": ", name);
    json_append_seconds(line, microseconds);
}

static void append_wait(GString *line, const Wait *wait)
{
    g_string_append_printf(line, ", \"wait\": {\"cause\": \"%s\"", wait_cause_name(wait->cause));
    append_source_line(line, wait->at);
    append_text(line, "detail", wait->detail);
    g_string_append_c(line, '}');
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

// Appends all of a record but its place, which comes first.
static void append_record(GString *line, const TraceRecord *record, int64_t began)
{
    append_text(line, "function", record->function);
    append_text(line, "annotation", annotation_name(record->annotation));
    append_text(line, "resource", record->resource);
    if (record->thread)
        append_text(line, "thread", record->thread);
    g_string_append_printf(line, ", \"arguments\": %s", record->arguments ? record->arguments : "null");
    if (record->error)
        g_string_append_printf(line, ", \"error\": %s", record->error);
    else if (record->result)
        g_string_append_printf(line, ", \"result\": %s", record->result);
    append_source_line(line, record->at);
    append_time(line, "queued", record->queued - began);
    append_time(line, "started", record->started - began);
    append_time(line, "resolved", record->resolved - began);
    g_string_append_printf(line, ", \"attempts\": %" PRIu32 ", \"shared\": %s, \"replayed\": %s, \"wasted\": %s",
                           record->attempts, truth(record->shared), truth(record->replayed), truth(record->wasted));
    if (record->wait.cause != WAIT_NONE)
        append_wait(line, &record->wait);
    g_string_append_c(line, '}');
}

void trace_writer_add(TraceWriter *writer, const TraceRecord *record)
{
    if (getpid() != writer->process)
        return;
    g_autoptr(GString) line = g_string_new("{\"place\": ");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    if (record->wasted)
        g_string_append(line, "null");
    else
        g_string_append_printf(line, "%" PRIu64, ++writer->places);
    append_record(line, record, writer->began);
    write_line(writer, line);
}

bool trace_writer_end(TraceWriter *writer, const char *findings, GError **error)
{
    if (getpid() != writer->process)
        return true;
    g_autoptr(GString) line = g_string_new("{\"end\": true");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writer->lock);
    append_time(line, "seconds", g_get_monotonic_time() - writer->began);
    if (findings && *findings)
        g_string_append_printf(line, ", %s", findings);
    write_line(writer, g_string_append_c(line, '}'));
    return writer->failure == 0 || fail(writer->path, writer->failure, error);
}
