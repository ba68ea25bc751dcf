#include "frontends/python/ahead/evaluate/frames.h"

#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/ahead/frames/intruders.h"
#include "frontends/python/ahead/frames/places.h"
#include "frontends/python/exceptions.h"
#include "frontends/python/objects/layout.h"

enum { MOST_FRAMES = 80 };

// What lies between a frame and the next one that the scout follows.
typedef enum {
    GAP_NONE,
    GAP_C,       // a function written in C
    GAP_PASSES,  // library frames that hand the result on
    GAP_UNKNOWN, // other library frames
} FrameGap;

struct RealFrame {
    PyFrameObject *frame;
    const FramePlace *place;
    const RealFrame *host; // for an inlined comprehension, the entry of the scope around it
    FrameGap gap;
    bool has_operands;
    PyFrameObject *callee; // the library frame that it has called directly, or NULL
    const char *between;   // the name of the outermost library frame in the gap
};

static const BezoarScope *scope_of(const RealFrame *real)
{
    return real->place->instruction->block->scope;
}

static const RealFrame *next_frame(const Scout *scout)
{
    return scout->descending && scout->next_frame < scout->frames->len
               ? g_ptr_array_index(scout->frames, scout->next_frame)
               : NULL;
}

const BezoarScope *frames_scope(Scout *scout, PyObject *code, PyObject *globals)
{
    g_autoptr(GError) error = NULL;
    bool was_armed = guard_arm(scout->guard, false); // a failure to read the source would be remembered
    const BezoarScope *scope = bezoar_of_code(code, globals, &error);
    guard_arm(scout->guard, was_armed);
    if (!scope && !scout->trial && !(scout->activation && scout->activation->is_library))
        scout->launcher->count_fallback(scout, code);
    return scope;
}

static const FramePlace *place_in(Scout *scout, PyFrameObject *frame, int offset)
{
    PyObject *globals = scout_need(scout, PyFrame_GetGlobals(frame));
    const BezoarScope *scope =
        globals && layout_has_plain_names(frame) ? frames_scope(scout, (PyObject *)code_of(frame), globals) : NULL;
    return scope ? place_of(scope, code_of(frame), offset) : NULL;
}

// Reading frames.

// Whether an inlined comprehension that is under way has taken the variable's slot for one of its own.
static bool is_displaced(const FramePlace *place, const BezoarVariable *variable)
{
    for (place = place->inner; place; place = place->inner) {
        const GPtrArray *variables = place->instruction->block->scope->variables;
        for (guint i = 0; i < variables->len; i++)
            if (((BezoarVariable *)g_ptr_array_index(variables, i))->name == variable->name)
                return true;
    }
    return false;
}

static void read_variables(Scout *scout, Activation *activation, const RealFrame *real)
{
    const GPtrArray *variables = activation->scope->variables;
    for (guint i = 0; i < variables->len; i++) {
        const BezoarVariable *variable = g_ptr_array_index(variables, i);
        bool is_cell;
        PyObject *value =
            variable->storage == BEZOAR_LOCAL ? layout_variable(real->frame, variable->name, &is_cell) : NULL;
        if (variable->storage == BEZOAR_LOCAL && is_displaced(real->place, variable))
            variable_cell(scout, activation, variable)->value = unknown_because(scout, name_text(variable->name), NULL);
        else if (value && is_cell)
            activation->variables[i] = overlay_cell(scout, value);
        else if (value)
            variable_cell(scout, activation, variable)->value = scout_hold(scout, value);
    }
}

static PyObject *read_callee(Scout *scout, PyFrameObject *frame, int slot)
{
    PyObject *first = layout_stack_slot(frame, slot), *second = layout_stack_slot(frame, slot + 1);
    return first && second ? scout_need(scout, PyMethod_New(first, second)) : scout_hold(scout, first ? first : second);
}

static PyObject *read_iterator(Scout *scout, PyFrameObject *frame, int slot)
{
    PyObject *iterator = layout_iterator(frame, slot);
    exception_discard();
    PyObject *held = scout_hold(scout, iterator);
    Py_XDECREF(iterator);
    return held;
}

static PyObject *read_again(Scout *scout, Activation *activation, const BezoarInstruction *definition)
{
    if (definition->opcode == BEZOAR_CONSTANT)
        return definition->constant;
    Activation *outer = scout->activation;
    scout->activation = activation;
    PyObject *value = load_variable(scout, definition->variable);
    scout->activation = outer;
    return value;
}

static PyObject *running_generator(Scout *scout, const BezoarInstruction *definition)
{
    const RealFrame *next = next_frame(scout);
    bool is_running = next && (next->host ? next->host : next)->place->instruction->block->scope == definition->scope;
    return is_running ? scout_need(scout, PyFrame_GetGenerator(next->frame)) : NULL;
}

static PyObject *read_held(Scout *scout, Activation *activation, const RealFrame *real, const Held *held)
{
    if (held->is_operand && !real->has_operands)
        return NULL;
    switch (held->holding) {
    case HELD_IN_SLOT:
        return scout_hold(scout, layout_stack_slot(real->frame, held->slot));
    case HELD_AS_ITERATOR:
        return read_iterator(scout, real->frame, held->slot);
    case HELD_AS_CALLEE:
        return read_callee(scout, real->frame, held->slot);
    case HELD_AS_MANAGER:
        return scout_hold(scout, layout_manager(real->frame, held->slot));
    case HELD_BY_NAME:
        return read_again(scout, activation, bezoar_definition(activation->scope, held->target));
    case HELD_BY_FRAME:
        return running_generator(scout, bezoar_definition(activation->scope, held->target));
    default:
        return cursor_new(scout, name_of(""), NULL);
    }
}

// It runs no Python code before it has read the frame, which may be a generator's that another thread can resume.
static Activation *activation_of(Scout *scout, const RealFrame *real)
{
    PyObject *function = scout_hold(scout, layout_function(real->frame));
    Activation *activation = activation_new(scout, scope_of(real), scout_need(scout, PyFrame_GetGlobals(real->frame)));
    activation->outer = real->host ? scout->activation : NULL;
    activation->function = function;
    activation->real = real;
    activation->born = activation->place.born = 0;
    read_variables(scout, activation, real);
    for (guint i = 0; i < real->place->held->len; i++) {
        const Held *held = &g_array_index(real->place->held, Held, i);
        activation->registers[held->target].value = read_held(scout, activation, real, held);
    }
    activation->is_library = !(description_of(scout, function)->traits & TRAIT_USERS);
    return activation;
}

// Descending.

bool frames_runs(const Scout *scout, PyObject *function)
{
    const RealFrame *real = next_frame(scout);
    if (!real)
        return scout->descending && function == (PyObject *)scout->awaited->function;
    return layout_function(real->frame) == function && !scope_of(real)->is_generator;
}

PyObject *frames_argument(Scout *scout, size_t index)
{
    const RealFrame *real = next_frame(scout);
    PyObject *arguments = scout->awaited->arguments;
    if (!real)
        return scout->descending && index < (size_t)PyTuple_GET_SIZE(arguments) ? PyTuple_GET_ITEM(arguments, index)
                                                                                : NULL;
    if (index >= scope_of(real)->positional_count)
        return NULL;
    const BezoarVariable *parameter = g_ptr_array_index(scope_of(real)->variables, index);
    return scout_hold(scout, layout_value(real->frame, parameter->name));
}

static PyObject *resting_generator(Scout *scout, Activation *activation, const FramePlace *place)
{
    activation->place.value = scout_need(scout, PyLong_FromVoidPtr((void *)place->instruction));
    return activation->place.value ? generator_new(scout, activation) : NULL;
}

// Runs a generator to its next item, and then forgets its state, since the unseen code that drives it may want no more.
static PyObject *run_to_yield(Scout *scout, PyFrameObject *frame)
{
    PyObject *generator = scout_need(scout, PyFrame_GetGenerator(frame));
    PyObject *item = generator ? take_next(scout, generator, Py_None) : NULL;
    if (item)
        overlay_lose(scout, generator, scout_cause(scout, WAIT_UNKNOWN_CODE, "the consumer of a generator"), NULL);
    return item;
}

PyObject *frames_descend(Scout *scout)
{
    const RealFrame *real = next_frame(scout);
    if (!real) {
        scout->descending = false;
        bool was_armed = guard_arm(scout->guard, false);
        PyObject *result = scout->launcher->finish(scout);
        guard_arm(scout->guard, was_armed);
        return result;
    }
    if (scope_of(real)->is_generator)
        return run_to_yield(scout, real->frame);
    scout->next_frame++;
    Activation *activation = activation_of(scout, real);
    activation->resume = real->place->instruction;
    activation->place.value = NULL;
    PyObject *result = activation_run(scout, activation);
    for (guint i = 0; i < activation->scope->variables->len; i++)
        if (activation->variables[i] && activation->variables[i]->value != result)
            release_value(scout, activation->variables[i]->value);
    return result;
}

static bool is_named(const RealFrame *real, const char *prefix)
{
    return real && g_str_has_prefix(name_text(scope_of(real)->name), prefix);
}

PyObject *frames_finish_construction(Scout *scout, PyTypeObject *class)
{
    PyObject *instance = is_named(next_frame(scout), "__init__") || is_named(next_frame(scout), "__post_init__")
                             ? frames_argument(scout, 0)
                             : NULL;
    if (!instance || (class && !Py_IS_TYPE(instance, class)))
        return frames_descend(scout) ? unknown_because(scout, "a constructor", NULL) : NULL;
    return frames_descend(scout) ? instance : NULL;
}

static PyObject *parameter_value(Scout *scout, PyFrameObject *frame, int index)
{
    return scout_hold(scout, layout_value(frame, PyTuple_GET_ITEM(code_of(frame)->co_localsplusnames, index)));
}

// A library function that is written in Python has its arguments in its own frame.
static bool read_arguments(Scout *scout, PyFrameObject *frame, Arguments *arguments)
{
    const PyCodeObject *code = code_of(frame);
    int named = code->co_argcount + code->co_kwonlyargcount;
    bool has_star = code->co_flags & CO_VARARGS;
    PyObject *rest = has_star ? parameter_value(scout, frame, named) : scout_need(scout, PyTuple_New(0));
    PyObject *more = code->co_flags & CO_VARKEYWORDS ? parameter_value(scout, frame, named + has_star)
                                                     : scout_need(scout, PyDict_New());
    if (!rest || !PyTuple_CheckExact(rest) || !more || !PyDict_CheckExact(more))
        return false;

    *arguments = (Arguments){.items = ARENA_NEW(scout->arena, PyObject *, named + PyTuple_GET_SIZE(rest) + 1),
                             .keywords = overlay_own(scout, PyDict_Copy(more))};
    for (int i = 0; arguments->keywords && i < named; i++) {
        PyObject *value = parameter_value(scout, frame, i);
        if (!value)
            return false;
        if (i < code->co_argcount)
            arguments->items[arguments->count++] = value;
        else if (PyDict_SetItem(arguments->keywords, PyTuple_GET_ITEM(code->co_localsplusnames, i), value) < 0)
            return scout_need(scout, NULL);
    }
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(rest); i++)
        arguments->items[arguments->count++] = PyTuple_GET_ITEM(rest, i);
    return arguments->keywords != NULL;
}

PyObject *frames_finish(Scout *scout, const RealFrame *caller)
{
    PyObject *library = caller && caller->callee && caller->gap == GAP_UNKNOWN ? layout_function(caller->callee) : NULL;
    const Description *description = library ? description_of(scout, library) : NULL;
    Arguments arguments;
    bool can_redo = description && (description->behaviour == DOES_COMPUTE || (description->traits & TRAIT_RESUMES));
    if (can_redo && read_arguments(scout, caller->callee, &arguments))
        return invoke_library(scout, library, description, &arguments);

    const RealFrame *real = next_frame(scout);
    const RealFrame *last = g_ptr_array_index(scout->frames, scout->next_frame - 1);
    if (is_named(real, "__init__") && last->gap <= GAP_C)
        return frames_finish_construction(scout, NULL);
    // C code that is no call, such as an operator or `await`, hands on the result of the special method that it runs.
    BezoarOpcode opcode = caller ? caller->place->instruction->opcode : BEZOAR_CALL;
    bool is_direct =
        last->gap == GAP_PASSES || (last->gap == GAP_NONE && caller) ||
        (last->gap == GAP_C && (opcode == BEZOAR_AWAIT || (opcode != BEZOAR_CALL && is_named(real, "__"))));
    PyObject *result = frames_descend(scout);
    if (!result && scout->flow == FLOW_RAISE && last->gap >= GAP_PASSES) // the library may catch it
        return scout_stop(scout, last->between);
    if (!result || (is_direct && !(real && scope_of(real)->is_generator)))
        return result;

    // What called the function may call it again.
    const Cause *cause =
        scout_cause(scout, WAIT_UNKNOWN_CODE, last->between ? last->between : "a function written in C");
    scout_pass_effect(scout, cause, last->gap == GAP_UNKNOWN);
    PyObject *function = !real                          ? (PyObject *)scout->awaited->function
                         : scope_of(real)->is_generator ? NULL
                                                        : layout_function(real->frame);
    if (function && !may_call(scout, cause, function, NULL))
        return NULL;
    return unknown_new(scout, cause, ARGUMENTS(result));
}

PyObject *frames_drain(Scout *scout)
{
    BezoarRegister drained = scout->activation->real->place->drained;
    PyObject *iterable = drained == BEZOAR_NO_REGISTER ? NULL : scout->activation->registers[drained].value;
    if (!iterable)
        return Py_False;
    PyObject *items = list_of(scout, iterable);
    if (!items || scout->descending)
        return items ? scout_stop(scout, "a call from C") : NULL;
    write_register(scout, drained, items);
    return Py_True;
}

bool frames_can_repeat(const Scout *scout, const BezoarInstruction *instruction)
{
    const RealFrame *real = scout->activation->real;
    return real->place->is_unfolded ||
           (real->has_operands && (instruction->opcode == BEZOAR_CALL || instruction->opcode == BEZOAR_GET_ATTRIBUTE));
}

// Reads an attribute such as `gi_running` of a generator. It gives False for an asynchronous generator.
static PyObject *generator_field(Scout *scout, PyObject *generator, const char *name)
{
    return PyGen_Check(generator) ? scout_need(scout, PyObject_GetAttr(generator, name_of(name))) : Py_False;
}

static bool has_started(PyFrameObject *frame, int offset)
{
    return offset >= 2 * code_of(frame)->_co_firsttraceable;
}

static PyObject *waiting_generator(Scout *scout, PyObject *generator, PyFrameObject *frame)
{
    int offset = PyFrame_GetLasti(frame);
    if (!has_started(frame, offset)) {
        PyObject *globals = scout_need(scout, PyFrame_GetGlobals(frame));
        const BezoarScope *scope = globals ? frames_scope(scout, (PyObject *)code_of(frame), globals) : NULL;
        FramePlace start = {.instruction = scope ? scope->body->instructions[0] : NULL,
                            .held = g_array_new(false, false, sizeof(Held))};
        Activation *activation = scope && PyFrame_GetLasti(frame) == offset
                                     ? activation_of(scout, &(RealFrame){.frame = frame, .place = &start})
                                     : NULL;
        g_array_unref(start.held);
        if (activation)
            activation->real = NULL;
        // From Python 3.15, a generator expression is given its iterable, and has the iterator on its stack by now.
        if (activation && ITERATOR_SLOTS > 1 && scope->kind == BEZOAR_SCOPE_COMPREHENSION)
            variable_cell(scout, activation, g_ptr_array_index(scope->variables, 0))->value =
                read_iterator(scout, frame, 0);
        return activation ? generator_new(scout, activation) : NULL;
    }
    enum { PAST_YIELD = PY_VERSION_HEX >= 0x030D0000 ? 2 : 0 };
    const FramePlace *place = place_in(scout, frame, offset - PAST_YIELD);
    BezoarOpcode opcode = place ? place->instruction->opcode : BEZOAR_CALL;
    if ((opcode != BEZOAR_YIELD && opcode != BEZOAR_YIELD_FROM) ||
        generator_field(scout, generator, "gi_running") != Py_False || PyFrame_GetLasti(frame) != offset)
        return NULL;
    Activation *activation = activation_of(scout, &(RealFrame){.frame = frame, .place = place});
    activation->real = NULL;
    return resting_generator(scout, activation, place);
}

// What a library's generator is reading with `yield from`, or else in its innermost loop; or None.
static PyObject *source_of(Scout *scout, PyObject *generator, PyFrameObject *frame)
{
    PyObject *inner = generator_field(scout, generator, "gi_yieldfrom");
    if (inner != Py_None && inner != Py_False)
        return inner;
    int offset = PyFrame_GetLasti(frame);
    int slot = place_innermost_loop(code_of(frame), offset);
    if (PyFrame_GetLasti(frame) != offset)
        return NULL;
    return slot < 0 ? Py_None : read_iterator(scout, frame, slot);
}

// What stands for a library's generator that only hands on the items of its source, as a progress bar does.
static PyObject *passed_on(Scout *scout, PyObject *generator, PyFrameObject *frame)
{
    PyObject *source = source_of(scout, generator, frame);
    if (source != Py_None)
        return source;
    return has_started(frame, PyFrame_GetLasti(frame)) ? cursor_new(scout, name_of(""), NULL) : NULL;
}

// What stands for a generator that is not the user's, or NULL if nothing is known of it.
static PyObject *other_generator(Scout *scout, PyObject *generator, PyFrameObject *frame,
                                 const Description *description)
{
    // The end of a context manager undoes what its start has done to the settings.
    if (description->behaviour == DOES_STOP)
        return scout_stop(scout, description->name);
    if ((description->traits & TRAIT_SETS) && description->package)
        overlay_note_write(scout, description->package, NULL, scout_cause(scout, WAIT_UNKNOWN_CODE, description->name));
    if (description->traits & TRAIT_PASSES_ON)
        return passed_on(scout, generator, frame);
    if (!description->twin) // those of Python's own library are followed too, such as the one behind `Path.glob`
        return description->package ? NULL : waiting_generator(scout, generator, frame);
    PyObject *source =
        generator_field(scout, generator, "gi_running") == Py_False ? source_of(scout, generator, frame) : NULL;
    return source ? invoke_aside(scout, description->twin, ARGUMENTS(generator, source)) : NULL;
}

PyObject *frames_generator(Scout *scout, PyObject *generator)
{
    PyObject *frame =
        scout_need(scout, PyObject_GetAttr(generator, name_of(PyGen_Check(generator) ? "gi_frame" : "ag_frame")));
    if (!frame || frame == Py_None)
        return frame ? cursor_new(scout, name_of(""), NULL) : NULL;
    const RealFrame *real = next_frame(scout);
    if (real && real->frame == (PyFrameObject *)frame) {
        scout->next_frame++;
        return resting_generator(scout, activation_of(scout, real), real->place);
    }
    const Description *description = description_of(scout, layout_function((PyFrameObject *)frame));
    PyObject *twin = other_generator(scout, generator, (PyFrameObject *)frame, description);
    return twin ? twin : unknown_because(scout, description->name, NULL);
}

// Finding the frames.

static bool is_awaitable(PyFrameObject *frame)
{
    return code_of(frame)->co_flags & (CO_COROUTINE | CO_ASYNC_GENERATOR);
}

// Adds a frame that is outside those found so far, with an entry for each inlined comprehension that it is in.
static void add_frame(Scout *scout, const RealFrame *found)
{
    const RealFrame *host = NULL;
    int index = 0;
    for (const FramePlace *place = found->place; place; place = place->inner) {
        RealFrame *real =
            arena_copy(scout->arena, place->inner ? &(RealFrame){.frame = found->frame} : found, sizeof *real);
        real->place = place;
        real->host = host;
        g_ptr_array_insert(scout->frames, index++, real);
        host = real;
    }
}

// Returns whether the frames found go up to where the run began, so that no handler in it is unseen.
static bool find_frames(Scout *scout)
{
    const Scope *scope = scout->scope;
    RealFrame found = {.gap = GAP_C, .has_operands = true};
    PyFrameObject *frame = (PyFrameObject *)scout_hold(scout, (PyObject *)PyEval_GetFrame());
    while (frame && frame != scope->boundary && scout->frames->len < MOST_FRAMES && !scout_has_stopped(scout)) {
        PyFrameObject *caller = PyFrame_GetBack(frame);
        if (caller)
            scout_keep(scout, (PyObject *)caller);
        PyObject *function = layout_function(frame);
        if (caller && caller == scope->boundary && !scout->has_adopted) {
            scout->has_adopted = scout_ask(scout, "adopt", function);
            g_hash_table_remove_all(scout->descriptions);
        }
        const Description *description = description_of(scout, function);
        if (description->traits & TRAIT_DRIVES)
            return false;
        if (description->behaviour == DOES_FOLLOW) {
            found.frame = frame;
            if (!(found.place = place_in(scout, frame, PyFrame_GetLasti(frame)))) {
                scout->unreadable = scout_cause(scout, WAIT_UNKNOWN_CODE, description->name);
                return false;
            }
            add_frame(scout, &found);
            found = (RealFrame){0};
        } else {
            found.gap = (description->traits & TRAIT_PASSES_ON) && found.gap != GAP_UNKNOWN ? GAP_PASSES : GAP_UNKNOWN;
            found.between = description->name;
            found.callee = caller && layout_entry(frame, caller) == ENTERED_DIRECTLY ? frame : NULL;
        }
        if (!caller || caller == scope->boundary)
            return true;
        // The stack of a frame that was broken into may hold objects that are gone.
        if (is_intruder(frame, scout->handled) || (is_awaitable(frame) && !is_awaitable(caller)))
            return false;
        FrameEntry entry = layout_entry(frame, caller);
        found.has_operands = entry == ENTERED_FROM_C;
        found.gap = MAX(found.gap, entry == ENTERED_DIRECTLY ? GAP_NONE : GAP_C);
        frame = caller;
    }
    return !frame;
}

void frames_scan(Scout *scout)
{
    const PythonCall *awaited = scout->awaited;
    if (has_intruders_argument(awaited->arguments) || g_str_has_suffix(awaited->function->external.name, "__del__"))
        return;
    PyObject *handled = PyErr_GetHandledException();
    scout->handled = handled ? scout_keep(scout, handled) : NULL;
    scout->guards = !find_frames(scout);
    scout->descending = true;
    if (scout->frames->len > 0 && !scout_has_stopped(scout))
        frames_descend(scout);
}
