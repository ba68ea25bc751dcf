#include "strategies/sharing/saved.h"

#include <string.h>

#include "rules/store/identity.h"
#include "rules/store/packed.h"
#include "strategies/sharing/own.h"
#include "strategies/sharing/state.h"

static EntryKey key_for(const Sharing *sharing, const Function *function)
{
    const char *family = sharing->strategy.kind == STRATEGY_MEMO ? "whole calls 1" : "partial evaluation 1";
    return (EntryKey){ENTRY_RULES, function->name, symbol_identity(sharing->program, function->symbol),
                      digest_of(family, strlen(family)), .occurrence = 0};
}

bool sharing_load(Machine *machine, Store *store, GError **error)
{
    if (own_sharing(machine))
        return own_sharing(machine)->load(own_sharing(machine), store, error);
    Sharing *sharing = (Sharing *)machine_extension(machine);
    if (!sharing)
        return true;
    sharing->is_persistent = true;
    g_autoptr(GPtrArray) functions = selection_candidates(sharing->program);
    g_autoptr(GHashTable) symbols = rules_symbols_by_name(sharing->program);
    Unpacking unpacking = {sharing->program,  sharing->store, sharing->keys,
                           &sharing->scanner, symbols,        sharing->strategy.max_level};
    for (guint i = 0; i < functions->len; i++) {
        Function *function = functions->pdata[i];
        const bool *dynamic;
        if (!selection_includes(sharing->selection, function, &dynamic))
            continue;
        EntryKey key = key_for(sharing, function);
        GError *failure = NULL;
        g_autoptr(GBytes) bytes = store_get(store, &key, &failure);
        if (failure) {
            g_propagate_error(error, failure);
            return false;
        }
        if (bytes) {
            machine_intercept(machine, function, true);
            auto_endow(sharing, g_hash_table_lookup(sharing->claims, function),
                       rules_unpack(&unpacking, function, bytes));
        }
    }
    return true;
}

bool sharing_save(Machine *machine, Store *store, GError **error)
{
    if (own_sharing(machine))
        return own_sharing(machine)->save(own_sharing(machine), store, error);
    const Sharing *sharing = (Sharing *)machine_extension(machine);
    if (!sharing)
        return true;
    g_autoptr(GPtrArray) all = rule_store_list(sharing_rules(machine));
    g_autoptr(GHashTable) by_function = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < all->len; i++) {
        Function *function = rule_function(all->pdata[i]);
        if (!g_hash_table_contains(by_function, function))
            g_hash_table_insert(by_function, function, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_function, function), all->pdata[i]);
    }

    for (size_t i = 0; i < sharing->shared.count; i++) {
        const SharingTotals *totals = &((Shared *)value_record(sharing->shared.items[i]))->totals;
        GPtrArray *rules = g_hash_table_lookup(by_function, totals->function);
        if (!rules || totals->rules == 0)
            continue;
        EntryKey key = key_for(sharing, totals->function);
        g_autoptr(GBytes) bytes = rules_pack(sharing->program, rules);
        if (!store_put(store, &key, bytes, error))
            return false;
    }
    return true;
}
