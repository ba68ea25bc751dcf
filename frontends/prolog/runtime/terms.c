#include "frontends/prolog/runtime/terms.h"

#include <string.h>

#include "graph/integer.h"

// A walk over two terms that has met this many pairs of compounds starts to remember them, and skips those that it
// meets again. So it ends on cycles, and is not exponential on terms that share parts.
enum { PAIRS_UNREMEMBERED = 1 << 21 };

typedef struct {
    size_t met;
    GHashTable *remembered;
} Pairs;

static guint hash_pair(gconstpointer pair)
{
    const Value *values = pair;
    return (guint)((values[0] >> 4) * 31 + (values[1] >> 4));
}

static gboolean same_pair(gconstpointer first, gconstpointer second)
{
    return memcmp(first, second, 2 * sizeof(Value)) == 0;
}

static bool is_new_pair(Pairs *pairs, Value left, Value right)
{
    if (!pairs->remembered)
        pairs->remembered = g_hash_table_new_full(hash_pair, same_pair, g_free, NULL);
    Value pair[] = {left, right};
    return g_hash_table_add(pairs->remembered, g_memdup2(pair, sizeof pair));
}

// Has the arguments of two compounds with one functor visited from left to right.
static inline void push_arguments(Logic *logic, Pairs *pairs, Value left, Value right)
{
    if (G_UNLIKELY(++pairs->met > PAIRS_UNREMEMBERED) && !is_new_pair(pairs, left, right))
        return;
    for (uint32_t i = term_arity(logic, left); i-- > 0;) {
        if (value_node(left)->fields[i] != value_node(right)->fields[i]) {
            values_push(&logic->work, value_node(right)->fields[i]);
            values_push(&logic->work, value_node(left)->fields[i]);
        }
    }
}

static inline bool pop_pair(Logic *logic, Value *left, Value *right)
{
    if (logic->work.count == 0)
        return false;
    *left = term_follow(logic, values_pop(&logic->work));
    *right = term_follow(logic, values_pop(&logic->work));
    return true;
}

static inline void end_walk(Logic *logic, const Pairs *pairs)
{
    while (logic->work.count > 0)
        values_pop(&logic->work);
    if (pairs->remembered)
        g_hash_table_unref(pairs->remembered);
}

static inline void bind(Logic *logic, Value variable, uint32_t head, Value target)
{
    Node *node = value_node(variable);
    node->head = head;
    node->fields[VARIABLE_TARGET] = target;
    if (term_born(variable) <= logic->newest_choice) {
        node->fields[VARIABLE_BOUND] = value_of_small(++logic->clock);
        values_push(&logic->trail, variable);
    }
}

void trail_undo(Logic *logic, size_t length)
{
    while (logic->trail.count > length) {
        Node *node = value_node(values_pop(&logic->trail));
        node->head = logic->unbound_head;
        node->closed = false;
        node->fields[VARIABLE_TARGET] = node->fields[VARIABLE_BOUND] = NO_VALUE;
    }
}

// Of two variables, the younger is bound to the older.
static inline bool bind_either(Logic *logic, Value left, Value right)
{
    bool is_left = term_is_unbound(logic, left);
    bool is_right = term_is_unbound(logic, right);
    if (is_left && is_right)
        is_left = term_born(left) > term_born(right);
    else if (!is_left && !is_right)
        return false;
    Value target = is_left ? right : left;
    bind(logic, is_left ? left : right,
         term_is_unbound(logic, target) ? logic->reference_head : NODE_HEAD(NODE_INDIRECTION, 0), target);
    return true;
}

// Takes two nodes that are no variables. It leaves such pairs of arguments on the work stack, and unifies the others.
static inline bool unify_arguments(Logic *logic, Pairs *pairs, Value left, Value right)
{
    if (value_is(left, NODE_BIGNUM))
        return value_is(right, NODE_BIGNUM) && integer_compare(left, right) == 0;
    if (value_node(left)->head != value_node(right)->head || !value_is(left, NODE_CONSTRUCTOR))
        return false;
    if (G_UNLIKELY(++pairs->met > PAIRS_UNREMEMBERED) && !is_new_pair(pairs, left, right))
        return true;
    for (uint32_t i = 0, arity = term_arity(logic, left); i < arity; i++) {
        Value first = term_argument(logic, left, i);
        Value second = term_argument(logic, right, i);
        if (first == second || bind_either(logic, first, second))
            continue;
        if (!value_is_node(first) || !value_is_node(second))
            return false;
        values_push(&logic->work, second);
        values_push(&logic->work, first);
    }
    return true;
}

G_GNUC_NO_INLINE static bool unify_structures(Logic *logic, Value left, Value right)
{
    Pairs pairs = {0};
    bool agree;
    do
        agree = unify_arguments(logic, &pairs, left, right);
    while (agree && pop_pair(logic, &left, &right));
    end_walk(logic, &pairs);
    return agree;
}

bool term_unify(Logic *logic, Value left, Value right)
{
    left = term_follow(logic, left);
    right = term_follow(logic, right);
    if (left == right || bind_either(logic, left, right))
        return true;
    return value_is_node(left) && value_is_node(right) && unify_structures(logic, left, right);
}

bool term_unifiable(Logic *logic, Value left, Value right)
{
    intptr_t newest = logic->newest_choice;
    size_t length = logic->trail.count;
    logic->newest_choice = logic->clock;
    bool agree = term_unify(logic, left, right);
    trail_undo(logic, length);
    logic->newest_choice = newest;
    return agree;
}

static int rank_of(const Logic *logic, Value term)
{
    if (value_is_atom(term))
        return term == VALUE_NIL ? 2 : 3; // [] is no atom, and comes before them all
    return term_is_unbound(logic, term) ? 0 : value_is_integer(term) ? 1 : 4;
}

// Compares two different words, without their arguments.
static int compare_heads(Logic *logic, Value left, Value right)
{
    int rank = rank_of(logic, left);
    if (rank != rank_of(logic, right))
        return rank - rank_of(logic, right);
    if (rank == 0) {
        logic->effects++;
        return term_born(left) < term_born(right) ? -1 : 1;
    }
    if (rank == 1)
        return integer_compare(left, right);
    const Functor *first = term_functor(logic, left);
    const Functor *second = term_functor(logic, right);
    if (first->symbol->arity != second->symbol->arity)
        return first->symbol->arity < second->symbol->arity ? -1 : 1;
    return first == second ? 0 : strcmp(first->name, second->name);
}

int term_compare(Logic *logic, Value left, Value right)
{
    left = term_follow(logic, left);
    right = term_follow(logic, right);
    if (value_is_small(left) && value_is_small(right))
        return ((intptr_t)left > (intptr_t)right) - ((intptr_t)left < (intptr_t)right);
    Pairs pairs = {0};
    int order = 0;
    do {
        if (left != right && (order = compare_heads(logic, left, right)) == 0 && term_is_compound(logic, left))
            push_arguments(logic, &pairs, left, right);
    } while (order == 0 && pop_pair(logic, &left, &right));
    end_walk(logic, &pairs);
    return order;
}

bool term_identical(Logic *logic, Value left, Value right)
{
    left = term_follow(logic, left);
    right = term_follow(logic, right);
    if (!value_is_node(left) || !value_is_node(right))
        return left == right;
    uint64_t effects = logic->effects; // which of two variables is the older makes no difference here
    bool same = term_compare(logic, left, right) == 0;
    logic->effects = effects;
    return same;
}

// Brent's method finds a cycle.
Value term_list_end(const Logic *logic, Value list, size_t *length)
{
    Value mark = NO_VALUE;
    *length = 0;
    for (list = term_follow(logic, list); value_is_cons(list) && list != mark; list = term_argument(logic, list, 1)) {
        ++*length;
        if ((*length & (*length - 1)) == 0)
            mark = list;
    }
    return list;
}

Value term_list(const Value *items, size_t count)
{
    Value list = VALUE_NIL;
    while (count > 0)
        list = value_cons(items[--count], list);
    return list;
}
