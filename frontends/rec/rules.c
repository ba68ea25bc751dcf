#include "frontends/rec/rules.h"

#include <string.h>

#include "frontends/rec/term.h"

// With a right-hand side of REC_MAX_DEPTH, these keep a rule within EXPR_MAX_DEPTH.
enum { MAX_CONDITIONS = 200, MAX_LEFT_CONSTRUCTORS = 2500 };

// The rules of one function, in order.
typedef struct {
    GArray *clauses;
    Variable *label;
} FunctionRules;

typedef struct {
    Expr *left, *right;
    bool equal;
} RuleCondition;

static void definition_free(FunctionRules *definition)
{
    g_array_unref(definition->clauses);
    g_free(definition);
}

static bool is_constant_constructor(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && value_is_atom(expr->constant);
}

static Expr *guard(Program *program, RuleCondition condition, Expr *body, Variable *label)
{
    if (is_constant_constructor(condition.left))
        condition = (RuleCondition){condition.right, condition.left, condition.equal};
    if (!is_constant_constructor(condition.right)) {
        Function *compare = program->primitives[condition.equal ? PRIMITIVE_EQUAL : PRIMITIVE_NOT_EQUAL];
        Expr *test = expr_call(program, compare, (Expr *[]){condition.left, condition.right});
        condition = (RuleCondition){test, expr_constant(program, VALUE_TRUE), true};
    }
    Expr *next = expr_next(program, label);
    Alternative same = {.symbol = value_symbol(program->symbols, condition.right->constant),
                        .body = condition.equal ? body : next};
    return expr_case(program, condition.left, 1, &same, condition.equal ? next : body);
}

// term (= | <>) term
static bool read_condition(RecLexer *lexer, RecScope *scope, GArray *conditions, GError **error)
{
    RecTerm left;
    RecTerm right;
    if (!rec_term_read(lexer, scope, REC_TERM_CLOSED, &left, error))
        return false;
    bool equal = lexer->token.kind == REC_EQUAL;
    if (!rec_lexer_take(lexer, equal ? REC_EQUAL : REC_UNEQUAL, "'=' or '<>'", NULL, error) ||
        !rec_term_read(lexer, scope, REC_TERM_CLOSED, &right, error) ||
        !rec_term_check_sort(&right, left.sort, "the other side of the condition has", error))
        return false;
    RuleCondition condition = {left.expr, right.expr, equal};
    g_array_append_val(conditions, condition);
    return true;
}

// Whether the next token is the keyword `word`. An operation may also be called `if`; at the start of a line, that name
// then begins a rule.
static bool at_word(const RecLexer *lexer, const RecSpec *spec, const char *word)
{
    const RecToken *token = &lexer->token;
    return token->kind == REC_NAME && strcmp(token->text, word) == 0 &&
           !(token->starts_line && g_hash_table_contains(spec->operations, token->text));
}

// [if condition {and-if condition}]
static bool read_conditions(RecLexer *lexer, RecScope *scope, Variable *label, Expr **body, GError **error)
{
    g_autoptr(GArray) conditions = g_array_new(false, false, sizeof(RuleCondition));
    while (at_word(lexer, scope->spec, conditions->len == 0 ? "if" : "and-if")) {
        if (conditions->len == MAX_CONDITIONS) {
            span_error(error, ERROR_SOURCE, lexer->token.span, "a rule may have at most %d conditions", MAX_CONDITIONS);
            return false;
        }
        if (!rec_lexer_advance(lexer, error) || !read_condition(lexer, scope, conditions, error))
            return false;
    }
    for (guint i = conditions->len; i-- > 0;)
        *body = guard(scope->spec->program, g_array_index(conditions, RuleCondition, i), *body, label);
    return true;
}

static FunctionRules *definition_of(GHashTable *definitions, Program *program, Function *function)
{
    FunctionRules *definition = g_hash_table_lookup(definitions, function);
    if (!definition) {
        definition = g_new(FunctionRules, 1);
        *definition = (FunctionRules){g_array_new(false, false, sizeof(Clause)), variable_new(program, NULL)};
        g_hash_table_insert(definitions, function, definition);
    }
    return definition;
}

// term -> term conditions
static bool read_rule(RecLexer *lexer, RecScope *scope, GHashTable *definitions, GError **error)
{
    RecTerm left;
    RecTerm right;
    if (!rec_term_read(lexer, scope, REC_TERM_LEFT, &left, error))
        return false;
    if (!left.operation || !left.operation->function) {
        span_error(error, ERROR_SOURCE, left.head.span, "a rule defines an operation under OPNS, but '%s' is a %s",
                   left.head.text, left.operation ? "constructor" : "variable");
        return false;
    }
    Function *function = left.operation->function;
    if (pattern_tests(function->arity, left.pattern->fields) > MAX_LEFT_CONSTRUCTORS) {
        span_error(error, ERROR_SOURCE, left.head.span,
                   "a left-hand side may hold at most %d constructors; use a variable and a condition",
                   MAX_LEFT_CONSTRUCTORS);
        return false;
    }
    FunctionRules *definition = definition_of(definitions, scope->spec->program, function);
    if (!rec_lexer_take(lexer, REC_ARROW, "'->'", NULL, error) ||
        !rec_term_read(lexer, scope, REC_TERM_CLOSED, &right, error) ||
        !rec_term_check_sort(&right, left.sort, "the left-hand side has", error) ||
        !read_conditions(lexer, scope, definition->label, &right.expr, error))
        return false;

    if (definition->clauses->len == 0)
        function->span = left.head.span;
    Clause clause = {left.pattern->fields, right.expr};
    g_array_append_val(definition->clauses, clause);
    return true;
}

static Function *read_term(RecLexer *lexer, RecScope *scope, RecTermRole role, GError **error)
{
    RecTerm term;
    if (!rec_term_read(lexer, scope, role, &term, error))
        return NULL;
    const GPtrArray *variables = scope->in_order;
    Function *function =
        program_add_function(scope->spec->program, "term", variables->len, ORIGIN_INTERNAL, term.head.span);
    for (guint i = 0; i < variables->len; i++)
        function->parameters[i] = g_ptr_array_index(variables, i);
    function->body = term.expr;
    return function;
}

static bool read_evaluation(RecLexer *lexer, RecScope *scope, GPtrArray *terms, GError **error)
{
    Function *term = read_term(lexer, scope, REC_TERM_CLOSED, error);
    if (term)
        g_ptr_array_add(terms, term);
    return term;
}

static bool read_passage(const RecSpec *spec, const RecPassage *passage, GHashTable *definitions, GPtrArray *terms,
                         GError **error)
{
    RecLexer lexer = passage->start;
    while (!rec_lexer_ends_passage(&lexer)) {
        g_auto(RecScope) scope = rec_scope_new(spec, passage->variables);
        if (!(passage->holds_rules ? read_rule(&lexer, &scope, definitions, error)
                                   : read_evaluation(&lexer, &scope, terms, error)))
            return false;
        if (!lexer.token.starts_line && !rec_lexer_ends_passage(&lexer))
            return rec_lexer_expected(&lexer, "the end of the line", error);
    }
    return true;
}

static void define(Program *program, Function *function, const FunctionRules *definition)
{
    Span at = function->span;
    g_autofree char *message =
        g_strdup_printf("%s:%u:%u: no rule of '%s' matches", at.source->name, at.line, at.column, function->name);
    function->body = expr_fail(program, message);
    if (!definition)
        return;
    Expr **subjects = expr_variables(program, function->arity, function->parameters);
    function->body = expr_match(program, function->arity, subjects, definition->clauses->len,
                                (const Clause *)definition->clauses->data, definition->label, function->body);
}

bool rec_rules_read(const RecSpec *spec, GPtrArray *terms, GError **error)
{
    g_autoptr(GHashTable) definitions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)definition_free);
    for (guint i = 0; i < spec->passages->len; i++) {
        if (!read_passage(spec, &g_array_index(spec->passages, RecPassage, i), definitions, terms, error))
            return false;
    }
    const GPtrArray *functions = spec->program->functions;
    for (guint i = 0; i < functions->len; i++) {
        Function *function = g_ptr_array_index(functions, i);
        if (function->origin == ORIGIN_PROGRAM)
            define(spec->program, function, g_hash_table_lookup(definitions, function));
    }
    return true;
}

Function *rec_rules_read_term(const RecSpec *spec, Source *source, bool open, GError **error)
{
    RecLexer lexer;
    if (!rec_lexer_start(&lexer, program_adopt_source(spec->program, source), spec->names, error))
        return NULL;
    g_auto(RecScope) scope = rec_scope_new(spec, NULL);
    Function *function = read_term(&lexer, &scope, open ? REC_TERM_OPEN : REC_TERM_CLOSED, error);
    return function && rec_lexer_take(&lexer, REC_END, "the end of the term", NULL, error) ? function : NULL;
}
