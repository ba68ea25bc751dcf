// Text in aligned columns, on standard output. The first row is the heading.
#pragma once
#include <glib.h>

#include "frontends/cli/terminal.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

typedef struct Table Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

// Adds a column. All come before the first cell.
void table_column(Table *table, const char *title, Alignment alignment);

// Fills the next cell, row by row. Takes ownership of `text`, which is UTF-8 on one line.
void table_cell(Table *table, Style style, char *text);

void table_print(const Table *table);
