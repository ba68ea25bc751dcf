#include "frontends/haskell/syntax/condition.h"

#include <string.h>

enum { MOST_VERSION_PARTS = 4 };

typedef struct {
    const char *name;
    unsigned count;
    int64_t parts[MOST_VERSION_PARTS];
} VersionTest;

// The versions that come with GHC 9.0.2, whose libraries ours follows.
static const VersionTest version_tests[] = {
    {"MIN_VERSION_GLASGOW_HASKELL", 4, {9, 0, 2, 0}},
    {"MIN_VERSION_base", 3, {4, 15, 1}},
    {"MIN_VERSION_array", 3, {0, 5, 4}},
    {"MIN_VERSION_containers", 3, {0, 6, 4}},
    {"MIN_VERSION_mtl", 3, {2, 2, 2}},
    {"MIN_VERSION_transformers", 3, {0, 5, 6}},
};

// Each operator is listed before the shorter ones that it starts with. What may overflow is computed unsigned, so that
// it wraps.
#define OPERATORS(X)                                             \
    X(OR, "||", 1, a || b)                                       \
    X(AND, "&&", 2, a &&b)                                       \
    X(EQUAL, "==", 6, a == b)                                    \
    X(UNEQUAL, "!=", 6, a != b)                                  \
    X(AT_MOST, "<=", 7, a <= b)                                  \
    X(AT_LEAST, ">=", 7, a >= b)                                 \
    X(LEFT, "<<", 8, (uint64_t)a << (b & 63))                    \
    X(RIGHT, ">>", 8, a >> (b & 63))                             \
    X(LESS, "<", 7, a < b)                                       \
    X(MORE, ">", 7, a > b)                                       \
    X(BIT_OR, "|", 3, a | b)                                     \
    X(BIT_XOR, "^", 4, a ^ b)                                    \
    X(BIT_AND, "&", 5, a &b)                                     \
    X(PLUS, "+", 9, (uint64_t)a + (uint64_t)b)                   \
    X(MINUS, "-", 9, (uint64_t)a - (uint64_t)b)                  \
    X(TIMES, "*", 10, (uint64_t)a *(uint64_t)b)                  \
    X(OVER, "/", 10, b == -1 ? -(uint64_t)a : (uint64_t)(a / b)) \
    X(REST, "%", 10, b == -1 ? 0 : a % b)

typedef enum {
#define X(name, text, precedence, result) OPERATOR_##name,
    OPERATORS(X)
#undef X
        OPERATOR_COUNT,
} CppOperator;

static const struct {
    const char *text;
    unsigned precedence;
} operators[] = {
#define X(name, text, precedence, result) {text, precedence},
    OPERATORS(X)
#undef X
};

typedef struct {
    HsContext *context;
    Span at;
    const char *cursor;
    // Counts the enclosing operands whose value is not needed, such as the right side of `0 && x`.
    unsigned unused;
} CppCondition;

static const VersionTest *find_version_test(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(version_tests); i++) {
        if (strcmp(name, version_tests[i].name) == 0)
            return &version_tests[i];
    }
    return NULL;
}

bool hs_is_version_test(const char *name)
{
    return find_version_test(name) != NULL;
}

static bool is_at(CppCondition *condition, const char *text)
{
    condition->cursor += strspn(condition->cursor, " \t");
    return strncmp(condition->cursor, text, strlen(text)) == 0;
}

static bool accept(CppCondition *condition, const char *text)
{
    if (!is_at(condition, text))
        return false;
    condition->cursor += strlen(text);
    return true;
}

static void expect(CppCondition *condition, const char *text)
{
    if (!accept(condition, text))
        hs_fail(condition->context, condition->at, "a '%s' is missing in this condition", text);
}

static int64_t read_chain(CppCondition *condition, unsigned lowest);

// name [(number, ...)]. A name that is no macro counts as zero.
static int64_t read_name(CppCondition *condition)
{
    const char *start = condition->cursor;
    while (g_ascii_isalnum(*condition->cursor) || *condition->cursor == '_')
        condition->cursor++;
    g_autofree char *name = g_strndup(start, (gsize)(condition->cursor - start));
    if (!accept(condition, "("))
        return 0;
    const VersionTest *test = find_version_test(name);
    if (!test) {
        hs_fail(condition->context, condition->at, "the macro %s is not defined", name);
        return 0;
    }
    int order = 0;
    for (unsigned i = 0; i < test->count; i++) {
        int64_t wanted = read_chain(condition, 1);
        order = order != 0 ? order : (test->parts[i] > wanted) - (test->parts[i] < wanted);
        expect(condition, i + 1 < test->count ? "," : ")");
    }
    return order >= 0;
}

static int64_t read_operand(CppCondition *condition)
{
    if (!hs_descend(condition->context, condition->at, 1))
        return 0;
    int64_t value = 0;
    if (accept(condition, "(")) {
        value = read_chain(condition, 1);
        expect(condition, ")");
    } else if (accept(condition, "!")) {
        value = !read_operand(condition);
    } else if (accept(condition, "-")) {
        value = (int64_t) - (uint64_t)read_operand(condition);
    } else if (g_ascii_isdigit(*condition->cursor)) {
        char *end = NULL;
        value = g_ascii_strtoll(condition->cursor, &end, 0);
        condition->cursor = end + strspn(end, "uUlL");
    } else if (g_ascii_isalpha(*condition->cursor) || *condition->cursor == '_') {
        value = read_name(condition);
    } else {
        hs_fail(condition->context, condition->at, "a number or a name is missing in this condition");
    }
    hs_ascend(condition->context, 1);
    return value;
}

static int64_t compute(CppCondition *condition, CppOperator operation, int64_t a, int64_t b)
{
    if ((operation == OPERATOR_OVER || operation == OPERATOR_REST) && b == 0) {
        if (condition->unused == 0)
            hs_fail(condition->context, condition->at, "this condition divides by zero");
        return 0;
    }
    switch (operation) {
#define X(name, text, precedence, result) \
    case OPERATOR_##name:                 \
        return (int64_t)(result);
        OPERATORS(X)
#undef X
    default:
        return 0;
    }
}

// operand {operator operand}, as far as the operators have at least the `lowest` precedence
static int64_t read_chain(CppCondition *condition, unsigned lowest)
{
    int64_t left = read_operand(condition);
    while (!condition->context->error) {
        CppOperator operation = 0;
        while (operation < OPERATOR_COUNT && !is_at(condition, operators[operation].text))
            operation++;
        if (operation == OPERATOR_COUNT || operators[operation].precedence < lowest)
            break;
        accept(condition, operators[operation].text);
        bool is_decided = (operation == OPERATOR_OR && left) || (operation == OPERATOR_AND && !left);
        condition->unused += is_decided;
        int64_t right = read_chain(condition, operators[operation].precedence + 1);
        condition->unused -= is_decided;
        left = compute(condition, operation, left, right);
    }
    return left;
}

bool hs_condition_holds(HsContext *context, Span at, const char *text)
{
    CppCondition condition = {context, at, text, 0};
    int64_t value = read_chain(&condition, 1);
    if (*condition.cursor != '\0')
        hs_fail(context, at, "an operator is missing in this condition, or is not supported");
    return value != 0;
}
