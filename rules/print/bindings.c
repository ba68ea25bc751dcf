// The bindings of LETs. A tuple that is only taken apart is written `(a, b) = ...`.
#include "rules/print/printer.h"

enum { LARGEST_GROUP = 50 }; // of bindings that are searched for tuples, each through the whole LET

typedef struct {
    Program *program;
    GHashTable *patterns; // the tuples before this one, which stay bound
    const Variable *tuple;
    const Symbol *symbol; // NULL until a selection is met
    Variable **fields;    // NULL for one that is not selected
} Unpacker;

// The constructor of the tuple that `expr` takes one field of, as `case tuple of (_, b) -> b` does; or NULL.
static const Symbol *selected_field(const Expr *expr, const Variable *tuple, uint32_t *index)
{
    bool is_match = expr->kind == EXPR_MATCH && expr->match.width == 1;
    if ((!is_match && expr->kind != EXPR_CASE) || expr->count != 1)
        return NULL;
    const Expr *subject = expr_child(expr, 0);
    const Expr *body = expr_child(expr, 1);
    const Pattern *pattern = is_match ? expr->match.clauses->patterns[0] : NULL;
    const Symbol *symbol = pattern ? pattern->symbol : expr->select.alternatives->symbol;
    if (subject->kind != EXPR_VARIABLE || subject->variable != tuple || body->kind != EXPR_VARIABLE || !symbol ||
        symbol->notation != NOTATION_TUPLE)
        return NULL;
    bool found = false;
    for (uint32_t i = 0; i < symbol->arity; i++) {
        if (pattern && pattern->fields[i]->kind != PATTERN_ANY)
            return NULL;
        if ((pattern ? pattern->fields[i]->variable : expr->select.alternatives->fields[i]) == body->variable) {
            *index = i;
            found = true;
        }
    }
    return found ? symbol : NULL;
}

// The variable for the field that `expr` selects, or NULL.
static Variable *field_for(Unpacker *unpacker, const Expr *expr)
{
    uint32_t index = 0;
    const Symbol *symbol = selected_field(expr, unpacker->tuple, &index);
    if (!symbol || (unpacker->symbol && unpacker->symbol != symbol))
        return NULL;
    if (!unpacker->symbol)
        unpacker->fields = ARENA_NEW(unpacker->program->arena, Variable *, symbol->arity);
    unpacker->symbol = symbol;
    if (!unpacker->fields[index])
        unpacker->fields[index] = variable_new(unpacker->program, NULL);
    return unpacker->fields[index];
}

// A binding that only names a field gives the field its name, and goes.
static Expr *without_aliases(Unpacker *unpacker, Expr *let)
{
    for (uint32_t i = let->count; i-- > 0;) {
        const Variable *alias = let->let.bindings[i].variable;
        bool stays = alias == unpacker->tuple || g_hash_table_contains(unpacker->patterns, alias);
        Variable *field =
            stays ? NULL : field_for(unpacker, without_try(unpacker->program, let->let.bindings[i].value));
        if (!field)
            continue;
        field->name = alias->name;
        let = expr_copy(unpacker->program, let);
        for (uint32_t j = i + 1; j < let->count; j++)
            let->let.bindings[j - 1] = let->let.bindings[j];
        let->count--;
        let = expr_substitute(unpacker->program, let, alias, expr_variable(unpacker->program, field));
    }
    return let;
}

static Expr *unpacked(void *context, Expr *expr)
{
    Unpacker *unpacker = context;
    Variable *field = field_for(unpacker, expr);
    if (field)
        return expr_variable(unpacker->program, field);
    if (expr->kind == EXPR_LET)
        expr = without_aliases(unpacker, expr);
    if (expr->kind == EXPR_LET && expr->count == 0)
        return unpacked(context, expr->let.body);
    return expr_map(unpacker->program, expr, unpacked, context);
}

// Whether all that `expr` does with `tuple` is to select from it.
static bool only_selects(const Expr *expr, const Variable *tuple)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable != tuple;
    if (selected_field(expr, tuple, &(uint32_t){0}))
        return true;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (!only_selects(expr_child(expr, i), tuple))
            return false;
    }
    return true;
}

// Has `tuple` written as a pattern if the LET only selects from it, and returns the LET over that pattern's variables.
static Expr *with_pattern(RulePrinter *printer, Expr *let, const Variable *tuple, GHashTable *patterns)
{
    if (!only_selects(let, tuple))
        return let;
    Unpacker unpacker = {printer->program, patterns, tuple, NULL, NULL};
    Expr *rest = unpacked(&unpacker, let);
    if (!unpacker.symbol || expr_uses(rest, tuple) > 0)
        return let;
    g_autoptr(GString) text = g_string_new("(");
    for (uint32_t i = 0; i < unpacker.symbol->arity; i++) {
        g_string_append(text, unpacker.fields[i] ? variable_name(printer, unpacker.fields[i]) : "_");
        g_string_append(text, i + 1 < unpacker.symbol->arity ? ", " : ")");
    }
    g_hash_table_insert(patterns, (gpointer)tuple, arena_string(printer->arena, text->str));
    return rest;
}

static bool binds(const Expr *let, const Variable *variable)
{
    for (uint32_t i = 0; i < let->count; i++) {
        if (let->let.bindings[i].variable == variable)
            return true;
    }
    return false;
}

Expr *take_bindings(RulePrinter *printer, Expr *expr, GArray *bindings)
{
    g_autoptr(GHashTable) patterns = g_hash_table_new(NULL, NULL);
    for (; expr->kind == EXPR_LET; expr = expr->let.body) {
        const Expr *given = expr;
        for (uint32_t i = 0; i < given->count && given->count <= LARGEST_GROUP; i++) {
            if (binds(expr, given->let.bindings[i].variable))
                expr = with_pattern(printer, expr, given->let.bindings[i].variable, patterns);
        }
        g_array_append_vals(bindings, expr->let.bindings, expr->count);
        for (uint32_t i = 0; i < expr->count; i++) {
            Variable *variable = expr->let.bindings[i].variable;
            char *pattern = g_hash_table_lookup(patterns, variable);
            if (pattern)
                g_hash_table_insert(printer->variable_names, variable, pattern);
            else
                bind_variable(printer, variable);
        }
    }
    return expr;
}
