// Patterns. The engine matches strict ones; a lazy one becomes a variable, with a selector for each name in it.
#include "frontends/haskell/translate/desugar.h"
#include "frontends/haskell/translate/fixity.h"
#include "graph/integer.h"

static Pattern *refuse(HsScope *scope, const HsTree *tree, const char *reason)
{
    hs_fail(scope->context, tree->span, "%s", reason);
    return pattern_any(scope->program, NULL);
}

// Gathers the VARIABLE and AS trees of a pattern.
static void gather_variables(const HsTree *tree, GPtrArray *variables)
{
    if (tree->kind == TREE_VARIABLE || tree->kind == TREE_AS)
        g_ptr_array_add(variables, (gpointer)tree);
    bool has_patterns = tree->kind == TREE_AS || tree->kind == TREE_LAZY || tree->kind == TREE_APPLY ||
                        tree->kind == TREE_CHAIN || tree->kind == TREE_LIST;
    for (uint32_t i = 0; has_patterns && i < tree->count; i++)
        gather_variables(tree->items[i], variables);
}

void hs_declare_pattern(HsScope *scope, HsGroup group, const HsTree *pattern)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    gather_variables(pattern, variables);
    for (guint i = 0; i < variables->len; i++) {
        const HsTree *variable = g_ptr_array_index(variables, i);
        hs_declare_value(scope, group, variable->name, variable->span, 0);
    }
}

static Pattern *list_pattern(HsScope *scope, Span span, const GPtrArray *elements)
{
    Program *program = scope->program;
    Pattern *list = pattern_constructor(program, symbols_get(program->symbols, SYMBOL_NIL), NULL);
    if (!hs_descend(scope->context, span, elements->len))
        return list;
    for (guint i = elements->len; i-- > 0;)
        list = pattern_constructor(program, symbols_get(program->symbols, SYMBOL_CONS),
                                   (Pattern *[]){g_ptr_array_index(elements, i), list});
    hs_ascend(scope->context, elements->len);
    return list;
}

static Pattern *literal_pattern(HsScope *scope, const HsTree *literal)
{
    if (value_is_integer(literal->value) || value_is_character(literal->value))
        return pattern_constant(scope->program, literal->value);
    g_autoptr(GPtrArray) letters = g_ptr_array_new();
    for (Value text = literal->value; text != VALUE_NIL; text = value_node(text)->fields[1])
        g_ptr_array_add(letters, pattern_constant(scope->program, value_node(text)->fields[0]));
    return list_pattern(scope, literal->span, letters);
}

static Pattern *elements_pattern(HsScope *scope, HsGroup group, const HsTree *list)
{
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    for (uint32_t i = 0; i < list->count && hs_descend(scope->context, list->span, i); i++) {
        g_ptr_array_add(elements, hs_pattern(scope, group, list->items[i]));
        hs_ascend(scope->context, i);
    }
    return list_pattern(scope, list->span, elements);
}

static Pattern *constructor_pattern(HsScope *scope, HsGroup group, const HsTree *name, uint32_t count,
                                    HsTree *const *items)
{
    if (name->kind == TREE_VARIABLE && g_str_equal(name->name->text, "+"))
        return refuse(scope, name, "n+k patterns are not supported; use a guard");
    if (name->kind != TREE_CONSTRUCTOR)
        return refuse(scope, name, "only a constructor can be applied in a pattern");
    const HsMeaning *meaning = hs_resolve(scope, name);
    if (meaning && meaning->constructor->arity != count)
        hs_fail_fields(scope, name, meaning->constructor, count);
    if (scope->context->error)
        return pattern_any(scope->program, NULL);

    Pattern **fields = ARENA_NEW(scope->scratch, Pattern *, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = hs_pattern(scope, group, items[i]);
    return pattern_constructor(scope->program, meaning->constructor, fields);
}

static Pattern *as_pattern(HsScope *scope, HsGroup group, const HsTree *tree)
{
    const HsMeaning *whole = hs_declare(scope, group, tree->name, tree->span);
    Pattern *pattern = hs_pattern(scope, group, tree->items[0]);
    if (pattern->variable)
        hs_bind(scope, whole, expr_variable(scope->program, pattern->variable));
    else
        pattern->variable = whole->variable;
    return pattern;
}

static Pattern *lazy_pattern(HsScope *scope, HsGroup group, const HsTree *tree)
{
    Variable *whole = variable_new(scope->program, NULL);
    hs_declare_pattern(scope, group, tree);
    hs_bind_pattern(scope, tree, expr_variable(scope->program, whole));
    return pattern_any(scope->program, whole);
}

// Like `hs_pattern`, for a tree that is no chain; but a newtype's constructor at the top is matched at once.
static Pattern *eager_pattern(HsScope *scope, HsGroup group, const HsTree *tree)
{
    switch (tree->kind) {
    case TREE_VARIABLE:
        return pattern_any(scope->program, hs_declare(scope, group, tree->name, tree->span)->variable);
    case TREE_WILDCARD:
        return pattern_any(scope->program, NULL);
    case TREE_LITERAL:
        return literal_pattern(scope, tree);
    case TREE_NEGATE:
        if (tree->items[0]->kind != TREE_LITERAL || !value_is_integer(tree->items[0]->value))
            return refuse(scope, tree, "only a number can be negated in a pattern");
        return pattern_constant(scope->program, hs_negated(tree->items[0]->value));
    case TREE_AS:
        return as_pattern(scope, group, tree);
    case TREE_LAZY:
        return lazy_pattern(scope, group, tree->items[0]);
    case TREE_LIST:
        return elements_pattern(scope, group, tree);
    case TREE_CONSTRUCTOR:
        return constructor_pattern(scope, group, tree, 0, NULL);
    case TREE_APPLY:
        return constructor_pattern(scope, group, tree->items[0], tree->count - 1, &tree->items[1]);
    default:
        if (tree->kind == TREE_SECTION && hs_is_library_name(scope, tree->items[0]->items[1], "!"))
            return refuse(scope, tree, "bang patterns are not supported; use 'seq'");
        return refuse(scope, tree, "this is an expression, and a pattern must stand here");
    }
}

static bool is_newtype_pattern(HsScope *scope, const HsTree *tree)
{
    if (tree->kind != TREE_APPLY || tree->items[0]->kind != TREE_CONSTRUCTOR)
        return false;
    const HsMeaning *meaning = hs_find(scope, tree->items[0]->name);
    return meaning && meaning->is_newtype;
}

// A newtype is a box with a strict field, so that it can be shown. Its pattern must not open the box unless the pattern
// inside evaluates something.
static bool evaluates_nothing(HsScope *scope, const HsTree *tree)
{
    while (tree->kind == TREE_AS || is_newtype_pattern(scope, tree))
        tree = hs_tree_last(tree);
    return tree->kind == TREE_VARIABLE || tree->kind == TREE_WILDCARD || tree->kind == TREE_LAZY;
}

Pattern *hs_pattern(HsScope *scope, HsGroup group, const HsTree *tree)
{
    if (!hs_descend(scope->context, tree->span, 1))
        return pattern_any(scope->program, NULL);
    tree = hs_group_operators(scope, tree);
    bool is_lazy = is_newtype_pattern(scope, tree) && evaluates_nothing(scope, tree);
    Pattern *pattern = is_lazy ? lazy_pattern(scope, group, tree) : eager_pattern(scope, group, tree);
    hs_ascend(scope->context, 1);
    return pattern;
}

Expr *hs_match_one(HsScope *scope, Expr *subject, Pattern *pattern, Expr *body, Expr *otherwise)
{
    Clause clause = {arena_copy(scope->program->arena, &pattern, sizeof pattern), body};
    return expr_match(scope->program, 1, &subject, 1, &clause, NULL, otherwise);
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

static Expr *select_field(HsScope *scope, Expr *subject, const Symbol *symbol, uint32_t index, Expr *failure)
{
    Program *program = scope->program;
    Pattern **fields = ARENA_NEW(scope->scratch, Pattern *, symbol->arity);
    Pattern *ignored = pattern_any(program, NULL);
    Variable *field = variable_new(program, NULL);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = i == index ? pattern_any(program, field) : ignored;
    return hs_match_one(scope, subject, pattern_constructor(program, symbol, fields), expr_variable(program, field),
                        failure);
}

// The variables that are now declared for `names`: the only one, or a tuple of them.
static Expr *gathered(HsScope *scope, const GPtrArray *names)
{
    Expr **parts = ARENA_NEW(scope->scratch, Expr *, names->len);
    for (guint i = 0; i < names->len; i++)
        parts[i] = hs_apply_name(scope, g_ptr_array_index(names, i), 0, NULL);
    Program *program = scope->program;
    return names->len == 1 ? parts[0] : expr_construct(program, symbols_tuple(program->symbols, names->len), parts);
}

static const HsMeaning *meaning_at(HsScope *scope, const GPtrArray *names, guint index)
{
    return hs_find(scope, ((const HsTree *)g_ptr_array_index(names, index))->name);
}

// The pattern is matched once, into a tuple of its variables unless it is flat already, and each name selects from
// that.
void hs_bind_pattern(HsScope *scope, const HsTree *pattern, Expr *value)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    gather_variables(pattern, names);
    if (!hs_check_width(scope->context, pattern->span, names->len, "variables") ||
        !hs_descend(scope->context, pattern->span, 1))
        return;
    HsBlock block = hs_block_open(scope);
    Pattern *matched = eager_pattern(scope, hs_local_group(scope), hs_group_operators(scope, pattern));
    Expr *result = hs_block_close(scope, block, gathered(scope, names));
    hs_ascend(scope->context, 1);
    if (scope->context->error || names->len == 0)
        return;

    Expr *failure = hs_failure(scope, pattern->span, "the value does not match this pattern");
    if (names->len == 1) {
        hs_bind(scope, meaning_at(scope, names, 0), hs_match_one(scope, value, matched, result, failure));
        return;
    }
    bool flat = is_flat(matched, names->len);
    const Symbol *symbol = flat ? matched->symbol : symbols_tuple(scope->program->symbols, names->len);
    Expr *whole = hs_share(scope, meaning_at(scope, names, 0)->level, pattern->span,
                           flat ? value : hs_match_one(scope, value, matched, result, failure));
    for (uint32_t i = 0, next = 0; i < symbol->arity; i++) {
        if (!flat || matched->fields[i]->variable)
            hs_bind(scope, meaning_at(scope, names, next++), select_field(scope, whole, symbol, i, failure));
    }
}
