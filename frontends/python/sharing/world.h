// A *world* is all that some shared calls can reach beside what they make themselves, with the rules that hold while
// none of it changes. An *outer call* is a shared call that no other encloses. It uses the world of its function, and
// so do all the calls inside it.
//
// Whatever enters a world is vetted first. So a call can get hold of nothing but plain data, the user's own classes and
// functions, and library functions that only compute; each of the user's functions is reviewed when it first runs.
// The one effect that such a call can have is to change the world's data, and the one thing that can make its rule
// wrong is such a change. A world keeps its objects alive, and is used by one thread at a time.
#pragma once
#include "frontends/python/sharing/accounts.h"
#include "frontends/python/sharing/keys.h"
#include "strategies/sharing/table.h"

// A function that has run in a world. The closures that calls make have one member for each code object, and no rules.
typedef struct Member {
    PyFunctionObject *function; // NULL for those closures
    PyCodeObject *code;
    PyObject *globals;
    PyObject *cause; // why it is not pure, or NULL
    bool is_library; // the table of the standard library vouches for it and for the library code that it calls
    RuleTable table; // a row's body is a Answer
} Member;

typedef struct World {
    CodeAccount *owner;
    struct World *next;
    GList link;
    uint64_t serial;            // no other world has it, and this one gets another when it is emptied
    PyFunctionObject *function; // of its outer calls; NULL while it is empty
    PyObject *watch;            // of the annotated call in which its rules were derived, or NULL
    bool is_in_use, is_condemned;

    // In a *careful* world some code may change an object that it has not made, as far as its bytecode shows. So the
    // world is checked before and after every shared call, and not only before an outer one.
    bool is_careful;
    PyObject *doubt, *own_change; // the first such place, and the first that changes a new object; each a Cause or NULL
    bool has_operators;           // an operator, a slice or `copy` may run the user's code, and so give an old object
    bool minds_identity;          // the program could tell equal tuples apart
    bool is_perishable;           // it holds something whose end the program could notice

    GArray *guards;
    GPtrArray *states;
    GHashTable *known; // the objects in it that are more than their value
    GPtrArray *held;   // the same in order, with references
    GHashTable *types; // from a class to whether its instances may enter
    GHashTable *members;
    PyObject *mentioned; // a dict from each attribute name that its code has to a code object that has it
    PyObject *forbidden; // a dict from the name of an attribute to why its value, in some object, could not enter
    size_t places;       // that a check compares

    unsigned adoptions;      // arguments of outer calls that it has taken in
    double checking, saving; // the estimated time that it has cost in checks, and that its rules would cost again
    uint64_t calm;           // the number of the calm in which it was last checked (calm.h)
    unsigned held_in_calm;   // how many objects it had then
    Words words;
    uint64_t result_bytes;
} World;

// world.c

// A world of the account that is not in use, if possible that of `function`.
World *world_for(CodeAccount *account, PyFunctionObject *function);
void worlds_free(World *first);

// Drops its rules and lets go of its objects. It must not be in use; one that is can be condemned, and is then emptied
// by the thread that uses it.
void world_empty(World *world);
void world_condemn(World *world);

// Whether nothing in it has changed; and whether that is so of its names, functions and classes, which is quick to
// tell.
bool world_is_current(World *world);
bool world_guards_hold(const World *world);

static inline bool world_knows(const World *world, PyObject *object)
{
    return g_hash_table_contains(world->known, object);
}

// Whether instances of this class may be in a world.
bool world_accepts_type(World *world, PyTypeObject *type);

// A growth of a world, which is undone if something cannot enter.
typedef struct {
    World *world;
    unsigned guards, states, held; // how many it had
    size_t places;
    PyObject *objection; // a text that says what could not enter, or NULL
} Growth;

Growth growth_begin(World *world);
void growth_end(Growth *growth, bool keeps);

// These return false if something could not enter. A guard holds while the dict has that value, or none, under the
// name; or while the field of `holder` has the value that it has now, which enters too.
bool growth_add(Growth *growth, PyObject *value);
bool growth_guard_field(Growth *growth, PyObject *holder, PyObject **field);
void growth_guard_name(Growth *growth, PyObject *dict, PyObject *name);

// members.c

// The member for a function that is about to run, which is reviewed if it is new. Never NULL.
Member *world_admit(World *world, CodeAccount *account, PyFunctionObject *function);

// Takes in an outer call's function or argument. Otherwise returns why not, as a new reference to a Cause.
PyObject *world_adopt(World *world, PyObject *value, PyCodeObject *code, int position);

void member_free(Member *member);

// Drops about half of its rules: those that have saved least.
void member_thin(Member *member);
