// The record of an evaluation that is shown step by step. It is a sequence of *moments*, each of which is a term and
// the step that is taken from it. A log holds only text, so it outlives the program and serves every language.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

#define SHAPES(X) X(LEAF, "leaf") X(VALUE, "value") X(CALL, "call") X(CHOICE, "choice")

typedef enum {
#define X(name, text) SHAPE_##name,
    SHAPES(X)
#undef X
} VertexShape;

// A vertex of the graph that is drawn beside a term. A moment's first vertex is the root.
typedef struct {
    VertexShape shape;
    char *label;
    char *name; // of a shared node; otherwise NULL
    bool is_redex;
    GArray *edges; // of guint: the indices of the vertices that it points to
} MomentVertex;

typedef enum {
    MOVE_NONE,    // no step is taken, because the term is a value or the last that is shown
    MOVE_RULE,    // `rule` is applied
    MOVE_LIBRARY, // any number of the library's private steps; `rule` names the function
} StepMove;

typedef struct {
    char *term;       // the redex lies between PRINT_MARK_START and PRINT_MARK_END
    GArray *vertices; // of MomentVertex; empty unless the log `has_graphs`
    StepMove move;
    uint64_t number; // of the step, from 1
    uint32_t level;
    char *rule;
    // True if the term does not come from the one before, but is the next that the program needs.
    bool starts;
} Moment;

// A newly derived rule, or a piece of the program's output. It is shown before a moment or after the last.
typedef struct {
    guint before;   // the index of the moment that it precedes
    uint32_t level; // the derived rule's level, or 0 for the program's output
    char *text;
} Remark;

typedef struct {
    uint64_t first, last; // the steps to record
    uint32_t most_nodes;  // in one term
    uint32_t width;       // of a line
    bool has_graphs;
} LogSettings;

typedef struct {
    LogSettings settings;
    GArray *moments, *remarks;
    uint64_t steps;  // taken, also before the first that is recorded
    bool is_cut;     // the evaluation had not ended
    bool is_stalled; // it was cut because the library worked at length without a step to show
    GError *failure; // of the program, or NULL
    GHashTable *rules;
} StepLog;

StepLog *step_log_new(LogSettings settings);
void step_log_free(StepLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepLog, step_log_free)

// Whether the term that the steps so far have led to is to be recorded.
static inline bool step_log_is_open(const StepLog *log)
{
    return log->steps + 1 >= log->settings.first;
}

// Adds a moment that owns `term`. The result lasts until the next is added.
Moment *step_log_add(StepLog *log, char *term);

void step_log_retract(StepLog *log); // removes the last moment

// Counts a step from the last moment, and takes ownership of `rule`, which is NULL unless the log is open. If the
// settings allow no further step, it marks the log as cut and returns false.
bool step_log_move(StepLog *log, StepMove move, uint32_t level, char *rule);

void step_log_rule(StepLog *log, uint32_t level, const char *text); // notes a derived rule once
void step_log_output(StepLog *log, const char *bytes, size_t length);

// Adds a vertex without edges, and returns its index.
guint moment_add_vertex(Moment *moment, VertexShape shape, const char *label);

static inline MomentVertex *moment_vertex(const Moment *moment, guint place)
{
    return &g_array_index(moment->vertices, MomentVertex, place);
}
