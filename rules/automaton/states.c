// From a matcher's moves to states and transitions. A rule knows only the parts of a state that it has looked at, so
// one rule may be a transition of several states, or of several automata.
#include <string.h>

#include "rules/automaton/automaton.h"
#include "rules/automaton/matcher.h"

enum { MOST_LETTERS = 8, STATE_PARTS = 200 }; // in the label of a transition, and the text of a state

typedef struct {
    const Matcher *matcher;
    ColumnRole kind; // the columns in question
} ColumnView;

static bool rows_agree(ColumnView view, const Value *left, const Value *right)
{
    for (uint32_t i = 0; i < view.matcher->width; i++) {
        if (view.matcher->columns[i] == view.kind && !values_agree(view.matcher->program->symbols, left[i], right[i]))
            return false;
    }
    return true;
}

static unsigned unknowns_in(ColumnView view, const Value *row)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < view.matcher->width; i++)
        count +=
            view.matcher->columns[i] == view.kind ? value_count_unknowns(view.matcher->program->symbols, row[i]) : 0;
    return count;
}

static gint by_unknowns(gconstpointer first, gconstpointer second, gpointer view)
{
    return (int)unknowns_in(*(ColumnView *)view, *(Value *const *)first) -
           (int)unknowns_in(*(ColumnView *)view, *(Value *const *)second);
}

// Keeps the best known of the rows that agree.
static void keep_distinct(ColumnView view, GPtrArray *rows)
{
    g_ptr_array_sort_with_data(rows, by_unknowns, &view);
    guint kept = 0;
    for (guint i = 0; i < rows->len; i++) {
        guint same = 0;
        while (same < kept && !rows_agree(view, rows->pdata[same], rows->pdata[i]))
            same++;
        if (same == kept)
            rows->pdata[kept++] = rows->pdata[i];
    }
    g_ptr_array_set_size(rows, (gint)kept);
}

static Function *function_in(const Matcher *matcher, const Value *row)
{
    return value_symbol(matcher->program->symbols, row[0])->function;
}

static char *state_text(RulePrinter *printer, const Matcher *matcher, const Value *row)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(0, g_free, true);
    for (uint32_t i = 0; i < matcher->width; i++) {
        if (matcher->columns[i] == COLUMN_STATE)
            g_ptr_array_add(parts, print_value(printer, row[i], STATE_PARTS));
    }
    g_autofree char *joined = g_strjoinv(", ", (char **)parts->pdata);
    return g_strdup_printf(parts->len > 1 ? "(%s)" : "%s", joined);
}

static char *call_text(RulePrinter *printer, const Matcher *matcher, const Value *row)
{
    Program *program = matcher->program;
    g_autofree Pattern **patterns = g_new(Pattern *, matcher->width);
    for (uint32_t i = 1; i < matcher->width; i++) {
        static const char *const names[] = {
            [COLUMN_STATE] = "state", [COLUMN_LETTER] = "letter", [COLUMN_LIST] = "letters"};
        const char *name = names[matcher->columns[i]];
        patterns[i - 1] = matcher->columns[i] == COLUMN_FIXED
                              ? pattern_constant(program, row[i])
                              : pattern_any(program, name ? variable_new(program, name) : NULL);
    }
    return print_equation(printer, function_in(matcher, row), patterns, NULL);
}

// The letters of a list that a move looks at. Those that it passes on are only peeked at.
static void append_letters(GString *text, RulePrinter *printer, const Matcher *matcher, const MatcherMove *move)
{
    Value end;
    Value list = move->from[matcher->input];
    size_t seen = list_known_length(list, &end);
    size_t kept = move->to ? MIN(list_known_length(move->to[matcher->input], &(Value){0}), seen) : 0;
    for (size_t i = 0; i < MIN(seen, MOST_LETTERS); i++, list = value_resolve(value_node(list)->fields[1])) {
        g_autofree char *letter = print_value(printer, value_node(list)->fields[0], PRINT_BRIEF);
        g_string_append_printf(text, "%s%s%s", i > 0 ? " " : "", i + kept >= seen ? "peek " : "", letter);
    }
    if (seen > MOST_LETTERS || end == VALUE_NIL)
        g_string_append_printf(text, "%s%s", seen > 0 ? " " : "", seen > MOST_LETTERS ? PRINT_ELISION : "end");
}

static char *letter_text(RulePrinter *printer, const Matcher *matcher, const MatcherMove *move)
{
    Value input = move->from[matcher->input];
    if (!value_is_known(input))
        return g_strdup(matcher->columns[matcher->input] == COLUMN_LIST ? "always" : "_");
    GString *text = g_string_new(NULL);
    if (matcher->columns[matcher->input] == COLUMN_LIST) {
        append_letters(text, printer, matcher, move);
    } else {
        g_autofree char *letter = print_value(printer, input, PRINT_BRIEF);
        g_string_append(text, letter);
    }
    // The other fields of a step's result are its output.
    bool has_output = matcher->is_step && matcher->part != WHOLE_RESULT && move->to;
    for (uint32_t i = 0; has_output && i < node_size(matcher->program->symbols, value_node(move->result)); i++) {
        g_autofree char *output = print_value(printer, value_node(move->result)->fields[i], PRINT_BRIEF);
        if (i != (uint32_t)matcher->part)
            g_string_append_printf(text, " / %s", output);
    }
    return g_string_free(text, false);
}

static bool goes_to_known(const Matcher *matcher, const MatcherMove *move)
{
    for (uint32_t i = 0; move->to && i < matcher->width; i++) {
        if (matcher->columns[i] == COLUMN_STATE && !value_is_known(move->to[i]))
            return false;
    }
    return !move->forks;
}

typedef struct {
    const Value *row;
    char *text;
} MatcherState;

// Shorter texts first, which puts numbers and prefixes of a pattern in their order.
static gint by_text(gconstpointer first, gconstpointer second)
{
    const char *left = ((const MatcherState *)first)->text;
    const char *right = ((const MatcherState *)second)->text;
    return strlen(left) != strlen(right) ? (strlen(left) < strlen(right) ? -1 : 1) : strcmp(left, right);
}

static GArray *states_of(RulePrinter *printer, const Matcher *matcher, const GPtrArray *moves)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < moves->len; i++) {
        const MatcherMove *move = moves->pdata[i];
        g_ptr_array_add(rows, move->from);
        if (move->to)
            g_ptr_array_add(rows, move->to);
    }
    keep_distinct((ColumnView){matcher, COLUMN_STATE}, rows);
    GArray *states = g_array_new(false, false, sizeof(MatcherState));
    for (guint i = 0; i < rows->len; i++)
        g_array_append_vals(states, &(MatcherState){rows->pdata[i], state_text(printer, matcher, rows->pdata[i])}, 1);
    g_array_sort(states, by_text);
    return states;
}

static gint by_source(gconstpointer first, gconstpointer second)
{
    const Transition *left = first;
    const Transition *right = second;
    if (left->from != right->from)
        return left->from < right->from ? -1 : 1;
    int order = strcmp(left->letter, right->letter);
    if (order == 0 && left->to != right->to)
        return left->to < right->to ? -1 : 1;
    return order ? order : g_strcmp0(left->result, right->result);
}

static void add_transitions(Automaton *automaton, RulePrinter *printer, const Matcher *matcher, const GArray *states,
                            const MatcherMove *move)
{
    ColumnView view = {matcher, COLUMN_STATE};
    guint to = NO_STATE;
    for (guint i = 0; move->to && i < states->len; i++) {
        if (!rows_agree(view, g_array_index(states, MatcherState, i).row, move->to))
            continue;
        if (to != NO_STATE) {
            automaton->left_out++;
            return;
        }
        to = i;
    }
    for (guint i = 0; i < states->len; i++) {
        if (rows_agree(view, g_array_index(states, MatcherState, i).row, move->from)) {
            char *result = move->to ? NULL : print_expr(printer, move->body);
            Transition transition = {i, to, letter_text(printer, matcher, move), result};
            g_array_append_val(automaton->transitions, transition);
        }
    }
    Value input = move->from[matcher->input];
    automaton->reads_characters |=
        value_is_character(value_is_cons(input) ? value_resolve(value_node(input)->fields[0]) : input);
}

static void clear_transition(void *transition)
{
    g_free(((Transition *)transition)->letter);
    g_free(((Transition *)transition)->result);
}

static void automaton_free(void *data)
{
    Automaton *automaton = data;
    g_free(automaton->call);
    g_ptr_array_unref(automaton->states);
    g_array_unref(automaton->transitions);
    g_free(automaton);
}

// The automaton for the fixed arguments of `row`.
static Automaton *automaton_for(RulePrinter *printer, const Matcher *matcher, const Value *row)
{
    Automaton *automaton = g_new(Automaton, 1);
    *automaton = (Automaton){.call = call_text(printer, matcher, row),
                             .states = g_ptr_array_new_with_free_func(g_free),
                             .transitions = g_array_new(false, false, sizeof(Transition))};
    g_array_set_clear_func(automaton->transitions, clear_transition);
    g_autoptr(GPtrArray) moves = g_ptr_array_new();
    for (guint i = 0; i < matcher->moves->len; i++) {
        MatcherMove *move = move_at(matcher, i);
        if (!rows_agree((ColumnView){matcher, COLUMN_FIXED}, row, move->from))
            continue;
        if (goes_to_known(matcher, move))
            g_ptr_array_add(moves, move);
        else
            automaton->left_out++;
    }
    g_autoptr(GArray) states = states_of(printer, matcher, moves);
    for (guint i = 0; i < states->len; i++)
        g_ptr_array_add(automaton->states, g_array_index(states, MatcherState, i).text);
    for (guint i = 0; i < moves->len; i++)
        add_transitions(automaton, printer, matcher, states, moves->pdata[i]);

    GArray *transitions = automaton->transitions;
    g_array_sort(transitions, by_source);
    for (guint i = transitions->len; i-- > 1;) {
        if (by_source(&g_array_index(transitions, Transition, i), &g_array_index(transitions, Transition, i - 1)) == 0)
            g_array_remove_index(transitions, i);
    }
    return automaton;
}

// Whether some transition leads to another state. Without one, the rules do not make an automaton worth showing.
static bool moves_between_states(const Automaton *automaton)
{
    for (guint i = 0; i < automaton->transitions->len; i++) {
        const Transition *transition = &g_array_index(automaton->transitions, Transition, i);
        if (transition->to != NO_STATE && transition->to != transition->from)
            return true;
    }
    return false;
}

// Whether at most one state has no way into it. That holds for a matcher, and not for most other functions.
static bool has_one_start(const Automaton *automaton)
{
    g_autofree bool *is_start = g_new0(bool, automaton->states->len);
    const Transition *first = (const Transition *)automaton->transitions->data;
    for (const Transition *each = first; each < first + automaton->transitions->len; each++)
        is_start[each->from] |= each->to != NO_STATE;
    for (const Transition *each = first; each < first + automaton->transitions->len; each++) {
        if (each->to != NO_STATE && each->to != each->from)
            is_start[each->to] = false;
    }
    guint starts = 0;
    for (guint i = 0; i < automaton->states->len; i++)
        starts += is_start[i];
    return starts <= 1;
}

// Whether the source names the function, and a step's letters are single values or words, not structures.
static bool is_likely(const Matcher *matcher)
{
    for (guint i = 0; matcher->columns[matcher->input] == COLUMN_LETTER && i < matcher->moves->len; i++) {
        Value letter = move_at(matcher, i)->from[matcher->input];
        bool is_word = value_is_cons(letter) && value_is_character(value_resolve(value_node(letter)->fields[0]));
        if (value_is(letter, NODE_CONSTRUCTOR) && !is_word)
            return false;
    }
    return ((Function *)matcher->functions->pdata[0])->form == FORM_NAMED;
}

static void add_automata(GPtrArray *automata, RulePrinter *printer, const Matcher *matcher, bool only_likely)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < matcher->moves->len; i++)
        g_ptr_array_add(rows, move_at(matcher, i)->from);
    keep_distinct((ColumnView){matcher, COLUMN_FIXED}, rows);
    for (guint i = 0; i < rows->len; i++) {
        Automaton *automaton = automaton_for(printer, matcher, rows->pdata[i]);
        if (moves_between_states(automaton) &&
            (!only_likely || automaton->reads_characters || has_one_start(automaton)))
            g_ptr_array_add(automata, automaton);
        else
            automaton_free(automaton);
    }
}

// A rule that waits for a variable and has children says less than they do.
static bool is_final(const Rule *rule)
{
    return rule->waits == NO_VARIABLE || rule->children == 0;
}

// Takes `first` out of `by_function`, with the functions of equal arity that it goes on with. Returns their rules.
static GPtrArray *take_family(Matcher *matcher, GHashTable *by_function, Function *first)
{
    GPtrArray *rules = g_ptr_array_new();
    for (Function *function = first; function;) {
        g_ptr_array_add(matcher->functions, function);
        g_ptr_array_extend(rules, g_hash_table_lookup(by_function, function), NULL, NULL);
        g_hash_table_remove(by_function, function);
        function = NULL;
        for (guint i = 0; !function && rules->len <= AUTOMATON_MOST_RULES && i < rules->len; i++) {
            const Rule *rule = rules->pdata[i];
            Function *callee = rule->size > first->arity ? rule_callee(matcher->program, rule) : NULL; // opens a list
            if (callee && callee->arity == first->arity && g_hash_table_contains(by_function, callee))
                function = callee;
        }
    }
    return rules;
}

GPtrArray *automata_find(RulePrinter *printer, Program *program, const GPtrArray *rules, bool only_likely,
                         bool *too_many)
{
    g_autoptr(GHashTable) by_function = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < rules->len; i++) {
        Function *function = rule_function(rules->pdata[i]);
        if (!is_final(rules->pdata[i]) || function->arity == 0)
            continue;
        if (!g_hash_table_contains(by_function, function))
            g_hash_table_insert(by_function, function, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_function, function), rules->pdata[i]);
    }
    GPtrArray *automata = g_ptr_array_new_with_free_func(automaton_free);
    for (guint i = 0; i < rules->len; i++) {
        Function *first = rule_function(rules->pdata[i]);
        if (!g_hash_table_contains(by_function, first))
            continue;
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GPtrArray) functions = g_ptr_array_new();
        g_autoptr(GArray) moves = g_array_new(false, false, sizeof(MatcherMove));
        Matcher matcher = {
            .program = program, .arena = arena, .functions = functions, .width = first->arity + 1, .moves = moves};
        g_autoptr(GPtrArray) own = take_family(&matcher, by_function, first);
        *too_many |= own->len > AUTOMATON_MOST_RULES;
        for (guint j = 0; own->len <= AUTOMATON_MOST_RULES && j < own->len; j++)
            matcher_add_move(&matcher, own->pdata[j]);
        if (moves->len > 0 && matcher_classify(&matcher) && (!only_likely || is_likely(&matcher)))
            add_automata(automata, printer, &matcher, only_likely);
    }
    return automata;
}
