// Event streams: however the bytes are cut, the same events come out.
#include "externals/events.h"

#include "tests/fuzz/fuzz.h"

static void append_event(void *owner, const char *data, size_t length)
{
    g_string_append_printf(owner, "%zu:", length);
    g_string_append_len(owner, data, (gssize)length);
}

static GString *events_of(const char *bytes, size_t length, size_t piece)
{
    GString *events = g_string_new("");
    g_autoptr(EventParser) parser = event_parser_new(append_event, events);
    for (size_t at = 0; at < length; at += piece)
        event_parser_feed(parser, bytes + at, MIN(piece, length - at));
    return events;
}

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(GString) whole = events_of(bytes, length, length);
    g_autoptr(GString) in_pieces = events_of(bytes, length, length % 7 + 1);
    g_assert(g_string_equal(whole, in_pieces));
}
