// The grammar of types and of their declarations. Only the constructors of a data type leave a tree.
#include "frontends/haskell/syntax/parser.h"

// A program that used these types or classes would print something else than GHC does: `4` where it prints `4.0`.
static const char *const missing_types[] = {"Double",   "Float",    "Rational",  "Word", "Fractional",
                                            "Floating", "RealFrac", "RealFloat", NULL};

static const char *const derivable_classes[] = {"Show", "Eq", "Ord", "Enum", "Bounded", "Ix", NULL};

static bool is_among(const char *const *texts, const HsName *name)
{
    return g_strv_contains(texts, name->qualifier ? name->unqualified->text : name->text);
}

static bool is_at_type_atom(const HsParser *parser)
{
    HsTokenKind kind = hs_peek(parser);
    return kind == HS_VARIABLE || kind == HS_CONSTRUCTOR || kind == HS_OPEN || kind == HS_OPEN_BRACKET ||
           kind == HS_UNDERSCORE;
}

// What follows an opening bracket: (type, ...) | [type] | (,) | (->)
static void skip_bracketed_type(HsParser *parser, HsToken opener)
{
    if (!hs_descend(parser->context, opener.span, 1))
        return;
    do {
        if (is_at_type_atom(parser))
            hs_skip_type(parser);
    } while (hs_accept(parser, HS_COMMA) || hs_accept(parser, HS_RIGHT_ARROW));
    hs_expect_closer(parser, opener);
    hs_ascend(parser->context, 1);
}

static void skip_type_atom(HsParser *parser)
{
    if (!is_at_type_atom(parser)) {
        hs_expected(parser, "a type");
        return;
    }
    HsToken token = hs_take(parser);
    if (token.kind == HS_OPEN || token.kind == HS_OPEN_BRACKET)
        skip_bracketed_type(parser, token);
    else if (token.kind == HS_CONSTRUCTOR && is_among(missing_types, token.name))
        g_ptr_array_add(parser->missing_types, hs_leaf(parser, TREE_CONSTRUCTOR, token.span, token.name));
}

// atom... {(-> | => | .) atom...}
void hs_skip_type(HsParser *parser)
{
    do {
        do
            skip_type_atom(parser);
        while (is_at_type_atom(parser));
    } while (hs_accept(parser, HS_RIGHT_ARROW) || hs_accept(parser, HS_DOUBLE_ARROW) || hs_accept_text(parser, "."));
}

void hs_check_missing_types(HsParser *parser)
{
    for (guint i = 0; i < parser->missing_types->len; i++) {
        const HsTree *use = g_ptr_array_index(parser->missing_types, i);
        const HsName *name = use->name;
        if (!(name->qualifier && name->qualifier->module == HS_OWN_MODULE ? name->unqualified : name)->is_own_type)
            hs_fail(parser->context, use->span, "%s is not supported; the only numbers are Int and Integer",
                    name->text);
    }
}

// [context =>] Name variable...
static void parse_type_head(HsParser *parser)
{
    HsToken first;
    do {
        first = parser->layout.token;
        do
            skip_type_atom(parser);
        while (is_at_type_atom(parser));
    } while (hs_accept(parser, HS_DOUBLE_ARROW));
    if (first.kind == HS_CONSTRUCTOR)
        first.name->is_own_type = true;
    else
        hs_fail(parser->context, first.span, "the name of a type starts with a capital letter");
}

// {[!] atom}. Returns how many.
static guint push_fields(HsParser *parser)
{
    guint count = 0;
    for (; is_at_type_atom(parser) || hs_is_at(parser, "!"); count++) {
        Span span = hs_here(parser);
        hs_push(parser, hs_leaf(parser, hs_accept_text(parser, "!") ? TREE_STRICT_FIELD : TREE_FIELD, span, NULL));
        skip_type_atom(parser);
    }
    return count;
}

// An operand of an infix constructor is one field, however many atoms its type has.
static void keep_one_field(HsParser *parser, guint start)
{
    if (parser->stack->len == start)
        hs_expected(parser, "a type");
    else
        g_ptr_array_set_size(parser->stack, (gint)start + 1);
}

// The first token of a form if it may be a constructor: Name | (:+). Otherwise passes the atom there and gives NULL.
static HsName *parse_form_start(HsParser *parser)
{
    HsToken first = parser->layout.token;
    if (!hs_accept(parser, HS_OPEN)) {
        skip_type_atom(parser);
        return first.kind == HS_CONSTRUCTOR ? first.name : NULL;
    }
    if (hs_peek(parser) != HS_CONSTRUCTOR_OPERATOR) {
        skip_bracketed_type(parser, first);
        return NULL;
    }
    HsName *name = hs_take(parser).name;
    hs_expect_closer(parser, first);
    return name;
}

// constructor field... | field operator field
static HsTree *parse_form(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    if (hs_is_at(parser, "forall"))
        hs_refuse(parser, mark.span, "existential types", "leave out the 'forall'");
    bool starts_strict = hs_accept_text(parser, "!");
    HsName *name = parse_form_start(parser);
    hs_check_width(parser->context, mark.span, push_fields(parser), "fields");
    if (hs_peek(parser) == HS_OPEN_BRACE)
        hs_refuse_record(parser);

    HsTree *between = hs_parse_operator(parser);
    if (between) {
        name = between->kind == TREE_CONSTRUCTOR ? between->name : NULL;
        g_ptr_array_set_size(parser->stack, (gint)mark.start);
        hs_push(parser, hs_leaf(parser, starts_strict ? TREE_STRICT_FIELD : TREE_FIELD, mark.span, NULL));
        push_fields(parser);
        keep_one_field(parser, mark.start + 1);
    }
    if (!name)
        hs_fail(parser->context, mark.span, "a constructor starts with a capital letter or a colon");
    HsTree *form = hs_finish(parser, mark, between ? TREE_INFIX_FORM : TREE_PREFIX_FORM);
    form->name = name;
    return form;
}

static void parse_derived_class(HsParser *parser, bool has_fields)
{
    if (hs_peek(parser) != HS_CONSTRUCTOR) {
        hs_expected(parser, "the name of a class");
        return;
    }
    HsToken token = hs_take(parser);
    if (!is_among(derivable_classes, token.name))
        hs_fail(parser->context, token.span, "deriving %s is not supported; Show, Eq, Ord, Enum, Bounded and Ix are",
                token.name->text);
    else if (has_fields && is_among((const char *[]){"Enum", "Ix", NULL}, token.name))
        hs_fail(parser->context, token.span,
                "deriving %s is not supported for a type with fields; use integers, or tuples as indices",
                token.name->text);
}

// Class | (Class, ...)
static void parse_deriving(HsParser *parser, bool has_fields)
{
    HsToken opener = parser->layout.token;
    if (!hs_accept(parser, HS_OPEN)) {
        parse_derived_class(parser, has_fields);
        return;
    }
    if (hs_peek(parser) != HS_CLOSE) {
        do
            parse_derived_class(parser, has_fields);
        while (hs_accept(parser, HS_COMMA));
    }
    hs_expect_closer(parser, opener);
}

// type head = type | (data | newtype) head [= form | ...] [deriving]
void hs_parse_type_declaration(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    HsTokenKind keyword = hs_take(parser).kind;
    if (hs_is_at(parser, "family") || hs_peek(parser) == HS_INSTANCE)
        hs_refuse(parser, mark.span, "type families", "declare a plain type");
    parse_type_head(parser);
    if (keyword == HS_TYPE) {
        hs_expect(parser, HS_EQUALS);
        hs_skip_type(parser);
        return;
    }
    if (hs_peek(parser) == HS_WHERE)
        hs_fail(parser->context, hs_here(parser), "GADT syntax is not supported; write 'data T = A | B'");
    bool has_fields = false;
    for (bool more = hs_accept(parser, HS_EQUALS); more; more = hs_accept(parser, HS_BAR)) {
        HsTree *form = parse_form(parser);
        has_fields |= form->count > 0;
        hs_push(parser, form);
    }
    if (hs_accept(parser, HS_DERIVING))
        parse_deriving(parser, has_fields);

    HsTree *type = hs_finish(parser, mark, keyword == HS_DATA ? TREE_DATA : TREE_NEWTYPE);
    if (keyword == HS_NEWTYPE && (type->count != 1 || type->items[0]->count != 1))
        hs_fail(parser->context, mark.span, "a newtype has exactly one constructor with one field; use 'data'");
    hs_push(parser, type);
}
