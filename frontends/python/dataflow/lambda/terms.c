// Writing the statements of a unit, and the unit of a scope.
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/dataflow/lambda/translator.h"

PyObject *lambda_done, *lambda_unbound;

static Arena *lasting;            // holds the units
static GHashTable *general_units; // by scope
static GHashTable *pure_units;    // by root, a table of the same kind

bool lambda_init(void)
{
    lasting = arena_new();
    general_units = g_hash_table_new(NULL, NULL);
    pure_units = g_hash_table_new(NULL, NULL);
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

// Adds the parameters that come from the function's closure.
static void add_closure(Translator *translator)
{
    const Unit *unit = translator->unit;
    if (unit->root) {
        g_autoptr(GPtrArray) captures = closure_captures(unit->scope, unit->root);
        for (guint i = 0; i < captures->len; i++)
            translator->environment[survey_local(translator, captures->pdata[i])->index] =
                (Meaning){{.variable = term_variable(translator, captures->pdata[i])}, true};
        return;
    }
    for (int i = 0; i < ((PyCodeObject *)unit->scope->code)->co_nfreevars; i++) {
        const BezoarVariable *variable = fragment_cell(unit->scope, i);
        survey_local(translator, variable)->cell.variable = term_variable(translator, variable);
    }
}

static void write_entry(Translator *translator)
{
    const BezoarScope *scope = translator->unit->scope;
    Lambda *entry = term_lambda(translator, LAMBDA_ENTRY, translator->outputs);
    uint32_t count = bezoar_parameter_count(scope);
    Atom *arguments = ARENA_NEW(translator->arena, Atom, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const BezoarVariable *parameter = g_ptr_array_index(scope->variables, i);
        arguments[i].variable = term_variable(translator, parameter);
        term_slot(translator, &survey_local(translator, parameter)->slot);
    }
    add_closure(translator);
    entry->parameter_count = translator->unit->names->len;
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

static const Unit *unit_in(GHashTable *units, const BezoarScope *scope, const BezoarScope *root)
{
    Unit *unit = g_hash_table_lookup(units, scope);
    if (unit)
        return unit;
    unit = ARENA_NEW(lasting, Unit, 1);
    *unit = (Unit){.scope = scope, .root = root};
    unit->construct = scope->parent ? fragment_refusal(scope, &unit->line) : NULL;
    if (root && !unit->construct)
        unit->construct = fragment_impurity(scope, &unit->line);
    if (!unit->construct)
        translate(unit);
    g_hash_table_insert(units, (void *)scope, unit);
    return unit;
}

const Unit *pure_unit_of_scope(const BezoarScope *scope, const BezoarScope *root)
{
    if (!g_hash_table_contains(pure_units, root))
        g_hash_table_insert(pure_units, (void *)root, g_hash_table_new(NULL, NULL));
    return unit_in(g_hash_table_lookup(pure_units, root), scope, root);
}

const Unit *unit_of_scope(const BezoarScope *scope)
{
    return unit_in(general_units, scope, NULL);
}
