#include "rules/print/layout.h"

#include <stdbool.h>

enum { ENDLESS = 1 << 20 };

typedef enum { PIECE_OPEN, PIECE_ALIGN, PIECE_CLOSE, PIECE_TEXT, PIECE_BREAK, PIECE_FILL, PIECE_IF_FLAT } PieceKind;

typedef struct {
    PieceKind kind;
    uint32_t indent;
    const char *text;
    uint64_t start, end; // columns, if everything were on one line; of a group, those of all that is in it
} Piece;

struct Layout {
    GArray *pieces;
    GArray *open; // indices of pieces
    GStringChunk *texts;
    uint64_t column;
};

typedef struct {
    uint64_t indent;
    bool flat;
} Group;

Layout *layout_new(void)
{
    Layout *layout = g_new(Layout, 1);
    *layout = (Layout){g_array_new(false, false, sizeof(Piece)), g_array_new(false, false, sizeof(guint)),
                       g_string_chunk_new(1024), 0};
    return layout;
}

static void add(Layout *layout, PieceKind kind, uint32_t indent, const char *text)
{
    if (kind == PIECE_OPEN || kind == PIECE_ALIGN)
        g_array_append_val(layout->open, layout->pieces->len);
    Piece piece = {kind, indent, g_string_chunk_insert(layout->texts, text), layout->column, 0};
    piece.end = layout->column += (uint64_t)g_utf8_strlen(text, -1);
    g_array_append_val(layout->pieces, piece);
}

void layout_open(Layout *layout, uint32_t indent)
{
    add(layout, PIECE_OPEN, indent, "");
}

void layout_align(Layout *layout)
{
    add(layout, PIECE_ALIGN, 0, "");
}

void layout_close(Layout *layout)
{
    guint opener = g_array_index(layout->open, guint, layout->open->len - 1);
    g_array_set_size(layout->open, layout->open->len - 1);
    g_array_index(layout->pieces, Piece, opener).end = layout->column;
    add(layout, PIECE_CLOSE, 0, "");
}

void layout_text(Layout *layout, const char *text)
{
    add(layout, PIECE_TEXT, 0, text);
}

void layout_mark(Layout *layout, const char *text)
{
    Piece piece = {PIECE_TEXT, 0, g_string_chunk_insert(layout->texts, text), layout->column, layout->column};
    g_array_append_val(layout->pieces, piece);
}

void layout_break(Layout *layout, const char *flat)
{
    add(layout, PIECE_BREAK, 0, flat);
}

void layout_fill(Layout *layout)
{
    add(layout, PIECE_FILL, 0, " ");
}

void layout_if_flat(Layout *layout, const char *flat)
{
    add(layout, PIECE_IF_FLAT, 0, flat);
}

void layout_never_fits(Layout *layout)
{
    layout->column += ENDLESS;
}

static bool fits(const Piece *piece, uint64_t column, uint32_t width)
{
    return column + (piece->end - piece->start) <= width;
}

char *layout_finish(Layout *layout, uint32_t width)
{
    layout_text(layout, ""); // so that every break has a piece after it
    GString *text = g_string_new(NULL);
    g_autoptr(GArray) outer = g_array_new(false, false, sizeof(Group));
    Group group = {0, width == 0};
    uint64_t column = 0;
    for (guint i = 0; i < layout->pieces->len; i++) {
        const Piece *piece = &g_array_index(layout->pieces, Piece, i);
        if (piece->kind == PIECE_OPEN || piece->kind == PIECE_ALIGN) {
            g_array_append_val(outer, group);
            group = (Group){piece->kind == PIECE_ALIGN ? column : group.indent + piece->indent,
                            group.flat || fits(piece, column, width)};
        } else if (piece->kind == PIECE_CLOSE) {
            group = g_array_index(outer, Group, outer->len - 1);
            g_array_set_size(outer, outer->len - 1);
        } else if (group.flat || piece->kind == PIECE_TEXT ||
                   (piece->kind == PIECE_FILL && fits(piece + 1, column + 1, width))) {
            g_string_append(text, piece->text);
            column += piece->end - piece->start;
        } else if (piece->kind != PIECE_IF_FLAT) {
            column = group.indent;
            g_string_append_printf(text, "\n%*s", (int)column, "");
        }
    }
    g_array_unref(layout->pieces);
    g_array_unref(layout->open);
    g_string_chunk_free(layout->texts);
    g_free(layout);
    return g_string_free(text, false);
}
