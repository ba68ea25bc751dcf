// Reads Prolog text as SWI-Prolog 9 does, one sentence at a time, so that a directive can change how the next is read.
// The source, the operators and the arena belong to the caller, and must outlive the reader.
#pragma once
#include "frontends/prolog/syntax/operators.h"

typedef struct PlReader PlReader;

// What "text" is read as: a PL_STRING, which is the default, a list of codes or of characters, or an atom.
typedef enum { PL_QUOTES_STRING, PL_QUOTES_CODES, PL_QUOTES_CHARS, PL_QUOTES_ATOM } PlQuotes;

PlReader *pl_reader_new(const Source *source, const PlOperators *operators, Arena *arena);
void pl_reader_free(PlReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlReader, pl_reader_free)

void pl_reader_set_quotes(PlReader *reader, PlQuotes quotes);

// Reads up to the next full stop. At the end of the text it succeeds with a NULL `sentence->term`.
// A reader that has failed must not be used again.
bool pl_read(PlReader *reader, PlSentence *sentence, GError **error);

// Reads the whole text as one term, whose full stop may be left out.
bool pl_read_goal(PlReader *reader, PlSentence *sentence, GError **error);
