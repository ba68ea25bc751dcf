// A *session* is an outer call (world.h) for as long as all that has run in it is pure. A call inside a session is
// answered by a rule of its world, or derives one. When something impure runs the session is over: the calls that are
// under way leave no rules, and the next shared call is an outer one again.
#include "frontends/python/sharing/calls.h"

#include <time.h>

#include "frontends/python/objects/reads/watch.h"
#include "frontends/python/sharing/calm.h"
#include "frontends/python/sharing/probe.h"
#include "frontends/python/sharing/rest.h"
#include "frontends/python/sharing/results.h"
#include "frontends/python/sharing/world.h"
#include "frontends/python/sharing/writes.h"
#include "strategies/sharing/seek.h"

// In frames. The first window is long enough for most programs that repeat to show it.
enum { FRAMES_IN_A_PERIOD = 2048, FIRST_WINDOW = 8 * FRAMES_IN_A_PERIOD, LONGEST_WINDOW = 8 * FRAMES_IN_A_PERIOD };

#define REST_FOR_A_FRAME 8e-6 // seconds for each frame of the last window
#define HIGHEST_WORTH 5e7

enum { COST_OF_CHANGE = 3000000, BYTES_IN_A_PLACE = 16, BYTES_IN_A_RESULT = 32, RESTS_IN_A_DOUBLING = 32 };

typedef struct {
    Stack stack;
    World *world;     // of the session, or NULL
    uint64_t session; // grows when one begins or ends
    uint64_t epoch;   // in which it began
    bool is_in_library;

    // Of the innermost call that is being derived or timed.
    CodeAccount *deriving;
    double steps;   // that it stands for so far
    uint32_t level; // the highest of the rules that it has used
    uint32_t first_piece;

    PieceStack pieces;
    CodeAccount *timed;
    double timed_since;
} Thread;

static _Thread_local Thread this_thread;
static unsigned frames_left, rests;
static int window_left;

static FrameHook see_frame;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void close_session(Thread *thread)
{
    World *world = g_steal_pointer(&thread->world);
    thread->session++;
    thread->is_in_library = false;
    world->is_in_use = false;
    if (world->is_condemned || world->is_perishable)
        world_empty(world);
}

// Ends it before its outer call has ended. What runs from here on may change anything.
static void end_session(Thread *thread)
{
    close_session(thread);
    calm_end();
}

// The world of the session, if there is still one.
static inline World *current_world(Thread *thread)
{
    if (G_UNLIKELY(thread->world && (thread->epoch != sharing.epoch || thread->world->is_condemned)))
        end_session(thread);
    return thread->world;
}

static void fail_session(Thread *thread, PyObject *cause, double cost)
{
    CodeAccount *owner = thread->world->owner, *inner = thread->deriving ? thread->deriving : owner;
    end_session(thread);
    account_blame(owner, cause);
    account_blame(inner, cause);
    account_charge(owner, cost);
}

// Ends the session if its world has changed.
static bool check_world(Thread *thread)
{
    World *world = thread->world;
    world->owner->balance -= COST_OF_CHECK + (double)world->places / 4;
    if (world_is_current(world))
        return true;
    PyObject *cause = ask("cause_of_change", "(OO)", world->owner->code, world->doubt ? world->doubt : Py_None);
    world->is_condemned = true;
    fail_session(thread, cause, COST_OF_CHANGE);
    Py_XDECREF(cause);
    return false;
}

static void see_write(PyObject *container)
{
    Thread *thread = &this_thread;
    World *world = thread->world;
    if (calm.number && container)
        calm_see_write(container);
    if (!world || PyThreadState_Get()->tracing)
        return;
    if (!container || world_knows(world, container)) {
        PyObject *cause = ask("cause_of_write", "(OO)", container ? container : Py_None, PyEval_GetFrame());
        world->is_condemned |= container != NULL;
        fail_session(thread, cause, container ? 0 : COST_OF_REVIEW);
        Py_XDECREF(cause);
    } else if (pieces_have(&thread->pieces, 0, container)) {
        world->is_careful = true;
    }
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
    window_left = MIN(FRAMES_IN_A_PERIOD << MIN(rests++ / RESTS_IN_A_DOUBLING, 8), LONGEST_WINDOW);
    sharing.worth = 0;
    sharing.epoch++;
    calm_end();
    rest_begin(see_frame, window_left * REST_FOR_A_FRAME);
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
    if (thread->world) { // its owner pays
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

static Keying keying_for(Thread *thread, uint32_t first)
{
    return (Keying){thread->world, &thread->stack, &thread->pieces, thread->first_piece, .first = first};
}

static bool make_room(Member *member)
{
    if (sharing.kept_rules < sharing.max_rules)
        return true;
    member_thin(member);
    for (GList *link = sharing.worlds.head; link && sharing.kept_rules >= sharing.max_rules; link = link->next) {
        GHashTableIter each;
        void *other;
        g_hash_table_iter_init(&each, ((World *)link->data)->members);
        while (g_hash_table_iter_next(&each, NULL, &other))
            member_thin(other);
    }
    return sharing.kept_rules < sharing.max_rules;
}

static bool arguments_are_unchanged(Thread *thread, const Member *member, uint32_t number)
{
    Key keys[MOST_MASKED];
    for (uint32_t i = 0; i < member->table.width; i++)
        keys[i] = row_key(&member->table, row_at(&member->table, number), i);
    Keying keying = keying_for(thread, thread->first_piece);
    if (keys_still_hold(&keying, keys))
        return true;
    World *world = thread->world;
    PyObject *cause = ask("cause_of_change", "(OO)", member->code, world->doubt ? world->doubt : Py_None);
    account_blame(thread->deriving, cause);
    Py_XDECREF(cause);
    return false;
}

// Makes a rule of a call that has returned, or has raised, in the session in which it began. The world had
// `held` objects then.
G_GNUC_NO_INLINE static void settle(Thread *thread, Member *member, uint32_t number, PyObject *result, unsigned held)
{
    World *world = thread->world;
    CodeAccount *account = thread->deriving;
    bool is_kept = result && thread->level < sharing.max_level;
    if (is_kept && world->is_careful) {
        if (!check_world(thread))
            return;
        is_kept = thread->pieces.count == thread->first_piece || arguments_are_unchanged(thread, member, number);
    }
    // The call may have come upon one of its arguments in a global, and so have told it from an equal one.
    for (uint32_t i = thread->first_piece; is_kept && world->held->len != held && i < thread->pieces.count; i++)
        is_kept = !world_knows(world, thread->pieces.items[i].object);
    Keying keying = keying_for(thread, thread->first_piece);
    Answer answer = is_kept && make_room(member) ? answer_of(&keying, result) : 0;
    RuleRow *row = row_at(&member->table, number);
    if (row->state == ROW_READY) { // an equal call inside this one has ended, which a change must have let it do
        Py_XDECREF(answer_object(answer));
        return;
    }
    row->state = answer ? ROW_READY : ROW_VACANT;
    if (!sharing.shares_all || !answer)
        account_charge(account, COST_OF_RULE + (double)keying.places * COST_OF_PLACE);
    if (!answer) {
        if (is_kept && !account->cause && sharing.max_rules > 0)
            account->cause = ask("cause_of_result", "(OO)", account->code, result);
        return;
    }
    row->body = answer;
    row->cost = (float)MIN(thread->steps, ROW_HIGHEST_COST);
    row->level = ++thread->level;
    member->table.settled++;
    size_t text = PyUnicode_CheckExact(result) ? PyUnicode_GET_LENGTH(result) : 0;
    world->result_bytes += BYTES_IN_A_RESULT + text + keying.places * BYTES_IN_A_PLACE;
    world->saving += COST_OF_RULE + account->step_time;
    account->rules++;
    sharing.kept_rules++;
    sharing.counted.rules++;
    sharing.counted.levels = MAX(sharing.counted.levels, row->level);
}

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
        settle(thread, member, number, result, held);
    if (thread->pieces.count > first_piece)
        pieces_drop(&thread->pieces, first_piece);
    thread->deriving = deriving;
    thread->steps += steps;
    thread->level = MAX(thread->level, level);
    thread->first_piece = callers;
    return result;
}

// Takes in the arguments of an outer call that have no word, until all have one.
static bool key_outer_call(Thread *thread, Keying *keying, const CodeAccount *account, PyObject **arguments, Key *keys)
{
    World *world = thread->world;
    for (int adopted = -1;;) {
        keying->is_outer = true;
        keying->callers = keying->first;
        keying->places = 0;
        int position = keys_of_arguments(keying, arguments, account->width, keys);
        if (position == account->width)
            return true;
        pieces_drop(&thread->pieces, keying->first);
        PyObject *cause =
            position > adopted ? world_adopt(world, arguments[position], account->code, position) : Py_NewRef(Py_None);
        if (cause) {
            fail_session(thread, cause, COST_OF_CHANGE);
            Py_DECREF(cause);
            return false;
        }
        adopted = position;
        world->adoptions++;
    }
}

// Each word fits in half a key, so a table never grows wide.
static inline uint32_t seek(RuleTable *table, const Key *keys)
{
    switch (table->width) {
    case 1:
        return rule_table_seek(table, keys, 1, false);
    case 2:
        return rule_table_seek(table, keys, 2, false);
    default:
        return rule_table_seek(table, keys, table->width, false);
    }
}

// Returns the result if a rule has it. Otherwise sets `*number` to the call's row, or to NO_ROW if it has no key, and
// leaves its pieces on the stack.
G_GNUC_NO_INLINE static PyObject *look_up(Thread *thread, RawFrame *frame, CodeAccount *account, Member *member,
                                          bool is_outer, uint32_t *number)
{
    PyObject *arguments[MOST_MASKED];
    Key keys[MOST_MASKED];
    frame_arguments(frame, arguments, account->width);
    Keying keying = keying_for(thread, thread->pieces.count);
    bool is_keyed = is_outer ? key_outer_call(thread, &keying, account, arguments, keys)
                             : keys_of_arguments(&keying, arguments, account->width, keys) == account->width;
    *number = is_keyed ? seek(&member->table, keys) : NO_ROW;
    RuleRow *row = *number == NO_ROW ? NULL : row_at(&member->table, *number);
    if (row && row->state != ROW_READY) {
        account->balance -= sharing.shares_all ? 0 : (double)keying.places * COST_OF_PLACE;
        return NULL;
    }
    if (thread->pieces.count > keying.first)
        pieces_drop(&thread->pieces, keying.first);
    if (!row)
        return NULL;

    double steps = row->cost;
    Answer answer = row->body;
    thread->level = MAX(thread->level, row->level);
    row_count_use(&member->table, row, *number);
    PyObject *result = answer_instance(&keying, answer);
    if (!result) {
        *number = NO_ROW;
        return NULL;
    }
    thread->steps += steps;
    account->hits++;
    account->saved += steps - 1;
    sharing.counted.hits++;
    sharing.counted.saved += steps - 1;
    account_earn(account, steps);
    if (keying.places > 0 && !sharing.shares_all)
        account_charge(account, (double)keying.places * COST_OF_PLACE);
    return result;
}

// An annotated call is stored by the code that it is seen to run, so it may use only the rules that it has derived.
static bool world_suits(World *world, PyFunctionObject *function, PyObject *watch)
{
    if (world->function != function || world->watch != watch)
        return false;
    if (calm_covers(world))
        return world_guards_hold(world);
    double cost = COST_OF_CHECK + (double)world->places / 4;
    world->owner->balance -= cost;
    world->checking += cost;
    // The arguments of earlier calls may be of no use any more, and have cost more to check than all rules would.
    if (world->adoptions > (unsigned)world->owner->width && world->checking > world->saving + 10 * COST_OF_REVIEW)
        return false;
    if (!world_is_current(world))
        return false;
    calm_seek(world, cost);
    return true;
}

// Returns the function's member, or NULL if no session could begin.
G_GNUC_NO_INLINE static Member *begin_session(Thread *thread, CodeAccount *account, PyFunctionObject *function)
{
    World *world = world_for(account, function);
    PyObject *watch = watches_running() ? watch_current() : NULL;
    world->is_in_use = true;
    bool suits = world_suits(world, function, watch);
    if (!suits && world->held->len > 0) {
        world->is_in_use = false;
        world_empty(world);
        return begin_session(thread, account, function); // finalizers have run, and may have used it
    }
    thread->world = world;
    thread->epoch = sharing.epoch;
    thread->session++;
    PyObject *cause = NULL;
    if (!suits) {
        writes_begin(see_write);
        PyObject *minds = ask("minds_identity", "(O)", function);
        Py_XDECREF(minds);
        world->minds_identity = minds != Py_False;
        Py_XSETREF(world->watch, Py_XNewRef(watch));
        cause = world_adopt(world, (PyObject *)function, account->code, -1);
        world->function = cause ? NULL : function;
    }
    bool is_known = account->serial == world->serial && account->member->function == function;
    Member *member = cause ? NULL : is_known ? account->member : world_admit(world, account, function);
    if (member && !member->cause)
        return member;
    cause = cause ? cause : Py_NewRef(member->cause);
    world->is_condemned = true;
    CodeAccount *deriving = g_steal_pointer(&thread->deriving);
    fail_session(thread, cause, INFINITY);
    thread->deriving = deriving;
    Py_DECREF(cause);
    return NULL;
}

G_GNUC_NO_INLINE static PyObject *call_outer(Thread *thread, PyThreadState *state, RawFrame *frame,
                                             CodeAccount *account)
{
    Member *member = begin_session(thread, account, frame_function(frame));
    uint64_t session = thread->session;
    uint32_t number = NO_ROW, first_piece = thread->pieces.count;
    PyObject *result = member ? look_up(thread, frame, account, member, true, &number) : NULL;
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
    PyObject *result = member->function ? look_up(thread, frame, account, member, false, &number) : NULL;
    if (result) {
        frame_skip(state, frame);
        return result;
    }
    if (number != NO_ROW)
        return derive(thread, state, frame, account, member, number, first_piece);
    // The function or an argument has been made in this session, and has no word. If it recurses, it likely gains more
    // than the calls around it, and gets a session of its own.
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
    return PyErr_Format(sharing.limit_error, "stopped at the limit of %llu steps; --max-steps sets it",
                        (unsigned long long)sharing.max_steps);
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
