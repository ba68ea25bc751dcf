// Equations, alternatives and bindings, with their guards; and the printer's entry points.
#include "rules/print/printer.h"

typedef enum { GUARD_TRUE, GUARD_FALSE, GUARD_MATCH, GUARD_MISMATCH, GUARD_LET, GUARD_GENERAL } GuardKind;

typedef struct {
    GuardKind kind;
    Expr *subject; // or the LET
    Pattern *pattern;
} Guard;

// A value behind any number of guards.
typedef struct {
    guint first, count;
    Expr *value;
} Branch;

typedef struct {
    GArray *guards, *branches;
} Guarded;

static void guarded_clear(Guarded *guarded)
{
    g_array_unref(guarded->guards);
    g_array_unref(guarded->branches);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guarded, guarded_clear)

// `expr` with a list of one for each result, and [] for each jump to `label`. `inner` holds the labels that it binds.
static Expr *as_optional(Program *program, Expr *expr, const Variable *label, GHashTable *inner)
{
    Expr *nil = expr_constant(program, VALUE_NIL);
    if (expr->kind == EXPR_NEXT && (expr->label == label || g_hash_table_contains(inner, expr->label)))
        return expr->label == label ? nil : expr;
    if (expr->kind < EXPR_LET || expr->kind > EXPR_TRY)
        return expr_construct(program, symbols_get(program->symbols, SYMBOL_CONS), (Expr *[]){expr, nil});
    expr_add_bound(expr, inner);
    uint32_t count = expr_child_count(expr);
    uint32_t first = expr->kind == EXPR_TRY     ? 0
                     : expr->kind == EXPR_CASE  ? 1
                     : expr->kind == EXPR_MATCH ? expr->match.width
                                                : count - 1;
    for (uint32_t i = first; i < count; i++)
        expr = expr_with_child(program, expr, i, as_optional(program, expr_child(expr, i), label, inner));
    return expr;
}

// Makes the guard `[result] <- ...`, which can express any `expr` that no ordinary guard can, and returns `result`.
static Expr *general_guard(Program *program, Expr *expr, const Variable *label, Guard *guard)
{
    g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
    Variable *result = variable_new(program, "result");
    Pattern *fields[] = {pattern_any(program, result), pattern_constant(program, VALUE_NIL)};
    *guard = (Guard){GUARD_GENERAL, as_optional(program, expr, label, inner),
                     pattern_constructor(program, symbols_get(program->symbols, SYMBOL_CONS), fields)};
    return expr_variable(program, result);
}

static Pattern *alternative_pattern(Program *program, const Alternative *alternative)
{
    if (!alternative->symbol)
        return pattern_constant(program, alternative->constant);
    g_autofree Pattern **fields = g_new(Pattern *, alternative->symbol->arity);
    for (uint32_t i = 0; i < alternative->symbol->arity; i++)
        fields[i] = pattern_any(program, alternative->fields[i]);
    return pattern_constructor(program, alternative->symbol, fields);
}

// Takes one guard off an expression that may jump to `label`, and returns what is behind it.
static Expr *take_guard(RulePrinter *printer, Expr *expr, const Variable *label, Guard *guard)
{
    Program *program = printer->program;
    Expr *then;
    Expr *otherwise;
    if (as_conditional(expr, &then, &otherwise) && (jumps_to(then, label) || jumps_to(otherwise, label))) {
        *guard = (Guard){jumps_to(otherwise, label) ? GUARD_TRUE : GUARD_FALSE, expr->select.subject, NULL};
        return guard->kind == GUARD_TRUE ? then : otherwise;
    }
    if (expr->kind == EXPR_CASE && expr->count == 1) {
        const Alternative *only = expr->select.alternatives;
        bool matches = jumps_to(expr->select.otherwise, label);
        *guard =
            (Guard){matches ? GUARD_MATCH : GUARD_MISMATCH, expr->select.subject, alternative_pattern(program, only)};
        if (matches || (writes_rec(printer) && jumps_to(only->body, label)))
            return matches ? only->body : expr->select.otherwise;
    }
    if (expr->kind == EXPR_MATCH && expr->count == 1 && expr->match.width == 1 &&
        jumps_to(expr->match.otherwise, label) && !may_fall(expr->match.clauses->body, expr->match.label)) {
        *guard = (Guard){GUARD_MATCH, expr->match.subjects[0], expr->match.clauses->patterns[0]};
        return expr->match.clauses->body;
    }
    if (expr->kind != EXPR_LET)
        return general_guard(program, expr, label, guard);
    *guard = (Guard){GUARD_LET, expr, NULL};
    return expr->let.body;
}

static void add_branch(RulePrinter *printer, Guarded *guarded, Expr *condition, Expr *value, const Variable *label)
{
    guint first = guarded->guards->len;
    Guard guard = {GUARD_TRUE, condition, NULL};
    if (condition)
        g_array_append_val(guarded->guards, guard);
    while (may_fall(value, label)) {
        value = take_guard(printer, without_try(printer->program, value), label, &guard);
        g_array_append_val(guarded->guards, guard);
    }
    Branch branch = {first, guarded->guards->len - first, value};
    g_array_append_val(guarded->branches, branch);
}

static bool is_conjunction(RulePrinter *printer, Expr *expr, const Variable *label)
{
    Guard guard = {0};
    while (guard.kind != GUARD_GENERAL && may_fall(expr, label))
        expr = take_guard(printer, without_try(printer->program, expr), label, &guard);
    return guard.kind != GUARD_GENERAL;
}

// A chain of conditionals becomes guards if it may fall through to the next row, or if guards are `wanted`.
static Guarded guarded_of(RulePrinter *printer, Expr *expr, const Variable *fall, bool wanted, bool last)
{
    Guarded guarded = {g_array_new(false, false, sizeof(Guard)), g_array_new(false, false, sizeof(Branch))};
    bool is_chain = wanted || may_fall(expr, fall);
    while (is_chain) {
        Expr *then;
        Expr *otherwise;
        if (as_conditional(expr, &then, &otherwise) && !may_fall(then, fall)) {
            add_branch(printer, &guarded, expr->select.subject, then, NULL);
            expr = otherwise;
        } else if (expr->kind == EXPR_TRY && !may_fall(expr->attempt.first, fall) &&
                   may_fall(expr->attempt.first, expr->attempt.label) &&
                   is_conjunction(printer, expr->attempt.first, expr->attempt.label)) {
            add_branch(printer, &guarded, NULL, expr->attempt.first, expr->attempt.label);
            expr = expr->attempt.second;
        } else {
            Expr *joined = without_try(printer->program, expr);
            is_chain = joined != expr;
            expr = joined;
        }
    }
    if (guarded.branches->len == 0 || !(jumps_to(expr, fall) || (last && is_mismatch(printer, expr))))
        add_branch(printer, &guarded, NULL, expr, fall);
    return guarded;
}

bool reads_as_guards(RulePrinter *printer, Expr *expr, const Variable *fall)
{
    while (expr->kind == EXPR_LET)
        expr = expr->let.body;
    g_auto(Guarded) guarded = guarded_of(printer, expr, fall, false, false);
    for (guint i = 0; i < guarded.guards->len; i++) {
        if (g_array_index(guarded.guards, Guard, i).kind == GUARD_GENERAL)
            return false;
    }
    return true;
}

static void write_rec_condition(RulePrinter *printer, const Guard *guard)
{
    bool holds = guard->kind != GUARD_FALSE && guard->kind != GUARD_MISMATCH;
    Primitive test = expr_primitive(guard->subject);
    if (!guard->pattern && (test == PRIMITIVE_EQUAL || test == PRIMITIVE_NOT_EQUAL)) {
        write_expr(printer, guard->subject->apply.arguments[0], 0);
        layout_text(printer->layout, holds == (test == PRIMITIVE_EQUAL) ? " = " : " <> ");
        write_expr(printer, guard->subject->apply.arguments[1], 0);
        return;
    }
    write_expr(printer, guard->subject, 0);
    layout_text(printer->layout, holds ? " = " : " <> ");
    write_pattern(printer, guard->pattern ? guard->pattern : pattern_constant(printer->program, VALUE_TRUE), 0);
}

static void write_guard(RulePrinter *printer, const Guard *guard)
{
    Layout *layout = printer->layout;
    if (guard->kind == GUARD_LET) {
        g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
        g_array_append_vals(bindings, guard->subject->let.bindings, guard->subject->count);
        for (guint i = 0; i < bindings->len; i++)
            bind_variable(printer, g_array_index(bindings, Binding, i).variable);
        layout_text(layout, "let ");
        write_bindings(printer, bindings, false);
    } else if (writes_rec(printer)) {
        write_rec_condition(printer, guard);
    } else if (guard->kind == GUARD_TRUE) {
        write_expr(printer, guard->subject, 0);
    } else {
        Pattern *pattern = guard->pattern ? guard->pattern : pattern_constant(printer->program, VALUE_FALSE);
        write_pattern(printer, pattern, LOOSEST);
        layout_text(layout, " <- ");
        write_expr(printer, guard->subject, 0);
    }
}

static void write_guards(RulePrinter *printer, const Guarded *guarded, const Branch *branch, const char *first,
                         const char *further)
{
    for (guint i = 0; i < branch->count; i++) {
        layout_text(printer->layout, i == 0 ? first : further);
        write_guard(printer, &g_array_index(guarded->guards, Guard, branch->first + i));
    }
}

static void write_value(RulePrinter *printer, const char *sign, Expr *value)
{
    value = without_try(printer->program, value);
    Expr *then;
    Expr *otherwise;
    bool hangs = (value->kind == EXPR_CASE && !as_conditional(value, &then, &otherwise)) || value->kind == EXPR_MATCH;
    layout_text(printer->layout, sign);
    layout_open(printer->layout, hangs ? 0 : 2);
    (hangs ? layout_text : layout_break)(printer->layout, " ");
    write_expr(printer, value, LOOSEST);
    layout_close(printer->layout);
}

// Writes all that follows a row's patterns. A top-level `equation` gets guards and `where` even if it could do without.
static void write_right_side(RulePrinter *printer, const Row *row, const char *sign, bool equation, bool last)
{
    Layout *layout = printer->layout;
    g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
    bool wanted = equation && printer->style.width > 0;
    Expr *body = wanted || may_fall(row->body, row->fall) ? take_bindings(printer, row->body, bindings) : row->body;
    g_auto(Guarded) guarded = guarded_of(printer, body, row->fall, wanted, last);
    const Branch *branches = (Branch *)guarded.branches->data;
    bool plain = guarded.guards->len == 0;

    layout_open(layout, plain ? 0 : 2);
    if (guarded.branches->len > 1)
        layout_never_fits(layout);
    for (guint i = 0; i < guarded.branches->len; i++) {
        guint scope = printer->scope->len;
        if (!plain)
            layout_break(layout, " ");
        if (!plain && branches[i].count == 0)
            layout_text(layout, arena_printf(printer->arena, "| %s", library_name(printer, "otherwise")));
        write_guards(printer, &guarded, &branches[i], "| ", ", ");
        write_value(printer, sign, branches[i].value);
        leave_scope(printer, scope);
    }
    layout_close(layout);
    if (bindings->len == 0)
        return;
    layout_open(layout, 2);
    layout_never_fits(layout);
    layout_break(layout, " ");
    layout_text(layout, "where ");
    write_bindings(printer, bindings, false);
    layout_close(layout);
}

static void write_left_side(RulePrinter *printer, const Function *function, const Variable *local, uint32_t count,
                            Pattern *const *patterns)
{
    g_autofree Expr **arguments = g_new(Expr *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = pattern_as_expr(printer, patterns[i]);
    Program *program = printer->program;
    if (local)
        write_expr(printer, expr_apply(program, expr_variable(program, (Variable *)local), count, arguments), LOOSEST);
    else
        write_application(printer, function->symbol, count, arguments, LOOSEST);
}

// REC has a rule for each guarded value.
static void write_rec_rules(RulePrinter *printer, const Function *function, const Row *row, bool last)
{
    g_auto(Guarded) guarded = guarded_of(printer, row->body, row->fall, false, last);
    for (guint i = 0; i < guarded.branches->len; i++) {
        const Branch *branch = &g_array_index(guarded.branches, Branch, i);
        guint scope = printer->scope->len;
        layout_text(printer->layout, i > 0 ? "\n" : "");
        write_left_side(printer, function, NULL, function->arity, row->patterns);
        layout_text(printer->layout, " -> ");
        write_expr(printer, branch->value, LOOSEST);
        write_guards(printer, &guarded, branch, " if ", " and-if ");
        leave_scope(printer, scope);
    }
}

// Returns whether it took several equations.
static bool write_binding(RulePrinter *printer, const Binding *binding)
{
    Expr *value = binding->value;
    uint32_t count = value->kind == EXPR_LAMBDA ? value->count : 0;
    const Function *outer = printer->function;
    Function local = {.name = variable_name(printer, binding->variable)};
    printer->function = &local;
    g_autoptr(GArray) rows =
        rows_of(printer, count, count ? value->lambda.parameters : NULL, true, count ? value->lambda.body : value);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        guint scope = printer->scope->len;
        if (i > 0)
            layout_break(printer->layout, "; ");
        write_left_side(printer, NULL, binding->variable, count, row->patterns);
        write_right_side(printer, row, " =", false, i + 1 == rows->len);
        leave_scope(printer, scope);
    }
    printer->function = outer;
    return rows->len > 1;
}

void write_bindings(RulePrinter *printer, const GArray *bindings, bool ends_with_in)
{
    Layout *layout = printer->layout;
    bool braces = !ends_with_in || bindings->len > 1 || g_array_index(bindings, Binding, 0).value->kind == EXPR_LAMBDA;
    layout_align(layout);
    layout_if_flat(layout, braces && printer->style.width == 0 ? "{ " : "");
    for (guint i = 0; i < bindings->len; i++) {
        if (i > 0)
            layout_break(layout, "; ");
        if (write_binding(printer, &g_array_index(bindings, Binding, i)) || i > 0)
            layout_never_fits(layout);
    }
    layout_if_flat(layout, braces && printer->style.width == 0 ? " }" : "");
    layout_close(layout);
}

void write_case(RulePrinter *printer, Expr *expr)
{
    Program *program = printer->program;
    Layout *layout = printer->layout;
    uint32_t width = expr->kind == EXPR_MATCH ? expr->match.width : 1;
    const Symbol *tuple = width == 1 ? NULL : symbols_tuple(program->symbols, width);
    layout_open(layout, 2);
    layout_text(layout, "case ");
    write_expr(printer, tuple ? expr_construct(program, tuple, expr->match.subjects) : expr_child(expr, 0), 0);
    layout_text(layout, " of");
    layout_if_flat(layout, " {");

    g_autofree Variable **subjects = g_new(Variable *, width);
    for (uint32_t i = 0; i < width; i++) {
        subjects[i] = ARENA_NEW(printer->arena, Variable, 1);
        expr = expr_with_child(program, expr, i, expr_variable(program, subjects[i]));
    }
    const Function *outer = g_steal_pointer(&printer->function);
    g_autoptr(GArray) rows = rows_of(printer, width, subjects, false, expr);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        guint scope = printer->scope->len;
        layout_break(layout, i > 0 ? "; " : " ");
        write_pattern(printer, tuple ? pattern_constructor(program, tuple, row->patterns) : row->patterns[0], LOOSEST);
        write_right_side(printer, row, " ->", false, i + 1 == rows->len);
        leave_scope(printer, scope);
    }
    printer->function = outer;
    if (rows->len > 1)
        layout_never_fits(layout);
    layout_if_flat(layout, " }");
    layout_close(layout);
}

char *print_expr(RulePrinter *printer, Expr *expr)
{
    printer_begin(printer, NULL);
    reserve_names(printer, expr);
    name_free_variables(printer, expr);
    write_expr(printer, expr, LOOSEST);
    return printer_end(printer);
}

char *print_equation(RulePrinter *printer, const Function *function, Pattern *const *patterns, Expr *body)
{
    printer_begin(printer, function);
    if (body)
        reserve_names(printer, body);
    write_left_side(printer, function, NULL, function->arity, patterns);
    if (body) {
        name_free_variables(printer, body);
        write_value(printer, writes_rec(printer) ? " ->" : " =", body);
    }
    return printer_end(printer);
}

char *print_function(RulePrinter *printer, const Function *function, Expr *body)
{
    GString *text = g_string_new(NULL);
    printer->function = function;
    g_autoptr(GArray) rows = rows_of(printer, function->arity, function->parameters, true, body);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        printer_begin(printer, function);
        reserve_names(printer, row->body);
        if (writes_rec(printer)) {
            write_rec_rules(printer, function, row, i + 1 == rows->len);
        } else {
            write_left_side(printer, function, NULL, function->arity, row->patterns);
            write_right_side(printer, row, " =", true, i + 1 == rows->len);
        }
        g_autofree char *equation = printer_end(printer);
        g_string_append_printf(text, "%s%s", i > 0 ? "\n" : "", equation);
    }
    return g_string_free(text, false);
}
