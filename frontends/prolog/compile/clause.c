// Compiles one clause into level-0 functions.
#include "frontends/prolog/compile/compiler.h"
#include "frontends/prolog/compile/writer.h"

enum { LONGEST_RUN = 32 }; // goals in one function, which keeps its expression shallow

typedef struct {
    PlCompiler *compiler;
    const PlClause *clause;
    Function *parent;
    ClauseWriter writer;
} Body;

static Expr *unit(const Body *body)
{
    return write_value(&body->writer, VALUE_UNIT);
}

// Pushes the pending choice, and records its barrier if a later cut needs it. This must happen before the function is
// left or a construct sets another barrier. `live` holds the slots that are used afterwards.
static void settle(Body *body, const SlotSet *live)
{
    ClauseWriter *writer = &body->writer;
    write_choice(writer);
    if (writer->pending.is_set && slot_set_has(live, writer->pending.slot) && !writer->slots[writer->pending.slot])
        writer->slots[writer->pending.slot] =
            write_strict(writer, expr_call(writer->program, writer->logic->hosts.height, (Expr *[]){unit(body)}));
    writer->pending = (PendingChoice){0};
}

// Makes a function start at `goal`, if none does yet, and returns the arguments for calling it. The function takes the
// live slots that have been used, and at a join those that another branch may have used. Its last argument is a dummy.
static Expr **arguments_for(Body *body, Goal *goal)
{
    ClauseWriter *writer = &body->writer;
    if (!goal->function) {
        SlotSet mentioned = {0};
        if (goal->kind == GOAL_JOIN)
            slot_set_add_term(&mentioned, goal->term);
        g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (uint32_t slot = 0; slot < body->clause->slot_count; slot++) {
            if (slot_set_has(&goal->live, slot) && (writer->slots[slot] || slot_set_has(&mentioned, slot)))
                g_array_append_val(slots, slot);
        }
        goal->parameter_count = slots->len;
        goal->parameters =
            slots->len ? arena_copy(body->compiler->arena, slots->data, slots->len * sizeof(uint32_t)) : NULL;
        goal->function = program_add_function(writer->program, body->parent->name, slots->len + 2, ORIGIN_INTERNAL,
                                              body->parent->span);
        goal->function->parent = body->parent;
        g_queue_push_tail(&body->compiler->parts, goal);
    }
    Expr **arguments = ARENA_NEW(writer->program->arena, Expr *, goal->function->arity);
    for (uint32_t i = 0; i < goal->parameter_count; i++)
        arguments[i] = write_slot(writer, goal->parameters[i]);
    arguments[goal->parameter_count] = writer->continuation;
    arguments[goal->parameter_count + 1] = unit(body);
    return arguments;
}

static void write_jump(Body *body, Goal *goal)
{
    settle(body, &goal->live);
    Expr **arguments = arguments_for(body, goal);
    *body->writer.hole = expr_call(body->writer.program, goal->function, arguments);
}

static Expr *continuation_at(Body *body, Goal *goal)
{
    Program *program = body->writer.program;
    if (goal->kind == GOAL_PROCEED)
        return body->writer.continuation;
    Expr **arguments = arguments_for(body, goal);
    const Symbol *partial = program_partial(program, goal->function, goal->function->arity - 1);
    return write_let(&body->writer, expr_construct(program, partial, arguments));
}

// Returns the atoms for the term's arguments, in an array with room for two more. The caller frees it.
static Expr **write_arguments(Body *body, const PlTerm *term)
{
    Expr **arguments = g_new(Expr *, term->arity + 2);
    arguments[0] = unit(body);
    for (uint32_t i = 0; i < term->arity; i++)
        arguments[i] = write_term(&body->writer, term->arguments[i]);
    return arguments;
}

// Writes a call of a predicate, which ends the present function.
static void write_call(Body *body, const Goal *goal, Predicate *predicate)
{
    ClauseWriter *writer = &body->writer;
    const Functor *functor = goal->functor;
    settle(body, &goal->live);
    if (!predicate && !functor->builtin) {
        Expr *arguments[] = {write_value(writer, value_of_small(functor->symbol->id)), write_site(writer, goal->term)};
        *writer->hole = expr_call(writer->program, writer->logic->hosts.unknown, arguments);
        return;
    }
    if (predicate && predicate->is_library && writer->has_sites)
        write_strict(writer, expr_call(writer->program, writer->logic->hosts.note_site,
                                       (Expr *[]){write_site(writer, goal->term)}));
    g_autofree Expr **arguments = write_arguments(body, goal->term);
    uint32_t count = goal->term->arity;
    if (!predicate)
        arguments[count++] = write_site(writer, goal->term);
    arguments[count] = continuation_at(body, goal->next);
    *writer->hole =
        expr_call(writer->program, predicate ? compiler_function(body->compiler, predicate) : functor->host, arguments);
}

static bool is_unused(const Body *body, const PlTerm *term)
{
    return term->kind == PL_VARIABLE && !body->writer.slots[term->number];
}

static void write_builtin(Body *body, const Goal *goal)
{
    ClauseWriter *writer = &body->writer;
    PlTerm *const *parts = goal->term->arguments;
    if (pl_is(goal->term, "=", 2)) {
        // The pattern is a variable that is new, or else a side that is no variable.
        bool is_left = is_unused(body, parts[0]) || (parts[0]->kind != PL_VARIABLE && !is_unused(body, parts[1]));
        Expr *atom = write_term(writer, parts[is_left]);
        write_unifications(writer, 1, &atom, parts + !is_left, 0);
        return;
    }
    if (goal->functor->builtin->kind == BUILTIN_ACTION) {
        settle(body, &goal->live);
        writer->has_bound = true;
    }
    g_autofree Expr **arguments = write_arguments(body, goal->term);
    write_check(writer, expr_call(writer->program, goal->functor->host, arguments), goal->term);
}

static void write_is(Body *body, const Goal *goal)
{
    const PlTerm *result = goal->term->arguments[0];
    Expr *number = write_arithmetic(&body->writer, goal->term->arguments[1], goal->term);
    write_unifications(&body->writer, 1, &number, goal->term->arguments, 1);
    if (result->kind == PL_VARIABLE)
        body->writer.numbers[result->number] = number;
}

static void write_comparison(Body *body, const Goal *goal)
{
    ClauseWriter *writer = &body->writer;
    Program *program = writer->program;
    Expr *operands[2];
    for (int i = 0; i < 2; i++)
        operands[i] = write_arithmetic(writer, goal->term->arguments[i], goal->term);
    Alternative outcomes[] = {{.symbol = symbols_get(program->symbols, SYMBOL_TRUE)},
                              {.symbol = symbols_get(program->symbols, SYMBOL_FALSE), .body = write_failure(writer)}};
    *writer->hole = expr_case(program, expr_call(program, program->primitives[goal->test], operands), 2, outcomes,
                              expr_fail(program, "no result"));
    writer->hole = &(*writer->hole)->select.alternatives[0].body;
}

static void write_cut(ClauseWriter *writer, uint32_t slot)
{
    if (!writer->pending.is_set || writer->pending.slot != slot)
        write_strict(writer, expr_call(writer->program, writer->logic->hosts.cut, &writer->slots[slot]));
    writer->pending = (PendingChoice){.is_set = true, .slot = slot};
}

static void write_branch(Body *body, const Goal *goal)
{
    settle(body, &goal->live);
    PendingChoice pending = {.is_set = true, .slot = goal->slot};
    if (goal->other && goal->other->kind != GOAL_FAIL) {
        Goal *other = goal->other;
        if (other->kind == GOAL_PROCEED) {
            pending.function = body->writer.logic->hosts.proceed;
            pending.arguments = arena_copy(body->compiler->arena, (Expr *[]){body->writer.continuation, unit(body)},
                                           2 * sizeof(Expr *));
        } else {
            pending.arguments = arguments_for(body, other);
            pending.function = other->function;
        }
    }
    body->writer.pending = pending;
}

// Writes goals until one ends the function. `first` is one at which this function starts, or NULL.
static void write_goals(Body *body, Goal *goal, const Goal *first)
{
    ClauseWriter *writer = &body->writer;
    for (uint32_t count = 0;; goal = goal->next, count++) {
        bool is_end = goal->kind == GOAL_PROCEED || goal->kind == GOAL_FAIL;
        if (goal != first && !is_end && (goal->kind == GOAL_JOIN || count >= LONGEST_RUN)) {
            write_jump(body, goal);
            return;
        }
        Predicate *predicate = goal->functor ? predicate_meant(goal->functor, body->clause->is_library) : NULL;
        switch (goal->kind) {
        case GOAL_PROCEED:
            settle(body, &goal->live);
            *writer->hole = expr_apply(writer->program, writer->continuation, 1, (Expr *[]){unit(body)});
            return;
        case GOAL_FAIL:
            *writer->hole = write_failure(writer);
            return;
        case GOAL_CALL:
            if (predicate || !goal->functor->builtin || goal->functor->builtin->kind == BUILTIN_CONTROL) {
                write_call(body, goal, predicate);
                return;
            }
            write_builtin(body, goal);
            break;
        case GOAL_IS:
            write_is(body, goal);
            break;
        case GOAL_COMPARE:
            write_comparison(body, goal);
            break;
        case GOAL_MARK:
        case GOAL_BRANCH:
            write_branch(body, goal);
            break;
        case GOAL_CUT:
            write_cut(writer, goal->slot);
            break;
        case GOAL_JOIN:
            break;
        }
    }
}

void clause_compile(PlCompiler *compiler, const PlClause *clause, Function *function, Function *alternative,
                    uint32_t bound)
{
    Program *program = compiler->logic->program;
    g_autofree Expr **slots = g_new(Expr *, 2 * (size_t)clause->slot_count);
    const Function *whole = function->parent ? function->parent : function;
    if (whole->origin == ORIGIN_PROGRAM && !clause->is_library)
        g_hash_table_insert(compiler->clauses, function, (gpointer)clause);
    for (Goal *part = NULL; function; function = part ? part->function : NULL) {
        for (size_t i = 0; i < 2 * (size_t)clause->slot_count; i++)
            slots[i] = NULL;
        Expr **parameters = expr_variables(program, function->arity, function->parameters);
        Body body = {compiler, clause, function->parent ? function->parent : function,
                     .writer = {compiler->logic, program, function_begin(program, function), slots,
                                slots + clause->slot_count, .has_sites = !clause->is_library}};
        if (part) {
            for (uint32_t i = 0; i < part->parameter_count; i++)
                slots[part->parameters[i]] = parameters[i];
            body.writer.continuation = parameters[part->parameter_count];
        } else {
            body.writer.continuation = parameters[clause->head->arity];
            body.writer.pending = (PendingChoice){true, clause->variable_count, alternative, parameters};
            write_unifications(&body.writer, clause->head->arity, parameters, clause->head->arguments, bound);
        }
        write_goals(&body, part ? part : clause->goals, part);
        function_end(function);
        part = g_queue_pop_head(&compiler->parts);
    }
}
