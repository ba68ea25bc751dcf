#include "rules/passes/strictness.h"

#include "rules/needs.h"

enum {
    LONGEST_PREFIX = 8,
    DEEPEST_ANALYSIS = 400, // of expressions and callees together; below that nothing is known
};

// The variables that an expression evaluates first, in order, before it does anything that could fail or loop.
typedef struct {
    const Variable *variables[LONGEST_PREFIX];
    uint32_t count;
    bool complete; // it does nothing else that could
} Prefix;

typedef struct {
    Program *program;
    uint32_t depth;
} DemandAnalysis;

static Prefix prefix_of(DemandAnalysis *analysis, const Expr *expr);
static const Demand *ordered_demand(DemandAnalysis *analysis, Function *function);

static uint32_t position_in(const Prefix *prefix, const Variable *variable)
{
    uint32_t position = 0;
    while (position < prefix->count && prefix->variables[position] != variable)
        position++;
    return position;
}

static void append(Prefix *prefix, Prefix rest)
{
    for (uint32_t i = 0; i < rest.count && prefix->complete; i++) {
        if (prefix->count == LONGEST_PREFIX)
            prefix->complete = false;
        else if (position_in(prefix, rest.variables[i]) == prefix->count)
            prefix->variables[prefix->count++] = rest.variables[i];
    }
    prefix->complete &= rest.complete;
}

static void append_expr(DemandAnalysis *analysis, Prefix *prefix, const Expr *expr)
{
    if (prefix->complete)
        append(prefix, prefix_of(analysis, expr));
}

// Replaces a local variable by what evaluating it does.
static Prefix replace(Prefix prefix, const Variable *variable, Prefix replacement)
{
    Prefix result = {.complete = true};
    for (uint32_t i = 0; i < prefix.count; i++)
        append(&result, prefix.variables[i] == variable ? replacement : (Prefix){{prefix.variables[i]}, 1, true});
    result.complete &= prefix.complete;
    return result;
}

// Whether `call` is a primitive that always has a result, once both its operands are evaluated. A comparison has if an
// operand is sure to have no fields, which it would go on to evaluate.
static bool always_succeeds(const Expr *call)
{
    Primitive primitive = expr_primitive(call);
    if (!primitive || primitive_is_arithmetic(primitive) || primitive == PRIMITIVE_SEQ)
        return primitive && !expr_may_divide_by_zero(call);
    const Expr *left = call->apply.arguments[0];
    const Expr *right = call->apply.arguments[1];
    return (right->kind == EXPR_CONSTANT && !value_is_node(right->constant)) ||
           primitive_is_arithmetic(expr_primitive(left)) || primitive_is_arithmetic(expr_primitive(right));
}

static Prefix prefix_of_apply(DemandAnalysis *analysis, const Expr *call)
{
    Prefix prefix = {.complete = true};
    Expr **arguments = call->apply.arguments;
    Function *function = call->apply.head->kind == EXPR_FUNCTION ? call->apply.head->function : NULL;
    if (function && function->arity > call->count)
        return prefix;

    if (!function) {
        prefix = prefix_of(analysis, call->apply.head);
    } else {
        const Demand *demand = ordered_demand(analysis, function);
        for (uint32_t i = 0; i < demand->count; i++)
            append_expr(analysis, &prefix, arguments[demand->arguments[i]]);
    }
    prefix.complete &= always_succeeds(call);
    return prefix;
}

static Prefix prefix_of_case(DemandAnalysis *analysis, const Expr *select)
{
    Prefix prefix = prefix_of(analysis, select->select.subject);
    if (!prefix.complete)
        return prefix;

    // What all the branches start with. A field is bound in one branch alone, so it is common only if there is one.
    uint32_t branches = select->count + !(expr_is_exhaustive(select) && select->select.otherwise->kind == EXPR_FAIL);
    Prefix common = {0};
    for (uint32_t i = 0; i < branches && (i == 0 || common.count > 0); i++) {
        Prefix branch = prefix;
        append_expr(analysis, &branch, expr_child(select, i + 1));
        if (i == 0)
            common = branch;
        uint32_t same = 0;
        while (same < MIN(common.count, branch.count) && common.variables[same] == branch.variables[same])
            same++;
        common.count = same;
    }
    common.complete = false;
    const Alternative *only = branches == 1 && select->count == 1 ? select->select.alternatives : NULL;
    for (uint32_t i = 0; only && only->symbol && i < only->symbol->arity; i++)
        common = replace(common, only->fields[i], (Prefix){0});
    return common;
}

static Prefix prefix_of_let(DemandAnalysis *analysis, const Expr *let)
{
    Prefix prefix = prefix_of(analysis, let->let.body);
    for (uint32_t i = 0; i < let->count; i++) {
        const Binding *binding = &let->let.bindings[i];
        if (position_in(&prefix, binding->variable) < prefix.count)
            prefix = replace(prefix, binding->variable,
                             is_plain_let(let) ? prefix_of(analysis, binding->value) : (Prefix){0});
    }
    return prefix;
}

static Prefix prefix_by_kind(DemandAnalysis *analysis, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return (Prefix){{expr->variable}, 1, true};
    case EXPR_CONSTANT:
    case EXPR_CONSTRUCT:
        return (Prefix){.complete = true};
    case EXPR_FUNCTION:
        return (Prefix){.complete = expr->function->arity > 0};
    case EXPR_APPLY:
        return prefix_of_apply(analysis, expr);
    case EXPR_CASE:
        return prefix_of_case(analysis, expr);
    case EXPR_LET:
        return prefix_of_let(analysis, expr);
    case EXPR_STRICT: {
        Prefix prefix = prefix_of(analysis, expr->strict.value);
        if (prefix.complete)
            append(&prefix,
                   replace(prefix_of(analysis, expr->strict.body), expr->strict.variable, (Prefix){.complete = true}));
        return prefix;
    }
    case EXPR_TRY:
        return prefix_of(analysis, expr->attempt.first);
    default:
        return (Prefix){0};
    }
}

static Prefix prefix_of(DemandAnalysis *analysis, const Expr *expr)
{
    if (analysis->depth == DEEPEST_ANALYSIS)
        return (Prefix){0};
    analysis->depth++;
    Prefix prefix = prefix_by_kind(analysis, expr);
    analysis->depth--;
    return prefix;
}

// While a function is being analysed, its own calls demand nothing.
static const Demand *ordered_demand(DemandAnalysis *analysis, Function *function)
{
    Program *program = analysis->program;
    Lowered *lowered = lowered_of(program, function);
    Demand *demand = &lowered->demand;
    if (demand->arguments)
        return demand;
    demand->arguments = ARENA_NEW(program->arena, uint32_t, function->arity);

    if (function->primitive || function->host) {
        for (uint32_t count = function->host ? function->host_strict : 2; demand->count < count; demand->count++)
            demand->arguments[demand->count] = demand->count;
    } else if (function->arity > 0) {
        Prefix prefix = prefix_of(analysis, lower_optimized(program, function));
        for (uint32_t i = 0; i < prefix.count; i++) {
            while (function->parameters[demand->arguments[i]] != prefix.variables[i])
                demand->arguments[i]++;
        }
        demand->count = prefix.count;
    }
    return demand;
}

static const Demand *total_demand(Program *program, Function *function)
{
    Demand *demand = &lowered_of(program, function)->demand;
    if (!demand->arguments) {
        demand->arguments = ARENA_NEW(program->arena, uint32_t, function->arity);
        for (uint32_t i = 0; i < function->arity; i++) {
            if (needs_argument(program, function, i))
                demand->arguments[demand->count++] = i;
        }
    }
    return demand;
}

const Demand *demand_proven(Program *program, Function *function)
{
    return program->total ? total_demand(program, function) : ordered_demand(&(DemandAnalysis){program, 0}, function);
}

const Demand *demand_of(Program *program, Function *function)
{
    static const Demand none = {0};
    return program->in_source_order || program->calls_out ? &none : demand_proven(program, function);
}

static bool may_reorder(Program *program, const Expr *early)
{
    return program->optimizes && !program->total && !program->shows_order &&
           expr_size(early, LARGEST_OPTIMISED) <= LARGEST_OPTIMISED && !reads_selection(program, early);
}

bool demands_later(Program *program, Function *function, uint32_t position, const Expr *argument)
{
    return may_reorder(program, argument) && needs_argument(program, function, position);
}

bool demands_binding(Program *program, const Expr *let)
{
    const Expr *expr = let->let.body;
    const Variable *variable = let->let.bindings->variable;
    if (program->calls_out)
        return false;
    if (program->in_source_order) { // `seq` has it evaluated first in the source too
        const Expr *first = expr_primitive(expr) == PRIMITIVE_SEQ ? expr->apply.arguments[0] : NULL;
        return first && first->kind == EXPR_VARIABLE && first->variable == variable;
    }
    if (program->total)
        return needs_variable(program, expr, variable);
    Prefix prefix = prefix_of(&(DemandAnalysis){program, 0}, expr);
    return (prefix.count > 0 && prefix.variables[0] == variable) ||
           (may_reorder(program, let->let.bindings->value) && needs_variable(program, expr, variable));
}
