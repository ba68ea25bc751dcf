// The grammar of types. The head of a TYPE_APPLY is never another one.
#include "frontends/haskell/syntax/extensions.h"
#include "frontends/haskell/syntax/parser.h"

bool hs_is_at_type_atom(const HsParser *parser)
{
    HsTokenKind kind = hs_peek(parser);
    return kind == HS_VARIABLE || kind == HS_CONSTRUCTOR || kind == HS_OPEN || kind == HS_OPEN_BRACKET ||
           kind == HS_UNDERSCORE;
}

static HsTree *built_in(HsParser *parser, Span span, const char *name)
{
    return hs_leaf(parser, TREE_TYPE_NAME, span, hs_name(parser->context, name));
}

static HsTree *refuse_higher_rank(HsParser *parser, Span at)
{
    return hs_refuse(parser, at, "constraints and 'forall' inside a type", "RankNTypes",
                     "they may only start a signature");
}

// () | (->) | (, ...) | (type, ...)
static HsTree *parse_in_brackets(HsParser *parser, HsMark mark)
{
    if (hs_accept(parser, HS_RIGHT_ARROW))
        return built_in(parser, mark.span, "->");
    guint commas = 0;
    while (hs_accept(parser, HS_COMMA))
        commas++;
    if (commas > 0 || hs_peek(parser) == HS_CLOSE)
        return hs_leaf(parser, TREE_TYPE_NAME, mark.span, hs_tuple_name(parser, mark.span, commas));

    HsTree *first = hs_parse_type(parser);
    if (hs_peek(parser) == HS_HAS_TYPE)
        hs_refuse(parser, hs_here(parser), "kind signatures", "KindSignatures",
                  "leave it out, and the kind is inferred");
    if (hs_peek(parser) != HS_COMMA)
        return first;
    HsTree *tuple = hs_leaf(parser, TREE_TYPE_NAME, mark.span, NULL);
    hs_push(parser, tuple);
    hs_push(parser, first);
    for (; hs_accept(parser, HS_COMMA); commas++)
        hs_push(parser, hs_parse_type(parser));
    tuple->name = hs_tuple_name(parser, mark.span, commas);
    return hs_finish(parser, mark, TREE_TYPE_APPLY);
}

// [] | [type]
static HsTree *parse_list(HsParser *parser, HsMark mark)
{
    hs_push(parser, built_in(parser, mark.span, "[]"));
    if (hs_peek(parser) != HS_CLOSE_BRACKET)
        hs_push(parser, hs_parse_type(parser));
    if (hs_peek(parser) == HS_COMMA)
        hs_fail(parser->context, hs_here(parser),
                "all the elements of a list have one type; a tuple has round brackets");
    return hs_finish_unless_single(parser, mark, TREE_TYPE_APPLY);
}

HsTree *hs_parse_type_atom(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    if (!hs_is_at_type_atom(parser))
        return hs_expected(parser, "a type");
    if (hs_is_at(parser, "forall"))
        return refuse_higher_rank(parser, mark.span);
    HsToken token = hs_take(parser);
    if (token.kind == HS_UNDERSCORE)
        return hs_refuse(parser, mark.span, "wildcards in types", "PartialTypeSignatures", "write the type");
    if (token.kind == HS_VARIABLE && token.name->qualifier)
        hs_fail(parser->context, mark.span, "the name of a type starts with a capital letter");
    if (token.kind == HS_VARIABLE || token.kind == HS_CONSTRUCTOR)
        return hs_leaf(parser, token.kind == HS_VARIABLE ? TREE_TYPE_VARIABLE : TREE_TYPE_NAME, mark.span, token.name);
    HsTree *type = token.kind == HS_OPEN ? parse_in_brackets(parser, mark) : parse_list(parser, mark);
    hs_expect_closer(parser, token);
    return type;
}

// Applies the first of the types that were pushed since the mark to the others.
HsTree *hs_finish_type_application(HsParser *parser, HsMark mark)
{
    if (parser->stack->len == mark.start + 1)
        return hs_finish_unless_single(parser, mark, TREE_TYPE_APPLY);
    HsTree *type = hs_finish(parser, mark, TREE_TYPE_APPLY);
    const HsTree *head = type->items[0];
    if (head->kind == TREE_TYPE_APPLY) {
        for (uint32_t i = 0; i < head->count; i++)
            hs_push(parser, head->items[i]);
        for (uint32_t i = 1; i < type->count; i++)
            hs_push(parser, type->items[i]);
        type = hs_finish(parser, mark, TREE_TYPE_APPLY);
    }
    hs_check_width(parser->context, mark.span, type->count - 1, "arguments");
    return type;
}

// atom... [-> type]
static HsTree *parse_function_type(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    if (!hs_descend(parser->context, mark.span, 1))
        return hs_stand_in(parser);
    do
        hs_push(parser, hs_parse_type_atom(parser));
    while (hs_is_at_type_atom(parser));
    HsTree *type = hs_finish_type_application(parser, mark);
    Span next = hs_here(parser);
    if (hs_peek(parser) == HS_CONSTRUCTOR_OPERATOR) {
        hs_refuse(parser, next, "operators in types", "TypeOperators", "give the type a name in letters");
    } else if (hs_peek(parser) == HS_TILDE) {
        hs_refuse(parser, next, "equalities of types", "TypeFamilies", "write the same type in both places");
    } else if (hs_accept(parser, HS_RIGHT_ARROW)) {
        hs_push(parser, built_in(parser, next, "->"));
        hs_push(parser, type);
        hs_push(parser, parse_function_type(parser));
        type = hs_finish(parser, mark, TREE_TYPE_APPLY);
    }
    hs_ascend(parser->context, 1);
    return type;
}

HsTree *hs_parse_type(HsParser *parser)
{
    HsTree *type = parse_function_type(parser);
    return hs_peek(parser) == HS_DOUBLE_ARROW ? refuse_higher_rank(parser, hs_here(parser)) : type;
}

static bool is_tuple_name(const HsTree *type)
{
    return type->kind == TREE_TYPE_NAME && type->name->text[0] == '(';
}

// A context is read as a type, because only the `=>` after it tells them apart.
static void push_assertions(HsParser *parser, HsTree *context)
{
    const HsTree *head = context->kind == TREE_TYPE_APPLY ? context->items[0] : context;
    if (is_tuple_name(head)) {
        for (uint32_t i = 1; i < context->count; i++)
            push_assertions(parser, context->items[i]);
    } else if (head->kind != TREE_TYPE_NAME || head->name->kind != HS_CONSTRUCTOR || context->count < 2) {
        hs_fail(parser->context, context->span, "what stands before '=>' is a class and a type, such as 'Eq a'");
    } else {
        hs_push(parser, context);
    }
}

// {context =>} type
static void push_qualified(HsParser *parser)
{
    HsTree *type = parse_function_type(parser);
    while (hs_accept(parser, HS_DOUBLE_ARROW)) {
        push_assertions(parser, type);
        type = parse_function_type(parser);
    }
    hs_push(parser, type);
}

// [forall variable... .]
static bool push_quantified(HsParser *parser)
{
    Span span = hs_here(parser);
    if (!hs_accept_text(parser, "forall"))
        return false;
    if (!(parser->layout.lexer.extensions >> HS_EXPLICIT_FORALL & 1))
        hs_need_extension(parser->context, 0, HS_SCOPED_TYPE_VARIABLES, span, "types with 'forall'");
    while (hs_is_at_type_atom(parser)) {
        HsTree *variable = hs_parse_type_atom(parser);
        if (variable->kind != TREE_TYPE_VARIABLE)
            hs_fail(parser->context, variable->span, "only type variables stand between 'forall' and its '.'");
        hs_push(parser, variable);
    }
    if (!hs_accept_text(parser, "."))
        hs_expected(parser, "'.'");
    return true;
}

HsTree *hs_parse_signature(HsParser *parser)
{
    if (!hs_is_typed(parser))
        return hs_skip_type(parser);
    HsMark whole = hs_mark(parser);
    bool is_quantified = push_quantified(parser);
    HsMark mark = hs_mark(parser);
    push_qualified(parser);
    HsTree *type = hs_finish_unless_single(parser, mark, TREE_QUALIFIED);
    if (!is_quantified)
        return type;
    hs_push(parser, type);
    return hs_finish(parser, whole, TREE_FORALL);
}

// {context =>} type, as a QUALIFIED of a TYPE_APPLY. The variables of a head are in scope with or without a `forall`.
HsTree *hs_parse_head(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    if (push_quantified(parser))
        hs_finish(parser, mark, TREE_FORALL);
    push_qualified(parser);
    HsTree *head = hs_finish(parser, mark, TREE_QUALIFIED);
    HsTree **type = &head->items[head->count - 1];
    if ((*type)->kind != TREE_TYPE_APPLY)
        *type = hs_tree_new(parser->arena, TREE_TYPE_APPLY, (*type)->span, 1, type);
    return head;
}
