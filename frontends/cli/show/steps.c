#include "frontends/cli/show/steps.h"

#include <inttypes.h>

#include "frontends/cli/interrupt.h"
#include "frontends/cli/session.h"
#include "rules/picture.h"

// It lies on the stack, where the collector finds its values.
typedef struct {
    Machine *machine;
    Value root;
    Values pending;     // still to evaluate, the next one last
    GHashTable *opened; // the nodes whose fields were made pending
} Evaluation;

static void add_fields(Evaluation *evaluation, Value value)
{
    const Symbols *symbols = machine_program(evaluation->machine)->symbols;
    const Symbol *symbol = value_symbol(symbols, value);
    bool is_function = symbol && symbol->role == ROLE_PARTIAL;
    if (!value_is_node(value) || is_function || !g_hash_table_add(evaluation->opened, value_node(value)))
        return;
    for (uint32_t i = node_size(symbols, value_node(value)); i > 0; i--)
        values_push(&evaluation->pending, value_node(value)->fields[i - 1]);
}

// Fails only for a reason other than reaching `stop`.
static bool advance(Evaluation *evaluation, uint64_t stop, GError **error)
{
    machine_limits(evaluation->machine)->steps = stop;
    g_autoptr(GError) failure = NULL;
    Values *pending = &evaluation->pending;
    while (pending->count > 0) {
        Value value = machine_evaluate(evaluation->machine, pending->items[pending->count - 1], &failure);
        if (value == NO_VALUE)
            break;
        values_pop(pending);
        add_fields(evaluation, value);
    }
    if (!failure || (failure->code == ERROR_LIMIT && machine_counters(evaluation->machine)->steps >= stop))
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static Function *function_to_draw(const Session *session, GError **error)
{
    if (!session->options->expression)
        return module_entry(session->module, NULL, error);
    Source *source = expression_source(session->options->expression, error);
    return source ? session->module->language->expression(session->module, source, false, error) : NULL;
}

typedef struct {
    uint64_t steps;
    bool done;
    char *dot;
} Picture;

static bool draw_at(const Options *options, uint64_t stop, size_t most, Picture *picture, GError **error)
{
    g_autoptr(Session) session = interrupt_check(error) ? session_open(options, error) : NULL;
    if (!session)
        return false;
    Program *program = session->module->program;
    program->in_source_order = true; // the strategy as its name says, with no call moved forward
    const Function *function = function_to_draw(session, error);
    if (!function)
        return false;

    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    Evaluation evaluation = {session->machine, value_build(function->symbol, NULL), .opened = opened};
    values_push(&evaluation.pending, evaluation.root);
    session_begin(session);
    bool reached = stop == 0 || advance(&evaluation, stop, error);
    session_end(session, error);
    if (!reached)
        return false;

    picture->steps = machine_counters(session->machine)->steps;
    picture->done = evaluation.pending.count == 0;
    g_autofree char *title = g_strdup_printf("step %" PRIu64 "%s", picture->steps, picture->done ? ": done" : "");
    picture->dot = picture_of_value(program, evaluation.root, title, most);
    return true;
}

bool steps_draw(const Options *options, const GArray *stops, size_t most, PictureTaker *take, GError **error)
{
    Picture picture = {0};
    for (unsigned i = 0; i < stops->len && !picture.done; i++) {
        uint64_t stop = g_array_index(stops, uint64_t, i);
        if (i > 0 && stop <= picture.steps)
            continue;
        if (!draw_at(options, stop, most, &picture, error))
            return false;
        g_autofree char *dot = picture.dot;
        if (!take(options, picture.steps, dot, error))
            return false;
    }
    return true;
}
