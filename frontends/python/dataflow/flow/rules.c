// The rules of compiled functions. Each operation is a host function that takes the frame and its operands.
#include "frontends/python/dataflow/flow/flow.h"
#include "frontends/python/dataflow/lambda/lift.h"

static Program *program;
static const Symbol *later;
static Function *await;
static GHashTable *lifted; // by unit

static Variable **pending_field(void)
{
    Variable *pending = variable_new(program, "pending");
    return arena_copy(program->arena, &pending, sizeof pending);
}

// await (Later pending) = await pending
// await value = value
static void add_await(void)
{
    await = program_add_function(program, "await", 1, ORIGIN_INTERNAL, (Span){0});
    Variable *value = await->parameters[0] = variable_new(program, "value");
    Variable **pending = pending_field();
    Alternative future = {.symbol = later,
                          .fields = pending,
                          .body = expr_call(program, await, (Expr *[]){expr_variable(program, *pending)})};
    await->body = expr_case(program, expr_variable(program, value), 1, &future, expr_variable(program, value));
}

Program *rules_program(void)
{
    if (!program) {
        program = program_new();
        later = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Later", 1);
        lifted = g_hash_table_new(NULL, NULL);
        add_await();
    }
    return program;
}

Value future_new(void)
{
    Value pending = pending_new(NO_VALUE);
    return value_build(later, &pending);
}

Value future_pending(Value future)
{
    return value_node(future)->fields[0];
}

// Shortens a chain of futures as it follows it.
Value future_settle(Value value)
{
    while (value_is_node(value)) {
        Node *pending = value_node(future_pending(value));
        if (node_kind(pending) == NODE_PENDING)
            break;
        value = pending->fields[0];
        if (value_is_node(value) && value_is(future_pending(value), NODE_INDIRECTION))
            pending->fields[0] = value_node(future_pending(value))->fields[0];
    }
    return value;
}

static Value lift_constant(G_GNUC_UNUSED Lifter *lifter, PyObject *constant)
{
    return value_of_object(constant);
}

static void lift_operation(Lifter *lifter, const Statement *statement)
{
    Operation *operation = statement->operation;
    if (operation->action == ACTION_ADVANCE || operation->action == ACTION_GATHER) {
        lift_alias(lifter, statement->result, statement->arguments[0]);
        return;
    }
    Function *host = lift_host(lifter, operation, statement->count + 1, 0, queue_operation, operation);
    host->effectful = true;
    lift_bind(lifter, lift_call(lifter, host, statement), statement->result, ONE_OUTPUT);
}

// The choice is made again by a task, when its test is known.
static Expr *lift_undecided(Lifter *lifter, const Lambda *choice, Expr *decided)
{
    Function *fork = program_add_host(program, "fork", 3, 0, queue_choice, (void *)choice);
    fork->effectful = true;
    Atom test = {.variable = choice->parameter};
    Expr *again = lift_choice(lifter, choice, expr_call(program, await, (Expr *[]){lift_atom(lifter, test)}));
    Expr *forked =
        expr_call(program, fork, (Expr *[]){expr_variable(program, lifter->frame), lift_atom(lifter, test), again});
    Alternative future = {.symbol = later, .fields = pending_field(), .body = forked};
    return expr_case(program, lift_atom(lifter, test), 1, &future, decided);
}

Function **rules_of(const Unit *unit)
{
    static const LiftMethods methods = {lift_constant, lift_operation, lift_undecided};
    rules_program();
    Function **functions = g_hash_table_lookup(lifted, unit);
    if (!functions) {
        functions = lift_declare(program, unit, unit_lambda(unit, 0)->parameter_count + 1, true);
        lift_define(&(Lifter){.methods = &methods, .program = program, .unit = unit, .functions = functions});
        g_hash_table_insert(lifted, (void *)unit, functions);
    }
    return functions;
}
