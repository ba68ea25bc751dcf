// Uses of names: variables, functions, methods and primitives, with any number of arguments.
#include "frontends/haskell/translate/desugar.h"
#include "strategies/machine/machine.h"
#include "strategies/pending/broker.h"

enum { LONGEST_ALIASES = 16 }; // bounds a chain of aliases, since names may stand for each other in a ring

static Expr *call(HsTranslator *translator, Function *function, uint32_t count, Expr *const *arguments)
{
    return expr_apply(translator->program, expr_function(translator->program, function), count, arguments);
}

// Evaluates the strings that an external call takes.
static Function *external_function(HsTranslator *translator, Function *host)
{
    Program *program = translator->program;
    program->calls_out = true;
    Function *function = program_add_function(program, host->name, host->arity, ORIGIN_LIBRARY, host->span);
    Expr **arguments = expr_variables(program, host->arity, function->parameters);
    for (uint32_t i = 0; i < host->arity; i++)
        arguments[i] = hs_apply_library(translator, "_text", 1, &arguments[i]);
    function->body = expr_call(program, host, arguments);
    return function;
}

static Function *external_of(const HsTranslator *translator, const HsEntity *value)
{
    return value->kind == ENTITY_PRIMITIVE ? g_hash_table_lookup(translator->externals, value->name->text) : NULL;
}

// The machine's operation that has the name of a method or a primitive of the base, or NULL.
static Function *machine_primitive(const HsTranslator *translator, const HsEntity *value)
{
    for (Primitive primitive = PRIMITIVE_NONE + 1; primitive < PRIMITIVE_COUNT; primitive++) {
        if (hs_is_base(translator, value, translator->program->primitives[primitive]->name))
            return translator->program->primitives[primitive];
    }
    return NULL;
}

static Expr *apply_primitive(HsTranslator *translator, HsEntity *primitive, uint32_t count, Expr *const *arguments)
{
    HsMeaning *meaning = hs_meaning(translator, primitive);
    const char *name = primitive->name->text;
    if (!meaning->function && external_of(translator, primitive))
        meaning->function = external_function(translator, external_of(translator, primitive));
    if (!meaning->function)
        meaning->function = machine_primitive(translator, primitive);
    if (!meaning->function && translator->find_host)
        meaning->function = translator->find_host(translator->find_data, name);
    if (meaning->function)
        return call(translator, meaning->function, count, arguments);
    hs_fail(translator->context, primitive->span, "there is no primitive '%s'", name);
    return hs_stand_in_expression(translator);
}

static Value fail_in_stub(Machine *machine, void *name, G_GNUC_UNUSED const Value *arguments)
{
    return machine_fail(machine, ERROR_PROGRAM, "the type at which '%s' is used is not known", (const char *)name);
}

// With an abstract dictionary, a method or a function of the library is a stub: a function that has only the name.
// It takes as many arguments as it is given, so that its call does not look like that of an unknown function.
static Expr *apply_stub(HsTranslator *translator, const HsEntity *value, uint32_t count, Expr *const *arguments)
{
    g_autofree char *key = g_strdup_printf("%s %u", value->name->text, count);
    Function *stub = machine_primitive(translator, value);
    stub = stub ? stub : g_hash_table_lookup(translator->stubs, key);
    if (!stub) {
        stub = program_add_host(translator->program, value->name->text, MAX(count, 1), 0, fail_in_stub, NULL);
        stub->host_data = (void *)stub->name;
        g_hash_table_insert(translator->stubs, g_steal_pointer(&key), stub);
    }
    return call(translator, stub, count, arguments);
}

static HsEntity *definition_in(HsTranslator *translator, HsInstance *instance, HsEntity *method)
{
    unsigned nesting = translator->context->nesting;
    translator->context->nesting = 0;
    HsEntity *definition = hs_check_method(translator->checker, instance, method);
    translator->context->nesting = nesting;
    return definition;
}

// The library tells the types of exceptions apart by this method, which no instance defines.
static Expr *instance_name(HsTranslator *translator, const HsInstance *instance)
{
    const HsEntity *type = hs_instance_type(instance);
    const HsName *module = instance->unit->name;
    Expr *text = hs_text(translator, "%s.%s:%u:%u", module ? module->text : "Main", type ? type->name->text : "",
                         instance->span.line, instance->span.column);
    return hs_apply_library(translator, "const", 1, &text);
}

static Expr *missing_method(HsTranslator *translator, const HsInstance *instance, const HsEntity *method)
{
    if (g_str_equal(method->name->text, "_instanceName"))
        return instance_name(translator, instance);
    g_autofree char *message =
        g_strdup_printf("%s:%u:%u: this instance of '%s' does not define '%s'", instance->span.source->name,
                        instance->span.line, instance->span.column, instance->class->name->text, method->name->text);
    return expr_fail(translator->program, message);
}

// `first`, followed by all of a method's dictionaries but that of its class.
static HsDictionaries with_own(HsTranslator *translator, HsDictionaries first, HsDictionaries of_method)
{
    HsDictionaries all = hs_dictionaries_new(translator, first.count + of_method.count - 1);
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i] = i < first.count ? first.items[i] : of_method.items[i - first.count + 1];
    return all;
}

// Returns the use of a method. If the program tells Double and Float apart, the primitive for the instance's type is
// put at its head.
static Expr *at_instance(HsTranslator *translator, const HsInstance *instance, Expr *use)
{
    Program *program = translator->program;
    const Expr *head = use->kind == EXPR_APPLY ? use->apply.head : use;
    if (!program->tells_reals_apart || head->kind != EXPR_FUNCTION || !head->function->primitive)
        return use;
    const HsEntity *type = hs_instance_type(instance);
    if (!hs_is_base(translator, type, "Double") && !hs_is_base(translator, type, "Float"))
        return use;
    Expr *own = expr_function(program, program_on_reals(program, head->function->primitive));
    return head == use ? own : expr_with_child(program, use, 0, own);
}

static Expr *apply_method(HsTranslator *translator, HsEntity *method, HsDictionaries dictionaries, uint32_t count,
                          Expr *const *arguments)
{
    HsDictionary *dictionary = hs_underlying(translator, dictionaries.items[0]);
    dictionaries = with_own(translator, (HsDictionaries){1, &dictionary}, dictionaries);
    HsInstance *instance = hs_instance_of(dictionary);
    if (!instance)
        return hs_dispatch(translator, method, dictionaries, count, arguments);
    if (instance->representation)
        return expr_fail(translator->program, "a newtype takes its instance from itself");
    Function *comparison = dictionary->is_structural ? machine_primitive(translator, method) : NULL;
    if (comparison)
        return at_instance(translator, instance, call(translator, comparison, count, arguments));

    HsEntity *definition = definition_in(translator, instance, method);
    if (definition)
        return at_instance(translator, instance,
                           hs_apply_value(translator, definition,
                                          with_own(translator, dictionary->key.arguments, dictionaries), count,
                                          arguments));
    if (method->fallback)
        return hs_apply_value(translator, method->fallback, dictionaries, count, arguments);
    Expr *missing = missing_method(translator, instance, method);
    return missing->kind == EXPR_FAIL ? missing : expr_apply(translator->program, missing, count, arguments);
}

bool hs_is_alias(const HsTranslator *translator, const HsEntity *value)
{
    bool is_method = value->parent && value->parent->kind == ENTITY_METHOD;
    if (!translator->checker || !(is_method || value->unit->is_library))
        return false;
    const HsTree *function = value->declaration;
    if (function->kind != TREE_FUNCTION || function->count != 1 || hs_tree_arity(function) != 0)
        return false;
    const HsTree *body = hs_tree_last(function->items[0]);
    return body->kind == TREE_VARIABLE || body->kind == TREE_CONSTRUCTOR;
}

// A helper of the library that a public name stands for takes that name, so that rules read as the source does.
static void lend_name(HsTranslator *translator, const HsEntity *alias, const Expr *use)
{
    const Expr *head = use->kind == EXPR_APPLY ? use->apply.head : use;
    Function *function = head->kind == EXPR_FUNCTION ? head->function : NULL;
    if (function && function->origin == ORIGIN_LIBRARY && function->span.source && !function->partial &&
        function->name[0] == '_' && hs_is_library_code(alias))
        function->name = function->symbol->name = arena_string(translator->program->arena, alias->name->text);
}

static Expr *apply_alias(HsTranslator *translator, HsEntity *alias, HsDictionaries dictionaries, uint32_t count,
                         Expr *const *arguments)
{
    hs_require_checked(translator, alias);
    const HsTree *name = hs_tree_last(alias->declaration->items[0]);
    const HsEntity *outer = translator->defining;
    translator->defining = alias;
    translator->aliases++;
    HsDictionaries before = hs_rebind(translator, alias->parameters, dictionaries);
    Expr *use = hs_apply_name(translator, name, count, arguments);
    hs_rebind(translator, alias->parameters, before);
    translator->aliases--;
    translator->defining = outer;
    if (name->entity->kind == ENTITY_VALUE)
        lend_name(translator, alias, use);
    return use;
}

Expr *hs_apply_value(HsTranslator *translator, HsEntity *value, HsDictionaries dictionaries, uint32_t count,
                     Expr *const *arguments)
{
    Program *program = translator->program;
    if (translator->context->error)
        return hs_stand_in_expression(translator);
    if (value->meaning && value->meaning->variable)
        return expr_apply(program, expr_variable(program, value->meaning->variable), count, arguments);
    if (value->kind == ENTITY_CONSTRUCTOR)
        return hs_apply_constructor(translator, value, count, arguments);
    if (value->kind == ENTITY_PRIMITIVE)
        return apply_primitive(translator, value, count, arguments);
    if (hs_has_abstract(dictionaries) && value->unit && !(value->meaning && value->meaning->function))
        return apply_stub(translator, value, count, arguments);
    if (value->kind == ENTITY_METHOD)
        return apply_method(translator, value, dictionaries, count, arguments);
    if (value->unit && translator->aliases < LONGEST_ALIASES && hs_is_alias(translator, value))
        return apply_alias(translator, value, dictionaries, count, arguments);
    return expr_apply(program, hs_use_version(translator, value, dictionaries), count, arguments);
}

static Expr *apply_base(HsTranslator *translator, const char *name, HsDictionaries dictionaries, uint32_t count,
                        Expr *const *arguments)
{
    HsEntity *value = hs_base_value(translator->world, name);
    g_assert_nonnull(value);
    return hs_apply_value(translator, value, dictionaries, count, arguments);
}

Expr *hs_apply_library(HsTranslator *translator, const char *name, uint32_t count, Expr *const *arguments)
{
    return apply_base(translator, name, HS_NO_DICTIONARIES, count, arguments);
}

Expr *hs_apply_method(HsTranslator *translator, const char *name, HsDictionary *dictionary, uint32_t count,
                      Expr *const *arguments)
{
    return apply_base(translator, name, (HsDictionaries){1, &dictionary}, count, arguments);
}

// Returns `error` with the place of its use, for the message.
static Expr *located_error(HsTranslator *translator, Span at)
{
    Expr *place = hs_text(translator, "%s:%u:%u: ", at.source->name, at.line, at.column);
    return hs_apply_library(translator, "_errorAt", 1, &place);
}

Expr *hs_apply_name(HsTranslator *translator, const HsTree *name, uint32_t count, Expr *const *arguments)
{
    HsEntity *value = name->entity;
    if (translator->context->error)
        return hs_stand_in_expression(translator);
    Function *external = translator->for_deriving ? NULL : external_of(translator, value);
    if (external) // a function for this place alone, so that a trace has its line
        return call(translator, external_function(translator, broker_locate(external, name->span)), count, arguments);
    if (!hs_in_library(translator) && hs_is_base(translator, value, "undefined"))
        return hs_failure(translator, name->span, "'undefined' was evaluated");
    if (!hs_in_library(translator) && hs_is_base(translator, value, "error"))
        return expr_apply(translator->program, located_error(translator, name->span), count, arguments);
    return hs_apply_value(translator, value, hs_dictionaries_of(translator, name->evidence), count, arguments);
}
