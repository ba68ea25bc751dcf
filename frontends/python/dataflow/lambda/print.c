// Lists λO in the paper's notation, with the sequence variable written out. What only moves objects between slots is
// left out.
#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/lambda/lambda.h"

typedef struct {
    GString *text;
    const Unit *unit;
    uint32_t sequences; // named so far
} Printer;

void unit_print_variable(GString *text, const Unit *unit, uint32_t variable)
{
    PyObject *name = g_ptr_array_index(unit->names, variable);
    if (!name)
        g_string_append_printf(text, "r%u", variable);
    else if (variable < unit_lambda(unit, 0)->parameter_count)
        g_string_append(text, PyUnicode_AsUTF8(name));
    else
        g_string_append_printf(text, "%s_%u", PyUnicode_AsUTF8(name), variable);
}

void lambda_print_name(GString *text, const Lambda *lambda)
{
    static const char *const NAMES[] = {"", "_if", "_fold", "_while", "_body", "_rest"};
    if (lambda->kind != LAMBDA_ENTRY)
        g_string_append_printf(text, "%s%u", NAMES[lambda->kind], lambda->index);
}

void operation_print(GString *text, const Operation *operation)
{
    static const char *const NAMES[] = {
#define X(name, spelling) spelling,
        ACTIONS(X)
#undef X
    };
    const BezoarInstruction *instruction = operation->instruction;
    if (operation->action == ACTION_PERFORM) {
        bezoar_print_operation(text, instruction);
        return;
    }
    g_string_append(text, NAMES[operation->action]);
    if (operation->action == ACTION_STATEMENT)
        g_string_append_printf(text, " line %d", instruction->statement->line);
    else if (operation->action == ACTION_FUNCTION)
        g_string_append_printf(text, " %s", PyUnicode_AsUTF8(instruction->scope->name));
    else if (operation->variable && operation->action != ACTION_HOLD)
        g_string_append_printf(text, " %s", PyUnicode_AsUTF8(operation->variable->name));
}

static void print_atom(const Printer *printer, Atom atom)
{
    if (atom.constant == lambda_unbound)
        g_string_append(printer->text, "unbound");
    else if (atom.constant)
        bezoar_print_constant(printer->text, atom.constant);
    else
        unit_print_variable(printer->text, printer->unit, atom.variable);
}

static void print_variables(const Printer *printer, uint32_t sequence, uint32_t first, uint32_t count)
{
    g_string_append_printf(printer->text, "S%u", sequence);
    for (uint32_t i = 0; i < count; i++) {
        g_string_append(printer->text, ", ");
        unit_print_variable(printer->text, printer->unit, first + i);
    }
}

static void print_arguments(const Printer *printer, const Statement *statement, uint32_t sequence)
{
    g_string_append_printf(printer->text, "S%u", sequence);
    for (uint32_t i = 0; i < statement->count; i++) {
        g_string_append(printer->text, ", ");
        if (statement->operation && statement->operation->action <= ACTION_CALL)
            bezoar_print_passing(printer->text, &statement->operation->instruction->operands[i]);
        print_atom(printer, statement->arguments[i]);
    }
}

static void print_term(Printer *printer, const GPtrArray *term, uint32_t sequence, int indent);

static void print_lambda(Printer *printer, const Lambda *lambda, uint32_t sequence, int indent)
{
    if (lambda->kind == LAMBDA_CHOICE) {
        for (size_t arm = 0; arm < 2; arm++) {
            g_string_append_printf(printer->text, "%*sdef %s%u():\n", indent, "", arm ? "_else" : "_then",
                                   lambda->index);
            print_term(printer, lambda->terms[arm], sequence, indent + 4);
        }
    } else if (lambda->terms[0]->len > 0) {
        g_string_append_printf(printer->text, "%*sdef %s", indent, "",
                               lambda->kind == LAMBDA_ENTRY ? PyUnicode_AsUTF8(printer->unit->scope->name) : "");
        lambda_print_name(printer->text, lambda);
        g_string_append_c(printer->text, '(');
        sequence = printer->sequences++;
        print_variables(printer, sequence, lambda->parameter, lambda->parameter_count);
        g_string_append(printer->text, "):\n");
        print_term(printer, lambda->terms[0], sequence, indent + 4);
    }
}

static void print_call(const Printer *printer, const Statement *statement, uint32_t sequence)
{
    const Lambda *lambda = statement->lambda;
    if (lambda && lambda->kind == LAMBDA_CHOICE) {
        g_string_append(printer->text, "ite(");
        print_atom(printer, statement->arguments[0]);
        g_string_append_printf(printer->text, ", _then%u, _else%u)", lambda->index, lambda->index);
        return;
    }
    if (lambda)
        lambda_print_name(printer->text, lambda);
    else
        operation_print(printer->text, statement->operation);
    g_string_append_c(printer->text, '(');
    print_arguments(printer, statement, sequence);
    g_string_append_c(printer->text, ')');
}

// Prints an operation that only gives a new name to its operand, or to a variable that has but one value.
static bool print_naming(const Printer *printer, const Statement *statement)
{
    const Operation *operation = statement->operation;
    if (!operation)
        return false;
    Action action = operation->action;
    bool is_constant = (action == ACTION_LOAD_GLOBAL || action == ACTION_LOAD_CELL) &&
                       (is_assigned_once(operation->variable) || is_never_assigned(operation->variable));
    if (!is_constant && action != ACTION_HOLD && action != ACTION_LEAVE)
        return false;
    unit_print_variable(printer->text, printer->unit, statement->result);
    g_string_append(printer->text, " := ");
    if (is_constant)
        g_string_append(printer->text, PyUnicode_AsUTF8(operation->variable->name));
    else
        print_atom(printer, statement->arguments[0]);
    return true;
}

static void print_term(Printer *printer, const GPtrArray *term, uint32_t sequence, int indent)
{
    for (guint i = 0; i < term->len; i++) {
        const Statement *statement = g_ptr_array_index(term, i);
        if (statement->kind == STATEMENT_DEFINE)
            print_lambda(printer, statement->lambda, sequence, indent);
        if (statement->kind == STATEMENT_DEFINE ||
            (statement->operation && statement->operation->action == ACTION_KEEP))
            continue;
        g_string_append_printf(printer->text, "%*s%s", indent, "", statement->kind >= STATEMENT_JUMP ? "return " : "");
        if (statement->kind == STATEMENT_RETURN) {
            print_arguments(printer, statement, sequence);
        } else if (statement->kind == STATEMENT_JUMP) {
            print_call(printer, statement, sequence);
        } else if (!print_naming(printer, statement)) {
            print_variables(printer, printer->sequences, statement->result, statement_result_count(statement));
            g_string_append(printer->text, " := ");
            print_call(printer, statement, sequence);
            sequence = printer->sequences++;
        }
        g_string_append_c(printer->text, '\n');
    }
}

void unit_print(GString *text, const Unit *unit)
{
    print_lambda(&(Printer){text, unit, 0}, unit_lambda(unit, 0), 0, 0);
}
