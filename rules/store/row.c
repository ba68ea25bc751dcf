#include "rules/store/row.h"

enum { ROW_OVERHEAD = 400 };

Row *row_new(Row fields)
{
    fields.key.function = g_strdup(fields.key.function);
    fields.item = fields.item ? g_bytes_ref(fields.item) : NULL;
    fields.value = fields.value ? g_bytes_ref(fields.value) : NULL;
    return g_atomic_rc_box_dup(sizeof fields, &fields);
}

Row *row_ref(Row *row)
{
    return g_atomic_rc_box_acquire(row);
}

static void clear_row(void *data)
{
    Row *row = data;
    g_free((char *)row->key.function);
    g_bytes_unref(row->item);
    g_bytes_unref(row->value);
}

void row_unref(Row *row)
{
    if (row)
        g_atomic_rc_box_release_full(row, clear_row);
}

GPtrArray *rows_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)row_unref);
}

size_t row_size(const Row *row)
{
    return ROW_OVERHEAD + (row->value ? g_bytes_get_size(row->value) : 0);
}
