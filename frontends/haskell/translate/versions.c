// The versions of values: which dictionaries each is made for, and when it takes them at run time instead.
// A use only asks for a version. It is translated later, so that no tree is ever inside its own translation.
#include "frontends/haskell/translate/desugar.h"

enum {
    MOST_VERSIONS = 256,     // of one value
    MOST_LOCAL_COPIES = 500, // in one top-level version. Nested local values would multiply their copies
    DEEPEST_STATIC = 64,     // of a dictionary that a version is made for
    MOST_GROWTHS = 2,        // how often a value may lead to itself with larger dictionaries
    FARTHEST_USER = 64,      // how far back such growth is looked for
};

void hs_require_checked(HsTranslator *translator, HsEntity *value)
{
    if (!translator->checker || !value->unit->is_library || value->instance || translator->context->error)
        return;
    unsigned nesting = translator->context->nesting;
    translator->context->nesting = 0;
    hs_check_value(translator->checker, value);
    translator->context->nesting = nesting;
}

static uint32_t count_passed(HsDictionaries dictionaries)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < dictionaries.count; i++)
        count += !dictionaries.items[i];
    return count;
}

static uint32_t total_depth(HsDictionaries dictionaries)
{
    uint32_t depth = 0;
    for (uint32_t i = 0; i < dictionaries.count; i++)
        depth += dictionaries.items[i] ? dictionaries.items[i]->depth : 0;
    return depth;
}

// If the versions that led here show polymorphic recursion, returns the nearest of them that is of the same value.
static const HsVersion *outgrown(const HsTranslator *translator, const HsKey *key)
{
    const HsVersion *nearest = NULL;
    uint32_t growths = 0;
    const HsVersion *user = translator->version;
    for (unsigned i = 0; user && i < FARTHEST_USER; i++, user = user->user) {
        if (user->key.head == key->head && total_depth(user->key.arguments) < total_depth(key->arguments)) {
            nearest = nearest ? nearest : user;
            growths++;
        }
    }
    return growths >= MOST_GROWTHS ? nearest : NULL;
}

static bool outlasts_round(const HsKey *key)
{
    const HsMeaning *meaning = key->head;
    return !meaning->block && count_passed(key->arguments) == 0;
}

static HsVersion *find_version(const HsTranslator *translator, const HsKey *key)
{
    return g_hash_table_lookup(outlasts_round(key) ? translator->versions : translator->round_versions, key);
}

// Takes out of the key the dictionaries that a new version must not be made for.
static void generalize(const HsTranslator *translator, HsKey *key)
{
    const HsMeaning *meaning = key->head;
    bool has_enough =
        meaning->version_count >= MOST_VERSIONS || (meaning->block && translator->local_copies >= MOST_LOCAL_COPIES);
    const HsVersion *smaller = outgrown(translator, key);
    for (uint32_t i = 0; i < key->arguments.count; i++) {
        if (has_enough || (smaller && smaller->key.arguments.items[i] != key->arguments.items[i]))
            key->arguments.items[i] = NULL;
    }
}

// Whether it combines two actions of a library monad whose actions are functions, such as StateT.
static bool joins_functions(const HsTranslator *translator, const HsEntity *value)
{
    static const char *const names[] = {">>=", ">>", "<*>", "*>", "<*", "liftA2", "<|>", NULL};
    if (!value->instance || !value->unit->is_library || !g_strv_contains(names, value->name->text))
        return false;
    const HsEntity *type = hs_instance_type(value->instance);
    if (!type || type->count != 1 || !hs_is_newtype(type->children[0]))
        return false;
    const HsTree *inner = type->children[0]->declaration->items[0]->items[0];
    return inner->kind == TREE_TYPE_APPLY && hs_is_base(translator, inner->items[0]->entity, "->");
}

// A selector is the library's, so that it is inlined and never shared.
static Function *add_function(HsTranslator *translator, const HsEntity *value, uint32_t passed)
{
    const HsTree *declaration = value->declaration;
    bool has_equations = declaration && declaration->kind == TREE_FUNCTION;
    uint32_t arity = hs_is_conversion(translator, value) ? 1 : has_equations ? hs_tree_arity(declaration) : 0;
    Origin origin = hs_is_library_code(value) || hs_is_selector(value) ? ORIGIN_LIBRARY : ORIGIN_PROGRAM;
    Function *function = program_add_function(translator->program, value->name->text, passed + arity, origin,
                                              has_equations ? declaration->span : value->span);
    function->captured = passed;
    function->joins_functions = joins_functions(translator, value);
    function->performs =
        origin == ORIGIN_LIBRARY && hs_is_library_code(value) && g_str_equal(function->name, "_perform");
    if (hs_is_library_code(value) && g_str_equal(function->name, "trace"))
        translator->program->shows_order = true;
    return function;
}

// Returns the function for a new version. The first version reuses the abstract function, so it gets the plain name
// when rules are printed.
static Function *function_for(HsTranslator *translator, HsEntity *value, HsDictionaries dictionaries)
{
    HsMeaning *meaning = value->meaning;
    uint32_t passed = count_passed(dictionaries);
    if (dictionaries.count == 0)
        return meaning->function = add_function(translator, value, 0);
    if (passed > 0 || !meaning->function || meaning->is_claimed || meaning->function->lowered)
        return add_function(translator, value, passed);
    meaning->is_claimed = true;
    return meaning->function;
}

static HsVersion *add_version(HsTranslator *translator, HsEntity *value, const HsKey *key)
{
    HsMeaning *meaning = value->meaning;
    bool lasts = outlasts_round(key);
    Arena *arena = lasts ? translator->context->arena : translator->scratch;
    HsVersion *version = ARENA_NEW(arena, HsVersion, 1);
    *version = (HsVersion){.key = *key, .value = value, .user = key->arguments.count ? translator->version : NULL};
    if (key->arguments.count > 0)
        version->key.arguments.items =
            arena_copy(arena, key->arguments.items, key->arguments.count * sizeof(HsDictionary *));
    g_hash_table_add(lasts ? translator->versions : translator->round_versions, version);

    if (meaning->block) {
        version->variable = variable_new(translator->program, value->name->text);
        translator->local_copies += meaning->version_count > 0;
    } else {
        version->function = function_for(translator, value, key->arguments);
    }
    meaning->version_count += lasts || meaning->block;
    HsVersion **wanted = meaning->block ? &meaning->block->wanted : &translator->wanted;
    version->next = *wanted;
    *wanted = version;
    return version;
}

static HsVersion *version_for(HsTranslator *translator, HsEntity *value, HsDictionaries dictionaries)
{
    HsKey key = {value->meaning, hs_dictionaries_new(translator, dictionaries.count)};
    bool is_abstract = hs_has_abstract(dictionaries);
    for (uint32_t i = 0; i < dictionaries.count; i++) {
        HsDictionary *dictionary = is_abstract ? &translator->abstract : dictionaries.items[i];
        if (is_abstract || (dictionary->kind == DICTIONARY_STATIC && dictionary->depth <= DEEPEST_STATIC))
            key.arguments.items[i] = dictionary;
    }
    HsVersion *version = find_version(translator, &key);
    if (!version && !is_abstract) {
        generalize(translator, &key);
        version = find_version(translator, &key);
    }
    return version ? version : add_version(translator, value, &key);
}

Expr *hs_use_version(HsTranslator *translator, HsEntity *value, HsDictionaries dictionaries)
{
    Program *program = translator->program;
    const HsMeaning *meaning = hs_meaning(translator, value);
    if (meaning->function && (dictionaries.count == 0 || hs_has_abstract(dictionaries)))
        return expr_function(program, meaning->function);

    const HsVersion *version = version_for(translator, value, dictionaries);
    Expr **passed = ARENA_NEW(translator->scratch, Expr *, dictionaries.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < dictionaries.count; i++) {
        if (!version->key.arguments.items[i])
            passed[count++] = hs_pass_dictionary(translator, dictionaries.items[i]);
    }
    Expr *head =
        version->variable ? expr_variable(program, version->variable) : expr_function(program, version->function);
    return expr_apply(program, head, count, passed);
}

// The body of a version, whose `parameters` start with those for the dictionaries that it takes.
static Expr *version_body(HsTranslator *translator, const HsVersion *version, Variable **parameters)
{
    const HsEntity *value = version->value;
    HsDictionaries dictionaries = hs_dictionaries_new(translator, version->key.arguments.count);
    for (uint32_t i = 0; i < dictionaries.count; i++) {
        dictionaries.items[i] = version->key.arguments.items[i];
        if (dictionaries.items[i])
            continue;
        (*parameters)->name = "dictionary";
        dictionaries.items[i] = hs_run_time_dictionary(translator, value->parameters->items[i]->class,
                                                       expr_variable(translator->program, *parameters++));
    }
    const HsVersion *outer = translator->version;
    translator->version = version;
    HsDictionaries before = hs_rebind(translator, value->parameters, dictionaries);
    Expr *body = hs_is_conversion(translator, value) ? hs_conversion_body(translator, value, dictionaries, parameters)
                                                     : hs_function_body(translator, value->declaration, parameters);
    hs_rebind(translator, value->parameters, before);
    translator->version = outer;
    return body;
}

Expr *hs_local_version(HsTranslator *translator, const HsVersion *version)
{
    const HsTree *declaration = version->value->declaration;
    uint32_t arity = count_passed(version->key.arguments) + hs_tree_arity(declaration);
    Variable **parameters = hs_new_variables(translator, arity);
    Expr *body = version_body(translator, version, parameters);
    return hs_abstraction(translator, declaration, arity, parameters, body);
}

void hs_define_version(HsTranslator *translator, const HsVersion *version)
{
    hs_require_checked(translator, version->value);
    translator->defining = version->value;
    translator->local_copies = 0;
    Function *function = version->function;
    if (!translator->context->error)
        function->body = version_body(translator, version, function->parameters);
    if (translator->context->error)
        function->body = expr_fail(translator->program, translator->context->error->message);
    translator->defining = NULL;
}

void hs_declare_top_level(HsTranslator *translator, HsEntity *value)
{
    hs_meaning(translator, value)->function = add_function(translator, value, 0);
}

void hs_define_top_level(HsTranslator *translator, HsEntity *value)
{
    HsMeaning *meaning = value->meaning;
    if (meaning->is_claimed)
        return;
    HsVersion *version = ARENA_NEW(translator->scratch, HsVersion, 1);
    HsDictionaries dictionaries = hs_dictionaries_new(translator, hs_evidence_count(value->parameters));
    for (uint32_t i = 0; i < dictionaries.count; i++)
        dictionaries.items[i] = &translator->abstract;
    *version = (HsVersion){.key = {meaning, dictionaries}, .value = value, .function = meaning->function};
    hs_define_version(translator, version);
}
