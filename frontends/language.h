// What the command and the library need of a source language. Each front end defines one Language.
#pragma once
#include "strategies/pending/broker.h"

// What a program may do with files.
typedef enum {
    FILES_NONE,
    FILES_SPARED, // it reads the real ones, but what it writes goes to copies that only this run sees
    FILES_REAL,
} FileAccess;

// A run that the program itself ends with a status other than 0 fails in this domain. The code is the status.
#define EXIT_ERROR (g_quark_from_static_string("atonce-exit"))

// The program's own input and output. All that follows `data` may be left zeroed.
typedef struct {
    // Both return false with an error to end the run. `read` sets `*length` to 0 at the end of the input.
    bool (*write)(void *data, const char *bytes, size_t length, GError **error);
    bool (*read)(void *data, char *bytes, size_t capacity, size_t *length, GError **error);
    void *data;
    bool (*has_input)(void *data); // whether `read` would return at once; if NULL, it may not
    bool (*flush)(void *data, GError **error);
    void (*write_aside)(void *data, const char *bytes, size_t length); // to standard error
    FileAccess files;
    const char *name;             // of the program's file
    const char *const *arguments; // they end with NULL
} Console;

// A loaded source file: its program, and the names that an expression may use. A front end's own struct starts with it.
typedef struct {
    const struct Language *language;
    Program *program;
    Broker *broker; // of its external calls
    char *note;     // a line for the user about the file or the last expression, or NULL. Whoever shows it frees it
} Module;

typedef struct Language {
    const char *extension; // in lower case, with the dot

    // Takes ownership of `source`, also on failure. An empty source gives a module with the built-in names alone.
    Module *(*load)(Source *source, GError **error);
    void (*free)(Module *module);

    // A function without parameters for `run`: prints the value of `expression`, which it takes ownership of, or if
    // that is NULL does what the file says (`main`, or the EVAL terms). Made before the machine, or between runs.
    Function *(*entry)(Module *module, Source *expression, GError **error);
    bool (*run)(Module *module, Machine *machine, Function *entry, const Console *console, GError **error);

    // A function that returns the value of `expression`, which it takes ownership of. If `open`, names that the module
    // does not define are its parameters, in order of first use; otherwise they are errors and it has none.
    Function *(*expression)(Module *module, Source *expression, bool open, GError **error);

    // The names in scope, borrowed, for completion. The caller frees the array.
    GPtrArray *(*names)(const Module *module);
} Language;

extern const Language haskell_language;
extern const Language rec_language;
extern const Language prolog_language;

// The language of a file, by its extension in either case; or NULL.
const Language *language_of_path(const char *path);

// The text of an expression as a source.
Source *expression_source(const char *text, GError **error);

// Makes a function with the language's `entry`, from the text of an expression or from NULL.
Function *module_entry(Module *module, const char *expression, GError **error);

static inline void module_free(Module *module)
{
    module->language->free(module);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)
