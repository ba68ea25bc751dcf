#include "frontends/options.h"

#include <math.h>
#include <string.h>

#include "core/spelling.h"

#define FIELD(member) offsetof(Options, member)

// clang-format off
const Option option_table[] = {
    {"expression", 'e', OPTIONS_EXPRESSION, TAKES_TEXT, FIELD(expression), "EXPR",
     "Take this expression in place of main"},
    {"language", 0, OPTIONS_LANGUAGE, TAKES_CHOICE, FIELD(language), "hs|rec|pl|py",
     "The language of FILE, where its name does not tell"},
    {"untyped", 0, OPTIONS_LANGUAGE, TAKES_NOTHING, FIELD(untyped), NULL,
     "Run a .hs program without checking or using its types"},
    {"strategy", 's', OPTIONS_STRATEGY, TAKES_STRATEGY, FIELD(strategy.kind), "NAME",
     "name, lazy, fully-lazy, memo, partial, ultimate or auto"},
    {"share", 0, OPTIONS_STRATEGY, TAKES_LIST, FIELD(strategy.share), "F[:1,3]",
     "Derive rules for F, with these arguments static; repeatable"},
    {"depth", 0, OPTIONS_STRATEGY, TAKES_COUNT, FIELD(strategy.depth), "N",
     "Constructors that a rule may open along one path (default 1)"},
    {"max-level", 0, OPTIONS_STRATEGY, TAKES_COUNT, FIELD(strategy.max_level), "N",
     "Derive no rule above this level"},
    {"max-rules", 0, OPTIONS_STRATEGY, TAKES_COUNT, FIELD(strategy.max_rules), "N",
     "Keep at most this many derived rules"},
    {"max-steps", 0, OPTIONS_LIMITS, TAKES_COUNT, FIELD(limits.steps), "N",
     "Stop with status 3 after this many steps"},
    {"max-memory", 0, OPTIONS_LIMITS, TAKES_SIZE, FIELD(limits.memory), "SIZE",
     "Stop with status 3 past this much memory, as 500M or 2G"},
    {"max-calls", 0, OPTIONS_LIMITS, TAKES_COUNT, FIELD(limits.calls), "N",
     "Stop with status 3 after this many external calls"},
    {"max-tokens", 0, OPTIONS_PYTHON, TAKES_COUNT, FIELD(max_tokens), "N",
     "Stop with status 3 once models have used this many tokens"},
    {"max-cost", 0, OPTIONS_PYTHON, TAKES_DOLLARS, FIELD(max_cost), "DOLLARS",
     "Stop with status 3 at this cost; needs genai-prices"},
    {"module", 'm', OPTIONS_PYTHON, TAKES_NOTHING, FIELD(is_module), NULL,
     "Take FILE for a module's name, as python -m does"},
    {"no-native", 0, OPTIONS_LIMITS, TAKES_NOTHING, FIELD(limits.no_native), NULL,
     "Only interpret; compile nothing to machine code"},
    {"no-optimize", 0, OPTIONS_LIMITS, TAKES_NOTHING, FIELD(no_optimize), NULL,
     "Run the rules as written; fuse and specialize nothing"},
    {"schedule", 0, OPTIONS_PYTHON, TAKES_CHOICE, FIELD(schedule), "ahead|dataflow|sequential",
     "How Python is run (default ahead; -s may imply dataflow)"},
    {"unordered", 0, OPTIONS_PYTHON, TAKES_LIST, FIELD(unordered), "NAME",
     "Annotate package.module.function as unordered; repeatable"},
    {"readonly", 0, OPTIONS_PYTHON, TAKES_LIST, FIELD(readonly), "NAME",
     "Annotate it as readonly; repeatable"},
    {"pure", 0, OPTIONS_PYTHON, TAKES_LIST, FIELD(pure), "NAME",
     "Annotate it as pure; repeatable"},
    {"no-catalog", 0, OPTIONS_PYTHON, TAKES_NOTHING, FIELD(no_catalog), NULL,
     "Do not annotate the model calls of well-known libraries"},
    {"limit", 0, OPTIONS_PYTHON, TAKES_COUNT, FIELD(in_flight), "N",
     "Calls in flight, of the catalog's functions and those named here"},
    {"calls-per-minute", 0, OPTIONS_PYTHON, TAKES_COUNT, FIELD(calls_per_minute), "N",
     "Begin at most this many of those calls in any minute"},
    {"tokens-per-minute", 0, OPTIONS_PYTHON, TAKES_COUNT, FIELD(tokens_per_minute), "N",
     "Let them use at most this many tokens in any minute"},
    {"retries", 0, OPTIONS_PYTHON, TAKES_COUNT, FIELD(retries), "N",
     "Try each again this many times after a failure that may pass"},
    {"shuffle", 0, OPTIONS_PYTHON, TAKES_COUNT, FIELD(shuffle), "SEED",
     "Delay calls at random, to try another order of completion"},
    {"no-merge", 0, OPTIONS_PYTHON, TAKES_NOTHING, FIELD(no_merge), NULL,
     "Make equal pure calls again, as plain Python would"},
    {"store", 0, OPTIONS_STORE, TAKES_TEXT, FIELD(store), "FILE|URL",
     "Keep derived rules and the results of calls in a file, or at a postgresql:// URL"},
    {"resume", 0, OPTIONS_STORE, TAKES_NOTHING, FIELD(resume), NULL,
     "Also reuse the stored results of unordered calls"},
    {"trace", 0, OPTIONS_RECORDS, TAKES_TEXT, FIELD(trace), "FILE",
     "Write the external calls as JSON Lines"},
    {"stats", 0, OPTIONS_RECORDS, TAKES_TEXT, FIELD(stats), "FILE",
     "Write the counters as JSON; - is standard error"},
    {0},
};
// clang-format on

static void *field_of(Options *options, const Option *option)
{
    return (char *)options + option->offset;
}

static uint64_t bit_of(const Option *option)
{
    return UINT64_C(1) << (option - option_table);
}

static Options defaults(void)
{
    return (Options){.strategy = strategy_default(STRATEGY_AUTO), .limits = limits_default()};
}

static bool holds_text(const Option *option)
{
    return option->kind == TAKES_TEXT || option->kind == TAKES_CHOICE || option->kind == TAKES_DOLLARS;
}

static void free_field(Options *options, const Option *option)
{
    if (option->kind == TAKES_LIST)
        g_clear_pointer((char ***)field_of(options, option), g_strfreev);
    else if (holds_text(option))
        g_clear_pointer((char **)field_of(options, option), g_free);
}

Options *options_new(void)
{
    Options *options = g_new(Options, 1);
    *options = defaults();
    options->operands = g_new0(char *, 1);
    options->arguments = g_new0(char *, 1);
    for (const Option *option = option_table; option->name; option++) {
        if (option->kind == TAKES_LIST)
            *(char ***)field_of(options, option) = g_new0(char *, 1);
    }
    return options;
}

Options *options_copy(const Options *options)
{
    Options *copy = g_memdup2(options, sizeof *options);
    copy->operands = g_strdupv(options->operands);
    copy->arguments = g_strdupv(options->arguments);
    copy->appendix = g_strdup(options->appendix);
    for (const Option *option = option_table; option->name; option++) {
        void *field = field_of(copy, option);
        if (option->kind == TAKES_LIST)
            *(char ***)field = g_strdupv(*(char ***)field);
        else if (holds_text(option))
            *(char **)field = g_strdup(*(char **)field);
    }
    return copy;
}

void options_free(Options *options)
{
    for (const Option *option = option_table; option->name; option++)
        free_field(options, option);
    g_strfreev(options->operands);
    g_strfreev(options->arguments);
    g_free(options->appendix);
    g_free(options);
}

const Option *option_find(const char *name)
{
    for (const Option *option = option_table; option->name; option++) {
        if (strcmp(option->name, name) == 0 || (option->letter && name[0] == option->letter && !name[1]))
            return option;
    }
    return NULL;
}

static bool refuse(const char *name, const char *wanted, const char *text, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--%s takes %s, not '%s'", name, wanted, text);
    return false;
}

// Reads the number, which is not negative, that `text` starts with.
static bool read_number(const char *text, double *number, char **rest)
{
    *number = g_ascii_strtod(text, rest);
    return (g_ascii_isdigit(text[0]) || text[0] == '.') && *rest != text && isfinite(*number);
}

static uint64_t saturated(double number)
{
    return number >= (double)UNLIMITED ? UNLIMITED : (uint64_t)number;
}

bool option_read_count(const char *name, const char *text, uint64_t *count, GError **error)
{
    double number = 0;
    char *rest = NULL;
    if (!read_number(text, &number, &rest) || *rest || number != floor(number))
        return refuse(name, "a whole number, such as 1000 or 1e6", text, error);
    *count = saturated(number);
    return true;
}

bool option_read_seconds(const char *name, const char *text, double *seconds, GError **error)
{
    char *rest = NULL;
    if (!read_number(text, seconds, &rest) || (*rest && strcmp(rest, "s") != 0) || *seconds == 0)
        return refuse(name, "a number of seconds above 0", text, error);
    return true;
}

static bool read_size(const char *name, const char *text, uint64_t *bytes, GError **error)
{
    static const char units[] = "KMGT";
    double number = 0;
    char *rest = NULL;
    bool valid = read_number(text, &number, &rest);
    rest += *rest == ' ';
    const char *unit = *rest ? strchr(units, g_ascii_toupper(*rest)) : NULL;
    if (unit) {
        number = ldexp(number, 10 * (int)(unit - units + 1));
        rest += rest[1] == 'i' ? 2 : 1;
    }
    if (!valid || (*rest && g_ascii_strcasecmp(rest, "B") != 0))
        return refuse(name, "a size, such as 500M or 2G", text, error);
    *bytes = saturated(number);
    return true;
}

static bool check_dollars(const char *name, const char *text, GError **error)
{
    double number = 0;
    char *rest = NULL;
    return (read_number(text, &number, &rest) && !*rest && !strpbrk(text, "xX")) ||
           refuse(name, "a number of dollars, such as 2.50", text, error);
}

bool option_read_choice(const char *name, const char *text, const char *choices, unsigned *index, GError **error)
{
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    Spelling spelling = {.wanted = text};
    for (*index = 0; names[*index]; ++*index) {
        if (strcmp(names[*index], text) == 0)
            return true;
        spelling_offer(&spelling, names[*index]);
    }
    g_autofree char *list = g_strjoinv(", ", names);
    g_autofree char *hint = spelling_hint(&spelling);
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--%s takes one of %s, not '%s'%s", name, list, text, hint);
    return false;
}

static void append(char ***list, const char *text)
{
    unsigned count = g_strv_length(*list);
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(text);
    (*list)[count + 1] = NULL;
}

static bool read_value(const Option *option, const char *text, void *field, GError **error)
{
    unsigned index = 0;
    switch (option->kind) {
    case TAKES_NOTHING:
        *(bool *)field = true;
        return true;
    case TAKES_LIST:
        append(field, text);
        return true;
    case TAKES_COUNT:
        return option_read_count(option->name, text, field, error);
    case TAKES_SIZE:
        return read_size(option->name, text, field, error);
    case TAKES_STRATEGY:
        return strategy_parse(text, field, error);
    default:
        if (option->kind == TAKES_CHOICE && !option_read_choice(option->name, text, option->placeholder, &index, error))
            return false;
        if (option->kind == TAKES_DOLLARS && !check_dollars(option->name, text, error))
            return false;
        g_free(*(char **)field);
        *(char **)field = g_strdup(text);
        return true;
    }
}

bool options_set(Options *options, const char *name, const char *text, GError **error)
{
    const Option *option = option_find(name);
    if (!read_value(option, text, field_of(options, option), error))
        return false;
    options->given |= bit_of(option);
    return true;
}

bool options_given(const Options *options, const char *name)
{
    return options->given & bit_of(option_find(name));
}

void options_reset(Options *options, const char *name)
{
    const Option *option = option_find(name);
    const Options initial = defaults();
    void *field = field_of(options, option);
    free_field(options, option);
    if (option->kind == TAKES_LIST)
        *(char ***)field = g_new0(char *, 1);
    else if (option->kind == TAKES_COUNT || option->kind == TAKES_SIZE)
        *(uint64_t *)field = *(const uint64_t *)options_field(&initial, option);
    else if (option->kind == TAKES_STRATEGY)
        *(StrategyKind *)field = initial.strategy.kind;
    else if (option->kind == TAKES_NOTHING)
        *(bool *)field = false;
    options->given &= ~bit_of(option);
}
