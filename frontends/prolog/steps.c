#include "frontends/prolog/steps.h"

#include <string.h>

#include "frontends/prolog/runtime/text.h"
#include "frontends/prolog/sharing/memo.h"
#include "frontends/prolog/sharing/tables.h"
#include "rules/passes/passes.h"
#include "rules/print.h"
#include "strategies/machine/snapshot.h"

enum { TOP_PRIORITY = 1200 };

struct PlNarrator {
    PlCompiler *compiler;
    Logic *logic;
    Memo *memo;
    StepLog *log;
    GHashTable *bodies; // from a function to what stands in for its own
    GHashTable *noted;  // from the number of a rule to how many answers it had when it was last listed
};

typedef struct {
    PlNarrator *narrator;
    const PlClause *clause;
} ClauseTrial;

static void note_rules_of(PlNarrator *narrator, const RuleStore *store)
{
    g_autoptr(GPtrArray) rules = store ? rule_store_list(store) : g_ptr_array_new();
    for (guint i = 0; i < rules->len; i++) {
        const Answers *answers = answers_of(rules->pdata[i]);
        if (answers->terms.count == GPOINTER_TO_SIZE(g_hash_table_lookup(narrator->noted, answers)))
            continue;
        g_hash_table_insert(narrator->noted, (gpointer)answers, GSIZE_TO_POINTER(answers->terms.count));
        g_autoptr(GString) text = g_string_new(NULL);
        answers_describe(text, narrator->logic, answers);
        step_log_rule(narrator->log, answers->rule->level, text->str);
    }
}

void pl_narrator_conclude(PlNarrator *narrator)
{
    note_rules_of(narrator, tables_rules(narrator->logic));
    note_rules_of(narrator, narrator->memo->store);
}

// Writes the goal's variables under the names that the user gave them.
static bool write_term(GString *text, Logic *logic, Value term)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (uint32_t i = logic->goal ? logic->goal->arity : 0; i-- > 0;) {
        Value value = term_follow(logic, logic->goal_variables[i]);
        if (term_is_unbound(logic, value))
            g_hash_table_insert(names, value_node(value), (char *)logic->goal->arguments[i]->name);
    }
    return term_write(text, logic, term, PL_WRITEQ | PL_SPACED, TOP_PRIORITY, names);
}

// Copies the `most` compound terms that are nearest to the root, and puts an atom for an elision in place of any other.
static Value abridged(Logic *logic, Value goal, uint32_t most)
{
    Values copies = {0};
    values_push(&copies,
                value_is_node(goal) ? value_build(term_functor(logic, goal)->symbol, value_node(goal)->fields) : goal);
    for (size_t next = 0; next < copies.count; next++) {
        Value copy = copies.items[next];
        for (uint32_t i = 0; i < term_functor(logic, copy)->symbol->arity; i++) {
            Value term = term_follow(logic, term_argument(logic, copy, i));
            const Functor *functor = value_is_node(term) ? term_functor(logic, term) : NULL;
            if (functor && copies.count < most)
                values_push(&copies, term = value_build(functor->symbol, value_node(term)->fields));
            else if (functor)
                term = logic_atom(logic, PRINT_ELISION);
            value_node(copy)->fields[i] = term;
        }
    }
    return copies.items[0];
}

// Breadth first. An unbound variable is drawn once.
static void outline_goal(PlNarrator *narrator, Moment *moment, Value goal)
{
    Logic *logic = narrator->logic;
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    Values terms = {0};
    values_push(&terms, goal);
    moment_vertex(moment, moment_add_vertex(moment, SHAPE_CALL, term_functor(logic, goal)->name))->is_redex = true;
    for (guint next = 0; next < terms.count; next++) {
        const Functor *functor = term_functor(logic, terms.items[next]);
        for (uint32_t i = 0; functor && i < functor->symbol->arity; i++) {
            Value term = term_follow(logic, term_argument(logic, terms.items[next], i));
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(variables, (gpointer)term));
            if (!place) {
                const Functor *inner = value_is_node(term) ? term_functor(logic, term) : NULL;
                g_autoptr(GString) label = g_string_new(inner ? inner->name : "");
                if (!inner)
                    write_term(label, logic, term);
                place = moment_add_vertex(moment, inner ? SHAPE_VALUE : SHAPE_LEAF, label->str);
                values_push(&terms, term);
            }
            if (term_is_unbound(logic, term))
                g_hash_table_insert(variables, (gpointer)term, GUINT_TO_POINTER(place));
            g_array_append_val(moment_vertex(moment, next)->edges, place);
        }
    }
}

// Logs one step, and takes ownership of `rule`, which is NULL unless the log is open.
static bool take_step(PlNarrator *narrator, Value goal, uint32_t level, char *rule)
{
    StepLog *log = narrator->log;
    if (step_log_is_open(log) && !log->is_cut) {
        pl_narrator_conclude(narrator);
        g_autoptr(GString) text = g_string_new(NULL);
        goal = abridged(narrator->logic, goal, log->settings.most_nodes);
        write_term(text, narrator->logic, goal);
        Moment *moment = step_log_add(log, g_strconcat("?- " PRINT_MARK_START, text->str, PRINT_MARK_END, NULL));
        if (log->settings.has_graphs)
            outline_goal(narrator, moment, goal);
    }
    return step_log_move(log, MOVE_RULE, level, rule);
}

static char *clause_text(const Logic *logic, const PlClause *clause)
{
    GString *text = g_string_new(NULL);
    pl_write(text, &pl_source_view, logic->operators, (PlHandle)clause->head, PL_WRITEQ | PL_SPACED, TOP_PRIORITY);
    for (const PlTerm *body = clause->body; body;) {
        bool goes_on = pl_is(body, ",", 2);
        g_string_append(text, body == clause->body ? " :- " : ", ");
        pl_write(text, &pl_source_view, logic->operators, (PlHandle)(goes_on ? body->arguments[0] : body),
                 PL_WRITEQ | PL_SPACED, TOP_PRIORITY - 201);
        body = goes_on ? body->arguments[1] : NULL;
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static Value try_clause(Machine *machine, void *data, const Value *arguments)
{
    const ClauseTrial *trial = data;
    PlNarrator *narrator = trial->narrator;
    const PlTerm *head = trial->clause->head;
    machine_refund(machine);
    Value goal = value_build(logic_functor(narrator->logic, head->name, head->arity)->symbol, arguments);
    char *rule = step_log_is_open(narrator->log) ? clause_text(narrator->logic, trial->clause) : NULL;
    if (take_step(narrator, goal, 0, rule))
        return VALUE_UNIT;
    return machine_fail(machine, ERROR_LIMIT, "stopped after the steps that were to be shown");
}

static void see_replay(void *data, Value goal, const Answers *answers)
{
    PlNarrator *narrator = data;
    GString *rule = g_string_new(NULL);
    if (step_log_is_open(narrator->log))
        answers_describe(rule, narrator->logic, answers);
    take_step(narrator, goal, answers->rule->level, g_string_free(rule, FALSE));
}

// Returns a body for a clause's function that first reports the arguments to a host function, then runs the clause.
static Expr *stand_in(void *data, Function *function)
{
    PlNarrator *narrator = data;
    Program *program = narrator->logic->program;
    const PlClause *clause = g_hash_table_lookup(narrator->compiler->clauses, function);
    if (!clause)
        return NULL;
    Expr *body = g_hash_table_lookup(narrator->bodies, function);
    if (!body) {
        ClauseTrial *trial = arena_copy(program->arena, &(ClauseTrial){narrator, clause}, sizeof(ClauseTrial));
        Function *host = program_add_host(program, function->name, function->arity, 0, try_clause, trial);
        Expr *call = expr_call(program, host, expr_variables(program, function->arity, function->parameters));
        body = expr_strict(program, variable_new(program, NULL), call, function->lowered->normal);
        g_hash_table_insert(narrator->bodies, function, body);
    }
    return body;
}

PlNarrator *pl_narrator_new(PlCompiler *compiler, StepLog *log)
{
    Program *program = compiler->logic->program;
    PlNarrator *narrator = g_new(PlNarrator, 1);
    *narrator = (PlNarrator){compiler,
                             compiler->logic,
                             (Memo *)program->own_sharing,
                             log,
                             g_hash_table_new(NULL, NULL),
                             g_hash_table_new(NULL, NULL)};
    narrator->memo->on_replay = see_replay;
    narrator->memo->onlooker = narrator;
    program->stand_in = stand_in;
    program->stand_in_data = narrator;
    return narrator;
}

void pl_narrator_free(PlNarrator *narrator)
{
    narrator->memo->on_replay = NULL;
    narrator->logic->program->stand_in = NULL;
    g_hash_table_unref(narrator->bodies);
    g_hash_table_unref(narrator->noted);
    g_free(narrator);
}
