// The form in which the source's rules are driven: lifted, with each binding that is used once in its place, and with
// the library's conditionals spelt out, so that what their tests teach is not lost.
#include "rules/lower.h"
#include "rules/origin.h"
#include "rules/readback.h"
#include "rules/variables.h"
#include "strategies/transform/specialize/state.h"

enum { LARGEST_GLUE = 100 }; // expressions, with those of all that it calls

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

FunctionProfile *profile_of(Specializer *specializer, Function *function)
{
    FunctionProfile *profile = g_hash_table_lookup(specializer->profiles, function);
    if (profile)
        return profile;
    Program *program = specializer->program;
    profile = ARENA_NEW(specializer->terms.lasting, FunctionProfile, 1);
    profile->forgetting = ARENA_NEW(specializer->terms.lasting, Forgetting, function->arity);
    profile->counters = ARENA_NEW(specializer->terms.lasting, Counter, function->arity);
    Expr *body = readback_tidy(program, lower_lifted(program, function));
    profile->body = spell_out(&(Preparer){program, body}, body);
    g_hash_table_insert(specializer->profiles, function, profile);
    return profile;
}

static bool only_joins(Specializer *specializer, const Expr *expr, unsigned *room)
{
    if (*room == 0)
        return false;
    --*room;
    if (expr->kind == EXPR_FUNCTION && expr->function->origin == ORIGIN_LIBRARY && expr->function->body &&
        !expr->function->primitive)
        return only_joins(specializer, profile_of(specializer, expr->function)->body, room);
    bool joins = expr->kind == EXPR_FUNCTION
                     ? can_name(specializer, expr->function)
                     : expr->kind != EXPR_CONSTRUCT || naming_allows(&specializer->how->naming, expr->construct.symbol);
    for (uint32_t i = 0; joins && i < expr_child_count(expr); i++)
        joins = only_joins(specializer, expr_child(expr, i), room);
    return joins;
}

bool is_glue(Specializer *specializer, Function *function)
{
    return only_joins(specializer, profile_of(specializer, function)->body, &(unsigned){LARGEST_GLUE});
}

// `case list of { x : rest -> cell; _ -> otherwise }`, where `fields` are those two variables.
static Expr *cell_test(Program *program, Expr *list, Variable **fields, Expr *cell, Expr *otherwise)
{
    Alternative alternative = {symbols_get(program->symbols, SYMBOL_CONS), NO_VALUE, fields, cell};
    return expr_case(program, list, 1, &alternative, otherwise);
}

Function *equality_step(Specializer *specializer, Function *primitive, const Term *list)
{
    Program *program = specializer->program;
    bool negates = primitive->primitive == PRIMITIVE_NOT_EQUAL;
    Function **step = &specializer->equalities[negates ? 2 : term_is_cell(list)];
    if (*step)
        return *step;
    *step = program_add_function(program, "equal", 2, ORIGIN_INTERNAL, (Span){0});
    Function *equal = program->primitives[PRIMITIVE_EQUAL];
    Expr **lists = expr_variables(program, 2, (*step)->parameters);
    Expr *yes = expr_constant(program, VALUE_TRUE);
    Expr *no = expr_constant(program, VALUE_FALSE);
    Variable **fields = ARENA_NEW(program->arena, Variable *, 4);
    for (unsigned i = 0; i < 4; i++)
        fields[i] = variable_new(program, NULL);
    Expr **parts = expr_variables(program, 4, fields);
    if (negates) {
        (*step)->body = expr_if(program, expr_call(program, equal, lists), no, yes);
    } else if (term_is_cell(list)) {
        Expr *both = expr_if(program, expr_call(program, equal, (Expr *[]){parts[0], parts[2]}),
                             expr_call(program, equal, (Expr *[]){parts[1], parts[3]}), no);
        (*step)->body = cell_test(program, lists[0], fields, cell_test(program, lists[1], fields + 2, both, no), no);
    } else {
        (*step)->body = cell_test(program, lists[0], fields, no, yes);
    }
    return *step;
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
