#include "frontends/python/dataflow/callee.h"

#include "frontends/python/calls/opportunistic.h"
#include "frontends/python/module.h"

typedef struct {
    const Unit *unit;
    char *refusal;
    int line;
} Compiled;

static GHashTable *compiled; // by code object, which it keeps alive

static bool is_translated(PyObject *filename)
{
    static PyObject *known;
    if (!known)
        known = PyDict_New();
    PyObject *answer = known ? PyDict_GetItem(known, filename) : NULL;
    if (known && !answer && (answer = package_call("atonce._dataflow", "is_translated", "(O)", filename))) {
        PyDict_SetItem(known, filename, answer);
        Py_DECREF(answer);
    }
    exception_discard();
    return answer == Py_True;
}

static const Compiled *compile(const PyFunctionObject *function)
{
    g_autoptr(GError) error = NULL;
    PyObject *code = Py_NewRef(function->func_code);
    const BezoarScope *scope = bezoar_of_code(code, function->func_globals, &error);
    const Unit *unit = scope ? unit_of_scope(scope) : NULL;
    Compiled *result = g_new0(Compiled, 1);
    if (!unit)
        *result = (Compiled){.refusal = g_strdup(error->message), .line = ((PyCodeObject *)code)->co_firstlineno};
    else if (unit->construct)
        *result = (Compiled){.refusal = g_strconcat("it uses ", unit->construct, NULL), .line = unit->line};
    else
        result->unit = unit;
    g_hash_table_insert(compiled, code, result);
    return result;
}

static Callee resolve(PyObject *callable, PyObject *current, bool is_entry)
{
    Callee callee = {0};
    if (PyMethod_Check(callable)) {
        callee.self = PyMethod_GET_SELF(callable);
        callable = PyMethod_GET_FUNCTION(callable);
    }
    const Opportunistic *wrapper = opportunistic_from(callable);
    if (wrapper && !wrapper->cover && (!wrapper->new_run || !current || wrapper->function == current)) {
        callable = wrapper->function;
        is_entry = true;
    }
    callee.external = annotated_from(callable);
    if (callee.external && callee.external->entry) // whether it is annotated depends on the arguments
        callee.external = NULL;
    if (!PyFunction_Check(callable))
        return callee;

    PyFunctionObject *function = (PyFunctionObject *)callable;
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    const Compiled *known = g_hash_table_lookup(compiled, function->func_code);
    if (!known && (is_entry || is_translated(((PyCodeObject *)function->func_code)->co_filename)))
        known = compile(function);
    if (!known || !PyDict_CheckExact(function->func_globals) || !PyDict_CheckExact(function->func_builtins))
        return callee;
    return (Callee){callee.self, NULL, function, known->unit, known->refusal, known->line};
}

Callee callee_of(PyObject *callable, PyObject *current)
{
    return resolve(callable, current, false);
}

Callee callee_of_entry(PyObject *callable)
{
    return resolve(callable, Py_None, true);
}

static PyObject *parameter_name(const BezoarScope *scope, uint32_t index)
{
    return ((const BezoarVariable *)g_ptr_array_index(scope->variables, index))->name;
}

static int32_t place_of_keyword(const BezoarScope *scope, PyObject *keyword)
{
    for (uint32_t i = scope->positional_only_count; i < named_parameter_count(scope); i++)
        if (PyUnicode_Compare(parameter_name(scope, i), keyword) == 0)
            return (int32_t)i;
    return EXTRA_ARGUMENT;
}

static PyObject *default_of(const PyFunctionObject *function, const BezoarScope *scope, uint32_t index)
{
    if (index >= scope->positional_count)
        return function->func_kwdefaults ? PyDict_GetItem(function->func_kwdefaults, parameter_name(scope, index))
                                         : NULL;
    Py_ssize_t at = (function->func_defaults ? PyTuple_GET_SIZE(function->func_defaults) : 0) -
                    (Py_ssize_t)(scope->positional_count - index);
    return at >= 0 ? PyTuple_GET_ITEM(function->func_defaults, at) : NULL;
}

bool callee_match(const Callee *callee, uint32_t count, PyObject *const *keywords, int32_t *places, PyObject **defaults)
{
    const BezoarScope *scope = callee->unit->scope;
    uint32_t named = named_parameter_count(scope);
    for (uint32_t i = 0; i < named; i++)
        defaults[i] = lambda_unbound;
    for (uint32_t i = 0, position = 0; i < count; i++) {
        if (keywords[i] && !PyUnicode_CheckExact(keywords[i]))
            return false;
        if (keywords[i])
            places[i] = place_of_keyword(scope, keywords[i]);
        else
            places[i] = position < scope->positional_count ? (int32_t)position++ : EXTRA_ARGUMENT;
        bool has_room = keywords[i] ? scope->has_double_star : scope->has_star;
        if (places[i] == EXTRA_ARGUMENT ? !has_room : !defaults[places[i]])
            return false;
        if (places[i] != EXTRA_ARGUMENT)
            defaults[places[i]] = NULL;
    }
    for (uint32_t i = 0; i < named; i++)
        if (defaults[i] && !(defaults[i] = default_of(callee->function, scope, i)))
            return false;
    return true;
}
