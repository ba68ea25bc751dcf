// Finds or makes the version for a call.
#include "strategies/transform/specialize/state.h"

enum {
    MOST_PARAMETERS = 240, // of a residual function
    CALLS_PER_VERSION = 200,
    DEPTH_PER_VERSION = 10,
    DEEPEST = 40 * 1000,
    SWOLLEN = 500, // nodes
    DEEPEST_IN_LIBRARY = 600,
    DEEPEST_RENUMBERED = 2000, // a deeper term is forgotten entirely, and not just its numbers
};

// The words of a key. Anything else is the address of a function, a symbol or a closed term, or a head after KEY_NOT.
enum { KEY_NEW, KEY_FORCED, KEY_NOT, KEY_AGAIN, KEY_THUNK, KEY_WRITTEN, KEY_AS_VALUE };

// Walks the arguments twice: for the key, and if that is new for the version's own terms.
typedef struct {
    Specializer *specializer;
    GArray *key;
    Visibility sight;
    uint32_t thunk_depth; // how many thunks' arguments the walk is in
    GPtrArray *actuals;
    GPtrArray *thunks, *own_thunks; // as the caller has them, and in the second walk as the version does
    GHashTable *places;             // an unknown to its place in `actuals`, from 1
    GPtrArray *parameters;          // of Term; NULL in the first walk
} Abstraction;

static void add_word(Abstraction *abstraction, uintptr_t word)
{
    g_array_append_val(abstraction->key, word);
}

static Term *add_parameter(Abstraction *abstraction, Term *actual, const char *name)
{
    add_word(abstraction, KEY_NEW);
    g_ptr_array_add(abstraction->actuals, actual);
    if (!abstraction->parameters)
        return NULL;
    Term *parameter = term_unknown(&abstraction->specializer->terms,
                                   name || !actual->unknown ? name : actual->unknown->variable->name);
    g_ptr_array_add(abstraction->parameters, parameter);
    return parameter;
}

// Makes a parameter for an unknown. The version is told which characters or constructors the unknown is not, since that
// turns a matcher into an automaton. To know that a number is not 0 would only make copies of a loop, so that is passed
// on only inside a thunk, where the number may be an element of a list that is still to be read.
static Term *abstract_unknown(Abstraction *abstraction, Term *term, const char *name, bool with_facts)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(abstraction->places, term->unknown));
    if (place > 0) {
        add_word(abstraction, KEY_AGAIN);
        add_word(abstraction, place);
        return abstraction->parameters ? abstraction->parameters->pdata[place - 1] : NULL;
    }
    Term *parameter = add_parameter(abstraction, term, name);
    g_hash_table_insert(abstraction->places, term->unknown, GUINT_TO_POINTER(abstraction->actuals->len));
    bool excludes =
        with_facts && term->excluded_count > 0 && (!value_is_small(term->excluded[0]) || abstraction->thunk_depth > 0);
    for (uint32_t i = 0; excludes && i < term->excluded_count; i++) {
        add_word(abstraction, KEY_NOT);
        add_word(abstraction, term->excluded[i]);
    }
    if (with_facts && term->forced)
        add_word(abstraction, KEY_FORCED);
    if (parameter) {
        parameter->forced = with_facts && term->forced;
        parameter->excluded_count = excludes ? term->excluded_count : 0;
        parameter->excluded = term->excluded;
    }
    return parameter;
}

static void abstract_arguments(Abstraction *abstraction, Function *function, Term *const *arguments, bool with_facts,
                               Term **own);

// The version computes the thunk itself, once however often it stands in the arguments.
static Term *abstract_thunk(Abstraction *abstraction, Term *thunk, const char *name)
{
    add_word(abstraction, KEY_THUNK);
    for (guint i = 0; i < abstraction->thunks->len; i++) {
        if (((Term *)abstraction->thunks->pdata[i])->unknown == thunk->unknown) {
            add_word(abstraction, i);
            return abstraction->parameters ? abstraction->own_thunks->pdata[i] : NULL;
        }
    }
    const Symbol *symbol = thunk->call->symbol;
    add_word(abstraction, (uintptr_t)symbol);
    g_autofree Term **own = g_new(Term *, symbol->arity);
    abstraction->thunk_depth++;
    abstract_arguments(abstraction, symbol->function, thunk->call->fields, true, own);
    abstraction->thunk_depth--;
    g_ptr_array_add(abstraction->thunks, thunk);
    if (!abstraction->parameters)
        return NULL;
    Terms *terms = &abstraction->specializer->terms;
    Term *term = term_delayed(terms, term_unknown(terms, name), term_build(terms, symbol, own));
    g_ptr_array_add(abstraction->own_thunks, term);
    return term;
}

// `name` is the parameter's, for a whole argument.
static Term *abstract(Abstraction *abstraction, Term *term, Forgetting forgetting, const char *name, bool with_facts)
{
    bool loses_numbers = forgetting == FORGET_NUMBERS && term->has_number;
    if (forgetting == FORGET_ALL || (loses_numbers && (!term->symbol || term->depth > DEEPEST_RENUMBERED)) ||
        (term->unknown && forgetting != KEEP_ALL))
        return add_parameter(abstraction, term, name);
    if (term->call && abstraction->sight == SEE_THUNKS)
        return abstract_thunk(abstraction, term, name);
    if (term->unknown)
        return abstract_unknown(abstraction, term, name, with_facts);
    if (term->value && !loses_numbers) {
        add_word(abstraction, (uintptr_t)term);
        return term;
    }
    add_word(abstraction, (uintptr_t)term->symbol);
    g_autofree Term **fields = abstraction->parameters ? g_new(Term *, term->count) : NULL;
    for (uint32_t i = 0; i < term->count; i++) {
        Term *field = abstract(abstraction, term->fields[i], forgetting, NULL, true);
        if (fields)
            fields[i] = field;
    }
    return abstraction->parameters ? term_build(&abstraction->specializer->terms, term->symbol, fields) : NULL;
}

// Fills `own`, if that is not NULL, with the arguments as the version sees them.
static void abstract_arguments(Abstraction *abstraction, Function *function, Term *const *arguments, bool with_facts,
                               Term **own)
{
    const Forgetting *forgetting = profile_of(abstraction->specializer, function)->forgetting;
    for (uint32_t i = 0; i < function->arity; i++) {
        bool is_lost =
            abstraction->sight == SEE_NOTHING ||
            (abstraction->sight == SEE_THUNKS && is_counter(abstraction->specializer, function, i, arguments[i]));
        Term *term = abstract(abstraction, arguments[i], is_lost ? FORGET_ALL : forgetting[i],
                              function->parameters[i]->name, with_facts);
        if (own)
            own[i] = term;
    }
}

static void abstract_call(Abstraction *abstraction, Function *function, Term *const *arguments, Term **own)
{
    g_array_set_size(abstraction->key, 0);
    g_ptr_array_set_size(abstraction->actuals, 0);
    g_ptr_array_set_size(abstraction->thunks, 0);
    g_hash_table_remove_all(abstraction->places);
    add_word(abstraction, (uintptr_t)function);
    abstract_arguments(abstraction, function, arguments, abstraction->sight == SEE_PRECISELY, own);
    if (function->origin == ORIGIN_LIBRARY && abstraction->sight != SEE_PRECISELY)
        add_word(abstraction, KEY_WRITTEN);
    // A version that knows nothing never packs its result, so it also serves as a value.
    bool knows = false;
    for (guint i = 1; i < abstraction->key->len; i++)
        knows |= g_array_index(abstraction->key, uintptr_t, i) != KEY_NEW;
    if (abstraction->sight == SEE_AS_VALUE && knows)
        add_word(abstraction, KEY_AS_VALUE);
}

Version *version_new(Specializer *specializer, Function *source, uint32_t arity)
{
    Arena *arena = specializer->terms.passing;
    Version *version = ARENA_NEW(arena, Version, 1);
    version->source = source;
    version->stub = (Function){.name = source ? source->name : "table", .arity = arity, .origin = ORIGIN_PROGRAM};
    version->stub.parameters = ARENA_NEW(arena, Variable *, arity);
    return version;
}

static Version *add_version(Abstraction *abstraction, Function *function, Term *const *arguments)
{
    Specializer *specializer = abstraction->specializer;
    g_autoptr(GPtrArray) parameters = abstraction->parameters = g_ptr_array_new();
    Term **own = ARENA_NEW(specializer->terms.passing, Term *, function->arity);
    uint64_t first_serial = specializer->terms.unknowns;
    g_autoptr(GPtrArray) thunks = abstraction->own_thunks = g_ptr_array_new();
    abstract_call(abstraction, function, arguments, own);

    // A version without a parameter would be a constant, whose value would stay in memory.
    bool needs_dummy = parameters->len == 0 && function->arity > 0;
    Version *version = version_new(specializer, function, parameters->len + needs_dummy);
    for (uint32_t i = 0; i < version->stub.arity; i++) {
        version->stub.parameters[i] =
            needs_dummy ? variable_new(specializer->program, NULL) : ((Term *)parameters->pdata[i])->unknown->variable;
    }
    version->arguments = own;
    version->first_serial = first_serial;
    version->general = abstraction->key->len == function->arity + 1;
    for (uint32_t i = 0; i < function->arity; i++)
        version->general &= own[i]->unknown != NULL;
    version->is_written =
        function->origin != ORIGIN_LIBRARY || abstraction->sight == SEE_THUNKS || abstraction->sight == SEE_AS_VALUE;
    version->thunk_count = thunks->len;
    version->thunks = ARENA_NEW(specializer->terms.passing, Term *, thunks->len);
    for (guint i = 0; i < thunks->len; i++)
        version->thunks[i] = thunks->pdata[i];
    version->may_pack =
        specializer->packs && version->is_written && !version->general && abstraction->sight != SEE_AS_VALUE;
    return version;
}

// Counting versions would stop an argument that doubles in size only when it had filled the memory.
static bool swells(const Version *version, const Version *earlier)
{
    for (uint32_t i = 0; earlier && i < version->source->arity; i++) {
        uint32_t before = earlier->arguments[i]->size;
        if (before > SWOLLEN && version->arguments[i]->size > before + before / 2)
            return true;
    }
    return false;
}

static bool overflows(const Version *version, const FunctionProfile *profile, uint64_t most)
{
    return profile->versions / CALLS_PER_VERSION > most || profile->testing > most ||
           version->depth / DEPTH_PER_VERSION > most || version->depth > DEEPEST ||
           version->stub.arity > MAX(MOST_PARAMETERS, version->source->arity) || swells(version, profile->latest);
}

// Too deep a descent into the library only leaves that call as it is. Any other bound ends the attempt.
static void drive_within_bounds(Specializer *specializer, Version *version, Version *caller)
{
    FunctionProfile *profile = profile_of(specializer, version->source);
    bool in_library = !version->is_written;
    version->caller = caller;
    version->depth = caller ? caller->depth + 1 : 0;
    version->library_depth = in_library && caller ? caller->library_depth + 1 : 0;
    if (version->library_depth > DEEPEST_IN_LIBRARY) {
        for (Version *outer = version; outer->library_depth > 0; outer = outer->caller)
            outer->tainted = true;
    } else if (!in_library && !specializer->overflow) {
        profile->versions++;
        if (overflows(version, profile, specializer->how->versions))
            specializer->overflow = version;
    }
    const Version *earlier = profile->latest;
    profile->latest = version;
    profile->first = profile->first ? profile->first : version;
    version->packing = packing_assumed(specializer, version);
    drive_version(specializer, version);
    profile->latest = earlier;
    version->done = true;
    profile->testing -= version->tests && !version->summary.endless && !version->recursive;
}

// The version, which is not yet driven if `*is_new`.
static Version *find_or_add(Specializer *specializer, Function *function, Term *const *arguments, Visibility sight,
                            Passed *passed, bool *is_new)
{
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(uintptr_t));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Abstraction abstraction = {specializer, words, sight, 0, passed->actuals, passed->thunks, NULL, places, NULL};
    abstract_call(&abstraction, function, arguments, NULL);
    g_autoptr(GBytes) key = g_bytes_new(words->data, words->len * sizeof(uintptr_t));
    Version *version = g_hash_table_lookup(specializer->versions, key);
    *is_new = !version;
    if (*is_new) {
        version = add_version(&abstraction, function, arguments);
        version->key = key;
        g_hash_table_insert(specializer->versions, g_steal_pointer(&key), version);
    }
    spend(specializer, version, words->len * (1 + *is_new) / NODES_PER_STEP);
    return version;
}

Version *version_for(Specializer *specializer, Version *caller, Function *function, Term *const *arguments,
                     Visibility sight, Passed *passed)
{
    GPtrArray *actuals = passed->actuals;
    bool is_new;
    Version *version = find_or_add(specializer, function, arguments, sight, passed, &is_new);
    if (actuals->len < version->stub.arity)
        g_ptr_array_add(actuals, term_leaf(&specializer->terms, VALUE_UNIT, 0, NULL));
    if (is_new)
        drive_within_bounds(specializer, version, caller);
    version->recursive |= !version->done;
    return version;
}
