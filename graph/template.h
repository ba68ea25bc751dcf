// Graphs over numbered variables. A graph is open if it reaches a variable, and otherwise closed.
//
// A template is a frozen graph that can be filled in many times. Each instance has its own copies of the open nodes,
// shared among themselves as in the original; all instances share the closed ones, so that a closed thunk is evaluated
// once. A scan marks the closed nodes that it finds and never passes a marked one.
#pragma once
#include "graph/node.h"

typedef struct {
    Value root;              // a closed value, or a reference to a variable; unused if there are open nodes
    struct OpenNodes *nodes; // NULL if there are none. The last is the root
} Template;

// Work space. It starts zeroed but for the members before `wasted`, and must lie where the collector looks.
typedef struct {
    const Symbols *symbols;
    uint64_t *work;                   // each node scanned or copied is added
    uint32_t sums[2], differences[2]; // the heads of thunks that add and subtract, for `template_fill_call`; or 0
    uint64_t wasted;                  // nodes scanned that were not found closed
    struct ScanStep *path;
    struct ScanFinding *found;
    size_t found_count, capacity;
    Values instance;
} Scanner;

void scanner_clear(Scanner *scanner);

// Whether `value` is sure to be closed, after looking at `reach` nodes at most.
bool graph_is_closed(Scanner *scanner, Value value, size_t reach);

// Fails if `graph` has more than `most` open nodes, or if that is not known after looking at `reach` nodes.
// Any black hole in it must be closed.
bool template_make(Scanner *scanner, Value graph, size_t most, size_t reach, Template *template);

Template template_of_closed(Value value);

// A template in one word, which keeps it alive. To undo this, one must know whether it has open nodes.
static inline Value template_to_word(Template template)
{
    return template.nodes ? (Value) template.nodes : template.root;
}

static inline Template template_of_word(Value word, bool has_nodes)
{
    return has_nodes ? (Template){NO_VALUE, (struct OpenNodes *)word} : (Template){word, NULL};
}

// An instance with `actuals[i]` for variable i. It reads only the variables that the template uses.
Value template_fill_open(Scanner *scanner, Template template, const Value *actuals);

static inline Value template_fill(Scanner *scanner, Template template, const Value *actuals)
{
    bool is_closed = !template.nodes && !value_is_atom(template.root); // a reference looks like an atom
    return is_closed ? template.root : template_fill_open(scanner, template, actuals);
}

enum { TEMPLATE_MOST_ARGUMENTS = 32 };

// What is left of an instance whose root is a call, once its arguments have been handed out.
typedef struct {
    uint32_t symbol;
    uint32_t sums; // how many additions and subtractions of small integers were done at once, in place of thunks
} TemplateCall;

// Whether the template is a call with a few open nodes, no cycle and at most TEMPLATE_MOST_ARGUMENTS arguments.
bool template_is_call(Template template);

// Fills in such a template, but builds no thunk for the call. Its `arguments` may overwrite the `actuals`.
TemplateCall template_fill_call(Scanner *scanner, Template template, const Value *actuals, Value *arguments);

// May say yes wrongly for a variable past the 63rd.
bool template_uses(Template template, uint32_t variable);

// One more than the highest variable used.
uint32_t template_variables(Template template);

// Whether there is an open thunk below the root.
bool template_delays(Template template);

// The symbol of the root if that is a thunk, and the only open node; otherwise NULL.
const Symbol *template_bare_call(const Symbols *symbols, Template template);
