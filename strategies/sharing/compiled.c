// Machine code that finds a row of one flat table, with the table's positions and factors as constants. It does what
// `seek_at_once` in tabled.c does for a row that is there, and changes nothing.
#include "strategies/sharing/seek.h"
#include "strategies/sharing/state.h"

// The function takes the arguments in RDI, and keeps the keys in the red zone below the C stack.
#define ARGUMENTS RDI
#define TABLE RSI
#define HASH R8
#define AT R9
#define MASK R10

#define IN_TABLE(member) at(TABLE, offsetof(RuleTable, member))

static Operand key_at(uint32_t i)
{
    return at(RSP, -(intptr_t)sizeof(Key) * (i + 1));
}

// Into RAX.
static void put_key(Assembler *code, uint32_t position, Mark unripe)
{
    Mark done = x86_mark(code);
    Mark node = x86_mark(code);
    x86(code, X86_LOAD, RAX, at(ARGUMENTS, position * (intptr_t)sizeof(Value)));
    for (unsigned round = 0; round < 2; round++) {
        x86_test_byte(code, direct(RAX), TAG_MASK);
        x86_jump(code, IF_NOT_EQUAL, done);
        x86(code, X86_LOAD32, RCX, at(RAX, 0));
        x86_immediate(code, X86_AND32, direct(RCX), KIND_MASK);
        x86_immediate(code, X86_CMP32, direct(RCX), NODE_THUNK);
        if (round == 0) {
            Mark other = x86_mark(code);
            x86_jump(code, IF_NOT_BELOW, other);
            x86_bind(code, node);
            x86(code, X86_LOAD32, RAX, at(RAX, sizeof(uint32_t)));
            x86_immediate(code, X86_AND32, direct(RAX), (1 << KEY_BITS) - 1);
            x86_jump(code, IF_EQUAL, unripe);
            x86_shift(code, X86_SHL, RAX, TAG_BITS);
            x86_bind(code, done);

            code->section = SECTION_COLD;
            x86_bind(code, other);
            x86_immediate(code, X86_CMP32, direct(RCX), NODE_INDIRECTION);
            x86_jump(code, IF_NOT_EQUAL, unripe);
            x86(code, X86_LOAD, RAX, at(RAX, sizeof(Node)));
        }
    }
    x86_jump(code, IF_BELOW, node);
    x86_jump(code, ALWAYS, unripe);
    code->section = SECTION_HOT;
}

// As `hash_of_keys` does.
static void put_hash(Assembler *code, const RuleTable *table, Mark unripe)
{
    x86_set(code, HASH, 0);
    for (uint32_t i = 0; i < table->width; i++) {
        put_key(code, table->positions[i], unripe);
        x86(code, X86_STORE, RAX, key_at(i));
        if (i == table->along) { // AT becomes the lane, which leaves the key
            Mark is_small = x86_mark(code);
            x86_move(code, AT, RAX);
            x86_shift(code, X86_SHR, AT, 1);
            x86_set(code, RCX, ~((Key)(LANES - 1) << 1));
            x86_test_byte(code, direct(RAX), TAG_INTEGER);
            x86_jump(code, IF_NOT_EQUAL, is_small);
            x86_shift(code, X86_SHR, AT, TAG_BITS - 1);
            x86_set(code, RCX, ~((Key)(LANES - 1) << TAG_BITS));
            x86_bind(code, is_small);
            x86_immediate(code, X86_AND32, direct(AT), LANES - 1);
            x86(code, X86_AND, RAX, direct(RCX));
        }
        x86_set(code, RCX, key_factors[i]);
        x86(code, X86_IMUL, RAX, direct(RCX));
        x86(code, X86_ADD, HASH, direct(RAX));
    }
    x86_move(code, RAX, HASH);
    x86_shift(code, X86_SHR, RAX, 32);
    x86(code, X86_XOR, HASH, direct(RAX));
    x86_set(code, RAX, MIXING_FACTOR);
    x86(code, X86_IMUL, HASH, direct(RAX));
    x86_shift(code, X86_SHR, HASH, 32);
    x86(code, X86_XOR32, HASH, direct(AT));
}

// As `rule_table_seek` does, up to the end of the slots.
static void put_probes(Assembler *code, const RuleTable *table, Mark absent)
{
    Mark next = x86_mark(code);
    x86(code, X86_LOAD32, MASK, IN_TABLE(slot_mask));
    x86_move(code, AT, HASH);
    x86(code, X86_AND32, AT, direct(MASK));
    x86(code, X86_XOR32, HASH, direct(AT));
    x86(code, X86_TEST, MASK, direct(MASK));
    x86_jump(code, IF_EQUAL, absent);
    Mark probe = x86_here(code);
    x86(code, X86_LOAD, RAX, IN_TABLE(slots));
    x86(code, X86_LOAD32, RAX, indexed(RAX, AT, 2, 0));
    x86(code, X86_TEST, RAX, direct(RAX));
    x86_jump(code, IF_EQUAL, absent);
    x86(code, X86_XOR32, RAX, direct(HASH));
    x86_immediate(code, X86_SUB32, direct(RAX), 1);
    x86(code, X86_CMP32, RAX, direct(MASK));
    x86_jump(code, IF_NOT_BELOW, next);
    x86(code, X86_LOAD32, RDX, IN_TABLE(stride));
    x86(code, X86_IMUL, RDX, direct(RAX));
    x86(code, X86_ADD, RDX, IN_TABLE(rows));
    for (uint32_t i = 0; i < table->width; i++) {
        x86(code, X86_MOVSXD, RCX, at(RDX, (intptr_t)(offsetof(RuleRow, keys) + i * sizeof(uint32_t))));
        x86(code, X86_CMP, RCX, key_at(i));
        x86_jump(code, IF_NOT_EQUAL, next);
    }
    x86_return(code);

    x86_bind(code, next);
    x86_immediate(code, X86_ADD, direct(AT), LANES);
    x86(code, X86_CMP, AT, direct(MASK));
    x86_jump(code, IF_NOT_ABOVE, probe);
    x86_jump(code, ALWAYS, absent);
}

void compile_seek(Sharing *sharing, RuleTable *table)
{
    table->compiled_along = table->along;
    table->seek = NULL;
    g_autoptr(Assembler) code = x86_new();
    Mark absent = x86_mark(code);
    const void *start = NULL;
    x86_export(code, x86_here(code), &start);
    put_hash(code, table, absent);
    put_probes(code, table, absent);
    x86_bind(code, absent);
    x86_set(code, RAX, NO_ROW);
    x86_return(code);

    g_autofree char *name = g_strconcat(table->owner->totals.function->name, " (rules)", NULL);
    if (pages_add(&sharing->pages, code, name))
        table->seek = (CompiledSeek *)start;
    else
        sharing->hits_before_compiling = UNLIMITED;
}
