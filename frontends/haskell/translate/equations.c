// Equations and their guards: those of functions, lambdas and `case`.
#include "frontends/haskell/translate/desugar.h"

static bool is_always_true(HsScope *scope, const HsTree *condition)
{
    return hs_is_library_name(scope, condition, "otherwise") || hs_is_library_name(scope, condition, "True");
}

Expr *hs_plain_statement(HsScope *scope, const HsTree *tree, uint32_t index, Expr *otherwise, HsStatements *rest)
{
    const HsTree *statement = tree->items[index];
    if (statement->kind == TREE_DECLARATIONS) {
        HsBlock block = hs_block_open(scope);
        hs_local_declarations(scope, statement);
        return hs_block_close(scope, block, rest(scope, tree, index + 1, otherwise));
    }
    if (is_always_true(scope, statement))
        return rest(scope, tree, index + 1, otherwise);
    Expr *condition = hs_expression(scope, statement);
    return expr_if(scope->program, condition, rest(scope, tree, index + 1, otherwise), otherwise);
}

static HsStatements guarded;

static Expr *pattern_guard(HsScope *scope, const HsTree *tree, uint32_t index, Expr *otherwise)
{
    const HsTree *guard = tree->items[index];
    Expr *subject = hs_expression(scope, guard->items[1]);
    HsBlock block = hs_block_open(scope);
    Pattern *pattern = hs_pattern(scope, hs_local_group(scope), guard->items[0]);
    Expr *body = hs_block_close(scope, block, guarded(scope, tree, index + 1, otherwise));
    return hs_match_one(scope, subject, pattern, body, otherwise);
}

static Expr *guarded(HsScope *scope, const HsTree *tree, uint32_t index, Expr *otherwise)
{
    const HsTree *item = tree->items[index];
    if (index + 1 == tree->count)
        return hs_expression(scope, item);
    if (!hs_descend(scope->context, item->span, 1))
        return otherwise;
    Expr *value = item->kind == TREE_GENERATOR ? pattern_guard(scope, tree, index, otherwise)
                                               : hs_plain_statement(scope, tree, index, otherwise, guarded);
    hs_ascend(scope->context, 1);
    return value;
}

// One guarded value, apart from what follows it. A lone condition needs no label.
typedef struct {
    Expr *condition, *value;
    Variable *label;
} Branch;

static Branch branch_of(HsScope *scope, const HsTree *tree)
{
    const HsTree *first = tree->items[0];
    if (tree->count == 2 && first->kind != TREE_GENERATOR && first->kind != TREE_DECLARATIONS) {
        Expr *condition = is_always_true(scope, first) ? NULL : hs_expression(scope, first);
        return (Branch){condition, hs_expression(scope, tree->items[1]), NULL};
    }
    Variable *label = variable_new(scope->program, NULL);
    return (Branch){NULL, guarded(scope, tree, 0, expr_next(scope->program, label)), label};
}

// Many branches make a balanced tree, so that the expression is not deep.
static Expr *first_that_holds(Program *program, const Branch *branches, uint32_t count, Expr *otherwise)
{
    enum { LONGEST_CHAIN = 100 };
    if (count > LONGEST_CHAIN) {
        Variable *label = variable_new(program, NULL);
        uint32_t half = count / 2;
        Expr *first = first_that_holds(program, branches, half, expr_next(program, label));
        return expr_try(program, label, first, first_that_holds(program, branches + half, count - half, otherwise));
    }
    for (uint32_t i = count; i-- > 0;) {
        Branch branch = branches[i];
        otherwise = branch.label       ? expr_try(program, branch.label, branch.value, otherwise)
                    : branch.condition ? expr_if(program, branch.condition, branch.value, otherwise)
                                       : branch.value;
    }
    return otherwise;
}

static Expr *guards(HsScope *scope, const HsTree *tree, Expr *otherwise)
{
    Branch *branches = ARENA_NEW(scope->scratch, Branch, tree->count);
    for (uint32_t i = 0; i < tree->count; i++)
        branches[i] = branch_of(scope, tree->items[i]);
    return first_that_holds(scope->program, branches, tree->count, otherwise);
}

Expr *hs_let(HsScope *scope, const HsTree *let, Expr *otherwise)
{
    HsBlock block = hs_block_open(scope);
    hs_local_declarations(scope, let->items[0]);
    return hs_block_close(scope, block, hs_body(scope, let->items[1], otherwise));
}

static bool has_guards(const HsTree *body)
{
    return (body->kind == TREE_LET ? body->items[1] : body)->kind == TREE_GUARDS;
}

Expr *hs_body(HsScope *scope, const HsTree *body, Expr *otherwise)
{
    if (!has_guards(body))
        return hs_expression(scope, body);
    if (!hs_descend(scope->context, body->span, 1))
        return otherwise;
    Expr *value = body->kind == TREE_LET ? hs_let(scope, body, otherwise) : guards(scope, body, otherwise);
    hs_ascend(scope->context, 1);
    return value;
}

static Clause clause_of(HsScope *scope, const HsTree *equation, Expr *otherwise)
{
    uint32_t width = equation->count - 1;
    HsBlock block = hs_block_open(scope);
    HsGroup group = hs_local_group(scope);
    Clause clause = {ARENA_NEW(scope->program->arena, Pattern *, width), NULL};
    for (uint32_t i = 0; i < width; i++)
        clause.patterns[i] = hs_pattern(scope, group, equation->items[i]);
    clause.body = hs_block_close(scope, block, hs_body(scope, hs_tree_last(equation), otherwise));
    return clause;
}

static Expr *match(HsScope *scope, Expr *const *subjects, HsTree *const *equations, uint32_t count, Expr *failure)
{
    Program *program = scope->program;
    Variable *label = variable_new(program, NULL);
    Expr *next = expr_next(program, label);
    Clause *clauses = ARENA_NEW(scope->scratch, Clause, count);
    for (uint32_t i = 0; i < count; i++)
        clauses[i] = clause_of(scope, equations[i], next);
    return expr_match(program, equations[0]->count - 1, subjects, count, clauses, label, failure);
}

Expr *hs_case(HsScope *scope, const HsTree *tree)
{
    Expr *subject = hs_expression(scope, tree->items[0]);
    Expr *failure = hs_failure(scope, tree->span, "no alternative of this 'case' matches");
    return match(scope, &subject, &tree->items[1], tree->count - 1, failure);
}

// Whether the function is one equation whose patterns can be its parameters.
static bool needs_no_match(const HsTree *function)
{
    const HsTree *equation = function->items[0];
    for (uint32_t i = 0; i + 1 < equation->count; i++) {
        if (equation->items[i]->kind != TREE_VARIABLE && equation->items[i]->kind != TREE_WILDCARD)
            return false;
    }
    return function->count == 1;
}

static Expr *mismatch(HsScope *scope, const HsTree *function)
{
    if (function->kind == TREE_LAMBDA)
        return hs_failure(scope, function->span, "the arguments of this lambda do not match its patterns");
    return hs_failure(scope, function->span, "no equation of '%s' matches", function->name->text);
}

Expr *hs_function_body(HsScope *scope, const HsTree *function, Variable **parameters)
{
    uint32_t arity = hs_tree_arity(function);
    if (needs_no_match(function)) {
        const HsTree *equation = function->items[0];
        Clause clause =
            clause_of(scope, equation, has_guards(hs_tree_last(equation)) ? mismatch(scope, function) : NULL);
        for (uint32_t i = 0; i < arity; i++) {
            if (clause.patterns[i]->variable)
                parameters[i] = clause.patterns[i]->variable;
        }
        return clause.body;
    }
    Expr **subjects = expr_variables(scope->program, arity, parameters);
    return match(scope, subjects, function->items, function->count, mismatch(scope, function));
}

Expr *hs_lambda(HsScope *scope, const HsTree *function)
{
    uint32_t arity = hs_tree_arity(function);
    Variable **parameters = ARENA_NEW(scope->scratch, Variable *, arity);
    for (uint32_t i = 0; i < arity; i++)
        parameters[i] = variable_new(scope->program, NULL);
    Expr *body = hs_function_body(scope, function, parameters);
    Form form = function->kind == TREE_LAMBDA ? FORM_LAMBDA : FORM_NAMED;
    return arity == 0 ? body : expr_placed(expr_lambda(scope->program, arity, parameters, body), form, function->span);
}
