#include "rules/store/sqlite/pages.h"

#include <limits.h>
#include <string.h>

static const char magic[] = "SQLite format 3";

enum {
    FILE_HEADER = 100,
    FILE_PAGE_SIZE = 16, // this and the next two are offsets in that header
    FILE_VERSION = 60,
    FILE_APPLICATION = 68,
    SMALLEST_PAGE = 512,
    DEFAULT_PAGE = 4096,
    LARGEST_PAGE = 65536, // which the header writes as 1

    LOG_HEADER = 32,
    LOG_SALT = 16,
    FRAME_HEADER = 24,
    FRAME_PAGES = 4, // the size of the database if the frame ends a transaction, otherwise 0
    FRAME_SALT = 8,
    SALT_BYTES = 8,

    TABLE_LEAF = 13, // the first byte of such a page
    LEAF_CELLS = 3,
    LEAF_HEADER = 8,
    PAGE_NUMBER_BYTES = 4,

    VARINT_MORE = 0x80,
    VARINT_BITS = 7,
    VARINT_LONGEST = 9,
    SERIAL_ZERO = 8,
    SERIAL_ONE = 9,
    SERIAL_BLOB = 12, // and every even number above; the odd ones are texts
};

typedef struct {
    const uint8_t *at, *end;
} Bytes;

typedef struct {
    Bytes file;
    size_t size;        // of a page
    uint32_t count;     // of pages
    GHashTable *logged; // from a page's number to its latest bytes in the log
    GByteArray *record;
} Pages;

static Bytes bytes_of(GBytes *bytes)
{
    size_t length = bytes ? g_bytes_get_size(bytes) : 0;
    const uint8_t *at = length > 0 ? g_bytes_get_data(bytes, NULL) : (const uint8_t *)"";
    return (Bytes){at, at + length};
}

static size_t left(Bytes bytes)
{
    return (size_t)(bytes.end - bytes.at);
}

static uint64_t big_endian(const uint8_t *at, size_t length)
{
    uint64_t number = 0;
    for (size_t i = 0; i < length; i++)
        number = number << CHAR_BIT | at[i];
    return number;
}

static bool read_varint(Bytes *bytes, uint64_t *number)
{
    *number = 0;
    for (unsigned count = 1; left(*bytes) > 0; count++) {
        uint8_t byte = *bytes->at++;
        *number = count == VARINT_LONGEST ? *number << CHAR_BIT | byte : *number << VARINT_BITS | (byte & ~VARINT_MORE);
        if (count == VARINT_LONGEST || !(byte & VARINT_MORE))
            return true;
    }
    return false;
}

bool pages_read_header(GBytes *file, uint32_t *application, uint32_t *version)
{
    Bytes header = bytes_of(file);
    if (left(header) < FILE_HEADER || memcmp(header.at, magic, sizeof magic) != 0)
        return false;
    *application = big_endian(header.at + FILE_APPLICATION, sizeof *application);
    *version = big_endian(header.at + FILE_VERSION, sizeof *version);
    return true;
}

size_t pages_size(GBytes *file)
{
    uint32_t application, version;
    size_t size =
        pages_read_header(file, &application, &version) ? big_endian(bytes_of(file).at + FILE_PAGE_SIZE, 2) : 0;
    return size == 1 ? LARGEST_PAGE : size >= SMALLEST_PAGE && (size & (size - 1)) == 0 ? size : DEFAULT_PAGE;
}

// Frames with another salt than the header's are left over from before the log was last begun again.
static void read_log(Pages *pages, Bytes log)
{
    size_t step = FRAME_HEADER + pages->size, committed = LOG_HEADER;
    for (size_t offset = LOG_HEADER; offset + step <= left(log); offset += step) {
        if (memcmp(log.at + offset + FRAME_SALT, log.at + LOG_SALT, SALT_BYTES) != 0)
            break;
        uint32_t count = big_endian(log.at + offset + FRAME_PAGES, PAGE_NUMBER_BYTES);
        for (; count > 0 && committed <= offset; committed += step) {
            uint32_t number = big_endian(log.at + committed, PAGE_NUMBER_BYTES);
            g_hash_table_insert(pages->logged, GUINT_TO_POINTER(number), (void *)(log.at + committed + FRAME_HEADER));
        }
        pages->count = count > 0 ? count : pages->count;
    }
}

// The last page of the file may be short, and one that is missing is empty.
static Bytes page_at(const Pages *pages, uint32_t number)
{
    const uint8_t *logged = g_hash_table_lookup(pages->logged, GUINT_TO_POINTER(number));
    if (logged)
        return (Bytes){logged, logged + pages->size};
    size_t start = number > 0 ? MIN((number - 1) * pages->size, left(pages->file)) : left(pages->file);
    return (Bytes){pages->file.at + start, pages->file.at + MIN(start + pages->size, left(pages->file))};
}

// How much of a record lies in its cell. The rest is in a chain of pages.
static size_t local_length(size_t page, uint64_t length)
{
    enum { MOST_SPARE = 35, CELL_SPARE = 12, LEAST_SHARE = 32, SHARES = 255, LEAST_SPARE = 23 };
    size_t most = page - MOST_SPARE, least = (page - CELL_SPARE) * LEAST_SHARE / SHARES - LEAST_SPARE;
    if (length <= most)
        return length;
    size_t filling = least + (length - least) % (page - PAGE_NUMBER_BYTES);
    return filling <= most ? filling : least;
}

// Puts the cell's record together in `pages->record`.
static bool gather(Pages *pages, Bytes cell, uint64_t length)
{
    size_t local = local_length(pages->size, length);
    size_t largest = left(pages->file) + g_hash_table_size(pages->logged) * pages->size;
    if (length > MIN(largest, INT_MAX) || left(cell) < local + (local < length ? PAGE_NUMBER_BYTES : 0))
        return false;
    g_byte_array_append(g_byte_array_set_size(pages->record, 0), cell.at, local);
    for (const uint8_t *link = cell.at + local; pages->record->len < length;) {
        Bytes page = page_at(pages, big_endian(link, PAGE_NUMBER_BYTES));
        size_t part = MIN(length - pages->record->len, pages->size - PAGE_NUMBER_BYTES);
        if (left(page) < PAGE_NUMBER_BYTES + part)
            return false;
        g_byte_array_append(pages->record, page.at + PAGE_NUMBER_BYTES, part);
        link = page.at;
    }
    return true;
}

// Returns the field's letter, or 0. No integer in a store is negative.
static char read_field(Bytes *body, uint64_t serial, RowField *field)
{
    static const uint8_t integer_lengths[] = {0, 1, 2, 3, 4, 6, 8};
    bool is_integer = serial > 0 && serial < G_N_ELEMENTS(integer_lengths);
    uint64_t length = is_integer ? integer_lengths[serial] : serial >= SERIAL_BLOB ? (serial - SERIAL_BLOB) / 2 : 0;
    if (length > left(*body))
        return 0;
    *field = (RowField){body->at, length, is_integer ? (int64_t)big_endian(body->at, length) : serial == SERIAL_ONE};
    body->at += length;
    if (serial >= SERIAL_BLOB)
        return serial % 2 == 0 ? 'b' : 't';
    return is_integer || serial == SERIAL_ZERO || serial == SERIAL_ONE ? 'i' : 0;
}

static bool read_row(Pages *pages, Bytes cell, FoundRow *row)
{
    uint64_t length, id, header_length;
    if (!read_varint(&cell, &length) || !read_varint(&cell, &id) || length == 0 || !gather(pages, cell, length))
        return false;
    *row = (FoundRow){.id = (int64_t)id};
    const uint8_t *start = pages->record->data;
    Bytes header = {start, start + length};
    if (!read_varint(&header, &header_length) || header_length > length || start + header_length < header.at)
        return false;
    Bytes body = {start + header_length, header.end};
    header.end = body.at;
    for (size_t i = 0; left(header) > 0; i++) {
        uint64_t serial;
        if (i == ROW_MOST_FIELDS || !read_varint(&header, &serial))
            return false;
        row->types[i] = read_field(&body, serial, &row->fields[i]);
        if (!row->types[i])
            return false;
    }
    return left(body) == 0;
}

static bool visit_page(Pages *pages, Bytes page, RowVisitor *visit, void *data)
{
    if (left(page) < LEAF_HEADER || page.at[0] != TABLE_LEAF)
        return true;
    size_t cells = MIN(big_endian(page.at + LEAF_CELLS, 2), (left(page) - LEAF_HEADER) / 2);
    for (size_t i = 0; i < cells; i++) {
        size_t offset = big_endian(page.at + LEAF_HEADER + 2 * i, 2);
        FoundRow row;
        if (offset < left(page) && read_row(pages, (Bytes){page.at + offset, page.end}, &row) && !visit(&row, data))
            return false;
    }
    return true;
}

bool pages_visit_rows(GBytes *file, GBytes *log, RowVisitor *visit, void *data)
{
    g_autoptr(GHashTable) logged = g_hash_table_new(NULL, NULL);
    g_autoptr(GByteArray) record = g_byte_array_new();
    Pages pages = {bytes_of(file), pages_size(file), 0, logged, record};
    uint32_t in_file = pages.count = (left(pages.file) + pages.size - 1) / pages.size;
    read_log(&pages, bytes_of(log));

    // The first page holds only the schema.
    for (uint32_t number = 2; number <= MIN(in_file, pages.count); number++) {
        if (!visit_page(&pages, page_at(&pages, number), visit, data))
            return false;
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, logged);
    for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);) {
        uint32_t number = GPOINTER_TO_UINT(key);
        if (number > in_file && number <= pages.count && !visit_page(&pages, page_at(&pages, number), visit, data))
            return false;
    }
    return true;
}
