#include "rules/listing.h"

#include "rules/readback.h"

enum { MOST_NODES_SHOWN = 60 };

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static uint32_t path_length(const Rule *rule)
{
    uint32_t length = 0;
    for (; rule->parent; rule = rule->parent)
        length++;
    return length;
}

// Orders two rules by the keys on their paths, as a dictionary orders words. Keys put numbers and characters in order,
// and data in the order it was first met.
static int compare_paths(const Rule *left, const Rule *right)
{
    int order = ORDER(path_length(left), path_length(right));
    for (uint32_t extra = path_length(left); extra > path_length(right); extra--)
        left = left->parent;
    for (uint32_t extra = path_length(right); extra > path_length(left); extra--)
        right = right->parent;
    for (; left != right && left->parent; left = left->parent, right = right->parent)
        order = left->key == right->key ? order : ORDER((intptr_t)left->key, (intptr_t)right->key);
    return order;
}

static gint compare_rules(gconstpointer first, gconstpointer second)
{
    const Rule *left = *(Rule *const *)first;
    const Rule *right = *(Rule *const *)second;
    int order = ORDER(rule_function(left)->symbol->id, rule_function(right)->symbol->id);
    if (order == 0)
        order = ORDER(left->level, right->level);
    return order ? order : compare_paths(left, right);
}

GPtrArray *rules_listed(const RuleStore *store, bool all)
{
    GPtrArray *rules = rule_store_list(store);
    for (guint i = rules->len; !all && i-- > 0;) {
        const Rule *rule = rules->pdata[i];
        if (rule->waits != NO_VARIABLE && rule->children > 0 && rule->uses == 0)
            g_ptr_array_remove_index_fast(rules, i);
    }
    g_ptr_array_sort(rules, compare_rules);
    return rules;
}

char *rule_text(RulePrinter *printer, Program *program, const Rule *rule)
{
    const Function *function = rule_function(rule);
    g_autofree Variable **variables = g_new0(Variable *, rule->size);
    g_autofree Pattern **patterns = g_new(Pattern *, rule->size);
    for (uint32_t i = 0; i < rule->size; i++) {
        if (template_uses(rule->body, i))
            variables[i] = variable_new(program, i < function->arity ? function->parameters[i]->name : NULL);
        patterns[i] = pattern_any(program, variables[i]);
    }
    for (const Rule *step = rule; step->parent; step = step->parent) {
        if (patterns[step->variable]->kind != PATTERN_ANY)
            continue; // opened, and later pinned whole
        const Symbol *opened = step->edge == EDGE_OPEN ? value_symbol(program->symbols, step->tested) : NULL;
        patterns[step->variable] = opened ? pattern_constructor(program, opened, patterns + step->parent->size)
                                          : pattern_constant(program, value_resolve(step->tested));
        patterns[step->variable]->variable = opened ? variables[step->variable] : NULL;
    }

    Readback how = {.variables = variables, .variable_count = rule->size, .most_nodes = MOST_NODES_SHOWN};
    return print_equation(printer, function, patterns, readback(program, rule_open_body(program->symbols, rule), &how));
}
