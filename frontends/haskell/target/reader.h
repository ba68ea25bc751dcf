// Reads the words of one step of a script. Shared by the files that carry out the steps.
#pragma once
#include "frontends/haskell/target/vocabulary.h"
#include "strategies/transform/unfold/derivation.h"

#define BLANKS " \t\n"

typedef struct {
    Module *module;
    const HsOutline *outline;
    const Source *script;
    HsVocabulary *vocabulary;
    Unfolding *derivation;
    const Function *selected; // the current function, if it is the source's
    char *step;               // its text
    uint32_t line;
    const char *at;    // in `step`: what is still to be read
    const char *blame; // in `step`: where an error is reported
    GError *error;     // without its place
} ScriptReader;

bool script_fail(ScriptReader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
void skip_blanks(ScriptReader *reader);

// The next word, which ends at any of `stops`, without the brackets of an operator. It is empty at the end.
char *read_word(ScriptReader *reader, const char *stops);

// Reads `keyword NUMBER` if that stands here.
bool read_option(ScriptReader *reader, const char *keyword, uint64_t *number);

bool read_keyword(ScriptReader *reader, const char *keyword, const char *stops);

// Reads the options that say where a step acts, in either order.
bool read_place(ScriptReader *reader, uint64_t *position, uint64_t *rule);

bool read_end(ScriptReader *reader, const char *form);

// Takes over an error from translating a piece of the step. Sets `blame` to the place that the message starts with, and
// keeps the rest of its first line. The translated text had `added_lines` lines and `added` characters in front of the
// piece at `start`.
void blame_source(ScriptReader *reader, const GError *error, const char *start, size_t added_lines, size_t added);

bool is_variable_name(const char *word);

// Returns where a regular expression first matches in `text`, or the end of `text` if it does not.
const char *find_text(const char *text, const char *expression);

// law_steps.c: the steps `law` and `use`, after their first word.
bool state_law(ScriptReader *reader);
bool use_law(ScriptReader *reader);
