// The terms of an evaluation that is shown step by step, and the rules that lead from one to the next.
#include "rules/print/printer.h"

// Takes the tests of a generator's variable, and of its parts, off `*rest`.
static Pattern *take_pattern(Program *program, Variable *variable, Expr **rest)
{
    const Expr *test = *rest;
    if (test->kind != EXPR_CASE || test->select.otherwise->kind != EXPR_CONSTANT ||
        test->select.otherwise->constant != VALUE_UNIT || test->select.subject->kind != EXPR_VARIABLE ||
        test->select.subject->variable != variable)
        return pattern_any(program, expr_uses(*rest, variable) > 0 ? variable : NULL);
    const Alternative *only = test->select.alternatives;
    *rest = only->body;
    g_autofree Pattern **fields = g_new(Pattern *, only->symbol ? only->symbol->arity : 0);
    for (uint32_t i = 0; only->symbol && i < only->symbol->arity; i++)
        fields[i] = take_pattern(program, only->fields[i], rest);
    Pattern *pattern =
        only->symbol ? pattern_constructor(program, only->symbol, fields) : pattern_constant(program, only->constant);
    pattern->variable = expr_uses(*rest, variable) > 0 ? variable : NULL;
    return pattern;
}

typedef struct {
    Expr *pattern; // of a generator
    Expr *expr;    // its list, a condition or a LET
} Qualifier;

// Brings the variables of the qualifiers into scope, and returns the element.
static Expr *take_qualifiers(RulePrinter *printer, Expr *rest, GArray *qualifiers)
{
    while (rest->kind == EXPR_CASE || rest->kind == EXPR_LET) {
        Qualifier qualifier = {NULL, rest->kind == EXPR_LET ? rest : rest->select.subject};
        Expr *otherwise;
        if (rest->kind == EXPR_LET) {
            for (uint32_t i = 0; i < rest->count; i++)
                bind_variable(printer, rest->let.bindings[i].variable);
            rest = rest->let.body;
        } else if (rest->count == 2) {
            as_conditional(rest, &rest, &otherwise);
        } else {
            const Alternative *cell = rest->select.alternatives;
            rest = cell->body;
            Variable *item = cell->symbol && cell->symbol->arity > 0 ? cell->fields[0] : NULL;
            qualifier.pattern = pattern_as_expr(printer, take_pattern(printer->program, item, &rest));
        }
        g_array_append_val(qualifiers, qualifier);
    }
    if (rest->kind == EXPR_CONSTRUCT)
        return rest->construct.fields[0];
    return expr_constant(printer->program, value_node(rest->constant)->fields[0]);
}

bool write_comprehension(RulePrinter *printer, const Expr *call)
{
    if (!function_is_library(expr_callee(call), PRINT_COMPREHENSION))
        return false;
    Layout *layout = printer->layout;
    guint scope = printer->scope->len;
    g_autoptr(GArray) qualifiers = g_array_new(false, false, sizeof(Qualifier));
    Expr *element = take_qualifiers(printer, call->apply.arguments[0], qualifiers);
    layout_text(layout, "[");
    layout_align(layout);
    write_expr(printer, element, LOOSEST);
    for (guint i = 0; i < qualifiers->len; i++) {
        const Qualifier *qualifier = &g_array_index(qualifiers, Qualifier, i);
        layout_text(layout, i == 0 ? " |" : ",");
        layout_fill(layout);
        layout_open(layout, 2);
        if (qualifier->pattern) {
            write_expr(printer, qualifier->pattern, LOOSEST);
            layout_text(layout, " <- ");
        }
        if (!qualifier->pattern && qualifier->expr->kind == EXPR_LET) {
            g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
            layout_text(layout, "let ");
            write_bindings(printer,
                           g_array_append_vals(bindings, qualifier->expr->let.bindings, qualifier->expr->count), true);
        } else {
            write_expr(printer, qualifier->expr, 0);
        }
        layout_close(layout);
    }
    layout_text(layout, "]");
    layout_close(layout);
    leave_scope(printer, scope);
    return true;
}

bool write_section(RulePrinter *printer, const Expr *expr)
{
    bool is_right = expr->kind == EXPR_LAMBDA && expr->lambda.form == FORM_SECTION && expr->count == 1;
    const Expr *call = is_right ? expr->lambda.body : expr;
    if (!printer->is_term || writes_rec(printer) || call->kind != EXPR_APPLY || call->count != (is_right ? 2 : 1) ||
        call->apply.head->kind != EXPR_FUNCTION)
        return false;
    const char *name = print_name(printer, call->apply.head->function);
    const Expr *first = call->apply.arguments[0];
    if (is_right ? first->kind != EXPR_VARIABLE || first->variable != expr->lambda.parameters[0] : !is_operator(name))
        return false;
    const char *opening = !is_right ? "(" : arena_printf(printer->arena, is_operator(name) ? "(%s " : "(`%s` ", name);
    layout_text(printer->layout, opening);
    write_expr(printer, call->apply.arguments[is_right], APPLICATION);
    layout_text(printer->layout, is_right ? ")" : arena_printf(printer->arena, " %s)", name));
    return true;
}

char *print_term(RulePrinter *printer, Expr *body, const GArray *shared, const Expr *marked)
{
    const Binding *bindings = (Binding *)shared->data;
    printer_begin(printer, NULL);
    printer->is_term = true;
    printer->marked = marked;
    for (guint i = 0; i <= shared->len; i++)
        reserve_names(printer, i < shared->len ? bindings[i].value : body);
    for (guint i = 0; i < shared->len; i++)
        bind_variable(printer, bindings[i].variable);
    for (guint i = 0; i <= shared->len; i++)
        name_free_variables(printer, i < shared->len ? bindings[i].value : body);

    Layout *layout = printer->layout;
    write_expr(printer, body, LOOSEST);
    layout_open(layout, 2);
    layout_never_fits(layout);
    for (guint i = 0; i < shared->len; i++) {
        layout_break(layout, " ");
        layout_text(layout, i == 0 ? "where " : "      ");
        layout_align(layout);
        layout_text(layout, variable_name(printer, bindings[i].variable));
        layout_text(layout, " = ");
        write_expr(printer, bindings[i].value, LOOSEST);
        layout_close(layout);
    }
    layout_close(layout);
    printer->is_term = false;
    printer->marked = NULL;
    return printer_end(printer);
}

char *print_rule(RulePrinter *printer, Expr *left, Expr *right)
{
    printer_begin(printer, NULL);
    reserve_names(printer, left);
    reserve_names(printer, right);
    name_free_variables(printer, right);
    printer->is_term = true;
    write_expr(printer, left, LOOSEST);
    layout_text(printer->layout, writes_rec(printer) ? " -> " : " = ");
    write_expr(printer, right, LOOSEST);
    printer->is_term = false;
    return printer_end(printer);
}
