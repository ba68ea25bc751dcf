#include "frontends/haskell/target/vocabulary.h"

#include <string.h>

#include "frontends/haskell/haskell.h"
#include "frontends/haskell/names/namespace.h"
#include "frontends/haskell/translate/desugar.h"

// Where a function or a constructor comes from.
typedef struct {
    HsEntity *value;             // what it was translated from; NULL for a primitive
    HsEntity *alias;             // a value that only stands for it, and by whose name it can be written; or NULL
    HsDictionaries dictionaries; // of the version
    bool is_abstract;            // it is overloaded, and nothing has chosen its instances
} VocabularyWord;

struct HsVocabulary {
    const HsOutline *outline;
    HsReading *reading;
    Arena *arena;
    guint round;           // the translator's round at the time when `words` was filled
    GHashTable *words;     // by symbol
    GHashTable *annotated; // borrowed
    GPtrArray *imports;    // of HsUnit
};

HsVocabulary *hs_vocabulary_new(Module *module, const HsOutline *outline)
{
    HsVocabulary *vocabulary = g_new(HsVocabulary, 1);
    *vocabulary = (HsVocabulary){.outline = outline,
                                 .reading = haskell_reading(module),
                                 .arena = arena_new(),
                                 .words = g_hash_table_new(NULL, NULL),
                                 .imports = g_ptr_array_new()};
    return vocabulary;
}

void hs_vocabulary_free(HsVocabulary *vocabulary)
{
    g_ptr_array_unref(vocabulary->imports);
    g_hash_table_unref(vocabulary->words);
    arena_free(vocabulary->arena);
    g_free(vocabulary);
}

static bool is_importable(const HsWorld *world, const HsUnit *unit)
{
    return unit != world->main && unit != world->base && unit != world->built_in && unit->name &&
           !(unit->is_library && strstr(unit->name->text, "Internal"));
}

static bool means(const HsWorld *world, const HsName *name, const HsEntity *entity)
{
    HsFound found = hs_unit_find(world->main, hs_sort_of(entity), name, false);
    return found.entity == entity && !found.rival;
}

// The entity's name in the program's file, or NULL. If it needs another import, `*import` is set to that module.
static const char *find_name(HsVocabulary *vocabulary, const HsEntity *entity, const HsUnit **import)
{
    HsWorld *world = vocabulary->reading->world;
    const char *text = entity->name->text;
    if (entity->unit == world->built_in || entity->unit == world->main || strchr("([", *text) ||
        strcmp(text, ":") == 0 || means(world, entity->name, entity))
        return text;
    const GArray *views = world->main->namespace->views;
    for (guint i = 0; i < views->len; i++) {
        const HsName *alias = g_array_index(views, HsView, i).alias;
        HsName qualified = {.qualifier = (HsName *)alias, .unqualified = entity->name};
        if (alias && means(world, &qualified, entity))
            return arena_printf(vocabulary->arena, "%s.%s", alias->text, text);
    }
    for (guint i = 0; i < world->units->len; i++) {
        const HsUnit *unit = world->units->pdata[i];
        if (is_importable(world, unit) && hs_is_public(entity) &&
            hs_table_find(&unit->namespace->exports, hs_sort_of(entity), entity->name) == entity) {
            *import = unit;
            return arena_printf(vocabulary->arena, "%s.%s", unit->name->text, text);
        }
    }
    return NULL;
}

static const char *use_name(HsVocabulary *vocabulary, const HsEntity *entity)
{
    const HsUnit *import = NULL;
    const char *name = find_name(vocabulary, entity, &import);
    if (import && !g_ptr_array_find(vocabulary->imports, import, NULL))
        g_ptr_array_add(vocabulary->imports, (gpointer)import);
    return name;
}

static bool is_method_body(const HsEntity *value)
{
    return value->parent && value->parent->kind == ENTITY_METHOD;
}

static HsEntity *named_by(HsEntity *value)
{
    return is_method_body(value) ? value->parent : value;
}

static bool has_name(HsVocabulary *vocabulary, HsEntity *value)
{
    return value && find_name(vocabulary, named_by(value), &(const HsUnit *){NULL});
}

static VocabularyWord *word_at(HsVocabulary *vocabulary, const Symbol *symbol)
{
    VocabularyWord *word = g_hash_table_lookup(vocabulary->words, symbol);
    if (!word)
        g_hash_table_insert(vocabulary->words, (gpointer)symbol,
                            word = ARENA_NEW(vocabulary->arena, VocabularyWord, 1));
    return word;
}

static void add_value(HsVocabulary *vocabulary, HsEntity *value)
{
    const HsMeaning *meaning = value->meaning;
    if (meaning && meaning->symbol)
        word_at(vocabulary, meaning->symbol)->value = value;
    if (meaning && meaning->function && value->kind != ENTITY_PRIMITIVE) {
        VocabularyWord *word = word_at(vocabulary, meaning->function->symbol);
        word->value = value;
        word->is_abstract = hs_evidence_count(value->parameters) > 0 && !meaning->is_claimed;
    }
}

static HsEntity *aliased_by(const HsVocabulary *vocabulary, const HsEntity *value)
{
    bool is_alias =
        value->kind == ENTITY_VALUE && value->declaration && hs_is_alias(vocabulary->reading->translator, value);
    return is_alias ? hs_tree_last(value->declaration->items[0])->entity : NULL;
}

// Several names may stand for one helper, each at its own type. One that the source uses is the likeliest to fit.
static void offer_alias(HsVocabulary *vocabulary, const Symbol *symbol, HsEntity *alias)
{
    VocabularyWord *word = word_at(vocabulary, symbol);
    const HsOutline *outline = vocabulary->outline;
    if (!word->alias || (outline && !g_hash_table_contains(outline->mentions, word->alias->name->text) &&
                         g_hash_table_contains(outline->mentions, alias->name->text)))
        word->alias = alias;
}

static void add_alias(HsVocabulary *vocabulary, HsEntity *alias)
{
    enum { LONGEST_CHAIN = 16 };
    const HsEntity *helper = aliased_by(vocabulary, alias);
    for (unsigned i = 0; helper && i < LONGEST_CHAIN && aliased_by(vocabulary, helper); i++)
        helper = aliased_by(vocabulary, helper);
    const HsMeaning *meaning = helper ? helper->meaning : NULL;
    if (!helper || !has_name(vocabulary, alias))
        return;
    if (meaning && meaning->symbol)
        offer_alias(vocabulary, meaning->symbol, alias);
    if (meaning && meaning->function)
        offer_alias(vocabulary, meaning->function->symbol, alias);
    GHashTableIter versions;
    g_hash_table_iter_init(&versions, vocabulary->reading->translator->versions);
    for (gpointer key; !(meaning && meaning->function) && g_hash_table_iter_next(&versions, &key, NULL);) {
        const HsVersion *version = key;
        if (named_by(version->value) == helper)
            offer_alias(vocabulary, version->function->symbol, alias);
    }
}

// Visits all the values that a module defines at the top, in classes and in instances.
static void visit_values(HsVocabulary *vocabulary, const HsUnit *unit, void (*visit)(HsVocabulary *, HsEntity *))
{
    for (guint i = 0; unit->instances && i < unit->instances->len; i++) {
        const HsInstance *instance = unit->instances->pdata[i];
        for (uint32_t j = 0; instance->methods && j < instance->class->count; j++) {
            if (instance->methods[j])
                visit(vocabulary, instance->methods[j]);
        }
    }
    GHashTableIter own;
    g_hash_table_iter_init(&own, unit->namespace->own.of[HS_VALUES]);
    for (gpointer item; g_hash_table_iter_next(&own, NULL, &item);) {
        HsEntity *value = item;
        visit(vocabulary, value);
        if (value->fallback)
            visit(vocabulary, value->fallback);
    }
}

static void fill_words(HsVocabulary *vocabulary)
{
    const GPtrArray *units = vocabulary->reading->world->units;
    for (guint i = 0; i < units->len; i++)
        visit_values(vocabulary, units->pdata[i], add_value);
    GHashTableIter versions;
    g_hash_table_iter_init(&versions, vocabulary->reading->translator->versions);
    for (gpointer key; g_hash_table_iter_next(&versions, &key, NULL);) {
        const HsVersion *version = key;
        *word_at(vocabulary, version->function->symbol) =
            (VocabularyWord){.value = version->value, .dictionaries = version->key.arguments};
    }
    for (guint i = 0; i < units->len; i++)
        visit_values(vocabulary, units->pdata[i], add_alias);
}

static VocabularyWord word_for(HsVocabulary *vocabulary, const Symbol *symbol)
{
    if (vocabulary->round != vocabulary->reading->translator->round) {
        vocabulary->round = vocabulary->reading->translator->round;
        fill_words(vocabulary);
    }
    const VocabularyWord *word = g_hash_table_lookup(vocabulary->words, symbol);
    return word ? *word : (VocabularyWord){0};
}

// The value by whose name a symbol is written, or NULL. Primitives and external calls go by their own names.
static HsEntity *spokesman(HsVocabulary *vocabulary, const Symbol *symbol)
{
    const Function *function = symbol->function;
    symbol = function ? function->symbol : symbol;
    VocabularyWord word = word_for(vocabulary, symbol);
    if (has_name(vocabulary, word.value))
        return word.value;
    if (word.alias && !(function && function->primitive && !function->wraps))
        return word.alias;
    if (word.value || !function || function->parent || function->captured > 0 || function->origin != ORIGIN_LIBRARY)
        return NULL;
    HsWorld *world = vocabulary->reading->world;
    HsEntity *value = hs_base_value(world, function->name);
    value = value ? value : hs_world_value(world, function->name);
    return has_name(vocabulary, value) ? value : NULL;
}

static bool allows(const void *data, const Symbol *symbol)
{
    const Function *function = symbol->function;
    if (function ? function->origin != ORIGIN_LIBRARY || function_is_library(function, PLACED_ERROR)
                 : symbol->id <= SYMBOL_GT || symbol->notation == NOTATION_TUPLE)
        return true;
    return spokesman((HsVocabulary *)data, symbol);
}

const char *hs_vocabulary_defined_name(HsVocabulary *vocabulary, const Function *function)
{
    VocabularyWord word = word_for(vocabulary, function->symbol);
    bool is_defined = word.value && word.value->unit == vocabulary->reading->world->main && !word.value->parent;
    return is_defined && !word.is_abstract ? word.value->name->text : NULL;
}

static bool must_stay(const void *data, const Function *function)
{
    HsVocabulary *vocabulary = (HsVocabulary *)data;
    return !hs_vocabulary_defined_name(vocabulary, function) ||
           word_for(vocabulary, function->symbol).dictionaries.count > 0;
}

Naming hs_vocabulary_naming(HsVocabulary *vocabulary)
{
    return vocabulary->reading->checker ? (Naming){.allows = allows, .must_stay = must_stay, .data = vocabulary}
                                        : (Naming){.allows = hs_outline_can_name, .data = vocabulary->outline};
}

static const HsEntity *type_named(const HsVocabulary *vocabulary, const char *text)
{
    const HsWorld *world = vocabulary->reading->world;
    const HsName *name = hs_name(world->context, text);
    const HsEntity *type = hs_unit_find(world->main, HS_TYPES, name, true).entity;
    for (guint i = world->units->len; !type && i-- > 0;)
        type = hs_table_find(&((HsUnit *)world->units->pdata[i])->namespace->own, HS_TYPES, name);
    return type;
}

const char *hs_vocabulary_type(HsVocabulary *vocabulary, const char *type)
{
    g_auto(GStrv) pieces = g_regex_split_simple("(?<![\\w'])(\\p{Lu}[\\w']*)", type, 0, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; pieces[i]; i++) {
        const HsEntity *entity = i % 2 ? type_named(vocabulary, pieces[i]) : NULL;
        const char *piece = entity ? use_name(vocabulary, entity) : pieces[i];
        if (!piece)
            return NULL;
        g_string_append(text, piece);
    }
    return arena_string(vocabulary->arena, text->str);
}

// The type that an instance is for, if its context gives one dictionary for each of the type's arguments; or NULL.
static const char *instance_type(HsVocabulary *vocabulary, const HsInstance *instance, HsDictionary *const *arguments)
{
    uint32_t count = hs_evidence_count(instance->parameters);
    uint32_t written = 0;
    const HsTree *head = instance->head ? hs_tree_last(hs_tree_last(instance->head)) : NULL;
    for (; head && head->kind == TREE_TYPE_APPLY; head = head->items[0])
        written += head->count - 1;
    const HsEntity *type = hs_instance_type(instance);
    if (!type || (head && written != count) || (count > 0 && !arguments))
        return NULL;
    const char *name = type->name->text;
    g_autoptr(GString) inside = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++) {
        const HsInstance *inner = hs_instance_of(arguments[i]);
        const char *argument = inner ? instance_type(vocabulary, inner, arguments[i]->key.arguments.items) : NULL;
        if (!argument)
            return NULL;
        g_string_append_printf(inside, "%s%s", i == 0 ? "" : *name == '(' ? ", " : " ", argument);
    }
    if (count == 0)
        return name;
    if (*name == '[' || *name == '(')
        return arena_printf(vocabulary->arena, *name == '[' ? "[%s]" : "(%s)", inside->str);
    return arena_printf(vocabulary->arena, "(%s %s)", name, inside->str);
}

// For each constraint in the type of `named_by(value)`, the type that meets it, or NULL.
static GPtrArray *constrained_types(HsVocabulary *vocabulary, const HsEntity *value, HsDictionaries dictionaries)
{
    GPtrArray *types = g_ptr_array_new();
    uint32_t first = value->instance ? hs_evidence_count(value->instance->parameters) : 0;
    if (value->instance)
        g_ptr_array_add(types, (gpointer)instance_type(vocabulary, value->instance, dictionaries.items));
    for (uint32_t i = first; i < dictionaries.count; i++) {
        const HsDictionary *dictionary = dictionaries.items[i];
        const HsInstance *instance = hs_instance_of(dictionary);
        g_ptr_array_add(types, instance ? (gpointer)instance_type(vocabulary, instance, dictionary->key.arguments.items)
                                        : NULL);
    }
    return types;
}

// The general type of the function's name, with the types of its instances in the place of their variables.
static const char *annotation(void *data, const Function *function)
{
    HsVocabulary *vocabulary = data;
    if (!vocabulary->annotated || !g_hash_table_contains(vocabulary->annotated, function))
        return NULL;
    HsEntity *value = spokesman(vocabulary, function->symbol);
    VocabularyWord word = word_for(vocabulary, function->symbol);
    if (!value || !(value->instance || (value == word.value && word.dictionaries.count > 0)))
        return NULL;
    g_autoptr(GPtrArray) types =
        constrained_types(vocabulary, value, value == word.value ? word.dictionaries : HS_NO_DICTIONARIES);
    g_autofree char *general = hs_type_text(vocabulary->reading->checker, named_by(value));
    g_auto(GStrv) sides = g_strsplit(general, " => ", 2);
    if (!sides[1])
        return NULL;
    g_auto(GStrv) constraints = g_strsplit(g_strdelimit(sides[0], "()", ' '), ",", 0);
    g_autoptr(GString) context = g_string_new(NULL);
    g_autofree char *type = g_strdup(sides[1]);
    for (guint i = 0; constraints[i]; i++) {
        const char *variable = strrchr(g_strstrip(constraints[i]), ' ') + 1;
        if (i >= types->len || !types->pdata[i]) {
            g_string_append_printf(context, "%s%s", context->len > 0 ? ", " : "", constraints[i]);
            continue;
        }
        g_autofree char *pattern = g_strdup_printf("(?<![\\w'])%s(?![\\w'])", variable);
        g_auto(GStrv) pieces = g_regex_split_simple(pattern, type, 0, 0);
        g_free(type);
        type = g_strjoinv(types->pdata[i], pieces);
    }
    if (strcmp(type, sides[1]) == 0)
        return NULL;
    return hs_vocabulary_type(
        vocabulary, context->len > 0 ? arena_printf(vocabulary->arena, "(%s) => %s", context->str, type) : type);
}

static const char *spell(void *data, const Symbol *symbol)
{
    HsEntity *value = spokesman(data, symbol);
    return value ? use_name(data, named_by(value)) : NULL;
}

static bool is_taken(void *data, const char *name)
{
    return hs_world_value(((HsVocabulary *)data)->reading->world, name);
}

PrintScope hs_vocabulary_scope(HsVocabulary *vocabulary, GHashTable *annotated)
{
    vocabulary->annotated = annotated;
    return (PrintScope){.spell = spell, .annotation = annotation, .is_taken = is_taken, .data = vocabulary};
}

void hs_vocabulary_write_imports(const HsVocabulary *vocabulary, GString *text)
{
    for (guint i = 0; i < vocabulary->imports->len; i++)
        g_string_append_printf(text, "import qualified %s\n", ((HsUnit *)vocabulary->imports->pdata[i])->name->text);
}

static void append_entity(const HsVocabulary *vocabulary, const HsEntity *entity, GString *text)
{
    const HsUnit *unit = entity ? entity->unit : NULL;
    bool has_module = unit && unit->name && unit != vocabulary->reading->world->main;
    g_string_append_printf(text, " %s.%s", has_module ? unit->name->text : "", entity ? entity->name->text : "");
}

// Flexible instances may share their type's outermost name, and are then told apart by their order.
static void append_instance(const HsVocabulary *vocabulary, const HsInstance *instance, GString *text)
{
    unsigned later = 0;
    for (const HsInstance *other = instance->next; other; other = other->next)
        later += hs_instance_type(other) == hs_instance_type(instance);
    append_entity(vocabulary, hs_instance_type(instance), text);
    g_string_append_printf(text, " %u", later);
}

static void append_dictionaries(const HsVocabulary *vocabulary, HsDictionaries dictionaries, GString *text)
{
    g_string_append_c(text, '(');
    for (uint32_t i = 0; i < dictionaries.count; i++) {
        const HsInstance *instance = hs_instance_of(dictionaries.items[i]);
        if (instance) {
            append_instance(vocabulary, instance, text);
            append_dictionaries(vocabulary, dictionaries.items[i]->key.arguments, text);
        }
    }
    g_string_append_c(text, ')');
}

const char *hs_vocabulary_identity(HsVocabulary *vocabulary, const Function *function)
{
    VocabularyWord word = word_for(vocabulary, function->symbol);
    if (!word.value)
        return arena_printf(vocabulary->arena, "%s%s", function->name,
                            function->wraps      ? " Int"
                            : function->on_reals ? " Double"
                                                 : "");
    g_autoptr(GString) text = g_string_new(NULL);
    append_entity(vocabulary, word.value, text);
    if (word.value->instance)
        append_instance(vocabulary, word.value->instance, text);
    append_dictionaries(vocabulary, word.dictionaries, text);
    return arena_string(vocabulary->arena, text->str);
}
