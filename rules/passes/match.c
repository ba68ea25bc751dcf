// Match compilation, to a backtracking automaton: no right-hand side is copied, and values are evaluated in exactly
// the order that reading the clauses from left to right and top to bottom would evaluate them.
#include "rules/passes/passes.h"

// The tests that a clause still has to pass, from left to right. Clauses share the tails of these lists.
typedef struct PatternTest {
    Variable *subject;
    const Pattern *pattern;
    const struct PatternTest *next;
} PatternTest;

typedef struct {
    const PatternTest *tests;
    Expr *body;
    Variable *label; // the body's way of passing to the next clause
} ClauseRow;

typedef struct {
    Program *program;
    Arena *scratch;
    GHashTable *renaming; // a pattern's variable to its subject, and a MATCH's label to that of a TRY
} MatchCompiler;

static Expr *translate(void *context, Expr *expr);
static Expr *compile_rows(MatchCompiler *matcher, const ClauseRow *rows, uint32_t count, Variable *failure);

static const PatternTest *add_tests(MatchCompiler *matcher, uint32_t count, Variable *const *subjects,
                                    Pattern *const *patterns, const PatternTest *rest)
{
    for (uint32_t i = count; i-- > 0;) {
        Variable *variable = patterns[i]->variable;
        if (variable) {
            g_hash_table_insert(matcher->renaming, variable, subjects[i]);
            if (!subjects[i]->name)
                subjects[i]->name = variable->name;
        }
        if (patterns[i]->kind != PATTERN_ANY)
            rest = arena_copy(matcher->scratch, &(PatternTest){subjects[i], patterns[i], rest}, sizeof(PatternTest));
    }
    return rest;
}

static bool is_bignum(const Pattern *pattern)
{
    return pattern->kind == PATTERN_CONSTANT && value_is_node(pattern->constant);
}

// The row's test of `subject`, if that may be made before its other tests.
static const PatternTest *find_test(const MatchCompiler *matcher, const ClauseRow *row, const Variable *subject)
{
    for (const PatternTest *test = row->tests; test; test = matcher->program->total ? test->next : NULL) {
        if (test->subject == subject)
            return is_bignum(test->pattern) ? NULL : test;
    }
    return NULL;
}

static const PatternTest *without_test(MatchCompiler *matcher, const PatternTest *tests, const PatternTest *unwanted)
{
    if (tests == unwanted)
        return tests->next;
    PatternTest test = {tests->subject, tests->pattern, without_test(matcher, tests->next, unwanted)};
    return arena_copy(matcher->scratch, &test, sizeof test);
}

// How many rows from the first on can be told apart by one CASE.
static uint32_t block_length(const MatchCompiler *matcher, const ClauseRow *rows, uint32_t count)
{
    uint32_t length = 1;
    if (rows->tests && !is_bignum(rows->tests->pattern)) {
        while (length < count && find_test(matcher, &rows[length], rows->tests->subject))
            length++;
    }
    return length;
}

static Alternative new_alternative(MatchCompiler *matcher, const Pattern *pattern)
{
    if (pattern->kind == PATTERN_CONSTANT)
        return (Alternative){.constant = pattern->constant};
    Variable **fields = ARENA_NEW(matcher->program->arena, Variable *, pattern->symbol->arity);
    for (uint32_t i = 0; i < pattern->symbol->arity; i++)
        fields[i] = variable_new(matcher->program, NULL);
    return (Alternative){.symbol = pattern->symbol, .fields = fields};
}

// One CASE for a block of rows. Each alternative goes on with the rows that test for its constructor or constant.
static Expr *compile_switch(MatchCompiler *matcher, const ClauseRow *rows, uint32_t count, Variable *failure)
{
    Program *program = matcher->program;
    Variable *subject = rows->tests->subject;
    g_autoptr(GArray) alternatives = g_array_new(FALSE, FALSE, sizeof(Alternative));
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); // counted from 1

    for (uint32_t i = 0; i < count; i++) {
        const PatternTest *test = find_test(matcher, &rows[i], subject);
        const Pattern *pattern = test->pattern;
        gpointer key = pattern->symbol ? (gpointer)pattern->symbol : GSIZE_TO_POINTER(pattern->constant);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place == 0) {
            Alternative alternative = new_alternative(matcher, pattern);
            g_array_append_val(alternatives, alternative);
            g_ptr_array_add(groups, g_array_new(FALSE, FALSE, sizeof(ClauseRow)));
            place = groups->len;
            g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
        }
        ClauseRow row = rows[i];
        row.tests = add_tests(matcher, pattern->symbol ? pattern->symbol->arity : 0,
                              g_array_index(alternatives, Alternative, place - 1).fields, pattern->fields,
                              without_test(matcher, row.tests, test));
        g_array_append_val(g_ptr_array_index(groups, place - 1), row);
    }
    for (guint i = 0; i < groups->len; i++) {
        const GArray *group = g_ptr_array_index(groups, i);
        g_array_index(alternatives, Alternative, i).body =
            compile_rows(matcher, (ClauseRow *)group->data, group->len, failure);
    }
    return expr_case(program, expr_variable(program, subject), alternatives->len, (Alternative *)alternatives->data,
                     expr_next(program, failure));
}

static Expr *compile_block(MatchCompiler *matcher, const ClauseRow *rows, uint32_t count, Variable *failure)
{
    Program *program = matcher->program;
    const PatternTest *test = rows->tests;
    if (!test) {
        if (rows->label)
            g_hash_table_insert(matcher->renaming, rows->label, failure);
        return translate(matcher, rows->body);
    }
    if (!is_bignum(test->pattern))
        return compile_switch(matcher, rows, count, failure);

    Expr *operands[] = {expr_variable(program, test->subject), expr_constant(program, test->pattern->constant)};
    ClauseRow rest = {test->next, rows->body, rows->label};
    return expr_if(program, expr_call(program, program->primitives[PRIMITIVE_EQUAL], operands),
                   compile_block(matcher, &rest, 1, failure), expr_next(program, failure));
}

// Tries the blocks that start at `starts[0]` to `starts[count - 1]` in turn. The tree is balanced, so that thousands
// of clauses make no deep expression.
static Expr *compile_blocks(MatchCompiler *matcher, const ClauseRow *rows, const uint32_t *starts, uint32_t count,
                            Variable *failure)
{
    if (count == 1)
        return compile_block(matcher, rows + starts[0], starts[1] - starts[0], failure);
    Variable *label = variable_new(matcher->program, NULL);
    uint32_t half = count / 2;
    Expr *first = compile_blocks(matcher, rows, starts, half, label);
    return expr_try(matcher->program, label, first,
                    compile_blocks(matcher, rows, starts + half, count - half, failure));
}

static Expr *compile_rows(MatchCompiler *matcher, const ClauseRow *rows, uint32_t count, Variable *failure)
{
    uint32_t *starts = ARENA_NEW(matcher->scratch, uint32_t, count + 1);
    uint32_t blocks = 0;
    for (; starts[blocks] < count; blocks++)
        starts[blocks + 1] = starts[blocks] + block_length(matcher, rows + starts[blocks], count - starts[blocks]);
    return count ? compile_blocks(matcher, rows, starts, blocks, failure) : expr_next(matcher->program, failure);
}

// Rewrites `case (a, b) of (p, q) -> ...` to match a and b themselves, so that the pair is never built.
static Expr *without_wrapper(Program *program, Expr *match)
{
    if (match->match.width != 1 || match->match.subjects[0]->kind != EXPR_CONSTRUCT)
        return match;
    const Expr *subject = match->match.subjects[0];
    Pattern **wildcards = ARENA_NEW(program->arena, Pattern *, subject->count);
    for (uint32_t i = 0; i < subject->count; i++)
        wildcards[i] = pattern_any(program, NULL);

    Expr *opened = expr_copy(program, match);
    opened->match.width = subject->count;
    opened->match.subjects = subject->construct.fields;
    for (uint32_t i = 0; i < match->count; i++) {
        const Pattern *pattern = match->match.clauses[i].patterns[0];
        if (pattern->variable || (pattern->kind != PATTERN_ANY && pattern->symbol != subject->construct.symbol))
            return match;
        opened->match.clauses[i].patterns = pattern->kind == PATTERN_ANY ? wildcards : pattern->fields;
    }
    return opened;
}

static Expr *translate_match(MatchCompiler *matcher, const Expr *match)
{
    Program *program = matcher->program;
    uint32_t width = match->match.width;
    Variable **subjects = ARENA_NEW(matcher->scratch, Variable *, width);
    Binding *bindings = ARENA_NEW(matcher->scratch, Binding, width);
    uint32_t bound = 0;
    for (uint32_t i = 0; i < width; i++) {
        Expr *subject = translate(matcher, match->match.subjects[i]);
        subjects[i] = subject->kind == EXPR_VARIABLE ? subject->variable : variable_new(program, NULL);
        if (subject->kind != EXPR_VARIABLE)
            bindings[bound++] = (Binding){subjects[i], subject};
    }

    ClauseRow *rows = ARENA_NEW(matcher->scratch, ClauseRow, match->count);
    for (uint32_t i = 0; i < match->count; i++) {
        const Clause *clause = &match->match.clauses[i];
        rows[i] =
            (ClauseRow){add_tests(matcher, width, subjects, clause->patterns, NULL), clause->body, match->match.label};
    }
    Variable *failure = variable_new(program, NULL);
    Expr *clauses = compile_rows(matcher, rows, match->count, failure);
    return expr_let(program, bound, bindings,
                    expr_try(program, failure, clauses, translate(matcher, match->match.otherwise)));
}

static Expr *translate(void *context, Expr *expr)
{
    MatchCompiler *matcher = context;
    if (expr->kind == EXPR_MATCH)
        return translate_match(matcher, without_wrapper(matcher->program, expr));
    if (expr->kind != EXPR_VARIABLE && expr->kind != EXPR_NEXT)
        return expr_map(matcher->program, expr, translate, matcher);
    Variable *renamed = g_hash_table_lookup(matcher->renaming, expr->variable);
    return renamed ? (expr->kind == EXPR_NEXT ? expr_next : expr_variable)(matcher->program, renamed) : expr;
}

Expr *pass_match(Program *program, Expr *body)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    return translate(&(MatchCompiler){program, scratch, renaming}, body);
}
