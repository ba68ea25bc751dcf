// Using a law in the current rules, and telling the target's reader which laws it rests on.
#include <inttypes.h>
#include <string.h>

#include "rules/variables.h"
#include "strategies/transform/instance.h"
#include "strategies/transform/unfold/state.h"

typedef struct {
    Unfolding *derivation;
    Law *law;
    Direction direction;
    uint64_t wanted, seen; // instances, by number
    bool is_done;          // nothing more is replaced in the present branch
    GError *error;
} User;

Law *derivation_built_in(Unfolding *derivation, LawKind kind, const char *operation)
{
    Law *law = law_built_in(derivation->program, derivation->library.append, kind, operation);
    for (guint i = 0; law && i < derivation->laws->len; i++) {
        if (g_str_equal(((Law *)derivation->laws->pdata[i])->name, law->name))
            return derivation->laws->pdata[i];
    }
    if (law)
        g_ptr_array_add(derivation->laws, law);
    return law;
}

bool derivation_state(Unfolding *derivation, Law *law, GError **error)
{
    if (!law_test(derivation->machine, derivation->printer, law, law->cases, error))
        return false;
    g_ptr_array_add(derivation->laws, law);
    return true;
}

const GPtrArray *derivation_laws(const Unfolding *derivation)
{
    return derivation->laws;
}

bool derivation_commute(Unfolding *derivation, GError **error)
{
    if (!check_rule_number(derivation, EVERY_RULE, error))
        return false;
    derivation->current->commutes = derivation->reorders = true;
    return true;
}

void record_use(Unfolding *derivation, const Law *law, LawCase *used, Direction direction)
{
    Subject *subject = derivation->current;
    used->is_used = true;
    derivation->reorders |= law->reorders;
    if (law->improves && direction == FORWARDS)
        return;
    subject->applied = arena_copy(derivation->program->arena, &(Applied){used, subject->applied}, sizeof(Applied));
}

static bool check_direction(const Law *law, Direction direction, GError **error)
{
    const LawCase *first = law->cases;
    const char *side = direction == FORWARDS ? "left" : "right";
    if (law->simplifies && direction == BACKWARDS)
        return refuse_step(error, "a unit could be put anywhere; 'fold NAME using unit' puts it where a fold needs it");
    if (first->sides[direction]->kind == EXPR_VARIABLE)
        return refuse_step(error, "the %s side of '%s' is a variable, so everything is an instance of it", side,
                           law->name);
    for (uint32_t i = 0; i < first->count; i++) {
        if (expr_uses(first->sides[!direction], first->variables[i]) > 0 &&
            expr_uses(first->sides[direction], first->variables[i]) == 0)
            return refuse_step(error, "the %s side of '%s' does not say what '%s' is", side, law->name,
                               first->variables[i]->name);
    }
    return true;
}

static bool is_instance_of(const User *user, const LawCase *general, Expr *expr, Expr **values)
{
    return match_instance(user->derivation->program, general->count, general->variables,
                          general->sides[user->direction], expr, values);
}

// Several types may have the same rules, as Double and Float do, and the law must then hold at each.
static bool check_cases(User *user, Expr *expr, Expr **values)
{
    const Law *law = user->law;
    for (LawCase *each = law->cases; each; each = each->next) {
        if (!is_instance_of(user, each, expr, values))
            continue;
        if (!law_test(user->derivation->machine, user->derivation->printer, law, each, &user->error))
            return false;
        if (each->objections[user->direction])
            return refuse_step(&user->error, "used this way, the law '%s' of line %u could lose a result: %s%s",
                               law->name, law->line, each->objections[user->direction],
                               strstr(each->objections[user->direction], "undefined")
                                   ? ". If only finite, fully defined values matter, write 'total' after the law's name"
                                   : "");
    }
    return true;
}

// The other side, with the values for the variables. They are named, so that none is computed twice.
static Expr *other_side(const User *user, const LawCase *used, Expr *const *values)
{
    Program *program = user->derivation->program;
    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < used->count; i++)
        g_hash_table_insert(renaming, used->variables[i], variable_new(program, NULL));
    Expr *side = expr_refresh(program, used->sides[!user->direction], renaming);
    for (uint32_t i = 0; i < used->count; i++) {
        Binding binding = {g_hash_table_lookup(renaming, used->variables[i]), values[i]};
        uint32_t uses = expr_uses(side, binding.variable);
        if (uses > 0)
            side = uses == 1 ? expr_substitute(program, side, binding.variable, binding.value)
                             : expr_let(program, 1, &binding, side);
    }
    return side;
}

// Replaces `expr` itself, if it is the wanted instance. The tuple of a tupled rule must stay.
static Expr *replace_instance(User *user, Expr *expr)
{
    if (user->derivation->current->components > 1 && expr->kind == EXPR_CONSTRUCT &&
        expr->construct.symbol->notation == NOTATION_TUPLE)
        return expr;
    g_autofree Expr **values = g_new(Expr *, user->law->cases->count + 1);
    LawCase *used = user->law->cases;
    while (used && (used->only_checks || !is_instance_of(user, used, expr, values)))
        used = used->next;
    if (!used || (++user->seen != user->wanted && user->wanted > 0) || !check_cases(user, expr, values))
        return expr;
    is_instance_of(user, used, expr, values);
    record_use(user->derivation, user->law, used, user->direction);
    user->is_done = user->wanted > 0 || !user->law->simplifies;
    return other_side(user, used, values);
}

static Expr *use_in(void *context, Expr *expr)
{
    User *user = context;
    Program *program = user->derivation->program;
    if (user->is_done || user->error)
        return expr;
    Expr *replaced = replace_instance(user, expr);
    if (replaced != expr)
        return use_in(user, replaced);
    bool is_tuple = user->derivation->current->components > 1 && expr->kind == EXPR_CONSTRUCT;
    bool branches = user->wanted == 0 && (expr->kind == EXPR_CASE || is_tuple);
    for (uint32_t i = 0; i < expr_child_count(expr); i++) {
        user->is_done &= !branches;
        Expr *child = use_in(user, expr_child(expr, i));
        expr = child == expr_child(expr, i) ? expr : expr_with_child(program, expr, i, child);
    }
    return expr;
}

// An operation that has the name of the law's, but for which the law is not known to hold; or NULL.
static const Function *find_namesake(const Unfolding *derivation, const Function *operation, const Expr *expr)
{
    if (expr->kind == EXPR_FUNCTION && g_str_equal(expr->function->name, operation->name) &&
        !law_unit_of(derivation->library.append, expr->function))
        return expr->function;
    const Function *found = NULL;
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = find_namesake(derivation, operation, expr_child(expr, i));
    return found;
}

static bool has_conditional_operand(const Expr *expr)
{
    Primitive primitive = expr_primitive(expr);
    bool found =
        (primitive == PRIMITIVE_ADD || primitive == PRIMITIVE_MULTIPLY) && expr->apply.arguments[1]->kind == EXPR_CASE;
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = has_conditional_operand(expr_child(expr, i));
    return found;
}

static bool refuse_use(const User *user, GError **error)
{
    Unfolding *derivation = user->derivation;
    const Law *law = user->law;
    const char *side = show_expr(derivation, law->cases->sides[user->direction]);
    if (user->seen > 0)
        return refuse_step(error, "there is no instance %" PRIu64 " of '%s' to replace", user->wanted, side);
    const Function *namesake =
        law->line == 0 ? find_namesake(derivation, expr_callee(law->cases->sides[FORWARDS]), derivation->current->tree)
                       : NULL;
    if (namesake && namesake->on_reals)
        return refuse_step(error,
                           "'%s' is built in for Int and Integer, but this '%s' is on Double or Float, which round",
                           law->name, namesake->name);
    if (namesake)
        return refuse_step(error,
                           "'%s' is built in for %s, but this '%s' is another; state it with 'law', which tests it",
                           law->name, law->cases->type ? "Int and Integer" : "the library's lists", namesake->name);
    if (has_conditional_operand(derivation->current->tree))
        return refuse_step(error,
                           "there is no instance of '%s' to replace; 'unfold NAME using commutativity' moves a "
                           "conditional out of a right operand",
                           side);
    return refuse_step(error, "there is no instance of '%s' to replace%s", side,
                       law->line > 0 && law->cases->type ? "; if the law is meant for another type, say which with '::'"
                                                         : "");
}

bool derivation_use(Unfolding *derivation, Law *law, Direction direction, uint64_t instance, uint64_t rule,
                    GError **error)
{
    if (!check_rule_number(derivation, rule, error) || !check_direction(law, direction, error))
        return false;
    Subject *subject = derivation->current;
    g_autofree Expr **bodies = g_new0(Expr *, subject->equations->len);
    User user = {derivation, law, direction, .wanted = instance};
    uint64_t most_seen = 0;
    bool applied = false;
    for (guint i = 0; i < subject->equations->len; i++) {
        const Equation *equation = &g_array_index(subject->equations, Equation, i);
        user.seen = 0;
        user.is_done = rule != EVERY_RULE && rule != i + 1;
        Expr *after = use_in(&user, *equation->body);
        most_seen = MAX(most_seen, user.seen);
        if (user.error) {
            g_propagate_error(error, user.error);
            return false;
        }
        if (after == *equation->body)
            continue;
        if (!check_rule_size(after, i + 1, error))
            return false;
        Knowledge knowledge;
        knowledge_start(&knowledge, derivation, equation);
        bodies[i] = rewrite_simplify(&knowledge.rewriter, after);
        applied = true;
    }
    user.seen = most_seen;
    if (applied)
        commit_rules(subject, bodies);
    return applied || refuse_use(&user, error);
}

static void note_case(const Law *law, const LawCase *used, Target *target)
{
    const char *on = used->type ? " at " : "";
    const char *type = used->type ? used->type : "";
    if (law->line == 0) {
        target_note(target, "used the built-in law %s%s%s", used->text, on, type);
        return;
    }
    target_note(target, "assumed the law '%s'%s%s, which passed %u %s and is not proved: %s", law->name, on, type,
                used->passed, used->passed == 1 ? "test" : "tests", used->text);
    if (law->is_for_total)
        target_note(target, "assumed that '%s' meets only finite values that have no undefined part", law->name);
    else if (used->objections[FORWARDS] || used->objections[BACKWARDS])
        target_note(target, "because of '%s', the target may have a result where the source fails or loops", law->name);
}

void note_laws(Unfolding *derivation, Target *target)
{
    bool chooses_types = false;
    for (guint i = 0; i < derivation->laws->len; i++) {
        const Law *law = derivation->laws->pdata[i];
        for (const LawCase *each = law->cases; each; each = each->next) {
            if (each->is_used)
                note_case(law, each, target);
            chooses_types |= each->is_used && each->type;
        }
    }
    if (derivation->reorders)
        target_note(target, "changed the order of operands, so where two of them fail, another error may come first");
    const Naming *naming = &derivation->naming;
    for (guint i = 0; chooses_types && i < derivation->subjects->len; i++) {
        const Subject *subject = derivation->subjects->pdata[i];
        if (subject->changed && !subject->definition && naming->must_stay(naming->data, subject->function))
            target_note(target, "assumed that '%s', which is overloaded, is used only at types where these laws hold",
                        subject->function->name);
    }
}
