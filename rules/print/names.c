// The names of functions and variables, and how operators bind.
#include <string.h>

#include "rules/print/printer.h"

// clang-format off
// `.` is a level too low, so that it gets brackets beside operators of its level that group otherwise.
static const struct {
    const char *name;
    Fixity fixity;
} library_operators[] = {
    {".", {8, 10, 10}},   {"!!", {9, 9, 10}},  {"!", {9, 9, 10}},    {"//", {9, 9, 10}},  {"^", {8, 9, 8}},
    {"*", {7, 7, 8}},    {"div", {7, 7, 8}},  {"mod", {7, 7, 8}},   {"quot", {7, 7, 8}}, {"rem", {7, 7, 8}},
    {"+", {6, 6, 7}},    {"-", {6, 6, 7}},    {":", {5, 6, 5}},     {"++", {5, 6, 5}},   {"==", {4, 5, 5}},
    {"/=", {4, 5, 5}},   {"<", {4, 5, 5}},    {"<=", {4, 5, 5}},    {">", {4, 5, 5}},    {">=", {4, 5, 5}},
    {"elem", {4, 5, 5}}, {"&&", {3, 4, 3}},   {"||", {2, 3, 2}},    {">>", {1, 1, 2}},   {"$", {0, 1, 0}},
    {"$!", {0, 1, 0}},   {"seq", {0, 1, 0}},  {"/", {7, 7, 8}},    {"**", {8, 9, 8}},   {">>=", {1, 1, 2}},
};

static const char *const keywords[] = {
    "case", "class", "data", "default", "deriving", "do", "else", "foreign", "if", "import", "in", "infix", "infixl",
    "infixr", "instance", "let", "module", "newtype", "of", "then", "type", "where", "_",
    "error", "otherwise", "seq", "undefined", NULL, // the printer writes these of its own accord
};
// clang-format on

RulePrinter *rule_printer_new(Program *program, PrintStyle style)
{
    RulePrinter *printer = g_new(RulePrinter, 1);
    *printer = (RulePrinter){
        .program = program,
        .style = style,
        .arena = arena_new(),
        .function_names = g_hash_table_new(NULL, NULL),
        .owners = g_hash_table_new(g_str_hash, g_str_equal),
        .library_names = g_hash_table_new(g_str_hash, g_str_equal),
        .variable_names = g_hash_table_new(NULL, NULL),
        .taken = g_hash_table_new(g_str_hash, g_str_equal),
        .suffixes = g_hash_table_new(g_str_hash, g_str_equal),
        .scope = g_ptr_array_new(),
    };
    return printer;
}

void rule_printer_free(RulePrinter *printer)
{
    if (!printer)
        return;
    GHashTable *tables[] = {printer->function_names, printer->owners, printer->library_names,
                            printer->variable_names, printer->taken,  printer->suffixes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(printer->scope);
    abbreviations_free(printer->abbreviations);
    arena_free(printer->arena);
    g_free(printer);
}

void rule_printer_set_handles(RulePrinter *printer, HandleText *text, void *data)
{
    printer->handle_text = text;
    printer->handle_data = data;
}

void rule_printer_set_scope(RulePrinter *printer, PrintScope scope)
{
    printer->file = scope;
}

static const char *name_in_file(const RulePrinter *printer, const Symbol *symbol)
{
    return printer->file.spell ? printer->file.spell(printer->file.data, symbol) : NULL;
}

static const char *give_name(RulePrinter *printer, const Function *function, const char *name)
{
    g_hash_table_insert(printer->owners, (gpointer)name, (gpointer)function);
    g_hash_table_insert(printer->function_names, (gpointer)function, (gpointer)name);
    return name;
}

// Top-level functions of the source have the first claim to their names. Abbreviated text need not be a valid program,
// so there the versions of an overloaded function all keep its name.
static void see_new_functions(RulePrinter *printer)
{
    const GPtrArray *functions = printer->program->functions;
    for (; printer->functions_seen < functions->len; printer->functions_seen++) {
        const Function *function = functions->pdata[printer->functions_seen];
        if (function->parent)
            continue;
        if (function->origin == ORIGIN_LIBRARY)
            g_hash_table_add(printer->library_names, (gpointer)function->name);
        else if (function->origin == ORIGIN_PROGRAM && !g_hash_table_contains(printer->owners, function->name))
            give_name(printer, function, function->name);
        else if (function->origin == ORIGIN_PROGRAM && printer->style.brief) // another version of an overloaded one
            g_hash_table_insert(printer->function_names, (gpointer)function, (gpointer)function->name);
    }
}

static const char *unqualified(const char *name)
{
    for (const char *dot; g_unichar_isupper(g_utf8_get_char(name)) && (dot = strchr(name, '.')) && dot[1] != '\0';)
        name = dot + 1;
    return name;
}

bool is_operator(const char *name)
{
    name = unqualified(name);
    return !g_unichar_isalnum(g_utf8_get_char(name)) && !strchr("_([", *name);
}

const char *library_name(RulePrinter *printer, const char *name)
{
    see_new_functions(printer);
    return g_hash_table_contains(printer->owners, name) && !writes_rec(printer)
               ? arena_printf(printer->arena, "Prelude.%s", name)
               : name;
}

// A function that the user's own hides is written with its module, which its file's name gives. The files under
// Internal/ hold what other modules export.
static const char *name_in_library(RulePrinter *printer, const Function *function)
{
    const char *name = library_name(printer, function->name);
    const char *file = function->span.source ? function->span.source->name : "";
    if (name == function->name || *file != '<' || !strchr(file, '/') || g_str_has_prefix(file, "<Base/"))
        return name;
    g_autoptr(GString) module = g_string_new_len(file + 1, (gssize)strcspn(file + 1, ".>"));
    g_string_replace(module, "Internal/Tree", "Map", 1);
    g_string_replace(module, "Internal/Search", "Map", 1);
    g_string_replace(module, "Internal/", "", 1);
    return arena_printf(printer->arena, "%s.%s", g_strdelimit(module->str, "/", '.'), function->name);
}

static bool is_free(const RulePrinter *printer, const char *name)
{
    return !g_hash_table_contains(printer->owners, name) && !g_hash_table_contains(printer->library_names, name) &&
           !g_strv_contains(keywords, name) &&
           !(printer->file.is_taken && printer->file.is_taken(printer->file.data, name));
}

static const char *as_word(const char *name)
{
    return is_operator(name) ? "op" : name;
}

const char *print_name(RulePrinter *printer, const Function *function)
{
    see_new_functions(printer);
    const char *name = name_in_file(printer, function->symbol);
    name = name ? name : g_hash_table_lookup(printer->function_names, function);
    if (name)
        return name;
    if (function->origin == ORIGIN_LIBRARY && !function->parent)
        return name_in_library(printer, function);

    const Function *root = function_outermost(function);
    name = as_word(function->name);
    bool says_little = function->origin == ORIGIN_LIBRARY || strcmp(name, "lambda") == 0 || !is_free(printer, name);
    if (says_little && strcmp(root->name, function->name) != 0)
        name = arena_printf(printer->arena, "%s_%s", as_word(root->name), name);
    const char *stem = name;
    for (unsigned number = 2; !is_free(printer, name); number++)
        name = arena_printf(printer->arena, "%s_%u", stem, number);
    return give_name(printer, function, name);
}

const char *symbol_name(RulePrinter *printer, const Symbol *symbol)
{
    if (symbol->notation == NOTATION_TUPLE && symbol->arity > 0) {
        g_autofree char *commas = g_strnfill(symbol->arity - 1, ',');
        return arena_printf(printer->arena, "(%s)", commas);
    }
    const char *name = symbol->function ? print_name(printer, symbol->function) : name_in_file(printer, symbol);
    return name ? name : symbol->name;
}

bool symbol_fixity(const RulePrinter *printer, const Symbol *symbol, Fixity *fixity)
{
    const Function *function = symbol->function;
    if (writes_rec(printer) && !(function && function->primitive))
        return false;
    const char *spelt = name_in_file(printer, symbol);
    const char *name = spelt ? unqualified(spelt) : symbol->name;
    bool in_library = function ? function->origin == ORIGIN_LIBRARY && !function->parent
                               : symbol->id == SYMBOL_CONS || strcmp(name, symbol->name) != 0;
    for (size_t i = 0; in_library && i < G_N_ELEMENTS(library_operators); i++) {
        *fixity = library_operators[i].fixity;
        if (strcmp(name, library_operators[i].name) == 0)
            return true;
    }
    // Whatever the fixity of another operator, it is safe with brackets around it and around its operands.
    int level = function ? LOOSEST : (int)symbol->precedence;
    *fixity = function ? (Fixity){level, APPLICATION, APPLICATION} : (Fixity){level, level + 1, level + 1};
    return function ? is_operator(name) && !function->parent : symbol->notation == NOTATION_INFIX;
}

void printer_begin(RulePrinter *printer, const Function *function)
{
    printer->layout = layout_new();
    printer->function = function;
    abbreviations_reserve(printer);
    for (size_t i = 0; keywords[i]; i++)
        g_hash_table_add(printer->taken, (gpointer)keywords[i]);
    if (function)
        g_hash_table_add(printer->taken, (gpointer)print_name(printer, function));
}

char *printer_end(RulePrinter *printer)
{
    leave_scope(printer, 0);
    g_hash_table_remove_all(printer->variable_names);
    g_hash_table_remove_all(printer->taken);
    return layout_finish(g_steal_pointer(&printer->layout), printer->style.width);
}

// Functions may also be named inside a constant, but only in one that lowering has made, and near its top.
static void reserve_in_constant(RulePrinter *printer, Value value, unsigned *budget)
{
    value = value_resolve(value);
    const Symbol *symbol = value_symbol(printer->program->symbols, value);
    if (symbol && symbol->function)
        g_hash_table_add(printer->taken, (gpointer)symbol_name(printer, symbol));
    for (uint32_t i = 0; value_is(value, NODE_CONSTRUCTOR) && *budget > 0 && i < symbol->arity; i++) {
        --*budget;
        reserve_in_constant(printer, value_node(value)->fields[i], budget);
    }
}

void reserve_names(RulePrinter *printer, const Expr *expr)
{
    if (expr->kind == EXPR_FUNCTION)
        g_hash_table_add(printer->taken, (gpointer)print_name(printer, expr->function));
    else if (expr->kind == EXPR_CONSTRUCT)
        g_hash_table_add(printer->taken, (gpointer)symbol_name(printer, expr->construct.symbol));
    else if (expr->kind == EXPR_CONSTANT)
        reserve_in_constant(printer, expr->constant, &(unsigned){EXPR_MAX_DEPTH});
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        reserve_names(printer, expr_child(expr, i));
}

static void bind_as(RulePrinter *printer, const Variable *variable, const char *stem)
{
    const char *name = stem;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(printer->suffixes, stem));
    const char *joint = g_ascii_isdigit(stem[strlen(stem) - 1]) ? "_" : "";
    while (g_hash_table_contains(printer->taken, name))
        name = arena_printf(printer->arena, "%s%s%u", stem, joint, ++number);
    g_hash_table_insert(printer->suffixes, (gpointer)stem, GUINT_TO_POINTER(number));
    g_hash_table_add(printer->taken, (gpointer)name);
    g_ptr_array_add(printer->scope, (gpointer)name);
    g_hash_table_insert(printer->variable_names, (gpointer)variable, (gpointer)name);
}

void bind_variable(RulePrinter *printer, const Variable *variable)
{
    static const char *const spare[2][8] = {{"x", "y", "z", "u", "v", "w"}, {"X", "Y", "Z", "U", "V", "W"}};
    const char *const *letters = spare[writes_rec(printer)];
    // The parser's own variables have names such as #1.
    const char *stem = variable->name && *variable->name != '#' ? as_word(variable->name) : NULL;
    for (size_t i = 0; !stem && letters[i]; i++)
        stem = g_hash_table_contains(printer->taken, letters[i]) ? NULL : letters[i];
    bind_as(printer, variable, stem ? stem : letters[0]);
}

void bind_label(RulePrinter *printer, const Variable *label)
{
    bind_as(printer, label, "next");
}

const char *variable_name(RulePrinter *printer, const Variable *variable)
{
    if (g_strcmp0(variable->name, PRINT_ELISION) == 0)
        return PRINT_ELISION;
    if (!g_hash_table_contains(printer->variable_names, variable))
        bind_variable(printer, variable);
    return g_hash_table_lookup(printer->variable_names, variable);
}

void name_free_variables(RulePrinter *printer, const Expr *expr)
{
    g_autoptr(VariableSet) free = variable_set_new();
    expr_add_free(expr, free, free);
    for (guint i = 0; i < free->order->len; i++)
        variable_name(printer, free->order->pdata[i]);
}

void leave_scope(RulePrinter *printer, guint length)
{
    while (printer->scope->len > length)
        g_hash_table_remove(printer->taken, g_ptr_array_steal_index(printer->scope, printer->scope->len - 1));
    g_hash_table_remove_all(printer->suffixes);
}
