// What a caller knows of a result that lies behind tests or a loop.
//
// The *shape* of some code is what all its results have in common: `IntV _`, say, or `[("x", _), ("y", _)]`. Such code
// returns only the parts that vary, as a *pack*, and its callers put the shape around them. A recursive version is
// first assumed never to return, and the attempt is repeated with what was found until the two agree.
//
// Code in the Maybe or Either monad may also *escape* with `Nothing` or `Left`. Its pack then stands inside the `Just`
// or `Right`.
#include <string.h>

#include "strategies/transform/specialize/path.h"

enum { MOST_PARTS = 15, MOST_VISITS = 2000 };

typedef struct {
    Terms *terms;
    Term *part; // stands for whatever varies
    uint32_t visits;
    bool loses; // the results differ in their structure, which is better seen by telling them apart
} Merger;

static bool is_structure(const Term *term)
{
    return !term_is_call(term) && (term->count > 0 || term->has_function);
}

static Term *common_shape(Merger *merger, Term *a, Term *b)
{
    if (a == b && a->value)
        return a;
    merger->loses |= ++merger->visits > MOST_VISITS;
    if (merger->loses || a->unknown || b->unknown)
        return merger->part;
    if (!a->symbol || a->symbol != b->symbol) {
        merger->loses |= !term_is_call(a) && !term_is_call(b) && (is_structure(a) || is_structure(b));
        return merger->part;
    }
    g_autofree Term **fields = g_new(Term *, a->count);
    for (uint32_t i = 0; i < a->count; i++)
        fields[i] = common_shape(merger, a->fields[i], b->fields[i]);
    merger->loses |= term_is_cell(a) && a->count == 2 && fields[1]->unknown;
    return term_build(merger->terms, a->symbol, fields);
}

// Adds to `parts` what `term`, which has the shape, holds at the places that vary.
static void add_parts(const Term *shape, Term *term, GPtrArray *parts)
{
    if (shape->unknown)
        g_ptr_array_add(parts, term);
    for (uint32_t i = 0; !shape->value && i < shape->count; i++)
        add_parts(shape->fields[i], term->fields[i], parts);
}

// The shape with the next of `*parts` at each place that varies.
static Term *filled(Terms *terms, Term *shape, Term *const **parts)
{
    if (shape->unknown || shape->value)
        return shape->value ? shape : *(*parts)++;
    g_autofree Term **fields = g_new(Term *, shape->count);
    for (uint32_t i = 0; i < shape->count; i++)
        fields[i] = filled(terms, shape->fields[i], parts);
    return term_build(terms, shape->symbol, fields);
}

static bool same_shape(const Term *a, const Term *b)
{
    if (!a || !b || a->value || b->value)
        return a == b;
    bool same = a->symbol == b->symbol;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = same_shape(a->fields[i], b->fields[i]);
    return same;
}

static guint hash_packing(const void *packing)
{
    const Term *shape = ((const Packing *)packing)->shape;
    return shape ? shape->hash : 0;
}

static gboolean same_packing(const void *left, const void *right)
{
    const Packing *a = left;
    const Packing *b = right;
    return a->escape == b->escape && same_shape(a->shape, b->shape);
}

GHashTable *packing_set_new(void)
{
    return g_hash_table_new(hash_packing, same_packing);
}

// A packing has a constructor of its own, until boxes.c replaces that. Its shape outlasts the attempt.
static Packing *add_packing(Specializer *specializer, Term *shape, const Symbol *escape, uint32_t count)
{
    Terms *terms = &specializer->terms;
    Program *program = specializer->program;
    Arena *passing = terms->passing;
    terms->passing = terms->lasting;
    Term *parts[MOST_PARTS];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = term_unknown(terms, NULL);
    Packing *packing = ARENA_NEW(terms->lasting, Packing, 1);
    packing->shape = shape ? filled(terms, shape, &(Term *const *){parts}) : NULL;
    terms->passing = passing;

    Symbol *pack = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Pack", count);
    pack->siblings = 1;
    pack->notation = NOTATION_TUPLE;
    packing->pack = pack;
    packing->escape = escape;
    packing->unpack = program_add_function(program, "unpack", 1, ORIGIN_INTERNAL, (Span){0})->symbol;
    g_hash_table_insert(specializer->packings, (gpointer)packing->pack, packing);
    g_hash_table_insert(specializer->packings, (gpointer)packing->unpack, packing);
    g_hash_table_add(specializer->shapes, packing);
    return packing;
}

// Returns NULL if the shape tells a caller nothing that its type does not.
static Packing *packing_with(Specializer *specializer, Term *shape, const Symbol *escape)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    if (shape) {
        if (!shape->symbol || !is_structure(shape) || shape->is_private)
            return NULL;
        add_parts(shape, shape, parts);
        bool is_bare_tuple = shape->symbol->notation == NOTATION_TUPLE && shape->depth == 1;
        if (parts->len > MOST_PARTS || is_bare_tuple ||
            (escape && (shape->count != 1 || !is_structure(shape->fields[0]))))
            return NULL;
    }
    Packing *packing = g_hash_table_lookup(specializer->shapes, &(Packing){.shape = shape, .escape = escape});
    return packing ? packing : add_packing(specializer, shape, escape, parts->len);
}

Packing *packing_of(const Specializer *specializer, const Symbol *symbol)
{
    return g_hash_table_lookup(specializer->packings, symbol);
}

static const Packing *packing_of_leaf(const Specializer *specializer, const Leaf *leaf)
{
    return !leaf->term ? leaf->packing : term_is_call(leaf->term) ? packing_of(specializer, leaf->term->symbol) : NULL;
}

static bool is_escape(const Symbol *symbol)
{
    return symbol && symbol->siblings == 2 && symbol->rank == 0 &&
           (strcmp(symbol->name, "Left") == 0 || strcmp(symbol->name, "Nothing") == 0);
}

// The packing for the block's results and for those of `earlier`, if that is not NULL.
static Packing *merged_packing(Specializer *specializer, const Block *block, const Packing *earlier)
{
    if (!specializer->packs || block->has_unknown_result || specializer->overflow)
        return NULL;
    Merger merger = {.terms = &specializer->terms, .part = &(Term){.unknown = &(Unknown){0}, .size = 1}};
    Term *shape = earlier ? earlier->shape : NULL;
    const Symbol *escape = earlier ? earlier->escape : NULL;
    for (const Leaf *leaf = block->leaves; leaf && !merger.loses; leaf = leaf->next) {
        const Packing *packing = packing_of_leaf(specializer, leaf);
        Term *result = packing ? packing->shape : leaf->term;
        const Symbol *own = packing ? packing->escape : is_escape(result->symbol) ? result->symbol : NULL;
        merger.loses |= own && escape && own != escape;
        escape = own ? own : escape;
        merger.visits = 0;
        if (result && (packing || !own))
            shape = common_shape(&merger, shape ? shape : result, result);
    }
    if (merger.loses || (shape && escape && (!shape->symbol || shape->symbol->id != escape->id + 1)))
        return NULL;
    return packing_with(specializer, shape, escape);
}

Packing *packing_for(Specializer *specializer, const Block *block)
{
    return merged_packing(specializer, block, NULL);
}

Packing *packing_assumed(Specializer *specializer, const Version *version)
{
    gpointer packing = NULL;
    if (!version->may_pack || profile_of(specializer, version->source)->gives_scalars ||
        g_hash_table_lookup_extended(specializer->assumptions, version->key, NULL, &packing))
        return packing;
    return packing_with(specializer, NULL, NULL);
}

Packing *settle_packing(Specializer *specializer, const Block *block)
{
    Version *version = block->version;
    if (!version->may_pack || specializer->overflow || (version->recursive && !version->packing))
        return version->packing;
    for (const Leaf *leaf = block->leaves; leaf; leaf = leaf->next) {
        const Term *term = leaf->term;
        if (term && term->value && (!term->symbol || term->symbol->id <= SYMBOL_TRUE))
            profile_of(specializer, version->source)->gives_scalars = true;
        version->keeps_tags |= version->recursive && term && term->count > 0 && term->symbol &&
                               term->symbol->span.source && term->symbol->siblings > 1 && !term_is_call(term);
    }
    Packing *packing = merged_packing(specializer, block, version->recursive ? version->packing : NULL);
    if (version->recursive)
        g_hash_table_replace(specializer->assumptions, g_bytes_ref(version->key), packing);
    return packing;
}

// A constructor with new unknowns for its fields, as a term and as an alternative whose body is still open.
static Term *open_alternative(Specializer *specializer, const Symbol *symbol, Alternative *alternative)
{
    *alternative = (Alternative){symbol, NO_VALUE, ARENA_NEW(specializer->program->arena, Variable *, symbol->arity),
                                 placeholder()};
    Term *fields[MOST_PARTS];
    for (uint32_t i = 0; i < symbol->arity; i++) {
        fields[i] = term_unknown(&specializer->terms, NULL);
        alternative->fields[i] = fields[i]->unknown->variable;
    }
    return term_build(&specializer->terms, symbol, fields);
}

// A way through the code that takes a pack apart.
typedef struct {
    Term *pack;  // what it has shown the pack to be
    Expr **slot; // for what follows
} PackBranch;

static Expr *test_of(Specializer *specializer, Expr *subject, uint32_t count, const Symbol *const *symbols,
                     PackBranch *outcomes)
{
    Alternative alternatives[2];
    for (uint32_t i = 0; i < count; i++)
        outcomes[i].pack = open_alternative(specializer, symbols[i], &alternatives[i]);
    Expr *test =
        expr_case(specializer->program, subject, count, alternatives, expr_fail(specializer->program, WRONG_TYPE));
    for (uint32_t i = 0; i < count; i++)
        outcomes[i].slot = &test->select.alternatives[i].body;
    return test;
}

static uint32_t outcome_count(const Packing *packing)
{
    return (packing->shape != NULL) + (packing->escape != NULL);
}

// Code that takes `pack` apart. One part needs no more around it than the `Just` or `Right`.
static Expr *pack_test(Specializer *specializer, const Packing *packing, Expr *pack, PackBranch *outcomes)
{
    Program *program = specializer->program;
    if (!packing->shape && !packing->escape)
        return pack->kind == EXPR_APPLY
                   ? pack
                   : expr_strict(program, variable_new(program, NULL), pack, expr_fail(program, NOT_REACHED));
    if (!packing->shape || !packing->escape)
        return test_of(specializer, pack, 1, packing->escape ? &packing->escape : &packing->pack, outcomes);
    Expr *test = test_of(specializer, pack, 2, (const Symbol *[]){packing->escape, packing->shape->symbol}, outcomes);
    if (packing->pack->arity != 1) {
        PackBranch inner;
        Expr *held = expr_variable(program, outcomes[1].pack->fields[0]->unknown->variable);
        *outcomes[1].slot = test_of(specializer, held, 1, &packing->pack, &inner);
        outcomes[1] = (PackBranch){term_build(&specializer->terms, packing->shape->symbol, &inner.pack), inner.slot};
    }
    return test;
}

// The result that a pack stands for, once `pack_test` has taken that apart.
static Term *result_of(Specializer *specializer, const Packing *packing, Term *pack)
{
    if (pack->symbol == packing->escape)
        return pack;
    const Term *parts = packing->escape && packing->pack->arity != 1 ? pack->fields[0] : pack;
    return filled(&specializer->terms, packing->shape, &(Term *const *){parts->fields});
}

// Builds a pack without `expr_construct`, which could make it a constant in which boxes.c would not find it.
static Expr *pack_code(Program *program, const Symbol *pack, Expr **parts)
{
    return arena_copy(program->arena, &(Expr){EXPR_CONSTRUCT, pack->arity, .construct = {pack, parts}}, sizeof(Expr));
}

// A result as code: its pack if there is a packing, and otherwise itself.
static Expr *residual_result(Specializer *specializer, Version *user, Term *result, const Packing *packing)
{
    if (!packing || result->symbol == packing->escape)
        return residual_term(specializer, user, result);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    add_parts(packing->shape, result, parts);
    Expr **fields = ARENA_NEW(specializer->program->arena, Expr *, parts->len);
    for (guint i = 0; i < parts->len; i++)
        fields[i] = residual_term(specializer, user, parts->pdata[i]);
    Expr *pack = pack_code(specializer->program, packing->pack, fields);
    return packing->escape
               ? expr_construct(specializer->program, packing->shape->symbol, parts->len == 1 ? fields : &pack)
               : pack;
}

static Expr *repacked(Specializer *specializer, Version *user, Expr *pack, const Packing *from, const Packing *to)
{
    if (from == to && outcome_count(from) > 0)
        return pack;
    PackBranch outcomes[2];
    Expr *test = pack_test(specializer, from, pack, outcomes);
    for (uint32_t i = 0; i < outcome_count(from); i++)
        *outcomes[i].slot = residual_result(specializer, user, result_of(specializer, from, outcomes[i].pack), to);
    return test;
}

Expr *residual_unpacked(Specializer *specializer, Version *user, const Packing *packing, Expr *pack)
{
    return repacked(specializer, user, pack, packing, NULL);
}

void write_results(Specializer *specializer, const Block *block, const Packing *packing)
{
    for (const Leaf *leaf = block->leaves; leaf && !specializer->overflow; leaf = leaf->next) {
        const Packing *own = packing_of_leaf(specializer, leaf);
        if (own) {
            Expr *pack = leaf->term ? residual_term(specializer, block->version, leaf->term->fields[0]) : leaf->code;
            *leaf->slot = repacked(specializer, block->version, pack, own, packing);
        } else {
            *leaf->slot = residual_result(specializer, block->version, leaf->term, packing);
        }
    }
}

Term *unpacked(Specializer *specializer, Term *term)
{
    const Packing *packing = term_is_call(term) ? packing_of(specializer, term->symbol) : NULL;
    return packing && !term->fields[0]->unknown ? result_of(specializer, packing, term->fields[0]) : term;
}

void unpack(Path *path, const Packing *packing, Term *pack)
{
    Specializer *specializer = path->specializer;
    if (!pack->unknown) {
        deliver_term(path, result_of(specializer, packing, pack));
        return;
    }
    PackBranch outcomes[2];
    uint32_t count = outcome_count(packing);
    Expr *test = pack_test(specializer, packing, residual_term(specializer, path->block->version, pack), outcomes);
    if (count == 0) {
        path->block->waits_for_ever = true;
        deliver_failure(path, test);
        return;
    }
    *path->slot = test;
    path->block->summary.opaque = true;
    path->block->summary.teaches |= pack->unknown->serial < path->block->first_serial;
    path->tests++;
    for (uint32_t i = 0; i < count; i++) {
        Path branch = *path;
        Path *own = i + 1 < count ? &branch : path;
        own->slot = outcomes[i].slot;
        own->expr = NULL;
        learn(own, pack->unknown, outcomes[i].pack);
        deliver_term(own, result_of(specializer, packing, outcomes[i].pack));
        if (own != path)
            drive_path(branch);
    }
}
