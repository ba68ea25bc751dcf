#include "frontends/python/dataflow/pure/listing.h"

#include "frontends/python/exceptions.h"
#include "strategies/sharing/report.h"
#include "strategies/sharing/sharing.h"

static PyObject *reports; // by the code that the link is entered by
static ReportOptions options;

void listing_keep(const PureRules *rules, const Machine *machine)
{
    const RuleStore *store = reports ? sharing_rules(machine) : NULL;
    if (!store || store->count == 0)
        return;
    g_autoptr(RulePrinter) printer = rule_printer_new(rules->program, PRINT_AS_LISTING);
    rule_printer_set_handles(printer, table_handle_text, rules->table);
    g_autofree char *text = sharing_report(machine, printer, &options);
    PyObject *report = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
    const PureFunction *entry = g_ptr_array_index(rules->functions, 0);
    if (!report || PyDict_SetItem(reports, entry->unit->scope->code, report) < 0)
        exception_report(reports);
    Py_XDECREF(report);
}

PyObject *listing_begin(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    const char *function;
    int all;
    unsigned long long top;
    unsigned form;
    if (!PyArg_ParseTuple(arguments, "zpKI", &function, &all, &top, &form))
        return NULL;
    options = (ReportOptions){g_intern_string(function), all, top, form};
    Py_XSETREF(reports, PyDict_New());
    return Py_XNewRef(reports);
}
