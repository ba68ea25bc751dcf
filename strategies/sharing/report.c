#include "strategies/sharing/report.h"

#include <inttypes.h>

#include "rules/automaton/automaton.h"
#include "rules/listing.h"
#include "strategies/machine/extension.h"
#include "strategies/sharing/own.h"
#include "strategies/sharing/selection.h"
#include "strategies/sharing/sharing.h"

#define LARGEST_EXACT 1e9 // savings grow exponentially, and are estimates

enum { MANY_CALLS = 100, MANY_STEPS = 100000 }; // a shorter run may well have nothing to share

enum { MOST_SURVEYED = 5000, MOST_FOR_HINT = 300 }; // rules

char *sharing_savings_text(double steps)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(text, sizeof text, steps < LARGEST_EXACT ? "%.0f" : "%.2e", steps));
}

static gint by_savings(gconstpointer first, gconstpointer second)
{
    double left = rule_savings(*(Rule *const *)first);
    double right = rule_savings(*(Rule *const *)second);
    return (left < right) - (left > right);
}

static GPtrArray *chosen_rules(const RuleStore *store, const ReportOptions *options)
{
    g_autoptr(GPtrArray) listed = rules_listed(store, options->all);
    GPtrArray *chosen = g_ptr_array_new();
    for (unsigned i = 0; i < listed->len; i++) {
        if (!options->function || function_belongs_to(rule_function(listed->pdata[i]), options->function))
            g_ptr_array_add(chosen, listed->pdata[i]);
    }
    if (options->top > 0) {
        g_ptr_array_sort(chosen, by_savings);
        g_ptr_array_set_size(chosen, (gint)MIN(chosen->len, options->top));
    }
    return chosen;
}

typedef struct {
    char *equation;
    uint32_t level;
    uint64_t uses;
    double saved;
} Line;

static void append_constants(GString *text, RulePrinter *printer)
{
    g_autofree char *constants = print_named_constants(printer);
    g_string_append_printf(text, "%s%s", constants, *constants ? "\n" : "");
}

// Rules that differ only in what cannot be written, such as which of two equal thunks they hold, share a line.
static void append_rules(GString *text, RulePrinter *printer, Program *program, const GPtrArray *rules)
{
    rule_printer_survey(printer);
    for (unsigned i = 0; i < rules->len; i += rules->len / MOST_SURVEYED + 1)
        g_free(rule_text(printer, program, rules->pdata[i]));
    rule_printer_name_constants(printer, 2);
    append_constants(text, printer);

    g_autofree Line *lines = g_new0(Line, rules->len);
    g_autoptr(GHashTable) by_equation = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        g_autofree char *equation = rule_text(printer, program, rule);
        Line *line = g_hash_table_lookup(by_equation, equation);
        if (!line) {
            line = &lines[g_hash_table_size(by_equation)];
            line->equation = g_steal_pointer(&equation);
            g_hash_table_insert(by_equation, line->equation, line);
        }
        line->level = MAX(line->level, rule->level);
        line->uses += rule->uses;
        line->saved += rule_savings(rule);
    }
    g_string_append_printf(text, "%5s %9s %10s  %s\n", "level", "uses", "saved", "rule");
    for (const Line *line = lines; line < lines + g_hash_table_size(by_equation); line++) {
        g_autofree char *saved = sharing_savings_text(line->saved);
        g_string_append_printf(text, "%5" PRIu32 " %9" PRIu64 " %10s  %s\n", line->level, line->uses, saved,
                               line->equation);
    }
    g_string_append_c(text, '\n');
}

static void append_hint(GString *text, RulePrinter *printer, Program *program, const GPtrArray *rules)
{
    g_autoptr(GPtrArray) automata = automata_find(printer, program, rules, true, &(bool){false});
    for (guint i = 0; i < automata->len; i++) {
        if (((Automaton *)automata->pdata[i])->reads_characters) {
            g_string_append(text, "There is an automaton in these rules: see `atonce rules --as automaton`.\n");
            return;
        }
    }
}

static char *describe_automata(RulePrinter *printer, Program *program, const GPtrArray *rules,
                               const ReportOptions *options)
{
    bool too_many = false;
    rule_printer_survey(printer);
    g_ptr_array_unref(automata_find(printer, program, rules, !options->function, &too_many));
    rule_printer_name_constants(printer, 1);
    g_autoptr(GPtrArray) automata = automata_find(printer, program, rules, !options->function, &too_many);

    g_autoptr(GString) text = g_string_new(NULL);
    if (automata->len > 0)
        append_constants(text, printer);
    for (guint i = 0; options->form == REPORT_AUTOMATON && i < automata->len; i++)
        automaton_append_text(g_string_append(text, i > 0 ? "\n" : ""), automata->pdata[i]);
    if (too_many)
        g_string_append_printf(text, "A function with over %d rules is not drawn. Try a smaller input, or --top.\n",
                               AUTOMATON_MOST_RULES);
    else if (automata->len == 0)
        g_string_append(
            text, "No function's rules lead from a known state and a letter to a known state.\n"
                  "Name the matcher with --function, or with --share and the positions of its state and letter.\n");
    return options->form == REPORT_DOT ? automata_to_dot(automata, text->str) : g_strdup(text->str);
}

char *sharing_report(const Machine *machine, RulePrinter *printer, const ReportOptions *options)
{
    if (own_sharing(machine))
        return own_sharing(machine)->report(own_sharing(machine), options);
    const RuleStore *store = sharing_rules(machine);
    if (options->form != REPORT_TABLE) {
        g_autoptr(GPtrArray) rules = store ? chosen_rules(store, options) : g_ptr_array_new();
        return describe_automata(printer, machine_program(machine), rules, options);
    }
    if (!store || store->count == 0)
        return g_strdup("No rule was derived. -s memo and -s ultimate derive them for every function.\n");

    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) rules = chosen_rules(store, options);
    if (rules->len > 0)
        append_rules(text, printer, machine_program(machine), rules);
    if (rules->len <= MOST_FOR_HINT && options->top == 0)
        append_hint(text, printer, machine_program(machine), rules);
    g_autoptr(GPtrArray) kept = rule_store_list(store);
    g_autofree char *saved = sharing_savings_text(sharing_saved(machine));
    g_string_append_printf(text, "%u of %u rules shown; the run took %" PRIu64 " steps and saved about %s.\n",
                           rules->len, kept->len, machine_steps(machine), saved);
    return g_string_free(text, FALSE);
}

char *sharing_idle_share(const Machine *machine, const Strategy *strategy, const char *item)
{
    Program *program = machine_program(machine);
    g_autofree char *objection = selection_objection(program, strategy, item);
    if (objection || program->own_sharing)
        return NULL;
    g_autoptr(GPtrArray) named = selection_named(program, item);
    g_autoptr(GArray) totals = sharing_totals(machine);
    uint64_t calls = 0;
    for (guint i = 0; i < totals->len; i++) {
        const SharingTotals *total = &g_array_index(totals, SharingTotals, i);
        if (!g_ptr_array_find(named, total->function, NULL))
            continue;
        if (total->hits > 0 || total->saved > 0)
            return NULL;
        calls += total->calls;
    }
    if (calls == 0 && strategy->kind != STRATEGY_AUTO) // which looks at calls only from time to time
        return g_strdup_printf("--share %s had no effect: the function was never called", item);
    if (calls < MANY_CALLS && machine_steps(machine) < MANY_STEPS)
        return NULL;
    return g_strdup_printf("--share %s had no effect: no rule answered a call; 'atonce explain' says why", item);
}
