#include "frontends/haskell/syntax/text.h"

#include <string.h>

#include "frontends/haskell/syntax/lexer.h"
#include "frontends/haskell/syntax/preprocessor.h"

typedef enum { LINE_BLANK, LINE_PROSE, LINE_MARKED } LineKind;

static bool is_literate(const Source *source)
{
    const char *extension = strrchr(source->name, '.');
    return extension && g_ascii_strcasecmp(extension, ".lhs") == 0;
}

static bool is_only(const char *line, const char *word)
{
    line += strspn(line, " \t\f");
    if (strncmp(line, word, strlen(word)) != 0)
        return false;
    line += strlen(word);
    line += strspn(line, " \t\f");
    return *line == '\n' || *line == '\0';
}

// The lines that are marked with '>', which becomes a blank, and those between \begin{code} and \end{code}.
static const char *without_prose(HsContext *context, Arena *arena, const Source *source, bool keeps_directives)
{
    char *text = arena_allocate(arena, source->length + 1);
    char *next = text;
    Span at = {source, 1, 1};
    Span opener = {0}; // of the present \begin{code}
    LineKind before = LINE_BLANK;
    for (const char *line = source->text; *line != '\0'; at.line++) {
        size_t length = strcspn(line, "\n");
        LineKind kind = LINE_BLANK;
        bool is_code = false;
        if (opener.source) {
            is_code = !g_str_has_prefix(line + strspn(line, " \t"), "\\end{code}");
            opener.source = is_code ? source : NULL;
        } else if (is_only(line, "\\begin{code}")) {
            opener = at;
        } else if (*line == '#') {
            is_code = keeps_directives;
        } else {
            is_code = *line == '>';
            kind = is_code ? LINE_MARKED : is_only(line, "") ? LINE_BLANK : LINE_PROSE;
        }
        if (kind != before && kind != LINE_BLANK && before != LINE_BLANK)
            hs_fail(context, (Span){source, at.line - (before == LINE_PROSE), 1},
                    "this line touches the program; start it with '>' if it is code, or put an empty line between");
        if (is_code) {
            memcpy(next, line, length);
            if (kind == LINE_MARKED)
                *next = ' ';
            next += length;
        }
        line += length;
        if (*line == '\n')
            *next++ = *line++;
        before = kind;
    }
    if (opener.source)
        hs_fail(context, opener, "this \\begin{code} has no \\end{code}");
    return text;
}

const char *hs_program_text(HsContext *context, Arena *arena, const Source *source, HsDialect dialect)
{
    const char *text = is_literate(source) ? without_prose(context, arena, source, false) : source->text;
    if (dialect != HS_TYPED)
        return text;
    HsLexer pragmas = hs_lexer_new(context, source, text, dialect);
    hs_lexer_skip_blanks(&pragmas);
    if (!(pragmas.extensions >> HS_CPP & 1))
        return text;
    return hs_preprocess(context, arena, source,
                         is_literate(source) ? without_prose(context, arena, source, true) : text);
}
