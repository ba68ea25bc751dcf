#include "frontends/prolog/syntax/grammar.h"

typedef struct {
    Arena *arena;
    uint32_t variable_count;
    GError **error;
} GrammarTranslation;

static PlTerm *fresh(GrammarTranslation *translation, Span at)
{
    return pl_variable(translation->arena, "_", translation->variable_count++, at);
}

static PlTerm *equation(GrammarTranslation *translation, Span at, PlTerm *left, PlTerm *right)
{
    return pl_make(translation->arena, at, "=", 2, left, right);
}

// Returns the goal that takes the elements of a list, or the codes of a string, from `before`, leaving `after`.
static PlTerm *terminals(GrammarTranslation *translation, const PlTerm *list, PlTerm *before, PlTerm *after)
{
    Arena *arena = translation->arena;
    PlTerm *goal = equation(translation, list->at, before, after), **tail = &goal->arguments[1];
    if (list->kind == PL_STRING) {
        for (const char *c = list->name; *c; c = g_utf8_next_char(c), tail = &(*tail)->arguments[1]) {
            PlTerm *code = pl_term_new(arena, PL_INTEGER, arena_printf(arena, "%u", g_utf8_get_char(c)), 0, list->at);
            *tail = pl_make(arena, list->at, PL_CONS, 2, code, after);
        }
        return goal;
    }
    for (; pl_is(list, PL_CONS, 2); list = list->arguments[1], tail = &(*tail)->arguments[1])
        *tail = pl_make(arena, list->at, PL_CONS, 2, list->arguments[0], after);
    if (pl_is(list, PL_NIL, 0))
        return goal;
    span_error(translation->error, ERROR_SOURCE, list->at, "terminals must be a list that ends, such as [a, B]");
    return NULL;
}

static bool is_terminals(const PlTerm *term)
{
    return term->kind == PL_STRING || pl_is(term, PL_CONS, 2) || pl_is(term, PL_NIL, 0);
}

static PlTerm *nonterminal(GrammarTranslation *translation, const PlTerm *term, PlTerm *before, PlTerm *after)
{
    if (!pl_is_callable(term) || is_terminals(term)) {
        span_error(translation->error, ERROR_SOURCE, term->at,
                   "a grammar rule needs a name here; terminals stand in a list, on the right of -->");
        return NULL;
    }
    PlTerm *goal = pl_term_new(translation->arena, PL_COMPOUND, term->name, term->arity + 2, term->at);
    for (uint32_t i = 0; i < term->arity; i++)
        goal->arguments[i] = term->arguments[i];
    goal->arguments[term->arity] = before;
    goal->arguments[term->arity + 1] = after;
    return goal;
}

static PlTerm *translate(GrammarTranslation *translation, PlTerm *body, PlTerm *before, PlTerm *after)
{
    Arena *arena = translation->arena;
    PlTerm *result = NULL, **hole = &result;
    for (;;) {
        Span at = body->at;
        bool choice = pl_is(body, ";", 2) || pl_is(body, "|", 2);
        if (choice || pl_is(body, ",", 2) || pl_is(body, "->", 2) || pl_is(body, "*->", 2)) {
            PlTerm *middle = choice ? after : fresh(translation, at);
            PlTerm *left = translate(translation, body->arguments[0], before, middle);
            if (!left)
                return NULL;
            *hole = pl_make(arena, at, choice ? ";" : body->name, 2, left, (PlTerm *)NULL);
            hole = &(*hole)->arguments[1];
            before = choice ? before : middle;
            body = body->arguments[1];
        } else if (pl_is(body, "\\+", 1)) {
            PlTerm *negation = pl_make(arena, at, "\\+", 1, (PlTerm *)NULL);
            body = body->arguments[0];
            // Three negations mean what one does, so a long chain of them adds no nesting.
            while (pl_is(body, "\\+", 1) && pl_is(body->arguments[0], "\\+", 1) &&
                   pl_is(body->arguments[0]->arguments[0], "\\+", 1))
                body = body->arguments[0]->arguments[0];
            *hole = pl_make(arena, at, ",", 2, negation, equation(translation, at, after, before));
            hole = &negation->arguments[0];
            after = fresh(translation, at);
        } else {
            break;
        }
    }
    Span at = body->at;
    if (body->kind == PL_VARIABLE)
        *hole = pl_make(arena, at, "phrase", 3, body, before, after);
    else if (is_terminals(body))
        *hole = terminals(translation, body, before, after);
    else if (pl_is(body, "{}", 0))
        *hole = equation(translation, at, before, after);
    else if (pl_is(body, "!", 0) || pl_is(body, "{}", 1))
        *hole = pl_make(arena, at, ",", 2, body->arity ? body->arguments[0] : body,
                        equation(translation, at, after, before));
    else
        *hole = nonterminal(translation, body, before, after);
    return *hole ? result : NULL;
}

bool pl_translate_grammar(Arena *arena, PlSentence *sentence, GError **error)
{
    PlTerm *rule = sentence->term;
    if (!pl_is(rule, "-->", 2))
        return true;
    GrammarTranslation translation = {arena, sentence->variable_count, error};
    PlTerm *left = rule->arguments[0];
    const PlTerm *pushed_back = pl_is(left, ",", 2) ? left->arguments[1] : NULL;
    PlTerm *before = fresh(&translation, rule->at), *after = fresh(&translation, rule->at);
    PlTerm *rest = pushed_back ? fresh(&translation, rule->at) : after;
    PlTerm *head = nonterminal(&translation, pushed_back ? left->arguments[0] : left, before, after);
    PlTerm *body = head ? translate(&translation, rule->arguments[1], before, rest) : NULL;
    if (body && pushed_back) {
        PlTerm *push = terminals(&translation, pushed_back, after, rest);
        body = push ? pl_make(arena, body->at, ",", 2, body, push) : NULL;
    }
    if (!body)
        return false;

    const char **names = ARENA_NEW(arena, const char *, translation.variable_count);
    for (uint32_t i = 0; i < translation.variable_count; i++)
        names[i] = i < sentence->variable_count ? sentence->variable_names[i] : pl_intern("_");
    sentence->term = pl_make(arena, rule->at, ":-", 2, head, body);
    sentence->variable_count = translation.variable_count;
    sentence->variable_names = names;
    return true;
}
