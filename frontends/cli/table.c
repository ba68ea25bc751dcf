#include "frontends/cli/table.h"

enum { GAP = 2 };

typedef struct {
    Alignment alignment;
    int width;
} TableColumn;

typedef struct {
    char *text;
    Style style;
} TableCell;

struct Table {
    GArray *columns, *cells;
};

static void clear_cell(void *cell)
{
    g_free(((TableCell *)cell)->text);
}

Table *table_new(void)
{
    Table *table = g_new(Table, 1);
    table->columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    table->cells = g_array_new(FALSE, FALSE, sizeof(TableCell));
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

static TableColumn *column_of(const Table *table, unsigned cell)
{
    return &g_array_index(table->columns, TableColumn, cell % table->columns->len);
}

void table_column(Table *table, const char *title, Alignment alignment)
{
    TableColumn column = {.alignment = alignment};
    g_array_append_val(table->columns, column);
    table_cell(table, STYLE_STRONG, g_strdup(title));
}

void table_cell(Table *table, Style style, char *text)
{
    TableColumn *column = column_of(table, table->cells->len);
    column->width = MAX(column->width, width_of(text));
    TableCell cell = {text, style};
    g_array_append_val(table->cells, cell);
}

void table_print(const Table *table)
{
    // Spaces are written only before the next text, so that no line ends in them.
    int spaces = 0;
    for (unsigned i = 0; i < table->cells->len; i++) {
        const TableCell *cell = &g_array_index(table->cells, TableCell, i);
        const TableColumn *column = column_of(table, i);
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
