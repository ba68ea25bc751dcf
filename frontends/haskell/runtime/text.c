// Characters, strings from outside, the digits of integers, and raising errors.
#include <string.h>

#include "frontends/haskell/runtime/hosts.h"
#include "graph/integer.h"

enum { FIRST_ESCAPE = 0xDC00 }; // this plus a byte is the surrogate that stands for that byte

// In the order of Data.Char's GeneralCategory.
static const GUnicodeType categories[] = {
    G_UNICODE_UPPERCASE_LETTER,    G_UNICODE_LOWERCASE_LETTER,  G_UNICODE_TITLECASE_LETTER,
    G_UNICODE_MODIFIER_LETTER,     G_UNICODE_OTHER_LETTER,      G_UNICODE_NON_SPACING_MARK,
    G_UNICODE_SPACING_MARK,        G_UNICODE_ENCLOSING_MARK,    G_UNICODE_DECIMAL_NUMBER,
    G_UNICODE_LETTER_NUMBER,       G_UNICODE_OTHER_NUMBER,      G_UNICODE_CONNECT_PUNCTUATION,
    G_UNICODE_DASH_PUNCTUATION,    G_UNICODE_OPEN_PUNCTUATION,  G_UNICODE_CLOSE_PUNCTUATION,
    G_UNICODE_INITIAL_PUNCTUATION, G_UNICODE_FINAL_PUNCTUATION, G_UNICODE_OTHER_PUNCTUATION,
    G_UNICODE_MATH_SYMBOL,         G_UNICODE_CURRENCY_SYMBOL,   G_UNICODE_MODIFIER_SYMBOL,
    G_UNICODE_OTHER_SYMBOL,        G_UNICODE_SPACE_SEPARATOR,   G_UNICODE_LINE_SEPARATOR,
    G_UNICODE_PARAGRAPH_SEPARATOR, G_UNICODE_CONTROL,           G_UNICODE_FORMAT,
    G_UNICODE_SURROGATE,           G_UNICODE_PRIVATE_USE,       G_UNICODE_UNASSIGNED,
};

static Value fail_without_character(Machine *machine)
{
    return machine_fail(machine, ERROR_PROGRAM, "a function on characters is given something else");
}

static Value code(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_character(arguments[0]))
        return fail_without_character(machine);
    return value_of_small(value_character(arguments[0]));
}

static Value character(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (value_is_small(arguments[0]) && (uintptr_t)value_small(arguments[0]) <= LAST_CHARACTER)
        return value_of_character((gunichar)value_small(arguments[0]));
    if (!value_is_integer(arguments[0]))
        return hs_fail_on_type(machine);
    int64_t number = (int64_t)integer_low_bits(arguments[0]);
    return machine_fail(machine, ERROR_PROGRAM, "Prelude.chr: bad argument: %s%" G_GINT64_FORMAT "%s",
                        number < 0 ? "(" : "", number, number < 0 ? ")" : "");
}

static Value category(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_character(arguments[0]))
        return fail_without_character(machine);
    GUnicodeType type = g_unichar_type(value_character(arguments[0]));
    size_t rank = 0;
    while (rank + 1 < G_N_ELEMENTS(categories) && categories[rank] != type)
        rank++;
    return value_of_small((intptr_t)rank);
}

static Value change_case(Machine *machine, Value letter, gunichar (*change)(gunichar))
{
    if (!value_is_character(letter))
        return fail_without_character(machine);
    gunichar changed = change(value_character(letter));
    return changed ? value_of_character(changed) : letter;
}

static Value to_upper(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return change_case(machine, arguments[0], g_unichar_toupper);
}

static Value to_lower(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return change_case(machine, arguments[0], g_unichar_tolower);
}

static Value to_title(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return change_case(machine, arguments[0], g_unichar_totitle);
}

// The digits of an integer, in front of a list.
static Value digits(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    enum { HEAP_BYTES_PER_BYTE = 80 }; // a byte gives 2.41 digits, and each takes a cell
    if (!value_is_integer(arguments[0]))
        return machine_fail(machine, ERROR_PROGRAM, "only an integer has digits");
    if (value_is_small(arguments[0])) {
        intptr_t number = value_small(arguments[0]);
        Value text = arguments[1];
        intptr_t rest = ABS(number);
        do
            text = value_cons(value_of_character((gunichar)('0' + rest % 10)), text);
        while ((rest /= 10) > 0);
        return number < 0 ? value_cons(value_of_character('-'), text) : text;
    }
    if (!machine_has_room(machine, integer_bytes(arguments[0]) * HEAP_BYTES_PER_BYTE))
        return NO_VALUE;
    g_autoptr(GString) text = g_string_new(NULL);
    integer_append(text, arguments[0]);
    return value_of_text(text->str, text->len, arguments[1]);
}

Value hs_string_of_bytes(const char *bytes)
{
    g_autoptr(GArray) letters = g_array_new(false, false, sizeof(gunichar));
    while (*bytes) {
        gunichar letter = g_utf8_get_char_validated(bytes, -1);
        bool is_valid = letter <= LAST_CHARACTER;
        letter = is_valid ? letter : FIRST_ESCAPE + (gunichar)(unsigned char)*bytes;
        g_array_append_val(letters, letter);
        bytes = is_valid ? g_utf8_next_char(bytes) : bytes + 1;
    }
    Value string = VALUE_NIL;
    for (guint i = letters->len; i-- > 0;)
        string = value_cons(value_of_character(g_array_index(letters, gunichar, i)), string);
    return string;
}

char *hs_bytes_of_string(Value string)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (; value_is_cons(string) && value_is_character(hs_field(string, 0)); string = hs_field(string, 1)) {
        gunichar letter = value_character(hs_field(string, 0));
        if (letter > FIRST_ESCAPE + 0x7F && letter <= FIRST_ESCAPE + 0xFF)
            g_string_append_c(bytes, (char)(letter - FIRST_ESCAPE));
        else
            g_string_append_unichar(bytes, letter);
    }
    return string == VALUE_NIL && strlen(bytes->str) == bytes->len ? g_strdup(bytes->str) : NULL;
}

static Value raise_with(Machine *machine, Fault fault, Value text)
{
    g_autoptr(GString) message = g_string_new(NULL);
    if (!value_append_text(message, text))
        g_string_append(message, "'error' is given something that is not a string");
    g_autofree char *valid = g_utf8_make_valid(message->str, (gssize)message->len);
    return machine_raise(machine, fault, valid);
}

static Value raise_error(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return raise_with(machine, (Fault){0}, arguments[0]);
}

// Takes a fault's value, its kind and a message, and raises the fault.
static Value raise_fault(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Value kind = hs_ordinal(machine, arguments[1]);
    if (!value_is_small(kind) || (uintptr_t)value_small(kind) > FAULT_THROWN)
        return hs_fail_on_type(machine);
    return raise_with(machine, (Fault){(FaultKind)value_small(kind), arguments[0]}, arguments[2]);
}

// clang-format off
const HsHost hs_text_hosts[] = {
    {"ord", 1, 1, code, .harmless = true, .meaning = MEANS_ORD},
    {"_chr", 1, 1, character, .harmless = true, .meaning = MEANS_CHR},
    {"_category", 1, 1, category, .harmless = true},
    {"toUpper", 1, 1, to_upper, .harmless = true},
    {"toLower", 1, 1, to_lower, .harmless = true},
    {"toTitle", 1, 1, to_title, .harmless = true},
    {"_digits", 2, 1, digits, .harmless = true, .prepends = true},
    {"_raise", 1, 1, raise_error, .harmless = true},
    {"_fail", 3, 3, raise_fault, .harmless = true, .needs_closed = true, .raises = true},
    {0},
};
// clang-format on
