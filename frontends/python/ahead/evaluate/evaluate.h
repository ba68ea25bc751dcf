// The scout's evaluator: what its files offer one another. Each function gives a value, which may be an unknown, or
// NULL when control leaves another way. One that has no value to give gives None.
#pragma once
#include "frontends/python/ahead/overlay/library.h"
#include "frontends/python/ahead/overlay/overlay.h"
#include "frontends/python/ahead/overlay/paths.h"
#include "frontends/python/ahead/overlay/settle.h"
#include "frontends/python/ahead/overlay/values.h"

enum { DEEPEST_CALLS = 300 }; // calls and activations, each of which takes about a kilobyte of the C stack

// blocks.c
Activation *activation_new(Scout *scout, const BezoarScope *scope, PyObject *globals);
PyObject *activation_run(Scout *scout, Activation *activation); // from its start, or from `resume`
PyObject *run_block(Scout *scout, const BezoarBlock *block);
PyObject *read_register(Scout *scout, BezoarRegister source);
void write_register(Scout *scout, BezoarRegister target, PyObject *value);

// Whether the activation is on its way to an instruction inside that part of `instruction`.
bool resumes_in(const Scout *scout, const BezoarInstruction *instruction, BezoarPart part);

// Why a path that forks on `test` here is undecided.
const Cause *branch_cause(Scout *scout, PyObject *test);

static inline PyObject *read_operand(Scout *scout, const BezoarInstruction *instruction, uint32_t index)
{
    return index < instruction->operand_count ? read_register(scout, instruction->operands[index].source) : NULL;
}

// variables.c
Cell *variable_cell(Scout *scout, Activation *activation, const BezoarVariable *variable); // of a local; or NULL
PyObject *load_variable(Scout *scout, const BezoarVariable *variable);
PyObject *store_variable(Scout *scout, const BezoarVariable *variable, PyObject *value); // NULL unbinds it
PyObject *run_import(Scout *scout, const BezoarInstruction *instruction);
void release_value(Scout *scout, PyObject *value); // the program may drop its last reference here

// handlers.c
PyObject *run_try(Scout *scout, const BezoarInstruction *instruction);
PyObject *run_with(Scout *scout, const BezoarInstruction *instruction);
PyObject *run_raise(Scout *scout, const BezoarInstruction *instruction);

// loops.c
PyObject *run_for(Scout *scout, const BezoarInstruction *instruction);
PyObject *run_while(Scout *scout, const BezoarInstruction *instruction);

// iterators.c. An iterator pushes its items into a sink, so that an item may be given on some paths only.
struct Sink {
    PyObject *(*take)(Scout *scout, Sink *sink, PyObject *item);
};

PyObject *new_list(Scout *scout);
PyObject *cursor_new(Scout *scout, PyObject *sequence, PyObject *index); // NULL is the index 0
PyObject *iterate(Scout *scout, PyObject *iterable, bool is_async);
PyObject *for_each(Scout *scout, PyObject *iterator, Sink *sink); // gives what the iterator returns
PyObject *for_unknown_items(Scout *scout, const Cause *cause, PyObject *source, Sink *sink);
PyObject *take_next(Scout *scout, PyObject *iterator, PyObject *otherwise); // raises if `otherwise` is NULL
PyObject *extend_list(Scout *scout, PyObject *list, PyObject *iterable);
PyObject *list_of(Scout *scout, PyObject *iterable); // a new list, or an unknown
PyObject *twin_of(Scout *scout, PyObject *object);   // the object itself if it needs none

// generators.c
PyObject *generator_new(Scout *scout, Activation *activation);
PyObject *generator_run(Scout *scout, Generator *generator, Sink *sink);
PyObject *run_yield(Scout *scout, const BezoarInstruction *instruction, bool resumed);
PyObject *run_await(Scout *scout, PyObject *awaitable);
bool is_suspended(const Activation *activation);

// operations.c
PyObject *perform(Scout *scout, const BezoarInstruction *instruction, PyObject *const *operands);
PyObject *truth_of(Scout *scout, PyObject *value);
PyObject *length_of(Scout *scout, PyObject *value);

// arithmetic.c
const char *operator_method(const char *prefix, Operator operation); // such as "__radd__"; never freed
PyObject *apply_operator(Scout *scout, Operator operation, PyObject *left, PyObject *right);

// items.c
PyObject *get_item(Scout *scout, PyObject *container, PyObject *key);
PyObject *set_item(Scout *scout, PyObject *container, PyObject *key, PyObject *value); // NULL deletes it
PyObject *set_member(Scout *scout, PyObject *set, PyObject *member, bool present);
PyObject *contains(Scout *scout, PyObject *container, PyObject *item);

// attributes.c
PyObject *class_attribute(Scout *scout, PyTypeObject *type, PyObject *name); // NULL if there is none
PyObject *get_attribute(Scout *scout, PyObject *object, PyObject *name);
PyObject *get_plain_attribute(Scout *scout, PyObject *object, PyObject *name);                  // as `object` does
PyObject *set_attribute(Scout *scout, PyObject *object, PyObject *name, PyObject *value);       // NULL deletes it
PyObject *set_plain_attribute(Scout *scout, PyObject *object, PyObject *name, PyObject *value); // as `object` does
PyObject *bind_attribute(Scout *scout, PyObject *attribute, PyObject *instance, PyTypeObject *owner);

// The special method of that name, if it is the user's, or the scout can follow it, try to, or has a stand-in;
// otherwise NULL.
PyObject *followed_method(Scout *scout, PyObject *object, const char *name);

// matches.c
PyObject *run_match(Scout *scout, const BezoarInstruction *instruction);

// invoke.c
PyObject *invoke(Scout *scout, PyObject *callee, const Arguments *arguments);
PyObject *invoke_external(Scout *scout, Annotated *function, const Arguments *arguments, bool awaited);
PyObject *invoke_aside(Scout *scout, PyObject *callee, const Arguments *arguments); // it leads to no real frame
PyObject *invoke_special(Scout *scout, PyObject *object, const char *name, const Arguments *arguments);
PyObject *invoke_stand_in(Scout *scout, PyObject *stand_in, PyObject *replaced, const Arguments *arguments);
PyObject *follow_function(Scout *scout, PyObject *function, PyObject *replaced, const Arguments *arguments);
PyObject *closure_new(Scout *scout, const BezoarInstruction *instruction);
PyObject *run_comprehension(Scout *scout, const BezoarInstruction *instruction);

// parameters.c
PyObject *gather_arguments(Scout *scout, const BezoarInstruction *call, PyObject *const *operands, Arguments *gathered);
PyObject *bind_parameters(Scout *scout, Activation *activation, const Arguments *arguments, PyObject *defaults,
                          PyObject *keyword_defaults);

// instances.c
PyObject *construct(Scout *scout, PyTypeObject *class, const Arguments *arguments);
PyObject *allocate_instance(Scout *scout, PyTypeObject *class, const Arguments *arguments);

// natives.c
PyObject *invoke_library(Scout *scout, PyObject *callee, const Description *description, const Arguments *arguments);
bool is_for_effect(const Scout *scout); // whether the result of the current instruction goes unused, but by a `with`

// Takes over what real code has returned, as `overlay_own_parts` does. If the guard has aborted that code, gives an
// unknown, having followed the user's function that it was about to call.
PyObject *library_result(Scout *scout, PyObject *result, const Arguments *sources);

// primitives.c
PyObject *invoke_primitive(Scout *scout, const Description *description, const Arguments *arguments);

// trials.c
// For a function or a class that the table lacks. Gives NotImplemented if it has to be taken for unknown code.
PyObject *try_to_follow(Scout *scout, PyObject *callee, const Description *description, const Arguments *arguments);
PyObject *trial_give_up(Scout *scout); // leaves the trial that is under way
bool trial_is_over(const Scout *scout);
PyObject *stop_or_give_up(Scout *scout, const char *detail); // at a change of a setting that any call may depend on

// unknowns.c
PyObject *run_unknown_code(Scout *scout, const char *name, const Arguments *arguments);
PyObject *invoke_unknown(Scout *scout, PyObject *callee, const Arguments *arguments);
PyObject *set_item_of_unknown(Scout *scout, PyObject *unknown, PyObject *key, PyObject *value);
PyObject *set_attribute_of_unknown(Scout *scout, PyObject *unknown, PyObject *name, PyObject *value);
PyObject *change_unknown(Scout *scout, PyObject *unknown, Operator operation, PyObject *operand);
PyObject *may_call(Scout *scout, const Cause *cause, PyObject *callee, const Arguments *sources); // any number of times
