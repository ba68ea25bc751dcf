#include "frontends/python/calls/given.h"

#include "frontends/python/calls/private.h"
#include "frontends/python/objects/copies.h"
#include "frontends/python/objects/ownership.h"
#include "frontends/python/objects/state.h"

static KeyMode claim_mode(const PythonCall *call)
{
    return call->extras->given.has_records ? KEY_RECORDS : KEY_PLAIN;
}

// Gives the call copies of its containers, and a key. False if that cannot be done exactly.
static bool take_snapshot(PythonCall *call, ArgumentKey *key)
{
    call->base.key = g_bytes_ref(key->bytes);
    if (!key->has_containers)
        return true;

    PyObject *both = Py_BuildValue("(OO)", call->arguments, or_none(call->keywords));
    PyObject *copy = both ? copy_arguments(both, key->pieces, claim_mode(call)) : NULL;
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

    // The first key keeps the numbers of long texts valid until the second has them.
    g_auto(ArgumentKey) original = *key;
    *key = key_foreseen(call->arguments, call->keywords, claim_mode(call));
    return key->bytes && g_bytes_equal(key->bytes, original.bytes); // another thread may have changed them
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

static void set_merge_key(PythonCall *call, bool early)
{
    g_auto(ArgumentKey) key = (early ? key_foreseen : key_of)(call->arguments, call->keywords, KEY_STATE);
    if (!key.bytes)
        return;
    call->extras->given.is_plain = !key.has_identities;
    call->base.merge_key = on_loop(key.bytes, call->extras->loop);
    call->extras->given.merged = g_steal_pointer(&key.pieces);
    call->extras->given.identified = g_steal_pointer(&key.identified);
}

bool given_prepare(PythonCall *call, bool early)
{
    if (early) {
        g_auto(ArgumentKey) key = key_foreseen(call->arguments, call->keywords, claim_mode(call));
        if (!key.bytes || !take_snapshot(call, &key))
            return false;
        call->extras->given.is_plain = !key.has_identities;
        call->extras->given.pieces = g_steal_pointer(&key.pieces);
    } else if (!call->base.nested) {
        states_begin_wait(call->arguments, call->keywords);
    }
    if (call->function->external.annotation == ANNOTATION_PURE && !call->base.nested)
        set_merge_key(call, early);
    return true;
}

bool given_has_objects(const PythonCall *call)
{
    return !call->extras->given.is_plain;
}

PythonCall *call_look_up(Scope *scope, const Request *request, Call *(*find)(Strand *, const External *, GBytes *))
{
    bool is_claim = find == strand_claim;
    if (is_claim)
        states_begin_wait(request->arguments, request->keywords);
    ArgumentKey (*make_key)(PyObject *, PyObject *, KeyMode) = is_claim ? key_of : key_foreseen;
    g_auto(ArgumentKey) key = make_key(request->arguments, request->keywords, KEY_PLAIN);
    Call *call = key.bytes ? find(scope->strand, &request->function->external, key.bytes) : NULL;
    if (call || !key.has_objects || !scope->has_offered_records)
        return (PythonCall *)call;
    g_auto(ArgumentKey) contents = make_key(request->arguments, request->keywords, KEY_RECORDS);
    return contents.bytes ? (PythonCall *)find(scope->strand, &request->function->external, contents.bytes) : NULL;
}

PyObject *python_call_peek(PythonCall *call)
{
    if (call_state(&call->base) != CALL_DONE)
        return NULL;
    const PythonCall *leader = (PythonCall *)call->base.leader;
    if (leader)
        return leader->extras->given.places ? NULL : leader->extras->given.master;
    if (!call->outcome || (call->extras->given.snapshotted && holds_piece(call->outcome, call->extras->given.pieces)))
        return NULL;
    return call->outcome;
}

// A copy of the leader's result, with the pieces of an equal call's arguments in place of the leader's.
static PyObject *copy_master(const Given *leader, const Pieces *pieces)
{
    PyObject *instead = leader->places ? PySequence_List(leader->kept) : Py_XNewRef(leader->kept);
    for (guint i = 0; instead && leader->places && i < leader->places->len; i++) {
        PyObject *piece = pieces_at(pieces, g_array_index(leader->places, PiecePlace, i));
        if (piece)
            PyList_SetItem(instead, i, Py_NewRef(piece));
    }
    PyObject *copy = PyErr_Occurred() ? NULL : copy_result(leader->master, leader->kept, instead);
    Py_XDECREF(instead);
    return copy;
}

PyObject *python_call_peek_copy(const PythonCall *call)
{
    return copy_master(&((PythonCall *)call->base.leader)->extras->given, NULL);
}

PyObject *given_result(PythonCall *call, const Request *request)
{
    const Given *given = &call->extras->given;
    const PythonCall *leader = (PythonCall *)call->base.leader;
    PyObject *result = leader ? copy_master(&leader->extras->given, given->merged) : Py_NewRef(call->outcome);
    if (!result || !given->snapshotted || !holds_piece(result, given->pieces))
        return result;
    g_auto(ArgumentKey) own = key_of(request->arguments, request->keywords, claim_mode(call));
    Py_SETREF(result, replace_pieces(result, given->pieces, own.pieces));
    return result;
}

static GArray *places_of(PyObject *kept, const Pieces *pieces)
{
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(PiecePlace));
    bool has_pieces = false;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(kept); i++) {
        PiecePlace place = pieces_find(pieces, PyList_GET_ITEM(kept, i));
        g_array_append_val(places, place);
        has_pieces |= place != 0;
    }
    return has_pieces ? g_steal_pointer(&places) : NULL;
}

CallOutcome given_keep_master(PythonCall *call)
{
    Given *given = &call->extras->given;
    if (!is_atom(call->outcome)) {
        bool is_sole = !call->function->is_async && !call->function->executor && !call->base.replayed;
        given->kept = kept_objects(call->outcome, (ResultOrigin){given->merged, call->extras->reading, is_sole});
        if (!given->kept)
            return OUTCOME_PRIVATE_RESULT;
        given->places = places_of(given->kept, given->merged);
    }
    given->master = copy_result(call->outcome, given->kept, given->kept);
    exception_discard();
    return given->master ? OUTCOME_RESULT : OUTCOME_PRIVATE_RESULT;
}

void given_release(PythonCall *call)
{
    g_clear_pointer(&call->extras->given.pieces, pieces_free);
    g_clear_pointer(&call->extras->given.merged, pieces_free);
}

void given_clear(Given *given)
{
    pieces_free(given->pieces);
    pieces_free(given->merged);
    g_clear_pointer(&given->places, g_array_unref);
    Py_XDECREF(given->identified);
    Py_XDECREF(given->master);
    Py_XDECREF(given->kept);
}
