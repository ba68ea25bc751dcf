#include "frontends/haskell/translate/translator.h"

#include "frontends/haskell/translate/desugar.h"

HsTranslator *hs_translator_new(HsWorld *world, HsChecker *checker, bool for_deriving)
{
    HsTranslator *translator = g_new(HsTranslator, 1);
    *translator = (HsTranslator){
        .world = world,
        .context = world->context,
        .checker = checker,
        .program = world->context->program,
        .for_deriving = for_deriving,
        .externals = g_hash_table_new(g_str_hash, g_str_equal),
        .abstract = {.kind = DICTIONARY_ABSTRACT},
        .dictionaries = hs_key_set_new(),
        .versions = hs_key_set_new(),
        .structural = g_hash_table_new(NULL, NULL),
        .tags = g_hash_table_new(NULL, NULL),
        .stubs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .round_versions = hs_key_set_new(),
        .dispatchers = g_ptr_array_new(),
        .passed = g_ptr_array_new(),
        .bindings = g_array_new(false, false, sizeof(Binding)),
    };
    return translator;
}

void hs_translator_free(HsTranslator *translator)
{
    if (!translator)
        return;
    g_array_unref(translator->bindings);
    g_ptr_array_unref(translator->passed);
    g_ptr_array_unref(translator->dispatchers);
    GHashTable *tables[] = {translator->externals,     translator->dictionaries, translator->versions,
                            translator->structural,    translator->tags,         translator->stubs,
                            translator->round_versions};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_free(translator);
}

void hs_translator_find_hosts(HsTranslator *translator, HsFindHost *find, void *data)
{
    translator->find_host = find;
    translator->find_data = data;
}

void hs_translator_add_external(HsTranslator *translator, Function *host)
{
    g_hash_table_insert(translator->externals, (gpointer)host->name, host);
}

HsMeaning *hs_meaning(HsTranslator *translator, HsEntity *entity)
{
    if (!entity->meaning)
        entity->meaning = ARENA_NEW(translator->context->arena, HsMeaning, 1);
    return entity->meaning;
}

bool hs_is_base(const HsTranslator *translator, const HsEntity *entity, const char *name)
{
    const HsWorld *world = translator->world;
    return entity && (entity->unit == world->base || entity->unit == world->built_in) &&
           g_str_equal(entity->name->text, name);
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

// Checks the depth of the new functions, since one level of the source may be several of the rule language.
static void check_depths(HsTranslator *translator)
{
    static const char too_deep[] =
        "this is nested too deep, or its patterns are too large; give some of its parts names of their own";
    const GPtrArray *functions = translator->program->functions;
    for (guint i = translator->first_function; i < functions->len; i++) {
        Function *function = g_ptr_array_index(functions, i);
        if (function->body && is_deeper(function->body, EXPR_MAX_DEPTH)) {
            hs_fail(translator->context, function->span, "%s", too_deep);
            function->body = expr_fail(translator->program, too_deep);
        }
    }
}

static void begin_round(HsTranslator *translator)
{
    translator->round++;
    translator->first_function = translator->program->functions->len;
    translator->scratch = arena_new();
}

// Defines all that has been used, also after an error, since a later expression may use it too. The first error stays.
static void define_wanted(HsTranslator *translator)
{
    GError *first = NULL;
    do {
        if (!first)
            first = g_steal_pointer(&translator->context->error);
        g_clear_error(&translator->context->error);
        const HsVersion *version = translator->wanted;
        if (version) {
            translator->wanted = version->next;
            hs_define_version(translator, version);
        }
    } while (translator->wanted || translator->context->error || hs_extend_dispatchers(translator));
    translator->context->error = first;
}

// Returns false after an error.
static bool end_round(HsTranslator *translator)
{
    define_wanted(translator);
    hs_close_dispatchers(translator);
    check_depths(translator);
    g_hash_table_remove_all(translator->round_versions);
    g_clear_pointer(&translator->scratch, arena_free);
    return !translator->context->error;
}

static void add_methods(const HsTranslator *translator, const HsUnit *unit, GPtrArray *values)
{
    for (guint i = 0; unit->instances && i < unit->instances->len; i++) {
        const HsInstance *instance = unit->instances->pdata[i];
        for (uint32_t j = 0; !instance->derived && j < instance->class->count; j++) {
            if (instance->methods[j] && !hs_is_alias(translator, instance->methods[j]))
                g_ptr_array_add(values, instance->methods[j]);
        }
    }
}

static void add_defaults(const HsTranslator *translator, const HsEntity *class, GPtrArray *values)
{
    for (uint32_t i = 0; i < class->count; i++) {
        HsEntity *fallback = class->children[i]->fallback;
        if (fallback && !hs_is_alias(translator, fallback))
            g_ptr_array_add(values, fallback);
    }
}

static gint compare_lines(gconstpointer first, gconstpointer second)
{
    uint32_t left = (*(HsEntity *const *)first)->span.line;
    uint32_t right = (*(HsEntity *const *)second)->span.line;
    return (left > right) - (left < right);
}

// The values that the user wrote, in the order of the source.
static GPtrArray *own_values(const HsTranslator *translator, const HsUnit *unit)
{
    GPtrArray *values = g_ptr_array_new();
    for (uint32_t i = 0; i < unit->declarations->count; i++) {
        const HsTree *declaration = unit->declarations->items[i];
        if (declaration->kind == TREE_FUNCTION && !hs_is_selector(declaration->entity))
            g_ptr_array_add(values, declaration->entity);
        else if (declaration->kind == TREE_BINDING)
            hs_pattern_variables(declaration->items[0], values);
        else if (declaration->kind == TREE_CLASS)
            add_defaults(translator, declaration->entity, values);
    }
    add_methods(translator, unit, values);
    g_ptr_array_sort(values, compare_lines);
    return values;
}

// A newtype that takes over an instance uses the methods of the type inside it as they are, so it can have no box.
static void declare_types(HsTranslator *translator, const HsUnit *unit)
{
    for (guint i = 0; unit->instances && i < unit->instances->len; i++) {
        const HsInstance *instance = unit->instances->pdata[i];
        if (instance->representation)
            hs_meaning(translator, instance->derived)->is_erased = true;
    }
    for (uint32_t i = 0; i < unit->declarations->count; i++) {
        const HsTree *declaration = unit->declarations->items[i];
        bool is_type = declaration->kind == TREE_DATA || declaration->kind == TREE_NEWTYPE;
        if (is_type && declaration->entity->count > 0)
            hs_constructor_symbol(translator, declaration->entity->children[0]);
    }
}

static void define_values(HsTranslator *translator, const GPtrArray *values, bool overloaded)
{
    for (guint i = 0; i < values->len && !translator->context->error; i++) {
        HsEntity *value = values->pdata[i];
        bool has_equations = value->declaration && value->declaration->kind == TREE_FUNCTION;
        if (has_equations && (hs_evidence_count(value->parameters) > 0) == overloaded)
            hs_define_top_level(translator, value);
    }
}

void hs_translate_unit(HsTranslator *translator, HsUnit *unit)
{
    if (translator->context->error)
        return;
    begin_round(translator);
    declare_types(translator, unit);
    g_autoptr(GPtrArray) values = own_values(translator, unit);
    for (guint i = 0; i < values->len; i++)
        hs_declare_top_level(translator, values->pdata[i]);
    define_values(translator, values, false);
    for (uint32_t i = 0; i < unit->declarations->count && !translator->context->error; i++) {
        translator->local_copies = 0;
        if (unit->declarations->items[i]->kind == TREE_BINDING)
            hs_define_binding(translator, unit->declarations->items[i], false);
    }
    define_wanted(translator);
    define_values(translator, values, true);
    end_round(translator);
}

Function *hs_translate_value(HsTranslator *translator, HsEntity *value)
{
    begin_round(translator);
    const Expr *use = value->kind == ENTITY_VALUE ? hs_use_version(translator, value, HS_NO_DICTIONARIES)
                                                  : hs_apply_value(translator, value, HS_NO_DICTIONARIES, 0, NULL);
    return end_round(translator) && use->kind == EXPR_FUNCTION ? use->function : NULL;
}

Function *hs_translate_expression(HsTranslator *translator, HsEntity *value, const char *wrapper)
{
    if (translator->context->error)
        return NULL;
    begin_round(translator);
    const HsTree *equations = value->declaration;
    Function *function = program_add_function(translator->program, "expression", hs_tree_arity(equations),
                                              ORIGIN_INTERNAL, hs_tree_last(equations->items[0])->span);
    translator->local_copies = 0;
    Expr *body = hs_function_body(translator, equations, function->parameters);
    function->body = wrapper ? hs_apply_library(translator, wrapper, 1, &body) : body;
    return end_round(translator) ? function : NULL;
}

Symbol *hs_translator_symbol(HsTranslator *translator, const char *name)
{
    HsEntity *constructor = hs_base_value(translator->world, name);
    bool has_symbol = constructor && constructor->kind == ENTITY_CONSTRUCTOR && !hs_is_erased(translator, constructor);
    return has_symbol ? hs_constructor_symbol(translator, constructor) : NULL;
}
