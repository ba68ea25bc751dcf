// Expressions, but for those with equations or statements.
#include <string.h>

#include "frontends/haskell/translate/desugar.h"
#include "frontends/haskell/translate/fixity.h"
#include "graph/integer.h"

Expr *hs_failure(HsScope *scope, Span at, const char *format, ...)
{
    // The library's functions are total but for their calls of `error`.
    if (scope->in_library) {
        const char *name = scope->in_library->text;
        g_autofree char *text = g_strdup_printf("'%s' is given a value of the wrong type", name + (*name == '_'));
        return expr_fail(scope->program, text);
    }
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "%s:%u:%u: ", at.source->name, at.line, at.column);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    return expr_fail(scope->program, message->str);
}

Value hs_negated(Value integer)
{
    return integer_compute(mpz_sub, value_of_small(0), integer);
}

Expr *hs_stand_in_expression(HsScope *scope)
{
    return expr_constant(scope->program, VALUE_UNIT);
}

static Expr *negate(HsScope *scope, Expr *operand)
{
    Program *program = scope->program;
    if (operand->kind == EXPR_CONSTANT && value_is_integer(operand->constant))
        return expr_constant(program, hs_negated(operand->constant));
    Expr *zero = expr_constant(program, value_of_small(0));
    return expr_call(program, program->primitives[PRIMITIVE_SUBTRACT], (Expr *[]){zero, operand});
}

static Expr **expressions(HsScope *scope, HsTree *const *trees, uint32_t count)
{
    Expr **exprs = ARENA_NEW(scope->scratch, Expr *, count);
    for (uint32_t i = 0; i < count; i++)
        exprs[i] = hs_expression(scope, trees[i]);
    return exprs;
}

static bool is_name(const HsTree *tree)
{
    return tree->kind == TREE_VARIABLE || tree->kind == TREE_CONSTRUCTOR;
}

// `return ()` is the one use of `return` that needs no type to be understood.
static bool is_empty_action(HsScope *scope, const HsTree *call)
{
    HsTree *head = call->items[0];
    return call->count == 2 && head->kind == TREE_VARIABLE && !hs_find(scope, head->name) &&
           (strcmp(head->name->text, "return") == 0 || strcmp(head->name->text, "pure") == 0) &&
           hs_is_library_name(scope, call->items[1], "()");
}

static Expr *application(HsScope *scope, const HsTree *call)
{
    const HsTree *head = call->items[0];
    uint32_t count = call->count - 1;
    if (is_empty_action(scope, call))
        return hs_apply_library(scope, "sequence_", 1, (Expr *[]){expr_constant(scope->program, VALUE_NIL)});
    if (count == 2 && hs_is_library_name(scope, head, "$"))
        return application(scope, hs_tree_new(scope->scratch, TREE_APPLY, call->span, 2, &call->items[1]));
    if (is_name(head) && !hs_resolve(scope, head))
        return hs_stand_in_expression(scope);

    Expr *function = is_name(head) ? NULL : hs_expression(scope, head);
    Expr **arguments = expressions(scope, &call->items[1], count);
    return function ? expr_apply(scope->program, function, count, arguments)
                    : hs_apply_name(scope, head, count, arguments);
}

// (e op) is `op e`, and (op e) is `let v = e in \x -> x op v`.
static Expr *section(HsScope *scope, const HsTree *tree)
{
    const HsTree *call = hs_group_operators(scope, tree->items[0]);
    if (call->kind != TREE_APPLY || (call->items[1]->kind != TREE_HOLE && call->items[2]->kind != TREE_HOLE)) {
        hs_fail(scope->context, tree->span, "the operand of this section needs brackets of its own");
        return hs_stand_in_expression(scope);
    }
    if (call->items[2]->kind == TREE_HOLE)
        return hs_apply_name(scope, call->items[0], 1, expressions(scope, &call->items[1], 1));

    Program *program = scope->program;
    HsBlock block = hs_block_open(scope);
    Variable *left = variable_new(program, NULL);
    Expr *right = hs_share(scope, HS_LOCAL, tree->span, hs_expression(scope, call->items[2]));
    Expr *body = hs_apply_name(scope, call->items[0], 2, (Expr *[]){expr_variable(program, left), right});
    return hs_block_close(scope, block, expr_placed(expr_lambda(program, 1, &left, body), FORM_SECTION, tree->span));
}

static Expr *conditional(HsScope *scope, const HsTree *tree)
{
    Expr **parts = expressions(scope, tree->items, 3);
    return expr_if(scope->program, parts[0], parts[1], parts[2]);
}

static Expr *expression(HsScope *scope, const HsTree *tree)
{
    switch (tree->kind) {
    case TREE_VARIABLE:
    case TREE_CONSTRUCTOR:
        return hs_apply_name(scope, tree, 0, NULL);
    case TREE_LITERAL:
        return expr_constant(scope->program, tree->value);
    case TREE_APPLY:
        return application(scope, tree);
    case TREE_NEGATE:
        return negate(scope, hs_expression(scope, tree->items[0]));
    case TREE_SECTION:
        return section(scope, tree);
    case TREE_LAMBDA:
        return hs_lambda(scope, tree);
    case TREE_LET:
        return hs_let(scope, tree, NULL);
    case TREE_IF:
        return conditional(scope, tree);
    case TREE_CASE:
        return hs_case(scope, tree);
    case TREE_DO:
        return hs_do(scope, tree);
    case TREE_LIST:
        return hs_list(scope, tree);
    case TREE_RANGE:
        return hs_apply_library(scope, tree->name->text, tree->count, expressions(scope, tree->items, tree->count));
    case TREE_COMPREHENSION:
        return hs_comprehension(scope, tree);
    case TREE_AS:
        hs_fail(scope->context, tree->span, "'@' belongs in a pattern; type applications are not supported");
        return hs_stand_in_expression(scope);
    default:
        hs_fail(scope->context, tree->span, "'%c' belongs in a pattern, not in an expression",
                tree->kind == TREE_LAZY ? '~' : '_');
        return hs_stand_in_expression(scope);
    }
}

Expr *hs_expression(HsScope *scope, const HsTree *tree)
{
    if (!hs_descend(scope->context, tree->span, 1))
        return hs_stand_in_expression(scope);
    Expr *expr = expression(scope, hs_group_operators(scope, tree));
    hs_ascend(scope->context, 1);
    return expr;
}
