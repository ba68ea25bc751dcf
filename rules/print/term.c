// The terms of an evaluation that is shown step by step, and the rules that lead from one to the next.
#include "rules/print/printer.h"

static void name_unbound(RulePrinter *printer, const Expr *expr)
{
    g_autoptr(VariableSet) free = variable_set_new();
    expr_add_free(expr, free, free);
    for (guint i = 0; i < free->order->len; i++)
        variable_name(printer, free->order->pdata[i]);
}

char *print_term(RulePrinter *printer, Expr *body, const GArray *shared, const Expr *marked)
{
    const Binding *bindings = (Binding *)shared->data;
    printer_begin(printer, NULL);
    printer->marked = marked;
    for (guint i = 0; i <= shared->len; i++)
        reserve_names(printer, i < shared->len ? bindings[i].value : body);
    for (guint i = 0; i < shared->len; i++)
        bind_variable(printer, bindings[i].variable);
    for (guint i = 0; i <= shared->len; i++)
        name_unbound(printer, i < shared->len ? bindings[i].value : body);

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
    printer->marked = NULL;
    return printer_end(printer);
}

char *print_rule(RulePrinter *printer, Expr *left, Expr *right)
{
    printer_begin(printer, NULL);
    reserve_names(printer, left);
    reserve_names(printer, right);
    name_unbound(printer, right);
    write_expr(printer, left, LOOSEST);
    layout_text(printer->layout, writes_rec(printer) ? " -> " : " = ");
    write_expr(printer, right, LOOSEST);
    return printer_end(printer);
}
