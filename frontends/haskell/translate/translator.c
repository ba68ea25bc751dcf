#include "frontends/haskell/translate/translator.h"

#include "core/spelling.h"
#include "frontends/haskell/syntax/parse.h"
#include "frontends/haskell/translate/desugar.h"

static const HsGroup library = {.level = HS_LIBRARY};
static const HsGroup globals = {.level = HS_GLOBAL};

HsScope *hs_translator_new(Program *program)
{
    HsScope *scope = g_new(HsScope, 1);
    *scope = (HsScope){
        .context = hs_context_new(program),
        .program = program,
        .locals = g_ptr_array_new(),
        .bindings = g_array_new(false, false, sizeof(Binding)),
        .wanted = g_ptr_array_new(),
    };
    static const uint32_t named[] = {SYMBOL_FALSE, SYMBOL_TRUE, SYMBOL_CONS, SYMBOL_LT, SYMBOL_EQ, SYMBOL_GT};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        const Symbol *symbol = symbols_get(program->symbols, named[i]);
        hs_declare(scope, library, hs_name(scope->context, symbol->name), (Span){0})->constructor = symbol;
    }
    for (Primitive primitive = PRIMITIVE_NONE + 1; primitive < PRIMITIVE_COUNT; primitive++) {
        if (primitive != PRIMITIVE_DIVIDE)
            hs_translator_add_built_in(scope, program->primitives[primitive]);
    }
    return scope;
}

void hs_translator_free(HsScope *scope)
{
    g_ptr_array_unref(scope->wanted);
    g_array_unref(scope->bindings);
    g_ptr_array_unref(scope->locals);
    hs_context_free(scope->context);
    g_free(scope);
}

void hs_translator_add_built_in(HsScope *scope, Function *function)
{
    hs_declare(scope, library, hs_name(scope->context, function->name), (Span){0})->function = function;
}

void hs_translator_add_on_strings(HsScope *scope, Function *host)
{
    hs_declare(scope, library, hs_name(scope->context, host->name), (Span){0})->external = host;
}

void hs_translator_add_library_function(HsScope *scope, const char *name, const Source *equations)
{
    hs_declare(scope, library, hs_name(scope->context, name), (Span){0})->text = equations;
}

void hs_translator_add_library_declarations(HsScope *scope, const Source *source)
{
    HsContext *context = scope->context;
    const HsTree *declarations = hs_parse_module(context, context->arena, source);
    g_assert_no_error(context->error);
    hs_declare_all(scope, library, declarations);
    g_assert_no_error(context->error);
}

const HsMeaning *hs_translator_library_meaning(HsScope *scope, const char *name)
{
    return hs_name(scope->context, name)->library;
}

static uint32_t levels_to_child(const Expr *expr, uint32_t index)
{
    if (expr->kind != EXPR_MATCH || index < expr->match.width || index - expr->match.width == expr->count)
        return 1;
    return 1 + pattern_tests(expr->match.width, expr->match.clauses[index - expr->match.width].patterns);
}

static bool is_deeper(const Expr *expr, uint32_t limit)
{
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        uint32_t levels = levels_to_child(expr, i);
        if (levels >= limit || is_deeper(expr_child(expr, i), limit - levels))
            return true;
    }
    return false;
}

// One level of the source may be several of the rule language.
static void check_depths(HsScope *scope, guint first)
{
    const GPtrArray *functions = scope->program->functions;
    for (guint i = first; i < functions->len && !scope->context->error; i++) {
        const Function *function = g_ptr_array_index(functions, i);
        if (function->origin != ORIGIN_LIBRARY && is_deeper(function->body, EXPR_MAX_DEPTH))
            hs_fail(
                scope->context, function->span,
                "this is nested too deep, or its patterns are too large; give some of its parts names of their own");
    }
}

// Defines what is used of the library, whether or not the source was sound, and hands over the source's error.
static bool finish(HsScope *scope, GError **error)
{
    GError *failure = g_steal_pointer(&scope->context->error);
    while (scope->wanted->len > 0) {
        const HsTree *equations = g_ptr_array_steal_index(scope->wanted, scope->wanted->len - 1);
        scope->in_library = equations->name;
        hs_define(scope, library, equations);
        g_assert_no_error(scope->context->error);
    }
    scope->in_library = NULL;
    g_clear_pointer(&scope->scratch, arena_free);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool hs_translate_module(HsScope *scope, const Source *source, GError **error)
{
    scope->scratch = arena_new();
    guint first = scope->program->functions->len;
    const HsTree *declarations = hs_parse_module(scope->context, scope->scratch, source);
    if (!scope->context->error)
        hs_declare_all(scope, globals, declarations);
    for (uint32_t i = 0; i < declarations->count; i++)
        hs_define(scope, globals, declarations->items[i]);
    check_depths(scope, first);
    return finish(scope, error);
}

Function *hs_translate_expression(HsScope *scope, const Source *source, bool open, const char *wrapper, GError **error)
{
    scope->scratch = arena_new();
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    const HsTree *tree = hs_parse_lone_expression(scope->context, scope->scratch, source);
    scope->parameters = open ? parameters : NULL;
    Expr *body = hs_expression(scope, tree);
    scope->parameters = NULL;

    Function *function = NULL;
    if (!scope->context->error) {
        guint first = scope->program->functions->len;
        function = program_add_function(scope->program, "expression", parameters->len, ORIGIN_INTERNAL, tree->span);
        for (guint i = 0; i < parameters->len; i++)
            function->parameters[i] = ((const HsMeaning *)g_ptr_array_index(parameters, i))->variable;
        function->body = wrapper ? hs_apply_library(scope, wrapper, 1, &body) : body;
        check_depths(scope, first);
    }
    return finish(scope, error) ? function : NULL;
}

static void fail_without_main(const HsScope *scope, const Source *source, GError **error)
{
    Spelling spelling = {.wanted = "main"};
    Span at = {source, 1, 1};
    const GPtrArray *functions = scope->program->functions;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = g_ptr_array_index(functions, i);
        if (function->origin == ORIGIN_PROGRAM)
            spelling_offer(&spelling, function->name);
        if (spelling.best == function->name)
            at = function->span;
    }
    span_error(error, ERROR_SOURCE, at,
               "there is no 'main'; %sdefine one such as 'main = print 1', or give an expression with -e",
               spelling.best ? "if this is not it misspelt, " : "");
}

Function *hs_translator_main(HsScope *scope, const Source *source, GError **error)
{
    const HsMeaning *meaning = hs_name(scope->context, "main")->global;
    if (meaning && meaning->function->arity == 0)
        return meaning->function;
    if (meaning)
        span_error(error, ERROR_SOURCE, meaning->span, "'main' is an action, and takes no arguments");
    else
        fail_without_main(scope, source, error);
    return NULL;
}

GPtrArray *hs_translator_names(const HsScope *scope)
{
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer text;
    gpointer name;
    g_hash_table_iter_init(&iterator, scope->context->names);
    while (g_hash_table_iter_next(&iterator, &text, &name)) {
        if (hs_is_public(name))
            g_ptr_array_add(names, text);
    }
    return names;
}
