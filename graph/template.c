#include "graph/template.h"

#include "graph/selectors.h"

// A reference is an atom with the top bit set, which no symbol's number reaches.
#define REFERENCE_BIT ((Value)1 << (GLIB_SIZEOF_VOID_P * 8 - 1))
#define REFERENCE(index, is_node) (REFERENCE_BIT | VALUE_ATOM((Value)(index) << 1 | (is_node)))

enum {
    LAST_TRACKED = 63,
    FIRST_CAPACITY = 64,
    FEW_NODES = 4,
    HEADER_WORDS = sizeof(Node) / sizeof(Value),
    WORDS_PER_NODE = 16, // an open array counts as many nodes
};

typedef struct OpenNodes {
    uint64_t variables; // a bit for each one used; the last bit stands for all the rest
    uint32_t count;
    bool delays;
    bool is_call;   // see `template_is_call`
    bool is_simple; // see `note_call`
    bool is_cyclic; // otherwise each node comes after those that it points to
    Value images[]; // each a node, whose key is its number of fields, with references among those
} OpenNodes;

typedef struct ScanStep {
    Node *node;
    uint32_t next, size;
} ScanStep;

// During a scan a node is `visited`, and once its fields are done its key is its place among the findings, from 1.
typedef struct ScanFinding {
    Node *node;
    uint32_t size;
    uint32_t index; // among the open nodes
    bool open;
} ScanFinding;

typedef enum { SCAN_ACYCLIC, SCAN_CYCLIC, SCAN_STOPPED } ScanEnd;

static bool is_reference(Value value)
{
    return (value & (REFERENCE_BIT | TAG_MASK)) == (REFERENCE_BIT | TAG_ATOM);
}

static size_t reference_index(Value reference)
{
    return (reference & ~REFERENCE_BIT) >> (TAG_BITS + 1);
}

static bool refers_to_node(Value reference)
{
    return reference >> TAG_BITS & 1;
}

static uint64_t variable_bit(uint32_t variable)
{
    return (uint64_t)1 << MIN(variable, LAST_TRACKED);
}

void scanner_clear(Scanner *scanner)
{
    g_clear_pointer(&scanner->path, g_free);
    g_clear_pointer(&scanner->found, g_free);
    scanner->capacity = 0;
}

// The node that `value` stands for, unless that is known to be closed.
static Node *unmarked(Value value)
{
    if (!value_is_node(value) || value_node(value)->closed)
        return NULL;
    value = value_resolve(value);
    return value_is_node(value) && !value_node(value)->closed ? value_node(value) : NULL;
}

static bool is_found_open(const Scanner *scanner, const Node *node)
{
    return node &&
           (node_kind(node) == NODE_VARIABLE || (node->visited && node->key && scanner->found[node->key - 1].open));
}

static bool has_open_field(const Scanner *scanner, const Node *node, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        if (is_found_open(scanner, unmarked(node->fields[i])))
            return true;
    }
    return false;
}

static void push_step(Scanner *scanner, Node *node, size_t *depth)
{
    if (scanner->found_count + *depth == scanner->capacity) {
        scanner->capacity = MAX(2 * scanner->capacity, FIRST_CAPACITY);
        scanner->path = g_renew(ScanStep, scanner->path, scanner->capacity);
        scanner->found = g_renew(ScanFinding, scanner->found, scanner->capacity);
    }
    node->visited = true;
    scanner->path[(*depth)++] = (ScanStep){node, 0, node_size(scanner->symbols, node)};
}

// A node without an open field is closed at once, unless it may lie on a cycle.
static void finish_step(Scanner *scanner, const ScanStep *step, bool cyclic)
{
    bool open = has_open_field(scanner, step->node, step->size);
    if (!open && !cyclic) {
        step->node->visited = false;
        step->node->closed = true;
        return;
    }
    scanner->found[scanner->found_count++] = (ScanFinding){step->node, step->size, 0, open};
    step->node->key = scanner->found_count;
}

// Finds the open nodes below `node`, depth first, so that each comes after those that it points to. If `wary`, it stops
// at the first node that may be open.
static ScanEnd scan(Scanner *scanner, Node *node, size_t reach, bool wary)
{
    ScanEnd end = SCAN_ACYCLIC;
    size_t depth = 0;
    size_t left = reach = MIN(reach, (1U << KEY_BITS) - 1);
    do {
        bool unknown = node && (node_kind(node) == NODE_VARIABLE || node_kind(node) == NODE_BLACKHOLE);
        bool fresh = node && !unknown && !node->visited;
        if ((unknown && wary) || (fresh && left == 0)) {
            end = SCAN_STOPPED;
            break;
        }
        if (fresh) {
            left--;
            push_step(scanner, node, &depth);
        } else if (node && node->visited && !node->key) {
            end = SCAN_CYCLIC;
        }
        while (depth > 0 && scanner->path[depth - 1].next == scanner->path[depth - 1].size)
            finish_step(scanner, &scanner->path[--depth], end == SCAN_CYCLIC);
        ScanStep *step = depth > 0 ? &scanner->path[depth - 1] : NULL;
        node = step ? unmarked(step->node->fields[step->next++]) : NULL;
    } while (depth > 0);

    *scanner->work += reach - left;
    scanner->wasted += end == SCAN_STOPPED ? depth + scanner->found_count : 0;
    while (depth > 0)
        scanner->path[--depth].node->visited = false;
    return end;
}

static void spread_openness(Scanner *scanner)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (ScanFinding *finding = scanner->found; finding < scanner->found + scanner->found_count; finding++) {
            if (!finding->open && has_open_field(scanner, finding->node, finding->size))
                changed = finding->open = true;
        }
    }
}

static void end_scan(Scanner *scanner, ScanEnd end)
{
    while (scanner->found_count > 0) {
        const ScanFinding *finding = &scanner->found[--scanner->found_count];
        *finding->node = (Node){.head = finding->node->head, .closed = end != SCAN_STOPPED && !finding->open};
    }
}

bool graph_is_closed(Scanner *scanner, Value value, size_t reach)
{
    Node *node = unmarked(value);
    if (!node)
        return true;
    ScanEnd end = scan(scanner, node, reach, true);
    end_scan(scanner, end);
    return end != SCAN_STOPPED;
}

// What stands for `value` in the template.
static Value image_of(const Scanner *scanner, Value value)
{
    const Node *node = unmarked(value);
    if (!is_found_open(scanner, node))
        return value_resolve(value);
    return node_kind(node) == NODE_VARIABLE ? REFERENCE(node_number(node), 0)
                                            : REFERENCE(scanner->found[node->key - 1].index, 1);
}

static const Node *next_image(const Node *image)
{
    return (const Node *)(image->fields + image->key);
}

static bool is_variable(Value image)
{
    return is_reference(image) && !refers_to_node(image);
}

static inline bool adds(const Scanner *scanner, const Node *image)
{
    return image->head == scanner->sums[0] || image->head == scanner->sums[1];
}

static bool is_sum(const Scanner *scanner, const Node *image)
{
    return adds(scanner, image) || image->head == scanner->differences[0] || image->head == scanner->differences[1];
}

// Whether an image adds a small constant to a variable, or subtracts one from it.
static bool is_offset(const Scanner *scanner, const Node *image)
{
    return is_sum(scanner, image) && is_variable(image->fields[0]) && value_is_small(image->fields[1]);
}

// The root is the last image, so the others are known by now. A call is simple if those are all offsets, its references
// are its only negative words, and its arguments can be written in order over the actuals.
static void note_call(const Scanner *scanner, OpenNodes *nodes, const Node *root)
{
    nodes->is_simple = nodes->is_call = node_kind(root) == NODE_THUNK && root->key <= TEMPLATE_MOST_ARGUMENTS &&
                                        !nodes->is_cyclic && nodes->count <= FEW_NODES;
    for (const Node *image = (const Node *)nodes->images; nodes->is_simple && image != root; image = next_image(image))
        nodes->is_simple = is_offset(scanner, image);
    for (uint32_t i = 0; nodes->is_simple && i < root->key; i++) {
        Value field = root->fields[i];
        nodes->is_simple =
            is_reference(field) ? refers_to_node(field) || reference_index(field) >= i : (intptr_t)field >= 0;
    }
}

static OpenNodes *freeze(const Scanner *scanner, const Node *root, uint32_t count, size_t words)
{
    OpenNodes *nodes = heap_allocate_small(sizeof(OpenNodes) + words * sizeof(Value));
    nodes->count = count;
    Value *next = nodes->images;
    for (const ScanFinding *finding = scanner->found; finding < scanner->found + scanner->found_count; finding++) {
        if (!finding->open)
            continue;
        Node *image = (Node *)next;
        *image = (Node){.head = finding->node->head, .key = finding->size};
        for (uint32_t i = 0; i < finding->size; i++) {
            Value field = image->fields[i] = image_of(scanner, finding->node->fields[i]);
            nodes->is_cyclic |=
                is_reference(field) && refers_to_node(field) && reference_index(field) >= finding->index;
            if (is_variable(field))
                nodes->variables |= variable_bit((uint32_t)reference_index(field));
        }
        nodes->delays |= node_kind(image) == NODE_THUNK && finding->node != root;
        if (finding->node == root)
            note_call(scanner, nodes, image);
        next += HEADER_WORDS + finding->size;
    }
    return nodes;
}

bool template_make(Scanner *scanner, Value graph, size_t most, size_t reach, Template *template)
{
    Node *root = unmarked(graph);
    ScanEnd end = scan(scanner, root, reach, false);
    if (end == SCAN_CYCLIC)
        spread_openness(scanner);

    uint32_t count = 0;
    size_t words = 0;
    for (size_t i = 0; i < scanner->found_count; i++) {
        if (scanner->found[i].open) {
            scanner->found[i].index = count++;
            words += HEADER_WORDS + scanner->found[i].size;
        }
    }
    bool fits = end != SCAN_STOPPED && count <= most && words / WORDS_PER_NODE <= most;
    if (fits)
        *template = count ? (Template){NO_VALUE, freeze(scanner, root, count, words)}
                          : (Template){image_of(scanner, graph), NULL};
    else if (end != SCAN_STOPPED)
        scanner->wasted += count;
    end_scan(scanner, end);
    return fits;
}

Template template_of_closed(Value value)
{
    value = value_resolve(value);
    if (value_is_node(value))
        value_node(value)->closed = true;
    return (Template){value, NULL};
}

static inline Value filled(Value image, const Value *actuals, const Value *instance)
{
    return is_reference(image) ? (refers_to_node(image) ? instance : actuals)[reference_index(image)] : image;
}

static inline Node *node_like(const Node *image)
{
    return node_new(node_kind(image), node_number(image), image->key);
}

static inline void fill_node(Scanner *scanner, Node *node, const Node *image, const Value *actuals,
                             const Value *instance)
{
    uint32_t size = image->key;
    for (uint32_t field = 0; field < size; field++)
        node->fields[field] = filled(image->fields[field], actuals, instance);
    if (size == 1)
        selectors_note(scanner->symbols, node);
}

// Most bodies are a call and a few of its arguments, which take one pass and no work space.
static Value fill_few(Scanner *scanner, const OpenNodes *nodes, const Value *actuals)
{
    Value instance[FEW_NODES] = {0};
    Value root = NO_VALUE;
    const Node *image = (const Node *)nodes->images;
    for (uint32_t i = 0; i < nodes->count; i++, image = next_image(image)) {
        root = instance[i] = value_of_node(node_like(image));
        fill_node(scanner, value_node(root), image, actuals, instance);
    }
    return root;
}

Value template_fill_open(Scanner *scanner, Template template, const Value *actuals)
{
    if (!template.nodes)
        return is_reference(template.root) ? actuals[reference_index(template.root)] : template.root;

    uint32_t count = template.nodes->count;
    *scanner->work += count;
    if (count <= FEW_NODES && !template.nodes->is_cyclic)
        return fill_few(scanner, template.nodes, actuals);

    const Node *image = (const Node *)template.nodes->images;
    for (uint32_t i = 0; i < count; i++, image = next_image(image))
        values_push(&scanner->instance, value_of_node(node_like(image)));

    const Value *instance = scanner->instance.items;
    image = (const Node *)template.nodes->images;
    for (uint32_t i = 0; i < count; i++, image = next_image(image))
        fill_node(scanner, value_node(instance[i]), image, actuals, instance);
    Value root = values_pop(&scanner->instance);
    while (scanner->instance.count > 0)
        values_pop(&scanner->instance);
    return root;
}

// Computes an image that adds or subtracts. Fails unless the operands and the result are small integers.
static inline bool sum_at_once(const Scanner *scanner, const Node *image, Value left, Value right, Value *result)
{
    if (!value_is_small(left & right))
        return false;
    return adds(scanner, image) ? !__builtin_add_overflow((intptr_t)left, (intptr_t)right - 1, (intptr_t *)result)
                                : !__builtin_sub_overflow((intptr_t)left, (intptr_t)right - 1, (intptr_t *)result);
}

G_GNUC_NO_INLINE static TemplateCall fill_any_call(Scanner *scanner, const OpenNodes *nodes, const Value *actuals,
                                                   Value *arguments)
{
    uint32_t sums = 0;
    Value instance[FEW_NODES] = {0};
    const Node *image = (const Node *)nodes->images;
    for (uint32_t i = 0; i + 1 < nodes->count; i++, image = next_image(image)) {
        if (is_sum(scanner, image) &&
            sum_at_once(scanner, image, value_resolve(filled(image->fields[0], actuals, instance)),
                        value_resolve(filled(image->fields[1], actuals, instance)), &instance[i])) {
            sums++;
        } else {
            instance[i] = value_of_node(node_like(image));
            fill_node(scanner, value_node(instance[i]), image, actuals, instance);
        }
    }
    // It is volatile so that it is read a word at a time. A wider read of words that were just written stalls.
    volatile Value moved[TEMPLATE_MOST_ARGUMENTS];
    size_t count = image->key;
    for (size_t i = 0; i < count; i++)
        moved[i] = filled(image->fields[i], actuals, instance);
    for (size_t i = 0; i < count; i++)
        arguments[i] = moved[i];
    return (TemplateCall){node_number(image), sums};
}

bool template_is_call(Template template)
{
    return template.nodes && template.nodes->is_call;
}

// A simple call on small integers, which is one turn of a typical loop, needs no allocation and no second copy.
TemplateCall template_fill_call(Scanner *scanner, Template template, const Value *actuals, Value *arguments)
{
    const OpenNodes *nodes = template.nodes;
    *scanner->work += nodes->count;
    if (!nodes->is_simple)
        return fill_any_call(scanner, nodes, actuals, arguments);

    Value instance[FEW_NODES];
    const Node *image = (const Node *)nodes->images;
    uint32_t sums = nodes->count - 1;
    for (uint32_t i = 0; i < sums; i++, image = (const Node *)(image->fields + 2)) {
        if (!sum_at_once(scanner, image, actuals[reference_index(image->fields[0])], image->fields[1], &instance[i]))
            return fill_any_call(scanner, nodes, actuals, arguments);
    }
    for (size_t i = 0, count = image->key; i < count; i++) {
        Value field = image->fields[i];
        if ((intptr_t)field < 0)
            field = (refers_to_node(field) ? instance : actuals)[reference_index(field)];
        arguments[i] = field;
    }
    return (TemplateCall){node_number(image), sums};
}

bool template_uses(Template template, uint32_t variable)
{
    return template.nodes ? template.nodes->variables & variable_bit(variable)
                          : template.root == REFERENCE(variable, 0);
}

static uint32_t variables_through(Value image)
{
    return is_variable(image) ? (uint32_t)reference_index(image) + 1 : 0;
}

uint32_t template_variables(Template template)
{
    uint32_t count = variables_through(template.root);
    const Node *image = template.nodes ? (const Node *)template.nodes->images : NULL;
    for (uint32_t i = 0; image && i < template.nodes->count; i++, image = next_image(image)) {
        for (uint32_t field = 0; field < image->key; field++)
            count = MAX(count, variables_through(image->fields[field]));
    }
    return count;
}

bool template_delays(Template template)
{
    return template.nodes && template.nodes->delays;
}

const Symbol *template_bare_call(const Symbols *symbols, Template template)
{
    const Node *image = template.nodes && template.nodes->count == 1 ? (const Node *)template.nodes->images : NULL;
    return image && node_kind(image) == NODE_THUNK ? symbols_get(symbols, node_number(image)) : NULL;
}
