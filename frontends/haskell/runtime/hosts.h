// The tables of host functions, and the helpers that they share. A host function is a primitive of the library that is
// written in C. A stored rule or an untyped program can hand one any value, so each checks what it is given.
#pragma once
#include "frontends/haskell/runtime/runtime.h"

// rules/program.h says what the flags mean.
typedef struct {
    const char *name;
    uint32_t arity;
    uint32_t strict; // how many of its first arguments are evaluated
    HostFunction *function;
    bool harmless;
    const char *shown; // its name in Haskell, if that differs from `name`; no two hosts share one
    bool prepends, indexes, needs_closed, raises;
    HostMeaning meaning;
} HsHost;

// Each ends with an entry without a name.
extern const HsHost hs_value_hosts[];
extern const HsHost hs_text_hosts[];
extern const HsHost hs_integer_hosts[];
extern const HsHost hs_real_hosts[];
extern const HsHost hs_array_hosts[];
extern const HsHost hs_cell_hosts[];
extern const HsHost hs_handle_hosts[];
extern const HsHost hs_process_hosts[];

// The place of an integer, a character or a constructor without fields in its type; NO_VALUE for anything else.
Value hs_ordinal(const Machine *machine, Value value);

// A NODE_ARRAY whose fields are NO_VALUE. Fails and returns NULL if it would be too large.
Node *hs_store_new(Machine *machine, Value size);

// The field of a mutable array or reference at `offset`. Fails and returns NULL if there is none.
Value *hs_cell(Machine *machine, Value cells, Value offset);

static inline Value hs_field(Value value, uint32_t index)
{
    return value_resolve(value_node(value)->fields[index]);
}

static inline Value hs_fail_on_type(Machine *machine)
{
    return machine_fail(machine, ERROR_PROGRAM, "a primitive of the library is given a value of the wrong type");
}

static inline Value hs_tuple(const Machine *machine, uint32_t size, const Value *fields)
{
    return value_build(symbols_tuple(machine_program(machine)->symbols, size), fields);
}

// The action that gives `result`, which is how the host function of an effect returns. Passes NO_VALUE on.
static inline Value hs_return(Machine *machine, const HsRuntime *runtime, Value result)
{
    if (!runtime->known[HS_KNOWN_RETURN])
        return hs_fail_on_type(machine);
    return result ? value_build(runtime->known[HS_KNOWN_RETURN], &result) : NO_VALUE;
}

// Bytes from outside as a string. One that is no part of a UTF-8 character becomes a surrogate, as in GHC.
Value hs_string_of_bytes(const char *bytes);

// The inverse of `hs_string_of_bytes`, for a string that is fully evaluated. Returns NULL if the string holds a NUL, or
// if the value is no string.
char *hs_bytes_of_string(Value string);

// Records of different structs are told apart by their number.
typedef enum { HS_RECORD_CELLS = 1, HS_RECORD_UNREAD } HsRecordKind;

static inline void *hs_record_new(HsRecordKind kind, size_t bytes)
{
    Node *node = record_new(bytes);
    node->head = NODE_HEAD(NODE_RECORD, kind);
    return node;
}

// NULL if `value` is no such record.
static inline void *hs_record_of(Value value, HsRecordKind kind)
{
    return value_is_node(value) && value_node(value)->head == NODE_HEAD(NODE_RECORD, kind) ? value_record(value) : NULL;
}
