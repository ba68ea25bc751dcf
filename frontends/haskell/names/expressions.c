// Resolves expressions, and the equations and statements in them.
#include "frontends/haskell/names/resolver.h"

void hs_fail_fields(HsResolver *resolver, const HsTree *constructor, uint32_t count)
{
    uint32_t fields = constructor->entity->declaration->count;
    hs_fail(resolver->context, constructor->span, "the constructor '%s' has %u field%s, but is given %u here",
            constructor->entity->name->text, fields, fields == 1 ? "" : "s", count);
}

static HsTree *resolve_items(HsResolver *resolver, HsTree *tree)
{
    for (uint32_t i = 0; i < tree->count; i++)
        tree->items[i] = hs_resolve_expression(resolver, tree->items[i]);
    return tree;
}

static HsTree *apply_base(HsResolver *resolver, const char *name, Span span, uint32_t count, HsTree *const *arguments)
{
    g_autofree HsTree **items = g_new(HsTree *, count + 1);
    items[0] = hs_use_of(resolver->context, hs_base_value(resolver->world, name), span);
    for (uint32_t i = 0; i < count; i++)
        items[i + 1] = arguments[i];
    return hs_tree_new(resolver->context->arena, TREE_APPLY, span, count + 1, items);
}

// `return ()` is the one use of `return` that needs no type to be understood.
static bool is_empty_action(HsResolver *resolver, const HsTree *call)
{
    if (call->count == 3 && call->items[0]->entity && call->items[0]->entity == hs_base_value(resolver->world, "$"))
        return is_empty_action(resolver,
                               hs_tree_new(resolver->context->arena, TREE_APPLY, call->span, 2, &call->items[1]));
    const HsTree *head = call->items[0];
    return call->count == 2 && head->kind == TREE_VARIABLE &&
           (g_str_equal(head->name->text, "return") || g_str_equal(head->name->text, "pure")) &&
           !hs_find(resolver, HS_VALUES, head->name) && call->items[1]->kind == TREE_CONSTRUCTOR &&
           g_str_equal(call->items[1]->name->text, "()");
}

// Refuses an action that has too many arguments. A statement that is indented too far becomes arguments of the one
// above it, and without types nothing else would notice.
static void check_action(HsResolver *resolver, const HsTree *name, uint32_t count)
{
    static const struct {
        const char *name;
        uint32_t arity;
    } actions[] = {{"print", 1}, {"putStr", 1}, {"putStrLn", 1}, {"interact", 1}, {"mapM_", 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        if (count > actions[i].arity && g_str_equal(name->entity->name->text, actions[i].name))
            hs_fail(resolver->context, name->span,
                    "'%s' takes %u argument%s, but is given %u; check the brackets, and the next line's indentation",
                    actions[i].name, actions[i].arity, actions[i].arity == 1 ? "" : "s", count);
    }
}

static HsTree *application(HsResolver *resolver, HsTree *call)
{
    bool is_untyped = !resolver->world->is_typed && !resolver->unit->is_library;
    if (is_untyped && is_empty_action(resolver, call)) {
        HsTree *none = hs_tree_new(resolver->context->arena, TREE_LIST, call->span, 0, NULL);
        return apply_base(resolver, "sequence_", call->span, 1, &none);
    }
    const HsTree *head = resolve_items(resolver, call)->items[0];
    if (resolver->context->error)
        return call;
    if (head->kind == TREE_CONSTRUCTOR && is_untyped && call->count - 1 > head->entity->declaration->count)
        hs_fail_fields(resolver, head, call->count - 1);
    if (head->kind == TREE_VARIABLE && is_untyped && head->entity->unit == resolver->world->base)
        check_action(resolver, head, call->count - 1);
    return call;
}

static HsTree *section(HsResolver *resolver, HsTree *tree)
{
    HsTree *call = hs_group_operators(resolver, tree->items[0]);
    if (call->kind != TREE_APPLY || (call->items[1]->kind != TREE_HOLE && call->items[2]->kind != TREE_HOLE)) {
        hs_fail(resolver->context, tree->span, "the operand of this section needs brackets of its own");
        return tree;
    }
    bool is_left = call->items[2]->kind == TREE_HOLE;
    HsTree *items[] = {call->items[0], hs_resolve_expression(resolver, call->items[is_left ? 1 : 2])};
    return hs_tree_new(resolver->context->arena, is_left ? TREE_APPLY : TREE_SECTION, tree->span, 2, items);
}

static void check_do(HsResolver *resolver, const HsTree *block)
{
    for (uint32_t i = 0; !resolver->world->is_typed && i < block->count; i++) {
        if (block->items[i]->kind == TREE_GENERATOR)
            hs_fail(resolver->context, block->items[i]->span,
                    "'<-' in a 'do' block is not supported in a program that runs without types; read the input with "
                    "'interact', and name values with 'let'");
    }
}

// Resolves the statements of a DO, a COMPREHENSION or a GUARDED. Each sees the names that those before it bind.
static HsTree *statements(HsResolver *resolver, HsTree *tree)
{
    HsGroup scope = hs_open_scope(resolver);
    for (uint32_t i = 0; i < tree->count; i++) {
        HsTree *statement = tree->items[i];
        if (statement->kind == TREE_DECLARATIONS) {
            hs_resolve_local_declarations(resolver, statement);
        } else if (statement->kind == TREE_GENERATOR) {
            statement->items[1] = hs_resolve_expression(resolver, statement->items[1]);
            statement->items[0] = hs_resolve_pattern(resolver, hs_open_scope(resolver), statement->items[0]);
        } else {
            tree->items[i] = hs_resolve_expression(resolver, statement);
        }
    }
    hs_close_scope(resolver, scope);
    return tree;
}

static void equation(HsResolver *resolver, HsTree *tree)
{
    HsGroup scope = hs_open_scope(resolver);
    uint32_t body = tree->count - 1;
    for (uint32_t i = 0; i < body; i++)
        tree->items[i] = hs_resolve_pattern(resolver, scope, tree->items[i]);
    tree->items[body] = hs_resolve_expression(resolver, tree->items[body]);
    hs_close_scope(resolver, scope);
}

void hs_resolve_equations(HsResolver *resolver, HsTree *function)
{
    for (uint32_t i = 0; i < function->count; i++)
        equation(resolver, function->items[i]);
}

static HsTree *let(HsResolver *resolver, HsTree *tree)
{
    HsGroup scope = hs_open_scope(resolver);
    hs_resolve_local_declarations(resolver, tree->items[0]);
    tree->items[1] = hs_resolve_expression(resolver, tree->items[1]);
    hs_close_scope(resolver, scope);
    return tree;
}

// There are no existential types. So where GHC has a constructor `C` with a constraint, the library has a function
// `_makeC`, which takes its place in an expression of a program.
static HsTree *constructor(HsResolver *resolver, HsTree *tree)
{
    const HsEntity *entity = hs_resolve_name(resolver, tree);
    if (!entity || resolver->unit->is_library || !entity->unit->is_library)
        return tree;
    g_autofree char *name = g_strconcat("_make", entity->name->text, NULL);
    HsEntity *maker = hs_unit_find(entity->unit, HS_VALUES, hs_name(resolver->context, name), true).entity;
    if (maker) {
        tree->kind = TREE_VARIABLE;
        tree->entity = maker;
    }
    return tree;
}

static HsTree *expression(HsResolver *resolver, HsTree *tree)
{
    switch (tree->kind) {
    case TREE_VARIABLE:
        hs_resolve_name(resolver, tree);
        return tree;
    case TREE_CONSTRUCTOR:
        return constructor(resolver, tree);
    case TREE_LITERAL:
    case TREE_FRACTION:
        return tree;
    case TREE_APPLY:
        return application(resolver, tree);
    case TREE_NEGATE:
    case TREE_IF:
    case TREE_LIST:
        return resolve_items(resolver, tree);
    case TREE_TYPED:
        tree->items[0] = hs_resolve_expression(resolver, tree->items[0]);
        hs_resolve_type(resolver, tree->items[1]);
        return tree;
    case TREE_SECTION:
        return section(resolver, tree);
    case TREE_LAMBDA:
        hs_resolve_equations(resolver, tree);
        return tree;
    case TREE_LET:
        return let(resolver, tree);
    case TREE_CASE:
        tree->items[0] = hs_resolve_expression(resolver, tree->items[0]);
        for (uint32_t i = 1; i < tree->count; i++)
            equation(resolver, tree->items[i]);
        return tree;
    case TREE_DO:
        check_do(resolver, tree);
        return statements(resolver, tree);
    case TREE_COMPREHENSION:
        return statements(resolver, tree);
    case TREE_GUARDS:
        for (uint32_t i = 0; i < tree->count; i++)
            statements(resolver, tree->items[i]);
        return tree;
    case TREE_RANGE:
        return apply_base(resolver, tree->name->text, tree->span, tree->count, resolve_items(resolver, tree)->items);
    case TREE_RECORD:
        return hs_resolve_record(resolver, tree);
    case TREE_AS:
        hs_fail(resolver->context, tree->span, "'@' belongs in a pattern; type applications are not supported");
        return tree;
    default:
        hs_fail(resolver->context, tree->span, "'%c' belongs in a pattern, not in an expression",
                tree->kind == TREE_LAZY   ? '~'
                : tree->kind == TREE_BANG ? '!'
                                          : '_');
        return tree;
    }
}

HsTree *hs_resolve_expression(HsResolver *resolver, HsTree *tree)
{
    if (!hs_descend(resolver->context, tree->span, 1))
        return tree;
    HsTree *resolved = expression(resolver, hs_group_operators(resolver, tree));
    hs_ascend(resolver->context, 1);
    return resolved;
}
