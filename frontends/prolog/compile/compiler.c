// Indexing, and the compiling of whatever a predicate calls.
#include "frontends/prolog/compile/compiler.h"

#include "frontends/prolog/compile/writer.h"

enum {
    MOST_SWITCHES = 2, // the most switches on the way to a chain
    LAST_INDEXED = 8,  // only this many leading arguments are indexed
    // Bounds how often the clauses that match any value are repeated in the chains of one switch.
    MOST_REPEATED = 4096,
};

typedef struct {
    const PlClause *clause;
    Function *alternative;
    uint32_t bound;
} ChainLink;

typedef struct {
    PlCompiler *compiler;
    Function *function;
    GHashTable *chains; // maps a ChainLink to its function, so that chains share their ends
} Indexer;

static guint hash_link(gconstpointer key)
{
    const ChainLink *link = key;
    return (g_direct_hash(link->clause) * 31 + g_direct_hash(link->alternative)) * 31 + link->bound;
}

static gboolean same_link(gconstpointer first, gconstpointer second)
{
    const ChainLink *left = first;
    const ChainLink *right = second;
    return left->clause == right->clause && left->alternative == right->alternative && left->bound == right->bound;
}

static Function *add_part(Program *program, Function *whole)
{
    Function *part = program_add_function(program, whole->name, whole->arity, ORIGIN_INTERNAL, whole->span);
    part->parent = whole->parent ? whole->parent : whole;
    return part;
}

static Expr *call_chain(const Indexer *indexer, const GPtrArray *clauses, Expr **arguments, uint32_t bound)
{
    Logic *logic = indexer->compiler->logic;
    Function *chain = NULL;
    for (guint i = clauses->len; i-- > 0;) {
        ChainLink link = {clauses->pdata[i], chain, bound};
        for (uint32_t k = 0; k < MIN(link.clause->head->arity, LAST_INDEXED); k++) {
            if (link.clause->head->arguments[k]->kind == PL_VARIABLE)
                link.bound &= ~(1U << k);
        }
        if (!(chain = g_hash_table_lookup(indexer->chains, &link))) {
            chain = add_part(logic->program, indexer->function);
            clause_compile(indexer->compiler, link.clause, chain, link.alternative, link.bound);
            g_hash_table_insert(indexer->chains, g_memdup2(&link, sizeof link), chain);
        }
    }
    Expr *unit = expr_constant(logic->program, VALUE_UNIT);
    return chain ? expr_call(logic->program, chain, arguments) : expr_call(logic->program, logic->hosts.fail, &unit);
}

// Sorts clauses by the principal functor of one argument: `buckets` gets the clauses that may match each of
// `alternatives`, and `others` those that may match anything else. Fails if a switch would be of no use, or too large.
static bool sort_clauses(Logic *logic, const GPtrArray *clauses, uint32_t position, GArray *alternatives,
                         GPtrArray *buckets, GPtrArray *others)
{
    g_autoptr(GHashTable) by_head = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < clauses->len; i++) {
        PlClause *clause = clauses->pdata[i];
        Alternative alternative;
        if ((size_t)others->len * buckets->len > MOST_REPEATED + 2 * (size_t)clauses->len)
            return false;
        if (!pattern_head(logic, clause->head->arguments[position], &alternative)) {
            g_ptr_array_add(others, clause);
            for (guint k = 0; k < buckets->len; k++)
                g_ptr_array_add(buckets->pdata[k], clause);
            continue;
        }
        gpointer head = (gpointer)alternative_head(&alternative);
        if (!g_hash_table_contains(by_head, head)) {
            g_array_append_val(alternatives, alternative);
            g_ptr_array_add(buckets, g_ptr_array_copy(others, NULL, NULL));
            g_hash_table_insert(by_head, head, buckets->pdata[buckets->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_head, head), clause);
    }
    return buckets->len > 0;
}

// Switches on the first argument from `position` on that tells clauses apart.
static Expr *dispatch(const Indexer *indexer, const GPtrArray *clauses, Expr **arguments, uint32_t position,
                      uint32_t bound, uint32_t switches)
{
    Logic *logic = indexer->compiler->logic;
    Program *program = logic->program;
    uint32_t arity = indexer->function->arity;
    for (; clauses->len > 1 && switches < MOST_SWITCHES && position < MIN(arity - 1, LAST_INDEXED); position++) {
        g_autoptr(GArray) alternatives = g_array_new(FALSE, FALSE, sizeof(Alternative));
        g_autoptr(GPtrArray) buckets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        if (!sort_clauses(logic, clauses, position, alternatives, buckets, others))
            continue;

        Expr *given = arguments[position];
        Alternative linked =
            alternative_for(program, logic->reference, expr_call(program, logic->hosts.dereference, &given));
        Variable *followed = variable_new(program, NULL);
        arguments = arena_copy(program->arena, arguments, arity * sizeof(Expr *));
        arguments[position] = expr_variable(program, followed);
        uint32_t known = bound | 1U << position;
        for (guint i = 0; i < buckets->len; i++)
            g_array_index(alternatives, Alternative, i).body =
                dispatch(indexer, buckets->pdata[i], arguments, position + 1, known, switches + 1);
        Alternative unbound = alternative_for(program, logic->unbound,
                                              dispatch(indexer, clauses, arguments, position + 1, bound, switches + 1));
        g_array_append_val(alternatives, unbound);
        Expr *select = expr_case(program, arguments[position], alternatives->len, (Alternative *)alternatives->data,
                                 dispatch(indexer, others, arguments, position + 1, known, switches + 1));
        return expr_strict(program, followed, expr_case(program, given, 1, &linked, given), select);
    }
    return call_chain(indexer, clauses, arguments, bound);
}

// A tabled predicate's function hands its call, as a term, to the tables.
static void compile_tabled(Logic *logic, const Predicate *predicate)
{
    Program *program = logic->program;
    Function *function = predicate->function;
    ClauseWriter writer = {logic, program, .hole = function_begin(program, function)};
    Expr **parameters = expr_variables(program, function->arity, function->parameters);
    Expr *call = write_let(&writer, expr_construct(program, predicate->functor->symbol, parameters));
    *writer.hole = expr_call(program, logic->hosts.tabled, (Expr *[]){call, parameters[function->arity - 1]});
    function_end(function);
}

static void compile_predicate(PlCompiler *compiler, Predicate *predicate)
{
    Program *program = compiler->logic->program;
    for (guint i = 0; i < predicate->clauses->len; i++) {
        PlClause *clause = predicate->clauses->pdata[i];
        if (!clause->goals && !clause_prepare(compiler->logic, compiler->arena, clause, NULL))
            g_error("the library's %s is malformed", predicate->functor->name);
        predicate->calls_others |= clause->calls_others;
    }
    if (predicate->is_tabled)
        compile_tabled(compiler->logic, predicate);
    Function *worker = predicate->worker;
    if (predicate->clauses->len == 1) {
        clause_compile(compiler, predicate->clauses->pdata[0], worker, NULL, 0);
        return;
    }
    g_autoptr(GHashTable) chains = g_hash_table_new_full(hash_link, same_link, g_free, NULL);
    Expr **body = function_begin(program, worker);
    *body = dispatch(&(Indexer){compiler, worker, chains}, predicate->clauses,
                     expr_variables(program, worker->arity, worker->parameters), 0, 0, 0);
    function_end(worker);
}

Function *compiler_function(PlCompiler *compiler, Predicate *predicate)
{
    Program *program = compiler->logic->program;
    if (!predicate->function) {
        predicate->function =
            program_add_function(program, predicate->functor->name, predicate->functor->symbol->arity + 1,
                                 predicate->is_library ? ORIGIN_LIBRARY : ORIGIN_PROGRAM, predicate->at);
        predicate->worker = predicate->is_tabled ? add_part(program, predicate->function) : predicate->function;
        g_queue_push_tail(&compiler->predicates, predicate);
    }
    return predicate->function;
}

void compiler_finish(PlCompiler *compiler)
{
    while (!g_queue_is_empty(&compiler->predicates))
        compile_predicate(compiler, g_queue_pop_head(&compiler->predicates));
}

// The function of the clause `Goal :- Goal`, for a goal that is compiled in place.
static Function *wrap(PlCompiler *compiler, const Functor *functor)
{
    uint32_t arity = functor->symbol->arity;
    PlTerm *goal = pl_term_new(compiler->arena, arity ? PL_COMPOUND : PL_ATOM, functor->name, arity, (Span){0});
    for (uint32_t i = 0; i < arity; i++)
        goal->arguments[i] = pl_variable(compiler->arena, "_", i, (Span){0});
    PlClause clause = {goal, goal, arity, .is_library = true};
    clause_prepare(compiler->logic, compiler->arena, &clause, NULL);
    Function *function =
        program_add_function(compiler->logic->program, functor->name, arity + 1, ORIGIN_LIBRARY, goal->at);
    clause_compile(compiler, &clause, function, NULL, 0);
    return function;
}

static Function *find(Logic *logic, Functor *functor)
{
    PlCompiler *compiler = logic->owner;
    Predicate *predicate = predicate_meant(functor, false);
    if (predicate)
        functor->callable = compiler_function(compiler, predicate);
    else if (goal_is_in_place(functor))
        functor->callable = wrap(compiler, functor);
    compiler_finish(compiler);
    return functor->callable;
}

void compiler_start(PlCompiler *compiler, Logic *logic, Arena *arena)
{
    *compiler = (PlCompiler){logic, arena, G_QUEUE_INIT, G_QUEUE_INIT, g_hash_table_new(NULL, NULL)};
    logic->owner = compiler;
    logic->find = find;
}

void compiler_clear(PlCompiler *compiler)
{
    g_hash_table_unref(compiler->clauses);
}
