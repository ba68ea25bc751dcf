// Groups of declarations, at any level. All the names of a group are declared before any of them is defined.
#include "frontends/haskell/translate/desugar.h"
#include "frontends/haskell/translate/unknown.h"

HsMeaning *hs_declare_value(HsScope *scope, HsGroup group, HsName *name, Span span, uint32_t arity)
{
    HsMeaning *meaning = hs_declare(scope, group, name, span);
    if (group.level == HS_GLOBAL)
        meaning->function = program_add_function(scope->program, name->text, arity, ORIGIN_PROGRAM, span);
    return meaning;
}

static const bool *strict_fields(HsScope *scope, const HsTree *form, bool is_newtype)
{
    bool *strict = NULL;
    for (uint32_t i = 0; i < form->count; i++) {
        if (is_newtype || form->items[i]->kind == TREE_STRICT_FIELD) {
            strict = strict ? strict : ARENA_NEW(scope->context->arena, bool, form->count);
            strict[i] = true;
        }
    }
    return strict;
}

static void declare_constructors(HsScope *scope, HsGroup group, const HsTree *type)
{
    for (uint32_t rank = 0; rank < type->count; rank++) {
        const HsTree *form = type->items[rank];
        Symbol *symbol = symbols_add(scope->program->symbols, ROLE_CONSTRUCTOR, form->name->text, form->count);
        symbol->span = group.level == HS_GLOBAL ? form->span : (Span){0};
        symbol->rank = rank;
        symbol->siblings = type->count;
        symbol->notation = form->kind == TREE_INFIX_FORM ? NOTATION_INFIX : NOTATION_PREFIX;
        symbol->precedence = HS_DEFAULT_FIXITY.precedence;

        HsMeaning *meaning = hs_declare(scope, group, form->name, form->span);
        meaning->constructor = symbol;
        meaning->is_newtype = type->kind == TREE_NEWTYPE;
        meaning->strict_fields = strict_fields(scope, form, meaning->is_newtype);
    }
}

static void declare(HsScope *scope, HsGroup group, const HsTree *declaration)
{
    if (declaration->kind == TREE_FUNCTION) {
        hs_declare_value(scope, group, declaration->name, declaration->span, hs_tree_arity(declaration));
    } else if (declaration->kind == TREE_BINDING) {
        hs_declare_pattern(scope, group, declaration->items[0]);
    } else if (declaration->kind == TREE_DATA || declaration->kind == TREE_NEWTYPE) {
        declare_constructors(scope, group, declaration);
    }
}

// Applies a fixity, or checks a signature.
static void describe(HsScope *scope, HsGroup group, const HsTree *declaration)
{
    bool is_fixity = declaration->kind == TREE_FIXITY;
    for (uint32_t i = 0; i < declaration->count && !scope->context->error; i++) {
        const HsTree *name = declaration->items[i];
        HsMeaning *meaning = hs_declared_in(group, name->name);
        if (!meaning) {
            g_autofree char *hint = hs_spelling_hint(scope->context, name->name);
            hs_fail(scope->context, name->span, "'%s' has a %s, but no definition beside it%s", name->name->text,
                    is_fixity ? "fixity" : "signature", hint);
        } else if (is_fixity) {
            meaning->fixity = declaration->fixity;
            if (meaning->constructor)
                symbols_get(scope->program->symbols, meaning->constructor->id)->precedence = meaning->fixity.precedence;
        }
    }
}

void hs_declare_all(HsScope *scope, HsGroup group, const HsTree *declarations)
{
    for (uint32_t i = 0; i < declarations->count; i++)
        declare(scope, group, declarations->items[i]);
    for (uint32_t i = 0; i < declarations->count; i++) {
        const HsTree *declaration = declarations->items[i];
        if (declaration->kind == TREE_FIXITY || declaration->kind == TREE_SIGNATURE)
            describe(scope, group, declaration);
    }
}

void hs_define(HsScope *scope, HsGroup group, const HsTree *declaration)
{
    if (scope->context->error)
        return;
    if (declaration->kind == TREE_BINDING) {
        Expr *failure = hs_failure(scope, declaration->span, "no guard of this binding holds");
        hs_bind_pattern(scope, declaration->items[0], hs_body(scope, declaration->items[1], failure));
    } else if (declaration->kind == TREE_FUNCTION) {
        const HsMeaning *meaning = hs_declared_in(group, declaration->name);
        hs_bind(scope, meaning,
                meaning->function ? hs_function_body(scope, declaration, meaning->function->parameters)
                                  : hs_lambda(scope, declaration));
    }
}

void hs_local_declarations(HsScope *scope, const HsTree *declarations)
{
    HsGroup group = hs_local_group(scope);
    hs_declare_all(scope, group, declarations);
    for (uint32_t i = 0; i < declarations->count; i++)
        hs_define(scope, group, declarations->items[i]);
}
