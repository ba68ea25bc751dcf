// Finds the argument to blame for an overflow. The calls that led to it are split into an earlier and a later half, and
// the argument that is still growing and taking the most new values in the later half is given up.
#include "rules/print.h"
#include "rules/readback.h"
#include "strategies/transform/specialize/state.h"

enum { SHOWN_VALUES = 3 };

typedef struct {
    Function *function;
    uint32_t position;
    bool grows;
    guint values, shapes; // distinct ones in the later half
    uint32_t size;
    const GPtrArray *calls;
} Suspect;

// `calls` are versions of one function, the latest first.
static Suspect examine(const GPtrArray *calls, uint32_t position)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shapes = g_hash_table_new(NULL, NULL);
    double heaviest[2] = {0, 0};
    for (guint i = 0; i < calls->len; i++) {
        const Term *term = ((const Version *)calls->pdata[i])->arguments[position];
        bool later = 2 * i < calls->len;
        heaviest[later] = MAX(heaviest[later], term->weight);
        if (later) {
            g_hash_table_add(values, GUINT_TO_POINTER(term->hash));
            g_hash_table_add(shapes, GUINT_TO_POINTER(term->shape));
        }
    }
    const Version *latest = calls->pdata[0];
    return (Suspect){latest->source,
                     position,
                     calls->len > 1 && heaviest[1] > heaviest[0],
                     g_hash_table_size(values),
                     g_hash_table_size(shapes),
                     latest->arguments[position]->size,
                     calls};
}

static bool is_worse(const Suspect *a, const Suspect *b)
{
    if (a->grows != b->grows)
        return a->grows;
    return a->values != b->values ? a->values > b->values : a->size > b->size;
}

static bool is_known_somewhere(const GPtrArray *calls, uint32_t position)
{
    for (guint i = 0; i < calls->len; i++) {
        const Term *argument = ((const Version *)calls->pdata[i])->arguments[position];
        if (!argument->unknown || argument->call)
            return true;
    }
    return false;
}

static char *first_values(RulePrinter *printer, Program *program, const Suspect *suspect)
{
    GString *text = g_string_new(NULL);
    guint previous = 0;
    for (guint i = suspect->calls->len, shown = 0; i-- > 0 && shown < SHOWN_VALUES;) {
        const Term *term = ((const Version *)suspect->calls->pdata[i])->arguments[suspect->position];
        if ((shown > 0 && term->hash == previous) || (!term->value && term->size > 2 * PRINT_BRIEF))
            continue;
        g_autofree char *value = print_expr(printer, readback_tidy(program, term_quote(program, term)));
        g_string_append_printf(text, "%s; ", value);
        previous = term->hash;
        shown++;
    }
    return g_string_free(g_string_append(text, PRINT_ELISION), false);
}

static void explain(Specializer *specializer, const Suspect *suspect, Forgetting forgetting)
{
    const Function *function = suspect->function;
    const char *name = function->parameters[suspect->position]->name;
    g_autoptr(RulePrinter) printer = rule_printer_new(specializer->program, PRINT_AS_LISTING);
    g_autofree char *values = first_values(printer, specializer->program, suspect);
    g_autofree char *argument = suspect->position < function->captured
                                    ? g_strdup_printf("the variable '%s'", name ? name : "_")
                                    : g_strdup_printf("argument %u", suspect->position - function->captured + 1);
    bool whole =
        forgetting == FORGET_ALL || !((const Version *)suspect->calls->pdata[0])->arguments[suspect->position]->symbol;
    target_note(specializer->target, "generalised %s%s of '%s', which %s (%s)", whole ? "" : "the numbers in ",
                argument, function->name, suspect->grows ? "keeps growing" : "takes too many values", values);
}

bool generalise_worst(Specializer *specializer)
{
    g_autoptr(GHashTable) by_function = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (Version *version = specializer->overflow; version; version = version->caller) {
        if (!version->is_written)
            continue;
        GPtrArray *calls = g_hash_table_lookup(by_function, version->source);
        if (!calls) {
            g_ptr_array_add(all, calls = g_ptr_array_new());
            g_hash_table_insert(by_function, version->source, calls);
        }
        g_ptr_array_add(calls, version);
    }

    Suspect worst = {0};
    for (guint i = 0; i < all->len; i++) {
        const GPtrArray *calls = all->pdata[i];
        const Function *function = ((const Version *)calls->pdata[0])->source;
        for (uint32_t position = 0; position < function->arity; position++) {
            Suspect suspect = examine(calls, position);
            if (is_known_somewhere(calls, position) && (!worst.function || is_worse(&suspect, &worst)))
                worst = suspect;
        }
    }
    if (!worst.function)
        return false;
    Forgetting *forgetting = &profile_of(specializer, worst.function)->forgetting[worst.position];
    *forgetting = *forgetting == KEEP_ALL && worst.shapes < worst.values ? FORGET_NUMBERS : FORGET_ALL;
    explain(specializer, &worst, *forgetting);
    return true;
}
