// Writes terms and calls as residual code.
#include "strategies/transform/specialize/state.h"

enum { LARGEST_IN_PLACE = 200 }; // a larger constant gets a definition of its own

void taint_version(Specializer *specializer, Version *version)
{
    version->tainted = true;
    if (!specializer->leaked && version->is_written)
        specializer->leaked = version;
}

Expr *residual_source(Specializer *specializer, Version *user, Function *function)
{
    if (!can_name(specializer, function))
        taint_version(specializer, user);
    return expr_function(specializer->program, function);
}

Expr *residual_call(Specializer *specializer, Version *user, Expr *head, uint32_t count, Term *const *arguments)
{
    g_autofree Expr **exprs = g_new(Expr *, count);
    for (uint32_t i = 0; i < count; i++)
        exprs[i] = residual_term(specializer, user, arguments[i]);
    return expr_apply(specializer->program, head, count, exprs);
}

// An array must be built once, and not wherever it is used.
static Expr *residual_constant(Specializer *specializer, const Term *term)
{
    Program *program = specializer->program;
    if (!term->has_array && term->size <= LARGEST_IN_PLACE)
        return expr_constant(program, term->value);
    Version *table = g_hash_table_lookup(specializer->tables, term);
    if (!table) {
        table = version_new(specializer, NULL, 0);
        table->stub.body = expr_constant(program, term->value);
        g_hash_table_insert(specializer->tables, (gpointer)term, table);
    }
    return expr_function(program, &table->stub);
}

// Whether a function of the library that is passed on has no name, or leads to a fused version as `isInfixOf "ab"`
// does.
static bool is_worth_copying(Specializer *specializer, Version *user, const Term *partial, Term *const *arguments)
{
    Function *function = partial->symbol->function;
    if (!user->is_written || !function->body || function->primitive || !specializer->fuses)
        return false;
    if (!can_name(specializer, function))
        return specializer->terms.opens_library;
    bool knows_list = false;
    for (uint32_t i = 0; i < partial->count; i++)
        knows_list |= arguments[i]->value && term_is_cell(arguments[i]);
    if (!knows_list || profile_of(specializer, function)->stays_apart)
        return false;
    g_auto(Passed) passed = passed_new();
    const Version *version = version_for(specializer, user, function, arguments, SEE_PRECISELY, &passed);
    return version->calls_copy && !version->tainted;
}

// Writes a partial application as a call of the version that knows its arguments, without the version's last
// parameters. It also writes the call term of a knot (knots.c), which has all its arguments.
static Expr *residual_partial(Specializer *specializer, Version *user, const Term *term)
{
    Function *function = term->symbol->function;
    g_autofree Term **arguments = g_new(Term *, function->arity);
    for (uint32_t i = 0; i < function->arity; i++)
        arguments[i] = i < term->count ? term->fields[i] : term_unknown(&specializer->terms, NULL);
    if ((function->origin == ORIGIN_LIBRARY && !is_worth_copying(specializer, user, term, arguments)) ||
        is_kept(specializer, function))
        return residual_call(specializer, user, residual_source(specializer, user, function), term->count,
                             term->fields);
    g_auto(Passed) passed = passed_new();
    const GPtrArray *actuals = passed.actuals;
    Version *version = version_for(specializer, user, function, arguments, SEE_AS_VALUE, &passed);
    return residual_call(specializer, user, expr_function(specializer->program, &version->stub),
                         actuals->len - (function->arity - term->count), (Term **)actuals->pdata);
}

Expr *residual_term(Specializer *specializer, Version *user, Term *term)
{
    Program *program = specializer->program;
    if (term->unknown) {
        term->unknown->suspension = NULL; // its binding is now in use, and nothing is computed twice
        drive_pending(term->unknown);
        return expr_variable(program, term->unknown->variable);
    }
    if (term->is_private)
        taint_version(specializer, user);
    if (!spend(specializer, user, 1) || term->is_private)
        return expr_constant(program, VALUE_UNIT);
    if (term->value && !term->has_function)
        return residual_constant(specializer, term);
    const Packing *packing = term_is_call(term) ? packing_of(specializer, term->symbol) : NULL;
    if (packing)
        return residual_unpacked(specializer, user, packing, residual_term(specializer, user, term->fields[0]));
    if (term->symbol->function)
        return residual_partial(specializer, user, term);
    g_autofree Expr **fields = g_new(Expr *, term->count);
    for (uint32_t i = 0; i < term->count; i++)
        fields[i] = residual_term(specializer, user, term->fields[i]);
    return expr_construct(program, term->symbol, fields);
}
