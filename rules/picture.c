#include "rules/picture.h"

#include "graph/dot.h"
#include "rules/lower.h"
#include "rules/variables.h"

enum { LIBRARY_DETAIL = 16 }; // subexpressions of a library function that are still drawn one by one

// The drawing of one body.
typedef struct {
    Drawing *drawing;
    GHashTable *vertices; // of its variables, and of the expressions that its labels lead to
    unsigned nameless;    // unknowns so far that had no name
} Painter;

static Vertex *draw(Painter *painter, const Expr *expr);

static void bind(Painter *painter, const Variable *variable, Vertex *vertex)
{
    g_hash_table_insert(painter->vertices, (void *)variable, vertex);
}

// Makes each variable a vertex of its own, and appends their names to `text`.
static void bind_unknowns(Painter *painter, Variable *const *variables, uint32_t count, GString *text)
{
    for (uint32_t i = 0; i < count; i++) {
        const char *given = variables[i]->name;
        g_autofree char *name = given ? g_strdup(given) : g_strdup_printf("x%u", ++painter->nameless);
        bind(painter, variables[i], drawing_add(painter->drawing, VERTEX_UNKNOWN, name));
        g_string_append_printf(text, " %s", name);
    }
}

static void link_to(Painter *painter, Vertex *from, const Expr *to, const char *label)
{
    drawing_link(painter->drawing, from, draw(painter, to), label);
}

static Vertex *draw_symbol(Painter *painter, const Symbol *symbol, Expr *const *arguments)
{
    g_autofree Vertex **vertices = g_new(Vertex *, symbol->arity + 1);
    for (uint32_t i = 0; i < symbol->arity; i++)
        vertices[i] = draw(painter, arguments[i]);
    return drawing_add_symbol(painter->drawing, symbol, vertices);
}

static Vertex *draw_apply(Painter *painter, const Expr *call)
{
    const Function *callee = expr_callee(call);
    if (callee)
        return draw_symbol(painter, callee->symbol, call->apply.arguments);
    Vertex *vertex = drawing_add(painter->drawing, VERTEX_CALL, "@");
    for (uint32_t i = 0; i < expr_child_count(call); i++)
        link_to(painter, vertex, expr_child(call, i), NULL);
    return vertex;
}

static Vertex *draw_let(Painter *painter, const Expr *let)
{
    const Binding *bindings = let->let.bindings;
    for (uint32_t i = 0; i < let->count; i++)
        bind(painter, bindings[i].variable, drawing_add(painter->drawing, VERTEX_UNKNOWN, ""));
    for (uint32_t i = 0; i < let->count; i++)
        vertex_redirect(g_hash_table_lookup(painter->vertices, bindings[i].variable), draw(painter, bindings[i].value));
    return draw(painter, let->let.body);
}

// Where the body uses the value, an edge says enough.
static Vertex *draw_strict(Painter *painter, const Expr *strict)
{
    Vertex *value = draw(painter, strict->strict.value);
    bind(painter, strict->strict.variable, value);
    if (expr_uses(strict->strict.body, strict->strict.variable) > 0)
        return draw(painter, strict->strict.body);
    Vertex *vertex = drawing_add(painter->drawing, VERTEX_CALL, "seq");
    drawing_link(painter->drawing, vertex, value, NULL);
    link_to(painter, vertex, strict->strict.body, NULL);
    return vertex;
}

static Vertex *draw_case(Painter *painter, const Expr *select)
{
    Vertex *vertex = drawing_add(painter->drawing, VERTEX_CHOICE, "case");
    link_to(painter, vertex, select->select.subject, NULL);
    for (uint32_t i = 0; i < select->count; i++) {
        const Alternative *alternative = &select->select.alternatives[i];
        const Symbol *symbol = alternative->symbol;
        g_autoptr(GString) pattern = g_string_new(NULL);
        if (symbol) {
            g_string_printf(pattern, symbol->id == SYMBOL_CONS ? "(%s)" : "%s", symbol->name);
            bind_unknowns(painter, alternative->fields, symbol->arity, pattern);
        } else {
            dot_append_constant(pattern, alternative->constant);
        }
        link_to(painter, vertex, alternative->body, pattern->str);
    }
    if (select->select.otherwise && select->select.otherwise->kind != EXPR_FAIL && !expr_is_exhaustive(select))
        link_to(painter, vertex, select->select.otherwise, "_");
    return vertex;
}

static Vertex *draw(Painter *painter, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return g_hash_table_lookup(painter->vertices, expr->variable);
    case EXPR_NEXT:
        return g_hash_table_lookup(painter->vertices, expr->label);
    case EXPR_CONSTANT:
        return drawing_add_value(painter->drawing, expr->constant);
    case EXPR_FUNCTION:
        return expr->function->arity > 0 ? drawing_add(painter->drawing, VERTEX_LEAF, expr->function->name)
                                         : draw_symbol(painter, expr->function->symbol, NULL);
    case EXPR_APPLY:
        return draw_apply(painter, expr);
    case EXPR_CONSTRUCT:
        return draw_symbol(painter, expr->construct.symbol, expr->construct.fields);
    case EXPR_LET:
        return draw_let(painter, expr);
    case EXPR_STRICT:
        return draw_strict(painter, expr);
    case EXPR_CASE:
        return draw_case(painter, expr);
    case EXPR_TRY:
        bind(painter, expr->attempt.label, draw(painter, expr->attempt.second));
        return draw(painter, expr->attempt.first);
    default: // a failure: lowering has left no MATCH or LAMBDA
        return drawing_add(painter->drawing, VERTEX_LEAF, "error");
    }
}

static const Function *author_of(const Function *function)
{
    while (function->origin == ORIGIN_INTERNAL && function->parent)
        function = function->parent;
    return function;
}

// What is left of a call of the library's, as one box over the values that it still needs.
static Vertex *draw_within(Drawing *drawing, const Function *part, Vertex *const *arguments)
{
    g_autofree char *label = g_strconcat("in ", author_of(part)->name, NULL);
    Vertex *vertex = drawing_add(drawing, VERTEX_CALL, label);
    for (uint32_t i = 0; i < part->arity; i++)
        drawing_link(drawing, vertex, arguments[i], NULL);
    return vertex;
}

static Vertex *unfold(Drawing *drawing, void *program, const Symbol *symbol, Vertex *const *arguments)
{
    Function *function = symbol->function;
    if (function->origin != ORIGIN_INTERNAL || !function->body)
        return NULL;
    if (author_of(function)->origin == ORIGIN_LIBRARY && expr_size(function->body, LIBRARY_DETAIL) > LIBRARY_DETAIL)
        return draw_within(drawing, function, arguments);
    g_autoptr(GHashTable) vertices = g_hash_table_new(NULL, NULL);
    Painter painter = {drawing, vertices, 0};
    for (uint32_t i = 0; i < function->arity; i++)
        bind(&painter, function->parameters[i], arguments[i]);
    return draw(&painter, lower_lifted(program, function));
}

char *picture_of_value(Program *program, Value value, const char *title, size_t most)
{
    g_autoptr(Drawing) drawing = drawing_new(program->symbols, unfold, program);
    drawing_add_root(drawing, NULL, drawing_add_value(drawing, value));
    return drawing_to_dot(drawing, title, most);
}

char *picture_of_rules(Program *program, const GPtrArray *functions, const char *title, size_t most)
{
    g_autoptr(Drawing) drawing = drawing_new(program->symbols, unfold, program);
    for (unsigned i = 0; i < functions->len; i++) {
        Function *function = functions->pdata[i];
        g_autoptr(GHashTable) vertices = g_hash_table_new(NULL, NULL);
        g_autoptr(GString) left_side = g_string_new(function->name);
        Painter painter = {drawing, vertices, 0};
        bind_unknowns(&painter, function->parameters, function->arity, left_side);
        drawing_add_root(drawing, left_side->str, draw(&painter, lower_lifted(program, function)));
    }
    return drawing_to_dot(drawing, title, most);
}
