// The optimizer's second stage. A version of `f` stands for `f a (g x y) c` and takes a, x, y and c. Its body is that
// of `f` with the argument put in, so the same shape turns up again where `f` recurs, and there the version calls
// itself. One mechanism thus specializes a function to a function, fuses a consumer with a producer, gives a
// function the arguments of its result, and gives a loop the fields of a tuple. Versions of versions make the longer
// chains.
#include "rules/optimize/optimize.h"

enum {
    LARGEST_COPIED = 400,
    LARGEST_FUSED = 700, // the size of all the copies of a consumer in one version
    MOST_PARTS = 12,     // how many functions may go into one version
    MOST_PARAMETERS = 16,
    MOST_FIELDS = 4,    // how many fields may be passed in place of their constructor
    DEEPEST_SEARCH = 4, // how many levels of callees a question about a parameter or a result follows
};

typedef enum {
    VERSION_GIVEN,  // the argument is a partial application, a constructor, or a call that is passed on to a consumer
    VERSION_FUSED,  // the argument is a call, and the function opens its result
    VERSION_LONGER, // there are further arguments
} VersionKind;

// How a version is made.
typedef struct VersionRecipe {
    VersionKind kind;
    Function *outer, *inner;
    const Symbol *constructor; // in place of an inner function
    uint32_t position;
    uint32_t count; // how many arguments the inner function has, or fields the constructor, or extra arguments
    uint32_t parts;
    Function *version;
    struct VersionRecipe *next; // the next version of the same outer function
} VersionRecipe;

static uint32_t parts_of(Program *program, Function *function)
{
    const VersionRecipe *recipe = function ? lowered_of(program, function)->recipe : NULL;
    return recipe ? recipe->parts : 1;
}

// Making a version's body

typedef struct {
    Program *program;
    const Expr *opening;
    Expr *produced;   // the producer's body
    const Expr *call; // the call of the consumer that the version stands for
    uint32_t position;
    int copies_left;
} Fusion;

// Hands one result of the producer to the consumer. A constructor goes straight to the consumer's CASE. For anything
// else, such as the producer's call of itself when it skips an element, the consumer is called again.
static Expr *consume_result(void *context, Expr *result)
{
    Fusion *fusion = context;
    Program *program = fusion->program;
    bool is_atom = result->kind == EXPR_CONSTANT && !value_is_node(result->constant);
    if (is_atom || (result->kind == EXPR_CONSTRUCT && fusion->copies_left-- > 0))
        return expr_with_child(program, expr_fresh_copy(program, (Expr *)fusion->opening), 0, result);
    return expr_with_child(program, fusion->call, fusion->position + 1, result);
}

static Expr *replace_opening(void *context, Expr *expr)
{
    Fusion *fusion = context;
    return expr == fusion->opening ? map_results(fusion->program, fusion->produced, consume_result, fusion)
                                   : expr_map(fusion->program, expr, replace_opening, fusion);
}

static Expr *version_body(Program *program, const VersionRecipe *recipe)
{
    Function *outer = recipe->outer;
    Variable **own = recipe->version->parameters;
    Expr *body = lower_reduced(program, outer);
    if (recipe->kind == VERSION_LONGER)
        return expr_apply(program, body_over(program, outer, body, own), recipe->count,
                          expr_variables(program, recipe->count, own + outer->arity));

    uint32_t position = recipe->position;
    Variable *argument = variable_new(program, NULL);
    g_autofree Variable **parameters = g_new(Variable *, outer->arity);
    for (uint32_t i = 0; i < outer->arity; i++)
        parameters[i] = i == position ? argument : own[i < position ? i : i + recipe->count - 1];
    body = body_over(program, outer, body, parameters);
    Expr *call = recipe->version->body;
    if (recipe->kind == VERSION_GIVEN)
        return expr_substitute(program, body, argument, call->apply.arguments[position]);

    Expr *produced = body_over(program, recipe->inner, lower_reduced(program, recipe->inner), own + position);
    int copies = LARGEST_FUSED / (int)expr_size(body, LARGEST_COPIED);
    return replace_opening(&(Fusion){program, opening_of(body, argument), produced, call, position, copies}, body);
}

Expr *lower_reduced(Program *program, Function *function)
{
    Lowered *lowered = lowered_of(program, function);
    if (!lowered->reduced) {
        Expr *body = lowered->recipe ? version_body(program, lowered->recipe) : lower_simplified(program, function);
        lowered->reduced = pass_reduce(program, function, body);
    }
    return lowered->reduced;
}

// Finding a version

// A version belongs to the user's function that its parts come from, so that an error names that.
static Function *parent_of(const VersionRecipe *recipe)
{
    return recipe->inner && !owner_of(recipe->outer) && owner_of(recipe->inner) ? recipe->inner : recipe->outer;
}

// The call that a version stands for, over its parameters.
static Expr *definition(Program *program, const VersionRecipe *recipe)
{
    const Function *version = recipe->version;
    Expr **own = expr_variables(program, version->arity, version->parameters);
    if (recipe->kind == VERSION_LONGER)
        return expr_apply(program, expr_function(program, recipe->outer), version->arity, own);
    g_autofree Expr **arguments = g_new(Expr *, recipe->outer->arity);
    for (uint32_t i = 0; i < recipe->outer->arity; i++) {
        if (i != recipe->position)
            arguments[i] = own[i < recipe->position ? i : i + recipe->count - 1];
        else if (recipe->constructor)
            arguments[i] = expr_construct(program, recipe->constructor, own + i);
        else
            arguments[i] = expr_apply(program, expr_function(program, recipe->inner), recipe->count, own + i);
    }
    return expr_call(program, recipe->outer, arguments);
}

// Returns NULL if the version would be too large, or would have no parameter and so be a constant.
static Function *version_of(Program *program, VersionRecipe wanted)
{
    Function *outer = wanted.outer;
    Lowered *lowered = lowered_of(program, outer);
    for (const VersionRecipe *known = lowered->versions; known; known = known->next) {
        if (known->kind == wanted.kind && known->inner == wanted.inner && known->position == wanted.position &&
            known->count == wanted.count && known->constructor == wanted.constructor)
            return known->version;
    }
    uint32_t arity = outer->arity + wanted.count - (wanted.kind != VERSION_LONGER);
    wanted.parts = parts_of(program, outer) + parts_of(program, wanted.inner);
    if (arity == 0 || arity > MOST_PARAMETERS || wanted.parts > MOST_PARTS)
        return NULL;
    if (wanted.kind == VERSION_FUSED &&
        !may_move_to(owner_of(parent_of(&wanted)), wanted.inner, lower_reduced(program, wanted.inner)))
        return NULL;

    VersionRecipe *recipe = arena_copy(program->arena, &wanted, sizeof wanted);
    Function *version = recipe->version = program_add_function(program, outer->name, arity, outer->origin, outer->span);
    version->parent = parent_of(recipe);
    version->form = outer->form;
    version->body = definition(program, recipe);
    lowered_of(program, version)->recipe = recipe;
    version->lowered->born_lifted = true;
    recipe->next = lowered->versions;
    lowered->versions = recipe;
    return version;
}

// Deciding on a version

static bool has_lazy_pair(Program *program, const Expr *expr)
{
    bool has = expr->kind == EXPR_LET && expr->count == 1 && binds_selection(program, expr);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count && !has; i++)
        has = has_lazy_pair(program, expr_child(expr, i));
    return has;
}

// The body from which a version of `function` can be made, or NULL.
static Expr *copyable_body(Program *program, Function *function)
{
    if (!function->body || function->primitive || function->arity == 0 || function->origin == ORIGIN_INTERNAL)
        return NULL;
    Lowered *lowered = lowered_of(program, function);
    if (!lowered->is_measured && expr_size(function->body, LARGEST_REDUCED) <= LARGEST_REDUCED) {
        Expr *body = lower_reduced(program, function);
        lowered->copyable = expr_size(body, LARGEST_COPIED) <= LARGEST_COPIED ? body : NULL;
        lowered->has_lazy_pair = lowered->copyable && has_lazy_pair(program, body);
    }
    lowered->is_measured = true;
    return lowered->copyable;
}

// Whether its calls may be merged with those of another function. The calls of one that the user has named stay apart.
static bool is_fusible(const Function *function)
{
    return function->origin == ORIGIN_LIBRARY || function->form == FORM_COMPREHENSION;
}

static bool is_variable(const Expr *expr, const Variable *variable)
{
    return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

typedef bool ParameterTest(Program *program, Function *function, uint32_t position, uint32_t depth);

// A question about what becomes of a function's parameter in the functions to which it is passed.
typedef struct {
    Program *program;
    const Function *function;
    const Variable *parameter;
    ParameterTest *test;
    uint32_t depth;
} Passing;

static bool is_passed(const Passing *passing, const Expr *expr)
{
    Function *callee =
        expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION ? expr->apply.head->function : NULL;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        const Expr *child = expr_child(expr, i);
        if (callee && callee != passing->function && i <= callee->arity && is_variable(child, passing->parameter)
                ? passing->test(passing->program, callee, i - 1, passing->depth - 1)
                : is_passed(passing, child))
            return true;
    }
    return false;
}

static bool is_head(const Expr *expr, const Variable *variable)
{
    bool found = expr->kind == EXPR_APPLY && is_variable(expr->apply.head, variable);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count && !found; i++)
        found = is_head(expr_child(expr, i), variable);
    return found;
}

// Whether each call that `function` makes of itself passes the parameter on as it is.
static bool is_static(const Expr *expr, const Function *function, uint32_t position)
{
    if (expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION && expr->apply.head->function == function &&
        position < expr->count && !is_variable(expr->apply.arguments[position], function->parameters[position]))
        return false;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (!is_static(expr_child(expr, i), function, position))
            return false;
    }
    return true;
}

// Whether `function` applies the parameter, or passes it to a function that does, and keeps it when it recurs.
static bool applies(Program *program, Function *function, uint32_t position, uint32_t depth)
{
    const Expr *body = copyable_body(program, function);
    const Variable *parameter = function->parameters[position];
    return body && is_static(body, function, position) &&
           (is_head(body, parameter) ||
            (depth > 0 && is_passed(&(Passing){program, function, parameter, applies, depth}, body)));
}

// Whether `function` can be fused, and takes the parameter apart as a list or an action.
static bool opens(Program *program, Function *function, uint32_t position)
{
    Expr *body = is_fusible(function) ? copyable_body(program, function) : NULL;
    const Expr *opening = body ? opening_of(body, function->parameters[position]) : NULL;
    return opening && (function->performs || opens_list(opening));
}

// Whether `function` opens the parameter, or uses it once by passing it to a function that consumes it.
static bool consumes(Program *program, Function *function, uint32_t position, uint32_t depth)
{
    if (opens(program, function, position))
        return true;
    const Expr *body = depth > 0 && is_fusible(function) ? copyable_body(program, function) : NULL;
    const Variable *parameter = function->parameters[position];
    return body && uses_on_a_path(body, parameter) == 1 &&
           is_passed(&(Passing){program, function, parameter, consumes, depth}, body);
}

typedef struct {
    Program *program;
    const Function *function;
    uint32_t depth;
    bool builds;
} Production;

static bool produces(Program *program, Function *function, uint32_t depth);

static Expr *note_result(void *context, Expr *result)
{
    Production *production = context;
    Function *callee = expr_callee(result);
    production->builds = production->builds || result->kind == EXPR_CONSTRUCT ||
                         (callee && callee != production->function && production->depth > 0 &&
                          produces(production->program, callee, production->depth - 1));
    return result;
}

// Whether `function` can be fused, and builds its result with a constructor. One that takes a lazy pair apart is not
// fused. Its waiting half would become part of a larger thunk, which the collector cannot settle, and that would hold
// all that the other half has consumed.
static bool produces(Program *program, Function *function, uint32_t depth)
{
    Expr *body = is_fusible(function) ? copyable_body(program, function) : NULL;
    Production production = {program, function, depth, false};
    if (body && !function->lowered->has_lazy_pair)
        map_results(program, body, note_result, &production);
    return production.builds;
}

// Whether `expr` calls `function`, or a function of which that is a version.
static bool recurs(Program *program, const Expr *expr, Function *function)
{
    if (expr->kind == EXPR_FUNCTION) {
        while (function != expr->function && lowered_of(program, function)->recipe)
            function = function->lowered->recipe->outer;
        return function == expr->function;
    }
    bool found = false;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count && !found; i++)
        found = recurs(program, expr_child(expr, i), function);
    return found;
}

static bool is_opened(const Expr *expr, const Variable *variable)
{
    bool found = expr->kind == EXPR_CASE && is_variable(expr->select.subject, variable);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count && !found; i++)
        found = is_opened(expr_child(expr, i), variable);
    return found;
}

// The version rebuilds the constructor wherever it needs the whole value. So it is made only if that happens at most
// once on any path, which is no more often than the caller built it.
Function *version_for_fields(Program *program, Function *function, uint32_t position, const Expr *construct)
{
    const Symbol *symbol = construct->kind == EXPR_CONSTRUCT ? construct->construct.symbol : NULL;
    if (!symbol || symbol->role != ROLE_CONSTRUCTOR || symbol->siblings != 1 || symbol->arity > MOST_FIELDS)
        return NULL;
    const Expr *body = copyable_body(program, function);
    if (!body || !recurs(program, body, function))
        return NULL;
    uint32_t whole = whole_uses_on_a_path(body, function->parameters[position]);
    if (whole > 1 || !is_opened(body, function->parameters[position]))
        return NULL;
    return version_of(program, (VersionRecipe){VERSION_GIVEN, function, .constructor = symbol, .position = position,
                                               .count = symbol->arity});
}

// Whether a version for this argument of a call would gain, and if so of which kind.
static bool is_worthwhile(Program *program, const Expr *call, VersionRecipe *recipe)
{
    Function *outer = recipe->outer;
    const Expr *argument = call->apply.arguments[recipe->position];
    recipe->count = argument->count;
    recipe->kind = VERSION_GIVEN;
    recipe->inner = partial_of(argument);
    if (recipe->inner)
        return applies(program, outer, recipe->position, DEEPEST_SEARCH);

    // The outer call must have all its arguments. A partial application may be called many times, and each would repeat
    // the inner call.
    recipe->inner = expr_callee(argument);
    if (!recipe->inner || !recipe->inner->body || recipe->inner->primitive || call->count < outer->arity ||
        !consumes(program, outer, recipe->position, DEEPEST_SEARCH))
        return false;
    if (opens(program, outer, recipe->position))
        recipe->kind = VERSION_FUSED;
    return outer->performs ? copyable_body(program, recipe->inner) != NULL
                           : produces(program, recipe->inner, DEEPEST_SEARCH);
}

// The same call of a version of its function, or NULL.
static Expr *call_of_version(Program *program, const Expr *call)
{
    Function *outer = call->apply.head->function;
    Expr **arguments = call->apply.arguments;
    if (call->count > outer->arity && copyable_body(program, outer)) {
        Function *version =
            version_of(program, (VersionRecipe){VERSION_LONGER, outer, .count = call->count - outer->arity});
        if (version)
            return expr_call(program, version, arguments);
    }
    for (uint32_t i = 0; i < MIN(call->count, outer->arity); i++) {
        VersionRecipe recipe = {.outer = outer, .position = i};
        Function *version = is_worthwhile(program, call, &recipe) ? version_of(program, recipe) : NULL;
        if (!version && call->count >= outer->arity)
            version = version_for_fields(program, outer, i, arguments[i]);
        if (!version)
            continue;
        Expr *head = expr_apply(program, expr_function(program, version), i, arguments);
        if (recipe.count > 0)
            head = expr_apply(program, head, recipe.count,
                              arguments[i]->kind == EXPR_CONSTRUCT ? arguments[i]->construct.fields
                                                                   : arguments[i]->apply.arguments);
        return expr_apply(program, head, call->count - i - 1, arguments + i + 1);
    }
    return NULL;
}

static Expr *use_versions(void *program, Expr *expr)
{
    expr = expr_map(program, expr, use_versions, program);
    for (Expr *next; expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION &&
                     (next = call_of_version(program, expr));)
        expr = next;
    return expr;
}

Expr *pass_versions(Program *program, Expr *body)
{
    return expr_size(body, LARGEST_OPTIMISED) <= LARGEST_OPTIMISED ? use_versions(program, body) : body;
}
