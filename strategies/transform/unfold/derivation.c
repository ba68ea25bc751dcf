// The functions of a derivation, and their rules as people see them.
#include <inttypes.h>
#include <string.h>

#include "core/spelling.h"
#include "rules/lower.h"
#include "rules/readback.h"
#include "rules/variables.h"
#include "strategies/transform/unfold/state.h"

static void subject_free(Subject *subject)
{
    g_array_unref(subject->equations);
    g_free(subject);
}

// With types, the library's `sum` and `product` of a list are the methods `_sum` and `_product`.
static const char *public_name(G_GNUC_UNUSED void *data, const Symbol *symbol)
{
    const Function *function = symbol->function;
    return function_is_library(function, "_sum") || function_is_library(function, "_product") ? function->name + 1
                                                                                              : NULL;
}

Unfolding *derivation_new(Program *program, Naming naming, ListLibrary library)
{
    program->in_source_order = true;
    Limits limits = limits_default();
    Unfolding *derivation = g_new(Unfolding, 1);
    *derivation = (Unfolding){program,
                              naming,
                              machine_new(program, &limits),
                              rule_printer_new(program, PRINT_AS_LISTING),
                              g_ptr_array_new_with_free_func((GDestroyNotify)subject_free),
                              NULL,
                              library,
                              g_hash_table_new(NULL, NULL),
                              g_ptr_array_new(),
                              false};
    rule_printer_set_scope(derivation->printer, (PrintScope){.spell = public_name});
    return derivation;
}

void derivation_free(Unfolding *derivation)
{
    g_ptr_array_unref(derivation->subjects);
    g_hash_table_unref(derivation->textbook);
    g_ptr_array_unref(derivation->laws);
    rule_printer_free(derivation->printer);
    machine_free(derivation->machine);
    g_free(derivation);
}

bool refuse_step(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ATONCE_ERROR, ERROR_SOURCE, format, arguments));
    va_end(arguments);
    return false;
}

bool check_rule_number(const Unfolding *derivation, uint64_t rule, GError **error)
{
    const Subject *subject = derivation->current;
    if (!subject)
        return refuse_step(error, "there are no rules to work on yet; start with 'define' or 'select'");
    return rule <= subject->equations->len || refuse_step(error, "there is no rule %" PRIu64 ": '%s' has %u", rule,
                                                          subject->function->name, subject->equations->len);
}

Subject *subject_of(const Unfolding *derivation, const Function *function)
{
    for (guint i = 0; i < derivation->subjects->len; i++) {
        Subject *subject = derivation->subjects->pdata[i];
        if (subject->function == function)
            return subject;
    }
    return NULL;
}

Function *derivation_find(Unfolding *derivation, const char *name, GError **error)
{
    Spelling spelling = {.wanted = name};
    const GPtrArray *functions = derivation->program->functions;
    Function *found = NULL; // several of the library's functions may have the name, and one with equations is wanted
    for (guint i = 0; i < functions->len; i++) {
        Function *function = functions->pdata[i];
        if (function->origin == ORIGIN_INTERNAL || !naming_allows(&derivation->naming, function->symbol))
            continue;
        const char *own = print_name(derivation->printer, function);
        if (strcmp(own, name) == 0 && (function->primitive || (function->body && function->arity > 0)))
            return function;
        found = !found && strcmp(own, name) == 0 ? function : found;
        spelling_offer(&spelling, own);
    }
    if (found)
        return found;
    g_autofree char *hint = spelling_hint(&spelling);
    refuse_step(error, "no function '%s' is defined or used here%s", name, hint);
    return NULL;
}

const Test *equation_test(const Equation *equation, const Variable *variable, bool taken)
{
    const Test *test = equation->tests;
    while (test && (test->select->select.subject->variable != variable || (test->taken != NULL) != taken))
        test = test->next;
    return test;
}

static void add_left_variables(const Equation *equation, uint32_t count, Variable *const *variables, GPtrArray *all)
{
    for (uint32_t i = 0; i < count; i++) {
        const Test *test = equation_test(equation, variables[i], true);
        if (!test)
            g_ptr_array_add(all, variables[i]);
        else if (test->taken->symbol)
            add_left_variables(equation, test->taken->symbol->arity, test->taken->fields, all);
    }
}

GPtrArray *left_variables(const Subject *subject, const Equation *equation)
{
    GPtrArray *all = g_ptr_array_new();
    add_left_variables(equation, subject->function->arity, subject->function->parameters, all);
    return all;
}

// Makes the tree at `place` the subject's own, down to its rules, and lists those.
static void find_equations(Program *program, Subject *subject, Expr **place, const Test *tests)
{
    Equation equation = {place, tests, subject->definition ? 0 : UINT32_MAX, NULL};
    g_autoptr(GPtrArray) variables = left_variables(subject, &equation);
    const Expr *tested = (*place)->kind == EXPR_CASE ? (*place)->select.subject : NULL;
    if (!subject->definition && (*place)->kind == EXPR_TRY) {
        Expr *attempt = *place = expr_copy(program, *place);
        find_equations(program, subject, &attempt->attempt.first, tests);
        find_equations(program, subject, &attempt->attempt.second, tests);
    } else if (!subject->definition && tested && tested->kind == EXPR_VARIABLE &&
               g_ptr_array_find(variables, tested->variable, NULL)) {
        Expr *select = *place = expr_copy(program, *place);
        for (uint32_t i = 0; i <= select->count; i++) {
            Alternative *taken = i < select->count ? &select->select.alternatives[i] : NULL;
            find_equations(program, subject, taken ? &taken->body : &select->select.otherwise,
                           arena_copy(program->arena, &(Test){select, taken, tests}, sizeof(Test)));
        }
    } else if (subject->definition || ((*place)->kind != EXPR_NEXT && (*place)->kind != EXPR_FAIL)) {
        g_array_append_val(subject->equations, equation);
    }
}

static void add_subject(Unfolding *derivation, Function *function, bool is_new)
{
    Program *program = derivation->program;
    Subject *subject = derivation->current = g_new(Subject, 1);
    Expr *body = readback_tidy(program, lower_lifted(program, function));
    *subject = (Subject){function,
                         is_new ? body : NULL,
                         expr_refresh(program, body, NULL),
                         g_array_new(false, false, sizeof(Equation)),
                         is_new,
                         1,
                         NULL,
                         false};
    find_equations(program, subject, &subject->tree, NULL);
    g_ptr_array_add(derivation->subjects, subject);
}

bool derivation_define(Unfolding *derivation, const char *name, uint32_t arity, Variable *const *parameters, Expr *body,
                       GError **error)
{
    if (derivation_find(derivation, name, NULL))
        return refuse_step(error, "there is a function '%s' already; give the new one another name", name);
    if (!check_calls_no_tuple(derivation, body, error))
        return false;
    Function *function = program_add_function(derivation->program, name, arity, ORIGIN_PROGRAM, (Span){0});
    for (uint32_t i = 0; i < arity; i++)
        function->parameters[i] = parameters[i];
    function->body = body;
    add_subject(derivation, function, true);

    // Each step simplifies the rules. The definition is simplified too, so that a fold can find it in them.
    Subject *subject = derivation->current;
    Knowledge knowledge;
    knowledge_start(&knowledge, derivation, (Equation *)subject->equations->data);
    subject->definition = rewrite_simplify(&knowledge.rewriter, subject->definition);
    subject->tree = rewrite_simplify(&knowledge.rewriter, subject->tree);
    subject->components = count_components(subject->definition);
    return true;
}

bool derivation_select(Unfolding *derivation, Function *function, GError **error)
{
    if (function->origin != ORIGIN_PROGRAM)
        return refuse_step(error, "'%s' is the library's, and its rules cannot be changed", function->name);
    derivation->current = subject_of(derivation, function);
    if (!derivation->current)
        add_subject(derivation, function, false);
    return true;
}

static Pattern *pattern_of(Program *program, const Equation *equation, Variable *variable, const Expr *body)
{
    const Test *test = equation_test(equation, variable, true);
    if (!test)
        return pattern_any(program, variable);
    const Symbol *symbol = test->taken->symbol;
    g_autofree Pattern **fields = g_new(Pattern *, symbol ? symbol->arity : 0);
    for (uint32_t i = 0; symbol && i < symbol->arity; i++)
        fields[i] = pattern_of(program, equation, test->taken->fields[i], body);
    Pattern *pattern =
        symbol ? pattern_constructor(program, symbol, fields) : pattern_constant(program, test->taken->constant);
    pattern->variable = expr_uses(body, variable) > 0 ? variable : NULL;
    return pattern;
}

static const char *kept(Program *program, char *text)
{
    const char *copy = arena_string(program->arena, text);
    g_free(text);
    return copy;
}

const char *show_equation(Unfolding *derivation, const Equation *equation, Expr *body)
{
    Program *program = derivation->program;
    const Function *function = derivation->current->function;
    g_autofree Pattern **patterns = g_new(Pattern *, function->arity);
    for (uint32_t i = 0; i < function->arity; i++)
        patterns[i] = pattern_of(program, equation, function->parameters[i], body);
    g_autoptr(VariableSet) used = variable_set_new();
    g_autoptr(VariableSet) labels = variable_set_new();
    expr_add_free(body, used, labels);
    for (guint i = 0; i < labels->order->len; i++)
        body = expr_substitute(program, body, labels->order->pdata[i],
                               expr_variable(program, variable_new(program, PRINT_ELISION)));
    return kept(program, print_equation(derivation->printer, function, patterns, body));
}

const char *show_expr(Unfolding *derivation, Expr *expr)
{
    return kept(derivation->program, print_expr(derivation->printer, expr));
}

char *derivation_rules(Unfolding *derivation)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; derivation->current && i < derivation->current->equations->len; i++) {
        const Equation *equation = &g_array_index(derivation->current->equations, Equation, i);
        g_string_append_printf(text, "%4u  %s\n", i + 1, show_equation(derivation, equation, *equation->body));
    }
    return g_string_free(text, false);
}

Target *derivation_target(Unfolding *derivation)
{
    Target *target = target_new();
    for (guint i = 0; i < derivation->subjects->len; i++) {
        const Subject *subject = derivation->subjects->pdata[i];
        if (subject->changed)
            target_define(target, subject->function, subject->tree,
                          subject->definition ? subject->function->body : NULL);
    }
    note_laws(derivation, target);
    target_complete(target, derivation->program);
    return target;
}
