#include "frontends/prolog/load.h"

#include <string.h>

#include "frontends/prolog/syntax/grammar.h"

// As in SWI-Prolog, a program may define any predicate but those of the standard.
static bool is_standard(const Functor *functor)
{
    static const char standard[] =
        " ,/2 ;/2 |/2 ->/2 *->/2 \\+/1 !/0 true/0 fail/0 false/0 call/1 call/2 call/3 call/4 call/5 call/6 call/7 "
        "call/8"
        " once/1 catch/3 throw/1 findall/3 bagof/3 setof/3 halt/0 halt/1 repeat/0 =/2 \\=/2 ==/2 \\==/2 @</2 @>/2 @=</2"
        " @>=/2 compare/3 is/2 =:=/2 =\\=/2 </2 >/2 =</2 >=/2 var/1 nonvar/1 atom/1 number/1 integer/1 float/1 atomic/1"
        " compound/1 callable/1 ground/1 functor/3 arg/3 =../2 copy_term/2 term_variables/2 length/2 sort/2 keysort/2"
        " atom_length/2 atom_concat/3 sub_atom/5 atom_chars/2 atom_codes/2 char_code/2 number_codes/2 number_chars/2"
        " write/1 write/2 writeq/1 writeq/2 write_canonical/1 write_term/2 nl/0 nl/1 put_char/1 op/3 current_op/3"
        " phrase/2 phrase/3 :/2 ";
    g_autofree char *wanted = g_strdup_printf(" %s/%u ", functor->name, functor->symbol->arity);
    return (functor->name[0] == '$' && (functor->builtin || functor->library)) ||
           (!strchr(functor->name, ' ') && strstr(standard, wanted));
}

static Predicate *predicate_for(PlLoader *loader, Functor *functor, Span at, bool is_library, GError **error)
{
    Predicate **place = is_library ? &functor->library : &functor->user;
    if (*place)
        return *place;
    if (!is_library && is_standard(functor)) {
        if (strcmp(functor->name, ":") == 0)
            span_error(error, ERROR_SOURCE, at, "atonce does not have modules");
        else
            span_error(error, ERROR_SOURCE, at, "%s/%u is built in, and cannot be defined%s", functor->name,
                       functor->symbol->arity,
                       strcmp(functor->name, ",") == 0 ? "; is there a full stop where a comma should be?" : "");
        return NULL;
    }
    *place = ARENA_NEW(loader->compiler->arena, Predicate, 1);
    **place = (Predicate){functor, g_ptr_array_new(), at, .is_library = is_library};
    g_ptr_array_add(loader->predicates, *place);
    return *place;
}

static PlClause *new_clause(const PlLoader *loader, const PlSentence *sentence, const PlTerm *head, const PlTerm *body)
{
    return arena_copy(loader->compiler->arena, &(PlClause){head, body, .variable_count = sentence->variable_count},
                      sizeof(PlClause));
}

static bool add_clause(PlLoader *loader, const PlSentence *sentence, bool is_library, GError **error)
{
    bool is_rule = pl_is(sentence->term, ":-", 2);
    const PlTerm *head = is_rule ? sentence->term->arguments[0] : sentence->term;
    if (!pl_is_callable(head) || pl_is(head, "=>", 2)) {
        span_error(error, ERROR_SOURCE, head->at,
                   pl_is_callable(head) ? "atonce does not have rules with '=>'; use ':-'"
                                        : "the head of a clause must be an atom or a compound");
        return false;
    }
    Functor *functor = logic_functor(loader->compiler->logic, head->name, head->arity);
    Predicate *predicate = predicate_for(loader, functor, head->at, is_library, error);
    if (!predicate)
        return false;
    PlClause *clause = new_clause(loader, sentence, head, is_rule ? sentence->term->arguments[1] : NULL);
    clause->is_library = is_library;
    predicate->at = predicate->clauses->len == 0 ? head->at : predicate->at;
    g_ptr_array_add(predicate->clauses, clause);
    return true;
}

// Carries out a `table` directive with modes, such as path(_, _, min).
static bool declare_modes(PlLoader *loader, const PlTerm *head, GError **error)
{
    static const char *const modes[] = {
        [KEEP_LEAST] = "min", [KEEP_GREATEST] = "max", [KEEP_FIRST] = "first", [KEEP_LAST] = "last"};
    Functor *functor = logic_functor(loader->compiler->logic, head->name, head->arity);
    Predicate *predicate = predicate_for(loader, functor, head->at, false, error);
    if (!predicate)
        return false;
    predicate->is_tabled = true;
    for (uint32_t i = 0; i < head->arity; i++) {
        const PlTerm *mode = head->arguments[i];
        if (mode->kind == PL_VARIABLE || pl_is(mode, "index", 0))
            continue;
        Keeping keeping = KEEP_LAST;
        while (keeping != KEEP_ALL && !pl_is(mode, modes[keeping], 0))
            keeping--;
        if (keeping == KEEP_ALL || predicate->keeping != KEEP_ALL) {
            span_error(error, ERROR_SOURCE, mode->at,
                       "atonce does not have this mode of a table; one argument may be min, max, first or last");
            return false;
        }
        predicate->keeping = keeping;
        predicate->kept_argument = i;
    }
    return true;
}

// Carries out a `table`, `dynamic` or `discontiguous` directive.
static bool declare(PlLoader *loader, const PlTerm *names, bool is_table, GError **error)
{
    for (; pl_is(names, ",", 2) || pl_is(names, PL_CONS, 2); names = names->arguments[1]) {
        if (!declare(loader, names->arguments[0], is_table, error))
            return false;
    }
    if (pl_is(names, PL_NIL, 0))
        return true;
    bool is_grammar = pl_is(names, "//", 2);
    if (is_table && names->kind == PL_COMPOUND && !is_grammar && !pl_is(names, "/", 2) && !pl_is(names, "as", 2))
        return declare_modes(loader, names, error);
    guint64 arity = 0;
    if (!(is_grammar || pl_is(names, "/", 2)) || names->arguments[0]->kind != PL_ATOM ||
        names->arguments[1]->kind != PL_INTEGER ||
        !g_ascii_string_to_unsigned(names->arguments[1]->name, 10, 0, MOST_ARGUMENTS, &arity, NULL)) {
        span_error(error, ERROR_SOURCE, names->at, "expected Name/Arity or Name//Arity%s",
                   is_table ? "; atonce does not have options for tables" : "");
        return false;
    }
    Functor *functor = logic_functor(loader->compiler->logic, names->arguments[0]->name, arity + (is_grammar ? 2 : 0));
    Predicate *predicate = predicate_for(loader, functor, names->at, false, error);
    if (predicate)
        predicate->is_tabled |= is_table;
    return predicate;
}

static bool set_flag(PlLoader *loader, const PlTerm *directive, GError **error)
{
    static const char *const quotes[] = {[PL_QUOTES_STRING] = "string",
                                         [PL_QUOTES_CODES] = "codes",
                                         [PL_QUOTES_CHARS] = "chars",
                                         [PL_QUOTES_ATOM] = "atom"};
    static const char *const idle[] = {"stack_limit", "table_space", "optimise", "verbose", "encoding", NULL};
    const PlTerm *flag = directive->arguments[0];
    for (size_t i = 0; pl_is(flag, "double_quotes", 0) && i < G_N_ELEMENTS(quotes); i++) {
        if (pl_is(directive->arguments[1], quotes[i], 0)) {
            loader->quotes = (PlQuotes)i;
            return true;
        }
    }
    if (g_strv_contains(idle, flag->name))
        return true;
    span_error(error, ERROR_SOURCE, flag->at,
               "atonce does not have this flag or value; double_quotes may be codes, chars or atom");
    return false;
}

// Accepts `use_module` only for the libraries whose commonest predicates library.pl has.
static bool check_import(const PlTerm *file, GError **error)
{
    static const char *const libraries[] = {
        "lists",     "apply", "pairs", "between", "tabling", "error", "ordsets", "yall", "solution_sequences",
        "aggregate", NULL};
    const char *name = pl_is(file, "library", 1) ? file->arguments[0]->name : NULL;
    if (name && g_strv_contains(libraries, name))
        return true;
    span_error(error, ERROR_SOURCE, file->at, "atonce does not have %s",
               !name                           ? "modules: a program is one file"
               : g_str_has_prefix(name, "clp") ? "constraints"
                                               : "modules, or this library");
    return false;
}

static bool follow_directive(PlLoader *loader, const PlSentence *sentence, const PlTerm *goal, GError **error)
{
    Arena *arena = loader->compiler->arena;
    if (pl_is(goal, ",", 2) && pl_is(goal->arguments[0], "op", 3) && sentence->variable_count == 0) {
        for (; pl_is(goal, ",", 2) && pl_is(goal->arguments[0], "op", 3); goal = goal->arguments[1]) {
            if (!follow_directive(loader, sentence, goal->arguments[0], error))
                return false;
        }
    }
    if (pl_is(goal, "op", 3))
        return pl_operators_declare(loader->compiler->logic->operators, goal, error);
    if (pl_is(goal, "table", 1) || pl_is(goal, "dynamic", 1) || pl_is(goal, "discontiguous", 1))
        return declare(loader, goal->arguments[0], pl_is(goal, "table", 1), error);
    if (pl_is(goal, "set_prolog_flag", 2))
        return set_flag(loader, goal, error);
    if (pl_is(goal, "use_module", 1) || pl_is(goal, "use_module", 2) || pl_is(goal, "ensure_loaded", 1))
        return check_import(goal->arguments[0], error);
    if (pl_is(goal, "style_check", 1) || pl_is(goal, "encoding", 1) || pl_is(goal, "meta_predicate", 1))
        return true;
    bool is_initial = pl_is(goal, "initialization", 1) || pl_is(goal, "initialization", 2);
    const PlTerm *body = is_initial ? goal->arguments[0] : goal;
    g_ptr_array_add(is_initial ? loader->initial : loader->directives,
                    new_clause(loader, sentence, pl_make(arena, body->at, "directive", 0), body));
    return true;
}

static bool read_all(PlLoader *loader, const Source *source, bool is_library, GError **error)
{
    Arena *arena = loader->compiler->arena;
    g_autoptr(PlReader) reader = pl_reader_new(source, loader->compiler->logic->operators, arena);
    for (PlSentence sentence; pl_read(reader, &sentence, error);) {
        if (!sentence.term || pl_is(sentence.term, "end_of_file", 0))
            return true;
        bool is_directive = pl_is(sentence.term, ":-", 1) || pl_is(sentence.term, "?-", 1);
        if (is_directive
                ? !follow_directive(loader, &sentence, sentence.term->arguments[0], error)
                : !pl_translate_grammar(arena, &sentence, error) || !add_clause(loader, &sentence, is_library, error))
            break;
        pl_reader_set_quotes(reader, loader->quotes);
    }
    return false;
}

static void clear_predicate(gpointer predicate)
{
    g_ptr_array_unref(((Predicate *)predicate)->clauses);
}

void loader_start(PlLoader *loader, PlCompiler *compiler)
{
    static const Source library = {"<library>", (char *)pl_library_text, 0};
    *loader = (PlLoader){compiler, PL_QUOTES_STRING, g_ptr_array_new_with_free_func(clear_predicate), g_ptr_array_new(),
                         g_ptr_array_new()};
    Source *source = arena_copy(compiler->arena, &library, sizeof library);
    source->length = strlen(source->text);
    g_autoptr(GError) error = NULL;
    if (!read_all(loader, source, true, &error))
        g_error("%s", error->message);
}

void loader_clear(PlLoader *loader)
{
    g_ptr_array_unref(loader->predicates);
    g_ptr_array_unref(loader->directives);
    g_ptr_array_unref(loader->initial);
}

static bool prepare_all(const PlLoader *loader, const GPtrArray *clauses, GError **error)
{
    for (guint i = 0; i < clauses->len; i++) {
        if (!clause_prepare(loader->compiler->logic, loader->compiler->arena, clauses->pdata[i], error))
            return false;
    }
    return true;
}

bool loader_load(PlLoader *loader, const Source *source, GError **error)
{
    guint first = loader->predicates->len;
    if (!read_all(loader, source, false, error) || !prepare_all(loader, loader->directives, error) ||
        !prepare_all(loader, loader->initial, error))
        return false;
    for (guint i = first; i < loader->predicates->len; i++) {
        if (!prepare_all(loader, ((Predicate *)loader->predicates->pdata[i])->clauses, error))
            return false;
    }
    for (guint i = first; i < loader->predicates->len; i++)
        compiler_function(loader->compiler, loader->predicates->pdata[i]);
    compiler_finish(loader->compiler);
    return true;
}

Function *loader_compile_goal(const PlLoader *loader, PlClause *clause, GError **error)
{
    PlCompiler *compiler = loader->compiler;
    if (!clause->goals && !clause_prepare(compiler->logic, compiler->arena, clause, error))
        return NULL;
    Function *function = program_add_function(compiler->logic->program, "goal", clause->head->arity + 1,
                                              ORIGIN_INTERNAL, clause->head->at);
    clause_compile(compiler, clause, function, NULL, 0);
    compiler_finish(compiler);
    return function;
}
