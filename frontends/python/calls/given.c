#include "frontends/python/calls/given.h"

#include "frontends/python/calls/private.h"
#include "frontends/python/objects/copies.h"
#include "frontends/python/objects/keys.h"

static ArgumentKey key_for(const PythonCall *call, PyObject *arguments, PyObject *keywords)
{
    return (call->extras->given.has_records ? key_of_records : key_of_arguments)(arguments, keywords);
}

// Gives the call copies of its containers, and a key. False if that cannot be done exactly.
static bool take_snapshot(PythonCall *call, ArgumentKey *key)
{
    call->base.key = g_bytes_ref(key->bytes);
    if (!key->has_containers)
        return true;

    PyObject *both = Py_BuildValue("(OO)", call->arguments, call->keywords ? call->keywords : Py_None);
    PyObject *copy = both ? (call->extras->given.has_records ? copy_records : copy_plain_data)(both) : NULL;
    Py_XDECREF(both);
    if (!copy) {
        exception_discard();
        return false;
    }
    Py_SETREF(call->arguments, Py_NewRef(PyTuple_GET_ITEM(copy, 0)));
    if (call->keywords)
        Py_SETREF(call->keywords, Py_NewRef(PyTuple_GET_ITEM(copy, 1)));
    Py_DECREF(copy);
    call->extras->given.snapshotted = true;

    key_clear(key);
    *key = key_for(call, call->arguments, call->keywords);
    return key->bytes && g_bytes_equal(key->bytes, call->base.key); // a copied set may have another order
}

// A call on an event loop merges only with others there: a waiter elsewhere could be what blocks that loop.
static GBytes *on_loop(GBytes *key, const PyObject *loop)
{
    if (!loop)
        return g_bytes_ref(key);
    GByteArray *bytes = g_bytes_unref_to_array(g_bytes_ref(key));
    uintptr_t address = (uintptr_t)loop;
    return g_byte_array_free_to_bytes(g_byte_array_append(bytes, (const guint8 *)&address, sizeof address));
}

static void set_merge_key(PythonCall *call, const ArgumentKey *key)
{
    g_auto(ArgumentKey) state = key->has_objects ? key_of_state(call->arguments, call->keywords) : (ArgumentKey){0};
    GBytes *bytes = key->has_objects ? state.bytes : key->bytes;
    if (bytes)
        call->base.merge_key = on_loop(bytes, call->extras->loop);
    call->extras->given.identified = g_steal_pointer(&state.pieces);
}

bool given_prepare(PythonCall *call, bool early)
{
    bool pure = call->function->external.annotation == ANNOTATION_PURE && !call->base.nested;
    g_auto(ArgumentKey) key = early || pure ? key_for(call, call->arguments, call->keywords) : (ArgumentKey){0};
    if (early && !(key.bytes && take_snapshot(call, &key)))
        return false;
    if (pure && key.bytes)
        set_merge_key(call, &key);
    call->extras->given.pieces = g_steal_pointer(&key.pieces);
    return true;
}

PythonCall *call_look_up(Scope *scope, const Request *request, Call *(*find)(Strand *, const External *, GBytes *))
{
    g_auto(ArgumentKey) key = key_of_arguments(request->arguments, request->keywords);
    Call *call = key.bytes ? find(scope->strand, &request->function->external, key.bytes) : NULL;
    if (call || !key.has_objects || !scope->has_offered_records)
        return (PythonCall *)call;
    g_auto(ArgumentKey) contents = key_of_records(request->arguments, request->keywords);
    return contents.bytes ? (PythonCall *)find(scope->strand, &request->function->external, contents.bytes) : NULL;
}

PyObject *python_call_peek(PythonCall *call)
{
    if (call_state(&call->base) != CALL_DONE)
        return NULL;
    const PythonCall *leader = (PythonCall *)call->base.leader;
    if (leader)
        return leader->extras->given.master_has_pieces ? NULL : leader->extras->given.master;
    if (!call->outcome || (call->extras->given.snapshotted && holds_piece(call->outcome, call->extras->given.pieces)))
        return NULL;
    return call->outcome;
}

PyObject *given_result(PythonCall *call, const Request *request)
{
    const PythonCall *leader = (PythonCall *)call->base.leader;
    bool has_pieces = leader
                          ? leader->extras->given.master_has_pieces
                          : call->extras->given.snapshotted && holds_piece(call->outcome, call->extras->given.pieces);
    g_auto(ArgumentKey) own = has_pieces ? key_for(call, request->arguments, request->keywords) : (ArgumentKey){0};
    if (leader)
        return copy_result(leader->extras->given.master, has_pieces ? leader->extras->given.pieces : NULL, own.pieces);
    return has_pieces ? replace_pieces(call->outcome, call->extras->given.pieces, own.pieces)
                      : Py_NewRef(call->outcome);
}

CallOutcome given_keep_master(PythonCall *call)
{
    CallExtras *extras = call->extras;
    extras->given.master = copy_result(call->outcome, extras->given.pieces, extras->given.pieces);
    if (!extras->given.master) {
        exception_discard();
        return OUTCOME_PRIVATE_RESULT;
    }
    extras->given.master_has_pieces = holds_piece(extras->given.master, extras->given.pieces);
    return OUTCOME_RESULT;
}

void given_release(PythonCall *call)
{
    if (!call->extras->given.master_has_pieces)
        Py_CLEAR(call->extras->given.pieces);
}

void given_clear(Given *given)
{
    Py_XDECREF(given->pieces);
    Py_XDECREF(given->identified);
    Py_XDECREF(given->master);
}
