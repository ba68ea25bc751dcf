// What `atonce rules` and `atonce explain` say of a logic program's sharing.
#include <inttypes.h>

#include "frontends/prolog/sharing/memo.h"
#include "frontends/prolog/sharing/tables.h"

static gint by_age(gconstpointer first, gconstpointer second)
{
    const Rule *left = *(Rule *const *)first;
    const Rule *right = *(Rule *const *)second;
    uint32_t functions[] = {rule_function(left)->symbol->id, rule_function(right)->symbol->id};
    if (functions[0] != functions[1])
        return functions[0] < functions[1] ? -1 : 1;
    if (left->level != right->level)
        return left->level < right->level ? -1 : 1;
    return (answers_of(left)->number > answers_of(right)->number) -
           (answers_of(left)->number < answers_of(right)->number);
}

static gint by_savings(gconstpointer first, gconstpointer second)
{
    double left = rule_savings(*(Rule *const *)first);
    double right = rule_savings(*(Rule *const *)second);
    return (left < right) - (left > right);
}

char *memo_report(OwnSharing *own, const ReportOptions *options)
{
    const Memo *memo = (Memo *)own;
    g_autoptr(GPtrArray) kept = rule_store_list(tables_rules(memo->logic));
    if (memo->store)
        g_ptr_array_extend_and_steal(kept, rule_store_list(memo->store));
    if (kept->len == 0)
        return g_strdup("No rule was derived. -s memo derives them for every predicate that calls another.\n");

    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    for (guint i = 0; i < kept->len; i++) {
        const Answers *answers = answers_of(kept->pdata[i]);
        if ((options->all || answers->is_complete || answers->terms.count > 0) &&
            (!options->function || function_belongs_to(rule_function(answers->rule), options->function)))
            g_ptr_array_add(rules, answers->rule);
    }
    g_ptr_array_sort(rules, by_age);
    if (options->top > 0) {
        g_ptr_array_sort(rules, by_savings);
        g_ptr_array_set_size(rules, (gint)MIN(rules->len, options->top));
    }

    GString *text = g_string_new(NULL);
    if (rules->len > 0)
        g_string_append_printf(text, "%5s %9s %10s  %s\n", "level", "uses", "saved", "rule");
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        g_autofree char *saved = sharing_savings_text(rule_savings(rule));
        g_string_append_printf(text, "%5" PRIu32 " %9" PRIu64 " %10s  ", rule->level, rule->uses, saved);
        answers_describe(text, memo->logic, answers_of(rule));
        g_string_append(text, i + 1 == rules->len ? "\n\n" : "\n");
    }
    g_autofree char *saved = sharing_savings_text(memo->saved);
    g_string_append_printf(text, "%u of %u rules shown; the run took %" PRIu64 " steps and saved about %s.\n",
                           rules->len, kept->len, machine_steps(memo->logic->machine), saved);
    return g_string_free(text, FALSE);
}

static const Predicate *predicate_of(const Memo *memo, const Function *function)
{
    const Predicate *predicate = logic_functor(memo->logic, function->name, function->arity - 1)->user;
    return predicate && predicate->function == function ? predicate : NULL;
}

char *memo_verdict(OwnSharing *own, const Function *function, char **advice)
{
    const Memo *memo = (Memo *)own;
    const Predicate *predicate = predicate_of(memo, function);
    const SharedPredicate *sharer = g_hash_table_lookup(memo->sharers, function);
    if (!predicate)
        return g_strdup("no: it runs once");
    if (predicate->is_tabled)
        return g_strdup("yes: it is tabled");
    if (!predicate->calls_others && !sharer)
        return g_strdup("no: it calls only built-in predicates");
    if (!memo->store) {
        *advice = g_strdup("This strategy derives no rules. Try -s auto.");
        return g_strdup("no: the strategy derives no rules");
    }
    if (!sharer)
        return g_strdup("no: the options leave it out");
    if (sharer->saved > 0 && (!sharer->wakes_at || sharer->saved > (double)sharer->wakes_at))
        return g_strdup_printf("yes: %" PRIu64 " of %" PRIu64 " calls were replayed", sharer->hits, sharer->calls);
    if (sharer->impure > sharer->calls / 4) {
        *advice = g_strdup("Its calls print, use a table or compare variables by age, which a rule cannot repeat. Have "
                           "it return what it prints, and print that afterwards.");
        return g_strdup("no: its calls have effects");
    }
    if (sharer->unkeyed > sharer->calls / 4) {
        *advice = g_strdup("Its arguments or answers are cyclic, or large and not ground. Pass only the part that it "
                           "needs.");
        return g_strdup("no: its terms are too large to key");
    }
    if (sharer->hits > sharer->calls / 4)
        return g_strdup("no: its calls cost less than replaying them");
    *advice = g_strdup("Few of its calls were seen to repeat. If an argument only carries a result along, as a counter "
                       "or a path does, compute that from the answers instead.");
    return g_strdup("no: its calls do not repeat");
}
