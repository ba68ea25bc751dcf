#include "frontends/prolog/transform/plain.h"

PlTerm *cl_copy_top(Arena *arena, const PlTerm *term)
{
    return arena_copy(arena, term, sizeof(PlTerm) + term->arity * sizeof(PlTerm *));
}

static void count_nodes(const PlTerm *term, unsigned *count)
{
    ++*count;
    for (uint32_t i = 0; i < term->arity && *count <= CL_MAX_NODES; i++)
        count_nodes(term->arguments[i], count);
}

unsigned cl_size(const PlTerm *term)
{
    unsigned count = 0;
    count_nodes(term, &count);
    return count;
}

bool cl_contains(const PlTerm *term, PlKind kind)
{
    for (; term->arity > 0; term = term->arguments[term->arity - 1])
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            if (cl_contains(term->arguments[i], kind))
                return true;
    return term->kind == kind;
}

gboolean cl_equal(const void *left, const void *right)
{
    const PlTerm *one = left, *other = right;
    if (one->kind == PL_VARIABLE)
        return other->kind == PL_VARIABLE && one->number == other->number;
    if (!cl_same_top(one, other))
        return false;
    for (uint32_t i = 0; one != other && i < one->arity; i++)
        if (!cl_equal(one->arguments[i], other->arguments[i]))
            return false;
    return true;
}

guint cl_hash(const void *term)
{
    const PlTerm *top = term;
    guint hash = top->kind == PL_VARIABLE ? top->number : g_direct_hash(top->name);
    for (uint32_t i = 0; i < top->arity; i++)
        hash = hash * 1000003U + cl_hash(top->arguments[i]);
    return hash;
}

unsigned cl_occurrences(const PlTerm *variable, const PlTerm *term)
{
    unsigned count = term->kind == PL_VARIABLE && term->number == variable->number;
    for (uint32_t i = 0; i < term->arity; i++)
        count += cl_occurrences(variable, term->arguments[i]);
    return count;
}

void cl_collect_variables(GPtrArray *variables, PlTerm *term)
{
    if (term->kind == PL_VARIABLE && !g_ptr_array_find_with_equal_func(variables, term, cl_equal, NULL))
        g_ptr_array_add(variables, term);
    for (uint32_t i = 0; i < term->arity; i++)
        cl_collect_variables(variables, term->arguments[i]);
}

static PlTerm *renumber(Arena *arena, PlTerm *term, GHashTable *renamed)
{
    if (term->kind == PL_VARIABLE) {
        PlTerm *variable = g_hash_table_lookup(renamed, term);
        if (!variable) {
            variable = cl_copy_top(arena, term);
            variable->number = g_hash_table_size(renamed);
            g_hash_table_insert(renamed, term, variable);
        }
        return variable;
    }
    PlTerm *copy = term;
    for (uint32_t i = 0; i < term->arity; i++) {
        PlTerm *argument = renumber(arena, term->arguments[i], renamed);
        if (argument == term->arguments[i])
            continue;
        copy = copy == term ? cl_copy_top(arena, term) : copy;
        copy->arguments[i] = argument;
    }
    return copy;
}

PlTerm *cl_renumber(Arena *arena, PlTerm *term, uint32_t *variable_count)
{
    g_autoptr(GHashTable) renamed = g_hash_table_new(cl_hash, cl_equal);
    PlTerm *result = renumber(arena, term, renamed);
    *variable_count = g_hash_table_size(renamed);
    return result;
}

PlTerm *cl_apply(Arena *arena, const char *name, const GPtrArray *arguments)
{
    PlTerm *term = pl_term_new(arena, arguments->len ? PL_COMPOUND : PL_ATOM, name, arguments->len, (Span){0});
    for (unsigned i = 0; i < arguments->len; i++)
        term->arguments[i] = arguments->pdata[i];
    return term;
}

PlTerm *cl_conjoin(Arena *arena, const GPtrArray *goals, unsigned first, unsigned end)
{
    if (first == end)
        return pl_make(arena, (Span){0}, "true", 0);
    PlTerm *body = goals->pdata[--end];
    while (end > first)
        body = pl_make(arena, (Span){0}, ",", 2, (PlTerm *)goals->pdata[--end], body);
    return body;
}

void cl_flatten(GPtrArray *goals, PlTerm *body)
{
    for (; pl_is(body, ",", 2); body = body->arguments[1])
        cl_flatten(goals, body->arguments[0]);
    if (!pl_is(body, "true", 0))
        g_ptr_array_add(goals, body);
}

static PlTerm *normal_parts(Arena *arena, const PlTerm *control, bool takes_variables)
{
    PlTerm *copy = cl_copy_top(arena, control);
    for (uint32_t i = 0; i < copy->arity; i++)
        if (!(copy->arguments[i] = cl_normal_body(arena, control->arguments[i], takes_variables)))
            return NULL;
    return copy;
}

static bool is_conditional(const PlTerm *term)
{
    return pl_is(term, "->", 2) || pl_is(term, "*->", 2);
}

PlTerm *cl_normal_body(Arena *arena, PlTerm *body, bool takes_variables)
{
    if (body->kind == PL_VARIABLE)
        return takes_variables ? pl_make(arena, body->at, "call", 1, body) : NULL;
    if (pl_is(body, ",", 2) || pl_is(body, "\\+", 1))
        return normal_parts(arena, body, takes_variables);
    PlTerm *left = body, *right = NULL;
    if (is_conditional(body)) {
        right = pl_make(arena, body->at, "fail", 0);
    } else if (pl_is(body, ";", 2) || pl_is(body, "|", 2)) {
        left = body->arguments[0];
        right = cl_normal_body(arena, body->arguments[1], takes_variables);
    } else {
        return pl_is_callable(body) ? body : NULL;
    }
    left = (is_conditional(left) ? normal_parts(arena, left, takes_variables)
                                 : cl_normal_body(arena, left, takes_variables));
    return left && right ? pl_make(arena, body->at, ";", 2, left, right) : NULL;
}

bool cl_has_cut(const PlTerm *body)
{
    if (pl_is(body, ",", 2) || pl_is(body, ";", 2))
        return cl_has_cut(body->arguments[0]) || cl_has_cut(body->arguments[1]);
    return is_conditional(body) ? cl_has_cut(body->arguments[1]) : pl_is(body, "!", 0);
}
