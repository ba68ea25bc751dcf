#include "strategies/transform/laws/samples.h"

#include <math.h>

#include "graph/real.h"
#include "strategies/transform/target.h"

enum {
    ENDLESS = 1 << 20, // the height of a type that has no finite value
    MOST_PARTS = 150,  // of one sample, after which it is finished as soon as its types allow
    FUNCTION_SIZE = 3, // of what a function gives
    MOST_VARIANTS = 8, // that a function tells apart
};

// A variable that a generated function may use.
typedef struct Known {
    Variable *variable;
    const Shape *shape;
    const struct Known *next;
} Known;

typedef struct {
    const Sampler *sampler;
    Program *program;
    uint32_t parts;
} Maker;

static uint32_t variant_height(const Variant *variant)
{
    uint32_t height = 0;
    for (uint32_t i = 0; i < variant->count; i++)
        height = MAX(height, variant->fields[i]->height);
    return MIN(height + 1, ENDLESS);
}

void shapes_measure(const GPtrArray *shapes)
{
    for (guint i = 0; i < shapes->len; i++) {
        Shape *shape = shapes->pdata[i];
        shape->height = shape->kind == SHAPE_DATA || shape->kind == SHAPE_FUNCTION ? ENDLESS : 0;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < shapes->len; i++) {
            Shape *shape = shapes->pdata[i];
            uint32_t height = shape->kind == SHAPE_FUNCTION ? shape->result->height : shape->height;
            for (uint32_t j = 0; shape->kind == SHAPE_DATA && j < shape->count; j++)
                height = MIN(height, variant_height(&shape->variants[j]));
            changed |= height != shape->height;
            shape->height = height;
        }
    }
}

static uint32_t below(const Maker *maker, uint32_t bound)
{
    return (uint32_t)g_rand_int_range(maker->sampler->random, 0, (gint32)bound);
}

static bool one_in(const Maker *maker, uint32_t odds)
{
    return below(maker, odds) == 0;
}

static int64_t modest_number(const Maker *maker, uint32_t size)
{
    int64_t number = below(maker, MIN(size, 12) + 2);
    return size > 1 && one_in(maker, 4) ? -number : number;
}

static Value make_integer(const Maker *maker, ShapeKind kind, uint32_t size)
{
    static const int64_t extremes[] = {100, 256, 1000, 65536, G_MAXINT32, 1LL << 32, 1LL << 62, G_MAXINT64, G_MININT64};
    const GArray *numbers = maker->sampler->numbers;
    if (maker->sampler->is_extreme && one_in(maker, 2)) {
        Value number = integer_of_int64(extremes[below(maker, G_N_ELEMENTS(extremes))]);
        return kind == SHAPE_INTEGER && one_in(maker, 4) ? integer_compute(mpz_mul, number, number) : number;
    }
    if (size > 2 && numbers->len > 0 && one_in(maker, 4))
        return integer_of_int64(g_array_index(numbers, int64_t, below(maker, numbers->len)) + below(maker, 3) - 1);
    return integer_of_int64(modest_number(maker, size));
}

static Value make_real(const Maker *maker, ShapeKind kind, uint32_t size)
{
    static const double extremes[] = {-0.0, 1e16, -1e16, 1e-30, 1e38, 1e308, INFINITY, -INFINITY, NAN};
    double number = maker->sampler->is_extreme && one_in(maker, 2)
                        ? extremes[below(maker, G_N_ELEMENTS(extremes))]
                        : (double)modest_number(maker, size) / (one_in(maker, 3) ? 1 : 10);
    return real_new(kind == SHAPE_FLOAT ? REAL_FLOAT : REAL_DOUBLE, number);
}

static Value make_character(const Maker *maker, uint32_t size)
{
    static const char common[] = "ab A0\n.zZ9";
    return value_of_character(size > 4 && one_in(maker, 2) ? ' ' + below(maker, '~' - ' ' + 1)
                                                           : (gunichar)common[below(maker, MIN(size + 2, 10))]);
}

static Value make_ratio(const Maker *maker, const Shape *shape, uint32_t size)
{
    mpq_t ratio;
    mpq_init(ratio);
    mpq_set_si(ratio, modest_number(maker, size), 1 + below(maker, size + 1));
    mpq_canonicalize(ratio);
    Value parts[] = {integer_of_mpz(mpq_numref(ratio)), integer_of_mpz(mpq_denref(ratio))};
    mpq_clear(ratio);
    return value_build(shape->variants->symbol, parts);
}

static Expr *make(Maker *maker, const Shape *shape, uint32_t size, const Known *known);

static const Variant *choose_variant(const Maker *maker, const Shape *shape, uint32_t size)
{
    const Variant *chosen = NULL;
    uint32_t total = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        bool is_shallowest = variant_height(&shape->variants[i]) == shape->height;
        uint32_t weight = is_shallowest ? 1 : 2 * size;
        total += weight;
        if (weight > 0 && below(maker, total) < weight)
            chosen = &shape->variants[i];
    }
    return chosen;
}

static Expr *make_data(Maker *maker, const Shape *shape, uint32_t size, const Known *known)
{
    Program *program = maker->program;
    if (shape->count == 0 || (shape->height == ENDLESS && size == 0))
        return expr_variable(program, maker->sampler->undefined);
    const Variant *variant = choose_variant(maker, shape, size);
    uint32_t recursions = 0;
    for (uint32_t i = 0; i < variant->count; i++)
        recursions += variant->fields[i] == shape;
    g_autofree Expr **fields = g_new(Expr *, variant->count + 1);
    g_autoptr(GArray) forced = g_array_new(false, false, sizeof(Binding));
    uint32_t rest = size - (size > 0);
    for (uint32_t i = 0; i < variant->count; i++) {
        const Shape *field = variant->fields[i];
        uint32_t share = field->height == 0 ? size + 2 : size - (size > 0);
        if (field == shape) {
            share = --recursions > 0 ? below(maker, rest + 1) : rest;
            rest -= share;
        }
        fields[i] = make(maker, field, field->kind == SHAPE_FUNCTION ? size - (size > 0) : share, known);
        if (variant->symbol && variant->strict[i] && fields[i]->kind != EXPR_CONSTANT) {
            Binding binding = {variable_new(program, NULL), fields[i]};
            g_array_append_val(forced, binding);
            fields[i] = expr_variable(program, binding.variable);
        }
    }
    Expr *value = variant->symbol ? expr_construct(program, variant->symbol, fields) : fields[0];
    for (guint i = forced->len; i-- > 0;)
        value = expr_strict(program, g_array_index(forced, Binding, i).variable,
                            g_array_index(forced, Binding, i).value, value);
    return value;
}

static Expr *operate(const Maker *maker, const Shape *shape, Primitive primitive, Expr *left, Expr *right)
{
    Program *program = maker->program;
    bool wraps = shape->kind == SHAPE_INT && (primitive == PRIMITIVE_ADD || primitive == PRIMITIVE_MULTIPLY);
    return expr_call(program, wraps ? program_wrapping(program, primitive) : program->primitives[primitive],
                     (Expr *[]){left, right});
}

static Expr *make_result(Maker *maker, const Shape *shape, uint32_t size, const Known *known);

// Gives a value of `shape` that depends on the constructor of `tested`.
static Expr *make_case(Maker *maker, const Known *tested, const Shape *shape, uint32_t size, const Known *known)
{
    Program *program = maker->program;
    Alternative alternatives[MOST_VARIANTS];
    uint32_t count = MIN(tested->shape->count, MOST_VARIANTS);
    uint32_t first = below(maker, tested->shape->count - count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const Variant *variant = &tested->shape->variants[first + i];
        alternatives[i] =
            (Alternative){variant->symbol, .fields = ARENA_NEW(program->arena, Variable *, variant->count)};
        const Known *within = known;
        for (uint32_t j = 0; j < variant->count; j++) {
            alternatives[i].fields[j] = variable_new(program, NULL);
            within = arena_copy(program->arena, &(Known){alternatives[i].fields[j], variant->fields[j], within},
                                sizeof(Known));
        }
        alternatives[i].body = make_result(maker, shape, size, within);
    }
    return expr_case(program, expr_variable(program, tested->variable), count, alternatives,
                     count < tested->shape->count ? make(maker, shape, size, known) : expr_fail(program, WRONG_TYPE));
}

// The body of a function, which may look at one of the known variables first.
static Expr *make_result(Maker *maker, const Shape *shape, uint32_t size, const Known *known)
{
    Program *program = maker->program;
    const Known *tested = known;
    while (tested->next && one_in(maker, 2))
        tested = tested->next;
    const Shape *own = tested->shape;
    if (size == 0 || maker->parts > MOST_PARTS || shape->kind == SHAPE_FUNCTION || one_in(maker, own == shape ? 2 : 4))
        return make(maker, shape, size, known);
    if (own->kind == SHAPE_DATA && own->count > 0 && own->variants->symbol)
        return make_case(maker, tested, shape, size - 1, known);
    if (own->kind > SHAPE_CHARACTER)
        return make(maker, shape, size, known);
    Expr *test =
        operate(maker, own, PRIMITIVE_LESS, expr_variable(program, tested->variable), make(maker, own, 4, NULL));
    Expr *then = make_result(maker, shape, size - 1, known);
    return expr_if(program, test, then, make_result(maker, shape, size - 1, known));
}

static Expr *make_function(Maker *maker, const Shape *shape, uint32_t size, const Known *known)
{
    Variable *parameter = variable_new(maker->program, NULL);
    Expr *body =
        make_result(maker, shape->result, MIN(size, FUNCTION_SIZE), &(Known){parameter, shape->argument, known});
    return expr_lambda(maker->program, 1, &parameter, body);
}

// Within a function, a number is mostly a sum of multiples of the variables, and any other value may be a variable.
static Expr *with_known(Maker *maker, const Shape *shape, Expr *value, const Known *known)
{
    for (; known; known = known->next) {
        if (known->shape != shape || one_in(maker, 4))
            continue;
        Expr *term = expr_variable(maker->program, known->variable);
        if (shape->kind > SHAPE_FLOAT) {
            value = one_in(maker, 2) ? term : value;
            continue;
        }
        if (one_in(maker, 2))
            term = operate(maker, shape, PRIMITIVE_MULTIPLY, make(maker, shape, 2, NULL), term);
        value = operate(maker, shape, PRIMITIVE_ADD, term, value);
    }
    return value;
}

static Expr *make(Maker *maker, const Shape *shape, uint32_t size, const Known *known)
{
    Program *program = maker->program;
    if (maker->sampler->is_partial && one_in(maker, 4))
        return expr_variable(program, maker->sampler->undefined);
    size = ++maker->parts > MOST_PARTS ? 0 : size;
    if (shape->kind == SHAPE_FUNCTION)
        return make_function(maker, shape, size, known);
    if (shape->kind == SHAPE_DATA)
        return with_known(maker, shape, make_data(maker, shape, size, known), known);
    Value value = shape->kind <= SHAPE_INT         ? make_integer(maker, shape->kind, size)
                  : shape->kind <= SHAPE_FLOAT     ? make_real(maker, shape->kind, size)
                  : shape->kind == SHAPE_CHARACTER ? make_character(maker, size)
                                                   : make_ratio(maker, shape, size);
    return with_known(maker, shape, expr_constant(program, value), known);
}

Expr *sample(const Sampler *sampler, const Shape *shape, uint32_t size)
{
    return make(&(Maker){sampler, sampler->program, 0}, shape, size, NULL);
}
