// Walks the source's rules, and writes residual code into the slots that it leaves open.
#include "rules/passes/passes.h"
#include "strategies/transform/specialize/path.h"

enum { DEEPEST_NESTING = 100 * 1000, LARGEST_OPEN = 4000, DEAREST_SUSPENDED = 20 * 1000 };

static const Environment *find(const Environment *scope, const Variable *variable)
{
    while (scope->variable != variable)
        scope = scope->next;
    return scope;
}

Term *variable_term(const Path *path, const Variable *variable)
{
    return find(path->scope, variable)->term;
}

void enter_rules(Path *path, Function *function, Term *const *arguments)
{
    path->expr = profile_of(path->specializer, function)->body;
    path->scope = PASSING(path, Environment, .owner = function);
    for (uint32_t i = 0; i < function->arity; i++)
        bind_term(path, function->parameters[i], arguments[i]);
}

Expr *placeholder(void)
{
    static Expr unit = {.kind = EXPR_CONSTANT, .constant = VALUE_UNIT};
    return &unit;
}

Expr **emit_binding(Path *path, const Term *unknown, Expr *code)
{
    Expr *let = expr_let(path->specializer->program, 1, &(Binding){unknown->unknown->variable, code}, placeholder());
    *path->slot = let;
    path->slot = &let->let.body;
    return &let->let.bindings->value;
}

Term *closure_term(Path *path, Function *closure)
{
    g_autofree Term **arguments = g_new(Term *, closure->arity);
    for (uint32_t i = 0; i < closure->arity; i++)
        arguments[i] = with_facts(path, variable_term(path, closure->parameters[i]));
    return term_build(terms_of(path), closure->symbol, arguments);
}

Block *drive_block(Path path, Version *version, Expr **code)
{
    path.block = PASSING(&path, Block, .version = version, .first_serial = terms_of(&path)->unknowns);
    path.slot = code;
    path.frame = NULL;
    path.tests = 0;
    *code = placeholder();
    drive_path(path);
    path.block->summary.opaque |= !path.block->result_slot;
    return path.block;
}

static bool is_over_parameters(const Version *version, const Term *term)
{
    for (uint32_t i = 0; !term->value && i < term->count; i++) {
        if (!is_over_parameters(version, term->fields[i]))
            return false;
    }
    uint64_t place = term->unknown ? term->unknown->serial - version->first_serial : 0;
    return !term->unknown ||
           (place < version->stub.arity && version->stub.parameters[place] == term->unknown->variable);
}

uint32_t forced_parameter(const Version *version, const Expr *strict)
{
    uint32_t place = 0;
    while (place < version->stub.arity && version->stub.parameters[place] != strict->strict.value->variable)
        place++;
    return place;
}

// Whether a version only forces parameters and gives a term over them. Its bindings are then all unused.
static bool is_only_its_result(const Version *version, const Block *block)
{
    if (!block->result || version->thunk_count > 0 || block->summary.depth > 0 || block->result->size > LARGEST_OPEN)
        return false;
    for (const Expr *code = version->stub.body; code->kind == EXPR_LET || code->kind == EXPR_STRICT;
         code = expr_child(code, expr_child_count(code) - 1)) {
        if (code->kind == EXPR_STRICT && forced_parameter(version, code) == version->stub.arity)
            return false;
    }
    return is_over_parameters(version, block->result);
}

void drive_version(Specializer *specializer, Version *version)
{
    Path path = {.specializer = specializer, .slot = &version->stub.body, .fuses = version->thunk_count > 0};
    path.block = PASSING(&path, Block, .version = version);
    for (uint32_t i = 0; i < version->thunk_count; i++)
        bind_pending(&path, version->thunks[i]);
    enter_rules(&path, version->source, version->arguments);
    const Block *block = drive_block(path, version, path.slot);
    version->summary = block->summary;
    version->cost += block->summary.cost;
    if (!specializer->overflow && is_only_its_result(version, block)) {
        version->result = block->result;
        version->cost = 1;
    }
    if (!version->is_written) { // writing its results would drive the functions in them
        for (const Leaf *leaf = block->leaves; leaf; leaf = leaf->next)
            version->tainted |= leaf->term && leaf->term->is_private;
        return;
    }
    Packing *packing = settle_packing(specializer, block);
    bool was_assumed = version->recursive;
    const Packing *assumed = version->packing;
    version->packing = packing;
    // A function among its results may call it again, which is no loop. A pending binding may well be one.
    version->done = specializer->packs && !version->handles_thunks;
    write_results(specializer, block, packing);
    specializer->is_outdated |= was_assumed && packing != assumed;
    settle_claims(specializer, version);
}

// If the block gives a term without a test, that is the result, and its bindings join the path's. Otherwise the block
// is bound to a new unknown, which holds a pack if its results have a shape and are not to be told apart.
static Term *delay_as_block(Path *path, Expr *expr, bool is_needed)
{
    Specializer *specializer = path->specializer;
    Version *version = path->block->version;
    uint64_t cost = version->cost;
    Path inner = *path;
    inner.expr = expr;
    Expr *code;
    Block *block = drive_block(inner, version, &code);
    if (!block->summary.opaque && (block->result->value || block->result->size <= LARGEST_OPEN)) {
        block->merged = path->block;
        if (block->result_slot != &code) {
            *path->slot = code;
            path->slot = block->result_slot;
        }
        return block->result;
    }
    bool suspends = block->summary.teaches && is_worth_resuming(&block->summary) &&
                    version->cost - cost + block->summary.cost <= DEAREST_SUSPENDED;
    const Packing *packing =
        suspends && (is_needed || block->summary.leaves > 1) ? NULL : packing_for(specializer, block);
    if (packing && !packing->shape && !packing->escape && !block->leaves && !block->waits_for_ever)
        packing = NULL;
    write_results(specializer, block, packing);
    Term *term = term_unknown(terms_of(path), NULL);
    emit_binding(path, term, code);
    if (packing)
        return term_build(terms_of(path), packing->unpack, &term);
    if (suspends)
        term->unknown->suspension =
            PASSING(path, Suspension, expr, path->scope, path->block, block->summary.leaves > 1);
    term->has_overlap = block->overlaps;
    return block->produces ? with_producer(path, term, expr) : term;
}

// `is_needed` says that the path is about to evaluate it.
static Term *delay(Path *path, Expr *expr, bool is_needed)
{
    if (expr->kind == EXPR_VARIABLE)
        return variable_term(path, expr->variable);
    Term *constant = expr->kind == EXPR_CONSTANT ? compute_constant(path->specializer->computer, expr->constant) : NULL;
    return constant ? constant : delay_as_block(path, expr, is_needed);
}

Term *delay_expr(Path *path, Expr *expr)
{
    return delay(path, expr, false);
}

static void drive_let(Path *path, const Expr *let)
{
    const Binding *first = let->let.bindings;
    if (is_plain_let(let))
        bind_term(path, first->variable, delay_expr(path, first->value));
    else
        drive_recursive_let(path, let);
    path->expr = let->let.body;
}

// Drives the subject of a CASE or a STRICT. A comparison is driven in place, since its outcome may say something of its
// operands. Anything else is first driven as a block of its own, which shows whether that is worthwhile.
static void drive_subject(Path *path, PathFrameKind kind, Expr *expr)
{
    Expr *subject = expr_child(expr, 0);
    Term *term = primitive_is_test(expr_primitive(subject)) ? NULL : delay(path, subject, true);
    push_frame(path, (PathFrame){.kind = kind, .expr = expr, .scope = path->scope});
    path->expr = subject;
    if (term)
        deliver_term(path, term);
}

static void drive_construct(Path *path, const Expr *expr)
{
    g_autofree Term **fields = g_new(Term *, expr->count);
    bool is_lazy = path->fuses && expr->construct.symbol->id == SYMBOL_CONS;
    for (uint32_t i = 0; i < expr->count; i++)
        fields[i] = (is_lazy ? delay_field : delay_expr)(path, expr->construct.fields[i]);
    deliver_term(path, term_build(terms_of(path), expr->construct.symbol, fields));
}

static void drive_step(Path *path)
{
    Expr *expr = g_steal_pointer(&path->expr);
    switch (expr->kind) {
    case EXPR_VARIABLE:
        deliver_term(path, variable_term(path, expr->variable));
        break;
    case EXPR_CONSTANT:
        if (compute_constant(path->specializer->computer, expr->constant))
            deliver_term(path, delay_expr(path, expr));
        else
            deliver_code(path, expr, (CodeSummary){.leaves = 1});
        break;
    case EXPR_FUNCTION:
    case EXPR_APPLY:
        drive_application(path, expr);
        break;
    case EXPR_CONSTRUCT:
        drive_construct(path, expr);
        break;
    case EXPR_LET:
        drive_let(path, expr);
        break;
    case EXPR_STRICT:
    case EXPR_CASE:
        drive_subject(path, expr->kind == EXPR_CASE ? FRAME_SELECT : FRAME_FORCE, expr);
        break;
    case EXPR_TRY:
        path->scope = PASSING(path, Environment, expr->attempt.label, NULL, expr->attempt.second, path->scope->owner,
                              path->scope);
        path->expr = expr->attempt.first;
        break;
    case EXPR_NEXT:
        path->scope = find(path->scope, expr->label);
        path->expr = path->scope->second;
        break;
    default:
        deliver_failure(path, expr);
    }
}

void drive_path(Path path)
{
    Specializer *specializer = path.specializer;
    Version *version = path.block->version;
    if (++specializer->nesting > DEEPEST_NESTING)
        spend(specializer, version, UINT64_MAX);
    while (path.expr && spend(specializer, version, 1) && !version->tainted) {
        version->cost++;
        drive_step(&path);
    }
    specializer->nesting--;
}
