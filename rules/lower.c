#include "rules/lower.h"

#include "rules/effects.h"
#include "rules/optimize/optimize.h"

Lowered *lowered_of(Program *program, Function *function)
{
    if (!function->lowered)
        function->lowered = ARENA_NEW(program->arena, Lowered, 1);
    return function->lowered;
}

Function *add_lifted(Program *program, Function *parent, const char *name, Origin origin, const GPtrArray *parameters)
{
    Function *function =
        program_add_part(program, parent, name, origin, parameters->len, (Variable **)parameters->pdata);
    lowered_of(program, function)->born_lifted = true;
    return function;
}

Expr *lower_lifted(Program *program, Function *function)
{
    Lowered *lowered = lowered_of(program, function);
    if (lowered->born_lifted)
        return function->body;
    if (!lowered->lifted) {
        Expr *body = pass_match(program, function->body);
        if (function->arity == 0 || lowered->runs_once)
            body = pass_constants(program, body);
        if (program->fully_lazy && !effects_possible(program, function))
            body = pass_hoist(program, function, body);
        lowered->lifted = pass_lift(program, function, pass_groups(program, body));
    }
    return lowered->lifted;
}

Expr *lower_simplified(Program *program, Function *function)
{
    Lowered *lowered = lowered_of(program, function);
    if (!lowered->simplified) {
        lowered->simplifying = true;
        Expr *body = lower_lifted(program, function);
        if (program->shares_subterms && !program->by_name)
            body = pass_subterms(program, body);
        body = pass_simplify(program, body);
        lowered->simplified = program->calls_out ? pass_common(program, body) : body;
        lowered->simplifying = false;
    }
    return lowered->simplified;
}

// A total program has no library and no function values, so the optimizer would find nothing to do.
Expr *lower_optimized(Program *program, Function *function)
{
    if (!program->optimizes || program->total || function->primitive)
        return lower_simplified(program, function);
    Lowered *lowered = lowered_of(program, function);
    if (!lowered->optimized)
        lowered->optimized = pass_versions(program, lower_reduced(program, function));
    return lowered->optimized;
}

Expr *lower_normal(Program *program, Function *function)
{
    Lowered *lowered = lowered_of(program, function);
    if (lowered->original)
        return lower_normal(program, lowered->original);
    Expr *stand_in = program->stand_in ? program->stand_in(program->stand_in_data, function) : NULL;
    if (stand_in)
        return stand_in;
    if (!lowered->normal)
        lowered->normal = pass_normal(program, function, lower_optimized(program, function));
    return lowered->normal;
}

Function *lower_add_normal(Program *program, Function *parent, uint32_t arity, Variable *const *parameters, Expr *body)
{
    Function *function = program_add_part(program, parent, parent->name, ORIGIN_INTERNAL, arity, parameters);
    Lowered *lowered = lowered_of(program, function);
    lowered->born_lifted = true;
    function->body = lowered->simplified = lowered->optimized = lowered->normal = body;
    return function;
}

Function *lower_plain_twin(Program *program, Function *function)
{
    Lowered *lowered = lowered_of(program, function);
    if (!lowered->twin) {
        lowered->twin =
            program_add_part(program, function, function->name, ORIGIN_INTERNAL, function->arity, function->parameters);
        lowered->twin->body =
            expr_call(program, function, expr_variables(program, function->arity, function->parameters));
        lowered_of(program, lowered->twin)->original = function;
    }
    return lowered->twin;
}
