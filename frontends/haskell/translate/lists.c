// List literals, comprehensions and `do` blocks.
#include "frontends/haskell/translate/desugar.h"

enum { CHUNK = 16 }; // a longer list that is no constant is a tree of `concat`s with this many branches

static Expr *cons(HsScope *scope, Expr *head, Expr *tail)
{
    return expr_construct(scope->program, symbols_get(scope->program->symbols, SYMBOL_CONS), (Expr *[]){head, tail});
}

static Expr *cells(HsScope *scope, Expr *const *elements, guint count)
{
    Expr *list = expr_constant(scope->program, VALUE_NIL);
    while (count > 0)
        list = cons(scope, elements[--count], list);
    return list;
}

static bool are_constants(Expr *const *elements, guint count)
{
    for (guint i = 0; i < count; i++) {
        if (elements[i]->kind != EXPR_CONSTANT)
            return false;
    }
    return true;
}

static Expr *list_of(HsScope *scope, Expr *const *elements, guint count)
{
    if (count <= CHUNK || are_constants(elements, count))
        return cells(scope, elements, count);
    guint size = CHUNK;
    while (size * CHUNK < count)
        size *= CHUNK;
    Expr *parts[CHUNK];
    guint used = 0;
    for (guint start = 0; start < count; start += size)
        parts[used++] = list_of(scope, elements + start, MIN(size, count - start));
    return hs_apply_library(scope, "concat", 1, (Expr *[]){cells(scope, parts, used)});
}

Expr *hs_list(HsScope *scope, const HsTree *list)
{
    g_autofree Expr **elements = g_new(Expr *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        elements[i] = hs_expression(scope, list->items[i]);
    return list_of(scope, elements, list->count);
}

static HsStatements elements_before;

// let go [] = tail; go (x : rest) = case x of { pattern -> [... | ...] ++ go rest; _ -> go rest } in go source
static Expr *generate(HsScope *scope, const HsTree *tree, uint32_t index, Expr *tail)
{
    Program *program = scope->program;
    const HsTree *generator = tree->items[index];
    Expr *source = hs_expression(scope, generator->items[1]);
    Variable *go = variable_new(program, "generate");
    Variable *list = variable_new(program, NULL);
    Variable **fields = ARENA_NEW(program->arena, Variable *, 2);
    fields[0] = variable_new(program, NULL);
    fields[1] = variable_new(program, "rest");
    Expr *others = expr_apply(program, expr_variable(program, go), 1, (Expr *[]){expr_variable(program, fields[1])});

    HsBlock block = hs_block_open(scope);
    Pattern *pattern = hs_pattern(scope, hs_local_group(scope), generator->items[0]);
    Expr *body = hs_block_close(scope, block, elements_before(scope, tree, index + 1, others));
    if (pattern->kind != PATTERN_ANY)
        body = hs_match_one(scope, expr_variable(program, fields[0]), pattern, body, others);
    else if (pattern->variable)
        fields[0] = pattern->variable;

    const Alternative alternatives[] = {
        {.symbol = symbols_get(program->symbols, SYMBOL_NIL), .body = tail},
        {.symbol = symbols_get(program->symbols, SYMBOL_CONS), .fields = fields, .body = body},
    };
    Expr *failure = hs_failure(scope, generator->span, "this generator is given something that is not a list");
    Expr *select = expr_case(program, expr_variable(program, list), 2, alternatives, failure);
    Binding binding = {go, expr_placed(expr_lambda(program, 1, &list, select), FORM_COMPREHENSION, generator->span)};
    return expr_let(program, 1, &binding, expr_apply(program, expr_variable(program, go), 1, &source));
}

// The elements that the statements from `index` on give, in front of `tail`.
static Expr *elements_before(HsScope *scope, const HsTree *tree, uint32_t index, Expr *tail)
{
    const HsTree *item = tree->items[index];
    if (index + 1 == tree->count)
        return cons(scope, hs_expression(scope, item), tail);
    if (!hs_descend(scope->context, item->span, 1))
        return tail;
    Expr *list = item->kind == TREE_GENERATOR ? generate(scope, tree, index, tail)
                                              : hs_plain_statement(scope, tree, index, tail, elements_before);
    hs_ascend(scope->context, 1);
    return list;
}

Expr *hs_comprehension(HsScope *scope, const HsTree *comprehension)
{
    return elements_before(scope, comprehension, 0, expr_constant(scope->program, VALUE_NIL));
}

// Variables are told apart by address, so all the `let` statements of a block can be one LET around its actions.
Expr *hs_do(HsScope *scope, const HsTree *block)
{
    HsBlock lets = hs_block_open(scope);
    g_autofree Expr **actions = g_new(Expr *, block->count);
    guint count = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        const HsTree *statement = block->items[i];
        if (statement->kind == TREE_GENERATOR)
            hs_fail(
                scope->context, statement->span,
                "'<-' in a 'do' block is not supported; read the input with 'interact', and name values with 'let'");
        else if (statement->kind == TREE_DECLARATIONS)
            hs_local_declarations(scope, statement);
        else
            actions[count++] = hs_expression(scope, statement);
    }
    Expr *all =
        count == 1 ? actions[0] : hs_apply_library(scope, "sequence_", 1, (Expr *[]){list_of(scope, actions, count)});
    return hs_block_close(scope, lets, all);
}
