// List literals and comprehensions.
#include "frontends/haskell/translate/desugar.h"

enum { CHUNK = 16 }; // a longer list that is no constant is a tree of concatenations with this many branches

static Expr *cons(HsTranslator *translator, Expr *head, Expr *tail)
{
    return expr_construct(translator->program, symbols_get(translator->program->symbols, SYMBOL_CONS),
                          (Expr *[]){head, tail});
}

static Expr *cells(HsTranslator *translator, Expr *const *elements, guint count)
{
    Expr *list = expr_constant(translator->program, VALUE_NIL);
    while (count > 0)
        list = cons(translator, elements[--count], list);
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

// Joins lists. The typed library's `concat` cannot be used as it is, because it is overloaded.
static Expr *concatenation(HsTranslator *translator, Expr *const *parts, guint count)
{
    if (!translator->checker)
        return hs_apply_library(translator, "concat", 1, (Expr *[]){cells(translator, parts, count)});
    Expr *list = parts[--count];
    while (count > 0)
        list = hs_apply_library(translator, "++", 2, (Expr *[]){parts[--count], list});
    return list;
}

Expr *hs_list_of(HsTranslator *translator, Expr *const *elements, guint count)
{
    if (count <= CHUNK || are_constants(elements, count))
        return cells(translator, elements, count);
    guint size = CHUNK;
    while (size * CHUNK < count)
        size *= CHUNK;
    Expr *parts[CHUNK];
    guint used = 0;
    for (guint start = 0; start < count; start += size)
        parts[used++] = hs_list_of(translator, elements + start, MIN(size, count - start));
    return concatenation(translator, parts, used);
}

Expr *hs_list(HsTranslator *translator, const HsTree *list)
{
    g_autofree Expr **elements = g_new(Expr *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        elements[i] = hs_expression(translator, list->items[i]);
    return hs_list_of(translator, elements, list->count);
}

static HsStatements elements_before;

// let go [] = tail; go (x : rest) = case x of { pattern -> [... | ...] ++ go rest; _ -> go rest } in go source
static Expr *generate(HsTranslator *translator, const HsTree *tree, uint32_t index, Expr *tail)
{
    Program *program = translator->program;
    const HsTree *generator = tree->items[index];
    Expr *source = hs_expression(translator, generator->items[1]);
    Variable *go = variable_new(program, "generate");
    Variable *list = variable_new(program, NULL);
    Variable **fields = ARENA_NEW(program->arena, Variable *, 2);
    fields[0] = variable_new(program, NULL);
    fields[1] = variable_new(program, "rest");
    Expr *others = expr_apply(program, expr_variable(program, go), 1, (Expr *[]){expr_variable(program, fields[1])});

    HsBlock block = hs_block_open(translator);
    HsTests tests = {0};
    Pattern *pattern = hs_pattern(translator, &tests, generator->items[0]);
    Expr *body = hs_block_close(translator, &block, elements_before(translator, tree, index + 1, others));
    body = hs_after_tests(translator, &tests, body, others);
    if (pattern->kind != PATTERN_ANY)
        body = hs_match_one(translator, expr_variable(program, fields[0]), pattern, body, others);
    else if (pattern->variable)
        fields[0] = pattern->variable;

    const Alternative alternatives[] = {
        {.symbol = symbols_get(program->symbols, SYMBOL_NIL), .body = tail},
        {.symbol = symbols_get(program->symbols, SYMBOL_CONS), .fields = fields, .body = body},
    };
    Expr *failure = hs_failure(translator, generator->span, "this generator is given something that is not a list");
    Expr *select = expr_case(program, expr_variable(program, list), 2, alternatives, failure);
    Binding binding = {go, expr_placed(expr_lambda(program, 1, &list, select), FORM_COMPREHENSION, generator->span)};
    return expr_let(program, 1, &binding, expr_apply(program, expr_variable(program, go), 1, &source));
}

// The elements that the statements from `index` on give, in front of `tail`.
static Expr *elements_before(HsTranslator *translator, const HsTree *tree, uint32_t index, Expr *tail)
{
    const HsTree *item = tree->items[index];
    if (index + 1 == tree->count)
        return cons(translator, hs_expression(translator, item), tail);
    if (!hs_descend(translator->context, item->span, 1))
        return tail;
    Expr *list = item->kind == TREE_GENERATOR ? generate(translator, tree, index, tail)
                                              : hs_plain_statement(translator, tree, index, tail, elements_before);
    hs_ascend(translator->context, 1);
    return list;
}

Expr *hs_comprehension(HsTranslator *translator, const HsTree *comprehension)
{
    return elements_before(translator, comprehension, 0, expr_constant(translator->program, VALUE_NIL));
}
