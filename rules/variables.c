#include "rules/variables.h"

VariableSet *variable_set_new(void)
{
    VariableSet *set = g_new(VariableSet, 1);
    *set = (VariableSet){.order = g_ptr_array_new(), .members = g_hash_table_new(NULL, NULL)};
    return set;
}

void variable_set_free(VariableSet *set)
{
    g_ptr_array_unref(set->order);
    g_hash_table_unref(set->members);
    g_free(set);
}

void variable_set_add(VariableSet *set, Variable *variable)
{
    if (g_hash_table_add(set->members, variable))
        g_ptr_array_add(set->order, variable);
}

bool variable_set_has(const VariableSet *set, const Variable *variable)
{
    return g_hash_table_contains(set->members, variable);
}

static void add_pattern_variables(const Pattern *pattern, GHashTable *bound)
{
    if (pattern->variable)
        g_hash_table_add(bound, pattern->variable);
    for (uint32_t i = 0; pattern->kind == PATTERN_CONSTRUCTOR && i < pattern->symbol->arity; i++)
        add_pattern_variables(pattern->fields[i], bound);
}

void expr_add_bound(const Expr *expr, GHashTable *bound)
{
    if (expr->kind == EXPR_STRICT)
        g_hash_table_add(bound, expr->strict.variable);
    else if (expr->kind == EXPR_TRY)
        g_hash_table_add(bound, expr->attempt.label);
    else if (expr->kind == EXPR_MATCH)
        g_hash_table_add(bound, expr->match.label);

    for (uint32_t i = 0; i < expr->count; i++) {
        if (expr->kind == EXPR_LAMBDA) {
            g_hash_table_add(bound, expr->lambda.parameters[i]);
        } else if (expr->kind == EXPR_LET) {
            g_hash_table_add(bound, expr->let.bindings[i].variable);
        } else if (expr->kind == EXPR_MATCH) {
            for (uint32_t j = 0; j < expr->match.width; j++)
                add_pattern_variables(expr->match.clauses[i].patterns[j], bound);
        } else if (expr->kind == EXPR_CASE) {
            const Alternative *alternative = &expr->select.alternatives[i];
            for (uint32_t j = 0; alternative->symbol && j < alternative->symbol->arity; j++)
                g_hash_table_add(bound, alternative->fields[j]);
        }
    }
}

// A variable is bound at one place, so `bound` never has to shrink. The last subexpression is taken in a loop, because
// A-normal form nests a body there for each of its steps, however many those are.
static void add_free(const Expr *expr, GHashTable *bound, VariableSet *variables, VariableSet *labels)
{
    for (uint32_t count; (count = expr_child_count(expr)) > 0; expr = expr_child(expr, count - 1)) {
        expr_add_bound(expr, bound);
        for (uint32_t i = 0; i + 1 < count; i++)
            add_free(expr_child(expr, i), bound, variables, labels);
    }
    if (expr->kind == EXPR_VARIABLE && !g_hash_table_contains(bound, expr->variable))
        variable_set_add(variables, expr->variable);
    if (expr->kind == EXPR_NEXT && labels && !g_hash_table_contains(bound, expr->label))
        variable_set_add(labels, expr->label);
}

void expr_add_free(const Expr *expr, VariableSet *variables, VariableSet *labels)
{
    g_autoptr(GHashTable) bound = g_hash_table_new(NULL, NULL);
    add_free(expr, bound, variables, labels);
}

uint32_t expr_uses(const Expr *expr, const Variable *variable)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable == variable;
    if (expr->kind == EXPR_NEXT)
        return expr->label == variable;
    uint32_t uses = 0;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        uses += expr_uses(expr_child(expr, i), variable);
    return uses;
}

uint32_t expr_size(const Expr *expr, uint32_t bound)
{
    uint32_t size = 1;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count && size <= bound; i++)
        size += expr_size(expr_child(expr, i), bound - size);
    return size;
}

typedef struct {
    Program *program;
    GHashTable *renaming;
} Refresher;

static Variable *fresh(Refresher *refresher, Variable *variable)
{
    if (!variable)
        return NULL;
    Variable *copy = arena_copy(refresher->program->arena, variable, sizeof *variable);
    g_hash_table_insert(refresher->renaming, variable, copy);
    return copy;
}

static Variable **fresh_all(Refresher *refresher, uint32_t count, Variable *const *variables)
{
    Variable **copies = ARENA_NEW(refresher->program->arena, Variable *, count);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = fresh(refresher, variables[i]);
    return copies;
}

static Pattern **fresh_patterns(Refresher *refresher, uint32_t count, Pattern *const *patterns)
{
    Pattern **copies = ARENA_NEW(refresher->program->arena, Pattern *, count);
    for (uint32_t i = 0; i < count; i++) {
        Pattern *copy = copies[i] = arena_copy(refresher->program->arena, patterns[i], sizeof(Pattern));
        copy->variable = fresh(refresher, copy->variable);
        if (copy->kind == PATTERN_CONSTRUCTOR)
            copy->fields = fresh_patterns(refresher, copy->symbol->arity, copy->fields);
    }
    return copies;
}

// A copy of one expression that binds fresh variables, and still has the old subexpressions.
static Expr *with_fresh_binders(Refresher *refresher, Expr *expr)
{
    Program *program = refresher->program;
    Expr *copy = expr_copy(program, expr);
    if (expr->kind == EXPR_STRICT)
        copy->strict.variable = fresh(refresher, expr->strict.variable);
    else if (expr->kind == EXPR_TRY)
        copy->attempt.label = fresh(refresher, expr->attempt.label);
    else if (expr->kind == EXPR_MATCH)
        copy->match.label = fresh(refresher, expr->match.label);
    else if (expr->kind == EXPR_LAMBDA)
        copy->lambda.parameters = fresh_all(refresher, expr->count, expr->lambda.parameters);

    for (uint32_t i = 0; i < expr->count; i++) {
        if (expr->kind == EXPR_LET) {
            copy->let.bindings[i].variable = fresh(refresher, expr->let.bindings[i].variable);
        } else if (expr->kind == EXPR_MATCH) {
            Clause *clause = &copy->match.clauses[i];
            clause->patterns = fresh_patterns(refresher, expr->match.width, clause->patterns);
        } else if (expr->kind == EXPR_CASE && expr->select.alternatives[i].symbol) {
            Alternative *alternative = &copy->select.alternatives[i];
            alternative->fields = fresh_all(refresher, alternative->symbol->arity, alternative->fields);
        }
    }
    return copy;
}

static Expr *refresh(void *context, Expr *expr)
{
    Refresher *refresher = context;
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_NEXT) {
        Variable *renamed = g_hash_table_lookup(refresher->renaming, expr->variable);
        if (!renamed)
            return expr;
        return (expr->kind == EXPR_NEXT ? expr_next : expr_variable)(refresher->program, renamed);
    }
    if (expr_child_count(expr) == 0)
        return expr;
    return expr_map(refresher->program, with_fresh_binders(refresher, expr), refresh, context);
}

Expr *expr_refresh(Program *program, Expr *expr, GHashTable *renaming)
{
    g_autoptr(GHashTable) own = renaming ? NULL : g_hash_table_new(NULL, NULL);
    return refresh(&(Refresher){program, renaming ? renaming : own}, expr);
}

typedef struct {
    Program *program;
    const Variable *variable;
    Expr *value;
} Substitution;

static Expr *substitute(void *context, Expr *expr)
{
    const Substitution *substitution = context;
    if ((expr->kind == EXPR_VARIABLE || expr->kind == EXPR_NEXT) && expr->variable == substitution->variable)
        return substitution->value;
    return expr_map(substitution->program, expr, substitute, context);
}

Expr *expr_substitute(Program *program, Expr *expr, const Variable *variable, Expr *value)
{
    return substitute(&(Substitution){program, variable, value}, expr);
}
