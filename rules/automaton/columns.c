// Which of a function's arguments are its letter and its state, judged by what its rules do with them.
#include "rules/automaton/matcher.h"

enum { MOST_PARTS = 3, SAMPLED_MOVES = 200 };

// Counts of the moves that do each thing to one column.
typedef struct {
    guint known, characters; // on the left
    guint unlike_first;      // known there, and not what the first move has
    guint shortens;          // passes on a tail of a list whose end it does not know
    guint forgets;           // knows the value, and passes on an unknown one
    guint changes;           // passes on another known value
} Usage;

static Usage usage_of(const Matcher *matcher, uint32_t column)
{
    const Symbols *symbols = matcher->program->symbols;
    Usage usage = {0};
    Value first = NO_VALUE;
    for (guint i = 0; i < matcher->moves->len; i++) {
        const MatcherMove *move = move_at(matcher, i);
        Value from = move->from[column];
        if (!value_is_known(from))
            continue;
        first = first ? first : from;
        usage.known++;
        usage.characters += value_is_character(from);
        usage.unlike_first += !values_agree(symbols, from, first);
        if (!move->to)
            continue;
        Value ends[2];
        bool is_shorter = list_known_length(move->to[column], &ends[0]) < list_known_length(from, &ends[1]);
        usage.shortens += is_shorter && ends[0] == ends[1] && !value_is_known(ends[0]);
        usage.forgets += !value_is_known(move->to[column]);
        usage.changes += !values_agree(symbols, from, move->to[column]);
    }
    return usage;
}

// Raises the score of a column that holds characters above any other's, since those are the likeliest letters.
static guint with_characters_first(const Matcher *matcher, Usage usage, guint score)
{
    return score > 0 && usage.characters > 0 ? score + matcher->moves->len + 1 : score;
}

static bool classify_loop(Matcher *matcher, const Usage *usages)
{
    uint32_t list = 0;
    uint32_t letter = 0;
    for (uint32_t i = 1; i < matcher->width; i++) {
        list = usages[i].shortens > usages[list].shortens ? i : list;
        if (with_characters_first(matcher, usages[i], usages[i].forgets) >
            with_characters_first(matcher, usages[letter], usages[letter].forgets))
            letter = i;
    }
    matcher->input = list ? list : letter;
    bool has_state = false;
    for (uint32_t i = 0; i < matcher->width; i++) {
        if (i == matcher->input)
            matcher->columns[i] = list ? COLUMN_LIST : COLUMN_LETTER;
        else if (usages[i].changes > 0)
            matcher->columns[i] = COLUMN_STATE;
        else
            matcher->columns[i] = usages[i].known > 0 && usages[i].forgets == 0 ? COLUMN_FIXED : COLUMN_OTHER;
        has_state |= matcher->columns[i] == COLUMN_STATE;
    }
    return matcher->input > 0 && has_state;
}

// Returns one field of a result, or all of it. Returns NO_VALUE if it has no such part, or that is unknown.
static Value part_of(const Matcher *matcher, Value result, int part)
{
    if (part != WHOLE_RESULT) {
        bool has_it = value_is(result, NODE_CONSTRUCTOR) && !value_is_cons(result) &&
                      (uint32_t)part < node_size(matcher->program->symbols, value_node(result));
        result = has_it ? value_resolve(value_node(result)->fields[part]) : NO_VALUE;
    }
    return result && value_is_known(result) ? result : NO_VALUE;
}

// Whether one move gives what the other has in `column`.
static bool leads_to(const Matcher *matcher, guint giver, guint taker, uint32_t column, int part)
{
    Value given = part_of(matcher, move_at(matcher, giver)->result, part);
    Value taken = move_at(matcher, taker)->from[column];
    return given && value_is_known(taken) && values_agree(matcher->program->symbols, given, taken);
}

// The share of the moves that another leads to, plus the share that lead to another. Both are near 1 for a state.
static double closure_of(const Matcher *matcher, uint32_t column, int part)
{
    guint count = matcher->moves->len;
    guint sampled = 0;
    guint score = 0;
    for (guint i = 0; i < count; i += count / SAMPLED_MOVES + 1, sampled++) {
        bool is_reached = false;
        bool goes_on = false;
        for (guint j = 0; j < count && !(is_reached && goes_on); j++) {
            is_reached = is_reached || leads_to(matcher, j, i, column, part);
            goes_on = goes_on || leads_to(matcher, i, j, column, part);
        }
        score += is_reached + goes_on;
    }
    return (double)score / sampled;
}

static bool classify_step(Matcher *matcher, const Usage *usages)
{
    uint32_t state = 0;
    double best = 0.99;
    for (uint32_t i = 1; i < matcher->width; i++) {
        for (int part = WHOLE_RESULT; usages[i].unlike_first > 0 && part < MOST_PARTS; part++) {
            double closure = closure_of(matcher, i, part);
            if (closure > best) {
                best = closure;
                state = i;
                matcher->part = part;
            }
        }
    }
    matcher->input = 0;
    guint most = 1;
    for (uint32_t i = 0; i < matcher->width; i++) {
        matcher->columns[i] = usages[i].known > 0 ? COLUMN_FIXED : COLUMN_OTHER;
        guint score = with_characters_first(matcher, usages[i], usages[i].known > 0 ? usages[i].unlike_first + 1 : 0);
        if (i > 0 && i != state && score >= most) {
            most = score;
            matcher->input = i;
        }
    }
    if (!state || !matcher->input)
        return false;
    matcher->columns[state] = COLUMN_STATE;
    matcher->columns[matcher->input] = COLUMN_LETTER;
    for (guint i = 0; i < matcher->moves->len; i++) {
        MatcherMove *move = move_at(matcher, i);
        Value next = part_of(matcher, move->result, matcher->part);
        move->to = next ? arena_copy(matcher->arena, move->from, matcher->width * sizeof(Value)) : NULL;
        move->forks = !value_is_known(move->result);
        if (next)
            move->to[state] = next;
    }
    return matcher->is_step = true;
}

bool matcher_classify(Matcher *matcher)
{
    g_autofree Usage *usages = g_new0(Usage, matcher->width);
    for (uint32_t i = 0; i < matcher->width; i++)
        usages[i] = usage_of(matcher, i);
    matcher->columns = ARENA_NEW(matcher->arena, ColumnRole, matcher->width);
    return classify_loop(matcher, usages) || classify_step(matcher, usages);
}
