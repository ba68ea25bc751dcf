#include "frontends/haskell/types/messages.h"

#include "frontends/haskell/types/instances.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/print.h"

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static bool is_named(const HsTree *tree)
{
    bool has_name = tree->kind == TREE_VARIABLE || tree->kind == TREE_CONSTRUCTOR || tree->kind == TREE_FUNCTION;
    // A name such as #1 was made by the parser, and is not the user's.
    return has_name && !(tree->name->text[0] == '#' && g_ascii_isdigit(tree->name->text[1]));
}

static bool is_tuple(const HsTree *tree)
{
    return tree->kind == TREE_CONSTRUCTOR && g_str_has_prefix(tree->name->text, "(,");
}

static bool is_number_or_negation(const HsTree *tree)
{
    return hs_is_number(tree) || tree->kind == TREE_NEGATE;
}

static const char *noun_for(const HsTree *tree)
{
    switch (tree->kind) {
    case TREE_LITERAL:
        return is_number_or_negation(tree) ? "a number" : value_is_character(tree->value) ? "a character" : "a string";
    case TREE_FRACTION:
        return "a number with a fraction";
    case TREE_NEGATE:
        return "a negated number";
    case TREE_LIST:
    case TREE_COMPREHENSION:
        return "a list";
    case TREE_LAMBDA:
        return "a lambda";
    case TREE_SECTION:
        return "a section";
    case TREE_DO:
        return "a 'do' block";
    case TREE_GENERATOR:
        return "a pattern that can fail";
    case TREE_TYPED:
        return "an annotation";
    case TREE_INSTANCE:
        return "this instance";
    case TREE_DERIVED:
        return "this derived instance";
    case TREE_DEFAULT:
        return "a default type";
    default:
        return "an expression";
    }
}

static void describe(GString *text, const HsTree *tree, bool is_pattern)
{
    const HsTree *head = tree;
    while (head->kind == TREE_APPLY)
        head = head->items[head->count > 2 && HS_IS_ONE_OF(head->items[0]->entity, "$")];
    if (is_tuple(head))
        g_string_append(text, "a tuple");
    else if (!is_named(head))
        g_string_append(text, noun_for(tree));
    else if (head == tree || is_pattern)
        g_string_append_printf(text, "'%s'", head->name->text);
    else if (head->kind == TREE_CONSTRUCTOR)
        g_string_append_printf(text, "a use of '%s'", head->name->text);
    else
        g_string_append_printf(text, "a call of '%s'", head->name->text);
}

static void append_role(GString *text, HsExpected expected)
{
    static const char *const ordinals[] = {"first", "second", "third", "fourth", "fifth", "sixth"};
    static const char *const phrases[] = {
        [ROLE_NONE] = "",
        [ROLE_CONDITION] = " as a condition",
        [ROLE_ELEMENT] = " as an element of this list",
        [ROLE_STATEMENT] = " as a statement of this 'do' block",
        [ROLE_GENERATOR] = " after '<-'",
        [ROLE_ANNOTATED] = " as the annotation says",
        [ROLE_PATTERN] = " for this pattern",
        [ROLE_BOUND] = " to match the pattern",
        [ROLE_MAIN] = " as the action that a program is",
    };
    const HsTree *form = expected.role == ROLE_ARGUMENT && expected.owner->kind == TREE_CONSTRUCTOR
                             ? expected.owner->entity->declaration
                             : NULL;
    if (form && form->kind == TREE_RECORD_FORM) {
        g_string_append_printf(text, " as the field '%s'", form->items[expected.position - 1]->name->text);
    } else if (expected.role == ROLE_ARGUMENT) {
        const char *part = is_tuple(expected.owner) ? "part" : "argument";
        if (expected.position <= G_N_ELEMENTS(ordinals))
            g_string_append_printf(text, " as the %s %s of ", ordinals[expected.position - 1], part);
        else
            g_string_append_printf(text, " as %s %u of ", part, expected.position);
        describe(text, expected.owner, false);
    } else if (expected.role == ROLE_RESULT || expected.role == ROLE_DEFINITION) {
        g_string_append_printf(text, " as the %s of '%s'", expected.role == ROLE_RESULT ? "result" : "value",
                               expected.owner->name->text);
    } else {
        g_string_append(text, phrases[expected.role]);
    }
}

static bool is_state_thread(const HsType *variable)
{
    return variable->tag == TYPE_VARIABLE && variable->origin && variable->origin->kind == TREE_VARIABLE;
}

static void explain_variable(GString *text, HsPrinter *printer, HsType *variable, bool escapes, Span at)
{
    const char *name = hs_print_type(printer, variable);
    const HsTree *origin = variable->origin;
    if (is_state_thread(variable))
        g_string_append_printf(text, "; the state '%s' belongs to the '%s' on line %u, and cannot be used outside it",
                               name, origin->name->text, origin->span.line);
    else if (escapes)
        g_string_append_printf(text,
                               "; '%s' must be free to be any type, but here it would depend on a value from "
                               "outside its definition",
                               name);
    else if (origin && origin->span.source == at.source)
        g_string_append_printf(text, "; '%s', from line %u, stands for any type that a caller chooses", name,
                               origin->span.line);
    else
        g_string_append_printf(text, "; '%s' stands for any type that a caller chooses", name);
}

static void explain_clash(HsChecker *checker, GString *text, HsPrinter *printer, HsType *expected, HsType *found)
{
    HsTypes *types = &checker->types;
    HsType *left = hs_type_expand(types->clash[0]);
    HsType *right = hs_type_expand(types->clash[1]);
    HsEntity *left_name = hs_type_entity(left);
    HsEntity *right_name = hs_type_entity(right);
    bool is_whole = left == hs_type_expand(expected) && right == hs_type_expand(found);
    uint32_t wanted = hs_type_arity(types, expected);
    uint32_t arity = hs_type_arity(types, found);
    if (left->tag == TYPE_VARIABLE || right->tag == TYPE_VARIABLE) {
        explain_variable(text, printer, left->tag == TYPE_VARIABLE ? left : right, false, types->at);
        if (left->tag == right->tag && left->name == right->name && !is_state_thread(left) && !is_state_thread(right))
            g_string_append(text, ", and each signature has its own");
    } else if (left_name && right_name && left_name != right_name && left_name->name == right_name->name) {
        g_string_append_printf(text, "; these are two types named %s, from different modules", left_name->name->text);
    } else if (is_whole && arity > wanted) {
        g_string_append_printf(text, "; it may need %u more argument%s", arity - wanted, plural(arity - wanted));
    } else if (is_whole && right_name == checker->known.io->entity && right->tag == TYPE_APPLY &&
               hs_compare(types, left, right->right) <= HS_UNSURE) {
        g_string_append(text, "; that is an action, so get its result with '<-' in a 'do' block");
    } else if (!is_whole) {
        const char *first = hs_print_type(printer, types->clash[0]);
        g_string_append_printf(text, "; %s is not %s", hs_print_type(printer, types->clash[1]), first);
    }
}

static G_GNUC_NO_INLINE void fail_mismatch(HsChecker *checker, const HsTree *tree, HsExpected expected, HsType *found,
                                           HsUnification outcome)
{
    HsType **clash = checker->types.clash;
    g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, HS_BRIEF);
    g_autoptr(GString) text = g_string_new(NULL);
    hs_printer_reserve(printer, expected.type);
    hs_printer_reserve(printer, found);
    g_string_printf(text, "expected %s", hs_print_type(printer, expected.type));
    append_role(text, expected);
    g_string_append(text, ", but found ");
    describe(text, tree, expected.role == ROLE_PATTERN);
    g_string_append_printf(text, " of type %s", hs_print_type(printer, found));
    if (outcome == HS_INFINITE) {
        const char *unknown = hs_print_type(printer, clash[0]);
        g_string_append_printf(text, "; %s would have to be %s, and a type cannot contain itself", unknown,
                               hs_print_type(printer, clash[1]));
    } else if (outcome == HS_ESCAPE) {
        explain_variable(text, printer, clash[1], true, tree->span);
    } else {
        explain_clash(checker, text, printer, expected.type, found);
    }
    hs_fail(checker->context, tree->span, "%s", text->str);
}

void hs_expect_type(HsChecker *checker, const HsTree *tree, HsExpected expected, HsType *found)
{
    HsUnification outcome = hs_unify(&checker->types, expected.type, found);
    if (outcome != HS_UNIFIED)
        fail_mismatch(checker, tree, expected, found, outcome);
}

void hs_fail_arguments(HsChecker *checker, const HsTree *function, HsType *type, uint32_t given)
{
    g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, HS_BRIEF);
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t arity = hs_type_arity(&checker->types, type);
    g_string_printf(text, "expected a function of %u argument%s, but found ", given, plural(given));
    describe(text, function, false);
    g_string_append_printf(text, " of type %s", hs_print_type(printer, type));
    if (arity > 0)
        g_string_append_printf(text, ", which takes only %u", arity);
    hs_fail(checker->context, function->span, "%s", text->str);
}

void hs_fail_patterns(HsChecker *checker, const HsTree *function, HsExpected expected)
{
    g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, HS_BRIEF);
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t count = hs_tree_arity(function);
    uint32_t arity = hs_type_arity(&checker->types, expected.type);
    g_string_printf(text, "expected %s", hs_print_type(printer, expected.type));
    append_role(text, expected);
    g_string_append_printf(text, ", but found a function of %u argument%s", count, plural(count));
    if (arity > 0)
        g_string_append_printf(text, "; that type has only %u", arity);
    hs_fail(checker->context, function->span, "%s", text->str);
}

static void explain_ambiguity(GString *text, HsPrinter *printer, const HsConstraint *wanteds, guint count)
{
    HsType *unknown = hs_type_head(hs_subject(wanteds->predicate));
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    g_string_append(text, "the type of ");
    describe(text, wanteds->origin, false);
    g_string_append_printf(text, " is ambiguous here: it needs %s", hs_print_predicate(printer, wanteds->predicate));
    g_ptr_array_add(classes, wanteds->predicate.class);
    for (guint i = 1; i < count && classes->len < 4; i++) {
        if (hs_type_expand(wanteds[i].predicate.type) != unknown ||
            g_ptr_array_find(classes, wanteds[i].predicate.class, NULL))
            continue;
        g_ptr_array_add(classes, wanteds[i].predicate.class);
        g_string_append_printf(text, " and %s", hs_print_predicate(printer, wanteds[i].predicate));
    }
    g_string_append(text, ", and nothing says which type that is; ");
    g_string_append(text, unknown->tag == TYPE_UNKNOWN && unknown->level == 0
                              ? "a definition without arguments has only one type unless it has a signature, so add one"
                              : "add a signature, or an annotation such as (x :: Int)");
}

static void append_instance(GString *text, HsPrinter *printer, const HsInstanceTyping *typing)
{
    const HsInstance *instance = typing->instance;
    g_string_append(text, hs_print_predicate(printer, (HsPredicate){typing->class, typing->scheme.type}));
    if (instance->unit->is_library)
        g_string_append(text, " (in the library)");
    else
        g_string_append_printf(text, " (%s:%u)", instance->span.source->name, instance->span.line);
}

static void suggest_instance(HsChecker *checker, GString *text, HsPrinter *printer, const HsConstraint *wanted)
{
    HsPredicate predicate = wanted->predicate;
    HsType *head = hs_type_head(hs_subject(predicate));
    const HsEntity *name = hs_type_entity(head);
    if (is_state_thread(head) || wanted->origin->kind == TREE_FRACTION)
        return;
    if (head->tag == TYPE_VARIABLE && head->origin && wanted->origin->kind != TREE_DERIVED) {
        g_string_append_printf(text, "; add %s to the context", hs_print_predicate(printer, predicate));
        if (head->origin->span.source == wanted->origin->span.source)
            g_string_append_printf(text, " on line %u", head->origin->span.line);
    } else if (name == checker->types.arrow->entity && wanted->origin->kind != TREE_DERIVED) {
        g_string_append(text, is_number_or_negation(wanted->origin)
                                  ? "; an operator or a comma may be missing"
                                  : "; that is a function, so an argument may be missing");
    } else if (name && !name->unit->is_library &&
               HS_IS_ONE_OF(predicate.class, "Eq", "Ord", "Show", "Read", "Enum", "Bounded", "Ix")) {
        g_string_append_printf(text, "; derive %s in the declaration of %s", predicate.class->name->text,
                               name->name->text);
    } else if (HS_IS_ONE_OF(name, "Int", "Integer") &&
               HS_IS_ONE_OF(predicate.class, "Fractional", "Floating", "RealFrac")) {
        g_string_append(text, "; convert a whole number with 'fromIntegral', or divide it with 'div'");
    } else if (HS_IS_ONE_OF(name, "Double", "Float") && HS_IS_ONE_OF(predicate.class, "Integral")) {
        g_string_append(text, "; make a whole number with 'round', 'floor' or 'truncate'");
    }
}

static void explain_determined(HsChecker *checker, GString *text, HsPrinter *printer, HsPredicate predicate)
{
    HsType *expected = hs_subject_determines(predicate.class) ? hs_determined_by_instance(checker, predicate) : NULL;
    if (!expected)
        return;
    g_string_append_printf(text, ": expected %s in this monad", hs_print_type(printer, expected));
    g_string_append_printf(text, ", but found %s", hs_print_type(printer, hs_class_arguments(predicate).items[0]));
}

void hs_fail_wanted(HsChecker *checker, const HsConstraint *wanteds, guint count)
{
    HsPredicate predicate = wanteds->predicate;
    const HsTree *origin = wanteds->origin;
    HsLookup lookup = hs_find_instance(checker, predicate);
    g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, HS_BRIEF);
    g_autoptr(GString) text = g_string_new(NULL);
    if (lookup.chosen && lookup.rival && hs_type_head(hs_subject(predicate))->tag != TYPE_UNKNOWN) {
        g_string_printf(text, "two instances could give %s: ", hs_print_predicate(printer, predicate));
        append_instance(text, printer, lookup.rival);
        g_string_append(text, " and ");
        append_instance(text, printer, lookup.chosen);
        g_string_append(text, "; overlapping instances are not supported");
    } else if (lookup.likeness == HS_UNSURE) {
        explain_ambiguity(text, printer, wanteds, count);
    } else {
        const char *type = hs_print_type(printer, predicate.type);
        const char *class = predicate.class->name->text;
        if (is_number_or_negation(origin) && predicate.class != checker->known.eq->entity && wanteds->depth == 0) {
            g_string_printf(text, "expected %s, but found %s: there is no instance %s", type, noun_for(origin),
                            hs_print_predicate(printer, predicate));
        } else if (origin->kind == TREE_INSTANCE || origin->kind == TREE_DERIVED) {
            g_string_printf(text, "%s needs an instance %s, and there is none", noun_for(origin),
                            hs_print_predicate(printer, predicate));
        } else if (hs_has_several_parameters(predicate.class)) {
            describe(text, origin, false);
            g_string_append_printf(text, " needs an instance %s, and there is none",
                                   hs_print_predicate(printer, predicate));
            explain_determined(checker, text, printer, predicate);
        } else {
            g_string_printf(text, "expected a type with an instance of %s for ", class);
            describe(text, origin, false);
            bool is_variable = hs_type_expand(predicate.type)->tag == TYPE_VARIABLE;
            g_string_append_printf(text, ", but found %s%s", is_variable ? "the type variable " : "", type);
        }
        suggest_instance(checker, text, printer, wanteds);
    }
    hs_fail(checker->context, origin->span, "%s", text->str);
}
