// Writes values as text. A value may be millions of nodes deep, so what is still to be written waits on a stack of
// jobs.
#include <math.h>
#include <string.h>

#include "graph/real.h"
#include "rules/print/printer.h"

enum { WRAP_AFTER = PRINT_WIDTH - 24, OUTERMOST = LOOSEST - 1 };

typedef enum { JOB_TEXT, JOB_VALUE, JOB_LIST, JOB_ARRAY } JobKind;

typedef struct {
    JobKind kind;
    const char *text;
    Value value;
    int64_t number; // a value's context, or how many elements of a list or an array have been written
} Job;

typedef struct {
    RulePrinter *printer;
    GString *text;
    GArray *jobs;
    int64_t room; // parts that may still be written
    bool defines; // it writes the outermost value out even if that has a name, and breaks long lines
    Values kept;  // the lists that it has made
} Writer;

static void later(Writer *writer, JobKind kind, Value value, int64_t number)
{
    Job job = {kind, NULL, value_resolve(value), number};
    g_array_append_val(writer->jobs, job);
}

static void later_text(Writer *writer, const char *text)
{
    Job job = {.kind = JOB_TEXT, .text = text};
    g_array_append_val(writer->jobs, job);
}

// A long line of a definition ends after a comma.
static void append_piece(Writer *writer, const char *piece)
{
    GString *text = g_string_append(writer->text, piece);
    const char *newline = writer->defines ? strrchr(text->str, '\n') : NULL;
    bool is_long = writer->defines && text->str + text->len - (newline ? newline : text->str) > WRAP_AFTER;
    if (is_long && g_str_has_suffix(piece, ", "))
        g_string_append(g_string_truncate(text, text->len - 1), "\n    ");
}

static void bracket(Writer *writer, bool needed)
{
    if (needed) {
        g_string_append_c(writer->text, '(');
        later_text(writer, ")");
    }
}

static Value field(Value value, uint32_t index)
{
    return value_resolve(value_node(value)->fields[index]);
}

// Returns whether it ended in a number, which a digit must not follow directly.
static bool append_letter(GString *text, gunichar letter, char quote, bool after_number)
{
    if (after_number && letter >= '0' && letter <= '9')
        g_string_append(text, "\\&");
    if (letter == (gunichar)quote || letter == '\\')
        g_string_append_printf(text, "\\%c", (char)letter);
    else if (letter == '\n' || letter == '\t')
        g_string_append(text, letter == '\n' ? "\\n" : "\\t");
    else if (letter >= ' ' && letter <= '~')
        g_string_append_c(text, (char)letter);
    else
        g_string_append_printf(text, "\\%u", letter);
    return letter > '~' || (letter < ' ' && letter != '\n' && letter != '\t');
}

static void append_string(Writer *writer, Value list)
{
    g_string_append_c(writer->text, '"');
    bool after_number = false;
    int64_t length = 0;
    for (; value_is_cons(list) && length / LETTERS_PER_PART <= writer->room; list = field(list, 1), length++)
        after_number = append_letter(writer->text, value_character(field(list, 0)), '"', after_number);
    writer->room -= length / LETTERS_PER_PART;
    g_string_append(writer->text, list == VALUE_NIL ? "\"" : PRINT_ELISION "\"");
}

// Writes a list in quotes or square brackets, unless the part of it that will be shown ends in something unknown.
static bool start_list(Writer *writer, Value list)
{
    bool letters = true;
    Value rest = list;
    for (int64_t length = 0; value_is_cons(rest) && length / LETTERS_PER_PART <= writer->room; length++) {
        letters &= value_is_character(field(rest, 0));
        rest = field(rest, 1);
    }
    if (rest != VALUE_NIL && !value_is_cons(rest))
        return false;
    if (letters) {
        append_string(writer, list);
    } else {
        g_string_append_c(writer->text, '[');
        later(writer, JOB_LIST, list, 0);
    }
    return true;
}

static void continue_elements(Writer *writer, Job job)
{
    bool is_list = job.kind == JOB_LIST;
    if (is_list ? job.value == VALUE_NIL : job.number == node_number(value_node(job.value))) {
        g_string_append_c(writer->text, ']');
        return;
    }
    if (job.number > 0)
        append_piece(writer, ", ");
    if (writer->room <= 0) {
        g_string_append(writer->text, PRINT_ELISION "]");
        return;
    }
    later(writer, job.kind, is_list ? field(job.value, 1) : job.value, job.number + 1);
    later(writer, JOB_VALUE, field(job.value, is_list ? 0 : (uint32_t)job.number), LOOSEST);
}

static void start_fields(Writer *writer, Value value, uint32_t first, uint32_t count, const char *separator)
{
    bracket(writer, true);
    for (uint32_t i = count; i-- > 0;) {
        later(writer, JOB_VALUE, field(value, first + i), LOOSEST);
        later_text(writer, i > 0 ? separator : "");
    }
}

// How many elements of a list are enough to use up the room.
static size_t most_elements(const Writer *writer)
{
    return (size_t)(MAX(writer->room, 0) + 2) * LETTERS_PER_PART;
}

// Makes a list of the values that were kept from `first` on.
static Value list_of_kept(Writer *writer, size_t first)
{
    Value list = VALUE_NIL;
    while (writer->kept.count > first)
        list = value_cons(values_pop(&writer->kept), list);
    values_push(&writer->kept, list);
    return list;
}

// In abbreviated text, returns the first elements of an array as a list, so that characters are written as a string.
static Value elements_of(Writer *writer, Value store)
{
    if (!value_is(store, NODE_ARRAY) || !writes_for_people(writer->printer) || abbreviation_of(writer->printer, store))
        return store;
    size_t first = writer->kept.count;
    for (uint32_t i = 0; i < MIN(node_number(value_node(store)), most_elements(writer)); i++)
        values_push(&writer->kept, field(store, i));
    return list_of_kept(writer, first);
}

static TreeContents sighting_of(Value value)
{
    return value == VALUE_UNIT ? SIGHTED_UNIT : value_is(value, NODE_VARIABLE) ? SIGHTED_NOTHING : SIGHTED_OTHER;
}

// The first entries of a map, a set or a sequence. A subtree that is not known stands as one entry.
static Value entries_in(Writer *writer, Value tree)
{
    RulePrinter *printer = writer->printer;
    g_autoptr(GArray) above = g_array_new(false, false, sizeof(Value));
    TreeContents keys = SIGHTED_NOTHING;
    TreeContents values = SIGHTED_NOTHING;
    size_t first = writer->kept.count;
    while (writer->kept.count - first < most_elements(writer)) {
        for (; value_guise(printer, tree) == GUISE_TREE; tree = field(tree, TREE_LEFT))
            g_array_append_val(above, tree);
        if (value_guise(printer, tree) != GUISE_EMPTY_TREE)
            values_push(&writer->kept, tree);
        if (above->len == 0)
            break;
        Value node = g_array_index(above, Value, above->len - 1);
        g_array_set_size(above, above->len - 1);
        values_push(&writer->kept, node);
        keys = MAX(keys, sighting_of(field(node, TREE_KEY)));
        values = MAX(values, sighting_of(field(node, TREE_VALUE)));
        tree = field(node, TREE_RIGHT);
    }
    Entries entries = entries_of(printer, keys, values);
    for (size_t i = first; i < writer->kept.count; i++) {
        Value node = writer->kept.items[i];
        if (value_guise(printer, node) == GUISE_TREE)
            writer->kept.items[i] =
                entries == ENTRIES_PAIRS
                    ? value_build(symbols_tuple(printer->program->symbols, 2), value_node(node)->fields + TREE_KEY)
                    : field(node, entries == ENTRIES_KEYS ? TREE_KEY : TREE_VALUE);
    }
    return list_of_kept(writer, first);
}

// Writes what the library hides behind a type, or a record, as the source would. Returns false for anything else.
static bool start_as_in_source(Writer *writer, Value value, const Symbol *symbol, int64_t context)
{
    RulePrinter *printer = writer->printer;
    // the bounds precede the elements
    bool is_array = symbol->arity >= 3 && value_is(field(value, symbol->arity - 1), NODE_ARRAY);
    if (!is_array &&
        (!writes_for_people(printer) || symbol->guise == GUISE_DICTIONARY || (!symbol->guise && !symbol->labels)))
        return false;
    bracket(writer, context > APPLICATION);
    if (is_array || symbol->guise == GUISE_ARRAY) {
        g_string_append(writer->text, "listArray ");
        later(writer, JOB_VALUE, elements_of(writer, field(value, symbol->arity - 1)), ARGUMENT);
        later_text(writer, " ");
        start_fields(writer, value, symbol->arity - 3, 2, ", ");
    } else if (symbol->labels) {
        g_string_append_printf(writer->text, "%s {", symbol_name(printer, symbol));
        later_text(writer, "}");
        for (uint32_t i = symbol->arity; i-- > 0;) {
            later(writer, JOB_VALUE, field(value, i), LOOSEST);
            later_text(writer, " = ");
            later_text(writer, symbol->labels[i]);
            later_text(writer, i > 0 ? ", " : "");
        }
    } else {
        g_string_append(writer->text, "fromList ");
        later(writer, JOB_VALUE, entries_in(writer, value), ARGUMENT);
    }
    return true;
}

static void start_construction(Writer *writer, Value value, const Symbol *symbol, int64_t context)
{
    RulePrinter *printer = writer->printer;
    const char *name = symbol_name(printer, symbol);
    Fixity fixity;
    if (writes_rec(printer)) {
        g_string_append(writer->text, name);
        if (symbol->arity > 0)
            start_fields(writer, value, 0, symbol->arity, ",");
    } else if (symbol->notation == NOTATION_TUPLE) {
        start_fields(writer, value, 0, symbol->arity, ", ");
    } else if (symbol->arity == 2 && symbol_fixity(printer, symbol, &fixity)) {
        bracket(writer, context > fixity.level);
        later(writer, JOB_VALUE, field(value, 1), fixity.right);
        later_text(writer, arena_printf(printer->arena, is_operator(name) ? " %s " : " `%s` ", name));
        later(writer, JOB_VALUE, field(value, 0), fixity.left);
    } else {
        bracket(writer, context > APPLICATION && symbol->arity > 0);
        g_string_append_printf(writer->text, is_operator(name) ? "(%s)" : "%s", name);
        for (uint32_t i = symbol->arity; i-- > 0;) {
            later(writer, JOB_VALUE, field(value, i), ARGUMENT);
            later_text(writer, " ");
        }
    }
}

static void append_integer(Writer *writer, Value value, int64_t context)
{
    bracket(writer, context > LOOSEST && integer_compare(value, value_of_small(0)) < 0);
    gsize start = writer->text->len;
    integer_append(writer->text, value);
    gsize digits = writer->text->len - start;
    gsize shown = (gsize)writer->printer->style.brief * LETTERS_PER_PART;
    if (shown > 0 && digits > shown) {
        g_string_truncate(writer->text, start + shown / 2);
        g_string_append_printf(writer->text, PRINT_ELISION "<%zu digits>", digits);
    }
}

// An infinity and a NaN have no literal, so they are written as quotients.
static void append_real(Writer *writer, Value value, int64_t context)
{
    double number = real_of(value);
    bracket(writer, context > LOOSEST && (signbit(number) || !isfinite(number)));
    if (isfinite(number))
        real_append(writer->text, value);
    else
        g_string_append_printf(writer->text, "%s / 0.0", isnan(number) ? "0.0" : number < 0 ? "-1.0" : "1.0");
}

static void append_handle(Writer *writer, const char *handle)
{
    if (writer->defines) {
        g_auto(GStrv) pieces = g_strsplit(handle, "), ", -1); // a line may end after an inner tuple
        for (char **piece = pieces; *piece; piece++) {
            append_piece(writer, piece > pieces ? "), " : "");
            g_string_append(writer->text, *piece);
        }
    } else if (g_utf8_strlen(handle, -1) > HANDLE_LETTERS) {
        g_string_append_len(writer->text, handle, g_utf8_offset_to_pointer(handle, HANDLE_LETTERS) - handle);
        g_string_append(writer->text, PRINT_ELISION);
    } else {
        g_string_append(writer->text, handle);
    }
}

static void start_value(Writer *writer, Value value, int64_t context)
{
    GString *text = writer->text;
    const Symbol *symbol = value_symbol(writer->printer->program->symbols, value);
    const char *name = writer->defines && context == OUTERMOST ? NULL : abbreviation_of(writer->printer, value);
    if (name) {
        g_string_append(text, name);
    } else if (writer->room-- <= 0 && value_is_node(value)) {
        g_string_append(text, PRINT_ELISION);
    } else if (value_is_integer(value)) {
        append_integer(writer, value, context);
    } else if (value_is_real(value)) {
        append_real(writer, value, context);
    } else if (value_is_character(value)) {
        g_string_append_c(text, '\'');
        append_letter(text, value_character(value), '\'', false);
        g_string_append_c(text, '\'');
    } else if (value_is_handle(value)) {
        const RulePrinter *printer = writer->printer;
        g_autofree char *handle = printer->handle_text ? printer->handle_text(printer->handle_data, value_handle(value))
                                                       : g_strdup_printf("#%zu", value_handle(value));
        append_handle(writer, handle);
    } else if (value_is(value, NODE_ARRAY)) {
        g_string_append_c(text, '[');
        later(writer, JOB_ARRAY, value, 0);
    } else if (!symbol || !value_is_evaluated(value)) {
        g_string_append_c(text, '_');
    } else if (value_is_cons(value) ? !start_list(writer, value)
                                    : !start_as_in_source(writer, value, symbol, context)) {
        start_construction(writer, value, symbol, context);
    }
}

static void append_value(Writer *writer, Value value, int context)
{
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    writer->jobs = jobs;
    later(writer, JOB_VALUE, value, context);
    while (jobs->len > 0) {
        Job job = g_array_index(jobs, Job, jobs->len - 1);
        g_array_set_size(jobs, jobs->len - 1);
        if (job.kind == JOB_TEXT)
            append_piece(writer, job.text);
        else if (job.kind == JOB_VALUE)
            start_value(writer, job.value, job.number);
        else
            continue_elements(writer, job);
    }
    values_truncate(&writer->kept, 0);
}

void write_constant(RulePrinter *printer, Value value, int context)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Writer writer = {.printer = printer, .text = text, .room = printer->style.brief ? printer->style.brief : INT64_MAX};
    abbreviations_note(printer, value);
    append_value(&writer, value, context);
    layout_text(printer->layout, text->str);
}

void append_definition(RulePrinter *printer, GString *text, Value value, uint32_t parts)
{
    append_value(&(Writer){.printer = printer, .text = text, .room = parts, .defines = true}, value, OUTERMOST);
}

char *print_value(RulePrinter *printer, Value value, uint32_t parts)
{
    GString *text = g_string_new(NULL);
    append_value(&(Writer){.printer = printer, .text = text, .room = parts}, value, LOOSEST);
    return g_string_free(text, false);
}

void write_string(RulePrinter *printer, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) quoted = g_string_new("\"");
    bool after_number = false;
    for (const char *letter = valid; *letter; letter = g_utf8_next_char(letter))
        after_number = append_letter(quoted, g_utf8_get_char(letter), '"', after_number);
    layout_text(printer->layout, g_string_append_c(quoted, '"')->str);
}
