// The `match` statement, as a chain of IFs. A pattern's captures wait in hidden variables until all of it has matched.
#include "frontends/python/bezoar/translate.h"

typedef struct {
    Builder *builder;
    GPtrArray *captures; // the names that this case binds
} Matcher;

static BezoarRegister test_pattern(Matcher *matcher, PyObject *pattern, BezoarRegister subject);

static PyObject *hidden_name(PyObject *name)
{
    g_autofree char *hidden = g_strconcat(".", PyUnicode_AsUTF8(name), NULL);
    return builder_text(hidden);
}

// Binds `name`, if there is one, and gives True.
static BezoarRegister capture(Matcher *matcher, BezoarRange range, PyObject *name, BezoarRegister value)
{
    if (name) {
        name = builder_mangle(matcher->builder, name);
        emit_binding(matcher->builder, BEZOAR_STORE, range, hidden_name(name), value);
        if (!g_ptr_array_find(matcher->captures, name, NULL))
            g_ptr_array_add(matcher->captures, name);
    }
    return emit_constant(matcher->builder, range, Py_True);
}

static void add_patterns(GPtrArray *patterns, PyObject *node, const char *field)
{
    for (uint32_t i = 0; i < syntax_count(node, field); i++)
        g_ptr_array_add(patterns, syntax_item(node, field, i));
}

// Tests the items of the tuple `parts` from `index` on. The item after those for `patterns` is a mapping's rest.
static BezoarRegister test_each(Matcher *matcher, PyObject *node, const GPtrArray *patterns, uint32_t index,
                                BezoarRegister parts)
{
    Builder *builder = matcher->builder;
    BezoarRange range = syntax_range(node);
    if (index == patterns->len || builder->error) {
        PyObject *rest = syntax_field(node, "rest");
        return capture(matcher, range, rest, rest ? emit_element(builder, range, parts, index) : NONE);
    }
    BezoarRegister test =
        test_pattern(matcher, g_ptr_array_index(patterns, index), emit_element(builder, range, parts, index));
    BezoarInstruction *choice = open_choice(builder, range, test, BEZOAR_THEN, test);
    return close_choice(builder, choice, test_each(matcher, node, patterns, index + 1, parts));
}

// Tests that `split` gives a tuple, and that its items match the subpatterns of `node`.
static BezoarRegister test_parts(Matcher *matcher, PyObject *node, BezoarInstruction *split)
{
    Builder *builder = matcher->builder;
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    add_patterns(patterns, node, "patterns");
    add_patterns(patterns, node, "kwd_patterns");
    BezoarRegister parts = result_of(split);
    BezoarRegister none = emit_constant(builder, split->range, Py_None);
    BezoarRegister fits = emit_operator(builder, split->range, OPERATOR_IS_NOT, parts, none);
    BezoarInstruction *choice = open_choice(builder, split->range, fits, BEZOAR_THEN, fits);
    return close_choice(builder, choice, test_each(matcher, node, patterns, 0, parts));
}

static BezoarInstruction *split_sequence(Builder *builder, PyObject *node, BezoarRegister subject)
{
    BezoarInstruction *split = emit_unary(builder, BEZOAR_MATCH_SEQUENCE, syntax_range(node), subject);
    split->number = (int32_t)syntax_count(node, "patterns");
    for (int32_t i = 0; i < split->number; i++)
        if (syntax_is(syntax_item(node, "patterns", i), "MatchStar"))
            split->star = i;
    return split;
}

static BezoarInstruction *split_mapping(Builder *builder, PyObject *node, BezoarRegister subject)
{
    g_autoptr(GArray) operands = operands_new();
    operands_add(operands, subject, BEZOAR_PLAIN, NULL);
    for (uint32_t i = 0; i < syntax_count(node, "keys"); i++)
        operands_add(operands, translate_expression(builder, syntax_item(node, "keys", i)), BEZOAR_PLAIN, NULL);
    BezoarInstruction *split = emit_all(builder, BEZOAR_MATCH_MAPPING, syntax_range(node), operands);
    split->number = syntax_field(node, "rest") != NULL;
    return split;
}

static BezoarInstruction *split_instance(Builder *builder, PyObject *node, BezoarRegister subject)
{
    BezoarRegister class = translate_expression(builder, syntax_field(node, "cls"));
    BezoarInstruction *split = emit(builder, BEZOAR_MATCH_CLASS, syntax_range(node), subject, class, NONE);
    split->number = (int32_t)syntax_count(node, "patterns");
    split->constant = PyList_AsTuple(syntax_field(node, "kwd_attrs"));
    return split;
}

static BezoarRegister test_alternatives(Matcher *matcher, PyObject *node, uint32_t index, BezoarRegister subject)
{
    BezoarRegister test = test_pattern(matcher, syntax_item(node, "patterns", index), subject);
    if (index + 1 == syntax_count(node, "patterns") || matcher->builder->error)
        return test;
    BezoarInstruction *choice = open_choice(matcher->builder, syntax_range(node), test, BEZOAR_ELSE, test);
    return close_choice(matcher->builder, choice, test_alternatives(matcher, node, index + 1, subject));
}

// `pattern as name`, a bare name, `_` or `*name`.
static BezoarRegister test_named(Matcher *matcher, PyObject *node, BezoarRegister subject)
{
    BezoarRange range = syntax_range(node);
    PyObject *inner = syntax_field(node, "pattern");
    BezoarRegister always = capture(matcher, range, syntax_field(node, "name"), subject);
    return inner ? test_pattern(matcher, inner, subject) : always;
}

static BezoarRegister test_pattern(Matcher *matcher, PyObject *pattern, BezoarRegister subject)
{
    Builder *builder = matcher->builder;
    BezoarRange range = syntax_range(pattern);
    PyObject *value = syntax_field(pattern, "value");
    if (syntax_is(pattern, "MatchValue")) {
        BezoarRegister equal =
            emit_operator(builder, range, OPERATOR_EQUAL, subject, translate_expression(builder, value));
        return result_of(emit_unary(builder, BEZOAR_TRUTH, range, equal));
    }
    if (syntax_is(pattern, "MatchSingleton"))
        return emit_operator(builder, range, OPERATOR_IS, subject,
                             emit_constant(builder, range, value ? value : Py_None));
    if (syntax_is(pattern, "MatchSequence"))
        return test_parts(matcher, pattern, split_sequence(builder, pattern, subject));
    if (syntax_is(pattern, "MatchMapping"))
        return test_parts(matcher, pattern, split_mapping(builder, pattern, subject));
    if (syntax_is(pattern, "MatchClass"))
        return test_parts(matcher, pattern, split_instance(builder, pattern, subject));
    if (syntax_is(pattern, "MatchOr"))
        return test_alternatives(matcher, pattern, 0, subject);
    return test_named(matcher, pattern, subject);
}

// Whether the case is taken: its pattern matches, and with the captures bound its guard holds.
static BezoarRegister test_case(Builder *builder, PyObject *node, BezoarRegister subject)
{
    g_autoptr(GPtrArray) captures = g_ptr_array_new();
    PyObject *pattern = syntax_field(node, "pattern");
    PyObject *guard = syntax_field(node, "guard");
    BezoarRange range = syntax_range(pattern);
    BezoarRegister matches = test_pattern(&(Matcher){builder, captures}, pattern, subject);
    if (!guard && captures->len == 0)
        return matches;
    BezoarInstruction *choice = open_choice(builder, range, matches, BEZOAR_THEN, matches);
    for (guint i = 0; i < captures->len; i++) {
        PyObject *name = g_ptr_array_index(captures, i);
        emit_binding(builder, BEZOAR_STORE, range, name, emit_load(builder, range, hidden_name(name)));
    }
    return close_choice(builder, choice, guard ? translate_test(builder, guard) : matches);
}

void translate_match(Builder *builder, PyObject *node)
{
    BezoarRegister subject = translate_expression(builder, syntax_field(node, "subject"));
    uint32_t count = syntax_count(node, "cases");
    for (uint32_t i = 0; i < count; i++) {
        PyObject *branch = syntax_item(node, "cases", i);
        BezoarRange range = syntax_range(syntax_field(branch, "pattern"));
        BezoarInstruction *choice = emit_unary(builder, BEZOAR_IF, range, test_case(builder, branch, subject));
        builder_open_block(builder, choice, BEZOAR_THEN);
        translate_statements(builder, branch, "body");
        builder_close_block(builder, NONE);
        builder_open_block(builder, choice, BEZOAR_ELSE);
    }
    for (uint32_t i = 0; i < count; i++)
        builder_close_block(builder, NONE);
}
