// From rules to rows of values.
#include "graph/integer.h"
#include "graph/real.h"
#include "rules/automaton/matcher.h"
#include "rules/readback.h"

enum { DEEPEST = 200, MOST_COMPARED = 20000, MOST_COUNTED = 200, LONGEST_LIST = 1000 };

typedef struct {
    const Symbols *symbols;
    unsigned left; // nodes that may still be compared
} Agreement;

// What is too large to compare counts as different, which at worst draws one state twice.
static bool agree(Agreement *agreement, Value left, Value right, unsigned depth)
{
    for (; agreement->left > 0 && depth < DEEPEST; agreement->left--) {
        left = value_resolve(left);
        right = value_resolve(right);
        if (left == right || !value_is_evaluated(left) || !value_is_evaluated(right))
            return true;
        if (!value_is_node(left) || !value_is_node(right))
            return false;
        if (keys_known(left) && keys_known(left) == keys_known(right))
            return true;
        if (value_is_integer(left) && value_is_integer(right))
            return integer_compare(left, right) == 0;
        if (value_is_real(left) && value_is_real(right))
            return real_of(left) == real_of(right);
        uint32_t size = node_size(agreement->symbols, value_node(left));
        if (value_node(left)->head != value_node(right)->head || size == 0)
            return false;
        for (uint32_t i = 0; i + 1 < size; i++) {
            if (!agree(agreement, value_node(left)->fields[i], value_node(right)->fields[i], depth + 1))
                return false;
        }
        left = value_node(left)->fields[size - 1];
        right = value_node(right)->fields[size - 1];
    }
    return false;
}

bool values_agree(const Symbols *symbols, Value left, Value right)
{
    return agree(&(Agreement){symbols, MOST_COMPARED}, left, right, 0);
}

static unsigned count_unknowns(const Symbols *symbols, Value value, unsigned *left)
{
    value = value_resolve(value);
    unsigned count = !value_is_evaluated(value) || value_is(value, NODE_RECORD);
    for (uint32_t i = 0; value_is(value, NODE_CONSTRUCTOR) && *left > 0 && i < node_size(symbols, value_node(value));
         i++) {
        --*left;
        count += count_unknowns(symbols, value_node(value)->fields[i], left);
    }
    return count;
}

unsigned value_count_unknowns(const Symbols *symbols, Value value)
{
    return value_is_known(value) ? count_unknowns(symbols, value, &(unsigned){MOST_COUNTED}) : MOST_COUNTED;
}

size_t list_known_length(Value list, Value *rest)
{
    size_t length = 0;
    for (*rest = value_resolve(list); value_is_cons(*rest) && length < LONGEST_LIST; length++)
        *rest = value_resolve(value_node(*rest)->fields[1]);
    return length;
}

Function *rule_callee(const Program *program, const Rule *rule)
{
    Value body = value_resolve(rule_open_body(program->symbols, rule));
    return value_is(body, NODE_THUNK) ? value_symbol(program->symbols, body)->function : NULL;
}

// Reads one right side.
typedef struct {
    Matcher *matcher;
    MatcherMove *move;
    GHashTable *values; // by variable
    GHashTable *bound;  // by variable, the expression that is still to be made a value
} MoveReader;

static Value unknown(Program *program, uint32_t number)
{
    return program_keep(program, value_of_node(node_new(NODE_VARIABLE, number, 0)));
}

static Value value_of_expr(MoveReader *reader, const Expr *expr);

static Value value_of_variable(MoveReader *reader, Variable *variable)
{
    Value value = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->values, variable));
    Expr *bound = NULL;
    if (!value) {
        g_hash_table_steal_extended(reader->bound, variable, NULL, (gpointer *)&bound);
        value = bound ? value_of_expr(reader, bound) : unknown(reader->matcher->program, NO_VARIABLE);
        g_hash_table_insert(reader->values, variable, GSIZE_TO_POINTER(value));
    }
    return value;
}

static void note_bindings(MoveReader *reader, const Expr *expr)
{
    for (uint32_t i = 0; expr->kind == EXPR_LET && i < expr->count; i++)
        g_hash_table_insert(reader->bound, expr->let.bindings[i].variable, expr->let.bindings[i].value);
    if (expr->kind == EXPR_STRICT)
        g_hash_table_insert(reader->bound, expr->strict.variable, expr->strict.value);
}

// A lazy `k + 1` is as good as known.
static Value value_of_sum(MoveReader *reader, const Expr *sum)
{
    Value left = value_of_expr(reader, sum->apply.arguments[0]);
    Value right = value_of_expr(reader, sum->apply.arguments[1]);
    if (!value_is_small(left) || !value_is_small(right))
        return NO_VALUE;
    intptr_t total = value_small(left) + (expr_primitive(sum) == PRIMITIVE_ADD ? 1 : -1) * value_small(right);
    return total >= SMALL_MIN && total <= SMALL_MAX ? value_of_small(total) : NO_VALUE;
}

static Value value_of_expr(MoveReader *reader, const Expr *expr)
{
    Matcher *matcher = reader->matcher;
    note_bindings(reader, expr);
    Value value = NO_VALUE;
    if (expr->kind == EXPR_CONSTANT) {
        value = value_resolve(expr->constant);
    } else if (expr->kind == EXPR_VARIABLE) {
        value = value_of_variable(reader, expr->variable);
    } else if (expr->kind == EXPR_LET || expr->kind == EXPR_STRICT) {
        value = value_of_expr(reader, expr->kind == EXPR_LET ? expr->let.body : expr->strict.body);
    } else if (expr->kind == EXPR_CONSTRUCT) {
        Value *fields = ARENA_NEW(matcher->arena, Value, expr->count);
        for (uint32_t i = 0; i < expr->count; i++)
            fields[i] = value_of_expr(reader, expr->construct.fields[i]);
        value = program_keep(matcher->program, value_build(expr->construct.symbol, fields));
    } else if (expr_primitive(expr) == PRIMITIVE_ADD || expr_primitive(expr) == PRIMITIVE_SUBTRACT) {
        value = value_of_sum(reader, expr);
    }
    return value ? value : unknown(matcher->program, NO_VARIABLE);
}

static Value *row_for(const Matcher *matcher, Function *function)
{
    Value *row = ARENA_NEW(matcher->arena, Value, matcher->width);
    row[0] = VALUE_ATOM(program_partial(matcher->program, function, 0)->id);
    return row;
}

// Looks for the calls of the matcher with which `expr` may end.
static void find_next(MoveReader *reader, const Expr *expr)
{
    MatcherMove *move = reader->move;
    Function *callee = expr_callee(expr);
    note_bindings(reader, expr);
    if (callee && g_ptr_array_find(reader->matcher->functions, callee, NULL)) {
        move->forks = move->to != NULL;
        move->to = row_for(reader->matcher, callee);
        for (uint32_t i = 0; i < callee->arity; i++)
            move->to[i + 1] = value_of_expr(reader, expr->apply.arguments[i]);
    } else if (expr->kind == EXPR_LET || expr->kind == EXPR_STRICT) {
        find_next(reader, expr->kind == EXPR_LET ? expr->let.body : expr->strict.body);
    } else if (expr_primitive(expr) == PRIMITIVE_SEQ) {
        find_next(reader, expr->apply.arguments[1]);
    } else if (expr->kind == EXPR_CASE || expr->kind == EXPR_TRY) {
        for (uint32_t i = expr->kind == EXPR_CASE; i < expr_child_count(expr); i++)
            find_next(reader, expr_child(expr, i));
    }
}

// What the rule knows of each of its variables.
static Value *known_of(const Matcher *matcher, const Rule *rule)
{
    Program *program = matcher->program;
    Value *known = ARENA_NEW(matcher->arena, Value, rule->size);
    for (uint32_t i = 0; i < rule->size; i++)
        known[i] = unknown(program, i);
    for (const Rule *step = rule; step->parent; step = step->parent) {
        const Symbol *opened = step->edge == EDGE_OPEN ? value_symbol(program->symbols, step->tested) : NULL;
        if (value_is(known[step->variable], NODE_VARIABLE))
            known[step->variable] = program_keep(program, opened ? value_build(opened, known + step->parent->size)
                                                                 : value_resolve(step->tested));
    }
    return known;
}

void matcher_add_move(Matcher *matcher, const Rule *rule)
{
    Program *program = matcher->program;
    Function *function = rule_function(rule);
    Value *known = known_of(matcher, rule);
    MatcherMove move = {.from = row_for(matcher, function)};
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) bound = g_hash_table_new(NULL, NULL);
    g_autofree Variable **variables = g_new(Variable *, rule->size);
    for (uint32_t i = 0; i < rule->size; i++) {
        variables[i] = variable_new(program, i < function->arity ? function->parameters[i]->name : NULL);
        g_hash_table_insert(values, variables[i], GSIZE_TO_POINTER(known[i]));
        if (i < function->arity)
            move.from[i + 1] = known[i];
    }
    Scanner scanner = {.symbols = program->symbols, .work = &(uint64_t){0}};
    Readback how = {.variables = variables, .variable_count = rule->size};
    move.body = readback(program, template_fill(&scanner, rule->body, known), &how);
    MoveReader reader = {matcher, &move, values, bound};
    find_next(&reader, move.body);
    move.result = value_of_expr(&reader, move.body);
    g_array_append_val(matcher->moves, move);
}
