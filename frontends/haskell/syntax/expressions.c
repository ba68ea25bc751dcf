// The grammar of expressions, which patterns share.
#include "frontends/haskell/syntax/parser.h"

static void push_atoms(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    do
        hs_push(parser, hs_parse_atom(parser));
    while (hs_is_at_atom(parser));
    hs_check_width(parser->context, mark.span, parser->stack->len - mark.start - 1, "arguments");
}

static void check_pattern(HsParser *parser, const HsTree *pattern)
{
    if (pattern->kind == TREE_TYPED) {
        hs_need_extension(parser->context, 0, HS_SCOPED_TYPE_VARIABLES, pattern->span, "types in patterns");
        return;
    }
    for (uint32_t i = 0, count = hs_subpattern_count(pattern); i < count; i++)
        check_pattern(parser, pattern->items[i]);
}

void hs_check_patterns(HsParser *parser, HsMark mark)
{
    if (parser->context->error || parser->layout.lexer.extensions >> HS_SCOPED_TYPE_VARIABLES & 1)
        return;
    for (guint i = mark.start; i < parser->stack->len; i++)
        check_pattern(parser, parser->stack->pdata[i]);
}

// pattern -> expression, or with guards
static void push_alternative(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    hs_push(parser, hs_parse_chain(parser));
    hs_check_patterns(parser, mark);
    hs_push(parser, hs_parse_body(parser, HS_RIGHT_ARROW));
    hs_push(parser, hs_finish(parser, mark, TREE_EQUATION));
}

static void push_alternatives(HsParser *parser)
{
    guint before = parser->stack->len;
    hs_parse_block(parser, push_alternative, false);
    if (parser->stack->len == before)
        hs_expected(parser, "an alternative of the 'case'");
}

// Passes a keyword that may start a line of a `do` block as if it were a statement.
static void expect_continuation(HsParser *parser, HsTokenKind keyword)
{
    if (parser->layout.token.kind == keyword)
        hs_accept(parser, HS_NEW_ITEM);
    else if (hs_peek(parser) == HS_SEMICOLON)
        hs_take(parser);
    hs_expect(parser, keyword);
}

// \ atom... -> expression | \case { alternative ; ... }
static HsTree *parse_lambda(HsParser *parser, HsMark mark)
{
    if (hs_accept(parser, HS_CASE)) {
        hs_need(parser, mark.span, HS_LAMBDA_CASE, "'\\case' expressions", "write '\\x -> case x of'");
        push_alternatives(parser);
        return hs_finish(parser, mark, TREE_LAMBDA);
    }
    push_atoms(parser);
    hs_check_patterns(parser, mark);
    hs_expect(parser, HS_RIGHT_ARROW);
    hs_push(parser, hs_parse_expression(parser));
    hs_push(parser, hs_finish(parser, mark, TREE_EQUATION));
    return hs_finish(parser, mark, TREE_LAMBDA);
}

// in expression
static HsTree *parse_let_body(HsParser *parser, HsMark mark, HsTree *declarations)
{
    hs_push(parser, declarations);
    expect_continuation(parser, HS_IN);
    hs_push(parser, hs_parse_expression(parser));
    return hs_finish(parser, mark, TREE_LET);
}

// if guarded..., which means `case () of _ guarded...`
static HsTree *parse_multi_way_if(HsParser *parser, HsMark mark)
{
    hs_need(parser, mark.span, HS_MULTI_WAY_IF, "multi-way ifs", "use guards");
    hs_push(parser, hs_leaf(parser, TREE_CONSTRUCTOR, mark.span, hs_tuple_name(parser, mark.span, 0)));
    HsToken opener = parser->layout.token;
    HsLayoutBlock block = hs_layout_open_guards(&parser->layout);
    HsTree *items[] = {hs_leaf(parser, TREE_WILDCARD, mark.span, NULL), hs_parse_guards(parser, HS_RIGHT_ARROW)};
    if (block.has_braces)
        hs_expect_closer(parser, opener);
    hs_layout_close(&parser->layout, block);
    hs_push(parser, hs_tree_new(parser->arena, TREE_EQUATION, mark.span, 2, items));
    return hs_finish(parser, mark, TREE_CASE);
}

// if expression then expression else expression
static HsTree *parse_if(HsParser *parser, HsMark mark)
{
    if (hs_peek(parser) == HS_BAR || (hs_peek(parser) == HS_OPEN_BRACE && hs_peek_second(parser) == HS_BAR))
        return parse_multi_way_if(parser, mark);
    hs_push(parser, hs_parse_expression(parser));
    expect_continuation(parser, HS_THEN);
    hs_push(parser, hs_parse_expression(parser));
    expect_continuation(parser, HS_ELSE);
    hs_push(parser, hs_parse_expression(parser));
    return hs_finish(parser, mark, TREE_IF);
}

// case expression of { alternative ; ... }
static HsTree *parse_case(HsParser *parser, HsMark mark)
{
    hs_push(parser, hs_parse_expression(parser));
    hs_expect(parser, HS_OF);
    push_alternatives(parser);
    return hs_finish(parser, mark, TREE_CASE);
}

// let declarations | pattern <- expression | expression
HsTree *hs_parse_statement(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    if (hs_accept(parser, HS_LET)) {
        HsTree *declarations = hs_parse_declarations(parser, hs_parse_declaration);
        return parser->layout.token.kind == HS_IN ? parse_let_body(parser, mark, declarations) : declarations;
    }
    hs_push(parser, hs_parse_expression(parser));
    if (hs_accept(parser, HS_LEFT_ARROW)) {
        hs_check_patterns(parser, mark);
        hs_push(parser, hs_parse_expression(parser));
    }
    return hs_finish_unless_single(parser, mark, TREE_GENERATOR);
}

void hs_push_statement(HsParser *parser)
{
    hs_push(parser, hs_parse_statement(parser));
}

// do { statement ; ... }
static HsTree *parse_do(HsParser *parser, HsMark mark)
{
    hs_parse_block(parser, hs_push_statement, true);
    HsTree *block = hs_finish(parser, mark, TREE_DO);
    if (block->count == 0)
        hs_expected(parser, "a statement of the 'do' block");
    else if (hs_tree_last(block)->kind == TREE_DECLARATIONS)
        hs_fail(parser->context, hs_tree_last(block)->span, "a 'do' block must end with an action, not with 'let'");
    else if (hs_tree_last(block)->kind == TREE_GENERATOR && hs_is_typed(parser))
        hs_fail(parser->context, hs_tree_last(block)->span, "a 'do' block must end with an action, not with '<-'");
    return block;
}

static HsTree *parse_operand(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    if (hs_accept(parser, HS_BACKSLASH))
        return parse_lambda(parser, mark);
    if (hs_accept(parser, HS_LET))
        return parse_let_body(parser, mark, hs_parse_declarations(parser, hs_parse_declaration));
    if (hs_accept(parser, HS_IF))
        return parse_if(parser, mark);
    if (hs_accept(parser, HS_CASE))
        return parse_case(parser, mark);
    if (hs_accept(parser, HS_DO))
        return parse_do(parser, mark);
    push_atoms(parser);
    HsTokenKind next = hs_peek(parser);
    if ((next == HS_DO || next == HS_BACKSLASH || next == HS_CASE) && !parser->layout.token.starts_line)
        hs_refuse(parser, hs_here(parser), "blocks and lambdas as bare arguments", "BlockArguments",
                  "put '$' before this");
    return hs_finish_unless_single(parser, mark, TREE_APPLY);
}

// [-] operand {operator [-] operand}. If it `may_be_section`, a hole may stand for the last operand.
void hs_push_chain(HsParser *parser, bool may_be_section)
{
    if (!hs_descend(parser->context, hs_here(parser), 1)) {
        hs_push(parser, hs_stand_in(parser));
        return;
    }
    for (;;) {
        if (hs_is_at(parser, "-"))
            hs_push(parser, hs_leaf(parser, TREE_NEGATE, hs_take(parser).span, NULL));
        hs_push(parser, parse_operand(parser));
        HsTree *between = hs_parse_operator(parser);
        if (!between)
            break;
        hs_push(parser, between);
        if (may_be_section && hs_peek(parser) == HS_CLOSE) {
            hs_push(parser, hs_leaf(parser, TREE_HOLE, between->span, NULL));
            break;
        }
    }
    hs_ascend(parser->context, 1);
}

HsTree *hs_parse_chain(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    hs_push_chain(parser, false);
    return hs_finish_unless_single(parser, mark, TREE_CHAIN);
}

// [:: type]. An untyped program's type leaves no tree.
HsTree *hs_parse_annotation(HsParser *parser, HsTree *tree)
{
    if (!hs_accept(parser, HS_HAS_TYPE))
        return tree;
    HsTree *type = hs_parse_signature(parser);
    return hs_is_typed(parser) ? hs_tree_new(parser->arena, TREE_TYPED, tree->span, 2, (HsTree *[]){tree, type}) : tree;
}

// chain [:: type]
HsTree *hs_parse_expression(HsParser *parser)
{
    return hs_parse_annotation(parser, hs_parse_chain(parser));
}
