// Hands a value to what waits for it. Where that needs more than is known, a test is written and each outcome driven.
#include "strategies/transform/specialize/path.h"

enum {
    // The most suspensions with branches that one block resumes, since each may multiply the block's size.
    MOST_RESUMED = 24,
    FACTS_PER_STEP = 256, // looking through so many is charged as one step of driving
    FEW_LEAVES = 12,
    // With this allowance a chain of tests is resumed however long it is, but a wide tree of tests is not.
    LEAVES_PER_TEST = 3,
};

// `term` with what the path knows of its outermost constructor.
static Term *at_top(const Path *path, Term *term)
{
    uint64_t visits = 0;
    for (const PathFact *fact = path->facts; fact && term->unknown;) {
        if (++visits % FACTS_PER_STEP == 0)
            spend(path->specializer, path->block->version, 1);
        if (fact->unknown != term->unknown) {
            fact = fact->next;
        } else if (fact->term->unknown == term->unknown) {
            return fact->term;
        } else {
            term = fact->term;
            fact = path->facts;
        }
    }
    return term;
}

static Term *refine(const Path *path, Term *term, uint64_t *work)
{
    ++*work;
    term = at_top(path, term);
    if (term->call) {
        Term *call = refine(path, term->call, work);
        return call == term->call ? term : term_delayed(terms_of(path), term, call);
    }
    if (term->value || term->unknown)
        return term;
    g_autofree Term **fields = g_new(Term *, term->count);
    bool same = true;
    for (uint32_t i = 0; i < term->count; i++) {
        fields[i] = refine(path, term->fields[i], work);
        same &= fields[i] == term->fields[i];
    }
    return same ? term : unpacked(path->specializer, term_build(terms_of(path), term->symbol, fields));
}

Term *with_facts(const Path *path, Term *term)
{
    uint64_t work = 0;
    term = path->facts ? refine(path, term, &work) : term;
    spend(path->specializer, path->block->version, work / NODES_PER_STEP);
    return term;
}

void learn(Path *path, const Unknown *unknown, Term *term)
{
    path->facts = PASSING(path, PathFact, unknown, term, path->facts);
}

bool can_resume(const Path *path, const Unknown *unknown)
{
    const Block *block = unknown->suspension ? unknown->suspension->block : NULL;
    while (block && block->merged)
        block = block->merged;
    return block == path->block && (block->resumed < MOST_RESUMED || !unknown->suspension->branches);
}

bool is_worth_resuming(const CodeSummary *summary)
{
    return summary->informs && !summary->endless && summary->leaves <= FEW_LEAVES + LEAVES_PER_TEST * summary->depth;
}

static void end_path(Path *path, CodeSummary last)
{
    CodeSummary *summary = &path->block->summary;
    summary->leaves = MIN(summary->leaves + last.leaves, G_MAXINT32);
    summary->depth = MAX(summary->depth, path->tests + last.depth);
    summary->cost += last.cost;
    summary->opaque |= last.opaque;
    summary->endless |= last.endless;
    summary->informs |= last.informs;
    summary->teaches |= last.teaches;
    path->expr = NULL;
}

static void deliver_result(Path *path, Term *term)
{
    Block *block = path->block;
    term = with_facts(path, term);
    block->result = term;
    block->overlaps |= term->has_overlap;
    block->produces |= term->call || (term_is_cell(term) && term->has_thunk);
    *path->slot = placeholder();
    block->leaves = PASSING(path, Leaf, .slot = path->slot, .term = term, .next = block->leaves);
    if (!block->summary.opaque)
        block->result_slot = path->slot;
    end_path(path, (CodeSummary){.leaves = 1,
                                 .informs = !term->unknown,
                                 .teaches = term->symbol && term->symbol->id > SYMBOL_TRUE});
}

void deliver_code(Path *path, Expr *code, CodeSummary summary)
{
    if (expr_fails(code)) {
        deliver_failure(path, code);
        return;
    }
    if (path->frame) {
        Term *term = term_unknown(terms_of(path), NULL);
        emit_binding(path, term, code);
        deliver_term(path, term);
        return;
    }
    *path->slot = code;
    summary.opaque = path->block->has_unknown_result = true;
    end_path(path, summary);
}

void deliver_pack(Path *path, Expr *code, Packing *packing, CodeSummary summary)
{
    if (path->frame) {
        Term *pack = term_unknown(terms_of(path), NULL);
        emit_binding(path, pack, code);
        unpack(path, packing, pack);
        return;
    }
    *path->slot = code;
    path->block->leaves = PASSING(path, Leaf, path->slot, NULL, code, packing, path->block->leaves);
    summary.opaque = true;
    end_path(path, summary);
}

void deliver_failure(Path *path, Expr *failure)
{
    *path->slot = failure;
    end_path(path, (CodeSummary){.opaque = true});
}

void force_term(Path *path, Term *term)
{
    term = at_top(path, term);
    if (term_is_call(term) || (term->unknown && !term->forced && term->excluded_count == 0)) {
        Program *program = path->specializer->program;
        Expr *value = residual_term(path->specializer, path->block->version, term);
        *path->slot = expr_strict(program, variable_new(program, NULL), value, value);
        path->slot = &(*path->slot)->strict.body;
        path->block->summary.opaque = true;
        if (term->unknown)
            learn(path, term->unknown, term_forced(terms_of(path), term));
    }
}

static void continue_strict(Path *path, const Expr *strict, Term *term)
{
    force_term(path, term);
    bind_term(path, strict->strict.variable, term);
    path->expr = strict->strict.body;
}

static void take_alternative(Path *path, const Alternative *alternative, const Term *term)
{
    for (uint32_t i = 0; alternative->fields && i < term->count; i++)
        bind_term(path, alternative->fields[i], term->fields[i]);
    path->expr = alternative->body;
}

// The library has equations for arrays after those for lists, and which is meant depends on a type that is not known.
static bool goes_by_type(const Path *path, const Expr *select)
{
    const Expr *otherwise = select->select.otherwise;
    for (const Environment *scope = path->scope; scope && otherwise->kind == EXPR_NEXT; scope = scope->next) {
        if (scope->variable == otherwise->label)
            otherwise = scope->second;
    }
    return expr_is_exhaustive(select) && otherwise->kind != EXPR_FAIL;
}

// The alternatives that an unknown may take. What is not [] is a cell, and what is not True is False.
static GArray *open_alternatives(const Path *path, const Expr *select, const Term *term)
{
    GArray *alternatives = g_array_new(false, false, sizeof(Alternative));
    for (uint32_t i = 0; i < select->count; i++) {
        if (!term_excludes(term, alternative_head(&select->select.alternatives[i])))
            g_array_append_val(alternatives, select->select.alternatives[i]);
    }
    const Symbol *only = select->count == 1 ? select->select.alternatives->symbol : NULL;
    if (only && only->id <= SYMBOL_CONS) { // the first four symbols are False, True, [] and (:)
        const Symbols *symbols = path->specializer->program->symbols;
        Alternative other = {.symbol = symbols_get(symbols, only->id ^ 1), .body = select->select.otherwise};
        g_array_append_val(alternatives, other);
    }
    return alternatives;
}

// Drives the branch for `source`, and makes `own`, which is a copy of that, the residual alternative.
static void drive_alternative(Path path, const Unknown *unknown, const Alternative *source, Alternative *own)
{
    Terms *terms = terms_of(&path);
    uint32_t count = source->symbol ? source->symbol->arity : 0;
    g_autofree Term **fields = g_new(Term *, count);
    own->fields = ARENA_NEW(terms->program->arena, Variable *, count);
    for (uint32_t i = 0; i < count; i++) {
        fields[i] = term_unknown(terms, NULL);
        own->fields[i] = fields[i]->unknown->variable;
    }
    Term *term =
        source->symbol ? term_build(terms, source->symbol, fields) : term_leaf(terms, source->constant, 0, NULL);
    if (term->is_private)
        taint_version(path.specializer, path.block->version);
    learn(&path, unknown, term);
    take_alternative(&path, source, term);
    path.slot = &own->body;
    drive_path(path);
}

static void note_test(Path *path, const Expr *select, const Unknown *unknown)
{
    Block *block = path->block;
    Version *version = block->version;
    if (path->scope->owner->origin == ORIGIN_LIBRARY) {
        version->library_tests = true;
        if (goes_by_type(path, select))
            taint_version(path->specializer, version);
    }
    if (!version->tests)
        profile_of(path->specializer, version->source)->testing++;
    version->tests = block->summary.opaque = true;
    block->summary.teaches |= unknown->serial < block->first_serial;
    path->tests++;
}

static void select_unknown(Path *path, const Expr *select, Term *term)
{
    g_autoptr(GArray) open = open_alternatives(path, select, term);
    path->expr = select->select.otherwise;
    if (open->len == 0)
        return;
    note_test(path, select, term->unknown);
    const Alternative *sources = (Alternative *)open->data;
    Program *program = path->specializer->program;
    Expr *subject = residual_term(path->specializer, path->block->version, term);
    Expr *code = *path->slot = expr_case(program, subject, open->len, sources, subject);
    g_autofree Value *heads = g_new(Value, open->len);
    for (guint i = 0; i < open->len; i++) {
        heads[i] = alternative_head(&sources[i]);
        drive_alternative(*path, term->unknown, &sources[i], &code->select.alternatives[i]);
    }
    path->slot = &code->select.otherwise;
    learn(path, term->unknown, term_excluding(terms_of(path), term, open->len, heads));
    if (expr_is_exhaustive(code)) {
        *path->slot = expr_fail(program, WRONG_TYPE);
        path->expr = NULL;
    }
}

static void select_known(Path *path, const Expr *select, const Term *term)
{
    path->expr = select->select.otherwise;
    for (uint32_t i = 0; i < select->count; i++) {
        if (alternative_head(&select->select.alternatives[i]) == term_head(term)) {
            take_alternative(path, &select->select.alternatives[i], term);
            return;
        }
    }
}

// Goes on with the computation that a term stands for, if that can be done here. Returns whether it does.
static bool evaluate_in_place(Path *path, const Term *term)
{
    if (term_is_call(term) && path->frame) {
        const Packing *packing = packing_of(path->specializer, term->symbol);
        if (packing)
            unpack(path, packing, at_top(path, term->fields[0]));
        else
            untie(path, term);
        return true;
    }
    if (term->unknown && can_resume(path, term->unknown)) {
        path->block->resumed += term->unknown->suspension->branches;
        push_frame(path, (PathFrame){.kind = FRAME_UPDATE, .unknown = term->unknown});
        path->expr = term->unknown->suspension->expr;
        path->scope = term->unknown->suspension->scope;
        return true;
    }
    if (!term->call || !path->fuses || !(path->frame || path->tests > 0))
        return false;
    claim(path, term);
    if (path->frame)
        push_frame(path, (PathFrame){.kind = FRAME_UPDATE, .unknown = term->unknown});
    enter_rules(path, term->call->symbol->function, term->call->fields);
    return true;
}

void deliver_term(Path *path, Term *term)
{
    for (; path->frame && path->frame->kind == FRAME_UPDATE; path->frame = path->frame->next)
        learn(path, path->frame->unknown, term);
    term = at_top(path, term);
    if (evaluate_in_place(path, term))
        return;
    const PathFrame *frame = path->frame;
    if (!frame) {
        deliver_result(path, term);
        return;
    }
    path->frame = frame->next;
    path->scope = frame->scope;
    if (frame->kind == FRAME_RETRY)
        drive_call(path, frame->function, frame->arguments);
    else if (frame->kind == FRAME_FORCE)
        continue_strict(path, frame->expr, term);
    else if (term->unknown)
        select_unknown(path, frame->expr, term);
    else
        select_known(path, frame->expr, term);
}
