#include "frontends/python/dataflow/pure/calls.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/pure/operations.h"
#include "frontends/python/dataflow/scratch.h"
#include "frontends/python/module.h"
#include "strategies/machine/machine.h"

enum { MOST_KEYS = 1 << 20 };

typedef enum { ATTRIBUTE_DATA, ATTRIBUTE_METHOD, ATTRIBUTE_PROPERTY } Attribute; // as in atonce/_instances.py

// A compiled function as a value.
typedef struct {
    const PureFunction *function; // NULL if the value is no such thing
    const Value *captured;
    Value self;    // or NO_VALUE
    Value missing; // a part that must be evaluated before anything is known
} CallTarget;

bool call_match(const Callee *callee, const BezoarInstruction *call, uint32_t count, int32_t *sources,
                PyObject **defaults)
{
    uint32_t first = callee->self != NULL;
    SCRATCH(PyObject *, keywords, first + count);
    SCRATCH(int32_t, places, first + count);
    for (uint32_t i = 0; i < first + count; i++) {
        const BezoarOperand *operand = call && i >= first ? &call->operands[i + 1 - first] : NULL;
        if (operand && bezoar_is_starred(operand))
            return false;
        keywords[i] = operand ? operand->keyword : NULL;
    }
    const BezoarScope *scope = callee->unit->scope;
    if (scope->has_star || scope->has_double_star || !callee_match(callee, first + count, keywords, places, defaults))
        return false;
    memset(sources, SOURCE_DEFAULT, named_parameter_count(scope) * sizeof *sources);
    for (uint32_t i = 0; i < first + count; i++)
        sources[places[i]] = i < first ? SOURCE_SELF : (int32_t)(i + 1 - first);
    return true;
}

static const PureFunction *function_of(PureRules *rules, Value handle)
{
    const ValueEntry *entry = table_entry(rules->table, handle);
    Callee callee = entry->kind == ENTRY_CODE ? callee_of(entry->object, NULL) : (Callee){0};
    const PureFunction *function = callee.unit ? pure_rules_find(rules, callee.function) : NULL;
    if (callee.unit && !function)
        rules->wanted = callee;
    return function;
}

static CallTarget target_of(PureRules *rules, Value callee)
{
    if (value_is_handle(callee))
        return (CallTarget){.function = function_of(rules, callee)};
    if (value_is_a(callee, rules->table->bound)) {
        Value function = value_resolve(value_node(callee)->fields[0]);
        return value_is_evaluated(function)
                   ? (CallTarget){.function = function_of(rules, function), .self = value_node(callee)->fields[1]}
                   : (CallTarget){.missing = function};
    }
    for (guint i = 0; i < rules->functions->len; i++) {
        const PureFunction *function = g_ptr_array_index(rules->functions, i);
        if (function->closure && value_is_a(callee, function->closure))
            return (CallTarget){.function = function, .captured = value_node(callee)->fields};
    }
    return (CallTarget){0};
}

// The call as a thunk, or NO_VALUE. `call` and `given` are as for `call_match`.
static Value enter(PureRules *rules, CallTarget target, const BezoarInstruction *call, uint32_t given,
                   const Value *operands)
{
    if (!target.function)
        return NO_VALUE;
    const Unit *unit = target.function->unit;
    uint32_t count = named_parameter_count(unit->scope), arity = unit_lambda(unit, 0)->parameter_count;
    SCRATCH(int32_t, sources, count);
    SCRATCH(PyObject *, defaults, count);
    Callee callee = {.self = target.self ? Py_None : NULL, .function = target.function->function, .unit = unit};
    if (!call_match(&callee, call, given, sources, defaults))
        return NO_VALUE;
    rules->may_recurse = true;
    Node *thunk = node_new(NODE_THUNK, target.function->rules[0]->symbol->id, MAX(arity, 1));
    thunk->fields[0] = VALUE_UNIT;
    for (uint32_t i = 0; i < count; i++) {
        Value argument = sources[i] == SOURCE_SELF      ? target.self
                         : sources[i] == SOURCE_DEFAULT ? table_import(rules->table, defaults[i])
                                                        : value_resolve(operands[sources[i]]);
        // An iterator among the arguments of a method was meant for a built-in, which would read it only once.
        if (!argument || value_is_a(argument, rules->table->stream))
            return NO_VALUE;
        thunk->fields[i] = argument;
    }
    for (uint32_t i = count; target.captured && i < arity; i++)
        thunk->fields[i] = target.captured[i - count];
    return value_of_node(thunk);
}

static Value give_up(Machine *machine, const LateCall *late, const Value *operands, Value missing)
{
    if (!missing)
        late->rules->table->declined = late->call;
    return pure_give_up(machine, late->host, operands, missing);
}

Value call_late(Machine *machine, void *data, const Value *operands)
{
    const LateCall *late = data;
    CallTarget target = target_of(late->rules, operands[0]);
    if (!target.function && !target.missing)
        return value_build(late->next->symbol, operands);
    Value thunk = enter(late->rules, target, late->call, late->call->operand_count - 1, operands);
    return thunk ? thunk : give_up(machine, late, operands, target.missing);
}

// A new reference to what `attribute` in atonce/_instances.py says, or NULL.
static PyObject *look_up(ValueTable *table, Value owner, PyObject *name)
{
    PyObject *object = table_entry(table, owner)->object;
    PyObject *key = Py_BuildValue("(nO)", (Py_ssize_t)value_handle(owner), name);
    PyObject *answer = key ? Py_XNewRef(PyDict_GetItem(table->attributes, key)) : NULL;
    if (key && !answer && (answer = package_call("atonce._instances", "attribute", "(OO)", object, name)) &&
        table_has_borrowed(table, object) && PyDict_SetItem(table->attributes, key, answer) < 0)
        Py_CLEAR(answer);
    Py_XDECREF(key);
    return answer;
}

static Value attribute_of_instance(PureRules *rules, Value owner, PyObject *name)
{
    ValueTable *table = rules->table;
    const ValueEntry entry = *table_entry(table, owner);
    PyTypeObject *type = entry.kind == ENTRY_CODE ? (PyTypeObject *)entry.object : Py_TYPE(entry.object);
    PyObject *answer = table_nature(table, type) != NATURE_HOOKED ? look_up(table, owner, name) : NULL;
    int attribute = ATTRIBUTE_DATA, is_of_class;
    PyObject *object;
    Value value = NO_VALUE;
    if (answer && answer != Py_None && PyArg_ParseTuple(answer, "iOp", &attribute, &object, &is_of_class))
        value = (is_of_class || entry.kind == ENTRY_BORROWED ? table_import : table_add_result)(table, object);
    Py_XDECREF(answer);
    if (!value || attribute == ATTRIBUTE_DATA)
        return value;
    if (!value_is_handle(value))
        return NO_VALUE;
    if (attribute == ATTRIBUTE_METHOD)
        return value_build(table->bound, (Value[]){value, owner});
    return enter(rules, (CallTarget){.function = function_of(rules, value), .self = owner}, NULL, 0, &owner);
}

Value call_attribute(Machine *machine, void *data, const Value *operands)
{
    const LateCall *late = data;
    const ValueEntry *entry = value_is_handle(operands[0]) ? table_entry(late->rules->table, operands[0]) : NULL;
    if (!entry || entry->kind == ENTRY_DRAFT ||
        (entry->kind == ENTRY_CODE ? !PyType_Check(entry->object) : plain_kind(entry->object) != PLAIN_NOT))
        return value_build(late->next->symbol, operands);
    Value value = attribute_of_instance(late->rules, operands[0], late->call->constant);
    return value ? value : give_up(machine, late, operands, NO_VALUE);
}

// A new list of what a call with a `key=` looks at.
static PyObject *items_of(const LateCall *late, const Value *operands, Export *export)
{
    const BezoarInstruction *call = late->call;
    uint32_t count = 0;
    while (count + 1 < call->operand_count && call->operands[count + 1].passing == BEZOAR_PLAIN)
        count++;
    if (count + 1 == call->operand_count || call->operands[count + 1].passing == BEZOAR_STAR)
        return NULL;
    Value subject = operands[count]; // with none, the list that is sorted
    if (count > 1)
        subject = value_build(symbols_tuple(late->rules->program->symbols, count), operands + 1);
    PyObject *iterable = table_export(late->rules->table, subject, export);
    PyObject *items = iterable && !export->has_code ? bezoar_take(iterable, MOST_KEYS) : NULL;
    Py_XDECREF(iterable);
    if (items && PyList_GET_SIZE(items) == MOST_KEYS)
        Py_CLEAR(items);
    return items;
}

// `keys` are those that are known, the last first, and `calls` are for the others.
static Value next_key(const LateCall *late, Value keys, Value calls)
{
    if (calls == VALUE_NIL)
        return value_build(late->rules->table->keyed, &keys);
    const Value *fields = value_node(calls)->fields;
    return value_build(late->next->symbol, (Value[]){fields[0], keys, fields[1]});
}

Value call_take_key(Machine *machine, void *data, const Value *operands)
{
    const Symbol *cons = symbols_get(machine_program(machine)->symbols, SYMBOL_CONS);
    return next_key(data, value_build(cons, operands), value_resolve(operands[2]));
}

Value call_keys(Machine *machine, void *data, const Value *operands)
{
    const LateCall *late = data;
    ValueTable *table = late->rules->table;
    Value key = operands[bezoar_keyword_operand(late->call, "key")];
    CallTarget target = target_of(late->rules, key);
    if (!target.function)
        return target.missing ? give_up(machine, late, operands, target.missing) : key;
    Export export = {0};
    PyObject *items = items_of(late, operands, &export);
    if (!items)
        return give_up(machine, late, operands, export.missing);

    const Symbol *cons = symbols_get(table->program->symbols, SYMBOL_CONS);
    Value calls = VALUE_NIL;
    for (Py_ssize_t i = PyList_GET_SIZE(items); calls && i-- > 0;) {
        Value item = table_add_result(table, PyList_GET_ITEM(items, i));
        Value thunk = item ? enter(late->rules, target, NULL, 1, (Value[]){key, item}) : NO_VALUE;
        calls = thunk ? value_build(cons, (Value[]){thunk, calls}) : NO_VALUE;
    }
    Py_DECREF(items);
    return calls ? next_key(late, VALUE_NIL, calls) : give_up(machine, late, operands, NO_VALUE);
}
