// Checks patterns, and gives their variables types.
#include "frontends/haskell/types/infer.h"
#include "frontends/haskell/types/solver.h"
#include "frontends/haskell/types/written.h"
#include "graph/integer.h"

static void expect(HsChecker *checker, const HsTree *pattern, HsType *type, HsType *found)
{
    hs_expect_type(checker, pattern, (HsExpected){.type = type, .role = ROLE_PATTERN}, found);
}

static void bind_variable(HsChecker *checker, const HsTree *pattern, HsType *type)
{
    HsTyping *typing = hs_typing(checker, pattern->entity);
    if (typing->group)
        expect(checker, pattern, type, typing->inferred);
    else
        typing->scheme = (HsScheme){.type = type};
}

static void check_number(HsChecker *checker, HsTree *pattern, const HsType *class, HsType *type)
{
    HsEvidences *evidence = hs_evidences_new(checker, 2);
    evidence->items[0] = hs_want(checker, (HsPredicate){class->entity, type}, pattern);
    evidence->items[1] = hs_want(checker, (HsPredicate){checker->known.eq->entity, type}, pattern);
    pattern->evidence = evidence;
}

static const HsTree *constructor_of(const HsTree *pattern)
{
    return pattern->kind == TREE_APPLY ? pattern->items[0] : pattern;
}

static void check_constructor(HsChecker *checker, HsTree *pattern, HsType *type)
{
    HsTypes *types = &checker->types;
    const HsScheme *scheme = hs_scheme_of(checker, constructor_of(pattern)->entity);
    HsType *fields = hs_substitute(types, scheme, hs_fresh_arguments(types, scheme, checker->level), scheme->type);
    HsType *result = fields;
    HsType *field = NULL;
    while (hs_type_is_function(types, result, &field, &result))
        continue;
    expect(checker, pattern, type, result);
    for (uint32_t i = 1; i < pattern->count && hs_type_is_function(types, fields, &field, &fields); i++)
        hs_check_pattern(checker, pattern->items[i], field);
}

static void check_list(HsChecker *checker, HsTree *pattern, HsType *type)
{
    HsType *element = hs_fresh(checker);
    expect(checker, pattern, type, hs_type_apply(&checker->types, checker->known.list, element));
    for (uint32_t i = 0; i < pattern->count; i++)
        hs_check_pattern(checker, pattern->items[i], element);
}

void hs_check_pattern(HsChecker *checker, HsTree *pattern, HsType *type)
{
    if (hs_failed(checker))
        return;
    hs_refuel(&checker->types, pattern->span);
    switch (pattern->kind) {
    case TREE_VARIABLE:
        bind_variable(checker, pattern, type);
        break;
    case TREE_AS:
        bind_variable(checker, pattern, type);
        hs_check_pattern(checker, pattern->items[0], type);
        break;
    case TREE_TYPED:
        expect(checker, pattern, type, hs_read_pattern_signature(checker, pattern->items[1]));
        hs_check_pattern(checker, pattern->items[0], type);
        break;
    case TREE_LAZY:
    case TREE_BANG:
    case TREE_NEGATE:
        hs_check_pattern(checker, pattern->items[0], type);
        break;
    case TREE_LITERAL:
        if (value_is_integer(pattern->value))
            check_number(checker, pattern, checker->known.num, type);
        else
            expect(checker, pattern, type,
                   value_is_character(pattern->value) ? checker->known.character : checker->known.string);
        break;
    case TREE_FRACTION:
        check_number(checker, pattern, checker->known.fractional, type);
        break;
    case TREE_CONSTRUCTOR:
    case TREE_APPLY:
        check_constructor(checker, pattern, type);
        break;
    case TREE_LIST:
        check_list(checker, pattern, type);
        break;
    default:
        g_assert(pattern->kind == TREE_WILDCARD);
    }
}

bool hs_pattern_can_fail(const HsTree *pattern)
{
    switch (pattern->kind) {
    case TREE_VARIABLE:
    case TREE_WILDCARD:
    case TREE_LAZY:
        return false;
    case TREE_AS:
    case TREE_BANG:
    case TREE_TYPED:
        return hs_pattern_can_fail(pattern->items[0]);
    case TREE_CONSTRUCTOR:
    case TREE_APPLY:
        for (uint32_t i = 1; i < pattern->count; i++)
            if (hs_pattern_can_fail(pattern->items[i]))
                return true;
        return constructor_of(pattern)->entity->parent->count > 1;
    default:
        return true;
    }
}
