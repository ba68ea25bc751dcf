// Operators are grouped on two stacks, of operands and of operators that wait for their right operand. So only
// brackets make the reader recurse.
#include "frontends/prolog/syntax/reader.h"

#include <string.h>

#include "frontends/prolog/syntax/lexer.h"

typedef struct {
    PlTerm *term;
    int priority;
    unsigned depth; // how deep the term is nested, if last arguments are not counted
} ReadOperand;

typedef struct {
    PlToken token;
    PlFixity fixity;
    PlOperator is;
} WaitingOperator;

struct PlReader {
    PlLexer lexer;
    const PlOperators *operators;
    Arena *arena;
    PlQuotes quotes;
    PlToken token;       // the next one
    Span after_previous; // where the token before it ended
    GArray *operands, *waiting;
    GHashTable *numbers; // of the sentence's variables, plus 1
    GPtrArray *names;
    unsigned brackets; // how many are open
    GError **error;
};

// Which of ',' and '|' end a term, rather than being operators in it.
typedef enum { IN_BRACKETS, IN_ARGUMENTS, IN_LIST } TermContext;

static bool read_term(PlReader *reader, TermContext context);

PlReader *pl_reader_new(const Source *source, const PlOperators *operators, Arena *arena)
{
    PlReader *reader = g_new(PlReader, 1);
    *reader = (PlReader){.lexer = pl_lexer_start(source),
                         .operators = operators,
                         .arena = arena,
                         .operands = g_array_new(false, false, sizeof(ReadOperand)),
                         .waiting = g_array_new(false, false, sizeof(WaitingOperator)),
                         .numbers = g_hash_table_new(NULL, NULL),
                         .names = g_ptr_array_new()};
    return reader;
}

void pl_reader_free(PlReader *reader)
{
    if (!reader)
        return;
    g_array_unref(reader->operands);
    g_array_unref(reader->waiting);
    g_hash_table_unref(reader->numbers);
    g_ptr_array_unref(reader->names);
    g_free(reader);
}

void pl_reader_set_quotes(PlReader *reader, PlQuotes quotes)
{
    reader->quotes = quotes;
}

#define FAIL(reader, at, ...) (span_error((reader)->error, ERROR_SOURCE, at, __VA_ARGS__), false)

static bool advance(PlReader *reader)
{
    reader->after_previous = reader->lexer.at;
    return pl_lex(&reader->lexer, &reader->token, reader->error);
}

static bool at_punctuation(const PlReader *reader, const char *any)
{
    return reader->token.kind == PL_TOKEN_PUNCTUATION && strchr(any, reader->token.text[0]);
}

static bool push(PlReader *reader, PlTerm *term)
{
    ReadOperand operand = {.term = term};
    g_array_append_val(reader->operands, operand);
    return true;
}

static bool push_atom(PlReader *reader, const char *name, Span at)
{
    return push(reader, pl_make(reader->arena, at, name, 0));
}

static ReadOperand *last_operands(const PlReader *reader, unsigned count)
{
    return &g_array_index(reader->operands, ReadOperand, reader->operands->len - count);
}

static bool too_deep(PlReader *reader, Span at)
{
    return FAIL(reader, at, "this term is nested more than %d deep; build it from smaller ones", PL_MAX_NESTING);
}

// Replaces the last `arity` operands by a compound of them.
static bool combine(PlReader *reader, const char *name, unsigned arity, Span at, int priority)
{
    ReadOperand *arguments = last_operands(reader, arity);
    ReadOperand result = {pl_term_new(reader->arena, PL_COMPOUND, name, arity, at), priority, 0};
    for (unsigned i = 0; i < arity; i++) {
        result.term->arguments[i] = arguments[i].term;
        result.depth = MAX(result.depth, arguments[i].depth + (i + 1 < arity));
    }
    arguments[0] = result;
    g_array_set_size(reader->operands, reader->operands->len - arity + 1);
    return result.depth <= PL_MAX_NESTING || too_deep(reader, at);
}

// Replaces the operands from `first` on, of which the last is the tail, by their list.
static bool combine_list(PlReader *reader, unsigned first, Span at)
{
    while (reader->operands->len > first + 1) {
        bool whole = reader->operands->len == first + 2;
        if (!combine(reader, PL_CONS, 2, whole ? at : last_operands(reader, 2)->term->at, 0))
            return false;
    }
    return true;
}

static bool push_text(PlReader *reader, const PlToken *token, PlQuotes quotes)
{
    if (quotes == PL_QUOTES_STRING || quotes == PL_QUOTES_ATOM)
        return push(reader, pl_term_new(reader->arena, quotes == PL_QUOTES_ATOM ? PL_ATOM : PL_STRING, token->text, 0,
                                        token->at));
    unsigned first = reader->operands->len;
    for (const char *c = token->text; *c; c = g_utf8_next_char(c)) {
        char text[16] = {0};
        if (quotes == PL_QUOTES_CODES)
            g_snprintf(text, sizeof text, "%u", g_utf8_get_char(c));
        else
            g_unichar_to_utf8(g_utf8_get_char(c), text);
        push(reader, pl_term_new(reader->arena, quotes == PL_QUOTES_CODES ? PL_INTEGER : PL_ATOM, text, 0, token->at));
    }
    return push_atom(reader, PL_NIL, token->at) && combine_list(reader, first, token->at);
}

static bool push_variable(PlReader *reader, const PlToken *token)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(reader->numbers, token->text));
    if (!known || strcmp(token->text, "_") == 0) {
        g_ptr_array_add(reader->names, (char *)token->text);
        known = reader->names->len;
        g_hash_table_insert(reader->numbers, (char *)token->text, GUINT_TO_POINTER(known));
    }
    return push(reader, pl_variable(reader->arena, token->text, known - 1, token->at));
}

// Reads a term that follows the current token, which is a bracket or a separator.
static bool read_inner(PlReader *reader, TermContext context)
{
    if (++reader->brackets > PL_MAX_NESTING)
        return too_deep(reader, reader->token.at);
    bool done = advance(reader) && read_term(reader, context);
    reader->brackets--;
    return done;
}

static bool read_several(PlReader *reader, TermContext context)
{
    do {
        if (!read_inner(reader, context))
            return false;
    } while (at_punctuation(reader, ","));
    return true;
}

static bool expect_closing(PlReader *reader, const char *closing, Span opened)
{
    last_operands(reader, 1)->priority = 0;
    return at_punctuation(reader, closing) ||
           FAIL(reader, reader->token.kind == PL_TOKEN_END ? reader->after_previous : reader->token.at,
                "syntax error: expected '%s' here, to close the bracket at line %u, column %u", closing, opened.line,
                opened.column);
}

// The functions from here to `read_operand` start at a term's first token, and stop at its last.
static bool read_name(PlReader *reader, const char *name, Span at)
{
    if (reader->token.next != '(')
        return push_atom(reader, name, at);
    unsigned first = reader->operands->len;
    Span opened = reader->lexer.at;
    return advance(reader) && read_several(reader, IN_ARGUMENTS) && expect_closing(reader, ")", opened) &&
           combine(reader, name, reader->operands->len - first, at, 0);
}

static bool read_bracketed(PlReader *reader)
{
    Span at = reader->token.at;
    if (at_punctuation(reader, "("))
        return read_inner(reader, IN_BRACKETS) && expect_closing(reader, ")", at);

    bool list = at_punctuation(reader, "[");
    PlLexer ahead = reader->lexer;
    PlToken next;
    if (pl_lex(&ahead, &next, NULL) && next.kind == PL_TOKEN_PUNCTUATION && next.text[0] == (list ? ']' : '}'))
        return advance(reader) && read_name(reader, list ? PL_NIL : "{}", at);
    if (!list)
        return read_inner(reader, IN_BRACKETS) && expect_closing(reader, "}", at) && combine(reader, "{}", 1, at, 0);

    unsigned first = reader->operands->len;
    return read_several(reader, IN_LIST) &&
           (at_punctuation(reader, "|") ? read_inner(reader, IN_LIST) : push_atom(reader, PL_NIL, reader->token.at)) &&
           expect_closing(reader, "]", at) && combine_list(reader, first, at);
}

static bool at_negative_number(const PlReader *reader)
{
    const PlToken *token = &reader->token;
    return token->kind == PL_TOKEN_NAME && strcmp(token->text, "-") == 0 && g_ascii_isdigit(token->next);
}

static bool read_number(PlReader *reader)
{
    Span at = reader->token.at;
    bool negative = at_negative_number(reader);
    if (negative && !advance(reader))
        return false;
    const char *digits = reader->token.text;
    g_autofree char *text = g_strconcat(negative && strcmp(digits, "0") != 0 ? "-" : "", digits, NULL);
    PlKind kind = reader->token.kind == PL_TOKEN_FLOAT ? PL_FLOAT : PL_INTEGER;
    return push(reader, pl_term_new(reader->arena, kind, text, 0, at));
}

static bool missing_term(PlReader *reader)
{
    if (reader->token.kind == PL_TOKEN_END)
        return FAIL(reader, reader->after_previous, "syntax error: the text ends here, where a term should follow");
    return FAIL(reader, reader->token.at, "syntax error: expected a term before '%s'; add one, or delete what is extra",
                reader->token.text);
}

static bool read_operand(PlReader *reader)
{
    const PlToken *token = &reader->token;
    switch (token->kind) {
    case PL_TOKEN_QUOTED_NAME:
        if (strcmp(token->text, PL_NIL) == 0)
            return FAIL(reader, token->at, "the atom '[]' is not supported; write [] for the empty list");
        return read_name(reader, token->text, token->at);
    case PL_TOKEN_NAME:
        return at_negative_number(reader) ? read_number(reader) : read_name(reader, token->text, token->at);
    case PL_TOKEN_VARIABLE:
        if (token->next == '(')
            return FAIL(reader, token->at,
                        "syntax error: '%s' is a variable, so it takes no arguments; start a name with a small "
                        "letter, or write call(%s, ...)",
                        token->text, token->text);
        return push_variable(reader, token);
    case PL_TOKEN_INTEGER:
    case PL_TOKEN_FLOAT:
        return read_number(reader);
    case PL_TOKEN_STRING:
        return push_text(reader, token, reader->quotes);
    case PL_TOKEN_CODES:
        return push_text(reader, token, PL_QUOTES_CODES);
    default:
        return at_punctuation(reader, "([{") ? read_bracketed(reader) : missing_term(reader);
    }
}

// Returns the last waiting operator of the term whose operators start at `base`, or NULL.
static WaitingOperator *last_waiting(const PlReader *reader, unsigned base)
{
    return reader->waiting->len > base ? &g_array_index(reader->waiting, WaitingOperator, reader->waiting->len - 1)
                                       : NULL;
}

// Gives their operands to the waiting operators whose priority is at most `priority`.
static bool reduce(PlReader *reader, unsigned base, int priority)
{
    for (const WaitingOperator *op; (op = last_waiting(reader, base)) && op->is.priority <= priority;) {
        unsigned arity = op->fixity == PL_INFIX ? 2 : 1;
        const ReadOperand *operands = last_operands(reader, arity);
        bool left_clash = op->fixity != PL_PREFIX && operands[0].priority > op->is.left;
        if (left_clash || (op->fixity != PL_POSTFIX && operands[arity - 1].priority > op->is.right)) {
            const PlTerm *inner = operands[left_clash ? 0 : arity - 1].term;
            return FAIL(reader, op->token.at, "syntax error: the priorities of '%s' and '%s' clash; %s", op->token.text,
                        inner->name, pl_is(inner, ":-", 2) ? "is a full stop missing?" : "add brackets");
        }
        Span at = op->fixity == PL_PREFIX ? op->token.at : operands[0].term->at;
        if (!combine(reader, op->token.text, arity, at, op->is.priority))
            return false;
        g_array_set_size(reader->waiting, reader->waiting->len - 1);
    }
    return true;
}

// The last operator may turn out to have no right operand. If its priority is at most `priority`, this takes a prefix
// operator as an atom, or an infix one as postfix, and says whether it did.
static bool do_without_operand(PlReader *reader, unsigned base, int priority)
{
    WaitingOperator *op = last_waiting(reader, base);
    if (!op || op->is.priority > priority)
        return false;
    if (op->fixity == PL_PREFIX) {
        push_atom(reader, op->token.text, op->token.at);
        g_array_set_size(reader->waiting, reader->waiting->len - 1);
        return true;
    }
    PlOperator postfix = pl_operator(reader->operators, op->token.text, PL_POSTFIX);
    if (postfix.priority)
        *op = (WaitingOperator){op->token, PL_POSTFIX, postfix};
    return postfix.priority;
}

// Says whether the current token is an operator where it stands, and describes it in `op`.
static bool find_operator(PlReader *reader, unsigned base, bool after_operand, WaitingOperator *op)
{
    const PlToken *token = &reader->token;
    bool separator = at_punctuation(reader, ",|");
    if (token->kind != PL_TOKEN_NAME && !separator)
        return false;
    if (!after_operand && !separator && (token->next == '(' || at_negative_number(reader)))
        return false;
    for (PlFixity fixity = after_operand ? PL_INFIX : PL_PREFIX; fixity <= PL_POSTFIX; fixity++) {
        *op = (WaitingOperator){*token, fixity, pl_operator(reader->operators, token->text, fixity)};
        if (op->is.priority && (after_operand || fixity == PL_PREFIX))
            return true;
        if (op->is.priority && fixity == PL_INFIX && do_without_operand(reader, base, op->is.left))
            return true;
    }
    return false;
}

static bool missing_operator(PlReader *reader)
{
    static const char *const meant[][2] = {
        {"<=", "write =< for 'at most'"},
        {"=/=", "write =\\= or \\= for 'differs'"},
        {"/=", "write =\\= or \\= for 'differs'"},
        {"<>", "write =\\= or \\= for 'differs'"},
        {"!", "add a comma, or write \\= for 'differs'"},
        {"&&", "write a comma for 'and'"},
        {".", "a full stop needs a space or a new line after it, and dicts are not supported"},
    };
    const PlToken *token = &reader->token;
    const char *advice = "add a comma, or declare the operator with op/3";
    if (token->at.line > reader->after_previous.line)
        return FAIL(reader, reader->after_previous, "syntax error: expected a comma or a full stop here, before '%s'",
                    token->text);
    if (at_punctuation(reader, "("))
        advice = "add a comma, or delete the space between a name and its arguments";
    if (token->kind == PL_TOKEN_NAME && token->text[0] == '#')
        advice = "constraints, such as those of library(clpfd), are not supported";
    for (size_t i = 0; i < G_N_ELEMENTS(meant); i++)
        if (strcmp(token->text, meant[i][0]) == 0)
            advice = meant[i][1];
    return FAIL(reader, token->at, "syntax error: expected an operator, but found '%s'; %s", token->text, advice);
}

// Reads a term onto the operands, and stops at the token after it.
static bool read_term(PlReader *reader, TermContext context)
{
    static const char *const enders[] = {[IN_BRACKETS] = ")]}", [IN_ARGUMENTS] = ")]},", [IN_LIST] = ")]},|"};
    unsigned base = reader->waiting->len;
    bool after_operand = false;
    while (reader->token.kind != PL_TOKEN_FULL_STOP && reader->token.kind != PL_TOKEN_END &&
           !at_punctuation(reader, enders[context])) {
        WaitingOperator op;
        if (find_operator(reader, base, after_operand, &op)) {
            if (op.fixity != PL_PREFIX && !reduce(reader, base, op.is.left))
                return false;
            g_array_append_val(reader->waiting, op);
            after_operand = op.fixity == PL_POSTFIX;
            if (after_operand && !reduce(reader, reader->waiting->len - 1, op.is.priority))
                return false;
        } else if (after_operand) {
            return missing_operator(reader);
        } else {
            if (!read_operand(reader))
                return false;
            after_operand = true;
        }
        if (!advance(reader))
            return false;
    }
    if (!after_operand && !do_without_operand(reader, base, 1200))
        return missing_term(reader);
    return reduce(reader, base, 1200);
}

static bool start_sentence(PlReader *reader, PlSentence *sentence, GError **error)
{
    *sentence = (PlSentence){0};
    reader->error = error;
    g_array_set_size(reader->operands, 0);
    g_hash_table_remove_all(reader->numbers);
    g_ptr_array_set_size(reader->names, 0);
    return advance(reader);
}

static bool read_sentence(PlReader *reader, PlSentence *sentence)
{
    sentence->start = reader->token.start;
    if (!read_term(reader, IN_BRACKETS))
        return false;
    sentence->end = reader->lexer.rest;
    if (reader->token.kind == PL_TOKEN_PUNCTUATION)
        return FAIL(reader, reader->token.at, "syntax error: this '%s' closes nothing; delete it", reader->token.text);
    sentence->term = last_operands(reader, 1)->term;
    sentence->variable_count = reader->names->len;
    sentence->variable_names = ARENA_NEW(reader->arena, const char *, reader->names->len + 1);
    for (unsigned i = 0; i < reader->names->len; i++)
        sentence->variable_names[i] = reader->names->pdata[i];
    return true;
}

bool pl_read(PlReader *reader, PlSentence *sentence, GError **error)
{
    if (!start_sentence(reader, sentence, error))
        return false;
    if (reader->token.kind == PL_TOKEN_END)
        return true;
    return read_sentence(reader, sentence) &&
           (reader->token.kind == PL_TOKEN_FULL_STOP ||
            FAIL(reader, reader->after_previous, "syntax error: the last clause does not end; add a full stop"));
}

bool pl_read_goal(PlReader *reader, PlSentence *sentence, GError **error)
{
    return start_sentence(reader, sentence, error) && read_sentence(reader, sentence) && advance(reader) &&
           (reader->token.kind == PL_TOKEN_END ||
            FAIL(reader, reader->token.at, "syntax error: this follows the full stop; join goals with a comma"));
}
