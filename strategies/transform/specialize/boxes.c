// Gives packs their form in the residual program, which is a tuple.
//
// A pack of one part is just that part if every one that is built is *ready*: evaluating it cannot fail or loop, as
// with a sum of numbers that are evaluated already. That is how an interpreter loses its tags. Any other is *boxed*
// as `(part, ())`, so that the part stays as lazy as it was.
#include <string.h>

#include "rules/readback.h"
#include "rules/variables.h"
#include "strategies/transform/specialize/state.h"

enum { MOST_VISITS = 1000 };

typedef struct {
    Specializer *specializer;
    GHashTable *ready;  // variables that are ready here
    GHashTable *values; // a bound variable to its code
    uint32_t visits;
    bool changed;
} Search;

static bool is_sum_or_product(const Expr *expr)
{
    Primitive primitive = expr_primitive(expr);
    return primitive >= PRIMITIVE_ADD && primitive <= PRIMITIVE_MULTIPLY;
}

static bool is_number(const Expr *expr)
{
    return is_sum_or_product(expr) || (expr->kind == EXPR_CONSTANT && value_is_small(expr->constant));
}

static bool is_ready(Search *search, const Expr *expr)
{
    if (++search->visits > MOST_VISITS)
        return false;
    if (expr->kind == EXPR_VARIABLE) {
        const Expr *value = g_hash_table_lookup(search->values, expr->variable);
        return g_hash_table_contains(search->ready, expr->variable) || (value && is_ready(search, value));
    }
    if (!expr_primitive(expr))
        return expr->kind == EXPR_CONSTANT || expr->kind == EXPR_CONSTRUCT;
    Expr **operands = expr->apply.arguments;
    bool is_total = is_sum_or_product(expr) ||
                    (primitive_is_test(expr_primitive(expr)) && (is_number(operands[0]) || is_number(operands[1]))) ||
                    (primitive_is_division(expr_primitive(expr)) && !expr_may_divide_by_zero(expr));
    return is_total && is_ready(search, operands[0]) && is_ready(search, operands[1]);
}

static void require_ready(Search *search, const Expr *expr, bool *failed)
{
    search->visits = 0;
    if (!*failed && !is_ready(search, expr))
        *failed = search->changed = true;
}

// Marks as ready the variables that evaluating `expr` has evaluated, and adds the new ones to `added`.
static void note_evaluated(Search *search, const Expr *expr, GPtrArray *added)
{
    if (expr->kind == EXPR_VARIABLE && g_hash_table_add(search->ready, expr->variable)) {
        g_ptr_array_add(added, expr->variable);
        const Expr *value = g_hash_table_lookup(search->values, expr->variable);
        if (value)
            note_evaluated(search, value, added);
    }
    for (uint32_t i = 0; expr_primitive(expr) && i < 2; i++)
        note_evaluated(search, expr->apply.arguments[i], added);
}

static Packing *packing_tested(const Specializer *specializer, const Expr *expr)
{
    return expr->kind == EXPR_CASE && expr->count == 1 ? packing_of(specializer, expr->select.alternatives->symbol)
                                                       : NULL;
}

static bool is_bare(const Packing *packing)
{
    return packing && packing->pack->arity == 1 && !packing->is_boxed;
}

static void search_code(Search *search, const Expr *expr)
{
    Packing *built = expr->kind == EXPR_CONSTRUCT ? packing_of(search->specializer, expr->construct.symbol) : NULL;
    if (is_bare(built))
        require_ready(search, expr->construct.fields[0], &built->is_boxed);
    Version *callee = expr_callee(expr) ? version_of(expr->apply.head) : NULL;
    for (uint32_t i = 0; callee && i < expr->count; i++)
        require_ready(search, expr->apply.arguments[i], &callee->unready[i]);
    for (uint32_t i = 0; expr->kind == EXPR_LET && i < expr->count; i++)
        g_hash_table_insert(search->values, expr->let.bindings[i].variable, expr->let.bindings[i].value);

    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (uint32_t i = 0; i < expr_child_count(expr); i++) {
        search_code(search, expr_child(expr, i));
        if (i == 0 && (expr->kind == EXPR_CASE || expr->kind == EXPR_STRICT))
            note_evaluated(search, expr_child(expr, 0), added);
        if (i == 0 && expr->kind == EXPR_STRICT)
            g_hash_table_add(search->ready, expr->strict.variable);
        if (i == 0 && is_bare(packing_tested(search->specializer, expr)))
            g_hash_table_add(search->ready, expr->select.alternatives->fields[0]);
    }
    for (guint i = 0; i < added->len; i++)
        g_hash_table_remove(search->ready, added->pdata[i]);
}

static bool builds_again(const Expr *test)
{
    const Alternative *only = test->select.alternatives;
    bool same = only->body->kind == EXPR_CONSTRUCT && only->body->construct.symbol == only->symbol;
    for (uint32_t i = 0; same && i < only->symbol->arity; i++) {
        const Expr *field = only->body->construct.fields[i];
        same = field->kind == EXPR_VARIABLE && field->variable == only->fields[i];
    }
    return same;
}

// Takes out the packs that are built only to be taken apart, and the reverse.
static Expr *shortened(void *context, Expr *expr)
{
    Specializer *specializer = context;
    Program *program = specializer->program;
    expr = expr_map(program, expr, shortened, context);
    if (expr->kind == EXPR_STRICT && expr->strict.value->kind != EXPR_VARIABLE &&
        expr->strict.body->kind == EXPR_FAIL && strcmp(expr->strict.body->message, NOT_REACHED) == 0)
        return expr->strict.value;
    if (!packing_tested(specializer, expr))
        return expr;
    const Alternative *only = expr->select.alternatives;
    Expr *subject = expr->select.subject;
    if (subject->kind == EXPR_CONSTRUCT) {
        Expr *body = only->body;
        for (uint32_t i = subject->count; i-- > 0;)
            body = expr_let(program, 1, &(Binding){only->fields[i], subject->construct.fields[i]}, body);
        return body;
    }
    if (!packing_tested(specializer, subject))
        return builds_again(expr) ? subject : expr;
    Expr *inner = expr_with_child(program, expr, 0, subject->select.alternatives->body);
    return expr_with_child(program, subject, 1, shortened(context, inner));
}

static Expr *with_tuples(void *context, Expr *expr)
{
    Specializer *specializer = context;
    Program *program = specializer->program;
    expr = expr_map(program, expr, with_tuples, context);
    const Packing *packing = expr->kind == EXPR_CONSTRUCT ? packing_of(specializer, expr->construct.symbol)
                                                          : packing_tested(specializer, expr);
    if (!packing)
        return expr;
    uint32_t count = packing->pack->arity;
    const Symbol *tuple = symbols_tuple(program->symbols, count == 1 ? 2 : count);
    if (expr->kind == EXPR_CONSTRUCT) {
        Expr **parts = expr->construct.fields;
        if (is_bare(packing))
            return parts[0];
        return expr_construct(program, tuple,
                              count == 1 ? (Expr *[]){parts[0], expr_constant(program, VALUE_UNIT)} : parts);
    }
    Alternative only = *expr->select.alternatives;
    if (is_bare(packing))
        return expr_strict(program, only.fields[0], expr->select.subject, only.body);
    if (count == 1)
        only.fields = arena_copy(program->arena, (Variable *[]){only.fields[0], variable_new(program, NULL)},
                                 2 * sizeof(Variable *));
    only.symbol = tuple;
    return expr_case(program, expr->select.subject, 1, &only, expr->select.otherwise);
}

// Whether `expr` is arithmetic that evaluates `variable` before anything that is not evaluated already.
static bool starts_with(const Search *search, const Expr *expr, const Variable *variable)
{
    if (!primitive_is_arithmetic(expr_primitive(expr)))
        return expr->kind == EXPR_VARIABLE && expr->variable == variable;
    const Expr *left = expr->apply.arguments[0];
    bool is_value = left->kind == EXPR_CONSTANT || (left->kind == EXPR_VARIABLE && left->variable != variable &&
                                                    g_hash_table_contains(search->ready, left->variable));
    return starts_with(search, expr->apply.arguments[is_value], variable);
}

// `let r = f m in r `seq` n * r` is `n * f m` where `n` has been tested.
static Expr *without_seqs(void *context, Expr *expr)
{
    Search *search = context;
    Program *program = search->specializer->program;
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (uint32_t i = 0; i < expr_child_count(expr); i++) {
        Expr *child = without_seqs(context, expr_child(expr, i));
        expr = child == expr_child(expr, i) ? expr : expr_with_child(program, expr, i, child);
        if (i == 0 && expr->kind == EXPR_CASE)
            note_evaluated(search, child, added);
    }
    for (guint i = 0; i < added->len; i++)
        g_hash_table_remove(search->ready, added->pdata[i]);
    if (expr->kind == EXPR_STRICT && expr->strict.value->kind == EXPR_VARIABLE) {
        Expr *body = expr_substitute(program, expr->strict.body, expr->strict.variable, expr->strict.value);
        return starts_with(search, body, expr->strict.value->variable) ? body : expr;
    }
    if (expr->kind != EXPR_STRICT || !starts_with(search, expr->strict.body, expr->strict.variable) ||
        expr_uses(expr->strict.body, expr->strict.variable) != 1)
        return expr;
    return expr_substitute(program, expr->strict.body, expr->strict.variable, expr->strict.value);
}

void remove_boxes(Specializer *specializer, const GPtrArray *versions)
{
    if (g_hash_table_size(specializer->packings) == 0)
        return;
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        version->stub.body = readback_tidy(specializer->program, shortened(specializer, version->stub.body));
        version->unready = ARENA_NEW(specializer->terms.passing, bool, version->stub.arity);
    }
    g_autoptr(GHashTable) ready = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (Search search = {specializer, ready, values, 0, true}; search.changed;) {
        search.changed = false;
        for (guint i = 0; i < versions->len; i++) {
            const Version *version = versions->pdata[i];
            g_hash_table_remove_all(ready);
            for (uint32_t j = 0; j < version->stub.arity; j++) {
                if (!version->held && !version->general && !version->unready[j])
                    g_hash_table_add(ready, version->stub.parameters[j]);
            }
            search_code(&search, version->stub.body);
        }
    }
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        version->stub.body = with_tuples(specializer, version->stub.body);
    }
}

void remove_seqs(Specializer *specializer, const GPtrArray *versions)
{
    g_autoptr(GHashTable) ready = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        Expr *body = without_seqs(&(Search){specializer, ready, values, 0, false}, version->stub.body);
        version->stub.body = body == version->stub.body ? body : readback_tidy(specializer->program, body);
    }
}
