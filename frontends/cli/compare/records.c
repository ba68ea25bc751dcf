// A comparison for programs: one record for each row, as JSON or CSV.
#include <json-glib/json-glib.h>
#include <stdio.h>
#include <string.h>

#include "frontends/cli/compare/formats.h"
#include "frontends/cli/compare/reading.h"
#include "frontends/cli/input.h"
#include "frontends/cli/python.h"

static void set_text(JsonObject *record, const char *name, const char *text)
{
    if (text && *text)
        json_object_set_string_member(record, name, text);
    else
        json_object_set_null_member(record, name);
}

static void set_count(JsonObject *record, const char *name, uint64_t count, bool known)
{
    if (known)
        json_object_set_int_member(record, name, (gint64)MIN(count, G_MAXINT64));
    else
        json_object_set_null_member(record, name);
}

static void set_number(JsonObject *record, const char *name, double number, bool known)
{
    if (known)
        json_object_set_double_member(record, name, number);
    else
        json_object_set_null_member(record, name);
}

static void set_measurements(JsonObject *record, const Trial *trial)
{
    bool ran = trial->outcome != TRIAL_SKIPPED;
#define X(name) set_count(record, #name, trial->counters.name, ran);
    COUNTERS(X)
#undef X
    set_number(record, "saved", trial->counters.saved, ran);
    set_number(record, "gain", trial_gain(trial), ran);
    set_number(record, "seconds", trial->counters.seconds, ran);
    set_count(record, "memory", trial->memory, ran);
}

static JsonObject *record_of(const Comparison *comparison, const ComparisonRow *row, const GrowthReading *reading)
{
    const Trial *trial = &row->trial;
    bool is_schedule = strcmp(row->contender.option, "schedule") == 0;
    JsonObject *record = json_object_new();
    set_text(record, "strategy", is_schedule ? NULL : row->contender.name);
    if (input_is_python(comparison->options))
        set_text(record, "schedule",
                 is_schedule ? row->contender.name : python_schedule(comparison->options, row->contender.name));
    if (comparison->swept)
        set_count(record, comparison->swept, row->value, true);
    if (comparison->sizes->len > 0)
        set_count(record, "n", row->size, true);
    set_text(record, "outcome", outcome_name(trial->outcome));

    g_autofree char *result = trial->outcome == TRIAL_DONE ? g_strchomp(g_strdup(trial->output)) : NULL;
    set_text(record, "result", result);
    set_measurements(record, trial);
    g_autofree char *growth = growth_text(reading->growth);
    if (comparison->sizes->len > 0)
        set_text(record, "growth", growth);
    set_text(record, "message", trial->outcome == TRIAL_DONE ? NULL : trial->message);
    if (comparison->sizes->len > 0)
        set_text(record, "growth_note", reading->note);
    return record;
}

static JsonArray *records_of(const Comparison *comparison)
{
    JsonArray *records = json_array_new();
    for (unsigned i = 0; i < comparison_series_count(comparison); i++) {
        Series series = comparison_series(comparison, i);
        g_auto(GrowthReading) reading = series_reading(comparison, series);
        for (const ComparisonRow *row = series.rows; row < series.rows + series.count; row++)
            json_array_add_object_element(records, record_of(comparison, row, &reading));
    }
    return records;
}

void comparison_print_json(const Comparison *comparison)
{
    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(root, records_of(comparison));
    g_autofree char *text = json_to_string(root, TRUE);
    puts(text);
}

static void print_csv_text(const char *text)
{
    if (!strpbrk(text, ",\"\r\n")) {
        fputs(text, stdout);
        return;
    }
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "\"", "\"\"", 0);
    printf("\"%s\"", quoted->str);
}

static void print_csv_field(JsonNode *field)
{
    GType type = json_node_get_value_type(field);
    if (type == G_TYPE_STRING)
        print_csv_text(json_node_get_string(field));
    else if (type == G_TYPE_INT64)
        printf("%" G_GINT64_FORMAT, json_node_get_int(field));
    else if (type == G_TYPE_DOUBLE)
        printf("%.12g", json_node_get_double(field));
}

void comparison_print_csv(const Comparison *comparison)
{
    g_autoptr(JsonArray) records = records_of(comparison);
    g_autoptr(GList) names = json_object_get_members(json_array_get_object_element(records, 0));
    for (GList *name = names; name; name = name->next)
        printf("%s%c", (const char *)name->data, name->next ? ',' : '\n');
    for (unsigned i = 0; i < json_array_get_length(records); i++) {
        for (GList *name = names; name; name = name->next) {
            print_csv_field(json_object_get_member(json_array_get_object_element(records, i), name->data));
            putchar(name->next ? ',' : '\n');
        }
    }
}
