#include "frontends/python/sharing/calls.h"

#include <time.h>

#include "frontends/python/sharing/calm.h"
#include "frontends/python/sharing/probe.h"
#include "frontends/python/sharing/rest.h"
#include "frontends/python/sharing/rules.h"
#include "frontends/python/sharing/turns.h"

// These count frames. After each *period* the hook checks its memory and whether it pays. A *window* is the least that
// it stays in place between two rests. The first is long enough for most programs that repeat calls to show it.
enum { FRAMES_IN_A_PERIOD = 2048, FIRST_WINDOW = 8 * FRAMES_IN_A_PERIOD, LONGEST_WINDOW = 4 * FRAMES_IN_A_PERIOD };

// A rest lasts this many seconds for each frame of the next window, and three times as long after a few rests.
#define REST_FOR_A_FRAME 8e-6
#define HIGHEST_WORTH 5e7

enum { RESTS_IN_A_DOUBLING = 32 };

static unsigned frames_left, rests;
static int window_left;

static FrameHook see_frame;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static size_t bytes_in(const World *world)
{
    size_t bytes = words_bytes(&world->words) + world->result_bytes;
    GHashTableIter each;
    void *member;
    for (g_hash_table_iter_init(&each, world->members); g_hash_table_iter_next(&each, NULL, &member);)
        bytes += rule_table_bytes(&((Member *)member)->table);
    return bytes;
}

static void keep_to_memory(void)
{
    World *largest = NULL;
    size_t total = 0, most = 0;
    for (GList *link = sharing.worlds.head; link; link = link->next) {
        size_t bytes = bytes_in(link->data);
        total += bytes;
        largest = bytes > most ? link->data : largest;
        most = MAX(most, bytes);
    }
    if (total > sharing.max_bytes && largest)
        world_condemn(largest);
}

static void rest(void)
{
    rests++;
    window_left = MIN(FRAMES_IN_A_PERIOD << MIN(rests / RESTS_IN_A_DOUBLING, 8), LONGEST_WINDOW);
    sharing.worth = 0;
    sharing.epoch++;
    calm_end();
    rest_begin(see_frame, window_left * REST_FOR_A_FRAME * MIN(1 + rests / 2, 3));
    if (!sharing.runs) { // the run ended while this waited for the last rest's thread
        rest_end();
        hook_remove(see_frame);
    }
}

G_GNUC_NO_INLINE static void end_period(Thread *thread, const PyThreadState *state)
{
    frames_left = FRAMES_IN_A_PERIOD;
    if (PyErr_Occurred() || !sharing.runs)
        return;
    keep_to_memory();
    if (current_world(thread) && has_other_threads(state))
        check_world(thread);
    if (thread->world) { // a session is open, so the owner of its world pays for the hook
        if (sharing.may_rest)
            account_charge(thread->world->owner, FRAMES_IN_A_PERIOD * COST_OF_FRAME / 4.0);
        return;
    }
    sharing.worth = MIN(sharing.worth, HIGHEST_WORTH) - FRAMES_IN_A_PERIOD * COST_OF_FRAME;
    window_left = MAX(window_left - FRAMES_IN_A_PERIOD, 0);
    if (sharing.may_rest && window_left == 0 && sharing.worth < 0)
        rest();
}

static inline PyObject *evaluate(Thread *thread, PyThreadState *state, RawFrame *frame, CodeAccount *account,
                                 int throws)
{
    thread->steps++;
    account->running++;
    PyObject *result = frame_evaluate(state, frame, throws);
    account->running--;
    // Whether a call runs out of stack or is interrupted does not follow from its arguments, and it may catch that.
    if (G_UNLIKELY(!result) && thread->world && PyErr_Occurred() &&
        (PyErr_ExceptionMatches(PyExc_RecursionError) || PyErr_ExceptionMatches(PyExc_MemoryError) ||
         !(PyErr_ExceptionMatches(PyExc_Exception) || PyErr_ExceptionMatches(PyExc_GeneratorExit)))) {
        thread->world->is_condemned = true;
    }
    return result;
}

// Runs a call that no rule answered, and makes a rule of it in row `number` if its session lasts to the end.
static PyObject *derive(Thread *thread, PyThreadState *state, RawFrame *frame, CodeAccount *account, Member *member,
                        uint32_t number, uint32_t first_piece)
{
    CodeAccount *deriving = thread->deriving;
    double steps = thread->steps;
    uint32_t level = thread->level, callers = thread->first_piece;
    uint64_t session = thread->session;
    unsigned held = thread->world->held->len;
    row_at(&member->table, number)->state = ROW_BUSY;
    thread->deriving = account;
    thread->steps = thread->level = 0;
    thread->first_piece = first_piece;

    PyObject *result = evaluate(thread, state, frame, account, 0);
    if (current_world(thread) && thread->session == session)
        rules_settle(thread, member, number, result, held);
    if (thread->pieces.count > first_piece)
        pieces_drop(&thread->pieces, first_piece);
    thread->deriving = deriving;
    thread->steps += steps;
    thread->level = MAX(thread->level, level);
    thread->first_piece = callers;
    return result;
}

G_GNUC_NO_INLINE static PyObject *call_outer(Thread *thread, PyThreadState *state, RawFrame *frame,
                                             CodeAccount *account)
{
    Member *member = begin_session(thread, account, frame_function(frame));
    uint64_t session = thread->session;
    uint32_t number = NO_ROW, first_piece = thread->pieces.count;
    PyObject *result = member ? rules_look_up(thread, frame, account, member, true, &number) : NULL;
    bool is_answered = result != NULL;
    if (number == NO_ROW && thread->world)
        end_session(thread);
    if (!is_answered)
        result = number == NO_ROW ? evaluate(thread, state, frame, account, 0)
                                  : derive(thread, state, frame, account, member, number, first_piece);
    // Another thread may have changed the world meanwhile, and could change it back before the next outer call.
    if (thread->world && thread->session == session && !is_answered && has_other_threads(state) && !PyErr_Occurred())
        check_world(thread);
    if (thread->world && thread->session == session) {
        if (thread->world->is_careful)
            end_session(thread);
        else
            close_session(thread);
    }
    if (thread->pieces.count == 0 && thread->pieces.items) {
        g_free(thread->pieces.items);
        thread->pieces = (PieceStack){0};
    }
    account_charge(account, 0);
    if (is_answered)
        frame_skip(state, frame);
    return result;
}

G_GNUC_NO_INLINE static bool is_repeat(RawFrame *frame, const CodeAccount *account)
{
    PyObject *arguments[MOST_MASKED];
    frame_arguments(frame, arguments, account->width);
    return probe_is_repeat(frame_function(frame), arguments, account->width);
}

G_GNUC_NO_INLINE static PyObject *time_repeat(Thread *thread, PyThreadState *state, RawFrame *frame,
                                              CodeAccount *account)
{
    double start = now(), steps = thread->steps;
    thread->steps = 0;
    PyObject *result = evaluate(thread, state, frame, account, 0);
    if (result)
        account_note_repeat(account, now() - start, thread->steps);
    thread->steps += steps;
    return result;
}

static inline PyObject *call_unshared(Thread *thread, PyThreadState *state, RawFrame *frame, CodeAccount *account,
                                      int throws)
{
    if (account->stage == STAGE_PROBED && is_repeat(frame, account))
        return time_repeat(thread, state, frame, account);
    return evaluate(thread, state, frame, account, throws);
}

// Runs a frame that crosses from the user's code into a trusted library's, or back. The library's own frames are not
// looked at.
G_GNUC_NO_INLINE static PyObject *call_across(Thread *thread, PyThreadState *state, RawFrame *frame,
                                              CodeAccount *account, int throws)
{
    bool was_in_library = thread->is_in_library;
    uint64_t session = thread->session;
    thread->is_in_library = !was_in_library;
    PyObject *result =
        was_in_library ? see_frame(state, frame, throws) : evaluate(thread, state, frame, account, throws);
    thread->is_in_library = was_in_library && thread->session == session;
    return result;
}

// Handles a frame that starts while a session is open.
static inline PyObject *call_inside(Thread *thread, PyThreadState *state, RawFrame *frame, CodeAccount *account,
                                    int throws)
{
    World *world = thread->world;
    PyFunctionObject *function = frame_function(frame);
    Member *member = account->serial == world->serial ? account->member : NULL;
    // A comprehension's function is new each time, and never one of the world's.
    if (!member || (account->is_named ? member->function != function : member->globals != function->func_globals))
        member = world_admit(world, account, function);
    if (G_UNLIKELY(member->cause)) {
        fail_session(thread, member->cause, COST_OF_RULE);
        return evaluate(thread, state, frame, account, throws);
    }
    if (G_UNLIKELY(member->is_library))
        return call_across(thread, state, frame, account, throws);
    if (account->stage != STAGE_SHARED)
        return call_unshared(thread, state, frame, account, throws);
    if (world->is_careful && !check_world(thread))
        return evaluate(thread, state, frame, account, 0);

    uint32_t number = NO_ROW, first_piece = thread->pieces.count;
    PyObject *result = member->function ? rules_look_up(thread, frame, account, member, false, &number) : NULL;
    if (result) {
        frame_skip(state, frame);
        return result;
    }
    if (number != NO_ROW)
        return derive(thread, state, frame, account, member, number, first_piece);
    // The function or an argument was made in this session, so the call has no key. If the function recurses, sharing
    // it probably gains more than sharing the calls around it, so it gets a session of its own.
    if (account->running == 0 || account == world->owner)
        return evaluate(thread, state, frame, account, 0);
    end_session(thread);
    account_charge(world->owner, COST_OF_REVIEW);
    return call_outer(thread, state, frame, account);
}

static inline PyObject *dispatch(Thread *thread, PyThreadState *state, RawFrame *frame, CodeAccount *account,
                                 int throws)
{
    if (G_UNLIKELY(account->stage == STAGE_DUE ||
                   (account->stage == STAGE_SUSPENDED && account->calls >= account->resumes_at)))
        account_advance(account, frame_function(frame));
    if (current_world(thread))
        return call_inside(thread, state, frame, account, throws);
    if (account->stage == STAGE_SHARED)
        return call_outer(thread, state, frame, account);
    if (G_UNLIKELY(calm.number))
        calm_see_frame(account, frame);
    return call_unshared(thread, state, frame, account, throws);
}

static void switch_timing(Thread *thread, CodeAccount *account)
{
    double time = now();
    if (thread->timed)
        thread->timed->seconds += (time - thread->timed_since) / 1e9;
    thread->timed = account;
    thread->timed_since = time;
}

G_GNUC_NO_INLINE static PyObject *dispatch_timed(Thread *thread, PyThreadState *state, RawFrame *frame,
                                                 CodeAccount *account)
{
    CodeAccount *caller = thread->timed;
    switch_timing(thread, account);
    PyObject *result = dispatch(thread, state, frame, account, 0);
    switch_timing(thread, caller);
    return result;
}

G_GNUC_NO_INLINE static PyObject *stop_at_limit(Thread *thread, PyThreadState *state, RawFrame *frame)
{
    if (thread->world)
        end_session(thread);
    frame_skip(state, frame);
    return turns_raise_limit();
}

// Without more stack the hook must go, so that calls nest in C no further.
G_GNUC_NO_INLINE static PyObject *see_deep_frame(Thread *thread, PyThreadState *state, RawFrame *frame, int throws)
{
    PyObject *result;
    if (stack_extend(&thread->stack, see_frame, frame, throws, &result))
        return result;
    rest();
    return frame_evaluate(state, frame, throws);
}

static PyObject *see_frame(PyThreadState *state, RawFrame *frame, int throws)
{
    Thread *thread = &this_thread;
    __asm__("" : "+r"(thread)); // or else the compiler would look the thread's variable up again and again
    if (G_UNLIKELY(!stack_is_ample(&thread->stack)))
        return see_deep_frame(thread, state, frame, throws);
    if (G_UNLIKELY(state->tracing))
        return frame_evaluate(state, frame, throws);
    if (G_UNLIKELY(--frames_left == 0))
        end_period(thread, state);
    CodeAccount *account = account_of(frame_code(frame));
    if (G_UNLIKELY(!account)) {
        sharing.epoch++;
        return frame_evaluate(state, frame, throws);
    }
    if (G_UNLIKELY(thread->is_in_library))
        return account->is_users ? call_across(thread, state, frame, account, throws)
                                 : frame_evaluate(state, frame, throws);
    if (account->is_users && account->is_plain) {
        if (G_UNLIKELY(sharing.steps >= sharing.max_steps))
            return stop_at_limit(thread, state, frame);
        sharing.steps++;
        account->calls++;
        if (G_UNLIKELY(sharing.times_calls))
            return dispatch_timed(thread, state, frame, account);
    }
    return dispatch(thread, state, frame, account, throws);
}

bool calls_begin(void)
{
    frames_left = FRAMES_IN_A_PERIOD;
    window_left = FIRST_WINDOW;
    probe_forget();
    return hook_install(see_frame);
}

void calls_end(void)
{
    sharing.epoch++;
    calm_end();
    rest_end();
    if (!sharing.runs)
        hook_remove(see_frame);
    current_world(&this_thread);
}
