// Reports the two changes to a container that bytecode does not show: `x += y` and its like, which only add when `x`
// is a number, and the look-up that adds a key to a defaultdict. It stands in for those functions of the container's
// class, from the time that it is told of the class until the process ends. It reports calls of `print` in the same
// way, so that a function which prints only on some branch can be shared on the others.
#pragma once
#include <Python.h>

// `listener` is called just before each such change, and with NULL before a `print`.
// It watches list, set and dict from the start.
void writes_begin(void (*listener)(PyObject *container));

// Watches another class, if it has anything to watch.
void writes_watch(PyTypeObject *type);

void writes_watch_print(PyObject *print);
