// Specifications of the Rewrite Engines Competition, as a Language.
#include "frontends/language.h"
#include "externals/web.h"

#include "frontends/rec/print.h"
#include "frontends/rec/rules.h"

typedef struct {
    Module module;
    RecSpec *spec;
    GPtrArray *terms; // a function for each EVAL term
    Function *main;   // the entry that stands for all the terms; its own value is the first term's
} RecModule;

static void free_module(Module *module)
{
    RecModule *rec = (RecModule *)module;
    if (!rec)
        return;
    g_ptr_array_unref(rec->terms);
    rec_spec_free(rec->spec);
    broker_free(module->broker);
    program_free(module->program);
    g_free(rec);
}

static Module *load(Source *source, GError **error)
{
    Program *program = program_new();
    program->syntax = SYNTAX_REC;
    program->total = true;
    program->shares_subterms = true;

    RecModule *rec = g_new(RecModule, 1);
    *rec = (RecModule){{&rec_language, program, broker_new(program, &web_secrets, NULL, NULL), NULL},
                       rec_spec_read(program, source, error),
                       g_ptr_array_new(),
                       NULL};
    if (!rec->spec || !rec_rules_read(rec->spec, rec->terms, error)) {
        free_module(&rec->module);
        return NULL;
    }
    if (rec->terms->len > 0) {
        rec->main = g_ptr_array_index(rec->terms, 0);
    } else {
        rec->main = program_add_function(program, "term", 0, ORIGIN_INTERNAL, (Span){0});
        rec->main->body = expr_constant(program, VALUE_UNIT);
    }
    return &rec->module;
}

static Function *expression(Module *module, Source *source, bool open, GError **error)
{
    return rec_rules_read_term(((RecModule *)module)->spec, source, open, error);
}

static Function *entry(Module *module, Source *source, GError **error)
{
    const RecModule *rec = (RecModule *)module;
    if (source)
        return expression(module, source, false, error);
    if (g_hash_table_size(rec->spec->sorts) > 0)
        return rec->main;
    Span start = {g_ptr_array_index(module->program->sources, 0), 1, 1};
    span_error(error, ERROR_SOURCE, start, "the specification is empty: it declares no sort");
    return NULL;
}

static bool run(Module *module, Machine *machine, Function *start, const Console *console, GError **error)
{
    const RecModule *rec = (RecModule *)module;
    if (start != rec->main)
        return rec_print(machine, start, console, error);
    for (guint i = 0; i < rec->terms->len; i++) {
        if (!rec_print(machine, g_ptr_array_index(rec->terms, i), console, error))
            return false;
    }
    return true;
}

static GPtrArray *names(const Module *module)
{
    GPtrArray *all = g_ptr_array_new();
    GHashTableIter iterator;
    gpointer name;
    g_hash_table_iter_init(&iterator, ((const RecModule *)module)->spec->operations);
    while (g_hash_table_iter_next(&iterator, &name, NULL))
        g_ptr_array_add(all, name);
    return all;
}

const Language rec_language = {".rec", load, free_module, entry, run, expression, names};
