#include "frontends/haskell/derive/writer.h"

#include <string.h>

void hs_write(HsWriter *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(writer->text, format, arguments);
    va_end(arguments);
}

bool hs_is_writing(const HsWriter *writer, const char *method)
{
    return strcmp(writer->method, method) == 0;
}

bool hs_is_symbols(const HsName *name)
{
    return name->text[0] == ':' || name->kind == HS_OPERATOR;
}

bool hs_is_enumeration(const HsEntity *type)
{
    for (uint32_t i = 0; i < type->count; i++) {
        if (hs_field_count(type->children[i]) > 0)
            return false;
    }
    return type->count > 0;
}

void hs_write_name(HsWriter *writer, const HsName *name)
{
    hs_write(writer, hs_is_symbols(name) ? "(%s)" : "%s", name->text);
}

void hs_write_applied(HsWriter *writer, const HsEntity *constructor, char letter)
{
    hs_write(writer, "(");
    hs_write_name(writer, constructor->name);
    for (uint32_t i = 1; i <= hs_field_count(constructor); i++)
        hs_write(writer, " %c%u", letter, i);
    hs_write(writer, ")");
}

void hs_write_closers(HsWriter *writer, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        g_string_append_c(writer->text, ')');
}
