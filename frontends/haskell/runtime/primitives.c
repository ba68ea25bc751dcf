// Finds primitives by name. Each becomes a function of the program when it is first asked for.
#include <string.h>

#include "frontends/haskell/runtime/hosts.h"

static const HsHost *const host_tables[] = {hs_value_hosts, hs_text_hosts, hs_integer_hosts, hs_real_hosts,
                                            hs_array_hosts, hs_cell_hosts, hs_handle_hosts,  hs_process_hosts};

// The typed library's names for the machine's own operations, whose usual names are taken by methods.
static const struct {
    const char *name;
    Primitive primitive;
    bool wraps;
} operations[] = {
    {"_add", PRIMITIVE_ADD, false},
    {"_subtract", PRIMITIVE_SUBTRACT, false},
    {"_multiply", PRIMITIVE_MULTIPLY, false},
    {"_divide", PRIMITIVE_DIVIDE, false},
    {"_quot", PRIMITIVE_QUOT, false},
    {"_rem", PRIMITIVE_REM, false},
    {"_div", PRIMITIVE_DIV, false},
    {"_mod", PRIMITIVE_MOD, false},
    {"_intAdd", PRIMITIVE_ADD, true},
    {"_intSubtract", PRIMITIVE_SUBTRACT, true},
    {"_intMultiply", PRIMITIVE_MULTIPLY, true},
    {"_intQuot", PRIMITIVE_QUOT, true},
    {"_intDiv", PRIMITIVE_DIV, true},
    {"_equal", PRIMITIVE_EQUAL, false},
    {"_notEqual", PRIMITIVE_NOT_EQUAL, false},
    {"_less", PRIMITIVE_LESS, false},
    {"_lessEqual", PRIMITIVE_LESS_EQUAL, false},
    {"_greater", PRIMITIVE_GREATER, false},
    {"_greaterEqual", PRIMITIVE_GREATER_EQUAL, false},
    {"_compare", PRIMITIVE_COMPARE, false},
};

static Function *add_host(HsRuntime *runtime, const HsHost *host)
{
    Function *function = program_add_host(runtime->program, host->shown ? host->shown : host->name, host->arity,
                                          host->strict, host->function, runtime);
    function->harmless = host->harmless;
    function->host_prepends = host->prepends;
    function->host_indexes = host->indexes;
    function->host_meaning = host->meaning;
    function->needs_closed = host->needs_closed;
    function->raises = host->raises;
    return function;
}

// A coercion is given a body and not a host function, so that it can be inlined.
static Function *add_coercion(Program *program)
{
    Function *function = program_add_function(program, "id", 1, ORIGIN_LIBRARY, (Span){0});
    function->body = expr_variable(program, function->parameters[0]);
    return function;
}

static Function *add_primitive(HsRuntime *runtime, const char *name)
{
    Program *program = runtime->program;
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        Primitive primitive = operations[i].primitive;
        if (strcmp(operations[i].name, name) == 0)
            return operations[i].wraps ? program_wrapping(program, primitive) : program->primitives[primitive];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(host_tables); i++) {
        for (const HsHost *host = host_tables[i]; host->name; host++) {
            if (strcmp(host->name, name) == 0)
                return add_host(runtime, host);
        }
    }
    return strcmp(name, "_coerce") == 0 ? add_coercion(program) : NULL;
}

Function *hs_primitive(void *data, const char *name)
{
    HsRuntime *runtime = data;
    if (!runtime->primitives)
        runtime->primitives = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Function *function = g_hash_table_lookup(runtime->primitives, name);
    if (!function && (function = add_primitive(runtime, name)))
        g_hash_table_insert(runtime->primitives, g_strdup(name), function);
    return function;
}

void hs_runtime_bind(HsRuntime *runtime, HsFindConstructor *find, void *data)
{
    static const struct {
        const char *name;
        uint8_t unsure;
    } constructors[] = {
#define X(name, text, unsure) {text, unsure},
        HS_KNOWN_CONSTRUCTORS(X)
#undef X
    };
    for (size_t i = 0; i < HS_KNOWN_COUNT; i++) {
        Symbol *symbol = find(data, constructors[i].name);
        if (symbol)
            symbol->unsure = constructors[i].unsure;
        runtime->known[i] = symbol;
    }
}

void hs_runtime_name_actions(HsRuntime *runtime)
{
    static const char *const names[] = {[HS_KNOWN_THEN] = ">>",
                                        [HS_KNOWN_BIND] = ">>=",
                                        [HS_KNOWN_RETURN] = "return",
                                        [HS_KNOWN_PUT] = "putStr",
                                        [HS_KNOWN_LINE] = "putStrLn"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Symbol *symbol = names[i] ? symbols_get(runtime->program->symbols, runtime->known[i]->id) : NULL;
        if (!symbol)
            continue;
        symbol->name = names[i];
        symbol->notation = symbol->arity == 2 ? NOTATION_INFIX : NOTATION_PREFIX;
        symbol->precedence = 1;
    }
}

void hs_runtime_clear(HsRuntime *runtime)
{
    g_clear_pointer(&runtime->primitives, g_hash_table_unref);
}
