#include "strategies/steps/log.h"

#include <string.h>

enum { LABEL_LETTERS = 28 };

static void clear_vertex(gpointer data)
{
    MomentVertex *vertex = data;
    g_free(vertex->label);
    g_free(vertex->name);
    g_array_unref(vertex->edges);
}

static void clear_moment(gpointer data)
{
    Moment *moment = data;
    g_free(moment->term);
    g_free(moment->rule);
    g_array_unref(moment->vertices);
}

static void clear_remark(gpointer remark)
{
    g_free(((Remark *)remark)->text);
}

static GArray *array_of(guint size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, size);
    g_array_set_clear_func(array, clear);
    return array;
}

StepLog *step_log_new(LogSettings settings)
{
    StepLog *log = g_new(StepLog, 1);
    *log = (StepLog){settings, array_of(sizeof(Moment), clear_moment), array_of(sizeof(Remark), clear_remark),
                     .rules = g_hash_table_new(g_str_hash, g_str_equal)};
    return log;
}

void step_log_free(StepLog *log)
{
    g_hash_table_unref(log->rules);
    g_array_unref(log->moments);
    g_array_unref(log->remarks);
    g_clear_error(&log->failure);
    g_free(log);
}

Moment *step_log_add(StepLog *log, char *term)
{
    Moment moment = {.vertices = array_of(sizeof(MomentVertex), clear_vertex)};
    moment.term = term;
    g_array_append_val(log->moments, moment);
    return &g_array_index(log->moments, Moment, log->moments->len - 1);
}

void step_log_retract(StepLog *log)
{
    g_array_set_size(log->moments, log->moments->len - 1);
    for (guint i = log->remarks->len; i-- > 0 && g_array_index(log->remarks, Remark, i).before > log->moments->len;)
        g_array_index(log->remarks, Remark, i).before--;
}

bool step_log_move(StepLog *log, StepMove move, uint32_t level, char *rule)
{
    log->is_cut = log->steps >= log->settings.last;
    if (log->is_cut || !step_log_is_open(log)) {
        g_free(rule);
    } else {
        Moment *moment = &g_array_index(log->moments, Moment, log->moments->len - 1);
        moment->move = move;
        moment->number = log->steps + 1;
        moment->level = level;
        moment->rule = rule;
    }
    log->steps += !log->is_cut;
    return !log->is_cut;
}

void step_log_rule(StepLog *log, uint32_t level, const char *text)
{
    if (g_hash_table_contains(log->rules, text))
        return;
    Remark remark = {log->moments->len, MAX(level, 1), g_strdup(text)};
    g_hash_table_add(log->rules, remark.text);
    g_array_append_val(log->remarks, remark);
}

void step_log_output(StepLog *log, const char *bytes, size_t length)
{
    if (length == 0 || !step_log_is_open(log))
        return;
    Remark remark = {log->moments->len, 0, g_utf8_make_valid(bytes, (gssize)length)};
    g_array_append_val(log->remarks, remark);
}

guint moment_add_vertex(Moment *moment, VertexShape shape, const char *label)
{
    bool is_long = g_utf8_strlen(label, -1) > LABEL_LETTERS;
    g_autofree char *start = is_long ? g_utf8_substring(label, 0, LABEL_LETTERS - 1) : NULL;
    MomentVertex vertex = {shape, is_long ? g_strconcat(start, "…", NULL) : g_strdup(label),
                           .edges = g_array_new(FALSE, FALSE, sizeof(guint))};
    g_array_append_val(moment->vertices, vertex);
    return moment->vertices->len - 1;
}
