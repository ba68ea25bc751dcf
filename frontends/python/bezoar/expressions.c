// Translates Python's expressions into Bezoar instructions.
#include "frontends/python/bezoar/translate.h"

typedef BezoarRegister Translator(Builder *builder, PyObject *node);

static BezoarRegister translate_field(Builder *builder, PyObject *node, const char *field)
{
    return translate_expression(builder, syntax_field(node, field));
}

static BezoarRegister translate_or_none(Builder *builder, PyObject *node, const char *field)
{
    PyObject *part = syntax_field(node, field);
    return part ? translate_expression(builder, part) : emit_constant(builder, syntax_range(node), Py_None);
}

Operator translate_operator(PyObject *node)
{
    return operator_of_syntax(syntax_kind(node));
}

static PyObject *literal_value(PyObject *node);

static PyObject *literal_items(PyObject *node)
{
    uint32_t count = syntax_count(node, "elts");
    PyObject *tuple = PyTuple_New(count);
    for (uint32_t i = 0; tuple && i < count; i++) {
        PyObject *item = literal_value(syntax_item(node, "elts", i));
        if (item)
            PyTuple_SET_ITEM(tuple, i, item);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

// A new reference to the value of a constant, a negative number or a tuple of those; otherwise NULL.
static PyObject *literal_value(PyObject *node)
{
    if (syntax_is(node, "Constant")) {
        PyObject *value = syntax_field(node, "value");
        return Py_NewRef(value ? value : Py_None);
    }
    if (syntax_is(node, "Tuple"))
        return literal_items(node);
    if (!syntax_is(node, "UnaryOp") || translate_operator(syntax_field(node, "op")) != OPERATOR_NEGATE)
        return NULL;
    PyObject *operand = syntax_field(node, "operand");
    PyObject *number = syntax_is(operand, "Constant") ? syntax_field(operand, "value") : NULL;
    return number && PyNumber_Check(number) ? PyNumber_Negative(number) : NULL;
}

static BezoarRegister emit_new_constant(Builder *builder, PyObject *node, PyObject *constant)
{
    BezoarRegister result = emit_constant(builder, syntax_range(node), constant);
    Py_DECREF(constant);
    return result;
}

void emit_empty_block(Builder *builder, BezoarInstruction *parent, BezoarPart part)
{
    builder_open_block(builder, parent, part);
    builder_close_block(builder, NONE);
}

BezoarInstruction *open_choice(Builder *builder, BezoarRange range, BezoarRegister test, BezoarPart open,
                               BezoarRegister value)
{
    BezoarInstruction *choice = emit_unary(builder, BEZOAR_IF, range, test);
    builder_open_block(builder, choice, open == BEZOAR_THEN ? BEZOAR_ELSE : BEZOAR_THEN);
    builder_close_block(builder, value);
    builder_open_block(builder, choice, open);
    return choice;
}

BezoarRegister close_choice(Builder *builder, BezoarInstruction *choice, BezoarRegister result)
{
    builder_close_block(builder, result);
    return result_of(choice);
}

static BezoarRegister emit_truth(Builder *builder, BezoarRange range, BezoarRegister value)
{
    return result_of(emit_unary(builder, BEZOAR_TRUTH, range, value));
}

// `and` and `or` from the operand `index` on. As a test, each operand is asked for its truth once only.
static BezoarRegister short_circuit(Builder *builder, PyObject *node, uint32_t index, bool as_test)
{
    PyObject *operand = syntax_item(node, "values", index);
    BezoarRegister value = as_test ? translate_test(builder, operand) : translate_expression(builder, operand);
    if (index + 1 == syntax_count(node, "values") || builder->error)
        return value;
    BezoarRegister test = as_test ? value : emit_truth(builder, syntax_range(operand), value);
    BezoarPart rest = syntax_is(syntax_field(node, "op"), "And") ? BEZOAR_THEN : BEZOAR_ELSE;
    BezoarInstruction *choice = open_choice(builder, syntax_range(node), test, rest, value);
    return close_choice(builder, choice, short_circuit(builder, node, index + 1, as_test));
}

static BezoarRegister comparison_chain(Builder *builder, PyObject *node, uint32_t index, BezoarRegister left,
                                       bool as_test)
{
    BezoarRange range = syntax_range(node);
    BezoarRegister right = translate_expression(builder, syntax_item(node, "comparators", index));
    Operator operation = translate_operator(syntax_item(node, "ops", index));
    BezoarRegister value = emit_operator(builder, range, operation, left, right);
    if (index + 1 == syntax_count(node, "ops") || builder->error)
        return as_test ? emit_truth(builder, range, value) : value;
    BezoarRegister test = emit_truth(builder, range, value);
    BezoarInstruction *choice = open_choice(builder, range, test, BEZOAR_THEN, as_test ? test : value);
    return close_choice(builder, choice, comparison_chain(builder, node, index + 1, right, as_test));
}

static BezoarRegister conditional(Builder *builder, PyObject *node, Translator *translate_arm)
{
    BezoarRegister test = translate_test(builder, syntax_field(node, "test"));
    BezoarInstruction *choice = emit_unary(builder, BEZOAR_IF, syntax_range(node), test);
    builder_open_block(builder, choice, BEZOAR_THEN);
    builder_close_block(builder, translate_arm(builder, syntax_field(node, "body")));
    builder_open_block(builder, choice, BEZOAR_ELSE);
    return close_choice(builder, choice, translate_arm(builder, syntax_field(node, "orelse")));
}

BezoarRegister translate_test(Builder *builder, PyObject *node)
{
    BezoarRange range = syntax_range(node);
    if (syntax_is(node, "BoolOp"))
        return short_circuit(builder, node, 0, true);
    if (syntax_is(node, "Compare"))
        return comparison_chain(builder, node, 0, translate_field(builder, node, "left"), true);
    if (syntax_is(node, "IfExp"))
        return conditional(builder, node, translate_test);
    if (syntax_is(node, "UnaryOp") && translate_operator(syntax_field(node, "op")) == OPERATOR_NOT)
        return emit_operator(builder, range, OPERATOR_NOT, translate_test(builder, syntax_field(node, "operand")),
                             NONE);
    if (syntax_is(node, "Constant")) {
        PyObject *value = syntax_field(node, "value");
        return emit_constant(builder, range, value && PyObject_IsTrue(value) ? Py_True : Py_False);
    }
    return emit_truth(builder, range, translate_expression(builder, node));
}

static BezoarRegister translate_boolean(Builder *builder, PyObject *node)
{
    return short_circuit(builder, node, 0, false);
}

static BezoarRegister translate_comparison(Builder *builder, PyObject *node)
{
    return comparison_chain(builder, node, 0, translate_field(builder, node, "left"), false);
}

static BezoarRegister translate_conditional(Builder *builder, PyObject *node)
{
    return conditional(builder, node, translate_expression);
}

static BezoarRegister translate_name(Builder *builder, PyObject *node)
{
    PyObject *name = syntax_field(node, "id");
    if (PyUnicode_CompareWithASCIIString(name, "__debug__") == 0)
        return emit_constant(builder, syntax_range(node), builder->optimized ? Py_False : Py_True);
    return emit_load(builder, syntax_range(node), name);
}

static BezoarRegister translate_named(Builder *builder, PyObject *node)
{
    BezoarRegister value = translate_field(builder, node, "value");
    PyObject *target = syntax_field(node, "target");
    emit_outer_store(builder, syntax_range(target), syntax_field(target, "id"), value);
    return value;
}

static BezoarRegister translate_unary(Builder *builder, PyObject *node)
{
    BezoarRegister operand = translate_field(builder, node, "operand");
    return emit_operator(builder, syntax_range(node), translate_operator(syntax_field(node, "op")), operand, NONE);
}

static BezoarRegister translate_binary(Builder *builder, PyObject *node)
{
    BezoarRegister left = translate_field(builder, node, "left");
    BezoarRegister right = translate_field(builder, node, "right");
    return emit_operator(builder, syntax_range(node), translate_operator(syntax_field(node, "op")), left, right);
}

static BezoarRegister translate_attribute(Builder *builder, PyObject *node)
{
    BezoarRegister owner = translate_field(builder, node, "value");
    return result_of(with_constant(emit_unary(builder, BEZOAR_GET_ATTRIBUTE, syntax_range(node), owner),
                                   builder_mangle(builder, syntax_field(node, "attr"))));
}

static BezoarRegister translate_subscript(Builder *builder, PyObject *node)
{
    BezoarRegister container = translate_field(builder, node, "value");
    BezoarRegister key = translate_field(builder, node, "slice");
    return result_of(emit(builder, BEZOAR_GET_ITEM, syntax_range(node), container, key, NONE));
}

static BezoarRegister translate_slice(Builder *builder, PyObject *node)
{
    BezoarRegister lower = translate_or_none(builder, node, "lower");
    BezoarRegister upper = translate_or_none(builder, node, "upper");
    BezoarRegister step = translate_or_none(builder, node, "step");
    return result_of(emit(builder, BEZOAR_SLICE, syntax_range(node), lower, upper, step));
}

// Adds `*node` or `**node`. If `at_once`, it is read before anything later is computed.
static void add_starred(Builder *builder, PyObject *node, BezoarPassing passing, bool at_once, GArray *operands)
{
    BezoarRegister value = translate_expression(builder, node);
    BezoarOpcode spread = passing == BEZOAR_STAR ? BEZOAR_SPREAD : BEZOAR_SPREAD_MAPPING;
    if (at_once)
        value = result_of(emit_unary(builder, spread, syntax_range(node), value));
    operands_add(operands, value, passing, NULL);
}

// `more_follow` says whether anything is computed after these items and before they are used.
static void add_items(Builder *builder, PyObject *node, const char *field, bool more_follow, GArray *operands)
{
    uint32_t count = syntax_count(node, field);
    for (uint32_t i = 0; i < count; i++) {
        PyObject *item = syntax_item(node, field, i);
        if (syntax_is(item, "Starred"))
            add_starred(builder, syntax_field(item, "value"), BEZOAR_STAR, i + 1 < count || more_follow, operands);
        else
            operands_add(operands, translate_expression(builder, item), BEZOAR_PLAIN, NULL);
    }
}

void translate_arguments(Builder *builder, PyObject *node, const char *positional, GArray *operands)
{
    uint32_t count = syntax_count(node, "keywords");
    // CPython reads a lone `*a` only when it makes the call.
    add_items(builder, node, positional, count > 0 && syntax_count(node, positional) > 1, operands);
    for (uint32_t i = 0; i < count; i++) {
        PyObject *keyword = syntax_item(node, "keywords", i);
        PyObject *name = syntax_field(keyword, "arg");
        if (name)
            operands_add(operands, translate_field(builder, keyword, "value"), BEZOAR_KEYWORD, name);
        else
            add_starred(builder, syntax_field(keyword, "value"), BEZOAR_DOUBLE_STAR, i + 1 < count, operands);
    }
}

static BezoarRegister translate_call(Builder *builder, PyObject *node)
{
    g_autoptr(GArray) operands = operands_new();
    operands_add(operands, translate_field(builder, node, "func"), BEZOAR_PLAIN, NULL);
    translate_arguments(builder, node, "args", operands);
    return result_of(emit_all(builder, BEZOAR_CALL, syntax_range(node), operands));
}

static BezoarRegister display(Builder *builder, PyObject *node, BezoarOpcode opcode, const char *field)
{
    g_autoptr(GArray) operands = operands_new();
    add_items(builder, node, field, false, operands);
    return result_of(emit_all(builder, opcode, syntax_range(node), operands));
}

static BezoarRegister translate_tuple(Builder *builder, PyObject *node)
{
    return display(builder, node, BEZOAR_TUPLE, "elts");
}

static BezoarRegister translate_list(Builder *builder, PyObject *node)
{
    return display(builder, node, BEZOAR_LIST, "elts");
}

// CPython fills a set of three or more constants from a frozenset; see sets.c.
static BezoarRegister translate_set(Builder *builder, PyObject *node)
{
    PyObject *items = syntax_count(node, "elts") > 2 ? literal_items(node) : NULL;
    if (!items)
        return display(builder, node, BEZOAR_SET, "elts");
    g_autoptr(GArray) operands = operands_new();
    operands_add(operands, emit_new_constant(builder, node, PyFrozenSet_New(items)), BEZOAR_STAR, NULL);
    Py_DECREF(items);
    return result_of(emit_all(builder, BEZOAR_SET, syntax_range(node), operands));
}

static BezoarRegister translate_dict(Builder *builder, PyObject *node)
{
    g_autoptr(GArray) operands = operands_new();
    uint32_t count = syntax_count(node, "keys");
    for (uint32_t i = 0; i < count; i++) {
        PyObject *key = syntax_item(node, "keys", i);
        PyObject *value = syntax_item(node, "values", i);
        if (key) {
            operands_add(operands, translate_expression(builder, key), BEZOAR_PLAIN, NULL);
            operands_add(operands, translate_expression(builder, value), BEZOAR_PLAIN, NULL);
        } else {
            add_starred(builder, value, BEZOAR_DOUBLE_STAR, i + 1 < count, operands);
        }
    }
    return result_of(emit_all(builder, BEZOAR_DICT, syntax_range(node), operands));
}

static BezoarRegister translate_joined(Builder *builder, PyObject *node)
{
    if (syntax_count(node, "values") == 1)
        return translate_expression(builder, syntax_item(node, "values", 0));
    return display(builder, node, BEZOAR_JOIN, "values");
}

static BezoarRegister translate_template(Builder *builder, PyObject *node)
{
    return display(builder, node, BEZOAR_TEMPLATE, "values");
}

// A field of an f-string or a t-string; only the latter keeps its text.
static BezoarRegister translate_formatted(Builder *builder, PyObject *node)
{
    BezoarRegister value = translate_field(builder, node, "value");
    BezoarRegister format = translate_field(builder, node, "format_spec");
    PyObject *text = syntax_field(node, "str");
    BezoarInstruction *field =
        emit(builder, text ? BEZOAR_INTERPOLATION : BEZOAR_FORMAT, syntax_range(node), value, format, NONE);
    field->number = MAX(syntax_number(node, "conversion"), 0);
    return result_of(text ? with_constant(field, text) : field);
}

static BezoarRegister translate_await(Builder *builder, PyObject *node)
{
    BezoarRegister value = translate_field(builder, node, "value");
    builder_scope(builder)->is_async = true;
    return result_of(emit_unary(builder, BEZOAR_AWAIT, syntax_range(node), value));
}

static BezoarRegister translate_yield(Builder *builder, PyObject *node)
{
    BezoarRegister value = translate_or_none(builder, node, "value");
    builder_scope(builder)->is_generator = true;
    BezoarOpcode opcode = syntax_is(node, "Yield") ? BEZOAR_YIELD : BEZOAR_YIELD_FROM;
    return result_of(emit_unary(builder, opcode, syntax_range(node), value));
}

// Only as the annotation of `*rest`, where it stands for the one item of its operand.
static BezoarRegister translate_starred(Builder *builder, PyObject *node)
{
    BezoarRange range = syntax_range(node);
    BezoarInstruction *unpack = emit_unary(builder, BEZOAR_UNPACK, range, translate_field(builder, node, "value"));
    unpack->number = 1;
    return emit_element(builder, range, result_of(unpack), 0);
}

static const struct {
    const char *kind;
    Translator *translate;
} TRANSLATORS[] = {
    {"Name", translate_name},
    {"Call", translate_call},
    {"Attribute", translate_attribute},
    {"BinOp", translate_binary},
    {"Subscript", translate_subscript},
    {"Compare", translate_comparison},
    {"Tuple", translate_tuple},
    {"List", translate_list},
    {"JoinedStr", translate_joined},
    {"FormattedValue", translate_formatted},
    {"BoolOp", translate_boolean},
    {"UnaryOp", translate_unary},
    {"IfExp", translate_conditional},
    {"Slice", translate_slice},
    {"Dict", translate_dict},
    {"Set", translate_set},
    {"Lambda", translate_lambda},
    {"ListComp", translate_comprehension},
    {"SetComp", translate_comprehension},
    {"DictComp", translate_comprehension},
    {"GeneratorExp", translate_comprehension},
    {"NamedExpr", translate_named},
    {"Await", translate_await},
    {"Yield", translate_yield},
    {"YieldFrom", translate_yield},
    {"Starred", translate_starred},
    {"TemplateStr", translate_template},
    {"Interpolation", translate_formatted},
};

BezoarRegister translate_expression(Builder *builder, PyObject *node)
{
    if (!node)
        return NONE;
    PyObject *literal = literal_value(node);
    if (literal)
        return emit_new_constant(builder, node, literal);
    const char *kind = syntax_kind(node);
    for (size_t i = 0; i < G_N_ELEMENTS(TRANSLATORS); i++)
        if (strcmp(kind, TRANSLATORS[i].kind) == 0)
            return TRANSLATORS[i].translate(builder, node);
    builder_refuse_syntax(builder, kind);
    return emit_constant(builder, syntax_range(node), Py_None);
}
