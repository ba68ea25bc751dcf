// Whatever opens a scope: functions, classes, comprehensions and type parameters.
#include "frontends/python/bezoar/translate.h"
#include "frontends/python/module.h"

typedef BezoarRegister Definer(Builder *builder, PyObject *node, GArray *operands);

// Calls `visit` on each parameter of a function, in the order of CPython's frames.
typedef void ParameterVisitor(Builder *builder, PyObject *parameter, void *data);

static void each_parameter(Builder *builder, PyObject *function, ParameterVisitor *visit, void *data)
{
    static const char *const LISTS[] = {"posonlyargs", "args", "kwonlyargs"};
    static const char *const STARRED[] = {"vararg", "kwarg"};
    PyObject *parameters = syntax_field(function, "args");
    for (size_t list = 0; list < G_N_ELEMENTS(LISTS); list++)
        for (uint32_t i = 0; i < syntax_count(parameters, LISTS[list]); i++)
            visit(builder, syntax_item(parameters, LISTS[list], i), data);
    for (size_t i = 0; i < G_N_ELEMENTS(STARRED); i++)
        if (syntax_field(parameters, STARRED[i]))
            visit(builder, syntax_field(parameters, STARRED[i]), data);
}

static void add_parameter(Builder *builder, PyObject *parameter, G_GNUC_UNUSED void *data)
{
    builder_add_parameter(builder, syntax_field(parameter, "arg"));
}

static BezoarScope *open_function(Builder *builder, PyObject *node, PyObject *name)
{
    BezoarScope *scope = builder_open_scope(builder, BEZOAR_SCOPE_FUNCTION, name, syntax_range(node));
    PyObject *parameters = syntax_field(node, "args");
    scope->positional_only_count = syntax_count(parameters, "posonlyargs");
    scope->positional_count = scope->positional_only_count + syntax_count(parameters, "args");
    scope->keyword_only_count = syntax_count(parameters, "kwonlyargs");
    scope->has_star = syntax_field(parameters, "vararg");
    scope->has_double_star = syntax_field(parameters, "kwarg");
    scope->is_async = syntax_is(node, "AsyncFunctionDef");
    each_parameter(builder, node, add_parameter, NULL);
    return scope;
}

// Closes the open scope, and emits the instruction that uses it.
static BezoarRegister close_into(Builder *builder, BezoarRegister result, BezoarOpcode opcode, const GArray *operands)
{
    BezoarScope *scope = builder_scope(builder);
    builder_close_scope(builder, result);
    BezoarInstruction *site =
        operands ? emit_all(builder, opcode, scope->range, operands) : emit_bare(builder, opcode, scope->range);
    return result_of(with_scope(site, scope));
}

static void add_defaults(Builder *builder, PyObject *function, GArray *operands)
{
    PyObject *parameters = syntax_field(function, "args");
    for (uint32_t i = 0; i < syntax_count(parameters, "defaults"); i++)
        operands_add(operands, translate_expression(builder, syntax_item(parameters, "defaults", i)), BEZOAR_PLAIN,
                     NULL);
    for (uint32_t i = 0; i < syntax_count(parameters, "kw_defaults"); i++) {
        PyObject *value = syntax_item(parameters, "kw_defaults", i);
        PyObject *name = syntax_field(syntax_item(parameters, "kwonlyargs", i), "arg");
        if (value)
            operands_add(operands, translate_expression(builder, value), BEZOAR_KEYWORD, builder_mangle(builder, name));
    }
}

static BezoarRegister annotation_text(Builder *builder, PyObject *annotation)
{
    PyObject *ast = own_import("ast");
    PyObject *text = ast ? PyObject_CallMethod(ast, "unparse", "O", annotation) : NULL;
    exception_discard();
    BezoarRegister result = emit_constant(builder, syntax_range(annotation), text ? text : Py_None);
    Py_XDECREF(text);
    Py_XDECREF(ast);
    return result;
}

static void add_annotation(Builder *builder, PyObject *name, PyObject *annotation, GArray *operands)
{
    if (!annotation)
        return;
    BezoarRegister value = builder->annotations == ANNOTATIONS_AS_TEXT ? annotation_text(builder, annotation)
                                                                       : translate_expression(builder, annotation);
    operands_add(operands, value, BEZOAR_ANNOTATION, builder_mangle(builder, name));
}

static void add_parameter_annotation(Builder *builder, PyObject *parameter, void *operands)
{
    add_annotation(builder, syntax_field(parameter, "arg"), syntax_field(parameter, "annotation"), operands);
}

static void add_each_annotation(Builder *builder, PyObject *function, GArray *operands)
{
    each_parameter(builder, function, add_parameter_annotation, operands);
    add_annotation(builder, builder_text("return"), syntax_field(function, "returns"), operands);
}

static void note_annotation(G_GNUC_UNUSED Builder *builder, PyObject *parameter, void *any)
{
    *(bool *)any |= syntax_field(parameter, "annotation") != NULL;
}

// The `__annotate__` of Python 3.14: a function that returns the annotations as a dict.
static void add_annotator(Builder *builder, PyObject *function, GArray *operands)
{
    bool any = syntax_field(function, "returns");
    each_parameter(builder, function, note_annotation, &any);
    if (!any)
        return;
    BezoarRange range = syntax_range(function);
    BezoarScope *scope = builder_open_scope(builder, BEZOAR_SCOPE_FUNCTION, builder_text("__annotate__"), range);
    scope->positional_count = scope->positional_only_count = 1;
    builder_add_parameter(builder, builder_text(".format"));
    g_autoptr(GArray) annotations = operands_new();
    g_autoptr(GArray) entries = operands_new();
    add_each_annotation(builder, function, annotations);
    for (guint i = 0; i < annotations->len; i++) {
        BezoarOperand annotation = g_array_index(annotations, BezoarOperand, i);
        operands_add(entries, emit_constant(builder, range, annotation.keyword), BEZOAR_PLAIN, NULL);
        operands_add(entries, annotation.source, BEZOAR_PLAIN, NULL);
    }
    BezoarRegister dict = result_of(emit_all(builder, BEZOAR_DICT, range, entries));
    operands_add(operands, close_into(builder, dict, BEZOAR_FUNCTION, NULL), BEZOAR_ANNOTATION, NULL);
}

static BezoarRegister define_function(Builder *builder, PyObject *node, GArray *operands)
{
    if (builder->annotations == ANNOTATIONS_LAZY)
        add_annotator(builder, node, operands);
    else
        add_each_annotation(builder, node, operands);
    open_function(builder, node, syntax_field(node, "name"));
    translate_statements(builder, node, "body");
    return close_into(builder, NONE, BEZOAR_FUNCTION, operands);
}

static BezoarRegister define_class(Builder *builder, PyObject *node, GArray *operands)
{
    translate_arguments(builder, node, "bases", operands);
    PyObject *outer_class = builder->class_name;
    builder->class_name = syntax_field(node, "name");
    builder_open_scope(builder, BEZOAR_SCOPE_CLASS, builder->class_name, syntax_range(node));
    translate_statements(builder, node, "body");
    builder->class_name = outer_class;
    return close_into(builder, NONE, BEZOAR_CLASS, operands);
}

// A function without parameters that evaluates `value`.
static BezoarRegister delay(Builder *builder, PyObject *name, BezoarRange range, PyObject *value)
{
    builder_open_scope(builder, BEZOAR_SCOPE_FUNCTION, name, range);
    return close_into(builder, translate_expression(builder, value), BEZOAR_FUNCTION, NULL);
}

static BezoarRegister define_type_alias(Builder *builder, PyObject *node, G_GNUC_UNUSED GArray *operands)
{
    PyObject *name = syntax_field(syntax_field(node, "name"), "id");
    BezoarRegister value = delay(builder, name, syntax_range(node), syntax_field(node, "value"));
    return result_of(with_constant(emit_unary(builder, BEZOAR_TYPE_ALIAS, syntax_range(node), value), name));
}

static void translate_type_parameter(Builder *builder, PyObject *node)
{
    static const char *const LAZY_FIELDS[] = {"bound", "default_value"};
    PyObject *name = syntax_field(node, "name");
    g_autoptr(GArray) operands = operands_new();
    for (size_t i = 0; i < G_N_ELEMENTS(LAZY_FIELDS); i++) {
        PyObject *value = syntax_field(node, LAZY_FIELDS[i]);
        if (value)
            operands_add(operands, delay(builder, name, syntax_range(value), value), BEZOAR_KEYWORD,
                         builder_text(LAZY_FIELDS[i]));
    }
    BezoarInstruction *parameter = emit_all(builder, BEZOAR_TYPE_PARAMETER, syntax_range(node), operands);
    emit_binding(builder, BEZOAR_STORE, syntax_range(node), name, result_of(with_constant(parameter, name)));
}

// Defines `node` inside a scope for its type parameters, if it has any. That takes `operands` as its parameters.
static BezoarRegister define_generic(Builder *builder, PyObject *node, PyObject *name, Definer *define,
                                     GArray *operands)
{
    if (syntax_count(node, "type_params") == 0)
        return define(builder, node, operands);
    BezoarRange range = syntax_range(node);
    g_autofree char *title = g_strdup_printf("<generic parameters of %s>", PyUnicode_AsUTF8(name));
    BezoarScope *scope = builder_open_scope(builder, BEZOAR_SCOPE_GENERIC, builder_text(title), range);
    scope->positional_count = operands->len;
    g_autoptr(GArray) inner = operands_new();
    for (guint i = 0; i < operands->len; i++) {
        BezoarOperand *operand = &g_array_index(operands, BezoarOperand, i);
        g_autofree char *parameter = g_strdup_printf(".default%u", i);
        builder_add_parameter(builder, builder_text(parameter));
        operands_add(inner, emit_load(builder, range, builder_text(parameter)), operand->passing, operand->keyword);
        *operand = (BezoarOperand){.source = operand->source};
    }
    for (uint32_t i = 0; i < syntax_count(node, "type_params"); i++)
        translate_type_parameter(builder, syntax_item(node, "type_params", i));
    return close_into(builder, define(builder, node, inner), BEZOAR_RUN, operands);
}

static void translate_definition(Builder *builder, PyObject *node, PyObject *name, Definer *define)
{
    uint32_t count = syntax_count(node, "decorator_list");
    g_autofree BezoarRegister *decorators = g_new(BezoarRegister, count);
    for (uint32_t i = 0; i < count; i++)
        decorators[i] = translate_expression(builder, syntax_item(node, "decorator_list", i));
    g_autoptr(GArray) operands = operands_new();
    if (define == define_function)
        add_defaults(builder, node, operands);
    BezoarRegister value = define_generic(builder, node, name, define, operands);
    for (uint32_t i = count; i-- > 0;) {
        BezoarRange range = syntax_range(syntax_item(node, "decorator_list", i));
        value = result_of(emit(builder, BEZOAR_CALL, range, decorators[i], value, NONE));
    }
    emit_binding(builder, BEZOAR_STORE, syntax_range(node), name, value);
}

void translate_function(Builder *builder, PyObject *node)
{
    translate_definition(builder, node, syntax_field(node, "name"), define_function);
}

void translate_class(Builder *builder, PyObject *node)
{
    translate_definition(builder, node, syntax_field(node, "name"), define_class);
}

void translate_type_alias(Builder *builder, PyObject *node)
{
    translate_definition(builder, node, syntax_field(syntax_field(node, "name"), "id"), define_type_alias);
}

BezoarRegister translate_lambda(Builder *builder, PyObject *node)
{
    g_autoptr(GArray) operands = operands_new();
    add_defaults(builder, node, operands);
    open_function(builder, node, builder_text("<lambda>"));
    return close_into(builder, translate_expression(builder, syntax_field(node, "body")), BEZOAR_FUNCTION, operands);
}

static BezoarRegister clause_iterator(Builder *builder, PyObject *clause)
{
    PyObject *iterable = syntax_field(clause, "iter");
    BezoarRegister source = translate_expression(builder, iterable);
    BezoarInstruction *iterate = emit_unary(builder, BEZOAR_ITERATE, syntax_range(iterable), source);
    iterate->is_async = syntax_number(clause, "is_async");
    return result_of(iterate);
}

// What a comprehension does with each element: collects it, or without a `collection` yields it.
static void emit_element_of(Builder *builder, BezoarRange range, BezoarRegister collection, BezoarRegister first,
                            BezoarRegister second)
{
    if (collection == NONE)
        result_of(emit_unary(builder, BEZOAR_YIELD, range, first));
    else
        emit(builder, BEZOAR_COLLECT, range, collection, first, second);
}

// An element of Python 3.15 that has stars, as in `[*row for row in rows]`. `parts` is what follows the stars.
static void translate_starred_element(Builder *builder, PyObject *node, PyObject *parts, BezoarRegister collection)
{
    BezoarRange range = syntax_range(parts);
    BezoarRegister source = translate_expression(builder, parts);
    if (syntax_is(node, "SetComp")) { // adding the items one by one could give another order
        BezoarInstruction *update = emit_unary(builder, BEZOAR_GET_ATTRIBUTE, range, collection);
        result_of(
            emit(builder, BEZOAR_CALL, range, result_of(with_constant(update, builder_text("update"))), source, NONE));
        return;
    }
    bool is_dict = syntax_is(node, "DictComp");
    if (collection != NONE)
        source = result_of(emit_unary(builder, is_dict ? BEZOAR_SPREAD_MAPPING : BEZOAR_SPREAD, range, source));
    BezoarRegister iterator = result_of(emit_unary(builder, BEZOAR_ITERATE, range, source));
    BezoarInstruction *loop = emit_unary(builder, BEZOAR_FOR, syntax_range(node), iterator);
    emit_empty_block(builder, loop, BEZOAR_ELSE);
    builder_open_block(builder, loop, BEZOAR_BODY);
    BezoarRegister item = result_of(loop);
    emit_element_of(builder, range, collection, item,
                    is_dict ? result_of(emit(builder, BEZOAR_GET_ITEM, range, source, item, NONE)) : NONE);
    builder_close_block(builder, NONE);
}

static void translate_element(Builder *builder, PyObject *node, BezoarRegister collection)
{
    bool is_dict = syntax_is(node, "DictComp");
    PyObject *element = syntax_field(node, is_dict ? "key" : "elt"), *value = syntax_field(node, "value");
    if (is_dict ? !value : syntax_is(element, "Starred")) {
        translate_starred_element(builder, node, is_dict ? element : syntax_field(element, "value"), collection);
        return;
    }
    BezoarRegister first = translate_expression(builder, element);
    emit_element_of(builder, syntax_range(element), collection, first, translate_expression(builder, value));
}

static void translate_clauses(Builder *builder, PyObject *node, uint32_t index, BezoarRegister collection)
{
    if (index == syntax_count(node, "generators") || builder->error) {
        translate_element(builder, node, collection);
        return;
    }
    BezoarRange range = syntax_range(node);
    PyObject *clause = syntax_item(node, "generators", index);
    BezoarRegister iterator = index ? clause_iterator(builder, clause) : emit_load(builder, range, builder_text(".0"));
    BezoarInstruction *loop = emit_unary(builder, BEZOAR_FOR, range, iterator);
    loop->is_async = syntax_number(clause, "is_async");
    builder_scope(builder)->is_async |= loop->is_async;
    emit_empty_block(builder, loop, BEZOAR_ELSE);
    builder_open_block(builder, loop, BEZOAR_BODY);
    translate_assignment(builder, syntax_field(clause, "target"), result_of(loop));
    uint32_t filters = syntax_count(clause, "ifs");
    for (uint32_t i = 0; i < filters; i++) {
        PyObject *test = syntax_item(clause, "ifs", i);
        BezoarInstruction *filter = emit_unary(builder, BEZOAR_IF, syntax_range(test), translate_test(builder, test));
        emit_empty_block(builder, filter, BEZOAR_ELSE);
        builder_open_block(builder, filter, BEZOAR_THEN);
    }
    translate_clauses(builder, node, index + 1, collection);
    for (uint32_t i = 0; i <= filters; i++)
        builder_close_block(builder, NONE);
}

BezoarRegister translate_comprehension(Builder *builder, PyObject *node)
{
    static const struct {
        const char *kind, *name;
        BezoarOpcode start;
    } FORMS[] = {{"ListComp", "<listcomp>", BEZOAR_LIST},
                 {"SetComp", "<setcomp>", BEZOAR_SET},
                 {"DictComp", "<dictcomp>", BEZOAR_DICT},
                 {"GeneratorExp", "<genexpr>", BEZOAR_YIELD}};
    size_t form = 0;
    while (!syntax_is(node, FORMS[form].kind))
        form++;

    BezoarRange range = syntax_range(node);
    g_autoptr(GArray) operands = operands_new();
    operands_add(operands, clause_iterator(builder, syntax_item(node, "generators", 0)), BEZOAR_PLAIN, NULL);
    BezoarScope *scope = builder_open_scope(builder, BEZOAR_SCOPE_COMPREHENSION, builder_text(FORMS[form].name), range);
    scope->positional_count = 1;
    scope->is_generator = FORMS[form].start == BEZOAR_YIELD;
    builder_add_parameter(builder, builder_text(".0"));
    BezoarRegister collection = scope->is_generator ? NONE : result_of(emit_bare(builder, FORMS[form].start, range));
    translate_clauses(builder, node, 0, collection);
    BezoarRegister result = close_into(builder, collection, BEZOAR_RUN, operands);
    if (!scope->is_async || scope->is_generator)
        return result;
    builder_scope(builder)->is_async = true;
    return result_of(emit_unary(builder, BEZOAR_AWAIT, range, result));
}
