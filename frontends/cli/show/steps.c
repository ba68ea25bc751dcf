#include "frontends/cli/show/steps.h"

#include <inttypes.h>

#include "frontends/cli/interrupt.h"
#include "frontends/cli/show/evaluation.h"
#include "rules/picture.h"

// Fails only for a reason other than reaching `stop`.
static bool advance(Evaluation *evaluation, uint64_t stop, GError **error)
{
    machine_limits(evaluation->machine)->steps = stop;
    g_autoptr(GError) failure = NULL;
    if (evaluation_finish(evaluation, &failure) ||
        (failure->code == ERROR_LIMIT && machine_counters(evaluation->machine)->steps >= stop))
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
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
    g_auto(Evaluation) evaluation = {0};
    if (!evaluation_start(&evaluation, session, error))
        return false;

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
