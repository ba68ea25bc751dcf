// The part of the library that is written in C, and what it shares with the part that is written in Haskell.
// A host function evaluates nothing: the library hands it evaluated arguments, and lists with evaluated spines.
#pragma once
#include "frontends/language.h"

// The library's constructors that C builds or takes apart. With each is a bit for every field that is `unsure`; see
// core/symbols.h. The typed library and the untyped prelude each declare only some of them. The actions come first,
// in the order in which the driver tries them.
#define HS_KNOWN_CONSTRUCTORS(X) \
    X(THEN, "Then'", 0)          \
    X(BIND, "Bind'", 2)          \
    X(RETURN, "Return'", 1)      \
    X(GET, "Get'", 0)            \
    X(SET, "Set'", 4)            \
    X(EFFECT, "Effect'", 1)      \
    X(PUT, "Put'", 0)            \
    X(LINE, "Line'", 0)          \
    X(ALL, "All'", 0)            \
    X(WRITE, "Write'", 0)        \
    X(CATCH, "Catch'", 2)        \
    X(INTERACT, "Interact'", 1)  \
    X(ARRAY, "Array'", 0)        \
    X(NUMBER, "Number'", 0)      \
    X(LETTER, "Letter'", 0)      \
    X(LIST, "List'", 0)          \
    X(TUPLE, "Tuple'", 0)        \
    X(PREFIX, "Prefix'", 0)      \
    X(INFIX, "Infix'", 0)

typedef enum {
#define X(name, text, unsure) HS_KNOWN_##name,
    HS_KNOWN_CONSTRUCTORS(X)
#undef X
        HS_KNOWN_COUNT,
    HS_KNOWN_LAST_ACTION = HS_KNOWN_INTERACT,
} HsKnown;

// The `data` of every host function here. It starts zeroed but for the program and the broker.
typedef struct {
    Program *program;
    const Broker *broker;
    GHashTable *primitives; // those made so far, by name
    const Symbol *known[HS_KNOWN_COUNT];
    struct HsRun *run; // while an action is performed
    uint32_t runs;     // how many have started
} HsRuntime;

void hs_runtime_clear(HsRuntime *runtime);

// Looks up the known constructors in the library whose code is to run next. `find` returns NULL for one that it lacks.
typedef Symbol *HsFindConstructor(void *data, const char *name);
void hs_runtime_bind(HsRuntime *runtime, HsFindConstructor *find, void *data);

// Makes the typed library's commonest actions print as the functions that build them. That library must have been bound
// by `hs_runtime_bind`.
void hs_runtime_name_actions(HsRuntime *runtime);

// The function that a signature without equations declares in the library, or NULL. `data` is an HsRuntime.
Function *hs_primitive(void *data, const char *name);

// Performs the action that `entry` evaluates to.
bool hs_perform(HsRuntime *runtime, Machine *machine, const Function *entry, const Console *console, GError **error);

// Appends the text and the actions that are still to come. `runtime` is an HsRuntime.
BrokerNeeds hs_list_output;
