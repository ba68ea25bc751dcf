#include "strategies/steps/narrate.h"

#include <string.h>

#include "rules/listing.h"
#include "rules/print/printer.h"
#include "strategies/machine/snapshot.h"
#include "strategies/sharing/onlooker.h"
#include "strategies/sharing/sharing.h"
#include "strategies/steps/state.h"

enum { MOST_UNSHOWN = 300000 };

// A narrator is a root of the collected heap.
struct Narrator {
    Machine *machine;
    StepLog *log;
    Stepper *stepper;
    Onlooker *onlooker;
    Presenter presenter;
    TermViewer viewer;
    RulePrinter *printer, *line_printer;
    Value root;
    bool has_one_root;
    bool is_midway;      // a step has been taken, and what it has led to is not yet recorded
    bool follows_on;     // the next term comes from the last one
    bool is_provisional; // the last moment was recorded for quiet steps, in case they fail or lead to an action
    uint64_t unshown;    // quiet steps in a row
    uint64_t rules;      // how many rules had been derived when they were last listed
    GHashTable *noted;   // the rules that have been listed
    Values kept;
};

// Whether a rule says no more than that its function needs an argument.
static bool only_waits(const Narrator *narrator, const Rule *rule)
{
    const Symbols *symbols = narrator->stepper->program->symbols;
    Value body = value_resolve(rule_open_body(symbols, rule));
    if (!value_is(body, NODE_THUNK) || value_symbol(symbols, body)->function != narrator->stepper->await)
        return false;
    const Symbol *rest = value_symbol(symbols, value_resolve(value_node(body)->fields[1]));
    return rest && rest->function && rule->cost <= 1 &&
           stepper_meaning(narrator->stepper, rest->function) == rule_function(rule);
}

static void note_new_rules(Narrator *narrator)
{
    uint64_t count = machine_counters(narrator->machine)->rules;
    const RuleStore *store = count != narrator->rules ? sharing_rules(narrator->machine) : NULL;
    narrator->rules = count;
    g_autoptr(GPtrArray) rules = store ? rules_listed(store, true) : g_ptr_array_new();
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        if (!g_hash_table_add(narrator->noted, (gpointer)rule))
            continue;
        values_push(&narrator->kept, (Value)rule);
        g_autofree char *text =
            only_waits(narrator, rule) ? NULL : rule_text(narrator->line_printer, narrator->stepper->program, rule);
        if (text)
            step_log_rule(narrator->log, rule->level, text);
    }
}

static void record(Narrator *narrator, Value redex, const Values *stand_ins)
{
    StepLog *log = narrator->log;
    if (narrator->is_provisional)
        step_log_retract(log);
    narrator->is_provisional = false;
    note_new_rules(narrator);
    TermView view = view_of(&narrator->viewer, narrator->root, redex, stand_ins);
    bool starts = !narrator->follows_on;
    if (starts && redex && log->moments->len > 0) { // the new term may be just the last one again
        const Moment *last = &g_array_index(log->moments, Moment, log->moments->len - 1);
        g_autofree char *plain = print_term(narrator->printer, view.body, view.bindings, NULL);
        starts = last->move != MOVE_NONE || strcmp(last->term, plain) != 0;
        if (!starts)
            step_log_retract(log);
    }
    Moment *moment = step_log_add(log, print_term(narrator->printer, view.body, view.bindings, view.redex));
    moment->starts = starts;
    if (log->settings.has_graphs)
        outline_view(moment, narrator->line_printer, &view);
    g_array_unref(view.bindings);
}

// An action, or a text that is being written, reads best as it stood before the quiet steps that led to it.
static void conclude(Narrator *narrator, const Values *stand_ins)
{
    Value value = narrator->root ? value_resolve(narrator->root) : VALUE_UNIT;
    const Symbol *symbol = value_symbol(narrator->stepper->program->symbols, value);
    bool is_kept = narrator->is_provisional && symbol && (is_action(symbol) || value_is_cons(value));
    if (narrator->has_one_root || (narrator->is_midway && !is_kept && step_log_is_open(narrator->log)))
        record(narrator, NO_VALUE, stand_ins);
    else if (narrator->is_provisional && !narrator->is_midway)
        step_log_retract(narrator->log);
    narrator->is_midway = narrator->follows_on = narrator->is_provisional = false;
    narrator->unshown = 0;
}

void narrator_conclude(Narrator *narrator)
{
    if (!narrator->root || value_is_evaluated(value_resolve(narrator->root)))
        conclude(narrator, &(Values){0});
}

// Whether the machine has been given another term since the last step.
static bool has_moved_on(const Narrator *narrator)
{
    return !narrator->has_one_root && narrator->root && !value_is(value_resolve(narrator->root), NODE_BLACKHOLE);
}

// Records the term in which `redex` is about to be reduced.
static void look(Narrator *narrator, Value redex, bool is_quiet)
{
    Values stand_ins = {0};
    if (step_log_is_open(narrator->log))
        onlooker_snapshot(narrator->onlooker, redex, &stand_ins);
    if (has_moved_on(narrator))
        conclude(narrator, &stand_ins);
    if (!narrator->has_one_root)
        narrator->root = machine_demanded(narrator->machine);
    if (step_log_is_open(narrator->log)) {
        record(narrator, is_quiet ? NO_VALUE : redex, &stand_ins);
        narrator->is_provisional = is_quiet;
    }
    narrator->is_midway = narrator->follows_on |= !is_quiet;
    narrator->unshown = is_quiet;
}

// Returns what matching has found out about a variable, as a pattern. In Haskell, a variable is written as `_` unless
// the right-hand side uses it or `is_used` is set.
static Expr *pattern_for(Narrator *narrator, const Redex *redex, Variable *variable, bool is_used)
{
    Program *program = narrator->stepper->program;
    const Bound *note = redex->scope;
    while (note && (note->variable != variable || !note->alternative))
        note = note->next;
    is_used = is_used || expr_uses(redex->result, variable) > 0;
    if (!note)
        return expr_variable(program, is_used || program->syntax == SYNTAX_REC ? variable
                                                                               : variable_new(program, PRINT_WILDCARD));
    const Symbol *symbol = note->alternative->symbol;
    if (!symbol)
        return expr_constant(program, note->alternative->constant);
    g_autofree Expr **fields = g_new(Expr *, symbol->arity + 1);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = pattern_for(narrator, redex, note->alternative->fields[i], is_used);
    return expr_construct(program, symbol, fields);
}

// The right-hand side as it is shown in a rule. A jump to the following equations is written as `...`, and a variable
// that a pattern has taken apart is written as that pattern.
static Expr *right_side(Narrator *narrator, const Redex *redex)
{
    Program *program = narrator->stepper->program;
    Expr *result = present(&narrator->presenter, redex->result, NULL);
    g_autoptr(VariableSet) free = variable_set_new();
    g_autoptr(VariableSet) labels = variable_set_new();
    expr_add_free(result, free, labels);
    for (guint i = 0; i < free->order->len; i++) {
        Variable *variable = free->order->pdata[i];
        result = expr_substitute(program, result, variable, pattern_for(narrator, redex, variable, true));
    }
    for (guint i = 0; i < labels->order->len; i++)
        result = expr_substitute(program, result, labels->order->pdata[i], present_elision(&narrator->presenter));
    return result;
}

static char *with_text(Narrator *narrator, const char *words, Expr *expr)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(Binding));
    g_autofree char *text = print_term(narrator->line_printer, expr, none, NULL);
    return g_strconcat(words, text, NULL);
}

static char *describe_test(Narrator *narrator, const Redex *redex)
{
    Expr *test = redex->function->body;
    Expr *then;
    Expr *otherwise;
    if (test->kind != EXPR_CASE)
        return g_strdup(test->kind == EXPR_FAIL ? "error" : "seq");
    Expr *pattern = pattern_for(narrator, redex, redex->function->parameters[0], false);
    if (as_conditional(test, &then, &otherwise))
        return g_strdup(value_resolve(redex->arguments[0]) == VALUE_TRUE ? "if True" : "if False");
    return with_text(narrator, "case of ", pattern);
}

static char *describe(Narrator *narrator, const Redex *redex)
{
    Program *program = narrator->stepper->program;
    Function *function = redex->function;
    if (g_hash_table_contains(narrator->stepper->is_part, function))
        return describe_test(narrator, redex);
    if (!redex->result) {
        const char *name = public_name(function);
        return g_strdup_printf(is_operator(name) ? "built-in (%s)" : "built-in %s", name);
    }
    if (redex->kind == REDEX_VERDICT) {
        g_autofree char *start =
            g_strconcat(function->name, function->arity ? "(" PRINT_ELISION ")" : "", " -> ", NULL);
        g_autofree char *rule = with_text(narrator, start, redex->result);
        return g_strconcat(rule, " if " PRINT_ELISION, NULL);
    }
    g_autofree Expr **patterns = g_new(Expr *, function->arity + 1);
    for (uint32_t i = 0; i < function->arity; i++)
        patterns[i] = pattern_for(narrator, redex, function->parameters[i], i < function->captured);
    if (function->form == FORM_COMPREHENSION)
        return with_text(narrator, "comprehension over ", patterns[function->arity - 1]);
    if (function->form != FORM_NAMED)
        return with_text(narrator, "", present(&narrator->presenter, expr_function(program, function), NULL));
    Expr *right = right_side(narrator, redex);
    Expr *call = expr_apply(program, expr_function(program, function), function->arity, patterns);
    return print_rule(narrator->line_printer, present(&narrator->presenter, call, NULL), right);
}

static bool on_redex(void *data, const Redex *redex)
{
    Narrator *narrator = data;
    StepLog *log = narrator->log;
    const Function *function = redex->function;
    bool is_quiet = redex->kind == REDEX_QUIET || (redex->kind == REDEX_BEGUN && !narrator->has_one_root);
    if (!log->is_cut && is_quiet && narrator->unshown > 0 && !has_moved_on(narrator))
        log->is_stalled = log->is_cut = ++narrator->unshown > MOST_UNSHOWN;
    else if (!log->is_cut)
        look(narrator, stepper_graph_of(narrator->stepper, redex), is_quiet);
    if (is_quiet || log->is_cut)
        return !log->is_cut;
    if (!step_log_is_open(log) || redex->kind == REDEX_SHOWN || redex->kind == REDEX_VERDICT)
        return step_log_move(log, MOVE_RULE, 0, step_log_is_open(log) ? describe(narrator, redex) : NULL);
    const char *name = public_name(function);
    return step_log_move(log, MOVE_LIBRARY, 0, g_strdup_printf(is_operator(name) ? "(%s)" : "%s", name));
}

static void on_reuse(void *data, Value call, const Rule *rule, uint32_t level)
{
    Narrator *narrator = data;
    Program *program = narrator->stepper->program;
    if (narrator->log->is_cut || (rule && only_waits(narrator, rule)))
        return;
    look(narrator, call, false);
    char *text = !step_log_is_open(narrator->log) ? NULL
                 : rule                           ? rule_text(narrator->line_printer, program, rule)
                        : g_strdup_printf("a row in the table of %s", value_symbol(program->symbols, call)->name);
    step_log_move(narrator->log, MOVE_RULE, level, text);
}

Narrator *narrator_new(Machine *machine, StepLog *log)
{
    Program *program = machine_program(machine);
    Narrator *narrator = heap_allocate_root(sizeof *narrator);
    Stepper *stepper = stepper_new(machine, on_redex, narrator);
    *narrator = (Narrator){
        .machine = machine,
        .log = log,
        .stepper = stepper,
        .onlooker = onlooker_new(machine, on_reuse, narrator),
        .presenter = {stepper, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), NULL, NULL},
        .viewer = {&narrator->presenter, log->settings.most_nodes, {0}},
        .printer =
            rule_printer_new(program, (PrintStyle){.width = log->settings.width, .brief = log->settings.most_nodes}),
        .line_printer = rule_printer_new(program, PRINT_AS_LISTING),
        .noted = g_hash_table_new(NULL, NULL),
    };
    return narrator;
}

void narrator_set_root(Narrator *narrator, Value root)
{
    narrator->root = root;
    narrator->has_one_root = true;
}

void narrator_free(Narrator *narrator)
{
    g_hash_table_unref(narrator->noted);
    g_hash_table_unref(narrator->presenter.stand_ins);
    g_hash_table_unref(narrator->presenter.templates);
    rule_printer_free(narrator->printer);
    rule_printer_free(narrator->line_printer);
    onlooker_free(narrator->onlooker);
    stepper_free(narrator->stepper);
    heap_free_root(narrator);
}
