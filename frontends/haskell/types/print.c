#include "frontends/haskell/types/print.h"

#include "frontends/haskell/types/predicates.h"

#include <string.h>

struct HsPrinter {
    const HsTypes *types;
    size_t limit;
    GString *text;
    GStringChunk *texts;
    GHashTable *names; // of variables and unknowns
    GHashTable *taken; // each name that is in use, with the last number that was put after it
    unsigned letters;  // how many names have been tried for variables that had none
};

typedef enum { ANYWHERE, BEFORE_ARROW, AS_ARGUMENT } TypePosition;

HsPrinter *hs_printer_new(const HsTypes *types, size_t limit)
{
    HsPrinter *printer = g_new(HsPrinter, 1);
    *printer = (HsPrinter){
        .types = types,
        .limit = limit,
        .text = g_string_new(NULL),
        .texts = g_string_chunk_new(HS_BRIEF),
        .names = g_hash_table_new(NULL, NULL),
        .taken = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return printer;
}

void hs_printer_free(HsPrinter *printer)
{
    g_string_free(printer->text, true);
    g_string_chunk_free(printer->texts);
    g_hash_table_unref(printer->names);
    g_hash_table_unref(printer->taken);
    g_free(printer);
}

static const char *name_of(HsPrinter *printer, HsType *variable)
{
    char *name = g_hash_table_lookup(printer->names, variable);
    if (name)
        return name;
    char letter[2] = "";
    while (!variable->name && (!*letter || (printer->letters < 26 && g_hash_table_contains(printer->taken, letter))))
        *letter = (char)('a' + printer->letters++ % 26);
    char *stem = g_string_chunk_insert(printer->texts, variable->name ? variable->name->text : letter);
    for (name = stem; g_hash_table_contains(printer->taken, name);) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(printer->taken, stem)) + 1;
        g_hash_table_insert(printer->taken, stem, GUINT_TO_POINTER(number));
        g_autofree char *numbered = g_strdup_printf("%s%u", stem, number);
        name = g_string_chunk_insert(printer->texts, numbered);
    }
    g_hash_table_insert(printer->taken, name, NULL);
    g_hash_table_insert(printer->names, variable, name);
    return name;
}

static void reserve(HsPrinter *printer, HsType *type, unsigned *steps)
{
    type = hs_type_expand(type);
    if (type->is_closed || ++*steps > HS_MAX_NESTING)
        return;
    if (type->tag == TYPE_APPLY) {
        reserve(printer, type->left, steps);
        reserve(printer, type->right, steps);
    } else if (type->tag == TYPE_VARIABLE && type->name) {
        name_of(printer, type);
    }
}

void hs_printer_reserve(HsPrinter *printer, HsType *type)
{
    reserve(printer, type, &(unsigned){0});
}

static HsType *as_written(HsType *type)
{
    type = hs_type_resolve(type);
    return type->tag == TYPE_SYNONYM ? type->written : type;
}

static void print(HsPrinter *printer, HsType *type, TypePosition position, unsigned depth);

// The arguments are in reverse order.
static void print_arguments(HsPrinter *printer, const GPtrArray *arguments, const char *between, TypePosition position,
                            unsigned depth)
{
    for (guint i = arguments->len; i-- > 0;) {
        bool is_last = i == 0 || printer->text->len > printer->limit;
        print(printer, arguments->pdata[i], position, depth + 1);
        if (is_last)
            return;
        g_string_append(printer->text, between);
    }
}

static void print(HsPrinter *printer, HsType *type, TypePosition position, unsigned depth)
{
    GString *text = printer->text;
    if (text->len > printer->limit || depth > HS_MAX_NESTING) {
        g_string_append(text, "...");
        return;
    }
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (type = as_written(type); type->tag == TYPE_APPLY; type = as_written(type->left))
        g_ptr_array_add(arguments, type->right);
    const char *head = type->tag == TYPE_NAME ? type->entity->name->text : name_of(printer, type);
    bool is_arrow = type->tag == TYPE_NAME && type->entity == printer->types->arrow->entity;

    if (is_arrow && arguments->len == 2) {
        g_string_append(text, position == ANYWHERE ? "" : "(");
        print(printer, arguments->pdata[1], BEFORE_ARROW, depth + 1);
        g_string_append(text, " -> ");
        print(printer, arguments->pdata[0], ANYWHERE, depth + 1);
        g_string_append(text, position == ANYWHERE ? "" : ")");
    } else if (arguments->len > 0 && (head[0] == '[' || head[0] == '(') && arguments->len == strlen(head) - 1) {
        g_string_append_c(text, head[0]);
        print_arguments(printer, arguments, ", ", ANYWHERE, depth);
        g_string_append_c(text, head[arguments->len]);
    } else {
        bool has_brackets = position == AS_ARGUMENT && arguments->len > 0;
        g_string_append(text, has_brackets ? "(" : "");
        g_string_append(text, is_arrow ? "(->)" : head);
        g_string_append(text, arguments->len > 0 ? " " : "");
        print_arguments(printer, arguments, " ", AS_ARGUMENT, depth);
        g_string_append(text, has_brackets ? ")" : "");
    }
}

static void print_predicate(HsPrinter *printer, HsPredicate predicate)
{
    HsClassArguments arguments = hs_class_arguments(predicate);
    g_string_append(printer->text, predicate.class->name->text);
    for (uint32_t i = 0; i < arguments.count; i++) {
        g_string_append_c(printer->text, ' ');
        print(printer, arguments.items[i], AS_ARGUMENT, 0);
    }
}

static const char *finish(HsPrinter *printer)
{
    const char *text = g_string_chunk_insert(printer->texts, printer->text->str);
    g_string_truncate(printer->text, 0);
    return text;
}

const char *hs_print_type(HsPrinter *printer, HsType *type)
{
    hs_printer_reserve(printer, type);
    print(printer, type, ANYWHERE, 0);
    return finish(printer);
}

const char *hs_print_predicate(HsPrinter *printer, HsPredicate predicate)
{
    hs_printer_reserve(printer, predicate.type);
    print_predicate(printer, predicate);
    return finish(printer);
}

const char *hs_print_scheme(HsPrinter *printer, const HsScheme *scheme)
{
    const char *type = hs_print_type(printer, scheme->type);
    uint32_t count = scheme->predicate_count;
    for (uint32_t i = 0; i < count; i++) {
        g_string_append(printer->text, i > 0 ? ", " : count > 1 ? "(" : "");
        print_predicate(printer, scheme->predicates[i]);
    }
    g_string_append(printer->text, count > 1 ? ") => " : count > 0 ? " => " : "");
    g_string_append(printer->text, type);
    return finish(printer);
}
