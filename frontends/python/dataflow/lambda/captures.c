// The free variables of each function of a unit.
#include "frontends/python/dataflow/lambda/lambda.h"

typedef struct {
    uint32_t *owners;   // for each variable, the function that binds it
    GPtrArray *callers; // for each function, an array of those that call it
    GHashTable *known;  // pairs of a function and a variable that it captures
} Finder;

static void find_owners(Finder *finder, const Lambda *lambda)
{
    for (uint32_t i = 0; i < lambda->parameter_count; i++)
        finder->owners[lambda->parameter + i] = lambda->index;
    for (size_t arm = 0; arm < 2 && lambda->terms[arm]; arm++) {
        for (guint i = 0; i < lambda->terms[arm]->len; i++) {
            const Statement *statement = g_ptr_array_index(lambda->terms[arm], i);
            for (uint32_t j = 0; j < statement_result_count(statement); j++)
                finder->owners[statement->result + j] = lambda->index;
            if (statement->kind == STATEMENT_APPLY || statement->kind == STATEMENT_JUMP)
                g_ptr_array_add(g_ptr_array_index(finder->callers, statement->lambda->index), (void *)lambda);
        }
    }
}

// Passes a variable down to `user`, through every function on the way from the one that binds it.
static void capture(Finder *finder, const Lambda *user, uint32_t variable)
{
    if (finder->owners[variable] == user->index)
        return;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, (void *)user);
    while (waiting->len > 0) {
        const Lambda *lambda = g_ptr_array_steal_index(waiting, waiting->len - 1);
        uint64_t pair = (uint64_t)lambda->index << 32 | variable;
        if (finder->owners[variable] == lambda->index || g_hash_table_contains(finder->known, &pair))
            continue;
        g_hash_table_add(finder->known, g_memdup2(&pair, sizeof pair));
        g_array_append_val(lambda->captured, variable);
        g_ptr_array_extend(waiting, g_ptr_array_index(finder->callers, lambda->index), NULL, NULL);
    }
}

static void capture_all(Finder *finder, const Lambda *lambda)
{
    for (size_t arm = 0; arm < 2 && lambda->terms[arm]; arm++) {
        for (guint i = 0; i < lambda->terms[arm]->len; i++) {
            const Statement *statement = g_ptr_array_index(lambda->terms[arm], i);
            for (uint32_t j = 0; j < statement->count; j++)
                if (!statement->arguments[j].constant)
                    capture(finder, lambda, statement->arguments[j].variable);
        }
    }
}

// GLib's own hash of 64 bits is blind to the upper half, in the versions that are supported.
static guint hash_pair(const void *key)
{
    return (guint)(*(const uint64_t *)key * 0x9E3779B97F4A7C15U >> 32);
}

void unit_find_captures(Unit *unit)
{
    g_autofree uint32_t *owners = g_new0(uint32_t, unit->names->len + 1);
    g_autoptr(GPtrArray) callers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new_full(hash_pair, g_int64_equal, g_free, NULL);
    Finder finder = {owners, callers, known};
    for (guint i = 0; i < unit->lambdas->len; i++) {
        ((Lambda *)unit->lambdas->pdata[i])->captured = g_array_new(false, false, sizeof(uint32_t));
        g_ptr_array_add(callers, g_ptr_array_new());
    }
    for (guint i = 0; i < unit->lambdas->len; i++)
        find_owners(&finder, unit_lambda(unit, i));
    for (guint i = 0; i < unit->lambdas->len; i++)
        capture_all(&finder, unit_lambda(unit, i));
}
