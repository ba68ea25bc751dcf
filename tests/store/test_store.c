#include <glib/gstdio.h>
#include <string.h>

#include "rules/store/claim.h"
#include "rules/store/datum.h"
#include "rules/store/notes.h"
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
    Numbering *numbering = numbering_new();
    Digest series = digest_of("s", 1);
    for (int i = 0; i < 3; i++)
        numbering_take(numbering, series, NO_NUMBER, NULL);
    numbering_give_back(numbering, series, 2);
    numbering_give_back(numbering, series, 0);
    const int64_t numbers[] = {0, 2, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        CU_ASSERT_EQUAL(numbering_take(numbering, series, NO_NUMBER, NULL), numbers[i]);
    numbering_unref(numbering);
}

static void a_wanted_number_is_given_once_and_then_passed_over(void)
{
    Numbering *numbering = numbering_new();
    Digest series = digest_of("s", 1);
    CU_ASSERT_EQUAL(numbering_take(numbering, series, 1, NULL), 1);
    CU_ASSERT_EQUAL(numbering_take(numbering, series, 1, NULL), NO_NUMBER);
    CU_ASSERT_EQUAL(numbering_take(numbering, series, NO_NUMBER, NULL), 0);
    CU_ASSERT_EQUAL(numbering_take_lower(numbering, series, 2, NULL), NO_NUMBER);
    CU_ASSERT_EQUAL(numbering_take(numbering, series, NO_NUMBER, NULL), 2);
    numbering_give_back(numbering, series, 1);
    CU_ASSERT_EQUAL(numbering_take_lower(numbering, series, 2, NULL), 1);
    numbering_unref(numbering);
}

static void expect_entry(Results *results, const EntryKey *key, const char *text)
{
    g_autoptr(GBytes) value = store_get(results_store(results), key, NULL);
    CU_ASSERT_EQUAL(g_strcmp0(value ? g_bytes_get_data(value, NULL) : NULL, text), 0);
}

static void entries_by_digest_ignore_their_labels_and_change_places(void)
{
    Results *results = open_results(true);
    EntryKey first = {.kind = ENTRY_UNORDERED, .function = "i", .arguments = digest_of("i", 1), .by_digest = true};
    EntryKey second = first, third = first, named = first;
    second.occurrence = 1;
    second.function = "another";
    third.occurrence = 2;
    named.by_digest = false;
    keep(results, &first, "one");
    keep(results, &second, "two");
    expect_entry(results, &named, NULL);

    CU_ASSERT(store_swap(results_store(results), &first, 1, NULL));
    CU_ASSERT(store_swap(results_store(results), &second, 2, NULL));
    expect_entry(results, &first, "two");
    expect_entry(results, &second, NULL);
    expect_entry(results, &third, "one");
    int64_t next = 0;
    CU_ASSERT(store_next(results_store(results), &second, &next, NULL) && next == 2);
    results_unref(results);
}

static void a_topics_notes_come_oldest_first(void)
{
    g_autoptr(Store) store = store_open(path, STORE_CREATE, NULL);
    g_autoptr(GBytes) empty = g_bytes_new(NULL, 0);
    g_autoptr(GBytes) word = g_bytes_new("word", 4);
    EntryKey owner = {.function = "j"};
    Digest topic = digest_of("topic", 5);
    Note notes[] = {{empty, empty}, {word, empty}, {empty, word}};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        CU_ASSERT(notes_put(store, &owner, topic, notes[i], NULL));

    g_autoptr(GArray) all = notes_get(store, topic, NULL, NULL);
    g_autoptr(GArray) one = notes_get(store, topic, empty, NULL);
    CU_ASSERT(all->len == 2 && g_bytes_equal(g_array_index(all, Note, 0).item, word));
    CU_ASSERT(one->len == 1 && g_bytes_equal(g_array_index(one, Note, 0).value, word));
}

static void a_claim_holds_up_equal_calls_but_none_that_may_block_its_loop(void)
{
    g_autoptr(Store) store = store_open(path, STORE_CREATE, NULL);
    const char loop = 0;
    Digest call = digest_of("call", 4);
    Claim *claims[] = {claim_new(store, call, &loop), claim_new(store, call, &loop), claim_new(store, call, NULL),
                       claim_new(store, digest_of("other", 5), &loop)};
    CU_ASSERT(claim_try(claims[0]));
    CU_ASSERT_FALSE(claim_try(claims[1]));
    CU_ASSERT(claim_try(claims[2]) && claim_try(claims[3]));
    claim_free(g_steal_pointer(&claims[2]));
    CU_ASSERT_FALSE(claim_try(claims[1]));
    claim_free(g_steal_pointer(&claims[0]));
    CU_ASSERT(claim_try(claims[1]));
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
        claim_free(claims[i]);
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
        UNIT_TEST(a_wanted_number_is_given_once_and_then_passed_over),
        UNIT_TEST(entries_by_digest_ignore_their_labels_and_change_places),
        UNIT_TEST(a_topics_notes_come_oldest_first),
        UNIT_TEST(a_claim_holds_up_equal_calls_but_none_that_may_block_its_loop),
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
