// For `atonce rules`: once asked, keeps a report of the rules that each link had last.
#pragma once
#include "frontends/python/dataflow/pure/rules.h"

// Call it inside the gate, before the machine is freed.
void listing_keep(const PureRules *rules, const Machine *machine);

// `_engine.list_rules(function, all, top)`: returns a dict that will hold the reports.
PyObject *listing_begin(PyObject *module, PyObject *arguments);
