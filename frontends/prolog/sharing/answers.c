#include "frontends/prolog/sharing/answers.h"

#include "frontends/prolog/runtime/copy.h"
#include "frontends/prolog/runtime/text.h"

enum { MOST_DESCRIBED = 4, LONGEST_DESCRIBED = 200, ARGUMENT_PRIORITY = 999 };

static Edge edge_to_call(Value call)
{
    return (Edge){EDGE_KEY, 0, call, call};
}

Answers *answers_find(const RuleStore *store, const Predicate *predicate, Value call)
{
    const Rule *root = rule_store_find(store, NULL, edge_to_root(predicate->function));
    const Rule *rule = root ? rule_store_find(store, root, edge_to_call(call)) : NULL;
    return rule ? answers_of(rule) : NULL;
}

void *answers_add(RuleStore *store, const Predicate *predicate, Value call, size_t bytes)
{
    Rule *root = rule_store_find(store, NULL, edge_to_root(predicate->function));
    root = root ? root : rule_store_add(store, NULL, edge_to_root(predicate->function), 0);
    Rule *rule = rule_store_add(store, root, edge_to_call(call), 0);
    if (!rule_store_settle(store, rule, RULE_READY)) {
        rule_store_abandon(store, rule);
        return NULL;
    }
    Answers *answers = record_new(bytes);
    answers->rule = rule;
    answers->number = store->clock;
    rule->body = template_of_closed(value_of_record(answers));
    rule->level = 1;
    return answers;
}

void answers_apply(Logic *logic, const Answers *answers, size_t index, Value variables)
{
    term_unify(logic, variables, term_instance(logic, answers->terms.items[index]));
}

static void describe_term(GString *text, Logic *logic, Value term)
{
    size_t budget = LONGEST_DESCRIBED; // so that a term which shares parts is not written out
    g_autoptr(GString) written = g_string_new(NULL);
    Values work = {0};
    for (values_push(&work, term); work.count > 0 && budget > 0; budget--) {
        Value part = term_follow(logic, values_pop(&work));
        for (uint32_t i = 0; term_is_compound(logic, part) && i < term_arity(logic, part); i++)
            values_push(&work, value_node(part)->fields[i]);
    }
    if (work.count > 0) {
        pl_write_atom(text, term_functor(logic, term)->name);
        g_string_append(text, "(...)");
        return;
    }
    budget = SIZE_MAX;
    term_write(written, logic, term_variant(logic, term, &budget), PL_WRITEQ, ARGUMENT_PRIORITY, NULL);
    bool is_long = g_utf8_strlen(written->str, -1) > LONGEST_DESCRIBED;
    g_string_append_len(text, written->str,
                        is_long ? g_utf8_offset_to_pointer(written->str, LONGEST_DESCRIBED) - written->str : -1);
    g_string_append(text, is_long ? "..." : "");
}

void answers_describe(GString *text, Logic *logic, const Answers *answers)
{
    size_t count = answers->terms.count;
    for (size_t i = 0; i < MIN(count, MOST_DESCRIBED); i++) {
        Value call = term_copy(logic, answers->rule->tested);
        answers_apply(logic, answers, i, term_of_seen(logic));
        g_string_append(text, i > 0 ? " " : "");
        describe_term(text, logic, call);
        g_string_append_c(text, '.');
    }
    if (count == 0) {
        describe_term(text, logic, term_copy(logic, answers->rule->tested));
        g_string_append(text, answers->is_complete ? " :- fail." : "  % no answer yet");
    } else if (count > MOST_DESCRIBED) {
        g_string_append_printf(text, "  %% and %zu more%s", count - MOST_DESCRIBED,
                               answers->is_complete ? "" : " so far");
    } else if (!answers->is_complete) {
        g_string_append(text, "  % so far");
    }
}
