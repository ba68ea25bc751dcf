// From A-normal form to instructions: allocation, calls and returns.
#include "rules/bytecode/emitter.h"

#include <assert.h>

#include "rules/passes/passes.h"

static uint32_t *atom_registers(Emitter *emitter, EmitScope *scope, uint32_t count, Expr *const *atoms)
{
    uint32_t *registers = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        registers[i] = atom_register(emitter, scope, atoms[i]);
    emitter->frame = MAX(emitter->frame, scope->top + 1 + count);
    return registers;
}

// Each family of instructions has a member for every width up to `widest`, and after those one that takes a count.
static Opcode opcode_for(Opcode first, uint32_t count, uint32_t widest)
{
    return (Opcode)(first + MIN(count, widest + 1) - 1);
}

static void emit_registers(Emitter *emitter, uint32_t count, const uint32_t *registers, uint32_t widest)
{
    if (count > widest)
        emit_number(emitter, count);
    for (uint32_t i = 0; i < count; i++)
        emit_number(emitter, registers[i]);
}

static Expr **fields_of(const Expr *expr)
{
    return expr->kind == EXPR_CONSTRUCT ? expr->construct.fields : expr->apply.arguments;
}

// Allocates a constructor or a thunk, with an instruction of the family `first`.
static uint32_t emit_new(Emitter *emitter, EmitScope *scope, Opcode first, const Expr *expr)
{
    g_autofree uint32_t *fields = atom_registers(emitter, scope, expr->count, fields_of(expr));
    emit_number(emitter, opcode_for(first, expr->count, WIDEST_NEW));
    emit_number(emitter, scope->top);
    emit_number(emitter, expr->kind == EXPR_CONSTRUCT ? NODE_HEAD(NODE_CONSTRUCTOR, expr->construct.symbol->id)
                                                      : NODE_HEAD(NODE_THUNK, expr_callee(expr)->symbol->id));
    emit_registers(emitter, expr->count, fields, WIDEST_NEW);
    return take_register(emitter, scope);
}

static_assert(OP_IF_GREATER_EQUAL == OP_ADD + 2 * (PRIMITIVE_GREATER_EQUAL - PRIMITIVE_ADD), "two opcodes each");

void emit_primitive(Emitter *emitter, EmitScope *scope, const Expr *call, Expr *whole)
{
    Primitive primitive = expr_primitive(call);
    const Expr *right = call->apply.arguments[1];
    bool immediate = right->kind == EXPR_CONSTANT && !value_is_node(right->constant) &&
                     (value_is_small(right->constant) || primitive_is_test(primitive));
    uint32_t named = scope->top;
    uint32_t left = atom_register(emitter, scope, call->apply.arguments[0]);
    Word operand = {.value = immediate ? right->constant : atom_register(emitter, scope, right)};
    // The opcodes stand in the order of the primitives, two for each.
    emit_number(emitter, OP_ADD + 2 * (primitive - PRIMITIVE_ADD) + immediate);
    if (whole) {
        emit_site(emitter, scope, whole, named);
    } else {
        emit_word(emitter, (Word){.site = NULL});
        emit_number(emitter, scope->top);
    }
    emit_number(emitter, left);
    emit_word(emitter, operand);
    emit_number(emitter, 0);
    if (primitive_is_arithmetic(primitive))
        emit_word(emitter, (Word){.function = expr_callee(call)});
}

// A field of a new node that names a binding further on.
typedef struct {
    const Variable *node;
    uint32_t field;
    const Expr *value;
} Patch;

// Returns `binding`'s value with a placeholder for each such field, and records those.
static Expr *without_forward_uses(Emitter *emitter, const Binding *binding, GArray *patches)
{
    Expr *value = binding->value;
    for (uint32_t i = 0; i < value->count; i++) {
        const Expr *field = fields_of(value)[i];
        if (field->kind == EXPR_VARIABLE && !has_register(emitter, field->variable)) {
            g_array_append_val(patches, ((Patch){binding->variable, i, field}));
            if (value == binding->value)
                value = expr_copy(emitter->program, value);
            fields_of(value)[i] = expr_constant(emitter->program, VALUE_UNIT);
        }
    }
    return value;
}

// A delayed call that only takes a field. Where its step does not count, a field that is there is taken at once, unless
// some node still has a placeholder for one.
static uint32_t emit_selector(Emitter *emitter, EmitScope *scope, const Expr *call, bool has_placeholders)
{
    const Function *selector = expr_callee(call);
    const Expr *whole = call->apply.arguments[0];
    Label found = {0};
    if (emitter->program->optimizes && selector->origin != ORIGIN_PROGRAM && whole->kind == EXPR_VARIABLE &&
        !has_placeholders) {
        uint32_t source = atom_register(emitter, scope, whole);
        emit_number(emitter, OP_FIELD);
        emit_number(emitter, scope->top);
        emit_number(emitter, source);
        emit_number(emitter, NODE_HEAD(NODE_CONSTRUCTOR, selector->symbol->selects->id));
        emit_number(emitter, selector->symbol->selected);
        emit_jump(emitter, &found);
    }
    uint32_t index = emit_new(emitter, scope, OP_NEW1, call);
    emit_number(emitter, OP_SELECTOR);
    emit_number(emitter, index);
    place_label(emitter, found);
    return index;
}

static void emit_let(Emitter *emitter, EmitScope *scope, Expr *let)
{
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(Patch));
    for (uint32_t i = 0; i < let->count; i++) {
        const Binding *binding = &let->let.bindings[i];
        Expr *value = without_forward_uses(emitter, binding, patches);
        uint32_t index;
        if (value->kind == EXPR_CONSTANT) {
            index = atom_register(emitter, scope, value);
        } else if (value == binding->value && primitive_is_arithmetic(expr_primitive(value))) {
            emit_primitive(emitter, scope, value, NULL);
            index = take_register(emitter, scope);
        } else if (value->kind == EXPR_APPLY && is_selector(emitter->program, expr_callee(value))) {
            index = emit_selector(emitter, scope, value, patches->len > 0);
        } else {
            index = emit_new(emitter, scope, OP_NEW1, value);
        }
        name_register(emitter, scope, binding->variable, index);
    }
    for (guint i = 0; i < patches->len; i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        emit_number(emitter, OP_PATCH);
        emit_number(emitter,
                    atom_register(emitter, scope, &(Expr){EXPR_VARIABLE, .variable = (Variable *)patch->node}));
        emit_number(emitter, patch->field);
        emit_number(emitter, atom_register(emitter, scope, patch->value));
    }
}

// In a profiled program, has the steps from here on counted to this function, or to its call of `callee`.
static void emit_charge(Emitter *emitter, Function *callee, bool on_entry)
{
    Program *program = emitter->program;
    Function *function = program->accounts ? function_in_source(emitter->function) : NULL;
    if (!function || (callee && callee->origin != ORIGIN_LIBRARY))
        return;
    Account *account = arena_copy(program->arena, &(Account){function, callee, 0}, sizeof *account);
    g_ptr_array_add(program->accounts, account);
    emit_number(emitter, OP_CHARGE);
    emit_word(emitter, (Word){.account = account});
    emit_number(emitter, on_entry && emitter->function->origin == ORIGIN_PROGRAM);
}

// A call of a known function: an unknown one goes through an applier, and `compare` to the machine's own.
static const Expr *known_call(Emitter *emitter, const Expr *call)
{
    Program *program = emitter->program;
    if (expr_primitive(call) == PRIMITIVE_COMPARE)
        return expr_call(program, program->comparisons[PRIMITIVE_COMPARE], call->apply.arguments);
    return expr_callee(call) ? call : expr_through_applier(program, call);
}

// Before a call that may index an array: a way round it to `found`, with the element in the first free register.
static void emit_element(Emitter *emitter, const EmitScope *scope, const Expr *call, const uint32_t *arguments,
                         Label *found)
{
    if (!expr_callee(call)->host_indexes || emitter->program->accounts)
        return;
    emit_number(emitter, OP_ELEMENT);
    emit_number(emitter, scope->top);
    emit_registers(emitter, 4, arguments, 4);
    emit_jump(emitter, found);
}

static uint32_t emit_call(Emitter *emitter, EmitScope *scope, const Expr *call)
{
    g_autofree uint32_t *arguments = atom_registers(emitter, scope, call->count, call->apply.arguments);
    Label found = {0};
    emit_element(emitter, scope, call, arguments, &found);
    emit_charge(emitter, expr_callee(call), false);
    emit_number(emitter, opcode_for(OP_CALL1, call->count, WIDEST_CALL));
    emit_word(emitter, (Word){.function = expr_callee(call)});
    emit_registers(emitter, call->count, arguments, WIDEST_CALL);
    emit_site(emitter, scope, NULL, scope->top);
    emit_charge(emitter, NULL, false);
    place_label(emitter, found);
    return take_register(emitter, scope);
}

static void emit_move(Emitter *emitter, uint32_t to, uint32_t from)
{
    emit_number(emitter, OP_MOVE);
    emit_number(emitter, to);
    emit_number(emitter, from);
}

// Gives each of the first `count` registers the value of its source, as if all at once, and makes it its own source.
// A register is overwritten once no move still reads it. The moves that are then left form cycles, which go by `spare`.
static void emit_moves(Emitter *emitter, uint32_t count, uint32_t *sources, uint32_t spare)
{
    g_autofree uint32_t *readers = g_new0(uint32_t, spare);
    for (uint32_t i = 0; i < count; i++)
        readers[sources[i]]++;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t to = i, from; to < count && sources[to] != to && readers[to] == 0; to = from) {
            from = sources[to];
            emit_move(emitter, to, from);
            sources[to] = to;
            readers[from]--;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (sources[i] != i)
            emit_move(emitter, spare, i);
        for (uint32_t to = i, from; sources[to] != to; to = from) {
            from = sources[to];
            emit_move(emitter, to, from == i ? spare : from);
            sources[to] = to;
        }
    }
}

// A wide call mostly hands on its own arguments, so only those that change places are moved.
static void emit_tail_call(Emitter *emitter, EmitScope *scope, const Expr *call)
{
    g_autofree uint32_t *arguments = atom_registers(emitter, scope, call->count, call->apply.arguments);
    Label found = {0};
    emit_element(emitter, scope, call, arguments, &found);
    uint32_t count = call->count;
    if (count > WIDEST_CALL) {
        emit_moves(emitter, count, arguments, MAX(count, scope->top));
        count = 1;
    }
    emit_number(emitter, opcode_for(OP_TAIL1, count, WIDEST_CALL));
    emit_word(emitter, (Word){.function = expr_callee(call)});
    emit_registers(emitter, count, arguments, WIDEST_CALL);
    if (found.last) {
        place_label(emitter, found);
        emit_number(emitter, OP_RETURN);
        emit_number(emitter, scope->top);
    }
}

static void emit_tail_apply(Emitter *emitter, EmitScope *scope, Expr *call)
{
    uint32_t named = scope->top;
    uint32_t head = atom_register(emitter, scope, call->apply.head);
    g_autofree uint32_t *arguments = atom_registers(emitter, scope, call->count, call->apply.arguments);
    emit_number(emitter, OP_APPLY);
    emit_site(emitter, scope, call, named);
    emit_number(emitter, head);
    emit_registers(emitter, call->count, arguments, 0);
}

// The register of an atom that is about to be evaluated.
static uint32_t emit_evaluable(Emitter *emitter, EmitScope *scope, const Expr *atom)
{
    uint32_t index = atom_register(emitter, scope, atom);
    if (!emitter->program->by_name || atom->kind == EXPR_CONSTANT)
        return index;
    emit_number(emitter, OP_CLONE);
    emit_number(emitter, scope->top);
    emit_number(emitter, index);
    return take_register(emitter, scope);
}

// Evaluates an expression that does not branch, and returns the register of its value.
static uint32_t emit_value(Emitter *emitter, EmitScope *scope, Expr *expr)
{
    if (expr->kind == EXPR_CONSTRUCT)
        return emit_new(emitter, scope, OP_NEW1, expr);
    if (primitive_is_arithmetic(expr_primitive(expr))) {
        emit_primitive(emitter, scope, expr, expr);
        return take_register(emitter, scope);
    }
    if (expr->kind == EXPR_APPLY)
        return emit_call(emitter, scope, known_call(emitter, expr));

    uint32_t named = scope->top;
    uint32_t index = emit_evaluable(emitter, scope, expr);
    if (expr->kind != EXPR_CONSTANT) {
        emit_number(emitter, OP_FORCE);
        emit_site(emitter, scope, expr, named);
        emit_number(emitter, index);
    }
    return index;
}

static void emit_return(Emitter *emitter, EmitScope *scope, Expr *expr)
{
    if (expr->kind == EXPR_CONSTANT) {
        emit_number(emitter, OP_RETURN_CONSTANT);
        emit_word(emitter, (Word){.value = expr->constant});
    } else if (expr->kind == EXPR_CONSTRUCT && expr->count <= WIDEST_RETURN_NEW) {
        emit_new(emitter, scope, OP_RETURN_NEW1, expr);
    } else if (expr->kind == EXPR_APPLY && !expr_callee(expr)) {
        emit_tail_apply(emitter, scope, expr);
    } else if (expr->kind == EXPR_APPLY && !primitive_is_arithmetic(expr_primitive(expr))) {
        emit_charge(emitter, expr_callee(expr), false);
        emit_tail_call(emitter, scope, known_call(emitter, expr));
    } else {
        uint32_t index = expr_is_atom(expr) ? emit_evaluable(emitter, scope, expr) : emit_value(emitter, scope, expr);
        emit_number(emitter, OP_RETURN);
        emit_number(emitter, index);
    }
}

static void emit_result(Emitter *emitter, EmitScope *scope, Expr *expr)
{
    if (!scope->join) {
        emit_return(emitter, scope, expr);
        return;
    }
    uint32_t index = emit_value(emitter, scope, expr);
    if (index != scope->destination)
        emit_move(emitter, scope->destination, index);
    emit_number(emitter, OP_JUMP);
    emit_jump(emitter, scope->join);
}

static void emit_strict(Emitter *emitter, EmitScope *scope, Expr *strict)
{
    Expr *value = strict->strict.value;
    EmitScope inner = scope_within(emitter, *scope, strict);
    uint32_t index;
    if (expr_is_atom(value) || value->kind == EXPR_APPLY || value->kind == EXPR_CONSTRUCT) {
        index = emit_value(emitter, &inner, value);
        scope->top = inner.top;
    } else {
        Label join = {0};
        inner.join = &join;
        index = inner.destination = take_register(emitter, scope);
        emit_body(emitter, inner, value);
        place_label(emitter, join);
    }
    name_register(emitter, scope, strict->strict.variable, index);
}

void emit_body(Emitter *emitter, EmitScope scope, Expr *expr)
{
    for (; expr->kind == EXPR_LET || expr->kind == EXPR_STRICT; expr = expr_child(expr, expr_child_count(expr) - 1))
        (expr->kind == EXPR_LET ? emit_let : emit_strict)(emitter, &scope, expr);

    if (expr->kind == EXPR_CASE) {
        emit_case(emitter, scope, expr);
    } else if (expr->kind == EXPR_TRY) {
        emit_try(emitter, scope, expr);
    } else if (expr->kind == EXPR_NEXT) {
        emit_number(emitter, OP_JUMP);
        emit_jump(emitter, g_hash_table_lookup(emitter->labels, expr->label));
    } else if (expr->kind == EXPR_FAIL) {
        emit_number(emitter, OP_FAIL);
        emit_word(emitter, (Word){.message = expr->message});
    } else {
        emit_result(emitter, &scope, expr);
    }
}

const Code *code_of(Program *program, Function *function)
{
    Lowered *lowered = lowered_of(program, function);
    if (lowered->original)
        return code_of(program, lowered->original);
    if (lowered->code)
        return lowered->code;

    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_autoptr(GHashTable) registers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    Emitter emitter = {program, function, words, registers, labels, 0};
    EmitScope scope = {0};
    for (uint32_t i = 0; i < function->arity; i++)
        name_register(&emitter, &scope, function->parameters[i], take_register(&emitter, &scope));
    emit_charge(&emitter, NULL, true);
    emit_body(&emitter, scope, lower_normal(program, function));

    Code code = {arena_copy(program->arena, words->data, words->len * sizeof(Word)), words->len, emitter.frame};
    lowered->code = arena_copy(program->arena, &code, sizeof code);
    return lowered->code;
}
