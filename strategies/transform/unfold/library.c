// The equations by which the library's functions are unfolded. The library writes some of them with helpers that a
// target cannot name, so those get the equations of a textbook, which give the same results on all values.
#include "rules/lower.h"
#include "rules/readback.h"
#include "strategies/transform/unfold/state.h"

static Expr *tidy_body(Program *program, Function *function)
{
    return readback_tidy(program, lower_lifted(program, function));
}

// Whether `expr` is the variable, perhaps under a function that returns its argument, as `toList` of a list does.
static bool is_just(Program *program, const Expr *expr, const Variable *variable)
{
    Function *callee = expr_callee(expr);
    if (callee && callee->arity == 1 && callee->body && tidy_body(program, callee)->kind == EXPR_VARIABLE)
        expr = expr->apply.arguments[0];
    return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

typedef struct {
    Program *program;
    Function *helper, *function;
} Renamer;

static Expr *rename_helper(void *context, Expr *expr)
{
    const Renamer *renamer = context;
    return expr->kind == EXPR_FUNCTION && expr->function == renamer->helper
               ? expr_function(renamer->program, renamer->function)
               : expr_map(renamer->program, expr, rename_helper, context);
}

static Function *stand_in(Program *program, const Function *function, Variable **parameters, Expr *body)
{
    Function *made = program_add_function(program, function->name, function->arity, ORIGIN_INTERNAL, (Span){0});
    made->parameters = parameters;
    made->body = body;
    return made;
}

static Function *find_arithmetic(const Expr *expr)
{
    if (primitive_is_arithmetic(expr_primitive(expr)))
        return expr_callee(expr);
    Function *found = NULL;
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = find_arithmetic(expr_child(expr, i));
    return found;
}

// `function` calls `helper` with an initial accumulator and a list. If it is `reverse`, `length`, `sum` or `product`,
// returns a function with the plain recursive equations; otherwise `function` itself. The last two need types, since
// reals must be added and multiplied from the left.
static Function *without_accumulator(Unfolding *derivation, Function *function, Function *helper, Expr *body)
{
    Program *program = derivation->program;
    const char *name = print_name(derivation->printer, function);
    Expr *start = body->apply.arguments[0];
    bool reverses = g_str_equal(name, "reverse");
    bool counts = g_str_equal(name, "length");
    bool combines = derivation->library.has_types && (g_str_equal(name, "sum") || g_str_equal(name, "product"));
    Function *operation = reverses ? derivation->library.append : find_arithmetic(lower_lifted(program, helper));
    if (!(reverses || counts || combines) || !operation || start->kind != EXPR_CONSTANT ||
        value_is_node(start->constant))
        return function;

    const Symbol *cons = symbols_get(program->symbols, SYMBOL_CONS);
    Variable **fields = ARENA_NEW(program->arena, Variable *, cons->arity);
    fields[0] = variable_new(program, "x");
    fields[1] = variable_new(program, "xs");
    Expr *head = expr_variable(program, fields[0]);
    Expr *operands[] = {counts ? expr_constant(program, value_of_small(1)) : head,
                        expr_call(program, function, expr_variables(program, 1, &fields[1]))};
    if (reverses) {
        operands[0] = operands[1];
        operands[1] = expr_construct(program, cons, (Expr *[]){head, start});
    }
    Alternative alternatives[] = {{symbols_get(program->symbols, SYMBOL_NIL), .body = start},
                                  {cons, .fields = fields, .body = expr_call(program, operation, operands)}};
    return stand_in(program, function, function->parameters,
                    expr_case(program, body->apply.arguments[1], G_N_ELEMENTS(alternatives), alternatives, body));
}

static Function *textbook_version(Unfolding *derivation, Function *function)
{
    Program *program = derivation->program;
    Expr *body = tidy_body(program, function);
    Function *helper = expr_callee(body);
    if (!helper || !helper->body)
        return function;

    // A public name may stand for the helper, as `mconcat` does for that of `concat`.
    bool is_wrapped = helper->arity > 0 && expr_callee(body->apply.arguments[helper->arity - 1]);
    if (naming_allows(&derivation->naming, helper->symbol) && (!is_wrapped || derivation->library.shows_helpers))
        return function;
    bool only_passes_on = helper->arity == function->arity;
    for (uint32_t i = 0; only_passes_on && i < function->arity; i++)
        only_passes_on = is_just(program, body->apply.arguments[i], function->parameters[i]);
    if (only_passes_on)
        return stand_in(program, function, helper->parameters,
                        rename_helper(&(Renamer){program, helper, function}, lower_lifted(program, helper)));
    bool accumulates = function->arity == 1 && helper->arity == 2 && body->apply.arguments[1]->kind == EXPR_VARIABLE;
    return accumulates ? without_accumulator(derivation, function, helper, body) : function;
}

Function *equations_for(Unfolding *derivation, Function *function)
{
    if (function->origin != ORIGIN_LIBRARY || function->parent || !function->body)
        return function;
    if (!g_hash_table_contains(derivation->textbook, function))
        g_hash_table_insert(derivation->textbook, function, textbook_version(derivation, function));
    return g_hash_table_lookup(derivation->textbook, function);
}
