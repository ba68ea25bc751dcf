// The built-in predicates for output, for operators and for the text of atoms.
#include "frontends/prolog/runtime/text.h"

#include <string.h>

#include "frontends/prolog/syntax/format.h"
#include "frontends/prolog/syntax/reader.h"
#include "graph/integer.h"

enum { LETTERS = 26, TOP_PRIORITY = 1200, BYTES_PER_ATOM = 256 };

typedef struct {
    PlView view;
    Logic *logic;
    GHashTable *names;
} Viewer;

static PlHandle inspect(void *context, PlHandle term, PlShape *shape)
{
    const Viewer *viewer = context;
    Logic *logic = viewer->logic;
    GString *name = g_string_truncate(logic->text, 0);
    term = term_follow(logic, term);
    const Functor *functor = term_functor(logic, term);
    if (functor && functor->symbol == logic->string && value_is_atom(term_argument(logic, term, 0))) {
        *shape = (PlShape){PL_STRING, 0, term_functor(logic, term_argument(logic, term, 0))->name};
        return term;
    }
    if (functor) {
        *shape = (PlShape){value_is_atom(term) ? PL_ATOM : PL_COMPOUND, functor->symbol->arity, functor->name};
        return term;
    }
    const char *given = viewer->names ? g_hash_table_lookup(viewer->names, value_node(term)) : NULL;
    if (value_is_integer(term)) {
        integer_append(name, term);
    } else if (value_is_handle(term)) {
        g_string_append_c(name, (char)('A' + value_handle(term) % LETTERS));
        if (value_handle(term) >= LETTERS)
            g_string_append_printf(name, "%zu", value_handle(term) / LETTERS);
    } else if (given) {
        g_string_append(name, given);
    } else {
        Node *variable = value_node(term);
        variable->key = variable->key ? variable->key : ++logic->named;
        g_string_append_printf(name, "_%u", (unsigned)variable->key);
    }
    *shape = (PlShape){value_is_integer(term) ? PL_INTEGER : PL_VARIABLE, 0, name->str};
    return term;
}

static PlHandle argument(void *context G_GNUC_UNUSED, PlHandle compound, uint32_t index)
{
    return value_node(compound)->fields[index];
}

static const PlView *view_of(Viewer *viewer)
{
    viewer->view = (PlView){inspect, argument, viewer};
    return &viewer->view;
}

#define VIEW(of) view_of(&(Viewer){.logic = (of)})

bool term_write(GString *text, Logic *logic, Value term, PlStyle style, int priority, GHashTable *names)
{
    return pl_write(text, view_of(&(Viewer){.logic = logic, .names = names}), logic->operators, term, style, priority);
}

bool logic_print(Logic *logic, const GString *text, GError **error)
{
    logic->column = pl_column_after(logic->column, text->str, text->len);
    return logic->console->write(logic->console->data, text->str, text->len, error);
}

// Sends text to the stream that an atom names.
static Value send(Logic *logic, Value stream, const GString *text)
{
    logic->effects++;
    stream = term_follow(logic, stream);
    const char *name = value_is_atom(stream) ? term_functor(logic, stream)->name : "";
    if (strcmp(name, "user_error") == 0) {
        if (logic->console->write_aside)
            logic->console->write_aside(logic->console->data, text->str, text->len);
        return VALUE_TRUE;
    }
    if (strcmp(name, "user_output") != 0)
        return logic_refuse(logic, "streams but user_output and user_error");
    g_autoptr(GError) error = NULL;
    return logic_print(logic, text, &error) ? VALUE_TRUE
                                            : machine_fail(logic->machine, error->code, "%s", error->message);
}

// '$write'(Stream, Term, Style), where the style is a PlStyle.
LOGIC_HOST(write_term)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!term_write(text, data, a[1], (PlStyle)value_small(term_follow(data, a[2])), TOP_PRIORITY, NULL))
        return logic_refuse(data, "cyclic terms");
    return send(data, a[0], text);
}

// Atoms are never freed, so new ones count towards the limit on memory.
static Value unify_atom(Logic *logic, Value term, const GString *text)
{
    if (!g_hash_table_contains(logic->atoms, text->str)) {
        logic->atom_bytes += BYTES_PER_ATOM + text->len;
        if (!machine_has_room(logic->machine, logic->atom_bytes))
            return NO_VALUE;
    }
    return value_of_bool(term_unify(logic, term, logic_atom(logic, text->str)));
}

// Reads a text, or throws and returns false.
static bool read_text(Logic *logic, GString *text, Value term, const char *type)
{
    size_t length;
    Value end = term_list_end(logic, term, &length);
    if (!value_is_cons(end) && pl_text_of(text, VIEW(logic), term))
        return true;
    bool is_partial = term_is_unbound(logic, end);
    for (Value list = term_follow(logic, term); length-- > 0; list = term_argument(logic, list, 1))
        is_partial |= term_is_unbound(logic, term_argument(logic, list, 0));
    if (is_partial)
        logic_unbound_error(logic);
    else
        logic_type_error(logic, type, term);
    return false;
}

// Appends what format/2 prints for `a[0]` and `a[1]`.
static Value format_into(Logic *logic, GString *text, size_t column, const Value *a)
{
    g_autoptr(GString) control = g_string_new(NULL);
    const char *message = NULL;
    logic->effects++; // it may number variables
    if (!read_text(logic, control, a[0], "text"))
        return VALUE_THROWN;
    PlFormatResult result = pl_format(text, column, VIEW(logic), logic->operators, control->str, a[1], &message);
    if (result == PL_FORMAT_REFUSED) {
        g_autofree char *what = g_strconcat("what this format needs: ", message, NULL);
        return logic_refuse(logic, what);
    }
    return result == PL_FORMAT_DONE ? VALUE_TRUE
                                    : logic_error(logic, logic_make(logic, "format", 1, logic_atom(logic, message)));
}

// '$format'(Stream, Control, Arguments)
LOGIC_HOST(format_to_stream)
{
    Logic *logic = data;
    g_autoptr(GString) text = g_string_new(NULL);
    Value formatted = format_into(logic, text, logic->column, a + 1);
    Value sent = send(logic, a[0], text);
    return sent == VALUE_TRUE ? formatted : sent;
}

// '$formatted'(Control, Arguments, Atom)
LOGIC_HOST(format_to_atom)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Value formatted = format_into(data, text, 0, a);
    return formatted == VALUE_TRUE ? unify_atom(data, a[2], text) : formatted;
}

LOGIC_HOST(flush)
{
    const Console *console = ((Logic *)data)->console;
    g_autoptr(GError) error = NULL;
    ((Logic *)data)->effects++;
    return !console->flush || console->flush(console->data, &error)
               ? VALUE_TRUE
               : machine_fail(machine, error->code, "%s", error->message);
}

// Appends the text of an atom, a number or a string, or throws and returns false.
static bool read_atomic(Logic *logic, GString *text, Value term)
{
    PlShape shape;
    term = term_follow(logic, term);
    if (!term_is_unbound(logic, term) && inspect(&(Viewer){.logic = logic}, term, &shape) && shape.kind != PL_COMPOUND)
        return g_string_append(text, shape.name);
    logic_type_error(logic, "atomic", term);
    return false;
}

static Value spell(Logic *logic, const Value *a, bool as_codes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!read_atomic(logic, text, a[0]))
        return VALUE_THROWN;
    Value list = VALUE_NIL;
    while (text->len > 0) {
        const char *last = g_utf8_prev_char(text->str + text->len);
        list = value_cons(as_codes ? value_of_small(g_utf8_get_char(last)) : logic_atom(logic, last), list);
        g_string_truncate(text, last - text->str);
    }
    return value_of_bool(term_unify(logic, a[1], list));
}

// clang-format off
LOGIC_HOST(to_codes) { return spell(data, a, true); }
LOGIC_HOST(to_chars) { return spell(data, a, false); }
// clang-format on

// '$atom'(Text, Atom), where the text is a list of codes or characters.
LOGIC_HOST(to_atom)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (term_follow(data, a[0]) != VALUE_NIL && !read_text(data, text, a[0], "list"))
        return VALUE_THROWN;
    return unify_atom(data, a[1], text);
}

// '$join'(Atomics, Separator, Atom), where the first is a proper list.
LOGIC_HOST(join)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (Value list = term_follow(data, a[0]); value_is_cons(list);) {
        if (!read_atomic(data, text, term_argument(data, list, 0)))
            return VALUE_THROWN;
        list = term_argument(data, list, 1);
        if (value_is_cons(list) && !read_atomic(data, text, a[1]))
            return VALUE_THROWN;
        if (text->len > SOURCE_MAX_BYTES)
            return logic_error(data, logic_make(data, "resource_error", 1, logic_atom(data, "atom_length")));
    }
    return unify_atom(data, a[2], text);
}

// '$number'(Atom, Number) fails if the atom does not spell a number.
LOGIC_HOST(to_number)
{
    Logic *logic = data;
    const char *name = term_functor(logic, term_follow(logic, a[0]))->name;
    if (!g_regex_match_simple("\\A[-+]?[0-9](?!.*[.\\s]\\z)|\\A0'.\\z", name, G_REGEX_DOTALL, 0))
        return VALUE_FALSE;
    name += *name == '+';
    g_autoptr(Source) source = source_new("number", name, strlen(name), NULL);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(PlReader) reader = source ? pl_reader_new(source, logic->operators, arena) : NULL;
    PlSentence sentence;
    if (!reader || !pl_read_goal(reader, &sentence, NULL) || !sentence.term)
        return VALUE_FALSE;
    if (sentence.term->kind == PL_FLOAT)
        return logic_refuse(logic, "floats");
    return value_of_bool(sentence.term->kind == PL_INTEGER &&
                         term_unify(logic, a[1], integer_parse(sentence.term->name, 10)));
}

// '$class'(Code, Classes, Lower, Upper), where the classes are those of char_type/2 that the character is in.
LOGIC_HOST(classify)
{
    Value code = term_follow(data, a[0]);
    if (!value_is_small(code) || value_small(code) < 0 || value_small(code) > LAST_CHARACTER)
        return logic_type_error(data, "character", code);
    gunichar c = (gunichar)value_small(code);
    const struct {
        const char *name;
        bool holds;
    } classes[] = {
        {"alnum", g_unichar_isalnum(c)},
        {"alpha", g_unichar_isalnum(c) || c == '_'},
        {"csym", g_unichar_isalnum(c) || c == '_'},
        {"csymf", g_unichar_isalpha(c) || c == '_'},
        {"digit", c >= '0' && c <= '9'},
        {"space", g_unichar_isspace(c) || c == '\v'},
        {"white", c == ' ' || c == '\t'},
        {"upper", g_unichar_isupper(c)},
        {"lower", g_unichar_islower(c)},
        {"punct", g_unichar_ispunct(c)},
        {"graph", g_unichar_isgraph(c)},
        {"end_of_line", c == '\n' || c == '\r'},
    };
    Value list = VALUE_NIL;
    for (size_t i = G_N_ELEMENTS(classes); i-- > 0;)
        list = classes[i].holds ? value_cons(logic_atom(data, classes[i].name), list) : list;
    return value_of_bool(term_unify(data, a[1], list) && term_unify(data, a[2], value_of_small(g_unichar_tolower(c))) &&
                         term_unify(data, a[3], value_of_small(g_unichar_toupper(c))));
}

// '$op'(Priority, Type, Name), of an integer and two atoms.
LOGIC_HOST(define_operator)
{
    Logic *logic = data;
    Value priority = term_follow(logic, a[0]);
    Value type = term_follow(logic, a[1]);
    Value name = term_follow(logic, a[2]);
    logic->effects++;
    switch (pl_operators_define(logic->operators, value_is_small(priority) ? value_small(priority) : -1,
                                term_functor(logic, type)->name, term_functor(logic, name)->name)) {
    case PL_OP_DONE:
        return VALUE_TRUE;
    case PL_OP_BAD_PRIORITY:
        return logic_domain_error(logic, "operator_priority", priority);
    case PL_OP_BAD_TYPE:
        return logic_domain_error(logic, "operator_specifier", type);
    default:
        return logic_error(logic, logic_make(logic, "permission_error", 3, logic_atom(logic, "modify"),
                                             logic_atom(logic, "operator"), name));
    }
}

typedef struct {
    Logic *logic;
    Value list;
} OperatorList;

static void list_operator(void *context, int priority, const char *type, const char *name)
{
    OperatorList *all = context;
    Logic *logic = all->logic;
    all->list = value_cons(
        logic_make(logic, "op", 3, value_of_small(priority), logic_atom(logic, type), logic_atom(logic, name)),
        all->list);
}

LOGIC_HOST(list_operators)
{
    OperatorList all = {data, VALUE_NIL};
    all.logic->effects++;
    pl_operators_each(all.logic->operators, list_operator, &all);
    return value_of_bool(term_unify(data, a[0], all.list));
}

void text_install(Logic *logic)
{
    static const PlBuiltin builtins[] = {
        {"$write", 3, BUILTIN_TEST, write_term},
        {"$format", 3, BUILTIN_TEST, format_to_stream},
        {"$formatted", 3, BUILTIN_ACTION, format_to_atom},
        {"flush_output", 0, BUILTIN_TEST, flush},
        {"$codes", 2, BUILTIN_ACTION, to_codes},
        {"$chars", 2, BUILTIN_ACTION, to_chars},
        {"$atom", 2, BUILTIN_ACTION, to_atom},
        {"$join", 3, BUILTIN_ACTION, join},
        {"$number", 2, BUILTIN_ACTION, to_number},
        {"$class", 4, BUILTIN_ACTION, classify},
        {"$op", 3, BUILTIN_TEST, define_operator},
        {"$operators", 1, BUILTIN_ACTION, list_operators},
    };
    logic_add_builtins(logic, builtins, G_N_ELEMENTS(builtins));
}
