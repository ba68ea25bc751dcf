// The grammar of the declarations of types, classes and instances. Each rule starts at its keyword.
#include "frontends/haskell/syntax/parser.h"

static HsTree *finish_named(HsParser *parser, HsMark mark, HsTreeKind kind, HsName *name)
{
    HsTree *tree = hs_finish(parser, mark, kind);
    tree->name = name;
    return tree;
}

static void check_unqualified(HsParser *parser, Span at, const HsName *name)
{
    if (name && name->qualifier)
        hs_fail(parser->context, at, "'%s' cannot be defined with the name of a module", name->text);
}

// Pushes the head of a new type or class, which is `what`, and returns its name.
static HsName *push_new_head(HsParser *parser, Span keyword, const char *what)
{
    if (hs_is_at(parser, "family") || hs_peek(parser) == HS_INSTANCE)
        hs_refuse(parser, keyword, "type families", "TypeFamilies", "declare a plain type");
    HsTree *head = hs_is_typed(parser) ? hs_parse_head(parser) : hs_parse_untyped_head(parser);
    hs_push(parser, head);
    if (parser->context->error)
        return NULL;
    const HsTree *type = hs_tree_last(head);
    const HsTree *name = type->items[0];
    if (name->kind != TREE_TYPE_NAME || name->name->kind != HS_CONSTRUCTOR)
        hs_fail(parser->context, type->span, "the name of a %s starts with a capital letter", what);
    else if (hs_is_typed(parser))
        check_unqualified(parser, name->span, name->name);
    for (uint32_t i = 1; i < type->count; i++) {
        if (type->items[i]->kind != TREE_TYPE_VARIABLE)
            hs_fail(parser->context, type->items[i]->span,
                    "a parameter of a %s is a type variable, which starts with a small letter", what);
    }
    if (hs_peek(parser) == HS_HAS_TYPE)
        hs_refuse(parser, hs_here(parser), "kind signatures", "KindSignatures",
                  "leave it out, and the kind is inferred");
    return name->name;
}

static bool accept_bang(HsParser *parser)
{
    return hs_accept(parser, HS_BANG) || hs_accept_text(parser, "!");
}

static HsTree *field_of(HsParser *parser, HsTreeKind kind, Span span, HsTree *type)
{
    return hs_tree_new(parser->arena, kind, span, 1, &type);
}

// Pushes {[!] atom}.
static void push_fields(HsParser *parser)
{
    for (;;) {
        Span span = hs_here(parser);
        bool is_strict = accept_bang(parser);
        if (!is_strict && !hs_is_at_type_atom(parser))
            return;
        hs_push(parser, field_of(parser, is_strict ? TREE_STRICT_FIELD : TREE_FIELD, span, hs_parse_type_atom(parser)));
    }
}

// An operand of an infix constructor is one field, whose type is the application of those pushed since the mark.
static void join_fields(HsParser *parser, HsMark mark)
{
    if (parser->stack->len == mark.start)
        hs_push(parser, hs_expected(parser, "a type"));
    if (parser->stack->len == mark.start + 1)
        return;
    for (guint i = mark.start; i < parser->stack->len; i++) {
        const HsTree *field = parser->stack->pdata[i];
        if (field->kind == TREE_STRICT_FIELD)
            hs_fail(parser->context, field->span, "a strict field's type needs brackets if it has several words");
        parser->stack->pdata[i] = field->items[0];
    }
    hs_push(parser, field_of(parser, TREE_FIELD, mark.span, hs_finish_type_application(parser, mark)));
}

// Later passes change trees in place, so no two fields may share one.
static HsTree *copy_type(Arena *arena, const HsTree *type)
{
    HsTree *copy = hs_tree_new(arena, type->kind, type->span, type->count, type->items);
    copy->name = type->name;
    for (uint32_t i = 0; i < type->count; i++)
        copy->items[i] = copy_type(arena, type->items[i]);
    return copy;
}

// variable, ... :: (type | ! atom)
static void push_named_fields(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    do
        hs_push(parser, hs_parse_variable(parser, "the name of a field"));
    while (hs_accept(parser, HS_COMMA));
    hs_check_width(parser->context, mark.span, parser->stack->len - mark.start, "fields");
    hs_expect(parser, HS_HAS_TYPE);
    bool is_strict = accept_bang(parser);
    HsTree *type = is_strict ? hs_parse_type_atom(parser) : hs_parse_type(parser);
    if (is_strict && hs_is_at_type_atom(parser))
        hs_fail(parser->context, type->span, "a strict field's type needs brackets if it has several words");
    for (guint i = mark.start; i < parser->stack->len && !parser->context->error; i++) {
        const HsTree *name = parser->stack->pdata[i];
        HsTree *field = field_of(parser, is_strict ? TREE_STRICT_FIELD : TREE_FIELD, name->span,
                                 i == mark.start ? type : copy_type(parser->arena, type));
        check_unqualified(parser, name->span, name->name);
        field->name = name->name;
        parser->stack->pdata[i] = field;
    }
}

// operator field, after the fields that make up the left operand
static HsTree *parse_infix_form(HsParser *parser, HsMark mark)
{
    join_fields(parser, mark);
    const HsTree *between = hs_parse_operator(parser);
    if (!between || between->kind != TREE_CONSTRUCTOR)
        hs_fail(parser->context, between ? between->span : mark.span,
                "a constructor starts with a capital letter or a colon");
    HsMark right = hs_mark(parser);
    push_fields(parser);
    join_fields(parser, right);
    return finish_named(parser, mark, TREE_INFIX_FORM, between ? between->name : NULL);
}

// constructor field... | constructor { named fields, ... } | field operator field
static HsTree *parse_typed_form(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    bool is_word = hs_peek(parser) == HS_CONSTRUCTOR;
    bool has_name = is_word || (hs_peek(parser) == HS_OPEN && hs_peek_second(parser) == HS_CONSTRUCTOR_OPERATOR);
    HsName *name = has_name ? hs_parse_name(parser, "a constructor")->name : NULL;
    if (has_name && hs_peek(parser) == HS_OPEN_BRACE) {
        hs_parse_record_braces(parser, push_named_fields);
        return finish_named(parser, mark, TREE_RECORD_FORM, name);
    }
    push_fields(parser);
    HsTokenKind next = hs_peek(parser);
    if (next == HS_DOUBLE_ARROW)
        hs_refuse(parser, mark.span, "constructors with constraints", "ExistentialQuantification",
                  "leave the constraint out");
    if (has_name && !(is_word && (next == HS_CONSTRUCTOR_OPERATOR || next == HS_OPERATOR || next == HS_BACKQUOTE)))
        return finish_named(parser, mark, TREE_PREFIX_FORM, name);
    if (has_name) {
        HsTree *first = field_of(parser, TREE_FIELD, mark.span, hs_leaf(parser, TREE_TYPE_NAME, mark.span, name));
        g_ptr_array_insert(parser->stack, (gint)mark.start, first);
    } else if (parser->stack->len == mark.start) {
        return hs_expected(parser, "a constructor");
    }
    return parse_infix_form(parser, mark);
}

static HsTree *parse_form(HsParser *parser)
{
    if (hs_is_at(parser, "forall"))
        hs_refuse(parser, hs_here(parser), "existential types", "ExistentialQuantification", "leave out the 'forall'");
    if (!hs_is_typed(parser))
        return hs_parse_untyped_form(parser);
    HsTree *form = parse_typed_form(parser);
    check_unqualified(parser, form->span, form->name);
    hs_check_width(parser->context, form->span, form->count, "fields");
    return form;
}

// An untyped program's types have every instance already, so its classes leave no tree.
static void push_derived_class(HsParser *parser, bool has_fields, bool is_in_brackets)
{
    if (hs_peek(parser) != HS_CONSTRUCTOR) {
        hs_expected(parser, "the name of a class");
        return;
    }
    HsMark mark = hs_mark(parser);
    HsToken token = hs_take(parser);
    HsTree *class = hs_leaf(parser, TREE_TYPE_NAME, token.span, token.name);
    if (!hs_is_typed(parser)) {
        hs_check_untyped_deriving(parser, class, has_fields);
        return;
    }
    hs_push(parser, class);
    while (is_in_brackets && hs_is_at_type_atom(parser))
        hs_push(parser, hs_parse_type_atom(parser));
    hs_push(parser, hs_finish_type_application(parser, mark));
}

// [deriving (Class | (Class, ...))]
static HsTree *parse_deriving(HsParser *parser, bool has_fields)
{
    HsMark mark = hs_mark(parser);
    if (!hs_accept(parser, HS_DERIVING))
        return hs_finish(parser, mark, TREE_DERIVING);
    HsToken opener = parser->layout.token;
    if (hs_is_at(parser, "stock") || hs_is_at(parser, "anyclass") || hs_peek(parser) == HS_NEWTYPE)
        hs_refuse(parser, opener.span, "strategies for deriving", "DerivingStrategies", "leave this word out");
    if (!hs_accept(parser, HS_OPEN)) {
        push_derived_class(parser, has_fields, false);
        return hs_finish(parser, mark, TREE_DERIVING);
    }
    for (bool more = hs_peek(parser) != HS_CLOSE; more; more = hs_accept(parser, HS_COMMA))
        push_derived_class(parser, has_fields, true);
    hs_expect_closer(parser, opener);
    return hs_finish(parser, mark, TREE_DERIVING);
}

// (data | newtype) head [= form | ...] deriving
HsTree *hs_parse_data(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    bool is_newtype = hs_take(parser).kind == HS_NEWTYPE;
    HsName *name = push_new_head(parser, mark.span, "type");
    if (hs_peek(parser) == HS_WHERE)
        hs_fail(parser->context, hs_here(parser), "GADT syntax is not supported (GADTs); write 'data T = A | B'");
    hs_push(parser, NULL);
    bool has_fields = false;
    for (bool more = hs_accept(parser, HS_EQUALS); more; more = hs_accept(parser, HS_BAR)) {
        HsTree *form = parse_form(parser);
        has_fields |= form->count > 0;
        hs_push(parser, form);
    }
    HsTree *type = finish_named(parser, mark, is_newtype ? TREE_NEWTYPE : TREE_DATA, name);
    type->items[1] = parse_deriving(parser, has_fields);
    if (is_newtype && (type->count != HS_FIRST_FORM + 1 || hs_tree_last(type)->count != 1))
        hs_fail(parser->context, mark.span, "a newtype has exactly one constructor with one field; use 'data'");
    else if (is_newtype && hs_is_typed(parser) && hs_tree_last(type)->items[0]->kind == TREE_STRICT_FIELD)
        hs_fail(parser->context, hs_tree_last(type)->items[0]->span,
                "a newtype's field cannot be strict; leave out the '!'");
    return type;
}

// type head = type
HsTree *hs_parse_synonym(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    hs_take(parser);
    HsName *name = push_new_head(parser, mark.span, "type");
    hs_expect(parser, HS_EQUALS);
    hs_push(parser, hs_is_typed(parser) ? hs_parse_type(parser) : hs_skip_type(parser));
    HsTree *synonym = finish_named(parser, mark, TREE_SYNONYM, name);
    if (synonym->items[0]->count > 1)
        hs_fail(parser->context, synonym->items[0]->span, "a type synonym cannot have constraints");
    return synonym;
}

static void check_one_parameter(HsParser *parser, const HsTree *head, const char *example)
{
    const HsTree *type = hs_tree_last(head);
    const HsTree *name = type->items[0];
    if (name->kind != TREE_TYPE_NAME || name->name->kind != HS_CONSTRUCTOR || type->count < 2)
        hs_fail(parser->context, type->span, "expected a class and one type, as in '%s'", example);
    else if (type->count > 2 && parser->layout.lexer.dialect != HS_LIBRARY)
        hs_refuse(parser, type->span, "classes of several types", "MultiParamTypeClasses",
                  "if this is one type, put brackets around it");
}

static void push_member(HsParser *parser)
{
    HsTokenKind kind = hs_peek(parser);
    if (kind == HS_TYPE || kind == HS_DATA || kind == HS_NEWTYPE)
        hs_refuse(parser, hs_here(parser), "types inside classes and instances", "TypeFamilies", "declare it outside");
    else if (kind == HS_DEFAULT)
        hs_refuse(parser, hs_here(parser), "signatures of defaults", "DefaultSignatures", "leave this one out");
    hs_parse_declaration(parser);
}

// [where { member ; ... }]
static HsTree *parse_members(HsParser *parser, bool is_instance)
{
    if (!hs_accept(parser, HS_WHERE))
        return hs_finish(parser, hs_mark(parser), TREE_DECLARATIONS);
    HsTree *members = hs_parse_declarations(parser, push_member);
    for (uint32_t i = 0; i < members->count; i++) {
        const HsTree *member = members->items[i];
        if (member->kind == TREE_BINDING)
            hs_fail(parser->context, member->span, "a method cannot be bound by a pattern; start with its name");
        else if (is_instance && member->kind == TREE_FIXITY)
            hs_fail(parser->context, member->span, "a method's fixity belongs beside its class, not in an instance");
        else if (is_instance && member->kind == TREE_SIGNATURE)
            hs_need(parser, member->span, HS_INSTANCE_SIGS, "signatures in instances", "leave it out");
    }
    return members;
}

// class head members
HsTree *hs_parse_class(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    hs_take(parser);
    HsName *name = push_new_head(parser, mark.span, "class");
    check_one_parameter(parser, parser->stack->pdata[mark.start], "class Shape a");
    hs_push(parser, parse_members(parser, false));
    return finish_named(parser, mark, TREE_CLASS, name);
}

// instance head
static void push_instance_head(HsParser *parser)
{
    hs_expect(parser, HS_INSTANCE);
    HsTree *head = hs_parse_head(parser);
    check_one_parameter(parser, head, "instance Show Colour");
    hs_push(parser, head);
}

// instance head members
HsTree *hs_parse_instance(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    push_instance_head(parser);
    hs_push(parser, parse_members(parser, true));
    return hs_finish(parser, mark, TREE_INSTANCE);
}

// deriving instance head
HsTree *hs_parse_derived(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    hs_take(parser);
    if (parser->layout.lexer.dialect != HS_LIBRARY)
        return hs_refuse(parser, mark.span, "'deriving' declarations of their own", "StandaloneDeriving",
                         "put the clause at the end of the type's declaration, indented");
    push_instance_head(parser);
    return hs_finish(parser, mark, TREE_DERIVED);
}

// default (type, ...)
HsTree *hs_parse_default(HsParser *parser)
{
    HsMark mark = hs_mark(parser);
    hs_take(parser);
    HsToken opener = parser->layout.token;
    hs_expect(parser, HS_OPEN);
    for (bool more = hs_peek(parser) != HS_CLOSE; more; more = hs_accept(parser, HS_COMMA))
        hs_push(parser, hs_parse_type(parser));
    if (!parser->context->error)
        hs_expect_closer(parser, opener);
    return hs_finish(parser, mark, TREE_DEFAULT);
}
