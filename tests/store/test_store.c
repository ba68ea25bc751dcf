#include <glib/gstdio.h>
#include <string.h>

#include "rules/store/datum.h"
#include "rules/store/results.h"
#include "tests/support/unit.h"

static char *path;

static Results *open_results(bool resume)
{
    return results_new(store_open(path, STORE_CREATE, NULL), resume, false);
}

static void keep(Results *results, const EntryKey *key, const char *text)
{
    g_autoptr(GBytes) value = g_bytes_new(text, strlen(text) + 1);
    CU_ASSERT(store_put(results_store(results), key, value, NULL));
}

static void expect(Results *results, EntryKey *key, const char *text)
{
    g_autoptr(GBytes) value = results_find(results, key, NULL);
    CU_ASSERT_EQUAL(g_strcmp0(value ? g_bytes_get_data(value, NULL) : NULL, text), 0);
}

static void pure_results_answer_every_equal_call(void)
{
    EntryKey key = {.kind = ENTRY_PURE, .function = "f"};
    Results *results = open_results(false);
    expect(results, &key, NULL);
    keep(results, &key, "one");
    expect(results, &key, "one");
    expect(results, &key, "one");
    key.code = digest_of("edited", 6);
    expect(results, &key, NULL);
    results_unref(results);
}

static void unordered_results_replay_by_occurrence_on_resume_alone(void)
{
    EntryKey keys[3];
    Results *results = open_results(false);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        keys[i] = (EntryKey){.kind = ENTRY_UNORDERED, .function = "g"};
        expect(results, &keys[i], NULL);
    }
    keep(results, &keys[2], "third");
    keep(results, &keys[0], "first");
    results_unref(results);

    results = open_results(false);
    expect(results, &keys[0], NULL);
    results_unref(results);

    results = open_results(true);
    expect(results, &keys[0], "first");
    expect(results, &keys[0], NULL);
    expect(results, &keys[0], "third");
    results_unref(results);
}

static void released_numbers_are_taken_again_lowest_first(void)
{
    EntryKey keys[3];
    Results *results = open_results(false);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        keys[i] = (EntryKey){.kind = ENTRY_UNORDERED, .function = "h"};
        expect(results, &keys[i], NULL);
    }
    results_release(results, &keys[2]);
    results_release(results, &keys[0]);
    const uint32_t numbers[] = {0, 2, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        expect(results, &keys[0], NULL);
        CU_ASSERT_EQUAL(keys[0].occurrence, numbers[i]);
    }
    results_unref(results);
}

static void malformed_values_are_refused(void)
{
    g_autoptr(GString) deep = g_string_new("");
    for (int i = 0; i < DATUM_MAX_DEPTH; i++)
        g_string_append(deep, "l\1");
    g_string_append_c(deep, 'N');

    DatumReader reader;
    const char *values[] = {"", "?", "NN", "s\5hi", "i\1-", "i\1x", "f\1x", "d\1N", "r\1N", "l\xff\xff\x7f", deep->str};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        CU_ASSERT_FALSE(datum_reader_start(&reader, values[i], strlen(values[i]), NULL));
    CU_ASSERT(datum_reader_start(&reader, deep->str + 2, deep->len - 2, NULL));
}

int main(void)
{
    CU_TestInfo tests[] = {
        UNIT_TEST(pure_results_answer_every_equal_call),
        UNIT_TEST(unordered_results_replay_by_occurrence_on_resume_alone),
        UNIT_TEST(released_numbers_are_taken_again_lowest_first),
        UNIT_TEST(malformed_values_are_refused),
        CU_TEST_INFO_NULL,
    };
    g_autofree char *folder = g_dir_make_tmp("atonce-XXXXXX", NULL);
    path = g_build_filename(folder, "store.db", NULL);
    int status = unit_run("store", tests);
    g_remove(path);
    g_remove(folder);
    g_free(path);
    return status;
}
