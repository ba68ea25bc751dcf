// Translates Python's statements, and the targets of their assignments, into Bezoar instructions.
#include "frontends/python/bezoar/translate.h"
#include "frontends/python/module.h"

static void translate_block(Builder *builder, BezoarInstruction *parent, BezoarPart part, PyObject *node,
                            const char *field)
{
    builder_open_block(builder, parent, part);
    translate_statements(builder, node, field);
    builder_close_block(builder, NONE);
}

static bool is_sequence(PyObject *node)
{
    return syntax_is(node, "Tuple") || syntax_is(node, "List");
}

static int32_t star_index(PyObject *sequence)
{
    for (uint32_t i = 0; i < syntax_count(sequence, "elts"); i++)
        if (syntax_is(syntax_item(sequence, "elts", i), "Starred"))
            return (int32_t)i;
    return -1;
}

// A name, attribute or item whose subexpressions have been evaluated.
typedef struct {
    BezoarRange range;
    PyObject *name; // of the variable or the attribute
    BezoarRegister owner, key;
} AssignmentTarget;

static AssignmentTarget translate_place(Builder *builder, PyObject *node)
{
    AssignmentTarget place = {.range = syntax_range(node), .name = syntax_field(node, "id")};
    place.owner = translate_expression(builder, syntax_field(node, "value"));
    place.key = translate_expression(builder, syntax_field(node, "slice"));
    if (syntax_is(node, "Attribute"))
        place.name = builder_mangle(builder, syntax_field(node, "attr"));
    return place;
}

static BezoarRegister read_place(Builder *builder, AssignmentTarget place)
{
    if (place.owner == NONE)
        return emit_load(builder, place.range, place.name);
    if (place.key != NONE)
        return result_of(emit(builder, BEZOAR_GET_ITEM, place.range, place.owner, place.key, NONE));
    return result_of(with_constant(emit_unary(builder, BEZOAR_GET_ATTRIBUTE, place.range, place.owner), place.name));
}

// Without a value, deletes it.
static void write_place(Builder *builder, AssignmentTarget place, BezoarRegister value)
{
    bool deletes = value == NONE;
    if (place.owner == NONE) {
        emit_binding(builder, deletes ? BEZOAR_DELETE : BEZOAR_STORE, place.range, place.name, value);
    } else if (place.key != NONE) {
        emit(builder, deletes ? BEZOAR_DELETE_ITEM : BEZOAR_SET_ITEM, place.range, place.owner, place.key, value);
    } else {
        BezoarOpcode opcode = deletes ? BEZOAR_DELETE_ATTRIBUTE : BEZOAR_SET_ATTRIBUTE;
        with_constant(emit(builder, opcode, place.range, place.owner, value, NONE), place.name);
    }
}

void translate_assignment(Builder *builder, PyObject *target, BezoarRegister value)
{
    if (syntax_is(target, "Starred"))
        target = syntax_field(target, "value");
    if (!is_sequence(target)) {
        write_place(builder, translate_place(builder, target), value);
        return;
    }
    BezoarInstruction *unpack = emit_unary(builder, BEZOAR_UNPACK, syntax_range(target), value);
    unpack->number = (int32_t)syntax_count(target, "elts");
    unpack->star = star_index(target);
    BezoarRegister items = result_of(unpack);
    for (int32_t i = 0; i < unpack->number; i++) {
        PyObject *item = syntax_item(target, "elts", i);
        translate_assignment(builder, item, emit_element(builder, syntax_range(item), items, i));
    }
}

// `a, b = b, a` needs no tuple.
static bool translate_parallel_assignment(Builder *builder, PyObject *target, PyObject *value)
{
    uint32_t count = syntax_count(target, "elts");
    if (!is_sequence(target) || !syntax_is(value, "Tuple") || syntax_count(value, "elts") != count ||
        star_index(target) >= 0 || star_index(value) >= 0)
        return false;
    g_autofree BezoarRegister *values = g_new(BezoarRegister, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = translate_expression(builder, syntax_item(value, "elts", i));
    for (uint32_t i = 0; i < count; i++)
        translate_assignment(builder, syntax_item(target, "elts", i), values[i]);
    return true;
}

static void translate_assign(Builder *builder, PyObject *node)
{
    uint32_t count = syntax_count(node, "targets");
    PyObject *source = syntax_field(node, "value");
    if (count == 1 && translate_parallel_assignment(builder, syntax_item(node, "targets", 0), source))
        return;
    BezoarRegister value = translate_expression(builder, source);
    for (uint32_t i = 0; i < count; i++)
        translate_assignment(builder, syntax_item(node, "targets", i), value);
}

static void translate_augmented(Builder *builder, PyObject *node)
{
    AssignmentTarget place = translate_place(builder, syntax_field(node, "target"));
    BezoarRegister left = read_place(builder, place);
    BezoarRegister right = translate_expression(builder, syntax_field(node, "value"));
    Operator operation = operator_in_place(translate_operator(syntax_field(node, "op")));
    write_place(builder, place, emit_operator(builder, syntax_range(node), operation, left, right));
}

static void translate_annotated(Builder *builder, PyObject *node)
{
    PyObject *target = syntax_field(node, "target");
    bool is_simple = syntax_number(node, "simple");
    if (syntax_field(node, "value"))
        translate_assignment(builder, target, translate_expression(builder, syntax_field(node, "value")));
    else if (is_simple)
        builder_declare(builder, syntax_field(target, "id"), NAME_BOUND);
    else
        translate_place(builder, target);

    if (builder->annotations != ANNOTATIONS_EVALUATED || builder_scope(builder)->kind == BEZOAR_SCOPE_FUNCTION)
        return;
    BezoarRegister annotation = translate_expression(builder, syntax_field(node, "annotation"));
    if (is_simple)
        with_constant(emit_unary(builder, BEZOAR_ANNOTATE, syntax_range(node), annotation),
                      builder_mangle(builder, syntax_field(target, "id")));
}

static void delete_targets(Builder *builder, PyObject *node, const char *field)
{
    for (uint32_t i = 0; i < syntax_count(node, field); i++) {
        PyObject *target = syntax_item(node, field, i);
        if (is_sequence(target))
            delete_targets(builder, target, "elts");
        else
            write_place(builder, translate_place(builder, target), NONE);
    }
}

static void translate_delete(Builder *builder, PyObject *node)
{
    delete_targets(builder, node, "targets");
}

static void translate_evaluation(Builder *builder, PyObject *node)
{
    PyObject *value = syntax_field(node, "value");
    if (!syntax_is(value, "Constant"))
        translate_expression(builder, value);
}

static void translate_return(Builder *builder, PyObject *node)
{
    BezoarRange range = syntax_range(node);
    BezoarRegister value = translate_expression(builder, syntax_field(node, "value"));
    emit_unary(builder, BEZOAR_RETURN, range, value == NONE ? emit_constant(builder, range, Py_None) : value);
}

static void translate_if(Builder *builder, PyObject *node)
{
    BezoarRegister test = translate_test(builder, syntax_field(node, "test"));
    BezoarInstruction *choice = emit_unary(builder, BEZOAR_IF, syntax_range(node), test);
    translate_block(builder, choice, BEZOAR_THEN, node, "body");
    translate_block(builder, choice, BEZOAR_ELSE, node, "orelse");
}

static void translate_for(Builder *builder, PyObject *node)
{
    PyObject *iterable = syntax_field(node, "iter");
    BezoarRegister source = translate_expression(builder, iterable);
    BezoarInstruction *iterate = emit_unary(builder, BEZOAR_ITERATE, syntax_range(iterable), source);
    BezoarInstruction *loop = emit_unary(builder, BEZOAR_FOR, syntax_range(node), result_of(iterate));
    iterate->is_async = loop->is_async = syntax_is(node, "AsyncFor");
    builder_open_block(builder, loop, BEZOAR_BODY);
    translate_assignment(builder, syntax_field(node, "target"), result_of(loop));
    translate_statements(builder, node, "body");
    builder_close_block(builder, NONE);
    translate_block(builder, loop, BEZOAR_ELSE, node, "orelse");
}

static void translate_while(Builder *builder, PyObject *node)
{
    BezoarInstruction *loop = emit_bare(builder, BEZOAR_WHILE, syntax_range(node));
    builder_open_block(builder, loop, BEZOAR_TEST);
    builder_close_block(builder, translate_test(builder, syntax_field(node, "test")));
    translate_block(builder, loop, BEZOAR_BODY, node, "body");
    translate_block(builder, loop, BEZOAR_ELSE, node, "orelse");
}

static void translate_jump(Builder *builder, PyObject *node)
{
    emit_bare(builder, syntax_is(node, "Break") ? BEZOAR_BREAK : BEZOAR_CONTINUE, syntax_range(node));
}

static void translate_with(Builder *builder, PyObject *node)
{
    uint32_t count = syntax_count(node, "items");
    for (uint32_t i = 0; i < count; i++) {
        PyObject *item = syntax_item(node, "items", i);
        BezoarRegister manager = translate_expression(builder, syntax_field(item, "context_expr"));
        BezoarInstruction *with = emit_unary(builder, BEZOAR_WITH, syntax_range(node), manager);
        with->is_async = syntax_is(node, "AsyncWith");
        BezoarRegister entered = result_of(with);
        builder_open_block(builder, with, BEZOAR_BODY);
        if (syntax_field(item, "optional_vars"))
            translate_assignment(builder, syntax_field(item, "optional_vars"), entered);
    }
    translate_statements(builder, node, "body");
    for (uint32_t i = 0; i < count; i++)
        builder_close_block(builder, NONE);
}

// The body of `except ... as name`, after which the name is unbound however it ends.
static void translate_named_handler(Builder *builder, PyObject *node, PyObject *name, BezoarRegister caught)
{
    BezoarRange range = syntax_range(node);
    emit_binding(builder, BEZOAR_STORE, range, name, caught);
    BezoarInstruction *attempt = emit_bare(builder, BEZOAR_TRY, range);
    translate_block(builder, attempt, BEZOAR_BODY, node, "body");
    emit_empty_block(builder, attempt, BEZOAR_HANDLERS);
    emit_empty_block(builder, attempt, BEZOAR_ELSE);
    builder_open_block(builder, attempt, BEZOAR_FINALLY);
    emit_binding(builder, BEZOAR_UNBIND, range, name, NONE);
    builder_close_block(builder, NONE);
}

static void translate_handler(Builder *builder, PyObject *node, BezoarOpcode opcode)
{
    BezoarInstruction *handler = emit_bare(builder, opcode, syntax_range(node));
    builder_open_block(builder, handler, BEZOAR_TEST);
    builder_close_block(builder, translate_expression(builder, syntax_field(node, "type")));
    BezoarRegister caught = result_of(handler);
    builder_open_block(builder, handler, BEZOAR_BODY);
    if (syntax_field(node, "name"))
        translate_named_handler(builder, node, syntax_field(node, "name"), caught);
    else
        translate_statements(builder, node, "body");
    builder_close_block(builder, NONE);
}

static void translate_try(Builder *builder, PyObject *node)
{
    BezoarInstruction *attempt = emit_bare(builder, BEZOAR_TRY, syntax_range(node));
    translate_block(builder, attempt, BEZOAR_BODY, node, "body");
    builder_open_block(builder, attempt, BEZOAR_HANDLERS);
    for (uint32_t i = 0; i < syntax_count(node, "handlers"); i++)
        translate_handler(builder, syntax_item(node, "handlers", i),
                          syntax_is(node, "TryStar") ? BEZOAR_EXCEPT_GROUP : BEZOAR_EXCEPT);
    builder_close_block(builder, NONE);
    translate_block(builder, attempt, BEZOAR_ELSE, node, "orelse");
    translate_block(builder, attempt, BEZOAR_FINALLY, node, "finalbody");
}

static void translate_raise(Builder *builder, PyObject *node)
{
    BezoarRegister exception = translate_expression(builder, syntax_field(node, "exc"));
    BezoarRegister cause = translate_expression(builder, syntax_field(node, "cause"));
    emit(builder, BEZOAR_RAISE, syntax_range(node), exception, cause, NONE);
}

static void emit_assertion(Builder *builder, PyObject *node)
{
    BezoarRange range = syntax_range(node);
    BezoarInstruction *check =
        emit_unary(builder, BEZOAR_IF, range, translate_test(builder, syntax_field(node, "test")));
    emit_empty_block(builder, check, BEZOAR_THEN);
    builder_open_block(builder, check, BEZOAR_ELSE);
    BezoarRegister exception = emit_constant(builder, range, PyExc_AssertionError);
    BezoarRegister message = translate_expression(builder, syntax_field(node, "msg"));
    if (message != NONE)
        exception = result_of(emit(builder, BEZOAR_CALL, range, exception, message, NONE));
    emit_unary(builder, BEZOAR_RAISE, range, exception);
    builder_close_block(builder, NONE);
}

static void translate_assert(Builder *builder, PyObject *node)
{
    if (!builder->optimized)
        emit_assertion(builder, node);
}

static BezoarRegister emit_import(Builder *builder, PyObject *node, PyObject *module, PyObject *names)
{
    BezoarRange range = syntax_range(node);
    BezoarInstruction *import = emit_unary(builder, BEZOAR_IMPORT, range, emit_constant(builder, range, names));
    import->number = syntax_number(node, "level");
    return result_of(with_constant(import, module));
}

static BezoarRegister emit_import_from(Builder *builder, PyObject *node, BezoarRegister module, PyObject *name)
{
    return result_of(with_constant(emit_unary(builder, BEZOAR_IMPORT_FROM, syntax_range(node), module), name));
}

static void translate_import(Builder *builder, PyObject *node)
{
    for (uint32_t i = 0; i < syntax_count(node, "names"); i++) {
        PyObject *alias = syntax_item(node, "names", i);
        PyObject *name = syntax_field(alias, "asname");
        BezoarRegister module = emit_import(builder, node, syntax_field(alias, "name"), Py_None);
        g_auto(GStrv) path = g_strsplit(PyUnicode_AsUTF8(syntax_field(alias, "name")), ".", -1);
        for (char **part = path + 1; name && *part; part++)
            module = emit_import_from(builder, node, module, builder_text(*part));
        emit_binding(builder, BEZOAR_STORE, syntax_range(node), name ? name : builder_text(path[0]), module);
    }
}

static void translate_import_from(Builder *builder, PyObject *node)
{
    uint32_t count = syntax_count(node, "names");
    PyObject *names = PyTuple_New(count);
    for (uint32_t i = 0; i < count; i++)
        PyTuple_SET_ITEM(names, i, Py_NewRef(syntax_field(syntax_item(node, "names", i), "name")));
    PyObject *path = syntax_field(node, "module");
    BezoarRegister module = emit_import(builder, node, path ? path : builder_text(""), names);
    for (uint32_t i = 0; i < count; i++) {
        PyObject *name = PyTuple_GET_ITEM(names, i);
        PyObject *alias = syntax_field(syntax_item(node, "names", i), "asname");
        if (PyUnicode_CompareWithASCIIString(name, "*") == 0)
            emit_unary(builder, BEZOAR_IMPORT_ALL, syntax_range(node), module);
        else
            emit_binding(builder, BEZOAR_STORE, syntax_range(node), alias ? alias : name,
                         emit_import_from(builder, node, module, name));
    }
    Py_DECREF(names);
}

// `global`, `nonlocal`, and `pass`, which declares nothing.
static void translate_declaration(Builder *builder, PyObject *node)
{
    for (uint32_t i = 0; i < syntax_count(node, "names"); i++)
        builder_declare(builder, syntax_item(node, "names", i),
                        syntax_is(node, "Global") ? NAME_GLOBAL : NAME_NONLOCAL);
}

static const struct {
    const char *kind;
    void (*translate)(Builder *builder, PyObject *node);
} TRANSLATORS[] = {
    {"Assign", translate_assign},
    {"Expr", translate_evaluation},
    {"If", translate_if},
    {"Return", translate_return},
    {"FunctionDef", translate_function},
    {"For", translate_for},
    {"AugAssign", translate_augmented},
    {"AnnAssign", translate_annotated},
    {"While", translate_while},
    {"Break", translate_jump},
    {"Continue", translate_jump},
    {"Raise", translate_raise},
    {"Try", translate_try},
    {"With", translate_with},
    {"Import", translate_import},
    {"ImportFrom", translate_import_from},
    {"ClassDef", translate_class},
    {"Assert", translate_assert},
    {"Delete", translate_delete},
    {"Pass", translate_declaration},
    {"Global", translate_declaration},
    {"Nonlocal", translate_declaration},
    {"Match", translate_match},
    {"AsyncFunctionDef", translate_function},
    {"AsyncFor", translate_for},
    {"AsyncWith", translate_with},
    {"TryStar", translate_try},
    {"TypeAlias", translate_type_alias},
};

static void translate_statement(Builder *builder, PyObject *node)
{
    const char *kind = syntax_kind(node);
    for (size_t i = 0; i < G_N_ELEMENTS(TRANSLATORS); i++) {
        if (strcmp(kind, TRANSLATORS[i].kind) == 0) {
            TRANSLATORS[i].translate(builder, node);
            return;
        }
    }
    builder_refuse_syntax(builder, kind);
}

void translate_statements(Builder *builder, PyObject *node, const char *field)
{
    const BezoarRange *outer = builder->statement;
    uint32_t count = syntax_count(node, field);
    for (uint32_t i = 0; i < count; i++) {
        PyObject *statement = syntax_item(node, field, i);
        BezoarRange range = syntax_range(statement);
        builder->statement = arena_copy(builder->arena, &range, sizeof range);
        translate_statement(builder, statement);
    }
    builder->statement = outer;
}

static bool is_optimized(void)
{
    PyObject *flags = PySys_GetObject("flags");
    PyObject *level = flags ? PyObject_GetAttrString(flags, "optimize") : NULL;
    bool optimized = level && PyObject_IsTrue(level) > 0;
    Py_XDECREF(level);
    exception_discard();
    return optimized;
}

BezoarScope *translate_module(PyObject *tree, int flags, GError **error)
{
    AnnotationStyle usual = PY_VERSION_HEX >= 0x030E0000 ? ANNOTATIONS_LAZY : ANNOTATIONS_EVALUATED;
    Builder builder = {.annotations = flags & CO_FUTURE_ANNOTATIONS ? ANNOTATIONS_AS_TEXT : usual,
                       .optimized = is_optimized()};
    builder_start(&builder);
    translate_statements(&builder, tree, "body");
    BezoarScope *module = builder_finish(&builder);
    if (!builder.error)
        return module;
    g_propagate_error(error, builder.error);
    return NULL;
}
