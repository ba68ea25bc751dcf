#include "frontends/prolog/syntax/format.h"

#include <gmp.h>
#include <string.h>

enum { NO_COUNT = -1, MAX_COUNT = 1 << 26 };

// A place that ~t marks, where the next column stop puts padding.
typedef struct {
    size_t offset;
    gunichar with;
} Fill;

typedef struct {
    GString *text;
    const PlView *view;
    const PlOperators *operators;
    GArray *arguments, *fills;
    unsigned used; // how many of the arguments
    size_t column; // at the offset `measured` of the text
    size_t measured;
    size_t stop; // the column of the last column stop
    PlFormatResult result;
    const char *message;
} Formatter;

size_t pl_column_after(size_t column, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n' || text[i] == '\r')
            column = 0;
        else if (text[i] == '\t')
            column = (column | 7) + 1;
        else if (text[i] == '\b')
            column -= column > 0;
        else
            column += (text[i] & 0xc0) != 0x80;
    }
    return column;
}

// Returns the elements of a list, or NULL if `term` is not one.
static GArray *elements_of(const PlView *view, PlHandle term)
{
    g_autoptr(GArray) elements = g_array_new(false, false, sizeof(PlHandle));
    for (PlHandle landmark = 0;; term = view->argument(view->context, term, 1)) {
        PlShape shape;
        term = view->inspect(view->context, term, &shape);
        if (shape.kind == PL_ATOM && strcmp(shape.name, PL_NIL) == 0)
            return g_steal_pointer(&elements);
        if (shape.arity != 2 || strcmp(shape.name, PL_CONS) != 0 || (elements->len > 0 && term == landmark))
            return NULL;
        if ((elements->len & (elements->len - 1)) == 0)
            landmark = term;
        PlHandle element = view->argument(view->context, term, 0);
        g_array_append_val(elements, element);
    }
}

static bool is_between(const PlShape *shape, gint64 low, gint64 high, gint64 *number)
{
    return shape->kind == PL_INTEGER && g_ascii_string_to_signed(shape->name, 10, low, high, number, NULL);
}

static bool is_code(const PlShape *shape, gint64 *code)
{
    return is_between(shape, 0, 0x10ffff, code) && g_unichar_validate((gunichar)*code);
}

bool pl_text_of(GString *text, const PlView *view, PlHandle term)
{
    PlShape shape;
    g_autoptr(GArray) elements = elements_of(view, term);
    if (!elements) {
        view->inspect(view->context, term, &shape);
        if (shape.kind == PL_VARIABLE || shape.kind == PL_COMPOUND)
            return false;
        g_string_append(text, shape.name);
        return true;
    }
    for (unsigned i = 0; i < elements->len; i++) {
        gint64 code = 0;
        view->inspect(view->context, g_array_index(elements, PlHandle, i), &shape);
        if (is_code(&shape, &code))
            g_string_append_unichar(text, (gunichar)code);
        else if (shape.kind == PL_ATOM && g_utf8_strlen(shape.name, -1) == 1)
            g_string_append(text, shape.name);
        else
            return false;
    }
    return true;
}

static bool fail(Formatter *formatter, PlFormatResult result, const char *message)
{
    formatter->result = result;
    formatter->message = message;
    return false;
}

static bool next_argument(Formatter *formatter, PlHandle *term, PlShape *shape)
{
    if (formatter->used == formatter->arguments->len)
        return fail(formatter, PL_FORMAT_ERROR, "not enough arguments");
    PlHandle argument = g_array_index(formatter->arguments, PlHandle, formatter->used++);
    *term = formatter->view->inspect(formatter->view->context, argument, shape);
    return true;
}

static size_t current_column(Formatter *formatter)
{
    const char *added = formatter->text->str + formatter->measured;
    size_t length = formatter->text->len - formatter->measured;
    formatter->measured = formatter->text->len;
    return formatter->column = pl_column_after(formatter->column, added, length);
}

static void insert_repeated(GString *text, size_t offset, gunichar c, size_t count)
{
    g_autoptr(GString) run = g_string_new(NULL);
    while (count--)
        g_string_append_unichar(run, c);
    g_string_insert_len(text, (gssize)offset, run->str, (gssize)run->len);
}

// Returns the padding for one fill. As in SWI-Prolog, what cannot be shared out evenly goes to the middle fill, and
// then to those 1 after it, 2 before it, 3 after it and so on.
static size_t share_of(size_t padding, unsigned index, unsigned count)
{
    unsigned middle = count / 2, distance = index > middle ? index - middle : middle - index;
    return padding / count + (distance < padding % count && distance % 2 == (index > middle));
}

// Pads the text since the last stop up to `column`.
static void column_stop(Formatter *formatter, size_t column)
{
    size_t now = current_column(formatter), padding = column > now ? column - now : 0;
    GArray *fills = formatter->fills;
    if (fills->len == 0)
        insert_repeated(formatter->text, formatter->text->len, ' ', padding);
    for (unsigned i = fills->len; i-- > 0;) {
        Fill fill = g_array_index(fills, Fill, i);
        insert_repeated(formatter->text, fill.offset, fill.with, share_of(padding, i, fills->len));
    }
    g_array_set_size(fills, 0);
    formatter->measured = formatter->text->len;
    formatter->stop = formatter->column = now + padding;
}

// Writes an integer with a point before its last `decimals` digits, and `separator` between groups of the others.
static void write_decimal(GString *text, const char *digits, size_t decimals, char separator, size_t group)
{
    if (*digits == '-')
        g_string_append_c(text, *digits++);
    size_t length = strlen(digits), whole = length > decimals ? length - decimals : 0;
    if (whole == 0)
        g_string_append_c(text, '0');
    for (size_t i = 0; i < whole; i++) {
        if (separator && i > 0 && (whole - i) % group == 0)
            g_string_append_c(text, separator);
        g_string_append_c(text, digits[i]);
    }
    if (decimals > 0) {
        g_string_append_c(text, '.');
        insert_repeated(text, text->len, '0', decimals - (length - whole));
        g_string_append(text, digits + whole);
    }
}

static bool write_number(Formatter *formatter, char directive, int count, const PlShape *shape)
{
    GString *text = formatter->text;
    if (shape->kind == PL_COMPOUND || shape->kind == PL_FLOAT)
        return fail(formatter, PL_FORMAT_REFUSED, "format writes only integers as numbers; evaluate this with is/2");
    if (shape->kind != PL_INTEGER)
        return fail(formatter, PL_FORMAT_ERROR, "an integer was expected");
    if (directive == 'd' || directive == 'D') {
        write_decimal(text, shape->name, MAX(count, 0), directive == 'D' ? ',' : 0, 3);
    } else if (directive == 'I') {
        write_decimal(text, shape->name, 0, '_', count > 0 ? count : 3);
    } else if (directive == 'f') {
        g_string_append_printf(text, "%s%s", shape->name, count == 0 ? "" : ".");
        insert_repeated(text, text->len, '0', count == NO_COUNT ? 6 : count);
    } else {
        int base = count == NO_COUNT ? 8 : count;
        if (base < 2 || base > 36)
            return fail(formatter, PL_FORMAT_ERROR, "a radix is from 2 to 36");
        mpz_t number;
        mpz_init_set_str(number, shape->name, 10);
        g_autofree char *digits = g_malloc(mpz_sizeinbase(number, base) + 2);
        g_string_append(text, mpz_get_str(digits, directive == 'R' ? -base : base, number));
        mpz_clear(number);
    }
    return true;
}

static bool write_argument(Formatter *formatter, char directive, int count)
{
    PlHandle term = 0;
    PlShape shape;
    gint64 code = 0;
    if (!next_argument(formatter, &term, &shape))
        return false;
    switch (directive) {
    case 'i':
        return true;
    case 'w':
    case 'p':
    case 'q':
    case 'k': {
        PlStyle style = directive == 'w'   ? PL_WRITE
                        : directive == 'k' ? PL_WRITE_CANONICAL
                        : directive == 'p' ? PL_PRINT
                                           : PL_WRITEQ;
        return pl_write(formatter->text, formatter->view, formatter->operators, term, style, 1200) ||
               fail(formatter, PL_FORMAT_REFUSED, "a term that is cyclic, or longer than 1 GB, cannot be written");
    }
    case 'a':
    case 's':
        if (directive == 'a' && (shape.kind == PL_COMPOUND || strcmp(shape.name, PL_NIL) == 0))
            return fail(formatter, PL_FORMAT_ERROR, "~a needs an atom");
        return pl_text_of(formatter->text, formatter->view, term) ||
               fail(formatter, PL_FORMAT_ERROR, "~a and ~s need text");
    case 'c':
        if (!is_code(&shape, &code))
            return fail(formatter, PL_FORMAT_ERROR, "~c needs the code of a character");
        insert_repeated(formatter->text, formatter->text->len, (gunichar)code, count == NO_COUNT ? 1 : count);
        return true;
    default:
        return write_number(formatter, directive, count, &shape);
    }
}

static bool obey(Formatter *formatter, char directive, int count)
{
    GString *text = formatter->text;
    if (directive == '~') {
        g_string_append_c(text, '~');
    } else if (directive == 'n' || directive == 'N') {
        bool fresh = directive == 'N' && current_column(formatter) == 0;
        insert_repeated(text, text->len, '\n', fresh ? 0 : count == NO_COUNT ? 1 : count);
    } else if (directive == 't') {
        Fill fill = {text->len, count > 0 && g_unichar_validate(count) ? (gunichar)count : ' '};
        g_array_append_val(formatter->fills, fill);
    } else if (directive == '|') {
        column_stop(formatter, count == NO_COUNT ? current_column(formatter) : (size_t)count);
    } else if (directive == '+') {
        column_stop(formatter, formatter->stop + (count == NO_COUNT ? 8 : count));
    } else if (directive && strchr("iwpqkascdDIfrR", directive)) {
        return write_argument(formatter, directive, count);
    } else if (directive && strchr("eghH", directive)) {
        return fail(formatter, PL_FORMAT_REFUSED, "floats are not supported, so format has no ~e, ~g or ~h");
    } else if (directive && strchr("@W:", directive)) {
        return fail(formatter, PL_FORMAT_REFUSED, "format's ~@, ~W and ~: are not supported");
    } else {
        return fail(formatter, PL_FORMAT_ERROR, "unknown directive");
    }
    return true;
}

// Reads what may stand between the tilde and the letter of a directive.
static bool read_count(Formatter *formatter, const char **control, int *count)
{
    const char *at = *control;
    gint64 number = NO_COUNT;
    if (*at == '*') {
        PlHandle term = 0;
        PlShape shape;
        if (!next_argument(formatter, &term, &shape))
            return false;
        if (!is_between(&shape, 0, G_MAXINT64, &number))
            return fail(formatter, PL_FORMAT_ERROR, "no or negative integer for `*' argument");
        at++;
    } else if (*at == '`' && at[1]) {
        number = g_utf8_get_char(at + 1);
        at = g_utf8_next_char(at + 1);
    } else if (g_ascii_isdigit(*at)) {
        number = g_ascii_strtoll(at, (char **)&at, 10);
    }
    *control = at;
    *count = (int)MIN(number, MAX_COUNT);
    return number <= MAX_COUNT || fail(formatter, PL_FORMAT_REFUSED, "a count in format is too large");
}

static bool run(Formatter *formatter, const char *control)
{
    for (; *control; control++) {
        if (*control != '~') {
            g_string_append_c(formatter->text, *control);
            continue;
        }
        int count = NO_COUNT;
        control++;
        if (!read_count(formatter, &control, &count) || !obey(formatter, *control, count))
            return false;
    }
    return formatter->used == formatter->arguments->len || fail(formatter, PL_FORMAT_ERROR, "too many arguments");
}

PlFormatResult pl_format(GString *text, size_t column, const PlView *view, const PlOperators *operators,
                         const char *control, PlHandle arguments, const char **message)
{
    g_autoptr(GArray) fills = g_array_new(false, false, sizeof(Fill));
    g_autoptr(GArray) elements = elements_of(view, arguments);
    if (!elements) {
        elements = g_array_new(false, false, sizeof(PlHandle));
        g_array_append_val(elements, arguments);
    }
    Formatter formatter = {.text = text,
                           .view = view,
                           .operators = operators,
                           .arguments = elements,
                           .fills = fills,
                           .column = column,
                           .measured = text->len};
    run(&formatter, control);
    *message = formatter.message;
    return formatter.result;
}
