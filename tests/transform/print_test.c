#include <string.h>

#include "frontends/language.h"
#include "rules/lower.h"
#include "rules/print.h"
#include "rules/readback.h"
#include "tests/support/unit.h"

static Module *load(const Language *language, const char *text)
{
    Module *module = language->load(source_new("test", text, strlen(text), NULL), NULL);
    CU_ASSERT_PTR_NOT_NULL_FATAL(module);
    return module;
}

static Function *function_named(const Module *module, const char *name)
{
    for (guint i = 0; i < module->program->functions->len; i++) {
        Function *function = module->program->functions->pdata[i];
        if (function->origin == ORIGIN_PROGRAM && strcmp(function->name, name) == 0)
            return function;
    }
    g_assert_not_reached();
}

static void expect(char *text, const char *expected)
{
    if (strcmp(text, expected) != 0)
        fprintf(stderr, "\nwrote:\n%s\nexpected:\n%s\n", text, expected);
    CU_ASSERT_STRING_EQUAL(text, expected);
    g_free(text);
}

static void equations_come_back_as_they_were_written(void)
{
    static const char *const sources[] = {
        "f 0 = 1\nf 1 = 1\nf n = f (n - 1) + f (n - 2)",
        "f [] ys = ys\nf (x : xs) ys = x : f xs ys",
        "f n\n  | n < 0 = (-1) * (n - (1 - n))\n  | otherwise = n `div` 2",
        "f (x : _) | x > [(1, 'a')], y : ys <- x = [y, '\\n']\nf _ = \"\\1234\\&5\\\"\"",
        "f xs@(_ : _ : _) = (length xs, [1 .. length xs])",
        "f x = error \"no\"",
        "f x = a + b\n  where (a, _, b) = f x",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autoptr(Module) module = load(&haskell_language, sources[i]);
        g_autoptr(RulePrinter) printer = rule_printer_new(module->program, PRINT_AS_SOURCE);
        Function *function = function_named(module, "f");
        expect(print_function(printer, function, function->body), sources[i]);
        expect(print_function(printer, function, lower_lifted(module->program, function)), sources[i]);
    }
}

static void a_test_of_an_earlier_argument_stays_in_the_body(void)
{
    g_autoptr(Module) module = load(&haskell_language, "f a b = case b of { [] -> case a of { 0 -> 1 }; _ -> 2 }");
    g_autoptr(RulePrinter) printer = rule_printer_new(module->program, (PrintStyle){0});
    Function *function = function_named(module, "f");
    expect(print_function(printer, function, readback_tidy(module->program, lower_normal(module->program, function))),
           "f a [] = case a of { 0 -> 1 }\nf a b = 2");
}

static void variables_hide_nothing_that_is_used(void)
{
    g_autoptr(Module) module = load(&haskell_language, "x = 1\nmap = 2\nf a = (* (x + a)) map : Prelude.map id []");
    g_autoptr(RulePrinter) printer = rule_printer_new(module->program, PRINT_AS_SOURCE);
    Function *function = function_named(module, "f");
    expect(print_function(printer, function, readback_tidy(module->program, function->body)),
           "f a = (let y = x + a in \\z -> z * y) map : Prelude.map id []");
}

static void rec_rules_keep_their_conditions(void)
{
    g_autoptr(Module) module = load(&rec_language, "REC-SPEC T\nSORTS N\nCONS\nz : -> N\ns : N -> N\nOPNS\n"
                                                   "f : N N -> N\nVARS X Y : N\nRULES\n"
                                                   "f(s(X),Y) -> f(X,s(z)) if X <> Y and-if Y = z\nf(X,Y) -> X\n"
                                                   "END-SPEC\n");
    g_autoptr(RulePrinter) printer = rule_printer_new(module->program, PRINT_AS_SOURCE);
    Function *function = function_named(module, "f");
    expect(print_function(printer, function, function->body),
           "f(s(X),Y) -> f(X,s(z)) if X <> Y and-if Y = z\nf(X,Y) -> X");
}

// Evaluates an expression of one unknown, `n`, as far as it goes, and expects what is left.
static void expect_stuck(const char *source, const char *text, uint32_t most_nodes, const char *expected)
{
    g_autoptr(Module) module = load(&haskell_language, source);
    Program *program = module->program;
    program->in_source_order = true;
    Function *function = haskell_language.expression(module, expression_source(text, NULL), true, NULL);
    Limits limits = limits_default();
    g_autoptr(Machine) machine = machine_new(program, &limits);
    Value graph = value_build(function->symbol, (Value[]){value_of_node(node_new(NODE_VARIABLE, 0, 1))});
    Value result;
    CU_ASSERT_NOT_EQUAL(machine_reduce(machine, graph, &result, NULL), REDUCTION_FAILED);

    g_autoptr(RulePrinter) printer = rule_printer_new(program, PRINT_AS_LISTING);
    Readback how = {.variables = function->parameters, .variable_count = 1, .most_nodes = most_nodes};
    expect(print_expr(printer, readback(program, graph, &how)), expected);
}

static void a_stuck_graph_reads_as_source(void)
{
    expect_stuck("f k n = if n < k then 1 else f k (n - 1) + f k (n - 2)", "f 2 n", 0,
                 "if n < 2 then 1 else f 2 (n - 1) + f 2 (n - 2)");
    expect_stuck("square x = x * x", "square (n + 1)", 0, "let x = n + 1 in x * x");
    expect_stuck("", "let xs = n : 1 : xs in xs", 0, "let x = n : 1 : x in x");
}

static void a_large_graph_is_cut_short(void)
{
    expect_stuck("wrap 0 x = x\nwrap k x = wrap (k - 1) $! Just x", "wrap 1000000 [n]", 3, "Just (Just (Just ...))");
}

static void deep_constants_need_no_stack(void)
{
    g_autoptr(Module) module = load(&haskell_language, "");
    Value deep = VALUE_NIL;
    Value wide = VALUE_NIL;
    for (int i = 1000000; i > 0; i--) {
        deep = value_cons(deep, VALUE_NIL);
        wide = value_cons(value_of_small(i), wide);
    }
    g_autoptr(RulePrinter) whole = rule_printer_new(module->program, PRINT_AS_SOURCE);
    g_autofree char *text = print_expr(whole, expr_constant(module->program, deep));
    CU_ASSERT_EQUAL(strlen(text), 2000002);
    g_autoptr(RulePrinter) brief = rule_printer_new(module->program, (PrintStyle){.brief = 4});
    expect(print_expr(brief, expr_constant(module->program, wide)), "[1, 2, 3, ...]");
}

int main(void)
{
    CU_TestInfo tests[] = {
        UNIT_TEST(equations_come_back_as_they_were_written),
        UNIT_TEST(a_test_of_an_earlier_argument_stays_in_the_body),
        UNIT_TEST(variables_hide_nothing_that_is_used),
        UNIT_TEST(rec_rules_keep_their_conditions),
        UNIT_TEST(a_stuck_graph_reads_as_source),
        UNIT_TEST(a_large_graph_is_cut_short),
        UNIT_TEST(deep_constants_need_no_stack),
        CU_TEST_INFO_NULL,
    };
    heap_enter();
    int status = unit_run("print", tests);
    heap_leave();
    return status;
}
