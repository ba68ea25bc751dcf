#include "frontends/python/dataflow/pure/rules.h"

#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/lift.h"
#include "frontends/python/dataflow/pure/calls.h"
#include "frontends/python/dataflow/pure/operations.h"
#include "frontends/python/dataflow/scratch.h"
#include "frontends/python/module.h"

enum { MOST_FUNCTIONS = 1000 }; // each is written inside its first caller, on the C stack

// Something that was read: an entry of a dict, or else a field of a cell or a function. It owns its objects.
typedef struct {
    PyObject *holder, *key;
    PyObject **field;
    PyObject *found; // may be NULL
} ConstantGuard;

// One function while it is written.
typedef struct {
    PureRules *rules;
    const PureFunction *function;
    PyObject **known; // for each variable, its value if that is constant
    PureSite **calls; // for each variable, the site that sets it if that may call a built-in
} Writer;

static PyObject *guard_read(const ConstantGuard *guard)
{
    return guard->field ? *guard->field : PyDict_GetItem(guard->holder, guard->key);
}

static PyObject *read_guarded(PureRules *rules, void *holder, PyObject *key, PyObject **field)
{
    ConstantGuard guard = {Py_NewRef(holder), Py_XNewRef(key), field, NULL};
    guard.found = Py_XNewRef(guard_read(&guard));
    g_array_append_val(rules->guards, guard);
    return guard.found;
}

bool pure_rules_hold(const PureRules *rules)
{
    for (guint i = 0; i < rules->guards->len; i++) {
        const ConstantGuard *guard = &g_array_index(rules->guards, ConstantGuard, i);
        if (guard_read(guard) != guard->found)
            return false;
    }
    return true;
}

static Obstacle obstacle_of(const Unit *pure)
{
    g_autofree char *text = pure->construct ? g_strconcat("it uses ", pure->construct, NULL) : NULL;
    return (Obstacle){g_intern_string(text), pure->scope, pure->line};
}

Obstacle unit_obstacle(const Unit *unit)
{
    return obstacle_of(pure_unit_of_scope(unit->scope, unit->scope));
}

PureRules *pure_rules_new(void)
{
    PureRules *rules = g_new0(PureRules, 1);
    rules->program = program_new();
    rules->table = table_new(rules->program);
    rules->functions = g_ptr_array_new_with_free_func(g_free);
    rules->guards = g_array_new(false, false, sizeof(ConstantGuard));
    return rules;
}

void pure_rules_free(PureRules *rules)
{
    for (guint i = 0; i < rules->guards->len; i++) {
        const ConstantGuard *guard = &g_array_index(rules->guards, ConstantGuard, i);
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
        const ValueEntry *entry = table_entry(rules->table, value_of_handle(i));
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

PureFunction *pure_rules_find(const PureRules *rules, const PyFunctionObject *function)
{
    for (guint i = 0; i < rules->functions->len; i++) {
        PureFunction *known = g_ptr_array_index(rules->functions, i);
        if (known->function == function)
            return known;
    }
    return NULL;
}

static LateCall *add_late_call(Lifter *lifter, const Operation *operation, uint32_t strict, HostFunction *host,
                               const Function *next)
{
    LateCall *late = ARENA_NEW(lifter->program->arena, LateCall, 1);
    *late = (LateCall){((Writer *)lifter->data)->rules, operation->instruction,
                       lift_host(lifter, operation, operation->count, strict, host, late), next};
    return late;
}

// The operand that is the `key=` of a built-in that applies it to each item in turn, or 0.
static uint32_t key_operand(const Lifter *lifter, const Statement *statement)
{
    const BezoarInstruction *call = statement->operation->instruction;
    uint32_t key = bezoar_keyword_operand(call, "key");
    if (key > 0 && statement->operation->action == ACTION_CHANGE)
        return PyUnicode_CompareWithASCIIString(bezoar_operand_definition(call, 0)->constant, "sort") == 0 ? key : 0;
    PyObject *callee = known_value(lifter, statement->arguments[0]);
    return callee == builtin_named("min") || callee == builtin_named("max") || callee == builtin_named("sorted") ? key
                                                                                                                 : 0;
}

// A call of `host`, after those of such a key.
static Expr *lift_keyed_call(Lifter *lifter, Function *host, const Statement *statement)
{
    const Operation *operation = statement->operation;
    uint32_t key = key_operand(lifter, statement);
    if (key == 0)
        return lift_call(lifter, host, statement);
    SCRATCH(Expr *, arguments, statement->count);
    for (uint32_t i = 0; i < statement->count; i++)
        arguments[i] = lift_atom(lifter, statement->arguments[i]);
    Variable *keyed = variable_new(lifter->program, "key");
    arguments[key] = expr_variable(lifter->program, keyed);
    LateCall *keys = add_late_call(lifter, operation, operation->count, call_keys, NULL);
    keys->next = lift_host(lifter, operation, 3, 1, call_take_key, keys);
    return expr_strict(lifter->program, keyed, lift_call(lifter, keys->host, statement),
                       expr_call(lifter->program, host, arguments));
}

static Expr *lift_direct_call(Lifter *lifter, const Statement *statement, const Callee *callee)
{
    PureRules *rules = ((Writer *)lifter->data)->rules;
    uint32_t count = named_parameter_count(callee->unit->scope);
    SCRATCH(int32_t, sources, count);
    SCRATCH(PyObject *, defaults, count);
    SCRATCH(Expr *, arguments, count + 1);
    if (callee->self || !call_match(callee, statement->operation->instruction, statement->count - 1, sources, defaults))
        return NULL;
    arguments[0] = expr_constant(lifter->program, VALUE_UNIT);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] =
            lift_atom(lifter, sources[i] ? statement->arguments[sources[i]] : (Atom){.constant = defaults[i]});
    Function *entry = pure_rules_add(rules, callee);
    return entry ? expr_call(lifter->program, entry, arguments) : NULL;
}

// NULL if the call is known not to be pure. Making an exception is let pass, for a branch that raises.
static Expr *lift_pure_call(Lifter *lifter, const Statement *statement)
{
    const Operation *operation = statement->operation;
    PyObject *known = known_value(lifter, statement->arguments[0]), *self;
    Callee callee = known ? callee_of(known, NULL) : (Callee){0};
    if (callee.unit)
        return lift_direct_call(lifter, statement, &callee);
    Writer *writer = lifter->data;
    if (known && !builtin_of(known, &self) && !PyExceptionClass_Check(known) &&
        !(PyType_Check(known) && table_nature(writer->rules->table, (PyTypeObject *)known) == NATURE_MAKEABLE))
        return NULL;
    writer->calls[statement->result] = add_site(lifter, operation, false);
    Function *host = writer->calls[statement->result]->function;
    return lift_keyed_call(lifter, known ? host : add_late_call(lifter, operation, 1, call_late, host)->host,
                           statement);
}

static void lift_attribute(Lifter *lifter, const Statement *statement)
{
    const Function *builtin = add_site(lifter, statement->operation, false)->function;
    Function *host = add_late_call(lifter, statement->operation, 1, call_attribute, builtin)->host;
    lift_bind(lifter, lift_call(lifter, host, statement), statement->result, ONE_OUTPUT);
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
    else if (opcode == BEZOAR_GET_ATTRIBUTE)
        lift_attribute(lifter, statement);
    else if (symbol)
        lift_bind(lifter, construct(lifter, symbol, statement->arguments), statement->result, ONE_OUTPUT);
    else
        lift_hosted(lifter, statement, opcode == BEZOAR_GET_ITEM || opcode == BEZOAR_ELEMENT);
}

static PyObject *read_global(const Writer *writer, PyObject *name)
{
    const PyFunctionObject *function = writer->function->root;
    PyObject *value = read_guarded(writer->rules, function->func_globals, name, NULL);
    return value ? value : read_guarded(writer->rules, function->func_builtins, name, NULL);
}

static PyObject *read_cell(const Writer *writer, const BezoarVariable *variable)
{
    PyObject *cells = writer->function->root->func_closure;
    for (int i = 0; cells && i < PyTuple_GET_SIZE(cells); i++) {
        PyCellObject *cell = (PyCellObject *)PyTuple_GET_ITEM(cells, i);
        if (fragment_cell(writer->function->unit->root, i) == variable)
            return read_guarded(writer->rules, cell, NULL, &cell->ob_ref);
    }
    return NULL;
}

static PureFunction *add_function(PureRules *rules, PyFunctionObject *function, PyFunctionObject *root,
                                  const Unit *unit);

// A new function with the code and the defaults of a definition, which are constants. NULL with an exception.
static PyFunctionObject *stand_in_for(const BezoarInstruction *definition, PyObject *globals)
{
    PyObject *function = PyFunction_New(definition->scope->code, globals);
    PyObject *defaults = PyList_New(0), *keywords = PyDict_New();
    bool ok = function && defaults && keywords;
    for (uint32_t i = 0; ok && i < definition->operand_count; i++) {
        const BezoarOperand *operand = &definition->operands[i];
        PyObject *value = bezoar_operand_definition(definition, i)->constant;
        if (operand->passing != BEZOAR_ANNOTATION)
            ok = (operand->keyword ? PyDict_SetItem(keywords, operand->keyword, value)
                                   : PyList_Append(defaults, value)) == 0;
    }
    if (ok)
        Py_SETREF(defaults, PyList_AsTuple(defaults));
    if (!ok || !defaults || PyFunction_SetDefaults(function, defaults) < 0 ||
        PyFunction_SetKwDefaults(function, keywords) < 0)
        Py_CLEAR(function);
    Py_XDECREF(defaults);
    Py_XDECREF(keywords);
    return (PyFunctionObject *)function;
}

static const PureFunction *add_inner_function(const Writer *writer, const BezoarInstruction *definition)
{
    PyFunctionObject *root = writer->function->root;
    const Unit *unit = pure_unit_of_scope(definition->scope, writer->function->unit->root);
    for (guint i = 0; i < writer->rules->functions->len; i++) {
        const PureFunction *known = g_ptr_array_index(writer->rules->functions, i);
        if (known->unit == unit && known->root == root)
            return known;
    }
    PyFunctionObject *stand_in = stand_in_for(definition, root->func_globals);
    const PureFunction *added = stand_in ? add_function(writer->rules, stand_in, root, unit) : NULL;
    Py_XDECREF(stand_in);
    exception_discard();
    return added;
}

static void lift_closure(Lifter *lifter, const Statement *statement)
{
    const PureFunction *function = add_inner_function(lifter->data, statement->operation->instruction);
    const Atom *fields = statement->count > 0 ? statement->arguments : &(Atom){.constant = Py_None};
    if (function)
        lift_bind(lifter, construct(lifter, function->closure, fields), statement->result, ONE_OUTPUT);
    else
        lift_known(lifter, statement, NULL);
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

// Of a statement that has made the rules impure.
static Obstacle obstacle_in(const Operation *operation)
{
    const BezoarInstruction *instruction = operation->instruction;
    if (instruction->variable)
        return obstacle_at(instruction, "it uses ", instruction->variable->name,
                           ", which is neither plain data nor known to be pure");
    if (operation->action != ACTION_CALL)
        return obstacle_at(instruction, "it reads a value that rules cannot hold", NULL, "");
    const BezoarInstruction *callee = bezoar_operand_definition(instruction, 0);
    PyObject *name = callee->variable                         ? callee->variable->name
                     : callee->opcode == BEZOAR_GET_ATTRIBUTE ? callee->constant
                                                              : NULL;
    return obstacle_at(instruction, name ? "it calls " : "it calls a function", name,
                       ", which is not known to be pure");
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
    case ACTION_LOAD_CELL:
        lift_known(lifter, statement, read_cell(writer, operation->variable));
        break;
    case ACTION_FUNCTION:
        lift_closure(lifter, statement);
        break;
    case ACTION_CHANGE:
        lift_bind(lifter, lift_keyed_call(lifter, add_site(lifter, operation, false)->function, statement),
                  statement->result, ONE_OUTPUT);
        break;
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
        break;
    default:
        lift_hosted(lifter, statement, operation->action == ACTION_NEXT);
    }
    if (writer->rules->is_impure && !writer->rules->obstacle.text && operation->instruction)
        writer->rules->obstacle = obstacle_in(operation);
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
    g_autofree PyObject **known = g_new0(PyObject *, unit->names->len + 1);
    g_autofree PureSite **calls = g_new0(PureSite *, unit->names->len + 1);
    Writer writer = {rules, function, known, calls};
    lift_define(&(Lifter){
        .methods = &methods, .data = &writer, .program = rules->program, .unit = unit, .functions = function->rules});
}

// Its guards keep `function` alive. NULL if it cannot be pure.
static PureFunction *add_function(PureRules *rules, PyFunctionObject *function, PyFunctionObject *root,
                                  const Unit *unit)
{
    if (unit->construct && !rules->is_impure)
        rules->obstacle = obstacle_of(unit);
    rules->is_impure |= unit->construct || rules->functions->len == MOST_FUNCTIONS;
    if (rules->is_impure)
        return NULL;
    uint32_t arity = unit_lambda(unit, 0)->parameter_count, captures = arity - bezoar_parameter_count(unit->scope);
    PureFunction *added = g_new(PureFunction, 1);
    *added = (PureFunction){function, root, unit, .rules = lift_declare(rules->program, unit, arity, false)};
    if (function != root) // without a field it would be an atom, which `is` takes for one object
        added->closure = symbols_add(rules->program->symbols, ROLE_CONSTRUCTOR, "Closure", MAX(captures, 1));
    g_ptr_array_add(rules->functions, added);
    guard_function(rules, function);
    write_function(rules, added);
    added->is_written = true;
    return added;
}

Function *pure_rules_add(PureRules *rules, const Callee *callee)
{
    const BezoarScope *scope = callee->unit->scope;
    const PureFunction *function = pure_rules_find(rules, callee->function);
    if (function)
        rules->may_recurse |= !function->is_written;
    else
        function = add_function(rules, callee->function, callee->function, pure_unit_of_scope(scope, scope));
    return function ? function->rules[0] : NULL;
}
