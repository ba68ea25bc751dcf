#include "frontends/rec/lexer.h"

#include <string.h>

static const char *const keywords[] = {"REC-SPEC", "SORTS", "CONS",     "OPNS", "VARS",
                                       "RULES",    "EVAL",  "END-SPEC", "META", NULL};

// The punctuation marks. A longer mark is listed before any shorter one that it starts with, so it is tried first.
static const struct {
    const char *text;
    RecTokenKind kind;
} marks[] = {
    {"(", REC_OPEN},     {")", REC_CLOSE},       {",", REC_COMMA},  {";", REC_COMMA}, {":", REC_COLON},
    {"-><-", REC_EQUAL}, {"->/<-", REC_UNEQUAL}, {"->", REC_ARROW}, {"=", REC_EQUAL}, {"<>", REC_UNEQUAL},
};

static void move_to(RecLexer *lexer, const char *place)
{
    for (; lexer->cursor < place; lexer->cursor = g_utf8_next_char(lexer->cursor)) {
        bool line_ends = *lexer->cursor == '\n';
        lexer->at.line += line_ends;
        lexer->at.column = line_ends ? 1 : lexer->at.column + 1;
    }
}

// The opening quote, if an include directive starts at `text`.
static const char *include_quote(const char *text)
{
    static const char directive[] = "#include";
    if (strncmp(text, directive, sizeof directive - 1) != 0)
        return NULL;
    text += sizeof directive - 1;
    text += strspn(text, " \t");
    return *text == '"' ? text : NULL;
}

static void skip_blanks(RecLexer *lexer)
{
    for (;;) {
        const char *at = lexer->cursor;
        if (g_unichar_isspace(g_utf8_get_char(at)))
            move_to(lexer, g_utf8_next_char(at));
        else if (*at == '%' || (*at == '#' && !include_quote(at)))
            move_to(lexer, at + strcspn(at, "\n"));
        else
            return;
    }
}

static bool is_name_part(const char *text)
{
    gunichar letter = g_utf8_get_char(text);
    return letter == '_' || letter == '\'' || letter == '"' || g_unichar_isalnum(letter) || g_unichar_ismark(letter);
}

static const char *intern(const RecLexer *lexer, const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, (gsize)(end - start));
    return g_string_chunk_insert_const(lexer->names, text);
}

static void read_name(RecLexer *lexer)
{
    const char *end = lexer->cursor;
    while (is_name_part(end) || (*end == '-' && is_name_part(end + 1)))
        end = g_utf8_next_char(end);
    RecToken *token = &lexer->token;
    token->text = intern(lexer, lexer->cursor, end);
    token->kind = token->starts_line && g_strv_contains(keywords, token->text) ? REC_KEYWORD : REC_NAME;
    move_to(lexer, end);
}

static bool read_include(RecLexer *lexer, GError **error)
{
    const char *start = include_quote(lexer->cursor) + 1;
    const char *end = start + strcspn(start, "\"\n");
    if (*end != '"') {
        span_error(error, ERROR_SOURCE, lexer->at, "the file name after #include has no closing quote");
        return false;
    }
    lexer->token.kind = REC_INCLUDE;
    lexer->token.text = intern(lexer, start, end);
    move_to(lexer, end + 1);
    return true;
}

static bool read_mark(RecLexer *lexer, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        size_t length = strlen(marks[i].text);
        if (strncmp(lexer->cursor, marks[i].text, length) == 0) {
            lexer->token.kind = marks[i].kind;
            lexer->token.text = marks[i].text;
            move_to(lexer, lexer->cursor + length);
            return true;
        }
    }
    span_error(error, ERROR_SOURCE, lexer->at, "this character (U+%04X) has no meaning in a specification",
               g_utf8_get_char(lexer->cursor));
    return false;
}

bool rec_lexer_advance(RecLexer *lexer, GError **error)
{
    skip_blanks(lexer);
    bool starts_line = lexer->at.line != lexer->token.span.line;
    lexer->token = (RecToken){.kind = REC_END, .text = "", .span = lexer->at, .starts_line = starts_line};
    if (*lexer->cursor == '\0')
        return true;
    if (*lexer->cursor == '#')
        return read_include(lexer, error);
    if (!is_name_part(lexer->cursor))
        return read_mark(lexer, error);
    read_name(lexer);
    return true;
}

bool rec_lexer_start(RecLexer *lexer, const Source *source, GStringChunk *names, GError **error)
{
    *lexer = (RecLexer){.cursor = source->text, .at = {source, 1, 1}, .names = names};
    return rec_lexer_advance(lexer, error);
}

bool rec_lexer_expected(const RecLexer *lexer, const char *what, GError **error)
{
    const RecToken *token = &lexer->token;
    if (token->kind == REC_END)
        span_error(error, ERROR_SOURCE, token->span, "expected %s, but the text ends here", what);
    else
        span_error(error, ERROR_SOURCE, token->span, "expected %s, but found '%s'", what, token->text);
    return false;
}

bool rec_lexer_take(RecLexer *lexer, RecTokenKind kind, const char *what, RecToken *taken, GError **error)
{
    if (taken)
        *taken = lexer->token;
    if (lexer->token.kind != kind)
        return rec_lexer_expected(lexer, what, error);
    return rec_lexer_advance(lexer, error);
}
