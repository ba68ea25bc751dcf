// Computes the digest of a snapshot, whose layout holders.h describes.
//
// Each part is spelt as a *token*: a tag and its contents if those are short, and otherwise a tag and their SHA-256. So
// a token depends only on the value, and not on whether the value is shared; and a shared holder is spelt only once.
// A reference to a holder that is still being spelt closes a cycle. It is spelt as a label, which that holder's token
// carries too.
#include "frontends/python/objects/holders.h"

#include "frontends/python/module.h"
#include "frontends/python/objects/texts.h"

enum {
    HASH_SIZE = 32,
    LONGEST_TOKEN = 512,
    FUNCTION_DEPTH = 4,    // a cell's reading, the cell, the closure, and the function's reading
    LONGEST_RUN = 1 << 16, // the tokens of a holder's parts are folded into a hash whenever they pass this size
};

// A holder that is being spelt.
typedef struct {
    uint32_t number, next;
    size_t start;   // of its token
    GArray *bounds; // for a set: where the token of each item starts
} OpenHolder;

// What is known of a shared holder.
typedef struct {
    GBytes *token; // NULL while it is being spelt
    char *label;   // NULL unless a cycle leads back to it
} SharedHolder;

typedef struct {
    State *state;
    bool loose, was_loose;
    GString *out;
    GArray *stack;
    GHashTable *shared; // from a holder's number to its Shared
    GHashTable *hashes; // from a long atom to its hash, as a Python object
    GHashTable *labels; // from the stem of a label to how many have it
    bool *is_given;     // for each holder; see `find_given`. NULL until a method is met
} Digester;

PyObject *incomparable_error;

// This uses hashlib, which has the processor's SHA instructions and is many times faster than GLib.
PyObject *hash_of(const void *data, size_t size)
{
    static PyObject *sha256;
    if (!sha256 && !(sha256 = package_attribute("hashlib", "sha256")))
        return NULL;
    PyObject *view = PyMemoryView_FromMemory((char *)data, (Py_ssize_t)size, PyBUF_READ);
    PyObject *hasher = view ? PyObject_CallOneArg(sha256, view) : NULL;
    PyObject *hash = hasher ? PyObject_CallMethod(hasher, "digest", NULL) : NULL;
    Py_XDECREF(hasher);
    Py_XDECREF(view);
    return hash;
}

static void put_number(GString *out, char tag, uint64_t number)
{
    g_string_append_c(out, tag);
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(out, (char)(number | 0x80));
    g_string_append_c(out, (char)number);
}

static void put_block(GString *out, char tag, const void *data, size_t size)
{
    put_number(out, tag, size);
    g_string_append_len(out, data, (gssize)size);
}

// Replaces all from `start` on by its hash.
static bool fold(GString *out, size_t start, char tag)
{
    PyObject *hash = hash_of(out->str + start, out->len - start);
    if (!hash)
        return false;
    g_string_truncate(out, start);
    put_block(out, tag, PyBytes_AS_STRING(hash), HASH_SIZE);
    Py_DECREF(hash);
    return true;
}

static bool put_text(Digester *digester, PyObject *atom)
{
    TextBytes text = text_bytes(atom);
    if (text.size <= LONGEST_TOKEN) {
        put_block(digester->out, text.tag, text.bytes, text.size);
        return true;
    }
    PyObject *hash = g_hash_table_lookup(digester->hashes, atom);
    if (!hash && !(hash = hash_of(text.bytes, text.size)))
        return false;
    if (!g_hash_table_contains(digester->hashes, atom))
        g_hash_table_insert(digester->hashes, Py_NewRef(atom), hash);
    put_number(digester->out, 'L', (uint64_t)text.tag);
    g_string_append_len(digester->out, PyBytes_AS_STRING(hash), HASH_SIZE);
    return true;
}

static bool put_atom(Digester *digester, PyObject *atom)
{
    GString *out = digester->out;
    if (PyUnicode_CheckExact(atom) || PyBytes_CheckExact(atom))
        return put_text(digester, atom);
    if (PyFloat_CheckExact(atom) || PyComplex_CheckExact(atom)) {
        put_block(out, 'f', atom + 1, PyFloat_CheckExact(atom) ? sizeof(double) : sizeof(Py_complex));
        return true;
    }
    if (!PyLong_CheckExact(atom)) {
        put_number(out, 'c', atom == Py_None ? 2 : atom == Py_True);
        return true;
    }
    int overflow = 0;
    long long small = PyLong_AsLongLongAndOverflow(atom, &overflow);
    put_number(out, overflow ? 'I' : 'i', (uint64_t)small);
    PyObject *digits = overflow ? PyNumber_ToBase(atom, 16) : NULL;
    bool done = !overflow || (digits && put_atom(digester, digits));
    Py_XDECREF(digits);
    return done;
}

static void put_type_name(GString *out, char tag, PyTypeObject *type)
{
    const char *name = _PyType_Name(type);
    put_block(out, tag, name, strlen(name));
}

// Deals with a part that cannot be compared by value. False if that is an error.
static bool put_incomparable(Digester *digester, PyObject *part, uint32_t number, uint32_t place)
{
    digester->was_loose = true;
    put_type_name(digester->out, '?', Py_TYPE(part));
    if (digester->loose)
        return true;
    const State *state = digester->state;
    g_autoptr(GString) route = g_string_new("");
    append_route(route, state, number, place);
    const char *name = _PyType_Name(Py_TYPE(part));
    if (route->len == 0)
        PyErr_Format(incomparable_error, "one %s cannot be told from another", name);
    else
        PyErr_Format(incomparable_error, "one %s cannot be told from another (at %s%s)", name,
                     _PyType_Name(Py_TYPE(state->parts.items[0])), route->str);
    return false;
}

// Whether the holder is a function's defaults or one of its cells. A bare `object()` there says that nothing was given.
static bool belongs_to_function(const State *state, const Holder *holder)
{
    for (int level = 0; level < FUNCTION_DEPTH && holder->parent; level++) {
        if (holder->header && !PyCell_Check(holder->object))
            return false;
        holder = holder_at(state, holder->parent);
        if (PyFunction_Check(holder->object))
            return true;
    }
    return false;
}

// Spells a part that is no holder.
static bool put_leaf(Digester *digester, uint32_t number, uint32_t place)
{
    const Holder *holder = holder_at(digester->state, number);
    PyObject *part = parts_of(digester->state, holder)[place];
    if (!part) {
        g_string_append_c(digester->out, '-');
        return true;
    }
    if (is_atom(part))
        return put_atom(digester, part);
    PyObject *speller = layout_of(Py_TYPE(part))->speller;
    put_type_name(digester->out, speller ? 'v' : 't', Py_TYPE(part));
    if (!speller || (holder->in_library && Py_IS_TYPE(part, &PyBaseObject_Type)))
        return true;
    PyObject *spelt = PyObject_CallOneArg(speller, part);
    exception_discard();
    if (spelt == Py_None && Py_IS_TYPE(part, &PyBaseObject_Type) && belongs_to_function(digester->state, holder))
        Py_SETREF(spelt, Py_NewRef(Py_True));
    bool done = spelt && spelt != Py_None && is_atom(spelt) ? put_atom(digester, spelt)
                                                            : put_incomparable(digester, part, number, place);
    Py_XDECREF(spelt);
    return done;
}

// Code is labelled by its name, so that the label does not depend on the order in which a set's items are met.
static char *new_label(Digester *digester, PyObject *object)
{
    const char *stem = PyType_Check(object) ? ((PyTypeObject *)object)->tp_name : "";
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(digester->labels, stem));
    g_hash_table_insert(digester->labels, g_strdup(stem), GUINT_TO_POINTER(count + 1));
    return g_strdup_printf("%s %u", stem, count);
}

// Marks the holders that the value leads to other than by way of an instance's class.
static bool *find_given(const State *state)
{
    bool *is_given = g_new0(bool, state->holders->len);
    g_autoptr(GArray) queue = g_array_new(false, true, sizeof(uint32_t));
    g_array_set_size(queue, 1);
    is_given[0] = true;
    for (guint next = 0; next < queue->len; next++) {
        const Holder *holder = holder_at(state, g_array_index(queue, uint32_t, next));
        for (uint32_t i = holder->header ? HEADER_CLASS + 1 : 0; i < holder->count; i++) {
            uint32_t link = link_at(state, holder, i);
            if (!is_given[link])
                g_array_append_val(queue, link);
            is_given[link] = true;
        }
    }
    return is_given;
}

// Returns the qualified name of a method that counts only by its name, or NULL. The code of a method that a call does
// not run makes no difference to it, and the call's reading (atonce._objects.reads) covers the methods that it may run.
static PyObject *name_of_idle_method(Digester *digester, uint32_t number)
{
    const Holder *holder = holder_at(digester->state, number);
    if (!PyFunction_Check(holder->object) || holder->is_constant || holder->in_library || holder->is_hidden ||
        holder->is_unread)
        return NULL;
    PyObject *name = PyTuple_GET_ITEM(parts_of(digester->state, holder)[HEADER_READING], 0);
    PyObject *code = PyTuple_GET_ITEM(parts_of(digester->state, holder)[HEADER_READING], 1);
    PyObject *path = ((PyCodeObject *)code)->co_qualname;
    if (PyUnicode_FindChar(path, '.', 0, PY_SSIZE_T_MAX, 1) < 0 ||
        PyUnicode_FindChar(path, '<', 0, PY_SSIZE_T_MAX, 1) >= 0)
        return NULL;
    if (!digester->is_given)
        digester->is_given = find_given(digester->state);
    return digester->is_given[number] ? NULL : name;
}

static bool begin(Digester *digester, uint32_t number)
{
    const Holder *holder = holder_at(digester->state, number);
    GString *out = digester->out;
    SharedHolder *shared = holder->is_shared ? g_hash_table_lookup(digester->shared, GUINT_TO_POINTER(number)) : NULL;
    if (shared && shared->token) {
        g_string_append_len(out, g_bytes_get_data(shared->token, NULL), (gssize)g_bytes_get_size(shared->token));
        return true;
    }
    if (shared) {
        shared->label = shared->label ? shared->label : new_label(digester, holder->object);
        put_block(out, '^', shared->label, strlen(shared->label));
        return true;
    }
    PyObject *name = name_of_idle_method(digester, number);
    if (name) {
        g_string_append_c(out, 'm');
        return put_text(digester, name);
    }
    if (holder->is_hidden || holder->is_unread)
        return put_incomparable(digester, holder->object, number, NO_PLACE);
    if (holder->is_shared)
        g_hash_table_insert(digester->shared, GUINT_TO_POINTER(number), g_new0(SharedHolder, 1));
    OpenHolder spelling = {.number = number, .start = out->len};
    spelling.bounds = holder->items == ITEMS_SET ? g_array_new(false, false, sizeof(size_t)) : NULL;
    g_array_append_val(digester->stack, spelling);
    put_number(out, '(', 2U * holder->items + (holder->items == ITEMS_SET && holder->is_constant));
    put_number(out, 'h', holder->header);
    return true;
}

static int compare_tokens(const void *left, const void *right)
{
    return g_bytes_compare(*(GBytes *const *)left, *(GBytes *const *)right);
}

// The order in which a set yields its items differs from one process to the next.
static void sort_items(GString *out, const GArray *bounds)
{
    g_autoptr(GPtrArray) tokens = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = bounds->len; i-- > 0;) {
        size_t start = g_array_index(bounds, size_t, i);
        g_ptr_array_add(tokens, g_bytes_new(out->str + start, out->len - start));
        g_string_truncate(out, start);
    }
    g_ptr_array_sort(tokens, compare_tokens);
    for (guint i = 0; i < tokens->len; i++)
        g_string_append_len(out, g_bytes_get_data(tokens->pdata[i], NULL), (gssize)g_bytes_get_size(tokens->pdata[i]));
}

static bool finish(Digester *digester, const OpenHolder *spelling)
{
    GString *out = digester->out;
    if (spelling->bounds)
        sort_items(out, spelling->bounds);
    bool is_shared = holder_at(digester->state, spelling->number)->is_shared;
    SharedHolder *shared = is_shared ? g_hash_table_lookup(digester->shared, GUINT_TO_POINTER(spelling->number)) : NULL;
    if (shared && shared->label)
        put_block(out, '=', shared->label, strlen(shared->label));
    g_string_append_c(out, ')');
    if (out->len - spelling->start > LONGEST_TOKEN && !fold(out, spelling->start, '#'))
        return false;
    if (shared)
        shared->token = g_bytes_new(out->str + spelling->start, out->len - spelling->start);
    g_array_set_size(digester->stack, digester->stack->len - 1);
    return true;
}

// Whether the part is a credential, or the name of one. A library keeps its headers in dicts, or in lists of tuples.
static bool is_left_out(const State *state, const Holder *holder, uint32_t place)
{
    PyObject *name = attribute_at(state, holder, place);
    if (name)
        return attribute_role(class_of(state, holder), name) != ATTRIBUTE_COUNTS;
    if (!holder->in_library || place < holder->header || (holder->items != ITEMS_DICT && holder->items != ITEMS_TUPLE))
        return false;
    name = parts_of(state, holder)[holder->items == ITEMS_DICT ? place - (place - holder->header) % 2 : holder->header];
    const char *text = name && PyBytes_CheckExact(name)                                 ? PyBytes_AS_STRING(name)
                       : name && PyUnicode_CheckExact(name) && PyUnicode_IS_ASCII(name) ? PyUnicode_DATA(name)
                                                                                        : "";
    return !g_ascii_strcasecmp(text, "authorization") || !g_ascii_strcasecmp(text, "x-api-key") ||
           !g_ascii_strcasecmp(text, "api-key");
}

static bool step(Digester *digester)
{
    OpenHolder *top = &g_array_index(digester->stack, OpenHolder, digester->stack->len - 1);
    const State *state = digester->state;
    const Holder *holder = holder_at(state, top->number);
    GString *out = digester->out;
    if (top->next == holder->count)
        return finish(digester, top);
    uint32_t place = top->next++;
    if (top->bounds && place >= holder->header)
        g_array_append_val(top->bounds, out->len);
    else if (out->len - top->start > LONGEST_RUN && !fold(out, top->start, '+'))
        return false;
    if (is_left_out(state, holder, place)) {
        if (place < holder->header)
            g_string_append_c(out, '-');
        return true;
    }
    uint32_t link = link_at(state, holder, place);
    return link ? begin(digester, link) : put_leaf(digester, top->number, place);
}

static void shared_free(void *data)
{
    SharedHolder *shared = data;
    g_clear_pointer(&shared->token, g_bytes_unref);
    g_free(shared->label);
    g_free(shared);
}

static void spelling_clear(void *data)
{
    g_clear_pointer(&((OpenHolder *)data)->bounds, g_array_unref);
}

PyObject *state_digest(State *state, bool loose)
{
    if (state->digests[loose])
        return Py_NewRef(state->digests[loose]);
    g_autoptr(GString) out = g_string_sized_new(LONGEST_TOKEN);
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(OpenHolder));
    g_autoptr(GHashTable) shared = g_hash_table_new_full(NULL, NULL, NULL, shared_free);
    g_autoptr(GHashTable) hashes =
        g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, (GDestroyNotify)Py_DecRef);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_set_clear_func(stack, spelling_clear);
    Digester digester = {state, loose, false, out, stack, shared, hashes, labels, NULL};

    bool done = begin(&digester, 0);
    while (done && stack->len > 0)
        done = step(&digester);
    g_free(digester.is_given);
    PyObject *digest = done ? hash_of(out->str, out->len) : NULL;
    if (digest)
        Py_XSETREF(state->digests[true], Py_NewRef(digest));
    if (digest && !digester.was_loose)
        Py_XSETREF(state->digests[false], Py_NewRef(digest));
    return digest;
}

PyObject *value_digest(PyObject *value, bool loose)
{
    State *state = state_of(value);
    PyObject *digest = state ? state_digest(state, loose) : NULL;
    Py_XDECREF(state);
    return digest;
}
