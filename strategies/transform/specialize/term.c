#include "strategies/transform/specialize/term.h"

#include <math.h>
#include <string.h>

#include "graph/real.h"

enum { HASH_FACTOR = 1000003, LARGEST_SIZE = 1 << 30 };

static guint hash_term(const void *term)
{
    return ((const Term *)term)->hash;
}

static gboolean same_content(const void *left, const void *right)
{
    const Term *a = left;
    const Term *b = right;
    if (a->symbol != b->symbol || a->count != b->count || a->has_array != b->has_array)
        return false;
    if (a->symbol || a->has_array)
        return a->count == 0 || memcmp(a->fields, b->fields, a->count * sizeof(Term *)) == 0;
    return a->value == b->value || (a->value && b->value && numbers_are_same(a->value, b->value));
}

void terms_start(Terms *terms, Program *program, const Specialization *how)
{
    *terms = (Terms){
        program, how,   arena_new(), NULL, g_hash_table_new(hash_term, same_content), g_hash_table_new(NULL, NULL),
        0,       false, false};
}

void terms_clear(Terms *terms)
{
    g_hash_table_unref(terms->closed);
    g_hash_table_unref(terms->by_value);
    arena_free(terms->lasting);
}

Term *term_unknown(Terms *terms, const char *name)
{
    Unknown unknown = {variable_new(terms->program, name), terms->unknowns++, NULL, NULL};
    Term term = {.unknown = arena_copy(terms->passing, &unknown, sizeof unknown), .size = 1, .weight = 1};
    return arena_copy(terms->passing, &term, sizeof term);
}

// Adds the figures of the fields to the term's own, and returns whether they are all closed.
static bool sum_fields(Term *term)
{
    bool closed = true;
    for (uint32_t i = 0; i < term->count; i++) {
        const Term *field = term->fields[i];
        closed &= field->value != NO_VALUE;
        term->size = MIN(term->size + field->size, LARGEST_SIZE);
        term->depth = MAX(term->depth, field->depth + 1);
        term->weight += field->weight;
        term->hash = (term->hash ^ field->hash) * HASH_FACTOR + (term->hash >> 15);
        term->shape = (term->shape ^ field->shape) * HASH_FACTOR + (term->shape >> 15);
        term->has_number |= field->has_number;
        term->has_function |= field->has_function;
        term->has_array |= field->has_array;
        term->has_nameless |= field->has_nameless;
        term->has_thunk |= field->has_thunk;
        term->has_overlap |= field->has_overlap;
        term->has_map |= field->has_map;
        term->is_private |= field->is_private;
    }
    return closed;
}

static Term *keep(Arena *arena, const Term *model)
{
    Term *term = arena_copy(arena, model, sizeof *model);
    term->fields = arena_copy(arena, model->fields, model->count * sizeof(Term *));
    return term;
}

static Term *intern(Terms *terms, const Term *model)
{
    Term *term = g_hash_table_lookup(terms->closed, model);
    if (term)
        return term;
    term = keep(terms->lasting, model);
    if (term->symbol) {
        g_autofree Value *values = g_new(Value, term->count);
        for (uint32_t i = 0; i < term->count; i++)
            values[i] = term->fields[i]->value;
        term->value = value_build(term->symbol, values);
    }
    g_hash_table_add(terms->closed, term);
    term_remember(terms, program_keep(terms->program, term->value), term);
    return term;
}

Term *term_delayed(Terms *terms, const Term *unknown, Term *call)
{
    Term *term = keep(terms->passing, unknown);
    term->call = call;
    term->has_thunk = true;
    term->has_overlap |= call->has_overlap;
    term->size = call->size;
    term->weight = call->weight;
    term->hash = call->hash;
    term->shape = call->shape;
    return term;
}

bool is_map_constructor(const Terms *terms, const Symbol *symbol)
{
    return !symbol->function && (strcmp(symbol->name, "Bin") == 0 || strcmp(symbol->name, "Tip") == 0) &&
           !naming_allows(&terms->how->naming, symbol);
}

Term *term_build(Terms *terms, const Symbol *symbol, Term *const *fields)
{
    Term term = {.symbol = symbol, .count = symbol->arity, .fields = (Term **)fields, .size = 1, .weight = 1};
    term.hash = term.shape = symbol->id + 1;
    term.has_function = symbol->function != NULL;
    bool closed = sum_fields(&term) && !term_is_call(&term);

    // An array is written through its bounds and elements, if it is plain data.
    const Term *last = term.count > 0 ? fields[term.count - 1] : NULL;
    if (closed && last && last->has_array && !last->symbol && term.count >= 3) {
        term.is_private = term.has_function;
        for (uint32_t i = 0; i < last->count; i++)
            term.is_private |= last->fields[i]->is_private;
        term.has_number = false; // its numbers cannot be generalised one by one
    } else if (terms->opens_library && is_map_constructor(terms, symbol)) {
        term.has_map = terms->met_hidden = true;
    } else if (terms->opens_library && symbol->function && !naming_allows(&terms->how->naming, symbol)) {
        term.has_nameless = terms->met_hidden = true;
    } else {
        term.is_private |= !naming_allows(&terms->how->naming, symbol);
    }
    return closed ? intern(terms, &term) : keep(terms->passing, &term);
}

Term *term_leaf(Terms *terms, Value value, uint32_t count, Term *const *elements)
{
    if (value_is_atom(value))
        return term_build(terms, value_symbol(terms->program->symbols, value), NULL);
    Term term = {.value = value, .count = count, .fields = (Term **)elements, .size = 1, .weight = 1};
    if (value_is_integer(value)) {
        IntegerView view;
        mpz_srcptr number = integer_view(&view, value);
        term.has_number = true;
        term.size += (uint32_t)mpz_size(number);
        term.weight += mpz_size(number) > 1 ? ldexp(term.size, 64) : fabs(mpz_get_d(number));
        term.hash = (guint)mpz_fdiv_ui(number, G_MAXINT32) * HASH_FACTOR;
    } else if (value_is_real(value)) {
        term.has_number = true;
        term.weight += isfinite(real_of(value)) ? fabs(real_of(value)) : 0;
        term.hash = g_int64_hash(value_node(value)->fields) * HASH_FACTOR;
    } else if (value_is_node(value)) {
        sum_fields(&term);
        term.has_array = term.is_private = true;
        term.has_number = false;
    } else {
        term.hash = term.shape = (guint)value;
    }
    return intern(terms, &term);
}

Term *term_find(const Terms *terms, Value value)
{
    return g_hash_table_lookup(terms->by_value, GSIZE_TO_POINTER(value));
}

void term_remember(Terms *terms, Value value, Term *term)
{
    g_hash_table_insert(terms->by_value, GSIZE_TO_POINTER(value), term);
}

Term *term_forced(Terms *terms, const Term *unknown)
{
    Term *term = keep(terms->passing, unknown);
    term->forced = true;
    term->call = NULL;
    term->has_thunk = false;
    return term;
}

static int compare_heads(const void *left, const void *right)
{
    Value a = *(const Value *)left;
    Value b = *(const Value *)right;
    return (a > b) - (a < b);
}

Term *term_excluding(Terms *terms, const Term *unknown, uint32_t count, const Value *heads)
{
    Term *term = keep(terms->passing, unknown);
    Value *all = ARENA_NEW(terms->passing, Value, unknown->excluded_count + count);
    for (uint32_t i = 0; i < unknown->excluded_count + count; i++)
        all[i] = i < count ? heads[i] : unknown->excluded[i - count];
    term->call = NULL;
    term->has_thunk = false;
    term->excluded = all;
    term->excluded_count += count;
    qsort(all, term->excluded_count, sizeof(Value), compare_heads);
    return term;
}

bool term_excludes(const Term *unknown, Value head)
{
    return unknown->excluded_count > 0 &&
           bsearch(&head, unknown->excluded, unknown->excluded_count, sizeof head, compare_heads);
}

Expr *term_quote(Program *program, const Term *term)
{
    if (term->call)
        return term_quote(program, term->call);
    if (term->unknown)
        return expr_variable(program, term->unknown->variable);
    if (term->value)
        return expr_constant(program, term->value);
    g_autofree Expr **fields = g_new(Expr *, term->count);
    for (uint32_t i = 0; i < term->count; i++)
        fields[i] = term_quote(program, term->fields[i]);
    return term_is_call(term) ? expr_call(program, term->symbol->function, fields)
                              : expr_construct(program, term->symbol, fields);
}
