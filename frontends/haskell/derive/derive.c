#include "frontends/haskell/derive/derive.h"

#include "frontends/haskell/derive/writer.h"

// The types that a class can be derived for.
typedef enum { FOR_ANY, FOR_ENUMERATIONS, FOR_PRODUCTS_TOO, FOR_CONTAINERS } Reach;

typedef struct {
    const char *name;
    Reach reach;
    void (*write)(HsWriter *writer); // NULL for containers
    // For a container class, the method that is written on trial to find out whether the class can be derived.
    const char *method;
} Derivable;

static const Derivable derivables[] = {
    {.name = "Eq", .reach = FOR_ANY, .write = hs_write_eq},
    {.name = "Ord", .reach = FOR_ANY, .write = hs_write_ord},
    {.name = "Show", .reach = FOR_ANY, .write = hs_write_show},
    {.name = "Read", .reach = FOR_ANY, .write = hs_write_read},
    {.name = "Enum", .reach = FOR_ENUMERATIONS, .write = hs_write_enum},
    {.name = "Bounded", .reach = FOR_PRODUCTS_TOO, .write = hs_write_bounded},
    {.name = "Ix", .reach = FOR_PRODUCTS_TOO, .write = hs_write_ix},
    {.name = "Functor", .reach = FOR_CONTAINERS, .method = "fmap"},
    {.name = "Foldable", .reach = FOR_CONTAINERS, .method = "foldr"},
    {.name = "Traversable", .reach = FOR_CONTAINERS, .method = "traverse"},
};

static const Derivable *find_derivable(const HsWorld *world, const HsEntity *class)
{
    for (size_t i = 0; i < G_N_ELEMENTS(derivables) && class->unit == world->base; i++) {
        if (g_str_equal(class->name->text, derivables[i].name))
            return &derivables[i];
    }
    return NULL;
}

char *hs_derive_obstacle(HsWorld *world, const HsInstance *instance)
{
    const Derivable *derivable = find_derivable(world, instance->class);
    const HsEntity *type = instance->derived;
    const char *name = type->name->text;
    if (!derivable)
        return g_strdup(
            "only Eq, Ord, Show, Read, Enum, Bounded, Ix, Functor, Foldable and Traversable can be derived");
    if (derivable->reach == FOR_CONTAINERS) {
        g_autoptr(GString) text = g_string_new(NULL);
        return hs_write_container(&(HsWriter){world, type, derivable->method, text});
    }
    if (type->count == 0)
        return g_strdup_printf("'%s' has no constructor", name);
    if (derivable->reach == FOR_ENUMERATIONS && !hs_is_enumeration(type))
        return g_strdup_printf("a constructor of '%s' has fields", name);
    if (derivable->reach == FOR_PRODUCTS_TOO && !hs_is_enumeration(type) && type->count > 1)
        return g_strdup_printf("'%s' has several constructors, and some have fields", name);
    return NULL;
}

HsEntity *hs_derive_method(HsWorld *world, HsInstance *instance, HsEntity *method)
{
    const Derivable *derivable = find_derivable(world, instance->class);
    g_autoptr(GString) text = g_string_new(NULL);
    HsWriter writer = {world, instance->derived, method->name->text, text};
    if (derivable->write)
        derivable->write(&writer);
    else
        g_free(hs_write_container(&writer));
    return text->len > 0 ? hs_world_add_method(world, instance, method, text->str) : NULL;
}
