// Enum, Bounded and Ix. An enumeration goes by the ranks of its constructors, and a product by its fields.
#include "frontends/haskell/derive/writer.h"

// GHC's library writes the instances for Bool, Ordering and () by hand, and their error messages differ from those of
// derived instances.
static bool is_of_prelude(const HsWriter *writer)
{
    return writer->type->unit == writer->world->base || writer->type->unit == writer->world->built_in;
}

static void write_end(HsWriter *writer, bool is_last)
{
    hs_write_name(writer, writer->type->children[is_last ? writer->type->count - 1 : 0]->name);
}

// Ends a conditional whose other branch is the failure of the present method.
static void write_failure(HsWriter *writer)
{
    const char *type = writer->type->name->text;
    const char *method = writer->method;
    hs_write(writer, " else errorWithoutStackTrace ");
    if (is_of_prelude(writer))
        hs_write(writer, "\"Prelude.Enum.%s.%s: bad argument\"", type, method);
    else if (hs_is_writing(writer, "toEnum"))
        hs_write(writer, "(\"toEnum{%s}: tag (\" ++ shows n \") is outside of enumeration's range (0,%u)\")", type,
                 writer->type->count - 1);
    else
        hs_write(writer, "\"%s{%s}: tried to take `%s' of %s tag in enumeration\"", method, type, method,
                 hs_is_writing(writer, "succ") ? "last" : "first");
}

void hs_write_enum(HsWriter *writer)
{
    uint32_t last = writer->type->count - 1;
    if (hs_is_writing(writer, "fromEnum")) {
        hs_write(writer, "fromEnum a = _rank a");
    } else if (hs_is_writing(writer, "toEnum")) {
        hs_write(writer, "toEnum n = if n >= 0 && n <= %u then _like ", last);
        write_end(writer, false);
        hs_write(writer, " n");
        write_failure(writer);
    } else if (hs_is_writing(writer, "succ")) {
        hs_write(writer, "succ a = if _rank a < %u then _like a (_rank a + 1)", last);
        write_failure(writer);
    } else if (hs_is_writing(writer, "pred")) {
        hs_write(writer, "pred a = if _rank a > 0 then _like a (_rank a - 1)");
        write_failure(writer);
    } else if (hs_is_writing(writer, "enumFrom")) {
        hs_write(writer, "enumFrom a = _ranked a (_rank a) %u", last);
    } else if (hs_is_writing(writer, "enumFromTo")) {
        hs_write(writer, "enumFromTo a b = _ranked a (_rank a) (_rank b)");
    } else if (hs_is_writing(writer, "enumFromThen")) {
        hs_write(writer,
                 "enumFromThen a b = [_like a n | n <- [_rank a, _rank b .. if _rank a > _rank b then 0 else %u]]",
                 last);
    }
}

void hs_write_bounded(HsWriter *writer)
{
    hs_write(writer, "%s = ", writer->method);
    write_end(writer, hs_is_writing(writer, "maxBound"));
    for (uint32_t i = 0; i < hs_field_count(writer->type->children[0]); i++)
        hs_write(writer, " %s", writer->method);
}

static void write_enumeration_ix(HsWriter *writer)
{
    if (hs_is_writing(writer, "range"))
        hs_write(writer, "range (a, b) = _ranked a (_rank a) (_rank b)");
    else if (hs_is_writing(writer, "inRange"))
        hs_write(writer, "inRange (a, b) c = _rank a <= _rank c && _rank c <= _rank b");
    else if (hs_is_writing(writer, "index") && is_of_prelude(writer))
        hs_write(writer, "index limits c = _indexOf \"%s\" limits c", writer->type->name->text);
    else if (hs_is_writing(writer, "index"))
        hs_write(writer, "index (a, b) c = if inRange (a, b) c then _rank c - _rank a else _indexError ()");
}

// Writes the two bounds, with `between` them.
static void write_bounds(HsWriter *writer, const char *between)
{
    hs_write_applied(writer, writer->type->children[0], 'a');
    hs_write(writer, "%s", between);
    hs_write_applied(writer, writer->type->children[0], 'b');
}

static void write_product_ix(HsWriter *writer)
{
    const HsEntity *constructor = writer->type->children[0];
    uint32_t count = hs_field_count(constructor);
    if (hs_is_writing(writer, "range")) {
        hs_write(writer, "range (");
        write_bounds(writer, ", ");
        hs_write(writer, ") = [");
        hs_write_applied(writer, constructor, 'c');
        for (uint32_t i = 1; i <= count; i++)
            hs_write(writer, "%s c%u <- range (a%u, b%u)", i > 1 ? "," : " |", i, i, i);
        hs_write(writer, "]");
    } else if (hs_is_writing(writer, "inRange")) {
        hs_write(writer, "inRange (");
        write_bounds(writer, ", ");
        hs_write(writer, ") ");
        hs_write_applied(writer, constructor, 'c');
        for (uint32_t i = 1; i <= count; i++)
            hs_write(writer, " %s inRange (a%u, b%u) c%u", i > 1 ? "&&" : "=", i, i, i);
    } else if (hs_is_writing(writer, "index")) {
        hs_write(writer, "index (a, b) c = _offset 0 a b c");
    } else if (hs_is_writing(writer, "_offset")) {
        hs_write(writer, "_offset outer ");
        write_bounds(writer, " ");
        hs_write_applied(writer, constructor, 'c');
        hs_write(writer, " = ");
        for (uint32_t i = 1; i <= count; i++)
            hs_write(writer, "(_offset ");
        hs_write(writer, "outer");
        for (uint32_t i = 1; i <= count; i++)
            hs_write(writer, " a%u b%u c%u)", i, i, i);
    }
}

void hs_write_ix(HsWriter *writer)
{
    if (hs_is_enumeration(writer->type))
        write_enumeration_ix(writer);
    else
        write_product_ix(writer);
}
