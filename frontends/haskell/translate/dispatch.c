// Dictionaries at run time. Such a dictionary is plain data: a constructor for its instance, whose fields are the
// dictionaries for the instance's parameters. A method is called through a *dispatcher*, a function that tests for each
// instance whose dictionary is passed anywhere in the present round (see state.h). So no unknown function is applied,
// and dictionaries can be keyed and stored.
//
// No data type holds a dictionary, and each round has its own versions of the functions that take one. So a dispatcher
// never meets a dictionary of a later round.
#include "frontends/haskell/translate/desugar.h"

typedef struct {
    HsEntity *method;         // or NULL, if it gives the dictionary of a superclass
    uint32_t super;           // that superclass's position in the head of the class
    HsEntity *super_class;    // the superclass itself
    HsDictionaries of_method; // the first parameters, as run-time dictionaries
    Function *function;
    guint seen; // how many of the translator's `passed` instances it covers
    GArray *alternatives;
} Dispatcher;

static const Symbol *tag_of(HsTranslator *translator, HsInstance *instance)
{
    Symbol *tag = g_hash_table_lookup(translator->tags, instance);
    if (tag)
        return tag;
    const HsEntity *type = hs_instance_type(instance);
    const char *type_name = type ? type->name->text : "Any";
    g_autofree char *word = g_strcanon(g_strdup(type_name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_autofree char *name = g_strdup_printf("%s'%s", instance->class->name->text, word);
    tag = symbols_add(translator->program->symbols, ROLE_CONSTRUCTOR, name, hs_evidence_count(instance->parameters));
    tag->guise = GUISE_DICTIONARY;
    symbols_tell_apart(translator->program->symbols, tag);
    g_hash_table_insert(translator->tags, instance, tag);
    return tag;
}

Expr *hs_pass_dictionary(HsTranslator *translator, HsDictionary *dictionary)
{
    if (dictionary->kind == DICTIONARY_ABSTRACT)
        return hs_stand_in_expression(translator);
    if (dictionary->kind == DICTIONARY_RUN_TIME || (dictionary->value && dictionary->round == translator->round))
        return dictionary->value;

    HsInstance *instance = hs_instance_of(dictionary);
    if (!g_ptr_array_find(translator->passed, instance, NULL))
        g_ptr_array_add(translator->passed, instance);
    HsDictionaries arguments = dictionary->key.arguments;
    Expr **fields = ARENA_NEW(translator->scratch, Expr *, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++)
        fields[i] = hs_pass_dictionary(translator, arguments.items[i]);
    dictionary->round = translator->round;
    return dictionary->value = expr_construct(translator->program, tag_of(translator, instance), fields);
}

// The dispatcher that does what `wanted` describes, for dictionaries of these classes and `count` more arguments.
static Function *dispatcher_for(HsTranslator *translator, Dispatcher wanted, HsDictionaries dictionaries,
                                uint32_t count)
{
    uint32_t arity = dictionaries.count + count;
    for (guint i = 0; i < translator->dispatchers->len; i++) {
        const Dispatcher *known = translator->dispatchers->pdata[i];
        if (known->method == wanted.method && known->super == wanted.super && known->function->arity == arity &&
            known->of_method.items[0]->class == dictionaries.items[0]->class)
            return known->function;
    }
    Program *program = translator->program;
    const char *name = wanted.method ? wanted.method->name->text : "superclass";
    wanted.function = program_add_function(program, name, arity, ORIGIN_LIBRARY, (Span){0});
    wanted.alternatives = g_array_new(false, false, sizeof(Alternative));
    wanted.of_method = hs_dictionaries_new(translator, dictionaries.count);
    for (uint32_t i = 0; i < dictionaries.count; i++)
        wanted.of_method.items[i] = hs_run_time_dictionary(translator, dictionaries.items[i]->class,
                                                           expr_variable(program, wanted.function->parameters[i]));
    g_ptr_array_add(translator->dispatchers, arena_copy(translator->scratch, &wanted, sizeof wanted));
    return wanted.function;
}

Expr *hs_dispatch(HsTranslator *translator, HsEntity *method, HsDictionaries dictionaries, uint32_t count,
                  Expr *const *arguments)
{
    Function *function = dispatcher_for(translator, (Dispatcher){.method = method}, dictionaries, count);
    Expr **all = ARENA_NEW(translator->scratch, Expr *, function->arity);
    for (uint32_t i = 0; i < function->arity; i++)
        all[i] = i < dictionaries.count ? hs_pass_dictionary(translator, dictionaries.items[i])
                                        : arguments[i - dictionaries.count];
    return expr_call(translator->program, function, all);
}

Expr *hs_dispatch_super(HsTranslator *translator, HsDictionary *dictionary, uint32_t index, HsEntity *class)
{
    Dispatcher wanted = {.super = index, .super_class = class};
    Function *function = dispatcher_for(translator, wanted, (HsDictionaries){1, &dictionary}, 0);
    return expr_call(translator->program, function, &dictionary->value);
}

static Expr *outcome(HsTranslator *translator, const Dispatcher *dispatcher, HsDictionary *dictionary)
{
    if (!dispatcher->method)
        return hs_pass_dictionary(
            translator, hs_super_dictionary(translator, dictionary, dispatcher->super, dispatcher->super_class));

    HsDictionaries dictionaries = hs_dictionaries_new(translator, dispatcher->of_method.count);
    for (uint32_t i = 0; i < dictionaries.count; i++)
        dictionaries.items[i] = i == 0 ? dictionary : dispatcher->of_method.items[i];
    const Function *function = dispatcher->function;
    uint32_t count = function->arity - dictionaries.count;
    Expr **arguments = expr_variables(translator->program, count, function->parameters + dictionaries.count);
    return hs_apply_value(translator, dispatcher->method, dictionaries, count, arguments);
}

static void add_alternative(HsTranslator *translator, Dispatcher *dispatcher, HsInstance *instance)
{
    Program *program = translator->program;
    const Symbol *tag = tag_of(translator, instance);
    Variable **fields = ARENA_NEW(program->arena, Variable *, tag->arity);
    HsDictionaries arguments = hs_dictionaries_new(translator, tag->arity);
    for (uint32_t i = 0; i < tag->arity; i++) {
        fields[i] = variable_new(program, NULL);
        arguments.items[i] = hs_run_time_dictionary(translator, instance->parameters->items[i]->class,
                                                    expr_variable(program, fields[i]));
    }
    Expr *body = outcome(translator, dispatcher, hs_instance_dictionary(translator, instance, arguments));
    Alternative alternative = {.symbol = tag, .fields = fields, .body = body};
    g_array_append_val(dispatcher->alternatives, alternative);
}

bool hs_extend_dispatchers(HsTranslator *translator)
{
    bool extended = false;
    for (guint i = 0; i < translator->dispatchers->len; i++) {
        Dispatcher *dispatcher = translator->dispatchers->pdata[i];
        while (dispatcher->seen < translator->passed->len) {
            HsInstance *instance = translator->passed->pdata[dispatcher->seen++];
            if (instance->class == dispatcher->of_method.items[0]->class)
                add_alternative(translator, dispatcher, instance);
            extended = true;
        }
    }
    return extended;
}

void hs_close_dispatchers(HsTranslator *translator)
{
    Program *program = translator->program;
    for (guint i = 0; i < translator->dispatchers->len; i++) {
        const Dispatcher *dispatcher = translator->dispatchers->pdata[i];
        g_autoptr(GArray) alternatives = dispatcher->alternatives;
        dispatcher->function->body =
            expr_case(program, dispatcher->of_method.items[0]->value, alternatives->len,
                      (Alternative *)alternatives->data, expr_fail(program, "a method is called for no instance"));
    }
    g_ptr_array_set_size(translator->dispatchers, 0);
    g_ptr_array_set_size(translator->passed, 0);
}
