#include "frontends/python/dataflow/pure/operations.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/pure/drafts.h"
#include "frontends/python/dataflow/scratch.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/copies.h"
#include "strategies/machine/machine.h"
#include "strategies/machine/small.h"

enum { LONGEST_STREAM = 1 << 20, DEEPEST_SEARCH = 4 };

// One application of a host function. Whatever returns NO_VALUE has set `export.missing`, or else declines.
typedef struct {
    ValueTable *table;
    const Operation *operation;
    const Value *operands;
    bool is_consumed;
    Export export;
} Application;

// Fails the evaluation, so that the call is made the general way. Returns NO_VALUE.
static Value decline(Machine *machine)
{
    return machine_fail(machine, ERROR_PROGRAM, "the call is not pure");
}

Value pure_give_up(Machine *machine, const Function *host, const Value *operands, Value missing)
{
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception))
        return machine_fail(machine, ERROR_INTERRUPTED, "interrupted");
    exception_discard();
    if (!missing)
        return decline(machine);
    Value again[] = {missing, value_build(host->symbol, operands)};
    return value_build(machine_program(machine)->primitives[PRIMITIVE_SEQ]->symbol, again);
}

// A field that is needed. While a rule is derived it may be a variable.
static Value need(Application *application, Value node, uint32_t index)
{
    Value field = value_resolve(value_node(node)->fields[index]);
    if (value_is_evaluated(field))
        return field;
    application->export.missing = field;
    return NO_VALUE;
}

// An iterator's items as a new tuple. NULL if they are too many: the program may want only the first few.
static PyObject *drain(ValueTable *table, PyObject *iterator)
{
    PyObject *items = bezoar_take(iterator, LONGEST_STREAM);
    table->visited += items ? (uint64_t)PyList_GET_SIZE(items) : 0;
    PyObject *tuple = items && PyList_GET_SIZE(items) < LONGEST_STREAM ? PyList_AsTuple(items) : NULL;
    Py_XDECREF(items);
    return tuple;
}

// Steals `result`. An iterator has state, so it is a value only if it is consumed.
static Value import_result(const Application *application, PyObject *result, bool is_consumed)
{
    bool is_stream = result && is_consumed && plain_kind(result) == PLAIN_ITERATOR;
    if (is_stream)
        Py_SETREF(result, drain(application->table, result));
    Value value = result ? table_add_result(application->table, result) : NO_VALUE;
    Py_XDECREF(result);
    return value && is_stream ? value_build(application->table->stream, &value) : value;
}

static Builtin builtin_called(ValueTable *table, PyObject *callee)
{
    PyObject *self;
    Builtin builtin = builtin_of(callee, &self);
    if (builtin)
        return builtin;
    return PyType_Check(callee) && table_nature(table, (PyTypeObject *)callee) == NATURE_MAKEABLE ? BUILTIN_READS
                                                                                                  : BUILTIN_NONE;
}

static bool is_harmless(const Application *application, PyObject *const *objects)
{
    const Operation *operation = application->operation;
    const BezoarInstruction *instruction = operation->instruction;
    Builtin builtin = operation->action == ACTION_CALL ? builtin_called(application->table, objects[0]) : BUILTIN_READS;
    if (instruction->opcode == BEZOAR_OPERATOR && operator_is_in_place(instruction->number) &&
        plain_kind(objects[0]) == PLAIN_CONTAINER)
        return false;
    if (instruction->opcode == BEZOAR_SET_ITEM || instruction->opcode == BEZOAR_DELETE_ITEM)
        return false;
    // What a slice gives is taken to be new.
    if (instruction->opcode == BEZOAR_GET_ITEM && PyDict_CheckExact(objects[0]) && PySlice_Check(objects[1]))
        return false;
    return builtin == BUILTIN_TESTS_TYPE ||
           ((builtin == BUILTIN_READS || builtin == BUILTIN_ITERATES) && !application->export.has_code);
}

// Exports the operands from `first` on. Unless it fails, they are to be released.
static bool export_operands(Application *application, uint32_t first, PyObject **objects)
{
    const Operation *operation = application->operation;
    for (uint32_t i = first; i < operation->count; i++) {
        if (!(objects[i] = table_export(application->table, application->operands[i], &application->export))) {
            while (i > first)
                Py_DECREF(objects[--i]);
            return false;
        }
        if (i == 0 && operation->action == ACTION_CALL)
            application->export.has_code = false;
    }
    return true;
}

static void release_operands(const Application *application, uint32_t first, PyObject **objects)
{
    for (uint32_t i = first; i < application->operation->count; i++)
        Py_DECREF(objects[i]);
}

// Whether an operand, or an item of a starred one, is `set`.
static bool is_among(const BezoarInstruction *instruction, PyObject *const *objects, uint32_t index, PyObject *set)
{
    PyObject *operand = objects[index];
    if (instruction->operands[index].passing != BEZOAR_STAR || !(PyList_Check(operand) || PyTuple_Check(operand)))
        return operand == set;
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(operand); i++)
        if (PySequence_Fast_GET_ITEM(operand, i) == set)
            return true;
    return false;
}

// CPython takes a short cut when a set is combined with itself, which can give another order. Equal sets are one
// object here, so nothing says whether it would. The result stands if it is the same with a copy. Steals `result`.
static PyObject *unless_order_is_in_doubt(Application *application, PyObject **objects, PyObject *result)
{
    const BezoarInstruction *instruction = application->operation->instruction;
    PyObject *set = PyCFunction_Check(objects[0]) ? PyCFunction_GET_SELF(objects[0]) : objects[0];
    if (!set || !PyAnySet_CheckExact(set) || table_has_borrowed(application->table, set))
        return result;
    for (uint32_t i = 1; result && i < application->operation->count; i++) {
        if (!is_among(instruction, objects, i, set))
            continue;
        PyObject *operand = objects[i];
        objects[i] = operand == set ? copy_set(set) : NULL;
        PyObject *other = objects[i] ? bezoar_perform(instruction, objects) : NULL;
        Py_XSETREF(objects[i], operand);
        if (!other || table_add_result(application->table, other) != table_add_result(application->table, result))
            Py_CLEAR(result);
        Py_XDECREF(other);
    }
    return result;
}

// Has CPython do the operation.
static PyObject *perform(Application *application)
{
    const Operation *operation = application->operation;
    SCRATCH(PyObject *, objects, operation->count);
    if (!export_operands(application, 0, objects))
        return NULL;
    PyObject *result = is_harmless(application, objects) ? bezoar_perform(operation->instruction, objects) : NULL;
    if (result && PyAnySet_CheckExact(result) && operation->count > 1)
        result = unless_order_is_in_doubt(application, objects, result);
    release_operands(application, 0, objects);
    return result;
}

static Value in_python(Application *application)
{
    return import_result(application, perform(application), application->is_consumed);
}

static Value truth_of(Application *application, Value value)
{
    const ValueTable *table = application->table;
    if (value_is_handle(value))
        return table_entry(table, value)->kind == ENTRY_CODE
                   ? NO_VALUE
                   : value_of_bool(PyObject_IsTrue(table_entry(table, value)->object) > 0);
    return value_of_bool(value != value_of_small(0) && value != VALUE_FALSE && value != VALUE_UNIT &&
                         value != table->none);
}

static Value small_operator(Operator operation, Value left, Value right)
{
    Value result = NO_VALUE;
    switch (operation) {
    case OPERATOR_ADD:
        return small_add(left, right, &result) ? result : NO_VALUE;
    case OPERATOR_SUBTRACT:
        return small_subtract(left, right, &result) ? result : NO_VALUE;
    case OPERATOR_MULTIPLY:
        return small_multiply(left, right, &result) ? result : NO_VALUE;
    case OPERATOR_FLOOR_DIVIDE:
        return small_div(left, right, &result) ? result : NO_VALUE;
    case OPERATOR_MODULO:
        return small_mod(left, right, &result) ? result : NO_VALUE;
    case OPERATOR_LESS:
    case OPERATOR_GREATER_EQUAL:
        return value_of_bool((value_small(left) < value_small(right)) == (operation == OPERATOR_LESS));
    case OPERATOR_GREATER:
    case OPERATOR_LESS_EQUAL:
        return value_of_bool((value_small(left) > value_small(right)) == (operation == OPERATOR_GREATER));
    case OPERATOR_EQUAL:
    case OPERATOR_NOT_EQUAL:
        return value_of_bool((left == right) == (operation == OPERATOR_EQUAL));
    default:
        return NO_VALUE;
    }
}

static bool is_text(const ValueTable *table, Value value)
{
    const ValueEntry *entry = value_is_handle(value) ? table_entry(table, value) : NULL;
    return entry && entry->kind == ENTRY_IMMUTABLE && PyUnicode_CheckExact(entry->object);
}

static bool is_singleton(const ValueTable *table, Value value)
{
    const ValueEntry *entry = value_is_handle(value) ? table_entry(table, value) : NULL;
    if (!entry)
        return value_is_atom(value);
    return entry->kind == ENTRY_CODE || (entry->kind == ENTRY_BORROWED && !PyTuple_Check(entry->object));
}

static bool is_named_tuple(const ValueTable *table, Value value)
{
    PyObject *object = value_is_handle(value) ? table_entry(table, value)->object : NULL;
    return object && PyTuple_Check(object) && !PyTuple_CheckExact(object);
}

// Whether two values are equal just if their words are. The items of a tuple are then not evaluated.
static bool compares_as_words(const ValueTable *table, Value left, Value right)
{
    const Symbol *left_tuple = table_tuple(table, left), *right_tuple = table_tuple(table, right);
    if (left_tuple || right_tuple)
        return left_tuple != right_tuple && !is_named_tuple(table, left) && !is_named_tuple(table, right);
    return left == table->none || right == table->none || (is_text(table, left) && is_text(table, right));
}

static Value apply_operator(Application *application)
{
    Operator operation = operator_plain(application->operation->instruction->number);
    Value left = application->operands[0], right = application->operands[application->operation->count - 1];
    Value result = value_is_small(left & right) ? small_operator(operation, left, right) : NO_VALUE;
    const ValueTable *table = application->table;
    if (result)
        return result;
    if (operation == OPERATOR_NOT)
        return (result = truth_of(application, left)) ? value_of_bool(result == VALUE_FALSE) : NO_VALUE;
    // Sharing does not keep the identity of anything else.
    if (operation == OPERATOR_IS || operation == OPERATOR_IS_NOT)
        return is_singleton(table, left) || is_singleton(table, right)
                   ? value_of_bool((left == right) == (operation == OPERATOR_IS))
                   : NO_VALUE;
    if ((operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL) && compares_as_words(table, left, right))
        return value_of_bool((left == right) == (operation == OPERATOR_EQUAL));
    return in_python(application);
}

static Value get_item(Application *application, Value container, Value key)
{
    const Symbol *tuple = table_tuple(application->table, container);
    if (!tuple || !value_is_small(key))
        return in_python(application);
    intptr_t index = value_small(key) + (value_small(key) < 0 ? tuple->arity : 0);
    return index >= 0 && index < tuple->arity ? value_node(container)->fields[index] : NO_VALUE;
}

static Value get_attribute(Application *application)
{
    PyObject *attribute = perform(application);
    if (!attribute || !PyCFunction_Check(attribute))
        return import_result(application, attribute, false);
    Py_DECREF(attribute);
    Value fields[] = {application->operands[0],
                      table_add_result(application->table, application->operation->instruction->constant)};
    return fields[1] ? value_build(application->table->method, fields) : NO_VALUE;
}

static Value settle(ValueTable *table, Value value)
{
    return is_draft(table, value) ? table_add_result(table, table_entry(table, value)->object) : value;
}

// Of an enum. Any other class that is a value has none.
static Value members_of(ValueTable *table, PyObject *type)
{
    PyObject *members = PySequence_Tuple(type);
    Value value = members ? table_import(table, members) : NO_VALUE;
    Py_XDECREF(members);
    return value;
}

static Value iterate(Application *application, Value iterable)
{
    ValueTable *table = application->table;
    if (!(iterable = settle(table, iterable)))
        return NO_VALUE;
    PyObject *object = value_is_handle(iterable) ? table_entry(table, iterable)->object : NULL;
    if (value_is_a(iterable, table->stream))
        iterable = need(application, iterable, 0);
    else if (object && table_entry(table, iterable)->kind != ENTRY_CODE)
        iterable = PySequence_Check(object) ? iterable : import_result(application, PySequence_Tuple(object), false);
    else if (object && PyType_Check(object))
        iterable = members_of(table, object);
    else if (!table_tuple(table, iterable))
        return NO_VALUE;
    return iterable ? value_build(table->cursor, (Value[]){iterable, value_of_small(0)}) : NO_VALUE;
}

static Value item_at(Application *application, Value sequence, intptr_t index)
{
    ValueTable *table = application->table;
    const Symbol *tuple = table_tuple(table, sequence);
    if (tuple)
        return index < tuple->arity ? value_node(sequence)->fields[index] : table->done;
    PyObject *object = table_entry(table, sequence)->object;
    Py_ssize_t length = PySequence_Size(object);
    if (length < 0)
        return NO_VALUE;
    return index < length ? import_result(application, PySequence_GetItem(object, index), false) : table->done;
}

static Value move_cursor(Application *application, Value cursor)
{
    Value sequence = need(application, cursor, 0);
    Value index = sequence ? need(application, cursor, 1) : NO_VALUE;
    if (!index)
        return NO_VALUE;
    if (application->operation->action == ACTION_NEXT)
        return item_at(application, sequence, value_small(index));
    return value_build(application->table->cursor, (Value[]){sequence, value_of_small(value_small(index) + 1)});
}

// A comprehension's items are a list of the machine's, the last first; a dict's are pairs.
static Value gather(Application *application, Value collected)
{
    PyObject *items = table_export_list(application->table, collected, &application->export);
    if (!items || application->export.has_code || application->export.has_stream) {
        Py_XDECREF(items);
        return NO_VALUE;
    }
    const BezoarScope *comprehension = application->operation->instruction->scope;
    PyTypeObject *type = comprehension->is_generator ? &PyTuple_Type : fragment_collection(comprehension);
    Py_SETREF(items, PyObject_CallOneArg((PyObject *)type, items));
    return import_result(application, items, false);
}

static Value call(Application *application)
{
    const Value *operands = application->operands;
    const Symbol *tuple = application->operation->count == 2 ? table_tuple(application->table, operands[1]) : NULL;
    PyObject *callee = value_is_handle(operands[0]) ? table_entry(application->table, operands[0])->object : NULL;
    if (tuple && callee == builtin_named("len") && bezoar_is_plain(application->operation->instruction))
        return value_of_small(tuple->arity);
    return in_python(application);
}

// Whether a call might have found `container` in `value`, and so not have made it.
static bool may_hold(Application *application, Value value, Value container, int depth)
{
    if (value_is_handle(value)) {
        const ValueEntry *entry = table_entry(application->table, value);
        return entry->kind == ENTRY_DRAFT || (entry->kind == ENTRY_MUTABLE && (!entry->is_flat || value == container));
    }
    const Symbol *symbol = value_is_node(value) ? value_symbol(application->table->program->symbols, value) : NULL;
    for (uint32_t i = 0; symbol && i < symbol->arity; i++) {
        Value field = depth < DEEPEST_SEARCH ? need(application, value, i) : NO_VALUE;
        if (!field || may_hold(application, field, container, depth + 1))
            return true;
    }
    return false;
}

// Whether a function that returns a container always makes it.
static bool is_maker(Application *application, Value callee)
{
    const ValueTable *table = application->table;
    if (value_is_a(callee, table->method)) {
        const BezoarInstruction *method = bezoar_operand_definition(application->operation->instruction, 0);
        return method->opcode == BEZOAR_GET_ATTRIBUTE && PyUnicode_CompareWithASCIIString(method->constant, "get") != 0;
    }
    PyObject *object = value_is_handle(callee) ? table_entry(table, callee)->object : NULL;
    return object && (PyType_CheckExact(object) || object == builtin_named("sorted"));
}

static Value own(Application *application, Value value)
{
    ValueTable *table = application->table;
    const ValueEntry *entry = value_is_handle(value) ? table_entry(table, value) : NULL;
    if (!entry || entry->kind != ENTRY_MUTABLE || plain_kind(entry->object) != PLAIN_CONTAINER)
        return value;
    uint32_t count = application->operation->count;
    for (uint32_t i = count > 1 && !is_maker(application, application->operands[1]) ? 1 : count; i < count; i++)
        if (may_hold(application, application->operands[i], value, 0))
            return application->export.missing ? NO_VALUE : value;
    return draft_new(table, value);
}

static Value change(Application *application, Value draft)
{
    const BezoarInstruction *instruction = application->operation->instruction;
    if (!is_draft(application->table, draft))
        return instruction->opcode == BEZOAR_OPERATOR ? apply_operator(application) : NO_VALUE;
    SCRATCH(PyObject *, objects, application->operation->count);
    objects[0] = NULL;
    if (!export_operands(application, 1, objects))
        return NO_VALUE;
    const Export *export = &application->export;
    Value changed = export->has_code
                        ? NO_VALUE
                        : draft_change(application->table, draft, instruction, objects, !export->has_stream);
    release_operands(application, 1, objects);
    return changed;
}

static Value apply_instruction(Application *application)
{
    const BezoarInstruction *instruction = application->operation->instruction;
    const Value *operands = application->operands;
    const Symbol *tuple;
    switch (instruction->opcode) {
    case BEZOAR_OPERATOR:
        return apply_operator(application);
    case BEZOAR_TRUTH:
        return truth_of(application, operands[0]);
    case BEZOAR_GET_ITEM:
        return get_item(application, operands[0], operands[1]);
    case BEZOAR_ELEMENT:
        return item_at(application, operands[0], instruction->number);
    case BEZOAR_GET_ATTRIBUTE:
        return get_attribute(application);
    case BEZOAR_ITERATE:
        return iterate(application, operands[0]);
    case BEZOAR_UNPACK:
        tuple = table_tuple(application->table, operands[0]);
        if (tuple && instruction->star < 0)
            return tuple->arity == (uint32_t)instruction->number ? operands[0] : NO_VALUE;
        return in_python(application);
    default:
        return in_python(application);
    }
}

static Value apply(Application *application)
{
    const Operation *operation = application->operation;
    ValueTable *table = application->table;
    Value first = application->operands[0];
    if (is_draft(table, first) && !draft_object(table, first))
        return NO_VALUE;
    switch (operation->action) {
    case ACTION_PERFORM:
        return apply_instruction(application);
    case ACTION_CALL:
        return call(application);
    case ACTION_TEST:
        return truth_of(application, first);
    case ACTION_GATHER:
        return gather(application, first);
    case ACTION_DRAINS: {
        PyObject *callee = table_export(table, first, &application->export);
        Value drains = callee && builtin_drains(callee, operation->instruction) ? VALUE_TRUE : NO_VALUE;
        Py_XDECREF(callee);
        return drains;
    }
    case ACTION_NEXT:
    case ACTION_ADVANCE:
        return move_cursor(application, first);
    case ACTION_TURN:
        return operation->instruction->opcode == BEZOAR_FOR ? value_of_bool(first != table->done) : first;
    case ACTION_OWN:
        return own(application, first);
    case ACTION_CHANGE:
        return change(application, first);
    case ACTION_OUTCOME:
        return table_add_result(table, draft_outcome(table, first));
    case ACTION_SETTLE:
        return settle(table, first);
    case ACTION_CHECK:
        return first == table->unbound ? NO_VALUE : VALUE_UNIT;
    default:
        return NO_VALUE;
    }
}

Value pure_operation(Machine *machine, void *data, const Value *operands)
{
    const PureSite *site = data;
    Program *program = site->table->program;
    Application application = {
        .table = site->table, .operation = site->operation, .operands = operands, .is_consumed = site->is_consumed};
    Value result = apply(&application);
    if (result)
        return site->is_boxed ? value_build(symbols_tuple(program->symbols, 1), &result) : result;
    if (!application.export.missing)
        site->table->declined = site->operation->instruction;
    return pure_give_up(machine, site->function, operands, application.export.missing);
}
