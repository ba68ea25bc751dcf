// Checks expressions, and the equations and statements in them.
#include "frontends/haskell/types/infer.h"
#include "frontends/haskell/types/solver.h"
#include "frontends/haskell/types/written.h"
#include "graph/integer.h"

typedef struct {
    HsTree *tree;
    HsType *type;
} Argument;

GArray *hs_argument_stack_new(void)
{
    return g_array_new(false, false, sizeof(Argument));
}

static HsExpected as(HsRole role, HsType *type)
{
    return (HsExpected){.type = type, .role = role};
}

static HsType *infer(HsChecker *checker, HsTree *tree)
{
    HsType *type = hs_fresh(checker);
    hs_check_tree(checker, tree, as(ROLE_NONE, type));
    return type;
}

static void want_class(HsChecker *checker, HsTree *tree, const HsType *class, HsType *type)
{
    HsEvidences *evidence = hs_evidences_new(checker, 1);
    evidence->items[0] = hs_want(checker, (HsPredicate){class->entity, type}, tree);
    tree->evidence = evidence;
}

// Takes a function's type apart, after making it one if it is not yet known.
static bool split_function(HsChecker *checker, HsType *type, HsType **argument, HsType **result)
{
    HsTypes *types = &checker->types;
    if (hs_type_is_function(types, type, argument, result))
        return true;
    HsType *function = hs_type_function(types, hs_fresh(checker), hs_fresh(checker));
    return hs_unify(types, type, function) == HS_UNIFIED && hs_type_is_function(types, function, argument, result);
}

// Whether the tree is `runST` or one of its relatives, whose argument is checked as if its type were `forall s. ST s
// a`. The library may use them at their plain types.
static bool runs_state_thread(const HsChecker *checker, const HsTree *tree)
{
    return tree->kind == TREE_VARIABLE && !checker->unit->is_library &&
           HS_IS_ONE_OF(tree->entity, "runST", "runSTArray", "runSTUArray");
}

// Makes the `s` of the argument's type a variable of the next level.
static void seal_state_thread(HsChecker *checker, const HsTree *use, HsType *type)
{
    HsType *action = NULL;
    if (!hs_type_is_function(&checker->types, type, &action, &type) || hs_failed(checker))
        return;
    HsType *state = hs_type_leaves(&checker->types, action)->pdata[0];
    state->tag = TYPE_VARIABLE;
    state->level = checker->level + 1;
    state->origin = use;
}

static HsType *infer_name(HsChecker *checker, HsTree *tree)
{
    HsEntity *entity = tree->entity;
    hs_refuel(&checker->types, tree->span);
    if (entity->typing && entity->typing->group && !entity->signature)
        return hs_recursive_use(tree);
    const HsScheme *scheme = hs_scheme_of(checker, entity);
    HsType **arguments = hs_fresh_arguments(&checker->types, scheme, checker->level);
    return hs_instantiate(checker, scheme, arguments, tree, &tree->evidence);
}

// Pushes the arguments, the last first, and returns what they are given to. `f $ x` counts as `f x`.
static HsTree *push_arguments(HsChecker *checker, HsTree *tree)
{
    while (tree->kind == TREE_APPLY) {
        uint32_t function = tree->count > 2 && HS_IS_ONE_OF(tree->items[0]->entity, "$");
        for (uint32_t i = tree->count - 1; i > function; i--)
            g_array_append_vals(checker->arguments, &(Argument){.tree = tree->items[i]}, 1);
        tree = tree->items[function];
    }
    return tree;
}

static void check_application(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    GArray *stack = checker->arguments;
    guint start = stack->len;
    HsTree *head = push_arguments(checker, tree);
    guint count = stack->len - start;
    bool is_name = head->kind == TREE_VARIABLE || head->kind == TREE_CONSTRUCTOR;
    HsType *whole = is_name ? infer_name(checker, head) : infer(checker, head);
    bool is_sealed = runs_state_thread(checker, head);
    if (is_sealed && count == 0)
        hs_fail(checker->context, head->span, "'%s' must be given its argument, as in '%s (...)' or '%s $ ...'",
                head->name->text, head->name->text, head->name->text);
    else if (is_sealed)
        seal_state_thread(checker, head, whole);

    HsType *type = whole;
    for (guint i = count; i-- > 0 && !hs_failed(checker);)
        if (!split_function(checker, type, &g_array_index(stack, Argument, start + i).type, &type))
            hs_fail_arguments(checker, head, whole, count);

    // If the result does not fit, the arguments are checked first all the same, since they tell more of its type.
    bool fits = hs_unify(&checker->types, expected.type, type) == HS_UNIFIED;
    for (guint position = 1; position <= count && !hs_failed(checker); position++) {
        Argument argument = g_array_index(stack, Argument, start + count - position);
        checker->level += is_sealed && position == 1;
        hs_check_tree(checker, argument.tree, (HsExpected){argument.type, ROLE_ARGUMENT, position, head});
        checker->level -= is_sealed && position == 1;
    }
    if (!fits)
        hs_expect_type(checker, tree, expected, type);
    g_array_set_size(stack, start);
}

static void check_section(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    HsTree *function = tree->items[0];
    HsType *whole = infer(checker, function);
    HsType *left = NULL;
    HsType *right = NULL;
    HsType *result = NULL;
    if (!split_function(checker, whole, &left, &result) || !split_function(checker, result, &right, &result)) {
        hs_fail_arguments(checker, function, whole, 2);
        return;
    }
    HsType *type = hs_type_function(&checker->types, left, result);
    bool fits = hs_unify(&checker->types, expected.type, type) == HS_UNIFIED;
    hs_check_tree(checker, tree->items[1], (HsExpected){right, ROLE_ARGUMENT, 2, function});
    if (!fits)
        hs_expect_type(checker, tree, expected, type);
}

// Checks an EQUATION whose patterns have the `parameters` as their types.
static void check_equation(HsChecker *checker, HsTree *equation, HsType *const *parameters, HsExpected result)
{
    guint mark = checker->scope->len;
    for (uint32_t i = 0; i + 1 < equation->count; i++)
        hs_check_pattern(checker, equation->items[i], parameters[i]);
    hs_check_tree(checker, hs_tree_last(equation), result);
    hs_scope_restore(checker, mark);
}

void hs_check_equations(HsChecker *checker, HsTree *function, HsExpected expected)
{
    uint32_t arity = function->count > 0 ? hs_tree_arity(function) : 1;
    g_autofree HsType **parameters = g_new(HsType *, arity);
    HsExpected result = arity == 0 ? expected : as(ROLE_NONE, expected.type);
    if (arity > 0 && function->kind == TREE_FUNCTION)
        result = (HsExpected){.type = expected.type, .role = ROLE_RESULT, .owner = function};
    hs_refuel(&checker->types, function->span);
    for (uint32_t i = 0; i < arity; i++) {
        if (!split_function(checker, result.type, &parameters[i], &result.type)) {
            hs_fail_patterns(checker, function, expected);
            return;
        }
    }
    for (uint32_t i = 0; i < function->count && !hs_failed(checker); i++)
        check_equation(checker, function->items[i], parameters, result);
}

void hs_check_annotated(HsChecker *checker, HsTree *tree, const HsTree *signature, const HsScheme *scheme,
                        HsExpected expected)
{
    // The expression has only one use, so the evidence that the use finds can serve as the signature's own.
    const HsEvidences *evidence = NULL;
    HsType **arguments = hs_fresh_arguments(&checker->types, scheme, checker->level);
    HsTree *annotation = hs_tree_new(checker->context->arena, TREE_TYPED, signature->span, 0, NULL);
    HsType *type = hs_instantiate(checker, scheme, arguments, annotation, &evidence);
    hs_expect_type(checker, annotation, expected, type);

    HsAssumption assumption = hs_assume(checker, scheme, evidence);
    hs_scope_add_forall(checker, signature, scheme);
    if (tree->kind == TREE_FUNCTION)
        hs_check_equations(checker, tree, (HsExpected){.type = scheme->type, .role = ROLE_DEFINITION, .owner = tree});
    else
        hs_check_tree(checker, tree, as(ROLE_ANNOTATED, scheme->type));
    hs_discharge(checker, assumption);
}

static void check_typed(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    HsScheme scheme = hs_read_signature(checker, tree->items[1]);
    hs_check_annotated(checker, tree->items[0], tree->items[1], &scheme, expected);
}

// Checks all but the last item of GUARDED or a COMPREHENSION. A generator draws from a list if `list` is not NULL.
static void check_qualifiers(HsChecker *checker, HsTree *tree, HsType *list)
{
    for (uint32_t i = 0; i + 1 < tree->count && !hs_failed(checker); i++) {
        HsTree *statement = tree->items[i];
        if (statement->kind == TREE_DECLARATIONS) {
            hs_check_bindings(checker, statement);
        } else if (statement->kind == TREE_GENERATOR) {
            HsType *type = hs_fresh(checker);
            hs_check_tree(checker, statement->items[1],
                          as(ROLE_GENERATOR, list ? hs_type_apply(&checker->types, list, type) : type));
            hs_check_pattern(checker, statement->items[0], type);
        } else {
            hs_check_tree(checker, statement, as(ROLE_CONDITION, checker->known.boolean));
        }
    }
}

static void check_guards(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    guint mark = checker->scope->len;
    for (uint32_t i = 0; i < tree->count; i++) {
        check_qualifiers(checker, tree->items[i], NULL);
        hs_check_tree(checker, hs_tree_last(tree->items[i]), expected);
        hs_scope_restore(checker, mark);
    }
}

// Checks a LIST or a COMPREHENSION.
static void check_list(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    guint mark = checker->scope->len;
    HsType *element = hs_fresh(checker);
    HsType *type = hs_type_apply(&checker->types, checker->known.list, element);
    bool fits = hs_unify(&checker->types, expected.type, type) == HS_UNIFIED;
    if (tree->kind == TREE_COMPREHENSION)
        check_qualifiers(checker, tree, checker->known.list);
    for (uint32_t i = tree->kind == TREE_LIST ? 0 : tree->count - 1; i < tree->count; i++)
        hs_check_tree(checker, tree->items[i], as(ROLE_ELEMENT, element));
    if (!fits)
        hs_expect_type(checker, tree, expected, type);
    hs_scope_restore(checker, mark);
}

static void check_do(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    HsTypes *types = &checker->types;
    guint mark = checker->scope->len;
    HsType *monad = NULL;
    for (uint32_t i = 0; i + 1 < tree->count && !hs_failed(checker); i++) {
        HsTree *statement = tree->items[i];
        if (statement->kind == TREE_DECLARATIONS) {
            hs_check_bindings(checker, statement);
            continue;
        }
        if (!monad) {
            monad = hs_fresh(checker);
            monad->name = hs_name(checker->context, "m");
            hs_expect_type(checker, tree, expected, hs_type_apply(types, monad, hs_fresh(checker)));
            want_class(checker, tree, checker->known.monad, monad);
        }
        HsType *result = hs_fresh(checker);
        HsType *action = hs_type_apply(types, monad, result);
        if (statement->kind != TREE_GENERATOR) {
            hs_check_tree(checker, statement, as(ROLE_STATEMENT, action));
            continue;
        }
        hs_check_tree(checker, statement->items[1], as(ROLE_GENERATOR, action));
        hs_check_pattern(checker, statement->items[0], result);
        if (hs_pattern_can_fail(statement->items[0]))
            want_class(checker, statement, checker->known.monad_fail, monad);
    }
    hs_check_tree(checker, hs_tree_last(tree), monad ? as(ROLE_STATEMENT, expected.type) : expected);
    hs_scope_restore(checker, mark);
}

static void check_case(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    HsType *subject = infer(checker, tree->items[0]);
    for (uint32_t i = 1; i < tree->count && !hs_failed(checker); i++)
        check_equation(checker, tree->items[i], &subject, expected);
}

static void check_literal(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    if (value_is_integer(tree->value))
        want_class(checker, tree, checker->known.num, expected.type);
    else
        hs_expect_type(checker, tree, expected,
                       value_is_character(tree->value) ? checker->known.character : checker->known.string);
}

void hs_check_tree(HsChecker *checker, HsTree *tree, HsExpected expected)
{
    if (hs_failed(checker))
        return;
    hs_refuel(&checker->types, tree->span);
    switch (tree->kind) {
    case TREE_VARIABLE:
    case TREE_CONSTRUCTOR:
    case TREE_APPLY:
        check_application(checker, tree, expected);
        break;
    case TREE_LITERAL:
        check_literal(checker, tree, expected);
        break;
    case TREE_FRACTION:
        want_class(checker, tree, checker->known.fractional, expected.type);
        break;
    case TREE_NEGATE:
        want_class(checker, tree, checker->known.num, expected.type);
        hs_check_tree(checker, tree->items[0], expected);
        break;
    case TREE_TYPED:
        check_typed(checker, tree, expected);
        break;
    case TREE_SECTION:
        check_section(checker, tree, expected);
        break;
    case TREE_LAMBDA:
        hs_check_equations(checker, tree, expected);
        break;
    case TREE_LET:
        hs_check_bindings(checker, tree->items[0]);
        hs_check_tree(checker, tree->items[1], expected);
        break;
    case TREE_IF:
        hs_check_tree(checker, tree->items[0], as(ROLE_CONDITION, checker->known.boolean));
        hs_check_tree(checker, tree->items[1], expected);
        hs_check_tree(checker, tree->items[2], expected);
        break;
    case TREE_GUARDS:
        check_guards(checker, tree, expected);
        break;
    case TREE_CASE:
        check_case(checker, tree, expected);
        break;
    case TREE_DO:
        check_do(checker, tree, expected);
        break;
    case TREE_LIST:
    case TREE_COMPREHENSION:
        check_list(checker, tree, expected);
        break;
    default:
        g_assert(tree->kind == TREE_MISSING);
    }
}
