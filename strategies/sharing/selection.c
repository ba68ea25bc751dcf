#include "strategies/sharing/selection.h"

#include <string.h>

#include "core/spelling.h"
#include "rules/derived.h"
#include "rules/effects.h"
#include "rules/lower.h"

enum { MOST_LISTED = 40 };

struct Selection {
    Program *program;
    GHashTable *chosen; // a function to its flags; NULL for all functions
};

static bool is_shareable(const Function *function)
{
    return function->origin == ORIGIN_PROGRAM && function->body && function->arity > 0 && function->arity < NO_VARIABLE;
}

GPtrArray *selection_candidates(Program *program)
{
    GPtrArray *candidates = g_ptr_array_new();
    for (guint i = 0; i < program->functions->len; i++) {
        Function *function = program->functions->pdata[i];
        if (function->origin != ORIGIN_LIBRARY && function->body)
            lower_lifted(program, function);
        if (is_shareable(function))
            g_ptr_array_add(candidates, function);
    }
    return candidates;
}

static char *list_names(const GPtrArray *candidates)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < candidates->len; i++) {
        const Function *function = candidates->pdata[i];
        if (g_hash_table_add(seen, (gpointer)function->name) && g_hash_table_size(seen) <= MOST_LISTED)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "the functions are ", function->name);
    }
    if (g_hash_table_size(seen) > MOST_LISTED)
        g_string_append_printf(text, " and %u more", g_hash_table_size(seen) - MOST_LISTED);
    if (text->len == 0)
        g_string_append(text, "the program has no function that takes arguments");
    return g_string_free(text, FALSE);
}

// Makes the listed arguments static. A local function's captured variables always are.
static bool choose(Selection *selection, Function *function, const char *item, const char *positions, GError **error)
{
    bool *dynamic = g_hash_table_lookup(selection->chosen, function);
    if (!dynamic) {
        dynamic = g_new(bool, function->arity);
        for (uint32_t i = 0; i < function->arity; i++)
            dynamic[i] = i >= function->captured;
        g_hash_table_insert(selection->chosen, function, dynamic);
    }
    if (!positions) {
        memset(dynamic, false, function->arity * sizeof(bool));
        return true;
    }

    uint32_t own = function->arity - function->captured;
    g_auto(GStrv) words = g_strsplit(*positions ? positions : " ", ",", -1);
    for (char **word = words; *word; word++) {
        guint64 position;
        if (!g_ascii_string_to_unsigned(g_strstrip(*word), 10, 1, MAX(own, 1), &position, NULL) || own == 0) {
            g_set_error(
                error, ATONCE_ERROR, ERROR_USAGE,
                "--share %s: '%s' is not a position of '%s', which takes %u argument%s; positions go from 1 to %u",
                item, *word, function->name, own, own == 1 ? "" : "s", own);
            return false;
        }
        dynamic[function->captured + position - 1] = false;
    }
    return true;
}

// NAME or NAME:POSITIONS. A top-level function hides local ones of its name, and an operator's name may hold a colon.
static bool choose_item(Selection *selection, const GPtrArray *candidates, const char *item, GError **error)
{
    const char *colon = strrchr(item, ':');
    g_autofree char *stem = colon ? g_strndup(item, (gsize)(colon - item)) : g_strdup(item);
    Spelling spelling = {.wanted = stem};
    bool found = false;
    for (unsigned local = 0; local < 2 && !found; local++) {
        for (guint i = 0; i < candidates->len; i++) {
            Function *function = candidates->pdata[i];
            bool whole = strcmp(function->name, item) == 0;
            spelling_offer(&spelling, function->name);
            if ((function->parent != NULL) != local || (!whole && strcmp(function->name, stem) != 0))
                continue;
            if (!choose(selection, function, item, whole ? NULL : colon + 1, error))
                return false;
            found = true;
        }
    }
    if (!found) {
        g_autofree char *names = list_names(candidates);
        g_autofree char *hint = spelling_hint(&spelling);
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--share %s: '%s' is not a function that can be shared; %s%s",
                    item, stem, names, hint);
    }
    return found;
}

static bool choose_all(Selection *selection, const Strategy *strategy, GError **error)
{
    g_autoptr(GPtrArray) candidates = selection_candidates(selection->program);
    if (!strategy->share || !*strategy->share) {
        g_autofree char *names = list_names(candidates);
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "the strategy 'partial' needs --share NAME:POSITIONS, to name a function's static arguments; %s",
                    names);
        return false;
    }
    selection->chosen = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (const char *const *item = strategy->share; *item; item++) {
        if (!choose_item(selection, candidates, *item, error))
            return false;
    }
    return true;
}

Selection *selection_new(Program *program, const Strategy *strategy, GError **error)
{
    Selection *selection = g_new0(Selection, 1);
    selection->program = program;
    bool listed = strategy->kind == STRATEGY_PARTIAL || (strategy->share && *strategy->share);
    if (listed && !choose_all(selection, strategy, error))
        g_clear_pointer(&selection, selection_free);
    return selection;
}

void selection_free(Selection *selection)
{
    g_clear_pointer(&selection->chosen, g_hash_table_unref);
    g_free(selection);
}

// An expression that is translated later may add another version of an overloaded function, from the same place.
static const bool *flags_of(const Selection *selection, const Function *function)
{
    const bool *flags = g_hash_table_lookup(selection->chosen, function);
    GHashTableIter each;
    g_hash_table_iter_init(&each, selection->chosen);
    for (gpointer key, value; !flags && is_shareable(function) && g_hash_table_iter_next(&each, &key, &value);) {
        const Function *chosen = key;
        if (chosen->span.source == function->span.source && chosen->span.line == function->span.line &&
            chosen->span.column == function->span.column && chosen->arity == function->arity &&
            chosen->captured == function->captured && !chosen->parent == !function->parent &&
            strcmp(chosen->name, function->name) == 0)
            flags = value;
    }
    return flags;
}

bool selection_includes(const Selection *selection, Function *function, const bool **dynamic)
{
    *dynamic = selection->chosen ? flags_of(selection, function) : NULL;
    return (selection->chosen ? *dynamic != NULL : is_shareable(function)) &&
           !effects_possible(selection->program, function);
}

static Selection *selection_of_item(Program *program, const char *item)
{
    Strategy strategy = strategy_default(STRATEGY_PARTIAL);
    strategy.share = (const char *const[]){item, NULL};
    return selection_new(program, &strategy, NULL);
}

GPtrArray *selection_named(Program *program, const char *item)
{
    GPtrArray *named = g_ptr_array_new();
    Selection *selection = selection_of_item(program, item);
    for (guint i = 0; selection && i < program->functions->len; i++) {
        if (g_hash_table_contains(selection->chosen, program->functions->pdata[i]))
            g_ptr_array_add(named, program->functions->pdata[i]);
    }
    g_clear_pointer(&selection, selection_free);
    return named;
}

char *selection_objection(Program *program, const Strategy *strategy, const char *item)
{
    const char *kind = strategy_name(strategy->kind);
    if (strategy->kind < STRATEGY_MEMO)
        return g_strdup_printf("--share %s has no effect: the strategy '%s' derives no rules; use -s partial", item,
                               kind);
    if (program->own_sharing)
        return NULL;
    g_autoptr(GPtrArray) named = selection_named(program, item);
    for (guint i = 0; i < named->len; i++) {
        Function *function = named->pdata[i];
        if (strategy->kind == STRATEGY_MEMO && !g_str_equal(item, function->name))
            return g_strdup_printf(
                "--share %s: the positions have no effect, since 'memo' remembers whole calls; use -s partial", item);
        if (!effects_possible(program, function))
            continue;
        g_autofree char *name = function_describe(function);
        return g_strdup_printf("--share %s has no effect: %s %s, and equal external calls must all be made", item, name,
                               effects_named(program, function)
                                   ? "may make an external call"
                                   : "applies a function that it is given, which may make an external call");
    }
    return NULL;
}
