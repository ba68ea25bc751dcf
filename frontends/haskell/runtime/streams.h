// The open files and the three standard streams of one run, with the buffering, the encoding, the locks and the words
// for failures that GHC gives its handles. Nothing here touches the graph.
//
// An error in the domain HS_STREAM_ERROR is one that the program may catch. Its message is GHC's description; a second
// line, if it has one, says more to the user whose program does not catch it. Any other error comes from the console.
#pragma once
#include "frontends/language.h"

#define HS_STREAM_ERROR (hs_stream_error_quark())
GQuark hs_stream_error_quark(void);

// In the order of IOErrorType in library/Base/Exception.hs.
#define HS_STREAM_ERRORS(X)                \
    X(EXISTS, "already exists")            \
    X(MISSING, "does not exist")           \
    X(BUSY, "resource busy")               \
    X(EXHAUSTED, "resource exhausted")     \
    X(END, "end of file")                  \
    X(ILLEGAL, "illegal operation")        \
    X(DENIED, "permission denied")         \
    X(USER, "user error")                  \
    X(INVALID, "invalid argument")         \
    X(INAPPROPRIATE, "inappropriate type") \
    X(VANISHED, "resource vanished")       \
    X(OTHER, "failed")

typedef enum {
#define X(name, text) HS_STREAM_##name,
    HS_STREAM_ERRORS(X)
#undef X
} HsStreamError;

// These enums follow the order of IOMode and BufferMode in System.IO, and of the standard handles' numbers.
typedef enum { HS_MODE_READ, HS_MODE_WRITE, HS_MODE_APPEND, HS_MODE_BOTH } HsMode;
typedef enum { HS_BUFFER_NONE, HS_BUFFER_LINE, HS_BUFFER_BLOCK } HsBuffering;
typedef enum { HS_STDIN, HS_STDOUT, HS_STDERR, HS_FIRST_FILE } HsStandard;

// A stream is semi-closed while its contents are read lazily.
typedef enum { HS_OPEN, HS_SEMI_CLOSED, HS_CLOSED } HsStreamState;

enum { HS_STREAM_BYTES = 8 << 10, HS_NO_CHARACTER = -1 };

typedef struct HsStreams HsStreams;

typedef struct {
    HsStreams *all;
    size_t number;
    char *name;
    HsMode mode;
    HsStreamState state;
    HsBuffering buffering;
    bool is_binary; // a character is a byte

    int descriptor;          // -1 for a standard stream, and for a file whose rest is all in the buffer
    struct HsLock *lock;     // of a regular file
    char *input, *output;    // buffers, made on first use
    size_t next, end;        // of what is unread in `input`
    size_t used, unfinished; // bytes in `output`, and how many of those the write in progress has added
} HsStream;

HsStreams *hs_streams_new(const Console *console);

// Closes all that are open, and frees them. Reports the first output that was lost.
bool hs_streams_free(HsStreams *streams, GError **error);

// NULL if there is none of that number.
HsStream *hs_streams_get(const HsStreams *streams, size_t number);
HsStream *hs_streams_open(HsStreams *streams, const char *path, HsMode mode, GError **error);

bool hs_stream_close(HsStream *stream, GError **error);

// Fails unless the stream is open, and for what `use` says: HS_MODE_READ or HS_MODE_WRITE, or HS_MODE_BOTH for any use.
// It comes before each of the operations below.
bool hs_stream_prepare(HsStream *stream, HsMode use, GError **error);

// Returns the next character, which it takes if `takes`; or HS_NO_CHARACTER, at the end or with an error.
int32_t hs_stream_read(HsStream *stream, bool takes, GError **error);
bool hs_stream_is_at_end(HsStream *stream, GError **error); // also true after an error
bool hs_stream_is_ready(const HsStream *stream);            // whether reading would not wait

// Takes the next character if it is valid and all of it is in the buffer. Otherwise it returns HS_NO_CHARACTER.
int32_t hs_stream_take_buffered(HsStream *stream);
void hs_stream_semi_close(HsStream *stream);

// A write is any number of characters, and then its end. One that is abandoned loses what is still in the buffer.
bool hs_stream_write(HsStream *stream, gunichar letter, GError **error);
bool hs_stream_end_write(HsStream *stream, GError **error);
void hs_stream_abandon_write(HsStream *stream);
bool hs_stream_flush(HsStream *stream, GError **error);

// For a file. These return a count of bytes, or -1 with an error. `whence` is that of `lseek`.
int64_t hs_stream_seek(HsStream *stream, int64_t offset, int whence, GError **error);
int64_t hs_stream_size(HsStream *stream, GError **error);
