// Characters, the digits of integers, and `error`.
#include "frontends/haskell/runtime/runtime.h"
#include "graph/integer.h"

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

static Value raise_error(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    g_autoptr(GString) message = g_string_new(NULL);
    if (!value_append_text(message, arguments[0]))
        g_string_append(message, "'error' is given something that is not a string");
    g_autofree char *valid = g_utf8_make_valid(message->str, (gssize)message->len);
    return machine_fail(machine, ERROR_PROGRAM, "%s", valid);
}

const HsHost hs_text_hosts[] = {
    {"ord", 1, 1, code, true},           {"_category", 1, 1, category, true},
    {"toUpper", 1, 1, to_upper, true},   {"toLower", 1, 1, to_lower, true},
    {"toTitle", 1, 1, to_title, true},   {"_digits", 2, 1, digits, true},
    {"_raise", 1, 1, raise_error, true}, {0},
};
