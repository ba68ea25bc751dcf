#include "frontends/prolog/transform/program.h"

#include <string.h>

#include "core/spelling.h"
#include "frontends/prolog/syntax/grammar.h"
#include "frontends/prolog/transform/builtins.h"

// The library's predicates that can be unfolded.
static const char library[] = "append([], L, L). append([H|T], L, [H|R]) :- append(T, L, R).\n"
                              "member(X, [X|_]). member(X, [_|T]) :- member(X, T).\n"
                              "maplist(_, []). maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).\n"
                              "maplist(_, [], []). maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).\n";

// `name` must be interned.
static ClPredicate *find_predicate(const ClProgram *program, const char *name, uint32_t arity)
{
    for (const GSList *each = g_hash_table_lookup(program->by_name, name); each; each = each->next)
        if (((ClPredicate *)each->data)->arity == arity)
            return each->data;
    return NULL;
}

ClPredicate *cl_callee(const ClProgram *program, const PlTerm *goal)
{
    return pl_is_callable(goal) ? find_predicate(program, goal->name, goal->arity) : NULL;
}

ClPredicate *cl_add_predicate(ClProgram *program, const char *name, uint32_t arity)
{
    ClPredicate *predicate = find_predicate(program, name, arity);
    if (predicate)
        return predicate;
    predicate = ARENA_NEW(program->arena, ClPredicate, 1);
    *predicate = (ClPredicate){.name = name,
                               .arity = arity,
                               .number = program->predicates->len,
                               .clauses = g_array_new(false, false, sizeof(ClClause))};
    g_ptr_array_add(program->predicates, predicate);
    GSList link = {predicate, g_hash_table_lookup(program->by_name, name)};
    g_hash_table_insert(program->by_name, (char *)name, arena_copy(program->arena, &link, sizeof link));
    return predicate;
}

static bool refuse(const PlTerm *term, const char *what, GError **error)
{
    span_error(error, ERROR_SOURCE, term->at, "no program can be derived from one that %s", what);
    return false;
}

static bool is_named(const PlTerm *term, const char *const *names)
{
    return pl_is_callable(term) && g_strv_contains(names, term->name);
}

static bool add_clause(ClProgram *program, ClItem *item, GError **error)
{
    static const char *const hooks[] = {"term_expansion", "goal_expansion", NULL};
    PlTerm *term = item->sentence.term;
    bool is_rule = pl_is(term, ":-", 2);
    ClClause clause = {is_rule ? term->arguments[0] : term,
                       is_rule ? term->arguments[1] : pl_make(program->arena, term->at, "true", 0),
                       item->sentence.variable_count};
    ClBuiltin builtin = cl_builtin(clause.head);
    if (!pl_is_callable(clause.head) || (builtin != CL_NOT_KNOWN && builtin != CL_LIBRARY)) {
        span_error(error, ERROR_SOURCE, term->at, "a clause cannot define '%s', which is %s", clause.head->name,
                   pl_is_callable(clause.head) ? "built in" : "not the name of a predicate");
        return false;
    }
    if (pl_is(clause.head, ":", 2) || pl_is(term, "=>", 2) || is_named(clause.head, hooks))
        return refuse(term, "has modules, => rules or expansions", error);

    ClPredicate *predicate = item->predicate = cl_add_predicate(program, clause.head->name, clause.head->arity);
    PlTerm *body = NULL;
    if (cl_size(term) > CL_MAX_NODES)
        predicate->sealed = "has a clause of more than " G_STRINGIFY(CL_MAX_NODES) " symbols";
    else if (cl_contains(term, PL_FLOAT))
        predicate->sealed = "has a float";
    else if (!(body = cl_normal_body(program->arena, clause.body, true)))
        predicate->sealed = "has a goal that cannot be called";
    clause.body = body ? body : clause.body;
    g_array_append_val(predicate->clauses, clause);
    return true;
}

// Seals the predicates that a directive such as `table` names.
static void seal(ClProgram *program, const PlTerm *which, const char *why)
{
    for (; pl_is(which, ",", 2) || pl_is(which, PL_CONS, 2); which = which->arguments[1])
        seal(program, which->arguments[0], why);
    if (pl_is(which, "as", 2)) {
        seal(program, which->arguments[0], why);
        return;
    }
    const char *name = which->name;
    uint32_t arity = which->arity;
    if (pl_is(which, "/", 2) || pl_is(which, "//", 2)) {
        name = which->arguments[0]->name;
        arity = (uint32_t)g_ascii_strtoull(which->arguments[1]->name, NULL, 10) + (pl_is(which, "//", 2) ? 2 : 0);
    } else if (pl_is(which, PL_NIL, 0)) {
        return;
    }
    ClPredicate *predicate = cl_add_predicate(program, name, arity);
    predicate->sealed = why;
    predicate->is_declared = true;
}

bool cl_declare_operators(PlOperators *operators, const PlTerm *directive, GError **error)
{
    for (; pl_is(directive, ",", 2); directive = directive->arguments[1])
        if (!cl_declare_operators(operators, directive->arguments[0], error))
            return false;
    return !pl_is(directive, "op", 3) || pl_operators_declare(operators, directive, error);
}

static bool set_flag(ClProgram *program, const PlTerm *directive, GError **error)
{
    static const char *const values[] = {
        [PL_QUOTES_STRING] = "string", [PL_QUOTES_CODES] = "codes", [PL_QUOTES_CHARS] = "chars", "atom"};
    if (pl_is(directive->arguments[0], "verbose", 0) || pl_is(directive->arguments[0], "stack_limit", 0))
        return true;
    if (!pl_is(directive->arguments[0], "double_quotes", 0))
        return refuse(directive, "sets this flag", error);
    // A string might be moved to a place where it would be read as something else.
    for (unsigned i = 0; i < program->items->len; i++) {
        const ClItem *item = &g_array_index(program->items, ClItem, i);
        if (item->predicate && cl_contains(item->sentence.term, PL_STRING))
            return refuse(directive, "sets double_quotes after a string; move this line to the top", error);
    }
    if (program->quotes == PL_QUOTES_STRING || !pl_is(directive->arguments[1], "string", 0)) {
        for (PlQuotes quotes = PL_QUOTES_STRING; quotes <= PL_QUOTES_ATOM; quotes++)
            if (pl_is(directive->arguments[1], values[quotes], 0))
                program->quotes = quotes;
        return true;
    }
    return refuse(directive, "sets double_quotes back to string", error);
}

static bool obey(ClProgram *program, const PlTerm *directive, GError **error)
{
    static const char *const loaders[] = {"use_module", "ensure_loaded", "consult", "include", PL_CONS, NULL};
    for (; pl_is(directive, ",", 2); directive = directive->arguments[1])
        if (!obey(program, directive->arguments[0], error))
            return false;
    if (pl_is(directive, "module", 2) || pl_is(directive, "if", 1))
        return refuse(directive, "has modules or conditional compilation", error);
    if (directive->arity > 0 && is_named(directive, loaders) && !pl_is(directive->arguments[0], "library", 1))
        return refuse(directive, "loads another file; put the clauses in one", error);
    if (pl_is(directive, "table", 1))
        seal(program, directive->arguments[0], "is tabled");
    if (pl_is(directive, "dynamic", 1) || pl_is(directive, "multifile", 1) || pl_is(directive, "thread_local", 1))
        seal(program, directive->arguments[0], "may get other clauses");
    if (pl_is(directive, "set_prolog_flag", 2))
        return set_flag(program, directive, error);
    return cl_declare_operators(program->operators, directive, error);
}

void cl_note_names(ClProgram *program, const PlTerm *term)
{
    for (;; term = term->arguments[term->arity - 1]) {
        if (pl_is_callable(term))
            g_hash_table_add(program->names, (char *)term->name);
        if (term->arity == 0)
            return;
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            cl_note_names(program, term->arguments[i]);
    }
}

static bool read_items(ClProgram *program, GError **error)
{
    g_autoptr(PlReader) reader = pl_reader_new(program->source, program->operators, program->arena);
    for (;;) {
        ClItem item = {0};
        pl_reader_set_quotes(reader, program->quotes);
        if (!pl_read(reader, &item.sentence, error))
            return false;
        const PlTerm *term = item.sentence.term;
        if (!term || pl_is(term, "end_of_file", 0))
            return true;
        cl_note_names(program, term);
        if (pl_is(term, ":-", 1) || pl_is(term, "?-", 1)) {
            if (!obey(program, term->arguments[0], error))
                return false;
        } else if (!pl_translate_grammar(program->arena, &item.sentence, error) || !add_clause(program, &item, error)) {
            return false;
        }
        g_array_append_val(program->items, item);
    }
}

// Returns a goal with this name in a clause, a directive or a body, or NULL.
static const PlTerm *find_call(const PlTerm *term, const char *name)
{
    for (; term->arity > 0; term = term->arguments[term->arity - 1]) {
        if (cl_builtin(term) != CL_CONTROL && strcmp(term->name, ":-") != 0 && !pl_is(term, "forall", 2))
            return term->name == name ? term : NULL;
        for (uint32_t i = 0; i + 1 < term->arity; i++) {
            const PlTerm *call = find_call(term->arguments[i], name);
            if (call)
                return call;
        }
    }
    return NULL;
}

// After one of these, a term may change or a binding may have an effect, and no step here allows for that.
static bool check_terms_are_values(const ClProgram *program, GError **error)
{
    static const char *const names[] = {"setarg", "nb_setarg", "freeze", "when", "put_attr"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *name = pl_intern(names[i]);
        if (!g_hash_table_contains(program->names, name) || g_hash_table_contains(program->by_name, name))
            continue;
        for (unsigned j = 0; j < program->items->len; j++) {
            const PlTerm *call = find_call(g_array_index(program->items, ClItem, j).sentence.term, name);
            if (call)
                return refuse(call, arena_printf(program->arena, "uses %s/%u", name, call->arity), error);
        }
    }
    return true;
}

static void add_library(ClProgram *program)
{
    static const Source source = {"library", (char *)library, sizeof library - 1};
    g_autoptr(PlOperators) operators = pl_operators_new();
    g_autoptr(PlReader) reader = pl_reader_new(&source, operators, program->arena);
    for (ClItem item = {0}; pl_read(reader, &item.sentence, NULL) && item.sentence.term;) {
        const PlTerm *term = item.sentence.term;
        const ClPredicate *known = cl_callee(program, pl_is(term, ":-", 2) ? term->arguments[0] : term);
        if ((!known || known->is_library) && add_clause(program, &item, NULL))
            item.predicate->is_library = true;
    }
}

bool cl_is_pure(const ClProgram *program, const PlTerm *body)
{
    if (pl_is(body, ",", 2) || pl_is(body, ";", 2))
        return cl_is_pure(program, body->arguments[0]) && cl_is_pure(program, body->arguments[1]);
    const ClPredicate *callee = cl_callee(program, body);
    return callee ? callee->is_pure : pl_is(body, "=", 2) || pl_is(body, "true", 0) || pl_is(body, "fail", 0);
}

static void find_pure_predicates(ClProgram *program)
{
    for (unsigned i = 0; i < program->predicates->len; i++) {
        ClPredicate *predicate = program->predicates->pdata[i];
        predicate->is_pure = !predicate->sealed;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = program->predicates->len; i-- > 0;) {
            ClPredicate *predicate = program->predicates->pdata[i];
            for (unsigned j = 0; predicate->is_pure && j < predicate->clauses->len; j++) {
                predicate->is_pure = cl_is_pure(program, g_array_index(predicate->clauses, ClClause, j).body);
                changed |= !predicate->is_pure;
            }
        }
    }
}

ClProgram *cl_program_read(const Source *source, GError **error)
{
    g_autoptr(ClProgram) program = g_new(ClProgram, 1);
    *program = (ClProgram){.arena = arena_new(),
                           .source = source,
                           .operators = pl_operators_new(),
                           .items = g_array_new(false, false, sizeof(ClItem)),
                           .predicates = g_ptr_array_new(),
                           .by_name = g_hash_table_new(NULL, NULL),
                           .names = g_hash_table_new(g_str_hash, g_str_equal)};
    if (!read_items(program, error) || !check_terms_are_values(program, error))
        return NULL;
    add_library(program);
    find_pure_predicates(program);
    return g_steal_pointer(&program);
}

void cl_program_free(ClProgram *program)
{
    for (unsigned i = 0; i < program->predicates->len; i++)
        g_array_unref(((ClPredicate *)program->predicates->pdata[i])->clauses);
    g_ptr_array_unref(program->predicates);
    g_array_unref(program->items);
    g_hash_table_unref(program->by_name);
    g_hash_table_unref(program->names);
    pl_operators_free(program->operators);
    arena_free(program->arena);
    g_free(program);
}

bool cl_read_term(ClProgram *program, const Source *source, PlSentence *sentence, GError **error)
{
    g_autoptr(PlReader) reader = pl_reader_new(source, program->operators, program->arena);
    pl_reader_set_quotes(reader, program->quotes);
    if (!pl_read_goal(reader, sentence, error))
        return false;
    const PlTerm *term = sentence->term;
    if (cl_size(term) > CL_MAX_NODES)
        span_error(error, ERROR_SOURCE, term->at, "this has more than %d symbols; put its data in the program",
                   CL_MAX_NODES);
    else if (cl_contains(term, PL_FLOAT))
        span_error(error, ERROR_SOURCE, term->at, "this has a float, and floats are not supported");
    else
        return true;
    return false;
}

bool cl_check_calls(const ClProgram *program, const PlTerm *body, GError **error)
{
    if (pl_is(body, ",", 2) || pl_is(body, ";", 2) || pl_is(body, "->", 2))
        return cl_check_calls(program, body->arguments[0], error) && cl_check_calls(program, body->arguments[1], error);
    if (cl_callee(program, body) || cl_builtin(body) != CL_NOT_KNOWN)
        return true;
    Spelling spelling = {.wanted = body->name};
    for (unsigned i = 0; i < program->predicates->len; i++) {
        const ClPredicate *predicate = program->predicates->pdata[i];
        if (!predicate->is_library && predicate->name == body->name) {
            span_error(error, ERROR_SOURCE, body->at, "the program has no %s/%u; did you mean %s/%u?", body->name,
                       body->arity, body->name, predicate->arity);
            return false;
        }
        if (!predicate->is_library && predicate->arity == body->arity)
            spelling_offer(&spelling, predicate->name);
    }
    // A name that the source uses, or that is like none of its own, may be one of the library's.
    if (!spelling.best || g_hash_table_contains(program->names, body->name))
        return true;
    g_autofree char *hint = spelling_hint(&spelling);
    span_error(error, ERROR_SOURCE, body->at, "the program has no %s/%u%s", body->name, body->arity, hint);
    return false;
}
