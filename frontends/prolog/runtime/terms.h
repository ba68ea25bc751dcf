// Binds, unifies and compares the terms of a running program. No walk recurses in C, and each ends on a cyclic term. To
// *follow* a term is to pass through bound variables to what it stands for. Unless a function says otherwise, it takes
// terms that have not been followed.
#pragma once
#include "frontends/prolog/runtime/logic.h"

static inline bool term_is_bound_variable(const Logic *logic, Value term)
{
    return value_is_node(term) && (value_node(term)->head == NODE_HEAD(NODE_INDIRECTION, 0) ||
                                   value_node(term)->head == logic->reference_head);
}

// What a term stands for under the present bindings.
static inline Value term_follow(const Logic *logic, Value term)
{
    while (term_is_bound_variable(logic, term))
        term = value_node(term)->fields[VARIABLE_TARGET];
    return term;
}

// These four take terms that have been followed.
static inline bool term_is_unbound(const Logic *logic, Value term)
{
    return value_is_node(term) && value_node(term)->head == logic->unbound_head;
}

static inline bool term_is_compound(const Logic *logic, Value term)
{
    return value_is(term, NODE_CONSTRUCTOR) && value_node(term)->head != logic->unbound_head;
}

static inline uint32_t term_arity(const Logic *logic, Value compound)
{
    return symbols_get(logic->program->symbols, node_number(value_node(compound)))->arity;
}

// NULL for a variable or a number.
static inline Functor *term_functor(const Logic *logic, Value term)
{
    if (value_is_atom(term))
        return logic->functors->pdata[term >> TAG_BITS];
    return term_is_compound(logic, term) ? logic->functors->pdata[node_number(value_node(term))] : NULL;
}

static inline Value term_argument(const Logic *logic, Value compound, uint32_t index)
{
    return term_follow(logic, value_node(compound)->fields[index]);
}

static inline intptr_t term_born(Value variable)
{
    return value_small(value_node(variable)->fields[VARIABLE_BORN]);
}

static inline Value term_fresh(Logic *logic)
{
    Node *node = node_new(NODE_CONSTRUCTOR, logic->unbound->id, VARIABLE_FIELDS);
    node->fields[VARIABLE_BORN] = value_of_small(++logic->clock);
    return value_of_node(node);
}

// A failure may leave some bindings, which backtracking undoes.
bool term_unify(Logic *logic, Value left, Value right);

// Whether they unify. It leaves no binding.
bool term_unifiable(Logic *logic, Value left, Value right);

// Undoes bindings until the trail has this length.
void trail_undo(Logic *logic, size_t length);

// By the standard order of terms: negative, zero or positive.
int term_compare(Logic *logic, Value left, Value right);
bool term_identical(Logic *logic, Value left, Value right);

// Counts the cells of a list, and returns what follows them: [], a variable or anything else. On a cycle it is a cell.
Value term_list_end(const Logic *logic, Value list, size_t *length);

// The list of `count` terms.
Value term_list(const Value *items, size_t count);
