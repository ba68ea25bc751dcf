#include "frontends/prolog/compile/writer.h"

#include <string.h>

#include "graph/integer.h"
#include "rules/passes/passes.h"

// A pattern or an expression beyond these bounds is built as a term, and then unified or evaluated at run time. That
// keeps a function's expression shallow.
enum {
    LARGEST_OPENED = 24,   // nodes of a pattern that is matched in place, or arguments if it is known to be a compound
    MOST_OPENED = 32,      // such patterns in one function
    MOST_OPERATIONS = 256, // of arithmetic in one function
};

Expr **function_begin(Program *program, Function *function)
{
    lowered_of(program, function)->born_lifted = true;
    return &function->body;
}

void function_end(Function *function)
{
    function->lowered->simplified = function->lowered->optimized = function->lowered->normal = function->body;
}

Expr *write_value(const ClauseWriter *writer, Value value)
{
    return expr_constant(writer->program, value);
}

Expr *write_site(const ClauseWriter *writer, const PlTerm *goal)
{
    return write_value(writer, value_of_small(writer->has_sites ? logic_site(writer->logic, goal->at) : 0));
}

Expr *write_strict(ClauseWriter *writer, Expr *value)
{
    Variable *variable = variable_new(writer->program, NULL);
    *writer->hole = expr_strict(writer->program, variable, value, NULL);
    writer->hole = &(*writer->hole)->strict.body;
    return expr_variable(writer->program, variable);
}

static void write_bindings(ClauseWriter *writer, uint32_t count, const Binding *bindings)
{
    *writer->hole = expr_let(writer->program, count, bindings, NULL);
    writer->hole = &(*writer->hole)->let.body;
}

Expr *write_let(ClauseWriter *writer, Expr *value)
{
    if (value->kind == EXPR_CONSTANT)
        return value;
    Binding binding = {variable_new(writer->program, NULL), value};
    write_bindings(writer, 1, &binding);
    return expr_variable(writer->program, binding.variable);
}

static Expr *call_1(const ClauseWriter *writer, Function *function, Expr *argument)
{
    return expr_call(writer->program, function, &argument);
}

Expr *write_failure(const ClauseWriter *writer)
{
    if (writer->pending.function)
        return expr_call(writer->program, writer->pending.function, writer->pending.arguments);
    return call_1(writer, writer->logic->hosts.fail, write_value(writer, VALUE_UNIT));
}

Alternative alternative_for(Program *program, const Symbol *symbol, Expr *body)
{
    Variable **fields = ARENA_NEW(program->arena, Variable *, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++)
        fields[i] = variable_new(program, NULL);
    return (Alternative){.symbol = symbol, .fields = fields, .body = body};
}

static Alternative atom_alternative(const ClauseWriter *writer, Value atom, Expr *body)
{
    return (Alternative){.symbol = symbols_get(writer->program->symbols, atom >> TAG_BITS), .body = body};
}

// The subject of a CASE must be a variable.
static Expr *subject_of(ClauseWriter *writer, Expr *atom)
{
    return atom->kind == EXPR_VARIABLE ? atom : write_strict(writer, atom);
}

// Writes a CASE. The steps that follow go into its first alternative.
static void write_case(ClauseWriter *writer, Expr *subject, uint32_t count, const Alternative *alternatives,
                       Expr *otherwise)
{
    *writer->hole = expr_case(writer->program, subject, count, alternatives, otherwise);
    writer->hole = &(*writer->hole)->select.alternatives[0].body;
}

static Expr *raising(const ClauseWriter *writer, const PlTerm *goal)
{
    return call_1(writer, writer->logic->hosts.raise, write_site(writer, goal));
}

void write_check(ClauseWriter *writer, Expr *call, const PlTerm *goal)
{
    Alternative alternatives[] = {atom_alternative(writer, VALUE_TRUE, NULL),
                                  atom_alternative(writer, VALUE_THROWN, goal ? raising(writer, goal) : NULL)};
    write_case(writer, write_strict(writer, call), goal ? 2 : 1, alternatives, write_failure(writer));
}

void write_choice(ClauseWriter *writer)
{
    if (!writer->pending.function)
        return;
    Expr *thunk = write_let(writer, write_failure(writer));
    writer->slots[writer->pending.slot] = write_strict(writer, call_1(writer, writer->logic->hosts.push, thunk));
    writer->pending = (PendingChoice){0};
}

Expr *write_slot(ClauseWriter *writer, uint32_t slot)
{
    if (!writer->slots[slot])
        writer->slots[slot] =
            write_strict(writer, call_1(writer, writer->logic->hosts.fresh, write_value(writer, VALUE_UNIT)));
    return writer->slots[slot];
}

static Expr *build_leaf(ClauseWriter *writer, const PlTerm *term)
{
    if (term->kind == PL_VARIABLE)
        return write_slot(writer, term->number);
    if (term->kind == PL_INTEGER)
        return write_value(writer, integer_parse(term->name, 10));
    Value atom = logic_atom(writer->logic, term->name);
    return write_value(writer, term->kind == PL_STRING ? value_build(writer->logic->string, &atom) : atom);
}

// Adds the allocations for a term to `bindings`, so that they can all be one LET.
static Expr *build(ClauseWriter *writer, const PlTerm *term, GArray *bindings)
{
    if (term->arity == 0)
        return build_leaf(writer, term);
    g_autoptr(GPtrArray) spine = g_ptr_array_new();
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (; term->arity > 0; term = term->arguments[term->arity - 1]) {
        g_ptr_array_add(spine, (PlTerm *)term);
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            g_ptr_array_add(fields, build(writer, term->arguments[i], bindings));
    }
    Expr *built = build_leaf(writer, term);
    for (guint i = spine->len; i-- > 0;) {
        term = spine->pdata[i];
        g_ptr_array_add(fields, built);
        built = expr_construct(writer->program, logic_functor(writer->logic, term->name, term->arity)->symbol,
                               (Expr **)fields->pdata + fields->len - term->arity);
        g_ptr_array_set_size(fields, (gint)(fields->len - term->arity));
        if (built->kind != EXPR_CONSTANT) {
            Binding binding = {variable_new(writer->program, NULL), built};
            g_array_append_val(bindings, binding);
            built = expr_variable(writer->program, binding.variable);
        }
    }
    return built;
}

Expr *write_term(ClauseWriter *writer, const PlTerm *term)
{
    g_autoptr(GArray) bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
    Expr *built = build(writer, term, bindings);
    if (bindings->len > 0)
        write_bindings(writer, bindings->len, (Binding *)bindings->data);
    return built;
}

bool pattern_head(Logic *logic, const PlTerm *pattern, Alternative *alternative)
{
    if (pl_is_callable(pattern)) {
        *alternative =
            alternative_for(logic->program, logic_functor(logic, pattern->name, pattern->arity)->symbol, NULL);
        return true;
    }
    *alternative = (Alternative){.constant = pattern->kind == PL_INTEGER ? integer_parse(pattern->name, 10) : NO_VALUE};
    return value_is_small(alternative->constant);
}

// Lists the variables of a pattern that have not been used yet. Fails if the pattern has more than `*room` nodes.
static bool find_unused(const ClauseWriter *writer, const PlTerm *pattern, uint32_t *room, GArray *unused)
{
    if (*room == 0)
        return false;
    --*room;
    if (pattern->kind == PL_VARIABLE && !writer->slots[pattern->number])
        g_array_append_val(unused, pattern->number);
    for (uint32_t i = 0; i < pattern->arity; i++) {
        if (!find_unused(writer, pattern->arguments[i], room, unused))
            return false;
    }
    return true;
}

static Expr *unifying(ClauseWriter *writer, Expr *atom, Expr *other)
{
    return expr_call(writer->program, writer->logic->hosts.unify, (Expr *[]){atom, other});
}

// Writes a unification inside an expression, whose value becomes False if the two do not unify.
static void write_agreement(ClauseWriter *writer, Expr *atom, Expr *other)
{
    Alternative agreed = atom_alternative(writer, VALUE_TRUE, NULL);
    write_case(writer, write_strict(writer, unifying(writer, atom, other)), 1, &agreed,
               write_value(writer, VALUE_FALSE));
}

// Unifies the fields of an opened compound with those arguments of its pattern that are constants or used variables,
// and takes them out of the pattern. Its value is `atom`, or False.
static Expr *unifying_leaves(ClauseWriter inner, Expr *atom, Variable *const *fields, PlTerm *pattern)
{
    Expr *body = NULL;
    inner.hole = &body;
    for (uint32_t i = 0; i < pattern->arity; i++) {
        const PlTerm *leaf = pattern->arguments[i];
        if (leaf->arity > 0 || (leaf->kind == PL_VARIABLE && !inner.slots[leaf->number]))
            continue;
        write_agreement(&inner, expr_variable(inner.program, fields[i]), write_term(&inner, leaf));
        pattern->arguments[i] = NULL;
    }
    *inner.hole = atom;
    return body;
}

// Matches `atom` against a compound pattern. The expression's value is the atom if that has the pattern's functor.
// Otherwise the pattern is built and unified with the atom, and the value is what was built, or False.
//
// Native code may fail to see the functor of a variable that was bound after it first looked. That is safe, since it
// then takes the second way. The arguments that have been unified here are removed from `pattern`.
static Expr *write_opened(ClauseWriter *writer, Expr *atom, PlTerm *pattern, const GArray *unused)
{
    atom = subject_of(writer, atom);
    ClauseWriter inner = *writer;
    Expr *otherwise = NULL;
    inner.hole = &otherwise;
    Expr *built = write_term(&inner, pattern);
    write_agreement(&inner, atom, built);
    *inner.hole = built;
    for (guint i = 0; i < unused->len; i++)
        writer->slots[g_array_index(unused, uint32_t, i)] = NULL;

    Alternative same;
    pattern_head(writer->logic, pattern, &same);
    same.body = unifying_leaves(*writer, atom, same.fields, pattern);
    return write_strict(writer, expr_case(writer->program, atom, 1, &same, otherwise));
}

// Fails at once, while that is cheap, if the atom is bound to something with another functor than the pattern's.
static void write_filter(ClauseWriter *writer, Expr *atom, const PlTerm *pattern)
{
    Program *program = writer->program;
    Alternative alternatives[3];
    if (!pattern_head(writer->logic, pattern, &alternatives[0]))
        return;
    // Native code that has seen an unbound variable would take it for evaluated, and not follow its binding.
    atom = writer->has_bound ? write_strict(writer, call_1(writer, writer->logic->hosts.dereference, atom))
                             : subject_of(writer, atom);
    Variable *label = variable_new(program, NULL);
    alternatives[0].body = expr_next(program, label);
    alternatives[1] = alternative_for(program, writer->logic->unbound, expr_next(program, label));
    alternatives[2] = alternative_for(program, writer->logic->reference, expr_next(program, label));
    *writer->hole = expr_try(program, label, expr_case(program, atom, 3, alternatives, write_failure(writer)), NULL);
    writer->hole = &(*writer->hole)->attempt.second;
}

typedef struct {
    Expr *atom;
    const PlTerm *pattern;
} Match;

// Writes the parts of a match that bind no variable, and adds the other parts to `later`.
static void write_passive(ClauseWriter *writer, Match match, bool is_bound, GArray *later)
{
    const PlTerm *pattern = match.pattern;
    Alternative alternative;
    if (pattern->kind == PL_VARIABLE && !writer->slots[pattern->number]) {
        writer->slots[pattern->number] = match.atom;
    } else if (is_bound && pattern->arity <= LARGEST_OPENED && pattern_head(writer->logic, pattern, &alternative)) {
        write_case(writer, subject_of(writer, match.atom), 1, &alternative, write_failure(writer));
        for (uint32_t i = 0; i < pattern->arity; i++) {
            Match field = {expr_variable(writer->program, alternative.fields[i]), pattern->arguments[i]};
            if (field.pattern)
                write_passive(writer, field, false, later);
        }
    } else {
        g_array_append_val(later, match);
    }
}

void write_unifications(ClauseWriter *writer, uint32_t count, Expr *const *atoms, PlTerm *const *patterns,
                        uint32_t bound)
{
    g_autoptr(GArray) later = g_array_new(FALSE, FALSE, sizeof(Match));
    for (uint32_t i = 0; i < count; i++, bound >>= 1)
        write_passive(writer, (Match){atoms[i], patterns[i]}, bound & 1, later);
    for (guint i = 0; writer->pending.function && i < MIN(later->len, LARGEST_OPENED); i++)
        write_filter(writer, g_array_index(later, Match, i).atom, g_array_index(later, Match, i).pattern);
    for (guint i = 0; i < later->len; i++) {
        Match match = g_array_index(later, Match, i);
        g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        uint32_t room = LARGEST_OPENED;
        write_choice(writer);
        writer->has_bound = true;
        if (match.pattern->arity > 0 && writer->opened < MOST_OPENED &&
            find_unused(writer, match.pattern, &room, unused) && unused->len > 0) {
            g_autofree PlTerm *rest = g_memdup2(match.pattern, sizeof *rest + match.pattern->arity * sizeof(PlTerm *));
            writer->opened++;
            Expr *opened = write_opened(writer, match.atom, rest, unused);
            write_passive(writer, (Match){opened, rest}, true, later);
        } else {
            write_check(writer, unifying(writer, match.atom, write_term(writer, match.pattern)), NULL);
        }
    }
}

// Evaluates something that gives an integer or VALUE_THROWN.
static Expr *write_number(ClauseWriter *writer, Expr *value, const PlTerm *goal)
{
    Expr *number = write_strict(writer, value);
    Alternative thrown = atom_alternative(writer, VALUE_THROWN, raising(writer, goal));
    *writer->hole = expr_case(writer->program, number, 1, &thrown, NULL);
    writer->hole = &(*writer->hole)->select.otherwise;
    return number;
}

static Primitive primitive_of(const PlTerm *term)
{
    static const char *const names[] = {
        [PRIMITIVE_ADD] = "+",   [PRIMITIVE_SUBTRACT] = "-", [PRIMITIVE_MULTIPLY] = "*", [PRIMITIVE_QUOT] = "//",
        [PRIMITIVE_REM] = "rem", [PRIMITIVE_DIV] = "div",    [PRIMITIVE_MOD] = "mod",
    };
    for (Primitive primitive = PRIMITIVE_ADD; primitive <= PRIMITIVE_MOD; primitive++) {
        if (names[primitive] && pl_is(term, names[primitive], 2))
            return primitive;
    }
    return PRIMITIVE_NONE;
}

Expr *write_arithmetic(ClauseWriter *writer, const PlTerm *term, const PlTerm *goal)
{
    Logic *logic = writer->logic;
    if (term->kind == PL_INTEGER)
        return write_term(writer, term);
    if (term->kind == PL_VARIABLE && writer->numbers[term->number])
        return writer->numbers[term->number];
    uint32_t operation = term->arity > 0 ? logic_functor(logic, term->name, term->arity)->operation : 0;
    if (!operation || ++writer->operations > MOST_OPERATIONS) {
        Expr *number = write_number(writer, call_1(writer, logic->hosts.evaluate, write_term(writer, term)), goal);
        return term->kind == PL_VARIABLE ? writer->numbers[term->number] = number : number;
    }
    Expr *zero = write_value(writer, value_of_small(0));
    Expr *arguments[] = {write_value(writer, value_of_small(operation)), zero, zero};
    for (uint32_t i = 0; i < term->arity; i++)
        arguments[1 + i] = write_arithmetic(writer, term->arguments[i], goal);
    Expr *in_c = expr_call(writer->program, logic->hosts.compute, arguments);
    Primitive primitive = primitive_of(term);
    if (!primitive)
        return write_number(writer, in_c, goal);
    Expr *in_machine = expr_call(writer->program, writer->program->primitives[primitive], arguments + 1);
    if (!primitive_is_division(primitive) ||
        (arguments[2]->kind == EXPR_CONSTANT && arguments[2]->constant != zero->constant))
        return write_strict(writer, in_machine);
    Alternative by_zero = {.constant = zero->constant, .body = in_c};
    Expr *divisor = subject_of(writer, arguments[2]);
    return write_number(writer, expr_case(writer->program, divisor, 1, &by_zero, in_machine), goal);
}
