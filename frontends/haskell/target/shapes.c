#include "frontends/haskell/target/shapes.h"

#include <string.h>

#include "frontends/haskell/translate/desugar.h"
#include "frontends/haskell/types/print.h"
#include "frontends/haskell/types/written.h"

enum { MOST_SHAPES = 200 }; // a nested data type would lead to new shapes without end

typedef struct {
    HsReading *reading;
    Arena *arena;
    GPtrArray *types, *shapes; // each type that was met, and its shape
    HsType *refused;           // the first that has none
} Shaper;

static bool same_type(HsType *left, HsType *right)
{
    left = hs_type_expand(left);
    right = hs_type_expand(right);
    if (left == right || left->tag != right->tag)
        return left == right;
    if (left->tag == TYPE_APPLY)
        return same_type(left->left, right->left) && same_type(left->right, right->right);
    return left->tag == TYPE_NAME && left->entity == right->entity;
}

static bool has_public_constructors(const HsTranslator *translator, const HsEntity *type)
{
    static const char *const names[] = {"Bool", "Ordering", "Maybe", "Either", "NonEmpty"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (hs_is_base(translator, type, names[i]))
            return true;
    }
    return strchr("([", *type->name->text) || !type->unit->is_library;
}

static Shape *shape_of(Shaper *shaper, HsType *type);

static void add_variants(Shaper *shaper, HsType *type, Shape *shape)
{
    HsChecker *checker = shaper->reading->checker;
    HsTranslator *translator = shaper->reading->translator;
    HsEntity *entity = hs_type_entity(type);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (HsType *rest = hs_type_expand(type); rest->tag == TYPE_APPLY; rest = hs_type_expand(rest->left))
        g_ptr_array_insert(arguments, 0, rest->right);
    shape->count = entity->count;
    shape->variants = ARENA_NEW(shaper->arena, Variant, entity->count);
    for (uint32_t i = 0; i < entity->count; i++) {
        HsEntity *constructor = entity->children[i];
        const HsScheme *scheme = hs_scheme_of(checker, constructor);
        if (scheme->variable_count != arguments->len) {
            shaper->refused = type;
            return;
        }
        hs_refuel(&checker->types, entity->span);
        HsType *rest = hs_substitute(&checker->types, scheme, (HsType **)arguments->pdata, scheme->type);
        uint32_t count = hs_type_arity(&checker->types, rest);
        Variant *variant = &shape->variants[i];
        *variant =
            (Variant){hs_is_erased(translator, constructor) ? NULL : hs_constructor_symbol(translator, constructor),
                      count, ARENA_NEW(shaper->arena, Shape *, count), ARENA_NEW(shaper->arena, bool, count)};
        HsType *field = NULL;
        for (uint32_t j = 0; hs_type_is_function(&checker->types, rest, &field, &rest); j++) {
            variant->fields[j] = shape_of(shaper, field);
            variant->strict[j] = hs_is_strict_field(constructor, j);
        }
    }
}

static Shape *shape_of(Shaper *shaper, HsType *type)
{
    static const char *const scalars[] = {
        [SHAPE_INTEGER] = "Integer", [SHAPE_INT] = "Int",        [SHAPE_DOUBLE] = "Double",
        [SHAPE_FLOAT] = "Float",     [SHAPE_CHARACTER] = "Char", [SHAPE_RATIO] = "Ratio"};
    for (guint i = 0; !shaper->refused && i < shaper->types->len; i++) {
        if (same_type(shaper->types->pdata[i], type))
            return shaper->shapes->pdata[i];
    }
    Shape *shape = ARENA_NEW(shaper->arena, Shape, 1);
    if (shaper->refused)
        return shape;
    g_ptr_array_add(shaper->types, type);
    g_ptr_array_add(shaper->shapes, shape);
    HsTranslator *translator = shaper->reading->translator;
    HsEntity *entity = hs_type_entity(type);
    while (shape->kind < SHAPE_FUNCTION && !hs_is_base(translator, entity, scalars[shape->kind]))
        shape->kind++;
    HsType *argument = NULL;
    HsType *result = NULL;
    if (shape->kind == SHAPE_RATIO) {
        shape->variants = ARENA_NEW(shaper->arena, Variant, 1);
        shape->variants->symbol = hs_constructor_symbol(translator, entity->children[0]);
        shaper->refused = shape_of(shaper, hs_type_expand(type)->right)->kind > SHAPE_INT ? type : shaper->refused;
    } else if (hs_type_is_function(&shaper->reading->checker->types, type, &argument, &result)) {
        shape->argument = shape_of(shaper, argument);
        shape->result = shape_of(shaper, result);
    } else if (shape->kind == SHAPE_FUNCTION) {
        shape->kind = SHAPE_DATA;
        if (entity && has_public_constructors(translator, entity) && shaper->shapes->len < MOST_SHAPES &&
            !shaper->reading->context->error)
            add_variants(shaper, type, shape);
        else
            shaper->refused = type;
    }
    return shape;
}

// Only the arguments of sides that are functions are generated, so their result may have any type.
static Shape *shape_of_sides(Shaper *shaper, HsType *type)
{
    HsType *argument = NULL;
    if (!hs_type_is_function(&shaper->reading->checker->types, type, &argument, &type))
        return NULL;
    Shape *shape = ARENA_NEW(shaper->arena, Shape, 1);
    shape->kind = SHAPE_FUNCTION;
    shape->argument = shape_of(shaper, argument);
    shape->result = shape_of_sides(shaper, type);
    return shape;
}

bool hs_set_shapes(HsReading *reading, HsType *type, LawCase *tested, GError **error)
{
    HsTypes *checked = &reading->checker->types;
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    g_autoptr(GPtrArray) shapes = g_ptr_array_new();
    Shaper shaper = {reading, reading->context->program->arena, types, shapes, NULL};
    tested->shapes = ARENA_NEW(shaper.arena, Shape *, tested->count);
    HsType *variable = NULL;
    for (uint32_t i = 0; i < tested->count && hs_type_is_function(checked, type, &variable, &type); i++)
        tested->shapes[i] = shape_of(&shaper, variable);
    tested->result = shape_of_sides(&shaper, hs_type_expand(type)->right);
    g_autoptr(GError) failure = g_steal_pointer(&reading->context->error);
    if (!shaper.refused && !failure) {
        shapes_measure(shapes);
        return true;
    }
    if (failure || shapes->len >= MOST_SHAPES) {
        g_set_error(error, ATONCE_ERROR, ERROR_SOURCE,
                    "this law cannot be tested, since its values have parts of too many types");
        return false;
    }
    g_autoptr(HsPrinter) printer = hs_printer_new(checked, HS_BRIEF);
    g_set_error(error, ATONCE_ERROR, ERROR_SOURCE,
                "this law cannot be tested, since no values of the type '%s' can be generated; make them from lists or "
                "numbers within the law",
                hs_print_type(printer, shaper.refused));
    return false;
}
