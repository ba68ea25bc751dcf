// The grammar of the declarations that may stand anywhere: equations, pattern bindings, signatures and fixities.
#include <string.h>

#include "frontends/haskell/syntax/parser.h"

enum { HIGHEST_PRECEDENCE = 9 };

// | statement, ... separator expression
static HsTree *parse_guarded(HsParser *parser, HsTokenKind separator)
{
    HsMark mark = hs_mark(parser);
    do
        hs_push(parser, hs_parse_statement(parser));
    while (hs_accept(parser, HS_COMMA));
    hs_expect(parser, separator);
    hs_push(parser, hs_parse_expression(parser));
    return hs_finish(parser, mark, TREE_GUARDED);
}

HsTree *hs_parse_guards(HsParser *parser, HsTokenKind separator)
{
    HsMark mark = hs_mark(parser);
    while (hs_accept(parser, HS_BAR))
        hs_push(parser, parse_guarded(parser, separator));
    return hs_finish(parser, mark, TREE_GUARDS);
}

// (separator expression | guarded...) [where declarations]
HsTree *hs_parse_body(HsParser *parser, HsTokenKind separator)
{
    HsMark mark = hs_mark(parser);
    HsTree *body = NULL;
    if (hs_peek(parser) == HS_BAR) {
        body = hs_parse_guards(parser, separator);
    } else {
        hs_expect(parser, separator);
        body = hs_parse_expression(parser);
    }
    if (!hs_accept(parser, HS_WHERE))
        return body;
    hs_push(parser, hs_parse_declarations(parser, hs_parse_declaration));
    hs_push(parser, body);
    return hs_finish(parser, mark, TREE_LET);
}

// (infix | infixl | infixr) [digit] operator, ...
static HsTree *parse_fixity(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    HsTokenKind keyword = hs_take(parser).kind;
    HsFixity fixity = {keyword == HS_INFIXL   ? HS_LEFT
                       : keyword == HS_INFIXR ? HS_RIGHT
                                              : HS_NEITHER,
                       HIGHEST_PRECEDENCE};
    if (hs_peek(parser) == HS_LITERAL) {
        HsToken digit = hs_take(parser);
        if (digit.exponent == NO_VALUE && value_is_small(digit.value) && value_small(digit.value) <= HIGHEST_PRECEDENCE)
            fixity.precedence = (uint32_t)value_small(digit.value);
        else
            hs_fail(parser->context, digit.span, "a precedence is a number from 0 to %d", HIGHEST_PRECEDENCE);
    }
    do {
        HsTree *name = hs_parse_operator(parser);
        hs_push(parser, name ? name : hs_expected(parser, "an operator"));
    } while (hs_accept(parser, HS_COMMA));
    HsTree *declaration = hs_finish(parser, mark, TREE_FIXITY);
    declaration->fixity = fixity;
    return declaration;
}

// variable, ... :: type | pattern :: type body
static HsTree *parse_signature(HsParser *parser, HsMark mark, HsTree *first)
{
    hs_push(parser, first);
    while (hs_accept(parser, HS_COMMA))
        hs_push(parser, hs_parse_atom(parser));
    hs_expect(parser, HS_HAS_TYPE);
    hs_push(parser, hs_parse_signature(parser));
    if (hs_is_typed(parser) && hs_peek(parser) == HS_EQUALS && parser->stack->len == mark.start + 2) {
        hs_push(parser, hs_finish(parser, mark, TREE_TYPED));
        hs_check_patterns(parser, mark);
        hs_push(parser, hs_parse_body(parser, HS_EQUALS));
        return hs_finish(parser, mark, TREE_BINDING);
    }
    HsTree *signature = hs_finish(parser, mark, TREE_SIGNATURE);
    for (uint32_t i = 0; i + 1 < signature->count; i++) {
        if (signature->items[i]->kind != TREE_VARIABLE)
            hs_fail(parser->context, signature->items[i]->span, "only a variable can have a signature");
    }
    return signature;
}

static void push_part_of_chain(HsParser *parser, const HsTree *chain, uint32_t from, uint32_t to)
{
    HsTree *const *items = &chain->items[from];
    hs_push(parser, to - from == 1 ? *items : hs_tree_new(parser->arena, TREE_CHAIN, (*items)->span, to - from, items));
}

// In an untyped program `f !x` is meant as a bang pattern, and `f ! x` and `f!x` as equations of the operator.
static bool is_bang(const HsTree *before, const HsTree *bang, const HsTree *after)
{
    if (strcmp(bang->name->text, "!") != 0 || after->span.column != bang->span.column + 1)
        return false;
    if (before->kind == TREE_APPLY)
        return before->items[0]->kind == TREE_VARIABLE;
    return before->kind == TREE_VARIABLE &&
           before->span.column + g_utf8_strlen(before->name->text, -1) < bang->span.column;
}

// If `left` is that of an equation, pushes its patterns and returns the function's name.
static const HsTree *push_parameters(HsParser *parser, const HsTree *left)
{
    if (left->kind == TREE_VARIABLE)
        return left;
    if (left->kind == TREE_APPLY) {
        const HsTree *function = push_parameters(parser, left->items[0]);
        for (uint32_t i = 1; function && i < left->count; i++)
            hs_push(parser, left->items[i]);
        return function;
    }
    for (uint32_t i = 1; left->kind == TREE_CHAIN && i < left->count; i += 2) {
        i += left->items[i - 1]->kind == TREE_NEGATE;
        if (i < left->count && left->items[i]->kind == TREE_VARIABLE) {
            if (!hs_is_typed(parser) && is_bang(left->items[i - 1], left->items[i], left->items[i + 1]))
                hs_need_types(parser, left->items[i]->span, "bang patterns", "use 'seq'");
            push_part_of_chain(parser, left, 0, i);
            push_part_of_chain(parser, left, i + 1, left->count);
            return left->items[i];
        }
    }
    return NULL;
}

// An equation is pushed with its function's name, and joins the others of that function when the block ends.
void hs_parse_declaration(HsParser *parser)
{
    HsTokenKind first = hs_peek(parser);
    if (first == HS_INFIX || first == HS_INFIXL || first == HS_INFIXR) {
        hs_push(parser, parse_fixity(parser));
        return;
    }
    HsMark mark = hs_mark(parser);
    if (first == HS_LET)
        hs_fail(parser->context, mark.span, "a declaration does not start with 'let'; leave that out");
    HsTree *left = hs_parse_chain(parser);
    if (hs_peek(parser) == HS_HAS_TYPE || hs_peek(parser) == HS_COMMA) {
        hs_push(parser, parse_signature(parser, mark, left));
        return;
    }
    const HsTree *function = push_parameters(parser, left);
    if (!function)
        hs_push(parser, left);
    hs_check_width(parser->context, mark.span, parser->stack->len - mark.start, "arguments");
    hs_check_patterns(parser, mark);
    hs_push(parser, hs_parse_body(parser, HS_EQUALS));
    HsTree *declaration = hs_finish(parser, mark, function ? TREE_EQUATION : TREE_BINDING);
    declaration->name = function ? function->name : NULL;
    hs_push(parser, declaration);
}

static bool continues_function(HsParser *parser, const HsTree *first, const HsTree *next)
{
    if (next->kind != TREE_EQUATION || next->name != first->name)
        return false;
    if (next->count != first->count)
        hs_fail(parser->context, next->span,
                "'%s' takes %u argument%s here but %u on line %u; give every equation the same number",
                first->name->text, next->count - 1, next->count == 2 ? "" : "s", first->count - 1, first->span.line);
    return first->count > 1;
}

HsTree *hs_parse_declarations(HsParser *parser, void (*declaration)(HsParser *))
{
    HsMark mark = hs_mark(parser);
    hs_parse_block(parser, declaration, false);

    HsTree **trees = (HsTree **)parser->stack->pdata;
    guint kept = mark.start;
    for (guint start = mark.start, end = 0; start < parser->stack->len; start = end) {
        HsTree *first = trees[start];
        end = start + 1;
        if (first->kind != TREE_EQUATION) {
            trees[kept++] = first;
            continue;
        }
        while (end < parser->stack->len && continues_function(parser, first, trees[end]))
            end++;
        trees[kept] = hs_tree_new(parser->arena, TREE_FUNCTION, first->span, end - start, &trees[start]);
        trees[kept++]->name = first->name;
    }
    g_ptr_array_set_size(parser->stack, (gint)kept);
    return hs_finish(parser, mark, TREE_DECLARATIONS);
}
