// What is still to be written is kept on a stack of tasks. Spaces are decided between tokens: one is written only where
// two tokens would otherwise read as something else.
#include "frontends/prolog/syntax/writer.h"

#include <string.h>

#include "frontends/prolog/syntax/lexer.h"

typedef enum {
    WRITE_ARGUMENT,
    WRITE_OPERAND, // as an argument, but an atom that is an operator gets brackets
    WRITE_TAIL,    // the rest of a list
    WRITE_COMMA,
    WRITE_CLOSING,
    WRITE_INFIX,
    WRITE_POSTFIX,
} WriteKind;

typedef struct {
    WriteKind job;
    int priority;
    PlHandle term;
    const char *text;
    // The ancestor at the last depth that was a power of two. The path into a cyclic term comes back to it, which is
    // how a cycle is found.
    PlHandle landmark;
    size_t depth;
} WriteTask;

typedef struct {
    GString *text;
    const PlView *view;
    const PlOperators *operators;
    PlStyle style;
    GArray *tasks;
    gunichar last;            // the last character that was written, or 0
    const char *after_prefix; // the prefix operator that was just written, or NULL
    GHashTable *variables;    // under PL_NAME_VARIABLES, a VariableNaming for each variable
    bool counting;            // true in the first of that style's two passes
    unsigned names_given;
} TermWriter;

typedef struct {
    bool repeated;
    unsigned number; // from 1, or 0 while it has none
} VariableNaming;

static PlHandle inspect_source(void *context G_GNUC_UNUSED, PlHandle handle, PlShape *shape)
{
    const PlTerm *term = (const PlTerm *)handle;
    *shape = (PlShape){term->kind, term->arity, term->name};
    return handle;
}

static PlHandle source_argument(void *context G_GNUC_UNUSED, PlHandle compound, uint32_t index)
{
    return (PlHandle)((const PlTerm *)compound)->arguments[index];
}

const PlView pl_source_view = {inspect_source, source_argument, NULL};

static bool needs_quotes(const char *name, PlStyle style)
{
    if (strcmp(name, PL_NIL) == 0 || strcmp(name, "{}") == 0 || strcmp(name, "!") == 0 || strcmp(name, ";") == 0)
        return false;
    gunichar first = g_utf8_get_char(name);
    if (!first || pl_starts_variable(first) || g_unichar_isdigit(first) || strcmp(name, ".") == 0 ||
        g_str_has_prefix(name, "/*"))
        return true;
    bool (*belongs)(gunichar) = pl_is_symbol(first) ? pl_is_symbol : pl_is_alphanumeric;
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!belongs(c) || (c > 0xff && (style & PL_IGNORE_OPS)))
            return true;
    }
    return false;
}

static void append_quoted(GString *text, const char *name, char quote, PlStyle style)
{
    g_string_append_c(text, quote);
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == (gunichar)quote || c == '\\')
            g_string_append_printf(text, "\\%c", (char)c);
        else if (c >= '\a' && c <= '\r')
            g_string_append_printf(text, "\\%c", "abtnvfr"[c - '\a']);
        else if (c != ' ' && !g_unichar_isgraph(c))
            g_string_append_printf(text, !(style & PL_U_ESCAPES) ? "\\x%X\\" : c > 0xffff ? "\\U%08X" : "\\u%04X", c);
        else
            g_string_append_unichar(text, c);
    }
    g_string_append_c(text, quote);
}

void pl_write_atom(GString *text, const char *name)
{
    if (needs_quotes(name, PL_WRITEQ))
        append_quoted(text, name, '\'', PL_WRITEQ);
    else
        g_string_append(text, name);
}

static void put(TermWriter *writer, const char *text)
{
    if (!*text)
        return;
    g_string_append(writer->text, text);
    writer->last = g_utf8_get_char(g_utf8_prev_char(writer->text->str + writer->text->len));
    writer->after_prefix = NULL;
}

// Writes a space if a token that starts with `next` needs one here, and says whether it did.
static bool separate(TermWriter *writer, gunichar next)
{
    gunichar last = writer->last;
    bool needed = (pl_is_alphanumeric(last) && pl_is_alphanumeric(next)) ||
                  (pl_is_symbol(last) && pl_is_symbol(next)) ||
                  (next == '\'' && (last == '\'' || (last >= '0' && last <= '9'))) || (next == '"' && last == '"');
    if (writer->after_prefix)
        needed |= next == '(' || next == '{' || (next >= '0' && next <= '9' && strcmp(writer->after_prefix, "-") == 0);
    if (needed)
        put(writer, " ");
    return needed;
}

static bool put_token(TermWriter *writer, const char *text)
{
    bool spaced = separate(writer, g_utf8_get_char(text));
    put(writer, text);
    return spaced;
}

static bool put_quoted(TermWriter *writer, const char *text, char quote)
{
    bool spaced = separate(writer, (gunichar)quote);
    append_quoted(writer->text, text, quote, writer->style);
    writer->last = (gunichar)quote;
    writer->after_prefix = NULL;
    return spaced;
}

static bool put_atom(TermWriter *writer, const char *name)
{
    bool quoted = (writer->style & PL_QUOTED) && needs_quotes(name, writer->style);
    return quoted ? put_quoted(writer, name, '\'') : put_token(writer, name);
}

static void put_letter(TermWriter *writer, int64_t number)
{
    char name[32];
    if (number < 0)
        g_snprintf(name, sizeof name, "S_%" G_GUINT64_FORMAT, -(uint64_t)number);
    else
        g_snprintf(name, sizeof name, "%c%.0" G_GINT64_FORMAT, (char)('A' + number % 26), number / 26);
    put_token(writer, name);
}

static void put_variable(TermWriter *writer, const char *name)
{
    if (!writer->variables) {
        put_token(writer, name);
        return;
    }
    VariableNaming *naming = g_hash_table_lookup(writer->variables, name);
    if (!naming) {
        g_hash_table_insert(writer->variables, g_strdup(name), g_new0(VariableNaming, 1));
    } else if (writer->counting) {
        naming->repeated = true;
    } else if (!naming->repeated) {
        put_token(writer, "_");
    } else {
        if (!naming->number)
            naming->number = ++writer->names_given;
        put_letter(writer, naming->number - 1);
    }
}

static void then(TermWriter *writer, WriteKind job, const char *text)
{
    WriteTask task = {.job = job, .text = text};
    g_array_append_val(writer->tasks, task);
}

static void then_argument(TermWriter *writer, WriteKind job, const WriteTask *parent, uint32_t index, int priority)
{
    WriteTask task = {.job = job,
                      .priority = priority,
                      .term = writer->view->argument(writer->view->context, parent->term, index),
                      .landmark = (parent->depth & (parent->depth - 1)) == 0 ? parent->term : parent->landmark,
                      .depth = parent->depth + 1};
    g_array_append_val(writer->tasks, task);
}

static void open_bracket(TermWriter *writer, const char *opening, const char *closing)
{
    put_token(writer, opening);
    then(writer, WRITE_CLOSING, closing);
}

static bool is_variable_name(const char *name)
{
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        if (!pl_is_alphanumeric(g_utf8_get_char(at)))
            return false;
    return pl_starts_variable(g_utf8_get_char(name));
}

static bool write_numbered_variable(TermWriter *writer, const WriteTask *task)
{
    const PlView *view = writer->view;
    PlShape shape;
    gint64 number = 0;
    view->inspect(view->context, view->argument(view->context, task->term, 0), &shape);
    if (shape.kind == PL_INTEGER && g_ascii_string_to_signed(shape.name, 10, G_MININT64, G_MAXINT64, &number, NULL))
        put_letter(writer, number);
    else if (shape.kind == PL_ATOM && is_variable_name(shape.name))
        put_token(writer, shape.name);
    else
        return false;
    return true;
}

// Starts on a compound if it has a notation of its own, and says whether it has.
static bool write_notation(TermWriter *writer, const WriteTask *task, const char *name, uint32_t arity)
{
    if (arity == 1 && (writer->style & PL_NUMBER_VARS) && strcmp(name, "$VAR") == 0 &&
        write_numbered_variable(writer, task))
        return true;
    if (arity > 2 || (writer->style & PL_IGNORE_OPS))
        return false;
    if (arity == 1 && strcmp(name, "{}") == 0) {
        open_bracket(writer, "{", "}");
        then_argument(writer, WRITE_ARGUMENT, task, 0, 1200);
        return true;
    }
    PlFixity fixity = arity == 2 ? PL_INFIX : PL_PREFIX;
    if (arity == 1 && !pl_operator(writer->operators, name, PL_PREFIX).priority)
        fixity = PL_POSTFIX;
    PlOperator op = pl_operator(writer->operators, name, fixity);
    if (!op.priority)
        return false;
    if (op.priority > task->priority)
        open_bracket(writer, "(", ")");
    if (fixity != PL_POSTFIX)
        then_argument(writer, WRITE_OPERAND, task, arity - 1, op.right);
    if (fixity == PL_PREFIX) {
        put_atom(writer, name);
        writer->after_prefix = name;
    } else {
        then(writer, fixity == PL_INFIX ? WRITE_INFIX : WRITE_POSTFIX, name);
        then_argument(writer, WRITE_OPERAND, task, 0, op.left);
    }
    return true;
}

static void write_compound(TermWriter *writer, const WriteTask *task, const PlShape *shape)
{
    if (write_notation(writer, task, shape->name, shape->arity))
        return;
    put_atom(writer, shape->name);
    put(writer, "(");
    then(writer, WRITE_CLOSING, ")");
    for (uint32_t i = shape->arity; i-- > 0;) {
        then_argument(writer, WRITE_ARGUMENT, task, i, 999);
        if (i > 0)
            then(writer, WRITE_COMMA, NULL);
    }
}

static void put_comma(TermWriter *writer)
{
    put(writer, writer->style & PL_SPACED ? ", " : ",");
}

// Fails if the term is cyclic.
static bool write_term(TermWriter *writer, WriteTask *task)
{
    PlShape shape;
    task->term = writer->view->inspect(writer->view->context, task->term, &shape);
    if (shape.kind == PL_COMPOUND && task->depth > 0 && task->term == task->landmark)
        return false;
    if (shape.arity == 2 && strcmp(shape.name, PL_CONS) == 0) {
        if (task->job == WRITE_TAIL)
            put_comma(writer);
        else
            open_bracket(writer, "[", "]");
        then_argument(writer, WRITE_TAIL, task, 1, 999);
        then_argument(writer, WRITE_ARGUMENT, task, 0, 999);
        return true;
    }
    if (task->job == WRITE_TAIL) {
        if (shape.kind == PL_ATOM && strcmp(shape.name, PL_NIL) == 0)
            return true;
        put(writer, "|");
    }
    if (shape.kind == PL_COMPOUND) {
        write_compound(writer, task, &shape);
    } else if (shape.kind == PL_ATOM) {
        if (task->job == WRITE_OPERAND && pl_is_operator(writer->operators, shape.name))
            open_bracket(writer, "(", ")");
        put_atom(writer, shape.name);
    } else if (shape.kind == PL_VARIABLE) {
        put_variable(writer, shape.name);
    } else if (shape.kind == PL_STRING && (writer->style & PL_QUOTED)) {
        put_quoted(writer, shape.name, '"');
    } else {
        put_token(writer, shape.name);
    }
    return true;
}

static void write_infix(TermWriter *writer, const char *name)
{
    if (strcmp(name, ",") == 0)
        put_comma(writer);
    else if (strcmp(name, "|") == 0)
        put(writer, name);
    else if (put_atom(writer, name))
        put(writer, " ");
}

static bool write_all(TermWriter *writer, WriteTask first)
{
    writer->last = 0;
    g_array_append_val(writer->tasks, first);
    while (writer->tasks->len > 0) {
        WriteTask task = g_array_index(writer->tasks, WriteTask, writer->tasks->len - 1);
        g_array_set_size(writer->tasks, writer->tasks->len - 1);
        if (task.job == WRITE_COMMA)
            put_comma(writer);
        else if (task.job == WRITE_CLOSING)
            put(writer, task.text);
        else if (task.job == WRITE_INFIX)
            write_infix(writer, task.text);
        else if (task.job == WRITE_POSTFIX)
            put_atom(writer, task.text);
        else if (!write_term(writer, &task) || writer->text->len > PL_MAX_TEXT)
            return false;
    }
    return true;
}

bool pl_write(GString *text, const PlView *view, const PlOperators *operators, PlHandle term, PlStyle style,
              int priority)
{
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(WriteTask));
    g_autoptr(GHashTable) variables =
        style & PL_NAME_VARIABLES ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) : NULL;
    TermWriter writer = {
        .text = text, .view = view, .operators = operators, .style = style, .tasks = tasks, .variables = variables};
    WriteTask whole = {.job = priority < 999 ? WRITE_OPERAND : WRITE_ARGUMENT, .priority = priority, .term = term};
    if (variables) {
        size_t start = text->len;
        writer.counting = true;
        if (!write_all(&writer, whole))
            return false;
        g_string_truncate(text, start);
        writer.counting = false;
    }
    return write_all(&writer, whole);
}
