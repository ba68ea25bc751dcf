#include "frontends/python/ahead/start/reading.h"

#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/calls/opportunistic.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/layout.h"

enum { DEEPEST_IN_LIBRARY = 6, DEEPEST_PATH = 100, MOST_OBJECTS = 1000 * 1000, MOST_FACTS = 256 };

typedef struct {
    PyObject *object;
    int depth; // library objects on the way to it
} Whole;

typedef struct {
    Scout *scout;
    Reads reads;
    GArray *to_do;        // of Whole
    int depth;            // of the one that is being read
    unsigned nesting;     // of the functions below
    GHashTable *followed; // pairs of a scope or a variable and a value
} Reader;

// A value that a register of a function may hold.
typedef struct {
    Reader *reader;
    PyObject *function;
    const BezoarScope *scope; // the function's own
    const BezoarInstruction *definition;
    const BezoarVariable *variable;
    PyObject *value;
} Trace;

static bool is_new_pair(Reader *reader, const void *one, const void *other)
{
    return g_hash_table_add(reader->followed, g_bytes_new((const void *[]){one, other}, 2 * sizeof one));
}

static void note_fact(Reader *reader, Fact fact)
{
    if (reader->depth > 0 || reader->reads.facts->len >= (fact.is_item ? MOST_FACTS : 2 * MOST_FACTS))
        return;
    Py_INCREF(fact.holder);
    Py_XINCREF(fact.key);
    Py_XINCREF(fact.value);
    g_array_append_val(reader->reads.facts, fact);
}

static void note_key(Reader *reader, PyObject *object, PyObject *name)
{
    void *keys = NULL;
    if (!g_hash_table_lookup_extended(reader->reads.objects, object, NULL, &keys))
        g_hash_table_insert(reader->reads.objects, scout_hold(reader->scout, object),
                            keys = g_hash_table_new(NULL, NULL));
    if (keys && name)
        g_hash_table_add(keys, scout_interned(reader->scout, name));
}

static PyObject *read_entry(Reader *reader, PyObject *dict, PyObject *name, bool is_item)
{
    PyObject *value = scout_hold(reader->scout, PyDict_GetItem(dict, name));
    note_key(reader, dict, name);
    note_fact(reader, (Fact){.holder = dict, .key = name, .value = value, .is_item = is_item});
    return value;
}

static int read_whole(PyObject *object, void *data)
{
    Reader *reader = data;
    void *keys = NULL;
    if (!object || is_scalar(object) || reader->depth > DEEPEST_IN_LIBRARY ||
        (g_hash_table_lookup_extended(reader->reads.objects, object, NULL, &keys) && !keys))
        return 0;
    g_hash_table_insert(reader->reads.objects, scout_hold(reader->scout, object), NULL);
    g_array_append_val(reader->to_do, ((Whole){object, reader->depth}));
    return 0;
}

static bool is_users(Reader *reader, PyObject *object)
{
    return scout_ask(reader->scout, "is_users", object) == Py_True;
}

static void read_package(Reader *reader, PyObject *object)
{
    PyObject *package = scout_ask(reader->scout, "package_of", object);
    if (package && package != Py_None)
        note_key(reader, package, NULL);
}

static void read_callable(Reader *reader, PyObject *callable, PyObject *argument, int position);
static void trace_register(Trace trace, const BezoarInstruction *definition, PyObject *value);

static PyObject *read_class_attribute(Reader *reader, PyTypeObject *type, PyObject *name)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(type->tp_mro); i++) {
        PyTypeObject *class = (PyTypeObject *)PyTuple_GET_ITEM(type->tp_mro, i);
        if (kind_of_type(reader->scout, class)->is_users && read_entry(reader, class->tp_dict, name, false))
            break;
    }
    return scout_hold(reader->scout, _PyType_Lookup(type, name));
}

static bool is_function(PyObject *object)
{
    return PyFunction_Check(object) || annotated_from(object) || opportunistic_from(object);
}

// Gives the attribute if it is data, for the caller to go on with. Otherwise reads all that it may lead to.
static PyObject *read_attribute(Reader *reader, PyObject *object, PyObject *name)
{
    Scout *scout = reader->scout;
    if (PyModule_Check(object) && is_users(reader, object))
        return read_entry(reader, PyModule_GetDict(object), name, false);
    if (PyModule_Check(object)) {
        read_package(reader, object);
        reader->depth++;
        read_whole(PyDict_GetItem(PyModule_GetDict(object), name), reader);
        reader->depth--;
        return NULL;
    }
    bool is_class = PyType_Check(object);
    const Treatment *kind = kind_of_type(scout, is_class ? (PyTypeObject *)object : Py_TYPE(object));
    bool is_open = (kind->is_users || kind->shape == SHAPE_RECORD) &&
                   (is_class || Py_TYPE(object)->tp_getattro == PyObject_GenericGetAttr);
    PyObject *shared =
        is_open ? read_class_attribute(reader, is_class ? (PyTypeObject *)object : Py_TYPE(object), name) : NULL;
    PyObject *dict =
        is_open && !is_class && !(shared && Py_TYPE(shared)->tp_descr_set) ? attribute_dict(scout, object) : NULL;
    PyObject *own = dict ? read_entry(reader, dict, name, false) : NULL;
    note_key(reader, object, name);
    if (own || (shared && !Py_TYPE(shared)->tp_descr_get))
        return own ? own : shared;
    if (shared && Py_IS_TYPE(shared, &PyProperty_Type))
        shared = scout_need(scout, PyObject_GetAttr(shared, name_of("fget")));
    if (shared && is_function(shared) && !is_class) {
        read_callable(reader, shared, NULL, 0);
        read_callable(reader, shared, object, 0);
    } else if (shared && Py_IS_TYPE(shared, &PyMemberDescr_Type) && !is_class) {
        own = Py_TYPE(shared)->tp_descr_get(shared, object, NULL);
        exception_discard();
        return own ? scout_keep(scout, own) : NULL;
    } else {
        read_whole(shared && Py_IS_TYPE(shared, &PyStaticMethod_Type) ? shared : object, reader);
    }
    return NULL;
}

static void search_scopes(const BezoarScope *scope, BezoarVisitor *visit, void *data)
{
    bezoar_search(scope->body, visit, data);
    for (guint i = 0; i < scope->children->len; i++)
        search_scopes(g_ptr_array_index(scope->children, i), visit, data);
}

static bool trace_load(const BezoarInstruction *instruction, void *data)
{
    const Trace *trace = data;
    if (instruction->opcode == BEZOAR_LOAD && instruction->variable == trace->variable)
        trace_register(*trace, instruction, trace->value);
    return false;
}

static void trace_variable(Trace trace, const BezoarVariable *variable)
{
    trace.variable = variable;
    if (is_new_pair(trace.reader, variable, trace.value))
        search_scopes(trace.scope, trace_load, &trace);
}

static PyObject *constant_key(const BezoarInstruction *instruction)
{
    const BezoarInstruction *key = bezoar_definition(instruction->block->scope, instruction->operands[1].source);
    return key->opcode == BEZOAR_CONSTANT && PyUnicode_CheckExact(key->constant) ? key->constant : NULL;
}

static void trace_use(const Trace *trace, const BezoarInstruction *use, uint32_t operand)
{
    Reader *reader = trace->reader;
    PyObject *value = trace->value;
    BezoarOpcode opcode = operand == 0 ? use->opcode : BEZOAR_CALL;
    if (opcode == BEZOAR_GET_ATTRIBUTE || opcode == BEZOAR_IMPORT_FROM)
        trace_register(*trace, use, read_attribute(reader, value, use->constant));
    else if (opcode == BEZOAR_GET_ITEM && PyDict_CheckExact(value) && constant_key(use))
        trace_register(*trace, use, read_entry(reader, value, constant_key(use), true));
    else if (opcode == BEZOAR_STORE && use->variable->storage == BEZOAR_LOCAL &&
             !g_ptr_array_find(trace->scope->free, use->variable, NULL))
        trace_variable(*trace, use->variable);
    else if (opcode != BEZOAR_SET_ATTRIBUTE && opcode != BEZOAR_SET_ITEM)
        read_whole(value, reader);
}

static void trace_uses(const Trace *trace, const BezoarBlock *block, uint32_t first)
{
    BezoarRegister source = trace->definition->result;
    if (block->result == source)
        read_whole(trace->value, trace->reader);
    for (uint32_t i = first; i < block->count; i++) {
        const BezoarInstruction *use = block->instructions[i];
        for (uint32_t j = 0; j < use->operand_count; j++)
            if (use->operands[j].source == source)
                trace_use(trace, use, j);
        for (size_t part = 0; part < BEZOAR_BLOCK_COUNT; part++)
            if (use->blocks[part])
                trace_uses(trace, use->blocks[part], 0);
    }
}

static void trace_register(Trace trace, const BezoarInstruction *definition, PyObject *value)
{
    if (!value || is_scalar(value))
        return;
    trace.definition = definition;
    trace.value = value;
    if (++trace.reader->nesting < DEEPEST_PATH)
        trace_uses(&trace, definition->block, definition->index + 1);
    else
        read_whole(value, trace.reader);
    trace.reader->nesting--;
}

static bool is_one_of(PyObject *name, const char *const *names)
{
    return g_strv_contains(names, name_text(name));
}

static PyObject *read_name(const Trace *trace, const BezoarVariable *variable)
{
    static const char *const REFLECTIVE[] = {"eval", "exec", "globals", "__import__", NULL};
    Reader *reader = trace->reader;
    PyObject *globals = PyFunction_GET_GLOBALS(trace->function);
    if (variable->storage != BEZOAR_LOCAL) {
        PyObject *value = read_entry(reader, globals, variable->name, false);
        if (!value && is_one_of(variable->name, REFLECTIVE))
            read_whole(globals, reader);
        return value;
    }
    PyObject *cell = g_ptr_array_find(trace->scope->free, variable, NULL)
                         ? layout_free_variable(trace->function, variable->name)
                         : NULL;
    if (!cell)
        return NULL;
    note_key(reader, cell, variable->name);
    note_fact(reader, (Fact){.holder = cell, .key = variable->name, .value = PyCell_GET(cell)});
    return scout_hold(reader->scout, PyCell_GET(cell));
}

// Notes what the code changes itself, which is no sign that the program has gone another way.
static void note_changes(Reader *reader, const BezoarInstruction *instruction)
{
    static const char *const REFLECTIVE[] = {"setattr", "delattr",  "vars",        "globals",
                                             "exec",    "__dict__", "__setattr__", NULL};
    BezoarOpcode opcode = instruction->opcode;
    PyObject *name = instruction->variable ? instruction->variable->name : instruction->constant;
    if (opcode == BEZOAR_LOAD || opcode == BEZOAR_GET_ATTRIBUTE) {
        reader->reads.is_reflective |= is_one_of(name, REFLECTIVE);
        reader->reads.changes_items |= method_use(reader->scout, name) == METHOD_CHANGES;
    } else if (opcode == BEZOAR_SET_ATTRIBUTE || opcode == BEZOAR_DELETE_ATTRIBUTE ||
               (instruction->variable &&
                (instruction->variable->captured || instruction->variable->storage != BEZOAR_LOCAL))) {
        g_hash_table_add(reader->reads.stored, scout_interned(reader->scout, name));
    } else {
        reader->reads.changes_items |= opcode == BEZOAR_SET_ITEM || opcode == BEZOAR_DELETE_ITEM ||
                                       (opcode == BEZOAR_OPERATOR && operator_is_in_place(instruction->number));
    }
}

static bool read_instruction(const BezoarInstruction *instruction, void *data)
{
    const Trace *trace = data;
    Scout *scout = trace->reader->scout;
    scout->steps++;
    note_changes(trace->reader, instruction);
    if (instruction->opcode == BEZOAR_LOAD)
        trace_register(*trace, instruction, read_name(trace, instruction->variable));
    if (instruction->opcode == BEZOAR_IMPORT) {
        PyObject *names = bezoar_definition(instruction->block->scope, instruction->operands[0].source)->constant;
        trace_register(
            *trace, instruction,
            scout_need(scout, package_call(LIBRARY_MODULE, "loaded_module", "(OOiO)", instruction->constant,
                                           PyFunction_GET_GLOBALS(trace->function), instruction->number, names)));
    }
    return false;
}

static void read_library_function(Reader *reader, PyObject *function, PyObject *argument)
{
    read_whole(argument, reader);
    if (argument)
        return;
    read_package(reader, function);
    reader->depth++; // a decorator's wrapper leads to the function inside it
    read_whole(PyFunction_GET_CLOSURE(function), reader);
    reader->depth--;
}

static bool calls_super(const BezoarScope *scope)
{
    for (guint i = 0; i < scope->free->len; i++)
        if (PyUnicode_CompareWithASCIIString(((BezoarVariable *)g_ptr_array_index(scope->free, i))->name,
                                             "__class__") == 0)
            return true;
    return false;
}

static void read_function(Reader *reader, PyObject *function, PyObject *argument, int position)
{
    if (!(description_of(reader->scout, function)->traits & TRAIT_USERS)) {
        read_library_function(reader, function, argument);
        return;
    }
    g_autoptr(GError) error = NULL;
    const BezoarScope *scope = bezoar_of_code(PyFunction_GET_CODE(function), PyFunction_GET_GLOBALS(function), &error);
    Trace trace = {.reader = reader, .function = function, .scope = scope, .value = argument};
    int depth = reader->depth;
    reader->depth = 0;
    if (!scope) {
        // Without its source, it may read all that its names lead to.
        reader->reads.is_reflective = true;
        read_whole(argument, reader);
        read_whole(PyFunction_GET_CLOSURE(function), reader);
        PyObject *names = scout_ask(reader->scout, "names_in", PyFunction_GET_CODE(function));
        for (Py_ssize_t i = 0; names && i < PyList_GET_SIZE(names); i++)
            read_whole(read_entry(reader, PyFunction_GET_GLOBALS(function), PyList_GET_ITEM(names, i), false), reader);
    } else if (!argument) {
        search_scopes(scope, read_instruction, &trace);
    } else if (position >= 0 && (uint32_t)position < scope->positional_count && !calls_super(scope)) {
        trace_variable(trace, g_ptr_array_index(scope->variables, position));
    } else {
        read_whole(argument, reader);
    }
    if (!argument) {
        read_whole(PyFunction_GET_DEFAULTS(function), reader);
        read_whole(PyFunction_GET_KW_DEFAULTS(function), reader);
    }
    reader->depth = depth;
}

static void read_callable(Reader *reader, PyObject *callable, PyObject *argument, int position)
{
    if (!argument && !is_new_pair(reader, callable, NULL))
        return;
    scout_hold(reader->scout, callable);
    if (annotated_from(callable) || opportunistic_from(callable)) {
        PyObject *inner =
            annotated_from(callable) ? ((Annotated *)callable)->function : ((Opportunistic *)callable)->function;
        read_callable(reader, inner, argument, position);
    } else if (PyMethod_Check(callable)) {
        read_callable(reader, PyMethod_GET_FUNCTION(callable), argument, position < 0 ? position : position + 1);
        if (!argument)
            read_callable(reader, PyMethod_GET_FUNCTION(callable), PyMethod_GET_SELF(callable), 0);
    } else if (PyFunction_Check(callable) && reader->nesting < DEEPEST_PATH) {
        reader->nesting++;
        read_function(reader, callable, argument, position);
        reader->nesting--;
    } else {
        reader->reads.is_boundless |= PyFunction_Check(callable);
        read_whole(argument ? argument : callable, reader);
    }
}

static void note_contents(Reader *reader, PyObject *container)
{
    if (reader->reads.facts->len >= MOST_FACTS)
        return;
    if (PyList_CheckExact(container) || PyDict_CheckExact(container))
        note_fact(reader, (Fact){.holder = container, .number = PyObject_Length(container), .is_item = true});
    for (Py_ssize_t i = 0; PyList_CheckExact(container) && i < MIN(PyList_GET_SIZE(container), MOST_FACTS); i++)
        note_fact(reader, (Fact){.holder = container,
                                 .key = Py_None,
                                 .value = PyList_GET_ITEM(container, i),
                                 .number = i,
                                 .is_item = true});
    PyObject *key, *value;
    for (Py_ssize_t at = 0;
         PyDict_CheckExact(container) && at < MOST_FACTS && PyDict_Next(container, &at, &key, &value);)
        if (is_scalar(key))
            note_fact(reader, (Fact){.holder = container, .key = key, .value = value, .is_item = true});
}

// Its dunders hold what Python and the decorators of classes put there, which changes by itself.
static void read_class(Reader *reader, PyTypeObject *class)
{
    read_whole(class->tp_bases, reader);
    PyObject *name, *value;
    for (Py_ssize_t at = 0; PyDict_Next(class->tp_dict, &at, &name, &value);)
        if (PyUnicode_CheckExact(name) && !g_str_has_prefix(name_text(name), is_function(value) ? "__annotate" : "__"))
            read_whole(read_entry(reader, class->tp_dict, name, false), reader);
}

static void read_parts(Reader *reader, PyObject *object)
{
    Scout *scout = reader->scout;
    if (is_function(object) || PyMethod_Check(object)) {
        read_callable(reader, object, NULL, 0);
        if (PyFunction_Check(object))
            read_whole(((PyFunctionObject *)object)->func_dict, reader);
    } else if (PyModule_Check(object) || PyType_Check(object)) {
        bool is_own =
            PyType_Check(object) ? kind_of_type(scout, (PyTypeObject *)object)->is_users : is_users(reader, object);
        if (is_own && PyType_Check(object))
            read_class(reader, (PyTypeObject *)object);
        else if (is_own)
            read_whole(PyModule_GetDict(object), reader);
        else if (reader->depth <= 1)
            read_package(reader, object);
    } else if (PyObject_IS_GC(object) && !PyFrame_Check(object)) {
        const Treatment *kind = kind_of_object(scout, object);
        note_contents(reader, object);
        // What a library keeps, even in a subclass of the user's, may change by itself.
        bool is_library =
            kind->shape == SHAPE_OPAQUE ? !PyCell_Check(object) : kind->shape == SHAPE_VALUE && !kind->is_users;
        reader->depth =
            kind->is_users ? is_library : reader->depth + (is_library || (reader->depth > 0 && PyDict_Check(object)));
        if (kind->shape == SHAPE_INSTANCE || kind->shape == SHAPE_RECORD || (is_library && reader->depth <= 2))
            read_whole(attribute_dict(scout, object), reader);
        Py_TYPE(object)->tp_traverse(object, read_whole, reader);
    }
}

static void clear_fact(void *data)
{
    Fact *fact = data;
    Py_DECREF(fact->holder);
    Py_XDECREF(fact->key);
    Py_XDECREF(fact->value);
}

static void drop_own_facts(Reader *reader)
{
    GArray *facts = reader->reads.facts;
    for (guint i = facts->len; i-- > 0;) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        bool is_stored = fact->key
                             ? PyUnicode_CheckExact(fact->key) &&
                                   g_hash_table_contains(reader->reads.stored, scout_interned(reader->scout, fact->key))
                             : g_hash_table_size(reader->reads.stored) > 0;
        if (reader->reads.is_reflective || is_stored || (fact->is_item && reader->reads.changes_items))
            g_array_remove_index_fast(facts, i);
    }
}

static void free_keys(void *keys)
{
    if (keys)
        g_hash_table_unref(keys);
}

static void read_all(Reader *reader)
{
    for (guint i = 0; i < reader->to_do->len && !reader->reads.is_boundless && !scout_has_stopped(reader->scout); i++) {
        Whole whole = g_array_index(reader->to_do, Whole, i);
        reader->depth = whole.depth;
        read_parts(reader, whole.object);
        reader->reads.is_boundless |= i == MOST_OBJECTS;
    }
    reader->depth = 0;
    g_array_set_size(reader->to_do, 0);
}

Reads reads_of(Scout *scout, Annotated *function, const Reads *own, PyObject *object, int position)
{
    g_autoptr(GArray) to_do = g_array_new(false, false, sizeof(Whole));
    g_autoptr(GHashTable) followed =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Reads reads = own ? *own : (Reads){0};
    reads.objects = g_hash_table_new_full(NULL, NULL, NULL, free_keys);
    reads.facts = g_array_new(false, false, sizeof(Fact));
    reads.stored = own ? g_hash_table_ref(own->stored) : g_hash_table_new(NULL, NULL);
    g_array_set_clear_func(reads.facts, clear_fact);
    Reader reader = {.scout = scout, .reads = reads, .to_do = to_do, .followed = followed};
    read_callable(&reader, (PyObject *)function, object, position);
    read_all(&reader);
    drop_own_facts(&reader);
    return reader.reads;
}

void reads_clear(Reads *reads)
{
    g_hash_table_unref(reads->objects);
    g_hash_table_unref(reads->stored);
    g_array_unref(reads->facts);
}
