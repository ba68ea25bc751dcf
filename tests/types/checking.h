// Checks a program's text and runs nothing.
#pragma once
#include <string.h>

#include "frontends/haskell/types/checker.h"

typedef struct {
    Program *program;
    HsContext *context;
    HsWorld *world;
    HsChecker *checker;
} Checking;

static inline const Source *checking_source(const Checking *checking, const char *name, const char *text)
{
    return program_adopt_source(checking->program, source_new(name, text, strlen(text), NULL));
}

static inline void assert_evidence(const HsEvidences *list, GPtrArray *parameters)
{
    for (uint32_t i = 0; i < hs_evidence_count(list); i++) {
        const HsEvidence *evidence = list->items[i];
        for (; evidence->kind == EVIDENCE_SAME || evidence->kind == EVIDENCE_SUPER; evidence = evidence->other)
            g_assert_true(evidence->kind == EVIDENCE_SUPER || evidence->class == evidence->other->class);
        if (evidence->kind == EVIDENCE_PARAMETER) {
            g_assert_true(g_ptr_array_find(parameters, evidence, NULL));
        } else {
            g_assert_true(evidence->instance->class == evidence->class);
            assert_evidence(evidence->arguments, parameters);
        }
    }
}

// All evidence ends in instances and in the parameters of the functions around it, and each use has enough of it.
static inline void assert_elaborated(const HsTree *tree, GPtrArray *parameters, bool is_signature)
{
    guint outer = parameters->len;
    const HsEntity *entity = tree->entity;
    for (uint32_t i = 0; tree->kind == TREE_FUNCTION && i < hs_evidence_count(entity->parameters); i++)
        g_ptr_array_add(parameters, entity->parameters->items[i]);
    if (tree->kind == TREE_VARIABLE && !is_signature && entity->kind == ENTITY_VALUE &&
        !(entity->unit && entity->unit->is_library))
        g_assert_cmpuint(hs_evidence_count(tree->evidence), ==, hs_evidence_count(entity->parameters));
    assert_evidence(tree->evidence, parameters);
    for (uint32_t i = 0; i < tree->count; i++)
        assert_elaborated(tree->items[i], parameters, tree->kind == TREE_SIGNATURE || tree->kind == TREE_FIXITY);
    g_ptr_array_set_size(parameters, (gint)outer);
}

// The text is named "in". An error stays in the context.
static inline Checking checking_begin(const char *text)
{
    Checking checking = {.program = program_new()};
    checking.context = hs_context_new(checking.program);
    checking.world = hs_world_new(checking.context, true);
    checking.checker = hs_checker_new(checking.world);
    hs_world_load(checking.world, checking_source(&checking, "in", text));
    for (guint i = 0; i < checking.world->units->len && !checking.context->error; i++) {
        HsUnit *unit = checking.world->units->pdata[i];
        if (!unit->is_library)
            hs_check_unit(checking.checker, unit);
    }
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    if (!checking.context->error)
        assert_elaborated(checking.world->main->declarations, parameters, false);
    return checking;
}

static inline void checking_end(Checking *checking)
{
    hs_checker_free(checking->checker);
    hs_world_free(checking->world);
    hs_context_free(checking->context);
    program_free(checking->program);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checking, checking_end)

// Takes the error, and gives its first line without the source's name; or NULL. The caller frees it.
static inline char *checking_error(Checking *checking)
{
    g_autoptr(GError) error = g_steal_pointer(&checking->context->error);
    const char *place = error ? strchr(error->message, ':') + 1 : NULL;
    return place ? g_strndup(place, strcspn(place, "\n")) : NULL;
}

// The most general type of an expression, or the error in it. The caller frees it.
static inline char *checking_type_of(Checking *checking, const char *expression)
{
    HsEntity *value = hs_world_expression(checking->world, checking_source(checking, "it", expression), false);
    char *type = checking->context->error ? NULL : hs_infer_type_text(checking->checker, value);
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    if (type)
        assert_elaborated(value->declaration, parameters, false);
    return type ? type : checking_error(checking);
}
