#include "strategies/explain/profile.h"

void profile_start(Program *program)
{
    program->accounts = g_ptr_array_new();
}

static Function *row_function(Function *function)
{
    while ((function->form == FORM_COMPREHENSION || function->form == FORM_SECTION) &&
           function_in_source(function->within))
        function = function_in_source(function->within);
    return function;
}

// The library function that the user named, which may have been inlined and left only a call of one of its parts.
static Function *library_function(Function *function)
{
    while (function && function->parent)
        function = function->parent;
    return function && function->name[0] != '_' && !function->primitive ? function : NULL;
}

static int by_function_and_callee(const void *first, const void *second)
{
    const Account *a = first;
    const Account *b = second;
    if (a->function != b->function)
        return a->function->symbol->id < b->function->symbol->id ? -1 : 1;
    return g_strcmp0(a->callee ? a->callee->name : NULL, b->callee ? b->callee->name : NULL);
}

static int by_steps(const void *first, const void *second)
{
    const ProfileRow *a = first;
    const ProfileRow *b = second;
    return (a->steps < b->steps) - (a->steps > b->steps);
}

static GArray *sorted_accounts(const Program *program)
{
    GArray *accounts = g_array_new(FALSE, FALSE, sizeof(Account));
    for (guint i = 0; i < program->accounts->len; i++) {
        const Account *account = program->accounts->pdata[i];
        Account merged = {row_function(account->function), library_function(account->callee), account->steps};
        if (merged.steps > 0)
            g_array_append_val(accounts, merged);
    }
    g_array_sort(accounts, by_function_and_callee);
    return accounts;
}

static void add_totals(GArray *rows, const Machine *machine)
{
    g_autoptr(GArray) totals = sharing_totals(machine);
    g_autoptr(GHashTable) by_function = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < totals->len; i++) {
        SharingTotals *total = &g_array_index(totals, SharingTotals, i);
        g_hash_table_insert(by_function, total->function, total);
    }
    for (guint i = 0; i < rows->len; i++) {
        ProfileRow *row = &g_array_index(rows, ProfileRow, i);
        const SharingTotals *total = g_hash_table_lookup(by_function, row->function);
        if (total)
            row->shared = *total;
    }
}

GArray *profile_rows(const Machine *machine)
{
    g_autoptr(GArray) accounts = sorted_accounts(machine_program(machine));
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(ProfileRow));
    uint64_t in_callee = 0;
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = &g_array_index(accounts, Account, i);
        if (i == 0 || account[-1].function != account->function)
            g_array_append_val(rows, ((ProfileRow){.function = account->function}));
        ProfileRow *row = &g_array_index(rows, ProfileRow, rows->len - 1);
        row->steps += (uint64_t)account->steps;
        in_callee =
            (uint64_t)account->steps + (i > 0 && by_function_and_callee(account - 1, account) == 0 ? in_callee : 0);
        if (account->callee && in_callee > row->in_library) {
            row->library = account->callee;
            row->in_library = in_callee;
        }
    }
    add_totals(rows, machine);
    g_array_sort(rows, by_steps);
    return rows;
}
