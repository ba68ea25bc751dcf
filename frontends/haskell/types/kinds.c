#include "frontends/haskell/types/kinds.h"

#include "frontends/haskell/types/order.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/print.h"
#include "frontends/haskell/types/unify.h"

HsSignature hs_split_signature(const HsTree *tree)
{
    HsSignature signature = {.type = tree};
    if (tree->kind == TREE_FORALL)
        signature.type = tree = hs_tree_last(tree);
    if (tree->kind == TREE_QUALIFIED) {
        signature.context = tree->items;
        signature.assertion_count = tree->count - 1;
        signature.type = hs_tree_last(tree);
    }
    return signature;
}

static void declare(HsChecker *checker, const HsTree *tree, GPtrArray *variables)
{
    HsType *variable = hs_type_variable(&checker->types, tree->name, tree);
    hs_scope_add(checker, tree->name, variable);
    g_ptr_array_add(variables, variable);
    hs_check_width(checker->context, tree->span, variables->len, "type variables");
}

static void declare_free(HsChecker *checker, const HsTree *tree, GPtrArray *variables)
{
    if (tree->kind == TREE_TYPE_VARIABLE && !hs_scope_find(checker, tree->name))
        declare(checker, tree, variables);
    for (uint32_t i = 0; i < tree->count; i++)
        declare_free(checker, tree->items[i], variables);
}

static void declare_listed(HsChecker *checker, HsTree *const *trees, uint32_t count, GPtrArray *variables)
{
    for (uint32_t i = 0; i < count && !hs_failed(checker); i++) {
        if (g_ptr_array_find(variables, hs_scope_find(checker, trees[i]->name), NULL))
            hs_fail(checker->context, trees[i]->span, "the type variable '%s' is declared twice", trees[i]->name->text);
        else
            declare(checker, trees[i], variables);
    }
}

static HsScheme scheme_over(HsChecker *checker, const GPtrArray *variables)
{
    return (HsScheme){
        .variables = arena_copy(checker->context->arena, variables->pdata, variables->len * sizeof(HsType *)),
        .variable_count = variables->len,
    };
}

HsScheme hs_declare_variables(HsChecker *checker, const HsTree *signature)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    if (signature->kind == TREE_FORALL)
        declare_listed(checker, signature->items, signature->count - 1, variables);
    else
        declare_free(checker, signature, variables);
    return scheme_over(checker, variables);
}

HsScheme hs_declare_parameters(HsChecker *checker, const HsEntity *entity)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    declare_listed(checker, hs_declared_head(entity)->items + 1, hs_parameter_count(entity), variables);
    return scheme_over(checker, variables);
}

static HsType *unknown_kind(HsChecker *checker)
{
    return hs_type_unknown(&checker->types, 0);
}

static HsType *kind_of_head(HsChecker *checker, const HsTree *head)
{
    HsContext *context = checker->context;
    HsType *variable = head->kind == TREE_TYPE_VARIABLE ? hs_scope_find(checker, head->name) : NULL;
    if (variable)
        return variable->kind ? variable->kind : (variable->kind = unknown_kind(checker));
    if (head->kind == TREE_TYPE_NAME && head->entity->kind != ENTITY_CLASS)
        return hs_kind_of(checker, head->entity);

    if (head->kind == TREE_TYPE_VARIABLE)
        hs_fail(context, head->span, "the type variable '%s' is not in scope", head->name->text);
    else
        hs_fail(context, head->span,
                "expected a type, but found the class '%s'; a context comes first, as in '%s a => a'", head->name->text,
                head->name->text);
    return unknown_kind(checker);
}

static void fail_kind(HsChecker *checker, const HsTree *head, uint32_t given, HsType *expected, HsType *found)
{
    HsTypes *types = &checker->types;
    g_autoptr(HsPrinter) printer = hs_printer_new(types, HS_BRIEF);
    const char *name = head->name->text;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "expected a type of kind %s, but found '%s'", hs_print_type(printer, expected), name);
    if (given > 0)
        g_string_append_printf(text, " with %u argument%s", given, given == 1 ? "" : "s");
    g_string_append_printf(text, ", of kind %s", hs_print_type(printer, found));
    int missing = (int)hs_type_arity(types, found) - (int)hs_type_arity(types, expected);
    if (missing > 0)
        g_string_append_printf(text, "; give '%s' %d more argument%s", name, missing, missing == 1 ? "" : "s");
    else if (missing < 0 && given >= (uint32_t)-missing)
        g_string_append_printf(text, "; leave out its last %s", missing == -1 ? "argument" : "arguments");
    hs_fail(checker->context, head->span, "%s", text->str);
}

void hs_check_kind(HsChecker *checker, const HsTree *type, HsType *kind)
{
    HsTypes *types = &checker->types;
    const HsTree *head = type->kind == TREE_TYPE_APPLY ? type->items[0] : type;
    uint32_t given = head == type ? 0 : type->count - 1;
    hs_refuel(types, type->span);
    HsType *found = kind_of_head(checker, head);
    for (uint32_t i = 0; i < given && !hs_failed(checker); i++) {
        HsType *parameter = NULL;
        if (hs_type_expand(found)->tag == TYPE_UNKNOWN)
            hs_unify(types, found, hs_type_function(types, unknown_kind(checker), unknown_kind(checker)));
        if (hs_type_is_function(types, found, &parameter, &found))
            hs_check_kind(checker, type->items[i + 1], parameter);
        else
            hs_fail(checker->context, head->span, "the type '%s' takes %u argument%s, but is given %u",
                    head->name->text, i, i == 1 ? "" : "s", given);
    }
    HsUnification outcome = hs_unify(types, kind, found);
    if (outcome == HS_INFINITE)
        hs_fail(checker->context, head->span, "'%s' would be applied to itself, so it has no kind", head->name->text);
    else if (outcome != HS_UNIFIED)
        fail_kind(checker, head, given, kind, found);
}

bool hs_check_class_arity(HsChecker *checker, const HsEntity *class, uint32_t given, Span at)
{
    uint32_t count = hs_parameter_count(class);
    if (given != count)
        hs_fail(checker->context, at, "the class '%s' takes %u type%s, but is given %u%s", class->name->text, count,
                count == 1 ? "" : "s", given, given > count ? "; a type of several words needs brackets" : "");
    return given == count;
}

HsType *hs_parameter_kind(HsChecker *checker, HsEntity *class, uint32_t index)
{
    HsType *rest = hs_kind_of(checker, class);
    HsType *kind = rest;
    for (uint32_t i = 0; hs_has_several_parameters(class) && i <= index; i++)
        hs_type_is_function(&checker->types, rest, &kind, &rest);
    return kind;
}

void hs_check_assertion(HsChecker *checker, const HsTree *assertion)
{
    const HsTree *class = assertion->items[0];
    if (class->entity->kind != ENTITY_CLASS)
        hs_fail(checker->context, class->span, "expected a class, but found the type '%s'", class->name->text);
    else if (hs_check_class_arity(checker, class->entity, assertion->count - 1, assertion->span))
        for (uint32_t i = 1; i < assertion->count; i++)
            hs_check_kind(checker, assertion->items[i], hs_parameter_kind(checker, class->entity, i - 1));
}

void hs_check_signature_kinds(HsChecker *checker, const HsTree *tree)
{
    HsSignature signature = hs_split_signature(tree);
    for (uint32_t i = 0; i < signature.assertion_count; i++)
        hs_check_assertion(checker, signature.context[i]);
    hs_check_kind(checker, signature.type, checker->known.star);
}

static void mentions(const HsEntity *entity, GPtrArray *entities)
{
    const HsTree *declaration = entity->declaration;
    for (uint32_t i = 0; i + 1 < declaration->items[0]->count; i++)
        hs_mentioned_types(declaration->items[0]->items[i], entities);
    if (entity->kind == ENTITY_SYNONYM)
        hs_mentioned_types(declaration->items[1], entities);
    for (uint32_t i = 0; i < entity->count; i++) {
        const HsEntity *child = entity->children[i];
        hs_mentioned_types(entity->kind == ENTITY_CLASS ? child->signature : child->declaration, entities);
    }
}

static bool has_no_kind(const HsEntity *entity)
{
    return !entity->typing || !entity->typing->kind;
}

// A kind with the shape that the head of the declaration gives it.
static HsType *outline_kind(HsChecker *checker, const HsEntity *entity)
{
    bool is_like_data = entity->kind == ENTITY_DATA || hs_has_several_parameters(entity);
    HsType *kind = is_like_data ? checker->known.star : unknown_kind(checker);
    for (uint32_t i = 0; (is_like_data || entity->kind == ENTITY_SYNONYM) && i < hs_parameter_count(entity); i++)
        kind = hs_type_function(&checker->types, unknown_kind(checker), kind);
    return kind;
}

static void check_declaration(HsChecker *checker, HsEntity *entity)
{
    const HsTree *head = entity->declaration->items[0];
    HsScheme parameters = hs_declare_parameters(checker, entity);
    HsType *kind = entity->typing->kind;
    for (uint32_t i = 0; i < parameters.variable_count; i++) {
        if (entity->kind == ENTITY_CLASS && parameters.variable_count == 1)
            parameters.variables[i]->kind = kind;
        else
            hs_type_is_function(&checker->types, kind, &parameters.variables[i]->kind, &kind);
    }
    for (uint32_t i = 0; i + 1 < head->count; i++)
        hs_check_assertion(checker, head->items[i]);
    if (entity->kind == ENTITY_SYNONYM)
        hs_check_kind(checker, entity->declaration->items[1], kind);

    for (uint32_t i = 0; i < entity->count && !hs_failed(checker); i++) {
        const HsEntity *child = entity->children[i];
        if (entity->kind == ENTITY_CLASS) {
            guint mark = checker->scope->len;
            hs_declare_variables(checker, child->signature);
            hs_check_signature_kinds(checker, child->signature);
            hs_scope_restore(checker, mark);
        }
        for (uint32_t j = 0; entity->kind == ENTITY_DATA && j < child->declaration->count; j++)
            hs_check_kind(checker, child->declaration->items[j]->items[0], checker->known.star);
    }
}

static void infer_group(HsChecker *checker, HsEntity **members, guint count, G_GNUC_UNUSED bool is_cyclic)
{
    for (guint i = 0; i < count; i++)
        hs_typing(checker, members[i])->kind = outline_kind(checker, members[i]);
    for (guint i = 0; i < count; i++) {
        HsDetour detour = hs_begin_detour(checker, members[i]->unit);
        check_declaration(checker, members[i]);
        hs_end_detour(checker, detour);
    }
    // A kind that nothing has decided defaults to `*`.
    for (guint i = 0; i < count; i++) {
        hs_refuel(&checker->types, members[i]->span);
        const GPtrArray *unknowns = hs_type_leaves(&checker->types, members[i]->typing->kind);
        for (guint j = 0; j < unknowns->len; j++)
            ((HsType *)unknowns->pdata[j])->link = checker->known.star;
    }
    for (guint i = 0; i < count && hs_failed(checker); i++)
        members[i]->typing->kind = NULL;
}

HsType *hs_kind_of(HsChecker *checker, HsEntity *entity)
{
    static const HsOrder order = {mentions, has_no_kind, infer_group};
    if (!hs_failed(checker))
        hs_settle_in_order(checker, entity, &order);
    return has_no_kind(entity) ? unknown_kind(checker) : entity->typing->kind;
}
