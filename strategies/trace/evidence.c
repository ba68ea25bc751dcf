#include "strategies/trace/evidence.h"

#include <glib.h>

static bool is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || byte & 0x80;
}

// The set of the runs of letters and digits in a JSON text.
static GHashTable *words_of(const char *json)
{
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *at = json ? json : ""; *at;) {
        const char *end = at;
        while (is_in_word(*end))
            end++;
        if (end > at)
            g_hash_table_add(words, g_strndup(at, (gsize)(end - at)));
        at = end > at ? end : at + (at[0] == '\\' && at[1] ? 2 : 1);
    }
    return words;
}

bool evidence_of_use(const TraceRecord *source, const TraceRecord *call, const TraceRecord *first)
{
    g_autoptr(GHashTable) given = words_of(source->result);
    g_autoptr(GHashTable) taken = words_of(call->arguments);
    g_autoptr(GHashTable) usual = words_of(first->arguments);
    GHashTableIter each;
    g_hash_table_iter_init(&each, given);
    for (void *word; g_hash_table_iter_next(&each, &word, NULL);)
        if (g_hash_table_contains(taken, word) && !g_hash_table_contains(usual, word))
            return true;
    return false;
}
