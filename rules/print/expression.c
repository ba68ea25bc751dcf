// Writes expressions and patterns.
#include <string.h>

#include "rules/print/printer.h"

static void open_bracket(RulePrinter *printer, bool needed, uint32_t indent)
{
    layout_open(printer->layout, indent);
    layout_text(printer->layout, needed ? "(" : "");
}

static void close_bracket(RulePrinter *printer, bool needed)
{
    layout_text(printer->layout, needed ? ")" : "");
    layout_close(printer->layout);
}

static void write_name(RulePrinter *printer, const char *name)
{
    bool brackets = is_operator(name) && !writes_rec(printer);
    layout_text(printer->layout, brackets ? arena_printf(printer->arena, "(%s)", name) : name);
}

static const char *annotation_of(const RulePrinter *printer, const Function *function)
{
    bool may_have = function && function != printer->function; // the left side of an equation cannot
    return may_have && printer->file.annotation ? printer->file.annotation(printer->file.data, function) : NULL;
}

// `type` may be NULL.
static void write_annotated(RulePrinter *printer, const char *name, const char *type)
{
    layout_text(printer->layout, type ? "(" : "");
    write_name(printer, name);
    layout_text(printer->layout, type ? arena_printf(printer->arena, " :: %s)", type) : "");
}

static void write_sequence(RulePrinter *printer, const char *brackets, uint32_t count, Expr *const *items)
{
    Layout *layout = printer->layout;
    layout_text(layout, (char[]){brackets[0], '\0'});
    layout_align(layout);
    for (uint32_t i = 0; i < count; i++) {
        layout_text(layout, i > 0 ? "," : "");
        if (i > 0 && !writes_rec(printer))
            layout_fill(layout);
        write_expr(printer, items[i], LOOSEST);
    }
    layout_text(layout, brackets + 1);
    layout_close(layout);
}

static void write_arguments(RulePrinter *printer, uint32_t count, Expr *const *arguments)
{
    if (writes_rec(printer) && count > 0)
        write_sequence(printer, "()", count, arguments);
    for (uint32_t i = 0; !writes_rec(printer) && i < count; i++) {
        layout_fill(printer->layout);
        write_expr(printer, arguments[i], ARGUMENT);
    }
}

// Writes cells that end in [] as a list in square brackets.
static bool write_list(RulePrinter *printer, Expr *const *cell)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (;;) {
        g_ptr_array_add(items, cell[0]);
        if (cell[1]->kind != EXPR_CONSTRUCT || cell[1]->construct.symbol->id != SYMBOL_CONS)
            break;
        cell = cell[1]->construct.fields;
    }
    Value rest = cell[1]->kind == EXPR_CONSTANT ? cell[1]->constant : VALUE_UNIT;
    for (unsigned i = 0; i < PRINT_BRIEF && value_is_cons(rest);
         i++, rest = value_resolve(value_node(rest)->fields[1])) {
        Expr item = {.kind = EXPR_CONSTANT, .constant = value_node(rest)->fields[0]};
        g_ptr_array_add(items, arena_copy(printer->arena, &item, sizeof item));
    }
    if (rest != VALUE_NIL)
        return false;
    write_sequence(printer, "[]", items->len, (Expr **)items->pdata);
    return true;
}

static bool write_range(RulePrinter *printer, const Symbol *head, uint32_t count, Expr *const *arguments)
{
    static const struct {
        const char *name;
        uint32_t count;
        const char *after[3];
    } ranges[] = {
        {"enumFrom", 1, {" ..]"}},
        {"enumFromTo", 2, {" .. ", "]"}},
        {"enumFromThen", 2, {", ", " ..]"}},
        {"enumFromThenTo", 3, {", ", " .. ", "]"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (count != ranges[i].count || !function_is_library(head->function, ranges[i].name))
            continue;
        layout_text(printer->layout, "[");
        for (uint32_t j = 0; j < count; j++) {
            write_expr(printer, arguments[j], 0);
            layout_text(printer->layout, ranges[i].after[j]);
        }
        return true;
    }
    return false;
}

static void write_infix(RulePrinter *printer, const char *name, Fixity fixity, Expr *const *operands, int context)
{
    open_bracket(printer, context > fixity.level, context == LOOSEST || context == ARGUMENT ? 2 : 0);
    write_expr(printer, operands[0], fixity.left);
    layout_text(printer->layout, arena_printf(printer->arena, is_operator(name) ? " %s" : " `%s`", name));
    layout_fill(printer->layout);
    write_expr(printer, operands[1], fixity.right);
    close_bracket(printer, context > fixity.level);
}

void write_application(RulePrinter *printer, const Symbol *head, uint32_t count, Expr *const *arguments, int context)
{
    if (write_as_in_source(printer, head, &count, &arguments, context))
        return;
    const char *name = symbol_name(printer, head);
    if (count > 0 && function_is_library(head->function, PLACED_ERROR)) {
        name = library_name(printer, "error");
        arguments++;
        count--;
    }
    Fixity fixity;
    const char *type = annotation_of(printer, head->function);
    if ((head->id == SYMBOL_CONS && write_list(printer, arguments)) ||
        (!type && write_range(printer, head, count, arguments)))
        return;
    if (head->notation == NOTATION_TUPLE && count == head->arity) {
        write_sequence(printer, "()", count, arguments);
    } else if (type && count == 2 && head->function->wraps && symbol_fixity(printer, head, &fixity)) {
        layout_text(printer->layout, "("); // the result's type is that of the operands too
        write_infix(printer, name, fixity, arguments, LOOSEST);
        layout_text(printer->layout, arena_printf(printer->arena, " ::%s)", strrchr(type, ' ')));
    } else if (printer->is_term && count > 2 && is_operator(name) && symbol_fixity(printer, head, &fixity)) {
        open_bracket(printer, context > APPLICATION, 2);
        write_infix(printer, name, fixity, arguments, ARGUMENT);
        write_arguments(printer, count - 2, arguments + 2);
        close_bracket(printer, context > APPLICATION);
    } else if (!type && count == 2 && symbol_fixity(printer, head, &fixity)) {
        write_infix(printer, name, fixity, arguments, context);
    } else {
        bool brackets = context > APPLICATION && count > 0 && !writes_rec(printer);
        open_bracket(printer, brackets, 2);
        write_annotated(printer, name, type);
        write_arguments(printer, count, arguments);
        close_bracket(printer, brackets);
    }
}

static void write_apply(RulePrinter *printer, const Expr *call, int context)
{
    Expr *head = call->apply.head;
    if (head->kind == EXPR_FUNCTION) {
        write_application(printer, head->function->symbol, call->count, call->apply.arguments, context);
        return;
    }
    open_bracket(printer, context > APPLICATION, 2);
    write_expr(printer, head, APPLICATION);
    write_arguments(printer, call->count, call->apply.arguments);
    close_bracket(printer, context > APPLICATION);
}

static void write_failure(RulePrinter *printer, const Expr *failure, int context)
{
    const char *reason = failure_reason(failure);
    if (strcmp(reason, "'undefined' was evaluated") == 0) {
        layout_text(printer->layout, library_name(printer, "undefined"));
        return;
    }
    open_bracket(printer, context > APPLICATION, 0);
    layout_text(printer->layout, library_name(printer, "error"));
    layout_text(printer->layout, " ");
    write_string(printer, reason);
    close_bracket(printer, context > APPLICATION);
}

static void write_lambda(RulePrinter *printer, const Expr *lambda)
{
    const Function *outer = g_steal_pointer(&printer->function);
    Variable *const *parameters = lambda->lambda.parameters;
    g_autoptr(GArray) rows = rows_of(printer, lambda->count, parameters, true, lambda->lambda.body);
    const Row *row = (Row *)rows->data;
    bool has_patterns = rows->len == 1 && !may_fall(row->body, row->fall);
    printer->function = outer;

    layout_open(printer->layout, 2);
    for (uint32_t i = 0; i < lambda->count; i++) {
        layout_text(printer->layout, i == 0 ? "\\" : " ");
        write_pattern(printer, has_patterns ? row->patterns[i] : &(Pattern){.variable = parameters[i]}, ARGUMENT);
    }
    layout_text(printer->layout, " ->");
    layout_break(printer->layout, " ");
    write_expr(printer, has_patterns ? row->body : lambda->lambda.body, LOOSEST);
    layout_close(printer->layout);
}

static void write_let(RulePrinter *printer, const GArray *bindings, Expr *body)
{
    layout_align(printer->layout);
    layout_text(printer->layout, "let ");
    write_bindings(printer, bindings, true);
    layout_break(printer->layout, " ");
    layout_text(printer->layout, "in ");
    layout_align(printer->layout);
    write_expr(printer, body, LOOSEST);
    layout_close(printer->layout);
    layout_close(printer->layout);
}

static void write_conditional(RulePrinter *printer, Expr *expr)
{
    Layout *layout = printer->layout;
    layout_open(layout, 2);
    for (Expr *then, *otherwise; as_conditional(expr, &then, &otherwise); expr = otherwise) {
        layout_text(layout, "if ");
        write_expr(printer, expr->select.subject, 0);
        layout_break(layout, " ");
        layout_text(layout, "then ");
        write_expr(printer, then, LOOSEST);
        layout_break(layout, " ");
        layout_text(layout, "else ");
    }
    write_expr(printer, expr, LOOSEST);
    layout_close(layout);
}

// Writes a chain of STRICTs with `seq`, one below another.
static void write_strict(RulePrinter *printer, Expr *expr)
{
    Layout *layout = printer->layout;
    layout_align(layout);
    for (; expr->kind == EXPR_STRICT; expr = expr->strict.body) {
        Binding binding = {expr->strict.variable, expr->strict.value};
        if (expr_uses(expr->strict.body, binding.variable) > 0) {
            g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
            bind_variable(printer, binding.variable);
            layout_text(layout, "let ");
            write_bindings(printer, g_array_append_val(bindings, binding), true);
            layout_text(layout, " in ");
            layout_text(layout, variable_name(printer, binding.variable));
        } else {
            write_expr(printer, binding.value, 1);
        }
        layout_text(layout, arena_printf(printer->arena, " `%s`", library_name(printer, "seq")));
        layout_break(layout, " ");
    }
    write_expr(printer, expr, LOOSEST);
    layout_close(layout);
}

// Writes a lambda, a `let`, a `seq`, an `if` or a `case`, each of which extends as far to the right as it can.
static void write_block(RulePrinter *printer, Expr *expr)
{
    g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
    Expr *then;
    Expr *otherwise;
    if (expr->kind == EXPR_LAMBDA) {
        write_lambda(printer, expr);
    } else if (expr->kind == EXPR_LET) {
        Expr *body = take_bindings(printer, expr, bindings);
        write_let(printer, bindings, body);
    } else if (expr->kind == EXPR_STRICT) {
        write_strict(printer, expr);
    } else if (expr->kind == EXPR_TRY) {
        bind_label(printer, expr->attempt.label);
        Binding second = {expr->attempt.label, expr->attempt.second};
        write_let(printer, g_array_append_val(bindings, second), expr->attempt.first);
    } else if (as_conditional(expr, &then, &otherwise)) {
        write_conditional(printer, expr);
    } else {
        write_case(printer, expr);
    }
}

static void write_by_kind(RulePrinter *printer, Expr *expr, int context)
{
    guint scope = printer->scope->len;
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_NEXT:
        layout_text(printer->layout, printer->is_term && g_strcmp0(expr->variable->name, PRINT_WILDCARD) == 0
                                         ? PRINT_WILDCARD
                                         : variable_name(printer, expr->variable));
        break;
    case EXPR_CONSTANT:
        write_constant(printer, expr->constant, context);
        break;
    case EXPR_FUNCTION:
        write_annotated(printer, print_name(printer, expr->function), annotation_of(printer, expr->function));
        break;
    case EXPR_APPLY:
        write_apply(printer, expr, context);
        break;
    case EXPR_CONSTRUCT:
        write_application(printer, expr->construct.symbol, expr->count, expr->construct.fields, context);
        break;
    case EXPR_FAIL:
        write_failure(printer, expr, context);
        break;
    default:
        if (write_inlined_indexing(printer, expr, context))
            break;
        open_bracket(printer, context > LOOSEST, 0);
        write_block(printer, expr);
        close_bracket(printer, context > LOOSEST);
        leave_scope(printer, scope);
    }
}

void write_expr(RulePrinter *printer, Expr *expr, int context)
{
    bool is_marked = expr == printer->marked;
    expr = without_try(printer->program, expr);
    layout_open(printer->layout, 0);
    if (is_marked)
        layout_mark(printer->layout, PRINT_MARK_START);
    if (!write_comprehension(printer, expr) && !write_section(printer, expr))
        write_by_kind(printer, expr, context);
    if (is_marked)
        layout_mark(printer->layout, PRINT_MARK_END);
    layout_close(printer->layout);
}

static Expr *scratch_expr(RulePrinter *printer, Expr model)
{
    return arena_copy(printer->arena, &model, sizeof model);
}

// A variable that is written as `text`.
static Expr *verbatim(RulePrinter *printer, const char *text)
{
    Variable *variable = ARENA_NEW(printer->arena, Variable, 1);
    g_hash_table_insert(printer->variable_names, variable, arena_string(printer->arena, text));
    return scratch_expr(printer, (Expr){.kind = EXPR_VARIABLE, .variable = variable});
}

static Expr *shape_as_expr(RulePrinter *printer, const Pattern *pattern)
{
    if (pattern->kind == PATTERN_CONSTANT)
        return scratch_expr(printer, (Expr){.kind = EXPR_CONSTANT, .constant = pattern->constant});
    g_autofree Expr **fields = g_new(Expr *, pattern->symbol->arity);
    for (uint32_t i = 0; i < pattern->symbol->arity; i++)
        fields[i] = pattern_as_expr(printer, pattern->fields[i]);
    return expr_construct(printer->program, pattern->symbol, fields);
}

Expr *pattern_as_expr(RulePrinter *printer, const Pattern *pattern)
{
    if (!pattern->variable)
        return pattern->kind == PATTERN_ANY ? verbatim(printer, "_") : shape_as_expr(printer, pattern);
    bind_variable(printer, pattern->variable);
    const char *name = variable_name(printer, pattern->variable);
    if (pattern->kind == PATTERN_ANY)
        return verbatim(printer, name);

    Layout *outer = printer->layout;
    printer->layout = layout_new();
    write_expr(printer, shape_as_expr(printer, pattern), ARGUMENT);
    g_autofree char *shape = layout_finish(printer->layout, 0);
    printer->layout = outer;
    return verbatim(printer, arena_printf(printer->arena, "%s@%s", name, shape));
}

void write_pattern(RulePrinter *printer, const Pattern *pattern, int context)
{
    write_expr(printer, pattern_as_expr(printer, pattern), context);
}
