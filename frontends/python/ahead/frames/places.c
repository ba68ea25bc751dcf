#include "frontends/python/ahead/frames/places.h"

#include "frontends/python/ahead/frames/bytecode.h"
#include "frontends/python/objects/layout.h"

enum { NULL_COMES_FIRST = PY_VERSION_HEX < 0x030D0000 };

static bool is_before(int32_t line, int32_t column, int32_t other_line, int32_t other_column)
{
    return line < other_line || (line == other_line && column < other_column);
}

static bool contains(BezoarRange outer, BezoarRange inner)
{
    return !is_before(inner.line, inner.column, outer.line, outer.column) &&
           !is_before(outer.end_line, outer.end_column, inner.end_line, inner.end_column);
}

static bool ends_alike(BezoarRange one, BezoarRange other)
{
    return one.end_line == other.end_line && one.end_column == other.end_column;
}

static bool is_same(BezoarRange one, BezoarRange other)
{
    return ends_alike(one, other) && one.line == other.line && one.column == other.column;
}

static const BezoarInstruction *operand_definition(const BezoarInstruction *instruction, uint32_t index)
{
    return bezoar_definition(instruction->block->scope, instruction->operands[index].source);
}

static bool is_inlined(const BezoarScope *scope)
{
    return scope->kind == BEZOAR_SCOPE_COMPREHENSION && !scope->code && !scope->is_generator;
}

static bool is_assignment(const BezoarInstruction *loop)
{
    const BezoarInstruction *iterate = operand_definition(loop, 0);
    if (loop->block->scope->kind != BEZOAR_SCOPE_COMPREHENSION || iterate->opcode != BEZOAR_ITERATE)
        return false;
    const BezoarInstruction *items = operand_definition(iterate, 0);
    return (items->opcode == BEZOAR_LIST || items->opcode == BEZOAR_TUPLE) && items->operand_count == 1 &&
           bezoar_is_plain(items);
}

// The statements with this opcode whose bodies hold `instruction` and that take a slot of the same frame.
static int count_around(const BezoarInstruction *instruction, BezoarOpcode opcode)
{
    int count = 0;
    for (const BezoarBlock *block = instruction->block; block->parent || is_inlined(block->scope);) {
        const BezoarInstruction *parent = block->parent ? block->parent : block->scope->site;
        count +=
            parent->opcode == opcode && block->part == BEZOAR_BODY && !(opcode == BEZOAR_FOR && is_assignment(parent));
        block = parent->block;
    }
    return count;
}

typedef struct {
    const ValueStack *stack;
    int loops, exits;
    const BezoarInstruction *best;
    int best_fit;
    int ties;
} InstructionSearch;

// Python 3.14 runs `any`, `all` and `tuple` of a generator expression as a loop in the caller's frame, and 3.15 `list`
// and `set` too.
static bool is_unfolded(const BezoarInstruction *call, const Op *op)
{
    return op_is(op, "FOR_ITER") && call->opcode == BEZOAR_CALL && call->operand_count == 2 &&
           operand_definition(call, 1)->opcode == BEZOAR_RUN && is_same(operand_definition(call, 0)->range, op->range);
}

static bool holds_result(const BezoarInstruction *definition, const Op *writer);

static bool drains(const Op *op)
{
    return op_is(op, "UNPACK_") || op_is(op, "LIST_EXTEND") || op_is(op, "SET_UPDATE");
}

// The operand that the instruction may be reading out, or none.
static BezoarRegister drained_operand(const BezoarInstruction *instruction, const ValueStack *stack)
{
    bool is_alone = instruction->opcode == BEZOAR_UNPACK || instruction->opcode == BEZOAR_SPREAD;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!is_alone && instruction->operands[i].passing != BEZOAR_STAR)
            continue;
        const BezoarInstruction *definition = operand_definition(instruction, i);
        if (drains(stack->op)
                ? definition->opcode != BEZOAR_SPREAD && holds_result(definition, stack->slots[stack->depth - 1].writer)
                : op_is(stack->op, "CALL_FUNCTION_EX") && definition->opcode == BEZOAR_RUN &&
                      definition->scope->is_generator)
            return instruction->operands[i].source;
    }
    return BEZOAR_NO_REGISTER;
}

// How well an instruction fits the one under way; 0 if not at all.
static int fit(const BezoarInstruction *instruction, const Op *op)
{
    enum { NEAR = 1, EXACT };
    bool sends = op_is(op, "SEND") || op_is(op, "YIELD_VALUE");
    bool calls = (op_is(op, "CALL") && !op_is(op, "CALL_INTRINSIC")) || op_is(op, "PRECALL");
    int exact = is_same(instruction->range, op->range) ? EXACT : 0;
    switch (instruction->opcode) {
    case BEZOAR_CALL:
        if (calls && !exact && operand_definition(instruction, 0)->opcode == BEZOAR_GET_ATTRIBUTE)
            return ends_alike(instruction->range, op->range) ? NEAR : 0;
        return is_unfolded(instruction, op) ? EXACT : calls * exact;
    case BEZOAR_RUN:
        return calls && !is_inlined(instruction->scope) ? exact : 0;
    case BEZOAR_GET_ATTRIBUTE:
        return op_is(op, "LOAD_ATTR") && ends_alike(instruction->range, op->range) ? EXACT : 0;
    case BEZOAR_GET_ITEM:
    case BEZOAR_OPERATOR:
        return op_is(op, "BINARY_") ? exact : 0;
    case BEZOAR_YIELD: // that of a generator expression may have the range of the whole
        if (op_is(op, "YIELD_VALUE") && instruction->block->scope->kind == BEZOAR_SCOPE_COMPREHENSION)
            return NEAR;
        return op_is(op, "YIELD_VALUE") ? exact : 0;
    case BEZOAR_YIELD_FROM:
    case BEZOAR_AWAIT:
        return sends ? exact : 0;
    case BEZOAR_FOR:
        return (instruction->is_async ? op_is(op, "SEND") : op_is(op, "FOR_ITER")) &&
               contains(instruction->range, op->range);
    default:
        return 0;
    }
}

static bool weigh(const BezoarInstruction *instruction, void *data)
{
    InstructionSearch *search = data;
    const Op *op = search->stack->op;
    int fitness = drains(op) ? drained_operand(instruction, search->stack) != BEZOAR_NO_REGISTER : fit(instruction, op);
    int own_loop = fitness && (instruction->opcode == BEZOAR_FOR || is_unfolded(instruction, op));
    if (fitness && fitness >= search->best_fit && count_around(instruction, BEZOAR_FOR) + own_loop == search->loops &&
        count_around(instruction, BEZOAR_WITH) == search->exits) {
        search->ties = fitness == search->best_fit ? search->ties + 1 : 0;
        search->best = search->ties <= search->stack->earlier_alike ? instruction : search->best;
        search->best_fit = fitness;
    }
    if (instruction->opcode == BEZOAR_RUN && is_inlined(instruction->scope))
        bezoar_search(instruction->scope->body, weigh, search);
    return false;
}

// pytest gives all the calls of an `assert` one range. They are told apart by their order.
static bool is_rewritten(const BezoarScope *scope)
{
    for (guint i = 0; i < scope->variables->len; i++)
        if (PyUnicode_READ_CHAR(((BezoarVariable *)g_ptr_array_index(scope->variables, i))->name, 0) == '@')
            return true;
    return false;
}

static const BezoarInstruction *find_instruction(const BezoarScope *scope, const ValueStack *stack)
{
    InstructionSearch search = {.stack = stack};
    for (int i = 0; i < stack->depth; i++) {
        search.loops += stack->slots[i].is_loop;
        search.exits += stack->slots[i].is_exit;
    }
    bezoar_search(scope->body, weigh, &search);
    return search.ties == 0 || (is_rewritten(scope) && search.ties >= stack->earlier_alike) ? search.best : NULL;
}

// The search for the registers of one frame. It goes from the latest to the earliest, and so down the stack.
typedef struct {
    const ValueStack *stack;
    int top; // the slots from here on have been accounted for
    FramePlace *place;
    guint8 *uses; // by register
} Mapping;

enum { USED_LATER = 1, USED_NOW = 2, USED_AS_CALLEE = 4 };

static void note_operands(const BezoarInstruction *instruction, guint8 *uses, guint8 use)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        uses[instruction->operands[i].source] |=
            use | (i == 0 && instruction->opcode == BEZOAR_CALL ? USED_AS_CALLEE : 0);
}

static void note_later_uses(const BezoarBlock *block, uint32_t first, guint8 *uses)
{
    for (uint32_t i = first; i < block->count; i++) {
        note_operands(block->instructions[i], uses, USED_LATER);
        for (size_t part = 0; part < BEZOAR_BLOCK_COUNT; part++)
            if (block->instructions[i]->blocks[part])
                note_later_uses(block->instructions[i]->blocks[part], 0, uses);
    }
    if (block->result != BEZOAR_NO_REGISTER)
        uses[block->result] |= USED_LATER;
}

static void hold(Mapping *mapping, BezoarRegister target, Holding holding, int slot)
{
    Held held = {target, holding, slot, holding != HELD_BY_NAME && (mapping->uses[target] & USED_NOW)};
    g_array_append_val(mapping->place->held, held);
}

static bool holds_result(const BezoarInstruction *definition, const Op *writer)
{
    if (!writer || op_is(writer, "PUSH_NULL") || op_is(writer, "LOAD_FAST_AND_CLEAR"))
        return false;
    // Before Python 3.12, all the parts of an f-string have the range of the whole.
    bool formats = op_is(writer, "FORMAT_") || op_is(writer, "CONVERT_VALUE");
    if (formats != (definition->opcode == BEZOAR_FORMAT) && definition->opcode != BEZOAR_IF)
        return false;
    switch (definition->opcode) {
    case BEZOAR_IF:
        return contains(definition->range, writer->range);
    case BEZOAR_CALL:
        return op_is(writer, "CALL") && ends_alike(definition->range, writer->range);
    case BEZOAR_GET_ATTRIBUTE:
        return op_is(writer, "LOAD_") && contains(definition->range, writer->range) &&
               ends_alike(definition->range, writer->range);
    case BEZOAR_CONSTANT:
        return op_is(writer, "LOAD_") && is_same(definition->range, writer->range);
    case BEZOAR_TRUTH:
    case BEZOAR_SPREAD:
    case BEZOAR_SPREAD_MAPPING:
    case BEZOAR_UNPACK:
    case BEZOAR_ELEMENT:
    case BEZOAR_ITERATE:
    case BEZOAR_IMPORT:
        return false;
    default:
        return definition->opcode < BEZOAR_MATCH_SEQUENCE && is_same(definition->range, writer->range);
    }
}

// The first of the two slots of a callee whose value is in `slot`, or -1.
static int callee_pair(const ValueStack *stack, int slot)
{
    const Op *below = slot > 0 ? stack->slots[slot - 1].writer : NULL;
    if (below == stack->slots[slot].writer)
        return slot - 1;
    if (NULL_COMES_FIRST)
        return op_is(below, "PUSH_NULL") || (op_is(below, "LOAD_GLOBAL") && (below->argument & 1)) ? slot - 1 : -1;
    return slot + 1 < stack->depth && op_is(stack->slots[slot + 1].writer, "PUSH_NULL") ? slot : -1;
}

static bool is_fixed(const ValueSlot *slot)
{
    return slot->is_loop || slot->is_exit;
}

static void map_register(Mapping *mapping, const BezoarInstruction *definition)
{
    const ValueStack *stack = mapping->stack;
    int slot = mapping->top - 1;
    while (slot >= 0 && !is_fixed(&stack->slots[slot]) && !holds_result(definition, stack->slots[slot].writer))
        slot--;
    if (slot >= 0 && is_fixed(&stack->slots[slot]))
        slot = -1;
    guint8 use = mapping->uses[definition->result];
    if (slot >= 0 && (use & USED_AS_CALLEE))
        slot = callee_pair(stack, slot);
    if (slot >= 0)
        mapping->top = slot;

    // A call with a star takes its arguments off the stack.
    if ((use & USED_NOW) && !(use & USED_AS_CALLEE) && op_is(stack->op, "CALL_FUNCTION_EX"))
        slot = -1;
    const BezoarVariable *variable = definition->opcode == BEZOAR_LOAD ? definition->variable : NULL;
    bool is_steady = variable && variable->storage == BEZOAR_LOCAL && !variable->captured;
    if (definition->opcode == BEZOAR_CONSTANT || is_steady || (variable && slot < 0))
        hold(mapping, definition->result, HELD_BY_NAME, 0);
    else if (slot >= 0)
        hold(mapping, definition->result, use & USED_AS_CALLEE ? HELD_AS_CALLEE : HELD_IN_SLOT, slot);
}

// Takes the topmost slot of a loop or a `with` that is left; `find_instruction` has counted them.
static int take_fixed(Mapping *mapping)
{
    while (mapping->top > 0 && !is_fixed(&mapping->stack->slots[--mapping->top]))
        continue;
    return mapping->top;
}

static void map_loop(Mapping *mapping, const BezoarInstruction *loop)
{
    BezoarRegister iterator = loop->operands[0].source;
    if (is_assignment(loop)) {
        hold(mapping, iterator, HELD_NOWHERE, 0);
        return;
    }
    int slot = take_fixed(mapping);
    hold(mapping, iterator, loop->is_async ? HELD_IN_SLOT : HELD_AS_ITERATOR, slot);
    const BezoarScope *scope = loop->block->scope;
    if (scope->kind == BEZOAR_SCOPE_COMPREHENSION && !scope->is_generator && !loop->block->parent && slot > 0) {
        BezoarRegister collection = scope->body->instructions[0]->result;
        hold(mapping, collection, HELD_IN_SLOT, --mapping->top);
        mapping->uses[collection] = 0;
    }
}

static void map_instruction(Mapping *mapping, const BezoarInstruction *instruction)
{
    if (instruction->opcode == BEZOAR_FOR) {
        map_loop(mapping, instruction);
    } else if (instruction->opcode == BEZOAR_YIELD_FROM && mapping->top > ITERATOR_SLOTS) {
        mapping->top -= ITERATOR_SLOTS + 1; // and the value that passes to or from the iterator
        hold(mapping, instruction->result, HELD_AS_ITERATOR, mapping->top);
    } else if (drains(mapping->stack->op)) {
        note_operands(instruction, mapping->uses, USED_LATER);
        mapping->uses[mapping->place->drained] = 0;
        hold(mapping, mapping->place->drained, HELD_IN_SLOT, --mapping->top);
    } else if (mapping->place->is_unfolded) {
        hold(mapping, instruction->operands[1].source, HELD_IN_SLOT, take_fixed(mapping));
        hold(mapping, instruction->operands[0].source, HELD_BY_NAME, 0);
    } else if (instruction->opcode == BEZOAR_CALL || instruction->opcode == BEZOAR_GET_ATTRIBUTE) {
        note_operands(instruction, mapping->uses, USED_NOW);
        if (mapping->place->drained != BEZOAR_NO_REGISTER)
            hold(mapping, mapping->place->drained, HELD_BY_FRAME, 0);
    }
}

static const FramePlace *map_place(Mapping *mapping, const BezoarInstruction *instruction, const FramePlace *inner)
{
    const BezoarScope *scope = instruction->block->scope;
    g_autofree guint8 *uses = mapping->uses = g_new0(guint8, scope->definitions->len + 1);
    FramePlace *place = mapping->place = g_new(FramePlace, 1);
    *place = (FramePlace){instruction, g_array_new(false, false, sizeof(Held)),
                          is_unfolded(instruction, mapping->stack->op), BEZOAR_NO_REGISTER, inner};
    place->drained = inner ? BEZOAR_NO_REGISTER : drained_operand(instruction, mapping->stack);
    for (const BezoarInstruction *around = instruction; around; around = around->block->parent)
        note_later_uses(around->block, around->index + 1, uses);

    map_instruction(mapping, instruction);
    for (const BezoarInstruction *around = instruction; around; around = around->block->parent) {
        const BezoarBlock *block = around->block;
        for (uint32_t i = around->index; i-- > 0;)
            if (block->instructions[i]->result != BEZOAR_NO_REGISTER && uses[block->instructions[i]->result])
                map_register(mapping, block->instructions[i]);
        if (block->parent && block->part == BEZOAR_BODY && block->parent->opcode == BEZOAR_FOR)
            map_loop(mapping, block->parent);
        if (block->parent && block->parent->opcode == BEZOAR_WITH)
            hold(mapping, block->parent->operands[0].source, HELD_AS_MANAGER, take_fixed(mapping));
    }
    return is_inlined(scope) ? map_place(mapping, scope->site, place) : place;
}

static const FramePlace *find_place(const BezoarScope *scope, PyCodeObject *code, int offset)
{
    g_autoptr(Arena) arena = arena_new();
    const ValueStack *stack = bytecode_stack(arena, code, offset);
    const BezoarInstruction *instruction = stack ? find_instruction(scope, stack) : NULL;
    return instruction ? map_place(&(Mapping){.stack = stack, .top = stack->depth}, instruction, NULL) : NULL;
}

const FramePlace *place_of(const BezoarScope *scope, PyCodeObject *code, int offset)
{
    static GHashTable *scopes;
    if (!scopes)
        scopes = g_hash_table_new(NULL, NULL);
    GHashTable *places = g_hash_table_lookup(scopes, scope);
    if (!places)
        g_hash_table_insert(scopes, (void *)scope, places = g_hash_table_new(NULL, NULL));
    void *place = NULL;
    if (!g_hash_table_lookup_extended(places, GINT_TO_POINTER(offset), NULL, &place))
        g_hash_table_insert(places, GINT_TO_POINTER(offset), place = (void *)find_place(scope, code, offset));
    return place;
}

int place_innermost_loop(PyCodeObject *code, int offset)
{
    g_autoptr(Arena) arena = arena_new();
    const ValueStack *stack = bytecode_stack(arena, code, offset);
    int slot = stack ? stack->depth - 1 : -1;
    while (slot >= 0 && !stack->slots[slot].is_loop)
        slot--;
    return slot;
}
