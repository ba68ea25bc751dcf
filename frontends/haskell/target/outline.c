#include "frontends/haskell/target/outline.h"

#include <string.h>

#include "frontends/haskell/syntax/lexer.h"
#include "frontends/haskell/syntax/text.h"
#include "rules/print.h"

void hs_add_mentions(Arena *arena, const char *text, GHashTable *mentions)
{
    g_autoptr(Program) program = program_new();
    HsContext *context = hs_context_new(program);
    Source source = {"", (char *)text, strlen(text)};
    HsLexer lexer = hs_lexer_new(context, &source, text, HS_TYPED);
    lexer.is_past_pragmas = true;
    HsToken token;
    for (hs_lexer_next(&lexer, &token); token.kind != HS_END; hs_lexer_next(&lexer, &token)) {
        if (token.name && !g_hash_table_contains(mentions, token.name->text))
            g_hash_table_add(mentions, arena_string(arena, token.name->text));
    }
    hs_context_free(context);
}

typedef struct {
    HsOutline *outline;
    const HsTree *declarations;
    uint32_t next;           // the first declaration that has not begun
    const char *start, *end; // of the present part, as far as it has come; `start` is NULL before the first
    const char *gap;         // where the text before it begins
    uint32_t margin;
} Cutter;

// Returns the end of the blanks and comments that follow a token on its line. The token ends at `after`.
static const char *end_of_line(const char *after)
{
    const char *rest = after + strspn(after, " \t");
    return g_str_has_prefix(rest, "--") ? strchrnul(rest, '\n') : after;
}

// The text of a part that stands at the column `margin`, with its further lines moved left as its first one is.
static char *at_margin(Arena *arena, const char *start, const char *end, uint32_t margin)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = start; at < end;) {
        g_string_append_c(text, *at);
        if (*at++ != '\n' || margin == 1)
            continue;
        int indentation = 0;
        for (; at < end && (*at == ' ' || *at == '\t'); at++)
            indentation = *at == ' ' ? indentation + 1 : indentation / 8 * 8 + 8;
        g_string_append_printf(text, "%*s", MAX(indentation - (int)margin + 1, indentation + 1 < (int)margin), "");
    }
    return arena_string(arena, text->str);
}

// Returns the comments between two parts, as whole lines and without the punctuation of a block in braces.
static const char *comments_between(Arena *arena, const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, (gsize)(end - start));
    g_autoptr(GHashTable) tokens = g_hash_table_new(g_str_hash, g_str_equal);
    hs_add_mentions(arena, text, tokens);
    char *last = strrchr(text, '\n');
    if (g_hash_table_size(tokens) > 0 || !last || last[1 + strspn(last + 1, " \t")] != '\0')
        return "";
    last[1] = '\0';
    return arena_string(arena, text + (*text == '\n'));
}

static void close_part(Cutter *cutter)
{
    HsOutline *outline = cutter->outline;
    if (!cutter->start)
        return;
    HsPart *part = &g_array_index(outline->parts, HsPart, outline->parts->len - 1);
    const char *end = end_of_line(cutter->end);
    part->comments = comments_between(outline->arena, cutter->gap, cutter->start);
    part->text = at_margin(outline->arena, cutter->start, end, cutter->margin);
    cutter->gap = end;
}

static void add_subjects(Arena *arena, const HsTree *tree, GPtrArray *subjects)
{
    uint32_t count = tree->count;
    bool is_subject = false;
    bool is_field = tree->kind == TREE_FIELD || tree->kind == TREE_STRICT_FIELD; // several constructors may have it
    switch (tree->kind) {
    case TREE_FIXITY:
        for (uint32_t i = 0; i < tree->count; i++)
            g_ptr_array_add(subjects, arena_string(arena, tree->items[i]->name->text));
        return;
    case TREE_CLASS:
        for (uint32_t i = 0; i < hs_tree_last(tree)->count; i++) {
            if (hs_tree_last(tree)->items[i]->kind == TREE_SIGNATURE)
                add_subjects(arena, hs_tree_last(tree)->items[i], subjects);
        }
        return;
    case TREE_INSTANCE:
        return;
    case TREE_BINDING:
        count = 1;
        break;
    case TREE_FUNCTION:
    case TREE_FIELD:
    case TREE_STRICT_FIELD:
        count = 0;
        is_subject = tree->name != NULL;
        break;
    case TREE_VARIABLE:
    case TREE_AS:
    case TREE_PREFIX_FORM:
    case TREE_INFIX_FORM:
    case TREE_RECORD_FORM:
        is_subject = true;
        break;
    default:
        break;
    }
    if (is_subject && !(is_field && g_ptr_array_find_with_equal_func(subjects, tree->name->text, g_str_equal, NULL)))
        g_ptr_array_add(subjects, arena_string(arena, tree->name->text));
    for (uint32_t i = 0; i < count; i++)
        add_subjects(arena, tree->items[i], subjects);
}

// Imports leave no tree, and nor do an untyped program's type synonyms.
static void open_part(Cutter *cutter, HsToken token, const char *start, const HsTree *tree)
{
    close_part(cutter);
    HsPart part = {.subjects = g_ptr_array_new(), .mentions = g_hash_table_new(g_str_hash, g_str_equal)};
    part.kind = token.kind == HS_IMPORT        ? PART_IMPORT
                : !tree                        ? PART_TYPE
                : tree->kind == TREE_FIXITY    ? PART_FIXITY
                : tree->kind == TREE_SIGNATURE ? PART_SIGNATURE
                : tree->kind == TREE_FUNCTION  ? PART_FUNCTION
                : tree->kind == TREE_BINDING   ? PART_PATTERN
                                               : PART_TYPE;
    if (tree)
        add_subjects(cutter->outline->arena, tree, part.subjects);
    g_array_append_val(cutter->outline->parts, part);
    cutter->start = start;
    cutter->margin = token.indentation;
}

// Where a token starts. `after` is where the one before it ended, at the place `from`.
static const char *start_of(HsToken token, const char *after, Span from)
{
    for (; from.line < token.span.line || from.column < token.span.column; after = g_utf8_next_char(after)) {
        from.line += *after == '\n';
        from.column = *after == '\n' ? 1 : from.column + 1;
    }
    return after;
}

// Walks the tokens beside the parser's declarations, whose places say where each part begins.
static void cut(Cutter *cutter, HsLexer lexer)
{
    HsOutline *outline = cutter->outline;
    int braces = 0; // open in the present part
    for (;;) {
        HsLexer before = lexer;
        HsToken token;
        hs_lexer_next(&lexer, &token);
        if (token.kind == HS_END)
            break;
        const HsTree *tree =
            cutter->next < cutter->declarations->count ? cutter->declarations->items[cutter->next] : NULL;
        if (!before.is_past_pragmas) {
            cutter->gap = start_of(token, before.cursor, before.at);
            outline->opening = comments_between(outline->arena, lexer.text, cutter->gap);
        }
        bool begins = tree && tree->span.line == token.span.line && tree->span.column == token.span.column;
        cutter->next += begins;
        if (begins || token.kind == HS_IMPORT || token.kind == HS_TYPE) {
            open_part(cutter, token, start_of(token, before.cursor, before.at), begins ? tree : NULL);
            braces = 0;
        }
        braces += (token.kind == HS_OPEN_BRACE) - (token.kind == HS_CLOSE_BRACE);
        if (!cutter->start)
            cutter->gap = lexer.cursor;
        if (!cutter->start || token.kind == HS_SEMICOLON || braces < 0)
            continue;
        cutter->end = lexer.cursor;
        if (token.name) {
            char *name = arena_string(outline->arena, token.name->text);
            g_hash_table_add(g_array_index(outline->parts, HsPart, outline->parts->len - 1).mentions, name);
            g_hash_table_add(outline->mentions, name);
        }
    }
    close_part(cutter);
    outline->closing = comments_between(outline->arena, cutter->gap, strchr(lexer.text, '\0'));
}

static HsOutline *outline_in(const Source *source, HsDialect dialect, GError **error)
{
    g_autoptr(Program) program = program_new();
    g_autoptr(Arena) trees = arena_new();
    HsContext *context = hs_context_new(program);
    const HsTree *declarations = hs_parse_file(context, trees, source, dialect)->declarations;
    HsOutline *outline = NULL;
    if (context->error) {
        g_propagate_error(error, g_steal_pointer(&context->error));
    } else {
        outline = g_new(HsOutline, 1);
        *outline = (HsOutline){arena_new(), g_array_new(false, false, sizeof(HsPart)),
                               g_hash_table_new(g_str_hash, g_str_equal), "", ""};
        const char *text = hs_program_text(context, trees, source, dialect);
        cut(&(Cutter){.outline = outline, .declarations = declarations, .gap = text},
            hs_lexer_new(context, source, text, dialect));
    }
    hs_context_free(context);
    return outline;
}

// The typed and the untyped dialect cut a source into the same parts, so either may be used if it accepts the source.
HsOutline *hs_outline_new(const Source *source, GError **error)
{
    HsOutline *outline = outline_in(source, HS_UNTYPED, NULL);
    return outline ? outline : outline_in(source, HS_TYPED, error);
}

void hs_outline_free(HsOutline *outline)
{
    if (!outline)
        return;
    for (guint i = 0; i < outline->parts->len; i++) {
        g_ptr_array_unref(g_array_index(outline->parts, HsPart, i).subjects);
        g_hash_table_unref(g_array_index(outline->parts, HsPart, i).mentions);
    }
    g_array_unref(outline->parts);
    g_hash_table_unref(outline->mentions);
    arena_free(outline->arena);
    g_free(outline);
}

const HsPart *hs_outline_find(const HsOutline *outline, HsPartKind kind, const char *name)
{
    for (guint i = 0; i < outline->parts->len; i++) {
        const HsPart *part = &g_array_index(outline->parts, HsPart, i);
        if (part->kind == kind && g_ptr_array_find_with_equal_func(part->subjects, name, g_str_equal, NULL))
            return part;
    }
    return NULL;
}

bool hs_outline_can_name(const void *outline, const Symbol *symbol)
{
    const Function *function = symbol->function;
    if (function && (function->origin != ORIGIN_LIBRARY || function_is_library(function, PLACED_ERROR)))
        return true;
    if (function && (function->parent || *function->name == '_'))
        return false;
    // The library's own constructors end in a prime.
    return !g_str_has_suffix(symbol->name, "'") || !g_ascii_isupper(*symbol->name) ||
           g_hash_table_contains(((const HsOutline *)outline)->mentions, symbol->name);
}
