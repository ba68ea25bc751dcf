// The interpreter: one function, in which each instruction jumps straight to the next one's label.
// rules/bytecode/instructions.h says what each does, and state.h how the stack is laid out.
#include "graph/selectors.h"
#include "strategies/machine/dispatch.h"
#include "strategies/machine/inline.h"
#include "strategies/machine/small.h"
#include "strategies/machine/state.h"

static const void *const *labels;

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
Reduction machine_run(Machine *machine, Value *result)
{
    static const void *const table[OP_COUNT] = {
#define X(name, operands) &&name,
        INSTRUCTIONS(X)
#undef X
    };
    if (!machine) {
        labels = table;
        return REDUCTION_DONE;
    }

    const Word *pc = g_steal_pointer(&machine->next);
    Value *frame = machine->frame;
    int64_t fuel = machine->fuel;
    void **const free_lists = heap_free_lists;

    // These carry something from an instruction to the shared code that finishes it.
    Value value = NO_VALUE;
    Value *operand;
    Node *node;
    Routine *routine;
    Primitive primitive;
    Stop stop;
    goto * pc->label;

CONSTANT:
GLOBAL:
    R(1) = pc[2].value;
    NEXT(3);
MOVE:
    R(1) = R(2);
    NEXT(3);
CLONE:
    SAVE(pc[1].number);
    R(1) = operation_clone(machine, R(2));
    fuel = machine->fuel;
    NEXT(3);

    DO_NEW(1);
    DO_NEW(2);
    DO_NEW(3);
    DO_NEW(4);
NEW:
    SAVE(pc[1].number);
    node = heap_allocate_small(sizeof(Node) + pc[3].number * sizeof(Value));
    node->head = (uint32_t)pc[2].number;
    for (intptr_t i = 0; i < pc[3].number; i++)
        node->fields[i] = R(4 + i);
    R(1) = value_of_node(node);
    NEXT(4 + pc[3].number);
PATCH:
    value_node(R(1))->fields[pc[2].number] = R(3);
    NEXT(4);
SELECTOR:
    selectors_note(machine->program->symbols, value_node(R(1)));
    NEXT(2);
CHARGE:
    machine_charge(machine, pc[1].account, fuel + pc[2].number);
    NEXT(3);

FORCE:
    EVALUATE(R(3));
    NEXT(4);
TEST:
    if (R(3) == pc[4].value)
        NEXT(6);
    EVALUATE(R(3));
    GO(pc[5].target);

    DO_OPEN(OPEN1, 1, 6);
    DO_OPEN(OPEN2, 2, 6);
    DO_OPEN(OPEN3, 3, 6);
    DO_OPEN(OPEN4, 4, 6);
    DO_OPEN(OPEN5, 5, 6);
    DO_OPEN(OPEN6, 6, 6);
    DO_OPEN(OPEN, pc[6].number, 7);
SWITCH : {
    EVALUATE(R(3));
    value = switched_on(R(3));
    // Rotating makes the index huge if the tags differ.
    Value offset = value - pc[4].value;
    Value index = offset >> pc[5].number | offset << (-pc[5].number & (GLIB_SIZEOF_VOID_P * 8 - 1));
    GO(index < pc[7].value ? pc[8 + index].target : pc[6].target);
}
SEARCH:
    EVALUATE(R(3));
    GO(search(pc + 5, switched_on(R(3)), pc[4].target));
JUMP:
    GO(pc[1].target);
ELEMENT:
    value = element_at_once(R(2), R(3), R(4), R(5));
    if (G_UNLIKELY(!value))
        NEXT(7);
    R(1) = value;
    fuel--;
    GO(pc[6].target);
FIELD:
    value = value_is(R(2), NODE_INDIRECTION) ? value_node(R(2))->fields[0] : R(2);
    if (!value_is_node(value) || value_node(value)->head != (uint32_t)pc[3].number)
        NEXT(6);
    R(1) = value_node(value)->fields[pc[4].number];
    GO(pc[5].target);

    DO_CALL(CALL1, 1, 2)
    DO_CALL(CALL2, 2, 2)
    DO_CALL(CALL3, 3, 2)
    DO_CALL(CALL4, 4, 2)
    DO_CALL(CALL5, 5, 2)
    DO_CALL(CALL6, 6, 2)
    DO_CALL(CALL, pc[2].number, 3)
    DO_TAIL(1)
    DO_TAIL(2)
    DO_TAIL(3)
    DO_TAIL(4)
    DO_TAIL(5)
    DO_TAIL(6)

APPLY : {
    EVALUATE(R(3));
    value = R(3);
    uint32_t count = (uint32_t)pc[4].number;
    uint32_t symbol = value_is(value, NODE_CONSTRUCTOR) ? node_number(value_node(value))
                      : value_is_atom(value)            ? (uint32_t)(value >> TAG_BITS)
                                                        : SYMBOL_UNIT;
    routine = frame <= machine->stack_limit ? routine_at(machine, symbol) : NULL;
    uint32_t held = routine ? symbol - routine->function->partial->id : 0;
    if (G_LIKELY(count == 1 && routine && held + 1 == routine->arity)) {
        frame[held] = R(5);
        for (size_t i = 0; i < held; i++)
            frame[i] = value_node(value)->fields[i];
        ENTER();
    }
    operand = &R(2) + held;
    for (uint32_t i = 0; i < count; i++)
        operand[i] = R(5 + i);
    if (G_LIKELY(routine && held + count == routine->arity)) {
        for (uint32_t i = 0; i < held; i++)
            frame[i] = value_node(value)->fields[i];
        for (uint32_t i = 0; i < count; i++)
            frame[held + i] = operand[i];
        ENTER();
    }
    SAVE(pc[2].number);
    machine_find_routine(machine, symbol);
    value = operation_apply(machine, value, count, operand);
    goto finish;
}

RETURN:
    value = R(1);
    if (G_UNLIKELY(!value_is_evaluated(value)))
        goto pass;
    RETURN_VALUE();
RETURN_CONSTANT:
    value = pc[1].value;
    RETURN_VALUE();

    DO_RETURN_NEW(1);
    DO_RETURN_NEW(2);
    DO_RETURN_NEW(3);

UPDATE:
    node_redirect(value_node(frame[-2]), value);
    RETRY();

    DO_ARITHMETIC(ADD, small_add);
    DO_ARITHMETIC(SUBTRACT, small_subtract);
    DO_ARITHMETIC(MULTIPLY, small_multiply);
    DO_ARITHMETIC(DIVIDE, small_divide);
    DO_ARITHMETIC(QUOT, small_quot);
    DO_ARITHMETIC(REM, small_rem);
    DO_ARITHMETIC(DIV, small_div);
    DO_ARITHMETIC(MOD, small_mod);
arithmetic:
    primitive = pc[6].function->primitive;
    if (operand && are_reals(R(3), *operand) && primitive <= PRIMITIVE_DIVIDE) {
        OBSERVE(SAW_DOUBLES << real_kind(R(3)));
        TAKE_NODE(1, pc[2].number);
        value = real_fill(node, real_kind(R(3)), real_compute(primitive, real_of(R(3)), real_of(*operand)));
        fuel--;
    } else if (is_wide_operation(pc[6].function, R(3), operand ? *operand : pc[4].value)) {
        OBSERVE(SAW_WIDE);
        SAVE(pc[2].number);
        value = operation_wide(pc[6].function, R(3), operand ? *operand : pc[4].value);
        fuel--;
    } else if (pc[1].site) {
        EVALUATE(R(3));
        if (operand)
            EVALUATE(*operand);
        if (is_ahead(machine) && (is_large(R(3)) || (operand && is_large(*operand))))
            goto too_far_ahead;
        SAVE(pc[2].number);
        value = operation_arithmetic(machine, pc[1].site, pc[6].function, R(3), operand ? *operand : pc[4].value);
        fuel = machine->fuel - 1;
        if (!value)
            goto fail;
    } else if (value_is(R(3), NODE_INDIRECTION) || (operand && value_is(*operand, NODE_INDIRECTION))) {
        operand = value_is(R(3), NODE_INDIRECTION) ? &R(3) : operand;
        goto evaluate;
    } else {
        OBSERVE(SAW_DELAY);
        SAVE(pc[2].number);
        node = node_new(NODE_THUNK, pc[6].function->symbol->id, 2);
        node->fields[0] = R(3);
        node->fields[1] = operand ? *operand : pc[4].value;
        value = value_of_node(node);
    }
    R(2) = value;
    NEXT(7);

    DO_TEST(EQUAL, ==);
    DO_TEST(NOT_EQUAL, !=);
    DO_TEST(LESS, <);
    DO_TEST(LESS_EQUAL, <=);
    DO_TEST(GREATER, >);
    DO_TEST(GREATER_EQUAL, >=);
test : {
    EVALUATE(R(3));
    if (operand)
        EVALUATE(*operand);
    if (operand && are_reals(R(3), *operand)) {
        OBSERVE(SAW_DOUBLES << real_kind(R(3)));
        fuel--;
        GO(real_test(primitive, real_of(R(3)), real_of(*operand)) ? pc + 10 : pc[6].target);
    }
    OBSERVE(SAW_STRUCTURES);
    Value *callee = &R(2) + 1;
    callee[0] = R(3);
    callee[1] = operand ? *operand : pc[4].value;
    callee[-1] = (Value)(pc + 9);
    frame = callee;
    routine = machine->comparisons[primitive];
    ENTER_ABOVE();
}
DECIDE:
    GO(R(-1) == VALUE_TRUE ? pc + 1 : pc[-3].target);

FAIL:
    machine_raise(machine, (Fault){FAULT_NO_MATCH, NO_VALUE}, pc[1].message);
    goto fail;

LOAD:
    routine = pc[1].routine;
    SAVE(routine->arity);
    machine_load(machine, routine);
    if (!machine_grow_stack(machine))
        goto fail;
    RESTORE();
    GO(routine->own);

ENTER:
    routine = pc[1].routine;
    ENTER_ABOVE();
FAILED:
    goto fail;

WARM:
    if (pc[1].routine->calls++ < pc[1].routine->hot_at)
        GO(pc[1].routine->code);
    goto hand_over;
RESUME:
    EVALUATE(R(3));
NATIVE:
hand_over:
    SAVE(0);
    machine->next = pc;
    return REDUCTION_DONE;

HOST : { // its step is counted last, since a call that is stopped in an argument starts again
    const Function *function = pc[3].routine->function;
    for (uint32_t i = 0; i < function->host_strict; i++)
        EVALUATE(frame[i]);
    if (!function->harmless && is_ahead(machine))
        goto too_far_ahead;
    if (G_UNLIKELY(function->needs_closed) && may_be_open(machine, frame[0]))
        goto too_open;
    if (G_UNLIKELY(fuel <= 0)) {
        routine = pc[3].routine;
        goto tick;
    }
    fuel--;
    SAVE(function->arity);
    value = function->host(machine, function->host_data, frame);
    RESTORE();
    goto finish;
}

INTERCEPT:
    SAVE(pc[1].routine->arity);
    pc = machine_call_extension(machine, pc[1].routine);
    goto take_step;
HOOK:
    EVALUATE(frame[HOOK_VALUE]);
    SAVE(HOOK_REGISTERS);
    pc = machine_resume_hook(machine);
take_step:
    RESTORE();
    goto * pc->label;

finish: // the frame's result is `value`, which may be a thunk or a failure
    if (!value)
        goto fail;
    if (value_is_evaluated(value))
        RETURN_VALUE();
pass:
    frame[0] = value;
    pc = machine->pass;
PASS:
    value = frame[0] = value_resolve(frame[0]);
    if (value_is_evaluated(value))
        RETURN_VALUE();
    // A thunk whose value is that of the thunk beneath shares its update frame, so a chain of them needs no stack.
    node = value_node(value);
    routine =
        node_kind(node) == NODE_THUNK && is_update(machine, frame[-1]) ? routine_at(machine, node_number(node)) : NULL;
    if (routine && frame <= machine->stack_limit) {
        Value beneath = frame[-2];
        empty_thunk(node, routine->arity, frame);
        node_redirect(node, beneath);
        ENTER();
    }
    operand = frame;
    goto evaluate;

HALT:
    EVALUATE(frame[0]);
    *result = frame[0];
    machine->fuel = fuel;
    return REDUCTION_DONE;

evaluate: // the instruction at `pc` needs the value of `*operand`
    node = value_node(*operand);
    if (node_kind(node) == NODE_INDIRECTION) {
        *operand = value_resolve(*operand);
        goto * pc->label;
    }
    if (G_UNLIKELY(node_kind(node) != NODE_THUNK))
        goto stuck;
    routine = routine_at(machine, node_number(node));
    if (G_UNLIKELY(!routine || frame > machine->stack_limit)) {
        SAVE(pc[2].number);
        machine_find_routine(machine, node_number(node));
        if (!machine_grow_stack(machine))
            goto fail_at_instruction;
        RESTORE();
        goto * pc->label;
    }
    frame += pc[2].number + UPDATE_FRAME;
    frame[-3] = (Value)pc;
    frame[-2] = value_of_node(node);
    frame[-1] = (Value)&machine->update[routine->arity > NARROW_FIELDS];
    empty_thunk(node, routine->arity, frame);
    ENTER_ABOVE();

grow: // `routine` is about to start
    SAVE(routine->arity);
    if (!machine_grow_stack(machine))
        goto fail;
    RESTORE();
    ENTER();

tick:
    fuel += routine->cost;
    SAVE(routine->arity);
    if (machine_tick(machine, routine->function->host ? 1 : routine->cost, &stop)) {
        RESTORE();
        fuel -= routine->cost;
        GO(routine->entry);
    }
    RESTORE();
    if (stop == STOP_FAILURE)
        goto fail;
    pc = machine_unwind(machine, NULL, value_build(routine->function->symbol, frame), stop, NO_VALUE);
    if (!pc)
        return REDUCTION_FAILED;
    goto take_step;

too_far_ahead:
    SAVE(pc[2].number);
    pc = machine_unwind(machine, pc, NO_VALUE, STOP_AHEAD, NO_VALUE);
    goto take_step;

too_open:
    SAVE(pc[2].number);
    pc = machine_unwind(machine, pc, NO_VALUE, STOP_OPEN, NO_VALUE);
    goto take_step;

stuck: // on `node`
    if (node_kind(node) == NODE_BLACKHOLE && is_ahead(machine))
        goto too_far_ahead;
    SAVE(pc[2].number);
    if (node_kind(node) == NODE_BLACKHOLE) {
        operation_report_loop(machine, node);
        goto fail_at_instruction;
    }
    *result = value_of_node(node);
    stop = node_kind(node) == NODE_VARIABLE ? STOP_VARIABLE : STOP_PAUSE;
    pc = machine_unwind(machine, pc, NO_VALUE, stop, *result);
    if (!pc)
        return REDUCTION_STUCK;
    *result = NO_VALUE;
    goto take_step;

fail:
    pc = NULL;
    SAVE(0);
fail_at_instruction:
    pc = machine_unwind(machine, pc, machine_failure(machine), STOP_FAILURE, NO_VALUE);
    if (!pc)
        return REDUCTION_FAILED;
    g_clear_error(&machine->error);
    goto take_step;
}

const void *const *machine_labels(void)
{
    if (!labels)
        machine_run(NULL, NULL);
    return labels;
}
