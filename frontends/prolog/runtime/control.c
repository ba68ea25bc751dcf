#include "frontends/prolog/runtime/control.h"

#include <string.h>

#include "frontends/prolog/runtime/copy.h"

enum { FIRST_CHOICES = 64, SHORTEST_TIDIED = 4096 };

typedef struct {
    Record record;
    Values answers;
} Bag;

void choices_push(Logic *logic, Value thunk)
{
    if (G_UNLIKELY(logic->height == logic->choice_capacity)) {
        logic->choice_capacity = MAX(2 * logic->choice_capacity, FIRST_CHOICES);
        Choice *choices = heap_allocate(logic->choice_capacity * sizeof(Choice));
        if (logic->height > 0)
            memcpy(choices, logic->choices, logic->height * sizeof(Choice));
        logic->choices = choices;
    }
    logic->newest_choice = logic->clock;
    logic->choices[logic->height++] = (Choice){thunk, NO_VALUE, logic->trail.count, logic->clock};
}

// Drops the bindings that were trailed for choices which have been cut away since. A witness stays; see variants.h.
static void tidy_trail(Logic *logic)
{
    size_t kept = 0;
    size_t choice = 0;
    intptr_t time = -1;
    for (size_t i = 0;; i++) {
        for (; choice < logic->height && logic->choices[choice].trail == i; choice++) {
            logic->choices[choice].trail = kept;
            time = logic->choices[choice].time;
        }
        if (i == logic->trail.count)
            break;
        Value variable = logic->trail.items[i];
        if (term_born(variable) <= time || (value_node(variable)->closed && choice > 0))
            logic->trail.items[kept++] = variable;
        else if (!value_node(variable)->closed)
            value_node(variable)->fields[VARIABLE_BOUND] = NO_VALUE;
    }
    values_truncate(&logic->trail, kept);
    logic->tidy_at = 2 * kept + logic->height + SHORTEST_TIDIED;
}

static inline void drop_choices(Logic *logic, size_t height)
{
    while (logic->height > height) {
        Choice *choice = &logic->choices[--logic->height];
        choice->resume = choice->guard = NO_VALUE;
    }
    logic->newest_choice = logic->height > 0 ? logic->choices[logic->height - 1].time : 0;
}

void choices_cut(Logic *logic, size_t height)
{
    drop_choices(logic, height);
    if (G_UNLIKELY(logic->trail.count > logic->tidy_at))
        tidy_trail(logic);
}

Value control_fail(Logic *logic)
{
    if (logic->height == 0)
        return VALUE_FALSE;
    const Choice *choice = &logic->choices[logic->height - 1];
    Value resume = choice->resume;
    trail_undo(logic, choice->trail);
    drop_choices(logic, logic->height - 1);
    return resume;
}

Value control_proceed(const Logic *logic, Value continuation)
{
    return value_build(logic->hosts.proceed->symbol, (Value[]){continuation, VALUE_UNIT});
}

Value control_raise(Logic *logic, uint32_t site)
{
    if (!logic->ball_site)
        logic->ball_site = site ? site : logic->library_site;
    size_t height = value_is(logic->ball, NODE_RECORD) ? 0 : logic->height;
    while (height > 0 &&
           !(logic->choices[height - 1].guard && term_is_unbound(logic, logic->choices[height - 1].guard)))
        height--;
    logic->abandon(logic, height);
    drop_choices(logic, height);
    return height > 0 ? control_fail(logic) : VALUE_THROWN;
}

Value control_enter(const Function *function, Value goal, Value continuation)
{
    Node *thunk = node_new(NODE_THUNK, function->symbol->id, function->arity);
    for (uint32_t i = 0; i + 1 < function->arity; i++)
        thunk->fields[i] = value_node(goal)->fields[i];
    thunk->fields[function->arity - 1] = continuation;
    return value_of_node(thunk);
}

LOGIC_HOST(fresh)
{
    return term_fresh(data);
}

LOGIC_HOST(dereference)
{
    return term_follow(data, a[0]);
}

LOGIC_HOST(unify)
{
    return value_of_bool(term_unify(data, a[0], a[1]));
}

LOGIC_HOST(push)
{
    Logic *logic = data;
    choices_push(logic, a[0]);
    return barrier_of(logic->height - 1);
}

LOGIC_HOST(height)
{
    return barrier_of(((Logic *)data)->height);
}

LOGIC_HOST(cut)
{
    choices_cut(data, term_follow(data, a[0]) >> TAG_BITS);
    return VALUE_TRUE;
}

LOGIC_HOST(mark)
{
    return value_of_bool(term_unify(data, a[0], height(machine, data, a)));
}

LOGIC_HOST(fail)
{
    return control_fail(data);
}

LOGIC_HOST(raise_ball)
{
    return control_raise(data, (uint32_t)value_small(a[0]));
}

LOGIC_HOST(note_site)
{
    ((Logic *)data)->library_site = (uint32_t)value_small(a[0]);
    return VALUE_TRUE;
}

// The continuation of a whole goal.
static Value stop(Machine *machine G_GNUC_UNUSED, void *data G_GNUC_UNUSED, const Value *a G_GNUC_UNUSED)
{
    return VALUE_TRUE;
}

static Value raise_unknown(Logic *logic, const Functor *functor, Value site)
{
    const char *lacked = logic_lacks(functor->name, functor->symbol->arity);
    Value indicator = logic_indicator(functor, logic);
    if (lacked) {
        g_autofree char *what =
            g_strdup_printf("%s, so %s/%u cannot run", lacked, functor->name, functor->symbol->arity);
        logic_refuse(logic, what);
    } else {
        Value formal = logic_make(logic, "existence_error", 2, logic_atom(logic, "procedure"), indicator);
        logic_throw(logic, logic_make(logic, "error", 2, formal, indicator));
    }
    return control_raise(logic, (uint32_t)value_small(site));
}

// Takes the number of a functor's symbol, and a site.
LOGIC_HOST(unknown)
{
    Logic *logic = data;
    return raise_unknown(logic, logic->functors->pdata[value_small(a[0])], a[1]);
}

static Value call_with(Logic *logic, const Value *a, uint32_t extra)
{
    Value goal = term_follow(logic, a[0]);
    Value site = a[extra + 1];
    Functor *functor = term_functor(logic, goal);
    if (!functor) {
        logic_type_error(logic, "callable", goal);
        return control_raise(logic, (uint32_t)value_small(site));
    }
    uint32_t own = functor->symbol->arity;
    functor = extra ? logic_sibling(logic, functor, own + extra) : functor;
    const Function *function = functor->callable ? functor->callable : logic->find(logic, functor);
    if (!function)
        return raise_unknown(logic, functor, site);
    if (!functor->user && value_small(site) > 0)
        logic->library_site = (uint32_t)value_small(site);
    Node *thunk = node_new(NODE_THUNK, function->symbol->id, function->arity);
    for (uint32_t i = 0; i < own + extra; i++)
        thunk->fields[i] = i < own ? value_node(goal)->fields[i] : a[1 + i - own];
    thunk->fields[own + extra] = a[extra + 2];
    return value_of_node(thunk);
}

// clang-format off
LOGIC_HOST(call_1) { return call_with(data, a, 0); }
LOGIC_HOST(call_2) { return call_with(data, a, 1); }
LOGIC_HOST(call_3) { return call_with(data, a, 2); }
LOGIC_HOST(call_4) { return call_with(data, a, 3); }
LOGIC_HOST(call_5) { return call_with(data, a, 4); }
LOGIC_HOST(call_6) { return call_with(data, a, 5); }
LOGIC_HOST(call_7) { return call_with(data, a, 6); }
LOGIC_HOST(call_8) { return call_with(data, a, 7); }
// clang-format on

LOGIC_HOST(throw_ball)
{
    return term_is_unbound(data, term_follow(data, a[0])) ? logic_unbound_error(data) : logic_throw(data, a[0]);
}

// catch(Goal, Catcher, Recovery) is compiled as ('$try'(Guard), Goal, '$leave'(Guard) ; '$caught'(Catcher), Recovery).
LOGIC_HOST(try_goal)
{
    Logic *logic = data;
    value_node(a[0])->fields[VARIABLE_BORN] = value_of_small(0); // so that its binding is always trailed
    logic->choices[logic->height - 1].guard = a[0];
    return VALUE_TRUE;
}

LOGIC_HOST(leave_goal)
{
    Logic *logic = data;
    if (logic->height == 0 || logic->choices[logic->height - 1].guard != a[0])
        return value_of_bool(term_unify(logic, a[0], VALUE_NIL));
    choices_cut(logic, logic->height - 1);
    return VALUE_TRUE;
}

LOGIC_HOST(caught)
{
    Logic *logic = data;
    Value ball = logic->ball;
    if (!ball)
        return VALUE_FALSE;
    if (!term_unifiable(logic, a[0], ball))
        return VALUE_THROWN;
    logic->ball = NO_VALUE;
    return value_of_bool(term_unify(logic, a[0], ball));
}

// findall(Template, Goal, List) is compiled as '$bag'(Bag), (Goal, '$collect'(Bag, Template), fail ; '$empty'(Bag,
// List, [])).
LOGIC_HOST(new_bag)
{
    Value bag = value_of_record(record_new(sizeof(Bag)));
    value_node(bag)->head = NODE_HEAD(NODE_RECORD, RECORD_BAG);
    return value_of_bool(term_unify(data, a[0], bag));
}

LOGIC_HOST(collect)
{
    Value copy = term_copy(data, a[1]);
    if (!copy)
        return logic_refuse(data, "cyclic terms");
    values_push(&((Bag *)value_record(term_follow(data, a[0])))->answers, copy);
    return VALUE_TRUE;
}

LOGIC_HOST(empty_bag)
{
    Bag *bag = value_record(term_follow(data, a[0]));
    Value list = a[2];
    while (bag->answers.count > 0)
        list = value_cons(values_pop(&bag->answers), list);
    return value_of_bool(term_unify(data, a[1], list));
}

LOGIC_HOST(halt)
{
    Logic *logic = data;
    Value status = term_follow(logic, a[0]);
    if (!value_is_small(status))
        return logic_type_error(logic, "integer", status);
    logic->has_halted = true;
    logic->halt_status = (int)(value_small(status) & UINT8_MAX);
    return machine_fail(machine, ERROR_PROGRAM, "the program has halted");
}

LOGIC_HOST(refuse)
{
    return logic_refuse(data, term_functor(data, term_follow(data, a[0]))->name);
}

void control_install(Logic *logic)
{
    static const PlBuiltin builtins[] = {
        {"call", 1, BUILTIN_CONTROL, call_1},   {"call", 2, BUILTIN_CONTROL, call_2},
        {"call", 3, BUILTIN_CONTROL, call_3},   {"call", 4, BUILTIN_CONTROL, call_4},
        {"call", 5, BUILTIN_CONTROL, call_5},   {"call", 6, BUILTIN_CONTROL, call_6},
        {"call", 7, BUILTIN_CONTROL, call_7},   {"call", 8, BUILTIN_CONTROL, call_8},
        {"=", 2, BUILTIN_ACTION, unify},        {"throw", 1, BUILTIN_TEST, throw_ball},
        {"halt", 1, BUILTIN_TEST, halt},        {"$refuse", 1, BUILTIN_TEST, refuse},
        {"$mark", 1, BUILTIN_ACTION, mark},     {"$cut", 1, BUILTIN_ACTION, cut},
        {"$try", 1, BUILTIN_ACTION, try_goal},  {"$leave", 1, BUILTIN_ACTION, leave_goal},
        {"$caught", 1, BUILTIN_ACTION, caught}, {"$bag", 1, BUILTIN_ACTION, new_bag},
        {"$collect", 2, BUILTIN_TEST, collect}, {"$empty", 3, BUILTIN_ACTION, empty_bag},
    };
    logic_add_builtins(logic, builtins, G_N_ELEMENTS(builtins));
    logic->hosts.fresh = logic_add_host(logic, "fresh", 1, fresh);
    logic->hosts.dereference = logic_add_host(logic, "follow", 1, dereference);
    logic->hosts.unify = logic_add_host(logic, "unify", 2, unify);
    logic->hosts.push = logic_add_host(logic, "push", 1, push);
    logic->hosts.height = logic_add_host(logic, "height", 1, height);
    logic->hosts.cut = logic_add_host(logic, "cut", 1, cut);
    logic->hosts.fail = logic_add_host(logic, "backtrack", 1, fail);
    logic->hosts.raise = logic_add_host(logic, "raise", 1, raise_ball);
    logic->hosts.unknown = logic_add_host(logic, "unknown", 2, unknown);
    logic->hosts.note_site = logic_add_host(logic, "place", 1, note_site);
    logic->hosts.stop = logic_add_host(logic, "stop", 1, stop);
    logic->hosts.proceed = program_applier(logic->program, 1);
}
