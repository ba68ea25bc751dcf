#include "frontends/prolog/syntax/operators.h"

#include <string.h>

static const char *const types[] = {"fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"};

// What one name means, by fixity.
typedef struct {
    PlOperator as[3];
    const char *type[3];
} Meanings;

struct PlOperators {
    GHashTable *by_name; // of Meanings
};

static const struct {
    int priority;
    const char *type, *names;
} standard[] = {
    {1200, "xfx", ":- --> =>"},
    {1200, "fx", ":- ?-"},
    {1150, "fx", "dynamic discontiguous initialization meta_predicate module_transparent multifile public table"},
    {1150, "fx", "thread_initialization thread_local volatile"},
    {1105, "xfy", "|"},
    {1100, "xfy", ";"},
    {1050, "xfy", "-> *->"},
    {1000, "xfy", ","},
    {900, "fy", "\\+"},
    {800, "xfx", ":="},
    {700, "xfx", "< = =.. =@= \\=@= =:= =< == =\\= > >= @< @=< @> @>= \\= \\== as is >:< :<"},
    {600, "xfy", ":"},
    {500, "yfx", "+ - /\\ \\/"},
    {400, "yfx", "* / // mod rdiv << >> rem div xor"},
    {200, "xfx", "**"},
    {200, "xfy", "^"},
    {200, "fy", "- + \\"},
    {1, "fx", "$"},
};

// `type` must be static.
static void set(PlOperators *operators, int priority, const char *type, const char *name)
{
    Meanings *meanings = g_hash_table_lookup(operators->by_name, name);
    if (!meanings) {
        meanings = g_new0(Meanings, 1);
        g_hash_table_insert(operators->by_name, g_strdup(name), meanings);
    }
    size_t length = strlen(type);
    PlFixity fixity = length == 3 ? PL_INFIX : type[0] == 'f' ? PL_PREFIX : PL_POSTFIX;
    meanings->as[fixity] = (PlOperator){priority, priority - (type[0] != 'y'), priority - (type[length - 1] != 'y')};
    meanings->type[fixity] = type;
}

PlOperators *pl_operators_new(void)
{
    PlOperators *operators = g_new(PlOperators, 1);
    operators->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(standard); i++) {
        g_auto(GStrv) names = g_strsplit(standard[i].names, " ", -1);
        for (char **name = names; *name; name++)
            set(operators, standard[i].priority, standard[i].type, *name);
    }
    return operators;
}

void pl_operators_free(PlOperators *operators)
{
    if (!operators)
        return;
    g_hash_table_unref(operators->by_name);
    g_free(operators);
}

PlOperator pl_operator(const PlOperators *operators, const char *name, PlFixity fixity)
{
    const Meanings *meanings = g_hash_table_lookup(operators->by_name, name);
    return meanings ? meanings->as[fixity] : (PlOperator){0};
}

bool pl_is_operator(const PlOperators *operators, const char *name)
{
    const Meanings *meanings = g_hash_table_lookup(operators->by_name, name);
    return meanings &&
           (meanings->as[PL_PREFIX].priority || meanings->as[PL_INFIX].priority || meanings->as[PL_POSTFIX].priority);
}

PlOpResult pl_operators_define(PlOperators *operators, int64_t priority, const char *type, const char *name)
{
    if (priority < 0 || priority > 1200)
        return PL_OP_BAD_PRIORITY;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strcmp(type, types[i]) != 0)
            continue;
        bool bad_bar = strcmp(name, "|") == 0 && (strlen(type) != 3 || (priority > 0 && priority <= 1000));
        if (bad_bar || strcmp(name, ",") == 0 || strcmp(name, PL_NIL) == 0 || strcmp(name, "{}") == 0)
            return PL_OP_RESERVED;
        set(operators, (int)priority, types[i], name);
        return PL_OP_DONE;
    }
    return PL_OP_BAD_TYPE;
}

static bool declare_one(PlOperators *operators, const PlTerm *op, const PlTerm *name, GError **error)
{
    const PlTerm *priority = op->arguments[0], *type = op->arguments[1];
    if (name->kind != PL_ATOM) {
        span_error(error, ERROR_SOURCE, name->at, "op/3 needs an atom here, or a list of atoms");
        return false;
    }
    int64_t number = priority->kind == PL_INTEGER ? g_ascii_strtoll(priority->name, NULL, 10) : -1;
    switch (pl_operators_define(operators, number, type->kind == PL_ATOM ? type->name : "", name->name)) {
    case PL_OP_DONE:
        return true;
    case PL_OP_BAD_PRIORITY:
        span_error(error, ERROR_SOURCE, priority->at, "an operator's priority is an integer from 0 to 1200");
        break;
    case PL_OP_BAD_TYPE:
        span_error(error, ERROR_SOURCE, type->at, "an operator's type is one of xfx, xfy, yfx, fy, fx, xf and yf");
        break;
    case PL_OP_RESERVED:
        span_error(error, ERROR_SOURCE, name->at, "'%s' cannot be made this operator; choose another name", name->name);
        break;
    }
    return false;
}

bool pl_operators_declare(PlOperators *operators, const PlTerm *op, GError **error)
{
    const PlTerm *names = op->arguments[2];
    for (; pl_is(names, PL_CONS, 2); names = names->arguments[1])
        if (!declare_one(operators, op, names->arguments[0], error))
            return false;
    return pl_is(names, PL_NIL, 0) || declare_one(operators, op, names, error);
}

void pl_operators_each(const PlOperators *operators,
                       void (*visit)(void *context, int priority, const char *type, const char *name), void *context)
{
    GHashTableIter each;
    void *name = NULL, *value = NULL;
    g_hash_table_iter_init(&each, operators->by_name);
    while (g_hash_table_iter_next(&each, &name, &value)) {
        const Meanings *meanings = value;
        for (int fixity = PL_PREFIX; fixity <= PL_POSTFIX; fixity++)
            if (meanings->as[fixity].priority)
                visit(context, meanings->as[fixity].priority, meanings->type[fixity], name);
    }
}
