// Gathering a call's arguments, so that they can be keyed.
//
// A thunk equals only itself, so two equal lists that are built lazily have different keys. `auto` therefore ripens an
// argument: it evaluates the thunks in it ahead of need, depth first, and keys each constructor on the way back.
// Nothing shows this but the count of steps. A thunk that fails will fail again if it is ever needed, and one that
// takes too long, or needs anything from outside the graph, is left as far as it has got.
#include "strategies/sharing/state.h"

enum {
    MOST_VISITS = 1 << 14, // thunks and constructors of one argument
    STEPS_PER_VISIT = 8,   // allowed at the least

    // A function that has gained may take longer, since its argument may hold most of the run's work. But even then,
    // the steps that are taken ahead of need are at most a constant and a multiple of the others.
    FREE_STEPS_AHEAD = 1 << 26,
    STEPS_AHEAD_PER_STEP = 8,
    OVERDUE_PENALTY = 2,

    LONGEST_REST = 1 << 20,
    TELLING_REST = 15, // it has then failed five times in a row
};

Lookup *lookup_start(Shared *shared, const Value *arguments, Step (*then)(Sharing *, Lookup *))
{
    uint32_t arity = shared->plain->arity;
    Lookup *call = g_steal_pointer(&shared->spare);
    if (!call) {
        call = record_new(sizeof(Lookup) + arity * sizeof(Value));
        call->shared = shared;
    }
    call->then = then;
    call->in_frame = true;
    call->unripe = call->glanced = call->spoilt = call->glanced_visits = 0;
    for (uint32_t i = 0; i < arity; i++)
        call->arguments[i] = value_resolve(arguments[i]);
    return call;
}

Step lookup_end(Lookup *call, Step step)
{
    // Through a volatile pointer, since a call of memset takes longer than these few stores.
    volatile Value *arguments = call->arguments;
    for (uint32_t i = 0, arity = call->shared->plain->arity; i < arity; i++)
        arguments[i] = NO_VALUE;
    call->stem = (Stem){0};
    call->shared->spare = call;
    return step;
}

Step lookup_plainly(Lookup *call)
{
    return lookup_end(call,
                      (Step){.value = call->in_frame ? NO_VALUE : value_build(call->shared->plain, call->arguments)});
}

// What is left of a call that is stopped.
static bool lookup_give_up(Sharing *sharing, Lookup *call, Stop stop, Step *next)
{
    Value graph = call->stem.keyed ? template_fill(&sharing->scanner, call->stem.body, call->arguments)
                                   : value_build(call->shared->totals.function->symbol, call->arguments);
    return hook_give_up(sharing, stop, lookup_end(call, (Step){.value = graph}).value, next);
}

static Step argument_evaluated(Extension *extension, Value state, Value value G_GNUC_UNUSED)
{
    Sharing *sharing = (Sharing *)extension;
    Lookup *call = value_record(state);
    sharing->hooks--;
    return lookup_gather(sharing, call, call->shared->statics | call->unripe);
}

static bool argument_stopped(Extension *extension, Value state, Value value G_GNUC_UNUSED, Stop stop,
                             Value blocker G_GNUC_UNUSED, Step *next)
{
    return lookup_give_up((Sharing *)extension, value_record(state), stop, next);
}

Step lookup_evaluate(Sharing *sharing, Lookup *call, Value argument)
{
    static const Hook hook = {argument_evaluated, argument_stopped};
    call->in_frame = false;
    return hook_wait(sharing, argument, &hook, call);
}

// Ripening

static uint32_t position_of(const Lookup *call)
{
    return (uint32_t)__builtin_ctz(call->unripe);
}

static bool is_glancing(const Lookup *call)
{
    return call->glanced & MASK_OF(position_of(call));
}

// Observing must not count as reading for the probes around.
static Value argument_to_ripen(const Sharing *sharing, const Lookup *call)
{
    Value argument = call->arguments[position_of(call)];
    return is_glancing(call) ? observe_look_through(sharing, argument) : value_resolve(argument);
}

// An observer looks less far, and further as the run grows long.
static uint32_t visits_allowed(const Sharing *sharing, const Lookup *call)
{
    return is_glancing(call) ? (uint32_t)MIN(sharing->observer.spacing / 8, MOST_VISITS) : MOST_VISITS;
}

static uint64_t steps_allowed(const Sharing *sharing, const Lookup *call, uint64_t now)
{
    const Ahead *ahead = &sharing->ahead;
    uint64_t least = (uint64_t)STEPS_PER_VISIT * visits_allowed(sharing, call);
    uint64_t taken = ahead->steps + (sharing->extension.ahead ? now - ahead->started : 0);
    if (is_glancing(call) || taken > FREE_STEPS_AHEAD + STEPS_AHEAD_PER_STEP * (now - taken))
        return least;
    double earned = MIN(call->shared->balance, (double)now - OVERDUE_PENALTY * (double)ahead->overdue);
    return least + (uint64_t)MAX(earned, 0);
}

// An argument that cannot be ripened in call after call is left alone for twice as many calls each time. Calls that
// lie within each other fail for one reason, and count once.
static void note_setback(Lookup *call)
{
    uint64_t calls = call->shared->totals.calls;
    ArgumentNotes *position = &call->shared->positions[position_of(call)];
    if (call->calls < position->rest_ends)
        return;
    position->rest = calls <= position->rest_ends + 1 ? MIN(2 * position->rest + 1, LONGEST_REST) : 0;
    position->rest_ends = calls + position->rest + 1;
    call->shared->totals.unevaluated |= position->rest >= TELLING_REST ? MASK_OF(position_of(call)) : 0;
}

// What is left of the argument is keyed as it stands.
static void stop_visiting(Lookup *call)
{
    if (call->room > 0)
        note_setback(call);
    call->room = 0;
}

static void spoil(Sharing *sharing, Lookup *call)
{
    values_truncate(&sharing->ahead.path, call->base);
    call->spoilt |= MASK_OF(position_of(call));
    call->unripe &= call->unripe - 1;
    call->is_ripening = false;
}

static void leave_ahead(Sharing *sharing, const Lookup *call)
{
    Ahead *ahead = &sharing->ahead;
    ahead->deadline = call->outer_deadline;
    ahead->owner = call->outer_owner;
    if (--sharing->extension.ahead > 0)
        return;
    uint64_t steps = machine_steps(sharing->machine) - ahead->started;
    ahead->steps += steps;
    sharing->observer.spent_glancing += is_glancing(call) ? (double)(steps + PRICE_OF_LOOKUP) : 0;
}

static Step go_on_ripening(Sharing *sharing, Lookup *call);

static Step thunk_evaluated(Extension *extension, Value state, Value value G_GNUC_UNUSED)
{
    Sharing *sharing = (Sharing *)extension;
    sharing->hooks--;
    leave_ahead(sharing, value_record(state));
    return go_on_ripening(sharing, value_record(state));
}

static bool thunk_stopped(Extension *extension, Value state, Value value G_GNUC_UNUSED, Stop stop, Value blocker,
                          Step *next)
{
    Sharing *sharing = (Sharing *)extension;
    Lookup *call = value_record(state);
    leave_ahead(sharing, call);
    bool is_recalled = stop == STOP_RECALL && sharing->hooks - 1 > sharing->recall_floor;
    if (is_recalled || (stop == STOP_PAUSE && !blocker)) {
        spoil(sharing, call);
        return lookup_give_up(sharing, call, stop, next);
    }
    sharing->hooks--;
    stop_visiting(call);
    if (stop == STOP_RECALL && !is_glancing(call)) {
        uint64_t lost = steps_allowed(sharing, call, machine_steps(sharing->machine));
        sharing->ahead.overdue += lost;
        call->shared->balance -= (double)lost / OVERDUE_PENALTY;
    }
    if (stop == STOP_VARIABLE)
        spoil(sharing, call);
    *next = go_on_ripening(sharing, call);
    return true;
}

static Step evaluate_ahead(Sharing *sharing, Lookup *call, Value thunk)
{
    static const Hook hook = {thunk_evaluated, thunk_stopped};
    Ahead *ahead = &sharing->ahead;
    uint64_t now = machine_steps(sharing->machine);
    if (!call->deadline)
        call->deadline = now + steps_allowed(sharing, call, now);
    call->outer_deadline = ahead->deadline;
    call->outer_owner = ahead->owner;
    if (sharing->extension.ahead == 0)
        ahead->started = now;
    if (sharing->extension.ahead++ == 0 || call->deadline < ahead->deadline) {
        ahead->deadline = call->deadline;
        ahead->owner = sharing->hooks;
    }
    call->in_frame = false;
    return hook_wait(sharing, thunk, &hook, call);
}

void ahead_tick(Sharing *sharing)
{
    if (sharing->extension.ahead && machine_steps(sharing->machine) > sharing->ahead.deadline)
        sharing_recall(sharing, sharing->ahead.owner);
}

// An array equals only itself, so nothing is gained by ripening what lies beside one, such as a list of its elements.
static bool has_array(const Node *node, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        if (value_is(value_resolve(node->fields[i]), NODE_ARRAY))
            return true;
    }
    return false;
}

// The index of the first field from `index` on that is not ripe, or `size`.
static inline uint32_t first_unripe(const Node *node, uint32_t index, uint32_t size)
{
    while (index < size && value_is_ripe(value_resolve(node->fields[index])))
        index++;
    return index;
}

// Keys a node without visiting its fields first. An observer must not pay for hash-consing all that lies below.
static Key key_as_it_stands(Sharing *sharing, const Lookup *call, Value value)
{
    if (value_is_ripe(value) || !is_glancing(call))
        return key_of(sharing, value);
    keys_set_reach(sharing->keys, 1);
    Key key = key_of(sharing, value);
    keys_set_reach(sharing->keys, UINT64_MAX);
    return key;
}

static bool spend_visit(Lookup *call)
{
    if (call->room == 1)
        stop_visiting(call);
    return call->room > 0 && call->room--;
}

// What comes of looking at one value.
typedef enum { VISIT_KEYED, VISIT_OPENED, VISIT_THUNK, VISIT_FAILED } Visit;

// `value` is resolved, and not ripe. A constructor is opened by putting it on the path.
static inline Visit visit(Sharing *sharing, Lookup *call, Value value)
{
    Node *node = value_node(value);
    if (node_kind(node) == NODE_CONSTRUCTOR) {
        uint32_t size = node_size(sharing->program->symbols, node);
        uint32_t index = first_unripe(node, 0, size);
        if (index == size)
            return keys_of_shallow(sharing->keys, node) ? VISIT_KEYED : VISIT_FAILED;
        if (!has_array(node, size) && spend_visit(call)) {
            values_push(&sharing->ahead.path, value);
            values_push(&sharing->ahead.path, value_of_small(index));
            return VISIT_OPENED;
        }
    } else if (node_kind(node) == NODE_THUNK) {
        if (is_glancing(call) && observe_is_watching(sharing, value))
            return VISIT_FAILED;
        // A thunk that has a key was left as it stood before. Trying again would replace it by another.
        if (!node->key && spend_visit(call))
            return VISIT_THUNK;
    }
    bool is_argument = sharing->ahead.path.count == call->base;
    if (is_argument && !value_is_evaluated(value))
        return VISIT_FAILED;
    return key_as_it_stands(sharing, call, value) ? VISIT_KEYED : VISIT_FAILED;
}

// Keys the constructors on the path whose fields are done. Returns the next field that is not ripe; or NO_VALUE if
// there is none, and then the path is empty unless a constructor has no key.
static inline Value next_on_path(Sharing *sharing, const Lookup *call)
{
    Values *path = &sharing->ahead.path;
    while (path->count > call->base) {
        Value *top = &path->items[path->count - 2];
        Node *node = value_node(top[0]);
        uint32_t size = symbols_get(sharing->program->symbols, node_number(node))->arity;
        uint32_t index = first_unripe(node, (uint32_t)value_small(top[1]), size);
        if (index < size) {
            top[1] = value_of_small(index);
            return value_resolve(node->fields[index]);
        }
        if (!keys_of_shallow(sharing->keys, node) && !key_of(sharing, top[0]))
            break;
        top[0] = NO_VALUE;
        path->count -= 2;
    }
    return NO_VALUE;
}

// Goes on with the first unripe argument. Returns a thunk to evaluate, or NO_VALUE when it is done with the argument.
static Value ripen(Sharing *sharing, Lookup *call)
{
    Values *path = &sharing->ahead.path;
    for (;;) {
        Value value = next_on_path(sharing, call);
        bool is_field = value;
        if (!is_field && path->count > call->base)
            break;
        value = is_field ? value : argument_to_ripen(sharing, call);
        Visit outcome = !is_field && value_is_ripe(value) ? VISIT_KEYED : visit(sharing, call, value);
        if (outcome == VISIT_THUNK)
            return value;
        if (outcome == VISIT_FAILED)
            break;
        if (outcome == VISIT_OPENED)
            continue;
        if (!is_field) {
            call->unripe &= call->unripe - 1;
            call->is_ripening = false;
            return NO_VALUE;
        }
        Value *index = &path->items[path->count - 1];
        *index = value_of_small(value_small(*index) + 1);
    }
    spoil(sharing, call);
    return NO_VALUE;
}

// Ripens as `ripen` does, and charges for the visits and the new keys.
static Value ripen_and_pay(Sharing *sharing, Lookup *call)
{
    uint32_t room = call->room;
    bool glances = is_glancing(call);
    size_t keys = glances ? keys_size(sharing->keys) : 0;
    Value thunk = ripen(sharing, call);
    uint32_t visits = room - call->room;
    if (glances) {
        observe_pay_for_glance(sharing, visits, MAX(keys_size(sharing->keys), keys) - keys);
        call->glanced_visits += visits;
    } else {
        call->shared->balance -= PRICE_OF_VISIT * visits;
    }
    return thunk;
}

static Step go_on_ripening(Sharing *sharing, Lookup *call)
{
    while (call->unripe) {
        if (!call->is_ripening) {
            uint32_t position = position_of(call);
            bool ripe = value_is_ripe(argument_to_ripen(sharing, call));
            if (ripe || call->shared->totals.calls < call->shared->positions[position].rest_ends ||
                (is_glancing(call) && !observe_may_glance(sharing, call->shared))) {
                call->spoilt |= ripe ? 0 : MASK_OF(position);
                call->unripe &= call->unripe - 1;
                continue;
            }
            call->is_ripening = true;
            call->calls = call->shared->totals.calls;
            call->base = sharing->ahead.path.count;
            call->room = visits_allowed(sharing, call);
            call->deadline = 0;
        }
        Value thunk = ripen_and_pay(sharing, call);
        if (thunk)
            return evaluate_ahead(sharing, call, thunk);
    }
    return call->then(sharing, call);
}

Step lookup_gather(Sharing *sharing, Lookup *call, Mask wanted)
{
    Mask waiting = 0;
    FOR_EACH_IN_MASK (i, wanted)
        waiting |= value_is_evaluated(value_resolve(call->arguments[i])) ? 0 : MASK_OF(i);
    Shared *shared = call->shared;
    if (waiting && !shared->demand)
        shared->demand = demand_proven(sharing->program, shared->totals.function);

    Value first = NO_VALUE;
    for (uint32_t i = 0; waiting && i < shared->demand->count; i++) {
        Value argument = value_resolve(call->arguments[shared->demand->arguments[i]]);
        first = first || value_is_evaluated(argument) ? first : argument;
        if (waiting & MASK_OF(shared->demand->arguments[i]))
            return lookup_evaluate(sharing, call, first);
    }
    return go_on_ripening(sharing, call);
}
