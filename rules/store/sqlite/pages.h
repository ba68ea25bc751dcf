// Reads the rows of a damaged SQLite file straight from its pages, as https://sqlite.org/fileformat2.html lays them
// out. It needs neither the schema nor the trees that lead to the pages, which SQLite itself cannot do without.
// The bytes may be anything, so a row that it finds is only a candidate.
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { ROW_MOST_FIELDS = 9 };

typedef struct {
    const uint8_t *bytes; // of a text or a blob
    size_t length;
    int64_t integer;
} RowField;

typedef struct {
    int64_t id;
    char types[ROW_MOST_FIELDS + 1]; // a letter for each field: i for an integer, t for a text, b for a blob
    RowField fields[ROW_MOST_FIELDS];
} FoundRow;

typedef bool RowVisitor(const FoundRow *row, void *data); // false to stop

// Whether the file begins as a database does. If so, sets what the header says.
bool pages_read_header(GBytes *file, uint32_t *application, uint32_t *version);

size_t pages_size(GBytes *file); // SQLite's default, if the header does not say

// Visits each row of any table that is all there and has only such fields. What the write-ahead `log` has committed
// takes the place of the file's pages; it may be NULL. Returns false if the visitor did.
bool pages_visit_rows(GBytes *file, GBytes *log, RowVisitor *visit, void *data);
