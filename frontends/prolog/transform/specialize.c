// An attempt has a bounded amount of work. When that runs out, a predicate that was being unfolded is treated with more
// caution, and the work starts again. After a few such attempts all predicates are. The last attempt unfolds nothing.
#include "frontends/prolog/transform/specialize.h"

#include <string.h>

#include "frontends/prolog/syntax/writer.h"
#include "frontends/prolog/transform/driving.h"
#include "frontends/prolog/transform/residual.h"

enum { SINGLE_BLAMES = 12 }; // how many attempts blame one predicate each
enum { RECURSIVE = 3 };      // a predicate with this many calls on the way to a failure is taken to be its cause

typedef struct {
    ClProgram *program;
    const ClSpecialization *how;
    PlTerm *goal, *main;
    GPtrArray *visible; // the goal's variables, other than those whose names start with _
    ClCaution *cautions;
    unsigned *blame;
    GPtrArray *notes;
} SpecializeTask;

static PlTerm *read_goal(ClProgram *program, const Source *source, GError **error)
{
    PlSentence sentence;
    if (!cl_read_term(program, source, &sentence, error))
        return NULL;
    PlTerm *body = cl_normal_body(program->arena, sentence.term, true);
    if (!body)
        span_error(error, ERROR_SOURCE, sentence.term->at, "this is not a goal; write a call, such as p(a, X)");
    return body && cl_check_calls(program, body, error) ? body : NULL;
}

static void add_notes(const SpecializeTask *task, const char *entry)
{
    if (strcmp(entry, "residual") != 0)
        g_ptr_array_add(task->notes, g_strdup_printf("named the goal '%s', since the source has a 'residual'", entry));
    for (unsigned i = 0; i < task->program->predicates->len; i++) {
        const ClPredicate *predicate = task->program->predicates->pdata[i];
        if (task->cautions[i] == CL_EAGER)
            continue;
        g_autoptr(GString) name = g_string_new(NULL);
        pl_write_atom(name, predicate->name);
        g_ptr_array_add(task->notes,
                        g_strdup_printf(task->cautions[i] == CL_WARY
                                            ? "generalised the calls of %s/%u that keep growing"
                                            : "left %s/%u as it is, since specializing it passed the bounds",
                                        name->str, predicate->arity));
    }
}

// Returns the residual program, or NULL if the work runs out. The last attempt keeps the goal as it is.
static char *attempt(const SpecializeTask *task, bool is_last)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(ClBindings) bindings = cl_bindings(arena, (int64_t)MIN(task->how->work, G_MAXINT64 / 2));
    g_auto(ClVersions) versions = cl_versions(task->program, &bindings, task->how->versions);
    const ClDriving driving = {&versions, task->cautions, task->blame};
    const PlTerm *entry = cl_call_version(&versions, NULL, task->goal, task->visible, false);
    if (is_last) {
        ClVersion *only = versions.all->pdata[0];
        g_array_append_val(only->clauses, only->meaning);
        g_ptr_array_add(task->notes, g_strdup("specialized nothing, since every attempt passed the bounds"));
    } else {
        for (unsigned i = 0; i < versions.all->len && !bindings.exhausted; i++)
            cl_drive(&driving, versions.all->pdata[i]);
        if (bindings.exhausted)
            return NULL;
    }
    add_notes(task, entry->name);
    return cl_write_residual(&versions, task->main, task->notes);
}

// Moves the most blamed predicate among those treated with `caution` on to the next, if it has `least` blame.
static bool restrain_one(const SpecializeTask *task, ClCaution caution, unsigned least)
{
    unsigned count = task->program->predicates->len, worst = count;
    for (unsigned i = 0; i < count; i++)
        if (task->cautions[i] == caution && task->blame[i] >= (worst < count ? task->blame[worst] + 1 : least))
            worst = i;
    if (worst < count)
        task->cautions[worst]++;
    return worst < count;
}

static char *specialize(const SpecializeTask *task)
{
    unsigned count = task->program->predicates->len;
    for (unsigned i = 0; i < SINGLE_BLAMES; i++) {
        memset(task->blame, 0, count * sizeof *task->blame);
        char *text = attempt(task, false);
        if (text)
            return text;
        if (!restrain_one(task, CL_EAGER, RECURSIVE) && !restrain_one(task, CL_WARY, RECURSIVE) &&
            !restrain_one(task, CL_EAGER, 1) && !restrain_one(task, CL_WARY, 1))
            break;
    }
    for (unsigned i = 0; i < count; i++)
        task->cautions[i] = MAX(task->cautions[i], CL_WARY);
    char *text = attempt(task, false);
    memset(task->cautions, 0, count * sizeof *task->cautions);
    return text ? text : attempt(task, true);
}

char *cl_specialize(const Source *source, const ClSpecialization *how, GPtrArray *notes, GError **error)
{
    g_autoptr(ClProgram) program = cl_program_read(source, error);
    PlTerm *goal = program ? read_goal(program, how->goal, error) : NULL;
    PlSentence main = {0};
    if (!goal || (how->main && !cl_read_term(program, how->main, &main, error)))
        return NULL;
    g_autoptr(GPtrArray) visible = g_ptr_array_new();
    cl_collect_variables(visible, goal);
    for (unsigned i = visible->len; i-- > 0;)
        if (((PlTerm *)visible->pdata[i])->name[0] == '_')
            g_ptr_array_remove_index(visible, i);
    g_autofree ClCaution *cautions = g_new0(ClCaution, program->predicates->len);
    g_autofree unsigned *blame = g_new0(unsigned, program->predicates->len);
    return specialize(&(SpecializeTask){program, how, goal, main.term, visible, cautions, blame, notes});
}
