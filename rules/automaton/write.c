// Automata as text, and as pictures.
#include "rules/automaton/automaton.h"

enum { LONGEST_NAME = 16, LONGEST_RESULT = 40 };

static const Transition *transition_at(const Automaton *automaton, guint index)
{
    return &g_array_index(automaton->transitions, Transition, index);
}

static int letters_in(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

static bool needs_legend(const Automaton *automaton)
{
    for (guint i = 0; i < automaton->states->len; i++) {
        if (letters_in(automaton->states->pdata[i]) > LONGEST_NAME)
            return true;
    }
    return false;
}

// States go by their own text if all of those are short, and otherwise by number.
static GPtrArray *names_of(const Automaton *automaton)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    bool numbered = needs_legend(automaton);
    for (guint i = 0; i < automaton->states->len; i++)
        g_ptr_array_add(names, numbered ? g_strdup_printf("q%u", i) : g_strdup(automaton->states->pdata[i]));
    return names;
}

static void append_legend(GString *text, const Automaton *automaton)
{
    for (guint i = 0, count = needs_legend(automaton) ? automaton->states->len : 0; i < count; i++)
        g_string_append_printf(text, "  q%u = %s\n", i, (const char *)automaton->states->pdata[i]);
}

static bool are_parallel(const Transition *left, const Transition *right)
{
    return left->from == right->from && left->to == right->to && g_strcmp0(left->result, right->result) == 0;
}

// The letters of all the transitions that are parallel to this one; or NULL, unless it is the first of them.
static char *letters_along(const Automaton *automaton, guint index)
{
    const Transition *first = transition_at(automaton, index);
    for (guint i = index; i-- > 0 && transition_at(automaton, i)->from == first->from;) {
        if (are_parallel(first, transition_at(automaton, i)))
            return NULL;
    }
    GString *text = g_string_new(first->letter);
    for (guint i = index + 1; i < automaton->transitions->len && transition_at(automaton, i)->from == first->from;
         i++) {
        if (are_parallel(first, transition_at(automaton, i)))
            g_string_append_printf(text, ", %s", transition_at(automaton, i)->letter);
    }
    return g_string_free(text, false);
}

static char *result_of(const Transition *transition)
{
    g_autofree char *start =
        g_utf8_substring(transition->result, 0, MIN(letters_in(transition->result), LONGEST_RESULT));
    return g_strconcat(start, letters_in(transition->result) > LONGEST_RESULT ? PRINT_ELISION : "", NULL);
}

void automaton_append_text(GString *text, const Automaton *automaton)
{
    g_autoptr(GPtrArray) names = names_of(automaton);
    int width = 0;
    for (guint i = 0; i < names->len; i++)
        width = MAX(width, letters_in(names->pdata[i]));
    guint count = automaton->transitions->len;
    g_string_append_printf(text, "%s: %u states, %u transition%s\n", automaton->call, names->len, count,
                           count == 1 ? "" : "s");
    for (guint state = 0, next = 0; state < names->len; state++) {
        g_string_append_printf(text, "  %s", (const char *)names->pdata[state]);
        int gap = width - letters_in(names->pdata[state]) + 3;
        for (; next < count && transition_at(automaton, next)->from == state; next++) {
            const Transition *transition = transition_at(automaton, next);
            g_autofree char *letters = letters_along(automaton, next);
            if (!letters)
                continue;
            g_autofree char *result = transition->result ? result_of(transition) : NULL;
            g_string_append_printf(text, "%*s%s %s %s", gap, "", letters, result ? "gives" : "->",
                                   result ? result : (const char *)names->pdata[transition->to]);
            gap = 3;
        }
        g_string_append_c(text, '\n');
    }
    if (needs_legend(automaton))
        append_legend(g_string_append(text, "where\n"), automaton);
    if (automaton->left_out > 0)
        g_string_append_printf(text, "Rules left out, since they do not know the next state: %u.\n",
                               automaton->left_out);
}

// Each whole line of the label is set flush left.
static void append_label(GString *dot, const char *label)
{
    g_autoptr(GString) escaped = g_string_new(label);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "&", "&amp;", 0);
    g_string_replace(escaped, "\n", "\\l", 0);
    g_string_append_printf(dot, "label=\"%s\"", escaped->str);
}

static void append_cluster(GString *dot, const Automaton *automaton, guint number)
{
    g_autoptr(GPtrArray) names = names_of(automaton);
    g_autoptr(GString) caption = g_string_new(automaton->call);
    append_legend(g_string_append_c(caption, '\n'), automaton);
    g_string_append_printf(dot, "  subgraph cluster_%u {\n    graph [color=gray80, ", number);
    append_label(dot, caption->str);
    g_string_append(dot, "];\n");
    for (guint i = 0; i < names->len; i++) {
        g_string_append_printf(dot, "    s%u_%u [", number, i);
        append_label(dot, names->pdata[i]);
        g_string_append(dot, "];\n");
    }
    for (guint i = 0; i < automaton->transitions->len; i++) {
        const Transition *transition = transition_at(automaton, i);
        g_autofree char *letters = letters_along(automaton, i);
        if (!letters)
            continue;
        if (transition->result) {
            g_autofree char *result = result_of(transition);
            g_string_append_printf(dot, "    r%u_%u [shape=box, style=filled, fillcolor=gold, ", number, i);
            append_label(dot, result);
            g_string_append(dot, "];\n");
        }
        g_string_append_printf(dot, "    s%u_%u -> %c%u_%u [", number, transition->from, transition->result ? 'r' : 's',
                               number, transition->result ? i : transition->to);
        append_label(dot, letters);
        g_string_append(dot, "];\n");
    }
    g_string_append(dot, "  }\n");
}

char *automata_to_dot(const GPtrArray *automata, const char *legend)
{
    GString *dot = g_string_new("digraph {\n  graph [rankdir=LR, fontname=Helvetica, labeljust=l, ");
    append_label(dot, legend);
    g_string_append(dot, "];\n"
                         "  node [fontname=Helvetica, width=0.45, height=0.45];\n"
                         "  edge [fontname=Helvetica, fontsize=11, arrowsize=0.7];\n");
    for (guint i = 0; i < automata->len; i++)
        append_cluster(dot, automata->pdata[i], i);
    return g_string_free(g_string_append(dot, "}\n"), false);
}
