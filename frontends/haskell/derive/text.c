// Show and Read. Both follow one description of how a constructor is written.
#include "frontends/haskell/derive/writer.h"

enum { APPLICATION = 10, ATOM = 11 }; // precedences

typedef struct {
    uint32_t outer; // the highest context that needs no brackets; above ATOM for what never does
    uint32_t inner; // the context of each field
} Precedences;

static bool is_tuple(const HsEntity *constructor)
{
    return constructor->name->text[0] == '(';
}

static Precedences precedences_of(const HsEntity *constructor)
{
    if (is_tuple(constructor) || hs_field_count(constructor) == 0)
        return (Precedences){ATOM + 1, 0};
    if (constructor->declaration->kind == TREE_INFIX_FORM)
        return (Precedences){constructor->fixity.precedence, constructor->fixity.precedence + 1};
    return (Precedences){APPLICATION, constructor->declaration->kind == TREE_RECORD_FORM ? 0 : ATOM};
}

// Writes, as a string literal, what stands before the field at `index`, or after the last one.
static void write_between(HsWriter *writer, const HsEntity *constructor, uint32_t index)
{
    const HsTree *form = constructor->declaration;
    bool is_first = index == 0;
    bool is_last = index == form->count;
    HsWriter piece = {.text = g_string_new(NULL)};
    if (is_tuple(constructor)) {
        hs_write(&piece, "%s%s", is_first ? "(" : is_last ? "" : ",", is_last ? ")" : "");
    } else if (form->kind == TREE_INFIX_FORM) {
        if (index == 1)
            hs_write(&piece, hs_is_symbols(constructor->name) ? " %s " : " `%s` ", constructor->name->text);
    } else {
        if (is_first)
            hs_write_name(&piece, constructor->name);
        if (form->kind != TREE_RECORD_FORM || form->count == 0) {
            hs_write(&piece, "%s", is_last ? "" : " ");
        } else if (is_last) {
            hs_write(&piece, "}");
        } else {
            hs_write(&piece, is_first ? " {" : ", ");
            hs_write_name(&piece, form->items[index]->name);
            hs_write(&piece, " = ");
        }
    }
    g_string_replace(piece.text, "\\", "\\\\", 0);
    hs_write(writer, "\"%s\"", piece.text->str);
    g_string_free(piece.text, true);
}

static void write_shown(HsWriter *writer, const HsEntity *constructor)
{
    Precedences precedences = precedences_of(constructor);
    uint32_t count = hs_field_count(constructor);
    bool may_need_brackets = precedences.outer <= ATOM;
    hs_write(writer, "showsPrec context ");
    hs_write_applied(writer, constructor, 'a');
    hs_write(writer, " rest = ");
    if (may_need_brackets)
        hs_write(writer, "showParen (context > %u) (\\rest -> ", precedences.outer);
    for (uint32_t i = 0; i < count; i++) {
        write_between(writer, constructor, i);
        hs_write(writer, " ++ showsPrec %u a%u (", precedences.inner, i + 1);
    }
    write_between(writer, constructor, count);
    hs_write(writer, " ++ rest");
    hs_write_closers(writer, count);
    hs_write(writer, may_need_brackets ? ") rest\n" : "\n");
}

void hs_write_show(HsWriter *writer)
{
    for (uint32_t i = 0; i < writer->type->count && hs_is_writing(writer, "showsPrec"); i++)
        write_shown(writer, writer->type->children[i]);
}

// Writes the reader of one constructor as a list comprehension, in which each step rebinds `text` to what is left to
// read.
static void write_reader(HsWriter *writer, const HsEntity *constructor)
{
    Precedences precedences = precedences_of(constructor);
    uint32_t count = hs_field_count(constructor);
    hs_write(writer, "[(");
    hs_write_applied(writer, constructor, 'a');
    hs_write(writer, ", text) | ");
    // A record is shown in brackets as an argument, but is read without them too.
    if (precedences.outer <= ATOM && constructor->declaration->kind != TREE_RECORD_FORM)
        hs_write(writer, "context <= %u, ", precedences.outer);
    for (uint32_t i = 0; i <= count; i++) {
        hs_write(writer, "text <- _pastTokens ");
        write_between(writer, constructor, i);
        hs_write(writer, " text");
        if (i < count)
            hs_write(writer, ", (a%u, text) <- readsPrec %u text, ", i + 1, precedences.inner);
    }
    hs_write(writer, "]");
}

void hs_write_read(HsWriter *writer)
{
    if (!hs_is_writing(writer, "readsPrec"))
        return;
    hs_write(writer, "readsPrec context text = _readsForms context text (\\context text -> [");
    for (uint32_t i = 0; i < writer->type->count; i++) {
        hs_write(writer, "%s", i > 0 ? ", " : "");
        write_reader(writer, writer->type->children[i]);
    }
    hs_write(writer, "])");
}
