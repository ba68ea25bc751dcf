// A flat table of derived rules. Each row is one rule of one function: the keys of the same few arguments, and a body
// in which the other arguments are variables. A call finds its row by one hash, where a trie takes a step for each key.
//
// The rows lie outside the collected heap, so the collector marks only the bodies that are nodes. The table itself must
// lie where the collector looks, and `rule_table_clear` frees its rows. Adding or seeking may move rows, but not their
// numbers. seek.h finds them.
#pragma once
#include "graph/keys.h"
#include "graph/template.h"

// A set of a function's arguments, with bit i for argument i.
typedef uint32_t Mask;

enum { MOST_MASKED = 32, ROW_WAITS_FOR_NONE = 63, ROW_MOST_USES = (1 << 19) - 1, ROW_MOST_THUNKS = 3 };
enum { WIDEST_QUICK = 5 }; // the most keys of a table whose calls take the quickest way

#define MASK_OF(position) ((Mask)1 << (position))
#define ROW_HIGHEST_COST 1e37

// Runs the next statement for each `position` in `mask`, from the lowest.
#define FOR_EACH_IN_MASK(position, mask) \
    for (uint32_t left_ = (mask), position; left_ && (position = __builtin_ctz(left_), true); left_ &= left_ - 1)

typedef enum {
    ROW_VACANT, // it has keys, but no rule yet
    ROW_BUSY,   // being derived; its body, cost and level are the deriver's to use
    ROW_READY,
    ROW_REFUSED, // too large, or of too high a level
    ROW_FREE,    // dropped; its level is the number of the next such row
} RowState;

struct RuleTable;

typedef struct __attribute__((packed, aligned(4))) {
    Value body; // see `template_to_word`
    float cost; // the level-0 steps that it stands for
    uint32_t level;
    uint32_t state : 3;
    uint32_t has_nodes : 1; // its body has open nodes
    uint32_t is_call : 1;   // see `template_is_call`
    uint32_t thunks : 2;    // how many fields of a closed result were not yet evaluated, up to ROW_MOST_THUNKS
    uint32_t waits : 6;     // the argument that its body needs next
    uint32_t uses : 19;     // the calls that it has answered, modulo 2^19; see `row_uses`
    uint32_t keys[];
} RuleRow;

// Machine code that gives the number of a call's row. It may give NO_ROW, and then nothing is known.
typedef uint32_t CompiledSeek(const Value *arguments, const struct RuleTable *table);

typedef struct RuleTable {
    struct Shared *owner;
    struct RuleTable *next;          // of the same function
    Mask mask;                       // the arguments that are keyed
    uint32_t width;                  // how many those are
    bool is_wide;                    // a key takes two words of a row; until one needs them, it takes one
    uint32_t along;                  // the key whose neighbouring values get neighbouring slots
    uint32_t stride;                 // bytes in a row
    uint8_t positions[WIDEST_QUICK]; // of the first arguments in the mask

    char *rows;
    uint32_t count, capacity; // of rows, in any state
    uint32_t free;            // one more than the number of the first free row
    uint32_t busy, settled;   // rows: being derived, and ready or refused

    uint32_t *slots;     // open addressing: one more than a row's number, with more bits of its hash above that
    uint32_t slot_mask;  // one less than the number of slots
    Values kept;         // the bodies that are nodes
    GHashTable *overuse; // a row's number to how often its `uses` has wrapped around; NULL if none has

    // See `rule_table_age`.
    uint32_t aged;               // how many of the first rows have been looked at
    uint32_t last_ageing;        // `count` when that was last done
    uint32_t forgotten, regrets; // rows: made vacant by it, and among the aged ones derived since
    Values kept_aged;            // like `kept`, which has those of the other rows

    CompiledSeek *seek; // NULL until it is hot; good while `along` is `compiled_along`, and the table is not wide
    uint32_t compiled_along;
} RuleTable;

RuleTable *rule_table_new(Mask mask);
void rule_table_init(RuleTable *table, Mask mask); // for one that may lie anywhere, since no body of it is a node
void rule_table_clear(RuleTable *table);           // no row may be busy
size_t rule_table_bytes(const RuleTable *table);

static inline RuleRow *row_at(const RuleTable *table, uint32_t number)
{
    return (RuleRow *)(table->rows + (size_t)number * table->stride);
}

#define NO_ROW UINT32_MAX

Key row_key(const RuleTable *table, const RuleRow *row, uint32_t index);

static inline Template row_body(const RuleRow *row)
{
    return template_of_word(row->body, row->has_nodes);
}

// Keeps the body of a row that has become ready alive.
void rule_table_keep(RuleTable *table, const RuleRow *row);

void rule_table_count_overuse(RuleTable *table, uint32_t number);
uint64_t row_uses(const RuleTable *table, uint32_t number);

static inline void row_count_use(RuleTable *table, RuleRow *row, uint32_t number)
{
    if (G_UNLIKELY(++row->uses == 0))
        rule_table_count_overuse(table, number);
}

// Makes old rows vacant if their bodies are nodes, as long as few such rows have had to be derived again. A row keeps
// its keys and is forgotten only once, so at worst it is derived twice. Returns how many it has forgotten.
uint32_t rule_table_age(RuleTable *table);

// Drops the rows that are not busy: all, or the half that save least.
void rule_table_drop(RuleTable *table, bool all);
