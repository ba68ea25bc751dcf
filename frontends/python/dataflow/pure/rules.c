#include "frontends/python/dataflow/pure/rules.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/lift.h"
#include "frontends/python/dataflow/pure/operations.h"
#include "frontends/python/dataflow/scratch.h"
#include "strategies/machine/machine.h"

enum { MOST_FUNCTIONS = 1000 }; // each is written inside its first caller, on the C stack

// Something that was read: an entry of a dict, or else a field of a cell or a function. It owns its objects.
typedef struct {
    PyObject *holder, *key;
    PyObject **field;
    PyObject *found; // may be NULL
} Guard;

// One function while it is written.
typedef struct {
    PureRules *rules;
    const PureFunction *function;
    PyObject **known; // for each variable, its value if that is constant
    PureSite **calls; // for each variable, the site that sets it if that may call a built-in
} Writer;

static PyObject *guard_read(const Guard *guard)
{
    return guard->field ? *guard->field : PyDict_GetItem(guard->holder, guard->key);
}

static PyObject *read_guarded(PureRules *rules, void *holder, PyObject *key, PyObject **field)
{
    Guard guard = {Py_NewRef(holder), Py_XNewRef(key), field, NULL};
    guard.found = Py_XNewRef(guard_read(&guard));
    g_array_append_val(rules->guards, guard);
    return guard.found;
}

bool pure_rules_hold(const PureRules *rules)
{
    for (guint i = 0; i < rules->guards->len; i++) {
        const Guard *guard = &g_array_index(rules->guards, Guard, i);
        if (guard_read(guard) != guard->found)
            return false;
    }
    return true;
}

static bool is_effect(const BezoarInstruction *instruction, void *scope)
{
    switch (instruction->opcode) {
    case BEZOAR_STORE:
    case BEZOAR_DELETE:
        return instruction->variable->storage != BEZOAR_LOCAL ||
               g_ptr_array_find(((BezoarScope *)scope)->free, instruction->variable, NULL);
    case BEZOAR_RUN:
        return !fragment_is_inlined(instruction);
    case BEZOAR_SET_ATTRIBUTE:
    case BEZOAR_DELETE_ATTRIBUTE:
    case BEZOAR_SET_ITEM:
    case BEZOAR_DELETE_ITEM:
    case BEZOAR_FUNCTION:
        return true;
    default:
        return false;
    }
}

bool unit_may_be_pure(const Unit *unit)
{
    const BezoarScope *scope = unit->scope;
    return scope->parent && !scope->has_star && !scope->has_double_star &&
           !fragment_search(scope->body, is_effect, (void *)scope);
}

PureRules *pure_rules_new(void)
{
    PureRules *rules = g_new0(PureRules, 1);
    rules->program = program_new();
    rules->table = table_new(rules->program);
    rules->functions = g_ptr_array_new_with_free_func(g_free);
    rules->guards = g_array_new(false, false, sizeof(Guard));
    return rules;
}

void pure_rules_free(PureRules *rules)
{
    for (guint i = 0; i < rules->guards->len; i++) {
        const Guard *guard = &g_array_index(rules->guards, Guard, i);
        Py_DECREF(guard->holder);
        Py_XDECREF(guard->key);
        Py_XDECREF(guard->found);
    }
    g_array_unref(rules->guards);
    g_ptr_array_unref(rules->functions);
    table_free(rules->table);
    program_free(rules->program);
    g_free(rules);
}

Value pure_rules_import(PureRules *rules, PyObject *object)
{
    guint first = rules->table->entries->len;
    Value value = table_import(rules->table, object);
    for (guint i = first, end = rules->table->entries->len; i < end; i++) {
        const Entry *entry = table_entry(rules->table, value_of_handle(i));
        Callee callee = entry->kind == ENTRY_CODE ? callee_of(entry->object, NULL) : (Callee){0};
        if (callee.unit)
            pure_rules_add(rules, &callee);
    }
    return value;
}

static Value lift_constant(Lifter *lifter, PyObject *constant)
{
    PureRules *rules = ((Writer *)lifter->data)->rules;
    Value value = pure_rules_import(rules, constant);
    rules->is_impure |= !value;
    return value ? value : VALUE_UNIT;
}

static PyObject *known_value(const Lifter *lifter, Atom atom)
{
    return atom.constant ? atom.constant : ((Writer *)lifter->data)->known[atom.variable];
}

static void lift_known(Lifter *lifter, const Statement *statement, PyObject *value)
{
    Writer *writer = lifter->data;
    writer->rules->is_impure |= !value;
    writer->known[statement->result] = value;
    lift_alias(lifter, statement->result, (Atom){.constant = value ? value : Py_None});
}

static PureSite *add_site(Lifter *lifter, const Operation *operation, bool is_boxed)
{
    PureSite *site = ARENA_NEW(lifter->program->arena, PureSite, 1);
    *site = (PureSite){.table = ((Writer *)lifter->data)->rules->table, .operation = operation, .is_boxed = is_boxed};
    site->function = lift_host(lifter, operation, operation->count, operation->count, pure_operation, site);
    return site;
}

static void lift_hosted(Lifter *lifter, const Statement *statement, bool is_boxed)
{
    lift_bind(lifter, lift_call(lifter, add_site(lifter, statement->operation, is_boxed)->function, statement),
              statement->result, (Outputs){1, is_boxed});
}

static Expr *construct(Lifter *lifter, const Symbol *symbol, const Atom *atoms)
{
    SCRATCH(Expr *, fields, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = lift_atom(lifter, atoms[i]);
    return expr_construct(lifter->program, symbol, fields);
}

// Sets `sources` to the operand of a call that each parameter takes, or to 0 where it takes its default.
static bool match(const Callee *callee, const BezoarInstruction *call, uint32_t *sources, PyObject **defaults)
{
    uint32_t count = call->operand_count - 1;
    SCRATCH(PyObject *, keywords, count);
    SCRATCH(int32_t, places, count);
    for (uint32_t i = 0; i < count; i++) {
        const BezoarOperand *operand = &call->operands[i + 1];
        if (operand->passing != BEZOAR_PLAIN && operand->passing != BEZOAR_KEYWORD)
            return false;
        keywords[i] = operand->keyword;
    }
    if (callee->self || !unit_may_be_pure(callee->unit) || !callee_match(callee, count, keywords, places, defaults))
        return false;
    memset(sources, 0, named_parameter_count(callee->unit->scope) * sizeof *sources);
    for (uint32_t i = 0; i < count; i++)
        sources[places[i]] = i + 1;
    return true;
}

static PureFunction *find_function(const PureRules *rules, const PyFunctionObject *function)
{
    for (guint i = 0; i < rules->functions->len; i++) {
        PureFunction *known = g_ptr_array_index(rules->functions, i);
        if (known->function == function)
            return known;
    }
    return NULL;
}

// A call whose callee is a value.
typedef struct {
    PureRules *rules;
    const BezoarInstruction *call;
    const Function *builtin;
} LateCall;

static Value call_late(Machine *machine, void *data, const Value *operands)
{
    const LateCall *late = data;
    Table *table = late->rules->table;
    Callee callee =
        value_is_handle(operands[0]) ? callee_of(table_entry(table, operands[0])->object, NULL) : (Callee){0};
    const PureFunction *function = callee.unit ? find_function(late->rules, callee.function) : NULL;
    if (!function)
        return value_build(late->builtin->symbol, operands);

    uint32_t count = named_parameter_count(callee.unit->scope);
    SCRATCH(uint32_t, sources, count);
    SCRATCH(PyObject *, defaults, count);
    if (!match(&callee, late->call, sources, defaults))
        return pure_decline(machine);
    late->rules->may_recurse = true;
    Node *thunk = node_new(NODE_THUNK, function->rules[0]->symbol->id, count);
    thunk->fields[0] = VALUE_UNIT;
    for (uint32_t i = 0; i < count; i++)
        if (!(thunk->fields[i] = sources[i] ? operands[sources[i]] : table_import(table, defaults[i])))
            return pure_decline(machine);
    return value_of_node(thunk);
}

static Expr *lift_direct_call(Lifter *lifter, const Statement *statement, const Callee *callee)
{
    PureRules *rules = ((Writer *)lifter->data)->rules;
    uint32_t count = named_parameter_count(callee->unit->scope);
    SCRATCH(uint32_t, sources, count);
    SCRATCH(PyObject *, defaults, count);
    SCRATCH(Expr *, arguments, count + 1);
    if (!match(callee, statement->operation->instruction, sources, defaults))
        return NULL;
    arguments[0] = expr_constant(lifter->program, VALUE_UNIT);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] =
            lift_atom(lifter, sources[i] ? statement->arguments[sources[i]] : (Atom){.constant = defaults[i]});
    return expr_call(lifter->program, pure_rules_add(rules, callee), arguments);
}

// NULL if the call is known not to be pure. Making an exception is let pass, for a branch that raises.
static Expr *lift_pure_call(Lifter *lifter, const Statement *statement)
{
    const Operation *operation = statement->operation;
    PyObject *known = known_value(lifter, statement->arguments[0]), *self;
    Callee callee = known ? callee_of(known, NULL) : (Callee){0};
    if (callee.unit)
        return lift_direct_call(lifter, statement, &callee);
    if (known && !builtin_of(known, &self) && !PyExceptionClass_Check(known))
        return NULL;
    Writer *writer = lifter->data;
    writer->calls[statement->result] = add_site(lifter, operation, false);
    Function *host = writer->calls[statement->result]->function;
    if (!known) {
        LateCall late = {writer->rules, operation->instruction, host};
        host = lift_host(lifter, operation, operation->count, 1, call_late,
                         arena_copy(lifter->program->arena, &late, sizeof late));
    }
    return lift_call(lifter, host, statement);
}

static void lift_instruction(Lifter *lifter, const Statement *statement)
{
    PureRules *rules = ((Writer *)lifter->data)->rules;
    const BezoarInstruction *instruction = statement->operation->instruction;
    BezoarOpcode opcode = instruction->opcode;
    PyObject *owner = opcode == BEZOAR_GET_ATTRIBUTE ? known_value(lifter, statement->arguments[0]) : NULL;
    const Symbol *symbol = opcode == BEZOAR_SLICE ? rules->table->slice : NULL;
    if (opcode == BEZOAR_TUPLE && bezoar_is_plain(instruction) && statement->count <= LONGEST_TUPLE_NODE)
        symbol = lift_box(lifter->program, statement->count);

    if (owner && PyModule_CheckExact(owner))
        lift_known(lifter, statement, read_guarded(rules, PyModule_GetDict(owner), instruction->constant, NULL));
    else if (symbol)
        lift_bind(lifter, construct(lifter, symbol, statement->arguments), statement->result, ONE_OUTPUT);
    else
        lift_hosted(lifter, statement, opcode == BEZOAR_GET_ITEM || opcode == BEZOAR_ELEMENT);
}

static PyObject *read_global(const Writer *writer, PyObject *name)
{
    const PyFunctionObject *function = writer->function->function;
    PyObject *value = read_guarded(writer->rules, function->func_globals, name, NULL);
    return value ? value : read_guarded(writer->rules, function->func_builtins, name, NULL);
}

static void lift_collect(Lifter *lifter, const Statement *statement)
{
    Program *program = lifter->program;
    const Atom *item = statement->arguments + 1;
    Expr *fields[] = {statement->count == 3 ? construct(lifter, lift_box(program, 2), item) : lift_atom(lifter, *item),
                      lift_atom(lifter, statement->arguments[0])};
    lift_bind(lifter, expr_construct(program, symbols_get(program->symbols, SYMBOL_CONS), fields), statement->result,
              ONE_OUTPUT);
}

// Whether a call is sure to be of a built-in function or method that reads its arguments, if it is pure at all.
static bool calls_reader(const Lifter *lifter, const Statement *call)
{
    PyObject *callee = known_value(lifter, call->arguments[0]), *self;
    if (!callee)
        return bezoar_operand_definition(call->operation->instruction, 0)->opcode == BEZOAR_GET_ATTRIBUTE;
    Builtin builtin = builtin_of(callee, &self);
    return builtin == BUILTIN_READS || builtin == BUILTIN_ITERATES;
}

// Whether an operation would take the items of an iterator in this place, and not keep the iterator.
static bool consumes(const Lifter *lifter, const Statement *statement, uint32_t index)
{
    const BezoarInstruction *instruction = statement->operation->instruction;
    BezoarPassing passing = instruction->operands[index].passing;
    switch (instruction->opcode) {
    case BEZOAR_ITERATE:
    case BEZOAR_UNPACK:
    case BEZOAR_SPREAD:
        return true;
    case BEZOAR_OPERATOR:
        return index == 1 && (instruction->number == OPERATOR_IN || instruction->number == OPERATOR_NOT_IN);
    case BEZOAR_CALL:
        return passing == BEZOAR_STAR || (passing == BEZOAR_PLAIN && calls_reader(lifter, statement));
    default:
        return passing == BEZOAR_STAR;
    }
}

static void mark_consumed(Lifter *lifter, const Statement *statement)
{
    const Writer *writer = lifter->data;
    for (uint32_t i = 0; i < statement->count; i++) {
        PureSite *source = statement->arguments[i].constant ? NULL : writer->calls[statement->arguments[i].variable];
        if (source && operand_is_temporary(statement->operation, i))
            source->is_consumed = consumes(lifter, statement, i);
    }
}

static void lift_operation(Lifter *lifter, const Statement *statement)
{
    Writer *writer = lifter->data;
    const Operation *operation = statement->operation;
    switch (operation->action) {
    case ACTION_PERFORM:
        mark_consumed(lifter, statement);
        lift_instruction(lifter, statement);
        break;
    case ACTION_CALL: {
        mark_consumed(lifter, statement);
        Expr *call = lift_pure_call(lifter, statement);
        writer->rules->is_impure |= !call;
        lift_bind(lifter, call ? call : expr_fail(lifter->program, "impure"), statement->result, ONE_OUTPUT);
        break;
    }
    case ACTION_LOAD_GLOBAL:
        lift_known(lifter, statement, read_global(writer, operation->variable->name));
        break;
    case ACTION_LOAD_CELL: {
        PyObject *cell = known_value(lifter, statement->arguments[0]);
        lift_known(lifter, statement,
                   cell ? read_guarded(writer->rules, cell, NULL, &((PyCellObject *)cell)->ob_ref) : NULL);
        break;
    }
    case ACTION_HOLD:
    case ACTION_LEAVE:
        lift_alias(lifter, statement->result, statement->arguments[0]);
        break;
    case ACTION_BEGIN:
        lifter->variables[statement->result] = (Lifted){.constant = VALUE_NIL};
        break;
    case ACTION_COLLECT:
        lift_collect(lifter, statement);
        break;
    case ACTION_KEEP:
    case ACTION_NEW_CELL: // for a generator expression that is never made
    case ACTION_STORE_CELL:
        break;
    default:
        lift_hosted(lifter, statement, operation->action == ACTION_NEXT);
    }
}

static void guard_function(PureRules *rules, PyFunctionObject *function)
{
    read_guarded(rules, function, NULL, &function->func_code);
    read_guarded(rules, function, NULL, &function->func_defaults);
    PyObject *keywords = read_guarded(rules, function, NULL, &function->func_kwdefaults), *name;
    for (Py_ssize_t at = 0; keywords && PyDict_Next(keywords, &at, &name, NULL);)
        read_guarded(rules, keywords, name, NULL);
}

static void write_function(PureRules *rules, PureFunction *function)
{
    static const LiftMethods methods = {lift_constant, lift_operation, NULL};
    const Unit *unit = function->unit;
    uint32_t count = bezoar_parameter_count(unit->scope);
    g_autofree PyObject **known = g_new0(PyObject *, unit->names->len + 1);
    for (uint32_t i = count; i < unit_lambda(unit, 0)->parameter_count; i++)
        known[i] = PyTuple_GET_ITEM(function->function->func_closure, i - count);
    g_autofree PureSite **calls = g_new0(PureSite *, unit->names->len + 1);
    Writer writer = {rules, function, known, calls};
    lift_define(&(Lifter){
        .methods = &methods, .data = &writer, .program = rules->program, .unit = unit, .functions = function->rules});
}

Function *pure_rules_add(PureRules *rules, const Callee *callee)
{
    PureFunction *function = find_function(rules, callee->function);
    if (function) {
        rules->may_recurse |= !function->is_written;
        return function->rules[0];
    }
    function = g_new(PureFunction, 1);
    *function = (PureFunction){
        callee->function, callee->unit,
        lift_declare(rules->program, callee->unit, bezoar_parameter_count(callee->unit->scope), false), false};
    g_ptr_array_add(rules->functions, function);
    guard_function(rules, callee->function);
    rules->is_impure |= !unit_may_be_pure(callee->unit) || rules->functions->len > MOST_FUNCTIONS;
    if (!rules->is_impure)
        write_function(rules, function);
    function->is_written = true;
    return function->rules[0];
}
