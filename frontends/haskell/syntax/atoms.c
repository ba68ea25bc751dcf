// The grammar of atoms: the expressions and patterns that can be arguments.
#include "frontends/haskell/syntax/parser.h"

bool hs_is_at_atom(const HsParser *parser)
{
    HsTokenKind kind = hs_peek(parser);
    return kind == HS_VARIABLE || kind == HS_CONSTRUCTOR || kind == HS_LITERAL || kind == HS_OPEN ||
           kind == HS_OPEN_BRACKET || kind == HS_UNDERSCORE || kind == HS_TILDE || kind == HS_BANG;
}

// What follows an opening bracket: an operator alone, a section, or an expression.
static HsTree *parse_first_in_brackets(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    bool is_minus = hs_is_at(parser, "-");
    bool is_symbols = hs_peek(parser) == HS_OPERATOR || hs_peek(parser) == HS_CONSTRUCTOR_OPERATOR;
    HsTree *leading = hs_parse_operator(parser);
    if (is_symbols && hs_peek(parser) == HS_CLOSE)
        return leading;
    if (leading)
        hs_push(parser, hs_leaf(parser, is_minus ? TREE_NEGATE : TREE_HOLE, leading->span, NULL));
    if (leading && !is_minus)
        hs_push(parser, leading);
    hs_push_chain(parser, !leading || is_minus);

    HsTree *chain = hs_finish_unless_single(parser, mark, TREE_CHAIN);
    bool has_hole =
        chain->kind == TREE_CHAIN && (chain->items[0]->kind == TREE_HOLE || hs_tree_last(chain)->kind == TREE_HOLE);
    if (!has_hole)
        return hs_parse_annotation(parser, chain);
    if (hs_peek(parser) != HS_CLOSE)
        hs_expected(parser, "')' to end the section");
    return hs_tree_new(parser->arena, TREE_SECTION, mark.span, 1, &chain);
}

static HsTree *tuple_constructor(HsParser *parser, Span span, guint commas)
{
    return hs_leaf(parser, TREE_CONSTRUCTOR, span, hs_tuple_name(parser, span, commas));
}

// Makes a lambda of a tuple whose missing components are NULL. No source can spell the names of its variables.
static HsTree *fill_tuple_section(HsParser *parser, HsTree *tuple)
{
    HsMark mark = {parser->stack->len, tuple->span};
    for (uint32_t i = 1; i < tuple->count; i++) {
        if (tuple->items[i])
            continue;
        g_autofree char *text = g_strdup_printf("#%u", i);
        HsName *name = hs_name(parser->context, text);
        name->kind = HS_VARIABLE;
        tuple->items[i] = hs_leaf(parser, TREE_VARIABLE, mark.span, name);
        hs_push(parser, hs_leaf(parser, TREE_VARIABLE, mark.span, name));
    }
    hs_push(parser, tuple);
    hs_push(parser, hs_finish(parser, mark, TREE_EQUATION));
    return hs_finish(parser, mark, TREE_LAMBDA);
}

// () | (, ...) | (operator) | (section) | ([expression], ...)
static HsTree *parse_in_brackets(HsParser *parser, HsMark mark)
{
    bool has_first = hs_peek(parser) != HS_COMMA && hs_peek(parser) != HS_CLOSE;
    HsTree *first = has_first ? parse_first_in_brackets(parser) : NULL;
    if (hs_peek(parser) == HS_RIGHT_ARROW)
        hs_refuse(parser, hs_here(parser), "view patterns", "ViewPatterns", "use a pattern guard");
    if (first && hs_peek(parser) != HS_COMMA)
        return first;

    hs_push(parser, NULL);
    hs_push(parser, first);
    guint commas = 0;
    guint given = has_first;
    for (; hs_accept(parser, HS_COMMA); commas++) {
        bool is_given = hs_peek(parser) != HS_COMMA && hs_peek(parser) != HS_CLOSE;
        given += is_given;
        if (given > 0 && given < commas + 2)
            hs_need(parser, mark.span, HS_TUPLE_SECTIONS, "tuple sections", "write a lambda");
        hs_push(parser, is_given ? hs_parse_expression(parser) : NULL);
    }
    parser->stack->pdata[mark.start] = tuple_constructor(parser, mark.span, commas);
    HsTree *tuple = hs_finish(parser, mark, TREE_APPLY);
    return given == 0 ? tuple->items[0] : given <= commas ? fill_tuple_section(parser, tuple) : tuple;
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
            hs_push_statement(parser);
        while (hs_accept(parser, HS_COMMA));
        if (hs_peek(parser) == HS_BAR)
            hs_refuse(parser, hs_here(parser), "parallel comprehensions", "ParallelListComp", "use 'zip'");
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

// The atom after `name@`, `~` or `!`.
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

static HsTree *parse_bang_pattern(HsParser *parser, HsMark mark)
{
    if (!(parser->layout.lexer.extensions >> HS_BANG_PATTERNS & 1))
        hs_fail(parser->context, mark.span,
                "bang patterns need an extension; put {-# LANGUAGE BangPatterns #-} at the top of the file, or a blank "
                "after the '!' if it is the operator");
    return parse_marked_pattern(parser, mark, TREE_BANG, NULL);
}

static HsTree *literal_tree(HsParser *parser, Span span, Value value)
{
    HsTree *tree = hs_leaf(parser, TREE_LITERAL, span, NULL);
    tree->value = value;
    return tree;
}

static HsTree *parse_plain_atom(HsParser *parser)
{
    if (!hs_is_at_atom(parser)) {
        if (hs_is_at(parser, "!"))
            hs_need_types(parser, hs_here(parser), "bang patterns", "use 'seq'");
        return hs_expected(parser, "an expression");
    }
    HsMark mark = hs_mark(parser);
    HsToken token = hs_take(parser);
    HsTree *tree = NULL;
    switch (token.kind) {
    case HS_LITERAL:
        hs_push(parser, literal_tree(parser, token.span, token.value));
        if (token.exponent != NO_VALUE)
            hs_push(parser, literal_tree(parser, token.span, token.exponent));
        return hs_finish_unless_single(parser, mark, TREE_FRACTION);
    case HS_BANG:
        return parse_bang_pattern(parser, mark);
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
        if (hs_peek(parser) == HS_AT && parser->layout.token.is_prefix)
            return hs_refuse(parser, hs_here(parser), "type applications", "TypeApplications",
                             "give a type with '::', or in a pattern leave out the blank before '@'");
        if (token.kind == HS_VARIABLE && hs_accept(parser, HS_AT))
            return parse_marked_pattern(parser, mark, TREE_AS, token.name);
        return hs_name_tree(parser, token);
    }
}

// field = expression
static void push_field_binding(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    if (hs_peek(parser) == HS_DOTS)
        hs_refuse(parser, mark.span, "record wildcards", "RecordWildCards", "name the fields");
    HsName *field = hs_parse_variable(parser, "the name of a field")->name;
    if (hs_peek(parser) == HS_COMMA || hs_peek(parser) == HS_CLOSE_BRACE)
        hs_refuse(parser, mark.span, "field puns", "NamedFieldPuns", "write 'field = name'");
    hs_expect(parser, HS_EQUALS);
    hs_push(parser, hs_parse_expression(parser));
    HsTree *binding = hs_finish(parser, mark, TREE_FIELD_BINDING);
    binding->name = field;
    hs_push(parser, binding);
}

// plain atom {{field binding, ...}}
HsTree *hs_parse_atom(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    HsTree *atom = parse_plain_atom(parser);
    unsigned levels = 0;
    for (; hs_peek(parser) == HS_OPEN_BRACE && hs_descend(parser->context, mark.span, 1); levels++) {
        Span brace = hs_here(parser);
        hs_need_types(parser, brace, "records", "use fields by position");
        hs_push(parser, atom);
        hs_parse_record_braces(parser, push_field_binding);
        atom = hs_finish(parser, mark, TREE_RECORD);
        if (atom->count == 1 && atom->items[0]->kind != TREE_CONSTRUCTOR)
            hs_fail(parser->context, brace, "an update of a record must set at least one field");
    }
    if (levels > 0)
        hs_ascend(parser->context, levels);
    return atom;
}
