// The text of format/2, as SWI-Prolog's.
#pragma once
#include "frontends/prolog/syntax/writer.h"

typedef enum {
    PL_FORMAT_DONE,
    PL_FORMAT_ERROR,   // the program gets error(format(Message), _)
    PL_FORMAT_REFUSED, // the directive needs what atonce lacks, such as floats
} PlFormatResult;

// Appends what format(Control, Arguments) prints when the output is at `column`, which is 0 at the start of a line.
// `arguments` is a list, or else the one argument. On failure `*message` is a static text that says why, and `text`
// has what SWI-Prolog would have printed by then.
PlFormatResult pl_format(GString *text, size_t column, const PlView *view, const PlOperators *operators,
                         const char *control, PlHandle arguments, const char **message);

// Appends the text of an atom, a number, a string, or a list of codes or characters. Fails for any other term.
bool pl_text_of(GString *text, const PlView *view, PlHandle term);

// Returns the column that the output is at after `length` bytes of `text` are printed at `column`.
size_t pl_column_after(size_t column, const char *text, size_t length);
