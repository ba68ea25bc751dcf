// Assembles Bezoar: a builder stands at the end of one open block of one open scope.
// Names are only noted as they are met; `builder_finish` applies Python's scoping rules once all bindings are known.
#pragma once
#include "core/arena.h"
#include "frontends/python/bezoar/bezoar.h"

typedef struct Draft Draft;
typedef struct OpenBlock OpenBlock;

typedef enum {
    ANNOTATIONS_EVALUATED,
    ANNOTATIONS_AS_TEXT, // `from __future__ import annotations`
    ANNOTATIONS_LAZY,    // from Python 3.14
} AnnotationStyle;

typedef struct {
    Arena *arena;
    Draft *draft;
    OpenBlock *block;
    GPtrArray *drafts;
    const BezoarRange *statement;
    PyObject *class_name; // that private names are mangled with; NULL outside a class
    AnnotationStyle annotations;
    bool optimized; // `python -O`
    GError *error;  // the first reason why the file has no Bezoar. What is built after it is thrown away
} Builder;

// Opens the module's scope. What is built is never freed.
void builder_start(Builder *builder);
BezoarScope *builder_finish(Builder *builder);

BezoarScope *builder_scope(const Builder *builder);

// Sets the builder's error, unless it has one, for a kind of node from a later Python.
void builder_refuse_syntax(Builder *builder, const char *kind);

// Opens a scope inside the current one, and its body. Closing it ends the body with a RETURN of `result`, or of None.
BezoarScope *builder_open_scope(Builder *builder, BezoarScopeKind kind, PyObject *name, BezoarRange range);
void builder_close_scope(Builder *builder, BezoarRegister result);

// Sets the builder's error if blocks nest too deeply. Whatever recurses to open more must stop then.
void builder_open_block(Builder *builder, BezoarInstruction *parent, BezoarPart part);
void builder_close_block(Builder *builder, BezoarRegister result);

// Interns `text` for good.
PyObject *builder_text(const char *text);

// The name as CPython spells it in the current class.
PyObject *builder_mangle(const Builder *builder, PyObject *name);

typedef enum { NAME_BOUND = 1, NAME_GLOBAL = 2, NAME_NONLOCAL = 4 } NameUse;

void builder_declare(Builder *builder, PyObject *name, NameUse use);
void builder_add_parameter(Builder *builder, PyObject *name);

// Operands for an instruction that is yet to be emitted: a GArray of BezoarOperand.
GArray *operands_new(void);
void operands_add(GArray *operands, BezoarRegister source, BezoarPassing passing, PyObject *keyword);

// These append an instruction without a result. Those of a, b and c that are BEZOAR_NO_REGISTER are left out.
BezoarInstruction *emit_all(Builder *builder, BezoarOpcode opcode, BezoarRange range, const GArray *operands);
BezoarInstruction *emit(Builder *builder, BezoarOpcode opcode, BezoarRange range, BezoarRegister a, BezoarRegister b,
                        BezoarRegister c);
BezoarInstruction *emit_unary(Builder *builder, BezoarOpcode opcode, BezoarRange range, BezoarRegister a);
BezoarInstruction *emit_bare(Builder *builder, BezoarOpcode opcode, BezoarRange range);

// Gives the instruction a new register for its result, and returns that.
BezoarRegister result_of(BezoarInstruction *instruction);

// Sets the instruction's constant, to which it takes a reference, and returns the instruction.
BezoarInstruction *with_constant(BezoarInstruction *instruction, PyObject *constant);

// Makes the instruction the site of a scope that has been closed, and returns the instruction.
BezoarInstruction *with_scope(BezoarInstruction *instruction, BezoarScope *scope);

BezoarRegister emit_constant(Builder *builder, BezoarRange range, PyObject *constant);
BezoarRegister emit_operator(Builder *builder, BezoarRange range, Operator operation, BezoarRegister a,
                             BezoarRegister b);
BezoarRegister emit_element(Builder *builder, BezoarRange range, BezoarRegister tuple, uint32_t index);
BezoarRegister emit_load(Builder *builder, BezoarRange range, PyObject *name);

// A STORE of `value`, or with no value a DELETE or an UNBIND.
void emit_binding(Builder *builder, BezoarOpcode opcode, BezoarRange range, PyObject *name, BezoarRegister value);

// The STORE of `:=`, which binds outside any comprehensions.
void emit_outer_store(Builder *builder, BezoarRange range, PyObject *name, BezoarRegister value);
