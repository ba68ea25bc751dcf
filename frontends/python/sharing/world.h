// A *world* is all that some shared calls can reach beside what they make themselves, with the rules that hold while
// none of it changes. An *outer call* is a shared call that no other encloses. It uses the world of its function, and
// so do all the calls inside it.
//
// Whatever enters a world is vetted first, so a call can reach only plain data, the user's own classes and functions,
// and library functions that only compute. Each of the user's functions is *reviewed* when it first runs
// (atonce/_sharing/review.py). The only effect that such a call can have is to change the world's data, and only such a
// change can make its rule wrong. Snapshots (objects/state.h) notice changes to data, and *guards* notice changes to
// names, functions and classes. A world keeps its objects alive, and is used by one thread at a time.
#pragma once
#include "frontends/python/sharing/accounts.h"
#include "frontends/python/sharing/keys.h"
#include "strategies/sharing/table.h"

// A *member* is a function that has run in a world, with its rules. Closures that are made during shared calls have no
// rules, and those with the same code object have one member between them.
typedef struct Member {
    PyFunctionObject *function; // NULL for those closures
    PyCodeObject *code;
    PyObject *globals;
    PyObject *cause; // why it is not pure, or NULL
    bool is_library; // it is trusted library code, so the library code that it calls is not reviewed
    RuleTable table; // each row's body is an Answer (results.h)
} Member;

typedef struct World {
    CodeAccount *owner;
    struct World *next;
    GList link;
    uint64_t serial;              // no other world has it, and this one gets another when it is emptied
    PyFunctionObject *function;   // the function of its outer calls, or NULL while it is empty
    PyObject *watch;              // the watch of the annotated call in which its rules were derived, or NULL
    bool is_in_use, is_condemned; // a condemned world is emptied when its session ends

    // In a *careful* world some code may change an object that it has not made, as far as its bytecode shows. So the
    // world is checked before and after every shared call, and not only before an outer one.
    bool is_careful;
    // Each of these is a Cause or NULL. `doubt` is the first place in the code that may make such a change.
    // `own_change` is the first that changes the result of an operator, a slice or `copy`, and becomes a doubt if
    // `has_operators` is set.
    PyObject *doubt, *own_change;
    bool has_operators;  // an operator, a slice or `copy` may run the user's code, and so return an old object
    bool minds_identity; // the program could tell equal tuples apart
    // It holds an object with a finalizer or a weak reference. The program could notice that object living on, so the
    // world is emptied after each session.
    bool is_perishable;

    GArray *guards;
    GPtrArray *states;
    GHashTable *known; // the set of the objects in it whose identity matters
    GPtrArray *held;   // the same objects in the order of their entry; this array owns the references
    GHashTable *types; // from a class to whether its instances may enter
    GHashTable *members;
    PyObject *mentioned; // a dict from each attribute name that its code uses to a code object that uses it
    PyObject *forbidden; // a dict from the name of an attribute to why its value, in some object, could not enter
    size_t places;       // how many references a check compares

    unsigned adoptions;      // how many arguments of outer calls it has taken in
    double checking, saving; // the time that its checks have cost, and the time to derive its rules again
    uint64_t calm;           // the number of the calm in which it was last checked (calm.h)
    unsigned held_in_calm;   // how many objects it had then
    Words words;
    uint64_t result_bytes;
} World;

// world.c

// Returns a world of the account that is not in use, if possible that of `function`. Makes one if there is none.
World *world_for(CodeAccount *account, PyFunctionObject *function);
void worlds_free(World *first);

// `world_empty` drops the rules and the objects of a world that is not in use. `world_condemn` takes any world: if that
// is in use, the thread that uses it empties it later.
void world_empty(World *world);
void world_condemn(World *world);

// The first says whether nothing in the world has changed. The second is quicker, and checks only names, functions and
// classes.
bool world_is_current(World *world);
bool world_guards_hold(const World *world);

static inline bool world_knows(const World *world, PyObject *object)
{
    return g_hash_table_contains(world->known, object);
}

// Whether instances of this class may be in a world.
bool world_accepts_type(World *world, PyTypeObject *type);

// An attempt to add to a world, which is undone if something cannot enter.
typedef struct {
    World *world;
    unsigned guards, states, held; // how many of each the world had before
    size_t places;
    PyObject *objection; // a text that says what could not enter, or NULL
} WorldGrowth;

WorldGrowth growth_begin(World *world);
void growth_end(WorldGrowth *growth, bool keeps);

// `growth_add` adds a value and all that it reaches. `growth_guard_field` adds the value in a field of `holder`, with a
// guard that the field keeps it. Both return false if something could not enter. `growth_guard_name` adds a guard that
// the dict keeps its present value, or its lack of one, under the name.
bool growth_add(WorldGrowth *growth, PyObject *value);
bool growth_guard_field(WorldGrowth *growth, PyObject *holder, PyObject **field);
void growth_guard_name(WorldGrowth *growth, PyObject *dict, PyObject *name);

// members.c

// The member for a function that is about to run, which is reviewed if it is new. Never NULL.
Member *world_admit(World *world, CodeAccount *account, PyFunctionObject *function);

// Adds an outer call's argument to the world, or its function if `position` is -1. Returns NULL on success, and
// otherwise the reason, as a new reference to a Cause or to None.
PyObject *world_adopt(World *world, PyObject *value, PyCodeObject *code, int position);

void member_free(Member *member);

// Drops about half of its rules: those that have saved least.
void member_thin(Member *member);
