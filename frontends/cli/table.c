#include "frontends/cli/table.h"

enum { GAP = 2 };

typedef struct {
    Alignment alignment;
    int width;
} Column;

typedef struct {
    char *text;
    Style style;
} Cell;

struct Table {
    GArray *columns, *cells;
};

static void clear_cell(void *cell)
{
    g_free(((Cell *)cell)->text);
}

Table *table_new(void)
{
    Table *table = g_new(Table, 1);
    table->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_array_set_clear_func(table->cells, clear_cell);
    return table;
}

void table_free(Table *table)
{
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_free(table);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

static Column *column_of(const Table *table, unsigned cell)
{
    return &g_array_index(table->columns, Column, cell % table->columns->len);
}

void table_column(Table *table, const char *title, Alignment alignment)
{
    Column column = {.alignment = alignment};
    g_array_append_val(table->columns, column);
    table_cell(table, STYLE_STRONG, g_strdup(title));
}

void table_cell(Table *table, Style style, char *text)
{
    Column *column = column_of(table, table->cells->len);
    column->width = MAX(column->width, width_of(text));
    Cell cell = {text, style};
    g_array_append_val(table->cells, cell);
}

void table_print(const Table *table)
{
    // Spaces are written only before the next text, so that no line ends in them.
    int spaces = 0;
    for (unsigned i = 0; i < table->cells->len; i++) {
        const Cell *cell = &g_array_index(table->cells, Cell, i);
        const Column *column = column_of(table, i);
        int slack = column->width - width_of(cell->text);
        spaces += column->alignment == ALIGN_RIGHT ? slack : 0;
        if (*cell->text) {
            printf("%*s", spaces, "");
            terminal_print(stdout, cell->style, "%s", cell->text);
            spaces = 0;
        }
        spaces += GAP + (column->alignment == ALIGN_LEFT ? slack : 0);
        if ((i + 1) % table->columns->len == 0) {
            putchar('\n');
            spaces = 0;
        }
    }
}
