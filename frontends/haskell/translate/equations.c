// Equations and their guards: those of functions, lambdas and `case`.
#include "frontends/haskell/translate/desugar.h"

static bool is_always_true(HsTranslator *translator, const HsTree *condition)
{
    const HsEntity *name =
        condition->kind == TREE_VARIABLE || condition->kind == TREE_CONSTRUCTOR ? condition->entity : NULL;
    return hs_is_base(translator, name, "otherwise") || hs_is_base(translator, name, "True");
}

Expr *hs_plain_statement(HsTranslator *translator, const HsTree *tree, uint32_t index, Expr *otherwise,
                         HsStatements *rest)
{
    const HsTree *statement = tree->items[index];
    if (statement->kind == TREE_DECLARATIONS) {
        HsBlock block = hs_block_open(translator);
        hs_local_declarations(translator, &block, statement);
        return hs_block_close(translator, &block, rest(translator, tree, index + 1, otherwise));
    }
    if (is_always_true(translator, statement))
        return rest(translator, tree, index + 1, otherwise);
    Expr *condition = hs_expression(translator, statement);
    return expr_if(translator->program, condition, rest(translator, tree, index + 1, otherwise), otherwise);
}

static HsStatements guarded;

static Expr *pattern_guard(HsTranslator *translator, const HsTree *tree, uint32_t index, Expr *otherwise)
{
    const HsTree *guard = tree->items[index];
    Expr *subject = hs_expression(translator, guard->items[1]);
    HsBlock block = hs_block_open(translator);
    HsTests tests = {0};
    Pattern *pattern = hs_pattern(translator, &tests, guard->items[0]);
    Expr *body = hs_block_close(translator, &block, guarded(translator, tree, index + 1, otherwise));
    return hs_match_one(translator, subject, pattern, hs_after_tests(translator, &tests, body, otherwise), otherwise);
}

static Expr *guarded(HsTranslator *translator, const HsTree *tree, uint32_t index, Expr *otherwise)
{
    const HsTree *item = tree->items[index];
    if (index + 1 == tree->count)
        return hs_expression(translator, item);
    if (!hs_descend(translator->context, item->span, 1))
        return otherwise;
    Expr *value = item->kind == TREE_GENERATOR ? pattern_guard(translator, tree, index, otherwise)
                                               : hs_plain_statement(translator, tree, index, otherwise, guarded);
    hs_ascend(translator->context, 1);
    return value;
}

// One guarded value, apart from what follows it. A lone condition needs no label.
typedef struct {
    Expr *condition, *value;
    Variable *label;
} GuardedBranch;

static GuardedBranch branch_of(HsTranslator *translator, const HsTree *tree)
{
    const HsTree *first = tree->items[0];
    if (tree->count == 2 && first->kind != TREE_GENERATOR && first->kind != TREE_DECLARATIONS) {
        Expr *condition = is_always_true(translator, first) ? NULL : hs_expression(translator, first);
        return (GuardedBranch){condition, hs_expression(translator, tree->items[1]), NULL};
    }
    Variable *label = variable_new(translator->program, NULL);
    return (GuardedBranch){NULL, guarded(translator, tree, 0, expr_next(translator->program, label)), label};
}

// Many branches make a balanced tree, so that the expression is not deep.
static Expr *first_that_holds(Program *program, const GuardedBranch *branches, uint32_t count, Expr *otherwise)
{
    enum { LONGEST_CHAIN = 100 };
    if (count > LONGEST_CHAIN) {
        Variable *label = variable_new(program, NULL);
        uint32_t half = count / 2;
        Expr *first = first_that_holds(program, branches, half, expr_next(program, label));
        return expr_try(program, label, first, first_that_holds(program, branches + half, count - half, otherwise));
    }
    for (uint32_t i = count; i-- > 0;) {
        GuardedBranch branch = branches[i];
        otherwise = branch.label       ? expr_try(program, branch.label, branch.value, otherwise)
                    : branch.condition ? expr_if(program, branch.condition, branch.value, otherwise)
                                       : branch.value;
    }
    return otherwise;
}

static Expr *guards(HsTranslator *translator, const HsTree *tree, Expr *otherwise)
{
    GuardedBranch *branches = ARENA_NEW(translator->scratch, GuardedBranch, tree->count);
    for (uint32_t i = 0; i < tree->count; i++)
        branches[i] = branch_of(translator, tree->items[i]);
    return first_that_holds(translator->program, branches, tree->count, otherwise);
}

Expr *hs_let(HsTranslator *translator, const HsTree *let, Expr *otherwise)
{
    HsBlock block = hs_block_open(translator);
    hs_local_declarations(translator, &block, let->items[0]);
    return hs_block_close(translator, &block, hs_body(translator, let->items[1], otherwise));
}

static bool has_guards(const HsTree *body)
{
    return (body->kind == TREE_LET ? body->items[1] : body)->kind == TREE_GUARDS;
}

Expr *hs_body(HsTranslator *translator, const HsTree *body, Expr *otherwise)
{
    if (!has_guards(body))
        return hs_expression(translator, body);
    if (!hs_descend(translator->context, body->span, 1))
        return otherwise;
    Expr *value = body->kind == TREE_LET ? hs_let(translator, body, otherwise) : guards(translator, body, otherwise);
    hs_ascend(translator->context, 1);
    return value;
}

// `evaluated` tells which subjects need no more evaluating, or is NULL.
static Clause clause_of(HsTranslator *translator, const HsTree *equation, const bool *evaluated, Expr *otherwise)
{
    uint32_t width = equation->count - 1;
    HsBlock block = hs_block_open(translator);
    HsTests tests = {0};
    Clause clause = {ARENA_NEW(translator->program->arena, Pattern *, width), NULL};
    for (uint32_t i = 0; i < width; i++) {
        const HsTree *pattern = equation->items[i];
        bool is_done = evaluated && evaluated[i] && pattern->kind == TREE_BANG;
        clause.patterns[i] = hs_pattern(translator, &tests, is_done ? pattern->items[0] : pattern);
    }
    Expr *body = hs_block_close(translator, &block, hs_body(translator, hs_tree_last(equation), otherwise));
    clause.body = hs_after_tests(translator, &tests, body, otherwise);
    return clause;
}

static bool is_plain(const HsTree *pattern)
{
    return pattern->kind == TREE_VARIABLE || pattern->kind == TREE_WILDCARD;
}

// The bangs that the first equation starts with are met by every call. They go in front of the match, which can then
// test the other patterns of all equations together.
static Expr *match(HsTranslator *translator, Expr *const *subjects, HsTree *const *equations, uint32_t count,
                   Expr *failure)
{
    Program *program = translator->program;
    uint32_t width = equations[0]->count - 1;
    bool *evaluated = ARENA_NEW(translator->scratch, bool, width);
    for (uint32_t i = 0; i < width; i++) {
        const HsTree *pattern = equations[0]->items[i];
        evaluated[i] = pattern->kind == TREE_BANG && is_plain(pattern->items[0]);
        if (!evaluated[i] && !is_plain(pattern))
            break;
    }
    Expr **values = ARENA_NEW(translator->scratch, Expr *, width);
    for (uint32_t i = 0; i < width; i++)
        values[i] = evaluated[i] ? expr_variable(program, variable_new(program, NULL)) : subjects[i];

    Variable *label = variable_new(program, NULL);
    Expr *next = expr_next(program, label);
    Clause *clauses = ARENA_NEW(translator->scratch, Clause, count);
    for (uint32_t i = 0; i < count; i++)
        clauses[i] = clause_of(translator, equations[i], evaluated, next);
    Expr *body = expr_match(program, width, values, count, clauses, label, failure);
    for (uint32_t i = width; i-- > 0;) {
        if (!evaluated[i])
            continue;
        const Variable *named = clauses[0].patterns[i]->variable;
        if (named && subjects[i]->kind == EXPR_VARIABLE && !subjects[i]->variable->name)
            subjects[i]->variable->name = named->name;
        body = expr_strict(program, values[i]->variable, subjects[i], body);
    }
    return body;
}

Expr *hs_case(HsTranslator *translator, const HsTree *tree)
{
    Expr *subject = hs_expression(translator, tree->items[0]);
    Expr *failure = hs_failure(translator, tree->span, "no alternative of this 'case' matches");
    return match(translator, &subject, &tree->items[1], tree->count - 1, failure);
}

// Whether the function is one equation whose patterns can be its parameters.
static bool needs_no_match(const HsTree *function)
{
    const HsTree *equation = function->items[0];
    for (uint32_t i = 0; i + 1 < equation->count; i++) {
        if (!is_plain(equation->items[i]))
            return false;
    }
    return function->count == 1;
}

static Expr *mismatch(HsTranslator *translator, const HsTree *function)
{
    if (function->kind == TREE_LAMBDA)
        return hs_failure(translator, function->span, "the arguments of this lambda do not match its patterns");
    if (function->entity && hs_is_selector(function->entity))
        return hs_failure(translator, function->span, "the value's constructor has no field '%s'",
                          function->name->text);
    return hs_failure(translator, function->span, "no equation of '%s' matches", function->name->text);
}

Expr *hs_function_body(HsTranslator *translator, const HsTree *function, Variable **parameters)
{
    uint32_t arity = hs_tree_arity(function);
    if (needs_no_match(function)) {
        const HsTree *equation = function->items[0];
        Clause clause = clause_of(translator, equation, NULL,
                                  has_guards(hs_tree_last(equation)) ? mismatch(translator, function) : NULL);
        for (uint32_t i = 0; i < arity; i++) {
            if (clause.patterns[i]->variable)
                parameters[i] = clause.patterns[i]->variable;
        }
        return clause.body;
    }
    Expr **subjects = expr_variables(translator->program, arity, parameters);
    return match(translator, subjects, function->items, function->count, mismatch(translator, function));
}

Expr *hs_abstraction(HsTranslator *translator, const HsTree *function, uint32_t arity, Variable *const *parameters,
                     Expr *body)
{
    Form form = function->kind == TREE_LAMBDA ? FORM_LAMBDA : FORM_NAMED;
    return arity == 0 ? body
                      : expr_placed(expr_lambda(translator->program, arity, parameters, body), form, function->span);
}

Expr *hs_lambda(HsTranslator *translator, const HsTree *function)
{
    uint32_t arity = hs_tree_arity(function);
    Variable **parameters = hs_new_variables(translator, arity);
    return hs_abstraction(translator, function, arity, parameters, hs_function_body(translator, function, parameters));
}
