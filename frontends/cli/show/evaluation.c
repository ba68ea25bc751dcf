#include "frontends/cli/show/evaluation.h"

static Function *function_to_evaluate(const Session *session, GError **error)
{
    if (!session->options->expression)
        return module_entry(session->module, NULL, error);
    Source *source = expression_source(session->options->expression, error);
    return source ? session->module->language->expression(session->module, source, false, error) : NULL;
}

bool evaluation_start(Evaluation *evaluation, const Session *session, GError **error)
{
    const Function *function = function_to_evaluate(session, error);
    if (!function)
        return false;
    *evaluation =
        (Evaluation){session->machine, value_build(function->symbol, NULL), .opened = g_hash_table_new(NULL, NULL)};
    values_push(&evaluation->pending, evaluation->root);
    return true;
}

static void add_fields(Evaluation *evaluation, Value value)
{
    const Symbols *symbols = machine_program(evaluation->machine)->symbols;
    const Symbol *symbol = value_symbol(symbols, value);
    bool is_function = symbol && symbol->role == ROLE_PARTIAL;
    if (!value_is_node(value) || is_function || !g_hash_table_add(evaluation->opened, value_node(value)))
        return;
    for (uint32_t i = node_size(symbols, value_node(value)); i > 0; i--)
        values_push(&evaluation->pending, value_node(value)->fields[i - 1]);
}

bool evaluation_finish(Evaluation *evaluation, GError **error)
{
    Values *pending = &evaluation->pending;
    while (pending->count > 0) {
        Value value = machine_evaluate(evaluation->machine, pending->items[pending->count - 1], error);
        if (value == NO_VALUE)
            return false;
        values_pop(pending);
        add_fields(evaluation, value);
    }
    return true;
}

void evaluation_clear(Evaluation *evaluation)
{
    g_clear_pointer(&evaluation->opened, g_hash_table_unref);
}
