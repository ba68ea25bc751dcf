#include "frontends/prolog/transform/residual.h"

#include <string.h>

#include "frontends/prolog/transform/builtins.h"
#include "frontends/prolog/transform/listing.h"

// The source's predicates that the new program may call.
typedef struct {
    const ClProgram *program;
    GHashTable *version_names;
    GHashTable *found;
    GPtrArray *unread;  // those whose clauses are still to be looked at
    bool is_everything; // some goal is not known before the run
} Needed;

static void need(Needed *needed, const ClPredicate *predicate)
{
    if (g_hash_table_add(needed->found, (void *)predicate))
        g_ptr_array_add(needed->unread, (void *)predicate);
}

static void need_callees(Needed *needed, const PlTerm *goal)
{
    for (;;) {
        const ClPredicate *callee = cl_callee(needed->program, goal);
        ClBuiltin builtin = cl_builtin(goal);
        if (callee) {
            need(needed, callee);
        } else if (pl_is(goal, "findall", 3)) {
            need_callees(needed, goal->arguments[1]);
        } else if (pl_is(goal, "forall", 2) ||
                   (builtin == CL_CONTROL && (goal->arity == 1 || strcmp(goal->name, "call") != 0))) {
            if (goal->arity > 1)
                need_callees(needed, goal->arguments[0]);
            goal = goal->arguments[goal->arity - 1];
            continue;
        } else if (builtin == CL_NOT_KNOWN || builtin == CL_CONTROL) {
            needed->is_everything |= !pl_is_callable(goal) || !g_hash_table_contains(needed->version_names, goal->name);
        }
        return;
    }
}

static void need_for_clauses(Needed *needed, const GArray *clauses)
{
    for (unsigned i = 0; i < clauses->len; i++)
        need_callees(needed, g_array_index(clauses, ClClause, i).body);
}

static bool is_needed(const Needed *needed, const ClPredicate *predicate)
{
    return needed->is_everything || g_hash_table_contains(needed->found, predicate);
}

static bool is_declaration(const PlTerm *directive)
{
    static const char *const names[] = {"op",           "table",           "dynamic",    "discontiguous", "multifile",
                                        "thread_local", "set_prolog_flag", "use_module", "ensure_loaded", NULL};
    for (; pl_is(directive, ",", 2); directive = directive->arguments[1])
        if (is_declaration(directive->arguments[0]))
            return true;
    return directive->kind == PL_COMPOUND && g_strv_contains(names, directive->name);
}

// Says whether a directive runs just the goal that was specialized.
static bool runs_goal(const PlTerm *directive, const PlTerm *goal)
{
    bool initializes = pl_is(directive, "initialization", 1) || pl_is(directive, "initialization", 2);
    return cl_equal(goal, initializes ? directive->arguments[0] : directive);
}

static void copy_item(GString *text, const ClItem *item)
{
    g_string_append_len(text, item->sentence.start, item->sentence.end - item->sentence.start);
    g_string_append_c(text, '\n');
}

static void end_paragraph(GString *text)
{
    if (text->len > 0 && !g_str_has_suffix(text->str, "\n\n"))
        g_string_append_c(text, '\n');
}

static void copy_source(GString *text, const Needed *needed)
{
    const GArray *items = needed->program->items;
    const ClPredicate *last = NULL;
    for (unsigned i = 0; i < items->len; i++) {
        const ClItem *item = &g_array_index(items, ClItem, i);
        if (item->predicate ? !is_needed(needed, item->predicate) : !is_declaration(item->sentence.term->arguments[0]))
            continue;
        if (item->predicate != last)
            end_paragraph(text);
        last = item->predicate;
        copy_item(text, item);
    }
}

// Writes a clause that lets the goal be called as it was written, if the source's predicate is gone, and keeps the
// directives that run the goal.
static void write_entry(GString *text, const Needed *needed, const ClClause *meaning, PlTerm *main)
{
    const ClProgram *program = needed->program;
    const ClPredicate *callee = cl_callee(program, meaning->body);
    // With a hidden variable, the goal as it was written would have a binding that the version does not give.
    if (callee && !callee->is_library && !is_needed(needed, callee) &&
        meaning->head->arity == meaning->variable_count) {
        end_paragraph(text);
        cl_list_clause(text, program->operators, &(ClClause){.head = meaning->body, .body = meaning->head}, false);
    }
    if (main) {
        end_paragraph(text);
        PlTerm *directive = pl_make(program->arena, main->at, "initialization", 1, main);
        g_string_append(text, ":- ");
        cl_list_clause(text, program->operators,
                       &(ClClause){.head = directive, .body = pl_make(program->arena, main->at, "true", 0)}, true);
    }
    for (unsigned i = 0; !main && i < program->items->len; i++) {
        const ClItem *item = &g_array_index(program->items, ClItem, i);
        if (!item->predicate && callee && runs_goal(item->sentence.term->arguments[0], meaning->body)) {
            end_paragraph(text);
            copy_item(text, item);
        }
    }
}

char *cl_write_residual(const ClVersions *versions, PlTerm *main, const GPtrArray *notes)
{
    const ClProgram *program = versions->program;
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    Needed needed = {program, names, found, unread, false};
    ClVersion **all = (ClVersion **)versions->all->pdata;
    for (unsigned i = 0; i < versions->all->len; i++)
        g_hash_table_add(names, (char *)all[i]->meaning.head->name);
    for (unsigned i = 0; i < versions->all->len; i++)
        need_for_clauses(&needed, all[i]->clauses);
    if (main)
        need_callees(&needed, main);
    for (unsigned i = 0; i < program->predicates->len; i++)
        if (((ClPredicate *)program->predicates->pdata[i])->is_declared)
            need(&needed, program->predicates->pdata[i]);
    while (unread->len > 0)
        need_for_clauses(&needed, ((ClPredicate *)g_ptr_array_remove_index(unread, unread->len - 1))->clauses);

    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < notes->len; i++)
        g_string_append_printf(text, "%% atonce %s.\n", (char *)notes->pdata[i]);
    copy_source(text, &needed);
    for (unsigned i = 0; i < versions->all->len; i++) {
        const PlTerm *head = all[i]->meaning.head;
        end_paragraph(text);
        g_string_append(text, "% ");
        cl_list_clause(text, program->operators, &all[i]->meaning, true);
        cl_list_predicate(text, program->operators, head->name, head->arity, all[i]->clauses);
    }
    write_entry(text, &needed, &all[0]->meaning, main);
    return g_string_free(text, false);
}
