// Symbolic evaluation of a rule's right side.
#include "graph/integer.h"
#include "rules/variables.h"
#include "strategies/transform/unfold/state.h"

enum { PROBE_STEPS = 100 * 1000, PROBE_BYTES = 32 << 20, LARGEST_NUMBER_BYTES = 4096 };

static Reduction reduce(Unfolding *derivation, Value graph, Value *result)
{
    Limits *limits = machine_limits(derivation->machine);
    limits_allow_steps(limits, machine_counters(derivation->machine)->steps, PROBE_STEPS);
    limits->memory = heap_size() + PROBE_BYTES;
    return machine_reduce(derivation->machine, graph, result, NULL);
}

Variable *first_needed(Unfolding *derivation, Expr *expr)
{
    Program *program = derivation->program;
    g_autoptr(VariableSet) used = variable_set_new();
    g_autoptr(VariableSet) labels = variable_set_new();
    expr_add_free(expr, used, labels);
    for (guint i = 0; i < labels->order->len; i++)
        expr = expr_substitute(program, expr, labels->order->pdata[i], expr_fail(program, "no guard holds"));
    Variable **variables = (Variable **)used->order->pdata;
    uint32_t count = used->order->len;
    if (count == 0)
        return NULL;

    Function *owner = derivation->current->function;
    Function *function = program_add_part(program, owner, owner->name, ORIGIN_INTERNAL, count, variables);
    function->body = expr_refresh(program, expr, NULL);
    Node *call = node_new(NODE_THUNK, function->symbol->id, count);
    for (uint32_t i = 0; i < count; i++)
        call->fields[i] = value_of_node(node_new(NODE_VARIABLE, i, 1));
    Value needed;
    return reduce(derivation, value_of_node(call), &needed) == REDUCTION_STUCK
               ? variables[node_number(value_node(needed))]
               : NULL;
}

typedef struct {
    Program *program;
    const Variable *first;
} Swapper;

static Expr *commuted(void *context, Expr *expr)
{
    const Swapper *swapper = context;
    expr = expr_map(swapper->program, expr, commuted, context);
    Primitive primitive = expr_primitive(expr);
    if (primitive != PRIMITIVE_ADD && primitive != PRIMITIVE_MULTIPLY)
        return expr;
    Expr *const *operands = expr->apply.arguments;
    bool swaps = expr_uses(operands[0], swapper->first) == 0;
    return swaps ? expr_call(swapper->program, expr_callee(expr), (Expr *[]){operands[1], operands[0]}) : expr;
}

bool needs_first(Unfolding *derivation, Expr *expr, const Variable *variable, bool commutes)
{
    if (first_needed(derivation, expr) == variable)
        return true;
    Swapper swapper = {derivation->program, variable};
    return commutes && first_needed(derivation, commuted(&swapper, expr)) == variable;
}

static bool excludes(void *data, const Variable *variable, Value head)
{
    for (const Test *test = ((const Knowledge *)data)->equation->tests; test; test = test->next) {
        const Expr *select = test->select;
        for (uint32_t i = 0; !test->taken && select->select.subject->variable == variable && i < select->count; i++) {
            if (alternative_head(&select->select.alternatives[i]) == head)
                return true;
        }
    }
    return false;
}

static Value compute(void *data, const Expr *call)
{
    Value operands[] = {call->apply.arguments[0]->constant, call->apply.arguments[1]->constant};
    Value result;
    if (reduce(((Knowledge *)data)->derivation, value_build(expr_callee(call)->symbol, operands), &result) !=
        REDUCTION_DONE)
        return NO_VALUE;
    return value_is(result, NODE_BIGNUM) && integer_bytes(result) > LARGEST_NUMBER_BYTES ? NO_VALUE : result;
}

void knowledge_start(Knowledge *knowledge, Unfolding *derivation, const Equation *equation)
{
    *knowledge = (Knowledge){{derivation->program, excludes, compute, knowledge}, derivation, equation};
}
