#include "rules/store/datum.h"

#include <stdint.h>

enum { MORE = 0x80, DIGIT_BITS = 7, LONGEST_SIZE_BITS = 56 };

typedef enum { FORM_UNKNOWN, FORM_BARE, FORM_BYTES, FORM_ITEMS } Form;

static const Form forms[UINT8_MAX + 1] = {
#define X(name, letter, form) [letter] = FORM_##form,
    DATUM_TAGS(X)
#undef X
};

void datum_write(GString *out, Datum datum)
{
    g_string_append_c(out, (char)datum.tag);
    if (forms[datum.tag] == FORM_BARE)
        return;
    size_t size = datum.size;
    for (; size >= MORE; size >>= DIGIT_BITS)
        g_string_append_c(out, (char)(size | MORE));
    g_string_append_c(out, (char)size);
    if (forms[datum.tag] == FORM_BYTES)
        g_string_append_len(out, datum.bytes, (gssize)datum.size);
}

// Every item takes a byte at the least, so no size can be more than what is left.
static bool read_size(DatumReader *reader, size_t *size)
{
    uint64_t number = 0;
    for (unsigned shift = 0; reader->at < reader->end && shift < LONGEST_SIZE_BITS; shift += DIGIT_BITS) {
        uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & ~MORE) << shift;
        if (!(byte & MORE)) {
            *size = number;
            return number <= (uint64_t)(reader->end - reader->at);
        }
    }
    return false;
}

static bool read_item(DatumReader *reader, Datum *datum)
{
    if (reader->at == reader->end)
        return false;
    *datum = (Datum){.tag = (uint8_t)*reader->at++};
    Form form = forms[datum->tag];
    if (form == FORM_UNKNOWN || (form != FORM_BARE && !read_size(reader, &datum->size)))
        return false;
    if (form == FORM_BYTES) {
        datum->bytes = reader->at;
        reader->at += datum->size;
    }
    return true;
}

static bool is_integer(Datum datum)
{
    size_t first = datum.size > 0 && datum.bytes[0] == '-';
    for (size_t i = first; i < datum.size; i++) {
        if (!g_ascii_isxdigit(datum.bytes[i]))
            return false;
    }
    return datum.size > first;
}

static bool is_well_formed(Datum datum)
{
    switch (datum.tag) {
    case DATUM_INTEGER:
        return is_integer(datum);
    case DATUM_FLOAT:
        return datum.size == sizeof(double);
    case DATUM_DICT:
        return datum.size % 2 == 0;
    case DATUM_RECORD:
        return datum.size == 2;
    default:
        return true;
    }
}

static bool check_tree(DatumReader *reader, unsigned depth)
{
    Datum datum;
    if (depth > DATUM_MAX_DEPTH || !read_item(reader, &datum) || !is_well_formed(datum))
        return false;
    for (size_t i = 0; forms[datum.tag] == FORM_ITEMS && i < datum.size; i++) {
        if (!check_tree(reader, depth + 1))
            return false;
    }
    return true;
}

bool datum_reader_start(DatumReader *reader, const char *bytes, size_t length, GError **error)
{
    *reader = (DatumReader){bytes, bytes + length};
    DatumReader checker = *reader;
    if (check_tree(&checker, 1) && checker.at == checker.end)
        return true;
    g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "a stored value is malformed at byte %td of %zu", checker.at - bytes,
                length);
    return false;
}

Datum datum_read(DatumReader *reader)
{
    Datum datum;
    if (!read_item(reader, &datum))
        g_assert_not_reached();
    return datum;
}
