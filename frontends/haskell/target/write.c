#include "frontends/haskell/target/write.h"

#include <string.h>

#include "frontends/haskell/haskell.h"
#include "frontends/haskell/target/verify.h"

enum { MOST_DRAFTS = 4 }; // of one program, each with more annotations

// The names of the untyped library that are not in the Prelude, and the module that has each.
static const struct {
    const char *module, *names;
} homes[] = {
    {"Data.Array",
     "array|listArray|accum|accumArray|bounds|indices|elems|assocs|ixmap|!|//|range|inRange|index|rangeSize"},
    {"Data.Maybe", "isJust|isNothing|fromJust|fromMaybe|listToMaybe|maybeToList|catMaybes|mapMaybe"},
    {"Data.Ord", "comparing|getDown"},
    {"Data.List", "\\w+(By|On|Of|Index|Indices|')|generic\\w+|(un)?zip(With)?[4-7]|mapAccum[LR]|singleton|uncons|"
                  "inter(sperse|calate|sect)|transpose|subsequences|permutations|unfoldr|dropWhileEnd|stripPrefix|"
                  "group|inits|tails|partition|nub|delete|union|insert|sort|find|\\\\\\\\"},
    {"Data.Char", "is[A-Z]\\w*|to(Upper|Lower|Title)|ord|chr|digitToInt|intToDigit|generalCategory|\\w+LitChar"},
};

typedef struct {
    const HsOutline *source;
    Program *program;
    const Target *target;
    HsVocabulary *vocabulary; // NULL without types
    Arena *arena;
    GHashTable *texts;    // the name of each definition to its equations
    GPtrArray *names;     // of the definitions, in order
    GHashTable *mentions; // in those equations
    bool keeps_main;      // whether the source's `main` is copied
} ProgramWriter;

static const HsPart *part_at(const ProgramWriter *writer, guint index)
{
    return &g_array_index(writer->source->parts, HsPart, index);
}

static char *comment_on(RulePrinter *brief, Program *program, const Definition *definition)
{
    const Function *function = definition->function;
    g_autofree Pattern **patterns = g_new(Pattern *, function->arity);
    for (uint32_t i = 0; i < function->arity; i++)
        patterns[i] = pattern_any(program, function->parameters[i]);
    g_autofree char *equation = print_equation(brief, function, patterns, definition->meaning);
    glong room = PRINT_WIDTH - (glong)strlen("-- " PRINT_ELISION);
    g_autofree char *start = g_utf8_substring(equation, 0, MIN(room, g_utf8_strlen(equation, -1)));
    return g_strdup_printf("-- %s%s\n", start, strlen(start) < strlen(equation) ? PRINT_ELISION : "");
}

static ProgramWriter writer_new(Module *module, const HsOutline *source, const Target *target, GHashTable *annotated)
{
    Program *program = module->program;
    ProgramWriter writer = {source,
                            program,
                            target,
                            haskell_is_typed(module) ? hs_vocabulary_new(module, source) : NULL,
                            arena_new(),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_ptr_array_new(),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            false};
    g_autoptr(RulePrinter) printer = rule_printer_new(program, PRINT_AS_SOURCE);
    g_autoptr(RulePrinter) brief = rule_printer_new(program, (PrintStyle){.brief = 2 * PRINT_BRIEF});
    // A comment needs no import, so its names come from a separate vocabulary.
    g_autoptr(HsVocabulary) for_comments = hs_vocabulary_new(module, source);
    if (writer.vocabulary) {
        rule_printer_set_scope(printer, hs_vocabulary_scope(writer.vocabulary, annotated));
        rule_printer_set_scope(brief, hs_vocabulary_scope(for_comments, NULL));
    }
    const Definition *definitions = (Definition *)target->definitions->data;
    for (guint i = 0; i < target->definitions->len; i++) {
        print_name(brief, definitions[i].function); // both printers name them in one order, and so alike
        g_ptr_array_add(writer.names, arena_string(writer.arena, print_name(printer, definitions[i].function)));
    }
    for (guint i = 0; i < target->definitions->len && definitions[i].body; i++) {
        g_autofree char *comment = definitions[i].meaning ? comment_on(brief, program, &definitions[i]) : g_strdup("");
        g_autofree char *equations = print_function(printer, definitions[i].function, definitions[i].body);
        hs_add_mentions(writer.arena, equations, writer.mentions);
        g_hash_table_insert(writer.texts, writer.names->pdata[i],
                            arena_printf(writer.arena, "%s%s", comment, equations));
    }
    return writer;
}

static void writer_clear(ProgramWriter *writer)
{
    g_clear_pointer(&writer->vocabulary, hs_vocabulary_free);
    g_hash_table_unref(writer->texts);
    g_hash_table_unref(writer->mentions);
    g_ptr_array_unref(writer->names);
    arena_free(writer->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramWriter, writer_clear)

static const char *home_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        g_autofree char *pattern = g_strdup_printf("^(%s)$", homes[i].names);
        if (g_regex_match_simple(pattern, name, 0, 0) && strcmp(name, "asTypeOf") != 0)
            return homes[i].module;
    }
    return "Prelude";
}

static bool imports_prelude(const ProgramWriter *writer)
{
    for (guint i = 0; i < writer->source->parts->len; i++) {
        if (part_at(writer, i)->kind == PART_IMPORT && g_hash_table_contains(part_at(writer, i)->mentions, "Prelude"))
            return true;
    }
    return false;
}

static const char *in_prefix_form(Arena *arena, const char *name)
{
    return g_unichar_isalpha(g_utf8_get_char(name)) || *name == '_' ? name : arena_printf(arena, "(%s)", name);
}

// The printer writes a name of the library that the source hides as `Prelude.name`, whichever module has it.
static void write_import(const ProgramWriter *writer, const char *name, GString *text)
{
    bool hidden = g_hash_table_contains(writer->mentions, arena_printf(writer->arena, "Prelude.%s", name));
    if (!hidden && (!g_hash_table_contains(writer->mentions, name) || g_hash_table_contains(writer->texts, name) ||
                    g_hash_table_contains(writer->source->mentions, name)))
        return;
    const char *home = home_of(name);
    bool in_prelude = strcmp(home, "Prelude") == 0;
    if (!in_prelude || imports_prelude(writer))
        g_string_append_printf(text, "import %s%s%s (%s)\n", hidden ? "qualified " : "", home,
                               hidden && !in_prelude ? " as Prelude" : "", in_prefix_form(writer->arena, name));
}

static void write_new_imports(const ProgramWriter *writer, GString *text)
{
    if (writer->vocabulary) {
        hs_vocabulary_write_imports(writer->vocabulary, text);
        write_import(writer, "listArray", text);
        return;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    static const char *const printers_own[] = {"error", "undefined", "otherwise", "listArray"};
    const GPtrArray *functions = writer->program->functions;
    for (guint i = 0; i < functions->len + G_N_ELEMENTS(printers_own); i++) {
        const Function *function = i < functions->len ? functions->pdata[i] : NULL;
        const char *name = function ? function->name : printers_own[i - functions->len];
        if ((!function || (function->origin == ORIGIN_LIBRARY && !function->parent)) && !g_ascii_isupper(*name) &&
            *name != ':' && *name != '(' && g_hash_table_add(seen, (gpointer)name))
            write_import(writer, name, text);
    }
}

static void write_notes(const ProgramWriter *writer, GString *text)
{
    for (guint i = 0; i < writer->target->notes->len; i++) {
        const char *note = writer->target->notes->pdata[i];
        g_string_append_printf(text, "-- %c%s.\n", g_ascii_toupper(*note), note + 1);
    }
}

static char *revised_text(const ProgramWriter *writer)
{
    const HsOutline *source = writer->source;
    g_autoptr(GHashTable) placed = g_hash_table_new(g_str_hash, g_str_equal);
    GString *text = g_string_new(source->opening);
    bool imported = false;
    for (guint i = 0; i < source->parts->len; i++) {
        const HsPart *part = part_at(writer, i);
        const char *own =
            part->kind == PART_FUNCTION ? g_hash_table_lookup(writer->texts, part->subjects->pdata[0]) : NULL;
        if (!imported && part->kind != PART_IMPORT)
            write_new_imports(writer, text);
        imported |= part->kind != PART_IMPORT;
        if (own)
            g_hash_table_add(placed, part->subjects->pdata[0]);
        g_string_append_printf(text, "%s%s\n", part->comments, own ? own : part->text);
    }
    g_string_append(text, source->closing);
    for (guint i = 0; i < writer->names->len; i++) {
        if (!g_hash_table_contains(placed, writer->names->pdata[i]))
            g_string_append_printf(text, "\n%s\n", (char *)g_hash_table_lookup(writer->texts, writer->names->pdata[i]));
    }
    g_string_append(text, writer->target->notes->len > 0 ? "\n" : "");
    write_notes(writer, text);
    return g_string_free(text, false);
}

// What follows the `::` in the signature of `name`, or NULL.
static const char *type_of(const ProgramWriter *writer, const char *name)
{
    const HsPart *signature = hs_outline_find(writer->source, PART_SIGNATURE, name);
    const char *type = signature ? strstr(signature->text, "::") : NULL;
    return type ? type + strlen("::") : NULL;
}

// Splits a type without variables at its outermost arrows. Any other type gives no parts.
static GPtrArray *monomorphic_parts(const char *type)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    if (!type || g_regex_match_simple("\\b[\\p{Ll}_]|--|\\{-", type, 0, 0))
        return parts;
    int depth = 0;
    for (const char *at = type;; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (*at == '\0' || (depth == 0 && g_str_has_prefix(at, "->"))) {
            g_ptr_array_add(parts, g_strstrip(g_strndup(type, (gsize)(at - type))));
            type = at + strlen("->");
        }
        if (*at == '\0')
            return parts;
    }
}

// Without a checker, the entry's type can be read off if it calls a function that has a signature, and passes its
// parameters to that.
static void write_entry_signature(const ProgramWriter *writer, const Function *entry, GString *text)
{
    const Expr *call = entry->body;
    uint32_t count = call->kind == EXPR_APPLY ? call->count : 0;
    const Expr *head = count > 0 ? call->apply.head : call;
    if (head->kind != EXPR_FUNCTION || head->function->origin != ORIGIN_PROGRAM)
        return;
    g_autoptr(GPtrArray) parts = monomorphic_parts(type_of(writer, head->function->name));
    if (parts->len <= count)
        return;
    g_autoptr(GString) type = g_string_new(NULL);
    for (uint32_t i = 0; i < entry->arity; i++) {
        uint32_t place = 0;
        while (place < count && (call->apply.arguments[place]->kind != EXPR_VARIABLE ||
                                 call->apply.arguments[place]->variable != entry->parameters[i]))
            place++;
        if (place == count)
            return;
        g_string_append_printf(type, "%s -> ", (char *)parts->pdata[place]);
    }
    for (guint i = count; i < parts->len; i++)
        g_string_append_printf(type, "%s%s", i > count ? " -> " : "", (char *)parts->pdata[i]);
    g_string_append_printf(text, "%s :: %s\n", (char *)writer->names->pdata[0], type->str);
}

static void write_declarations_of(const ProgramWriter *writer, const char *name, GString *text)
{
    const HsPart *fixity = hs_outline_find(writer->source, PART_FIXITY, name);
    if (fixity) {
        int length = (int)strspn(fixity->text, "infxlr");
        length += (int)strspn(fixity->text + length, " \t0123456789");
        bool is_word = in_prefix_form(writer->arena, name) == name;
        g_string_append_printf(text, is_word ? "%.*s`%s`\n" : "%.*s%s\n", length, fixity->text, name);
    }
    if (type_of(writer, name))
        g_string_append_printf(text, "%s ::%s\n", in_prefix_form(writer->arena, name), type_of(writer, name));
}

static bool is_wanted(const ProgramWriter *writer, const HsPart *part, GHashTable *wanted)
{
    for (guint i = 0; part->kind >= PART_FUNCTION && i < part->subjects->len; i++) {
        const char *name = part->subjects->pdata[i];
        if (g_hash_table_contains(wanted, name) && !g_hash_table_contains(writer->texts, name))
            return strcmp(name, "main") != 0 || writer->keeps_main;
    }
    return false;
}

static void add_mentions_of(const HsPart *part, GHashTable *wanted)
{
    GHashTableIter mentions;
    g_hash_table_iter_init(&mentions, part->mentions);
    for (gpointer name; g_hash_table_iter_next(&mentions, &name, NULL);)
        g_hash_table_add(wanted, name);
}

// Writes the source's functions that its classes, its instances and the names in `wanted` lead to, and adds to `wanted`
// on the way.
static void write_used_functions(const ProgramWriter *writer, GHashTable *wanted, GString *text)
{
    guint count = writer->source->parts->len;
    g_autofree bool *used = g_new0(bool, count);
    for (guint i = 0; writer->vocabulary && i < count; i++) {
        if (part_at(writer, i)->kind == PART_TYPE)
            add_mentions_of(part_at(writer, i), wanted);
    }
    for (bool more = true; more;) {
        more = false;
        for (guint i = 0; i < count; i++) {
            if (used[i] || !is_wanted(writer, part_at(writer, i), wanted))
                continue;
            more = used[i] = true;
            add_mentions_of(part_at(writer, i), wanted);
        }
    }
    for (guint i = 0; i < count; i++) {
        const HsPart *part = part_at(writer, i);
        g_string_append(text, used[i] ? "\n" : "");
        for (guint j = 0; used[i] && j < part->subjects->len; j++)
            write_declarations_of(writer, part->subjects->pdata[j], text);
        if (used[i])
            g_string_append_printf(text, "%s\n", part->text);
    }
}

static void write_heading(const ProgramWriter *writer, GString *text)
{
    // Without the source's signatures, a constant such as [] may have no type that GHC can find. The pragma also makes
    // atonce run the program without types, as it did the source.
    if (!writer->vocabulary)
        g_string_append(text, "{-# LANGUAGE ExtendedDefaultRules #-}\n");
    for (const char *at = writer->source->opening, *end; (at = strstr(at, "{-#")) && (end = strstr(at, "#-}"));
         at = end) {
        g_string_append_printf(text, "%.*s#-}\n", (int)(end - at), at);
    }
    for (HsPartKind kind = PART_IMPORT; kind <= PART_TYPE; kind++) {
        gsize start = text->len;
        for (guint i = 0; i < writer->source->parts->len; i++) {
            const HsPart *part = part_at(writer, i);
            if (part->kind != kind)
                continue;
            for (guint j = 0; j < part->subjects->len; j++)
                write_declarations_of(writer, part->subjects->pdata[j], text);
            g_string_append_printf(text, "%s\n", part->text);
        }
        if (kind == PART_IMPORT)
            write_new_imports(writer, text);
        if (text->len > start && start > 0)
            g_string_insert_c(text, (gssize)start, '\n');
    }
}

// Adds the names of the source's own functions that `expr` uses.
static void add_used(const Expr *expr, GHashTable *wanted)
{
    if (expr->kind == EXPR_FUNCTION && expr->function->origin == ORIGIN_PROGRAM)
        g_hash_table_add(wanted, (gpointer)expr->function->name);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++)
        add_used(expr_child(expr, i), wanted);
}

bool hs_ask(Module *module, const char *text, HsQuestion *question, GError **error)
{
    Source *source = expression_source(text, error);
    if (!source)
        return false;
    HsReading *reading = haskell_reading(module);
    HsEntity *value =
        hs_reading_check_expression(reading, program_adopt_source(module->program, source), HS_OPEN_VALUE, error);
    *question = (HsQuestion){value ? hs_reading_translate_expression(reading, value, HS_OPEN_VALUE, error) : NULL,
                             source->text, NULL};
    if (question->entry && reading->checker) {
        g_autofree char *type = hs_type_text(reading->checker, value);
        question->type = arena_string(module->program->arena, type);
    }
    return question->entry;
}

// Whether the type has a () that defaulting may have put there. That happens to an unknown which is only compared or
// shown, and no caller wants it.
static bool has_stand_in(const char *type)
{
    return g_regex_match_simple("(?<!IO )\\(\\).*->", type, 0, 0) &&
           !g_regex_match_simple("\\b(Int|Integer|Double|Float)\\b", type, 0, 0);
}

// Makes the question itself the text of the first definition.
static void define_as_asked(ProgramWriter *writer, const HsQuestion *question, GHashTable *wanted)
{
    g_autoptr(GString) text = g_string_new(question->text);
    g_string_replace(text, "\n", "\n  ", 0);
    g_string_prepend(text, strchr(text->str, '\n') ? " =\n  " : " = ");
    for (uint32_t i = question->entry->arity; i-- > 0;)
        g_string_prepend_c(g_string_prepend(text, in_prefix_form(writer->arena, question->entry->parameters[i]->name)),
                           ' ');
    g_string_prepend(text, writer->names->pdata[0]);
    g_hash_table_insert(writer->texts, writer->names->pdata[0], arena_string(writer->arena, text->str));
    hs_add_mentions(writer->arena, question->text, wanted);
}

// `type` is the first definition's, or NULL.
static char *residual_text(ProgramWriter *writer, const HsQuestion *question, const char *type, const char *action)
{
    const Definition *definitions = (Definition *)writer->target->definitions->data;
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    if (!definitions[0].body)
        define_as_asked(writer, question, wanted);
    for (guint i = 0; i < writer->names->len && definitions[i].body; i++)
        add_used(definitions[i].body, wanted);
    writer->keeps_main = g_hash_table_contains(wanted, "main");
    hs_add_mentions(writer->arena, action, wanted);
    hs_add_mentions(writer->arena, action, writer->mentions);
    GString *text = g_string_new(NULL);
    write_notes(writer, text);
    write_heading(writer, text);
    for (guint i = 0; i < writer->names->len; i++) {
        const char *name = writer->names->pdata[i];
        g_string_append(text, text->len > 0 ? "\n" : "");
        if (i == 0 && !writer->vocabulary)
            write_entry_signature(writer, question->entry, text);
        else if (i == 0 && type && !has_stand_in(type))
            g_string_append_printf(text, "%s :: %s\n", name, type);
        else if (definitions[i].function->origin == ORIGIN_PROGRAM)
            write_declarations_of(writer, name, text);
        g_string_append_printf(text, "%s\n", (char *)g_hash_table_lookup(writer->texts, name));
    }
    write_used_functions(writer, wanted, text);
    if (!g_hash_table_contains(writer->texts, "main") && !writer->keeps_main)
        g_string_append_printf(text, "\nmain = %s\n", action);
    return g_string_free(text, false);
}

// Writes a residual program if there is a question, and otherwise a revised one. The check leaves out `action`, which
// is the user's.
static char *draft(Module *module, ProgramWriter *writer, const HsQuestion *question, const char *action,
                   GHashTable *annotated, guint *blamed, GError **error)
{
    const char *type = question && question->type ? hs_vocabulary_type(writer->vocabulary, question->type) : NULL;
    g_autofree char *text = question ? residual_text(writer, question, type, action) : revised_text(writer);
    if (!writer->vocabulary || (question && !((Definition *)writer->target->definitions->data)->body))
        return g_steal_pointer(&text);
    g_autofree char *checked = question ? residual_text(writer, question, type, "undefined") : g_strdup(text);
    HsClaim claim = {module, writer->vocabulary, writer->target, writer->names, NULL};
    if (question)
        claim.use = arena_printf(writer->arena, "%s%s%s", (char *)writer->names->pdata[0], type ? " :: " : "",
                                 type ? type : "");
    return hs_verify(&claim, checked, annotated, blamed, error) ? g_steal_pointer(&text) : NULL;
}

// Annotations make a program harder to read, so it gets only those that a draft has shown to be needed.
static char *write_program(Module *module, const HsOutline *source, const Target *target, const HsQuestion *question,
                           const char *action, guint *blamed, GError **error)
{
    g_autoptr(GHashTable) annotated = g_hash_table_new(NULL, NULL);
    if (haskell_is_typed(module) && target->definitions->len > 0 && ((Definition *)target->definitions->data)->body) {
        g_autoptr(HsVocabulary) vocabulary = hs_vocabulary_new(module, source);
        hs_choose_annotations(vocabulary, target, false, annotated);
    }
    g_autoptr(GError) failure = NULL;
    for (guint drafts = 0, known = G_MAXUINT; drafts < MOST_DRAFTS && known != g_hash_table_size(annotated); drafts++) {
        known = g_hash_table_size(annotated);
        g_clear_error(&failure);
        g_auto(ProgramWriter) writer = writer_new(module, source, target, annotated);
        char *text = draft(module, &writer, question, action, annotated, blamed, &failure);
        if (text)
            return text;
    }
    const char *place = strstr(failure->message, HS_DERIVED_NAME);
    const char *cause = place && strstr(place, ": ") ? strstr(place, ": ") + strlen(": ") : failure->message;
    g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "the derived rules cannot be written with the source's types: %.*s",
                (int)strcspn(cause, "\n"), cause);
    return NULL;
}

char *hs_write_revised(Module *module, const HsOutline *source, const Target *target, GError **error)
{
    return write_program(module, source, target, NULL, NULL, &(guint){0}, error);
}

char *hs_write_residual(Module *module, const HsOutline *source, const Target *target, const HsQuestion *question,
                        const char *action, guint *blamed, GError **error)
{
    return write_program(module, source, target, question, action, blamed, error);
}
