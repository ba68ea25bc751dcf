// Writing the statements of a unit, and the unit of a scope.
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/translator.h"

PyObject *lambda_done, *lambda_unbound;

static Arena *lasting; // holds the units

bool lambda_init(void)
{
    lasting = arena_new();
    lambda_done = PyObject_CallNoArgs((PyObject *)&PyBaseObject_Type);
    lambda_unbound = PyObject_CallNoArgs((PyObject *)&PyBaseObject_Type);
    return lambda_done && lambda_unbound;
}

uint32_t term_variable(Translator *translator, const BezoarVariable *named)
{
    g_ptr_array_add(translator->unit->names, named ? named->name : NULL);
    return translator->unit->names->len - 1;
}

int32_t term_slot(Translator *translator, int32_t *slot)
{
    if (*slot == NO_SLOT)
        *slot = (int32_t)translator->unit->slot_count++;
    return *slot;
}

Lambda *term_lambda(Translator *translator, LambdaKind kind, Outputs outputs)
{
    Lambda *lambda = ARENA_NEW(lasting, Lambda, 1);
    *lambda = (Lambda){.kind = kind,
                       .index = translator->unit->lambdas->len,
                       .parameter = translator->unit->names->len,
                       .outputs = outputs,
                       .terms = {g_ptr_array_new(), kind == LAMBDA_CHOICE ? g_ptr_array_new() : NULL}};
    g_ptr_array_add(translator->unit->lambdas, lambda);
    if (translator->term)
        term_add(translator, STATEMENT_DEFINE, lambda, 0, NULL);
    return lambda;
}

Statement *term_add(Translator *translator, StatementKind kind, const Lambda *lambda, uint32_t count,
                    const Atom *arguments)
{
    Statement *statement = ARENA_NEW(lasting, Statement, 1);
    *statement = (Statement){.kind = kind, .lambda = lambda, .count = count};
    if (count)
        statement->arguments = arena_copy(lasting, arguments, count * sizeof(Atom));
    g_ptr_array_add(translator->term, statement);
    if (kind >= STATEMENT_JUMP)
        translator->term = NULL;
    return statement;
}

Statement *term_operate(Translator *translator, Action action, const BezoarInstruction *instruction, uint32_t count,
                        const Atom *arguments)
{
    Statement *statement = term_add(translator, STATEMENT_OPERATE, NULL, count, arguments);
    statement->result = term_variable(translator, NULL);
    statement->operation = ARENA_NEW(lasting, Operation, 1);
    *statement->operation = (Operation){.action = action,
                                        .instruction = instruction,
                                        .variable = instruction->variable,
                                        .count = count,
                                        .slot = NO_SLOT};
    return statement;
}

void term_release(Operation *operation, int32_t slot)
{
    if (slot == NO_SLOT)
        return;
    if (!operation->releases)
        operation->releases = g_array_new(false, false, sizeof slot);
    g_array_append_val(operation->releases, slot);
}

uint32_t statement_result_count(const Statement *statement)
{
    return statement->kind == STATEMENT_APPLY ? statement->lambda->outputs.count : statement->kind == STATEMENT_OPERATE;
}

static void free_local(void *data)
{
    g_array_unref(((Local *)data)->assignments);
}

static void write_entry(Translator *translator)
{
    const BezoarScope *scope = translator->unit->scope;
    Lambda *entry = term_lambda(translator, LAMBDA_ENTRY, translator->outputs);
    uint32_t count = bezoar_parameter_count(scope);
    int cells = ((PyCodeObject *)scope->code)->co_nfreevars;
    Atom *arguments = ARENA_NEW(translator->arena, Atom, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const BezoarVariable *parameter = g_ptr_array_index(scope->variables, i);
        arguments[i].variable = term_variable(translator, parameter);
        term_slot(translator, &survey_local(translator, parameter)->slot);
    }
    for (int i = 0; i < cells; i++) {
        const BezoarVariable *variable = fragment_cell(scope, i);
        survey_local(translator, variable)->cell.variable = term_variable(translator, variable);
    }
    entry->parameter_count = count + cells;
    translator->term = entry->terms[0];
    translate_entry(translator, scope, arguments);
    translate_body(translator, scope->body);
}

static void translate(Unit *unit)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) registers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new_full(NULL, NULL, NULL, free_local);
    g_autoptr(GHashTable) foreign = unit->scope->parent ? NULL : fragment_foreign_statements(unit->scope);
    Translator translator = {.unit = unit,
                             .arena = arena,
                             .registers = registers,
                             .locals = locals,
                             .foreign = foreign,
                             .outputs = ONE_OUTPUT};
    unit->lambdas = g_ptr_array_new();
    unit->names = g_ptr_array_new();
    survey_scope(&translator);
    translator.environment = ARENA_NEW(arena, Meaning, g_hash_table_size(locals) + 1);
    write_entry(&translator);
    unit_find_captures(unit);
}

const Unit *unit_of_scope(const BezoarScope *scope)
{
    static GHashTable *units;
    if (!units)
        units = g_hash_table_new(NULL, NULL);
    Unit *unit = g_hash_table_lookup(units, scope);
    if (unit)
        return unit;
    unit = ARENA_NEW(lasting, Unit, 1);
    unit->scope = scope;
    unit->construct = scope->parent ? fragment_refusal(scope, &unit->line) : NULL;
    if (!unit->construct)
        translate(unit);
    g_hash_table_insert(units, (void *)scope, unit);
    return unit;
}
