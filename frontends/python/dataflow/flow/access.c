#include "frontends/python/dataflow/flow/access.h"

#include "frontends/python/calls/annotated.h"
#include "frontends/python/calls/opportunistic.h"
#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/flow/actions.h"
#include "frontends/python/dataflow/lambda/bindings.h"
#include "frontends/python/dataflow/lambda/fragment.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/kinds.h"

// An earlier failure may mean that the program never comes to an operation, so a long one waits for its turn.
enum { MOST_INSPECTED = 20000, DEEPEST = 100, LONGEST_EARLY = 1 << 20, LARGEST_EARLY_POWER = 1 << 10 };

static Access worse(Access a, Access b)
{
    return MAX(a, b);
}

static bool has_one_owner(const Inspection *inspection, PyObject *object)
{
    if (Py_REFCNT(object) == 1 || !inspection->spent)
        return Py_REFCNT(object) == 1;
    return Py_REFCNT(object) == 1 + GPOINTER_TO_INT(g_hash_table_lookup(inspection->spent, object));
}

typedef struct {
    Inspection *inspection;
    bool is_owned; // nothing else leads to the holder of the items
    bool for_external;
    Access access;
} Walk;

static int visit_item(PyObject *item, void *data);

static Access walk_items(const Walk *outer, PyObject *holder, Access access, bool is_owned)
{
    Walk walk = {outer->inspection, is_owned, outer->for_external, access};
    traverseproc traverse = Py_TYPE(holder)->tp_traverse;
    walk.inspection->depth++;
    if (traverse && access <= walk.inspection->permitted)
        traverse(holder, visit_item, &walk);
    walk.inspection->depth--;
    return walk.access;
}

static Access walk_record(const Walk *walk, PyObject *object)
{
    if (PyType_Check(object))
        return ACCESS_FREE;
    PyObject *fields =
        is_frozen(Py_TYPE(object)) ? package_call("atonce._objects.classes", "fields_of", "(O)", object) : NULL;
    exception_discard();
    Access access = fields ? walk_items(walk, fields, ACCESS_FREE, false) : ACCESS_WRITE;
    Py_XDECREF(fields);
    return access;
}

static Access walk_object(const Walk *walk, PyObject *object)
{
    if (++walk->inspection->inspected > MOST_INSPECTED || walk->inspection->depth > DEEPEST)
        return ACCESS_WRITE;
    bool is_owned = walk->is_owned && has_one_owner(walk->inspection, object);
    switch (plain_kind(object)) {
    case PLAIN_SCALAR: {
        Py_ssize_t length = PyRange_Check(object) ? PyObject_Size(object) : 0;
        exception_discard();
        return length < 0 || length > LONGEST_EARLY ? ACCESS_WRITE : ACCESS_FREE;
    }
    case PLAIN_FROZEN:
    case PLAIN_VIEW:
        return walk_items(walk, object, ACCESS_FREE, is_owned);
    case PLAIN_CONTAINER:
        return walk_items(walk, object, is_owned ? ACCESS_FREE : ACCESS_READ, is_owned);
    case PLAIN_ITERATOR:
        return is_owned ? walk_items(walk, object, ACCESS_FREE, true) : ACCESS_WRITE;
    default:
        return walk->for_external ? walk_record(walk, object) : ACCESS_WRITE;
    }
}

static int visit_item(PyObject *item, void *data)
{
    Walk *walk = data;
    walk->access = worse(walk->access, walk_object(walk, item));
    return walk->access > walk->inspection->permitted;
}

// Of reading all that an object holds.
static Access deep(Inspection *inspection, PyObject *object, bool is_owned)
{
    return walk_object(&(Walk){inspection, is_owned, false, ACCESS_FREE}, object);
}

static int take_first(PyObject *object, void *first)
{
    *(PyObject **)first = object;
    return 1;
}

// Of taking an object's items without looking into them. What an iterator or a view holds first is its source.
static Access shallow(Inspection *inspection, PyObject *object, bool is_owned)
{
    PlainKind kind = plain_kind(object);
    is_owned = is_owned && kind != PLAIN_SCALAR && has_one_owner(inspection, object);
    if (kind == PLAIN_SCALAR || kind == PLAIN_FROZEN || kind == PLAIN_CONTAINER)
        return kind == PLAIN_CONTAINER && !is_owned ? ACCESS_READ : ACCESS_FREE;
    if (kind == PLAIN_NOT || (kind == PLAIN_ITERATOR && !is_owned) || ++inspection->inspected > DEEPEST)
        return ACCESS_WRITE;
    PyObject *source = NULL;
    if (Py_TYPE(object)->tp_traverse)
        Py_TYPE(object)->tp_traverse(object, take_first, &source);
    if (!source || !Py_IS_TYPE(object, &PyZip_Type))
        return source ? shallow(inspection, source, is_owned) : ACCESS_FREE;
    Access access = ACCESS_FREE;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(source); i++)
        access = worse(access, shallow(inspection, PyTuple_GET_ITEM(source, i), true));
    return access;
}

typedef Access Measure(Inspection *inspection, PyObject *object, bool is_owned);

static Access of_operands(Inspection *inspection, const Operation *operation, PyObject *const *operands, uint32_t first,
                          Measure *measure)
{
    Access access = ACCESS_FREE;
    for (uint32_t i = first; i < operation->count; i++)
        access = worse(access, measure(inspection, operands[i], operand_is_temporary(operation, i)));
    return access;
}

static Access of_truth(Inspection *inspection, PyObject *object, bool is_owned)
{
    const PyTypeObject *type = Py_TYPE(object);
    bool has_hook = (type->tp_as_number && type->tp_as_number->nb_bool) ||
                    (type->tp_as_mapping && type->tp_as_mapping->mp_length) ||
                    (type->tp_as_sequence && type->tp_as_sequence->sq_length);
    return has_hook ? shallow(inspection, object, is_owned) : ACCESS_FREE;
}

static bool exceeds(PyObject *number, long bound)
{
    int overflow = 0;
    return PyLong_CheckExact(number) && (PyLong_AsLongAndOverflow(number, &overflow) > bound || overflow > 0);
}

static bool compares_by_identity(PyObject *object)
{
    return Py_TYPE(object)->tp_richcompare == PyBaseObject_Type.tp_richcompare;
}

static bool is_long(Operator plain, PyObject *left, PyObject *right)
{
    if (plain == OPERATOR_POWER || plain == OPERATOR_SHIFT_LEFT)
        return exceeds(right, LARGEST_EARLY_POWER);
    return plain == OPERATOR_MULTIPLY && (PySequence_Check(left) || PySequence_Check(right)) &&
           (exceeds(left, LONGEST_EARLY) || exceeds(right, LONGEST_EARLY));
}

static Access of_operator(Inspection *inspection, const Operation *operation, PyObject *const *operands)
{
    Operator plain = operator_plain(operation->instruction->number);
    PyObject *left = operands[0], *right = operands[operation->count - 1];
    if (plain == OPERATOR_NOT)
        return of_truth(inspection, left, operand_is_temporary(operation, 0));
    if ((plain != (Operator)operation->instruction->number && plain_kind(left) == PLAIN_CONTAINER) ||
        is_long(plain, left, right))
        return ACCESS_WRITE;
    if (plain == OPERATOR_ADD)
        return of_operands(inspection, operation, operands, 0, shallow);
    if ((plain == OPERATOR_EQUAL || plain == OPERATOR_NOT_EQUAL) && compares_by_identity(left) &&
        compares_by_identity(right))
        return ACCESS_FREE;
    if ((plain == OPERATOR_IN || plain == OPERATOR_NOT_IN) && (PyAnySet_CheckExact(right) || PyDict_CheckExact(right)))
        return worse(deep(inspection, left, false), shallow(inspection, right, operand_is_temporary(operation, 1)));
    return of_operands(inspection, operation, operands, 0, deep);
}

static bool is_method(PyObject *member)
{
    return PyFunction_Check(member) || annotated_from(member) || opportunistic_from(member) ||
           Py_IS_TYPE(member, &PyStaticMethod_Type) || Py_IS_TYPE(member, &PyClassMethod_Type) ||
           Py_IS_TYPE(member, &PyMethodDescr_Type);
}

typedef enum { ATTRIBUTE_HOOKED, ATTRIBUTE_DATA, ATTRIBUTE_FUNCTION } Attribute;

static Attribute attribute_of(PyObject *object, PyObject *name)
{
    PyTypeObject *type = Py_TYPE(object);
    PyObject *member = _PyType_Lookup(type, name);
    if (PyModule_CheckExact(object)) {
        PyObject *value = member ? NULL : PyDict_GetItem(PyModule_GetDict(object), name);
        if (!value || is_lazy_import(value))
            return ATTRIBUTE_HOOKED;
        return PyCallable_Check(value) || PyModule_Check(value) ? ATTRIBUTE_FUNCTION : ATTRIBUTE_DATA;
    }
    if (type->tp_getattro == PyType_Type.tp_getattro && !member)
        member = _PyType_Lookup((PyTypeObject *)object, name);
    else if (type->tp_getattro != PyObject_GenericGetAttr)
        return ATTRIBUTE_HOOKED;
    if (member && is_method(member))
        return ATTRIBUTE_FUNCTION;
    bool is_field = !member || !Py_TYPE(member)->tp_descr_get || Py_IS_TYPE(member, &PyMemberDescr_Type) ||
                    g_str_has_suffix(Py_TYPE(member)->tp_name, "._tuplegetter");
    return is_field ? ATTRIBUTE_DATA : ATTRIBUTE_HOOKED;
}

static Access of_attribute(Inspection *inspection, PyObject *object, PyObject *name)
{
    if (plain_kind(object) != PLAIN_NOT)
        return ACCESS_FREE;
    Attribute attribute = attribute_of(object, name);
    if (attribute == ATTRIBUTE_HOOKED)
        return ACCESS_WRITE;
    if (inspection->permitted >= ACCESS_READ)
        return ACCESS_READ;
    if (attribute == ATTRIBUTE_DATA)
        return is_frozen(Py_TYPE(object)) ? ACCESS_FREE : ACCESS_READ;
    inspection->is_guess = !is_assigned_from_afar(name, !PyModule_Check(object));
    return inspection->is_guess ? ACCESS_FREE : ACCESS_READ;
}

Access access_of_spreading(Inspection *inspection, const Operation *operation, PyObject *const *operands)
{
    Access access = ACCESS_FREE;
    for (uint32_t i = 0; i < operation->count; i++) {
        if (bezoar_is_starred(&operation->instruction->operands[i]))
            access = worse(access, shallow(inspection, operands[i], operand_is_temporary(operation, i)));
    }
    return access;
}

static Access of_dict(Inspection *inspection, const Operation *operation, PyObject *const *operands)
{
    Access access = ACCESS_FREE;
    for (uint32_t i = 0; i < operation->count; i += operation->instruction->operands[i].passing == BEZOAR_PLAIN ? 2 : 1)
        access = worse(access, deep(inspection, operands[i], operand_is_temporary(operation, i)));
    return access;
}

static Access of_instruction(Inspection *inspection, const Operation *operation, PyObject *const *operands)
{
    switch (operation->instruction->opcode) {
    case BEZOAR_OPERATOR:
        return of_operator(inspection, operation, operands);
    case BEZOAR_TRUTH:
        return of_truth(inspection, operands[0], operand_is_temporary(operation, 0));
    case BEZOAR_GET_ATTRIBUTE:
        return of_attribute(inspection, operands[0], operation->instruction->constant);
    case BEZOAR_GET_ITEM:
        return worse(shallow(inspection, operands[0], operand_is_temporary(operation, 0)),
                     deep(inspection, operands[1], false));
    case BEZOAR_TUPLE:
    case BEZOAR_LIST:
        return access_of_spreading(inspection, operation, operands);
    case BEZOAR_DICT:
        return of_dict(inspection, operation, operands);
    case BEZOAR_SPREAD:
    case BEZOAR_UNPACK:
    case BEZOAR_ITERATE:
        return shallow(inspection, operands[0], operand_is_temporary(operation, 0));
    case BEZOAR_SET:
    case BEZOAR_SPREAD_MAPPING:
    case BEZOAR_FORMAT:
        return of_operands(inspection, operation, operands, 0, deep);
    default:
        return ACCESS_WRITE;
    }
}

static bool is_plain_class(PyObject *object)
{
    for (Py_ssize_t i = 0; PyTuple_CheckExact(object) && i < PyTuple_GET_SIZE(object); i++)
        if (!PyType_CheckExact(PyTuple_GET_ITEM(object, i)))
            return false;
    return PyType_CheckExact(object) || PyTuple_CheckExact(object);
}

static Access of_call(Inspection *inspection, const Operation *call, PyObject *const *operands)
{
    PyObject *self;
    switch (builtin_of(operands[0], &self)) {
    case BUILTIN_READS:
        return worse(self ? deep(inspection, self, false) : ACCESS_FREE,
                     of_operands(inspection, call, operands, 1, deep));
    case BUILTIN_ITERATES:
        for (uint32_t i = 1; i < call->count; i++)
            if (PyRange_Check(operands[i]) && deep(inspection, operands[i], false) != ACCESS_FREE)
                return ACCESS_WRITE;
        return of_operands(inspection, call, operands, 1, bezoar_is_plain(call->instruction) ? shallow : deep);
    case BUILTIN_TESTS_TYPE:
        return call->count == 3 && Py_TYPE(operands[1])->tp_getattro == PyObject_GenericGetAttr &&
                       is_plain_class(operands[2])
                   ? ACCESS_FREE
                   : ACCESS_WRITE;
    default:
        return ACCESS_WRITE;
    }
}

// The value of a global that its file gives no second value, or NULL.
static PyObject *steady_global(const BezoarVariable *variable, const Frame *frame)
{
    PyObject *value = is_assigned_once(variable)    ? PyDict_GetItem(frame->function->func_globals, variable->name)
                      : is_never_assigned(variable) ? action_find_global(frame, variable->name)
                                                    : NULL;
    if (!value || is_assigned_from_afar(variable->name, false))
        return NULL;
    bool is_doubtful = is_never_assigned(variable) || may_be_assigned_unseen(variable);
    return !is_doubtful || PyCallable_Check(value) || PyModule_Check(value) ? value : NULL;
}

static Access of_global(Inspection *inspection, const Operation *load, const Frame *frame, PyObject *const *operands)
{
    if (PY_VERSION_HEX >= 0x030F0000 && is_lazy_import(action_find_global(frame, load->variable->name)))
        return ACCESS_WRITE;
    if (inspection->permitted >= ACCESS_READ)
        return ACCESS_READ;
    inspection->guess = steady_global(load->variable, frame);
    // A tracer, as for `--unordered __main__.f`, may replace what the script has stored.
    if (!inspection->guess && load->count > 0 && operands[0] != lambda_unbound && !PyThreadState_Get()->c_tracefunc &&
        !is_assigned_from_afar(load->variable->name, false))
        inspection->guess = operands[0];
    inspection->is_guess = inspection->guess;
    return inspection->is_guess ? ACCESS_FREE : ACCESS_READ;
}

bool access_is_always_free(const Operation *operation)
{
    const BezoarInstruction *instruction = operation->instruction;
    switch (operation->action) {
    case ACTION_PERFORM:
        if (instruction->opcode == BEZOAR_OPERATOR)
            return instruction->number == OPERATOR_IS || instruction->number == OPERATOR_IS_NOT;
        if (instruction->opcode == BEZOAR_TUPLE || instruction->opcode == BEZOAR_LIST)
            return bezoar_is_plain(instruction);
        return instruction->opcode == BEZOAR_ELEMENT || instruction->opcode == BEZOAR_SLICE ||
               instruction->opcode == BEZOAR_JOIN;
    case ACTION_COLLECT:
        return fragment_collection(instruction->block->scope) == &PyList_Type;
    case ACTION_BEGIN:
    case ACTION_DRAINS:
    case ACTION_TURN:
    case ACTION_CHECK:
    case ACTION_HOLD:
    case ACTION_KEEP:
    case ACTION_NEW_CELL:
    case ACTION_FUNCTION:
    case ACTION_GENERATOR:
    case ACTION_LEAVE:
        return true;
    default:
        return false;
    }
}

Access access_of(Inspection *inspection, const Operation *operation, const Frame *frame, PyObject *const *operands)
{
    if (access_is_always_free(operation))
        return ACCESS_FREE;
    switch (operation->action) {
    case ACTION_PERFORM:
        return of_instruction(inspection, operation, operands);
    case ACTION_CALL:
        return of_call(inspection, operation, operands);
    case ACTION_COLLECT:
        return deep(inspection, operands[1], false);
    case ACTION_TEST:
        return of_truth(inspection, operands[0], false);
    case ACTION_NEXT:
        return shallow(inspection, operands[0], true);
    case ACTION_LOAD_GLOBAL:
        return of_global(inspection, operation, frame, operands);
    case ACTION_LOAD_CELL:
        return is_assigned_once(operation->variable) && PyCell_GET(operands[0]) ? ACCESS_FREE : ACCESS_READ;
    case ACTION_STORE_CELL:
        return is_assigned_once(operation->variable) ? ACCESS_FREE : ACCESS_WRITE;
    default:
        return ACCESS_WRITE;
    }
}

Access access_of_arguments(Inspection *inspection, const Operation *call, PyObject *self, PyObject *const *operands)
{
    if (inspection->permitted >= ACCESS_READ)
        return ACCESS_READ;
    Walk walk = {inspection, false, true, ACCESS_FREE};
    Access access = self ? walk_object(&walk, self) : ACCESS_FREE;
    for (uint32_t i = 1; i < call->count; i++) {
        walk.is_owned = operand_is_temporary(call, i);
        access = worse(access, walk_object(&walk, operands[i]));
    }
    return MIN(access, ACCESS_READ);
}

static bool is_foreign_iterator(PyObject *iterator)
{
    return !Py_IS_TYPE(iterator, &PyRangeIter_Type) && !Py_IS_TYPE(iterator, &PyListIter_Type) &&
           shallow(&(Inspection){0}, iterator, true) == ACCESS_WRITE;
}

static bool is_foreign_call(const Operation *call, PyObject *const *operands)
{
    PyObject *self;
    Builtin builtin = builtin_of(operands[0], &self);
    for (uint32_t i = 1; builtin && builtin != BUILTIN_TESTS_TYPE && i < call->count; i++) {
        PlainKind kind = plain_kind(operands[i]);
        if (kind == PLAIN_NOT || (kind == PLAIN_ITERATOR && is_foreign_iterator(operands[i])))
            return true;
    }
    return !builtin;
}

bool access_is_foreign(const Operation *operation, PyObject *const *operands)
{
    const BezoarInstruction *instruction = operation->instruction;
    switch (operation->action) {
    case ACTION_CALL:
        return is_foreign_call(operation, operands);
    case ACTION_NEXT:
        return is_foreign_iterator(operands[0]);
    case ACTION_STORE_GLOBAL:
        return PyThreadState_Get()->c_tracefunc;
    case ACTION_RAISE:
        return true;
    case ACTION_PERFORM:
        if (operation->count == 0 || access_is_always_free(operation))
            return false;
        if (instruction->opcode == BEZOAR_OPERATOR)
            return plain_kind(operands[0]) == PLAIN_NOT || plain_kind(operands[operation->count - 1]) == PLAIN_NOT;
        if (plain_kind(operands[0]) != PLAIN_NOT)
            return false;
        if (instruction->opcode == BEZOAR_SET_ATTRIBUTE && Py_TYPE(operands[0])->tp_setattro != PyObject_GenericSetAttr)
            return true;
        return !instruction->constant || attribute_of(operands[0], instruction->constant) == ATTRIBUTE_HOOKED;
    default:
        return false;
    }
}
