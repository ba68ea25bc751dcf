// The operations of pure functions, as host functions on values. One that would raise, change something or run a
// program's code fails with an ERROR_PROGRAM instead; nothing has happened by then, so the call can be made again.
#pragma once
#include "frontends/python/dataflow/lambda/lambda.h"
#include "frontends/python/dataflow/pure/values.h"

// A host function's data.
typedef struct {
    ValueTable *table;
    const Operation *operation;
    Function *function; // the host function itself
    bool is_boxed;      // its result is in a tuple of one: it may be a part of an operand, not to be evaluated
    bool is_consumed;   // its result is read once and not kept, so that an iterator may stand for its items
} PureSite;

// Takes a PureSite and evaluated operands. Also makes the calls of built-ins.
Value pure_operation(Machine *machine, void *data, const Value *operands);

// What a host function returns when it has no result. If a part of its operands is `missing`, that is evaluated and it
// is applied again. Otherwise it fails, so that the call is made the general way. Takes any exception.
Value pure_give_up(Machine *machine, const Function *host, const Value *operands, Value missing);
