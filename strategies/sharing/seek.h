// Finding a row of a flat table. It is inlined, so that a caller that knows the table's width has no loop over the
// keys.
#pragma once
#include "strategies/sharing/table.h"

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

// A line of the processor's cache holds LANES slots. Rows that differ only by a little in one key share a line, and so
// a loop over that key seldom waits for memory. A collision moves on by a whole line, which keeps them together.
enum { LANES = 16 };

// Random odd numbers, one for each key of a row.
static const uint64_t key_factors[MOST_MASKED] = {
    0xF2A74DE452E6B439U, 0xE513270E269E0D37U, 0x8C5C7FD0A6A3A451U, 0xD23F0824128B2F33U, 0x9818E811892F902BU,
    0x9531985D5D9DC9F9U, 0xE8E25D940ED90475U, 0xB6F675CC81E74EF5U, 0x9600A35A099950D9U, 0xEB0D549B6F03675BU,
    0xBD9C172411E20B8FU, 0x8D116ECE1738F7D9U, 0x8F21DDB66CAD4A27U, 0x90C192CFD3AC94AFU, 0xF28C105D1FB17C23U,
    0xA170B33839263059U, 0x953F48F1A09F76B5U, 0x8FD630F1F29D0DA9U, 0x95E60AF593BD04CFU, 0x8CB1E29C658CDA15U,
    0xB898D190F9EBDACDU, 0x8E81973E0BECD7B1U, 0xA217BEADDBC496CBU, 0xEB4CB2424A23D597U, 0x8A6A63EC24EDE6A5U,
    0x922766581E27A1C1U, 0x8F6D05584EF8AA39U, 0xAE97BA94D0EDA82FU, 0x9A61DBE22E44158BU, 0x923A736994E3BF91U,
    0xB01850C5A38FD547U, 0x98F135D25F557203U,
};

#define MIXING_FACTOR 0x9E3779B97F4A7C15U

// compiled.c has this again, as machine code.
ALWAYS_INLINE uint32_t hash_of_keys(const Key *keys, uint32_t width, uint32_t along)
{
    if (width == 0)
        return 0;
    unsigned shift = value_is_small(keys[along]) ? 1 : TAG_BITS;
    uint32_t lane = (uint32_t)(keys[along] >> shift) % LANES;

    // The products do not wait for each other. The sum is mixed once, without the lane's part in it.
    uint64_t sum = -((uint64_t)lane << shift) * key_factors[along];
#pragma GCC unroll 6
    for (uint32_t i = 0; i < width; i++)
        sum += keys[i] * key_factors[i];
    return (uint32_t)((sum ^ sum >> 32) * MIXING_FACTOR >> 32) ^ lane;
}

// The slot to try after `at`. Past the end it changes lanes, so that all slots are reached.
static inline uint32_t next_slot(const RuleTable *table, uint32_t at)
{
    return at + LANES <= table->slot_mask ? at + LANES : (at + 1) % LANES;
}

ALWAYS_INLINE bool row_has_keys(const RuleTable *table, const RuleRow *row, const Key *keys, uint32_t width,
                                bool is_wide)
{
#pragma GCC unroll 6
    for (uint32_t i = 0; i < width; i++) {
        if ((is_wide ? row_key(table, row, i) : (Key)(int32_t)row->keys[i]) != keys[i])
            return false;
    }
    return true;
}

// Adds a vacant row, and returns its number; or NO_ROW if it cannot.
uint32_t rule_table_add(RuleTable *table, const Key *keys, uint32_t hash);

// The number of the row with these keys, which is added if there is none. `width` and `is_wide` are the table's own.
ALWAYS_INLINE uint32_t rule_table_seek(RuleTable *table, const Key *keys, uint32_t width, bool is_wide)
{
    uint32_t hash = hash_of_keys(keys, width, table->along);
    uint32_t mask = table->slot_mask;
    for (uint32_t at = hash & mask; mask && table->slots[at]; at = next_slot(table, at)) {
        uint32_t number = (table->slots[at] ^ (hash & ~mask)) - 1;
        if (number < mask && row_has_keys(table, row_at(table, number), keys, width, is_wide))
            return number;
    }
    return rule_table_add(table, keys, hash);
}
