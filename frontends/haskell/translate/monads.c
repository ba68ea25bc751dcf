// `do` blocks. Their statements are translated in a loop, so that a block may be of any length.
#include "frontends/haskell/translate/desugar.h"
#include "rules/variables.h"

enum { LONGEST_CHAIN = 100 }; // of statements in one function; each nests what follows it a few levels deeper

// An untyped block is a list of actions. Variables are told apart by address, so all its `let` statements can be one
// LET around them.
static Expr *action_list(HsTranslator *translator, const HsTree *block)
{
    HsBlock lets = hs_block_open(translator);
    g_autofree Expr **actions = g_new(Expr *, block->count);
    guint count = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        if (block->items[i]->kind == TREE_DECLARATIONS)
            hs_local_declarations(translator, &lets, block->items[i]);
        else
            actions[count++] = hs_expression(translator, block->items[i]);
    }
    Expr *all = count == 1
                    ? actions[0]
                    : hs_apply_library(translator, "sequence_", 1, (Expr *[]){hs_list_of(translator, actions, count)});
    return hs_block_close(translator, &lets, all);
}

// A statement, apart from what follows it.
typedef struct {
    Expr *action; // NULL for declarations
    Pattern *pattern;
    HsTests tests;
    HsBlock block;
} DoStatement;

static void open_statement(HsTranslator *translator, DoStatement *statement, const HsTree *tree)
{
    if (tree->kind != TREE_DECLARATIONS)
        statement->action = hs_expression(translator, tree->kind == TREE_GENERATOR ? tree->items[1] : tree);
    statement->block = hs_block_open(translator);
    if (tree->kind == TREE_DECLARATIONS)
        hs_local_declarations(translator, &statement->block, tree);
    else if (tree->kind == TREE_GENERATOR)
        statement->pattern = hs_pattern(translator, &statement->tests, tree->items[0]);
}

static Expr *mismatch(HsTranslator *translator, const HsTree *generator)
{
    Span at = generator->items[0]->span;
    HsDictionaries dictionaries = hs_dictionaries_of(translator, generator->evidence);
    if (dictionaries.count == 0)
        return hs_failure(translator, at, "the value does not match this pattern");
    Expr *message =
        hs_text(translator, "Pattern match failure in do expression at %s:%u:%u", at.source->name, at.line, at.column);
    return hs_apply_method(translator, "fail", dictionaries.items[0], 1, &message);
}

// The function that takes a generator's result to the rest of the block.
static Expr *continuation(HsTranslator *translator, const DoStatement *statement, const HsTree *generator, Expr *rest)
{
    Program *program = translator->program;
    Pattern *pattern = statement->pattern;
    Variable *result =
        pattern->kind == PATTERN_ANY && pattern->variable ? pattern->variable : variable_new(program, NULL);
    Expr *otherwise = mismatch(translator, generator);
    rest = hs_after_tests(translator, &statement->tests, rest, otherwise);
    if (pattern->kind != PATTERN_ANY)
        rest = hs_match_one(translator, expr_variable(program, result), pattern, rest, otherwise);
    return expr_placed(expr_lambda(program, 1, &result, rest), FORM_LAMBDA, generator->span);
}

static Expr *close_statement(HsTranslator *translator, DoStatement *statement, const HsTree *tree, HsDictionaries monad,
                             Expr *rest)
{
    rest = hs_block_close(translator, &statement->block, rest);
    if (!statement->action)
        return rest;
    if (statement->pattern)
        rest = continuation(translator, statement, tree, rest);
    return hs_apply_method(translator, statement->pattern ? ">>=" : ">>", monad.items[0], 2,
                           (Expr *[]){statement->action, rest});
}

// Makes the rest of a long block a function of the variables that it uses, and returns its call.
static Expr *moved_out(HsTranslator *translator, Expr *rest, Span span)
{
    Program *program = translator->program;
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(rest, used, NULL);
    uint32_t count = used->order->len;
    g_autofree char *name = g_strdup_printf("fromLine%u", span.line);
    Origin origin = hs_in_library(translator) ? ORIGIN_LIBRARY : ORIGIN_PROGRAM;
    Function *function = program_add_function(program, name, MAX(count, 1), origin, span);
    function->body = rest;
    if (count == 0) // without a parameter it would be a constant, and its value kept
        return expr_call(program, function, (Expr *[]){expr_constant(program, VALUE_UNIT)});
    for (uint32_t i = 0; i < count; i++)
        function->parameters[i] = used->order->pdata[i];
    return expr_call(program, function, expr_variables(program, count, function->parameters));
}

Expr *hs_do(HsTranslator *translator, const HsTree *block)
{
    if (!translator->checker)
        return action_list(translator, block);
    HsDictionaries monad = hs_dictionaries_of(translator, block->evidence);
    uint32_t count = block->count - 1;
    DoStatement *statements = ARENA_NEW(translator->scratch, DoStatement, count);
    for (uint32_t i = 0; i < count; i++)
        open_statement(translator, &statements[i], block->items[i]);
    Expr *rest = hs_expression(translator, hs_tree_last(block));
    for (uint32_t i = count; i-- > 0;) {
        rest = close_statement(translator, &statements[i], block->items[i], monad, rest);
        if (i > 0 && i % LONGEST_CHAIN == 0)
            rest = moved_out(translator, rest, block->items[i]->span);
    }
    return rest;
}
