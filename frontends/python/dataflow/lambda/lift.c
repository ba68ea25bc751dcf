#include "frontends/python/dataflow/lambda/lift.h"

// Something that is evaluated before the rest of a term.
typedef struct {
    Expr *value;
    Variable **variables;
    Outputs outputs;
} Evaluation;

const Symbol *lift_box(Program *program, uint32_t count)
{
    return symbols_tuple(program->symbols, count);
}

static char *name_of(const Unit *unit, const Lambda *lambda)
{
    const char *own = PyUnicode_AsUTF8(unit->scope->name);
    GString *name = own[0] == '<' ? g_string_new_len(own + 1, (gssize)strlen(own) - 2) : g_string_new(own);
    lambda_print_name(name, lambda);
    return g_string_free(name, false);
}

Function **lift_declare(Program *program, const Unit *unit, uint32_t entry_arity, bool with_frame)
{
    Function **functions = ARENA_NEW(program->arena, Function *, unit->lambdas->len);
    for (guint i = 0; i < unit->lambdas->len; i++) {
        const Lambda *lambda = unit_lambda(unit, i);
        g_autofree char *name = name_of(unit, lambda);
        uint32_t arity = i == 0 ? entry_arity : with_frame + lambda->parameter_count + lambda->captured->len;
        bool is_own = lambda->kind == LAMBDA_ENTRY || lambda->kind == LAMBDA_WHILE;
        // Without a parameter it would be a constant of the program.
        functions[i] =
            program_add_function(program, name, MAX(arity, 1), is_own ? ORIGIN_PROGRAM : ORIGIN_INTERNAL, (Span){0});
    }
    return functions;
}

static Variable *new_variable(Lifter *lifter, uint32_t variable)
{
    g_autoptr(GString) name = g_string_new(NULL);
    unit_print_variable(name, lifter->unit, variable);
    lifter->variables[variable] = (Lifted){.variable = variable_new(lifter->program, name->str)};
    return lifter->variables[variable].variable;
}

static Lifted meaning_of(Lifter *lifter, Atom atom)
{
    if (atom.constant)
        return (Lifted){.constant = program_keep(lifter->program, lifter->methods->constant(lifter, atom.constant))};
    return lifter->variables[atom.variable];
}

Expr *lift_atom(Lifter *lifter, Atom atom)
{
    Lifted lifted = meaning_of(lifter, atom);
    return lifted.variable ? expr_variable(lifter->program, lifted.variable)
                           : expr_constant(lifter->program, lifted.constant ? lifted.constant : VALUE_UNIT);
}

void lift_alias(Lifter *lifter, uint32_t variable, Atom atom)
{
    lifter->variables[variable] = meaning_of(lifter, atom);
}

static GPtrArray *arguments_of(Lifter *lifter, bool with_frame, uint32_t count, const Atom *atoms)
{
    GPtrArray *arguments = g_ptr_array_new();
    if (with_frame && lifter->frame)
        g_ptr_array_add(arguments, expr_variable(lifter->program, lifter->frame));
    for (uint32_t i = 0; i < count; i++)
        g_ptr_array_add(arguments, lift_atom(lifter, atoms[i]));
    return arguments;
}

static Expr *call_with(Lifter *lifter, Function *function, GPtrArray *arguments)
{
    if (arguments->len == 0)
        g_ptr_array_add(arguments, expr_constant(lifter->program, VALUE_UNIT));
    return expr_call(lifter->program, function, (Expr **)arguments->pdata);
}

Expr *lift_call(Lifter *lifter, Function *function, const Statement *statement)
{
    g_autoptr(GPtrArray) arguments = arguments_of(lifter, true, statement->count, statement->arguments);
    return call_with(lifter, function, arguments);
}

static Expr *call_lambda(Lifter *lifter, const Lambda *lambda, GPtrArray *arguments)
{
    for (guint i = 0; i < lambda->captured->len; i++)
        g_ptr_array_add(arguments, lift_atom(lifter, (Atom){.variable = g_array_index(lambda->captured, uint32_t, i)}));
    return call_with(lifter, lifter->functions[lambda->index], arguments);
}

static Expr *lift_application(Lifter *lifter, const Statement *statement)
{
    g_autoptr(GPtrArray) arguments = arguments_of(lifter, true, statement->count, statement->arguments);
    return call_lambda(lifter, statement->lambda, arguments);
}

Expr *lift_choice(Lifter *lifter, const Lambda *choice, Expr *test)
{
    g_autoptr(GPtrArray) arguments = arguments_of(lifter, true, 0, NULL);
    g_ptr_array_add(arguments, test);
    return call_lambda(lifter, choice, arguments);
}

void lift_bind(Lifter *lifter, Expr *value, uint32_t first, Outputs outputs)
{
    Evaluation evaluation = {value, ARENA_NEW(lifter->program->arena, Variable *, outputs.count + 1), outputs};
    for (uint32_t i = 0; i < outputs.count; i++)
        evaluation.variables[i] = new_variable(lifter, first + i);
    g_array_append_val(lifter->steps, evaluation);
}

Function *lift_host(Lifter *lifter, const Operation *operation, uint32_t arity, uint32_t strict, HostFunction *host,
                    void *data)
{
    g_autoptr(GString) words = g_string_new(NULL);
    operation_print(words, operation);
    g_string_replace(words, "'", "", 0);
    return program_add_host(lifter->program, g_strdelimit(words->str, " !*<>", '_'), MAX(arity, 1), strict, host, data);
}

// Whether the term returns just what it last evaluated, which is then a tail call.
static bool returns_last(Lifter *lifter, const Statement *exit, Outputs outputs)
{
    if (lifter->steps->len == 0)
        return false;
    const Evaluation *last = &g_array_index(lifter->steps, Evaluation, lifter->steps->len - 1);
    bool same = last->outputs.count == outputs.count && last->outputs.boxed == outputs.boxed;
    for (uint32_t i = 0; same && i < outputs.count; i++)
        same = !exit->arguments[i].constant &&
               lifter->variables[exit->arguments[i].variable].variable == last->variables[i];
    return same;
}

static Expr *lift_exit(Lifter *lifter, const Statement *exit, Outputs outputs)
{
    if (exit->kind == STATEMENT_JUMP)
        return lift_application(lifter, exit);
    if (returns_last(lifter, exit, outputs)) {
        Expr *last = g_array_index(lifter->steps, Evaluation, lifter->steps->len - 1).value;
        g_array_set_size(lifter->steps, lifter->steps->len - 1);
        return last;
    }
    if (!outputs.boxed)
        return lift_atom(lifter, exit->arguments[0]);
    g_autoptr(GPtrArray) fields = arguments_of(lifter, false, exit->count, exit->arguments);
    return expr_construct(lifter->program, lift_box(lifter->program, exit->count), (Expr **)fields->pdata);
}

static Expr *evaluate_before(Program *program, const Evaluation *evaluation, Expr *rest)
{
    if (!evaluation->outputs.boxed)
        return expr_strict(program, evaluation->variables[0], evaluation->value, rest);
    Alternative box = {
        .symbol = lift_box(program, evaluation->outputs.count), .fields = evaluation->variables, .body = rest};
    return expr_case(program, evaluation->value, 1, &box, expr_fail(program, "no result"));
}

static Expr *lift_term(Lifter *lifter, const GPtrArray *term, Outputs outputs)
{
    if (term->len == 0)
        return expr_fail(lifter->program, "not reached");
    for (guint i = 0; i + 1 < term->len; i++) {
        const Statement *statement = g_ptr_array_index(term, i);
        if (statement->kind == STATEMENT_OPERATE)
            lifter->methods->operation(lifter, statement);
        else if (statement->kind == STATEMENT_APPLY)
            lift_bind(lifter, lift_application(lifter, statement), statement->result, statement->lambda->outputs);
    }
    Expr *body = lift_exit(lifter, g_ptr_array_index(term, term->len - 1), outputs);
    for (guint i = lifter->steps->len; i-- > 0;)
        body = evaluate_before(lifter->program, &g_array_index(lifter->steps, Evaluation, i), body);
    g_array_set_size(lifter->steps, 0);
    return body;
}

static Expr *lift_arms(Lifter *lifter, const Lambda *choice)
{
    Program *program = lifter->program;
    Alternative arms[2];
    for (size_t arm = 0; arm < 2; arm++)
        arms[arm] = (Alternative){.symbol = symbols_get(program->symbols, arm ? SYMBOL_FALSE : SYMBOL_TRUE),
                                  .body = lift_term(lifter, choice->terms[arm], choice->outputs)};
    Expr *decided = expr_case(program, lift_atom(lifter, (Atom){.variable = choice->parameter}), 2, arms,
                              expr_fail(program, "no test"));
    return lifter->frame ? lifter->methods->undecided(lifter, choice, decided) : decided;
}

static void lift_lambda(Lifter *lifter, const Lambda *lambda)
{
    Function *function = lifter->functions[lambda->index];
    uint32_t count = 0;
    if (lifter->methods->undecided)
        lifter->frame = function->parameters[count++] = variable_new(lifter->program, "frame");
    for (uint32_t i = 0; i < lambda->parameter_count && count < function->arity; i++)
        function->parameters[count++] = new_variable(lifter, lambda->parameter + i);
    for (guint i = 0; i < lambda->captured->len; i++)
        function->parameters[count++] = new_variable(lifter, g_array_index(lambda->captured, uint32_t, i));
    function->body = lambda->kind == LAMBDA_CHOICE ? lift_arms(lifter, lambda)
                                                   : lift_term(lifter, lambda->terms[0], lambda->outputs);
}

void lift_define(Lifter *lifter)
{
    lifter->variables = g_new0(Lifted, lifter->unit->names->len + 1);
    lifter->steps = g_array_new(false, false, sizeof(Evaluation));
    for (guint i = 0; i < lifter->unit->lambdas->len; i++)
        lift_lambda(lifter, unit_lambda(lifter->unit, i));
    g_array_unref(lifter->steps);
    g_free(lifter->variables);
}
