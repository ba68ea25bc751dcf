#include "frontends/python/ahead/frames/bytecode.h"

#include "frontends/python/module.h"
#include "frontends/python/objects/layout.h"

enum { OPCODES = 256, WORD = 2 };

static const char *names[OPCODES];
static bool jumps[OPCODES];

static bool learn_opcodes(void)
{
    PyObject *listed = package_attribute("opcode", "opname");
    PyObject *jumping = listed ? package_attribute("opcode", "hasjrel") : NULL;
    for (Py_ssize_t i = 0; jumping && i < PyList_GET_SIZE(jumping); i++) {
        long opcode = PyLong_AsLong(PyList_GET_ITEM(jumping, i));
        if (opcode >= 0 && opcode < OPCODES)
            jumps[opcode] = true;
    }
    for (int i = OPCODES; jumping && i-- > 0;)
        names[i] = g_intern_string(PyUnicode_AsUTF8(PyList_GET_ITEM(listed, i)));
    Py_XDECREF(listed);
    Py_XDECREF(jumping);
    exception_discard();
    return names[0] != NULL;
}

static bool is_one_of(const Op *op, const char *const *prefixes)
{
    while (*prefixes && !op_is(op, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

// The instructions that push nothing, and leave the slots under their operands as they were.
static const char *const ONLY_POP[] = {
    "POP_",           "JUMP_",        "STORE_",      "DELETE_",           "NOP",
    "NOT_TAKEN",      "EXTENDED_ARG", "RESUME",      "KW_NAMES",          "PRECALL",
    "LIST_APPEND",    "LIST_EXTEND",  "SET_ADD",     "SET_UPDATE",        "MAP_ADD",
    "DICT_MERGE",     "DICT_UPDATE",  "END_FOR",     "END_ASYNC_FOR",     "MAKE_CELL",
    "COPY_FREE_VARS", "PRINT_EXPR",   "IMPORT_STAR", "SETUP_ANNOTATIONS", NULL,
};

// The instructions that replace their operand, and may push more.
static const char *const REPLACE_TOP[] = {"LOAD_METHOD", "LOAD_ATTR", "LOAD_SPECIAL", "BEFORE_", "UNPACK_",
                                          "GET_ITER",    NULL};

static const char *const NEVER_GO_ON[] = {
    "RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD", NULL};

typedef struct {
    int start, end, target, depth;
    bool pushes_offset;
} Handler;

typedef struct {
    Arena *arena;
    int size, capacity;
    Op **ops;            // by word; the words of a cache lead to their instruction
    ValueStack **stacks; // by word
    GArray *handlers;
    GPtrArray *to_do;
} StackAnalysis;

// One pass over the table of positions; asking for each instruction's would be quadratic.
static void read_ranges(StackAnalysis *analysis, PyCodeObject *code)
{
    PyObject *positions = PyObject_CallMethod((PyObject *)code, "co_positions", NULL);
    PyObject *position;
    for (int at = 0; positions && at < analysis->size && (position = PyIter_Next(positions)); at += WORD) {
        BezoarRange range;
        Op *op = analysis->ops[at / WORD];
        if (op->offset == at &&
            PyArg_ParseTuple(position, "iiii", &range.line, &range.end_line, &range.column, &range.end_column))
            op->range = range;
        exception_discard();
        Py_DECREF(position);
    }
    Py_XDECREF(positions);
}

static void decode(StackAnalysis *analysis, const uint8_t *bytes)
{
    Op *op = NULL;
    for (int at = 0; at < analysis->size; at += WORD) {
        if (!op || strcmp(names[bytes[at]], "CACHE") != 0) {
            int high = op_is(op, "EXTENDED_ARG") ? op->argument << 8 : 0;
            op = ARENA_NEW(analysis->arena, Op, 1);
            *op = (Op){.name = names[bytes[at]], .opcode = bytes[at], .argument = high | bytes[at + 1], .offset = at};
        }
        op->next = at + WORD;
        analysis->ops[at / WORD] = op;
    }
}

static int read_number(const uint8_t **at, const uint8_t *end)
{
    enum { MORE = 64, DIGIT = 63 };
    int number = 0;
    for (bool more = true; more && *at < end; (*at)++) {
        number = number << 6 | (**at & DIGIT);
        more = **at & MORE;
    }
    return number;
}

static void read_handlers(StackAnalysis *analysis, PyObject *table)
{
    const uint8_t *at = (const uint8_t *)PyBytes_AS_STRING(table);
    const uint8_t *end = at + PyBytes_GET_SIZE(table);
    while (at < end) {
        Handler handler = {.start = WORD * read_number(&at, end)};
        handler.end = handler.start + WORD * read_number(&at, end);
        handler.target = WORD * read_number(&at, end);
        int both = read_number(&at, end);
        handler.depth = both >> 1;
        handler.pushes_offset = both & 1;
        g_array_append_val(analysis->handlers, handler);
    }
}

// Returns the stack at `offset` for the caller to fill in, with the first `kept` slots of `from`; NULL if it has one.
static ValueStack *reach(StackAnalysis *analysis, int offset, const ValueStack *from, int kept, int depth)
{
    if (offset < 0 || offset >= analysis->size || analysis->stacks[offset / WORD] || depth < 0 ||
        depth > analysis->capacity)
        return NULL;
    ValueStack *stack = analysis->stacks[offset / WORD] = ARENA_NEW(analysis->arena, ValueStack, 1);
    *stack = (ValueStack){analysis->ops[offset / WORD], depth, ARENA_NEW(analysis->arena, ValueSlot, depth + 1), 0};
    for (int i = 0; i < MIN(kept, depth); i++)
        stack->slots[i] = from->slots[i];
    g_ptr_array_add(analysis->to_do, stack);
    return stack;
}

static int first_written(const Op *op, int before, int after)
{
    if (op_is(op, "STORE_FAST_LOAD_FAST"))
        return after - 1;
    if (is_one_of(op, ONLY_POP) || (op_is(op, "FOR_ITER") && after < before))
        return after;
    if (op_is(op, "LOAD_SUPER_ATTR"))
        return before - 3;
    return is_one_of(op, REPLACE_TOP) ? before - 1 : MIN(before, after - 1);
}

static void write_slots(const ValueStack *before, ValueStack *after)
{
    const Op *op = before->op;
    ValueSlot *slots = after->slots;
    int top = after->depth - 1;
    bool reaches = op->argument >= 1 && op->argument <= before->depth;
    if (strcmp(op->name, "SWAP") == 0 && reaches) {
        slots[top] = before->slots[before->depth - op->argument];
        slots[before->depth - op->argument] = before->slots[top];
    } else if (strcmp(op->name, "COPY") == 0 && reaches) {
        slots[top].writer = before->slots[before->depth - op->argument].writer;
    } else {
        int first = MAX(first_written(op, before->depth, after->depth), 0);
        for (int i = first; i <= top; i++)
            slots[i] = (ValueSlot){.writer = op};
        if (top >= 0 && strstr(op->name, "_LOAD_FAST"))
            slots[top].writer = NULL; // the second half of a fused instruction
        if (op_is(op, "BEFORE_") || (op_is(op, "LOAD_SPECIAL") && (op->argument & 1)))
            slots[first].is_exit = true;
    }
}

static void follow(StackAnalysis *analysis, const ValueStack *before, int offset, bool jumping)
{
    const Op *op = before->op;
    int effect = op_is(op, "RETURN_GENERATOR") ? 1 // the value that is sent when it starts
                                               : PyCompile_OpcodeStackEffectWithJump(op->opcode, op->argument, jumping);
    ValueStack *after = effect == PY_INVALID_STACK_EFFECT
                            ? NULL
                            : reach(analysis, offset, before, before->depth, before->depth + effect);
    if (after)
        write_slots(before, after);
}

static void visit(StackAnalysis *analysis, ValueStack *stack)
{
    const Op *op = stack->op;
    int iterator = op_is(op, "FOR_ITER") ? ITERATOR_SLOTS : op_is(op, "GET_ANEXT");
    if (iterator > 0 && stack->depth >= iterator)
        stack->slots[stack->depth - iterator].is_loop = true;
    for (guint i = 0; i < analysis->handlers->len; i++) {
        const Handler *handler = &g_array_index(analysis->handlers, Handler, i);
        if (handler->start <= op->offset && op->offset < handler->end && handler->depth <= stack->depth)
            reach(analysis, handler->target, stack, handler->depth, handler->depth + handler->pushes_offset + 1);
    }
    if (jumps[op->opcode] && !op_is(op, "END_ASYNC_FOR"))
        follow(analysis, stack, op->next + WORD * (strstr(op->name, "BACKWARD") ? -op->argument : op->argument), true);
    if (!is_one_of(op, NEVER_GO_ON))
        follow(analysis, stack, op->next, false);
}

// Python 3.11 accounts for the arguments of a CALL at the PRECALL before it, though they stay where they are.
static int with_operands(const StackAnalysis *analysis, const Op *op)
{
    const Op *before = op;
    do
        before = before->offset > 0 ? analysis->ops[before->offset / WORD - 1] : NULL;
    while (op_is(before, "EXTENDED_ARG"));
    return op_is(before, "PRECALL") ? before->offset : op->offset;
}

const ValueStack *bytecode_stack(Arena *arena, PyCodeObject *code, int offset)
{
    PyObject *bytes = names[0] || learn_opcodes() ? PyCode_GetCode(code) : NULL;
    StackAnalysis analysis = {
        .arena = arena, .size = bytes ? (int)PyBytes_GET_SIZE(bytes) : 0, .capacity = code->co_stacksize};
    ValueStack *found = NULL;
    if (offset >= 0 && offset < analysis.size) {
        g_autoptr(GArray) handlers = g_array_new(false, false, sizeof(Handler));
        analysis.handlers = handlers;
        g_autoptr(GPtrArray) to_do = analysis.to_do = g_ptr_array_new();
        analysis.ops = ARENA_NEW(arena, Op *, analysis.size / WORD);
        analysis.stacks = ARENA_NEW(arena, ValueStack *, analysis.size / WORD);
        decode(&analysis, (const uint8_t *)PyBytes_AS_STRING(bytes));
        read_ranges(&analysis, code);
        read_handlers(&analysis, code->co_exceptiontable);
        for (reach(&analysis, 0, NULL, 0, 0); to_do->len > 0;)
            visit(&analysis, g_ptr_array_steal_index(to_do, to_do->len - 1));
        found = analysis.stacks[with_operands(&analysis, analysis.ops[offset / WORD]) / WORD];
        for (const Op *op = analysis.ops[0]; found && op != found->op; op = analysis.ops[op->next / WORD])
            found->earlier_alike +=
                op->opcode == found->op->opcode && memcmp(&op->range, &found->op->range, sizeof op->range) == 0;
    }
    Py_XDECREF(bytes);
    exception_discard();
    return found;
}
