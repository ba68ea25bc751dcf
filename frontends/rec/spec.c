#include "frontends/rec/spec.h"

#include <stdlib.h>
#include <string.h>

#include "core/spelling.h"

enum { MAX_IMPORT_DEPTH = 100, MAX_ARITY = 250 };

typedef struct {
    RecOperation *operation;
    bool is_constructor;
} Declaration;

// What is gathered over all files.
typedef struct {
    RecSpec *spec;
    GHashTable *paths; // a file is read once, however often it is imported
    GArray *declarations;
    GArray *sort_uses, *variables; // of RecToken
    GError **error;
} SpecReader;

typedef struct {
    SpecReader *reader;
    RecLexer lexer;
    GHashTable *variables;
    const char *section; // the last keyword
    unsigned depth;
} File;

static bool read_file(SpecReader *reader, Source *source, const char *section, unsigned depth);

char *rec_spelling_hint(const char *name, GHashTable *const *tables)
{
    Spelling spelling = {.wanted = name};
    for (; *tables; tables++) {
        GHashTableIter iterator;
        gpointer key;
        g_hash_table_iter_init(&iterator, *tables);
        while (g_hash_table_iter_next(&iterator, &key, NULL))
            spelling_offer(&spelling, key);
    }
    return spelling_hint(&spelling);
}

// Returns the path of `name` beside the importing file, or failing that, of a file there whose name differs only in
// case.
static char *locate(const Source *importer, const char *name)
{
    if (g_path_is_absolute(name))
        return g_strdup(name);
    g_autofree char *folder = g_path_get_dirname(importer->name);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) listing = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    g_autofree char *wanted = g_utf8_casefold(name, -1);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *folded = g_utf8_validate(entry, -1, NULL) ? g_utf8_casefold(entry, -1) : NULL;
        if (g_strcmp0(folded, wanted) == 0)
            return g_build_filename(folder, entry, NULL);
    }
    return g_steal_pointer(&path);
}

// Notes the file, and says whether it was not noted before.
static bool is_new_path(SpecReader *reader, const char *path)
{
    char *real = realpath(path, NULL);
    return !real || g_hash_table_add(reader->paths, real);
}

static bool import(File *file, const char *name, const char *section)
{
    SpecReader *reader = file->reader;
    Span at = file->lexer.token.span;
    g_autofree char *path = locate(at.source, name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        span_error(reader->error, ERROR_SOURCE, at, "there is no file %s to import", path);
        return false;
    }
    if (file->depth == MAX_IMPORT_DEPTH) {
        span_error(reader->error, ERROR_SOURCE, at, "imports may nest at most %d deep", MAX_IMPORT_DEPTH);
        return false;
    }
    if (is_new_path(reader, path)) {
        Source *source = source_read(path, reader->error);
        if (!source || !read_file(reader, source, section, file->depth + 1))
            return false;
    }
    return rec_lexer_advance(&file->lexer, reader->error);
}

// name [: name...]
static bool read_header(File *file)
{
    RecLexer *lexer = &file->lexer;
    GError **error = file->reader->error;
    if (!rec_lexer_take(lexer, REC_NAME, "the name of the specification", NULL, error))
        return false;
    if (lexer->token.kind != REC_COLON)
        return true;
    bool fine = rec_lexer_advance(lexer, error);
    while (fine && lexer->token.kind == REC_NAME) {
        g_autofree char *lower = g_utf8_strdown(lexer->token.text, -1);
        g_autofree char *name = g_strconcat(lower, ".rec", NULL);
        fine = import(file, name, NULL);
    }
    return fine;
}

static bool read_names(File *file, GArray *names)
{
    while (file->lexer.token.kind == REC_NAME) {
        g_array_append_val(names, file->lexer.token);
        if (!rec_lexer_advance(&file->lexer, file->reader->error))
            return false;
    }
    return true;
}

static bool read_sort(File *file)
{
    RecToken sort;
    if (!rec_lexer_take(&file->lexer, REC_NAME, "the name of a sort", &sort, file->reader->error))
        return false;
    g_hash_table_add(file->reader->spec->sorts, (gpointer)sort.text);
    return true;
}

static bool same_signature(const RecOperation *left, const RecOperation *right)
{
    bool same = left->arity == right->arity && left->sort.text == right->sort.text;
    for (uint32_t i = 0; same && i < left->arity; i++)
        same = left->argument_sorts[i].text == right->argument_sorts[i].text;
    return same;
}

static bool refuse_second(const SpecReader *reader, const RecToken *name, const RecOperation *first)
{
    Span at = first->name.span;
    span_error(reader->error, ERROR_SOURCE, name->span, "'%s' is already declared at %s:%u; give it another name",
               name->text, at.source->name, at.line);
    return false;
}

// Two files may repeat a declaration, but not contradict each other.
static bool declare(SpecReader *reader, const RecOperation *model, bool is_constructor)
{
    RecSpec *spec = reader->spec;
    const RecOperation *earlier = g_hash_table_lookup(spec->operations, model->name.text);
    if (!earlier) {
        Declaration declaration = {arena_copy(spec->program->arena, model, sizeof *model), is_constructor};
        g_hash_table_insert(spec->operations, (gpointer)model->name.text, declaration.operation);
        g_array_append_val(reader->declarations, declaration);
        return true;
    }
    if (earlier->name.span.source != model->name.span.source && same_signature(earlier, model))
        return true;
    return refuse_second(reader, &model->name, earlier);
}

// name : sort... -> sort
static bool read_operation(File *file, bool is_constructor)
{
    RecLexer *lexer = &file->lexer;
    SpecReader *reader = file->reader;
    RecOperation operation = {0};
    guint first = reader->sort_uses->len;
    if (!rec_lexer_take(lexer, REC_NAME, "a declaration such as 'plus : Nat Nat -> Nat'", &operation.name,
                        reader->error) ||
        !rec_lexer_take(lexer, REC_COLON, "':'", NULL, reader->error) || !read_names(file, reader->sort_uses) ||
        !rec_lexer_take(lexer, REC_ARROW, "'->'", NULL, reader->error) ||
        !rec_lexer_take(lexer, REC_NAME, "the sort of the result", &operation.sort, reader->error))
        return false;

    operation.arity = reader->sort_uses->len - first;
    if (operation.arity > MAX_ARITY) {
        span_error(reader->error, ERROR_SOURCE, operation.name.span, "an operation may have at most %d arguments",
                   MAX_ARITY);
        return false;
    }
    g_array_append_val(reader->sort_uses, operation.sort);
    operation.argument_sorts =
        arena_copy(reader->spec->program->arena, &g_array_index(reader->sort_uses, RecToken, first),
                   operation.arity * sizeof(RecToken));
    return declare(reader, &operation, is_constructor);
}

// name... : sort
static bool read_variables(File *file)
{
    SpecReader *reader = file->reader;
    g_autoptr(GArray) names = g_array_new(false, false, sizeof(RecToken));
    RecToken *sort = ARENA_NEW(reader->spec->program->arena, RecToken, 1);
    if (!read_names(file, names) || !rec_lexer_take(&file->lexer, REC_COLON, "':'", NULL, reader->error) ||
        !rec_lexer_take(&file->lexer, REC_NAME, "the sort of the variables", sort, reader->error))
        return false;

    g_array_append_val(reader->sort_uses, *sort);
    g_array_append_vals(reader->variables, names->data, names->len);
    for (guint i = 0; i < names->len; i++) {
        gpointer name = (gpointer)g_array_index(names, RecToken, i).text;
        g_hash_table_insert(file->variables, name, sort);
        g_hash_table_insert(reader->spec->variables, name, sort);
    }
    return true;
}

static bool skip_passage(File *file, bool holds_rules)
{
    RecPassage passage = {file->lexer, holds_rules, file->variables};
    g_array_append_val(file->reader->spec->passages, passage);
    while (!rec_lexer_ends_passage(&file->lexer)) {
        if (!rec_lexer_advance(&file->lexer, file->reader->error))
            return false;
    }
    return true;
}

static bool is_in(const File *file, const char *section)
{
    return g_strcmp0(file->section, section) == 0;
}

static bool read_keyword(File *file)
{
    GError **error = file->reader->error;
    file->section = file->lexer.token.text;
    if (is_in(file, "META")) {
        span_error(error, ERROR_SOURCE, file->lexer.token.span,
                   "a META block is not supported; run its script and put the terms that it prints under EVAL");
        return false;
    }
    return rec_lexer_advance(&file->lexer, error) && (!is_in(file, "REC-SPEC") || read_header(file));
}

static bool read_item(File *file)
{
    const RecToken *token = &file->lexer.token;
    if (token->kind == REC_INCLUDE)
        return import(file, token->text, file->section);
    if (token->kind == REC_KEYWORD)
        return read_keyword(file);
    if (is_in(file, "SORTS"))
        return read_sort(file);
    if (is_in(file, "CONS") || is_in(file, "OPNS"))
        return read_operation(file, is_in(file, "CONS"));
    if (is_in(file, "VARS"))
        return read_variables(file);
    if (is_in(file, "RULES") || is_in(file, "EVAL"))
        return skip_passage(file, is_in(file, "RULES"));
    const char *wanted = is_in(file, "END-SPEC") ? "nothing after END-SPEC" : file->section ? "SORTS" : "REC-SPEC";
    return rec_lexer_expected(&file->lexer, wanted, file->reader->error);
}

// An included file may be a fragment, which carries on the `section` that includes it and needs no END-SPEC.
static bool read_file(SpecReader *reader, Source *source, const char *section, unsigned depth)
{
    RecSpec *spec = reader->spec;
    File file = {.reader = reader, .variables = g_hash_table_new(NULL, NULL), .section = section, .depth = depth};
    g_ptr_array_add(spec->file_variables, file.variables);
    bool fine = rec_lexer_start(&file.lexer, program_adopt_source(spec->program, source), spec->names, reader->error);
    while (fine && file.lexer.token.kind != REC_END)
        fine = read_item(&file);
    if (fine && depth == 0 && file.section && !is_in(&file, "END-SPEC"))
        return rec_lexer_expected(&file.lexer, "END-SPEC", reader->error);
    return fine;
}

static bool check_sorts(const SpecReader *reader)
{
    GHashTable *sorts = reader->spec->sorts;
    for (guint i = 0; i < reader->sort_uses->len; i++) {
        const RecToken *use = &g_array_index(reader->sort_uses, RecToken, i);
        if (!g_hash_table_contains(sorts, use->text)) {
            g_autofree char *hint = rec_spelling_hint(use->text, (GHashTable *[]){sorts, NULL});
            span_error(reader->error, ERROR_SOURCE, use->span, "'%s' is not declared under SORTS%s", use->text, hint);
            return false;
        }
    }
    return true;
}

// A variable may hide another file's constant. It may not have the name of one in its own file, since nothing could
// tell the two apart.
static bool check_variables(const SpecReader *reader)
{
    for (guint i = 0; i < reader->variables->len; i++) {
        const RecToken *variable = &g_array_index(reader->variables, RecToken, i);
        const RecOperation *operation = g_hash_table_lookup(reader->spec->operations, variable->text);
        if (operation && operation->arity == 0 && operation->name.span.source == variable->span.source)
            return refuse_second(reader, variable, operation);
    }
    return true;
}

static void add_constructors(Symbols *symbols, const GPtrArray *family)
{
    for (guint rank = 0; rank < family->len; rank++) {
        RecOperation *operation = g_ptr_array_index(family, rank);
        Symbol *symbol = symbols_add(symbols, ROLE_CONSTRUCTOR, operation->name.text, operation->arity);
        symbol->rank = rank;
        symbol->siblings = family->len;
        operation->symbol = symbol;
    }
}

static void add_symbols(const SpecReader *reader)
{
    Program *program = reader->spec->program;
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) family_of_sort = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < reader->declarations->len; i++) {
        Declaration declaration = g_array_index(reader->declarations, Declaration, i);
        RecOperation *operation = declaration.operation;
        if (!declaration.is_constructor) {
            operation->function = program_add_function(program, operation->name.text, operation->arity, ORIGIN_PROGRAM,
                                                       operation->name.span);
            continue;
        }
        GPtrArray *family = g_hash_table_lookup(family_of_sort, operation->sort.text);
        if (!family) {
            family = g_ptr_array_new();
            g_ptr_array_add(families, family);
            g_hash_table_insert(family_of_sort, (gpointer)operation->sort.text, family);
        }
        g_ptr_array_add(family, operation);
    }
    for (guint i = 0; i < families->len; i++)
        add_constructors(program->symbols, g_ptr_array_index(families, i));
}

RecSpec *rec_spec_read(Program *program, Source *source, GError **error)
{
    g_autoptr(RecSpec) spec = g_new(RecSpec, 1);
    *spec = (RecSpec){
        .program = program,
        .names = g_string_chunk_new(4096),
        .sorts = g_hash_table_new(NULL, NULL),
        .operations = g_hash_table_new(NULL, NULL),
        .variables = g_hash_table_new(NULL, NULL),
        .file_variables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
        .passages = g_array_new(false, false, sizeof(RecPassage)),
    };
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autoptr(GArray) declarations = g_array_new(false, false, sizeof(Declaration));
    g_autoptr(GArray) sort_uses = g_array_new(false, false, sizeof(RecToken));
    g_autoptr(GArray) variables = g_array_new(false, false, sizeof(RecToken));
    SpecReader reader = {spec, paths, declarations, sort_uses, variables, error};
    is_new_path(&reader, source->name);
    if (!read_file(&reader, source, NULL, 0) || !check_sorts(&reader) || !check_variables(&reader))
        return NULL;
    add_symbols(&reader);
    return g_steal_pointer(&spec);
}

void rec_spec_free(RecSpec *spec)
{
    if (!spec)
        return;
    g_array_unref(spec->passages);
    g_ptr_array_unref(spec->file_variables);
    g_hash_table_unref(spec->variables);
    g_hash_table_unref(spec->operations);
    g_hash_table_unref(spec->sorts);
    g_string_chunk_free(spec->names);
    g_free(spec);
}
