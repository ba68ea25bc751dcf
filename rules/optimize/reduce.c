// The optimizer's first stage. It works from the outside in, so that an inlined body sees its arguments, and a branch
// that cannot be taken is not looked at.
#include "rules/optimize/optimize.h"

enum {
    LARGEST_UNROLLED = 90,
    LARGEST_COPIED = 40,
    LARGEST_COUNT = 8, // the largest count for which a library function that counts down is unrolled

    // Inlining may add LEAST_GROWTH to a body's size, and GROWTH_FACTOR times that size besides. The bound also ends
    // the inlining of a function that is applied to itself.
    LEAST_GROWTH = 400,
    GROWTH_FACTOR = 6,
};

typedef struct {
    Program *program;
    Function *function;
    // Maps a variable to what it is known to hold: a constant, or a constructor whose fields are atoms.
    GHashTable *known;
    int growth_left;
} Reducer;

static Expr *reduce(void *context, Expr *expr);
static Expr *bind_or_place(Program *program, Variable *variable, Expr *value, Expr *body);

// Bindings

typedef struct {
    Program *program;
    const Variable *variable;
    Expr *value;
} CopyPlacement;

static Expr *place_copies(void *context, Expr *expr)
{
    const CopyPlacement *copying = context;
    if (expr->kind == EXPR_VARIABLE && expr->variable == copying->variable)
        return expr_fresh_copy(copying->program, copying->value);
    return expr_map(copying->program, expr, place_copies, context);
}

// Gives a name to each argument or field that is no atom, and adds those to `names`.
static Expr *with_atoms(Program *program, Expr *expr, GArray *names)
{
    for (uint32_t i = expr->kind == EXPR_APPLY; i < expr_child_count(expr); i++) {
        if (expr_is_atom(expr_child(expr, i)))
            continue;
        Binding name = {variable_new(program, NULL), expr_child(expr, i)};
        g_array_append_val(names, name);
        expr = expr_with_child(program, expr, i, expr_variable(program, name.variable));
    }
    return expr;
}

typedef Expr *Binder(Program *program, Variable *variable, Expr *value, Expr *body);

static Expr *bind_names(Program *program, const GArray *names, Binder *bind, Expr *body)
{
    for (guint i = names->len; i-- > 0;)
        body = bind(program, g_array_index(names, Binding, i).variable, g_array_index(names, Binding, i).value, body);
    return body;
}

static GArray *names_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Binding));
}

static Expr *bind_plainly(Program *program, Variable *variable, Expr *value, Expr *body)
{
    return expr_let(program, 1, &(Binding){variable, value}, body);
}

// Returns `body` with `value` in place of `variable`, or NULL if that would repeat work or copy too much.
static Expr *placed(Program *program, Variable *variable, Expr *value, Expr *body)
{
    uint32_t uses = expr_uses(body, variable);
    if (uses <= 1 || expr_is_atom(value))
        return expr_substitute(program, body, variable, value);
    if (expr_size(value, LARGEST_COPIED) * (uses - 1) <= 2 * LARGEST_COPIED && uses_on_a_path(body, variable) <= 1 &&
        expr_size(value, LARGEST_COPIED) <= LARGEST_COPIED)
        return place_copies(&(CopyPlacement){program, variable, value}, body);
    if (!partial_of(value) || uses * value->count > LARGEST_COPIED)
        return NULL;
    g_autoptr(GArray) names = names_new();
    body = expr_substitute(program, body, variable, with_atoms(program, value, names));
    return bind_names(program, names, bind_or_place, body);
}

// `let variable = value in body`, or `body` with the value in place if that repeats no work.
static Expr *bind_or_place(Program *program, Variable *variable, Expr *value, Expr *body)
{
    Expr *result = placed(program, variable, value, body);
    return result ? result : bind_plainly(program, variable, value, body);
}

static Expr *reduce_knowing(Reducer *reducer, Variable *variable, Expr *value, Expr *expr)
{
    g_hash_table_insert(reducer->known, variable, value);
    expr = reduce(reducer, expr);
    g_hash_table_remove(reducer->known, variable);
    return expr;
}

// Reduces `let variable = value in body`, where `value` is reduced already.
static Expr *reduce_binding(Reducer *reducer, Variable *variable, Expr *value, Expr *body)
{
    Program *program = reducer->program;
    Expr *result = expr_is_atom(value) || partial_of(value) ? placed(program, variable, value, body) : NULL;
    if (result)
        return reduce(reducer, result);
    if (value->kind != EXPR_CONSTRUCT) {
        Expr *let = bind_plainly(program, variable, value, reduce(reducer, body));
        return binds_selection(program, let) && expr_uses(let->let.body, variable) > 0
                   ? let
                   : sink_binding(program, variable, value, let->let.body);
    }
    g_autoptr(GArray) names = names_new();
    value = with_atoms(program, value, names);
    body = sink_binding(program, variable, value, reduce_knowing(reducer, variable, value, body));
    return bind_names(program, names, sink_binding, body);
}

static Expr *reduce_let(Reducer *reducer, Expr *let)
{
    Program *program = reducer->program;
    if (!is_plain_let(let))
        return expr_map(program, let, reduce, reducer);
    const Binding *binding = let->let.bindings;
    Expr *result =
        binds_selection(program, let) ? NULL : placed(program, binding->variable, binding->value, let->let.body);
    return result ? reduce(reducer, result)
                  : reduce_binding(reducer, binding->variable, reduce(reducer, binding->value), let->let.body);
}

// The constructor or the constant that `expr` is sure to be, or NULL.
static Expr *known_value(const Reducer *reducer, Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return g_hash_table_lookup(reducer->known, expr->variable);
    if (expr->kind == EXPR_CONSTANT)
        return !value_is_node(expr->constant) || value_is(expr->constant, NODE_CONSTRUCTOR) ? expr : NULL;
    return expr->kind == EXPR_CONSTRUCT ? expr : NULL;
}

static Expr *reduce_strict(Reducer *reducer, Variable *variable, Expr *value, Expr *body)
{
    Program *program = reducer->program;
    value = reduce(reducer, value);
    if (value->kind == EXPR_CONSTANT || known_value(reducer, value) || partial_of(value))
        return reduce(reducer, bind_or_place(program, variable, value, body));
    if (value->kind == EXPR_VARIABLE)
        body = expr_substitute(program, body, variable, value);
    return expr_strict(program, variable, value, reduce(reducer, body));
}

// Tests

static Value head_of(const Program *program, const Expr *value)
{
    if (value->kind == EXPR_CONSTRUCT)
        return VALUE_ATOM(value->construct.symbol->id);
    return value_is_node(value->constant) ? VALUE_ATOM(value_symbol(program->symbols, value->constant)->id)
                                          : value->constant;
}

// The place of the alternative that a known value takes, or the number of alternatives if none does.
static uint32_t branch_taken(const Program *program, const Expr *select, const Expr *value)
{
    uint32_t i = 0;
    while (i < select->count && alternative_head(&select->select.alternatives[i]) != head_of(program, value))
        i++;
    return i;
}

static Expr *take_branch(Program *program, const Expr *select, const Expr *value)
{
    uint32_t place = branch_taken(program, select, value);
    Expr *body = expr_child(select, place + 1);
    const Alternative *taken = place < select->count ? &select->select.alternatives[place] : NULL;
    for (uint32_t i = taken && taken->symbol ? taken->symbol->arity : 0; i-- > 0;) {
        Expr *field = value->kind == EXPR_CONSTRUCT
                          ? value->construct.fields[i]
                          : expr_constant(program, value_resolve(value_node(value->constant)->fields[i]));
        body = bind_or_place(program, taken->fields[i], field, body);
    }
    return body;
}

static Expr *value_in_branch(Program *program, const Alternative *alternative)
{
    if (!alternative->symbol || alternative->symbol->arity == 0)
        return expr_constant(program, alternative_head(alternative));
    return expr_construct(program, alternative->symbol,
                          expr_variables(program, alternative->symbol->arity, alternative->fields));
}

// Reduces the branches of `select`, for a subject that is reduced already.
static Expr *reduce_branches(Reducer *reducer, const Expr *select, Expr *subject)
{
    Program *program = reducer->program;
    const Expr *value = known_value(reducer, subject);
    if (value)
        return reduce(reducer, take_branch(program, select, value));
    Expr *result = expr_with_child(program, select, 0, subject);
    for (uint32_t i = 0; i < result->count; i++) {
        Alternative *alternative = &result->select.alternatives[i];
        alternative->body =
            subject->kind == EXPR_VARIABLE
                ? reduce_knowing(reducer, subject->variable, value_in_branch(program, alternative), alternative->body)
                : reduce(reducer, alternative->body);
    }
    result->select.otherwise = reduce(reducer, result->select.otherwise);
    return result;
}

// The state of `push_case`, which moves a CASE to the results of its subject.
typedef struct {
    Reducer *reducer;
    Expr *select;
    uint32_t results, known_results;
    uint32_t *takers; // for each branch, how many of the known results take it
} Pushing;

static Expr *count_result(void *context, Expr *result)
{
    Pushing *pushing = context;
    const Expr *value = known_value(pushing->reducer, result);
    pushing->results++;
    if (value) {
        pushing->known_results++;
        pushing->takers[branch_taken(pushing->reducer->program, pushing->select, value)]++;
    }
    return result;
}

static Expr *test_result(void *context, Expr *result)
{
    const Pushing *pushing = context;
    return reduce_branches(pushing->reducer, expr_fresh_copy(pushing->reducer->program, pushing->select), result);
}

static bool uses_fields(const Expr *select, uint32_t place)
{
    const Alternative *alternative = place < select->count ? &select->select.alternatives[place] : NULL;
    for (uint32_t i = 0; alternative && alternative->symbol && i < alternative->symbol->arity; i++) {
        if (expr_uses(alternative->body, alternative->fields[i]) > 0)
            return true;
    }
    return false;
}

static Expr *try_of(Program *program, Variable *label, Expr *first, Expr *second)
{
    if (second->kind == EXPR_NEXT || second->kind == EXPR_FAIL || expr_uses(first, label) <= 1)
        return expr_substitute(program, first, label, second);
    return expr_try(program, label, first, second);
}

// Moves a CASE to the results of its subject, if some of those are known. A branch that several of them take is
// jumped to, or if it uses fields, which a jump cannot carry, it is copied. Returns NULL if that would copy too much.
static Expr *push_case(Reducer *reducer, Expr *select, Expr *subject)
{
    Program *program = reducer->program;
    g_autofree uint32_t *takers = g_new0(uint32_t, select->count + 1);
    Pushing pushing = {reducer, expr_with_child(program, select, 0, expr_constant(program, VALUE_UNIT)), 0, 0, takers};
    map_results(program, subject, count_result, &pushing);
    if (pushing.results > 1 && pushing.known_results == 0)
        return NULL;

    g_autoptr(GArray) joins = names_new();
    uint32_t copied = 0;
    for (uint32_t i = 0; i <= select->count; i++) {
        uint32_t ways = takers[i] + pushing.results - pushing.known_results;
        Expr *body = expr_child(select, i + 1);
        if (ways <= 1 || expr_child_count(body) == 0)
            continue;
        if (uses_fields(select, i)) {
            copied += (ways - 1) * expr_size(body, LARGEST_COPIED);
            continue;
        }
        Binding join = {variable_new(program, NULL), body};
        g_array_append_val(joins, join);
        pushing.select = expr_with_child(program, pushing.select, i + 1, expr_next(program, join.variable));
    }
    if (copied > LARGEST_COPIED || (pushing.results > 1 && (int)copied >= reducer->growth_left))
        return NULL;
    reducer->growth_left -= (int)copied;
    Expr *result = map_results(program, subject, test_result, &pushing);
    for (guint i = 0; i < joins->len; i++) {
        const Binding *join = &g_array_index(joins, Binding, i);
        result = try_of(program, join->variable, result, reduce(reducer, join->value));
    }
    return result;
}

static bool is_control(const Expr *expr)
{
    return expr->kind == EXPR_LET || expr->kind == EXPR_STRICT || expr->kind == EXPR_CASE || expr->kind == EXPR_TRY ||
           expr->kind == EXPR_FAIL;
}

static Expr *reduce_case(Reducer *reducer, Expr *select)
{
    Expr *subject = select->select.subject;
    if (subject->kind != EXPR_CONSTRUCT)
        subject = reduce(reducer, subject);
    Expr *pushed = is_control(subject) ? push_case(reducer, select, subject) : NULL;
    return pushed ? pushed : reduce_branches(reducer, select, subject);
}

// Calls

Expr *body_over(Program *program, const Function *function, Expr *body, Variable *const *parameters)
{
    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < function->arity; i++)
        g_hash_table_insert(renaming, function->parameters[i], parameters[i]);
    return expr_refresh(program, body, renaming);
}

static Expr *unfold(Reducer *reducer, const Expr *call, Expr *body, uint32_t growth)
{
    Program *program = reducer->program;
    const Function *function = call->apply.head->function;
    reducer->growth_left -= (int)growth;
    g_autofree Variable **parameters = g_new(Variable *, function->arity);
    for (uint32_t i = 0; i < function->arity; i++)
        parameters[i] = variable_new(program, NULL);
    body = body_over(program, function, body, parameters);
    for (uint32_t i = function->arity; i-- > 0;)
        body = bind_or_place(program, parameters[i], call->apply.arguments[i], body);
    return reduce(reducer,
                  expr_apply(program, body, call->count - function->arity, call->apply.arguments + function->arity));
}

// A call with a hole, which is one of its children.
typedef struct {
    Program *program;
    const Expr *call;
    uint32_t hole;
} CallWithHole;

static Expr *fill_frame(void *context, Expr *result)
{
    const CallWithHole *frame = context;
    return expr_with_child(frame->program, frame->call, frame->hole, result);
}

// Moves a call to the results of the child that it evaluates first.
static Expr *push_call(Reducer *reducer, Expr *call, uint32_t hole)
{
    Program *program = reducer->program;
    reducer->growth_left -= (int)call->count;
    g_autoptr(GArray) names = names_new();
    Expr *rest = with_atoms(program, expr_with_child(program, call, hole, expr_constant(program, VALUE_UNIT)), names);
    Expr *pushed = map_results(program, expr_child(call, hole), fill_frame, &(CallWithHole){program, rest, hole});
    return reduce(reducer, bind_names(program, names, bind_or_place, pushed));
}

// Whether `body` reaches the CASE `opening` before it does anything else. Evaluating variables with `seq` does not
// count, since that may as well come afterwards.
static bool is_sure_to_open(const Program *program, const Expr *body, const Expr *opening)
{
    while (body->kind == EXPR_TRY || (expr_primitive(body) == PRIMITIVE_SEQ && !program->shows_order))
        body = body->kind == EXPR_TRY ? body->attempt.first : body->apply.arguments[1];
    return body == opening;
}

// Inlines one round of a library function whose argument is a list or an action that the source spells out. Returns
// NULL if there is none.
static Expr *unroll(Reducer *reducer, Expr *call)
{
    Program *program = reducer->program;
    Function *function = expr_callee(call);
    for (uint32_t i = 0; function && function->origin == ORIGIN_LIBRARY && i < call->count; i++) {
        Expr *argument = call->apply.arguments[i];
        bool is_written = argument->kind == EXPR_CONSTRUCT ||
                          (argument->kind == EXPR_CONSTANT && (function->performs || argument->constant == VALUE_NIL));
        if (function->performs && is_control(argument))
            return push_call(reducer, call, i + 1);
        Expr *body = is_written || is_control(argument) ? small_body(program, function, LARGEST_UNROLLED) : NULL;
        const Expr *opening = body ? opening_of(body, function->parameters[i]) : NULL;
        if (opening && is_written)
            return unfold(reducer, call, body, expr_size(body, LARGEST_UNROLLED) / (function->performs ? 8 : 1));
        if (opening && opens_list(opening) && is_sure_to_open(program, body, opening) &&
            expr_size(argument, LARGEST_UNROLLED) <= LARGEST_UNROLLED)
            return push_call(reducer, call, i + 1);
        if (opening && argument->kind == EXPR_LET) { // the next stage looks for a call in this place
            Expr *inner = expr_with_child(program, call, i + 1, argument->let.body);
            Expr *unrolled = unroll(reducer, inner);
            return expr_with_child(program, argument, argument->count, unrolled ? unrolled : inner);
        }
    }
    return NULL;
}

// Takes the first step of a library function that starts by comparing an argument, which is a small number here, with a
// constant. So `x ^ 2` becomes a product. Returns NULL for any other call.
static Expr *unroll_count(Reducer *reducer, Expr *call)
{
    Function *function = expr_callee(call);
    for (uint32_t i = 0; function && function->origin == ORIGIN_LIBRARY && i < call->count; i++) {
        const Expr *count = call->apply.arguments[i];
        if (count->kind != EXPR_CONSTANT || !value_is_small(count->constant) ||
            (uintptr_t)value_small(count->constant) > LARGEST_COUNT)
            continue;
        Expr *body = small_body(reducer->program, function, LARGEST_UNROLLED);
        if (body && starts_by_comparing(body, function->parameters[i]))
            return unfold(reducer, call, body, expr_size(body, LARGEST_UNROLLED));
    }
    return NULL;
}

// `start action run` applies `run` to the action once that is closed. It becomes `start [x, y] (\_ -> run action)`,
// where x and y are the action's variables, so that `run` can see what the action is.
static Expr *start_thread(Reducer *reducer, Expr *call)
{
    Program *program = reducer->program;
    Expr *run = expr_apply(program, call->apply.arguments[1], 1, call->apply.arguments);
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(run, used, NULL);
    uint32_t count = used->order->len;
    Expr **variables = expr_variables(program, count, (Variable **)used->order->pdata);
    Expr *list = expr_constant(program, VALUE_NIL);
    for (uint32_t i = 0; i < count; i++)
        list = expr_construct(program, symbols_get(program->symbols, SYMBOL_CONS), (Expr *[]){variables[i], list});
    variable_set_add(used, variable_new(program, NULL));
    Function *thread = add_lifted(program, reducer->function, reducer->function->name, ORIGIN_INTERNAL, used->order);
    thread->body = thread->lowered->simplified = run;
    Expr *arguments[] = {list, expr_apply(program, expr_function(program, thread), count, variables)};
    return expr_call(program, expr_callee(call), arguments);
}

static Expr *reduce_apply(Reducer *reducer, Expr *call)
{
    Program *program = reducer->program;
    Expr **arguments = call->apply.arguments;
    if (expr_fails(call))
        return call;
    if (is_control(call->apply.head))
        return push_call(reducer, call, 0);
    Function *function = call->apply.head->kind == EXPR_FUNCTION ? call->apply.head->function : NULL;
    Expr *meaning =
        function && function->arity == 0 && reducer->growth_left > 0 ? inlined_constant(program, function) : NULL;
    if (meaning) {
        reducer->growth_left -= (int)expr_size(meaning, LARGEST_REDUCED);
        return reduce(reducer, expr_apply(program, meaning, call->count, arguments));
    }
    if (!function || call->count < function->arity)
        return expr_map(program, call, reduce, reducer);
    if (function->primitive == PRIMITIVE_SEQ)
        return reduce_strict(reducer, variable_new(program, NULL), arguments[0],
                             expr_apply(program, arguments[1], call->count - 2, arguments + 2));
    if (function->needs_closed && expr_callee(call) && call->count == 2 && arguments[1]->kind == EXPR_FUNCTION &&
        arguments[1]->function->origin == ORIGIN_LIBRARY && !expr_is_atom(arguments[0]))
        return start_thread(reducer, call);

    Expr *body = reducer->growth_left > 0 ? inlined_body(program, function) : NULL;
    if (body && may_move_to(owner_of(reducer->function), function, body))
        return unfold(reducer, call, body, expr_size(body, LARGEST_REDUCED));
    call = expr_map(program, call, reduce, reducer);
    Expr *simpler = folded(program, call);
    if (!simpler && reducer->growth_left > 0)
        simpler = unroll(reducer, call);
    if (!simpler && reducer->growth_left > 0)
        simpler = unroll_count(reducer, call);
    return simpler ? simpler : call;
}

static Expr *reduce(void *context, Expr *expr)
{
    Reducer *reducer = context;
    switch (expr->kind) {
    case EXPR_LET:
        return reduce_let(reducer, expr);
    case EXPR_STRICT:
        return reduce_strict(reducer, expr->strict.variable, expr->strict.value, expr->strict.body);
    case EXPR_CASE:
        return reduce_case(reducer, expr);
    case EXPR_APPLY:
        return reduce_apply(reducer, expr);
    case EXPR_TRY:
        expr = expr_map(reducer->program, expr, reduce, reducer);
        return try_of(reducer->program, expr->attempt.label, expr->attempt.first, expr->attempt.second);
    default:
        return expr_map(reducer->program, expr, reduce, reducer);
    }
}

Expr *pass_reduce(Program *program, Function *function, Expr *body)
{
    uint32_t size = expr_size(body, LARGEST_REDUCED);
    if (size > LARGEST_REDUCED)
        return body;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    return reduce(&(Reducer){program, function, known, LEAST_GROWTH + MIN(GROWTH_FACTOR * (int)size, LARGEST_REDUCED)},
                  body);
}
