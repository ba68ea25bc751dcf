// Turns tests back into patterns. Rows are matched from left to right, so a test may join a row only if its place there
// lies to the right of every test before it; any other stays in the body.
#include <string.h>

#include "rules/print/printer.h"

enum { DEEPEST_PATTERN = 6 };

typedef struct {
    RulePrinter *printer;
    uint32_t width;
    Variable *const *subjects;
    bool binds;
    GHashTable *tested; // a variable to the Alternative that it has matched, on the way to the present row
    GArray *rows;
} Splitter;

// The variables that may still be tested, from left to right.
typedef struct Place {
    const Variable *variable;
    const struct Place *next;
} Place;

const char *failure_reason(const Expr *failure)
{
    const char *message = failure->message;
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t place = strspn(colon, ":0123456789");
        if (place >= strlen(":1:1:") && colon[place - 1] == ':' && colon[place] == ' ')
            return colon + place + 1;
    }
    return message;
}

bool is_mismatch(const RulePrinter *printer, const Expr *expr)
{
    if (expr->kind != EXPR_FAIL)
        return false;
    const char *reason = failure_reason(expr);
    if (!printer->function)
        return g_str_has_suffix(reason, "'case' matches") || g_str_has_suffix(reason, "match its patterns");
    g_autofree char *ending = g_strdup_printf(" of '%s' matches", printer->function->name);
    return g_str_has_suffix(reason, ending);
}

bool as_conditional(const Expr *expr, Expr **then, Expr **otherwise)
{
    if (expr->kind != EXPR_CASE || expr->count > 2)
        return false;
    *then = *otherwise = expr->select.otherwise;
    for (uint32_t i = 0; i < expr->count; i++) {
        const Alternative *alternative = &expr->select.alternatives[i];
        if (!alternative->symbol || alternative->symbol->id > SYMBOL_TRUE)
            return false;
        *(alternative->symbol->id == SYMBOL_TRUE ? then : otherwise) = alternative->body;
    }
    return true;
}

Expr *without_try(Program *program, Expr *attempt)
{
    while (attempt->kind == EXPR_TRY) {
        Expr *second = attempt->attempt.second;
        if (expr_child_count(second) > 0 && expr_uses(attempt->attempt.first, attempt->attempt.label) > 1)
            break;
        attempt = expr_substitute(program, attempt->attempt.first, attempt->attempt.label, second);
    }
    return attempt;
}

static Pattern *new_pattern(const Splitter *splitter, Pattern model)
{
    return arena_copy(splitter->printer->arena, &model, sizeof model);
}

static Pattern *pattern_of(const Splitter *splitter, Variable *variable, const VariableSet *used)
{
    const Alternative *matched = g_hash_table_lookup(splitter->tested, variable);
    bool shown = variable_set_has(used, variable) || (!matched && variable->name);
    Pattern pattern = {.kind = PATTERN_ANY, .variable = shown ? variable : NULL};
    if (matched) {
        pattern.kind = matched->symbol ? PATTERN_CONSTRUCTOR : PATTERN_CONSTANT;
        pattern.constant = matched->constant;
        pattern.symbol = matched->symbol;
    }
    if (pattern.symbol)
        pattern.fields = ARENA_NEW(splitter->printer->arena, Pattern *, pattern.symbol->arity);
    for (uint32_t i = 0; pattern.symbol && i < pattern.symbol->arity; i++)
        pattern.fields[i] = pattern_of(splitter, matched->fields[i], used);
    return new_pattern(splitter, pattern);
}

static void add_row(Splitter *splitter, Expr *body, const Variable *fall)
{
    if (jumps_to(body, fall))
        return;
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(body, used, NULL);
    Row row = {ARENA_NEW(splitter->printer->arena, Pattern *, splitter->width), body, fall};
    for (uint32_t i = 0; i < splitter->width; i++) {
        row.patterns[i] = pattern_of(splitter, splitter->subjects[i], used);
        row.patterns[i]->variable = splitter->binds ? row.patterns[i]->variable : NULL;
    }
    g_array_append_val(splitter->rows, row);
}

static const Place *places_of(const Splitter *splitter, uint32_t count, Variable *const *variables, const Place *rest)
{
    while (count-- > 0)
        rest = arena_copy(splitter->printer->arena, &(Place){variables[count], rest}, sizeof(Place));
    return rest;
}

// The place of the variable that a CASE tests, if its alternatives can be rows.
static const Place *place_of_test(const Splitter *splitter, const Expr *select, const Place *place,
                                  const Variable *fall)
{
    const Expr *subject = select->select.subject;
    while (place && (subject->kind != EXPR_VARIABLE || place->variable != subject->variable))
        place = place->next;
    if (!place || g_hash_table_size(splitter->tested) >= DEEPEST_PATTERN * splitter->width)
        return NULL;
    // A row for the other values would catch what falls out of an alternative.
    if (expr_is_exhaustive(select) || jumps_to(select->select.otherwise, fall))
        return place;
    for (uint32_t i = 0; i < select->count; i++) {
        if (may_fall(select->select.alternatives[i].body, fall))
            return NULL;
    }
    return place;
}

static bool matches_subjects(const Splitter *splitter, const Expr *match, const Variable *fall)
{
    if (match->match.width != splitter->width || g_hash_table_size(splitter->tested) > 0 || may_fall(match, fall))
        return false;
    for (uint32_t i = 0; i < splitter->width; i++) {
        const Expr *subject = match->match.subjects[i];
        if (subject->kind != EXPR_VARIABLE || subject->variable != splitter->subjects[i])
            return false;
    }
    return true;
}

static void add_clause(Splitter *splitter, const Clause *clause, const Variable *label)
{
    Program *program = splitter->printer->program;
    Row row = {ARENA_NEW(splitter->printer->arena, Pattern *, splitter->width), clause->body, label};
    for (uint32_t i = 0; i < splitter->width; i++) {
        Pattern *pattern = row.patterns[i] = new_pattern(splitter, *clause->patterns[i]);
        Variable *subject = splitter->subjects[i];
        if (!splitter->binds || expr_uses(row.body, subject) == 0)
            continue;
        if (pattern->variable)
            row.body = expr_substitute(program, row.body, subject, expr_variable(program, pattern->variable));
        else
            pattern->variable = subject;
    }
    g_array_append_val(splitter->rows, row);
}

static bool always_matches(const Splitter *splitter, const Row *row)
{
    for (uint32_t i = 0; i < splitter->width; i++) {
        if (row->patterns[i]->kind != PATTERN_ANY)
            return false;
    }
    return !may_fall(row->body, row->fall);
}

static void split(Splitter *splitter, Expr *expr, const Place *places, const Variable *fall);

// The rows of the first part fall through to those of the second, if guards can say so.
static void split_try(Splitter *splitter, Expr *attempt, const Place *places, const Variable *fall)
{
    guint start = splitter->rows->len;
    bool readable = !may_fall(attempt->attempt.first, fall);
    if (readable)
        split(splitter, attempt->attempt.first, places, attempt->attempt.label);
    for (guint i = start; readable && i < splitter->rows->len; i++) {
        const Row *row = &g_array_index(splitter->rows, Row, i);
        readable = reads_as_guards(splitter->printer, row->body, row->fall);
    }
    if (readable && splitter->rows->len > start &&
        g_array_index(splitter->rows, Row, start).body != attempt->attempt.first) {
        if (may_fall(attempt->attempt.first, attempt->attempt.label))
            split(splitter, attempt->attempt.second, places, fall);
        return;
    }
    g_array_set_size(splitter->rows, start);
    Expr *joined = without_try(splitter->printer->program, attempt);
    if (joined == attempt || readable)
        add_row(splitter, attempt, fall);
    else
        split(splitter, joined, places, fall);
}

static void split(Splitter *splitter, Expr *expr, const Place *places, const Variable *fall)
{
    const Place *place = expr->kind == EXPR_CASE ? place_of_test(splitter, expr, places, fall) : NULL;
    if (place) {
        for (uint32_t i = 0; i < expr->count; i++) {
            Alternative *alternative = &expr->select.alternatives[i];
            uint32_t fields = alternative->symbol ? alternative->symbol->arity : 0;
            g_hash_table_insert(splitter->tested, (gpointer)place->variable, alternative);
            split(splitter, alternative->body, places_of(splitter, fields, alternative->fields, place->next), fall);
        }
        g_hash_table_remove(splitter->tested, place->variable);
        if (!expr_is_exhaustive(expr))
            split(splitter, expr->select.otherwise, places, fall);
    } else if (expr->kind == EXPR_TRY) {
        split_try(splitter, expr, places, fall);
    } else if (expr->kind == EXPR_MATCH && matches_subjects(splitter, expr, fall)) {
        for (uint32_t i = 0; i < expr->count; i++)
            add_clause(splitter, &expr->match.clauses[i], expr->match.label);
        if (expr->count == 0 || !always_matches(splitter, &g_array_index(splitter->rows, Row, splitter->rows->len - 1)))
            split(splitter, expr->match.otherwise, places, fall);
    } else {
        add_row(splitter, expr, fall);
    }
}

GArray *rows_of(RulePrinter *printer, uint32_t width, Variable *const *subjects, bool binds, Expr *body)
{
    g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL);
    GArray *rows = g_array_new(false, false, sizeof(Row));
    Splitter splitter = {printer, width, subjects, binds, tested, rows};
    if (width > 0 || writes_rec(printer))
        split(&splitter, body, places_of(&splitter, width, subjects, NULL), NULL);
    else
        add_row(&splitter, body, NULL); // a constant has one equation
    while (rows->len > 1 && is_mismatch(printer, g_array_index(rows, Row, rows->len - 1).body))
        g_array_set_size(rows, rows->len - 1);
    return rows;
}
