// Drives calls, and decides which are computed, which are unfolded, and which stay calls.
#include "rules/origin.h"
#include "strategies/transform/specialize/path.h"

enum {
    DEAREST_UNFOLDED = 10 * 1000,
    LONGEST_COMPARED = 500,
    MOST_LAMBDAS = 100,
    MOST_PRODUCERS = 2000,
    LONGEST_WALKED = 100
};

static const CodeSummary one_result = {.leaves = 1};

// Returns whether the machine's answer settled the call.
static bool deliver_computed(Path *path, Computed computed)
{
    if (computed.kind == COMPUTED_ALL)
        deliver_term(path, computed.term);
    else if (computed.kind == COMPUTED_FAILURE)
        deliver_failure(path, expr_fail(path->specializer->program, computed.message));
    return computed.kind == COMPUTED_ALL || computed.kind == COMPUTED_FAILURE;
}

static void leave_call(Path *path, Expr *head, uint32_t count, Term *const *arguments, CodeSummary summary)
{
    deliver_code(path, residual_call(path->specializer, path->block->version, head, count, arguments), summary);
}

static void leave_library_call(Path *path, Function *function, Term *const *arguments, CodeSummary summary)
{
    leave_call(path, residual_source(path->specializer, path->block->version, function), function->arity, arguments,
               summary);
}

// `x == 'a'` is a CASE of x, in whose branches something is known of x. Returns false for any other comparison.
static bool drive_equality(Path *path, Function *function, Term *const *operands, uint64_t first_serial)
{
    Term *unknown = operands[!operands[0]->unknown];
    const Term *constant = operands[!!operands[0]->unknown];
    if (!unknown->unknown || unknown->unknown->serial >= first_serial || !constant->value ||
        value_is_node(constant->value) || constant->has_function)
        return false;
    Program *program = path->specializer->program;
    bool equal = function->primitive == PRIMITIVE_EQUAL;
    if (!path->frame && !term_excludes(unknown, constant->value)) {
        leave_library_call(path, function, operands,
                           (CodeSummary){.leaves = 2, .depth = 1, .informs = true, .teaches = true});
        return true;
    }
    Alternative same = {constant->symbol, constant->value, NULL, expr_constant(program, value_of_bool(equal))};
    Expr *differs = expr_constant(program, value_of_bool(!equal));
    push_frame(path, (PathFrame){.kind = FRAME_SELECT,
                                 .expr = expr_case(program, differs, 1, &same, differs),
                                 .scope = path->scope});
    deliver_term(path, unknown);
    return true;
}

// A list that is partly known, or still to be produced, is compared with a closed one a cell at a time.
static bool drive_list_equality(Path *path, Function *function, Term *const *operands)
{
    Term *open = operands[!!operands[0]->value];
    Term *list = operands[!operands[0]->value];
    if (!path->specializer->fuses || !list->value || !(term_is_cell(list) || list->value == VALUE_NIL) ||
        list->depth > LONGEST_COMPARED || !(open->call || term_is_cell(open)))
        return false;
    path->fuses |= open->has_thunk;
    enter_rules(path, equality_step(path->specializer, function, list), (Term *[]){open, list});
    return true;
}

// The operand that `x + 0` or `x * 1` comes to, or NULL.
static Term *without_unit(Primitive primitive, Term *const *operands)
{
    Value unit = value_of_small(primitive == PRIMITIVE_MULTIPLY);
    if (primitive > PRIMITIVE_MULTIPLY)
        return NULL;
    if (operands[1]->value == unit && operands[0]->unknown)
        return operands[0];
    return operands[0]->value == unit && operands[1]->unknown && primitive != PRIMITIVE_SUBTRACT ? operands[1] : NULL;
}

// Unknowns from `first_serial` on were made for the operands, and are used nowhere else.
static void drive_primitive(Path *path, Function *function, Term **operands, uint64_t first_serial)
{
    Primitive primitive = function->primitive;
    for (uint32_t i = 0; i < 2; i++)
        operands[i] = with_facts(path, operands[i]);
    if (primitive == PRIMITIVE_SEQ) {
        enter_rules(path, function, operands);
        return;
    }
    if (!operands[0]->unknown && !operands[1]->unknown &&
        deliver_computed(path, compute_call(path->specializer->computer, function, operands)))
        return;
    if ((primitive == PRIMITIVE_EQUAL || primitive == PRIMITIVE_NOT_EQUAL) &&
        (drive_list_equality(path, function, operands) || drive_equality(path, function, operands, first_serial)))
        return;
    Term *same = without_unit(primitive, operands);
    if (same)
        deliver_term(path, same);
    else
        leave_library_call(path, function, operands, one_result);
}

static bool holds_suspension(const Path *path, uint32_t count, Term *const *terms)
{
    for (uint32_t i = 0; i < count; i++) {
        const Term *term = terms[i];
        if (term->unknown ? can_resume(path, term->unknown)
                          : !term->value && holds_suspension(path, term->count, term->fields))
            return true;
    }
    return false;
}

// If the first thing that a call would do is to evaluate a suspension, that is done before the call instead.
static bool resume_first_need(Path *path, Function *function, Term **arguments)
{
    if (!holds_suspension(path, function->arity, arguments))
        return false;
    Unknown *needed = compute_first_need(path->specializer->computer, function, arguments);
    if (!needed || !can_resume(path, needed))
        return false;
    push_frame(path,
               (PathFrame){.kind = FRAME_RETRY, .scope = path->scope, .function = function, .arguments = arguments});
    deliver_term(path, PASSING(path, Term, .unknown = needed));
    return true;
}

static bool can_unfold(const Version *version)
{
    return version->done && !version->recursive && !version->tainted && version->cost <= DEAREST_UNFOLDED &&
           version->source->arity > 0;
}

static Term *instance_of(Path *path, const Version *version, Term *term, Term *const *actuals)
{
    if (term->value || term->unknown)
        return term->value ? term : actuals[term->unknown->serial - version->first_serial];
    g_autofree Term **fields = g_new(Term *, term->count);
    for (uint32_t i = 0; i < term->count; i++)
        fields[i] = instance_of(path, version, term->fields[i], actuals);
    return term_build(terms_of(path), term->symbol, fields);
}

// Drives the function's rules here; or if that would only build the version's result again, takes that.
static void unfold(Path *path, const Version *version, Term *const *arguments, const GPtrArray *actuals)
{
    Term *const *passed = (Term **)actuals->pdata;
    if (!version->result || holds_suspension(path, actuals->len, passed)) {
        path->fuses |= version->thunk_count > 0;
        enter_rules(path, version->source, arguments);
        return;
    }
    for (const Expr *code = version->stub.body; code->kind == EXPR_LET || code->kind == EXPR_STRICT;
         code = expr_child(code, expr_child_count(code) - 1)) {
        if (code->kind == EXPR_STRICT)
            force_term(path, passed[forced_parameter(version, code)]);
    }
    spend(path->specializer, path->block->version, version->result->value ? 0 : version->result->size / NODES_PER_STEP);
    deliver_term(path, instance_of(path, version, version->result, passed));
}

static CodeSummary summary_of_call(const Version *version)
{
    if (!version || !can_unfold(version))
        return (CodeSummary){.leaves = 1, .endless = version && !version->tainted};
    CodeSummary summary = version->summary;
    summary.cost = version->cost;
    return summary;
}

// Whether it puts a value into a monad, or takes the library's newtype off an action.
static bool only_wraps(const Function *function)
{
    static const char *const names[] = {"return",     "pure",       "put",       "runIdentity", "runStateT",
                                        "runReaderT", "runExceptT", "runMaybeT", "runWriterT",  NULL};
    return g_strv_contains(names, function->name);
}

// Whether the library calls a function once for each element of a list whose length is known, as an interpreter has it
// do for the statements of a block.
static bool walks_known_list(const Function *function, Term *const *arguments)
{
    static const char *const walks[] = {"foldr",    "foldl", "foldl'", "foldlM", "foldM",    "foldM_",    "mapM",
                                        "mapM_",    "_each", "forM",   "forM_",  "traverse", "traverse_", "for_",
                                        "zipWithM", "any",   "_any",   "all",    "_all",     NULL};
    bool has_function = false;
    bool has_list = false;
    for (uint32_t i = 0; i < function->arity; i++) {
        const Term *rest = arguments[i];
        for (unsigned cells = 0; term_is_cell(rest) && cells < LONGEST_WALKED; cells++)
            rest = rest->fields[1];
        has_list |= rest->value == VALUE_NIL && rest != arguments[i];
        has_function |= arguments[i]->has_function;
    }
    return has_function && has_list && g_strv_contains(walks, function->name);
}

static void drive_own_call(Path *path, Function *function, Term **arguments, Visibility sight);

// A residual program calls the library, and copies only what has no name or walks known data. A call is unfolded if
// that takes no test of an unknown, if something waits for what the tests show, if it leads to such a copy or a fused
// version, or if it only joins functions.
static void drive_library_call(Path *path, Function *function, Term **arguments, bool closed)
{
    Specializer *specializer = path->specializer;
    // A constructor with strict fields is a function of the constructor's name.
    bool constructs = g_unichar_isupper(g_utf8_get_char(function->name)) || *function->name == ':';
    bool is_private = !can_name(specializer, function);
    bool tried = constructs || is_private || (specializer->packs && only_wraps(function));
    bool has_function = false;
    for (uint32_t i = 0; i < function->arity; i++) {
        tried |= !arguments[i]->unknown;
        is_private |= arguments[i]->is_private || arguments[i]->has_nameless;
        has_function |= arguments[i]->has_function;
    }
    tried &= function->body && !specializer->library_closed && !function_is_library(function, PLACED_ERROR);
    tried &= !closed || !can_name(specializer, function);

    g_auto(Passed) passed = passed_new();
    const Version *version =
        tried ? version_for(specializer, path->block->version, function, arguments, SEE_PRECISELY, &passed) : NULL;
    bool is_plain =
        version && !version->library_tests &&
        !(constructs && version->summary.opaque && !is_private && !(specializer->packs && function->arity == 1));
    if (version && can_unfold(version) &&
        (is_plain || version->calls_copy || (path->frame && is_worth_resuming(&version->summary))))
        unfold(path, version, arguments, passed.actuals);
    else if (version && !version->tainted && has_function && specializer->packs && is_glue(specializer, function))
        enter_rules(path, function, arguments);
    else if (specializer->fuses && function->body && !profile_of(specializer, function)->stays_apart &&
             (walks_known_list(function, arguments) ||
              (is_private && (path->fuses || path->block->version->is_written))))
        drive_own_call(path, function, arguments, SEE_THUNKS);
    else
        leave_library_call(path, function, arguments, summary_of_call(version));
}

static bool knows_more(Term *const *arguments, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i]->forced || arguments[i]->excluded_count > 0)
            return true;
    }
    return false;
}

// A call of the source's own is unfolded if that takes no test, or if something waits for what the tests show.
// Otherwise it becomes a call of its version.
static void drive_own_call(Path *path, Function *function, Term **arguments, Visibility sight)
{
    Specializer *specializer = path->specializer;
    Version *user = path->block->version;
    g_auto(Passed) passed = passed_new();
    Version *version = version_for(specializer, user, function, arguments, sight, &passed);
    if (sight == SEE_PLAINLY && can_unfold(version) && version->summary.opaque &&
        is_worth_resuming(&version->summary) && knows_more(arguments, function->arity))
        version = version_for(specializer, user, function, arguments, SEE_PRECISELY, &passed);

    user->calls_copy |= version->thunk_count > 0 || function->origin == ORIGIN_LIBRARY;
    if (sight != SEE_NOTHING && can_unfold(version) &&
        (!version->summary.opaque || (path->frame && is_worth_resuming(&version->summary)))) {
        unfold(path, version, arguments, passed.actuals);
        return;
    }
    for (guint i = 0; i < passed.thunks->len; i++)
        claim(path, passed.thunks->pdata[i]);
    Expr *call = residual_call(specializer, user, expr_function(specializer->program, &version->stub),
                               passed.actuals->len, (Term **)passed.actuals->pdata);
    if (version->packing)
        deliver_pack(path, call, version->packing, summary_of_call(version));
    else
        deliver_code(path, call, summary_of_call(version));
}

// A lambda that a block reaches before any test, as the rest of a `do` block, is driven in place. So a loop starts at
// the named function that it is in, and not in the middle of that.
static bool continues_straight(Path *path, const Function *function)
{
    Block *block = path->block;
    return path->specializer->packs && function->form == FORM_LAMBDA && function->origin == ORIGIN_PROGRAM &&
           !path->frame && !block->summary.opaque && block->version->source->origin == ORIGIN_PROGRAM &&
           block->version->lambdas++ < MOST_LAMBDAS;
}

// A producer is unfolded for a consumer that waits for its first cell.
static bool is_awaited_producer(Path *path, Function *function)
{
    return path->fuses && path->frame && is_steady_producer(path->specializer, function) &&
           path->block->version->producers++ < MOST_PRODUCERS;
}

void drive_call(Path *path, Function *function, Term **arguments)
{
    Specializer *specializer = path->specializer;
    Term **known = ARENA_NEW(specializer->terms.passing, Term *, function->arity);
    bool closed = true;
    for (uint32_t i = 0; i < function->arity; i++) {
        known[i] = with_facts(path, arguments[i]);
        closed &= known[i]->value != NO_VALUE;
    }
    if (is_kept(specializer, function)) {
        leave_library_call(path, function, known, one_result);
        return;
    }
    Computed computed =
        closed ? compute_call(specializer->computer, function, known) : (Computed){.kind = COMPUTED_PART};
    if (deliver_computed(path, computed) || resume_first_need(path, function, known))
        return;
    if (computed.kind == COMPUTED_CYCLE && deliver_cyclic_constant(path, function))
        return;
    bool is_too_much = computed.kind == COMPUTED_TOO_SLOW || computed.kind == COMPUTED_TOO_LARGE;
    if (is_too_much && !path->block->version->library_depth)
        g_hash_table_add(computed.kind == COMPUTED_TOO_SLOW ? specializer->slow : specializer->large, function);
    if (!path->frame)
        note_production(path, function, known);
    if (!is_too_much && (is_awaited_producer(path, function) || continues_straight(path, function)))
        enter_rules(path, function, known);
    else if (can_fuse(path, function, known))
        drive_own_call(path, function, known, SEE_THUNKS);
    else if (function->origin == ORIGIN_LIBRARY)
        drive_library_call(path, function, known, closed);
    else
        drive_own_call(path, function, known, is_too_much ? SEE_NOTHING : SEE_PLAINLY);
}

static bool uses_kept(const Specializer *specializer, const Expr *expr)
{
    bool uses = expr->kind == EXPR_FUNCTION && is_kept(specializer, expr->function);
    for (uint32_t i = 0; !uses && i < expr_child_count(expr); i++)
        uses = uses_kept(specializer, expr_child(expr, i));
    return uses;
}

// A closed expression may be finite although its parts are not, as `take 3 [1 ..]` is.
static bool compute_whole(Path *path, Expr *expr)
{
    bool flat = true;
    for (uint32_t i = 0; i < expr->count; i++)
        flat &= expr->apply.arguments[i]->kind == EXPR_VARIABLE || expr->apply.arguments[i]->kind == EXPR_CONSTANT;
    if (flat || (g_hash_table_size(path->specializer->kept) > 0 && uses_kept(path->specializer, expr)))
        return false;
    Function *closure = closure_for(path->specializer, path->scope->owner, expr);
    g_autofree Term **arguments = g_new(Term *, closure->arity);
    for (uint32_t i = 0; i < closure->arity; i++) {
        arguments[i] = with_facts(path, variable_term(path, closure->parameters[i]));
        if (!arguments[i]->value)
            return false;
    }
    return deliver_computed(path, compute_call(path->specializer->computer, closure, arguments));
}

// Applies a function value, which may have arguments already.
static void apply(Path *path, Term *head, uint32_t count, Term **arguments, uint64_t first_serial)
{
    Specializer *specializer = path->specializer;
    head = with_facts(path, head);
    Function *function = head->symbol && !term_is_call(head) ? head->symbol->function : NULL;
    Term **all = ARENA_NEW(specializer->terms.passing, Term *, head->count + count);
    for (uint32_t i = 0; i < head->count + count; i++)
        all[i] = i < head->count ? head->fields[i] : with_facts(path, arguments[i - head->count]);

    if (!function)
        leave_call(path, residual_term(specializer, path->block->version, head), count, all + head->count,
                   (CodeSummary){.leaves = 1});
    else if (head->count + count < function->arity)
        deliver_term(path, term_build(&specializer->terms,
                                      program_partial(specializer->program, function, head->count + count), all));
    else if (function->primitive)
        drive_primitive(path, function, all, first_serial);
    else
        drive_call(path, function, all);
}

// A call with more arguments than its function takes, as one that makes the function first.
static Expr *in_two_steps(Path *path, Term *head, const Expr *expr, uint32_t taken)
{
    Program *program = path->specializer->program;
    Variable *variables[] = {variable_new(program, NULL), variable_new(program, NULL)};
    bind_term(path, variables[0], head);
    bind_term(
        path, variables[1],
        delay_expr(path, expr_apply(program, expr_variable(program, variables[0]), taken, expr->apply.arguments)));
    return expr_apply(program, expr_variable(program, variables[1]), expr->count - taken,
                      expr->apply.arguments + taken);
}

// A call of a function that is still to be computed, as one that does that first.
static Expr *with_head_forced(Path *path, Term *head, const Expr *expr)
{
    Program *program = path->specializer->program;
    Variable *variables[] = {variable_new(program, NULL), variable_new(program, NULL)};
    bind_term(path, variables[0], head);
    return expr_strict(program, variables[1], expr_variable(program, variables[0]),
                       expr_apply(program, expr_variable(program, variables[1]), expr->count, expr->apply.arguments));
}

void drive_application(Path *path, Expr *expr)
{
    Terms *terms = terms_of(path);
    if (expr->kind == EXPR_FUNCTION) {
        if (expr->function->arity == 0)
            drive_call(path, expr->function, NULL);
        else
            deliver_term(path, term_build(terms, program_partial(terms->program, expr->function, 0), NULL));
        return;
    }
    if (compute_whole(path, expr))
        return;
    uint64_t first_serial = terms->unknowns;
    Term *head = with_facts(path, delay_expr(path, expr->apply.head));
    if (term_is_call(head) || (path->specializer->packs && head->unknown && can_resume(path, head->unknown))) {
        path->expr = with_head_forced(path, head, expr);
        return;
    }
    uint32_t missing =
        head->symbol && head->symbol->function ? head->symbol->function->arity - head->count : UINT32_MAX;
    if (expr->count > missing) {
        path->expr = in_two_steps(path, head, expr, missing);
        return;
    }
    g_autofree Term **arguments = g_new(Term *, expr->count);
    for (uint32_t i = 0; i < expr->count; i++)
        arguments[i] = delay_expr(path, expr->apply.arguments[i]);
    apply(path, head, expr->count, arguments, first_serial);
}
