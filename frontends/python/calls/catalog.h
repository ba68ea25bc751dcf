// The functions that the catalog (atonce/_catalog) has annotated. Each has an entry, which says for each call whether
// the annotation holds. Where it does not, the function is simply called, as if nobody had annotated it.
// Everything here needs the interpreter lock and sets no exception, unless it says otherwise.
#pragma once
#include "frontends/python/calls/call.h"

// Makes the catalog take effect in this process, if it has not yet. Returns false with an exception set.
bool catalog_install(void);

// Whether this call is to be treated as annotated. It is true of every function that the user has annotated.
// `keywords` may be NULL. An entry runs none of the user's code, and changes nothing.
bool catalog_admits(const Scope *scope, const Annotated *function, PyObject *arguments, PyObject *keywords);

// The same for a call whose arguments are not all known. `known` is a tuple of the leading ones that are.
bool catalog_may_admit(const Scope *scope, const Annotated *function, PyObject *known);
