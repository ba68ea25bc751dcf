// Makes one attempt (see state.h) after another, each knowing less than the one before, until one stays within its
// bounds.
#include <inttypes.h>
#include <pthread.h>

#include "rules/origin.h"
#include "strategies/transform/specialize/state.h"

enum {
    FUEL_PER_VERSION = 5000,
    FULL_ATTEMPTS = 3, // all the attempts together get this many times the fuel of one
    MOST_ATTEMPTS = 100,
    MOST_REPEATS = 200,      // of attempts that were only outdated
    STACK_BYTES = 512 << 20, // driving recurs as deep as the program unfolds; pages that it never touches cost nothing
};

typedef struct {
    Program *program;
    Function *entry;
    const Specialization *how;
    Target *target;
} Job;

static Version *attempt(Specializer *specializer, Function *entry, uint64_t fuel)
{
    g_hash_table_remove_all(specializer->versions);
    g_hash_table_remove_all(specializer->tables);
    g_hash_table_remove_all(specializer->slow);
    g_hash_table_remove_all(specializer->large);
    g_hash_table_remove_all(specializer->claims);
    specializer->is_outdated = false;
    g_clear_pointer(&specializer->terms.passing, arena_free);
    specializer->terms.passing = arena_new();
    specializer->fuel = fuel;
    specializer->overflow = NULL;
    specializer->leaked = NULL;
    GHashTableIter profiles;
    g_hash_table_iter_init(&profiles, specializer->profiles);
    for (gpointer profile; g_hash_table_iter_next(&profiles, NULL, &profile);) {
        ((FunctionProfile *)profile)->versions = ((FunctionProfile *)profile)->testing = 0;
        ((FunctionProfile *)profile)->first = NULL;
    }

    g_autofree Term **arguments = g_new(Term *, entry->arity);
    for (uint32_t i = 0; i < entry->arity; i++)
        arguments[i] = term_unknown(&specializer->terms, NULL);
    g_auto(Passed) passed = passed_new();
    return version_for(specializer, NULL, entry, arguments, SEE_AS_VALUE, &passed);
}

// Stops the fusing of the outermost library function on the way to the version that used something private. Returns
// false if there is no such function, or if it has been stopped already.
static bool keep_apart(Specializer *specializer)
{
    Function *outermost = NULL;
    for (const Version *version = specializer->leaked; version; version = version->caller) {
        if (version->is_written && version->source->origin == ORIGIN_LIBRARY)
            outermost = version->source;
    }
    if (!outermost || profile_of(specializer, outermost)->stays_apart)
        return false;
    profile_of(specializer, outermost)->stays_apart = true;
    return true;
}

// Leaves as it is the function whose version used something private, or else the nearest that called it.
static bool keep_leaking(Specializer *specializer)
{
    for (const Version *version = specializer->leaked; version; version = version->caller) {
        const Function *root = function_outermost(version->source);
        if (root->origin == ORIGIN_PROGRAM && g_hash_table_add(specializer->kept, (gpointer)root->name)) {
            target_note(specializer->target,
                        "left '%s' as it is, since its rules use something that has no name in the source", root->name);
            return true;
        }
    }
    return false;
}

// Returns false if no attempt stayed within its bounds.
static bool search(Specializer *specializer, Function *entry)
{
    uint64_t each = MAX(MIN(specializer->how->versions, G_MAXINT32), SPECIALIZE_VERSIONS) * FUEL_PER_VERSION;
    uint64_t left = FULL_ATTEMPTS * each;
    for (unsigned count = 0, repeats = 0; count < MOST_ATTEMPTS;) {
        uint64_t fuel = MIN(each, MAX(left, each / MOST_ATTEMPTS));
        Version *root = attempt(specializer, entry, fuel);
        left -= MIN(left, fuel - specializer->fuel);
        if (specializer->is_outdated || keep_apart(specializer)) {
            if (++repeats > MOST_REPEATS || left == 0)
                return false;
            continue;
        }
        count++;
        if (!specializer->overflow && !specializer->leaked)
            return polish_versions(specializer, root);
        if (specializer->leaked && specializer->terms.met_hidden)
            return false;
        if (specializer->leaked || !generalise_worst(specializer)) {
            if (specializer->library_closed && !keep_leaking(specializer))
                return false;
            specializer->library_closed = true;
            specializer->fuses = false;
        }
    }
    return false;
}

static void give_up(Job *job)
{
    Function *residual = program_add_function(job->program, "residual", job->entry->arity, ORIGIN_INTERNAL, (Span){0});
    residual->parameters = job->entry->parameters;
    g_ptr_array_set_size(job->target->notes, 0);
    target_note(job->target, "generalised everything: no attempt to specialize stayed within the bounds");
    target_define(job->target, residual, job->entry->body, NULL);
}

// How much a search tries to take apart. Each is the fallback of the one before.
typedef enum { OPEN_LIBRARY, OPEN_LISTS, OPEN_NO_DATA, OPENINGS } Opening;

// Returns false if it has not filled the target. `*met_hidden` says whether it has looked into the library's values.
static bool search_with(const Job *job, Opening opening, bool *met_hidden)
{
    Specializer specializer = {
        .program = job->program,
        .how = job->how,
        .target = job->target,
        .library_closed = job->how->keeps_library,
        .fuses = opening != OPEN_NO_DATA && !job->how->keeps_library,
        .packs = opening != OPEN_NO_DATA,
        .large = g_hash_table_new(NULL, NULL),
        .producers = g_hash_table_new(NULL, NULL),
        .knots = g_hash_table_new(NULL, NULL),
        .packings = g_hash_table_new(NULL, NULL),
        .shapes = packing_set_new(),
        .claims = g_hash_table_new(NULL, NULL),
        .assumptions = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .profiles = g_hash_table_new(NULL, NULL),
        .closures = g_hash_table_new(NULL, NULL),
        .kept = g_hash_table_new(g_str_hash, g_str_equal),
        .slow = g_hash_table_new(NULL, NULL),
        .versions = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .tables = g_hash_table_new(NULL, NULL),
    };
    for (const char *const *name = job->how->kept; name && *name; name++)
        g_hash_table_add(specializer.kept, (gpointer)*name);
    terms_start(&specializer.terms, job->program, job->how);
    specializer.computer = computer_new(&specializer.terms);
    specializer.terms.opens_library = opening == OPEN_LIBRARY;
    bool found = search(&specializer, job->entry);
    *met_hidden = specializer.terms.met_hidden;

    GHashTable *tables[] = {specializer.profiles,   specializer.closures, specializer.slow,   specializer.versions,
                            specializer.tables,     specializer.kept,     specializer.large,  specializer.producers,
                            specializer.knots,      specializer.packings, specializer.claims, specializer.shapes,
                            specializer.assumptions};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    computer_free(specializer.computer);
    arena_free(specializer.terms.passing);
    terms_clear(&specializer.terms);
    return found;
}

static void *work(void *data)
{
    Job *job = data;
    heap_enter();
    Opening opening = job->how->keeps_data ? OPEN_NO_DATA : OPEN_LIBRARY;
    for (bool met_hidden; opening < OPENINGS && !search_with(job, opening, &met_hidden);) {
        g_ptr_array_set_size(job->target->notes, 0);
        opening = opening == OPEN_LIBRARY && !met_hidden ? OPEN_NO_DATA : opening + 1;
        if (opening == OPEN_LISTS)
            target_note(job->target, "did not look into the library's maps, sets and monads, since one of their values "
                                     "is needed at run time");
        else
            target_note(
                job->target,
                "left lists and results as they are built, since taking them apart did not stay within the bounds");
    }
    if (opening == OPENINGS)
        give_up(job);
    heap_leave();
    return NULL;
}

Target *specialize(Program *program, Function *entry, const Specialization *how, GError **error)
{
    program->in_source_order = true;
    Job job = {program, entry, how, target_new()};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    unsigned depth = heap_pause();
    int failure = pthread_create(&thread, &attributes, work, &job);
    if (!failure)
        pthread_join(thread, NULL);
    heap_resume(depth);
    pthread_attr_destroy(&attributes);
    if (!failure)
        return job.target;
    g_set_error(error, ATONCE_ERROR, ERROR_LIMIT, "out of memory: the system refused a stack of %d MB: %s",
                STACK_BYTES >> 20, g_strerror(failure));
    target_free(job.target);
    return NULL;
}
