// The macros that instructions are written with. They are for `machine_run` alone, whose locals and labels they use.
#pragma once

// The register that operand `i` names.
#define R(i) frame[pc[i].number]

#define NEXT(length)      \
    do {                  \
        pc += (length);   \
        goto * pc->label; \
    } while (0)

#define GO(address)       \
    do {                  \
        pc = (address);   \
        goto * pc->label; \
    } while (0)

// Records in an arithmetic instruction or a test which kinds of operand it has met, for the native back end. The
// instruction is the machine's own copy, so it may be written to.
#define OBSERVE(bits) (((Word *)pc)[5].number |= (bits))

// SAVE and RESTORE surround a call out of the interpreter, during which the collector may run or the stack may move.
#define SAVE(registers) (machine->frame = frame, machine->top = frame + (registers), machine->fuel = fuel)
#define RESTORE() (frame = machine->frame, fuel = machine->fuel)

// Starts `routine`, whose arguments are in place.
#define ENTER()                                      \
    do {                                             \
        if (G_UNLIKELY((fuel -= routine->cost) < 0)) \
            goto tick;                               \
        GO(routine->entry);                          \
    } while (0)

// The same in a new frame.
#define ENTER_ABOVE()                                 \
    do {                                              \
        if (G_UNLIKELY(frame > machine->stack_limit)) \
            goto grow;                                \
        ENTER();                                      \
    } while (0)

#define RETURN_VALUE()                     \
    do {                                   \
        pc = (const Word *)frame[-1];      \
        frame[-1] = value;                 \
        if (is_update(machine, (Value)pc)) \
            goto UPDATE;                   \
        frame -= pc[-1].number + 1;        \
        goto * pc->label;                  \
    } while (0)

// Goes on only if the register holds a value. Otherwise the instruction starts again once it does.
#define EVALUATE(place)                               \
    do {                                              \
        if (G_UNLIKELY(!value_is_evaluated(place))) { \
            operand = &(place);                       \
            goto evaluate;                            \
        }                                             \
    } while (0)

// Sets `node` to a new one, whose header is still to be written.
#define TAKE_NODE(fields, registers)                                      \
    do {                                                                  \
        void **list = &free_lists[(fields) / 2 + 1];                      \
        node = *list;                                                     \
        if (G_UNLIKELY(!node)) {                                          \
            SAVE(registers);                                              \
            node = heap_refill_above((fields) / 2 + 1, machine->callers); \
        }                                                                 \
        *list = *(void **)node;                                           \
    } while (0)

// Takes a node and gives it the head in operand 2. Operand 1 is the first free register.
#define ALLOCATE(fields)               \
    TAKE_NODE(fields, pc[1].number);   \
    *node = (Node)                     \
    {                                  \
        .head = (uint32_t)pc[2].number \
    }

#define FILL(count) _Pragma("GCC unroll 4") for (int i = 0; i < (count); i++) node->fields[i] = R(3 + i)

#define DO_NEW(count)             \
    NEW##count : ALLOCATE(count); \
    FILL(count);                  \
    R(1) = value_of_node(node);   \
    NEXT(3 + (count))

#define DO_RETURN_NEW(count)                                                                                      \
    RETURN_NEW##count                                                                                             \
        : if ((count) <= NARROW_FIELDS ? is_update(machine, frame[-1]) : frame[-1] == (Value)&machine->update[1]) \
    {                                                                                                             \
        node = value_node(frame[-2]);                                                                             \
        *node = (Node){.head = (uint32_t)pc[2].number, .closed = node->closed};                                   \
        FILL(count);                                                                                              \
        RETRY();                                                                                                  \
    }                                                                                                             \
    ALLOCATE(count);                                                                                              \
    FILL(count);                                                                                                  \
    value = value_of_node(node);                                                                                  \
    RETURN_VALUE()

// Leaves a thunk's frame and its update frame, for the instruction that needed the thunk.
#define RETRY()                                  \
    do {                                         \
        pc = (const Word *)frame[-UPDATE_FRAME]; \
        frame -= UPDATE_FRAME + pc[2].number;    \
        goto * pc->label;                        \
    } while (0)

#define DO_OPEN(name, count, length)                                                                             \
    name:                                                                                                        \
    value = R(3);                                                                                                \
    if (G_LIKELY(value_is_node(value) && value_node(value)->head == (uint32_t)pc[4].number)) {                   \
        Value *fields = &R(2);                                                                                   \
        _Pragma("GCC unroll 6") for (intptr_t i = 0; i < (count); i++) fields[i] = value_node(value)->fields[i]; \
        NEXT(length);                                                                                            \
    }                                                                                                            \
    EVALUATE(R(3));                                                                                              \
    GO(pc[5].target)

// The callee's frame lies above every register in use, so no argument is overwritten before it is read.
#define DO_CALL(name, count, first)                                                                \
    name : {                                                                                       \
        const Word *next = pc + (first) + (count) + 2;                                             \
        Value *callee = frame + next[-1].number + 1;                                               \
        _Pragma("GCC unroll 6") for (intptr_t i = 0; i < (count); i++) callee[i] = R((first) + i); \
        callee[-1] = (Value)next;                                                                  \
        routine = pc[1].routine;                                                                   \
        frame = callee;                                                                            \
        ENTER_ABOVE();                                                                             \
    }

#define DO_TAIL(count)                                                                 \
    TAIL##count:                                                                       \
    {                                                                                  \
        Value moved[count];                                                            \
        _Pragma("GCC unroll 6") for (int i = 0; i < (count); i++) moved[i] = R(2 + i); \
        _Pragma("GCC unroll 6") for (int i = 0; i < (count); i++) frame[i] = moved[i]; \
        routine = pc[1].routine;                                                       \
        ENTER();                                                                       \
    }

#define DO_ARITHMETIC_ON(label, compute, second, in_register) \
    label:                                                    \
    if (G_LIKELY(compute(R(3), second, &value))) {            \
        R(2) = value;                                         \
        fuel--;                                               \
        NEXT(7);                                              \
    }                                                         \
    operand = (in_register) ? &R(4) : NULL;                   \
    goto arithmetic

#define DO_ARITHMETIC(name, compute)             \
    DO_ARITHMETIC_ON(name, compute, R(4), true); \
    DO_ARITHMETIC_ON(name##_CONSTANT, compute, pc[4].value, false)

// Small integers, characters and constructors without fields are in the order of their words.
#define DO_TEST_ON(label, name, relation, second, in_register)                          \
    label:                                                                              \
    if (G_LIKELY(!value_is_node(R(3)) && (!(in_register) || !value_is_node(second)))) { \
        fuel--;                                                                         \
        if ((intptr_t)R(3) relation(intptr_t)(second))                                  \
            NEXT(10);                                                                   \
        GO(pc[6].target);                                                               \
    }                                                                                   \
    primitive = PRIMITIVE_##name;                                                       \
    operand = (in_register) ? &R(4) : NULL;                                             \
    goto test

#define DO_TEST(name, relation)                        \
    DO_TEST_ON(IF_##name, name, relation, R(4), true); \
    DO_TEST_ON(IF_##name##_CONSTANT, name, relation, pc[4].value, false)
