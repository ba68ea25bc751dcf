#include "rules/bytecode/emitter.h"

const char *opcode_operands(Opcode opcode)
{
    static const char *const operands[OP_COUNT] = {
#define X(name, letters) letters,
        INSTRUCTIONS(X)
#undef X
    };
    return operands[opcode];
}

void emit_word(Emitter *emitter, Word word)
{
    g_array_append_val(emitter->words, word);
}

void emit_number(Emitter *emitter, intptr_t number)
{
    emit_word(emitter, (Word){.number = number});
}

void emit_jump(Emitter *emitter, Label *label)
{
    emit_number(emitter, label->last);
    label->last = emitter->words->len - 1;
}

void place_label(Emitter *emitter, Label label)
{
    while (label.last) {
        Word *jump = &g_array_index(emitter->words, Word, label.last);
        label.last = jump->number;
        jump->number = emitter->words->len;
    }
}

void emit_site(Emitter *emitter, const EmitScope *scope, Expr *expr, uint32_t named)
{
    Site site = {
        .function = emitter->function, .expr = expr, .context = scope->context, .slots = scope->slots, .named = named};
    emit_word(emitter, (Word){.site = arena_copy(emitter->program->arena, &site, sizeof site)});
    emit_number(emitter, scope->top);
}

uint32_t take_register(Emitter *emitter, EmitScope *scope)
{
    emitter->frame = MAX(emitter->frame, scope->top + 1);
    return scope->top++;
}

void name_register(Emitter *emitter, EmitScope *scope, const Variable *variable, uint32_t index)
{
    g_hash_table_insert(emitter->registers, (gpointer)variable, GUINT_TO_POINTER(index + 1));
    scope->slots = arena_copy(emitter->program->arena, &(Slot){variable, index, scope->slots}, sizeof(Slot));
}

bool has_register(const Emitter *emitter, const Variable *variable)
{
    return g_hash_table_contains(emitter->registers, variable);
}

uint32_t atom_register(Emitter *emitter, EmitScope *scope, const Expr *atom)
{
    if (atom->kind == EXPR_VARIABLE) {
        g_assert(has_register(emitter, atom->variable));
        return GPOINTER_TO_UINT(g_hash_table_lookup(emitter->registers, atom->variable)) - 1;
    }
    uint32_t index = take_register(emitter, scope);
    emit_number(emitter, atom->kind == EXPR_CONSTANT ? OP_CONSTANT : OP_GLOBAL);
    emit_number(emitter, index);
    emit_word(emitter,
              atom->kind == EXPR_CONSTANT ? (Word){.value = atom->constant} : (Word){.function = atom->function});
    return index;
}

EmitScope scope_within(Emitter *emitter, EmitScope scope, Expr *outer)
{
    scope.context = arena_copy(emitter->program->arena, &(Context){outer, scope.context}, sizeof(Context));
    return scope;
}
