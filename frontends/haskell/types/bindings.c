// Checks the bindings of a group of declarations, and gives their values type schemes.
#include "frontends/haskell/types/generalize.h"
#include "frontends/haskell/types/infer.h"
#include "frontends/haskell/types/solver.h"
#include "frontends/haskell/types/written.h"

static HsExpected definition(const HsTree *function, HsType *type)
{
    return (HsExpected){.type = type, .role = ROLE_DEFINITION, .owner = function};
}

static bool is_main(const HsChecker *checker, const HsEntity *value)
{
    return value->unit && value->unit == checker->world->main && !value->parent && value->name &&
           g_str_equal(value->name->text, "main") && g_str_equal(value->unit->name->text, "Main");
}

static HsType *any_action(HsChecker *checker)
{
    return hs_type_apply(&checker->types, checker->known.io, hs_fresh(checker));
}

void hs_check_function(HsChecker *checker, HsEntity *value, const HsScheme *scheme, const HsTree *signature)
{
    value->parameters = hs_new_parameters(checker, scheme);
    HsAssumption assumption = hs_assume(checker, scheme, value->parameters);
    if (signature)
        hs_scope_add_forall(checker, signature, scheme);
    hs_check_equations(checker, value->declaration, definition(value->declaration, scheme->type));
    hs_discharge(checker, assumption);
}

HsType *hs_recursive_use(HsTree *use)
{
    const HsTyping *typing = use->entity->typing;
    g_array_append_vals(typing->group->uses, &(HsRecursiveUse){use, typing->group->current}, 1);
    return typing->inferred;
}

static void add_values(const HsTree *declaration, GPtrArray *values)
{
    if (declaration->kind == TREE_FUNCTION)
        g_ptr_array_add(values, declaration->entity);
    else if (declaration->kind == TREE_BINDING)
        hs_pattern_variables(declaration->items[0], values);
}

// The type that a value starts with. Only a pattern's variable has a signature here.
static HsType *first_type(HsChecker *checker, HsEntity *value)
{
    if (!value->signature)
        return is_main(checker, value) ? any_action(checker) : hs_fresh(checker);
    const HsScheme *scheme = hs_scheme_of(checker, value);
    if (scheme->predicate_count > 0)
        hs_fail(checker->context, value->signature->span,
                "'%s' is bound by a pattern, so its type cannot have a context; define it by an equation of its own",
                value->name->text);
    HsTypes *types = &checker->types;
    return hs_substitute(types, scheme, hs_fresh_arguments(types, scheme, checker->level), scheme->type);
}

static void check_members(HsChecker *checker, HsBindingGroup *group)
{
    const HsGiven *outer = checker->givens;
    guint mark = checker->scope->len;
    checker->level++;
    for (guint i = 0; i < group->values->len; i++) {
        HsTyping *typing = hs_typing(checker, group->values->pdata[i]);
        typing->inferred = first_type(checker, group->values->pdata[i]);
        typing->group = group;
    }
    for (; group->current < group->count; group->current++) {
        HsTree *member = group->members[group->current];
        group->givens[group->current].next = outer;
        checker->givens = &group->givens[group->current];
        if (member->kind == TREE_FUNCTION) {
            hs_check_equations(checker, member, definition(member, member->entity->typing->inferred));
        } else {
            HsType *type = hs_fresh(checker);
            hs_check_pattern(checker, member->items[0], type);
            hs_check_tree(checker, member->items[1], (HsExpected){.type = type, .role = ROLE_BOUND});
            hs_scope_restore(checker, mark);
        }
    }
    checker->level--;
    checker->givens = outer;
}

static void infer_group(HsChecker *checker, HsTree *const *members, uint32_t count, bool may_restrict)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(HsRecursiveUse));
    HsBindingGroup group = {
        .members = members,
        .count = count,
        .givens = ARENA_NEW(checker->context->arena, HsGiven, count),
        .values = values,
        .uses = uses,
        .wanteds = checker->wanteds->len,
    };
    for (uint32_t i = 0; i < count; i++) {
        add_values(members[i], values);
        group.is_restricted |= may_restrict && (members[i]->kind == TREE_BINDING || hs_tree_arity(members[i]) == 0);
    }
    check_members(checker, &group);
    hs_generalize(checker, &group);
}

void hs_infer_function(HsChecker *checker, HsEntity *value)
{
    infer_group(checker, &value->declaration, 1, false);
}

static void check_is_action(HsChecker *checker, HsEntity *value)
{
    HsTree *use = hs_tree_new(checker->context->arena, TREE_VARIABLE, value->signature->span, 0, NULL);
    use->name = value->name;
    use->entity = value;
    hs_check_tree(checker, use, (HsExpected){.type = any_action(checker), .role = ROLE_MAIN});
}

static void check_group(HsChecker *checker, const HsTree *group)
{
    HsEntity *value = group->items[0]->kind == TREE_FUNCTION ? group->items[0]->entity : NULL;
    if (!value || !value->signature) {
        infer_group(checker, group->items, group->count, true);
        return;
    }
    if (is_main(checker, value))
        check_is_action(checker, value);
    hs_check_function(checker, value, hs_scheme_of(checker, value), value->signature);
}

void hs_check_bindings(HsChecker *checker, const HsTree *declarations)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (uint32_t i = 0; i < declarations->count; i++)
        add_values(declarations->items[i], values);
    for (guint i = 0; i < values->len; i++) {
        HsEntity *value = values->pdata[i];
        hs_typing(checker, value)->is_checked = true;
        if (value->signature && !value->typing->scheme.type)
            value->typing->scheme = hs_read_signature(checker, value->signature);
    }
    const HsTree *groups = hs_binding_groups(checker->context->arena, declarations);
    for (uint32_t i = 0; i < groups->count && !hs_failed(checker); i++) {
        guint from = checker->wanteds->len;
        check_group(checker, groups->items[i]);
        if (declarations == checker->unit->declarations)
            hs_settle(checker, from, SETTLE_BINDING);
    }
}
