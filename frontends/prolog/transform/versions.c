#include "frontends/prolog/transform/versions.h"

enum { MAX_ARGUMENTS = 100 };

ClVersions cl_versions(const ClProgram *program, ClBindings *bindings, uint64_t most)
{
    return (ClVersions){
        program, bindings, g_ptr_array_new(), g_hash_table_new(cl_hash, cl_equal), g_hash_table_new(NULL, NULL), most};
}

void cl_versions_clear(ClVersions *versions)
{
    for (unsigned i = 0; i < versions->all->len; i++)
        g_array_unref(((ClVersion *)versions->all->pdata[i])->clauses);
    g_ptr_array_unref(versions->all);
    g_hash_table_unref(versions->by_meaning);
    g_hash_table_unref(versions->counts);
}

// All variables count as one symbol here, and so do all integers, since a program can make ever more of them.
static bool is_like(const PlTerm *one, const PlTerm *other)
{
    return one->kind == other->kind && (one->kind == PL_VARIABLE || one->kind == PL_INTEGER || cl_same_top(one, other));
}

// Says whether deleting parts of `large` can give `small`, which is called homeomorphic embedding. A search that has
// used up `*tries` says yes, which is the cautious answer.
static bool is_embedded(const PlTerm *small, const PlTerm *large, int *tries)
{
    if (--*tries < 0)
        return true;
    bool all = is_like(small, large);
    for (uint32_t i = 0; all && i < small->arity; i++)
        all = is_embedded(small->arguments[i], large->arguments[i], tries);
    for (uint32_t i = 0; !all && i < large->arity; i++)
        all = is_embedded(small, large->arguments[i], tries);
    return all;
}

// Arguments that start with different symbols are kept apart. That leaves an interpreter a version for each goal.
static bool starts_alike(const PlTerm *one, const PlTerm *other)
{
    bool alike = cl_same_top(one, other);
    for (uint32_t i = 0; alike && i < one->arity; i++) {
        const PlTerm *left = one->arguments[i], *right = other->arguments[i];
        alike = pl_is(one, ",", 2) ? starts_alike(left, right) : left->kind == PL_VARIABLE || is_like(left, right);
    }
    return alike;
}

bool cl_has_grown(ClBindings *bindings, const PlTerm *earlier, const PlTerm *later)
{
    enum { TRIES = 100000 };
    int tries = TRIES;
    bool grown =
        starts_alike(earlier, later) && cl_size(earlier) <= cl_size(later) && is_embedded(earlier, later, &tries);
    cl_spend(bindings, 1 + TRIES - tries);
    return grown;
}

// A variable of a generalisation, and the two terms that it stands for.
typedef struct {
    const PlTerm *earlier;
    PlTerm *later, *variable;
} GeneralisedPair;

// Returns the most specific term of which both terms are instances.
static PlTerm *generalise(ClBindings *bindings, const PlTerm *earlier, PlTerm *later, GArray *gaps)
{
    if (later->kind != PL_VARIABLE && cl_same_top(earlier, later)) {
        PlTerm *copy = cl_copy_top(bindings->arena, later);
        cl_spend(bindings, 10);
        for (uint32_t i = 0; i < later->arity; i++)
            copy->arguments[i] = generalise(bindings, earlier->arguments[i], later->arguments[i], gaps);
        return copy;
    }
    cl_spend(bindings, gaps->len);
    for (unsigned i = 0; i < gaps->len; i++) {
        const GeneralisedPair *gap = &g_array_index(gaps, GeneralisedPair, i);
        if (cl_equal(gap->earlier, earlier) && cl_equal(gap->later, later))
            return gap->variable;
    }
    GeneralisedPair gap = {earlier, later, cl_fresh(bindings, later->kind == PL_VARIABLE ? later->name : "V")};
    g_array_append_val(gaps, gap);
    return gap.variable;
}

static bool is_visible(const GArray *gaps, const GeneralisedPair *gap, const GPtrArray *visible)
{
    if (gap->later->kind != PL_VARIABLE ||
        g_ptr_array_find_with_equal_func((GPtrArray *)visible, gap->later, cl_equal, NULL))
        return true;
    unsigned uses = 0;
    for (unsigned i = 0; i < gaps->len; i++)
        uses += cl_occurrences(gap->later, g_array_index(gaps, GeneralisedPair, i).later);
    return uses > 1;
}

static const char *new_name(ClVersions *versions, const PlTerm *calls)
{
    const char *stem = pl_is(calls, ",", 2) ? calls->arguments[0]->name : calls->name;
    if (versions->all->len == 0) {
        stem = pl_intern("residual");
        if (!g_hash_table_contains(versions->program->names, stem))
            return stem;
    }
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(versions->counts, stem));
    const char *name = NULL;
    do
        name = arena_printf(versions->bindings->arena, "%s_%u", stem, ++count);
    while (g_hash_table_contains(versions->program->names, name));
    g_hash_table_insert(versions->counts, (char *)stem, GUINT_TO_POINTER(count));
    versions->bindings->exhausted |= count > versions->most;
    return name;
}

// Returns a call of the version for what `earlier` and `calls` have in common. If there is none and `may_add` is not
// set, it returns NULL.
static PlTerm *call_common(ClVersions *versions, const ClVersion *parent, const PlTerm *earlier, PlTerm *calls,
                           const GPtrArray *visible, bool may_add)
{
    Arena *arena = versions->bindings->arena;
    g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(GeneralisedPair));
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    PlTerm *common = generalise(versions->bindings, earlier, calls, gaps);
    for (unsigned i = 0; i < gaps->len; i++) {
        const GeneralisedPair *gap = &g_array_index(gaps, GeneralisedPair, i);
        if (is_visible(gaps, gap, visible)) {
            g_ptr_array_add(parameters, gap->variable);
            g_ptr_array_add(arguments, gap->later);
        }
    }
    uint32_t count = 0;
    PlTerm *key =
        cl_renumber(arena, pl_make(arena, calls->at, ":-", 2, cl_apply(arena, "", parameters), common), &count);
    ClVersion *version = g_hash_table_lookup(versions->by_meaning, key);
    if (!version && !may_add)
        return NULL;
    if (!version) {
        PlTerm *head = cl_copy_top(arena, key->arguments[0]);
        head->name = pl_intern(new_name(versions, calls));
        versions->bindings->exhausted |= parent && head->arity > MAX_ARGUMENTS;
        version = ARENA_NEW(arena, ClVersion, 1);
        *version = (ClVersion){{head, key->arguments[1], count}, parent, g_array_new(false, false, sizeof(ClClause))};
        g_ptr_array_add(versions->all, version);
        g_hash_table_insert(versions->by_meaning, key, version);
    }
    return cl_apply(arena, version->meaning.head->name, arguments);
}

PlTerm *cl_call_version(ClVersions *versions, const ClVersion *parent, PlTerm *calls, const GPtrArray *visible,
                        bool is_wary)
{
    PlTerm *call = call_common(versions, parent, calls, calls, visible, !is_wary);
    for (const ClVersion *ancestor = parent; !call && ancestor; ancestor = ancestor->parent)
        if (cl_has_grown(versions->bindings, ancestor->meaning.body, calls))
            call = call_common(versions, parent, ancestor->meaning.body, calls, visible, true);
    return call ? call : call_common(versions, parent, calls, calls, visible, true);
}
