// Values that are defined by themselves, such as an environment with a recursive closure in it.
//
// If building one takes no work but allocation, it is a *knot*: a call term that is untied, one round at a time, when
// something looks into it. Nothing is known of any other.
#include "rules/variables.h"
#include "strategies/transform/specialize/path.h"

typedef struct {
    const Expr *let;
    Function **members; // for each binding, the function of the LET's free variables that gives its value
} Knot;

static const Knot *knot_for(Specializer *specializer, Function *owner, const Expr *let)
{
    Knot *knot = g_hash_table_lookup(specializer->knots, let);
    if (knot)
        return knot;
    Program *program = specializer->program;
    knot = ARENA_NEW(specializer->terms.lasting, Knot, 1);
    *knot = (Knot){let, ARENA_NEW(specializer->terms.lasting, Function *, let->count)};
    g_hash_table_insert(specializer->knots, (gpointer)let, knot);
    for (uint32_t i = 0; i < let->count; i++) {
        Variable *variable = let->let.bindings[i].variable;
        Expr *alone = expr_with_child(program, let, let->count, expr_variable(program, variable));
        knot->members[i] = closure_for(specializer, owner, alone);
        knot->members[i]->name = variable->name ? variable->name : owner->name;
        g_hash_table_insert(specializer->knots, knot->members[i], knot);
    }
    return knot;
}

static void bind_members(Path *path, const Knot *knot)
{
    for (uint32_t i = 0; i < knot->let->count; i++)
        bind_term(path, knot->let->let.bindings[i].variable, closure_term(path, knot->members[i]));
}

void drive_recursive_let(Path *path, const Expr *let)
{
    Specializer *specializer = path->specializer;
    Expr *code = expr_copy(specializer->program, let);
    for (uint32_t i = 0; i < let->count; i++) {
        Term *term = term_unknown(terms_of(path), NULL);
        code->let.bindings[i].variable = term->unknown->variable;
        bind_term(path, let->let.bindings[i].variable, term);
    }
    // A knot's own function is what builds it at run time.
    bool only_builds = specializer->packs && !g_hash_table_contains(specializer->knots, path->scope->owner);
    g_autofree const Block **blocks = g_new(const Block *, let->count);
    for (uint32_t i = 0; i < let->count; i++) {
        Path inner = *path;
        inner.expr = let->let.bindings[i].value;
        inner.fuses = false;
        blocks[i] = drive_block(inner, path->block->version, &code->let.bindings[i].value);
        only_builds = only_builds && !blocks[i]->summary.opaque &&
                      blocks[i]->result_slot == &code->let.bindings[i].value && blocks[i]->result->symbol &&
                      !term_is_call(blocks[i]->result);
    }
    if (only_builds) {
        bind_members(path, knot_for(specializer, path->scope->owner, let));
        return;
    }
    for (uint32_t i = 0; i < let->count; i++)
        write_results(specializer, blocks[i], NULL);
    *path->slot = code;
    path->slot = &code->let.body;
}

bool deliver_cyclic_constant(Path *path, Function *constant)
{
    Specializer *specializer = path->specializer;
    if (constant->arity > 0 || constant->origin != ORIGIN_PROGRAM || !specializer->packs)
        return false;
    FunctionProfile *profile = profile_of(specializer, constant);
    if (profile->is_untied)
        return false;
    g_auto(Passed) passed = passed_new();
    const Version *version = version_for(specializer, path->block->version, constant, NULL, SEE_AS_VALUE, &passed);
    if (version->done && (!version->result || version->stub.body->kind == EXPR_LET))
        profile->is_untied = specializer->is_outdated = true;
    if (profile->is_untied)
        return false;
    deliver_term(path, term_build(terms_of(path), constant->symbol, NULL));
    return true;
}

void untie(Path *path, const Term *knot)
{
    Function *member = knot->symbol->function;
    const Knot *whole = g_hash_table_lookup(path->specializer->knots, member);
    if (!whole) {
        enter_rules(path, member, NULL);
        return;
    }
    path->scope = PASSING(path, Environment, .owner = member->parent);
    for (uint32_t i = 0; i < member->arity; i++)
        bind_term(path, member->parameters[i], knot->fields[i]);
    bind_members(path, whole);
    for (uint32_t i = 0; i < whole->let->count; i++) {
        if (whole->members[i] == member)
            path->expr = whole->let->let.bindings[i].value;
    }
}
