#include "frontends/prolog/transform/bindings.h"

enum { NODE_WORK = 10 }; // making a node counts for more than visiting one, so the work also bounds the memory

typedef struct {
    PlTerm *value;
    bool is_unknown;
} VariableCell;

typedef struct {
    PlTerm *variable;
    enum { EXPOSED, BOUND_LOCAL, BOUND_UNKNOWN } how;
} BindingChange;

ClBindings cl_bindings(Arena *arena, int64_t work)
{
    return (ClBindings){.arena = arena,
                        .cells = g_array_new(false, true, sizeof(VariableCell)),
                        .trail = g_array_new(false, false, sizeof(BindingChange)),
                        .work = work};
}

void cl_bindings_clear(ClBindings *bindings)
{
    g_clear_pointer(&bindings->cells, g_array_unref);
    g_clear_pointer(&bindings->trail, g_array_unref);
}

bool cl_spend(ClBindings *bindings, int64_t work)
{
    bindings->work -= work;
    bindings->exhausted |= bindings->work < 0;
    return !bindings->exhausted;
}

static bool may_visit(ClBindings *bindings, unsigned depth)
{
    bindings->exhausted |= depth > CL_MAX_NODES;
    return cl_spend(bindings, 1);
}

static VariableCell *cell_of(const ClBindings *bindings, const PlTerm *variable)
{
    return &g_array_index(bindings->cells, VariableCell, variable->number);
}

ClMark cl_mark(const ClBindings *bindings)
{
    return (ClMark){bindings->trail->len, bindings->apart, bindings->distinct};
}

void cl_undo(ClBindings *bindings, ClMark mark)
{
    for (unsigned i = mark.trail; i < bindings->trail->len; i++) {
        BindingChange change = g_array_index(bindings->trail, BindingChange, i);
        if (change.how == EXPOSED)
            cell_of(bindings, change.variable)->is_unknown = false;
        else
            cell_of(bindings, change.variable)->value = NULL;
    }
    g_array_set_size(bindings->trail, mark.trail);
    bindings->apart = mark.apart;
    bindings->distinct = mark.distinct;
}

PlTerm *cl_fresh(ClBindings *bindings, const char *name)
{
    cl_spend(bindings, NODE_WORK);
    PlTerm *variable = pl_variable(bindings->arena, name, bindings->cells->len, (Span){0});
    g_array_set_size(bindings->cells, bindings->cells->len + 1);
    return variable;
}

PlTerm *cl_follow(const ClBindings *bindings, PlTerm *term)
{
    while (term->kind == PL_VARIABLE && cell_of(bindings, term)->value)
        term = cell_of(bindings, term)->value;
    return term;
}

bool cl_is_unknown(const ClBindings *bindings, const PlTerm *variable)
{
    return cell_of(bindings, variable)->is_unknown;
}

static void bind(ClBindings *bindings, PlTerm *variable, PlTerm *value)
{
    BindingChange change = {variable, cl_is_unknown(bindings, variable) ? BOUND_UNKNOWN : BOUND_LOCAL};
    g_array_append_val(bindings->trail, change);
    cell_of(bindings, variable)->value = value;
}

void cl_rename(ClBindings *bindings, PlTerm *variable)
{
    bind(bindings, variable, cl_fresh(bindings, variable->name));
}

static void expose(ClBindings *bindings, PlTerm *term, unsigned depth)
{
    term = cl_follow(bindings, term);
    if (term->kind == PL_VARIABLE && !cl_is_unknown(bindings, term)) {
        BindingChange change = {term, EXPOSED};
        g_array_append_val(bindings->trail, change);
        cell_of(bindings, term)->is_unknown = true;
    }
    for (uint32_t i = 0; i < term->arity && may_visit(bindings, depth); i++)
        expose(bindings, term->arguments[i], depth + 1);
}

void cl_expose(ClBindings *bindings, PlTerm *term)
{
    expose(bindings, term, 0);
}

// Sets an argument of `copy`, which stays `term` itself for as long as no argument differs.
static PlTerm *with_argument(ClBindings *bindings, PlTerm *term, PlTerm *copy, uint32_t index, PlTerm *argument)
{
    if (argument == term->arguments[index])
        return copy;
    if (copy == term) {
        cl_spend(bindings, NODE_WORK);
        copy = cl_copy_top(bindings->arena, term);
    }
    copy->arguments[index] = argument;
    return copy;
}

PlTerm *cl_instance(ClBindings *bindings, PlTerm *plain, PlTerm **variables)
{
    if (plain->kind == PL_VARIABLE) {
        if (!variables[plain->number])
            variables[plain->number] = cl_fresh(bindings, plain->name);
        return variables[plain->number];
    }
    cl_spend(bindings, 1);
    PlTerm *copy = plain;
    for (uint32_t i = 0; i < plain->arity; i++)
        copy = with_argument(bindings, plain, copy, i, cl_instance(bindings, plain->arguments[i], variables));
    return copy;
}

static PlTerm *snapshot(ClBindings *bindings, PlTerm *term, unsigned *nodes)
{
    term = cl_follow(bindings, term);
    PlTerm *copy = term;
    for (uint32_t i = 0; i < term->arity && may_visit(bindings, ++*nodes); i++)
        copy = with_argument(bindings, term, copy, i, snapshot(bindings, term->arguments[i], nodes));
    return copy;
}

PlTerm *cl_snapshot(ClBindings *bindings, PlTerm *term)
{
    PlTerm *plain = snapshot(bindings, term, &(unsigned){1});
    return bindings->exhausted ? pl_make(bindings->arena, (Span){0}, "fail", 0) : plain;
}

static bool occurs(ClBindings *bindings, const PlTerm *variable, PlTerm *term, unsigned depth)
{
    term = cl_follow(bindings, term);
    for (uint32_t i = 0; i < term->arity; i++)
        if (!may_visit(bindings, depth) || occurs(bindings, variable, term->arguments[i], depth + 1))
            return true;
    return term->kind == PL_VARIABLE && term->number == variable->number;
}

// Of two variables, a local one is bound rather than an unknown one, and otherwise the newer.
static bool is_bound_first(const ClBindings *bindings, const PlTerm *one, const PlTerm *other)
{
    if (one->kind != PL_VARIABLE || other->kind != PL_VARIABLE)
        return one->kind == PL_VARIABLE;
    bool is_unknown = cl_is_unknown(bindings, one);
    return is_unknown != cl_is_unknown(bindings, other) ? !is_unknown : one->number > other->number;
}

static ClVerdict unify(ClBindings *bindings, PlTerm *left, PlTerm *right, unsigned depth)
{
    if (!may_visit(bindings, depth))
        return CL_MAYBE;
    left = cl_follow(bindings, left);
    right = cl_follow(bindings, right);
    if (left == right)
        return CL_YES;
    if (is_bound_first(bindings, right, left))
        return unify(bindings, right, left, depth);
    if (left->kind == PL_VARIABLE) {
        if (occurs(bindings, left, right, depth))
            return CL_MAYBE;
        bind(bindings, left, right);
        return CL_YES;
    }
    ClVerdict verdict = cl_same_top(left, right) ? CL_YES : CL_NO;
    for (uint32_t i = 0; i < left->arity && verdict == CL_YES; i++)
        verdict = unify(bindings, left->arguments[i], right->arguments[i], depth + 1);
    return verdict;
}

// Says whether the bindings have made the two terms of a difference the same.
static bool contradicts(ClBindings *bindings, const ClDifference *differences)
{
    for (; differences; differences = differences->next) {
        ClMark mark = cl_mark(bindings);
        bool same =
            unify(bindings, differences->left, differences->right, 0) == CL_YES && bindings->trail->len == mark.trail;
        cl_undo(bindings, mark);
        if (same)
            return true;
    }
    return false;
}

static bool has_changed(const ClBindings *bindings, ClMark since, unsigned how)
{
    for (unsigned i = since.trail; i < bindings->trail->len; i++)
        if (g_array_index(bindings->trail, BindingChange, i).how == how)
            return true;
    return false;
}

bool cl_bound_unknown(const ClBindings *bindings, ClMark since)
{
    return has_changed(bindings, since, BOUND_UNKNOWN);
}

ClVerdict cl_unify(ClBindings *bindings, PlTerm *left, PlTerm *right)
{
    ClMark mark = cl_mark(bindings);
    ClVerdict verdict = unify(bindings, left, right, 0);
    if (verdict == CL_YES && cl_bound_unknown(bindings, mark) && contradicts(bindings, bindings->apart))
        verdict = CL_NO;
    if (verdict != CL_YES)
        cl_undo(bindings, mark);
    for (unsigned i = mark.trail; i < bindings->trail->len; i++) {
        BindingChange change = g_array_index(bindings->trail, BindingChange, i);
        if (change.how == BOUND_UNKNOWN) {
            cl_expose(bindings, change.variable);
            bindings->distinct = NULL;
        }
    }
    return verdict;
}

ClVerdict cl_identical(ClBindings *bindings, PlTerm *left, PlTerm *right)
{
    ClMark mark = cl_mark(bindings);
    ClVerdict verdict = unify(bindings, left, right, 0);
    if (verdict == CL_YES && bindings->trail->len > mark.trail) {
        bool differs = has_changed(bindings, mark, BOUND_LOCAL) || contradicts(bindings, bindings->apart) ||
                       contradicts(bindings, bindings->distinct);
        verdict = differs ? CL_NO : CL_MAYBE;
    }
    cl_undo(bindings, mark);
    return verdict;
}

void cl_add_equations(ClBindings *bindings, ClMark since, GPtrArray *goals)
{
    for (unsigned i = since.trail; i < bindings->trail->len; i++) {
        BindingChange change = g_array_index(bindings->trail, BindingChange, i);
        if (change.how == BOUND_UNKNOWN)
            g_ptr_array_add(goals, pl_make(bindings->arena, (Span){0}, "=", 2, change.variable,
                                           cl_snapshot(bindings, change.variable)));
    }
}

void cl_assume(ClBindings *bindings, const PlTerm *test, bool succeeded)
{
    if (pl_is(test, "\\+", 1)) {
        cl_assume(bindings, test->arguments[0], !succeeded);
    } else if (pl_is(test, succeeded ? "==" : "\\==", 2)) {
        ClMark mark = cl_mark(bindings);
        if (unify(bindings, test->arguments[0], test->arguments[1], 0) != CL_YES)
            cl_undo(bindings, mark);
    } else if (pl_is(test, succeeded ? "\\==" : "==", 2) || pl_is(test, succeeded ? "\\=" : "=", 2)) {
        const ClDifference **list = g_str_has_suffix(test->name, "==") ? &bindings->distinct : &bindings->apart;
        ClDifference difference = {test->arguments[0], test->arguments[1], *list};
        *list = arena_copy(bindings->arena, &difference, sizeof difference);
    }
}
