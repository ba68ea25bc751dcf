// Makes a set of versions smaller. It drops the parameters that nothing needs, and joins fused versions that then
// do the same, which leaves one function for each state of a matcher.
#include "rules/readback.h"
#include "strategies/transform/specialize/state.h"

enum { MOST_ROUNDS = 200 }; // of telling versions apart

// Whether all its uses are calls in other versions.
static bool is_free_to_change(const Version *version)
{
    return version && !version->held && !version->general;
}

// Adds to `needed` the variables that `code` needs, given the parameters that are in it already.
static void add_needed(const Expr *code, GHashTable *needed)
{
    const Version *callee = expr_callee(code) ? version_of(code->apply.head) : NULL;
    if (code->kind == EXPR_VARIABLE) {
        g_hash_table_add(needed, code->variable);
    } else if (is_free_to_change(callee)) {
        for (uint32_t i = 0; i < code->count; i++) {
            if (g_hash_table_contains(needed, callee->stub.parameters[i]))
                add_needed(code->apply.arguments[i], needed);
        }
    } else if (code->kind == EXPR_LET && code->count == 1) {
        add_needed(code->let.body, needed);
        if (g_hash_table_contains(needed, code->let.bindings->variable))
            add_needed(code->let.bindings->value, needed);
    } else {
        for (uint32_t i = 0; i < expr_child_count(code); i++)
            add_needed(expr_child(code, i), needed);
    }
}

typedef struct {
    Program *program;
    GHashTable *needed;
} Dropping;

// A function that needs no parameter still takes `()`. As a constant, its value would stay in memory.
static Expr *with_fewer_arguments(void *context, Expr *code)
{
    const Dropping *dropping = context;
    code = expr_map(dropping->program, code, with_fewer_arguments, context);
    const Version *callee = expr_callee(code) ? version_of(code->apply.head) : NULL;
    if (!is_free_to_change(callee))
        return code;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (uint32_t i = 0; i < code->count; i++) {
        if (g_hash_table_contains(dropping->needed, callee->stub.parameters[i]))
            g_ptr_array_add(kept, code->apply.arguments[i]);
    }
    if (kept->len == 0)
        g_ptr_array_add(kept, expr_constant(dropping->program, VALUE_UNIT));
    return expr_apply(dropping->program, code->apply.head, kept->len, (Expr **)kept->pdata);
}

static void drop_parameters(Program *program, const GPtrArray *versions)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    for (guint known = G_MAXUINT; known != g_hash_table_size(needed);) {
        known = g_hash_table_size(needed);
        for (guint i = versions->len; i-- > 0;)
            add_needed(((const Version *)versions->pdata[i])->stub.body, needed);
    }
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        version->stub.body = with_fewer_arguments(&(Dropping){program, needed}, version->stub.body);
    }
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        if (!is_free_to_change(version))
            continue;
        uint32_t count = 0;
        for (uint32_t j = 0; j < version->stub.arity; j++) {
            if (g_hash_table_contains(needed, version->stub.parameters[j]))
                version->stub.parameters[count++] = version->stub.parameters[j];
        }
        if (count == 0)
            version->stub.parameters[count++] = variable_new(program, NULL);
        version->stub.arity = count;
    }
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        version->stub.body = readback_tidy(program, version->stub.body);
    }
}

// A version's code as a sequence of words, which depend neither on its variables' names nor on which of two alike
// versions it calls.
typedef struct {
    GArray *words;
    GHashTable *numbers; // of variables
    GHashTable *alike;   // a version to the first one that is like it, as far as is known
} Outline;

static void add_word(Outline *outline, uintptr_t word)
{
    g_array_append_val(outline->words, word);
}

static void add_variable(Outline *outline, Variable *variable)
{
    if (!g_hash_table_contains(outline->numbers, variable))
        g_hash_table_insert(outline->numbers, variable, GUINT_TO_POINTER(g_hash_table_size(outline->numbers)));
    add_word(outline, GPOINTER_TO_UINT(g_hash_table_lookup(outline->numbers, variable)));
}

static void add_code(Outline *outline, const Expr *code)
{
    add_word(outline, code->kind);
    add_word(outline, code->count);
    if (code->kind == EXPR_VARIABLE || code->kind == EXPR_STRICT)
        add_variable(outline, code->kind == EXPR_STRICT ? code->strict.variable : code->variable);
    else if (code->kind == EXPR_FUNCTION)
        add_word(outline, (uintptr_t)(g_hash_table_contains(outline->alike, code->function)
                                          ? g_hash_table_lookup(outline->alike, code->function)
                                          : code->function));
    else if (code->kind == EXPR_CONSTANT || code->kind == EXPR_CONSTRUCT)
        add_word(outline, code->kind == EXPR_CONSTANT ? code->constant : (uintptr_t)code->construct.symbol);
    else if (code->kind == EXPR_FAIL)
        add_word(outline, g_quark_from_string(code->message));
    for (uint32_t i = 0; code->kind == EXPR_LET && i < code->count; i++)
        add_variable(outline, code->let.bindings[i].variable);
    for (uint32_t i = 0; code->kind == EXPR_CASE && i < code->count; i++) {
        const Alternative *alternative = &code->select.alternatives[i];
        add_word(outline, alternative_head(alternative));
        for (uint32_t j = 0; alternative->symbol && j < alternative->symbol->arity; j++)
            add_variable(outline, alternative->fields[j]);
    }
    for (uint32_t i = 0; i < expr_child_count(code); i++)
        add_code(outline, expr_child(code, i));
}

// Tells apart the versions that differ if those in `alike` do not. Returns the finer table, and counts its groups.
static GHashTable *told_apart(const GPtrArray *fused, GHashTable *alike, guint *groups)
{
    GHashTable *finer = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) firsts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < fused->len; i++) {
        Version *version = fused->pdata[i];
        g_autoptr(GArray) words = g_array_new(false, false, sizeof(uintptr_t));
        g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
        Outline outline = {words, numbers, alike};
        add_word(&outline, version->stub.arity);
        for (uint32_t j = 0; j < version->stub.arity; j++)
            add_variable(&outline, version->stub.parameters[j]);
        add_code(&outline, version->stub.body);
        g_autoptr(GBytes) key = g_bytes_new(words->data, words->len * sizeof(uintptr_t));
        if (!g_hash_table_contains(firsts, key))
            g_hash_table_insert(firsts, g_bytes_ref(key), version);
        g_hash_table_insert(finer, version, g_hash_table_lookup(firsts, key));
    }
    *groups = g_hash_table_size(firsts);
    return finer;
}

typedef struct {
    Program *program;
    GHashTable *alike;
} Joining;

static Expr *with_first_alike(void *context, Expr *code)
{
    const Joining *joining = context;
    Version *first = version_of(code) ? g_hash_table_lookup(joining->alike, code->function) : NULL;
    return first ? expr_function(joining->program, &first->stub)
                 : expr_map(joining->program, code, with_first_alike, context);
}

static void join_versions(Program *program, const GPtrArray *versions)
{
    g_autoptr(GPtrArray) fused = g_ptr_array_new();
    g_autoptr(GHashTable) alike = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        if (i == 0 || version->thunk_count > 0) { // the root may be a state too
            g_ptr_array_add(fused, version);
            g_hash_table_insert(alike, version, fused->pdata[0]);
        }
    }
    for (guint groups = 0, before = G_MAXUINT, rounds = 0; groups != before; rounds++) {
        if (rounds == MOST_ROUNDS)
            return;
        before = groups;
        g_autoptr(GHashTable) coarser = alike;
        alike = told_apart(fused, coarser, &groups);
    }
    for (guint i = 0; i < versions->len; i++) {
        Version *version = versions->pdata[i];
        version->stub.body = with_first_alike(&(Joining){program, alike}, version->stub.body);
    }
}

void prune_versions(Program *program, const GPtrArray *versions)
{
    drop_parameters(program, versions);
    join_versions(program, versions);
}
