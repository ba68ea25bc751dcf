// Translates the expressions that have no equations or statements in them.
#include <string.h>

#include "frontends/haskell/translate/desugar.h"

Expr *hs_failure(HsTranslator *translator, Span at, const char *format, ...)
{
    g_autoptr(GString) message = g_string_new(NULL);
    const char *name = hs_in_library(translator) ? translator->defining->name->text : NULL;
    if (name && !translator->checker) { // the untyped library's functions are total but for their calls of `error`
        g_string_printf(message, "'%s' is given a value of the wrong type", name + (*name == '_'));
        return expr_fail(translator->program, message->str);
    }
    if (name)
        g_string_printf(message, "in the library's '%s': ", name + (*name == '_'));
    else
        g_string_printf(message, "%s:%u:%u: ", at.source->name, at.line, at.column);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    return expr_fail(translator->program, message->str);
}

Expr *hs_stand_in_expression(HsTranslator *translator)
{
    return expr_constant(translator->program, VALUE_UNIT);
}

Expr *hs_text(HsTranslator *translator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    return expr_constant(translator->program, value_of_text(text, strlen(text), VALUE_NIL));
}

static Expr **expressions(HsTranslator *translator, HsTree *const *trees, uint32_t count)
{
    Expr **exprs = ARENA_NEW(translator->scratch, Expr *, count);
    for (uint32_t i = 0; i < count; i++)
        exprs[i] = hs_expression(translator, trees[i]);
    return exprs;
}

static bool is_name(const HsTree *tree)
{
    return tree->kind == TREE_VARIABLE || tree->kind == TREE_CONSTRUCTOR;
}

// The first of the `items` applied to the `count` that follow it.
static Expr *application(HsTranslator *translator, HsTree *const *items, uint32_t count)
{
    const HsTree *head = items[0];
    if (count == 2 && is_name(head) && hs_is_base(translator, head->entity, "$"))
        return application(translator, items + 1, 1);
    Expr *function = is_name(head) ? NULL : hs_expression(translator, head);
    Expr **arguments = expressions(translator, items + 1, count);
    return function ? expr_apply(translator->program, function, count, arguments)
                    : hs_apply_name(translator, head, count, arguments);
}

// (op e) is `let v = e in \x -> x op v`.
static Expr *section(HsTranslator *translator, const HsTree *tree)
{
    Program *program = translator->program;
    HsBlock block = hs_block_open(translator);
    Variable *left = variable_new(program, NULL);
    Expr *right = hs_share(translator, hs_expression(translator, tree->items[1]));
    Expr *body = hs_apply_name(translator, tree->items[0], 2, (Expr *[]){expr_variable(program, left), right});
    return hs_block_close(translator, &block,
                          expr_placed(expr_lambda(program, 1, &left, body), FORM_SECTION, tree->span));
}

static Expr *conditional(HsTranslator *translator, const HsTree *tree)
{
    Expr **parts = expressions(translator, tree->items, 3);
    return expr_if(translator->program, parts[0], parts[1], parts[2]);
}

static Expr *expression(HsTranslator *translator, const HsTree *tree)
{
    switch (tree->kind) {
    case TREE_VARIABLE:
    case TREE_CONSTRUCTOR:
        return hs_apply_name(translator, tree, 0, NULL);
    case TREE_LITERAL:
    case TREE_FRACTION:
        return hs_is_number(tree) ? hs_number(translator, tree, false)
                                  : expr_constant(translator->program, tree->value);
    case TREE_TYPED:
        return expression(translator, tree->items[0]);
    case TREE_APPLY:
        return application(translator, tree->items, tree->count - 1);
    case TREE_NEGATE:
        return hs_negation(translator, tree);
    case TREE_SECTION:
        return section(translator, tree);
    case TREE_LAMBDA:
        return hs_lambda(translator, tree);
    case TREE_LET:
        return hs_let(translator, tree, NULL);
    case TREE_IF:
        return conditional(translator, tree);
    case TREE_CASE:
        return hs_case(translator, tree);
    case TREE_DO:
        return hs_do(translator, tree);
    case TREE_LIST:
        return hs_list(translator, tree);
    case TREE_COMPREHENSION:
        return hs_comprehension(translator, tree);
    case TREE_MISSING:
        return hs_failure(translator, tree->span, "this record is built without its field '%s'", tree->name->text);
    default:
        g_assert_not_reached();
    }
}

Expr *hs_expression(HsTranslator *translator, const HsTree *tree)
{
    if (!hs_descend(translator->context, tree->span, 1))
        return hs_stand_in_expression(translator);
    Expr *expr = expression(translator, tree);
    hs_ascend(translator->context, 1);
    return expr;
}
