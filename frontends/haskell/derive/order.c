// Eq and Ord. A constructor with fields has an equation of its own, and a last equation compares the ranks of all
// others.
#include "frontends/haskell/derive/writer.h"

// Up to this many constructors, GHC derives `<` as well as `compare`. The difference shows when a field is a NaN.
enum { MOST_FOR_LESS = 6 };

static void write_equal(HsWriter *writer, uint32_t count)
{
    for (uint32_t i = 1; i <= count; i++)
        hs_write(writer, "%sa%u == b%u", i > 1 ? " && " : "", i, i);
}

static void write_compare(HsWriter *writer, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        hs_write(writer, "case compare a%u b%u of { Base.LT -> Base.LT; Base.GT -> Base.GT; _ -> ", i, i);
    hs_write(writer, "compare a%u b%u", count, count);
    for (uint32_t i = 1; i < count; i++)
        hs_write(writer, " }");
}

static void write_less(HsWriter *writer, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        hs_write(writer, "case compare a%u b%u of { Base.LT -> Base.True; Base.GT -> Base.False; _ -> ", i, i);
    hs_write(writer, "a%u < b%u", count, count);
    for (uint32_t i = 1; i < count; i++)
        hs_write(writer, " }");
}

static void write_equations(HsWriter *writer, const char *function, void (*write_fields)(HsWriter *, uint32_t))
{
    const HsEntity *type = writer->type;
    for (uint32_t i = 0; i < type->count; i++) {
        const HsEntity *constructor = type->children[i];
        if (hs_field_count(constructor) == 0)
            continue;
        hs_write(writer, "%s ", function);
        hs_write_applied(writer, constructor, 'a');
        hs_write_applied(writer, constructor, 'b');
        hs_write(writer, " = ");
        write_fields(writer, hs_field_count(constructor));
        hs_write(writer, "\n");
    }
    if (type->count > 1 || hs_is_enumeration(type))
        hs_write(writer, "%s a b = %s (_rank a) (_rank b)\n", function, function);
}

void hs_write_eq(HsWriter *writer)
{
    if (hs_is_writing(writer, "=="))
        write_equations(writer, "(==)", write_equal);
}

void hs_write_ord(HsWriter *writer)
{
    if (hs_is_writing(writer, "compare"))
        write_equations(writer, "compare", write_compare);
    else if (writer->type->count > MOST_FOR_LESS || writer->type == hs_base_type(writer->world, "[]"))
        return;
    else if (hs_is_writing(writer, "<"))
        write_equations(writer, "(<)", write_less);
    else if (hs_is_writing(writer, "<="))
        hs_write(writer, "a <= b = not (b < a)");
    else if (hs_is_writing(writer, ">"))
        hs_write(writer, "a > b = b < a");
    else if (hs_is_writing(writer, ">="))
        hs_write(writer, "a >= b = not (a < b)");
}
