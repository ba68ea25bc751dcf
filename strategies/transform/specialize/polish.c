// Makes a program of the versions: inlines those that say little or are called once, and names the rest.
#include <string.h>

#include "rules/origin.h"
#include "rules/passes/passes.h"
#include "rules/readback.h"
#include "rules/variables.h"
#include "strategies/transform/specialize/state.h"

enum {
    TINY = 8,              // a body without tests that is inlined everywhere
    SMALL_WITH_TESTS = 40, // inlined at its only call
    LARGEST_INLINED = 400,
    DEEPEST_BODY = 200,
    LONGEST_SUFFIX = 3,
};

typedef struct {
    Specializer *specializer;
    Program *program;
    uint32_t pass;
    bool counted;     // `calls` is right
    GPtrArray *order; // the versions that this pass has reached
    Version *current;
    GHashTable *numbers; // a stem to how many versions are named after it
} Polisher;

static Function *library_function(const Program *program, const char *name)
{
    for (guint i = 0; i < program->functions->len; i++) {
        Function *function = program->functions->pdata[i];
        if (function_is_library(function, name))
            return function;
    }
    return NULL;
}

static bool has_tests(const Expr *expr)
{
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (expr->kind == EXPR_CASE || has_tests(expr_child(expr, i)))
            return true;
    }
    return false;
}

static bool mentions(const Expr *expr, const Version *version)
{
    bool found = version_of(expr) == version;
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = mentions(expr_child(expr, i), version);
    return found;
}

// Joins a CASE with one of the same variable in its last branch.
static Expr *joined(void *context, Expr *expr)
{
    Program *program = context;
    expr = expr_map(program, expr, joined, context);
    const Expr *inner = expr->kind == EXPR_CASE ? expr->select.otherwise : NULL;
    if (!inner || inner->kind != EXPR_CASE || expr->select.subject->kind != EXPR_VARIABLE ||
        inner->select.subject->kind != EXPR_VARIABLE ||
        inner->select.subject->variable != expr->select.subject->variable)
        return expr;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Alternative));
    g_array_append_vals(all, expr->select.alternatives, expr->count);
    for (uint32_t i = 0; i < inner->count; i++) {
        bool repeated = false;
        for (uint32_t j = 0; j < expr->count; j++)
            repeated |=
                alternative_head(&expr->select.alternatives[j]) == alternative_head(&inner->select.alternatives[i]);
        if (!repeated)
            g_array_append_val(all, inner->select.alternatives[i]);
    }
    return expr_case(program, expr->select.subject, all->len, (Alternative *)all->data, inner->select.otherwise);
}

static void inline_within(Polisher *polisher, Version *version);

static bool is_worth_inlining(const Polisher *polisher, const Version *callee, bool is_whole_body)
{
    uint32_t size = expr_size(callee->stub.body, LARGEST_INLINED);
    bool tests = size > LARGEST_INLINED || has_tests(callee->stub.body);
    if (size <= TINY && !tests)
        return !mentions(callee->stub.body, callee);
    return polisher->counted && callee->calls == 1 && !callee->held && !callee->visiting &&
           (!tests || is_whole_body || size <= SMALL_WITH_TESTS);
}

static Expr *inlined(void *context, Expr *expr)
{
    Polisher *polisher = context;
    Program *program = polisher->program;
    bool is_whole_body = expr == polisher->current->stub.body;
    if (version_of(expr))
        inline_within(polisher, version_of(expr));
    expr = expr_map(program, expr, inlined, polisher);
    Version *callee = expr_callee(expr) ? version_of(expr->apply.head) : NULL;
    if (!callee || !is_worth_inlining(polisher, callee, is_whole_body))
        return expr;

    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    g_autofree Binding *bindings = g_new(Binding, expr->count);
    for (uint32_t i = 0; i < expr->count; i++) {
        bindings[i] = (Binding){variable_new(program, callee->stub.parameters[i]->name), expr->apply.arguments[i]};
        g_hash_table_insert(renaming, callee->stub.parameters[i], bindings[i].variable);
    }
    Expr *body = expr_refresh(program, callee->stub.body, renaming);
    for (uint32_t i = expr->count; i-- > 0;)
        body = expr_let(program, 1, &bindings[i], body);
    return body;
}

static void inline_within(Polisher *polisher, Version *version)
{
    if (version->mark == polisher->pass)
        return;
    version->mark = polisher->pass;
    version->visiting = true;
    Version *outer = polisher->current;
    polisher->current = version;
    version->stub.body = readback_tidy(polisher->program, version->stub.body);
    version->stub.body = readback_tidy(polisher->program, inlined(polisher, version->stub.body));
    polisher->current = outer;
    version->visiting = false;
}

static void count_uses(Polisher *polisher, const Expr *expr, bool is_called)
{
    Version *version = version_of(expr);
    if (version && version->mark != polisher->pass) {
        version->mark = polisher->pass;
        version->calls = 0;
        g_ptr_array_add(polisher->order, version);
    }
    if (version) {
        version->calls++;
        version->held |= !is_called;
    }
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        count_uses(polisher, expr_child(expr, i), i == 0 && expr_callee(expr));
}

// Lists what `root` reaches, the nearest first.
static void survey(Polisher *polisher, Version *root)
{
    polisher->pass++;
    g_ptr_array_set_size(polisher->order, 0);
    count_uses(polisher, expr_function(polisher->program, &root->stub), false);
    for (guint i = 0; i < polisher->order->len; i++)
        count_uses(polisher, ((const Version *)polisher->order->pdata[i])->stub.body, false);
    polisher->counted = true;
}

// `ack_2` if a few small numbers are all that is known; otherwise `loop1`, `loop2` and so on.
static char *name_of(Polisher *polisher, const Version *version)
{
    const Function *source = version->source;
    const char *stem = source && strcmp(source->name, "lambda") == 0 ? source->parent->name : version->stub.name;
    stem += source && source->origin == ORIGIN_LIBRARY && *stem == '_';
    stem = g_unichar_isalpha(g_utf8_get_char(stem)) || *stem == '_' ? stem : "op";
    GString *name = g_string_new(stem);
    uint32_t numbers = 0;
    for (uint32_t i = 0; source && i < source->arity && numbers <= LONGEST_SUFFIX; i++) {
        Value value = version->arguments[i]->value;
        if (value_is_small(value) && value_small(value) >= 0) {
            g_string_append_printf(name, "_%ld", (long)value_small(value));
            numbers++;
        } else if (!version->arguments[i]->unknown || version->thunk_count > 0) {
            numbers = LONGEST_SUFFIX + 1;
        }
    }
    if (numbers == 0 || numbers > LONGEST_SUFFIX) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(polisher->numbers, stem)) + 1;
        g_hash_table_insert(polisher->numbers, (gpointer)stem, GUINT_TO_POINTER(number));
        g_string_printf(name, g_ascii_isdigit(stem[strlen(stem) - 1]) ? "%s_%u" : "%s%u", stem, number);
    }
    return g_string_free(name, false);
}

// A version that knows nothing takes the place of its function, and keeps its name and its signature.
static void give_function(Polisher *polisher, Version *version, Function *entry)
{
    Function *source = version->source;
    const Naming *naming = &polisher->specializer->how->naming;
    if (version->general && source != entry && !source->parent && source->origin == ORIGIN_PROGRAM &&
        !(naming->must_stay && naming->must_stay(naming->data, source))) {
        version->function = source;
        for (uint32_t i = 0; i < source->arity; i++) {
            version->stub.body = expr_substitute(polisher->program, version->stub.body, version->stub.parameters[i],
                                                 expr_variable(polisher->program, source->parameters[i]));
        }
        return;
    }
    g_autofree char *name = source == entry ? g_strdup("residual") : name_of(polisher, version);
    version->function = program_add_function(polisher->program, name, version->stub.arity, ORIGIN_INTERNAL, (Span){0});
    for (uint32_t i = 0; i < version->stub.arity; i++)
        version->function->parameters[i] = version->stub.parameters[i];
}

static bool is_constant(const Expr *expr, Value value)
{
    return expr->kind == EXPR_CONSTANT && expr->constant == value;
}

// `if a then b else False` is `a && b`, and so on.
static Expr *as_connective(const Polisher *polisher, Expr *select)
{
    Expr *branches[2] = {NULL, NULL};
    for (uint32_t i = 0; i < select->count; i++) {
        const Symbol *symbol = select->select.alternatives[i].symbol;
        if (!symbol || symbol->id > SYMBOL_TRUE || select->count != 2)
            return select;
        branches[symbol->id] = select->select.alternatives[i].body;
    }
    Expr *then = branches[SYMBOL_TRUE];
    Expr *otherwise = branches[SYMBOL_FALSE];
    bool conjoins = is_constant(otherwise, VALUE_FALSE);
    const char *name = conjoins                                                               ? "&&"
                       : is_constant(then, VALUE_TRUE)                                        ? "||"
                       : is_constant(then, VALUE_FALSE) && is_constant(otherwise, VALUE_TRUE) ? "not"
                                                                                              : NULL;
    Function *connective = name ? library_function(polisher->program, name) : NULL;
    Expr *second = conjoins ? then : otherwise;
    if (!connective || second->kind == EXPR_CASE || second->kind == EXPR_LET)
        return select;
    return expr_call(polisher->program, connective, (Expr *[]){select->select.subject, second});
}

// Moves a LET out of an operand or of another's binding, so that the bindings stand side by side.
static Expr *flattened(Program *program, Expr *expr)
{
    uint32_t places = is_plain_let(expr)                              ? 1
                      : primitive_is_arithmetic(expr_primitive(expr)) ? expr_child_count(expr)
                                                                      : 0;
    for (uint32_t i = 0; i < places; i++) {
        Expr *let = expr_child(expr, i);
        if (let->kind == EXPR_LET)
            return expr_with_child(program, let, let->count,
                                   flattened(program, expr_with_child(program, expr, i, let->let.body)));
    }
    return expr;
}

// Puts functions in the place of stubs. What lies too deep for a parser becomes a function of its own.
static Expr *finished(Polisher *polisher, Expr *expr, uint32_t depth)
{
    Program *program = polisher->program;
    if (version_of(expr))
        return expr_function(program, version_of(expr)->function);
    if (expr_child_count(expr) == 0)
        return expr;
    if (depth > DEEPEST_BODY) {
        g_autoptr(VariableSet) used = variable_set_new();
        expr_add_free(expr, used, NULL);
        Variable **variables = (Variable **)used->order->pdata;
        Function *rest = program_add_function(program, "rest", used->order->len, ORIGIN_INTERNAL, (Span){0});
        for (uint32_t i = 0; i < rest->arity; i++)
            rest->parameters[i] = variables[i];
        target_define(polisher->specializer->target, rest, finished(polisher, expr, 0), NULL);
        return expr_call(program, rest, expr_variables(program, rest->arity, variables));
    }
    Expr *copy = expr;
    for (uint32_t i = 0; i < expr_child_count(expr); i++) {
        Expr *child = finished(polisher, expr_child(expr, i), depth + 1);
        if (child != expr_child(expr, i))
            copy = expr_with_child(program, copy, i, child);
    }
    return copy->kind == EXPR_CASE ? as_connective(polisher, copy) : flattened(program, copy);
}

// The expression that was asked for, over the parameters of `residual`.
static Expr *question_of(Program *program, const Version *root)
{
    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < root->stub.arity; i++)
        g_hash_table_insert(renaming, root->source->parameters[i], root->stub.parameters[i]);
    return expr_refresh(program, root->source->body, renaming);
}

static Expr *meaning_of(Program *program, const Version *version)
{
    if (!version->source || version->function == version->source)
        return NULL;
    g_autofree Expr **arguments = g_new(Expr *, version->source->arity);
    for (uint32_t i = 0; i < version->source->arity; i++)
        arguments[i] = term_quote(program, version->arguments[i]);
    Expr *call = expr_call(program, version->source, arguments);
    return version->thunk_count > 0 ? readback_tidy(program, call) : call;
}

static bool uses_map(const Specializer *specializer, const Expr *expr)
{
    const Terms *terms = &specializer->terms;
    const Term *constant = expr->kind == EXPR_CONSTANT ? term_find(terms, expr->constant) : NULL;
    bool uses = (constant && constant->has_map) ||
                (expr->kind == EXPR_CONSTRUCT && is_map_constructor(terms, expr->construct.symbol));
    for (uint32_t i = 0; expr->kind == EXPR_CASE && i < expr->count; i++)
        uses |= expr->select.alternatives[i].symbol && is_map_constructor(terms, expr->select.alternatives[i].symbol);
    for (uint32_t i = 0; !uses && i < expr_child_count(expr); i++)
        uses = uses_map(specializer, expr_child(expr, i));
    return uses;
}

bool polish_versions(Specializer *specializer, Version *root)
{
    Program *program = specializer->program;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Polisher polisher = {.specializer = specializer, .program = program, .order = order, .numbers = numbers};
    for (unsigned round = 0; round < 3; round++) {
        polisher.pass++;
        inline_within(&polisher, root);
        survey(&polisher, root);
        if (specializer->packs && round < 2)
            prune_versions(program, order);
        if (round == 1)
            remove_boxes(specializer, order);
        survey(&polisher, root);
    }
    for (guint i = 0; specializer->terms.opens_library && i < order->len; i++) {
        if (uses_map(specializer, ((Version *)order->pdata[i])->stub.body))
            return false;
    }
    remove_seqs(specializer, order);
    note_leftovers(specializer, order);
    for (guint i = 0; i < order->len; i++)
        give_function(&polisher, order->pdata[i], root->source);
    for (guint i = 0; i < order->len; i++) {
        const Version *version = order->pdata[i];
        Target *target = specializer->target;
        guint place = target->definitions->len;
        target_define(target, version->function, NULL,
                      i == 0 ? question_of(program, root) : meaning_of(program, version));
        Expr *body = finished(&polisher, joined(program, version->stub.body), 0);
        g_array_index(target->definitions, Definition, place).body = body;
    }
    return true;
}
