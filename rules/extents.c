// A backward analysis of A-normal form. Each question starts from the answer "it never returns, so it needs
// everything", and the answers shrink until they agree.
#include "rules/extents.h"

#include <string.h>

#include "rules/lower.h"

// A question about a function, and the answer so far.
typedef struct {
    Function *function;
    Extent result;
    const Symbol **known; // for each argument, the partial application that it is, or NULL
    bool returns;
    Extent *arguments;
} Question;

struct Extents {
    Program *program;
    GHashTable *questions;
    GPtrArray *unsettled;
    GHashTable *known;  // of the variables in scope
    GHashTable *labels; // the Needs of going to each
};

// The extents of variables. NULL stands for an evaluation that never returns.
typedef GHashTable Needs;

Extent extent_of_field(Extent extent, const Symbol *constructor, uint32_t index)
{
    if (constructor->role == ROLE_CONSTRUCTOR && extent == EXTENT_WHOLE)
        return index < CHAR_BIT && constructor->unsure >> index & 1 ? EXTENT_NONE : extent;
    if (constructor->id != SYMBOL_CONS || extent < EXTENT_LIST)
        return EXTENT_NONE;
    return index == 0 ? extent - EXTENT_LIST : extent;
}

static Needs *needs_nothing(void)
{
    return g_hash_table_new(NULL, NULL);
}

static void needs_free(void *needs)
{
    if (needs)
        g_hash_table_unref(needs);
}

static Extent extent_in(Needs *needs, const Variable *variable)
{
    return needs ? GPOINTER_TO_UINT(g_hash_table_lookup(needs, variable)) : EXTENT_NONE;
}

static void need(Needs *needs, Variable *variable, Extent extent)
{
    if (needs && extent > extent_in(needs, variable))
        g_hash_table_insert(needs, variable, GUINT_TO_POINTER(extent));
}

static void need_atom(Needs *needs, const Expr *atom, Extent extent)
{
    if (atom->kind == EXPR_VARIABLE)
        need(needs, atom->variable, extent);
}

// Takes a variable out of scope.
static Extent take(Needs *needs, const Variable *variable)
{
    Extent extent = extent_in(needs, variable);
    if (needs)
        g_hash_table_remove(needs, variable);
    return extent;
}

static Needs *add_all(Needs *needs, Needs *more)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, more);
    for (void *variable, *extent; g_hash_table_iter_next(&entries, &variable, &extent);)
        need(needs, variable, GPOINTER_TO_UINT(extent));
    return needs;
}

// These two take ownership of their operands.
static Needs *both(Needs *first, Needs *second)
{
    Needs *sum = first && second ? add_all(g_steal_pointer(&first), second) : NULL;
    needs_free(first);
    needs_free(second);
    return sum;
}

static Needs *either(Needs *first, Needs *second)
{
    if (!first || !second)
        return first ? first : second;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, first);
    for (void *variable, *extent; g_hash_table_iter_next(&entries, &variable, &extent);)
        g_hash_table_iter_replace(&entries,
                                  GUINT_TO_POINTER(MIN(GPOINTER_TO_UINT(extent), extent_in(second, variable))));
    needs_free(second);
    return first;
}

static guint question_hash(const void *data)
{
    const Question *question = data;
    guint hash = g_direct_hash(question->function) + question->result;
    for (uint32_t i = 0; i < question->function->arity; i++)
        hash = hash * 31 + g_direct_hash(question->known[i]);
    return hash;
}

static gboolean question_equal(const void *left, const void *right)
{
    const Question *a = left;
    const Question *b = right;
    return a->function == b->function && a->result == b->result &&
           memcmp(a->known, b->known, a->function->arity * sizeof(Symbol *)) == 0;
}

static void answer_built_in(Question *question)
{
    const Function *function = question->function;
    question->returns = true;
    memset(question->arguments, EXTENT_HEAD, function->host ? function->host_strict : function->arity);
    if (function->primitive == PRIMITIVE_SEQ || function->host_prepends)
        question->arguments[function->arity - 1] = question->result;
}

static const Question *ask(Extents *extents, Function *function, Extent result, const Symbol **known)
{
    Question wanted = {.function = function, .result = result, .known = known};
    Question *question = g_hash_table_lookup(extents->questions, &wanted);
    if (question)
        return question;

    Arena *arena = extents->program->arena;
    question = arena_copy(arena, &wanted, sizeof wanted);
    question->known = arena_copy(arena, known, function->arity * sizeof(Symbol *));
    question->arguments = ARENA_NEW(arena, Extent, function->arity);
    g_hash_table_add(extents->questions, question);
    if (function->host || function->primitive)
        answer_built_in(question);
    else
        g_ptr_array_add(extents->unsettled, question);
    return question;
}

static const Symbol *if_partial(const Symbol *symbol)
{
    return symbol && symbol->role == ROLE_PARTIAL ? symbol : NULL;
}

static const Symbol *known_atom(const Extents *extents, const Expr *atom)
{
    if (atom->kind == EXPR_CONSTANT)
        return if_partial(value_symbol(extents->program->symbols, atom->constant));
    return atom->kind == EXPR_VARIABLE ? g_hash_table_lookup(extents->known, atom->variable) : NULL;
}

static Needs *needs_of_call(Extents *extents, const Expr *call, Extent result)
{
    const Expr *head = call->apply.head;
    const Symbol *partial = known_atom(extents, head);
    Function *function = partial ? partial->function : head->kind == EXPR_FUNCTION ? head->function : NULL;
    uint32_t given = partial ? partial->arity : 0;
    Needs *needs = needs_nothing();
    need_atom(needs, head, EXTENT_HEAD);
    if (!function || function->arity == 0 || given + call->count < function->arity)
        return needs;

    g_autofree const Symbol **known = g_new0(const Symbol *, function->arity);
    for (uint32_t i = given; i < function->arity; i++)
        known[i] = known_atom(extents, call->apply.arguments[i - given]);
    const Question *callee =
        ask(extents, function, given + call->count == function->arity ? result : EXTENT_HEAD, known);
    for (uint32_t i = given; i < function->arity; i++)
        need_atom(needs, call->apply.arguments[i - given], callee->arguments[i]);
    return callee->returns ? needs : both(needs, NULL);
}

static Needs *needs_of(Extents *extents, const Expr *expr, Extent result);

static Needs *needs_of_let(Extents *extents, const Expr *let, Extent result)
{
    const Binding *bindings = let->let.bindings;
    for (uint32_t i = 0; i < let->count; i++) {
        const Expr *value = bindings[i].value;
        if (value->kind == EXPR_CONSTRUCT)
            g_hash_table_insert(extents->known, bindings[i].variable, (void *)if_partial(value->construct.symbol));
    }
    Needs *needs = needs_of(extents, let->let.body, result);
    for (uint32_t i = let->count; i-- > 0;) {
        Extent extent = take(needs, bindings[i].variable);
        if (extent > EXTENT_NONE)
            needs = both(needs, needs_of(extents, bindings[i].value, extent));
    }
    return needs;
}

// How much of a CASE's subject one alternative needs. Whatever is not a list's cell is a whole list already.
static Extent extent_of_subject(const Alternative *alternative, Needs *needs)
{
    if (!alternative->symbol || alternative->symbol->id != SYMBOL_CONS)
        return EXTENT_DEEPEST_LIST;
    Extent list = MIN(EXTENT_LIST + extent_in(needs, alternative->fields[0]), EXTENT_DEEPEST_LIST);
    return MAX(EXTENT_HEAD, MIN(list, extent_in(needs, alternative->fields[1])));
}

static Needs *needs_of_case(Extents *extents, const Expr *select, Extent result)
{
    const Expr *subject = select->select.subject;
    Needs *common = NULL;
    bool tests_for_cell = false;
    for (uint32_t i = 0; i < select->count; i++) {
        const Alternative *alternative = &select->select.alternatives[i];
        tests_for_cell |= alternative->symbol && alternative->symbol->id == SYMBOL_CONS;
        Needs *needs = needs_of(extents, alternative->body, result);
        need_atom(needs, subject, extent_of_subject(alternative, needs));
        common = either(common, needs);
    }
    Needs *otherwise = needs_of(extents, select->select.otherwise, result);
    need_atom(otherwise, subject, tests_for_cell ? EXTENT_DEEPEST_LIST : EXTENT_HEAD);
    return both(either(common, otherwise), needs_of(extents, subject, EXTENT_HEAD));
}

static Needs *needs_of(Extents *extents, const Expr *expr, Extent result)
{
    Needs *needs = NULL;
    switch (expr->kind) {
    case EXPR_APPLY:
        return needs_of_call(extents, expr, result);
    case EXPR_LET:
        return needs_of_let(extents, expr, result);
    case EXPR_CASE:
        return needs_of_case(extents, expr, result);
    case EXPR_STRICT: {
        needs = needs_of(extents, expr->strict.body, result);
        Extent extent = take(needs, expr->strict.variable);
        return both(needs, needs_of(extents, expr->strict.value, MAX(extent, EXTENT_HEAD)));
    }
    case EXPR_TRY:
        g_hash_table_insert(extents->labels, expr->attempt.label, needs_of(extents, expr->attempt.second, result));
        return needs_of(extents, expr->attempt.first, result);
    case EXPR_NEXT:
        needs = g_hash_table_lookup(extents->labels, expr->label);
        return needs ? add_all(needs_nothing(), needs) : NULL;
    case EXPR_FAIL:
        return NULL;
    default:
        needs = needs_nothing();
        need_atom(needs, expr, result);
        for (uint32_t i = 0; expr->kind == EXPR_CONSTRUCT && i < expr->count; i++)
            need_atom(needs, expr->construct.fields[i], extent_of_field(result, expr->construct.symbol, i));
        return needs;
    }
}

// Returns whether the answer has changed.
static bool revise(Extents *extents, Question *question)
{
    Function *function = question->function;
    g_hash_table_remove_all(extents->known);
    g_hash_table_remove_all(extents->labels);
    for (uint32_t i = 0; i < function->arity; i++)
        g_hash_table_insert(extents->known, function->parameters[i], (void *)question->known[i]);
    g_autoptr(GHashTable) needs = needs_of(extents, lower_normal(extents->program, function), question->result);
    if (!needs)
        return false;

    bool changed = !question->returns;
    for (uint32_t i = 0; i < function->arity; i++) {
        Extent extent = extent_in(needs, function->parameters[i]);
        if (!question->returns || extent < question->arguments[i]) {
            question->arguments[i] = extent;
            changed = true;
        }
    }
    question->returns = true;
    return changed;
}

// Callees were asked after their callers, so they are revised first.
static void settle(Extents *extents)
{
    GPtrArray *unsettled = extents->unsettled;
    for (bool changed = true; changed;) {
        guint count = unsettled->len;
        changed = false;
        for (guint i = count; i-- > 0;)
            changed |= revise(extents, unsettled->pdata[i]);
        for (guint i = count; i < unsettled->len; i++, changed = true)
            revise(extents, unsettled->pdata[i]);
    }
    g_ptr_array_set_size(unsettled, 0);
}

const Extent *extents_of_thunk(Extents *extents, const Node *thunk, Extent result)
{
    const Symbols *symbols = extents->program->symbols;
    Function *function = symbols_get(symbols, node_number(thunk))->function;
    g_autofree const Symbol **known = g_new0(const Symbol *, function->arity + 1);
    for (uint32_t i = 0; i < function->arity; i++)
        known[i] = if_partial(value_symbol(symbols, value_resolve(thunk->fields[i])));
    const Question *question = ask(extents, function, result, known);
    settle(extents);
    return question->arguments;
}

Extents *extents_new(Program *program)
{
    Extents *extents = g_new(Extents, 1);
    *extents = (Extents){
        .program = program,
        .questions = g_hash_table_new(question_hash, question_equal),
        .unsettled = g_ptr_array_new(),
        .known = g_hash_table_new(NULL, NULL),
        .labels = g_hash_table_new_full(NULL, NULL, NULL, needs_free),
    };
    return extents;
}

void extents_free(Extents *extents)
{
    g_hash_table_unref(extents->questions);
    g_ptr_array_unref(extents->unsettled);
    g_hash_table_unref(extents->known);
    g_hash_table_unref(extents->labels);
    g_free(extents);
}
