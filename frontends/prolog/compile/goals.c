#include "frontends/prolog/compile/goals.h"

#include <string.h>

typedef struct {
    Logic *logic;
    Arena *arena;
    PlClause *clause;
    // Goals are built from last to first, so the last error met is the first in the source.
    GError *error;
    uint32_t depth;
} GoalBuilder;

static const struct {
    const char *name;
    Primitive test;
} comparisons[] = {
    {"=:=", PRIMITIVE_EQUAL},     {"=\\=", PRIMITIVE_NOT_EQUAL}, {"<", PRIMITIVE_LESS},
    {"=<", PRIMITIVE_LESS_EQUAL}, {">", PRIMITIVE_GREATER},      {">=", PRIMITIVE_GREATER_EQUAL},
};

static Goal *goals_of(GoalBuilder *builder, const PlTerm *term, uint32_t barrier, Goal *next);

void slot_set_add_term(SlotSet *set, const PlTerm *term)
{
    for (; term->arity > 0; term = term->arguments[term->arity - 1]) {
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            slot_set_add_term(set, term->arguments[i]);
    }
    if (term->kind == PL_VARIABLE)
        slot_set_add(set, term->number);
}

Predicate *predicate_meant(const Functor *functor, bool in_library)
{
    return functor->user && !in_library ? functor->user : functor->library;
}

static Primitive comparison_named(const char *name, uint32_t arity)
{
    for (size_t i = 0; arity == 2 && i < G_N_ELEMENTS(comparisons); i++) {
        if (strcmp(name, comparisons[i].name) == 0)
            return comparisons[i].test;
    }
    return PRIMITIVE_NONE;
}

bool goal_is_in_place(const Functor *functor)
{
    static const char *const constructs[] = {"true/0",    "fail/0",  "false/0",  "!/0",      "\\+/1",
                                             "not/1",     "once/1",  "ignore/1", "forall/2", "findall/3",
                                             "findall/4", "catch/3", "is/2",     NULL};
    g_autofree char *indicator = g_strdup_printf("%s/%u", functor->name, functor->symbol->arity);
    return functor->builtin || comparison_named(functor->name, functor->symbol->arity) ||
           g_strv_contains(constructs, indicator);
}

static void complain(GoalBuilder *builder, Span at, const char *message)
{
    g_clear_error(&builder->error);
    span_error(&builder->error, ERROR_SOURCE, at, "%s", message);
}

static uint32_t new_slot(GoalBuilder *builder)
{
    if (builder->clause->slot_count < MOST_SLOTS)
        return builder->clause->slot_count++;
    complain(builder, builder->clause->head->at, "this clause has too many variables and branches; split it");
    return 0;
}

static Goal *add_goal(const GoalBuilder *builder, Goal fields)
{
    Goal *goal = arena_copy(builder->arena, &fields, sizeof fields);
    for (size_t i = 0; goal->next && i < G_N_ELEMENTS(goal->live.words); i++)
        goal->live.words[i] = goal->next->live.words[i] | (goal->other ? goal->other->live.words[i] : 0);
    if (goal->kind == GOAL_CUT)
        slot_set_add(&goal->live, goal->slot);
    else if (goal->term && goal->kind != GOAL_JOIN)
        slot_set_add_term(&goal->live, goal->term);
    return goal;
}

// Builds a goal whose cuts are local to it, as those inside call/1 are.
static Goal *opaque(GoalBuilder *builder, const PlTerm *term, Goal *next)
{
    uint32_t slot = new_slot(builder);
    Goal *first = goals_of(builder, term, slot, next);
    return slot_set_has(&first->live, slot) ? add_goal(builder, (Goal){GOAL_MARK, .slot = slot, .next = first}) : first;
}

static Goal *join_before(const GoalBuilder *builder, const PlTerm *construct, Goal *next)
{
    if (next->kind == GOAL_PROCEED || next->kind == GOAL_FAIL || next->kind == GOAL_JOIN)
        return next;
    return add_goal(builder, (Goal){GOAL_JOIN, construct, .next = next});
}

static Goal *conditional(GoalBuilder *builder, const PlTerm *condition, Goal *then, Goal *otherwise)
{
    uint32_t slot = new_slot(builder);
    Goal *first = opaque(builder, condition, add_goal(builder, (Goal){GOAL_CUT, .slot = slot, .next = then}));
    return add_goal(builder, (Goal){GOAL_BRANCH, .slot = slot, .next = first, .other = otherwise});
}

#define MAKE(...) pl_make(builder->arena, term->at, __VA_ARGS__)

static PlTerm *new_variable(GoalBuilder *builder, const PlTerm *term)
{
    return pl_variable(builder->arena, "_", new_slot(builder), term->at);
}

// (Condition *-> Then ; Else) notes in a bag that the condition has succeeded.
static PlTerm *soft_cut(GoalBuilder *builder, const PlTerm *term, PlTerm *otherwise)
{
    PlTerm *bag = new_variable(builder, term);
    PlTerm *nil = MAKE(PL_NIL, 0);
    PlTerm *then = MAKE(",", 2, MAKE("$collect", 2, bag, nil), term->arguments[1]);
    PlTerm *first = MAKE(",", 2, MAKE("call", 1, term->arguments[0]), then);
    PlTerm *second = MAKE(",", 2, MAKE("$empty", 3, bag, nil, nil), otherwise);
    return MAKE(",", 2, MAKE("$bag", 1, bag), MAKE(";", 2, first, second));
}

// What a construct means in terms of simpler ones, or NULL. runtime/control.c has the parts that are written in C.
static PlTerm *expansion_of(GoalBuilder *builder, const PlTerm *term)
{
    PlTerm *const *parts = term->arguments;
    if (pl_is(term, "not", 1))
        return MAKE("\\+", 1, parts[0]);
    if (pl_is(term, "once", 1))
        return MAKE("->", 2, MAKE("call", 1, parts[0]), MAKE("true", 0));
    if (pl_is(term, "ignore", 1))
        return MAKE(";", 2, MAKE("->", 2, MAKE("call", 1, parts[0]), MAKE("true", 0)), MAKE("true", 0));
    if (pl_is(term, "forall", 2))
        return MAKE("\\+", 1, MAKE(",", 2, MAKE("call", 1, parts[0]), MAKE("\\+", 1, MAKE("call", 1, parts[1]))));
    if (pl_is(term, "->", 2))
        return MAKE(";", 2, term, MAKE("fail", 0));
    if (pl_is(term, "*->", 2))
        return MAKE(",", 2, MAKE("call", 1, parts[0]), parts[1]);
    if (pl_is(term, "|", 2))
        return MAKE(";", 2, parts[0], parts[1]);
    if (pl_is(term, ";", 2) && pl_is(parts[0], "*->", 2))
        return soft_cut(builder, parts[0], parts[1]);
    if (pl_is(term, "findall", 3) || pl_is(term, "findall", 4)) {
        PlTerm *bag = new_variable(builder, term);
        PlTerm *collect = MAKE(",", 2, MAKE("$collect", 2, bag, parts[0]), MAKE("fail", 0));
        PlTerm *empty = MAKE("$empty", 3, bag, parts[2], term->arity == 4 ? parts[3] : MAKE(PL_NIL, 0));
        return MAKE(",", 2, MAKE("$bag", 1, bag),
                    MAKE(";", 2, MAKE(",", 2, MAKE("call", 1, parts[1]), collect), empty));
    }
    if (pl_is(term, "catch", 3)) {
        PlTerm *guard = new_variable(builder, term);
        PlTerm *goal = MAKE(",", 2, MAKE("call", 1, parts[0]), MAKE("$leave", 1, guard));
        return MAKE(";", 2, MAKE(",", 2, MAKE("$try", 1, guard), goal),
                    MAKE(",", 2, MAKE("$caught", 1, parts[1]), MAKE("call", 1, parts[2])));
    }
    return NULL;
}

// Whether call/1 of a term can be compiled in place: each of its goals is known to be one, and is not a variable.
static bool is_known_body(const PlTerm *term)
{
    for (; pl_is(term, ",", 2) || pl_is(term, ";", 2) || pl_is(term, "->", 2) || pl_is(term, "*->", 2);
         term = term->arguments[1]) {
        if (!is_known_body(term->arguments[0]))
            return false;
    }
    return pl_is_callable(term);
}

static Goal *branches_of(GoalBuilder *builder, const PlTerm *term, uint32_t barrier, Goal *next)
{
    const PlTerm *left = term->arguments[0];
    Goal *join = join_before(builder, term, next);
    Goal *other = goals_of(builder, term->arguments[1], barrier, join);
    if (pl_is(left, "->", 2))
        return conditional(builder, left->arguments[0], goals_of(builder, left->arguments[1], barrier, join), other);
    Goal *first = goals_of(builder, left, barrier, join);
    return add_goal(builder, (Goal){GOAL_BRANCH, .slot = new_slot(builder), .next = first, .other = other});
}

static Goal *call_of(GoalBuilder *builder, const PlTerm *term, Functor *functor, Goal *next)
{
    bool is_defined = predicate_meant(functor, builder->clause->is_library);
    const char *lacked = is_defined || functor->builtin ? NULL : logic_lacks(term->name, term->arity);
    if (lacked) {
        g_autofree char *message =
            g_strdup_printf("atonce does not have %s, so %s/%u cannot run", lacked, term->name, term->arity);
        complain(builder, term->at, message);
    }
    builder->clause->calls_others |= is_defined || (functor->builtin && functor->builtin->kind == BUILTIN_CONTROL);
    return add_goal(builder, (Goal){GOAL_CALL, term, functor, .next = next});
}

static Goal *goal_of(GoalBuilder *builder, const PlTerm *term, uint32_t barrier, Goal *next)
{
    if (term->kind == PL_VARIABLE)
        term = MAKE("call", 1, term);
    if (!pl_is_callable(term)) {
        complain(builder, term->at, "this stands where a goal must, but it is not an atom or a compound");
        return next;
    }
    Functor *functor = logic_functor(builder->logic, term->name, term->arity);
    if (functor->user && !builder->clause->is_library)
        return call_of(builder, term, functor, next);
    const PlTerm *expansion = expansion_of(builder, term);
    Primitive test = comparison_named(term->name, term->arity);
    if (expansion)
        return goals_of(builder, expansion, barrier, next);
    if (pl_is(term, "true", 0))
        return next;
    if (pl_is(term, "fail", 0) || pl_is(term, "false", 0))
        return add_goal(builder, (Goal){.kind = GOAL_FAIL});
    if (pl_is(term, "!", 0))
        return add_goal(builder, (Goal){GOAL_CUT, .slot = barrier, .next = next});
    if (pl_is(term, ";", 2))
        return branches_of(builder, term, barrier, next);
    if (pl_is(term, "\\+", 1))
        return conditional(builder, term->arguments[0], add_goal(builder, (Goal){.kind = GOAL_FAIL}), next);
    if (pl_is(term, "call", 1) && is_known_body(term->arguments[0]))
        return opaque(builder, term->arguments[0], next);
    if (test || pl_is(term, "is", 2))
        return add_goal(builder, (Goal){test ? GOAL_COMPARE : GOAL_IS, term, .test = test, .next = next});
    return call_of(builder, term, functor, next);
}

static Goal *goals_of(GoalBuilder *builder, const PlTerm *term, uint32_t barrier, Goal *next)
{
    if (builder->depth == PL_MAX_NESTING) {
        complain(builder, term->at, "the branches of this clause are nested too deeply; split it");
        return next;
    }
    builder->depth++;
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    for (; pl_is(term, ",", 2); term = term->arguments[1])
        g_ptr_array_add(earlier, term->arguments[0]);
    next = goal_of(builder, term, barrier, next);
    for (guint i = earlier->len; i-- > 0;)
        next = goals_of(builder, earlier->pdata[i], barrier, next);
    builder->depth--;
    return next;
}

// A string may stand only where it is just printed.
static bool check_terms(const PlTerm *term, bool is_printed, GError **error)
{
    static const char *const printers[] = {"format", "write", "writeln", "writeq", "print", NULL};
    for (; term->arity > 0; term = term->arguments[term->arity - 1]) {
        is_printed = is_printed || g_strv_contains(printers, term->name);
        for (uint32_t i = 0; i + 1 < term->arity; i++) {
            if (!check_terms(term->arguments[i], is_printed, error))
                return false;
        }
    }
    if (term->kind == PL_FLOAT)
        span_error(error, ERROR_SOURCE, term->at, "atonce does not have floats; its integers are unbounded");
    else if (term->kind == PL_STRING && !is_printed)
        span_error(error, ERROR_SOURCE, term->at,
                   "atonce does not have strings, but for format and write to print; use an atom or `codes`, or "
                   "set_prolog_flag(double_quotes, codes)");
    else
        return true;
    return false;
}

bool clause_prepare(Logic *logic, Arena *arena, PlClause *clause, GError **error)
{
    static const Goal proceed = {.kind = GOAL_PROCEED};
    if (clause->variable_count >= MOST_SLOTS || clause->head->arity > MOST_ARGUMENTS) {
        span_error(error, ERROR_SOURCE, clause->head->at, "a clause may have %d variables and %d arguments at most",
                   MOST_SLOTS - 1, MOST_ARGUMENTS);
        return false;
    }
    GoalBuilder builder = {logic, arena, clause, NULL, 0};
    clause->slot_count = clause->variable_count + 1;
    clause->goals = (Goal *)&proceed; // no function starts at it, so it is never changed
    if (clause->body)
        clause->goals = goals_of(&builder, clause->body, clause->variable_count, clause->goals);
    if (builder.error) {
        g_propagate_error(error, builder.error);
        return false;
    }
    return check_terms(clause->head, false, error) && (!clause->body || check_terms(clause->body, false, error));
}
