#include "frontends/prolog/transform/builtins.h"

#include <gmp.h>
#include <string.h>

enum { MAX_BITS = 4096 }; // a larger number is left to the run

static const char *const known[] = {
    [CL_TEST] = "true/0 fail/0 false/0 \\=/2 ==/2 \\==/2 </2 >/2 =</2 >=/2 =:=/2 =\\=/2 @</2 @>/2 @=</2 @>=/2 var/1 "
                "nonvar/1 atom/1 integer/1 number/1 atomic/1 compound/1 callable/1",
    [CL_COMPUTE] = "=/2 is/2 functor/3 =../2 compare/3",
    [CL_SYSTEM] = "!/0 arg/3 write/1 writeq/1 write_canonical/1 nl/0 put_char/1 throw/1 halt/0 halt/1 copy_term/2 "
                  "atom_codes/2 atom_chars/2 char_code/2 atom_length/2 atom_concat/3 number_codes/2 sort/2 keysort/2 "
                  "length/2 ground/1",
    [CL_LIBRARY] = "append/3 append/2 member/2 memberchk/2 reverse/2 nth0/3 nth1/3 last/2 select/3 permutation/2 "
                   "sum_list/2 max_list/2 min_list/2 numlist/3 msort/2 between/3 succ/2 is_list/1 writeln/1 tab/1 "
                   "format/1 format/2 print/1 atomic_list_concat/2 atomic_list_concat/3",
    [CL_CONTROL] = ",/2 ;/2 |/2 ->/2 *->/2 \\+/1 call/1 call/2 call/3 call/4 call/5 call/6 call/7 call/8 once/1 "
                   "findall/3 catch/3",
};

ClBuiltin cl_builtin(const PlTerm *goal)
{
    static GHashTable *kinds;
    if (g_once_init_enter(&kinds)) {
        GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
        for (unsigned kind = CL_TEST; kind <= CL_CONTROL; kind++) {
            g_auto(GStrv) names = g_strsplit(known[kind], " ", -1);
            for (char **name = names; *name; name++)
                g_hash_table_insert(table, g_strdup(*name), GUINT_TO_POINTER(kind));
        }
        g_once_init_leave(&kinds, table);
    }
    char key[32];
    bool fits = g_snprintf(key, sizeof key, "%s/%u", goal->name, goal->arity) < (int)sizeof key;
    return fits && pl_is_callable(goal) ? GPOINTER_TO_UINT(g_hash_table_lookup(kinds, key)) : CL_NOT_KNOWN;
}

static bool operate(const PlTerm *term, mpz_t left, const mpz_t right)
{
    static const struct {
        const char *name;
        void (*compute)(mpz_ptr, mpz_srcptr, mpz_srcptr);
        bool divides;
    } operations[] = {{"+", mpz_add, false},     {"-", mpz_sub, false},     {"*", mpz_mul, false},
                      {"/\\", mpz_and, false},   {"\\/", mpz_ior, false},   {"//", mpz_tdiv_q, true},
                      {"rem", mpz_tdiv_r, true}, {"div", mpz_fdiv_q, true}, {"mod", mpz_fdiv_r, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        if (pl_is(term, operations[i].name, 2) && (!operations[i].divides || mpz_sgn(right) != 0)) {
            operations[i].compute(left, left, right);
            return true;
        }
    }
    if (pl_is(term, "-", 1))
        mpz_neg(left, left);
    else if (pl_is(term, "abs", 1))
        mpz_abs(left, left);
    else if (pl_is(term, "min", 2) || pl_is(term, "max", 2))
        mpz_set(left, (mpz_cmp(left, right) < 0) == pl_is(term, "min", 2) ? left : right);
    else
        return false;
    return true;
}

static bool calculate(ClBindings *bindings, const PlTerm *plain, mpz_t result)
{
    if (plain->kind == PL_INTEGER)
        return cl_spend(bindings, (int64_t)strlen(plain->name)) && mpz_set_str(result, plain->name, 10) == 0;
    if (plain->arity != 1 && plain->arity != 2)
        return false;
    mpz_t right;
    mpz_init(right);
    bool done = calculate(bindings, plain->arguments[0], result) &&
                (plain->arity == 1 || calculate(bindings, plain->arguments[1], right)) && operate(plain, result, right);
    mpz_clear(right);
    return done && mpz_sizeinbase(result, 2) <= MAX_BITS;
}

static ClVerdict verdict_of(bool holds)
{
    return holds ? CL_YES : CL_NO;
}

static ClVerdict opposite(ClVerdict verdict)
{
    return verdict == CL_MAYBE ? CL_MAYBE : verdict_of(verdict == CL_NO);
}

static ClVerdict evaluate_arithmetic(ClBindings *bindings, PlTerm *goal)
{
    bool assigns = pl_is(goal, "is", 2);
    ClVerdict verdict = CL_MAYBE;
    mpz_t left, right;
    mpz_inits(left, right, NULL);
    if ((assigns || calculate(bindings, cl_snapshot(bindings, goal->arguments[0]), left)) &&
        calculate(bindings, cl_snapshot(bindings, goal->arguments[1]), right)) {
        int order = mpz_cmp(left, right);
        if (assigns) {
            g_autofree char *digits = g_malloc(mpz_sizeinbase(right, 10) + 2);
            PlTerm *value = pl_term_new(bindings->arena, PL_INTEGER, mpz_get_str(digits, 10, right), 0, goal->at);
            verdict = cl_unify(bindings, goal->arguments[0], value);
        } else if (pl_is(goal, "=\\=", 2)) {
            verdict = verdict_of(order != 0);
        } else {
            verdict = verdict_of(strchr(goal->name, order < 0 ? '<' : order > 0 ? '>' : '='));
        }
    }
    mpz_clears(left, right, NULL);
    return verdict;
}

static ClVerdict evaluate_type_test(const ClBindings *bindings, const PlTerm *goal)
{
    const PlTerm *term = cl_follow(bindings, goal->arguments[0]);
    if (term->kind == PL_VARIABLE)
        return cl_is_unknown(bindings, term) ? CL_MAYBE : verdict_of(pl_is(goal, "var", 1));
    bool is_atom = term->kind == PL_ATOM && !pl_is(term, PL_NIL, 0), is_compound = term->kind == PL_COMPOUND;
    if (pl_is(goal, "callable", 1))
        return strcmp(term->name, PL_NIL) == 0 ? CL_MAYBE : verdict_of(is_atom || is_compound);
    if (pl_is(goal, "integer", 1) || pl_is(goal, "number", 1))
        return verdict_of(term->kind == PL_INTEGER);
    return verdict_of(pl_is(goal, "nonvar", 1) || (is_atom && pl_is(goal, "atom", 1)) ||
                      pl_is(goal, is_compound ? "compound" : "atomic", 1));
}

static PlTerm *name_of(Arena *arena, PlTerm *term)
{
    return term->arity ? pl_make(arena, term->at, term->name, 0) : term;
}

// An unknown in place of the list might not be one, which is an error. So the list must be local or complete.
static ClVerdict evaluate_univ(ClBindings *bindings, PlTerm *goal)
{
    Arena *arena = bindings->arena;
    PlTerm *term = cl_follow(bindings, goal->arguments[0]), *list = cl_snapshot(bindings, goal->arguments[1]);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (; pl_is(list, PL_CONS, 2); list = list->arguments[1])
        g_ptr_array_add(parts, list->arguments[0]);
    bool is_complete = pl_is(list, PL_NIL, 0) && parts->len > 0;
    if (term->kind == PL_VARIABLE) {
        const PlTerm *name = is_complete ? g_ptr_array_remove_index(parts, 0) : NULL;
        return name && name->kind == PL_ATOM ? cl_unify(bindings, term, cl_apply(arena, name->name, parts)) : CL_MAYBE;
    }
    if (!is_complete && (list->kind != PL_VARIABLE || cl_is_unknown(bindings, list)))
        return CL_MAYBE;
    list = pl_make(arena, goal->at, PL_NIL, 0);
    for (uint32_t i = term->arity; i-- > 0 && cl_spend(bindings, 10);)
        list = pl_make(arena, goal->at, PL_CONS, 2, term->arguments[i], list);
    return cl_unify(bindings, goal->arguments[1], pl_make(arena, goal->at, PL_CONS, 2, name_of(arena, term), list));
}

static ClVerdict evaluate_functor(ClBindings *bindings, PlTerm *goal)
{
    Arena *arena = bindings->arena;
    PlTerm *term = cl_follow(bindings, goal->arguments[0]);
    if (term->kind == PL_VARIABLE)
        return CL_MAYBE;
    PlTerm *arity = pl_term_new(arena, PL_INTEGER, arena_printf(arena, "%u", term->arity), 0, goal->at);
    return cl_unify(bindings, goal, pl_make(arena, goal->at, "functor", 3, term, name_of(arena, term), arity));
}

static ClVerdict evaluate_arg(ClBindings *bindings, PlTerm *goal)
{
    const PlTerm *index = cl_follow(bindings, goal->arguments[0]), *term = cl_follow(bindings, goal->arguments[1]);
    gint64 number = index->kind == PL_INTEGER ? g_ascii_strtoll(index->name, NULL, 10) : 0;
    return number >= 1 && number <= term->arity ? cl_unify(bindings, goal->arguments[2], term->arguments[number - 1])
                                                : CL_MAYBE;
}

ClVerdict cl_evaluate(ClBindings *bindings, PlTerm *goal)
{
    if (pl_is(goal, "arg", 3))
        return evaluate_arg(bindings, goal);
    ClBuiltin kind = cl_builtin(goal);
    if ((kind != CL_TEST && kind != CL_COMPUTE) || goal->name[0] == '@' || pl_is(goal, "compare", 3))
        return CL_MAYBE;
    if (goal->arity < 2)
        return goal->arity ? evaluate_type_test(bindings, goal) : verdict_of(pl_is(goal, "true", 0));
    PlTerm *left = goal->arguments[0], *right = goal->arguments[1];
    if (pl_is(goal, "=", 2))
        return cl_unify(bindings, left, right);
    if (pl_is(goal, "==", 2))
        return cl_identical(bindings, left, right);
    if (pl_is(goal, "\\==", 2))
        return opposite(cl_identical(bindings, left, right));
    if (pl_is(goal, "\\=", 2)) {
        ClMark mark = cl_mark(bindings);
        ClVerdict verdict = cl_unify(bindings, left, right);
        verdict = cl_bound_unknown(bindings, mark) ? CL_MAYBE : opposite(verdict);
        cl_undo(bindings, mark);
        return verdict;
    }
    if (pl_is(goal, "=..", 2))
        return evaluate_univ(bindings, goal);
    return goal->arity == 3 ? evaluate_functor(bindings, goal) : evaluate_arithmetic(bindings, goal);
}

PlTerm *cl_open_call(ClBindings *bindings, PlTerm *goal)
{
    Arena *arena = bindings->arena;
    bool is_call = goal->arity > 0 && strcmp(goal->name, "call") == 0;
    if (!is_call && !pl_is(goal, "once", 1) && !pl_is(goal, "ignore", 1) && !pl_is(goal, "not", 1))
        return NULL;
    PlTerm *called = cl_snapshot(bindings, goal->arguments[0]);
    if (!pl_is_callable(called) || pl_is(called, ":", 2))
        return NULL;
    if (goal->arity > 1) {
        g_autoptr(GPtrArray) arguments = g_ptr_array_new();
        for (uint32_t i = 0; i < called->arity; i++)
            g_ptr_array_add(arguments, called->arguments[i]);
        for (uint32_t i = 1; i < goal->arity; i++)
            g_ptr_array_add(arguments, goal->arguments[i]);
        called = cl_snapshot(bindings, cl_apply(arena, called->name, arguments));
    }
    PlTerm *body = cl_normal_body(arena, called, false);
    if (!body || !cl_spend(bindings, 10 * (int64_t)cl_size(body)))
        return NULL;
    if (is_call)
        return cl_has_cut(body) ? NULL : body;
    if (pl_is(goal, "not", 1))
        return pl_make(arena, goal->at, "\\+", 1, body);
    return pl_make(arena, goal->at, ";", 2,
                   pl_make(arena, goal->at, "->", 2, body, pl_make(arena, goal->at, "true", 0)),
                   pl_make(arena, goal->at, pl_is(goal, "once", 1) ? "fail" : "true", 0));
}
