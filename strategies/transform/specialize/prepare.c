// The form in which the source's rules are driven: lifted, with each binding that is used once in its place, and with
// the library's conditionals spelt out, so that what their tests teach is not lost.
#include "rules/lower.h"
#include "rules/print.h"
#include "rules/readback.h"
#include "rules/variables.h"
#include "strategies/transform/specialize/state.h"

typedef struct {
    Program *program;
    const Expr *body;
} Preparer;

static bool calls_library(const Expr *expr, const char *name)
{
    return function_is_library(expr_callee(expr), name);
}

// `null` also takes arrays and the like; `head` and `tail` do not.
static bool shows_a_list(const Expr *expr, const Variable *variable)
{
    if ((calls_library(expr, "head") || calls_library(expr, "tail")) &&
        expr->apply.arguments[0]->kind == EXPR_VARIABLE && expr->apply.arguments[0]->variable == variable)
        return true;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (shows_a_list(expr_child(expr, i), variable))
            return true;
    }
    return false;
}

static Expr *spell_out(void *context, Expr *expr)
{
    const Preparer *preparer = context;
    Program *program = preparer->program;
    expr = expr_map(program, expr, spell_out, context);
    if (!expr_callee(expr))
        return expr;
    Expr **operands = expr->apply.arguments;
    Expr *yes = expr_constant(program, VALUE_TRUE);
    Expr *no = expr_constant(program, VALUE_FALSE);
    if (calls_library(expr, "&&"))
        return expr_if(program, operands[0], operands[1], no);
    if (calls_library(expr, "||"))
        return expr_if(program, operands[0], yes, operands[1]);
    if (calls_library(expr, "not"))
        return expr_if(program, operands[0], no, yes);
    if (expr_primitive(expr) == PRIMITIVE_SEQ)
        return expr_strict(program, variable_new(program, NULL), operands[0], operands[1]);
    if (calls_library(expr, "null") && operands[0]->kind == EXPR_VARIABLE &&
        shows_a_list(preparer->body, operands[0]->variable)) {
        Alternative empty = {.symbol = symbols_get(program->symbols, SYMBOL_NIL), .body = yes};
        return expr_case(program, operands[0], 1, &empty, no);
    }
    return expr;
}

Profile *profile_of(Specializer *specializer, Function *function)
{
    Profile *profile = g_hash_table_lookup(specializer->profiles, function);
    if (profile)
        return profile;
    Program *program = specializer->program;
    profile = ARENA_NEW(specializer->terms.lasting, Profile, 1);
    profile->forgetting = ARENA_NEW(specializer->terms.lasting, Forgetting, function->arity);
    Expr *body = readback_tidy(program, lower_lifted(program, function));
    profile->body = spell_out(&(Preparer){program, body}, body);
    g_hash_table_insert(specializer->profiles, function, profile);
    return profile;
}

Function *closure_for(Specializer *specializer, Function *owner, Expr *expr)
{
    Function *closure = g_hash_table_lookup(specializer->closures, expr);
    if (closure)
        return closure;
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(expr, used, NULL);
    closure = program_add_part(specializer->program, owner, owner->name, ORIGIN_INTERNAL, used->order->len,
                               (Variable **)used->order->pdata);
    closure->body = expr;
    g_hash_table_insert(specializer->closures, expr, closure);
    return closure;
}
