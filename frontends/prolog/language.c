// Prolog, as a Language: runs a file's directives, or prints the answers to a goal.
#include <string.h>

#include "core/spelling.h"
#include "externals/web.h"
#include "frontends/prolog/load.h"
#include "frontends/prolog/runtime/text.h"
#include "frontends/prolog/sharing/memo.h"
#include "frontends/prolog/sharing/tables.h"
#include "frontends/prolog/steps.h"

enum { VALUE_PRIORITY = 699, LONGEST_BALL = 400 };

typedef struct {
    Module module;
    Arena *arena;
    Logic *logic;
    Memo *memo;
    PlCompiler compiler;
    PlLoader loader;
    Function *main;    // the entry that stands for the file's directives
    GHashTable *heads; // from the entry of a goal to a term of its named variables
} PlModule;

static void free_module(Module *module)
{
    PlModule *prolog = (PlModule *)module;
    logic_reset(prolog->logic);
    loader_clear(&prolog->loader);
    compiler_clear(&prolog->compiler);
    memo_free(prolog->memo);
    logic_free(prolog->logic);
    g_hash_table_unref(prolog->heads);
    arena_free(prolog->arena);
    broker_free(module->broker);
    program_free(module->program);
    g_free(prolog);
}

static Module *load(Source *source, GError **error)
{
    Program *program = program_new();
    PlModule *prolog = g_new0(PlModule, 1);
    prolog->module = (Module){&prolog_language, program, broker_new(program, &web_secrets, NULL, NULL), NULL};
    prolog->arena = arena_new();
    prolog->logic = logic_new(program);
    prolog->memo = memo_new(prolog->logic);
    prolog->heads = g_hash_table_new(NULL, NULL);
    prolog->main = program_add_function(program, "directives", 0, ORIGIN_INTERNAL, (Span){0});
    prolog->main->body = expr_constant(program, VALUE_UNIT);
    tables_install(prolog->logic);
    compiler_start(&prolog->compiler, prolog->logic, prolog->arena);
    loader_start(&prolog->loader, &prolog->compiler);
    if (loader_load(&prolog->loader, program_adopt_source(program, source), error))
        return &prolog->module;
    free_module(&prolog->module);
    return NULL;
}

static Function *entry(Module *module, Source *source, GError **error)
{
    PlModule *prolog = (PlModule *)module;
    if (!source)
        return prolog->main;
    g_autoptr(PlReader) reader =
        pl_reader_new(program_adopt_source(module->program, source), prolog->logic->operators, prolog->arena);
    pl_reader_set_quotes(reader, prolog->loader.quotes);
    PlSentence goal;
    if (!pl_read_goal(reader, &goal, error))
        return NULL;
    PlTerm *head = pl_term_new(prolog->arena, PL_COMPOUND, "goal", goal.variable_count, goal.term->at);
    head->arity = 0;
    for (uint32_t i = 0; i < goal.variable_count; i++) {
        if (goal.variable_names[i][0] != '_')
            head->arguments[head->arity++] = pl_variable(prolog->arena, goal.variable_names[i], i, head->at);
    }
    const PlTerm *body = pl_is(goal.term, "?-", 1) ? goal.term->arguments[0] : goal.term;
    Function *function =
        loader_compile_goal(&prolog->loader, &(PlClause){head, body, .variable_count = goal.variable_count}, error);
    if (function)
        g_hash_table_insert(prolog->heads, function, head);
    return function;
}

// Returns "; did you mean 'p/2'?", or "". The caller frees it.
static char *suggest(const Logic *logic, const char *name)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    Spelling spelling = {.wanted = name};
    const Functor *best = NULL;
    for (guint i = 0; i < logic->functors->len; i++) {
        Functor *functor = logic->functors->pdata[i];
        if (functor && functor->name[0] != '$' && (functor->user || functor->library || goal_is_in_place(functor)))
            g_ptr_array_insert(known, functor->user ? 0 : -1, functor);
    }
    for (guint i = 0; i < known->len; i++) {
        const Functor *functor = known->pdata[i];
        spelling_offer(&spelling, functor->name);
        best = !best && strcmp(functor->name, name) == 0 ? functor : best;
    }
    for (guint i = 0; !best && i < known->len; i++)
        best = ((Functor *)known->pdata[i])->name == spelling.best ? known->pdata[i] : NULL;
    return best ? g_strdup_printf("; did you mean '%s/%u'?", best->name, best->symbol->arity) : g_strdup("");
}

static bool has_functor(Logic *logic, Value term, const char *name, uint32_t arity)
{
    return term_functor(logic, term) == logic_functor(logic, name, arity);
}

// Sets `error` for a ball that nothing has caught. `goal` is the place to give if the ball has none.
static void report_ball(Logic *logic, Span goal, GError **error)
{
    Span at = logic->ball_site ? g_array_index(logic->sites, Span, logic->ball_site) : goal;
    if (value_is(logic->ball, NODE_RECORD)) {
        span_error(error, ERROR_SOURCE, at, "atonce does not have %s", ((PlRefusal *)value_record(logic->ball))->what);
        return;
    }
    bool is_error = has_functor(logic, logic->ball, "error", 2);
    Value shown = is_error ? term_argument(logic, logic->ball, 0) : logic->ball;
    bool is_unknown = is_error && has_functor(logic, shown, "existence_error", 2) &&
                      has_functor(logic, term_argument(logic, shown, 0), "procedure", 0) &&
                      has_functor(logic, term_argument(logic, shown, 1), "/", 2);
    shown = is_unknown ? term_argument(logic, shown, 1) : shown;
    const Functor *name = is_unknown ? term_functor(logic, term_argument(logic, shown, 0)) : NULL;
    g_autofree char *hint = name ? suggest(logic, name->name) : g_strdup("");
    g_autoptr(GString) text = g_string_new(NULL);
    term_write(text, logic, shown, PL_WRITEQ, VALUE_PRIORITY, NULL);
    if (g_utf8_strlen(text->str, -1) > LONGEST_BALL)
        g_string_append(g_string_truncate(text, g_utf8_offset_to_pointer(text->str, LONGEST_BALL) - text->str), "...");
    span_error(error, ERROR_PROGRAM, at, "%s %s%s",
               is_unknown ? "unknown predicate"
               : is_error ? "uncaught error"
                          : "uncaught exception",
               text->str, hint);
}

static Value first_answer(Logic *logic, const Function *function, Value *variables)
{
    logic_reset(logic);
    for (uint32_t i = 0; i + 1 < function->arity; i++)
        variables[i] = term_fresh(logic);
    variables[function->arity - 1] = VALUE_ATOM(program_partial(logic->program, logic->hosts.stop, 0)->id);
    return value_build(function->symbol, variables);
}

// Returns True, False, or NO_VALUE with an error.
static Value solve(Logic *logic, Value search, Span at, GError **error)
{
    Value result = machine_evaluate(logic->machine, search, error);
    if (result != VALUE_THROWN)
        return result;
    report_ball(logic, at, error);
    return NO_VALUE;
}

// Prints one answer. A variable that is still unbound is left out, unless it is the same as an earlier one.
static bool print_answer(Logic *logic, const PlTerm *head, const Value *variables, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (uint32_t i = head->arity; i-- > 0;) {
        Value value = term_follow(logic, variables[i]);
        if (term_is_unbound(logic, value))
            g_hash_table_insert(names, value_node(value), (char *)head->arguments[i]->name);
    }
    g_autoptr(GString) line = g_string_new(NULL);
    for (uint32_t i = 0; i < head->arity; i++) {
        const char *name = head->arguments[i]->name;
        const char *same = g_hash_table_lookup(names, value_node(term_follow(logic, variables[i])));
        if (same == name)
            continue;
        g_string_append_printf(line, "%s%s = %s", line->len > 0 ? ", " : "", same ? same : name, same ? name : "");
        g_autoptr(GString) value = g_string_new(NULL);
        if (!same && !term_write(value, logic, variables[i], PL_WRITEQ, VALUE_PRIORITY, names)) {
            span_error(error, ERROR_SOURCE, head->at, "atonce does not have cyclic terms, and %s is one", name);
            return false;
        }
        g_string_append(line, value->str);
    }
    g_string_append(line, line->len > 0 ? "\n" : "true\n");
    return logic_print(logic, g_string_prepend(line, logic->column > 0 ? "\n" : ""), error);
}

static bool run_goal(const PlModule *prolog, const Function *function, GError **error)
{
    Logic *logic = prolog->logic;
    const PlTerm *head = g_hash_table_lookup(prolog->heads, function);
    Value *variables = heap_allocate(function->arity * sizeof(Value));
    logic->goal = head;
    logic->goal_variables = variables;
    Value result = solve(logic, first_answer(logic, function, variables), head->at, error);
    if (result == VALUE_FALSE) {
        g_autoptr(GString) line = g_string_new(logic->column > 0 ? "\nfalse\n" : "false\n");
        return logic_print(logic, line, error);
    }
    while (result == VALUE_TRUE && print_answer(logic, head, variables, error))
        result = solve(logic, control_fail(logic), head->at, error);
    return result == VALUE_FALSE;
}

static void say_aside(const Console *console, const GError *trouble)
{
    g_autofree char *line = g_strconcat(trouble->message, "\n", NULL);
    if (console->write_aside)
        console->write_aside(console->data, line, strlen(line));
}

// As in SWI-Prolog, a directive that fails or throws does not keep the next from running. The run then fails with the
// last error, and the others go to standard error. So does the failure of a plain directive, which is only a warning.
static bool run_directives(const PlModule *prolog, GError **error)
{
    Logic *logic = prolog->logic;
    const PlLoader *loader = &prolog->loader;
    GError *last = NULL;
    for (guint i = 0; i < loader->directives->len + loader->initial->len; i++) {
        guint early = loader->directives->len;
        PlClause *clause = i < early ? loader->directives->pdata[i] : loader->initial->pdata[i - early];
        Value continuation[1];
        GError *trouble = NULL;
        Value search = first_answer(logic, loader_compile_goal(loader, clause, NULL), continuation);
        Value result = solve(logic, search, clause->head->at, &trouble);
        if (result == VALUE_FALSE)
            span_error(&trouble, ERROR_PROGRAM, clause->head->at, "this goal has failed");
        if (trouble && i < early && result == VALUE_FALSE) {
            say_aside(logic->console, trouble);
            g_clear_error(&trouble);
        }
        if (!trouble)
            continue;
        if (last)
            say_aside(logic->console, last);
        g_clear_error(&last);
        last = trouble;
        if (logic->has_halted || !g_error_matches(trouble, ATONCE_ERROR, ERROR_PROGRAM))
            break;
    }
    if (last)
        g_propagate_error(error, last);
    return !last;
}

static bool run(Module *module, Machine *machine, Function *start, const Console *console, GError **error)
{
    const PlModule *prolog = (PlModule *)module;
    Logic *logic = prolog->logic;
    logic->machine = machine;
    logic->console = console;
    logic->column = 0;
    logic->has_halted = false;
    bool done = start == prolog->main ? run_directives(prolog, error) : run_goal(prolog, start, error);
    if (logic->has_halted) {
        g_clear_error(error);
        done = logic->halt_status == 0;
        if (!done)
            g_set_error(error, EXIT_ERROR, logic->halt_status, "the program halted with status %d", logic->halt_status);
    }
    logic->goal = NULL;
    logic->goal_variables = NULL;
    logic_reset(logic);
    return done;
}

static Function *expression(Module *module G_GNUC_UNUSED, Source *source, bool open G_GNUC_UNUSED, GError **error)
{
    source_free(source);
    g_set_error_literal(error, ATONCE_ERROR, ERROR_USAGE,
                        "this needs an expression with a value, and a Prolog goal has none");
    return NULL;
}

PlCompiler *prolog_compiler(Module *module)
{
    return &((PlModule *)module)->compiler;
}

static GPtrArray *names(const Module *module)
{
    const GPtrArray *functors = ((const PlModule *)module)->logic->functors;
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < functors->len; i++) {
        const Functor *functor = functors->pdata[i];
        if (functor && g_ascii_isalpha(functor->name[0]) && (functor->user || functor->library || functor->builtin))
            g_ptr_array_add(all, (char *)functor->name);
    }
    return all;
}

const Language prolog_language = {".pl", load, free_module, entry, run, expression, names};
