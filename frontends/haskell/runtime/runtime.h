// The part of the library that is written in C, and what it shares with the prelude.
// A host function evaluates nothing: the prelude hands it evaluated arguments, and lists with evaluated spines.
#pragma once
#include "frontends/language.h"

// The prelude's constructors that C builds or takes apart.
#define HS_KNOWN_CONSTRUCTORS(X) \
    X(PUT, "Put'")               \
    X(LINE, "Line'")             \
    X(ALL, "All'")               \
    X(INTERACT, "Interact'")     \
    X(ARRAY, "Array'")           \
    X(NUMBER, "Number'")         \
    X(LETTER, "Letter'")         \
    X(LIST, "List'")             \
    X(TUPLE, "Tuple'")           \
    X(PREFIX, "Prefix'")         \
    X(INFIX, "Infix'")

typedef enum {
#define X(name, text) HS_KNOWN_##name,
    HS_KNOWN_CONSTRUCTORS(X)
#undef X
        HS_KNOWN_COUNT,
} HsKnown;

// The `data` of every host function here.
typedef struct {
    const Symbol *known[HS_KNOWN_COUNT];
    const Function *read_input;
    const Broker *broker;
    struct HsRun *run; // while an action is performed
} HsRuntime;

typedef struct {
    const char *name;
    uint32_t arity;
    uint32_t strict; // how many of its first arguments are evaluated
    HostFunction *function;
    bool harmless; // see rules/program.h
} HsHost;

bool hs_host_indexes(const HsHost *host); // see `host_indexes` in rules/program.h

// Each ends with an entry without a name.
extern const HsHost hs_value_hosts[];
extern const HsHost hs_text_hosts[];
extern const HsHost hs_array_hosts[];
extern const HsHost hs_action_hosts[];

// Performs the action that `entry` evaluates to.
bool hs_perform(HsRuntime *runtime, Machine *machine, const Function *entry, const Console *console, GError **error);

// Appends the text and the actions that are still to come. `runtime` is an HsRuntime.
BrokerNeeds hs_list_output;

// The place of an integer, a character or a constructor without fields in its type; NO_VALUE for anything else.
Value hs_ordinal(const Machine *machine, Value value);

static inline Value hs_field(Value value, uint32_t index)
{
    return value_resolve(value_node(value)->fields[index]);
}
