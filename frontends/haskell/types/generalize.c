#include "frontends/haskell/types/generalize.h"

#include "frontends/haskell/types/instances.h"
#include "frontends/haskell/types/messages.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/solver.h"
#include "frontends/haskell/types/written.h"

// Applies the monomorphism restriction: an unknown with a class constraint moves to the outer level, so it is not
// generalized.
static void restrict_group(HsChecker *checker, const HsBindingGroup *group)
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

// If a predicate's subject is generalized, so is the type that it determines (see predicates.h), even if no value's
// type mentions that.
static void generalize_determined(HsChecker *checker, const HsBindingGroup *group)
{
    for (guint i = group->wanteds; i < checker->wanteds->len; i++) {
        const HsConstraint *wanted = &g_array_index(checker->wanteds, HsConstraint, i);
        if (hs_subject_determines(wanted->predicate.class) &&
            is_generalized(checker, hs_type_head(hs_subject(wanted->predicate)))) {
            hs_refuel(&checker->types, wanted->origin->span);
            generalize_type(checker, wanted->predicate.type);
        }
    }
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
static HsScheme infer_context(HsChecker *checker, const HsBindingGroup *group)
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

static bool is_about(HsChecker *checker, HsPredicate predicate, const HsScheme *scheme)
{
    const GPtrArray *leaves = hs_type_leaves(&checker->types, predicate.type);
    for (guint i = 0; i < leaves->len; i++)
        for (uint32_t j = 0; j < scheme->variable_count; j++)
            if (leaves->pdata[i] == scheme->variables[j])
                return true;
    return false;
}

// A member's predicates are among the group's, in the same order.
static bool has_next(const HsScheme *member, uint32_t next, HsPredicate predicate)
{
    return next < member->predicate_count && member->predicates[next].class == predicate.class &&
           member->predicates[next].type == predicate.type;
}

// Gives a member its scheme and its parameters, from those of the group's predicates that are about its own type.
// The others' variables could be anything in this member, so they take defaults. Returns evidence for all.
static const HsEvidences *take_context(HsChecker *checker, HsTree *member, const HsScheme *context)
{
    HsTyping *typing = member->entity->typing;
    HsScheme own = quantify(checker, (HsScheme){0}, typing->inferred);
    HsPredicate *predicates = ARENA_NEW(checker->context->arena, HsPredicate, context->predicate_count);
    HsScheme determining = {.predicates = predicates};
    for (uint32_t i = 0; i < context->predicate_count; i++)
        if (hs_subject_determines(context->predicates[i].class) && is_about(checker, context->predicates[i], &own))
            predicates[determining.predicate_count++] = context->predicates[i];
    if (determining.predicate_count > 0)
        own = quantify(checker, determining, own.type);
    own.predicates = predicates;
    own.predicate_count = 0;
    for (uint32_t i = 0; i < context->predicate_count; i++)
        if (is_about(checker, context->predicates[i], &own))
            own.predicates[own.predicate_count++] = context->predicates[i];
    typing->scheme = quantify(checker, own, own.type);
    const HsEvidences *parameters = member->entity->parameters = hs_new_parameters(checker, &own);
    if (own.predicate_count == context->predicate_count)
        return parameters;

    HsScheme all = quantify(checker, *context, checker->known.unit);
    HsType **anything = hs_fresh_arguments(&checker->types, &all, checker->level + 1);
    HsEvidences *evidence = hs_evidences_new(checker, context->predicate_count);
    for (uint32_t i = 0, next = 0; i < context->predicate_count; i++) {
        HsPredicate predicate = context->predicates[i];
        if (has_next(&own, next, predicate)) {
            evidence->items[i] = parameters->items[next++];
        } else {
            predicate.type = hs_substitute(&checker->types, &all, anything, predicate.type);
            evidence->items[i] = hs_want(checker, predicate, member);
        }
    }
    return evidence;
}

// What a recursive use passes on: the part of its caller's evidence that the callee takes.
static const HsEvidences *passed_on(HsChecker *checker, const HsScheme *context, const HsEvidences *all,
                                    const HsScheme *callee)
{
    if (callee->predicate_count == context->predicate_count)
        return all;
    HsEvidences *evidence = hs_evidences_new(checker, callee->predicate_count);
    for (uint32_t i = 0, next = 0; i < context->predicate_count; i++)
        if (has_next(callee, next, context->predicates[i]))
            evidence->items[next++] = all->items[i];
    return evidence;
}

// Gives each member of a group of FUNCTIONs its parameters, which solve its wanteds.
static void share_context(HsChecker *checker, const HsBindingGroup *group, const HsScheme *context)
{
    g_autofree const HsEvidences **evidence = g_new(const HsEvidences *, group->count);
    for (uint32_t i = 0; i < group->count && !hs_failed(checker); i++) {
        hs_refuel(&checker->types, group->members[i]->span);
        evidence[i] = take_context(checker, group->members[i], context);
        group->givens[i].next = hs_add_givens(checker, checker->givens, context, evidence[i]);
    }
    for (guint i = 0; i < group->uses->len && !hs_failed(checker); i++) {
        const HsRecursiveUse *use = &g_array_index(group->uses, HsRecursiveUse, i);
        use->tree->evidence = passed_on(checker, context, evidence[use->member], &use->tree->entity->typing->scheme);
    }
    hs_simplify(checker, group->wanteds);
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

void hs_generalize(HsChecker *checker, const HsBindingGroup *group)
{
    hs_simplify(checker, group->wanteds);
    if (group->is_restricted)
        restrict_group(checker, group);
    for (guint i = 0; i < group->values->len; i++) {
        const HsEntity *value = group->values->pdata[i];
        hs_refuel(&checker->types, value->span);
        generalize_type(checker, value->typing->inferred);
    }
    generalize_determined(checker, group);
    HsScheme context = group->is_restricted ? (HsScheme){0} : infer_context(checker, group);
    if (context.predicate_count > 0)
        share_context(checker, group, &context);
    for (guint i = 0; i < group->values->len; i++) {
        HsEntity *value = group->values->pdata[i];
        value->typing->group = NULL;
        if (context.predicate_count > 0)
            continue;
        hs_refuel(&checker->types, value->span);
        HsScheme scheme = quantify(checker, context, value->typing->inferred);
        if (!value->signature)
            value->typing->scheme = scheme;
        else if (!hs_failed(checker))
            check_general_enough(checker, value, &scheme);
    }
}
