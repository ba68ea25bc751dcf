#include "frontends/python/dataflow/pure/drafts.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/scratch.h"
#include "frontends/python/objects/copies.h"

enum { DEEPEST_RESULT = 100, MOST_TUPLES = 1 << 20 };

static PyObject *copy_container(PyObject *container)
{
    if (PySet_CheckExact(container))
        return copy_set(container);
    return PyDict_CheckExact(container) ? PyDict_Copy(container) : PySequence_List(container);
}

// Returns what the change does.
static PyObject *perform_on(PyObject *container, const BezoarInstruction *change, PyObject *const *operands)
{
    SCRATCH(PyObject *, all, change->operand_count);
    memcpy(all, operands, change->operand_count * sizeof *all);
    all[0] = change->opcode == BEZOAR_CALL ? PyObject_GetAttr(container, bezoar_operand_definition(change, 0)->constant)
                                           : Py_NewRef(container);
    PyObject *outcome = all[0] ? bezoar_perform(change, all) : NULL;
    Py_XDECREF(all[0]);
    if (outcome && change->opcode == BEZOAR_OPERATOR) // which may fall back on making a new object
        Py_SETREF(outcome, outcome == container ? Py_NewRef(Py_None) : NULL);
    return outcome;
}

PyObject *draft_object(const ValueTable *table, Value draft)
{
    if (table_entry(table, draft)->object)
        return table_entry(table, draft)->object;
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    const ValueEntry *base = table_entry(table, draft);
    for (; !base->object; base = table_entry(table, base->before))
        g_ptr_array_add(later, (void *)base);
    PyObject *container = copy_container(base->object);
    for (guint i = later->len; container && i-- > 0;) {
        const ValueEntry *entry = g_ptr_array_index(later, i);
        PyObject *outcome = perform_on(container, entry->change, PySequence_Fast_ITEMS(entry->operands));
        if (!outcome)
            Py_CLEAR(container);
        Py_XDECREF(outcome);
    }
    return ((ValueEntry *)later->pdata[0])->object = container;
}

PyObject *draft_outcome(const ValueTable *table, Value draft)
{
    return PyTuple_GET_ITEM(table_entry(table, draft)->operands, 0);
}

Value draft_new(ValueTable *table, Value container)
{
    return table_add(table,
                     (ValueEntry){.object = Py_NewRef(table_entry(table, container)->object), .kind = ENTRY_DRAFT}, 0);
}

Value draft_change(ValueTable *table, Value draft, const BezoarInstruction *change, PyObject *const *operands,
                   bool can_repeat)
{
    PyObject *container = draft_object(table, draft);
    ValueEntry *old = (ValueEntry *)table_entry(table, draft);
    bool moves = container && old->change && Py_REFCNT(container) == 1;
    container = moves ? g_steal_pointer(&old->object) : container ? copy_container(container) : NULL;
    PyObject *outcome = container ? perform_on(container, change, operands) : NULL;
    PyObject *record = outcome ? PyTuple_New(change->operand_count) : NULL;
    for (uint32_t i = 0; record && i < change->operand_count; i++)
        PyTuple_SET_ITEM(record, i, Py_NewRef(i == 0 ? outcome : operands[i]));
    Py_XDECREF(outcome);
    if (!record) {
        Py_XDECREF(container);
        return NO_VALUE;
    }
    ValueEntry entry = {container, ENTRY_DRAFT, .before = draft, .change = can_repeat ? change : NULL,
                        .operands = record};
    return table_add(table, entry, moves ? 0 : size_of_object(container));
}

typedef struct {
    ValueTable *table;
    int depth, tuples;
    bool has_container;
} Copier;

static PyObject *copy_part(Copier *copier, PyObject *part);

static int refuse_unless_kept(PyObject *item, void *copier)
{
    PyObject *copy = copy_part(copier, item);
    Py_XDECREF(copy);
    return !copy;
}

static PyObject *copy_tuple(Copier *copier, PyObject *tuple)
{
    if (++copier->tuples > MOST_TUPLES || copier->depth == DEEPEST_RESULT)
        return NULL;
    PyObject *copy = PyTuple_New(PyTuple_GET_SIZE(tuple));
    copier->depth++;
    for (Py_ssize_t i = 0; copy && i < PyTuple_GET_SIZE(tuple); i++) {
        PyObject *item = copy_part(copier, PyTuple_GET_ITEM(tuple, i));
        if (item)
            PyTuple_SET_ITEM(copy, i, item);
        else
            Py_CLEAR(copy);
    }
    copier->depth--;
    return copy;
}

static PyObject *copy_part(Copier *copier, PyObject *part)
{
    PlainKind kind = plain_kind(part);
    if (kind == PLAIN_SCALAR || table_has_borrowed(copier->table, part))
        return Py_NewRef(part);
    if (PyTuple_CheckExact(part))
        return copy_tuple(copier, part);
    if (kind != PLAIN_CONTAINER) {
        Value value = table_add_result(copier->table, part);
        const ValueEntry *entry = value ? table_entry(copier->table, value) : NULL;
        if (!entry || entry->kind != ENTRY_IMMUTABLE)
            return NULL;
        // The union of a set with itself may have another order than that with an equal one.
        return PyFrozenSet_CheckExact(part) && !entry->is_outside ? copy_set(part) : Py_NewRef(part);
    }
    if (copier->has_container)
        return NULL;
    copier->has_container = true;
    return Py_TYPE(part)->tp_traverse(part, refuse_unless_kept, copier) ? NULL : copy_container(part);
}

PyObject *result_copy(ValueTable *table, PyObject *result)
{
    return copy_part(&(Copier){.table = table}, result);
}
