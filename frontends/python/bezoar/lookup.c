// From a code object to its scope. The file is compiled again, and only source that gives equal code is believed: it
// may have been edited since, or rewritten on import. A notebook compiles each statement of a cell by itself.
#include "frontends/python/bezoar/translate.h"
#include "frontends/python/module.h"

#include <opcode.h>

#if PY_VERSION_HEX < 0x030C0000
#define PyUnstable_Eval_RequestCodeExtraIndex _PyEval_RequestCodeExtraIndex
#define PyUnstable_Code_GetExtra _PyCode_GetExtra
#define PyUnstable_Code_SetExtra _PyCode_SetExtra
#endif

// What is cached on a code object.
typedef struct {
    const BezoarScope *scope;
    GError *error;
} Finding;

static void finding_free(void *data)
{
    Finding *finding = data;
    if (finding)
        g_clear_error(&finding->error);
    g_free(finding);
}

// The source was compiled once before, and its warnings were shown then.
static PyObject *compile_quietly(PyObject *source, PyObject *filename, const char *mode, int flags)
{
    PyObject *warnings = own_import("warnings");
    PyObject *filters = warnings ? PyObject_GetAttrString(warnings, "filters") : NULL;
    PyObject *builtins = filters ? own_import("builtins") : NULL;
    PyObject *ignore = builtins ? Py_BuildValue("(sOOOi)", "ignore", Py_None, PyExc_Warning, Py_None, 0) : NULL;
    PyObject *code = NULL;
    if (ignore && PyList_Insert(filters, 0, ignore) == 0) {
        code = PyObject_CallMethod(builtins, "compile", "OOsii", source, filename, mode,
                                   flags | PyCF_ALLOW_TOP_LEVEL_AWAIT, 1);
        exception_discard();
        Py_XDECREF(PyObject_CallMethod(filters, "remove", "(O)", ignore));
    }
    exception_discard();
    Py_XDECREF(ignore);
    Py_XDECREF(builtins);
    Py_XDECREF(filters);
    Py_XDECREF(warnings);
    return code;
}

static bool is_at(const BezoarScope *scope, PyCodeObject *code, BezoarRange range)
{
    return !scope->code && memcmp(&scope->range, &range, sizeof range) == 0 &&
           PyUnicode_Compare(scope->name, code->co_name) == 0;
}

// The scope inside `parent`, or inside a comprehension that is inlined there, whose code is loaded at `range`.
static BezoarScope *child_at(const BezoarScope *parent, PyCodeObject *code, BezoarRange range)
{
    for (guint i = 0; i < parent->children->len; i++) {
        BezoarScope *child = g_ptr_array_index(parent->children, i);
        if (is_at(child, code, range))
            return child;
        bool may_be_inlined = child->kind == BEZOAR_SCOPE_COMPREHENSION && !child->code;
        if (may_be_inlined && (child = child_at(child, code, range)))
            return child;
    }
    return NULL;
}

// An instruction that loads a constant.
typedef struct {
    PyObject *constant;
    BezoarRange range;
    int next_opcode;
} Load;

// The loads of code objects and frozensets.
static GArray *loads_in(PyCodeObject *code)
{
    GArray *loads = g_array_new(false, false, sizeof(Load));
    PyObject *bytecode = PyCode_GetCode(code);
    const uint8_t *bytes = bytecode ? (const uint8_t *)PyBytes_AS_STRING(bytecode) : NULL;
    Py_ssize_t argument = 0;
    for (int at = 0; bytes && at + 2 < PyBytes_GET_SIZE(bytecode); at += 2) {
        argument = argument << 8 | bytes[at + 1];
        PyObject *constant = bytes[at] == LOAD_CONST ? PyTuple_GET_ITEM(code->co_consts, argument) : NULL;
        if (constant && (PyCode_Check(constant) || PyFrozenSet_CheckExact(constant))) {
            Load load = {.constant = constant, .next_opcode = bytes[at + 2]};
            BezoarRange *range = &load.range;
            PyCode_Addr2Location(code, at, &range->line, &range->column, &range->end_line, &range->end_column);
            g_array_append_val(loads, load);
        }
        if (bytes[at] != EXTENDED_ARG)
            argument = 0;
    }
    Py_XDECREF(bytecode);
    return loads;
}

// Gives `scope` and those inside it their code objects, and lists them in the dict `scopes`, by code.
static void attach_code(BezoarScope *scope, PyCodeObject *code, PyObject *scopes)
{
    scope->code = Py_NewRef(code);
    PyObject *address = PyLong_FromVoidPtr(scope);
    if (address)
        PyDict_SetItem(scopes, scope->code, address);
    Py_XDECREF(address);

    g_autoptr(GArray) loads = scope->children->len ? loads_in(code) : NULL;
    for (guint i = 0; loads && i < loads->len; i++) {
        const Load *load = &g_array_index(loads, Load, i);
        PyCodeObject *inner = PyCode_Check(load->constant) ? (PyCodeObject *)load->constant : NULL;
        BezoarScope *child = inner ? child_at(scope, inner, load->range) : NULL;
        if (child)
            attach_code(child, inner, scopes);
    }
}

// Gives the set displays of a running code object's scope, and of those inside it, that object's frozensets.
static void adopt_sets(PyCodeObject *code, PyObject *scopes)
{
    PyObject *address = PyDict_GetItem(scopes, (PyObject *)code);
    g_autoptr(GArray) loads = address ? loads_in(code) : NULL;
    for (guint i = 0; loads && i < loads->len; i++) {
        const Load *load = &g_array_index(loads, Load, i);
        if (PyCode_Check(load->constant))
            adopt_sets((PyCodeObject *)load->constant, scopes);
        else
            adopt_set(PyLong_AsVoidPtr(address), load->range, load->constant, load->next_opcode == SET_UPDATE);
    }
}

static bool contains_code(PyObject *outer, PyObject *code)
{
    if (PyObject_RichCompareBool(outer, code, Py_EQ) > 0)
        return true;
    PyObject *constants = ((PyCodeObject *)outer)->co_consts;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(constants); i++)
        if (PyCode_Check(PyTuple_GET_ITEM(constants, i)) && contains_code(PyTuple_GET_ITEM(constants, i), code))
            return true;
    return false;
}

// The search for one code object.
typedef struct {
    PyCodeObject *code;
    int flags;        // its `__future__` imports
    PyObject *scopes; // all that has been translated from its file
    GError **error;
} Search;

static const BezoarScope *known_scope(const Search *search)
{
    PyObject *address = PyDict_GetItem(search->scopes, (PyObject *)search->code);
    return address ? PyLong_AsVoidPtr(address) : NULL;
}

// Translates `tree` if it compiles to the wanted code, or to code around that.
static const BezoarScope *try_tree(const Search *search, PyObject *tree, const char *mode)
{
    PyObject *compiled =
        tree && !*search->error ? compile_quietly(tree, search->code->co_filename, mode, search->flags) : NULL;
    if (compiled && contains_code(compiled, (PyObject *)search->code)) {
        BezoarScope *module = translate_module(tree, ((PyCodeObject *)compiled)->co_flags, search->error);
        if (module)
            attach_code(module, (PyCodeObject *)compiled, search->scopes);
    }
    Py_XDECREF(compiled);
    exception_discard();
    return known_scope(search);
}

static const BezoarScope *try_statement(const Search *search, PyObject *statement)
{
    PyObject *ast = own_import("ast");
    PyObject *module = ast ? PyObject_CallMethod(ast, "Module", "[O][]", statement) : NULL;
    const BezoarScope *scope = try_tree(search, module, "exec");
    PyObject *interactive = ast && !scope ? PyObject_CallMethod(ast, "Interactive", "([O])", statement) : NULL;
    if (!scope)
        scope = try_tree(search, interactive, "single");
    Py_XDECREF(interactive);
    Py_XDECREF(module);
    Py_XDECREF(ast);
    return scope;
}

// pytest rewrites the assertions of a test module, and leaves this name in it. The same is done to the tree.
static void rewrite_as_pytest(PyObject *tree, PyObject *source, PyObject *filename, PyObject *globals)
{
    PyObject *rewriter = tree && globals && PyDict_Check(globals) ? PyDict_GetItemString(globals, "@pytest_ar") : NULL;
    if (rewriter)
        Py_XDECREF(
            PyObject_CallMethod(rewriter, "rewrite_asserts", "ONO", tree, PyUnicode_AsUTF8String(source), filename));
    exception_discard();
}

static const BezoarScope *search_source(const Search *search, PyObject *source, PyObject *globals)
{
    PyObject *tree = compile_quietly(source, search->code->co_filename, "exec", search->flags | PyCF_ONLY_AST);
    rewrite_as_pytest(tree, source, search->code->co_filename, globals);
    const BezoarScope *scope = try_tree(search, tree, "exec");
    bool is_module = PyUnicode_CompareWithASCIIString(search->code->co_name, "<module>") == 0;
    for (uint32_t i = 0; tree && !scope && i < syntax_count(tree, "body"); i++) {
        PyObject *statement = syntax_item(tree, "body", i);
        if (syntax_number(statement, "end_lineno") < search->code->co_firstlineno)
            continue;
        scope = try_statement(search, statement);
        if (!is_module)
            break;
    }
    Py_XDECREF(tree);
    return scope;
}

// A notebook's cell may have been compiled from a tree that atonce made of it.
static const BezoarScope *search_given_tree(const Search *search)
{
    PyObject *trees = package_attribute("atonce._own_imports", "given_trees");
    PyObject *tree = trees ? Py_XNewRef(PyDict_GetItem(trees, search->code->co_filename)) : NULL;
    Search awaiting = *search;
    awaiting.flags |= PyCF_ALLOW_TOP_LEVEL_AWAIT;
    const BezoarScope *scope = try_tree(&awaiting, tree, "exec");
    Py_XDECREF(tree);
    Py_XDECREF(trees);
    return scope;
}

// Empty also if the file is missing.
static PyObject *read_source(PyObject *filename, PyObject *globals)
{
    PyObject *lines =
        package_call("atonce._own_imports", "source_lines", "(OO)", filename, globals ? globals : Py_None);
    PyObject *nothing = lines ? PyUnicode_New(0, 0) : NULL;
    PyObject *source = nothing ? PyUnicode_Join(nothing, lines) : NULL;
    Py_XDECREF(nothing);
    Py_XDECREF(lines);
    exception_discard();
    return source;
}

static bool is_library(PyObject *globals)
{
    PyObject *name = globals && PyDict_Check(globals) ? PyDict_GetItemString(globals, "__name__") : NULL;
    const char *text = name && PyUnicode_Check(name) ? PyUnicode_AsUTF8(name) : NULL;
    PyObject *standard = PySys_GetObject("stdlib_module_names");
    return text && (g_str_has_prefix(text, "atonce.") || (standard && PySequence_Contains(standard, name) == 1));
}

// The source with the lines of every top-level definition left empty, but for the one that holds line `wanted`.
// Few functions of a library's module are ever asked for, and the first call of a run waits while it is translated.
static PyObject *excerpt(PyObject *source, int wanted)
{
    const char *text = PyUnicode_AsUTF8(source);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (int first = 0, end; lines[first]; first = end) {
        bool is_definition = g_str_has_prefix(lines[first], "def ") || g_str_has_prefix(lines[first], "class ") ||
                             lines[first][0] == '@';
        for (end = first + 1; is_definition && lines[end]; end++)
            if (lines[end][0] && !strchr(" \t)#", lines[end][0]) && lines[end - 1][0] != '@')
                break;
        for (int i = first; is_definition && (wanted <= first || wanted > end) && i < end; i++)
            lines[i][0] = '\0';
    }
    g_autofree char *kept = g_strjoinv("\n", lines);
    return PyUnicode_FromString(kept);
}

// Borrowed. Equal code in two files stays apart, so that each scope's code names the right one.
static PyObject *scopes_of_file(PyObject *filename)
{
    static PyObject *files;
    if (!files)
        files = PyDict_New();
    PyObject *empty = files ? PyDict_New() : NULL;
    PyObject *scopes = empty ? PyDict_SetDefault(files, filename, empty) : NULL;
    Py_XDECREF(empty);
    return scopes;
}

static const BezoarScope *find_scope(PyCodeObject *code, PyObject *globals, GError **error)
{
    Search search = {code, code->co_flags & PyCF_MASK, scopes_of_file(code->co_filename), error};
    const BezoarScope *scope = search.scopes ? known_scope(&search) : NULL;
    if (search.scopes && !scope)
        scope = search_given_tree(&search);
    PyObject *source = search.scopes && !scope ? read_source(code->co_filename, globals) : NULL;
    PyObject *part = source && is_library(globals) ? excerpt(source, code->co_firstlineno) : NULL;
    if (part)
        scope = search_source(&search, part, globals);
    Py_XDECREF(part);
    exception_discard();
    if (source && !scope)
        scope = search_source(&search, source, globals);
    if (scope)
        adopt_sets(code, search.scopes);
    if (!scope && !*error)
        g_set_error_literal(error, ATONCE_ERROR, ERROR_SOURCE,
                            source && PyUnicode_GET_LENGTH(source) > 0
                                ? "its source has changed since it was loaded, or was rewritten on import"
                                : "its source cannot be found");
    Py_XDECREF(source);
    exception_discard();
    return scope;
}

static Finding *cached_finding(PyObject *code, Py_ssize_t slot)
{
    void *finding = NULL;
    PyUnstable_Code_GetExtra(code, slot, &finding);
    return finding;
}

const BezoarScope *bezoar_of_code(PyObject *code, PyObject *globals, GError **error)
{
    static Py_ssize_t slot = -1;
    if (slot < 0)
        slot = PyUnstable_Eval_RequestCodeExtraIndex(finding_free);
    Finding *finding = cached_finding(code, slot);
    if (!finding) {
        Finding found = {0};
        found.scope = find_scope((PyCodeObject *)code, globals, &found.error);
        // Another thread may have finished first while this one ran Python code.
        finding = cached_finding(code, slot);
        if (finding) {
            g_clear_error(&found.error);
        } else {
            finding = g_memdup2(&found, sizeof found);
            PyUnstable_Code_SetExtra(code, slot, finding);
            exception_discard();
        }
    }
    if (!finding->scope)
        g_propagate_error(error, g_error_copy(finding->error));
    return finding->scope;
}
