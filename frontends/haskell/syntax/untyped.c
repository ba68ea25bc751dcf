// Parses the types and data declarations of an untyped program. Types are skipped with few checks, and only
// constructors are kept.
#include "frontends/haskell/syntax/parser.h"

// A program that used these types or classes would print something else than GHC does: `4` where it prints `4.0`.
static const char *const missing_types[] = {"Double",   "Float",    "Rational",  "Word", "Fractional",
                                            "Floating", "RealFrac", "RealFloat", NULL};

static const char *const derivable_classes[] = {"Show", "Eq", "Ord", "Enum", "Bounded", "Ix", NULL};

static const char *const library_modules[] = {"Prelude",  "Data.List",  "Data.Char", "Data.Maybe",
                                              "Data.Ord", "Data.Array", "Data.Ix",   NULL};

void hs_check_untyped_import(HsParser *parser, Span at, const HsName *module)
{
    if (!g_strv_contains(library_modules, module->text)) {
        g_autofree char *known = g_strjoinv(", ", (char **)library_modules);
        hs_fail(parser->context, at, "the module %s is not available without types; there are %s", module->text, known);
    }
}

// Skips a list such as (name, Type(..), (+)). Every name of the library is in scope unless the file defines it, so such
// lists have no effect.
void hs_skip_name_list(HsParser *parser)
{
    HsToken opener = parser->layout.token;
    if (!hs_accept(parser, HS_OPEN))
        return;
    for (size_t depth = 1; depth > 0;) {
        HsTokenKind kind = hs_peek(parser);
        if (kind == HS_END || kind == HS_NEW_ITEM || kind == HS_BLOCK_END || kind == HS_WHERE) {
            hs_expect_closer(parser, opener);
            return;
        }
        depth += kind == HS_OPEN;
        depth -= kind == HS_CLOSE;
        hs_take(parser);
    }
}

static bool is_among(const char *const *texts, const HsName *name)
{
    return g_strv_contains(texts, name->qualifier ? name->unqualified->text : name->text);
}

// What follows an opening bracket: (type, ...) | [type] | (,) | (->)
static void skip_bracketed_type(HsParser *parser, HsToken opener)
{
    if (!hs_descend(parser->context, opener.span, 1))
        return;
    do {
        if (hs_is_at_type_atom(parser))
            hs_skip_type(parser);
    } while (hs_accept(parser, HS_COMMA) || hs_accept(parser, HS_RIGHT_ARROW));
    hs_expect_closer(parser, opener);
    hs_ascend(parser->context, 1);
}

static void skip_type_atom(HsParser *parser)
{
    if (!hs_is_at_type_atom(parser)) {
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
HsTree *hs_skip_type(HsParser *parser)
{
    Span span = hs_here(parser);
    do {
        do
            skip_type_atom(parser);
        while (hs_is_at_type_atom(parser));
    } while (hs_accept(parser, HS_RIGHT_ARROW) || hs_accept(parser, HS_DOUBLE_ARROW) || hs_accept_text(parser, "."));
    return hs_leaf(parser, TREE_WILDCARD, span, NULL);
}

void hs_check_missing_types(HsParser *parser)
{
    for (guint i = 0; i < parser->missing_types->len; i++) {
        const HsTree *use = g_ptr_array_index(parser->missing_types, i);
        if (!use->name->is_own_type)
            hs_fail(parser->context, use->span,
                    "%s is not supported without types; the only numbers are Int and Integer", use->name->text);
    }
}

static void mark_own_type(HsParser *parser, const char *module, HsName *name)
{
    g_autofree char *qualified = g_strconcat(module, ".", name->text, NULL);
    name->is_own_type = hs_name(parser->context, qualified)->is_own_type = true;
}

// [context =>] Name variable...
HsTree *hs_parse_untyped_head(HsParser *parser)
{
    HsToken first;
    do {
        first = parser->layout.token;
        do
            skip_type_atom(parser);
        while (hs_is_at_type_atom(parser));
    } while (hs_accept(parser, HS_DOUBLE_ARROW));
    if (first.kind != HS_CONSTRUCTOR) {
        hs_fail(parser->context, first.span, "the name of a type starts with a capital letter");
    } else if (is_among(missing_types, first.name)) {
        mark_own_type(parser, "Main", first.name);
        mark_own_type(parser, parser->module ? parser->module->text : "Main", first.name);
    }
    HsMark mark = {parser->stack->len, first.span};
    hs_push(parser, hs_leaf(parser, TREE_TYPE_NAME, first.span, first.name));
    hs_push(parser, hs_finish(parser, mark, TREE_TYPE_APPLY));
    return hs_finish(parser, mark, TREE_QUALIFIED);
}

static void push_field(HsParser *parser, Span span, bool is_strict)
{
    HsTree *type = hs_leaf(parser, TREE_WILDCARD, span, NULL);
    hs_push(parser, hs_tree_new(parser->arena, is_strict ? TREE_STRICT_FIELD : TREE_FIELD, span, 1, &type));
}

// {[!] atom}. Returns how many.
static guint push_fields(HsParser *parser)
{
    guint count = 0;
    for (; hs_is_at_type_atom(parser) || hs_is_at(parser, "!"); count++) {
        Span span = hs_here(parser);
        push_field(parser, span, hs_accept_text(parser, "!"));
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
HsTree *hs_parse_untyped_form(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    bool starts_strict = hs_accept_text(parser, "!");
    HsName *name = parse_form_start(parser);
    hs_check_width(parser->context, mark.span, push_fields(parser), "fields");
    if (hs_peek(parser) == HS_OPEN_BRACE)
        hs_need_types(parser, hs_here(parser), "records", "use fields by position");

    HsTree *between = hs_parse_operator(parser);
    if (between) {
        name = between->kind == TREE_CONSTRUCTOR ? between->name : NULL;
        g_ptr_array_set_size(parser->stack, (gint)mark.start);
        push_field(parser, mark.span, starts_strict);
        push_fields(parser);
        keep_one_field(parser, mark.start + 1);
    }
    if (!name)
        hs_fail(parser->context, mark.span, "a constructor starts with a capital letter or a colon");
    HsTree *form = hs_finish(parser, mark, between ? TREE_INFIX_FORM : TREE_PREFIX_FORM);
    form->name = name;
    return form;
}

void hs_check_untyped_deriving(HsParser *parser, const HsTree *class, bool has_fields)
{
    if (!is_among(derivable_classes, class->name))
        hs_fail(parser->context, class->span,
                "deriving %s is not supported without types; Show, Eq, Ord, Enum, Bounded and Ix are",
                class->name->text);
    else if (has_fields && is_among((const char *[]){"Enum", "Ix", NULL}, class->name))
        hs_fail(parser->context, class->span,
                "deriving %s is not supported for a type with fields in a program without types; use integers, or "
                "tuples as indices",
                class->name->text);
}
