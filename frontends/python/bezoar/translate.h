// The compiler's first phase: from the nodes of `ast` to Bezoar, in CPython's order of evaluation.
// Each function appends to the builder's open block. The tree has been compiled by CPython, so it is valid.
#pragma once
#include "frontends/python/bezoar/builder.h"
#include "frontends/python/bezoar/syntax.h"

#define NONE BEZOAR_NO_REGISTER

// `flags` are those of the code that `tree` compiles to. Fails on syntax that is too new or too deep.
BezoarScope *translate_module(PyObject *tree, int flags, GError **error);

// statements.c
void translate_statements(Builder *builder, PyObject *node, const char *field);
void translate_assignment(Builder *builder, PyObject *target, BezoarRegister value);

// expressions.c. An expression that is NULL gives NONE.
BezoarRegister translate_expression(Builder *builder, PyObject *node);
BezoarRegister translate_test(Builder *builder, PyObject *node); // exactly True or False
void translate_arguments(Builder *builder, PyObject *node, const char *positional, GArray *operands);
Operator translate_operator(PyObject *node);

// definitions.c
void translate_function(Builder *builder, PyObject *node);
void translate_class(Builder *builder, PyObject *node);
void translate_type_alias(Builder *builder, PyObject *node);
BezoarRegister translate_lambda(Builder *builder, PyObject *node);
BezoarRegister translate_comprehension(Builder *builder, PyObject *node);

// sets.c. Gives the set display at `range` the frozenset that CPython has compiled it to. Unless `is_copied`, the
// display is only iterated or searched, and stands for the frozenset itself.
void adopt_set(const BezoarScope *scope, BezoarRange range, PyObject *items, bool is_copied);

// patterns.c
void translate_match(Builder *builder, PyObject *node);

// Emits an IF on `test` whose one arm only gives `value`, and opens the other, `open`. `close_choice` gives that its
// result, and returns the IF's.
BezoarInstruction *open_choice(Builder *builder, BezoarRange range, BezoarRegister test, BezoarPart open,
                               BezoarRegister value);
BezoarRegister close_choice(Builder *builder, BezoarInstruction *choice, BezoarRegister result);

void emit_empty_block(Builder *builder, BezoarInstruction *parent, BezoarPart part);
