#include "frontends/haskell/types/solver.h"

#include "frontends/haskell/types/deriving.h"
#include "frontends/haskell/types/messages.h"
#include "frontends/haskell/types/predicates.h"
#include "frontends/haskell/types/written.h"

static HsEvidence *new_evidence(HsChecker *checker, HsEntity *class)
{
    HsEvidence *evidence = ARENA_NEW(checker->context->arena, HsEvidence, 1);
    *evidence = (HsEvidence){.kind = EVIDENCE_PARAMETER, .class = class};
    return evidence;
}

HsEvidence *hs_want(HsChecker *checker, HsPredicate predicate, const HsTree *origin)
{
    HsConstraint wanted = {predicate, new_evidence(checker, predicate.class), checker->givens, origin, 0};
    g_array_append_val(checker->wanteds, wanted);
    return wanted.evidence;
}

static HsPredicate predicate_at(HsChecker *checker, const HsScheme *scheme, HsType *const *arguments, uint32_t index)
{
    HsPredicate predicate = scheme->predicates[index];
    return (HsPredicate){predicate.class, hs_substitute(&checker->types, scheme, arguments, predicate.type)};
}

HsType *hs_instantiate(HsChecker *checker, const HsScheme *scheme, HsType *const *arguments, const HsTree *origin,
                       const HsEvidences **evidence)
{
    HsEvidences *list = hs_evidences_new(checker, scheme->predicate_count);
    for (uint32_t i = 0; i < scheme->predicate_count; i++)
        list->items[i] = hs_want(checker, predicate_at(checker, scheme, arguments, i), origin);
    *evidence = list;
    return hs_substitute(&checker->types, scheme, arguments, scheme->type);
}

const HsEvidences *hs_new_parameters(HsChecker *checker, const HsScheme *scheme)
{
    HsEvidences *list = hs_evidences_new(checker, scheme->predicate_count);
    for (uint32_t i = 0; i < scheme->predicate_count; i++)
        list->items[i] = new_evidence(checker, scheme->predicates[i].class);
    return list;
}

// Returns the given that equals the predicate. If there is none, `*is_unsure` tells whether one may still turn out
// equal once more unknowns are solved.
static const HsGiven *find_given(HsChecker *checker, const HsGiven *given, HsPredicate predicate, bool *is_unsure)
{
    for (; given; given = given->next) {
        if (given->predicate.class != predicate.class)
            continue;
        HsLikeness likeness = hs_compare(&checker->types, given->predicate.type, predicate.type);
        if (likeness == HS_SAME)
            return given;
        *is_unsure |= likeness == HS_UNSURE && hs_type_expand(given->predicate.type)->tag != TYPE_VARIABLE;
    }
    return NULL;
}

static const HsGiven *add_given(HsChecker *checker, const HsGiven *givens, HsPredicate predicate, HsEvidence *evidence,
                                unsigned depth)
{
    if (depth > HS_MAX_WIDTH)
        hs_fail(checker->context, predicate.class->span, "a chain of more than %d superclasses leads to this class",
                HS_MAX_WIDTH);
    if (!hs_spend(&checker->types, 0) || (depth > 0 && find_given(checker, givens, predicate, &(bool){false})))
        return givens;
    HsGiven *given = ARENA_NEW(checker->context->arena, HsGiven, 1);
    *given = (HsGiven){predicate, evidence, givens};
    givens = given;
    const HsScheme *class = hs_scheme_of(checker, predicate.class);
    HsClassArguments arguments = hs_class_arguments(predicate);
    for (uint32_t i = 0; i < class->predicate_count; i++) {
        HsEvidence *super = new_evidence(checker, class->predicates[i].class);
        super->kind = EVIDENCE_SUPER;
        super->index = i;
        super->other = evidence;
        givens = add_given(checker, givens, predicate_at(checker, class, arguments.items, i), super, depth + 1);
    }
    return givens;
}

const HsGiven *hs_add_givens(HsChecker *checker, const HsGiven *givens, const HsScheme *scheme,
                             const HsEvidences *evidence)
{
    for (uint32_t i = 0; i < scheme->predicate_count; i++)
        givens = add_given(checker, givens, scheme->predicates[i], evidence->items[i], 0);
    return givens;
}

HsAssumption hs_assume(HsChecker *checker, const HsScheme *scheme, const HsEvidences *evidence)
{
    HsAssumption assumption = {checker->givens, checker->scope->len};
    checker->level++;
    for (uint32_t i = 0; i < scheme->variable_count; i++)
        scheme->variables[i]->level = checker->level;
    checker->givens = hs_add_givens(checker, checker->givens, scheme, evidence);
    return assumption;
}

void hs_discharge(HsChecker *checker, HsAssumption assumption)
{
    checker->level--;
    checker->givens = assumption.givens;
    hs_scope_restore(checker, assumption.scope);
}

// Makes `printf` as an action give (). GHC's instance says so with an equality constraint, which this checker lacks.
static void improve(HsChecker *checker, HsPredicate predicate)
{
    HsType *type = hs_type_expand(predicate.type);
    if (type->tag == TYPE_APPLY && hs_type_entity(type) == checker->known.io->entity &&
        HS_IS_ONE_OF(predicate.class, "PrintfType", "HPrintfType"))
        hs_unify(&checker->types, type->right, checker->known.unit);
}

static void determine(HsChecker *checker, HsPredicate predicate, HsType *type)
{
    HsType *first = hs_class_arguments(predicate).items[0];
    if (type && hs_compare(&checker->types, first, type) == HS_UNSURE)
        checker->has_improved |= hs_unify(&checker->types, first, type) == HS_UNIFIED && !hs_failed(checker);
}

// If the two have one class and one subject, which determines the rest, makes them equal and returns true.
static bool agree(HsChecker *checker, HsPredicate predicate, HsPredicate other)
{
    if (predicate.class != other.class ||
        hs_compare(&checker->types, hs_subject(predicate), hs_subject(other)) != HS_SAME)
        return false;
    determine(checker, predicate, hs_class_arguments(other).items[0]);
    return true;
}

// Makes the wanteds agree with each other.
static void reconcile(HsChecker *checker, guint from)
{
    // Maps the head of a subject's type to the wanteds with that head which have agreed with no earlier one.
    g_autoptr(GHashTable) by_head = NULL;
    for (guint i = from; i < checker->wanteds->len; i++) {
        HsConstraint *wanted = &g_array_index(checker->wanteds, HsConstraint, i);
        if (!hs_subject_determines(wanted->predicate.class))
            continue;
        hs_refuel(&checker->types, wanted->origin->span);
        by_head = by_head ? by_head : g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        HsType *head = hs_type_head(hs_subject(wanted->predicate));
        GPtrArray *earlier = g_hash_table_lookup(by_head, head);
        if (!earlier)
            g_hash_table_insert(by_head, head, earlier = g_ptr_array_new());
        guint j = 0;
        while (j < earlier->len && !agree(checker, wanted->predicate, ((HsConstraint *)earlier->pdata[j])->predicate))
            j++;
        if (j == earlier->len)
            g_ptr_array_add(earlier, wanted);
    }
}

// Appends what cannot be solved yet to the checker's wanteds.
static void solve(HsChecker *checker, const HsConstraint *wanted)
{
    if (!hs_spend(&checker->types, 3 * wanted->depth))
        return;
    HsEvidence *evidence = wanted->evidence;
    if (hs_subject_determines(wanted->predicate.class)) {
        for (const HsGiven *given = wanted->givens; given; given = given->next)
            agree(checker, wanted->predicate, given->predicate);
        determine(checker, wanted->predicate, hs_determined_by_instance(checker, wanted->predicate));
    }
    bool is_unsure = false;
    const HsGiven *given = find_given(checker, wanted->givens, wanted->predicate, &is_unsure);
    if (given) {
        evidence->kind = EVIDENCE_SAME;
        evidence->other = given->evidence;
        return;
    }
    HsLookup lookup = is_unsure ? (HsLookup){.likeness = HS_UNSURE} : hs_find_instance(checker, wanted->predicate);
    if (lookup.likeness != HS_SAME) {
        g_array_append_vals(checker->wanteds, wanted, 1);
        return;
    }
    improve(checker, wanted->predicate);
    hs_infer_context(checker, lookup.chosen);
    const HsScheme *scheme = &lookup.chosen->scheme;
    HsEvidences *arguments = hs_evidences_new(checker, scheme->predicate_count);
    evidence->kind = EVIDENCE_INSTANCE;
    evidence->instance = lookup.chosen->instance;
    evidence->arguments = arguments;
    for (uint32_t i = 0; i < hs_evidence_count(arguments); i++) {
        HsConstraint part = *wanted;
        part.predicate = predicate_at(checker, scheme, lookup.arguments, i);
        part.evidence = arguments->items[i] = new_evidence(checker, part.predicate.class);
        part.depth++;
        solve(checker, &part);
    }
}

static void solve_each(HsChecker *checker, guint from)
{
    guint end = checker->wanteds->len;
    for (guint i = from; i < end; i++) {
        HsConstraint wanted = g_array_index(checker->wanteds, HsConstraint, i);
        hs_refuel(&checker->types, wanted.origin->span);
        solve(checker, &wanted);
    }
    if (end > from)
        g_array_remove_range(checker->wanteds, from, end - from);
}

void hs_simplify(HsChecker *checker, guint from)
{
    do {
        checker->has_improved = false;
        solve_each(checker, from);
        reconcile(checker, from);
    } while (checker->has_improved);
}

// Whether the predicate holds, or if `is_hopeful`, whether no part of it is sure to fail.
static bool try_predicate(HsChecker *checker, HsPredicate predicate, bool is_hopeful)
{
    GArray *wanteds = checker->wanteds;
    guint from = wanteds->len;
    solve(checker, &(HsConstraint){.predicate = predicate, .evidence = new_evidence(checker, predicate.class)});
    bool holds = true;
    for (guint i = from; i < wanteds->len && holds; i++)
        holds = is_hopeful &&
                hs_find_instance(checker, g_array_index(wanteds, HsConstraint, i).predicate).likeness == HS_UNSURE;
    g_array_set_size(wanteds, from);
    return holds;
}

bool hs_may_hold(HsChecker *checker, HsPredicate predicate)
{
    return try_predicate(checker, predicate, true);
}

// An unknown that some wanteds are about.
typedef struct {
    HsType *unknown;
    GPtrArray *classes;
    bool is_entangled; // it is also a part of a larger type that is wanted
} Ambiguity;

static void free_ambiguity(gpointer data)
{
    g_ptr_array_unref(((Ambiguity *)data)->classes);
    g_free(data);
}

static bool is_numeric(const HsEntity *class)
{
    return HS_IS_ONE_OF(class, "Num", "Real", "Integral", "Fractional", "Floating", "RealFrac", "RealFloat");
}

static bool can_default(const Ambiguity *ambiguity, HsSettling settling)
{
    bool has_numeric = false;
    bool has_interactive = false;
    bool is_standard = !ambiguity->is_entangled;
    for (guint i = 0; i < ambiguity->classes->len; i++) {
        const HsEntity *class = ambiguity->classes->pdata[i];
        bool is_interactive = HS_IS_ONE_OF(class, "Show", "Eq", "Ord", "Foldable", "Traversable");
        has_numeric |= is_numeric(class);
        has_interactive |= is_interactive;
        is_standard &= is_numeric(class) || is_interactive ||
                       HS_IS_ONE_OF(class, "Read", "Enum", "Bounded", "Ix", "Semigroup", "Monoid");
    }
    return settling == SETTLE_PROMPT ? has_numeric || has_interactive : has_numeric && is_standard;
}

static GPtrArray *default_types(HsChecker *checker, HsSettling settling)
{
    GPtrArray *candidates = g_ptr_array_new();
    const HsTree *declared = settling == SETTLE_PROMPT ? NULL : checker->unit->defaults;
    if (settling == SETTLE_PROMPT) {
        g_ptr_array_add(candidates, checker->known.unit);
        g_ptr_array_add(candidates, checker->known.list);
    }
    for (uint32_t i = 0; declared && i < declared->count; i++)
        g_ptr_array_add(candidates, hs_read_type(checker, declared->items[i]));
    if (!declared) {
        g_ptr_array_add(candidates, checker->known.integer);
        g_ptr_array_add(candidates, checker->known.real);
    }
    return candidates;
}

static bool take_default(HsChecker *checker, const Ambiguity *ambiguity, const GPtrArray *candidates)
{
    const GPtrArray *classes = ambiguity->classes;
    for (guint i = 0; i < candidates->len; i++) {
        HsType *candidate = candidates->pdata[i];
        guint met = 0;
        hs_refuel(&checker->types, checker->types.at);
        while (met < classes->len && try_predicate(checker, (HsPredicate){classes->pdata[met], candidate}, false))
            met++;
        if (met == classes->len)
            return hs_unify(&checker->types, ambiguity->unknown, candidate) == HS_UNIFIED;
    }
    return false;
}

// Returns whether any unknown took a default.
static bool apply_defaults(HsChecker *checker, guint from, HsSettling settling)
{
    g_autoptr(GPtrArray) ambiguities = g_ptr_array_new_with_free_func(free_ambiguity);
    g_autoptr(GHashTable) by_unknown = g_hash_table_new(NULL, NULL);
    for (guint i = from; i < checker->wanteds->len; i++) {
        const HsConstraint *wanted = &g_array_index(checker->wanteds, HsConstraint, i);
        hs_refuel(&checker->types, wanted->origin->span);
        const GPtrArray *leaves = hs_type_leaves(&checker->types, wanted->predicate.type);
        for (guint j = 0; j < leaves->len; j++) {
            HsType *leaf = leaves->pdata[j];
            if (leaf->tag != TYPE_UNKNOWN || (leaf->level == 0 && settling == SETTLE_BINDING))
                continue;
            Ambiguity *ambiguity = g_hash_table_lookup(by_unknown, leaf);
            if (!ambiguity) {
                ambiguity = g_memdup2(&(Ambiguity){leaf, g_ptr_array_new(), false}, sizeof(Ambiguity));
                g_ptr_array_add(ambiguities, ambiguity);
                g_hash_table_insert(by_unknown, leaf, ambiguity);
            }
            if (leaf != hs_type_expand(wanted->predicate.type))
                ambiguity->is_entangled = true;
            else if (!g_ptr_array_find(ambiguity->classes, wanted->predicate.class, NULL))
                g_ptr_array_add(ambiguity->classes, wanted->predicate.class);
        }
    }
    g_autoptr(GPtrArray) candidates = default_types(checker, settling);
    bool any = false;
    for (guint i = 0; i < ambiguities->len && !hs_failed(checker); i++)
        any |= can_default(ambiguities->pdata[i], settling) && take_default(checker, ambiguities->pdata[i], candidates);
    return any;
}

static bool awaits_module(HsChecker *checker, HsType *type)
{
    const GPtrArray *leaves = hs_type_leaves(&checker->types, type);
    for (guint i = 0; i < leaves->len; i++) {
        const HsType *leaf = leaves->pdata[i];
        if (leaf->tag == TYPE_UNKNOWN && leaf->level == 0)
            return true;
    }
    return false;
}

void hs_settle(HsChecker *checker, guint from, HsSettling settling)
{
    GArray *wanteds = checker->wanteds;
    do
        hs_simplify(checker, from);
    while (wanteds->len > from && apply_defaults(checker, from, settling));

    // A missing instance is reported before an ambiguous type, which may only follow from it.
    guint culprit = wanteds->len;
    for (guint i = from; i < wanteds->len; i++) {
        const HsConstraint *wanted = &g_array_index(wanteds, HsConstraint, i);
        hs_refuel(&checker->types, wanted->origin->span);
        if (settling == SETTLE_BINDING && awaits_module(checker, wanted->predicate.type))
            continue;
        bool is_missing = hs_type_head(hs_subject(wanted->predicate))->tag != TYPE_UNKNOWN;
        if (is_missing || culprit == wanteds->len)
            culprit = i;
        if (is_missing)
            break;
    }
    if (culprit < wanteds->len)
        hs_fail_wanted(checker, &g_array_index(wanteds, HsConstraint, culprit), wanteds->len - culprit);
}
