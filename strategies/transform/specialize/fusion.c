// Joins a list's consumer with its producer, so that what the consumer's tests show is known of the cells still to
// come. That is what makes an automaton of `any (isPrefixOf p) (tails s)`.
//
// A *thunk* is an unknown whose term says which call computes it. A fused version takes its thunks over from the
// caller, and a path that needs one computes it in place. Either leaves a *claim* in the code. If a run could meet a
// claim and also another use of that thunk, work would be done twice, so the attempt is repeated with it kept apart.
#include "rules/origin.h"
#include "rules/variables.h"
#include "strategies/transform/specialize/path.h"

enum { LARGEST_THUNK = 4000, LONGEST_STEERED = 128, MOST_RISES = 8 };

// What an expression does on its way to a result, as a set of these.
enum {
    EXAMINED = 1,
    BUILDS = 2,    // a result is a list cell
    OVERLAPS = 4,  // whose element and rest have a variable in common
    CONSUMES = 8,  // it takes a list apart
    UNSTEADY = 16, // it may loop before it has a result, or the result is not a list
};

typedef struct PendingBinding {
    Path path;
    const Term *call;
    Expr **slot;
} PendingBinding;

static bool overlaps(const Expr *cell)
{
    const Expr *element = cell->construct.fields[0];
    const Expr *applied = element->kind == EXPR_APPLY ? element->apply.head : NULL;
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(element, used, NULL);
    for (guint i = 0; i < used->order->len; i++) {
        const Variable *variable = used->order->pdata[i];
        if (!(applied && applied->kind == EXPR_VARIABLE && applied->variable == variable) &&
            expr_uses(cell->construct.fields[1], variable) > 0)
            return true;
    }
    return false;
}

static bool tests_list(const Expr *expr)
{
    const Symbol *symbol = expr->kind == EXPR_CASE && expr->count > 0 ? expr->select.alternatives->symbol : NULL;
    bool tests = (symbol && (symbol->id == SYMBOL_NIL || symbol->id == SYMBOL_CONS)) ||
                 function_is_library(expr_callee(expr), "tail") || function_is_library(expr_callee(expr), "drop");
    for (uint32_t i = 0; !tests && i < expr_child_count(expr); i++)
        tests = tests_list(expr_child(expr, i));
    return tests;
}

static unsigned traits_of(Specializer *specializer, const Expr *expr);

static unsigned traits_of_results(Specializer *specializer, const Expr *expr)
{
    Function *callee = expr_callee(expr);
    if (expr->kind == EXPR_CONSTRUCT && expr->construct.symbol->id == SYMBOL_CONS)
        return BUILDS | (overlaps(expr) ? OVERLAPS : 0);
    if (expr_fails(expr) || expr->kind == EXPR_NEXT || expr->kind == EXPR_VARIABLE || expr->kind == EXPR_CONSTANT)
        return 0;
    if (callee && callee->body && !callee->primitive && !is_kept(specializer, callee))
        return traits_of(specializer, profile_of(specializer, callee)->body);
    if (expr->kind == EXPR_LET || expr->kind == EXPR_STRICT)
        return traits_of_results(specializer, expr_child(expr, expr_child_count(expr) - 1));
    if (expr->kind != EXPR_CASE && expr->kind != EXPR_TRY)
        return UNSTEADY;
    unsigned traits = 0;
    for (uint32_t i = expr->kind == EXPR_CASE; i < expr_child_count(expr); i++)
        traits |= traits_of_results(specializer, expr_child(expr, i));
    return traits;
}

static unsigned traits_of(Specializer *specializer, const Expr *expr)
{
    unsigned traits = GPOINTER_TO_UINT(g_hash_table_lookup(specializer->producers, expr));
    if (traits)
        return traits;
    g_hash_table_insert(specializer->producers, (gpointer)expr, GUINT_TO_POINTER(UNSTEADY)); // for a call of itself
    traits = EXAMINED | traits_of_results(specializer, expr) | (tests_list(expr) ? CONSUMES : 0);
    g_hash_table_insert(specializer->producers, (gpointer)expr, GUINT_TO_POINTER(traits));
    return traits;
}

static bool is_steady(unsigned traits)
{
    return (traits & (BUILDS | UNSTEADY)) == BUILDS;
}

// Whether `expr` uses the function other than in a field of a list cell.
static bool recurs_early(const Expr *expr, const Function *function)
{
    if (expr->kind == EXPR_CONSTRUCT && expr->construct.symbol->id == SYMBOL_CONS)
        return false;
    bool recurs = expr->kind == EXPR_FUNCTION && expr->function == function;
    for (uint32_t i = 0; !recurs && i < expr_child_count(expr); i++)
        recurs = recurs_early(expr_child(expr, i), function);
    return recurs;
}

bool is_steady_producer(Specializer *specializer, Function *function)
{
    // The library's others would be unrolled to no purpose: `lines`, for one, works in stretches of 256 letters.
    static const char *const simple[] = {"tails",  "map",     "take",      "takeWhile",  "drop",  "tail",
                                         "init",   "zip",     "zipWith",   "iterate",    "scanl", "++",
                                         "concat", "_concat", "concatMap", "_concatMap", NULL};
    if (function->origin == ORIGIN_LIBRARY && !g_strv_contains(simple, function->name))
        return false;
    const Expr *body = function->body ? profile_of(specializer, function)->body : NULL;
    return body && is_steady(traits_of(specializer, body)) && !recurs_early(body, function);
}

static bool holds_thunk(uint32_t count, Term *const *terms)
{
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i]->has_thunk)
            return true;
    }
    return false;
}

// The call term for `expr`, or NULL if it may not be a thunk.
static Term *call_for(Path *path, Expr *expr)
{
    Specializer *specializer = path->specializer;
    Function *closure = closure_for(specializer, path->scope->owner, expr);
    if (profile_of(specializer, closure)->stays_apart)
        return NULL;
    Term *call = closure_term(path, closure);
    return call->size <= LARGEST_THUNK ? call : NULL;
}

// Fusing pays if the elements overlap, as tails do, if known data steers the producer, as in `take 4`, or if the
// producer's own input is such a list.
void note_production(Path *path, Function *function, Term *const *arguments)
{
    Specializer *specializer = path->specializer;
    if (!specializer->fuses || !is_steady_producer(specializer, function))
        return;
    unsigned traits = traits_of(specializer, profile_of(specializer, function)->body);
    bool pays = ((traits & OVERLAPS) && (traits & CONSUMES)) || holds_thunk(function->arity, arguments);
    for (uint32_t i = 0; i < function->arity; i++) {
        const Term *argument = arguments[i];
        path->block->overlaps |= argument->has_overlap;
        bool steers = argument->value && (argument->symbol ? argument->depth : argument->weight) <= LONGEST_STEERED;
        pays |= argument->has_function ? traits & OVERLAPS : steers && (traits & CONSUMES);
    }
    path->block->produces |= pays;
    path->block->overlaps |= pays && (traits & OVERLAPS);
}

// Of the library, only what walks a list once is fused: a sort would be unrolled for every order of its elements. A
// list without overlaps gains only where it is searched.
bool can_fuse(const Path *path, Function *consumer, Term *const *arguments)
{
    static const char *const searches[] = {"and", "or", "all", "any", "elem", "notElem", "length", "null", NULL};
    static const char *const walks[] = {"map",       "filter",      "zip",       "zipWith",     "take",   "drop",
                                        "takeWhile", "dropWhile",   "head",      "tail",        "init",   "find",
                                        "findIndex", "findIndices", "elemIndex", "elemIndices", "lookup", "foldr",
                                        "foldl",     "foldl'",      "concat",    "concatMap",   "++",     "mapMaybe",
                                        "catMaybes", "listToMaybe", "sum",       "_sum",        NULL};
    Specializer *specializer = path->specializer;
    if (!consumer->body || !holds_thunk(consumer->arity, arguments) || profile_of(specializer, consumer)->stays_apart)
        return false;
    bool overlaps = path->fuses;
    for (uint32_t i = 0; i < consumer->arity; i++)
        overlaps |= arguments[i]->has_overlap;
    return consumer->origin != ORIGIN_LIBRARY || !can_name(specializer, consumer) ||
           g_strv_contains(searches, consumer->name) ||
           (overlaps && (g_strv_contains(walks, consumer->name) || is_glue(specializer, consumer)));
}

Term *with_producer(Path *path, Term *unknown, Expr *expr)
{
    Term *call = call_for(path, expr);
    bool is_open = false;
    for (uint32_t i = 0; call && i < call->count; i++)
        is_open |= !call->fields[i]->value;
    return is_open ? term_delayed(terms_of(path), unknown, call) : unknown;
}

// A binding that is driven later knows nothing of what this path resumes meanwhile.
static void end_suspensions(const Term *term)
{
    if (term->unknown)
        term->unknown->suspension = NULL;
    for (uint32_t i = 0; !term->value && i < term->count; i++)
        end_suspensions(term->fields[i]);
}

void bind_pending(Path *path, const Term *thunk)
{
    end_suspensions(thunk->call);
    path->block->version->handles_thunks = true;
    Expr **slot = emit_binding(path, thunk, placeholder());
    thunk->unknown->pending = PASSING(path, PendingBinding, *path, thunk->call, slot);
}

void drive_pending(Unknown *unknown)
{
    PendingBinding *pending = g_steal_pointer(&unknown->pending);
    if (!pending)
        return;
    Path path = pending->path;
    enter_rules(&path, pending->call->symbol->function, pending->call->fields);
    write_results(path.specializer, drive_block(path, path.block->version, pending->slot), NULL);
}

Term *delay_field(Path *path, Expr *expr)
{
    Term *call = expr_is_atom(expr) || expr->kind == EXPR_CONSTRUCT || primitive_is_arithmetic(expr_primitive(expr))
                     ? NULL
                     : call_for(path, expr);
    if (!call)
        return delay_expr(path, expr);
    Term *thunk = term_delayed(terms_of(path), term_unknown(terms_of(path), NULL), call);
    thunk->has_overlap = true; // a list that is fused already may be fused further
    bind_pending(path, thunk);
    return thunk;
}

bool is_counter(Specializer *specializer, Function *function, uint32_t position, const Term *argument)
{
    if (!argument->has_number || argument->symbol)
        return false;
    Counter *counter = &profile_of(specializer, function)->counters[position];
    if (counter->rises < MOST_RISES && argument->weight > counter->highest) {
        counter->highest = argument->weight;
        specializer->is_outdated |= ++counter->rises == MOST_RISES;
    }
    return counter->rises == MOST_RISES;
}

void claim(Path *path, const Term *thunk)
{
    Program *program = path->specializer->program;
    Variable *mark = variable_new(program, NULL);
    thunk->unknown->suspension = NULL;
    g_hash_table_insert(path->specializer->claims, mark, thunk->call->symbol->function);
    *path->slot = expr_strict(program, mark, expr_variable(program, thunk->unknown->variable), placeholder());
    path->slot = &(*path->slot)->strict.body;
    path->block->version->handles_thunks = true;
}

// Follows each run through a body, and a binding only from where its variable is used.
typedef struct {
    Specializer *specializer;
    Version *version;
    GHashTable *values;  // a bound variable to its code
    GHashTable *claimed; // a thunk's variable to its function
    GPtrArray *trail;    // the variables that the run has used or claimed so far
    GHashTable *met;     // the same, each to how
} Audit;

enum { MET_CLAIMED = 1, MET_USED, MET_MAYBE_USED };

static void audit_code(Audit *audit, const Expr *code);

static void meet(Audit *audit, Variable *variable, unsigned how)
{
    unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(audit->met, variable));
    if (before && (before == MET_CLAIMED || how == MET_CLAIMED)) {
        profile_of(audit->specializer, g_hash_table_lookup(audit->claimed, variable))->stays_apart = true;
        audit->specializer->is_outdated = true;
    }
    const Expr *value = g_hash_table_lookup(audit->values, variable);
    if (!value || before == MET_USED || before == MET_CLAIMED)
        return;
    g_hash_table_insert(audit->met, variable, GUINT_TO_POINTER(how));
    g_ptr_array_add(audit->trail, variable);
    if (how == MET_USED)
        audit_code(audit, value);
}

// Each branch starts from what came before the test. Afterwards, what any branch has met counts.
static void audit_branches(Audit *audit, const Expr *select)
{
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    guint start = audit->trail->len;
    for (uint32_t i = 1; i < expr_child_count(select); i++) {
        audit_code(audit, expr_child(select, i));
        while (audit->trail->len > start) {
            Variable *variable = g_ptr_array_steal_index(audit->trail, audit->trail->len - 1);
            bool is_claimed = GPOINTER_TO_UINT(g_hash_table_lookup(audit->met, variable)) == MET_CLAIMED;
            if (is_claimed || !g_hash_table_contains(all, variable))
                g_hash_table_insert(all, variable, GUINT_TO_POINTER(is_claimed ? MET_CLAIMED : MET_MAYBE_USED));
            if (g_ptr_array_find(audit->trail, variable, NULL))
                g_hash_table_insert(audit->met, variable, GUINT_TO_POINTER(MET_MAYBE_USED));
            else
                g_hash_table_remove(audit->met, variable);
        }
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, all);
    for (gpointer variable, how; g_hash_table_iter_next(&each, &variable, &how);) {
        g_hash_table_insert(audit->met, variable, how);
        g_ptr_array_add(audit->trail, variable);
    }
}

static Function *claimed_by(const Specializer *specializer, const Expr *code)
{
    return code->kind == EXPR_STRICT ? g_hash_table_lookup(specializer->claims, code->strict.variable) : NULL;
}

static void audit_code(Audit *audit, const Expr *code)
{
    if (!spend(audit->specializer, audit->version, code->kind == EXPR_CASE))
        return;
    Function *thunk = claimed_by(audit->specializer, code);
    if (thunk) {
        g_hash_table_insert(audit->claimed, code->strict.value->variable, thunk);
        meet(audit, code->strict.value->variable, MET_CLAIMED);
        audit_code(audit, code->strict.body);
    } else if (code->kind == EXPR_VARIABLE) {
        meet(audit, code->variable, MET_USED);
    } else if (code->kind == EXPR_LET) {
        for (uint32_t i = 0; i < code->count; i++)
            g_hash_table_insert(audit->values, code->let.bindings[i].variable, code->let.bindings[i].value);
        audit_code(audit, code->let.body);
    } else if (code->kind == EXPR_CASE) {
        audit_code(audit, code->select.subject);
        audit_branches(audit, code);
    } else {
        for (uint32_t i = 0; i < expr_child_count(code); i++)
            audit_code(audit, expr_child(code, i));
    }
}

static Expr *without_claims(void *context, Expr *code)
{
    Specializer *specializer = context;
    while (claimed_by(specializer, code))
        code = code->strict.body;
    return expr_map(specializer->program, code, without_claims, context);
}

void settle_claims(Specializer *specializer, Version *version)
{
    if (!version->handles_thunks || specializer->overflow || version->tainted)
        return;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) trail = g_ptr_array_new();
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    audit_code(&(Audit){specializer, version, values, claimed, trail, met}, version->stub.body);
    version->stub.body = without_claims(specializer, version->stub.body);
}
