#include "strategies/sharing/table.h"

#include <math.h>
#include <string.h>

#include "strategies/sharing/seek.h"

enum { FIRST_SLOTS = 64, MOST_SPARSE_SLOTS = 1 << 21, MOST_SLOTS = 1 << 30, SAMPLE_SIZE = 512 };

void rule_table_init(RuleTable *table, Mask mask)
{
    *table = (RuleTable){.mask = mask, .width = (uint32_t)__builtin_popcount(mask)};
    table->stride = sizeof(RuleRow) + table->width * sizeof(uint32_t);
    for (uint32_t i = 0; mask && i < WIDEST_QUICK; i++, mask &= mask - 1)
        table->positions[i] = (uint8_t)__builtin_ctz(mask);
}

enum {
    FIRST_AGEING = 1 << 17, // rows in the table
    YOUNG_ROWS = 1 << 15,   // the latest, which are never forgotten
    ROWS_PER_AGEING = 1 << 14,
    FIRST_AGED = 1 << 12,
    FORGOTTEN_PER_REGRET = 32,
    FREE_REGRETS = 64,
};

RuleTable *rule_table_new(Mask mask)
{
    RuleTable *table = heap_allocate(sizeof *table);
    rule_table_init(table, mask);
    return table;
}

void rule_table_clear(RuleTable *table)
{
    g_clear_pointer(&table->rows, g_free);
    g_clear_pointer(&table->slots, g_free);
    g_clear_pointer(&table->overuse, g_hash_table_unref);
    table->count = table->capacity = table->free = table->settled = table->slot_mask = 0;
    table->aged = table->last_ageing = table->forgotten = table->regrets = 0;
    table->kept = table->kept_aged = (Values){0};
}

size_t rule_table_bytes(const RuleTable *table)
{
    return (size_t)table->count * table->stride + (size_t)table->slot_mask * sizeof(uint32_t);
}

Key row_key(const RuleTable *table, const RuleRow *row, uint32_t index)
{
    if (!table->is_wide)
        return (Key)(int32_t)row->keys[index];
    return (Key)((uint64_t)row->keys[2 * (size_t)index + 1] << 32 | row->keys[2 * (size_t)index]);
}

static void set_key(const RuleTable *table, RuleRow *row, uint32_t index, Key key)
{
    row->keys[index << table->is_wide] = (uint32_t)key;
    if (table->is_wide)
        row->keys[2 * (size_t)index + 1] = (uint32_t)((uint64_t)key >> 32);
}

static uint32_t hash_of_row(const RuleTable *table, uint32_t number, uint32_t along)
{
    Key keys[MOST_MASKED];
    for (uint32_t i = 0; i < table->width; i++)
        keys[i] = row_key(table, row_at(table, number), i);
    return hash_of_keys(keys, table->width, along);
}

// The key along which the latest rows would have touched the fewest lines.
static uint32_t best_along(const RuleTable *table)
{
    uint32_t best = 0;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t along = 0; along < table->width; along++) {
        bool touched[4 * SAMPLE_SIZE] = {0};
        uint32_t lines = 0;
        for (uint32_t number = table->count - MIN(table->count, SAMPLE_SIZE); number < table->count; number++) {
            bool *line = &touched[hash_of_row(table, number, along) / LANES % G_N_ELEMENTS(touched)];
            lines += !*line;
            *line = true;
        }
        best = lines < fewest ? along : best;
        fewest = MIN(lines, fewest);
    }
    return best;
}

// A slot holds a row's number in the bits that index the slots, and the rest of its hash in the others.
static void link_row(RuleTable *table, uint32_t number, uint32_t hash)
{
    uint32_t at = hash & table->slot_mask;
    while (table->slots[at])
        at = next_slot(table, at);
    table->slots[at] = (hash & ~table->slot_mask) | (number + 1);
}

// Fills empty slots. Each row is linked a few turns after its slot was asked for, when that has reached the cache.
static void link_rows(RuleTable *table)
{
    enum { DELAY = 16 };
    uint32_t hashes[DELAY];
    for (uint32_t number = 0; number < table->count + DELAY; number++) {
        if (number >= DELAY && row_at(table, number - DELAY)->state != ROW_FREE)
            link_row(table, number - DELAY, hashes[number % DELAY]);
        if (number >= table->count)
            continue;
        hashes[number % DELAY] = hash_of_row(table, number, table->along);
        __builtin_prefetch(&table->slots[hashes[number % DELAY] & table->slot_mask], 1);
    }
}

// At most half the slots are in use, or while they are few a quarter, which makes collisions rarer.
static bool grow(RuleTable *table)
{
    size_t slots = table->slots ? 2 * ((size_t)table->slot_mask + 1) : FIRST_SLOTS;
    size_t capacity = slots <= MOST_SPARSE_SLOTS ? slots / 4 : slots / 2;
    char *rows = slots <= MOST_SLOTS ? g_try_realloc_n(table->rows, capacity, table->stride) : NULL;
    table->rows = rows ? rows : table->rows;
    uint32_t *empty = rows ? g_try_new0(uint32_t, slots) : NULL;
    if (!empty)
        return false;
    heap_prefer_huge_pages(empty, slots * sizeof(uint32_t));
    heap_prefer_huge_pages(rows, capacity * table->stride);
    g_free(table->slots);
    table->slots = empty;
    table->slot_mask = (uint32_t)slots - 1;
    table->capacity = (uint32_t)capacity;
    table->along = best_along(table);
    link_rows(table);
    return true;
}

// Gives each key two words, from the last row down so that none is overwritten before it has moved.
static bool widen(RuleTable *table)
{
    RuleTable narrow = *table;
    uint32_t stride = table->stride + table->width * (uint32_t)sizeof(uint32_t);
    narrow.rows = g_try_realloc_n(table->rows, table->capacity, stride);
    if (!narrow.rows)
        return false;
    table->rows = narrow.rows;
    table->stride = stride;
    table->is_wide = true;
    for (uint32_t number = table->count; number-- > 0;) {
        RuleRow *row = memmove(row_at(table, number), row_at(&narrow, number), narrow.stride);
        for (uint32_t i = table->width; i-- > 0;)
            set_key(table, row, i, row_key(&narrow, row, i));
    }
    return true;
}

uint32_t rule_table_add(RuleTable *table, const Key *keys, uint32_t hash)
{
    if (!table->free && table->count == table->capacity) {
        if (!grow(table))
            return NO_ROW;
        hash = hash_of_keys(keys, table->width, table->along);
    }
    bool fits = true;
    for (uint32_t i = 0; i < table->width; i++)
        fits &= keys[i] == (Key)(int32_t)keys[i];
    if (!fits && !table->is_wide && !widen(table))
        return NO_ROW;

    uint32_t number = table->free ? table->free - 1 : table->count++;
    RuleRow *row = row_at(table, number);
    table->free = table->free ? row->level : 0;
    *row = (RuleRow){.state = ROW_VACANT};
    for (uint32_t i = 0; i < table->width; i++)
        set_key(table, row, i, keys[i]);
    link_row(table, number, hash);
    return number;
}

// Rows that are finished together share their body, which is then kept once.
void rule_table_keep(RuleTable *table, const RuleRow *row)
{
    Values *kept = row < row_at(table, table->aged) ? &table->kept_aged : &table->kept;
    if (value_is_node(row->body) && (kept->count == 0 || kept->items[kept->count - 1] != row->body))
        values_push(kept, row->body);
}

static uint64_t overuse_of(const RuleTable *table, uint32_t number)
{
    return table->overuse ? GPOINTER_TO_SIZE(g_hash_table_lookup(table->overuse, GUINT_TO_POINTER(number))) : 0;
}

void rule_table_count_overuse(RuleTable *table, uint32_t number)
{
    if (!table->overuse)
        table->overuse = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(table->overuse, GUINT_TO_POINTER(number), GSIZE_TO_POINTER(overuse_of(table, number) + 1));
}

uint64_t row_uses(const RuleTable *table, uint32_t number)
{
    return overuse_of(table, number) * (ROW_MOST_USES + 1) + row_at(table, number)->uses;
}

// A row is worth what it has saved and would save once more.
static double worth_of(const RuleTable *table, uint32_t number)
{
    const RuleRow *row = row_at(table, number);
    return row->state == ROW_READY ? row->cost * (double)(row_uses(table, number) + 1) : 0;
}

static gint by_value(gconstpointer first, gconstpointer second)
{
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

static bool is_settled(const RuleRow *row)
{
    return row->state == ROW_READY || row->state == ROW_REFUSED;
}

// The median of an even sample.
static double middling_worth(const RuleTable *table)
{
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(double));
    for (uint32_t number = 0, seen = 0; number < table->count; number++) {
        if (is_settled(row_at(table, number)) && seen++ % (table->settled / SAMPLE_SIZE + 1) == 0)
            g_array_append_vals(sample, &(double){worth_of(table, number)}, 1);
    }
    g_array_sort(sample, by_value);
    return sample->len > 0 ? g_array_index(sample, double, (sample->len - 1) / 2) : 0;
}

static void forget_row(RuleTable *table, uint32_t number)
{
    *row_at(table, number) = (RuleRow){.state = ROW_VACANT};
    if (table->overuse)
        g_hash_table_remove(table->overuse, GUINT_TO_POINTER(number));
    table->settled--;
    table->forgotten++;
}

// It starts with a few rows, and at most doubles their number each time, so that regrets show before much is lost.
uint32_t rule_table_age(RuleTable *table)
{
    if (table->count < MAX(table->last_ageing + ROWS_PER_AGEING, FIRST_AGEING) || table->kept.count < ROWS_PER_AGEING ||
        table->regrets > table->forgotten / FORGOTTEN_PER_REGRET + FREE_REGRETS)
        return 0;
    uint32_t before = table->forgotten;
    uint32_t end = MIN(table->count - YOUNG_ROWS, 2 * table->aged + FIRST_AGED);
    for (; table->aged < end; table->aged++) {
        const RuleRow *row = row_at(table, table->aged);
        if (row->state == ROW_READY && value_is_node(row->body))
            forget_row(table, table->aged);
    }
    Values held = table->kept; // until those that stay are kept anew
    table->kept = (Values){0};
    for (uint32_t number = table->aged; number < table->count; number++) {
        if (row_at(table, number)->state == ROW_READY)
            rule_table_keep(table, row_at(table, number));
    }
    values_truncate(&held, 0);
    table->last_ageing = table->count;
    return table->forgotten - before;
}

void rule_table_drop(RuleTable *table, bool all)
{
    if (table->count == 0 || (all && table->busy == 0)) {
        rule_table_clear(table);
        return;
    }
    double threshold = all ? INFINITY : middling_worth(table);
    Values held[] = {table->kept, table->kept_aged}; // until those that stay are kept anew
    table->kept = table->kept_aged = (Values){0};
    for (uint32_t number = 0; number < table->count; number++) {
        RuleRow *row = row_at(table, number);
        if (row->state == ROW_READY && worth_of(table, number) > threshold) {
            rule_table_keep(table, row);
        } else if (row->state != ROW_BUSY && row->state != ROW_FREE) {
            table->settled -= is_settled(row);
            *row = (RuleRow){.state = ROW_FREE, .level = table->free};
            table->free = number + 1;
            if (table->overuse)
                g_hash_table_remove(table->overuse, GUINT_TO_POINTER(number));
        }
    }
    values_truncate(&held[0], 0);
    values_truncate(&held[1], 0);
    memset(table->slots, 0, ((size_t)table->slot_mask + 1) * sizeof(uint32_t));
    link_rows(table);
}
