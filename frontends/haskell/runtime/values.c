// Host functions that stand in for type classes, mainly in untyped programs. They give a value's shape for `show`, and
// its place in its type for ranges and indices.
#include <string.h>

#include "frontends/haskell/runtime/hosts.h"
#include "graph/integer.h"

static const Symbol *constructor_of(const Machine *machine, Value value)
{
    const Symbol *symbol = value_symbol(machine_program(machine)->symbols, value);
    return symbol && symbol->role == ROLE_CONSTRUCTOR ? symbol : NULL;
}

static Value fields_of(const Symbol *symbol, Value value)
{
    Value fields = VALUE_NIL;
    for (uint32_t i = symbol->arity; i-- > 0;)
        fields = value_cons(hs_field(value, i), fields);
    return fields;
}

// An operator that stands as a function is in brackets, and a word that stands as an operator is in backquotes.
static Value written_name(const Symbol *symbol)
{
    bool is_operator = symbol->name[0] == ':';
    if (is_operator == (symbol->notation == NOTATION_INFIX))
        return value_of_text(symbol->name, strlen(symbol->name), VALUE_NIL);
    g_autofree char *text = g_strdup_printf(is_operator ? "(%s)" : "`%s`", symbol->name);
    return value_of_text(text, strlen(text), VALUE_NIL);
}

static Value shape(Machine *machine, void *data, const Value *arguments)
{
    const Symbol *const *known = ((const HsRuntime *)data)->known;
    Value value = arguments[0];
    if (!known[HS_KNOWN_NUMBER])
        return hs_fail_on_type(machine);
    if (value_is_integer(value) || value_is_character(value))
        return value_build(known[value_is_character(value) ? HS_KNOWN_LETTER : HS_KNOWN_NUMBER], &value);

    const Symbol *symbol = constructor_of(machine, value);
    if (!symbol)
        return machine_fail(machine, ERROR_PROGRAM, "a function cannot be shown; is an argument missing?");
    if (symbol->id >= known[HS_KNOWN_PUT]->id && symbol->id <= known[HS_KNOWN_INTERACT]->id)
        return machine_fail(machine, ERROR_PROGRAM, "an action cannot be shown; 'do' and '>>' are for actions alone");
    if (symbol == known[HS_KNOWN_ARRAY])
        return value;
    if (symbol->id == SYMBOL_NIL || symbol->id == SYMBOL_CONS)
        return value_build(known[HS_KNOWN_LIST], &value);
    if (symbol->notation == NOTATION_TUPLE)
        return value_build(known[HS_KNOWN_TUPLE], (Value[]){fields_of(symbol, value)});
    if (symbol->notation == NOTATION_PREFIX)
        return value_build(known[HS_KNOWN_PREFIX], (Value[]){written_name(symbol), fields_of(symbol, value)});
    Value precedence = value_of_small(symbol->precedence);
    return value_build(known[HS_KNOWN_INFIX],
                       (Value[]){written_name(symbol), precedence, hs_field(value, 0), hs_field(value, 1)});
}

static Value is_integer(G_GNUC_UNUSED Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return value_of_bool(value_is_integer(arguments[0]));
}

static Value is_character(G_GNUC_UNUSED Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return value_of_bool(value_is_character(arguments[0]));
}

Value hs_ordinal(const Machine *machine, Value value)
{
    if (value_is_integer(value))
        return value;
    if (value_is_character(value))
        return value_of_small(value_character(value));
    const Symbol *symbol = value_is_atom(value) ? constructor_of(machine, value) : NULL;
    return symbol && value != VALUE_NIL ? value_of_small(symbol->rank) : NO_VALUE;
}

static Value fail_to_count(Machine *machine)
{
    return machine_fail(machine, ERROR_PROGRAM,
                        "only integers, characters and constructors without fields can be counted through");
}

static Value from_enum(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Value ordinal = hs_ordinal(machine, arguments[0]);
    return ordinal != NO_VALUE ? ordinal : fail_to_count(machine);
}

// The ordinal of the last value in the type of a character or a constructor.
static Value last_like(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (value_is_character(arguments[0]))
        return value_of_small(LAST_CHARACTER);
    const Symbol *symbol = constructor_of(machine, arguments[0]);
    return symbol ? value_of_small(symbol->siblings - 1) : fail_to_count(machine);
}

// The value with an ordinal, in the type of a character or a constructor.
static Value like(Machine *machine, void *data, const Value *arguments)
{
    Value last = last_like(machine, data, arguments);
    if (last == NO_VALUE)
        return NO_VALUE;
    intptr_t ordinal = value_small(arguments[1]);
    if (!value_is_small(arguments[1]) || ordinal < 0 || ordinal > value_small(last))
        return machine_fail(machine, ERROR_PROGRAM, "bad argument: this goes past the %s %s",
                            ordinal < 0 ? "first" : "last",
                            value_is_character(arguments[0]) ? "character" : "constructor");
    if (value_is_character(arguments[0]))
        return value_of_character((gunichar)ordinal);
    const Symbol *example = constructor_of(machine, arguments[0]);
    const Symbol *symbol =
        symbols_get(machine_program(machine)->symbols, example->id - example->rank + (uint32_t)ordinal);
    return symbol->arity == 0 ? VALUE_ATOM(symbol->id) : fail_to_count(machine);
}

// Builds a cell around evaluated parts, which `seq` cannot promise when arguments are passed by name.
static Value onto(G_GNUC_UNUSED Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return value_cons(arguments[1], arguments[0]);
}

static Value rank(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    const Symbol *symbol = constructor_of(machine, arguments[0]);
    return symbol ? value_of_small(symbol->rank) : hs_fail_on_type(machine);
}

const HsHost hs_value_hosts[] = {
    {"_rank", 1, 1, rank, .harmless = true},
    {"_shape", 1, 1, shape, .harmless = true},
    {"_isInteger", 1, 1, is_integer, .harmless = true},
    {"_isCharacter", 1, 1, is_character, .harmless = true},
    {"fromEnum", 1, 1, from_enum, .harmless = true},
    {"_lastLike", 1, 1, last_like, .harmless = true},
    {"_like", 2, 2, like, .harmless = true},
    {"_onto", 2, 1, onto, .harmless = true},
    {"_strictlyOnto", 2, 2, onto, .harmless = true},
    {0},
};
