// Compiling a function: its versions, the places where paths meet, and the simple instructions.
#include "graph/selectors.h"
#include "strategies/native/compiler.h"

Mark edge_to(Compiler *compiler, const Word *target)
{
    const Instruction *instruction = flow_at(compiler->flow, target);
    ForwardEdge **edges = &compiler->edges[instruction - compiler->flow->instructions];
    ForwardEdge edge = {x86_mark(compiler->code), layout_copy(compiler, compiler->layout), *edges};
    keep_only(compiler, edge.layout, &instruction->before);
    *edges = arena_copy(compiler->arena, &edge, sizeof edge);
    return edge.mark;
}

// Makes `place` say only what also holds of `other`.
static void weaken(NativePlace *place, const NativePlace *other)
{
    if (is_unboxed(place) && (!is_unboxed(other) || other->facts != place->facts))
        *place =
            (NativePlace){.name = NO_REGISTER, .in_frame = true, .facts = is_wide(place) ? IS_EVALUATED : place->facts};
    place->facts &= other->facts;
    place->head = place->head == other->head ? place->head : 0;
    place->constant = place->constant == other->constant ? place->constant : NO_VALUE;
    if (place->name != NO_REGISTER || place->constant)
        place->in_frame &= other->in_frame;
    else
        place->in_frame = true;
}

static bool conforms(const Compiler *compiler, const SlotLayout *layout, const SlotLayout *wanted)
{
    bool is_same = layout->spent == wanted->spent;
    for (uint32_t i = 0; is_same && i < compiler->flow->slots; i++) {
        const NativePlace *place = &wanted->places[i];
        is_same = (place->name == NO_REGISTER || place->name == layout->places[i].name) &&
                  (!place->in_frame || layout->places[i].in_frame);
    }
    return is_same;
}

static void conform(Compiler *compiler, const SlotLayout *wanted)
{
    Move moves[REGISTER_COUNT];
    size_t count = 0;
    for (uint32_t i = 0; i < compiler->flow->slots; i++) {
        const NativePlace *place = &wanted->places[i];
        if (!is_unboxed(place))
            (place->in_frame ? spill : box)(compiler, i);
        if (place->name != NO_REGISTER)
            moves[count++] = (Move){place->name, i};
    }
    put_moves(compiler, moves, count);
    settle_fuel(compiler, wanted->spent);
}

// Joins the paths that lead to the instruction. The path that falls through to it, or else the first jump, chooses the
// registers.
static void join(Compiler *compiler, const ForwardEdge *edges)
{
    Assembler *code = compiler->code;
    const ForwardEdge *first = edges;
    while (first->next)
        first = first->next;
    SlotLayout *common = layout_copy(compiler, compiler->layout ? compiler->layout : first->layout);
    for (const ForwardEdge *edge = edges; edge; edge = edge->next) {
        for (uint32_t i = 0; i < compiler->flow->slots; i++) {
            if (is_somewhere(&common->places[i]))
                weaken(&common->places[i], &edge->layout->places[i]);
        }
    }
    if (compiler->layout)
        conform(compiler, common);
    Mark joined = x86_here(code);
    for (const ForwardEdge *edge = edges; edge; edge = edge->next) {
        bool is_ready = conforms(compiler, edge->layout, common);
        code->section = is_ready ? SECTION_HOT : SECTION_COLD;
        x86_bind(code, edge->mark);
        if (!is_ready) {
            compiler->layout = edge->layout;
            conform(compiler, common);
            x86_jump(code, ALWAYS, joined);
        }
    }
    code->section = SECTION_HOT;
    compiler->layout = common;
}

// A real has one node however many slots it is in, as it has in the interpreter.
static void compile_move(Compiler *compiler, intptr_t to, intptr_t from)
{
    if (!is_unboxed(place_of(compiler, from)) || slots_have(&compiler->instruction->after, from))
        use(compiler, from);
    NativePlace source = *place_of(compiler, from);
    source.in_frame = false;
    if (slots_have(&compiler->instruction->after, from)) {
        Register copy = define(compiler, to, 0, false);
        x86_move(compiler->code, copy, source.name);
        source.name = (int16_t)copy;
    }
    *place_of(compiler, to) = source;
}

// Writes the whole frame out for a C function, which may run the collector. The caller then sets RSI.
static void prepare_c_call(Compiler *compiler, intptr_t slots)
{
    spill_all(compiler, &compiler->instruction->before);
    for (intptr_t i = 0; i < slots; i++) {
        if (!place_of(compiler, i)->in_frame)
            x86_store_number(compiler->code, slot_at(i), NO_VALUE, NO_REGISTER);
    }
    forget_registers(compiler);
    settle_fuel(compiler, 0);
}

static void note_selector(const Machine *machine, Node *node)
{
    selectors_note(machine->program->symbols, node);
}

static void compile_c_call(Compiler *compiler)
{
    Assembler *code = compiler->code;
    const Word *pc = compiler->instruction->pc;
    Opcode opcode = compiler->instruction->opcode;
    prepare_c_call(compiler, opcode == OP_CLONE ? pc[1].number : 0);
    if (opcode == OP_CLONE) {
        load_slot(compiler, RSI, pc[2].number);
        put_c_call(code, (uintptr_t)operation_clone, (uint32_t)pc[1].number);
        define_from(compiler, pc[1].number, 0, RAX);
    } else if (opcode == OP_SELECTOR) {
        load_slot(compiler, RSI, pc[1].number);
        put_c_call(code, (uintptr_t)note_selector, 0);
    } else {
        x86_set(code, RSI, (uintptr_t)pc[1].account);
        x86(code, X86_LEA, RDX, at(FUEL, pc[2].number));
        put_c_call(code, (uintptr_t)machine_charge, 0);
    }
}

static void compile_simple(Compiler *compiler)
{
    const Word *pc = compiler->instruction->pc;
    switch (compiler->instruction->opcode) {
    case OP_CONSTANT:
    case OP_GLOBAL:
        *place_of(compiler, pc[1].number) = place_of_constant(pc[2].value);
        break;
    case OP_MOVE:
        compile_move(compiler, pc[1].number, pc[2].number);
        break;
    case OP_PATCH:
        box(compiler, pc[3].number);
        store_slot(compiler, field_at(use(compiler, pc[1].number), pc[2].number), pc[3].number);
        break;
    case OP_CLONE:
    case OP_SELECTOR:
    case OP_CHARGE:
        compile_c_call(compiler);
        break;
    case OP_FORCE:
        evaluate(compiler, pc[3].number);
        break;
    case OP_TEST:
        compile_test(compiler);
        break;
    case OP_SWITCH:
    case OP_SEARCH:
        compile_switch(compiler);
        break;
    case OP_JUMP:
        if (pc[1].target != pc + compiler->instruction->length) {
            x86_jump(compiler->code, ALWAYS, edge_to(compiler, pc[1].target));
            compiler->layout = NULL;
        }
        break;
    case OP_ELEMENT:
        compile_element(compiler);
        break;
    case OP_FIELD:
        compile_field(compiler);
        break;
    case OP_APPLY:
        compile_apply(compiler);
        break;
    case OP_RETURN:
    case OP_RETURN_CONSTANT:
        compile_return(compiler);
        break;
    case OP_DECIDE: // the comparison before it has jumped already
        break;
    default:
        x86_jump(compiler->code, ALWAYS, exit_here(compiler));
        compiler->layout = NULL;
    }
}

static void compile_instruction(Compiler *compiler)
{
    static const struct {
        Opcode first, last;
        void (*compile)(Compiler *compiler);
    } families[] = {
        {OP_NEW1, OP_NEW, compile_new},
        {OP_OPEN1, OP_OPEN, compile_open},
        {OP_CALL1, OP_CALL, compile_call},
        {OP_TAIL1, OP_TAIL6, compile_tail_call},
        {OP_RETURN_NEW1, OP_RETURN_NEW3, compile_return_new},
        {OP_ADD, OP_MOD_CONSTANT, compile_arithmetic},
        {OP_IF_EQUAL, OP_IF_GREATER_EQUAL_CONSTANT, compile_comparison},
        {OP_CONSTANT, OP_COUNT, compile_simple},
    };
    size_t i = 0;
    while (!opcode_within(compiler->instruction->opcode, families[i].first, families[i].last))
        i++;
    families[i].compile(compiler);
}

static void compile_version(Compiler *compiler, const CodeVersion *version)
{
    const RoutineFlow *flow = compiler->flow;
    compiler->edges = ARENA_NEW(compiler->arena, ForwardEdge *, flow->count);
    compiler->layout = layout_copy(compiler, version->layout);
    for (uint32_t i = 0; i < flow->count; i++) {
        compiler->instruction = &flow->instructions[i];
        compiler->pinned = 0;
        if (compiler->layout)
            keep_only(compiler, compiler->layout, &compiler->instruction->before);
        if (compiler->edges[i])
            join(compiler, compiler->edges[i]);
        if (compiler->layout)
            compile_instruction(compiler);
    }
}

bool compile_function(Native *native, Routine *routine)
{
    g_autoptr(RoutineFlow) flow = flow_new(native->machine->program, routine);
    if (!flow)
        return false;
    g_autoptr(Assembler) code = x86_new();
    Compiler compiler = {.native = native, .routine = routine, .code = code, .arena = arena_new(), .flow = flow};
    SlotLayout *layout = layout_blank(&compiler);
    for (uint32_t i = 0; i < routine->arity; i++) {
        if (i < PASSED_IN_REGISTERS)
            layout->places[i].name = (int16_t)value_registers[i];
        else
            layout->places[i].in_frame = true;
    }
    compiler.door = x86_here(code);
    compiler.versions[compiler.version_count++] = (CodeVersion){put_entry(native, code, routine), layout};
    for (uint32_t i = 0; i < compiler.version_count; i++) {
        if (i > 0) {
            x86_align(code);
            x86_bind(code, compiler.versions[i].mark);
        }
        compile_version(&compiler, &compiler.versions[i]);
    }
    arena_free(compiler.arena);
    return pages_add(&native->pages, code, routine->function->name);
}
