// The built-in predicates that test, take apart, build, compare and sort terms.
#include <string.h>

#include "frontends/prolog/runtime/copy.h"
#include "graph/integer.h"

#define FIRST term_follow(data, a[0])

// clang-format off
LOGIC_HOST(is_var)        { return value_of_bool(term_is_unbound(data, FIRST)); }
LOGIC_HOST(is_nonvar)     { return value_of_bool(!term_is_unbound(data, FIRST)); }
LOGIC_HOST(is_atom)       { return value_of_bool(value_is_atom(FIRST) && FIRST != VALUE_NIL); }
LOGIC_HOST(is_integer)    { return value_of_bool(value_is_integer(FIRST)); }
LOGIC_HOST(is_atomic)     { return value_of_bool(!value_is(FIRST, NODE_CONSTRUCTOR)); }
LOGIC_HOST(is_compound)   { return value_of_bool(term_is_compound(data, FIRST)); }
LOGIC_HOST(is_callable)   { return value_of_bool(term_functor(data, FIRST) && FIRST != VALUE_NIL); }
LOGIC_HOST(identical)     { return value_of_bool(term_identical(data, a[0], a[1])); }
LOGIC_HOST(different)     { return value_of_bool(!term_identical(data, a[0], a[1])); }
LOGIC_HOST(not_unifiable) { return value_of_bool(!term_unifiable(data, a[0], a[1])); }
LOGIC_HOST(before)        { return value_of_bool(term_compare(data, a[0], a[1]) < 0); }
LOGIC_HOST(after)         { return value_of_bool(term_compare(data, a[0], a[1]) > 0); }
LOGIC_HOST(not_after)     { return value_of_bool(term_compare(data, a[0], a[1]) <= 0); }
LOGIC_HOST(not_before)    { return value_of_bool(term_compare(data, a[0], a[1]) >= 0); }
LOGIC_HOST(is_acyclic)    { return value_of_bool(term_copy(data, a[0]) != NO_VALUE); }
// clang-format on

LOGIC_HOST(is_list)
{
    size_t length;
    return value_of_bool(term_list_end(data, a[0], &length) == VALUE_NIL);
}

LOGIC_HOST(is_ground)
{
    Logic *logic = data;
    return term_copy(logic, a[0]) ? value_of_bool(logic->seen.count == 0) : logic_refuse(logic, "cyclic terms");
}

LOGIC_HOST(compare)
{
    int order = term_compare(data, a[1], a[2]);
    return value_of_bool(term_unify(data, a[0], logic_atom(data, order < 0 ? "<" : order > 0 ? ">" : "=")));
}

LOGIC_HOST(copy)
{
    Value copied = term_copy(data, a[0]);
    return copied ? value_of_bool(term_unify(data, a[1], copied)) : logic_refuse(data, "cyclic terms");
}

LOGIC_HOST(variables)
{
    Logic *logic = data;
    if (!term_copy(logic, a[0]))
        return logic_refuse(logic, "cyclic terms");
    return value_of_bool(term_unify(logic, a[1], term_list(logic->seen.items, logic->seen.count)));
}

// Sets `*node` to a compound whose arguments the caller fills in, and returns True; or returns what went wrong.
static Value new_compound(Logic *logic, Value name, size_t arity, Node **node)
{
    if (!value_is_atom(name))
        return logic_type_error(logic, value_is_integer(name) ? "callable" : "atomic", name);
    if (arity > NODE_NUMBER_MAX)
        return logic_error(logic, logic_make(logic, "resource_error", 1, logic_atom(logic, "arity")));
    if (arity > UINT16_MAX && !machine_has_room(logic->machine, arity * (2 + VARIABLE_FIELDS) * sizeof(Value)))
        return NO_VALUE;
    *node = node_new(NODE_CONSTRUCTOR, logic_sibling(logic, term_functor(logic, name), arity)->symbol->id, arity);
    return VALUE_TRUE;
}

static Value name_of(const Logic *logic, Value term)
{
    return term_is_compound(logic, term) ? VALUE_ATOM(term_functor(logic, term)->atom->symbol->id) : term;
}

LOGIC_HOST(functor)
{
    Value term = FIRST;
    if (!term_is_unbound(data, term)) {
        Value arity = value_of_small(term_is_compound(data, term) ? term_arity(data, term) : 0);
        return value_of_bool(term_unify(data, a[1], name_of(data, term)) && term_unify(data, a[2], arity));
    }
    Value name = term_follow(data, a[1]);
    Value arity = term_follow(data, a[2]);
    if (value_is(name, NODE_CONSTRUCTOR))
        return logic_type_error(data, "atomic", name);
    if (!value_is_small(arity))
        return logic_type_error(data, "integer", arity);
    if (value_small(arity) <= 0)
        return value_small(arity) < 0 ? logic_domain_error(data, "not_less_than_zero", arity)
                                      : value_of_bool(term_unify(data, term, name));
    Node *node = NULL;
    Value made = new_compound(data, name, value_small(arity), &node);
    for (intptr_t i = 0; node && i < value_small(arity); i++)
        node->fields[i] = term_fresh(data);
    return node ? value_of_bool(term_unify(data, term, value_of_node(node))) : made;
}

LOGIC_HOST(argument)
{
    Value index = FIRST;
    Value term = term_follow(data, a[1]);
    if (!term_is_compound(data, term))
        return logic_type_error(data, "compound", term);
    if (!value_is_integer(index))
        return logic_type_error(data, "integer", index);
    bool exists = value_is_small(index) && value_small(index) > 0 && value_small(index) <= term_arity(data, term);
    return value_of_bool(exists && term_unify(data, a[2], value_node(term)->fields[value_small(index) - 1]));
}

static Value list_error(Logic *logic, Value list, Value end)
{
    return term_is_unbound(logic, end) ? logic_unbound_error(logic) : logic_type_error(logic, "list", list);
}

LOGIC_HOST(univ)
{
    Value term = FIRST;
    if (!term_is_unbound(data, term)) {
        Value rest =
            term_is_compound(data, term) ? term_list(value_node(term)->fields, term_arity(data, term)) : VALUE_NIL;
        return value_of_bool(term_unify(data, a[1], value_cons(name_of(data, term), rest)));
    }
    size_t length;
    Value list = term_follow(data, a[1]);
    Value end = term_list_end(data, list, &length);
    if (end != VALUE_NIL)
        return list_error(data, list, end);
    if (length == 0)
        return logic_domain_error(data, "non_empty_list", list);
    Value name = term_argument(data, list, 0);
    if (length == 1 && !value_is(name, NODE_CONSTRUCTOR))
        return value_of_bool(term_unify(data, term, name));
    if (!value_is_atom(name))
        return logic_type_error(data, "atom", name);
    Node *node = NULL;
    Value made = new_compound(data, name, length - 1, &node);
    for (size_t i = 0; node && i + 1 < length; i++) {
        list = term_argument(data, list, 1);
        node->fields[i] = term_argument(data, list, 0);
    }
    return node ? value_of_bool(term_unify(data, term, value_of_node(node))) : made;
}

// '$cells'(List, Count, End)
LOGIC_HOST(cells)
{
    size_t length;
    Value end = term_list_end(data, a[0], &length);
    return value_of_bool(term_unify(data, a[1], value_of_small((intptr_t)length)) && term_unify(data, a[2], end));
}

typedef struct {
    Value key, item;
} Keyed;

static gint ascending(gconstpointer first, gconstpointer second, gpointer logic)
{
    return term_compare(logic, ((const Keyed *)first)->key, ((const Keyed *)second)->key);
}

static gint descending(gconstpointer first, gconstpointer second, gpointer logic)
{
    return ascending(second, first, logic);
}

// Sorts stably by an argument of the items, or by the whole of them if `key` is 0. `order` is as in sort/4.
static Value sort_by(Logic *logic, intptr_t key, const char *order, const Value *a, const Functor *pair)
{
    size_t length;
    Value end = term_list_end(logic, a[0], &length);
    if (end != VALUE_NIL)
        return list_error(logic, a[0], end);
    g_autofree Keyed *items = g_new(Keyed, length); // the list keeps them alive
    Value list = term_follow(logic, a[0]);
    for (size_t i = 0; i < length; i++, list = term_argument(logic, list, 1)) {
        Value item = term_argument(logic, list, 0);
        if (pair ? term_functor(logic, item) != pair : key > 0 && !term_is_compound(logic, item))
            return logic_type_error(logic, pair ? "pair" : "compound", item);
        if (key > 0 && key > term_arity(logic, item))
            return logic_error(logic, logic_make(logic, "existence_error", 3, logic_atom(logic, "argument"),
                                                 value_of_small(key), item));
        items[i] = (Keyed){key > 0 ? term_argument(logic, item, key - 1) : item, item};
    }
    g_qsort_with_data(items, (gint)length, sizeof *items, strchr(order, '<') ? ascending : descending, logic);
    machine_spend(logic->machine, (uint32_t)MIN(length * g_bit_storage(length), INT32_MAX));
    Value sorted = VALUE_NIL;
    for (size_t i = length; i-- > 0;) {
        if (i == 0 || strchr(order, '=') || !term_identical(logic, items[i - 1].key, items[i].key))
            sorted = value_cons(items[i].item, sorted);
    }
    return value_of_bool(term_unify(logic, a[1], sorted));
}

// clang-format off
LOGIC_HOST(sort)    { return sort_by(data, 0, "@<", a, NULL); }
LOGIC_HOST(msort)   { return sort_by(data, 0, "@=<", a, NULL); }
LOGIC_HOST(keysort) { return sort_by(data, 1, "@=<", a, logic_functor(data, "-", 2)); }
// clang-format on

LOGIC_HOST(sort_4)
{
    static const char *const orders[] = {"@<", "@=<", "@>", "@>=", "<", "=<", ">", ">=", NULL};
    Value order = term_follow(data, a[1]);
    if (!value_is_small(FIRST) || value_small(FIRST) < 0)
        return logic_type_error(data, value_is_small(FIRST) ? "not_less_than_one" : "integer", FIRST);
    if (!value_is_atom(order))
        return logic_type_error(data, "atom", order);
    const char *name = term_functor(data, order)->name;
    return g_strv_contains(orders, name) ? sort_by(data, value_small(FIRST), name, a + 2, NULL)
                                         : logic_domain_error(data, "order", order);
}

void inspection_install(Logic *logic)
{
    static const PlBuiltin builtins[] = {
        {"var", 1, BUILTIN_TEST, is_var},
        {"nonvar", 1, BUILTIN_TEST, is_nonvar},
        {"atom", 1, BUILTIN_TEST, is_atom},
        {"integer", 1, BUILTIN_TEST, is_integer},
        {"number", 1, BUILTIN_TEST, is_integer},
        {"atomic", 1, BUILTIN_TEST, is_atomic},
        {"compound", 1, BUILTIN_TEST, is_compound},
        {"callable", 1, BUILTIN_TEST, is_callable},
        {"is_list", 1, BUILTIN_TEST, is_list},
        {"ground", 1, BUILTIN_TEST, is_ground},
        {"acyclic_term", 1, BUILTIN_TEST, is_acyclic},
        {"==", 2, BUILTIN_TEST, identical},
        {"\\==", 2, BUILTIN_TEST, different},
        {"\\=", 2, BUILTIN_TEST, not_unifiable},
        {"@<", 2, BUILTIN_TEST, before},
        {"@>", 2, BUILTIN_TEST, after},
        {"@=<", 2, BUILTIN_TEST, not_after},
        {"@>=", 2, BUILTIN_TEST, not_before},
        {"compare", 3, BUILTIN_ACTION, compare},
        {"copy_term", 2, BUILTIN_ACTION, copy},
        {"term_variables", 2, BUILTIN_ACTION, variables},
        {"functor", 3, BUILTIN_ACTION, functor},
        {"$arg", 3, BUILTIN_ACTION, argument},
        {"=..", 2, BUILTIN_ACTION, univ},
        {"$cells", 3, BUILTIN_ACTION, cells},
        {"sort", 2, BUILTIN_ACTION, sort},
        {"msort", 2, BUILTIN_ACTION, msort},
        {"keysort", 2, BUILTIN_ACTION, keysort},
        {"sort", 4, BUILTIN_ACTION, sort_4},
    };
    logic_add_builtins(logic, builtins, G_N_ELEMENTS(builtins));
}
