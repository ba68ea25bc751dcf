// Conversion to the A-normal form of rules/lower.h. Here it is decided what is evaluated at once and what is delayed.
#include "rules/optimize/optimize.h"
#include "rules/passes/strictness.h"

enum {
    LARGEST_GRAPH = 40,      // of a delayed expression that is built node by node
    LARGEST_SPECULATED = 16, // of delayed arithmetic, which the machine does at once if the operands are known
};

// What comes before the rest of a body: an allocation, or if `strict` an evaluation.
typedef struct {
    Binding binding;
    bool strict;
} NormalStep;

typedef struct {
    Expr *subject;
    const Alternative *alternative;
} OpenedValue;

// Facts and aliases hold from where they are learnt to the end of the enclosing body.
typedef struct {
    Program *program;
    Function *function;
    GArray *steps;
    GHashTable *aliases;   // a variable to the atom that stands for it
    GHashTable *evaluated; // variables that hold a value
    GPtrArray *learnt;     // keys of both, in order
    GHashTable *opened;    // the first field of an alternative to its OpenedValue
} Normalizer;

static Expr *normal_body(Normalizer *normalizer, Expr *expr);
static Expr *normal_rest(Normalizer *normalizer, Expr *expr);
static Expr *delayed_atom(Normalizer *normalizer, Expr *expr);
static Expr *closure_of(Normalizer *normalizer, Expr *expr);

static void learn_evaluated(Normalizer *normalizer, Variable *variable)
{
    if (g_hash_table_add(normalizer->evaluated, variable))
        g_ptr_array_add(normalizer->learnt, variable);
}

static void learn_alias(Normalizer *normalizer, Variable *variable, Expr *atom)
{
    g_hash_table_insert(normalizer->aliases, variable, atom);
    g_ptr_array_add(normalizer->learnt, variable);
}

static void forget(Normalizer *normalizer, guint count)
{
    while (normalizer->learnt->len > count) {
        gpointer variable = g_ptr_array_steal_index(normalizer->learnt, normalizer->learnt->len - 1);
        if (!g_hash_table_remove(normalizer->aliases, variable))
            g_hash_table_remove(normalizer->evaluated, variable);
    }
}

static Expr *add_step(Normalizer *normalizer, Variable *variable, Expr *value, bool strict)
{
    NormalStep step = {{variable ? variable : variable_new(normalizer->program, NULL), value}, strict};
    g_array_append_val(normalizer->steps, step);
    if (strict || value->kind == EXPR_CONSTRUCT)
        learn_evaluated(normalizer, step.binding.variable);
    return expr_variable(normalizer->program, step.binding.variable);
}

static Expr *resolve_atom(Normalizer *normalizer, Expr *atom)
{
    if (atom->kind == EXPR_FUNCTION && atom->function->arity > 0)
        return expr_constant(normalizer->program,
                             VALUE_ATOM(program_partial(normalizer->program, atom->function, 0)->id));
    for (Expr *alias;
         atom->kind == EXPR_VARIABLE && (alias = g_hash_table_lookup(normalizer->aliases, atom->variable));)
        atom = alias;
    return atom;
}

static bool is_evaluated(const Normalizer *normalizer, const Expr *atom)
{
    return atom->kind == EXPR_CONSTANT ||
           (atom->kind == EXPR_VARIABLE && g_hash_table_contains(normalizer->evaluated, atom->variable));
}

// An atom for the value of `expr`, which `normal_rest` has returned.
static Expr *finished_atom(Normalizer *normalizer, Expr *expr, Variable *name)
{
    if (is_evaluated(normalizer, expr))
        return expr;
    if (expr->kind == EXPR_VARIABLE && !normalizer->program->by_name) {
        add_step(normalizer, NULL, expr, true);
        learn_evaluated(normalizer, expr->variable);
        return expr;
    }
    return add_step(normalizer, name, expr, expr->kind != EXPR_CONSTRUCT);
}

// Evaluates `expr` now, and returns an atom for its value. `name` is a variable to bind, or NULL.
static Expr *evaluated_atom(Normalizer *normalizer, Expr *expr, Variable *name)
{
    return finished_atom(normalizer, normal_rest(normalizer, expr), name);
}

// An atom for an instruction that evaluates its own operand, if it is the next thing to happen.
static Expr *operand_atom(Normalizer *normalizer, Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE && !normalizer->program->by_name)
        return resolve_atom(normalizer, expr);
    return evaluated_atom(normalizer, expr, NULL);
}

static bool is_ready(const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_CONSTANT;
}

// The left operand is evaluated first, so it is left to the instruction only if the right one needs no steps.
static Expr *normal_primitive(Normalizer *normalizer, const Expr *call)
{
    Expr *arguments[] = {call->apply.arguments[0], call->apply.arguments[1]};
    if (normalizer->program->calls_out && !is_ready(arguments[1]))
        arguments[1] = add_step(normalizer, NULL, closure_of(normalizer, arguments[1]), false);
    Expr *operands[2];
    operands[0] = is_ready(arguments[1]) ? operand_atom(normalizer, arguments[0])
                                         : evaluated_atom(normalizer, arguments[0], NULL);
    operands[1] = operand_atom(normalizer, arguments[1]);
    return expr_call(normalizer->program, expr_callee(call), operands);
}

static Expr **delayed_atoms(Normalizer *normalizer, uint32_t count, Expr *const *exprs)
{
    Expr **atoms = ARENA_NEW(normalizer->program->arena, Expr *, count);
    for (uint32_t i = 0; i < count; i++)
        atoms[i] = delayed_atom(normalizer, exprs[i]);
    return atoms;
}

static bool is_partial(const Expr *expr)
{
    return expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION &&
           expr->count < expr->apply.head->function->arity;
}

// Evaluates an argument now. With the optimizer, a constructor of atoms is returned unallocated, since a version of the
// callee may take its fields.
static Expr *evaluated_argument(Normalizer *normalizer, Expr *expr)
{
    expr = normal_rest(normalizer, expr);
    bool may_unpack = normalizer->program->optimizes && !normalizer->program->total && expr->kind == EXPR_CONSTRUCT;
    return may_unpack ? expr : finished_atom(normalizer, expr, NULL);
}

// The call of `function`, or of a version that takes the fields of the constructors among `arguments`.
static Expr *call_of_atoms(Normalizer *normalizer, Function *function, Expr *const *arguments)
{
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    for (uint32_t i = 0, count = function->arity; i < count; i++) {
        Expr *argument = arguments[i];
        Function *version = version_for_fields(normalizer->program, function, atoms->len, argument);
        function = version ? version : function;
        for (uint32_t field = 0; version && field < argument->count; field++)
            g_ptr_array_add(atoms, argument->construct.fields[field]);
        if (!version)
            g_ptr_array_add(atoms, expr_is_atom(argument) ? argument : finished_atom(normalizer, argument, NULL));
    }
    return expr_call(normalizer->program, function, (Expr **)atoms->pdata);
}

static Expr *normal_call(Normalizer *normalizer, Function *function, Expr *const *arguments)
{
    Program *program = normalizer->program;
    g_autofree Expr **atoms = g_new0(Expr *, function->arity);

    // A variable is left for the callee to evaluate, unless it must come before an argument that is evaluated here.
    // Machine code converts a character in place if that is known to be evaluated.
    const Demand *demand = demand_of(program, function);
    bool is_in_place =
        program->optimizes && (function->host_meaning == MEANS_ORD || function->host_meaning == MEANS_CHR);
    uint32_t count = demand->count;
    while (count > 0 && !is_in_place && expr_is_atom(arguments[demand->arguments[count - 1]]))
        count--;
    for (uint32_t i = 0; i < count; i++) {
        Expr *argument = arguments[demand->arguments[i]];
        if (!program->total || !expr_is_atom(argument))
            atoms[demand->arguments[i]] = evaluated_argument(normalizer, argument);
    }
    for (uint32_t i = 0; i < function->arity; i++) {
        const Expr *argument = arguments[i];
        if (!atoms[i] && !expr_is_atom(argument) && argument->kind != EXPR_CONSTRUCT && !is_partial(argument) &&
            demands_later(program, function, i, argument))
            atoms[i] = evaluated_argument(normalizer, arguments[i]);
    }
    for (uint32_t i = 0; i < function->arity; i++)
        atoms[i] = atoms[i] ? atoms[i] : delayed_atom(normalizer, arguments[i]);
    return call_of_atoms(normalizer, function, atoms);
}

// The variable that a CASE around `expr` has opened, if `expr` only builds its value again. Otherwise `expr`.
static Expr *unless_rebuilt(Normalizer *normalizer, Expr *expr)
{
    if (expr->kind != EXPR_CONSTRUCT)
        return expr;
    const Expr *first = resolve_atom(normalizer, expr->construct.fields[0]);
    const OpenedValue *opened =
        first->kind == EXPR_VARIABLE ? g_hash_table_lookup(normalizer->opened, first->variable) : NULL;
    if (!opened || opened->alternative->symbol != expr->construct.symbol)
        return expr;
    for (uint32_t i = 1; i < expr->count; i++) {
        const Expr *field = resolve_atom(normalizer, unless_rebuilt(normalizer, expr->construct.fields[i]));
        if (field->kind != EXPR_VARIABLE || field->variable != opened->alternative->fields[i])
            return expr;
    }
    return opened->subject;
}

static Expr *normal_construct(Normalizer *normalizer, const Expr *expr)
{
    Program *program = normalizer->program;
    if (expr->kind == EXPR_CONSTRUCT)
        return expr_construct(program, expr->construct.symbol,
                              delayed_atoms(normalizer, expr->count, expr->construct.fields));
    return expr_construct(program, program_partial(program, expr->apply.head->function, expr->count),
                          delayed_atoms(normalizer, expr->count, expr->apply.arguments));
}

// Under call by name a variable is evaluated anew at each use, but after `seq` it stands for its value.
static void force(Normalizer *normalizer, Expr *expr)
{
    Expr *before = expr->kind == EXPR_VARIABLE ? resolve_atom(normalizer, expr) : NULL;
    Expr *after = evaluated_atom(normalizer, expr, NULL);
    if (before && before->kind == EXPR_VARIABLE && before->variable != after->variable)
        learn_alias(normalizer, before->variable, after);
}

static Expr *normal_apply(Normalizer *normalizer, Expr *call)
{
    Program *program = normalizer->program;
    Primitive primitive = expr_primitive(call);
    if (primitive == PRIMITIVE_SEQ) {
        force(normalizer, call->apply.arguments[0]);
        return normal_rest(normalizer, call->apply.arguments[1]);
    }
    if (primitive_is_test(primitive))
        return normal_rest(normalizer, expr_if(program, call, expr_constant(program, VALUE_TRUE),
                                               expr_constant(program, VALUE_FALSE)));
    if (primitive)
        return normal_primitive(normalizer, call);
    if (is_partial(call))
        return normal_construct(normalizer, call);
    if (expr_callee(call))
        return normal_call(normalizer, expr_callee(call), call->apply.arguments);

    Expr *head = call->apply.head;
    uint32_t taken = head->kind == EXPR_FUNCTION ? head->function->arity : 0;
    head = operand_atom(normalizer, expr_apply(program, head, taken, call->apply.arguments));
    uint32_t left = call->count - taken;
    return expr_apply(program, head, left, delayed_atoms(normalizer, left, call->apply.arguments + taken));
}

// A thunk of a new function of the expression's free variables.
static Expr *closure_of(Normalizer *normalizer, Expr *expr)
{
    Program *program = normalizer->program;
    g_autoptr(VariableSet) used = variable_set_new();
    expr_add_free(expr, used, NULL);
    Expr **arguments = expr_variables(program, used->order->len, (Variable **)used->order->pdata);
    Expr *unit = expr_constant(program, VALUE_UNIT);
    if (used->order->len == 0) { // without a parameter it would be a constant, and its value shared
        variable_set_add(used, variable_new(program, NULL));
        arguments = &unit;
    }
    Function *function =
        add_lifted(program, normalizer->function, normalizer->function->name, ORIGIN_INTERNAL, used->order);
    function->body = function->lowered->simplified = function->lowered->optimized = expr;
    return expr_call(program, function, delayed_atoms(normalizer, function->arity, arguments));
}

static bool is_arithmetic(const Expr *expr)
{
    return is_ready(expr) || (primitive_is_arithmetic(expr_primitive(expr)) && !expr_may_divide_by_zero(expr) &&
                              is_arithmetic(expr->apply.arguments[0]) && is_arithmetic(expr->apply.arguments[1]));
}

// Whether a delayed call gets a node, and its arguments theirs, instead of one closure for all.
static bool is_built_as_graph(const Normalizer *normalizer, const Expr *call)
{
    if (expr_may_divide_by_zero(call))
        return false; // a closure knows the function to name in the error
    if (call->apply.head->kind == EXPR_FUNCTION && call->apply.head->function->arity > 0 && !expr_callee(call))
        return false; // too many arguments: a closure makes the call directly
    bool flat = true;
    for (uint32_t i = 0; i <= call->count; i++)
        flat &= expr_is_atom(expr_child(call, i));
    if (flat || (normalizer->program->in_source_order && expr_size(call, LARGEST_GRAPH) <= LARGEST_GRAPH))
        return true;
    return expr_size(call, LARGEST_SPECULATED) <= LARGEST_SPECULATED && is_arithmetic(call);
}

// What a LET allocates for `expr`: a constructor or a call of atoms. A constructor of constants gives a constant.
static Expr *allocation_of(Normalizer *normalizer, Expr *expr)
{
    Program *program = normalizer->program;
    if (expr->kind == EXPR_CONSTRUCT || is_partial(expr))
        return normal_construct(normalizer, expr);
    if (expr->kind != EXPR_APPLY || !is_built_as_graph(normalizer, expr))
        return closure_of(normalizer, expr);
    if (!expr_callee(expr))
        expr = expr_through_applier(program, expr);
    return expr_call(program, expr_callee(expr), delayed_atoms(normalizer, expr->count, expr->apply.arguments));
}

static Expr *named_delayed_atom(Normalizer *normalizer, Expr *expr, Variable *name)
{
    expr = unless_rebuilt(normalizer, expr);
    if (expr_is_atom(expr))
        return resolve_atom(normalizer, expr);
    expr = allocation_of(normalizer, expr);
    return expr->kind == EXPR_CONSTANT ? expr : add_step(normalizer, name, expr, false);
}

static Expr *delayed_atom(Normalizer *normalizer, Expr *expr)
{
    return named_delayed_atom(normalizer, expr, NULL);
}

static void bind_atom(Normalizer *normalizer, Variable *variable, Expr *atom)
{
    if (atom->kind != EXPR_VARIABLE || atom->variable != variable)
        learn_alias(normalizer, variable, atom);
}

static void normal_bindings(Normalizer *normalizer, const Expr *let)
{
    const Binding *bindings = let->let.bindings;
    if (is_plain_let(let)) {
        bool strict = demands_binding(normalizer->program, let);
        bindings->variable->is_selection |=
            !strict && normalizer->program->optimizes && binds_selection(normalizer->program, let);
        bind_atom(normalizer, bindings->variable,
                  (strict ? evaluated_atom : named_delayed_atom)(normalizer, bindings->value, bindings->variable));
        return;
    }
    // These may be used before they are allocated, so each must be a node of its own.
    for (uint32_t i = 0; i < let->count; i++) {
        Expr *value = allocation_of(normalizer, bindings[i].value);
        add_step(normalizer, bindings[i].variable, value, false);
    }
}

// The branch of a CASE on a comparison for True or for False.
static Alternative normal_truth(Normalizer *normalizer, const Expr *select, uint32_t symbol)
{
    Expr *body = select->select.otherwise;
    for (uint32_t i = 0; i < select->count; i++) {
        if (select->select.alternatives[i].symbol && select->select.alternatives[i].symbol->id == symbol)
            body = select->select.alternatives[i].body;
    }
    return (Alternative){.symbol = symbols_get(normalizer->program->symbols, symbol),
                         .body = normal_body(normalizer, body)};
}

static Expr *normal_test(Normalizer *normalizer, const Expr *select)
{
    Expr *test = normal_primitive(normalizer, select->select.subject);
    guint known = normalizer->learnt->len;
    for (uint32_t i = 0; i < 2; i++) {
        if (test->apply.arguments[i]->kind == EXPR_VARIABLE)
            learn_evaluated(normalizer, test->apply.arguments[i]->variable);
    }
    Alternative truths[2];
    truths[0] = normal_truth(normalizer, select, SYMBOL_TRUE);
    truths[1] = normal_truth(normalizer, select, SYMBOL_FALSE);
    forget(normalizer, known);
    return expr_case(normalizer->program, test, 2, truths, expr_fail(normalizer->program, "no result"));
}

static Expr *map_body(void *normalizer, Expr *expr)
{
    return normal_body(normalizer, expr);
}

static bool tests_truth(const Expr *select)
{
    const Symbol *first = select->count > 0 ? select->select.alternatives->symbol : NULL;
    return primitive_is_test(expr_primitive(select->select.subject)) && first && first->id <= SYMBOL_TRUE;
}

static Expr *normal_case(Normalizer *normalizer, Expr *select)
{
    if (tests_truth(select))
        return normal_test(normalizer, select);
    Expr *subject = operand_atom(normalizer, select->select.subject);
    if (subject->kind != EXPR_VARIABLE)
        subject = add_step(normalizer, NULL, subject, true);
    guint known = normalizer->learnt->len;
    learn_evaluated(normalizer, subject->variable);
    for (uint32_t i = 0; normalizer->program->optimizes && i < select->count; i++) {
        const Alternative *alternative = &select->select.alternatives[i];
        if (alternative->symbol && alternative->symbol->arity > 0)
            g_hash_table_insert(normalizer->opened, alternative->fields[0],
                                g_memdup2(&(OpenedValue){subject, alternative}, sizeof(OpenedValue)));
    }
    select =
        expr_map(normalizer->program, expr_with_child(normalizer->program, select, 0, subject), map_body, normalizer);
    forget(normalizer, known);
    return select;
}

// Adds the steps that `expr` starts with, and returns the rest of it.
static Expr *normal_rest(Normalizer *normalizer, Expr *expr)
{
    for (;;) {
        expr = unless_rebuilt(normalizer, expr);
        switch (expr->kind) {
        case EXPR_LET:
            normal_bindings(normalizer, expr);
            expr = expr->let.body;
            break;
        case EXPR_STRICT:
            bind_atom(normalizer, expr->strict.variable,
                      evaluated_atom(normalizer, expr->strict.value, expr->strict.variable));
            expr = expr->strict.body;
            break;
        case EXPR_APPLY:
            return normal_apply(normalizer, expr);
        case EXPR_CONSTRUCT:
            return normal_construct(normalizer, expr);
        case EXPR_CASE:
            return normal_case(normalizer, expr);
        case EXPR_TRY:
            return expr_map(normalizer->program, expr, map_body, normalizer);
        default:
            return resolve_atom(normalizer, expr);
        }
    }
}

// Wraps `rest` in the steps from `first` on, and drops them. Allocations in a row make one LET.
static Expr *wrap_steps(Normalizer *normalizer, guint first, Expr *rest)
{
    const NormalStep *steps = (NormalStep *)normalizer->steps->data;
    for (guint end = normalizer->steps->len, start; end > first; end = start) {
        start = end - 1;
        if (steps[start].strict) {
            rest = expr_strict(normalizer->program, steps[start].binding.variable, steps[start].binding.value, rest);
            continue;
        }
        while (start > first && !steps[start - 1].strict)
            start--;
        g_autofree Binding *bindings = g_new(Binding, end - start);
        for (guint i = start; i < end; i++)
            bindings[i - start] = steps[i].binding;
        rest = expr_let(normalizer->program, end - start, bindings, rest);
    }
    g_array_set_size(normalizer->steps, first);
    return rest;
}

static Expr *normal_body(Normalizer *normalizer, Expr *expr)
{
    guint steps = normalizer->steps->len;
    guint known = normalizer->learnt->len;
    expr = wrap_steps(normalizer, steps, normal_rest(normalizer, expr));
    forget(normalizer, known);
    return expr;
}

Expr *pass_normal(Program *program, Function *function, Expr *body)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(NormalStep));
    g_autoptr(GHashTable) aliases = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) evaluated = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) learnt = g_ptr_array_new();
    g_autoptr(GHashTable) opened = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return normal_body(&(Normalizer){program, function, steps, aliases, evaluated, learnt, opened}, body);
}
