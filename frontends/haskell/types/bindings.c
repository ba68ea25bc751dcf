#include "frontends/haskell/types/infer.h"
#include "frontends/haskell/types/instances.h"
#include "frontends/haskell/types/solver.h"
#include "frontends/haskell/types/written.h"

// A use of one of a group's values inside the group, in the declaration at position `member`.
typedef struct {
    HsTree *tree;
    uint32_t member;
} Use;

// Declarations without signatures that are inferred together. They all get the same predicates.
typedef struct HsBindingGroup {
    HsTree *const *members;
    uint32_t count;
    uint32_t current; // the member that is being checked
    HsGiven *givens;  // for each member, the stand-in for its predicates
    GPtrArray *values;
    GArray *uses;
    guint wanteds; // where the group's own start
    bool is_restricted;
} Group;

static HsExpected definition(const HsTree *function, HsType *type)
{
    return (HsExpected){.type = type, .role = ROLE_DEFINITION, .owner = function};
}

static bool is_main(const HsChecker *checker, const HsEntity *value)
{
    return value->unit && value->unit == checker->world->main && !value->parent && value->name &&
           g_str_equal(value->name->text, "main");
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
    g_array_append_vals(typing->group->uses, &(Use){use, typing->group->current}, 1);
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

static void check_members(HsChecker *checker, Group *group)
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

// The monomorphism restriction: an unknown that some class is wanted of belongs to the level outside.
static void restrict_group(HsChecker *checker, const Group *group)
{
    for (guint i = group->wanteds; i < checker->wanteds->len; i++) {
        const HsConstraint *wanted = &g_array_index(checker->wanteds, HsConstraint, i);
        hs_refuel(&checker->types, wanted->origin->span);
        const GPtrArray *leaves = hs_type_leaves(&checker->types, wanted->predicate.type);
        for (guint j = 0; j < leaves->len; j++) {
            HsType *leaf = leaves->pdata[j];
            if (leaf->tag == TYPE_UNKNOWN)
                leaf->level = MIN(leaf->level, checker->level);
        }
    }
}

static void generalize_type(HsChecker *checker, HsType *type)
{
    const GPtrArray *leaves = hs_type_leaves(&checker->types, type);
    for (guint i = 0; i < leaves->len; i++) {
        HsType *leaf = leaves->pdata[i];
        if (leaf->tag == TYPE_UNKNOWN && leaf->level > checker->level) {
            leaf->tag = TYPE_VARIABLE;
            leaf->level = checker->level + 1;
            leaf->origin = NULL;
        }
    }
}

static bool is_generalized(const HsChecker *checker, const HsType *leaf)
{
    return leaf->tag == TYPE_VARIABLE && leaf->level == checker->level + 1;
}

// A predicate goes into the context if it is about the group's variables and none from further inside. One that no
// instance could ever meet is more likely a mistake, unless FlexibleContexts says otherwise.
static bool belongs_in_context(HsChecker *checker, HsPredicate predicate)
{
    const GPtrArray *leaves = hs_type_leaves(&checker->types, predicate.type);
    bool is_about_group = false;
    for (guint i = 0; i < leaves->len; i++) {
        const HsType *leaf = leaves->pdata[i];
        if (leaf->tag == TYPE_VARIABLE && leaf->level > checker->level + 1)
            return false;
        is_about_group |= is_generalized(checker, leaf);
    }
    return is_about_group && (hs_unit_has(checker->unit, HS_FLEXIBLE_CONTEXTS) ||
                              hs_find_instance(checker, predicate).likeness != HS_APART);
}

static bool follows_from(HsChecker *checker, const HsGiven *given, HsPredicate predicate)
{
    for (; given; given = given->next)
        if (given->predicate.class == predicate.class &&
            hs_compare(&checker->types, given->predicate.type, predicate.type) == HS_SAME)
            return true;
    return false;
}

// The fewest predicates from which the group's wanteds follow, as a scheme with no type.
static HsScheme infer_context(HsChecker *checker, const Group *group)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(HsPredicate));
    const HsGiven *known = NULL;
    for (guint i = group->wanteds; i < checker->wanteds->len && !hs_failed(checker); i++) {
        HsConstraint wanted = g_array_index(checker->wanteds, HsConstraint, i);
        hs_refuel(&checker->types, wanted.origin->span);
        if (follows_from(checker, known, wanted.predicate) || !belongs_in_context(checker, wanted.predicate))
            continue;
        HsScheme one = {.predicates = &wanted.predicate, .predicate_count = 1};
        const HsEvidences *evidence = hs_new_parameters(checker, &one);
        const HsGiven *implied = hs_add_givens(checker, NULL, &one, evidence);
        for (guint j = kept->len; j-- > 0;)
            if (follows_from(checker, implied, g_array_index(kept, HsPredicate, j)))
                g_array_remove_index(kept, j);
        g_array_append_val(kept, wanted.predicate);
        known = hs_add_givens(checker, known, &one, evidence);
        hs_check_width(checker->context, group->members[0]->span, kept->len, "constraints");
    }
    return (HsScheme){
        .predicates = arena_copy(checker->context->arena, kept->data, kept->len * sizeof(HsPredicate)),
        .predicate_count = kept->len,
    };
}

// Gives each member its own parameters, which solve its wanteds and are passed on in its recursive uses.
static void take_parameters(HsChecker *checker, const Group *group, const HsScheme *context)
{
    for (uint32_t i = 0; i < group->count; i++) {
        HsEntity *value = group->members[i]->entity;
        hs_refuel(&checker->types, value->span);
        value->parameters = hs_new_parameters(checker, context);
        group->givens[i].next = hs_add_givens(checker, checker->givens, context, value->parameters);
    }
    for (guint i = 0; i < group->uses->len; i++) {
        const Use *use = &g_array_index(group->uses, Use, i);
        use->tree->evidence = group->members[use->member]->entity->parameters;
    }
    hs_simplify(checker, group->wanteds);
}

// The scheme of `type` under the context, over the variables that were just generalized.
static HsScheme quantify(HsChecker *checker, HsScheme scheme, HsType *type)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (uint32_t i = 0; i <= scheme.predicate_count; i++) {
        const GPtrArray *leaves = hs_type_leaves(&checker->types, i == 0 ? type : scheme.predicates[i - 1].type);
        for (guint j = 0; j < leaves->len; j++) {
            HsType *leaf = leaves->pdata[j];
            if (is_generalized(checker, leaf) && !leaf->link) {
                leaf->link = leaf; // marks it as found
                g_ptr_array_add(variables, leaf);
            }
        }
    }
    for (guint i = 0; i < variables->len; i++)
        ((HsType *)variables->pdata[i])->link = NULL;
    scheme.type = type;
    scheme.variables = arena_copy(checker->context->arena, variables->pdata, variables->len * sizeof(HsType *));
    scheme.variable_count = variables->len;
    return scheme;
}

// A pattern's variable must be at least as general as its signature says.
static void check_general_enough(HsChecker *checker, HsEntity *value, const HsScheme *inferred)
{
    HsTypes *types = &checker->types;
    const HsScheme *declared = hs_scheme_of(checker, value);
    HsAssumption assumption = hs_assume(checker, declared, NULL);
    HsType *found = hs_substitute(types, inferred, hs_fresh_arguments(types, inferred, checker->level), inferred->type);
    HsTree *name = hs_tree_new(checker->context->arena, TREE_VARIABLE, value->span, 0, NULL);
    name->name = value->name;
    hs_expect_type(checker, name, (HsExpected){.type = declared->type, .role = ROLE_ANNOTATED}, found);
    hs_discharge(checker, assumption);
}

static void generalize(HsChecker *checker, const Group *group)
{
    hs_simplify(checker, group->wanteds);
    if (group->is_restricted)
        restrict_group(checker, group);
    for (guint i = 0; i < group->values->len; i++) {
        const HsEntity *value = group->values->pdata[i];
        hs_refuel(&checker->types, value->span);
        generalize_type(checker, value->typing->inferred);
    }
    HsScheme context = group->is_restricted ? (HsScheme){0} : infer_context(checker, group);
    if (context.predicate_count > 0)
        take_parameters(checker, group, &context);
    for (guint i = 0; i < group->values->len; i++) {
        HsEntity *value = group->values->pdata[i];
        hs_refuel(&checker->types, value->span);
        HsScheme scheme = quantify(checker, context, value->typing->inferred);
        value->typing->group = NULL;
        if (!value->signature)
            value->typing->scheme = scheme;
        else if (!hs_failed(checker))
            check_general_enough(checker, value, &scheme);
    }
}

static void infer_group(HsChecker *checker, HsTree *const *members, uint32_t count, bool may_restrict)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(Use));
    Group group = {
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
    generalize(checker, &group);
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
