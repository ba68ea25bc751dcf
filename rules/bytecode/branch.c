// From A-normal form to instructions: CASE and TRY.
#include <stdlib.h>

#include "rules/bytecode/emitter.h"

enum { SHORTEST_SWITCH = 4, SPARSEST_SWITCH = 8, SHORTEST_SEARCH = 8 };

void emit_try(Emitter *emitter, EmitScope scope, Expr *attempt)
{
    Label second = {0};
    g_hash_table_insert(emitter->labels, attempt->attempt.label, &second);
    emit_body(emitter, scope_within(emitter, scope, attempt), attempt->attempt.first);
    g_hash_table_remove(emitter->labels, attempt->attempt.label);
    place_label(emitter, second);
    emit_body(emitter, scope, attempt->attempt.second);
}

// Where to jump for `body`: straight to its TRY if it is a NEXT, and otherwise to `own`.
static Label *label_for(Emitter *emitter, const Expr *body, Label *own)
{
    return body->kind == EXPR_NEXT ? g_hash_table_lookup(emitter->labels, body->label) : own;
}

static void emit_labelled(Emitter *emitter, EmitScope scope, Expr *body, Label own)
{
    if (body->kind != EXPR_NEXT) {
        place_label(emitter, own);
        emit_body(emitter, scope, body);
    }
}

static void emit_test(Emitter *emitter, EmitScope scope, Expr *select)
{
    Expr *otherwise = select->select.alternatives[1].body;
    Label own = {0};
    emit_primitive(emitter, &scope, select->select.subject, select);
    emit_jump(emitter, label_for(emitter, otherwise, &own));
    EmitScope within = scope_within(emitter, scope, select);
    emit_site(emitter, &within, NULL, scope.top);
    emit_number(emitter, OP_DECIDE);
    emit_body(emitter, scope, select->select.alternatives[0].body);
    emit_labelled(emitter, scope, otherwise, own);
}

static uint32_t field_count(const Alternative *alternative)
{
    return alternative->symbol ? alternative->symbol->arity : 0;
}

// Tests for one alternative, and goes on with its body.
static void emit_alternative(Emitter *emitter, EmitScope scope, Expr *select, const Alternative *alternative,
                             Label *failure)
{
    uint32_t fields = field_count(alternative);
    emit_number(emitter, fields == 0 ? OP_TEST : OP_OPEN1 + MIN(fields, WIDEST_OPEN + 1) - 1);
    emit_site(emitter, &scope, select, scope.top);
    emit_number(emitter, atom_register(emitter, &scope, select->select.subject));
    emit_word(emitter, (Word){.value = fields ? NODE_HEAD(NODE_CONSTRUCTOR, alternative->symbol->id)
                                              : alternative_head(alternative)});
    emit_jump(emitter, failure);
    if (fields > WIDEST_OPEN)
        emit_number(emitter, fields);
    for (uint32_t i = 0; i < fields; i++)
        name_register(emitter, &scope, alternative->fields[i], take_register(emitter, &scope));
    emit_body(emitter, scope, alternative->body);
}

// Constructors with fields come first: in a list or a numeral they are the common case.
static void emit_chain(Emitter *emitter, EmitScope scope, Expr *select, Label *otherwise)
{
    uint32_t left = select->count;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < select->count; i++) {
            const Alternative *alternative = &select->select.alternatives[i];
            if ((field_count(alternative) == 0) != round)
                continue;
            Label next = {0};
            emit_alternative(emitter, scope, select, alternative, --left ? &next : otherwise);
            place_label(emitter, next);
        }
    }
}

// The values of a jump table: `first`, and `length` in all, `1 << shift` apart.
typedef struct {
    Value first;
    unsigned shift;
    size_t length;
} Range;

static bool find_range(const Expr *select, Range *range)
{
    if (select->count < SHORTEST_SWITCH)
        return false;
    intptr_t lowest = (intptr_t)alternative_head(select->select.alternatives);
    intptr_t highest = lowest;
    unsigned shift = value_is_small(lowest) ? 1 : TAG_BITS;
    for (uint32_t i = 1; i < select->count; i++) {
        intptr_t value = (intptr_t)alternative_head(&select->select.alternatives[i]);
        if ((value ^ lowest) & ((1 << shift) - 1))
            return false;
        lowest = MIN(lowest, value);
        highest = MAX(highest, value);
    }
    *range = (Range){(Value)lowest, shift, (((Value)highest - (Value)lowest) >> shift) + 1};
    return range->length <= (size_t)select->count * SPARSEST_SWITCH;
}

static void emit_jump_table(Emitter *emitter, const Expr *select, Range range, Label *labels, Label *otherwise)
{
    g_autofree Label **table = g_new0(Label *, range.length);
    for (uint32_t i = 0; i < select->count; i++)
        table[(alternative_head(&select->select.alternatives[i]) - range.first) >> range.shift] = &labels[i];
    emit_word(emitter, (Word){.value = range.first});
    emit_number(emitter, range.shift);
    emit_jump(emitter, otherwise);
    emit_number(emitter, (intptr_t)range.length);
    for (size_t i = 0; i < range.length; i++)
        emit_jump(emitter, table[i] ? table[i] : otherwise);
}

static int by_value_tested(const void *first, const void *second)
{
    Value left = alternative_head(*(const Alternative *const *)first);
    Value right = alternative_head(*(const Alternative *const *)second);
    return (left > right) - (left < right);
}

static void emit_search_table(Emitter *emitter, const Expr *select, Label *labels, Label *otherwise)
{
    g_autofree const Alternative **sorted = g_new(const Alternative *, select->count);
    for (uint32_t i = 0; i < select->count; i++)
        sorted[i] = &select->select.alternatives[i];
    qsort(sorted, select->count, sizeof(const Alternative *), by_value_tested);
    emit_jump(emitter, otherwise);
    emit_number(emitter, select->count);
    for (uint32_t i = 0; i < select->count; i++)
        emit_jump(emitter, &labels[sorted[i] - select->select.alternatives]);
    for (uint32_t i = 0; i < select->count; i++)
        emit_word(emitter, (Word){.value = alternative_head(sorted[i])});
}

// Compiles a CASE to a jump table over `range`, or to a binary search if that is NULL.
static void emit_switch(Emitter *emitter, EmitScope scope, Expr *select, const Range *range, Label *otherwise)
{
    const Alternative *alternatives = select->select.alternatives;
    g_autofree Label *labels = g_new0(Label, select->count);
    emit_number(emitter, range ? OP_SWITCH : OP_SEARCH);
    emit_site(emitter, &scope, select, scope.top);
    emit_number(emitter, atom_register(emitter, &scope, select->select.subject));
    if (range)
        emit_jump_table(emitter, select, *range, labels, otherwise);
    else
        emit_search_table(emitter, select, labels, otherwise);

    for (uint32_t i = 0; i < select->count; i++) {
        place_label(emitter, labels[i]);
        if (field_count(&alternatives[i]) > 0)
            emit_alternative(emitter, scope, select, &alternatives[i], otherwise);
        else
            emit_body(emitter, scope, alternatives[i].body);
    }
}

void emit_case(Emitter *emitter, EmitScope scope, Expr *select)
{
    if (select->select.subject->kind == EXPR_APPLY) {
        emit_test(emitter, scope, select);
        return;
    }
    Label own = {0};
    Label *otherwise = label_for(emitter, select->select.otherwise, &own);
    Range range;
    if (find_range(select, &range))
        emit_switch(emitter, scope, select, &range, otherwise);
    else if (select->count >= SHORTEST_SEARCH)
        emit_switch(emitter, scope, select, NULL, otherwise);
    else
        emit_chain(emitter, scope, select, otherwise);
    emit_labelled(emitter, scope, select->select.otherwise, own);
}
