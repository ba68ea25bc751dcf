#include "frontends/rec/term.h"

// An operation whose closing bracket is still to come.
typedef struct {
    RecToken head;
    guint first; // where its arguments start among the finished terms
} OpenApplication;

typedef struct {
    RecLexer *lexer;
    RecScope *scope;
    RecTermRole role;
    GArray *opened;
    GArray *finished; // of RecTerm
    GError **error;
} TermReader;

RecScope rec_scope_new(const RecSpec *spec, GHashTable *declared)
{
    return (RecScope){spec, declared, g_hash_table_new(NULL, NULL), g_ptr_array_new()};
}

void rec_scope_clear(RecScope *scope)
{
    g_hash_table_unref(scope->bound);
    g_ptr_array_unref(scope->in_order);
}

static bool has_sort(const RecTerm *term, const char *sort)
{
    return !term->sort || term->sort == sort;
}

bool rec_term_check_sort(const RecTerm *term, const char *sort, const char *place, GError **error)
{
    if (has_sort(term, sort))
        return true;
    span_error(error, ERROR_SOURCE, term->head.span, "'%s' has sort %s, but %s sort %s", term->head.text, term->sort,
               place, sort);
    return false;
}

static bool refuse(const TermReader *reader, const RecTerm *term, const char *reason)
{
    span_error(reader->error, ERROR_SOURCE, term->head.span, "'%s' %s", term->head.text, reason);
    return false;
}

static bool refuse_undeclared(const TermReader *reader, const RecTerm *term)
{
    const RecSpec *spec = reader->scope->spec;
    g_autofree char *hint =
        rec_spelling_hint(term->head.text, (GHashTable *[]){spec->operations, spec->variables, NULL});
    span_error(reader->error, ERROR_SOURCE, term->head.span, "'%s' is not declared%s", term->head.text, hint);
    return false;
}

// The sort of a variable that the term's own file declares, or NULL.
static const RecToken *own_variable(const RecScope *scope, const char *name)
{
    return scope->declared ? g_hash_table_lookup(scope->declared, name) : NULL;
}

static bool build_variable(const TermReader *reader, RecTerm *term, guint count)
{
    RecScope *scope = reader->scope;
    Program *program = scope->spec->program;
    const char *name = term->head.text;
    const RecToken *sort = own_variable(scope, name);
    sort = sort ? sort : g_hash_table_lookup(scope->spec->variables, name);
    if (!sort && (count > 0 || reader->role != REC_TERM_OPEN))
        return refuse_undeclared(reader, term);
    if (count > 0)
        return refuse(reader, term, "is a variable, so it takes no arguments");

    Variable *variable = g_hash_table_lookup(scope->bound, name);
    if (variable && reader->role == REC_TERM_LEFT)
        return refuse(reader, term, "stands twice on the left-hand side; use two variables and a condition");
    if (!variable && reader->role == REC_TERM_CLOSED)
        return refuse(reader, term, "is a variable that no left-hand side binds here");
    if (!variable) {
        variable = variable_new(program, name);
        g_hash_table_insert(scope->bound, (gpointer)name, variable);
        g_ptr_array_add(scope->in_order, variable);
    }
    term->sort = sort ? sort->text : NULL;
    term->has_variables = true;
    if (reader->role == REC_TERM_LEFT)
        term->pattern = pattern_any(program, variable);
    else
        term->expr = expr_variable(program, variable);
    return true;
}

static bool check_arguments(const TermReader *reader, const RecTerm *term, const RecTerm *arguments, guint count)
{
    const RecOperation *operation = term->operation;
    if (count != operation->arity) {
        span_error(reader->error, ERROR_SOURCE, term->head.span, "'%s' takes %u argument%s, but has %u here",
                   term->head.text, operation->arity, operation->arity == 1 ? "" : "s", count);
        return false;
    }
    for (guint i = 0; i < count; i++) {
        const char *sort = operation->argument_sorts[i].text;
        if (!has_sort(&arguments[i], sort)) {
            g_autofree char *place = g_strdup_printf("argument %u of '%s' has", i + 1, term->head.text);
            return rec_term_check_sort(&arguments[i], sort, place, reader->error);
        }
    }
    return true;
}

static bool build_pattern(const TermReader *reader, RecTerm *term, const RecTerm *arguments)
{
    const RecOperation *operation = term->operation;
    if (operation->function && reader->opened->len > 0)
        return refuse(reader, term, "is not a constructor, so a left-hand side cannot match it");

    Arena *arena = reader->scope->spec->program->arena;
    Pattern pattern = {PATTERN_CONSTRUCTOR, .symbol = operation->symbol};
    pattern.fields = ARENA_NEW(arena, Pattern *, operation->arity);
    for (uint32_t i = 0; i < operation->arity; i++)
        pattern.fields[i] = arguments[i].pattern;
    term->pattern = arena_copy(arena, &pattern, sizeof pattern);
    return true;
}

static void build_expression(Program *program, RecTerm *term, const RecTerm *arguments)
{
    const RecOperation *operation = term->operation;
    g_autofree Expr **exprs = g_new(Expr *, operation->arity);
    for (uint32_t i = 0; i < operation->arity; i++)
        exprs[i] = arguments[i].expr;
    term->expr = operation->function ? expr_call(program, operation->function, exprs)
                                     : expr_construct(program, operation->symbol, exprs);

    // The deep part of a ground term becomes a function of its own, so that no body is too deep.
    if (term->depth == REC_MAX_DEPTH / 2 && !term->has_variables) {
        Function *part = program_add_function(program, "term", 0, ORIGIN_INTERNAL, term->head.span);
        part->body = term->expr;
        term->expr = expr_function(program, part);
    }
    if (expr_is_atom(term->expr))
        term->depth = 0;
}

static bool build_operation(const TermReader *reader, RecTerm *term, const RecTerm *arguments, guint count)
{
    if (!check_arguments(reader, term, arguments, count))
        return false;
    term->sort = term->operation->sort.text;
    for (guint i = 0; i < count; i++) {
        term->depth = MAX(term->depth, arguments[i].depth + 1);
        term->has_variables |= arguments[i].has_variables;
    }
    if (term->depth > REC_MAX_DEPTH) {
        span_error(reader->error, ERROR_SOURCE, term->head.span,
                   "a left-hand side, or a term with variables, may nest at most %d deep", REC_MAX_DEPTH);
        return false;
    }
    if (reader->role == REC_TERM_LEFT)
        return build_pattern(reader, term, arguments);
    build_expression(reader->scope->spec->program, term, arguments);
    return true;
}

// Replaces the finished terms from `first` on by `head` applied to them.
static bool finish(const TermReader *reader, RecToken head, guint first)
{
    guint count = reader->finished->len - first;
    const RecTerm *arguments = count ? &g_array_index(reader->finished, RecTerm, first) : NULL;
    RecTerm term = {.head = head};
    if (count > 0 || !own_variable(reader->scope, head.text))
        term.operation = g_hash_table_lookup(reader->scope->spec->operations, head.text);
    if (!(term.operation ? build_operation(reader, &term, arguments, count) : build_variable(reader, &term, count)))
        return false;
    g_array_set_size(reader->finished, first);
    g_array_append_val(reader->finished, term);
    return true;
}

// Reads names and opening brackets, down to a name without arguments.
static bool descend(const TermReader *reader)
{
    RecLexer *lexer = reader->lexer;
    for (;;) {
        OpenApplication opened = {.first = reader->finished->len};
        if (!rec_lexer_take(lexer, REC_NAME, "a term", &opened.head, reader->error))
            return false;
        if (lexer->token.kind != REC_OPEN)
            return finish(reader, opened.head, opened.first);
        g_array_append_val(reader->opened, opened);
        if (!rec_lexer_advance(lexer, reader->error))
            return false;
        if (lexer->token.kind == REC_CLOSE)
            return true;
    }
}

// Reads closing brackets, up to a comma or the end of the term.
static bool ascend(const TermReader *reader)
{
    RecLexer *lexer = reader->lexer;
    while (reader->opened->len > 0 && lexer->token.kind != REC_COMMA) {
        OpenApplication opened = g_array_index(reader->opened, OpenApplication, reader->opened->len - 1);
        if (lexer->token.kind != REC_CLOSE && lexer->token.starts_line) {
            span_error(reader->error, ERROR_SOURCE, opened.head.span, "the bracket after '%s' is not closed",
                       opened.head.text);
            return false;
        }
        g_array_set_size(reader->opened, reader->opened->len - 1);
        if (!rec_lexer_take(lexer, REC_CLOSE, "',' or ')'", NULL, reader->error) ||
            !finish(reader, opened.head, opened.first))
            return false;
    }
    return reader->opened->len == 0 || rec_lexer_advance(lexer, reader->error);
}

bool rec_term_read(RecLexer *lexer, RecScope *scope, RecTermRole role, RecTerm *term, GError **error)
{
    g_autoptr(GArray) opened = g_array_new(false, false, sizeof(OpenApplication));
    g_autoptr(GArray) finished = g_array_new(false, false, sizeof(RecTerm));
    TermReader reader = {lexer, scope, role, opened, finished, error};
    do {
        if (!descend(&reader) || !ascend(&reader))
            return false;
    } while (opened->len > 0);
    *term = g_array_index(finished, RecTerm, 0);
    return true;
}
