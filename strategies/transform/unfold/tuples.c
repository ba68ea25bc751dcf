// Tupled definitions, such as `g xs = (total xs, count xs)`, which compute several results in one pass.
//
// Each component is taken for an abbreviation of its own, defined after those to its left. That holds because only a
// fold calls such a function, and only to select from its result: so nothing can tell that its patterns are matched
// before the tuple is built, if each component would begin with the same tests.
#include "rules/readback.h"
#include "strategies/transform/instance.h"
#include "strategies/transform/unfold/state.h"

uint32_t count_components(const Expr *definition)
{
    if (definition->kind != EXPR_CONSTRUCT || definition->construct.symbol->notation != NOTATION_TUPLE ||
        definition->count > WIDEST_TUPLE)
        return 1;
    for (uint32_t i = 0; i < definition->count; i++) {
        if (expr_is_atom(definition->construct.fields[i]))
            return 1;
    }
    return MAX(definition->count, 1);
}

static Expr *field_under_bindings(Program *program, Expr *body, uint32_t index)
{
    if (body->kind == EXPR_LET)
        return expr_with_child(program, body, body->count, field_under_bindings(program, body->let.body, index));
    body = rewrite_opened(program, body);
    return body->kind == EXPR_CONSTRUCT ? body->construct.fields[index] : body; // a fold may have replaced the tuple
}

Expr *component_of(const Unfolding *derivation, Expr *body, uint32_t index)
{
    if (derivation->current->components == 1)
        return body;
    return readback_tidy(derivation->program, field_under_bindings(derivation->program, body, index));
}

bool check_calls_no_tuple(const Unfolding *derivation, const Expr *expr, GError **error)
{
    const Subject *called = expr->kind == EXPR_FUNCTION ? subject_of(derivation, expr->function) : NULL;
    if (called && called->components > 1)
        return refuse_step(error, "'%s' is tupled, and only a fold may call it; write out the component that you need",
                           called->function->name);
    for (uint32_t i = 0; i < expr_child_count(expr); i++) {
        if (!check_calls_no_tuple(derivation, expr_child(expr, i), error))
            return false;
    }
    return true;
}
