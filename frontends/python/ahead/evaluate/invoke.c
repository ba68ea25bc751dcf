// Calls: which kind of callee it is, and the functions that the scout follows.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/ahead/evaluate/frames.h"
#include "frontends/python/calls/opportunistic.h"
#include "frontends/python/calls/transcript.h"

PyObject *closure_new(Scout *scout, const BezoarInstruction *instruction)
{
    Closure *closure = token_new(scout, &closure_type);
    closure->scope = instruction->scope;
    closure->outer = scout->activation;
    if (instruction->operand_count == 0)
        return &closure->ob_base;

    Arguments defaults = {.items = ARENA_NEW(scout->arena, PyObject *, instruction->operand_count)};
    closure->keyword_defaults = overlay_own(scout, PyDict_New());
    for (uint32_t i = 0; closure->keyword_defaults && i < instruction->operand_count; i++) {
        const BezoarOperand *operand = &instruction->operands[i];
        if (operand->passing == BEZOAR_PLAIN)
            defaults.items[defaults.count++] = read_operand(scout, instruction, i);
        else if (operand->passing == BEZOAR_KEYWORD &&
                 PyDict_SetItem(closure->keyword_defaults, operand->keyword, read_operand(scout, instruction, i)) < 0)
            return scout_need(scout, NULL);
    }
    closure->defaults = arguments_tuple(scout, &defaults);
    return &closure->ob_base;
}

// Whether a function calls itself under a test on an unknown. Following that would branch without end, so its effects
// are taken to be those that the outer calls have shown.
static bool recurs_undecided(const Scout *scout, const BezoarScope *scope)
{
    const Activation *each = paths_cause(scout) ? scout->activation : NULL;
    while (each && !(each->scope == scope && each->is_undecided && !each->is_library))
        each = each->caller;
    return each != NULL;
}

static PyObject *enter(Scout *scout, Activation *activation, const Arguments *arguments, PyObject *defaults,
                       PyObject *keyword_defaults)
{
    if (scout->descending && !activation->is_library)
        return scout_stop(scout, "a call from C");
    if (scout->trial && !activation->is_library)
        return trial_give_up(scout);
    if (recurs_undecided(scout, activation->scope))
        return unknown_new(scout, paths_cause(scout), arguments);
    if (!bind_parameters(scout, activation, arguments, defaults, keyword_defaults))
        return NULL;
    return activation->place.value ? generator_new(scout, activation) : activation_run(scout, activation);
}

static Activation *inner_activation(Scout *scout, const BezoarScope *scope, Activation *outer)
{
    Activation *activation = activation_new(scout, scope, outer->globals);
    activation->outer = outer;
    activation->is_library = outer->is_library;
    return activation;
}

PyObject *run_comprehension(Scout *scout, const BezoarInstruction *instruction)
{
    Arguments arguments = {.items = ARENA_NEW(scout->arena, PyObject *, instruction->operand_count + 1)};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        arguments.items[arguments.count++] = read_operand(scout, instruction, i);
    return enter(scout, inner_activation(scout, instruction->scope, scout->activation), &arguments, NULL, NULL);
}

PyObject *follow_function(Scout *scout, PyObject *function, PyObject *replaced, const Arguments *arguments)
{
    if (!replaced && frames_runs(scout, function))
        return frames_descend(scout);
    const Description *description = description_of(scout, function);
    PyObject *globals = PyFunction_GET_GLOBALS(function);
    const BezoarScope *scope = frames_scope(scout, PyFunction_GET_CODE(function), globals);
    if (!scope)
        return scout->trial ? trial_give_up(scout) : scout_stop(scout, description->name);
    Activation *activation = activation_new(scout, scope, globals);
    activation->function = function;
    activation->replaces = replaced;
    activation->is_library = replaced || !(description->traits & TRAIT_USERS);
    return enter(scout, activation, arguments, scout_hold(scout, PyFunction_GET_DEFAULTS(function)),
                 scout_hold(scout, PyFunction_GET_KW_DEFAULTS(function)));
}

PyObject *invoke_stand_in(Scout *scout, PyObject *stand_in, PyObject *replaced, const Arguments *arguments)
{
    if (!PyMethod_Check(stand_in))
        return PyFunction_Check(stand_in) ? follow_function(scout, stand_in, replaced, arguments)
                                          : invoke(scout, stand_in, arguments);
    Arguments all = arguments_with(scout, PyMethod_GET_SELF(stand_in), arguments);
    return invoke_stand_in(scout, PyMethod_GET_FUNCTION(stand_in), replaced, &all);
}

static PyObject *invoke_method(Scout *scout, PyObject *function, PyObject *self, const Arguments *arguments)
{
    // The program may have looked up a method of an object that has a twin.
    bool is_named = Py_IS_TYPE(function, &PyMethodDescr_Type) || Py_IS_TYPE(function, &PyWrapperDescr_Type) ||
                    (PyFunction_Check(function) && treatment_of(scout, self)->twin);
    PyObject *twin = is_named && !is_scalar(self) ? twin_of(scout, self) : self;
    if (twin != self) {
        PyObject *name = twin ? scout_need(scout, PyObject_GetAttr(function, name_of("__name__"))) : NULL;
        return name ? invoke(scout, get_attribute(scout, twin, name), arguments) : NULL;
    }
    Arguments all = arguments_with(scout, overlay_identity(scout, self), arguments);
    return invoke(scout, function, &all);
}

PyObject *invoke_special(Scout *scout, PyObject *object, const char *name, const Arguments *arguments)
{
    if (!(object = twin_of(scout, object)))
        return NULL;
    if (is_token(object))
        return invoke(scout, get_attribute(scout, object, name_of(name)), arguments);
    PyObject *method = class_attribute(scout, Py_TYPE(object), name_of(name));
    if (!method)
        return treatment_of(scout, object)->is_stand_in ? unknown_because(scout, name, NULL)
                                                        : scout_raise(scout, PyExc_TypeError);
    return invoke(scout, bind_attribute(scout, method, object, Py_TYPE(object)), arguments);
}

// The object that a built-in method is bound to, if there is one and it is no class.
static PyObject *receiver_of(Scout *scout, PyObject *callee)
{
    PyObject *self = PyCFunction_Check(callee) ? PyCFunction_GET_SELF(callee) : NULL;
    if (strcmp(Py_TYPE(callee)->tp_name, "method-wrapper") == 0)
        self = scout_need(scout, PyObject_GetAttr(callee, name_of("__self__")));
    return self && !PyModule_Check(self) && !PyType_Check(self) ? self : NULL;
}

static PyObject *invoke_built_in_method(Scout *scout, PyObject *method, PyObject *self, const Arguments *arguments)
{
    PyObject *name = scout_need(scout, PyObject_GetAttr(method, name_of("__name__")));
    if (!name)
        return NULL;
    PyObject *function = class_attribute(scout, Py_TYPE(self), name);
    if (function && (Py_IS_TYPE(function, &PyMethodDescr_Type) || Py_IS_TYPE(function, &PyWrapperDescr_Type)))
        return invoke_method(scout, function, self, arguments);
    Arguments all = arguments_with(scout, self, arguments);
    return invoke_library(scout, method, &(Description){.name = name_text(name)}, &all);
}

PyObject *invoke_external(Scout *scout, Annotated *function, const Arguments *arguments, bool awaited)
{
    if (scout->trial)
        return trial_give_up(scout);
    bool was_armed = guard_arm(scout->guard, false);
    PyObject *result = scout->launcher->invoke(scout, function, arguments, awaited);
    guard_arm(scout->guard, was_armed);
    return result;
}

static PyObject *dispatch(Scout *scout, PyObject *callee, const Arguments *arguments)
{
    if (PyMethod_Check(callee))
        return invoke_method(scout, PyMethod_GET_FUNCTION(callee), PyMethod_GET_SELF(callee), arguments);
    if (is_unknown(callee))
        return scout->descending ? frames_finish(scout, NULL) : invoke_unknown(scout, callee, arguments);
    if (Py_IS_TYPE(callee, &closure_type)) {
        const Closure *closure = (Closure *)callee;
        return enter(scout, inner_activation(scout, closure->scope, closure->outer), arguments, closure->defaults,
                     closure->keyword_defaults);
    }
    if (outlet_method(callee))
        return invoke(scout, outlet_method(callee), arguments);
    if (annotated_from(callee))
        return invoke_external(scout, (Annotated *)callee, arguments, false);
    const Opportunistic *covered = opportunistic_from(callee);
    if (covered) // with options, it is a run of its own
        return covered->new_run && !scout->descending ? scout_stop(scout, "another run")
                                                      : invoke(scout, covered->function, arguments);
    PyObject *self = receiver_of(scout, callee);
    if (self)
        return invoke_built_in_method(scout, callee, self, arguments);

    if (treatment_of(scout, callee)->is_users && !PyType_Check(callee))
        return invoke_special(scout, callee, "__call__", arguments);
    const Description *description = description_of(scout, callee);
    const Activation *caller = scout->activation; // a library's generator that is followed needs its helpers
    bool is_helper = description->behaviour == DOES_ANYTHING && caller && caller->is_library &&
                     PyFunction_Check(callee) && PyFunction_GET_GLOBALS(callee) == caller->globals &&
                     !description->package;
    if (description->behaviour != DOES_FOLLOW && !is_helper)
        return invoke_library(scout, callee, description, arguments);
    if (PyFunction_Check(callee))
        return follow_function(scout, callee, NULL, arguments);
    return PyType_Check(callee) ? construct(scout, (PyTypeObject *)callee, arguments)
                                : invoke_special(scout, callee, "__call__", arguments);
}

PyObject *invoke(Scout *scout, PyObject *callee, const Arguments *arguments)
{
    if (!callee || scout_has_stopped(scout))
        return NULL;
    if (scout->depth >= DEEPEST_CALLS)
        return scout_stop(scout, "deep recursion");
    scout->depth++;
    PyObject *result = dispatch(scout, callee, arguments);
    scout->depth--;
    return result;
}

PyObject *invoke_aside(Scout *scout, PyObject *callee, const Arguments *arguments)
{
    bool descending = scout->descending;
    scout->descending = false;
    PyObject *result = invoke(scout, callee, arguments);
    scout->descending = descending;
    return result;
}
