#include "strategies/transform/laws/law.h"

#include <string.h>

const char *const law_names[] = {"associativity", "commutativity", "unit", "distribution", NULL};

// The sides are in prefix form, where `o` is the operation and `e` its unit. A law may have several equations.
static const struct {
    LawKind kind;
    const char *operations, *sides[2], *text;
} equations[] = {
    {LAW_ASSOCIATIVITY, "++ + *", {"ooxyz", "oxoyz"}, "(x o y) o z = x o (y o z)"},
    {LAW_COMMUTATIVITY, "+ *", {"oxy", "oyx"}, "x o y = y o x"},
    {LAW_UNIT, "++ + *", {"oex", "x"}, "e o x = x"},
    {LAW_UNIT, "++ + *", {"oxe", "x"}, "x o e = x"},
    {LAW_DISTRIBUTION, "*", {"ox+yz", "+oxyoxz"}, "x o (y + z) = x o y + x o z"},
    {LAW_DISTRIBUTION, "*", {"o+xyz", "+oxzoyz"}, "(x + y) o z = x o z + y o z"},
};

Value law_unit_of(const Function *append, const Function *function)
{
    if (function == append)
        return VALUE_NIL;
    if (function->on_reals || (function->primitive != PRIMITIVE_ADD && function->primitive != PRIMITIVE_MULTIPLY))
        return NO_VALUE;
    return value_of_small(function->primitive == PRIMITIVE_MULTIPLY);
}

typedef struct {
    Program *program;
    Function *operation, *add;
    Value unit;
    Variable **variables;
} Alphabet;

static Expr *read_side(const Alphabet *alphabet, const char **text)
{
    char letter = *(*text)++;
    if (letter == 'e')
        return expr_constant(alphabet->program, alphabet->unit);
    if (letter >= 'x')
        return expr_variable(alphabet->program, alphabet->variables[letter - 'x']);
    Expr *operands[2];
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++)
        operands[i] = read_side(alphabet, text);
    return expr_call(alphabet->program, letter == 'o' ? alphabet->operation : alphabet->add, operands);
}

static LawCase *case_of(Alphabet alphabet, size_t equation, const char *type, LawCase *next)
{
    static const char *const names[] = {"x", "y", "z"};
    Arena *arena = alphabet.program->arena;
    LawCase *made = ARENA_NEW(arena, LawCase, 1);
    alphabet.variables = ARENA_NEW(arena, Variable *, G_N_ELEMENTS(names));
    *made = (LawCase){G_N_ELEMENTS(names), alphabet.variables, .type = type, .next = next};
    for (uint32_t i = 0; i < made->count; i++)
        made->variables[i] = variable_new(alphabet.program, names[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(made->sides); i++)
        made->sides[i] = read_side(&alphabet, &(const char *){equations[equation].sides[i]});
    g_autoptr(GString) text = g_string_new(equations[equation].text);
    g_string_replace(text, "o", alphabet.operation->name, 0);
    g_string_replace(text, "e", alphabet.unit == VALUE_NIL ? "[]" : value_small(alphabet.unit) ? "1" : "0", 0);
    made->text = arena_string(arena, text->str);
    return made;
}

Law *law_built_in(Program *program, Function *append, LawKind kind, const char *operation)
{
    Law law = {.name = arena_printf(program->arena, "%s %s", law_names[kind], operation),
               .improves = true,
               .reorders = kind == LAW_COMMUTATIVITY || kind == LAW_DISTRIBUTION,
               .simplifies = kind == LAW_UNIT};
    Primitive primitive = *operation == '*' ? PRIMITIVE_MULTIPLY : PRIMITIVE_ADD;
    for (size_t i = G_N_ELEMENTS(equations); i-- > 0;) {
        g_auto(GStrv) operations = g_strsplit(equations[i].operations, " ", 0);
        if (equations[i].kind != kind || !g_strv_contains((const char *const *)operations, operation))
            continue;
        if (strcmp(operation, "++") == 0) {
            law.cases = case_of((Alphabet){program, append, .unit = VALUE_NIL}, i, NULL, law.cases);
            continue;
        }
        Alphabet integers = {program, program->primitives[primitive], program->primitives[PRIMITIVE_ADD],
                             law_unit_of(append, program->primitives[primitive]), NULL};
        law.cases = case_of(integers, i, "Integer", law.cases);
        integers.operation = program_wrapping(program, primitive);
        integers.add = program_wrapping(program, PRIMITIVE_ADD);
        law.cases = case_of(integers, i, "Int", law.cases);
    }
    return law.cases ? arena_copy(program->arena, &law, sizeof law) : NULL;
}

static void add_mentioned(const Expr *expr, GHashTable *reached, GPtrArray *waiting)
{
    if (expr->kind == EXPR_FUNCTION && g_hash_table_add(reached, expr->function))
        g_ptr_array_add(waiting, expr->function);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        add_mentioned(expr_child(expr, i), reached, waiting);
}

void add_reached(const Expr *expr, BodyOf *body_of, void *data, GHashTable *reached)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    add_mentioned(expr, reached, waiting);
    for (guint i = 0; i < waiting->len; i++) {
        const Expr *body = body_of(data, waiting->pdata[i]);
        if (body)
            add_mentioned(body, reached, waiting);
    }
}
