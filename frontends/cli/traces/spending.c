#include "frontends/cli/traces/spending.h"

#include "frontends/cli/figures.h"

typedef struct {
    const char *title;
    size_t offset;
    bool is_money, is_optional;
} SpendingColumn;

static const SpendingColumn columns[] = {
    {"requests", offsetof(ModelTokens, requests), false, false},
    {"tokens in", offsetof(ModelTokens, input), false, false},
    {"tokens out", offsetof(ModelTokens, output), false, false},
    {"saved", offsetof(ModelTokens, saved), false, false},
    {"wasted", offsetof(ModelTokens, wasted), false, false},
    {"unreported", offsetof(ModelTokens, unreported), false, true},
    {"cost", offsetof(ModelTokens, dollars), true, false},
    {"cost saved", offsetof(ModelTokens, dollars_saved), true, true},
    {"cost wasted", offsetof(ModelTokens, dollars_wasted), true, true},
};

static double amount_of(const ModelTokens *row, const SpendingColumn *column)
{
    return *(const double *)((const char *)row + column->offset);
}

static bool is_shown(const Trace *trace, const SpendingColumn *column)
{
    for (guint i = 0; i < trace->tokens->len; i++) {
        const ModelTokens *row = &g_array_index(trace->tokens, ModelTokens, i);
        if ((row->is_priced || !column->is_money) && (amount_of(row, column) > 0 || !column->is_optional))
            return true;
    }
    return false;
}

static char *cell_of(const ModelTokens *row, const SpendingColumn *column)
{
    double amount = amount_of(row, column);
    if (!column->is_money)
        return figure_count((uint64_t)MIN(amount, (double)INT64_MAX));
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits,
                    amount >= 1 || amount == 0 ? "%.2f"
                    : amount >= 0.01           ? "%.4f"
                                               : "%.6f",
                    amount);
    return row->is_priced ? g_strconcat("$", digits, NULL) : g_strdup("unknown");
}

GPtrArray *spending_rows(const Trace *trace)
{
    guint count = trace->tokens->len;
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; count > 0 && i <= count; i++) {
        g_ptr_array_add(rows, g_ptr_array_new_with_free_func(g_free));
        g_ptr_array_add(rows->pdata[i],
                        g_strdup(i == 0 ? "model" : g_array_index(trace->tokens, ModelTokens, i - 1).model));
    }
    for (const SpendingColumn *column = columns; column < columns + G_N_ELEMENTS(columns); column++) {
        if (!is_shown(trace, column))
            continue;
        g_ptr_array_add(rows->pdata[0], g_strdup(column->title));
        for (guint i = 0; i < count; i++)
            g_ptr_array_add(rows->pdata[i + 1], cell_of(&g_array_index(trace->tokens, ModelTokens, i), column));
    }
    return rows;
}
