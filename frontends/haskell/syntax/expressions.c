// The grammar of expressions, which patterns share.
#include "frontends/haskell/syntax/parser.h"

static HsTree *name_tree(HsParser *parser, HsToken token)
{
    bool is_constructor = token.kind == HS_CONSTRUCTOR || token.kind == HS_CONSTRUCTOR_OPERATOR;
    return hs_leaf(parser, is_constructor ? TREE_CONSTRUCTOR : TREE_VARIABLE, token.span, token.name);
}

static bool is_at_symbols(const HsParser *parser)
{
    return hs_peek(parser) == HS_OPERATOR || hs_peek(parser) == HS_CONSTRUCTOR_OPERATOR;
}

// symbols | `name`
HsTree *hs_parse_operator(HsParser *parser)
{
    if (is_at_symbols(parser))
        return name_tree(parser, hs_take(parser));
    if (!hs_accept(parser, HS_BACKQUOTE))
        return NULL;
    if (hs_peek(parser) != HS_VARIABLE && hs_peek(parser) != HS_CONSTRUCTOR)
        return hs_expected(parser, "a name between the backquotes");
    HsTree *name = name_tree(parser, hs_take(parser));
    hs_expect(parser, HS_BACKQUOTE);
    return name;
}

// Finishes a tree of `kind`, or gives its item if it has just one.
static HsTree *finish_unless_single(HsParser *parser, HsMark mark, HsTreeKind kind)
{
    if (parser->stack->len == mark.start + 1)
        return g_ptr_array_steal_index(parser->stack, mark.start);
    return hs_finish(parser, mark, kind);
}

static bool is_at_atom(const HsParser *parser)
{
    HsTokenKind kind = hs_peek(parser);
    return kind == HS_VARIABLE || kind == HS_CONSTRUCTOR || kind == HS_LITERAL || kind == HS_OPEN ||
           kind == HS_OPEN_BRACKET || kind == HS_UNDERSCORE || kind == HS_TILDE;
}

static void push_atoms(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    do
        hs_push(parser, hs_parse_atom(parser));
    while (is_at_atom(parser));
    hs_check_width(parser->context, mark.span, parser->stack->len - mark.start - 1, "arguments");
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

// \ atom... -> expression
static HsTree *parse_lambda(HsParser *parser, HsMark mark)
{
    if (hs_peek(parser) == HS_CASE)
        hs_fail(parser->context, mark.span, "'\\case' is not supported; write '\\x -> case x of'");
    push_atoms(parser);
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

// if expression then expression else expression
static HsTree *parse_if(HsParser *parser, HsMark mark)
{
    if (hs_peek(parser) == HS_BAR)
        hs_refuse(parser, mark.span, "multi-way ifs", "use guards");
    hs_push(parser, hs_parse_expression(parser));
    expect_continuation(parser, HS_THEN);
    hs_push(parser, hs_parse_expression(parser));
    expect_continuation(parser, HS_ELSE);
    hs_push(parser, hs_parse_expression(parser));
    return hs_finish(parser, mark, TREE_IF);
}

// pattern -> expression, or with guards
static void push_alternative(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    hs_push(parser, hs_parse_chain(parser));
    hs_push(parser, hs_parse_body(parser, HS_RIGHT_ARROW));
    hs_push(parser, hs_finish(parser, mark, TREE_EQUATION));
}

// case expression of { alternative ; ... }
static HsTree *parse_case(HsParser *parser, HsMark mark)
{
    hs_push(parser, hs_parse_expression(parser));
    hs_expect(parser, HS_OF);
    hs_parse_block(parser, push_alternative, false);
    if (parser->stack->len == mark.start + 1)
        hs_expected(parser, "an alternative of the 'case'");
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
    if (hs_accept(parser, HS_LEFT_ARROW))
        hs_push(parser, hs_parse_expression(parser));
    return finish_unless_single(parser, mark, TREE_GENERATOR);
}

static void push_statement(HsParser *parser)
{
    hs_push(parser, hs_parse_statement(parser));
}

// do { statement ; ... }
static HsTree *parse_do(HsParser *parser, HsMark mark)
{
    hs_parse_block(parser, push_statement, true);
    HsTree *block = hs_finish(parser, mark, TREE_DO);
    if (block->count == 0)
        hs_expected(parser, "a statement of the 'do' block");
    else if (hs_tree_last(block)->kind == TREE_DECLARATIONS)
        hs_fail(parser->context, hs_tree_last(block)->span, "a 'do' block must end with an action, not with 'let'");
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
    return finish_unless_single(parser, mark, TREE_APPLY);
}

// [-] operand {operator [-] operand}. If it `may_be_section`, a hole may stand for the last operand.
static void push_chain(HsParser *parser, bool may_be_section)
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
    push_chain(parser, false);
    return finish_unless_single(parser, mark, TREE_CHAIN);
}

static HsTree *skip_annotation(HsParser *parser, HsTree *tree)
{
    if (hs_accept(parser, HS_HAS_TYPE))
        hs_skip_type(parser);
    return tree;
}

// chain [:: type]
HsTree *hs_parse_expression(HsParser *parser)
{
    return skip_annotation(parser, hs_parse_chain(parser));
}

// What follows an opening bracket: an operator alone, a section, or an expression.
static HsTree *parse_first_in_brackets(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    bool is_minus = hs_is_at(parser, "-");
    bool is_symbols = is_at_symbols(parser);
    HsTree *leading = hs_parse_operator(parser);
    if (is_symbols && hs_peek(parser) == HS_CLOSE)
        return leading;
    if (leading)
        hs_push(parser, hs_leaf(parser, is_minus ? TREE_NEGATE : TREE_HOLE, leading->span, NULL));
    if (leading && !is_minus)
        hs_push(parser, leading);
    push_chain(parser, !leading || is_minus);

    HsTree *chain = finish_unless_single(parser, mark, TREE_CHAIN);
    bool has_hole =
        chain->kind == TREE_CHAIN && (chain->items[0]->kind == TREE_HOLE || hs_tree_last(chain)->kind == TREE_HOLE);
    if (!has_hole)
        return skip_annotation(parser, chain);
    if (hs_peek(parser) != HS_CLOSE)
        hs_expected(parser, "')' to end the section");
    return hs_tree_new(parser->arena, TREE_SECTION, mark.span, 1, &chain);
}

static HsTree *tuple_constructor(HsParser *parser, Span span, guint commas)
{
    char text[HS_MAX_WIDTH + 2] = "(";
    guint length = 1;
    if (hs_check_width(parser->context, span, commas + 1, "components")) {
        while (length <= commas)
            text[length++] = ',';
    }
    text[length++] = ')';
    return hs_leaf(parser, TREE_CONSTRUCTOR, span, hs_intern(parser->context, text, length));
}

static HsTree *refuse_tuple_section(HsParser *parser, Span at)
{
    return hs_refuse(parser, at, "tuple sections", "write a lambda");
}

// () | (, ...) | (operator) | (section) | (expression, ...)
static HsTree *parse_in_brackets(HsParser *parser, HsMark mark)
{
    guint commas = 0;
    while (hs_accept(parser, HS_COMMA))
        commas++;
    if (commas > 0 && hs_peek(parser) != HS_CLOSE)
        refuse_tuple_section(parser, mark.span);
    if (commas > 0 || hs_peek(parser) == HS_CLOSE)
        return tuple_constructor(parser, mark.span, commas);

    HsTree *first = parse_first_in_brackets(parser);
    if (hs_peek(parser) == HS_RIGHT_ARROW)
        hs_refuse(parser, hs_here(parser), "view patterns", "use a pattern guard");
    if (hs_peek(parser) != HS_COMMA)
        return first;
    hs_push(parser, NULL);
    hs_push(parser, first);
    for (; hs_accept(parser, HS_COMMA); commas++) {
        bool is_missing = hs_peek(parser) == HS_COMMA || hs_peek(parser) == HS_CLOSE;
        hs_push(parser, is_missing ? refuse_tuple_section(parser, mark.span) : hs_parse_expression(parser));
    }
    parser->stack->pdata[mark.start] = tuple_constructor(parser, mark.span, commas);
    return hs_finish(parser, mark, TREE_APPLY);
}

// .. [expression], after one or two elements
static HsTree *parse_range(HsParser *parser, HsMark mark)
{
    static const char *const functions[2][2] = {{"enumFrom", "enumFromTo"}, {"enumFromThen", "enumFromThenTo"}};
    bool has_step = parser->stack->len == mark.start + 2;
    bool has_end = hs_peek(parser) != HS_CLOSE_BRACKET;
    if (has_end)
        hs_push(parser, hs_parse_expression(parser));
    HsTree *range = hs_finish(parser, mark, TREE_RANGE);
    range->name = hs_name(parser->context, functions[has_step][has_end]);
    return range;
}

// [] | [expression, ...] | [range] | [expression | statement, ...]
static HsTree *parse_list(HsParser *parser, HsMark mark)
{
    if (hs_peek(parser) == HS_CLOSE_BRACKET)
        return hs_finish(parser, mark, TREE_LIST);
    HsTree *first = hs_parse_expression(parser);
    if (hs_accept(parser, HS_BAR)) {
        do
            push_statement(parser);
        while (hs_accept(parser, HS_COMMA));
        if (hs_peek(parser) == HS_BAR)
            hs_refuse(parser, hs_here(parser), "parallel comprehensions", "use 'zip'");
        hs_push(parser, first);
        return hs_finish(parser, mark, TREE_COMPREHENSION);
    }
    hs_push(parser, first);
    while (hs_accept(parser, HS_COMMA))
        hs_push(parser, hs_parse_expression(parser));
    if (parser->stack->len <= mark.start + 2 && hs_accept(parser, HS_DOTS))
        return parse_range(parser, mark);
    return hs_finish(parser, mark, TREE_LIST);
}

// The atom after `name@` or `~`.
static HsTree *parse_marked_pattern(HsParser *parser, HsMark mark, HsTreeKind kind, HsName *name)
{
    if (!hs_descend(parser->context, mark.span, 1))
        return hs_stand_in(parser);
    hs_push(parser, hs_parse_atom(parser));
    hs_ascend(parser->context, 1);
    HsTree *pattern = hs_finish(parser, mark, kind);
    pattern->name = name;
    return pattern;
}

static HsTree *parse_plain_atom(HsParser *parser)
{
    if (hs_is_at(parser, "!"))
        return hs_refuse_bang(parser, hs_here(parser));
    if (!is_at_atom(parser))
        return hs_expected(parser, "an expression");
    HsMark mark = hs_mark(parser);
    HsToken token = hs_take(parser);
    HsTree *tree = NULL;
    switch (token.kind) {
    case HS_LITERAL:
        tree = hs_leaf(parser, TREE_LITERAL, token.span, NULL);
        tree->value = token.value;
        return tree;
    case HS_UNDERSCORE:
        return hs_leaf(parser, TREE_WILDCARD, token.span, NULL);
    case HS_TILDE:
        return parse_marked_pattern(parser, mark, TREE_LAZY, NULL);
    case HS_OPEN:
    case HS_OPEN_BRACKET:
        tree = token.kind == HS_OPEN ? parse_in_brackets(parser, mark) : parse_list(parser, mark);
        hs_expect_closer(parser, token);
        return tree;
    default:
        if (token.kind == HS_VARIABLE && hs_accept(parser, HS_AT))
            return parse_marked_pattern(parser, mark, TREE_AS, token.name);
        return name_tree(parser, token);
    }
}

HsTree *hs_parse_atom(HsParser *parser)
{
    HsTree *atom = parse_plain_atom(parser);
    if (hs_peek(parser) == HS_OPEN_BRACE)
        hs_refuse_record(parser);
    return atom;
}
