// Turns a view into the vertices of a graph. A shared node, which the term writes under a name, is one vertex with
// several edges to it.
#include "rules/print/printer.h"
#include "strategies/steps/state.h"

typedef struct {
    Moment *moment;
    RulePrinter *printer;
    const TermView *view;
    GHashTable *places; // from the variable of a shared node to its vertex, counted from 1
} Outliner;

static guint outline(Outliner *outliner, Expr *expr, const Variable *name);

static const Binding *binding_of(const Outliner *outliner, const Variable *variable)
{
    const GArray *bindings = outliner->view->bindings;
    for (guint i = 0; i < bindings->len; i++) {
        if (g_array_index(bindings, Binding, i).variable == variable)
            return &g_array_index(bindings, Binding, i);
    }
    return NULL;
}

static guint outline_variable(Outliner *outliner, const Binding *binding)
{
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(outliner->places, binding->variable));
    return known ? known - 1 : outline(outliner, binding->value, binding->variable);
}

static void add_edge(const Outliner *outliner, guint from, guint to)
{
    g_array_append_val(moment_vertex(outliner->moment, from)->edges, to);
}

static bool is_conditional(const Expr *expr)
{
    Expr *then;
    Expr *otherwise;
    return as_conditional(expr, &then, &otherwise);
}

static bool has_plain_head(const Outliner *outliner, const Expr *call)
{
    const Expr *head = call->apply.head;
    return head->kind == EXPR_FUNCTION || (head->kind == EXPR_VARIABLE && !binding_of(outliner, head->variable));
}

static bool is_comprehension(const Expr *expr)
{
    return function_is_library(expr_callee(expr), PRINT_COMPREHENSION);
}

static char *label_of(const Outliner *outliner, Expr *expr)
{
    if (expr->kind == EXPR_CONSTRUCT)
        return g_strdup(expr->construct.symbol->notation == NOTATION_TUPLE ? "( , )" : expr->construct.symbol->name);
    if (expr->kind == EXPR_CASE)
        return g_strdup(is_conditional(expr) ? "if" : "case");
    if (expr->kind != EXPR_APPLY || is_comprehension(expr))
        return print_expr(outliner->printer, expr);
    if (!has_plain_head(outliner, expr))
        return g_strdup("@");
    const Expr *head = expr->apply.head;
    if (head->kind == EXPR_VARIABLE)
        return print_expr(outliner->printer, expr->apply.head);
    return g_strdup(function_is_library(head->function, PLACED_ERROR) ? "error" : head->function->name);
}

// What is drawn as text still has an edge to each shared node in it.
static void link_shared(Outliner *outliner, guint from, const Expr *expr)
{
    g_autoptr(VariableSet) free = variable_set_new();
    expr_add_free(expr, free, NULL);
    for (guint i = 0; i < free->order->len; i++) {
        const Binding *binding = binding_of(outliner, free->order->pdata[i]);
        if (binding)
            add_edge(outliner, from, outline_variable(outliner, binding));
    }
}

static void link_children(Outliner *outliner, guint from, Expr *expr)
{
    Expr *branches[2];
    expr = is_comprehension(expr) ? expr->apply.arguments[0] : expr;
    if (expr->kind == EXPR_APPLY || expr->kind == EXPR_CONSTRUCT) {
        uint32_t first = expr->kind == EXPR_APPLY && has_plain_head(outliner, expr);
        first += function_is_library(expr_callee(expr), PLACED_ERROR);
        for (uint32_t i = first; i < expr_child_count(expr); i++)
            add_edge(outliner, from, outline(outliner, expr_child(expr, i), NULL));
    } else if (as_conditional(expr, &branches[0], &branches[1])) {
        add_edge(outliner, from, outline(outliner, expr->select.subject, NULL));
        for (int i = 0; i < 2; i++)
            add_edge(outliner, from, outline(outliner, branches[i], NULL));
    } else if (expr->kind == EXPR_CASE) {
        add_edge(outliner, from, outline(outliner, expr->select.subject, NULL));
        for (uint32_t i = 1; i < expr_child_count(expr); i++)
            link_shared(outliner, from, expr_child(expr, i));
    } else {
        link_shared(outliner, from, expr);
    }
}

static guint outline(Outliner *outliner, Expr *expr, const Variable *name)
{
    const Binding *binding = expr->kind == EXPR_VARIABLE && !name ? binding_of(outliner, expr->variable) : NULL;
    if (binding)
        return outline_variable(outliner, binding);
    g_autofree char *label = label_of(outliner, expr);
    VertexShape shape = expr->kind == EXPR_CASE                                     ? SHAPE_CHOICE
                        : expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_LAMBDA ? SHAPE_VALUE
                        : expr_is_atom(expr)                                        ? SHAPE_LEAF
                                                                                    : SHAPE_CALL;
    guint place = moment_add_vertex(outliner->moment, shape, label);
    moment_vertex(outliner->moment, place)->is_redex = expr == outliner->view->redex;
    if (name) {
        moment_vertex(outliner->moment, place)->name = g_strdup(name->name);
        g_hash_table_insert(outliner->places, (gpointer)name, GUINT_TO_POINTER(place + 1));
    }
    link_children(outliner, place, expr);
    return place;
}

void outline_view(Moment *moment, RulePrinter *printer, const TermView *view)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Outliner outliner = {moment, printer, view, places};
    outline(&outliner, view->body, NULL);
    for (guint i = 0; i < view->bindings->len; i++)
        outline_variable(&outliner, &g_array_index(view->bindings, Binding, i));
}
