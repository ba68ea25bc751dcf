// Reads what CPython keeps private: running frames, and the positions of some iterators and of text files. Only
// sharing/frames.c also knows the layout of a frame. Nothing here changes an object, and results are borrowed unless
// said otherwise.
#pragma once
#include <Python.h>
#include <stdbool.h>

static inline PyCodeObject *code_of(PyFrameObject *frame)
{
    PyCodeObject *code = PyFrame_GetCode(frame);
    Py_DECREF(code); // the frame holds it
    return code;
}

// False on a CPython whose layouts are not known here. The functions below must not be called then.
bool layout_is_known(void);

typedef enum {
    ENTERED_DIRECTLY, // by the calling frame's instruction, which gave its operands away
    ENTERED_FROM_C,   // by a C function, so the calling frame still holds that function and its arguments
    ENTERED_OTHERWISE,
} FrameEntry;

FrameEntry layout_entry(PyFrameObject *frame, PyFrameObject *caller);

PyObject *layout_function(PyFrameObject *frame);

// Whether the frame's names are its fast variables and its globals, unlike those of a class body or of `exec`.
bool layout_has_plain_names(PyFrameObject *frame);

// The value of one of the frame's own variables, or NULL. If `*is_cell` is set, it is the cell that holds the value.
PyObject *layout_variable(PyFrameObject *frame, PyObject *name, bool *is_cell);

// The same, seen through its cell if it has one.
static inline PyObject *layout_value(PyFrameObject *frame, PyObject *name)
{
    bool is_cell;
    PyObject *value = layout_variable(frame, name, &is_cell);
    return is_cell ? PyCell_GET(value) : value;
}

// The cell of a function's free variable, or NULL.
PyObject *layout_free_variable(PyObject *function, PyObject *name);

// What a slot of the value stack holds, or NULL. The caller must know that the slot is in use.
PyObject *layout_stack_slot(PyFrameObject *frame, int slot);

// From Python 3.15, the iterator of a `for` or a `yield from` takes two slots. For a list, a tuple or a text they hold
// the sequence itself and an index.
enum { ITERATOR_SLOTS = PY_VERSION_HEX >= 0x030F0000 ? 2 : 1 };

// A new reference to the iterator that begins at `slot`, or to one that stands where it does. NULL if there is none,
// perhaps with an exception.
PyObject *layout_iterator(PyFrameObject *frame, int slot);

// The context manager whose `__exit__` lies in `slot`, or NULL.
PyObject *layout_manager(PyFrameObject *frame, int slot);

// The list of the hooks that `sys.addaudithook` has added. NULL if there are none, and on any release of CPython but
// the very one that this was compiled for, since the list moves between releases.
PyObject *layout_audit_hooks(void);

// A new tuple of the fields of an iterator from `itertools`, or of a text file's decoded text and how much of it has
// been read. None for any other object.
PyObject *layout_fields(PyObject *object);
