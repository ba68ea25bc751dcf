#include "frontends/haskell/target/verify.h"

#include <string.h>

#include "frontends/haskell/haskell.h"
#include "graph/real.h"

Module *hs_load_derived(const Module *original, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(((Source *)original->program->sources->pdata[0])->name);
    g_autofree char *name = g_build_filename(folder, HS_DERIVED_NAME, NULL);
    Source *source = source_new(name, text, strlen(text), error);
    const HaskellSettings settings = {
        .needs_types = true, .for_deriving = true, .for_laws = original->program->tells_reals_apart};
    return source ? haskell_load_with(source, &settings, error) : NULL;
}

// Enters the identity of each function that `expr` uses, with that function.
static void add_operations(HsVocabulary *vocabulary, const Expr *expr, GHashTable *operations)
{
    if (expr->kind == EXPR_FUNCTION)
        g_hash_table_insert(operations, (gpointer)hs_vocabulary_identity(vocabulary, expr->function), expr->function);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        add_operations(vocabulary, expr_child(expr, i), operations);
}

static GHashTable *operations_of(HsVocabulary *vocabulary, const Expr *expr)
{
    GHashTable *operations = g_hash_table_new(g_str_hash, g_str_equal);
    add_operations(vocabulary, expr, operations);
    return operations;
}

// A bit for each type of real number in a constant, as far as a short walk finds them.
static unsigned reals_in(const Symbols *symbols, Value value, unsigned *budget)
{
    value = value_resolve(value);
    if (value_is(value, NODE_REAL))
        return 1U << real_kind(value);
    unsigned found = 0;
    for (uint32_t i = 0; value_is(value, NODE_CONSTRUCTOR) && *budget > 0 && i < value_symbol(symbols, value)->arity;
         i++) {
        --*budget;
        found |= reals_in(symbols, value_node(value)->fields[i], budget);
    }
    return found;
}

static unsigned reals_of(const Program *program, const Expr *expr)
{
    unsigned found = expr->kind == EXPR_CONSTANT ? reals_in(program->symbols, expr->constant, &(unsigned){1000}) : 0;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        found |= reals_of(program, expr_child(expr, i));
    return found;
}

static const Expr *body_at(const Target *target, guint index)
{
    return g_array_index(target->definitions, Definition, index).body;
}

void hs_choose_annotations(HsVocabulary *vocabulary, const Target *target, bool all, GHashTable *annotated)
{
    for (guint i = 0; i < target->definitions->len; i++) {
        g_autoptr(GHashTable) operations = operations_of(vocabulary, body_at(target, i));
        g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
        GHashTableIter each;
        g_hash_table_iter_init(&each, operations);
        for (gpointer function; g_hash_table_iter_next(&each, NULL, &function);) {
            const char *name = ((Function *)function)->name;
            Function *namesake = g_hash_table_lookup(by_name, name);
            if (all || namesake)
                g_hash_table_add(annotated, function);
            if (namesake)
                g_hash_table_add(annotated, namesake);
            g_hash_table_insert(by_name, (gpointer)name, function);
        }
    }
}

// Whether the printer or the translator may add this function to a program by itself. Such a function does the same at
// every instance.
static bool is_neutral(const Function *function)
{
    static const char *const names[] = {PLACED_ERROR, "otherwise", "seq", "&&", "||", "not", "listArray", NULL};
    bool constructs = g_unichar_isupper(g_utf8_get_char(function->name)) || *function->name == ':';
    return function->origin == ORIGIN_LIBRARY &&
           (constructs || g_strv_contains(names, function->name) || function->primitive == PRIMITIVE_EQUAL);
}

typedef struct {
    const HsClaim *claim;
    Module *derived;
    HsVocabulary *vocabulary; // of the derived program
    GHashTable *places;       // a definition's name to its index, counted from 1
    GHashTable *annotated;
} Verifier;

static guint place_of(const Verifier *comparison, const Function *function)
{
    const char *name = hs_vocabulary_defined_name(comparison->vocabulary, function);
    return name ? GPOINTER_TO_UINT(g_hash_table_lookup(comparison->places, name)) : 0;
}

// The name of something that `function` does at another type than `body` does, or NULL.
static const char *difference(const Verifier *comparison, const Function *function, const Expr *body)
{
    const HsClaim *claim = comparison->claim;
    g_autoptr(GHashTable) wanted = operations_of(claim->vocabulary, body);
    g_autoptr(GHashTable) found = operations_of(comparison->vocabulary, function->body);
    const char *stray = NULL;
    if (reals_of(comparison->derived->program, function->body) & ~reals_of(claim->original->program, body))
        stray = "a number";
    GHashTableIter each;
    g_hash_table_iter_init(&each, found);
    for (gpointer identity, used; g_hash_table_iter_next(&each, &identity, &used);) {
        if (!g_hash_table_contains(wanted, identity) && !is_neutral(used) && !place_of(comparison, used))
            stray = ((Function *)used)->name;
    }
    g_hash_table_iter_init(&each, wanted);
    for (gpointer identity, used; g_hash_table_iter_next(&each, &identity, &used);) {
        const Function *lost = g_hash_table_contains(found, identity) ? NULL : used;
        // A lost `==` means that the machine's own comparison has replaced an instance's.
        if (lost && !lost->primitive && strcmp(lost->name, "==") == 0)
            stray = lost->name;
        if (stray && (lost || strcmp(((Function *)used)->name, stray) == 0))
            g_hash_table_add(comparison->annotated, used);
    }
    return stray;
}

static bool compare(const Verifier *comparison, guint *blamed, GError **error)
{
    const GPtrArray *functions = comparison->derived->program->functions;
    bool agrees = true;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        guint place = function->origin == ORIGIN_PROGRAM && function->body ? place_of(comparison, function) : 0;
        const char *stray =
            place ? difference(comparison, function, body_at(comparison->claim->target, place - 1)) : NULL;
        if (stray && agrees) {
            *blamed = place - 1;
            g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "'%s' would use '%s' at another type", function->name,
                        stray);
        }
        agrees &= !stray;
    }
    return agrees;
}

// The index of the definition that holds the place which an error's message starts with, or 0.
static guint definition_at(const HsClaim *claim, const char *text, const GError *error)
{
    const char *place = strstr(error->message, HS_DERIVED_NAME ":");
    guint64 last = place ? g_ascii_strtoull(place + strlen(HS_DERIVED_NAME ":"), NULL, 10) : 0;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    guint line = (guint)MIN(last, g_strv_length(lines));
    while (line > 0 && *lines[line - 1] == ' ')
        line--;
    g_autofree char *name = line > 0 ? g_strndup(lines[line - 1], strcspn(lines[line - 1], " ")) : g_strdup("");
    guint index = 0;
    return g_ptr_array_find_with_equal_func((GPtrArray *)claim->names, name, g_str_equal, &index) ? index : 0;
}

bool hs_verify(const HsClaim *claim, const char *text, GHashTable *annotated, guint *blamed, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Module) derived = hs_load_derived(claim->original, text, &failure);
    if (!derived ||
        (claim->use && !haskell_language.expression(derived, expression_source(claim->use, NULL), false, &failure))) {
        *blamed = definition_at(claim, text, failure);
        g_propagate_error(error, g_steal_pointer(&failure));
        hs_choose_annotations(claim->vocabulary, claim->target, true, annotated);
        return false;
    }
    g_autoptr(HsVocabulary) vocabulary = hs_vocabulary_new(derived, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < claim->names->len; i++)
        g_hash_table_insert(places, claim->names->pdata[i], GUINT_TO_POINTER(i + 1));
    return compare(&(Verifier){claim, derived, vocabulary, places, annotated}, blamed, error);
}
