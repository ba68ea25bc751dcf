#include "frontends/python/ahead/overlay/settle.h"

#include "frontends/python/ahead/overlay/overlay.h"
#include "frontends/python/ahead/overlay/values.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/keys.h"

enum { DEEPEST = 100, FEW_STEPS = 32, LONGEST_RANGE = 2 * 1000 * 1000 };

Settling settling_begin(Scout *scout, Depth depth)
{
    scout->settling++;
    return (Settling){.scout = scout, .depth = depth};
}

static int take_first(PyObject *object, void *found)
{
    *(PyObject **)found = object;
    return 1;
}

PyObject *viewed_dict(PyObject *view)
{
    PyObject *dict = NULL;
    Py_TYPE(view)->tp_traverse(view, take_first, (void *)&dict);
    return dict;
}

static PyObject *contents_of_array(Scout *scout, PyObject *array)
{
    for (PyObject *each = array; each; each = overlay_base(scout, each)) {
        PyObject *contents = overlay_contents(scout, each);
        if (contents != each)
            return is_unknown(contents) ? contents : unknown_because(scout, Py_TYPE(each)->tp_name, NULL);
    }
    return array;
}

PyObject *contents_of(Scout *scout, PyObject *object)
{
    Shape shape = treatment_of(scout, object)->shape;
    if (shape == SHAPE_ARRAY)
        return contents_of_array(scout, object);
    if (shape != SHAPE_VIEW)
        return overlay_contents(scout, object);
    PyObject *dict = viewed_dict(object);
    PyObject *contents = overlay_contents(scout, dict);
    if (contents == dict)
        return object;
    if (is_unknown(contents))
        return contents;
    const char *part = PyDictKeys_Check(object) ? "keys" : PyDictValues_Check(object) ? "values" : "items";
    return scout_need(scout, PyObject_CallMethodNoArgs(contents, name_of(part)));
}

PyObject *attribute_dict(Scout *scout, PyObject *object)
{
    const PyTypeObject *type = Py_TYPE(object);
    if (PyType_Check(object))
        return ((PyTypeObject *)object)->tp_dict;
    if (type->tp_dictoffset == 0 && !(type->tp_flags & Py_TPFLAGS_MANAGED_DICT))
        return NULL;
    return scout_need(scout, PyObject_GenericGetDict(object, NULL));
}

PyObject *slot_dict(Scout *scout, PyObject *object)
{
    if (!treatment_of(scout, object)->has_slots)
        return NULL;
    Shadow *shadow = shadow_of(scout, object);
    if (!shadow->slots)
        shadow->slots = scout_ask(scout, "slots_of", object);
    return shadow->slots;
}

static PyObject *obstacle(Settling *settling, PyObject *value)
{
    settling->met_code = true;
    Scout *scout = settling->scout;
    const char *name = Py_TYPE(value)->tp_name;
    return unknown_new(scout, scout_cause(scout, WAIT_UNKNOWN_CODE, name), NULL);
}

// Goes backwards, so that of several results the scout waits for the one that was asked for last.
static PyObject *settle_items(Settling *settling, PyObject *items)
{
    Scout *scout = settling->scout;
    PyObject *copy = NULL;
    for (Py_ssize_t i = Py_SIZE(items); i-- > 0 && i < Py_SIZE(items);) {
        PyObject *item = PySequence_Fast_GET_ITEM(items, i);
        scout->steps += i % 16 == 0;
        if (is_scalar(item))
            continue;
        PyObject *settled = settle(settling, scout_hold(scout, item));
        if (is_unavailable(settled))
            return settled;
        if (settled == item)
            continue;
        if (!copy && !(copy = scout_need(scout, PySequence_List(items))))
            return NULL;
        if (PyList_SetItem(copy, i, Py_NewRef(settled)) < 0)
            return scout_need(scout, NULL);
    }
    return copy ? copy : items;
}

static PyObject *settle_sequence(Settling *settling, PyObject *contents)
{
    Scout *scout = settling->scout;
    bool is_direct = PyList_CheckExact(contents) || PyTuple_Check(contents);
    PyObject *items = is_direct ? contents : scout_need(scout, PySequence_List(contents));
    PyObject *settled = items ? settle_items(settling, items) : NULL;
    if (settled == items)
        return items ? contents : NULL;
    if (is_unavailable(settled) || PyList_CheckExact(contents))
        return settled;
    if (!PyTuple_Check(contents))
        return PyAnySet_Check(contents)
                   ? obstacle(settling, contents)
                   : scout_need(scout, package_call(LIBRARY_MODULE, "refilled", "(OO)", contents, settled));
    PyObject *arguments = scout_need(scout, PyTuple_Pack(1, settled));
    return arguments ? scout_need(scout, PyTuple_Type.tp_new(Py_TYPE(contents), arguments, NULL)) : NULL;
}

static PyObject *copy_dict(Scout *scout, PyObject *dict)
{
    return PyDict_CheckExact(dict) ? scout_need(scout, PyDict_Copy(dict)) : scout_ask(scout, "private_copy", dict);
}

static PyObject *settle_dict(Settling *settling, PyObject *dict)
{
    Scout *scout = settling->scout;
    PyObject *copy = NULL, *blocker = NULL, *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(dict, &at, &key, &value);) {
        scout->steps += at % 8 == 0;
        if (is_unknown(value))
            blocker = value;
        if (blocker || (is_scalar(key) && is_scalar(value)))
            continue;
        scout_hold(scout, value);
        PyObject *settled = settle(settling, scout_hold(scout, key));
        if (is_unavailable(settled) || is_unavailable(settled = settle(settling, value)))
            return settled;
        if (settled == value)
            continue;
        if (!copy && !(copy = copy_dict(scout, dict)))
            return NULL;
        bool was_armed = guard_arm(scout->guard, true); // the key of a call's argument may hash by the user's code
        int status = PyObject_SetItem(copy, key, settled);
        guard_arm(scout->guard, was_armed);
        if (status < 0)
            return scout_need(scout, NULL);
    }
    return blocker ? blocker : copy ? copy : dict;
}

bool has_wrong_id(Scout *scout, PyObject *object)
{
    const Shadow *shadow = shadow_find(scout, object);
    return shadow && shadow->born && has_random_id(object);
}

static PyObject *settle_record(Settling *settling, PyObject *record)
{
    Scout *scout = settling->scout;
    if (!settling->objects && !settling->only_passes && has_wrong_id(scout, record))
        return unknown_because(scout, "the random id of a message", NULL);
    PyObject *parts[] = {attribute_dict(scout, record), slot_dict(scout, record)};
    bool differs = false;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        PyObject *settled = parts[i] ? settle(settling, parts[i]) : Py_None;
        if (is_unavailable(settled))
            return settled;
        differs |= parts[i] && settled != parts[i];
        parts[i] = settled;
    }
    return differs ? scout_need(scout, package_call(LIBRARY_MODULE, "rebuilt", "(OOO)", record, parts[0], parts[1]))
                   : record;
}

static PyObject *settle_parts(Settling *settling, PyObject *contents, Shape shape)
{
    PyObject *items, *settled;
    switch (shape) {
    case SHAPE_TUPLE:
    case SHAPE_LIST:
    case SHAPE_SET:
        return settle_sequence(settling, contents);
    case SHAPE_DICT: // to read a key that a defaultdict lacks is to change it
        settled = settle_dict(settling, contents);
        return is_unavailable(settled) || PyDict_CheckExact(contents) || settling->depth < DEPTH_READS
                   ? settled
                   : scout_ask(settling->scout, "safe_to_read", settled);
    case SHAPE_RECORD:
        return settle_record(settling, contents);
    case SHAPE_VIEW: // a list does as well for nearly all that reads a view whose items have changed
    case SHAPE_EXCEPTION:
        items = shape == SHAPE_VIEW ? scout_need(settling->scout, PySequence_List(contents))
                                    : ((PyBaseExceptionObject *)contents)->args;
        settled = items ? settle_items(settling, items) : NULL;
        if (settled == items)
            return contents;
        return is_unavailable(settled) || shape == SHAPE_VIEW ? settled : obstacle(settling, contents);
    default:
        return contents;
    }
}

static bool is_plain_container(Scout *scout, PyObject *value)
{
    return PyList_CheckExact(value) || PyDict_CheckExact(value) || PyAnySet_CheckExact(value) ||
           PyByteArray_CheckExact(value) || treatment_of(scout, value)->shape == SHAPE_TUPLE;
}

// The pandas object that a twin of the scout's own stands for, if nothing has been written to it. Otherwise an unknown.
static PyObject *real_table(Settling *settling, PyObject *twin)
{
    Scout *scout = settling->scout;
    PyObject *attributes = attribute_dict(scout, twin), *whole = overlay_contents(scout, twin);
    PyObject *real = attributes ? overlay_get(scout, attributes, name_of("_real")) : NULL;
    PyObject *written = real ? overlay_get(scout, attributes, name_of("_written")) : NULL;
    if (!written || is_unknown(whole))
        return is_unknown(whole) ? whole : obstacle(settling, twin);
    PyObject *labels = overlay_contents(scout, written);
    if (is_unknown(real) || is_unknown(labels))
        return is_unknown(real) ? real : labels;
    bool is_untouched = PySet_CheckExact(labels) && PySet_GET_SIZE(labels) == 0;
    return is_untouched && is_keyed_by_value(real) ? real : obstacle(settling, real);
}

// Settles an argument that is not plain data. A call is claimed by the identity of such an argument, so an object that
// the scout made itself will not do.
static PyObject *pass_object(Settling *settling, PyObject *object, const Shadow *shadow)
{
    Scout *scout = settling->scout;
    if (treatment_of(scout, object)->is_stand_in)
        return real_table(settling, object);
    bool is_the_scouts = (shadow && shadow->born) || PyMethod_Check(object) || is_token(object);
    if (is_the_scouts)
        return !is_token(object) && is_keyed_by_value(object) ? contents_of(scout, object) : obstacle(settling, object);
    for (PyObject *each = object; each; each = overlay_base(scout, each))
        g_ptr_array_add(settling->objects, each);
    return object;
}

static bool is_endless(PyObject *value)
{
    Py_ssize_t length = PyRange_Check(value) ? PyObject_Length(value) : 0;
    exception_discard();
    return length < 0 || length > LONGEST_RANGE;
}

static guint collected_count(const Settling *settling)
{
    return (settling->objects ? settling->objects->len : 0) + (settling->records ? settling->records->len : 0);
}

PyObject *settle(Settling *settling, PyObject *value)
{
    Scout *scout = settling->scout;
    if (is_scalar(value) || is_unknown(value) || settling->depth == DEPTH_HOLDS)
        return value;
    if (!scout_spend(scout, 1))
        return NULL;
    Shadow *shadow = shadow_find(scout, value);
    if (shadow && shadow->settled_in == scout->settling)
        return shadow->settled;
    value = shadow ? shadow->object : value;
    if (settling->records && treatment_of(scout, value)->shape == SHAPE_RECORD && is_record(value))
        g_ptr_array_add(settling->records, value);
    else if (settling->objects && !is_plain_container(scout, value))
        return pass_object(settling, value, shadow);

    const Treatment *kind = treatment_of(scout, value);
    bool may_be_drained = settling->depth == DEPTH_READS && settling->nesting > 0 && PyIter_Check(value);
    bool is_unfit = kind->depth < settling->depth || may_be_drained || is_endless(value);
    if ((!settling->objects && is_unfit) || settling->nesting == DEEPEST)
        return obstacle(settling, value);
    if (kind->shape == SHAPE_OPAQUE || kind->shape == SHAPE_INSTANCE) // only its identity is looked at
        return value;
    PyObject *contents = contents_of(scout, value);
    if (is_unavailable(contents) || settling->depth == DEPTH_ARRANGES)
        return contents;

    // Many calls may be given the same large container. It stays as it is until some further object is written to.
    guint written = g_hash_table_size(scout->written) + 1, collected = collected_count(settling);
    if (settling->objects && shadow && shadow->plain_while == written)
        return value;
    uint64_t steps = scout->steps;
    settling->nesting++;
    PyObject *settled = settle_parts(settling, contents, kind->shape);
    settling->nesting--;
    bool is_real = !shadow || !shadow->born;
    if (settling->objects && settled == value && is_real && !PyTuple_Check(value) && scout->steps - steps > FEW_STEPS &&
        collected == collected_count(settling))
        shadow_of(scout, value)->plain_while = written;
    if (!is_unavailable(settled) && settled != contents && kind->shape != SHAPE_VIEW) {
        shadow = shadow_of(scout, value);
        shadow->settled = settled;
        shadow->settled_in = scout->settling;
        shadow_alias(scout, shadow, settled);
    }
    return settled;
}

PyObject *settle_key(Scout *scout, PyObject *key)
{
    if (is_scalar(key))
        return key;
    Settling settling = settling_begin(scout, DEPTH_COMPARES);
    PyObject *settled = settle(&settling, key);
    return is_unavailable(settled) || PyObject_Hash(settled) != -1 ? settled : scout_keep(scout, NULL);
}
