#include "strategies/transform/tabulate.h"

#include "rules/print.h"
#include "rules/variables.h"
#include "strategies/sharing/sharing.h"

enum { LARGEST_RESULT = 10 * 1000, RESULT_STEPS = 10 * 1000 * 1000 };

GArray *tabulation_range(Machine *machine, Value list, const char *what, GError **error)
{
    g_autoptr(GArray) range = g_array_new(false, false, sizeof(Value));
    for (; (list = machine_evaluate(machine, list, error)) != VALUE_NIL; list = value_node(list)->fields[1]) {
        bool is_cell = list && value_is(list, NODE_CONSTRUCTOR) && node_number(value_node(list)) == SYMBOL_CONS;
        Value item = is_cell ? machine_evaluate(machine, value_node(list)->fields[0], error) : list;
        if (!item)
            return NULL;
        const Symbol *symbol = value_symbol(machine_program(machine)->symbols, item);
        if (!is_cell || value_is_node(item) || (symbol && symbol->function)) {
            g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                        "%s is not a range: give FIRST..LAST, or a list of small numbers, characters or constructors "
                        "without fields",
                        what);
            return NULL;
        }
        if (range->len == TABLE_MOST_CALLS) {
            g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s has more than %d values", what, TABLE_MOST_CALLS);
            return NULL;
        }
        g_array_append_val(range, item);
    }
    if (range->len == 0)
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s has no values", what);
    return range->len > 0 ? g_steal_pointer(&range) : NULL;
}

static const GArray *range_at(const Tabulation *tabulation, uint32_t position)
{
    return tabulation->ranges->pdata[position];
}

static uint64_t count_calls(const Tabulation *tabulation)
{
    uint64_t calls = 1;
    for (uint32_t i = 0; i < tabulation->function->arity; i++)
        calls = MIN(calls * range_at(tabulation, i)->len, (uint64_t)TABLE_MOST_CALLS + 1);
    return calls;
}

static void arguments_of(const Tabulation *tabulation, uint64_t call, Value *arguments)
{
    for (uint32_t i = tabulation->function->arity; i-- > 0; call /= range_at(tabulation, i)->len)
        arguments[i] = g_array_index(range_at(tabulation, i), Value, call % range_at(tabulation, i)->len);
}

static void blame_call(Program *program, Function *function, const Value *arguments, GError **error)
{
    g_autofree Pattern **patterns = g_new(Pattern *, function->arity);
    for (uint32_t i = 0; i < function->arity; i++)
        patterns[i] = pattern_constant(program, arguments[i]);
    g_autoptr(RulePrinter) printer = rule_printer_new(program, PRINT_AS_LISTING);
    g_autofree char *call = print_equation(printer, function, patterns, NULL);
    g_prefix_error(error, "in '%s': ", call);
}

bool tabulation_derive(const Tabulation *tabulation, Machine *machine, uint64_t *failures, GError **error)
{
    Function *function = tabulation->function;
    uint64_t calls = count_calls(tabulation);
    if (calls > TABLE_MOST_CALLS) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "the ranges make more than %d calls", TABLE_MOST_CALLS);
        return false;
    }
    g_autofree Value *arguments = g_new(Value, function->arity);
    *failures = 0;
    for (uint64_t call = 0; call < calls; call++) {
        g_autoptr(GError) failure = NULL;
        arguments_of(tabulation, call, arguments);
        if (machine_evaluate(machine, value_build(function->symbol, arguments), &failure))
            continue;
        if (failure->code != ERROR_PROGRAM) {
            blame_call(machine_program(machine), function, arguments, &failure);
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        ++*failures;
    }
    return true;
}

// Follows the trie as a call would. A value that is no node is its own key.
static const Rule *rule_for(const RuleStore *store, const Function *function, const Value *arguments)
{
    const Rule *rule = rule_store_find(store, NULL, edge_to_root(function));
    while (rule && rule->state != RULE_READY && rule->waits != NO_VARIABLE) {
        Value argument = arguments[rule->waits];
        rule = rule_store_find(store, rule,
                               (Edge){rule->pins ? EDGE_PIN : EDGE_KEY, rule->waits, (Key)argument, argument});
    }
    return rule && rule->state == RULE_READY ? rule : NULL;
}

GPtrArray *tabulation_rules(const Tabulation *tabulation, const Machine *machine)
{
    GPtrArray *rules = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree Value *arguments = g_new(Value, tabulation->function->arity);
    for (uint64_t call = 0, calls = count_calls(tabulation); call < calls; call++) {
        arguments_of(tabulation, call, arguments);
        Rule *rule = (Rule *)rule_for(sharing_rules(machine), tabulation->function, arguments);
        if (rule && g_hash_table_add(seen, rule))
            g_ptr_array_add(rules, rule);
    }
    return rules;
}

Pattern **tabulation_patterns(Program *program, const Rule *rule)
{
    uint32_t arity = rule_function(rule)->arity;
    Pattern **patterns = ARENA_NEW(program->arena, Pattern *, arity);
    for (; rule->parent; rule = rule->parent)
        patterns[rule->variable] = pattern_constant(program, rule->tested);
    for (uint32_t i = 0; i < arity; i++)
        patterns[i] = patterns[i] ? patterns[i] : pattern_any(program, NULL);
    return patterns;
}

// Evaluates all of a result, and says whether it is plain data of a modest size.
static bool is_writable(Machine *machine, Value result, const Naming *naming)
{
    const Symbols *symbols = machine_program(machine)->symbols;
    limits_allow_steps(machine_limits(machine), machine_counters(machine)->steps, RESULT_STEPS);
    Values waiting = {0};
    values_push(&waiting, result);
    for (uint32_t parts = 0; waiting.count > 0; parts++) {
        Value value = machine_evaluate(machine, values_pop(&waiting), NULL);
        const Symbol *symbol = value ? value_symbol(symbols, value) : NULL;
        if (!value || parts == LARGEST_RESULT || (symbol && (symbol->function || !naming_allows(naming, symbol))))
            return false;
        for (uint32_t i = 0; symbol && i < symbol->arity; i++)
            values_push(&waiting, value_node(value)->fields[i]);
    }
    return true;
}

// The rules below one node of the trie.
typedef struct {
    GArray *alternatives; // whose bodies are not yet known
    GPtrArray *children;
} Fork;

static void fork_free(Fork *fork)
{
    g_array_unref(fork->alternatives);
    g_ptr_array_unref(fork->children);
    g_free(fork);
}

static void add_path(Program *program, GHashTable *forks, const Rule *rule)
{
    for (bool is_new = true; is_new && rule->parent; rule = rule->parent) {
        Fork *fork = g_hash_table_lookup(forks, rule->parent);
        is_new = !fork;
        if (is_new) {
            fork = g_new(Fork, 1);
            *fork = (Fork){g_array_new(false, false, sizeof(Alternative)), g_ptr_array_new()};
            g_hash_table_insert(forks, rule->parent, fork);
        }
        Alternative alternative = {.symbol = value_symbol(program->symbols, rule->tested), .constant = rule->tested};
        g_array_append_val(fork->alternatives, alternative);
        g_ptr_array_add(fork->children, (gpointer)rule);
    }
}

// Tests the arguments in the order in which the function itself evaluates them.
static Expr *tests_below(Program *program, GHashTable *forks, GHashTable *results, const Rule *rule, Variable *label)
{
    const Fork *fork = g_hash_table_lookup(forks, rule);
    if (!fork)
        return g_hash_table_lookup(results, rule);
    for (guint i = 0; i < fork->children->len; i++)
        g_array_index(fork->alternatives, Alternative, i).body =
            tests_below(program, forks, results, fork->children->pdata[i], label);
    return expr_case(program, expr_variable(program, rule_function(rule)->parameters[rule->waits]),
                     fork->alternatives->len, (Alternative *)fork->alternatives->data, expr_next(program, label));
}

// NULL if the result depends on an argument that the call does not evaluate, which a pattern would.
static Expr *result_of(Machine *machine, const Rule *rule, const Naming *naming)
{
    Function *function = rule_function(rule);
    g_autofree Value *arguments = g_new(Value, function->arity);
    for (uint32_t i = 0; i < function->arity; i++)
        arguments[i] = VALUE_UNIT;
    for (; rule->parent; rule = rule->parent) {
        if (rule->edge != EDGE_KEY)
            return NULL;
        arguments[rule->variable] = rule->tested;
    }
    Value result = value_build(function->symbol, arguments);
    return is_writable(machine, result, naming) ? expr_constant(machine_program(machine), value_resolve(result)) : NULL;
}

// Whether the table has an equation that makes the same tests as `clause`, in the same order. Otherwise the clause has
// to stay, if only for what it evaluates in a call that it does not match.
static bool is_in_table(const RuleStore *store, const Function *function, const Clause *clause, GHashTable *results)
{
    const Rule *rule = rule_store_find(store, NULL, edge_to_root(function));
    for (uint32_t i = 0; rule && i < function->arity; i++) {
        const Expr *subject = function->body->match.subjects[i];
        if (clause->patterns[i]->kind == PATTERN_ANY)
            continue;
        if (subject->kind != EXPR_VARIABLE || subject->variable != function->parameters[i] || rule->waits != i)
            return false;
        Value head = pattern_head(clause->patterns[i]);
        rule = rule_store_find(store, rule, (Edge){EDGE_KEY, i, (Key)head, head});
    }
    return g_hash_table_contains(results, rule);
}

// The function's own body, less the equations that the table has too.
static Expr *remaining_body(const Machine *machine, const Function *function, GHashTable *results)
{
    const Expr *own = function->body;
    if (own->kind != EXPR_MATCH || own->match.width != function->arity)
        return function->body;
    Expr *body = expr_copy(machine_program(machine), own);
    body->count = 0;
    for (const Clause *clause = own->match.clauses; clause < own->match.clauses + own->count; clause++) {
        if (!is_in_table(sharing_rules(machine), function, clause, results))
            body->match.clauses[body->count++] = *clause;
    }
    return body;
}

Target *tabulation_target(const Tabulation *tabulation, Machine *machine, const GPtrArray *rules, const Naming *naming)
{
    Program *program = machine_program(machine);
    Function *function = tabulation->function;
    g_autoptr(GHashTable) forks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fork_free);
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rules->len; i++) {
        Expr *result = result_of(machine, rules->pdata[i], naming);
        if (result) {
            g_hash_table_insert(results, rules->pdata[i], result);
            add_path(program, forks, rules->pdata[i]);
        }
    }

    Target *target = target_new();
    guint written = g_hash_table_size(results);
    if (written < rules->len)
        target_note(target,
                    "left out %u of the rules: the result is not plain data of at most %d parts, or it holds an "
                    "argument that '%s' does not evaluate",
                    rules->len - written, LARGEST_RESULT, function->name);
    if (written > 0) {
        Variable *label = variable_new(program, NULL);
        const Rule *root = rule_store_find(sharing_rules(machine), NULL, edge_to_root(function));
        target_define(target, function,
                      expr_try(program, label, tests_below(program, forks, results, root, label),
                               remaining_body(machine, function, results)),
                      NULL);
        target_complete(target, program);
    }
    return target;
}
