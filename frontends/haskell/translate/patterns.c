// Patterns. The engine matches strict ones; a lazy one becomes a variable, with a selector for each name in it.
#include "frontends/haskell/translate/desugar.h"

// A test that is made after the match. If it has a `pattern`, the subject must match that. If it has a variable, the
// subject is evaluated and gets that name. If it has neither, the subject must be True.
typedef struct HsTest {
    Expr *subject;
    Pattern *pattern;
    Variable *evaluated;
    struct HsTest *previous;
} HsTest;

static HsTest *add_test(HsTranslator *translator, HsTests *tests, HsTest test)
{
    test.previous = tests->last;
    tests->is_deferring = true;
    return tests->last = arena_copy(translator->scratch, &test, sizeof test);
}

Expr *hs_match_one(HsTranslator *translator, Expr *subject, Pattern *pattern, Expr *body, Expr *otherwise)
{
    Clause clause = {arena_copy(translator->program->arena, &pattern, sizeof pattern), body};
    return expr_match(translator->program, 1, &subject, 1, &clause, NULL, otherwise);
}

Expr *hs_after_tests(HsTranslator *translator, const HsTests *tests, Expr *body, Expr *otherwise)
{
    for (const HsTest *test = tests->last; test; test = test->previous) {
        if (test->evaluated)
            body = expr_strict(translator->program, test->evaluated, test->subject, body);
        else if (test->pattern)
            body = hs_match_one(translator, test->subject, test->pattern, body, otherwise);
        else
            body = expr_if(translator->program, test->subject, body, otherwise);
    }
    return body;
}

static Pattern *list_pattern(HsTranslator *translator, Span span, const GPtrArray *elements)
{
    Program *program = translator->program;
    Pattern *list = pattern_constructor(program, symbols_get(program->symbols, SYMBOL_NIL), NULL);
    if (!hs_descend(translator->context, span, elements->len))
        return list;
    for (guint i = elements->len; i-- > 0;)
        list = pattern_constructor(program, symbols_get(program->symbols, SYMBOL_CONS),
                                   (Pattern *[]){g_ptr_array_index(elements, i), list});
    hs_ascend(translator->context, elements->len);
    return list;
}

static Pattern *number_pattern(HsTranslator *translator, HsTests *tests, const HsTree *tree)
{
    Program *program = translator->program;
    Variable *subject = variable_new(program, NULL);
    Value constant = NO_VALUE;
    Expr *test = translator->context->error
                     ? hs_stand_in_expression(translator)
                     : hs_number_test(translator, tree, expr_variable(program, subject), &constant);
    if (!test)
        return pattern_constant(program, constant);
    add_test(translator, tests, (HsTest){.subject = test});
    return pattern_any(program, subject);
}

static Pattern *text_pattern(HsTranslator *translator, const HsTree *literal)
{
    if (value_is_character(literal->value))
        return pattern_constant(translator->program, literal->value);
    g_autoptr(GPtrArray) letters = g_ptr_array_new();
    for (Value text = literal->value; text != VALUE_NIL; text = value_node(text)->fields[1])
        g_ptr_array_add(letters, pattern_constant(translator->program, value_node(text)->fields[0]));
    return list_pattern(translator, literal->span, letters);
}

// A pattern that is matched after the tests so far. The caller sets the test's own pattern.
static Pattern *defer(HsTranslator *translator, HsTests *tests, HsTest **test)
{
    Variable *subject = variable_new(translator->program, NULL);
    *test = add_test(translator, tests, (HsTest){.subject = expr_variable(translator->program, subject)});
    tests->is_deferring = false;
    return pattern_any(translator->program, subject);
}

// Each cell of the list is tested after the element before it.
static Pattern *elements_pattern(HsTranslator *translator, HsTests *tests, const HsTree *list)
{
    Program *program = translator->program;
    Pattern *whole = NULL;
    Pattern **rest = &whole;
    bool has_deferred = false;
    uint32_t count = 0;
    for (;; count++) {
        if (tests->is_deferring) {
            HsTest *test;
            *rest = defer(translator, tests, &test);
            rest = &test->pattern;
            has_deferred = true;
        }
        if (count == list->count || !hs_descend(translator->context, list->span, 1))
            break;
        Pattern *fields[] = {hs_pattern(translator, tests, list->items[count]), NULL};
        *rest = pattern_constructor(program, symbols_get(program->symbols, SYMBOL_CONS), fields);
        rest = &(*rest)->fields[1];
    }
    *rest = pattern_constructor(program, symbols_get(program->symbols, SYMBOL_NIL), NULL);
    hs_ascend(translator->context, count);
    tests->is_deferring |= has_deferred;
    return whole;
}

static Pattern *constructor_pattern(HsTranslator *translator, HsTests *tests, HsEntity *constructor, uint32_t count,
                                    HsTree *const *items)
{
    if (hs_is_erased(translator, constructor))
        return hs_pattern(translator, tests, items[0]);
    Pattern **fields = ARENA_NEW(translator->scratch, Pattern *, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = hs_pattern(translator, tests, items[i]);
    return pattern_constructor(translator->program, hs_constructor_symbol(translator, constructor), fields);
}

static Pattern *as_pattern(HsTranslator *translator, HsTests *tests, const HsTree *tree)
{
    Variable *whole = hs_declare_local(translator, tree->entity);
    Pattern *pattern = hs_pattern(translator, tests, tree->items[0]);
    if (pattern->variable)
        hs_bind(translator, tree->entity, expr_variable(translator->program, pattern->variable));
    else
        pattern->variable = whole;
    return pattern;
}

static Pattern *lazy_pattern(HsTranslator *translator, const HsTree *tree)
{
    Variable *whole = variable_new(translator->program, NULL);
    hs_declare_locals(translator, tree);
    hs_bind_pattern(translator, tree, expr_variable(translator->program, whole));
    return pattern_any(translator->program, whole);
}

static bool is_newtype_pattern(const HsTree *tree)
{
    return tree->kind == TREE_APPLY && hs_is_newtype(tree->items[0]->entity);
}

// A newtype's pattern must not open its box unless the pattern inside evaluates something.
static bool evaluates_nothing(const HsTree *tree)
{
    while (tree->kind == TREE_AS || tree->kind == TREE_TYPED || is_newtype_pattern(tree))
        tree = tree->kind == TREE_TYPED ? tree->items[0] : hs_tree_last(tree);
    return tree->kind == TREE_VARIABLE || tree->kind == TREE_WILDCARD || tree->kind == TREE_LAZY;
}

static Pattern *bang_pattern(HsTranslator *translator, HsTests *tests, const HsTree *inner)
{
    Program *program = translator->program;
    Pattern *pattern = hs_pattern(translator, tests, inner);
    if (pattern->kind != PATTERN_ANY)
        return pattern;
    Variable *evaluated = pattern->variable ? pattern->variable : variable_new(program, NULL);
    bool is_tested = !evaluates_nothing(inner); // then a test has the variable already
    Variable *subject = is_tested ? evaluated : variable_new(program, evaluated->name);
    HsTest test = {expr_variable(program, subject), .evaluated = is_tested ? variable_new(program, NULL) : evaluated};
    add_test(translator, tests, test);
    return pattern_any(program, subject);
}

// Like `hs_pattern`, but a newtype's constructor at the top is matched at once.
static Pattern *eager_pattern(HsTranslator *translator, HsTests *tests, const HsTree *tree)
{
    switch (tree->kind) {
    case TREE_VARIABLE:
        return pattern_any(translator->program, hs_declare_local(translator, tree->entity));
    case TREE_WILDCARD:
        return pattern_any(translator->program, NULL);
    case TREE_LITERAL:
        return hs_is_number(tree) ? number_pattern(translator, tests, tree) : text_pattern(translator, tree);
    case TREE_FRACTION:
    case TREE_NEGATE:
        return number_pattern(translator, tests, tree);
    case TREE_AS:
        return as_pattern(translator, tests, tree);
    case TREE_LAZY:
        return lazy_pattern(translator, tree->items[0]);
    case TREE_BANG:
        return bang_pattern(translator, tests, tree->items[0]);
    case TREE_TYPED:
        return hs_pattern(translator, tests, tree->items[0]);
    case TREE_LIST:
        return elements_pattern(translator, tests, tree);
    case TREE_CONSTRUCTOR:
        return constructor_pattern(translator, tests, tree->entity, 0, NULL);
    case TREE_APPLY:
        return constructor_pattern(translator, tests, tree->items[0]->entity, tree->count - 1, &tree->items[1]);
    default:
        g_assert_not_reached();
    }
}

// Whether the pattern is a test in any case, and so takes its turn among the others without being deferred.
static bool is_test(const HsTree *tree)
{
    return tree->kind == TREE_BANG && evaluates_nothing(tree->items[0]);
}

Pattern *hs_pattern(HsTranslator *translator, HsTests *tests, const HsTree *tree)
{
    if (!hs_descend(translator->context, tree->span, 1))
        return pattern_any(translator->program, NULL);
    Pattern *pattern;
    if (is_newtype_pattern(tree) && !hs_is_erased(translator, tree->items[0]->entity) && evaluates_nothing(tree)) {
        pattern = lazy_pattern(translator, tree);
    } else if (tests->is_deferring && !evaluates_nothing(tree) && !is_test(tree)) {
        HsTest *test;
        pattern = defer(translator, tests, &test);
        test->pattern = eager_pattern(translator, tests, tree);
        tests->is_deferring = true;
    } else {
        pattern = eager_pattern(translator, tests, tree);
    }
    hs_ascend(translator->context, 1);
    return pattern;
}

// Whether the pattern is a constructor, and its `count` variables are fields of that.
static bool is_flat(const Pattern *pattern, guint count)
{
    if (pattern->kind != PATTERN_CONSTRUCTOR || pattern->variable)
        return false;
    for (uint32_t i = 0; i < pattern->symbol->arity; i++) {
        const Variable *variable = pattern->fields[i]->variable;
        if (pattern->fields[i]->kind != PATTERN_ANY || (variable && !variable->name))
            return false;
        count -= variable != NULL;
    }
    return count == 0;
}

static Expr *select_field(HsTranslator *translator, Expr *subject, const Symbol *symbol, uint32_t index, Expr *failure)
{
    Program *program = translator->program;
    Pattern **fields = ARENA_NEW(translator->scratch, Pattern *, symbol->arity);
    Pattern *ignored = pattern_any(program, NULL);
    Variable *field = variable_new(program, NULL);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = i == index ? pattern_any(program, field) : ignored;
    return hs_match_one(translator, subject, pattern_constructor(program, symbol, fields),
                        expr_variable(program, field), failure);
}

// The variables that are now declared for `values`: the only one, or a tuple of them.
static Expr *gathered(HsTranslator *translator, const GPtrArray *values)
{
    Expr **parts = ARENA_NEW(translator->scratch, Expr *, values->len);
    for (guint i = 0; i < values->len; i++)
        parts[i] = hs_apply_value(translator, values->pdata[i], HS_NO_DICTIONARIES, 0, NULL);
    Program *program = translator->program;
    return values->len == 1 ? parts[0] : expr_construct(program, symbols_tuple(program->symbols, values->len), parts);
}

// A pattern that is matched with variables of its own, apart from those that are declared for its names.
typedef struct {
    Pattern *pattern;
    HsTests tests;
    Expr *gathered, *failure;
} Apart;

static bool match_apart(HsTranslator *translator, const HsTree *pattern, GPtrArray *values, Apart *apart)
{
    hs_pattern_variables(pattern, values);
    if (!hs_check_width(translator->context, pattern->span, values->len, "variables") ||
        !hs_descend(translator->context, pattern->span, 1))
        return false;
    HsMeaning **declared = ARENA_NEW(translator->scratch, HsMeaning *, values->len);
    for (guint i = 0; i < values->len; i++)
        declared[i] = ((HsEntity *)values->pdata[i])->meaning;

    HsBlock block = hs_block_open(translator);
    apart->pattern = eager_pattern(translator, &apart->tests, pattern);
    apart->gathered = hs_block_close(translator, &block, gathered(translator, values));
    apart->failure = hs_failure(translator, pattern->span, "the value does not match this pattern");
    for (guint i = 0; i < values->len; i++)
        ((HsEntity *)values->pdata[i])->meaning = declared[i];
    hs_ascend(translator->context, 1);
    return !translator->context->error;
}

static Expr *if_matches(HsTranslator *translator, const Apart *apart, Expr *subject, Expr *result)
{
    return hs_match_one(translator, subject, apart->pattern,
                        hs_after_tests(translator, &apart->tests, result, apart->failure), apart->failure);
}

// The pattern is matched once, into a tuple of its variables unless it is flat already, and each name selects from
// that.
void hs_bind_pattern(HsTranslator *translator, const HsTree *pattern, Expr *value)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    Apart apart = {0};
    if (!match_apart(translator, pattern, values, &apart) || values->len == 0)
        return;
    const HsEntity *first = values->pdata[0];
    bool flat = values->len > 1 && !apart.tests.last && is_flat(apart.pattern, values->len);
    Expr *whole = flat ? value : if_matches(translator, &apart, value, apart.gathered);
    if (values->len == 1) {
        hs_bind(translator, first, whole);
        return;
    }
    const Symbol *symbol = flat ? apart.pattern->symbol : symbols_tuple(translator->program->symbols, values->len);
    whole = first->meaning->variable ? hs_share(translator, whole) : hs_share_at_top(translator, pattern->span, whole);
    for (uint32_t i = 0, next = 0; i < symbol->arity; i++) {
        if (!flat || apart.pattern->fields[i]->variable)
            hs_bind(translator, values->pdata[next++], select_field(translator, whole, symbol, i, apart.failure));
    }
}

void hs_bind_strictly(HsTranslator *translator, const HsTree *pattern, Expr *value)
{
    const HsTree *inner = pattern->items[0];
    if (inner->kind == TREE_VARIABLE) {
        hs_bind(translator, inner->entity, value);
        hs_force(translator, hs_apply_name(translator, inner, 0, NULL));
        return;
    }
    Expr *whole = hs_share(translator, value);
    hs_bind_pattern(translator, inner, whole);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    Apart apart = {0};
    if (match_apart(translator, pattern, values, &apart))
        hs_force(translator, if_matches(translator, &apart, whole, expr_constant(translator->program, VALUE_UNIT)));
}
