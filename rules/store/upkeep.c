#include "rules/store/upkeep.h"

#include <string.h>

#include "rules/store/backend.h"

// A store from elsewhere may hold any bytes, and these end up on a terminal.
static void make_printable(char **text)
{
    g_autofree char *stored = *text;
    *text = g_utf8_make_valid(stored ? stored : "", -1);
    for (char *at = *text; *at; at++)
        *at = g_ascii_iscntrl(*at) ? '?' : *at;
}

static void clear_group(void *data)
{
    StoreGroup *group = data;
    g_free(group->function);
    g_free(group->kind);
}

GArray *store_groups(Store *store, GError **error)
{
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(StoreGroup));
    g_array_set_clear_func(groups, clear_group);
    if (!store->methods->groups(store, groups, error))
        return NULL;
    for (guint i = 0; i < groups->len; i++) {
        make_printable(&g_array_index(groups, StoreGroup, i).function);
        make_printable(&g_array_index(groups, StoreGroup, i).kind);
    }
    return g_steal_pointer(&groups);
}

bool store_prune(Store *store, const StoreSelection *selection, bool only_count, uint64_t *count, GError **error)
{
    return store->methods->prune(store, selection, only_count, count, error);
}

bool store_copy(Store *from, Store *to, StoreCopy *counts, GError **error)
{
    *counts = (StoreCopy){0};
    if (strcmp(from->location, to->location) == 0) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s and %s are the same store", from->name, to->name);
        return false;
    }
    for (RowCursor cursor = {0};;) {
        g_autoptr(GPtrArray) page = rows_new();
        if (!from->methods->read_rows(from, &cursor, page, error))
            return false;
        if (page->len == 0)
            return true;
        g_autoptr(GPtrArray) whole = g_ptr_array_new();
        for (guint i = 0; i < page->len; i++) {
            Row *row = page->pdata[i];
            if (!row->is_damaged)
                g_ptr_array_add(whole, row);
            if (!row->item)
                *(row->is_damaged ? &counts->damaged : &counts->copied) += 1;
        }
        if (!to->methods->write_rows(to, whole, error))
            return false;
    }
}
