#include "frontends/prolog/runtime/copy.h"

#include <string.h>

#include "frontends/prolog/runtime/control.h"
#include "frontends/prolog/runtime/variants.h"

// After this many nodes a walk remembers its results, so that it is not exponential on a term that shares parts.
enum { NODES_UNREMEMBERED = 1 << 20 };

// `Logic.work` has a row for each node whose fields are being copied, and `Logic.results` the copies of those fields.
// A witness is the variable that was bound last among those that backtracking may unbind; see variants.h.
enum {
    ROW_NODE,
    ROW_DONE,    // how many of its fields have been copied
    ROW_LINK,    // the witness of the bindings between its parent and it
    ROW_WITNESS, // the witness of the fields that have been copied
    ROW_WORDS,
};

typedef struct {
    Logic *logic;
    bool is_variant;
    bool collects;
    size_t budget, visited;
    GHashTable *places; // of nodes in `remembered`
    Values remembered;  // a copy and its witness for each
} TermCopier;

static inline Value later_of(Value first, Value second)
{
    if (!first || !second)
        return first | second;
    return value_node(first)->fields[VARIABLE_BOUND] > value_node(second)->fields[VARIABLE_BOUND] ? first : second;
}

static inline bool is_ground(Value copy)
{
    return value_is_node(copy) ? value_node(copy)->closed : !value_is_handle(copy) && !value_is_character(copy);
}

// During a walk, an unbound variable's target is its copy.
static Value copy_variable(const TermCopier *copier, Value variable)
{
    Logic *logic = copier->logic;
    Node *node = value_node(variable);
    if (!node->fields[VARIABLE_TARGET]) {
        node->fields[VARIABLE_TARGET] = copier->is_variant ? value_of_handle(logic->seen.count) : term_fresh(logic);
        values_push(&logic->seen, variable);
    }
    return node->fields[VARIABLE_TARGET];
}

// The copy of a followed term, if its fields need no visit; otherwise NO_VALUE.
static Value copy_at_once(TermCopier *copier, Value term, Value *witness)
{
    Logic *logic = copier->logic;
    if (value_is_handle(term)) {
        while (logic->seen.count <= value_handle(term))
            values_push(&logic->seen, term_fresh(logic));
        return logic->seen.items[value_handle(term)];
    }
    if (!value_is_node(term))
        return value_is_character(term) ? barrier_of(logic->height) : term;
    if (term_is_unbound(logic, term))
        return copy_variable(copier, term);
    Node *node = value_node(term);
    if (node_kind(node) == NODE_RECORD)
        copier->collects |= node_number(node) == RECORD_BAG;
    if (!copier->is_variant && node->closed)
        return term;
    Value known = variants_recall(logic->variants, node, witness);
    size_t place = known || !copier->places ? 0 : GPOINTER_TO_SIZE(g_hash_table_lookup(copier->places, node));
    if (place == 0)
        return known;
    *witness = copier->remembered.items[place - 1];
    return copier->remembered.items[place - 2];
}

static Value rebuild(const TermCopier *copier, Node *node, uint32_t arity, const Value *fields, Value witness)
{
    Variants *variants = copier->logic->variants;
    if (copier->is_variant) {
        Value canonical = variants_intern(variants, node, arity, fields);
        if (canonical && is_ground(canonical))
            variants_note(variants, node, canonical, witness);
        return canonical;
    }
    bool ground = true;
    for (uint32_t i = 0; i < arity; i++)
        ground &= is_ground(fields[i]);
    if (witness || !ground) {
        node = node_new(NODE_CONSTRUCTOR, node_number(node), arity);
        memcpy(node->fields, fields, arity * sizeof(Value));
    }
    node->closed = ground;
    return value_of_node(node);
}

static void remember(TermCopier *copier, Node *node, Value copy, Value witness)
{
    if (!copier->places)
        copier->places = g_hash_table_new(NULL, NULL);
    values_push(&copier->remembered, copy);
    values_push(&copier->remembered, witness);
    g_hash_table_insert(copier->places, node, GSIZE_TO_POINTER(copier->remembered.count));
}

// Ends the top row, whose fields are all copied. Sets `*witness` to the later of the witnesses of its fields and of its
// link.
static Value finish_row(TermCopier *copier, uint32_t arity, Value *witness)
{
    Logic *logic = copier->logic;
    const Value *row = logic->work.items + logic->work.count - ROW_WORDS;
    Node *node = value_node(row[ROW_NODE]);
    const Value *fields = arity > 0 ? logic->results.items + logic->results.count - arity : NULL;
    Value copy = rebuild(copier, node, arity, fields, row[ROW_WITNESS]);
    if (++copier->visited > NODES_UNREMEMBERED && copy && !node->closed)
        remember(copier, node, copy, row[ROW_WITNESS]);
    *witness = later_of(row[ROW_LINK], row[ROW_WITNESS]);
    node->visited = false;
    for (uint32_t i = 0; i < arity; i++)
        values_pop(&logic->results);
    for (int i = 0; i < ROW_WORDS; i++)
        values_pop(&logic->work);
    return copy;
}

static Value walk(TermCopier *copier, Value term)
{
    Logic *logic = copier->logic;
    Values *work = &logic->work;
    for (;;) {
        Value link = NO_VALUE;
        for (; term_is_bound_variable(logic, term); term = value_node(term)->fields[VARIABLE_TARGET])
            link = value_node(term)->fields[VARIABLE_BOUND] ? later_of(link, term) : link;
        Value witness = NO_VALUE;
        Value copy = copy_at_once(copier, term, &witness);
        witness = later_of(witness, link);
        if (!copy) {
            if (value_node(term)->visited || copier->budget == 0)
                return NO_VALUE;
            copier->budget--;
            value_node(term)->visited = true;
            values_push(work, term);
            values_push(work, 0);
            values_push(work, link);
            values_push(work, NO_VALUE);
        }
        for (;;) {
            if (work->count == 0)
                return copy;
            Value *row = work->items + work->count - ROW_WORDS;
            if (copy) {
                row[ROW_WITNESS] = later_of(row[ROW_WITNESS], witness);
                row[ROW_DONE]++;
                values_push(&logic->results, copy);
            }
            uint32_t arity = node_size(logic->program->symbols, value_node(row[ROW_NODE]));
            if (row[ROW_DONE] < arity) {
                term = value_node(row[ROW_NODE])->fields[row[ROW_DONE]];
                break;
            }
            if (!(copy = finish_row(copier, arity, &witness)))
                return NO_VALUE;
        }
    }
}

static Value copy_with(TermCopier *copier, Value term)
{
    Logic *logic = copier->logic;
    while (logic->seen.count > 0)
        values_pop(&logic->seen);
    Value copy = walk(copier, term);
    for (size_t i = 0; i < logic->seen.count; i++)
        value_node(logic->seen.items[i])->fields[VARIABLE_TARGET] = NO_VALUE;
    if (!copy) {
        for (size_t i = 0; i < logic->work.count; i += ROW_WORDS)
            value_node(logic->work.items[i + ROW_NODE])->visited = false;
        values_truncate(&logic->work, 0);
        values_truncate(&logic->results, 0);
    }
    if (copier->places)
        g_hash_table_unref(copier->places);
    return copy;
}

Value term_copy(Logic *logic, Value term)
{
    return copy_with(&(TermCopier){logic, .budget = SIZE_MAX}, term);
}

Value term_copy_continuation(Logic *logic, Value term, bool *collects)
{
    TermCopier copier = {logic, .budget = SIZE_MAX};
    Value copy = copy_with(&copier, term);
    *collects = copier.collects;
    return copy;
}

Value term_variant(Logic *logic, Value term, size_t *budget)
{
    TermCopier copier = {logic, .is_variant = true, .budget = *budget};
    Value canonical = copy_with(&copier, term);
    *budget = copier.budget;
    return canonical;
}

Value term_instance(Logic *logic, Value canonical)
{
    return is_ground(canonical) ? canonical : term_copy(logic, canonical);
}

Value term_of_seen(const Logic *logic)
{
    size_t count = logic->seen.count;
    Value tuple = count > 0 ? logic->seen.items[--count] : VALUE_NIL;
    while (count > 0)
        tuple = value_cons(logic->seen.items[--count], tuple);
    return tuple;
}
