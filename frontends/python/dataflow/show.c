// The stages of compilation, for `atonce show`.
#include "frontends/python/dataflow/flow/flow.h"
#include "frontends/python/dataflow/gate.h"
#include "frontends/python/dataflow/schedule.h"
#include "frontends/python/module.h"
#include "rules/picture.h"
#include "rules/print.h"

enum { MOST_VERTICES = 2000 };

// The functions of that name; without a name, the script and all its functions.
static void find_scopes(const BezoarScope *scope, const char *name, GPtrArray *found)
{
    bool is_function = scope->kind == BEZOAR_SCOPE_FUNCTION || scope->kind == BEZOAR_SCOPE_MODULE;
    const char *own = PyUnicode_AsUTF8(scope->name);
    if (is_function && scope->code && (name ? g_str_equal(name, own) : !g_str_equal(own, "__annotate__")))
        g_ptr_array_add(found, (void *)scope);
    for (guint i = 0; i < scope->children->len; i++)
        find_scopes(g_ptr_array_index(scope->children, i), name, found);
}

static char *handle_text(G_GNUC_UNUSED void *data, size_t handle)
{
    PyObject *object = value_object(value_of_handle(handle));
    GString *text = g_string_new(object == lambda_unbound ? "Unbound" : NULL);
    if (object != lambda_unbound)
        bezoar_print_constant(text, object);
    return g_string_free(text, false);
}

static void print_rules(GString *text, const Unit *unit)
{
    Function **functions = rules_of(unit);
    g_autoptr(RulePrinter) printer = rule_printer_new(rules_program(), PRINT_AS_SOURCE);
    rule_printer_set_handles(printer, handle_text, NULL);
    for (guint i = 0; i < unit->lambdas->len; i++) {
        if (unit_lambda(unit, i)->terms[0]->len == 0)
            continue;
        g_autofree char *equations = print_function(printer, functions[i], functions[i]->body);
        g_string_append_printf(text, "%s%s\n", i > 0 ? "\n" : "", equations);
    }
}

static void print_scope(GString *text, const BezoarScope *scope, const char *stage)
{
    const Unit *unit = g_str_equal(stage, "bezoar") ? NULL : unit_of_scope(scope);
    bool as_rules = g_str_equal(stage, "rules");
    if (!unit)
        bezoar_print(text, scope);
    else if (unit->construct)
        g_string_append_printf(text, "%s %s runs in CPython: it uses %s on line %d\n", as_rules ? "--" : "#",
                               PyUnicode_AsUTF8(scope->name), unit->construct, unit->line);
    else if (as_rules)
        print_rules(text, unit);
    else
        unit_print(text, unit);
}

static void draw(GString *text, const GPtrArray *scopes, const char *title)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    for (guint i = 0; i < scopes->len; i++) {
        const Unit *unit = unit_of_scope(g_ptr_array_index(scopes, i));
        if (!unit->construct)
            g_ptr_array_add(functions, rules_of(unit)[0]);
    }
    g_autofree char *picture = picture_of_rules(rules_program(), functions, title, MOST_VERTICES);
    g_string_append(text, picture);
}

PyObject *dataflow_show(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    PyObject *code;
    const char *stage, *name;
    if (!PyArg_ParseTuple(arguments, "O!sz", &PyCode_Type, &code, &stage, &name))
        return NULL;
    GError *error = NULL;
    const BezoarScope *script = bezoar_of_code(code, NULL, &error);
    if (!script)
        return raise_error(error);
    g_autoptr(GPtrArray) scopes = g_ptr_array_new();
    find_scopes(script, name, scopes);
    if (!name && g_str_equal(stage, "bezoar")) // the script's listing holds the others
        g_ptr_array_set_size(scopes, 1);

    g_autoptr(GString) text = g_string_new(NULL);
    bool was_inside = gate_set(true);
    if (g_str_equal(stage, "dot"))
        draw(text, scopes, name ? name : "script");
    for (guint i = 0; !g_str_equal(stage, "dot") && i < scopes->len; i++) {
        g_string_append(text, i > 0 ? "\n" : "");
        print_scope(text, g_ptr_array_index(scopes, i), stage);
    }
    gate_set(was_inside);
    return PyUnicode_DecodeUTF8(text->str, (Py_ssize_t)text->len, "replace");
}
