#include "frontends/prolog/transform/script.h"

#include <string.h>

#include "core/spelling.h"
#include "frontends/prolog/transform/builtins.h"
#include "frontends/prolog/transform/listing.h"
#include "frontends/prolog/transform/steps.h"

enum { MAX_RULES = 10000 };

typedef struct {
    ClProgram *program;
    unsigned first_defined; // predicates with this number or a higher one are the script's
    GHashTable *rules;      // from a predicate that was defined or selected to its array of ClRule
    ClPredicate *current;
    Span at; // of the step
    GError **error;
} ScriptState;

// The words of an unfold or a fold. A number that is not given is 0.
typedef struct {
    ClPredicate *predicate;
    guint64 call, rule;
} Order;

#define REFUSE(session, ...) (span_error((session)->error, ERROR_SOURCE, (session)->at, __VA_ARGS__), false)

static GArray *current_rules(const ScriptState *session)
{
    return g_hash_table_lookup(session->rules, session->current);
}

static bool is_defined(const ScriptState *session, const ClPredicate *predicate)
{
    return predicate->number >= session->first_defined;
}

static void list_rules(GString *text, const ScriptState *session)
{
    const GArray *rules = current_rules(session);
    for (unsigned i = 0; rules && i < rules->len; i++) {
        g_string_append_printf(text, "%4u  ", i + 1);
        cl_list_clause(text, session->program->operators, &g_array_index(rules, ClRule, i).clause, true);
    }
}

static bool make_current(ScriptState *session, ClPredicate *predicate)
{
    static const char *const inspectors[] = {"clause", "listing", NULL};
    if (predicate->sealed || predicate->is_library)
        return REFUSE(session, "'%s' cannot be changed, since it %s", predicate->name,
                      predicate->is_library ? "is the library's" : predicate->sealed);
    for (const char *const *name = inspectors; *name && !is_defined(session, predicate); name++)
        if (g_hash_table_contains(session->program->names, *name) &&
            !g_hash_table_contains(session->program->by_name, pl_intern(*name)))
            return REFUSE(session, "'%s' cannot be changed, since the program may read its clauses with '%s'",
                          predicate->name, *name);
    session->current = predicate;
    if (current_rules(session))
        return true;
    GArray *rules = g_array_new(false, false, sizeof(ClRule));
    for (unsigned i = 0; i < predicate->clauses->len; i++) {
        ClRule rule = {g_array_index(predicate->clauses, ClClause, i), !is_defined(session, predicate)};
        g_array_append_val(rules, rule);
    }
    g_hash_table_insert(session->rules, predicate, rules);
    return true;
}

static bool define(ScriptState *session, const Source *text)
{
    ClProgram *program = session->program;
    PlSentence sentence;
    if (!cl_read_term(program, text, &sentence, session->error))
        return false;
    PlTerm *head = pl_is(sentence.term, ":-", 2) ? sentence.term->arguments[0] : NULL;
    PlTerm *body = head ? cl_normal_body(program->arena, sentence.term->arguments[1], true) : NULL;
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    if (body)
        cl_flatten(goals, body);
    if (goals->len == 0 || !pl_is_callable(head))
        return REFUSE(session, "a definition is a clause with goals, as in: define g(X, Z) :- p(X, Y), q(Y, Z)");
    if (g_hash_table_contains(program->names, head->name) || g_hash_table_contains(program->by_name, head->name) ||
        cl_builtin(head) != CL_NOT_KNOWN)
        return REFUSE(session, "the name '%s' is in use; give the definition a new one", head->name);
    for (uint32_t i = 0; i < head->arity; i++) {
        const PlTerm *argument = head->arguments[i];
        if (argument->kind != PL_VARIABLE || cl_occurrences(argument, head) > 1 || !cl_occurrences(argument, body))
            return REFUSE(session, "the arguments of '%s' must be different variables that its goals use", head->name);
    }
    if (cl_has_cut(body))
        return REFUSE(session, "a definition cannot have a cut, since a fold would change what that cuts");
    if (!cl_check_calls(program, body, session->error))
        return false;
    cl_note_names(program, body);
    if (g_hash_table_contains(program->names, head->name))
        return REFUSE(session, "a definition cannot use itself; unfold it, and then fold it");
    bool is_pure = cl_is_pure(program, body);
    ClPredicate *predicate = cl_add_predicate(program, head->name, head->arity);
    ClClause clause = {head, body, sentence.variable_count};
    g_array_append_val(predicate->clauses, clause);
    predicate->is_pure = is_pure;
    return make_current(session, predicate);
}

// Finds NAME or NAME/ARITY.
static bool find_predicate(ScriptState *session, const char *word, ClPredicate **found)
{
    Spelling spelling = {.wanted = word};
    *found = NULL;
    for (unsigned i = 0; i < session->program->predicates->len; i++) {
        ClPredicate *predicate = session->program->predicates->pdata[i];
        g_autofree char *full = g_strdup_printf("%s/%u", predicate->name, predicate->arity);
        spelling_offer(&spelling, predicate->name);
        if (strcmp(word, predicate->name) != 0 && strcmp(word, full) != 0)
            continue;
        if (*found)
            return REFUSE(session, "several predicates are named '%s'; add the arity, as in %s", word, full);
        *found = predicate;
    }
    g_autofree char *hint = spelling_hint(&spelling);
    return *found || REFUSE(session, "the program has no predicate '%s'%s", word, hint);
}

static bool read_order(ScriptState *session, char **words, Order *order)
{
    bool unfolds = strcmp(words[0], "unfold") == 0;
    const char *form = unfolds ? "unfold NAME [at CALL] [in RULE]" : "fold NAME [in RULE]";
    if (!words[1])
        return REFUSE(session, "write this step as: %s", form);
    for (char **word = words + 2; *word; word += 2) {
        guint64 *number = strcmp(*word, "in") == 0              ? &order->rule
                          : unfolds && strcmp(*word, "at") == 0 ? &order->call
                                                                : NULL;
        if (!number || *number || !word[1] || !g_ascii_string_to_unsigned(word[1], 10, 1, G_MAXUINT, number, NULL))
            return REFUSE(session, "write this step as: %s, with numbers from 1", form);
    }
    if (!session->current)
        return REFUSE(session, "there are no current rules; start with define or select");
    if (order->rule > current_rules(session)->len)
        return REFUSE(session, "there is no rule %u", (unsigned)order->rule);
    return find_predicate(session, words[1], &order->predicate);
}

// Returns the place of the goal to unfold in the rule with this index, or -1. If `decided`, at most one clause may fit.
static int find_call(const ScriptState *session, const Order *order, unsigned index, bool decided)
{
    const ClRule *rule = &g_array_index(current_rules(session), ClRule, index);
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    cl_flatten(goals, rule->clause.body);
    for (unsigned i = 0, calls = 0; i < goals->len && (!order->rule || order->rule == index + 1); i++) {
        if (cl_callee(session->program, goals->pdata[i]) != order->predicate)
            continue;
        if (order->call ? ++calls == order->call : !decided || cl_count_fitting(session->program, rule, i) <= 1)
            return (int)i;
    }
    return -1;
}

static bool unfold(ScriptState *session, const Order *order)
{
    const GArray *rules = current_rules(session);
    const char *name = order->predicate->name;
    if (order->predicate->sealed)
        return REFUSE(session, "'%s' cannot be unfolded, since it %s", name, order->predicate->sealed);
    bool decided = false, found = false;
    for (unsigned i = 0; i < rules->len; i++)
        decided |= find_call(session, order, i, true) >= 0;
    g_autoptr(GArray) results = g_array_new(false, false, sizeof(ClRule));
    for (unsigned i = 0; i < rules->len; i++) {
        const ClRule *rule = &g_array_index(rules, ClRule, i);
        int place = find_call(session, order, i, decided);
        if (place < 0) {
            g_array_append_val(results, *rule);
            continue;
        }
        found = true;
        const char *refusal = cl_unfold(session->program, rule, place, i + 1 == rules->len,
                                        !is_defined(session, order->predicate), results);
        if (refusal)
            return REFUSE(session, "'%s' cannot be unfolded in rule %u: %s", name, i + 1, refusal);
        if (results->len > MAX_RULES)
            return REFUSE(session, "this step would give more than %d rules", MAX_RULES);
    }
    if (!found)
        return REFUSE(session, "there is no such call of '%s' to unfold; one inside ';', '->' or '\\+' does not count",
                      name);
    g_hash_table_insert(session->rules, session->current, g_steal_pointer(&results));
    return true;
}

static bool fold(ScriptState *session, const Order *order)
{
    const char *name = order->predicate->name;
    if (!is_defined(session, order->predicate))
        return REFUSE(session, "'%s' is not a definition of this script, and folding it might undo a step", name);
    g_autoptr(GArray) rules = g_array_copy(current_rules(session));
    const PlTerm *obstacle = NULL;
    bool found = false;
    for (unsigned i = 0; i < rules->len; i++) {
        ClRule *rule = &g_array_index(rules, ClRule, i);
        if ((order->rule && order->rule != i + 1) ||
            !cl_fold(session->program, rule, &g_array_index(order->predicate->clauses, ClClause, 0), &obstacle))
            continue;
        found = true;
        if (rule->has_progress || order->predicate->number < session->current->number)
            continue;
        g_autoptr(GString) result = g_string_new(NULL);
        cl_list_clause(result, session->program->operators, &rule->clause, true);
        return REFUSE(
            session,
            "this fold makes no progress: it gives '%.*s', which may loop where the source ends. First unfold "
            "the first goal of rule %u",
            (int)result->len - 2, result->str, i + 1);
    }
    if (!found && obstacle)
        return REFUSE(session,
                      "this fold would change the answers: '%s' hides its variable %s, but the rule gives that a value "
                      "or uses it elsewhere. Make it an argument of the definition",
                      name, obstacle->name);
    if (!found)
        return REFUSE(session, "no rule has the goals of '%s' next to each other and in their order", name);
    g_hash_table_insert(session->rules, session->current, g_steal_pointer(&rules));
    return true;
}

// The reader sees the definition alone, at its place in the script. Its errors are reported with that text.
static bool define_from(ScriptState *session, const char *step)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t line = 1; line < session->at.line; line++)
        g_string_append_c(text, '\n');
    g_string_append_printf(text, "      %s", step + strlen("define"));
    g_autoptr(Source) source = source_new(session->at.source->name, text->str, text->len, session->error);
    return source && define(session, source);
}

static bool run_step(ScriptState *session, const char *step)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s+", step, 0, 0);
    ClPredicate *predicate = NULL;
    Order order = {0};
    if (strcmp(words[0], "define") == 0)
        return define_from(session, step);
    if (strcmp(words[0], "unfold") == 0)
        return read_order(session, words, &order) && unfold(session, &order);
    if (strcmp(words[0], "fold") == 0)
        return read_order(session, words, &order) && fold(session, &order);
    if (strcmp(words[0], "instantiate") == 0)
        return REFUSE(session, "clauses need no instantiation, since unfolding a call binds its variables");
    if (strcmp(words[0], "select") != 0)
        return REFUSE(session, "'%s' is not a step; write define, select, unfold or fold", words[0]);
    if (g_strv_length(words) != 2)
        return REFUSE(session, "write this step as: select NAME");
    return find_predicate(session, words[1], &predicate) && make_current(session, predicate);
}

// A comment starts at a % or a -- that stands outside quotes, at the start of a line or after a space.
static void strip_comment(char *line)
{
    char quote = 0;
    for (char *at = line; *at; at++) {
        bool is_code = at > line && at[-1] == '0' && at[0] == '\'' && !quote;
        if ((is_code || (quote && *at == '\\')) && at[1]) {
            at++;
        } else if (quote || strchr("'\"`", *at)) {
            quote = !quote ? *at : *at == quote ? 0 : quote;
        } else if ((at == line || g_ascii_isspace(at[-1])) && (*at == '%' || g_str_has_prefix(at, "--"))) {
            *at = '\0';
            break;
        }
    }
    g_strchomp(line);
}

static bool run_steps(ScriptState *session, const Source *script, GString *log)
{
    g_auto(GStrv) lines = g_strsplit(script->text, "\n", -1);
    for (char **line = lines; *line; line++)
        strip_comment(*line);
    for (unsigned i = 0; lines[i];) {
        session->at = (Span){script, i + 1, 1};
        g_autoptr(GString) step = g_string_new(lines[i++]);
        while (step->len > 0 && lines[i] && g_ascii_isspace(lines[i][0]))
            g_string_append_printf(step, "\n%s", lines[i++]);
        if (step->len == 0)
            continue;
        if (!run_step(session, g_strchug(step->str)))
            return false;
        if (log) {
            g_string_append_printf(log, "%s\n", step->str);
            list_rules(log, session);
        }
    }
    return true;
}

static void write_rules(GString *text, const ScriptState *session, const PlOperators *operators,
                        const ClPredicate *predicate)
{
    const GArray *rules = g_hash_table_lookup(session->rules, predicate);
    g_autoptr(GArray) clauses = g_array_new(false, false, sizeof(ClClause));
    for (unsigned i = 0; i < rules->len; i++)
        g_array_append_val(clauses, g_array_index(rules, ClRule, i).clause);
    cl_list_predicate(text, operators, predicate->name, predicate->arity, clauses);
}

static void write_definitions(GString *text, const ScriptState *session, const PlOperators *operators)
{
    for (unsigned i = session->first_defined; i < session->program->predicates->len; i++) {
        const ClPredicate *predicate = session->program->predicates->pdata[i];
        g_string_append(text, "\n% ");
        cl_list_clause(text, operators, &g_array_index(predicate->clauses, ClClause, 0), true);
        write_rules(text, session, operators, predicate);
    }
}

// The rules of a predicate replace its first clause. The definitions follow the first predicate that is changed, since
// a directive after that may call them.
static char *write_target(const ScriptState *session)
{
    const ClProgram *program = session->program;
    g_autoptr(PlOperators) operators = pl_operators_new();
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    GString *text = g_string_new(NULL);
    const char *copied = program->source->text;
    for (unsigned i = 0; i < program->items->len; i++) {
        const ClItem *item = &g_array_index(program->items, ClItem, i);
        if (!item->predicate)
            cl_declare_operators(operators, item->sentence.term->arguments[0], NULL);
        if (!g_hash_table_contains(session->rules, item->predicate))
            continue;
        g_string_append_len(text, copied, item->sentence.start - copied);
        copied = item->sentence.end + (*item->sentence.end == '\n');
        if (!g_hash_table_add(written, item->predicate))
            continue;
        write_rules(text, session, operators, item->predicate);
        if (g_hash_table_size(written) == 1)
            write_definitions(text, session, operators);
    }
    g_string_append(text, copied);
    if (g_hash_table_size(written) == 0)
        write_definitions(text, session, operators);
    return g_string_free(text, false);
}

char *cl_run_script(const Source *source, const Source *script, GString *log, GError **error)
{
    g_autoptr(ClProgram) program = cl_program_read(source, error);
    if (!program)
        return NULL;
    g_autoptr(GHashTable) rules = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GError) failure = NULL;
    ScriptState session = {
        .program = program, .first_defined = program->predicates->len, .rules = rules, .error = &failure};
    if (run_steps(&session, script, log))
        return write_target(&session);
    g_autoptr(GString) shown = g_string_new(session.current ? "\nThe current rules:\n" : "");
    list_rules(shown, &session);
    g_set_error(error, ATONCE_ERROR, failure->code, "%s%s", failure->message, g_strchomp(shown->str));
    return NULL;
}
