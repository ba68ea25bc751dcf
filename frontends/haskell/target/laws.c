// A law is taken at its most general type, and gets a *case*, a translated copy, for each of the usual types that meets
// its constraints. Type annotations in the law choose one case. But rules have no types, so that case also matches
// wherever the same functions are used at another type. The cases of the law without its annotations are therefore
// kept, as checks.
#include "frontends/haskell/target/laws.h"

#include <string.h>

#include "frontends/haskell/haskell.h"
#include "frontends/haskell/target/shapes.h"
#include "frontends/haskell/types/print.h"
#include "frontends/haskell/types/written.h"
#include "rules/lower.h"
#include "rules/readback.h"
#include "strategies/transform/rewrite.h"

enum { LONGEST_TYPE = 10 * 1000 };

typedef struct {
    Program *program;
    HsReading *reading;
    HsVocabulary *vocabulary;
    const char *name;
    const char *function; // the text of a function from the variables to the list of the sides
    uint32_t count;       // of the variables
    LawCase **end;        // of the cases so far
} LawTranslation;

static bool take_failure(const LawTranslation *translation, GError **error)
{
    GError *failure = g_steal_pointer(&translation->reading->context->error);
    if (failure)
        g_propagate_error(error, failure);
    return failure;
}

static HsEntity *resolve(const LawTranslation *translation, const char *text, bool open, GError **error)
{
    Source *source = source_new("", text, strlen(text), error);
    if (!source)
        return NULL;
    HsEntity *value =
        hs_world_expression(translation->reading->world, program_adopt_source(translation->program, source), open);
    return take_failure(translation, error) ? NULL : value;
}

// Removes the type annotations in a tree, and returns whether there were any.
static bool remove_annotations(HsTree *tree)
{
    bool found = false;
    for (uint32_t i = 0; i < tree->count; i++) {
        for (; tree->items[i] && tree->items[i]->kind == TREE_TYPED; found = true)
            tree->items[i] = tree->items[i]->items[0];
        found |= tree->items[i] && remove_annotations(tree->items[i]);
    }
    return found;
}

static bool is_applied(HsType *type, const HsType *variable)
{
    type = hs_type_expand(type);
    return type->tag == TYPE_APPLY && (hs_type_expand(type->left) == variable || is_applied(type->left, variable) ||
                                       is_applied(type->right, variable));
}

// The scheme's type with `chosen` for its constrained variables, lists for its containers, and Integer for the rest.
// Sets `*has_choice` if `chosen` matters.
static const char *type_at(const LawTranslation *translation, const HsScheme *scheme, HsType *chosen, bool *has_choice)
{
    HsChecker *checker = translation->reading->checker;
    g_autofree HsType **arguments = g_new(HsType *, scheme->variable_count + 1);
    for (uint32_t i = 0; i < scheme->variable_count; i++) {
        bool is_container = is_applied(scheme->type, scheme->variables[i]);
        bool is_constrained = false;
        for (uint32_t j = 0; !is_container && j < scheme->predicate_count; j++)
            is_constrained |= hs_type_expand(scheme->predicates[j].type) == scheme->variables[i];
        arguments[i] = is_container ? checker->known.list : is_constrained ? chosen : checker->known.integer;
        *has_choice |= is_constrained;
    }
    hs_refuel(&checker->types, checker->types.at);
    g_autoptr(HsPrinter) printer = hs_printer_new(&checker->types, LONGEST_TYPE);
    return hs_vocabulary_type(translation->vocabulary,
                              hs_print_type(printer, hs_substitute(&checker->types, scheme, arguments, scheme->type)));
}

static LawCase *case_at(const LawTranslation *translation, const char *type, bool is_bare, GError **error)
{
    Program *program = translation->program;
    HsReading *reading = translation->reading;
    g_autofree char *text = g_strdup_printf("(%s) :: %s", translation->function, type ? type : "_");
    HsEntity *value = resolve(translation, text, false, error);
    if (!value)
        return NULL;
    if (is_bare)
        remove_annotations(hs_tree_last(value->declaration->items[0])->items[0]);
    hs_check_expression(reading->checker, value, false);
    Function *whole =
        take_failure(translation, error) ? NULL : hs_reading_translate_expression(reading, value, HS_VALUE, error);
    if (!whole)
        return NULL;

    // A lambda in the law is lifted out of a function that has the law's name, and so is named after it.
    Function *function =
        program_add_function(program, translation->name, translation->count, ORIGIN_INTERNAL, whole->span);
    function->body = translation->count > 0 ? whole->body->lambda.body : whole->body;
    function->parameters = translation->count > 0 ? whole->body->lambda.parameters : function->parameters;
    LawCase *made = ARENA_NEW(program->arena, LawCase, 1);
    *made = (LawCase){function->arity, function->parameters, .only_checks = is_bare};
    Expr *list = readback_tidy(program, lower_lifted(program, function));
    for (size_t i = 0; i < G_N_ELEMENTS(made->sides); i++, list = list->construct.fields[1]) {
        list = rewrite_opened(program, list);
        if (list->kind != EXPR_CONSTRUCT) {
            g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "each side of a law is one expression");
            return NULL;
        }
        made->sides[i] = list->construct.fields[0];
    }
    return hs_set_shapes(reading, hs_scheme_of(reading->checker, value)->type, made, error) ? made : NULL;
}

// Fails if the law has no case at all.
static bool add_cases(LawTranslation *translation, bool is_bare, GError **error)
{
    static const char *const usual[] = {"Integer", "Int", "Double", "Float", "Char", "[Integer]"};
    HsChecker *checker = translation->reading->checker;
    HsEntity *general = resolve(translation, translation->function, false, error);
    if (!general || (is_bare && !remove_annotations(general->declaration)))
        return general;
    g_free(hs_infer_type_text(checker, general));
    if (take_failure(translation, error))
        return false;
    LawCase **start = translation->end;
    g_autoptr(GError) failure = NULL;
    bool has_choice = false;
    for (size_t i = 0; i == 0 || (has_choice && i < G_N_ELEMENTS(usual)); i++) {
        HsType *chosen = *usual[i] == '['
                             ? hs_type_apply(&checker->types, checker->known.list, checker->known.integer)
                             : hs_type_name(&checker->types, hs_base_type(translation->reading->world, usual[i]));
        const char *type = type_at(translation, hs_scheme_of(checker, general), chosen, &has_choice);
        LawCase *made = case_at(translation, type, is_bare, failure ? NULL : &failure);
        if (made) {
            made->type = has_choice ? usual[i] : NULL;
            *translation->end = made;
            translation->end = &made->next;
        }
    }
    if (!*start && *failure->message == ':')
        g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "say with '::' at which types this law is to be tested");
    else if (!*start)
        g_propagate_error(error, g_steal_pointer(&failure));
    return *start;
}

bool hs_check_side(Module *module, const char *text, GError **error)
{
    return resolve(&(LawTranslation){.program = module->program, .reading = haskell_reading(module)}, text, true,
                   error);
}

LawCase *hs_law_cases(Module *module, HsVocabulary *vocabulary, const char *name, const char *variables,
                      const char *sides, GError **error)
{
    LawCase *cases = NULL;
    LawTranslation translation = {module->program, haskell_reading(module), vocabulary, name, .end = &cases};

    // The sides start on the second line of each text, at its first column.
    g_autofree char *stated = g_strdup_printf(*variables ? "\\%s ->\n%s" : "%s\n%s", variables, sides);
    const HsEntity *open = resolve(&translation, stated, *variables == '\0', error);
    if (!open)
        return NULL;
    const HsTree *equation = open->declaration->items[0];
    g_autoptr(GString) function = g_string_new(NULL);
    equation = *variables ? hs_tree_last(equation)->items[0] : equation;
    translation.count = equation->count - 1;
    for (uint32_t i = 0; i < translation.count; i++)
        g_string_append_printf(function, "%s%s ", i == 0 ? "\\" : "", equation->items[i]->name->text);
    g_string_append_printf(function, "%s\n%s", translation.count > 0 ? "->" : "", sides);
    translation.function = function->str;
    if (!add_cases(&translation, false, error))
        return NULL;
    add_cases(&translation, true, NULL); // without its annotations, it may have no type
    return cases;
}
